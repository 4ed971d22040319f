"""Values rounded to what their sources can bear, for whatever a person reads."""

from collections.abc import Iterable
from typing import NamedTuple

from terriscan_lib.model.cells import Cell
from terriscan_lib.model.indicators import RANK, Definition
from terriscan_lib.model.sources import Source

FIGURES = 3
"""The significant figures of a value that is not a count."""
DOUBTED_FIGURES = 2


class Rounded(NamedTuple):
    """A number, and the decimal places to show of it. -3 places rounds to thousands."""

    exact: float
    places: int
    is_share: bool = False

    @property
    def number(self) -> float:
        """The rounded number."""
        return round(self.exact, self.places) + 0.0  # the sum turns -0.0 into 0.0

    def __str__(self) -> str:
        """The number in English notation. Only none and all show as 0% and 100%.

        >>> str(Rounded(1320080.3, -4)), str(Rounded(99.97, 1, is_share=True))
        ('1,320,000', '>99.9')
        """
        places, step = max(self.places, 0), 10.0**-self.places
        if self.is_share and 0 < self.exact < 100 and self.number in (0, 100):
            return f">{100 - step:.{places}f}" if self.number else f"<{step:.{places}f}"
        return f"{self.number:,.{places}f}"


def significant(value: float, figures: int = FIGURES) -> Rounded:
    """A value to this many significant figures.

    >>> [str(significant(value)) for value in (2.5, 0.012345, 999.7, 0)]
    ['2.50', '0.0123', '1,000', '0']
    """
    power = int(f"{value:.{figures - 1}e}".partition("e")[2])
    return Rounded(value, min(figures - 1 - power, 9) if value else 0)


def _is_count(value: float, sources: Iterable[Source]) -> bool:
    """Whether a number was counted. A grid only estimates, even where its sum is whole."""
    return value == int(value) and not any(source.kind.is_grid for source in sources)


def of_raw(value: float, sources: Iterable[Source]) -> Rounded:
    """A measured raw value, with one figure more than the value that is worked out from it."""
    if _is_count(value, sources) or (value == int(value) and abs(value) < 1000):
        return Rounded(value, 0)
    return significant(value, FIGURES + 1)


def of_value(entry: Definition, cell: Cell, *, doubted: bool = False) -> Rounded:
    """A cell's value: a count in full, a share to one decimal, and any other to three figures.

    A value under a grave doubt loses a figure.
    """
    assert cell.value is not None
    if (entry.kind == "count" or cell.unit == RANK) and _is_count(cell.value, cell.sources):
        return Rounded(cell.value, 0)
    if entry.kind == "share" and cell.unit == "%":
        return Rounded(cell.value, 0 if doubted else 1, is_share=True)
    return significant(cell.value, DOUBTED_FIGURES if doubted else FIGURES)
