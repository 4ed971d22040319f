"""`audit`, `incident`, `protocol` and `evaluations`: measuring whether the controls work."""

import json
import shlex
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands.options import Argument, Names, Option, Reason, command, many
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.audits import STANDARD_AUDITS, Filing
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout

if TYPE_CHECKING:
    from terriscan_lib.notebook.audit_lots import Sealed


@command("audit")
def audit(
    study: StudyFolder,
    name: Annotated[str, Argument(f"all, or one of: {', '.join(STANDARD_AUDITS)}.")],
    /,
    *,
    live: Annotated[bool, Option("Reach the web or a model. It uses up a GO.")] = False,
    **parameters: Annotated[
        Any,
        Option(
            "Set one of the notebook's parameters.",
            "KEY VALUE",
            flags=("-p", "--parameter"),
            typed_as=list[str],
        ),
    ],
) -> Reply:
    """Run an audit notebook, and keep it as evidence. It exits 0 only if the audit passed."""
    from terriscan_lib.notebook import audit_lots

    writer, every = study._writer(), name == "all"
    if every and live:
        raise BadInput("A GO serves one run. Name the audit: " + ", ".join(audit_lots.REACHES))
    names = STANDARD_AUDITS if every else (name,)
    sources = {one: audit_lots.notebook_source(study.path, one) for one in names}
    accepted = {one: audit_lots.defaults(source) for one, source in sources.items()}
    if every and (unknown := set(parameters).difference(*accepted.values())):
        raise BadInput(f"No audit has the parameter {min(unknown)}")
    # Every audit's parameters are checked before the first one runs.
    typed = {}
    for one, source in sources.items():
        own = {key: value for key, value in parameters.items() if key in accepted[one] or not every}
        typed[one] = audit_lots.parameters(source, one, own)
    for problem in audit_lots.seal_outside_runs(writer)[1]:
        study._progress(problem)
    replies = {
        one: _audit_reply(one, audit_lots.run(writer, one, source, typed[one], live=live))
        for one, source in sources.items()
    }
    return _all_audits_reply(replies) if every else replies[name]


def _audit_reply(name: str, sealed: "Sealed") -> Reply:
    record, result = sealed.record, sealed.result
    passed = bool(result and result.passed)
    data = {
        "audit": name,
        "passed": passed,
        "result": result.result if result else "failed",
        "lot": record.lot,
        "examined": result.examined if result else 0,
        "summary": result.summary if result else "; ".join(record.reasons),
        "queued": sealed.queued,
    }
    lines = [
        f"{name}: {data['result']}. {data['summary']}",
        f"  Evidence: {layout.lot(record.lot, layout.NOTEBOOK)}",
        *listed("Questions for you in `terriscan inbox`:", sealed.queued),
    ]
    return Reply(data | (result.figures if result else {}), lines, ok=passed)


def _all_audits_reply(replies: dict[str, Reply]) -> Reply:
    passed, failed, idle = (
        [name for name, reply in replies.items() if reply["result"] == result]
        for result in ("passed", "failed", "not applicable")
    )
    result = "failed" if failed else "passed" if passed else "not applicable"
    summary = f"{len(passed)} passed, {len(failed)} failed and {len(idle)} were not applicable."
    data = {
        "passed": result == "passed",
        "result": result,
        "examined": len(passed) + len(failed),
        "summary": summary,
        "failed": failed,
        "not_applicable": idle,
        "audits": replies,
    }
    return Reply(data, [*map(str, replies.values()), summary], ok=result == "passed")


@command("incident")
def incident(
    study: StudyFolder,
    summary: Annotated[str, Argument("What happened, or why an entry is amended.")],
    *,
    defect_class: Annotated[
        str | None, Option("The kind of defect, such as wrong_definition.", flags=("--class",))
    ] = None,
    origin: Annotated[str | None, Option("Who or what made the defect.")] = None,
    interceptor: Annotated[str | None, Option("Who or what caught it.")] = None,
    corrective: Annotated[str | None, Option("What was done about it.")] = None,
    lot: Annotated[Names, Option("A lot that it affected.", "LOT")] = (),
    date: Annotated[
        str | None, Option("When it happened. By default, today.", "YYYY-MM-DD")
    ] = None,
    operational: Annotated[
        bool, Option("It was a failure of the machine or the network, and no defect.")
    ] = False,
    part_of: Annotated[str | None, Option("The incident that it is part of.", "ID")] = None,
    amends: Annotated[str | None, Option("The entry that these options correct.", "ID")] = None,
) -> Reply:
    """Add to the register of incidents, or amend an entry.

    The lots that TerriScan itself refused are in the register already.
    """
    from terriscan_lib.audit import incidents

    fields = {
        "summary": summary,
        "defect_class": defect_class and "_".join(defect_class.lower().replace("-", " ").split()),
        "origin": origin,
        "interceptor": interceptor,
        "corrective": corrective,
        "lots": [number.zfill(4) for number in many(lot)],
        "day": date,
        "operational": operational,
        "part_of": part_of and part_of.zfill(4),
        "amends": amends and amends.zfill(4),
    }
    filing, writer = Filing.checked(fields, "The incident"), study._writer()
    # A day's grace, for a person whose clock is ahead of UTC.
    if filing.day and (filing.day - datetime.now(UTC).date()).days > 1:
        raise BadInput(f"The incident: {filing.day} has not come yet")
    with writer.turn():
        occurrence = incidents.file_incident(writer, filing)
    text = f"Occurrence {occurrence.id} of incident {occurrence.incident} is in the register."
    return Reply(asdict(occurrence), text)


@command("protocol")
def protocol(
    study: StudyFolder,
    file: Annotated[
        str | Path, Argument("YAML with audit, predictions, margin, fails_if and configuration.")
    ],
) -> Reply:
    """Commit to an evaluation's protocol before you run it. Any other run is exploratory."""
    from terriscan_lib.audit import evaluation
    from terriscan_lib.notebook import audit_lots

    stated = evaluation.read_protocol(study.path, Path(file).expanduser())
    writer = study._writer()
    with writer.turn():
        lot = evaluation.commit_protocol(writer, stated)
    usual = audit_lots.defaults(audit_lots.notebook_source(study.path, stated.audit))
    given = {key: value for key, value in stated.configuration.items() if value != usual[key]}
    words = ["terriscan", "audit", stated.audit]
    for key, value in given.items():
        words += ["-p", key, value if isinstance(value, str) else json.dumps(value)]
    sealed = len(stated.seal.answers) if stated.seal else 0
    lines = [
        f"Protocol {lot} is committed." + (f" {sealed} questions are sealed." if sealed else ""),
        f"Run it once: {shlex.join(words)}",
    ]
    return Reply({"lot": lot, "audit": stated.audit, "parameters": given, "sealed": sealed}, lines)


@command("evaluations")
def evaluations(
    study: StudyFolder,
    *,
    withdraw: Annotated[
        str, Option("Withdraw this run, with a reason. It stays listed.", "LOT")
    ] = "",
    reason: Reason = "",
) -> Reply:
    """List every run of the ablation, hunters, replay and sample audits, and whether it counts."""
    from terriscan_lib.audit import evaluation

    if withdraw:
        writer = study._writer()
        with writer.turn():
            evaluation.withdraw_run(writer, str(withdraw), reason)
    elif reason:
        raise BadInput("A reason goes with --withdraw LOT")
    runs, lines = evaluation.runs(study._ledger), []
    for run in runs:
        why = "; ".join(filter(None, [run.withdrawn, *run.labels]))
        result = f", {run.result.result}" if run.result else ""
        lines.append(
            f"{run.lot} {run.audit}{result}: {run.disposition}" + (f" ({why})" if why else "")
        )
        lines.append(f"  {run.summary}")
        if run.blind:
            lines.append(f"  Blind, in lot {run.blind.lot}: {run.blind.summary}")
    return Reply({"runs": [run.plain() for run in runs]}, lines or "No evaluation has been run.")
