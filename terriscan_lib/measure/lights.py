"""Night lights inside an envelope, from a composite in nW per cm² per sr."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import grids
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive

# 10⁻⁹ W from each of the 10¹⁰ cm² in a km².
WATTS_PER_KM2 = 10


@primitive("lights.radiance")
def radiance(site: Site, *, grid: Sequence[Layer], lit_from: float) -> Reading:
    """How brightly the envelope is lit at night, and how much of it.

    With L a cell's radiance in nW per cm² per sr, taken as 0 where it is negative, and a the area
    of the cell inside the envelope in km²:

    - `mean` = Σ L a ÷ Σ a, in nW per cm² per sr.
    - `intensity` = 10 × Σ L a, in W per sr.
    - `lit_km2` = Σ a over the cells where L ≥ `lit_from`.
    - `mapped_km2` = Σ a over the cells that have data.

    Source: TerriScan's own definitions. Weighting by area makes them comparable between grids.

    Examples:
        >>> from terriscan_lib.measure import lights, synthetic
        >>> site = synthetic.site(2000, 1000)
        >>> grid = synthetic.grid(site, "night_lights", [[0.5, 5.5]])
        >>> lights.radiance(site, grid=grid, lit_from=1).rounded()
        {'mean': 3.0, 'intensity': 60.0, 'lit_km2': 1.0, 'mapped_km2': 2.0}
    """
    cells = grids.read(site, grid)
    light, km2 = np.nan_to_num(cells.values).clip(min=0), cells.inside_km2
    reading = Reading(
        {
            "mean": float(np.average(light, weights=km2)),
            "intensity": WATTS_PER_KM2 * float((light * km2).sum()),
            "lit_km2": float((km2 * (light >= lit_from)).sum()),
            "mapped_km2": float(km2.sum()),
        }
    )
    cells.declare_gaps(reading)
    if (cells.source.scale or 0) >= 1:
        text = f"{cells.source.title} holds whole numbers, which blur radiances near {lit_from:g}."
        reading.qualify("coarse_radiance", text)
    return reading
