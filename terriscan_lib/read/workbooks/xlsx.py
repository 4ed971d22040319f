"""XLSX workbooks, through openpyxl's readers of their parts.

`load_workbook` gives a formula or its result but not both, and leaves out hidden rows when it
streams. It also refuses a whole file for a flaw in a chart, a filter or a border. Its parser of
cells has no public name, which is why pyproject.toml holds openpyxl to one minor version.
"""

import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import IO, Any, NamedTuple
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
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW, REL_NS, SHEET_MAIN_NS

from terriscan_lib.read.number_formats import section_for
from terriscan_lib.read.workbooks.plain_rows import MARK, PlainRows
from terriscan_lib.read.workbooks.sheet_builder import (
    HAIRLINE,
    WHITE,
    Book,
    Font,
    SheetBuilder,
    Stored,
    Style,
)

_MAIN = f"{{{SHEET_MAIN_NS}}}"
# Strict Open XML has the same elements under other namespaces.
_STRICT_MAIN = "{http://purl.oclc.org/ooxml/spreadsheetml/main}"
_STRICT_LINK = "{http://purl.oclc.org/ooxml/officeDocument/relationships}id"
_UNUSED_STYLES = ("borders", "cellStyles", "cellStyleXfs", "border", "tableStyles", "extLst")
_UNUSED_DETAILS = ("alignment", "protection", "family", "charset", "scheme", "u", "rPh")
# Codes that the standard leaves to the reader's language. These are all dates or times.
_LOCAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))
_POINTS_PER_CHARACTER = 5.25


def built_in_format(number: int) -> str:
    """The code of a format that a workbook names by its number alone."""
    return "yyyy-mm-dd" if number in _LOCAL_DATES else BUILTIN_FORMATS.get(number, "General")


def _is_true(attributes: Mapping[str, str], name: str, default: str = "0") -> bool:
    return attributes.get(name, default) in ("1", "true")


def _pruned(element: Any, *unused: str) -> Any:
    """The element without what is unused or foreign, in which openpyxl might find fault."""
    foreign = {e.tag for e in element.iter(etree.Element) if SHEET_MAIN_NS not in e.tag}
    etree.strip_elements(element, *foreign, *(f"{{*}}{name}" for name in unused))
    for colour in element.iterfind(".//*[@rgb]"):
        colour.set("rgb", colour.get("rgb").lstrip("#").zfill(6))
    return element


def _pieces(part: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: part.read(65_536), b"")


class _Package:
    """The parts of the file, and what all its sheets share."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        links = (
            get_dependents(archive, "_rels/.rels") if "_rels/.rels" in archive.namelist() else ()
        )
        main = next(
            (link.target for link in links if link.Type.endswith("/officeDocument")),
            "xl/workbook.xml",
        )
        if main.endswith(".bin"):
            raise ValueError("it is in the binary XLSB format")
        self.workbook = self._tree(main)
        self.strict = _STRICT_MAIN.strip("{}") in self.workbook.nsmap.values()
        settings = self.workbook.find("{*}calcPr")
        self.calculation: dict[str, str] = {} if settings is None else dict(settings.attrib)
        related = get_rels_path(main)  # type: ignore[no-untyped-call]
        self.links = {link.id: link for link in get_dependents(archive, related)}
        self._parts = {posixpath.basename(k.Type): k.target for k in self.links.values()}
        self._theme = list(self._theme_colours())
        self._palette: list[str] = list(COLOR_INDEX[:64])
        self.overlays: dict[int, Style] = {}
        """What conditional formats lay over a style. An empty code or fill changes nothing."""
        self.styles = self._styles()
        self.strings: Any = [self.text(item) for item in self._shared_strings()]

    def open(self, part: str) -> IO[bytes]:
        """One part of the file, whatever the case and the slashes of its name in the archive."""
        return self.archive.open(self._names.get(part.lower(), part))

    def _tree(self, part: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        root: Any = etree.fromstring(self.open(part).read(), parser)
        for element in list(root.iter(f"{_STRICT_MAIN}*")):
            element.tag = element.tag.replace(_STRICT_MAIN, _MAIN)
        return root

    def elements(
        self, part: str, *tags: str, pieces: Callable[[IO[bytes]], Iterator[bytes]] = _pieces
    ) -> Iterator[Any]:
        """These elements of a part, each dropped once it has been used."""
        wanted = {f"{_MAIN}{tag}" for tag in tags}
        # openpyxl's cell parser is several times faster on these elements than on lxml's.
        parser: Any = ElementTree.XMLPullParser()
        for piece in chain(pieces(self.open(part)), [None]):
            parser.close() if piece is None else parser.feed(piece)
            for _, element in parser.read_events():
                if self.strict:
                    element.tag = element.tag.replace(_STRICT_MAIN, _MAIN)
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
        if not pattern:
            return WHITE
        return self._colour(fill.fgColor) if pattern == "solid" else ""

    def _styles(self) -> dict[int, Style]:
        """The style of each number that cells refer to. Also fills in `overlays`."""
        if not (part := self._part("styles")):
            return {}
        tree = _pruned(self._tree(part), *_UNUSED_STYLES, *_UNUSED_DETAILS)
        for fill in tree.iterfind("{*}fills/{*}fill"):
            if not len(fill):
                etree.SubElement(fill, "patternFill")
        for style in tree.iterfind("{*}cellXfs/{*}xf"):
            used = {key: style.get(key) or "0" for key in ("numFmtId", "fontId", "fillId")}
            style.attrib.clear()
            style.attrib.update(used)
        sheet: Any = Stylesheet.from_tree(tree)
        if sheet.colors and sheet.colors.index:
            self._palette = sheet.colors.index
        fonts = dict(enumerate(map(self._font, sheet.fonts)))
        fills = dict(enumerate(map(self._fill, sheet.fills)))
        for n, overlay in enumerate(sheet.dxfs):
            font = self._font(overlay.font) if overlay.font else Font()
            fill = self._colour(getattr(overlay.fill, "bgColor", None))
            self.overlays[n] = Style(
                overlay.numFmt.formatCode if overlay.numFmt else "", font, fill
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


class _ConditionalFormat(NamedTuple):
    """A style that is laid over the cells of some areas whose values pass a test."""

    priority: int
    areas: list[tuple[range, range]]
    """Rows and columns, counted from 0."""
    test: Callable[[float], bool] | None
    """Whether it applies to a value. None where it is no comparison with a fixed number."""
    overlay: Style


def _areas(references: str) -> list[tuple[range, range]]:
    """The rows and columns of each range in a list such as "A1:B9 D:D"."""
    return [
        (range((top or 1) - 1, bottom or MAX_ROW), range((left or 1) - 1, right or MAX_COLUMN))
        for left, top, right, bottom in map(range_boundaries, references.split())
    ]


def _condition(rule: Any) -> Callable[[float], bool] | None:
    """The test of a conditional format, or None if it does not compare with fixed numbers."""
    formulas = [(node.text or "").upper() for node in rule.findall(f"{_MAIN}formula")]
    if rule.get("type") == "expression" and formulas in (["TRUE"], ["TRUE()"], ["1"]):
        return lambda _: True
    if rule.get("type") != "cellIs" or not all(re.fullmatch(r"-?\d*\.?\d+", f) for f in formulas):
        return None
    low, high = min(map(float, formulas), default=0), max(map(float, formulas), default=0)
    tests: dict[str, Callable[[float], bool]] = {
        "equal": lambda n: n == low,
        "notEqual": lambda n: n != low,
        "lessThan": lambda n: n < low,
        "lessThanOrEqual": lambda n: n <= low,
        "greaterThan": lambda n: n > low,
        "greaterThanOrEqual": lambda n: n >= low,
        "between": lambda n: low <= n <= high,
        "notBetween": lambda n: not low <= n <= high,
    }
    return tests.get(rule.get("operator"))


def _conditional_formats(package: _Package, part: str) -> list[_ConditionalFormat]:
    """A sheet's conditional formats, weakest first, where any could hide or rescale a number."""
    overlays = package.overlays.values()
    if not any(o.code or o.font.struck or o.font.colour == (o.fill or WHITE) for o in overlays):
        return []
    rules = [
        _ConditionalFormat(
            int(rule.get("priority", 0)),
            _areas(element.get("sqref", "")),
            _condition(rule),
            overlay,
        )
        for element in package.elements(part, "row", "conditionalFormatting")
        for rule in element.findall(f"{_MAIN}cfRule")
        if (overlay := package.overlays.get(int(rule.get("dxfId", -1))))
    ]
    return sorted(rules, key=lambda rule: -rule.priority)


def _conditional_style(
    rules: list[_ConditionalFormat], r: int, c: int, number: float, style: Style
) -> Style:
    """The style of a number once the conditional formats over its cell have been applied."""
    for _, areas, test, overlay in rules:
        if not any(r in rows and c in columns for rows, columns in areas):
            continue
        if test is None:
            forms = (section_for(number, code) for code in (style.code, overlay.code or style.code))
            if len({(form.kind, form.display.power) for form in forms}) > 1:
                style = style._replace(doubt="a conditional format may show it otherwise")
        elif test(number):
            struck, colour = style.font.struck or overlay.font.struck, overlay.font.colour
            font = Font(style.font.shift, struck, colour or style.font.colour)
            style = Style(overlay.code or style.code, font, overlay.fill or style.fill, style.doubt)
    return style


def _is_hidden(attributes: Mapping[str, str], size: str, points: float = 1) -> bool:
    """Whether a row or column is hidden or too thin to read. `points` is the unit of `size`."""
    return _is_true(attributes, "hidden") or float(attributes.get(size) or 99) * points <= HAIRLINE


def _calculated(stored: Stored, settings: Mapping[str, str]) -> bool:
    """Whether the file vouches for a result. A program that cannot calculate writes 0 or none."""
    skipped = settings.get("calcMode") == "manual" and not _is_true(settings, "calcOnSave", "1")
    if stored is None or skipped or _is_true(settings, "fullCalcOnLoad"):
        return False
    return _is_true(settings, "calcCompleted", "1") and (stored != 0 or bool(settings))


def _read_row(
    package: _Package, parser: Any, row: Any, sheet: SheetBuilder, rules: list[_ConditionalFormat]
) -> None:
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
        stored: Any = cell["value"] if inline is None else package.text(inline)
        stored = stored(style) if callable(stored) else stored
        if rules and isinstance(stored, int | float):
            style = _conditional_style(rules, r, c, stored, style)
        sheet.put(r, c, stored, style)
        if element.find(FORMULA_TAG) is not None:
            blank = element.get("t") == "str" and element.find(VALUE_TAG) is not None
            formula = parser.parse_formula(element)
            calculated = _calculated(
                "" if stored is None and blank else stored, package.calculation
            )
            sheet.formula(r, c, formula if isinstance(formula, str) else "", calculated=calculated)


def _read_sheet(package: _Package, part: str, sheet: SheetBuilder) -> None:
    parser = WorkSheetParser(part, package.strings, data_only=True)
    rules = _conditional_formats(package, part)
    plain = PlainRows(sheet, package.styles, package.strings)
    pieces = _pieces if rules else plain.taken_from
    for element in package.elements(part, "col", "row", "mergeCell", MARK, pieces=pieces):
        tag, attributes = element.tag.rpartition("}")[2], element.attrib
        if tag == MARK:
            parser.row_counter = plain.put(int(attributes["n"]))
        elif tag == "row":
            _read_row(package, parser, element, sheet, rules)
            if _is_hidden(attributes, "ht"):
                sheet.hidden_rows.append(range(parser.row_counter - 1, parser.row_counter))
        elif tag == "mergeCell":
            for rows, columns in _areas(attributes["ref"]):
                sheet.merge(rows.start, columns.start, len(rows), len(columns))
        elif _is_hidden(attributes, "width", _POINTS_PER_CHARACTER):
            sheet.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
    sheet.close()


def read(book: Book, archive: zipfile.ZipFile) -> None:
    """Add the sheets of an XLSX file to the book."""
    package = _Package(archive)
    if any(
        _is_true(node.attrib, "date1904") for node in package.workbook.iterfind("{*}workbookPr")
    ):
        book.epoch = MAC_EPOCH
    for entry in package.workbook.iterfind("{*}sheets/{*}sheet"):
        if link := package.links.get(entry.get(f"{{{REL_NS}}}id") or entry.get(_STRICT_LINK)):
            hidden = entry.get("state", "visible") != "visible"
            _read_sheet(package, link.target, SheetBuilder(book, entry.get("name"), hidden=hidden))
