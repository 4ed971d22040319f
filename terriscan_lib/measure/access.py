"""Walking distances along the network, and the people who live within them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from pyproj import Transformer
from rasterio.transform import Affine, xy
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from terriscan_lib.measure import (
    geometry,
    grids,
    networks,
    osm,
    places,
    population,
    walkways,
    zones,
)
from terriscan_lib.measure.geometry import Array, Indices, Mask
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.measure.walkways import Approaches, Obstacles
from terriscan_lib.model.errors import NotMeasurable

Rule = Mapping[str, Any]
"""`tags`, `within_m` and perhaps `unless`: some places, and how far people may walk to them."""
HOME_SPACING_M = 125
"""Population cells are split until they are at most this wide."""
COARSE_CELL_M = 300
"""Wider population cells are declared as a limitation."""
MAX_HOMES = 10_000_000


@dataclass(frozen=True)
class Paths:
    """The walkable network, with extra points along its segments at which it can be joined."""

    points: KDTree
    graph: Any
    spacing_m: float
    approaches: Approaches

    def segments(self) -> Array:
        """The longitude and latitude of both ends of each piece of the network."""
        edges = sparse.triu(self.graph)
        ends: Array = self.approaches.lonlat[np.column_stack([edges.row, edges.col])]
        return ends

    def join(self, lonlat: Array, limit_m: float = math.inf) -> tuple[Array, Indices]:
        """For each position, the walk in metres to the network, and the point that it reaches."""
        return self.approaches.join(lonlat, limit_m)

    def metres_to(self, shapes: places.Shapes, limit_m: float) -> Array:
        """The walk in metres from each point to the nearest shape, infinite beyond the limit."""
        count, graph = self.points.n, self.graph
        doors = shapely.get_coordinates(shapely.segmentize(shapes, self.spacing_m / 111_000))
        stretch = np.full(count, np.inf)
        metres, nearest = self.join(doors, limit_m)
        np.minimum.at(stretch, nearest, metres)
        joined = np.flatnonzero(stretch <= limit_m).astype(graph.indices.dtype)
        # One more node stands for all the places at once, so that one search is enough.
        starts = np.append(graph.indptr, graph.indptr[-1:] + len(joined))
        rows = np.r_[graph.data, stretch[joined]], np.r_[graph.indices, joined], starts
        linked = sparse.csr_array(rows, shape=(count + 1, count + 1))
        walks: Array = csgraph.dijkstra(linked, indices=count, limit=limit_m)[:-1]
        return walks


def paths(
    extract: osm.Extract,
    *,
    highways: Sequence[str],
    barred: Sequence[str] = (),
    allowed: Sequence[str] = (),
    spacing_m: float,
    fragment_m: float,
) -> Paths:
    """The walkable network of an extract, on which `reach` measures walks in either direction.

    `highways` are the values of the highway tag that can be walked. A way or gate with a `barred`
    tag is closed, unless it also has an `allowed` one. The network can be joined every `spacing_m`
    metres, and separate pieces under `fragment_m` metres long are left out.
    """
    if spacing_m < 1:
        raise NotMeasurable("the registry's spacing_m must be 1 or more")
    obstacles = Obstacles.of(extract)
    closed = places.tagged(extract, barred) & ~places.tagged(extract, allowed)
    lonlat, edges = walkways.build(extract, highways, closed, obstacles, spacing_m, fragment_m)
    xyz = networks.in_space(lonlat)
    tails, heads = edges.T.astype(np.int32)
    metres = np.tile(networks.apart(xyz[tails], xyz[heads]), 2)
    both_ways = metres, (np.r_[tails, heads], np.r_[heads, tails])
    graph = sparse.csr_array(both_ways, shape=(len(xyz), len(xyz)))
    points = KDTree(xyz, 32, balanced_tree=False, compact_nodes=False)
    return Paths(points, graph, spacing_m, Approaches(obstacles, lonlat, points))


def destinations(extract: osm.Extract, rule: Rule) -> places.Shapes:
    """The shapes of the places in service that a rule names."""
    return places.shapes(extract, places.matching(extract, rule["tags"], rule.get("unless", ())))


def homes(cells: grids.Grid) -> tuple[Array, Array]:
    """Points about 100 m apart in the envelope, in degrees, and the people that each stands for."""
    population.people_inside(cells)  # refuses a grid that cannot be of people
    split = math.ceil(1000 * math.sqrt(cells.cell_km2.max()) / HOME_SPACING_M)
    if cells.values.size * split**2 > MAX_HOMES:
        raise NotMeasurable(f"the envelope spans more than {MAX_HOMES:,} points of population")
    fine = cells.transform @ Affine.scale(1 / split)
    people = np.kron(cells.amounts(), np.full((split, split), 1 / split**2))
    people = people * zones.coverage(cells.shape, fine, people.shape)
    rows, cols = np.nonzero(people)
    if not len(rows):
        raise NotMeasurable(f"{cells.source.title} has nobody inside the envelope")
    to_lonlat = Transformer.from_crs(cells.crs, geometry.LONLAT, always_xy=True).transform
    return np.column_stack(to_lonlat(*xy(fine, rows, cols))), people[rows, cols]


def declare_homes(reading: Reading, cells: grids.Grid) -> None:
    """Declare on a reading the gaps of a population grid, and cells too coarse for a walk."""
    cells.declare_gaps(reading)
    if (side_m := 1000 * math.sqrt(cells.cell_km2.max())) > COARSE_CELL_M:
        text = f"People are spread evenly over cells of {side_m:.0f} m, which is coarse for a walk."
        reading.qualify("coarse_population", text)


@dataclass(frozen=True)
class Reach:
    """The homes in an envelope, with their people and which services each can walk to."""

    lonlat: Array
    people: Array
    to_street_m: Array
    """The metres to the nearest street in a straight line, whatever lies between."""
    served: dict[str, Mask]


def reach(
    extract: osm.Extract, cells: grids.Grid, network: Paths, services: Mapping[str, Sequence[Rule]]
) -> Reach:
    """Which homes can walk to each service, given a population grid and the network of `paths`.

    A home is served if its walk to the street, along it and on to a place is within the `within_m`
    metres of any of that service's rules. The result has each home's `lonlat` and `people`, and a
    mask of the homes `served` for each service.
    """
    lonlat, people = homes(cells)
    to_street, nearest = network.join(lonlat, farthest_m(services))
    served = {name: np.zeros(len(people), dtype=bool) for name in services}
    for name, rules in services.items():
        for rule in rules:
            onward = network.metres_to(destinations(extract, rule), rule["within_m"])
            served[name] |= to_street + onward[nearest] <= rule["within_m"]
    return Reach(lonlat, people, network.points.query(networks.in_space(lonlat))[0], served)


def farthest_m(services: Mapping[str, Sequence[Rule]]) -> float:
    """The longest walk, in metres, that any rule of these services allows."""
    return float(max(rule["within_m"] for rules in services.values() for rule in rules))


def _count_places(site: Site, extract: osm.Extract, rules: Sequence[Rule]) -> int:
    """How many places are inside the envelope, or near enough to serve someone in it."""
    near: dict[int, str] = {}
    for rule in rules:
        labels = places.matching(extract, rule["tags"], rule.get("unless", ()))
        zone = geometry.buffered(site.outline, rule["within_m"])
        shapely.prepare(zone)
        touching = shapely.intersects(zone, places.shapes(extract, labels))
        near.update(item for item, kept in zip(labels.items(), touching, strict=True) if kept)
    return len(places.distinct(extract, near))


@primitive("access.walking")
def walking(
    site: Site,
    *,
    extract: Sequence[Layer],
    grid: Sequence[Layer],
    services: Mapping[str, Sequence[Rule]],
    network: Mapping[str, Any],
    far_m: float,
) -> Reading:
    """The people who can walk to each service, along the mapped streets and paths.

    Each population cell is split into homes. A walk goes straight from a home to the nearest
    street, along the shortest route, and straight on to a place. `services` gives each service
    its rules: `tags`, `within_m` in metres, and perhaps `unless`. `network` holds the options of
    `paths`. With p the people of a home:

    - `people` = Σ p, and `NAME_people` = Σ p over the homes within a walk of the service NAME.
    - `all_people` = Σ p over the homes within a walk of every service.
    - `reached` = Σ p × the number of services within a walk.
    - `far_people` = Σ p over the homes more than `far_m` metres from any street.
    - `NAME_places` counts a service's places in or near the envelope. `places` is the sum of
      these counts, and `fewest_places` the least.

    Source: SDG indicator 11.2.1 measures access to public transport in this way. The other
    services, and the rules for gates, squares and obstacles, are TerriScan's own.

    Examples:
        Ten homes of ten people stand 100 m apart on a street, with a school at its west end.

        >>> from terriscan_lib.measure import access, synthetic
        >>> site = synthetic.site(1000, 100)
        >>> street = ("highway=residential", [(-500, 0), (500, 0)])
        >>> values = access.walking(
        ...     site,
        ...     extract=synthetic.extract(site, street, ("amenity=school", [(-500, 0)])),
        ...     grid=synthetic.grid(site, "population", [[10] * 10], cell_m=100),
        ...     services={"school": [{"tags": ["amenity=school"], "within_m": 400}]},
        ...     network={"highways": ["residential"], "spacing_m": 20, "fragment_m": 100},
        ...     far_m=200,
        ... ).rounded()
        >>> values["people"], values["school_people"], values["far_people"]
        (100.0, 40.0, 0.0)
    """
    features, cells = osm.read(extract), grids.read(site, grid)
    reading = Reading({})
    features.declare_gaps(reading, site, reach_m=farthest_m(services))
    walks = reach(features, cells, paths(features, **network), services)
    if walks.to_street_m.min() > far_m:
        raise NotMeasurable("no walkable street is mapped near anyone in the envelope")
    values, missing = reading.values, reading.missing

    def people(chosen: Any) -> float:
        # Every total is summed in the same order, so that no part exceeds the whole.
        return float((walks.people * chosen).sum())

    mapped = {name: _count_places(site, features, rules) for name, rules in services.items()}
    values.update(people=people(True), far_people=people(walks.to_street_m > far_m))
    values.update(places=sum(mapped.values()), fewest_places=min(mapped.values()))
    for name, count in mapped.items():
        values[f"{name}_places"] = count
        if count:
            values[f"{name}_people"] = people(walks.served[name])
        else:
            reason = f"no {name.replace('_', ' ')} place is mapped in or near the envelope"
            missing.update(dict.fromkeys([f"{name}_people", "all_people", "reached"], reason))
    if not missing:
        served = np.array(list(walks.served.values()))
        values["all_people"] = people(served.all(axis=0))
        values["reached"] = len(served) * people(served.mean(axis=0))

    declare_homes(reading, cells)
    return reading
