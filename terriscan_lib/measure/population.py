"""People inside an envelope, from population grids."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import geometry, grids, shores
from terriscan_lib.measure.geometry import Array
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.sources import Source


def people_inside(grid: grids.Grid) -> Array:
    """The people of each cell who live inside the envelope."""
    return grid.amounts() * grid.cover


def gini(amounts: Array, areas: Array) -> float:
    """The Gini coefficient of amounts over areas: 1 − 2 × the area under their Lorenz curve."""
    order = np.argsort(amounts / areas, kind="stable")
    lorenz = np.cumsum(amounts[order]) / amounts.sum()
    heights = lorenz - amounts[order] / amounts.sum() / 2
    return max(0.0, 1 - 2 * float(heights @ areas[order] / areas.sum()))


@primitive("population.count")
def count(site: Site, *, grid: Sequence[Layer]) -> Reading:
    """The people inside the envelope, and how densely and unevenly they live.

    With p the people of a cell and a its area, both times the share of it inside the envelope:

    - `people` = Σ p.
    - `area_km2` is the envelope's area on the WGS 84 ellipsoid, water included.
    - `weighted_density` = Σ p (p ÷ a) ÷ Σ p, in people per km²: the density at which the average
      resident lives. It rises with finer grids.
    - `gini` = 1 − 2 × the area under the Lorenz curve of p over a: 0 if people are spread evenly,
      and near 1 if they live in one spot.

    Source: the usual area-weighted sum, population-weighted density and Gini coefficient. Taking
    the grid's cells as their units is TerriScan's own choice.

    Examples:
        Two cells of 1 km². The weighted density is (100 × 100 + 300 × 300) ÷ 400.

        >>> from terriscan_lib.measure import population, synthetic
        >>> site = synthetic.site(2000, 1000)
        >>> grid = synthetic.grid(site, "population", [[100, 300]])
        >>> population.count(site, grid=grid).rounded()
        {'people': 400.0, 'area_km2': 2.0, 'weighted_density': 250.0, 'gini': 0.25}
    """
    cells = grids.read(site, grid)
    people = people_inside(cells)
    reading = Reading({"people": float(people.sum()), "area_km2": geometry.area_km2(site.outline)})
    if people.any():
        land = (cells.cover > 0) & cells.known
        areas = (cells.cell_km2 * cells.cover)[land]
        reading.values["weighted_density"] = np.average(people[land] / areas, weights=people[land])
        reading.values["gini"] = gini(people[land], areas)
    else:
        reading.missing = dict.fromkeys(["weighted_density", "gini"], "the grid has nobody here")
    cells.declare_gaps(reading, "people", "weighted_density", "gini")
    shores.declare(reading, cells, "people")
    return reading


def _national_files(site: Site, layers: Sequence[Layer]) -> list[Source]:
    """The files of the city's own country, or else those that name none."""
    own = [layer.source for layer in layers if layer.source.country == site.place.country]
    return own or [layer.source for layer in layers if layer.source.country is None]


@primitive("population.change")
def change(site: Site, *, first: Sequence[Layer], last: Sequence[Layer]) -> Reading:
    """The people inside the envelope at two epochs of one product.

    - `first` and `last` are people: each cell's, times the share of it inside the envelope, summed.
    - `years` is the time between the epochs.
    - `grid_growth` = 100 × ((T₂ ÷ T₁)^(1 ÷ years) − 1), in % a year, where T is the total of the
      whole grid of the city's country. It is given only where both totals are known.

    Source: the usual compound annual growth rate. The whole grid's rate is TerriScan's own
    addition, to show how much of a city's growth is only the national trend.

    Examples:
        The city is the middle cell. The whole grid grows from 1,000 to 1,210: twice by 10%.

        >>> from terriscan_lib.measure import population, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> first = synthetic.grid(site, "population", [[300, 400, 300]], year=2018)
        >>> last = synthetic.grid(site, "population", [[300, 610, 300]], year=2020)
        >>> population.change(site, first=first, last=last).rounded()
        {'first': 400.0, 'last': 610.0, 'years': 2.0, 'grid_growth': 10.0}
    """
    before, after = grids.read(site, first), grids.read(site, last)
    years = grids.years_between(before, after)
    reading = Reading(
        {
            "first": float(people_inside(before).sum()),
            "last": float(people_inside(after).sum()),
            "years": years,
        }
    )
    national = [_national_files(site, epoch) for epoch in (first, last)]
    totals = [sum(source.total or 0 for source in files) for files in national]
    if all(totals) and len(national[0]) == len(national[1]):
        reading.values["grid_growth"] = 100 * ((totals[1] / totals[0]) ** (1 / years) - 1)
    before.declare_gaps(reading, "first")
    after.declare_gaps(reading, "last")
    grids.declare_change(reading, before, after)
    return reading
