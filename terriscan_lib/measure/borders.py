"""Whether part of an envelope may lie in a country that the city's files do not cover.

A study holds no map of borders. It has the gazetteer's towns, each with its country, and for some
extracts the polygon that their publisher gives.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from terriscan_lib.measure import gazetteer, geometry
from terriscan_lib.measure.gazetteer import Town
from terriscan_lib.measure.primitives import Reading, Site
from terriscan_lib.model.sources import Source

CODE = "across_border"
BORDER_REACH_KM = 25
"""A foreign town that is further from an envelope says nothing of it on its own."""
TOWN_RADIUS_KM = 3


class Nearby(NamedTuple):
    town: Town
    km: float
    """From the shape, and 0 inside it."""


@lru_cache(maxsize=1)
def _positions(table: bytes) -> NDArray[np.float64]:
    return np.array([(town.lon, town.lat) for town in gazetteer.towns_of(table)]).reshape(-1, 2)


def flat(site: Site, shape: Any) -> Any:
    """A shape in longitude and latitude, moved to metres east and north of the city's point."""
    crs = geometry.local_crs(site.place.lon, site.place.lat)
    return geometry.reproject(shape, geometry.LONLAT, crs)


def towns_near(site: Site, zone: Any, km: float) -> list[Nearby]:
    """The towns of any country within a distance of a shape, nearest first."""
    if not site.towns:
        return []
    towns, points = gazetteer.towns_of(site.towns), _positions(site.towns)
    west, south, east, north = zone.bounds
    rise = km / 110
    run = rise / np.cos(np.radians(min(max(-south, north) + rise, 89)))
    across = np.abs((points[:, 0] - (west + east) / 2 + 180) % 360 - 180) <= (east - west) / 2 + run
    boxed = np.flatnonzero(across & (points[:, 1] >= south - rise) & (points[:, 1] <= north + rise))
    if not len(boxed):
        return []
    metres = shapely.distance(flat(site, zone), flat(site, shapely.points(points[boxed])))
    found = [Nearby(towns[at], round(far / 1000, 3)) for at, far in zip(boxed, metres, strict=True)]
    return sorted((one for one in found if one.km <= km), key=lambda one: (one.km, one.town.id))


def foreign_towns(site: Site, zone: Any = None) -> list[Town]:
    """The towns abroad in whose country part of the envelope, or of `zone`, may lie.

    Between two towns, the border is taken to run in the middle third of the way. So a foreign town
    counts if the shape comes within twice the distance to the nearest town at home.
    """
    zone = site.outline if zone is None else zone
    near, place = towns_near(site, zone, BORDER_REACH_KM), site.place
    abroad = [one for one in near if one.town.country != place.country]
    if not abroad:
        return []
    at_home = [(town.lon, town.lat) for town, _ in near if town.country == place.country]
    home = flat(site, shapely.MultiPoint([(place.lon, place.lat), *at_home]))
    shape, found = flat(site, zone), []
    for town, km in abroad:
        way = shapely.shortest_line(shape, flat(site, shapely.Point(town.lon, town.lat)))
        if km <= max(TOWN_RADIUS_KM, 2 * home.distance(shapely.get_point(way, 0)) / 1000):
            found.append(town)
    return found


def qualify(reading: Reading, towns: Sequence[Town], files: str, *columns: str) -> None:
    """Declare that these files lack these towns, and so may lack part of the envelope."""
    named = ", ".join(f"{town.name} ({town.country})" for town in towns[:3])
    text = (
        f"Part of the envelope may lie across a border, beyond what {files} covers: it has "
        f"nothing at {named}. Add the neighbouring file of the same product and year."
    )
    reading.qualify(CODE, text, *columns)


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
    published = shapely.union_all([shapely.from_wkt(one.polygon) for one in sources if one.polygon])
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
    lacking = [
        town
        for town in foreign_towns(site, zone)
        if town.country not in countries
        and not shapely.intersects_xy(published, town.lon, town.lat)
        and not holds(town)
    ]
    if lacking:
        qualify(reading, lacking, files)
