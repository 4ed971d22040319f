"""XLSX workbooks, through openpyxl's readers of their parts.

`load_workbook` gives a formula or its result but not both, and leaves out hidden rows when it
streams. It also refuses a whole file for a flaw in a chart, a filter or a border.
"""

import io
import posixpath
import zipfile
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any
from xml.etree import ElementTree

from lxml import etree
from openpyxl.cell.text import Text
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from terriscan_lib.read.workbooks.cells import HAIRLINE, WHITE, Book, Font, Sheet, Stored, Style

_MAIN = f"{{{SHEET_MAIN_NS}}}"
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}
_UNUSED_STYLES = ("borders", "cellStyles", "cellStyleXfs", "dxfs", "tableStyles", "extLst")
_UNUSED_DETAILS = ("alignment", "protection", "family", "charset", "scheme", "u", "rPh")
# Codes that the standard leaves to the reader's language. These are all dates or times.
_LOCAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))
_POINTS_PER_CHARACTER = 5.25


def built_in_format(number: int) -> str:
    """The code of a format that a workbook names by its number alone."""
    return "yyyy-mm-dd" if number in _LOCAL_DATES else BUILTIN_FORMATS.get(number, "General")


def _true(attributes: Mapping[str, str], name: str, default: str = "0") -> bool:
    return attributes.get(name, default) in ("1", "true")


def _pruned(element: Any, *unused: str) -> Any:
    foreign = {e.tag for e in element.iter(etree.Element) if SHEET_MAIN_NS not in e.tag}
    etree.strip_elements(element, *foreign, *(f"{{*}}{name}" for name in unused))
    return element


class _Package:
    """The parts of the file, and what all its sheets share."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.strict = archive, False
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        links = (
            get_dependents(archive, "_rels/.rels") if "_rels/.rels" in archive.NameToInfo else ()
        )
        main = next(
            (link.target for link in links if link.Type.endswith("/officeDocument")),
            "xl/workbook.xml",
        )
        if main.endswith(".bin"):
            raise ValueError("it is in the binary XLSB format")
        self.strict = any(name in self.open(main).read() for name in _STRICT)
        self.workbook = self._tree(main)
        self.links = {link.id: link for link in get_dependents(archive, get_rels_path(main))}
        self._parts = {posixpath.basename(k.Type): k.target for k in self.links.values()}
        self._theme = list(self._theme_colours())
        self._palette: list[str] = list(COLOR_INDEX[:64])
        self.styles = self._styles()
        self.strings = [self.text(item) for item in self._shared_strings()]

    def open(self, part: str) -> IO[bytes]:
        stream = self.archive.open(self._names.get(part.lower(), part))
        if not self.strict:
            return stream
        content = stream.read()
        for strict, usual in _STRICT.items():
            content = content.replace(strict, usual)
        return io.BytesIO(content)

    def _tree(self, part: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        return etree.fromstring(self.open(part).read(), parser)

    def elements(self, part: str, *tags: str) -> Iterator[Any]:
        """These elements of a part, each dropped once it has been used."""
        wanted = {f"{_MAIN}{tag}" for tag in tags}
        # openpyxl's cell parser is several times faster on these elements than on lxml's.
        for _, element in ElementTree.iterparse(self.open(part)):
            if element.tag in wanted:
                yield element
                element.clear()

    def _part(self, kind: str) -> str | None:
        part = self._parts.get(kind, f"xl/{kind}.xml")
        return part if part.lower() in self._names else None

    def _shared_strings(self) -> Iterator[Any]:
        if part := self._part("sharedStrings"):
            yield from self.elements(part, "si")

    def _theme_colours(self) -> Iterator[str]:
        part = self._part("theme")
        scheme = self._tree(part).find(".//{*}clrScheme") if part else None
        for name in _THEME:
            colour = None if scheme is None else scheme.find(f"{{*}}{name}/*")
            usual = WHITE if name == "lt1" else ""
            yield usual if colour is None else colour.get("lastClr") or colour.get("val", "")

    def _colour(self, colour: Any) -> str:
        if colour is None or colour.type == "auto":
            return ""
        listed = self._theme if colour.type == "theme" else self._palette
        rgb = colour.value if colour.type == "rgb" else dict(enumerate(listed)).get(colour.value)
        tint = f"{colour.tint:+.2f}" if colour.tint else ""
        return f"{rgb[-6:].upper()}{tint}" if rgb else ""

    def _font(self, font: Any) -> Font:
        shift = {"superscript": "super", "subscript": "sub"}.get(font.vertAlign, "")
        return Font(shift, bool(font.strike), self._colour(font.color))

    def _fill(self, fill: Any) -> str:
        pattern = getattr(fill, "patternType", "gradient")
        return WHITE if not pattern else self._colour(fill.fgColor) if pattern == "solid" else ""

    def _styles(self) -> dict[int, Style]:
        if not (part := self._part("styles")):
            return {}
        tree = _pruned(self._tree(part), *_UNUSED_STYLES, *_UNUSED_DETAILS)
        for fill in tree.iterfind("{*}fills/{*}fill"):
            if not len(fill):
                etree.SubElement(fill, "patternFill")
        for colour in tree.iterfind(".//*[@rgb]"):
            colour.set("rgb", colour.get("rgb").lstrip("#").zfill(6))
        for style in tree.iterfind("{*}cellXfs/{*}xf"):
            used = {key: style.get(key) or "0" for key in ("numFmtId", "fontId", "fillId")}
            style.attrib.clear()
            style.attrib.update(used)
        sheet: Any = Stylesheet.from_tree(tree)
        if sheet.colors and sheet.colors.index:
            self._palette = sheet.colors.index
        fonts, fills = (
            dict(enumerate(map(self._font, sheet.fonts))),
            dict(enumerate(map(self._fill, sheet.fills))),
        )
        codes = sheet.custom_formats
        return {
            n: Style(
                codes.get(xf.numFmtId) or built_in_format(xf.numFmtId),
                fonts.get(xf.fontId, Font()),
                fills.get(xf.fillId, WHITE),
            )
            for n, xf in enumerate(sheet.cellXfs.xf)
        }

    def text(self, element: Any) -> Callable[[Style], Stored] | str:
        """A string, or rich text whose runs without a font take the cell's."""
        if element.find(f"{_MAIN}r") is None:
            return unescape(element.findtext(f"{_MAIN}t") or "")
        text: Any = Text.from_tree(
            _pruned(etree.fromstring(ElementTree.tostring(element)), *_UNUSED_DETAILS)
        )
        runs = [(text.t, None), *((r.t, r.rPr and self._font(r.rPr)) for r in text.r)]
        return lambda style: tuple(
            (unescape(words), font or style.font) for words, font in runs if words
        )


def _is_hidden(attributes: Mapping[str, str], size: str, points: float = 1) -> bool:
    return _true(attributes, "hidden") or float(attributes.get(size) or 99) * points <= HAIRLINE


def _calculated(stored: Stored, settings: Mapping[str, str]) -> bool:
    """Whether the file vouches for a result. A program that cannot calculate writes 0 or none."""
    skipped = settings.get("calcMode") == "manual" and not _true(settings, "calcOnSave", "1")
    if stored is None or skipped or _true(settings, "fullCalcOnLoad"):
        return False
    return _true(settings, "calcCompleted", "1") and (stored != 0 or bool(settings))


def _read_row(package: _Package, parser: Any, row: Any, sheet: Sheet, settings: Any) -> None:
    parser.row_counter = int(float(row.get("r") or parser.row_counter + 1))
    parser.col_counter, plain = 0, Style()
    for element in row.findall(f"{_MAIN}c"):
        inline = element.find(INLINE_STRING)
        if inline is not None:
            element.remove(inline)
        cell = parser.parse_cell(element)
        if not len(element) and inline is None:
            continue
        r, c = cell["row"] - 1, cell["column"] - 1
        style = package.styles.get(cell["style_id"] or 0, plain)
        stored = cell["value"] if inline is None else package.text(inline)
        sheet.put(r, c, stored(style) if callable(stored) else stored, style)
        if element.find(FORMULA_TAG) is not None:
            blank = element.get("t") == "str" and element.find(VALUE_TAG) is not None
            formula = parser.parse_formula(element)
            calculated = _calculated("" if stored is None and blank else stored, settings)
            sheet.formula(r, c, formula if isinstance(formula, str) else "", calculated=calculated)


def _read_sheet(package: _Package, part: str, sheet: Sheet, settings: Any) -> None:
    parser = WorkSheetParser(None, package.strings, data_only=True)
    for element in package.elements(part, "col", "row", "mergeCell"):
        tag, attributes = element.tag.rpartition("}")[2], element.attrib
        if tag == "row":
            _read_row(package, parser, element, sheet, settings)
            if _is_hidden(attributes, "ht"):
                sheet.hidden_rows.append(range(parser.row_counter - 1, parser.row_counter))
        elif tag == "mergeCell":
            left, top, right, bottom = (n or 1 for n in range_boundaries(attributes["ref"]))
            sheet.merge(top - 1, left - 1, bottom - top + 1, right - left + 1)
        elif _is_hidden(attributes, "width", _POINTS_PER_CHARACTER):
            sheet.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
    sheet.close()


def read(book: Book, archive: zipfile.ZipFile) -> None:
    """Add the sheets of an XLSX file to the book."""
    package = _Package(archive)
    if any(_true(one.attrib, "date1904") for one in package.workbook.iterfind("{*}workbookPr")):
        book.epoch = MAC_EPOCH
    settings = next((dict(one.attrib) for one in package.workbook.iterfind("{*}calcPr")), {})
    for entry in package.workbook.iterfind("{*}sheets/{*}sheet"):
        if link := package.links.get(entry.get(f"{{{REL_NS}}}id")):
            hidden = entry.get("state", "visible") != "visible"
            _read_sheet(
                package, link.target, Sheet(book, entry.get("name"), hidden=hidden), settings
            )
