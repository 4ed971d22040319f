"""`lot.grid` and `lot.features`, and what a value recorded from them inherits."""

import geopandas as gpd
import numpy as np
import pytest
import shapely
from pyproj import CRS
from pytest import approx
from support import notebooks
from support.grids import METRES, registered
from support.notebooks import CITY, add_file, add_grid
from support.osm import Town, square

from terriscan_lib import Lot
from terriscan_lib.measure import grids, osm, population, streets
from terriscan_lib.measure.primitives import Reading
from terriscan_lib.model.errors import BadInput, NotMeasurable

TENS = np.full((40, 40), 10.0)


def open_lot(root, *sources, **entry):
    needs = tuple({source.role for source in sources})
    definition = registered("population").meaning().replace(needs=needs, **entry)
    return Lot.open({}, **notebooks.brief(root, (definition,), sources))


def codes(measurement):
    return {limitation.code for limitation in measurement.limitations}


def test_a_grid_is_placed_weighted_and_described(tmp_path):
    values = TENS.copy()
    values[15, 15], values[16, 16] = -1, 0
    lot = open_lot(tmp_path, add_grid(tmp_path, "population", "cell", 2020, values, nodata=-1))
    grid = lot.grid(CITY, "population")
    assert CRS(grid.rio.crs.to_wkt()).equals(METRES) and grid.rio.resolution() == (100, -100)
    assert np.isnan(grid.sel(x=1550, y=-1550)) and grid.sel(x=1650, y=-1650) == 0
    assert int((~grid.known).sum()) == 1
    assert (grid.units, grid.year, grid.source) == (
        "people per cell",
        2020,
        "Synthetic, population, 2020",
    )
    assert float((grid.coverage * grid.area_km2).sum()) == approx(4, rel=1e-5)
    assert float((grid * grid.coverage).sum()) == approx(3980, rel=1e-5)
    grid.rio.to_raster(tmp_path / "copy.tif")


@pytest.mark.parametrize(
    ("role", "per", "value", "units"),
    [
        ("population", "km2", 0.1, "people per cell"),
        ("built_up", "percent", 1000, "m² per cell"),
        ("elevation", "value", 10, "m"),
        ("rainfall", "km2", 10, "per km²"),
    ],
)
def test_a_role_of_the_library_has_one_unit(tmp_path, role, per, value, units):
    grid = open_lot(tmp_path, add_grid(tmp_path, role, per, 2020, TENS)).grid(CITY, role)
    assert (float(grid.mean()), grid.units) == (approx(value), units)


def test_years_are_chosen_and_none_stands_in_for_another(tmp_path):
    sources = [
        add_grid(tmp_path, "population", "cell", year, TENS * n, projected=year == 2030)
        for n, year in enumerate((2000, 2010, 2020, 2030), 1)
    ]
    lot = open_lot(tmp_path, *sources)
    assert lot.grid(CITY, "population").year == 2020
    assert open_lot(tmp_path, *sources, year=2010).grid(CITY, "population").year == 2010
    series = lot.grid(CITY, "population", year="all").mean(["x", "y"])
    assert series.to_series().to_dict() == {2000: 10, 2010: 20, 2020: 30}
    pair = lot.grid(CITY, "population", year=[2030, 2000])
    recorded = lot.record(CITY, {"gain": pair.diff("year").mean()}, people=pair)["gain"]
    assert (recorded.value, recorded.years, codes(recorded)) == (30, (2000, 2030), {"projection"})
    with pytest.raises(NotMeasurable, match="no one product has 2015"):
        lot.grid(CITY, "population", year=2015)


@pytest.mark.parametrize("constrained", [False, True])
def test_a_recorded_value_is_qualified_as_a_primitives_is(tmp_path, constrained):
    values = TENS.copy()
    values[10:12] = -1
    described = {"nodata": -1, "constrained": constrained}
    lot = open_lot(tmp_path, add_grid(tmp_path, "population", "cell", None, values, **described))
    windows = lot.cut(grids.box, CITY, lot.sources(CITY, "population"))
    shipped = lot.measure(population.count, CITY, grid=windows)["people"]
    grid = lot.grid(CITY, "population")
    own = lot.record(CITY, {"people": (grid * grid.coverage).sum()})
    assert own["people"].value == approx(shipped.value) == approx(3600, rel=1e-5)
    assert own["people"].limitations == shipped.limitations
    assert ("partial_coverage" in codes(shipped)) != constrained
    assert own.call.all_windows == [windows[0].window]


def test_a_reading_declares_gaps_and_limitations(tmp_path):
    lot = open_lot(tmp_path, add_grid(tmp_path, "population", "cell", 2020, TENS))
    reading = Reading({"a": 1, "b": 2, "c": np.nan}, missing={"d": "too few cells"}, years=(2019,))
    reading.qualify("coarse", "The cells are coarse.", "a")
    row = lot.record(CITY, reading, people=lot.grid(CITY, "population"))
    assert (codes(row["a"]), codes(row["b"]), row["b"].years) == ({"coarse"}, set(), (2019,))
    assert row.missing.keys() == {"c", "d"}
    with pytest.raises(NotMeasurable, match="too few cells"):
        row["d"]


def test_a_wrong_request_says_what_to_do(tmp_path):
    lot = open_lot(tmp_path, add_grid(tmp_path, "population", "cell", 2020, TENS))
    grid = lot.grid(CITY, "population")
    for request, advice in [
        (lambda: lot.grid(CITY, "elevation"), "under `needs`"),
        (lambda: lot.grid(CITY, "population", year="2020"), 'or "all"'),
        (lambda: lot.features(CITY, "population"), "lot.grid"),
        (lambda: lot.measure(population.count, CITY, grid=grid), "lot.record"),
        (lambda: lot.record(CITY, {"a": 1}, people=grid.drop_attrs()), "where `people` comes"),
    ]:
        with pytest.raises(BadInput, match=advice):
            request()


@pytest.fixture
def town(tmp_path):
    town = Town(tmp_path)
    town.road((2000, -2000), (4000, -2000), name="Half out")
    town.road(*square(1200, -1400, 100), junction="roundabout")
    town.way(square(1500, -2800, 200), amenity="school", barrier="fence")
    town.node(1600, -2700, amenity="school")
    town.node(3400, -2700, amenity="school")
    town.node(2000, -2700, amenity="school", disused="yes")
    town.way(square(2900, -1500, 200), building="yes")
    return town


def test_mapped_features_come_whole_with_their_coverage(tmp_path, town):
    lot = open_lot(tmp_path, add_file(tmp_path, town.write(), "osm"))
    roads = lot.features(CITY, "osm", tags=["highway=*"])
    assert roads.crs == "EPSG:4326" and list(roads["name"]) == ["Half out", ""]
    assert list(roads.to_crs(METRES).length) == approx([2000, 400], rel=1e-3)
    assert list(roads.coverage) == approx([0.5, 1], rel=1e-3)
    schools = {"tags": ["amenity=school"]}
    assert sorted(lot.features(CITY, "osm", **schools).geom_type) == ["Point", "Polygon"]
    assert len(lot.features(CITY, "osm", **schools, distinct=True)) == 1
    assert len(lot.features(CITY, "osm", **schools, distinct=True, buffer_m=500)) == 2
    assert list(lot.features(CITY, "osm", tags=["building=*"]).coverage) == approx([0.5], rel=1e-3)
    assert lot.features(CITY, "osm", tags=["shop=*"]).empty
    assert len(lot.features(CITY, "osm")) == 4


def test_a_partial_extract_qualifies_a_recorded_value_as_it_does_a_primitives(tmp_path, town):
    path = town.write(bounds=(1300, -5000, 5000, 0))
    lot = open_lot(tmp_path, add_file(tmp_path, path, "osm"))
    roads = lot.features(CITY, "osm", tags=["highway=*"])
    own = lot.record(CITY, {"named": 1}, roads=roads[roads["name"] != ""])
    windows = lot.cut(osm.window, CITY, lot.sources(CITY, "osm"), buffer_m=2000)
    rules = registered("road_length").raw["roads"].parameters
    shipped = lot.measure(streets.form, CITY, extract=windows, **rules)["road_km"]
    assert own["named"].limitations == shipped.limitations
    assert codes(shipped) == {"partial_extract"}


def test_a_vector_file_of_ones_own_is_read_in_any_crs(tmp_path):
    shapes = [shapely.box(2500, -2000, 4500, -1500), shapely.box(5000, -2000, 6000, -1500)]
    gpd.GeoDataFrame({"risk": [3, 4]}, geometry=shapes, crs=METRES).to_file(tmp_path / "a.gpkg")
    (tmp_path / "b.csv").write_text("a,b\n1,2\n", "utf-8")
    lot = open_lot(
        tmp_path,
        add_file(tmp_path, tmp_path / "a.gpkg", "flood_zones"),
        add_file(tmp_path, tmp_path / "b.csv", "table"),
    )
    zones = lot.features(CITY, "flood_zones")
    assert (list(zones.risk), list(zones.coverage)) == ([3], approx([0.25], rel=1e-3))
    with pytest.raises(NotMeasurable, match=r"b\.csv is not one layer"):
        lot.features(CITY, "table")
