"""A proposed figure where it is printed, and the record of a lot that waits."""

from markupsafe import Markup

from terriscan_lib.model.citations import Excerpt
from terriscan_lib.read import grids
from terriscan_lib.read.documents import Document, render_page
from terriscan_lib.read.number_formats import printed
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.widgets.markup import aside, facts, notice, png_address, table, tag

HEAD_ROWS = 5
NEAR_ROWS = 3
NEAR_COLUMNS = 3


def _position(document: Document, excerpt: Excerpt) -> tuple[grids.Grid, int, int] | None:
    """The grid, row and column at which the reader finds this locator."""
    locator = excerpt.locator
    for part in range(len(document.parts)):
        grid = document.grid(part)
        if grid is None or locator.sheet not in (None, grid.name):
            continue
        if locator.cell:
            letters = locator.cell.rstrip("0123456789")
            return grid, int(locator.cell[len(letters) :]) - 1, grids.column_number(letters)
        locate, wanted = document._locator(grid, document.content(part).tables), locator.plain()
        for row in [locator.row - 1] if locator.row else range(len(grid.addresses)):
            for column in range(len(grid.rows[row])):
                if locate(row, column) == wanted:
                    return grid, row, column
    return None


def _near(count: int, first: int, at: int, reach: int) -> list[int | None]:
    """The first few and those around `at`, with None where some are skipped."""
    kept = [n for n in range(count) if n < first or abs(n - at) <= reach]
    return [one for n in kept for one in ([n] if n == 0 or n - 1 in kept else [None, n])]


def _sheet(grid: grids.Grid, row: int, column: int) -> Markup:
    rows = _near(len(grid.rows), HEAD_ROWS, row, NEAR_ROWS)
    width = max(len(grid.rows[n]) for n in rows if n is not None)
    columns = _near(width, 2, column, NEAR_COLUMNS)

    def text(r: int | None, c: int | None) -> str:
        if r is None or c is None:
            return "…"
        held = printed(grid.rows[r][c]) if c < len(grid.rows[r]) else ""
        return tag("mark", held) if (r, c) == (row, column) else held

    header = ["", *("…" if c is None else grids.column_letters(c) for c in columns)]
    lines = [["" if r is None else r + 1, *(text(r, c) for c in columns)] for r in rows]
    return tag("div", table(header, lines, "ts-sheet"), style="overflow-x:auto")


def _page(document: Document, excerpt: Excerpt) -> Markup:
    data = render_page(document, excerpt.locator)
    words = f"Page {excerpt.locator.page}, with {excerpt.printed} boxed"
    return Markup('<img class="ts-page" src="{}" alt="{}">').format(png_address(data), words)


def source_view(document: Document, excerpt: Excerpt) -> Markup:
    if document.paged:
        return _page(document, excerpt)
    if found := _position(document, excerpt):
        return _sheet(*found)
    before, printed, after = excerpt.text.partition(excerpt.printed)
    return tag("blockquote", before, tag("mark", printed), after, dir="auto")


def lot_view(ledger: Ledger, lot: str) -> Markup:
    """Premise, warnings, reservations and failed checks, none of them folded away."""
    record = ledger.record(lot)
    doubtful = record.premise in ("contradicted", "unresolved")
    reservations = [text for review in record.reviews for text in review.reservations]
    findings = [line for verdict in record.verdicts for line in verdict.lines]
    reviews = [f"{one.verdict}, by {one.reviewer}" for one in record.reviews]
    return tag(
        "div",
        tag("h4", f"Lot {lot} ({record.outcome}): {record.summary}"),
        notice(f"The premise is {record.premise}.", "warning") if doubtful else "",
        *(notice(f"Warning: {text}", "warning") for text in record.warnings),
        *(notice(f"Reservation: {text}", "warning") for text in reservations),
        *(notice(text, "error") for text in findings),
        facts([("Premise", [record.premise]), ("Review", reviews)]),
        aside(f"Its files are in `{layout.lot(lot, '')}`."),
    )
