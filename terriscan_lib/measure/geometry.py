"""Shapes in longitude and latitude, measured on the WGS 84 ellipsoid."""

from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Geod, Transformer

ELLIPSOID = Geod(ellps="WGS84")
LONLAT = "EPSG:4326"


def area_km2(shape: Any) -> float:
    # Short edges, because an outline's edges are straight in degrees and not great circles.
    dense = shapely.orient_polygons(shapely.segmentize(shape, 0.01))
    return abs(float(ELLIPSOID.geometry_area_perimeter(dense)[0])) / 1e6


def disc(lon: float, lat: float, radius_km: float) -> Any:
    bearings = np.arange(360.0, 0.0, -2.0)
    same = np.ones_like(bearings)
    lons, lats, _ = ELLIPSOID.fwd(lon * same, lat * same, bearings, radius_km * 1000 * same)
    return shapely.Polygon(np.column_stack([lons, lats]).round(6))


@lru_cache(maxsize=64)
def _transformer(source: str, target: str) -> Transformer | None:
    if CRS(source).equals(target, ignore_axis_order=True):
        return None
    return Transformer.from_crs(source, target, always_xy=True)


def reproject(shape: Any, source: str, target: str) -> Any:
    transformer = _transformer(source, target)
    if transformer is None:
        return shape
    return shapely.transform(shape, transformer.transform, interleaved=False)


def local_crs(lon: float, lat: float) -> str:
    """Metres east and north of a point, true to scale across a city."""
    return f"+proj=aeqd +lon_0={lon} +lat_0={lat} +datum=WGS84 +units=m"


def buffered(shape: Any, metres: float) -> Any:
    if not metres:
        return shape
    flat = local_crs(shape.centroid.x, shape.centroid.y)
    return reproject(reproject(shape, LONLAT, flat).buffer(metres), flat, LONLAT)


def polygons(shape: Any) -> Any:
    """The polygons of a geometry, or of an array of them, without its lines and points."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return parts[shapely.get_dimensions(parts) == 2]
