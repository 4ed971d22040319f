"""Slope, low coastal land and the people on them, from an elevation grid in metres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyproj import Transformer
from scipy import ndimage

from terriscan_lib.measure import grids
from terriscan_lib.measure.geometry import Array, Mask
from terriscan_lib.measure.grids import MIN_SEA_KM2, QUEEN, Grid
from terriscan_lib.measure.population import people_inside
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.errors import NotMeasurable


def _under(grid: Grid, cells: NDArray[np.intp], other: Grid) -> NDArray[np.intp]:
    """The flat index in `other` of the centre of each of these cells, or -1 beyond it."""
    rows, cols = np.divmod(cells, grid.values.shape[1])
    x, y = grid.transform @ (cols + 0.5, rows + 0.5)
    if grid.crs != other.crs:
        x, y = Transformer.from_crs(grid.crs, other.crs, always_xy=True).transform(x, y)
    # A centre that lies on an edge must fall the same way on every machine.
    col, row = np.floor(np.array(~other.transform @ (x, y)) + 1e-6)
    height, width = other.values.shape
    within = (col >= 0) & (col < width) & (row >= 0) & (row < height)
    return np.where(within, row * width + col, -1).astype(np.intp)


def means(counts: Grid, readings: Grid, *fields: Array) -> list[Array]:
    """The mean of each field of `readings` over the part of each cell of `counts` in the envelope.

    A cell takes the readings that are centred in it or, if it is too small to hold any, the one
    under its own centre. NaN readings are left out, and a cell that has no other is NaN.
    """
    fine, touched = np.flatnonzero(readings.cover), np.flatnonzero(counts.cover)
    home = _under(readings, fine, counts)
    fine, home = fine[home >= 0], home[home >= 0]
    small = np.setdiff1d(touched, home)
    beneath = _under(counts, small, readings)
    weights = np.concatenate([readings.cover.flat[fine], beneath >= 0])
    fine, home = np.concatenate([fine, beneath]), np.concatenate([home, small])
    found = []
    for field in fields:
        values = field.flat[fine]
        known = weights * ~np.isnan(values)
        total = np.bincount(home, known * np.nan_to_num(values), counts.values.size)
        weight = np.bincount(home, known, counts.values.size)
        found.append((total / np.where(weight > 0, weight, np.nan)).reshape(counts.values.shape))
    return found


# The lowest polders lie 7 m below the sea.
DEPRESSION_M = -10
MIN_DEPRESSION_SHARE = 0.05


def slopes(grid: Grid) -> Array:
    """The slope of each cell in degrees, by Horn's method. NaN at and beside nodata."""
    per_step = [
        ndimage.sobel(grid.values, axis, mode="constant", cval=np.nan) / 8 for axis in (0, 1)
    ]
    east, north = np.tensordot(np.linalg.inv(grid.steps_m.T), per_step, axes=1)
    degrees: Array = np.degrees(np.arctan(np.hypot(east, north)))
    return degrees


def _rim(grid: Grid) -> Mask:
    """The last cells before nodata or the edge of the window."""
    rim: Mask = ~ndimage.binary_erosion(np.isfinite(grid.values), QUEEN)
    return rim


def _joined(patches: Mask, seeds: Mask) -> Mask:
    labels, _ = ndimage.label(patches, QUEEN)
    return np.isin(labels, np.unique(labels[patches & seeds]))


def sea(grid: Grid) -> Mask:
    """Wide stretches at exactly 0 m that run out of the data, as elevation models draw the sea."""
    labels, _ = ndimage.label(_joined(grid.values == 0, _rim(grid)), QUEEN)
    wide = np.bincount(labels.ravel(), grid.cell_km2.ravel()) >= MIN_SEA_KM2
    found: Mask = wide[labels] & (labels > 0)
    return found


def _is_depression(grid: Grid, low: Mask, homes: Grid) -> bool:
    """Whether people live on this low land far below sea level. On a sea bed, nobody does."""
    deep = low & (grid.values < DEPRESSION_M)
    if not deep.any():
        return False
    shares = means(homes, grid, low.astype(float), deep.astype(float))
    people = people_inside(homes)
    in_the_deep = people[shares[1] > 0.999].sum()
    return bool(in_the_deep > MIN_DEPRESSION_SHARE * np.nansum(people * shares[0]))


def lowland(grid: Grid, water: Mask, low_m: float, homes: Grid | None = None) -> tuple[Mask, Mask]:
    """Low cells that are joined to the sea, and those that may be: they run out of the data.

    An inland depression is neither. It is known by a rim of higher land in the elevation file or,
    given a population grid, by people who live more than 10 m below sea level.
    """
    low = grid.values <= low_m
    if grid.enclosed and low_m <= grids.LOW_M:
        return np.zeros_like(low), np.zeros_like(low)
    coastal = _joined(low, water)
    open_ended = _joined(low, _rim(grid)) & ~coastal
    sunken = _joined(open_ended, grid.values < DEPRESSION_M)
    if homes and _is_depression(grid, sunken, homes):
        open_ended &= ~sunken
    return coastal, open_ended


class Classes(NamedTuple):
    """The cells of an elevation grid by kind. `low`, `assumed` and `steep` are parts of `land`."""

    sea: Mask
    land: Mask
    """Not sea, and with a known slope."""
    low: Mask
    assumed: Mask
    """The part of `low` whose link to the sea is only assumed."""
    steep: Mask


def classify(ground: Grid, homes: Grid | None, *, low_m: float, steep_degrees: float) -> Classes:
    """Sort an elevation grid's cells into sea, low coastal land and steep land."""
    degrees, water = slopes(ground), sea(ground)
    coastal, open_ended = lowland(ground, water, low_m, homes)
    land = np.isfinite(degrees) & ~water
    return Classes(
        sea=water,
        land=land,
        low=land & (coastal | open_ended),
        assumed=land & open_ended,
        steep=land & (degrees >= steep_degrees - 1e-6),
    )


@primitive("terrain.relief")
def relief(site: Site, *, elevation: Sequence[Layer], reach_m: float) -> Reading:
    """The mean slope of the land. Cut the window with `buffer_m=reach_m`."""
    ground = grids.read(site, elevation, buffer_m=reach_m)
    degrees, water = slopes(ground), sea(ground)
    km2 = ground.inside_km2 * (np.isfinite(degrees) & ~water)
    if not km2.any():
        raise NotMeasurable(f"{ground.source.title} gives no slope on land inside the envelope")
    reading = Reading({"mean_slope": float(np.average(np.nan_to_num(degrees), weights=km2))})
    ground.declare_gaps(reading, known=np.isfinite(degrees) | water)
    return reading


@primitive("terrain.exposure")
def exposure(
    site: Site,
    *,
    elevation: Sequence[Layer],
    population: Sequence[Layer],
    reach_m: float,
    low_m: float,
    steep_degrees: float,
) -> Reading:
    """People whose ground is known, and those of them on low coastal land and on steep slopes.

    Cut the elevation window with `buffer_m=reach_m`.
    """
    ground, homes = grids.read(site, elevation, buffer_m=reach_m), grids.read(site, population)
    cells = classify(ground, homes, low_m=low_m, steep_degrees=steep_degrees)
    kinds = (np.where(cells.land, kind, np.nan) for kind in (cells.low, cells.assumed, cells.steep))
    low, assumed, steep, wet = means(homes, ground, *kinds, cells.sea.astype(float))
    # People in a cell that has only sea live on the shore.
    low = np.where(np.isnan(low) & (wet > 0), 1, low)
    everyone = people_inside(homes)
    people = everyone * np.isfinite(low)
    if not everyone.any():
        raise NotMeasurable(f"{homes.source.title} has nobody here")
    if people.sum() < everyone.sum() / 2:
        raise NotMeasurable(f"{ground.source.title} has no data where most of the people live")
    reading = Reading(
        {
            "people": float(people.sum()),
            "low_people": float(np.nansum(people * low)),
            "steep_people": float(np.nansum(people * steep)),
        }
    )
    if doubtful := np.nansum(people * assumed):
        text = (
            f"{doubtful / people.sum():.1%} of the people are on low land that is assumed to reach "
            "the sea: it runs out of the elevation data without meeting it."
        )
        reading.qualify("sea_link_assumed", text, "low_people")
    ground.declare_gaps(reading, known=cells.land | cells.sea)
    homes.declare_gaps(reading)
    return reading
