"""What the validators are given to check, and how a rule is attached to a validator.

A rule is a function that yields the problems of one subject, such as a cell, a file or a lot. The
functions at the end of this module list the subjects of each kind, each with the path under which
its findings are reported.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.decisions import Decision, Question
from terriscan_lib.model.journal import UNDO, LotRecord
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import Record
from terriscan_lib.store import layout
from terriscan_lib.store.git import NO_BLOB, EmptyTree, Git, Tree, under
from terriscan_lib.store.history import Commit
from terriscan_lib.store.ledger import Ledger, Unreadable, parse
from terriscan_lib.store.matrix import Matrix


class Past:
    """Every version of every file in a run of commits, from one listing of their changes."""

    def __init__(self, git: Git, commits: Sequence[Commit]) -> None:
        self.versions: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, commit in enumerate(commits):
            for path, blob in commit.blobs.items():
                self.versions[path].append((index, blob))
        # One lot after another reads the same registry, panel and source register.
        self.bytes_of = lru_cache(maxsize=64)(git.blob)

    @cached_property
    def paths(self) -> list[str]:
        """Every path that any of the commits held, sorted."""
        return sorted(self.versions)

    def blob(self, path: str, index: int) -> str:
        """Git's id for the file as it was after the commit at `index`, or NO_BLOB."""
        versions = self.versions.get(path, [])
        count = bisect_right(versions, index, key=lambda version: version[0])
        return versions[count - 1][1] if count else NO_BLOB


@dataclass(frozen=True)
class PastTree:
    """The study's files as one earlier commit left them."""

    past: Past
    index: int
    """The commit's position in the history. -1 is the empty study before the first commit."""

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if it did not exist then."""
        blob = self.past.blob(path, self.index)
        return None if blob == NO_BLOB else self.past.bytes_of(blob)

    def list(self, prefix: str) -> list[str]:
        """The paths that existed at or under `prefix`."""
        paths = under(self.past.paths, prefix)
        return [path for path in paths if self.past.blob(path, self.index) != NO_BLOB]


T = TypeVar("T")
R = TypeVar("R", bound=Record)


class Unchecked(str):
    """A rule's note that something could not be looked at, such as a source absent from a clone."""


class Drift(str):
    """A finding that other package versions may explain. It never freezes a study."""


class Diff(NamedTuple):
    """What one lot did to the repository: its files, its number of cells and of commits."""

    order: Order
    paths: list[str]
    lines: int
    commits: int
    before: Tree = EmptyTree()
    after: Tree = EmptyTree()


class Step:
    """One lot, with the ledger as it was before the lot and after it."""

    def __init__(self, today: Ledger, diff: Diff) -> None:
        self.diff, self.order, self._today = diff, diff.order, today
        self.before = Ledger(diff.before)
        self.after = today if diff.after is today.tree else Ledger(diff.after)

    @property
    def record(self) -> LotRecord:
        """The lot's record, as the ledger under check holds it."""
        return self._today.record(self.order.id)

    def evidence(self, kind: type[R], name: str) -> R:
        """The record of this kind that the lot keeps under the file name `name`."""
        path = layout.lot(self.order.id, name)
        return parse(kind, self._today.file(path), path)

    def _added(self, kind: type[R], folder: str) -> list[R]:
        paths = (path for path in self.diff.paths if path.startswith(f"{folder}/"))
        return [parse(kind, self._today.file(path), path) for path in paths]

    @property
    def decisions(self) -> list[Decision]:
        """The decisions that the lot recorded."""
        return self._added(Decision, layout.DECISIONS)

    @property
    def questions(self) -> list[Question]:
        """The questions that the lot asked."""
        return self._added(Question, layout.QUESTIONS)

    @property
    def keys(self) -> list[tuple[str, str]]:
        """The city and indicator codes of each cell that the lot changed."""
        return [key for path in self.diff.paths if (key := layout.cell_key(path))]

    def cells(self) -> Iterator[tuple[tuple[str, str], Cell | None, Cell | None]]:
        """Each changed cell's key, with the cell before the lot and after it."""
        return ((key, self.before.cell(*key), self.after.cell(*key)) for key in self.keys)


@dataclass
class Scope:
    """A version of the ledger and the part of it to check: one lot's changes, or everything."""

    ledger: Ledger
    root: Path
    paths: list[str]
    replay: Callable[[Ledger, str], MethodResult]
    """Runs a lot's pinned notebook again."""
    diffs: dict[str, Diff] = field(default_factory=dict)
    history: list[Commit] = field(default_factory=list)
    interference: list[tuple[str, str]] = field(default_factory=list)
    """Files changed outside any lot, and how."""
    skipped: set[str] = field(default_factory=set)
    """The cells whose numbers could not be had again, through no fault of the ledger."""
    memo: dict[Any, Any] = field(default_factory=dict)
    derived: dict[Any, Any] = field(default_factory=dict)
    """Work whose key holds the hash of every input, which checks of other trees may share."""

    @cached_property
    def matrix(self) -> Matrix:
        """The matrix of the ledger under check."""
        return Matrix(self.ledger)

    @cached_property
    def cells(self) -> list[tuple[str, Cell]]:
        """Every year of the readable cells among the paths to check, each with its path."""
        found = []
        for path in self.paths:
            with suppress(Unreadable):  # V5 names it
                if (key := layout.cell_key(path)) and (cell := self.ledger.cell(*key)):
                    found += [(path, one) for one in cell.every_year]
        return found

    @property
    def values_skipped(self) -> int:
        """How many values could not be recomputed here, for instance because they are stale."""
        return sum(cell.state.has_value and cell.key in self.skipped for _, cell in self.cells)

    def skip(self, cell: Cell, why: str) -> Unchecked:
        """Note that a cell was not recomputed, and return the note for the rule to yield."""
        self.skipped.add(cell.key)
        return Unchecked(why)

    def once(self, key: Any, work: Callable[[], T]) -> T:
        """The result of `work`, computed once for each key during this one check."""
        if key not in self.memo:
            self.memo[key] = work()
        result: T = self.memo[key]
        return result

    def pure(self, key: Any, work: Callable[[], T]) -> T:
        """Like `once`, for a key that hashes every input, so that other checks may share it."""
        if key not in self.derived:
            self.derived[key] = work()
        result: T = self.derived[key]
        return result


Subjects = Callable[[Scope], Iterable[tuple[str, T]]]
Check = Callable[[Scope, T], Iterable[str]]
RULES: list[tuple[str, Subjects[Any], Check[Any]]] = []


def rule(validator: str, over: Subjects[T]) -> Callable[[Check[T]], Check[T]]:
    """Register a function as a rule of `validator`, to be applied to each subject of `over`.

    The function takes the scope and one subject, and yields a sentence for each problem.
    """

    def register(check: Check[T]) -> Check[T]:
        RULES.append((validator, over, check))
        return check

    return register


def cells(scope: Scope) -> list[tuple[str, Cell]]:
    """Every stored cell in scope, and each of its other years."""
    return scope.cells


def values(scope: Scope) -> list[tuple[str, Cell]]:
    """The cells that have a value."""
    return [(path, cell) for path, cell in scope.cells if cell.state.has_value]


def evidenced(scope: Scope) -> list[tuple[str, Cell]]:
    """The cells that hold any number: values, numerators that wait, and the context annex."""
    return [(path, cell) for path, cell in scope.cells if cell.raw or cell.context]


def files(scope: Scope) -> list[tuple[str, str]]:
    """The paths in scope that hold a file."""
    return [(path, path) for path in scope.paths if scope.ledger.tree.read(path) is not None]


def cities(scope: Scope) -> Iterator[tuple[str, str]]:
    """The cities whose cells or table are in scope, under the table's path."""
    codes = {key[0] for path in scope.paths if (key := layout.cell_key(path))}
    codes |= {Path(path).stem for path in scope.paths if path.startswith(f"{layout.TABLES}/")}
    return ((layout.table(code), code) for code in sorted(codes))


def steps(scope: Scope) -> Iterator[tuple[str, Step]]:
    """Each lot with its diff. A bundle has no commits, and so has none."""
    for lot, diff in scope.diffs.items():
        yield layout.lot(lot, layout.RECORD), Step(scope.ledger, diff)


def accepted_steps(scope: Scope) -> Iterator[tuple[str, Step]]:
    """Each accepted lot with its diff."""
    for path, step in steps(scope):
        try:
            accepted = step.record.outcome == "accepted"
        except Unreadable:
            continue  # V5 names it
        if accepted:
            yield path, step


def new_work(scope: Scope) -> Iterator[tuple[str, Step]]:
    """Each accepted lot but the undos, which `gates.reversal` holds to what was accepted before."""
    return (one for one in accepted_steps(scope) if one[1].order.action != UNDO)


def lots(scope: Scope) -> Iterator[tuple[str, str]]:
    """The id of each lot that has a file in scope."""
    serials = {path.split("/")[2] for path in scope.paths if path.startswith(f"{layout.LOTS}/")}
    return ((layout.lot(serial, layout.RECORD), serial) for serial in sorted(serials))
