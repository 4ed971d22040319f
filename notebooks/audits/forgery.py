"""What a fault operator is, how it finds its targets, and the forgery that it makes of one."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, TypeVar

from terriscan_lib.audit.scratch import Scratch
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import canonical
from terriscan_lib.store import history, layout, yaml_files
from terriscan_lib.store.git import blob_id
from terriscan_lib.store.ledger import Ledger

Fields = dict[str, Any]


def nodes(value: Any) -> Iterator[Fields]:
    """Yield every object within a JSON value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from nodes(part)


class Forgery:
    """Edits to a study's past, each placed in the commit that wrote the file.

    They are then written over the working files, committed by hand, or resealed.
    """

    def __init__(self, scratch: Scratch, ledger: Ledger, commits: list[history.Commit]) -> None:
        self.scratch, self.ledger, self.commits = scratch, ledger, commits
        self.files: dict[int, dict[str, bytes | None]] = defaultdict(dict)
        """The forged files, by the index of their commit."""
        self.entries: dict[int, Fields | None] = {}
        """Fields of a journal entry to overrule. None leaves the entry out."""
        self.consent = True
        """Whether the hash of what a person approved follows the edit too."""
        self.repeat = False
        """Whether the last entry is written twice."""

    def _index(self, path: str) -> int:
        """Return the index of the commit that last wrote a file; for a new file, the last."""
        written = (n for n, commit in enumerate(self.commits) if path in commit.blobs)
        return max(written, default=len(self.commits) - 1)

    def lot_of(self, path: str) -> str:
        """Return the lot that last wrote a file."""
        paths = self.commits[self._index(path)].blobs
        return next(name.split("/")[2] for name in paths if name.startswith(layout.LOTS))

    def read(self, path: str) -> bytes:
        """Return a file's bytes, with the edits made so far."""
        return self.files.get(self._index(path), {}).get(path) or self.ledger.file(path)

    def write(self, path: str, data: bytes | None, *, lot: str | None = None) -> None:
        """Replace or delete a file, in the commit of `lot` or else in the one that wrote it."""
        self.files[self._index(layout.lot(lot, layout.RECORD) if lot else path)][path] = data

    @contextmanager
    def editing(self, path: str, *, lot: str | None = None) -> Iterator[Fields]:
        """Give the fields of a JSON or YAML file, and write them back as they are left.

        With `lot`, it is the file as that lot left it, and the edit goes in that lot's commit.
        """
        commit = lot and self.commits[self._index(layout.lot(lot, layout.RECORD))].id
        then = self.scratch.git.blob(f"{commit}:{path}") if lot else None
        is_yaml, data = path.endswith(".yaml"), then or self.read(path)
        fields = yaml_files.load(data, path) if is_yaml else json.loads(data)
        yield fields
        self.write(path, yaml_files.dump(fields) if is_yaml else canonical(fields), lot=lot)

    def everywhere(self, marks: Fields, change: Callable[[Fields], object]) -> None:
        """Change each object that has these fields, in every version of every record."""
        clue = json.dumps(next(iter(marks.values())), ensure_ascii=False).encode()
        for index, commit in enumerate(self.commits):
            for path in filter(layout.in_ledger, commit.blobs):
                data = self.scratch.git.blob(commit.blobs[path]) if path.endswith(".json") else None
                data = self.files.get(index, {}).get(path, data)
                if data and clue in data:
                    fields = json.loads(data)
                    if matches := [node for node in nodes(fields) if marks.items() <= node.items()]:
                        for node in matches:
                            change(node)
                        self.files[index][path] = canonical(fields)

    def overrule(self, lot: str, fields: Fields | None) -> None:
        """Overwrite these fields of a lot's journal entry, or with None leave the entry out."""
        self.entries[self._index(layout.lot(lot, layout.RECORD))] = fields

    @property
    def fingerprint(self) -> str | None:
        """A text that is the same for the same edits, or None if they change nothing."""
        made = {
            (index, path): blob_id(data)
            for index, files in self.files.items()
            for path, data in files.items()
            if blob_id(data) != self.commits[index].blobs.get(path)
        }
        return repr((sorted(made.items()), self.entries)) if made or self.entries else None

    @property
    def latest(self) -> dict[str, bytes | None]:
        """The last forged version of each file, by path."""
        return {path: data for n in sorted(self.files) for path, data in self.files[n].items()}


T = TypeVar("T")
Sealing = Literal["edited", "committed", "resealed"]
"""How a fault is left: in the working folder, committed by hand, or in a consistent history."""
Targets = Callable[[Ledger], Iterable[T]]
Fault = Callable[[Forgery, T, Random], None]


@dataclass(frozen=True)
class Operator:
    """One way to corrupt a study: what it can be applied to, and the function that does it."""

    name: str
    family: str
    sealing: Sealing
    about: str
    targets: Targets[Any]
    apply: Fault[Any]


OPERATORS: list[Operator] = []
LIMITS: list[Operator] = []
"""The operators whose changes no check inside a study can see."""


def operator(
    family: str, targets: Targets[T], sealing: Sealing = "resealed"
) -> Callable[[Fault[T]], Fault[T]]:
    """Register a function as a fault operator. Its docstring is shown in the audit's results."""

    def register(fault: Fault[T]) -> Fault[T]:
        entry = Operator(fault.__name__, family, sealing, fault.__doc__ or "", targets, fault)
        (LIMITS if family == "limits" else OPERATORS).append(entry)
        return fault

    return register


def cells(test: Callable[[Cell], object] = lambda cell: True) -> Targets[Cell]:
    """Target the cells that pass a test."""
    return lambda ledger: [cell for cell in ledger.cells() if test(cell)]


def lots(test: Callable[[LotRecord, Order], object] = lambda record, order: True) -> Targets[str]:
    """Target the lots whose record and order pass a test, and whose cells are still there."""
    return lambda ledger: [
        entry.lot
        for entry in ledger.journal
        if test(ledger.record(entry.lot), ledger.order(entry.lot))
        and all(ledger.cell(*key.split("/")) for key in ledger.record(entry.lot).moves)
    ]


def accepted(test: Callable[[LotRecord, Order], object] = lambda r, o: True) -> Targets[str]:
    """Target the accepted lots whose record and order pass a test."""
    return lots(lambda record, order: record.outcome == "accepted" and test(record, order))


def files(folder: str, ending: str = "") -> Targets[str]:
    """Target the files at or under a path whose names have this ending."""
    return lambda ledger: [path for path in ledger.tree.list(folder) if path.endswith(ending)]


def nudged(value: float, rng: Random) -> float:
    """Return another number, from 0.01% to 50% away, and so often still plausible."""
    return value * (1 + rng.choice((-1, 1)) * 10 ** rng.uniform(-4, -0.3)) if value else 0.5


def invented(rng: Random, digits: int = 64) -> str:
    """Return a random hash of this many hexadecimal digits."""
    return f"{rng.getrandbits(4 * digits):0{digits}x}"


values = cells(lambda cell: cell.value is not None)
measuring = accepted(lambda record, order: order.action == "measure")
