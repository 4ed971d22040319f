"""Merging two copies' edits of one file: record by record where it holds records, else by line.

`base` is what both began with, `mine` this copy's and `theirs` the other's. None is no file.
"""

import re
from collections.abc import Hashable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from terriscan_lib.model.cities import Panel
from terriscan_lib.model.errors import BadInput, TerriScanError
from terriscan_lib.model.indicators import Group
from terriscan_lib.model.records import canonical
from terriscan_lib.store import drafts, yaml_files
from terriscan_lib.store.git import Git

_SETS = ("withdrawn", "switched_off")


class Clash(TerriScanError):
    """Both copies changed one thing, each in its own way."""


class Merged(NamedTuple):
    """A merged file. Unless it is `clean`, it holds both versions between marks, or else mine."""

    data: bytes | None
    clean: bool = True


def _name(item: Any) -> Hashable:
    """What tells one item of a list from the others, however it is edited."""
    if not isinstance(item, dict):
        return str(item)
    # One that was renamed is known by its first code. Its former short names are in lower case.
    former = [key for key in item.get("formerly", ()) if str(key).isupper()]
    named = next(iter([*former, *(item[k] for k in ("code", "group", "key") if k in item)]), None)
    # A document is the same source before and after it enters git.
    return str(named) if named else canonical({k: v for k, v in item.items() if k != "in_git"})


def _by_name(items: list[Any]) -> dict[Hashable, Any]:
    return {_name(item): item for item in items}


def _keyed(base: Any, mine: Any, theirs: Any, where: tuple[str, ...]) -> dict[Any, Any]:
    parts = {
        key: records(base.get(key), mine.get(key), theirs.get(key), (*where, str(key)))
        for key in {**theirs, **mine}
    }
    return {key: part for key, part in parts.items() if part is not None}


def records(base: Any, mine: Any, theirs: Any, where: tuple[str, ...] = ()) -> Any:
    """Merge plain data. In a list, their new items come before mine. Raises Clash."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    field = where[-1] if where else ""
    if field == "decision":
        return theirs  # each copy adopted the same thing
    # Two cities or indicators that were given one code are never blended.
    if isinstance(mine, dict) and isinstance(theirs, dict) and (base or "code" not in mine):
        return _keyed(base or {}, mine, theirs, where)
    lists: list[Any] = [[] if one is None else one for one in (base, mine, theirs)]
    old, *edited = lists
    if all(isinstance(one, list) for one in lists):
        items = [item for one in lists for item in one]
        grown = all(one[: len(old)] == old for one in edited)
        words = all(isinstance(item, str) for item in items) and (grown or field in _SETS)
        if words or all(isinstance(item, dict) for item in items):
            parts = _keyed(_by_name(old), _by_name(edited[0]), _by_name(edited[1]), where)
            # Groups are in the order of their files.
            return [parts[key] for key in (sorted(parts) if field == "groups" else parts)]
    raise Clash(f"both copies changed {' '.join(where) or 'it'}")


def _lines(git: Git, base: bytes, mine: bytes, theirs: bytes, *options: str) -> Merged:
    if b"\0" in base + mine + theirs:
        return Merged(mine, clean=False)
    with TemporaryDirectory(prefix="terriscan-") as folder:
        files = [Path(folder) / name for name in ("theirs", "base", "mine")]
        for file, data in zip(files, (theirs, base, mine), strict=True):
            file.write_bytes(data)
        labels = ("-L", "the other copy", "-L", "before", "-L", "this copy")
        clean = git.ask("merge-file", *labels, *options, *map(str, files)) is not None
        return Merged(files[0].read_bytes(), clean)


def _draft(git: Git, path: str, base: bytes, mine: bytes, theirs: bytes) -> bytes:
    """Merge a YAML draft by record, keeping both copies' comments where their lines allow."""
    old, own, other = (yaml_files.load(data, path) for data in (base, mine, theirs))
    wanted = records(old, own, other)
    for options in ((), ("--union", "--diff3")):
        data, clean = _lines(git, base, mine, theirs, *options)
        try:
            if clean and data and yaml_files.load(data, path) == wanted:
                return data
        except BadInput:
            continue
    if path != drafts.PANEL and not path.startswith(f"{drafts.REGISTRY}/"):
        return yaml_files.dump(wanted)
    kind: type[Panel | Group] = Panel if path == drafts.PANEL else Group
    return drafts.rewritten(theirs, kind.checked(other, path), kind.checked(wanted, path))


def file(
    git: Git, path: str, base: bytes | None, mine: bytes | None, theirs: bytes | None
) -> Merged:
    """Merge a draft, or any other file of the researcher's. An edit outlives a deletion."""
    if mine in (base, theirs):
        return Merged(theirs)
    if theirs == base:
        return Merged(mine)
    if mine is None or theirs is None:
        return Merged(theirs if mine is None else mine, clean=False)
    if re.fullmatch(r"(?i)data/.*\.ya?ml", path):
        try:
            return Merged(_draft(git, path, base or b"", mine, theirs))
        except Clash:
            return Merged(_lines(git, base or b"", mine, theirs).data, clean=False)
        except (BadInput, TypeError):
            pass  # it is half written, or holds other things than records
    return _lines(git, base or b"", mine, theirs)
