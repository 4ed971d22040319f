"""The length and form of the road network inside an envelope.

The network is put together over the whole window and only then counted inside the envelope, so
that the envelope's edge makes no dead ends.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from scipy.special import entr

from terriscan_lib.measure import geometry, networks, osm, places
from terriscan_lib.measure.geometry import Array, Indices
from terriscan_lib.measure.networks import Network
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.errors import NotMeasurable

BINS = 36
"""The number of directions into which bearings are sorted."""


@dataclass(frozen=True)
class Links:
    """Runs of road from one junction or dead end to the next."""

    ends: Indices
    """The two nodes at which each link ends."""
    towards: Indices
    """The next node along the link, from each end."""
    metres: Array


@dataclass(frozen=True)
class Junctions:
    """Junctions and dead ends, with those that lie close together merged."""

    lonlat: Array
    legs: Indices
    """How many links leave each: 1 at a dead end."""
    arms: Indices
    """How many directions they leave in. A dual carriageway is two legs, and one arm."""


def roads(extract: osm.Extract, highways: Sequence[str]) -> Network:
    """The network of the roads in service whose highway tag is one of these, such as "primary".

    The outline of a square is no road.
    """
    return networks.build(extract, *places.highways(extract, highways))


def length_km(network: Network, outline: Any) -> float:
    """The length in km of the ways inside an outline, cut where they cross it."""
    shapely.prepare(outline)
    segments = shapely.linestrings(network.lonlat[network.ends])
    shares = shapely.covers(outline, segments).astype(float)
    cut = (shares == 0) & shapely.intersects(outline, segments) & (network.metres > 0)
    inside = shapely.intersection(outline, segments[cut])
    shares[cut] = shapely.length(inside) / shapely.length(segments[cut])
    return float((shares * network.metres * network.ways).sum()) / 1000


def links_of(network: Network) -> Links:
    """A network's links: its runs of road from one junction or dead end to the next.

    Each has its two end nodes in `ends`, and its length in `metres`.
    """
    # Segment i has the halves 2i and 2i + 1. Halves join where just two meet at a node.
    nodes = network.ends.ravel()
    passing = np.bincount(nodes)[nodes] == 2
    halves = np.flatnonzero(passing)
    joined = halves[np.argsort(nodes[halves], kind="stable")].reshape(-1, 2) // 2
    link = networks.components(len(network.ends), joined)
    loose = np.flatnonzero(~passing)
    tips = loose[np.argsort(link[loose // 2], kind="stable")].reshape(-1, 2)
    metres = np.bincount(link, network.metres).astype(float)[link[tips[:, 0] // 2]]
    return Links(nodes[tips], nodes[tips ^ 1], metres)


def _chords(network: Network, pairs: Indices) -> Array:
    """The straight distance in metres between each pair of nodes."""
    return networks.apart(network.xyz[pairs[:, 0]], network.xyz[pairs[:, 1]])


def _bearings(network: Network, start: Indices, end: Indices) -> Array:
    """The direction from each start to its end, in degrees clockwise from north."""
    degrees: Array = geometry.ELLIPSOID.inv(*network.lonlat[start].T, *network.lonlat[end].T)[0]
    return degrees % 360


def junctions_of(network: Network, links: Links, tolerance_m: float, degrees: float) -> Junctions:
    """A network's junctions and dead ends, with their positions and the roads that leave them.

    The ends of a link that are within `tolerance_m` metres are one junction. Its `legs` are the
    links that leave it, and legs within `degrees` of each other are one of its `arms`.
    """
    short = _chords(network, links.ends) <= tolerance_m
    group = networks.components(len(network.lonlat), links.ends[short])
    outward = group[links.ends[:, 0]] != group[links.ends[:, 1]]
    start, onward = links.ends[outward].ravel(), links.towards[outward].ravel()
    bearings = _bearings(network, start, onward)
    order = np.lexsort((bearings, group[start]))
    start, bearings = start[order], bearings[order]
    _, first, legs = np.unique(group[start], return_index=True, return_counts=True)
    following = np.roll(bearings, -1)
    following[first + legs - 1] = bearings[first] + 360
    arms = np.add.reduceat((following - bearings > degrees).astype(int), first)
    lonlat = np.add.reduceat(network.lonlat[start], first) / legs[:, None]
    # A road that ends at a square leads on across it.
    leads_on = (legs == 1) & np.isin(group[start[first]], group[network.on_square])
    return Junctions(lonlat, legs + leads_on, arms)


def orientations(network: Network, ends: Indices) -> Indices:
    """How many links run in each of 36 directions, clockwise from the one centred on north.

    `ends` holds each link's two end nodes. A link counts once in each direction.
    """
    ends = ends[_chords(network, ends) > 0]
    bins = (_bearings(network, *ends.T) * BINS / 360 + 0.5).astype(int) % BINS
    one_way = np.bincount(bins, minlength=BINS)
    return one_way + np.roll(one_way, BINS // 2)


def block_hectares(network: Network, outline: Any, sliver_m: float) -> Array:
    """The areas in hectares of the blocks whose centre is inside the outline.

    A block is a face of the network that is at least `sliver_m` metres in mean width.
    """
    # A bridge shares no node with the road below it, yet it bounds a block.
    edges = shapely.node(
        shapely.multilinestrings(shapely.linestrings(network.lonlat[network.ends]))
    )
    faces = shapely.get_parts(shapely.polygonize([edges]))
    faces = faces[shapely.intersects(outline, shapely.point_on_surface(faces))]
    flat = geometry.local_crs(outline.centroid.x, outline.centroid.y)
    blocks = geometry.reproject(faces, geometry.LONLAT, flat)
    areas: Array = shapely.area(blocks)
    hectares: Array = areas[2 * areas / shapely.length(blocks) >= sliver_m] / 10_000
    return hectares


def links_inside(network: Network, links: Links, outline: Any) -> Links:
    """The links that have both ends inside an outline, which is in longitude and latitude."""
    inside = shapely.intersects_xy(outline, *network.lonlat.T)[links.ends].all(axis=1)
    return Links(links.ends[inside], links.towards[inside], links.metres[inside])


@primitive("streets.form")
def form(
    site: Site,
    *,
    extract: Sequence[Layer],
    highways: Sequence[str],
    tolerance_m: float,
    arm_degrees: float,
    sliver_m: float,
) -> Reading:
    """The length and the form of the road network inside the envelope.

    Roads are the ways whose highway tag is in `highways`. A link runs from one junction or dead
    end to the next, and junctions that it joins within `tolerance_m` metres are one.

    - `road_km` is the length of the roads, and `area_km2` the envelope's area, water included.
    - `dead_ends` and `intersections` count the junctions with one link, and with three or more.
      `four_way` counts those with four arms or more; links within `arm_degrees` are one arm.
    - `link_km` is the length of the links that have both ends inside, and `chord_km` the straight
      distance between their ends. The first divided by the second is the circuity.
    - `entropy` = −Σ s ln s, in nats, where s is the share of those links in each of 36 directions.
    - `median_block_ha` is the median area of the blocks at least `sliver_m` metres in mean width.

    Source: circuity and orientation entropy follow Boeing (2019), "Urban spatial order: street
    network orientation, configuration, and entropy", doi:10.1007/s41109-019-0189-1. The rules for
    junctions, arms and blocks are TerriScan's own.

    Examples:
        Four roads of 600 m form a #, around a block 200 m wide. They run in four directions, and
        ln 4 is 1.39.

        >>> from terriscan_lib.measure import streets, synthetic
        >>> site, marks = synthetic.site(1000, 1000), (-300, -100, 100, 300)
        >>> lines = [[(x, y) for y in marks] for x in (-100, 100)]
        >>> lines += [[(x, y) for x in marks] for y in (-100, 100)]
        >>> extract = synthetic.extract(site, *(("highway=primary", line) for line in lines))
        >>> rules = {"tolerance_m": 20, "arm_degrees": 25, "sliver_m": 15}
        >>> streets.form(site, extract=extract, highways=["primary"], **rules).rounded()
        {'road_km': 2.4, 'area_km2': 1.0, 'dead_ends': 8.0, 'four_way': 4.0, 'intersections': 4.0,
         'link_km': 2.4, 'chord_km': 2.4, 'entropy': 1.39, 'median_block_ha': 4.0}
    """
    features, outline = osm.read(extract), site.outline
    network = roads(features, highways)
    if not len(network.ends) or not (km := length_km(network, outline)):
        raise NotMeasurable("no road is mapped in the envelope")
    reading = Reading({"road_km": km, "area_km2": geometry.area_km2(outline)})
    features.declare_gaps(reading, site)
    values, missing = reading.values, reading.missing

    links = links_of(network)
    junctions = junctions_of(network, links, tolerance_m, arm_degrees)
    inside = shapely.intersects_xy(outline, *junctions.lonlat.T)
    values["dead_ends"] = (inside & (junctions.legs == 1)).sum()
    values["four_way"] = (inside & (junctions.arms >= 4)).sum()
    if crossings := (inside & (junctions.legs >= 3)).sum():
        values["intersections"] = crossings
    else:
        missing["intersections"] = "no intersection is mapped in the envelope"

    whole = links_inside(network, links, outline)
    if (counts := orientations(network, whole.ends)).any():
        values["link_km"] = whole.metres.sum() / 1000
        values["chord_km"] = _chords(network, whole.ends).sum() / 1000
        values["entropy"] = entr(counts / counts.sum()).sum()
    else:
        reason = "no mapped road runs between two junctions inside the envelope"
        missing.update(dict.fromkeys(["link_km", "chord_km", "entropy"], reason))

    if len(blocks := block_hectares(network, outline, sliver_m)):
        values["median_block_ha"] = float(np.median(blocks))
    else:
        missing["median_block_ha"] = "the mapped roads enclose no block in the envelope"
    return reading
