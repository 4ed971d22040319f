"""The studies that benchmarks/scale.py times. Each function founds one, and does not run it."""

import json
from collections import defaultdict

import geopandas as gpd
import numpy as np
import rasterio
import shapely
import yaml
from commands import GEO, QUIET
from rasterio.transform import from_origin

from terriscan_lib import Study
from terriscan_lib.measure import gazetteer
from terriscan_lib.model.source_kinds import AGES

DISTRICTS = GEO / "boundaries/egy_geoboundaries_adm2_simplified.geojson"
EGYPT_GRID = GEO / "population/egy_pop_2025_CN_1km_R2025A_UA_v1.tif"
TILE, CELLS_PER_DEGREE = 240, 120


def starter(path):
    Study.init(path, **QUIET)


def egypt(path):
    """Egypt's districts, but for the nine that are too large, on WorldPop's grid."""
    study = Study.init(path, empty=True, **QUIET)
    study.city_import(DISTRICTS, name="shapeName", country="EG", repair=True)
    study.source_add(EGYPT_GRID, role="population", producer="WorldPop")


def _with_cities(path, cities, radii_km):
    """A study of these cities, each with a ragged outline of 60 vertices."""
    study, angles = Study.init(path, empty=True, **QUIET), np.radians(np.arange(0, 360, 6))
    (path / "data/panel.yaml").write_text(yaml.safe_dump({"cities": cities}), "utf-8")
    study.adopt()
    shapes, random = [], np.random.default_rng(1)
    for city, km in zip(cities, radii_km, strict=True):
        degrees = km / 111 * random.uniform(0.85, 1.15, len(angles))
        east = degrees * np.cos(angles) / np.cos(np.radians(city["lat"]))
        shapes.append(
            shapely.Polygon(np.c_[city["lon"] + east, city["lat"] + degrees * np.sin(angles)])
        )
    codes = {"code": [city["code"] for city in cities]}
    gpd.GeoDataFrame(codes, geometry=shapes, crs=4326).to_file(path.with_suffix(".gpkg"))
    study.envelope_import(path.with_suffix(".gpkg"), by="code")
    return study


def _radius_km(town):
    return max(1.5, (town.population / 6000 / np.pi) ** 0.5)


def _world_grid(file, towns, growth):
    """A world grid of 30″, in which each town's people lie in a bell around it."""
    by_tile = defaultdict(list)
    for town in towns:
        x, y = (town.lon + 180) * CELLS_PER_DEGREE, (90 - town.lat) * CELLS_PER_DEGREE
        reach = 3 * _radius_km(town)
        for col in {int((x + side) // TILE) for side in (-reach, reach)}:
            for row in {int((y + side) // TILE) for side in (-reach, reach)}:
                by_tile[row * TILE, col * TILE].append((x, y, town))
    size = {"width": 360 * CELLS_PER_DEGREE, "height": 180 * CELLS_PER_DEGREE, "count": 1}
    stored = {"tiled": True, "blockxsize": TILE, "blockysize": TILE, "compress": "deflate"}
    place = {"crs": 4326, "transform": from_origin(-180, 90, *[1 / CELLS_PER_DEGREE] * 2)}
    steps = np.arange(TILE) + 0.5
    with rasterio.open(
        file, "w", dtype="float32", sparse_ok=True, **size, **stored, **place
    ) as grid:
        for (row, col), near in by_tile.items():
            people = np.zeros((TILE, TILE))
            for x, y, town in near:
                spread = 0.8 * _radius_km(town)
                bell = [
                    np.exp(-(((at + steps - to) / spread) ** 2) / 2)
                    for at, to in ((row, y), (col, x))
                ]
                people += growth * town.population / (2 * np.pi * spread**2) * np.outer(*bell)
            grid.write(people.round(), 1, window=((row, row + TILE), (col, col + TILE)))


def world(path, count):
    """A seeded sample of GeoNames' 11,422 largest towns, on generated grids of two years."""
    towns = [town for town in gazetteer.towns_of(gazetteer.packaged()[0]) if abs(town.lon) < 179]
    largest = sorted(towns, key=lambda town: -town.population)[:11_422]
    chosen = [largest[n] for n in np.random.default_rng(1).permutation(len(largest))[:count]]
    cities = [
        {"code": f"C{town.id}", "names": [town.name], "country": town.country}
        | {"lon": town.lon, "lat": town.lat, "geonames": [town.id]}
        for town in chosen
    ]
    study = _with_cities(path, cities, map(_radius_km, chosen))
    for year, growth in {2015: 0.9, 2020: 1}.items():
        if not (file := path.parent / f"generated-{year}.tif").exists():
            _world_grid(file, towns, growth)
        study.source_add(file, role="population", producer="Synthetic", year=year, per="cell")


def every_method(path, count=100):
    """Comoros's most populous spots, on its real streets, people, buildings and relief.

    The other grids are made from those, so that every measured indicator has its inputs.
    """
    with rasterio.open(GEO / "population/com_ppp_2020_UNadj.tif") as grid:
        people, profile = grid.read(1, masked=True), grid.profile
    cities, left = [], people.filled(0)
    for number in range(count):
        row, col = np.unravel_index(left.argmax(), left.shape)
        left[max(row - 20, 0) : row + 20, max(col - 20, 0) : col + 20] = 0
        lon, lat = (round(float(at), 4) for at in profile["transform"] @ (col + 0.5, row + 0.5))
        code = f"P{number:03}"
        cities.append({"code": code, "names": [code], "country": "KM", "lon": lon, "lat": lat})
    study = _with_cities(path, cities, [3] * count)
    built = np.ma.minimum(people * 60, 6000)
    made = [
        ("population", "cell", 2015, people * 0.9),
        ("population", "cell", 2020, people),
        ("built_up", "cell", 2015, np.ma.where(built > 400, built * 0.9, 0)),
        ("built_up", "cell", 2020, built),
        ("built_up_nres", "cell", 2020, built / 10),
        ("built_volume", "cell", 2020, built * 4),
        ("net_building_height", "value", 2020, 3 + built / 1000),
        ("land_cover", "class", 2020, np.ma.where(built > 800, 50, 10).filled(80)),
        ("night_lights", "value", 2020, built / 500),
        ("satellite_pm25", "value", 2020, 10 + built / 1000),
        ("elevation", "value", 1999, 5 + built / 20),  # for the islands that the real tile lacks
        ("river_flood_100y", "value", 2020, np.ma.where(built > 2000, 0.5, 0)),
        *(
            ("age_grid", "cell", 2020, people / len(AGES), f"com_t_{age:02}_2020_CN_100m_R2025A_v1")
            for age in AGES
        ),
    ]
    for role, per, year, cells, *name in made:
        file = path.parent / f"{name[0] if name else f'{role}-{year}'}.tif"
        with rasterio.open(file, "w", **profile) as grid:
            grid.write(np.ma.filled(cells, profile["nodata"]).astype("float32"), 1)
        study.source_add(file, role=role, producer="Synthetic", year=year, per=per)
    study.source_add(GEO / "osm/comoros.osm.pbf", role="osm", producer="OpenStreetMap", year=2021)
    relief = GEO / "elevation/S12E043.SRTMGL1.hgt.zip"
    study.source_add(relief, role="elevation", producer="NASA", year=2000)
    series = {"SP.URB.TOTL.IN.ZS": 30, "SP.POP.TOTL": 800_000, "NY.GDP.PCAP.CD": 1500}
    figures = [
        {"indicator": {"id": name}, "countryiso3code": "COM", "date": "2020", "value": value}
        for name, value in series.items()
    ]
    reply = [{"page": 1, "pages": 1, "total": len(figures)}, figures]
    (table := path.parent / "national.json").write_text(json.dumps(reply), "utf-8")
    study.source_add(table, role="national", producer="Synthetic")
