"""Where each kind of source shows water: as a class, a coastline, a flat at 0 m, or no data."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Transformer
from rasterio import features
from scipy import ndimage

from terriscan_lib.measure import geometry, networks, osm, places, terrain
from terriscan_lib.measure.geometry import Array, Mask
from terriscan_lib.measure.grids import Grid

WORLDCOVER_WATER = 80
LAKES = ("natural=water", "waterway=riverbank", "landuse=reservoir")
NOT_OPEN_WATER = ("intermittent=yes", "seasonal=yes", "covered=yes", "location=underground")
OVER_OR_UNDER = ("bridge=*", "tunnel=*")
ROADSIDE_M = 250
"""A point this near a road is taken to be on land."""
_SAMPLES = 20_000


def outline_of(grid: Grid, cells: Mask) -> Any:
    """The chosen cells as one shape, in longitude and latitude."""
    drawn = features.shapes(cells.view(np.uint8), mask=cells, transform=grid.transform)
    parts = np.array([shapely.geometry.shape(part) for part, _ in drawn], dtype=object)
    if not CRS(grid.crs).is_geographic:
        # Edges that are straight in a projection bend in degrees.
        parts = shapely.segmentize(parts, 100)
    parts = geometry.reproject(parts, grid.crs, geometry.LONLAT)
    return shapely.union_all(shapely.make_valid(parts, method="structure"))


def lakes(extract: osm.Extract, outline: Any) -> tuple[Any, bool]:
    """The mapped lakes and rivers, and whether one that reaches the outline is incomplete."""
    wanted = extract.tagged(LAKES) & ~extract.tagged(NOT_OPEN_WATER)
    drawn = places.shapes(extract, np.flatnonzero(wanted).tolist())
    drawn = drawn[shapely.intersects(outline, drawn)]
    broken = bool((shapely.get_dimensions(drawn) == 1).any())
    return shapely.union_all(geometry.polygons(drawn)), broken


def sea(extract: osm.Extract, outline: Any) -> tuple[Any | None, bool]:
    """The sea side of the coastline around an outline, and whether the coastline is incomplete.

    OpenStreetMap draws a coastline with the land on its left. The shape is None where no
    coastline passes, and where one ends or turns back without parting land from sea.
    """
    zone = outline.convex_hull.buffer(1e-4)
    ways = [
        extract.lonlat[extract.starts[way] : extract.starts[way + 1]]
        for way in extract.labels(["natural=coastline"])
    ]
    ends = np.vstack([np.empty((0, 4)), *(np.hstack([way[:-1], way[1:]]) for way in ways)])
    ends = ends[np.isfinite(ends).all(axis=1) & (ends[:, :2] != ends[:, 2:]).any(axis=1)]
    segments = shapely.linestrings(ends.reshape(-1, 2, 2))
    inside = shapely.intersection(segments, zone)
    met = shapely.length(inside) > 0
    if not met.any():
        return None, False
    faces = shapely.get_parts(
        shapely.polygonize([shapely.union_all([zone.exterior, *segments[met]])])
    )
    middles = shapely.get_coordinates(shapely.centroid(inside[met]))
    east, north = (ends[met, 2:] - ends[met, :2]).T
    leftward = 1e-9 * np.column_stack([-north, east]) / np.hypot(east, north)[:, None]
    shore = []
    for side in (leftward, -leftward):
        beside = shapely.STRtree(shapely.points(middles + side))
        face, segment = beside.query(faces, predicate="contains")
        shore.append(np.bincount(face, shapely.length(inside[met])[segment], len(faces)))
    dry, wet = shore
    # A stray piece, such as an islet left open, is too short to put the main shore in doubt.
    if np.minimum(dry, wet).sum() > 0.1 * np.maximum(dry, wet).sum():
        return None, True
    return shapely.union_all(faces[wet > dry]), False


def blanks(grid: Grid) -> Iterator[tuple[Mask, bool]]:
    """Each set of a grid's cells that may be water, and whether it could be a gap instead."""
    missing = ~np.isfinite(grid.values)
    if grid.source.kind.is_height:
        yield terrain.sea(grid), False
        # A hole among heights is a void, since a lake has a height. The open sea may have none.
        yield missing & ~ndimage.binary_fill_holes(~missing), True
    elif not grid.source.constrained:
        yield missing, True


def _ashore(grid: Grid, lons: Array, lats: Array) -> Mask:
    """Whether a grid has people, buildings or uneven ground at each point."""
    signs = grid.values > 0
    if grid.source.kind.is_height:
        signs &= terrain.slopes(grid) > 0
    x, y = Transformer.from_crs(geometry.LONLAT, grid.crs, always_xy=True).transform(lons, lats)
    col, row = np.floor(np.array(~grid.transform @ (x, y)) + 1e-6).astype(np.intp)
    height, width = signs.shape
    on_land: Mask = np.pad(signs, 1)[row.clip(-1, height) + 1, col.clip(-1, width) + 1]
    return on_land


def _roadside(extract: osm.Extract, lons: Array, lats: Array) -> Mask:
    """Whether each point is near a road that is neither a bridge nor a tunnel."""
    ways = extract.tagged(["highway=*"]) & ~extract.tagged(OVER_OR_UNDER)
    roads = networks.build(extract, ways)
    drawn = shapely.linestrings(roads.lonlat[roads.ends])
    flat = geometry.local_crs(round(lons[0], 1), round(lats[0], 1))
    drawn, points = (
        geometry.reproject(shapes, geometry.LONLAT, flat)
        for shapes in (drawn, shapely.points(lons, lats))
    )
    near = shapely.STRtree(drawn).query_nearest(points, max_distance=ROADSIDE_M)[0]
    return np.isin(np.arange(len(points)), near)


def signs_of_land(
    grid: Grid, cells: Mask, others: Sequence[Grid], extract: osm.Extract | None, water: Any
) -> tuple[Array, Array]:
    """For each cell, two shares of its patch: that which is visibly land, and that under `water`.

    Land shows as people, buildings, uneven ground or a road nearby. Whole patches are judged,
    because a coarse grid spreads its people a little way out to sea. Both shares are NaN for
    other cells, and for patches that miss the envelope.
    """
    patch, count = ndimage.label(cells)
    inside = np.flatnonzero(cells & (grid.cover > 0))
    firsts = inside[np.unique(patch.flat[inside], return_index=True)[1]]
    sample = np.union1d(inside[:: len(inside) // _SAMPLES + 1], firsts)
    rows, cols = np.divmod(sample, cells.shape[1])
    to_lonlat = Transformer.from_crs(grid.crs, geometry.LONLAT, always_xy=True).transform
    lons, lats = to_lonlat(*(grid.transform @ (cols + 0.5, rows + 0.5)))
    dry = _roadside(extract, lons, lats) if extract else np.zeros(len(sample), dtype=bool)
    for other in others:
        dry |= _ashore(other, lons, lats)
    owner = patch.flat[sample]
    size = np.bincount(owner, minlength=count + 1)
    land, known_water = (
        (np.bincount(owner, marked, count + 1) / np.where(size, size, np.nan))[patch]
        for marked in (dry, shapely.intersects_xy(water, lons, lats))
    )
    return land, known_water
