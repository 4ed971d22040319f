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
"""A fabric of fewer cells has no shape worth measuring."""
MAX_FABRIC_FILL = 0.9
"""A fabric that fills more of its envelope than this has the envelope's shape, not its own."""
# A cell at exactly the threshold must fall the same way on every machine.
_SLACK = 1e-6


def fraction(grid: Grid) -> Array:
    """The built share of each cell of a built-up grid, from 0 to 1, and 0 where it has no data."""
    values: Array = np.nan_to_num(grid.values)
    if grid.source.per == "cell":
        return values / 1e6 / grid.cell_km2
    return values / 100 if grid.source.per == "percent" else values


def reaches(shares: Array, threshold: float) -> Mask:
    """Which cells have a built share, from 0 to 1, of at least the threshold."""
    return shares >= threshold - _SLACK


def _built_km2(grid: Grid) -> float:
    """The built surface inside the envelope, in km²."""
    return float((fraction(grid) * grid.inside_km2).sum())


@primitive("built.surface")
def surface(site: Site, *, grid: Sequence[Layer]) -> Reading:
    """The built surface inside the envelope: the ground that buildings cover.

    With f a cell's built share, and a its area inside the envelope:

    - `built_km2` = Σ f a.
    - `mapped_km2` = Σ a over the cells that have data.

    Source: the usual area-weighted sum. What counts as built is defined by the grid's producer.

    Examples:
        Two cells of 1 km², with their built surface in m²:

        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(2000, 1000)
        >>> grid = synthetic.grid(site, "built_up", [[200_000, 600_000]])
        >>> built.surface(site, grid=grid).rounded()
        {'built_km2': 0.8, 'mapped_km2': 2.0}
    """
    cells = grids.read(site, grid)
    mapped = float(cells.inside_km2.sum())
    reading = Reading({"built_km2": min(_built_km2(cells), mapped), "mapped_km2": mapped})
    cells.declare_gaps(reading)
    return reading


def _compactness(grid: Grid, km2: Array) -> float:
    """A² ÷ 2πI, where I is the polar moment of the area about its centroid."""
    areas, centres = km2[km2 > 0], grid.steps_m @ np.array(np.nonzero(km2)) / 1000
    centres -= np.average(centres, axis=1, weights=areas)[:, None]
    own = (grid.steps_m**2).sum() / 12e6  # each cell's moment about its own centre, per km²
    moment = areas @ ((centres**2).sum(axis=0) + own)
    return float(areas.sum() ** 2 / (2 * math.pi * moment))


@primitive("built.fabric")
def fabric(site: Site, *, grid: Sequence[Layer], threshold: float) -> Reading:
    """The area and compactness of the urban fabric: the cells built to `threshold` (0 to 1).

    - `fabric_km2` = A, the area of those cells inside the envelope.
    - `compactness` = A² ÷ 2πI, where I is the polar moment of that area about its centroid. It is
      1 for a disc, and near 0 for a ribbon or scattered patches. It is missing where the fabric
      fills over 90% of the envelope, or has fewer than ten cells.

    Source: the compactness is that of Li, Goodchild and Church (2013), "An efficient measure of
    compactness for two-dimensional shapes and its application in regionalization problems",
    doi:10.1080/13658816.2012.752093. The fabric is TerriScan's own definition.

    Examples:
        A half-built square of 4 km by 4 km. Any square has a compactness of 3 ÷ π.

        >>> import numpy as np
        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(6000, 6000)
        >>> shares = np.pad(np.full((4, 4), 0.5), 1)
        >>> grid = synthetic.grid(site, "built_up", shares, per="fraction")
        >>> built.fabric(site, grid=grid, threshold=0.1).rounded(3)
        {'fabric_km2': 16.0, 'compactness': 0.955}
    """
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
    """The built surface inside the envelope at two epochs of one product.

    - `first` and `last` = Σ f a, in km², where f is a cell's built share at that epoch and a its
      area inside the envelope. An epoch with nothing built is missing, since it gives no rate.
    - `years` is the time between the epochs.

    Source: these are the terms of the land consumption rate of SDG indicator 11.3.1.

    Examples:
        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> first = synthetic.grid(site, "built_up", [[200_000]], year=2010)
        >>> last = synthetic.grid(site, "built_up", [[300_000]], year=2020)
        >>> built.change(site, first=first, last=last).rounded()
        {'first': 0.2, 'last': 0.3, 'years': 10.0}
    """
    before, after = grids.read(site, first), grids.read(site, last)
    years = grids.years_between(before, after)
    reading = Reading({"first": _built_km2(before), "last": _built_km2(after), "years": years})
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
    """The rates of land consumption and of population growth, over the same two epochs.

    With B the built surface and P the people inside the envelope, both rates in % a year:

    - `land_rate` = 100 × (B₂ − B₁) ÷ B₁ ÷ years.
    - `population_rate` = 100 × ln(P₂ ÷ P₁) ÷ years.

    Source: the metadata of SDG indicator 11.3.1, which is the first rate divided by the second.

    Examples:
        In ten years the built surface grows by half, and the people double: ln 2 is 0.693.

        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> built.efficiency(
        ...     site,
        ...     first=synthetic.grid(site, "built_up", [[200_000]], year=2010),
        ...     last=synthetic.grid(site, "built_up", [[300_000]], year=2020),
        ...     first_people=synthetic.grid(site, "population", [[1000]], year=2010),
        ...     last_people=synthetic.grid(site, "population", [[2000]], year=2020),
        ... ).rounded()
        {'land_rate': 5.0, 'population_rate': 6.93}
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
    for column, measured in changes.items():
        start, end = measured.values.get("first"), measured.values.get("last")
        if start and end:
            growth = (end - start) / start if column == "land_rate" else math.log(end / start)
            reading.values[column] = 100 * growth / measured.values["years"]
        else:
            reading.missing[column] = "one epoch has nothing built or nobody here, so no rate"
        reading.limitations[column] = [
            gap for gaps in measured.limitations.values() for gap in gaps
        ]
    return reading


def surroundings(grid: Grid, radius_m: float) -> Array:
    """For each cell, the mean built share (0 to 1) of the cells centred within `radius_m` metres.

    Cells with no data are left out. Read the grid with `buffer_m=radius_m`, so that cells at the
    envelope's edge have all their surroundings.
    """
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
    """The built surface added between two epochs, split into infill and extension.

    A cell adds max(f₂ − f₁, 0) × a, where f is its built share and a its area inside the envelope.
    Surface that was lost is not deducted.

    - `infill_km2` is the sum over the cells whose surroundings, within `radius_m` metres, were
      already built to `threshold` (0 to 1) at the first epoch.
    - `extension_km2` is the sum over the other cells.

    Cut both windows with `buffer_m=radius_m`.

    Source: TerriScan's own definition.

    Examples:
        The west cell and its neighbour were 25% built. The east cell had nothing near it.

        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(3000, 1000)
        >>> first = synthetic.grid(site, "built_up", [[50, 0, 0]], per="percent", year=2010)
        >>> last = synthetic.grid(site, "built_up", [[60, 0, 30]], per="percent", year=2020)
        >>> built.additions(site, first=first, last=last, threshold=0.1, radius_m=1200).rounded()
        {'infill_km2': 0.1, 'extension_km2': 0.3}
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
    """The volume of the buildings inside the envelope.

    `volume_m3` = Σ v s, where v is a cell's volume in m³ and s the share of it inside the envelope.

    Source: the usual area-weighted sum. The volumes are estimated by the grid's producer.

    Examples:
        The envelope covers half of each of two cells.

        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> grid = synthetic.grid(site, "built_volume", [[20_000, 40_000]])
        >>> built.volume(site, grid=grid).rounded()
        {'volume_m3': 30000.0}
    """
    cells = grids.read(site, grid)
    reading = Reading({"volume_m3": float((cells.amounts() * cells.cover).sum())})
    cells.declare_gaps(reading)
    return reading


@primitive("built.use")
def use(site: Site, *, total: Sequence[Layer], non_residential: Sequence[Layer]) -> Reading:
    """The built surface inside the envelope, and the part of it that is not residential.

    `built_km2` and `non_residential_km2` are each Σ f a on their own grid, where f is a cell's
    built share and a its area inside the envelope. The grids must be of one producer and year.

    Source: the usual area-weighted sum. The grids' producer decides what is non-residential.

    Examples:
        >>> from terriscan_lib.measure import built, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> total = synthetic.grid(site, "built_up", [[400_000]])
        >>> part = synthetic.grid(site, "built_up_nres", [[100_000]])
        >>> built.use(site, total=total, non_residential=part).rounded()
        {'built_km2': 0.4, 'non_residential_km2': 0.1}
    """
    whole, part = grids.read(site, total), grids.read(site, non_residential)
    titles = f"{part.source.title} and {whole.source.title}"
    if len({(grid.source.producer.casefold(), grid.source.year) for grid in (whole, part)}) > 1:
        raise NotMeasurable(f"{titles} are not of one producer and one year")
    built, other = _built_km2(whole), _built_km2(part)
    if not built:
        raise NotMeasurable(f"{whole.source.title} has nothing built here")
    if other > built * (1 + _SLACK):
        raise NotMeasurable(f"the part exceeds the total in {titles}; are their roles swapped?")
    reading = Reading({"built_km2": built, "non_residential_km2": min(other, built)})
    whole.declare_gaps(reading, "built_km2")
    part.declare_gaps(reading, "non_residential_km2")
    return reading
