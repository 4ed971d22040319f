"""The people inside an envelope by age, from one grid for each age group."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import grids
from terriscan_lib.measure.grids import Grid
from terriscan_lib.measure.population import people_inside
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.source_kinds import AGES


def by_age(site: Site, layers: Sequence[Layer]) -> dict[int, Grid]:
    """Each age group's grid, by its first age. Raises NotMeasurable unless the set is whole."""
    held = {(layer.source.country, layer.source.age) for layer in layers}
    for country in sorted({country for country, _ in held}, key=str):
        if absent := [f"{age:02}" for age in AGES if (country, age) not in held]:
            raise NotMeasurable(
                f"{layers[0].source.title} lacks the age groups {', '.join(absent)}"
                f"{f' of {country}' if country else ''}; "
                "run `terriscan fetch --dataset worldpop_ages`"
            )
    groups = {age: grids.read(site, [x for x in layers if x.source.age == age]) for age in AGES}
    if not all(groups[0].same_cells(grid) for grid in groups.values()):
        raise NotMeasurable(f"the age groups of {groups[0].source.title} lie on different cells")
    return groups


@primitive("ages.structure")
def structure(site: Site, *, groups: Sequence[Layer]) -> Reading:
    """The people inside the envelope, and those of them who are young or old.

    Each result is a sum over age groups and cells, in people, with each cell counted for the share
    of it inside the envelope.

    - `people`: all twenty groups.
    - `under_5`: the groups 0 and 1 to 4. `under_15`: those, with 5 to 9 and 10 to 14.
    - `over_64`: the groups from 65 up.

    The reading is qualified if the cells repeat the same few shares of children, since those are
    then the shares of the administrative units in which the city lies.

    Source: the usual area-weighted sum. The groups are WorldPop's.

    Examples:
        Ten people in each of the groups 0, 1, 5, 10 … 90:

        >>> from terriscan_lib.measure import ages, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> groups = [synthetic.grid(site, "age_grid", [[10]], age=n)[0] for n in ages.AGES]
        >>> ages.structure(site, groups=groups).rounded()
        {'people': 200.0, 'under_5': 20.0, 'under_15': 40.0, 'over_64': 60.0}
    """
    cells = by_age(site, groups)
    people, first_age = np.array([people_inside(grid) for grid in cells.values()]), np.array(AGES)
    everyone, children = people.sum(axis=0), people[first_age < 15].sum(axis=0)
    if not everyone.any():
        raise NotMeasurable(f"{cells[0].source.title} has nobody here")
    reading = Reading(
        {
            "people": float(everyone.sum()),
            "under_5": float(people[first_age < 5].sum()),
            "under_15": float(children.sum()),
            "over_64": float(people[first_age >= 65].sum()),
        }
    )
    shares = children[everyone > 0] / everyone[everyone > 0]
    if len(np.unique(shares.round(5))) <= max(len(shares) / 2, 1):
        text = (
            f"{cells[0].source.title} repeats the same age shares from cell to cell, so they are "
            "those of administrative units, which may be far larger than the city."
        )
        reading.qualify("regional_shares", text)
    cells[0].declare_gaps(reading)
    return reading
