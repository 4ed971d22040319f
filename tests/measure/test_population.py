import geopandas
import numpy as np
import pytest
from pytest import approx
from support.grids import (
    box_site,
    layer_maker,
    layers_of,
    limitations_of,
    registered,
    site_of,
    value_of,
)

from terriscan_lib.measure import grids, population
from terriscan_lib.model.errors import NotMeasurable

# One whole cell of 100 people, and half of a cell of 400.
SITE = box_site(1000, -2000, 2500, -1000)
PEOPLE = np.pad([[100.0, 400.0]], 1, constant_values=999)


@pytest.fixture
def make(tmp_path):
    return layer_maker(tmp_path)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("population", 300),
        ("population_density", 300 / 1.5),
        ("weighted_density", (100 * 100 + 200 * 400) / 300),
        # The Lorenz curve passes through (2/3 of the land, 1/3 of the people).
        ("population_concentration", 2 / 3 - 1 / 3),
    ],
)
def test_population_indicators(make, name, expected):
    assert value_of(name, SITE, people=300, grid=make(SITE, PEOPLE)) == approx(expected, rel=1e-5)


def test_cells_on_a_shore_qualify_a_total_that_they_put_in_doubt(make):
    """Land of 100 people per km² ends halfway across the fourth column, beside a blank sea."""
    coast, with_sea = (box_site(1000, -3000, east, -1000) for east in (3500, 4000))

    def counted(site, on_shore, per):
        cells = np.tile([100, 100, 100, on_shore, -9.0], (4, 1))
        reading = population.count(site, grid=make(site, cells, per=per, nodata=-9))
        said = [one.text[:19] for one in reading.limitations.get("people", ())]
        return round(reading.values["people"]), said

    assert counted(coast, 100, "km2") == (500, [])
    assert counted(with_sea, 50, "cell") == (500, [])
    assert counted(coast, 50, "cell") == (450, ["It may be 11% highe"])
    assert counted(with_sea, 100, "km2") == (600, ["It may be 17% lower"])


def test_dakar_is_in_doubt_only_with_its_sea(shared):
    units = geopandas.read_file(shared / "geo/boundaries/sen_cod_adm2_20240520.shp.zip")
    dakar = units.set_index("ADM2_FR").make_valid(method="structure")["Dakar"]
    for outline, doubted in ((dakar, False), (dakar.convex_hull.buffer(0.01), True)):
        site = site_of(outline)
        grid = layers_of(shared / "geo/population/sen_pd_2020_1km.tif", site, per="km2", year=2020)
        assert ("shore_cells" in limitations_of("population", site, grid=grid)) == doubted


def test_growth_is_compound(make):
    first, last = make(SITE, PEOPLE, year=2018), make(SITE, PEOPLE * 1.21)
    assert value_of("population_growth", SITE, first=first, last=last) == approx(10)


def test_an_empty_envelope_has_no_concentration(make):
    with pytest.raises(NotMeasurable, match="nobody"):
        value_of("population_concentration", SITE, grid=make(SITE, PEOPLE * 0))


def test_growth_refuses_two_releases_and_declares_a_projection(make):
    first = make(SITE, PEOPLE, year=2015)
    with pytest.raises(NotMeasurable, match="not one product and release"):
        value_of("population_growth", SITE, first=first, last=make(SITE, PEOPLE, product="R2"))
    last = make(SITE, PEOPLE, year=2030, projected=True)
    assert limitations_of("population_growth", SITE, first=first, last=last) == {"projection"}


def test_bouakes_growth_is_labelled_modelled_and_has_the_national_rate_beside_it(shared):
    outline = geopandas.read_file(shared / "geo/boundaries/bouake_agglomeration.geojson").geometry[
        0
    ]
    site, epochs = site_of(outline), {}
    for key, year in {"first": 2015, "last": 2024}.items():
        path = shared / f"geo/population/civ_pop_{year}_CN_1km_R2025A_UA_v1.tif"
        total = grids.describe(path, "population", "cell")["total"]
        epochs[key] = layers_of(path, site, year=year, total=total)
    assert value_of("population_growth", site, **epochs) == approx(2.64, abs=0.005)
    assert population.change(site, **epochs).values["grid_growth"] == approx(2.67, abs=0.005)
    entry = registered("population_growth")
    assert "modelled" in entry.label
    assert entry.context["whole_grid_growth"].measure == "population.change.grid_growth"
