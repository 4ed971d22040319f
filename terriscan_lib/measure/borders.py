"""Whether part of an envelope may lie in a country that the city's files do not cover.

A study holds no map of borders. It has the gazetteer's towns, each with its country, the cells
that a grid leaves blank, and for some extracts the polygon that their publisher gives.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import rasterio
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from terriscan_lib.measure import gazetteer, geometry, zones
from terriscan_lib.measure.gazetteer import Town
from terriscan_lib.measure.primitives import Reading, Site
from terriscan_lib.measure.rasters import Raster, filled
from terriscan_lib.model.sources import Source

CODE = "across_border"
"""The code of the limitation that this module declares."""
BORDER_REACH_KM = 25
"""A foreign town that is further from an envelope says nothing of it without a grid's cells."""
TOWN_RADIUS_KM = 3
SURVEY_REACH_KM = 150
SURVEY_TOWNS = 30
LONE_TOWN_KM = 100
SEVERAL_TOWNS = 3


class Nearby(NamedTuple):
    """A town, and its distance from a shape."""

    town: Town
    km: float
    """0 for a town inside the shape."""


@lru_cache(maxsize=1)
def _positions(table: bytes) -> NDArray[np.float64]:
    return np.array([(town.lon, town.lat) for town in gazetteer.towns_of(table)]).reshape(-1, 2)


@lru_cache(maxsize=1)
def _by_latitude(table: bytes) -> tuple[geometry.Indices, geometry.Array]:
    """The towns' indices from south to north, and their latitudes."""
    order = np.argsort(_positions(table)[:, 1])
    return order, _positions(table)[order, 1]


@lru_cache(maxsize=1)
def _tree(table: bytes) -> KDTree:
    return KDTree(_positions(table))


def nearest_countries(site: Site, lonlat: NDArray[np.float64]) -> Counter[str]:
    """How many of these positions have their nearest town in each country."""
    if not site.towns:
        return Counter()
    towns = gazetteer.towns_of(site.towns)
    return Counter(
        towns[index].country for index in np.atleast_1d(_tree(site.towns).query(lonlat)[1])
    )


def _in_metres(site: Site, shape: Any) -> Any:
    """A shape in longitude and latitude, moved to metres east and north of the city's point."""
    crs = geometry.local_crs(site.place.lon, site.place.lat)
    return geometry.reproject(shape, geometry.LONLAT, crs)


def towns_near(
    site: Site, zone: Any, km: float, only: Callable[[Town], bool] | None = None
) -> list[Nearby]:
    """The towns of any country within `km` of a shape in longitude and latitude, nearest first."""
    if not site.towns:
        return []
    towns, points = gazetteer.towns_of(site.towns), _positions(site.towns)
    west, south, east, north = zone.bounds
    rise = km / 110
    run = rise / np.cos(np.radians(min(max(-south, north) + rise, 89)))
    order, latitudes = _by_latitude(site.towns)
    level = order[slice(*np.searchsorted(latitudes, (south - rise, north + rise)))]
    aside = np.abs((points[level, 0] - (west + east) / 2 + 180) % 360 - 180)
    boxed = level[aside <= (east - west) / 2 + run]
    if only:
        boxed = boxed[[only(towns[index]) for index in boxed.tolist()]]
    if not len(boxed):
        return []
    metres = shapely.distance(
        _in_metres(site, zone), _in_metres(site, shapely.points(points[boxed]))
    )
    near = [
        Nearby(towns[index], away)
        for index, away in zip(boxed.tolist(), (metres / 1000).round(3).tolist(), strict=True)
    ]
    return sorted(
        (item for item in near if item.km <= km), key=lambda item: (item.km, item.town.id)
    )


def foreign_towns(site: Site, zone: Any = None) -> list[Town]:
    """The towns abroad in whose country part of the envelope, or of `zone`, may lie.

    Between two towns, the border is taken to run in the middle third of the way. So a foreign town
    counts if the shape comes within twice the distance to the nearest town at home.
    """
    zone = site.outline if zone is None else zone
    near, place = towns_near(site, zone, BORDER_REACH_KM), site.place
    abroad = [item for item in near if item.town.country != place.country]
    if not abroad:
        return []
    at_home = [(town.lon, town.lat) for town, _ in near if town.country == place.country]
    home = _in_metres(site, shapely.MultiPoint([(place.lon, place.lat), *at_home]))
    shape, towns = _in_metres(site, zone), []
    for town, km in abroad:
        way = shapely.shortest_line(shape, _in_metres(site, shapely.Point(town.lon, town.lat)))
        if km <= max(TOWN_RADIUS_KM, 2 * home.distance(shapely.get_point(way, 0)) / 1000):
            towns.append(town)
    return towns


def limitation_text(towns: Sequence[Town], sources: Sequence[Source]) -> str:
    """The text of the `across_border` limitation, where these files lack these towns."""
    files = " and ".join(source.file for source in sources)
    named = ", ".join(f"{town.name} ({town.country})" for town in towns[:3])
    return (
        f"Part of the envelope may lie across a border, outside {files}: nothing there covers "
        f"{named}. Add the neighbouring file of the same product and year."
    )


def _holds_any(raster: Raster, shape: Any) -> bool:
    """Whether any cell that a shape touches is filled. The shape is in the grid's CRS."""
    around = zones.block_around(shape, raster.transform, limit=math.inf)
    if not rasterio.windows.intersect(around, raster.whole):
        return False
    for block in raster.blocks(around.intersection(raster.whole)):
        if (cells := filled(raster.values(block))).any():
            corner = raster.transform @ raster.transform.translation(block.col_off, block.row_off)
            if zones.coverage(shape, corner, cells.shape)[cells].any():
                return True
    return False


def _fan(start: Any, target: Any) -> Any:
    """The ground within 30° of the way from one point to another, for the first 25 km."""
    heading = math.atan2(target.y - start.y, target.x - start.x) + np.radians([-30, 0, 30])
    ends = 1000 * BORDER_REACH_KM * np.column_stack([np.cos(heading), np.sin(heading)])
    return shapely.Polygon(np.vstack([(0, 0), ends]) + start.coords[0])


@lru_cache(maxsize=256)  # a lot's cities, for each grid in turn
def _surveyed_towns(site: Site) -> tuple[list[Nearby], Any]:
    """The towns that `survey` looks at, and their points."""
    nearest = towns_near(site, site.outline, SURVEY_REACH_KM)[:SURVEY_TOWNS]
    lonlat = np.reshape([(town.lon, town.lat) for town, _ in nearest], (-1, 2))
    return nearest, shapely.points(lonlat)


def survey(site: Site, raster: Raster, source: Source) -> dict[str, list[int]]:
    """The ids of the towns around an envelope that a grid `lacks`, and of those that it `holds`.

    A town is lacking if the grid is blank there, and blank from inside the envelope towards it:
    all the way, or widely for 25 km. The grid then stops somewhere short of that town, perhaps in
    the envelope. Unsettled land has people beyond it, and the open sea has no town.
    """
    ids: dict[str, list[int]] = {"lacks": [], "holds": []}
    if source.per == "class" or (source.kind.zero_in_towns and not source.country):
        return ids  # a class is never blank, and a town may be dark
    crs, (nearest, points) = raster.crs.to_wkt(), _surveyed_towns(site)
    positions = shapely.get_coordinates(geometry.reproject(points, geometry.LONLAT, crs)).T
    cols, rows = np.floor(~raster.transform @ positions)
    on_grid = (cols >= 0) & (cols < raster.width) & (rows >= 0) & (rows < raster.height)
    held = on_grid.copy()
    held[on_grid] = raster.filled_at(cols[on_grid].astype(int), rows[on_grid].astype(int))
    ids["holds"] = [near.town.id for near in compress(nearest, held)]
    doubtful = list(compress(zip(nearest, on_grid, strict=True), ~held))
    if not doubtful:
        return ids
    local = geometry.local_crs(site.place.lon, site.place.lat)

    def blank(probe: Any) -> bool:
        moved = geometry.reproject(probe, local, crs)
        return bool(np.isfinite(moved.bounds).all()) and not _holds_any(raster, moved)

    # An outline that follows the border does not cross it.
    outline = _in_metres(site, site.outline)
    inner, bearings = geometry.grown(outline, -100) or outline, np.radians(np.arange(0, 360, 30))
    compass = shapely.points(1e6 * np.cos(bearings), 1e6 * np.sin(bearings))
    rim = shapely.get_point(shapely.shortest_line(inner, compass), 0)
    starts = cache(lambda: [start for start in rim if blank(start.buffer(1, quad_segs=1))])
    for (town, km), within in doubtful:
        point = _in_metres(site, shapely.Point(town.lon, town.lat))
        abroad = town.country != site.place.country
        # Abroad, the next street may be in the file. At home, a town's point may be misplaced.
        around = point.buffer(max(300 if abroad else 1000 * TOWN_RADIUS_KM, 50 * km), quad_segs=4)
        way = (shapely.get_point(shapely.shortest_line(inner, point), 0) | around).convex_hull
        # A tile or a clip ends anywhere. A national file's edge is near its border.
        national = source.country or (source.constrained and km <= BORDER_REACH_KM)
        if not (blank(around) and (blank(way) or any(blank(_fan(s, point)) for s in starts()))):
            ids["holds"].append(town.id)
        elif within or (abroad and national):
            ids["lacks"].append(town.id)
    return ids


def uncovered_towns(
    site: Site, sources: Sequence[Source], surveys: Sequence[Mapping[str, Sequence[int]]]
) -> list[Town]:
    """The towns that show that these grids may stop inside the envelope. Usually there are none.

    One foreign town within 100 km is enough. Of others it takes three, since the gazetteer has
    errors. A foreign town inside the envelope counts if every file names another country.
    """
    ids = {town for seen in surveys for town in seen.get("lacks", ())}
    ids -= {town for seen in surveys for town in seen.get("holds", ())}
    countries, home = {source.country for source in sources}, site.place.country
    if not ids and None in countries:
        return []

    def in_no_file(town: Town) -> bool:
        return town.country != home and not countries & {None, town.country}

    reach = SURVEY_REACH_KM if ids else 0
    near = towns_near(site, site.outline, reach, lambda town: town.id in ids or in_no_file(town))
    signs = [(town, km) for town, km in near if town.id in ids or (km == 0 and in_no_file(town))]
    close = any(town.country != home and km <= LONE_TOWN_KM for town, km in signs)
    return [town for town, _ in signs] if close or len(signs) >= SEVERAL_TOWNS else []


def declare_for_extracts(
    reading: Reading,
    site: Site,
    sources: Sequence[Source],
    *,
    zone: Any = None,
    holds: Callable[[Town], bool] = lambda town: False,
) -> None:
    """Qualify a reading if the envelope, or `zone`, may run beyond these extracts' countries.

    Where every extract has a published polygon, the polygons decide. Otherwise each foreign town
    nearby must be in an extract's country or polygon, or be one whose streets `holds` finds.
    """
    zone = site.outline if zone is None else zone
    files = " and ".join(source.file for source in sources)
    published = shapely.union_all(
        [shapely.from_wkt(source.polygon) for source in sources if source.polygon]
    )
    outside = zone.difference(published).area / zone.area
    if outside <= 1e-6:
        return
    if all(source.polygon for source in sources):
        share = f"{outside:.1%}" if outside >= 0.001 else "Under 0.1%"
        text = (
            f"{share} of the area measured lies outside the published polygon of {files}. "
            "Add the neighbouring extract of the same year."
        )
        reading.qualify(CODE, text)
        return
    countries = {source.country for source in sources if not source.polygon}
    missed = [
        town
        for town in foreign_towns(site, zone)
        if town.country not in countries
        and not shapely.intersects_xy(published, town.lon, town.lat)
        and not holds(town)
    ]
    if missed:
        reading.qualify(CODE, limitation_text(missed, sources))
