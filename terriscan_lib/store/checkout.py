"""Bringing the working folder from one commit to another, keeping the edits that are in it.

All is worked out before the branch moves, so that writing it out can be repeated after a crash.
"""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from terriscan_lib.model.records import now
from terriscan_lib.store import history, layout, three_way
from terriscan_lib.store.git import NO_BLOB, Git, blob_id

_INCOMING = f"{layout.STATE}/incoming"


def _present(root: Path, path: str) -> bytes | None:
    """What git would store for a working file: its bytes, or where a link points."""
    file = root / path
    return os.fsencode(file.readlink()) if file.is_symlink() else history.read_working(root, path)


def plan(
    git: Git,
    since: str,
    commit: str,
    unsettled: Mapping[str, bytes | None],
    recode: Callable[[str, bytes | None], bytes | None],
) -> tuple[dict[str, Any], list[str]]:
    """Return the step that `carry_out` takes, and the files whose uncommitted edits conflict.

    `unsettled` is what the working folder should hold in place of the commit's file. `recode`
    gives one of this copy's files with the indicator codes that are now in force.
    """
    git.run("read-tree", "--dry-run", commit)  # git refuses a path such as .git/config
    changed = git.changed(since, commit)
    expected, merged, conflicts = {}, {}, []
    for path in sorted({*changed, *unsettled}):
        present = _present(git.root, path)
        expected[path] = blob_id(present)
        as_committed = path in changed and expected[path] in (*changed[path], NO_BLOB)
        if layout.in_ledger(path):
            if present is not None and not as_committed:
                kept = git.root / layout.AUTOPSY / now().replace(":", "") / path
                layout.write_atomically(kept, present)
        elif path in unsettled or not as_committed:
            theirs = unsettled.get(path, git.blob(f"{commit}:{path}"))
            base, mine = recode(path, git.blob(f"{since}:{path}")), recode(path, present)
            data, clean = three_way.file(git, path, base, mine, theirs)
            merged[path] = git.keep(data)
            conflicts += [] if clean else [path]
    return {"commit": commit, "since": since, "expected": expected, "merged": merged}, conflicts


def carry_out(git: Git, step: Mapping[str, Any]) -> None:
    """Write out a planned step. A file that was edited since it was planned is left alone."""
    root, merged = git.root, step["merged"]
    entries = {path: new for path, (_, new) in git.compare(step["since"], step["commit"]).items()}
    listing = "".join(f"{one.mode} {one.id}\t{path}\0" for path, one in entries.items())
    git.run("update-index", "-z", "--index-info", feed=listing.encode())
    due = {
        path: merged.get(path) or entries[path].id
        for path, expected in step["expected"].items()
        if not path.startswith(f"{layout.STATE}/")
        and blob_id(_present(root, path)) in (expected, NO_BLOB)
    }
    # Written aside and then moved, so that a crash never leaves half a file.
    whole = "".join(f"{path}\0" for path in due if due[path] != NO_BLOB and path not in merged)
    shutil.rmtree(root / _INCOMING, ignore_errors=True)
    git.run("checkout-index", f"--prefix={_INCOMING}/", "-z", "--stdin", feed=whole.encode())
    for path in sorted(due, key=lambda path: due[path] != NO_BLOB):
        file, incoming = root / path, root / _INCOMING / path
        if path in merged and due[path] != NO_BLOB:
            layout.write_atomically(incoming, git.blob(due[path]) or b"")
            if file.is_file():
                shutil.copymode(file, incoming)
        # The researcher's own folder, file or link is in the way. `git status` shows it.
        linked = any((root / above).is_symlink() for above in Path(path).parents[:-1])
        if not linked or layout.in_ledger(path):
            with suppress(IsADirectoryError, NotADirectoryError, FileExistsError):
                _replace(file, None if due[path] == NO_BLOB else incoming)
        if layout.is_executed(path) and file.is_file():
            file.chmod(0o444)
    shutil.rmtree(root / _INCOMING, ignore_errors=True)
    git.ask("update-index", "-q", "--refresh")


def _replace(file: Path, incoming: Path | None) -> None:
    if file.is_file() and not os.access(file, os.W_OK):
        file.chmod(0o644)  # Windows keeps a read-only file
    if incoming:
        file.parent.mkdir(parents=True, exist_ok=True)
        incoming.replace(file)
    else:
        file.unlink(missing_ok=True)
        with suppress(OSError):  # it holds other files
            os.removedirs(file.parent)
