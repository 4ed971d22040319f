"""What the report's pages say: audits, comparisons, progress and the cells with no value."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from terriscan_lib.exports import tables
from terriscan_lib.exports.gauges import CLOSED
from terriscan_lib.model.briefs import AuditResult
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.journal import Entry
from terriscan_lib.store import layout, ledger
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix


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

    @property
    def result(self) -> str:
        """The audit's result, or "unfinished"."""
        return self.findings.result if self.findings else "unfinished"

    @property
    def disposition(self) -> str:
        """What an evaluation concluded, or "withdrawn"; empty if the run states nothing."""
        stated = self.findings.figures.get("disposition") if self.findings else None
        return "withdrawn" if self.withdrawn else str(stated or "")


def audit_runs(ledger: Ledger) -> dict[str, AuditRun]:
    """Every run of an audit, by lot, oldest first."""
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
        runs[entry.lot] = AuditRun(entry, name, result, summary, withdrawn.get(entry.lot, ""))
    return runs


@dataclass(frozen=True)
class Comparison:
    """The cities compared on one indicator. `mixed` names what differs, such as "periods"."""

    rows: dict[str, dict[str, Any]]
    """By city, the highest value first: each tried cell's row of the long table."""
    ranks: dict[str, int]
    """1 is the highest value, and equal values share a rank."""
    mixed: list[str]

    @property
    def largest(self) -> float:
        """The largest absolute value that is ranked, which sets the scale of the bars."""
        return max((abs(self.rows[city]["value"]) for city in self.ranks), default=0.0)


def compare(rows: list[dict[str, Any]]) -> Comparison:
    """Rank one indicator's rows of the long table. Stale and incomparable values get no rank."""
    valued = [row for row in rows if row["value"] is not None]
    ranked = {row["city"]: row["value"] for row in valued if row["comparable"] and not row["stale"]}
    values = sorted(ranked.values())
    ranks = {city: len(values) - bisect_right(values, value) + 1 for city, value in ranked.items()}
    ranks = ranks if len(ranks) > 1 else {}
    mixed = rows[0]["mixed"].split(", ") if rows and rows[0]["mixed"] else []
    last = len(rows) + 1
    rows = sorted(rows, key=lambda row: (ranks.get(row["city"], last), row["value"] is None))
    return Comparison({row["city"]: row for row in rows}, ranks, mixed)


def comparisons(matrix: Matrix) -> dict[str, Comparison]:
    """The comparison of each indicator's tried cells, by code."""
    tried = defaultdict(list)
    for row in tables.rows(matrix):
        if row["state"] != State.A_FAIRE:
            tried[row["indicator"]].append(row)
    return {code: compare(tried[code]) for code in matrix.indicators}


class CachedMatrix(Matrix):
    """A matrix that works out each cell's staleness once, for a version that cannot change."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._stale: dict[str, str | None] = {}

    def stale(self, cell: Cell | None) -> str | None:
        if cell is None:
            return None
        if cell.key not in self._stale:
            self._stale[cell.key] = super().stale(cell)
        return self._stale[cell.key]


@dataclass(frozen=True)
class Step:
    """A line of the journal, with the cells in each kind of state once it was written."""

    entry: Entry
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
            if key.partition("/")[2] in off:
                continue
            held[states.get(key, State.A_FAIRE)] -= 1
            held[move.after] += 1
            states[key] = move.after
        yield Step(entry, held[State.GRAVE], sum(held[state] for state in CLOSED))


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


Key = tuple[str, str]
Notes = dict[Key, dict[str, str | None]]
"""For each cell, what was noted and the lot that last noted it."""


class Frontier:
    """What is known of the cells that have no value, by city and indicator.

    `absences` holds the receipts of proven absences, and `annex` those of cells that have only a
    proxy. `barriers` and `leads` say what stopped each search, and where to look next.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.absences: dict[Key, dict[str, Any]] = {}
        self.annex: dict[Key, dict[str, Any]] = {}
        self.barriers: Notes = defaultdict(dict)
        self.leads: Notes = defaultdict(dict)
        # A barrier that a person met is in the trail only, and its cell may still be open.
        barred = {
            (city, code)
            for hunted in matrix.ledger.hunt_results.values()
            for visit in hunted.consultations
            if visit.barrier
            for city, codes in visit.cells.items()
            for code in codes
            if city in matrix.cities and code in matrix.indicators
        }
        for key in sorted(barred):
            cell = matrix.cell(*key)
            if cell and (cell.state.has_value or cell.absence):
                continue
            known = [text for try_ in (cell.tries if cell else ()) for text in try_.barriers]
            for visit in ledger.trail(matrix.ledger, *key).counted:
                if visit.barrier and not any(visit.url in text for text in known):
                    note = f"{visit.url}: {visit.barrier.reason} ({visit.at[:10]})"
                    self.barriers[key][note] = None

    def add(self, receipt: dict[str, Any]) -> None:
        """Take in one cell's receipt."""
        key = receipt["city"], receipt["indicator"]
        if receipt["state"] == State.PUBLIC_NOT_FOUND:
            self.absences[key] = receipt
        elif receipt["value"] is None:
            if receipt["state"] == State.NFE and receipt["context"]:
                self.annex[key] = receipt
            for try_ in receipt["tries"]:
                for notes, texts, outcomes in (
                    (self.barriers, try_["barriers"], ("barrier",)),
                    (self.leads, try_["leads"], ("lead", "candidates")),
                ):
                    if not texts and try_["outcome"] in outcomes:
                        texts = [try_["reason"]]
                    for text in texts:
                        notes[key][text] = try_["lot"]
