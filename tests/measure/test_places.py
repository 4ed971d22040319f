import pytest
from support.grids import box_site, site_of, value_of
from support.osm import Town, osm_layers, square

from terriscan_lib.measure import geometry, osm, places

SITE = box_site(0, 0, 2000, 1000)


@pytest.fixture
def town(tmp_path):
    return Town(tmp_path)


def count(town):
    extract = osm.read(town.layers(SITE))
    return len(places.distinct(extract, places.matching(extract, ["amenity=*", "shop=*"])))


def buildings(town, *names, **tags):
    """In a row, with gaps of 30 m."""
    for number, name in enumerate(names):
        named = {"name": name} if name else {}
        town.way(square(50 * number, 0, 20), building="yes", **named, **tags)


@pytest.mark.parametrize("kind", ["school", "university", "hospital", "marketplace"])
def test_adjacent_buildings_are_one_campus(town, kind):
    buildings(town, "", "Karthala", "", "", amenity=kind)
    town.node(180, 10, amenity=kind)
    assert count(town) == 1
    town.way(square(0, 80, 20), building="yes", amenity=kind)
    assert count(town) == 2


@pytest.mark.parametrize("tags", [{"amenity": "bank"}, {"shop": "bakery"}])
def test_adjacent_banks_and_shops_are_not(town, tags):
    buildings(town, "", "", "", **tags)
    assert count(town) == 3


def test_a_building_between_two_schools_does_not_make_them_one(town):
    buildings(town, "Nord", "", "Sud", amenity="school", operator="Ministère")
    town.way(square(500, 0, 100), amenity="school")
    town.way(square(610, 0, 20), amenity="school", building="yes")
    town.way(square(640, 0, 100), amenity="school")
    assert count(town) == 4


def test_a_faculty_is_one_place_under_any_tag_of_its_sector(town):
    town.way(square(0, 0, 300), amenity="college", name="Faculté des Sciences")
    town.way(square(10, 10, 20), amenity="university", building="yes")
    town.node(305, 0, amenity="school", name="FACULTE DES SCIENCES")
    assert count(town) == 1
    town.node(100, 100, amenity="kindergarten")
    town.node(120, 100, amenity="cafe", name="Faculté des Sciences")
    assert count(town) == 3


def test_the_adjacent_faculties_of_one_university_are_one_site(town):
    buildings(town, "Droit", "Lettres", amenity="university", operator="UDC")
    assert count(town) == 1


def test_a_site_relation_is_a_place(town):
    halls = [town.way(square(x, 0, 20), building="yes") for x in (0, 200)]
    town.multipolygon(halls, type="site", amenity="university")
    town.node(210, 10, amenity="college")
    assert count(town) == 1


def test_outer_rings_that_overlap_leave_no_hole_and_an_island_in_a_hole_stays(town):
    first = square(0, 0, 500)
    rings = [first[:3], first[2:], square(400, 0, 200), square(50, 50, 300), square(99, 99, 100)]
    roles = ["outer", "outer", "outer", "inner", "outer"]
    town.multipolygon([town.way(ring) for ring in rings], roles, landuse="retail")
    extract = osm.read(town.layers(SITE))
    [shape] = places.shapes(extract, extract.labels(["landuse=retail"]))
    assert geometry.area_km2(shape) == pytest.approx(0.25 + 0.02 - 0.09 + 0.01, rel=1e-3)


def test_a_shop_of_several_kinds_counts_once_and_a_closed_one_not_at_all(town):
    town.way(square(0, 0, 20), shop="butcher")
    town.node(10, 10, shop="bakery; butcher")
    for x, shop in enumerate(["bakery;vacant", "disused", ";"], 1):
        town.node(100 * x, 10, shop=shop)
    town.node(500, 10, shop="bakery", disused="yes")
    assert value_of("shop_provision", SITE, extract=town.layers(SITE), people=100_000) == 1


def test_moroni_has_twelve_colleges(shared):
    site = site_of(geometry.disc(43.25506, -11.70216, 3))
    extract = osm_layers(shared / "geo/osm/comoros.osm.pbf", site)
    # By eye, of 16 features: the faculty of sciences is there twice, and one campus four times.
    assert value_of("higher_education_provision", site, extract=extract, people=100_000) == 12
