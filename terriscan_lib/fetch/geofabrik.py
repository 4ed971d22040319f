"""Geofabrik's extracts of OpenStreetMap: their regions, polygons and dated files."""

import json
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import shapely
from shapely.errors import ShapelyError

from terriscan_lib.fetch.barriers import Blocked
from terriscan_lib.fetch.downloads import Connection

LATEST = "-latest.osm.pbf"


class Region(NamedTuple):
    """An extract in Geofabrik's index, with its polygon in longitude and latitude."""

    url: str
    polygon: Any


def wkt(polygon: Any) -> str:
    """A polygon as `Source.polygon` keeps it."""
    return str(shapely.to_wkt(polygon, rounding_precision=7))


def _area(shape: Any) -> Any:
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def read_poly(data: bytes) -> Any:
    """The area of an Osmosis .poly file: a title, then named rings, of which `!` marks a hole."""
    lines = [line.strip() for line in data.decode().splitlines()[1:] if line.strip()]
    if lines[-2:] != ["END", "END"]:
        raise ValueError("it does not end in two lines of END")
    area, lines = shapely.Polygon(), lines[:-1]
    while lines:
        end = lines.index("END", 1)
        points = [(float(lon), float(lat)) for lon, lat in map(str.split, lines[1:end])]
        if not all(abs(lon) <= 181 and abs(lat) <= 90 for lon, lat in points):
            raise ValueError("its points are not longitudes and latitudes")
        ring = _area(shapely.Polygon(points))
        area, lines = area - ring if lines[0].startswith("!") else area | ring, lines[end + 1 :]
    if not area.area:
        raise ValueError("it has no area")
    return area


def published_polygon(connection: Connection, url: str) -> Any:
    """The polygon that is published beside an extract."""
    address = f"{url.removesuffix(LATEST)}.poly"
    try:
        return read_poly(connection.read(address))
    except ValueError:
        raise Blocked(address, "bad_reply", "the reply is not a .poly file") from None


def listed_regions(connection: Connection, index_url: str) -> list[Region]:
    """Every extract of the index that has a shape, smallest first."""
    try:
        listed = [
            # The path is kept and the host is not, so that a mirror's index leads to the mirror.
            Region(
                index_url.rpartition("/")[0] + urlsplit(feature["properties"]["urls"]["pbf"]).path,
                _area(shapely.geometry.shape(feature["geometry"])),
            )
            for feature in json.loads(connection.read(index_url))["features"]
            if feature.get("geometry")
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ShapelyError):
        raise Blocked(index_url, "bad_reply", "the reply is not Geofabrik's index") from None
    return sorted(listed, key=lambda region: region.polygon.area)


def covering_regions(listed: list[Region], area: Any) -> list[Region]:
    """The smallest extracts that together hold as much of an area as any do.

    They are chosen by shape, because the index's country codes are missing or wrong in places.
    """
    reached = [region for region in listed if region.polygon.intersects(area)]
    # A continent is never taken for the sake of some sea that its countries leave out.
    parents = {region.url.rpartition("/")[0] + LATEST for region in reached}
    chosen, rest = [], area
    for region in (r for r in reached if r.url not in parents):
        if (rest & region.polygon).area:
            chosen.append(region)
            rest -= region.polygon
    for region in list(chosen):
        others = shapely.union_all([other.polygon for other in chosen if other is not region])
        if (area & region.polygon).difference(others).area <= 1e-9 * area.area:
            chosen.remove(region)
    return chosen


def dated_extract(connection: Connection, url: str) -> tuple[str, str | None]:
    """Where an extract is served from today, and its checksum if one is published."""
    reply = connection.head(url)
    # The checksum lies beside the dated file, or beside the step before a mirror.
    for step in [reply, *reply.history[:0:-1]]:
        try:
            checksum = re.match(rb"\s*([0-9a-fA-F]{32})(\s|$)", connection.read(f"{step.url}.md5"))
        except Blocked as blocked:
            if blocked.barrier.kind == "not_found":
                continue
            raise
        if not checksum:
            raise Blocked(f"{step.url}.md5", "bad_reply", "the reply is not a checksum")
        return str(reply.url), checksum[1].decode().lower()
    return str(reply.url), None
