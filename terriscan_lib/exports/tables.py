"""The matrix as a long table, with the part that each cell may play in a score."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Cell, Citation, Measurement, Raw, State
from terriscan_lib.model.indicators import Definition, Registry
from terriscan_lib.store.matrix import Matrix

LOCAL = "local"
ROLES = {
    LOCAL: "It may enter a local score.",
    "missing": "It has no value, and none is imputed.",
    "absence": "It is proven unpublished, which describes publication and never scores.",
    "stale": "An input has changed since it was made.",
    "national_context": "It describes the country, not the city.",
    "not_comparable": "The indicator does not mean the same thing in every city.",
    "below_floor": "It misses a completeness floor.",
    "floor_unchecked": "The study lacks what is needed to test its floor.",
}


def floors_of(registry: Registry) -> frozenset[str]:
    """The codes of the registry's floors, which are the checks that have only one limit."""
    checks = (check for entry in registry.indicators.values() for check in entry.checks)
    return frozenset(check.code for check in checks if None in check.range)


def role(entry: Definition, cell: Cell | None, floors: frozenset[str], *, stale: bool) -> str:
    """The first reason that keeps a cell out of local scores, or else "local"."""
    if cell is None or not (cell.state.has_value or cell.state is State.PUBLIC_NOT_FOUND):
        return "missing"
    # A cell inherits the limitations of the cells it uses, and so their missed floors.
    limits = {limit.code for limit in cell.limitations}
    reasons = {
        "stale": stale,
        "absence": cell.state is State.PUBLIC_NOT_FOUND,
        "national_context": any(raw.tier == "national" for raw in cell.raw.values()),
        "not_comparable": not entry.comparable,
        "below_floor": bool(limits & floors),
        "floor_unchecked": "unchecked" in limits,
    }
    return next((name for name, holds in reasons.items() if holds), LOCAL)


COLUMNS = (
    "city",
    "indicator",
    "state",
    "value",
    "unit",
    "name",
    "label",
    "city_name",
    "country",
    "period",
    "product",
    "tier",
    "perimeter",
    "stale",
    "comparable",
    "limitations",
    "sources",
    "lot",
    "charter",
    "role",
    "mixed",
)
_UNIT = "statistical unit"


def _inert(value: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def to_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """A header and rows as UTF-8 CSV, in which no text can be taken for a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode()


def _perimeter_kinds(cell: Cell, raws: Iterable[Raw]) -> list[str]:
    kinds = []
    for raw in raws:
        if raw.tier == "national":
            kinds.append("country")
        elif raw.units or isinstance(raw, Citation):
            kinds.append(_UNIT)
        elif cell.envelope:
            kinds.append(f"{cell.envelope.status} {cell.envelope.kind} envelope")
        elif isinstance(raw, Measurement):
            kinds.append("reference point")
    if cell.raw and not kinds:
        return [f"{cell.tier} tier"]  # made of other cells only, so nothing more is known
    return sorted(set(kinds))


def perimeter(cell: Cell, raws: Iterable[Raw] | None = None) -> str:
    """The area that a cell covers, or that these of its raw values do, in words."""
    raws = list(cell.raw.values() if raws is None else raws)
    units = "; ".join(sorted({" + ".join(raw.units) for raw in raws if raw.units}))
    kinds = _perimeter_kinds(cell, raws)
    return "; ".join(f"{kind}: {units}" if kind == _UNIT and units else kind for kind in kinds)


def facts(cell: Cell) -> dict[str, Any]:
    """The columns that go with a value wherever it is exported: its unit, period and so on."""
    return {
        "value": cell.value,
        "unit": cell.unit,
        "period": cell.period,
        "product": cell.product,
        "tier": cell.tier,
        "perimeter": perimeter(cell),
        "limitations": " ".join(limit.text for limit in cell.limitations),
        "sources": " ".join(source.sha256 for source in cell.sources),
    }


def mixtures(matrix: Matrix) -> dict[str, str]:
    """For each indicator, what differs between its cities' values, such as "periods, products"."""
    seen: dict[str, set[tuple[str, ...]]] = {code: set() for code in matrix.indicators}
    for _, entry, cell in matrix.walk():
        if cell and cell.state.has_value:
            kinds = "; ".join(_perimeter_kinds(cell, cell.raw.values()))
            seen[entry.code].add((cell.period, cell.product, cell.tier, kinds))
    aspects = ("periods", "products", "tiers", "perimeters")
    return {
        code: ", ".join(
            aspect for n, aspect in enumerate(aspects) if len({mix[n] for mix in mixes}) > 1
        )
        for code, mixes in seen.items()
    }


def rows(matrix: Matrix) -> Iterator[dict[str, Any]]:
    """The long table: a row of COLUMNS for every cell. An open cell's value is None, never 0."""
    mixed, floors = mixtures(matrix), floors_of(matrix.ledger.registry)
    for city, entry, cell in matrix.walk():
        stale = bool(matrix.stale(cell))
        row = dict.fromkeys(COLUMNS) | {
            "city": city.code,
            "indicator": entry.code,
            "state": State.A_FAIRE.value,
            "unit": entry.unit,
            "name": entry.name,
            "label": entry.label,
            "city_name": city.name,
            "country": city.country,
            "stale": stale,
            "comparable": entry.comparable,
            "charter": matrix.ledger.charter.version,
            "role": role(entry, cell, floors, stale=stale),
            "mixed": mixed[entry.code] or None,
        }
        if cell:
            row |= {"state": cell.state.value, "lot": cell.lot}
        if cell and cell.state.has_value:
            row |= facts(cell)
        elif cell and cell.state is State.PUBLIC_NOT_FOUND:
            row |= {"period": cell.period, "tier": cell.tier}
        yield row


def zonal_table(result: MethodResult) -> bytes:
    """A lot's table.csv: each measurement that the lot's proposals use."""
    used = {(m.row, m.column): m.value for p in result.proposals for m in p.values.values()}
    rows = (
        (result.calls[row].city, row, result.calls[row].primitive, column, value)
        for (row, column), value in used.items()
    )
    return to_csv(("city", "row", "primitive", "column", "value"), rows)


def city_table(cells: Iterable[Cell]) -> bytes:
    """The table that the ledger keeps beside a city's cells, so that a lot's diff reads at once."""
    lines = ((c.city, c.indicator, c.state, c.value, c.unit, c.period, c.lot) for c in cells)
    return to_csv(("city", "indicator", "state", "value", "unit", "period", "lot"), lines)
