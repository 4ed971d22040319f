"""How complete the matrix is. Every count and rate that is shown comes from here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product, starmap
from typing import Any

from terriscan_lib.model.cells import Cell, State
from terriscan_lib.store.matrix import Matrix

CLOSED = (State.GRAVE, State.QUALIFIE, State.PUBLIC_NOT_FOUND)
SETTLED = (*CLOSED, State.NOT_APPLICABLE)
"""The states that leave no work to do."""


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
        cells = starmap(matrix.cell, product(matrix.cities, matrix.indicators))
    every = list(cells)
    held = [cell for cell in every if cell is not None]
    states = Counter(cell.state for cell in held) + Counter({State.A_FAIRE: len(every) - len(held)})
    stale = Counter(cell.state for cell in held if matrix.stale(cell))
    return Gauge(states, stale, matrix.ledger.charter.version)


def by(matrix: Matrix, *parts: str) -> dict[tuple[str, ...], Gauge]:
    """A gauge for each combination of these parts, in the order of the panel and registry.

    The parts are "city", "country", "axis", "group" and "indicator".
    """

    def grouped(places: Mapping[str, dict[str, str]]) -> list[tuple[dict[str, str], list[str]]]:
        groups: dict[tuple[str | None, ...], list[str]] = defaultdict(list)
        for code, place in places.items():
            groups[tuple(map(place.get, parts))].append(code)
        return [(places[codes[0]], codes) for codes in groups.values()]

    rows = {code: {"city": code, "country": one.country} for code, one in matrix.cities.items()}
    columns = {
        code: {"axis": one.axis, "group": one.group, "indicator": code}
        for code, one in matrix.indicators.items()
    }
    return {
        tuple((row | column)[part] for part in parts): gauge(
            matrix, starmap(matrix.cell, product(cities, codes))
        )
        for (row, cities), (column, codes) in product(grouped(rows), grouped(columns))
    }
