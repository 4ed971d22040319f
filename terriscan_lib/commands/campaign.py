"""A campaign: plan, execute and settle lots until no authorised work remains."""

import json
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, as_completed
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import JsonValue

from terriscan_lib.commands import arbitration, upgrade
from terriscan_lib.gates import validators
from terriscan_lib.gates.recalculation import packages
from terriscan_lib.lots import acceptance, denominators, model_roles, planner
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.lots.planner import Work
from terriscan_lib.lots.preflight import preflight
from terriscan_lib.model.briefs import MethodBrief
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.journal import Execution, LotRecord, Outcome
from terriscan_lib.model.orders import Order, pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook import execution, methods
from terriscan_lib.notebook.execution import Executor, Job, Run
from terriscan_lib.notebook.methods import Defect, harvest
from terriscan_lib.store import drafts, history, layout, private, starter
from terriscan_lib.store.ledger import Unreadable, parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

MAX_WAVES = 50
OWN_RUNS = f"{layout.STATE}/runs"
RUN_LOCK = f"{layout.STATE}/run.lock"


@dataclass
class Started:
    """A lot whose notebook is running, outside the lock."""

    candidate: Candidate
    folder: Path
    brief: MethodBrief
    parameters: dict[str, JsonValue]
    job: Job | None = None


@dataclass
class Campaign:
    writer: Writer
    executor: Executor
    crew: ModelRoles
    retry: bool = False
    lots: list[LotRecord] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    blocked: dict[str, str] = field(default_factory=dict)
    for_the_graver: list[str] = field(default_factory=list)
    """Authorised orders that wait for a model, or for its GO."""
    _id: str = ""
    _done: set[tuple[str, str]] = field(default_factory=set)
    _tried: set[str] = field(default_factory=set)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Be the study's only runner."""
        root = self.writer.root
        with ExitStack() as stack:
            stack.enter_context(closing(self.executor))
            try:
                stack.enter_context(FileLock(root / RUN_LOCK, timeout=0))
            except Timeout:
                raise Stopped("Another `terriscan run` is at work on this study.") from None
            (root / layout.STOP).unlink(missing_ok=True)
            shutil.rmtree(root / OWN_RUNS, ignore_errors=True)
            with self.writer.turn():
                self.writer.push()
                self.lots += upgrade.reread(self.writer)
                self._seal_outside_runs()
            yield

    @property
    def interruption(self) -> str:
        """Why no further lot may start, if none may."""
        asked = (self.writer.root / layout.STOP).exists()
        return "it was asked to stop" if asked else self.crew.halted

    def work(self) -> None:
        """Call it within `alone`, as often as new work may have been authorised."""
        self._engrave_arbitrated()
        with self.writer.turn(scan=False):
            works = self._requests()
        self._carry_out(works, wave=1)
        for wave in range(1, MAX_WAVES):
            if self.interruption:
                break
            with self.writer.turn(scan=False) as ledger:
                works, blocking = planner.next_wave(Matrix(ledger), self._done, retry=self.retry)
                self.blocked |= {one.lot: f"{one.outcome}: {one.summary}" for one in blocking}
                completed = [] if works else denominators.complete(self.writer)
            self.lots += completed
            if not (works or completed):
                break
            self._carry_out(works, wave)

    def _engrave_arbitrated(self) -> None:
        while not self.interruption:
            with self.writer.turn(scan=False) as ledger:
                waiting = (
                    (lot, question)
                    for lot, question in arbitration.waiting(ledger, retry=self.retry)
                    if not private.lacks(self.writer.root, question)
                )
                if not (found := next((w for w in waiting if w[0] not in self._tried), None)):
                    return
                self._tried.add(found[0])
                self.lots.append(arbitration.engrave(self.writer, *found, self.crew.reviewer))

    def _requests(self) -> list[Work]:
        ledger = self.writer.ledger
        works, problems = planner.pending(Matrix(ledger), self.writer.root)
        self.problems += [problem for problem in problems if problem not in self.problems]
        works = [work for work in works if work.key not in self._tried]
        blockers = [planner.blocker(ledger, work.key, retry=self.retry) for work in works]
        self.blocked |= {one.lot: f"{one.outcome}: {one.summary}" for one in blockers if one}
        return [work for work, blocker in zip(works, blockers, strict=True) if not blocker]

    def _open(self, work: Work, wave: int) -> Candidate | None:
        """Give the work an id and take it through pre-flight."""
        writer = self.writer
        if not self._id and (
            blind := writer.controls.apply(
                "self-test",
                validators.blind_validators,
                writer.ledger,
                writer.root,
                writer.controls,
            )
        ):
            raise Stopped(f"{', '.join(blind)} failed the self-test. Reinstall TerriScan.")
        serial = writer.next_serial()
        self._id = self._id or serial
        candidate = Candidate(
            writer.ledger, work.order(serial, self._id, wave), work.key, controls=writer.controls
        )
        writer.heartbeat(serial, "pre-flight")
        if halt := preflight(candidate):
            self._record(candidate, acceptance.close(writer, candidate, *halt))
            return None
        return candidate

    def _record(self, candidate: Candidate, record: LotRecord) -> None:
        self.lots.append(record)
        if record.outcome != "queued":
            self._tried.add(candidate.work)
        # A hand-written order that is refused does not keep the planner from its cells.
        planned = candidate.work.startswith("measure:")
        if planned and (self.retry or record.outcome != "accepted"):
            self._done.update(pairs(candidate.order.cells))

    def _at_hand(self, work: Work) -> bool:
        """A copy may lack large sources, or trust. That is no defect, so no lot is made."""
        if work.fields["action"] != "measure":
            return True
        matrix, cells = Matrix(self.writer.ledger), pairs(work.fields["cells"])
        read = {
            one for city, code in cells for one in matrix.offered(city, matrix.indicators[code])
        }
        absent = sorted(
            one.file for one in read if not (self.writer.root / layout.parent(one)).exists()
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
        """The lock is taken for each lot, and is free while notebooks run."""
        running: dict[Future[Run], Started] = {}
        for work in works:
            with self.writer.turn(scan=False):
                ready = not self.interruption and self._at_hand(work)
                if (candidate := self._open(work, wave) if ready else None) is None:
                    continue
                if candidate.order.action == "measure":
                    running |= self._submit(candidate)
                else:
                    self._edit(candidate)
        for future in as_completed(running):
            if not future.cancelled():
                with self.writer.turn(scan=False):
                    self._settle(running[future], future.result())
                self._spare_other_cities(running[future], future.result())
            shutil.rmtree(running[future].folder, ignore_errors=True)
            for other in running if self.interruption else ():
                other.cancel()

    def _spare_other_cities(self, started: Started, run: Run) -> None:
        """If some cities sank a lot, let the next wave order the others without them."""
        order, record = started.candidate.order, self.lots[-1]
        if self.interruption or not started.candidate.work.startswith("measure:"):
            return
        if started.job and run.status != "finished":
            sound = execution.cities_that_run(self.executor, started.job, started.brief)
        else:
            sound = execution.cities_not_blamed(record, list(order.cells))
        if len(sound) < len(order.cells):
            self._done.difference_update(pairs({city: order.cells[city] for city in sound}))

    def _edit(self, candidate: Candidate) -> None:
        """A lot with no notebook."""
        order, crew = candidate.order, self.crew
        record = None
        if order.action == "withdraw":
            for city, code in pairs(order.cells):
                candidate.withdraw(city, code, order.summary)
            record = acceptance.settle(self.writer, candidate, crew.reviewer)
        elif "graver" in crew.settings.models:
            record = model_roles.carry_out(self.writer, candidate, crew)
        if record:
            self._record(candidate, record)
        else:
            self._tried.add(candidate.work)
            self.for_the_graver.append(order.summary)

    def _submit(self, candidate: Candidate) -> dict[Future[Run], Started]:
        order = candidate.order
        brief = methods.brief(candidate.matrix, order.cells, str(order.subject["method"]))
        folder = self.writer.root / OWN_RUNS / order.id
        layout.write_atomically(folder / layout.BRIEF, brief.to_bytes())
        digest = str(order.subject["source"])
        source = candidate.before.checked(layout.pinned(digest, ".ipynb"), digest)
        cities: list[JsonValue] = list(order.cells)
        parameters: dict[str, JsonValue] = {"order": order.id, "cities": cities, "run_folder": "."}
        job = Job(
            self.writer.root,
            folder,
            execution.sparing_pictures(source),
            parameters,
            order.timeout_s,
        )
        self.writer.heartbeat(order.id, "graver")
        self.writer.progress(f"Lot {order.id} running: {order.summary}")
        return {self.executor.submit(job): Started(candidate, folder, brief, parameters, job)}

    def _settle(self, started: Started, run: Run | None) -> None:
        """Build the lot on the ledger as it is now, which other lots may have moved."""
        first, writer = started.candidate, self.writer
        order, method = first.order, str(first.order.subject["method"])
        candidate = Candidate(
            writer.ledger,
            order,
            first.work,
            premise=first.premise,
            acknowledged=first.acknowledged,
            controls=writer.controls,
        )
        candidate.execution = Execution(
            method=method,
            source=str(order.subject["source"]),
            parameters=started.parameters,
            packages=packages(),
            seconds=run and run.seconds,
        )
        candidate.evidence[layout.BRIEF] = started.brief.to_bytes()
        if (started.folder / layout.NOTEBOOK).exists():
            candidate.evidence[layout.NOTEBOOK] = (started.folder / layout.NOTEBOOK).read_bytes()
        if run and run.status != "finished":
            if log := history.read_working(started.folder, "log.txt"):
                candidate.evidence["log.txt"] = log[-20_000:]
            reasons = [f"{drafts.method_path(method)} {run.status}: {run.message}"]
            outcome: Outcome = "isolated" if run.status == "raised" else "failed"
            record = acceptance.close(writer, candidate, outcome, reasons)
        elif not _inputs_unchanged(candidate.matrix, order, started.brief):
            record = acceptance.close(
                writer, candidate, "failed", ["Its inputs changed as it ran."]
            )
        else:
            try:
                harvest(candidate, started.folder)
            except (Defect, Unreadable) as defect:
                record = acceptance.close(writer, candidate, "isolated", [str(defect)])
            else:
                record = acceptance.settle(writer, candidate, self.crew.reviewer)
        self._record(candidate, record)

    def _seal_outside_runs(self) -> None:
        """Take in the folders under outputs/runs where plain papermill ran an adopted method."""
        for result in sorted((self.writer.root / layout.RUNS).glob(f"*/{layout.RESULT}")):
            folder, matrix = result.parent, Matrix(self.writer.ledger)
            try:
                method, brief = _outside_run(matrix, folder)
            except (BadInput, Unreadable, starter.Untrusted) as error:
                self.problems.append(f"{layout.RUNS}/{folder.name} was not sealed: {error}")
                continue
            if candidate := self._open(planner.measuring(matrix, method, brief.targets), wave=1):
                cities: list[JsonValue] = list(brief.targets)
                self._settle(
                    Started(candidate, folder, brief, {"order": "", "cities": cities}), None
                )
            # The folder is the researcher's, so it stays. Renaming keeps it from being taken twice.
            result.replace(folder / f"result.lot-{self.lots[-1].lot}.json")


def ask_to_stop(root: Path) -> bool:
    """Whether a runner is at work. It ends once its lots in hand are settled."""
    try:
        with FileLock(root / RUN_LOCK, timeout=0):
            return False
    except Timeout:
        layout.write_atomically(root / layout.STOP, b"")
        return True


def _inputs_unchanged(matrix: Matrix, order: Order, brief: MethodBrief) -> bool:
    method = str(order.subject["method"])
    adopted = matrix.ledger.methods.notebooks.get(method)
    known = all(c in matrix.cities and code in matrix.indicators for c, code in pairs(order.cells))
    same_notebook = adopted is not None and adopted.sha256 == order.subject["source"]
    return known and same_notebook and methods.brief(matrix, order.cells, method) == brief


def _outside_run(matrix: Matrix, folder: Path) -> tuple[str, MethodBrief]:
    if not all((folder / name).exists() for name in (layout.NOTEBOOK, layout.BRIEF)):
        raise BadInput(f"papermill's output must be saved in it as {layout.NOTEBOOK}")
    executed = (folder / layout.NOTEBOOK).read_bytes()
    digest = sha256(drafts.notebook_source(executed, layout.NOTEBOOK))
    if json.loads(executed)["metadata"].get("papermill", {}).get("end_time") is None:
        raise BadInput("papermill has not finished it")
    brief = parse(MethodBrief, (folder / layout.BRIEF).read_bytes(), layout.BRIEF)
    known = all(
        c in matrix.cities and code in matrix.indicators for c, code in pairs(brief.targets)
    )
    for name, method in matrix.ledger.methods.notebooks.items():
        if method.sha256 == digest and known and brief.targets:
            starter.require_trust(digest, drafts.method_path(name))
            return name, brief
    raise BadInput("it measured nothing, or its notebook and registry are not the adopted ones")
