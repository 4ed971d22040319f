"""The rows that TerriScan writes into a workbook, read back by two other libraries."""

import io
from datetime import datetime

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from terriscan_lib.exports import xlsx
from terriscan_lib.exports.tables import Table
from terriscan_lib.model.errors import BadInput

TEXTS = ["=1+1", " a <r>&</r> ", "bell\x07", "_x0041_", "two\nlines", "Thủ Dầu Một", "1"]
NUMBERS = [True, 1, 0, False, 0.1 + 0.2, 1e-30, -2.5e21]


def written(rows):
    book = xlsx.Book(datetime(2020, 1, 1))
    book.add_table("one", Table(("text", "gap", "number"), rows))
    return io.BytesIO(book.to_bytes())


def test_texts_and_numbers_come_back_as_they_were():
    rows = [{"text": text, "number": number} for text, number in zip(TEXTS, NUMBERS, strict=True)]
    book = CalamineWorkbook.from_filelike(written(rows))
    read = book.get_sheet_by_name("one", load_merged_cells=False).to_python()
    assert read[1:] == [[row["text"], "", row["number"]] for row in rows]
    assert [type(row[2]) is bool for row in read[1:5]] == [True, False, False, True]
    sheet = openpyxl.load_workbook(written(rows))["one"]
    assert sheet["A2"].quotePrefix and sheet["A2"].data_type == "s" and sheet["A1"].font.bold
    assert openpyxl.load_workbook(written(rows), read_only=True)["one"].max_row == len(rows) + 1


def test_a_text_that_cannot_fit_is_refused():
    with pytest.raises(BadInput, match="too long for XLSX"):
        written([{"text": "x" * 40_000}])
