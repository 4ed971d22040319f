"""Putting a study's own lots through the controls again, each on the ledger as it found it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from terriscan_lib.audit.scratch import Passage, Scratch, copy_of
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
    """Return why a lot cannot be replayed, or "" if it can."""
    record = ledger.record(entry.lot)
    if entry.base is None:
        return "founding lot"
    if layout.WITHHELD in record.files:
        return "with its changes outside git"
    at_preflight = entry.action in _PLANNED and not (record.execution or record.agents)
    judged = record.reviews or at_preflight
    return "" if judged and entry.outcome != "failed" else "with no work for a control"


class Reruns:
    """A scratch copy of a study, on which its lots are replayed. Open it with `reruns`."""

    def __init__(self, scratch: Scratch, commit: str) -> None:
        self._scratch, self._ledger = scratch, history.open_ledger(scratch.git, commit)
        self._commits = {made.entry: made for made in history.commits(scratch.git, commit)}

    def replay(self, entry: Entry, off: Iterable[str] = ()) -> Passage:
        """Put one lot through the controls again, without those named in `off`.

        A lot that pre-flight halted has no diff, so it is through as soon as it may start.
        """
        record, order = self._ledger.record(entry.lot), self._ledger.order(entry.lot)
        changes = self._changes(entry, record)
        controls, writer = self._scratch.switch_off(off), self._scratch.writer()

        def archived_review(candidate: Candidate) -> Review:
            review: Review = controls.apply("second reviewer", lambda: record.reviews[1])
            return review

        with writer.turn(scan=False, even_frozen=True) as ledger:
            candidate = Candidate(
                ledger, order, entry.work, in_force=record.revisions, controls=controls
            )
            through = entry.action not in _PLANNED or not preflight(candidate)
            if through and record.reviews:
                self._fill(candidate, record, changes)
                second = archived_review if len(record.reviews) > 1 else None
                try:
                    through = acceptance.settle(writer, candidate, second).outcome == "accepted"
                except TerriScanError:  # a frozen study records no refusal, and raises instead
                    through = False
        controls.objections.pop("isolation", None)  # it follows every refusal
        return Passage(through, controls.objections)

    def _changes(self, entry: Entry, record: LotRecord) -> dict[str, bytes | None]:
        """Return the lot's changes, from its commit or refused diff, and reset to its base."""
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
        changes = {path: history.read_working(scratch.root, path) or None for path in names}
        scratch.reset(entry.base or "")
        return changes

    def _fill(
        self, candidate: Candidate, record: LotRecord, changes: dict[str, bytes | None]
    ) -> None:
        """Give an empty candidate the changes and the evidence that the lot had."""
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
                        for year in cell.every_year:
                            self._pin_again(candidate, year, Matrix(after, record.revisions))

    def _pin_again(self, candidate: Candidate, cell: Cell, after: Matrix) -> None:
        """Pin a cell's inputs again, since a refused lot keeps no pinned bytes."""
        candidate.pin_inputs(cell.city, cell.indicator)
        old = candidate.before.cell(cell.city, cell.indicator)
        used = after.supports(cell.city, after.indicators[cell.indicator], cell.own_years).values()
        for other in (
            *(support for support, _ in used),
            *(one.core() for one in (old.every_year if old else ()) if one.raw),
        ):
            candidate.pin(other)
        for window in (w for call in cell.calls.values() for w in call.all_windows):
            path = layout.pinned(window.sha256, window.suffix)
            source = candidate.before.sources.by_key.get(window.source)
            if source and candidate.view().tree.read(path) is None:
                parent = layout.checked_parent(self._scratch.root, source)
                sites = [site_of(candidate.view(), cell)]
                cut = primitives.find_cutter(window.cutter).function
                [data] = cut(parent, source, sites, **window.parameters)
                if isinstance(data, bytes):
                    candidate.pin(data, window.suffix)


@contextmanager
def reruns(git: Git, commit: str) -> Iterator[Reruns]:
    """Copy a study at a commit for replaying its lots, and delete the copy afterwards."""
    with copy_of(git, commit) as scratch:
        yield Reruns(scratch, commit)
