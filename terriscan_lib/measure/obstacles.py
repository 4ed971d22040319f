"""What nobody can walk through, and the way round it from a home or a place to the street."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from scipy.spatial import KDTree

from terriscan_lib.measure import networks, osm_tags, places
from terriscan_lib.measure.opl import Array, Indices, Mask, among
from terriscan_lib.measure.osm import Extract

WALLS = tuple(
    f"barrier={kind}" for kind in ("city_wall", "fence", "hedge", "retaining_wall", "wall")
)
_WATER = ("natural=water", "waterway=riverbank")
_LINES = ("highway=motorway", "natural=cliff", "waterway=canal", "waterway=river")
_OFTEN_DRY = ("intermittent=yes", "seasonal=yes")
# So that a door in a wall, or a street along one, is not behind it. About half a metre.
_TOUCHING_DEGREES = 5e-6
# Ever farther and coarser looks for a street in sight: one point per cube of this side, in metres.
_LOOKS = ((60, 32), (200, 80))
_NEAREST = 16


def impassable(extract: Extract) -> Mask:
    """The barrier nodes that let nobody through on foot: forbidden, locked or solid ones."""
    solid = extract.tagged([*WALLS, "barrier=yes"])
    solid &= ~extract.tagged(["access=yes", "access=permissive"])
    shut = solid | extract.tagged(["access=no", "foot=no", "locked=yes"])
    return shut & barrier_nodes(extract) & ~osm_tags.tagged(extract, osm_tags.OPEN_ON_FOOT)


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
        present = ~osm_tags.off_the_ground(extract) & ~extract.tagged(_OFTEN_DRY)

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
        found, kept = [], np.arange(self.points.n)
        for side_m, count in _LOOKS:
            cubes = (self.points.data[kept] // side_m).astype(np.int64) @ [1 << 40, 1 << 20, 1]
            kept = kept[np.unique(cubes, return_index=True)[1]]
            tree = KDTree(self.points.data[kept], balanced_tree=False)
            found.append((_Targets(self.lonlat[kept], tree, np.zeros(len(kept)), kept), count))
        return found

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
