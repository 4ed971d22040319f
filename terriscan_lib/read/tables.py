"""A table whose numbers know their row labels, parents, column headers and caption."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from terriscan_lib.model.numbers import Cell, decimal_mark, is_missing, is_number, shown
from terriscan_lib.read.glossary import area_rank, family, is_category, is_subject, sense
from terriscan_lib.read.notation import is_figure, is_year, scale_and_unit, years
from terriscan_lib.read.words import fold

SECTION = -1
"""The column under which a row keeps the label of the section that it stands in."""
_GROUPED_YEAR = re.compile(r"^([12])[., ]([90]\d\d)$")

Line = tuple[int, list[Cell]]
Headers = dict[int, tuple[str, ...]]


@dataclass(slots=True, eq=False)
class Row:
    number: int
    cells: list[Cell]
    labels: dict[int, str]
    inherited: tuple[int, ...] = ()
    """The columns whose label is printed on a row above."""
    parents: tuple[str, ...] = ()
    """Enclosing rows beyond the section, outermost first."""

    @property
    def lineage(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.parents, *(v for _, v in sorted(self.labels.items())))))


@dataclass(eq=False)
class Table:
    rows: list[Row]
    columns: list[int]
    """Those that hold figures."""
    headers: Headers
    caption: tuple[str, ...]
    notes: tuple[str, ...]
    """Weaker context: the source line, the sheet's name."""
    locate: Callable[[int, int], dict[str, Any] | None]
    _pairs: dict[tuple[int, int], dict[str, set[str]]] = field(default_factory=dict)

    @cached_property
    def axes(self) -> dict[int, dict[str, list[Row]]]:
        """The rows under each label of each label column."""
        axes: dict[int, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            for column, label in row.labels.items():
                axes[column][label].append(row)
        return dict(axes)

    @cached_property
    def subject_axes(self) -> set[int]:
        """The label columns that list what is counted, rather than where."""
        listed = set()
        for column, labels in self.axes.items():
            meant = sense(" ".join(self.headers.get(column, ()))).notions
            if meant & family("area") and not meant & family("subject", "measure"):
                continue
            if 2 * sum(map(is_subject, labels)) >= len(labels):
                listed.add(column)
        return listed

    @cached_property
    def figure_headers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(h for c in self.columns for h in self.headers.get(c, ())))

    @cached_property
    def dated(self) -> frozenset[int]:
        """The years in any header or row label."""
        labels = [label for axis in self.axes.values() for label in axis]
        labels += self.figure_headers
        return frozenset(year for label in labels for year in years(label))

    @cached_property
    def marks(self) -> dict[int, str]:
        """Each column's decimal mark; '?' where its own numbers or the table's disagree."""
        own = {c: {row.cells[c] for row in self.rows} for c in self.columns}
        whole = set().union(*own.values())
        common = decimal_mark(whole, 0.9) or ("?" if decimal_mark(whole, 0) else "")
        return {c: decimal_mark(cells) or common for c, cells in own.items()}

    def beside(self, column: int, other: int) -> dict[str, set[str]]:
        """For each label of one column, the labels of another that share a row with it."""
        if (column, other) not in self._pairs:
            self._pairs[column, other] = {
                label: {row.labels.get(other, "") for row in rows}
                for label, rows in self.axes[column].items()
            }
        return self._pairs[column, other]


def is_text(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(cell) and not is_figure(cell) and not is_missing(cell)


def _roles(body: list[Line], headers: Headers) -> dict[int, str]:
    """Whether each column holds labels, codes, figures, or classes such as a household's size."""
    roles: dict[int, str] = {}
    columns = list(zip(*(cells for _, cells in body), strict=True))
    for c, cells in enumerate(columns):
        counts = Counter(cells)
        numbers = [cell for cell in counts if is_number(cell)]
        numeric = sum(counts[cell] for cell in numbers)
        texts = sum(n for cell, n in counts.items() if is_text(cell))
        meant = sense(" ".join(headers.get(c, ())))
        first = "figure" not in roles.values()
        if not numeric and not texts:
            if any(map(is_figure, counts)):
                # Only "<5" or "(5.2)": classes if they come first, and otherwise figures.
                roles[c] = "figure" if roles else "label"
            continue
        if (
            texts > numeric
            or (meant.notions == {"year"} and not meant.others)
            or (
                all(map(is_year, numbers))
                and (
                    ("year" in meant.notions and not years(" ".join(headers.get(c, ()))))
                    or (
                        first
                        and not meant.notions - {"census"}
                        and not meant.others
                        and len(body) > 1
                    )
                    or not roles
                    or numeric >= 5
                )
            )
        ):
            roles[c] = "label"
        elif "code" in meant.notions and not meant.notions & family("subject"):
            roles[c] = "code"
        elif (
            first
            and meant.notions & {"size", "age", "month", "quarter"}
            and 3 * len(numbers) <= numeric
            and any(map(is_number, body[0][1][c + 1 :]))
        ):
            roles[c] = "class"
        else:
            roles[c] = "figure"
    labels = [c for c, role in roles.items() if role == "label"]
    if labels and any(role == "figure" and c > labels[0] for c, role in roles.items()):
        for c in [c for c, role in roles.items() if role == "figure"]:
            printed = [shown(cell) for cell in set(columns[c]) if is_number(cell)]
            serial = c < labels[0] and all(text.isdigit() for text in printed)
            status = {c - 1, c + 1} <= set(labels) and all(len(text) == 1 for text in printed)
            if serial or status:
                roles[c] = "code"
    return roles


def _panels(roles: dict[int, str], headers: Headers) -> Iterator[tuple[list[int], list[int]]]:
    """The label and figure columns of each of the tables that are printed side by side."""
    kept = (c for c in roles if roles[c] != "code")
    groups = [list(group) for _, group in groupby(kept, lambda c: roles[c] == "figure")]
    labels: list[int] = []
    figures: list[int] = []
    for group, after in zip(groups, [*groups[1:], []], strict=False):
        if roles[group[0]] == "figure":
            figures += group
            continue
        if labels and figures and after:
            header = headers.get(group[0])
            seen = [headers.get(c) for c in (*labels, *figures)]
            names_areas = area_rank(" ".join(header or ())) is not None
            if not header or header in seen or headers.get(after[0]) in seen or names_areas:
                yield labels, figures
                labels, figures = [], []
        labels += group
    if figures:
        yield labels, figures


def _breakdowns(keys: list[tuple[str, ...]]) -> set[str]:
    """Labels like "Homens" that recur under most rows, and so belong to the row above.

    A subtotal recurs too, but under few rows.
    """
    single = Counter(key[0] for key in keys if len(key) == 1)
    named = sum(n for label, n in single.items() if not is_category(label))
    return {
        label
        for label, n in single.items()
        if n > max(1, 0.6 * named) and is_category(label) and not _is_total(label)
    }


def _is_total(label: str) -> bool:
    meant = sense(label)
    return bool(meant.notions & family("whole")) and not meant.notions & family("part")


def _own_labels(cells: list[Cell], columns: list[int], *, data: bool) -> dict[int, str]:
    if data:
        present = (c for c in columns if cells[c] != "" and not is_missing(cells[c]))
        return {c: _GROUPED_YEAR.sub(r"\1\2", shown(cells[c])) for c in present}
    filled = {c: cell for c, cell in enumerate(cells) if cell != ""}
    words = [cell for cell in filled.values() if not is_number(cell)] or list(filled.values())
    return {min(filled): " ".join(map(shown, words))} if filled else {}


def _rows(body: list[Line], labels: list[int], roles: dict[int, str], data: set[int]) -> list[Row]:
    printed = [_own_labels(cells, labels, data=number in data) for number, cells in body]
    keys = [tuple(own.values()) for own in printed]
    breakdowns = _breakdowns(keys)
    # "TP." before one name in a list of provinces does not make it their parent.
    ranked = 5 * sum(area_rank(" ".join(key)) is not None for key in set(keys)) > len(set(keys))
    # A label is carried down only from the top of its group, never from the middle.
    first = next((own for line, own in zip(body, printed, strict=True) if line[0] in data), {})
    leading = [c for c in first if not any(roles[k] == "figure" for k in roles if k < c)]
    rows: list[Row] = []
    stack: list[tuple[tuple[int, int], str]] = []
    section, above = "", dict[int, str]()
    seen: set[tuple[str, ...]] = set()
    for (number, cells), own, key in zip(body, printed, keys, strict=True):
        carried = {c: above[c] for c in leading if c in above and own and c < min(own)}
        follows = number in data and len(key) == 1 and key[0] in breakdowns and not carried
        if len(own) == 1 and not follows and (number not in data or not is_category(key[0])):
            ((column, label),) = own.items()
            raw = str(cells[column])
            rank = area_rank(label) if ranked else None
            depth = (100 * column + len(raw) - len(raw.lstrip()), 9 if rank is None else rank)
            while stack and stack[-1][0] >= depth:
                stack.pop()
            stack.append((depth, label))
        if number not in data:
            if key:
                section, above, seen = key[0], {}, set()
            continue
        heading = stack[-1][1] if follows and stack else section
        whole = (heading, *carried.values(), *key)
        if whole in seen and key and is_category(key[-1]):
            # A second "Total" closes the table; it is no longer the last place's.
            section, heading, stack, carried = "", "", [], {}
        seen.add(whole)
        above = {**carried, **own}
        if heading:
            carried[SECTION] = heading
        parents = tuple(label for _, label in stack if label != heading and label not in key)
        parents = parents[:-1] if key and _is_total(key[0]) and not heading else parents
        rows.append(Row(number, cells, {**carried, **own}, tuple(carried), parents))
    return rows


def _is_record(labels: list[Cell]) -> bool:
    """With several labels and no figure, a row has missing data; with one, it is a heading."""
    named = (cell for cell in labels if is_text(cell) or is_year(cell))
    return sum(not scale_and_unit([str(cell)])[1] for cell in named) > 1


def assemble(
    body: list[Line],
    headers: Headers,
    caption: tuple[str, ...],
    notes: tuple[str, ...],
    locate: Callable[[int, int], dict[str, Any] | None],
) -> list[Table]:
    """Tables from lines of equal width. A line with one label and no figure opens a section."""

    def holds_data(cells: list[Cell]) -> bool:
        filled = [cell for cell in cells if cell != ""]
        return len(filled) > 1 or (bool(filled) and is_number(filled[0]) and not is_year(filled[0]))

    data = [line for line in body if holds_data(line[1])]
    if not data:
        return []
    roles = _roles(data, headers)
    tables = []
    for labels, figures in _panels(roles, headers):
        numbers = {
            number
            for number, cells in data
            if any(cells[c] != "" and not is_text(cells[c]) for c in figures)
            or _is_record([cells[c] for c in labels])
        }
        rows = _rows(body, labels, roles, numbers)
        tables.append(Table(rows, figures, headers, caption, notes, locate))
    return tables


def is_note(line: str) -> bool:
    """A source line or a footnote, which belongs to the table above it."""
    first = fold(line).partition(" ")[0]
    starts = ("source", "sources", "fuente", "fonte", "nguon", "المصدر", "note", "nota", "notes")
    return (first in starts and ":" in line[:16]) or bool(first and line.startswith(("*", "(*")))
