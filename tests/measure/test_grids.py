import geopandas
import numpy as np
import pytest
import rasterio
import shapely
from exactextract import exact_extract
from pytest import approx
from rasterio import Affine
from support.grids import (
    METRES,
    box_site,
    layer_maker,
    layers_of,
    limitations_of,
    site_of,
    value_of,
    write_grid,
)

from terriscan_lib.measure import geometry, grids, rasters
from terriscan_lib.model.errors import BadInput, NotMeasurable

HECTARES = {"west": 0, "north": 0, "cell": 100, "crs": "ESRI:54009"}
FOUR_CELLS = box_site(1000, -3000, 3000, -1000)


@pytest.fixture
def make(tmp_path):
    return layer_maker(tmp_path)


@pytest.mark.parametrize(
    ("nodata", "dtype"),
    [
        (-99999, "float32"),
        (np.nan, "float64"),
        (-200, "float64"),
        (65535, "uint16"),
        (2**32 - 1, "uint32"),
        (-3.4028234663852886e38, "float32"),
        (-9999.9, "float32"),
    ],
)
def test_nodata_is_read_from_the_file(tmp_path, make, nodata, dtype):
    values = np.full((4, 4), 10, dtype=dtype)
    values[1, 1] = nodata
    path = write_grid(tmp_path / "a.tif", values, **HECTARES, nodata=nodata)
    assert grids.describe(path, "population", "cell")["total"] == 150
    grid = make(FOUR_CELLS, values, nodata=nodata)
    assert value_of("population", FOUR_CELLS, grid=grid) == approx(30)


def test_sums_are_made_in_float64(tmp_path):
    values = np.array([[2**24, 1, 1, 1]], dtype="float32")
    path = write_grid(tmp_path / "a.tif", values, west=0, north=1, cell=1)
    assert grids.describe(path, "population", "cell")["total"] == 2**24 + 3


@pytest.mark.parametrize(
    ("role", "per", "value", "dtype"),
    [
        ("population", "cell", -99999, "float32"),
        ("population", "cell", -1, "float32"),
        ("population", "cell", np.inf, "float32"),
        ("population", "km2", 65535, "float32"),
        ("population", "cell", 2**32 - 1, "uint32"),
        ("population", "km2", 32767, "int16"),
        ("built_up", "cell", 10_500, "uint16"),
        ("built_up", "percent", 255, "uint8"),
        ("built_up_nres", "fraction", 40, "uint8"),
        ("built_volume", "cell", 2**32 - 1, "uint32"),
        ("land_cover", "class", 0, "uint8"),
        ("land_cover", "class", 111, "uint8"),
        ("elevation", "value", -32768, "int16"),
        ("night_lights", "value", -999, "float32"),
        ("livestock", "cell", -9999, "float32"),
    ],
)
def test_impossible_values_are_refused(tmp_path, role, per, value, dtype):
    path = write_grid(tmp_path / "odd.tif", np.array([[value]], dtype=dtype), **HECTARES)
    with pytest.raises(BadInput, match=rf"odd\.tif holds {value}, .* nodata"):
        grids.describe(path, role, per)


def test_a_primitive_refuses_an_unset_nodata_too(make):
    grid = make(FOUR_CELLS, np.full((4, 4), -99999.0))
    with pytest.raises(NotMeasurable, match="holds -99999"):
        value_of("population", FOUR_CELLS, grid=grid)


def test_a_fully_built_cell_is_possible(tmp_path):
    path = write_grid(tmp_path / "a.tif", np.array([[10_000]], dtype="uint16"), **HECTARES)
    assert grids.describe(path, "built_up", "cell")["total"] == 10_000


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"crs": None}, "has no CRS"),
        ({"transform": Affine(1, 1, 0, 1, 1, 5)}, "has no position"),
        ({"transform": Affine(100, 0, 5e5, 0, -100, 5e5)}, "has a CRS in degrees"),
        ({"count": 3}, "has 3 bands"),
        ({"nodata": 0}, "has no data at all"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, changed, cause):
    profile = {"count": 1, "crs": "EPSG:4326", "transform": Affine(1, 0, 3, 0, -1, 5), **changed}
    with rasterio.open(tmp_path / "odd.tif", "w", width=2, height=2, dtype="uint8", **profile):
        pass
    with pytest.raises(BadInput, match=rf"odd\.tif {cause}"):
        grids.describe(tmp_path / "odd.tif", "population", "cell")


def test_only_a_whole_geotiff_is_opened(tmp_path):
    real = write_grid(tmp_path / "real.tif", np.ones((200, 200)), **HECTARES)
    pointer = (
        '<VRTDataset rasterXSize="2" rasterYSize="2"><SRS>EPSG:4326</SRS>'
        "<GeoTransform>0,1,0,2,0,-1</GeoTransform>"
        f'<VRTRasterBand dataType="Float64" band="1"><SimpleSource><SourceFilename>{real}'
        "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    for data in (b"", b"<html>Not found</html>", pointer.encode(), real.read_bytes()[:50_000]):
        (tmp_path / "odd.tif").write_bytes(data)
        with pytest.raises(BadInput, match=r"odd\.tif is not a GeoTIFF"):
            grids.describe(tmp_path / "odd.tif", "population", "cell")


def test_a_side_file_cannot_change_the_pinned_bytes_meaning(tmp_path):
    path = write_grid(tmp_path / "a.tif", [[1, 2]], **HECTARES)
    (tmp_path / "a.tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1"><NoDataValue>2</NoDataValue>'
        "</PAMRasterBand></PAMDataset>",
        encoding="utf-8",
    )
    assert grids.describe(path, "population", "cell")["total"] == 3


def test_a_role_takes_only_its_own_kinds_of_number(tmp_path):
    path = write_grid(tmp_path / "a.tif", [[1]], **HECTARES)
    with pytest.raises(BadInput, match="per cell or km2"):
        grids.describe(path, "population", "percent")
    assert grids.describe(path, "built_up", "percent")["total"] is None


def test_describe_adds_up_blocks_and_applies_the_files_scale(tmp_path, monkeypatch):
    monkeypatch.setattr(rasters, "_BLOCK_CELLS", 70)
    path = write_grid(tmp_path / "a.tif", np.full((50, 30), 4.0), west=10, north=5, cell=0.1)
    with rasterio.open(path, "r+") as dataset:
        dataset.scales = (0.5,)
    described = grids.describe(path, "population", "cell")
    assert described == {"bounds": (10, 0, 13, 5), "total": 3000, "suffix": ".tif"}


def test_a_world_map_with_corners_off_the_globe_may_cover_any_city(tmp_path):
    world = {"west": -18_041_000, "north": 9_000_000, "cell": 1_000_000, "crs": "ESRI:54009"}
    path = write_grid(tmp_path / "a.tif", np.ones((18, 36)), **world)
    described = grids.describe(path, "population", "km2")
    assert described["bounds"] == (-180, -90, 180, 90)
    assert described["total"] == approx(18 * 36 * 1e6)


def test_senegals_densities_are_17_million_people_and_not_21(shared):
    path = shared / "geo/population/sen_pd_2020_1km.tif"
    assert grids.describe(path, "population", "km2")["total"] == approx(17.4e6, abs=0.05e6)
    assert grids.describe(path, "population", "cell")["total"] == approx(20_965_107.8)


@pytest.mark.parametrize(
    ("crs", "west", "north", "cell"),
    [("EPSG:4326", 10, 60, 0.01), ("EPSG:32631", 2e5, 4e6, 1000)],
)
def test_a_density_is_multiplied_by_the_true_area(make, crs, west, north, cell):
    site = box_site(west + cell, north - 3 * cell, west + 3 * cell, north - cell, crs)
    grid = make(site, np.full((4, 4), 100.0), per="km2", crs=crs, west=west, north=north, cell=cell)
    expected = 100 * geometry.area_km2(site.outline)
    assert value_of("population", site, grid=grid) == approx(expected, rel=1e-5)


def test_a_web_mercator_cell_shrinks_with_latitude(make):
    site = box_site(1000, 7_998_000, 2000, 7_999_000, "EPSG:3857")
    grid = make(site, np.full((3, 3), 100.0), per="km2", crs="EPSG:3857", north=8e6)
    expected = 100 / np.cosh(7_998_500 / 6_378_137) ** 2
    assert value_of("population", site, grid=grid) == approx(expected, rel=1e-5)


def test_the_envelope_moves_to_a_mollweide_grid_and_nobody_is_lost(shared, make):
    spike = np.zeros((9, 9))
    spike[4, 4] = 5000
    site = box_site(802_300, 5_393_100, 806_900, 5_397_700, "ESRI:54009")
    grid = make(site, spike, crs="ESRI:54009", west=800_000, north=5_400_000)
    assert value_of("population", site, grid=grid) == approx(5000)

    path = shared / "geo/population/belgium_ghs_pop_2020_1km_mollweide.tif"
    brussels = site_of(geometry.disc(4.35, 50.85, 10))
    moved = geopandas.GeoDataFrame(geometry=[brussels.outline], crs=4326).to_crs("ESRI:54009")
    peer = exact_extract(str(path), moved, "sum")[0]["properties"]["sum"]
    assert value_of("population", brussels, grid=layers_of(path, brussels)) == approx(peer)


def test_nodata_is_unsettled_in_a_constrained_grid_and_unknown_in_another(make):
    values = np.ones((4, 4))
    values[1, 1] = np.nan
    for constrained, expected in ((True, set()), (False, {"partial_coverage"})):
        grid = make(FOUR_CELLS, values, constrained=constrained)
        assert limitations_of("population", FOUR_CELLS, grid=grid) == expected


def test_beyond_a_constrained_grid_is_unknown(make):
    grid = make(FOUR_CELLS, [[5, np.nan]] * 4, constrained=True, west=500)
    assert limitations_of("population", FOUR_CELLS, grid=grid) == {"partial_coverage"}


@pytest.mark.parametrize("constrained", [True, False])
def test_an_envelope_with_no_data_is_never_a_zero(make, constrained):
    grid = make(FOUR_CELLS, np.full((4, 4), np.nan), constrained=constrained)
    with pytest.raises(NotMeasurable, match="no data inside"):
        value_of("population", FOUR_CELLS, grid=grid)
    with pytest.raises(NotMeasurable, match="does not reach"):
        make(FOUR_CELLS, [[1]], west=90_000)


def test_a_sliver_beyond_a_countrys_own_file_is_a_gap_and_no_missing_tile(make):
    site, values = box_site(1000, -3000, 3004, -1000), np.full((4, 3), 10.0)
    national = make(site, values, country=site.place.country)
    assert value_of("population", site, grid=national) == approx(40)
    assert limitations_of("population", site, grid=national) == {"partial_coverage"}
    with pytest.raises(NotMeasurable, match="lies beyond"):
        value_of("population", site, grid=make(site, values))


def test_both_tiles_are_used_and_a_missing_one_is_refused(make):
    west = make(FOUR_CELLS, np.full((4, 2), 10.0))
    east = make(FOUR_CELLS, np.full((4, 2), 1.0), west=2000)
    for tiles in (west + east, east + west, west + east + west):
        assert value_of("population", FOUR_CELLS, grid=tiles) == approx(22)
    with pytest.raises(NotMeasurable, match=r"50\.0% of the envelope lies beyond"):
        value_of("population", FOUR_CELLS, grid=west)


@pytest.mark.parametrize(
    "other", [{"west": 300}, {"cell": 500}, {"crs": METRES.replace("lon_0=10", "lon_0=10.001")}]
)
def test_tiles_that_do_not_line_up_are_refused(make, other):
    tiles = make(FOUR_CELLS, np.ones((4, 2))) + make(FOUR_CELLS, np.ones((4, 4)), **other)
    with pytest.raises(NotMeasurable, match="do not line up"):
        value_of("population", FOUR_CELLS, grid=tiles)


def test_two_editions_are_not_taken_for_tiles_but_neighbours_may_share_a_border(make):
    editions = make(FOUR_CELLS, np.ones((4, 4))) + make(FOUR_CELLS, np.full((4, 4), 2.0))
    with pytest.raises(NotMeasurable, match="disagree where they overlap"):
        value_of("population", FOUR_CELLS, grid=editions)
    west = make(FOUR_CELLS, [[1, 1, np.nan, np.nan]] * 4)
    east = make(FOUR_CELLS, [[np.nan, 2, 5, 5]] * 4)
    assert value_of("population", FOUR_CELLS, grid=west + east) == approx(12)


def test_an_oversized_window_is_refused_before_it_is_read(make):
    site = site_of(shapely.box(0, 0, 2, 2))
    with pytest.raises(NotMeasurable, match="more than 100,000,000 cells"):
        make(site, [[1]], crs="EPSG:4326", north=1, cell=1e-4)
