"""Night lights inside an envelope, from a composite in nW per cm² per sr."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import grids
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive

# 10⁻⁹ W from each of the 10¹⁰ cm² in a km².
WATTS_PER_KM2 = 10


@primitive("lights.radiance")
def radiance(site: Site, *, grid: Sequence[Layer], lit_from: float) -> Reading:
    """Mean radiance, intensity in W per sr, and the area at least as bright as `lit_from`."""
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
    return reading
