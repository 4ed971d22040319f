"""An outline laid over a grid by exactextract, which shares no overlay code with `measure`."""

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

from terriscan_lib.gates.recalculation import site_of, window_bytes
from terriscan_lib.measure import grids, land
from terriscan_lib.measure.geometry import Array, cell_areas_km2
from terriscan_lib.measure.primitives import Layer
from terriscan_lib.model.cells import Call, Cell
from terriscan_lib.model.sources import Source
from terriscan_lib.store.ledger import Ledger

# WGS 84: the equatorial radius in km, and the squared eccentricity.
_A, _E2 = 6378.137, 0.00669437999014


@dataclass(frozen=True)
class GridCells:
    """The cells that an outline touches and whose content is known, as flat arrays."""

    value: Array
    cover: Array
    """The share of each cell that is inside the outline."""
    km2: Array
    """The area of each whole cell."""
    per: str | None
    year: int | None


def _projected(outline: Any, crs: Any) -> Any:
    """Return an outline in another CRS, densified since edges bend in a projection."""
    return gpd.GeoSeries([outline], crs=4326).segmentize(0.01).to_crs(crs)


def area_km2(outline: Any) -> float:
    """Return an outline's area in an equal-area projection; the library uses the ellipsoid."""
    centre = outline.centroid
    flat = f"+proj=laea +lon_0={centre.x} +lat_0={centre.y} +ellps=WGS84"
    return float(_projected(outline, flat).area.iloc[0]) / 1e6


def _cell_areas_km2(
    place: Any, crs: str, size: tuple[int, ...], row: NDArray[Any], col: NDArray[Any]
) -> Array:
    """Return the whole area of the cells at these rows and columns."""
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


def cells_under(outline: Any, tiles: Sequence[tuple[bytes, Source]]) -> GridCells:
    """Return the cells under an outline, from the pinned windows of one epoch.

    Only the reading and joining of the windows is the library's.
    """
    grid, source = grids.join(outline, tiles)[0], tiles[0][1]
    # In rows and columns, where a rotated grid is upright too. exactextract's y runs upwards.
    height, width = size = grid.values.shape
    upright = Affine(1, 0, 0, 0, -1, height) @ ~grid.transform
    shape = _projected(outline, grid.crs).affine_transform(upright.to_shapely()).iloc[0]
    zone = {"type": "Feature", "properties": {}, "geometry": shape.__geo_interface__}
    blank = NumPyRasterSource(np.zeros(size, dtype="uint8"), 0, 0, width, height)
    overlay = exact_extract(blank, [zone], ["cell_id", "coverage"])[0]["properties"]
    row, col = np.divmod(np.asarray(overlay["cell_id"], dtype=np.int64), width)
    keep = np.isfinite(grid.values[row, col]) | grid.unsettled[row, col]
    row, col, cover = row[keep], col[keep], np.asarray(overlay["coverage"], float)[keep]
    km2 = _cell_areas_km2(grid.transform, grid.crs, size, row, col)
    return GridCells(np.nan_to_num(grid.values[row, col]), cover, km2, source.per, source.year)


class Inputs:
    """What one stored measurement was made from: the cell's envelope, and the pinned windows."""

    def __init__(self, ledger: Ledger, cell: Cell, call: Call) -> None:
        sources = {source.key: source for source in cell.sources}
        self._site = site_of(ledger, cell)
        self._layers = {
            name: [Layer(window_bytes(ledger, w), sources[w.source], w) for w in windows]
            for name, windows in call.windows.items()
        }
        self.envelope = self._site.outline

    def land(self) -> Any:
        """Return the envelope less its water, by the library; with none, the envelope itself."""
        evidence = self._layers.get(land.EVIDENCE, self._layers.get("grid", []))
        return land.shown_by(self._site, evidence).site().outline

    def under(self, outline: Any, name: str) -> GridCells:
        """Return the cells under an outline, of the grid that the primitive takes as `name`."""
        return cells_under(outline, [(layer.data, layer.source) for layer in self._layers[name]])
