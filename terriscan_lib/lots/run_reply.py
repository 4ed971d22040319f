"""What a run did, and what still waits, for the person who started it."""

from collections.abc import Iterator

from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.lots import adoption, planner, upgrade
from terriscan_lib.lots.runner import Campaign
from terriscan_lib.model.briefs import CRASHED
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix


def _crashes(matrix: Matrix, lots: list[LotRecord]) -> Iterator[str]:
    for lot in (one for one in lots if one.execution and one.moves):
        cells = (matrix.cell(*key.split("/")) for key in lot.moves)
        tries = ((cell.city, one) for cell in cells if cell for one in cell.tries)
        failed = (
            f"{city}: {one.reason}"
            for city, one in tries
            if CRASHED in one.barriers and one.lot == lot.lot
        )
        yield from dict.fromkeys(failed)


def run_reply(campaign: Campaign, morning: LotRecord | None) -> Reply:
    lots, root, matrix = campaign.lots, campaign.writer.root, Matrix(campaign.writer.ledger)
    waiting, edits = planner.waiting(matrix), adoption.unadopted(root, matrix.ledger)
    questions = [question.id for question in matrix.ledger.open_questions]
    refused = [lot for lot in lots if lot.outcome in ("isolated", "failed")]
    accepted = [lot for lot in lots if lot.outcome == "accepted"]
    changed = sum(len(lot.moves) for lot in accepted)
    lines = [
        f"Lots accepted: {len(accepted)} of {len(lots)}. Cells changed: {changed}."
        if lots
        else "Nothing to do.",
        *listed("Refused:", (f"{lot.lot} {lot.outcome}: {lot.reasons[0]}" for lot in refused)),
        *listed(
            "Left empty:",
            (f"{lot.lot}: {lot.reasons[0]}" for lot in lots if lot.outcome == "empty"),
        ),
        *listed("The method failed for these, and went on:", _crashes(matrix, accepted)),
        *listed("Not used:", campaign.problems),
        *listed("For a graver model, under `terriscan go --night`:", campaign.for_the_graver),
        *listed(
            "Not ordered again, until their inputs change or `terriscan run --retry`:",
            (f"{lot} {text}" for lot, text in campaign.blocked.items()),
        ),
        *listed("Questions for you in `terriscan inbox`:", questions),
        *listed("Edits that wait for `terriscan adopt`:", edits),
        *listed("Cells that wait:", (f"{n:>6,} for {what}" for what, n in waiting.most_common())),
    ]
    lines += [upgrade.DUE] if upgrade.is_due(root, matrix.ledger) else []
    notebook = morning and layout.lot(morning.lot, layout.NOTEBOOK)
    if morning:
        lines += [f"{morning.summary}.", f"The morning notebook is {notebook}"]
    elif campaign.interruption:
        lines.append(f"The run ended early: {campaign.interruption}.")
    data = {
        "morning": notebook,
        "interrupted": campaign.interruption or None,
        "lots": [
            lot.model_dump(mode="json", include={"lot", "outcome", "summary", "reasons"})
            for lot in lots
        ],
        "problems": campaign.problems,
        "blocked": campaign.blocked,
        "questions": questions,
        "edits": edits,
        "waiting": dict(waiting),
    }
    return Reply(data, lines, ok=not (refused or campaign.problems))
