"""Mapped places: what their tags mean, and counting each once however it is drawn."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree

from terriscan_lib.measure import networks, opl
from terriscan_lib.measure.geometry import Array, Mask
from terriscan_lib.measure.osm import Extract, split_values

_RESTRICTED = (
    *("agricultural", "bus", "customers", "delivery", "emergency", "employees", "forestry"),
    *("members", "military", "permit", "psv", "residents", "staff", "students"),
)
SYNONYMS = {
    "access=private": [
        *(f"access={users}" for users in _RESTRICTED),
        *("garden:type=residential", "garden:type=private"),
    ],
    "foot=private": [f"foot={users}" for users in _RESTRICTED],
    "foot=no": ["motorroad=yes"],
    "foot=yes": ["foot=destination", "foot=official"],
}
"""A registry tag on the left also matches those on the right."""
OPEN_ON_FOOT = ("foot=yes", "foot=designated", "foot=permissive")

_STAGES = (
    *("abandoned", "closed", "construction", "demolished", "destroyed", "disused", "planned"),
    *("proposed", "razed", "removed"),
)
_PREFIXES = tuple(f"{stage}:" for stage in _STAGES)
_OUT_OF_SERVICE = (
    *(f"{stage}=yes" for stage in _STAGES),
    *("building=construction", "building=ruins", "ruins=yes", "state=proposed"),
    *("opening_hours=closed", "opening_hours=off"),
    *("operational_status=closed", "operational_status=non_operational"),
)

_BUS, _TRAM = "highway=bus_stop", "railway=tram_stop"
_RAIL, _FERRY = "railway=station", "amenity=ferry_terminal"
_MODES = {
    _BUS: (_BUS, "amenity=bus_station", "bus=yes", "trolleybus=yes", "share_taxi=yes"),
    _TRAM: (_TRAM, "tram=yes"),
    _RAIL: (
        *(_RAIL, "railway=halt", "station=subway", "station=light_rail", "station=monorail"),
        *("train=yes", "subway=yes", "light_rail=yes", "monorail=yes"),
    ),
    _FERRY: (_FERRY, "ferry=yes"),
}
_STOPS = {"bus_station", "bus_stop", "ferry_terminal", "halt", "station", "stop", "tram_stop"}
_TRACKS = {_TRAM: ("tram",), _RAIL: ("rail", "subway", "light_rail", "monorail", "narrow_gauge")}


Shapes = NDArray[np.object_]
SAME_NAME_M = 50.0
"""Features of one kind and name are one place within this distance."""
GROUNDS_M2 = 2000.0
"""An area this large that is no building is taken for the whole grounds of a campus."""


class Campus(NamedTuple):
    """A sort of place that is often mapped in several parts, with gaps of up to `gap_m`."""

    sector: str
    """Namesakes anywhere in a sector are one place, since mappers confuse its tags."""
    kinds: tuple[str, ...]
    gap_m: float = 50.0


_COLLEGE = Campus("education", ("college",))
CAMPUSES = {
    **dict.fromkeys(("college", "university"), _COLLEGE),
    "school": Campus("education", ("school",)),
    "kindergarten": Campus("education", ("kindergarten",)),
    **dict.fromkeys(("clinic", "hospital"), Campus("health", ("hospital",))),
    "marketplace": Campus("trade", ("market",)),
    **dict.fromkeys(("bus_station", "bus_stop", "tram_stop"), Campus("transit", ("stop",))),
    **dict.fromkeys(("halt", "station", "subway_entrance"), Campus("transit", ("station",), 200)),
    "ferry_terminal": Campus("transit", ("terminal",), 200),
    "platform": Campus("transit", ("station", "stop", "terminal")),
}
"""The sorts of campus, by the value of the tag that a place matched."""


def tagged(extract: Extract, tags: Iterable[str]) -> Mask:
    """The features that have one of the tags, or a synonym of one."""
    return extract.tagged(synonym for tag in tags for synonym in (tag, *SYNONYMS.get(tag, ())))


def _lies_on(extract: Extract, ways: Mask) -> Mask:
    """The features that start at a node of these ways."""
    return opl.among(extract.node_ids[extract.starts[:-1]], extract.nodes_of(ways))


def _stops(extract: Extract) -> dict[str, Mask]:
    """The `public_transport` features in service, under the older tag for a stop of their mode.

    One that names no mode has that of the track it lies on, and is otherwise a bus stop.
    """
    halts = extract.tagged(["public_transport=stop_position", "public_transport=station"])
    stops = halts | extract.tagged(["public_transport=platform"])
    if not stops.any():
        return {}
    modes = {tag: stops & extract.tagged(signs) for tag, signs in _MODES.items()}
    unnamed = halts & ~np.any(list(modes.values()), axis=0)
    idle = extract.tagged([*_OUT_OF_SERVICE, *(f"railway={stage}" for stage in _STAGES)])
    served = _lies_on(extract, extract.tagged(["highway=*"]) & (extract.types == b"w"))
    for tag, kinds in _TRACKS.items():
        on_track = _lies_on(extract, extract.tagged(f"railway={kind}" for kind in kinds) & ~idle)
        served |= on_track
        modes[tag] |= unnamed & on_track
    modes[_RAIL] |= unnamed & ~modes[_TRAM] & extract.tagged(["railway=stop"])
    modes[_BUS] |= unnamed & ~modes[_TRAM] & ~modes[_RAIL]
    stranded = _lies_on(extract, idle & extract.tagged(["railway=*"])) & ~served
    return {tag: mask & ~stranded for tag, mask in modes.items()}


def _retired(extract: Extract, feature: int, value: str) -> bool:
    """Whether a tag such as disused:amenity=school says that this very use has stopped."""
    tags = extract.tags(feature)
    past = {was for key, was in tags.items() if key.startswith(_PREFIXES)}
    # A stop's `public_transport` tag is often left behind when its older tag is retired.
    older = {tags.get(key) for key in ("amenity", "highway", "railway")}
    was_a_stop = bool(past & _STOPS) and not older & _STOPS
    return value in past or (was_a_stop and value in {*_STOPS, "platform"})


def in_service(extract: Extract, tags: Iterable[str]) -> dict[int, str]:
    """The features in service that have one of the tags, with the value that matched first."""
    tags = list(tags)
    stops = _stops(extract) if _MODES.keys() & set(tags) else {}
    idle = extract.labels(_OUT_OF_SERVICE).keys()
    changed = extract.with_prefix(_PREFIXES)
    matched: dict[int, str] = {}
    for tag in tags:
        labels = extract.labels([tag])
        if tag in stops:
            labels |= dict.fromkeys(np.flatnonzero(stops[tag]).tolist(), tag.partition("=")[2])
        unused = {
            feature
            for feature in changed & labels.keys()
            if _retired(extract, feature, labels[feature])
        }
        if not tag.startswith("historic"):  # a monument is one even in ruins
            unused |= idle
        if tag.endswith("*"):
            unused.update(feature for feature, value in labels.items() if value in _STAGES)
        matched = {
            feature: value for feature, value in labels.items() if feature not in unused
        } | matched
    return matched


def highways(extract: Extract, kinds: Iterable[str]) -> tuple[Mask, Mask]:
    """Two masks of the highways of these classes that are in service: streets, and squares."""
    ways = extract.mask(in_service(extract, (f"highway={kind}" for kind in kinds)))
    first, last = extract.node_ids[extract.starts[:-1]], extract.node_ids[extract.starts[1:] - 1]
    closed = (first == last) & (np.diff(extract.starts) > 3)
    areas = (extract.types == b"r") | (closed & extract.tagged(["area=yes"]))
    return ways & ~areas, ways & areas


def off_the_ground(extract: Extract) -> Mask:
    """Bridges, tunnels and whatever else passes over or under its neighbours."""
    over_or_under = extract.tagged(["bridge=*", "tunnel=*", "location=underground"])
    level = extract.tagged(["bridge=no", "tunnel=no", "tunnel=building_passage"])
    return over_or_under & ~level


def _points(extract: Extract, feature: int) -> Array:
    return extract.lonlat[extract.starts[feature] : extract.starts[feature + 1]]


def _shape(points: Array) -> Any:
    """The point, line or polygon that a feature's vertices draw."""
    known = points[np.isfinite(points[:, 0])]
    if len(known) < 2:
        return shapely.points(known[0]) if len(known) else shapely.Point()
    if len(known) == len(points) > 3 and (points[0] == points[-1]).all():
        return shapely.make_valid(shapely.Polygon(points), method="structure")
    return shapely.LineString(known)


def _by_roles(paths: Sequence[Array], roles: Sequence[bytes]) -> Any:
    """Outer rings less inner ones, from the largest down, so that an overlap leaves no hole."""
    rings = []
    for role in (b"outer", b"inner"):
        own = [
            _shape(path) for path, its_role in zip(paths, roles, strict=True) if its_role == role
        ]
        lines = shapely.node(
            shapely.MultiLineString([shape for shape in own if shape.geom_type == "LineString"])
        )
        faces = shapely.get_exterior_ring(shapely.get_parts(shapely.polygonize([lines])))
        rings += [(ring, role) for ring in (*own, *shapely.polygons(faces)) if ring.area]
    area = shapely.Polygon()
    for role, run in groupby(sorted(rings, key=lambda ring: -ring[0].area), lambda ring: ring[1]):
        part = shapely.union_all([ring for ring, _ in run])
        area = area | part if role == b"outer" else area - part
    return area


def _multipolygon(paths: Sequence[Array], roles: Sequence[bytes]) -> Any:
    """A multipolygon's area, or its lines if the file lacks part of it."""
    known = [path[np.isfinite(path[:, 0])] for path in paths]
    edges = shapely.MultiLineString([path for path in known if len(path) > 1])
    if len(paths) < len(roles) or sum(map(len, known)) < sum(map(len, paths)):
        return edges
    has_roles = b"outer" in roles and {*roles} <= {b"inner", b"outer"}
    area = _by_roles(paths, roles) if has_roles else shapely.build_area(shapely.node(edges))
    return edges if area.is_empty else area


def _site(paths: Sequence[Array]) -> Any:
    """The shape of a site relation: its areas, or its lines if it has none."""
    drawn = [_shape(path) for path in paths]
    return shapely.union_all([shape for shape in drawn if shape.area] or drawn)


def shapes(extract: Extract, features: Iterable[int]) -> Shapes:
    """Each feature's shape, in longitude and latitude. An incomplete area comes as lines."""
    drawn = []
    for feature in features:
        if extract.lines[feature].startswith(b"r"):
            ways, numbers = opl.members(extract.lines[feature]), extract.numbers
            paths = [_points(extract, numbers[way]) for way in ways if way in numbers]
            if extract.tags(feature)["type"] == "site":
                drawn.append(_site(paths))
            else:
                drawn.append(_multipolygon(paths, opl.roles(extract.lines[feature])))
        else:
            drawn.append(_shape(_points(extract, feature)))
    return np.array(drawn, dtype=object)


def matching(extract: Extract, tags: Sequence[str], unless: Sequence[str] = ()) -> dict[int, str]:
    """The features in service that have one of the tags and none of `unless`, with its value."""
    extract.require(tags)
    by_access = [tag for tag in unless if tag.startswith("access=")]
    excluded = tagged(extract, by_access) & ~tagged(extract, OPEN_ON_FOOT)
    excluded |= tagged(extract, set(unless).difference(by_access))
    labels = in_service(extract, tags)
    return {feature: value for feature, value in sorted(labels.items()) if not excluded[feature]}


@dataclass(frozen=True)
class _Part:
    """One feature, which may be a whole place or a piece of one."""

    label: str
    values: set[str]
    """Its label, and any others in the same tag."""
    names: set[str]
    operator: str
    is_area: bool
    is_grounds: bool

    @property
    def campus(self) -> Campus | None:
        return CAMPUSES.get(self.label)


def _part(extract: Extract, feature: int, label: str, area_m2: float) -> _Part:
    tags = extract.tags(feature)
    lists = map(split_values, tags.values())
    values = {value for listed in lists if label in listed for value in listed}
    # An entrance is named after its street or its number, and not after its station.
    named = () if label == "subway_entrance" else split_values(tags.get("name", ""))
    names = {re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold())) for name in named}
    is_grounds = area_m2 >= GROUNDS_M2 and tags.get("building", "no") == "no"
    return _Part(label, values | {label}, names, tags.get("operator", ""), area_m2 > 0, is_grounds)


def _same_kind(one: _Part, other: _Part) -> bool:
    if one.campus and other.campus:
        return not set(one.campus.kinds).isdisjoint(other.campus.kinds)
    return not one.values.isdisjoint(other.values)


def _namesakes(one: _Part, other: _Part) -> bool:
    """Whether two parts have a name in common, and are alike enough for it to make them one."""
    if not (one.campus and other.campus):
        return _same_kind(one, other) and bool(one.names & other.names)
    # Faculties have names of their own, and their university is their operator.
    faculties = one.campus == other.campus == _COLLEGE and one.operator == other.operator != ""
    return faculties or (one.campus.sector == other.campus.sector and bool(one.names & other.names))


def _neighbours(parts: Sequence[_Part], flat: Shapes) -> list[list[int]]:
    """The pairs of campus parts that are near enough to be of one campus, the nearest first."""
    gaps = np.array([part.campus.gap_m if part.campus else 0.0 for part in parts])
    some = np.flatnonzero(gaps)
    pairs = some[shapely.STRtree(flat[some]).query(flat[some], "dwithin", gaps[some])].T
    metres = shapely.distance(*flat[pairs.T])
    near = (pairs[:, 0] < pairs[:, 1]) & (metres <= gaps[pairs].min(axis=1))
    neighbours: list[list[int]] = pairs[near][np.argsort(metres[near], kind="stable")].tolist()
    return neighbours


def _adjoin(parts: Sequence[_Part], groups: DisjointSet, a: int, b: int) -> bool:
    """Whether two neighbours are of one campus, given what each has been joined to already."""
    one, other = parts[a], parts[b]
    is_stop = one.campus is not None and one.campus.sector == "transit"
    if groups.connected(a, b) or not _same_kind(one, other):
        return False
    first, second = ([parts[at] for at in groups.subset(end)] for end in (a, b))
    if all(any(part.names for part in side) for side in (first, second)):
        return False
    two_grounds = all(any(part.is_grounds for part in side) for side in (first, second))
    # A point stands for a whole school or market, so two points are two of them.
    return is_stop or ((one.is_area or other.is_area) and not two_grounds)


def distinct(extract: Extract, labels: dict[int, str]) -> dict[int, Any]:
    """A point for each distinct place among labelled features, by the index of its largest.

    Two features of one kind are one place if the centre of the smaller is inside the larger, as a
    school's node or buildings are in its grounds, or if they are close namesakes. The neighbouring
    parts of a campus or a stop are one place too, unless they have different names.
    """
    drawn = shapes(extract, labels)
    order = [at for at in np.argsort(-shapely.area(drawn), kind="stable") if not drawn[at].is_empty]
    if not order:
        return {}
    features, drawn = np.array(list(labels))[order].tolist(), drawn[order]
    centres = shapely.point_on_surface(drawn)
    scale = networks.metres_per_degree(float(np.median(shapely.get_y(centres))))
    flat = shapely.transform(drawn, lambda lonlat: lonlat * scale)
    sized = zip(features, shapely.area(flat).tolist(), strict=True)
    parts = [_part(extract, at, labels[at], area_m2) for at, area_m2 in sized]

    groups = DisjointSet(range(len(parts)))
    for inner, outer in shapely.STRtree(drawn).query(centres, predicate="intersects").T.tolist():
        if outer < inner and parts[outer].is_area and _same_kind(parts[outer], parts[inner]):
            groups.merge(outer, inner)
    near = KDTree(shapely.get_coordinates(centres) * scale).query_pairs(SAME_NAME_M)
    neighbours = _neighbours(parts, flat)
    for a, b in [*near, *neighbours]:
        if _namesakes(parts[a], parts[b]):
            groups.merge(a, b)
    for a, b in neighbours:
        if _adjoin(parts, groups, a, b):
            groups.merge(a, b)
    return {features[at]: centres[at] for at in sorted(map(min, groups.subsets()))}
