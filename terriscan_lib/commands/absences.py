"""`absence consult`, `check`, `dismiss` and `attest`: proving that a figure is not published.

The proof is a trail of recorded consultations, which the absence gate checks and a person attests.
"""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from terriscan_lib.commands import sources
from terriscan_lib.commands.options import (
    Argument,
    CityCode,
    IndicatorName,
    Names,
    Option,
    Reason,
    command,
    many,
)
from terriscan_lib.commands.status import show
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.briefs import HuntResult
from terriscan_lib.model.cells import Absence, Cell, State
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Consultation, Dismissal
from terriscan_lib.model.records import now
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import consultation_item, trail
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.gates.absence import Case, Failure

ATTESTED = 17
"""The number of the gate's last condition, which only `absence attest` can meet."""
_TIER = Option("The area for which it is not published: city, district, province or national.")
_PERIOD = Option("The years for which it is not published, such as 2015-2024.", "YEARS")


@command("absence consult")
def absence_consult(
    study: StudyFolder,
    city: CityCode,
    indicator: Annotated[Names, Argument("An indicator's code or short name.", typed_as=str)],
    *,
    url: Annotated[str, Option("The address that you looked at.", "URL")],
    query: Annotated[
        Names, Option('What you searched for, with its language: "fr:budget".', "LANG:TEXT")
    ],
    file: Annotated[str | Path | None, Argument("The page or document, as you saved it.")] = None,
    barrier: Annotated[str, Option("What kept you from reading it, if you have no file.")] = "",
    on: Annotated[
        date | None, Option("The day you looked. By default, today.", "YYYY-MM-DD")
    ] = None,
    second_pass: Annotated[bool, Option("This was a try at proving the absence wrong.")] = False,
) -> Reply:
    """Record a source that you consulted: its saved file, or the barrier that you met."""
    from terriscan_lib.read.documents import open_document
    from terriscan_lib.read.screening import screen

    ledger, writer = study._ledger, study._writer()
    if not re.match(r"https?://[^/\s]+", url) or (file is None) == (not barrier):
        raise BadInput("A consultation needs its http(s) --url, and a saved file or a --barrier")
    queries = [_query(text) for text in many(query)]
    codes = [ledger.registry.find(name).code for name in many(indicator)]
    producer, saved, warning = ledger.producers.of(url), {}, ""
    met = {"url": url, "kind": "access_refused", "reason": barrier} if barrier else None
    if file is not None:
        described = {"producer": producer.name if producer else urlsplit(url).netloc, "url": url}
        source, data = sources.document(study.path, ledger, file, described)
        opened = open_document(data, source.file, content_type=source.content_type, ocr=False)
        page = screen(opened, url)
        if page.barrier and not page.of_use:
            met = {"url": url, "kind": page.barrier, "reason": page.reason}
        else:
            saved[source] = data
        if not page.counts:
            warning = (
                f" It does not count as a consultation: {page.reason}. "
                "Save a publication, or the results of a search, and record that."
            )
    fields = {
        "url": url,
        "at": f"{on:%Y-%m-%d}T00:00:00+00:00" if on else now(),
        "by": writer.git.person,
        "cells": {ledger.panel.find(city).code: codes},
        "queries": queries,
        "source": next((source.key for source in saved), None),
        "barrier": met,
        "second_pass": second_pass,
    }
    consultation = Consultation.checked(fields, "The consultation")
    with writer.turn():
        summary = f"Record a consultation of {consultation.url}"
        add_to_trail(writer, "consult", summary, HuntResult(consultations=(consultation,)), saved)
    whose = producer.name if producer else "no producer in data/producers.yaml"
    return Reply(consultation.plain(), f"Recorded {url}, which belongs to {whose}.{warning}")


@command("absence check")
def absence_check(
    study: StudyFolder,
    city: CityCode,
    indicator: IndicatorName,
    *,
    tier: Annotated[str | None, _TIER] = None,
    period: Annotated[str | int | None, _PERIOD] = None,
) -> Reply:
    """List the conditions that the absence does not meet yet, each with its next step."""
    from terriscan_lib.gates import absence

    case = _case(study, city, indicator, tier, period)
    if failed := [failure for failure in absence.failures(case) if failure.condition != ATTESTED]:
        return _not_proven(failed)
    text = f"Only the attestation is left: {absence.attesting(case)}."
    return Reply({"passed": True, "failed": []}, text)


@command("absence dismiss")
def absence_dismiss(
    study: StudyFolder,
    city: CityCode,
    indicator: IndicatorName,
    item: Annotated[Names, Argument("One or more, as `terriscan absence check` names them.")],
    *,
    reason: Reason,
) -> Reply:
    """Set aside a candidate figure, a lead or a consultation that is not relevant."""
    writer, items = study._writer(), many(item)
    with writer.turn():
        case = _case(study, city, indicator)
        consulted = {consultation_item(visit): visit.url for visit in case.trail.counted}
        standing = case.candidates | case.leads | consulted
        if unknown := [name for name in items if name not in standing] or not items:
            raise BadInput(
                f"{unknown} is not an item that `terriscan absence check` lists for this cell"
            )
        cell = {"city": case.city.code, "indicator": case.entry.code, "by": writer.git.person}
        dismissals = tuple(
            Dismissal.checked(
                cell | {"item": name, "what": standing[name], "reason": reason}, "--reason"
            )
            for name in items
        )
        summary = f"Dismiss {len(items)} items for {case.city.code}/{case.entry.code}"
        add_to_trail(writer, "dismiss", summary, HuntResult(dismissals=dismissals), {})
    dismissed = [standing[name] for name in items]
    return Reply({"dismissed": dismissed}, listed("Dismissed:", dismissed))


@command("absence attest")
def absence_attest(
    study: StudyFolder,
    city: CityCode,
    indicator: IndicatorName,
    *,
    tier: Annotated[str, _TIER],
    period: Annotated[str | int, _PERIOD],
    by: Annotated[str, Option("Your name.", "NAME")],
) -> Reply:
    """Put your name to the search. If it meets every condition, the cell is PUBLIC_NOT_FOUND."""
    writer = study._writer()
    with writer.turn() as ledger:
        case = _case(study, city, indicator, tier, period, by)
        old = ledger.cell(case.city.code, case.entry.code)
        if old and (old.state.has_value or old.state is State.EN_ATTENTE_G2):
            raise BadInput(f"{old.key} holds a figure, so it is not unpublished")
        if failed := writer.controls.apply("absence gate", _unmet, case):
            return _not_proven(failed)
        _engrave(writer, case)
    return show(study, city, indicator)


def _query(text: str) -> dict[str, str]:
    if not (match := re.fullmatch(r"\s*([A-Za-z]{2,3})\s*:(.+)", text, re.DOTALL)):
        raise BadInput("Write each --query with its language, such as fr:budget communal")
    return {"language": match[1].lower(), "text": match[2]}


def _years(period: str | int | None) -> list[int] | None:
    """The first and last year of a period."""
    if period in (None, ""):
        return None
    if not re.fullmatch(r"\s*\d{4}\s*([-–/]\s*\d{4}\s*)?", str(period)):
        raise BadInput(f"Write the period as 2020 or 2015-2024, not {period}")
    years = [int(year) for year in re.findall(r"\d{4}", str(period))]
    return [years[0], years[-1]]


def _case(
    study: StudyFolder,
    city: str,
    indicator: str,
    tier: str | None = None,
    period: str | int | None = None,
    by: str = "",
) -> "Case":
    """The absence as it would be attested now, ready for the gate."""
    from terriscan_lib.gates import absence, citing

    ledger, years, index = study._ledger, _years(period), study._writer().root / layout.INDEX
    place, entry = ledger.panel.find(city), ledger.registry.find(indicator)
    days, at = ledger.charter.freshness_days, now()
    fields = {
        "tier": tier,
        "years": years,
        "by": by,
        "at": at,
        "decision": "",
        "city": place.digest(),
        "indicator": entry.digest(),
        "producers": ledger.producers.digest(),
        "freshness_days": days,
        "expires": absence.expiry(trail(ledger, place.code, entry.code), days, at),
    }
    claimed = Absence.checked(fields, "The absence")
    read = cache(lambda source: citing.document(ledger, source, index))
    return absence.Case(
        ledger, place, entry, ledger.producers, claimed, absence.AFTER_EVERY_LOT, read
    )


def _unmet(case: "Case") -> list["Failure"]:
    """The conditions that still fail once this case is attested, if it has a name to it."""
    from terriscan_lib.gates import absence

    signed = case.absence.by.strip()
    return [one for one in absence.failures(case) if one.condition != ATTESTED or not signed]


def _not_proven(failed: list["Failure"]) -> Reply:
    data = {"passed": False, "failed": [failure._asdict() for failure in failed]}
    return Reply(data, listed("The absence is not proven:", map(str, failed), 200), ok=False)


def add_to_trail(
    writer: Writer, action: str, summary: str, result: HuntResult, saved: Mapping[Source, bytes]
) -> None:
    """Record consultations or dismissals as one lot, with the pages that were saved."""
    from terriscan_lib.lots import decisions

    subject: Any = {"haul": result.digest()}
    files = [layout.SOURCES] if set(saved) - set(writer.ledger.sources.sources) else []
    candidate = decisions.begin(writer, action, summary, files=files, subject=subject)
    candidate.register(saved)
    candidate.evidence[layout.HUNT_RESULT] = result.to_bytes()
    decisions.apply(writer, candidate)


def _engrave(writer: Writer, case: "Case") -> None:
    """Write the PUBLIC_NOT_FOUND cell of an absence that has passed the gate, as one lot."""
    from terriscan_lib.lots import decisions

    city, code, claimed = case.city.code, case.entry.code, case.absence
    candidate = decisions.begin(
        writer,
        "attest",
        f"Attest that {case.entry.name} is not published for {city} at the {claimed.tier} tier",
        cells={city: (code,)},
        context=[f"{visit.url}, consulted on {visit.at[:10]}" for visit in case.trail.counted],
        reason=f"Attested by {claimed.by}.",
        grants=[Permission.absence(city, code, claimed)],
    )
    for record in (case.city, case.entry, case.producers):
        candidate.pin(record)
    register = writer.ledger.sources.by_key
    snapshots = dict.fromkeys(visit.source for visit in case.trail.counted if visit.source)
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
