"""600 people live 250 m west of a school at (0, 0), and 400 live 250 m east of it."""

import numpy as np
import pytest
from support.grids import box_site, layer_maker, raw_values, registered, value_of
from support.osm import Town, square, to_lonlat

from terriscan_lib.measure import access, osm

SITE = box_site(-300, -50, 300, 50)
RULES = registered("school_access").raw["served"].parameters
WEST, EAST = (-1500, 0), (1500, 0)


@pytest.fixture
def town(tmp_path):
    town = Town(tmp_path)
    town.node(0, 0, amenity="school")
    return town


@pytest.fixture
def inputs(town, tmp_path):
    people = np.zeros((3, 8))
    people[1, [1, 6]] = 600, 400
    grid = layer_maker(tmp_path)(SITE, people, cell=100, west=-400, north=150)
    return lambda: {"extract": town.layers(SITE), "grid": grid}


@pytest.fixture
def served(inputs):
    return lambda name="school_access": round(value_of(name, SITE, **inputs()), 1)


def walk_m(town, x, y):
    """From a point to the school."""
    extract = osm.read(town.layers(SITE))
    paths = access.paths(extract, **RULES["network"])
    onward = paths.metres_to(access.destinations(extract, {"tags": ["amenity=school"]}), 3000)
    [stretch], [point] = paths.join(np.array([to_lonlat(x, y)]))
    return stretch + onward[point]


def tags(text):
    return dict(tag.split("=") for tag in text.split(","))


@pytest.mark.parametrize(
    ("barrier", "expected"),
    [
        ("barrier=gate,foot=no", 60),
        ("barrier=gate,access=yes,foot=no", 60),
        ("barrier=lift_gate,access=private", 60),
        ("barrier=gate,access=customers", 60),
        ("barrier=gate,access=delivery; private", 60),
        ("barrier=gate,locked=yes", 60),
        ("barrier=wall", 60),
        ("barrier=kerb;fence", 60),
        ("barrier=gate", 100),
        ("barrier=bollard,motor_vehicle=no", 100),
        ("barrier=gate,access=private,foot=yes", 100),
        ("barrier=gate,locked=yes,foot=designated", 100),
        ("barrier=fence,access=yes", 100),
        ("highway=crossing,foot=no", 100),
    ],
)
@pytest.mark.parametrize("end", [EAST, (400, 0)])
def test_a_barrier_in_the_only_street(town, served, barrier, expected, end):
    town.vertex(100, 0, **tags(barrier))
    town.road(WEST, (100, 0), end)
    assert served() == expected


def test_people_walk_round_a_closed_gate(town):
    town.vertex(100, 0, barrier="gate", foot="no")
    town.road(WEST, (0, 0), (100, 0), (200, 0), EAST)
    town.road((0, 0), (0, 300), (200, 300), (200, 0))
    assert walk_m(town, 240, 0) == pytest.approx(40 + 300 + 200 + 300, abs=1)


def test_a_school_is_reached_by_its_own_private_drive(town, served):
    town.vertex(0, -80, barrier="gate", access="private")
    town.road((-1500, -100), (0, -100), (1500, -100))
    town.road((0, -100), (0, -80), (0, 0), highway="service")
    assert served() == 100  # 100 + 250 + 100 m


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("highway=path,access=customers", 60),
        ("highway=path,foot=no;private", 60),
        ("highway=trunk,motorroad=yes", 60),
        ("highway=construction,construction=path", 60),
        ("highway=path,construction=yes", 60),
        ("highway=path,proposed=yes", 60),
        ("highway=path,abandoned=yes", 60),
        ("razed:highway=path", 60),
        ("highway=pedestrian,area=yes,access=private", 60),
        ("highway=steps; footway", 100),
        ("highway=path,access=destination", 100),
        ("highway=path,access=customers,foot=yes", 100),
        ("highway=path,disused=no,abandoned:railway=rail", 100),
    ],
)
def test_a_link_in_the_only_street(town, served, link, expected):
    town.road(WEST, (100, 0))
    town.way([(100, 0), (150, 0)], **tags(link))
    town.road((150, 0), EAST)
    assert served() == expected


def test_nobody_jumps_a_closed_link_from_a_short_street(town, served):
    town.road(WEST, (100, 0))
    town.road((100, 0), (150, 0), foot="no")
    town.road((150, 0), (500, 0))
    assert served() == 60


PLAZA = [(50, 0), (50, -400), (150, -400), (150, 0), (150, 400), (50, 400), (50, 0)]


@pytest.fixture
def streets_to_a_square(town):
    town.road(WEST, (0, 0), (50, 0))
    town.road((150, 0), (250, 0), EAST)


@pytest.mark.usefixtures("streets_to_a_square")
class TestSquares:
    @pytest.mark.parametrize(("area", "metres"), [("yes", 250), ("no", 1050)])
    def test_a_closed_way_is_crossed_if_it_is_an_area(self, town, area, metres):
        town.road(*PLAZA, highway="pedestrian", area=area)
        assert walk_m(town, 250, 0) == pytest.approx(metres, abs=0.1)

    def test_a_multipolygon_is_crossed_round_its_hole(self, town):
        hole = [(80, -40), (120, -40), (120, 40), (80, 40), (80, -40)]
        rings = [town.way(PLAZA[:4]), town.way(PLAZA[3:]), town.way(hole)]
        town.multipolygon(rings, highway="pedestrian")
        assert walk_m(town, 250, 0) == pytest.approx(50 + 50 + 40 + 50 + 100, abs=0.1)

    def test_a_closed_gate_on_its_edge_is_not_passed(self, town):
        gate = town.shared[150, 0]
        closed = '<tag k="barrier" v="gate"/><tag k="foot" v="no"/></node>'
        town.nodes[gate] = town.nodes[gate].replace("</node>", closed)
        town.road(*PLAZA, highway="pedestrian", area="yes")
        assert walk_m(town, 250, 0) == np.inf
        assert walk_m(town, 100, 0) == pytest.approx(100, abs=15)

    @pytest.mark.parametrize(
        ("tunnel", "metres"), [("yes", np.inf), ("no", 250 + np.hypot(50, 400))]
    )
    def test_a_path_that_ends_in_it_joins_it_unless_underground(self, town, tunnel, metres):
        town.road(*PLAZA, highway="pedestrian", area="yes")
        town.road((100, 300), (100, 600), (100, 1500), highway="path", tunnel=tunnel)
        assert walk_m(town, 100, 600) == pytest.approx(metres, abs=0.1)

    def test_it_is_no_road_and_makes_no_dead_end(self, town):
        town.road(*PLAZA, highway="living_street", area="yes")
        town.road((0, 0), (0, 40))
        town.road((250, 0), (250, 40), disused="yes")
        extract = town.layers(SITE)
        assert value_of("road_length", SITE, extract=extract) == pytest.approx(0.54, abs=1e-4)
        assert raw_values("dead_end_share", SITE, extract=extract)["dead_ends"].value == 1


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("waterway=river", 60),
        ("barrier=wall", 60),
        ("highway=motorway", 60),
        ("waterway=river,intermittent=yes", 100),
        ("waterway=canal,tunnel=culvert", 100),
        ("highway=motorway,bridge=viaduct", 100),
        ("barrier=kerb", 100),
    ],
)
def test_the_stretch_to_the_street_crosses_no_obstacle(town, served, line, expected):
    town.road(WEST, (150, 0))
    town.way([(200, -1500), (200, 1500)], **tags(line))
    assert served() == expected
    assert served("far_from_street_share") == 0


def test_a_home_takes_the_street_on_its_own_bank(town):
    town.road(WEST, (0, 0), (1000, 0), (1000, 200), (200, 200), (0, 200))
    town.way([(-1500, 20), (1500, 20), (1500, 30), (-1500, 30), (-1500, 20)], natural="water")
    assert walk_m(town, 200, 50) == pytest.approx(150 + 800 + 200 + 1000, abs=40)


def test_a_wall_is_passed_at_its_end_or_at_an_open_gate(town):
    town.road(WEST, (0, 0), (120, 0))
    town.vertex(160, -300, barrier="gate", locked="yes")
    town.vertex(160, 30, barrier="gate")
    town.way([(160, -1500), (160, -300), (160, 30), (160, 1000)], barrier="fence")
    assert walk_m(town, 200, 0) == pytest.approx(50 + 50 + 120, abs=0.1)
    assert walk_m(town, 200, -300) == pytest.approx(np.hypot(40, 330) + 50 + 120, abs=0.1)
    assert walk_m(town, 170, 1000) == pytest.approx(10 + np.hypot(40, 1000) + 120, abs=0.1)


def test_a_walled_yard_with_no_mapped_gate_is_left_all_the_same(town):
    town.road(WEST, (0, 0), (200, 0))
    town.way(square(150, 20, 100)[:3], barrier="wall")
    town.way(square(150, 20, 100)[2:], barrier="fence")
    assert walk_m(town, 200, 70) == pytest.approx(270, abs=0.1)


def test_people_whom_the_grid_puts_at_sea_walk_but_those_on_an_islet_do_not(town):
    town.road(WEST, (0, 0), (200, 0))
    town.way([(1500, 20), (-1500, 20)], natural="coastline")
    town.way(square(-50, 50, 100), natural="coastline")
    assert walk_m(town, 200, 70) == pytest.approx(270, abs=0.1)
    assert walk_m(town, 0, 70) == np.inf


@pytest.mark.parametrize(
    ("name", "place", "counts"),
    [
        ("food_access", "shop=convenience;greengrocer", True),
        ("food_access", "shop=clothes ; bakery", True),
        ("food_access", "shop=bakery,disused=yes", False),
        ("food_access", "shop=bakery,opening_hours=closed", False),
        ("food_access", "shop=bakery,disused:shop=clothes", True),
        ("food_access", "shop=bakery,access=customers", True),
        ("health_access", "healthcare=hospital,abandoned:amenity=hospital", False),
        ("health_access", "amenity=clinic,building=construction", False),
        ("open_space_access", "leisure=garden,garden:type=residential", False),
        ("open_space_access", "leisure=garden,garden:type=botanical", True),
        ("open_space_access", "leisure=playground,access=customers", False),
        ("open_space_access", "leisure=park,access=permit; private", False),
        ("open_space_access", "leisure=park,access=no,foot=yes", True),
        ("transit_access", "highway=bus_stop,disused=yes", False),
        ("transit_access", "public_transport=platform,disused:highway=bus_stop", False),
        ("transit_access", "highway=bus_stop,disused:railway=tram_stop", True),
    ],
)
def test_which_places_serve(town, served, name, place, counts):
    town.road(WEST, EAST)
    town.node(-1000 if name == "health_access" else -500, 0, amenity="clinic", shop="bakery")
    town.node(-500, 0, leisure="park", highway="bus_stop")
    town.node(500, 0, **tags(place))
    assert served(name) == (100 if counts else 60)


@pytest.mark.parametrize(
    ("stop", "track", "expected"),
    [
        ("public_transport=stop_position", None, 40),
        ("public_transport=stop_position,bus=yes", None, 40),
        ("public_transport=station,tram=yes", None, 40),
        ("public_transport=stop_position", "tram", 40),
        ("public_transport=stop_position", "rail", 100),
        ("public_transport=stop_position,train=yes", None, 100),
        ("public_transport=station,subway=yes", None, 100),
        ("public_transport=station,ferry=yes", None, 100),
        ("public_transport=platform,train=yes", None, 100),
        ("public_transport=stop_position,train=yes", "abandoned", 0),
        ("public_transport=stop_position,railway=construction", None, 0),
        ("public_transport=station,train=yes,disused:railway=station", None, 0),
    ],
)
def test_a_stop_serves_at_the_distance_of_its_mode(town, served, stop, track, expected):
    town.road(WEST, EAST)
    town.node(0, 400, highway="bus_stop")
    town.vertex(600, 0, **tags(stop))
    if track:
        town.way([(600, -500), (600, 0), (600, 500)], railway=track)
    assert served("transit_access") == expected


def test_each_stop_counts_once(town, inputs):
    town.road(WEST, EAST)
    for x, name in [(-200, "Marché"), (-160, "Poste")]:
        town.node(x, 5, highway="bus_stop", public_transport="platform", name=name)
        town.node(x, 0, public_transport="stop_position", bus="yes")
    town.node(200, 50, railway="station", name="Gare")
    town.node(280, 50, public_transport="stop_position", train="yes", name="Gare")
    town.node(100, 20, railway="subway_entrance", name="Sortie 1")
    town.way([(150, 60), (250, 60)], public_transport="platform", railway="platform")
    assert access.walking(SITE, **inputs(), **RULES).values["transit_places"] == 3
