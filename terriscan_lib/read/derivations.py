"""Working an indicator out from a place's figures: as printed, or by arithmetic on categories."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from terriscan_lib.model.indicators import FigureWords, Indicator, TableWords, Words
from terriscan_lib.model.numbers import DASHES
from terriscan_lib.model.offers import PRINTED
from terriscan_lib.read.anchors import UNIVERSES
from terriscan_lib.read.glossary import family
from terriscan_lib.read.selection import Selector, Sum
from terriscan_lib.read.series import Datum, Series, per
from terriscan_lib.read.wording import Hit, negations, rest, roots

_TO_KM2 = {
    r"km2?|كم2?": "",
    r"ha|hect\w+|هكتار": " / 100",
    r"m2": " / 1000000",
    r"acres?": " / 247.105",
    r"(?:sq|squar) (?:mi|mile)": " * 2.58999",
}
_TO_YEAR = {r"day|daily|jour|dia|diari|hari|ngay": " * 365"}
_MOST_OPERANDS = 40

Written = tuple[str, tuple[Datum, ...]]
"""An expression in which "{0}" stands for the first of these figures."""


class Derivation(NamedTuple):
    """An indicator's inputs, each as arithmetic over figures."""

    raw: dict[str, Written]
    year: int | None
    score: float
    additive: bool
    """Whether its figures are amounts, which can be summed over a city's statistical units."""
    notes: tuple[str, ...] = ()

    @property
    def data(self) -> list[Datum]:
        """Every figure that it uses."""
        return [datum for _, data in self.raw.values() for datum in data]


def words_of(entry: Indicator) -> TableWords:
    """How tables word an indicator. Without `tables`, its search terms and labels must serve."""
    if entry.tables:
        return entry.tables

    def listed(*texts: str) -> Words:
        return ({"en": ", ".join(text for text in texts if text) or entry.label},)

    terms = [term for language in entry.terms.values() for term in language]
    cited = {name: spec for name, spec in entry.raw.items() if not (spec.cell or spec.measure)}
    if len(entry.raw) == 1 or not cited:
        about = [spec.about for spec in cited.values()]
        return TableWords(printed=listed(*terms, *entry.labels.values(), *about))
    first, *others = (
        FigureWords(raw=name, named=listed(spec.about, *(() if n else terms)))
        for n, (name, spec) in enumerate(cited.items())
    )
    return TableWords(numerator=first, denominator=others[0] if others else None)


class Recipe:
    """How one indicator is had from tables: printed as it is, or from its categories.

    >>> from terriscan_lib.read import numbered_tables, series
    >>> from terriscan_lib.read.documents import open_document
    >>> entry = Indicator(
    ...     code="A-B1", name="sex_ratio", labels={"en": "Sex ratio"}, definition="Men to women.",
    ...     unit="men per 100 women", kind="ratio", bounds=(0, None),
    ...     formula="ratio", raw={"ratio": {"unit": "men per 100 women"}},
    ...     tables={"numerator": {"named": ["males"]}, "denominator": {"named": ["females"]}},
    ... )
    >>> document = open_document(b"City,Male,Female\\nTete,152,155\\n", "a.csv")
    >>> [table] = numbered_tables.tables(document)
    >>> [found] = Recipe(entry).derivations([series.of_area(table.areas(["Tete"])[0], 1, "")])
    >>> found.raw["ratio"][0], [datum.number for datum in found.data]
    ('100 * {0} / {1}', [152.0, 155.0])
    """

    def __init__(self, entry: Indicator) -> None:
        self.entry, self.words = entry, words_of(entry)
        words = self.words
        printed = FigureWords(named=words.printed) if words.printed else None
        top, base = words.numerator, words.denominator
        if printed and top and base and top.never == base.never:
            # A share of actual sums is not the share that was budgeted.
            printed = printed.replace(prefer=top.prefer, never=top.never)
        self._printed = printed and Selector(entry, words, printed, "printed")
        self._top = words.numerator and Selector(entry, words, words.numerator, "numerator")
        self._bottom = words.denominator and Selector(
            entry, words, words.denominator, "denominator"
        )
        self._own_name = next(iter(entry.raw)) if len(entry.raw) == 1 else PRINTED
        self._is_part = entry.unit == "%" and entry.bounds[1] == 100
        self.money = any("LCU" in spec.unit for spec in entry.raw.values())
        # Town and country, or men and women, leave no room for "other".
        self._is_binary = "remainder" not in words.others and not self.money

    def derivations(
        self, given: Sequence[Series], national: Sequence[Series] = ()
    ) -> list[Derivation]:
        """Every way to have the indicator from what a document gives for one place.

        `national` holds the country's figures, for an indicator that compares a place with them.
        """
        found = [one for series in given for one in self._as_printed(series)]
        top, bottom = self._top, self._bottom
        categories = [sums for series in given if top and (sums := top.found(series))]
        if not top or not categories:
            return found
        if bottom and bottom.figure.national:
            wholes = [one for series in national for one in top.totals(top.found(series))]
        else:
            wholes = [x for series in given if bottom for x in bottom.totals(bottom.found(series))]
        for sums in categories:
            numerators = list(top.totals(sums))
            if self.words.compound:
                found += self._growth(numerators)
                continue
            for numerator in numerators or self._complements(sums, wholes):
                # A dash or a blank may be nil, but a figure that is withheld is not.
                gaps = top.gaps(numerator)
                if not any(str(gap.figure.cell).strip(f" -{DASHES}") for gap in gaps):
                    said = [f"“{' / '.join(x.labels)}” is empty, and is left out." for x in gaps]
                    noted = replace(numerator, notes=(*numerator.notes, *said))
                    found += self._from_numerator(noted, sums, wholes)
        found = _totals_for_sums(found) if self.entry.kind == "count" else found
        return [one for one in found if len(one.data) <= _MOST_OPERANDS]

    def _as_printed(self, series: Series) -> Iterator[Derivation]:
        entry = self.entry
        for one in self._printed.found(series) if self._printed else ():
            datum = one.first
            if entry.kind == "count" and self._own_name != PRINTED:
                if datum.form == "amount":
                    yield self._amount(self._own_name, one)
                continue
            # "Households with electricity" may head a count, and a village's is under 100.
            if entry.unit == "%" and datum.form == "amount" and not (datum.number or 0) % 1:
                continue
            if datum.form == "percent" and "%" not in entry.unit and entry.ratio_factor != 100:
                continue
            if self._is_part and (datum.adds_up_to_100_over_places or datum.is_a_total_of_shares):
                continue
            text = _as_percent(one) if entry.unit == "%" else _unscaled(one)
            stated = next(filter(None, map(per, (*datum.labels[::-1], *series.context))), None)
            if stated and entry.ratio_factor > 1 and entry.unit != "%":
                text = _per_unit(entry, text, stated)
            raw = {self._own_name: (text, one.data)}
            yield Derivation(raw, datum.year, one.score + 0.5, False, one.notes)

    def _amount(self, name: str, one: Sum) -> Derivation:
        return Derivation({name: self._converted(name, one)}, one.first.year, one.score, True)

    def _converted(self, name: str, one: Sum) -> Written:
        """A sum in the unit of the input that it is."""
        unit = self.entry.raw[name].unit
        factors = _TO_KM2 if unit == "km²" else _TO_YEAR if unit.endswith("per year") else {}
        stated = (
            factor
            for text in (*one.first.labels[::-1], *one.first.series.context)
            for words, factor in factors.items()
            if re.search(rf"\b(?:{words})\b", " ".join(roots(text)))
        )
        factor = next(stated, "")
        return (one.written() + factor if factor else one.written().strip("()")), one.data

    def _complements(self, sums: list[Sum], wholes: list[Sum]) -> Iterator[Sum]:
        """The whole less its one other category, as the homes without a latrine are."""
        phrases = self._top.own.all if self._top and self._is_part else []
        for one in sums:
            if one.role != "others" or not phrases:
                continue
            only = (
                self._is_binary
                and not _is_share(one.first)
                and _other_categories(one, sums) == [one]
            )
            if only or _is_opposite(one.anchor, phrases):
                lesser = replace(one, role="opposite", score=one.score - 0.4)
                if _is_share(one.first):
                    yield lesser
                elif whole := self._whole_for(one, [], wholes):
                    yield replace(lesser, plus=whole.plus, minus=one.plus, role="remainder")

    def _from_numerator(self, top: Sum, sums: list[Sum], wholes: list[Sum]) -> Iterator[Derivation]:
        entry, datum, below = self.entry, top.first, self.words.denominator
        name = (self.words.numerator and self.words.numerator.raw) or self._own_name
        # Some inputs are themselves quotients, such as earnings per month.
        quotients = self.money and " per " in entry.raw[name].unit
        counted = datum.form == "amount" or (quotients and datum.form == "mean")
        whole = self._whole_for(top, sums, wholes) if below and counted else None
        # Percentages may stand unmarked in a column that begins with a count.
        shares = self._is_part and any(map(_is_share, top.plus))
        if whole and shares and whole.value > 101 and not whole.value % 1:
            whole = None
        if self.money and shares:
            # Without its 100, a percentage beside a sum of money is more often of the budget.
            shares = any(x.value == 100 and x.first.in_line_with(datum) for x in wholes)
        if below and whole and top.role != "opposite":
            top = _without_nested(top, sums, whole)
            if below.raw:
                raw = {
                    name: self._converted(name, top),
                    below.raw: self._converted(below.raw, whole),
                }
            else:
                factor = f"{entry.ratio_factor} * " if entry.ratio_factor != 1 else ""
                text = f"{factor}{top.written()} / {whole.written(len(top.data))}"
                raw = {name: (text, (*top.data, *whole.data))}
            score = (top.score + min(whole.score, top.score)) / 2
            score -= 0 if whole.first.series is datum.series else 0.3
            yield Derivation(raw, datum.year, score, not quotients, top.notes)
        elif not below and entry.raw[name].unit != "%":
            stated = next(filter(None, map(per, (*datum.labels[::-1], *datum.series.subject))), 0)
            if counted:
                yield self._amount(name, top)
            elif stated and entry.ratio_factor > 1 and self._own_name == PRINTED:
                raw = {PRINTED: (_per_unit(entry, _unscaled(top), stated), top.data)}
                yield Derivation(raw, datum.year, top.score - 0.1, False)
        elif shares and not top.minus and not self._is_misread(top):
            text = f"100 - {_as_percent(top)}" if top.role == "opposite" else _as_percent(top)
            score = top.score + (0.1 if datum.form == "percent" else -0.5)
            yield Derivation(
                {self._own_name: (text, top.data)}, datum.year, score, False, top.notes
            )

    def _is_misread(self, top: Sum) -> bool:
        """Whether a percentage is the place's share of a larger area's total, or a rate of its own.

        The column "Female" of a table of unemployment rates is no share of women.
        """
        datum = top.first
        rated = any("rate" in rest(text).notions for text in (*datum.labels, *datum.series.subject))
        return (
            rated and self.entry.kind == "share" and bool(rest(top.anchor).parts - {"non"})
        ) or (datum.adds_up_to_100_over_places)

    def _whole_for(self, top: Sum, sums: list[Sum], wholes: list[Sum]) -> Sum | None:
        """The denominator that goes with a numerator: a total, or else all the categories."""
        datum, series = top.first, top.first.series
        national = bool(self._bottom and self._bottom.figure.national)

        def fits(whole: Sum) -> bool:
            other = whole.first
            if other.form != datum.form or whole.value <= 0 or other.year != datum.year:
                return False
            if {one.figure for one in whole.data} == {one.figure for one in top.data}:
                return False
            if self._is_part and whole.value < top.value:
                return False
            # Everybody, babies included, is no denominator for a rate of adults.
            everybody = not whole.bare and rest(whole.anchor).is_only("population", "total")
            if self.words.ages and everybody and not other.series.by_age:
                return False
            if national:
                return other.series.table == series.table
            if other.series is series:
                return other.in_line_with(datum) or not whole.bare
            tabled = series.table and other.series.table and datum.year
            return bool(tabled) and len(self.entry.raw) > 1 and (self.money or not whole.bare)

        beside = _other_categories(top, sums)
        all_known = top.value + sum(x.value for x in beside)

        def merit(whole: Sum) -> tuple[object, ...]:
            other = whole.first
            near, lined = other.series is series, other.in_line_with(datum)
            adds_up = abs(whole.value - all_known) <= 0.005 * all_known
            apart = abs(series.position.get(other, 0) - series.position[datum])
            topical = self._bottom and not self._is_part and self._bottom.names_topic(whole.anchor)
            headed = whole.heading[:1] == top.heading[:1] or bool(topical)
            return (
                lined,
                near,
                adds_up and self._is_part,
                headed,
                whole.role == "named",
                whole.bare,
                round(whole.score, 1),
                whole.value if self._is_part and not whole.bare else 0,
                -apart,
            )

        if fitting := list(filter(fits, wholes)):
            if self.money and self._is_part:
                # The total of a table of the council's own revenue is not its total revenue.
                best = max(one.score for one in fitting)
                most = max(one.value for one in fitting if one.score > best - 0.75)
                fitting = [one for one in fitting if 0.7 * most <= one.value <= most]
            return max(fitting, key=merit)
        if not self._is_part or not series.table:
            return None
        if len(beside) == 1 and self._is_binary:
            return Sum((*top.plus, *beside[0].plus), "add", top.score - 0.4)
        return _all_categories(top, sums, totals=not self.money)

    def _growth(self, numerators: list[Sum]) -> Iterator[Derivation]:
        ranked = sorted(numerators, key=lambda one: one.score)
        dated = {x.first.year: x for x in ranked if x.first.year and x.first.form == "amount"}
        years = sorted(dated)[-2:]
        # Figures that are a year or two apart are estimates, and not censuses.
        if len(years) == 2 and (span := years[1] - years[0]) > 3:
            early, late = dated[years[0]], dated[years[1]]
            ratio = f"{late.written()} / {early.written(len(late.data))}"
            text = f"100 * (({ratio}) ** (1 / {span}) - 1)"
            raw = {self._own_name: (text, (*late.data, *early.data))}
            yield Derivation(raw, years[1], min(late.score, early.score), True)


def _totals_for_sums(found: list[Derivation]) -> list[Derivation]:
    """With the printed total in place of a sum of its parts, which may lack a small third part."""

    def stands_for(total: Derivation, summed: Derivation) -> bool:
        [whole, *more], parts = total.data, summed.data
        if more or len(parts) < 2 or summed.year not in (total.year, None):
            return False
        amount = sum(one.number or 0 for one in parts)
        return whole.in_line_with(parts[0]) and abs((whole.number or 0) - amount) <= 0.02 * amount

    # Parts that add up to a figure show that it is the total, however plain its label.
    return [
        one._replace(score=max(x.score for x in found if x is one or stands_for(one, x)))
        for one in found
        if not any(stands_for(total, one) for total in found)
    ]


def _other_categories(top: Sum, sums: list[Sum]) -> list[Sum]:
    return [
        x
        for x in sums
        if x.role == "others" and x.first.in_line_with(top.first)
        if (x.first.year, x.first.form) == (top.first.year, top.first.form)
    ]


def _without_nested(top: Sum, sums: list[Sum], whole: Sum) -> Sum:
    """The sum without a category that the total shows to be a part of another among them."""
    excess = top.value + sum(x.value for x in _other_categories(top, sums)) - whole.value
    for datum in top.plus if len(top.plus) > 1 and excess > 2 else ():
        if abs((datum.number or 0) * datum.scale - excess) <= 2:
            return replace(top, plus=tuple(one for one in top.plus if one is not datum))
    return top


def _all_categories(top: Sum, sums: list[Sum], *, totals: bool) -> Sum | None:
    """A breakdown's total under an unknown name, or its sum if most of its categories are known."""
    datum = top.first
    if top.anchor not in datum.labels:
        return None
    at = datum.labels.index(top.anchor)

    def around(one: Datum) -> object:
        return one.labels[:at], one.labels[at + 1 :], one.form

    siblings = [
        one
        for one in datum.series.data
        if around(one) == around(datum) and one.in_line_with(datum) and one.number is not None
    ]
    *parts, most = sorted(siblings, key=lambda one: one.number or 0) or [datum]
    made_up = abs(sum(one.number or 0 for one in parts) - (most.number or 0)) < 1
    if totals and len(parts) > 1 and made_up and most not in top.plus:
        return Sum((most,), "named", top.score - 0.3)
    roles = {one: found.role for found in sums for one in found.plus if one in siblings}
    if (
        "others" in roles.values()
        and 3 * len(roles) >= 2 * len(siblings)
        and set(top.plus) <= set(roles)
    ):
        return Sum(tuple(siblings), "add", top.score - 0.4)
    return None


def _is_opposite(label: str, phrases: Iterable[Hit]) -> bool:
    """Whether a label is the very opposite of a phrase, as "illiterate" and "no toilet" are."""
    plain = negations() | set(roots("with avec con com"))
    general = family("measure", "whole", "key") | UNIVERSES | {"age", "over"}
    plain |= {x for word in label.split() if rest(word).notions & general for x in roots(word)}

    def core(words: Iterable[str]) -> list[str]:
        return [word for word in words if word not in plain and not word.isdecimal()]

    mine, negated = core(roots(label)), bool(negations() & set(roots(label)))
    for hit in phrases:
        theirs = core(hit.words)
        if mine and mine == theirs and negated != bool(negations() & set(hit.words)):
            return True
        if "illiteracy" in rest(label).notions and "literacy" in hit.notions:
            return True
        if len(mine) == len(theirs) == 1 and any(
            prefix + mine[0] == theirs[0] or prefix + theirs[0] == mine[0]
            for prefix in ("il", "un", "an", "in", "des")
        ):
            return True
    return False


def _is_share(datum: Datum) -> bool:
    """Whether a figure is a percentage, by its labels or because no count has decimals."""
    number = datum.number or 0
    texts = (*datum.labels, *datum.series.subject)
    rate = datum.form == "mean" and any("rate" in rest(text).notions for text in texts)
    unmarked = datum.form == "amount" and datum.scale == 1 and number % 1 and datum.series.table
    # Beside 250.4, a figure of 8.2 is in thousands.
    unmarked = unmarked and not any(
        (one.number or 0) > 100 and (one.number or 0) % 1 and one.form == "amount"
        for one in datum.series.data
        if len(one.across) == len(datum.across) and one.across[:-1] == datum.across[:-1]
    )
    return number <= 100 and (datum.form == "percent" or rate or bool(unmarked))


def _per_unit(entry: Indicator, text: str, stated: int) -> str:
    """A rate that is printed for `stated` people, for as many as the indicator's unit has."""
    return text if stated == entry.ratio_factor else f"{text} * {entry.ratio_factor / stated:g}"


def _unscaled(one: Sum) -> str:
    """A quotient, without the scale that its table's caption gives to the counts beside it."""
    scale = one.first.scale
    return f"{one.written()} / {scale}" if scale > 1 else one.written()


def _as_percent(one: Sum) -> str:
    """A share in percent, where its whole column may be in fractions of 1."""
    datum = one.first
    texts = (*datum.labels, *datum.series.subject, datum.figure.scale_and_unit()[1])
    marked = re.search(r"(?i)%|p(?:er|our|or) ?[cs]ent?", " ".join(texts))
    return f"100 * {one.written()}" if not marked and datum.is_in_fractions else _unscaled(one)
