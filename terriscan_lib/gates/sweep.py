"""The sweep: all that one document offers for the panel's cells, with every figure checked.

Each table is joined to the cities, and the registry's words say which of its figures make which
indicator. A cell is better left with no offer than given a wrong one to read.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from terriscan_lib.gates.places import (
    Place,
    in_sentences,
    in_tables,
    national_figures,
    national_labels,
)
from terriscan_lib.model import formulas
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import Indicator, within
from terriscan_lib.model.offers import PRINTED, Arithmetic, Offer
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.records import Tier
from terriscan_lib.model.sources import Source
from terriscan_lib.read import numbered_tables, picking, series
from terriscan_lib.read.derivations import Derivation, Recipe
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import sense
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.series import Datum, Series
from terriscan_lib.read.sheets import column_letters

MOST_OFFERS = 3
"""For one cell from one document."""
# A later year comes first only among offers whose labels fit about as well as the best.
_ABOUT_AS_GOOD = 0.75
# A count of people that scores no more than this must be close to the known size.
_SURE = 1.5
_LARGEST = 40_000_000
_YEAR = re.compile(r"\b\d{4}\b")
_TIER_SCORE = {"city": 0.0, "district": -1.0, "province": -2.0, "national": -3.0}


def unsearched(document: Document) -> list[str]:
    """What could not be searched in a document, so that silence is never taken for an absence."""
    said = [str(flaw) for flaw in document.flaws]
    contents = (document.content(part) for part in range(len(document.parts)))
    # A web page or a text may well have no figure. A file of data always has.
    prose = document.kind in ("html", "text") and document.language
    if not (said or prose or any(one.tables or one.sentence_figures for one in contents)):
        said.append("has no table or sentence with a figure that could be read")
    labels = [
        text
        for table in ([] if said else numbered_tables.tables(document))
        for _, piece in table.pieces[:1]
        for text in (*piece.caption, *piece.figure_headers, *_sample(piece.rows_by_label.values()))
    ]
    if labels and not document.language and not any(series.names_a_subject(x) for x in labels):
        said.append("has tables whose headers name nothing that is known in the languages searched")
    return said


def _sample(columns: Iterable[Iterable[str]]) -> Iterator[str]:
    for labels in columns:
        yield from (label for label, _ in zip(labels, range(200), strict=False))


def _summed(by_unit: list[list[Derivation]]) -> Iterator[list[Derivation]]:
    """The derivations that every statistical unit of a city has alike, from amounts."""

    def shape(one: Derivation) -> object:
        labels = [(datum.series.table, datum.across) for datum in one.data]
        return [(name, text) for name, (text, _) in one.raw.items()], one.year, labels

    for first in by_unit[0]:
        alike = [
            next((one for one in own if shape(one) == shape(first)), None) for own in by_unit[1:]
        ]
        if all(alike) and (first.additive or not alike):
            yield [first, *filter(None, alike)]


def _is_miscounted(entry: Indicator, name: str, value: float) -> bool:
    """Whether a count of things has decimals, or an amount that is never nil is nil."""
    unit = entry.raw[name].unit
    counted = unit.isalpha() and unit.islower() and unit not in ("days", "index", "ratio")
    return (counted and abs(value - round(value)) > 0.01) or (not value and entry.band[0] != 0)


def _is_plausible(entry: Indicator, parts: list[Derivation], size: float | None) -> bool:
    values = {}
    for name, (text, data) in parts[0].raw.items():
        columns = zip(*(part.raw[name][1] for part in parts), strict=True)
        sums = [sum((datum.number or 0) * datum.scale for datum in same) for same in columns]
        names = [f"x{n}" for n in range(len(data))]
        try:
            values[name] = formulas.evaluate(
                text.format(*names), dict(zip(names, sums, strict=True))
            )
        except (ArithmeticError, ValueError):
            return False
    return is_plausible(entry, values, size, parts[0].year, sure=parts[0].score > _SURE)


def is_plausible(
    entry: Indicator, raw: Mapping[str, float], size: float | None, year: int | None, *, sure: bool
) -> bool:
    """Whether raw values give a value within the bounds, near the band, and fit for a city's size.

    A count whose labels are not `sure` to fit must be closer to that size.
    """
    values = dict(raw)
    if any(name != PRINTED and _is_miscounted(entry, name, values[name]) for name in values):
        return False
    try:
        awaited = [name for name in formulas.names(entry.formula) if name not in values]
        if PRINTED not in values and awaited:
            if not size or any(entry.raw[name].unit != "people" for name in awaited):
                # Nor may it be too much for the very largest of cities.
                most = formulas.evaluate(entry.formula, dict.fromkeys(awaited, _LARGEST) | values)
                of_people = all(entry.raw[name].unit == "people" for name in awaited)
                return min(values.values()) >= 0 and (
                    not of_people or within(most, (None, entry.band[1]))
                )
            values |= dict.fromkeys(awaited, size)
        value = values[PRINTED] if PRINTED in values else formulas.evaluate(entry.formula, values)
    except (ArithmeticError, ValueError):
        return False
    low, high = entry.band
    strict = low is None or low < 0 or entry.kind == "count"
    near = (low if strict else (low or 0) / 3, high and high * 1.5)
    if size and entry.kind == "count" and entry.unit in ("people", "households"):
        # Cities grow fast, so an old census may have counted far fewer.
        age = max(0, date.today().year - 10 - (year or date.today().year))
        # A gazetteer may give only the seat of a canton, and that as it was long ago.
        fewer, more = (4, 10) if sure else (1.5, 1.5)
        near = (size / fewer / (1 if entry.unit == "people" else 10) / 1.05**age, size * more)
    return within(value, entry.bounds) and within(value, near)


def _from_censuses(found: list[list[Derivation]]) -> list[list[Derivation]]:
    """Without the estimates: figures that are called so, or that come year after year."""

    def says(one: Derivation, notion: str) -> bool:
        datum = one.data[0]
        texts = (*datum.labels, *(() if notion == "census" else datum.series.subject))
        return any(notion in sense(text).notions for text in texts)

    dated = {(parts[0].data[0].series, parts[0].year) for parts in found}

    def yearly(one: Derivation) -> bool:
        given, year = one.data[0].series, one.year or 0
        return (given, year - 1) in dated or (given, year + 1) in dated

    return [
        p for p in found if says(p[0], "census") or not (says(p[0], "estimate") or yearly(p[0]))
    ]


def _of_whole_council(found: list[list[Derivation]]) -> list[list[Derivation]]:
    """Without the accounts of single departments, which a budget sets out just like the whole."""

    def amount(parts: list[Derivation]) -> float:
        return max((datum.number or 0) * datum.scale for datum in parts[0].data)

    best = max((parts[0].score for parts in found), default=0)
    amounts = [amount(parts) for parts in found if parts[0].score >= best - _ABOUT_AS_GOOD]
    kept = [parts for parts in found if amount(parts) > 0.4 * max(amounts)]
    printed = [p for p in found if not p[0].additive and amount(p) and p not in kept]
    return [*sorted(kept, key=amount, reverse=True), *printed]


def _operand_names(data: Sequence[Datum]) -> dict[object, str]:
    """A name for each figure that `table cite` would take: its column, or else its cell."""
    figures = list(dict.fromkeys(datum.figure for datum in data))
    cells = [figure for figure in figures if isinstance(figure, TableFigure)]
    if len(cells) < len(figures):
        return {figure: column_letters(n) for n, figure in enumerate(figures)}
    one_row = len({figure.row for figure in cells}) == 1
    names = [f"{column_letters(f.column)}{'' if one_row else f.row.number + 1}" for f in cells]
    return {
        figure: name if names.index(name) == n else f"{name}_{n + 1}"
        for n, (figure, name) in enumerate(zip(cells, names, strict=True))
    }


def _offer(
    document: Document,
    source: Source,
    city: City,
    entry: Indicator,
    place: Place,
    parts: list[Derivation],
) -> Offer | None:
    """The offer, once every figure has been checked. None if one is refuted."""
    first = parts[0]
    names = _operand_names(first.data)
    doubts: list[str] = []
    questions = [*place.questions, *first.notes]
    raw = {}
    for name, (text, data) in first.raw.items():
        operands: dict[str, dict[str, Quote]] = defaultdict(dict)
        for unit, part in zip(place.units, parts, strict=True):
            for named, datum in zip(data, part.raw[name][1], strict=True):
                if not datum.figure.address:
                    return None
                cited, verdict = picking.quote_for(
                    document, datum.series.names, datum.figure, source, datum.year
                )
                if verdict.outcome == "refuted":
                    return None
                doubts += verdict.reasons
                questions += verdict.tier_questions if datum is first.data[0] else ()
                national = cited.names == national_labels(city)
                cited = cited.replace(statistical_unit=unit, whole_country=national)
                operands[names[named.figure]][unit] = cited
        raw[name] = Arithmetic(
            expression=text.format(*(names[datum.figure] for datum in data)),
            operands={operand: tuple(quotes.values()) for operand, quotes in operands.items()},
        )
    return Offer(
        city=city.code,
        indicator=entry.code,
        year=first.year,
        tier=place.tier,
        raw=raw,
        table=first.data[0].series.table,
        doubts=tuple(dict.fromkeys(doubts)),
        tier_questions=tuple(dict.fromkeys(questions)),
        unsure_area=place.unsure_area,
        score=round(_score(place, parts), 2),
    )


def _score(place: Place, parts: list[Derivation]) -> float:
    return parts[0].score + place.score + _TIER_SCORE[place.tier]


def _ranked(
    recipe: Recipe,
    city: City,
    places: list[Place],
    national: Sequence[Series],
    size: float | None,
    year: int | None,
) -> list[tuple[Place, list[Derivation]]]:
    """The plausible ways to fill one cell: of those that fit well, the latest first."""
    entry, found = recipe.entry, []
    tiers = city.admitted(entry.tiers)
    for place in places:
        if place.tier not in tiers or place.stands_in in tiers:
            continue
        ways = list(_summed([recipe.derivations(own, national) for own in place.units.values()]))
        if "census" in sense(entry.label).notions:
            ways = _from_censuses(ways)
        if recipe.money:
            ways = _of_whole_council(ways)
        found += [
            (place, parts)
            for parts in ways
            if parts[0].year in (year, None)
            or (not year and (parts[0].year or 0) <= date.today().year + 1)
            if _is_plausible(entry, parts, size if place.tier == city.tier else None)
        ]
    best = max((_score(*way) for way in found), default=0)
    return sorted(
        found,
        key=lambda way: (
            _score(*way) < best - _ABOUT_AS_GOOD,
            -(way[1][0].year or 0),
            -round(_score(*way), 2),
        ),
    )


def _other_years(
    place: Place, best: list[Derivation], ranked: list[tuple[Place, list[Derivation]]]
) -> list[list[Derivation]]:
    """The ways that differ from the best in nothing but their year, one for each year."""

    def shape(parts: list[Derivation]) -> object:
        labels = [
            (datum.series, [_YEAR.sub("", label).strip() for label in datum.labels])
            for part in parts
            for datum in part.data
        ]
        return [(name, text) for name, (text, _) in parts[0].raw.items()], labels

    wanted, by_year = shape(best), defaultdict(list)
    for other, parts in ranked:
        if other is place and parts[0].year and shape(parts) == wanted:
            by_year[parts[0].year].append(parts)
    # Where a year has two such rows, something that was not read tells them apart.
    single = {year: ways[0] for year, ways in sorted(by_year.items()) if len(ways) == 1}
    return list(single.values()) if single.pop(best[0].year or 0, None) else []


def sweep(
    document: Document,
    source: Source,
    cities: Sequence[City],
    indicators: Sequence[Indicator],
    sizes: Mapping[str, float],
    *,
    year: int | None = None,
    settled: Mapping[str, str] | None = None,
) -> list[Offer]:
    """Find all that a document offers for these cities and indicators.

    Args:
        document: From `open_document`.
        source: The document's entry in the register. A source of another country offers nothing.
        cities: The cities to look for. They also help to tell one another from namesakes.
        indicators: The indicators to look for.
        sizes: Roughly how many people each city has, by its code, where that is known.
        year: The only year that is wanted. With None, the latest comes first.
        settled: A person's choices among namesakes, as `joins.join` takes them.

    Returns:
        At most three offers for each cell, best first. `check` refutes none of their figures. A
        cell that nothing visible fills gets what hidden cells offer, with a doubt that says so.
        The best has the same figures for the table's `other_years`.
    """
    cities = [city for city in cities if source.country in (None, city.country)]
    recipes = [_recipe(entry) for entry in indicators if cities]
    offers: dict[tuple[str, str], list[Offer]] = {}
    for view in filter(None, (document, document.unhidden if cities else None)):
        tabled = in_tables(view, source, cities, sizes, settled or {}) if cities else {}
        for city in cities:
            places = tabled.get(city.code, [])
            tiers = {place.tier for place in places if not place.stands_in}
            usual: Tier = city.tier if city.tier in tiers or not tiers else min(tiers)
            places = [*places, *in_sentences(view, source, city, usual)]
            for recipe in recipes if places else ():
                entry, below = recipe.entry, recipe.words.denominator
                if offers.get((city.code, entry.code)):
                    continue
                national = national_figures(view, source, city) if below and below.national else []
                kept: dict[object, Offer] = {}
                ranked = _ranked(recipe, city, places, national, sizes.get(city.code), year)
                for place, parts in ranked:
                    same = (parts[0].year, *(datum.number for datum in parts[0].data))
                    if len(kept) == MOST_OFFERS:
                        break
                    if same not in kept and (
                        offer := _offer(document, source, city, entry, place, parts)
                    ):
                        ways = [] if kept else _other_years(place, parts, ranked)
                        others = (_offer(document, source, city, entry, place, one) for one in ways)
                        sound = [one for one in others if one and {*one.doubts} <= {*offer.doubts}]
                        kept[same] = offer.replace(other_years=sound) if sound else offer
                offers[city.code, entry.code] = list(kept.values())
    return [offer for own in offers.values() for offer in own]


def for_other_years(offers: Sequence[Offer], years: Iterable[int]) -> Iterator[Offer]:
    """What one document's offers for a filled cell give beyond these years, each year once.

    Those that fit notably less well than its best are left out, even if the best adds nothing.
    """
    known, best = {None, *years}, max((offer.score for offer in offers), default=0)
    for offer in (one for one in offers if one.score >= best - _ABOUT_AS_GOOD):
        if new := [one for one in offer.every_year if one.year not in known]:
            known |= {one.year for one in new}
            yield new[-1].replace(other_years=new[:-1])


_RECIPES: dict[str, Recipe] = {}


def _recipe(entry: Indicator) -> Recipe:
    """The indicator's recipe, which serves every document of a hunt."""
    return _RECIPES.get(key := entry.digest()) or _RECIPES.setdefault(key, Recipe(entry))
