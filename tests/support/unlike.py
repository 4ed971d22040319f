"""A panel on synthetic grids, with one place for each way in which values can be unlike.

| Code | Population | Differs from ALPHA in |
|---|---|---|
| ALPHA | 16 cells of 200 | |
| BETA | 9 cells of 123.456 | nothing |
| FINE | 1,600 cells of 3 | a grid of 0.001° |
| OLD | 16 cells of 50 | a grid of 2005 |
| DISC | cells of 200 | a disc |
| AREA | 16 cells of 10 | being a district |
| MORO | 16 cells of 1,448 | a grid that holds 31% of the gazetteer's 74,749 |
| FOMB | none | |
"""

import numpy as np
import shapely
from support.grids import write_grid
from support.studies import QUIET, write_outline

from terriscan_lib import Study

NAME = "Thủ Dầu Một"
ODD_NAME = r"=B&B_{1} 50% \end"


def _box(west, north, side):
    return shapely.box(west + 0.02, north - 0.02 - side, west + 0.02 + side, north - 0.02)


def build(folder):
    study = Study.init(folder / "study", empty=True, **QUIET)

    def place(code, west, people, *, name="", north=25.0, side=0.04, cell=0.01, year=2020, **more):
        shape, told = _box(west, north, side), {"country": "DZ"} | more
        study.city_add(
            code, name=name or code.title(), lon=shape.centroid.x, lat=shape.centroid.y, **told
        )
        if "radius_km" not in more:
            outline = write_outline(folder / f"{code}.geojson", shape)
            study.envelope_add(code, outline, producer="Survey & Co", year=2021)
        values = np.full((round(0.1 / cell),) * 2, float(people))
        grid = write_grid(folder / f"{code}.tif", values, west=west, north=north, cell=cell)
        study.source_add(grid, role="population", producer="Synthetic", year=year, per="cell")

    place("ALPHA", 2, 200, name=NAME)
    place("BETA", 3, 123.456, name=ODD_NAME, side=0.03)
    place("FINE", 4, 3, cell=0.001)
    place("OLD", 5, 50, year=2005)
    place("DISC", 6, 200, radius_km=2)
    place("AREA", 7, 10, tier="district")
    place("MORO", 43.22, 1448, name="Moroni", north=-11.66, country="KM")
    study.city_add("FOMB", name="Fomboni", country="KM")
    assert study.run().ok
    census = folder / "census.csv"
    census.write_text("Place,Population 2017\nFomboni,18277\nGamma,77\nDelta,88\n", "utf-8")
    spot = {"locator": {"row": 2, "column": 2}, "value": 18277, "year": 2017}
    study.cite("FOMB", "census_population", census, tier="city", producer="Tổng cục", **spot)
