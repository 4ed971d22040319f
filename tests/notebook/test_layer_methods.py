"""The shipped methods on own layers, run in this process over an envelope of 2 km by 2 km."""

import numpy as np
import pytest
import shapely
from pytest import approx
from support import notebooks
from support.grids import METRES, box_site, registered, write_grid
from support.layers import frequencies, write_features, write_feed
from support.notebooks import add_file, add_grid
from support.osm import Town, to_lonlat

from terriscan_lib.gates import sense
from terriscan_lib.measure import own_layers
from terriscan_lib.model import formulas, layer_methods
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Definition, LayerMethod

WEST_HALF = np.arange(40) < 20


def define(sources, method, source, unit, number=1, **options):
    layer = LayerMethod(method=method, source=source, **options)
    fields = layer_methods.measured(layer, unit, [s for s in sources if s.role == source], ())
    entry = Definition(code=f"MY-OWN{number}", name=f"own{number}", **fields)
    assert not list(sense.definition_faults(entry))
    return entry


def measure(root, sources, *asked):
    """For each `(method, source, unit, options)`: its value and limitations, or why it has none."""
    entries = [define(sources, *one[:3], n, **one[3]) for n, one in enumerate(asked, 1)]
    ran = notebooks.run(entries[0].method, root, sources, entries=entries)
    assert ran.panels
    found = {miss.indicator: miss.reason for miss in ran.result.misses}
    for proposal in ran.result.proposals:
        entry = next(one for one in entries if one.code == proposal.indicator)
        raw = {name: one.value for name, one in proposal.values.items()} | {"population": 800}
        codes = {limit.code for one in proposal.values.values() for limit in one.limitations}
        found[entry.code] = formulas.evaluate(entry.formula, raw), *sorted(codes)
    return [found[entry.code] for entry in entries]


def near(value, *limitations):
    return approx(value, rel=1e-4), *limitations


@pytest.fixture
def people(tmp_path):
    """800 people: 3 in each hectare of the envelope's west half, and 1 in its east half."""
    return add_grid(tmp_path, "population", "cell", 2020, np.tile(1.0 + 2 * WEST_HALF, (40, 1)))


def ground(*bounds):
    return box_site(*bounds).outline.simplify(1e-7).wkt


def add_layer(root, path, role, **described):
    found = own_layers.describe(path, None)
    whole = {"year": 2020, "polygon": ground(0, -4000, 4000, 0)}
    source = add_file(root, path, role, **whole | described)
    return source.replace(holds=found["holds"], file=path.name)


def test_the_raster_methods(tmp_path, people):
    values = np.tile(np.where(WEST_HALF, 10, 0.1), (40, 1)).astype("float32")
    kinds = {"air": "value", "jobs": "cell", "density": "km2"}
    sources = [people, *(add_grid(tmp_path, r, per, 2020, values) for r, per in kinds.items())]
    sources.append(add_grid(tmp_path, "trees", "fraction", 2020, values / 10))
    assert measure(
        tmp_path,
        sources,
        ("mean", "air", "µg/m3", {}),
        ("population_mean", "air", "°C", {}),
        ("mean", "trees", "%", {}),
        ("sum", "jobs", "jobs", {}),
        ("sum", "density", "jobs", {}),
        ("area_above", "air", "ha", {"threshold": 0.1}),
        ("area_above", "air", "%", {"threshold": 10}),
        ("people_above", "air", "people", {"threshold": 5}),
        ("people_above", "air", "%", {"threshold": 0}),
    ) == [*map(near, (5.05, 7.525, 50.5, 2020, 20.2, 200, 0, 600, 100))]


def test_nodata_is_zero_only_in_a_constrained_grid(tmp_path, people):
    depth = np.tile(np.where(np.arange(40) < 15, 2.0, -9), (40, 1))
    holed = np.where(depth > 0, -9, 4.0)
    sources = [
        people,
        add_grid(tmp_path, "dry", "value", 2020, depth, nodata=-9, constrained=True),
        add_grid(tmp_path, "sparse", "value", 2020, depth, nodata=-9),
        add_grid(tmp_path, "holed", "value", 2020, holed, nodata=-9),
        add_grid(tmp_path, "far", "value", 2020, holed, west=50_000),
    ]
    *values, sparse, far = measure(
        tmp_path,
        sources,
        ("people_above", "dry", "%", {"threshold": 0}),
        ("mean", "dry", "m", {}),
        ("mean", "holed", "m", {}),
        ("population_mean", "holed", "m", {}),
        ("area_above", "sparse", "%", {"threshold": 0}),
        ("mean", "far", "m", {}),
    )
    assert values == [near(37.5), near(0.5), *[near(4, "partial_coverage")] * 2]
    assert "data for only 25% of the envelope's area" in sparse and "--constrained" in sparse
    assert "does not reach the envelope" in far


@pytest.mark.parametrize("cell", [30, 730])
def test_people_are_weighted_across_lattices(tmp_path, people, cell):
    """The layer's cells are finer or coarser than the population's, and do not line up."""
    size = 5000 // cell + 1
    values = np.random.default_rng(0).random((size, size)) + np.arange(size) * cell / 100
    path = write_grid(tmp_path / "b.tif", values, west=-130, north=70, cell=cell, crs=METRES)
    rows, columns = np.indices(values.shape)
    x, y = -130 + columns * cell, 70 - rows * cell
    cells = shapely.box(x, y - cell, x + cell, y)
    west, east = (shapely.box(edge, -3000, edge + 1000, -1000) for edge in (1000, 2000))
    weights = 3 * shapely.area(cells & west) + shapely.area(cells & east)
    sources = [people, add_file(tmp_path, path, "air", "value", year=2020)]
    [(found,)] = measure(tmp_path, sources, ("population_mean", "air", "index", {}))
    assert found == approx(np.average(values, weights=weights), rel=2e-4)


def test_the_methods_on_points_lines_and_polygons(tmp_path, people):
    points = shapely.points([(1500, -2000), (1500, -2000), (2500, -2000), (3050, -2000)])
    kinds = ["clinic", "clinic", "school", "post"]
    road = shapely.LineString([(0, -1500), (2500, -1500)])
    bowtie = shapely.Polygon([(2000, -3000), (3000, -2000), (3000, -3000), (2000, -2000)])
    zones = [shapely.box(0, -2000, 1750, 0), shapely.box(1500, -2000, 2000, -1000), bowtie]
    files = {
        "sites": write_features(tmp_path / "sites.gpkg", points, kind=kinds),
        "roads": write_features(
            tmp_path / "roads.geojson", shapely.segmentize([road] * 2, 50), METRES
        ),
        "zones": write_features(tmp_path / "zones.gpkg", zones),
    }
    elsewhere = write_features(tmp_path / "far.gpkg", [shapely.Point(90_000, 0)])
    sources = [people, *(add_layer(tmp_path, path, role) for role, path in files.items())]
    sources.append(add_layer(tmp_path, elsewhere, "far", polygon=""))
    *values, unmatched, far = measure(
        tmp_path,
        sources,
        ("count", "sites", "sites", {}),
        ("count", "sites", "per km2", {"where": {"kind": ["clinic", "post"]}}),
        ("count", "sites", "posts", {"where": {"kind": ["post"]}}),
        ("per_people", "sites", "per 100k", {}),
        ("length", "roads", "m", {}),
        ("length", "roads", "km per km²", {}),
        ("area_share", "zones", "%", {}),
        ("people_inside", "zones", "people", {}),
        ("people_inside", "roads", "%", {"within_m": 100}),
        ("people_inside", "sites", "%", {"within_m": 10, "where": {"kind": ["post"]}}),
        ("count", "sites", "sites", {"where": {"kind": ["hospital"]}}),
        ("count", "far", "sites", {}),
    )
    beside_the_road = 100 * (20 * 3 + 10 + np.pi / 2) / 800
    expected = (3, 0.5, 0, 375, 1500, 0.375, 37.5, 350, beside_the_road, 0)
    assert values == [*map(near, expected)]
    assert "nothing has kind=hospital" in unmatched and "does not reach the envelope" in far


def test_a_layer_of_part_of_the_envelope_is_qualified_or_gives_no_value(tmp_path):
    def layer(role, west, east, polygon="", more=()):
        xs, ys = np.meshgrid(np.arange(west + 100, east, 200), np.arange(-2900, -1000, 200))
        points = [*shapely.points(xs.ravel(), ys.ravel()), *shapely.points(more or [(0, 9e4)])]
        path = write_features(tmp_path / f"{role}{west}.gpkg", points)
        return add_layer(tmp_path, path, role, polygon=polygon)

    sources = [
        layer("whole", 1000, 3000),
        layer("west", 1000, 2000),
        layer("among_towns", 1000, 2000, more=[(5e4, 5e4), (5e4, -5e4), (-5e4, 0)]),
        layer("parts", 1000, 2000),
        layer("parts", 2000, 3000, more=[(0, 8e4)]),
        layer("surveyed", 1000, 2000, ground(1000, -3000, 3000, -1000)),
        layer("none_here", 8000, 9000, ground(0, -4000, 9000, 0)),
        layer("most", 1000, 2400, ground(0, -4000, 2400, 0)),
        layer("little", 1000, 1600, ground(0, -4000, 1600, 0)),
        layer("beside", 1000, 3000, ground(5000, -4000, 9000, 0)),
    ]
    roles = dict.fromkeys(source.role for source in sources)
    *values, little, beside = measure(
        tmp_path, sources, *(("count", r, "sites", {}) for r in roles)
    )
    half = (50, "partial_layer")
    assert values == [(100,), half, half, (100,), (50,), (0,), (70, "partial_layer")]
    assert little.startswith("70% of the envelope lies outside the area covered by little")
    assert "outside the area covered by" in beside


def test_several_files_of_a_layer_count_each_feature_once(tmp_path):
    def layer(role, name, *xs, **described):
        path = write_features(tmp_path / name, [shapely.Point(x, -2000) for x in xs])
        return add_layer(tmp_path, path, role, **described)

    sources = [
        *(layer("parts", "w.geojson", 1100, 1200), layer("parts", "e.geojson", 1200, 2900)),
        *(layer("edited", "a.geojson", 1100, 1200), layer("edited", "a.geojson", 1300)),
        *(layer("years", "b.geojson", 1100, year=2024), layer("years", "c.geojson", 1200, 1300)),
    ]
    asked = [("count", role, "sites", {}) for role in ("parts", "edited", "years")]
    assert measure(tmp_path, sources, *asked) == [(3, "overlapping_files"), (1,), (1,)]


def test_the_walk_follows_streets_to_points_and_to_frequent_stops(tmp_path):
    """Twenty homes of ten people stand along one street, 100 m apart."""
    counts = np.zeros((40, 40))
    counts[20, 10:30] = 10
    town = Town(tmp_path)
    town.road((0, -2050), (4000, -2050))
    ends = {"W": to_lonlat(900, -2050), "E": to_lonlat(3000, -2050), "Z": to_lonlat(9000, 0)}

    def feed(route, stop, seconds):
        trips = {f"{route}/week/1": f"{stop} 6:00:00, Z 6:30:00"}
        every = frequencies(f"{route}/week/1,6:00:00,22:00:00,{seconds}")
        path = write_feed(tmp_path / f"{route}.zip", ends, trips, frequencies=every)
        return add_layer(tmp_path, path, "transit", year=2019)

    sites = write_features(tmp_path / "sites.gpkg", [shapely.Point(2000, -1850)])
    sources = [
        add_grid(tmp_path, "population", "cell", 2020, counts),
        add_file(tmp_path, town.write(), "osm", year=2020),
        add_layer(tmp_path, sites, "sites"),
        *(feed("bus", "W", 600), feed("rail", "E", 1800)),
    ]
    walk = "people_within_walk"
    assert measure(
        tmp_path,
        sources,
        (walk, "sites", "people", {}),
        (walk, "transit", "%", {}),
        (walk, "transit", "%", {"threshold": 10}),
        (walk, "transit", "%", {"threshold": 9}),
        (walk, "transit", "%", {"where": {"route_type": ["2"]}, "within_m": 1000}),
    ) == [*map(near, (60, 45, 20, 0, 50))]


def test_the_walk_has_the_network_and_checks_of_the_starters(tmp_path):
    import nbformat

    cells = nbformat.read(notebooks.ROOT / "notebooks/telemetry/own_walk.ipynb", 4).cells
    exec(next(c.source for c in cells if "NETWORK =" in c.source).partition("@lru")[0], own := {})
    starter = registered("transit_access")
    for key, value in starter.raw["served"].parameters["network"].items():
        assert np.array_equal(np.sort([value], None), np.sort([own["NETWORK"][key]], None))
    sites = add_layer(tmp_path, write_features(tmp_path / "a.gpkg", [shapely.Point(0, 0)]), "sites")
    layer = LayerMethod(method="people_within_walk", source="sites")
    checks = layer_methods.measured(layer, "%", [sites], ["road_length", "built_area"])["checks"]
    limits = {check.code: list(check.range) for check in starter.checks}
    assert len(checks) == 3 and all(check["range"] == limits[check["code"]] for check in checks)


@pytest.mark.parametrize(
    ("method", "source", "unit", "options", "cause"),
    [
        ("mean", "sites", "m", {}, "holds points, so --method takes count, per_people"),
        ("length", "sites", "km", {}, "and not length"),
        ("count", "sites", "km", {}, "count cannot give 'km'"),
        ("count", "sites", "1000 sites", {}, "count cannot give"),
        ("per_people", "sites", "sites", {}, "the likes of 'per 100,000 people'"),
        ("count", "sites", "sites", {"threshold": 3}, "--threshold is for"),
        ("count", "sites", "sites", {"within_m": 3}, "--within-m is for"),
        ("area_share", "sites", "%", {}, "has no area"),
        ("area_above", "air", "km²", {}, "needs --threshold"),
        ("mean", "air", "m", {"where": {"a": ["b"]}}, "a grid has none"),
        ("sum", "air", "jobs", {}, "--per cell or --per km2"),
        ("sum", "elevation", "m", {}, "do not add up"),
        ("mean", "elevation", "%", {}, "the likes of m"),
        ("mean", "land_cover", "index", {}, "holds classes"),
        ("count", "osm", "places", {}, "osm is no layer"),
    ],
)
def test_what_does_not_fit_together_is_refused(tmp_path, method, source, unit, options, cause):
    air = add_grid(tmp_path, "air", "value", 2020, [[1.0]])
    sources = [air, air.replace(role="sites", per=None, holds=["points"])]
    with pytest.raises(BadInput, match=cause):
        define(sources, method, source, unit, **options)
