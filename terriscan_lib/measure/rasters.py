"""A raster's cells: their size, their unit, and which numbers a grid of each role may hold.

Formats keep a unit as free text, so it is read by its words. A unit that says nothing of the
role's quantity is passed over, except for heights, where any other reading would be a guess.
"""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Proj
from rasterio.windows import Window as Block

from terriscan_lib.measure import geometry
from terriscan_lib.model.sources import Per


class Meaning(NamedTuple):
    per: Per | None = None
    """What the numbers are, where the unit tells."""
    factor: float = 1


_METRE = "met(?:er|re)s?"
_METRES = {
    r"(?:u ?s )?survey f(?:oo|ee)?t|u ?s f(?:oo|ee)?t|f(?:oo|ee)?t ?us": 1200 / 3937,
    r"f(?:oo|ee)?t|pieds?": 0.3048,
    r"yd|yards?": 0.9144,
    r"inch(?:es)?": 0.0254,
    r"mi|miles?": 1609.344,
    rf"mm|milli{_METRE}": 0.001,
    rf"cm|centi{_METRE}": 0.01,
    rf"dm|deci{_METRE}": 0.1,
    rf"km|kilo{_METRE}": 1000,
    rf"m|masl|{_METRE}|mètres?|metros?": 1,
}
_LENGTH = "|".join(_METRES)
_SQUARE_METRES = {"ha": 1e4, "hectare": 1e4, "acre": 4046.8564224}
_AREA = rf"\b(?:(?:sq|square) ?({_LENGTH})|({_LENGTH}) ?(?:2|squared)|(ha|hectare|acre)s?1?)\b"
_VOLUME = rf"\b(?:(?:cu|cubic) ?({_LENGTH})|({_LENGTH}) ?3)\b"
_NANOWATTS = {"n": 1, "nano": 1, "u": 1e3, "μ": 1e3, "micro": 1e3, "m": 1e6, "milli": 1e6, "": 1e9}
_SILENT = {"", "1", "unknown", "unspecified", "undefined", "none", "n a", "elevation", "height"}


def _words(unit: str) -> str:
    plain = unit.casefold().translate(str.maketrans("²³", "23", "^*⁻"))
    return " ".join(re.findall(r"[^\W_]+|%", re.sub(r"-(?=[123]\b)", "", plain)))


def _metres(length: str) -> float:
    return next(size for pattern, size in _METRES.items() if re.fullmatch(pattern, length))


def _areas_m2(words: str) -> list[float]:
    return [
        _SQUARE_METRES[named] if named else _metres(before or after) ** 2
        for before, after, named in re.findall(_AREA, words)
    ]


def _height(words: str) -> Meaning | None:
    found = re.search(rf"\b(?:{_LENGTH})\b(?! \d\b)", words)
    multiple = re.match(r"(\d+(?: \d+)?) ", words)
    if not found or _areas_m2(words):
        return None
    return Meaning(
        None, _metres(found[0]) * float(multiple[1].replace(" ", ".") if multiple else 1)
    )


def _people(words: str) -> Meaning | None:
    many = {r"\bthousands?\b|^1 ?000s?\b": 1e3, r"\bmillions?\b": 1e6}
    factor = next((size for pattern, size in many.items() if re.search(pattern, words)), 1)
    if re.search(r"%|\bpercent", words):
        return Meaning("percent")
    if re.search(r"(pixel|cell)s?\b", words):
        return Meaning("cell", factor)
    if re.search(rf"\d ?(?:{_LENGTH}) ?2\b", words):
        return None  # "per 100 m2" is often written for a cell of 100 m by 100 m
    if areas := _areas_m2(words):
        return Meaning("km2", factor * 1e6 / areas[0])
    counted = re.fullmatch(r"(number of )?(persons?|people|inhabitants|residents|counts?)", words)
    return Meaning("cell" if counted else None, factor)


def _surface(words: str) -> Meaning:
    areas = _areas_m2(words)
    if re.search(r"%|\bper ?cent", words):
        return Meaning("percent")
    if re.search(r"\b(fraction|proportion)", words):
        return Meaning("fraction")
    if len(areas) == 2 and not re.search(r"(pixel|cell)s?\b", words):
        return Meaning("fraction", areas[0] / areas[1])
    return Meaning("cell", areas[0]) if areas else Meaning()


def _volume(words: str) -> Meaning | None:
    if found := re.search(_VOLUME, words):
        cubic_metres = _metres(found[1] or found[2]) ** 3
        return None if _areas_m2(words) else Meaning("cell", cubic_metres)
    return None if re.search(rf"\b(?:{_LENGTH})2?\b", words) else Meaning()


def _radiance(words: str) -> Meaning | None:
    power = re.match(rf"({'|'.join(_NANOWATTS)}) ?w(?:atts?)?\b", words)
    if power and (areas := _areas_m2(words)):
        return Meaning(None, _NANOWATTS[power[1]] * 1e-4 / areas[0])
    return None if re.match(r"dn\b|digital number", words) else Meaning()


def is_stated(unit: str) -> bool:
    """False for the words that programs write when they have no unit."""
    return _words(unit) not in _SILENT


def meaning(unit: str, role: str, per: Per | None = None) -> Meaning | None:
    """What a declared unit says of a grid of this role, or None if such a grid cannot be in it."""
    if not is_stated(unit):
        return Meaning()
    readers = {
        "elevation": _height,
        "population": _people,
        "built_up": _surface,
        "built_up_nres": _surface,
        "built_volume": _volume,
        "night_lights": _radiance,
    }
    if role in readers:
        return readers[role](_words(unit))
    # Of a researcher's own kind of grid, only an amount's denominator can be understood.
    denominator = re.search(r"(?:/|\bper\b)(.*)|(\w+\W*-[12]\b)", unit.casefold())
    areas = _areas_m2(_words(denominator[0])) if denominator and per in ("cell", "km2") else []
    return Meaning("km2", 1e6 / areas[0]) if areas else Meaning()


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
