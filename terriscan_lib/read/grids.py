"""Grids of cells that remember where they came from, and CSV and JSON files as such grids."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from terriscan_lib.model.errors import BadInput
from terriscan_lib.read.limits import LIMITS, within
from terriscan_lib.read.number_formats import Display, Formatted
from terriscan_lib.read.numbers import Cell, is_number

UNCALCULATED = "#UNCALCULATED"
"""Stands for a formula whose result is not stored, or is out of date."""
UNSEEN = "…"
"""Stands for a number that cannot be seen, so that its row is not taken for a heading."""


@dataclass
class Grid:
    name: str
    rows: list[list[Cell]]
    merges: list[list[int]] = field(default_factory=list)
    """First row, first column, last row and last column, counted from 0."""
    caption: list[str] = field(default_factory=list)
    addresses: list[dict[str, Any]] = field(default_factory=list)
    """For HTML and JSON: each row's locators, by column number."""
    hidden: bool = False
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    concealed: dict[str, str] = field(default_factory=dict)
    """Why a single cell cannot be read, under its "row,column"."""

    @property
    def hides(self) -> bool:
        return bool(self.hidden or self.hidden_rows or self.hidden_columns or self.concealed)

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
        """Its fields in a form that JSON keeps whole."""
        rows = [
            [
                [cell, cell.stored, *cell.display] if isinstance(cell, Formatted) else cell
                for cell in row
            ]
            for row in self.rows
        ]
        return vars(self) | {"rows": rows}

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """The grid that `plain` described."""
        rows = [
            [Formatted.of(c[0], c[1], Display(*c[2:])) if isinstance(c, list) else c for c in row]
            for row in fields["rows"]
        ]
        return replace(cls(**fields), rows=rows)


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


def column_number(letters: str) -> int:
    return sum((ord(c) - 64) * 26**n for n, c in enumerate(reversed(letters.upper()))) - 1


def stored_cell(stored: Any) -> Cell:
    if isinstance(stored, str):
        return stored.rstrip()
    if isinstance(stored, int | float) and not isinstance(stored, bool):
        return float(stored) if abs(stored) < 1e300 and math.isfinite(stored) else ""
    return "" if stored is None else str(stored)


def from_csv(text: str, name: str) -> Grid | None:
    """None where no separator gives the rows a common width, as in running text."""

    def records(source: str, separator: str) -> Iterator[list[str]]:
        lines = io.StringIO(source, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")

    def fit(separator: str) -> float:
        sample = [row for row in records(text[:100_000], separator) if any(row)]
        widths = Counter(len(row) for row in sample if len(row) > 1)
        return max((n for n in widths.values() if n > 1), default=0) / max(len(sample), 1)

    try:
        # Decimal commas can mimic a separator, so the comma has to fit clearly better.
        separator = max("\t;|,", key=lambda mark: fit(mark) * (0.7 if mark == "," else 1))
        sentences = len(re.findall(r"(?m)[^\W\d]{2}\.\s*$", text[:100_000]))
        if fit(separator) < 0.3 or sentences > text[:100_000].count("\n") / 2:
            return None
        within(name, "cells", text.count(separator))
        rows: list[list[Cell]] = [[c.rstrip() for c in row] for row in records(text, separator)]
    except csv.Error as error:
        raise BadInput(f"{name} is not valid CSV ({error}). Look for an open quote.") from None
    within(name, "cells", len(rows) * max(map(len, rows)))
    return Grid("", rows)


def from_json(text: str, name: str) -> list[Grid]:
    try:
        tree = json.loads(text)
    except RecursionError:
        within(name, "levels of nesting", LIMITS["levels of nesting"] + 1)
    except ValueError as error:
        raise BadInput(f"{name} is not valid JSON ({error}). Download it again.") from None
    level, depth = [tree], 0
    while level := [child for node in level for _, child in _children(node)]:
        within(name, "levels of nesting", depth := depth + 1)
    return list(_json_grids(tree, (), [], name))


Path = tuple[str, ...]


def _children(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, list):
        return [(str(n), child) for n, child in enumerate(node)]
    return list(node.items()) if isinstance(node, dict) else []


def _leaves(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _leaves(child, (*path, key))
    else:
        yield path, node


def _json_grids(node: Any, path: Path, caption: list[str], name: str) -> Iterator[Grid]:
    """A list is a table of its records. An object outside a list is one row for each number."""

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
        columns: dict[Path, int] = {}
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
            within(name, "cells", len(node) * len(columns))
            grid.rows.append([cells.get(column, "") for column in range(len(columns))])
            grid.addresses.append(addresses)
        if any(isinstance(item, dict) for item in node):
            grid.rows.insert(0, [" ".join(keys) for keys in columns])
            grid.addresses.insert(0, {})
    yield grid
