"""What an outline costs that was traced around pixels, beside a smooth one of the same area.

    python benchmarks/outlines.py FOLDER

Both are 137 km² around Moroni, measured by a whole `run` on the population, built-up, elevation
and OpenStreetMap files of ../shared/data/geo.
"""

import shutil
import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio.features
import shapely
from commands import GEO, QUIET, TERRISCAN, watched
from scipy import ndimage

from terriscan_lib import Study
from terriscan_lib.measure import geometry

LON, LAT, KM2, PIXEL_M = 43.29, -11.70, 137, 30
SOURCES = {
    "population": ("population/com_ppp_2020_UNadj.tif", {}),
    "built_up": ("builtup/comoros_cglc_builtup_fraction_100m.tif", {"per": "percent"}),
    "elevation": ("elevation/S12E043.SRTMGL1.hgt.zip", {}),
    "osm": ("osm/comoros.osm.pbf", {}),
}


def traced():
    """The largest patch of a noisy disc of pixels, with its holes, traced cell by cell."""
    y, x = PIXEL_M * np.mgrid[-300:300, -300:300]
    noise = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=x.shape), 2)
    built = np.hypot(x, y) + 1080 * noise / noise.std()
    inside = built < np.quantile(built, KM2 * 1.091e6 / PIXEL_M**2 / x.size)
    cells = rasterio.Affine(PIXEL_M, 0, x.min(), 0, PIXEL_M, y.min())
    patches = rasterio.features.shapes(inside.astype("uint8"), inside, transform=cells)
    largest = max((shapely.geometry.shape(one) for one, _ in patches), key=shapely.area)
    return geometry.reproject(largest, geometry.local_crs(LON, LAT), geometry.LONLAT)


def unrun(path, outline):
    shutil.rmtree(path, ignore_errors=True)
    study = Study.init(path, empty=True, **QUIET)
    study.city_add("MORO", name="Moroni", country="KM", lon=43.255, lat=-11.702)
    gpd.GeoSeries([outline], crs=4326).to_file(path.with_suffix(".gpkg"))
    study.envelope_add("MORO", path.with_suffix(".gpkg"))
    for role, (file, facts) in SOURCES.items():
        study.source_add(GEO / file, role=role, producer="As its file", year=2020, **facts)
    return study


if __name__ == "__main__":
    (folder := Path(sys.argv[1]).resolve()).mkdir(parents=True, exist_ok=True)
    rough = traced()
    smooth = geometry.disc(LON, LAT, (geometry.area_km2(rough) / np.pi) ** 0.5)
    times = []
    for name, outline in {"smooth": smooth, "traced": rough}.items():
        study = unrun(folder / name, outline)
        seconds, peak = watched(*TERRISCAN, "-C", study.path, "run")
        times.append(seconds)
        print(
            f"{name}: {shapely.get_num_coordinates(outline):,} vertices,",
            f"{geometry.area_km2(outline):.0f} km², {study.table().value.count()} values:",
            f"{seconds:.1f} s, {peak:.0f} MB",
        )
    print(f"{times[1] / times[0]:.2f}× (target ≤ 2)")
