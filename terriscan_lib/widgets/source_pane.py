"""A document with the chosen figures marked: in their tables or sentences, and on their page."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.figures import excerpts
from terriscan_lib.model.quotes import Excerpt, Locator
from terriscan_lib.read import pictures
from terriscan_lib.read.documents import Document
from terriscan_lib.read.locating import figure_at, row_position
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.numbered_tables import NumberedTable
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.sheets import column_letters
from terriscan_lib.read.table_labels import SECTION, Row, Table
from terriscan_lib.read.words import tidy
from terriscan_lib.widgets.elements import aside, field, png_address, reveal, row, tag
from terriscan_lib.widgets.screen import Status

PANE_WIDE = 54
"""How many characters fit beside the rows' numbers, in a window of 1,280 pixels."""
FEW_ROWS, NEAR_ROWS, SHEET_ROWS = 4, 2, 40
Marks = Mapping[tuple[Row, int], Markup]
"""What to show in place of each chosen cell, by its row and column."""


def _width(table: Table, rows: Sequence[Row], column: int) -> int:
    """How many characters a column takes, with its labels and headers broken between words."""
    texts = [printed(one.cells[column]) or one.labels.get(column, "") for one in rows]
    whole = texts if column in table.columns else []
    words = " ".join([*texts, *table.headers.get(column, ())]).replace("_", " ").split()
    return 2 + max(map(len, [*whole, *words]), default=1)


def _blocks(wide: Mapping[int, int], marked: Sequence[int], room: int) -> Iterator[list[int]]:
    """The marked columns in sets that fit the room, and their neighbours where some is left."""
    block: list[int] = []
    for column in marked:
        if block and sum(wide[c] for c in (*block, column)) > room:
            yield block
            block = []
        block.append(column)
    for column in sorted(wide, key=lambda c: min(abs(c - other) for other in block)):
        if column not in marked:
            if sum(wide[c] for c in (*block, column)) > room:
                break
            block.append(column)
    yield block


def _head(table: Table, columns: Sequence[int]) -> Markup:
    """The columns' letters, over their headers. A header that several share is printed once."""
    stacks = [table.headers.get(column, ()) for column in columns]
    lines = [[tag("th", column_letters(column), css="ts-letter") for column in columns]]
    for level in range(max(map(len, stacks))):
        line = []
        for stack, same in groupby(stack[: level + 1] for stack in stacks):
            # A header such as population_total may be broken after each underscore.
            words = Markup("_<wbr>").join("".join(stack[level:]).split("_"))
            line.append(tag("th", words, colspan=len([*same]), dir="auto"))
        lines.append(line)
    return tag("thead", *(tag("tr", tag("th"), *line) for line in lines))


def _body(table: Table, at: Sequence[int], columns: Sequence[int], marks: Marks) -> Markup:
    """The rows at these positions, each under the headings that enclose it, however far above."""

    def cell(one: Row, column: int) -> Markup:
        text = printed(one.cells[column])
        if column in table.columns:
            return tag("td", marks.get((one, column), text), css="ts-number")
        above = "" if text else one.labels.get(column, "")
        css = "ts-above" if above else "ts-long" if len(text) > 8 else ""
        return tag("td", text or above, css=css, dir="auto")

    lines, last, above = [], -1, tuple[str, ...]()
    for position in at:
        one = table.rows[position]
        under = [*filter(None, (*one.parents, one.labels.get(SECTION)))]
        if any(label not in above for label in under):
            title = tag("td", " › ".join(under), colspan=len(columns), css="ts-above", dir="auto")
            lines.append(tag("tr", tag("td"), title))
        cells = (cell(one, column) for column in columns)
        css = "" if position == last + 1 else "ts-skips"
        lines.append(tag("tr", tag("td", one.number + 1), *cells, css=css))
        last, above = position, one.all_labels
    return tag("tbody", *lines)


def _sheet(table: Table, at: Sequence[int], columns: list[int], marks: Marks, css: str) -> Markup:
    columns = sorted(columns)
    parts = _head(table, columns), _body(table, at, columns, marks)
    return tag("table", *parts, css=f"ts-sheet {css}")


def table_view(table: Table, rows: Iterable[Row], marks: Marks) -> Markup:
    """Some rows of a table under their headers. With no mark, they have all their columns.

    Marked columns that would not fit side by side are set one under another, so none is cut off.
    """
    at = sorted({row_position(table, one.number) for one in rows})
    labels = {c: names for c, names in table.rows_by_label.items() if c != SECTION}
    if not marks:
        return _sheet(table, at, [*labels, *table.columns], marks, "")
    # Codes, and a label that every row has, would only take up room.
    common = [c for c in labels if len(labels) > 3 and len(labels[c]) == 1]
    said = [f"{' '.join(table.headers.get(c, ()))}: {next(iter(labels[c]))}" for c in common]
    kept = [c for c in labels if c not in common]
    kept = [c for c in kept if not (c in table.headers and table.holds_codes(c))] or kept
    near = range(max(at[0] - NEAR_ROWS, 0), min(at[-1] + NEAR_ROWS + 1, len(table.rows)))
    together = at[-1] - at[0] < FEW_ROWS
    shown = [table.rows[n] for n in (near if together else at)]
    wide = {column: _width(table, shown, column) for column in table.columns}
    room = PANE_WIDE - sum(_width(table, shown, column) for column in kept)
    views = []
    for block in _blocks(wide, sorted({c for _, c in marks}), max(room, PANE_WIDE // 3)):
        own = [n for n in at if any((table.rows[n], column) in marks for column in block)]
        css = "ts-tight" if sum(wide[column] for column in block) > room else ""
        views.append(_sheet(table, near if together else own, [*kept, *block], marks, css))
    return tag("div", tag("p", "; ".join(said), css="ts-aside", dir="auto"), *views)


def _image(data: bytes, words: str, css: str) -> Markup:
    return Markup('<img class="{}" src="{}" alt="{}">').format(css, png_address(data), words)


def _mark(document: Document, excerpt: Excerpt, draw: Callable[[int], pictures.Picture]) -> Markup:
    """A figure as it was read, with its own piece of the picture if that was by OCR."""
    at, mark = excerpt.locator, tag("mark", excerpt.printed)
    if not (at.page and at.box and at.page - 1 in document.recognised):
        return mark
    picture = draw(at.page - 1)
    left, top, right, bottom = picture.frame(at.box)
    # The margin shows a digit or a sign that OCR may have left out.
    margin = min(right - left, bottom - top)
    piece = picture.image.crop(
        (left - margin, top - margin / 5, right + margin, bottom + margin / 5)
    )
    piece.save(saved := io.BytesIO(), "PNG")
    return mark + _image(saved.getvalue(), f"The picture read as {excerpt.printed}", "ts-scanned")


def marked_view(
    document: Document, chosen: Iterable[Excerpt], beside: Iterable[TableFigure] = ()
) -> Markup:
    """The chosen figures marked in their tables or sentences, and the rows of some others."""
    tables: dict[tuple[int, Table], dict[tuple[Row, int], Markup]] = {}
    others: dict[Table, list[Row]] = {}
    sentences, draw = [], lru_cache(maxsize=2)(document.picture)
    for excerpt in {(one.locator, one.printed): one for one in chosen}.values():
        if figure := figure_at(document, excerpt.locator):
            marks = tables.setdefault((figure.part, figure.table), {})
            marks[figure.row, figure.column] = _mark(document, excerpt, draw)
        else:
            before, _, after = excerpt.text.partition(excerpt.printed)
            sentence = tag("blockquote", before, _mark(document, excerpt, draw), after, dir="auto")
            sentences.append(tag("p", excerpt.locator, css="ts-aside") + sentence)
    for figure in beside:
        marks = tables.setdefault((figure.part, figure.table), {})
        if all(one is not figure.row for one, _ in marks):
            others.setdefault(figure.table, []).append(figure.row)
    views = []
    for (part, table), marks in sorted(tables.items(), key=lambda item: item[0][0]):
        caption = tidy(" ".join(table.caption))
        views.append(tag("p", tag("b", document.parts[part]), " ", caption, css="ts-caption"))
        if marks:
            views.append(table_view(table, [one for one, _ in marks], marks))
        if table in others:
            views += [aside("Rows that are not chosen:")] if marks else []
            views.append(table_view(table, others[table], {}))
        views.append(tag("p", " ".join(table.notes), css="ts-aside", dir="auto"))
    return tag("div", *views, *sentences)


def page_view(document: Document, page: int, locators: Iterable[Locator]) -> Markup:
    """A page with the figures boxed. A click shows it at full size."""
    boxes = [at.box for at in locators if at.page == page and at.box]
    picture = document.picture(page - 1, pictures.SHOWN)
    image = _image(pictures.marked(picture, boxes), f"Page {page}", "ts-page")
    return tag("label", Markup('<input type="checkbox" hidden>'), image, title="Click to enlarge")


def sheet_view(document: Document, part: int, first: int, locators: Iterable[Locator]) -> Markup:
    """Rows of a sheet as they are stored, from the row `first`, which is counted from 1."""
    grid = document.grid(part)
    assert grid
    rows = range(first - 1, min(first - 1 + SHEET_ROWS, len(grid.rows)))
    positions = (document.position_of(at) for at in locators if not at.line)
    marked = {(r, c) for sheet, r, c in positions if sheet == part}
    columns = range(max(len(grid.rows[r]) for r in rows))
    extent = aside(f"Rows {first:,} to {rows.stop:,} of {len(grid.rows):,}.")
    return extent + excerpts.cells(grid, rows, columns, marked)


class SourcePane:
    """The pane that shows a document beside a decision, and scrolls by itself."""

    def __init__(self, status: Status) -> None:
        self._title, self._marked, self._printed = w.HTML(), w.HTML(), w.HTML()
        self._whole = field(w.Checkbox, "", indent=False)
        self._at = field(w.BoundedIntText, "Page", "150px", min=1)
        self.remarks = w.HTML()
        """What bears on the marked figures. It is shown under them."""
        self._bar = row(self._title, self._whole, self._at)
        self.view = w.VBox().add_class("ts-source")
        status.watch([self._whole, self._at], "Reading the source", self._turn)
        self.clear()

    def clear(self) -> None:
        """Show nothing."""
        self._title.value = self._marked.value = self._printed.value = self.remarks.value = ""
        # A new pane, since the old one may have been scrolled past where the next marks are.
        pane = w.VBox([self._marked, self.remarks, self._printed]).add_class("ts-pane")
        self.view.children = [self._bar, pane]
        reveal(self._whole, False)
        reveal(self._at, False)

    def show(
        self, document: Document, chosen: Sequence[Excerpt], beside: Sequence[TableFigure] = ()
    ) -> None:
        """Mark the chosen figures, and show the rows of the figures `beside` them too."""
        self.clear()
        self._document, self._locators = document, [one.locator for one in chosen]
        self._title.value = tag("b", document.name, title=f"sha256 {document.sha256}")
        self._marked.value = marked_view(document, chosen, beside)
        figures = (figure_at(document, at) for at in self._locators)
        first = next(filter(None, figures), None) or next(iter(beside), None)
        self._part = first.part if first else 0
        self._whole.description = "Only the page" if document.paged else "The whole sheet"
        if document.paged:
            self._at.description, self._at.max = "Page", len(document.parts)
            self._at.value = self._locators[0].page if chosen else self._part + 1
            reveal(self._whole, True)
        elif first and (grid := document.grid(first.part)):
            self._at.description, self._at.max = "From row", len(grid.rows)
            self._at.value = max(first.row.number + 1 - FEW_ROWS, 1)
            reveal(self._whole, True)
        self._whole.value = False
        self._turn()

    def show_table(self, table: NumberedTable) -> None:
        """Show the first rows of a table, with nothing marked."""
        part, piece = table.pieces[0]
        firsts = [
            TableFigure(part, piece, one, piece.columns[0]) for one in piece.rows[:SHEET_ROWS]
        ]
        self.show(table.document, (), firsts)

    def _turn(self) -> None:
        """Show the page or the rows that the controls ask for."""
        document, whole = self._document, self._whole.value
        reveal(self._at, whole)
        reveal(self._marked, not whole)
        reveal(self.remarks, not whole)
        self._printed.value = ""
        if document.paged:
            self._printed.value = page_view(document, self._at.value, self._locators)
        elif whole:
            self._printed.value = sheet_view(document, self._part, self._at.value, self._locators)
