"""Where a person can walk: along open streets, across squares, and not through closed gates.

`build` makes the network that is walked along. `Approaches` finds the way to it over open ground,
round the walls and water that `Obstacles` holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from scipy.spatial import KDTree

from terriscan_lib.measure import networks, places
from terriscan_lib.measure.geometry import Array, Indices, Mask
from terriscan_lib.measure.networks import Network
from terriscan_lib.measure.opl import among
from terriscan_lib.measure.osm import Extract
from terriscan_lib.model.errors import NotMeasurable

WALLS = tuple(
    f"barrier={kind}" for kind in ("city_wall", "fence", "hedge", "retaining_wall", "wall")
)
_WATER = ("natural=water", "waterway=riverbank")
_LINES = ("highway=motorway", "natural=cliff", "waterway=canal", "waterway=river")
_OFTEN_DRY = ("intermittent=yes", "seasonal=yes")
# So that a door in a wall, or a street along one, is not behind it. About half a metre.
_TOUCHING_DEGREES = 5e-6
# Where the nearest streets are hidden, the search widens on a thinner network. Each step keeps one
# point in each cube of this side in metres, and tries this many of them.
_WIDER_SEARCHES = ((60, 32), (200, 80))
_NEAREST = 16
DRIVE_M = 250.0
"""Less street than this behind a private gate is a drive, which residents and visitors use."""
_GATE_M = 0.5
_SQUARE_STEP_M = 20.0
_ON_EDGE_M = 0.05
_MAX_SIGHT_LINES = 20_000


def impassable(extract: Extract) -> Mask:
    """The barrier nodes that let nobody through on foot: forbidden, locked or solid ones."""
    solid = extract.tagged([*WALLS, "barrier=yes"])
    solid &= ~extract.tagged(["access=yes", "access=permissive"])
    shut = solid | extract.tagged(["access=no", "foot=no", "locked=yes"])
    return shut & barrier_nodes(extract) & ~places.tagged(extract, places.OPEN_ON_FOOT)


def barrier_nodes(extract: Extract) -> Mask:
    """Gates, bollards, stiles and all other barriers that are mapped as points."""
    nodes: Mask = extract.tagged(["barrier=*"]) & (extract.types == b"n")
    return nodes


def _segments(extract: Extract, ways: Mask) -> Array:
    """The start and end of each straight piece of these ways, in the ways' own direction."""
    kept = np.repeat(ways, np.diff(extract.starts)) & np.isfinite(extract.lonlat[:, 0])
    follows = kept[:-1] & kept[1:]
    follows[extract.starts[1:-1] - 1] = False
    return np.stack([extract.lonlat[:-1][follows], extract.lonlat[1:][follows]], axis=1)


@dataclass(frozen=True)
class Obstacles:
    """Walls, cliffs, motorways and the edges of water."""

    segments: Array
    is_coast: Mask
    enclosures: Any
    """A tree of the water areas, and of the land that walls go all round."""
    openings: Array
    """The gates in walls, and the ends of walls."""

    @classmethod
    def of(cls, extract: Extract) -> Self:
        """The obstacles at ground level in an extract. Water that is often dry is none."""
        present = ~places.off_the_ground(extract) & ~extract.tagged(_OFTEN_DRY)

        def mapped(*tags: str) -> Mask:
            return present & extract.tagged(tags)

        walls, water = extract.outlines(mapped(*WALLS)), mapped(*_WATER)
        others = walls | extract.outlines(water) | mapped(*_LINES)
        coasts = extract.tagged(["natural=coastline"])
        coast, inland = _segments(extract, coasts), _segments(extract, others & ~coasts)
        fences = shapely.node(shapely.multilinestrings(_segments(extract, walls)))
        yards = shapely.get_parts(shapely.polygonize([fences]))
        enclosures = shapely.STRtree([*yards, *places.shapes(extract, np.flatnonzero(water))])

        tips = np.r_[extract.starts[:-1][walls], extract.starts[1:][walls] - 1]
        ids, uses = np.unique(extract.nodes_of(others | coasts), return_counts=True)
        free = tips[among(extract.node_ids[tips], ids[uses == 1])]
        gates = extract.starts[:-1][barrier_nodes(extract) & ~impassable(extract)]
        gates = gates[among(extract.node_ids[gates], extract.nodes_of(walls))]
        openings = extract.lonlat[np.r_[free, gates]]
        is_coast = np.arange(len(coast) + len(inland)) < len(coast)
        return cls(
            np.r_[coast, inland], is_coast, enclosures, openings[np.isfinite(openings[:, 0])]
        )

    @cached_property
    def _tree(self) -> Any:
        return shapely.STRtree(shapely.linestrings(self.segments))

    def _crossings(self, start: Array, end: Array) -> tuple[Indices, Indices]:
        """Pairs of a straight walk, and a segment that it crosses."""
        length = np.hypot(*(end - start).T)
        walks = np.flatnonzero(length > 2 * _TOUCHING_DEGREES)
        trim = (end - start)[walks] * (_TOUCHING_DEGREES / length[walks, None])
        lines = shapely.linestrings(np.stack([start[walks] + trim, end[walks] - trim], axis=1))
        walk, segment = self._tree.query(lines, predicate="intersects")
        return walks[walk], segment

    def block(self, start: Array, end: Array) -> Mask:
        """Which of these straight walks cross an obstacle."""
        return np.isin(np.arange(len(start)), self._crossings(start, end)[0])

    def enclose(self, start: Array, end: Array) -> Mask:
        """Which walks lead out of a walled yard or out of water, where someone must have a way."""
        points = shapely.points(start)
        walk, area = self.enclosures.query(points, "dwithin", _TOUCHING_DEGREES)
        leaves = ~shapely.intersects_xy(self.enclosures.geometries[area], *end[walk].T)
        crossing, segment = self._crossings(start, end)
        crossing, coast = crossing[self.is_coast[segment]], segment[self.is_coast[segment]]
        # The sea is on a coastline's right, so a walk from the sea lands once more than it leaves.
        along = self.segments[coast, 1] - self.segments[coast, 0]
        heading = (end - start)[crossing]
        lands = np.sign(along[:, 0] * heading[:, 1] - along[:, 1] * heading[:, 0])
        from_sea: Mask = np.bincount(crossing, lands, len(start)) > 0
        return from_sea | np.isin(np.arange(len(start)), walk[leaves])


@dataclass(frozen=True)
class _Targets:
    """Points to make for, each with its walk on to the network and the point where that ends."""

    lonlat: Array
    tree: KDTree
    onward_m: Array
    point: Indices


@dataclass(frozen=True)
class Approaches:
    """The ways from open ground to the points of a network."""

    obstacles: Obstacles
    lonlat: Array
    points: KDTree

    @cached_property
    def _streets(self) -> _Targets:
        return _Targets(self.lonlat, self.points, np.zeros(self.points.n), np.arange(self.points.n))

    @cached_property
    def _thinned(self) -> list[tuple[_Targets, int]]:
        searches, kept = [], np.arange(self.points.n)
        for side_m, count in _WIDER_SEARCHES:
            cubes = (self.points.data[kept] // side_m).astype(np.int64) @ [1 << 40, 1 << 20, 1]
            kept = kept[np.unique(cubes, return_index=True)[1]]
            tree = KDTree(self.points.data[kept], balanced_tree=False)
            searches.append((_Targets(self.lonlat[kept], tree, np.zeros(len(kept)), kept), count))
        return searches

    @cached_property
    def _openings(self) -> _Targets:
        lonlat = self.obstacles.openings
        metres, point = self._in_sight(lonlat, self._streets, _NEAREST, np.inf)
        return _Targets(lonlat, KDTree(networks.in_space(lonlat)), metres, point)

    def _in_sight(
        self, lonlat: Array, targets: _Targets, count: int, limit_m: float
    ) -> tuple[Array, Indices]:
        """The shortest walk by one of the `count` nearest targets that nothing hides."""
        best, point = np.full(len(lonlat), np.inf), np.zeros(len(lonlat), dtype=np.int64)
        metres, near = targets.tree.query(networks.in_space(lonlat), count, 0, 2, limit_m)
        for straight, target in zip(metres.T, near.T, strict=True):
            some = np.flatnonzero(straight < best)
            total = straight[some] + targets.onward_m[target[some]]
            hidden = self.obstacles.block(lonlat[some], targets.lonlat[target[some]])
            better = ~hidden & (total < best[some])
            best[some[better]] = total[better]
            point[some[better]] = targets.point[target[some[better]]]
        return best, point

    def join(self, lonlat: Array, limit_m: float) -> tuple[Array, Indices]:
        """The metres from each place to the network, and the point at which it arrives.

        The walk is straight, or turns once at a gate or at the end of a wall. It is infinite where
        none is found, and obstacles are not looked for beyond the limit.
        """
        metres, nearest = self.points.query(networks.in_space(lonlat))
        near = np.flatnonzero(metres <= limit_m)
        blocked = near[self.obstacles.block(lonlat[near], self.lonlat[nearest[near]])]
        if not len(blocked):
            return metres, nearest
        start = lonlat[blocked]
        enclosed = self.obstacles.enclose(start, self.lonlat[nearest[blocked]])
        best, point = self._in_sight(start, self._streets, _NEAREST, limit_m)
        lost = np.flatnonzero(np.isinf(best) & ~enclosed)
        for targets, count in self._thinned if len(lost) else ():
            best[lost], point[lost] = self._in_sight(start[lost], targets, count, limit_m)
            lost = lost[np.isinf(best[lost])]
        round_by, arrival = self._in_sight(start, self._openings, _NEAREST, limit_m)
        best, point = np.minimum(best, round_by), np.where(round_by < best, arrival, point)
        # A yard whose gate is not mapped has one all the same, so its straight walk stands.
        changed = np.isfinite(best) | ~enclosed
        metres[blocked[changed]], nearest[blocked[changed]] = best[changed], point[changed]
        return metres, nearest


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
    lons, raised = lonlat[by_lon, 0], places.off_the_ground(extract)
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
    """The ids of the nodes in the pieces of a network that are at least this many metres long."""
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
    streets, squares = places.highways(extract, highways)
    squares = squares & ~closed
    walked = (streets & ~closed) | extract.outlines(squares)
    network = networks.build(extract, walked)
    no_network = NotMeasurable(f"no connected {fragment_m:g} m of walkable street is mapped here")
    if not len(network.ends):
        raise no_network
    solid = among(network.ids, extract.nodes_of(impassable(extract)))
    private = among(network.ids, extract.nodes_of(barrier_nodes(extract) & closed))
    lonlat, ends, gates = _cut_at_gates(network, solid | private)
    nodes, counts = len(lonlat), np.maximum(np.ceil(network.metres / spacing_m), 1).astype(int)
    lonlat, steps = _divided(lonlat, ends, counts)

    edges = steps
    if squares.any():
        raised = among(network.ids, extract.nodes_of(streets & places.off_the_ground(extract)))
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
        raise no_network
    kept = np.bincount(edges.ravel(), minlength=len(lonlat)) > 0
    return lonlat[kept], (np.cumsum(kept) - 1)[edges]
