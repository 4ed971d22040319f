"""Made-up cities and sources, for trying a primitive on numbers that can be checked by hand.

A synthetic city lies at sea, at 0° N 0° E. Positions are metres east and north of that point, and
every site and grid is centred on it. Nothing here reads or writes a study.

Examples:
    >>> from terriscan_lib.measure import population, synthetic
    >>> site = synthetic.site(2000, 1000)
    >>> grid = synthetic.grid(site, "population", [[100, 300]])
    >>> population.count(site, grid=grid).rounded()["people"]
    400.0
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np
import rasterio
import shapely
from numpy.typing import ArrayLike
from rasterio.transform import from_origin

from terriscan_lib.measure import geometry, grids
from terriscan_lib.measure.primitives import Layer, Site, find_cutter
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.records import sha256
from terriscan_lib.model.source_kinds import Per, kind_of
from terriscan_lib.model.sources import Source, Window, suffix_of

METRES = "+proj=laea +lon_0=0 +lat_0=0 +datum=WGS84 +units=m"
"""The CRS of synthetic data. It is true in area, and in distance near its origin."""

Feature = tuple[str, Sequence[tuple[float, float]]]
"""An OpenStreetMap tag such as "amenity=school", and the points of the node or way that has it."""


def site(width_m: float, height_m: float, **place: Any) -> Site:
    """A made-up city whose envelope is a rectangle. `place` may set `country` and `geonames`."""
    box = shapely.box(-width_m / 2, -height_m / 2, width_m / 2, height_m / 2)
    outline = geometry.reproject(box.segmentize(box.length / 400), METRES, geometry.LONLAT)
    return site_of(outline, **place)


def site_of(outline: Any, **place: Any) -> Site:
    """A made-up city with this envelope, a shapely polygon in longitude and latitude."""
    centre = {"lon": outline.centroid.x, "lat": outline.centroid.y}
    fields = {"code": "XX", "country": "XX", **centre, **place}
    return Site(Place(**fields), shapely.to_geojson(outline).encode())


def grid(
    site: Site,
    role: str,
    values: ArrayLike,
    *,
    cell_m: float = 1000,
    year: int = 2020,
    per: Per | None = None,
    age: int | None = None,
) -> list[Layer]:
    """A site's window of a grid with these rows of values, north first. NaN is no data.

    The grid must cover the site, and is checked as `source add` checks one. `per` defaults to the
    first that the role allows. `age` is for a grid of one age group.
    """
    cells = np.array(values, dtype="float64")
    north, east = np.array(cells.shape) * cell_m / 2
    with TemporaryDirectory(prefix="terriscan-") as folder:
        path = Path(folder) / f"{role}.tif"
        write_grid(path, cells, west=-east, north=north, cell=cell_m, crs=METRES)
        per = per or kind_of(role, "value").pers[0]
        source = source_of(path, role, per, year=year, age=age, **grids.describe(path, role, per))
        return cut(path, source, site, buffer_m=float(max(north, east)))


def extract(site: Site, *features: Feature) -> list[Layer]:
    """A site's window of an OpenStreetMap extract that holds these features.

    A feature with one point is a node. Ways that pass through the same point meet there, and one
    that ends where it starts is an area.
    """
    points = dict.fromkeys(point for _, path in features for point in path)
    ids = {point: number for number, point in enumerate(points, 1)}

    def node(number: int, point: tuple[float, float], tag: str = "") -> str:
        at = geometry.reproject(shapely.Point(point), METRES, geometry.LONLAT)
        return f'<node id="{number}" lon="{at.x:.7f}" lat="{at.y:.7f}">{tag}</node>'

    nodes, ways = [node(number, point) for point, number in ids.items()], []
    for number, (text, path) in enumerate(features, len(ids) + 1):
        key, _, value = text.partition("=")
        tag = f"<tag k={quoteattr(key)} v={quoteattr(value)}/>"
        if len(path) == 1:
            nodes.append(node(number, path[0], tag))
        else:
            members = "".join(f'<nd ref="{ids[point]}"/>' for point in path)
            ways.append(f'<way id="{number}">{members}{tag}</way>')
    bounds = '<bounds minlon="-1" minlat="-1" maxlon="1" maxlat="1"/>'
    text = "\n".join(['<osm version="0.6">', bounds, *nodes, *ways, "</osm>"])
    return text_file(site, "osm", text, buffer_m=kind_of("osm").buffer_m)


def text_file(site: Site, role: str, text: str, **parameters: Any) -> list[Layer]:
    """A site's window of a file that holds this text. `parameters` go to the role's cutter."""
    with TemporaryDirectory(prefix="terriscan-") as folder:
        path = Path(folder) / f"{role}.txt"
        path.write_text(text, encoding="utf-8")
        return cut(path, source_of(path, role), site, **parameters)


def write_grid(
    path: str | Path,
    values: ArrayLike,
    *,
    west: float,
    north: float,
    cell: float,
    crs: str = geometry.LONLAT,
    nodata: float | None = None,
) -> Path:
    """Write rows of values, north first, as a GeoTIFF. An array keeps its dtype.

    `west`, `north` and the side of a `cell` are in the unit of the CRS.
    """
    band = values if isinstance(values, np.ndarray) else np.array(values, dtype="float64")
    height, width = band.shape
    placed = {"crs": crs, "transform": from_origin(west, north, cell, cell), "nodata": nodata}
    with rasterio.open(
        path, "w", driver="GTiff", count=1, width=width, height=height, dtype=band.dtype, **placed
    ) as dataset:
        dataset.write(band, 1)
    return Path(path)


def source_of(path: str | Path, role: str, per: Per | None = None, **described: Any) -> Source:
    """The record of a file, as published by "Synthetic" for 2020 unless `described` differs."""
    data, name = Path(path).read_bytes(), Path(path).name
    fields = {"producer": "Synthetic", "product": role, "year": 2020, "suffix": suffix_of(name)}
    fields |= described
    return Source(sha256=sha256(data), size=len(data), file=name, role=role, per=per, **fields)


def cut(path: str | Path, source: Source, site: Site, **parameters: Any) -> list[Layer]:
    """A site's window of a file, as a primitive takes it. `parameters` go to the role's cutter."""
    name = source.kind.cutter
    cutter = find_cutter(name)
    [data] = cutter.function(Path(path), source, [site], **parameters)
    if isinstance(data, NotMeasurable):
        raise data
    suffix = cutter.suffix or source.suffix
    window = Window(sha256=sha256(data), suffix=suffix, source=source.key, cutter=name)
    return [Layer(data, source, window)]
