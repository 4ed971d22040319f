"""Opening a document, whatever its name says that it is, and caching what was read."""

import json
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.numbers import is_number
from terriscan_lib.model.quotes import Locator, Outcome
from terriscan_lib.model.records import sha256
from terriscan_lib.model.text import decode
from terriscan_lib.read import workbooks
from terriscan_lib.read.notation import decimal_mark_of_text, years
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.pdf_layout import Frame, Run, Word, around, lay_out, without_running_head
from terriscan_lib.read.printed_figures import Mention, mentions_in
from terriscan_lib.read.sheets import (
    Grid,
    column_letters,
    column_number,
    from_csv,
    from_json,
    tables_of,
)
from terriscan_lib.read.tables import Table
from terriscan_lib.read.words import (
    ARABIC,
    Flaw,
    flaw_in,
    fold,
    from_tcvn3,
    is_tcvn3,
    language_of,
    tidy,
)


@cache
def _reader_version() -> str:
    """A hash of the code and the libraries that read documents, so that no cache outlives them."""
    package = Path(__file__).parent
    shared = (package.parent / "model" / f"{name}.py" for name in ("delimited", "numbers", "text"))
    code = b"".join(path.read_bytes() for path in sorted([*package.rglob("*.py"), *shared]))
    libraries = ("pypdfium2", "openpyxl", "xlrd", "lxml", "tinycss2", "cssselect2")
    return sha256(code + " ".join(map(version, libraries)).encode())[:12]


class Index:
    def __init__(self, root: Path | None, digest: str) -> None:
        self._folder = root / f"{digest}-{_reader_version()}" if root else None

    def entry(self, key: str, read: Callable[[], Any]) -> Any:
        """The stored entry, or else a fresh reading. An index that fails costs only time."""
        if self._folder is None:
            return read()
        path = self._folder / f"{key}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        fresh = read()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_text(json.dumps(fresh, separators=(",", ":")), encoding="utf-8")
            draft.replace(path)
        return fresh

    def keep(self, key: str, read: Callable[[], Any]) -> None:
        """Store an entry for later, if there is a folder to store it in."""
        if self._folder is not None:
            self.entry(key, read)


_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*", b"GIF8")
_UNWRAPPED = r"(?<=\n)(?![a-zà-ÿ])(?!(?<=[a-zà-ÿ<>≤≥]\n)[-−(]?\d[\d.,]*[%)]? [a-zà-ÿ])"
"""The start of a line that goes on with no sentence, as "5 percent" does after "less than"."""

Part = Grid | list[str]
"""A sheet or table, or the lines of running text."""


@dataclass
class Content:
    """The figures of one page, sheet or table."""

    tables: list[Table] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    last: Frame | None = None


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
    """A document in parts (pages, sheets or tables), each laid out when it is first needed."""

    def __init__(self, data: bytes, name: str, index: Path | None, content_type: str = "") -> None:
        check_limit(name, "bytes", len(data))
        self.name, self.sha256 = name, sha256(data)
        self.data, self.content_type = data, content_type
        self._index = Index(index, sha256(f"{self.sha256} {content_type}".encode()))
        self._open("")

    def _open(self, view: str) -> None:
        """Take up what a person sees, or with the view "unhidden" all that the file holds."""
        self._view = view
        self._contents: dict[int, Content] = {}
        self._grids: dict[int, Grid | None] = {}
        self._years: dict[int, frozenset[int]] = {}
        self.searches: dict[Any, Any] = {}
        """The work done for each place, which later subjects reuse."""
        summary = self._index.entry(f"{view}parts", self._summarise)
        self.kind: str = summary["kind"]
        """pdf, workbook, csv, html, json or text."""
        self.parts: list[str] = [part["name"] for part in summary["parts"]]
        self.words: list[str] = [part["words"] for part in summary["parts"]]
        """Each part's folded words, to find a place without laying the part out."""
        self.flaws = tuple(Flaw(**part["flaw"]) for part in summary["parts"] if part["flaw"])
        """Scans, garbled parts and other languages, where finding nothing proves nothing."""
        self.language: str | None = summary["language"] or None
        self.decimal_mark: str = summary["mark"]
        self._texts: list[str] = [part["text"] for part in summary["parts"]]
        self._hides: bool = summary["hides"]

    @cached_property
    def unhidden(self) -> "Document | None":
        """The workbook or page with all that it hides shown, or None if it hides nothing."""
        if self._view or not self._hides:
            return None
        whole = copy(self)
        vars(whole).pop("text", None)
        whole._open("unhidden-")
        return whole

    @property
    def paged(self) -> bool:
        return self.kind == "pdf"

    @property
    def readable(self) -> bool:
        return not self.flaws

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
        if self.paged:
            return None
        if part not in self._grids:
            stored = self._index.entry(
                f"{self._view}part-{part}", lambda: _plain(self._parts[part])
            )
            self._grids[part] = Grid.of(stored) if isinstance(stored, dict) else None
        return self._grids[part]

    def content(self, part: int) -> Content:
        if part not in self._contents:
            self._contents[part] = self._page(part) if self.paged else self._tables(part)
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
        if locator.row and self.kind == "csv":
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
            found = years(self._texts[part])
            if self.paged:
                found &= years(self.shown_on(part))
            elif not found:
                found = years("\n".join(self._texts))
            self._years[part] = found
        return self._years[part]

    def shown_on(self, part: int) -> str:
        """The text that a reader sees on a PDF's page, counted from 0."""
        return "\n".join(run.text for run in self._runs(part))

    @cached_property
    def _pdf(self) -> Any:
        from terriscan_lib.read import pdf

        return pdf.load(self.data, self.name)

    @cached_property
    def _read(self) -> tuple[str, list[Part], list[Part] | None]:
        return _recognise(self.data, self.name, self.content_type)

    @property
    def _parts(self) -> list[Part]:
        """A page with nothing in it has one part, which is empty."""
        _, seen, whole = self._read
        return (whole if self._view and whole else seen) or [[]]

    def _summarise(self) -> dict[str, Any]:
        hides = False
        if b"%PDF-" in self.data[:1024] and not self.data.startswith(b"PK"):
            kind, parts = "pdf", [self._summarise_page(n) for n in range(len(self._pdf))]
        else:
            kind, hides = self._read[0], self._read[2] is not None
            parts = [_summarise_part(kind, n, part) for n, part in enumerate(self._parts) if part]
            for n, part in enumerate(self._parts):
                self._index.keep(f"{self._view}part-{n}", partial(_plain, part))
        if not any(part["text"].strip() or part["flaw"] or kind != "pdf" for part in parts):
            flaw = Flaw(part="the document", kind="scan", detail="has no text")
            parts = parts or [{"name": "", "text": "", "words": ""}]
            parts[0]["flaw"] = flaw.plain()
        text = "\n".join(part["text"] for part in parts)
        mark = decimal_mark_of_text(text)
        return {
            "kind": kind,
            "parts": parts,
            "language": language_of(text),
            "mark": mark,
            "hides": hides,
        }

    def _summarise_page(self, part: int) -> dict[str, Any]:
        from terriscan_lib.read import pdf

        name = f"page {part + 1}"
        text, scan = pdf.page_text(self._pdf, part + 1, self.name)
        if ARABIC.search(text):
            # pdfium's own order is unreliable for Arabic letters and for groups of digits.
            text = self.shown_on(part)
        flaw = Flaw(part=name, kind="scan", detail=scan) if scan else flaw_in(name, text)
        text = from_tcvn3(text) if is_tcvn3(text) else text
        return {"name": name, "text": text, "words": fold(text), "flaw": flaw and flaw.plain()}

    def _runs(self, part: int) -> list[Run]:
        def read() -> list[Any]:
            from terriscan_lib.read import pdf

            return [(r.words, r.base, r.height) for r in pdf.page_runs(self._pdf, part + 1)]

        stored = self._index.entry(f"part-{part}", read)
        return [Run([Word(*word) for word in words], *rest) for words, *rest in stored]

    def _recurs(self, text: str) -> bool:
        folded = fold(text)
        return sum(folded in words for words in self.words) > max(2, len(self.words) / 3)

    def _page(self, part: int) -> Content:
        # A table may have its header many pages back, so go back first and then forwards.
        waiting = []
        for at in range(part, -1, -1):
            if at in self._contents:
                break
            runs = without_running_head(self._runs(at), self._recurs)
            waiting.append((at, runs, page := lay_out(runs, at + 1)))
            if not page.headless:
                break
        for at, runs, page in reversed(waiting):
            before = self._contents[at - 1].last if page.headless and at else None
            page = lay_out(runs, at + 1, before) if before else page
            mentions = [said for lines in page.paragraphs for said in _mentions(lines, at + 1)]
            self._contents[at] = Content(page.tables, mentions, page.last)
        return self._contents[part]

    def _tables(self, part: int) -> Content:
        if (grid := self.grid(part)) is None:
            return Content(mentions=_written(self._texts[part], wrapped=self.kind == "text"))
        if self._view:
            grid = replace(grid, hidden_rows=[], hidden_columns=[])
        tables: list[Table] = []
        tables += tables_of(grid, self._locator(grid, tables))
        return Content(tables)

    def _locator(
        self, grid: Grid, tables: list[Table]
    ) -> Callable[[int, int], dict[str, Any] | None]:
        def locate(row: int, column: int) -> dict[str, Any] | None:
            if self.kind == "workbook":
                return {"sheet": grid.name, "cell": f"{column_letters(column)}{row + 1}"}
            if self.kind != "csv":
                return grid.addresses[row].get(str(column))
            headers = next(t for t in reversed(tables) if t.rows[0].number <= row).headers
            names = [header.lower() for found in headers.values() for header in found]
            name = headers.get(column, ("",))[-1]
            return {
                "row": row + 1,
                "column": name if names.count(name.lower()) == 1 else column + 1,
            }

        return locate


def _mentions(lines: list[Run], page: int) -> list[Mention]:
    text = ""
    placed: list[tuple[int, int, Word]] = []
    for word in (word for line in lines for word in line.words):
        placed.append((len(text), len(text) + len(word.text), word))
        text += word.text if re.search(r"[^\W\d]-$", word.text) else f"{word.text} "

    def locate(start: int, end: int) -> dict[str, Any]:
        return {"page": page, "box": around(w.box for a, b, w in placed if a < end and b > start)}

    return list(mentions_in(text, locate))


def _written(text: str, *, wrapped: bool) -> list[Mention]:
    """Plain text wraps its sentences over lines; each block of an HTML page stands alone."""
    mentions: list[Mention] = []
    line = 1
    for paragraph in re.split(_UNWRAPPED if wrapped else r"(?<=\n)", text):

        def locate(start: int, _: int, first: int = line, lines: str = paragraph) -> dict[str, Any]:
            return {"line": first + lines.count("\n", 0, start)}

        mentions += mentions_in(paragraph.replace("\n", " "), locate)
        line += paragraph.count("\n")
    return mentions


def _recognise(
    data: bytes, name: str, content_type: str
) -> tuple[str, list[Part], list[Part] | None]:
    """The kind of a document without pages, the parts that it shows, and if it hides any, all."""

    def parts(tables: list[Grid], lines: list[str]) -> list[Part]:
        check_limit(name, "characters of running text", sum(map(len, lines)))
        return [*tables, lines] if lines else [*tables]

    if workbooks.is_workbook(data):
        sheets = workbooks.read(data, name)
        if any(sheet.hides for sheet in sheets):
            return "workbook", [sheet.seen() for sheet in sheets], [*sheets]
        return "workbook", [*sheets], None
    if data.startswith(_PICTURES):
        raise BadInput(f"{name} is a picture, with no text to read. Save it as a PDF to attest it.")
    text = decode(data, content_type)
    if not text.strip() or "\x00" in text:
        raise BadInput(
            f"{name} is empty, or is not a PDF, workbook, CSV, HTML, JSON or text file. "
            "Save it as one of those, with text in UTF-8."
        )
    if re.match(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|-?[\d.]+\s*,))', text):
        return "json", parts(from_json(text, name), []), None
    if re.search(r"(?i)<(?:!doctype html|html|table|body|div|p)[\s>]", text[:20_000]):
        from terriscan_lib.read import html

        seen, whole = html.read(text, name)
        return "html", parts(*seen), parts(*whole) if whole else None
    if grid := from_csv(text, name):
        return "csv", [grid], None
    return "text", parts([], text.splitlines()), None


def _plain(part: Part) -> Any:
    return part if isinstance(part, list) else part.plain()


def _summarise_part(kind: str, number: int, part: Part) -> dict[str, Any]:
    """A grid is summarised by its distinct words. TCVN3 in it is converted in place."""
    if isinstance(part, list):
        name, text = "the text", "\n".join(part)
    else:
        name = f"sheet {part.name}" if kind == "workbook" else f"table {number + 1}"
        cells = dict.fromkeys(cell for row in part.rows for cell in row if isinstance(cell, str))
        labels = (cell for cell in cells if not is_number(cell))
        text = "\n".join([part.name, *part.caption, *labels])
    flaw = flaw_in(name, text)
    if not flaw and isinstance(part, Grid) and (damage := part.damage()):
        flaw = Flaw(part=name, kind="garbled", detail=damage)
    if is_tcvn3(text):
        text = "\n".join(map(from_tcvn3, text.split("\n")))
        for row in part.rows if isinstance(part, Grid) else ():
            row[:] = [from_tcvn3(cell) if isinstance(cell, str) else cell for cell in row]
    return {"name": name, "text": text, "words": fold(text), "flaw": flaw and flaw.plain()}


def open_document(
    data: bytes, name: str, *, index: Path | None = None, content_type: str = ""
) -> Document:
    """Read a PDF, workbook, CSV, HTML, JSON or text file, recognised by its content.

    `index` is a folder for what was read. Without it, nothing stored is trusted or written.
    `content_type` is the header that a server sent with it, which may name its encoding.
    """
    return Document(data, name, index, content_type)


def render_page(document: Document, locator: Locator) -> bytes:
    """The locator's page as a PNG, with its box drawn in red."""
    from terriscan_lib.read import pdf

    if not document.paged or not locator.page or locator.page > len(document.parts):
        raise BadInput(f"{document.name} has no page to show for {locator}.")
    return pdf.picture(document._pdf, locator.page, locator.box)
