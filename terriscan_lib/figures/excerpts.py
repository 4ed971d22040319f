"""A cited figure shown among the cells around it, or in its picture, for a person to check."""

from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from markupsafe import Markup, escape

from terriscan_lib.model.quotes import Excerpt, Locator
from terriscan_lib.model.records import sha256
from terriscan_lib.read.documents import BadLocator, Document, render_rows
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.sheets import Grid, column_letters

HEAD_ROWS, LABEL_COLUMNS = 5, 2
NEAR_ROWS, NEAR_COLUMNS = 3, 3
_TABLE = Markup(
    '<div style="overflow-x:auto"><table class="ts-table ts-sheet">'
    "<thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>"
)


def _near(count: int, first: int, at: int, reach: int) -> list[int | None]:
    """Return the first few positions and those around `at`, with None where some are skipped."""
    kept = [n for n in range(count) if n < first or abs(n - at) <= reach]
    return [shown for n in kept for shown in ([n] if n == 0 or n - 1 in kept else [None, n])]


def in_its_table(document: Document, locator: Locator) -> Markup | None:
    """Return an HTML table with the cell at `locator` marked, or None if no cell is there.

    It holds the sheet's first rows and columns, which have the labels, and the cell's neighbours.
    """
    if document.paged:
        return None
    try:
        part, row, column = document.position_of(locator)
    except BadLocator:
        return None
    if not (grid := document.grid(part)) or row >= len(grid.rows):
        return None
    rows = _near(len(grid.rows), HEAD_ROWS, row, NEAR_ROWS)
    width = max(len(grid.rows[n]) for n in rows if n is not None)
    return cells(grid, rows, _near(width, LABEL_COLUMNS, column, NEAR_COLUMNS), {(row, column)})


def cells(
    grid: Grid,
    rows: Sequence[int | None],
    columns: Sequence[int | None],
    marked: Container[tuple[int, int]],
) -> Markup:
    """Return these rows and columns of a sheet as an HTML table. None stands for skipped ones."""

    def text(r: int | None, c: int | None) -> Markup:
        if r is None or c is None:
            return Markup("…")
        held = escape(printed(grid.rows[r][c]) if c < len(grid.rows[r]) else "")
        return Markup("<mark>{}</mark>").format(held) if (r, c) in marked else held

    def line(r: int | None) -> Markup:
        texts = ["" if r is None else r + 1, *(text(r, c) for c in columns)]
        boxes = map(Markup('<td dir="auto">{}</td>').format, texts)
        return Markup("<tr>{}</tr>").format(Markup().join(boxes))

    letters = ["", *("…" if c is None else column_letters(c) for c in columns)]
    header = Markup().join(map(Markup("<th>{}</th>").format, letters))
    return _TABLE.format(header, Markup().join(map(line, rows)))


def picture_lines(document: Document, excerpts: Iterable[Excerpt], folder: Path) -> list[str]:
    """Save a picture of each page's figures that were read by OCR, and return lines that name them.

    The pictures go under `folder`, which is a cache. With no such figure there is no line.
    """
    pages: dict[int, list[Locator]] = {}
    for at in (excerpt.locator for excerpt in excerpts):
        if at.page and at.page - 1 in document.recognised:
            pages.setdefault(at.page, []).append(at)
    lines = []
    for page, locators in sorted(pages.items()):
        picture = render_rows(document, locators)
        path = folder / "pictures" / f"page-{page}-{sha256(picture)[:8]}.png"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(picture)
            lines.append(f"Compare what OCR read on page {page} with its picture: {path}")
        except OSError:
            lines.append(f"Compare what OCR read with page {page} of {document.name}.")
    return lines
