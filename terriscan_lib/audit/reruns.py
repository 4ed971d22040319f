"""Putting a study's own lots through the controls again, each on the ledger as it found it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from terriscan_lib.audit.controls import AGREED, Trial, Watch, watched
from terriscan_lib.audit.scratch import Scratch, copy_of
from terriscan_lib.gates.recalculation import site_of
from terriscan_lib.lots import acceptance
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.preflight import preflight
from terriscan_lib.measure import primitives
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.journal import Entry, LotRecord, Review
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix

REFUSED = "refused.diff"
_PLANNED = ("measure", "withdraw", "requalify")


def obstacle(ledger: Ledger, entry: Entry) -> str:
    """Why a lot cannot be replayed, if it cannot."""
    record = ledger.record(entry.lot)
    if entry.base is None:
        return "founding lot"
    if layout.WITHHELD in record.files:
        return "with its changes outside git"
    at_preflight = entry.action in _PLANNED and not (record.execution or record.agents)
    judged = record.reviews or at_preflight
    return "" if judged and entry.outcome != "failed" else "with no work for a control"


class Reruns:
    """Open it with `reruns`."""

    def __init__(self, scratch: Scratch, commit: str) -> None:
        self._scratch, self._ledger = scratch, history.open_ledger(scratch.git, commit)
        self._commits = {one.entry: one for one in history.commits(scratch.git, commit)}

    def replay(self, entry: Entry, off: Iterable[str] = ()) -> Trial:
        """A lot that pre-flight halted has no diff, so it is through once it may start."""
        record, writer = self._ledger.record(entry.lot), self._scratch.writer()
        changes = self._changes(entry, record)
        with watched(self._scratch, off) as watch, writer.turn(scan=False, even_frozen=True):
            order = self._ledger.order(entry.lot)
            candidate = Candidate(writer.ledger, order, entry.work, in_force=record.revisions)
            through = entry.action not in _PLANNED or preflight(candidate) is None
            if through and record.reviews:
                self._fill(candidate, record, changes)
                second = (lambda _: _second(watch, record)) if record.reviews[1:] else None
                through = False
                with suppress(TerriScanError):  # a refusal in a frozen study
                    through = acceptance.settle(writer, candidate, second).outcome == "accepted"
        watch.objections.pop("isolation", None)
        return Trial(through, watch.objections)

    def _changes(self, entry: Entry, record: LotRecord) -> dict[str, bytes | None]:
        """The lot's files, from its commit or its refused diff. The copy is left at its base."""
        scratch, commit = self._scratch, self._commits[entry.digest()]
        scratch.reset(entry.base or "")
        if entry.outcome == "accepted":
            paths = (p for p in commit.blobs if not p.startswith((layout.LOTS, layout.JOURNAL)))
            return {path: scratch.git.blob(commit.blobs[path]) for path in paths}
        if REFUSED not in record.files:
            return {}
        diff = self._ledger.file(layout.lot(entry.lot, REFUSED))
        scratch.git.run("apply", "--whitespace=nowarn", "-", feed=diff)
        names = (line[6:].decode() for line in diff.splitlines() if line.startswith(b"+++ b/"))
        found = {path: history.read_working(scratch.root, path) or None for path in names}
        scratch.reset(entry.base or "")
        return found

    def _fill(
        self, candidate: Candidate, record: LotRecord, changes: dict[str, bytes | None]
    ) -> None:
        for path, data in changes.items():
            if data and path.startswith(f"{layout.QUESTIONS}/"):
                candidate.questions.append(parse(Question, data, path))
            else:
                candidate.changes[path] = data
        own = (name for name in record.files if name not in (layout.ORDER, REFUSED))
        candidate.evidence = {name: self._ledger.file(layout.lot(record.lot, name)) for name in own}
        candidate.warnings, candidate.execution = list(record.warnings), record.execution
        candidate.go, candidate.agents = record.go, list(record.agents)
        if record.outcome != "accepted":
            after = candidate.view()
            for key in candidate.cells:
                with suppress(TerriScanError):
                    if cell := after.cell(*key):
                        self._pin_again(candidate, cell, Matrix(after, record.revisions))

    def _pin_again(self, candidate: Candidate, cell: Cell, after: Matrix) -> None:
        """A refused lot keeps no pinned bytes, so they are made again from what it had."""
        candidate.pin_inputs(cell.city, cell.indicator)
        old = candidate.before.cell(cell.city, cell.indicator)
        used = after.supports(cell.city, after.indicators[cell.indicator]).values()
        for other in (*(one for one, _ in used), *([old.core()] if old and old.raw else ())):
            candidate.pin(other)
        for window in (one for call in cell.calls.values() for one in call.all_windows):
            path = layout.pinned(window.sha256, window.suffix)
            source = candidate.before.sources.by_key.get(window.source)
            if source and candidate.view().tree.read(path) is None:
                parent = layout.checked_parent(self._scratch.root, source)
                sites = [site_of(candidate.view(), cell)]
                cut = primitives.find_cutter(window.cutter).function
                [data] = cut(parent, source, sites, **window.parameters)
                if isinstance(data, bytes):
                    candidate.pin(data, window.suffix)


def _second(watch: Watch, record: LotRecord) -> Review:
    if "second reviewer" in watch.off:
        return AGREED
    said = record.reviews[1]
    watch.note("second reviewer", said.lines if said.verdict == "DISCORDANT" else ())
    return said


@contextmanager
def reruns(git: Git, commit: str) -> Iterator[Reruns]:
    with copy_of(git, commit) as scratch:
        yield Reruns(scratch, commit)
