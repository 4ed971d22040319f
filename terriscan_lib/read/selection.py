"""Selecting, from a place's figures, those that the registry's words name.

A figure counts when one of its labels, its anchor, holds a phrase, and its other labels leave it
whole. Where they break it down, the total is taken. So the row "Electricity" is read under "Total",
and not under "Owned" or "Rural".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from terriscan_lib.read.anchors import (
    GROUPS_OF_PEOPLE,
    NARROWING,
    UNIVERSES,
    Anchor,
    AnchorFinder,
    is_bare,
    is_generic,
    part_year,
)
from terriscan_lib.read.series import Datum, Series
from terriscan_lib.read.wording import (
    BEFORE_DECEMBER,
    LIST,
    Ages,
    Hit,
    Phrases,
    rest,
    tile,
)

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


class Selector(AnchorFinder):
    """Finds one figure of an indicator: its printed value, its numerator or its denominator."""

    # Whether its other labels make it another figure

    def _is_ruled_out(self, datum: Datum, anchor: Anchor) -> bool:
        def vetoes(text: str) -> bool:
            hit = anchor.hit
            own = set(hit.words if hit.in_order and hit.parts <= {"non"} else ())
            return any(x.in_order and not own >= set(x.words) for x in self._never.hits(text))

        series = datum.series
        if any(map(vetoes, datum.labels)):
            return True
        said = (*datum.labels, anchor.label) if series.table else ()
        if any(map(self._is_of_another_base, said)):
            return True
        if not series.table and self.kind == "numerator" and not self.words.denominator:
            return any(map(vetoes, series.context))
        if not any(map(vetoes, series.subject if self._of_everybody else series.context)):
            return False
        # A table of own revenue alone gives a tax, though not the total that it is a share of.
        if self.money and self.kind == "numerator" and self.words.denominator:
            return any(part_year().best(text) for text in series.context)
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
        head_count = self._of_everybody and (is_generic(hit) or self.kind != "printed")
        return (
            "same" if ages == (0, None) or (ages[0] <= 18 and adult and not head_count) else "other"
        )

    def _scored(self, data: list[Datum], anchor: Anchor, parts: set[str]) -> Sum | None:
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
        return Sum(tuple(data), hit.role, score, label, heading, (), is_bare(hit), tuple(notes[:1]))

    def _misfit(self, datum: Datum, anchor: Anchor, beside: list[str]) -> float | None:
        """What the words cost that the indicator does not explain. None if they are too many."""
        series, (label, hit) = datum.series, anchor
        words, own = hit.words, label in datum.labels
        exact = not self._is_category and hit.role in ("named", "add")
        head_count = self._of_everybody and (
            is_generic(hit) or hit.parts or (not words and self.figure.ages)
        )
        tolerated = frozenset() if head_count else UNIVERSES
        left, foreign = self._rest(label, words), self._foreign(label, words) - tolerated
        unknown = len(left.unknown) if own else 0
        room = (1 if head_count or len(words) < 2 else len(words) + 1) + (0 if series.table else 1)
        numbered = head_count and own and left.numbers and not left.ages(by_age=series.by_age)
        # A long phrase says enough, whatever the label goes on to explain.
        differs = foreign & NARROWING if len(words) > 2 and hit.in_order else foreign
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
            if (narrowed or rest(line).notions & GROUPS_OF_PEOPLE) and not LIST.search(line):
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

    def _wholes(self, group: list[Datum], anchor: Anchor) -> list[tuple[list[Datum], set[str]]]:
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

    def _is_on_topic(self, datum: Datum, anchor: Anchor) -> bool:
        if not self._topic or self.kind == "printed":
            return True
        if self.kind == "denominator" and not (self.money and is_bare(anchor.hit)):
            return True
        series, words = datum.series, anchor.hit.words
        # "Assets" may be anything, but "Capital expenditure" and "IGF" are what they say.
        telling = not is_bare(anchor.hit) and (len(words) > 1 or len("".join(words)) < 4)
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
        known = {hit.words for hit in hits if hit and not is_bare(hit)}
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
        groups: dict[tuple[Anchor, object], list[Datum]] = defaultdict(list)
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
