"""Small synthetic grids, and the sites and layers that primitives take."""

import inspect
from functools import cache
from itertools import count
from pathlib import Path

import shapely
import yaml

from terriscan_lib.measure import geometry, primitives, synthetic
from terriscan_lib.measure.synthetic import site_of as site_of
from terriscan_lib.measure.synthetic import write_grid as write_grid
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Call
from terriscan_lib.model.indicators import Group

METRES = "+proj=laea +lon_0=10 +lat_0=45 +datum=WGS84 +units=m"
"""True in area, and in distance near its origin. At 45° N, a degree is not square."""


def box_site(west, south, east, north, crs=METRES):
    box = shapely.box(west, south, east, north)
    return site_of(geometry.reproject(box.segmentize(box.length / 400), crs, geometry.LONLAT))


def source_of(path, role="population", per="cell", **described):
    return synthetic.source_of(path, role, per, **{"suffix": ".tif", **described})


def layers_of(path, site, role="population", per="cell", *, buffer_m=0, **described):
    """The site's window of a file, as a primitive takes it."""
    return synthetic.cut(path, source_of(path, role, per, **described), site, buffer_m=buffer_m)


def layer_maker(folder):
    """A function from rows of values to layers, with the grid's north-west corner at (0, 0)."""
    numbers = count()

    def make(site, values, role="population", per="cell", **options):
        placed = {"west": 0, "north": 0, "cell": 1000, "crs": METRES, "nodata": None}
        placed = {key: options.pop(key, default) for key, default in placed.items()}
        path = write_grid(folder / f"grid-{next(numbers)}.tif", values, **placed)
        return layers_of(path, site, role, per, **{"buffer_m": 5000, **options})

    return make


@cache
def registered(name):
    """An indicator of the starter study's registry."""
    for path in (Path(__file__).parents[2] / "data" / "registry").glob("*.yaml"):
        text = path.read_text(encoding="utf-8")
        if f"    name: {name}\n" in text:
            group = Group(**yaml.safe_load(text))
            return next(entry for entry in group.indicators if entry.name == name)
    raise KeyError(name)


def raw_values(name, site, **layers):
    """An indicator's measurements, by the primitives and parameters that the registry names."""
    found = {}
    for key, spec in registered(name).raw.items():
        if spec.measure:
            primitive, _, column = spec.measure.rpartition(".")
            code = primitives.find_primitive(primitive)
            taken = {
                arg: layers[arg] for arg in inspect.signature(code).parameters if arg in layers
            }
            call = Call(city="XX", primitive=primitive, parameters=spec.parameters)
            found[key] = primitives.perform(call, site, taken)[column]
    return found


def value_of(name, site, *, people=None, **layers):
    """An indicator by its registry formula. `people` stands for the city's population cell."""
    entry = registered(name)
    values = {key: people for key, spec in entry.raw.items() if spec.cell == ("population",)}
    values |= {key: raw.value for key, raw in raw_values(name, site, **layers).items()}
    return formulas.evaluate(entry.formula, values)


def limitations_of(name, site, **layers):
    raw = raw_values(name, site, **layers).values()
    return {limitation.code for found in raw for limitation in found.limitations}
