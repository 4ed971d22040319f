"""The open datasets: which tiles and extracts a panel needs, their sizes, and their download."""

import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import rasterio
import shapely
from rasterio.errors import RasterioError
from shapely.errors import ShapelyError

from terriscan_lib.fetch.barriers import Blocked, content_length
from terriscan_lib.fetch.downloads import Connection, Progress, copy_window, transfer, unzip_raster
from terriscan_lib.fetch.geofabrik import (
    LATEST,
    covering_regions,
    dated_extract,
    listed_regions,
    published_polygon,
    wkt,
)
from terriscan_lib.fetch.tiling import DEGREES, rounded_margin, tile_shares, tiles_in, with_margin
from terriscan_lib.measure import landmarks
from terriscan_lib.measure.national import iso3_codes
from terriscan_lib.measure.primitives import find_cutter
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Barrier
from terriscan_lib.model.indicators import Registry
from terriscan_lib.model.records import Bounds, now
from terriscan_lib.model.source_kinds import AGES, kind_of
from terriscan_lib.model.sources import Catalogue, Dataset, Landmark, Layout, Source

LEAST_SHARE = 0.01
"""Roughly the part of a very large file that one window costs, since it is read in whole blocks."""
WALK_KM = 2
"""How far beyond an envelope its streets are needed."""
INDEX = "index-v1.json"


def _md5_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


# Planning


@dataclass(frozen=True)
class Download:
    """One file that a panel needs from an open dataset, with the cities that need it."""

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
    """The address of the producer's list of extracts or tiles. It is `url` until one is chosen."""
    template: str = ""
    """For a tile that an index lists, its address with `{tile}` still to be filled in."""
    other_urls: tuple[str, ...] = ()
    """Where else the file may be, if it is not at `url`."""
    variable: str = ""
    """The grid to take a window of, in a NetCDF file."""
    abroad: bool = False
    """It is a neighbour's file, and no city's own country's."""

    def is_among(self, sources: Iterable[Source]) -> bool:
        """Whether a study has this already, fetched or added by hand. Any day's extract counts."""
        same_product = [source for source in sources if source.product == self.fields["product"]]
        if self.layout == "extract":
            country, name = self.fields["country"], self.file.rpartition("-")[0]
            return any(
                source.file.rpartition("-")[0] == name or (country and source.country == country)
                for source in same_product
            )
        names = {self.file, *self.url.split("/")}
        return any(source.file in names for source in same_product)


def _window_name(file: str, box: Bounds) -> str:
    corners = "_".join(f"{edge:.2f}" for edge in box)
    return f"{PurePosixPath(file).stem}_{corners}.tif"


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

    def filled(template: str, **more: str) -> str:
        parts = {"year": year, "variant": variant, "iso": iso3.lower(), "ISO": iso3}
        for name, part in {**parts, "extract": extract, **more}.items():
            template = template.replace(f"{{{name}}}", str(part))
        return template

    def download(**parts: str) -> Download:
        url, *others = (
            f"{base}/{filled(x, **parts)}" for x in (dataset.path, *dataset.other_paths)
        )
        file = url.partition("?")[0].rpartition("/")[2]
        # The address of an API's reply does not end in a file's name.
        if dataset.names and ("?" in url or "." not in file):
            file = filled(dataset.names[0], **parts)
        fields = catalogue.fields(dataset, variant, year, (dataset.match(file) or ("", {}))[1])
        alone = dataset.layout == "extract" and list(catalogue.extracts.values()).count(extract) < 2
        fields["country"] = country if dataset.layout == "country" or alone else None
        if file.endswith(".zip") and dataset.per:
            file = f"{file.removesuffix('.zip')}.tif"
        item = Download(dataset.key, dataset.layout, url, file, fields, (place.code,))
        return replace(item, other_urls=tuple(others), variable=dataset.variable)

    box = rounded_margin(bounds, catalogue.margin_km)
    if dataset.layout == "extract":
        index = f"{base}/{INDEX}"
        item = replace(download(), area=shapely.box(*with_margin(bounds, WALK_KM)), index=index)
        yield (item if extract else replace(item, url=index, file=f"{iso3.lower()}{LATEST}"))
    elif "{age}" in dataset.path:
        yield from (download(age=f"{age:02}") for age in AGES)
    elif dataset.layout in ("country", "world"):
        yield download()
    elif dataset.layout in ("window", "index"):
        item = download()
        if dataset.index:
            index = f"{base}/{dataset.index}"
            item = replace(item, url=index, index=index, template=item.url, file=dataset.key)
        yield replace(item, file=_window_name(item.file, box), window=box, share=LEAST_SHARE)
    else:
        [home] = tiles_in(dataset.layout, variant, (place.lon, place.lat) * 2)
        for tile in tiles_in(dataset.layout, variant, box):
            item = replace(
                download(tile=tile), land="" if tile == home else download(tile=home).url
            )
            if dataset.layout in DEGREES:
                share = tile_shares(dataset.layout, box)[tile]
                item = replace(item, file=_window_name(item.file, box), window=box, share=share)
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
        for country in (code for code in neighbours if code in iso3_codes()):
            items = _downloads(catalogue, dataset, year, place, bounds, country)
            yield from (replace(item, abroad=True) for item in items)


def _chosen(catalogue: Catalogue, keys: Sequence[str]) -> list[Dataset]:
    offered = {dataset.key: dataset for dataset in catalogue.datasets if dataset.path}
    if unknown := [key for key in keys if key not in offered]:
        raise BadInput(
            f"data/catalogue.yaml has no dataset {unknown[0]!r} to download. "
            f"It has {', '.join(offered)}."
        )
    return [
        dataset for dataset in offered.values() if (dataset.key in keys if keys else dataset.fetch)
    ]


def on_request(catalogue: Catalogue) -> list[str]:
    """The keys of the datasets that must be asked for, since no default one is of their role."""
    roles = {dataset.role for dataset in catalogue.datasets if dataset.fetch}
    return [one.key for one in catalogue.datasets if one.path and one.role not in roles]


def unneeded(catalogue: Catalogue, registry: Registry) -> list[str]:
    """The keys of the default datasets that serve only indicators which are switched off."""

    def served(dataset: Dataset) -> set[str]:
        entries = registry.indicators.values()
        if dataset.serves:
            return {entry.code for entry in entries if entry.name in dataset.serves}
        return {entry.code for entry in entries if dataset.role in (*entry.needs, *entry.uses)}

    codes = {dataset.key: served(dataset) for dataset in _chosen(catalogue, ())}
    return [key for key, own in codes.items() if own and own.isdisjoint(registry.listed)]


def plan(
    catalogue: Catalogue,
    cities: Sequence[tuple[Place, Bounds]],
    *,
    datasets: Sequence[str] = (),
    neighbours: Mapping[str, Sequence[str]] | None = None,
) -> list[Download]:
    """The files that these cities need, each listed once. No request is made.

    Args:
        catalogue: The datasets and their addresses.
        cities: Each city, with the bounds of its envelope in degrees.
        datasets: The keys of the datasets wanted, or none for the catalogue's default ones.
        neighbours: By city, the other countries that its envelope may reach into.

    Raises:
        BadInput: A dataset or a country is unknown, or an envelope spans more than 10°.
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
    planned: dict[tuple[str, str], Download] = {}
    for dataset in _chosen(catalogue, datasets):
        for year in dataset.epochs or (None,):
            for place, bounds in cities:
                for item in _with_neighbours(
                    catalogue, dataset, year, place, bounds, (neighbours or {}).get(place.code, ())
                ):
                    if same := planned.get((item.url, item.file)):
                        item = replace(
                            same,
                            cities=tuple(dict.fromkeys(same.cities + item.cities)),
                            land=item.land and same.land,
                            area=item.area and item.area | same.area,
                            abroad=item.abroad and same.abroad,
                        )
                    planned[item.url, item.file] = item
    return list(planned.values())


# Downloading


@dataclass(frozen=True)
class Fetched:
    """A file that was downloaded and checked, with the fields of its `Source`."""

    path: Path
    url: str
    """Where the bytes came from, after any redirects."""
    date: str
    fields: dict[str, Any] = field(hash=False)
    md5: str | None = None
    """The producer's checksum, where one is published. The file matches it."""


@dataclass(frozen=True)
class Sea:
    """A tile that the producer does not publish, since it holds no land. It is no barrier."""

    url: str


@dataclass(frozen=True)
class Size:
    """How many bytes a download would move. A window's size is estimated from its share."""

    bytes: int | None
    """None where the server does not say."""
    estimated: bool = False


def _listed(connection: Connection, item: Download, area: Any) -> list[Download]:
    """The extracts of Geofabrik's index that hold an area. They belong to no one country."""
    items = []
    for url, polygon in covering_regions(listed_regions(connection, item.index), area):
        fields = item.fields | {"country": None, "polygon": wkt(polygon)}
        items.append(replace(item, url=url, file=url.rpartition("/")[2], fields=fields))
    return items


def _with_polygon(connection: Connection, item: Download) -> Download:
    """A named extract with its polygon. Without one, only foreign towns show a border."""
    polygon = None
    with suppress(Blocked):
        polygon = published_polygon(connection, item.url)
    with suppress(Blocked):
        listed = [] if polygon else listed_regions(connection, item.index)
        polygon = next((region.polygon for region in listed if region.url == item.url), polygon)
    if not polygon:
        return item
    return replace(item, fields=item.fields | {"polygon": wkt(polygon)})


def _indexed_tiles(connection: Connection, item: Download) -> list[Download]:
    """The window's part of each tile that it reaches, among those that the producer lists."""
    assert item.window
    try:
        shapes = {
            "ID{id:.0f}_{name}".format(id=float(tile["id"]), name=tile["name"]): shape
            for feature in json.loads(connection.read(item.index))["features"]
            for tile, shape in [
                (feature["properties"], shapely.geometry.shape(feature["geometry"]))
            ]
        }
        if not all(re.fullmatch(r"\w+", name, re.ASCII) for name in shapes):
            raise ValueError
        names = [name for name, shape in shapes.items() if (shape & shapely.box(*item.window)).area]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ShapelyError):
        raise Blocked(item.index, "bad_reply", "the reply is not a list of tiles") from None
    if not names:
        raise Blocked(item.index, "not_found", f"no tile covers {', '.join(item.cities)}")
    urls = (item.template.replace("{tile}", name) for name in names)
    return [replace(item, url=url, file=_window_name(url, item.window)) for url in urls]


def _with_tiles(connection: Connection, item: Download, held: Sequence[Source]) -> list[Download]:
    """The download itself, or its tiles if an index lists them."""
    if item.layout != "index":
        return [item]
    try:
        return _indexed_tiles(connection, item)
    except Blocked:
        ending, product = item.file.removeprefix(item.dataset), item.fields["product"]
        fetched = any(source.product == product and source.file.endswith(ending) for source in held)
        return [] if fetched else [item]  # it will report the barrier


def resolve(
    connection: Connection, items: Sequence[Download], held: Sequence[Source]
) -> list[Download]:
    """The downloads that a study lacks, with extracts chosen so that they cover each envelope."""
    files = (tile for item in items for tile in _with_tiles(connection, item, held))
    wanted = [item for item in files if item.layout != "extract" and not item.is_among(held)]
    extracts = sorted((item for item in items if item.layout == "extract"), key=lambda i: i.abroad)
    covered = shapely.union_all([shapely.from_wkt(s.polygon) for s in held if s.polygon])
    without_polygon = [source for source in held if not source.polygon]
    may_leave_gaps = []
    for item in extracts:
        if item.is_among(without_polygon) or (item.abroad and covered.covers(item.area)):
            continue
        if item.url != item.index and not item.is_among(held):
            wanted.append(item := _with_polygon(connection, item))
            if "polygon" not in item.fields:
                continue
            covered |= shapely.from_wkt(item.fields["polygon"])
        may_leave_gaps.append(item)
    for item in may_leave_gaps:
        if (gap := item.area - covered).is_empty:
            continue
        try:
            fillers = _listed(connection, item, gap)
        except Blocked:
            fillers = None
        if fillers is None or not (fillers or covered.intersects(item.area)):
            wanted.append(replace(item, url=item.index, area=gap))  # it will report the barrier
        for extract in fillers or ():
            covered |= shapely.from_wkt(extract.fields["polygon"])
            if not extract.is_among(held) and extract.url not in {other.url for other in wanted}:
                wanted.append(extract)
    return wanted


def _located(connection: Connection, item: Download) -> Download:
    """The download at the first address that has it. One that is still an index gives its first."""
    if item.other_urls:
        try:
            connection.head(item.url)
        except Blocked as blocked:
            # S3 answers 403 for a missing file, unless its folders may be listed.
            if blocked.status not in (400, 403, 404):
                raise
            url, *others = item.other_urls
            return _located(connection, replace(item, url=url, other_urls=tuple(others)))
    if item.url != item.index:
        return item
    if item.layout == "index":
        return _indexed_tiles(connection, item)[0]
    if extracts := _listed(connection, item, item.area):
        return extracts[0]
    reason = f"no extract covers {', '.join(item.cities)}; name one under extracts in the catalogue"
    raise Blocked(item.url, "not_found", reason)


def _outcome(connection: Connection, item: Download, blocked: Blocked) -> Sea | Barrier:
    """The barrier of a failed download, or Sea for a missing tile if the city's own is there."""
    barrier = blocked.barrier
    if blocked.status == 404 and item.land:
        with suppress(Blocked):
            if "html" not in connection.head(item.land).headers.get("Content-Type", ""):
                return Sea(item.url)
    if blocked.status == 404 and item.layout == "extract" and barrier.url != item.url:
        return barrier.replace(reason=f"{barrier.reason}; a new extract can take a while to appear")
    return barrier


def size(item: Download, *, connection: Connection | None = None) -> Size | Sea | Barrier:
    """How much a download would move, from the server's headers alone."""
    with nullcontext(connection) if connection else Connection() as connection:
        if "?" in item.url:
            # An API makes its reply on request, and the World Bank's refuses rapid calls.
            return Size(None)
        try:
            whole = content_length(connection.head(_located(connection, item).url))
        except Blocked as blocked:
            return _outcome(connection, item, blocked)
    return Size(whole and round(whole * item.share), estimated=item.window is not None)


def _check_raster(path: Path) -> None:
    try:
        with warnings.catch_warnings(action="ignore"), rasterio.open(path, driver="GTiff") as grid:
            grid.read(1, window=((grid.height - 1, grid.height), (grid.width - 1, grid.width)))
    except RasterioError:
        raise BadInput("the reply is not a whole GeoTIFF") from None


def _check_extract(path: Path, published: str | None) -> None:
    with path.open("rb") as stream:
        if b"OSMHeader" not in stream.read(32):
            raise BadInput("the reply is not an OpenStreetMap PBF file")
    if published and (actual := _md5_of(path)) != published:
        raise BadInput(f"the published MD5 is {published}, but the file's is {actual}")


def _checked_scale(connection: Connection, item: Download, landmark: Landmark, part: Path) -> float:
    """The scale of a remote grid, from its cells at a landmark. `part` is used as scratch."""
    try:
        copy_window(connection, item.url, landmark.bounds, part, lambda *_: None, item.variable)
        return landmarks.scale_of(part, item.fields["role"], landmark)
    except BadInput as fault:
        cause = str(fault).replace(part.name, "the file").partition(". ")[0]
        raise Blocked(item.url, "bad_reply", cause) from None
    finally:
        part.unlink(missing_ok=True)


def _download(connection: Connection, item: Download, folder: Path, progress: Progress) -> Fetched:
    item = _located(connection, item)
    url, target, fields = item.url, folder / item.file, dict(item.fields)
    part, md5 = folder / f"{item.file}.part", None
    if item.layout == "extract":
        url, md5 = dated_extract(connection, url)
    if landmark := fields.pop("landmark", None):
        fields["scale"] = _checked_scale(connection, item, landmark, part)
    if item.window:
        final = copy_window(connection, url, item.window, part, progress, item.variable)
    else:
        final = transfer(connection, url, part, progress)
    try:
        if item.layout == "extract":
            _check_extract(part, md5)
            if dated := re.search(r"/([a-z][a-z-]*-(\d\d)\d{4}\.osm\.pbf)$", final):
                target, fields["year"] = folder / dated[1], 2000 + int(dated[2])
        elif item.file.endswith(".tif"):
            if url.endswith(".zip"):
                unzip_raster(part, part)
            _check_raster(part)
        elif (kind := kind_of(fields["role"], fields.get("per"))).in_git:
            find_cutter(kind.cutter).describe(part)
    except BadInput as fault:
        kept = part.replace(folder / f"{item.file}.rejected")
        cause = str(fault).replace(part.name, "the reply").partition(". ")[0]
        raise Blocked(final, "bad_reply", f"{cause}; it is kept as {kept.name}") from None
    return Fetched(part.replace(target), final, now(), fields, md5)


def download(
    item: Download,
    folder: Path,
    progress: Progress | None = None,
    *,
    connection: Connection | None = None,
) -> Fetched | Sea | Barrier:
    """Download into a folder, resuming what an earlier call left there.

    A file takes its name only once it is whole and checked. Pass one `line` for a whole batch.
    """
    with nullcontext(connection) if connection else Connection() as connection:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return _download(connection, item, folder, progress or (lambda done, total: None))
        except Blocked as blocked:
            return _outcome(connection, item, blocked)
        except OSError as error:
            raise BadInput(
                f"{item.file} cannot be written in {folder}: {error.strerror or error}. "
                "Make room or grant access, and run `terriscan fetch` again."
            ) from None
