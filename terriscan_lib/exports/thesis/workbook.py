"""The comparison as a workbook: its tables as they print, and its values at full precision."""

from textwrap import wrap
from typing import Any

from terriscan_lib.exports import xlsx
from terriscan_lib.exports.tables import Table
from terriscan_lib.exports.thesis.blocks import Document, Entry, Grid

_CHARACTERS_PER_CM = 5.2
_LINE_POINTS = 13.5
_COLUMNS = ("city", "city_name", "indicator", "name", "value", "unit", "period")
_STANDING = ("comparable_set", "rank", "left_out", "doubt", "limitations")


def _values(document: Document) -> Table:
    rows = []
    for column in document.comparison.columns:
        for one in column.fresh:
            facts = one.city.code, one.city.name, one.entry.code, one.entry.name, one.number
            standing = one.set and one.set.name, one.rank, one.left_out, one.doubt
            fields = (*facts, one.unit, one.period, *standing, " ".join(one.caveats))
            rows.append(dict(zip((*_COLUMNS, *_STANDING), fields, strict=True)))
    return Table((*_COLUMNS, *_STANDING), rows)


def _number_format(entry: Entry) -> str:
    assert entry.number
    digits = f"#,##0.{'0' * entry.number.places}".rstrip(".")
    return f'"("{digits}")";"(-"{digits}")"' if entry.doubted else digits


class _Sheet:
    """One table's sheet. Each column is followed by a narrow one for the letters of its notes."""

    def __init__(self, book: Any, name: str, grid: Grid, document: Document) -> None:
        self._book, self._grid, self._document = book, grid, document
        self._sheet = book.add_worksheet(name)

    def _text(self, row: int, column: int, text: str, **look: Any) -> None:
        style = self._book.add_format({"quote_prefix": True, "font_size": 10, **look})
        xlsx.write_text(self._sheet, row, column, text, style)

    def _entry(self, row: int, column: int, entry: Entry, **look: Any) -> None:
        text = "\n".join(map(self._document.text, entry.lines))
        side = "right" if self._grid.numeric[column] else "left"
        # A share that is shown as "<0.1" must not become 0.
        if entry.number and str(entry.number)[0] not in "<>":
            look = {"num_format": _number_format(entry), "font_size": 10, **look}
            style = self._book.add_format(look)
            self._sheet.write_number(row, 2 * column, entry.number.number, style)
        else:
            self._text(row, 2 * column, text, align=side, text_wrap=True, **look)
        self._text(row, 2 * column + 1, entry.marks, **look | {"font_script": 1, "bold": False})

    def _note(self, row: int, text: str) -> None:
        self._sheet.merge_range(row, 0, row, 2 * len(self._grid.header) - 1, "")
        self._text(row, 0, text, text_wrap=True, valign="top", font_size=9)
        per_line = int(sum(self._grid.widths_cm) * _CHARACTERS_PER_CM * 1.35)
        self._sheet.set_row(row, _LINE_POINTS * (1 + len(text) // per_line))

    def fill(self) -> None:
        """Write the table, its notes and the references, set up to print one A4 page wide."""
        sheet, grid, document = self._sheet, self._grid, self._document
        self._text(0, 0, grid.caption, bold=True)
        for column, (entry, cm) in enumerate(zip(grid.header, grid.widths_cm, strict=True)):
            marks = max(len(row[column].marks) for row in (grid.header, *grid.rows))
            sheet.set_column(2 * column, 2 * column, cm * _CHARACTERS_PER_CM)
            sheet.set_column(2 * column + 1, 2 * column + 1, 1 + 0.6 * marks)
            self._entry(1, column, entry, bold=True, top=1, bottom=1)
        heights = (
            sum(len(wrap(document.text(x), int(cm * _CHARACTERS_PER_CM))) for x in entry.lines)
            for entry, cm in zip(grid.header, grid.widths_cm, strict=True)
        )
        sheet.set_row(1, _LINE_POINTS * (max(heights) + 0.5))
        for row, entries in enumerate(grid.rows, 2):
            for column, entry in enumerate(entries):
                self._entry(row, column, entry, bottom=int(row == len(grid.rows) + 1))
        notes = ["".join(map(document.text, note.spans)) for note in grid.notes]
        for row, text in enumerate([*notes, *document.reference_list], len(grid.rows) + 3):
            self._note(row, text)
        sheet.freeze_panes(2, 1)
        sheet.hide_gridlines(2)
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(1)


def write(document: Document) -> bytes:
    """A sheet for each of the document's tables, and a last one, `values`, that is not rounded."""
    book, grids = xlsx.Book(document.date), document.grids
    for number, grid in enumerate(grids, 1):
        name = f"comparison {number}" if len(grids) > 1 else "comparison"
        _Sheet(book.writer, name, grid, document).fill()
    book.add_table("values", _values(document))
    return book.to_bytes()
