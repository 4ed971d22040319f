"""Anchors: which of a figure's labels holds a phrase of the registry, and what the rest say."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Literal, NamedTuple

from terriscan_lib.model.indicators import FigureWords, Indicator, TableWords, Words
from terriscan_lib.read import vocabulary
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.quotients import counts_places, quotients
from terriscan_lib.read.series import Datum, Series
from terriscan_lib.read.wording import (
    LIST,
    Hit,
    Phrases,
    Rest,
    negations,
    rest,
    roots,
)

UNIVERSES = frozenset({"population", "household", "dwelling"})
"""What tables count in general. A label may name one without narrowing its figure."""
_DIMENSIONS = {"sex", "age", "census", "nationality", "religion", "marriage", "language"}
_DIMENSIONS |= {"access", "use", "over", "under", "incidence", "actual", "estimate"}
_STAGES = frozenset({"actual", "budget", "planned", "estimate"})
GROUPS_OF_PEOPLE = {"employment", "unemployment", "labour", "literacy", "illiteracy", "pupil"}
GROUPS_OF_PEOPLE |= {"education", "enrolment", "disability", "migration", "poverty", "ethnicity"}
GROUPS_OF_PEOPLE |= {"voter", "death", "slum", "elderly", "child", "youth", "head", "insurance"}
NARROWING = GROUPS_OF_PEOPLE | {"public", "private", "planned", "new"}
_CIRCUMSTANCE = re.compile(r"(?i) (?:in|at|dans|en|em|n[oa]s?|di|tại|في) ")
_HOMES = r"(?:vivienda|hogar|domic[ií]lio|alojamento|m[ée]nage|logement)e?s?"
# Said of homes, "private" only leaves out barracks and prisons, and "ocupadas" is not "employed".
_SAID_OF_HOMES = {
    "private": re.compile(rf"(?i)private (?:hous|dwelling)|{_HOMES} (?:particular|priv[ée])"),
    "employment": re.compile(rf"(?i){_HOMES} (?:particular\w+ )?(?:permanentes )?oc+up(?:ad|é)"),
}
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


class Anchor(NamedTuple):
    """The label that says which figure a number is, and the phrase in it."""

    label: str
    hit: Hit


def _phrases(*words: Words) -> list[str]:
    return [phrase for listed in words for phrase in vocabulary.phrases(listed)]


@cache
def _whole_labels() -> frozenset[tuple[str, ...]]:
    return frozenset(map(roots, _phrases(("total", "having", "lacking", "remainder"))))


@cache
def part_year() -> Phrases:
    """The words for a quarter or a half of a year."""
    return Phrases({"never": _phrases(("part_year",))})


def is_bare(hit: Hit) -> bool:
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


def is_generic(hit: Hit) -> bool:
    """Whether a phrase such as "population" begins the label of many another figure."""
    subjects = hit.notions & family("subject")
    return bool(subjects) and subjects <= UNIVERSES | {"census"}


def _is_negated(label: str, hit: Hit) -> bool:
    """Whether a word such as "without" stands just before the phrase."""
    words = roots(label)
    at = words.index(hit.words[0])
    return bool(negations() & set(words[max(0, at - 3) : at])) and not negations() & set(hit.words)


class AnchorFinder:
    """Reads labels for one figure of an indicator: printed value, numerator or denominator."""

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
        share = entry.unit == "%" and kind != "denominator"
        top, base = (words.numerator, words.denominator) if share else (None, None)
        self._part = Phrases({"part": _phrases(top.named or top.add) if top else []})
        self._base = Phrases({"base": _phrases(base.named, base.prefer) if base else []})
        self._of_homes = any(map(is_generic, self._base.all))
        self._anchors: dict[tuple[object, ...], Anchor | None] = {}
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
        notions -= {x for x in notions & _SAID_OF_HOMES.keys() if _SAID_OF_HOMES[x].search(label)}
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
            if not is_bare(hit)
            or (self._is_neutral(label, hit.words) and not self._rest(label, hit.words).unknown)
            if not is_bare(hit) or not self._foreign(label, hit.words)
        ]
        if self.kind == "denominator":
            # "Total households with electricity" is a part, though its other phrase is longer.
            whole = {word for hit in hits if hit.role in ("named", "add") for word in hit.words}
            hits = [hit for hit in hits if hit.role != "others" or not whole.issuperset(hit.words)]
            hits.sort(key=lambda hit: hit.role != "others")
        hits.sort(key=is_bare)
        if hits and self._is_category and not self._is_a_lack and _is_negated(label, hits[0]):
            return hits[0]._replace(role="others")
        return hits[0] if hits else None

    def _is_just(self, text: str, *lists: Phrases) -> bool:
        """Whether a text says nothing beyond these phrases but a unit, a total or a year."""
        hits = [hit for phrases in lists for hit in phrases.hits(text)]
        left = rest(text, frozenset(word for hit in hits for word in hit.words))
        named = left.notions & (family("subject") | {"national"}) - {"actual"}
        named -= {"national"} if (base := self.words.denominator) and base.national else set()
        return not (left.parts or left.numbers or left.unknown or named)

    def _is_the_base(self, text: str) -> bool:
        """Whether the words after "as % of" are the indicator's denominator."""
        if self.money:
            return not self._part.best(text) and self._is_just(text, self._base, self._topic)
        # Everybody, babies included, is no base for a rate of adults.
        if self.words.ages and rest(text).notions == {"population", "total"}:
            return bool(rest(text).numbers or rest(text).unknown)
        if any(not is_bare(hit) for hit in self._base.hits(text)):
            return True
        named = rest(text).notions & family("subject") - _DIMENSIONS
        return named <= (UNIVERSES if self._of_homes else self._expected - UNIVERSES)

    def _is_of_another_base(self, label: str) -> bool:
        """Whether a label makes a figure a share of something else, such as GDP or villages."""
        bases = [one.base for one in quotients(label, money=self.money)] if self._base else []
        worded = {word for hit in self._printed.hits(label) for word in hit.words} | {*roots("%")}
        if bases and not any(set(roots(x)) <= worded or self._is_the_base(x) for x in bases):
            return True
        return self._of_homes and counts_places(label)

    def _spells_the_share(self, label: str) -> bool:
        """Whether a label sets the indicator's one sum of money over its other."""
        return any(
            any(not is_bare(hit) for hit in self._part.hits(part))
            and self._is_just(part, self._part)
            and self._is_the_base(base)
            and (not self._topic or self.names_topic(label))
            for part, base in quotients(label, money=True)
        )

    def _paraphrase(self, label: str) -> Hit | None:
        """The printed phrase, where a label has its notions in other words, or spells it out."""
        if self.money and self.kind == "printed" and self._spells_the_share(label):
            return Hit("named", roots(label))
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
                if not (one.issuperset(hit.words) or two.issuperset(hit.words) or is_bare(hit))
                and not (spare := rest(leaf, frozenset(hit.words))).unknown
                and not spare.notions & family("subject") - UNIVERSES
            ),
            None,
        )

    def _anchor_in_labels(self, datum: Datum) -> Anchor | None:
        found: list[Anchor] = []
        for axis in (datum.down, datum.across):
            hits = [Anchor(label, hit) for label in reversed(axis) if (hit := self._hit(label))]
            leaf = [one for one in hits[:1] if one.label == axis[-1]]
            # The innermost label speaks first, but "Total" leaves it to a category above it.
            telling = [
                one
                for one in hits
                if not (is_bare(one.hit) and "total" in rest(one.label).notions)
                and not (
                    leaf and one not in leaf and is_generic(one.hit) and self.kind == "denominator"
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
                    len(hit.words) > len(one.hit.words) or is_bare(one.hit) for one in found
                ):
                    found = [Anchor(leaf_label, hit)]
        if not found:
            found = [Anchor(x, hit) for x in datum.labels if (hit := self._paraphrase(x))][-1:]
        # A category on one side makes the figure that category's, whatever the other side says.
        found.sort(
            key=lambda one: (
                is_bare(one.hit) and one.hit.role == "named",
                one.hit.role in ("named", "add"),
                -len(one.hit.words),
            )
        )
        return found[0] if found else None

    def _anchor_in_caption(self, series: Series) -> Anchor | None:
        for line in series.subject:
            hit = self._roles.best(line) or self._paraphrase(line)
            if hit and hit.role in ("named", "add") and not is_bare(hit):
                allowed = frozenset() if is_generic(hit) else UNIVERSES
                foreign = self._foreign(line, hit.words) - allowed
                # "GDP per capita at current prices" is that, but "Employed population" is less.
                exact = len(hit.words) > 1 and allowed and not LIST.search(line)
                # What follows "in" only says where, as in "Nights in classified hotels".
                head = _CIRCUMSTANCE.split(line)[0]
                if allowed and set(hit.words) <= set(roots(head)):
                    foreign &= self._foreign(head, hit.words) | NARROWING
                if not (foreign & GROUPS_OF_PEOPLE if exact else foreign):
                    return Anchor(line, hit)
        return None

    def _anchor(self, datum: Datum, captioned: Anchor | None) -> Anchor | None:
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
            return None if is_generic(captioned.hit) and counted - sought else captioned
        if self.money and whole and not (series.data[0].down and series.of_accounts):
            # A council's one figure in a table of spending is its total spending.
            for line in series.subject:
                hit = self._split_between("Total", line)
                if hit and self._is_neutral(line, hit.words):
                    return Anchor(line, hit)
        if self.kind == "denominator" and not datum.down and series.data[-1].down:
            # The place's own row, above those of its categories.
            return Anchor("", Hit("named", roots("total")))
        return Anchor("", Hit("named", ())) if self.figure.ages else None
