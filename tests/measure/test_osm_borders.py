"""Extracts that are cut at a border, which runs along x = 500."""

import pytest
from support.grids import box_site, limitations_of, value_of
from support.osm import Town, osm_layers, square

SITE = box_site(0, 0, 1000, 1000)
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
