"""Joining the files of one product and epoch: a producer's tiles, or neighbouring countries."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import ndimage

from terriscan_lib.measure import zones
from terriscan_lib.measure.rasters import Array, Mask, filled
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.sources import Source

_ADDITIVE = ("cell", "km2", "percent", "fraction")


@dataclass
class Tile:
    """The cells of one file's window."""

    values: Array
    unsettled: Mask
    """Where nodata means that nobody lives there."""
    transform: Any
    crs: str
    source: Source


def _shifted(tile: Tile, down: float, across: float, shape: Any) -> Tile:
    """A tile on cells that start this share of a cell to its north and west.

    Each cell's amount goes to the four that it overlaps. Along the envelope's edge the parts are
    weighted so that what lies inside the envelope stays exactly what it was.
    """
    rows, columns = tile.values.shape
    transform = tile.transform @ tile.transform.translation(-across, -down)
    parts = [
        (np.s_[row : row + rows, col : col + columns], tall * wide)
        for row, tall in enumerate((1 - down, down))
        for col, wide in enumerate((1 - across, across))
    ]

    def spread(cells: Any) -> Array:
        total = np.zeros((rows + 1, columns + 1))
        for area, weight in parts:
            total[area] += weight * cells
        return total

    cover = zones.coverage(shape, transform, (rows + 1, columns + 1))
    reached = sum(weight * cover[area] for area, weight in parts)
    own = zones.coverage(shape, tile.transform, (rows, columns))
    amounts = np.nan_to_num(tile.values)
    values = np.where(
        cover > 0, spread(amounts * own / np.maximum(reached, 1e-12)), spread(amounts)
    )
    values[spread(np.isfinite(tile.values)) == 0] = np.nan
    return Tile(values, spread(tile.unsettled) > 0, transform, tile.crs, tile.source)


@dataclass
class Mosaic:
    """The cells around an envelope, on the lattice of the first tile, as tiles are added."""

    values: Array
    within_file: Mask
    unsettled: Mask
    transform: Any
    crs: str
    shape: Any
    sources: list[Source] = field(default_factory=list)
    disputed: bool = False
    """Two files differ in some cells, and nothing says whether to add them."""

    def _refuse(self, tile: Tile, fault: str) -> NotMeasurable:
        return NotMeasurable(
            f"{tile.source.file} and {self.sources[0].file} are described as one product and "
            f"epoch, but {fault}; add one again under its own --product"
        )

    def add(self, tile: Tile) -> None:
        """Lay a tile's cells in. Zero and nodata give way to any other number."""
        offset = ~self.transform @ tile.transform
        alike = np.allclose([offset.a, offset.b, offset.d, offset.e], [1, 0, 0, 1], 0, 1e-6)
        col, row = math.floor(offset.c + 0.01), math.floor(offset.f + 0.01)
        across, down = (part if part > 0.01 else 0 for part in (offset.c - col, offset.f - row))
        shifted = bool(across or down)
        if tile.crs != self.crs or not alike or (shifted and tile.source.per not in _ADDITIVE):
            raise self._refuse(tile, "their cells do not line up")
        if shifted:
            tile = _shifted(tile, down, across, self.shape)
        start, (height, width) = np.s_[max(-row, 0) :, max(-col, 0) :], tile.values.shape
        area = np.s_[max(row, 0) : max(row + height, 0), max(col, 0) : max(col + width, 0)]
        held = self.values[area]
        part = np.s_[: held.shape[0], : held.shape[1]]
        values = tile.values[start][part]
        if self.within_file[area].any():
            self._share(tile, held, values, shifted)
            np.copyto(held, values, where=(held == 0) & filled(values))
        np.copyto(held, values, where=np.isnan(held))
        self.within_file[area] = True
        self.unsettled[area] |= tile.unsettled[start][part]
        self.sources.append(tile.source)

    def _share(self, tile: Tile, held: Array, values: Array, shifted: bool) -> None:
        """Settle the cells that two files fill. Copies count once, and a border's two parts add."""
        shared = filled(held) & filled(values)
        differ = shared if shifted else shared & ~np.isclose(held, values)
        if not differ.any():
            return
        # A border is a line of cells. Two editions of one place differ over whole areas.
        wide = ndimage.binary_erosion(differ, np.ones((3, 3))).any()
        countries = {source.country for source in self.sources}
        neighbour = tile.source.country not in countries
        two_countries = neighbour and None not in {*countries, tile.source.country}
        sizes = filled(self.values).sum(), filled(tile.values).sum()
        if shifted and (wide or (not two_countries and differ.sum() > min(sizes) / 2)):
            raise self._refuse(tile, "their cells do not line up")
        mostly = differ.sum() > (filled(held) | filled(values)).sum() / 2
        if not (shifted or two_countries) and mostly and (wide or differ.sum() > max(sizes) / 2):
            raise self._refuse(tile, "disagree where they overlap")
        if shifted or (neighbour and not wide and tile.source.per in ("cell", "km2")):
            held[shared] += values[shared]
        else:
            self.disputed = True
