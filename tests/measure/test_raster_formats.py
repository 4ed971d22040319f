"""One grid, stored in every way that a file can declare it, gives one value."""

import gzip
import math
import zipfile
from pathlib import Path

import h5py
import matplotlib
import numpy as np
import pytest
import rasterio
import shapely
from matplotlib.figure import Figure
from pytest import approx
from rasterio import Affine
from rasterio.enums import ColorInterp
from scipy.io import netcdf_file
from support import servers
from support.grids import METRES, box_site, layers_of, limitations_of, site_of, value_of

from terriscan_lib.audit.companions import second_overlay
from terriscan_lib.commands import sources
from terriscan_lib.figures import maps
from terriscan_lib.measure import geometry, grids, urbanisation, zones
from terriscan_lib.measure.primitives import Layer
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.source_kinds import kind_of
from terriscan_lib.widgets import city_map

STARTER = Path(__file__).parents[2]
# Six rows and eight columns from 3° W, 21° N. The envelope is rows 1 and 2 of columns 1 to 3.
PEOPLE = np.arange(1, 49, dtype="float32").reshape(6, 8)
PLACE = Affine(0.01, 0, -3, 0, -0.01, 21)
SITE = site_of(shapely.box(-2.99, 20.97, -2.96, 20.99))
INSIDE = 10 + 11 + 12 + 18 + 19 + 20


def write(path, *bands, transform=PLACE, crs="EPSG:4326", mask=None, then=None, **profile):
    height, width = bands[0].shape
    shape = {"count": len(bands), "height": height, "width": width, "dtype": bands[0].dtype}
    profile = {"driver": "GTiff", "transform": transform, "crs": crs, **shape, **profile}
    with rasterio.open(path, "w", **profile) as file:
        for name, value in (then or {}).items():
            setattr(file, name, value)
        file.write(np.array(bands))
        if mask is not None:
            file.write_mask(mask)
    return path


def added(path, site=SITE, role="population", *, buffer_m=0, **typed):
    """The city's window of a file that was described, and pinned alone under another name."""
    typed = {"role": role, "producer": "Synthetic", "year": 2020, **typed}
    with sources.unpacked(path, typed) as file:
        source = sources.describe(STARTER, file, typed)
        pinned = path.parent / "parents" / f"{source.sha256}{source.suffix}"
        pinned.parent.mkdir(exist_ok=True)
        pinned.write_bytes(file.read_bytes())
    assert source.reaches(site.outline.bounds)
    [data] = grids.box(pinned, source, [site], buffer_m=buffer_m)
    return [Layer(data, source, None)]


def people(path, site=SITE, *, per="cell", constrained=False, **chosen):
    """The population and its limitations, once `totals` and the second overlay have agreed."""
    grid = added(path, site, per=per, constrained=constrained, **chosen)
    found = value_of("population", site, grid=grid)
    total = zones.totals([path], [site.outline], role="population", per=per, **chosen)
    cells = second_overlay.cells_under(site.outline, [(grid[0].data, grid[0].source)])
    second = (cells.value * cells.cover * (cells.km2 if per == "km2" else 1)).sum()
    assert (total.item(), second) == approx((found, found), rel=1e-5)
    return found, limitations_of("population", site, grid=grid)


WEST_ONLY = np.tile(np.arange(8) < 3, (6, 1))
PART = (approx(10 + 11 + 18 + 19), {"partial_coverage"})


@pytest.mark.parametrize("internal", [True, False])
@pytest.mark.parametrize("nodata", [None, -9])
def test_a_mask_hides_cells_whether_or_not_there_is_a_nodata_value(tmp_path, internal, nodata):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal):
        path = write(tmp_path / "a.tif", PEOPLE, mask=WEST_ONLY, nodata=nodata)
    assert people(path) == PART


@pytest.mark.parametrize(("dtype", "nodata"), [("uint8", None), ("float32", None), ("int16", 99)])
def test_an_alpha_band_hides_cells(tmp_path, dtype, nodata):
    bands = PEOPLE.astype(dtype), (255 * WEST_ONLY).astype(dtype)
    kinds = {"colorinterp": [ColorInterp.gray, ColorInterp.alpha]}
    assert people(write(tmp_path / "a.tif", *bands, nodata=nodata, then=kinds)) == PART


def test_in_a_constrained_grid_nodata_is_unsettled_and_a_masked_number_is_unknown(tmp_path):
    path = write(tmp_path / "a.tif", PEOPLE, mask=np.ones((6, 8), dtype=bool), nodata=10)
    assert people(path, constrained=True) == (approx(INSIDE - 10), set())
    path = write(tmp_path / "b.tif", PEOPLE, mask=WEST_ONLY, nodata=10)
    assert people(path, constrained=True) == (approx(11 + 18 + 19), {"partial_coverage"})


TURNED = {
    "south-up": (PEOPLE[::-1], Affine(0.01, 0, -3, 0, 0.01, 20.94)),
    "east to west": (PEOPLE[:, ::-1], Affine(-0.01, 0, -2.92, 0, -0.01, 21)),
    "transposed": (PEOPLE.T, Affine(0, 0.01, -3, -0.01, 0, 21)),
    "quarter turn": (PEOPLE[::-1].T, Affine(0, 0.01, -3, 0.01, 0, 20.94)),
    "0 to 360": (PEOPLE, Affine(0.01, 0, 357, 0, -0.01, 21)),
}


@pytest.mark.parametrize("way", TURNED)
def test_the_order_of_cells_changes_no_value_and_no_map(tmp_path, way):
    path = write(tmp_path / "a.tif", TURNED[way][0], transform=TURNED[way][1])
    assert people(path) == (approx(INSIDE), set())
    matplotlib.use("agg")
    axes = Figure().subplots()
    maps.draw_grid(axes, added(path, per="cell"), SITE.outline, "people")
    [image] = axes.images
    col, row = (axes.transData - image.get_transform()).transform((-2.985, 20.985))
    assert image.get_array()[int(row), int(col)] == 10
    assert not axes.yaxis_inverted()


@pytest.mark.parametrize("angle", [20, 70, 200])
@pytest.mark.parametrize(
    ("crs", "place"), [("EPSG:4326", PLACE), (METRES, Affine.scale(1e3, -1e3))]
)
def test_a_rotated_grid_is_measured_on_its_own_cells(tmp_path, crs, place, angle):
    place = place @ Affine.rotation(angle)
    corners = shapely.Polygon([place @ at for at in ((1, 1), (4, 1), (4, 3), (1, 3))])
    site = site_of(geometry.reproject(corners, crs, geometry.LONLAT))
    path = write(tmp_path / "a.tif", PEOPLE, transform=place, crs=crs)
    assert people(path, site)[0] == approx(INSIDE, rel=1e-3)
    shown = city_map._warped(added(path, site, per="cell")[0])
    middle = geometry.reproject(shapely.Point(place @ (2.5, 1.5)), crs, "EPSG:3857")
    assert shown.sel(x=middle.x, y=middle.y, method="nearest") == 11
    path = write(tmp_path / "b.tif", PEOPLE * 0 + 100, transform=place, crs=crs)
    assert people(path, site, per="km2")[0] == approx(100 * geometry.area_km2(site.outline), 1e-4)


@pytest.mark.parametrize(("west", "columns"), [(0, 360), (0, 361), (-180, 360), (20, 360)])
@pytest.mark.parametrize("lon", [0, -3, 20, 178])
def test_a_world_grid_is_read_across_its_seam(tmp_path, west, columns, lon):
    cells = np.tile((west + np.arange(columns, dtype="float32")) % 360, (2, 1))
    path = write(tmp_path / "a.tif", cells, transform=Affine(1, 0, west, 0, -1, 2))
    expected = (lon - 1) % 360 + lon % 360
    assert people(path, site_of(shapely.box(lon - 1, 0, lon + 1, 1))) == (approx(expected), set())
    assert grids.describe(path, "population", "cell")["total"] == 2 * sum(range(360))


@pytest.mark.parametrize("lon", [179.5, -179.5])
def test_a_regional_grid_may_run_past_180(tmp_path, lon):
    path = write(tmp_path / "a.tif", PEOPLE, transform=Affine(1, 0, 176, 0, -1, 6))
    site = site_of(shapely.box(lon - 0.5, 5, lon + 0.5, 6))
    assert people(path, site)[0] == approx(4 if lon > 0 else 5)


def test_an_envelope_is_proposed_alike_from_a_turned_and_masked_grid(tmp_path):
    cells = np.zeros((40, 40), dtype="float32")
    cells[5:11, 5:17] = 4000
    place, seen = site_of(shapely.Point(-2.92, 20.92).buffer(0.01)).place, np.arange(40) < 11
    turned = {"transform": Affine(0.01, 0, 357, 0, 0.01, 20.6), "mask": np.tile(seen, (40, 1))}
    path = write(tmp_path / "a.tif", cells[::-1], nodata=-9, **turned)
    found = urbanisation.propose(path, added(path, per="cell")[0].source, place, [])
    assert found.people == 36 * 4000
    assert found.geometry.bounds == approx((-2.95, 20.89, -2.89, 20.95))


@pytest.mark.parametrize(
    ("crs", "cell", "unit", "rise"),
    [
        ("EPSG:32614", 100, "foot", 10 * 0.3048),
        ("EPSG:32614", 100, "US survey foot", 10 * 1200 / 3937),
        ("EPSG:32614", 100, "cm", 0.1),
        ("EPSG:32614", 100, "metres above sea level", 10),
        ("EPSG:32614+6360", 100, None, 10 * 1200 / 3937),
        ("EPSG:32614+5703", 100, None, 10),
        ("+proj=utm +zone=14 +datum=WGS84 +units=ft", 100 / 0.3048, "ft", 10 * 0.3048),
    ],
)
def test_heights_are_read_in_their_declared_unit(tmp_path, crs, cell, unit, rise):
    heights = np.tile(np.arange(20, dtype="int16") * 20, (20, 1))
    declared = {"scales": [0.5], "offsets": [100]} | ({"units": [unit]} if unit else {})
    place = Affine(cell, 0, 4990 * cell, 0, -cell, 43_010 * cell)
    path = write(tmp_path / "a.tif", heights, transform=place, crs=crs, then=declared)
    site = box_site(499_500, 4_299_500, 500_500, 4_300_500, "EPSG:32614")
    elevation = added(path, site, "elevation", buffer_m=5000)
    # On its central meridian, UTM draws 100 m for 100 / 0.9996.
    expected = math.degrees(math.atan(rise * 0.9996 / 100))
    assert value_of("mean_slope", site, elevation=elevation) == approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("unit", "role", "expected"),
    [
        ("Foot_US", "elevation", (None, 1200 / 3937)),
        ("m a.s.l.", "elevation", (None, 1)),
        ("0.1 m", "elevation", (None, 0.1)),
        ("K", "elevation", None),
        ("Persons per square kilometer", "population", ("km2", 1)),
        ("people km-2", "population", ("km2", 1)),
        ("hab/km²", "population", ("km2", 1)),
        ("persons ha-1", "population", ("km2", 100)),
        ("people per 100 m pixel", "population", ("cell", 1)),
        ("thousand persons", "population", (None, 1000)),
        ("%", "built_up", ("percent", 1)),
        ("ha", "built_up", ("cell", 10_000)),
        ("m^2/km^2", "built_up", ("fraction", 1e-6)),
        ("cubic feet", "built_volume", ("cell", 0.3048**3)),
        ("m", "built_volume", None),
        ("nW cm-2 sr-1", "night_lights", (None, 1)),
        ("nanoWatts/sr/cm^2", "night_lights", (None, 1)),
        ("W/m2/sr", "night_lights", (None, 1e5)),
        ("DN", "night_lights", None),
    ],
)
def test_units_are_understood_by_their_words(unit, role, expected):
    found = kind_of(role).conversion(unit)
    assert found == (expected and (expected[0], approx(expected[1])))


def test_a_declared_unit_gives_per_and_cannot_be_contradicted(tmp_path):
    path = write(tmp_path / "a.tif", PEOPLE * 0 + 2, then={"units": ["people/ha"]})
    expected = 200 * geometry.area_km2(SITE.outline)
    assert value_of("population", SITE, grid=added(path)) == approx(expected, rel=1e-6)
    with pytest.raises(BadInput, match="--per km2 and not --per cell"):
        added(path, per="cell")
    # A source that is already registered so gives no value either.
    with pytest.raises(NotMeasurable, match="--per km2 and not --per cell"):
        layers_of(path, SITE)


def test_a_band_is_chosen(tmp_path):
    path = write(tmp_path / "a.tif", PEOPLE, 2 * PEOPLE, then={"descriptions": ["2015", "2020"]})
    assert people(path, band=2)[0] == approx(2 * INSIDE)
    for band in (None, 0, 3):
        with pytest.raises(BadInput, match=r"--band \(1: 2015; 2: 2020\)"):
            added(path, per="cell", band=band)


def netcdf(path, order=("lat", "lon"), south_first=True, **variables):
    step = -1 if south_first else 1
    axes = {"lat": (20.995 - np.arange(6) / 100)[::step], "lon": 357.005 + np.arange(8) / 100}
    with netcdf_file(path, "w") as file:
        for name, values in axes.items():
            file.createDimension(name, len(values))
            axis = file.createVariable(name, "f8", (name,))
            axis[:], axis.units = values, "degrees_north" if name == "lat" else "degrees_east"
        for name, values in variables.items():
            grid = file.createVariable(name, "i2", order)
            grid[:] = 2 * (values[::step] if order[0] == "lat" else values[::step].T)
            grid.scale_factor, grid._FillValue, grid.missing_value = 0.5, np.int16(-2), np.int16(-4)
    return path


@pytest.mark.parametrize("south_first", [True, False])
@pytest.mark.parametrize("order", [("lat", "lon"), ("lon", "lat")])
def test_netcdf_is_read_in_any_order_of_its_axes(tmp_path, order, south_first):
    cells = PEOPLE.copy()
    cells[1:3, 3] = -1, -2
    assert people(netcdf(tmp_path / "a.nc", order, south_first, people=cells)) == PART


def test_a_netcdf_variable_is_chosen(tmp_path):
    path = netcdf(tmp_path / "a.nc", men=PEOPLE, everyone=2 * PEOPLE)
    assert people(path, variable="everyone")[0] == approx(2 * INSIDE)
    with pytest.raises(BadInput, match=r"has 2 variables.*--variable \(.*everyone"):
        added(path, per="cell")


@pytest.mark.parametrize(
    ("name", "driver"),
    [("a.asc", "AAIGrid"), ("a.bil", "EHdr"), ("a.img", "HFA"), ("a.rst", "RST")],
)
def test_other_formats_are_pinned_with_their_side_files(tmp_path, name, driver):
    path = write(tmp_path / name, PEOPLE, driver=driver, nodata=12)
    assert people(path) == (approx(INSIDE - 12), {"partial_coverage"})


def test_an_ascii_grid_may_come_zipped_or_gzipped_or_with_no_prj(tmp_path):
    path = write(tmp_path / "a.asc", PEOPLE, driver="AAIGrid")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        for name in ("a.asc", "a.prj"):
            archive.write(tmp_path / name, f"grids/{name}")
    assert people(tmp_path / "b.zip")[0] == approx(INSIDE)
    (tmp_path / "a.asc.gz").write_bytes(gzip.compress(path.read_bytes()))
    grid = added(tmp_path / "a.asc.gz", per="cell")
    assert value_of("population", SITE, grid=grid) == approx(INSIDE)
    with pytest.raises(BadInput, match="has a CRS of its own"):
        added(path, per="cell", crs="EPSG:32630")
    (tmp_path / "a.prj").unlink()
    with pytest.raises(BadInput, match=r"has no CRS.*--crs"):
        added(path, per="cell")
    assert people(path, crs="EPSG:4326")[0] == approx(INSIDE)


def test_a_geotiffs_side_file_is_pinned_only_if_it_changes_the_meaning(tmp_path):
    path, side = write(tmp_path / "a.tif", PEOPLE), tmp_path / "a.tif.aux.xml"
    band = '<PAMDataset><PAMRasterBand band="1">{}</PAMRasterBand></PAMDataset>'
    side.write_text(band.format('<Metadata><MDI key="STATISTICS_MEAN">3</MDI></Metadata>'), "utf-8")
    assert added(path, per="cell")[0].source.file == "a.tif"
    side.write_text(band.format("<NoDataValue>12</NoDataValue>"), "utf-8")
    assert people(path) == (approx(INSIDE - 12), {"partial_coverage"})


@pytest.mark.parametrize("name", ["N20W003.hgt", "N20W003.SRTMGL3.hgt.zip"])
def test_an_srtm_tile_is_placed_by_its_name(tmp_path, name):
    heights = np.tile(np.arange(1201), (1201, 1)).astype(">i2")
    (tmp_path / "N20W003.hgt").write_bytes(heights.tobytes())
    with zipfile.ZipFile(tmp_path / "N20W003.SRTMGL3.hgt.zip", "w") as archive:
        archive.write(tmp_path / "N20W003.hgt", "N20W003.hgt")
    ground = grids.read(SITE, added(tmp_path / name, role="elevation"))
    # 0.025° east of the tile's edge, at 1,200 cells to a degree.
    assert np.average(ground.values, weights=ground.cover) == approx(30)


def test_the_real_srtm_zip_and_netcdf_are_read(shared, tmp_path):
    for name in ("elevation/S12E043.SRTMGL1.hgt.zip", "climate/barbados_offshore_era5_t2m_2020.nc"):
        (tmp_path / Path(name).name).write_bytes((shared / "geo" / name).read_bytes())
    karthala = site_of(geometry.disc(43.36, -11.75, 4))
    [tile], [hours] = tmp_path.glob("*.zip"), tmp_path.glob("*.nc")
    assert grids.read(karthala, added(tile, karthala, "elevation")).values.max() == 2361
    corner = site_of(shapely.box(-59.1, 13.9, -58.9, 14.1))
    kelvin = grids.read(corner, added(hours, corner, "temperature", per="value", band=1))
    assert kelvin.values[kelvin.cover > 0] == approx([300.05377])


def test_no_file_is_read_through_another(tmp_path):
    real = write(tmp_path / "real.tif", PEOPLE)
    with servers.serve({"*": servers.static_file(real.read_bytes())}) as server:
        pointer = (
            '<VRTDataset rasterXSize="8" rasterYSize="6"><SRS>EPSG:4326</SRS>'
            '<GeoTransform>-3,0.01,0,21,0,-0.01</GeoTransform><VRTRasterBand dataType="Byte" '
            f'band="1"><SimpleSource><SourceFilename>/vsicurl/{server.url}/a.tif</SourceFilename>'
            "</SimpleSource></VRTRasterBand></VRTDataset>"
        )
        (tmp_path / "a.vrt").write_text(pointer, "utf-8")
        write(tmp_path / "b.tif", PEOPLE)
        (tmp_path / "b.tif.msk").write_text(pointer, "utf-8")
        with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
            archive.writestr("c.asc", pointer)
        with rasterio.open(write(tmp_path / "d.tif", PEOPLE), "r+") as file:
            file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=f"/vsicurl/{server.url}/a.tif")
        with h5py.File(tmp_path / "e.nc", "w") as file:
            file.create_dataset("people", (6, 8), "f4", external=[(str(real), 0, 192)])
        causes = {"a.vrt": "own cells", "b.tif": "own cells", "c.zip": "own cells"}
        for name, cause in (causes | {"d.tif": "another file", "e.nc": "another file"}).items():
            with pytest.raises(BadInput, match=cause):
                added(tmp_path / name, per="cell")
        assert not server.requests
