import bz2
import gzip
import json

import osmium
import pytest
from support.grids import box_site, limitations_of, value_of
from support.osm import Town, osm_layers, square, to_lonlat

from terriscan_lib.measure import amenities, osm, osm_files, primitives
from terriscan_lib.model.errors import BadInput, NotMeasurable

SITE = box_site(0, 0, 1000, 1000)
TIMED_OUT = 'runtime error: Query timed out in "query" at line 1 after 181 seconds.'


@pytest.fixture
def town(tmp_path):
    town = Town(tmp_path)
    town.road((100, 100), (400, 100), (400, 500), name="شارع 1, a=b@c 100%")
    return town


def overpass(path, elements, **more):
    header = {"version": 0.6, "osm3s": {"timestamp_osm_base": "2025-12-02T08:45:15Z"}}
    path.write_text(json.dumps({**header, "elements": elements, **more}), encoding="utf-8")
    return path


def at(x, y):
    return dict(zip(("lon", "lat"), to_lonlat(x, y), strict=True))


ROAD = {"type": "way", "id": 1, "nodes": [1, 2, 3], "tags": {"highway": "residential"}}
POINTS = [at(100, 100), at(400, 100), at(400, 500)]
NODES = [{"type": "node", "id": number, **point} for number, point in enumerate(POINTS, 1)]


def as_pbf(path):
    with osmium.SimpleWriter(path.with_suffix(".pbf")) as writer:
        osmium.apply(path, writer)
    return path.with_suffix(".pbf")


def packed(path, module):
    path.write_bytes(module.compress(path.read_bytes()))
    return path


def edited(path, *changes):
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
    return path


NEW = (' id="', ' id="-'), (' ref="', ' ref="-')


@pytest.mark.parametrize(
    ("suffix", "make"),
    [
        (".osm", lambda town, file: town.write()),
        (".osm", lambda town, file: town.write(ways_first=True)),
        (".osm.pbf", lambda town, file: as_pbf(town.write())),
        (".osm.gz", lambda town, file: packed(town.write(), gzip)),
        (".osm.bz2", lambda town, file: packed(town.write(), bz2)),
        (".json.gz", lambda town, file: packed(overpass(file, [ROAD, *NODES]), gzip)),
        (".osm", lambda town, file: edited(town.write(ways_first=True), *NEW)),
        (".osm.pbf", lambda town, file: as_pbf(edited(town.write(), *NEW))),
        (".json", lambda town, file: overpass(file, [ROAD, *NODES])),
        (".json", lambda town, file: overpass(file, [{**ROAD, "geometry": POINTS}])),
    ],
)
def test_every_format_gives_the_same_length_whatever_its_name(town, tmp_path, suffix, make):
    path = make(town, tmp_path / "reply").rename(tmp_path / "téléchargement.txt")
    assert osm.describe(path)["suffix"] == suffix
    length = value_of("road_length", SITE, extract=osm_layers(path, SITE))
    assert length == pytest.approx(0.7, abs=1e-4)


@pytest.mark.parametrize("mark", ["action='delete'", 'visible="false"'])
@pytest.mark.parametrize("ids", [(), NEW])
def test_deleted_nodes_ways_and_relations_are_not_there(town, mark, ids):
    town.node(10, 10, shop="bakery", name="kept")
    town.multipolygon([town.way(square(500, 500, 50))], shop="mall", name="also kept")
    gone = [
        town.node(20, 10, shop="bakery", name="gone"),
        town.road((100, 100), (100, 900)),
        town.multipolygon([town.way(square(0, 0, 50))], shop="mall", name="gone"),
    ]
    marks = [(f' id="{number}"', f' id="{number}" {mark}') for number in gone]
    extract = osm_layers(packed(edited(town.write(ways_first=True), *marks, *ids), gzip), SITE)
    assert value_of("road_length", SITE, extract=extract) == pytest.approx(0.7, abs=1e-4)
    assert value_of("shop_provision", SITE, extract=extract, people=100_000) == 2
    assert set(osm.read(extract).values("name")) == {"kept", "also kept", "شارع 1, a=b@c 100%"}
    assert limitations_of("road_length", SITE, extract=extract) == set()


def test_a_deleted_way_does_not_take_the_new_way_or_the_node_of_its_number(town):
    number = town.road((100, 100), (100, 900))
    kept = town.ways[-1].replace(f'id="{number}"', f'id="-{number}"')
    town.ways[-1] = kept + f'<way id="{number}" action="delete"/><way id="1" action="delete"/>'
    assert value_of("road_length", SITE, extract=town.layers(SITE)) == pytest.approx(1.5, abs=1e-4)


def test_xml_that_holds_an_objects_history_is_refused(town):
    first = town.ways[0].replace(">", ' version="1">', 1)
    town.ways = [first, first.replace('version="1"', 'version="2" visible="false"')]
    with pytest.raises(BadInput, match="history file"):
        osm.describe(town.write())


def test_a_pbf_cut_between_blocks_is_refused(tmp_path):
    header = osmium.io.Header()
    header.set("osmosis_replication_base_url", "https://example.org/updates")
    nodes = ["n1 x10 y45 Tshop=bakery", "n2 x10.01 y45"]
    ways = ["w1 Nn1,n2", *(f"w{number} Thighway=path Nn1,n2" for number in range(2, 8100))]

    def written(*lines):
        path = tmp_path / f"{len(lines)}.pbf"
        with osmium.SimpleWriter(path, header=header) as writer:
            osmium.apply(osmium.io.FileBuffer("\n".join([*lines, ""]).encode(), "opl"), writer)
        return path

    whole = written(*nodes, *ways, "r1 Ttype=route Mw1@")
    for path in (whole, written(nodes[0]), written(*nodes, *ways[1:9])):
        assert osm.describe(path)["suffix"] == ".osm.pbf"
    for kept, sign in [(0, "its ways"), (osm_files.FULL_BLOCK, "full"), (None, "its relations")]:
        cut = written(*nodes, *ways[:kept])
        assert whole.read_bytes().startswith(cut.read_bytes())
        with pytest.raises(BadInput, match=f"cut short.*{sign}"):
            osm.describe(cut)


def test_a_window_holds_coasts_and_water_which_do_not_extend_the_extent(town):
    town.lattice([200, 800], [200, 800], overhang=10)
    town.way(square(-900, -900, 3000), natural="coastline")
    town.multipolygon([town.way(square(-500, -500, 2000))], natural="water")
    town.node(5, 5, natural="tree")
    extract = town.layers(SITE, bounds=None)
    assert set(osm.read(extract).values("natural")) == {"coastline", "water"}
    assert limitations_of("road_length", SITE, extract=extract) == {"partial_extract"}


def test_a_large_file_read_in_pieces_gives_the_same_window(town, monkeypatch):
    town.multipolygon([town.way(square(0, 0, 50))], leisure="park")
    [whole] = town.layers(SITE)
    monkeypatch.setattr(osm_files, "_NODES_IN_MEMORY_BYTES", 0)
    monkeypatch.setattr(osm_files, "_CHUNK_BYTES", 1)
    assert town.layers(SITE)[0].data == whole.data


@pytest.mark.parametrize(
    ("name", "year", "bounds"),
    [
        ("comoros.osm.pbf", 2021, (42.7498, -12.9690, 45.5966, -10.7418)),
        ("sao_paulo.osm.pbf", None, (-46.7081, -23.5954, -46.5818, -23.4643)),
        ("new_cairo_roads.osm", 2026, (31.4125, 30.0056, 31.5223, 30.0533)),
        ("hanoi_giang_vo_overpass.json", 2025, (105.8015, 21.0119, 105.8410, 21.0489)),
    ],
)
def test_real_files_are_dated_and_placed(shared, name, year, bounds):
    found = osm.describe(shared / "geo/osm" / name)
    assert found["year"] == year
    assert found["bounds"] == pytest.approx(bounds, abs=1e-4)


@pytest.mark.parametrize("elements", [[], [ROAD, *NODES]])
def test_an_overpass_time_out_is_a_barrier_even_with_some_elements(tmp_path, elements):
    with pytest.raises(BadInput, match=r"reply\.json.*timed out.*barrier"):
        osm.describe(overpass(tmp_path / "reply.json", elements, remark=TIMED_OUT))


def test_an_overpass_time_out_in_xml_is_a_barrier(town):
    path = town.write()
    path.write_bytes(
        path.read_bytes().replace(b"</osm>", b"<remark>%s</remark></osm>" % TIMED_OUT.encode())
    )
    with pytest.raises(BadInput, match=r"timed out.*barrier"):
        osm.describe(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not OpenStreetMap data"),
        (b"<html><body>Too many requests</body></html>", "not OpenStreetMap data"),
        (b"PK\x03\x04", "Unpack it"),
        (gzip.compress(b"<osm/>" * 9, mtime=0)[:-9], "cut short"),
        (b"BZh9 and no more", "cut short"),
        (b'{"type": "FeatureCollection", "features": []}', "not an Overpass reply"),
        (b'{"elements": [{"type": "no', "cut short"),
        (b'{"elements": [7]}', "not an Overpass reply"),
        (b'{"elements": []}', "barrier"),
        (b'<osm version="0.6"></osm>', "barrier"),
        (json.dumps({"elements": [{**ROAD, "center": POINTS[0]}]}).encode(), "without their nodes"),
    ],
)
def test_a_file_that_is_not_osm_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "city.osm.pbf").write_bytes(content)
    with pytest.raises(BadInput, match=rf"city\.osm\.pbf: .*{cause}"):
        osm.describe(tmp_path / "city.osm.pbf")


@pytest.mark.parametrize("convert", [as_pbf, lambda path: path])
def test_a_download_that_stopped_is_refused(town, convert):
    path = convert(town.write())
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BadInput, match=f"{path.name}: it is cut short"):
        osm.describe(path)


def test_json_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(osm_files, "MAX_JSON_BYTES", 10)
    with pytest.raises(BadInput, match="PBF extract"):
        osm.describe(overpass(tmp_path / "reply.json", [ROAD, *NODES]))


def test_an_overpass_relation_with_its_geometry_is_an_area(tmp_path):
    ring = {"type": "way", "ref": 5, "geometry": [at(*point) for point in square(0, 0, 500)]}
    tags = {"type": "multipolygon", "landuse": "industrial", "name": "Zone 1,\n=@%"}
    zone = {"type": "relation", "id": 5, "members": [ring], "tags": tags}
    extract = osm_layers(overpass(tmp_path / "reply.json", [zone]), SITE)
    share = value_of("industrial_commercial_land_share", SITE, extract=extract)
    assert share == pytest.approx(25, abs=0.01)
    assert list(osm.read(extract).values("name")) == [tags["name"]]


def test_a_window_holds_the_buffer_only_and_opens_in_osmium(town):
    town.node(2900, 500, amenity="clinic", name="near")
    town.node(3500, 500, amenity="clinic", name="far")
    town.way(square(0, 0, 10), building="yes", name="house")
    [layer] = town.layers(SITE)
    opened = osmium.FileProcessor(osmium.io.FileBuffer(layer.data, "opl.gz"))
    assert {one.tags["name"] for one in opened} == {"near", "شارع 1, a=b@c 100%"}
    assert set(osm.read([layer]).values("name")) == {"near", "شارع 1, a=b@c 100%"}


def test_windows_are_compared_by_content(town):
    [layer], same = town.layers(SITE), primitives.find_cutter("osm.window").same
    assert same(layer.data, gzip.compress(gzip.decompress(layer.data), 9))
    town.node(5, 5, shop="bakery")
    assert not same(layer.data, town.layers(SITE)[0].data)


def test_a_city_beyond_the_file_does_not_spoil_the_others(town):
    path, [layer] = town.write(), town.layers(SITE)
    sites = [box_site(50_000, 0, 51_000, 1000), SITE]
    beyond, within = osm.window(path, layer.source, sites, buffer_m=osm.BUFFER_M)
    assert "holds nothing in or near the envelope" in str(beyond)
    assert within == layer.data


def test_an_extract_that_stops_short_qualifies_or_refuses(town):
    def limitations(bounds):
        return limitations_of("road_length", SITE, extract=town.layers(SITE, bounds=bounds))

    assert limitations((-10, -10, 1010, 1010)) == set()
    assert limitations((-10, -10, 900, 1010)) == {"partial_extract"}
    with pytest.raises(NotMeasurable, match="60% of the envelope lies beyond"):
        limitations((-10, -10, 400, 1010))


def test_ways_that_trail_out_of_an_undeclared_extent_do_not_extend_it(town):
    town.lattice([200, 800], [200, 800], overhang=5000)
    extract = town.layers(SITE, bounds=None)
    assert limitations_of("road_length", SITE, extract=extract) == {"partial_extract"}
    town.lattice([-100, 1100], [-100, 1100], overhang=10)
    assert limitations_of("road_length", SITE, extract=town.layers(SITE, bounds=None)) == set()


def test_two_extracts_join_and_their_overlap_counts_once(town):
    west = town.layers(SITE, bounds=(-100, -100, 600, 1100))
    town.road((700, 100), (900, 100))
    both = west + town.layers(SITE, bounds=(300, -100, 1100, 1100))
    assert value_of("road_length", SITE, extract=both) == pytest.approx(0.9, abs=1e-4)
    assert limitations_of("road_length", SITE, extract=both) == set()


def test_a_newer_extract_wins_only_if_it_covers_as_much(town):
    old, new = town.layers(SITE, year=2015), town.layers(SITE, year=2020)
    sliver = town.layers(SITE, year=2025, bounds=(0, 0, 450, 550))
    assert osm.latest(SITE, old + new + sliver) == new
    assert osm.latest(SITE, old + new + sliver, year=2015) == old


def test_a_way_that_lacks_a_node_is_not_bridged(town):
    del town.nodes[town.shared[400, 500]]
    extract = town.layers(SITE)
    assert value_of("road_length", SITE, extract=extract) == pytest.approx(0.3, abs=1e-4)
    assert limitations_of("road_length", SITE, extract=extract) == {"broken_ways"}


def test_a_key_that_the_window_dropped_is_refused_until_it_is_kept(town):
    town.node(5, 5, historic="fort")
    kinds = {"heritage": [{"name": "any", "tags": ["historic=*"]}]}
    with pytest.raises(NotMeasurable, match="does not keep the key historic"):
        amenities.census(SITE, extract=town.layers(SITE), kinds=kinds)
    wider = town.layers(SITE, more_keys=["historic"])
    assert amenities.census(SITE, extract=wider, kinds=kinds).values["heritage_places"] == 1
