"""A night's unattended work under one GO: hunt, arbitrate, engrave, review and validate."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from terriscan_lib.gates.recalculation import packages
from terriscan_lib.lots import acceptance, arbitration, crew, hunt_plans, hunts, withholding
from terriscan_lib.lots.arbitration import Hearing
from terriscan_lib.lots.execution import Job, execute
from terriscan_lib.lots.runner import Campaign
from terriscan_lib.model.fiches import Go
from terriscan_lib.model.journal import Execution, LotRecord
from terriscan_lib.model.records import now, sha256
from terriscan_lib.store import layout, private
from terriscan_lib.store.matrix import Matrix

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
        self.writer, self.crew = self.campaign.writer, self.campaign.crew

    def run(self) -> LotRecord:
        """Gives the closing lot, which holds the morning notebook."""
        source = hunts.notebook(self.writer.root, "morning", "reports", ("study", "go", "ending"))
        with self.campaign.alone():
            with self.writer.turn() as ledger:
                self.crew.assemble(ledger)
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
        cells = hunt_plans.targets(Matrix(ledger), go.cities, go.indicators)
        if not cells or any(e.work == work and e.outcome != "failed" for e in ledger.journal):
            return
        # Or the hunter could leave nothing with which to judge what it finds.
        share = go.replace(budget=go.budget.half()) if len(self.crew.settings.models) > 1 else go
        brief = hunt_plans.brief(Matrix(ledger), self.writer.root, cells, model=go.model, go=share)
        if go.web or brief.documents:
            name = "web_hunt" if go.web else "document_sweep"
            self.campaign.lots.append(hunts.run(self.writer, name, brief, {}, work)[0])

    def _hear(self) -> bool:
        """Put each open question to the arbiter once."""
        if "arbiter" not in self.crew.settings.models:
            return False
        before = len(self._heard)
        while self._goes_on():
            with self.writer.turn(scan=False) as ledger:
                docket = (
                    question
                    for question in arbitration.docket(ledger, self.go)
                    if question.id not in self._heard
                    and not private.lacks(self.writer.root, question)
                )
                if (question := next(docket, None)) is None:
                    break
                self._heard.add(question.id)
                self.campaign.lots.append(Hearing(self.writer, self.crew).hear(question))
        return len(self._heard) > before

    def _draft(self) -> bool:
        if "arbiter" not in self.crew.settings.models or not self._goes_on():
            return False
        with self.writer.turn(scan=False) as ledger:
            drafts = [
                e for e in ledger.journal if e.action == "draft" and int(e.lot) > int(self.name)
            ]
            made = [entry.outcome for entry in drafts if entry.outcome != "failed"]
            if len(made) >= MAX_DRAFTS or made.count("isolated") >= MAX_REFUSED_DRAFTS:
                return False
            record = Hearing(self.writer, self.crew).draft()
        self.campaign.lots += [record] if record else []
        return record is not None and record.outcome != "failed"

    def _close(self, source: bytes) -> LotRecord:
        failed = {lot.outcome for lot in self.campaign.lots} & {"failed"}
        if self._goes_on() and failed:
            self.ending = "what is left failed, and the next live run tries it again"
        writer, parameters = self.writer, {"go": self.name, "ending": self.ending}
        with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
            timeout = writer.ledger.charter.lot_timeout_s
            run = execute(Job(writer.root, Path(scratch), source, parameters, timeout))
            executed = Path(scratch) / layout.NOTEBOOK
            evidence = {layout.NOTEBOOK: executed.read_bytes()} if executed.exists() else {}
        # Only a night that has finished uses its GO up.
        work = f"go:{self.name}" if self.ending == FINISHED else ""
        with writer.turn(scan=False):
            summary = f"The night of GO {self.name} ended: {self.ending}"
            closing = arbitration.paper(
                writer, self.crew, "night", summary, work, source=sha256(source)
            )
            closing.execution = Execution(
                method="morning",
                source=closing.pin(source, ".ipynb"),
                parameters=dict(parameters),
                packages=packages(),
                seconds=run.seconds,
            )
            # Calls that led to no lot, such as those made just before a crash, were still paid for.
            calls = crew.unfiled(writer.root, crew.spooled(writer.root, self.go))
            # A withdrawn document may have been in a prompt too.
            if any(
                one.role == "document" and not one.in_git for one in writer.ledger.sources.sources
            ):
                calls = withholding.calls(writer.root, calls)
            closing.evidence |= evidence | calls
            if run.status == "finished":
                return acceptance.settle(writer, closing)
            reasons = [f"notebooks/reports/morning.ipynb {run.status}: {run.message}"]
            return acceptance.close(writer, closing, "failed", reasons)
