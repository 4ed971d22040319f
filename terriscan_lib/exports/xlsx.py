"""XLSX workbooks whose tables may have millions of cells.

XlsxWriter makes the workbook and each sheet's frame. A table's rows are written here, since they
repeat a few texts many times, and XlsxWriter takes ten times as long over them.
"""

import io
import re
import shutil
import tempfile
import zipfile
from datetime import datetime
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Any
from xml.sax.saxutils import escape

from xlsxwriter import Workbook  # type: ignore[import-untyped, unused-ignore]
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped, unused-ignore]

from terriscan_lib.exports.tables import Row, Stream
from terriscan_lib.model.errors import BadInput

MAX_SHEET_ROWS = 1_048_575
MAX_CELL_TEXT = 32_767
_TEXT_STYLE = 1
"""The number of the first format that a workbook's cells use."""
# What XML cannot hold is written as _x0001_, so a text that reads so has its _ escaped too.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def _fitting(text: str) -> str:
    if len(text) >= MAX_CELL_TEXT:
        raise BadInput(f"The text “{text[:40]}…” is too long for XLSX; use .csv")
    return text


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """Put text in a worksheet's cell, as text. Raises BadInput if it cannot fit."""
    if _fitting(text):
        # XlsxWriter would copy <r>…</r> into the file as markup.
        sheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, style)
    else:
        sheet.write_blank(row, column, None, style)


@lru_cache(maxsize=10_000, typed=True)
def _content(value: Any) -> str:
    """A cell's XML, from just after its address."""
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    if isinstance(value, int | float):
        return f"><v>{value}</v></c>"
    text = escape(_UNWRITABLE.sub(lambda odd: f"_x{ord(odd[0]):04X}_", _fitting(value)))
    return f' s="{_TEXT_STYLE}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _row(number: int, row: Row, columns: list[tuple[str, str]]) -> bytes:
    cells = [
        f'<c r="{letter}{number}"{_content(value)}'
        for letter, name in columns
        if (value := row.get(name)) is not None and value != ""
    ]
    return f'<row r="{number}">{"".join(cells)}</row>'.encode()


class Book:
    """A workbook dated `when`. `writer` is XlsxWriter's, for sheets that are laid out by hand."""

    def __init__(self, when: datetime) -> None:
        self._frames = io.BytesIO()
        self.writer = Workbook(self._frames, {"in_memory": True})
        self.writer.set_properties({"created": when})
        # The prefix keeps a text from becoming a formula when someone edits its cell.
        self.writer.add_format({"quote_prefix": True})._get_xf_index()
        self._tables: dict[str, tuple[IO[bytes], int]] = {}

    def add_table(self, title: str, table: Stream) -> int:
        """Add a sheet that holds a table, and count its rows. Raises BadInput if it cannot fit."""
        names, rest = table[0], iter(table[1])
        sheet, first = self.writer.add_worksheet(title), list(islice(rest, 2000))
        heading = self.writer.add_format({"bold": True, "bottom": 1})
        for place, name in enumerate(names):
            widths = (len(str(row.get(name) or "")) for row in first)
            sheet.set_column(place, place, min(max(len(name) + 2, *widths, 0), 40) + 2)
            sheet.write_string(0, place, name, heading)
        columns = [(xl_col_to_name(place), name) for place, name in enumerate(names)]
        written, count = tempfile.TemporaryFile(), 0  # noqa: SIM115
        for count, row in enumerate(chain(first, rest), 1):
            if count > MAX_SHEET_ROWS:
                written.close()
                raise BadInput(
                    f"The {title} table has too many rows for XLSX; use .csv or .parquet"
                )
            written.write(_row(count + 1, row, columns))
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, count, len(names) - 1)
        self._tables[f"xl/worksheets/sheet{sheet.index + 1}.xml"] = written, count + 1
        return count

    def to_bytes(self) -> bytes:
        """The finished file."""
        self.writer.close()
        whole = io.BytesIO()
        with zipfile.ZipFile(self._frames) as frames, zipfile.ZipFile(whole, "w") as book:
            for entry in frames.infolist():
                data = frames.read(entry)
                if entry.filename not in self._tables:
                    book.writestr(entry, data)
                    continue
                rows, last = self._tables[entry.filename]
                head, end, tail = data.partition(b"</sheetData>")
                entry.file_size += rows.tell()
                rows.seek(0)
                with rows, book.open(entry, "w") as part:
                    part.write(re.sub(rb'(<dimension ref="A1:[A-Z]+)1', rb"\g<1>%d" % last, head))
                    shutil.copyfileobj(rows, part)
                    part.write(end + tail)
        return whole.getvalue()
