"""An audit notebook as a lot: its parameters, sealing its run, and listing earlier runs."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from terriscan_lib.lots import acceptance, decisions, planner
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.planner import Work
from terriscan_lib.lots.preflight import preflight
from terriscan_lib.model.audits import STANDARD_AUDITS
from terriscan_lib.model.briefs import AuditBrief, AuditResult
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook import context, execution, sealing
from terriscan_lib.notebook.audit import can_be_kept
from terriscan_lib.notebook.execution import Defect, Job, Run
from terriscan_lib.store import drafts, history, layout, starter, yaml_files
from terriscan_lib.store.ledger import parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

FOLDER = "notebooks/audits"
REACHES = {"persistence": "web", "replay": "model", "hunters": "model"}
"""What each standard audit reaches in a live run. The others have none."""


def path(name: str) -> str:
    """Return where an audit's notebook lies in a study."""
    return f"{FOLDER}/{name}.ipynb"


def notebook_source(root: Path, name: str) -> bytes:
    """Return the source of the study's audit of this name, or else of the standard one."""
    own = name in {file.stem for file in (root / FOLDER).glob("*.ipynb")}
    if not own and name not in STANDARD_AUDITS:
        standard = ", ".join(STANDARD_AUDITS)
        raise BadInput(f"There is no audit called {name}. Choose all, or: {standard}")
    return starter.notebook(root, path(name), context.PARAMETERS)


def _own(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parameters that are the audit's own, without those that the runner sets."""
    return {name: value for name, value in parameters.items() if name not in context.PARAMETERS}


def defaults(notebook: bytes) -> dict[str, Any]:
    """Return the default of each of a notebook's own parameters, read without running it."""
    values: dict[str, Any] = {}
    for name, expression in _own(drafts._assignments(notebook, "parameters")).items():
        values[name] = None
        with suppress(ValueError):
            values[name] = ast.literal_eval(expression)
    return values


def _typed(key: str, value: Any, default: Any) -> Any:
    """Return a parameter as the type of its default.

    Text is read as JSON unless the default is text, so that `0010` stays `0010`.
    """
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
    """Return the given parameters, typed. Raises BadInput for one that the notebook lacks.

    papermill would only warn, and run with the defaults.
    """
    known = defaults(notebook)
    if unknown := [key for key in given if key not in known]:
        takes = ", ".join(known) or "none"
        raise BadInput(f"{path(name)} has no parameter {unknown[0]} to set. It takes: {takes}")
    return {key: _typed(key, value, known[key]) for key, value in given.items()}


@dataclass
class Sealed:
    """What came of running an audit."""

    record: LotRecord
    result: AuditResult | None = None
    """None where the run did not reach its end, or its lot was refused."""
    queued: list[str] = field(default_factory=list)
    """The questions that its orders put in the inbox."""


def _under_a_go(writer: Writer, brief: AuditBrief) -> tuple[str, AuditBrief]:
    """Return the work key of a GO that allows this audit to run live, and the brief under it."""
    need = REACHES.get(brief.name)
    if need is None and brief.name in STANDARD_AUDITS:
        raise BadInput(f"The {brief.name} audit reaches neither the web nor a model; drop --live")
    for key, go in decisions.usable_gos(writer.ledger, writer.root):
        if need is None or getattr(go, need):
            go = go.replace(web=need == "web", model=need == "model") if need else go
            # The GO is bound to the hash of these settings, and showed each of their models.
            models = drafts.read(Settings, writer.root, drafts.SETTINGS).models.values()
            return key, brief.replace(go=go, models=list(models) if go.model else [])
    flags = f"--{need or 'web'}"
    raise Stopped(
        "A live audit needs a GO that is unused, has not expired, and was given under today's "
        f"settings and producers. Give one with `terriscan go {flags}`."
    )


def _begin(
    writer: Writer, brief: AuditBrief, source: bytes, own: Mapping[str, Any], go_key: str = ""
) -> Candidate:
    """Return an audit's empty candidate. `own` are the parameters that the researcher set."""
    subject: dict[str, Any] = {
        "name": brief.name,
        "parameters": dict(own),
        "source": sha256(source),
        "commit": brief.commit,
        **({"go": go_key} if go_key else {}),
    }
    limit = max(decisions.TIMEOUT_S, writer.ledger.charter.lot_timeout_s)
    summary = f"Audit: {brief.name}"
    candidate = decisions.begin(writer, "audit", summary, subject=subject, timeout_s=limit)
    if go_key:
        decisions.spend_go(candidate, go_key)
    return candidate


def _keep_result(candidate: Candidate, run: Run) -> AuditResult:
    """Add an audit's result record and kept files to its candidate, and return the record."""
    result, subject = run.result(AuditResult), candidate.order.subject
    expected = subject["name"], subject["commit"], run.job.parameters.get("order", "")
    if (result.name, result.commit, result.order) != expected:
        raise Defect("the notebook's result record is not that of this audit")
    for name, digest in result.files.items():
        data = run.read(name) if can_be_kept(name) else None
        if data is None or sha256(data) != digest:
            raise Defect(f"{name} is not the file that the audit kept")
        candidate.evidence[name] = data
    candidate.evidence[layout.AUDIT_RESULT] = result.to_bytes()
    return result


def _propose_orders(candidate: Candidate, result: AuditResult) -> list[Work]:
    """Write each new order into data/orders. Whatever class it claims, it needs a decision."""
    known, works, paths = {entry.work for entry in candidate.before.journal}, [], []
    for fields in result.orders:
        stated = {**fields, "class": "C", "decision": None}
        try:
            request = planner.Request.checked(stated, "A proposed order")
            work = planner.from_request(Matrix(candidate.before), request, "A proposed order")
        except BadInput as error:
            raise Defect(str(error)) from None
        if work.key not in known:
            known.add(work.key)
            works.append(work)
            paths.append(f"{drafts.ORDERS}/{result.name}-{request.digest()[:12]}.yaml")
            candidate.changes[paths[-1]] = yaml_files.dump(request.plain())
    candidate.order = candidate.order.replace(files=paths)
    return works


def _seal(writer: Writer, begun: Candidate, run: Run) -> Sealed:
    """Commit an audit's run, and put the orders that it proposes in the inbox."""
    result, works = None, list[Work]()

    def take_result(candidate: Candidate, run: Run) -> None:
        nonlocal result, works
        result = _keep_result(candidate, run)
        works = _propose_orders(candidate, result)

    record = sealing.seal(writer, begun, run, take_result, parameters=_own(run.job.parameters))
    if record.outcome != "accepted":
        return Sealed(record)
    queued = []
    for work in works:
        proposed = work.begin(writer, record.lot, wave=2)
        if halt := preflight(proposed):
            acceptance.close(writer, proposed, *halt)
            queued += [question.id for question in proposed.questions]
    return Sealed(record, result, queued)


def run(
    writer: Writer, name: str, source: bytes, parameters: Mapping[str, Any], *, live: bool = False
) -> Sealed:
    """Run one audit as one lot, `live` under a GO. The study is not locked while it runs."""
    with writer.turn():
        commit = history.accepted(writer.git).id
        brief = AuditBrief.checked({"name": name, "commit": commit}, path(name))
        go_key, brief = _under_a_go(writer, brief) if live else ("", brief)
        candidate = _begin(writer, brief, source, parameters, go_key)
    order = candidate.order
    writer.progress(f"Lot {order.id} running: {order.summary}")
    given = {**parameters, "study": "", "run_folder": ".", "order": order.id}
    job = Job(writer.root, path(name), source, given, order.timeout_s, brief, models=brief.models)
    with execution.executed(job) as done, writer.turn(scan=False):
        return _seal(writer, candidate, done)


def _seal_outside_run(writer: Writer, folder: Path) -> Sealed:
    """Commit what plain papermill left in a folder. Raises BadInput if it is no sound audit."""
    result = parse(AuditResult, (folder / layout.AUDIT_RESULT).read_bytes(), layout.AUDIT_RESULT)
    source, papermill = sealing.papermill_output(folder)
    if papermill.get("exception"):
        raise BadInput("papermill has not finished it")
    if source != notebook_source(writer.root, result.name):
        raise BadInput(f"its notebook is not {path(result.name)}")
    if writer.git.ask("merge-base", "--is-ancestor", result.commit, "HEAD") is None:
        raise BadInput(f"it audited the commit {result.commit[:12]}, which is not this study's")
    own = parameters(source, result.name, _own(papermill.get("parameters", {})))
    brief = AuditBrief(name=result.name, commit=result.commit)
    candidate = _begin(writer, brief, source, own)
    job = Job(writer.root, path(result.name), source, own, candidate.order.timeout_s, brief)
    return _seal(writer, candidate, Run(job, folder, "finished"))


def seal_outside_runs(writer: Writer) -> tuple[list[Sealed], list[str]]:
    """Seal the folders under outputs/runs in which plain papermill ran an audit.

    Returns the lots, and a message for each folder that could not be sealed.
    """
    sealed: list[Sealed] = []

    def seal_folder(folder: Path) -> LotRecord:
        sealed.append(_seal_outside_run(writer, folder))
        return sealed[-1].record

    problems = sealing.seal_outside_runs(writer, AuditResult, seal_folder)
    return sealed, problems
