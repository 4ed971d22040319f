"""XLS workbooks, through xlrd."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH
from xlrd.compdoc import CompDoc

from terriscan_lib.read.workbooks.sheet_builder import (
    HAIRLINE,
    WHITE,
    Book,
    Font,
    SheetBuilder,
    Stored,
    Style,
)
from terriscan_lib.read.workbooks.xlsx import built_in_format

_FORMULA, _END_OF_SHEET, _UNCALCED, _BOUND_SHEET = 0x06, 0x0A, 0x5E, 0x85
# Defined names and links to other files, in which xlrd may find fault. No cell depends on them.
_LINKS, _UNKNOWN_RECORD = (0x17, 0x18, 0x23, 0x1AE), b"\xff\xff"
_CALCULATE_ON_LOAD = 0x02
_EMPTY_TEXT = (b"\x17\x00\x00", b"\x17\x00\x01")
_TWIPS_PER_POINT, _WIDTH_UNITS_PER_POINT = 20, 49


def _colour(workbook: Any, index: int) -> str:
    rgb = workbook.colour_map.get(index)
    return bytes(rgb).hex().upper() if rgb else ""


def _font(workbook: Any, index: int) -> Font:
    if index >= len(workbook.font_list):
        return Font()
    font = workbook.font_list[index]
    shift = {1: "super", 2: "sub"}.get(font.escapement, "")
    return Font(shift, bool(font.struck_out), _colour(workbook, font.colour_index))


def _style(workbook: Any, xf: Any) -> Style:
    known, back = workbook.format_map.get(xf.format_key), xf.background
    fill = {0: WHITE, 1: _colour(workbook, back.pattern_colour_index)}.get(back.fill_pattern, "")
    code = (known and known.format_str) or built_in_format(xf.format_key)
    return Style(code, _font(workbook, xf.font_index), fill)


def _stored(workbook: Any, cell: Any, runs: list[tuple[int, int]] | None, style: Style) -> Stored:
    """A cell's value. `runs` give the offset and font of each stretch of its text, if any."""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    value: Stored = cell.value
    if not (runs and isinstance(value, str)):
        return value
    fonts = [style.font, *(_font(workbook, index) for _, index in runs)]
    cuts = pairwise([0, *(start for start, _ in runs), len(value)])
    return tuple((value[a:b], font) for (a, b), font in zip(cuts, fonts, strict=True) if a < b)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, int, int]]:
    """The kind, start and end of each record, from this offset to the end of its sheet."""
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if kind == _END_OF_SHEET:
            return
        yield kind, at, (at := at + 4 + size)


def _stream(data: bytes) -> bytes:
    """The workbook's records, out of their container and without its links."""
    container: Any = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
    stream = container.get_named_stream("Workbook") or container.get_named_stream("Book")
    if not stream:
        raise ValueError("it is under a password, or is another kind of Office file")
    cleared = bytearray(stream)
    for kind, start, _ in _records(stream, 0):
        if kind in _LINKS:
            cleared[start : start + 2] = _UNKNOWN_RECORD
    return bytes(cleared)


def _sheet_offsets(stream: bytes) -> list[int]:
    """Where the records of each worksheet begin, by [MS-XLS] 2.4.28 (BoundSheet8)."""
    starts = (at for kind, at, _ in _records(stream, 0) if kind == _BOUND_SHEET)
    sheets = (struct.unpack_from("<iBB", stream, at + 4) for at in starts)
    return [offset for offset, _, kind in sheets if kind == 0]  # not charts or macros


def _uncalculated(stream: bytes, offset: int) -> Iterator[tuple[int, int]]:
    """The formulas that hold a placeholder or an old result. xlrd does not tell of formulas.

    The records are those of [MS-XLS] 2.4.127 (Formula) and 2.4.331 (Uncalced).
    """
    unsaved = False
    for kind, at, end in _records(stream, offset):
        unsaved = unsaved or kind == _UNCALCED
        if kind == _FORMULA:
            r, c, _, result, flags = struct.unpack_from("<HHH8sH", stream, at + 4)
            tokens = stream[at + 26 : end]
            blank = result[0] == 3 and result[6:] == b"\xff\xff"
            zero = not any(result) and flags & _CALCULATE_ON_LOAD
            if unsaved or zero or (blank and not any(text in tokens for text in _EMPTY_TEXT)):
                yield r, c


def read(book: Book, data: bytes) -> None:
    """Add the sheets of an XLS file to the book."""
    stream = _stream(data)
    workbook: Any = xlrd.open_workbook(
        file_contents=stream,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    if workbook.datemode:
        book.epoch = MAC_EPOCH
    styles = dict(enumerate(_style(workbook, xf) for xf in workbook.xf_list))
    for number, offset in enumerate(_sheet_offsets(stream)):
        worksheet = workbook.sheet_by_index(number)
        sheet = SheetBuilder(book, worksheet.name, hidden=bool(worksheet.visibility))
        for r in range(worksheet.nrows):
            for c, cell in enumerate(worksheet.row(r)):
                if cell.value != "":
                    style, runs = (
                        styles.get(cell.xf_index, Style()),
                        worksheet.rich_text_runlist_map,
                    )
                    sheet.put(r, c, _stored(workbook, cell, runs.get((r, c)), style), style)
        for r, c in _uncalculated(stream, offset):
            sheet.formula(r, c, "", calculated=False)
        for top, bottom, left, right in worksheet.merged_cells:
            sheet.merge(top, left, bottom - top, right - left)
        for r, row in worksheet.rowinfo_map.items():
            flat = row.height_mismatch and row.height <= HAIRLINE * _TWIPS_PER_POINT
            if row.hidden or flat:
                sheet.hidden_rows.append(range(r, r + 1))
        for c, column in worksheet.colinfo_map.items():
            if column.hidden or column.width <= HAIRLINE * _WIDTH_UNITS_PER_POINT:
                sheet.hidden_columns.append(range(c, c + 1))
        sheet.close()
        workbook.unload_sheet(number)
