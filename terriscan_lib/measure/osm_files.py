"""OpenStreetMap files: reading PBF, XML or Overpass JSON of any size.

`spooled` copies the wanted features once into a temporary file of OPL lines, the *spool*, and
notes where each lies. Any number of cities can then be cut from it without decoding again.
"""

import bz2
import gzip
import json
import mmap
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import ParseError

import numpy as np
import osmium
import shapely
from osmium.filter import EmptyTagFilter, IdFilter, InvertFilter, KeyFilter, TagFilter

from terriscan_lib.measure import opl
from terriscan_lib.measure.geometry import Array, Indices
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Bounds

DOWNLOAD_AGAIN = "Download it again, then use `terriscan source add`."
_HISTORY_FILE = "it is a history file. Add an extract of one date."
# osmium and Osmosis start a new block of a PBF at this many objects.
FULL_BLOCK = 8000
_DELETIONS = rb"""action\s*=\s*["']delete""", rb"""visible\s*=\s*["']false"""
# Unlike the other two formats, JSON is parsed whole.
MAX_JSON_BYTES = 200_000_000
_CHUNK_BYTES = 16_000_000
# For a larger file, the places of the nodes are kept on disk.
_NODES_IN_MEMORY_BYTES = 50_000_000
_SHAPED_RELATIONS = ("multipolygon", "site")

Tags = Sequence[tuple[str, str]]


def _decompressed(path: Path, folder: Path) -> tuple[Path, str]:
    """The path of a file's plain contents, unpacked in `folder` if need be, and any .gz or .bz2."""
    with path.open("rb") as file:
        suffix = {b"\x1f\x8b": ".gz", b"BZ": ".bz2"}.get(file.read(2))
    if not suffix:
        return path, ""
    plain = folder / "plain"
    try:
        with (gzip if suffix == ".gz" else bz2).open(path) as packed, plain.open("wb") as target:
            shutil.copyfileobj(packed, target)
    except (EOFError, OSError, zlib.error) as error:
        if getattr(error, "errno", None):
            raise  # the machine's trouble, such as a full disk
        raise BadInput(
            f"{path.name}: it is cut short or damaged ({error}). {DOWNLOAD_AGAIN}"
        ) from None
    return plain, suffix


def _without_deleted(path: Path, folder: Path, name: str) -> Path:
    """An XML file itself or, if it marks objects as deleted, a copy that lacks them."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        if not any(re.search(mark, text) for mark in _DELETIONS):
            return path
    live = folder / "live"
    with path.open("rb") as file, live.open("w", encoding="utf-8") as target:
        events = ElementTree.iterparse(file, events=("start", "end"))
        _, root = next(events)
        target.write('<osm version="0.6">')
        last = None
        for event, element in events:
            if event == "end" and element.tag in ("bounds", "node", "way", "relation"):
                this = element.tag, element.get("id"), element.get("version")
                if last and last[:2] == this[:2] and last != this:
                    raise BadInput(f"{name}: {_HISTORY_FILE}")
                if element.get("action") != "delete" and element.get("visible") != "false":
                    target.write(ElementTree.tostring(element, encoding="unicode"))
                last = this
                root.clear()
        target.write("</osm>")
    return live


def _varint(data: Iterator[int]) -> int:
    """The next protobuf integer in a stream of bytes."""
    value = 0
    for place, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            break
    return value


def _block_starts(file: BinaryIO) -> Iterator[int]:
    """The offset of each block of a PBF. Field 3 of a block's header is the size of its data."""
    while length := file.read(4):
        yield file.tell() - 4
        header, size = iter(file.read(int.from_bytes(length))), 0
        while key := _varint(header):
            value = _varint(header)
            if key >> 3 == 3:
                size = value
            elif key & 7 == 2:
                for _ in range(value):
                    next(header)
        file.seek(size, 1)


def ends_early(path: Path) -> str:
    """The sign, if there is one, that a readable PBF was cut between two blocks.

    The format has no end mark, but nodes come first, then ways, then relations, and an object
    with no tag is there only because a later one is made of it.
    """
    with path.open("rb") as file:
        starts = list(_block_starts(file))
        if len(starts) < 2:
            return ""
        file.seek(0)
        data = file.read(starts[1])
        file.seek(starts[-1])
        data += file.read()
    last = osmium.FileProcessor(osmium.io.FileBuffer(data, "pbf"))
    is_extract = bool(last.header.get("osmosis_replication_base_url"))
    kinds = [item.type_str() for item in last]

    def holds(entities: osmium.osm.osm_entity_bits, *, untagged: bool = False) -> bool:
        objects = osmium.FileProcessor(osmium.io.File(path, "pbf"), entities)
        if untagged:
            objects = objects.with_filter(InvertFilter(EmptyTagFilter()))
        return any(True for _ in objects)

    if len(kinds) == FULL_BLOCK:
        return "its last block is full"
    if kinds[-1:] == ["n"] and not holds(osmium.osm.WAY) and holds(osmium.osm.NODE, untagged=True):
        return "it ends before its ways"
    # Filters often drop the relations on purpose, but a published extract keeps them.
    if kinds[-1:] == ["w"] and is_extract and holds(osmium.osm.WAY, untagged=True):
        return "it ends before its relations"
    return ""


@dataclass(frozen=True)
class Header:
    """What a file says of itself: its format, as a suffix, and its date and extent."""

    suffix: str
    year: int | None
    box: Bounds | None
    """The extent that the file declares."""


@dataclass(frozen=True)
class Spool:
    """The features of a file, as OPL lines on disk, with the box in which each one lies."""

    header: Header
    file: BinaryIO
    offsets: Indices
    boxes: Array
    """West, south, east and north of each line; NaN for a relation with no way in the file."""
    parts: dict[int, list[int]]
    """The lines of each relation's ways."""
    extent: Any
    """The declared box, or else the hull of the junctions, which ways that trail out miss."""
    placeless_ways: int
    """How many ways come with none of their nodes."""

    def lines_within(self, box: Bounds) -> list[bytes]:
        """The lines of the features that reach a box, with all the ways of any such relation."""
        west, south, east, north = self.boxes.T
        kept = (west <= box[2]) & (east >= box[0]) & (south <= box[3]) & (north >= box[1])
        for relation, ways in self.parts.items():
            if kept[relation]:
                kept[ways] = True
        with mmap.mmap(self.file.fileno(), 0, access=mmap.ACCESS_READ) as text:
            return [text[at : text.find(b"\n", at) + 1] for at in self.offsets[kept].tolist()]


def _year(stamp: str) -> int | None:
    return int(stamp[:4]) if re.match(r"20\d\d-", stamp) else None


def _refuse_remark(path: Path, remark: str) -> None:
    """Raise BadInput if Overpass remarks that it did not finish its answer."""
    if re.search("error|timed out|out of memory", remark, re.IGNORECASE):
        raise BadInput(
            f"{path.name}: Overpass stopped before it had answered ({remark.strip()[:200]}). "
            "This is a barrier, and says nothing of the city. Ask again for a smaller area, or "
            "add an extract with `terriscan source add`."
        )


def _overpass_lines(elements: Sequence[Any], keys: Sequence[str], tags: Tags) -> Iterator[str]:
    """The wanted elements of an Overpass reply, as OPL lines."""

    def place(point: Any, gap: str = "") -> str:
        return f"x{point['lon']:.7f}{gap}y{point['lat']:.7f}" if point else "xy"

    def wanted(element: Any) -> bool:
        own = element.get("tags", {})
        is_shape = element["type"] != "relation" or own.get("type") in _SHAPED_RELATIONS
        return is_shape and not (own.keys().isdisjoint(keys) and own.items().isdisjoint(tags))

    elements = [element for element in elements if element.get("visible", True)]
    nodes = {
        element["id"]: element
        for element in elements
        if element["type"] == "node" and "lon" in element
    }
    ways = {element["id"]: element for element in elements if element["type"] == "way"}
    kept = [element for element in elements if wanted(element)]
    for relation in [element for element in kept if element["type"] == "relation"]:
        for member in relation["members"]:
            if member["type"] == "way" and (member["ref"] in ways or "geometry" in member):
                kept.append(ways.get(member["ref"], {**member, "id": member["ref"]}))
    for element in kept:
        start = f"{int(element['id'])} {opl.tag_field(element.get('tags', {}))}"
        if element["type"] == "node":
            yield f"n{start} {place(element, ' ')}\n"
        elif element["type"] == "way":
            points = element.get("geometry") or [
                nodes.get(node) for node in element.get("nodes", [0])
            ]
            # Only a relation's own copy of a way comes without node ids, and it is never routed.
            ids = (
                element["nodes"]
                if "tags" in element and "geometry" in element
                else element.get("nodes")
            )
            pairs = zip(ids or [0] * len(points), points, strict=True)
            yield f"w{start} N{','.join(f'n{int(node)}{place(at)}' for node, at in pairs)}\n"
        elif element["type"] == "relation":
            parts = [
                f"w{int(way['ref'])}@{way['role'] if way.get('role') in ('inner', 'outer') else ''}"
                for way in element["members"]
                if way["type"] == "way"
            ]
            yield f"r{start} M{','.join(parts)}\n"


def _spool_json(path: Path, plain: Path, keys: Sequence[str], tags: Tags, target: Path) -> Header:
    if plain.stat().st_size > MAX_JSON_BYTES:
        raise BadInput(
            f"{path.name}: JSON is read up to {MAX_JSON_BYTES // 10**6} MB. "
            "Add a PBF extract with `terriscan source add`."
        )
    try:
        reply = json.loads(plain.read_bytes())
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path.name}: the JSON is cut short or damaged. {DOWNLOAD_AGAIN}"
        ) from error
    try:
        _refuse_remark(path, reply.get("remark", ""))
        target.write_bytes("".join(_overpass_lines(reply["elements"], keys, tags)).encode())
        return Header(".json", _year(reply.get("osm3s", {}).get("timestamp_osm_base", "")), None)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise BadInput(
            f"{path.name}: it is JSON, but not an Overpass reply with nodes and ways. "
            "Save the raw reply to a query that ends in `(._;>;); out;`, and add that."
        ) from error


def _place_new_nodes(source: osmium.io.File, ways: Path) -> None:
    """Fill in the nodes that an editor gave negative ids, which osmium's table does not hold."""
    unplaced = re.compile(rb"n(-\d+)xy(?=[,\n])")
    with ways.open("rb") as file:
        if not any(
            map(unplaced.search, iter(lambda: file.read(_CHUNK_BYTES) + file.readline(), b""))
        ):
            return
    nodes: Any = osmium.FileProcessor(source, osmium.osm.NODE)
    places = {
        node.id: b"n%dx%.7fy%.7f" % (node.id, node.lon, node.lat)
        for node in nodes
        if node.id < 0 and node.location.valid()
    }
    with ways.replace(ways.with_name("unplaced")).open("rb") as lines, ways.open("wb") as placed:
        for line in lines:
            placed.write(unplaced.sub(lambda match: places.get(int(match[1]), match[0]), line))


def _spool_osmium(path: Path, form: str, keys: Sequence[str], tags: Tags, target: Path) -> Any:
    """Write a PBF or XML file's wanted features to `target`, and give osmium's header.

    Nodes and relations are decoded first and ways after, so the file may be in any order.
    """
    source = osmium.io.File(path, form)
    large = path.stat().st_size > _NODES_IN_MEMORY_BYTES
    table = osmium.index.create_map("sparse_file_array" if large else "sparse_mem_array")
    locations = osmium.NodeLocationsForWays(table)
    locations.ignore_errors()
    unwanted = [InvertFilter(KeyFilter(*keys)), *([InvertFilter(TagFilter(*tags))] if tags else [])]
    areas = TagFilter(*(("type", kind) for kind in _SHAPED_RELATIONS))
    areas.enable_for(osmium.osm.RELATION)

    def copy(entities: Any, into: Path, *filters: Any) -> Any:
        output = osmium.io.File(into, "opl,add_metadata=false,locations_on_ways=true")
        with osmium.io.Reader(source, entities) as reader, osmium.SimpleWriter(output) as writer:
            header = reader.header()
            osmium.apply(reader, locations, *filters, writer)
        return header

    first = target.with_name("first")
    header = copy(osmium.osm.NODE | osmium.osm.RELATION, first, InvertFilter(*unwanted), areas)
    with first.open("rb") as lines:
        ids = {int(way[1:]) for line in lines if line[:1] == b"r" for way in opl.members(line)}
    # IdFilter is faster, but takes no negative id. A filter drops what it returns True for.
    is_edited = min(ids, default=0) < 0
    members = SimpleNamespace(way=lambda way: way.id not in ids) if is_edited else IdFilter(ids)
    copy(osmium.osm.WAY, target, InvertFilter(*unwanted, InvertFilter(members)))
    _place_new_nodes(source, target)
    with first.open("rb") as lines, target.open("ab") as spooled:
        spooled.writelines(lines)
    return header


def _spool(path: Path, plain: Path, keys: Sequence[str], tags: Tags, target: Path) -> Header:
    """Write the wanted features to `target`. `plain` holds the file `path`, decompressed."""
    with plain.open("rb") as file:
        head = file.read(4096)
        file.seek(max(0, plain.stat().st_size - 4096))
        tail = file.read()
    stamp = ""
    if b"OSMHeader" in head[:32]:
        suffix, form = ".osm.pbf", "pbf"
    elif head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        return _spool_json(path, plain, keys, tags, target)
    elif re.search(rb"<osm[\s>]", head):
        suffix, form = ".osm", "osm"
        for remark in re.findall(rb"<remark>(.*?)</remark>", tail, re.DOTALL):
            _refuse_remark(path, remark.decode(errors="replace"))
        if dated := re.search(rb"""(?:osm_base|<osm\s[^>]*timestamp)=["'](\d+-)""", head):
            stamp = dated[1].decode()
    else:
        raise BadInput(
            f"{path.name}: it is not OpenStreetMap data in PBF, XML or Overpass JSON. "
            "Unpack it if it is a zip or other archive; if it is an error page, download it again."
        )
    try:
        if form == "osm":
            plain = _without_deleted(plain, target.parent, path.name)
        header = _spool_osmium(plain, form, keys, tags, target)
    except (RuntimeError, ValueError, ParseError, osmium.InvalidLocationError) as error:
        raise BadInput(
            f"{path.name}: it is cut short or damaged ({error}). {DOWNLOAD_AGAIN}"
        ) from None
    if header.has_multiple_object_versions:
        raise BadInput(f"{path.name}: {_HISTORY_FILE}")
    low, high = header.box().bottom_left, header.box().top_right
    box = (low.lon, low.lat, high.lon, high.lat) if header.box().valid() else None
    return Header(suffix, _year(stamp or header.get("osmosis_replication_timestamp")), box)


def _junction_hull(rows: Array) -> Any:
    """The convex hull of the nodes that several ways share."""
    _, first, uses = np.unique(rows[:, 0], return_index=True, return_counts=True)
    points = rows[first[uses > 1], 1:]
    points = points[np.isfinite(points[:, 0])]
    return shapely.LineString(points if len(points) > 1 else None).convex_hull


def _index(path: Path, header: Header, file: BinaryIO, keys: Sequence[str]) -> Spool:
    """Read a spooled file once, to learn where each of its features lies."""
    # Coasts, rivers and the far parts of relations run on beyond an extract's edge.
    keyed = re.compile(b"(?: T|,)(?:%s)=" % "|".join(map(re.escape, keys)).encode())
    sizes, boxes, hulls, ids = [], [], [], []
    relations: dict[int, list[int]] = {}
    count = 0
    while lines := file.readlines(_CHUNK_BYTES):
        rows, starts = opl.vertices(lines)
        corners = [extreme.reduceat(rows[:, 1:], starts[:-1]) for extreme in (np.fmin, np.fmax)]
        boxes.append(np.hstack(corners))
        sizes.append(np.array(list(map(len, lines))))
        names = [line.partition(b" ")[0] for line in lines]
        types = np.array(names, dtype="S1")
        ids.append(np.array([int(name[1:]) for name in names]) * (types == b"w"))
        for at in np.flatnonzero(types == b"r").tolist():
            relations[count + at] = [int(way[1:]) for way in opl.members(lines[at])]
        count += len(lines)
        if header.box is None:
            own = np.array([bool(keyed.search(line)) for line in lines])
            hulls.append(_junction_hull(rows[np.repeat(own, np.diff(starts))]))
    if not count:
        raise BadInput(
            f"{path.name}: it holds no street or amenity. An empty reply is a barrier, and says "
            "nothing of the city. Ask again, or add an extract with `terriscan source add`."
        )
    box, way_ids, size = np.vstack(boxes), np.concatenate(ids), np.concatenate(sizes)
    lost = int(np.isnan(box[way_ids != 0, 0]).sum())
    used = np.flatnonzero(np.isin(way_ids, [way for ways in relations.values() for way in ways]))
    line_of = dict(zip(way_ids[used].tolist(), used.tolist(), strict=True))
    parts = {at: [line_of[way] for way in ways if way in line_of] for at, ways in relations.items()}
    for at, ways in parts.items():
        if ways:
            box[at] = *np.fmin.reduce(box[ways, :2]), *np.fmax.reduce(box[ways, 2:])
    extent = shapely.box(*header.box) if header.box else shapely.GeometryCollection(hulls)
    offsets = np.cumsum(size) - size
    return Spool(header, file, offsets, box, parts, extent.convex_hull.normalize(), lost)


@contextmanager
def spooled(path: Path, keys: Sequence[str], tags: Tags = ()) -> Iterator[Spool]:
    """The spool of a file's features that have one of these keys or tags.

    It lasts as long as the `with` block. Raises BadInput for a file that is damaged or empty.
    """
    with tempfile.TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True) as folder:
        target = Path(folder) / "features"
        plain, compression = _decompressed(path, Path(folder))
        header = _spool(path, plain, keys, tags, target)
        if compression:
            header = replace(header, suffix=f".{header.suffix.rpartition('.')[2]}{compression}")
        with target.open("rb") as file:
            yield _index(path, header, file, keys)
