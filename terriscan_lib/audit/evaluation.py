"""Evaluations: audits that are held to a protocol, and the index of their runs.

A protocol is committed before a run, and fixes its parameters and what would count as failure. Only
the first run that keeps to it is confirmatory; any other is labelled exploratory, and says why.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from terriscan_lib.audit import questions
from terriscan_lib.exports.replies import Reply
from terriscan_lib.lots import acceptance, decisions
from terriscan_lib.model.audits import Evaluated, Plan, Protocol, Seal, Trial
from terriscan_lib.model.briefs import AuditResult
from terriscan_lib.model.calls import ModelSettings
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput, Stopped, TerriScanError
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook import audit_lots
from terriscan_lib.notebook.audit import Audit, _as_json
from terriscan_lib.store import drafts, layout, yaml_files
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    import pandas as pd

PROTOCOL = "protocol.json"
TRIAL = "evaluation.json"
WITHDRAW = "withdraw_run"
MAX_CORRECTED = 0.05
"""The share of a sealed key that may be corrected without a decision."""
UNFROZEN = ("questions", "sheet", "rescore")
"""Parameters that only say where the material is. A seal or a draw fixes the material itself."""


def model_named(root: Path, name: str) -> ModelSettings | None:
    """Return a role's model in the study's settings, or None if it has none.

    `role:other` names another model at that role's address.
    """
    role, _, other = name.partition(":")
    models = drafts.read(Settings, root, drafts.SETTINGS).models
    model = next((settings for known, settings in models.items() if known == role), None)
    if model and other:
        changes = {"model": other, "input_price": None, "output_price": None}
        return ModelSettings.checked(model.plain() | changes, name)
    return model


def _apparatus(root: Path, audit: str, configuration: Mapping[str, Any]) -> dict[str, str]:
    """Return what decides a result beside the parameters: the notebook, and the models."""
    parts = {"the notebook": sha256(audit_lots.notebook_source(root, audit))}
    for name in [*configuration.get("setups", ()), configuration.get("reviewer")]:
        if isinstance(name, str) and (model := model_named(root, name)):
            parts[f"the model of {name}"] = f"{model.provider} {model.model}"
    return parts


def _departures(protocol: Protocol, root: Path, configuration: Mapping[str, Any]) -> list[str]:
    """Return the parts of a protocol's configuration that a run does not keep."""
    frozen = protocol.configuration | protocol.apparatus
    used = {**configuration, **_apparatus(root, protocol.audit, configuration)}
    names = sorted({*frozen, *used}.difference(UNFROZEN))
    return [name for name in names if frozen.get(name) != used.get(name)]


def protocols(ledger: Ledger) -> dict[str, Protocol]:
    """Return the committed protocols by their lot, oldest first."""
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("protocol", "accepted"))
    paths = {lot: layout.lot(lot, PROTOCOL) for lot in lots}
    return {lot: parse(Protocol, ledger.file(path), path) for lot, path in paths.items()}


def _overcorrected(ledger: Ledger, seal: Seal) -> str | None:
    """Return why this version of a sealed key needs a decision that it lacks, if it does."""
    for lot, protocol in protocols(ledger).items():
        if (
            protocol.seal
            and protocol.seal.overlaps(seal)
            and not ledger.grant(Permission.answer_key(seal))
        ):
            changed, whole = protocol.seal.corrections(seal), len(protocol.seal.answers)
            if changed > MAX_CORRECTED * whole:
                return (
                    f"{changed} of the {whole} answers sealed in lot {lot} are corrected or "
                    f"dropped, which is more than {MAX_CORRECTED:.0%}."
                )
    return None


def read_protocol(root: Path, path: Path) -> Protocol:
    """Read a protocol's file, fill in the notebook's defaults and seal its question set."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file. Give the path of a protocol in YAML.")
    plan = Plan.checked(yaml_files.load(path.read_bytes(), str(path)), str(path))
    source = audit_lots.notebook_source(root, plan.audit)
    frozen = audit_lots.defaults(source)
    frozen |= audit_lots.parameters(source, plan.audit, plan.configuration)
    if plan.configuration.get("margin", plan.margin) != plan.margin:
        raise BadInput(f"{path}: it states two margins; take the one out of `configuration`")
    if "margin" in frozen:
        frozen["margin"] = plan.margin
    if plan.audit == "hunters" and not frozen.get("questions"):
        raise BadInput(f"{path}: name the held-out set as `questions`, under `configuration`")
    return Protocol(
        **dict(plan) | {"configuration": frozen},
        apparatus=_apparatus(root, plan.audit, frozen),
        seal=questions.read(root / frozen["questions"]).seal if frozen.get("questions") else None,
    )


def commit_protocol(writer: Writer, protocol: Protocol) -> str:
    """Commit a protocol, within the writer's turn, and return its lot.

    If it corrects too much of a sealed key, put that question in the inbox and raise `Stopped`.
    """
    ledger = writer.ledger
    candidate = decisions.begin(
        writer,
        "protocol",
        f"Commit a protocol for the {protocol.audit} audit",
        subject={"audit": protocol.audit, "protocol": protocol.digest()},
        context=protocol.predictions,
    )
    candidate.evidence[PROTOCOL] = protocol.to_bytes()
    if not (protocol.seal and (problem := _overcorrected(ledger, protocol.seal))):
        return decisions.apply(writer, candidate).lot
    permission = Permission.answer_key(protocol.seal)
    asked = [question for question in ledger.open_questions if permission in question.scopes]
    if not asked:
        candidate.ask(
            kind="warning",
            text="Allow this corrected answer key to be used?",
            context=(problem,),
            recommendation="Reject, and label a new held-out set, unless the first key was faulty.",
            scopes=(permission,),
        )
        acceptance.close(writer, candidate, "queued", [problem])
        asked = candidate.questions
    raise Stopped(f"{problem} Question {asked[0].id} waits for you in `terriscan inbox`.")


@dataclass(frozen=True)
class Run:
    """One sealed run of an evaluation, and what it may be claimed to show."""

    lot: str
    audit: str
    summary: str
    result: AuditResult | None
    """Its result record, or None if it did not reach its end."""
    trial: Trial
    labels: tuple[str, ...]
    """Why it is not confirmatory."""
    blind: "Run | None"
    """The first run on the same material, unless this is that run."""
    withdrawn: str | None
    """The reason for which it was withdrawn, if it was."""

    @property
    def disposition(self) -> str:
        """One of confirmatory, exploratory, withdrawn and unfinished."""
        if self.withdrawn or self.result is None:
            return "withdrawn" if self.withdrawn else "unfinished"
        return "exploratory" if self.labels else "confirmatory"

    def plain(self) -> dict[str, Any]:
        """Return the run as JSON values."""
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


def _standing(ledger: Ledger, trial: Trial, before: Sequence[Run]) -> tuple[list[str], Run | None]:
    """Return why a run is exploratory, and the first run on the same material, if any.

    A withdrawn run still counts, since its result has been seen.
    """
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
        first = protocols(ledger)[trial.protocol].seal
    if first and trial.seal and (changed := first.corrections(trial.seal)):
        labels.append(f"key amended in {changed} of {len(first.answers)} answers")
    return labels, blind


def _withdrawals(ledger: Ledger) -> dict[str, str]:
    """Return the reason for each withdrawal, by the lot of the run."""
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == (WITHDRAW, "accepted"))
    subjects = (ledger.order(lot).subject for lot in lots)
    return {str(subject["run"]): str(subject["reason"]) for subject in subjects}


def runs(ledger: Ledger) -> list[Run]:
    """Return every run of an evaluation, oldest first.

    Labels follow the journal's order, so two runs that began side by side are not both the first.
    """
    listed: list[Run] = []
    withdrawn = _withdrawals(ledger)
    for lot in (entry.lot for entry in ledger.journal if entry.action == "audit"):
        if (name := str(ledger.order(lot).subject.get("name"))) in get_args(Evaluated):
            record = ledger.record(lot)
            ended = record.outcome == "accepted"
            path = layout.lot(lot, layout.AUDIT_RESULT)
            result = ledger.optional(AuditResult, path) if ended else None
            trial = ledger.optional(Trial, layout.lot(lot, TRIAL)) or Trial()
            labels, blind = _standing(ledger, trial, listed) if ended else ([], None)
            finding = result and result.figures.get("finding", result.summary)
            summary = str(finding or "; ".join(record.reasons))
            listed.append(
                Run(lot, name, summary, result, trial, tuple(labels), blind, withdrawn.get(lot))
            )
    return listed


def run_in(ledger: Ledger, lot: str) -> Run:
    """Return the run that a lot sealed. Raises `BadInput` if it sealed none."""
    for run in runs(ledger):
        if run.lot == lot.zfill(4):
            return run
    raise BadInput(f"Lot {lot} is not the run of an evaluation; `terriscan evaluations` lists them")


def withdraw_run(writer: Writer, lot: str, reason: str) -> None:
    """Mark a run as withdrawn, by a lot of its own, within the writer's turn."""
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


class Evaluation:
    """An audit's run under its protocol. Its `labels` say why it is exploratory, if it is.

    evaluation = Evaluation.open(audit, "ablation", {"seed": seed, "lots": lots})
    ...
    evaluation.finish(passed, summary, population=40, outcomes={"caught": 38, "missed": 2})
    """

    def __init__(self, audit: Audit, trial: Trial, protocol: Protocol | None) -> None:
        self.audit, self.trial, self.protocol = audit, trial, protocol
        self.labels, self.blind = _standing(audit.ledger, trial, runs(audit.ledger))

    @classmethod
    def open(
        cls,
        audit: Audit,
        name: Evaluated,
        configuration: Mapping[str, Any],
        *,
        seal: Seal | None = None,
        rescores: str = "",
        begun: str = "",
    ) -> Self:
        """Start a run under the latest protocol for this audit and this sealed question set.

        `configuration` holds every parameter of the notebook but `study`, `run_folder` and `order`.
        `rescores` is the lot whose material is scored again. `begun` is the lot that began the
        work, such as a sample's draw: a protocol that came after it does not count.
        """
        if not 0 < configuration.get("margin", 0.5) < 1:
            raise BadInput("The margin is a share between 0 and 1, such as 0.1")
        if seal and (problem := _overcorrected(audit.ledger, seal)):
            raise Stopped(
                f"{problem} Run `terriscan protocol FILE` again, which puts the question in the "
                "inbox, and decide it."
            )
        lots = [entry.lot for entry in audit.ledger.journal]
        in_time = set(lots[: lots.index(begun)] if begun else lots)
        lot, protocol = None, None
        for its_lot, committed in protocols(audit.ledger).items():
            same_questions = not committed.seal or committed.seal.overlaps(seal)
            if committed.audit == name and its_lot in in_time and same_questions:
                lot, protocol = its_lot, committed
        departed = _departures(protocol, audit.root, configuration) if protocol else []
        if protocol and protocol.seal and seal and seal.answers.keys() - protocol.seal.answers:
            departed.append("the questions")
        trial = Trial(
            protocol=lot, departures=tuple(departed), seal=seal, rescores=rescores or None
        )
        evaluation = cls(audit, trial, protocol)
        by_the_runner = (audit.folder / layout.AUDIT_BRIEF).exists()
        if not (by_the_runner or audit.folder.parent == audit.root / layout.RUNS):
            if protocol and protocol.seal and not evaluation.blind:
                raise Stopped(
                    f"These questions are held out by lot {lot}, and this run would leave no "
                    f"record. Run them once with `terriscan audit {name}`."
                )
            evaluation.labels.append("not recorded")
        return evaluation

    @property
    def disposition(self) -> str:
        """The word Confirmatory, or Exploratory with the reasons."""
        return f"Exploratory ({'; '.join(self.labels)})" if self.labels else "Confirmatory"

    def __repr__(self) -> str:
        predictions = self.protocol.predictions if self.protocol else ()
        lines = (f"Protocol {self.trial.protocol} predicts: {text}" for text in predictions)
        return "\n".join([f"{self.disposition}.", *lines])

    def seal(self, file_name: str, content: "pd.DataFrame | bytes") -> str:
        """Keep answers before the key is read, and return their hash. They cannot change again."""
        if file_name in self.trial.sealed:
            raise TerriScanError(f"{file_name} is already sealed; start a new run")
        self.audit.keep(file_name, content)
        digest = layout.file_hash(self.audit.folder / file_name)
        self.trial = self.trial.replace(sealed=self.trial.sealed | {file_name: digest})
        return digest

    def finish(
        self,
        passed: bool,
        summary: str,
        *,
        population: int,
        outcomes: Mapping[str, int],
        excluded: Mapping[str, int] | None = None,
        **figures: Any,
    ) -> Reply:
        """End the run, in place of `Audit.finish`, and label it confirmatory or exploratory.

        The counts in `outcomes` and `excluded` must add up to `population`. The run fails if it
        meets one of its protocol's failure criteria.
        """
        scored = {name: int(count) for name, count in outcomes.items()}
        left = {name: int(count) for name, count in (excluded or {}).items()}
        examined = sum(scored.values())
        counts = [*scored.values(), *left.values()]
        if sum(counts) != population or any(count < 0 for count in counts):
            raise TerriScanError(
                f"The totals do not reconcile: the population is {population}, with the outcomes "
                f"{scored} and the exclusions {left}"
            )
        for name, digest in self.trial.sealed.items():
            if layout.file_hash(self.audit.folder / name) != digest:
                raise TerriScanError(f"{name} changed after it was sealed")
        figures |= {"population": int(population), "outcomes": scored, "excluded": left}
        criteria = self.protocol.fails_if if self.protocol and examined else ()
        plain = _as_json(figures | {"examined": examined})
        failures = [text for criterion in criteria if (text := criterion.failure(plain))]
        sentences = [summary]
        if any(left.values()):
            sentences.append(
                f"Excluded: {', '.join(f'{n} {why}' for why, n in left.items() if n)}."
            )
        sentences += [f"It fails protocol {self.trial.protocol}: {text}." for text in failures]
        finding = " ".join(sentences)
        if examined:
            sentences.append(f"{self.disposition}.")
        if blind := self.blind:
            gone = ", withdrawn" if blind.withdrawn else ""
            sentences.append(f"The blind result (lot {blind.lot}{gone}): {blind.summary}")
        self.audit.keep(TRIAL, self.trial.to_bytes())
        return self.audit.finish(
            passed and not failures,
            " ".join(sentences),
            examined=examined,
            finding=finding,
            disposition="exploratory" if self.labels else "confirmatory",
            labels=self.labels,
            protocol=self.trial.protocol,
            failures=failures,
            blind=blind and blind.plain(),
            **figures,
        )
