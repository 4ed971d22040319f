"""OpenDocument spreadsheets and Excel 2003 XML workbooks, streamed through lxml.

openpyxl and xlrd read neither format.
"""

import datetime
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any

from lxml import etree

from terriscan_lib.model.numbers import readings
from terriscan_lib.read.sheets import column_letters
from terriscan_lib.read.workbooks.sheet_builder import (
    HAIRLINE,
    WHITE,
    Book,
    Font,
    SheetBuilder,
    Stored,
    Style,
)

Attributes = dict[str, str]

_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72.0, "pt": 1.0, "pc": 12.0, "px": 0.75}
_NAMED_FORMATS = {
    "General Number": "General",
    "Fixed": "0.00",
    "Standard": "#,##0.00",
    "Currency": "#,##0.00",
    "Euro Currency": "#,##0.00[$€]",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    "Yes/No": '"Yes";"Yes";"No"',
    "True/False": '"True";"True";"False"',
    "On/Off": '"On";"On";"Off"',
    **{f"{size} Date": "yyyy-mm-dd" for size in ("General", "Long", "Medium", "Short")},
    **{f"{size} Time": "h:mm" for size in ("Long", "Medium", "Short")},
}
_R1C1 = re.compile(r"(?<![\w.])R(\[-?\d+\]|\d*)C(\[-?\d+\]|\d*)(?![\w(])")


def _local_name(name: Any) -> str:
    """A name without its namespace, which small programs often fail to declare."""
    return name.rpartition("}")[2].rpartition(":")[2] if isinstance(name, str) else ""


def _attributes(element: Any) -> Attributes:
    return {_local_name(name): value for name, value in element.items()}


def _children(element: Any, *names: str) -> list[Any]:
    return [child for child in element if _local_name(child.tag) in names]


def _events(source: IO[bytes]) -> Iterator[tuple[str, str, Any]]:
    """The start and end of each element. Raises ValueError for XML that is damaged or cut short."""
    walk: Any = etree.iterparse(source, ("start", "end"), resolve_entities=False, recover=True)
    for event, element in walk:
        yield event, _local_name(element.tag), element
    for problem in walk.error_log.filter_from_fatals():
        raise ValueError(f"line {problem.line}: {problem.message}")


def _colour(text: str) -> str:
    return text[1:].upper() if text.startswith("#") else WHITE if text.lower() == "white" else ""


def _date_or_text(text: str) -> Stored:
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text)
    return text


# OpenDocument (ODF 1.3, part 3)


def _format_section(style: Any) -> str:
    """A data style as a section of Excel's format codes."""
    kind, code = _local_name(style.tag), ""
    if kind in ("date-style", "time-style"):
        return "yyyy-mm-dd" if kind == "date-style" else "h:mm"
    for part in style:
        name, attrs, text = (
            _local_name(part.tag),
            _attributes(part),
            (part.text or "").replace('"', ""),
        )
        if name == "number":
            thousands = (len(str(int(float(attrs.get("display-factor", 1))))) - 1) // 3
            places = attrs.get("decimal-places")
            digits = "General" if places is None else "0." + "0" * min(int(places), 30)
            for inserted in _children(part, "embedded-text"):
                position = min(int(_attributes(inserted).get("position", 0)), 30)
                digits = f'#"{inserted.text or ""}"{"#" * (position - 1)}{digits}'
            code += digits + "," * thousands
        elif name in ("scientific-number", "fraction", "text-content"):
            code += "General"
        elif name in ("text", "currency-symbol"):
            code += f'"{text}"'.replace("%", '"%"') if kind == "percentage-style" else f'"{text}"'
        elif name == "text-properties" and "color" in attrs:
            code = ("[White]" if _colour(attrs["color"]) == WHITE else "[Red]") + code
    return code or '""'


class _OdsStyles:
    """The styles of an OpenDocument file, gathered as they are met."""

    def __init__(self) -> None:
        self._styles: dict[tuple[str, str], Attributes] = {}
        self._sections: dict[str, tuple[str, list[Attributes]]] = {}
        self._cells: dict[str, Style] = {}

    def add(self, element: Any) -> None:
        """Keep a style, or a data style, which is OpenDocument's number format."""
        own = _attributes(element)
        if _local_name(element.tag) == "style":
            details = [item for item in element if _local_name(item.tag).endswith("-properties")]
            attrs = {name: value for item in details for name, value in _attributes(item).items()}
            self._styles[own.get("family", ""), own.get("name", "")] = attrs | own
        elif "name" in own:
            maps = [_attributes(item) for item in _children(element, "map")]
            self._sections[own["name"]] = _format_section(element), maps

    def properties(self, family: str, name: str) -> Attributes:
        """A style's properties, with those that it inherits."""
        inherited: Attributes = {}
        visited = set()
        while name not in visited and (own := self._styles.get((family, name))):
            visited.add(name)
            inherited, name = own | inherited, own.get("parent-style-name", "")
        return inherited

    def _code(self, name: str) -> str:
        """A data style as one of Excel's format codes, with a section for each condition."""
        last, maps = self._sections.get(name, ("General", []))
        tests = [
            item.get("condition", "").replace("value()", "").replace("!=", "<>") for item in maps
        ]
        codes = [
            self._sections.get(item.get("apply-style-name", ""), ("General",))[0] for item in maps
        ]
        # These conditions are what Excel's sections mean by their order alone.
        if tests not in ([">=0"], [">0", "<0"], [">0", "<0", "=0"]):
            codes = [f"[{test}]{code}" for test, code in zip(tests, codes, strict=True)]
        return ";".join([*codes, last])

    def font(self, family: str, name: str, outer: Font) -> Font:
        """The font that a style gives to text that would otherwise be in `outer`."""
        attrs = self.properties(family, name)
        if position := attrs.get("text-position", "").partition(" ")[0]:
            level = float(position.rstrip("%")) if position.endswith("%") else 0
            shift = "super" if level > 0 else "sub" if level < 0 else position
            outer = outer._replace(shift=shift if shift in ("super", "sub") else "")
        if line := attrs.get("text-line-through-style"):
            outer = outer._replace(struck=line != "none")
        return outer._replace(colour=_colour(attrs["color"])) if "color" in attrs else outer

    def cell(self, name: str) -> Style:
        """The style of the cells that name it."""
        if name not in self._cells:
            attrs = self.properties("table-cell", name)
            self._cells[name] = Style(
                self._code(attrs.get("data-style-name", "")),
                self.font("table-cell", name, Font()),
                _colour(attrs.get("background-color", "")) or WHITE,
            )
        return self._cells[name]

    def hides(self, family: str, element: Any, size: str) -> bool:
        """Whether a row or column is hidden, filtered out, in a closed group or of no size."""
        own = _attributes(element)
        given = self.properties(family, own.get("style-name", "")).get(size, "")
        flat = given[-2:] in _POINTS and float(given[:-2]) * _POINTS[given[-2:]] <= HAIRLINE
        groups = (
            item for item in element.iterancestors() if _local_name(item.tag).endswith("-group")
        )
        closed = any(_attributes(group).get("display") == "false" for group in groups)
        return own.get("visibility", "visible") != "visible" or flat or closed

    def runs(self, element: Any, font: Font) -> Iterator[tuple[str, Font]]:
        """The stretches of text in a paragraph, each with its font, without comments."""
        yield element.text or "", font
        for child in element:
            name, own = _local_name(child.tag), _attributes(child)
            if name in ("s", "tab", "line-break"):
                spaces = " " * min(int(own.get("c", 1)), 100)
                yield {"s": spaces, "tab": "\t", "line-break": "\n"}[name], font
            elif name not in ("", "annotation", "note"):
                yield from self.runs(child, self.font("text", own.get("style-name", ""), font))
            yield child.tail or "", font


def _shows_otherwise(text: str, value: float, style: Style) -> bool:
    """Whether the text that the file keeps for a number is words, or a number unaccounted for."""
    if not re.search(r"[\d#]", text):
        return True
    values = readings(text).values() if style.code == "General" else ()
    return bool(values) and not any(
        math.isclose(v, value, rel_tol=0.05, abs_tol=0.5) for v in values
    )


def _ods_cell(
    styles: _OdsStyles, cell: Any, attrs: Attributes, style: Style
) -> tuple[Stored, Style]:
    """A cell's value, and its style as corrected by the text that the file keeps for it."""
    runs: list[tuple[str, Font]] = []
    for paragraph in _children(cell, "p"):
        if runs:
            runs.append(("\n", style.font))
        runs += styles.runs(paragraph, style.font)
    runs = [run for run in runs if run[0]]
    text, kind = "".join(words for words, _ in runs), attrs.get("value-type", "")
    if "formula" in attrs and text.startswith(("#", "Err:")):
        return text if text.startswith("#") else "#VALUE!", style
    if kind in ("float", "percentage", "currency") and "value" in attrs:
        if kind == "percentage" and style.code == "General":
            decimals = re.search(r"[.,](\d*)|(?=\s*%)", text)
            style = style._replace(
                code=f"0.{'0' * len(decimals[1] or '')}%" if decimals else "General%"
            )
        value = float(attrs["value"])
        if (
            _children(cell, "p")
            and (text or style.code != "General")
            and _shows_otherwise(text, value, style)
        ):
            style = style._replace(code="".join(f"\\{letter}" for letter in text or " "))
        return value, style
    if kind == "date":
        return _date_or_text(attrs.get("date-value", text)), style
    if kind == "boolean":
        return attrs.get("boolean-value") == "true", style
    if kind == "time":
        return text if ":" in text else attrs.get("time-value"), style
    return tuple(runs) or attrs.get("string-value"), style


def _read_ods_row(
    styles: _OdsStyles,
    sheet: SheetBuilder,
    row: Any,
    rows: range,
    column_styles: list[tuple[range, str]],
) -> None:
    """Put a row's cells in the sheet, once for each of the `rows` that it is repeated on."""
    start = 0
    for cell in _children(row, "table-cell", "covered-table-cell"):
        attrs = _attributes(cell)
        columns = range(start, start := start + int(attrs.get("number-columns-repeated", 1)))
        if _local_name(cell.tag) != "table-cell":
            continue
        spans = (int(attrs.get(f"number-{what}-spanned", 1)) for what in ("rows", "columns"))
        sheet.merge(rows.start, columns.start, *spans)
        if not (attrs.keys() & {"value-type", "formula"} or _children(cell, "p")):
            continue
        sheet.make_room(rows.stop, columns.stop)
        own = attrs.get("style-name") or _attributes(row).get("default-cell-style-name")
        for c in columns:
            name = own or next((name for span, name in column_styles if c in span), "Default")
            stored, style = _ods_cell(styles, cell, attrs, styles.cell(name))
            for r in rows:
                sheet.put(r, c, stored, style)
                if "formula" in attrs:
                    text = re.sub(r"\[\.|(?<=:)\.|\]", "", attrs["formula"].partition("=")[2])
                    calculated = bool(stored) or bool(_children(cell, "p"))
                    sheet.formula(r, c, text.replace(";", ","), calculated=calculated)


def read_ods(book: Book, archive: zipfile.ZipFile | None, content: IO[bytes]) -> None:
    """Add the sheets of an OpenDocument file to the book. A flat file has no archive."""
    styles, sheet = _OdsStyles(), None
    column_styles: list[tuple[range, str]] = []
    named = [archive.open("styles.xml")] if archive and "styles.xml" in archive.namelist() else []
    height = width = 0
    in_spreadsheet = False
    for event, name, element in chain.from_iterable(map(_events, (*named, content))):
        if event == "start":
            in_spreadsheet = in_spreadsheet or name == "spreadsheet"
            if (
                name == "table"
                and in_spreadsheet
                and _local_name(element.getparent().tag) == "spreadsheet"
            ):
                own = _attributes(element)
                hidden = styles.properties("table", own.get("style-name", "")).get("display")
                sheet = SheetBuilder(book, own.get("name", ""), hidden=hidden == "false")
                height, width, column_styles = 0, 0, []
        elif name == "style" or name.endswith("-style"):
            styles.add(element)
        elif sheet and name == "table-column":
            own = _attributes(element)
            columns = range(width, width := width + int(own.get("number-columns-repeated", 1)))
            column_styles.append((columns, own.get("default-cell-style-name", "Default")))
            if styles.hides(name, element, "column-width"):
                sheet.hidden_columns.append(columns)
        elif sheet and name == "table-row":
            repeats = int(_attributes(element).get("number-rows-repeated", 1))
            rows = range(height, height := height + repeats)
            _read_ods_row(styles, sheet, element, rows, column_styles)
            if styles.hides(name, element, "row-height"):
                sheet.hidden_rows.append(rows)
            element.clear()
        elif sheet and name == "table":
            sheet.close()
            sheet = None


# Excel 2003 XML


def _excel_style(element: Any, styles: dict[str, Style]) -> Style:
    style = styles.get(_attributes(element).get("Parent", "Default"), Style())
    for part in element:
        name, attrs = _local_name(part.tag), _attributes(part)
        if name == "NumberFormat":
            code = attrs.get("Format", "General")
            style = style._replace(code=_NAMED_FORMATS.get(code, code))
        elif name == "Font":
            shift = {"Superscript": "super", "Subscript": "sub"}.get(attrs.get("VerticalAlign", ""))
            struck = attrs.get("StrikeThrough") == "1"
            style = style._replace(font=Font(shift or "", struck, _colour(attrs.get("Color", ""))))
        elif name == "Interior":
            style = style._replace(fill=_colour(attrs.get("Color", "white")))
    return style


def _excel_runs(element: Any, font: Font) -> Iterator[tuple[str, Font]]:
    """The stretches of a cell's text, each with its font."""
    name, attrs = _local_name(element.tag).lower(), _attributes(element)
    font = Font(
        {"sup": "super", "sub": "sub"}.get(name, font.shift),
        font.struck or name == "s",
        _colour(attrs["Color"]) if "Color" in attrs else font.colour,
    )
    yield "\n" if name == "br" else element.text or "", font
    for child in element.iterchildren(etree.Element):
        yield from _excel_runs(child, font)
        yield child.tail or "", font


def _excel_value(cell: Any, style: Style) -> Stored:
    for data in _children(cell, "Data"):
        kind, text = _attributes(data).get("Type"), "".join(data.itertext()).strip()
        if kind == "Number" and re.fullmatch(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", text):
            return float(text)
        if kind == "DateTime":
            return _date_or_text(text)
        if kind == "Boolean":
            return text == "1"
        return tuple(run for run in _excel_runs(data, style.font) if run[0]) or None
    return None


def _in_a1(formula: str, r: int, c: int) -> str:
    """A formula of the cell at row `r` and column `c`, turned from R1C1 notation to A1."""

    def position(written: str, own: int) -> int:
        return int(written) - 1 if written.isdigit() else own + int(written.strip("[]") or 0)

    return _R1C1.sub(
        lambda at: f"{column_letters(max(position(at[2], c), 0))}{position(at[1], r) + 1}", formula
    )


def _excel_span(attrs: Attributes, after: int, span: str) -> range:
    """The rows or columns of an element that has an Index, or else follows the one before."""
    start = int(attrs.get("Index", after + 1)) - 1
    return range(start, start + 1 + int(attrs.get(span, 0)))


def read_excel_2003(book: Book, content: IO[bytes]) -> None:
    """Add the sheets of an Excel 2003 XML file to the book."""
    styles: dict[str, Style] = {}
    column_styles: list[tuple[range, str]] = []
    sheet, rows, columns = None, range(0), range(0)
    for event, name, element in _events(content):
        attrs = _attributes(element) if name in ("Worksheet", "Style", "Column", "Row") else {}
        if event == "start":
            if name == "Worksheet":
                sheet = SheetBuilder(book, attrs.get("Name", ""), hidden=False)
                rows, columns, column_styles = range(0), range(0), []
        elif name == "Style":
            styles[attrs.get("ID", "")] = _excel_style(element, styles)
        elif sheet and name == "Column":
            columns = _excel_span(attrs, columns.stop, "Span")
            if "StyleID" in attrs:
                column_styles.append((columns, attrs["StyleID"]))
            if attrs.get("Hidden") == "1" or float(attrs.get("Width") or 99) <= HAIRLINE:
                sheet.hidden_columns.append(columns)
        elif sheet and name == "Row":
            rows, cells = _excel_span(attrs, rows.stop, "Span"), range(0)
            if attrs.get("Hidden") == "1" or float(attrs.get("Height") or 99) <= HAIRLINE:
                sheet.hidden_rows.append(rows)
            of_table = _attributes(element.getparent()).get("StyleID", "Default")
            for cell in _children(element, "Cell"):
                own = _attributes(cell)
                cells = _excel_span(own, cells.stop, "MergeAcross")
                r, c = rows.start, cells.start
                of_column = next(
                    (style_id for span, style_id in column_styles if c in span), of_table
                )
                style = styles.get(own.get("StyleID") or attrs.get("StyleID") or of_column, Style())
                sheet.put(r, c, stored := _excel_value(cell, style), style)
                sheet.merge(r, c, 1 + int(own.get("MergeDown", 0)), len(cells))
                if formula := own.get("Formula"):
                    blank = any(
                        _attributes(d).get("Type") == "String" for d in _children(cell, "Data")
                    )
                    sheet.formula(r, c, _in_a1(formula, r, c), calculated=bool(stored) or blank)
            element.clear()
        elif sheet and name == "Visible":
            sheet.grid.hidden = "Hidden" in (element.text or "")
        elif sheet and name == "Worksheet":
            sheet.close()
            sheet = None
