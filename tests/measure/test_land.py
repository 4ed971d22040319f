"""One land area for a city. The envelope is 4 km square, and the sea takes its western quarter."""

import numpy as np
import pytest
import shapely
from support import studies
from support.grids import (
    METRES,
    box_site,
    layer_maker,
    layers_of,
    limitations_of,
    registered,
    site_of,
    value_of,
    write_grid,
)
from support.osm import Town, osm_layers, square, to_lonlat

from terriscan_lib import Study
from terriscan_lib.audit.companions import second_overlay
from terriscan_lib.gates import sense
from terriscan_lib.measure import geometry, grids, land

SITE = box_site(0, -4000, 4000, 0)
NODATA = -1.0
SOUTHWARD = [(1000, 3000), (1000, -2000), (1000, -7000)]  # the land is on its left, to the east


def cells(value, **patches):
    """100 m cells over the envelope and 1 km around it. A patch is (value, x range, y range)."""
    values = np.full((60, 60), float(value))
    for inner, (west, east), (south, north) in patches.values():
        values[10 - north // 100 : 10 - south // 100, 10 + west // 100 : 10 + east // 100] = inner
    return values


def sea(value, east=1000):
    return value, (-1000, east), (-5000, 1000)


def hole(value):
    return value, (2000, 3000), (-3000, -2000)


@pytest.fixture
def grid(tmp_path):
    make = layer_maker(tmp_path)
    pers = {"population": "cell", "built_up": "percent", "land_cover": "class"}
    placed = {"west": -1000, "north": 1000, "cell": 100, "nodata": NODATA}
    return lambda role, values, **more: make(
        SITE, values, role, pers.get(role, "value"), **placed, **more
    )


@pytest.fixture
def town(tmp_path):
    town = Town(tmp_path)
    town.lattice(range(1200, 4000, 400), range(-3800, 0, 400), overhang=100)
    return town


def found(evidence, site=SITE):
    reading = land.area(site, evidence=evidence)
    codes = {one.code for listed in reading.limitations.values() for one in listed}
    return pytest.approx(reading.values["land_km2"], rel=1e-4), codes


def test_land_cover_and_elevation_show_the_sea_beyond_doubt(grid):
    assert found(grid("land_cover", cells(50, s=sea(80), lake=hole(80)))) == (11, set())
    assert found(grid("elevation", cells(20, s=sea(0)))) == (12, set())


def test_a_coastline_has_the_land_on_its_left(town):
    town.way(SOUTHWARD[:2], natural="coastline")
    town.way(SOUTHWARD[1:], natural="coastline")
    assert found(town.layers(SITE)) == (12, set())
    town.way(square(200, -1000, 500), natural="coastline")
    assert found(town.layers(SITE)) == (12.25, set())


def test_lakes_and_rivers_are_water_but_their_islands_and_dry_beds_are_not(town):
    shores = [town.way(square(2000, -3000, 1000)), town.way(square(2200, -2800, 500))]
    town.multipolygon(shores, natural="water")
    town.way(square(3500, -500, 1000), waterway="riverbank")
    town.way(square(0, -1000, 1000), natural="water", intermittent="yes")
    assert found(town.layers(SITE)) == (16 - 0.75 - 0.25, set())


def test_a_coastline_that_stops_short_is_declared_and_leaves_it_to_the_grids(town, grid):
    town.way(SOUTHWARD[:2], natural="coastline")
    assert found(town.layers(SITE)) == (16, {"broken_areas"})
    assert found(town.layers(SITE) + grid("elevation", cells(20, s=sea(0))))[0] == 12


@pytest.mark.parametrize("role", ["population", "built_up", "land_cover", "elevation"])
def test_blank_cells_are_taken_for_water_but_never_silently(grid, town, role):
    blank = grid(role, cells(50, s=sea(NODATA)))
    assert found(blank) == (12, {"partial_coverage"})
    assert found(blank + town.layers(SITE)) == (12, {"partial_coverage"})
    town.way(SOUTHWARD, natural="coastline")
    assert found(blank + town.layers(SITE)) == (12, set())


def test_a_gap_where_there_are_people_roads_or_hills_is_land(grid, town):
    gap = grid("built_up", cells(40, h=hole(NODATA)))
    hills = grid("elevation", cells(20) + np.arange(60))
    for sign in (grid("population", cells(5)), town.layers(SITE), hills):
        assert found(gap + sign) == (16, set())
        assert value_of("built_share", SITE, grid=gap, evidence=gap + sign) == pytest.approx(40)
        assert limitations_of("built_share", SITE, grid=gap, evidence=gap + sign) == {
            "partial_coverage"
        }


def test_what_is_no_sign_of_water_leaves_the_envelope_whole(grid, town):
    held = {
        "population": grid("population", cells(5, s=sea(NODATA)), constrained=True),
        "elevation": grid("elevation", cells(20, void=hole(NODATA)), projected=True),
        "built_up": grid("built_up", cells(40, s=sea(0))),
        "osm": town.layers(SITE),
    }
    assert land.survey(SITE, lambda role: held.get(role, [])).evidence == []
    assert found([]) == (16, set())


def test_the_best_source_decides_and_the_others_are_not_read(grid, town):
    town.way(SOUTHWARD, natural="coastline")
    held = {
        "land_cover": grid("land_cover", cells(50, s=sea(80, east=500))),
        "osm": town.layers(SITE),
        "population": grid("population", cells(5, s=sea(NODATA, east=1100))),
    }
    for best, km2 in (("land_cover", 14), ("osm", 12), ("population", 11.6)):
        evidence = land.survey(SITE, lambda role: held.get(role, [])).evidence
        assert evidence == held.pop(best)
        assert found(evidence)[0] == km2


def test_two_grids_that_draw_one_shore_do_not_add_their_seas(grid):
    people = grid("population", cells(5, s=sea(NODATA)))
    built = grid("built_up", cells(40, s=sea(NODATA, east=1200)))
    assert found(people + built)[0] == 12
    share = value_of("built_share", SITE, grid=built, evidence=people + built)
    assert share == pytest.approx(40 * 11.2 / 12, rel=1e-4)


def test_every_share_is_of_the_land_whatever_a_grid_holds_at_sea(grid, town):
    town.way(SOUTHWARD, natural="coastline")
    town.way(square(0, -2000, 2000), landuse="industrial")
    shore = town.layers(SITE)

    def value(name, layers):
        number = value_of(name, SITE, people=6000, grid=layers, extract=layers, evidence=shore)
        return pytest.approx(number, rel=1e-4, abs=1e-4)

    people, glow = cells(5, s=sea(0)), cells(0.5, s=sea(9), h=hole(6.5))
    assert value("population_density", grid("population", people)) == 500
    assert value("population_concentration", grid("population", people)) == 0
    assert value("built_share", grid("built_up", cells(40, s=sea(0)))) == 40
    assert value("net_density", grid("built_up", cells(40))) == 500
    assert value("lit_share", grid("night_lights", glow)) == 100 / 12
    assert value("night_light_radiance", grid("night_lights", glow)) == 1
    assert value("green_cover", grid("land_cover", cells(10, s=sea(NODATA)))) == 100
    assert value("industrial_commercial_land_share", shore) == 100 * 2 / 12


def test_moronis_land_by_its_coastline_agrees_with_the_population_grids_mask(shared):
    site = site_of(geometry.disc(43.25506, -11.70216, 3))
    dry = land.shown_by(site, osm_layers(shared / "geo/osm/comoros.osm.pbf", site)).site()
    people = layers_of(shared / "geo/population/com_ppp_2020_UNadj.tif", site)
    under = [
        second_overlay.cells_under(one.outline, [(people[0].data, people[0].source)])
        for one in (site, dry)
    ]
    assert geometry.area_km2(dry.outline) == pytest.approx(under[0].cover @ under[0].km2, rel=0.04)
    # A hair of land along the disc's edge would turn exactextract's ring inside out.
    exact = grids.read(dry, people).inside_km2.sum()
    assert under[1].cover @ under[1].km2 == pytest.approx(exact, rel=1e-6)


def test_an_envelope_that_is_all_water_has_no_land_area(grid):
    reading = land.area(SITE, evidence=grid("land_cover", cells(80)))
    assert not reading.values
    assert "only water" in reading.missing["land_km2"]


def test_a_density_must_read_every_kind_of_source_that_shows_water():
    entry = registered("road_density").replace(uses=("land_cover", "elevation", "population"))
    [fault] = sense.definition_faults(entry)
    assert "add built_up under uses" in fault


@pytest.mark.long
@pytest.mark.slowest
def test_a_study_divides_by_one_area_and_renews_it_together(tmp_path, town):
    study = Study.init(tmp_path / "study", empty=True, **studies.QUIET)

    def outline(west):
        path = tmp_path / f"from-{west}.geojson"
        path.write_text(shapely.to_geojson(box_site(west, -4000, 4000, 0).outline))
        return path

    def add(role, values, per):
        placed = {"west": -1000, "north": 1000, "cell": 100, "crs": METRES, "nodata": NODATA}
        path = write_grid(tmp_path / f"{role}.tif", values, **placed)
        study.source_add(path, role=role, per=per, producer="Synthetic", year=2020)

    def areas(code):
        names = ("population_density", "road_density", "intersection_density", "built_share")
        raws = [study.show(code, name)["raw"] for name in names]
        return [(raw.get("area") or raw["land"])["value"] for raw in raws]

    lon, lat = to_lonlat(3000, -2000)
    for code, west in (("PORT", 0), ("HILL", 2000)):
        study.city_add(code, name=code, country="IT", lon=lon, lat=lat)
        study.envelope_add(code, outline(west))
    town.way(SOUTHWARD, natural="coastline")
    study.source_add(town.write(), role="osm", producer="Synthetic", year=2024)
    add("population", cells(5, s=sea(0)), "cell")
    add("built_up", cells(10, s=sea(0)), "percent")
    study.run()
    assert areas("PORT") == pytest.approx([12] * 4, rel=1e-4)
    assert areas("HILL") == pytest.approx([8] * 4, rel=1e-4)
    for code in ("PORT", "HILL"):
        share = study.show(code, "built_share")
        assert (share["state"], share["period"]) == ("GRAVE", "2020")

    moved = study.envelope_add("HILL", outline(0), dry_run=True)["changes"]
    then = {row["indicator"]: row["then"] for row in moved}
    assert (then["population_density"], then["built_share"]) == pytest.approx((500, 10), rel=1e-4)

    add("land_cover", cells(50, s=sea(80, east=500)), "class")
    assert all(study.show("PORT", name)["stale"] for name in ("road_density", "built_share"))
    assert not study.show("PORT", "road_length")["stale"]
    study.run()
    assert areas("PORT") == pytest.approx([14] * 4, rel=1e-4)
    assert study.verify().ok
