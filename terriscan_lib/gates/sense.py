"""The sense check: an order must mean what the registry means, and its premise must be true."""

from collections.abc import Iterator, Mapping

from terriscan_lib.model import units
from terriscan_lib.model.indicators import ANY_UNIT, Definition
from terriscan_lib.model.orders import Order, PremiseResult, Product, pairs
from terriscan_lib.model.source_kinds import WATER_EVIDENCE
from terriscan_lib.store import drafts
from terriscan_lib.store.matrix import Matrix


def definition_faults(entry: Definition) -> Iterator[str]:
    """Each way in which a definition contradicts itself, such as a formula in the wrong unit."""
    raw_units = {name: spec.unit for name, spec in entry.raw.items()}
    if problem := units.mismatch(entry.formula, raw_units, entry.unit) or units.fault_of(entry):
        yield f"{entry.code}: {problem}"
    over_land = any((spec.measure or "").startswith("land.") for spec in entry.specs.values())
    lacking = [role for role in WATER_EVIDENCE if role not in (*entry.needs, *entry.uses)]
    if over_land and lacking:
        yield f"{entry.code}: add {', '.join(lacking)} under uses, so that a city has one land area"


def notebook_faults(entry: Definition, produces: Mapping[str, str]) -> Iterator[str]:
    """Each way in which a notebook's `PRODUCES` disagrees with the indicator's definition."""
    path = drafts.method_path(entry.method)
    if (name := entry.produced_as) not in produces:
        yield f"{entry.code}: {path} does not list {name} in PRODUCES"
    elif produces[name] != (ANY_UNIT if entry.layer else entry.unit):
        yield (
            f"{entry.code}: {path} produces {name} in '{produces[name]}', "
            f"and the registry defines it in '{entry.unit}'"
        )


def sense_check(order: Order, matrix: Matrix) -> list[str]:
    """Each way in which the order, the registry and the notebook disagree."""
    faults = []
    ordered = {code for _, code in pairs(order.cells) if code in matrix.indicators}
    for code in sorted(ordered):
        entry, stated = matrix.indicators[code], order.produces.get(code)
        if stated is None:
            faults.append(f"{code}: the order does not say what it produces")
            continue
        faults += [
            f"{code}: the order says {field} {getattr(stated, field)!r}, the registry {defined!r}"
            for field, defined in Product.of(entry)
            if getattr(stated, field) != defined
        ]
        faults += definition_faults(entry)
        if order.action == "measure":
            method = matrix.ledger.methods.notebooks.get(entry.method)
            if method is None or entry.method != order.subject.get("method"):
                faults.append(f"{code}: its method is {entry.method}, which the order does not run")
            else:
                faults += notebook_faults(entry, method.produces)
    return faults


def premise(order: Order, matrix: Matrix) -> tuple[PremiseResult, list[str]]:
    """Test an order's premise against the ledger, and return the result with its reasons.

    A premise that no code can test is unresolved, never confirmed.
    """
    cells = pairs(order.cells)
    if unknown := [
        f"{city}/{code} is not in the matrix"
        for city, code in cells
        if city not in matrix.cities or code not in matrix.indicators
    ]:
        return "contradicted", unknown
    if order.premise is None:
        return "not applicable", []
    if not (order.premise.states and cells):
        return "unresolved", [f"No code can test the premise: {order.premise.text}"]
    against = [
        f"{city}/{code} is {standing}, not {' or '.join(order.premise.states)}"
        for city, code in cells
        if (standing := matrix.standing(city, code)) not in order.premise.states
    ]
    return ("contradicted", against) if against else ("confirmed", [])
