"""The raster notebooks' own cells, run in this process on a synthetic town."""

import math

import numpy as np
import pytest
from pytest import approx
from support import notebooks
from support.grids import registered

from terriscan_lib.model import formulas
from terriscan_lib.model.source_kinds import AGES

PEOPLE = 4000
# In an envelope of 4 km², a square km goes from 40% to 80% built in twenty years.
EXPECTED = {
    "population": {
        "population": PEOPLE,
        "population_density": 1000,
        "weighted_density": 1000,
        "population_concentration": 0,
    },
    "population_growth": {"population_growth": 100 * (4 ** (1 / 20) - 1)},
    "built_up": {
        "built_area": 0.8,
        "built_share": 20,
        "built_area_per_person": 200,
        "net_density": 4000,
        "built_compactness": 3 / math.pi,
    },
    "land_consumption": {
        "land_consumption_rate": 5,
        "infill_share": 100,
        "land_use_efficiency": 1 / math.log(4),
    },
    "buildings": {"built_volume_per_person": 750, "non_residential_share": 20},
    "land_cover": {
        "green_cover": 75,
        "tree_cover": 75,
        "green_area_per_person": 750,
        "cropland_share": 0,
        "water_wetland_share": 0,
    },
    "terrain": {"mean_slope": 45, "low_coastal_population": 0, "steep_slope_population": 100},
    "night_lights": {"night_light_radiance": 2, "night_light_per_person": 20, "lit_share": 25},
    "air_quality": {"pm25_exposure": 25, "high_pm25_population": 25},
    "river_floods": {"river_flood_population": 25, "deep_flood_population": 0},
    "building_height": {"mean_building_height": 18, "tall_building_share": 100},
    "ages": {"grid_under_5_share": 10, "grid_under_15_share": 20, "grid_over_64_share": 30},
}


def town_grids():
    town = np.zeros((40, 40))
    town[15:25, 15:25] = 1
    return [
        ("population", "cell", 2000, np.full((40, 40), 2.5)),
        ("population", "cell", 2020, np.full((40, 40), 10.0)),
        ("built_up", "cell", 2000, town * 4000),
        ("built_up", "cell", 2020, town * 8000),
        ("built_up_nres", "cell", 2020, town * 1600),
        ("built_volume", "cell", 2020, town * 30_000),
        ("land_cover", "class", 2020, 10 + town * 40),
        ("elevation", "value", 2020, np.tile(100 + 100 * np.arange(40.0), (40, 1))),
        ("night_lights", "value", 2020, town * 8),
        ("satellite_pm25", "value", 2020, 20 + town * 20),
        ("river_flood_100y", "value", 2020, town),
        ("net_building_height", "value", 2020, 3 + town * 15),
    ]


def run(method, root, *, cities=(notebooks.CITY,), west=0):
    sources = [notebooks.add_grid(root, *grid, west=west) for grid in town_grids()]
    even = ("age_grid", "cell", 2020, np.full((40, 40), 0.5))
    for age in AGES if method == "ages" else ():
        sources.append(notebooks.add_grid(root, *even, west=west, age=age))
    return notebooks.run(method, root, sources, cities).result


@pytest.mark.parametrize("method", EXPECTED)
def test_a_notebook_proposes_what_was_worked_by_hand(method, tmp_path):
    proposals = {one.indicator: one for one in run(method, tmp_path).proposals}
    for name, expected in EXPECTED[method].items():
        entry = registered(name)
        raw = {key: found.value for key, found in proposals[entry.code].values.items()}
        value = formulas.evaluate(entry.formula, {"people": PEOPLE, **raw})
        assert value == approx(expected, rel=1e-5, abs=1e-5), name


@pytest.mark.parametrize("method", EXPECTED)
def test_a_city_that_no_grid_reaches_gets_a_reason_for_each_cell(method, tmp_path):
    result = run(method, tmp_path, west=50_000)
    assert not result.proposals
    assert ["does not reach" in miss.reason for miss in result.misses] == [True] * len(
        EXPECTED[method]
    )


@pytest.mark.parametrize("method", EXPECTED)
def test_a_notebook_runs_with_no_city(method, tmp_path):
    result = run(method, tmp_path, cities=())
    assert (result.proposals, result.misses) == ((), ())
