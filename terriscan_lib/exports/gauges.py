"""How complete the matrix is. Every count and rate that is shown comes from here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import product
from typing import Any

from terriscan_lib.model.cells import Cell, State
from terriscan_lib.store.matrix import Matrix

CLOSED = (State.GRAVE, State.QUALIFIE, State.PUBLIC_NOT_FOUND)
SETTLED = (*CLOSED, State.NOT_APPLICABLE)
"""The states that leave no work to do."""
_Mark = tuple[State, bool]
"""A cell's state, and whether it is stale."""


@dataclass(frozen=True)
class Gauge:
    """A count of cells by state, and of the stale ones among them, under a charter's version."""

    states: Counter[State]
    stale: Counter[State]
    charter: str

    @property
    def cells(self) -> int:
        """How many cells were counted."""
        return self.states.total()

    @property
    def applicable(self) -> int:
        """The denominator of both rates: all cells but those that are not applicable."""
        return self.cells - self._fresh(State.NOT_APPLICABLE)

    def _fresh(self, *states: State) -> int:
        return sum(self.states[state] - self.stale[state] for state in states)

    def _rate(self, *states: State) -> float | None:
        return self._fresh(*states) / self.applicable if self.applicable else None

    @property
    def provenance_complete(self) -> float | None:
        """The share of cells, from 0 to 1, that are GRAVE and not stale. None with no cells."""
        return self._rate(State.GRAVE)

    @property
    def terminal_closure(self) -> float | None:
        """The share of cells, from 0 to 1, that are CLOSED and not stale. None with no cells."""
        return self._rate(*CLOSED)

    def standings(self) -> dict[str, int]:
        """The cells by state, the best first, with the stale ones counted apart."""
        order = (*CLOSED, State.EN_ATTENTE_G2, State.NFE)
        fresh = {state.value: self._fresh(state) for state in order}
        rest = {state.value: self._fresh(state) for state in (State.A_FAIRE, State.NOT_APPLICABLE)}
        return fresh | {"stale": self.stale.total()} | rest

    def counts(self) -> dict[str, int]:
        """The denominator of the two rates, and their numerators."""
        complete, closed = self._fresh(State.GRAVE), self._fresh(*CLOSED)
        return {"cells": self.applicable, "complete": complete, "closed": closed}

    def plain(self) -> dict[str, Any]:
        """The counts and rates as JSON values."""
        return {
            "cells": self.cells,
            "applicable": self.applicable,
            "states": {state.value: self.states[state] for state in State},
            "stale": self.stale.total(),
            "provenance_complete": self.provenance_complete,
            "terminal_closure": self.terminal_closure,
            "charter": self.charter,
        }


def gauge(matrix: Matrix, cells: Iterable[Cell | None] | None = None) -> Gauge:
    """Count the cells of the whole matrix, or these cells, where None is an open one."""
    if cells is None:
        return Tally(matrix).whole()
    every = list(cells)
    return _counted(matrix, len(every), (_mark(matrix, cell) for cell in every if cell))


def _mark(matrix: Matrix, cell: Cell) -> _Mark:
    return cell.state, bool(matrix.stale(cell))


def _counted(matrix: Matrix, cells: int, marks: Iterable[_Mark]) -> Gauge:
    """The gauge of this many cells, of which those that are not open have these marks."""
    states, stale = Counter[State](), Counter[State]()
    for (state, is_stale), count in Counter(marks).items():
        states[state] += count
        stale[state] += count * is_stale
    states[State.A_FAIRE] = cells - states.total()
    return Gauge(+states, +stale, matrix.ledger.charter.version)


class Tally:
    """Every cell's state, read once, and counted in any way. With `forget`, no cell is kept."""

    def __init__(self, matrix: Matrix, *, forget: bool = False) -> None:
        self._matrix = matrix
        self._marks: dict[str, dict[str, _Mark]] = {}
        for city in matrix.cities:
            cells = ((code, matrix.cell(city, code)) for code in matrix.indicators)
            self._marks[city] = {code: _mark(matrix, cell) for code, cell in cells if cell}
            if forget:
                matrix.forget(city)

    def _of(self, cities: Collection[str], codes: Set[str]) -> Gauge:
        own = (self._marks[city] for city in cities)
        marks = (held[code] for held in own for code in held.keys() & codes)
        return _counted(self._matrix, len(cities) * len(codes), marks)

    def whole(self) -> Gauge:
        """The gauge of the whole matrix."""
        return self._of(self._matrix.cities, self._matrix.indicators.keys())

    def by(self, *parts: str) -> dict[tuple[str, ...], Gauge]:
        """A gauge for each combination of these parts, in the order of the panel and registry.

        The parts are "city", "country", "axis", "group" and "indicator".
        """

        def grouped(places: Mapping[str, dict[str, str]]) -> list[tuple[dict[str, str], set[str]]]:
            groups: dict[tuple[str | None, ...], list[str]] = defaultdict(list)
            for code, place in places.items():
                groups[tuple(map(place.get, parts))].append(code)
            return [(places[codes[0]], {*codes}) for codes in groups.values()]

        cities, entries = self._matrix.cities.items(), self._matrix.indicators.items()
        rows = {code: {"city": code, "country": one.country} for code, one in cities}
        columns = {
            code: {"axis": one.axis, "group": one.group, "indicator": code} for code, one in entries
        }
        return {
            tuple((row | column)[part] for part in parts): self._of(places, codes)
            for (row, places), (column, codes) in product(grouped(rows), grouped(columns))
        }
