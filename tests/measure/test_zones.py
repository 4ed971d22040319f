import csv

import geopandas
import numpy as np
import pytest
import shapely
from exactextract import exact_extract
from exactextract.raster import NumPyRasterSource
from pytest import approx
from rasterio.transform import from_origin
from support.grids import layers_of, site_of, value_of, write_grid

from terriscan_lib.measure import geometry, grids, rasters, zones
from terriscan_lib.model.errors import BadInput

EGYPT = "geo/population/egy_pop_2025_CN_1km_R2025A_UA_v1.tif"
DISTRICTS = "geo/boundaries/egy_geoboundaries_adm2_simplified.geojson"


def test_a_triangle_covers_its_cells_as_worked_by_hand():
    triangle = shapely.Polygon([(0, 0), (2, 0), (0, 1)])
    for shape in (triangle, triangle.reverse()):
        shares = zones.coverage(shape, from_origin(0, 2, 1, 1), (2, 3))
        assert shares == approx(np.array([[0, 0, 0], [0.75, 0.25, 0]]))


@pytest.mark.parametrize("on_grid_lines", [False, True])
def test_coverage_is_the_area_of_each_cells_intersection(on_grid_lines):
    """Shapes with holes and several parts, that overrun the grid on any side or miss it."""
    random = np.random.default_rng(1)
    rows, cols = np.mgrid[:6, :7]
    cells = shapely.box(cols, 5 - rows, cols + 1, 6 - rows)
    for _ in range(150):
        corners = random.uniform(-5, 12, (9, 2))
        knot = shapely.Polygon(corners.round() if on_grid_lines else corners)
        shape = shapely.make_valid(knot, method="structure", keep_collapsed=False)
        shape -= shapely.box(2, 2, 3.5, 4)
        expected = shapely.area(shapely.intersection(cells, shape))
        shares = zones.coverage(shape, from_origin(0, 6, 1, 1), (6, 7))
        assert np.abs(shares - expected).max() < 1e-8
        assert not shares[expected == 0].any()


def test_every_published_peer_value_is_matched(shared):
    with (shared / "geo/reference/peer_zonal_values.csv").open(encoding="utf-8") as table:
        lines = list(csv.DictReader(table))
    assert len(lines) == 8
    files = {
        name: geopandas.read_file(shared / "geo" / name)
        for name in {line["polygon_file"] for line in lines}
    }
    for line in lines:
        outlines = files[line["polygon_file"]].set_index(line["field"]).geometry
        site = site_of(outlines[line["value"]])
        # Read as plain numbers, as the peer did, even where they are densities.
        grid = layers_of(shared / "geo" / line["raster"], site)
        cells = grids.read(site, grid)
        assert value_of("population", site, grid=grid) == approx(float(line["exactextract_sum"]))
        assert cells.cover[cells.known].sum() == approx(float(line["exactextract_count"]))


def test_new_cairo_follows_neither_the_centre_nor_the_all_touched_rule(shared):
    outline = geopandas.read_file(shared / DISTRICTS).set_index("shapeName").geometry["New Cairo-2"]
    site = site_of(outline)
    people = value_of("population", site, grid=layers_of(shared / EGYPT, site, constrained=True))
    assert round(people) == 102_290


def test_all_egyptian_districts_agree_with_exactextract(shared):
    districts = geopandas.read_file(shared / DISTRICTS)
    peer = exact_extract(str(shared / EGYPT), districts, ["sum", "count"], output="pandas")
    [found] = zones.totals([shared / EGYPT], districts.geometry, role="population")
    assert found == approx(peer["sum"].where(peer["count"] > 0).to_numpy(), nan_ok=True)


def test_totals_join_blocks_and_follow_a_change_of_grid(tmp_path, monkeypatch):
    monkeypatch.setattr(rasters, "_BLOCK_CELLS", 100)
    values = np.random.default_rng(2).uniform(0, 50, (60, 60))
    paths = [
        write_grid(tmp_path / f"{west}.tif", values, west=west, north=6, cell=0.1)
        for west in (0, 1)
    ]
    disc = shapely.Point(3, 3).buffer(2.5)
    feature = {"type": "Feature", "properties": {}, "geometry": shapely.geometry.mapping(disc)}
    peer = [
        exact_extract(NumPyRasterSource(values, west, 0, west + 6, 6), [feature], "sum")[0]
        for west in (0, 1)
    ]
    found = zones.totals(paths, [disc], role="population")
    assert found[:, 0] == approx([one["properties"]["sum"] for one in peer])


def test_totals_tell_nobody_from_no_data(tmp_path):
    path = write_grid(tmp_path / "a.tif", [[0, -200]], west=0, north=1, cell=1, nodata=-200)
    outlines = [shapely.box(west, 0, west + 1, 1) for west in (0, 1, 30)]
    [found] = zones.totals([path], outlines, role="population")
    assert found == approx([0, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    "outline",
    [shapely.box(0, 0, 5e5, 5e5), shapely.Polygon([(0, 0), (1, 1), (1, 0), (0, 2)]), None],
)
def test_totals_refuse_metres_and_broken_outlines(tmp_path, outline):
    path = write_grid(tmp_path / "a.tif", [[1]], west=0, north=1, cell=1)
    with pytest.raises(BadInput, match="valid polygons in longitude"):
        zones.totals([path], [outline], role="population")


@pytest.mark.parametrize("metres", [-40, 300])
def test_an_outline_traced_around_pixels_grows_as_any_other(metres):
    x, y = np.nonzero(np.random.default_rng(1).random((50, 50)) < 0.9)
    traced = shapely.union_all(shapely.box(100 * x, 100 * y, 100 * x + 100, 100 * y + 100))
    assert shapely.get_num_coordinates(traced) > 1000
    difference = geometry.grown(traced, metres) ^ traced.buffer(metres)
    assert difference.area < 1e-4 * traced.area
