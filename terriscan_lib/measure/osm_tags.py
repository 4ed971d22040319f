"""What OpenStreetMap's tags mean: other ways of saying a tag, and what is not in service."""

from collections.abc import Iterable

import numpy as np

from terriscan_lib.measure import opl
from terriscan_lib.measure.opl import Mask
from terriscan_lib.measure.osm import Extract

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


def tagged(extract: Extract, tags: Iterable[str]) -> Mask:
    """The features that have one of the tags, or a synonym of one."""
    return extract.tagged(one for tag in tags for one in (tag, *SYNONYMS.get(tag, ())))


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
    found: dict[int, str] = {}
    for tag in tags:
        labels = extract.labels([tag])
        if tag in stops:
            labels |= dict.fromkeys(np.flatnonzero(stops[tag]).tolist(), tag.partition("=")[2])
        unused = {at for at in changed & labels.keys() if _retired(extract, at, labels[at])}
        if not tag.startswith("historic"):  # a monument is one even in ruins
            unused |= idle
        if tag.endswith("*"):
            unused.update(at for at, value in labels.items() if value in _STAGES)
        found = {at: value for at, value in labels.items() if at not in unused} | found
    return found


def highways(extract: Extract, kinds: Iterable[str]) -> tuple[Mask, Mask]:
    """The streets of these classes that are in service, and the squares."""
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
