"""A document as a Word file, on A4."""

import io
from collections.abc import Iterable
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from terriscan_lib.exports.thesis.blocks import (
    ROWS_KEPT_TOGETHER,
    Document,
    Entry,
    Grid,
    Heading,
    Paragraph,
    Span,
    Styled,
)

_PADDING_CM = 0.1
_EM_CM = Pt(9).cm
_STYLES = {
    "Normal": (11, 0, 6),
    "Heading 1": (16, 0, 8),
    "Heading 2": (13, 16, 6),
    "Heading 3": (11, 10, 2),
    "Caption": (10, 16, 4),
    "TableText": (9, 1.5, 1.5),
    "TableNote": (8, 2, 0),
    "Reference": (10, 0, 4),
}
"""The size of each style's type, and the space before and after it, in points."""


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})


def _field(paragraph: Any, instruction: str, shown: object) -> None:
    """Add a number that Word keeps up to date, such as a page's."""
    field = _element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(str(shown))._r)
    paragraph._p.append(field)


def _blank(document: Document) -> Any:
    """An empty file, with its page, styles and properties."""
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
    page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    _field(page.footer.paragraphs[0], "PAGE", 1)
    for name, (size, before, after) in _STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        style.element.get_or_add_rPr()._remove_rFonts()  # or the theme's font would prevail
        style.font.name, style.font.size = "Times New Roman", Pt(size)
        style.font.color.rgb = RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    file.styles["Normal"].element.rPr.append(_element("lang", val=document.words.language))
    file.styles["Caption"].paragraph_format.keep_with_next = True
    hanging = file.styles["Reference"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Cm(0.7), Cm(-0.7)
    about = file.core_properties
    about.title, about.author, about.comments = document.text(document.title)[:255], "", ""
    about.created = about.modified = document.date
    return file


def _add(paragraph: Any, spans: Iterable[Span], document: Document) -> None:
    for span in spans:
        run = paragraph.add_run(document.text(span))
        if isinstance(span, Styled) and span.style == "code":
            run.font.name, run.font.size = "Courier New", Pt(9.5)
        elif isinstance(span, Styled):
            setattr(run.font, "italic" if span.style == "italic" else "superscript", True)


def _raised(entry: Entry) -> list[Span]:
    return [Styled(entry.marks, "raised")] if entry.marks else []


def _header(cell: Any, entry: Entry, numeric: bool, document: Document) -> None:
    paragraph = cell.paragraphs[0]
    _add(paragraph, [entry.lines[0], *_raised(entry)], document)
    for line in entry.lines[1:]:
        paragraph.add_run().add_break()
        _add(paragraph, [line], document)
    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if numeric else None
    borders = _element("tcBorders")
    borders.append(_element("bottom", val="single", sz=4))
    cell._tc.get_or_add_tcPr().extend([borders, _element("vAlign", val="bottom")])


def _body(paragraph: Any, entry: Entry, edge_cm: float | None, document: Document) -> None:
    """Fill a cell. Its number ends at `edge_cm`, if that is given, and its marks follow."""
    text = " ".join(map(document.text, entry.lines))
    if edge_cm is None:
        paragraph.add_run(text)
    else:
        stops = paragraph.paragraph_format.tab_stops
        stops.add_tab_stop(Cm(edge_cm), WD_TAB_ALIGNMENT.RIGHT)
        stops.add_tab_stop(Cm(edge_cm + 0.03))
        paragraph.add_run(f"\t{text}\t" if entry.marks else f"\t{text}")
    _add(paragraph, _raised(entry), document)


def _ruled_table(file: Any, grid: Grid) -> Any:
    """An empty table of fixed widths, with a rule above and below."""
    table = file.add_table(0, len(grid.header))
    table.autofit = False
    for column, cm in zip(table.columns, grid.widths_cm, strict=True):
        column.width = Cm(cm)
    borders, padding = _element("tblBorders"), _element("tblCellMar")
    borders.extend(_element(side, val="single", sz=8) for side in ("top", "bottom"))
    padding.extend(_element(s, w=Cm(_PADDING_CM).twips, type="dxa") for s in ("left", "right"))
    # Word refuses a file whose properties are out of the schema's order.
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(borders)
    layout.addnext(padding)
    return table


def _table(file: Any, grid: Grid, number: int, document: Document) -> None:
    caption = file.add_paragraph(f"{document.words('Table')} ", "Caption")
    _field(caption, r"SEQ Table \* ARABIC", number)
    caption.add_run(f". {document.text(grid.caption)}")
    table = _ruled_table(file, grid)
    gaps = [grid.mark_width_cm(column) for column in range(len(grid.header))]
    for place, entries in enumerate([grid.header, *grid.rows]):
        row = table.add_row()
        flags = ["cantSplit"] if place else ["cantSplit", "tblHeader"]
        row._tr.get_or_add_trPr().extend(map(_element, flags))
        shapes = zip(row.cells, entries, grid.widths_cm, grid.numeric, gaps, strict=True)
        for cell, entry, cm, numeric, gap in shapes:
            paragraph = cell.paragraphs[0]
            paragraph._p.style = "TableText"  # by its id, since a look-up by name is slow
            if len(grid.rows) <= ROWS_KEPT_TOGETHER and (grid.notes or place < len(grid.rows)):
                paragraph.paragraph_format.keep_with_next = True
            if not place:
                _header(cell, entry, numeric, document)
                paragraph.paragraph_format.right_indent = Cm(gap) if numeric else None
            else:
                edge = cm - 2 * _PADDING_CM - gap - entry.indent_em * _EM_CM
                _body(paragraph, entry, edge if numeric else None, document)
    for place, note in enumerate(grid.notes, 1):
        paragraph = file.add_paragraph(style="TableNote")
        paragraph.paragraph_format.keep_with_next = place < len(grid.notes) <= ROWS_KEPT_TOGETHER
        _add(paragraph, note.spans, document)


def _undated(archive: io.BytesIO) -> bytes:
    """A zip file without the time at which each of its parts was written."""
    copy = io.BytesIO()
    with ZipFile(archive) as old, ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(ZipInfo(name), old.read(name), ZIP_DEFLATED)
    return copy.getvalue()


def write(document: Document) -> bytes:
    """The document as a .docx file, which ends with the references that it cites."""
    file, count = _blank(document), 0
    for block in document.blocks:
        if isinstance(block, Heading):
            file.add_heading(document.text(block.text), block.level)
        elif isinstance(block, Paragraph):
            _add(file.add_paragraph(), block.spans, document)
        else:
            _table(file, block, count := count + 1, document)
    if document.numbers:
        file.add_heading(document.words("References"), 2)
    for line in document.reference_list:
        file.add_paragraph(line, "Reference")
    stream = io.BytesIO()
    file.save(stream)
    return _undated(stream)
