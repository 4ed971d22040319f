"""People inside an envelope, from population grids."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import geometry, grids
from terriscan_lib.measure.geometry import Array
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.sources import Source


def people_inside(grid: grids.Grid) -> Array:
    """The people of each cell who live inside the envelope."""
    return grid.amounts() * grid.cover


def gini(amounts: Array, areas: Array) -> float:
    """One minus twice the area under the Lorenz curve of amounts over land."""
    order = np.argsort(amounts / areas, kind="stable")
    lorenz = np.cumsum(amounts[order]) / amounts.sum()
    heights = lorenz - amounts[order] / amounts.sum() / 2
    return max(0.0, 1 - 2 * float(heights @ areas[order] / areas.sum()))


@primitive("population.count")
def count(site: Site, *, grid: Sequence[Layer]) -> Reading:
    """People, the envelope's area, and how unevenly the people are spread."""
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
    return reading


def _national(site: Site, layers: Sequence[Layer]) -> list[Source]:
    """The files of the city's own country, or else those that name none."""
    own = [layer.source for layer in layers if layer.source.country == site.place.country]
    return own or [layer.source for layer in layers if layer.source.country is None]


@primitive("population.change")
def change(site: Site, *, first: Sequence[Layer], last: Sequence[Layer]) -> Reading:
    """People at two epochs of one product, and the growth of the whole grid between them."""
    before, after = grids.read(site, first), grids.read(site, last)
    years = grids.years_between(before, after)
    reading = Reading(
        {
            "first": float(people_inside(before).sum()),
            "last": float(people_inside(after).sum()),
            "years": years,
        }
    )
    national = [_national(site, epoch) for epoch in (first, last)]
    totals = [sum(source.total or 0 for source in files) for files in national]
    if all(totals) and len(national[0]) == len(national[1]):
        reading.values["grid_growth"] = 100 * ((totals[1] / totals[0]) ** (1 / years) - 1)
    before.declare_gaps(reading, "first")
    after.declare_gaps(reading, "last")
    grids.declare_change(reading, before, after)
    return reading
