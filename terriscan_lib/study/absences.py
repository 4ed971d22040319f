"""Proving that a figure is not published."""

import re
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Consultation
from terriscan_lib.model.records import now
from terriscan_lib.study.reading import Reading, many

if TYPE_CHECKING:
    from terriscan_lib.gates.absence import Case, Failure


def _years(period: str | int | None) -> list[int] | None:
    if period in (None, ""):
        return None
    if not re.fullmatch(r"\s*\d{4}\s*([-–/]\s*\d{4}\s*)?", str(period)):
        raise BadInput(f"Write the period as 2020 or 2015-2024, not {period}")
    years = [int(year) for year in re.findall(r"\d{4}", str(period))]
    return [years[0], years[-1]]


def _verdict(failed: list["Failure"]) -> Reply:
    data = {"passed": not failed, "failed": [one._asdict() for one in failed]}
    return Reply(data, listed("The absence is not proven:", map(str, failed), 200), ok=False)


class Absences(Reading):
    def _case(self, city: str, indicator: str, **claim: Any) -> "Case":
        from terriscan_lib.commands import absences

        ledger = self._ledger
        key = ledger.panel.find(city).code, ledger.registry.find(indicator).code
        stated = {"tier": None, "years": None, "by": ""} | claim
        return absences.case(self._writer(), ledger, *key, stated)

    def absence_consult(
        self,
        city: str,
        indicator: str | Iterable[str],
        *,
        url: str,
        query: str | Iterable[str],
        file: str | Path | None = None,
        barrier: str = "",
        on: date | None = None,
        second_pass: bool = False,
    ) -> Reply:
        """Record a source that you looked at: its saved `file`, or the `barrier` that you met.

        A query is written as "fr:budget communal".
        """
        from terriscan_lib.commands import absences
        from terriscan_lib.commands.sources import document
        from terriscan_lib.read.documents import open_document
        from terriscan_lib.read.screening import screen

        ledger, writer = self._ledger, self._writer()
        if not re.match(r"https?://[^/\s]+", url) or (file is None) == (not barrier):
            raise BadInput(
                "A consultation needs its http(s) --url, and a saved file or a --barrier"
            )
        queries = [
            re.fullmatch(r"\s*([A-Za-z]{2,3})\s*:(.+)", text, re.DOTALL) for text in many(query)
        ]
        if not all(queries):
            raise BadInput("Write each --query with its language, such as fr:budget communal")
        codes = [ledger.registry.find(name).code for name in many(indicator)]
        producer, sources = ledger.producers.of(url), {}
        met = {"url": url, "kind": "access_refused", "reason": barrier} if barrier else None
        warning = ""
        if file is not None:
            described = {
                "producer": producer.name if producer else urlsplit(url).netloc,
                "url": url,
            }
            source, data = document(self.path, ledger, file, described)
            found = screen(open_document(data, source.file, content_type=source.content_type), url)
            if found.barrier and not found.of_use:
                met = {"url": url, "kind": found.barrier, "reason": found.reason}
            else:
                sources[source] = data
            if not found.counts:
                warning = (
                    f" It does not count as a consultation: {found.reason}. "
                    "Save a publication, or the results of a search, and record that."
                )
        fields = {
            "url": url,
            "at": f"{on:%Y-%m-%d}T00:00:00+00:00" if on else now(),
            "by": writer.git.person,
            "cells": {ledger.panel.find(city).code: codes},
            "queries": [{"language": one[1].lower(), "text": one[2]} for one in queries if one],
            "source": next((source.key for source in sources), None),
            "barrier": met,
            "second_pass": second_pass,
        }
        consultation = Consultation.checked(fields, "The consultation")
        with writer.turn():
            absences.consult(writer, consultation, sources)
        whose = producer.name if producer else "no producer in data/producers.yaml"
        return Reply(consultation.plain(), f"Recorded {url}, which belongs to {whose}.{warning}")

    def absence_check(
        self, city: str, indicator: str, *, tier: str | None = None, period: str | int | None = None
    ) -> Reply:
        """List the conditions that an absence does not meet yet, each with its next step."""
        from terriscan_lib.gates import absence

        case = self._case(city, indicator, tier=tier, years=_years(period))
        if failed := [one for one in absence.failures(case) if one.condition != 17]:
            return _verdict(failed)
        text = "Only the attestation is left: `terriscan absence attest`."
        return Reply({"passed": True, "failed": []}, text)

    def absence_dismiss(
        self, city: str, indicator: str, item: str | Iterable[str], *, reason: str
    ) -> Reply:
        """Set aside candidates, leads or consultations, by the names that the check gives."""
        from terriscan_lib.commands import absences

        writer = self._writer()
        with writer.turn():
            gone = absences.dismiss(writer, self._case(city, indicator), many(item), reason)
        return Reply({"dismissed": gone}, listed("Dismissed:", gone))

    def absence_attest(
        self, city: str, indicator: str, *, tier: str, period: str | int, by: str
    ) -> Reply:
        """Put your name to the trail. The cell becomes PUBLIC_NOT_FOUND if the gate passes."""
        from terriscan_lib.commands import absences

        writer = self._writer()
        with writer.turn():
            case = self._case(city, indicator, tier=tier, years=_years(period), by=by)
            failed = absences.attest(writer, case)
        return _verdict(failed) if failed else self.show(city, indicator)
