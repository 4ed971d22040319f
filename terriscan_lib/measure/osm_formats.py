"""What osmium does not see in a file: compression, an editor's deletions, a missing end."""

import bz2
import gzip
import mmap
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree

import osmium
from osmium.filter import EmptyTagFilter, InvertFilter

from terriscan_lib.model.errors import BadInput

AGAIN = "Download it again, then use `terriscan source add`."
HISTORY = "it is a history file. Add an extract of one date."
# osmium and Osmosis start a new block of a PBF at this many objects.
FULL_BLOCK = 8000
_DELETIONS = rb"""action\s*=\s*["']delete""", rb"""visible\s*=\s*["']false"""


def decompressed(path: Path, folder: Path) -> tuple[Path, str]:
    """The file itself, or its contents in the folder and the suffix of its compression."""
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
        raise BadInput(f"{path.name}: it is cut short or damaged ({error}). {AGAIN}") from None
    return plain, suffix


def without_deleted(path: Path, folder: Path, name: str) -> Path:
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
        for event, one in events:
            if event == "end" and one.tag in ("bounds", "node", "way", "relation"):
                this = one.tag, one.get("id"), one.get("version")
                if last and last[:2] == this[:2] and last != this:
                    raise BadInput(f"{name}: {HISTORY}")
                if one.get("action") != "delete" and one.get("visible") != "false":
                    target.write(ElementTree.tostring(one, encoding="unicode"))
                last = this
                root.clear()
        target.write("</osm>")
    return live


def _varint(data: Iterator[int]) -> int:
    value = 0
    for place, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            break
    return value


def _block_starts(file: BinaryIO) -> Iterator[int]:
    """Each block has a protobuf header, whose field 3 is the size of the data that follow."""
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
    kinds = [one.type_str() for one in last]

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
