"""Following the low land around a city through an elevation file, beyond the city's window."""

from typing import Any

import numpy as np
from rasterio.windows import Window as Block
from scipy import ndimage

from terriscan_lib.measure.raster_files import Raster

LOW_M = 10
MIN_SEA_KM2 = 1.0
MAX_CELLS = 30_000_000
QUEEN = np.ones((3, 3), dtype=bool)


def is_enclosed(raster: Raster, window: Any) -> bool:
    """Whether the window has land up to 10 m high, and the file shows higher land all round it.

    It is false as soon as that low land meets a sea at 0 m, nodata or the edge of the file.
    """
    margin = 0
    while True:
        size = window.width + 2 * margin, window.height + 2 * margin
        block = Block(window.col_off - margin, window.row_off - margin, *size)
        held = block.intersection(raster.whole)
        if held.width * held.height > MAX_CELLS:
            return False
        heights = raster.values(held)
        labels, _ = ndimage.label(~(heights > LOW_M), QUEEN)
        top, left = window.row_off - held.row_off, window.col_off - held.col_off
        seeds = np.unique(labels[top : top + window.height, left : left + window.width])
        low = np.isin(labels, seeds[seeds > 0])
        if not low.any() or np.isnan(heights[low]).any():
            return False
        flat_km2 = ndimage.binary_erosion(low & (heights == 0), QUEEN).sum(axis=1, keepdims=True)
        reached = np.array([side.any() for side in (low[0], low[-1], low[:, 0], low[:, -1])])
        if not reached.any():
            return True
        at_the_edge = np.array(held.toranges()).ravel() == (0, raster.height, 0, raster.width)
        sea_km2 = (flat_km2 * raster.areas_km2(held)[:, :1]).sum()
        if (reached & at_the_edge).any() or sea_km2 >= MIN_SEA_KM2:
            return False
        margin = 2 * margin or max(window.width, window.height) // 2 + 1
