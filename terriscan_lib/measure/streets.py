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


@dataclass(frozen=True)
class Links:
    """Runs of road from one junction or dead end to the next."""

    ends: Indices
    towards: Indices
    """The next node along the link, from each end."""
    metres: Array


@dataclass(frozen=True)
class Junctions:
    """Consolidated junctions and dead ends."""

    lonlat: Array
    legs: Indices
    arms: Indices


def roads(extract: osm.Extract, highways: Sequence[str]) -> Network:
    """The roads of these classes that are in service. A square's outline is no road."""
    return networks.build(extract, *places.highways(extract, highways))


def length_km(network: Network, outline: Any) -> float:
    """The length of the ways, cut at the outline."""
    shapely.prepare(outline)
    segments = shapely.linestrings(network.lonlat[network.ends])
    shares = shapely.covers(outline, segments).astype(float)
    cut = (shares == 0) & shapely.intersects(outline, segments) & (network.metres > 0)
    inside = shapely.intersection(outline, segments[cut])
    shares[cut] = shapely.length(inside) / shapely.length(segments[cut])
    return float((shares * network.metres * network.ways).sum()) / 1000


def links_of(network: Network) -> Links:
    """Segment i has the halves 2i and 2i + 1, which join where just two meet at a node."""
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
    return networks.apart(network.xyz[pairs[:, 0]], network.xyz[pairs[:, 1]])


def _bearings(network: Network, start: Indices, end: Indices) -> Array:
    degrees: Array = geometry.ELLIPSOID.inv(*network.lonlat[start].T, *network.lonlat[end].T)[0]
    return degrees % 360


def junctions_of(network: Network, links: Links, tolerance_m: float, degrees: float) -> Junctions:
    """Merge the ends of each link that lie within the tolerance, and count what leaves them."""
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
    """Links in each of 36 directions, the first centred on north. Each counts both ways."""
    ends = ends[_chords(network, ends) > 0]
    bins = (_bearings(network, *ends.T) * BINS / 360 + 0.5).astype(int) % BINS
    one_way = np.bincount(bins, minlength=BINS)
    return one_way + np.roll(one_way, BINS // 2)


def block_hectares(network: Network, outline: Any, sliver_m: float) -> Array:
    """The areas of the blocks whose centre is inside the outline."""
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
    """Road length, intersections, dead ends, circuity, orientation entropy and block size."""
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
