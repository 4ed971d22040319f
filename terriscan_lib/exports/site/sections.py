"""What the report's pages say: audits, comparisons, completion and the cells with no value."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from terriscan_lib.exports import gauges, tables
from terriscan_lib.exports.gauges import CLOSED, Gauge
from terriscan_lib.model.briefs import AuditResult
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.journal import Entry
from terriscan_lib.store import layout, ledger
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix


@dataclass(frozen=True)
class Run:
    entry: Entry
    name: str
    found: AuditResult | None
    """None for a run that did not reach its end."""
    summary: str
    withdrawn: str
    """The reason, if a person withdrew it."""

    @property
    def result(self) -> str:
        return self.found.result if self.found else "unfinished"

    @property
    def disposition(self) -> str:
        stated = self.found.figures.get("disposition") if self.found else None
        return "withdrawn" if self.withdrawn else str(stated or "")


def runs(ledger: Ledger) -> dict[str, Run]:
    """By lot, oldest first."""
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("withdraw_run", "accepted"))
    subjects = (ledger.order(lot).subject for lot in lots)
    withdrawn = {str(subject["run"]): str(subject["reason"]) for subject in subjects}
    found = {}
    for entry in (one for one in ledger.journal if one.action == "audit"):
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
        found[entry.lot] = Run(entry, name, result, summary, withdrawn.get(entry.lot, ""))
    return found


@dataclass(frozen=True)
class Comparison:
    rows: dict[str, dict[str, Any]]
    """By city, the highest value first: each tried cell's row of the long table."""
    ranks: dict[str, int]
    """1 is the highest value, and equal values share a rank."""
    mixed: list[str]

    @property
    def largest(self) -> float:
        return max((abs(self.rows[city]["value"]) for city in self.ranks), default=0.0)


def compare(rows: list[dict[str, Any]]) -> Comparison:
    valued = [row for row in rows if row["value"] is not None]
    ranked = {row["city"]: row["value"] for row in valued if row["comparable"] and not row["stale"]}
    values = sorted(ranked.values())
    ranks = {city: len(values) - bisect_right(values, one) + 1 for city, one in ranked.items()}
    ranks = ranks if len(ranks) > 1 else {}
    mixed = rows[0]["mixed"].split(", ") if rows and rows[0]["mixed"] else []
    last = len(rows) + 1
    rows = sorted(rows, key=lambda row: (ranks.get(row["city"], last), row["value"] is None))
    return Comparison({row["city"]: row for row in rows}, ranks, mixed)


def comparisons(matrix: Matrix) -> dict[str, Comparison]:
    tried = defaultdict(list)
    for row in tables.rows(matrix):
        if row["state"] != State.A_FAIRE:
            tried[row["indicator"]].append(row)
    return {code: compare(tried[code]) for code in matrix.indicators}


PARTS = ("city", "country", "axis", "group", "indicator")


class Settled(Matrix):
    """An accepted version cannot change, so each cell's staleness is worked out once."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._stale: dict[str, str | None] = {}

    def stale(self, cell: Cell | None) -> str | None:
        if cell is None:
            return None
        if cell.key not in self._stale:
            self._stale[cell.key] = super().stale(cell)
        return self._stale[cell.key]


def by(matrix: Matrix, *parts: str) -> dict[tuple[str, ...], Gauge]:
    """A gauge for each combination of these `PARTS`, in the order of the panel and registry."""
    chosen = [PARTS.index(part) for part in parts]
    places = {code: (entry.axis, entry.group, code) for code, entry in matrix.indicators.items()}
    cells: dict[tuple[str, ...], list[Cell | None]] = defaultdict(list)
    for city, entry, cell in matrix.walk():
        keys = (city.code, city.country, *places[entry.code])
        cells[tuple(keys[index] for index in chosen)].append(cell)
    return {key: gauges.gauge(matrix, held) for key, held in cells.items()}


def standings(gauge: Gauge) -> dict[str, int]:
    """Cells by state, the best first, with the stale ones counted apart."""
    order = (State.GRAVE, State.QUALIFIE, State.PUBLIC_NOT_FOUND, State.EN_ATTENTE_G2, State.NFE)
    fresh = {state.value: gauge.states[state] - gauge.stale[state] for state in order}
    return fresh | {"stale": gauge.stale.total(), "A_FAIRE": gauge.states[State.A_FAIRE]}


def counts(gauge: Gauge) -> dict[str, int]:
    """The denominator and the two numerators."""
    fresh = standings(gauge)
    closed = sum(fresh[state] for state in CLOSED)
    return {"cells": gauge.cells, "complete": fresh[State.GRAVE], "closed": closed}


@dataclass(frozen=True)
class Step:
    """A line of the journal, with the cells in each kind of state once it was written."""

    entry: Entry
    complete: int
    closed: int


def steps(ledger: Ledger) -> Iterator[Step]:
    """Replay every lot's named diff. Staleness is no movement, so stale cells stay counted."""
    states: dict[str, State] = {}
    held = Counter[State]()
    for entry in ledger.journal:
        for key, move in ledger.record(entry.lot).moves.items():
            held[states.get(key, State.A_FAIRE)] -= 1
            held[move.after] += 1
            states[key] = move.after
        yield Step(entry, held[State.GRAVE], sum(held[state] for state in CLOSED))


def unjournalled(ledger: Ledger) -> Iterator[str]:
    """The cells whose state is not the one in which the journal's lots left them."""
    told = {
        key: move.after
        for entry in ledger.journal
        for key, move in ledger.record(entry.lot).moves.items()
    }
    ledger_states = {cell.key: cell.state for cell in ledger.cells()}
    for key in sorted(told.keys() | ledger_states.keys()):
        held, left = ledger_states.get(key, State.A_FAIRE), told.get(key, State.A_FAIRE)
        if held is not left:
            yield f"{key}: the cell is {held}, and the journal left it {left}"


Key = tuple[str, str]
Notes = dict[Key, dict[str, str | None]]
"""For each cell, what was noted and the lot that last noted it."""


class Frontier:
    def __init__(self, matrix: Matrix) -> None:
        self.absences: dict[Key, dict[str, Any]] = {}
        self.annex: dict[Key, dict[str, Any]] = {}
        self.barriers: Notes = defaultdict(dict)
        self.leads: Notes = defaultdict(dict)
        # A barrier that a person met is in the trail only, and its cell may still be open.
        barred = {
            (city, code)
            for haul in matrix.ledger.hauls.values()
            for seen in haul.consultations
            if seen.barrier
            for city, codes in seen.cells.items()
            for code in codes
            if city in matrix.cities and code in matrix.indicators
        }
        for key in sorted(barred):
            cell = matrix.cell(*key)
            if cell and (cell.state.has_value or cell.absence):
                continue
            told = [text for one in (cell.tries if cell else ()) for text in one.barriers]
            for seen in ledger.trail(matrix.ledger, *key).counted:
                if seen.barrier and not any(seen.url in text for text in told):
                    self.barriers[key][f"{seen.url}: {seen.barrier.reason} ({seen.at[:10]})"] = None

    def add(self, receipt: dict[str, Any]) -> None:
        key = receipt["city"], receipt["indicator"]
        if receipt["state"] == State.PUBLIC_NOT_FOUND:
            self.absences[key] = receipt
        elif receipt["value"] is None:
            if receipt["state"] == State.NFE and receipt["context"]:
                self.annex[key] = receipt
            for one in receipt["tries"]:
                for notes, texts, outcomes in (
                    (self.barriers, one["barriers"], ("barrier",)),
                    (self.leads, one["leads"], ("lead", "candidates")),
                ):
                    for text in texts or [one["reason"]] * (one["outcome"] in outcomes):
                        notes[key][text] = one["lot"]
