"""Settling a grid's disputed scale on a place whose mean is known."""

from pathlib import Path

import numpy as np
import rasterio
import shapely

from terriscan_lib.measure import rasters, zones
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.sources import Landmark

TOLERANCE = 2.5
"""How many times higher or lower than its known mean a landmark may be in another year."""


def scale_of(path: Path, role: str, landmark: Landmark) -> float:
    """The one scale under which a file gives the landmark about its known mean, or else BadInput.

    The scale that the file declares is passed over, since it is what is in dispute.
    """
    with rasters.opened(path, role, None, scale=1) as raster:
        shape = zones.in_crs(shapely.box(*landmark.bounds), raster.crs.to_wkt())
        if not shapely.Polygon(raster.corners.T).covers(shape.buffer(-1e-6)):
            raise BadInput(
                f"{path.name} does not reach {landmark.place}, where its scale is checked. "
                "Add the whole file, or get it with `terriscan fetch`."
            )
        block = zones.block_around(shape, raster.transform).intersection(raster.whole)
        values = np.nan_to_num(raster.values(block))
        corner = rasterio.windows.transform(block, raster.transform)
    stored = float(np.average(values, weights=zones.coverage(shape, corner, values.shape)))
    ratios = {scale: stored * scale / landmark.mean for scale in landmark.scales}
    fitting = [scale for scale, ratio in ratios.items() if 1 / TOLERANCE <= ratio <= TOLERANCE]
    if len(fitting) != 1:
        scales = " or ".join(f"{scale:g}" for scale in landmark.scales)
        raise BadInput(
            f"{path.name} has an unknown scale: it stores a mean of {stored:.3g} for "
            f"{landmark.place}, which times {scales} should be near {landmark.mean:g}. "
            "Ask its producer what the numbers are."
        )
    return fitting[0]
