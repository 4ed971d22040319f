"""Land cover, terrain and night lights on their producers' own files, beside exactextract."""

import geopandas
import numpy as np
import rasterio
import shapely
from exactextract import exact_extract
from exactextract.raster import NumPyRasterSource
from pyproj import Geod
from pytest import approx
from scipy import ndimage
from support.grids import layers_of, limitations_of, site_of, value_of

from terriscan_lib.measure import geometry

WGS84 = Geod(ellps="WGS84")
BY_AREA = "(coverage_weight=area_spherical_km2)"


def peer(raster, shapes, *statistics):
    frame = geopandas.GeoDataFrame(geometry=list(shapes), crs=4326)
    return exact_extract(raster, frame, list(statistics), output="pandas")


def area_km2(shape):
    return abs(WGS84.geometry_area_perimeter(shape)[0]) / 1e6


def test_the_land_cover_of_sao_tome(shared):
    path = shared / "geo/landcover/ESA_WorldCover_10m_2021_v200_N00E006_Map.tif"
    site = site_of(geometry.disc(6.725, 0.337, 2.5), country="ST")
    [row] = peer(str(path), [site.outline], "unique", "frac").itertuples()
    shares = dict(zip(row.unique.tolist(), row.frac, strict=True))

    def share(*codes):
        return sum(shares.get(code, 0) for code in codes)

    assert 0.1 < share(80) < 0.5, "the bay must be in the envelope"
    land, green = 1 - share(80), share(10, 20, 30, 90, 95, 100)
    grid = layers_of(path, site, "land_cover", "class")
    for name, expected in {
        "green_cover": 100 * green / land,
        "tree_cover": 100 * share(10, 95) / land,
        "cropland_share": 100 * share(40) / land,
        "water_wetland_share": 100 * share(80, 90, 95),
        "green_area_per_person": 1e6 * green * area_km2(site.outline) / 70_000,
    }.items():
        assert value_of(name, site, people=70_000, grid=grid) == approx(expected, rel=1e-5), name
        assert limitations_of(name, site, grid=grid) == set()


def test_the_night_lights_of_touggourt(shared):
    path = next((shared / "geo/lights").glob("VNL_*.tif"))
    site = site_of(geometry.disc(6.06, 33.11, 7), country="DZ")
    [row] = peer(str(path), [site.outline], "values", f"km2=coverage{BY_AREA}").itertuples()
    mean, lit = (np.average(cells, weights=row.km2) for cells in (row.values, row.values >= 1))
    assert 0.5 < lit < 1
    grid = layers_of(path, site, "night_lights", "value")
    for name, expected in {
        "night_light_radiance": mean,
        "lit_share": 100 * lit,
        "night_light_per_person": 1000 * 10 * mean * area_km2(site.outline) / 150_000,
    }.items():
        assert value_of(name, site, people=150_000, grid=grid) == approx(expected, rel=1e-5), name
        assert limitations_of(name, site, grid=grid) == set()


def test_the_terrain_of_moroni(shared):
    heights = shared / "geo/elevation/S12E043.SRTMGL1.hgt.zip"
    people = shared / "geo/population/com_ppp_2020_UNadj.tif"
    site = site_of(geometry.disc(43.255, -11.70, 3), country="KM")
    with rasterio.open(f"/vsizip/{heights}/S12E043.hgt") as tile:
        block = rasterio.windows.Window(700, 2300, 450, 450)
        z, box = tile.read(1, window=block).astype(float), tile.window_bounds(block)

    # Horn's formula as he wrote it, on cells of one arc second.
    a, b, c, d, _, f, g, h, i = (np.roll(z, (1 - n // 3, 1 - n % 3), (0, 1)) for n in range(9))
    wide = WGS84.inv(43.255, -11.7, 43.255 + 1 / 3600, -11.7)[2]
    tall = WGS84.inv(43.255, -11.7, 43.255, -11.7 + 1 / 3600)[2]
    east, south = (c + 2 * f + i - a - 2 * d - g) / wide, (g + 2 * h + i - a - 2 * b - c) / tall
    slope = np.degrees(np.arctan(np.hypot(east, south) / 8))
    offshore = np.zeros(z.shape, bool)
    offshore[:, 0] = True
    sea, low = (
        ndimage.binary_propagation(offshore, np.ones((3, 3)), cells) for cells in (z == 0, z <= 10)
    )

    def mean_on_land(cells, shapes):
        raster = NumPyRasterSource(np.where(sea, np.nan, cells), *box)
        return peer(raster, shapes, "mean")["mean"].to_numpy()

    [homes] = peer(str(people), [site.outline], "values", "coverage", "center_x", "center_y").values
    counts, x, y, half = homes[0] * homes[1], homes[2], homes[3], 1 / 2400
    plots = shapely.intersection(shapely.box(x - half, y - half, x + half, y + half), site.outline)
    # People whose cell has only sea live on the shore.
    on_low = np.nan_to_num(mean_on_land(low, plots), nan=1)
    on_steep = np.nan_to_num(mean_on_land(slope >= 15, plots))
    layers = {
        "elevation": layers_of(heights, site, "elevation", "value", buffer_m=5000, suffix=".zip"),
        "population": layers_of(people, site),
    }
    for name, expected in {
        "mean_slope": mean_on_land(slope, [site.outline])[0],
        "low_coastal_population": 100 * np.average(on_low, weights=counts),
        "steep_slope_population": 100 * np.average(on_steep, weights=counts),
    }.items():
        assert expected > 1
        # Along the envelope's edge, the peer clips each population cell's own plot.
        assert value_of(name, site, **layers) == approx(expected, rel=1e-3), name
