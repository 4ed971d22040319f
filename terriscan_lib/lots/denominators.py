"""A cited figure follows its denominator: it completes, changes or waits again as that does."""

from collections.abc import Iterator

from terriscan_lib.lots import acceptance, planner
from terriscan_lib.lots.candidate import Candidate, engrave
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Targets
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


def _behind(matrix: Matrix, city: str | None) -> Iterator[Cell]:
    followers = {code for code, entry in matrix.indicators.items() if entry.reads_cells}
    for key in matrix.ledger.stored(city):
        cell = matrix.cell(*key) if key[0] in matrix.cities and key[1] in followers else None
        if cell and cell.citations and cell.state is not State.NFE:
            moved = cell.basis.differences(matrix.basis(*key)) == ["cells"]
            if moved and planner.is_due(matrix, *key, retry=False):
                yield cell


def complete(writer: Writer, city: str | None = None) -> list[LotRecord]:
    """Work out again each cited cell whose other cells have moved. Call it within a turn."""
    records: list[LotRecord] = []
    tried: set[str] = set()
    while True:
        matrix = Matrix(writer.ledger)
        behind = (
            (c, f"complete:{c.key}:{matrix.basis(c.city, c.indicator).digest()}")
            for c in _behind(matrix, city)
        )
        due = (
            one
            for one in behind
            if one[1] not in tried and not planner.blocker(matrix.ledger, one[1])
        )
        if (found := next(due, None)) is None:
            return records
        cell, key = found
        tried.add(key)
        name = matrix.indicators[cell.indicator].name
        cells: Targets = {cell.city: (cell.indicator,)}
        fields = planner.order_fields(matrix, "complete", f"Complete {name} of {cell.city}", cells)
        fields |= {
            "decision": next(iter(cell.citations.values())).decision,
            "subject": {"cell": cell.key},
        }
        serial = writer.next_serial()
        candidate = Candidate(
            matrix.ledger, planner.Work(fields, key).order(serial, serial, 1), key
        )
        quoted = {quote.source for raw in cell.citations.values() for quote in raw.quotes}
        sources = [source for source in cell.sources if source.key in quoted]
        engrave(candidate, cell.city, cell.indicator, cell.citations, sources)
        records.append(acceptance.settle(writer, candidate))
