"""Which tiles and extracts of the open datasets a panel needs."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import shapely
from pyproj import Transformer
from shapely.errors import ShapelyError

from terriscan_lib.fetch.barriers import Blocked
from terriscan_lib.fetch.downloads import Line
from terriscan_lib.measure.national import iso3_codes
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Bounds
from terriscan_lib.model.sources import Catalogue, Dataset, Layout, Source

DEGREES = {"worldcover": 3, "dem": 1}
"""The side of a tile, for the layouts that are read by window."""


@cache
def _to_mollweide() -> Transformer:
    return Transformer.from_crs("EPSG:4326", "ESRI:54009", always_xy=True)


def _steps(low: float, high: float, size: float) -> range:
    # A box that ends on the line between two tiles does not reach the second.
    first = math.floor(low / size)
    return range(first, max(first + 1, math.ceil(high / size)))


def _ghsl(variant: str, bounds: Bounds) -> list[str]:
    """GHSL has two grids, in which the same label means different places."""
    if variant.startswith("54009"):
        west, south, east, north = _to_mollweide().transform_bounds(*bounds)
        left, top, size = -18_041_000.0, 9_000_000.0, 1e6
    else:
        west, south, east, north = bounds
        left, top, size = -180.0079167, 89.0995833, 10
    rows = _steps(top - north, top - south, size)
    # The last column is wider than the others.
    columns = sorted({min(column, 35) for column in _steps(west - left, east - left, size)})
    return [f"R{row + 1}_C{column + 1}" for row, column in product(rows, columns)]


def squares(layout: str, bounds: Bounds) -> dict[str, float]:
    """The tiles named for their south-west corner, each with the share of it that is in the box."""
    west, south, east, north = bounds
    size, found = DEGREES[layout], {}
    for row, column in product(_steps(south, north, size), _steps(west, east, size)):
        lat, lon = row * size, column * size
        y, x = f"{'SN'[lat >= 0]}{abs(lat):02}", f"{'WE'[lon >= 0]}{abs(lon):03}"
        wide = min(east, lon + size) - max(west, lon)
        tall = min(north, lat + size) - max(south, lat)
        found[f"{y}_00_{x}_00" if layout == "dem" else f"{y}{x}"] = wide * tall / size**2
    return found


def touched(layout: str, variant: str, bounds: Bounds) -> list[str]:
    return _ghsl(variant, bounds) if layout == "ghsl" else list(squares(layout, bounds))


def around(bounds: Bounds, km: float) -> Bounds:
    """The box with a margin."""
    west, south, east, north = bounds
    tall = km / 110.5
    wide = tall / math.cos(math.radians(min(max(-south, north), 85)))
    return west - wide, south - tall, east + wide, north + tall


def widened(bounds: Bounds, km: float) -> Bounds:
    """The box with a margin, out to whole twentieths of a degree so that small edits keep it."""
    west, south, east, north = around(bounds, km)
    return (
        max(math.floor(west * 20) / 20, -180),
        max(math.floor(south * 20) / 20, -90),
        min(math.ceil(east * 20) / 20, 180),
        min(math.ceil(north * 20) / 20, 90),
    )


INDEX = "index-v1.json"
LATEST = "-latest.osm.pbf"


class Region(NamedTuple):
    url: str
    polygon: Any


def wkt(polygon: Any) -> str:
    """A polygon as `Source.polygon` keeps it."""
    return str(shapely.to_wkt(polygon, rounding_precision=7))


def _area(shape: Any) -> Any:
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def read_poly(data: bytes) -> Any:
    """The area of an Osmosis .poly file: a title, then named rings, of which `!` marks a hole."""
    lines = [line.strip() for line in data.decode().splitlines()[1:] if line.strip()]
    if lines[-2:] != ["END", "END"]:
        raise ValueError("it does not end in two lines of END")
    area, lines = shapely.Polygon(), lines[:-1]
    while lines:
        end = lines.index("END", 1)
        points = [(float(lon), float(lat)) for lon, lat in map(str.split, lines[1:end])]
        if not all(abs(lon) <= 181 and abs(lat) <= 90 for lon, lat in points):
            raise ValueError("its points are not longitudes and latitudes")
        ring = _area(shapely.Polygon(points))
        area, lines = area - ring if lines[0].startswith("!") else area | ring, lines[end + 1 :]
    if not area.area:
        raise ValueError("it has no area")
    return area


def polygon_of(line: Line, url: str) -> Any:
    """The polygon that is published beside an extract."""
    address = f"{url.removesuffix(LATEST)}.poly"
    try:
        return read_poly(line.read(address))
    except ValueError:
        raise Blocked(address, "bad_reply", "the reply is not a .poly file") from None


def regions(line: Line, index_url: str) -> list[Region]:
    """Every extract of the index that has a shape, smallest first."""
    try:
        found = [
            # The path is kept and the host is not, so that a mirror's index leads to the mirror.
            Region(
                index_url.rpartition("/")[0] + urlsplit(feature["properties"]["urls"]["pbf"]).path,
                _area(shapely.geometry.shape(feature["geometry"])),
            )
            for feature in json.loads(line.read(index_url))["features"]
            if feature.get("geometry")
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ShapelyError):
        raise Blocked(index_url, "bad_reply", "the reply is not Geofabrik's index") from None
    return sorted(found, key=lambda region: region.polygon.area)


def covering(listed: list[Region], area: Any) -> list[Region]:
    """The smallest extracts that together hold as much of an area as any do.

    They are chosen by shape, because the index's country codes are missing or wrong in places.
    """
    met = [region for region in listed if region.polygon.intersects(area)]
    # A continent is never taken for the sake of some sea that its countries leave out.
    parents = {region.url.rpartition("/")[0] + LATEST for region in met}
    chosen, rest = [], area
    for region in (one for one in met if one.url not in parents):
        if (rest & region.polygon).area:
            chosen.append(region)
            rest -= region.polygon
    for region in list(chosen):
        others = shapely.union_all([one.polygon for one in chosen if one is not region])
        if (area & region.polygon).difference(others).area <= 1e-9 * area.area:
            chosen.remove(region)
    return chosen


def dated(line: Line, url: str) -> tuple[str, str | None]:
    """Where an extract is served from today, and its checksum if one is published."""
    reply = line.head(url)
    # The checksum lies beside the dated file, or beside the step before a mirror.
    for step in [reply, *reply.history[:0:-1]]:
        try:
            found = re.match(rb"\s*([0-9a-fA-F]{32})(\s|$)", line.read(f"{step.url}.md5"))
        except Blocked as blocked:
            if blocked.barrier.kind == "not_found":
                continue
            raise
        if not found:
            raise Blocked(f"{step.url}.md5", "bad_reply", "the reply is not a checksum")
        return str(reply.url), found[1].decode().lower()
    return str(reply.url), None


def md5_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


WALK_KM = 2
"""How far beyond an envelope its streets are needed."""


@dataclass(frozen=True)
class Download:
    dataset: str
    layout: Layout
    url: str
    file: str
    """The name that it is saved under. An extract takes the dated name that it is served under."""
    fields: dict[str, Any] = field(hash=False)
    """What its `Source` must say, `country` included."""
    cities: tuple[str, ...]
    window: Bounds | None = None
    """Only these cells of the tile are read."""
    share: float = 1
    """The part of the tile that the window covers."""
    land: str = ""
    """For a tile that holds no city's reference point, the address of one that does."""
    area: Any = field(default=None, hash=False)
    """For an extract, the ground that these cities need, in longitude and latitude."""
    index: str = ""
    """For an extract, the address of Geofabrik's index. It is also `url` until one is chosen."""
    abroad: bool = False
    """It is a neighbour's file, and no city's own country's."""

    def is_among(self, sources: Iterable[Source]) -> bool:
        """Whether a study has this already, fetched or added by hand. Any day's extract counts."""
        kin = [source for source in sources if source.product == self.fields["product"]]
        if self.layout == "extract":
            country, name = self.fields["country"], self.file.rpartition("-")[0]
            return any(
                source.file.rpartition("-")[0] == name or (country and source.country == country)
                for source in kin
            )
        names = {self.file, self.url.rpartition("/")[2]}
        return any(source.file in names for source in kin)


def _downloads(
    catalogue: Catalogue,
    dataset: Dataset,
    year: int | None,
    place: Place,
    bounds: Bounds,
    country: str,
) -> Iterator[Download]:
    variant, iso3 = next(iter(dataset.variants)), iso3_codes()[country]
    base = catalogue.services[dataset.service].base.rstrip("/")
    extract = catalogue.extracts.get(iso3, "")

    def filled(template: str, tile: str = "") -> str:
        parts = {"year": year, "variant": variant, "iso": iso3.lower(), "ISO": iso3}
        for name, part in {**parts, "extract": extract, "tile": tile}.items():
            template = template.replace(f"{{{name}}}", str(part))
        return template

    def download(tile: str = "") -> Download:
        path = filled(dataset.path, tile)
        # The address of an API's reply does not end in a file's name.
        file = filled(dataset.names[0]) if "?" in path and dataset.names else path
        file = file.partition("?")[0].rpartition("/")[2]
        release = (dataset.match(file) or ("", {}))[1].get("release", "")
        fields = catalogue.fields(dataset, variant, year, release)
        alone = dataset.layout == "extract" and list(catalogue.extracts.values()).count(extract) < 2
        fields["country"] = country if dataset.layout == "country" or alone else None
        if file.endswith(".zip") and dataset.per:
            file = f"{file.removesuffix('.zip')}.tif"
        return Download(dataset.key, dataset.layout, f"{base}/{path}", file, fields, (place.code,))

    if dataset.layout == "extract":
        index = f"{base}/{INDEX}"
        item = replace(download(), area=shapely.box(*around(bounds, WALK_KM)), index=index)
        yield (item if extract else replace(item, url=index, file=f"{iso3.lower()}{LATEST}"))
    elif dataset.layout in ("country", "world"):
        yield download()
    else:
        box = widened(bounds, catalogue.margin_km)
        [home] = touched(dataset.layout, variant, (place.lon, place.lat) * 2)
        for tile in touched(dataset.layout, variant, box):
            item = replace(download(tile), land="" if tile == home else download(home).url)
            if dataset.layout in DEGREES:
                corners = "_".join(f"{edge:.2f}" for edge in box)
                file = f"{PurePosixPath(item.file).stem}_{corners}.tif"
                share = squares(dataset.layout, box)[tile]
                item = replace(item, file=file, window=box, share=share)
            yield item


def _with_neighbours(
    catalogue: Catalogue,
    dataset: Dataset,
    year: int | None,
    place: Place,
    bounds: Bounds,
    neighbours: Sequence[str],
) -> Iterator[Download]:
    yield from _downloads(catalogue, dataset, year, place, bounds, place.country)
    # A country's table describes that country. Only maps continue across the border.
    if dataset.layout == "extract" or (dataset.layout == "country" and dataset.per):
        for country in (one for one in neighbours if one in iso3_codes()):
            items = _downloads(catalogue, dataset, year, place, bounds, country)
            yield from (replace(item, abroad=True) for item in items)


def _chosen(catalogue: Catalogue, keys: Sequence[str]) -> list[Dataset]:
    offered = {dataset.key: dataset for dataset in catalogue.datasets if dataset.path}
    if unknown := [key for key in keys if key not in offered]:
        raise BadInput(
            f"data/catalogue.yaml has no dataset {unknown[0]!r} to download. "
            f"It has {', '.join(offered)}."
        )
    return [one for one in offered.values() if (one.key in keys if keys else one.fetch)]


def plan(
    catalogue: Catalogue,
    cities: Sequence[tuple[Place, Bounds]],
    *,
    datasets: Sequence[str] = (),
    neighbours: Mapping[str, Sequence[str]] | None = None,
) -> list[Download]:
    """Each file once, for the datasets with these keys or else for the catalogue's default ones.

    `neighbours` has, by city, the other countries that its envelope may reach into.
    """
    for place, (west, south, east, north) in cities:
        if place.country not in iso3_codes():
            raise BadInput(
                f"{place.country}, the country of {place.code}, is not an ISO 3166 code. "
                "Correct it in data/panel.yaml and run `terriscan adopt`."
            )
        if not (0 <= east - west <= 10 and 0 <= north - south <= 10):
            raise BadInput(
                f"The envelope of {place.code} spans more than 10° or crosses the 180th meridian. "
                "Replace it with `terriscan envelope add`."
            )
    found: dict[tuple[str, str], Download] = {}
    for dataset in _chosen(catalogue, datasets):
        for year in dataset.epochs or (None,):
            for place, bounds in cities:
                for item in _with_neighbours(
                    catalogue, dataset, year, place, bounds, (neighbours or {}).get(place.code, ())
                ):
                    if same := found.get((item.url, item.file)):
                        item = replace(
                            same,
                            cities=tuple(dict.fromkeys(same.cities + item.cities)),
                            land=item.land and same.land,
                            area=item.area and item.area | same.area,
                            abroad=item.abroad and same.abroad,
                        )
                    found[item.url, item.file] = item
    return list(found.values())
