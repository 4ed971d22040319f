import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import rasterio
import yaml
from support.servers import (
    Reply,
    as_json,
    geofabrik,
    redirect,
    serve,
    static_file,
    unreachable,
    world_bank_reply,
)

from terriscan_lib.fetch import downloads, tiling
from terriscan_lib.fetch.datasets import Fetched, Sea, Size, download, plan, size
from terriscan_lib.fetch.downloads import Connection
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.sources import Catalogue, Source

FIELDS = yaml.safe_load((Path(__file__).parents[2] / "data/catalogue.yaml").read_bytes())
CATALOGUE = Catalogue(**FIELDS)
PBF = b"\0\0\0\x0d\x0a\x09OSMHeader" + bytes(range(256)) * 400


def city(code, country, lon, lat, reach=0.03):
    bounds = (lon - reach, lat - reach, lon + reach, lat + reach)
    return Place(code=code, country=country, lon=lon, lat=lat), bounds


KENITRA, TEMARA = city("KEN", "MA", -6.58, 34.26), city("TEM", "MA", -6.91, 33.92)
MANTA = city("MAN", "EC", -80.72, -0.96, 0.07)


def geotiff(cells, west=0.0, north=1.0, degrees=1.0):
    transform = rasterio.transform.from_origin(west, north, *[degrees / len(cells)] * 2)
    shape = {"count": 1, "width": len(cells), "height": len(cells), "dtype": cells.dtype}
    with rasterio.MemoryFile() as memory:
        with memory.open(driver="GTiff", crs=4326, transform=transform, tiled=True, **shape) as f:
            f.write(cells, 1)
        return bytes(memory.read())


GRID = geotiff(np.arange(256 * 256, dtype="float32").reshape(256, 256))
CELLS = np.arange(2000 * 2000, dtype="uint32").reshape(2000, 2000)
DEM = geotiff(CELLS, west=-7, north=35)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def planned(base, dataset, where=KENITRA):
    services = {key: {**one, "base": base} for key, one in FIELDS["services"].items()}
    return plan(Catalogue(**{**FIELDS, "services": services}), [where], datasets=[dataset])


@pytest.fixture
def connection():
    with Connection(pause_s=0) as opened:
        yield opened


@pytest.fixture
def fetch(server, connection, tmp_path):
    """Download a dataset's first file from the server, which gives `route` for any path."""

    def run(dataset, route=None, where=KENITRA, progress=None):
        if route is not None:
            server.routes["*"] = route
        return download(
            planned(server.url, dataset, where)[0], tmp_path, progress, connection=connection
        )

    return run


@pytest.mark.parametrize(
    ("lon", "lat", "mollweide", "wgs84"),
    [
        (-6.58, 34.26, "R5_C18", "R6_C18"),
        (-6.91, 33.92, "R5_C18", "R6_C18"),
        (31.47, 30.03, "R6_C21", "R6_C22"),
        (30.98, 30.04, "R6_C21", "R6_C22"),
        (-17.18, 14.72, "R8_C17", "R8_C17"),
        (-5.03, 7.69, "R9_C18", "R9_C18"),
        (-1.76, 4.91, "R9_C18", "R9_C18"),
        (40.52, -12.97, "R11_C23", "R11_C23"),
        (106.65, 10.98, "R8_C29", "R8_C29"),
        (-80.72, -0.96, "R10_C10", "R10_C10"),
        (179.9, 0.5, "R9_C36", "R9_C36"),
    ],
)
def test_each_ghsl_grid_has_its_own_labels(lon, lat, mollweide, wgs84):
    assert tiling.tiles_in("ghsl", "54009_100", (lon, lat) * 2) == [mollweide]
    assert tiling.tiles_in("ghsl", "4326_3ss", (lon, lat) * 2) == [wgs84]


def test_a_box_over_a_tile_edge_needs_both_tiles():
    assert tiling.tiles_in("ghsl", "4326_3ss", MANTA[1]) == ["R9_C10", "R10_C10"]
    assert tiling.tiles_in("dem", "", MANTA[1]) == ["S02_00_W081_00", "S01_00_W081_00"]
    assert tiling.tiles_in("worldcover", "", MANTA[1]) == ["S03W081"]
    assert tiling.tiles_in("dem", "", (0.5, 0.5, 1, 1)) == ["N00_00_E000_00"]


def test_the_plan_gives_the_published_addresses_and_each_file_once():
    served = {item.url: item.cities for item in plan(CATALOGUE, [KENITRA, TEMARA])}
    stem = "GHS_BUILT_S_NRES_E2020_GLOBE_R2023A_54009_100"
    for url in [
        "https://jeodpp.jrc.ec.europa.eu/ftp/jrc-opendata/GHSL/GHS_BUILT_S_GLOBE_R2023A/"
        f"{stem}/V1-0/tiles/{stem}_V1_0_R5_C18.zip",
        "https://data.worldpop.org/GIS/Population/Global_2015_2030/R2025A/2015/MAR/v1/100m/"
        "constrained/mar_pop_2015_CN_100m_R2025A_v1.tif",
        "https://download.geofabrik.de/africa/morocco-latest.osm.pbf",
        "https://api.worldbank.org/v2/country/MAR/indicator/SP.POP.TOTL?format=json&per_page=1000",
        "https://gain.nd.edu/assets/647440/ndgain_countryindex_2026.zip",
    ]:
        assert served[url] == ("KEN", "TEM")
    dem = "Copernicus_DSM_COG_10_N34_00_W007_00_DEM"
    assert f"https://copernicus-dem-30m.s3.amazonaws.com/{dem}/{dem}.tif" in served
    assert (
        "https://esa-worldcover.s3.eu-central-1.amazonaws.com/v200/2021/map/"
        "ESA_WorldCover_10m_2021_v200_N33W009_Map.tif"
    ) in served


def test_a_fetched_file_and_one_added_by_hand_are_described_alike():
    items = plan(CATALOGUE, [KENITRA], datasets=[d.key for d in CATALOGUE.datasets if d.path])
    sources = []
    for item in items:
        if item.template:
            item = replace(item, url=item.template.replace("{tile}", "ID99_N40_W10"))
        name = item.url.removesuffix("/content").rpartition("/")[2] if item.window else item.file
        by_hand = CATALOGUE.recognise(name)
        country = {"MAR": "MA", None: None}[by_hand.pop("iso3", None)]
        assert {**by_hand, "country": country} == item.fields
        assert not item.is_among(sources)
        by_hand.pop("landmark", None)
        sources.append(Source(sha256="0" * 64, size=1, file=name, suffix="", **by_hand))
        assert item.is_among(sources)


@pytest.mark.parametrize(
    ("cities", "datasets", "cause"),
    [
        ([city("AB", "ZZ", 0, 0)], [], "not an ISO 3166 code"),
        ([(KENITRA[0], (-180, 0, 180, 1))], [], "180th meridian"),
        ([KENITRA], ["worldpop_density"], "no dataset 'worldpop_density' to download"),
    ],
)
def test_a_plan_that_cannot_be_made_says_why(cities, datasets, cause):
    with pytest.raises(BadInput, match=cause):
        plan(CATALOGUE, cities, datasets=datasets)


def test_sizes_are_learnt_without_downloading(server, connection):
    server.routes["*"] = static_file(bytes(1_000_000))
    assert size(planned(server.url, "worldpop")[0], connection=connection) == Size(1_000_000)
    # With the margin of 5 km (0.055° by 0.045°), out to twentieths of a degree: from 6.7° W to
    # 6.45° W and from 34.15° N to 34.35° N, of a tile of one square degree.
    assert size(planned(server.url, "copernicus_dem")[0], connection=connection) == Size(
        50_000, True
    )
    assert server.sent == 0
    server.routes["*"] = lambda request: Reply(status=405) if request.method == "HEAD" else b"abc"
    assert size(planned(server.url, "nd_gain")[0]) == Size(3)


def test_a_broken_download_resumes_in_a_later_call(fetch, server, tmp_path):
    assert fetch("worldpop", static_file(GRID, cut_after=1000)).kind == "bad_reply"
    assert not list(tmp_path.glob("*.tif"))
    steps = []
    fetched = fetch("worldpop", static_file(GRID), progress=lambda *step: steps.append(step))
    assert fetched.path.read_bytes() == GRID
    assert server.sent == len(GRID)
    assert steps[-1] == (len(GRID), len(GRID))
    assert [path.name for path in tmp_path.iterdir()] == ["mar_pop_2015_CN_100m_R2025A_v1.tif"]
    assert server.requests[0].headers["User-Agent"].startswith("TerriScan/")


@pytest.mark.parametrize(
    "second",
    [
        static_file(GRID, ranges=False),
        Reply(GRID[5:], 206, {"Content-Range": f"bytes 5-{len(GRID) - 1}/{len(GRID)}"}),
        Reply(status=416),
    ],
    ids=["whole file", "wrong part", "no such range"],
)
def test_a_reply_that_is_not_the_missing_part_is_never_appended(fetch, server, second):
    fetched = fetch("worldpop", [static_file(GRID, cut_after=1000), second, static_file(GRID)])
    assert server.requests[1].headers["Range"] == "bytes=1000-"
    assert fetched.path.read_bytes() == GRID


def test_a_file_that_changed_is_started_again(fetch):
    def deaf_to_versions(request):
        del request.headers["If-Range"]
        return static_file(GRID)(request)

    first = static_file(bytes(len(GRID)), cut_after=1000)
    assert fetch("worldpop", [first, deaf_to_versions]).path.read_bytes() == GRID


@pytest.mark.parametrize(
    ("dataset", "reply", "cause"),
    [
        ("worldpop", "<html>Sign in to the wifi</html>", "not a whole GeoTIFF"),
        ("worldpop", Reply(GRID, cut_after=9000, sized=False), "not a whole GeoTIFF"),
        ("ghs_pop", "<html>Maintenance</html>", "not a whole zip"),
        ("ghs_pop", zipped({"notes.pdf": "x"}), "0 GeoTIFF files"),
        ("ghs_pop", zipped({"a.tif": GRID}).replace(GRID[-8:], bytes(8)), "CRC"),
        ("nd_gain", "<html>Are you a robot?</html>", "national table"),
        (
            "world_bank_population",
            as_json([{"message": [{"id": "120", "key": "Invalid value", "value": "No"}]}]),
            "Invalid value",
        ),
        (
            "world_bank_population",
            as_json([{"page": 0, "pages": 0, "total": 0}, None]),
            "no figure",
        ),
        ("world_bank_population", as_json([{"page": 1, "pages": 2, "total": 9}, []]), "incomplete"),
        ("world_bank_population", "<?xml version='1.0'?><wb:error/>", "national table"),
    ],
    ids=range(10),
)
def test_a_failure_with_status_200_is_a_barrier(fetch, tmp_path, dataset, reply, cause):
    barrier = fetch(dataset, reply)
    assert barrier.kind == "bad_reply"
    assert cause in barrier.reason
    assert [path.suffix for path in tmp_path.iterdir()] == [".rejected"]


def test_a_ghsl_tile_is_unzipped_within_the_folder_and_a_limit(fetch, tmp_path, monkeypatch):
    archive = zipped({"notes.pdf": "x", "../elsewhere.tif": GRID})
    fetched = fetch("ghs_pop", archive)
    assert fetched.path == tmp_path / "GHS_POP_E2015_GLOBE_R2023A_54009_100_V1_0_R5_C18.tif"
    assert fetched.path.read_bytes() == GRID
    assert list(tmp_path.iterdir()) == [fetched.path]
    monkeypatch.setattr(downloads, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacks to more" in fetch("ghs_pop", archive).reason
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    assert fetch("ghs_pop", archive).kind == "too_large"


def test_a_missing_tile_is_sea_only_if_the_citys_own_tile_is_there(server, connection, tmp_path):
    other, home = planned(server.url, "copernicus_dem", MANTA)
    assert download(other, tmp_path, connection=connection).kind == "not_found"
    assert download(home, tmp_path, connection=connection).kind == "not_found"
    server.routes[home.url.removeprefix(server.url)] = GRID
    assert (
        download(other, tmp_path, connection=connection)
        == size(other, connection=connection)
        == Sea(other.url)
    )
    server.routes["*"] = Reply(status=403)
    assert download(other, tmp_path, connection=connection).kind == "access_refused"


@pytest.mark.parametrize("ranges", [True, False])
def test_a_window_holds_the_tiles_own_cells(fetch, server, tmp_path, ranges):
    fetched = fetch("copernicus_dem", static_file(DEM, ranges=ranges))
    with rasterio.open(fetched.path) as window:
        # The tile has 2,000 cells to a degree, from 7° W and 35° N.
        assert window.bounds == pytest.approx((-6.7, 34.15, -6.45, 34.35), abs=0.00051)
        row, column = round((35 - window.bounds.top) * 2000), round((window.bounds.left + 7) * 2000)
        expected = CELLS[row : row + window.height, column : column + window.width]
        assert np.array_equal(window.read(1), expected)
    assert (server.sent < len(DEM) / 5) == ranges
    assert list(tmp_path.iterdir()) == [fetched.path]


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ([static_file(DEM), Reply(status=403)], "403"),
        ([static_file(DEM), static_file(DEM[:-1] + b"x")], "changed"),
        ([static_file(GRID)], "reaches the city"),
        (["<html></html>"], "not a whole GeoTIFF"),
    ],
)
def test_a_window_that_fails_halfway_leaves_no_file(fetch, tmp_path, routes, cause):
    assert cause in fetch("copernicus_dem", routes).reason
    assert not list(tmp_path.iterdir())


def test_an_extract_is_checked_at_its_dated_address(fetch, server, tmp_path):
    server.routes.update(geofabrik("africa/morocco", PBF, "261224"))
    fetched = fetch("osm")
    assert fetched.url == f"{server.url}/africa/morocco-261224.osm.pbf"
    assert (fetched.path.name, fetched.fields["year"]) == ("morocco-261224.osm.pbf", 2026)
    assert server.routes["/africa/morocco-261224.osm.pbf.md5"].startswith(fetched.md5.encode())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"/africa/morocco-260101.osm.pbf": PBF + b"x"}, "published MD5"),
        ({"/africa/morocco-260101.osm.pbf": "<html></html>"}, "not an OpenStreetMap"),
        ({"/africa/morocco-260101.osm.pbf.md5": "<html></html>"}, "not a checksum"),
        ({"/africa/morocco-260101.osm.pbf.md5": Reply(status=500)}, "500"),
        ({"/africa/morocco-latest.osm.pbf": redirect("/new.osm.pbf")}, "take a while"),
    ],
)
def test_an_extract_that_cannot_be_trusted_is_a_barrier(fetch, server, tmp_path, changes, cause):
    server.routes.update(geofabrik("africa/morocco", PBF) | changes)
    assert cause in fetch("osm").reason
    assert not list(tmp_path.glob("*.pbf"))


def test_a_mirror_is_held_to_the_checksum_of_the_step_before(fetch, server):
    server.routes.update(geofabrik("africa/morocco", PBF))
    with serve({"/copy": PBF + b"x"}) as mirror:
        server.routes["/africa/morocco-260101.osm.pbf"] = redirect(f"{mirror.url}/copy")
        assert "published MD5" in fetch("osm").reason


def test_a_busy_service_is_tried_again_but_never_early(fetch, server):
    reply = world_bank_reply("SP.POP.TOTL", "MAR", {2024: 38_000_000})
    fetched = fetch("world_bank_population", [Reply(status=503), as_json(reply)])
    assert isinstance(fetched, Fetched)
    assert json.loads(fetched.path.read_bytes()) == reply
    server.requests.clear()
    barrier = fetch("world_bank_population", Reply(status=429, headers={"Retry-After": 86400}))
    assert "86,400 s" in barrier.reason
    assert fetch("world_bank_urban_share").kind == "access_refused"
    assert len(server.requests) == 1


def test_an_unreachable_host_is_a_named_barrier(tmp_path):
    with unreachable() as base:
        item = planned(base, "ghs_pop")[0]
        barrier = download(item, tmp_path)
    assert (barrier.kind, barrier.url) == ("unreachable", item.url)


def test_a_folder_that_cannot_be_written_is_named(server, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(BadInput, match="cannot be written in"):
        download(planned(server.url, "worldpop")[0], tmp_path / "taken")
