"""The absence gate, validator V14: the seventeen conditions for "proven unpublished".

Each condition is derived from records, and none from a flag that somebody set.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from terriscan_lib.exports.receipts import quote_line
from terriscan_lib.gates import candidates, citing
from terriscan_lib.gates.scope import Scope, rule
from terriscan_lib.model.cells import Absence, Cell
from terriscan_lib.model.cities import City
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Barrier, Consultation, Fiche, item
from terriscan_lib.model.indicators import HUNT, Indicator
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Producer, Producers, Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, Trail, consultation_item, trail

if TYPE_CHECKING:
    from terriscan_lib.read.documents import Document
    from terriscan_lib.read.screening import Screening

AFTER_EVERY_LOT = "9" * 12
"""A lot id later than any other, for a case that counts the whole trail."""
MINIMUM = 3


@dataclass
class Case:
    """A claim that a figure is unpublished, judged on what was recorded before its lot."""

    ledger: Ledger
    city: City
    entry: Indicator
    producers: Producers
    absence: Absence
    lot: str
    open: Callable[[Source], "Document"]

    @cached_property
    def trail(self) -> Trail:
        """The consultations and dismissals that were recorded for the cell."""
        return trail(self.ledger, self.city.code, self.entry.code, before=self.lot)

    @cached_property
    def _screenings(self) -> dict[tuple[str | None, str], "Screening"]:
        from terriscan_lib.read.screening import screen

        looks = {(one.source, one.url): one for one in self.trail.every}
        opened = ((key, self.snapshot(one)) for key, one in looks.items())
        return {key: screen(document, key[1]) for key, document in opened if document}

    def screening(self, consultation: Consultation) -> "Screening | None":
        """What kind of page a consultation's snapshot is. None if there is none to read."""
        return self._screenings.get((consultation.source, consultation.url))

    def barrier(self, consultation: Consultation) -> Barrier | None:
        """The barrier that was met, or that the snapshot turns out to be."""
        found = self.screening(consultation)
        if found and found.barrier:
            return Barrier(url=consultation.url, kind=found.barrier, reason=found.reason)
        return consultation.barrier

    @cached_property
    def consulted(self) -> list[Consultation]:
        """The consultations whose snapshot is a publication or a search result."""
        return [one for one in self.trail.counted if (it := self.screening(one)) and it.counts]

    @cached_property
    def first_pass(self) -> list[Consultation]:
        """The consultations that count, without those of the second pass."""
        return [one for one in self.consulted if not one.second_pass]

    @cached_property
    def bodies(self) -> list[Producer]:
        """The producers that were consulted, without any that kept a page closed."""
        shut: set[str] = set()
        for one in self.trail.every:
            barrier = self.barrier(one)
            if barrier is None or barrier.kind == "not_found":
                shut.discard(one.url)
            elif barrier.kind != "no_content":
                shut.add(one.url)
        # A barrier that has not been set aside fails a condition of its own.
        standing = {
            one.url
            for one in self.trail.counted
            if (b := self.barrier(one)) and b.kind != "no_content"
        }
        closed = [self.producers.of(url) for url in shut - standing]
        found = dict.fromkeys(self.producers.of(one.url) for one in self.first_pass)
        ours = self.producers.serving(self.city)
        return [one for one in found if one in ours and one not in closed]

    def resolves(self, consultation: Consultation) -> bool:
        """Whether a consultation's snapshot is in the ledger, with its hash."""
        source = self.ledger.sources.by_key.get(consultation.source or "")
        data = self.ledger.tree.read(layout.parent(source)) if source else None
        return source is not None and data is not None and sha256(data) == source.sha256

    def snapshot(self, consultation: Consultation) -> "Document | None":
        """A consultation's snapshot as a document. None if it is missing or unreadable."""
        if self.resolves(consultation):
            source = self.ledger.sources.by_key[consultation.source or ""]
            if consultation.attempt:
                source = source.replace(content_type=consultation.attempt.content_type)
            with suppress(BadInput):
                return self.open(source)
        return None

    @cached_property
    def questions(self) -> list[tuple[Question, Decision | None]]:
        """What hunts had asked about this cell, with the answers given by then."""
        return [
            (question, decision if decision and decision.at <= self.absence.at else None)
            for question, decision in self.ledger.questions
            if question.is_about(*self._key) and int(question.waiting[0]) < int(self.lot)
        ]

    def _own(self, question: Question) -> list[Fiche]:
        return [one for one in question.fiches if one.item and one.cell == self._key]

    @property
    def _key(self) -> tuple[str, str]:
        return self.ledger.today(self.city.code, self.entry.code)

    @cached_property
    def _rejected(self) -> set[str]:
        """The short names of the cell's offers that had been rejected by then."""
        cell = self.ledger.cell(*self._key)
        tries = (one for one in (cell.tries if cell else ()) if int(one.lot) < int(self.lot))
        return {name for one in tries for name in one.items}

    @property
    def unanswered(self) -> list[Question]:
        """The questions that still asked about this cell."""
        return [
            question
            for question, decision in self.questions
            if decision is None
            and not (
                question.kind == "candidates"
                and {f.item for f in self._own(question)} <= self._rejected
            )
        ]

    @cached_property
    def candidates(self) -> dict[str, str]:
        """What a fresh search of every snapshot finds that nobody has dismissed, by item."""
        rejected = (q for q, decision in self.questions if decision and decision.answer == "reject")
        dismissed = {fiche.item for question in rejected for fiche in self._own(question)}
        dismissed |= self._rejected
        first, last = self.absence.years or (0, 9999)
        found = {}
        for one in {one.source: one for one in self.trail.every}.values():
            if document := self.snapshot(one):
                source = self.ledger.sources.by_key[one.source or ""]
                # Without the first figure there is no value, whatever else is published.
                for raw in candidates.cited_raws(self.entry)[:1]:
                    asked, loosely = (self.city, self.entry, raw), candidates.WORTH_DISMISSING
                    for quote, _ in candidates.search(
                        document, source, *asked, coverage=loosely, limit=200
                    ):
                        years = quote.excerpt.years
                        if not years or any(first <= year <= last for year in years):
                            found[item(quote.spot)] = f"{one.url}: {quote_line(quote)}"
        return {
            key: text
            for key, text in found.items()
            if key not in {*dismissed, *self.trail.dismissals}
        }

    @cached_property
    def leads(self) -> dict[str, str]:
        """Leads that no question carries, such as an imported value or a proxy, by item."""
        cell = self.ledger.cell(*self._key)
        tries = [one for one in (cell.tries if cell else ()) if one.outcome in ("lead", "proxy")]
        found = {item(one.digest()): one.reason for one in tries if int(one.lot) < int(self.lot)}
        return {key: text for key, text in found.items() if key not in self.trail.dismissals}


class Failure(NamedTuple):
    """A condition that an absence does not meet: its number, the cause and the next step."""

    condition: int
    problem: str
    step: str

    def __str__(self) -> str:
        return f"condition {self.condition}: {self.problem}. Next: {self.step}."


def _consulting(case: Case, flags: str = "--query LANG:TEXT") -> str:
    city, name = case.city.code, case.entry.name
    return f"`terriscan absence consult {city} {name} FILE --url URL {flags}`"


def _dismissing(case: Case, item: str) -> str:
    return f"`terriscan absence dismiss {case.city.code} {case.entry.name} {item} --reason TEXT`"


def attesting(case: Case) -> str:
    """The command by which a person attests this absence."""
    return f"`terriscan absence attest {case.city.code} {case.entry.name} --by NAME`"


def _claim(case: Case) -> Iterator[Failure]:
    """Conditions 1 to 3: a published indicator, an admitted tier and a period."""
    if case.entry.method != HUNT:
        yield Failure(1, f"{case.entry.name} is measured, not published", "add its sources and run")
    if case.absence.tier not in (admitted := case.city.admitted(case.entry.tiers)):
        yield Failure(2, "no admitted tier is stated", f"give --tier {' or '.join(admitted)}")
    if case.absence.years is None or case.absence.years[0] > case.absence.years[1]:
        yield Failure(3, "no period is stated", "give --period, such as 2015-2024")


def _breadth(case: Case) -> Iterator[Failure]:
    """Conditions 4 to 7: enough sources, from the right producers."""
    ours, tier = case.producers.serving(case.city), case.absence.tier

    def visit(bodies: list[Producer]) -> str:
        homes = " or ".join(one.home for one in bodies if one not in case.bodies)
        return f"consult {homes}" if homes else "add it to data/producers.yaml, and adopt"

    if len(case.first_pass) < MINIMUM:
        problem = f"{len(case.first_pass)} of {MINIMUM} sources were consulted"
        if len(case.consulted) < len(case.trail.counted):
            problem += " (only a publication or a search result is a source)"
        yield Failure(4, problem, _consulting(case))
    if len(case.bodies) < MINIMUM:
        yield Failure(
            5, f"{len(case.bodies)} of {MINIMUM} distinct producers were read", visit(ours)
        )
    offices = [one for one in ours if one.kind == "statistics"]
    if not set(offices) & set(case.bodies):
        yield Failure(6, "the national statistics office was not read", visit(offices))
    competent = [one for one in ours if tier in one.tiers]
    if not set(competent) & set(case.bodies):
        yield Failure(7, f"no body competent at the {tier} tier was read", visit(competent))


def _unsearchable(document: "Document | None") -> str:
    if document is None or not document.text.strip():
        return "it has no text"
    return str(document.flaws[0]) if document.flaws else ""


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        found = datetime.fromisoformat(text)
        return found if found.tzinfo else None
    return None


def _each_consultation(case: Case) -> Iterator[Failure]:
    """Conditions 8 to 12: each is fresh, pinned, unbarred, readable and has its queries."""
    attested = datetime.fromisoformat(case.absence.at)
    oldest = attested - timedelta(days=case.absence.freshness_days)
    for one in case.trail.counted:
        again = (
            f"consult it again, or set it aside with {_dismissing(case, consultation_item(one))}"
        )
        if not ((at := _moment(one.at)) and oldest <= at <= attested):
            yield Failure(
                8, f"{one.url} is dated {one.at[:10]}, outside the freshness window", again
            )
        barrier, found = case.barrier(one), case.screening(one)
        # A menu is no source, and need not be searchable.
        passed_through = found and not (found.counts or barrier)
        if one.source and not case.resolves(one):
            yield Failure(9, f"the snapshot of {one.url} does not resolve", again)
        elif one.source and not passed_through and (flaw := _unsearchable(case.snapshot(one))):
            yield Failure(11, f"the snapshot of {one.url} cannot be searched ({flaw})", again)
        elif barrier:
            problem = f"{one.url} met a barrier ({barrier.kind}: {barrier.reason})"
            yield Failure(10, problem, f"fetch it by hand and {again}")
        if not one.queries:
            yield Failure(12, f"no query is recorded for {one.url}", again)


def _search(case: Case) -> Iterator[Failure]:
    """Conditions 13 to 15: every language was used, and no candidate or lead is open."""
    wanted = case.producers.languages_of(case.city)
    used = {query.language for one in case.first_pass for query in one.queries}
    if not wanted:
        yield Failure(
            13, "the country's languages are not known", "list them in data/producers.yaml"
        )
    elif missing := [language for language in wanted if language not in used]:
        step = _consulting(case, f"--query {missing[0]}:TEXT")
        yield Failure(13, f"no query is in {', '.join(missing)}", step)
    for key, text in case.candidates.items():
        yield Failure(14, f"a candidate stands: {text}", f"cite it, or {_dismissing(case, key)}")
    for question in case.unanswered:
        yield Failure(15, f"question {question.id} is open", f"`terriscan inbox {question.id}`")
    for key, text in case.leads.items():
        yield Failure(15, f"a lead is open: {text}", f"follow it, or {_dismissing(case, key)}")


def _independent(case: Case, second: Consultation) -> bool:
    """Whether a second pass came after the first, with new words and a new person or address."""
    order, first = case.trail.latest, case.first_pass
    asked = {query.text.casefold() for one in first for query in one.queries}
    fresh_words = any(query.text.casefold() not in asked for query in second.queries)
    fresh_eyes = all(one.by != second.by for one in first) or all(
        one.url != second.url for one in first
    )
    after = all(order.index(one) < order.index(second) for one in first)
    return fresh_words and fresh_eyes and after


def _judgement(case: Case) -> Iterator[Failure]:
    """Conditions 16 and 17: an independent second pass, and a person's attestation."""
    if not any(_independent(case, one) for one in case.consulted if one.second_pass):
        by_hand = _consulting(case, "--query LANG:TEXT --second-pass")
        step = f"`terriscan hunt --second-pass`, or {by_hand} with new words and url"
        yield Failure(16, "no independent second pass has tried to prove the absence wrong", step)
    decision = case.ledger.decision(case.absence.decision)
    scope = Permission.absence(case.city.code, case.entry.code, case.absence)
    if not (case.absence.by.strip() and decision and decision.grants(scope)):
        yield Failure(17, "nobody has attested the trail", attesting(case))


def expiry(trail: Trail, freshness_days: int, attested: str) -> str:
    """When an absence goes stale: `freshness_days` after its oldest consultation, in ISO 8601."""
    dated = filter(None, (_moment(one.at) for one in trail.counted))  # the rest fail condition 8
    oldest = min([datetime.fromisoformat(attested), *dated])
    return (oldest + timedelta(days=freshness_days)).isoformat(timespec="seconds")


def failures(case: Case) -> list[Failure]:
    """Every condition that the claim fails, in order. With none, the absence is proven."""
    groups = (_claim, _breadth, _each_consultation, _search, _judgement)
    return sorted(
        (failure for group in groups for failure in group(case)), key=lambda one: one.condition
    )


def _absent(scope: Scope) -> list[tuple[str, Cell]]:
    return [(path, cell) for path, cell in scope.cells if cell.absence]


def stored_case(ledger: Ledger, cell: Cell, open: Callable[[Source], "Document"]) -> Case:
    """A stored absence, with the city, indicator and producers for which it was attested."""
    absence = cell.absence
    assert absence
    return Case(
        ledger,
        ledger.pinned(City, absence.city),
        ledger.pinned(Indicator, absence.indicator),
        ledger.pinned(Producers, absence.producers),
        absence,
        cell.lot,
        open,
    )


def failed_conditions(
    ledger: Ledger, cell: Cell, open: Callable[[Source], "Document"]
) -> list[Failure]:
    """The conditions that a stored absence fails when its snapshots are read today."""
    return failures(stored_case(ledger, cell, open))


@rule("V14", _absent)
def absence_is_proven(scope: Scope, cell: Cell) -> Iterator[str]:
    """A stored absence still meets every condition, and expires when it should."""
    case = stored_case(scope.ledger, cell, lambda source: citing.pinned_document(scope, source))
    absence = case.absence
    if scope.ledger.today(case.city.code, case.entry.code) != (cell.city, cell.indicator):
        yield f"its trail is that of {case.city.code}/{case.entry.code}"
    if absence.expires != expiry(case.trail, absence.freshness_days, absence.at):
        yield "it does not expire with its oldest consultation"
    if {one.key for one in cell.sources} != {one.source for one in case.trail.counted}:
        yield "its sources are not the snapshots of its trail"
    diff = scope.diffs.get(cell.lot)
    if diff and absence.freshness_days != Ledger(diff.after).charter.freshness_days:
        yield "it stays fresh for another time than the charter allowed"
    failed = failures(case)
    if failed and scope.ledger.excuses(cell, absence):
        yield scope.skip(cell, f"{cell.key} is stale under the corrected reader: {failed[0]}")
    else:
        yield from map(str, failed)
