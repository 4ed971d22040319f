"""Tables whose figures know their row labels, parents, column headers and caption.

`sheets` and `pdf_layout` find where a table is, and `build_tables` works out its labels.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, islice
from typing import Any, Literal

from terriscan_lib.model.numbers import Cell, decimal_mark, is_missing, is_number, shown
from terriscan_lib.read.glossary import area_rank, family, is_category, is_subject, sense
from terriscan_lib.read.notation import is_figure, is_year, scale_and_unit, years
from terriscan_lib.read.place_names import PlaceName
from terriscan_lib.read.words import fold, plain

SECTION = -1
"""The column under which a row keeps the label of the section that it stands in."""
_NOTE_STARTS = {"source", "sources", "fuente", "fonte", "nguon", "المصدر", "sumber"}
_NOTE_STARTS |= {"note", "notes", "nota", "catatan", "keterangan"}
_GROUPED_YEAR = re.compile(r"^([12])[., ]([90]\d\d)$")

Line = tuple[int, list[Cell]]
"""A row's number and its cells, before it is known which of them are labels."""
Headers = dict[int, tuple[str, ...]]
"""The headers over each column, from the top down."""
Address = dict[str, Any]
"""The fields of a Locator, which is too slow to build for every cell."""
Role = Literal["label", "figure", "code", "class"]
"""What a column holds. A class is a number that labels its row, such as a household's size."""


@dataclass(slots=True, eq=False)
class Row:
    """A row that holds figures, with every label that applies to it."""

    number: int
    """Counted from 0 in its grid, or in its table on a PDF's page."""
    cells: list[Cell]
    """The whole row, labels included, by column number."""
    labels: dict[int, str]
    """Its label in each label column, and under SECTION the heading that it stands below."""
    inherited: tuple[int, ...] = ()
    """The columns whose label is printed on a row above."""
    parents: tuple[str, ...] = ()
    """The labels of rows that enclose it beyond its section, outermost first."""

    @property
    def all_labels(self) -> tuple[str, ...]:
        """Its parents, its section and then its own labels from left to right."""
        return tuple(dict.fromkeys((*self.parents, *(v for _, v in sorted(self.labels.items())))))


class _Beside(Mapping[str, set[str]]):
    """For each label, those of another column in its rows, found when they are first asked for."""

    def __init__(self, rows: dict[str, list[Row]], other: int) -> None:
        self._rows, self._other, self._found = rows, other, dict[str, set[str]]()

    def __getitem__(self, label: str) -> set[str]:
        if label not in self._found:
            self._found[label] = {row.labels.get(self._other, "") for row in self._rows[label]}
        return self._found[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


@dataclass(eq=False)
class Table:
    """Rows and columns of figures with their labels, the same whatever file they came from.

    Places, measures and years may each be in the row labels, the headers or the caption. The table
    only records what is printed; `attribution` judges which of them apply to a figure.

    >>> from terriscan_lib.read.documents import open_document
    >>> data = b"Population\\nCity,2013,2023\\nDakar,1146,1278\\nThies,318,391\\n"
    >>> [table] = open_document(data, "cities.csv").content(0).tables
    >>> table.caption, table.columns, table.headers[2]
    (('Population',), [1, 2], ('2023',))
    >>> [(row.all_labels, row.cells[2]) for row in table.rows]
    [(('Dakar',), '1278'), (('Thies',), '391')]
    """

    rows: list[Row]
    columns: list[int]
    """The numbers of the columns that hold figures, counted from 0."""
    headers: Headers
    """For label columns too."""
    caption: tuple[str, ...]
    """The title and the lines on units above the headers."""
    notes: tuple[str, ...]
    """Weaker context than the caption: the source line, footnotes and the sheet's name."""
    locate: Callable[[int, int], Address | None]
    """Gives a cell's address from its row's number and its column."""
    _pairs: dict[tuple[int, int], _Beside] = field(default_factory=dict)
    _nesting: dict[tuple[int, int], bool] = field(default_factory=dict)

    def headers_over(self, columns: Iterable[int]) -> list[str]:
        """All the headers over these columns."""
        return [header for column in columns for header in self.headers.get(column, ())]

    def lists_areas(self, column: int) -> bool:
        """Whether a label column is headed as one of places, as by "Region" or "Commune"."""
        notions = sense(" ".join(self.headers.get(column, ()))).notions
        return bool(notions & family("area")) and not notions & family("subject", "measure")

    @cached_property
    def rows_by_label(self) -> dict[int, dict[str, list[Row]]]:
        """For each label column, the rows that have each of its labels."""
        index: dict[int, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            for column, label in row.labels.items():
                index[column][label].append(row)
        return dict(index)

    @cached_property
    def rows_by_parent(self) -> dict[str, list[Row]]:
        """The rows that each label encloses from beyond their section."""
        index: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            for label in row.parents:
                index[label].append(row)
        return dict(index)

    @cached_property
    def _folded_labels(self) -> tuple[list[tuple[int, str]], str, list[int]]:
        labels = [(column, label) for column, axis in self.rows_by_label.items() for label in axis]
        lines = [f"{fold(label)} | " for _, label in labels]
        return labels, "".join(lines), list(accumulate(map(len, lines)))

    def labels_naming(self, place: PlaceName) -> list[tuple[int, str]]:
        """Each column and label in which the place is named, even as part of a longer name."""
        labels, text, ends = self._folded_labels
        return list(dict.fromkeys(labels[bisect_right(ends, at)] for at in place.offsets_in(text)))

    def holds_codes(self, column: int) -> bool:
        """Whether a column is headed as one of codes, as by "Code" or "kode_kabupaten"."""
        return (
            column not in self.columns and "code" in sense(" ".join(self.headers[column])).notions
        )

    def fineness(self, column: int) -> int:
        """A number that is greater for a column of smaller places. Sections are the largest."""
        return column if column < 0 else len(self.rows_by_label[column])

    def _settles(self, column: int, other: int) -> bool:
        """Whether most names in one column go with one label of another. A sample is enough."""
        if (column, other) not in self._nesting:
            axis = self.rows_by_label.get(column, {})
            sample = islice(axis.items(), 0, None, 1 + len(axis) // 200)
            single = [
                len({row.labels.get(other) for row in rows[:: 1 + len(rows) // 23]}) == 1
                for label, rows in sample
                if not is_category(label)
            ]
            self._nesting[column, other] = bool(single) and sum(single) >= 0.7 * len(single)
        return self._nesting[column, other]

    def mirrors(self, column: int, other: int) -> bool:
        """Whether two columns label the same things, as a name and its code or translation do."""
        if min(column, other) < 0 or not (
            self._settles(column, other) and self._settles(other, column)
        ):
            return False
        fewer, more = sorted(len(self.rows_by_label[c]) for c in (column, other))
        return fewer >= 0.9 * more > 1

    def encloses(self, outer: int, inner: int) -> bool:
        """Whether the labels of one column group those of another, as provinces group cantons."""
        if outer not in self.rows_by_label or inner not in self.rows_by_label:
            return False
        groups, members = (len(self.rows_by_label[column]) for column in (outer, inner))
        larger = groups < members or (groups == 1 and outer < inner)
        return larger and self._settles(inner, outer) and not self.mirrors(outer, inner)

    @cached_property
    def subject_columns(self) -> set[int]:
        """The label columns that list what is counted, rather than where."""
        return {
            column
            for column, labels in self.rows_by_label.items()
            if not self.lists_areas(column)
            and 2 * sum(map(is_subject, islice(labels, 2000))) >= min(len(labels), 2000)
        }

    @cached_property
    def figure_headers(self) -> tuple[str, ...]:
        """The distinct headers over the columns of figures."""
        return tuple(dict.fromkeys(self.headers_over(self.columns)))

    @cached_property
    def years_named(self) -> frozenset[int]:
        """The years in any header or row label."""
        labels = [label for index in self.rows_by_label.values() for label in index]
        labels += self.figure_headers
        numbered = filter(re.compile(r"\d\d").search, labels)
        return frozenset(year for label in numbered for year in years(label))

    @cached_property
    def decimal_marks(self) -> dict[int, str]:
        """Each column's decimal mark: '' if no number shows it, and '?' if they disagree."""
        own = {
            c: {cell for row in self.rows if isinstance(cell := row.cells[c], str)}
            for c in self.columns
        }
        whole = set().union(*own.values())
        common = decimal_mark(whole, 0.9) or ("?" if decimal_mark(whole, 0) else "")
        return {c: decimal_mark(cells) or common for c, cells in own.items()}

    def labels_beside(self, column: int, other: int) -> Mapping[str, set[str]]:
        """For each label of one column, the labels of another that share a row with it."""
        if (column, other) not in self._pairs:
            self._pairs[column, other] = _Beside(self.rows_by_label[column], other)
        return self._pairs[column, other]


def is_text(cell: Cell) -> bool:
    """Whether the cell holds words, and not a figure or the mark for a missing one."""
    return isinstance(cell, str) and bool(cell) and not is_figure(cell) and not is_missing(cell)


def _column_roles(body: list[Line], headers: Headers) -> dict[int, Role]:
    """What each column that is not empty holds."""
    roles: dict[int, Role] = {}
    columns = list(zip(*(cells for _, cells in body), strict=True))
    for c, cells in enumerate(columns):
        counts = Counter(cells)
        numbers = [cell for cell in counts if is_number(cell)]
        numeric = sum(counts[cell] for cell in numbers)
        texts = sum(n for cell, n in counts.items() if is_text(cell))
        meaning = sense(" ".join(headers.get(c, ())))
        before_figures = "figure" not in roles.values()
        if not numeric and not texts:
            if any(map(is_figure, counts)):
                # Only "<5" or "(5.2)": classes if they come first, and otherwise figures.
                roles[c] = "figure" if roles else "label"
            continue
        headed_year = meaning.notions == {"year"} and not meaning.others
        lists_years = all(map(is_year, numbers)) and (
            ("year" in meaning.notions and not years(" ".join(headers.get(c, ()))))
            or (
                before_figures
                and meaning.notions <= {"census"}
                and not meaning.others
                and len(body) > 1
            )
            or not roles
            or numeric >= 5
        )
        if texts > numeric or headed_year or lists_years:
            roles[c] = "label"
        elif "code" in meaning.notions and not meaning.notions & family("subject"):
            roles[c] = "code"
        elif (
            before_figures
            and meaning.notions & {"size", "age", "month", "quarter"}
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


def _side_by_side(
    roles: dict[int, Role], headers: Headers
) -> Iterator[tuple[list[int], list[int]]]:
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
    """The labels like "Homens" that recur under most rows, and so belong to the row above.

    A subtotal recurs too, but under few rows.
    """
    single = Counter(key[0] for key in keys if len(key) == 1)
    named = sum(n for label, n in single.items() if not is_category(label))
    return {
        label
        for label, n in single.items()
        if n > max(1, 0.6 * named) and is_category(label) and not _is_total(label)
    }


@lru_cache(maxsize=10_000)
def _is_total(label: str) -> bool:
    meaning = sense(label)
    return bool(meaning.notions & family("whole")) and not meaning.notions & family("part")


@lru_cache(maxsize=10_000)
def _as_label(cell: Cell) -> str:
    label = "" if is_missing(cell) else shown(cell)
    return _GROUPED_YEAR.sub(r"\1\2", label) if len(label) == 5 else label


def _own_labels(cells: list[Cell], columns: list[int], *, data: bool) -> dict[int, str]:
    """The labels printed on a line, by column. A line with no `data` is one heading."""
    if data:
        own = {c: label for c in columns if (label := _as_label(cells[c]))}
        # "None" is a kind of toilet or fuel, where it ends the labels.
        return own | {columns[-1]: "None"} if columns and cells[columns[-1]] == "None" else own
    filled = {c: cell for c, cell in enumerate(cells) if cell != ""}
    words = [cell for cell in filled.values() if not is_number(cell)] or list(filled.values())
    return {min(filled): " ".join(map(shown, words))} if filled else {}


def _labelled_rows(
    body: list[Line], labels: list[int], roles: dict[int, Role], data: set[int]
) -> list[Row]:
    """The lines numbered in `data` as rows, with the labels that they take from lines above."""
    printed = [_own_labels(cells, labels, data=number in data) for number, cells in body]
    keys = [tuple(own.values()) for own in printed]
    breakdowns = _breakdowns(keys)
    # "TP." before one name in a list of provinces does not make it their parent.
    distinct = list(dict.fromkeys(keys))
    sample = distinct[:: 1 + len(distinct) // 5000]
    ranked = 5 * sum(area_rank(" ".join(key)) is not None for key in sample) > len(sample)
    # A label is carried down only from the top of its group, never from the middle.
    first = next((own for line, own in zip(body, printed, strict=True) if line[0] in data), {})
    leading = [c for c in first if not any(roles[k] == "figure" for k in roles if k < c)]
    rows: list[Row] = []
    # The enclosing labels, each with its depth: its indentation, then its rank as an area.
    stack: list[tuple[tuple[int, int], str]] = []
    section, above = "", dict[int, str]()
    seen: set[tuple[str, ...]] = set()
    headings: set[str] = set()
    indent, inset, sums = 0, False, False
    for (number, cells), own, key in zip(body, printed, keys, strict=True):
        start = min(own, default=0)
        carried = {c: above[c] for c in leading if c < start and c in above} if start else {}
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
                headings.add(label)
                indent, inset = depth[0], False
            elif inset and depth[0] <= indent:
                section = ""  # its rows were indented, and this one is not
            else:
                inset = inset or indent < depth[0] < 100 * (indent // 100 + 1)
        elif len(own) > 1 and stack:
            # A row that opens a group is no part of the last row of the group before.
            stack = [(at, x) for at, x in stack if x in headings or at[0] // 100 <= start]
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
        parents = tuple(x for _, x in stack if x != heading and x not in key) if stack else ()
        # A total, and the percentages under it, are not those of the row that they follow.
        sums = bool(key) and (_is_total(key[0]) or (sums and sense(key[0]) == sense("%")))
        if sums and not (stack and stack[-1][1] == heading):
            parents = parents[:-1]
        rows.append(Row(number, cells, {**carried, **own}, tuple(carried), parents))
    return rows


def _is_record(labels: list[Cell]) -> bool:
    """Whether a row with no figure has several labels, so lacks its data and is no heading."""
    named = (cell for cell in labels if is_text(cell) or is_year(cell))
    return sum(not scale_and_unit([str(cell)])[1] for cell in named) > 1


def build_tables(
    body: list[Line],
    headers: Headers,
    caption: tuple[str, ...],
    notes: tuple[str, ...],
    locate: Callable[[int, int], Address | None],
) -> list[Table]:
    """The tables in lines of equal width: several, if they are printed side by side.

    A line with one label and no figure opens a section.
    """

    def holds_data(cells: list[Cell]) -> bool:
        if len(cells) - cells.count("") > 1:
            return True
        filled = [cell for cell in cells if cell != ""]
        return bool(filled) and is_number(filled[0]) and not is_year(filled[0])

    data = [line for line in body if holds_data(line[1])]
    if not data:
        return []
    roles = _column_roles(data, headers)
    tables = []
    for labels, figures in _side_by_side(roles, headers):
        numbers = {
            number
            for number, cells in data
            if not isinstance(cells[figures[0]], str)
            or any(cells[c] != "" and not is_text(cells[c]) for c in figures)
            or _is_record([cells[c] for c in labels])
        }
        rows = _labelled_rows(body, labels, roles, numbers)
        tables.append(Table(rows, figures, headers, caption, notes, locate))
    return tables


def is_note(line: str) -> bool:
    """Whether the line is a source line or a footnote, which belongs to the table above it."""
    first = fold(line).partition(" ")[0]
    return (first in _NOTE_STARTS and ":" in line[:16]) or bool(
        first and line.startswith(("*", "(*"))
    )


_TITLE = re.compile(
    r"(?:tabel|table|tableau|tabla|tabela|cuadro|quadro|bang|bieu|appendix|annexe?|anexo|جدول"
    r"|figur[ea]|graph\w*|grafico|chart)\b\W*(?:n\W*o?\W*|رقم\W*)?(?:\d|[ivx]+\b|[a-z]\W?\d)"
)


def is_title(text: str) -> bool:
    """Whether the text begins as the title of a table or chart does: "Tableau 3"."""
    return bool(_TITLE.match(plain(text)))
