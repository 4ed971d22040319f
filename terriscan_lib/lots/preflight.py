"""Pre-flight, before any work: the sense check, the order's premise, and routing by its class."""

from terriscan_lib.gates import sense
from terriscan_lib.gates.lot_rules import authority_fault
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.cells import State
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.journal import Outcome
from terriscan_lib.model.orders import pairs

Halt = tuple[Outcome, list[str]]
"""The outcome of a lot that may not start, with the reasons."""


def _describe(candidate: Candidate) -> tuple[str, ...]:
    """Return the lines that a person sees when asked to allow an order."""
    order, matrix = candidate.order, candidate.matrix
    lines = [f"Action: {order.action}, class {order.class_}."]
    lines += [f"Premise ({candidate.premise}): {order.premise.text}"] if order.premise else []
    return (
        *lines,
        *(f"{c}/{code} is {matrix.standing(c, code)}." for c, code in pairs(order.cells)),
    )


def _nothing_to_do(candidate: Candidate) -> list[str]:
    """Return why an order would change nothing, if it would not."""
    order, matrix = candidate.order, candidate.matrix
    if order.action == "requalify":
        cells = ((key, matrix.cell(*key)) for key in pairs(order.cells))
        bare = (State.NFE, State.NOT_APPLICABLE)
        empty = [key for key, cell in cells if cell is None or cell.state in bare]
        return [f"{city}/{code} holds nothing to requalify." for city, code in empty]
    done = {
        "withdraw": {State.A_FAIRE, State.NFE},
        "measure": {State.GRAVE, State.QUALIFIE, State.NOT_APPLICABLE},
    }
    standings = {matrix.standing(*key) for key in pairs(order.cells)}
    if order.action in done and standings <= done[order.action]:
        return ["There is nothing to do: the cells are already as the order asks."]
    return []


def _route(candidate: Candidate) -> Halt | None:
    """Find the decision that allows the order, or else put the order in the inbox."""
    order = candidate.order
    if order.decision is None and (decision := candidate.before.grant(Permission.order(order))):
        candidate.order = order = order.replace(decision=decision.id)
    if order.decision is not None:
        fault = authority_fault(candidate.before, order)
        return ("isolated", [fault]) if fault else None
    candidate.ask(
        kind="order",
        text=f"Carry out this order? {order.summary}",
        context=_describe(candidate),
        recommendation="Accept if these are exactly the cells that you mean.",
        scopes=(Permission.order(order),),
    )
    return "queued", [f"A class-{order.class_} order waits for a decision; see `terriscan inbox`."]


def _test_premise(candidate: Candidate, against: list[str]) -> Halt | None:
    """Hold an order whose premise is not confirmed, unless a person has let it go on."""
    if candidate.premise in ("confirmed", "not applicable"):
        return None
    # Its own question: approving the order was not consent to a different starting point.
    permission = Permission.premise(candidate.order, against)
    if decision := candidate.before.grant(permission):
        candidate.acknowledged.append(decision.id)
        return None
    candidate.ask(
        kind="premise",
        text=f"The premise is {candidate.premise}. Go on all the same? {candidate.order.summary}",
        context=tuple(against),
        recommendation="Reject, and write the order again from what is really there.",
        scopes=(permission,),
    )
    return "held", against


def preflight(candidate: Candidate) -> Halt | None:
    """Return why the lot may not start, or None if it may. It may add a question to the lot."""
    order, matrix, controls = candidate.order, candidate.matrix, candidate.controls
    candidate.premise, against = sense.premise(order, matrix)
    if faults := controls.apply("sense check", sense.sense_check, order, matrix):
        return "isolated", faults
    if any(
        c not in matrix.cities or code not in matrix.indicators for c, code in pairs(order.cells)
    ):
        return "isolated", against
    if reasons := controls.apply("no-op check", _nothing_to_do, candidate):
        return "isolated", reasons
    halt = controls.apply("premise", _test_premise, candidate, against)
    return halt or controls.apply("routing", _route, candidate)
