"""Joining lines of history: the lots of one are played again on the other, and then both merge.

The merge commit has the old line as its second parent. Its commits, and the tags on them,
therefore stay in the study, and its message says what became of each lot.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from terriscan_lib.lots import cited_values
from terriscan_lib.lots.syncing.renumbering import Renumbering
from terriscan_lib.lots.syncing.replay import AlreadyDone, Replay
from terriscan_lib.model.errors import Stopped
from terriscan_lib.store import history, layout, three_way
from terriscan_lib.store.git import NO_BLOB, CommitTree, Stored
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.three_way import Clash
from terriscan_lib.store.writer import Rehearsal, Writer

_Edit = tuple[str, bytes | None, bytes | None]
"""A file's path, and its bytes before and after."""


@dataclass(frozen=True)
class Fate:
    """What became of one lot. `lot` and `commit` are those that it had."""

    lot: str
    commit: str
    summary: str
    result: Literal["replayed", "already done", "to measure", "left out"]
    now: str | None = None
    reason: str = ""

    def __str__(self) -> str:
        if self.now:
            return f"{self.lot} is now {self.now}: {self.summary}. {self.reason}".strip()
        why = f" ({self.reason})" if self.reason else ""
        return f"{self.lot}, commit {self.commit[:12]}: {self.summary}{why}"


@dataclass
class Joining:
    """One attempt to join this copy with a remote's commit. It is done whole, or not at all."""

    writer: Writer
    fates: list[Fate] = field(default_factory=list)
    codes: dict[str, str] = field(default_factory=dict)
    """The indicators that were given another code."""
    outlines: list[str] = field(default_factory=list)
    """The cities that both copies gave a new outline."""
    conflicts: list[str] = field(default_factory=list)
    """The researcher's files in which the two copies' edits conflict."""
    unadopted: list[str] = field(default_factory=list)
    """The drafts that hold the edits of an adoption that was left out."""
    _working: dict[str, bytes | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.git = self.writer.git
        self.start = self.git.run("rev-parse", "HEAD").strip()
        self._own_names = Renumbering(self.git, {})

    def _within(self, commit: str, other: str) -> bool:
        return self.git.ask("merge-base", "--is-ancestor", commit, other) is not None

    def _line(self, commit: str) -> list[str]:
        return self.git.run("rev-list", "--first-parent", commit).split()

    def join(self, remote: str | None) -> None:
        """Make this copy hold its own work and the remote's, and any that a merge has dropped."""
        target, other = self.start, remote
        if remote:
            if self._line(remote)[-1] != self._line(self.start)[-1]:
                raise Stopped(
                    "The remote holds another study, or something else. Nothing was done."
                )
            ours, theirs = (history.accepted(self.git, one) for one in (self.start, remote))
            behind = ours.id == theirs.id and self._within(self.start, remote)
            if behind or theirs.id not in self._line(self.start):
                target, other = remote, self.start
        self._begin(target)
        dropped = [history.dropped_lines(self.git, one) if one else [] for one in (target, other)]
        for tip in [*dropped[0], *([other] if other else []), *dropped[1]]:
            self._take(tip, recovering=any(dropped))
        if any(fate.now for fate in self.fates):
            self.stage.author = self.git.person
            cited_values.complete(self.stage)
        if self.stage.head != self.start:
            recode = self._own_names.draft
            self.conflicts += self.writer.move_to(self.stage.head, self._working, recode)

    def _begin(self, target: str) -> None:
        """Set the stage on a commit, with the ledger as its last lot left it."""
        git, tip = self.git, history.accepted(self.git, target)
        if not history.is_as_recorded(git, tip):
            raise Stopped(
                "The remote's history was rewritten. Run `terriscan doctor` in the copy that "
                "last pushed, mend it there, and push it."
            )
        if paths := history.foreign_changes(git, tip.id, target):
            files = {path: git.blob(f"{tip.id}:{path}") for path in paths}
            target = git.stage(target, files, "Restore the accepted ledger\n")
        self.stage = Rehearsal(self.writer, target)
        if self.stage.ledger.frozen:
            raise Stopped("The remote's study is frozen. Thaw it in the copy that pushed it.")

    def _take(self, tip: str, *, recovering: bool) -> None:
        """Play the lots of the line that ends at `tip`, and merge the rest of its files."""
        git, stage = self.git, self.stage
        on_stage = {*self._line(stage.head)}
        fork = next(commit for commit in self._line(tip) if commit in on_stage)
        lots = [commit for commit in history.commits(git, f"{fork}..{tip}") if commit.entry]
        handled = history.synced(git, stage.head) if lots else set()
        if all(commit.entry in handled for commit in lots) and self._within(tip, stage.head):
            return
        # A merge that dropped lots may have dropped the researcher's files with them.
        base = [fork, *(commit.id for commit in lots if commit.entry in handled)][-1]
        if not recovering:
            base = git.run("merge-base", stage.head, tip).strip()
        names, played = self._numbers(lots, fork)
        if tip == self.start:
            self._own_names = names
        carried: dict[str, bytes | None] = {}
        strangers: set[str] = set()
        edits: list[_Edit] = []
        first = len(self.fates)
        for commit in lots:
            lot = Replay(stage, names, commit)
            done = commit.entry in handled or lot.entry.lot in played
            lot.name(played=done)
            if commit.entry not in handled:
                bases = {p: carried.get(p, git.blob(f"{base}:{p}")) for p in lot.drafts(base)}
                self.fates.append(fate := self._play(lot, bases, strangers, done=done))
                carried |= {path: lot.after.tree.read(path) for path in bases}
                if not (fate.now or done) and lot.order.action == "adopt":
                    edits += [(path, data, carried[path]) for path, data in bases.items()]
            strangers |= {code for code in lot.new_cities if not lot.is_there(code)}
        self.codes |= names.codes
        files = self._merge_files(names, base, tip, carried)
        self._keep_as_drafts(names, files, edits)
        trailers = [f"{history.SYNCED}: {one.entry}" for one in lots if one.entry not in handled]
        # Without the reasons, which may quote a document that is outside git.
        fates = (replace(fate, reason="") for fate in self.fates[first:])
        told = [" ".join(f"{fate.result}: {fate}".split()) for fate in fates]
        parts = [history.SYNC_SUBJECT, "\n".join(told), "\n".join(trailers)]
        message = "\n\n".join(filter(None, parts)) + "\n"
        stage.stand_at(git.stage(stage.head, files, message, joining=tip))

    def _numbers(self, lots: list[history.Commit], fork: str) -> tuple[Renumbering, set[str]]:
        """Number a line's lots after the stage's, in their order. Also return those it has."""
        ledger, common = self.stage.ledger, Ledger(CommitTree(self.git, fork)).journal
        since = ledger.journal[len(common) :] if lots else []
        theirs = {ledger.origin(entry): entry.lot for entry in since}
        line = Ledger(CommitTree(self.git, lots[-1].id)) if lots else None
        mine = {e.lot: line.origin(e) for e in line.journal[len(common) :]} if line else {}
        numbers = {lot: theirs[origin] for lot, origin in mine.items() if origin in theirs}
        played = {*numbers}
        for lot in sorted(mine.keys() - played, key=int):
            numbers[lot] = self.stage.next_serial()
        return Renumbering(self.git, numbers), played

    def _play(
        self, lot: Replay, bases: dict[str, bytes | None], strangers: set[str], *, done: bool
    ) -> Fate:
        facts = lot.entry.lot, lot.commit.id, lot.entry.summary
        if done:
            return Fate(*facts, "already done")
        self.writer.progress(f"Playing lot {lot.entry.lot} again: {lot.entry.summary}")
        try:
            record, homeless = lot.play(bases, strangers)
        except AlreadyDone:
            return Fate(*facts, "already done")
        except Clash as clash:
            routine = lot.entry.work.startswith("measure:")
            return Fate(*facts, "to measure" if routine else "left out", reason=str(clash))
        self.outlines += lot.redrawn
        lost = f"Left out, since the matrix has no such cell: {', '.join(homeless)}."
        return Fate(*facts, "replayed", record.lot, lost if homeless else "")

    def _merge_files(
        self, names: Renumbering, base: str, tip: str, carried: dict[str, bytes | None]
    ) -> dict[str, Stored]:
        """Merge the researcher's own files. `carried` are the drafts as the lots brought them.

        Where edits conflict, the commit keeps the stage's file and the working folder gets both.
        """
        git, files = self.git, {}
        mine, theirs = git.compare(base, tip), git.compare(base, self.stage.head)
        for path in (one for one in sorted({*mine, *carried}) if not layout.in_ledger(one)):
            if path not in theirs and path not in carried and not names.codes:
                files[path] = mine[path][1]
                continue
            old = names.draft(path, carried.get(path, git.blob(f"{base}:{path}")))
            own = names.draft(path, git.blob(f"{tip}:{path}"))
            other = git.blob(f"{self.stage.head}:{path}")
            data, clean = three_way.file(git, path, old, own, other)
            was, now = mine.get(path, (None, None))
            held = theirs[path][1] if path in theirs else was
            mode = now.mode if was and now and was.mode != now.mode else held and held.mode
            if not clean:
                self._working[path] = data
                self.conflicts.append(path)
            elif data != other or (data is not None and held and mode != held.mode):
                files[path] = Stored(mode if mode and int(mode) else "100644", git.keep(data))
        return files

    def _keep_as_drafts(
        self, names: Renumbering, files: dict[str, Stored], edits: list[_Edit]
    ) -> None:
        """Put the edits of an adoption that was left out into the working folder."""
        for path, old, new in edits:
            stored = files[path].id if path in files else f"{self.stage.head}:{path}"
            present = self._working.get(path, None if stored == NO_BLOB else self.git.blob(stored))
            versions = names.draft(path, old), names.draft(path, new), present
            data, clean = three_way.file(self.git, path, *versions)
            if data != present:
                self._working[path] = data
                (self.unadopted if clean else self.conflicts).append(path)
