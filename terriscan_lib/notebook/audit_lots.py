"""Running an audit notebook, sealing its folder as one lot, and listing those sealed."""

import ast
import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from terriscan_lib.agents.keys import USUAL_VARIABLES
from terriscan_lib.commands import hunts
from terriscan_lib.gates.recalculation import packages
from terriscan_lib.lots import acceptance, decisions, planner
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.planner import Work
from terriscan_lib.lots.preflight import preflight
from terriscan_lib.model.briefs import AuditBrief, AuditResult
from terriscan_lib.model.errors import BadInput, Stopped, TerriScanError
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.journal import Execution, LotRecord, Outcome
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook.audit import can_be_kept
from terriscan_lib.notebook.execution import Job, execute
from terriscan_lib.notebook.methods import Defect
from terriscan_lib.store import drafts, history, layout, starter, yaml_files
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

FOLDER = "notebooks/audits"
NAMES = (
    *("recalculation", "operations", "incidents", "drills", "mutation", "ablation"),
    *("replay", "absence", "persistence", "sample", "hunters"),
)
SET_BY_THE_RUNNER = ("study", "run_folder", "order")


def path(name: str) -> str:
    return f"{FOLDER}/{name}.ipynb"


def notebook_source(root: Path, name: str) -> bytes:
    """The study's notebook of this name. One that lacks a standard audit gets the starter's."""
    own = name in {file.stem for file in (root / FOLDER).glob("*.ipynb")}
    if not own and name not in NAMES:
        raise BadInput(f"There is no audit called {name}. Choose all, or: {', '.join(NAMES)}")
    return starter.notebook(root, path(name), SET_BY_THE_RUNNER)


def defaults(notebook: bytes) -> dict[str, Any]:
    """The notebook's own parameters, read without running it."""
    found: dict[str, Any] = {}
    for name, value in drafts._assignments(notebook, "parameters").items():
        if name not in SET_BY_THE_RUNNER:
            found[name] = None
            with suppress(ValueError):
                found[name] = ast.literal_eval(value)
    return found


def _typed(key: str, value: Any, default: Any) -> Any:
    """Text is read as JSON unless the default is text, so that `0010` stays `0010`."""
    if isinstance(value, str) and not isinstance(default, str):
        with suppress(ValueError):
            value = json.loads(value)
    try:
        value = json.loads(json.dumps(value, default=Path.__fspath__, allow_nan=False))
    except (TypeError, ValueError):
        raise BadInput(f"The parameter {key} must be a JSON value") from None
    kinds = (int, float) if type(default) is float else (type(default),)
    if default is not None and type(value) not in kinds:
        raise BadInput(
            f"The parameter {key} must be like {json.dumps(default)}, not {json.dumps(value)}"
        )
    return value


def parameters(notebook: bytes, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given parameters, checked. papermill would only warn, and run with the defaults."""
    known = defaults(notebook)
    if unknown := [key for key in given if key not in known]:
        takes = ", ".join(known) or "none"
        raise BadInput(f"{path(name)} has no parameter {unknown[0]} to set. It takes: {takes}")
    return {key: _typed(key, value, known[key]) for key, value in given.items()}


class SealedRun(NamedTuple):
    lot: str
    order: Order
    """Its subject holds the audit's name, parameters, source hash and the commit audited."""
    result: AuditResult


def earlier(ledger: Ledger, name: str) -> list[SealedRun]:
    """The runs of one audit that reached their end, oldest first, passed or not."""
    found = []
    for entry in ledger.journal:
        if (entry.action, entry.outcome) == ("audit", "accepted"):
            path = layout.lot(entry.lot, layout.AUDIT_RESULT)
            result = parse(AuditResult, ledger.file(path), path)
            if result.name == name:
                found.append(SealedRun(entry.lot, ledger.order(entry.lot), result))
    return found


REACHES = {"persistence": "web", "replay": "model", "hunters": "model"}
"""What each standard audit reaches in a live run. The others have none."""


@dataclass
class Sealed:
    record: LotRecord
    result: AuditResult | None = None
    """None where the run did not reach its end, or its lot was refused."""
    queued: list[str] = field(default_factory=list)
    """The questions that its orders put in the inbox."""


def _under_a_go(writer: Writer, brief: AuditBrief) -> tuple[str, AuditBrief]:
    """The work key that uses up a GO, and the brief that carries it."""
    need = REACHES.get(brief.name)
    if need is None and brief.name in NAMES:
        raise BadInput(f"The {brief.name} audit reaches neither the web nor a model; drop --live")
    for key, go in hunts.usable(writer.ledger, writer.root):
        if need is None or getattr(go, need):
            go = go.replace(web=need == "web", model=need == "model") if need else go
            # The GO is bound to the hash of these settings, and showed each of their models.
            models = drafts.read(Settings, writer.root, drafts.SETTINGS).models.values()
            return key, brief.replace(go=go, models=list(models) if go.model else [])
    raise Stopped(
        "A live audit needs a GO that is unused, has not expired, and was given under today's "
        f"settings and producers. Give one with `terriscan go --{need or 'web'}`."
    )


def _keys(brief: AuditBrief) -> dict[str, str]:
    names = (one.key_variable or USUAL_VARIABLES.get(one.provider) for one in brief.models)
    return {name: os.environ[name] for name in names if name and name in os.environ}


def _begin(
    writer: Writer, brief: AuditBrief, source: bytes, parameters: Mapping[str, Any], work: str = ""
) -> Candidate:
    subject: dict[str, Any] = {
        "name": brief.name,
        "parameters": dict(parameters),
        "source": sha256(source),
        "commit": brief.commit,
        **({"go": work} if work else {}),
    }
    limit = max(decisions.TIMEOUT_S, writer.ledger.charter.lot_timeout_s)
    first = decisions.begin(
        writer, "audit", f"Audit: {brief.name}", subject=subject, timeout_s=limit
    )
    if work:
        first.work, first.go = work, work.split(":")[1]
    first.evidence[layout.AUDIT_BRIEF] = brief.to_bytes()
    first.execution = Execution(
        method=brief.name,
        source=first.pin(source, ".ipynb"),
        parameters=dict(parameters),
        packages=packages(),
    )
    return first


def _read_result(candidate: Candidate, folder: Path, order: str) -> AuditResult:
    if not (folder / layout.AUDIT_RESULT).exists():
        raise Defect("the notebook ended without a result record; its last step is audit.finish()")
    result, subject = (
        parse(AuditResult, (folder / layout.AUDIT_RESULT).read_bytes(), layout.AUDIT_RESULT),
        candidate.order.subject,
    )
    if (result.name, result.commit, result.order) != (subject["name"], subject["commit"], order):
        raise Defect("the notebook's result record is not that of this audit")
    for name, digest in result.files.items():
        data = history.read_working(folder, name) if can_be_kept(name) else None
        if data is None or sha256(data) != digest:
            raise Defect(f"{name} is not the file that the audit kept")
        candidate.evidence[name] = data
    candidate.evidence[layout.AUDIT_RESULT] = result.to_bytes()
    return result


def _propose(candidate: Candidate, result: AuditResult) -> list[Work]:
    """Write each order that is new into data/orders. Whatever it claims, it needs a decision."""
    known, works, paths = {entry.work for entry in candidate.before.journal}, [], []
    for fields in result.orders:
        stated = {**fields, "class": "C", "decision": None}
        request = planner.Request.checked(stated, "A proposed order")
        work = planner.complete(Matrix(candidate.before), request, "A proposed order")
        if work.key not in known:
            known.add(work.key)
            works.append(work)
            paths.append(f"{drafts.ORDERS}/{result.name}-{request.digest()[:12]}.yaml")
            candidate.changes[paths[-1]] = yaml_files.dump(request.plain())
    candidate.order = candidate.order.replace(files=paths)
    return works


def _queue(writer: Writer, works: list[Work], campaign: str) -> list[str]:
    asked = []
    for work in works:
        order = work.order(writer.next_serial(), campaign, 2)
        candidate = Candidate(writer.ledger, order, work.key)
        if halt := preflight(candidate):
            acceptance.close(writer, candidate, *halt)
            asked += [question.id for question in candidate.questions]
    return asked


def _seal(
    writer: Writer, first: Candidate, folder: Path, order: str, refusal: tuple[Outcome, str] | None
) -> Sealed:
    """Call it within a turn. What the run left is kept even if it went wrong."""
    candidate = replace(first, before=writer.ledger)
    for file in (folder / layout.NOTEBOOK, *folder.glob(f"{layout.CALLS}/*.json")):
        if file.is_file():
            candidate.evidence[file.relative_to(folder).as_posix()] = file.read_bytes()
    if refusal:
        return Sealed(acceptance.close(writer, candidate, refusal[0], [refusal[1]]))
    try:
        result = _read_result(candidate, folder, order)
        works = _propose(candidate, result)
    except TerriScanError as error:
        return Sealed(acceptance.close(writer, candidate, "isolated", [str(error)]))
    record = acceptance.settle(writer, candidate)
    if record.outcome != "accepted":
        return Sealed(record)
    return Sealed(record, result, _queue(writer, works, record.lot))


def run(
    writer: Writer, name: str, source: bytes, parameters: Mapping[str, Any], *, live: bool = False
) -> Sealed:
    """One audit as one lot. The study is not locked while its notebook runs."""
    with writer.turn():
        commit = history.accepted(writer.git).id
        brief = AuditBrief.checked({"name": name, "commit": commit}, path(name))
        work, brief = _under_a_go(writer, brief) if live else ("", brief)
        first = _begin(writer, brief, source, parameters, work)
    order = first.order
    writer.progress(f"Lot {order.id} running: {order.summary}")
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        folder = Path(scratch)
        layout.write_atomically(folder / layout.AUDIT_BRIEF, brief.to_bytes())
        given = {**parameters, "study": "", "run_folder": ".", "order": order.id}
        done = execute(Job(writer.root, folder, source, given, order.timeout_s, _keys(brief)))
        first.execution = first.execution and first.execution.replace(seconds=done.seconds)
        outcome: Outcome = "isolated" if done.status == "raised" else "failed"
        refusal = (outcome, f"{path(name)} {done.status}: {done.message}")
        with writer.turn(scan=False):
            return _seal(
                writer, first, folder, order.id, None if done.status == "finished" else refusal
            )


def _begin_outside_run(writer: Writer, folder: Path) -> Candidate:
    result = parse(AuditResult, (folder / layout.AUDIT_RESULT).read_bytes(), layout.AUDIT_RESULT)
    if (executed := history.read_working(folder, layout.NOTEBOOK)) is None:
        raise BadInput(f"papermill's output must be saved in it as {layout.NOTEBOOK}")
    source = drafts.notebook_source(executed, layout.NOTEBOOK)
    papermill = json.loads(executed).get("metadata", {}).get("papermill", {})
    if papermill.get("end_time") is None or papermill.get("exception"):
        raise BadInput("papermill has not finished it")
    if source != notebook_source(writer.root, result.name):
        raise BadInput(f"its notebook is not {path(result.name)}")
    if writer.git.ask("merge-base", "--is-ancestor", result.commit, "HEAD") is None:
        raise BadInput(f"it audited the commit {result.commit[:12]}, which is not this study's")
    given = dict(papermill.get("parameters", {}))
    own = {key: given[key] for key in given if key not in SET_BY_THE_RUNNER}
    brief = AuditBrief(name=result.name, commit=result.commit)
    return _begin(writer, brief, source, parameters(source, result.name, own))


def seal_outside_runs(writer: Writer) -> tuple[list[Sealed], list[str]]:
    """Take in the folders under outputs/runs where plain papermill ran an audit.

    Gives the lots, and a message for each folder that could not be sealed.
    """
    sealed, problems = [], []
    for file in sorted((writer.root / layout.RUNS).glob(f"*/{layout.AUDIT_RESULT}")):
        with writer.turn():
            if not file.exists():
                continue  # another process has just sealed it
            try:
                first = _begin_outside_run(writer, file.parent)
            except TerriScanError as error:
                problems.append(f"{layout.RUNS}/{file.parent.name} was not sealed: {error}")
                continue
            sealed.append(_seal(writer, first, file.parent, "", None))
            # The folder is the researcher's, so it stays. Renaming keeps it from being taken twice.
            file.replace(file.with_name(f"audit.lot-{first.order.id}.json"))
    return sealed, problems
