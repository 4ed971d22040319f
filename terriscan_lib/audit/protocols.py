"""Committing a protocol before an evaluation, and holding a run to it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from terriscan_lib.audit import questions
from terriscan_lib.lots import acceptance, decisions
from terriscan_lib.model.audits import Plan, Protocol, Seal
from terriscan_lib.model.calls import ModelSettings
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook import audit_lots
from terriscan_lib.store import drafts, layout, yaml_files
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.writer import Writer

PROTOCOL = "protocol.json"
MOST_CORRECTED = 0.05
UNFROZEN = ("questions", "sheet", "rescore")
"""Parameters that only say where the material is. A seal or a draw fixes the material itself."""


def model_named(root: Path, name: str) -> ModelSettings | None:
    """A role's model in the settings, or for `role:other` another model at the same address."""
    role, _, other = name.partition(":")
    models = drafts.read(Settings, root, drafts.SETTINGS).models
    found = next((settings for known, settings in models.items() if known == role), None)
    if found and other:
        told = {"model": other, "input_price": None, "output_price": None}
        return ModelSettings.checked(found.plain() | told, name)
    return found


def apparatus(root: Path, audit: str, configuration: Mapping[str, Any]) -> dict[str, str]:
    found = {"the notebook": sha256(audit_lots.notebook_source(root, audit))}
    for name in [*configuration.get("setups", ()), configuration.get("reviewer")]:
        if isinstance(name, str) and (model := model_named(root, name)):
            found[f"the model of {name}"] = f"{model.provider} {model.model}"
    return found


def departures(protocol: Protocol, root: Path, configuration: Mapping[str, Any]) -> list[str]:
    """The parts of the frozen configuration that a run does not keep."""
    frozen = protocol.configuration | protocol.apparatus
    used = {**configuration, **apparatus(root, protocol.audit, configuration)}
    names = sorted({*frozen, *used}.difference(UNFROZEN))
    return [name for name in names if frozen.get(name) != used.get(name)]


def committed(ledger: Ledger) -> dict[str, Protocol]:
    """By lot, oldest first."""
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("protocol", "accepted"))
    paths = {lot: layout.lot(lot, PROTOCOL) for lot in lots}
    return {lot: parse(Protocol, ledger.file(path), path) for lot, path in paths.items()}


def overcorrected(ledger: Ledger, seal: Seal) -> str | None:
    """Why this version of a sealed key needs a decision that it does not have."""
    for lot, protocol in committed(ledger).items():
        if (
            protocol.seal
            and protocol.seal.overlaps(seal)
            and not ledger.grant(Permission.answer_key(seal))
        ):
            changed, whole = protocol.seal.corrections(seal), len(protocol.seal.answers)
            if changed > MOST_CORRECTED * whole:
                return (
                    f"{changed} of the {whole} answers sealed in lot {lot} are corrected or "
                    f"dropped, which is more than {MOST_CORRECTED:.0%}."
                )
    return None


def read(root: Path, path: Path) -> Protocol:
    """A protocol's file, with the notebook's defaults filled in and its question set sealed."""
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
        apparatus=apparatus(root, plan.audit, frozen),
        seal=questions.read(root / frozen["questions"]).seal if frozen.get("questions") else None,
    )


def commit(writer: Writer, protocol: Protocol) -> str:
    """Commit a protocol as a lot, or ask about a key that changed too much. Call it in a turn."""
    ledger = writer.ledger
    candidate = decisions.begin(
        writer,
        "protocol",
        f"Commit a protocol for the {protocol.audit} audit",
        subject={"audit": protocol.audit, "protocol": protocol.digest()},
        context=protocol.predictions,
    )
    candidate.evidence[PROTOCOL] = protocol.to_bytes()
    if not (protocol.seal and (problem := overcorrected(ledger, protocol.seal))):
        return decisions.apply(writer, candidate).lot
    asked = [
        one for one in ledger.open_questions if Permission.answer_key(protocol.seal) in one.scopes
    ]
    if not asked:
        candidate.ask(
            kind="warning",
            text="Allow this corrected answer key to be used?",
            context=(problem,),
            recommendation="Reject, and label a new held-out set, unless the first key was faulty.",
            scopes=(Permission.answer_key(protocol.seal),),
        )
        acceptance.close(writer, candidate, "queued", [problem])
        asked = candidate.questions
    raise Stopped(f"{problem} Question {asked[0].id} waits for you in `terriscan inbox`.")
