"""The new names of a copy's work, where another copy has given the same ones to its own.

Lots, indicator codes and outlines are numbered in sequence. A record that holds such a number
changes, so its hash does, and so does each record that names that hash. Executed notebooks and
model calls never change.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.store import history, layout, private
from terriscan_lib.store.git import NO_BLOB, Git

# The fields that hold the id of a lot, a question or a decision, and those that mention one.
_IDS = {
    *("lot", "lots", "campaign", "decision", "found_in", "waiting", "acknowledged", "approvals"),
    *("go", "work", "question", "repeats", "protocol", "rescores", "part_of", "amends"),
}
_WORDS = {"summary", "text", "recommendation", "reason", "reasons", "context", "files"}
_ID = re.compile(r"^(\w+:)?(\d{4,})(?=$|[-:])")
_MENTION = re.compile(
    r"(?i)\b((?:lot|question|decision|arbitration|protocol|GO) |(?:lots|decisions|questions)/)"
    r"(\d{4,})\b"
)
_HASH = re.compile(r"\b[0-9a-f]{64}\b")
_CODE = re.compile(r"\b[A-Z]+-[A-Z]+\d+\b")
_OUTLINE = re.compile(rf"{layout.ENVELOPES}/(\w+)/v(\d+)\.geojson")


class Renumbering:
    """Translates the records of one line of lots, in the order in which they were made."""

    def __init__(self, git: Git, lots: dict[str, str]) -> None:
        self._git, self.lots = git, lots
        self.codes: dict[str, str] = {}
        self.outlines: dict[tuple[str, int], int] = {}
        """The new version of a city's outline, by the city and the old one."""
        self.hashes: dict[str, str] = {}
        self._pinned: dict[str, tuple[str, str]] = {}
        """The path and blob of each file that the line has pinned so far, by its hash."""
        self._followed: set[str] = set()
        self._repinned: dict[str, bytes] = {}

    def note_pinned(self, blobs: dict[str, str]) -> list[str]:
        """Take note of the files that one more lot pinned, and return their hashes."""
        found = {
            path.rpartition("/")[2][:64]: (path, blob)
            for path, blob in blobs.items()
            if path.startswith(f"{layout.PINNED}/") and blob != NO_BLOB
        }
        self._pinned |= found
        return list(found)

    def _hash(self, digest: str, field: str = "") -> str:
        if digest in self._followed:
            return self.hashes.get(digest, digest)
        path, blob = self._pinned.get(digest, ("", ""))
        if path.endswith(".json"):
            self._followed.add(digest)
            data = self._git.blob(blob) or b""
            if _is_record(data) and (new := self.record(data)) != data:
                self._repinned[sha256(new)] = new
        elif field == "withheld" and self.codes:
            # The rows of a question name their cells, even where they are kept outside git.
            rows = history.read_working(self._git.root, layout.private(digest))
            self.hashes[digest] = (
                private.keep(self._git.root, self.record(rows)) if rows else digest
            )
        return self.hashes.get(digest, digest)

    def _lot(self, match: re.Match[str]) -> str:
        return (match[1] or "") + self.lots.get(match[2], match[2])

    def _outline(self, match: re.Match[str]) -> str:
        version = self.outlines.get((match[1], int(match[2])), match[2])
        return f"{layout.ENVELOPES}/{match[1]}/v{version}.geojson"

    def _coded(self, text: str) -> str:
        return _CODE.sub(lambda m: self.codes.get(m[0], m[0]), text) if self.codes else text

    def text(self, text: str, field: str) -> str:
        """Translate the text that a field holds."""
        if field in _IDS:
            text = _ID.sub(self._lot, text)
        elif field in _WORDS:
            text = _OUTLINE.sub(self._outline, _MENTION.sub(self._lot, text))
        return _HASH.sub(lambda match: self._hash(match[0], field), self._coded(text))

    def path(self, path: str) -> str:
        """Translate the path of a file of the ledger."""
        return self.text(path, "files")

    def value(self, value: Any, field: str = "") -> Any:
        """Translate plain data, and remember the new hash of each record in it that changes."""
        if isinstance(value, str):
            return self.text(value, field)
        if isinstance(value, list):
            return [self.value(item, field) for item in value]
        if not isinstance(value, dict):
            return value
        # Only in an order or a question is `id` a lot's.
        named = {"id": "lot"} if value.keys() & {"campaign", "scopes"} else {}
        new = {self._coded(k): self.value(v, named.get(k) or k) for k, v in sorted(value.items())}
        if value.keys() >= {"city", "version", "area_km2"}:
            new["version"] = self.outlines.get((value["city"], value["version"]), value["version"])
        if new == value:
            return value
        self.hashes[sha256(canonical(value))] = sha256(canonical(new))
        return {key: new[key] for key in map(self._coded, value)}

    def record(self, data: bytes) -> bytes:
        """Translate a stored record. One that names nothing new keeps its bytes."""
        new = self.value(old := json.loads(data))
        return data if new == old else canonical(new)

    def draft(self, path: str, data: bytes | None) -> bytes | None:
        """Give a file of the researcher's with the new codes, if it is one of the YAML drafts."""
        if data is None or not re.fullmatch(r"(?i)data/.*\.ya?ml", path):
            return data
        return self._coded(data.decode("latin-1")).encode("latin-1")

    def pins(self, digests: Iterable[str], records: Iterable[bytes]) -> dict[str, bytes]:
        """The line's pinned files that have these old hashes, or that these records lead to.

        A lot may so bring a file that was first pinned by one that could not be played again.
        """
        waiting = [self._hash(digest) for digest in digests]
        waiting += [name for data in records for name in _HASH.findall(data.decode("latin-1"))]
        files, seen = {}, set()
        while waiting:
            if (digest := waiting.pop()) in seen:
                continue
            seen.add(digest)
            if digest in self._repinned:
                path, data = layout.pinned(digest), self._repinned[digest]
            elif digest in self._pinned:
                path, data = self._pinned[digest][0], self._git.blob(self._pinned[digest][1]) or b""
            else:
                continue
            files[path] = data
            waiting += _HASH.findall(data.decode("latin-1")) if path.endswith(".json") else ()
        return files


def _is_record(data: bytes) -> bool:
    """Whether pinned JSON is a cell or a definition, and not a publication."""
    try:
        fields = json.loads(data)
        return bool(fields.keys() & {"basis", "formula"}) and canonical(fields) == data
    except (ValueError, AttributeError, RecursionError):
        return False
