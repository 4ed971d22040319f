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
"""Classes of places, each with a `name` and `tags`. A list, since stored mappings lose order."""


def by_class(
    site: Site, extract: osm.Extract, classes: Classes, ignored: Sequence[str]
) -> dict[str, list[Any]]:
    """For each class's name, a point in longitude and latitude for each of its places.

    Only places inside the envelope count. One that is drawn several times counts once, under the
    first class that it matches, and not at all if it has an `ignored` tag.
    """
    tags = [tag for group in classes for tag in group["tags"]]
    unclassed = places.distinct(extract, places.matching(extract, tags, ignored))
    shapely.prepare(site.outline)
    points_by_class = {}
    for group in classes:
        points = [
            unclassed.pop(feature)
            for feature in extract.labels(group["tags"])
            if feature in unclassed
        ]
        points_by_class[group["name"]] = [
            point for point in points if site.outline.intersects(point)
        ]
    return points_by_class


def land_parcels(site: Site, extract: osm.Extract, tags: Sequence[str]) -> places.Shapes:
    """The shapes, in longitude and latitude, of the features with these tags in the envelope.

    Tags are written like "landuse=industrial". Shapes that cross the envelope's edge are whole.
    """
    drawn = places.shapes(extract, places.matching(extract, tags))
    parcels: places.Shapes = drawn[shapely.intersects(site.outline, drawn)]
    return parcels


def _add_land(reading: Reading, site: Site, parcels: places.Shapes) -> None:
    """Add to a reading the number of these parcels, and their area inside the envelope."""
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
    """The number and the mix of the mapped places of each kind inside the envelope.

    `kinds` gives each kind its classes, each with a `name` and `tags`. Places with an `ignored`
    tag are left out, and one that is drawn several times counts once.

    - `KIND_places` is the number of places of the kind KIND.
    - `KIND_evenness` = −Σ s ln s ÷ ln k, where s is each of its k classes' share of the places. It
      is 0 if all are of one class, and 1 if the classes are equal.
    - `land_places` counts the areas that have a `land` tag, and `land_km2` is their union's area.
    - `area_km2` is the envelope's area, water included.

    Source: the evenness is that of Pielou (1966), "The measurement of diversity in different types
    of biological collections", Journal of Theoretical Biology 13. The rules that count each place
    once are TerriScan's own.

    Examples:
        Three shops and a school: −(¾ ln ¾ + ¼ ln ¼) ÷ ln 2 is 0.81.

        >>> from terriscan_lib.measure import amenities, synthetic
        >>> site = synthetic.site(1000, 1000)
        >>> shops = [("shop=bakery", [(x, 0)]) for x in (-200, 0, 200)]
        >>> extract = synthetic.extract(site, *shops, ("amenity=school", [(0, 300)]))
        >>> classes = [
        ...     {"name": "shops", "tags": ["shop=*"]},
        ...     {"name": "schools", "tags": ["amenity=school"]},
        ... ]
        >>> amenities.census(site, extract=extract, kinds={"daily": classes}).rounded()
        {'area_km2': 1.0, 'daily_places': 4.0, 'daily_evenness': 0.81, 'land_places': 0.0}
    """
    features = osm.read(extract)
    reading = Reading({"area_km2": geometry.area_km2(site.outline)})
    features.declare_gaps(reading, site)
    for kind, classes in kinds.items():
        points = by_class(site, features, classes, ignored)
        counts = np.array([len(of_class) for of_class in points.values()])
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
