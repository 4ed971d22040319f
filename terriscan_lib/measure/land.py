"""The land in an envelope, and the densities and shares that are measured over it.

A city has one land area: its envelope less the sea and permanent water. `survey` finds it in the
best sources that the study holds. A notebook gets the windows that show it from `evidence`, and
passes them to each primitive here. Left without them, a primitive looks for water only in the
windows that it measures.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

import numpy as np
import shapely
from scipy import ndimage

from terriscan_lib.measure import (
    amenities,
    built,
    cover,
    epochs,
    geometry,
    grids,
    lights,
    osm,
    population,
    water,
)
from terriscan_lib.measure.grids import Grid
from terriscan_lib.measure.primitives import (
    EVERY_COLUMN,
    Layer,
    Reading,
    Site,
    primitive,
    source_limitations,
)
from terriscan_lib.model.cells import Limitation
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.source_kinds import KINDS, WATER_EVIDENCE
from terriscan_lib.model.sources import Source

SHORE_M = 500
"""How far two sources may differ on where the shore lies."""
EVIDENCE = "evidence"
"""The argument by which each primitive here takes the windows that show the water."""
_NEGLIGIBLE = 0.001
_LAND_COLUMNS = ("land_km2", "unmapped_km2")

Windows = Callable[[str], Sequence[Layer]]
"""Gives a city's windows of one kind of source, or none."""


@dataclass
class Land:
    """What a survey found of an envelope's land: the `water` to leave out, and how sure it is."""

    envelope: Site
    water: Any = field(default_factory=shapely.Polygon)
    limitations: list[Limitation] = field(default_factory=list)
    evidence: list[Layer] = field(default_factory=list)
    """The windows that were read, or none if they show no sign of water."""

    def site(self) -> Site:
        """The city, with its land in place of its envelope. Raises NotMeasurable if it has none."""
        if self.water.is_empty:
            return self.envelope
        # Snapped, or rounding leaves hairs of land where the water meets the envelope's edge.
        parts = geometry.polygons(self.envelope.outline.difference(self.water, grid_size=1e-11))
        dry = shapely.MultiPolygon(list(parts))
        if dry.area < _NEGLIGIBLE * self.envelope.outline.area:
            titles = "; ".join(dict.fromkeys(layer.source.title for layer in self.evidence))
            raise NotMeasurable(f"there is only water inside the envelope, according to {titles}")
        return replace(self.envelope, geojson=shapely.to_geojson(dry).encode())

    def add_water(self, shape: Any, within: Any) -> None:
        """Count as water the part of a shape that lies `within` another."""
        parts = geometry.polygons(shape.intersection(within))
        self.water = shapely.union_all([self.water, *parts])

    def qualify(self, code: str, text: str) -> None:
        """Declare a limitation on every value that is measured over this land."""
        self.limitations.append(Limitation(code=code, text=text))


def _grid(site: Site, layers: Sequence[Layer]) -> Grid | None:
    """The grid of these windows, or None if there are none or they cannot be read together."""
    with suppress(NotMeasurable):
        if layers:
            return grids.read(site, layers, buffer_m=layers[0].source.kind.buffer_m)
    return None


def _extract(layers: Sequence[Layer]) -> osm.Extract | None:
    """The features of these windows, or None if there are none."""
    with suppress(NotMeasurable):
        if layers:
            return osm.read(layers)
    return None


def _from_map(land: Land, extract: osm.Extract, undecided: Any) -> bool:
    """Add the mapped water, and say whether the rest is land. Only a whole coastline proves it."""
    sea, broken_coast = water.sea(extract, undecided)
    lakes, broken_lake = water.lakes(extract, undecided)
    land.add_water(shapely.union_all([sea, lakes]), undecided)
    if broken_coast or broken_lake:
        files = ", ".join(layer.source.file for layer in extract.layers)
        text = f"A shore here is incomplete in {files}, so water may be counted as land."
        land.qualify("broken_areas", text)
    return sea is not None and not broken_lake


def _from_blanks(
    land: Land, all_grids: Sequence[Grid], extract: osm.Extract | None, undecided: Any
) -> bool:
    """Add as water the blank patches that no other source shows as land. False if none is blank."""
    any_blank = False
    for grid in all_grids:
        others = [other for other in all_grids if other is not grid and other.source.per != "class"]
        for cells, may_be_gap in water.blanks(grid):
            if grid.cover[cells].sum() < _NEGLIGIBLE * grid.cover.sum():
                continue
            any_blank = True
            dry, known = water.signs_of_land(grid, cells, others, extract, land.water)
            # Water that a better source has drawn is not drawn again.
            wet, mixed = (known <= 0.5) & (dry <= 0.5), (known <= 0.5) & (dry > 0.5) & (dry < 0.9)
            land.add_water(water.outline_of(grid, wet), undecided)
            for patches, taken in ((wet & may_be_gap, "water"), (mixed, "land")):
                if (share := grid.cover[patches].sum() / grid.cover.sum()) >= _NEGLIGIBLE:
                    land.qualify(
                        "partial_coverage",
                        f"{share:.1%} of the envelope is blank in {grid.source.title}, and is "
                        f"taken for {taken}. Land cover or a mapped coastline would settle it.",
                    )
    return any_blank


def survey(site: Site, windows: Windows) -> Land:
    """Find the water in an envelope, asking for each kind of source only while there is doubt.

    Land cover settles the part that it maps. OpenStreetMap's coastline, lakes and rivers come
    next. Last come the sea of an elevation model, and the cells that a grid leaves blank.
    """
    cover_role, map_role, *grid_roles = WATER_EVIDENCE
    land, undecided, blank = Land(site), site.outline, []

    def read(role: str) -> Sequence[Layer]:
        land.evidence += (layers := windows(role))
        return layers

    if classes := _grid(site, read(cover_role)):
        land.add_water(
            water.outline_of(classes, classes.values == water.WORLDCOVER_WATER), undecided
        )
        unmapped = ~np.isfinite(classes.values) & (classes.cover > 0)
        if not unmapped.any():
            return land
        undecided, blank = undecided.intersection(water.outline_of(classes, unmapped)), [classes]
    extract = _extract(read(map_role))
    if extract and _from_map(land, extract, undecided):
        return land
    others = [_grid(site, read(role)) for role in grid_roles]
    finest_first = sorted(filter(None, others), key=lambda grid: grid.cell_km2[0, 0])
    any_blank = _from_blanks(land, [*blank, *finest_first], extract, undecided)
    return land if any_blank or land.limitations or not land.water.is_empty else Land(site)


def choose(
    site: Site, sources: Callable[[str], Sequence[Source]], cut: Callable[..., list[Layer]]
) -> Land:
    """Survey a city's land on the latest epoch of each kind of source.

    `sources(role)` lists the city's sources, and `cut(cutter, sources, **parameters)` cuts them.
    """

    def windows(role: str) -> Sequence[Layer]:
        kind = KINDS[role]
        options = {"buffer_m": kind.buffer_m} if kind.buffer_m else {}
        if kind.is_extract:
            with suppress(NotMeasurable):
                return osm.latest(site, cut(osm.window, sources(role), **options))
            return []
        # A constrained grid is blank on empty land too, so any other says more.
        for constrained in (False, True):
            with suppress(NotMeasurable):
                tiles = epochs.latest(s for s in sources(role) if s.constrained == constrained)
                return cut(grids.box, tiles, **options)
        return []

    return survey(site, windows)


class _LotInputs(Protocol):
    """The part of `Lot` that a survey uses. This layer cannot import the class itself."""

    def site(self, city: City) -> Site: ...
    def sources(self, city: City, role: str) -> list[Source]: ...
    def cut_together(self, cutter: Callable[..., Any], role: str, **parameters: Any) -> None: ...
    def cut(
        self, cutter: Callable[..., Any], city: City, sources: Sequence[Source], **parameters: Any
    ) -> list[Layer]: ...


def surveyed(lot: _LotInputs, city: City) -> Land:
    """A city's land: its `water`, in longitude and latitude, and the `evidence` that shows it."""

    def cut(cutter: Callable[..., Any], sources: Sequence[Source], **options: Any) -> list[Layer]:
        if cutter is osm.window and sources:
            # An extract is slow to read, so it is read once for all the cities.
            lot.cut_together(cutter, sources[0].role, **options)
        return lot.cut(cutter, city, sources, **options)

    return choose(lot.site(city), partial(lot.sources, city), cut)


def evidence(lot: _LotInputs, city: City) -> list[Layer]:
    """The windows that show where a city's water is, to pass as `evidence` to this module.

    They come from the best sources that the study holds: land cover, then OpenStreetMap, then an
    elevation model and the blank cells of other grids. The list is empty if none shows water.
    """
    return surveyed(lot, city).evidence


def shown_by(site: Site, layers: Sequence[Layer]) -> Land:
    """The land that these windows show, as a survey of them alone finds it."""
    return survey(site, lambda role: [layer for layer in layers if layer.source.role == role])


def _over_land(
    site: Site,
    measured: Sequence[Layer],
    given: Sequence[Layer] | None,
    columns: Sequence[str],
    measure: Callable[[Site], Reading],
) -> Reading:
    """Run `measure` on the city's land, and keep these columns of its reading.

    The land is found from the `given` evidence or, if that is None, from the `measured` windows.
    """
    land = shown_by(site, measured if given is None else given)
    try:
        whole = measure(land.site())
    except NotMeasurable as reason:
        return Reading({}, missing=dict.fromkeys(columns, str(reason)))
    values = {name: whole.values[name] for name in columns if name in whole.values}
    missing = {name: whole.missing[name] for name in columns if name not in values}
    # The shore does not date a value: the years are those of what is measured on it.
    sources = [layer.source for layer in measured]
    years = tuple(sorted({source.year for source in sources if source.year is not None}))
    reading = Reading(values, missing, whole.limitations, years)
    reading.limitations.setdefault(EVERY_COLUMN, []).extend(
        source_limitations(sources) + land.limitations
    )
    return reading


@primitive("land.area")
def area(site: Site, *, evidence: Sequence[Layer] = ()) -> Reading:
    """The city's land area: its envelope less the sea and permanent water.

    `land_km2` is the area of that shape on the WGS 84 ellipsoid. `evidence` shows where the water
    is, and without any the whole envelope is land.

    Source: TerriScan's own definition. `survey` gives the order in which sources are believed.

    Examples:
        One of four km² is water, which is class 80.

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> land.area(site, evidence=cover).rounded()
        {'land_km2': 3.0}
    """

    def measure(dry: Site) -> Reading:
        return Reading({"land_km2": geometry.area_km2(dry.outline)})

    return _over_land(site, (), evidence, ["land_km2"], measure)


def _scaled_to_land(reading: Reading, dry: Site, grid: Sequence[Layer]) -> Reading:
    """Add the land and its unmapped part, and scale a grid's areas so that they add up to it."""
    cells, land_km2 = grids.read(dry, grid), geometry.area_km2(dry.outline)
    km2 = cells.cover * cells.cell_km2
    unmapped = land_km2 * float(km2[~cells.known].sum() / km2.sum())
    whole = reading.values["mapped_km2"]
    for name in [name for name in reading.values if name.endswith("_km2")]:
        reading.values[name] = min(reading.values[name] / whole, 1) * (land_km2 - unmapped)
    reading.values |= {"land_km2": land_km2, "unmapped_km2": unmapped}
    return reading


@primitive("land.vegetation")
def vegetation(
    site: Site, *, grid: Sequence[Layer], evidence: Sequence[Layer] | None = None
) -> Reading:
    """The city's land under green cover, under trees and under crops, in km².

    - `green_km2`, `trees_km2` and `crops_km2` are the areas of `cover.classes`, measured over the
      land, and scaled so that all the classes and the unmapped part add up to it.
    - `land_km2` is the land area, and `unmapped_km2` the part for which the grid has no data.

    Source: the classes are those of ESA WorldCover. The groups are TerriScan's own.

    Examples:
        One km² each of trees, grass, buildings and water:

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> land.vegetation(site, grid=cover).rounded()
        {'green_km2': 2.0, 'trees_km2': 1.0, 'crops_km2': 0.0, 'land_km2': 3.0, 'unmapped_km2': 0.0}
    """

    def measure(dry: Site) -> Reading:
        return _scaled_to_land(cover.classes(dry, grid=grid), dry, grid)

    columns = ["green_km2", "trees_km2", "crops_km2", *_LAND_COLUMNS]
    return _over_land(site, grid, evidence, columns, measure)


@primitive("land.lighting")
def lighting(
    site: Site, *, grid: Sequence[Layer], lit_from: float, evidence: Sequence[Layer] | None = None
) -> Reading:
    """How brightly the city's land is lit at night, and how much of it.

    With L a cell's radiance in nW per cm² per sr, and a its area on land:

    - `mean` = Σ L a ÷ Σ a, in nW per cm² per sr.
    - `lit_km2` = Σ a over the cells where L ≥ `lit_from`.
    - `land_km2` is the land area, and `unmapped_km2` the part for which the grid has no data.

    Source: TerriScan's own definitions, those of `lights.radiance` with the water left out.

    Examples:
        The south-east cell is water, so the mean is (1 + 2 + 6) ÷ 3.

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> grid = synthetic.grid(site, "night_lights", [[1, 2], [6, 0]])
        >>> land.lighting(site, grid=grid, lit_from=2, evidence=cover).rounded()
        {'mean': 3.0, 'lit_km2': 2.0, 'land_km2': 3.0, 'unmapped_km2': 0.0}
    """

    def measure(dry: Site) -> Reading:
        return _scaled_to_land(lights.radiance(dry, grid=grid, lit_from=lit_from), dry, grid)

    return _over_land(site, grid, evidence, ["mean", "lit_km2", *_LAND_COLUMNS], measure)


@primitive("land.buildings")
def buildings(
    site: Site, *, grid: Sequence[Layer], evidence: Sequence[Layer] | None = None
) -> Reading:
    """The city's built surface, with the land area of which it is a share.

    - `built_km2` = Σ f a, where f is a cell's built share and a its area inside the envelope. All
      of a cell's buildings stand on its land.
    - `land_km2` is the land area, and `unmapped_km2` the part for which the grid has no data.
      Grids differ on where the sea begins, so blank cells within `SHORE_M` of the water are the
      grid's own shore: they are declared, but not counted as unmapped.

    Source: TerriScan's own definition, which is `built.surface` set against the land area.

    Examples:
        The south-east cell is water.

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> grid = synthetic.grid(site, "built_up", [[0, 10], [50, 0]], per="percent")
        >>> land.buildings(site, grid=grid, evidence=cover).rounded()
        {'built_km2': 0.6, 'land_km2': 3.0, 'unmapped_km2': 0.0}
    """

    def measure(dry: Site) -> Reading:
        reading, cells = built.surface(site, grid=grid), grids.read(site, grid)
        on_land = cells.under(dry.outline).cover
        blank, wet = ~cells.known, cells.cover - on_land > 0.01
        if (blank & wet).any():
            steps = np.hypot(*cells.steps_m)
            blank &= ndimage.distance_transform_edt(~(blank & wet), sampling=steps) > SHORE_M
        km2, land_km2 = on_land * cells.cell_km2, geometry.area_km2(dry.outline)
        unmapped = land_km2 * float(km2[blank].sum() / km2.sum())
        # A projection of a sphere gives slightly other areas than the ellipsoid.
        surface = min(reading.values["built_km2"] * land_km2 / km2.sum(), land_km2 - unmapped)
        values = {"built_km2": surface, "land_km2": land_km2, "unmapped_km2": unmapped}
        return replace(reading, values=values)

    return _over_land(site, grid, evidence, ["built_km2", *_LAND_COLUMNS], measure)


@primitive("land.fabric")
def fabric(
    site: Site, *, grid: Sequence[Layer], threshold: float, evidence: Sequence[Layer] | None = None
) -> Reading:
    """The area of the urban fabric on land: the cells built to `threshold` (0 to 1).

    `fabric_km2` = Σ a over those cells, where a is a cell's area on land inside the envelope.

    Source: TerriScan's own definition, that of `built.fabric` with the water left out.

    Examples:
        Three cells are built to 10%, but the south-east one is water.

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> grid = synthetic.grid(site, "built_up", [[0, 20], [50, 30]], per="percent")
        >>> land.fabric(site, grid=grid, threshold=0.1, evidence=cover).rounded()
        {'fabric_km2': 2.0}
    """
    measure = partial(built.fabric, grid=grid, threshold=threshold)
    return _over_land(site, grid, evidence, ["fabric_km2"], measure)


@primitive("land.concentration")
def concentration(
    site: Site, *, grid: Sequence[Layer], evidence: Sequence[Layer] | None = None
) -> Reading:
    """How unevenly the city's people are spread over its land.

    `gini` = 1 − 2 × the area under the Lorenz curve of the cells' people over their land. It is 0
    if people are spread evenly, and near 1 if they live in one spot. All of a cell's people live on
    its land, and a cell that is 90% water or more is left out.

    Source: the usual Gini coefficient. Taking the land of the grid's cells as its units is
    TerriScan's own choice.

    Examples:
        Everyone lives on a third of the land, which gives 1 − 1 ÷ 3.

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> grid = synthetic.grid(site, "population", [[0, 0], [300, 0]])
        >>> land.concentration(site, grid=grid, evidence=cover).rounded()
        {'gini': 0.67}
    """

    def measure(dry: Site) -> Reading:
        cells = grids.read(site, grid)
        on_land = cells.under(dry.outline)
        # On a mere sliver of land, a cell's density would only tell how two shores differ.
        counted = (on_land.cover > 0.1 * cells.cover) & (cells.cover > 0) & cells.known
        people = population.people_inside(cells)[counted]
        if not people.any():
            raise NotMeasurable("the grid has nobody here")
        reading = Reading({"gini": population.gini(people, on_land.inside_km2[counted])})
        cells.declare_gaps(reading)
        return reading

    return _over_land(site, grid, evidence, ["gini"], measure)


@primitive("land.parcels")
def parcels(
    site: Site,
    *,
    extract: Sequence[Layer],
    tags: Sequence[str],
    evidence: Sequence[Layer] | None = None,
) -> Reading:
    """The city's land that OpenStreetMap maps under some uses, such as industry.

    `parcels_km2` is the area of the union of the features that have one of the `tags`, cut to the
    land, on the WGS 84 ellipsoid. So a port's basins are left out.

    Source: TerriScan's own definition, on OpenStreetMap's tags.

    Examples:
        A port of 1 km², whose east half is water:

        >>> from terriscan_lib.measure import land, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> cover = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> ring = [(-500, 0), (500, 0), (500, -1000), (-500, -1000), (-500, 0)]
        >>> port = synthetic.extract(site, ("landuse=port", ring))
        >>> land.parcels(site, extract=port, tags=["landuse=port"], evidence=cover).rounded()
        {'parcels_km2': 0.5}
    """

    def measure(dry: Site) -> Reading:
        census = amenities.census(dry, extract=extract, kinds={}, land=tags)
        if "land_km2" in census.missing:
            raise NotMeasurable(census.missing["land_km2"])
        gaps = [gap for gaps in census.limitations.values() for gap in gaps]
        return Reading({"parcels_km2": census.values["land_km2"]}, limitations={EVERY_COLUMN: gaps})

    return _over_land(site, extract, evidence, ["parcels_km2"], measure)
