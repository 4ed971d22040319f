import math

import geopandas
import numpy as np
import pytest
from exactextract import exact_extract
from pytest import approx
from support.grids import (
    box_site,
    layer_maker,
    layers_of,
    limitations_of,
    raw_values,
    site_of,
    value_of,
)

from terriscan_lib.measure import geometry
from terriscan_lib.model.errors import NotMeasurable

# Three cells of 1 km², the last half inside: 0.4 + 0.05 + 0.1 / 2 = 0.5 km² is built.
SITE = box_site(1000, -2000, 3500, -1000)
SHARES = np.pad([[0.4, 0.05, 0.1]], 1, constant_values=0.2)
# The middle 30 × 30 of 40 × 40 cells of a hectare.
TOWN = box_site(500, -3500, 3500, -500)


@pytest.fixture
def make(tmp_path):
    return layer_maker(tmp_path)


@pytest.mark.parametrize(("per", "scale"), [("cell", 1e6), ("percent", 100), ("fraction", 1)])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("built_area", 0.5),
        ("built_share", 20),
        ("built_area_per_person", 500_000 / 3000),
        ("net_density", 3000 / 1.5),
    ],
)
def test_surface_indicators_in_each_kind_of_grid(make, per, scale, name, expected):
    grid = make(SITE, SHARES * scale, "built_up", per)
    assert value_of(name, SITE, people=3000, grid=grid) == approx(expected, rel=1e-5)


def test_a_gap_is_not_taken_for_open_land(make):
    grid = make(SITE, np.where(SHARES == 0.05, np.nan, SHARES), "built_up", "fraction")
    assert value_of("built_share", SITE, grid=grid) == approx(100 * 0.45 / 1.5, rel=1e-5)
    assert limitations_of("built_share", SITE, grid=grid) == {"partial_coverage"}


def test_brussels_agrees_with_exactextract(shared):
    path = shared / "geo/builtup/belgium_ghs_built_s_2020_1km_mollweide.tif"
    site = site_of(geometry.disc(4.35, 50.85, 10))
    moved = geopandas.GeoDataFrame(geometry=[site.outline], crs=4326).to_crs("ESRI:54009")
    peer = exact_extract(str(path), moved, ["sum", "mean"])[0]["properties"]
    grid = layers_of(path, site, "built_up")
    assert value_of("built_area", site, grid=grid) == approx(peer["sum"] / 1e6)
    assert value_of("built_share", site, grid=grid) == approx(peer["mean"] / 1e4)


def hectares(make, *patches, share=0.5, **described):
    shares = np.zeros((40, 40))
    for patch in patches:
        shares[patch] = share
    return make(TOWN, shares, "built_up", "fraction", cell=100, **described)


@pytest.mark.parametrize(("tall", "wide"), [(10, 10), (2, 20)])
def test_compactness_of_a_rectangle(make, tall, wide):
    grid = hectares(make, np.s_[10 : 10 + tall, 10 : 10 + wide])
    expected = 6 * tall * wide / (math.pi * (tall**2 + wide**2))
    assert value_of("built_compactness", TOWN, grid=grid) == approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("crs", "west", "north", "cell"),
    [("ESRI:54009", 9_000_000, 5_000_000, 100), ("EPSG:4326", 10, 60, 0.001)],
)
def test_a_round_town_is_compact_however_the_grid_distorts_it(make, crs, west, north, cell):
    site = box_site(west + cell, north - 99 * cell, west + 99 * cell, north - cell, crs)
    disc = geometry.disc(site.place.lon, site.place.lat, 2)
    rows, cols = np.mgrid[:100, :100] + 0.5
    centres = geopandas.points_from_xy(west + cols.ravel() * cell, north - rows.ravel() * cell)
    shares = centres.within(geometry.reproject(disc, geometry.LONLAT, crs)).reshape(100, 100)
    grid = make(
        site, shares * 1.0, "built_up", "fraction", crs=crs, west=west, north=north, cell=cell
    )
    assert value_of("built_compactness", site, grid=grid) == approx(1, abs=0.005)


@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        (np.s_[:, :], "fills the envelope"),
        (np.s_[10:13, 10:13], "too few"),
        (np.s_[:0], "10% built"),
    ],
)
def test_compactness_has_no_value_where_it_would_mislead(make, patch, reason):
    with pytest.raises(NotMeasurable, match=reason):
        value_of("built_compactness", TOWN, grid=hectares(make, patch))


def test_land_consumption_and_its_ratio_to_population_growth(make):
    people = {"crs": "EPSG:4326", "west": 9.9, "north": 45.1, "cell": 0.01}
    layers = {
        "first": make(SITE, SHARES / 2, "built_up", "fraction", year=2000),
        "last": make(SITE, SHARES * 2, "built_up", "fraction"),
        "first_people": make(SITE, np.full((20, 20), 50.0), year=2000, **people),
        "last_people": make(SITE, np.full((20, 20), 100.0), **people),
    }
    # In twenty years the land doubles twice, and the population once.
    assert value_of("land_consumption_rate", SITE, **layers) == approx(15)
    rates = raw_values("land_use_efficiency", SITE, **layers)
    assert rates["land_rate"].value == approx(15)
    assert rates["population_rate"].value == approx(3.465736)
    assert value_of("land_use_efficiency", SITE, **layers) == approx(15 / 3.465736)

    layers["first_people"] = make(SITE, np.full((20, 20), 50.0), year=2005, **people)
    with pytest.raises(NotMeasurable, match="same epochs"):
        value_of("land_use_efficiency", SITE, **layers)


def test_thirty_percent_more_land_in_five_years_is_six_percent_a_year(make):
    first = make(SITE, SHARES, "built_up", "fraction", year=2015)
    last = make(SITE, SHARES * 1.3, "built_up", "fraction")
    assert value_of("land_consumption_rate", SITE, first=first, last=last) == approx(6)


def test_a_town_built_from_nothing_has_no_rate(make):
    first, last = hectares(make, year=2000), hectares(make, np.s_[10:20, 10:20])
    with pytest.raises(NotMeasurable, match="nothing built"):
        value_of("land_consumption_rate", TOWN, first=first, last=last)
    assert value_of("infill_share", TOWN, first=first, last=last) == 0


def test_a_vacant_plot_is_infill_and_an_outlying_one_is_extension(make):
    """The old town lies mostly outside the envelope, and has a vacant hectare at row 5."""
    old = [np.s_[:5, :], np.s_[5, :20], np.s_[5, 21:]]
    first = hectares(make, *old, np.s_[20, 10], year=2000)
    last = hectares(make, *old, np.s_[5, 20], np.s_[30, 20:23])
    assert value_of("infill_share", TOWN, first=first, last=last) == approx(25, rel=1e-5)
    with pytest.raises(NotMeasurable, match="nothing was built"):
        value_of("infill_share", TOWN, first=first, last=hectares(make, *old))


def test_volume_per_person(make):
    grid = make(SITE, SHARES * 6e6, "built_volume")
    assert value_of("built_volume_per_person", SITE, people=10_000, grid=grid) == approx(300)


def test_the_non_residential_part_is_a_share_of_the_total(make):
    total = make(SITE, SHARES * 1e6, "built_up")

    def share(values, **described):
        part = make(SITE, values, "built_up_nres", **described)
        return value_of("non_residential_share", SITE, total=total, non_residential=part)

    assert share(np.pad([[100_000.0, 0, 50_000]], 1)) == approx(25, rel=1e-5)
    with pytest.raises(NotMeasurable, match="exceeds the total"):
        share(SHARES * 2e6)
    with pytest.raises(NotMeasurable, match="one producer and one year"):
        share(SHARES, year=2015)


@pytest.mark.parametrize(
    ("first", "last", "modelled"),
    [
        (1990, 2000, []),
        (2000, 2020, ["2020 is extrapolated"]),
        (2015, 2018, ["2015 is interpolated"]),
    ],
)
def test_a_ghsl_epoch_that_was_not_observed_is_declared(make, first, last, modelled):
    product = {"product": "GHS-BUILT-S R2023A, 100 m Mollweide"}
    layers = {
        "first": make(SITE, SHARES, "built_up", "fraction", year=first, **product),
        "last": make(SITE, SHARES * 2, "built_up", "fraction", year=last, **product),
    }
    for name in ("land_consumption_rate", "infill_share"):
        found = {
            one for raw in raw_values(name, SITE, **layers).values() for one in raw.limitations
        }
        assert [one.code for one in found] == ["interpolated_epoch"] * len(modelled)
        assert all(words in one.text for words, one in zip(modelled, found, strict=True))
