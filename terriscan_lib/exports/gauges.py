"""How complete the matrix is. Every count and rate that is shown comes from here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from terriscan_lib.model.cells import Cell, State
from terriscan_lib.store.matrix import Matrix

CLOSED = (State.GRAVE, State.QUALIFIE, State.PUBLIC_NOT_FOUND)


@dataclass(frozen=True)
class Gauge:
    """A count of cells by state, and of the stale ones among them, under a charter's version."""

    states: Counter[State]
    stale: Counter[State]
    charter: str

    @property
    def cells(self) -> int:
        """How many cells were counted, which is the denominator of both rates."""
        return self.states.total()

    def _rate(self, *states: State) -> float | None:
        fresh = sum(self.states[state] - self.stale[state] for state in states)
        return fresh / self.cells if self.cells else None

    @property
    def provenance_complete(self) -> float | None:
        """The share of cells, from 0 to 1, that are GRAVE and not stale. None with no cells."""
        return self._rate(State.GRAVE)

    @property
    def terminal_closure(self) -> float | None:
        """The share of cells, from 0 to 1, that are CLOSED and not stale. None with no cells."""
        return self._rate(*CLOSED)

    def plain(self) -> dict[str, Any]:
        """The counts and rates as JSON values."""
        return {
            "cells": self.cells,
            "states": {state.value: self.states[state] for state in State},
            "stale": self.stale.total(),
            "provenance_complete": self.provenance_complete,
            "terminal_closure": self.terminal_closure,
            "charter": self.charter,
        }


def gauge(matrix: Matrix, cells: Iterable[Cell | None] | None = None) -> Gauge:
    """Count the cells of the whole matrix, or these cells, where None is an open one."""
    counted = Gauge(Counter(), Counter(), matrix.ledger.charter.version)
    for cell in (cell for _, _, cell in matrix.walk()) if cells is None else cells:
        counted.states[cell.state if cell else State.A_FAIRE] += 1
        if cell and matrix.stale(cell):
            counted.stale[cell.state] += 1
    return counted
