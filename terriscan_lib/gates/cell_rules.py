"""Rules on cells: each value against its definition, its inputs and its earlier versions."""

from collections.abc import Iterator

from terriscan_lib.gates import engraving
from terriscan_lib.gates.recalculation import difference
from terriscan_lib.gates.scope import Scope, Step, accepted_steps, cells, rule, values
from terriscan_lib.measure.primitives import source_limitations
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Cell, CellValue, Measurement, Raw, State
from terriscan_lib.model.cities import Place
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.indicators import Definition, RawSpec, within
from terriscan_lib.model.journal import UNDO, Sentinel
from terriscan_lib.model.orders import pairs
from terriscan_lib.store import layout, renaming
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix


def definition_of(scope: Scope, cell: Cell) -> Definition:
    """The definition that a cell was made under, which for a stale cell is not today's."""
    return scope.ledger.definition(cell)


def _sentinels(scope: Scope) -> Iterator[tuple[str, Sentinel | None]]:
    pinned = scope.ledger.sentinels.axes
    axes = {*pinned, *(cell.indicator.split("-")[0] for _, cell in values(scope))}
    return ((f"{layout.SENTINELS} ({axis})", pinned.get(axis)) for axis in sorted(axes))


@rule("V2", _sentinels)
def sentinel_holds(scope: Scope, sentinel: Sentinel | None) -> Iterator[str]:
    """Each axis has a sentinel cell, which keeps the value that was pinned for its inputs."""
    if sentinel is None:
        yield "the axis has values and no sentinel"
        return
    cell = scope.ledger.cell(*sentinel.cell.split("/", 1))
    if cell is None or cell.value is None or cell.inputs != sentinel.inputs:
        yield f"{sentinel.cell} no longer has the inputs that were pinned"
    elif not formulas.agree(cell.value, sentinel.value):
        yield f"{sentinel.cell} is {cell.value}; the same inputs were pinned at {sentinel.value}"


@rule("V3", values)
def within_bounds(scope: Scope, cell: Cell) -> Iterator[str]:
    """A value is within its physical bounds, and justified exactly if it is outside its band."""
    entry = definition_of(scope, cell)
    assert cell.value is not None
    if not within(cell.value, entry.bounds):
        yield f"{cell.value} is outside the physical bounds {entry.bounds}"
    elif not within(cell.value, entry.band) and cell.justification is None:
        yield f"{cell.value} is outside the plausible band {entry.band}, with no justification"
    elif within(cell.value, entry.band) and cell.justification:
        yield f"{cell.value} is within the plausible band, so no lot gave it a justification"


@rule("V6", cells)
def sources_are_registered(scope: Scope, cell: Cell) -> Iterator[str]:
    """A cell credits exactly the sources that it read, and each is in the register."""
    listed = {source.key for source in cell.sources}
    read = {window.source for call in cell.calls.values() for window in call.all_windows}
    quoted = {quote.source for raw in cell.citations.values() for quote in raw.quotes}
    for key in sorted(quoted - listed):
        yield f"it quotes {key}, which is not among its sources"
    for key in sorted({*listed, *cell.basis.sources} - scope.ledger.sources.by_key.keys()):
        yield f"the source {key} is not in {layout.SOURCES}"
    for key in sorted(read - (listed & {*cell.basis.sources})):
        yield f"it reads {key}, which is not among its sources"
    if cell.raw:
        used = (raw.cell for raw in cell.raw.values() if isinstance(raw, CellValue))
        inherited = {one.key for key in used for one in scope.ledger.pinned(Cell, key).sources}
        for key in sorted(listed - read - quoted - inherited):
            yield f"it credits {key}, which it never read"
    if cell.envelope and cell.envelope not in scope.ledger.envelopes(cell.city):
        yield f"its envelope is not in {layout.envelope_register(cell.city)}"


@rule("V13", values)
def follows_its_definition(scope: Scope, cell: Cell) -> Iterator[str]:
    """A value has its definition's unit, formula, raw values and tiers, and its limitations."""
    entry = definition_of(scope, cell)
    place = scope.ledger.pinned(Place, cell.basis.place)
    if scope.ledger.today(place.code, entry.code) != (cell.city, cell.indicator):
        yield f"it was made for {place.code}/{entry.code}"
    if (cell.unit, cell.formula) != (entry.unit, entry.formula):
        yield f"it gives {cell.formula} in {cell.unit}, not {entry.formula} in {entry.unit}"
    if cell.raw.keys() != entry.raw.keys() or not cell.context.keys() <= entry.context.keys():
        yield f"its raw values are not {', '.join(entry.raw)}"
        return
    if (cell.envelope and cell.envelope.digest()) != cell.basis.envelope:
        yield "its envelope is not the one that was in force"
    both = {**cell.raw, **cell.context}
    if cell.basis.cells != {n: raw.cell for n, raw in both.items() if isinstance(raw, CellValue)}:
        yield "the cells that it uses are not those that were in force"
    for name, raw in both.items():
        yield from (
            f"{name} {fault}" for fault in _origin_faults(scope, cell, raw, entry.specs[name])
        )
    for name in engraving.proxies(entry, place, cell.raw):
        yield f"{name} is of the {cell.raw[name].tier} tier, which {entry.code} does not admit"
    due, notes = engraving.declare(entry, cell.raw, cell.context, cell.envelope)
    due += tuple(one.limitation for one in cell.qualifications)
    if {one.limitation for one in cell.qualifications} - {*cell.limitations}:
        yield "it does not show the limitation that a requalification declared"
    for limit in due:
        if limit.code not in {declared.code for declared in cell.limitations}:
            yield f"it does not declare the limitation {limit.code}: {limit.text}"
    if {limit.code for limit in cell.limitations} - {limit.code for limit in due}:
        yield "it declares a limitation that its inputs do not give"
    if len(notes) != len(cell.notes):
        yield "its notes are not those that its definition gives"
    elif notes != cell.notes or {*due} != {*cell.limitations}:
        yield difference(scope, cell, "its notes or limitations are not worded as they were given")


def _origin_faults(scope: Scope, cell: Cell, raw: Raw, spec: RawSpec) -> Iterator[str]:
    """How a raw value was obtained otherwise than the registry specifies."""
    if isinstance(raw, CellValue):
        used = definition_of(scope, scope.ledger.pinned(Cell, raw.cell))
        if used.name not in spec.cell:
            yield f"is taken from {used.name}, which the registry does not name for it"
    elif spec.cell:
        yield f"must be the cell {' or '.join(spec.cell)}"
    elif not isinstance(raw, Measurement):
        if spec.measure:
            yield f"is cited, and must be measured by {spec.measure}"
    else:
        call = cell.calls[raw.row]
        made = f"{call.primitive}.{raw.column}"
        if spec.measure and not (made == spec.measure and spec.allows(call.parameters, cell.epoch)):
            yield f"is {made} with {call.parameters}, not {spec.measure} with {spec.parameters}"
        if call.row != raw.row or call.city != cell.as_made().city:
            yield f"was measured for {call.city}, in row {call.row}"
        if call.envelope != (cell.envelope and cell.envelope.sha256):
            yield "was measured over another perimeter"
        keys = {window.source for window in call.all_windows}
        due = source_limitations([one for one in cell.sources if one.key in keys])
        if call.primitive is None and {*due} - {*raw.limitations}:
            yield "leaves out a limitation of its sources"


# How a try can end in each kind of lot. Those of methods and hunts are in their result records.
_ENDINGS = {
    **dict.fromkeys(("withdraw", "retract", "requalify"), ("withdrawn",)),
    "fetch": ("unfetched",),
    "import_leads": ("lead",),
    "cite": ("proxy",),
    **dict.fromkeys(
        ("complete", "confirm"), ("not_found", "out_of_bounds", "out_of_band", "proxy")
    ),
}


def _history_faults(step: Step, old: Cell | None, new: Cell) -> Iterator[str]:
    tries, earlier = (old.tries, old.earlier) if old else ((), ())
    if new.tries[: len(tries)] != tries or new.earlier[: len(earlier)] != earlier:
        yield "loses a part of its history"
        return
    held = [one.core() for one in old.every_year] if old and old.state is not State.NFE else []
    stays = [one.core() for one in new.every_year if one.state is not State.NFE]
    due = sorted(one.digest() for one in held if one not in stays)
    if sorted(one.cell for one in new.earlier[len(earlier) :]) != due:
        yield "does not keep exactly what it held before"
    for attempt in new.tries[len(tries) :]:
        endings = _ENDINGS.get(step.order.action, (attempt.outcome,))
        if attempt.lot != step.order.id or attempt.outcome not in endings:
            yield f"has a try of lot {attempt.lot}, {attempt.outcome}, that this lot cannot give"


def _carried(step: Step) -> dict[str, bytes | None]:
    """The files of the cells that a lot must move, since it changes a code."""
    design = {layout.adopted("panel"), layout.adopted("registry")}
    if step.order.action in ("found", UNDO) or design.isdisjoint(step.diff.paths):
        return {}
    return renaming.cell_files(step.before, renaming.moved(step.before, step.after), step.order.id)


@rule("V15", accepted_steps)
def confirms_only_a_wording(scope: Scope, step: Step) -> Iterator[str]:
    """A confirmation keeps the same figures, under the wording that a person has accepted."""
    for key, old, new in step.cells() if step.order.action == "confirm" else ():
        wanted = Permission.wording(step.after.registry.meaning(key[1]))
        if not any(decision.grants(wanted) for decision in step.decisions):
            yield f"nobody accepted this wording for {'/'.join(key)}"
        reworded = [
            one.citations for one in (old.every_year if old else ()) if step.before.is_reworded(one)
        ]
        for year in (one for one in (new.every_year if new else ()) if one.lot == step.order.id):
            if year.citations not in reworded:
                yield f"more than the wording has changed in {year.key}"


@rule("V15", accepted_steps)
def cells_succeed_their_past(scope: Scope, step: Step) -> Iterator[str]:
    """A lot changes the cells that it was ordered to, records each move and erases no history."""
    changed, carried = set(), _carried(step)
    for path, data in carried.items():
        if step.after.tree.read(path) != data:
            yield f"it renames a city or an indicator, and does not carry over {path} as it was"
    for key, old, new in step.cells():
        name = "/".join(key)
        changed.add(key)
        states = tuple(one.state if one else State.A_FAIRE for one in (old, new))
        move = step.record.moves.get(name)
        if move is None or (move.before, move.after) != states:
            yield f"it does not record that {name} goes from {states[0]} to {states[1]}"
        if step.order.action == UNDO or layout.cell(*key) in carried:
            continue  # it is an earlier cell whole, which `gates.reversal` checks of an undo
        if new:
            yield from (f"{name} {fault}" for fault in _history_faults(step, old, new))
        elif step.order.action != "thaw" and step.after.has(*key):
            yield f"it erases {name}"
    for key in pairs(step.order.cells) if step.order.action != "hunt" else ():
        if key not in changed:
            yield f"{'/'.join(key)} was ordered, and the lot leaves it as it was"


@rule("V15", cells)
def earlier_values_are_the_pinned_ones(scope: Scope, cell: Cell) -> Iterator[str]:
    """Each earlier value that a cell lists is that of the pinned earlier cell."""
    for old in cell.earlier:
        if layout.pinned(old.cell) in scope.ledger.withheld:
            continue
        held = scope.ledger.pinned(Cell, old.cell)
        own = scope.ledger.today(held.city, held.indicator) == (cell.city, cell.indicator)
        if not own or (held.lot, held.state, held.value) != (old.lot, old.state, old.value):
            yield f"its earlier value of lot {old.lot} is not what the cell then held"
        elif old.year not in (None, held.year):
            yield f"its earlier value of lot {old.lot} is not of {old.year}"


@rule("V15", cells)
def only_a_method_rules_a_cell_out(scope: Scope, cell: Cell) -> Iterator[str]:
    """A cell is not applicable only for the reason that its method's notebook gave."""
    if cell.state is State.NOT_APPLICABLE:
        tries = (one for one in cell.tries if one.lot == cell.lot and one.year is None)
        reasons = tuple(one.reason for one in tries if one.outcome == "not_applicable")
        if reasons != cell.notes or scope.ledger.order(cell.lot).action != "measure":
            yield "no method found it not applicable for that reason"


@rule("V13", cells)
def series_has_each_year_once(scope: Scope, cell: Cell) -> Iterator[str]:
    """A cell's other years are its own, are dated, and differ from each other and the headline."""
    years = [one.year for one in cell.every_year]
    if cell.series and (None in years or len({*years}) < len(years)):
        yield f"its years are {years}, and each must be there once"
    read = {year for raw in cell.raw.values() if isinstance(raw, Measurement) for year in raw.years}
    if cell.epoch and read and cell.epoch not in read:
        yield f"it is filed under {cell.epoch}, and reads nothing of that year"
    for one in cell.series:
        if one.key != cell.key or not (one.raw and cell.raw) or one != one.core():
            yield f"what it holds for {one.year} is no year of this cell"


def _differences(matrix: Matrix, cell: Cell) -> list[str]:
    """The names of the inputs in which a cell's basis differs from the matrix's."""
    if cell.city not in matrix.cities or cell.indicator not in matrix.indicators:
        return ["city or indicator"]
    if "sources" not in (changed := matrix.differences(cell)):
        return changed
    basis = matrix.basis(cell.city, cell.indicator, cell.own_years)
    country = matrix.cities[cell.city].country
    # A cell that was made without a neighbouring country's file is stale, and no forgery.
    kept = [
        key
        for key in basis.sources
        if key in cell.basis.sources or matrix.ledger.sources.by_key[key].country in (None, country)
    ]
    return cell.basis.differences(basis.replace(sources=tuple(kept)))


@rule("V13", cells)
def inputs_were_in_force(scope: Scope, cell: Cell) -> Iterator[str]:
    """A stale cell's inputs were those in force in its lot, so no forgery passes for stale."""
    diff = scope.diffs.get(cell.lot)
    if diff and cell.state is not State.NFE and _differences(scope.matrix, cell):
        in_force = scope.ledger.record(cell.lot).revisions
        then = scope.once(("matrix", cell.lot), lambda: Matrix(Ledger(diff.after), in_force))
        for name in _differences(then, cell.as_made()):
            if name != "sources" or layout.SOURCES not in diff.paths:
                yield f"its basis differs in its {name} from what was in force in lot {cell.lot}"
