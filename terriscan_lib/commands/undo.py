"""`undo`: a new lot that reverses an earlier one."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated

from terriscan_lib.commands import adopt
from terriscan_lib.commands.options import Argument, DryRun, Reason, command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import rounding
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cells import State
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.journal import ROUTINE
from terriscan_lib.store import history, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    from terriscan_lib.gates.reversal import Reversal


@command("undo")
def undo(
    study: StudyFolder,
    lot: Annotated[
        str | int | None, Argument("Its number in `terriscan log`. By default, your last step.")
    ] = None,
    *,
    reason: Reason = "",
    dry_run: DryRun = False,
    confirm: Annotated[
        Callable[[str], bool] | None, "Is shown what would change, and returns whether to go on."
    ] = None,
) -> Reply:
    """Reverse a lot by a new one, with the values that were worked out from it since.

    With no LOT, it is the last step that you took, and each further undo goes one step back.
    To bring a lot back, undo its undo.
    """
    from terriscan_lib.gates.reversal import Reversal
    from terriscan_lib.lots import cited_values, undoing, verification

    if not (dry_run or reason.strip()):
        raise BadInput("An undo needs a --reason. To see what it would do, give --dry-run.")
    writer, git = study._writer(), study._git
    ledger, reverted = history.open_ledger(git), history.reverted(git)
    if not reverted and (problem := history.trouble(git)[0]):
        raise Stopped(problem)
    named = "" if lot is None else str(lot).strip().zfill(4)
    reversal = Reversal(git, ledger, named or next(iter(reverted), "") or undoing.last_step(ledger))
    undoing.refuse_obstacles(reversal)
    shown = _effect(reversal)
    if dry_run:
        return Reply(shown | {"lot": None}, [str(shown), "Nothing was changed."])
    if confirm and not confirm(str(shown)):
        raise Stopped("Nothing was changed.")
    if reverted:
        with writer.turn(scan=False, restore=True):
            verification.restore(writer)
    with writer.turn() as present:
        if present.last_entry != ledger.last_entry:
            raise Stopped("The study has changed meanwhile, and nothing was undone. Try again.")
        made = undoing.undo(writer, reversal, reason).lot
        if reversal.entry.action not in ROUTINE:
            cited_values.complete(writer)
    done = f"Lot {reversal.lot} is undone. `terriscan undo {made}` brings it back."
    others = [one for one in reverted if one != reversal.lot and one not in writer.ledger.undone]
    lines = [done] if confirm else [str(shown), done]
    lines += listed("Git reverted these too. They are in force until you undo them:", others)
    return Reply(shown | {"lot": made}, lines)


def _in_words(ledger: Ledger, key: tuple[str, str]) -> str:
    cell = ledger.cell(*key)
    if cell is None or cell.value is None:
        return (cell.state if cell else State.A_FAIRE).shown
    years = f" ({len(cell.every_year)} years)" if cell.series else ""
    value = rounding.of_value(ledger.definition(cell), cell)
    return rounding.with_unit(str(value), cell.unit) + years


def _design(now: Ledger, then: Ledger, paths: list[str]) -> Iterator[str]:
    """The changes to all but cells, in words."""
    yield from adopt.edits(now, adopt.as_drafts(then, then.panel, then.registry))
    for key in sorted({*now.sources.withdrawn} ^ {*then.sources.withdrawn}):
        fate = "withdrawn" if key in then.sources.withdrawn else "in use again"
        yield f"the source {now.sources.by_key[key].file} is {fate}"
    for city in filter(None, map(layout.register_city, paths)):
        if old := then.envelope(city):
            yield f"the envelope of {city} is version {old.version}, {old.area_km2:,.1f} km²"


def _effect(reversal: "Reversal") -> Reply:
    """What an undo would change, and what rests on its lot."""
    now, then = reversal.ledger, reversal.result()
    paths = [path for path, data in reversal.files.items() if data != now.tree.read(path)]
    entries = now.registry.indicators | then.registry.indicators
    moves = {
        path: f"{key[0]} {entries[key[1]].name if key[1] in entries else key[1]}: "
        f"{_in_words(now, key)} → {_in_words(then, key)}"
        for path in paths
        if (key := layout.cell_key(path))
    }
    followers = {*reversal.followers}
    before, after = Matrix(now), Matrix(then)
    asked = [{one.id: one.text for one in ledger.open_questions} for ledger in (now, then)]
    brought = (one for one in reversal.after.sources.sources if one.in_git and one.kind.is_cited)
    data = {
        "cells": [text for path, text in moves.items() if path not in followers],
        "resting": [text for path, text in moves.items() if path in followers],
        "stale": [
            cell.key
            for _, _, cell in after.walk()
            if cell and after.stale(cell) and not before.stale(now.cell(cell.city, cell.indicator))
        ],
        "edits": list(_design(now, then, paths)),
        "questions": [text for name, text in asked[1].items() if name not in asked[0]],
        "dropped_questions": [text for name, text in asked[0].items() if name not in asked[1]],
        "kept_in_git": [one.file for one in brought if layout.parent(one) in reversal.paths],
    }
    lines = [
        f"Undoing lot {reversal.lot}: {reversal.entry.summary}",
        *listed("These were worked out from it, and go back with it:", data["resting"]),
        *listed("These become stale:", data["stale"]),
        *listed("Its own cells:", data["cells"]),
        *listed("Afterwards:", data["edits"]),
        *listed("Back in the inbox:", data["questions"]),
        *listed("Out of the inbox:", data["dropped_questions"]),
        *listed("These documents stay in the study's git history:", data["kept_in_git"]),
    ]
    return Reply(data | {"undone": reversal.lot}, lines)
