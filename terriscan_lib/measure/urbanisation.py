"""A functional envelope from a population grid, by the Degree of Urbanisation.

The thresholds are those of the methodological manual (Eurostat, 2021). Densities are over whole
cells, since no land mask is read, and the optional built-up criterion is not applied.
"""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import rasterio
import rasterio.features
import shapely
from pyproj import CRS
from rasterio.windows import Window as Block
from scipy import ndimage

from terriscan_lib.measure import geometry, rasters, zones
from terriscan_lib.measure.gazetteer import Town
from terriscan_lib.measure.geometry import Array, Mask
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.sources import Source

Rule = Literal["centre", "cluster"]


class Thresholds(NamedTuple):
    """What makes a settlement under one rule."""

    people_per_km2: int
    people: int
    corners_join: bool


RULES: dict[Rule, Thresholds] = {
    "centre": Thresholds(1500, 50_000, corners_join=False),
    "cluster": Thresholds(300, 5000, corners_join=True),
}
MAX_GAP_KM2 = 15
REACH_KM = 150
NEAR_KM = 2
ADVICE = "Use an administrative outline instead, with `terriscan envelope add`."


class Proposal(NamedTuple):
    """A proposed envelope, with the rule that gave it, its people and its area in km²."""

    geometry: Any
    """In longitude and latitude."""
    rule: Rule
    people: float
    area_km2: float


class _Cells(NamedTuple):
    people: Array
    has_data: Mask
    km2: Array
    transform: Any
    crs: str


def _kilometre_cells(path: Path, source: Source, place: Place) -> _Cells:
    """The grid around a place, with whole cells added together into blocks of about 1 km²."""
    with rasters.of_source(path, source) as whole_file:
        raster = whole_file.near(place.lon)
        crs, transform = raster.crs.to_wkt(), raster.transform
        point = zones.in_crs(shapely.Point(place.lon, place.lat), crs)
        if not shapely.Polygon(raster.corners.T).contains(point):
            raise NotMeasurable(f"{source.file} does not reach {place.code}")
        # Thirty seconds of arc are what producers publish as 1 km.
        system = CRS(crs)
        side = (
            1 / 120 if system.is_geographic else 1000 / system.axis_info[0].unit_conversion_factor
        )
        wide, tall = math.hypot(transform.a, transform.d), math.hypot(transform.b, transform.e)
        if max(wide, tall) > 1.25 * side:
            raise NotMeasurable(f"the cells of {source.file} are wider than the rule's 1 km")
        across, down = round(side / wide), round(side / tall)
        coarse = transform @ transform.scale(across, down)
        reach = zones.in_crs(geometry.disc(place.lon, place.lat, REACH_KM), crs)
        whole = Block(0, 0, -(-raster.width // across), -(-raster.height // down))
        block = zones.block_around(reach, coarse).intersection(whole)
        placed = rasterio.windows.transform(block, coarse)
        km2 = geometry.cell_areas_km2(placed, crs, block.height, block.width)
        people = np.zeros((block.height, block.width))
        km2 = np.broadcast_to(km2, people.shape)
        has_data = np.zeros(people.shape, dtype=bool)
        for row in range(block.height):
            top, left = (block.row_off + row) * down, block.col_off * across
            values = raster.values(Block(left, top, block.width * across, down))
            each = np.repeat(km2[row], across)[None, : values.shape[1]] / (across * down)
            if fault := rasters.impossible(values, source.role, source.per, each):
                raise NotMeasurable(f"{source.file} {fault}")
            columns = np.nansum(values * each if source.per == "km2" else values, axis=0)
            starts = np.arange(0, len(columns), across)
            people[row] = np.add.reduceat(columns, starts)
            has_data[row] = np.logical_or.reduceat(np.isfinite(values).any(axis=0), starts)
    return _Cells(people, has_data, km2, placed, crs)


def _settlements(cells: _Cells, rule: Rule) -> Any:
    """A label for each group of dense cells that holds enough people, and 0 elsewhere."""
    density, size, corners_join = RULES[rule]
    dense = cells.people / cells.km2 >= density - 1e-6
    labels, _ = ndimage.label(dense, ndimage.generate_binary_structure(2, 2 if corners_join else 1))
    return labels * (np.bincount(labels.ravel(), cells.people.ravel()) >= size)[labels]


def _smoothed(centre: Mask, free: Mask, km2: Array) -> Mask:
    """Take in free cells with five of their eight neighbours in the centre, then small gaps."""
    while (bays := free & ~centre & (_neighbours(centre) >= 5)).any():
        centre = centre | bays
    gaps, _ = ndimage.label(ndimage.binary_fill_holes(centre) & ~centre)
    small = np.bincount(gaps.ravel(), km2.ravel()) < MAX_GAP_KM2
    filled: Mask = centre | (small[gaps] & (gaps > 0) & free)
    return filled


def _neighbours(cells: Mask) -> Any:
    """How many of the nine cells around each cell, itself included, are set."""
    return ndimage.correlate(cells.astype(int), np.ones((3, 3)), mode="constant")


def _outline(cells: _Cells, chosen: Mask) -> Any:
    """The chosen cells as one shape, in longitude and latitude."""
    pieces = rasterio.features.shapes(chosen.astype("uint8"), chosen, transform=cells.transform)
    shape = shapely.union_all([shapely.geometry.shape(piece) for piece, _ in pieces])
    # A vertex at every cell's corner, because straight edges bend on the way to degrees.
    dense = shapely.segmentize(shape, math.hypot(cells.transform.a, cells.transform.d) * 1.001)
    return geometry.reproject(dense, cells.crs, geometry.LONLAT)


def _at_a_tile_edge(cells: _Cells, chosen: Mask) -> bool:
    """Whether the chosen cells reach an edge at which the file stops in the middle of its data."""
    # A national file's last row or column only grazes a coast or a border.
    edges = (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1])
    return any(chosen[edge].any() and cells.has_data[edge].mean() > 0.2 for edge in edges)


def propose(
    path: Path, source: Source, place: Place, larger_towns: Iterable[Town], *, rule: Rule = "centre"
) -> Proposal:
    """The urban centre, or urban cluster, at a city's reference point or within 2 km of it.

    `source` is a population grid, and `path` its file. Raises NotMeasurable if there is no such
    settlement, if it holds one of `larger_towns`, or if it runs off the grid.
    """
    cells = _kilometre_cells(path, source, place)
    labels = _settlements(cells, rule)
    rows, cols = np.nonzero(labels)
    centres = shapely.points(*(cells.transform @ (cols + 0.5, rows + 0.5)))
    flat = geometry.reproject(centres, cells.crs, geometry.local_crs(place.lon, place.lat))
    km = shapely.distance(flat, shapely.Point(0, 0)) / 1000
    if km.min(initial=np.inf) > NEAR_KM:
        density, size, _ = RULES[rule]
        raise NotMeasurable(
            f"{source.title} has no {rule} at {place.code}: no cells of {density:,} people per km² "
            f"that together hold {size:,} lie within {NEAR_KM} km of its point. {ADVICE}"
        )
    chosen = labels == labels[rows, cols][km.argmin()]
    if rule == "centre":
        chosen = _smoothed(chosen, labels == 0, cells.km2)
    outline, people = _outline(cells, chosen), float(cells.people[chosen].sum())
    cut_short = _at_a_tile_edge(cells, chosen) or km[chosen[rows, cols]].max() > REACH_KM
    # A town's point may fall in a park or a river, which is a hole in the outline.
    solid = _outline(cells, ndimage.binary_fill_holes(chosen))
    swallowed = [town for town in larger_towns if shapely.intersects_xy(solid, town.lon, town.lat)]
    if swallowed:
        largest = max(swallowed, key=lambda town: town.population)
        raise NotMeasurable(
            f"the urban {rule} at {place.code} holds {'at least ' if cut_short else ''}"
            f"{people:,.0f} people and swallows {largest.name}, a larger city. {ADVICE}"
        )
    if cut_short:
        raise NotMeasurable(
            f"the urban {rule} at {place.code} runs to the edge of {source.file}, or beyond "
            f"{REACH_KM} km, so its extent is unknown. {ADVICE}"
        )
    return Proposal(outline, rule, people, geometry.area_km2(outline))
