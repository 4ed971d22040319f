"""The only code that writes the ledger.

A lot is accepted in one update of a git ref. Every step before or after can be redone after a
crash.
"""

import json
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.controls import ALL_CONTROLS, Controls
from terriscan_lib.model.errors import Stopped
from terriscan_lib.model.journal import Entry, LotRecord
from terriscan_lib.model.records import canonical, now
from terriscan_lib.store import checkout, history, layout, remote
from terriscan_lib.store.git import CommitTree, EmptyTree, Git, GitFailed, blob_id
from terriscan_lib.store.ledger import Ledger

Progress = Callable[[str], None]
Replay = Callable[[Path, Ledger, str], MethodResult]
"""Runs a lot's pinned method notebook again, given the study's folder, a ledger and the lot."""
LOTS_PER_PACK = 100
KEPT_REF = "refs/terriscan/study"
HOOKS = {
    "pre-rebase": """#!/bin/sh
echo "TerriScan: a study is never rebased, since its records cite commits." >&2
exit 1
""",
    "pre-push": """#!/bin/sh
while read -r _ ours _ theirs; do
  case "$theirs" in *[!0]*) ;; *) continue ;; esac
  git merge-base --is-ancestor "$theirs" "$ours" 2>/dev/null && continue
  echo "TerriScan: a study is never force-pushed. Run 'terriscan sync' instead." >&2
  exit 1
done
""",
}


class Writer:
    """Commits lots to a study, one process at a time. Work is done inside `with writer.turn()`."""

    lock_wait_s = 600.0

    def __init__(
        self, git: Git, progress: Progress, replay: Replay, controls: Controls = ALL_CONTROLS
    ) -> None:
        self.git, self.root, self.progress = git, git.root, progress
        self.controls = controls
        # The validators need it, and notebooks are run by a layer above them.
        self.replay = replay
        self._lock = FileLock(self.root / layout.STATE / "write.lock")
        self._head: str | None = None
        self._accepted: str | None = None
        self._push_refused = False
        self.ledger = Ledger(EmptyTree())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the study's write lock, after finishing any lot that a crash interrupted."""
        self._acquire()
        try:
            self._recover()
            yield
        finally:
            self._lock.release()

    def _acquire(self) -> None:
        (self.root / layout.STATE).mkdir(exist_ok=True)
        try:
            self._lock.acquire(timeout=self.lock_wait_s)
        except Timeout:
            raise Stopped("Another TerriScan process is writing this study. Try again.") from None

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Let others write for a while, within a turn. `ledger` may have moved afterwards."""
        depth = self._lock.lock_counter
        self._lock.release(force=True)
        try:
            yield
        finally:
            for _ in range(depth):
                self._acquire()
            with self.turn(scan=False):
                pass

    @contextmanager
    def turn(
        self, *, scan: bool = True, even_frozen: bool = False, restore: bool = False
    ) -> Iterator[Ledger]:
        """Lock the study, and yield its accepted ledger. Raises Stopped if it cannot be built on.

        Args:
            scan: Look for hand edits. A run does so once, and not for each lot.
            even_frozen: Go on although the study is frozen.
            restore: First undo what commits made by hand have done to the ledger.
        """
        with self.locked():
            if restore:
                history.restore_history(self.git)
            tip, self._head = history.accepted(self.git), self.git.run("rev-parse", "HEAD").strip()
            if problem := self.controls.apply(
                "history", history.interference, self.git, tip, self._head
            ):
                raise Stopped(problem)
            if tip.id != self._accepted:
                self._accepted, self.ledger = tip.id, history.open_ledger(self.git, tip.id)
            if self.ledger.frozen and not even_frozen:
                raise Stopped(frozen_message(self.ledger))
            if scan and (edited := history.hand_edits(self.git)):
                raise Stopped(edited_message(edited))
            self.install_hooks()
            yield self.ledger

    def install_hooks(self) -> None:
        """Add the git hooks that refuse a rebase and a forced push, unless others are there."""
        if not self.git.folder.is_dir():
            return
        for name, script in HOOKS.items():
            hook = self.git.folder / "hooks" / name
            if not hook.exists():
                layout.write_atomically(hook, script.encode())
            # A zip drops the bit that lets it run.
            if not os.access(hook, os.X_OK) and b"TerriScan: " in hook.read_bytes():
                hook.chmod(0o755)
        # `git gc` packs every ref but a symbolic one. A zip may leave an empty .git/refs out,
        # and git would then take an enclosing repository for the study's.
        if not (self.git.folder / KEPT_REF).exists():
            self.git.ask("symbolic-ref", KEPT_REF, "HEAD")

    def next_serial(self, *, reserve: bool = True) -> str:
        """Return the next lot's id. One that is reserved and left unused is simply skipped.

        Without `reserve`, the next call in the same turn gives the same id.
        """
        counter = self.root / layout.STATE / "serial"
        known = [int(counter.read_bytes() or 0)] if counter.exists() else []
        if not known and self._head:
            known = [int(entry.lot) for entry in self.ledger.journal]
        if last := self.ledger.last_entry:
            known.append(int(last.lot))
        number = max(known, default=0) + 1
        # A pull may have brought lots that this copy's counter has not seen.
        while self.ledger.tree.read(layout.lot(f"{number:04}", layout.RECORD)):
            number += 1
        if reserve:
            layout.write_atomically(counter, str(number).encode())
        return f"{number:04}"

    def heartbeat(self, lot: str, phase: str) -> None:
        """Note which lot this process is working on, and in which phase."""
        beat = {"lot": lot, "phase": phase, "at": now(), "pid": os.getpid()}
        layout.write_atomically(self.root / layout.STATE / "heartbeat.json", canonical(beat))

    def commit(
        self, changes: Mapping[str, bytes | None], record: LotRecord, *, action: str, work: str
    ) -> Entry:
        """Commit a lot's files, its record and its journal entry, and return the entry.

        The caller must be inside `turn`. None in `changes` removes a file.
        """
        entry, commit, files = self._stage(changes, record, action, work, self.git.person)
        # A draft may differ from its last commit; the lot was built on what is there now.
        drafts = [path for path in files if not layout.in_ledger(path)]
        step = {
            "commit": commit,
            "drafts": {path: blob_id(history.read_working(self.root, path)) for path in drafts},
        }
        layout.write_atomically(self.root / history.PENDING, canonical(step), durably=True)
        self.git.run("update-ref", "-m", _subject(entry), "HEAD", commit, self._head or "")
        self._finish(step, files)
        self.ledger = history.open_ledger(self.git, commit)
        self._head = self._accepted = commit
        if int(entry.lot) % LOTS_PER_PACK == 0:
            # Each lot stores the whole journal. Unlike gc, repack leaves no lock if it is killed.
            self.git.ask("repack", "-d", "-q")
        return entry

    def _stage(
        self,
        changes: Mapping[str, bytes | None],
        record: LotRecord,
        action: str,
        work: str,
        by: str,
    ) -> tuple[Entry, str, dict[str, bytes | None]]:
        """Write a lot's commit without accepting it, and return its entry, id and files."""
        committed = CommitTree(self.git, self._head) if self._head else EmptyTree()
        files = {**changes, layout.lot(record.lot, layout.RECORD): record.to_bytes()}
        files = {path: data for path, data in files.items() if data != committed.read(path)}
        last = self.ledger.last_entry
        entry = Entry(
            lot=record.lot,
            outcome=record.outcome,
            action=action,
            summary=record.summary,
            at=now(),
            by=by,
            work=work,
            tally=record.tally,
            record=record.digest(),
            base=self._head,
            changes=history.changes_digest({path: blob_id(data) for path, data in files.items()}),
            previous=last.digest() if last else None,
        )
        files[layout.JOURNAL] = (self.ledger.tree.read(layout.JOURNAL) or b"") + entry.line()
        trailers = [*_authors(record, entry), f"{history.TRAILER}: {entry.digest()}"]
        message = "\n".join([_subject(entry), "", *trailers, ""])
        return entry, self.git.stage(self._head, files, message), files

    def move_to(
        self,
        commit: str,
        unsettled: Mapping[str, bytes | None],
        recode: Callable[[str, bytes | None], bytes | None],
    ) -> list[str]:
        """Accept a commit that follows from HEAD, and return the uncommitted files that conflict.

        The caller holds the lock. The other arguments are as for `checkout.plan`.
        """
        head = self.git.run("rev-parse", "HEAD").strip()
        self.git.run("merge-base", "--is-ancestor", head, commit)
        step, conflicts = checkout.plan(self.git, head, commit, unsettled, recode)
        # The next lot's id is then found from the new journal.
        (self.root / layout.STATE / "serial").unlink(missing_ok=True)
        layout.write_atomically(self.root / history.PENDING, canonical(step), durably=True)
        self.git.run("update-ref", "-m", "Sync", "HEAD", commit, head)
        self._finish_move(step)
        return conflicts

    def _finish_move(self, step: dict[str, Any]) -> None:
        checkout.carry_out(self.git, step)
        seen = history.accepted(self.git, step["commit"]).id
        layout.write_atomically(self.root / history.LAST_SEEN, seen.encode())
        (self.root / history.PENDING).unlink()

    @property
    def head(self) -> str:
        """The commit that the next lot will follow."""
        return self._head or ""

    def commits_to_make(self) -> int:
        """How many commits will follow `head`: the lot's own, and any made by hand meanwhile."""
        if not self._head:
            return 1
        return 1 + int(self.git.run("rev-list", "--count", f"{self._head}.."))

    def _recover(self) -> None:
        """Finish the pending lot if its commit was accepted before a crash, or else forget it."""
        if not (self.root / history.PENDING).exists():
            return
        step = json.loads((self.root / history.PENDING).read_bytes())
        branch = self.git.ask("symbolic-ref", "HEAD") or "HEAD"
        for name in ("index", "HEAD", branch):
            (self.git.folder / f"{name}.lock").unlink(missing_ok=True)
        if self.git.ask("merge-base", "--is-ancestor", step["commit"], "HEAD") is None:
            (self.root / history.PENDING).unlink()
        elif "since" in step:
            self._finish_move(step)
        else:
            for folder in {(self.root / path).parent for path in self.git.changed(step["commit"])}:
                for partial in folder.glob(f".{'[0-9a-f]' * 12}.partial"):
                    partial.unlink()
            self._finish(step, {})

    def _finish(self, step: dict[str, Any], at_hand: Mapping[str, bytes | None]) -> None:
        """Bring the working folder up to an accepted commit, keeping the researcher's edits.

        The commit's files that are not `at_hand` are read from git.
        """
        written, kept = [], []
        for path, (old, new) in self.git.changed(step["commit"]).items():
            present = blob_id(history.read_working(self.root, path))
            if present != new and present in (old, blob_id(None), step["drafts"].get(path)):
                place(self.root, path, at_hand.get(path) or self.git.blob(new))
            elif present != new:
                kept.append(f"{0 if new == blob_id(None) else 100644} {new}\t{path}\0")
                continue
            written.append(f"{path}\0")
        options = ("update-index", "-z", "--add", "--remove")
        self.git.run(*options, "--stdin", feed="".join(written).encode())
        if kept:
            self.git.run(*options, "--index-info", feed="".join(kept).encode())
        layout.write_atomically(self.root / history.LAST_SEEN, step["commit"].encode())
        (self.root / history.PENDING).unlink()

    def push(self, *tags: str) -> None:
        """Send the accepted lots that the remote lacks, and these tags. A refusal only warns."""
        if self._push_refused or not (name := remote.name(self.git)):
            return
        unsent = ("-1", "--grep=^Lot [0-9]* accepted: ", "HEAD", "--not", f"--remotes={name}")
        try:
            if self.git.run("rev-list", *unsent):
                self.git.run("push", "--quiet", name, "HEAD", timeout=remote.ANSWER_S)
            if refs := [f"{remote.TAGS}{tag}" for tag in tags]:
                self.git.run("push", "--quiet", name, *refs, timeout=remote.ANSWER_S)
        except GitFailed as error:
            self._push_refused = True
            self.progress(f"Warning: accepted work was not pushed. Run `terriscan sync`. {error}")


class Rehearsal(Writer):
    """A writer whose lots follow any commit, and change no ref and no working file.

    They count only once the study's own writer has moved to its `head`.
    """

    def __init__(self, writer: Writer, commit: str) -> None:
        super().__init__(writer.git, lambda text: None, writer.replay, writer.controls)
        self.author = self.git.person
        """Whose lots these are."""
        self.stand_at(commit)
        self._serial = max(int(entry.lot) for entry in self.ledger.journal)

    def stand_at(self, commit: str) -> None:
        """Make the next lot follow this commit."""
        self._head = commit
        self.ledger = history.open_ledger(self.git, history.accepted(self.git, commit).id)

    def next_serial(self, *, reserve: bool = True) -> str:
        self._serial += 1
        return f"{self._serial:04}"

    def commit(
        self, changes: Mapping[str, bytes | None], record: LotRecord, *, action: str, work: str
    ) -> Entry:
        entry, self._head, _ = self._stage(changes, record, action, work, self.author)
        self.ledger = history.open_ledger(self.git, self._head)
        return entry

    def commits_to_make(self) -> int:
        return 1

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        yield

    def heartbeat(self, lot: str, phase: str) -> None:
        pass

    def push(self, *tags: str) -> None:
        pass


def _subject(entry: Entry) -> str:
    return " ".join(f"Lot {entry.lot} {entry.outcome}: {entry.summary}".split())


def _authors(record: LotRecord, entry: Entry) -> list[str]:
    """The commit trailers that name a lot's authors. Unattended work names only its agents."""
    unattended = any(agent.role in ("arbiter", "graver") for agent in record.agents)
    agents = [f"Agent: {agent}" for agent in record.agents]
    return agents if unattended else [f"Person: {entry.by}", *agents]


def place(root: Path, path: str, data: bytes | None) -> None:
    """Make a working file hold these bytes, or remove it."""
    file = root / path
    if file.is_file():
        file.chmod(stat.S_IMODE(file.stat().st_mode) | stat.S_IWUSR)
    if data is None:
        file.unlink(missing_ok=True)
        return
    layout.write_atomically(file, data)
    if layout.is_executed(path):
        # JupyterLab then opens the evidence for reading, and does not autosave over it.
        file.chmod(0o444)


def frozen_message(ledger: Ledger) -> str:
    """The message that says why a study is frozen, and how to thaw it."""
    assert ledger.last_entry
    reasons = "\n  ".join(ledger.record(ledger.last_entry.lot).reasons[:5])
    return (
        f"The study is frozen since lot {ledger.last_entry.lot}:\n  {reasons}\n"
        "Look into the cause, then run `terriscan thaw --reason TEXT`."
    )


def edited_message(paths: list[str]) -> str:
    """The message that names ledger files edited by hand, and how to restore them."""
    return (
        f"Edited by hand: {', '.join(paths[:5])}. Only an accepted lot may change the ledger. "
        "`terriscan thaw --restore --reason TEXT` puts the accepted bytes back, and keeps yours "
        f"in {layout.AUTOPSY}."
    )
