"""The built surface inside an envelope: its extent, form, growth and use."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from terriscan_lib.measure import grids, population
from terriscan_lib.measure.geometry import Array, Mask
from terriscan_lib.measure.grids import Grid
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.errors import NotMeasurable

MIN_FABRIC_CELLS = 10
MAX_FABRIC_FILL = 0.9
# A cell at exactly the threshold must fall the same way on every machine.
_SLACK = 1e-6


def fraction(grid: Grid) -> Array:
    """The built share of each cell, and zero where there is no data."""
    values: Array = np.nan_to_num(grid.values)
    if grid.source.per == "cell":
        return values / 1e6 / grid.cell_km2
    return values / 100 if grid.source.per == "percent" else values


def reaches(shares: Array, threshold: float) -> Mask:
    """Which cells have a built share, from 0 to 1, of at least the threshold."""
    return shares >= threshold - _SLACK


def _km2(grid: Grid) -> float:
    return float((fraction(grid) * grid.inside_km2).sum())


@primitive("built.surface")
def surface(site: Site, *, grid: Sequence[Layer]) -> Reading:
    """The built surface, and the area for which the grid has data."""
    cells = grids.read(site, grid)
    mapped = float(cells.inside_km2.sum())
    reading = Reading({"built_km2": min(_km2(cells), mapped), "mapped_km2": mapped})
    cells.declare_gaps(reading)
    return reading


def _compactness(grid: Grid, km2: Array) -> float:
    """A² ÷ 2πI, where I is the polar moment of the area about its centroid."""
    areas, centres = km2[km2 > 0], grid.steps_m @ np.array(np.nonzero(km2)) / 1000
    centres -= np.average(centres, axis=1, weights=areas)[:, None]
    own = (grid.steps_m**2).sum() / 12e6
    return float(areas.sum() ** 2 / (2 * math.pi * areas @ ((centres**2).sum(axis=0) + own)))


@primitive("built.fabric")
def fabric(site: Site, *, grid: Sequence[Layer], threshold: float) -> Reading:
    """The area and compactness of the cells whose built share reaches the threshold."""
    cells = grids.read(site, grid)
    km2 = cells.inside_km2 * reaches(fraction(cells), threshold)
    if not km2.any():
        reason = f"no cell of {cells.source.title} here is {threshold:.0%} built"
        return Reading({}, missing=dict.fromkeys(["fabric_km2", "compactness"], reason))
    reading = Reading({"fabric_km2": float(km2.sum())})
    if km2.sum() > MAX_FABRIC_FILL * (cells.cover * cells.cell_km2).sum():
        reading.missing["compactness"] = (
            "the urban fabric fills the envelope, so its shape would be the envelope's; "
            "use a wider envelope or a finer grid"
        )
    elif np.count_nonzero(km2) < MIN_FABRIC_CELLS:
        reading.missing["compactness"] = "the urban fabric has too few cells; use a finer grid"
    else:
        reading.values["compactness"] = min(_compactness(cells, km2), 1)
    cells.declare_gaps(reading)
    return reading


@primitive("built.change")
def change(site: Site, *, first: Sequence[Layer], last: Sequence[Layer]) -> Reading:
    """The built surface at two epochs of one product."""
    before, after = grids.read(site, first), grids.read(site, last)
    years = grids.years_between(before, after)
    reading = Reading({"first": _km2(before), "last": _km2(after), "years": years})
    grids.declare_change(reading, before, after)
    for column, cells in {"first": before, "last": after}.items():
        cells.declare_gaps(reading, column)
        if not reading.values[column]:
            del reading.values[column]
            reading.missing[column] = f"{cells.source.title} has nothing built here, so no rate"
    return reading


@primitive("built.efficiency")
def efficiency(
    site: Site,
    *,
    first: Sequence[Layer],
    last: Sequence[Layer],
    first_people: Sequence[Layer],
    last_people: Sequence[Layer],
) -> Reading:
    """The two rates of SDG 11.3.1, in % a year, over the same epochs.

    Land is (last − first) ÷ first ÷ years, and population is ln(last ÷ first) ÷ years.
    """
    for land, people in ((first, first_people), (last, last_people)):
        if land[0].source.year != people[0].source.year:
            titles = f"{land[0].source.title} and {people[0].source.title}"
            raise NotMeasurable(f"the two rates need the same epochs, and {titles} differ")
    changes = {
        "land_rate": change(site, first=first, last=last),
        "population_rate": population.change(site, first=first_people, last=last_people),
    }
    reading = Reading({})
    for column, found in changes.items():
        start, end = found.values.get("first"), found.values.get("last")
        if start and end:
            growth = (end - start) / start if column == "land_rate" else math.log(end / start)
            reading.values[column] = 100 * growth / found.values["years"]
        else:
            reading.missing[column] = "one epoch has nothing built or nobody here, so no rate"
        reading.limitations[column] = [gap for gaps in found.limitations.values() for gap in gaps]
    return reading


def surroundings(grid: Grid, radius_m: float) -> Array:
    """The built share of the known cells centred within a distance of each cell."""
    reach = math.ceil(radius_m / np.linalg.svd(grid.steps_m, compute_uv=False).min())
    offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    disc = np.hypot(*np.tensordot(grid.steps_m, offsets, axes=1)) <= radius_m
    built, known = (
        ndimage.correlate(field, disc, mode="constant")
        for field in (fraction(grid), grid.known.astype(float))
    )
    shares: Array = built / np.maximum(known, 1)
    return shares


def new_surface(
    before: Grid, after: Grid, *, threshold: float, radius_m: float
) -> tuple[Array, Array]:
    """The km² that each cell gained inside the envelope, as infill and as extension.

    A gain is infill if the surroundings within `radius_m` had already reached the threshold.
    """
    added = np.maximum(fraction(after) - fraction(before), 0) * after.inside_km2 * before.known
    was_built = reaches(surroundings(before, radius_m), threshold)
    return added * was_built, added * ~was_built


@primitive("built.additions")
def additions(
    site: Site, *, first: Sequence[Layer], last: Sequence[Layer], threshold: float, radius_m: float
) -> Reading:
    """Surface added where the surroundings were already built (infill), and elsewhere.

    Cut both windows with `buffer_m=radius_m`.
    """
    before, after = (grids.read(site, epoch, buffer_m=radius_m) for epoch in (first, last))
    grids.years_between(before, after)
    if not before.same_cells(after):
        raise NotMeasurable(f"the cells of {before.source.file} and {after.source.file} differ")
    infill, extension = new_surface(before, after, threshold=threshold, radius_m=radius_m)
    if not (infill.any() or extension.any()):
        raise NotMeasurable(
            f"nothing was built here between {before.source.year} and {after.source.year}"
        )
    reading = Reading({"infill_km2": infill.sum(), "extension_km2": extension.sum()})
    before.declare_gaps(reading)
    after.declare_gaps(reading)
    grids.declare_change(reading, before, after)
    return reading


@primitive("built.volume")
def volume(site: Site, *, grid: Sequence[Layer]) -> Reading:
    """The volume of the buildings."""
    cells = grids.read(site, grid)
    reading = Reading({"volume_m3": float((cells.amounts() * cells.cover).sum())})
    cells.declare_gaps(reading)
    return reading


@primitive("built.use")
def use(site: Site, *, total: Sequence[Layer], non_residential: Sequence[Layer]) -> Reading:
    """All the built surface, and its non-residential part."""
    whole, part = grids.read(site, total), grids.read(site, non_residential)
    titles = f"{part.source.title} and {whole.source.title}"
    if len({(grid.source.producer.casefold(), grid.source.year) for grid in (whole, part)}) > 1:
        raise NotMeasurable(f"{titles} are not of one producer and one year")
    built, other = _km2(whole), _km2(part)
    if not built:
        raise NotMeasurable(f"{whole.source.title} has nothing built here")
    if other > built * (1 + _SLACK):
        raise NotMeasurable(f"the part exceeds the total in {titles}; are their roles swapped?")
    reading = Reading({"built_km2": built, "non_residential_km2": min(other, built)})
    whole.declare_gaps(reading, "built_km2")
    part.declare_gaps(reading, "non_residential_km2")
    return reading
