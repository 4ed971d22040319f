"""Laying outlines over a grid: the exact share of each cell that an outline covers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pyproj import CRS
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
    dense = outline if CRS(crs).is_geographic else shapely.segmentize(outline, 0.01)
    return geometry.reproject(dense, geometry.LONLAT, crs)


def _in_cells(points: Array, transform: Any) -> tuple[Array, Array]:
    """The column and row of each point."""
    x, y = points[:, 0] - transform.c, points[:, 1] - transform.f
    if not (transform.b or transform.d):
        return x / transform.a, y / transform.e
    a, b, _, d, e, _ = (~transform)[:6]
    return a * x + b * y, d * x + e * y


def block_around(shape: Any, transform: Any, *, limit: float = MAX_WINDOW_CELLS) -> Block:
    """The whole cells that hold a shape, with one more on each side."""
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
    """The share of each cell that a shape covers. The shape is in the grid's CRS.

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


def _lay(shapes: Iterable[Any], dataset: Raster) -> Iterator[_Zone]:
    transform = dataset.transform
    for shape in shapes:
        block = block_around(shape, transform)
        row, col = max(block.row_off, 0), max(block.col_off, 0)
        rows = min(block.row_off + block.height, dataset.height) - row
        columns = min(block.col_off + block.width, dataset.width) - col
        if min(rows, columns) <= 0:
            yield 0, 0, np.zeros((0, 0))
        else:
            corner = transform @ transform.translation(col, row)
            yield row, col, coverage(shape, corner, (rows, columns))


def _sum(dataset: Raster, laid: Sequence[_Zone], role: str, per: Per) -> Array:
    top, left, bottom, right = np.array(
        [(row, col, row + cover.shape[0], col + cover.shape[1]) for row, col, cover in laid]
    ).T
    sums, has_data = np.zeros(len(laid)), np.zeros(len(laid), dtype=bool)
    for block in dataset.blocks():
        (north, south), (west, east) = block.toranges()
        met = np.flatnonzero((top < south) & (north < bottom) & (left < east) & (west < right))
        if not len(met):
            continue
        values, areas = dataset.values(block), dataset.areas_km2(block)
        if fault := rasters.impossible(values, role, per, areas):
            raise BadInput(f"{dataset.name} {fault}")
        unknown = np.isnan(values)
        np.putmask(values, unknown, 0)
        if per == "km2":
            values *= areas
        for zone in met.tolist():
            row, col, cover = laid[zone]
            down, across = max(north - row, 0), max(west - col, 0)
            shares = cover[down : south - row, across : east - col]
            row, col = row + down - north, col + across - west
            under = np.s_[row : row + shares.shape[0], col : col + shares.shape[1]]
            found = np.einsum("ij,ij", shares, values[under])
            sums[zone] += found
            has_data[zone] |= found > 0 or shares[~unknown[under]].any()
    return np.where(has_data, sums, np.nan)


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
    """What each grid holds inside each outline: a row for each grid, NaN where it has no data.

    Outlines are valid polygons in longitude and latitude. Grids that share their cells share one
    overlay. This is for exploring many districts or years: it pins nothing and declares no gaps.
    A file is read as `source add` reads it, with the same `variable`, `band` and `crs`.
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
    found, placed = [], None
    for path in paths:
        with rasters.opened(Path(path), role, per, beside=True, **chosen) as raster:
            if placed != (raster.crs, raster.transform, raster.whole):
                placed, moved = (
                    (raster.crs, raster.transform, raster.whole),
                    in_crs(shapes, raster.crs.to_wkt()),
                )
                # Outlines on either side of a world grid's seam need different views of it.
                views: dict[tuple[float, int], list[int]] = {}
                for at, view in enumerate(map(raster.near, lons)):
                    views.setdefault((view.transform.c, view.roll), []).append(at)
                laid = [
                    (ats, list(_lay(moved[ats], raster.near(lons[ats[0]]))))
                    for ats in views.values()
                ]
            sums = np.empty(len(shapes))
            for ats, overlay in laid:
                sums[ats] = _sum(raster.near(lons[ats[0]]), overlay, role, per)
            found.append(sums)
    return np.array(found)
