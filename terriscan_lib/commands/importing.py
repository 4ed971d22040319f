"""Importing a spreadsheet: all of it is read and checked before anything is written."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from terriscan_lib.commands import cities as commands_cities
from terriscan_lib.commands.adopt import Effect, effect, faults, ledger_files, stand_ins
from terriscan_lib.commands.import_sheets import (
    MAX_TITLE_ROWS,
    Records,
    Sheet,
    heading,
    read,
    refuse,
)
from terriscan_lib.gates import sense
from terriscan_lib.lots import decisions
from terriscan_lib.model import formulas, numbers
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.words import fold
from terriscan_lib.store import drafts, history, layout, yaml_files
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer


class Rewrite(NamedTuple):
    """A draft's bytes, what they say, and what they are to say."""

    data: bytes | None
    present: Group | Panel | None
    wanted: Group | Panel | None


def _entries(record: Group | Panel) -> tuple[str, Sequence[City | Indicator]]:
    return (
        ("cities", record.cities)
        if isinstance(record, Panel)
        else ("indicators", record.indicators)
    )


def _item(entry: City | Indicator) -> str:
    fields = entry.plain()
    return textwrap.indent(yaml_files.dump([{"code": fields.pop("code"), **fields}]).decode(), "  ")


def _spliced(text: str, old: Group | Panel, new: Group | Panel) -> str:
    """The file with only the entries that differ written again, so that comments stay."""
    key, entries = _entries(old)
    top = yaml.compose(text, yaml.SafeLoader)
    items = {name.value: node.value for name, node in (top.value if top else ())}[key]
    lines = (text.rstrip() + "\n").splitlines(keepends=True)
    starts = [*(item.start_mark.line for item in items), len(lines)]
    kept = {e.digest(): "".join(lines[starts[n] : starts[n + 1]]) for n, e in enumerate(entries)}
    body = (kept.get(entry.digest()) or _item(entry) for entry in _entries(new)[1])
    return "".join([*lines[: starts[0]], *body])


def rewritten(present: bytes | None, old: Group | Panel | None, new: Group | Panel) -> bytes:
    if present and old:
        try:
            data = _spliced(present.decode(), old, new).encode()
            if type(new).checked(yaml_files.load(data, ""), "") == new:
                return data
        except (BadInput, UnicodeError, LookupError, yaml.YAMLError):
            pass  # another layout, or an anchor that went with its entry
    key, entries = _entries(new)
    head = {name: value for name, value in new.plain().items() if name != key}
    body = f"{key}:\n{''.join(map(_item, entries))}".encode()
    return (yaml_files.dump(head) if head else b"") + body


def group_paths(root: Path) -> dict[str, str]:
    """The file that holds each group."""
    found: dict[str, str] = {}
    for path in drafts.yaml_paths(root, drafts.REGISTRY):
        code = drafts.read(Group, root, path).group
        if found.setdefault(code, path) != path:
            raise BadInput(f"{found[code]} and {path} both hold the group {code}; merge them first")
    return found


def path_of(paths: dict[str, str], group: str) -> str:
    return paths.get(group, f"{drafts.REGISTRY}/{group}.yaml")


def rewrites(root: Path, ledger: Ledger, draft: Drafts) -> dict[str, Rewrite]:
    """The drafts that must change. One that holds an edit not yet adopted is never written over."""
    changing: list[tuple[str, Group | Panel | None, Group | Panel | None]] = []
    if draft.panel != ledger.panel:
        changing.append((drafts.PANEL, ledger.panel, draft.panel))
    if draft.registry != ledger.registry:
        paths = group_paths(root)
        old, new = ({g.group: g for g in r.groups} for r in (ledger.registry, draft.registry))
        differing = (code for code in old | new if old.get(code) != new.get(code))
        changing += [(path_of(paths, code), old.get(code), new.get(code)) for code in differing]
    found = {}
    for path, adopted, wanted in changing:
        data = history.read_working(root, path)
        present: Group | Panel | None = None
        if data is not None:
            present = (
                drafts.read(Panel, root, path)
                if path == drafts.PANEL
                else drafts.read(Group, root, path)
            )
        if present not in (adopted, wanted, None):
            raise BadInput(
                f"Nothing was imported: {path} has edits that would be lost. "
                "Put them into effect with `terriscan adopt`, or move the file aside."
            )
        found[path] = Rewrite(data, present, wanted)
    return found


def as_drafts(ledger: Ledger, panel: Panel, registry: Registry) -> Drafts:
    """Only notebooks that are already adopted: a spreadsheet never approves code."""
    named = {entry.method for entry in registry.indicators.values()}
    methods = {
        name: ledger.file(layout.pinned(method.sha256, ".ipynb"))
        for name, method in ledger.methods.notebooks.items()
        if name in named
    }
    return Drafts(ledger.charter, panel, registry, ledger.producers, methods)


def adopt(writer: Writer, draft: Drafts, effect: Effect, file: str, reason: str) -> str:
    """Write and adopt the drafts as one lot, and give its id."""
    ledger = writer.ledger
    changing = rewrites(writer.root, ledger, draft)
    more = f", and {len(effect.edits) - 2} more edits" if len(effect.edits) > 2 else ""
    candidate = decisions.begin(
        writer,
        "import_design",
        f"Import {file}: {'; '.join(effect.edits[:2])}{more}",
        files=["data/*", f"{layout.ADOPTED}/*", f"{layout.ENVELOPES}/*"],
        subject={"panel": draft.panel.digest(), "registry": draft.registry.digest()},
        context=[*effect.edits, f"{len(effect.stale)} cells become stale."],
        reason=reason,
    )
    for n, (path, (data, present, wanted)) in enumerate(changing.items(), 1):
        candidate.changes[path] = rewritten(data, present, wanted) if wanted else None
        # Comments that git has never seen are kept with the lot.
        if data is not None and data != ledger.tree.read(path):
            candidate.evidence[f"replaced-{n}{PurePosixPath(path).suffix}"] = data
    candidate.changes |= ledger_files(draft, ledger.methods, candidate.order.id)
    stand_ins(candidate, draft)
    return decisions.apply(writer, candidate).lot


MAX_TEXT = 500
MAX_HINTS = 40
_OPEN = (fold(State.A_FAIRE), "open")
_BESIDE = ("unit", "year", "period", "source", "sources", "url", "note", "notes")
_DESCRIBING = (*_BESIDE, "", "n", "no", "id", "code", "lon", "lat", "bounds_min", "bounds_max")


class Names:
    """The codes that a spreadsheet's words may mean."""

    def __init__(self, what: str, spellings: Mapping[str, Iterable[str]]) -> None:
        self.what = what
        self._misses: set[str] = set()
        self._codes: dict[str, set[str]] = {}
        for code, names in spellings.items():
            for name in names:
                self._codes.setdefault(fold(name), set()).add(code)
        self._codes |= {fold(code): {code} for code in spellings}

    def __contains__(self, cell: Cell) -> bool:
        return cell != "" and fold(shown(cell)) in self._codes

    def code(self, cell: Cell) -> str:
        """Raises LookupError unless the words name exactly one."""
        words = fold(shown(cell))
        codes = sorted(self._codes.get(words, ()))
        if len(codes) == 1:
            return codes[0]
        if codes:
            raise LookupError(f"{shown(cell)!r} may be {' or '.join(codes)}; write its code")
        if not words:
            raise LookupError(f"it names no {self.what}")
        # A hint searches every name, and only the first problems are shown.
        self._misses.add(words)
        close = get_close_matches(words, self._codes, 1) if len(self._misses) <= MAX_HINTS else []
        hint = f" Is it {min(self._codes[close[0]])}?" if close else ""
        raise LookupError(f"the study has no {self.what} called {shown(cell)[:80]!r}.{hint}")


class Lead(NamedTuple):
    printed: str
    value: float | None
    """None for a label, and for a figure that can be read in two ways."""
    text: str


@dataclass
class Leads:
    cities: Names
    indicators: Names
    found: dict[tuple[str, str], list[Lead]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, panel: Panel, registry: Registry) -> "Leads":
        wording = {code: (e.name, *e.labels.values()) for code, e in registry.indicators.items()}
        spellings = {city.code: city.names for city in panel.cities}
        return cls(Names("city", spellings), Names("indicator", wording))

    def _code(self, names: Names, sheet: Sheet, r: int, c: int) -> str | None:
        try:
            return names.code(sheet.rows[r][c])
        except LookupError as error:
            self.problems.append(f"{sheet.at(r, c)}: {error}")
            return None

    def _add(self, key: tuple[str, str], sheet: Sheet, r: int, c: int, mark: str) -> None:
        cell = sheet.rows[r][c]
        try:
            value = numbers.read_number(cell, mark)
        except BadInput:
            value = None
        beside = [
            f"{name} {shown(other)}"
            for name, other in zip(map(heading, sheet.columns), sheet.rows[r], strict=True)
            if name in _BESIDE and other != ""
        ]
        said = "; ".join([printed(cell), *beside])[:MAX_TEXT]
        self.found.setdefault(key, []).append(Lead(shown(cell), value, f"{sheet.at(r, c)}: {said}"))

    def _note_errors(self, sheet: Sheet) -> None:
        for r, cells in sheet.body():
            failed = (c for c, cell in enumerate(cells) if numbers.is_error(cell))
            self.unread += (f"{sheet.at(r, c)}: {cells[c]}" for c in failed)

    def read_long(self, sheet: Sheet) -> None:
        """A row for each city and indicator."""
        names = [heading(cell) for cell in sheet.columns]
        for name in ("city", "indicator", "value"):
            if names.count(name) > 1:
                self.problems.append(f"{sheet.at(sheet.header)}: {name} heads two columns")
        if absent := [name for name in ("city", "indicator") if name not in names]:
            self.problems.append(f"{sheet.at(sheet.header)}: it needs a column {absent[0]}")
            return
        said = [names.index(name) for name in ("value", "state") if name in names]
        mark = numbers.decimal_mark(cells[said[0]] for _, cells in sheet.body())
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            if (c := next((c for c in said if _says(cells[c])), None)) is not None:
                city = self._code(self.cities, sheet, r, names.index("city"))
                code = self._code(self.indicators, sheet, r, names.index("indicator"))
                if city and code:
                    self._add((city, code), sheet, r, c, mark)

    def _wide_columns(self, sheet: Sheet, across: Names, key: int) -> Iterator[tuple[int, str]]:
        for c, cell in enumerate(sheet.columns):
            below = [cells[c] for _, cells in sheet.body() if _says(cells[c])]
            if c == key or not below or heading(cell) in _DESCRIBING:
                continue
            # Figures under a heading that is not known must not be dropped unnoticed.
            if cell not in across and not any(map(numbers.is_number, below)):
                self.unread.append(f"{sheet.at(sheet.header, c)}: {shown(cell)}")
            elif code := self._code(across, sheet, sheet.header, c):
                yield c, code

    def read_wide(self, sheet: Sheet) -> None:
        """Cities across and indicators down, or the other way about."""
        counts = [
            sum(c in names for c in sheet.columns) for names in (self.cities, self.indicators)
        ]
        by_city = counts[0] >= counts[1]
        across, down = (self.cities, self.indicators)[:: 1 if by_city else -1]
        others = [c for c, cell in enumerate(sheet.columns) if cell not in across] or [0]
        key = max(others, key=lambda c: sum(cells[c] in down for _, cells in sheet.body()))
        columns = dict(self._wide_columns(sheet, across, key))
        mark = numbers.decimal_mark(cells[c] for _, cells in sheet.body() for c in columns)
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            filled = [c for c in columns if _says(cells[c])]
            if filled and (own := self._code(down, sheet, r, key)):
                for c in filled:
                    pair = (columns[c], own) if by_city else (own, columns[c])
                    self._add(pair, sheet, r, c, mark)


def _says(cell: Cell) -> bool:
    return cell != "" and not numbers.is_missing(cell) and fold(shown(cell)) not in _OPEN


class Sorted(NamedTuple):
    new: dict[tuple[str, str], list[Lead]]
    held: int
    """Those that say what the study already holds."""
    against_absence: list[str]


def sort_out(ledger: Ledger, found: Mapping[tuple[str, str], list[Lead]]) -> Sorted:
    new, held, against = {}, 0, []
    for key, leads in found.items():
        cell = ledger.cell(*key)
        known = {text for attempt in cell.tries for text in attempt.leads} if cell else set()
        fresh = [
            lead
            for lead in leads
            if lead.text not in known
            and not (cell and lead.printed == cell.state)
            and not (cell and _same(lead.value, cell.value))
        ]
        held += len(leads) - len(fresh)
        if cell and cell.state is State.PUBLIC_NOT_FOUND:
            # An absence cannot stand beside an open lead, and only a person retracts one.
            against += [f"{cell.key}: {lead.text}" for lead in fresh]
        elif fresh:
            new[key] = fresh
    return Sorted(new, held, against)


def _same(first: float | None, second: float | None) -> bool:
    return first is not None and second is not None and formulas.agree(first, second)


def record(
    writer: Writer, new: Mapping[tuple[str, str], list[Lead]], file: str, reason: str
) -> str:
    """Write the leads as one lot, and give its id."""
    cells: dict[str, tuple[str, ...]] = {}
    for city, code in new:
        cells[city] = (*cells.get(city, ()), code)
    summary = f"Import leads for {len(new):,} {'cell' if len(new) == 1 else 'cells'} from {file}"
    candidate = decisions.begin(writer, "import_leads", summary, cells=cells, reason=reason)
    for (city, code), leads in new.items():
        figures = any(numbers.is_number(lead.printed) for lead in leads)
        why = "a figure with no pinned source" if figures else "a label, which proves no absence"
        candidate.fail(
            city,
            code,
            outcome="lead",
            reason=f"{file} gives {why}",
            value=leads[0].value if len(leads) == 1 else None,
            leads=tuple(lead.text for lead in leads),
        )
    return decisions.apply(writer, candidate).lot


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


def _checked_city(ledger: Ledger, towns: Callable[[], commands_cities.Towns], city: City) -> City:
    old = ledger.panel.by_code.get(city.code)
    return city if old and old.place() == city.place() else commands_cities.bound(towns(), city)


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
    paths = group_paths(root)
    groups.sort(key=lambda group: path_of(paths, group.group))
    return Registry.checked({"groups": groups}, f"Nothing was imported. {file}")


@dataclass
class Import:
    """What a spreadsheet would do to the study."""

    file: str
    draft: Drafts
    effect: Effect
    leads: Sorted
    unread: list[str]
    lots: list[str] = field(default_factory=list)

    def apply(self, writer: Writer, reason: str) -> None:
        if self.effect.edits:
            lot = adopt(writer, self.draft, self.effect, self.file, reason)
            self.lots.append(lot)
        if self.leads.new:
            self.lots.append(record(writer, self.leads.new, self.file, reason))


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
    towns = cache(partial(commands_cities.towns, ledger))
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

    draft = as_drafts(ledger, panel, registry)
    refuse([*leads.problems, *(faults(draft) if entries.found else ())])
    rewrites(root, ledger, draft)  # so that a dry run is refused too
    unread = [*hidden, *cities.unread, *entries.unread, *leads.unread]
    unread += [sheet.title for sheet in sheets if sheet.rows]
    sorted_out = sort_out(ledger, leads.found)
    return Import(path.name, draft, effect(ledger, draft), sorted_out, unread)
