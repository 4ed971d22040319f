"""Sections of the report: audits, progress, pending decisions and the cells with no value."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from terriscan_lib.exports import offers, versions
from terriscan_lib.exports.gaps import Key, Notes
from terriscan_lib.exports.gauges import CLOSED
from terriscan_lib.model.briefs import AuditResult
from terriscan_lib.model.cells import State
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.journal import Entry
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.orders import pairs
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix

_CHANGE_NO_INPUT = ("audit", "withdraw_run", "protocol", "incident", "go", "bundle")


@dataclass(frozen=True)
class AuditRun:
    """One run of an audit, as the report lists it."""

    entry: Entry
    name: str
    findings: AuditResult | None
    """None for a run that did not reach its end."""
    summary: str
    withdrawn: str
    """The reason, if a person withdrew it."""
    changed: int
    """How many values and absences have changed since it ran, or are stale."""

    @property
    def result(self) -> str:
        """The audit's result, or "unfinished"."""
        return self.findings.result if self.findings else "unfinished"

    @property
    def disposition(self) -> str:
        """What an evaluation concluded, or "withdrawn"; empty if the run states nothing."""
        stated = self.findings.figures.get("disposition") if self.findings else None
        return "withdrawn" if self.withdrawn else str(stated or "")


def _changed_since(matrix: Matrix) -> dict[str, int]:
    """By lot, how many cells with a value or an absence later lots have changed or made stale."""
    ledger, counts = matrix.ledger, {}
    closed = (c for c in ledger.cells() if c.state in CLOSED and c.indicator in matrix.indicators)
    stale, changed = {cell.key for cell in closed if matrix.stale(cell)}, set[str]()
    for entry in reversed(ledger.journal):
        counts[entry.lot] = len(changed)
        if entry.outcome == "accepted" and entry.action not in _CHANGE_NO_INPUT:
            moves = ledger.moves(entry.lot).items()
            changed |= {
                "/".join(key) for key, move in moves if {move.before, move.after} & {*CLOSED}
            }
            # No record says which lot made a cell stale, so any that could have is held to it.
            changed |= stale
            stale = set()
    return counts


def audit_runs(matrix: Matrix) -> dict[str, AuditRun]:
    """Every run of an audit, by lot, oldest first."""
    ledger = matrix.ledger
    if not any(entry.action == "audit" for entry in ledger.journal):
        return {}
    changed = _changed_since(matrix)
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("withdraw_run", "accepted"))
    subjects = (ledger.order(lot).subject for lot in lots)
    withdrawn = {str(subject["run"]): str(subject["reason"]) for subject in subjects}
    runs = {}
    for entry in (e for e in ledger.journal if e.action == "audit"):
        record, path, result = (
            ledger.record(entry.lot),
            layout.lot(entry.lot, layout.AUDIT_RESULT),
            None,
        )
        if entry.outcome == "accepted" and layout.AUDIT_RESULT in record.files:
            result = parse(
                AuditResult, ledger.checked(path, record.files[layout.AUDIT_RESULT]), path
            )
        name = str(ledger.order(entry.lot).subject.get("name"))
        summary = result.summary if result else "; ".join(record.reasons)
        reason = withdrawn.get(entry.lot, "")
        runs[entry.lot] = AuditRun(entry, name, result, summary, reason, changed[entry.lot])
    return runs


@dataclass(frozen=True)
class Step:
    """A line of the journal, with the cells in each kind of state once it was written."""

    entry: Entry
    title: str
    complete: int
    closed: int


def steps(ledger: Ledger) -> Iterator[Step]:
    """The counts after each lot of the journal. Stale cells stay counted, as no lot moved them.

    The cells of indicators that are now switched off are left out.
    """
    off = ledger.registry.indicators.keys() - ledger.registry.listed.keys()
    states: dict[str, State] = {}
    held = Counter[State]()
    for entry in ledger.journal:
        for key, move in ledger.record(entry.lot).moves.items():
            if ledger.today(*key.split("/"))[1] in off:
                continue
            held[states.get(key, State.A_FAIRE)] -= 1
            held[move.after] += 1
            states[key] = move.after
        title = versions.lot_title(ledger, entry.lot)
        yield Step(entry, title, held[State.GRAVE], sum(held[state] for state in CLOSED))


def unjournalled(ledger: Ledger) -> Iterator[str]:
    """A line for each cell whose state is not the one in which the journal's lots left it."""
    journal_states = {
        key: move.after
        for entry in ledger.journal
        for key, move in ledger.record(entry.lot).moves.items()
    }
    ledger_states = {cell.key: cell.state for cell in ledger.cells()}
    for key in sorted(journal_states.keys() | ledger_states.keys()):
        held, left = ledger_states.get(key, State.A_FAIRE), journal_states.get(key, State.A_FAIRE)
        if held is not left:
            yield f"{key}: the cell is {held}, and the journal left it {left}"


class Noted(NamedTuple):
    """The barriers or leads, each with its lot, that some of one city's cells have in common."""

    city: str
    notes: dict[str, str | None]
    codes: list[str]


def by_city(notes: Notes) -> list[Noted]:
    """Cells' notes, told once for all the cells of a city that have the same."""
    alike: dict[tuple[object, ...], Noted] = {}
    for (city, code), own in sorted(notes.items()):
        alike.setdefault((city, *own.items()), Noted(city, own, [])).codes.append(code)
    return list(alike.values())


@dataclass(frozen=True)
class Pending:
    """A question that waits, with the cells that it is about."""

    question: Question
    cells: dict[Key, tuple[Offer, float | None] | None]
    """Each cell's best offer and its value, where the question has one and does not withhold it."""
    files: list[str]
    """The documents that its figures are from."""


def pending(matrix: Matrix, question: Question) -> Pending:
    """What the report shows of an open question."""
    fiches = list(question.fiches)
    if question.kind == "candidates":
        fiches = [fiches[number - 1] for number in matrix.ledger.pending(question)]
    keys = [key for fiche in fiches for key in pairs(fiche.cells)]
    if question.kind in ("band", "unsupported", "conflict"):
        keys = [matrix.ledger.today(*question.cell)]
    elif not fiches:
        keys = [key for lot in question.waiting for key in pairs(matrix.ledger.order(lot).cells)]
    best = {offer.cell: offer for _, offer in reversed(offers.waiting(matrix, question))}
    cells = {
        key: (best[key], offers.value_of(matrix, best[key])) if key in best else None
        for key in keys
        if key[0] in matrix.cities and key[1] in matrix.indicators
    }
    sources = matrix.ledger.sources.by_key
    files = sorted({sources[fiche.source].file for fiche in fiches if fiche.source})
    return Pending(question, cells, files)
