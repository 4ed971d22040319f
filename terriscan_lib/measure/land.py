"""The land in an envelope, and the densities and shares that are measured over it.

A city has one land area: its envelope less the sea and permanent water. `survey` finds it in the
best evidence that the study holds, and every primitive here is given the same evidence.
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
EVIDENCE = "evidence"
"""The argument by which each primitive here takes the windows that show the water."""
_NEGLIGIBLE = 0.001
_WHOLE = ("land_km2", "unmapped_km2")

Windows = Callable[[str], Sequence[Layer]]
"""Gives a city's windows of one kind of source, or none."""


@dataclass
class Land:
    """An envelope's land, as a survey found it."""

    envelope: Site
    water: Any = field(default_factory=shapely.Polygon)
    doubts: list[Limitation] = field(default_factory=list)
    evidence: list[Layer] = field(default_factory=list)
    """The windows that were read, or none if they show no sign of water."""

    def site(self) -> Site:
        """The city, with its land in place of its envelope."""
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
        parts = geometry.polygons(shape.intersection(within))
        self.water = shapely.union_all([self.water, *parts])

    def doubt(self, code: str, text: str) -> None:
        self.doubts.append(Limitation(code=code, text=text))


def _grid(site: Site, layers: Sequence[Layer]) -> Grid | None:
    with suppress(NotMeasurable):
        if layers:
            return grids.read(site, layers, buffer_m=layers[0].source.kind.buffer_m)
    return None


def _extract(layers: Sequence[Layer]) -> osm.Extract | None:
    with suppress(NotMeasurable):
        if layers:
            return osm.read(layers)
    return None


def _from_map(land: Land, extract: osm.Extract, unsettled: Any) -> bool:
    """Add the mapped water. Only a whole coastline proves that the rest is land."""
    sea, broken_coast = water.sea(extract, unsettled)
    lakes, broken_lake = water.lakes(extract, unsettled)
    land.add_water(shapely.union_all([sea, lakes]), unsettled)
    if broken_coast or broken_lake:
        files = ", ".join(layer.source.file for layer in extract.layers)
        text = f"A shore here is incomplete in {files}, so water may be counted as land."
        land.doubt("broken_areas", text)
    return sea is not None and not broken_lake


def _from_blanks(
    land: Land, found: Sequence[Grid], extract: osm.Extract | None, unsettled: Any
) -> bool:
    """Add the blank patches of grids that no other source shows to be land. Was there any?"""
    any_blank = False
    for grid in found:
        others = [one for one in found if one is not grid and one.source.per != "class"]
        for cells, may_be_gap in water.blanks(grid):
            if grid.cover[cells].sum() < _NEGLIGIBLE * grid.cover.sum():
                continue
            any_blank = True
            dry, known = water.signs_of_land(grid, cells, others, extract, land.water)
            # Water that a better source has drawn is not drawn again.
            wet, mixed = (known <= 0.5) & (dry <= 0.5), (known <= 0.5) & (dry > 0.5) & (dry < 0.9)
            land.add_water(water.outline_of(grid, wet), unsettled)
            for patches, taken in ((wet & may_be_gap, "water"), (mixed, "land")):
                if (share := grid.cover[patches].sum() / grid.cover.sum()) >= _NEGLIGIBLE:
                    land.doubt(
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
    land, unsettled, blank = Land(site), site.outline, []

    def read(role: str) -> Sequence[Layer]:
        land.evidence += (layers := windows(role))
        return layers

    if classes := _grid(site, read(cover_role)):
        land.add_water(
            water.outline_of(classes, classes.values == water.WORLDCOVER_WATER), unsettled
        )
        unmapped = ~np.isfinite(classes.values) & (classes.cover > 0)
        if not unmapped.any():
            return land
        unsettled, blank = unsettled.intersection(water.outline_of(classes, unmapped)), [classes]
    extract = _extract(read(map_role))
    if extract and _from_map(land, extract, unsettled):
        return land
    found = [_grid(site, read(role)) for role in grid_roles]
    finest_first = sorted(filter(None, found), key=lambda grid: grid.cell_km2[0, 0])
    any_blank = _from_blanks(land, [*blank, *finest_first], extract, unsettled)
    return land if any_blank or land.doubts or not land.water.is_empty else Land(site)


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


class _Lot(Protocol):
    def site(self, city: City) -> Site: ...
    def sources(self, city: City, role: str) -> list[Source]: ...
    def cut_together(self, cutter: Callable[..., Any], role: str, **parameters: Any) -> None: ...
    def cut(
        self, cutter: Callable[..., Any], city: City, sources: Sequence[Source], **parameters: Any
    ) -> list[Layer]: ...


def surveyed(lot: _Lot, city: City) -> Land:
    """A city's land: its `water`, in longitude and latitude, and the `evidence` that shows it."""

    def cut(cutter: Callable[..., Any], sources: Sequence[Source], **options: Any) -> list[Layer]:
        if cutter is osm.window and sources:
            # An extract is slow to read, so it is read once for all the cities.
            lot.cut_together(cutter, sources[0].role, **options)
        return lot.cut(cutter, city, sources, **options)

    return choose(lot.site(city), partial(lot.sources, city), cut)


def evidence(lot: _Lot, city: City) -> list[Layer]:
    """The windows that a notebook gives as `evidence` to the primitives of this module."""
    return surveyed(lot, city).evidence


def shown_by(site: Site, layers: Sequence[Layer]) -> Land:
    """The land that these windows show."""
    return survey(site, lambda role: [one for one in layers if one.source.role == role])


def _over_land(
    site: Site,
    measured: Sequence[Layer],
    given: Sequence[Layer] | None,
    columns: Sequence[str],
    measure: Callable[[Site], Reading],
) -> Reading:
    """These columns of a reading of the land. With no evidence given, what is measured is it."""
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
        source_limitations(sources) + land.doubts
    )
    return reading


@primitive("land.area")
def area(site: Site, *, evidence: Sequence[Layer] = ()) -> Reading:
    """The area of the envelope less its water, in km² on the WGS 84 ellipsoid."""

    def measure(dry: Site) -> Reading:
        return Reading({"land_km2": geometry.area_km2(dry.outline)})

    return _over_land(site, (), evidence, ["land_km2"], measure)


def _as_parts(reading: Reading, dry: Site, grid: Sequence[Layer]) -> Reading:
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
    """The land under green cover, trees and crops, and the land that the grid does not map."""
    columns = ["green_km2", "trees_km2", "crops_km2", *_WHOLE]
    return _over_land(
        site,
        grid,
        evidence,
        columns,
        lambda dry: _as_parts(cover.classes(dry, grid=grid), dry, grid),
    )


@primitive("land.lighting")
def lighting(
    site: Site, *, grid: Sequence[Layer], lit_from: float, evidence: Sequence[Layer] | None = None
) -> Reading:
    """The land's mean radiance, the land at least as bright as `lit_from`, and that unmapped."""

    def measure(dry: Site) -> Reading:
        return _as_parts(lights.radiance(dry, grid=grid, lit_from=lit_from), dry, grid)

    return _over_land(site, grid, evidence, ["mean", "lit_km2", *_WHOLE], measure)


@primitive("land.buildings")
def buildings(
    site: Site, *, grid: Sequence[Layer], evidence: Sequence[Layer] | None = None
) -> Reading:
    """The built surface, and the land for which the grid has no data.

    All of a cell's buildings stand on its land. Grids differ on where the sea begins, so blank
    cells within `SHORE_M` of the water are the grid's own shore, and are declared but not deducted.
    """

    def measure(dry: Site) -> Reading:
        reading, cells = built.surface(site, grid=grid), grids.read(site, grid)
        on_land = replace(cells, shape=grids.in_crs(dry.outline, cells.crs)).cover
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

    return _over_land(site, grid, evidence, ["built_km2", *_WHOLE], measure)


@primitive("land.fabric")
def fabric(
    site: Site, *, grid: Sequence[Layer], threshold: float, evidence: Sequence[Layer] | None = None
) -> Reading:
    """The land in the cells whose built share reaches the threshold, in km²."""
    measure = partial(built.fabric, grid=grid, threshold=threshold)
    return _over_land(site, grid, evidence, ["fabric_km2"], measure)


@primitive("land.concentration")
def concentration(
    site: Site, *, grid: Sequence[Layer], evidence: Sequence[Layer] | None = None
) -> Reading:
    """The Gini coefficient of people over land. All of a cell's people live on its land."""

    def measure(dry: Site) -> Reading:
        cells = grids.read(site, grid)
        on_land = replace(cells, shape=grids.in_crs(dry.outline, cells.crs))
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
    """The land that is mapped under these uses, in km². A port's basins are left out."""

    def measure(dry: Site) -> Reading:
        found = amenities.census(dry, extract=extract, kinds={}, land=tags)
        if "land_km2" in found.missing:
            raise NotMeasurable(found.missing["land_km2"])
        gaps = [gap for gaps in found.limitations.values() for gap in gaps]
        return Reading({"parcels_km2": found.values["land_km2"]}, limitations={EVERY_COLUMN: gaps})

    return _over_land(site, extract, evidence, ["parcels_km2"], measure)
