"""Downloading the open datasets that a panel needs: plan, learn the sizes, then download."""

import re
import warnings
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import rasterio
import shapely
from rasterio.errors import RasterioError

from terriscan_lib.fetch import dataset_plans
from terriscan_lib.fetch.barriers import Blocked, length_of
from terriscan_lib.fetch.dataset_plans import Download, plan
from terriscan_lib.fetch.downloads import Line, Progress, copy_window, transfer, unzip_raster
from terriscan_lib.measure.primitives import find_cutter
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Barrier
from terriscan_lib.model.records import now
from terriscan_lib.model.source_kinds import kind_of
from terriscan_lib.model.sources import Source

__all__ = [
    "Barrier",
    "Download",
    "Fetched",
    "Line",
    "Sea",
    "Size",
    "download",
    "plan",
    "resolve",
    "size",
]


@dataclass(frozen=True)
class Fetched:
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
    bytes: int | None
    """None where the server does not say."""
    estimated: bool = False


def _listed(line: Line, item: Download, area: Any) -> list[Download]:
    """The extracts of Geofabrik's index that hold an area. They belong to no one country."""
    found = []
    for url, polygon in dataset_plans.covering(dataset_plans.regions(line, item.index), area):
        fields = item.fields | {"country": None, "polygon": dataset_plans.wkt(polygon)}
        found.append(replace(item, url=url, file=url.rpartition("/")[2], fields=fields))
    return found


def _with_polygon(line: Line, item: Download) -> Download:
    """A named extract with its polygon. Without one, only foreign towns show a border."""
    polygon = None
    with suppress(Blocked):
        polygon = dataset_plans.polygon_of(line, item.url)
    with suppress(Blocked):
        listed = [] if polygon else dataset_plans.regions(line, item.index)
        polygon = next((one.polygon for one in listed if one.url == item.url), polygon)
    return (
        replace(item, fields=item.fields | {"polygon": dataset_plans.wkt(polygon)})
        if polygon
        else item
    )


def resolve(line: Line, items: Sequence[Download], held: Sequence[Source]) -> list[Download]:
    """The downloads that a study lacks, with extracts chosen so that they cover each envelope."""
    wanted = [item for item in items if item.layout != "extract" and not item.is_among(held)]
    extracts = sorted((item for item in items if item.layout == "extract"), key=lambda i: i.abroad)
    covered = shapely.union_all([shapely.from_wkt(one.polygon) for one in held if one.polygon])
    vague = [one for one in held if not one.polygon]
    unsure = []
    for item in extracts:
        if item.is_among(vague) or (item.abroad and covered.covers(item.area)):
            continue
        if item.url != item.index and not item.is_among(held):
            wanted.append(item := _with_polygon(line, item))
            if "polygon" not in item.fields:
                continue
            covered |= shapely.from_wkt(item.fields["polygon"])
        unsure.append(item)
    for item in unsure:
        if (gap := item.area - covered).is_empty:
            continue
        try:
            found = _listed(line, item, gap)
        except Blocked:
            found = None
        if found is None or not (found or covered.intersects(item.area)):
            wanted.append(replace(item, url=item.index, area=gap))  # it will report the barrier
        for one in found or ():
            covered |= shapely.from_wkt(one.fields["polygon"])
            if not one.is_among(held) and one.url not in {other.url for other in wanted}:
                wanted.append(one)
    return wanted


def _located(line: Line, item: Download) -> Download:
    """The download itself, or for one that is still the index, the first extract that it gives."""
    if item.url != item.index:
        return item
    if found := _listed(line, item, item.area):
        return found[0]
    reason = f"no extract covers {', '.join(item.cities)}; name one under extracts in the catalogue"
    raise Blocked(item.url, "not_found", reason)


def _outcome(line: Line, item: Download, blocked: Blocked) -> Sea | Barrier:
    """A missing tile is sea only if the city's own tile is there; else the dataset has moved."""
    barrier = blocked.barrier
    if blocked.status == 404 and item.land:
        with suppress(Blocked):
            if "html" not in line.head(item.land).headers.get("Content-Type", ""):
                return Sea(item.url)
    if blocked.status == 404 and item.layout == "extract" and barrier.url != item.url:
        return barrier.replace(reason=f"{barrier.reason}; a new extract can take a while to appear")
    return barrier


def size(item: Download, *, line: Line | None = None) -> Size | Sea | Barrier:
    """How much a download would move, from the server's headers alone."""
    with nullcontext(line) if line else Line() as line:
        if "?" in item.url:
            # An API makes its reply on request, and the World Bank's refuses rapid calls.
            return Size(None)
        try:
            whole = length_of(line.head(_located(line, item).url))
        except Blocked as blocked:
            return _outcome(line, item, blocked)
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
    if published and (found := dataset_plans.md5_of(path)) != published:
        raise BadInput(f"the published MD5 is {published}, but the file's is {found}")


def _download(line: Line, item: Download, folder: Path, progress: Progress) -> Fetched:
    item = _located(line, item)
    url, target, fields = item.url, folder / item.file, dict(item.fields)
    part, md5 = folder / f"{item.file}.part", None
    if item.layout == "extract":
        url, md5 = dataset_plans.dated(line, url)
    if item.window:
        final = copy_window(line, url, item.window, part, progress)
    else:
        final = transfer(line, url, part, progress)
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
    item: Download, folder: Path, progress: Progress | None = None, *, line: Line | None = None
) -> Fetched | Sea | Barrier:
    """Download into a folder, resuming what an earlier call left there.

    A file takes its name only once it is whole and checked. Pass one `line` for a whole batch.
    """
    with nullcontext(line) if line else Line() as line:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return _download(line, item, folder, progress or (lambda done, total: None))
        except Blocked as blocked:
            return _outcome(line, item, blocked)
        except OSError as error:
            raise BadInput(
                f"{item.file} cannot be written in {folder}: {error.strerror or error}. "
                "Make room or grant access, and run `terriscan fetch` again."
            ) from None
