"""Counts and mixes of mapped places inside an envelope."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from scipy.special import entr

from terriscan_lib.measure import geometry, osm, places
from terriscan_lib.measure.primitives import Layer, Reading, Site, primitive

Classes = Sequence[Mapping[str, Any]]
"""Each has a `name` and `tags`. It is a list since stored mappings do not keep their order."""


def by_class(
    site: Site, extract: osm.Extract, classes: Classes, ignored: Sequence[str]
) -> dict[str, list[Any]]:
    """A point for each place inside the envelope, under the first class that it matches."""
    tags = [tag for one in classes for tag in one["tags"]]
    left = places.distinct(extract, places.matching(extract, tags, ignored))
    shapely.prepare(site.outline)
    found = {}
    for one in classes:
        points = [left.pop(feature) for feature in extract.labels(one["tags"]) if feature in left]
        found[one["name"]] = [point for point in points if site.outline.intersects(point)]
    return found


def land_parcels(site: Site, extract: osm.Extract, tags: Sequence[str]) -> places.Shapes:
    """The features of these land uses that reach the envelope."""
    drawn = places.shapes(extract, places.matching(extract, tags))
    parcels: places.Shapes = drawn[shapely.intersects(site.outline, drawn)]
    return parcels


def _add_land(reading: Reading, site: Site, parcels: places.Shapes) -> None:
    dimensions = shapely.get_dimensions(parcels)
    inside = shapely.get_parts(shapely.union_all(parcels[dimensions == 2]) & site.outline)
    km2 = sum(geometry.area_km2(part) for part in inside if part.area)
    reading.values["land_places"] = int((dimensions == 2).sum())
    if km2:
        reading.values["land_km2"] = min(km2, reading.values["area_km2"])
    else:
        reading.missing["land_km2"] = "no area of these land uses is mapped in the envelope"
    if (dimensions == 1).any():
        text = "Some areas have incomplete outlines, and are left out."
        reading.qualify("broken_areas", text, "land_km2")


@primitive("amenities.census")
def census(
    site: Site,
    *,
    extract: Sequence[Layer],
    kinds: Mapping[str, Classes],
    ignored: Sequence[str] = (),
    land: Sequence[str] = (),
) -> Reading:
    """`KIND_places` and `KIND_evenness` for each kind, and the area under some land uses.

    Evenness is Shannon's entropy over a kind's classes, divided by its maximum (Pielou 1966).
    """
    features = osm.read(extract)
    reading = Reading({"area_km2": geometry.area_km2(site.outline)})
    features.declare_gaps(reading, site)
    for kind, classes in kinds.items():
        counts = np.array([len(one) for one in by_class(site, features, classes, ignored).values()])
        if not counts.any():
            reason = f"no {kind.replace('_', ' ')} place is mapped in the envelope"
            reading.missing.update(dict.fromkeys([f"{kind}_places", f"{kind}_evenness"], reason))
            continue
        reading.values[f"{kind}_places"] = counts.sum()
        if len(counts) > 1:
            entropy = entr(counts / counts.sum()).sum()
            reading.values[f"{kind}_evenness"] = min(1, entropy / math.log(len(counts)))
    _add_land(reading, site, land_parcels(site, features, land))
    return reading
