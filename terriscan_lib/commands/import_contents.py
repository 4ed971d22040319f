"""All that a spreadsheet gives `terriscan import`. Each sheet is recognised by its header row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from terriscan_lib.commands import adopt
from terriscan_lib.commands.import_leads import Lead, LeadReader
from terriscan_lib.commands.import_records import Records
from terriscan_lib.commands.import_sheets import Sheet, heading, read, refuse
from terriscan_lib.commands.towns import city_checker
from terriscan_lib.gates import sense
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.limits import MAX_TITLE_ROWS
from terriscan_lib.model.numbers import Cell
from terriscan_lib.store import drafts
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.ledger import Ledger

_SHAPES = (
    "A panel has the columns code, names, country, lon and lat. A registry has code, label_en, "
    "definition, unit and kind. A matrix has city, indicator and value, or else the study's "
    "cities or indicators as its headings."
)
_OF_A_CITY = {"names", "country", "geonames", "languages", "typology", "units"}
_OF_AN_INDICATOR = {"definition", "formula", "kind", "unit", "label", "year", "product", "note"}


def _shape(header: list[Cell], names: LeadReader) -> str | None:
    """What a header announces: "panel", "registry", a "long" or "wide" matrix, or None."""
    headings = {heading(cell) for cell in header if cell != ""}
    keys = headings & {"city", "indicator"}
    if (keys and "value" in headings) or (len(keys) == 2 and "state" in headings):
        return "long"
    if {"lon", "lat"} <= headings:
        return "panel"
    known = sum(cell in names.cities or cell in names.indicators for cell in header)
    # A title that is only a city's name is no header.
    if known and (len(headings) > 1 or header[0] == ""):
        return "wide"
    if "code" in headings and headings & {*_OF_A_CITY, "lon", "lat"}:
        return "panel"
    stems = {name.partition("_")[0] for name in headings}
    fields = {*_OF_AN_INDICATOR, *Indicator.model_fields} - {"code"}
    return "registry" if headings & {"code", "indicator", "id"} and stems & fields else None


def _take(sheets: list[Sheet], names: LeadReader, *shapes: str) -> list[tuple[str, Sheet]]:
    """Remove and return the sheets of these shapes, each with its header found."""
    found = []
    for sheet in list(sheets):
        rows = enumerate(sheet.rows[:MAX_TITLE_ROWS])
        r, shape = next(((r, s) for r, row in rows if (s := _shape(row, names))), (0, ""))
        if shape in shapes:
            found.append((shape, replace(sheet, header=r)))
            sheets.remove(sheet)
            if not sheet.name:
                sheets.clear()  # the others are the same text, split by a wrong separator
                break
    return found


def _checked_indicator(ledger: Ledger, entry: Indicator) -> Indicator:
    faults = list(sense.definition_faults(entry))
    if method := ledger.methods.notebooks.get(entry.method):
        faults += sense.notebook_faults(entry, method.produces)
    if faults:
        raise BadInput("; ".join(faults))
    return entry


def _registry(root: Path, ledger: Ledger, rows: Records[Indicator], file: str) -> Registry:
    """The registry with these rows in it. Refuses a name that is taken, or that names nothing."""
    entries = {**rows.known, **rows.found}
    owners: dict[str, str] = {}
    for entry in sorted(entries.values(), key=lambda one: one.code in rows.found):
        if (other := owners.setdefault(entry.name, entry.code)) != entry.code:
            rows.problems.append(
                f"{rows.places[entry.code]}: {other} is already named {entry.name}"
            )
    for entry in rows.found.values():
        if unknown := [name for name in entry.reads_cells if name not in owners]:
            rows.problems.append(f"{rows.places[entry.code]}: no indicator is named {unknown[0]}")
    refuse(rows.problems)
    labels = {group.group: group.labels for group in ledger.registry.groups if rows.known}
    off = {group.group: group.switched_off for group in ledger.registry.groups if rows.known}
    groups = [
        Group(
            group=code,
            labels=labels.get(code, {"en": code}) | rows.group_labels.get(code, {}),
            switched_off=off.get(code, ()),
            indicators=tuple(entry for entry in entries.values() if entry.group == code),
        )
        for code in dict.fromkeys(entry.group for entry in entries.values())
    ]
    # In the order in which their files are read back.
    paths = drafts.group_paths(root, (group.group for group in groups))
    groups.sort(key=lambda group: paths[group.group])
    return Registry.checked({"groups": groups}, f"Nothing was imported. {file}")


class Contents(NamedTuple):
    """What a spreadsheet holds for a study."""

    draft: Drafts
    """What is in force, with the file's cities and indicators."""
    leads: dict[tuple[str, str], list[Lead]]
    unread: list[str]
    """The sheets, columns and rows that were passed over."""


def _chosen(path: Path, wanted: Sequence[str]) -> list[Sheet]:
    sheets, asked = read(path), {name.strip().casefold() for name in wanted}
    if absent := asked - {sheet.name.strip().casefold() for sheet in sheets}:
        held = ", ".join(sheet.name for sheet in sheets if sheet.name) or "none"
        raise BadInput(f"{path} has no sheet called {min(absent)}; it has {held}")
    return [sheet for sheet in sheets if not asked or sheet.name.strip().casefold() in asked]


def contents(
    root: Path, ledger: Ledger, path: Path, only: Sequence[str] = (), *, whole: bool = False
) -> Contents:
    """Read and check a spreadsheet, or `only` some of its sheets, against the study at `root`.

    `whole` makes it the entire panel or registry, and not an addition to them.
    """
    sheets, panel, registry = _chosen(path, only), ledger.panel, ledger.registry
    hidden = [place for sheet in sheets for place in sheet.hidden()]
    if whole and hidden:
        refuse([f"{place}, so --replace would drop it. Show it or delete it." for place in hidden])
    sheets = [sheet.visible() for sheet in sheets]
    cities = Records(City, {} if whole else panel.by_code, city_checker(ledger))
    for _, sheet in _take(sheets, LeadReader.of(panel, registry), "panel"):
        cities.read(sheet)
    if cities.found:
        panel = Panel(cities=tuple({**cities.known, **cities.found}.values()))
    refuse(cities.problems and [*cities.problems, *hidden])

    check_entry: Callable[[Indicator], Indicator] = partial(_checked_indicator, ledger)
    entries = Records(Indicator, {} if whole else registry.indicators, check_entry)
    for _, sheet in _take(sheets, LeadReader.of(panel, registry), "registry"):
        entries.read(sheet)
    refuse(entries.problems and [*entries.problems, *hidden])
    if entries.found:
        registry = _registry(root, ledger, entries, path.name)

    leads = LeadReader.of(panel, registry)
    matrices = _take(sheets, leads, "long", "wide")
    if len(matrices) > 1 and not only:
        names = ", ".join(sheet.name for _, sheet in matrices)
        raise BadInput(f"{path}: several sheets hold values ({names}); choose with --sheet NAME")
    for shape, sheet in matrices:
        (leads.read_long if shape == "long" else leads.read_wide)(sheet)
    if not (cities.found or entries.found or matrices):
        lacking = f"{path}: no header was found in its first {MAX_TITLE_ROWS} rows. {_SHAPES}"
        raise BadInput("\n".join([lacking, *hidden[:5]]))
    if whole and not (cities.found or entries.found):
        raise BadInput(f"{path}: --replace is for a panel or a registry, and this is a matrix")

    draft = adopt.as_drafts(ledger, panel, registry)
    refuse([*leads.problems, *(adopt.faults(draft) if entries.found else ())])
    unread = [*hidden, *cities.unread, *entries.unread, *leads.unread]
    unread += [sheet.title for sheet in sheets if sheet.rows]
    return Contents(draft, leads.found, unread)
