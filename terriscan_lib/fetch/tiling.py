"""Which tiles of a global grid some bounds touch, and the margins round those bounds."""

import math
from functools import cache
from itertools import product

from pyproj import Transformer

from terriscan_lib.model.records import Bounds

DEGREES = {"worldcover": 3, "dem": 1}
"""The side of a tile in degrees, for the layouts that are read by window."""


@cache
def _to_mollweide() -> Transformer:
    return Transformer.from_crs("EPSG:4326", "ESRI:54009", always_xy=True)


def _steps(low: float, high: float, size: float) -> range:
    # A box that ends on the line between two tiles does not reach the second.
    first = math.floor(low / size)
    return range(first, max(first + 1, math.ceil(high / size)))


def _ghsl(variant: str, bounds: Bounds) -> list[str]:
    """The GHSL tiles that a box reaches. A label means a different place on each of its grids."""
    if variant.startswith("54009"):
        west, south, east, north = _to_mollweide().transform_bounds(*bounds)
        left, top, size = -18_041_000.0, 9_000_000.0, 1e6
    else:
        west, south, east, north = bounds
        left, top, size = -180.0079167, 89.0995833, 10
    rows = _steps(top - north, top - south, size)
    # The last column is wider than the others.
    columns = sorted({min(column, 35) for column in _steps(west - left, east - left, size)})
    return [f"R{row + 1}_C{column + 1}" for row, column in product(rows, columns)]


def tile_shares(layout: str, bounds: Bounds) -> dict[str, float]:
    """The tiles named for their south-west corner, each with the share of it that is in the box."""
    west, south, east, north = bounds
    size, shares = DEGREES[layout], {}
    for row, column in product(_steps(south, north, size), _steps(west, east, size)):
        lat, lon = row * size, column * size
        y, x = f"{'SN'[lat >= 0]}{abs(lat):02}", f"{'WE'[lon >= 0]}{abs(lon):03}"
        wide = min(east, lon + size) - max(west, lon)
        tall = min(north, lat + size) - max(south, lat)
        shares[f"{y}_00_{x}_00" if layout == "dem" else f"{y}{x}"] = wide * tall / size**2
    return shares


def tiles_in(layout: str, variant: str, bounds: Bounds) -> list[str]:
    """The names of the tiles that a box reaches, in a layout of the catalogue."""
    return _ghsl(variant, bounds) if layout == "ghsl" else list(tile_shares(layout, bounds))


def with_margin(bounds: Bounds, km: float) -> Bounds:
    """The box with a margin."""
    west, south, east, north = bounds
    tall = km / 110.5
    wide = tall / math.cos(math.radians(min(max(-south, north), 85)))
    return west - wide, south - tall, east + wide, north + tall


def rounded_margin(bounds: Bounds, km: float) -> Bounds:
    """The box with a margin, out to whole twentieths of a degree so that small edits keep it."""
    west, south, east, north = with_margin(bounds, km)
    return (
        max(math.floor(west * 20) / 20, -180),
        max(math.floor(south * 20) / 20, -90),
        min(math.ceil(east * 20) / 20, 180),
        min(math.ceil(north * 20) / 20, 90),
    )
