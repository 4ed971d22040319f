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

DEPRESSION_M = -10
"""Land below this is an inland depression: the lowest polders lie 7 m below the sea."""
MIN_DEPRESSION_SHARE = 0.05
"""The share of its people that must live that low, for low land to count as a depression."""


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
    averages = []
    for field in fields:
        values = field.flat[fine]
        known = weights * ~np.isnan(values)
        total = np.bincount(home, known * np.nan_to_num(values), counts.values.size)
        weight = np.bincount(home, known, counts.values.size)
        averages.append((total / np.where(weight > 0, weight, np.nan)).reshape(counts.values.shape))
    return averages


def slopes(grid: Grid) -> Array:
    """The slope of each cell of an elevation grid, in degrees, by Horn's method.

    It is NaN at and beside a cell with no data. `relief` gives the formula.
    """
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
    """The patches that hold at least one seed."""
    labels, _ = ndimage.label(patches, QUEEN)
    return np.isin(labels, np.unique(labels[patches & seeds]))


def sea(grid: Grid) -> Mask:
    """Which cells of an elevation grid are sea.

    The sea is any stretch of 1 km² or more at exactly 0 m that runs out of the data, which is how
    elevation models draw it.
    """
    labels, _ = ndimage.label(_joined(grid.values == 0, _rim(grid)), QUEEN)
    wide = np.bincount(labels.ravel(), grid.cell_km2.ravel()) >= MIN_SEA_KM2
    water: Mask = wide[labels] & (labels > 0)
    return water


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
    """Two masks of cells up to `low_m` metres high: those joined to the sea, and the doubtful.

    `water` is the mask that `sea` gives. Doubtful cells run out of the data without meeting it.
    An inland depression is in neither mask. It is known by a rim of higher land in the elevation
    file or, given the population grid `homes`, by people who live over 10 m below sea level.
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
    """The mean slope of the land inside the envelope, in degrees.

    A cell's slope is arctan √(p² + q²). The gradients p and q are differences across its eight
    neighbours, weighted 1, 2, 1, over true distances in metres. `mean_slope` weights each cell by
    its area inside the envelope, and leaves out the sea.

    The sea is looked for up to `reach_m` metres away, so cut the window with `buffer_m=reach_m`.

    Source: Horn (1981), "Hill shading and the reflectance map", doi:10.1109/PROC.1981.11918.

    Examples:
        The ground rises by 100 m in each km, and arctan 0.1 is 5.71°.

        >>> from terriscan_lib.measure import synthetic, terrain
        >>> site = synthetic.site(1000, 1000)
        >>> elevation = synthetic.grid(site, "elevation", [[100, 200, 300]] * 3)
        >>> terrain.relief(site, elevation=elevation, reach_m=1000).rounded()
        {'mean_slope': 5.71}
    """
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
    """The people who live on low coastal land, and those who live on steep slopes.

    The people p of each population cell are spread evenly over its land:

    - `people` = Σ p over the cells whose ground is known.
    - `low_people` = Σ p × the share of the cell's land that is at most `low_m` metres high, and
      joined to the sea by such land.
    - `steep_people` = Σ p × the share of its land that slopes by `steep_degrees` or more.

    The sea is looked for up to `reach_m` metres away, so cut the elevation with `buffer_m=reach_m`.

    Source: the low elevation coastal zone is that of McGranahan, Balk and Anderson (2007), "The
    rising tide", doi:10.1177/0956247807076960. Slopes are by Horn (1981), as in `relief`. The rules
    that find the sea and inland depressions are TerriScan's own.

    Examples:
        The city is the two middle cells. One lies 5 m above the sea beside it. Across the other,
        the ground rises by 600 m in 2 km, which is 16.7°.

        >>> from terriscan_lib.measure import synthetic, terrain
        >>> site = synthetic.site(2000, 1000)
        >>> terrain.exposure(
        ...     site,
        ...     elevation=synthetic.grid(site, "elevation", [[0, 5, 50, 605]] * 3),
        ...     population=synthetic.grid(site, "population", [[100, 300]]),
        ...     reach_m=1000,
        ...     low_m=10,
        ...     steep_degrees=15,
        ... ).rounded()
        {'people': 400.0, 'low_people': 100.0, 'steep_people': 300.0}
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
