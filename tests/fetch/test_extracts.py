"""Choosing extracts and neighbours' files, against a stand-in for Geofabrik."""

from pathlib import Path

import pytest
import shapely
import yaml
from support.servers import as_json

from terriscan_lib.fetch import geofabrik
from terriscan_lib.fetch.datasets import download, plan, resolve
from terriscan_lib.fetch.downloads import Connection
from terriscan_lib.model.cities import Place
from terriscan_lib.model.sources import Catalogue, Source

FIELDS = yaml.safe_load((Path(__file__).parents[2] / "data/catalogue.yaml").read_bytes())
PBF = b"\0\0\0\x0d\x0a\x09OSMHeader"
# The codes are as wrong, and as absent, as in the real index.
REGIONS = {
    "australia-oceania": ([], (100, -60, 180, 0)),
    "australia-oceania/american-oceania": (["VU"], (144, 12, 147, 21)),
    "australia-oceania/vanuatu": (["VU"], (166, -21, 171, -12)),
    "asia": ([], (30, 0, 150, 60)),
    "asia/gcc-states": (["QA", "AE"], (34, 15, 60, 32)),
    "africa": ([], (-20, -35, 30, 37)),
    "africa/togo": (["TG"], (1.19, 6, 1.9, 11)),
    "africa/ghana": (["GH"], (-3, 4, 1.2, 11)),
    "africa/west": ([], (-18, 4, 5, 20)),
}
GHANA = b"ghana\n1\n -3 4\n 1.2E+00 4\n 1.2 11\n -3 11\nEND\nEND\n"


@pytest.fixture
def connection():
    with Connection(pause_s=0) as opened:
        yield opened


@pytest.fixture
def wanted(server, connection):
    features = [
        {
            "geometry": shapely.box(*box).__geo_interface__,
            "properties": {
                "urls": {"pbf": f"{server.url}/{path}-latest.osm.pbf"},
                **({"iso3166-1:alpha2": codes} if codes else {}),
            },
        }
        for path, (codes, box) in REGIONS.items()
    ]
    server.routes["/index-v1.json"] = as_json({"features": [{"properties": {}}, *features]})
    services = {key: {**one, "base": server.url} for key, one in FIELDS["services"].items()}
    catalogue = Catalogue(**{**FIELDS, "services": services})

    def run(country, lon, lat, *, held=(), neighbours=(), datasets=("osm",)):
        place = Place(code="AB", country=country, lon=lon, lat=lat)
        cities = [(place, (lon - 0.05, lat - 0.05, lon + 0.05, lat + 0.05))]
        items = plan(catalogue, cities, datasets=datasets, neighbours={"AB": neighbours})
        return resolve(connection, items, held)

    return run


def names(items):
    return sorted(item.file.removesuffix("-latest.osm.pbf") for item in items)


@pytest.mark.parametrize(
    ("city", "extracts"),
    [
        (("VU", 168.32, -17.73), ["vanuatu"]),
        (("SA", 46.72, 24.69), ["gcc-states"]),
        (("SA", 59.99, 24), ["gcc-states"]),
        (("TG", 1.22, 6.13), ["ghana", "togo"]),
        (("TG", 1.5, 8), ["togo"]),
    ],
)
def test_extracts_are_chosen_by_their_shapes(wanted, city, extracts):
    assert names(wanted(*city)) == extracts


def test_an_extract_keeps_its_polygon_and_is_fetched_once(wanted, server, connection, tmp_path):
    server.routes["/australia-oceania/vanuatu-latest.osm.pbf"] = PBF
    [item] = wanted("VU", 168.32, -17.73)
    fetched = download(item, tmp_path, connection=connection)
    assert shapely.from_wkt(fetched.fields["polygon"]).bounds == (166, -21, 171, -12)
    held = Source(sha256="0" * 64, size=1, file=fetched.path.name, suffix="", **fetched.fields)
    assert wanted("VU", 168.32, -17.73, held=[held]) == []
    assert server.asked.count("/index-v1.json") == 1


def test_a_city_that_no_extract_covers_is_a_barrier(wanted, connection, tmp_path):
    [item] = wanted("PE", -77, -12)
    assert "no extract covers AB" in download(item, tmp_path, connection=connection).reason


def test_a_named_extract_is_completed_where_its_polygon_stops(wanted, server):
    server.routes["/africa/ghana.poly"] = GHANA
    assert names(wanted("GH", -1.76, 4.91, neighbours=["CI"])) == ["ghana"]
    assert "/index-v1.json" not in server.asked
    assert names(wanted("GH", 1.18, 6.12)) == ["ghana", "togo"]


def test_a_neighbours_grids_are_fetched_and_its_national_tables_are_not(wanted):
    items = wanted(
        "TG", 1.22, 6.13, neighbours=["GH"], datasets=["worldpop", "world_bank_population"]
    )
    assert [(item.file[:12], item.fields["country"]) for item in items] == [
        ("tgo_pop_2015", "TG"),
        ("gha_pop_2015", "GH"),
        ("tgo_pop_2020", "TG"),
        ("gha_pop_2020", "GH"),
        ("tgo_SP.POP.T", "TG"),
    ]


def test_a_poly_file_has_parts_and_holes():
    rings = {"a": (0, 4), "!b": (1, 2), "c": (5, 6)}
    text = "".join(f"{n}\n{a} {a}\n{b} {a}\n{b} {b}\n{a} {b}\nEND\n" for n, (a, b) in rings.items())
    assert geofabrik.read_poly(f"none\n{text}END\n".encode()).area == 16 - 1 + 1
    for damaged in (b"<html></html>", GHANA[:-8], GHANA.replace(b"-3 4", b"-3")):
        with pytest.raises(ValueError, match=r"END|unpack"):
            geofabrik.read_poly(damaged)
