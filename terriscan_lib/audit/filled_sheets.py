"""A sample's sheet as a person sends it back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from terriscan_lib.audit.sampling import DRAW, Draw
from terriscan_lib.commands import import_sheets as sheets
from terriscan_lib.exports.replies import listed
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import Cell, decimal_mark, is_blank, is_number, read_number, shown
from terriscan_lib.read.words import fold
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

COLUMNS = ("sample", "city", "indicator", "found")
Found = float | Literal["wrong"] | None


@dataclass(frozen=True)
class Filled:
    lot: str
    """The lot that drew the sample."""
    sample: Draw
    found: dict[str, Found]
    """For every cell drawn. None where its row is blank or gone."""


def _table(path: Path) -> sheets.Sheet:
    if not path.is_file():
        raise BadInput(f"{path} is not a file. Give the path of the filled sheet.")
    tables = [
        replace(sheet, header=r)
        for sheet in sheets.read(path)
        for r, row in enumerate(sheet.rows[: sheets.MAX_TITLE_ROWS])
        if all([*map(sheets.heading, row)].count(name) == 1 for name in COLUMNS)
    ]
    if len({table.name for table in tables}) != 1:
        raise BadInput(f"{path} must have one table with the columns {', '.join(COLUMNS)}")
    return tables[0]


def _found(cell: Cell, mark: str) -> Found:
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
    """An unquoted decimal comma pushes the decimals into the unit's column."""
    if [*map(sheets.heading, table.columns[found + 1 : found + 2])] == ["unit"]:
        for r, cells in table.body():
            if shown(cells[found + 1]).isdecimal():
                yield f"{table.at(r)}: the unit is a number. Is the row shifted by a comma?"


def _drawn(ledger: Ledger, names: set[str], path: Path) -> tuple[str, Draw]:
    for entry in ledger.journal:
        sample = ledger.optional(Draw, layout.lot(entry.lot, DRAW))
        if sample and names == {sample.name.upper()}:
            return entry.lot, sample
    raise BadInput(
        f"{path}: its column `sample` does not name one sample of this study. "
        "`terriscan audit sample` draws one."
    )


def read(ledger: Ledger, path: Path) -> Filled:
    """What a checker found, whatever the separator, decimal mark or order of rows."""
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
    return Filled(lot, sample, {key: found.get(key) for key in sample.strata})
