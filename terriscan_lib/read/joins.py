"""Joining a document's table to the panel: which row is which city.

`join` finds each city in one of `numbered_tables`, and `picking` then takes its figures. Nothing is
guessed: a city that may be either of two rows is left to a person.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from terriscan_lib.model.cities import City, StatisticalUnit
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import shown
from terriscan_lib.model.records import Tier
from terriscan_lib.read.areas import Area, place_labels
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import is_category, sense
from terriscan_lib.read.numbered_tables import (
    NumberedTable,
    repeats_a_row,
    short_list,
    table_numbered,
    tables,
)
from terriscan_lib.read.place_names import PlaceName, countries_named, sound_of, without_kind
from terriscan_lib.read.table_labels import Row, Table
from terriscan_lib.read.words import fold, stems, tidy

# How many times the city's known size an area may hold, and still be the city.
_PROVINCE_AS_CITY, _DISTRICT_AS_CITY, _UNNAMED_AS_CITY = 1.15, 1.5, 2.2
# An area with under this share of the city's people is a namesake.
_NAMESAKE = 0.12
# The panel's cities within this distance show which parent a namesake has.
_NEIGHBOUR_KM = 120
_LARGER: tuple[Tier, ...] = ("national", "province", "district")
_TOWN = re.compile(r"\b(?:cit(?:y|ies)|towns?|villes?|communes?|ciudad(?:es)?|cidades?|مدينه)\b")


def table_chosen(
    document: Document, *, sheet: str = "", number: int | None = None, cities: Sequence[City] = ()
) -> NumberedTable:
    """The table with this number, or else the one table, of a sheet or of all, that has a city.

    Raises BadInput, which lists the tables, unless there is just one.
    """
    found = tables(document) if number is None else [table_numbered(document, number)]
    if sheet:
        exact = [table for table in found if table.sheet == sheet]
        found = exact or [t for t in found if tidy(t.sheet).casefold() == tidy(sheet).casefold()]
    if not found:
        sheets = short_list(table.sheet for table in tables(document) if table.sheet)
        where = f" on a sheet “{sheet}”. Sheets with tables: {sheets or 'none'}" if sheet else ""
        raise BadInput(f"No table was found in {document.name}{where}.")
    if len(found) > 1:
        found = [t for t in found if any(m.status != "unmatched" for m in join(t, cities))] or found
    if len(found) > 1:
        choices = short_list(f"{table.number} ({table.where})" for table in found)
        raise BadInput(
            f"{document.name} has several tables: {choices}. Give one of these numbers with "
            "--table, or as T2 in an expression. `terriscan table list` describes them."
        )
    return found[0]


@dataclass(frozen=True)
class Match:
    """Where a table has one city, or one statistical unit of a city that has several."""

    city: City
    unit: str = ""
    area: Area | None = None
    """Set only where the match is clear."""
    alternatives: tuple[Area, ...] = ()
    """The areas that it might be, or might be instead, likeliest first."""
    why: str = ""
    """Why it is not clear, or what settled it among its namesakes."""

    @property
    def key(self) -> str:
        """The city's code, and the unit's name if it is for one. Settlements are kept by it."""
        return f"{self.city.code}/{self.unit}" if self.unit else self.city.code

    @property
    def status(self) -> Literal["clear", "ambiguous", "unmatched"]:
        """Whether it has one area, some that a person must choose among, or none."""
        return "clear" if self.area else "ambiguous" if self.alternatives else "unmatched"


def _elsewhere(table: NumberedTable, area: Area, title: str) -> Iterable[Area]:
    """The same area in the document's other tables, told by the labels around it."""

    def around(one: Area) -> set[str]:
        labels = one.stretches[0].table.rows_by_label.get(one.level, {})
        return (
            {without_kind(label) for label in list(labels)[:300]} if one.axis == "rows" else set()
        )

    mine = around(area)
    for other in tables(table.document) if len(mine) > 3 else ():
        for twin in other.areas(area.names, title) if other is not table else ():
            same = twin.rank is not None and area.rank in (None, twin.rank)
            if same and len(mine & (theirs := around(twin))) > 0.6 * min(len(mine), len(theirs)):
                yield twin


def _tier_for_district(area: Area, rank: int | None, times: float | None, own: Tier) -> Tier:
    """An area's tier, where the panel's entry is a district or a province, and not a town.

    `times` is how many times the entry's known size the area holds.
    """
    if times:
        if times < 1 / _DISTRICT_AS_CITY:
            return "city"
        return (
            own if times <= _DISTRICT_AS_CITY else "province" if own == "district" else "national"
        )
    if rank is not None and rank < 3:
        return _LARGER[rank]
    # Cantons and municipios are their countries' districts.
    return "city" if rank == 4 or _TOWN.search(fold(area.kind)) else own


def _tier_of(
    table: NumberedTable, area: Area, city: City, size: float | None, title: str
) -> Tier | None:
    """The tier that the panel, the table's words and the area's size suggest."""
    place, own = PlaceName(area.names), PlaceName(city.names)
    for unit in city.units:
        named = place.named_in(unit.name) or (own.named_in(unit.name) and own.named_in(area.label))
        if named and set(stems(unit.kind)) <= set(stems(area.kind)):
            return unit.tier
    rank, people = area.rank, area.people
    if rank is None or (rank < 3 and size and not people):
        twins = list(_elsewhere(table, area, title))
        rank = next((twin.rank for twin in twins), rank)
        people = people or next((twin.people for twin in twins if twin.people), None)
    times = people / size if people and size else None
    if city.tier != "city" and rank != 5:
        return _tier_for_district(area, rank, times, city.tier)
    if rank == 5 or (times and times < _NAMESAKE and rank != 3):
        return None
    if rank is None and times and times > _UNNAMED_AS_CITY:
        return "district" if times < 2 * _UNNAMED_AS_CITY else "province"
    most = _DISTRICT_AS_CITY if rank == 2 else _PROVINCE_AS_CITY
    if rank is None or rank >= 3 or (times and times <= most):
        return "city"
    return _LARGER[rank]


def _remoteness(area: Area, tier: Tier) -> tuple[bool, int, bool, bool]:
    """How unlike the wanted tier an area is. What is called a city comes before what is not."""
    order = ("city", "district", "province", "national", None)
    kinds = (3, None, 2, 4, 1, 0, 5) if tier == "city" else (2, 1, None, 3, 4, 0, 5)
    return (
        area.tier != tier,
        10 * order.index(area.tier) + kinds.index(area.rank),
        "subdistrict" not in sense(area.kind).notions,
        area.axis == "table",
    )


def same_code(one: str, other: str) -> bool:
    """Whether two official codes are one, though a spreadsheet may have dropped leading zeros."""
    return one.strip().lstrip("0").casefold() == other.strip().lstrip("0").casefold()


def _has_code(table: Table, row: Row, code: str) -> bool:
    """Whether a row has this code, in a column of codes or before its name."""
    cells = (shown(row.cells[c]) for c in table.headers if table.holds_codes(c))
    leading = (re.split(r"[\s\-–:]", label)[0] for label in row.labels.values())
    return any(same_code(text, code) for text in (*cells, *leading))


def _label_of(table: Table, rows: Sequence[Row]) -> str:
    """The name of the smallest place that all these rows are for."""
    shared = [
        (column, label)
        for column, label in rows[0].labels.items()
        if all(row.labels.get(column) == label for row in rows)
        and not is_category(label)
        and column not in table.subject_columns
        and re.search(r"[^\W\d]{3}", label)
    ]
    shared = [step for step in shared if "total" not in sense(step[1]).notions] or shared
    return max(shared, key=lambda step: table.fineness(step[0]))[1] if shared else ""


def _areas_of_rows(
    table: NumberedTable, names: Sequence[str], chosen: Mapping[Table, list[Row]]
) -> list[Area]:
    """The areas that these rows belong to, under whatever name the table gives them."""
    labels = {_label_of(piece, rows) for piece, rows in chosen.items() if rows} - {""}
    rows = {row for some in chosen.values() for row in some}
    areas = table.areas([*names, *sorted(labels)]) if labels else []
    return [area for area in areas if any(stretch.row in rows for stretch in area.stretches)]


def _as_settled(table: NumberedTable, names: Sequence[str], settlement: str) -> list[Area]:
    """The areas that a person's earlier choice points at: a key, a label or a row's number."""
    if settlement.isdecimal():
        number = int(settlement) - 1
        rows = {piece: [r for r in piece.rows if r.number == number] for _, piece in table.pieces}
        return [
            replace(area, stretches=[one for one in area.stretches if one.row.number == number])
            if repeats_a_row(area)
            else area
            for area in _areas_of_rows(table, names, rows)
        ]
    *parents, label = re.split(r"\s+/\s+", settlement.strip())
    for above, name in ((parents, label), ([], settlement)):
        own = PlaceName(names).is_all_of(name) or not fold(name)
        areas = [
            area
            for area in table.areas(names if own else [*names, name])
            if own or PlaceName([name]).named_in(area.label)
            if all(_has_parent(area, parent) for parent in above)
        ]
        if exact := [area for area in areas if fold(area.key) == fold(settlement)] or areas:
            return exact
    return []


def lasting_choices(
    table: NumberedTable, cities: Sequence[City], choices: Mapping[str, str]
) -> dict[str, str]:
    """A person's choices of rows in this table, as the keys that find them in later tables.

    A row that only its number tells from a namesake has no such key, and is left out. Raises
    BadInput for a choice that points at no area, or at several.
    """
    lasting = {}
    for key, choice in choices.items():
        code, _, unit = key.partition("/")
        names = [unit] if unit else next(city.names for city in cities if city.code == code)
        areas = _as_settled(table, names, choice)
        if choice.isdecimal():
            areas = sorted(areas, key=lambda area: table.pieces[0][1].fineness(area.level))[-1:]
        if len(areas) != 1:
            some = short_list(f"{area.key} (row {area.row})" for area in areas)
            what = f"may be any of: {some}" if some else "is no place's row"
            raise BadInput(f"In table {table.number}, “{choice}” {what}. Give the row of {key}.")
        again = _as_settled(table, names, areas[0].key)
        if [area.stretches for area in again] == [areas[0].stretches]:
            lasting[key] = areas[0].key
    return lasting


def _has_parent(area: Area, parent: str) -> bool:
    if parent in area.parents:
        return True
    name = PlaceName([without_kind(parent) or parent])
    return any(name.is_all_of(label) for label in area.parents)


def _spelt_otherwise(table: NumberedTable, names: Sequence[str]) -> list[Area]:
    """The areas whose names sound like these in another script, or are nearly or partly these."""
    sounds = [sound for name in names if len(sound := sound_of(name)) > 1]
    labels = [label for sound in sounds for label in table._by_sound.get(sound, ())]
    if not labels and table.row_count <= 30_000:
        wanted = [fold(name) for name in names if len(name) > 4]
        spelt = {
            without_kind(label): label
            for label in {x for _, piece in table.pieces for x in place_labels(piece)}
            if any(name[:2] in fold(label) for name in wanted)
        }
        labels = [spelt[x] for name in wanted for x in get_close_matches(name, spelt, 3, 0.85)]
    place = PlaceName(names)
    labels = labels or [
        without_kind(label)
        for _, piece in table.pieces
        for _, label in piece.labels_naming(place)
        if place.may_be_all_of(label)
    ]
    found = [area for label in dict.fromkeys(labels) for area in table.areas([label])]
    return [replace(area, names=tuple(names)) for area in found if area.axis != "table"]


def _abroad(area: Area, city: City) -> bool:
    """Whether a table of many countries puts the area in another than the city's."""
    table = area.stretches[0].table
    headed = any("country" in sense(h).notions for h in table.headers_over(table.rows_by_label))
    named = [codes for label in area.parents if headed and (codes := countries_named(label))]
    return bool(named) and not any(city.country in codes for codes in named)


def _match(
    table: NumberedTable,
    match: Match,
    tier: Tier,
    size: float | None,
    settled: Mapping[str, str],
    title: str,
) -> Match:
    """Find one city or unit by all that is known of it alone."""
    city = match.city
    units = [unit for unit in city.units if unit.tier == tier]
    unit = next((unit for unit in units if unit.name == match.unit), None)
    owners: list[City | StatisticalUnit] = [*units, city] if len(units) == 1 else [unit or city]
    spellings = [owner.name for owner in owners] + ([] if unit else list(city.names))
    names = list(dict.fromkeys([*(() if unit else city.names), *spellings]))
    if tier != city.tier:
        names += [bare for one in units if (bare := without_kind(one.name))]

    def weighed(areas: Iterable[Area]) -> list[Area]:
        kept = [replace(area) for area in areas if not _abroad(area, city)]
        for area in kept:
            area.tier = _tier_of(table, area, city, None if unit else size, title)
        return sorted(kept, key=lambda area: _remoteness(area, tier))

    areas = weighed(table.areas(names, "" if unit else title))
    chosen: list[Area] = []
    why = ""
    if settlement := settled.get(match.key):
        chosen, why = weighed(_as_settled(table, names, settlement)), "as settled"
        # A table with no parents cannot gainsay them, and one may have the city's own spelling.
        plain = len(areas) == 1 and not (areas[0].parents and " / " in settlement)
        if not chosen and areas and not plain:
            why = f"the table does not have “{settlement}”, which was settled"
            return replace(match, alternatives=tuple(areas), why=why)
    if not chosen and (code := next(filter(None, (owner.official_code for owner in owners)), "")):
        coded = {
            piece: [row for row in piece.rows if _has_code(piece, row, code)]
            for _, piece in table.pieces
        }
        rows = {row for some in coded.values() for row in some}
        chosen = [area for area in areas if any(one.row in rows for one in area.stretches)]
        # A short code under another name may be a serial number, or a code of another level.
        if not chosen and len(code) > 2:
            chosen = weighed(_areas_of_rows(table, names, coded))
        why = f"by its code, {code}"
    if not chosen and not areas:
        near = weighed(_spelt_otherwise(table, names))
        why = "the table spells it otherwise" if near else "the table does not name it"
        return replace(match, alternatives=tuple(near), why=why)
    vouched = bool(chosen)
    if not chosen:
        stated = [owner.parent for owner in owners if owner.parent]
        larger = [one.name for one in city.units if one.tier not in (city.tier, tier)]
        chosen = [area for area in areas if any(_has_parent(area, p) for p in stated or larger)]
        why = "by its parent" if chosen else ""
        if stated and not chosen and any(area.parents for area in areas):
            why = f"no row of that name is in {stated[0]}"
            return replace(match, alternatives=tuple(areas), why=why)
    chosen = chosen or areas
    best = [area for area in chosen if _remoteness(area, tier) == _remoteness(chosen[0], tier)]
    if size and len(best) > 1 and not unit and all(area.people for area in best):
        fitting = [area for area in best if 0.5 <= (area.people or 0) / size <= 3]
        if len(fitting) == 1:
            best, why = fitting, "by its size"
    rest = tuple(
        area
        for area in areas
        if all(area.key != one.key or area.level != one.level for one in best)
    )
    if len(best) > 1:
        return replace(match, alternatives=(*best, *rest), why="several areas have that name")
    alike = ("city", "district") if city.tier == "city" else (city.tier,)
    if not vouched and best[0].tier not in (tier, *(alike[:1] if tier == "province" else alike)):
        kind = f"a {best[0].tier} area" if best[0].tier else "too small to be the city"
        return replace(match, alternatives=(*best, *rest), why=f"“{best[0].label}” seems {kind}")
    return replace(match, area=best[0], alternatives=rest, why=why if rest or vouched else "")


def _km_between(one: City, other: City) -> float:
    across = (one.lon - other.lon) * math.cos(math.radians(one.lat))
    return 111.2 * math.hypot(across, one.lat - other.lat)


def _by_neighbours(match: Match, clear: Sequence[Match], tier: Tier) -> Match:
    """Settle namesakes where just one has the parents of several of the city's neighbours."""
    areas = match.alternatives
    if match.area or match.why != "several areas have that name":
        return match
    near = Counter(
        (other.area.parents, other.area.level)
        for other in clear
        if other.area and other.area.parents and _km_between(other.city, match.city) < _NEIGHBOUR_KM
    )
    rivals = [area for area in areas if _remoteness(area, tier) == _remoteness(areas[0], tier)]
    backed = [area for area in rivals if near[area.parents, area.level]]
    if len(backed) != 1 or near[backed[0].parents, backed[0].level] < 2:
        return match
    rest = tuple(area for area in areas if area is not backed[0])
    why = f"its neighbours in the panel are in {' / '.join(backed[0].parents)}"
    return replace(match, area=backed[0], alternatives=rest, why=why)


def join(
    table: NumberedTable,
    cities: Sequence[City],
    *,
    tier: Tier | None = None,
    sizes: Mapping[str, float] | None = None,
    settled: Mapping[str, str] | None = None,
    title: str = "",
) -> list[Match]:
    """Find each city in a table, by its names or its official code.

    Args:
        table: From `tables`.
        cities: All those of the table's country, since a city's neighbours settle its namesakes.
        tier: The tier that is wanted, where a name is that of a city and of a province.
        sizes: Roughly how many people each city has, by its code.
        settled: A person's choices, by `Match.key`: an `Area.key`, a label or a row's number.
        title: The document's title, which may say that it is all about one city.

    Returns:
        A match for each city. A city of several statistical units has one for each unit instead,
        unless the table speaks only of the city as a whole.

    Example:
        >>> from terriscan_lib.read.documents import open_document
        >>> data = b"Area,People\\nKABUPATEN BOGOR,5427068\\nKOTA BOGOR,1043070\\n"
        >>> bogor = City(code="BOGO", names=["Bogor"], country="ID", lon=106.8, lat=-6.6)
        >>> [match] = join(tables(open_document(data, "java.csv"))[0], [bogor])
        >>> match.status, match.area.label, pick(match.area, "B").cell
        ('clear', 'KOTA BOGOR', '1043070')
    """
    matches: list[Match] = []
    for city in cities:
        asked = (tier or city.tier, (sizes or {}).get(city.code), settled or {}, title)
        dated = table.years[-1] if table.years else None
        units = [u.name for u in city.units if u.tier == asked[0] and u.existed_in(dated)]
        parts = [_match(table, Match(city, unit), *asked) for unit in units if len(units) > 1]
        own = PlaceName(city.names)
        if any(part.alternatives or part.area for part in parts if not own.is_all_of(part.unit)):
            matches += parts
        else:
            matches.append(_match(table, Match(city), *asked))
    clear = [match for match in matches if match.area]
    matches = [_by_neighbours(match, clear, tier or match.city.tier) for match in matches]
    taken = Counter(
        (m.area.key, m.area.level) for m in matches if m.area and m.area.axis != "table"
    )
    return [
        replace(
            m, area=None, alternatives=(m.area, *m.alternatives), why="it fits another city too"
        )
        if m.area and taken[m.area.key, m.area.level] > 1 and m.key not in (settled or {})
        else m
        for m in matches
    ]
