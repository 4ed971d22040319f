"""Synthetic districts of three planted kinds. Use it as `built_once("planted", build_planted)`."""

import geopandas as gpd
import numpy as np
import shapely
from support.grids import write_grid
from support.studies import CELL, NORTH, QUIET, WEST

from terriscan_lib import Study

ACROSS, DOWN, SIDE = 6, 4, 4
"""Districts each way, and the cells along a district's side."""
ODD_NAMES = {1: "Thủ Dầu Một", 2: "مدينة نصر", 3: "Pay $5 or $6", 4: "R&D <b>", 5: "አዲስ"}
NAMES = [ODD_NAMES.get(n, f"District {n + 1}") for n in range(ACROSS * DOWN)]
CODES = [f"D{n + 1:02}" for n in range(ACROSS * DOWN)]
KINDS = dict(zip(CODES[:-1], ["dense"] * 6 + ["sparse"] * 9 + ["peaked"] * 8, strict=True))
"""No grid covers the last district. Each of the peaked has its peak in its north-west cell."""


def _people():
    random = np.random.default_rng(3)
    grid = np.full((DOWN * SIDE, ACROSS * SIDE), np.nan)
    for n, kind in enumerate(KINDS.values()):
        cells = random.uniform(0.7, 1.3, (SIDE, SIDE)) * random.uniform(0.85, 1.15)
        cells *= 9000 if kind == "dense" else 400
        cells[0, 0] *= 40 if kind == "peaked" else 1
        row, column = (SIDE * part for part in divmod(n, ACROSS))
        grid[row : row + SIDE, column : column + SIDE] = cells
    return grid


def build_planted(folder):
    """Grids of 2015 and 2020 are of one product, and that of 2010 of another."""
    study, side = Study.init(folder / "study", empty=True, **QUIET), SIDE * CELL
    corners = [(WEST + side * x, NORTH - side * y) for y in range(DOWN) for x in range(ACROSS)]
    shapes = [shapely.box(west, north - side, west + side, north) for west, north in corners]
    areas = gpd.GeoDataFrame({"name": NAMES, "code": CODES}, geometry=shapes, crs=4326)
    areas.to_file(path := folder / "districts.gpkg")
    study.city_import(path, name="name", code="code", country="DZ", producer="Synthetic outlines")
    placed = {"west": WEST, "north": NORTH, "cell": CELL, "nodata": np.nan}
    for year, share, product in ((2010, 0.6, "Old"), (2015, 0.9, "New"), (2020, 1, "New")):
        grid = write_grid(folder / f"people-{year}.tif", share * _people(), **placed)
        told = {"producer": "Synthetic", "product": product, "year": year, "per": "cell"}
        study.source_add(grid, role="population", **told)
    assert study.run().ok
    return study.path
