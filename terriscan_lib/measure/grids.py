"""Grids: cutting a city's window, and laying its envelope over the cells.

The envelope is moved to the grid's CRS and the grid is never resampled, since resampling a count
loses people. A cell counts for the exact share of it that the envelope covers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely
from pyproj import Transformer
from rasterio.io import MemoryFile
from rasterio.windows import Window as Block

from terriscan_lib.measure import geometry, rasters
from terriscan_lib.measure.primitives import Layer, Reading, Site, cutter
from terriscan_lib.measure.rasters import Array as Array
from terriscan_lib.measure.rasters import Mask, cell_areas_km2, values_of
from terriscan_lib.measure.zones import block_around as block_around
from terriscan_lib.measure.zones import coverage as coverage
from terriscan_lib.measure.zones import in_crs as in_crs
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.sources import Per, Source


def _lonlat_bounds(dataset: Any) -> list[float]:
    to_lonlat = Transformer.from_crs(dataset.crs.to_wkt(), geometry.LONLAT, always_xy=True)
    west, south, east, north = dataset.bounds
    x, y = np.meshgrid(np.linspace(west, east, 101), np.linspace(south, north, 101))
    lons, lats = to_lonlat.transform(x, y)
    if not (np.isfinite(lons).all() and np.isfinite(lats).all()):
        # Part of the grid is off the globe, so it may reach any city: cutting will tell.
        return [-180, -90, 180, 90]
    if np.abs(np.diff(lons)).max() > 180:
        lons = np.array([-180, 180])
    lons, lats = lons.clip(-180, 180), lats.clip(-90, 90)
    return [round(float(edge), 6) for edge in (lons.min(), lats.min(), lons.max(), lats.max())]


def describe(path: Path, role: str, per: Per) -> dict[str, Any]:
    """Check a whole grid, a block at a time, and give its `bounds`, `total` and `suffix`."""
    total, has_data = 0.0, False
    with rasters.opened(path) as dataset:
        crs, kind = dataset.crs.to_wkt(), np.dtype(dataset.dtypes[0])
        areas = cell_areas_km2(dataset.transform, crs, dataset.height, dataset.width)
        ceiling = np.iinfo(kind).max if kind.kind in "iu" and kind.itemsize > 1 else np.nan
        for block in rasters.blocks(dataset):
            values, cell_km2 = values_of(dataset, block), areas[block.toslices()[0]]
            fault = rasters.impossible(values, role, per, cell_km2)
            if not fault and (values == ceiling * dataset.scales[0] + dataset.offsets[0]).any():
                fault = (
                    f"holds {ceiling}, the most that it can store; its nodata value may be unset"
                )
            if fault:
                raise BadInput(
                    f"{path.name} {fault}. Check the role and --per, or set the nodata value in "
                    "the file, and run `terriscan source add` again."
                )
            has_data = has_data or not np.isnan(values).all()
            total += float(np.nansum(values * cell_km2 if per == "km2" else values))
        if not has_data:
            raise BadInput(f"{path.name} has no data at all: every cell is nodata.")
        bounds = tuple(_lonlat_bounds(dataset))
    return {"bounds": bounds, "total": total if per in ("cell", "km2") else None, "suffix": ".tif"}


def _same_cells(first: bytes, second: bytes) -> bool:
    with (
        MemoryFile(first) as a,
        a.open(driver="GTiff") as one,
        MemoryFile(second) as b,
        b.open(driver="GTiff") as two,
    ):
        placed = one.crs == two.crs and one.transform.almost_equals(two.transform, 1e-9)
        return placed and np.array_equal(values_of(one), values_of(two), equal_nan=True)


def _geotiff(dataset: Any, block: Block) -> bytes:
    profile = {
        "driver": "GTiff",
        "count": 1,
        "width": block.width,
        "height": block.height,
        "dtype": dataset.dtypes[0],
        "crs": dataset.crs,
        "nodata": dataset.nodata,
        "transform": dataset.window_transform(block),
        "compress": "deflate",
    }
    band = dataset.read(1, window=block, masked=True)
    with MemoryFile() as memory:
        with memory.open(**profile) as window:
            window.write(band.data, 1)
            if dataset.nodata is None and band.mask.any():
                window.write_mask(~band.mask)
            window.scales, window.offsets = dataset.scales[:1], dataset.offsets[:1]
        return bytes(memory.read())


@cutter("grids.box", ".tif", same=_same_cells)
def box(
    path: Path, source: Source, sites: Sequence[Site], *, buffer_m: float = 0
) -> list[bytes | NotMeasurable]:
    """The grid's own cells around each envelope, as a small GeoTIFF."""
    windows: list[bytes | NotMeasurable] = []
    with rasters.opened(path) as dataset:
        whole = Block(0, 0, dataset.width, dataset.height)
        for site in sites:
            try:
                shape = in_crs(geometry.buffered(site.outline, buffer_m), dataset.crs.to_wkt())
                block = block_around(shape, dataset.transform)
                if not rasterio.windows.intersect(block, whole):
                    raise NotMeasurable(f"{source.file} does not reach the envelope")
                windows.append(_geotiff(dataset, block.intersection(whole)))
            except NotMeasurable as reason:
                windows.append(reason)
    return windows


@dataclass(frozen=True)
class Grid:
    """The cells around an envelope, from all the tiles of one epoch."""

    values: Array
    """NaN where there is no data."""
    within_file: Mask
    transform: Any
    crs: str
    source: Source
    shape: Any
    """The envelope, in the grid's CRS."""

    @cached_property
    def cover(self) -> Array:
        return coverage(self.shape, self.transform, self.values.shape)

    @cached_property
    def cell_km2(self) -> Array:
        areas = cell_areas_km2(self.transform, self.crs, *self.values.shape)
        return np.broadcast_to(areas, self.values.shape)

    @cached_property
    def known(self) -> Mask:
        """Cells that have a number, or whose nodata means that nobody lives there."""
        return self.within_file if self.source.constrained else np.isfinite(self.values)

    @cached_property
    def inside_km2(self) -> Array:
        """The area of each cell that lies in the envelope, and zero where the cell is unknown."""
        return self.cover * self.cell_km2 * self.known

    @cached_property
    def steps_m(self) -> Array:
        """Metres east and north (the rows) for a step of one row and of one column."""
        row, col = np.array(self.values.shape) / 2
        corners = [self.transform @ at for at in ((col, row), (col, row + 1), (col + 1, row))]
        on_globe = geometry.reproject(shapely.MultiPoint(corners), self.crs, geometry.LONLAT)
        lons, lats = shapely.get_coordinates(on_globe).T
        bearing, _, metres = geometry.ELLIPSOID.inv(lons[[0, 0]], lats[[0, 0]], lons[1:], lats[1:])
        steps: Array = metres * np.array([np.sin(np.radians(bearing)), np.cos(np.radians(bearing))])
        return steps

    def same_cells(self, other: "Grid") -> bool:
        placed = self.crs == other.crs and self.transform.almost_equals(other.transform, 1e-7)
        return placed and self.values.shape == other.values.shape

    def amounts(self) -> Array:
        """What each whole cell holds. Unknown cells add nothing; `declare_gaps` says so."""
        if self.source.per not in ("cell", "km2"):
            raise NotMeasurable(f"{self.source.file} holds neither amounts per cell nor per km²")
        values: Array = np.nan_to_num(self.values)
        return values * self.cell_km2 if self.source.per == "km2" else values

    def declare_gaps(self, reading: Reading, *columns: str, known: Mask | None = None) -> None:
        """Qualify what was measured if part of the envelope is unknown."""
        gaps = ~(self.known if known is None else known)
        unknown = float(self.cover[gaps].sum() / self.cover.sum())
        if unknown > 1e-6:
            share = f"{unknown:.1%}" if unknown >= 0.001 else "under 0.1%"
            text = f"{self.source.title} has no data for {share} of the envelope (sea, or a gap)."
            reading.qualify("partial_coverage", text, *columns)


def _refuse_if_cut_short(grid: Grid) -> None:
    touched, valid = grid.cover > 0, np.isfinite(grid.values)
    if not (touched & valid).any():
        raise NotMeasurable(f"{grid.source.title} has no data inside the envelope")
    if grid.source.role == "elevation":
        # Elevation models publish no tile for the open sea.
        valid &= grid.values != 0
    outside = np.pad(touched & ~grid.within_file, 1)
    beside = outside[:-2, 1:-1] | outside[2:, 1:-1] | outside[1:-1, :-2] | outside[1:-1, 2:]
    edge = touched & grid.within_file & beside
    # A national file ends at sea or at a border, in nodata. A tile ends in the middle of its data.
    if edge.any() and valid[edge].mean() > 0.5:
        beyond = grid.cover[~grid.within_file].sum() / grid.cover.sum()
        raise NotMeasurable(
            f"{beyond:.1%} of the envelope lies beyond the edge of {grid.source.file}; "
            "add the neighbouring tile with `terriscan source add`"
        )


def read(site: Site, layers: Sequence[Layer], *, buffer_m: float = 0) -> Grid:
    """Join the tiles of one epoch under the envelope. Refuses when a tile is missing."""
    if len({(layer.source.title, layer.source.per) for layer in layers}) != 1:
        raise NotMeasurable("the tiles of a grid must be of one product and one epoch")
    grid = None
    for layer in layers:
        with MemoryFile(layer.data) as memory, memory.open(driver="GTiff") as tile:
            values, transform, crs = values_of(tile), tile.transform, tile.crs.to_wkt()
        if grid is None:
            block = block_around(in_crs(geometry.buffered(site.outline, buffer_m), crs), transform)
            size = (block.height, block.width)
            grid = Grid(
                values=np.full(size, np.nan),
                within_file=np.zeros(size, dtype=bool),
                transform=rasterio.windows.transform(block, transform),
                crs=crs,
                source=layer.source,
                shape=in_crs(site.outline, crs),
            )
        _paste(grid, values, transform, crs, layer.source)
        del values
    assert grid is not None
    source = grid.source
    if fault := rasters.impossible(grid.values, source.role, source.per, grid.cell_km2[:, :1]):
        raise NotMeasurable(f"{source.file} {fault}")
    _refuse_if_cut_short(grid)
    return grid


def years_between(before: Grid, after: Grid) -> int:
    """The span of two epochs, which must be of one product and release."""
    start, end = before.source, after.source
    if (start.producer.casefold(), start.product) != (end.producer.casefold(), end.product):
        raise NotMeasurable(f"{start.title} and {end.title} are not one product and release")
    if start.year is None or end.year is None or start.year >= end.year:
        raise NotMeasurable("a change needs two dated epochs, the earlier one first")
    return end.year - start.year


def _paste(grid: Grid, values: Array, transform: Any, crs: str, source: Source) -> None:
    offset = ~grid.transform @ (transform.c, transform.f)
    col, row = (round(part) for part in offset)
    same_size = math.isclose(transform.a, grid.transform.a, rel_tol=1e-6)
    if crs != grid.crs or not same_size or math.dist(offset, (col, row)) > 0.01:
        raise NotMeasurable(
            f"{source.file} and {grid.source.file} are described as one product and epoch, but "
            "their cells do not line up; add one again under its own --product"
        )
    values = values[max(-row, 0) :, max(-col, 0) :]
    row, col = max(row, 0), max(col, 0)
    area = np.s_[row : row + values.shape[0], col : col + values.shape[1]]
    held = grid.values[area]
    values = values[: held.shape[0], : held.shape[1]]
    if grid.within_file[area].any():
        # Neighbours may differ along a border. Two editions of one place differ nearly everywhere.
        differ = ~np.isclose(held, values) & np.isfinite(held) & np.isfinite(values)
        if differ.sum() > np.count_nonzero(np.nan_to_num(np.fmax(held, values))) / 2:
            raise NotMeasurable(
                f"{source.file} and {grid.source.file} are described as one product and epoch, "
                "but disagree where they overlap; add one again under its own --product"
            )
    # Where tiles overlap, a cell is counted once.
    np.copyto(held, values, where=np.isnan(held))
    grid.within_file[area] = True
