"""The height of the buildings inside an envelope."""

from collections.abc import Sequence

import numpy as np

from terriscan_lib.measure import built, grids
from terriscan_lib.measure.exposure import Weights, dated_by, weighted
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive


@primitive("heights.buildings")
def buildings(
    site: Site, *, height: Sequence[Layer], surface: Sequence[Layer], threshold: float
) -> Reading:
    """The mean height of the buildings, each counted for the ground that it covers.

    With b a cell's built surface inside the envelope, and h the mean height of its buildings. A
    height of 0 is a cell in which the height grid knows of no building, and is left out.

    - `total` = Σ b over the cells that have a height, in km².
    - `mean` = Σ b h ÷ Σ b, in m.
    - `above` = Σ b over the cells where h is over `threshold` metres, in km².

    Source: the usual weighted mean. The heights are net ones, as in GHSL's ANBH: they average over
    the buildings, and not over the whole cell.

    Examples:
        The mean is (0.3 × 4 + 0.1 × 20) ÷ 0.4.

        >>> from terriscan_lib.measure import heights, synthetic
        >>> site = synthetic.site(2000, 1000)
        >>> height = synthetic.grid(site, "net_building_height", [[4, 20]])
        >>> surface = synthetic.grid(site, "built_up", [[300_000, 100_000]])
        >>> heights.buildings(site, height=height, surface=surface, threshold=15).rounded()
        {'total': 0.4, 'mean': 8.0, 'above': 0.1}
    """
    cells, ground = grids.read(site, height), grids.read(site, surface)
    weights = Weights(ground, built.fraction(ground) * ground.inside_km2, "built surface")
    metres = np.where(cells.values > 0, cells.values, np.nan)
    return dated_by(cells, weights, weighted(weights, cells, metres, threshold))
