"""The tables and text of a Word document (ECMA-376, part 1, section 17), as its reader sees them.

Tracked insertions are read. What is deleted, struck out or hidden is kept apart, as on a web page.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.numbers import Cell
from terriscan_lib.read.notation import TextPiece, block_text, cell_text, join_pieces
from terriscan_lib.read.sheets import Grid
from terriscan_lib.read.table_labels import is_note, is_title
from terriscan_lib.read.words import ILLEGIBLE, tidy

_MAIN = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_MAIN = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_W = f"{{{_MAIN.decode()}}}"
_NOT_CONTENT = {"Fallback", "pPr", "rPr", "sdtPr", "tblPr", "trPr", "tcPr"}
"""Properties, and the second copy of a text box that older programs show."""
_DELETED = (f"{_W}del", f"{_W}moveFrom")
_SIGNS = dict.fromkeys(("tab", "ptab", "br", "cr"), "\n") | {"noBreakHyphen": "-"}
_SIGNS |= dict.fromkeys(("footnoteReference", "endnoteReference"), "*")
_SYMBOLS = {"2D": "−", "3C": "<", "3E": ">", "A3": "≤", "B1": "±", "B3": "≥", "25": "%", "2A": "*"}
"""By their codes in the font Symbol."""
_WHITE, _UNKNOWN = "FFFFFF", "?"
_EMBEDDED = ("oleObject", "package", "aFChunk", "chart")


class WordDocument(NamedTuple):
    """What a Word document holds."""

    tables: list[Grid]
    lines: list[str]
    """The paragraphs outside the tables, and then the footnotes. A hidden one is empty."""
    unhidden_lines: list[str]
    has_unread_parts: bool
    """It has a picture of text, a chart, or an embedded file such as a workbook."""


def is_docx(data: bytes) -> bool:
    """Whether the file is a zip archive that holds a Word document."""
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        names = zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(b"PK") else []
        return any(name.startswith("word/document") for name in names)
    return False


def is_legacy(data: bytes) -> bool:
    """Whether the file is a DOC from before 2007, or RTF, which often has that suffix."""
    if not data.startswith(b"\xd0\xcf\x11\xe0"):
        return data.startswith(b"{\\rtf")
    # The first stream to be listed is the file's own; a later one may be embedded in it.
    streams = (name.encode("utf-16-le") for name in ("WordDocument\0", "Workbook\0", "Book\0"))
    word, *books = map(data.find, streams)
    return word >= 0 and all(at < 0 or at > word for at in books)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _settings(element: Any, properties: str) -> dict[str, str]:
    """An element's properties, such as "rPr", by name. That of "shd" is the colour behind it."""
    found: dict[str, str] = {}
    for child in next(element.iterchildren(_W + properties), ()):
        found[name := _name(child)] = child.get(f"{_W}val", "")
        if name == "shd":
            fill = child.get(f"{_W}fill", "").upper().replace("AUTO", "")
            found[name] = fill if found[name] in ("", "clear", "nil") else _UNKNOWN
    return found


def _is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off", "none")


def _within(element: Any, *wanted: str) -> Iterator[Any]:
    """The nearest elements of these names, through links, changes and content controls."""
    for child in element:
        if (name := _name(child)) in wanted:
            yield child
        elif name not in _NOT_CONTENT:
            yield from _within(child, *wanted)


def _characters(run: Any) -> Iterator[str]:
    for child in run:
        if (name := _name(child)) in ("t", "delText"):
            yield re.sub(r"[\r\n]", " ", child.text or "")
        elif name == "sym":
            known = _SYMBOLS if child.get(f"{_W}font") == "Symbol" else {}
            yield known.get(child.get(f"{_W}char", "")[-2:].upper(), ILLEGIBLE)
        elif not _is_on(child.get(f"{_W}customMarkFollows")):
            yield _SIGNS.get(name, "")


def _why_unseen(run: Any, look: dict[str, str], ground: str) -> str:
    """Why a reader does not take a run for part of the text, or '' if they do."""
    if next(run.iterancestors(*_DELETED), None) is not None:
        return "it is marked as deleted"
    if _is_on(look.get("strike")) or _is_on(look.get("dstrike")):
        return "it is struck out"
    if _is_on(look.get("vanish")) or look.get("sz") in ("0", "1", "2"):  # in half points
        return "it is hidden text"
    behind = _UNKNOWN if _is_on(look.get("highlight")) else look.get("shd") or ground
    return "it has the colour of its background" if look.get("color", "").upper() == behind else ""


class _Run(NamedTuple):
    piece: TextPiece
    size: str
    why_unseen: str


class _Text(NamedTuple):
    """The lines of a paragraph that show, or where none do, the hidden ones and the reason."""

    lines: str
    why_unseen: str = ""

    @property
    def seen(self) -> str:
        return "" if self.why_unseen else block_text(self.lines)


def _lines(runs: list[_Run]) -> str:
    """The runs as lines of text. Digits of different sizes never make one number."""
    lines: list[list[TextPiece]] = [[]]
    last = _Run(TextPiece(""), "", "")
    for run in runs:
        touching = re.search(r"\d[.,]? ?$", last.piece.text) and re.match(r" ?\d", run.piece.text)
        if touching and run.size != last.size and not (run.piece.shift or last.piece.shift):
            sizes = [int(size) for size in (run.size, last.size) if size.isdecimal()]
            lines += [[]] if len(sizes) < 2 or min(sizes) < 0.85 * max(sizes) else []
        for n, text in enumerate(run.piece.text.split("\n")):
            lines += [[]] if n else []
            lines[-1].append(TextPiece(text, run.piece.shift))
        last = run if run.piece.text else last
    return "\n".join(filter(None, (tidy(join_pieces(line)) for line in lines)))


class _Reader:
    """Reads paragraphs and tables with a document's styles."""

    def __init__(self, name: str, styles: list[Any]) -> None:
        self._name, self._cells = name, 0
        every = [style for root in styles for style in root.iter(f"{_W}style")]
        self._styles = {style.get(f"{_W}styleId"): style for style in every}
        self._inherited: dict[tuple[str | None, str], dict[str, str]] = {}
        defaults = (one for root in styles for one in root.iter(f"{_W}rPrDefault"))
        self._plain = {"sz": "20"} | next((_settings(one, "rPr") for one in defaults), {})
        usual = (s for s in every if s.get(f"{_W}type") == "paragraph" and s.get(f"{_W}default"))
        self._usual = next((style.get(f"{_W}styleId") for style in usual), None)

    def _lineage(self, style: str | None) -> list[Any]:
        """A style and those that it is based on, nearest first."""
        found: list[Any] = []
        while style in self._styles and self._styles[style] not in found:
            found.append(self._styles[style])
            style = next((b.get(f"{_W}val") for b in found[-1].iter(f"{_W}basedOn")), "")
        return found

    def _of_style(self, style: str | None, properties: str) -> dict[str, str]:
        if (style, properties) not in self._inherited:
            layers = (_settings(one, properties) for one in reversed(self._lineage(style)))
            self._inherited[style, properties] = {k: v for one in layers for k, v in one.items()}
        return self._inherited[style, properties]

    def _paragraph(self, paragraph: Any, ground: str) -> _Text:
        own = _settings(paragraph, "pPr")
        style = own.get("pStyle", self._usual)
        ground = (self._of_style(style, "pPr") | own).get("shd") or ground
        usual, runs = self._plain | self._of_style(style, "rPr"), []
        for run in _within(paragraph, "r"):
            look = _settings(run, "rPr")
            look = usual | self._of_style(look.get("rStyle", ""), "rPr") | look
            rise = look.get("position", "")
            shift = {"superscript": "super", "subscript": "sub"}.get(look.get("vertAlign", ""), "")
            shift = "super" if rise.isdecimal() and int(rise) > 3 else shift
            # The runs of an equation are its numerators, denominators and exponents.
            text = ("" if run.tag == f"{_W}r" else "\n") + "".join(_characters(run))
            runs.append(_Run(TextPiece(text, shift), look["sz"], _why_unseen(run, look, ground)))
        if seen := _lines([run for run in runs if not run.why_unseen]):
            return _Text(seen)
        return _Text(_lines(runs), next((r.why_unseen for r in runs if r.piece.text.strip()), ""))

    def blocks(self, parent: Any, ground: str) -> Iterator[_Text | Grid]:
        """The paragraphs, text boxes and tables in the body, a cell or a note."""
        for block in _within(parent, "p", "tbl"):
            if _name(block) == "tbl":
                yield from self._table(block, ground)
                continue
            if (text := self._paragraph(block, ground)).lines:
                yield text
            if block.find(f".//{_W}txbxContent") is not None:
                for box in _within(block, "txbxContent"):
                    yield from self.blocks(box, _UNKNOWN)

    def _table(self, table: Any, ground: str) -> Iterator[_Text | Grid]:
        rows = [
            (own, [(cell, _settings(cell, "tcPr")) for cell in _within(row, "tc")])
            for row in _within(table, "tr")
            if "del" not in (own := _settings(row, "trPr")) and not _is_on(own.get("hidden"))
        ]
        look = _settings(table, "tblPr")
        shaded = (style.find(f".//{_W}shd") for style in self._lineage(look.get("tblStyle", "")))
        ground = _UNKNOWN if any(one is not None for one in shaded) else look.get("shd") or ground
        cells = [one for _, row in rows for one in row]
        if len(cells) < 2 or table.find(f".//{_W}tbl") is not None:
            for cell, own in cells:  # it is only a frame around other matter
                yield from self.blocks(cell, own.get("shd") or ground)
            return
        grid, above = Grid("", []), dict[int, list[int]]()
        for r, (row_look, row) in enumerate(rows):
            line: list[Cell] = []
            spans: dict[int, list[int]] = {}
            c = max(int(row_look.get("gridBefore") or 0), 0)
            for cell, own in row:
                last = c + max(int(own.get("gridSpan") or 1), 1) - 1
                check_limit(self._name, "cells", self._cells + (last + 1) * len(rows))
                line += [""] * (last + 1 - len(line))
                if own.get("vMerge") in ("", "continue") and c in above:
                    spans[c] = above[c]
                    spans[c][2] = r
                elif own.get("hMerge") in ("", "continue") and spans:
                    spans[max(spans)][3] = last
                else:
                    grid.merges.append(spans.setdefault(c, [r, c, r, last]))
                    blocks = self.blocks(cell, own.get("shd") or ground)
                    texts = [block for block in blocks if isinstance(block, _Text)]
                    seen = [text for text in texts if not text.why_unseen]
                    line[c] = cell_text("\n".join(text.lines for text in seen or texts))
                    if texts and not seen:
                        grid.concealed[f"{r},{c}"] = texts[0].why_unseen
                c = last + 1
            grid.rows.append(line)
            above = spans
        grid.merges = [merge for merge in grid.merges if merge[:2] != merge[2:]]
        self._cells += len(rows) * max(map(len, grid.rows))
        yield grid


def _caption_above(lines: list[str]) -> list[str]:
    """The lines from "Table 3" down to a table, or else the last two if they are no sentences."""
    lines = list(takewhile(lambda line: not is_note(line), reversed(lines)))
    titles = [n for n, line in enumerate(lines) if is_title(line)]
    short = takewhile(lambda line: len(line) < 200 and not line.endswith("."), lines[:2])
    return (lines[: titles[0] + 1] if titles else list(short))[::-1]


def _add_captions(blocks: list[_Text | Grid]) -> None:
    """Give each table its caption, on the side where the document has most, and its source line."""
    shown = [block for block in blocks if isinstance(block, Grid) or block.seen]

    def lines(near: list[_Text | Grid]) -> list[str]:
        texts = takewhile(lambda block: isinstance(block, _Text), near)
        return [text.seen for text in texts if isinstance(text, _Text)]

    around = [
        (grid, lines(shown[max(n - 3, 0) : n][::-1])[::-1], lines(shown[n + 1 : n + 3]))
        for n, grid in enumerate(shown)
        if isinstance(grid, Grid)
    ]
    over = sum(any(map(is_title, above)) for _, above, _ in around)
    under = sum(any(map(is_title, below[:1])) for _, _, below in around)
    for grid, above, below in around:
        grid.caption = list(filter(is_title, below[:1])) if under > over else _caption_above(above)
        grid.rows += [[note] for note in below if is_note(note)]


class _Package:
    """The parts of the file."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self.archive, self._name, self._unpacked = archive, name, 0
        check_limit(name, "unzipped bytes", sum(part.file_size for part in archive.infolist()))

    def xml(self, path: str) -> Any:
        from lxml import etree

        self._unpacked += self.archive.getinfo(path).file_size
        check_limit(self._name, "bytes of Word's markup", self._unpacked)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root: Any = etree.fromstring(self.archive.read(path).replace(_STRICT_MAIN, _MAIN), parser)
        if root.getroottree().docinfo.doctype:
            raise ValueError("it declares a document type, as Word's files never do")
        return root

    def linked(self, path: str, *kinds: str) -> list[str]:
        """The parts of these kinds that a part refers to."""
        folder, file = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return [
            posixpath.normpath(posixpath.join("/", folder, link.get("Target"))).lstrip("/")
            for link in (self.xml(listing) if listing in self.archive.namelist() else ())
            if link.get("Type").rpartition("/")[2] in kinds and link.get("TargetMode") != "External"
        ]


def read(data: bytes, name: str) -> WordDocument:
    """What a DOCX file holds. Raises BadInput if it is damaged or too large."""
    from terriscan_lib.read.photographs import may_hold_figures

    try:
        package = _Package(archive := zipfile.ZipFile(io.BytesIO(data)), name)
        main = [*package.linked("", "officeDocument"), "word/document.xml"][0]
        root = package.xml(main)
        if root.tag != f"{_W}document":
            raise ValueError("it has no text part")
        reader = _Reader(name, [package.xml(path) for path in package.linked(main, "styles")])
        ground = _WHITE if root.find(f"{_W}background") is None else _UNKNOWN
        blocks = list(reader.blocks(root, ground))
        _add_captions(blocks)
        for path in package.linked(main, "footnotes", "endnotes"):
            blocks += reader.blocks(package.xml(path), ground)
        pictures = (
            archive.read(p) for p in package.linked(main, "image") if p in archive.namelist()
        )
        unread = bool(package.linked(main, *_EMBEDDED)) or any(map(may_hold_figures, pictures))
    except BadInput:
        raise
    except Exception as error:  # zipfile, zlib and lxml meet damage with many unrelated kinds
        raise BadInput(
            f"{name} is not a Word document that can be read ({str(error)[:200]}). "
            "Save it again as DOCX or PDF, with no password."
        ) from None
    texts = [block for block in blocks if isinstance(block, _Text)]
    return WordDocument(
        [block for block in blocks if isinstance(block, Grid)],
        [text.seen for text in texts],
        [block_text(text.lines) for text in texts],
        unread,
    )
