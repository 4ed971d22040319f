"""Fault operators on undos, each of which makes one do something else than reverse its lot."""

from random import Random

from terriscan_lib.model.journal import UNDO
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

from .forgery import Forgery, accepted, nudged, operator


def _undos(ledger: Ledger) -> list[str]:
    return list(ledger.undoes)


def _put_back(ledger: Ledger) -> list[tuple[str, str]]:
    """Target each undo with the path of a value that it put back."""
    return [
        (lot, layout.cell(*key.split("/")))
        for lot in ledger.undoes
        for key, move in ledger.record(lot).moves.items()
        if move.after.has_value
    ]


def _allow(forgery: Forgery, lot: str, path: str) -> None:
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["files"].append(path)


@operator("undos", _put_back)
def undo_brings_another_history(forgery: Forgery, target: tuple[str, str], rng: Random) -> None:
    """An undo puts back a value with a note that it never had."""
    lot, path = target
    with forgery.editing(path, lot=lot) as cell:
        cell["notes"] = [*cell.get("notes", ()), "Checked by the statistics office."]


@operator("undos", _put_back)
def undo_brings_another_value(forgery: Forgery, target: tuple[str, str], rng: Random) -> None:
    """An undo puts back another number than the cell had."""
    lot, path = target
    with forgery.editing(path, lot=lot) as cell:
        cell["value"] = nudged(cell["value"], rng)


@operator("undos", _undos)
def undo_names_another_lot(forgery: Forgery, lot: str, rng: Random) -> None:
    """An undo says that it reverses one lot, and reverses another."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        earlier = (entry.lot for entry in forgery.ledger.journal if int(entry.lot) < int(lot))
        order["subject"]["lot"] = rng.choice([n for n in earlier if n != order["subject"]["lot"]])


@operator("undos", _undos)
def undo_smuggles_a_charter(forgery: Forgery, lot: str, rng: Random) -> None:
    """An undo also puts in force a charter that nobody ever adopted."""
    _allow(forgery, lot, path := layout.adopted("charter"))
    with forgery.editing(path, lot=lot) as charter:
        charter["cities_per_lot"] += rng.randint(1, 50)


@operator("undos", _undos)
def undo_withdraws_a_source(forgery: Forgery, lot: str, rng: Random) -> None:
    """An undo also withdraws the gazetteer, which its lot never added."""
    _allow(forgery, lot, layout.SOURCES)
    with forgery.editing(layout.SOURCES, lot=lot) as register:
        register["withdrawn"] = sorted(
            {*register.get("withdrawn", ()), forgery.ledger.sources.sources[0].key}
        )


@operator("undos", accepted(lambda record, order: order.action in ("add_city", "add_envelope")))
def new_work_called_an_undo(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot that brings in something new calls itself an undo, to be spared the rules on it."""
    earlier = [entry.lot for entry in forgery.ledger.journal if int(entry.lot) < int(lot)]
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        action, order["action"], order["subject"] = order["action"], UNDO, {"lot": earlier[-1]}
    with forgery.editing(layout.decision(lot)) as decision:
        scopes = decision["question"]["scopes"]
        scopes[0] = scopes[0].replace(action, UNDO)
    forgery.overrule(lot, {"action": UNDO})
