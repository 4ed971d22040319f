"""The matrix as it stands today: each cell's present inputs, and whether it is stale."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from terriscan_lib.model import formulas, revisions
from terriscan_lib.model.cells import Basis, Cell, State
from terriscan_lib.model.cities import City, Envelope, Place
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.indicators import Definition, Indicator
from terriscan_lib.model.messages import N_
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import canonical, now, sha256
from terriscan_lib.model.sources import Source, covering
from terriscan_lib.store.ledger import Ledger

_INPUTS = {
    "definition": "its definition",
    "place": "the city's position, gazetteer ids or statistical units",
    "method": "its method notebook",
    "envelope": "the envelope",
    "sources": "the sources",
    "cells": "a cell that it uses",
    "revisions": "the revision of its primitives",
}


def _for_years(held: list[tuple[Cell, str]], years: Sequence[int]) -> tuple[Cell, str]:
    """Of a cell's values, headline first, the one that goes with figures of these years."""
    if len(held) == 1 or not years:
        return held[0]
    if same := [one for one in held if one[0].year in years]:
        return same[0] if same[0] is held[0] else same[-1]
    if held[0][0].citations:
        # Censuses are years apart, so the nearest serves.
        return min(held, key=lambda one: abs((one[0].year or 0) - years[0]))
    return held[0]


class Matrix:
    """A ledger's cells, city by indicator, compared with the inputs that are now in force."""

    def __init__(self, ledger: Ledger, in_force: revisions.Revisions | None = None) -> None:
        """`in_force` gives an earlier release's revisions, to see a lot's matrix as it saw it."""
        self.ledger = ledger
        self.revisions = revisions.current() if in_force is None else dict(in_force)
        self._relied_on: dict[str, dict[str, int]] = {}
        self._places: dict[tuple[str, bool], Place] = {}
        self._covering: dict[tuple[str, bool], list[Source]] = {}
        self._pending: dict[tuple[str, str], Cell] = {}
        self._usable: dict[str, dict[str, list[tuple[Cell, str]]]] = {}
        self._differences: dict[str, dict[int, tuple[Cell, list[str]]]] = {}

    @cached_property
    def cities(self) -> dict[str, City]:
        """The panel's cities, by code."""
        return self.ledger.panel.by_code

    @cached_property
    def indicators(self) -> dict[str, Indicator]:
        """The study's own list of indicators, by code, without those that are switched off."""
        return self.ledger.registry.listed

    @cached_property
    def open_questions(self) -> list[Question]:
        """The questions that wait for an answer, listed once."""
        return self.ledger.open_questions

    @cached_property
    def _questions_by_cell(self) -> dict[tuple[str, str], list[Question]]:
        by_cell: dict[tuple[str, str], list[Question]] = {}
        for question in self.open_questions:
            fiches = list(question.fiches)
            if question.kind == "candidates":
                fiches = [fiches[n - 1] for n in self.ledger.pending(question)]
            for key in {key for fiche in fiches for key in pairs(fiche.cells)}:
                by_cell.setdefault(key, []).append(question)
        return by_cell

    def questions_on(self, city: str, code: str) -> list[Question]:
        """The open questions that still have a candidate or a lead for this cell."""
        return self._questions_by_cell.get((city, code), [])

    def cell(self, city: str, code: str) -> Cell | None:
        """The cell of a city and an indicator's code, or None if it is open."""
        return self._pending.get((city, code)) or self.ledger.cell(city, code)

    def suppose(self, cell: Cell) -> None:
        """Treat a proposed cell as accepted, so that later cells of its lot can use it."""
        self._pending[cell.city, cell.indicator] = cell
        self._forget_findings(cell.city)

    def _forget_findings(self, city: str) -> None:
        self._usable.pop(city, None)
        self._differences.pop(city, None)

    def forget(self, city: str) -> None:
        """As `Ledger.forget`, for whoever goes through thousands of cities."""
        self._forget_findings(city)
        self.ledger.forget(city)

    def walk(self, *cities: str) -> Iterator[tuple[City, Indicator, Cell | None]]:
        """Each city and indicator with its cell, or None if open: for these cities, or for all."""
        for city in cities or self.cities:
            for code, entry in self.indicators.items():
                yield self.cities[city], entry, self.cell(city, code)

    def envelope(self, city: str, entry: Definition) -> Envelope | None:
        """The city's envelope, if it has one and the indicator is measured on envelopes."""
        return self.ledger.envelope(city) if entry.perimeter == "envelope" else None

    def place(self, city: str, perimeter: str) -> Place:
        """The city's `pinned_place` for this kind of perimeter."""
        if (key := (city, perimeter == "unit")) not in self._places:
            self._places[key] = self.cities[city].pinned_place(perimeter)
        return self._places[key]

    def _near(self, city: str, entry: Definition) -> list[Source]:
        """The sources of every kind that cover the city, on the indicator's perimeter."""
        if (key := (city, entry.perimeter == "envelope")) not in self._covering:
            envelope, place = self.envelope(city, entry), self.cities[city]
            bounds = envelope.bounds if envelope else (place.lon, place.lat, place.lon, place.lat)
            self._covering[key] = covering(self.ledger.sources.active, place.country, bounds)
        return self._covering[key]

    def offered(self, city: str, entry: Definition) -> list[Source]:
        """The sources that the indicator's method may read for this city."""
        roles = (*entry.needs, *entry.uses)
        return [one for one in self._near(city, entry) if one.role in roles] if roles else []

    def lacking(self, city: str, entry: Definition) -> str | None:
        """The first kind of source that the indicator needs, and that does not cover the city."""
        for role in entry.needs:
            if role not in [source.role for source in self._near(city, entry)]:
                return role
        return None

    def _usable_years(self, city: str, code: str) -> list[tuple[Cell, str]]:
        known = self._usable.setdefault(city, {})
        if code not in known:
            cell = self.cell(city, code)
            valued = (one for one in (cell.every_year if cell else ()) if one.state.has_value)
            cores = [one.core().as_made() for one in valued if not self._changed(one)]
            known[code] = [(core, core.digest()) for core in cores]
        return known[code]

    def usable(self, city: str, code: str, years: Sequence[int] = ()) -> tuple[Cell, str] | None:
        """A cell's value without its history, and its hash; or None if it has none that is fresh.

        It is the headline, unless another year goes better with figures of these `years`.
        """
        held = self._usable_years(city, code)
        return _for_years(held, years) if held else None

    def supports(
        self, city: str, entry: Definition, years: Sequence[int] = ()
    ) -> dict[str, tuple[Cell, str]]:
        """For each raw value that is another cell, the first of its choices that is usable.

        `years` are the `Cell.own_years` of the value that reads them.
        """
        used = {}
        for name, spec in entry.specs.items():
            if not spec.cell:
                continue
            # A denominator goes with the value's year, and a check with any grid that was read.
            divides = years and name in formulas.names(entry.formula)
            wanted = years[:1] if divides else years
            others = (self.ledger.registry.find(key, off_too=True) for key in spec.cell)
            choices = (self.usable(city, other.code, wanted) for other in others)
            if chosen := next(filter(None, choices), None):
                used[name] = chosen
        return used

    def basis(self, city: str, code: str, years: Sequence[int] = ()) -> Basis:
        """The inputs that a cell would have if it were made now, with these `Cell.own_years`."""
        entry = self.ledger.registry.indicators[code]
        if code not in self._relied_on:
            self._relied_on[code] = revisions.relied_on(entry, self.revisions)
        envelope = self.envelope(city, entry)
        method = self.ledger.methods.notebooks.get(entry.method)
        supports = self.supports(city, entry, years)
        return Basis(
            definition=self.ledger.registry.meaning(code).digest(),
            place=self.place(city, entry.perimeter).digest(),
            method=method.sha256 if method else None,
            envelope=envelope.digest() if envelope else None,
            sources=tuple(source.key for source in self.offered(city, entry)),
            cells={name: digest for name, (_, digest) in supports.items()},
            revisions=self._relied_on[code],
        )

    def inputs(self, city: str, code: str) -> str:
        """A hash of all that a try would now have to work with, in every year."""
        entry, registry = self.ledger.registry.indicators[code], self.ledger.registry
        read = (registry.find(name, off_too=True).code for name in entry.reads_cells)
        others = [digest for other in read for _, digest in self._usable_years(city, other)[1:]]
        basis = self.basis(city, code).digest()
        return sha256(canonical([basis, *others])) if others else basis

    def stale(self, cell: Cell | None) -> str | None:
        """What has changed since a cell was made, or None if nothing has.

        A method measures all years at once, so they go stale together. Each cited year is judged
        on its own.
        """
        if cell is None or cell.state is State.NFE:
            return None
        if self.is_off(cell.indicator):
            return "it is switched off"
        others = () if cell.citations else cell.series
        entry = self.ledger.registry.indicators.get(cell.indicator)
        # Years differ in their inputs only by the cells that they read.
        reads = bool(others and entry and entry.reads_cells)
        judged = [cell, *(one for one in others if reads or one.basis != cell.basis)]
        return next(filter(None, map(self._changed, judged)), None)

    @cached_property
    def _withdrawn(self) -> set[str]:
        register = self.ledger.sources
        # A document that was only described anew still prints the same figures.
        in_use = {one.sha256 for one in register.active if one.kind.is_cited}
        return {key for key in register.withdrawn if register.by_key[key].sha256 not in in_use}

    def rests_on_withdrawn(self, cell: Cell) -> bool:
        """Whether a value was read from a source that has been withdrawn since."""
        return bool(self._withdrawn) and any(one.key in self._withdrawn for one in cell.sources)

    def is_off(self, code: str) -> bool:
        """Whether an indicator is switched off. Its cells still serve as other cells' context."""
        return code in self.ledger.registry.indicators and code not in self.indicators

    def differences(self, cell: Cell) -> list[str]:
        """The names of the inputs in which one year of a cell differs from today's."""
        known = self._differences.setdefault(cell.city, {})
        if id(cell) not in known:  # the cell is kept, so that no other gets its id
            basis = self.basis(cell.city, cell.indicator, cell.own_years)
            known[id(cell)] = cell, cell.basis.differences(basis)
        return known[id(cell)][1]

    def _changed(self, cell: Cell) -> str | None:
        if not self.ledger.has(cell.city, cell.indicator):
            return "its city or indicator has left the study"
        if cell.absence and cell.absence.expires < now():
            return "its consultations have outlived the charter's freshness window"
        if cell.absence and self.questions_on(cell.city, cell.indicator):
            return "a candidate or a lead has turned up"
        if self.ledger.unsupported and not self.ledger.unsupported.isdisjoint(cell.claims):
            return "the corrected reader does not support it (see `terriscan inbox`)"
        changed = self.differences(cell)
        if "revisions" in changed and (names := self.ledger.corrected(cell)):
            return revisions.explain(names)
        if "definition" in changed and self.ledger.is_reworded(cell):
            return N_("its definition changed, in wording only (see `terriscan inbox`)")
        if not changed and cell.citations and self.rests_on_withdrawn(cell):
            return "its document was withdrawn"
        return f"{' and '.join(_INPUTS[name] for name in changed)} changed" if changed else None

    def shared_inputs(self) -> list[object]:
        """What can make any city's cells stale or due, apart from what is adopted.

        `city_memo` relies on this list being whole. Absences, which it never keeps, are left out.
        """
        ledger = self.ledger
        roles = {r for e in ledger.registry.indicators.values() for r in (*e.needs, *e.uses)}
        return [
            self.revisions,
            [source.key for source in ledger.sources.active if source.role in roles],
            sorted(self._withdrawn),
            sorted(ledger.unsupported),
            [
                answer.digest()
                for asked, answer in ledger.questions
                if answer and asked.kind == "band"
            ],
        ]

    def standing(self, city: str, code: str) -> str:
        """The cell's state, or "stale"."""
        cell = self.cell(city, code)
        return "stale" if self.stale(cell) else cell.state if cell else State.A_FAIRE
