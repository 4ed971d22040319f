"""OpenStreetMap: cutting a city's window, and reading the features in it.

A window is gzipped OPL (see `opl`), whose first line is a comment that says what was kept.
"""

import gzip
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from terriscan_lib.measure import borders, epochs, geometry, opl, osm_files
from terriscan_lib.measure.geometry import Array, Indices, Mask
from terriscan_lib.measure.primitives import Layer, Reading, Site, cutter
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.records import Bounds
from terriscan_lib.model.source_kinds import KINDS
from terriscan_lib.model.sources import Source

BUFFER_M = KINDS["osm"].buffer_m
"""The usual margin of a window around an envelope, in metres: enough for any walk measured."""
TOWN_CENTRE_M = 1000
"""A file maps a town if it has streets within this distance of its point."""
# A window keeps the features that have one of these keys or tags, or one of its `more_keys`.
# Changing either list changes every window, and so the revision of each primitive that reads one.
KEYS = (
    *("aerialway", "amenity", "barrier", "craft", "healthcare", "highway", "industrial"),
    *("landuse", "leisure", "man_made", "office", "public_transport", "railway", "shop", "tourism"),
)
TAGS = (
    *(("natural", value) for value in ("cliff", "coastline", "water")),
    *(("waterway", value) for value in ("canal", "river", "riverbank")),
)


def describe(path: Path) -> dict[str, Any]:
    """Check a new extract to its end, and give the `suffix`, `bounds` and `year` of its record."""
    with osm_files.spooled(path, KEYS) as spool:
        if spool.placeless_ways or np.isnan(spool.boxes).all():
            raise BadInput(
                f"{path.name}: {spool.placeless_ways:,} of its ways come without their nodes. "
                "From Overpass, end the query in `(._;>;); out;`."
            )
        if spool.header.suffix == ".osm.pbf" and (sign := osm_files.ends_early(path)):
            raise BadInput(
                f"{path.name}: it seems cut short, since {sign}. {osm_files.DOWNLOAD_AGAIN} "
                "If you know it to be whole, convert it with `osmium cat FILE -o whole.osm.gz` "
                "and add that."
            )
        corners = *np.nanmin(spool.boxes[:, :2], axis=0), *np.nanmax(spool.boxes[:, 2:], axis=0)
        bounds = spool.header.box or tuple(map(float, corners))
        return {"suffix": spool.header.suffix, "bounds": bounds, "year": spool.header.year}


def _box_around(outline: Any, metres: float) -> Bounds:
    """The box, in degrees, that holds an outline with a margin of this many metres."""
    # Plain arithmetic, rounded outwards, so that every machine cuts the same window.
    west, south, east, north = outline.bounds
    rise = metres / 110_000
    run = rise / math.cos(math.radians(min(max(-south, north) + rise, 89)))
    low = [math.floor(edge * 1000) / 1000 for edge in (west - run, south - rise)]
    high = [math.ceil(edge * 1000) / 1000 for edge in (east + run, north + rise)]
    return low[0], low[1], high[0], high[1]


def _same_lines(first: bytes, second: bytes) -> bool:
    return gzip.decompress(first) == gzip.decompress(second)


def _maps_town(spool: osm_files.Spool, lon: float, lat: float) -> bool:
    """Whether the file has streets around a town's centre, and not just one that trails past."""
    box = _box_around(shapely.Point(lon, lat), TOWN_CENTRE_M)
    streets = [line for line in spool.lines_within(box) if re.match(rb"w\S+ \S*[T,]highway=", line)]
    if len(streets) < 3:
        return False
    points = opl.vertices(streets)[0][:, 1:]
    near = points[shapely.intersects_xy(shapely.box(*box), points)]
    quarters = np.unique(near > (lon, lat), axis=0)
    return len(quarters) >= 3


def _towns_abroad(spool: osm_files.Spool, site: Site, buffer_m: float) -> list[int]:
    """The gazetteer's ids of the foreign towns near a city that the file maps."""
    zone = shapely.box(*_box_around(site.outline, buffer_m))
    near = (town for town, _ in borders.towns_near(site, zone, borders.BORDER_REACH_KM))
    abroad = (town for town in near if town.country != site.place.country)
    return sorted(town.id for town in abroad if _maps_town(spool, town.lon, town.lat))


@cutter("osm.window", ".opl.gz", same=_same_lines, describe=describe)
def window(
    path: Path,
    source: Source,
    sites: Sequence[Site],
    *,
    buffer_m: float,
    more_keys: Sequence[str] = (),
) -> list[bytes | NotMeasurable]:
    """Cut from an extract the features around each city's envelope, as gzipped OPL.

    A window holds, whole and with all their tags, the features that reach the box `buffer_m` metres
    around the envelope and have one of `KEYS`, `TAGS` or `more_keys`. Pass this function to
    `lot.cut`, and the layers that it gives to `latest`.
    """
    keys = sorted({*KEYS, *more_keys})
    windows: list[bytes | NotMeasurable] = []
    with osm_files.spooled(path, keys, TAGS) as spool:
        header = {
            "credit": "© OpenStreetMap contributors, ODbL 1.0",
            "keys": keys,
            "buffer_m": buffer_m,
            "extent": shapely.get_coordinates(spool.extent).tolist(),
            "extent_declared": spool.header.box is not None,
        }
        for site in sites:
            try:
                lines = spool.lines_within(_box_around(site.outline, buffer_m))
                own = {**header, "towns_abroad": _towns_abroad(spool, site, buffer_m)}
                if not lines:
                    # A neighbour's empty window shows that the city stops short of that country.
                    if source.country in (None, site.place.country) and not own["towns_abroad"]:
                        raise NotMeasurable(f"{source.file} holds nothing in or near the envelope")
                    own["extent"] = []
                text = b"".join([f"# {json.dumps(own)}\n".encode(), *lines])
                windows.append(gzip.compress(text, compresslevel=1, mtime=0))
            except NotMeasurable as reason:
                windows.append(reason)
    return windows


def _header(layer: Layer) -> Any:
    """What a window's first line says of it: the keys kept, its buffer and its file's extent."""
    with gzip.open(io.BytesIO(layer.data)) as lines:
        return json.loads(lines.readline()[1:])


def _extent(layer: Layer) -> Any:
    """The area that a window's file covers, in longitude and latitude."""
    if layer.source.polygon:
        return shapely.from_wkt(layer.source.polygon)
    return shapely.MultiPoint(_header(layer)["extent"]).convex_hull


def _uncovered(zone: Any, layers: Sequence[Layer]) -> float:
    """The share of a zone, from 0 to 1, that lies outside these windows' files."""
    covered = shapely.union_all([_extent(layer) for layer in layers])
    return float(zone.difference(covered).area / zone.area)


def _declare_borders(reading: Reading, site: Site, zone: Any, layers: Sequence[Layer]) -> None:
    mapped = {town for layer in layers for town in _header(layer).get("towns_abroad", ())}
    sources = [layer.source for layer in layers]
    borders.declare_for_extracts(
        reading, site, sources, zone=zone, holds=lambda town: town.id in mapped
    )


def latest(site: Site, layers: Sequence[Layer], *, year: int | None = None) -> list[Layer]:
    """From a city's windows of several extracts, those of the one year to measure on.

    It is `year` if an extract has it, and otherwise the latest of those that best cover the
    envelope.
    """

    def of_year(chosen: int | None) -> list[Layer]:
        return [layer for layer in layers if layer.source.year == chosen]

    def merit(chosen: int | None) -> tuple[bool, float, bool, int]:
        covered = round(1 - _uncovered(site.outline, of_year(chosen)), 2)
        trial = Reading({})
        _declare_borders(trial, site, site.outline, of_year(chosen))
        return year is not None and chosen == year, covered, not trial.limitations, chosen or 0

    return of_year(max({layer.source.year for layer in layers}, key=merit))


def by_year(
    site: Site, layers: Sequence[Layer], *, year: int | None = None
) -> dict[int | None, list[Layer]]:
    """A city's windows of several extracts by their year, ending with those that `latest` takes."""
    headline = latest(site, layers, year=year)[0].source.year
    years = epochs.ending_with(headline, (layer.source.year for layer in layers))
    return {one: [layer for layer in layers if layer.source.year == one] for one in years}


def split_values(text: str) -> list[str]:
    """The values in a tag such as `shop=bakery; butcher`."""
    return [value for part in text.split(";") if (value := part.strip())]


@dataclass(frozen=True)
class Extract:
    """The OpenStreetMap features around one city.

    A feature is known by its index in `lines`, and a set of features is a mask over them.
    """

    layers: Sequence[Layer]
    lines: list[bytes]
    node_ids: Indices
    lonlat: Array
    """The position of every vertex of every feature, in order. NaN if the file lacks the node."""
    starts: Indices
    """The row of `lonlat` and `node_ids` at which each feature starts, and then their length."""
    numbers: dict[bytes, int]
    """Each feature's place in `lines`, by its type and id."""
    _values: dict[str, dict[str, list[int]]] = field(default_factory=dict)

    @cached_property
    def _starting_with(self) -> Callable[[bytes], dict[bytes, list[int]]]:
        return cache(opl.TagIndex(self.lines).starting_with)

    def values(self, key: str) -> dict[str, list[int]]:
        """The features that have each value of a key."""
        if key not in self._values:
            by_value = self._starting_with(opl.tag_field({key: ""})[1:].encode())
            self._values[key] = {
                opl.unescape(value): features for value, features in by_value.items()
            }
        return self._values[key]

    def _matches(self, tags: Iterable[str]) -> Iterator[tuple[str, list[int]]]:
        for tag in tags:
            key, _, wanted = (part.strip() for part in tag.partition("="))
            if not wanted:
                raise NotMeasurable(f"the registry's tag {tag!r} should be key=value or key=*")
            for text, features in self.values(key).items():
                listed = split_values(text) if wanted == "*" or wanted in text else []
                if listed and wanted in ("*", text, *listed):
                    yield listed[0] if wanted == "*" else wanted, features

    def labels(self, tags: Iterable[str]) -> dict[int, str]:
        """The value by which each feature first matches a tag, written key=value or key=*.

        A feature may have several values for a key, with semicolons between them.
        """
        return {
            feature: value
            for value, features in [*self._matches(tags)][::-1]
            for feature in features
        }

    def mask(self, features: Iterable[int]) -> Mask:
        """The mask of the features with these indices."""
        mask = np.zeros(len(self.lines), dtype=bool)
        mask[list(features)] = True
        return mask

    def tagged(self, tags: Iterable[str]) -> Mask:
        """The mask of the features that have any of these tags, written key=value or key=*."""
        return self.mask(chain.from_iterable(features for _, features in self._matches(tags)))

    def tags(self, feature: int) -> dict[str, str]:
        """All the tags of one feature."""
        pairs = re.findall(rb"([^,=]*)=([^,]*)", self.lines[feature].split(b" ", 2)[1][1:])
        return {opl.unescape(key): opl.unescape(value) for key, value in pairs}

    def with_prefix(self, prefixes: Sequence[str]) -> set[int]:
        """The features that have a key which starts with one of these."""
        matches = (self._starting_with(prefix.encode()) for prefix in prefixes)
        return {feature for rest in matches for features in rest.values() for feature in features}

    @cached_property
    def types(self) -> NDArray[np.bytes_]:
        """Each feature's type: b"n" for a node, b"w" for a way, or b"r" for a relation."""
        return np.array(list(self.numbers), dtype="S1")

    def nodes_of(self, features: Mask) -> Indices:
        """The ids of these features' vertices, with repeats."""
        return self.node_ids[np.repeat(features, np.diff(self.starts))]

    def outlines(self, areas: Mask) -> Mask:
        """The ways that these closed ways and relations are drawn with."""
        relations = np.flatnonzero(areas & (self.types == b"r"))
        members = (way for at in relations for way in opl.members(self.lines[at]))
        parts = self.mask(self.numbers[way] for way in members if way in self.numbers)
        outlines: Mask = parts | (areas & (self.types == b"w"))
        return outlines

    def require(self, tags: Iterable[str]) -> None:
        """Raise NotMeasurable for a tag whose key the windows did not keep."""
        pairs = {tuple(part.strip() for part in tag.split("=")) for tag in tags}
        keys = {pair[0] for pair in pairs.difference(TAGS)}
        for layer in self.layers:
            if lacking := sorted(keys - set(_header(layer)["keys"])):
                raise NotMeasurable(
                    f"the window does not keep the key {', '.join(lacking)}; "
                    "name it in `more_keys` where the notebook cuts its windows"
                )

    def declare_gaps(self, reading: Reading, site: Site, *, reach_m: float = 0) -> None:
        """Declare on a reading what the files lack, up to `reach_m` metres from the envelope.

        Raises NotMeasurable if they miss most of the envelope.
        """
        files = ", ".join(layer.source.file for layer in self.layers)
        headers = [_header(layer) for layer in self.layers]
        if reach_m > min(header["buffer_m"] for header in headers):
            raise NotMeasurable(f"the window's buffer is less than the {reach_m:g} m to be walked")
        zone = geometry.buffered(site.outline, reach_m)
        published = all(layer.source.polygon for layer in self.layers)
        declared = all(
            layer.source.polygon or _header(layer)["extent_declared"] for layer in self.layers
        )
        if declared and (outside := _uncovered(site.outline, self.layers)) > 0.5:
            raise NotMeasurable(
                f"{outside:.0%} of the envelope lies beyond the edge of {files}; "
                "add a larger or a neighbouring extract with `terriscan source add`"
            )
        _declare_borders(reading, site, zone, self.layers)
        if not published and (outside := _uncovered(zone, self.layers)) > 1e-6:
            share = f"{outside:.1%}" if outside >= 0.001 else "Under 0.1%"
            where = "the envelope and its routing buffer" if reach_m else "the envelope"
            edge = "the edge" if declared else "the outermost junctions"
            reading.qualify("partial_extract", f"{share} of {where} lies beyond {edge} of {files}.")
        lost = np.isnan(self.lonlat[:, 0])
        same_way = np.ones(len(lost), dtype=bool)
        same_way[self.starts[:-1]] = False
        breaks = np.flatnonzero((lost[1:] != lost[:-1]) & same_way[1:])
        if shapely.intersects_xy(zone, *self.lonlat[breaks + lost[breaks]].T).any():
            reading.qualify("broken_ways", f"Some ways here lack nodes in {files}.")


def read(layers: Sequence[Layer]) -> Extract:
    """The features in a city's OpenStreetMap windows, as one `Extract` to search by tag.

    A feature that is in several windows counts once, and is made whole from its copies. Raises
    NotMeasurable if they hold nothing.
    """
    features: dict[bytes, bytes] = {}
    files = [layer.source.sha256 for layer in layers]
    for layer in layers:
        text = gzip.decompress(layer.data)
        lines = text.split(b"\n")[1:-1]
        if (number := files.index(layer.source.sha256)) and re.search(rb"[nwr]-\d", text):
            lines = [opl.renumbered(line, number << 40) for line in lines]
        for line in lines:
            name = line.partition(b" ")[0]
            features[name] = opl.joined(features[name], line) if name in features else line
    if not (lines := list(features.values())):
        named = ", ".join(layer.source.file for layer in layers)
        raise NotMeasurable(f"nothing in or near the envelope is mapped in {named}")
    rows, starts = opl.vertices(lines)
    numbers = dict(zip(features, range(len(lines)), strict=True))
    return Extract(layers, lines, rows[:, 0].astype(np.int64), rows[:, 1:], starts, numbers)
