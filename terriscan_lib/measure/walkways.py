"""Where a person can walk: along open streets, across squares, and not through closed gates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from terriscan_lib.measure import networks, osm_tags, places
from terriscan_lib.measure.networks import Network
from terriscan_lib.measure.obstacles import Obstacles, barrier_nodes, impassable
from terriscan_lib.measure.opl import Array, Indices, Mask, among
from terriscan_lib.measure.osm import Extract
from terriscan_lib.model.errors import NotMeasurable

DRIVE_M = 250.0
"""Less street than this behind a private gate is a drive, which residents and visitors use."""
_GATE_M = 0.5
_SQUARE_STEP_M = 20.0
_ON_EDGE_M = 0.05
_MAX_SIGHT_LINES = 20_000


def _cut_at_gates(network: Network, gates: Mask) -> tuple[Array, Indices, Indices]:
    """Nodes and segments that stop just short of the gates, and each new end with its gate."""
    ends = network.ends.copy()
    segment, side = np.nonzero(gates[ends])
    gate, other = ends[segment, side], ends[segment, 1 - side]
    share = _GATE_M / np.maximum(network.metres[segment], 3 * _GATE_M)
    short = network.lonlat[gate] + (network.lonlat[other] - network.lonlat[gate]) * share[:, None]
    ends[segment, side] = len(network.lonlat) + np.arange(len(gate))
    return np.r_[network.lonlat, short], ends, np.column_stack([ends[segment, side], gate])


def _divided(lonlat: Array, ends: Indices, steps: Indices) -> tuple[Array, Indices]:
    """The nodes followed by points that divide each segment into its steps, and those steps."""
    first, last = ends.T
    segment = np.repeat(np.arange(len(steps)), steps)
    rank = np.arange(len(segment)) - (np.cumsum(steps) - steps)[segment]
    added = rank > 0
    tails = np.where(added, len(lonlat) + np.cumsum(added) - 1, first[segment])
    heads = np.where(np.roll(added, -1), np.roll(tails, -1), last[segment])
    along, start = segment[added], lonlat[first[segment[added]]]
    between = start + (lonlat[last[along]] - start) * (rank[added] / steps[along])[:, None]
    return np.r_[lonlat, between], np.column_stack([tails, heads])


def _sight_lines(square: Any, points: Array, turns: Indices) -> Indices:
    """Pairs of points, in metres, with only the square between them.

    Each point is tried with its neighbours, and with the `turns`, where a shortest walk may bend.
    """
    pairs = KDTree(points).query_pairs(2.3 * _SQUARE_STEP_M, output_type="ndarray")
    if count := min(len(turns), max(_MAX_SIGHT_LINES // len(points), 8)):
        nearest = turns[KDTree(points[turns]).query(points, count)[1].ravel()]
        pairs = np.r_[pairs, np.column_stack([np.repeat(np.arange(len(points)), count), nearest])]
    pairs = _unique(pairs)
    seen: Indices = pairs[shapely.covers(square, shapely.linestrings(points[pairs]))]
    return seen


def _unique(pairs: Indices) -> Indices:
    """Each pair of different points once, whichever comes first in it."""
    first, second = pairs.T.astype(np.int64)
    keys = np.sort((np.minimum(first, second) << 32 | np.maximum(first, second))[first != second])
    return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], 1 << 32))


def _across_squares(
    extract: Extract, squares: Mask, lonlat: Array, steps: Indices, on_ground: Mask, nodes: int
) -> tuple[Array, Indices]:
    """The points with more added inside each square, and the straight walks across it.

    The first `nodes` points are mapped ones, and the rest divide the segments between them.
    """
    degree = np.bincount(steps.ravel(), minlength=len(lonlat))
    by_lon = np.flatnonzero(degree)[np.argsort(lonlat[degree > 0, 0], kind="stable")]
    lons, raised = lonlat[by_lon, 0], osm_tags.off_the_ground(extract)
    points, walks, count = [lonlat], [np.empty((0, 2), dtype=np.int64)], len(lonlat)
    features = np.flatnonzero(squares)
    for feature, shape in zip(features, places.shapes(extract, features), strict=True):
        if not shape.area:
            continue
        west, south, east, _ = shape.bounds
        scale = networks.metres_per_degree(south)
        flat = shapely.transform(shape, scale.__mul__)
        square = flat.buffer(_ON_EDGE_M, join_style="mitre")
        shapely.prepare(square)
        own = by_lon[slice(*np.searchsorted(lons, [west - 1e-6, east + 1e-6]))]
        own = own[shapely.intersects_xy(square, lonlat[own] * scale)]
        within = shapely.intersects_xy(flat.buffer(-_ON_EDGE_M), lonlat[own] * scale)
        # A tunnel under the square, or a bridge over it, does not open on to it.
        own = own[~within | ~on_ground[own] if raised[feature] else on_ground[own]]
        if not len(own):
            continue
        bends = shapely.intersects_xy(flat.convex_hull.buffer(-_ON_EDGE_M), lonlat[own] * scale)
        turns = np.flatnonzero((degree[own] != 2) | (bends & (own < nodes)))
        low, high = np.reshape(flat.bounds, (2, 2))
        axes = map(np.arange, low + _SQUARE_STEP_M / 2, high, [_SQUARE_STEP_M] * 2)
        lattice = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        lattice = lattice[shapely.contains_xy(flat, lattice)]
        numbers = np.r_[own, count + np.arange(len(lattice))]
        walks.append(numbers[_sight_lines(square, np.r_[lonlat[own] * scale, lattice], turns)])
        points.append(lattice / scale)
        count += len(lattice)
    return np.concatenate(points), np.concatenate(walks)


def _joined_to(network: Network, metres: float) -> Indices:
    """The ids of the nodes in the pieces of a network that are at least this long."""
    piece = networks.components(len(network.ids), network.ends)
    return network.ids[np.bincount(piece[network.ends[:, 0]], network.metres)[piece] >= metres]


def build(
    extract: Extract,
    highways: Sequence[str],
    closed: Mask,
    obstacles: Obstacles,
    spacing_m: float,
    fragment_m: float,
) -> tuple[Array, Indices]:
    """Points at most `spacing_m` apart wherever a person can walk, and the steps between them.

    A separate piece under `fragment_m` long is taken for a flaw in the map, and left out. A piece
    that only a gate or a `closed` way cuts off is no flaw, and stays unless it is a mere drive.
    """
    streets, squares = osm_tags.highways(extract, highways)
    squares = squares & ~closed
    walked = (streets & ~closed) | extract.outlines(squares)
    network = networks.build(extract, walked)
    none = NotMeasurable(f"no connected {fragment_m:g} m of walkable street is mapped here")
    if not len(network.ends):
        raise none
    solid = among(network.ids, extract.nodes_of(impassable(extract)))
    private = among(network.ids, extract.nodes_of(barrier_nodes(extract) & closed))
    lonlat, ends, gates = _cut_at_gates(network, solid | private)
    nodes, counts = len(lonlat), np.maximum(np.ceil(network.metres / spacing_m), 1).astype(int)
    lonlat, steps = _divided(lonlat, ends, counts)

    edges = steps
    if squares.any():
        raised = among(network.ids, extract.nodes_of(streets & osm_tags.off_the_ground(extract)))
        level = np.repeat(~raised[network.ends].all(axis=1), counts)
        on_ground = np.bincount(steps[level].ravel(), minlength=len(lonlat)) > 0
        lonlat, across = _across_squares(extract, squares, lonlat, steps, on_ground, nodes)
        across = across[~obstacles.block(lonlat[across[:, 0]], lonlat[across[:, 1]])]
        edges = _unique(np.r_[steps, across])

    piece = networks.components(len(lonlat), np.r_[edges, gates[solid[gates[:, 1]]]])
    piece_m = np.bincount(piece[ends[:, 0]], network.metres, len(lonlat))
    is_kept = piece_m >= fragment_m
    if (streets & closed).any() or private.any():
        whole = networks.build(extract, walked | streets)
        attached = among(network.ids, _joined_to(whole, fragment_m))[network.ends[:, 0]]
        cut_off = piece[ends[attached, 0]]
        is_kept[cut_off] |= piece_m[cut_off] >= DRIVE_M
    edges = edges[is_kept[piece[edges[:, 0]]]]
    if not len(edges):
        raise none
    kept = np.bincount(edges.ravel(), minlength=len(lonlat)) > 0
    return lonlat[kept], (np.cumsum(kept) - 1)[edges]
