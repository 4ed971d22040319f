"""Zonal statistics: the exact share of each cell that an outline covers, and sums over many."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rasterio.windows import Window as Block

from terriscan_lib.measure import geometry, rasters
from terriscan_lib.measure.geometry import Array
from terriscan_lib.measure.rasters import Raster
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.source_kinds import Per

MAX_WINDOW_CELLS = 100_000_000
_Zone = tuple[int, int, Array]
"""The first row and column of the cells around an outline, and the share covered of each."""


def in_crs(outline: Any, crs: str) -> Any:
    """Move an outline, or an array of them, from longitude and latitude to a grid's CRS."""
    # Edges that are straight in degrees bend in a projection.
    dense = outline if geometry.system_of(crs).is_geographic else shapely.segmentize(outline, 0.01)
    return geometry.reproject(dense, geometry.LONLAT, crs)


def _in_cells(points: Array, transform: Any) -> tuple[Array, Array]:
    """The column and row of each point."""
    x, y = points[:, 0] - transform.c, points[:, 1] - transform.f
    if not (transform.b or transform.d):
        return x / transform.a, y / transform.e
    a, b, _, d, e, _ = (~transform)[:6]
    return a * x + b * y, d * x + e * y


def block_around(shape: Any, transform: Any, *, limit: float = MAX_WINDOW_CELLS) -> Block:
    """The block of whole cells that holds a shape, with one more cell on each side.

    The shape is in the grid's CRS. Raises NotMeasurable for a block of more than `limit` cells.
    """
    points = shapely.get_coordinates(shape)
    if not len(points) or not np.isfinite(points).all():
        raise NotMeasurable("the envelope lies outside the grid's coordinate system")
    x, y = _in_cells(points, transform)
    col, row = math.floor(x.min()) - 1, math.floor(y.min()) - 1
    width, height = math.ceil(x.max()) + 1 - col, math.ceil(y.max()) + 1 - row
    if width * height > limit:
        raise NotMeasurable(f"the envelope spans more than {limit:,} cells of the grid")
    return Block(col, row, width, height)


def _crossings(along: Array, lines: int) -> Array:
    """Where a path meets the lines 0, 1 … `lines`: 2.5 is halfway from vertex 2 to vertex 3."""
    last_line = np.floor(along).clip(-1, lines).astype(np.intp)
    counts = np.abs(np.diff(last_line))
    edge = np.repeat(np.arange(len(counts)), counts)
    lowest = np.minimum(last_line[:-1], last_line[1:]) + 1
    line = (lowest - (np.cumsum(counts) - counts))[edge] + np.arange(len(edge))
    places: Array = edge + (line - along[edge]) / (along[edge + 1] - along[edge])
    return places


def coverage(shape: Any, transform: Any, size: tuple[int, ...]) -> Array:
    """The share of each cell, from 0 to 1, that a shape covers. The shape is in the grid's CRS.

    This is the shoelace formula, cell by cell. The outline is cut at every grid line; each piece
    adds or takes away the strip between itself and the east end of its row.
    """
    rows, columns = size
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    if not len(points):
        return np.zeros(size)
    x, y = _in_cells(points, transform)
    vertices = np.arange(len(x))
    cuts = np.sort(np.concatenate([vertices, _crossings(x, columns), _crossings(y, rows)]))
    x, y = np.interp(cuts, vertices, x).clip(0, columns), np.interp(cuts, vertices, y).clip(0, rows)
    on_a_ring = np.append(np.diff(ring) == 0, False)[cuts[:-1].astype(np.intp)]
    height = np.diff(y) * on_a_ring
    x, y = (x[:-1] + x[1:]) / 2, (y[:-1] + y[1:]) / 2
    col, row = np.minimum(x.astype(np.intp), columns - 1), np.minimum(y.astype(np.intp), rows - 1)
    shares = np.zeros(size)
    np.add.at(shares, (row, col), height * (col + 1 - x))
    np.add.at(
        shares, (row, np.minimum(col + 1, columns - 1)), height * (x - col) * (col + 1 < columns)
    )
    np.cumsum(shares, axis=1, out=shares)
    # What is left where the strips cancel must not count as a touched cell.
    np.putmask(shares, shares < 1e-9, 0)
    return np.minimum(shares, 1, out=shares)


def _zones_of(shapes: Iterable[Any], raster: Raster) -> Iterator[_Zone]:
    """Each shape's zone on a raster. The shapes are in its CRS."""
    transform = raster.transform
    for shape in shapes:
        block = block_around(shape, transform)
        row, col = max(block.row_off, 0), max(block.col_off, 0)
        rows = min(block.row_off + block.height, raster.height) - row
        columns = min(block.col_off + block.width, raster.width) - col
        if min(rows, columns) <= 0:
            yield 0, 0, np.zeros((0, 0))
        else:
            corner = transform @ transform.translation(col, row)
            yield row, col, coverage(shape, corner, (rows, columns))


def _sum(raster: Raster, zones: Sequence[_Zone], role: str, per: Per) -> Array:
    """The amount in each zone, or NaN where it has no data. Each block is read once."""
    top, left, bottom, right = np.array(
        [(row, col, row + cover.shape[0], col + cover.shape[1]) for row, col, cover in zones]
    ).T
    sums, has_data = np.zeros(len(zones)), np.zeros(len(zones), dtype=bool)
    for block in raster.blocks():
        (north, south), (west, east) = block.toranges()
        met = np.flatnonzero((top < south) & (north < bottom) & (left < east) & (west < right))
        if not len(met):
            continue
        values, areas = raster.values(block), raster.areas_km2(block)
        if fault := rasters.impossible(values, role, per, areas):
            raise BadInput(f"{raster.name} {fault}")
        unknown = np.isnan(values)
        np.putmask(values, unknown, 0)
        if per == "km2":
            values *= areas
        for zone in met.tolist():
            row, col, cover = zones[zone]
            down, across = max(north - row, 0), max(west - col, 0)
            shares = cover[down : south - row, across : east - col]
            row, col = row + down - north, col + across - west
            under = np.s_[row : row + shares.shape[0], col : col + shares.shape[1]]
            amount = np.einsum("ij,ij", shares, values[under])
            sums[zone] += amount
            has_data[zone] |= amount > 0 or shares[~unknown[under]].any()
    return np.where(has_data, sums, np.nan)


def _overlay(raster: Raster, shapes: Any, lons: Array) -> list[tuple[list[int], list[_Zone]]]:
    """The indices and zones of the shapes, in groups that share one view of the raster.

    There is one group, unless the shapes lie on both sides of a world grid's seam.
    """
    moved = in_crs(shapes, raster.crs.to_wkt())
    groups: dict[tuple[float, int], list[int]] = {}
    for index, view in enumerate(map(raster.near, lons)):
        groups.setdefault((view.transform.c, view.roll), []).append(index)
    return [
        (group, list(_zones_of(moved[group], raster.near(lons[group[0]]))))
        for group in groups.values()
    ]


def totals(
    paths: Iterable[str | Path],
    outlines: Iterable[Any],
    *,
    role: str,
    per: Per = "cell",
    variable: str = "",
    band: int | None = None,
    crs: str = "",
) -> Array:
    """The sum of each grid inside each outline: a row for each grid, a column for each outline.

    A cell counts for the exact share of it that an outline covers, and an outline with no data
    gives NaN. Sums are in the role's unit: people, m² built or m³. `per` says whether the grids
    hold amounts per "cell" or per "km2". Outlines are valid polygons in longitude and latitude.

    This is for exploring many districts or years: it pins nothing and declares no gaps. A file is
    read as `source add` reads it, with the same `variable`, `band` and `crs`.

    Examples:
        A district that covers a cell of 100 people, and half of a cell of 300:

        >>> import shapely, tempfile
        >>> from terriscan_lib.measure import synthetic, zones
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = f"{folder}/people.tif"
        ...     grid = synthetic.write_grid(path, [[100, 300]], west=0, north=1, cell=1)
        ...     zones.totals([grid], [shapely.box(0, 0, 1.5, 1)], role="population")
        array([[250.]])
    """
    shapes = np.array(list(outlines), dtype=object)
    if per not in ("cell", "km2"):
        raise BadInput(f"Only amounts per cell or per km2 can be summed, not per {per}.")
    areal = shapely.is_valid(shapes) & (shapely.area(shapes) > 0)
    if not len(shapes) or not (areal & (np.abs(shapely.bounds(shapes)).max(axis=1) <= 180)).all():
        raise BadInput(
            "The outlines must be valid polygons in longitude and latitude. "
            'Use `to_crs(4326)` and `make_valid(method="structure")` on them first.'
        )
    lons = shapely.bounds(shapes)[:, ::2].mean(axis=1)
    chosen: dict[str, Any] = {"variable": variable, "band": band, "crs": crs}
    rows, last_cells = [], None
    for path in paths:
        with rasters.opened(Path(path), role, per, beside=True, **chosen) as raster:
            # The overlay is the slow part, so grids that follow on the same cells share it.
            if (cells := (raster.crs, raster.transform, raster.whole)) != last_cells:
                last_cells, overlay = cells, _overlay(raster, shapes, lons)
            sums = np.empty(len(shapes))
            for group, zones in overlay:
                sums[group] = _sum(raster.near(lons[group[0]]), zones, role, per)
            rows.append(sums)
    return np.array(rows)
