"""Values rounded to what their sources can bear, for whatever a person reads."""

import math
from typing import NamedTuple

from terriscan_lib.languages.words import ENGLISH, Words
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.indicators import RANK, Definition

FIGURES = 3
"""The significant figures of a value that is not a count."""
DOUBTED_FIGURES = 2
UNITLESS = (RANK, "index", "ratio")
"""The units that are not written after a number."""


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


def of_raw(value: float) -> str:
    """A measurement as text: in full if it is whole, and else with one figure more than a value.

    >>> of_raw(258697), of_raw(1320080.3), of_raw(2.5)
    ('258,697', '1,320,000', '2.5')
    """
    return f"{value if value == int(value) else significant(value, FIGURES + 1).number:,.15g}"


def of_number(
    entry: Definition, value: float, *, estimated: bool = False, doubted: bool = False
) -> Rounded:
    """An indicator's value: a count in full, a share to one decimal, any other to three figures.

    A count that is only `estimated` is rounded too, and a `doubted` value loses a figure.
    """
    if (entry.kind == "count" or entry.unit == RANK) and value == int(value) and not estimated:
        return Rounded(value, 0)
    if entry.kind == "share" and entry.unit == "%":
        return Rounded(value, 0 if doubted else 1, is_share=True)
    figures = DOUBTED_FIGURES if doubted else FIGURES
    if entry.unit == "index" and 0.01 <= abs(value) < 1:
        return Rounded(value, figures)
    return significant(value, figures)


def of_value(entry: Definition, cell: Cell, *, doubted: bool = False) -> Rounded:
    """A cell's value, as `of_number` rounds it. A grid only estimates, even if its sum is whole."""
    assert cell.value is not None
    if cell.unit != entry.unit:  # it is stale, and was made under another definition
        return significant(cell.value)
    estimated = any(source.per for source in cell.sources)
    rounded = of_number(entry, cell.value, estimated=estimated, doubted=doubted)
    # A printed 91 does not say 91.0.
    fewer = range(rounded.places) if cell.citations else ()
    enough = (places for places in fewer if math.isclose(round(cell.value, places), cell.value))
    return rounded._replace(places=next(enough, rounded.places))


def with_unit(text: str, unit: str, words: Words | None = None) -> str:
    """A number with its unit, as a sentence would have it.

    >>> with_unit("12", "rank"), with_unit("45.3", "%"), with_unit("0.45", "index")
    ('rank 12', '45.3%', '0.45')
    """
    words = words or ENGLISH
    if unit == RANK:
        return words("rank {number}", number=text)
    if unit in UNITLESS:
        return text
    if unit.startswith("%"):
        return text + words.digits("%") + words.stored(unit).removeprefix("%")
    return f"{text} {words.unit(unit)}"
