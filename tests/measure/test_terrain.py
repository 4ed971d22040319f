import math

import numpy as np
import pytest
from pyproj import Transformer
from pytest import approx
from support.grids import METRES, box_site, layer_maker, limitations_of, value_of

from terriscan_lib.measure import geometry
from terriscan_lib.model.errors import NotMeasurable

# The ground is 60 × 60 cells of 100 m. The envelope is rows and columns 20 to 39 of it, and so
# four population cells of 1 km: 100 people in each western one, and 300 in each eastern one.
SITE = box_site(2000, -4000, 4000, -2000)
PEOPLE = np.tile([0, 0, 100.0, 300.0, 0, 0], (6, 1))


@pytest.fixture
def make(tmp_path):
    return layer_maker(tmp_path)


def layers(make, heights, people=PEOPLE, **placed):
    elevation = make(SITE, heights, "elevation", "value", cell=100)
    return {"elevation": elevation, "population": make(SITE, people, **placed)}


def coast(shore=10):
    """Sea to the west of `shore`, land at 5 m up to column 24, and a plateau at 20 m."""
    return np.tile(np.select([np.arange(60) < shore, np.arange(60) < 25], [0, 5], 20.0), (60, 1))


@pytest.mark.parametrize(
    ("crs", "west", "north", "cell"),
    [(METRES, 0, 0, 100), ("EPSG:4326", 10, 45, 0.001), ("ESRI:54009", 790_000, 5_340_000, 100)],
)
def test_the_slope_of_a_plane_is_the_same_in_every_crs(make, crs, west, north, cell):
    site = box_site(west + 5 * cell, north - 15 * cell, west + 15 * cell, north - 5 * cell, crs)
    rows, cols = np.mgrid[:20, :20] + 0.5
    flat = Transformer.from_crs(
        crs, geometry.local_crs(site.place.lon, site.place.lat), always_xy=True
    )
    x, y = flat.transform(west + cols * cell, north - rows * cell)
    placed = {"crs": crs, "west": west, "north": north, "cell": cell}
    elevation = make(site, 2000 + 0.3 * x + 0.4 * y, "elevation", "value", **placed)
    expected = math.degrees(math.atan(0.5))
    assert value_of("mean_slope", site, elevation=elevation) == approx(expected, rel=1e-4)


def test_the_sea_does_not_flatten_the_mean_slope(make):
    heights = np.tile((np.arange(60.0) - 29).clip(0) * 10, (60, 1))
    expected = math.degrees(math.atan(0.1))
    assert value_of("mean_slope", SITE, **layers(make, heights)) == approx(expected, rel=1e-5)


def test_people_on_steep_slopes(make):
    # From column 35 the ground climbs 40 m a cell (22°); column 35 itself has half that (11°).
    heights = np.tile(50 + (np.arange(60.0) - 35).clip(0) * 40, (60, 1))
    expected = 100 * (0.4 * 600) / 800
    assert value_of("steep_slope_population", SITE, **layers(make, heights)) == approx(expected)


def test_low_land_counts_when_joined_to_the_sea_and_a_hollow_does_not(make):
    heights = coast()
    heights[22:28, 32:38] = 2
    found = layers(make, heights)
    assert value_of("low_coastal_population", SITE, **found) == approx(100 * (0.5 * 200) / 800)
    assert limitations_of("low_coastal_population", SITE, **found) == set()


def test_people_live_on_the_land_of_their_cell(make):
    # Of the western cells' ten columns, three are sea, two are low and five are high.
    found = layers(make, coast(shore=23))
    assert value_of("low_coastal_population", SITE, **found) == approx(100 * (2 / 7 * 200) / 800)


def test_people_in_a_cell_of_sea_are_on_the_shore(make):
    found = layers(make, coast(shore=30))
    assert value_of("low_coastal_population", SITE, **found) == approx(100 * 200 / 800)


def test_low_land_that_leaves_the_window_is_assumed_coastal_and_qualified(make):
    found = layers(make, coast(shore=0))
    assert value_of("low_coastal_population", SITE, **found) == approx(12.5)
    assert limitations_of("low_coastal_population", SITE, **found) == {"sea_link_assumed"}


def test_a_highland_has_nobody_on_low_land(make):
    found = layers(make, np.full((60, 60), 300.0))
    assert value_of("low_coastal_population", SITE, **found) == 0
    assert limitations_of("low_coastal_population", SITE, **found) == set()


@pytest.mark.parametrize("cell", [0.0002, 0.002, 0.01])
def test_people_in_another_crs_and_cell_size_are_all_kept(make, cell):
    people = np.full((round(0.1 / cell),) * 2, 1000.0)
    found = layers(make, coast(), people, per="km2", crs="EPSG:4326", west=10, north=45, cell=cell)
    # A quarter of an evenly peopled envelope is low, to within half of one of its 20 columns.
    assert value_of("low_coastal_population", SITE, **found) == approx(25, abs=2.5)


def test_unknown_ground_is_never_taken_for_safe(make):
    heights = coast()
    heights[:, 30:] = np.nan
    with pytest.raises(NotMeasurable, match="no data where most of the people live"):
        value_of("low_coastal_population", SITE, **layers(make, heights))


def test_a_missing_tile_is_refused_on_land_and_declared_at_sea(make):
    def beyond_the_tile(heights):
        elevation = make(SITE, heights[:, 21:], "elevation", "value", cell=100, west=2100)
        return limitations_of("mean_slope", SITE, elevation=elevation)

    assert beyond_the_tile(coast(shore=24)) == {"partial_coverage"}
    with pytest.raises(NotMeasurable, match="neighbouring tile"):
        beyond_the_tile(coast())


def test_people_far_below_sea_level_live_in_a_depression_and_not_on_a_coast(make):
    found = layers(make, np.full((60, 60), -25.0))
    assert value_of("low_coastal_population", SITE, **found) == 0
    assert limitations_of("low_coastal_population", SITE, **found) == set()
    polder = layers(make, np.full((60, 60), -4.0))
    assert value_of("low_coastal_population", SITE, **polder) == approx(100)


def test_a_sea_bed_is_no_depression(make):
    heights = np.where(coast(shore=20) == 0, -40, coast())
    assert value_of("low_coastal_population", SITE, **layers(make, heights)) == approx(12.5)


@pytest.mark.parametrize(("outlet", "share"), [(50.0, 0), (5.0, 100)])
def test_a_basin_wider_than_the_window_is_followed_to_its_rim(make, outlet, share):
    heights = np.pad(np.full((300, 300), 5.0), 10, constant_values=50)
    heights[100, :10] = outlet
    elevation = make(SITE, heights, "elevation", "value", cell=100, west=-13_000, north=13_000)
    found = {"elevation": elevation, "population": make(SITE, PEOPLE)}
    assert value_of("low_coastal_population", SITE, **found) == approx(share)
    expected = {"sea_link_assumed"} if share else set()
    assert limitations_of("low_coastal_population", SITE, **found) == expected
