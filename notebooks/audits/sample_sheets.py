"""The sample audit's sheet: blank, for a person to check cells blind, and as it comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from terriscan_lib.commands import import_sheets as sheets
from terriscan_lib.exports import tables
from terriscan_lib.exports.replies import listed
from terriscan_lib.model import numbers
from terriscan_lib.model.cells import Cell, CellValue, Citation
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import MAX_TITLE_ROWS
from terriscan_lib.model.numbers import decimal_mark, is_blank, is_number, read_number, shown
from terriscan_lib.model.records import Record
from terriscan_lib.model.sources import suffix_of
from terriscan_lib.read.words import fold
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

DRAW = "draw.json"
SHEET = "sheet.csv"
COLUMNS = ("sample", "city", "indicator", "found")
"""The columns that a filled sheet must still have."""
Found = float | Literal["wrong"] | None


class Draw(Record):
    """A sample of cells. Their values are read from its commit when the sheet comes back."""

    commit: str
    seed: int
    size: int
    population: int
    strata: dict[str, str]
    """The stratum of each cell drawn, by CITY/INDICATOR."""

    @property
    def name(self) -> str:
        """The sample's name. Its first letter keeps a spreadsheet from taking it for a number."""
        return f"S{self.digest()[:8]}"


def is_transcribed(cell: Cell) -> bool:
    """Whether the value is a printed figure as it stands, which a checker must meet exactly."""
    raw = cell.raw.get(cell.formula)
    return isinstance(raw, Citation) and (not raw.expression or raw.expression.isidentifier())


def _pointers(ledger: Ledger, cell: Cell) -> Iterator[str]:
    """Yield where to look for each raw value of a cell, without giving the value away."""
    specs = ledger.definition(cell).specs
    sources = {source.key: source for source in cell.sources}

    def source(key: str) -> str:
        one = sources[key]
        return f"{one.title} ({' or '.join(filter(None, [one.url, layout.parent(one)]))})"

    for name, raw in cell.raw.items():
        if isinstance(raw, CellValue):
            other = ledger.pinned(Cell, raw.cell)
            places = [f"{other.formula}, where [{' | '.join(_pointers(ledger, other))}]"]
        elif isinstance(raw, Citation):
            # Not the excerpt's text or caption, which can print the figure.
            places = [
                (f"{one.operand} is in " if one.operand else "")
                + f"{source(one.source)}, {one.excerpt.locator}, for {one.names[0]}"
                for one in raw.quotes
            ]
            places[0] = f"{raw.expression}, where {places[0]}" if raw.expression else places[0]
        else:
            windows = cell.calls[raw.row].all_windows
            places = [source(key) for key in dict.fromkeys(one.source for one in windows)]
        years = "–".join(map(str, raw.years))
        what = ", ".join(filter(None, [specs[name].about, specs[name].unit, years]))
        yield f"{name} ({what}): {' and '.join(places) or 'the perimeter'}"


def blank_sheet(ledger: Ledger, sample: Draw) -> bytes:
    """Return a CSV file with a row for each cell, and neither its value nor its raw values."""
    rows: list[Sequence[str]] = []
    for key in sample.strata:
        city, code = key.split("/")
        cell = ledger.cell(city, code)
        assert cell is not None
        entry = ledger.definition(cell)
        perimeter = [tables.perimeter(cell), cell.envelope.path if cell.envelope else ""]
        rows.append(
            (
                *(sample.name, city, code, ledger.panel.find(city).name),
                *(ledger.registry.find(code).label, "", cell.unit, cell.period),
                ": ".join(filter(None, perimeter)),
                *(entry.definition, cell.formula, " | ".join(_pointers(ledger, cell)), ""),
            )
        )
    header = "sample city indicator place label found unit period perimeter definition formula"
    # The byte-order mark is how Excel knows UTF-8.
    return "\ufeff".encode() + tables.to_csv([*header.split(), "where", "note"], rows)


@dataclass(frozen=True)
class Filled:
    """A sample's sheet as a person sent it back."""

    lot: str
    """The lot that drew the sample."""
    sample: Draw
    found: dict[str, Found]
    """What the checker found for each cell drawn, or None where its row is blank or gone."""
    file_name: str
    """The name under which the sheet is kept as evidence."""


def _table(path: Path) -> sheets.Sheet:
    """Return the one table in a file that has the sheet's columns."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file. Give the path of the filled sheet.")
    tables = [
        replace(sheet, header=r)
        for sheet in sheets.read(path)
        for r, row in enumerate(sheet.rows[:MAX_TITLE_ROWS])
        if all([*map(sheets.heading, row)].count(name) == 1 for name in COLUMNS)
    ]
    if len({table.name for table in tables}) != 1:
        raise BadInput(f"{path} must have one table with the columns {', '.join(COLUMNS)}")
    return tables[0]


def _found(cell: numbers.Cell, mark: str) -> Found:
    """Read what a checker wrote in the column `found`, with this decimal mark."""
    if cell == "?" or is_blank(cell):
        return None
    if fold(shown(cell)) in ("wrong", "faux"):
        return "wrong"
    try:
        return read_number(cell, mark)
    except BadInput as problem:
        advice = "" if is_number(cell) else " Write a number, or wrong, or leave it blank."
        raise BadInput(f"{problem}.{advice}") from None


def _shifted(table: sheets.Sheet, found: int) -> Iterator[str]:
    """Yield the rows in which an unquoted comma has pushed decimals into the unit's column."""
    if [*map(sheets.heading, table.columns[found + 1 : found + 2])] == ["unit"]:
        for r, cells in table.body():
            if shown(cells[found + 1]).isdecimal():
                yield f"{table.at(r)}: the unit is a number. Is the row shifted by a comma?"


def _drawn(ledger: Ledger, names: set[str], path: Path) -> tuple[str, Draw]:
    """Return the sample that a sheet names, with the lot that drew it."""
    for entry in ledger.journal:
        sample = ledger.optional(Draw, layout.lot(entry.lot, DRAW))
        if sample and names == {sample.name.upper()}:
            return entry.lot, sample
    raise BadInput(
        f"{path}: its column `sample` does not name one sample of this study. "
        "`terriscan audit sample` draws one."
    )


def read_sheet(ledger: Ledger, path: Path) -> Filled:
    """Read a filled sheet, whatever its separator, decimal mark or order of rows."""
    table = _table(path)
    at = [[*map(sheets.heading, table.columns)].index(name) for name in COLUMNS]
    rows = [(r, [cells[c] for c in at]) for r, cells in table.body()]
    rows = [(r, cells) for r, cells in rows if cells[1:3] != ["", ""]]  # not totals or remarks
    lot, sample = _drawn(ledger, {shown(cells[0]).upper() for _, cells in rows} - {""}, path)
    mark, problems = decimal_mark(cells[3] for _, cells in rows), list(table.faults())
    problems += _shifted(table, at[3])
    found: dict[str, Found] = {}
    for r, (_, city, code, cell) in rows:
        key = f"{shown(city)}/{shown(code)}".upper()
        try:
            if key not in sample.strata:
                raise BadInput(f"{key} is not in the sample {sample.name}.")
            if found.setdefault(key, value := _found(cell, mark)) != value:
                raise BadInput(f"{key} has an earlier row that says otherwise. Keep one.")
        except BadInput as problem:
            problems.append(f"{table.at(r)}: {problem}")
    if problems:
        raise BadInput("\n".join(listed("The sheet was not scored.", problems)))
    every = {key: found.get(key) for key in sample.strata}
    return Filled(lot, sample, every, f"filled{suffix_of(path.name)}")
