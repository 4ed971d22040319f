"""Grids: from a source's file to the cells under a city's envelope.

`describe` checks a file when it is added, `box` cuts a city's window from it, and `read` joins the
windows of one epoch into the `Grid` that a primitive measures.

The envelope is moved to the grid's CRS and the grid is never resampled, since resampling a count
loses people. A cell counts for the exact share of it that the envelope covers.
"""

import json
import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely
from pyproj import Transformer
from rasterio.io import MemoryFile
from rasterio.windows import Window as Block
from scipy import ndimage

from terriscan_lib.measure import borders, geometry, rasters
from terriscan_lib.measure.geometry import Array, Mask, cell_areas_km2
from terriscan_lib.measure.primitives import Layer, Reading, Site, cutter
from terriscan_lib.measure.rasters import Raster, filled
from terriscan_lib.measure.zones import block_around, coverage, in_crs
from terriscan_lib.model.cells import Limitation
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.source_kinds import Per, kind_of
from terriscan_lib.model.sources import Source, suffix_of

LOW_M = 10
"""Land up to this height is low-lying."""
MIN_SEA_KM2 = 1.0
"""A smaller stretch at exactly 0 m is not taken for the sea."""
QUEEN = np.ones((3, 3), dtype=bool)
"""A cell's neighbours, by sides and corners."""
_MAX_BASIN_CELLS = 30_000_000
_SMALL_BYTES = 50_000
_ADDITIVE = ("cell", "km2", "percent", "fraction")
_SURVEY_TAG = "TERRISCAN_SURROUNDINGS"
"""The tag in which a window keeps what its file shows beyond it: towns, and a basin's rim."""


def _lonlat_bounds(raster: Raster) -> list[float]:
    """The west, south, east and north of a grid, in degrees."""
    to_lonlat = Transformer.from_crs(raster.crs.to_wkt(), geometry.LONLAT, always_xy=True)
    cells = np.meshgrid(np.linspace(0, raster.width, 101), np.linspace(0, raster.height, 101))
    lons, lats = to_lonlat.transform(*(raster.transform @ cells))
    if not (np.isfinite(lons).all() and np.isfinite(lats).all()):
        # Part of the grid is off the globe, so it may reach any city: cutting will tell.
        return [-180, -90, 180, 90]
    lons = lons - 360 * round((lons.min() + lons.max()) / 720)
    if np.abs(np.diff(lons)).max() > 180 or np.abs(lons).max() > 180 + 1e-6:
        lons = np.array([-180, 180])
    lons, lats = lons.clip(-180, 180), lats.clip(-90, 90)
    return [round(float(edge), 6) for edge in (lons.min(), lats.min(), lons.max(), lats.max())]


def _ceiling(raster: Raster) -> float:
    """The largest integer that a file can store, if it would be a nodata code there, or NaN."""
    dtype = np.dtype(raster.dataset.dtypes[raster.band - 1])
    # Packed NetCDF spreads its numbers over the whole type, so its highest is a real one.
    is_packed = raster.dataset.driver == "netCDF" and raster.codes
    if dtype.kind in "iu" and dtype.itemsize > 1 and not is_packed:
        return int(np.iinfo(dtype).max)
    return math.nan


def describe(path: Path, role: str, per: Per, **chosen: Any) -> dict[str, Any]:
    """Check every cell of a new grid, and give the `bounds`, `total` and `suffix` of its record.

    `chosen` may hold its `variable`, `band` and `crs`. Raises BadInput for a number that a grid of
    this role cannot hold.
    """
    total, has_data = 0.0, False
    with rasters.opened(path, role, per, **chosen) as raster:
        ceiling, (scale, offset) = _ceiling(raster), raster.scaling
        for block in raster.blocks():
            values, cell_km2 = raster.values(block), raster.areas_km2(block)
            fault = rasters.impossible(values, role, per, cell_km2)
            if not fault and (values == ceiling * scale + offset).any():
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
        if not (has_data or kind_of(role, per).is_sparse):
            raise BadInput(f"{path.name} has no data at all: every cell is nodata.")
        bounds = tuple(_lonlat_bounds(raster))
        suffix = ".tif" if raster.dataset.driver == "GTiff" else suffix_of(path.name)
    return {
        "bounds": bounds,
        "total": total if per in ("cell", "km2") else None,
        "suffix": ".zip" if rasters.is_zip(path) else suffix,
    }


def _same_cells(first: bytes, second: bytes) -> bool:
    """Whether two windows hold the same cells, however each was compressed."""
    with (
        MemoryFile(first) as first_file,
        first_file.open(driver="GTiff") as one,
        MemoryFile(second) as second_file,
        second_file.open(driver="GTiff") as other,
    ):
        placed = one.crs == other.crs and one.transform.almost_equals(other.transform, 1e-9)
        cells, others = (rasters.window(dataset).values() for dataset in (one, other))
        return bool(
            placed
            and np.array_equal(cells, others, equal_nan=True)
            and np.array_equal(one.read_masks(1), other.read_masks(1))
            and one.tags().get(_SURVEY_TAG) == other.tags().get(_SURVEY_TAG)
        )


def _is_closed_basin(raster: Raster, window: Any) -> bool:
    """Whether the window has land up to 10 m high, and the file shows higher land all round it.

    It is false as soon as that low land meets a sea at 0 m, nodata or the edge of the file.
    """
    margin = 0
    while True:
        size = window.width + 2 * margin, window.height + 2 * margin
        wider = Block(window.col_off - margin, window.row_off - margin, *size)
        block = wider.intersection(raster.whole)
        if block.width * block.height > _MAX_BASIN_CELLS:
            return False
        heights = raster.values(block)
        labels, _ = ndimage.label(~(heights > LOW_M), QUEEN)
        top, left = window.row_off - block.row_off, window.col_off - block.col_off
        seeds = np.unique(labels[top : top + window.height, left : left + window.width])
        low = np.isin(labels, seeds[seeds > 0])
        if not low.any() or np.isnan(heights[low]).any():
            return False
        flat_km2 = ndimage.binary_erosion(low & (heights == 0), QUEEN).sum(axis=1, keepdims=True)
        reached = np.array([side.any() for side in (low[0], low[-1], low[:, 0], low[:, -1])])
        if not reached.any():
            return True
        at_the_edge = np.array(block.toranges()).ravel() == (0, raster.height, 0, raster.width)
        sea_km2 = (flat_km2 * raster.areas_km2(block)[:, :1]).sum()
        if (reached & at_the_edge).any() or sea_km2 >= MIN_SEA_KM2:
            return False
        margin = 2 * margin or max(window.width, window.height) // 2 + 1


def _geotiff(raster: Raster, block: Any, source: Source, site: Site) -> bytes:
    """A block as a GeoTIFF: as the file stores it if that loses nothing, or as floats with NaN."""
    band = raster.stored(block) if raster.plain else raster.values(block)
    profile = {
        "driver": "GTiff",
        "count": 1,
        "width": block.width,
        "height": block.height,
        "dtype": band.dtype,
        "crs": raster.crs,
        "nodata": next(iter(raster.codes), None) if raster.plain else np.nan,
        "transform": raster.transform @ raster.transform.translation(block.col_off, block.row_off),
        "compress": "deflate",
    }
    with MemoryFile() as memory, rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
        with memory.open(**profile) as window:
            window.write(band, 1)
            if raster.plain:
                window.scales, window.offsets = ((part,) for part in raster.scaling)
            elif source.constrained and raster.codes:
                # Its nodata is unsettled land, but a number that is masked is unknown.
                window.write_mask(np.isfinite(band) | np.isnan(raster.values(block, unmasked=True)))
            survey: dict[str, Any] = {**borders.survey(site, raster, source)}
            if source.kind.is_height:
                survey["enclosed"] = _is_closed_basin(raster, block)
            if any(survey.values()):
                window.update_tags(**{_SURVEY_TAG: json.dumps(survey)})
        return bytes(memory.read())


def _window(raster: Raster, source: Source, site: Site, buffer_m: float) -> bytes | NotMeasurable:
    """One city's window, or the reason why the grid has none for it."""
    try:
        view = raster.near(site.outline.centroid.x)
        shape = in_crs(geometry.buffered(site.outline, buffer_m), view.crs.to_wkt())
        block = block_around(shape, view.transform)
        if not rasterio.windows.intersect(block, view.whole):
            raise NotMeasurable(f"{source.file} does not reach the envelope")
        return _geotiff(view, block.intersection(view.whole), source, site)
    except NotMeasurable as reason:
        return reason


@cutter("grids.box", ".tif", same=_same_cells)
def box(
    path: Path, source: Source, sites: Sequence[Site], *, buffer_m: float = 0
) -> list[bytes | NotMeasurable]:
    """Cut from a grid the cells around each city's envelope, as a small GeoTIFF.

    The window reaches `buffer_m` metres beyond the envelope, and one cell more. It keeps the grid's
    own cells and CRS, with the numbers in the unit of their kind of source. Pass this function to
    `lot.cut`, and the layers that it gives to a primitive or to `read`.
    """
    try:
        with rasters.of_source(path, source) as raster:
            return [_window(raster, source, site, buffer_m) for site in sites]
    except BadInput as fault:
        # A source can have been added with a description that its file contradicts.
        return [NotMeasurable(str(fault))] * len(sites)


@dataclass
class Tile:
    """The cells of one file's window."""

    values: Array
    unsettled: Mask
    """Where nodata means that nobody lives there."""
    transform: Any
    crs: str
    source: Source
    survey: dict[str, Any]
    """What its file shows beyond the window."""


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

    cover = coverage(shape, transform, (rows + 1, columns + 1))
    reached = sum(weight * cover[area] for area, weight in parts)
    own = coverage(shape, tile.transform, (rows, columns))
    amounts = np.nan_to_num(tile.values)
    values = np.where(
        cover > 0, spread(amounts * own / np.maximum(reached, 1e-12)), spread(amounts)
    )
    values[spread(np.isfinite(tile.values)) == 0] = np.nan
    return replace(tile, values=values, unsettled=spread(tile.unsettled) > 0, transform=transform)


@dataclass
class Mosaic:
    """The cells around an envelope, joined from several tiles on the lattice of the first."""

    values: Array
    within_file: Mask
    unsettled: Mask
    transform: Any
    crs: str
    shape: Any
    sources: list[Source] = field(default_factory=list)
    disputed: bool = False
    """Two files differ in some cells, and nothing says whether to add them."""

    def _mismatch(self, tile: Tile, fault: str) -> NotMeasurable:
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
            raise self._mismatch(tile, "their cells do not line up")
        if shifted:
            tile = _shifted(tile, down, across, self.shape)
        start, (height, width) = np.s_[max(-row, 0) :, max(-col, 0) :], tile.values.shape
        area = np.s_[max(row, 0) : max(row + height, 0), max(col, 0) : max(col + width, 0)]
        held = self.values[area]
        part = np.s_[: held.shape[0], : held.shape[1]]
        values = tile.values[start][part]
        if self.within_file[area].any():
            self._settle_overlap(tile, held, values, shifted)
            np.copyto(held, values, where=(held == 0) & filled(values))
        np.copyto(held, values, where=np.isnan(held))
        self.within_file[area] = True
        self.unsettled[area] |= tile.unsettled[start][part]
        self.sources.append(tile.source)

    def _settle_overlap(self, tile: Tile, held: Array, values: Array, shifted: bool) -> None:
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
            raise self._mismatch(tile, "their cells do not line up")
        mostly = differ.sum() > (filled(held) | filled(values)).sum() / 2
        if not (shifted or two_countries) and mostly and (wide or differ.sum() > max(sizes) / 2):
            raise self._mismatch(tile, "disagree where they overlap")
        if shifted or (neighbour and not wide and tile.source.per in ("cell", "km2")):
            held[shared] += values[shared]
        else:
            self.disputed = True


def _tile(data: bytes, source: Source) -> Tile:
    """Decode a window. Raises NotMeasurable if it holds a number that its kind cannot."""
    with MemoryFile(data) as memory, memory.open(driver="GTiff") as dataset:
        raster = rasters.window(dataset)
        unsettled = np.broadcast_to(source.constrained, dataset.shape)
        if source.constrained and raster.codes and not raster.plain:
            unsettled = dataset.read_masks(1) > 0
        values, cell_km2 = raster.values(), raster.areas_km2(raster.whole)
        survey = json.loads(dataset.tags().get(_SURVEY_TAG, "{}"))
    if fault := rasters.impossible(values, source.role, source.per, cell_km2):
        raise NotMeasurable(f"{source.file} {fault}")
    return Tile(values, unsettled, raster.transform, raster.crs.to_wkt(), source, survey)


def join(
    outline: Any, layers: Sequence[tuple[bytes, Source]], *, buffer_m: float = 0
) -> tuple[Mosaic, list[Any]]:
    """The mosaic of the windows of one epoch, and each window's survey of its surroundings."""
    if len({(s.producer.casefold(), s.product, s.year, s.per) for _, s in layers}) != 1:
        raise NotMeasurable("the tiles of a grid must be of one product and one epoch")
    if len({source.age for _, source in layers}) != 1:
        raise NotMeasurable("each age group is a grid of its own; cut the sources of one `age`")
    mosaic, surveys = None, []
    for data, source in layers:
        tile = _tile(data, source)
        surveys.append(tile.survey)
        if mosaic is None:
            around = in_crs(geometry.buffered(outline, buffer_m), tile.crs)
            block = block_around(around, tile.transform)
            size = (block.height, block.width)
            mosaic = Mosaic(
                values=np.full(size, np.nan),
                within_file=np.zeros(size, dtype=bool),
                unsettled=np.zeros(size, dtype=bool),
                transform=tile.transform @ tile.transform.translation(block.col_off, block.row_off),
                crs=tile.crs,
                shape=in_crs(outline, tile.crs),
            )
        # A neighbour's box often takes in a city that is far from the neighbour.
        abroad = tile.source.country not in (None, layers[0][1].country)
        if not abroad or filled(tile.values).any():
            mosaic.add(tile)
    assert mosaic is not None
    return mosaic, surveys


@dataclass(frozen=True)
class Grid:
    """The cells around an envelope, from all the files of one epoch. Rows run north to south."""

    values: Array
    """In the unit of their kind of source, and NaN where there is no data."""
    within_file: Mask
    """The cells that some file reaches, with or without data."""
    transform: Any
    crs: str
    source: Source
    shape: Any
    """The envelope, in the grid's CRS."""
    unsettled: Mask
    """Cells of a constrained file, where nodata means that nobody lives there."""
    countries: frozenset[str] = frozenset()
    """The countries whose files were joined."""
    limitations: tuple[Limitation, ...] = ()
    """What must be declared of any value from these cells."""
    enclosed: bool = False
    """For an elevation grid: whether the file shows its low land to lie in a closed basin."""

    @cached_property
    def cover(self) -> Array:
        """The share of each cell, from 0 to 1, that lies inside the envelope."""
        return coverage(self.shape, self.transform, self.values.shape)

    @cached_property
    def cell_km2(self) -> Array:
        """The area of each whole cell, in km²."""
        areas = cell_areas_km2(self.transform, self.crs, *self.values.shape)
        return np.broadcast_to(areas, self.values.shape)

    @cached_property
    def known(self) -> Mask:
        """Cells that have a number, or whose nodata means that nobody lives there."""
        return self.unsettled | np.isfinite(self.values)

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

    def under(self, outline: Any) -> "Grid":
        """The same cells with another envelope, in longitude and latitude, inside the first."""
        return replace(self, shape=in_crs(outline, self.crs))

    def same_cells(self, other: "Grid") -> bool:
        """Whether two grids have the same CRS and lattice, so that their arrays can be combined."""
        placed = self.crs == other.crs and self.transform.almost_equals(other.transform, 1e-7)
        return placed and self.values.shape == other.values.shape

    def amounts(self) -> Array:
        """What each whole cell holds, such as people, and zero where there is no data."""
        if self.source.per not in ("cell", "km2"):
            raise NotMeasurable(f"{self.source.file} holds neither amounts per cell nor per km²")
        values: Array = np.nan_to_num(self.values)
        return values * self.cell_km2 if self.source.per == "km2" else values

    def declare_gaps(self, reading: Reading, *columns: str, known: Mask | None = None) -> None:
        """Declare on a reading the grid's limitations, and any part of the envelope that it lacks.

        They go on these `columns`, or on all. `known` replaces the grid's own mask of known cells.
        """
        for limitation in self.limitations:
            reading.qualify(limitation.code, limitation.text, *columns)
        gaps = ~(self.known if known is None else known)
        unknown = float(self.cover[gaps].sum() / self.cover.sum())
        if unknown > 1e-6:
            share = f"{unknown:.1%}" if unknown >= 0.001 else "under 0.1%"
            text = f"{self.source.title} has no data for {share} of the envelope (sea, or a gap)."
            reading.qualify("partial_coverage", text, *columns)


BORDER_SLIVER = 0.005
"""The share of an envelope that may lie beyond the edge of its country's file."""


def _refuse_if_cut_short(grid: Grid) -> None:
    """Raise NotMeasurable if the envelope has no data, or runs on to a tile that is missing."""
    touched = grid.cover > 0
    valid = grid.known if grid.source.kind.is_sparse else np.isfinite(grid.values)
    if not (touched & valid).any():
        raise NotMeasurable(f"{grid.source.title} has no data inside the envelope")
    if grid.source.kind.is_height:
        # Elevation models publish no tile for the open sea.
        valid &= grid.values != 0
    outside = np.pad(touched & ~grid.within_file, 1)
    beside = outside[:-2, 1:-1] | outside[2:, 1:-1] | outside[1:-1, :-2] | outside[1:-1, 2:]
    edge = touched & grid.within_file & beside
    # A national file ends at sea or at a border, in nodata. A tile ends in the middle of its data.
    if edge.any() and valid[edge].mean() > 0.5:
        beyond = grid.cover[~grid.within_file].sum() / grid.cover.sum()
        # Two drawings of one border differ by a sliver, which is declared as a gap.
        if grid.source.country and beyond < BORDER_SLIVER:
            return
        raise NotMeasurable(
            f"{beyond:.1%} of the envelope lies beyond the edge of {grid.source.file}; "
            "add the neighbouring tile with `terriscan source add`"
        )


def _limitations(mosaic: Mosaic) -> Iterator[Limitation]:
    """What must be declared of files that disagree, and of an epoch that was modelled."""
    source = mosaic.sources[0]
    if mosaic.disputed:
        text = (
            f"Files of {source.title} differ in cells that they share, and the first was counted. "
            "If they are two countries' parts of those cells, add each with its --country."
        )
        yield Limitation(code="overlapping_files", text=text)
    observed = source.facts.observed
    if observed and source.year and source.year not in observed and not source.projected:
        how = "interpolated" if observed[0] < source.year < observed[-1] else "extrapolated"
        years = f"{', '.join(map(str, observed[:-1]))} and {observed[-1]}"
        text = f"{source.title} is {how}: the product rests on images of {years}."
        yield Limitation(code="interpolated_epoch", text=text)


def read(site: Site, layers: Sequence[Layer], *, buffer_m: float = 0) -> Grid:
    """The `Grid` under a city's envelope, from the windows of one epoch that `box` cut.

    It has the cells' `values`, the share of each that the envelope covers (`cover`), and their
    areas in km² (`cell_km2`). It reaches `buffer_m` metres beyond the envelope, if the windows do.
    Raises NotMeasurable if the envelope has no data, a tile is missing, or products are mixed.
    """
    windows = tuple((layer.data, layer.source) for layer in layers)
    if sum(len(data) for data, _ in windows) > _SMALL_BYTES:
        return _read(site, windows, buffer_m)
    # Several primitives read a small window in turn, and opening it is most of their work.
    grid = copy(_read_again(site, windows, buffer_m))
    vars(grid).update({k: v.copy() for k, v in vars(grid).items() if isinstance(v, np.ndarray)})
    return grid


def _read(site: Site, windows: Sequence[tuple[bytes, Source]], buffer_m: float) -> Grid:
    mosaic, surveys = join(site.outline, windows, buffer_m=buffer_m)
    limitations, sources = list(_limitations(mosaic)), [source for _, source in windows]
    if towns := borders.uncovered_towns(site, sources, surveys):
        limitations.append(
            Limitation(code=borders.CODE, text=borders.limitation_text(towns, sources))
        )
    grid = Grid(
        values=mosaic.values,
        within_file=mosaic.within_file,
        transform=mosaic.transform,
        crs=mosaic.crs,
        source=mosaic.sources[0],
        shape=mosaic.shape,
        unsettled=mosaic.unsettled,
        countries=frozenset(source.country or site.place.country for source in mosaic.sources),
        limitations=tuple(limitations),
        enclosed=all(survey.get("enclosed") for survey in surveys),
    )
    _refuse_if_cut_short(grid)
    return grid


_read_again = lru_cache(maxsize=4)(_read)


def years_between(before: Grid, after: Grid) -> int:
    """The years from one epoch to a later one. Raises NotMeasurable if they are of two products."""
    start, end = before.source, after.source
    if (start.producer.casefold(), start.product) != (end.producer.casefold(), end.product):
        raise NotMeasurable(f"{start.title} and {end.title} are not one product and release")
    if start.year is None or end.year is None or start.year >= end.year:
        raise NotMeasurable("a change needs two dated epochs, the earlier one first")
    return end.year - start.year


def declare_change(reading: Reading, before: Grid, after: Grid) -> None:
    """Qualify a change between two epochs that were joined from different countries' files."""
    if odd := sorted(before.countries ^ after.countries):
        text = (
            f"Only one of {before.source.year} and {after.source.year} has a grid of "
            f"{', '.join(odd)} here. Add that country's file for the other year."
        )
        reading.qualify(borders.CODE, text)
