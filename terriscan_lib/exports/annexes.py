"""The tables that can be exported: the matrix, and what goes beside it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from terriscan_lib.exports import design, roles, tables
from terriscan_lib.model.cells import Cell, CellValue, Citation, Measurement, Raw
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.sources import Source
from terriscan_lib.store.matrix import Matrix

Row = dict[str, Any]
_CARRIED = ("unit", "period", "product", "tier", "perimeter")


class Table(NamedTuple):
    columns: Sequence[str]
    rows: list[Row]


def _matrix(matrix: Matrix) -> Table:
    return Table(tables.COLUMNS, list(tables.rows(matrix)))


def _scoring(matrix: Matrix) -> Table:
    """`score_value` is empty wherever a cell may not score, so a mean over it cannot go wrong."""
    columns = ("city", "indicator", "name", "role", "scores", "score_value", *_CARRIED)
    rows = [
        row | {"scores": scores, "score_value": row["value"] if scores else None}
        for row in tables.rows(matrix)
        for scores in [row["role"] == roles.LOCAL]
    ]
    return Table((*columns, "mixed", "state", "limitations", "lot", "charter"), rows)


def _origin(cell: Cell, raw: Raw) -> tuple[list[Source], list[int]]:
    """The sources and years of one raw value."""
    read = {quote.source for quote in raw.quotes} if isinstance(raw, Citation) else set()
    epoch = None
    if isinstance(raw, Measurement):
        # A change reads two epochs, and a column named after one of them is of that one alone.
        call = cell.calls[raw.row]
        epoch = call.windows.get(raw.column)
        read = {window.source for window in epoch or call.all_windows}
    sources = [source for source in cell.sources if source.key in read]
    years = {source.year for source in sources if epoch and source.year} or {*raw.years}
    return sources, sorted(years)


def _raw_row(cell: Cell, entry: Definition, name: str, raw: Raw) -> Row:
    sources, years = _origin(cell, raw)
    return {
        "quantity": name,
        "about": entry.specs[name].about,
        "value": raw.value,
        "unit": entry.specs[name].unit,
        "period": "–".join(str(year) for year in sorted({*years[:1], *years[-1:]})),
        "product": "; ".join(sorted({one.product or one.producer for one in sources})),
        "tier": raw.tier,
        "perimeter": tables.perimeter(cell, [raw]),
        "limitations": " ".join(limit.text for limit in raw.limitations),
        "sources": " ".join(one.sha256 for one in sources),
    }


def _raws(matrix: Matrix, cell: Cell) -> Iterator[tuple[str, Row]]:
    """The cell's own raw values. Those that are other cells have rows of their own."""
    entry = matrix.ledger.pinned(Definition, cell.basis.definition)
    for kind, values in {"raw": cell.raw, "context": cell.context}.items():
        for name, raw in values.items():
            if not isinstance(raw, CellValue):
                yield kind, _raw_row(cell, entry, name, raw)


def _epochs(matrix: Matrix) -> Table:
    """Every value that a cell holds or once held, each with the dated measurements behind it."""
    rows = []
    for city, entry, cell in matrix.walk():
        if cell is None:
            continue
        versions = [(matrix.ledger.pinned(Cell, old.cell), old.reason) for old in cell.earlier]
        for version, reason in [*versions, (cell, None)]:
            standing = "earlier" if reason else "stale" if matrix.stale(cell) else "current"
            shared = {"city": city.code, "indicator": entry.code, "name": entry.name}
            shared |= {"standing": standing, "lot": version.lot, "replaced_because": reason or ""}
            if version.state.has_value:
                own = {"kind": "value", "quantity": entry.name, "about": entry.label}
                rows.append(shared | own | tables.facts(version))
            dated = ((kind, row) for kind, row in _raws(matrix, version) if row["period"])
            rows += [shared | {"kind": kind} | row for kind, row in dated]
    first = ("city", "indicator", "name", "standing", "kind", "quantity", "about", "value")
    return Table((*first, *_CARRIED, "limitations", "sources", "lot", "replaced_because"), rows)


def _context(matrix: Matrix) -> Table:
    """Figures for a wider area than the city: proxies, and indicators that are national."""
    rows = []
    for city, entry, cell in matrix.walk():
        if cell is None:
            continue
        shared: Row = {"city": city.code, "indicator": entry.code, "name": entry.name}
        shared |= {"stale": bool(matrix.stale(cell)), "lot": cell.lot}
        if cell.state.has_value and "national" in cell.tier:
            own = {"kind": "national_indicator", "quantity": entry.name, "about": entry.label}
            rows.append(shared | own | tables.facts(cell))
        rows += [
            shared | {"kind": "proxy"} | row
            for kind, row in (_raws(matrix, cell) if cell.context else ())
            if kind == "context" and row["tier"] not in (*entry.tiers, "city")
        ]
    first = ("city", "indicator", "name", "kind", "quantity", "about", "value")
    return Table((*first, *_CARRIED, "stale", "limitations", "sources", "lot"), rows)


def used_sources(matrix: Matrix, codes: Sequence[str] = ()) -> list[Source]:
    """The sources that cells rest on, and not those that were only added."""
    cells = (cell for _, entry, cell in matrix.walk() if not codes or entry.code in codes)
    found = {source.key: source for cell in cells if cell for source in cell.sources}
    return sorted(found.values(), key=lambda one: (one.producer, one.product, one.year or 0))


def _sources(matrix: Matrix, codes: Sequence[str]) -> Table:
    columns = ("producer", "product", "year", "role", "file", "licence", "url", "retrieved")
    rows = [dict(one) | {"notice": one.notice} for one in used_sources(matrix, codes)]
    return Table((*columns, "sha256", "notice"), rows)


_BUILDERS: dict[str, Callable[[Matrix], Table]] = {
    "matrix": _matrix,
    "scoring": _scoring,
    "context": _context,
    "epochs": _epochs,
    "registry": lambda matrix: Table(*design.registry_table(matrix.ledger.registry)),
    "panel": lambda matrix: Table(*design.panel_table(matrix.ledger.panel)),
}
NAMES = (*_BUILDERS, "sources")


def table(matrix: Matrix, name: str, codes: Sequence[str] = ()) -> Table:
    """One of NAMES, for these indicators or for all."""
    if name not in NAMES:
        raise BadInput(f"There is no table called {name}; --table takes {', '.join(NAMES)}")
    if name == "sources":
        return _sources(matrix, codes)
    columns, rows = _BUILDERS[name](matrix)
    if codes and name != "panel":
        rows = [row for row in rows if row["code" if name == "registry" else "indicator"] in codes]
    return Table(columns, rows)
