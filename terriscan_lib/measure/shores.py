"""Cells that are partly empty, as on a shore or a border, and how far they put a total in doubt.

A cell counts for the share of it that an envelope covers, as if its people were spread evenly. On
a shore they are not. A count is of the people on the cell's land, so an outline that follows the
shore loses some. A density may be that of the land alone, so one that takes in the sea gains some.
"""

import numpy as np
from scipy import ndimage

from terriscan_lib.measure.grids import QUEEN, Grid
from terriscan_lib.measure.primitives import Reading
from terriscan_lib.measure.rasters import filled
from terriscan_lib.model.messages import N_

CODE = "shore_cells"
NOTABLE = 0.03
"""The share of a total that must be in doubt before it is declared."""
_WHOLE = 0.999


def _left_out(cells: Grid, least: float) -> float:
    """How much lies outside the envelope by area, and may be inside it. Under `least`, a bound."""
    amounts, cover = cells.amounts(), cells.cover
    empty = cells.within_file & ~filled(cells.values) & (cover == 0)
    cut = ndimage.binary_dilation(empty, QUEEN) & (cover > 0) & (cover < _WHOLE)
    held = amounts[cut]
    if (held * (1 - cover[cut])).sum() >= least and (cover >= _WHOLE).any():
        # Its part of the cell is not taken to be denser than the nearest cell inland.
        _, nearest = ndimage.distance_transform_edt(cover < _WHOLE, return_indices=True)
        held = np.minimum(held, amounts[nearest[0][cut], nearest[1][cut]] * cover[cut])
    return float((held - amounts[cut] * cover[cut]).clip(0).sum())


def _counted_whole(cells: Grid) -> float:
    """How much of a density grid is in shore cells that the envelope takes whole."""
    if cells.source.per != "km2":
        return 0
    shore = ndimage.binary_dilation(cells.within_file & ~cells.known)
    return float(cells.amounts()[shore & (cells.cover >= _WHOLE)].sum())


def declare(reading: Reading, cells: Grid, column: str) -> None:
    """Qualify the total in a reading's `column` if partly empty cells could change it notably."""
    if not (total := reading.values[column]):
        return
    if (low := _left_out(cells, NOTABLE * total) / total) >= NOTABLE:
        text = N_(
            f"It may be {low:.0%} higher: the envelope cuts cells beside the sea, a border or "
            "empty land, and counts only its share of each. A finer grid would settle it."
        )
        reading.qualify(CODE, text, column)
    # On average, half of such a cell is land.
    if (high := _counted_whole(cells) / 2 / total) >= NOTABLE:
        text = N_(
            f"It may be {high:.0%} lower: the envelope takes in whole cells beside the sea or a "
            "border, whose density may be that of their land alone. Counts would settle it."
        )
        reading.qualify(CODE, text, column)
