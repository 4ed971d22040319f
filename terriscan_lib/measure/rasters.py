"""A raster's cells: their size, and which numbers a grid of each role may hold."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Proj
from rasterio.windows import Window as Block

from terriscan_lib.measure import geometry
from terriscan_lib.model.sources import Per

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

PERS: dict[str, tuple[Per, ...]] = {
    "population": ("cell", "km2"),
    "built_up": ("cell", "percent", "fraction"),
    "built_up_nres": ("cell", "percent", "fraction"),
    "built_volume": ("cell",),
    "land_cover": ("class",),
    "elevation": ("value",),
    "night_lights": ("value",),
}
"""The roles that the library's methods read, and what their numbers may be."""

WORLDCOVER = {
    10: "trees",
    20: "shrubs",
    30: "grass",
    40: "crops",
    50: "built-up",
    60: "bare",
    70: "snow and ice",
    80: "water",
    90: "wetland",
    95: "mangroves",
    100: "moss and lichen",
}
# Several times the densest hectare ever counted: beyond it, a value is a code and not people.
MAX_PEOPLE_PER_KM2 = 2_000_000
_BLOCK_CELLS = 2_000_000


def filled(values: Array) -> Mask:
    """The cells that hold something. Beyond its border, a national file has nodata or zeros."""
    cells: Mask = np.isfinite(values) & (values != 0)
    return cells


def blocks(area: Any, tall: int, wide: int) -> Iterator[Block]:
    """Pieces of bounded size that follow a file's own tiles or strips, which have this size."""
    width = min(area.width, max(wide, _BLOCK_CELLS // tall // wide * wide))
    height = max(1, _BLOCK_CELLS // width)
    height = height // tall * tall or height
    for row in range(0, area.height, height):
        for col in range(0, area.width, width):
            size = min(width, area.width - col), min(height, area.height - row)
            yield Block(area.col_off + col, area.row_off + row, *size)


def cell_areas_km2(transform: Any, crs: str, rows: int, columns: int = 0) -> Array:
    """The area of a cell in each row, as a column. A projection's scale is taken mid-row.

    In a rotated grid in degrees, the latitude changes along a row, so each cell has its own.
    """
    system = CRS(crs)
    unit = system.axis_info[0].unit_conversion_factor
    if system.is_geographic:
        along = transform.d * (np.arange(columns) + 0.5) if transform.d else 0
        latitudes = unit * (transform.f + transform.e * np.arange(rows + 1)[:, None] + along)
        # The area between the equator and each parallel, for one radian of longitude.
        sine = np.sin(latitudes.clip(-math.pi / 2, math.pi / 2))
        e, b = math.sqrt(geometry.ELLIPSOID.es), geometry.ELLIPSOID.b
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


def _limits(role: str, per: Per | None, cell_km2: Array) -> tuple[float, float | Array, str]:
    if per in ("percent", "fraction"):
        whole = 100 if per == "percent" else 1
        return 0, whole * (1 + 1e-6), f"a {per} runs from 0 to {whole}"
    if role == "population":
        # One tower can fill a very small cell.
        most = MAX_PEOPLE_PER_KM2 * (np.maximum(cell_km2, 0.01) if per == "cell" else 1)
        return 0, most, "no cell holds that many people"
    if role in ("built_up", "built_up_nres"):
        # Producers reckon a cell's area on a sphere, and round it.
        return 0, 1.02e6 * cell_km2, "a built surface lies between 0 and the cell's area in m²"
    if role == "built_volume":
        return 0, 1e9 * cell_km2, "no cell holds that many m³ of buildings"
    if role == "elevation":
        return -500, 9000, "land lies between -500 and 9,000 m"
    if role == "night_lights":
        return -10, 1e6, "no radiance in nW per cm² per sr is like it"
    if per in ("cell", "km2"):
        return 0, 1e30, "an amount is finite and not negative"
    return -1e30, 1e30, "no reading is that large"


def impossible(values: Array, role: str, per: Per | None, cell_km2: Array) -> str | None:
    """What is wrong with these cells for a source of this role, or None."""
    if role in PERS and per not in PERS[role]:
        return f"is described as per {per}, but a {role} grid is per {' or '.join(PERS[role])}"
    if role == "land_cover":
        wrong = ~np.isin(values, list(WORLDCOVER)) & ~np.isnan(values)
        rule = "land cover must use the class codes of ESA WorldCover"
    else:
        low, high, rule = _limits(role, per, cell_km2)
        wrong = (values < low) | (values > high)
        if role in ("population", "night_lights"):
            wrong |= values == 65535
    if not wrong.any():
        return None
    return f"holds {values[wrong][0]:.10g}, but {rule}; its nodata value may be unset"
