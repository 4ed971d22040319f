"""Opening a publication, in any format that is read, as a `Document` of tables and sentences."""

import gc
import json
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.numbers import is_number
from terriscan_lib.model.quotes import Locator, Outcome
from terriscan_lib.model.records import sha256
from terriscan_lib.model.text import decode
from terriscan_lib.read import cubes, docx, ocr, workbooks
from terriscan_lib.read.notation import decimal_mark_of_text, years
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.pdf_layout import TableColumns, lay_out
from terriscan_lib.read.pdf_lines import TextRun, Word, bounding_box, without_running_head
from terriscan_lib.read.printed_figures import (
    Figure,
    SentenceFigure,
    sentence_figures,
    table_figures,
)
from terriscan_lib.read.sheets import (
    Grid,
    column_letters,
    column_number,
    from_csv,
    from_json,
    parse_json,
    tables_of,
)
from terriscan_lib.read.table_labels import Address, Table
from terriscan_lib.read.words import (
    ARABIC,
    READ_BY_OCR,
    RECOGNISED,
    Flaw,
    flaw_in,
    fold,
    from_tcvn3,
    is_tcvn3,
    language_of,
    tidy,
)

if TYPE_CHECKING:
    from terriscan_lib.read.pictures import Picture

_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*", b"GIF8")
_UNREAD_PARTS = "has a chart, an embedded file or a picture of text, which was not read"
_NEW_PARAGRAPH = r"(?<=\n)(?![a-zà-ÿ])(?!(?<=[a-zà-ÿ<>≤≥]\n)[-−(]?\d[\d.,]*[%)]? [a-zà-ÿ])"
"""The start of a line that does not continue a sentence, as "5 percent" continues "less than"."""

_Part = Grid | list[str]
"""A sheet or table, or the lines of running text."""


@cache
def _reader_version() -> str:
    """A hash of the code and the libraries that read documents, so that no cache outlives them."""
    package = Path(__file__).parent
    shared = (package.parent / "model" / f"{name}.py" for name in ("delimited", "numbers", "text"))
    code = b"".join(path.read_bytes() for path in sorted([*package.rglob("*.py"), *shared]))
    libraries = ("pypdfium2", "openpyxl", "xlrd", "lxml", "tinycss2", "cssselect2")
    return sha256(code + " ".join(map(version, libraries)).encode())[:12]


@contextmanager
def _uncollected() -> Iterator[None]:
    """Pause the collector of cycles, which would walk a large table many times as it grows."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class _Cache:
    """What was read from one document, as JSON files in a folder. With no folder, nothing."""

    def __init__(self, root: Path | None, digest: str) -> None:
        self._folder = root / f"{digest}-{_reader_version()}" if root else None

    def get(self, key: str, read: Callable[[], Any]) -> Any:
        """The stored entry, or else a fresh reading. A cache that fails costs only time."""
        if self._folder is None:
            return read()
        path = self._folder / f"{key}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        fresh = read()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_text(
                json.dumps(fresh, separators=(",", ":"), check_circular=False), encoding="utf-8"
            )
            draft.replace(path)
        return fresh

    def store(self, key: str, read: Callable[[], Any]) -> None:
        """Store an entry for later, if there is a folder to store it in."""
        if self._folder is not None:
            self.get(key, read)


@dataclass
class Content:
    """The figures of one part of a document: a page, a sheet, a table or its running text."""

    part: int
    tables: list[Table] = field(default_factory=list)
    sentence_figures: list[SentenceFigure] = field(default_factory=list)
    last_columns: TableColumns | None = None
    """For a PDF's page: the columns of its last table, which the next page may continue."""

    def figures(self) -> Iterator[Figure]:
        """Every figure: those of the sentences, and then those of the tables."""
        yield from self.sentence_figures
        for table in self.tables:
            yield from table_figures(self.part, table, table.rows, table.columns)


class _Parsed(NamedTuple):
    """A document that has no pages, as its file was read."""

    kind: str
    seen: list[_Part]
    unhidden: list[_Part] | None = None
    """The parts with all that they hide, if they hide anything."""
    unread: str = ""
    """What else it holds that may have figures, worded to follow its name."""


class BadLocator(BadInput):
    """A locator points at no figure of the document. `outcome` is the verdict on citing it."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


class CellPosition(NamedTuple):
    """Where a cell is in a document that has no pages. All three are counted from 0."""

    part: int
    row: int
    column: int


class Document:
    """A file as a person sees it, divided into parts. `open_document` makes one.

    A part is a PDF's page, a workbook's sheet, one table of any other file, or all the
    running text of a file that has no pages. Methods take its position in `parts`, counted from 0.
    A part can be had in three forms, each worked out when it is first needed:

    - `text_of(part)`: plain text;
    - `grid(part)`: rows of cells, as a spreadsheet has them;
    - `content(part)`: tables with their labels, and the figures of its sentences.

    What a person would not see, such as hidden rows or white text, is left out.
    """

    def __init__(
        self, data: bytes, name: str, index: Path | None, content_type: str = "", ocr: bool = True
    ) -> None:
        check_limit(name, "bytes", len(data))
        self.name, self.sha256 = name, sha256(data)
        self.data, self.content_type = data, content_type
        self._cache = _Cache(index, sha256(f"{self.sha256} {content_type}".encode()))
        self._reads_scans = ocr
        self._open(unhidden=False)

    def _open(self, *, unhidden: bool) -> None:
        """Read the summary of what a person sees, or if `unhidden`, of all that the file holds."""
        self._shows_hidden = unhidden
        self._cache_prefix = "unhidden-" if unhidden else ""
        self._contents: dict[int, Content] = {}
        self._grids: dict[int, Grid | None] = {}
        self._years: dict[int, frozenset[int]] = {}
        self.searches: dict[Any, Any] = {}
        """What `attribution` and `search` worked out for each place, kept for later calls."""
        self.recognised: dict[int, list[TextRun]] = {}
        """The words of each part that was read by OCR."""
        summary = self._cache.get(f"{self._cache_prefix}parts", self._summarise)
        if self._reads_scans:
            self._read_scans(summary)
        self.kind: str = summary["kind"]
        """pdf, picture, docx, workbook, csv, html, json or text."""
        self.parts: list[str] = [part["name"] for part in summary["parts"]]
        """The name of each part, such as "page 3", "sheet Data", "table 2" or "the text"."""
        self.words: list[str] = [part["words"] for part in summary["parts"]]
        """Each part's folded words, to find a place without laying the part out."""
        self.flaws = tuple(Flaw(**part["flaw"]) for part in summary["parts"] if part["flaw"])
        """Scans, garbled parts and other languages, where finding nothing proves nothing."""
        self.language: str | None = summary["language"] or None
        """en, fr, es, pt, ar, vi or id, or None if it is another or cannot be told."""
        self.decimal_mark: str = summary["mark"]
        """The mark that its running text uses, or '' if that does not show."""
        self._texts: list[str] = [part["text"] for part in summary["parts"]]
        self._hides: bool = summary["hides"]

    @cached_property
    def unhidden(self) -> "Document | None":
        """The workbook or page with all that it hides shown, or None if it hides nothing."""
        if self._shows_hidden or not self._hides:
            return None
        unhidden = copy(self)
        vars(unhidden).pop("text", None)
        unhidden._open(unhidden=True)
        return unhidden

    @property
    def paged(self) -> bool:
        """Whether it is a PDF or a picture, whose parts are pages that can be drawn."""
        return self.kind in ("pdf", "picture")

    @cached_property
    def text(self) -> str:
        """The whole text, with a form feed between parts."""
        return "\f".join(map(self.text_of, range(len(self.parts))))

    def text_of(self, part: int) -> str:
        """One part's text, counted from 0. A table has a line for each row."""
        if self.paged or not (grid := self.grid(part)):
            return self._texts[part]
        return "\n".join([*grid.caption, *(" | ".join(map(printed, row)) for row in grid.rows)])

    def grid(self, part: int) -> Grid | None:
        """One part's cells, or None for a PDF's page and for running text."""
        if self.paged:
            return None
        if part not in self._grids and "_parsed" in vars(self):
            read = self._parts[part]
            self._grids[part] = read if isinstance(read, Grid) else None
        elif part not in self._grids:
            stored = self._cache.get(
                f"{self._cache_prefix}part-{part}", lambda: _as_json(self._parts[part])
            )
            self._grids[part] = Grid.of(stored) if isinstance(stored, dict) else None
        return self._grids[part]

    def content(self, part: int) -> Content:
        """One part's tables and the figures of its sentences."""
        if part not in self._contents:
            self._contents[part] = (
                self._page_content(part) if self.paged else self._unpaged_content(part)
            )
        return self._contents[part]

    def part_named(self, name: str) -> int:
        """The part called "page 3", "sheet Data" or "the text". Raises BadLocator if none is."""
        if name in self.parts:
            return self.parts.index(name)
        alike = [n for n, part in enumerate(self.parts) if tidy(part).lower() == tidy(name).lower()]
        if len(alike) != 1:
            raise BadLocator("refuted", f"{self.name} has no {name}.")
        return alike[0]

    def position_of(self, locator: Locator) -> CellPosition:
        """The cell that a locator points at. Raises BadLocator if it points at none."""
        if locator.cell:
            letters = locator.cell.rstrip("0123456789")
            part, row = self.part_named(f"sheet {locator.sheet}"), int(locator.cell[len(letters) :])
            return CellPosition(part, row - 1, column_number(letters))
        if locator.table:
            if self.kind == "docx" and locator.row and isinstance(locator.column, int):
                part = self.part_named(f"table {locator.table}")
                return CellPosition(part, locator.row - 1, locator.column - 1)
        elif locator.row and self.kind == "csv":
            if isinstance(locator.column, int):
                return CellPosition(0, locator.row - 1, locator.column - 1)
            above = [t for t in self.content(0).tables if t.rows[0].number < locator.row]
            headers = above[-1].headers if above else {}
            wanted = tidy(str(locator.column)).lower()
            named = [c for c, stack in headers.items() if wanted in map(str.lower, stack)]
            if len(named) > 1:
                reason = f"Several columns are called “{locator.column}”. Give the column's number."
                raise BadLocator("undecidable", reason)
            if named:
                return CellPosition(0, locator.row - 1, named[0])
        elif self.kind in ("html", "json"):
            for part in range(len(self.parts)):
                grid, fields = self.grid(part), locator.plain()
                for row, addresses in enumerate(grid.addresses if grid else ()):
                    for column, address in addresses.items():
                        if address == fields:
                            return CellPosition(part, row, int(column))
        raise BadLocator("refuted", f"{self.name} has no {locator}.")

    def years_around(self, part: int) -> frozenset[int]:
        """The years in a page's text, or in a sheet's words, or failing that in any sheet's."""
        if part not in self._years:
            named = years(self._texts[part])
            if self.paged:
                named &= years(self.shown_on(part))
            elif not named:
                named = years("\n".join(self._texts))
            self._years[part] = named
        return self._years[part]

    def shown_on(self, part: int) -> str:
        """The text that a reader sees on a PDF's page, counted from 0."""
        return "\n".join(run.text for run in self._runs(part))

    @cached_property
    def _pdf(self) -> Any:
        from terriscan_lib.read import pdf

        return pdf.load(self.data, self.name)

    @cached_property
    def _parsed(self) -> _Parsed:
        return _parse(self.data, self.name, self.content_type)

    @property
    def _parts(self) -> list[_Part]:
        """The parts to read. A web page with nothing in it has one, which is empty."""
        seen, unhidden = self._parsed.seen, self._parsed.unhidden
        return (unhidden if self._shows_hidden and unhidden else seen) or [[]]

    def _summarise(self) -> dict[str, Any]:
        """What is known of the whole document without laying out any part, as JSON."""
        hides = False
        if self._is_picture:
            kind, parts = "picture", self._summarise_pictures()
        elif b"%PDF-" in self.data[:1024] and not self.data.startswith(b"PK"):
            kind, parts = "pdf", [self._summarise_page(n) for n in range(len(self._pdf))]
        else:
            kind, hides = self._parsed.kind, self._parsed.unhidden is not None
            parts = [_summarise_part(kind, n, part) for n, part in enumerate(self._parts) if part]
            for n, part in enumerate(self._parts):
                self._cache.store(f"{self._cache_prefix}part-{n}", partial(_as_json, part))
            if self._parsed.unread and (sound := [part for part in parts if not part["flaw"]]):
                flaw = Flaw(part="the document", kind="scan", detail=self._parsed.unread)
                sound[0]["flaw"] = flaw.plain()
        if not any(part["text"].strip() or part["flaw"] or kind != "pdf" for part in parts):
            flaw = Flaw(part="the document", kind="scan", detail="has no text")
            parts = parts or [_summary("", "", None)]
            parts[0]["flaw"] = flaw.plain()
        return {"kind": kind, "parts": parts, "hides": hides, **_notation(parts)}

    @property
    def _is_picture(self) -> bool:
        return self.data.startswith(_PICTURE_SIGNATURES)

    def _summarise_pictures(self) -> list[dict[str, Any]]:
        from terriscan_lib.read import pictures

        names = (f"page {n + 1}" for n in range(pictures.page_count(self.data, self.name)))
        return [_summary(n, "", Flaw(part=n, kind="scan", detail="is a picture")) for n in names]

    def picture(self, part: int, side: int | None = None) -> "Picture":
        """A page as pixels, at most `side` on its longer side, or else fine enough for OCR."""
        from terriscan_lib.read import pictures

        if self._is_picture:
            return pictures.of_file(self.data, self.name, part + 1, side)
        return pictures.of_pdf(self._pdf, part + 1, side)

    def _read_scans(self, summary: dict[str, Any]) -> None:
        """Put what OCR reads into the summary of each scanned page, whose flaw says how it went."""
        parts = summary["parts"]
        scans = [n for n, part in enumerate(parts) if _is_bare_scan(part)]
        engine = ocr.installed() if scans else None
        for count, n in enumerate(scans):
            flaw, text = Flaw(**parts[n]["flaw"]), parts[n]["text"]
            try:
                self.recognised[n] = self._recognise(n, engine, count)
                detail, text = READ_BY_OCR, self.shown_on(n)
            except BadInput as cause:
                detail = f"{flaw.detail}, and was not read: {cause}"
            parts[n] = _summary(flaw.part, text, flaw.replace(detail=detail))
        if self.recognised:
            summary |= _notation(parts)

    def _recognise(self, part: int, engine: ocr.Engine | None, earlier: int) -> list[TextRun]:
        """The runs of a scan that comes after so many others. BadInput says why it has none."""
        if engine is None:
            needs = " and ".join(ocr.missing()) or "Tesseract's language data"
            raise BadInput(f"OCR needs {needs}, as `terriscan doctor` explains")
        if earlier >= ocr.MOST_PAGES:
            raise BadInput(
                f"OCR stops after {ocr.MOST_PAGES} scanned pages. "
                "Save the pages that you need as a file of their own"
            )
        key = f"ocr-{part}-{sha256(repr(engine).encode())[:12]}"
        if not (runs := self._cached_runs(key, lambda: ocr.page_runs(self.picture(part), engine))):
            raise BadInput("OCR found nothing legible in it")
        return runs

    def _summarise_page(self, part: int) -> dict[str, Any]:
        from terriscan_lib.read import pdf

        name = f"page {part + 1}"
        text, scan = pdf.page_text(self._pdf, part + 1, self.name)
        if ARABIC.search(text):
            # pdfium's own order is unreliable for Arabic letters and for groups of digits.
            text = self.shown_on(part)
        flaw = Flaw(part=name, kind="scan", detail=scan) if scan else flaw_in(name, text)
        text = from_tcvn3(text) if is_tcvn3(text) else text
        return _summary(name, text, flaw)

    def _runs(self, part: int) -> list[TextRun]:
        def read() -> list[TextRun]:
            from terriscan_lib.read import pdf

            return [] if self._is_picture else pdf.page_runs(self._pdf, part + 1)

        return self.recognised.get(part) or self._cached_runs(f"part-{part}", read)

    def _cached_runs(self, key: str, read: Callable[[], list[TextRun]]) -> list[TextRun]:
        return list(map(TextRun.of, self._cache.get(key, lambda: [r.plain() for r in read()])))

    def _is_on_many_pages(self, text: str) -> bool:
        folded = fold(text)
        return sum(folded in words for words in self.words) > max(2, len(self.words) / 3)

    def _prints(self, part: int, headers: tuple[str, ...]) -> bool:
        """Whether there are headers, and a page has all their words."""
        return bool(headers) and all(w in self.words[part] for w in fold(" ".join(headers)).split())

    def _page_content(self, part: int) -> Content:
        # A table may have its header many pages back, so go back first and then forwards.
        waiting = []
        for at in range(part, -1, -1):
            if at in self._contents:
                break
            runs = without_running_head(self._runs(at), self._is_on_many_pages)
            page = lay_out(runs, at + 1)
            continues = at > 0 and (page.may_continue or self._prints(at - 1, page.top_headers))
            waiting.append((at, runs, page, continues))
            if not continues:
                break
        for at, runs, page, continues in reversed(waiting):
            before = self._contents[at - 1].last_columns if continues else None
            page = lay_out(runs, at + 1, before) if before else page
            figures = [figure for lines in page.paragraphs for figure in _pdf_figures(at, lines)]
            self._contents[at] = Content(at, page.tables, figures, page.last_columns)
        return self._contents[part]

    @_uncollected()
    def _unpaged_content(self, part: int) -> Content:
        if (grid := self.grid(part)) is None:
            figures = _text_figures(part, self._texts[part], wrapped=self.kind == "text")
            return Content(part, sentence_figures=figures)
        if self._shows_hidden:
            grid = replace(grid, hidden_rows=[], hidden_columns=[])
        tables: list[Table] = []  # a CSV cell's address needs the headers, once they are found
        tables += tables_of(grid, self._cell_locator(part, grid, tables))
        return Content(part, tables)

    def _cell_locator(
        self, part: int, grid: Grid, tables: list[Table]
    ) -> Callable[[int, int], Address | None]:
        """The function that gives the address of a cell of this grid, by its row and column."""

        def locate(row: int, column: int) -> Address | None:
            if self.kind == "workbook":
                return {"sheet": grid.name, "cell": f"{column_letters(column)}{row + 1}"}
            if self.kind == "docx":
                return {"table": part + 1, "row": row + 1, "column": column + 1}
            if self.kind != "csv":
                return grid.addresses[row].get(str(column))
            headers = next(t for t in reversed(tables) if t.rows[0].number <= row).headers
            names = [header.lower() for stack in headers.values() for header in stack]
            name = headers.get(column, ("",))[-1]
            return {
                "row": row + 1,
                "column": name if names.count(name.lower()) == 1 else column + 1,
            }

        return locate


def _pdf_figures(part: int, lines: list[TextRun]) -> list[SentenceFigure]:
    """The figures of a paragraph on a PDF's page, each located by the box around it."""
    text = ""
    placed: list[tuple[int, int, Word]] = []
    for word in (word for line in lines for word in line.words):
        placed.append((len(text), len(text) + len(word.text), word))
        text += word.text if re.search(r"[^\W\d]-$", word.text) else f"{word.text} "

    def locate(start: int, end: int) -> Address:
        boxes = (word.box for left, right, word in placed if left < end and right > start)
        return {"page": part + 1, "box": bounding_box(boxes)}

    return list(sentence_figures(part, text, locate))


def _text_figures(part: int, text: str, *, wrapped: bool) -> list[SentenceFigure]:
    """The figures of running text, each located by its line.

    Plain text is `wrapped`: its sentences run over lines. Each block of an HTML page stands alone.
    """
    figures: list[SentenceFigure] = []
    line = 1
    for paragraph in re.split(_NEW_PARAGRAPH if wrapped else r"(?<=\n)", text):

        def locate(start: int, _: int, first: int = line, lines: str = paragraph) -> Address:
            return {"line": first + lines.count("\n", 0, start)}

        figures += sentence_figures(part, paragraph.replace("\n", " "), locate)
        line += paragraph.count("\n")
    return figures


@_uncollected()
def _parse(data: bytes, name: str, content_type: str) -> _Parsed:
    """Recognise a file that is no PDF by its content, and divide it into parts."""

    def parts(tables: list[Grid], lines: list[str]) -> list[_Part]:
        check_limit(name, "characters of running text", sum(map(len, lines)))
        return [*tables, lines] if lines else [*tables]

    if docx.is_legacy(data):
        raise BadInput(f"{name} is in an old format of Word. Save it as DOCX or PDF.")
    if docx.is_docx(data):
        word = docx.read(data, name)
        hides = word.lines != word.unhidden_lines or any(grid.hides for grid in word.tables)
        return _Parsed(
            "docx",
            parts([grid.seen() for grid in word.tables], word.lines),
            parts(word.tables, word.unhidden_lines) if hides else None,
            _UNREAD_PARTS if word.has_unread_parts else "",
        )
    if workbooks.is_workbook(data):
        sheets = workbooks.read(data, name)
        if any(sheet.hides for sheet in sheets):
            return _Parsed("workbook", [sheet.seen() for sheet in sheets], [*sheets])
        return _Parsed("workbook", [*sheets])
    text = decode(data, content_type)
    if not text.strip() or "\x00" in text:
        raise BadInput(
            f"{name} is empty, or is not a PDF, DOCX, workbook, CSV, HTML, JSON or text file. "
            "Save it as one of those, with text in UTF-8."
        )
    if re.match(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|-?[\d.]+\s*,))', text):
        tree = parse_json(text, name)
        return _Parsed("json", parts(cubes.from_json_stat(tree, name) or from_json(tree, name), []))
    if re.search(r"(?i)<(?:!doctype html|html|table|body|div|p)[\s>]", text[:20_000]):
        from terriscan_lib.read import html

        seen, unhidden = html.read(text, name)
        return _Parsed("html", parts(*seen), parts(*unhidden) if unhidden else None)
    if grid := from_csv(text, name):
        return _Parsed("csv", [cubes.from_sdmx(grid) or grid])
    return _Parsed("text", parts([], text.splitlines()))


def _as_json(part: _Part) -> Any:
    return part if isinstance(part, list) else part.plain()


def _summary(name: str, text: str, flaw: Flaw | None) -> dict[str, Any]:
    return {"name": name, "text": text, "words": fold(text), "flaw": flaw.plain() if flaw else None}


def _notation(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """The language and the decimal mark of a document, from the summaries of its parts."""
    text = "\n".join(part["text"] for part in parts)
    return {"language": language_of(text), "mark": decimal_mark_of_text(text)}


def _is_bare_scan(part: dict[str, Any]) -> bool:
    """Whether a part's summary is that of a scanned page, which its publisher has not read."""
    flaw = part["flaw"] or {}
    scanned = flaw.get("kind") == "scan" and flaw["part"] == part["name"]
    return scanned and flaw["detail"] != RECOGNISED


def _summarise_part(kind: str, number: int, part: _Part) -> dict[str, Any]:
    """A part's name, words and flaw. A grid in the TCVN3 encoding is converted in place."""
    if isinstance(part, list):
        name, text = "the text", "\n".join(part)
    else:
        name = f"sheet {part.name}" if kind == "workbook" else f"table {number + 1}"
        cells = dict.fromkeys([cell for row in part.rows for cell in row if isinstance(cell, str)])
        labels = (cell for cell in cells if not is_number(cell))
        text = "\n".join([part.name, *part.caption, *labels])
    flaw = flaw_in(name, text)
    if not flaw and isinstance(part, Grid) and (damage := part.damage()):
        flaw = Flaw(part=name, kind="garbled", detail=damage)
    if is_tcvn3(text):
        text = "\n".join(map(from_tcvn3, text.split("\n")))
        for row in part.rows if isinstance(part, Grid) else ():
            row[:] = [from_tcvn3(cell) if isinstance(cell, str) else cell for cell in row]
    return _summary(name, text, flaw)


def open_document(
    data: bytes, name: str, *, index: Path | None = None, content_type: str = "", ocr: bool = True
) -> Document:
    """Read a PDF, DOCX, workbook, CSV, HTML, JSON or text file, recognised by its content.

    Args:
        data: The file's bytes. A workbook may be XLSX, XLS, ODS or Excel 2003 XML. JSON may be
            JSON-stat, and CSV may be SDMX-CSV.
        name: The file's name, for messages. A year in it may date a figure that nothing else does.
        index: A folder in which to cache what was read. Without it, nothing is written.
        content_type: The Content-Type header that a server sent, which may name the encoding.
        ocr: Whether to read scans and photographs, if the extra `ocr` is installed. What is read
            so depends on the machine, and no citation of it holds without a person.

    Returns:
        The document, for `search.find` and `citations.check`. Its `flaws` list the parts that
        cannot be searched, such as scanned pages.

    Raises:
        BadInput: The file is empty, damaged, under a password, too large or of another kind.

    Example:
        >>> document = open_document(b"City;2013;2023\\nDakar;1146;1278\\n", "population.csv")
        >>> document.kind, document.parts, document.flaws
        ('csv', ['table 1'], ())
    """
    return Document(data, name, index, content_type, ocr)


def render_page(document: Document, locator: Locator) -> bytes:
    """Draw the page that a locator points at, with the locator's box outlined in red.

    Args:
        document: A PDF or a picture, from `open_document`.
        locator: A page, counted from 1, with or without a box. An excerpt's locator has both.

    Returns:
        A PNG image, at most 1,600 pixels on its longer side.

    Raises:
        BadInput: The document has no such page.

    Example:
        >>> import io, pypdfium2
        >>> blank, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
        >>> _ = blank.new_page(595, 842)
        >>> blank.save(saved)
        >>> render_page(open_document(saved.getvalue(), "blank.pdf"), Locator(page=1))[:4]
        b'\\x89PNG'
    """
    from terriscan_lib.read import pictures

    picture = document.picture(_page_at(document, locator), pictures.SHOWN)
    return pictures.marked(picture, [locator.box] if locator.box else [])


def render_rows(document: Document, locators: Sequence[Locator]) -> bytes:
    """Draw the strip of one page that holds these figures, each outlined in red, as a PNG.

    It is fine enough to tell one digit from another, where the whole page may not be.
    """
    from terriscan_lib.read import pictures

    picture = document.picture(_page_at(document, locators[0]))
    return pictures.marked(picture, [one.box for one in locators if one.box], rows_only=True)


def _page_at(document: Document, locator: Locator) -> int:
    if not document.paged or not locator.page or locator.page > len(document.parts):
        raise BadInput(f"{document.name} has no page to show for {locator}.")
    return locator.page - 1
