"""Reading the sheets of a researcher's spreadsheet, for `terriscan import`.

Problems are gathered with the places where a spreadsheet program shows them, so that one refusal
lists them all.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from terriscan_lib.exports.replies import listed
from terriscan_lib.model import delimited
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.model.text import decode
from terriscan_lib.read import sheets, workbooks
from terriscan_lib.read.number_formats import Formatted
from terriscan_lib.read.words import fold

MAX_BYTES = 100_000_000
_SYNONYMS = {
    "city": "ville, city code, code ville",
    "indicator": "indicateur, indicator code, code indicateur",
    "value": "valeur",
    "state": "status, etat, statut",
    "period": "periode",
    "year": "annee",
    "name": "nom, short name",
    "names": "noms, city name",
    "country": "pays",
    "lon": "longitude, long, lng",
    "lat": "latitude",
    "languages": "language, langues",
    "label": "libelle, intitule",
    "unit": "unite",
    "kind": "type",
    "formula": "formule",
    "tiers": "tier",
    "bounds_min": "min, minimum",
    "bounds_max": "max, maximum",
}
_HEADINGS = {word: name for name, words in _SYNONYMS.items() for word in words.split(", ")}


def heading(cell: Cell) -> str:
    """A column's name, whatever its case, accents or spacing."""
    words = fold(shown(cell))
    return _HEADINGS.get(words, words.replace(" ", "_"))


@dataclass(frozen=True)
class Sheet:
    """One table of a spreadsheet, with all its rows of equal length."""

    file: str
    name: str
    rows: list[list[Cell]]
    header: int = 0
    """The number of rows above the header."""
    grid: sheets.Grid = field(default_factory=lambda: sheets.Grid("", []))
    """A workbook's sheet as it was read, which says what is hidden in it."""

    @property
    def title(self) -> str:
        """The file's name, and the sheet's if it has one."""
        return f"{self.file}, sheet {self.name}" if self.name else self.file

    @property
    def columns(self) -> list[Cell]:
        """The header row."""
        return self.rows[self.header]

    def body(self) -> Iterator[tuple[int, list[Cell]]]:
        """The rows below the header, but for empty ones and copies of the header."""
        for r in range(self.header + 1, len(self.rows)):
            if any(cell != "" for cell in self.rows[r]) and self.rows[r] != self.columns:
                yield r, self.rows[r]

    def at(self, row: int, column: int | None = None) -> str:
        """The name of a row or a cell, counted from 0, as a spreadsheet program shows it."""
        if column is None:
            return f"{self.title}, row {row + 1}"
        name = shown(self.columns[column])[:40] if row != self.header else ""
        place = f"{self.at(row)}, column {sheets.column_letters(column)}"
        return f"{place} ({name})" if name else place

    def hidden(self) -> list[str]:
        """The sheet if it is hidden, or else its hidden rows and columns that hold something."""
        if self.grid.hidden:
            return [f"{self.title}: it is hidden"] if self.rows else []
        rows = [r for r in self.grid.hidden_rows if any(cell != "" for cell in self.rows[r])]
        columns = [c for c in self.grid.hidden_columns if any(row[c] != "" for row in self.rows)]
        return [
            *(f"{self.title}, column {sheets.column_letters(c)}: it is hidden" for c in columns),
            *(f"{self.at(r)}: it is hidden" for r in rows),
        ]

    def visible(self) -> "Sheet":
        """The sheet with whatever `hidden` lists emptied."""
        grid = replace(self.grid, rows=self.rows, concealed={})
        return replace(self, rows=grid.seen().rows) if grid.hides else self

    def faults(self) -> Iterator[str]:
        """Cells that cannot be taken as they stand, whatever their column means."""
        width = max(c for c, cell in enumerate(self.columns) if cell != "") + 1
        for r, cells in self.body():
            for c, cell in enumerate(cells):
                if cell == sheets.UNCALCULATED:
                    yield (
                        f"{self.at(r, c)}: its formula's result is missing or out of date. "
                        "Recalculate the file in a spreadsheet program, and save it."
                    )
                # A zero that is shown as a dash or a blank is still the researcher's zero.
                elif cell and (why := self.grid.concealed.get(f"{r},{c}")):
                    yield f"{self.at(r, c)}: {why}. Delete it, or let it show."
            # An unquoted separator pushes cells beyond the last heading.
            if extra := [c for c in range(width, len(cells)) if cells[c] != ""]:
                yield f"{self.at(r, extra[0])}: the column has no heading. Is the row shifted?"


def refuse(problems: list[str]) -> None:
    """Raise BadInput with the first forty problems, if there is any."""
    if problems:
        raise BadInput("\n".join(listed("Nothing was imported.", dict.fromkeys(problems), 40)))


def _unescaped(cell: str) -> Cell:
    """The text without the apostrophe that an export puts before what looks like a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell.strip())


def _meant(cell: Cell) -> Cell:
    """What the researcher meant by a cell: 25 for 25%, but 22,761 whole if shown in thousands."""
    if isinstance(cell, Formatted) and cell.display.power <= 0:
        return cell.stored
    return cell.strip() if isinstance(cell, str) else cell


def _sheet(file: str, grid: sheets.Grid) -> Sheet:
    width = max(map(len, grid.rows), default=0)
    rows = [[*map(_meant, row), *[""] * (width - len(row))] for row in grid.rows]
    return Sheet(file, grid.name, rows, grid=grid)


def read(path: Path) -> list[Sheet]:
    """A workbook's sheets, or a text file as each separator splits it."""
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path}: a spreadsheet may have {MAX_BYTES // 10**6} MB at most")
    data = path.read_bytes()
    if workbooks.is_workbook(data):
        return [_sheet(path.name, grid) for grid in workbooks.read(data, path.name)]
    text = decode(data)
    if not text.strip() or "\x00" in text:
        cause = "holds a NUL byte" if text.strip() else "holds no text"
        raise BadInput(
            f"{path} is not a spreadsheet: it {cause}. Save it as XLSX, ODS, or CSV in UTF-8."
        )
    splits = delimited.splits(text, path.name)
    tables = ([[*map(_unescaped, row)] for row in split.rows] for split in splits)
    return [_sheet(path.name, sheets.Grid("", rows)) for rows in tables]
