"""Every run of an evaluation, and what it may be claimed to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from terriscan_lib.audit import protocols
from terriscan_lib.lots import decisions
from terriscan_lib.model.audits import Evaluated, Trial
from terriscan_lib.model.briefs import AuditResult
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

TRIAL = "evaluation.json"
WITHDRAW = "withdraw_run"


@dataclass(frozen=True)
class Run:
    lot: str
    audit: str
    summary: str
    result: AuditResult | None
    """None for a run that did not reach its end."""
    trial: Trial
    labels: tuple[str, ...]
    """Why it is not confirmatory."""
    blind: "Run | None"
    """The first run on the same material, where this is not it."""
    withdrawn: str | None

    @property
    def disposition(self) -> str:
        if self.withdrawn or self.result is None:
            return "withdrawn" if self.withdrawn else "unfinished"
        return "exploratory" if self.labels else "confirmatory"

    def plain(self) -> dict[str, Any]:
        return {
            "lot": self.lot,
            "audit": self.audit,
            "disposition": self.disposition,
            "result": self.result and self.result.result,
            "summary": self.summary,
            "protocol": self.trial.protocol,
            "labels": list(self.labels),
            "blind": self.blind and self.blind.lot,
            "withdrawn": self.withdrawn,
        }


def standing(ledger: Ledger, trial: Trial, before: Sequence[Run]) -> tuple[list[str], Run | None]:
    """A run's labels, and the blind run that it follows. A withdrawal makes nothing blind again."""
    blind = next(
        (
            run
            for run in before
            if run.result and (run.result.examined or run.trial.sealed)
            if run.lot == trial.rescores
            or (trial.seal and trial.seal.overlaps(run.trial.seal))
            or (trial.protocol and trial.protocol == run.trial.protocol)
        ),
        None,
    )
    labels = [] if trial.protocol else ["no protocol"]
    if trial.departures:
        labels.append(f"departs from protocol {trial.protocol} in {', '.join(trial.departures)}")
    if trial.rescores:
        labels.append(f"re-scores lot {trial.rescores}")
    elif blind:
        labels.append("second run")
    first = blind.trial.seal if blind else None
    if trial.protocol and not first:
        first = protocols.committed(ledger)[trial.protocol].seal
    if first and trial.seal and (changed := first.corrections(trial.seal)):
        labels.append(f"key amended in {changed} of {len(first.answers)} answers")
    return labels, blind


def _withdrawals(ledger: Ledger) -> dict[str, str]:
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == (WITHDRAW, "accepted"))
    subjects = (ledger.order(lot).subject for lot in lots)
    return {str(subject["run"]): str(subject["reason"]) for subject in subjects}


def index(ledger: Ledger) -> list[Run]:
    """Oldest first. Labels follow the journal, so two runs side by side are not both first."""
    runs: list[Run] = []
    withdrawn = _withdrawals(ledger)
    for lot in (entry.lot for entry in ledger.journal if entry.action == "audit"):
        if (name := str(ledger.order(lot).subject.get("name"))) in get_args(Evaluated):
            record = ledger.record(lot)
            ended = record.outcome == "accepted"
            result = (
                ledger.optional(AuditResult, layout.lot(lot, layout.AUDIT_RESULT))
                if ended
                else None
            )
            trial = ledger.optional(Trial, layout.lot(lot, TRIAL)) or Trial()
            labels, blind = standing(ledger, trial, runs) if ended else ([], None)
            found = result and result.figures.get("finding", result.summary)
            summary = str(found or "; ".join(record.reasons))
            runs.append(
                Run(lot, name, summary, result, trial, tuple(labels), blind, withdrawn.get(lot))
            )
    return runs


def run_in(ledger: Ledger, lot: str) -> Run:
    for run in index(ledger):
        if run.lot == lot.zfill(4):
            return run
    raise BadInput(f"Lot {lot} is not the run of an evaluation; `terriscan evaluations` lists them")


def withdraw(writer: Writer, lot: str, reason: str) -> None:
    """Mark a run as withdrawn, by a lot of its own. Call it within a turn."""
    run = run_in(writer.ledger, lot)
    if not reason.strip():
        raise BadInput(f"Say why run {run.lot} is withdrawn, with --reason")
    if run.withdrawn:
        raise BadInput(f"Run {run.lot} is already withdrawn: {run.withdrawn}")
    candidate = decisions.begin(
        writer,
        WITHDRAW,
        f"Withdraw run {run.lot} of the {run.audit} audit",
        subject={"run": run.lot, "reason": reason.strip()},
        reason=reason,
    )
    decisions.apply(writer, candidate)
