"""The ground that a layer of features covers: as its owner states it, or as its features show.

A file of features does not say where its survey ended. Ground beyond its outermost features may
have none, or may never have been visited.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from terriscan_lib.measure import geometry, outlines
from terriscan_lib.measure.primitives import Reading
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.messages import N_
from terriscan_lib.model.sources import Source

CODE = "partial_layer"
BEYOND_STATED = 0.01
BEYOND_SHOWN = 0.1
"""The shares of an envelope that may lie beyond a stated extent, and beyond one that is shown."""
MAX_VERTICES = 400


def read(path: Path) -> Any:
    """The polygons of a file as one shape, widened until it is small enough for a record."""
    area = whole = outlines.read_whole(path)
    step = math.sqrt(whole.area) / 2000
    while shapely.get_num_coordinates(area) > MAX_VERTICES:
        area = whole.simplify(step).buffer(2 * step, quad_segs=1).simplify(step)
        step *= 1.5
    return area


def shown_by(layer: Any, outline: Any) -> Any:
    """The ground around an envelope that lies among a GeoDataFrame's features.

    It is their convex hull, widened by their mean spacing. Features that are further away than
    the envelope is wide say nothing of it.
    """
    west, south, east, north = outline.bounds
    width = max(east - west, north - south)
    around = shapely.box(west - width, south - width, east + width, north + width)
    near = layer.geometry.iloc[layer.sindex.query(around, "intersects")].intersection(around)
    if not len(points := np.unique(shapely.get_coordinates(near), axis=0)):
        return shapely.Polygon()
    hull = shapely.convex_hull(shapely.multipoints(points))
    return hull.buffer(math.sqrt(hull.area / len(points)), quad_segs=2)


def declare(reading: Reading, outline: Any, extents: Sequence[tuple[Source, Any]]) -> None:
    """Qualify a reading if the envelope runs beyond these files, each with the ground it shows.

    Raises NotMeasurable if most of the envelope is beyond what is stated of them all.
    """
    shapes = [shapely.from_wkt(one.polygon) if one.polygon else shown for one, shown in extents]
    covered = shapely.union_all(geometry.polygons(shapely.make_valid(shapes)))
    share = geometry.area_km2(outline.difference(covered)) / geometry.area_km2(outline)
    files = ", ".join(source.file for source, _ in extents)
    if all(source.polygon for source, _ in extents):
        text = N_(f"{share:.0%} of the envelope lies outside the area covered by {files!s}.")
        if share > 0.5:
            raise NotMeasurable(text)
        if share > BEYOND_STATED:
            reading.qualify(CODE, text)
    elif share > BEYOND_SHOWN:
        text = N_(
            f"{share:.0%} of the envelope lies beyond the outermost features of {files!s}, and is "
            "taken to have none. If it was surveyed, add the layer again with --covers."
        )
        reading.qualify(CODE, text)
