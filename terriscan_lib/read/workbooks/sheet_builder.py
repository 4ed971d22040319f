"""From a sheet's stored values and styles to a grid of what it shows, in any file format.

Arithmetic, SUM, AVERAGE, MIN, MAX and ROUND within one sheet are worked out again. The answer only
confirms a stored result or casts doubt on it, and never takes its place.
"""

import ast
import datetime
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel
from simpleeval import InvalidExpression, SimpleEval

from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.numbers import Cell, is_number, shown
from terriscan_lib.read import number_formats
from terriscan_lib.read.notation import TextPiece, is_year, join_pieces
from terriscan_lib.read.number_formats import Display, Formatted, round_half_up
from terriscan_lib.read.sheets import UNCALCULATED, Grid, column_number, stored_cell

Position = tuple[int, int]

# Checking the stored results of formulas

_MAX_CELLS_READ = 2_000_000
_CELL = r"\$?([A-Z]{1,3})\$?(\d{1,7})"
_REFERENCE = re.compile(rf"(?<![\w.]){_CELL}(?::{_CELL})?(?![\w(])")
_ARITHMETIC = re.compile(r"(?:[-+/(),.\d ]|\*(?!\*)|r\d+|SUM|AVERAGE|MIN|MAX|ROUND){1,2000}")


def _over_ranges(function: Callable[[list[float]], float]) -> Callable[..., float]:
    """A function of a list of numbers, made to take any mix of numbers and ranges."""
    return lambda *given: function([n for g in given for n in (g if isinstance(g, list) else [g])])


_FUNCTIONS = {
    "SUM": _over_ranges(math.fsum),
    "AVERAGE": _over_ranges(lambda numbers: math.fsum(numbers) / len(numbers)),
    "MIN": _over_ranges(min),
    "MAX": _over_ranges(max),
    "ROUND": lambda number, decimals: round_half_up(number, int(decimals)),
}


@lru_cache(maxsize=10_000)
def _parsed(expression: str) -> ast.AST:
    if not _ARITHMETIC.fullmatch(expression):
        raise ValueError("it is not plain arithmetic")
    return ast.parse(expression, mode="eval").body


class _Calculator:
    """Works out a sheet's simple formulas from the values that its cells store."""

    def __init__(self, rows: list[list[Cell]]) -> None:
        self.rows, self.cells_read = rows, 0
        self.evaluator = SimpleEval(functions=_FUNCTIONS)

    def stored(self, r: int, c: int) -> Cell:
        cell = self.rows[r][c] if 0 <= r < len(self.rows) and c < len(self.rows[r]) else ""
        return cell.stored if isinstance(cell, Formatted) else cell

    def _positions(self, reference: re.Match[str]) -> Iterator[Position]:
        top, bottom = sorted(int(row) - 1 for row in (reference[2], reference[4] or reference[2]))
        left, right = sorted(map(column_number, (reference[1], reference[3] or reference[1])))
        rows, columns = range(top, bottom + 1), range(left, right + 1)
        if self.cells_read + len(rows) * len(columns) > _MAX_CELLS_READ:
            raise ValueError("it reads too many cells")
        self.cells_read += len(rows) * len(columns)
        return ((r, c) for r in rows for c in columns)

    def result(self, formula: str) -> tuple[float | None, list[Position]]:
        """The formula's value, or None where it cannot be worked out, and the cells it reads."""
        names: dict[str, Any] = {}
        read: list[Position] = []

        def named(reference: re.Match[str]) -> str:
            positions = list(self._positions(reference))
            read.extend(positions)
            cells = [cell for at in positions if (cell := self.stored(*at)) != ""]
            # Text with digits may be a date or a number, and words count only in a range.
            if any(
                isinstance(c, str) and (not reference[3] or re.search(r"[\d#]", c)) for c in cells
            ):
                raise ValueError("it reads text")
            numbers = [cell for cell in cells if not isinstance(cell, str)]
            names[name := f"r{len(names)}"] = numbers if reference[3] or not numbers else numbers[0]
            return name

        try:
            expression = _REFERENCE.sub(named, formula.upper().lstrip("= "))
            self.evaluator.names = names
            return float(self.evaluator.eval(expression, _parsed(expression))), read
        except (
            ArithmeticError,
            InvalidExpression,
            RecursionError,
            SyntaxError,
            TypeError,
            ValueError,
        ):
            return None, read


def _doubtful_formulas(
    rows: list[list[Cell]], formulas: Mapping[Position, str], unconfirmed: set[Position]
) -> set[Position]:
    """The formulas, given in A1 notation, whose stored result is not to be believed.

    Those are the ones that give another result, the `unconfirmed` ones that cannot be worked out,
    and those that read a doubtful cell.
    """
    calculator, doubted = _Calculator(rows), []
    readers: dict[Position, list[Position]] = defaultdict(list)
    for at, formula in formulas.items():
        (result, read), stored = calculator.result(formula), calculator.stored(*at)
        if result is None or isinstance(stored, str):
            doubt = at in unconfirmed
        else:
            doubt = not math.isclose(result, stored, rel_tol=1e-9, abs_tol=1e-9)
        if doubt:
            doubted.append(at)
        for source in read:
            if source in formulas:
                readers[source].append(at)
    for at in doubted:  # which grows as it is read
        doubted += readers.pop(at, ())
    return set(doubted)


# What a cell shows

WHITE = "FFFFFF"
HAIRLINE = 1.0
"""In points. A row or column that is no wider shows nothing."""


class Font(NamedTuple):
    """What a font does to the legibility and the meaning of text."""

    shift: str = ""
    """"super", "sub" or empty."""
    struck: bool = False
    colour: str = ""
    """As RRGGBB, or empty where it is automatic or not known."""


class Style(NamedTuple):
    """What decides how a cell's value is shown."""

    code: str = "General"
    """Its number format."""
    font: Font = Font()
    fill: str = WHITE
    """As RRGGBB, or empty where it is not known."""
    doubt: str = ""
    """Why a number may not be shown as the code says."""

    def conceals(self, font: Font) -> str:
        """Why text in this font cannot be read on this cell, if so."""
        if font.struck:
            return "it is struck out"
        return "it has the colour of its background" if font.colour == self.fill != "" else ""


RichText = tuple[tuple[str, Font], ...]
"""Stretches of text, each in its own font."""
Stored = float | str | RichText | datetime.date | datetime.time | datetime.timedelta | None
"""A cell's value as the file holds it, before any format is applied."""


def _time(stored: datetime.date | datetime.time | datetime.timedelta) -> str:
    return str(stored).removesuffix(" 00:00:00")


def _text(runs: Sequence[tuple[str, Font]], style: Style) -> tuple[Cell, str]:
    """The legible part of a cell's text, and why the cell cannot be seen, if so."""
    legible = [(text, font) for text, font in runs if not style.conceals(font)]
    why = "its number format hides it" if number_formats.hides_text(style.code) else ""
    if not any(text.strip() for text, _ in legible):
        legible, whole = list(runs), "".join(text for text, _ in runs).strip()
        # A table's own style may put a colour behind its white headings.
        if runs and (runs[0][1].struck or (is_number(whole) and not is_year(whole))):
            why = why or style.conceals(runs[0][1])
    return join_pieces([TextPiece(text, font.shift) for text, font in legible]).rstrip(), why


def _number(stored: float, style: Style, epoch: datetime.datetime) -> tuple[Cell, str]:
    """A number as its format shows it, and why it cannot be seen, if so."""
    section = number_formats.section_for(stored, style.code)
    if section.kind == "words" or (section.hides_zero and stored == 0):
        words = f"“{section.words}”" if section.words else "nothing"
        return stored, f"its number format shows {words} in its place"
    if section.kind != "number":
        try:
            moment = from_excel(stored, epoch, timedelta=section.kind == "duration")
        except (OverflowError, ValueError):
            return "#VALUE!", ""
        return _time(moment), ""
    if style.font.shift == "super":
        return _text([(shown(stored), style.font)], style)
    font = style.font
    if section.colour:
        font = font._replace(colour=WHITE if section.colour in ("white", "color2") else "")
    why = style.doubt or style.conceals(font)
    number = number_formats.formatted(stored, style.code)
    return number, "" if why and is_year(stored) and not font.struck else why


@lru_cache(maxsize=1000)
def _shows_text(style: Style) -> bool:
    hidden = style.conceals(style.font) or number_formats.hides_text(style.code)
    return not (hidden or style.font.shift)


@lru_cache(maxsize=1000)
def _bare_digits(style: Style) -> Display | None:
    """How a style shows positive numbers, if it does no more than round them."""
    legible = not (style.doubt or style.font.shift or style.conceals(style.font))
    return number_formats.bare_digits(style.code) if legible else None


@lru_cache(maxsize=50_000, typed=True)
def _shown(stored: Stored, style: Style, epoch: datetime.datetime) -> tuple[Cell, str]:
    """The cell as it is shown, and why it cannot be seen, if so."""
    if isinstance(stored, str):
        return _text([(stored, style.font)], style)
    if isinstance(stored, tuple):
        return _text(stored, style)
    if isinstance(stored, datetime.date | datetime.time | datetime.timedelta):
        return _time(stored), ""
    cell = stored_cell(stored)
    return (cell, "") if isinstance(cell, str) else _number(cell, style, epoch)


# Sheets


@dataclass
class Book:
    """The sheets of one file, which share its limit on cells."""

    file: str
    epoch: datetime.datetime = WINDOWS_EPOCH
    """The day from which the file counts its dates."""
    grids: list[Grid] = field(default_factory=list)
    cells: int = 0


class SheetBuilder:
    """Builds the grid of one sheet from its cells. Rows and columns are counted from 0."""

    def __init__(self, book: Book, name: str, *, hidden: bool) -> None:
        self.book, self.grid = book, Grid(name, [], hidden=hidden)
        self.hidden_rows: list[range] = []
        self.hidden_columns: list[range] = []
        self._width, self._all_columns = 0, list[int]()
        self._formulas: dict[Position, str] = {}
        self._unconfirmed: set[Position] = set()

    def make_room(self, height: int, width: int) -> None:
        """Grow to this size, or raise BadInput before one far cell can take all the memory."""
        rows = self.grid.rows
        self._width = max(self._width, width)
        check_limit(self.book.file, "cells", self.book.cells + max(height, len(rows)) * self._width)
        rows += [[] for _ in range(height - len(rows))]
        self._all_columns += range(len(self._all_columns), self._width)

    def _set(self, r: int, c: int, cell: Cell) -> None:
        if r < 0 or c < 0:
            raise ValueError("a cell lies before the first row or column")
        if r >= len(self.grid.rows) or c >= self._width:
            self.make_room(r + 1, c + 1)
        row = self.grid.rows[r]
        if c >= len(row):
            row += [""] * (self._width - len(row))
        row[c] = cell

    def put(self, r: int, c: int, stored: Stored, style: Style) -> None:
        """Set a cell to what its stored value shows in this style."""
        cell, why = _shown(stored, style, self.book.epoch)
        if cell != "":
            self._set(r, c, cell)
            if why:
                self.grid.concealed[f"{r},{c}"] = why

    def seen(self, stored: Stored, style: Style) -> Cell | None:
        """What a stored value shows in this style, or None if it cannot be seen."""
        if isinstance(stored, float) and stored > 0 and (display := _bare_digits(style)):
            exact = display.decimals is None or round(stored, display.decimals) == stored
            return stored if exact else Formatted.of(stored, stored, display)
        if isinstance(stored, str) and _shows_text(style):
            return stored.rstrip()
        cell, why = _shown(stored, style, self.book.epoch)
        return None if why else cell

    def add_row(self, r: int, columns: list[int], cells: list[Any]) -> bool:
        """Add the next row, if all its cells are `seen` and it is no wider than those before."""
        rows, width = self.grid.rows, self._width
        if r != len(rows) or None in cells or not any(cells):
            return False
        if columns != self._all_columns:
            placed = dict(zip(columns, cells, strict=True))
            cells = [*map(placed.pop, range(width), repeat(""))]
            if any(cell != "" for cell in placed.values()):
                return False
        check_limit(self.book.file, "cells", self.book.cells + (r + 1) * width)
        rows.append(cells)
        return True

    def formula(self, r: int, c: int, text: str, *, calculated: bool) -> None:
        """Note a cell's formula, in A1 notation, and whether the file vouches for its result."""
        self._formulas[r, c] = text
        if not calculated:
            self._unconfirmed.add((r, c))

    def merge(self, r: int, c: int, height: int, width: int) -> None:
        """Note that a cell spans so many rows and columns."""
        if height * width > 1:
            self.grid.merges.append([r, c, r + height - 1, c + width - 1])

    def close(self) -> None:
        """Add the finished sheet to its book."""
        grid = self.grid
        for r, c in sorted(_doubtful_formulas(grid.rows, self._formulas, self._unconfirmed)):
            self._set(r, c, UNCALCULATED)
            grid.concealed.pop(f"{r},{c}", None)
        for row in grid.rows:
            row += [""] * (self._width - len(row))
        grid.hidden_rows = _clipped(self.hidden_rows, len(grid.rows))
        grid.hidden_columns = _clipped(self.hidden_columns, self._width)
        self.book.cells += len(grid.rows) * self._width
        self.book.grids.append(grid)


def _clipped(spans: Sequence[range], size: int) -> list[int]:
    """The numbers in these spans that lie on a sheet with `size` rows or columns."""
    return sorted({n for span in spans for n in range(max(span.start, 0), min(span.stop, size))})
