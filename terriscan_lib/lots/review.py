"""The reviewer that needs no model. It sees the order and the diff, and nothing of the graver's."""

from collections.abc import Iterator

from terriscan_lib.lots import planner
from terriscan_lib.model.briefs import pairs
from terriscan_lib.model.journal import Review
from terriscan_lib.model.orders import Order
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

REVIEWER = "rules (no model)"


def _objections(order: Order, matrix: Matrix, after: Ledger, paths: list[str]) -> Iterator[str]:
    before = matrix.ledger
    changed = {key for path in paths if (key := layout.cell_key(path))}
    if order.action == "hunt":
        # A hunt need not touch every cell that it looks for, and may give a value to none.
        for key in sorted(changed):
            old, new = before.cell(*key), after.cell(*key)
            if (old and old.value) != (new and new.value):
                yield f"{'/'.join(key)} has its value changed by a hunt."
        return
    if order.files and not set(paths) - {layout.decision(order.id)}:
        yield "The diff is empty."
    for city, code in pairs(order.cells):
        if (city, code) not in changed:
            yield f"{city}/{code} was ordered, and the diff leaves it out."
    if order.action != "measure":
        return
    for city, code in sorted(changed):
        old, new, stated = before.cell(city, code), after.cell(city, code), order.produces.get(code)
        if old and old.value is not None and (new is None or new.value is None):
            yield f"{city}/{code} loses its value to a failed try."
        made = new if new and new.lot == order.id and new.value is not None else None
        if made and stated and (made.unit, made.formula) != (stated.unit, stated.formula):
            yield f"{city}/{code} is not what the order says it produces."
    # Worked out from the ledger, since an order can be too narrow for its own cause.
    for city in order.cells:
        for code in planner.affected(matrix, city, str(order.subject.get("method"))):
            if code not in order.cells[city] and matrix.stale(matrix.cell(city, code)):
                yield f"{city}/{code} is stale under the same method, and the order leaves it out."


def review(order: Order, before: Matrix, after: Ledger, paths: list[str]) -> Review:
    found = list(_objections(order, before, after, paths))
    if not found:
        count = len(pairs(order.cells))
        line = (
            f"The diff answers all {count} ordered cells."
            if count
            else "The diff applies the order."
        )
        return Review(reviewer=REVIEWER, verdict="CONCORDANT", lines=(line,))
    lines = found if len(found) <= 10 else [*found[:9], f"And {len(found) - 9} more."]
    return Review(reviewer=REVIEWER, verdict="DISCORDANT", lines=tuple(lines))
