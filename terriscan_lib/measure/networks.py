"""Streets as straight segments between nodes.

Lengths are chords between points on the WGS 84 ellipsoid, which over a street segment equal the
geodesic to under a millimetre in ten kilometres and need no projection.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from terriscan_lib.measure.geometry import ELLIPSOID, Array, Indices, Mask
from terriscan_lib.measure.osm import Extract


def in_space(lonlat: Array) -> Array:
    """Points in longitude and latitude as x, y and z, in metres from the Earth's centre."""
    lon, lat = np.radians(lonlat).T
    sine = np.sin(lat)
    radius = ELLIPSOID.a / np.sqrt(1 - ELLIPSOID.es * sine**2)
    level = radius * np.cos(lat)
    height = radius * (1 - ELLIPSOID.es) * sine
    return np.column_stack([level * np.cos(lon), level * np.sin(lon), height])


def metres_per_degree(latitude: float) -> Array:
    """The metres in a degree of longitude, and in one of latitude, near this latitude."""
    here, east, north = in_space(
        np.array([[0, latitude], [0.001, latitude], [0, latitude + 0.001]])
    )
    return 1000 * apart(np.array([east, north]), here)


def apart(first: Array, second: Array) -> Array:
    """The straight distance in metres between each pair of points that `in_space` gave."""
    step = first - second
    metres: Array = np.sqrt(np.einsum("ij,ij->i", step, step))
    return metres


def components(count: int, pairs: Indices) -> Indices:
    """A label for each of `count` things, shared by those that the pairs connect."""
    joined = sparse.coo_array((np.ones(len(pairs)), pairs.T), shape=(count, count))
    labels: Indices = csgraph.connected_components(joined, directed=False)[1]
    return labels


@dataclass(frozen=True)
class Network:
    """Nodes, in longitude and latitude, and the straight segments between them."""

    lonlat: Array
    ends: Indices
    """The two nodes of each segment. Ways that overlap share a segment."""
    ways: Indices
    """How many ways run along each segment."""
    ids: Indices
    """Each node's id in OpenStreetMap."""
    on_square: Mask
    """The nodes at which a square, which is no part of the network, carries on from it."""

    @cached_property
    def xyz(self) -> Array:
        """Each node's position in metres from the Earth's centre."""
        return in_space(self.lonlat)

    @cached_property
    def metres(self) -> Array:
        """The length of each segment, in metres."""
        return apart(self.xyz[self.ends[:, 0]], self.xyz[self.ends[:, 1]])


def build(extract: Extract, ways: Mask, squares: Mask | None = None) -> Network:
    """The network of the ways that a mask chooses, such as `extract.tagged(["highway=*"])`.

    Two ways meet only at a node that they share. `squares` masks the open areas on to which a
    street may lead. The result has each node's `lonlat`, and each segment's `ends` and `metres`.
    """
    kept = np.repeat(ways, np.diff(extract.starts)) & np.isfinite(extract.lonlat[:, 0])
    follows = kept[:-1] & kept[1:] & (extract.node_ids[:-1] != extract.node_ids[1:])
    follows[extract.starts[1:-1] - 1] = False
    used = np.flatnonzero(np.r_[follows, False] | np.r_[False, follows])
    ids, nodes = np.unique(extract.node_ids[used], return_inverse=True)
    lonlat = np.empty((len(ids), 2))
    lonlat[nodes] = extract.lonlat[used]
    at = np.flatnonzero(np.r_[follows, False][used])
    low, high = np.minimum(nodes[at], nodes[at + 1]), np.maximum(nodes[at], nodes[at + 1])
    pairs, counts = np.unique(low * len(ids) + high, return_counts=True)
    ends = np.column_stack(np.divmod(pairs, max(len(ids), 1)))
    edging: Any = [] if squares is None else extract.nodes_of(extract.outlines(squares))
    return Network(lonlat, ends, counts, ids, np.isin(ids, edging))
