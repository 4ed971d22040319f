import numpy as np
import pytest
from pytest import approx
from support.grids import box_site, layer_maker, limitations_of, raw_values, value_of

from terriscan_lib.measure import grids
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.source_kinds import AGES

# One whole cell, and half of the next.
SITE = box_site(1000, -2000, 2500, -1000)


@pytest.fixture
def make(tmp_path):
    """Layers from one row of cells, which starts at the site's west edge."""
    plain = layer_maker(tmp_path)
    return lambda site, row, *kind, **more: plain(site, np.pad(row, 1), *kind, **more)


def groups(make, rows, **described):
    return [make(SITE, rows(age), "age_grid", age=age, **described)[0] for age in AGES]


def test_age_shares_weigh_each_cell_by_its_people(make):
    # Each group has 10 people in the first cell. In the second, only the two youngest have any.
    held = groups(make, lambda age: [[10, 50 * (age < 5)]])
    shares = [f"grid_{name}_share" for name in ("under_5", "under_15", "over_64")]
    expected = [100 * people / 250 for people in (20 + 50, 40 + 50, 60)]
    assert [value_of(name, SITE, groups=held) for name in shares] == approx(expected)
    assert "regional_shares" not in limitations_of("grid_under_15_share", SITE, groups=held)


def test_the_shares_of_an_administrative_unit_are_declared(make):
    held = groups(make, lambda age: np.float32([[10.3, 77.7]]) * (100 - age))
    assert "regional_shares" in limitations_of("grid_under_15_share", SITE, groups=held)


def test_no_share_is_given_without_every_age_group_of_every_country(make):
    held = groups(make, lambda age: [[10, 10]], country="CI")
    with pytest.raises(NotMeasurable, match="lacks the age groups 01 of CI"):
        value_of("grid_under_5_share", SITE, groups=held[:1] + held[2:])
    abroad = make(SITE, [[0, 5]], "age_grid", age=0, country="GH")
    with pytest.raises(NotMeasurable, match="85, 90 of GH"):
        value_of("grid_under_5_share", SITE, groups=held + abroad)
    with pytest.raises(NotMeasurable, match="each age group is a grid of its own"):
        grids.read(SITE, held)


def test_heights_are_weighted_by_built_surface_and_a_cell_without_one_is_declared(make):
    site = box_site(1000, -2000, 5000, -1000)
    layers = {
        "height": make(site, [[4, 20, 0, 255]], "net_building_height", "value", nodata=255),
        "surface": make(site, [[300_000, 100_000, 50_000, 50_000]], "built_up"),
    }
    assert value_of("mean_building_height", site, **layers) == approx((3 * 4 + 20) / 4)
    assert value_of("tall_building_share", site, **layers) == approx(25)
    assert limitations_of("tall_building_share", site, **layers) == {"partial_coverage"}
    layers["surface"] = make(site, [[1000, 0, 50_000, 0]], "built_up")
    with pytest.raises(NotMeasurable, match="no value for most of the built surface"):
        value_of("mean_building_height", site, **layers)


@pytest.mark.parametrize(("year", "doubts"), [(2020, []), (2000, ["distant_years"])])
def test_a_mean_is_of_the_year_of_its_own_grid(make, year, doubts):
    layers = {
        "height": make(SITE, [[4, 20]], "net_building_height", "value", year=2018),
        "surface": make(SITE, [[1000, 1000]], "built_up", year=year),
    }
    height = raw_values("mean_building_height", SITE, **layers)["height"]
    assert (height.years, [limit.code for limit in height.limitations]) == ((2018,), doubts)
