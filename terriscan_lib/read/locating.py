"""From a stored locator back to its figure and table, as today's reader finds them."""

from bisect import bisect_left

from terriscan_lib.model.quotes import Locator
from terriscan_lib.read import numbered_tables
from terriscan_lib.read.documents import BadLocator, Document
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.table_labels import Table


def row_position(table: Table, number: int) -> int:
    """Where the row with this number is, or would be, among the table's rows."""
    return bisect_left(table.rows, number, key=lambda one: one.number)


def _boxed(document: Document, part: int) -> dict[object, TableFigure]:
    """The figures of a page's tables, by their boxes."""
    known: dict[int, dict[object, TableFigure]] = document.searches.setdefault("boxed", {})
    if part not in known:
        figures = (f for f in document.content(part).figures() if isinstance(f, TableFigure))
        known[part] = {tuple(f.address["box"]): f for f in figures if f.address}
    return known[part]


def figure_at(document: Document, locator: Locator) -> TableFigure | None:
    """The figure of a table that a locator points at, or None if it is in no table."""
    if locator.page:
        return _boxed(document, locator.page - 1).get(locator.box)
    try:
        part, number, column = document.position_of(locator)
    except BadLocator:
        return None
    for table in document.content(part).tables:
        at = row_position(table, number)
        if at < len(table.rows) and table.rows[at].number == number and column in table.columns:
            return TableFigure(part, table, table.rows[at], column)
    return None


def table_number_at(document: Document, locator: Locator) -> int | None:
    """The number of the table that has this figure, or None.

    A stored number cannot be relied on, since a later reader may count the tables otherwise.
    """
    figure = figure_at(document, locator)
    pieces = (
        (one.number, piece) for one in numbered_tables.tables(document) for _, piece in one.pieces
    )
    return next((number for number, piece in pieces if figure and piece is figure.table), None)
