"""Which commit was last accepted, whether anyone has interfered since, and how to repair it.

The repair is one new commit. It changes only the ledger's files, and drops no commit.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.journal import UNDOABLE
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.store import layout
from terriscan_lib.store.git import CommitTree, Git, blob_id
from terriscan_lib.store.ledger import Ledger, Unreadable, check_format

TRAILER = "Journal-Entry"
SYNC_SUBJECT = "Sync with another copy of the study"
SYNCED = "Synced-Entry"
"""In the merge that ends a sync: an entry whose lot it played again, or reported."""
PENDING = f"{layout.STATE}/pending.json"
LAST_SEEN = f"{layout.STATE}/head"
_IN_PROGRESS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
SHALLOW = (
    "This is a shallow clone, and a study is checked against its whole history. "
    "`git fetch --unshallow` brings the rest."
)
_WAY_BACK = (
    "`terriscan thaw --restore --reason TEXT` puts the accepted ledger back, and leaves your own "
    "files and commits as they are."
)


def changes_digest(blobs: Mapping[str, str]) -> str:
    """The hash of a commit's changes, which its journal entry records.

    The journal itself is left out, since it cannot hold its own hash.
    """
    return sha256(canonical({path: blob for path, blob in blobs.items() if path != layout.JOURNAL}))


@dataclass(frozen=True)
class Commit:
    """A commit of the study. `blobs` gives the new blob id of each file that it changed."""

    id: str
    parent: str | None
    entry: str
    """The hash of the journal entry that it names; empty for a commit made by hand."""
    blobs: dict[str, str]


def commits(git: Git, *selection: str) -> list[Commit]:
    """Commits along the first-parent line, oldest first, with the files that each changed."""
    shape = f"--format=%x01%H%x02%P%x02%(trailers:key={TRAILER},valueonly)%x02"
    options = (
        "--first-parent",
        "--reverse",
        "--root",
        "--raw",
        "--no-abbrev",
        "--no-renames",
        "-z",
    )
    listed = []
    for text in git.run("log", *options, shape, *selection, "--").split("\x01")[1:]:
        name, parents, entry, raw = text.split("\x02", 3)
        parts = raw.strip("\0\n").split("\0")
        blobs = {
            path: facts.split()[3] for facts, path in zip(parts[::2], parts[1::2], strict=False)
        }
        listed.append(Commit(name, next(iter(parents.split()), None), entry.strip(), blobs))
    return listed


def accepted(git: Git, version: str = "HEAD") -> Commit:
    """The commit of the last lot at or before a version. Raises BadInput for an unknown version."""
    if version != "HEAD" and not git.ask("rev-parse", "--verify", "--end-of-options", version):
        raise BadInput(f"The study has no version called {version}")
    last = commits(git, "-1", f"--grep=^{TRAILER}: ", "--end-of-options", version)
    if not last:
        require_whole(git)
        raise Stopped(f"{git.root}: its git history holds no accepted lot")
    return last[0]


def is_shallow(git: Git) -> bool:
    """Whether this clone lacks the beginning of its history."""
    return (git.folder / "shallow").exists()


def require_whole(git: Git) -> None:
    """Raise Stopped in a shallow clone."""
    if is_shallow(git):
        raise Stopped(SHALLOW)


def open_ledger(git: Git, commit: str | None = None) -> Ledger:
    """The ledger as last accepted. Edits in the working folder play no part in it."""
    tree = CommitTree(git, commit or accepted(git).id)
    check_format(tree.read(layout.MARKER))
    return Ledger(tree)


def foreign_changes(git: Git, since: str, until: str) -> list[str]:
    """The ledger's files that commits made by hand have changed, and not changed back."""
    return [] if since == until else list(filter(layout.in_ledger, git.changed(since, until)))


def unfinished_operation(git: Git) -> str | None:
    """The merge, rebase, revert or cherry-pick that is in progress, if any."""
    return next((name for file, name in _IN_PROGRESS.items() if (git.folder / file).exists()), None)


def dropped(git: Git, tip: Commit) -> str | None:
    """The commit that this copy last accepted, if it has left the history."""
    memory = git.root / LAST_SEEN
    seen = (memory.exists() and memory.read_text(encoding="ascii").strip()) or tip.id
    kept = seen == tip.id or git.ask("merge-base", "--is-ancestor", seen, tip.id) is not None
    return None if kept else seen


def _trailers(git: Git, key: str, *selection: str) -> set[str]:
    return {*git.run("log", f"--format=%(trailers:key={key},valueonly)", *selection, "--").split()}


def synced(git: Git, head: str) -> set[str]:
    """The hashes of the journal entries that a sync has dealt with, up to a commit."""
    return _trailers(git, SYNCED, "--merges", head)


def dropped_lines(git: Git, head: str) -> list[str]:
    """The last commit of each line whose accepted lots a merge has left out of the journal."""
    by_hand = ("--merges", "--invert-grep", f"--grep=^{SYNC_SUBJECT}$")
    merges = git.run("rev-list", *by_hand, "--parents", "--topo-order", "--reverse", head, "--")
    if not merges:
        return []
    kept = _trailers(git, TRAILER, "--first-parent", head) | synced(git, head)
    if not (lost := _trailers(git, TRAILER, head) - kept):
        return []
    sides = (parent for merge in merges.splitlines() for parent in merge.split()[2:])
    return [
        side
        for side in sides
        if _trailers(git, TRAILER, "--first-parent", "-1", f"--grep=^{TRAILER}: ", side) & lost
    ]


def is_as_recorded(git: Git, commit: Commit) -> bool:
    """Whether a lot's commit has the parent and the changes that its journal entry describes."""
    try:
        entry = Ledger(CommitTree(git, commit.id)).last_entry
    except Unreadable:
        return False
    facts = (commit.entry, commit.parent, changes_digest(commit.blobs))
    return entry is not None and (entry.digest(), entry.base, entry.changes) == facts


def reverted(git: Git, head: str = "HEAD") -> list[str]:
    """The last lots, newest first, if `git revert` or the like took them out of the journal."""
    tip = accepted(git, head)
    whole, left = (git.blob(f"{one}:{layout.JOURNAL}") or b"" for one in (tip.id, head))
    if whole == left or not (left.endswith(b"\n") and whole.startswith(left)):
        return []
    gone = open_ledger(git, tip.id).journal[left.count(b"\n") :]
    return [e.lot for e in reversed(gone) if e.outcome == "accepted" and e.action in UNDOABLE]


def interference(git: Git, tip: Commit, head: str) -> str | None:
    """A message saying why the history cannot be built on and how to repair it, or None."""
    if is_shallow(git):
        return SHALLOW
    operation = unfinished_operation(git)
    if operation == "rebase":
        return (
            "A git rebase is in progress. Finish it with `git rebase --continue`. Copy your own "
            "files elsewhere before any git rebase --abort, which discards your edits to them."
        )
    if operation == "revert" and (undone := commits(git, "-1", "REVERT_HEAD")[0]).entry:
        entry = Ledger(CommitTree(git, undone.id)).last_entry
        return (
            "Git is reverting a lot, and a study's record only grows. Run `git revert --abort`, "
            f"and then `terriscan undo {entry and entry.lot} --reason TEXT`."
        )
    if operation == "merge" and git.ask("rev-list", "-1", f"--grep=^{TRAILER}: ", "..MERGE_HEAD"):
        return (
            "A git merge is in progress, and git cannot join two ledgers. Leave it with "
            "`git merge --abort`, and run `terriscan sync`."
        )
    if operation:
        return (
            f"A git {operation} is in progress. Commit it, or leave it with "
            f"`git {operation} --quit`, which changes no file."
        )
    if seen := dropped(git, tip):
        problem = f"History was rewritten: the accepted commit {seen[:12]} is no longer part of it"
    elif tip.id != head and (lots := reverted(git, head)):
        return (
            f"Git has reverted lot {lots[0]}, and a study's record only grows. "
            f"`terriscan undo {lots[0]} --reason TEXT` mends that, and reverses the lot."
        )
    elif paths := foreign_changes(git, tip.id, head):
        return f"A commit that TerriScan did not make changes {', '.join(paths[:5])}. {_WAY_BACK}"
    elif not is_as_recorded(git, tip):
        problem = (
            f"History was rewritten: commit {tip.id[:12]} is not what its journal entry describes"
        )
    elif lines := dropped_lines(git, head):
        return (
            f"A git merge dropped the accepted lots up to commit {lines[0][:12]}. "
            "`terriscan sync` brings them back."
        )
    else:
        return None
    return f"{problem}. {_WAY_BACK} It needs a copy that once held the accepted commit."


def read_working(root: Path, path: str) -> bytes | None:
    """The bytes of a file in the working folder, or None if there is no such file."""
    file = root / path
    return file.read_bytes() if file.is_file() else None


def hand_edits(git: Git) -> list[str]:
    """Ledger files that differ in the working folder, as git's index sees it.

    An executed notebook that was opened and saved is left to `verify`: nothing is built on it.
    """
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
    lines = git.run("status", *options, "--", *layout.LEDGER).split("\0")[:-1]
    return [
        line[3:]
        for line in lines
        if (layout.cell_key(line[3:]) if line[0] == "?" else not layout.is_executed(line[3:]))
        and read_working(git.root, line[3:]) != git.blob(f"HEAD:{line[3:]}")
    ]


def trouble(git: Git) -> tuple[str | None, list[str]]:
    """The results of `interference` and `hand_edits`, for a reader that holds no lock."""
    if (git.root / PENDING).exists():
        return None, []  # a lot is being written out, or the next writer will finish it
    head = git.run("rev-parse", "HEAD").strip()
    return interference(git, accepted(git, head), head), hand_edits(git)


def working_differences(git: Git, commit: str) -> dict[str, bytes | None]:
    """The working folder's bytes wherever they are not the ledger's, reading every file."""
    blobs = git.blobs(commit, *layout.LEDGER)
    planted = (
        file.relative_to(git.root).as_posix() for file in git.root.glob(f"{layout.CELLS}/*/*")
    )
    differences = {}
    for path in sorted({*blobs, *filter(layout.cell_key, planted)}):
        data = read_working(git.root, path)
        if blob_id(data) != blobs.get(path):
            differences[path] = data
    return differences


def _lost_commit(git: Git, tip: Commit) -> Commit | None:
    """The last accepted commit, wherever a reset, an amendment or a merge has left it."""
    if seen := dropped(git, tip):
        held = git.ask("rev-parse", "--verify", "--quiet", f"{seen}^{{commit}}")
        return accepted(git, seen) if held else None
    if is_as_recorded(git, tip):
        # A merge made by `git pull` leaves the lots that it brought on its second parent.
        search = (f"--grep=^{TRAILER}: ", "--ancestry-path", f"{tip.id}..HEAD")
    else:
        search = (f"--grep=^{TRAILER}: {tip.entry}", "--all", "--reflog")
    names = git.run("rev-list", "--topo-order", "--basic-regexp", *search, "--").split()
    candidates = (accepted(git, name) for name in (*names, tip.id))
    return next((commit for commit in candidates if is_as_recorded(git, commit)), None)


def restore_history(git: Git) -> None:
    """Commit the accepted ledger again, beside the researcher's own files as they are at HEAD.

    The working folder is left as it is. Nothing is done if this copy lacks the accepted commit.
    """
    require_whole(git)
    head, tip = git.run("rev-parse", "HEAD").strip(), accepted(git)
    if unfinished_operation(git) or not interference(git, tip, head):
        return
    if (target := _lost_commit(git, tip)) is None:
        return
    paths = foreign_changes(git, target.id, head)
    files = {path: git.blob(f"{target.id}:{path}") for path in paths}
    message = "Restore the accepted ledger\n"
    if target.id == tip.id:
        commit = git.stage(head, files, message)
    else:
        commit = git.stage(target.id, files, message, merging=head)
    git.run("update-ref", "-m", message.strip(), "HEAD", commit, head)
    layout.write_atomically(git.root / LAST_SEEN, target.id.encode())
