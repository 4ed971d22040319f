"""A join that a person or a model has written, worked out for each city with every figure checked.

Nothing here needs a study or writes to one, so the workbench can call it on each edit.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from terriscan_lib.gates import candidates, citing
from terriscan_lib.model import formulas
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import item_of
from terriscan_lib.model.indicators import PRINTED, Indicator, within
from terriscan_lib.model.offers import Arithmetic, Join, Offer
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.sources import Source
from terriscan_lib.read import expressions, joins, numbered_tables, picking, series
from terriscan_lib.read.areas import Area, subject_of
from terriscan_lib.read.documents import Document
from terriscan_lib.read.expressions import Operand
from terriscan_lib.read.joins import Match
from terriscan_lib.read.notation import years
from terriscan_lib.read.numbered_tables import NumberedTable
from terriscan_lib.read.place_names import PlaceName, countries_named


@dataclass(frozen=True)
class Joined:
    """What a join gives for one city: an offer, or else the problem."""

    city: City
    matches: list[Match]
    """Its row, or each of its units' rows. Those of a second table follow, if they are unclear."""
    offer: Offer | None = None
    problem: str = ""

    @property
    def status(self) -> str:
        """ "clear", or else "ambiguous" or "unmatched"."""
        found = {match.status for match in self.matches}
        return next(one for one in ("ambiguous", "unmatched", "clear") if one in found)


class _Figure(NamedTuple):
    """An operand's figure for one unit of a city."""

    quote: Quote
    is_amount: bool
    """It is no percentage, mean or rate, so it may be added to another unit's."""
    doubts: tuple[str, ...]


_Figures = dict[Operand, list[_Figure]]
_Formula = tuple[str, dict[str, Operand]]


def title_of(source: Source) -> str:
    """The words that may say that a whole document is about one city."""
    return f"{source.product} {source.producer}".strip()


def is_named(document: Document, source: Source, city: City) -> bool:
    """Whether a document of the city's country has its name, hidden or not, or is all about it."""
    place = PlaceName(city.spellings)
    return source.country in (None, city.country) and (
        any(map(place.in_folded, document.words))
        or subject_of(document, place, title_of(source)) is not None
        or bool(document.unhidden and any(map(place.in_folded, document.unhidden.words)))
    )


def _is_quotient(formula: _Formula) -> bool:
    """Whether the result stays the same when every operand doubles."""
    text, operands = formula
    try:
        once, twice = (
            formulas.evaluate(
                text, {name: times * (n + 2) ** 0.5 for n, name in enumerate(operands)}
            )
            for times in (1, 2)
        )
    except ArithmeticError:
        return False
    return formulas.agree(once, twice)


class _Reader:
    """Reads one join's figures from its tables."""

    def __init__(self, document: Document, source: Source, join: Join) -> None:
        self.document, self.source, self.join = document, source, join
        self.table = numbered_tables.table_numbered(document, join.table)
        labels = self.table.labels
        self.formulas = {raw: expressions.parse(text, labels) for raw, text in join.values.items()}
        self.tables = {
            operand: self._table_called(operand.table)
            for _, operands in self.formulas.values()
            for operand in operands.values()
        }

    def _table_called(self, name: str) -> NumberedTable:
        if number := re.fullmatch(r"[Tt]([0-9]+)", name):
            return numbered_tables.table_numbered(self.document, int(number[1]))
        return joins.table_chosen(self.document, sheet=name) if name else self.table

    def filters(self, table: NumberedTable) -> dict[str, str]:
        """The join's filters, without those whose column is only in another of its tables."""
        return {
            column: text
            for column, text in self.join.where.items()
            if table.has_column(column)
            or not any(t.has_column(column) for t in self.tables.values())
        }

    def _figure(self, match: Match, operand: Operand) -> _Figure:
        area, table, source = match.area, self.tables[operand], self.source
        assert area
        own_year = any(years(text) for _, text in operand.where)
        where = self.filters(table) | dict(operand.where)
        figure = picking.pick(
            area, operand.label, where=where, year=None if own_year else self.join.year
        )
        dated = next(entry.years for entry in area.entries if entry.figure is figure)
        data = series.of_area(area, table.number, source.product, source.year).data
        datum = next((one for one in data if one.figure is figure), None)
        year = self.join.year or (datum.year if datum else None)
        year = max(dated) if dated and year not in dated else year
        quote, verdict = picking.quote(area, figure, source, year)
        if year and not verdict.year:
            quote, verdict = citing.dated(self.document, quote, year)
        if verdict.outcome == "refuted":
            raise BadInput(f"At {quote.excerpt.locator}: {' '.join(verdict.reasons)}")
        doubts = (*verdict.reasons, *citing.scan_doubts(self.document, [quote]))
        is_amount = not datum or datum.form == "amount"
        return _Figure(quote.replace(statistical_unit=match.unit), is_amount, doubts)

    def figures(self, matches: Mapping[NumberedTable, list[Match]]) -> _Figures:
        """Each operand's figures for one city. Raises BadInput to say why it has none."""
        shapes = {tuple(match.unit for match in own) for own in matches.values()}
        ranks = {own[0].area.rank for own in matches.values() if own[0].area} - {None}
        if len(shapes) > 1 or len(ranks) > 1:
            raise BadInput("The tables do not give it as the same kind of area.")
        found = {
            operand: [self._figure(match, operand) for match in matches[table]]
            for operand, table in self.tables.items()
        }
        year = max(one.quote.year or 0 for own in found.values() for one in own)
        if self.join.year not in (None, year):
            raise BadInput(f"The figures are of {year}, not {self.join.year}.")
        return found


def _narrowed(match: Match, where: Mapping[str, str]) -> Match:
    """The match, with its namesakes told apart where just one of them meets the filters."""
    areas = [area for area in (match.area, *match.alternatives) if area]
    rivals = [one for one in areas if (one.tier, one.rank) == (areas[0].tier, areas[0].rank)]
    fitting = [area for area in rivals if picking.meets(area, where)]
    if len(rivals) < 2 or len(fitting) != 1 or fitting[0] is match.area:
        return match
    rest = tuple(area for area in areas if area is not fitting[0])
    return replace(match, area=fitting[0], alternatives=rest, why="by --where")


def _unclear(match: Match) -> str:
    who = f"{match.unit}: " if match.unit else ""
    return f"{who}{match.why[:1].upper()}{match.why[1:]}."


def _raw_names(entry: Indicator, reader: _Reader, found: Sequence[_Figures]) -> dict[str, str]:
    """The raw value that each of the join's expressions gives."""
    cited, given = candidates.cited_raws(entry), list(reader.formulas)
    own = cited[0] if cited == [entry.formula] else PRINTED
    inputs = ", ".join(f"{name}=… ({entry.raw[name].about})" for name in cited)
    how = f"Give --value {PRINTED}=… for {entry.name} itself, or its inputs: {inputs}."
    if given == [PRINTED] or set(given) <= set(cited):
        return {name: own if name == PRINTED else name for name in given}
    if given != [""]:
        raise BadInput(how)
    figures = [one for city in found for same in city.values() for one in same]
    amounts = all(one.is_amount for one in figures) and not _is_quotient(reader.formulas[""])
    whole = all(one.quote.value % 1 == 0 for one in figures)
    if len(entry.raw) == 1 or not (amounts and figures):
        return {"": own}
    if len(cited) == 1:
        # A count has no decimals, though money and tonnes do.
        counted = re.fullmatch("[a-z]+", entry.raw[cited[0]].unit)
        return {"": cited[0] if whole or not counted else PRINTED}
    if whole:
        raise BadInput(f"The figures look like counts, and {entry.name} is in {entry.unit}. {how}")
    return {"": PRINTED}


def _offer(
    reader: _Reader, entry: Indicator, names: Mapping[str, str], joined: Joined, found: _Figures
) -> Offer:
    """One city's figures as an offer. Raises BadInput if they give no value."""
    raw = {}
    for key, (text, operands) in reader.formulas.items():
        own = [one for operand in operands.values() for one in found[operand]]
        is_ratio = names[key] in (PRINTED, entry.formula) and entry.kind != "count"
        summable = all(one.is_amount for one in own) and (
            _is_quotient((text, operands)) or not is_ratio
        )
        if len(own) > len(operands) and not summable:
            raise BadInput("Its units' ratios cannot be summed. Give the counts behind them.")
        quotes = {name: tuple(one.quote for one in found[term]) for name, term in operands.items()}
        raw[names[key]] = Arithmetic(expression=text, operands=quotes)
        try:
            _ = raw[names[key]].value
        except ArithmeticError as error:
            raise BadInput(f"{error}.") from None
    figures = [one for same in found.values() for one in same]
    area = joined.matches[0].area
    return Offer(
        city=joined.city.code,
        indicator=entry.code,
        year=max(one.quote.year or 0 for one in figures) or None,
        tier=reader.join.tier or (area and area.tier) or joined.city.tier,
        raw=raw,
        table=reader.table.number,
        doubts=tuple(dict.fromkeys(doubt for one in figures for doubt in one.doubts)),
    )


def _in_its_country(area: Area, city: City) -> bool:
    return any(city.country in countries_named(label) for label in area.parents)


def _without_namesakes_abroad(joined: list[Joined]) -> list[Joined]:
    """Set aside the cities of other countries than most of those found, unless the row names it."""
    counts = Counter(one.city.country for one in joined if one.offer)
    doubt = "The table may be of another country. Give --country, or name the city with --city."
    return [
        replace(one, offer=None, problem=doubt)
        if one.offer
        and 3 * counts[one.city.country] <= 2 * counts.total()
        and not any(m.area and _in_its_country(m.area, m.city) for m in one.matches)
        else one
        for one in joined
    ]


def _without_wrong_column(entry: Indicator, joined: list[Joined]) -> list[Joined]:
    """Set every offer aside if most are impossible, since the others then fit only by chance."""
    values = [
        arithmetic.value
        for one in joined
        for name, arithmetic in (one.offer.raw.items() if one.offer else ())
        if name in (PRINTED, entry.formula)
    ]
    wrong = [value for value in values if not within(value, entry.bounds)]
    if len(values) < 2 or 2 * len(wrong) < len(values):
        return joined
    problem = (
        f"The expression gives values such as {wrong[0]:g} {entry.unit}, which are outside the "
        f"physical bounds {entry.bounds}."
    )
    return [replace(one, offer=None, problem=problem) if one.offer else one for one in joined]


def together(by_year: Mapping[int | None, list[Joined]]) -> tuple[list[Joined], list[str]]:
    """One join's results for several years as one for each city, and why any year is left out.

    A city's offer is that of its latest year, and has the others beside it.
    """
    joined, gaps = [], []
    for own in zip(*by_year.values(), strict=True):
        items = [item_of(one.offer.quotes) if one.offer else "" for one in own]
        doubt = "The table does not say which year these figures are for. Give one --year."
        results = [
            replace(one, offer=None, problem=doubt) if item and items.count(item) > 1 else one
            for one, item in zip(own, items, strict=True)
        ]
        if not (offers := [one.offer for one in results if one.offer]):
            joined.append(results[-1])
            continue
        whole = offers[-1].replace(other_years=offers[:-1]) if offers[1:] else offers[0]
        joined.append(replace(next(one for one in results if one.offer), offer=whole))
        gaps += [
            f"{one.city.code}, {year}: {one.problem}"
            for year, one in zip(by_year, results, strict=True)
            if not one.offer
        ]
    return joined, gaps


def preview(
    document: Document,
    source: Source,
    entry: Indicator,
    cities: Sequence[City],
    join: Join,
    *,
    sizes: Mapping[str, float] | None = None,
    settled: Mapping[str, str] | None = None,
    only: Collection[str] = (),
) -> list[Joined]:
    """Work out a join for each city, and check every figure in its document.

    Args:
        document: From `open_document`.
        source: The document's entry in the register. Cities of another country are left out.
        entry: The indicator that the join fills.
        cities: The whole panel, since a city's neighbours tell it from its namesakes.
        join: The table, the expressions and the filters.
        sizes: Roughly how many people each city has, by its code.
        settled: A person's choices among namesakes, as `joins.join` takes them.
        only: The codes of the cities that are wanted. By default, all.

    Raises:
        BadInput: An expression is not arithmetic, or names a table or an input that is not there.
    """
    reader = _Reader(document, source, join)
    cities = [city for city in cities if source.country in (None, city.country)]
    matches: dict[str, dict[NumberedTable, list[Match]]] = {city.code: {} for city in cities}
    for table in dict.fromkeys(reader.tables.values()):
        for match in joins.join(
            table, cities, tier=join.tier, sizes=sizes, settled=settled, title=title_of(source)
        ):
            narrowed = _narrowed(match, reader.filters(table))
            matches[match.city.code].setdefault(table, []).append(narrowed)
    joined: dict[str, Joined] = {}
    found: dict[str, _Figures] = {}
    for city in (city for city in cities if not only or city.code in only):
        first, *others = matches[city.code].values()
        shown = [*first, *(match for own in others for match in own if not match.area)]
        problem = " ".join(dict.fromkeys(_unclear(match) for match in shown if not match.area))
        try:
            found |= {} if problem else {city.code: reader.figures(matches[city.code])}
        except BadInput as error:
            problem = str(error)
        joined[city.code] = Joined(city, shown, problem=problem)
    names = _raw_names(entry, reader, list(found.values()))
    for code, figures in found.items():
        try:
            offer = _offer(reader, entry, names, joined[code], figures)
        except BadInput as error:
            joined[code] = replace(joined[code], problem=str(error))
        else:
            joined[code] = replace(joined[code], offer=offer)
    results = _without_wrong_column(entry, list(joined.values()))
    return results if only else _without_namesakes_abroad(results)
