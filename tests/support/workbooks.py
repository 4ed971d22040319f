"""One small table of towns in each workbook format, with one cell, row or column changed."""

import io
import zipfile
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

import xlsxwriter
import xlwt

TITLE = "Resident population by town"
ROWS = [
    ["Town", 2014, 2024],
    ["Arvella", 41250, 48317],
    ["Borsund", 18904, 22761],
    ["Caldrin", 73112, 80455],
    ["Dovrek", 9630, 0],
]
ROW, COLUMN = 3, 2
"""Borsund in 2024, at C4, once the title is above."""
SHOWS = {
    "percent": "0%",
    "thousands": "#,##0.0,",
    "millions": '0.00,," million"',
    "tenths": "0.0",
    "sign": '0"%"',
    "nothing": ";;;",
    "date": "yyyy-mm-dd",
}


@dataclass
class Change:
    """To C4. `value` may be a list of (text, "super" or "struck" or "")."""

    value: object = 22761
    shows: str = ""
    font: str = ""
    """"struck" or "white"."""
    adds: int | None = None
    """It is the formula B4 + adds, whose stored result is `value`."""
    hide: str = ""
    """"row", "column", "narrow column" or "sheet"."""
    title: str = TITLE

    def cells(self):
        for r, row in enumerate([[self.title], *ROWS]):
            for c, value in enumerate(row):
                yield r, c, value


def xlsx(change):
    book = xlsxwriter.Workbook(saved := io.BytesIO())
    sheet, other = book.add_worksheet("T"), book.add_worksheet("Notes")
    fonts = {"struck": {"font_strikeout": 1}, "white": {"font_color": "white"}, "": {}}
    fonts["super"] = {"font_script": 1}
    style = book.add_format(
        {"num_format": SHOWS.get(change.shows, change.shows), **fonts[change.font]}
    )
    for r, c, value in change.cells():
        sheet.write(r, c, value)
    if change.adds is not None:
        sheet.write_formula(ROW, COLUMN, f"=B4+{change.adds}", style, change.value or 0)
    elif isinstance(change.value, list):
        runs = [part for text, how in change.value for part in (book.add_format(fonts[how]), text)]
        sheet.write_rich_string(ROW, COLUMN, *runs)
    else:
        sheet.write(ROW, COLUMN, change.value, style)
    if change.hide == "row":
        sheet.set_row(ROW, None, None, {"hidden": True, "level": 1})
    elif change.hide == "sheet":
        other.activate()
        sheet.hide()
    elif change.hide:
        hidden = change.hide == "column"
        sheet.set_column(COLUMN, COLUMN + 3, 9 if hidden else 0.01, None, {"hidden": hidden})
    book.close()
    return saved.getvalue()


def xls(change):
    book = xlwt.Workbook()
    sheet = book.add_sheet("T", cell_overwrite_ok=True)
    book.add_sheet("Notes")
    fonts = {"struck": "struck_out on", "white": "colour white", "super": "escapement superscript"}
    font = f"font: {fonts[change.font]}" if change.font else ""
    style = xlwt.easyxf(font, SHOWS.get(change.shows, "General"))
    for r, c, value in change.cells():
        if (r, c) != (ROW, COLUMN):
            sheet.write(r, c, value)
    if change.adds is not None:
        sheet.write(ROW, COLUMN, xlwt.Formula(f"B4+{change.adds}"), style)
    elif isinstance(change.value, list):
        runs = [(text, xlwt.easyfont(fonts.get(how, ""))) for text, how in change.value]
        sheet.write_rich_text(ROW, COLUMN, runs)
    else:
        sheet.write(ROW, COLUMN, change.value, style)
    sheet.row(ROW).hidden = change.hide == "row"
    sheet.col(COLUMN).hidden = change.hide == "column"
    sheet.col(COLUMN).width = 0 if change.hide == "narrow column" else 3000
    sheet.visibility = int(change.hide == "sheet")
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def excel_2003(change):
    def data(value):
        if isinstance(value, list):
            tags = {"super": "Sup", "struck": "S", "": "Font"}
            runs = "".join(f"<{tags[how]}>{text}</{tags[how]}>" for text, how in value)
            return f'<ss:Data ss:Type="String" xmlns="http://www.w3.org/TR/REC-html40">{runs}</ss:Data>'
        kind = "String" if isinstance(value, str) else "Number"
        return "" if value is None else f'<Data ss:Type="{kind}">{escape(str(value))}</Data>'

    rows = {}
    for r, c, value in change.cells():
        own = ""
        if (r, c) == (ROW, COLUMN):
            value, own = change.value, ' ss:StyleID="s" ss:Index="3"'
            own += f' ss:Formula="=RC[-1]+{change.adds}"' if change.adds is not None else ""
        rows[r] = rows.get(r, "") + f"<Cell{own}>{data(value)}</Cell>"
    body = "".join(
        f'<Row ss:Hidden="{int(r == ROW and change.hide == "row")}">{cells}</Row>'
        for r, cells in rows.items()
    )
    column = {"column": 'ss:Hidden="1"', "narrow column": 'ss:Width="0"'}.get(change.hide, "")
    font = {"struck": 'ss:StrikeThrough="1"', "white": 'ss:Color="#FFFFFF"', "": ""}[change.font]
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    return f"""
<?xml version="1.0" encoding="windows-1252"?>
<?mso-application progid="Excel.Sheet"?>
<Workbook xmlns={space} xmlns:ss={space}>
<Styles><Style ss:ID="s"><Font {font}/>
<NumberFormat ss:Format={quoteattr(SHOWS.get(change.shows, "General"))}/></Style></Styles>
<Worksheet ss:Name="T"><Table><Column ss:Index="3" {column}/>{body}</Table>
<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel">
<Visible>{"SheetHidden" if change.hide == "sheet" else "SheetVisible"}</Visible></WorksheetOptions>
</Worksheet><Worksheet ss:Name="Notes"><Table/></Worksheet></Workbook>""".encode(
        "cp1252", "xmlcharrefreplace"
    )


_NUMBER = (
    '<number:number number:min-integer-digits="1" number:decimal-places="{}"'
    ' number:display-factor="{}"/>'
)
_DATA_STYLES = {
    "percent": ("percentage", _NUMBER.format(0, 1) + "<number:text>%</number:text>"),
    "thousands": ("number", _NUMBER.format(1, 1000)),
    "millions": ("number", _NUMBER.format(2, 10**6) + "<number:text> million</number:text>"),
    "tenths": ("number", _NUMBER.format(1, 1)),
    "sign": ("number", _NUMBER.format(0, 1) + "<number:text>%</number:text>"),
    "nothing": ("number", "<number:text/>"),
    "date": ("date", '<number:year number:style="long"/>'),
    "": ("number", '<number:number number:min-integer-digits="1"/>'),
}


def ods(change):
    def cell(value, own=""):
        if isinstance(value, list):
            value = "".join(
                f'<text:span text:style-name="{how}">{text}</text:span>' for text, how in value
            )
        if isinstance(value, str):
            lines = "".join(f"<text:p>{line}</text:p>" for line in value.split("\n"))
            return f'<table:table-cell {own} office:value-type="string">{lines}</table:table-cell>'
        held = "" if value is None else f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {own} {held}/>"

    rows = {}
    for r, c, value in change.cells():
        own = ""
        if (r, c) == (ROW, COLUMN):
            value, own = change.value, 'table:style-name="s"'
            own += f' table:formula="of:=[.B4]+{change.adds}"' if change.adds is not None else ""
        rows[r] = rows.get(r, "") + cell(value, own)
    states = {ROW: "filter"} if change.hide == "row" else {}
    body = "".join(
        f'<table:table-row table:visibility="{states.get(r, "visible")}">{cells}</table:table-row>'
        for r, cells in rows.items()
    )
    column = {"column": 'table:visibility="collapse"', "narrow column": 'table:style-name="narrow"'}
    fonts = {
        "struck": 'style:text-line-through-style="solid"',
        "white": 'fo:color="#ffffff"',
        "": "",
    }
    kind, parts = _DATA_STYLES[change.shows]
    spaces = {name: name for name in ("office", "style", "table", "text")}
    spaces |= {"number": "datastyle", "fo": "xsl-fo-compatible"}
    declared = " ".join(
        f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in spaces.items()
    )
    content = f"""<office:document-content {declared}><office:automatic-styles>
<number:{kind}-style style:name="N">{parts}</number:{kind}-style>
<style:style style:name="s" style:family="table-cell" style:data-style-name="N">
<style:text-properties {fonts[change.font]}/></style:style>
<style:style style:name="super" style:family="text">
<style:text-properties style:text-position="33% 58%"/></style:style>
<style:style style:name="struck" style:family="text">
<style:text-properties {fonts["struck"]}/></style:style>
<style:style style:name="narrow" style:family="table-column">
<style:table-column-properties style:column-width="0cm"/></style:style>
<style:style style:name="t" style:family="table">
<style:table-properties table:display="{str(change.hide != "sheet").lower()}"/></style:style>
</office:automatic-styles><office:body><office:spreadsheet>
<table:table table:name="T" table:style-name="t">
<table:table-column table:number-columns-repeated="2"/>
<table:table-column {column.get(change.hide, "")}/>{body}
<table:table-row table:number-rows-repeated="1048000">
<table:table-cell table:number-columns-repeated="1024"/></table:table-row>
</table:table><table:table table:name="Notes"/>
</office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    return saved.getvalue()


FORMATS = [xlsx, xls, ods, excel_2003]


def rewritten(data, *replacements):
    """A zipped workbook with bytes replaced in all its parts."""
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(saved := io.BytesIO(), "w") as new,
    ):
        parts = {name: old.read(name) for name in old.namelist()}
        for before, after in replacements:
            assert any(before in content for content in parts.values())
            parts = {name: content.replace(before, after) for name, content in parts.items()}
        for name, content in parts.items():
            new.writestr(name, content)
    return saved.getvalue()
