"""What each primitive gives on inputs that never change.

After raising a revision, record it: `PYTHONPATH=tests python -m support.fixed_inputs`.
Editing these inputs would hide a change of arithmetic, so only ever add to them.
"""

import gzip
import inspect
import json
import tempfile
from pathlib import Path

import numpy as np
import rasterio
import shapely
from support.grids import layers_of, write_grid
from support.mixed import write_streets
from support.publications import write
from support.servers import world_bank_reply
from support.studies import edit

from terriscan_lib.measure import primitives, synthetic
from terriscan_lib.measure.primitives import Site
from terriscan_lib.model import revisions
from terriscan_lib.model.cities import Place
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.source_kinds import AGES

RECORD = Path(__file__).parents[1] / "measure" / "revisions.json"
SERIES = "SP.URB.TOTL.IN.ZS"
TOWNS = """id,name,country,lon,lat,population,capital
1,Alpha,DZ,2.04,24.96,40000,False
2,Alpha Ville,DZ,2.05,24.97,39000,False
3,Omega,DZ,2.6,25.2,700000,True
4,Kappa,DZ,2.3,24.7,20000,False
"""
SITE = Site(
    Place(code="XX", country="DZ", lon=2.04, lat=24.96, geonames=(1,)),
    shapely.to_geojson(
        shapely.Polygon([(2.013, 24.941), (2.064, 24.936), (2.058, 24.983), (2.021, 24.977)])
    ).encode(),
    TOWNS.encode(),
)
ROADS = ["residential", "pedestrian"]
SCHOOLS = ["amenity=school"]
PARAMETERS = {
    "far_m": 200,
    "highways": ROADS[:1],
    "network": {"highways": ROADS, "barred": ["foot=no"], "spacing_m": 20, "fragment_m": 1000},
    "services": {"school": [{"within_m": 900, "tags": SCHOOLS}]},
    "kinds": {
        "amenity": [{"name": "school", "tags": SCHOOLS}, {"name": "shop", "tags": ["shop=*"]}]
    },
    "land": ["landuse=industrial"],
    "tags": ["landuse=industrial"],
    "tolerance_m": 20,
    "arm_degrees": 25,
    "sliver_m": 15,
    "threshold": 0.2,
    "radius_m": 564,
    "reach_km": 100,
    "reach_m": 1000,
    "lit_from": 3,
    "low_m": 10,
    "steep_degrees": 1,
    "series": SERIES,
}
MAPPED = """
<node id="301" lon="2.0301" lat="24.9551"><tag k="shop" v="bakery;butcher"/></node>
<node id="302" lon="2.0402" lat="24.9601"><tag k="amenity" v="school"/></node>
<node id="303" lon="2.055" lat="24.95" action="delete"><tag k="amenity" v="school"/></node>
<node id="304" lon="2.025" lat="24.97"><tag k="amenity" v="school"/>
<tag k="disused" v="yes"/></node>
"""
AREAS = """
<way id="301"><nd ref="21"/><nd ref="22"/><nd ref="31"/><nd ref="30"/><nd ref="21"/>
<tag k="landuse" v="industrial"/></way>
<way id="302"><nd ref="31"/><nd ref="32"/><nd ref="41"/><nd ref="40"/><nd ref="31"/>
<tag k="highway" v="pedestrian"/><tag k="area" v="yes"/></way>
"""


def _grids():
    """Uneven values, with a sea to the west and a cell that has no data."""
    rows, columns = np.indices((40, 40))
    uneven, land = (rows * 7 + columns * 13) % 11 / 10, columns > 8
    sea = np.where(land & ((rows != 20) | (columns != 15)), 1, np.nan)
    return {
        "people_before": ("population", "cell", 2015, 50 * uneven * sea),
        "people": ("population", "cell", 2020, (5 + 60 * uneven) * sea),
        "built_before": ("built_up", "cell", 2015, 20_000 * uneven * sea),
        "built": ("built_up", "cell", 2020, 29_000 * uneven * sea),
        "works": ("built_up_nres", "cell", 2020, 4_000 * uneven * sea),
        "volume": ("built_volume", "cell", 2020, 90_000 * uneven * sea),
        "cover": (
            "land_cover",
            "class",
            2020,
            np.where(land, 10 + 10.0 * ((rows + columns) % 5), 80),
        ),
        "heights": ("elevation", "value", 2020, land * (columns - 8 + 9 * uneven)),
        "lights": ("night_lights", "value", 2020, 6 * uneven),
        "air": ("satellite_pm25", "value", 2020, (0.1 + uneven) * sea),
        "flood": ("river_flood_100y", "value", 2020, uneven * (rows > 20)),
        "river": ("river_mask", "class", 2020, 1.0 * (rows == 25)),
        "storeys": ("net_building_height", "value", 2020, 9 * uneven * sea),
    }


def _window(path, role, **parameters):
    return synthetic.cut(path, synthetic.source_of(path, role, product=""), SITE, **parameters)


def _windows(folder):
    found, placed = {}, {"west": 2.0, "north": 25.0, "cell": 0.002, "nodata": np.nan}
    for name, (role, per, year, values) in _grids().items():
        path = write_grid(folder / f"{name}.tif", values, **placed)
        found[name] = layers_of(path, SITE, role, per, year=year, buffer_m=5000)
    found["groups"], people = [], _grids()["people"][-1]
    for age in AGES:
        path = write_grid(folder / f"age-{age}.tif", people ** (1 - age / 100), **placed)
        found["groups"] += layers_of(path, SITE, "age_grid", age=age)
    streets = write_streets(folder)
    edit(streets, "<way ", f"{MAPPED}<way ")
    edit(streets, "</osm>", f"{AREAS}</osm>")
    gate = '<node id="42" lon="2.040" lat="24.965"'
    edit(streets, f"{gate}/>", f'{gate}><tag k="barrier" v="gate"/><tag k="foot" v="no"/></node>')
    found["extract"] = _window(streets, "osm", buffer_m=2000)
    towns = write(folder, "towns.csv", TOWNS)
    found["towns"] = _window(towns, "gazetteer")
    table = write(folder, "urban.json", json.dumps(world_bank_reply(SERIES, "DZA", {2020: 50.5})))
    found["table"] = _window(table, "national", series=SERIES)
    return found


def _arguments(name):
    """The window that each argument of a primitive is given."""
    people = name.startswith(("population.", "access.", "land.concentration"))
    special = {"built.volume": "volume", "cover.classes": "cover", "land.vegetation": "cover"}
    special |= dict.fromkeys(("lights.radiance", "land.lighting"), "lights")
    special["exposure.residents"] = "air"
    return {
        "depth": "flood",
        "water": "river",
        "height": "storeys",
        "surface": "built",
        "grid": special.get(name, "people" if people else "built"),
        "first": "people_before" if people else "built_before",
        "last": "people" if people else "built",
        "first_people": "people_before",
        "last_people": "people",
        "population": "people",
        "total": "built",
        "non_residential": "works",
        "elevation": "heights",
        "evidence": "cover" if name != "land.area" else "heights",
        **{same: same for same in ("extract", "towns", "table", "groups")},
    }


def _content(layer):
    """A window apart from how it is compressed."""
    if layer.window.suffix == ".tif":
        with rasterio.MemoryFile(layer.data) as file, file.open() as grid:
            return f"{grid.shape} {np.nansum(grid.read(1)):.6g}"
    plain = gzip.decompress(layer.data) if layer.window.suffix.endswith(".gz") else layer.data
    return sha256(b"".join(sorted(plain.splitlines())))[:12]


def results(folder):
    windows, found = _windows(folder), {}
    for name in primitives.primitive_names():
        function = primitives.find_primitive(name)
        takes = inspect.signature(function).parameters
        layers = {key: windows[one] for key, one in _arguments(name).items() if key in takes}
        reading = function(SITE, **layers, **{k: v for k, v in PARAMETERS.items() if k in takes})
        found[name] = {
            "revision": revisions.current().get(name, 1),
            "values": {column: float(value) for column, value in reading.values.items()},
            "missing": sorted(reading.missing),
            "limitations": {
                column: sorted(one.text for one in limits)
                for column, limits in reading.limitations.items()
                if limits
            },
            "windows": {key: _content(group[0]) for key, group in layers.items()},
        }
    return found


if __name__ == "__main__":
    recorded = json.loads(RECORD.read_bytes()) if RECORD.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, now in results(Path(scratch)).items():
            if now["revision"] > recorded.get(name, {"revision": 0})["revision"]:
                recorded[name] = now
    RECORD.write_bytes(canonical(recorded))
