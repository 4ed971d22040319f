"""`run` and `stop`: carrying out all the work that is authorised, and saying what waits."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from terriscan_lib.commands import adopt, upgrade
from terriscan_lib.commands.hunts import hunt
from terriscan_lib.commands.options import Option, command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.briefs import CRASHED
from terriscan_lib.model.errors import Stopped
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    from terriscan_lib.commands.campaign import Campaign
    from terriscan_lib.notebook.audit_lots import Sealed


@command("run")
def run(
    study: StudyFolder,
    *,
    live: Annotated[bool, Option("Also do the hunt or the night that a GO allows.")] = False,
    retry: Annotated[bool, Option("Try again what was refused or failed before.")] = False,
    jobs: Annotated[int | None, Option("How many notebooks to run side by side.", min=1)] = None,
    scheduler: Annotated[
        str, Option("Run the method notebooks on this Dask cluster.", "ADDRESS")
    ] = "",
) -> Reply:
    """Measure every cell that is due, carry out your decisions, and say what still waits."""
    from terriscan_lib.commands.campaign import Campaign, Night
    from terriscan_lib.lots import decisions
    from terriscan_lib.lots.model_roles import ModelRoles
    from terriscan_lib.notebook import audit_lots
    from terriscan_lib.notebook.cluster import ClusterExecutor
    from terriscan_lib.notebook.execution import LocalExecutor

    writer, morning = study._writer(), None
    audits, unsealed = audit_lots.seal_outside_runs(writer)
    executor = ClusterExecutor(scheduler, jobs) if scheduler else LocalExecutor(jobs)
    nights = decisions.usable_gos(study._ledger, study.path, night=True) if live else []
    if nights:
        name, go = nights[0][0].removeprefix("go:"), nights[0][1]
        campaign = Campaign(writer, executor, ModelRoles(study.path, name, go), retry)
        morning = Night(campaign, name, go).run()
        campaign.lots.append(morning)
    else:
        hunted = _hunt_under_go(study) if live else []
        campaign = Campaign(writer, executor, ModelRoles(study.path), retry, lots=hunted)
        with campaign.alone():
            campaign.work()
    return _reply(campaign, morning, audits, unsealed)


@command("stop")
def stop(study: StudyFolder) -> Reply:
    """Ask a run to end once its lots in hand are finished. The next run carries on."""
    from terriscan_lib.commands import campaign

    study._check_format()
    running = campaign.ask_to_stop(study.path)
    text = "The run will stop after its lots in hand." if running else "No run is at work."
    return Reply({"running": running}, text)


def _hunt_under_go(study: StudyFolder) -> list[LotRecord]:
    """Do the hunt that the newest unused GO allows, and return its lot if it made one."""
    from terriscan_lib.lots import decisions

    if not (usable := decisions.usable_gos(study._ledger, study.path)):
        raise Stopped("A live run needs an unused GO; give one with `terriscan go --web`.")
    go = usable[0][1]
    done = hunt(study, city=go.cities, indicator=go.indicators, web=go.web, model=go.model)
    return [study._ledger.record(done["lot"])] if done["lot"] else []


def _reply(
    campaign: "Campaign",
    morning: LotRecord | None,
    audits: list["Sealed"],
    unsealed: list[str],
) -> Reply:
    """What a run did and what waits. `audits` are those that plain papermill had left to seal."""
    from terriscan_lib.lots import outlook

    lots, root, matrix = campaign.lots, campaign.writer.root, Matrix(campaign.writer.ledger)
    waiting, edits = outlook.waiting(matrix), adopt.unadopted(root, matrix.ledger)
    questions = [question.id for question in matrix.ledger.open_questions]
    sealed = [audit.record for audit in audits]
    accepted = [lot for lot in lots if lot.outcome == "accepted"]
    refused = [lot for lot in lots if lot.outcome in ("isolated", "failed")]
    empty = [lot for lot in lots if lot.outcome == "empty"]
    changed = sum(len(lot.moves) for lot in accepted)
    headline = f"Lots accepted: {len(accepted)} of {len(lots)}. Cells changed: {changed}."
    lines = [
        *listed("Sealed:", (f"{lot.lot} {lot.outcome}: {lot.summary}" for lot in sealed)),
        *listed("Not sealed:", unsealed),
        headline if lots else "Nothing to do.",
        *listed("Refused:", (f"{lot.lot} {lot.outcome}: {lot.reasons[0]}" for lot in refused)),
        *listed("Left empty:", (f"{lot.lot}: {lot.reasons[0]}" for lot in empty)),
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
    if upgrade.is_due(root, matrix.ledger):
        lines.append(upgrade.DUE)
    notebook = morning and layout.lot(morning.lot, layout.NOTEBOOK)
    if morning:
        lines += [f"{morning.summary}.", f"The morning notebook is {notebook}"]
    elif campaign.interruption:
        lines.append(f"The run ended early: {campaign.interruption}.")
    problems = [*unsealed, *campaign.problems]
    data = {
        "morning": notebook,
        "interrupted": campaign.interruption or None,
        "lots": [
            lot.model_dump(mode="json", include={"lot", "outcome", "summary", "reasons"})
            for lot in (*sealed, *lots)
        ],
        "problems": problems,
        "blocked": campaign.blocked,
        "questions": questions,
        "edits": edits,
        "waiting": dict(waiting),
    }
    return Reply(data, lines, ok=not (refused or problems) and all(one.result for one in audits))


def _crashes(matrix: Matrix, lots: list[LotRecord]) -> Iterator[str]:
    """Each city for which a method raised an error in these lots, with the error."""
    for lot in (one for one in lots if layout.RESULT in one.files):
        if CRASHED.encode() not in matrix.ledger.file(layout.lot(lot.lot, layout.RESULT)):
            continue  # or every cell of the run would be read again
        cells = (matrix.cell(*key.split("/")) for key in lot.moves)
        attempts = ((cell.city, attempt) for cell in cells if cell for attempt in cell.tries)
        yield from dict.fromkeys(
            f"{city}: {attempt.reason}"
            for city, attempt in attempts
            if CRASHED in attempt.barriers and attempt.lot == lot.lot
        )
