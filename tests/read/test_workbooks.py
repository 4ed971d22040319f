"""A workbook is read as a spreadsheet program shows it. All the figures are made up."""

import io
import itertools

import openpyxl
import pytest
import xlsxwriter
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from support.workbooks import FORMATS, ROWS, TITLE, Change, excel_2003, ods, rewritten, xls, xlsx

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import LIMITS
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read import workbooks
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find
from terriscan_lib.read.sheets import UNCALCULATED

every_format = pytest.mark.parametrize("write", FORMATS)
THOUSANDS = f"{TITLE} (thousands)"


def cite(data, value, cell="C4", place="Borsund", year=2024):
    spot = Locator(sheet="T", cell=cell)
    return check(open_document(data, "t.xls"), spot, value=value, places=[place], year=year)


def meaning(data, value):
    verdict = cite(data, value)
    assert verdict.holds, verdict.reasons
    return pytest.approx(verdict.excerpt.value * verdict.excerpt.scale)


def found(data, index=None):
    document = open_document(data, "t.xls", index=index)
    candidates = find(document, places=["Borsund"], about="population", year=2024)
    return [(one.excerpt.printed, one.excerpt.scale, one.excerpt.unit) for one in candidates]


def sheet_of(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.title = "T"
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@every_format
def test_a_plain_table(write):
    data = write(Change())
    assert meaning(data, 22761) == 22761
    assert cite(data, 0, "C6", "Dovrek").holds
    document = open_document(data, "t.xls")
    assert (document.kind, document.flaws, document.unhidden) == ("workbook", (), None)


@every_format
def test_a_percentage_is_never_its_fraction(write, tmp_path):
    data = write(Change(0.6427, "percent", title=THOUSANDS))
    assert [meaning(data, cited) for cited in (64, 64.27, 0.6427)] == [64, 64.27, 64.27]
    assert [cite(data, wrong).outcome for wrong in (0.64, 65, 6427)] == ["refuted"] * 3
    assert found(data, tmp_path) == found(data, tmp_path) == [("64.27%", 1, "%")]
    typed = write(Change(64, "sign", title=THOUSANDS))
    assert found(typed) == [("64", 1, "%")]


@every_format
@pytest.mark.parametrize("title", [TITLE, THOUSANDS])
def test_a_format_in_thousands_scales_once(write, title):
    data = write(Change(22761, "thousands", title=title))
    assert [meaning(data, cited) for cited in (22761, 22.761, 22.8)] == [22761, 22761, 22800]
    assert found(data)[0][:2] == ("22.761", 1000)


@every_format
def test_a_scale_written_by_the_format(write):
    assert meaning(write(Change(2_276_100, "millions")), 2.28) == 2_280_000
    assert (
        cite(write(Change(2_276_100, "millions", title=THOUSANDS)), 2.28).outcome == "undecidable"
    )


@every_format
def test_a_format_that_only_rounds_keeps_every_digit(write):
    data = write(Change(738.25, "tenths", title=THOUSANDS))
    assert [meaning(data, cited) for cited in (738.25, 738.3)] == [738_250, 738_300]
    assert not cite(data, 738).holds
    assert not cite(write(Change(0.04, "tenths")), 0).holds


@pytest.mark.parametrize(
    ("stored", "code", "title", "cited", "meant"),
    [
        (22761, "#,##0,", f"{TITLE} (millions)", 23, 23_000_000),
        (22761, '0.0,"K"', TITLE, 22.8, 22_800),
        (22.8, '0.0" k"', TITLE, 22.8, 22_800),
        (22.8, '0.0" milliers"', TITLE, 22.8, 22_800),
        (22.8, '0.0" m"', TITLE, 22.8, 22.8),
        (2_500_000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', TITLE, 2.5, 2_500_000),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', TITLE, 3, 3000),
        (250, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', THOUSANDS, 250, 250_000),
        (22761, r"#\ ###\ ##0", TITLE, 22761, 22761),
        (22761, '#"."##0', TITLE, 22761, 22761),
        (22761, "[$€-40C] #,##0.00", TITLE, 22761, 22761),
        (22761, "0.00E+00", TITLE, 22761, 22761),
        (22761, "@", TITLE, 22761, 22761),
        (-5.24, r"0.0_);\(0.0\)", TITLE, -5.2, -5.2),
        (-5.2, "0.0;[Red]0.0", TITLE, -5.2, -5.2),
        (-0.052, "+0.0%;-0.0%", TITLE, -5.2, -5.2),
        (-1234, "#,##0;#,##0", TITLE, 1234, 1234),  # the men of a population pyramid
        (5.2, r"\-0.0", TITLE, -5.2, -5.2),
        (12.5, '0.0"‰"', THOUSANDS, 12.5, 12.5),
    ],
)
def test_format_codes(stored, code, title, cited, meant):
    assert meaning(xlsx(Change(stored, code, title=title)), cited) == meant


@pytest.mark.parametrize(
    ("stored", "code"),
    [
        (0, '#,##0;-#,##0;"-"'),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)'),
        (0, "0;-0;;@"),
        (0, "#,###"),
        (3, '[<5]"<5";0'),
        (5, '"<"0'),
        (22, '0" 000"'),
        (22761, r"0\.0,"),
        (22761, "[White]0"),
        (22.8, '0.0"M"'),
        (0.75, "h:mm"),
        (1.5, "[h]:mm:ss"),
        (45000, "mmm-yy"),
        ("22761", ";;;"),
    ],
)
def test_a_format_that_shows_something_else(stored, code):
    assert cite(xlsx(Change(stored, code)), float(stored)).outcome == "undecidable"


@every_format
@pytest.mark.parametrize(
    ("change", "why"),
    [
        (Change(hide="row"), "row is hidden"),
        (Change(hide="column"), "column is hidden"),
        (Change(hide="narrow column"), "column is hidden"),
        (Change(hide="sheet"), "sheet is hidden"),
        (Change(shows="nothing"), "shows nothing"),
        (Change(font="struck"), "struck out"),
        (Change(font="white"), "colour of its background"),
    ],
)
def test_what_cannot_be_seen_is_not_found_and_does_not_hold(write, change, why):
    data = write(change)
    verdict = cite(data, 22761)
    assert (verdict.outcome, verdict.excerpt.row_labels) == ("undecidable", ("Borsund",))
    assert why in verdict.reasons[0]
    assert cite(data, 22762).outcome == "refuted"
    assert found(data) == []
    assert "22761" not in open_document(data, "t").text
    assert cite(data, 73112, "B5", "Caldrin", 2014).holds == (change.hide != "sheet")


@pytest.mark.parametrize(
    ("test", "code", "colour", "outcome"),
    [
        ("30000", '"<30000"', None, "undecidable"),
        ("30000", None, "FFFFFF", "undecidable"),
        ("20000", ";;;", None, "holds"),
        ("30000", None, "FF0000", "holds"),
        ("$B$4", "0%", None, "undecidable"),
        ("$B$4", "0.0", None, "holds"),
    ],
)
def test_a_conditional_format(test, code, colour, outcome):
    overlay = DifferentialStyle(font=Font(color=colour), numFmt=code and NumberFormat(170, code))
    rule = Rule("cellIs", operator="lessThan", formula=[test], dxf=overlay)
    data = sheet_of([[TITLE], *ROWS], lambda sheet: sheet.conditional_formatting.add("C3:C5", rule))
    assert cite(data, 22761).outcome == outcome


def test_hidden_labels_label_nothing():
    def hide(sheet):
        sheet.row_dimensions[2].hidden = sheet.row_dimensions[4].hidden = True
        sheet.column_dimensions["B"].hidden = True
        sheet.merge_cells("B1:D1")

    rows = [[None, "Population"], ["Town", 2003, 2013, 2023], ["Town", 2004, 2014, 2024]]
    data = sheet_of([*rows, ["Borsund", 1, 18000, 19999], ["Borsund", 2, 18904, 22761]], hide)
    assert cite(data, 22761, "D5").excerpt.caption == "Population"
    assert cite(data, 22761, "D5").holds
    assert cite(data, 22761, "D5", year=2023).outcome == "refuted"
    assert [printed for printed, *_ in found(data)] == ["22761"]


def test_a_filter_does_not_give_one_towns_row_to_another():
    rows = [["Town", "Sex", 2024], ["Arvella", "Men", 510], [None, "Women", 530]]
    rows += [["Borsund", "Men", 310], [None, "Women", 330]]

    def hide(sheet):
        sheet.row_dimensions.group(3, 4, hidden=True)

    assert not cite(sheet_of(rows, hide), 330, "C5", "Arvella").holds


def test_a_row_whose_figure_is_unseen_is_no_heading():
    def hide(sheet):
        sheet["B3"].number_format = ";;;"

    data = sheet_of([[town, late] for town, _, late in ROWS], hide)
    assert cite(data, 80455, "B4").outcome == "refuted"


@every_format
@pytest.mark.parametrize(
    ("runs", "wrong"),
    [
        ([("22761", ""), ("2", "super")], 227612),
        ([("22 761", ""), ("12)", "super")], 2276112),
        ([("22761", ""), ("a, b", "super")], 0),
        ([("3", "super"), ("22761", "")], 322761),
        ([("19999", "struck"), (" 22761", "")], 19999),
        ("22761²", 227612),
    ],
)
def test_notes_and_corrections_in_a_cell(write, runs, wrong):
    data = write(Change(runs))
    assert meaning(data, 22761) == 22761
    assert cite(data, wrong).outcome == "refuted"


@every_format
@pytest.mark.parametrize(
    ("change", "claims"),
    [
        (Change("227\n615"), (227615, 227, 615)),
        (Change([("10", ""), ("3", "super")]), (103, 10)),
        (Change(22761, "date"), (22761,)),
    ],
)
def test_cells_that_show_no_single_number(write, change, claims):
    assert {cite(write(change), claim).outcome for claim in claims} == {"undecidable"}


@every_format
@pytest.mark.parametrize("stored", [None, 0, 19999])
def test_a_formula_without_its_result(write, stored):
    data = write(Change(stored, adds=3857))
    assert {cite(data, claim).outcome for claim in (0, 19999, 22761)} == {"undecidable"}
    assert cite(data, 0, "C6", "Dovrek").holds
    assert found(data) == []
    assert "formulas" in str(open_document(data, "t").flaws[0])


@pytest.mark.parametrize("write", [xlsx, ods, excel_2003])
@pytest.mark.parametrize(("adds", "result"), [(3857, 22761), (-18904, 0)])
def test_a_formula_with_its_result(write, adds, result):
    assert cite(write(Change(result, adds=adds)), result).holds


@pytest.mark.parametrize(
    ("formula", "settings", "holds"),
    [
        (b"ROUND(SUM(B3:B5)/5.855,0)", b'fullCalcOnLoad="1"', True),  # 133,266 / 5.855
        (b"VLOOKUP(A4,Notes!A:B,2,0)", b'fullCalcOnLoad="1"', False),
        (b"VLOOKUP(A4,Notes!A:B,2,0)", b'calcMode="manual" calcOnSave="0"', False),
        (b"VLOOKUP(A4,Notes!A:B,2,0)", b"", True),
        (b"Notes!B4+1", b"", True),
        (b"B4+1", b'calcMode="manual"', False),
    ],
)
def test_whether_a_stored_result_is_believed(formula, settings, holds):
    changes = (b"B4+3857", formula), (b'fullCalcOnLoad="1"', settings)
    assert cite(rewritten(xlsx(Change(adds=3857)), *changes), 22761).holds == holds


def test_a_total_of_an_uncalculated_cell_is_uncalculated():
    total = b'<c r="C6"><f>SUM(C3:C5)</f><v>128772</v></c>'  # 48,317 + 0 + 80,455
    data = rewritten(xlsx(Change(0, adds=3857)), (b'<c r="C6"><v>0</v></c>', total))
    assert workbooks.read(data, "t")[0].rows[5][2] == UNCALCULATED


def test_an_error_is_no_zero():
    error = b'office:value="0"><text:p>#DIV/0!</text:p></table:table-cell></table:table-row>'
    before = b'office:value="0"/></table:table-row><table:table-row table:visibility'
    data = rewritten(ods(Change(0, adds=1)), (before, error + b"<table:table-row table:visibility"))
    assert workbooks.read(data, "t")[0].rows[3][2] == "#DIV/0!"
    assert not cite(data, 0).holds
    assert not cite(sheet_of([[TITLE], *ROWS[:2], ["Borsund", 1, "#DIV/0!"]]), 0).holds


@pytest.mark.parametrize(
    "changes",
    [
        [
            (
                b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
                b"http://purl.oclc.org/ooxml/spreadsheetml/main",
            ),
            (
                b"http://schemas.openxmlformats.org/officeDocument/2006/relationships",
                b"http://purl.oclc.org/ooxml/officeDocument/relationships",
            ),
        ],
        [(b'<family val="2"/>', b'<family val="34"/>'), (b"<xf ", b'<xf xxid="1" ')],
        [(b'<fill><patternFill patternType="none"/></fill>', b"<fill/>")],
        [(b' r="B4"', b""), (b' r="C4"', b""), (b'ref="A1:C6"', b'ref="A1"')],
    ],
    ids=["strict", "odd styles", "empty fill", "no addresses"],
)
def test_xlsx_as_other_programs_write_it(changes):
    assert meaning(rewritten(xlsx(Change(0.64, "percent")), *changes), 64) == 64


@every_format
def test_a_file_cut_short_or_too_large_is_refused(write, monkeypatch):
    data = write(Change())
    with pytest.raises(BadInput, match="not a workbook that can be read"):
        open_document(data[: len(data) // 3 if write is xls else -300], "t")
    monkeypatch.setitem(LIMITS, "cells", 17)
    with pytest.raises(BadInput, match="17 cells"):
        open_document(data, "t")


@pytest.mark.parametrize(
    ("cell", "holds"), [('"227\n615"', False), ('"227\r\n615"', False), ("227615²", True)]
)
def test_a_csv_cell(cell, holds):
    table = open_document(
        f"Town,2024\nArvella,604\nBorsund,{cell}\nCaldrin,804\n".encode(), "t.csv"
    )
    assert check(table, Locator(row=3, column=2), value=227615, places=["Borsund"]).holds == holds


EXCEL_2003 = (
    '<Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="T">'
    '<Table><Row><Cell><Data ss:Type="Number">5</Data></Cell></Row></Table></Worksheet></Workbook>'
)
FLAT_ODS = (
    '<office:document xmlns:office="o" xmlns:table="t"><office:spreadsheet><table:table>'
    '<table:table-row><table:table-cell office:value-type="float" office:value="5"/>'
    "</table:table-row></table:table></office:spreadsheet></office:document>"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "root",
    [EXCEL_2003, FLAT_ODS, FLAT_ODS.replace(' xmlns:office="o"', "")],
    ids=["Excel 2003", "flat ODS", "undeclared prefix"],
)
def test_a_workbook_in_one_xml_file_is_known_by_its_root(root, encoding):
    data = f'<?xml version="1.0" encoding="{encoding}"?>\n<!-- é <html> -->{root}'.encode(encoding)
    assert workbooks.is_workbook(data)
    assert workbooks.read(data, "t")[0].rows == [[5]]


@pytest.mark.parametrize(
    "text", ['<html lang="en"><Workbook a="1">', '<document a="1"/>', "Age,Share\n<5,12\n", "<"]
)
def test_other_text_with_angle_brackets_is_no_workbook(text):
    assert not workbooks.is_workbook(text.encode())


@pytest.mark.parametrize("inline", [False, True])
def test_plain_rows_read_as_the_parser_reads_them(inline):
    codes = ["General", "#,##0", "0.0", "0%", '0,"k"', "yyyy-mm-dd", ";;;", "[Red]0", "#;(#);-"]
    looks = [{"num_format": code} for code in codes]
    looks += [{"font_color": "white"}, {"font_strikeout": True}, {"font_script": 1}]
    values = ["Borsund ", "Thiès", "a & b", "12", 22761, 0.256, -4, 0, 1e-7, None, 2024]
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"constant_memory": inline}) as book:
        sheet, styles = book.add_worksheet(), [book.add_format(look) for look in looks]
        for r, (value, style) in enumerate(itertools.product(values, styles)):
            sheet.set_row(r, 0.5 if r % 31 == 5 else 20, options={"hidden": r % 17 == 3})
            sheet.write(r, 0, "Dovrek")
            sheet.write(r, 1 + r % 3, value, style)
    # A second space changes no XML, and makes no row plain.
    parsed = rewritten(saved.getvalue(), (b"<row ", b"<row  "))
    [quick], [slow] = (workbooks.read(data, "t.xlsx") for data in (saved.getvalue(), parsed))
    assert quick.plain() == slow.plain()
    assert quick.rows[48][1] == 22761
    assert quick.concealed
    assert quick.hidden_rows[:2] == [3, 5]


def test_a_row_in_a_comment_is_not_read():
    ghost = b'<!--<row r="3"><c r="A3"><v>7</v></c></row>--></sheetData>'
    data = rewritten(sheet_of([[1], [2]]), (b"</sheetData>", ghost))
    assert workbooks.read(data, "t.xlsx")[0].rows == [[1], [2]]
