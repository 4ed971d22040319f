"""The model calls that a study has recorded, and what they used and cost."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from terriscan_lib.model.calls import ModelCall, Try
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.orders import pairs
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, parse

NO_CELL = "no cell"


def calls(ledger: Ledger, lot: str) -> Iterator[ModelCall]:
    """The model calls filed with one lot, each checked against its hash."""
    for name, digest in ledger.record(lot).files.items():
        if name.startswith(f"{layout.CALLS}/"):
            path = layout.lot(lot, name)
            yield parse(ModelCall, ledger.checked(path, digest), path)


def rows(ledger: Ledger, by: str, *, since: str = "0") -> list[dict[str, Any]]:
    """Requests, tokens and cost by lot, role or cell, for the lots after `since`.

    A lot's cells share its calls equally. `tokens` and `cost` are None unless they are known for
    every request, and `known_cost` sums those that are. Costs are in the currency of the prices in
    data/settings.yaml.
    """
    if by not in ("lot", "role", "cell"):
        raise BadInput(f"Cost is given by lot, role or cell, not by {by}")
    shares: dict[str, list[tuple[Try, float]]] = defaultdict(list)
    for lot in (entry.lot for entry in ledger.journal if int(entry.lot) > int(since)):
        made = [call for call in calls(ledger, lot) if call.tries]
        cells = _cells(ledger, lot) if made and by == "cell" else []
        for call in made:
            keys = cells or [lot if by == "lot" else call.role]
            for key in keys:
                shares[key] += [(request, 1 / len(keys)) for request in call.tries]
    return [{by: key, **_sums(parts)} for key, parts in shares.items()]


def _cells(ledger: Ledger, lot: str) -> list[str]:
    """The cells that a lot's order changes, or else those that it is about."""
    order = ledger.order(lot)
    about = order.subject.get("about")
    named = [str(key) for key in about] if isinstance(about, list) else []
    return ["/".join(key) for key in pairs(order.cells)] or named or [NO_CELL]


def _sums(parts: list[tuple[Try, float]]) -> dict[str, Any]:
    tokens = [request.tokens * share for request, share in parts if request.tokens is not None]
    costs = [request.cost * share for request, share in parts if request.cost is not None]
    return {
        "requests": sum(share for _, share in parts),
        "tokens": sum(tokens) if len(tokens) == len(parts) else None,
        "cost": sum(costs) if len(costs) == len(parts) else None,
        "known_cost": sum(costs),
    }
