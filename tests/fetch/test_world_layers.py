"""Night lights, PM2.5 and flood maps, each with the traps that its producer has."""

import numpy as np
import pytest
import rasterio
import shapely
from pytest import approx
from support import world_layers as world
from support.grids import layers_of, limitations_of, site_of, value_of, write_grid
from support.servers import Reply, as_json, static_file, unreachable
from support.world_layers import LIGHTS, PM25, TOUGGOURT, around

from terriscan_lib.commands import sources
from terriscan_lib.fetch import datasets, downloads
from terriscan_lib.fetch.downloads import Connection
from terriscan_lib.measure import synthetic
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.fiches import Barrier
from terriscan_lib.model.sources import Catalogue
from terriscan_lib.store import drafts

# Four hundredths of a degree each way, astride the line between two flood tiles.
LON, LAT = 10, 25
SITE = site_of(shapely.box(9.98, 24.98, 10.02, 25.02), country="DZ")
CITY = [(SITE.place, SITE.outline.bounds)]


def described(path, **stated):
    return sources.describe(drafts.starter(), path, stated)


@pytest.fixture
def fetch(server, tmp_path):
    """The city's windows of a dataset, fetched and described as a study does it, or the barrier."""

    def run(key, year=None):
        fields, layers = world.catalogue_at(server.url), []
        for dataset in fields["datasets"] if year else ():
            dataset["epochs"] = [year]
        with Connection(pause_s=0) as connection:
            planned = datasets.plan(Catalogue(**fields), CITY, datasets=[key])
            for item in datasets.resolve(connection, planned, []):
                got = datasets.download(item, tmp_path, connection=connection)
                if isinstance(got, Barrier):
                    return got
                layers += synthetic.cut(got.path, described(got.path, **got.fields), SITE)
        return layers

    return run


@pytest.fixture
def people(tmp_path):
    """100 people in each of the city's 16 cells."""
    path = write_grid(tmp_path / "p.tif", np.full((6, 6), 100.0), west=9.97, north=25.03, cell=0.01)
    return layers_of(path, SITE)


@pytest.mark.parametrize(
    ("year", "stored_per_nw", "declared", "limitations"),
    [
        (2020, 10, 1, set()),
        (2020, 10, 0.1, set()),
        (2024, 1, 10, {"coarse_radiance"}),
        (2024, 1, 1, {"coarse_radiance"}),
        (2005, 10, 1, {"interpolated_epoch"}),
    ],
)
def test_radiance_is_the_same_however_a_year_stores_it(
    server, fetch, year, stored_per_nw, declared, limitations
):
    patches = (TOUGGOURT, 3 * stored_per_nw), (around(LON, LAT), 4 * stored_per_nw)
    server.routes[LIGHTS.format(year)] = static_file(world.lights(*patches, scale=declared))
    grid = fetch("night_lights", year)
    assert value_of("night_light_radiance", SITE, grid=grid) == approx(4)
    assert limitations_of("lit_share", SITE, grid=grid) == limitations


@pytest.mark.parametrize("stored", [0, 250])
def test_lights_that_fit_neither_scale_are_refused(server, fetch, tmp_path, stored):
    server.routes["*"] = static_file(world.lights((TOUGGOURT, stored), (around(LON, LAT), 40)))
    assert f"unknown scale: it stores a mean of {stored} for" in fetch("night_lights").reason
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stored_per_nw", [1, 10])
def test_the_landmark_is_that_of_the_original_composite(shared, tmp_path, stored_per_nw):
    with rasterio.open(next((shared / "geo/lights").glob("VNL_*.tif"))) as original:
        cells, placed = original.read(1), original.transform
    path = tmp_path / LIGHTS.format(2020).split("/")[-2]
    write_grid(
        path, (cells * stored_per_nw).astype("int16"), west=placed.c, north=placed.f, cell=placed.a
    )
    assert described(path, role="night_lights").scale == 1 / stored_per_nw


def test_a_clip_of_the_lights_without_the_landmark_is_refused(tmp_path):
    path = tmp_path / LIGHTS.format(2024).split("/")[-2]
    write_grid(path, [[40, 40]], west=LON, north=LAT, cell=0.1)
    with pytest.raises(BadInput, match="does not reach Touggourt, where its scale is checked"):
        described(path, role="night_lights")


def test_pm25_is_read_by_range_with_north_up_and_an_empty_coast_left_out(server, fetch, people):
    # From south to north, the city's rows hold 20, 20, 50 and nothing.
    air = world.pm25(((9.5, 24.5, 10.5, 25), 20), ((9.5, 25, 10.5, 25.01), 50))
    server.routes[PM25] = static_file(air + bytes(5_000_000))
    layers = {"grid": fetch("pm25"), "population": people}
    assert server.sent < 1_000_000
    assert value_of("pm25_exposure", SITE, **layers) == approx(30)
    assert value_of("high_pm25_population", SITE, **layers) == approx(100 / 3)
    assert limitations_of("pm25_exposure", SITE, **layers) == {"partial_coverage"}


def test_pm25_is_sought_in_both_folders_and_converted_from_its_unit(server, fetch, people):
    elsewhere = "/acag/V6GL03/CNNPM25/Annual/GL/V6GL03.CNNPM25.GL.202001-202012.nc"
    air = world.pm25((around(LON, LAT), 25e-9), unit="kg m**-3")
    server.routes |= {PM25: Reply(status=403), elsewhere: static_file(air, ranges=False)}
    assert value_of("pm25_exposure", SITE, grid=fetch("pm25"), population=people) == approx(25)


def test_pm25_that_is_not_as_described_is_refused(server, fetch, monkeypatch):
    air = world.pm25((around(LON, LAT), 25))
    for route, cause in [
        (static_file(world.pm25(variable="GWRPM25")), "does not hold the variable PM25"),
        (static_file(air[: len(air) // 2]), "not the NetCDF file"),
        ("<html>Moved</html>", "not the NetCDF file"),
    ]:
        server.routes[PM25] = route
        assert cause in fetch("pm25").reason
    server.routes[PM25] = static_file(world.pm25((around(LON, LAT), 9.97e36)))
    with pytest.raises(BadInput, match="nodata value may be unset"):
        fetch("pm25")
    monkeypatch.setattr(downloads, "MAX_WHOLE_BYTES", len(air) - 1)
    server.routes[PM25] = static_file(air, ranges=False)
    assert "ignores ranges" in fetch("pm25").reason


def test_real_temperatures_are_not_taken_for_pm25(shared):
    path = shared / "geo/climate/barbados_offshore_era5_t2m_2020.nc"
    with pytest.raises(BadInput, match="declares the unit 'K'"):
        described(path, role="satellite_pm25", producer="ECMWF", variable="t2m", band=1)


def test_floods_join_their_tiles_and_leave_out_the_river(server, fetch, people):
    # The city's columns: dry; half under 0.5 m; half river and half under 2 m; under 0.15 m.
    shallow, river, deep, wet = (
        around(LON, LAT, *edges) for edges in [(-0.005, 0), (0, 0.005), (0.005, 0.01), (0.01, 0.02)]
    )
    server.routes |= world.floods(LON, LAT, [(shallow, 0.5), (deep, 2), (wet, 0.15)], [river])
    layers = {"depth": fetch("river_flood"), "population": people}
    assert len(layers["depth"]) == 2
    assert limitations_of("river_flood_population", SITE, **layers) == {"unmasked_water"}
    layers["water"] = fetch("river_mask")
    assert value_of("river_flood_population", SITE, **layers) == approx(100 * 1.5 / 4)
    assert value_of("deep_flood_population", SITE, **layers) == approx(100 / 4)
    assert limitations_of("river_flood_population", SITE, **layers) == set()
    with pytest.raises(NotMeasurable, match="add the neighbouring tile"):
        value_of("river_flood_population", SITE, **layers | {"depth": layers["depth"][:1]})


def test_a_blank_flood_map_gives_only_a_qualified_zero(server, fetch, people):
    server.routes |= world.floods(LON, LAT, [], [])
    layers = {
        "depth": fetch("river_flood"),
        "water": fetch("river_mask"),
        "population": people,
    }
    assert value_of("river_flood_population", SITE, **layers) == 0
    assert limitations_of("river_flood_population", SITE, **layers) == {"blank_as_dry"}


def test_blank_is_not_dry_in_a_map_that_writes_dry_land_as_zero(server, fetch, people):
    dry, flooded = around(LON, LAT, -0.02, 0), around(LON, LAT, 0, 0.01)
    server.routes |= world.floods(LON, LAT, [(dry, 0), (flooded, 1)], [])
    layers = {
        "depth": fetch("river_flood"),
        "water": fetch("river_mask"),
        "population": people,
    }
    assert value_of("river_flood_population", SITE, **layers) == approx(100 / 3)
    assert limitations_of("river_flood_population", SITE, **layers) == {"partial_coverage"}


def test_a_flood_index_that_cannot_be_used_is_a_barrier(server, fetch):
    shape = shapely.box(0, 20, 20, 30).__geo_interface__
    stray = {"properties": {"id": 1, "name": "N30/E0"}, "geometry": shape}
    for route, cause in [
        (as_json({"features": []}), "no tile covers XX"),
        (as_json({"features": [stray]}), "not a list of tiles"),
        ("<html>Maintenance</html>", "not a list of tiles"),
    ]:
        server.routes["*"] = route
        assert cause in fetch("river_flood").reason


def test_fetched_flood_tiles_are_not_asked_for_again_even_offline(server, fetch):
    def lacking(url, held):
        planned = datasets.plan(
            Catalogue(**world.catalogue_at(url)), CITY, datasets=["river_flood"]
        )
        with Connection(pause_s=0) as connection:
            return datasets.resolve(connection, planned, held)

    server.routes |= world.floods(LON, LAT, [], [])
    west, east = (layer.source for layer in fetch("river_flood"))
    assert [item.file for item in lacking(server.url, [west])] == [east.file]
    with unreachable() as url:
        assert lacking(url, [west, east]) == [] and len(lacking(url, [])) == 1


@pytest.mark.parametrize(
    ("name", "role", "cells", "cause"),
    [
        ("civ_f_05_2020_CN_1km_R2025A_UA_v1.tif", "age_grid", 1, "both sexes"),
        ("civ_t_05_2020_CN_1km_R2025A_UA_v1.tif", "population", 1, "whose role is age_grid"),
        ("civ_t_05_2020_CN_1km_R2025A_UA_v1.tif", "age_grid", -99999, "may be unset"),
        (
            "GHS_BUILT_H_AGBH_E2018_GLOBE_R2023A_54009_100_V1_0_R9_C18.tif",
            "net_building_height",
            3,
            "a gross height",
        ),
        ("ID1_N10_W10_RP10_depth.tif", "river_flood_100y", 1, "another return period"),
        ("inunriver_historical_1980_rp01000.tif", "river_flood_100y", 1, "another return period"),
        ("inunriver_rcp4p5_2030_rp00100.tif", "river_flood_100y", 1, "a future climate"),
        ("ID1_N10_W10_RP100_depth_reclass.tif", "river_flood_100y", 1, "classes of depth"),
        ("heights.tif", "net_building_height", 255, "may be unset"),
        ("ID1_N10_W10_RP100_depth.tif", "river_flood_100y", -9999, "may be unset"),
        ("ID1_N10_W10_permanent_water.tif", "river_mask", 255, "only 0 and 1"),
    ],
)
def test_a_lookalike_or_an_undeclared_blank_is_refused(tmp_path, name, role, cells, cause):
    path = write_grid(tmp_path / name, [[1, cells]], west=-5, north=8, cell=0.01)
    with pytest.raises(BadInput, match=cause):
        described(path, role=role, producer="Someone")
