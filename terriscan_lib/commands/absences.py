"""Building the trail of an absence by hand, and attesting it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from terriscan_lib.gates import absence, citing
from terriscan_lib.gates.absence import Case, Failure
from terriscan_lib.lots import decisions
from terriscan_lib.model.briefs import HuntResult
from terriscan_lib.model.cells import Absence, Cell, State
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Consultation, Dismissal
from terriscan_lib.model.records import now
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, consultation_item, trail
from terriscan_lib.store.writer import Writer


def _record(
    writer: Writer, action: str, summary: str, haul: HuntResult, sources: Mapping[Source, bytes]
) -> None:
    subject: Any = {"haul": haul.digest()}
    files = [layout.SOURCES] if set(sources) - set(writer.ledger.sources.sources) else []
    candidate = decisions.begin(writer, action, summary, files=files, subject=subject)
    candidate.register(sources)
    candidate.evidence[layout.HUNT_RESULT] = haul.to_bytes()
    decisions.apply(writer, candidate)


def consult(writer: Writer, consultation: Consultation, sources: Mapping[Source, bytes]) -> None:
    summary = f"Record a consultation of {consultation.url}"
    _record(writer, "consult", summary, HuntResult(consultations=(consultation,)), sources)


def case(writer: Writer, ledger: Ledger, city: str, code: str, claim: Mapping[str, Any]) -> Case:
    """The absence as it would be attested now."""
    place, entry = ledger.panel.by_code[city], ledger.registry.indicators[code]
    days, at = ledger.charter.freshness_days, now()
    fields = {
        "at": at,
        "decision": "",
        "city": place.digest(),
        "indicator": entry.digest(),
        "producers": ledger.producers.digest(),
        "freshness_days": days,
        "expires": absence.expiry(trail(ledger, city, code), days, at),
    }
    claimed = Absence.checked({**claim, **fields}, "The absence")
    read = cache(lambda source: citing.document(ledger, source, writer.root / layout.INDEX))
    return Case(ledger, place, entry, ledger.producers, claimed, absence.AFTER_EVERY_LOT, read)


def dismiss(writer: Writer, found: Case, items: Sequence[str], reason: str) -> list[str]:
    consulted = {consultation_item(one): one.url for one in found.trail.counted}
    standing = found.candidates | found.leads | consulted
    if unknown := [item for item in items if item not in standing] or not items:
        raise BadInput(
            f"{unknown} is not an item that `terriscan absence check` lists for this cell"
        )
    cell = {"city": found.city.code, "indicator": found.entry.code, "by": writer.git.person}
    dismissals = tuple(
        Dismissal.checked(
            cell | {"item": item, "what": standing[item], "reason": reason}, "--reason"
        )
        for item in items
    )
    summary = f"Dismiss {len(items)} items for {found.city.code}/{found.entry.code}"
    _record(writer, "dismiss", summary, HuntResult(dismissals=dismissals), {})
    return [standing[item] for item in items]


def _unmet(found: Case) -> list[Failure]:
    """Return the conditions that fail. The last is the signed decision that attesting records."""
    signed = found.absence.by.strip()
    return [one for one in absence.failures(found) if one.condition != 17 or not signed]


def attest(writer: Writer, found: Case) -> list[Failure]:
    """Engrave the absence, or give the conditions that it fails and change nothing."""
    city, code, claimed = found.city.code, found.entry.code, found.absence
    old = writer.ledger.cell(city, code)
    if old and (old.state.has_value or old.state is State.EN_ATTENTE_G2):
        raise BadInput(f"{city}/{code} holds a figure, so it is not unpublished")
    if failed := writer.controls.apply("absence gate", _unmet, found):
        return failed
    candidate = decisions.begin(
        writer,
        "attest",
        f"Attest that {found.entry.name} is not published for {city} at the {claimed.tier} tier",
        cells={city: (code,)},
        context=[f"{one.url}, consulted on {one.at[:10]}" for one in found.trail.counted],
        reason=f"Attested by {claimed.by}.",
        grants=[Permission.absence(city, code, claimed)],
    )
    for record in (found.city, found.entry, found.producers):
        candidate.pin(record)
    register = writer.ledger.sources.by_key
    snapshots = dict.fromkeys(one.source for one in found.trail.counted if one.source)
    cell = Cell(
        city=city,
        indicator=code,
        state=State.PUBLIC_NOT_FOUND,
        lot=candidate.order.id,
        basis=candidate.matrix.basis(city, code),
        sources=tuple(register[key] for key in snapshots),
        absence=claimed.replace(decision=candidate.order.id),
    )
    candidate.put(cell)
    decisions.apply(writer, candidate)
    return []
