"""OPL, osmium's text form of OpenStreetMap: one node, way or relation on each line.

    n7 Tamenity=school x43.25 y-11.7
    w8 Thighway=residential Nn1x43.25y-11.7,n2x43.26y-11.7
    r9 Ttype=multipolygon,leisure=park Mw3@outer,w4@inner

Ways carry the places of their nodes, so that a line can be cut out and read by itself.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from terriscan_lib.measure.geometry import Array, Indices, Mask

_SEPARATORS = bytes.maketrans(b"xy,", b",,\n")
_WAY = ord("w")
_COLUMNS = csv.ReadOptions(column_names=["id", "x", "y"])
_AS_FLOATS = csv.ConvertOptions(column_types=dict.fromkeys(["id", "x", "y"], pa.float64()))


def name(line: bytes) -> bytes:
    """A line's type and id, such as w8."""
    return line[: line.index(b" ")]


def members(line: bytes) -> list[bytes]:
    """The names of a relation's ways."""
    return re.findall(rb"(?:^|,)(w-?\d+)@", line.rpartition(b" M")[2])


def roles(line: bytes) -> list[bytes]:
    """The roles of a relation's ways, in the order of `members`."""
    return re.findall(rb"(?:^|,)w-?\d+@([^,\n]*)", line.rpartition(b" M")[2])


def among(ids: Indices, others: Indices) -> Mask:
    """Which ids are among the others. It is several times faster than np.isin on sparse ids."""
    ordered = np.sort(others)
    return np.searchsorted(ordered, ids, "right") > np.searchsorted(ordered, ids)


def _path(line: bytes) -> bytes:
    """The vertex of a node or a relation, in the form that a way has them."""
    if line.startswith(b"n"):
        node, _, x, y = line.split()
        return node + x + y
    return b"n0xy"


def vertices(lines: Sequence[bytes]) -> tuple[Array, Indices]:
    """Rows of node id, longitude and latitude, and the row at which each line starts.

    A node that the file lacks has NaN for its place, and a relation has one such row.
    """
    paths = [
        line.rpartition(b" N")[2].rstrip() or b"n0xy" if line[0] == _WAY else _path(line)
        for line in lines
    ]
    starts = np.cumsum([0, *[path.count(b",") + 1 for path in paths]])
    text = pa.py_buffer(b",".join([*paths, b""]).translate(_SEPARATORS, b"n"))
    table = csv.read_csv(text, _COLUMNS, convert_options=_AS_FLOATS)
    return np.column_stack([column.to_numpy() for column in table.columns]), starts


class TagIndex:
    """The lines that have each tag."""

    def __init__(self, lines: Sequence[bytes]) -> None:
        fields = pa.array([line.split(b" ", 2)[1][1:] for line in lines], pa.large_binary())
        lists = compute.split_pattern(fields, b",")
        coded = lists.flatten().dictionary_encode()
        codes, self._tags = coded.indices.to_numpy(), coded.dictionary.to_pylist()
        self._lines = lists.value_parent_indices().to_numpy()[np.argsort(codes, kind="stable")]
        self._starts = np.r_[0, np.bincount(codes).cumsum()].tolist()
        self._by_text = compute.sort_indices(coded.dictionary).to_pylist()

    def starting_with(self, start: bytes) -> dict[bytes, list[int]]:
        """The lines with a tag that starts so, by the rest of that tag, as first met."""
        low, high = (
            bisect_left(self._by_text, text, key=self._tags.__getitem__)
            for text in (start, start + b"\xff")
        )
        return {
            self._tags[tag][len(start) :]: self._lines[slice(*self._starts[tag : tag + 2])].tolist()
            for tag in sorted(self._by_text[low:high])
        }


def _interleaved(first: list[bytes], second: list[bytes]) -> list[bytes] | None:
    """The list of which these are overlapping parts, or None if they disagree."""
    whole = []
    for change, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        if change == "replace":
            return None
        whole += first[a:b] or second[c:d]
    return whole


def _spliced(first: list[bytes], second: list[bytes]) -> list[bytes]:
    """Two runs of a way's placed nodes, with the second put where it adds the least length."""
    if second[0] == second[-1] and len(second) > 1:
        first, second = second, first
    points = vertices([b"w N" + b",".join(first + second)])[0][:, 1:]
    own, start, end = points[: len(first)], points[len(first)], points[-1]
    added = np.r_[0, np.hypot(*(own - start).T)] + np.r_[np.hypot(*(own - end).T), 0]
    added[1:-1] -= np.hypot(*np.diff(own, axis=0).T)
    if first[0] == first[-1] and len(first) > 1:
        added[[0, -1]] = np.inf
    at = int(added.argmin())
    return [*first[:at], *second, *first[at:]]


def joined(first: bytes, second: bytes) -> bytes:
    """One line from two extracts' copies of a feature, each of which may be cut at its border.

    Copies that disagree, as when the feature was edited between the two, give the fuller one.
    """
    fuller = max(first, second, key=len)
    if first == second or first.startswith(b"n") or b" Nn0x" in first + second:
        return fuller
    head, _, body = fuller.rpartition(b" ")
    one, other = (line.rpartition(b" ")[2][1:].split(b",") for line in (first, second))
    if first.startswith(b"r"):
        return head + b" M" + b",".join(dict.fromkeys(filter(None, one + other)))
    # A node that an extract lacks is either left out of the way, or has no place.
    nodes = {node.partition(b"x")[0]: node for node in sorted(one + other, key=len)}
    one, other = ([nodes[node.partition(b"x")[0]] for node in run] for run in (one, other))
    if set(one).isdisjoint(other) and not any(node[-1:] in b"y" for node in nodes.values()):
        whole: list[bytes] | None = _spliced(one, other)
    else:
        whole = _interleaved(one, other)
    return head + b" N" + (b",".join(whole) if whole else body[1:])


def renumbered(line: bytes, offset: int) -> bytes:
    """A line whose negative ids, which mean something only in their own file, are moved down."""

    def moved(text: bytes) -> bytes:
        return re.sub(rb"(?<=[nwr]-)\d+", lambda match: b"%d" % (int(match[0]) + offset), text)

    own, tags, rest = line.split(b" ", 2)
    return b" ".join([moved(own), tags, moved(rest)])


def tag_field(tags: Mapping[str, str]) -> str:
    """Tags as the field of a line that starts with T, with special characters escaped."""

    def escape(text: str) -> str:
        return re.sub(r"[\x00-\x20,=@%\x7f-\xa0]", lambda match: f"%{ord(match[0]):x}%", text)

    return "T" + ",".join(f"{escape(key)}={escape(value)}" for key, value in tags.items())


def unescape(text: bytes) -> str:
    """A key or a value of a line, as plain text."""
    return re.sub(r"%([0-9a-f]+)%", lambda match: chr(int(match[1], 16)), text.decode())
