"""V15: a lot's executed notebook, brief and result record are the evidence of its cells."""

import json
from collections.abc import Iterator

from terriscan_lib.exports import tables
from terriscan_lib.gates import engraving
from terriscan_lib.gates.scope import Scope, Step, accepted_steps, rule
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import Brief, Miss, Proposal, Result, pairs
from terriscan_lib.model.cells import Cell, Raw, Try
from terriscan_lib.model.indicators import within
from terriscan_lib.model.orders import Product
from terriscan_lib.model.records import sha256
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.matrix import Matrix


@rule("V15", accepted_steps)
def notebook_ran_as_recorded(scope: Scope, step: Step) -> Iterator[str]:
    if (execution := step.record.execution) is None:
        return
    # As committed: a copy that was opened and saved since is for V10 to name.
    path = layout.lot(step.order.id, layout.NOTEBOOK)
    data = step.after.file(path)
    if sha256(drafts.notebook_source(data, path)) != execution.source:
        yield "its executed notebook has other code than it records"
        return
    notebook = json.loads(data)
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if not any(cell.get("execution_count") for cell in code):
        yield "its notebook was never run"
    for cell in (one for one in code if "raises-exception" not in one["metadata"].get("tags", ())):
        if any(output.get("output_type") == "error" for output in cell.get("outputs", ())):
            yield "its notebook ended in an error"
    given = notebook.get("metadata", {}).get("papermill", {}).get("parameters", {})
    # Plain papermill is given no order, and only a method's or a hunt's record names one.
    ran_for = given.get("order", "")
    if ran_for != execution.parameters.get("order", ran_for and step.order.id):
        yield f"its notebook was run for {f'lot {ran_for}' if ran_for else 'no lot'}"


def _measuring(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if one[1].order.action == "measure")


@rule("V15", _measuring)
def brief_is_what_was_in_force(scope: Scope, step: Step) -> Iterator[str]:
    order, run, before = step.order, step.record.execution, step.before
    brief, entries = step.evidence(Brief, layout.BRIEF), before.registry.indicators
    given = run and (run.method, run.parameters.get("cities"))
    if given != (order.subject.get("method"), list(order.cells)):
        yield "it ran another method, or for other cities, than its order names"
    if brief.targets != order.cells:
        yield "its brief asks for other cells than its order"
    if any(city != before.panel.by_code.get(city.code) for city in brief.cities):
        yield "its brief has a city that was not in the panel"
    if any(
        one.code not in entries or one != entries[one.code].meaning() for one in brief.definitions
    ):
        yield "its brief has a definition that was not in the registry"
    for code in sorted({code for _, code in pairs(order.cells)}):
        if code not in entries or order.produces.get(code) != Product.of(entries[code]):
            yield f"its order misstates {code}"


def _ending(matrix: Matrix, proposal: Proposal) -> str:
    """Why the numbers that a notebook proposed would give no value."""
    entry = matrix.indicators[proposal.indicator]
    supports = matrix.supports(proposal.city, entry).items()
    found: dict[str, Raw] = {
        **proposal.values,
        **{n: engraving.cell_value(*s) for n, s in supports},
    }
    raw = {name: found[name] for name in entry.raw if name in found}
    if engraving.proxies(entry, raw):
        return "proxy"
    if len(raw) < len(entry.raw):
        return "not_found"
    try:
        value = formulas.evaluate(entry.formula, {name: one.value for name, one in raw.items()})
    except ArithmeticError:
        return "not_found"
    if not within(value, entry.bounds):
        return "out_of_bounds"
    return "a value" if within(value, entry.band) else "out_of_band"


def _try_faults(matrix: Matrix, attempt: Try, answer: Proposal | Miss) -> Iterator[str]:
    if isinstance(answer, Miss):
        due = "barrier" if answer.barriers else "not_found"
        told = [(one.reason, one.leads, one.barriers) for one in (attempt, answer)]
        if told[0] != told[1]:
            yield "has another reason, lead or barrier than the notebook gave"
    else:
        due = _ending(matrix, answer)
    if attempt.outcome != due:
        yield f"is recorded as {attempt.outcome}, and the notebook's result gives {due}"


def _value_faults(cell: Cell, answer: Proposal | Miss) -> Iterator[str]:
    offered = "" if isinstance(answer, Miss) else answer.justification.strip()
    if isinstance(answer, Miss) or not cell.measurements.items() <= answer.values.items():
        yield "holds other measurements than the notebook proposed"
    elif (said := cell.justification) and not (said.decision or said.text == offered):
        yield "has a justification that the notebook did not give"


@rule("V15", _measuring)
def cells_are_what_the_notebook_proposed(scope: Scope, step: Step) -> Iterator[str]:
    lot, result = step.order.id, step.evidence(Result, layout.RESULT)
    if not {*result.warnings} <= {*step.record.warnings}:
        yield "it leaves out a warning of its notebook"
    if any(m.row not in result.calls for one in result.proposals for m in one.values.values()):
        yield "its result record has a measurement with no call"
    elif scope.ledger.file(layout.lot(lot, layout.ZONAL_TABLE)) != tables.zonal_table(result):
        yield "its zonal table is not that of its result record"
    given: list[Proposal | Miss] = [*result.proposals, *result.misses]
    answers = {(one.city, one.indicator): one for one in given}
    matrix = Matrix(step.after, step.record.revisions)
    for key, _, cell in step.cells():
        if cell and (answer := answers.get(key)):
            tries = [one for one in cell.tries if one.lot == lot]
            faults = [fault for one in tries for fault in _try_faults(matrix, one, answer)]
            faults += [] if tries else _value_faults(cell, answer)
            yield from (f"{cell.key} {fault}" for fault in faults)
        elif cell:
            yield f"{cell.key} is not in its notebook's result"


def _turned_away(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (s for s in accepted_steps(scope) if s[1].order.action in ("measure", "complete"))


@rule("V15", _turned_away)
def a_value_out_of_band_is_asked_about(scope: Scope, step: Step) -> Iterator[str]:
    for key, _, cell in step.cells():
        for attempt in (one for one in (cell.tries if cell else ()) if one.lot == step.order.id):
            if attempt.outcome == "out_of_band" and attempt.value is not None:
                asked = scope.once(
                    "asked", lambda: {s for q, _ in scope.ledger.questions for s in q.scopes}
                )
                if engraving.band_scope(*key, attempt.value) not in asked:
                    yield f"{'/'.join(key)} is out of band, and nobody was asked about it"
