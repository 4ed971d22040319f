"""V13 and V15: each version of a cell follows from the one before, and from the inputs in force."""

from collections.abc import Iterator

from terriscan_lib.gates.scope import Scope, Step, accepted_steps, cells, rule
from terriscan_lib.model.briefs import pairs
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

# How a try can end in each kind of lot. Those of methods and hunts are in their result records.
_ENDINGS = {
    **dict.fromkeys(("withdraw", "retract", "requalify"), ("withdrawn",)),
    "fetch": ("unfetched",),
    "import_leads": ("lead",),
    "cite": ("proxy",),
    "complete": ("not_found", "out_of_bounds", "out_of_band", "proxy"),
}


def _history_faults(step: Step, old: Cell | None, new: Cell) -> Iterator[str]:
    tries, earlier = (old.tries, old.earlier) if old else ((), ())
    if new.tries[: len(tries)] != tries or new.earlier[: len(earlier)] != earlier:
        yield "loses a part of its history"
        return
    replaced = [old.core()] if old and old.state is not State.NFE else []
    due = [one.digest() for one in replaced if new.state is State.NFE or one != new.core()]
    if [one.cell for one in new.earlier[len(earlier) :]] != due:
        yield "does not keep exactly what it held before"
    for attempt in new.tries[len(tries) :]:
        endings = _ENDINGS.get(step.order.action, (attempt.outcome,))
        if attempt.lot != step.order.id or attempt.outcome not in endings:
            yield f"has a try of lot {attempt.lot}, {attempt.outcome}, that this lot cannot give"


@rule("V15", accepted_steps)
def cells_succeed_their_past(scope: Scope, step: Step) -> Iterator[str]:
    changed = set()
    for key, old, new in step.cells():
        name = "/".join(key)
        changed.add(key)
        states = tuple(one.state if one else State.A_FAIRE for one in (old, new))
        move = step.record.moves.get(name)
        if move is None or (move.before, move.after) != states:
            yield f"it does not record that {name} goes from {states[0]} to {states[1]}"
        if new:
            yield from (f"{name} {fault}" for fault in _history_faults(step, old, new))
        elif step.order.action != "thaw":
            yield f"it erases {name}"
    for key in pairs(step.order.cells) if step.order.action != "hunt" else ():
        if key not in changed:
            yield f"{'/'.join(key)} was ordered, and the lot leaves it as it was"


@rule("V15", cells)
def earlier_values_are_the_pinned_ones(scope: Scope, cell: Cell) -> Iterator[str]:
    for old in cell.earlier:
        if layout.pinned(old.cell) in scope.ledger.withheld:
            continue
        held = scope.ledger.pinned(Cell, old.cell)
        if (held.key, held.lot, held.state, held.value) != (
            cell.key,
            old.lot,
            old.state,
            old.value,
        ):
            yield f"its earlier value of lot {old.lot} is not what the cell then held"


def _differences(matrix: Matrix, cell: Cell) -> list[str]:
    if cell.city not in matrix.cities or cell.indicator not in matrix.indicators:
        return ["city or indicator"]
    basis, country = matrix.basis(cell.city, cell.indicator), matrix.cities[cell.city].country
    # A cell that was made without a neighbouring country's file is stale, and no forgery.
    kept = [
        key
        for key in basis.sources
        if key in cell.basis.sources or matrix.ledger.sources.by_key[key].country in (None, country)
    ]
    return cell.basis.differences(basis.replace(sources=tuple(kept)))


@rule("V13", cells)
def inputs_were_in_force(scope: Scope, cell: Cell) -> Iterator[str]:
    """Or any forged input would pass for one that has merely gone stale."""
    diff = scope.diffs.get(cell.lot)
    if diff and cell.state is not State.NFE and _differences(scope.matrix, cell):
        in_force = scope.ledger.record(cell.lot).revisions
        then = scope.once(("matrix", cell.lot), lambda: Matrix(Ledger(diff.after), in_force))
        for name in _differences(then, cell):
            if name != "sources" or layout.SOURCES not in diff.paths:
                yield f"its basis differs in its {name} from what was in force in lot {cell.lot}"
