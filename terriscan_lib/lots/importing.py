"""Importing a spreadsheet: all of it is read and checked before anything is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from terriscan_lib.gates import sense
from terriscan_lib.lots import adoption, importing_drafts, importing_leads, perimeters
from terriscan_lib.lots.importing_leads import Leads
from terriscan_lib.lots.importing_records import Records
from terriscan_lib.lots.importing_sheets import MAX_TITLE_ROWS, Sheet, heading, read, refuse
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.read.numbers import Cell
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

_SHAPES = (
    "A panel has the columns code, names, country, lon and lat. A registry has code, label_en, "
    "definition, unit and kind. A matrix has city, indicator and value, or else the study's "
    "cities or indicators as its headings."
)
_OF_A_CITY = {"names", "country", "geonames", "languages", "typology", "units"}
_OF_AN_INDICATOR = {"definition", "formula", "kind", "unit", "label", "year", "product", "note"}


def _shape(header: list[Cell], names: Leads) -> str | None:
    """What a sheet with this header holds."""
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


def _take(sheets: list[Sheet], names: Leads, *shapes: str) -> list[tuple[str, Sheet]]:
    """Remove and give the sheets of these shapes, each with its header found."""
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


def _checked_city(ledger: Ledger, towns: Callable[[], perimeters.Towns], city: City) -> City:
    old = ledger.panel.by_code.get(city.code)
    return city if old and old.place() == city.place() else perimeters.bound(towns(), city)


def _checked_indicator(ledger: Ledger, entry: Indicator) -> Indicator:
    faults = list(sense.definition_faults(entry))
    if method := ledger.methods.notebooks.get(entry.method):
        faults += sense.notebook_faults(entry, method.produces)
    if faults:
        raise BadInput("; ".join(faults))
    return entry


def _registry(root: Path, ledger: Ledger, rows: Records[Indicator], file: str) -> Registry:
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
    groups = [
        Group(
            group=code,
            labels=labels.get(code, {"en": code}) | rows.group_labels.get(code, {}),
            indicators=tuple(entry for entry in entries.values() if entry.group == code),
        )
        for code in dict.fromkeys(entry.group for entry in entries.values())
    ]
    # In the order in which their files are read back.
    paths = importing_drafts.group_paths(root)
    groups.sort(key=lambda group: importing_drafts.path_of(paths, group.group))
    return Registry.checked({"groups": groups}, f"Nothing was imported. {file}")


@dataclass
class Import:
    """What a spreadsheet would do to the study."""

    file: str
    draft: Drafts
    effect: adoption.Effect
    leads: importing_leads.Sorted
    unread: list[str]
    lots: list[str] = field(default_factory=list)

    def apply(self, writer: Writer, reason: str) -> None:
        if self.effect.edits:
            lot = importing_drafts.adopt(writer, self.draft, self.effect, self.file, reason)
            self.lots.append(lot)
        if self.leads.new:
            self.lots.append(importing_leads.record(writer, self.leads.new, self.file, reason))


def _chosen(path: Path, wanted: Sequence[str]) -> list[Sheet]:
    sheets, asked = read(path), {name.strip().casefold() for name in wanted}
    if absent := asked - {sheet.name.strip().casefold() for sheet in sheets}:
        held = ", ".join(sheet.name for sheet in sheets if sheet.name) or "none"
        raise BadInput(f"{path} has no sheet called {min(absent)}; it has {held}")
    return [sheet for sheet in sheets if not asked or sheet.name.strip().casefold() in asked]


def prepare(
    root: Path, ledger: Ledger, path: Path, *, only: Sequence[str] = (), whole: bool = False
) -> Import:
    """Read a file. `whole` makes it the entire panel or registry, and not an addition."""
    sheets, panel, registry = _chosen(path, only), ledger.panel, ledger.registry
    hidden = [place for sheet in sheets for place in sheet.hidden()]
    if whole and hidden:
        refuse([f"{place}, so --replace would drop it. Show it or delete it." for place in hidden])
    sheets = [sheet.visible() for sheet in sheets]
    towns = cache(partial(perimeters.towns, ledger))
    check_city: Callable[[City], City] = partial(_checked_city, ledger, towns)
    cities = Records(City, {} if whole else panel.by_code, check_city)
    for _, sheet in _take(sheets, Leads.of(panel, registry), "panel"):
        cities.read(sheet)
    if cities.found:
        panel = Panel(cities=tuple({**cities.known, **cities.found}.values()))
    refuse(cities.problems and [*cities.problems, *hidden])

    check_entry: Callable[[Indicator], Indicator] = partial(_checked_indicator, ledger)
    entries = Records(Indicator, {} if whole else registry.indicators, check_entry)
    for _, sheet in _take(sheets, Leads.of(panel, registry), "registry"):
        entries.read(sheet)
    refuse(entries.problems and [*entries.problems, *hidden])
    if entries.found:
        registry = _registry(root, ledger, entries, path.name)

    leads = Leads.of(panel, registry)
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

    draft = importing_drafts.as_drafts(ledger, panel, registry)
    refuse([*leads.problems, *(adoption.faults(draft) if entries.found else ())])
    importing_drafts.rewrites(root, ledger, draft)  # so that a dry run is refused too
    unread = [*hidden, *cities.unread, *entries.unread, *leads.unread]
    unread += [sheet.title for sheet in sheets if sheet.rows]
    sorted_out = importing_leads.sort_out(ledger, leads.found)
    return Import(path.name, draft, adoption.effect(ledger, draft), sorted_out, unread)
