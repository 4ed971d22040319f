"""The years that each method's notebook gives, run in this process on a synthetic town."""

import numpy as np
import pytest
from pytest import approx
from support import notebooks
from support.grids import registered
from support.layers import frequencies, write_feed
from support.notebooks import add_file, add_grid
from support.osm import Town, to_lonlat

from terriscan_lib.measure import access, own_layers
from terriscan_lib.model import formulas, layer_methods
from terriscan_lib.model.indicators import Definition, LayerMethod

WEST = np.tile(np.arange(40) < 20, (40, 1))
"""The west half of the envelope."""


def years(ran, entry, column=None):
    """An indicator's values, or those of one raw value, by year. The headline comes first."""
    found = {}
    for one in (one for one in ran.result.every_proposal if one.indicator == entry.code):
        raw = {name: value.value for name, value in one.values.items()}
        found[one.year] = raw[column] if column else formulas.evaluate(entry.formula, raw)
    return found


def check(ran, name, expected, column=None):
    found = years(ran, registered(name) if isinstance(name, str) else name, column)
    assert found == approx(expected, rel=1e-3) and next(iter(found)) == next(iter(expected))


@pytest.fixture
def people(tmp_path):
    """400, 800 and 1,600 people. All newcomers settle in the west half."""
    counts = {2000: 1.0, 2010: 3.0, 2020: 7.0}
    cells = {year: np.where(WEST, count, 1.0) for year, count in counts.items()}
    return [add_grid(tmp_path, "population", "cell", *epoch) for epoch in cells.items()]


def test_floods_and_terrain_follow_the_years_of_the_population(tmp_path, people):
    flood = add_grid(tmp_path, "river_flood_100y", "value", 2024, WEST * 2.0)
    ran = notebooks.run("river_floods", tmp_path, [*people, flood])
    check(ran, "river_flood_population", {2020: 87.5, 2000: 50, 2010: 75})

    # Steep as far as column 14, where the slope is half, and then flat.
    heights = np.tile(100 + 100.0 * (14 - np.arange(40)).clip(0), (40, 1))
    ground = add_grid(tmp_path, "elevation", "value", 2021, heights)
    ran = notebooks.run("terrain", tmp_path, [*people, ground])
    check(ran, "steep_slope_population", {2020: 43.75, 2000: 25, 2010: 37.5})
    assert len(years(ran, registered("mean_slope"))) == 1


def test_a_change_runs_from_the_first_epoch_to_each_later_one(tmp_path, people):
    ran = notebooks.run("population_growth", tmp_path, people)
    doubling = 100 * (2**0.1 - 1)
    check(ran, "population_growth", {2020: doubling, 2010: doubling})

    built = [
        add_grid(tmp_path, "built_up", "cell", year, np.full((40, 40), m2))
        for year, m2 in {2000: 2000.0, 2010: 3000.0, 2020: 6000.0}.items()
    ]
    ran = notebooks.run("land_consumption", tmp_path, [*people, *built])
    check(ran, "land_consumption_rate", {2020: 10, 2010: 5})
    check(ran, "land_use_efficiency", {2020: 1 / np.log(2), 2010: 0.5 / np.log(2)})

    works = [
        add_grid(tmp_path, "built_up_nres", "cell", year, np.full((40, 40), 600.0))
        for year in (2000, 2020, 2025)
    ]
    ran = notebooks.run("buildings", tmp_path, [*built, *works])
    check(ran, "non_residential_share", {2020: 10, 2000: 30})


def extract(root, year, roads, schools):
    town = Town(root)
    for y in roads:
        town.road((0, y), (4000, y))
    for x in schools:
        town.node(x, -2050, amenity="school")
    return add_file(root, town.write(), "osm", year=year)


def test_each_year_of_the_map_is_measured_with_its_own_people(tmp_path, people):
    maps = [
        extract(tmp_path, 2024, [-2050, -1050], [1500, 2500]),
        extract(tmp_path, 2010, [-2050], [1500]),
    ]
    check(notebooks.run("streets", tmp_path, maps), "road_length", {2024: 4, 2010: 2})
    check(notebooks.run("amenities", tmp_path, maps), "amenity_density", {2024: 0.5, 2010: 0.25})
    ran = notebooks.run("walking_access", tmp_path, [*maps, *people])
    check(ran, "school_access", {2024: 1600, 2010: 800}, "people")


def test_each_edition_of_a_feed_is_walked_to_on_one_network(tmp_path, monkeypatch):
    counts = np.zeros((40, 40))
    counts[20, 10:30] = 10
    ends = {"W": to_lonlat(900, -2050), "M": to_lonlat(2000, -2050), "E": to_lonlat(3000, -2050)}
    ends["Z"] = to_lonlat(9000, 0)

    def feed(route, stop, year):
        days = ["service_id,date,exception_type", f"week,{year}0305,1"]
        tables = {"calendar": None, "calendar_dates": days}
        tables["frequencies"] = frequencies(f"{route}/week/1,6:00:00,22:00:00,600")
        trips = {f"{route}/week/1": f"{stop} 6:00:00, Z 6:30:00"}
        path = write_feed(tmp_path / f"{route}{year}.zip", ends, trips, **tables)
        holds = own_layers.describe(path, None)["holds"]
        return add_file(tmp_path, path, "transit", year=year).replace(holds=holds)

    # In 2018 the railway has no feed, so that is no year of the whole network.
    feeds = [feed("bus", "W", 2018), feed("rail", "E", 2019), feed("bus", "M", 2024)]
    layer = LayerMethod(method="people_within_walk", source="transit")
    entry = Definition(code="MY-OWN1", name="own", **layer_methods.measured(layer, "%", feeds, ()))
    sources = [
        add_grid(tmp_path, "population", "cell", 2020, counts),
        extract(tmp_path, 2020, [-2050], []),
    ]
    built, paths = [], access.paths
    monkeypatch.setattr(access, "paths", lambda *a, **k: built.append(1) or paths(*a, **k))
    ran = notebooks.run("own_walk", tmp_path, [*sources, *feeds], entries=[entry])
    check(ran, entry, {2024: 75, 2019: 45})
    assert len(built) == 1


def test_national_figures_are_kept_from_2000_and_a_reference_year_leads(tmp_path):
    path = tmp_path / "people.csv"
    rows = "Country Code,Indicator Code,1999,2000,2010,2020\nCIV,SP.POP.TOTL,5,6,,8"
    path.write_text(rows)
    sources, cities = [add_file(tmp_path, path, "national")], [notebooks.CITY.replace(country="CI")]
    ran = notebooks.run("national_context", tmp_path, sources, cities)
    check(ran, "national_population", {2020: 8, 2000: 6})
    for year, expected in ((1999, {1999: 5, 2000: 6, 2020: 8}), (2010, {})):
        entries = [one.replace(year=year) for one in notebooks.definitions("national_context")]
        ran = notebooks.run("national_context", tmp_path, sources, cities, entries=entries)
        assert [*years(ran, registered("national_population")).items()] == [*expected.items()]
