"""What the validators are given to check, and how a rule is attached to one."""

from bisect import bisect_left, bisect_right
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
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import Record
from terriscan_lib.store import layout
from terriscan_lib.store.git import NO_BLOB, EmptyTree, Git, Tree
from terriscan_lib.store.history import Commit
from terriscan_lib.store.ledger import Ledger, Unreadable, parse
from terriscan_lib.store.matrix import Matrix


class Past:
    def __init__(self, git: Git, commits: Sequence[Commit]) -> None:
        self.versions: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, commit in enumerate(commits):
            for path, blob in commit.blobs.items():
                self.versions[path].append((index, blob))
        # One lot after another reads the same registry, panel and source register.
        self.bytes_of = lru_cache(maxsize=64)(git.blob)

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.versions)

    def blob(self, path: str, index: int) -> str:
        versions = self.versions.get(path, [])
        count = bisect_right(versions, index, key=lambda version: version[0])
        return versions[count - 1][1] if count else NO_BLOB


@dataclass(frozen=True)
class PastTree:
    past: Past
    index: int
    """Of the commit. At -1 there is nothing yet."""

    def read(self, path: str) -> bytes | None:
        blob = self.past.blob(path, self.index)
        return None if blob == NO_BLOB else self.past.bytes_of(blob)

    def list(self, prefix: str) -> list[str]:
        paths = self.past.paths
        # "0" is the character after "/".
        within = paths[bisect_left(paths, f"{prefix}/") : bisect_left(paths, f"{prefix}0")]
        return [path for path in (prefix, *within) if self.past.blob(path, self.index) != NO_BLOB]


T = TypeVar("T")
R = TypeVar("R", bound=Record)


class Unchecked(str):
    """Something that could not be looked at, such as a large source absent from a clone."""


class Drift(str):
    """A number that differs under other package versions."""


class Diff(NamedTuple):
    """What a lot did to the repository."""

    order: Order
    paths: list[str]
    lines: int
    commits: int
    before: Tree = EmptyTree()
    after: Tree = EmptyTree()


class Step:
    """One lot, with the ledger as it found it and as it left it."""

    def __init__(self, today: Ledger, diff: Diff) -> None:
        self.diff, self.order, self._today = diff, diff.order, today
        self.before = Ledger(diff.before)
        self.after = today if diff.after is today.tree else Ledger(diff.after)

    @property
    def record(self) -> LotRecord:
        return self._today.record(self.order.id)

    def evidence(self, kind: type[R], name: str) -> R:
        path = layout.lot(self.order.id, name)
        return parse(kind, self._today.file(path), path)

    def _added(self, kind: type[R], folder: str) -> list[R]:
        paths = (path for path in self.diff.paths if path.startswith(f"{folder}/"))
        return [parse(kind, self._today.file(path), path) for path in paths]

    @property
    def decisions(self) -> list[Decision]:
        return self._added(Decision, layout.DECISIONS)

    @property
    def questions(self) -> list[Question]:
        return self._added(Question, layout.QUESTIONS)

    @property
    def keys(self) -> list[tuple[str, str]]:
        return [key for path in self.diff.paths if (key := layout.cell_key(path))]

    def cells(self) -> Iterator[tuple[tuple[str, str], Cell | None, Cell | None]]:
        """Each cell that it changed, before and after."""
        return ((key, self.before.cell(*key), self.after.cell(*key)) for key in self.keys)


@dataclass
class Scope:
    """A tree and the part of it to check: a lot's changes, or everything."""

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
        return Matrix(self.ledger)

    @cached_property
    def cells(self) -> list[tuple[str, Cell]]:
        found = []
        for path in self.paths:
            with suppress(Unreadable):  # V5 names it
                if (key := layout.cell_key(path)) and (cell := self.ledger.cell(*key)):
                    found.append((path, cell))
        return found

    @property
    def values_skipped(self) -> int:
        return sum(cell.state.has_value and cell.key in self.skipped for _, cell in self.cells)

    def skip(self, cell: Cell, why: str) -> Unchecked:
        self.skipped.add(cell.key)
        return Unchecked(why)

    def once(self, key: Any, work: Callable[[], T]) -> T:
        """Many cells share one row or source. Nothing is remembered beyond this one check."""
        if key not in self.memo:
            self.memo[key] = work()
        result: T = self.memo[key]
        return result

    def pure(self, key: Any, work: Callable[[], T]) -> T:
        if key not in self.derived:
            self.derived[key] = work()
        result: T = self.derived[key]
        return result


Subjects = Callable[[Scope], Iterable[tuple[str, T]]]
Check = Callable[[Scope, T], Iterable[str]]
RULES: list[tuple[str, Subjects[Any], Check[Any]]] = []


def rule(validator: str, over: Subjects[T]) -> Callable[[Check[T]], Check[T]]:
    """Make a function that yields the problems of one subject part of a validator."""

    def register(check: Check[T]) -> Check[T]:
        RULES.append((validator, over, check))
        return check

    return register


def cells(scope: Scope) -> list[tuple[str, Cell]]:
    return scope.cells


def values(scope: Scope) -> list[tuple[str, Cell]]:
    return [(path, cell) for path, cell in scope.cells if cell.state.has_value]


def evidenced(scope: Scope) -> list[tuple[str, Cell]]:
    """The cells that hold any number: values, numerators that wait, and the context annex."""
    return [(path, cell) for path, cell in scope.cells if cell.raw or cell.context]


def files(scope: Scope) -> list[tuple[str, str]]:
    return [(path, path) for path in scope.paths if scope.ledger.tree.read(path) is not None]


def cities(scope: Scope) -> Iterator[tuple[str, str]]:
    """The cities whose cells or table are in scope, under the table's path."""
    codes = {key[0] for path in scope.paths if (key := layout.cell_key(path))}
    codes |= {Path(path).stem for path in scope.paths if path.startswith(f"{layout.TABLES}/")}
    return ((layout.table(code), code) for code in sorted(codes))


def steps(scope: Scope) -> Iterator[tuple[str, Step]]:
    """A bundle has no commits, and so none of these."""
    for lot, diff in scope.diffs.items():
        yield layout.lot(lot, layout.RECORD), Step(scope.ledger, diff)


def accepted_steps(scope: Scope) -> Iterator[tuple[str, Step]]:
    for path, step in steps(scope):
        try:
            accepted = step.record.outcome == "accepted"
        except Unreadable:
            continue  # V5 names it
        if accepted:
            yield path, step


def lots(scope: Scope) -> Iterator[tuple[str, str]]:
    serials = {path.split("/")[2] for path in scope.paths if path.startswith(f"{layout.LOTS}/")}
    return ((layout.lot(serial, layout.RECORD), serial) for serial in sorted(serials))
