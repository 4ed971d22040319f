"""A campaign: plan, execute and settle lots, wave by wave, until no authorised work remains."""

import shutil
from collections.abc import Iterator
from concurrent.futures import Future, as_completed
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from terriscan_lib.commands import arbitration
from terriscan_lib.commands.arbitration import ArbiterCall
from terriscan_lib.gates import validators
from terriscan_lib.lots import (
    acceptance,
    cited_values,
    decisions,
    model_roles,
    outlook,
    planner,
    rewording,
    withholding,
)
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.lots.planner import Work
from terriscan_lib.lots.preflight import preflight
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.errors import Stopped
from terriscan_lib.model.fiches import Go
from terriscan_lib.model.journal import Entry, LotRecord
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import now, sha256
from terriscan_lib.notebook import execution, hunt_lots, methods, sealing
from terriscan_lib.notebook.execution import Executor, Job, Run
from terriscan_lib.store import drafts, layout, private, starter
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

MAX_WAVES = 50
MORNING = "notebooks/reports/morning.ipynb"
MAX_DRAFTS = 10
MAX_REFUSED_DRAFTS = 3
FINISHED = "no authorised work remains"
OWN_RUNS = f"{layout.STATE}/runs"
RUN_LOCK = f"{layout.STATE}/run.lock"


@contextmanager
def no_other_run(root: Path) -> Iterator[None]:
    """Be the only `run` or `sync` at work on a study. Raises Stopped if there is another."""
    (root / layout.STATE).mkdir(exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(root / RUN_LOCK, timeout=0))
        except Timeout:
            raise Stopped("Another `terriscan run` or `sync` is at work on this study.") from None
        yield


@dataclass
class Campaign:
    """The lots of one `terriscan run`. Call `work` inside `with campaign.alone()`.

    With `retry`, work that was refused before is ordered again although its inputs are the same.
    """

    writer: Writer
    executor: Executor
    models: ModelRoles
    retry: bool = False
    lots: list[LotRecord] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why each order or run folder that made no lot could not be used."""
    blocked: dict[str, str] = field(default_factory=dict)
    """The earlier lots that keep some work from being ordered again, by id."""
    for_the_graver: list[str] = field(default_factory=list)
    """Authorised orders that wait for a model, or for its GO."""
    _id: str = ""
    """The id of its first lot."""
    _done: set[tuple[str, str]] = field(default_factory=set)
    """The cells that the planner must not order again in this run."""
    _tried: set[str] = field(default_factory=set)
    """The written orders and arbitrations that it has dealt with."""

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Be the study's only runner, and first take in what happened since the last run."""
        root = self.writer.root
        with ExitStack() as stack:
            stack.enter_context(closing(self.executor))
            stack.enter_context(no_other_run(root))
            (root / layout.STOP).unlink(missing_ok=True)
            shutil.rmtree(root / OWN_RUNS, ignore_errors=True)
            with self.writer.turn():
                self.writer.push()
                self.lots += [*decisions.reread(self.writer), *rewording.ask(self.writer)]
            self.problems += sealing.seal_outside_runs(self.writer, MethodResult, self._seal_folder)
            yield

    @property
    def interruption(self) -> str:
        """Why no further lot may start, or "" if one may."""
        asked = (self.writer.root / layout.STOP).exists()
        return "it was asked to stop" if asked else self.models.halted

    def work(self) -> None:
        """Carry out all that is authorised. Call it again whenever more may have been."""
        self._engrave_arbitrated()
        with self.writer.turn(scan=False):
            works = self._written_orders()
        self._carry_out(works, wave=1)
        for wave in range(1, MAX_WAVES):
            if self.interruption:
                break
            with self.writer.turn(scan=False) as ledger:
                works, blocking = planner.next_wave(Matrix(ledger), self._done, retry=self.retry)
                self._note_blocked(blocking)
                completed = [] if works else cited_values.complete(self.writer)
            self.lots += completed
            if not (works or completed):
                break
            self._carry_out(works, wave)

    def _note_blocked(self, entries: list[Entry]) -> None:
        self.blocked |= {entry.lot: f"{entry.outcome}: {entry.summary}" for entry in entries}

    def _engrave_arbitrated(self) -> None:
        """Engrave each figure that the arbiter has accepted."""
        while not self.interruption:
            with self.writer.turn(scan=False) as ledger:
                for lot, question in arbitration.waiting(ledger, retry=self.retry):
                    if lot not in self._tried and not private.lacks(self.writer.root, question):
                        break
                else:
                    return
                self._tried.add(lot)
                reviewer = self.models.reviewer
                self.lots.append(arbitration.engrave(self.writer, lot, question, reviewer))

    def _written_orders(self) -> list[Work]:
        """Return the orders in data/orders, and the arbiter's, that are still to be tried."""
        ledger = self.writer.ledger
        works, problems = planner.pending(Matrix(ledger), self.writer.root)
        self.problems += [problem for problem in problems if problem not in self.problems]
        works = [work for work in works if work.key not in self._tried]
        blockers = [planner.blocker(ledger, work.key, retry=self.retry) for work in works]
        self._note_blocked([entry for entry in blockers if entry])
        return [work for work, blocker in zip(works, blockers, strict=True) if not blocker]

    def _open(self, work: Work, wave: int) -> Candidate | None:
        """Give the work an id and take it through pre-flight. Returns None if it may not start."""
        writer, controls = self.writer, self.writer.controls
        if not self._id:
            self_test = validators.blind_validators
            if blind := controls.apply(
                "self-test", self_test, writer.ledger, writer.root, controls
            ):
                raise Stopped(f"{', '.join(blind)} failed the self-test. Reinstall TerriScan.")
        candidate = work.begin(writer, self._id, wave)
        self._id = candidate.order.campaign
        writer.heartbeat(candidate.order.id, "pre-flight")
        if halt := preflight(candidate):
            self._record(candidate, acceptance.close(writer, candidate, *halt))
            return None
        return candidate

    def _record(self, candidate: Candidate, record: LotRecord) -> None:
        self.lots.append(record)
        if record.outcome != "queued":
            self._tried.add(candidate.work)
        # A hand-written order that is refused does not keep the planner from its cells.
        if _is_routine(candidate) and (self.retry or record.outcome != "accepted"):
            self._done.update(pairs(candidate.order.cells))

    def _can_run_here(self, work: Work) -> bool:
        """Whether this copy has the large sources that a method needs, and trusts its notebook.

        Lacking either is no defect of the work, so it is reported and no lot is made.
        """
        if work.fields["action"] != "measure":
            return True
        matrix, cells = Matrix(self.writer.ledger), pairs(work.fields["cells"])
        sources = {s for city, code in cells for s in matrix.offered(city, matrix.indicators[code])}
        absent = sorted(
            s.file for s in sources if not (self.writer.root / layout.parent(s)).exists()
        )
        subject, problem = work.fields["subject"], ""
        try:
            starter.require_trust(subject["source"], drafts.method_path(subject["method"]))
        except starter.Untrusted as refusal:
            problem = str(refusal)
        if absent:
            problem = (
                f"this copy lacks {', '.join(absent)}. "
                "Add them again with `terriscan source add`, or run `terriscan fetch`."
            )
        if problem:
            self._done.update(cells)
            self.problems.append(f"{work.fields['summary']}: {problem}")
        return not problem

    def _carry_out(self, works: list[Work], wave: int) -> None:
        """Run one wave. The lock is taken for each lot, and is free while notebooks run."""
        running: dict[Future[Run], Candidate] = {}
        for work in works:
            with self.writer.turn(scan=False):
                ready = not self.interruption and self._can_run_here(work)
                if (candidate := self._open(work, wave) if ready else None) is None:
                    continue
                if candidate.order.action == "measure":
                    running[self._submit(candidate)] = candidate
                else:
                    self._edit(candidate)
        for future in as_completed(running):
            if future.cancelled():
                continue
            candidate, run = running.pop(future), future.result()
            with self.writer.turn(scan=False):
                self._seal(candidate, run)
            awaited = {city for other in running.values() for city in other.order.cells}
            settled = candidate.order.cells.keys() - awaited
            outlook.prepare(Matrix(self.writer.ledger), settled)
            self._spare_other_cities(candidate, run, self.lots[-1])
            shutil.rmtree(run.folder, ignore_errors=True)
            if self.interruption:
                for other in running:
                    other.cancel()

    def _submit(self, candidate: Candidate) -> Future[Run]:
        """Start a method's notebook."""
        order, root = candidate.order, self.writer.root
        brief = methods.brief(candidate.matrix, order.cells, str(order.subject["method"]))
        job = methods.job(root, candidate.before, order, brief)
        self.writer.heartbeat(order.id, "graver")
        self.writer.progress(f"Lot {order.id} running: {order.summary}")
        return self.executor.submit(job, root / OWN_RUNS / order.id)

    def _seal(self, candidate: Candidate, run: Run) -> None:
        self._record(candidate, methods.seal(self.writer, candidate, run, self.models.reviewer))

    def _seal_folder(self, folder: Path) -> LotRecord:
        """Make a lot of a folder in which plain papermill ran an adopted method."""
        matrix = Matrix(self.writer.ledger)
        method, cells, run = methods.outside_run(self.writer.root, matrix, folder)
        if candidate := self._open(planner.measuring(matrix, method, cells), wave=1):
            self._seal(candidate, run)
        return self.lots[-1]

    def _spare_other_cities(self, candidate: Candidate, run: Run, record: LotRecord) -> None:
        """If some cities sank a lot, let the next wave order the others without them."""
        if self.interruption or not _is_routine(candidate) or run.status == "was lost":
            return
        cells = candidate.order.cells
        if run.finished:
            sound = _cities_not_blamed(record, list(cells))
        else:
            sound = methods.cities_that_run(self.executor, run.job)
        if len(sound) < len(cells):
            self._done.difference_update(pairs({city: cells[city] for city in sound}))

    def _edit(self, candidate: Candidate) -> None:
        """Carry out an order that has no notebook: a withdrawal, or an edit by the graver model."""
        order, record = candidate.order, None
        if order.action == "withdraw":
            for city, code in pairs(order.cells):
                candidate.withdraw(city, code, order.summary)
            record = acceptance.settle(self.writer, candidate, self.models.reviewer)
        elif "graver" in self.models.settings.models:
            record = model_roles.run_graver(self.writer, candidate, self.models)
        if record:
            self._record(candidate, record)
        else:
            self._tried.add(candidate.work)
            self.for_the_graver.append(order.summary)


def _is_routine(candidate: Candidate) -> bool:
    """Whether the planner wrote its order, and not a person or the arbiter."""
    return candidate.work.startswith("measure:")


def _cities_not_blamed(record: LotRecord, cities: list[str]) -> list[str]:
    """Return the cities of a refused lot that have no finding, if every finding is in a cell."""
    findings = [finding for verdict in record.verdicts for finding in verdict.findings]
    keys = [layout.cell_key(finding.subject) for finding in findings]
    blamed = {key[0] for key in keys if key}
    return [city for city in cities if city not in blamed] if keys and all(keys) else []


@dataclass
class Night:
    """An unattended campaign under a GO: a hunt, then work and arbitration until none is left.

    `name` is the GO's lot. A night that is interrupted resumes from the journal alone.
    """

    campaign: Campaign
    name: str
    go: Go
    ending: str = FINISHED
    _asked: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.writer, self.models = self.campaign.writer, self.campaign.models

    def run(self) -> LotRecord:
        """Do the night's work, and return its closing lot, which holds the morning notebook."""
        source = starter.notebook(self.writer.root, MORNING, ("study", "go", "ending"))
        with self.campaign.alone():
            with self.writer.turn() as ledger:
                self.models.prepare(ledger)
            self._hunt()
            self.campaign.work()
            while self._goes_on() and (self._ask_arbiter() or self._draft()):
                self.campaign.work()
            return self._close(source)

    def _goes_on(self) -> bool:
        """Whether more work may start. If not, `ending` says why."""
        expired = "the GO has expired" if now() >= self.go.expires else ""
        self.ending = self.campaign.interruption or expired or FINISHED
        return self.ending == FINISHED

    def _hunt(self) -> None:
        """Do the night's one hunt, unless it is done or has nothing to search."""
        ledger, go, work = self.writer.ledger, self.go, f"go:{self.name}:hunt"
        cells = hunt_lots.targets(Matrix(ledger), go.cities, go.indicators)
        if not cells or any(e.work == work and e.outcome != "failed" for e in ledger.journal):
            return
        # The hunter gets half of the budget, so that other models can judge what it finds.
        share = go.replace(budget=go.budget.half()) if len(self.models.settings.models) > 1 else go
        brief = hunt_lots.brief(Matrix(ledger), self.writer.root, cells, model=go.model, go=share)
        if go.web or brief.documents:
            name = "web_hunt" if go.web else "document_sweep"
            self.campaign.lots.append(hunt_lots.run(self.writer, name, brief, {}, work)[0])

    def _ask_arbiter(self) -> bool:
        """Put each open question to the arbiter once, and return whether there was any."""
        if "arbiter" not in self.models.settings.models:
            return False
        before = len(self._asked)
        while self._goes_on():
            with self.writer.turn(scan=False) as ledger:
                waiting = (
                    matter
                    for matter in arbitration.unheard(ledger, self.go)
                    if matter.work not in self._asked
                    and not private.lacks(self.writer.root, matter.question)
                )
                if (matter := next(waiting, None)) is None:
                    break
                self._asked.add(matter.work)
                if record := ArbiterCall(self.writer, self.models).answer(matter):
                    self.campaign.lots.append(record)
        return len(self._asked) > before

    def _draft(self) -> bool:
        """Let the arbiter draft one more order, and return whether it did."""
        if "arbiter" not in self.models.settings.models or not self._goes_on():
            return False
        with self.writer.turn(scan=False) as ledger:
            earlier = [
                e for e in ledger.journal if e.action == "draft" and int(e.lot) > int(self.name)
            ]
            made = [entry.outcome for entry in earlier if entry.outcome != "failed"]
            if len(made) >= MAX_DRAFTS or made.count("isolated") >= MAX_REFUSED_DRAFTS:
                return False
            record = ArbiterCall(self.writer, self.models).draft()
        if record:
            self.campaign.lots.append(record)
        return record is not None and record.outcome != "failed"

    def _close(self, source: bytes) -> LotRecord:
        """Run the morning notebook, and seal it as the night's last lot."""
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


def ask_to_stop(root: Path) -> bool:
    """Ask the runner to end once its lots in hand are settled. Returns whether one is at work."""
    try:
        with FileLock(root / RUN_LOCK, timeout=0):
            return False
    except Timeout:
        layout.write_atomically(root / layout.STOP, b"")
        return True
