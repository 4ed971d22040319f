"""Grids of cells, from workbooks, CSV, JSON or HTML, and finding the tables on them."""

import json
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any, Self

from terriscan_lib.model import delimited
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import LIMITS, check_limit
from terriscan_lib.model.numbers import Cell, is_missing, is_number, readings, shown
from terriscan_lib.read.notation import is_figure, is_sure_figure, is_unit_line, is_year
from terriscan_lib.read.number_formats import Display, Formatted
from terriscan_lib.read.table_labels import (
    Address,
    Headers,
    Line,
    Row,
    Table,
    build_tables,
    is_note,
    is_text,
)
from terriscan_lib.read.words import fold

UNCALCULATED = "#UNCALCULATED"
"""Stands for a formula whose result is not stored, or is out of date."""
UNSEEN = "…"
"""Stands for a number that cannot be seen, so that its row is not taken for a heading."""


@dataclass
class Grid:
    """A sheet, or a table of a CSV, HTML or JSON file, as rows of cells counted from 0.

    It holds hidden cells too, and says which they are. `seen` gives it without them.
    """

    name: str
    """A sheet's name, and otherwise empty."""
    rows: list[list[Cell]]
    merges: list[list[int]] = field(default_factory=list)
    """The first row, first column, last row and last column of each merged cell."""
    caption: list[str] = field(default_factory=list)
    addresses: list[dict[str, Address]] = field(default_factory=list)
    """For HTML and JSON: the addresses of each row's cells, by column number."""
    hidden: bool = False
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    concealed: dict[str, str] = field(default_factory=dict)
    """Why a single cell cannot be read, under its "row,column"."""
    open_quote: bool = False
    """For CSV: a quote is never closed, so the rows after it are lost."""
    headers: list[list[str]] = field(default_factory=list)
    """For a format that declares its table, which begins on row 1: each column's headers."""
    label_columns: list[int] = field(default_factory=list)
    figure_columns: list[int] = field(default_factory=list)
    only_codes: bool = False
    """It declares a column of areas, and does not give their names."""

    @property
    def hides(self) -> bool:
        """Whether it has anything that a person does not see."""
        return bool(self.hidden or self.hidden_rows or self.hidden_columns or self.concealed)

    def damage(self) -> str:
        """What keeps part of the grid from being read, worded to follow its name, or ''."""
        if self.open_quote:
            return "has a quote that is never closed, so its later rows are lost"
        if self.only_codes:
            return "gives its areas by code alone, so download it with their names too"
        if any(UNCALCULATED in row for row in self.rows):
            return "has formulas whose results are missing or out of date"
        return ""

    def why_unseen(self, row: int, column: int) -> str:
        """Why a person does not see this cell, or '' if they do."""
        if self.hidden:
            return "its sheet is hidden"
        if row in self.hidden_rows or column in self.hidden_columns:
            return f"its {'row' if row in self.hidden_rows else 'column'} is hidden"
        return self.concealed.get(f"{row},{column}", "")

    def seen(self) -> Self:
        """The grid with what a person cannot see emptied, and every cell still in its place."""
        if self.hidden:
            return replace(self, rows=[], merges=[])
        rows = [list(row) for row in self.rows]
        for key in self.concealed:
            r, c = map(int, key.split(","))
            rows[r][c] = UNSEEN if is_number(rows[r][c]) else ""
        gone_rows, gone_columns = set(self.hidden_rows), set(self.hidden_columns)
        merges = []
        for top, left, bottom, right in self.merges:
            # A merged cell shows its text in whatever part of it is not hidden.
            r = next((n for n in range(top, bottom + 1) if n not in gone_rows), len(rows))
            c = next((n for n in range(left, right + 1) if n not in gone_columns), -1)
            if r < len(rows) and 0 <= c < min(len(rows[r]), len(rows[top])):
                rows[r][c] = rows[top][left]
                merges.append([r, c, bottom, right])
        for r, row in enumerate(rows):
            for c in range(len(row)) if r in gone_rows else gone_columns:
                if c < len(row):
                    row[c] = ""
        return replace(self, rows=rows, merges=merges)

    def plain(self) -> dict[str, Any]:
        """Its fields as JSON values, from which `Grid.of` makes it again."""
        rows = [
            [[x, x.stored, *x.display] if isinstance(x, Formatted) else x for x in row]
            if Formatted in map(type, row)
            else row
            for row in self.rows
        ]
        return vars(self) | {"rows": rows}

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """The grid that `plain` described."""
        rows = [
            [Formatted.of(c[0], c[1], Display(*c[2:])) if isinstance(c, list) else c for c in row]
            if list in map(type, row)
            else row
            for row in fields["rows"]
        ]
        return replace(cls(**fields), rows=rows)


def column_letters(column: int) -> str:
    """A column's name in a spreadsheet: "A" for 0, and "AA" for 26."""
    return (column_letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


def column_number(letters: str) -> int:
    """The number of a spreadsheet's column: 0 for "A", and 26 for "AA"."""
    return sum((ord(c) - 64) * 26**n for n, c in enumerate(reversed(letters.upper()))) - 1


def stored_cell(stored: Any) -> Cell:
    """A value from a workbook or JSON as a cell. A number that is not finite is left empty."""
    if isinstance(stored, str):
        return stored.rstrip()
    if isinstance(stored, int | float) and not isinstance(stored, bool):
        return float(stored) if abs(stored) < 1e300 and math.isfinite(stored) else ""
    return "" if stored is None else str(stored)


# Grids from CSV and JSON


def from_csv(text: str, name: str) -> Grid | None:
    """The grid of a delimited text, or None where it is running text."""
    if not (separator := delimited.likely_separator(text)):
        return None
    table = delimited.split(text, separator, name)
    return Grid("", [[*row] for row in table.rows], open_quote=table.open_quote)


def parse_json(text: str, name: str) -> Any:
    """The value of a JSON text. Raises BadInput if it is invalid or nested too deep."""
    try:
        tree = json.loads(text)
    except RecursionError:
        check_limit(name, "levels of nesting", LIMITS["levels of nesting"] + 1)
    except ValueError as error:
        raise BadInput(f"{name} is not valid JSON ({error}). Download it again.") from None
    level, depth = [tree], 0
    while level := [child for node in level for _, child in _children(node)]:
        check_limit(name, "levels of nesting", depth := depth + 1)
    return tree


def from_json(tree: Any, name: str) -> list[Grid]:
    """A grid for each list and each outer object of parsed JSON."""
    return list(_json_grids(tree, (), [], name))


_Keys = tuple[str, ...]


def _children(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, list):
        return [(str(n), child) for n, child in enumerate(node)]
    return list(node.items()) if isinstance(node, dict) else []


def _leaves(node: Any, path: _Keys = ()) -> Iterator[tuple[_Keys, Any]]:
    """The values inside nested objects, each with the keys that lead to it."""
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _leaves(child, (*path, key))
    else:
        yield path, node


def _json_grids(node: Any, path: _Keys, caption: list[str], name: str) -> Iterator[Grid]:
    """The grids under a node: a row for each record of a list, or for each value of an object."""

    def address(*keys: str) -> dict[str, str]:
        steps = (key.replace("~", "~0").replace("/", "~1") for key in (*path, *keys))
        return {"path": "".join(f"/{step}" for step in steps)}

    grid = Grid("", [], caption=caption)
    if isinstance(node, dict):
        leaves = list(_leaves(node))
        grid.caption = [*caption, *(v for k, v in leaves if isinstance(v, str) and len(k) == 1)]
        depth = max((len(keys) for keys, _ in leaves), default=0)
        for keys, leaf in leaves:
            if isinstance(leaf, list):
                yield from _json_grids(leaf, (*path, *keys), [*grid.caption, *keys], name)
            else:
                grid.rows.append([*keys, *[""] * (depth - len(keys)), stored_cell(leaf)])
                grid.addresses.append({str(depth): address(*keys)})
    elif isinstance(node, list):
        columns: dict[_Keys, int] = {}
        for n, item in _children(node):
            flat = isinstance(item, list) and not any(isinstance(v, dict | list) for v in item)
            leaves = [((k,), v) for k, v in _children(item)] if flat else list(_leaves(item))
            cells, addresses = {}, {}
            for keys, leaf in leaves:
                if isinstance(leaf, list):
                    around = [v for _, v in leaves if isinstance(v, str)]
                    yield from _json_grids(leaf, (*path, n, *keys), [*caption, *around], name)
                else:
                    column = columns.setdefault(keys, len(columns))
                    cells[column], addresses[str(column)] = stored_cell(leaf), address(n, *keys)
            check_limit(name, "cells", len(node) * len(columns))
            grid.rows.append([cells.get(column, "") for column in range(len(columns))])
            grid.addresses.append(addresses)
        if any(isinstance(item, dict) for item in node):
            grid.rows.insert(0, [" ".join(keys) for keys in columns])
            grid.addresses.insert(0, {})
    yield grid


# Finding the tables on a grid

_Block = tuple[Headers, list[str], list[str], list[Line]]
"""A table's headers, caption, notes and body."""


def is_heading(numbers: list[Cell], *, labelled: bool, after: str) -> bool:
    """Whether a line's numbers are years or column numbers, which head the columns below.

    `labelled` says that words come before them. `after` is the kind of line that came last: "data",
    "header", or "" at the top.
    """
    if not is_year(numbers[0]) and (after == "data" or len(numbers) < 3):
        return False
    values = [next(iter(readings(shown(cell)).values()), 0) for cell in numbers]
    if not all(map(is_year, numbers)):
        counting = all(b - a == 1 for a, b in pairwise(values))
        return counting and values[0] <= 2 and not (labelled and after and len(values) < 5)
    if not labelled or not after:
        return True
    if after == "header":
        return len(values) > 1
    return len(set(values)) > 1 and values in (sorted(values), sorted(values, reverse=True))


def _kind(cell: Cell) -> str:
    if is_text(cell):
        return "text"
    return "" if not is_sure_figure(cell) else "year" if is_year(cell) else "figure"


def _data_rows(rows: list[list[Cell]]) -> tuple[list[int], int]:
    """The rows that hold figures, and the first column in which figures usually stand."""
    data: list[int] = []
    starts: Counter[int] = Counter()
    after = ""
    kind = cache(_kind)
    # Among figures, a row of the same kinds of cell as an earlier one needs no second look.
    known: dict[tuple[str, ...], int] = {}
    for r, cells in enumerate(rows):
        kinds = tuple(map(kind, cells))
        if after == "data" and kinds in known:
            data.append(r)
            starts[known[kinds]] += 1
            continue
        numeric = [c for c, one in enumerate(kinds) if one in ("year", "figure")]
        texts = [c for c, one in enumerate(kinds) if one == "text"]
        if not numeric and after and texts == [0]:
            # Under a header, a label with nothing but "<5" beside it is a row of figures.
            numeric = [c for c, cell in enumerate(cells) if is_figure(cell)]
        if not numeric:
            if len(texts) > 1 or (texts and texts[0] > 0):
                after = "header" if after != "data" else after
            continue
        later = [c for c in numeric if texts and c > texts[0]] or numeric
        if later[0] == 0 and len(later) > 1 and is_year(cells[0]):
            later = later[1:]
        numbers = [cells[c] for c in later]
        labelled = bool(texts) and texts[0] < later[0] and texts[-1] < later[-1] + 2
        if texts and str(cells[texts[0]]).endswith(":") and not data:
            continue
        # A record that has a year but no figure yet is no header.
        lacks_figure = after == "data" and len(numbers) == 1 and len(texts) > 0
        if not lacks_figure and is_heading(numbers, labelled=labelled, after=after):
            after = "header"
            continue
        if len(texts) + len(numeric) > 1 or after:
            data.append(r)
            starts[later[0]] += 1
            if any(kinds[c] == "figure" for c in later):
                known[kinds] = later[0]
            after = "data"
    usual = [c for c, n in starts.items() if n >= max(starts.values()) / 5]
    return data, min(usual, default=0)


def _headers(grid: Grid, rows: list[list[Cell]], lines: list[int], start: int) -> Headers:
    """The headers over each column, from these lines. Figures begin in column `start`."""
    text = {r: [shown(cell) for cell in rows[r]] for r in lines}
    merged = set()
    for top, left, _, right in grid.merges:
        if top in text and left < right and left < len(text[top]):
            merged.add(top)
            for c in range(left, min(right + 1, len(text[top]))):
                text[top][c] = text[top][left]
    for n, r in enumerate(lines[:-1]):
        line = text[r]
        below = [tuple(text[k][c] for k in lines[n + 1 :]) for c in range(len(line))]
        first = next((c for c in range(start, len(line)) if line[c]), len(line))
        # An unmerged header covers the columns to its right, unless it is centred on its group.
        centred = any(any(below[c]) and below[c] in below[first:] for c in range(start, first))
        if r in merged or centred:
            continue
        group: list[tuple[str, ...]] = []
        for c in range(first, len(line)):
            if line[c]:
                group = [below[c]] if any(below[c]) else []
            elif group and any(below[c]) and below[c] not in group:
                line[c] = line[c - 1]
                group.append(below[c])
            else:
                group = []
    return {
        c: stack
        for c in range(len(rows[0]))
        if (stack := tuple(dict.fromkeys(text[r][c] for r in lines if text[r][c])))
    }


def _header_lines(grid: Grid, rows: list[list[Cell]], gap: range, start: int) -> list[int]:
    """The rows of a gap between figures that head the columns below."""
    lines: list[int] = []
    for r in reversed(gap):
        filled = [c for c, cell in enumerate(rows[r]) if cell != "" and not is_missing(cell)]
        over = [c for c in filled if c >= start]
        if over and (len(filled) > 1 or lines or gap.start == 0 or r > gap.start):
            if lines and lines[0] - r > 1 and len(over) < 2:
                break
            lines.insert(0, r)
        elif lines and filled:
            break
    # A lone cell at the top is a title or a unit, unless it is merged over some of the columns.
    while len(lines) > 1:
        filled = [c for c, cell in enumerate(rows[lines[0]]) if cell != ""]
        last = max(c for r in lines for c, cell in enumerate(rows[r]) if cell != "")
        spans = [m for m in grid.merges if m[0] == lines[0] and (m[1] > start or m[3] < last)]
        label = shown(rows[lines[0]][filled[0]])
        grouping = spans and not is_unit_line(label)
        if (len(filled) > 1 or grouping) and not label.endswith(":"):
            break
        lines.pop(0)
    return lines


def _spelling(headers: Headers) -> dict[int, list[str]]:
    """Headers without the slips of typing that differ where a long table repeats them."""
    return {column: [fold(header) for header in stack] for column, stack in headers.items()}


def _blocks(grid: Grid) -> list[_Block]:
    """The stretches of figures on a grid, each with the headers and text above and below it."""
    rows, width = grid.rows, len(grid.rows[0]) if grid.rows else 0
    data, start = _data_rows(rows)
    figures = set(data)
    for top, left, bottom, _ in grid.merges:
        if top in figures and left < width and (left < start or is_text(rows[top][left])):
            for r in range(top + 1, min(bottom + 1, len(rows))):
                rows[r][left] = rows[top][left]

    def texts(lines: range) -> list[str]:
        joined = (" ".join(shown(cell) for cell in rows[r] if cell != "") for r in lines)
        return [text for text in joined if text]

    def is_record(r: int, headers: Headers, last: int) -> bool:
        """Whether row `r` continues the table, though its figures are missing or are words."""
        words = [c for c in headers if is_text(rows[r][c])]
        new = [c for c in words if not is_text(rows[last][c])]
        dated = sum(map(is_year, rows[r][start:])) > sum(map(is_year, rows[last][start:]))
        return len(words) > len(new) and len(new) < 2 and not dated and r == last + 1

    # A lone cell over the figures, where it recurs further down, opens a section.
    lone = {
        r
        for r, cells in enumerate(rows[:-1])
        if r not in figures and r + 1 in figures and cells.count("") == width - 1
        if not any(cells[:start])
    }
    blocks: list[_Block] = []
    previous = -1
    for r in data:
        if blocks and r == previous + 1:
            blocks[-1][3].append((previous := r, rows[r]))
            continue
        if blocks:
            last = previous
            while previous + 1 < r and is_record(previous + 1, blocks[-1][0], previous):
                if (
                    any(map(is_text, rows[previous + 1][start:]))
                    and not any(map(is_text, rows[last][start:]))
                    and is_text(rows[previous + 1][start])
                ):
                    break
                previous += 1
                blocks[-1][3].append((previous, rows[previous]))
        gap, previous = range(previous + 1, r), r
        lines = _header_lines(grid, rows, gap, start) if gap else []
        if blocks and sum(cell != "" for k in lines for cell in rows[k]) < 2:
            lines = []
        if len(lines) > 1 and lines[-1] in lone and any(k > r and k - 1 in figures for k in lone):
            lines.pop()
        if lines or not blocks:
            headers = _headers(grid, rows, lines, start)
            above = texts(range(gap.start, lines[0] if lines else gap.stop))
            if blocks:
                blocks[-1][2].extend(filter(is_note, above))
                above = [text for text in above if not is_note(text)]
            if not blocks or above or _spelling(headers) != _spelling(blocks[-1][0]):
                blocks.append((headers, above, [], []))
            gap = range(lines[-1] + 1 if lines else r, r)
        blocks[-1][3].extend((k, rows[k]) for k in (*gap, r))
    if blocks:
        blocks[-1][2].extend(filter(is_note, texts(range(previous + 1, len(rows)))))
    return blocks


def _declared_table(grid: Grid, locate: Callable[[int, int], Address | None]) -> Table:
    """The table of a grid whose format says which columns are labels and which are figures."""
    rows = [
        Row(r, cells, {c: shown(cells[c]) for c in grid.label_columns if cells[c] != ""})
        for r, cells in enumerate(grid.rows)
        if r and any(cells[c] != "" for c in grid.figure_columns)
    ]
    headers = {c: tuple(stack) for c, stack in enumerate(grid.headers) if stack}
    return Table(rows, grid.figure_columns, headers, tuple(grid.caption), (), locate)


def tables_of(grid: Grid, locate: Callable[[int, int], Address | None]) -> list[Table]:
    """The grid's tables. Hidden rows and columns leave no gap, and the rest keep their numbers."""
    if grid.headers:
        return [table for table in [_declared_table(grid, locate)] if table.rows]
    width = max(map(len, grid.rows), default=0)
    down = sorted(set(range(len(grid.rows))).difference(grid.hidden_rows))
    across = sorted(set(range(width)).difference(grid.hidden_columns))
    rows = [grid.rows[r] + [""] * (width - len(grid.rows[r])) for r in down]
    if grid.hidden_columns:
        rows = [[cells[c] for c in across] for cells in rows]
    merges = [
        [
            bisect_left(down, top),
            bisect_left(across, left),
            bisect_right(down, bottom) - 1,
            bisect_right(across, right) - 1,
        ]
        for top, left, bottom, right in grid.merges
    ]

    def in_place(cells: list[Cell]) -> list[Cell]:
        if not grid.hidden_columns:
            return cells
        placed = dict(zip(across, cells, strict=True))
        return [placed.get(c, "") for c in range(width)]

    return [
        table
        for headers, caption, notes, body in _blocks(Grid(grid.name, rows, merges))
        for table in build_tables(
            [(down[r], in_place(cells)) for r, cells in body],
            {across[c]: stack for c, stack in headers.items()},
            (*grid.caption, *caption),
            (*notes, grid.name),
            locate,
        )
    ]
