"""Running all that is authorised, by day or unattended under a GO, and saying what waits."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from terriscan_lib.commands import adopt, arbitration, upgrade
from terriscan_lib.commands.arbitration import ArbiterCall
from terriscan_lib.commands.campaign import Campaign
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.lots import model_roles, planner, withholding
from terriscan_lib.model.briefs import CRASHED
from terriscan_lib.model.fiches import Go
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.records import now, sha256
from terriscan_lib.notebook import execution, hunt_lots, sealing
from terriscan_lib.notebook.execution import Job
from terriscan_lib.store import layout, private, starter
from terriscan_lib.store.matrix import Matrix

MORNING = "notebooks/reports/morning.ipynb"
MAX_DRAFTS = 10
MAX_REFUSED_DRAFTS = 3
FINISHED = "no authorised work remains"


@dataclass
class Night:
    """It keeps nothing of its own: where to resume is read from the journal."""

    campaign: Campaign
    name: str
    go: Go
    ending: str = FINISHED
    _heard: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.writer, self.models = self.campaign.writer, self.campaign.models

    def run(self) -> LotRecord:
        """Gives the closing lot, which holds the morning notebook."""
        source = starter.notebook(self.writer.root, MORNING, ("study", "go", "ending"))
        with self.campaign.alone():
            with self.writer.turn() as ledger:
                self.models.prepare(ledger)
            self._hunt()
            self.campaign.work()
            while self._goes_on() and (self._hear() or self._draft()):
                self.campaign.work()
            return self._close(source)

    def _goes_on(self) -> bool:
        expired = "the GO has expired" * (now() >= self.go.expires)
        self.ending = self.campaign.interruption or expired or FINISHED
        return self.ending == FINISHED

    def _hunt(self) -> None:
        ledger, go, work = self.writer.ledger, self.go, f"go:{self.name}:hunt"
        cells = hunt_lots.targets(Matrix(ledger), go.cities, go.indicators)
        if not cells or any(e.work == work and e.outcome != "failed" for e in ledger.journal):
            return
        # Or the hunter could leave nothing with which to judge what it finds.
        share = go.replace(budget=go.budget.half()) if len(self.models.settings.models) > 1 else go
        brief = hunt_lots.brief(Matrix(ledger), self.writer.root, cells, model=go.model, go=share)
        if go.web or brief.documents:
            name = "web_hunt" if go.web else "document_sweep"
            self.campaign.lots.append(hunt_lots.run(self.writer, name, brief, {}, work)[0])

    def _hear(self) -> bool:
        """Put each open question to the arbiter once."""
        if "arbiter" not in self.models.settings.models:
            return False
        before = len(self._heard)
        while self._goes_on():
            with self.writer.turn(scan=False) as ledger:
                docket = (
                    question
                    for question in arbitration.unheard(ledger, self.go)
                    if question.id not in self._heard
                    and not private.lacks(self.writer.root, question)
                )
                if (question := next(docket, None)) is None:
                    break
                self._heard.add(question.id)
                self.campaign.lots.append(ArbiterCall(self.writer, self.models).answer(question))
        return len(self._heard) > before

    def _draft(self) -> bool:
        if "arbiter" not in self.models.settings.models or not self._goes_on():
            return False
        with self.writer.turn(scan=False) as ledger:
            drafts = [
                e for e in ledger.journal if e.action == "draft" and int(e.lot) > int(self.name)
            ]
            made = [entry.outcome for entry in drafts if entry.outcome != "failed"]
            if len(made) >= MAX_DRAFTS or made.count("isolated") >= MAX_REFUSED_DRAFTS:
                return False
            record = ArbiterCall(self.writer, self.models).draft()
        self.campaign.lots += [record] if record else []
        return record is not None and record.outcome != "failed"

    def _close(self, source: bytes) -> LotRecord:
        failed = {lot.outcome for lot in self.campaign.lots} & {"failed"}
        if self._goes_on() and failed:
            self.ending = "what is left failed, and the next live run tries it again"
        writer, parameters = self.writer, {"go": self.name, "ending": self.ending}
        job = Job(writer.root, MORNING, source, parameters, writer.ledger.charter.lot_timeout_s)
        # Only a night that has finished uses its GO up.
        work = f"go:{self.name}" if self.ending == FINISHED else ""
        with execution.executed(job) as run, writer.turn(scan=False) as ledger:
            summary = f"The night of GO {self.name} ended: {self.ending}"
            closing = arbitration.night_lot(
                writer, self.models, "night", summary, work, source=sha256(source)
            )
            # Calls that led to no lot, such as those made just before a crash, were still paid for.
            calls = model_roles.unfiled(writer.root, model_roles.spooled(writer.root, self.go))
            # A withdrawn document may have been in a prompt too.
            if any(one.kind.is_cited and not one.in_git for one in ledger.sources.sources):
                calls = withholding.calls(writer.root, calls)
            closing.evidence |= calls
            # The night stays open to the next live run, even if the notebook was at fault.
            return sealing.seal(writer, closing, run, if_raised="failed")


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
    waiting, edits = planner.waiting(matrix), adopt.unadopted(root, matrix.ledger)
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
