"""The register of incidents: the runner's own, read from its records, and those filed by hand."""

import re
from dataclasses import dataclass, replace

from terriscan_lib.lots import decisions
from terriscan_lib.model.audits import Filing
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Entry, LotRecord
from terriscan_lib.model.orders import pairs
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.writer import Writer

FILING = "incident.json"

# The class of defect that each validator finds. A changed file also fails what rests on it,
# so causes come before their consequences.
_CLASSES = {
    "V10": "changed_outside_a_lot",
    "V11": "unresolved_hash",
    "V5": "malformed_record",
    "V4": "beyond_its_order",
    "V9": "unexpected_commit",
    "V6": "unregistered_source",
    "V7": "value_does_not_recompute",
    "V12": "citation_does_not_hold",
    "V13": "departs_from_definition",
    "V14": "unproven_absence",
    "V3": "out_of_bounds",
    "V2": "sentinel_moved",
    "V8": "stale_table",
    "V1": "counts_disagree",
    "V15": "unresolved_claim",
}


@dataclass(frozen=True)
class Occurrence:
    """One observed deviation. Its id is that of the lot that records it."""

    id: str
    incident: str
    day: str
    summary: str
    defect_class: str
    origin: str
    interceptor: str
    lots: tuple[str, ...]
    filed_by: str
    operational: bool = False
    corrective: str = ""
    corrected_in: str = ""
    """The lot that made the corrective, or recorded it."""


def _diagnosis(entry: Entry, record: LotRecord) -> tuple[str, str, str]:
    """Return the class, origin and interceptor of a refusal, from how far its lot got."""
    origin = "graver" if record.agents else "notebook" if record.execution else "order"
    named = {verdict.validator for verdict in record.verdicts if verdict.findings}
    if entry.outcome == "frozen":
        origin, named = "accepted ledger", {text.partition(" ")[0] for text in record.reasons}
    if causes := [name for name in _CLASSES if name in named]:
        return _CLASSES[causes[0]], origin, ", ".join(causes)
    if entry.outcome == "failed":
        return "", "operation", "runner"
    if objecting := [
        review.reviewer for review in record.reviews if review.verdict != "CONCORDANT"
    ]:
        too_narrow = "the order leaves it out" in " ".join(record.reasons)
        about = ("under_scoped_order", "order") if too_narrow else ("discordant_diff", origin)
        return *about, f"reviewer: {objecting[0]}"
    first = next(iter(record.reasons), "")
    if origin != "order":
        raised = re.match(r"\S+\.ipynb raised: ", first)
        return "notebook_raised" if raised else "unusable_result", origin, "runner"
    if record.premise == "contradicted" and "is not in the matrix" in first:
        return "unknown_cell", origin, "pre-flight"
    if first.startswith("There is nothing to do"):
        return "work_already_done", origin, "pre-flight"
    if "the decision" in first:
        return "no_authority", origin, "pre-flight"
    if re.match(r"[A-Z]+-[A-Z]+\d+: ", first):
        return "wrong_definition", origin, "sense check"
    return "refused_order", origin, "pre-flight"


def _repair(ledger: Ledger, entry: Entry, later: list[Entry]) -> tuple[str, str]:
    """Return what made a refusal good, and its lot: a thaw, or the same work accepted later."""
    order = ledger.order(entry.lot)
    left, action = set(pairs(order.cells)), "thaw" if entry.outcome == "frozen" else entry.action
    for attempt in later:
        if (attempt.action, attempt.outcome) == (action, "accepted"):
            left -= set(pairs(ledger.order(attempt.lot).cells))
            if action == "thaw":
                decision = ledger.decision(attempt.lot)
                return f"Thawed: {decision.reason if decision else ''}", attempt.lot
            if not left and (order.cells or attempt.summary == entry.summary):
                return f"Done again and accepted: {attempt.summary}", attempt.lot
    return "", ""


def _filed(filing: Filing, entry: Entry, amended: Occurrence | None) -> Occurrence:
    """Return the occurrence that a filing adds, or that results from its amendment."""
    blank = Occurrence(
        entry.lot, entry.lot, entry.at[:10], filing.summary, "", "", "", (), entry.by
    )
    old = amended or blank
    return replace(
        old,
        incident=filing.part_of or old.incident,
        day=filing.day.isoformat() if filing.day else old.day,
        defect_class=filing.defect_class or old.defect_class,
        origin=filing.origin or old.origin,
        interceptor=filing.interceptor or old.interceptor,
        lots=tuple(dict.fromkeys([*old.lots, *filing.lots])),
        operational=filing.operational or (old.operational and not filing.defect_class),
        corrective=filing.corrective or old.corrective,
        corrected_in=entry.lot if filing.corrective else old.corrected_in,
    )


def occurrences(ledger: Ledger) -> list[Occurrence]:
    """Return every occurrence, as last amended. Refusals of the same work are one incident."""
    register: dict[str, Occurrence] = {}
    episodes: dict[str, str] = {}
    for number, entry in enumerate(ledger.journal):
        if entry.outcome in ("isolated", "frozen", "failed"):
            record = ledger.record(entry.lot)
            # Each freeze is an episode of its own, though all have the same order.
            work = entry.lot if entry.outcome == "frozen" else entry.work
            defect_class, origin, interceptor = _diagnosis(entry, record)
            corrective, corrected_in = _repair(ledger, entry, ledger.journal[number + 1 :])
            register[entry.lot] = Occurrence(
                id=entry.lot,
                incident=episodes.setdefault(work, entry.lot),
                day=entry.at[:10],
                summary=f"{entry.summary}: {next(iter(record.reasons), '')}",
                defect_class=defect_class,
                origin=origin,
                interceptor=interceptor,
                lots=(entry.lot,),
                filed_by="runner",
                operational=entry.outcome == "failed",
                corrective=corrective,
                corrected_in=corrected_in,
            )
        elif entry.outcome == "accepted":
            episodes.pop(entry.work, None)
            if entry.action == "incident":
                path = layout.lot(entry.lot, FILING)
                filing = parse(Filing, ledger.file(path), path)
                filed = _filed(filing, entry, register.get(filing.amends or ""))
                register[filed.id] = filed
    return list(register.values())


def file_incident(writer: Writer, filing: Filing) -> Occurrence:
    """Add or amend an occurrence by a lot, within the writer's turn, and return it."""
    known = {old.id: old for old in occurrences(writer.ledger)}
    if unknown := set(filing.lots) - {entry.lot for entry in writer.ledger.journal}:
        raise BadInput(f"There is no lot {min(unknown)}; `terriscan log` lists them")
    if unknown := {name for name in (filing.part_of, filing.amends) if name} - known.keys():
        raise BadInput(f"{min(unknown)} is not in the register; see `terriscan audit incidents`")
    described = filing.defect_class and filing.origin and filing.interceptor
    if filing.operational and filing.defect_class:
        raise BadInput("An operational failure is no defect; give --class or --operational")
    if not (described or filing.operational or filing.amends):
        raise BadInput("A defect needs its --class, --origin and --interceptor")
    if filing.amends and filing == Filing(summary=filing.summary, amends=filing.amends):
        raise BadInput("Say what the amendment changes, such as its --corrective")
    if filing.part_of:
        filing = filing.replace(part_of=known[filing.part_of].incident)
    verb = f"Amend the occurrence {filing.amends}" if filing.amends else "File an incident"
    candidate = decisions.begin(
        writer, "incident", f"{verb}: {filing.summary}", subject={"filing": filing.digest()}
    )
    candidate.evidence[FILING] = filing.to_bytes()
    name = decisions.apply(writer, candidate).lot
    return next(new for new in occurrences(writer.ledger) if new.id == (filing.amends or name))
