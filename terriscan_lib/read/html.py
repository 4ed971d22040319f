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
from terriscan_lib.model.numbers import Cell
from terriscan_lib.read.css import Appearance, Styles
from terriscan_lib.read.notation import TextPiece, block_text, cell_text, join_pieces
from terriscan_lib.read.sheets import Grid
from terriscan_lib.read.words import tidy

_LINE_TAGS = {
    "p",
    "div",
    "li",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "title",
    "tr",
    "td",
    "dd",
    "pre",
}
_SPACE = re.compile(r"[ \t\n\r\f]+")
_ENDS_NUMBER = re.compile(r"\d[.,]?\s*$")
_BEGINS_NUMBER = re.compile(r"\s*[.,]?\d")


class _Fragment(NamedTuple):
    """Text as the source has it, or a break between lines or boxes."""

    text: str
    appearance: Appearance
    gap: str = ""
    """The kind of break, "line" or "box". Empty for text."""


class WebPage(NamedTuple):
    """What a page holds: its innermost tables, and the text outside them."""

    tables: list[Grid]
    lines: list[str]
    """The blocks of text outside the tables."""


def parse(text: str) -> tuple[Any, bool]:
    """The page's root element, or None if it has none, and whether it is nested too deep."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root: Any = etree.fromstring(text.encode(), parser)
    if root is not None:
        root.extend(list(root.itersiblings(etree.Element)))  # a browser shows what follows </html>
    return root, any("depth" in problem.message for problem in parser.error_log)


def _text(fragments: list[_Fragment]) -> str:
    """The fragments as lines of text. Digits in different boxes or sizes never make one number."""
    pieces: list[TextPiece] = []
    last, gap = _Fragment("", Appearance()), ""
    for fragment in fragments:
        if fragment.gap:
            gap = "line" if "line" in (gap, fragment.gap) else "box"
        elif fragment.text:
            level = not (fragment.appearance.shift or last.appearance.shift)
            apart = level and (
                gap
                or abs(fragment.appearance.size - last.appearance.size)
                > 0.15 * fragment.appearance.size
            )
            joins = (
                apart
                and _ENDS_NUMBER.search(last.text[-20:])
                and _BEGINS_NUMBER.match(fragment.text)
            )
            if gap == "line" or joins:
                pieces.append(TextPiece("\n"))
            text = (
                fragment.text if fragment.appearance.keeps_lines else _SPACE.sub(" ", fragment.text)
            )
            pieces.append(TextPiece(text, fragment.appearance.shift))
            if text.strip():
                last, gap = fragment, ""
    lines = groupby(pieces, lambda piece: piece.text == "\n")
    text = "\n".join(join_pieces(list(line)) for parted, line in lines if not parted)
    return "\n".join(line for line in map(tidy, text.split("\n")) if line)


def _span_of(cell: Any, attribute: str) -> int:
    """A cell's colspan or rowspan, or a column's span, from 1 to 1,000."""
    given = cell.get(attribute, "").strip()
    return min(max(int(given[:6]), 1), 1000) if given.isdecimal() else 1


class _Reader:
    """Reads a page as it shows, or if `unhidden` with its hidden cells and blocks too.

    Afterwards, `hides` says whether it met any of those.
    """

    def __init__(self, root: Any, styles: Styles, name: str, *, unhidden: bool) -> None:
        self.styles, self.name, self.unhidden = styles, name, unhidden
        self.hides = False
        self._row_numbers = {row: n for n, row in enumerate(root.iter("tr"), 1)}
        self._cells = 0

    def _edge(self, element: Any, side: str) -> Iterator[_Fragment]:
        """What stands at the start ("before") or the end ("after") of an element."""
        appearance = self.styles.appearances[element]
        gap = (
            [_Fragment("", appearance, "line" if appearance.block else "box")]
            if appearance.block or appearance.boxed
            else []
        )
        yield from gap if side == "before" else ()
        if added := self.styles.generated.get((element, side)):
            around = [_Fragment("", added[1], "line")] if added[1].block and added[0] else []
            yield from (*around, _Fragment(added[0], added[1], ""), *around)
        if side == "before":
            yield _Fragment(element.text or "", appearance)
        else:
            yield from gap

    def _tail(self, element: Any) -> Iterator[_Fragment]:
        """The text between an element and the next, which is styled as their parent is."""
        if element.tail and (parent := element.getparent()) is not None:
            yield _Fragment(element.tail, self.styles.appearances[parent])

    def _inside(self, element: Any) -> Iterator[_Fragment]:
        yield from self._edge(element, "before")
        for child in element.iterchildren(etree.Element):
            yield from self._inside(child)
            yield from self._tail(child)
        yield from self._edge(element, "after")

    def _visible_text(self, fragments: list[_Fragment]) -> tuple[str, str]:
        """The text that shows. Where none does, the hidden text and why it cannot be seen."""
        shown = [
            fragment
            for fragment in fragments
            if not (fragment.appearance.removed if fragment.gap else fragment.appearance.unseen)
        ]
        if text := _text(shown):
            return text, ""
        why = next(
            (fragment.appearance.unseen for fragment in fragments if fragment.text.strip()), ""
        )
        self.hides = self.hides or bool(why)
        return _text(fragments), why

    def _line(self, fragments: list[_Fragment]) -> str:
        text, why = self._visible_text(fragments)
        return "" if why and not self.unhidden else block_text(text)

    def _hidden_columns(self, table: Any) -> Iterator[int]:
        at = 0
        for column in table.iter("col", "colgroup"):
            if not len(column):
                appearance, start, at = (
                    self.styles.appearances[column],
                    at,
                    at + _span_of(column, "span"),
                )
                yield from range(start, at) if appearance.removed or not appearance.visible else ()

    def _takes_room(self, element: Any) -> bool:
        removed = self.styles.appearances[element].removed
        self.hides = self.hides or removed
        return self.unhidden or not removed

    def _table(self, table: Any) -> Grid:
        grid = Grid("", [])
        if self.styles.appearances[table].visible and not self.styles.appearances[table].removed:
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
                c, height, width = len(cells), _span_of(cell, "rowspan"), _span_of(cell, "colspan")
                addresses[str(c)] = {"table_row": self._row_numbers[row], "column": n}
                text, why = self._visible_text(list(self._inside(cell)))
                cells += [cell_text(text), *[""] * (width - 1)]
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

    def page(self, root: Any) -> WebPage:
        """The page's tables and lines. A table with no caption takes the two lines above it."""
        page, fragments, since = WebPage([], []), list[_Fragment](), 0
        walk: Any = etree.iterwalk(root, events=("start", "end"))
        skipped = None
        for event, element in walk:
            if event == "end" and element is not skipped:
                fragments += self._edge(element, "after")
            if element.tag in _LINE_TAGS or element.tag == "table" or element is root:
                self._end_line(page, fragments)
            if event == "start" and element.tag == "table" and element.find(".//table") is None:
                grid = self._table(skipped := element)
                own = [self._line(list(self._inside(title))) for title in element.iter("caption")]
                before = [line for line in page.lines[since:] if line][-2:]
                grid.caption = [*filter(None, own)] or [line for line in before if len(line) < 250]
                page.tables.append(grid)
                since = len(page.lines) if grid.rows else since
                walk.skip_subtree()
            elif event == "start":
                fragments += self._edge(element, "before")
            else:
                fragments += self._tail(element)
        return page

    def _end_line(self, page: WebPage, fragments: list[_Fragment]) -> None:
        if any(fragment.text.strip() and not fragment.appearance.content for fragment in fragments):
            page.lines.append(self._line(fragments))
        fragments.clear()


def read(text: str, name: str) -> tuple[WebPage, WebPage | None]:
    """What the page shows; and if it hides whole cells or blocks, the page with those too."""
    root, too_deep = parse(text)
    if too_deep:
        check_limit(name, "levels of nesting", LIMITS["levels of nesting"] + 1)
    if root is None:
        return WebPage([], []), None
    etree.strip_elements(root, "script", "template", with_tail=False)
    styles = Styles(root)
    etree.strip_elements(root, "style", with_tail=False)
    reader = _Reader(root, styles, name, unhidden=False)
    seen = reader.page(root)
    return seen, _Reader(root, styles, name, unhidden=True).page(root) if reader.hides else None
