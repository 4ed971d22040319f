"""A document's tables by number, each with its columns and areas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import shown
from terriscan_lib.read.areas import Area, find_areas, place_labels
from terriscan_lib.read.documents import Document
from terriscan_lib.read.notation import years
from terriscan_lib.read.place_names import sound_of, without_kind
from terriscan_lib.read.sheets import column_letters
from terriscan_lib.read.table_labels import Table
from terriscan_lib.read.words import fold, tidy


class Column(NamedTuple):
    """A column of a table. Its `number` is counted from 0."""

    letter: str
    number: int
    headers: tuple[str, ...]
    holds_figures: bool


def columns_of(table: Table) -> list[Column]:
    coded = [c for c in table.headers if table.holds_codes(c)]
    numbers = sorted({*table.columns, *coded, *(c for c in table.rows_by_label if c >= 0)})
    return [
        Column(column_letters(c), c, table.headers.get(c, ()), c in table.columns) for c in numbers
    ]


def columns_called(table: Table, text: str) -> list[Column]:
    """The columns with this letter, or else with this header, or with these words in it."""
    columns, wanted = columns_of(table), fold(text)
    headed = [c for c in columns if wanted in map(fold, (*c.headers, " ".join(c.headers)))]
    lettered = [c for c in columns if c.letter == text.strip().upper()]
    return (lettered or headed) if text.isupper() else (headed or lettered)


def short_list(texts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return "; ".join(distinct[:12]) + (" and others" if len(distinct) > 12 else "")


def described_columns(columns: Iterable[Column]) -> str:
    return short_list(f"{c.letter} ({' / '.join(c.headers) or 'no header'})" for c in columns)


def repeats_a_row(area: Area) -> bool:
    """Whether two of an area's rows have the same labels, as those of two namesakes do."""
    labels = [(stretch.table, stretch.labels) for stretch in area.stretches]
    return area.axis == "rows" and len(set(labels)) < len(labels)


def _told_apart_by_code(area: Area) -> list[Area]:
    """The area, or the namesakes that it is where only a column of codes tells them apart."""
    table, ways = area.stretches[0].table, []
    for column in filter(table.holds_codes, table.headers) if repeats_a_row(area) else ():
        parts: dict[str, Area] = {}
        for stretch in area.stretches:
            code = shown(stretch.row.cells[column]) if column < len(stretch.row.cells) else ""
            part = replace(area, parents=(*area.parents, code), stretches=[])
            parts.setdefault(code, part).stretches.append(stretch)
        if all(parts) and not any(map(repeats_a_row, parts.values())):
            ways.append(list(parts.values()))
    return min(ways, key=len, default=[area])


@dataclass(eq=False)
class NumberedTable:
    """A table as a reader counts it: one, however many pages it runs over."""

    document: Document
    number: int
    pieces: list[tuple[int, Table]]
    """Each stretch of it, with the part of the document that prints it."""
    _areas: dict[object, list[Area]] = field(default_factory=dict, repr=False)

    @property
    def part(self) -> int:
        """The page or sheet on which it begins, counted from 0."""
        return self.pieces[0][0]

    @property
    def where(self) -> str:
        """Where it is printed, such as "sheet 1.1" or "pages 3-5"."""
        last = self.pieces[-1][0]
        return (
            self.document.parts[last] if last == self.part else f"pages {self.part + 1}-{last + 1}"
        )

    @property
    def sheet(self) -> str:
        """The name of its sheet, or '' outside a workbook."""
        return self.where.removeprefix("sheet ") if self.document.kind == "workbook" else ""

    @property
    def caption(self) -> str:
        """Its title and the lines on units, as one line."""
        return tidy(" ".join(self.pieces[0][1].caption))

    @property
    def heading(self) -> str:
        """Its number, its sheet or pages where it has any, and its caption."""
        where = f", {self.where}" if self.sheet or self.document.paged else ""
        return f"Table {self.number}{where}: {self.caption}".removesuffix(": ")

    @property
    def row_count(self) -> int:
        """How many rows of figures it has."""
        return sum(len(table.rows) for _, table in self.pieces)

    @property
    def years(self) -> tuple[int, ...]:
        """The years in its labels, or else in its caption, or else in its notes."""
        labelled = {year for _, table in self.pieces for year in table.years_named}
        notes = " ".join(self.pieces[-1][1].notes)
        return tuple(sorted(labelled or years(self.caption) or years(notes)))

    @cached_property
    def columns(self) -> list[Column]:
        """Its columns of labels, codes and figures."""
        return columns_of(self.pieces[0][1])

    @property
    def row_labels(self) -> dict[str, str]:
        """Each row's labels, by the name that an expression may give it, such as R12."""
        rows = (row for _, table in self.pieces for row in table.rows)
        return {f"R{row.number + 1}": " > ".join(row.all_labels) for row in rows}

    @property
    def labels(self) -> Iterator[str]:
        """Its headers, and its rows' labels."""
        for _, table in self.pieces:
            yield from (header for stack in table.headers.values() for header in stack)
            yield from (label for labels in table.rows_by_label.values() for label in labels)

    def has_column(self, text: str) -> bool:
        """Whether a column has this letter or header."""
        return bool(columns_called(self.pieces[0][1], text))

    def column(self, text: str) -> Column:
        """The column with this letter or header. Raises BadInput unless there is just one."""
        called = columns_called(self.pieces[0][1], text)
        if len(called) != 1:
            count = "several columns" if called else "no column"
            raise BadInput(
                f"Table {self.number} has {count} called “{text}”. "
                f"Give one of these letters: {described_columns(called or self.columns)}."
            )
        return called[0]

    def areas(self, names: Sequence[str], title: str = "") -> list[Area]:
        """Its areas that have one of these names."""
        key = (tuple(names), title)
        if key not in self._areas:
            found = find_areas(self.document, self.pieces, names, title)
            self._areas[key] = [part for area in found for part in _told_apart_by_code(area)]
        return self._areas[key]

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        """The labels in another script than the Latin, by how they sound."""
        found: dict[str, list[str]] = {}
        for label in dict.fromkeys(x for _, table in self.pieces for x in place_labels(table)):
            if not label.isascii() and not re.search("[a-z]", fold(label)):
                found.setdefault(sound_of(without_kind(label)), []).append(label)
        return found


def _continues(last: tuple[int, Table], part: int, table: Table, *, paged: bool) -> bool:
    def shape(one: Table) -> object:
        return [(c, [fold(header) for header in one.headers.get(c, ())]) for c in one.columns]

    near = part == last[0] or (paged and part == last[0] + 1)
    return near and bool(table.figure_headers) and shape(table) == shape(last[1])


def tables(document: Document) -> list[NumberedTable]:
    """A document's tables, numbered from 1 in reading order.

    >>> from terriscan_lib.read.documents import open_document
    >>> data = b"Population\\nCity,2013,2023\\nDakar,1146,1278\\n"
    >>> [table] = tables(open_document(data, "a.csv"))
    >>> table.caption, table.years, [column.letter for column in table.columns]
    ('Population', (2013, 2023), ['A', 'B', 'C'])
    """
    if "tables" not in document.searches:
        found: list[NumberedTable] = []
        for part in range(len(document.parts)):
            for table in document.content(part).tables:
                # On a page, one line with one number is a running foot.
                if not table.rows or (document.paged and len(table.rows) * len(table.columns) < 2):
                    continue
                caption = fold(" ".join(table.caption))
                if (
                    found
                    and caption in ("", fold(found[-1].caption))
                    and _continues(found[-1].pieces[-1], part, table, paged=document.paged)
                ):
                    found[-1].pieces.append((part, table))
                else:
                    found.append(NumberedTable(document, len(found) + 1, [(part, table)]))
        document.searches["tables"] = found
    numbered: list[NumberedTable] = document.searches["tables"]
    return numbered


def table_numbered(document: Document, number: int) -> NumberedTable:
    """The table with this number. Raises BadInput if the document has none."""
    found = tables(document)
    if not 1 <= number <= len(found):
        raise BadInput(
            f"{document.name} has no table {number}: it has {len(found)}. "
            "`terriscan table list` shows them."
        )
    return found[number - 1]
