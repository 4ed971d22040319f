"""Extracts that are cut at a border, which runs along x = 500."""

import bz2
from dataclasses import replace

import numpy as np
import pytest
from support.grids import box_site, layer_maker, limitations_of, value_of
from support.osm import Town, osm_layers, square, to_lonlat
from support.studies import QUIET

from terriscan_lib import Study
from terriscan_lib.measure import gazetteer, osm
from terriscan_lib.model.errors import NotMeasurable

SITE = box_site(0, 0, 1000, 1000)
COUNTED = "road_length", "shop_provision"
LAND = "industrial_commercial_land_share"


def half(town, side, *, overlap=0, keeps_refs=False):
    """The town's file as a tool cuts it: with the nodes of one side, and the ways that have any."""
    part = Town(town.folder)
    part.ids, part.nodes, part.ways = town.ids, dict(town.nodes), list(town.ways)
    part.relations = town.relations
    for (x, _), node in town.shared.items():
        if (500 - x) * side > overlap:
            del part.nodes[node]
            if not keeps_refs:
                part.ways = [way.replace(f'<nd ref="{node}"/>', "") for way in part.ways]
    part.ways = [way for way in part.ways if any(f'ref="{node}"' in way for node in part.nodes)]
    return part.write()


@pytest.mark.parametrize("cut", [{"keeps_refs": True}, {}, {"overlap": 120}, {"overlap": 9000}])
def test_ways_and_areas_that_are_cut_at_the_border_are_made_whole(tmp_path, cut):
    town = Town(tmp_path)
    town.road((100, 50), (400, 50), (600, 50), (900, 50))
    town.road((900, 20), (600, 20), (400, 20), (200, 20))
    town.way(square(400, 100, 200), landuse="industrial")
    rings = [town.way(square(100, 500, 100)), town.way(square(700, 500, 100))]
    town.multipolygon(rings, landuse="retail")
    both = [layer for side in (1, -1) for layer in osm_layers(half(town, side, **cut), SITE)]
    for extract in (both, both[::-1]):
        assert value_of("road_length", SITE, extract=extract) == pytest.approx(1.5, abs=1e-4)
        assert value_of(LAND, SITE, extract=extract) == pytest.approx(4 + 1 + 1, abs=0.01)
        assert limitations_of(LAND, SITE, extract=extract) == set()


def test_the_new_objects_of_two_editors_files_are_not_confused(tmp_path):
    extract = []
    for y, length in [(100, 300), (200, 400)]:
        town = Town(tmp_path)
        town.road((0, y), (length, y))
        path = town.write()
        text = path.read_text("utf-8").replace(' id="', ' id="-').replace(' ref="', ' ref="-')
        path.write_text(text, "utf-8")
        extract += osm_layers(path, SITE)
    assert value_of("road_length", SITE, extract=extract) == pytest.approx(0.7, abs=1e-4)


def beside(x):
    """The site, with a town of the country YY at this x."""
    row = "7,Ailleurs,YY,{},{},20000,False".format(*to_lonlat(x, 500))
    return replace(SITE, towns=f"{','.join(gazetteer.Town._fields)}\n{row}\n".encode())


@pytest.fixture
def home(tmp_path):
    town = Town(tmp_path)
    town.road((-900, 450), (100, 450), (400, 450))
    town.node(100, 450, shop="bakery", amenity="school")
    return town


def limitations(site, extract):
    roads, shops = (limitations_of(name, site, extract=extract) for name in COUNTED)
    assert roads == shops
    return roads


def test_a_foreign_town_qualifies_until_a_file_covers_it(home):
    site, near = beside(1500), beside(3500)
    own = home.layers(site, country="XX", year=2025)
    assert limitations(site, own) == {"across_border"}
    assert limitations(beside(9000), home.layers(beside(9000))) == set()
    home.road((400, 450), (1400, 450), (1600, 550), (3000, 550), highway="trunk")
    assert limitations(site, home.layers(site)) == {"across_border"}

    home.lattice([1400, 1600, 3400, 3600], [400, 600], overhang=50)
    assert limitations(near, home.layers(near)) == set()
    both = home.layers(site, year=2020)
    assert limitations(site, both) == set()
    assert osm.latest(site, own + both) == both


def test_a_neighbours_extract_with_nothing_near_shows_that_the_city_stops_short(home, tmp_path):
    site, abroad = beside(3500), Town(tmp_path)
    abroad.ids = home.ids
    abroad.road((3400, 500), (3600, 500))
    own, other = home.layers(site, country="XX"), abroad.layers(site, country="YY")
    assert limitations(site, own) == {"across_border"}
    assert limitations(site, own + other) == set()
    with pytest.raises(NotMeasurable, match="nothing in or near the envelope"):
        limitations(site, other)


def test_a_published_polygon_counts_over_the_declared_box(home, tmp_path):
    def until(x):
        return home.layers(SITE, polygon=box_site(-5000, -5000, x, 5000).outline.wkt)

    assert limitations(SITE, until(1100)) == set()
    assert limitations(SITE, until(900)) == {"across_border"}
    beyond = home.layers(SITE, polygon=box_site(800, -5000, 5000, 5000).outline.wkt)
    assert limitations(SITE, until(900) + beyond) == set()
    with pytest.raises(NotMeasurable, match="60% of the envelope lies beyond"):
        limitations(SITE, until(400))
    grid = layer_maker(tmp_path)(SITE, np.ones((12, 12)), cell=100, west=-100, north=1100)
    walked = limitations_of("school_access", SITE, extract=until(1100), grid=grid)
    assert walked == {"across_border"}


@pytest.mark.long
def test_lome_is_qualified_until_ghanas_extract_is_added(tmp_path):
    study = Study.init(tmp_path / "study", empty=True, **QUIET)
    study.city_add("LOME", name="Lomé", country="TG", lon=1.2225, lat=6.1287, radius_km=4)

    def add(country, first, lon):
        """Thirty shops, in a file whose box takes in the whole city."""
        shop = '<node id="{}" lon="{}" lat="{:.4f}"><tag k="shop" v="bakery"/></node>'
        nodes = "".join(shop.format(first + at, lon, 6.125 + at / 10_000) for at in range(30))
        box = '<bounds minlon="0" minlat="5" maxlon="2" maxlat="7"/>'
        path = tmp_path / f"{country}.osm.bz2"
        path.write_bytes(bz2.compress(f'<osm version="0.6">{box}{nodes}</osm>'.encode()))
        study.source_add(path, role="osm", producer="Synthetic", year=2024, country=country)
        study.run()
        return study.table().set_index("name").loc["amenity_density"]

    alone, joined = add("TG", 1, 1.22), add("GH", 100, 1.19)
    assert "Aflao (GH)" in alone["limitations"]
    assert "Aflao" not in joined["limitations"]
    assert joined["value"] == pytest.approx(2 * alone["value"])
    assert study.verify().ok
