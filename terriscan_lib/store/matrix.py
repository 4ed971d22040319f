"""The matrix as it stands today: each cell's present inputs, and whether it is stale."""

from collections.abc import Iterator
from functools import cached_property

from terriscan_lib.model import revisions
from terriscan_lib.model.cells import Basis, Cell, State
from terriscan_lib.model.cities import City, Envelope
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.indicators import Definition, Indicator
from terriscan_lib.model.records import now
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


class Matrix:
    """A ledger's cells, city by indicator, compared with the inputs that are now in force."""

    def __init__(self, ledger: Ledger, in_force: revisions.Revisions | None = None) -> None:
        """`in_force` gives an earlier release's revisions, to see a lot's matrix as it saw it."""
        self.ledger = ledger
        self.revisions = revisions.current() if in_force is None else dict(in_force)
        self._relied_on: dict[str, dict[str, int]] = {}
        self._meanings: dict[str, str] = {}
        self._places: dict[tuple[str, str], tuple[str, str | None]] = {}
        self._covering: dict[tuple[str, bool], list[Source]] = {}
        self._pending: dict[tuple[str, str], Cell] = {}
        self._usable: dict[str, dict[str, tuple[Cell, str] | None]] = {}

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

    def questions_on(self, city: str, code: str) -> list[Question]:
        """The open questions that still have a candidate or a lead for this cell."""
        return [
            question
            for question in self.open_questions
            if question.is_about(city, code)
            if question.kind != "candidates"
            or (city, code) in (question.fiches[n - 1].cell for n in self.ledger.pending(question))
        ]

    def cell(self, city: str, code: str) -> Cell | None:
        """The cell of a city and an indicator's code, or None if it is open."""
        return self._pending.get((city, code)) or self.ledger.cell(city, code)

    def suppose(self, cell: Cell) -> None:
        """Treat a proposed cell as accepted, so that later cells of its lot can use it."""
        self._pending[cell.city, cell.indicator] = cell
        self._usable.pop(cell.city, None)

    def walk(self, *cities: str) -> Iterator[tuple[City, Indicator, Cell | None]]:
        """Each city and indicator with its cell, or None if open: for these cities, or for all."""
        for city in cities or self.cities:
            for code, entry in self.indicators.items():
                yield self.cities[city], entry, self.cell(city, code)

    def envelope(self, city: str, entry: Definition) -> Envelope | None:
        """The city's envelope, if it has one and the indicator is measured on envelopes."""
        return self.ledger.envelope(city) if entry.perimeter == "envelope" else None

    def offered(self, city: str, entry: Definition) -> list[Source]:
        """The sources that the indicator's method may read for this city."""
        if not (roles := (*entry.needs, *entry.uses)):
            return []
        envelope, place = self.envelope(city, entry), self.cities[city]
        key = (city, envelope is None)
        if key not in self._covering:
            bounds = envelope.bounds if envelope else (place.lon, place.lat, place.lon, place.lat)
            active = self.ledger.sources.active
            self._covering[key] = covering(active, place.country, bounds)
        return [source for source in self._covering[key] if source.role in roles]

    def usable(self, city: str, code: str) -> tuple[Cell, str] | None:
        """A cell without its history, and its hash; or None if it has no value or is stale."""
        known = self._usable.setdefault(city, {})
        if code not in known:
            cell = self.cell(city, code)
            is_fresh = cell and cell.state.has_value and not self._changed(cell)
            core = cell.core() if cell and is_fresh else None
            known[code] = (core, core.digest()) if core else None
        return known[code]

    def supports(self, city: str, entry: Definition) -> dict[str, tuple[Cell, str]]:
        """For each raw value that is another cell, the first of its choices that is usable."""
        used = {}
        for name, spec in entry.specs.items():
            others = (self.ledger.registry.find(key, off_too=True) for key in spec.cell)
            choices = (self.usable(city, other.code) for other in others)
            if chosen := next(filter(None, choices), None):
                used[name] = chosen
        return used

    def basis(self, city: str, code: str) -> Basis:
        """The inputs that a cell would have if it were made now."""
        entry = self.ledger.registry.indicators[code]
        if code not in self._meanings:
            self._meanings[code] = entry.meaning().digest()
            self._relied_on[code] = revisions.relied_on(entry, self.revisions)
        if (city, entry.perimeter) not in self._places:
            envelope = self.ledger.envelope(city)
            outline = envelope.digest() if envelope else None
            digest = self.cities[city].place(entry.perimeter).digest()
            self._places[city, entry.perimeter] = digest, outline
        place, outline = self._places[city, entry.perimeter]
        method = self.ledger.methods.notebooks.get(entry.method)
        return Basis(
            definition=self._meanings[code],
            place=place,
            method=method.sha256 if method else None,
            envelope=outline if entry.perimeter == "envelope" else None,
            sources=tuple(source.key for source in self.offered(city, entry)),
            cells={name: digest for name, (_, digest) in self.supports(city, entry).items()},
            revisions=self._relied_on[code],
        )

    def stale(self, cell: Cell | None) -> str | None:
        """What has changed since a cell was made, or None if nothing has."""
        if cell is None or cell.state is State.NFE:
            return None
        return "it is switched off" if self.is_off(cell.indicator) else self._changed(cell)

    def is_off(self, code: str) -> bool:
        """Whether an indicator is switched off. Its cells still serve as other cells' context."""
        return code in self.ledger.registry.indicators and code not in self.indicators

    def _changed(self, cell: Cell) -> str | None:
        if cell.city not in self.cities or cell.indicator not in self.ledger.registry.indicators:
            return "its city or indicator has left the study"
        if cell.absence and cell.absence.expires < now():
            return "its consultations have outlived the charter's freshness window"
        if cell.absence and self.questions_on(cell.city, cell.indicator):
            return "a candidate or a lead has turned up"
        if any(claim in self.ledger.unsupported for claim in cell.claims):
            return "the corrected reader does not support it (see `terriscan inbox`)"
        basis = self.basis(cell.city, cell.indicator)
        changed = cell.basis.differences(basis)
        if "revisions" in changed and (names := self.ledger.corrected(cell)):
            return revisions.explain(names)
        return f"{' and '.join(_INPUTS[name] for name in changed)} changed" if changed else None

    def standing(self, city: str, code: str) -> str:
        """The cell's state, or "stale"."""
        cell = self.cell(city, code)
        return "stale" if self.stale(cell) else cell.state if cell else State.A_FAIRE
