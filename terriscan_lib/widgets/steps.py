"""What comes next for each cell that still needs work."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from terriscan_lib.exports import gaps, gauges, receipts
from terriscan_lib.lots import outlook
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import HUNT, Indicator
from terriscan_lib.model.source_kinds import kind_of
from terriscan_lib.store.matrix import Matrix

Slot = tuple[City, Indicator, Cell | None]


class Step(NamedTuple):
    """One thing to do. `role` is the kind of source that it adds, if any."""

    action: Literal["run", "decide", "search", "add", "outline", "adopt", "retry"]
    title: str
    role: str = ""


class Task(NamedTuple):
    """A cell that a step would serve, with what else is known of why it waits."""

    city: City
    entry: Indicator
    why: str


RUN = Step("run", "Measure what is ready")
DECIDE = Step("decide", "Answer the questions that wait")
SEARCH = Step("search", "Find figures in publications")
OUTLINE = Step("outline", "Give the city an envelope")
ADOPT = Step("adopt", "Adopt a method's notebook")
RETRY = Step("retry", "Mend what was tried and failed")


def _steps(matrix: Matrix, city: str, entry: Indicator, cell: Cell | None) -> dict[Step, str]:
    """A cell's next step and its reason. A cell that lacks several sources has a step for each."""
    stale = matrix.stale(cell)
    why = f"stale: {stale}" if stale else ""
    if asked := matrix.questions_on(city, entry.code):
        return {DECIDE: f"question {asked[0].id}"}
    if cell and cell.state is State.EN_ATTENTE_G2 and not stale:
        return {SEARCH: f"it waits for {receipts.receipt(matrix, city, entry.code)['waiting_for']}"}
    if entry.method == HUNT:
        return {SEARCH: why}
    if entry.method not in matrix.ledger.methods.notebooks:
        return {ADOPT: f"it needs {receipts.obstacle(matrix, city, entry)}"}
    if entry.perimeter == "envelope" and not matrix.ledger.envelope(city):
        return {OUTLINE: why}
    held = {source.role for source in matrix.offered(city, entry)}
    if lacking := {role: kind_of(role).label for role in entry.needs if role not in held}:
        why = f"it needs {' and '.join(lacking.values())} data" if len(lacking) > 1 else why
        return {Step("add", f"Add {label} data", role): why for role, label in lacking.items()}
    if outlook.is_due(matrix, city, entry.code, retry=False):
        return {RUN: why}
    return {RETRY: gaps.reason(matrix, cell, cell.tries[-1]) if cell and cell.tries else why}


def next_steps(matrix: Matrix, slots: Iterable[Slot]) -> dict[Step, list[Task]]:
    """The cells of each step. Steps that need nothing new come first, and then the largest."""
    steps = defaultdict(list)
    for city, entry, cell in slots:
        if matrix.standing(city.code, entry.code) not in gauges.SETTLED:
            for step, why in _steps(matrix, city.code, entry, cell).items():
                steps[step].append(Task(city, entry, why))
    order = sorted(steps, key=lambda step: (step != RUN, step != DECIDE, -len(steps[step])))
    return {step: steps[step] for step in order}
