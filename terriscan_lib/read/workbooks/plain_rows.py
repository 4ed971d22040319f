"""The plain rows of an XLSX sheet, which are most of a large one, read without building elements.

A plain row is visible and holds only numbers and unstyled text, written in the usual way. Each run
of them is taken out of the XML and a mark is left in its place. The parser still reads the rest,
and so decides whether a mark is a part of the sheet, or lies in a comment.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import count
from operator import getitem
from typing import IO

from terriscan_lib.model.numbers import Cell
from terriscan_lib.read.sheets import column_number
from terriscan_lib.read.workbooks.sheet_builder import SheetBuilder, Stored, Style

MARK = "plainRows"
_CHUNK, _MOST_REMEMBERED = 100_000, 20_000
_ROW = re.compile(
    rb'<row r="([1-9]\d{0,6})"'
    rb'(?: (?:(?!hidden=|ht=|xmlns)[\w:]+="[\w:. ]*"|hidden="(?:0|false)"'
    rb'|ht="(?:[2-9]|[1-9]\d+)(?:\.\d+)?"))*+>'
    rb'(?:<c r="[A-Z]{1,3}\1"(?: s="\d{1,6}")?(?:'
    rb'(?: t="n")?(?:><v>-?\d{1,20}(?:\.\d+)?(?:[eE]-\d+)?</v></c>| ?/>)'
    rb'| t="s"><v>\d{1,9}</v></c>'
    rb'| t="inlineStr"><is><t>[^<&_\x00-\x1f]*</t></is></c>'
    rb"))*+</row>"
)
_CELL = re.compile(rb'<c r="([A-Z]+)\d+"([^>]*)>(?:<v>|<is><t>)?([^<]*)')
_NOT_UTF_8 = re.compile(rb"""(?i)[^>]*encoding=["'](?!utf-8)""")


class _Values(dict[bytes, Cell | None]):
    """What each value shows in the cells of one type and style, or None if it cannot be seen."""

    def __init__(
        self, stored: Callable[[bytes], Stored], style: Style, sheet: SheetBuilder
    ) -> None:
        self.stored, self.style, self._sheet = stored, style, sheet

    def __missing__(self, value: bytes) -> Cell | None:
        seen = self._sheet.seen(self.stored(value), self.style)
        if len(self) < _MOST_REMEMBERED:
            self[value] = seen
        return seen


class PlainRows:
    """Reads the plain rows of one sheet into its builder."""

    def __init__(
        self,
        sheet: SheetBuilder,
        styles: dict[int, Style],
        strings: list[Callable[..., Stored] | str],
    ) -> None:
        self._sheet, self._styles, self._strings = sheet, styles, strings
        self._runs: dict[int, list[re.Match[bytes]]] = {}
        self._values = cache(self._values_for)
        self._columns = lru_cache(1000)(self._columns_for)

    def taken_from(self, part: IO[bytes]) -> Iterator[bytes]:
        """A sheet's XML in pieces, with marks for its plain rows."""
        usual = not _NOT_UTF_8.match(chunk := part.read(_CHUNK))
        marks = count()
        while chunk:
            kept, end = [], -1
            for row in _ROW.finditer(chunk) if usual else ():
                if row.start() != end:
                    run = self._runs[mark := next(marks)] = []
                    kept += [chunk[max(end, 0) : row.start()], f'<{MARK} n="{mark}"/>'.encode()]
                run.append(row)
                end = row.end()
            yield b"".join([*kept, chunk[max(end, 0) :]])
            chunk = part.read(_CHUNK)

    def _values_for(self, attributes: bytes) -> _Values:
        style = self._styles.get(int(re.sub(rb"\D", b"", attributes) or 0), Style())

        def shared(value: bytes) -> Stored:
            text = self._strings[int(value)]
            return text(style) if callable(text) else text

        if b't="s"' in attributes:
            return _Values(shared, style, self._sheet)
        return _Values(bytes.decode if b"inline" in attributes else _number, style, self._sheet)

    def _columns_for(self, cells: tuple[bytes, ...]) -> tuple[list[int], list[_Values]]:
        """The column and the values of each cell, from its letters and its attributes in turn."""
        numbers = [column_number(letters.decode()) for letters in cells[::2]]
        return numbers, [*map(self._values, cells[1::2])]

    def put(self, mark: int) -> int:
        """Put the rows that a mark stands for on the sheet, and give the number of the last."""
        number = 0
        for row in self._runs.pop(mark):
            # Each cell gives four pieces: what is before it, its letters, attributes and value.
            number, pieces = int(row[1]), _CELL.split(row[0])
            del pieces[::4]
            written = pieces[2::3]
            del pieces[2::3]
            columns, values = self._columns(tuple(pieces))
            if not self._sheet.add_row(number - 1, columns, [*map(getitem, values, written)]):
                for column, kind, value in zip(columns, values, written, strict=True):
                    self._sheet.put(number - 1, column, kind.stored(value), kind.style)
        return number


def _number(value: bytes) -> float | None:
    return float(value) if value else None
