"""What undoing a lot changes, and the rule that an undo changes exactly that.

Whatever the lot changed goes back to what it was before, and so does each cell that was worked out
from it since. Nothing is made anew, so an undo can bring in only what was once accepted.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import PurePosixPath
from typing import Any

from terriscan_lib.gates.scope import Scope, Step, accepted_steps, rule
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import ROUTINE, UNDO, UNDOABLE, Entry
from terriscan_lib.store import history, layout, merging
from terriscan_lib.store.git import CommitTree, Git, Overlay
from terriscan_lib.store.ledger import Ledger, Unreadable, trail
from terriscan_lib.store.matrix import Matrix

Items = Callable[[Ledger], Mapping[str, Any]]


@dataclass(frozen=True)
class Later:
    """A later lot, with its commit."""

    entry: Entry
    commit: history.Commit


def undoable(ledger: Ledger, lot: str) -> Entry:
    """The journal's entry for a lot. Raises BadInput unless it is one that can be undone."""
    entry = next((one for one in ledger.journal if one.lot == lot), None)
    if entry is None:
        raise BadInput(f"There is no lot {lot}; `terriscan log` lists them")
    if entry.outcome != "accepted":
        raise BadInput(f"Lot {lot} was {entry.outcome}, and changed nothing that could be undone")
    if by := ledger.undone.get(lot):
        raise BadInput(f"Lot {lot} is already undone; `terriscan undo {by}` brings it back")
    if entry.action not in UNDOABLE:
        raise BadInput(f"Lot {lot} records what happened, and cannot be undone: {entry.summary}")
    return entry


def _active(ledger: Ledger) -> dict[str, str]:
    return {source.key: source.file for source in ledger.sources.active}


def _adopted(name: str, ledger: Ledger) -> dict[str, Any]:
    return merging.items(getattr(ledger, name))


class Reversal:
    """The undoing of one lot on a ledger.

    `files` are the changes to the ledger, and `obstacles` what later lots have put in their way.
    """

    def __init__(self, git: Git, ledger: Ledger, lot: str) -> None:
        self.git, self.ledger, self.lot = git, ledger, lot
        self.entry = undoable(ledger, lot)
        # A sync plays lots on commits that HEAD has not reached yet.
        tip = ledger.tree.commit if isinstance(ledger.tree, CommitTree) else "HEAD"
        made = {one.entry: one for one in history.commits(git, f"{self.entry.base}..{tip}")}
        entries = ledger.journal[ledger.journal.index(self.entry) :]
        if any(entry.digest() not in made for entry in entries):
            raise Unreadable(layout.JOURNAL, f"git's history lacks lot {lot} or a later one")
        own, *since = (Later(entry, made[entry.digest()]) for entry in entries)
        self.paths = own.commit.blobs.keys()
        self.before = history.open_ledger(git, history.accepted(git, str(self.entry.base)).id)
        self.after = history.open_ledger(git, own.commit.id)
        self._since = [one for one in since if one.entry.outcome == "accepted"]
        self.files: dict[str, bytes | None] = {}
        self.obstacles: dict[str, list[str]] = {}
        """By later lot, what it has done that rests on this one."""
        self.followers: list[str] = []
        """The paths of the cells that were worked out from it since, and go back with it."""
        self._put_back_design()
        self._put_back_sources()
        self._put_back_files()
        self._look_for_lost_places()
        self._look_for_reliance()
        self._put_back_followers()

    @cached_property
    def _standing(self) -> list[Later]:
        """The later lots, without those that cancel each other out."""
        later = {one.entry.lot for one in self._since}
        return [
            one
            for one in self._since
            if one.entry.lot not in self.ledger.undone
            and self.ledger.undoes.get(one.entry.lot) not in later
        ]

    @cached_property
    def _by_path(self) -> dict[str, list[Later]]:
        writers: dict[str, list[Later]] = {}
        for one in self._standing:
            for path in one.commit.blobs:
                writers.setdefault(path, []).append(one)
        return writers

    def _block(self, lots: list[Later], path: str, what: str) -> None:
        for one in lots or [one for one in self._since if path in one.commit.blobs][-1:]:
            self.obstacles.setdefault(one.entry.lot, []).append(what)

    def _block_items(self, path: str, items: Items, names: Mapping[str, str]) -> None:
        """Name the later lots that changed these items of a file, each given with its label."""
        edits = [
            (one, merging.differing(*(items(Ledger(CommitTree(self.git, c))) for c in commits)))
            for one in (self._by_path.get(path, []) if names else [])
            for commits in [(str(one.commit.parent), one.commit.id)]
        ]
        for name, label in names.items():
            self._block([one for one, edited in edits if name in edited], path, label)

    def _put_back_design(self) -> None:
        for name in (one for one in merging.ADOPTED if layout.adopted(one) in self.paths):
            path = layout.adopted(name)
            versions = [getattr(one, name) for one in (self.ledger, self.before, self.after)]
            try:
                record, clashes = merging.taken_back(*versions)
            except ValueError:
                self._block(self._by_path.get(path, []), path, f"the {name}")
                continue
            if name == "methods":
                # A later indicator may be measured by a notebook that came with this lot.
                entries = self._view().registry.indicators.values()
                earlier = self.before.registry.indicators
                needed = {one.method for one in entries if one.code not in earlier}
                kept = {n: m for n, m in versions[0].notebooks.items() if n in needed}
                record = record.replace(notebooks=kept | record.notebooks)
            self.files[path] = record.to_bytes()
            self._block_items(path, partial(_adopted, name), {one: one for one in clashes})

    def _put_back_sources(self) -> None:
        """Withdraw what the lot added, and use again what it withdrew. The register loses none."""
        if layout.SOURCES not in self.paths:
            return
        register, now, new = self.ledger.sources, _active(self.ledger), _active(self.after)
        # A document that a citation or a hunt brought along stays, as later work may read it.
        edited = {
            key: register.by_key[key]
            for key in merging.differing(_active(self.before), new)
            if key in self.before.sources.by_key or self.entry.action == "add_source"
        }
        clashes = {key: one.file for key, one in edited.items() if (key in now) != (key in new)}
        returning = {(one.sha256, one.role) for key, one in edited.items() if key not in new}
        for one in register.active:
            if (one.sha256, one.role) in returning and one.key not in new:
                clashes[one.key] = one.file
        self._block_items(layout.SOURCES, _active, clashes)
        withdrawn = sorted({*register.withdrawn} ^ edited.keys())
        self.files[layout.SOURCES] = register.replace(withdrawn=withdrawn).to_bytes()

    def _only_routine(self, path: str) -> bool:
        return all(one.entry.action in ROUTINE for one in self._by_path.get(path, []))

    def _put_back_files(self) -> None:
        """Put back each cell, and each city's list of envelopes."""
        for path in self.paths:
            key, city = layout.cell_key(path), layout.register_city(path)
            if not (key or city):
                continue
            self.files[path] = self.before.tree.read(path)
            redone = key and self.entry.action not in ROUTINE and self._only_routine(path)
            if not redone and self.ledger.tree.read(path) != self.after.tree.read(path):
                what = "/".join(key) if key else f"the envelope of {city}"
                self._block(self._by_path.get(path, []), path, what)

    def _look_for_lost_places(self) -> None:
        """Name the later lots that renamed or removed the place of a cell to put back."""
        view = self._view()
        keys = [key for path, data in self.files.items() if data and (key := layout.cell_key(path))]
        lost = [key for key in keys if self.before.has(*key) and not view.has(*key)]
        wanted = {
            "panel": {f"city {city}" for city, _ in lost},
            "registry": {f"indicator {code}" for _, code in lost},
        }
        for name, entries in wanted.items():
            gone = sorted(entries - _adopted(name, view).keys()) if entries else []
            self._block_items(layout.adopted(name), partial(_adopted, name), {n: n for n in gone})

    @cached_property
    def answered(self) -> list[str]:
        """The ids of the questions that the lot answered."""
        paths = (path for path in self.paths if path.startswith(f"{layout.DECISIONS}/"))
        return sorted({PurePosixPath(path).stem for path in paths} - {self.lot})

    def asked_again(self, undo: str) -> list[Question]:
        """The questions that the lot answered, as the lot `undo` puts them back in the inbox."""
        asked = (one for one, _ in self.ledger.every_question if one.id in self.answered)
        return [one.replace(id=f"{undo}-{n}", repeats=one.id) for n, one in enumerate(asked, 1)]

    def _look_for_reliance(self) -> None:
        """Name the later lots that answered its questions, or acted on its decisions."""
        for question, decision in self.ledger.questions:
            if decision and self.lot in question.lots:
                path = layout.decision(question.id)
                self._block(self._by_path.get(path, []), path, f"the answer to {question.id}")
        for one in self._standing:
            lot = one.entry.lot
            named = {*self.ledger.record(lot).acknowledged}
            if one.entry.action in UNDOABLE - ROUTINE:
                named.add(self.ledger.order(lot).decision or "")
            for name in sorted(named & {self.lot, *self.answered}):
                self._block([one], "", f"the decision {name}")

    def _view(self) -> Ledger:
        return Ledger(Overlay(self.ledger.tree, dict(self.files)))

    def result(self) -> Ledger:
        """The ledger as it would be afterwards."""
        undo = str(max(int(one.lot) for one in self.ledger.journal) + 1)
        asked = {layout.question(one.id): one.to_bytes() for one in self.asked_again(undo)}
        ledger = Ledger(Overlay(self.ledger.tree, self.files | asked))
        ledger.undoes = self.ledger.undoes | {undo: self.lot}
        return ledger

    def _loses_its_ground(self, cell: Cell, then: Ledger) -> bool:
        return any(
            (one.envelope and one.envelope not in then.envelopes(cell.city))
            or (one.justification and one.justification.decision in self.answered)
            for one in cell.every_year
        )

    def _put_back_followers(self) -> None:
        """Put back the cells that `run` has made from the lot, and name a person's work on it."""
        result = self.result()

        @cache
        def matrices(*revisions: tuple[str, int]) -> tuple[Matrix, Matrix]:
            return Matrix(self.ledger, dict(revisions)), Matrix(result, dict(revisions))

        for path in sorted(self._by_path.keys() - self.files.keys()):
            key = layout.cell_key(path)
            if not (key and self.ledger.has(*key) and (cell := self.ledger.cell(*key))):
                continue
            # As the release that made the cell saw it, so that every release finds the same.
            now, then = matrices(*self.ledger.record(cell.lot).revisions.items())
            routine = self._only_routine(path)
            if not result.has(*key):
                follows, must = routine or not cell.claims, True
            elif must := self._loses_its_ground(cell, then.ledger):
                follows = routine
            else:
                follows = routine and now.inputs(*key) != then.inputs(*key)
            if follows:
                self.files[path] = self.before.tree.read(path)
                self.followers.append(path)
            elif must or (cell.absence and _case(self.ledger, cell) != _case(then.ledger, cell)):
                lots = [one for one in self._by_path[path] if one.entry.action not in ROUTINE]
                self._block(lots, path, cell.key)


def _case(ledger: Ledger, cell: Cell) -> object:
    """What an absence was judged by: its trail, and the earlier questions on its cell."""
    key = cell.city, cell.indicator
    asked = [one for one in ledger.questions if one[0].is_about(*key)]
    earlier = [one for one in asked if int(one[0].waiting[0]) < int(cell.lot)]
    return trail(ledger, *key, before=cell.lot), earlier


def _undoing(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if one[1].order.action == UNDO)


@rule("V15", _undoing)
def undo_puts_back_what_was_accepted(scope: Scope, step: Step) -> Iterator[str]:
    """An undo reverses the whole of the lot that it names, and changes nothing else."""
    order, lot = step.order, str(step.order.subject.get("lot"))
    git = scope.once("git", lambda: Git(scope.root))
    reversal = Reversal(git, step.before, lot)
    for later in reversal.obstacles:
        yield f"it undoes lot {lot}, on which lot {later} rests"
    due = reversal.files | {
        layout.question(one.id): one.to_bytes() for one in reversal.asked_again(order.id)
    }
    own = (layout.JOURNAL, layout.lot(order.id, ""), layout.decision(order.id))
    derived = (layout.TABLES, layout.SENTINELS)  # V8 and V2 hold them to the cells
    for path in sorted({*due, *filter(layout.in_ledger, step.diff.paths)}):
        expected = due[path] if path in due else step.before.tree.read(path)
        if not path.startswith((*own, *derived)) and step.after.tree.read(path) != expected:
            yield f"it leaves {path} otherwise than undoing lot {lot} does"
