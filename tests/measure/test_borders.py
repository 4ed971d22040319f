"""Grids that stop at a border: joining a neighbour's, and knowing when one is missing."""

from dataclasses import replace

import numpy as np
import pytest
import rasterio
import shapely
from pytest import approx
from support.grids import (
    box_site,
    layer_maker,
    layers_of,
    limitations_of,
    site_of,
    source_of,
    value_of,
    write_grid,
)

from terriscan_lib.audit.companions import second_overlay
from terriscan_lib.measure import borders, epochs, gazetteer, geometry, population
from terriscan_lib.measure.primitives import Reading
from terriscan_lib.model.sources import covering

TOWNS = gazetteer.packaged()[0]
# Two rows of four cells. The border runs down the middle.
SITE = box_site(2000, -4000, 6000, -2000)
NAN = np.nan
BOUAKE, LOME = ("CI", -5.03, 7.69, 9), ("TG", 1.2228, 6.1287, 6)


def city(country, lon, lat, km):
    site = site_of(geometry.disc(lon, lat, km))
    return replace(site, place=site.place.replace(country=country), towns=TOWNS)


@pytest.fixture
def make(tmp_path):
    make = layer_maker(tmp_path)
    return lambda row, **options: make(SITE, np.array([row] * 6, dtype=float), **options)


def people(grid, site=SITE):
    found = value_of("population", site, grid=grid)
    second = second_overlay.cells_under(site.outline, [(one.data, one.source) for one in grid])
    assert second.value @ second.cover == approx(found, rel=1e-5)
    return found, limitations_of("population", site, grid=grid)


@pytest.mark.parametrize("beyond", [NAN, 0])
@pytest.mark.parametrize("constrained", [(True, True), (False, False), (True, False)])
@pytest.mark.parametrize("countries", [("XX", "YY"), (None, "YY"), ("XX", None), (None, None)])
def test_neighbours_files_are_joined(make, beyond, constrained, countries):
    west = make([10] * 4 + [beyond] * 4, constrained=constrained[0], country=countries[0])
    east = make([beyond] * 4 + [1] * 4, constrained=constrained[1], country=countries[1])
    assert people(west + east) == (approx(44), set())


def test_two_parts_of_a_border_cell_add_and_two_copies_count_once(make):
    west = [10, 10, 10, 10, 6]
    copy, part = (make([one, 1, 1, 1], west=4000, country="YY") for one in (6, 3))
    assert people(make(west, country="XX") + copy) == (approx(2 * 27), set())
    assert people(make(west, country="XX") + part) == (approx(2 * 30), set())
    unnamed = make(west) + make([3, 1, 1, 1], west=4000)
    assert people(unnamed) == (approx(2 * 27), {"overlapping_files"})


@pytest.mark.parametrize("country", ["YY", None])
def test_a_neighbour_on_other_cells_keeps_exactly_its_people(make, country):
    west = make([10] * 4 + [NAN] * 4)
    east = make([NAN, 100, 200, 4000, 7], west=2700, north=400, country=country)
    # Its cells run from 3.7 km, so the envelope has 0.3 of the third.
    assert people(west + east) == (approx(2 * (20 + 300 + 0.3 * 4000), rel=1e-5), set())


def test_a_neighbours_empty_box_hides_no_gap(make):
    gap = make([10, 10, 10, NAN, 10, 10, 10, 10], country="XX")
    for beyond in (0, NAN):
        empty = make([beyond] * 8, country="YY", constrained=True, cell=700)
        assert people(gap + empty) == (approx(60), {"partial_coverage"})


def test_growth_needs_both_countries_in_both_years_and_its_context_is_the_citys_own(make):
    def epoch(year, country, row, total):
        return make(row, year=year, country=country, total=total, constrained=True)

    west, east = [10] * 4 + [NAN] * 4, [NAN] * 4 + [1] * 4
    first = epoch(2019, "XX", west, 100) + epoch(2019, "YY", east, 1000)
    last = epoch(2020, "XX", west, 102) + epoch(2020, "YY", east, 1100)
    reading = population.change(SITE, first=first, last=last)
    assert (reading.values["grid_growth"], reading.limitations) == (approx(2), {})
    assert limitations_of("population_growth", SITE, first=first[:1], last=last) == {borders.CODE}


def test_a_neighbours_file_never_decides_the_product_or_the_year(make):
    own = make([1] * 8, country="XX", constrained=True)[0].source
    twin = own.replace(country="YY", constrained=False)
    others = [twin.replace(year=2024), twin.replace(product="Other"), twin.replace(per="km2")]
    offered = covering([twin, *others, own], "XX", SITE.outline.bounds)
    assert offered == [own, twin] == epochs.latest(offered)
    assert covering([twin], "XX", SITE.outline.bounds) == []


@pytest.mark.parametrize("described", [{"country": "TG"}, {"constrained": True}, {}])
def test_a_grid_that_stops_short_of_a_foreign_town_is_qualified(tmp_path, described):
    """Aflao, in Ghana, adjoins Lomé. The border is at 1.2° E."""
    site, beyond = city(*LOME), NAN if "constrained" in described else 0

    def grid(name, row, **described):
        path = write_grid(tmp_path / name, [row] * 40, west=1, north=6.3, cell=0.01)
        return layers_of(path, site, **described)

    togo = grid("tg.tif", [beyond] * 20 + [5] * 20, **described)
    ghana = grid("gh.tif", [5] * 20 + [beyond] * 20, **described | {"country": "GH"})
    whole = people(grid("all.tif", [5] * 40), site)
    assert people(togo, site)[1] == {borders.CODE}
    assert people(togo + ghana, site) == (approx(whole[0]), set()) == whole


@pytest.mark.parametrize("beyond", [-99999, 0])
@pytest.mark.parametrize("side", [np.s_[:, 432:], np.s_[:, :425], np.s_[:362]])
def test_a_national_grid_cut_across_bouake_is_qualified_until_it_is_whole(
    shared, tmp_path, beyond, side
):
    site, path = city(*BOUAKE), shared / "geo/population/civ_pop_2020_CN_1km_R2025A_UA_v1.tif"
    with rasterio.open(path) as national:
        cells, profile = national.read(1), national.profile
    abroad = np.zeros(cells.shape, dtype=bool)
    abroad[side] = True
    parts = []
    for country, kept in (("CI", ~abroad), ("GH", abroad)):
        with rasterio.open(tmp_path / f"{country}.tif", "w", **profile) as part:
            part.write(np.where(kept, cells, beyond), 1)
        parts += layers_of(tmp_path / f"{country}.tif", site, country=country, constrained=True)
    whole = people(layers_of(path, site, country="CI", constrained=True), site)
    assert people(parts[:1], site)[1] == {borders.CODE}
    assert people(parts, site) == (approx(whole[0]), set()) == whole


@pytest.mark.parametrize(
    ("file", "place"),
    [
        ("civ_pop_2020", ("CI", -4.02, 5.32, 15)),
        ("civ_pop_2020", ("CI", -6.64, 4.75, 6)),
        ("egy_pop_2025", ("EG", 29.92, 31.2, 8)),
        ("egy_pop_2025", ("EG", 31.47, 30.03, 15)),
    ],
    ids=["Abidjan", "San-Pédro", "Alexandria", "New Cairo"],
)
def test_neither_sea_nor_desert_is_a_border(shared, file, place):
    site, path = city(*place), shared / f"geo/population/{file}_CN_1km_R2025A_UA_v1.tif"
    assert people(layers_of(path, site, country=place[0], constrained=True), site)[1] == set()


def test_an_extract_is_judged_by_its_polygon_or_else_by_foreign_towns(tmp_path):
    togo = source_of(
        write_grid(tmp_path / "a", [[1]], west=0, north=1, cell=1), "osm", None, country="TG"
    )

    def declared(place, *sources):
        reading = Reading({})
        borders.declare_for_extracts(reading, city(*place), sources)
        return bool(reading.limitations)

    assert declared(LOME, togo) and not declared(LOME, togo, togo.replace(country="GH"))
    assert declared(LOME, togo.replace(polygon=shapely.box(1.2, 6, 2, 7).wkt))
    assert not declared(LOME, togo.replace(polygon=shapely.box(1.1, 6, 2, 7).wkt))
    assert not declared(BOUAKE, togo.replace(country="CI"))
