"""An outline over a grid by exactextract, sharing no overlay code with `measure`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
from exactextract import exact_extract
from exactextract.raster import NumPyRasterSource
from numpy.typing import NDArray
from pyproj import CRS
from rasterio import Affine

from terriscan_lib.measure import grids
from terriscan_lib.measure.geometry import Array, cell_areas_km2
from terriscan_lib.model.sources import Source

# WGS 84: the equatorial radius in km, and the squared eccentricity.
_A, _E2 = 6378.137, 0.00669437999014


@dataclass(frozen=True)
class Cells:
    """The cells that an outline touches and whose content is known, as flat arrays."""

    value: Array
    cover: Array
    km2: Array
    """The area of each whole cell."""
    per: str | None
    year: int | None


def _moved(outline: Any, crs: Any) -> Any:
    # Edges that are straight in degrees bend in a projection.
    return gpd.GeoSeries([outline], crs=4326).segmentize(0.01).to_crs(crs)


def area_km2(outline: Any) -> float:
    """In an equal-area projection, where the library integrates along the ellipsoid."""
    centre = outline.centroid
    flat = f"+proj=laea +lon_0={centre.x} +lat_0={centre.y} +ellps=WGS84"
    return float(_moved(outline, flat).area.iloc[0]) / 1e6


def _areas(
    place: Any, crs: str, size: tuple[int, ...], row: NDArray[Any], col: NDArray[Any]
) -> Array:
    system = CRS(crs)
    if not system.is_geographic:
        # What a projected cell's area means is a convention, so it is the library's.
        return np.array(cell_areas_km2(place, crs, *size)[row, 0])
    # Simpson's rule on the two radii of curvature, where the library has a closed form.
    radians = system.axis_info[0].unit_conversion_factor
    latitudes = radians * (place @ (col + 0.5, row + np.array([[0], [0.5], [1]])))[1]
    element = _A**2 * (1 - _E2) * np.cos(latitudes) / (1 - _E2 * np.sin(latitudes) ** 2) ** 2
    areas: Array = np.array([1, 4, 1]) @ element / 6 * abs(place.determinant) * radians**2
    return areas


def cells_under(outline: Any, tiles: Sequence[tuple[bytes, Source]]) -> Cells:
    """`tiles` are the pinned windows of one epoch, which are read and joined by the library."""
    grid, source = grids.join(outline, tiles)[0], tiles[0][1]
    # In rows and columns, where a rotated grid is upright too. exactextract's y runs upwards.
    height, width = size = grid.values.shape
    upright = Affine(1, 0, 0, 0, -1, height) @ ~grid.transform
    shape = _moved(outline, grid.crs).affine_transform(upright.to_shapely()).iloc[0]
    zone = {"type": "Feature", "properties": {}, "geometry": shape.__geo_interface__}
    blank = NumPyRasterSource(np.zeros(size, dtype="uint8"), 0, 0, width, height)
    found = exact_extract(blank, [zone], ["cell_id", "coverage"])[0]["properties"]
    row, col = np.divmod(np.asarray(found["cell_id"], dtype=np.int64), width)
    keep = np.isfinite(grid.values[row, col]) | grid.unsettled[row, col]
    row, col, cover = row[keep], col[keep], np.asarray(found["coverage"], float)[keep]
    km2 = _areas(grid.transform, grid.crs, size, row, col)
    return Cells(np.nan_to_num(grid.values[row, col]), cover, km2, source.per, source.year)
