"""Areas, buffers and projections of shapes and grid cells, on the WGS 84 ellipsoid."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import CRS, Geod, Proj, Transformer

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

ELLIPSOID = Geod(ellps="WGS84")
LONLAT = "EPSG:4326"
_MANY_VERTICES, _RUN = 1000, 12
_LOCAL = "+proj=aeqd +datum=WGS84 +units=m "
system_of = lru_cache(maxsize=32)(CRS)
"""The pyproj CRS of a text, which is slow to parse."""


def area_km2(shape: Any) -> float:
    """The area in km² of a shape in longitude and latitude."""
    # Short edges, because an outline's edges are straight in degrees and not great circles.
    dense = shapely.orient_polygons(shapely.segmentize(shape, 0.01))
    return abs(float(ELLIPSOID.geometry_area_perimeter(dense)[0])) / 1e6


def cell_areas_km2(transform: Any, crs: str, rows: int, columns: int = 0) -> Array:
    """The area in km² of a cell in each row of a grid, as a column to broadcast over it.

    A projection's scale is taken in the middle of the row. In a rotated grid in degrees, the
    latitude changes along a row, so each cell has its own area.
    """
    system = system_of(crs)
    unit = system.axis_info[0].unit_conversion_factor
    if system.is_geographic:
        along = transform.d * (np.arange(columns) + 0.5) if transform.d else 0
        latitudes = unit * (transform.f + transform.e * np.arange(rows + 1)[:, None] + along)
        # The area between the equator and each parallel, for one radian of longitude.
        sine = np.sin(latitudes.clip(-math.pi / 2, math.pi / 2))
        e, b = math.sqrt(ELLIPSOID.es), ELLIPSOID.b
        zone = b**2 / 2 * (sine / (1 - (e * sine) ** 2) + np.arctanh(e * sine) / e)
        metres = np.abs(np.diff(zone, axis=0) * unit * transform.determinant / transform.e)
    else:
        projection = Proj(system)
        x, y = transform @ (np.full(rows, columns / 2), np.arange(rows) + 0.5)
        scale = np.asarray(projection.get_factors(*projection(x, y, inverse=True)).areal_scale)
        # The corners of a world map lie off the globe, where there is no scale.
        scale = np.where(np.isfinite(scale), scale.round(6), 1)
        metres = (abs(transform.determinant) * unit**2 / scale)[:, None]
    areas: Array = metres / 1e6
    return areas


def disc(lon: float, lat: float, radius_km: float) -> Any:
    """The polygon, in longitude and latitude, of the ground within a distance of a point."""
    bearings = np.arange(360.0, 0.0, -2.0)
    same = np.ones_like(bearings)
    lons, lats, _ = ELLIPSOID.fwd(lon * same, lat * same, bearings, radius_km * 1000 * same)
    return shapely.Polygon(np.column_stack([lons, lats]).round(6))


@lru_cache(maxsize=512)
def _moves(source: str, target: str) -> tuple[Callable[..., Any], ...]:
    """The functions that take coordinates from one CRS to another, one after the other."""
    # Each city has its own local CRS, for which a search of PROJ's database would take 30 ms.
    if source.startswith(_LOCAL):
        return partial(_projection(source).transform, direction="INVERSE"), *_moves(LONLAT, target)
    if target.startswith(_LOCAL):
        return *_moves(source, LONLAT), _projection(target).transform
    if system_of(source).equals(target, ignore_axis_order=True):
        return ()
    return (Transformer.from_crs(source, target, always_xy=True).transform,)


def _projection(local: str) -> Transformer:
    radians = "+proj=pipeline +step +proj=unitconvert +xy_in=deg +xy_out=rad"
    return Transformer.from_pipeline(f"{radians} +step {local.replace('+datum', '+ellps')}")


def reproject(shape: Any, source: str, target: str) -> Any:
    """A shape, or an array of shapes, moved from the CRS `source` to the CRS `target`."""
    for move in _moves(source, target):
        shape = shapely.transform(shape, move, interleaved=False)
    return shape


def local_crs(lon: float, lat: float) -> str:
    """A CRS in metres east and north of a point, true to scale across a city."""
    return f"{_LOCAL}+lon_0={lon} +lat_0={lat}"


def grown(shape: Any, distance: float) -> Any:
    """`shape.buffer(distance)`, which stays quick for an outline that was traced around pixels."""
    if shapely.get_num_coordinates(shape) < _MANY_VERTICES or not shape.area:
        return shape.buffer(distance)
    # GEOS crosses each vertex's arc with all the others nearby. Short runs of the edge have few.
    rings = map(shapely.get_coordinates, shapely.get_rings(polygons(shape)))
    runs = [
        shapely.LineString(ring[at : at + _RUN + 1])
        for ring in rings
        for at in range(0, len(ring) - 1, _RUN)
    ]
    margin = shapely.union_all(shapely.buffer(runs, abs(distance), quad_segs=16))
    return shape.union(margin) if distance > 0 else shape.difference(margin)


@lru_cache(maxsize=8)
def buffered(shape: Any, metres: float) -> Any:
    """A shape in longitude and latitude, grown by this many metres on every side."""
    if not metres:
        return shape
    flat = local_crs(shape.centroid.x, shape.centroid.y)
    return reproject(grown(reproject(shape, LONLAT, flat), metres), flat, LONLAT)


def polygons(shape: Any) -> Any:
    """The polygons of a geometry, or of an array of them, without its lines and points."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return parts[shapely.get_dimensions(parts) == 2]
