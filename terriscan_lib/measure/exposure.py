"""What people are exposed to where they live: a grid of readings, weighted by residents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from terriscan_lib.measure import grids
from terriscan_lib.measure.geometry import Array, Mask
from terriscan_lib.measure.grids import Grid
from terriscan_lib.measure.population import people_inside
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.measure.terrain import means
from terriscan_lib.model.cells import MAX_YEARS_APART
from terriscan_lib.model.errors import NotMeasurable


class Weights(NamedTuple):
    """An amount in each cell of a grid, inside the envelope, and what it is an amount of."""

    grid: Grid
    amounts: Array
    noun: str


def exceeds(values: Array, threshold: float) -> Mask:
    """Which cells are over a threshold, by more than the rounding of a float32."""
    return values > threshold + 1e-6 * abs(threshold)


def weighted(weights: Weights, grid: Grid, values: Array, threshold: float) -> Reading:
    """The `total` weight that has a value, the `mean` value, and the weight `above` a threshold.

    `values` lie on the cells of `grid`. Weight that has no value is left out and declared, and if
    that is most of it, NotMeasurable is raised.
    """
    over = np.where(np.isnan(values), np.nan, exceeds(values, threshold))
    mean, share = means(weights.grid, grid, values, over)
    counted = weights.amounts * np.isfinite(mean)
    if not weights.amounts.any():
        raise NotMeasurable(f"{weights.grid.source.title} has no {weights.noun} here")
    if (left_out := 1 - counted.sum() / weights.amounts.sum()) > 0.5:
        raise NotMeasurable(f"{grid.source.title} gives no value for most of the {weights.noun}")
    reading = Reading(
        {
            "total": float(counted.sum()),
            "mean": float(np.nansum(counted * mean) / counted.sum()),
            "above": float(np.nansum(counted * share)),
        }
    )
    if left_out > 1e-6:
        part = f"{left_out:.1%}" if left_out >= 0.001 else "under 0.1%"
        text = f"{grid.source.title} gives no value for {part} of the {weights.noun}."
        reading.qualify("partial_coverage", text)
    for limitation in grid.limitations:
        reading.qualify(limitation.code, limitation.text)
    weights.grid.declare_gaps(reading)
    return reading


def dated_by(grid: Grid, weights: Weights, reading: Reading) -> Reading:
    """The reading with the year of the grid that was averaged, since weights do not date a mean."""
    year, other = grid.source.year, weights.grid.source.year
    if not (year and other):
        return reading
    if abs(year - other) > MAX_YEARS_APART:
        reading.qualify("distant_years", f"It is weighted by the {weights.noun} of {other}.")
    return replace(reading, years=(year,))


def _residents(site: Site, population: Sequence[Layer]) -> Weights:
    homes = grids.read(site, population)
    return Weights(homes, people_inside(homes), "people")


@primitive("exposure.residents")
def residents(
    site: Site, *, grid: Sequence[Layer], population: Sequence[Layer], threshold: float
) -> Reading:
    """A grid's reading for the average resident, and the people for whom it is over a threshold.

    With p the people of a population cell, and v the mean of the readings over that cell:

    - `total` = Σ p over the cells that have a reading, in people.
    - `mean` = Σ p v ÷ Σ p, in the unit of the grid.
    - `above` = Σ p × the share of the cell where the reading is over `threshold`, in people.

    Source: the usual population-weighted mean, as in SDG indicator 11.6.2.

    Examples:
        The mean is (100 × 20 + 300 × 40) ÷ 400.

        >>> from terriscan_lib.measure import exposure, synthetic
        >>> site = synthetic.site(2000, 1000)
        >>> air = synthetic.grid(site, "satellite_pm25", [[20, 40]])
        >>> people = synthetic.grid(site, "population", [[100, 300]])
        >>> exposure.residents(site, grid=air, population=people, threshold=35).rounded()
        {'total': 400.0, 'mean': 35.0, 'above': 300.0}
    """
    cells, people = grids.read(site, grid), _residents(site, population)
    return dated_by(cells, people, weighted(people, cells, cells.values, threshold))


def flood_depths(site: Site, depth: Sequence[Layer], water: Sequence[Layer]) -> tuple[Grid, Array]:
    """A flood map, and its depths in m: 0 on dry land, and NaN on permanent water or if unknown.

    A blank cell is dry only in a constrained map, and only if that never writes dry land as 0.
    """
    flood = grids.read(site, depth)
    dry = flood.unsettled & np.isnan(flood.values) & ~(flood.values == 0).any()
    depths = np.where(dry, 0, flood.values)
    if water:
        mask = grids.read(site, water)
        [wet] = means(flood, mask, np.nan_to_num(mask.values))
        depths[wet > 0.5] = np.nan
    return flood, depths


@primitive("exposure.flooding")
def flooding(
    site: Site,
    *,
    depth: Sequence[Layer],
    population: Sequence[Layer],
    threshold: float,
    water: Sequence[Layer] = (),
) -> Reading:
    """The people who live where a flood would be deeper than `threshold` metres.

    The people p of each population cell are spread evenly over its land, which is the part that
    the mask `water` does not mark as permanent water:

    - `total` = Σ p over the cells that have land with a known depth, in people.
    - `mean` is the depth for the average resident, in m, with dry land as 0.
    - `above` = Σ p × the share of the cell's land that is flooded deeper, in people.

    Source: the overlay is that of Rentschler, Salhab and Jafino (2022), "Flood exposure and poverty
    in 188 countries", doi:10.1038/s41467-022-30727-4.

    Examples:
        One population cell holds a river, flooded land, and two cells of dry land.

        >>> from terriscan_lib.measure import exposure, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> exposure.flooding(
        ...     site,
        ...     depth=synthetic.grid(site, "river_flood_100y", [[8, 0.6], [0, 0]]),
        ...     water=synthetic.grid(site, "river_mask", [[1, 0], [0, 0]]),
        ...     population=synthetic.grid(site, "population", [[900]], cell_m=2000),
        ...     threshold=0.15,
        ... ).rounded()
        {'total': 900.0, 'mean': 0.2, 'above': 300.0}
    """
    flood, depths = flood_depths(site, depth, water)
    reading = weighted(_residents(site, population), flood, depths, threshold)
    title = flood.source.title
    if not ((flood.cover > 0) & np.isfinite(flood.values)).any():
        text = f"{title} is blank over the whole envelope. That is taken for dry land."
        reading.qualify("blank_as_dry", text)
    if reading.values["above"] and not water:
        text = f"Rivers and lakes in {title} may count as flooded land: add its river_mask."
        reading.qualify("unmasked_water", text)
    return reading
