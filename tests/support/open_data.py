"""Stand-ins for the services that `start --fetch` asks, with a made-up town at one point.

The town is a square of 40 by 40 cells of 100 m on GHSL's Mollweide grid. A service's routes lie
under its key in the catalogue.
"""

import io
import zipfile

import geopandas as gpd
import numpy as np
import osmium
import shapely
import yaml
from support import world_layers
from support.grids import write_grid
from support.servers import as_json, geofabrik, static_file, world_bank_reply

from terriscan_lib.measure import geometry

MOLLWEIDE = "ESRI:54009"
THEME = "GHS_UCDB_THEME_GENERAL_CHARACTERISTICS_GLOBE_R2024A"
UCDB = f"/ghsl/GHS_UCDB_GLOBE_R2024A/GHS_UCDB_THEME_GLOBE_R2024A/{THEME}/V1-2/{THEME}_V1_2.zip"
PEOPLE_PER_KM2 = {2015: 30_000, 2020: 35_000}
_PLACES = [
    *(("amenity", kind) for kind in ("school", "clinic", "pharmacy", "marketplace", "bank")),
    *(("amenity", "college"), ("highway", "bus_stop"), ("leisure", "park")),
    *(("shop", "supermarket"), ("tourism", "hotel"), ("office", "company")),
]


def point_catalogue_at(study, url):
    catalogue = yaml.safe_dump(world_layers.catalogue_at(url), sort_keys=False)
    (study.path / "data/catalogue.yaml").write_text(catalogue, encoding="utf-8")


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def square(lon, lat, km=2):
    """Whole kilometres of the Mollweide grid, this far on each side of a point."""
    point = geometry.reproject(shapely.Point(lon, lat), geometry.LONLAT, MOLLWEIDE)
    x, y = round(point.x, -3), round(point.y, -3)
    return shapely.box(x - 1000 * km, y - 1000 * km, x + 1000 * km, y + 1000 * km)


def urban_centres(folder, *centres):
    """The database's zip for (name, people, square), with the byte-order marks of one version."""
    names, people, shapes = zip(*centres, strict=True)
    fields = {
        "\ufeffGC_UCN_MAI_2025": [f"\ufeff{n}" for n in names],
        "\ufeffGC_POP_TOT_2025": people,
    }
    frame = gpd.GeoDataFrame(fields, geometry=list(shapes), crs=MOLLWEIDE)
    frame.set_geometry(frame.centroid).to_file(folder / "ucdb.gpkg", layer="UC_centroids")
    frame.to_file(folder / "ucdb.gpkg", layer=THEME.replace("GHS_", "GHSL_"))
    return zipped({f"{THEME}.gpkg": (folder / "ucdb.gpkg").read_bytes(), "readme.txt": "Made up"})


def geoboundaries(url, iso3, levels):
    """Routes for `{level: {name: shape in degrees}}`. Every value of the reply is a string."""
    routes, layers = {}, []
    for level, areas in levels.items():
        path = f"/files/9469f09/geoBoundaries-{iso3}-{level}.geojson"
        frame = gpd.GeoDataFrame({"shapeName": list(areas)}, geometry=list(areas.values()))
        routes[path] = static_file(frame.to_json().encode())
        layers.append(
            {
                "boundaryID": f"{iso3}-{level}-1",
                "boundaryType": level,
                "boundaryYearRepresented": "2019",
                "boundarySource": "Test survey",
                "boundaryLicense": "ODbL 1.0",
                "gjDownloadURL": url + path,
            }
        )
    return routes | {f"/geoboundaries/{iso3}/ALL/": as_json(layers)}


def _tif(folder, values, **placed):
    return write_grid(folder / "grid.tif", values, **placed).read_bytes()


def _ghsl(folder, lon, lat):
    west, _, _, north = square(lon, lat, 15).bounds
    tile = f"R{int((9e6 - north) // 1e6) + 1}_C{int((west + 18_041_000) // 1e6) + 1}"
    town = np.zeros((300, 300), "uint16")
    town[132:168, 132:168] = 1
    grown = town.copy()
    grown[130:170, 130:170] = 1
    for family, name, values in [
        ("S", "S_E2015", town * 3000),
        ("S", "S_E2020", grown * 3500),
        ("S", "S_NRES_E2020", grown * 300),
        ("V", "V_E2020", grown * 20_000),
    ]:
        product = f"GHS_BUILT_{name}_GLOBE_R2023A_54009_100"
        grid = _tif(folder, values, west=west, north=north, cell=100, crs=MOLLWEIDE, nodata=65535)
        path = f"GHS_BUILT_{family}_GLOBE_R2023A/{product}/V1-0/tiles/{product}_V1_0_{tile}.zip"
        yield f"/ghsl/{path}", static_file(zipped({f"{product}_V1_0_{tile}.tif": grid}))


def _grids_in_degrees(folder, lon, lat, iso3):
    placed = {"west": round(lon - 0.2, 2), "north": round(lat + 0.2, 2), "cell": 0.001}
    area = geometry.area_km2(shapely.box(lon, lat, lon + 0.001, lat + 0.001))
    for year, density in PEOPLE_PER_KM2.items():
        people = _tif(folder, np.full((400, 400), density * area, "float32"), **placed)
        name = f"{iso3.lower()}_pop_{year}_CN_100m_R2025A_v1.tif"
        path = f"Population/Global_2015_2030/R2025A/{year}/{iso3}/v1/100m/constrained/{name}"
        yield f"/worldpop/{path}", static_file(people, ranges=False)

    def corner(size):
        south, west = int(lat // size * size), int(lon // size * size)
        return f"{'SN'[south >= 0]}{abs(south):02}", f"{'WE'[west >= 0]}{abs(west):03}"

    cover = np.tile(np.array([10, 30, 40, 50, 50], "uint8"), (400, 80))
    name = f"ESA_WorldCover_10m_2021_v200_{''.join(corner(3))}_Map.tif"
    yield f"/worldcover/v200/2021/map/{name}", static_file(_tif(folder, cover, **placed))
    heights = np.tile(300 + np.arange(400, dtype="float32"), (400, 1))
    name = "Copernicus_DSM_COG_10_{}_00_{}_00_DEM".format(*corner(1))
    yield f"/copernicus_dem/{name}/{name}.tif", static_file(_tif(folder, heights, **placed))


def _streets(folder, lon, lat):
    """Thirteen streets each way, and one of each kind of place, as a PBF file."""
    steps, path = range(13), folder / "town.osm.pbf"
    header = osmium.io.Header()
    corners = (osmium.osm.Location(lon + side, lat + side) for side in (-0.5, 0.5))
    header.add_box(osmium.osm.Box(*corners))
    with osmium.SimpleWriter(path, header=header, overwrite=True) as writer:
        for x, y in ((x, y) for x in steps for y in steps):
            at = (lon + (x - 6) / 250, lat + (y - 6) / 250)
            writer.add_node(osmium.osm.mutable.Node(id=1 + 13 * x + y, location=at))
        for n, (key, value) in enumerate(_PLACES):
            at = (lon + n / 2000, lat + 0.0002)
            writer.add_node(osmium.osm.mutable.Node(id=500 + n, location=at, tags={key: value}))
        lines = [[1 + 13 * x + y for y in steps] for x in steps]
        for n, line in enumerate([*lines, *zip(*lines, strict=True)], 1):
            road = {"highway": "residential"}
            writer.add_way(osmium.osm.mutable.Way(id=n, nodes=list(line), tags=road))
    return path.read_bytes()


def _national(iso3):
    figures = {"SP.URB.TOTL.IN.ZS": 50.0, "SP.POP.TOTL": 3e7, "NY.GDP.PCAP.CD": 2500.0}
    for series, value in figures.items():
        reply = as_json(world_bank_reply(series, iso3, {2020: value}))
        yield f"/world_bank/country/{iso3}/indicator/{series}", reply
    tables = {
        f"resources/{name}/{name}.csv": f"ISO3,Name,2020\n{iso3},Made up,{value}\n"
        for name, value in {"gain": 41, "vulnerability": 0.5}.items()
    }
    yield "/nd_gain/assets/647440/ndgain_countryindex_2026.zip", static_file(zipped(tables))


def routes(folder, name, lon, lat, iso3, extract):
    """The outline and the datasets of one town. `extract` is Geofabrik's path for its country."""
    ring = shapely.box(lon - 0.5, lat - 0.5, lon + 0.5, lat + 0.5).exterior.coords
    poly = "\n".join(["none", "1", *(f"{x} {y}" for x, y in ring), "END", "END"])
    return {
        UCDB: static_file(urban_centres(folder, (name, 560_000, square(lon, lat)))),
        **dict(_ghsl(folder, lon, lat)),
        **dict(_grids_in_degrees(folder, lon, lat, iso3)),
        **world_layers.routes(lon, lat),
        **dict(_national(iso3)),
        **geofabrik(f"geofabrik/{extract}", _streets(folder, lon, lat)),
        f"/geofabrik/{extract}.poly": poly.encode(),
    }
