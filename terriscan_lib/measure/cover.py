"""Land cover inside an envelope, in the classes of ESA WorldCover."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import grids
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive
from terriscan_lib.model.source_kinds import WORLDCOVER as WORLDCOVER

GROUPS = {
    "mapped": tuple(WORLDCOVER),
    "land": tuple(code for code in WORLDCOVER if code != 80),
    "green": (10, 20, 30, 90, 95, 100),
    "trees": (10, 95),
    "crops": (40,),
    "wet": (80, 90, 95),
}
"""The WorldCover codes in each group whose area is measured. `WORLDCOVER` names the codes."""


@primitive("cover.classes")
def classes(site: Site, *, grid: Sequence[Layer]) -> Reading:
    """The area of the envelope under each group of land cover classes, in km².

    Each result is Σ a over the cells whose class is in the group, where a is the area of the cell
    inside the envelope. `GROUPS` lists the codes.

    - `mapped_km2`: every class. `land_km2`: all but water.
    - `green_km2`: trees, shrubs, grass, wetland, mangroves, moss and lichen.
    - `trees_km2`: trees and mangroves. `crops_km2`: crops.
    - `wet_km2`: water, wetland and mangroves.

    Source: the classes are those of ESA WorldCover. The groups are TerriScan's own.

    Examples:
        One km² each of trees, grass, buildings and water:

        >>> from terriscan_lib.measure import cover, synthetic
        >>> site = synthetic.site(2000, 2000)
        >>> grid = synthetic.grid(site, "land_cover", [[10, 30], [50, 80]])
        >>> cover.classes(site, grid=grid).rounded()
        {'mapped_km2': 4.0, 'land_km2': 3.0, 'green_km2': 2.0, 'trees_km2': 1.0,
         'crops_km2': 0.0, 'wet_km2': 1.0}
    """
    cells = grids.read(site, grid)
    # Row by row, because a large city has tens of millions of 10 m cells.
    km2 = np.zeros(max(WORLDCOVER) + 1)
    for row, shares, area in zip(cells.values, cells.cover, cells.cell_km2, strict=True):
        km2 += np.bincount(np.nan_to_num(row).astype(np.intp), shares * area, len(km2))
    reading = Reading(
        {f"{name}_km2": float(km2[list(codes)].sum()) for name, codes in GROUPS.items()}
    )
    if not reading.values["land_km2"]:
        del reading.values["land_km2"]
        reading.missing["land_km2"] = f"{cells.source.title} has only water inside the envelope"
    cells.declare_gaps(reading, known=np.isfinite(cells.values))
    return reading
