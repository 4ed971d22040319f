"""Selecting, from a place's figures, those that the registry's words name.

A figure counts when one of its labels, its anchor, holds a phrase, and its other labels leave it
whole. Where they break it down, the total is taken. So the row "Electricity" is read under "Total",
and not under "Owned" or "Rural".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple

from terriscan_lib.model.indicators import FigureWords, Indicator, TableWords, Words
from terriscan_lib.read import vocabulary
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.series import Datum, Series
from terriscan_lib.read.wording import (
    BEFORE_DECEMBER,
    LIST,
    Ages,
    Hit,
    Phrases,
    Rest,
    negations,
    rest,
    roots,
    tile,
)

UNIVERSES = frozenset({"population", "household", "dwelling"})
"""What tables count in general. A label may name one without narrowing its figure."""
_DIMENSIONS = {"sex", "age", "census", "nationality", "religion", "marriage", "language"}
_DIMENSIONS |= {"access", "use", "over", "under", "incidence", "actual", "estimate"}
_STAGES = frozenset({"actual", "budget", "planned", "estimate"})
_GROUPS_OF_PEOPLE = {"employment", "unemployment", "labour", "literacy", "illiteracy", "pupil"}
_GROUPS_OF_PEOPLE |= {"education", "enrolment", "disability", "migration", "poverty", "ethnicity"}
_GROUPS_OF_PEOPLE |= {"voter", "death", "slum", "elderly", "child", "youth", "head", "insurance"}
_NARROWING = _GROUPS_OF_PEOPLE | {"public", "private", "planned", "new"}
_CIRCUMSTANCE = re.compile(r"(?i) (?:in|at|dans|en|em|n[oa]s?|di|tại|في) ")
# A label may name the field that its subject belongs to, as "health" beside "beds".
_FIELDS = [
    ({"pupil", "teacher", "primary", "higher", "enrolment"}, {"education", "school"}),
    ({"bed", "doctor", "hospital"}, {"health", "facility"}),
    ({"unemployment", "employment"}, {"labour"}),
    ({"passenger", "accident"}, {"transport"}),
    ({"electricity", "cooking"}, {"energy", "service"}),
    ({"water", "sanitation", "waste", "internet"}, {"service"}),
    ({"homicide"}, {"crime", "death"}),
]
# Topics whose synonyms in the glossary all mean the same.
_PLAIN_TOPICS = {"dwelling", "population", "sanitation", "cooking", "internet", "waste", "hospital"}
_PLAIN_TOPICS |= {
    "revenue",
    "expenditure",
    "literacy",
    "illiteracy",
    "airport",
    "age",
    "primary",
    "election",
}
_BEFORE_DECEMBER = re.compile(rf"(?i)\b{BEFORE_DECEMBER}\b")


@dataclass(frozen=True)
class Sum:
    """Figures that add up to a numerator or a denominator, or one that is printed whole."""

    plus: tuple[Datum, ...]
    role: str
    """The list that its phrase is from: named, add, less or others."""
    score: float
    anchor: str = ""
    heading: tuple[str, ...] = ()
    """Its other labels that name the topic."""
    minus: tuple[Datum, ...] = ()
    bare: bool = False
    """It is called only "Total" or "Yes", so it belongs with what is in line with it."""
    notes: tuple[str, ...] = ()

    @property
    def first(self) -> Datum:
        """The figure whose year, form and position stand for all."""
        return self.plus[0]

    @property
    def data(self) -> tuple[Datum, ...]:
        """Every figure, in the order in which `written` numbers them."""
        return (*self.plus, *self.minus)

    @property
    def value(self) -> float:
        """The sum, with each figure at its scale."""
        signed = [(1, self.plus), (-1, self.minus)]
        return sum(sign * (one.number or 0) * one.scale for sign, data in signed for one in data)

    def written(self, start: int = 0) -> str:
        """The sum as text such as "({0} + {1})", with its figures numbered from `start`."""
        numbers = [f"{{{n}}}" for n in range(start, start + len(self.data))]
        text = " - ".join([" + ".join(numbers[: len(self.plus)]), *numbers[len(self.plus) :]])
        return f"({text})" if len(numbers) > 1 else text


class _Anchor(NamedTuple):
    label: str
    hit: Hit


def _phrases(*words: Words) -> list[str]:
    return [phrase for listed in words for phrase in vocabulary.phrases(listed)]


@cache
def _whole_labels() -> frozenset[tuple[str, ...]]:
    return frozenset(map(roots, _phrases(("total", "having", "lacking", "remainder"))))


@cache
def _part_year() -> Phrases:
    return Phrases({"never": _phrases(("part_year",))})


def _is_bare(hit: Hit) -> bool:
    """Whether a phrase means something only as a whole label, as "Total" and "Yes" do."""
    return hit.words in _whole_labels()


def _in_english(*words: Words) -> list[str]:
    """The English phrases alone, since the glossary may take a homonym for another language's."""
    lists = (
        vocabulary.shared().get(x, {}) if isinstance(x, str) else x for one in words for x in one
    )
    return _phrases(tuple({"en": languages["en"]} for languages in lists if "en" in languages))


def _subjects(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(notion for text in texts for notion in sense(text).notions) & family("subject")


def _is_generic(hit: Hit) -> bool:
    """Whether a phrase such as "population" begins the label of many another figure."""
    subjects = hit.notions & family("subject")
    return bool(subjects) and subjects <= UNIVERSES | {"census"}


def _is_negated(label: str, hit: Hit) -> bool:
    """Whether a word such as "without" stands just before the phrase."""
    words = roots(label)
    at = words.index(hit.words[0])
    return bool(negations() & set(words[max(0, at - 3) : at])) and not negations() & set(hit.words)


def _outermost(sums: list[Sum]) -> list[Sum]:
    """The categories that are not a part of another among them."""
    anchors = {one.anchor for one in sums}
    return [one for one in sums if not (anchors - {one.anchor}) & set(one.first.labels)]


def _is_too_wide(named: Sum, group: list[Sum]) -> bool:
    """Whether a figure takes in an unwanted category, as "Piped water" may take in public taps."""
    lined = [one for one in group if one.first.in_line_with(named.first)]
    wanted = [one for one in lined if one.role == "add"]
    beyond = named.value - sum(one.value for one in wanted)
    return any(one.anchor == named.anchor for one in wanted) or any(
        named.anchor in one.first.labels or abs(one.value - beyond) < 0.15
        for one in (lined if wanted else ())
        if one.role == "others" and one.value
    )


class Selector:
    """Finds one figure of an indicator: its printed value, its numerator or its denominator."""

    def __init__(
        self,
        entry: Indicator,
        words: TableWords,
        figure: FigureWords,
        kind: Literal["printed", "numerator", "denominator"],
    ) -> None:
        self.entry, self.words, self.figure, self.kind = entry, words, figure, kind
        self.money = any("LCU" in spec.unit for spec in entry.raw.values())
        named, added = _phrases(figure.named), _phrases(figure.add)
        printed = _phrases(words.printed) if kind != "printed" else []
        rivals = _phrases(words.others) if kind != "printed" else []
        if kind == "denominator" and words.numerator:
            mine = set(map(roots, (*named, *added)))
            rivals += _phrases(words.numerator.named, words.numerator.add)
            rivals = [text for text in rivals if roots(text) not in mine]
        elif entry.unit == "%" and len(entry.raw) == 1:
            named, printed = [*named, *printed], []  # "Households with electricity" heads a count
        lists = {"others": rivals, "less": _phrases(figure.less), "named": named, "add": added}
        self._roles = Phrases(lists | {"printed": printed})
        self.own = Phrases({"own": [*named, *added]})
        self._topic = Phrases({"topic": _phrases(words.topic)})
        self._printed = Phrases({"printed": _phrases(words.printed)})
        alone = [x for x in _in_english(words.topic) if len(sense(x).notions) == 1]
        self._topic_notions = _subjects(x for x in alone if not sense(x).others) & _PLAIN_TOPICS
        self._never = Phrases({"never": _phrases(words.never)})
        preferred = _phrases(figure.prefer)
        # A sum that was spent is no budget, whether or not the registry says so.
        spent = ("actual",) if self.money and preferred and "actual" not in figure.prefer else ()
        self._stages = Phrases({"never": _phrases(figure.never, spent), "prefer": preferred})
        below = words.denominator if kind == "numerator" and entry.unit == "%" else None
        self._universe = Phrases({"whole": _phrases(below.named) if below else []})
        self._expected = _subjects(
            _in_english(figure.named, words.topic, figure.prefer, below.named if below else ())
        ) | (_STAGES if self.money else frozenset())
        self._expected = self._expected.union(*(f for own, f in _FIELDS if own & self._expected))
        self._of_everybody = _subjects(_in_english(words.topic)) <= {"population", "census", "age"}
        # A category of a breakdown may be described at any length. A count must be just the count.
        self._is_category = (
            kind == "numerator" and bool(words.denominator) and not self._of_everybody
        )
        self._is_a_lack = any(negations() & set(roots(x)) for x in _in_english(figure.add)[:1])
        # Males without females, or the employed without the unemployed, are not the sum.
        shared = len(figure.add) > 1 and all(isinstance(item, str) for item in figure.add)
        self._needed = [Phrases({"add": _phrases((item,))}) for item in figure.add if shared]
        self._anchors: dict[tuple[object, ...], _Anchor | None] = {}
        self._rests: dict[tuple[str, tuple[str, ...]], Rest] = {}

    # What one label says

    def names_topic(self, text: str) -> bool:
        """Whether a text has a phrase of the topic, or a synonym of one that is a single word."""
        named = self._topic.best(text) or self._printed.best(text)
        return bool(named or rest(text).notions & self._topic_notions)

    def _rest(self, label: str, words: tuple[str, ...] = ()) -> Rest:
        """What a label says beyond these words and the indicator's own phrases."""
        if (label, words) not in self._rests:
            lists = (self.own, self._topic, self._stages, self._universe)
            hits = [hit for phrases in lists for hit in phrases.hits(label)]
            # "Male" stays a breakdown, unless it is the very phrase that is sought.
            held = (w for hit in hits if not hit.parts for w in hit.words)
            self._rests[label, words] = rest(label, frozenset((*words, *held)))
        return self._rests[label, words]

    def _foreign(self, label: str, words: tuple[str, ...] = ()) -> frozenset[str]:
        """The subjects that a label names and the indicator does not."""
        notions = self._rest(label, words).notions & family("subject")
        return notions - self._expected - _DIMENSIONS - ({"birth"} if "sex" in notions else set())

    def _is_neutral(self, label: str, words: tuple[str, ...] = ()) -> bool:
        """Whether a label leaves a figure whole, as "Total", "Number" and "2020" do."""
        left = self._rest(label, words)
        unknown = len(left.unknown) > (2 if "total" in rest(label).notions else 0)
        if left.parts or left.numbers or unknown or left.notions & {"quarter", "month"}:
            return False
        return self._foreign(label, words) <= UNIVERSES

    def _hit(self, label: str) -> Hit | None:
        hits = [
            hit
            for hit in self._roles.hits(label)
            if not _is_bare(hit)
            or (self._is_neutral(label, hit.words) and not self._rest(label, hit.words).unknown)
            if not _is_bare(hit) or not self._foreign(label, hit.words)
        ]
        if self.kind == "denominator":
            # "Total households with electricity" is a part, though its other phrase is longer.
            whole = {word for hit in hits if hit.role in ("named", "add") for word in hit.words}
            hits = [hit for hit in hits if hit.role != "others" or not whole.issuperset(hit.words)]
            hits.sort(key=lambda hit: hit.role != "others")
        hits.sort(key=_is_bare)
        if hits and self._is_category and not self._is_a_lack and _is_negated(label, hits[0]):
            return hits[0]._replace(role="others")
        return hits[0] if hits else None

    def _paraphrase(self, label: str) -> Hit | None:
        """The printed phrase, where a label has its notions in other words."""
        notions = {"rate" if notion == "percent" else notion for notion in rest(label).notions}
        fits = any(wanted <= notions for wanted in self._printed_notions)
        return Hit("named", (), in_order=False) if fits else None

    @cached_property
    def _printed_notions(self) -> list[set[str]]:
        # These notions each join things that an indicator tells apart, such as sewers and latrines.
        broad = {"sanitation", "energy", "water", "owner", "transport", "sex", "change", "waste"}
        texts = _in_english(self.words.printed) if self.kind == "printed" else []
        return [
            {"rate" if notion == "percent" else notion for notion in meaning.notions}
            for meaning in (sense(text) for text in texts)
            if not meaning.others and len(meaning.notions - family("whole", "area", "key")) > 1
            if meaning.notions & family("subject") - UNIVERSES
            and not meaning.notions & (family("part") | broad)
        ]

    # Which label says what a figure is

    def _split_between(self, leaf: str, other: str) -> Hit | None:
        """A phrase with some words in each of two labels, as "Expenditure" above "Total" has."""
        one, two = set(roots(leaf)), set(roots(other))
        is_total = rest(leaf).is_only("total")
        brief = len(one) + len(two) <= 9 or (is_total and not LIST.search(other))
        if not brief or negations() & (one | two):
            return None
        return next(
            (
                hit
                for hit in self._roles.among(frozenset(one | two))
                if not (one.issuperset(hit.words) or two.issuperset(hit.words) or _is_bare(hit))
                and not (spare := rest(leaf, frozenset(hit.words))).unknown
                and not spare.notions & family("subject") - UNIVERSES
            ),
            None,
        )

    def _anchor_in_labels(self, datum: Datum) -> _Anchor | None:
        found: list[_Anchor] = []
        for axis in (datum.down, datum.across):
            hits = [_Anchor(label, hit) for label in reversed(axis) if (hit := self._hit(label))]
            leaf = [one for one in hits[:1] if one.label == axis[-1]]
            # The innermost label speaks first, but "Total" leaves it to a category above it.
            telling = [
                one
                for one in hits
                if not (_is_bare(one.hit) and "total" in rest(one.label).notions)
                and not (
                    leaf and one not in leaf and _is_generic(one.hit) and self.kind == "denominator"
                )
            ]
            found += telling[:1] or leaf
        for leaf_label in (*datum.down[-1:], *datum.across[-1:]):
            for other in (*datum.down[::-1], *datum.across[::-1], *datum.series.subject):
                # The column "Households" of a table of population is no "household population".
                apart = other not in datum.labels and rest(leaf_label).notions & UNIVERSES
                if apart and rest(other).notions & UNIVERSES:
                    continue
                hit = self._split_between(leaf_label, other)
                if hit and all(
                    len(hit.words) > len(one.hit.words) or _is_bare(one.hit) for one in found
                ):
                    found = [_Anchor(leaf_label, hit)]
        if not found:
            found = [_Anchor(x, hit) for x in datum.labels if (hit := self._paraphrase(x))][-1:]
        # A category on one side makes the figure that category's, whatever the other side says.
        found.sort(
            key=lambda one: (
                _is_bare(one.hit) and one.hit.role == "named",
                one.hit.role in ("named", "add"),
                -len(one.hit.words),
            )
        )
        return found[0] if found else None

    def _anchor_in_caption(self, series: Series) -> _Anchor | None:
        for line in series.subject:
            hit = self._roles.best(line) or self._paraphrase(line)
            if hit and hit.role in ("named", "add") and not _is_bare(hit):
                allowed = frozenset() if _is_generic(hit) else UNIVERSES
                foreign = self._foreign(line, hit.words) - allowed
                # "GDP per capita at current prices" is that, but "Employed population" is less.
                exact = len(hit.words) > 1 and allowed and not LIST.search(line)
                # What follows "in" only says where, as in "Nights in classified hotels".
                head = _CIRCUMSTANCE.split(line)[0]
                if allowed and set(hit.words) <= set(roots(head)):
                    foreign &= self._foreign(head, hit.words) | _NARROWING
                if not (foreign & _GROUPS_OF_PEOPLE if exact else foreign):
                    return _Anchor(line, hit)
        return None

    def _anchor(self, datum: Datum, captioned: _Anchor | None) -> _Anchor | None:
        """The label that says which figure this is, and the phrase in it."""
        series = datum.series
        key = (datum.down, datum.across, series.subject)
        if key not in self._anchors:
            self._anchors[key] = self._anchor_in_labels(datum)
        anchor = self._anchors[key]
        if anchor or not series.table:
            return anchor
        leaves = {*datum.down[-1:], *datum.across[-1:]} - series.banner
        whole = all(self._is_neutral(x) or rest(x).parts or rest(x).numbers for x in leaves)
        if captioned and whole:
            counted = {notion for x in leaves for notion in rest(x).notions & UNIVERSES}
            sought = captioned.hit.notions
            return None if _is_generic(captioned.hit) and counted - sought else captioned
        if self.money and whole and not (series.data[0].down and series.of_accounts):
            # A council's one figure in a table of spending is its total spending.
            for line in series.subject:
                hit = self._split_between("Total", line)
                if hit and self._is_neutral(line, hit.words):
                    return _Anchor(line, hit)
        if self.kind == "denominator" and not datum.down and series.data[-1].down:
            # The place's own row, above those of its categories.
            return _Anchor("", Hit("named", roots("total")))
        return _Anchor("", Hit("named", ())) if self.figure.ages else None

    # Whether its other labels make it another figure

    def _is_ruled_out(self, datum: Datum, anchor: _Anchor) -> bool:
        def vetoes(text: str) -> bool:
            hit = anchor.hit
            own = set(hit.words if hit.in_order and hit.parts <= {"non"} else ())
            return any(x.in_order and not own >= set(x.words) for x in self._never.hits(text))

        series = datum.series
        if any(map(vetoes, datum.labels)):
            return True
        if not series.table and self.kind == "numerator" and not self.words.denominator:
            return any(map(vetoes, series.context))
        if not any(map(vetoes, series.subject if self._of_everybody else series.context)):
            return False
        # A table of own revenue alone gives a tax, though not the total that it is a share of.
        if self.money and self.kind == "numerator" and self.words.denominator:
            return any(_part_year().best(text) for text in series.context)
        # One caption may cover lighting and cooking, or population and density.
        if self._of_everybody and not self.money:
            listed = any(LIST.search(line) for line in series.subject if vetoes(line))
            return not (listed and anchor.label in datum.labels)
        around = [text for text in series.context if not vetoes(text) or LIST.search(text)]
        around += [label for label in datum.labels if label != anchor.label]
        return self.money or not any(map(self.names_topic, around))

    def _stage(self, datum: Datum) -> float | None:
        """What its stage adds to its score. None for a budget where actual sums are wanted."""
        if not self._stages:
            return 0
        inner = (*datum.across[-1:], *datum.down[-1:], *datum.across[::-1], *datum.down[::-1])
        for text in (*inner, *datum.series.context):
            if hits := self._stages.hits(text):
                roles = {hit.role for hit in hits if not set(hit.words) < set(hits[0].words)}
                if len(roles) > 1 and text not in inner:
                    break
                # "Budget executed" is an actual sum.
                actual = len(roles) > 1 and "actual" in rest(text).notions
                deciding = self._stages.best("actual") if actual else hits[0]
                return 0.5 if deciding and deciding.role == "prefer" else None
        titled = {hit.role for hit in self._stages.hits(datum.series.title)}
        return 0.3 if titled == {"prefer"} else -0.5

    def _fit_of(self, ages: Ages, hit: Hit) -> Literal["same", "near", "other"]:
        """Whether an age group is the indicator's. Offices count adults from 7, 10 or 18 too."""
        adult = ages[1] is None or ages[1] >= 59
        if wanted := self.words.ages:
            if ages == wanted:
                return "same"
            return "near" if wanted == (15, None) and 5 <= ages[0] <= 18 and adult else "other"
        head_count = self._of_everybody and (_is_generic(hit) or self.kind != "printed")
        return (
            "same" if ages == (0, None) or (ages[0] <= 18 and adult and not head_count) else "other"
        )

    def _scored(self, data: list[Datum], anchor: _Anchor, parts: set[str]) -> Sum | None:
        """The figures as a sum, or None if their labels make them another figure.

        `parts` are the labels of the breakdown that they are summed over.
        """
        datum, series, (label, hit) = data[0], data[0].series, anchor
        stage = self._stage(datum)
        if (
            stage is None
            or any(d.number is None for d in data)
            or self._is_ruled_out(datum, anchor)
        ):
            return None
        beside = [text for text in datum.labels if text != label and text not in parts]
        notes = []
        for text in (*beside, *series.subject, *([label] if hit.role != "others" else [])):
            left, captioned = self._rest(text, hit.words), text not in datum.labels
            ages = left.ages(by_age=series.by_age and not captioned)
            by_ages = captioned and any(rest(part).numbers for part in parts)
            fit = self._fit_of(ages, hit) if ages and not by_ages else "same"
            # The words of a category or a caption may well hold "without" or "growth".
            spared = (
                {"non", "rest"} if captioned or (text == label and self._is_category) else set()
            )
            if captioned and (label in datum.labels or datum.form == "amount"):
                spared |= {"change"}
            if fit == "other" or left.parts - {"urban"} - spared - hit.notions:
                return None
            notes += [f"Its ages are “{text}”, not the indicator's."] if fit == "near" else []
        misfit = self._misfit(datum, anchor, beside)
        if misfit is None:
            return None
        score = 2 + 0.15 * min(len(hit.words), 3) + stage - misfit - 0.5 * len(notes[:1])
        score -= 3 if self.money and _BEFORE_DECEMBER.search(" ".join(datum.across)) else 0
        heading = self._heading(datum, label)
        return Sum(
            tuple(data), hit.role, score, label, heading, (), _is_bare(hit), tuple(notes[:1])
        )

    def _misfit(self, datum: Datum, anchor: _Anchor, beside: list[str]) -> float | None:
        """What the words cost that the indicator does not explain. None if they are too many."""
        series, (label, hit) = datum.series, anchor
        words, own = hit.words, label in datum.labels
        exact = not self._is_category and hit.role in ("named", "add")
        head_count = self._of_everybody and (
            _is_generic(hit) or hit.parts or (not words and self.figure.ages)
        )
        tolerated = frozenset() if head_count else UNIVERSES
        left, foreign = self._rest(label, words), self._foreign(label, words) - tolerated
        unknown = len(left.unknown) if own else 0
        room = (1 if head_count or len(words) < 2 else len(words) + 1) + (0 if series.table else 1)
        numbered = head_count and own and left.numbers and not left.ages(by_age=series.by_age)
        # A long phrase says enough, whatever the label goes on to explain.
        differs = foreign & _NARROWING if len(words) > 2 and hit.in_order else foreign
        if exact and own and (differs or unknown > room or numbered):
            return None
        leaves = {*datum.down[-1:], *datum.across[-1:]} - series.banner
        for text in beside:
            if (head_count or text in leaves) and self._foreign(text, words) - tolerated:
                return None
            if text in leaves and self.kind == "denominator" and not self._is_neutral(text, words):
                return None
        for line in series.subject if head_count or self.entry.unit == "km²" else ():
            # In a table of water utilities, "Population served" is not everybody.
            narrowed = (unknown or not hit.notions & UNIVERSES) and self._foreign(
                line, words
            ) - UNIVERSES
            if (narrowed or rest(line).notions & _GROUPS_OF_PEOPLE) and not LIST.search(line):
                return None
        odd = sum(not self._is_neutral(text, words) for text in beside if text not in series.banner)
        urban = any("urban" in self._rest(text, words).parts for text in (label, *beside))
        cost = (0.9 if head_count else 0.15) * min(unknown, 4) + 0.3 * len(foreign) + 0.2 * odd
        return cost + (0.3 if urban else 0) + (0 if own else 0.2) + (0 if words else 0.3)

    def _heading(self, datum: Datum, anchor: str) -> tuple[str, ...]:
        leaves = (*datum.down[-1:], *datum.across[-1:])
        return tuple(
            label
            for label in datum.labels
            if label != anchor and self.names_topic(label)
            if label not in leaves or label in datum.series.banner or self._is_neutral(label)
        )

    # From the figures under one anchor to the whole

    def _wholes(self, group: list[Datum], anchor: _Anchor) -> list[tuple[list[Datum], set[str]]]:
        """The ways to have a figure whole: a total, or parts that add up, with their labels."""
        (label, hit), series = anchor, group[0].series

        def ages_of(text: str) -> Ages | None:
            return rest(text, frozenset(hit.words)).ages(by_age=series.by_age)

        loose = {
            datum: {x for x in datum.labels if x != label and not self._is_neutral(x, hit.words)}
            for datum in group
        }
        only_by_age = bool(self.figure.ages) and not hit.words
        common = {x for x in set.intersection(*loose.values()) if not (only_by_age and ages_of(x))}
        totals = [
            ([d], set[str]()) for d, own in loose.items() if own == common and not only_by_age
        ]
        parts = {
            min(own - common): d for d, own in reversed(loose.items()) if len(own - common) == 1
        }
        amounts = group[0].form == "amount"
        by_age = {ages: text for text in parts if (ages := ages_of(text))}
        wanted = self.figure.ages or self.words.ages
        tiled = tile(list(by_age), wanted) if wanted else None
        chosen: list[str] = []
        if tiled and (amounts or only_by_age or len(tiled) == 1):
            chosen = [by_age[ages] for ages in tiled]
        elif totals or only_by_age:
            return totals
        elif fitting := [
            text for ages, text in by_age.items() if self._fit_of(ages, hit) != "other"
        ]:
            return [([parts[fitting[-1]]], set())]
        elif amounts and (self.kind != "printed" or self.entry.kind == "count"):
            halves = sorted(part for text in parts for part in rest(text).parts or ["whole"])
            below = all(label in d.across[:-1] and x == d.across[-1] for x, d in parts.items())
            kinds = hit.role == "add" and below and set(halves) == {"whole"}
            if kinds or halves in (["female", "male"], ["rural", "urban"]):
                chosen = list(reversed(parts))
        return [([parts[text] for text in chosen], set(chosen))] if chosen else []

    def _is_on_topic(self, datum: Datum, anchor: _Anchor) -> bool:
        if not self._topic or self.kind == "printed":
            return True
        if self.kind == "denominator" and not (self.money and _is_bare(anchor.hit)):
            return True
        series, words = datum.series, anchor.hit.words
        # "Assets" may be anything, but "Capital expenditure" and "IGF" are what they say.
        telling = not _is_bare(anchor.hit) and (len(words) > 1 or len("".join(words)) < 4)
        if self.money and anchor.hit.role == "named" and telling:
            return True
        texts = [*series.context, *self._heading(datum, anchor.label), anchor.label]
        # In a table of hospitals and beds, the beds are the hospitals'.
        texts += [] if self.words.denominator and not self._of_everybody else series.texts
        if any(map(self.names_topic, texts)) or (self.figure.ages and series.by_age):
            return True
        return self._is_category and not self.money and self._knows_categories(datum)

    def _knows_categories(self, datum: Datum) -> bool:
        """Whether a table that names no topic has this one's categories, and few others."""
        series = datum.series
        if any(self._foreign(line) - UNIVERSES for line in series.subject):
            return False
        leaves = {x for one in series.data for x in (*one.down[-1:], *one.across[-1:])}
        hits = [self._hit(leaf) for leaf in leaves if not self._is_whole(leaf)]
        known = {hit.words for hit in hits if hit and not _is_bare(hit)}
        return len(known) > 3 and hits.count(None) <= len(hits) / 4

    def _is_whole(self, label: str) -> bool:
        return self._is_neutral(label) and not self._hit(label)

    def found(self, series: Series) -> list[Sum]:
        """Each category or figure that the phrases name, whole, for each year and form."""
        by_age = self.figure.ages and series.by_age
        if not (
            self._roles.among(series.words | {"total"} if self.money else series.words)
            or by_age
            or any(map(self._paraphrase, series.texts))
        ):
            return []
        if series.of_accounts and not self.money:
            return []
        captioned = self._anchor_in_caption(series)
        groups: dict[tuple[_Anchor, object], list[Datum]] = defaultdict(list)
        for datum in series.data:
            anchor = self._anchor(datum, captioned)
            if anchor and anchor.hit.role != "printed" and self._stage(datum) is not None:
                key = (self._heading(datum, anchor.label), datum.year, datum.form)
                groups[anchor, key].append(datum)
        sums = []
        for (anchor, _), group in groups.items():
            if self._is_on_topic(group[0], anchor):
                ways = (
                    self._scored(data, anchor, own) for data, own in self._wholes(group, anchor)
                )
                ranked = sorted(filter(None, ways), key=lambda x: (-round(x.score, 2), -x.value))
                # A table may have a total for each of its sections.
                sums += ranked if self.kind == "denominator" else ranked[:1]
        return sums

    def totals(self, sums: list[Sum]) -> Iterator[Sum]:
        """The figure that is sought: each that is named whole, and the sums of its categories."""
        alike: dict[object, list[Sum]] = defaultdict(list)
        for one in sums:
            alike[one.first.year, one.first.form].append(one)
        for group in alike.values():
            if self._is_category and any(one.heading for one in group):
                group = [one for one in group if one.heading or self.names_topic(one.anchor)]
            families: dict[object, list[Sum]] = defaultdict(list)
            for one in group:
                if one.role == "add":
                    families[one.heading[:1]].append(one)
                elif one.role == "named":
                    less = [
                        x for x in group if x.role == "less" and x.first.in_line_with(one.first)
                    ]
                    minus = tuple(datum for x in _outermost(less) for datum in x.plus)
                    merit = 0 if one.bare else -0.5 if _is_too_wide(one, group) else 0.2
                    yield replace(one, minus=minus, score=one.score + merit)
            for added in families.values():
                lead = max(added, key=lambda one: one.score)
                added = _outermost([one for one in added if one.first.in_line_with(lead.first)])
                if all(any(self._is_of(one, needed) for one in added) for needed in self._needed):
                    data = {datum.figure: datum for one in added for datum in one.plus}
                    yield replace(lead, plus=tuple(data.values()), score=lead.score - 0.1)

    def gaps(self, total: Sum) -> list[Datum]:
        """The empty cells of categories that belong in a sum."""
        first = total.first
        return [
            datum
            for datum in (first.series.data if total.role == "add" else ())
            if datum.number is None and datum.in_line_with(first) and datum.year == first.year
            if (anchor := self._anchor(datum, None)) and anchor.hit.role == "add"
            if {*datum.labels} - {anchor.label} == {*first.labels} - {total.anchor}
        ]

    def _is_of(self, one: Sum, needed: Phrases) -> bool:
        hit = self._hit(one.anchor)
        return bool(hit and any(hit.words == other.words for other in needed.hits(one.anchor)))
