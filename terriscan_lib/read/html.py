"""The tables and text of an HTML page, as a browser shows them.

Hidden rows, cells and blocks keep their numbers in locators, so that these can be counted in the
page's source.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from terriscan_lib.model.limits import LIMITS, check_limit
from terriscan_lib.model.numbers import DASHES, Cell
from terriscan_lib.read.css import Look, Styles
from terriscan_lib.read.notation import Piece, written
from terriscan_lib.read.sheets import Grid
from terriscan_lib.read.words import tidy

_LINES = {"p", "div", "li", "h1", "h2", "h3", "h4", "h5", "h6", "title", "tr", "td", "dd", "pre"}
_SPACE = re.compile(r"[ \t\n\r\f]+")
_ENDS_NUMBER = re.compile(r"\d[.,]?\s*$")
_BEGINS_NUMBER = re.compile(r"\s*[.,]?\d")
_STACKED = re.compile(rf"(?:\d[.,]?|(?<![^\n])[-+{DASHES}])\s*\n\s*(?=[.,]?\d)")


class _Span(NamedTuple):
    """Text as the source has it, or a break between lines or boxes."""

    text: str
    look: Look
    gap: str = ""
    """"line" or "box"."""


class Page(NamedTuple):
    tables: list[Grid]
    lines: list[str]
    """The blocks of text outside the tables."""


def _parse(text: str, name: str) -> tuple[Any, Styles | None]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root: Any = etree.fromstring(text.encode(), parser)
    if any("depth" in problem.message for problem in parser.error_log):
        check_limit(name, "levels of nesting", LIMITS["levels of nesting"] + 1)
    if root is None:
        return None, None
    root.extend(list(root.itersiblings(etree.Element)))  # a browser shows what follows </html>
    etree.strip_elements(root, "script", "template", with_tail=False)
    styles = Styles(root)
    etree.strip_elements(root, "style", with_tail=False)
    return root, styles


def _text(spans: list[_Span]) -> str:
    """The spans as lines of text. Digits in different boxes or sizes never make one number."""
    pieces: list[Piece] = []
    last, gap = _Span("", Look()), ""
    for span in spans:
        if span.gap:
            gap = "line" if "line" in (gap, span.gap) else "box"
        elif span.text:
            level = not (span.look.shift or last.look.shift)
            apart = level and (gap or abs(span.look.size - last.look.size) > 0.15 * span.look.size)
            joins = (
                apart and _ENDS_NUMBER.search(last.text[-20:]) and _BEGINS_NUMBER.match(span.text)
            )
            if gap == "line" or joins:
                pieces.append(Piece("\n"))
            text = span.text if span.look.keeps_lines else _SPACE.sub(" ", span.text)
            pieces.append(Piece(text, span.look.shift))
            if text.strip():
                last, gap = span, ""
    lines = groupby(pieces, lambda piece: piece.text == "\n")
    text = "\n".join(written(list(line)) for parted, line in lines if not parted)
    return "\n".join(line for line in map(tidy, text.split("\n")) if line)


def _cell(text: str) -> str:
    """Stacked numbers stay on their own lines, and anything else is one line."""
    return text if _STACKED.search(text) else tidy(text)


def _sentence(text: str) -> str:
    return tidy(_STACKED.sub(lambda stacked: f"{stacked[0]} | ", text))


def _span(cell: Any, attribute: str) -> int:
    given = cell.get(attribute, "").strip()
    return min(max(int(given[:6]), 1), 1000) if given.isdecimal() else 1


class _Reader:
    def __init__(self, root: Any, styles: Styles, name: str, *, unhidden: bool) -> None:
        self.styles, self.name, self.unhidden = styles, name, unhidden
        self.hides = False
        self._row_numbers = {row: n for n, row in enumerate(root.iter("tr"), 1)}
        self._cells = 0

    def _edge(self, element: Any, side: str) -> Iterator[_Span]:
        """What stands at the start ("before") or the end ("after") of an element."""
        look = self.styles.looks[element]
        gap = [_Span("", look, "line" if look.block else "box")] if look.block or look.boxed else []
        yield from gap if side == "before" else ()
        if added := self.styles.generated.get((element, side)):
            around = [_Span("", added[1], "line")] if added[1].block and added[0] else []
            yield from (*around, _Span(added[0], added[1], ""), *around)
        if side == "before":
            yield _Span(element.text or "", look)
        else:
            yield from gap

    def _tail(self, element: Any) -> Iterator[_Span]:
        if element.tail and (parent := element.getparent()) is not None:
            yield _Span(element.tail, self.styles.looks[parent])

    def _inside(self, element: Any) -> Iterator[_Span]:
        yield from self._edge(element, "before")
        for child in element.iterchildren(etree.Element):
            yield from self._inside(child)
            yield from self._tail(child)
        yield from self._edge(element, "after")

    def _read(self, spans: list[_Span]) -> tuple[str, str]:
        """The text that shows. Where none does, the hidden text and why it cannot be seen."""
        shown = [
            span for span in spans if not (span.look.removed if span.gap else span.look.unseen)
        ]
        if text := _text(shown):
            return text, ""
        why = next((span.look.unseen for span in spans if span.text.strip()), "")
        self.hides = self.hides or bool(why)
        return _text(spans), why

    def _line(self, spans: list[_Span]) -> str:
        text, why = self._read(spans)
        return "" if why and not self.unhidden else _sentence(text)

    def _hidden_columns(self, table: Any) -> Iterator[int]:
        at = 0
        for column in table.iter("col", "colgroup"):
            if not len(column):
                look, start, at = self.styles.looks[column], at, at + _span(column, "span")
                yield from range(start, at) if look.removed or not look.visible else ()

    def _takes_room(self, element: Any) -> bool:
        removed = self.styles.looks[element].removed
        self.hides = self.hides or removed
        return self.unhidden or not removed

    def _table(self, table: Any) -> Grid:
        grid = Grid("", [])
        if self.styles.looks[table].visible and not self.styles.looks[table].removed:
            grid.hidden_columns = [*self._hidden_columns(table)]
        taken: dict[int, int] = {}
        for r, row in enumerate(filter(self._takes_room, table.iter("tr"))):
            cells: list[Cell] = []
            addresses = {}
            for n, cell in enumerate(row.iter("td", "th"), 1):
                if not self._takes_room(cell):
                    continue
                while taken.get(len(cells), -1) >= r:
                    cells.append("")
                c, height, width = len(cells), _span(cell, "rowspan"), _span(cell, "colspan")
                addresses[str(c)] = {"table_row": self._row_numbers[row], "column": n}
                text, why = self._read(list(self._inside(cell)))
                cells += [_cell(text), *[""] * (width - 1)]
                if why:
                    grid.concealed[f"{r},{c}"] = why
                check_limit(self.name, "cells", self._cells + len(cells) * (r + 1))
                if height * width > 1:
                    grid.merges.append([r, c, r + height - 1, c + width - 1])
                    taken |= dict.fromkeys(range(c, c + width), r + height - 1)
            grid.rows.append(cells)
            grid.addresses.append(addresses)
        self._cells += sum(map(len, grid.rows))
        self.hides = self.hides or grid.hides
        return grid.seen() if grid.hides and not self.unhidden else grid

    def page(self, root: Any) -> Page:
        page, spans, since = Page([], []), list[_Span](), 0
        walk: Any = etree.iterwalk(root, events=("start", "end"))
        skipped = None
        for event, element in walk:
            if event == "end" and element is not skipped:
                spans += self._edge(element, "after")
            if element.tag in _LINES or element.tag == "table" or element is root:
                self._end_line(page, spans)
            if event == "start" and element.tag == "table" and element.find(".//table") is None:
                grid = self._table(skipped := element)
                own = [self._line(list(self._inside(title))) for title in element.iter("caption")]
                before = [line for line in page.lines[since:] if line][-2:]
                grid.caption = [*filter(None, own)] or [line for line in before if len(line) < 250]
                page.tables.append(grid)
                since = len(page.lines) if grid.rows else since
                walk.skip_subtree()
            elif event == "start":
                spans += self._edge(element, "before")
            else:
                spans += self._tail(element)
        return page

    def _end_line(self, page: Page, spans: list[_Span]) -> None:
        if any(span.text.strip() and not span.look.content for span in spans):
            page.lines.append(self._line(spans))
        spans.clear()


def read(text: str, name: str) -> tuple[Page, Page | None]:
    """What the page shows; and if it hides whole cells or blocks, the page with those too."""
    root, styles = _parse(text, name)
    if styles is None:
        return Page([], []), None
    reader = _Reader(root, styles, name, unhidden=False)
    seen = reader.page(root)
    return seen, _Reader(root, styles, name, unhidden=True).page(root) if reader.hides else None
