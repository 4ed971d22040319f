"""Stand-ins for night lights, PM2.5, floods, heights, ages and UN-Habitat's tables.

Each has its producer's address, layout and known oddities, with made-up numbers around one point.
A service's routes lie under its key, so its `base` is the server's address and "/key".
"""

import io
import itertools
import math
import zipfile
from pathlib import Path

import h5py
import numpy as np
import rasterio
import shapely
import xlsxwriter
import yaml
from pyproj import Transformer
from rasterio.transform import from_origin
from support.servers import as_json, static_file

from terriscan_lib.fetch import tiling
from terriscan_lib.model.source_kinds import AGES

TOUGGOURT = (5.6, 32.9, 6.25, 33.35)
REACH = 0.3
"""How far from the point there are numbers, in degrees."""
LIGHTS = (
    "/zenodo/17294744/files/nightlights.average_viirs.v21_m_500m_s_{0}0101_{0}1231"
    "_go_epsg4326_v20250904.tif/content"
)
PM25 = "/acag/V6GL03/FineResolution/GL/Annual/V6GL03.CNNPM25.GL.202001-202012.nc"
OPEN_SPACE_HEADERS = [
    "Country or Territory Name",
    "City Code",
    "City Name",
    "Average share of the built-up area of cities that is open space for public use (%) [a]",
    "Average share of urban population with convenient access to open public spaces (%) [b]",
    "Data Reference Year",
    "Data Source",
]
GREEN_HEADERS = [
    "City Code",
    "City Name",
    "Average share of green area in city/urban area 1990 (%)",
    "Average share of green area in city/ urban area 2020 (%)",
    "Green area per capita 2020 (m2/person)",
]


def catalogue_at(url):
    """The starter's catalogue as plain fields, with every service on one server."""
    fields = yaml.safe_load((Path(__file__).parents[2] / "data/catalogue.yaml").read_bytes())
    for key, service in fields["services"].items():
        service["base"] = f"{url}/{key}"
    return fields


def around(lon, lat, west=-REACH, east=REACH):
    return lon + west, lat - REACH, lon + east, lat + REACH


def geotiff(transform, size, dtype, nodata, patches, *, crs=4326, scale=1):
    """A tiled file that is blank but for `patches`, each a box and its number or its cells."""
    shape = {"count": 1, "height": size[0], "width": size[1], "dtype": dtype, "nodata": nodata}
    stored = {"tiled": True, "blockxsize": 512, "blockysize": 512, "compress": "deflate"}
    with rasterio.MemoryFile() as memory:
        with memory.open(
            driver="GTiff", crs=crs, transform=transform, sparse_ok=True, **shape, **stored
        ) as file:
            file.scales = [scale]
            for box, cells in patches:
                edges = np.round(file.window(*box).toranges()).astype(int)
                rows, columns = edges.clip(0, np.array(size)[:, None]).tolist()
                if min(extent := (rows[1] - rows[0], columns[1] - columns[0])) > 0:
                    file.write(np.full(extent, cells, dtype), 1, window=(rows, columns))
        return bytes(memory.read())


def lights(*patches, scale=1):
    """OpenGeoHub's world file, with these stored numbers and this declared scale."""
    world = from_origin(-180, 87.375, 1 / 240, 1 / 240)
    return geotiff(world, (35849, 86400), "int16", -32768, patches, scale=scale)


def pm25(*patches, unit="ug/m3", variable="PM25"):
    """ACAG's world file: latitude rises, axes are float32, and -999 is not declared as blank."""
    data = io.BytesIO()
    with h5py.File(data, "w") as file:
        file["lat"] = (-59.995 + 0.01 * np.arange(13000)).astype("float32")
        file["lon"] = (-179.995 + 0.01 * np.arange(36000)).astype("float32")
        stored = {"chunks": (500, 500), "compression": "gzip", "fillvalue": -999}
        grid = file.create_dataset(variable, (13000, 36000), "float32", **stored)
        grid.attrs["units"] = np.bytes_(unit)
        for box, value in patches:
            west, south, east, north = np.round(100 * np.add(box, (180, 60) * 2)).astype(int)
            grid[south:north, west:east] = value
    return data.getvalue()


def floods(lon, lat, depths, rivers):
    """JRC's index and the tiles near a point. Dry land is nodata, and rivers have a depth."""
    found, listed = {}, []
    corners = itertools.product(
        {10 * math.floor((lon + off) / 10) for off in (-REACH, REACH)},
        {10 * math.ceil((lat + off) / 10) for off in (-REACH, REACH)},
    )
    for number, (west, north) in enumerate(sorted(corners), 101):
        name = f"{'SN'[north > 0]}{abs(north)}_{'WE'[west > 0]}{abs(west)}"
        shape = shapely.box(west, north - 10, west + 10, north).__geo_interface__
        listed.append({"properties": {"id": number, "name": name}, "geometry": shape})
        tile = from_origin(west, north, 1 / 1200, 1 / 1200), (12000, 12000)
        depth = geotiff(*tile, "float32", -9999, [*depths, *((box, 6) for box in rivers)])
        mask = geotiff(*tile, "uint8", 255, [(box, 1) for box in rivers])
        stem = f"ID{number}_{name}"
        found[f"/glofas/RP100/{stem}_RP100_depth.tif"] = static_file(depth)
        found[f"/glofas/Permanent_WaterBodies/{stem}_permanent_water.tif"] = static_file(mask)
    return found | {"/glofas/tile_extents.geojson": as_json({"features": listed})}


def heights(lon, lat, metres):
    """The GHSL tiles near a point, each cut down to the part around it."""
    to_mollweide = Transformer.from_crs(4326, "ESRI:54009", always_xy=True)
    box = np.round(to_mollweide.transform_bounds(*around(lon, lat)), -2)
    size = int(box[3] - box[1]) // 100 + 1, int(box[2] - box[0]) // 100
    placed = from_origin(box[0], box[3], 100, 100), size
    grid = geotiff(*placed, "float32", 255, [(box, metres)], crs="ESRI:54009")
    name, found = "GHS_BUILT_H_ANBH_E2018_GLOBE_R2023A_54009_100", {}
    for tile in tiling.tiles_in("ghsl", "54009_100", around(lon, lat)):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr(f"{name}_V1_0_{tile}.tif", grid)
            archive.comment = tile.encode()
        path = f"/ghsl/GHS_BUILT_H_GLOBE_R2023A/{name}/V1-0/tiles/{name}_V1_0_{tile}.zip"
        found[path] = static_file(data.getvalue())
    return found


def ages(lon, lat, iso3, people):
    """WorldPop's grids of both sexes, with `people(age)` in each cell. It ignores ranges."""
    box, found = around(lon, lat), {}
    folder = (
        f"/worldpop/AgeSex_structures/Global_2015_2030/R2025A/2020/{iso3}/v1/1km_ua/constrained"
    )
    for age in AGES:
        placed = from_origin(box[0], box[3], 1 / 120, 1 / 120), (73, 72)
        grid = geotiff(*placed, "float32", -99999, [(box, people(age))])
        name = f"{iso3.lower()}_t_{age:02}_2020_CN_1km_R2025A_UA_v1.tif"
        found[f"{folder}/{name}"] = static_file(grid, ranges=False)
    return found


def workbook(*rows):
    """A workbook with its table on the second sheet."""
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet("Metadata").write(1, 1, "Made up for a test")
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return data.getvalue()


def routes(lon, lat):
    """Every one that is fetched by default, around a point.

    Radiance is 4, and buildings are 6 m high. PM2.5 is 20 to the west and 40 to the east. East of
    the point lie three strips, each 0.005° wide: a river, land under 2 m, and land under 0.5 m.
    """
    lon, lat = round(lon, 2), round(lat, 2)
    river, deep, shallow = (around(lon, lat, n / 200, (n + 1) / 200) for n in range(3))
    air = pm25((around(lon, lat, east=0), 20), (around(lon, lat, west=0), 40))
    access = ["Algeria", "DZ_ALPHA", "Alpha", 15.5, 28.5, 2020, "UN-Habitat Urban Indicators"]
    return {
        LIGHTS.format(2020): static_file(lights((TOUGGOURT, 25), (around(lon, lat), 40))),
        PM25: static_file(air),
        **floods(lon, lat, [(deep, 2), (shallow, 0.5)], [river]),
        **heights(lon, lat, 6),
        "/un_habitat/fbb02b19d417497093418484448e3465/data": static_file(
            workbook(OPEN_SPACE_HEADERS, access)
        ),
        "/un_habitat/cc37148f95304783a6ccfad8a9124a9d/data": static_file(
            workbook(GREEN_HEADERS, ["DZ_ALPHA", "Alfa (Alpha)", 12.5, 9.5, 15.25])
        ),
    }
