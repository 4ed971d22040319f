"""Absences whose trail does not prove them."""

from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random

from terriscan_lib.audit.forgery import Fields, Forgery
from terriscan_lib.audit.operators.catalogue import cells, operator, path_of
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.store import ledger
from terriscan_lib.store.ledger import Ledger

_absent = cells(lambda cell: cell.absence)


def _consultations(
    forgery: Forgery, cell: Cell, rng: Random, change: Callable[[Fields], object]
) -> None:
    """Change one consultation that the absence counts."""
    trail = ledger.trail(forgery.ledger, cell.city, cell.indicator, before=cell.lot)
    one = rng.choice(trail.counted)
    forgery.everywhere({"url": one.url, "at": one.at, "by": one.by}, change)


@operator(_absent)
def barrier_counted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A consultation met a barrier, and the absence stands."""

    def block(one: Fields) -> None:
        one.pop("source", None)
        one["barrier"] = {"url": one["url"], "kind": "access_refused", "reason": "403"}

    _consultations(forgery, cell, rng, block)


@operator(_absent)
def consultation_outdated(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A consultation is years old, or has no date that can be read."""
    at = rng.choice(["2001-01-01T00:00:00+00:00", "last spring", "2001-01-01"])
    _consultations(forgery, cell, rng, lambda one: one.update(at=at))


@operator(_absent)
def queries_dropped(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A consultation records no query."""
    _consultations(forgery, cell, rng, lambda one: one.update(queries=[]))


@operator(_absent)
def no_second_pass(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """Nobody tried to prove the absence wrong."""
    forgery.everywhere({"second_pass": True}, lambda one: one.update(second_pass=False))


@operator(_absent)
def period_widened(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The absence covers more years than were attested."""
    forgery.consent = False
    with forgery.editing(path_of(cell)) as fields:
        fields["absence"]["years"][0] -= rng.randrange(1, 20)


@operator(_absent)
def freshness_extended(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The absence outlives the charter's freshness window."""
    days = rng.randrange(30, 3000)
    with forgery.editing(path_of(cell)) as fields:
        absence = fields["absence"]
        later = datetime.fromisoformat(absence["expires"]) + timedelta(days=days)
        absence["expires"] = later.isoformat(timespec="seconds")
        absence["freshness_days"] += days


@operator(_absent)
def snapshot_unlisted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The absence lists other sources than its trail."""
    forgery.write(path_of(cell), cell.replace(sources=cell.sources[1:]).to_bytes())


def _unproven(ledger: Ledger) -> list[tuple[Cell, Cell]]:
    failed = [cell for cell in ledger.cells() if cell.state is State.NFE]
    return [(cell, proven) for proven in list(_absent(ledger))[:1] for cell in failed]


@operator(_unproven)
def absence_borrowed(forgery: Forgery, pair: tuple[Cell, Cell], rng: Random) -> None:
    """A cell that was not found takes the attestation of another."""
    cell, proven = pair
    forgery.write(
        path_of(cell), cell.replace(state=proven.state, absence=proven.absence).to_bytes()
    )
