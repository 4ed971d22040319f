"""Resealing: writing a scratch study's history again around a forgery.

Hashes, tables, sentinels, records, the journal and the commits all follow the edit, so that only
its meaning is wrong.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath

from terriscan_lib.exports import tables
from terriscan_lib.gates.file_rules import kind_of
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.cities import EnvelopeRegister
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.journal import Entry, LotRecord, Sentinel, Sentinels
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import SourceRegister
from terriscan_lib.store import history, layout, yaml_files
from terriscan_lib.store.git import NO_BLOB, CommitTree, GitFailed, Overlay, blob_id
from terriscan_lib.store.ledger import Ledger, Unreadable

from .forgery import Forgery

Files = dict[str, bytes | None]
MAX_ROUNDS = 40
_HASH = re.compile(rb"\b[0-9a-f]{12,64}\b")


def _swapped(data: bytes, swaps: Mapping[str, str]) -> bytes:
    """Return a file's bytes with each old hash replaced by its new one."""

    def new(match: re.Match[bytes]) -> bytes:
        return swaps.get(match[0].decode(), match[0].decode()).encode()

    return _HASH.sub(new, data) if swaps else data


def _holds_hashes(path: str) -> bool:
    if path.startswith(f"{layout.PINNED}/"):
        return path.endswith(".json")
    own = layout.in_ledger(path) and f"/{layout.CALLS}/" not in path
    return own and path.endswith((".json", ".yaml", ".csv"))


def _as_written(path: str, data: bytes) -> bytes:
    """Return a record in the one spelling that TerriScan would have given it."""
    kind = kind_of(path)
    if path.startswith(f"{layout.PINNED}/") and b'"basis"' in data:
        kind = Cell
    if kind is None:
        return data
    fields = json.loads(data)
    if kind is Decision:
        fields["question_sha256"] = Question.model_validate(fields["question"]).digest()
    with suppress(ValueError):  # the operator has broken the schema, which is for V5 to find
        return kind.model_validate_json(canonical(fields)).to_bytes()
    return data


def _hashes_of_cell(cell: Cell, consent: bool) -> dict[str, str]:
    hashes = {"core": cell.core().digest(), "basis": cell.basis.digest(), "inputs": cell.inputs}
    if consent:
        for name, raw in cell.citations.items():
            permission = Permission.citation(cell.city, cell.indicator, name, raw)
            hashes[f"cite {name}"] = permission.subject[-64:]
        if cell.absence:
            permission = Permission.absence(cell.city, cell.indicator, cell.absence)
            hashes["absence"] = permission.subject[-64:]
    return hashes


def _rows(path: str, data: bytes) -> dict[str, str]:
    """Return the row id that each call really gives, by the id under which it is filed."""
    kind = kind_of(path)
    with suppress(ValueError):
        if kind is Cell or kind is MethodResult:
            return {row: call.row for row, call in kind.model_validate_json(data).calls.items()}
    return {}


def _hashes_of(path: str, data: bytes, *, consent: bool) -> dict[str, str]:
    """Return each hash that is derived from a file, under a label that outlasts an edit."""
    hashes, kind = {"file": sha256(data)}, kind_of(path)
    with suppress(ValueError):
        if kind is Cell:
            hashes |= _hashes_of_cell(Cell.model_validate_json(data), consent)
        elif kind is SourceRegister:
            sources = SourceRegister.model_validate_json(data).sources
            hashes |= {
                f"{n} of {len(sources)}": source.key[-12:] for n, source in enumerate(sources)
            }
        elif kind is EnvelopeRegister:
            versions = EnvelopeRegister.model_validate_json(data).versions
            hashes |= {f"version {envelope.version}": envelope.digest() for envelope in versions}
        elif consent and path.endswith(f"/{layout.ORDER}"):
            order = Order.model_validate(yaml_files.load(data, path))
            hashes["scope"] = Permission.order(order).subject
    return hashes


def _block(data: bytes) -> bytes:
    """Return bytes as a data block of `git fast-import`."""
    return b"data %d\n%s\n" % (len(data), data)


class _Rewrite:
    """One rewriting of a history, commit by commit, from the commit at index `first`."""

    def __init__(self, forgery: Forgery, first: int) -> None:
        self.forgery, self.git = forgery, forgery.scratch.git
        self.swaps: dict[str, str] = {}
        """Each new hash, by the old one that it replaces."""
        self.replaced: dict[str, bytes] = {}
        """New bytes by the hash of the old, for the pinned copies of a record."""
        self.differences: Files = {}
        """The files that now differ from the honest history."""
        self.head = forgery.commits[first].parent
        self.tree = dict(self.git.listing(self.head)) if self.head else {}
        self.journal = self.git.blob(self.tree.get(layout.JOURNAL, NO_BLOB)) or b""
        self.entries = {entry.digest(): entry for entry in forgery.ledger.journal}
        self._from = self.head
        self._stored = {blob for commit in forgery.commits for blob in commit.blobs.values()}
        self.importer = self.git.importer()

    def _learn(self, path: str, old: bytes, new: bytes) -> None:
        """Note which hashes change when a file's old bytes become the new."""
        before, after = (_hashes_of(path, d, consent=self.forgery.consent) for d in (old, new))
        self.swaps |= {before[k]: after[k] for k in before if after.get(k, before[k]) != before[k]}
        if path.endswith(".json") and not path.startswith(f"{layout.PINNED}/"):
            self.replaced[before["file"]] = new
        if "core" in before and "core" in after:
            self.replaced[before["core"]] = Cell.model_validate_json(new).core().to_bytes()

    def _follow(self, old: Files, edits: Files) -> Files:
        """Return one commit's files with the hashes swapped, repeatedly until none changes."""
        base = {**old, **edits}
        for _ in range(MAX_ROUNDS):
            known, files = dict(self.swaps), dict(base)
            for path, data in base.items():
                name = PurePosixPath(path).name.partition(".")[0]
                copied = name in self.replaced and path not in edits
                if data is not None and _holds_hashes(path):
                    data = _swapped(data, known)
                if data is not None and data != old.get(path):
                    data = _as_written(path, data)
                files[path] = data = self.replaced[name] if copied else data
                if data is not None and (was := old.get(path)) not in (None, data):
                    self._learn(path, was or b"", data)
                    self._learn_rows(path, base[path] or b"", data, known)
            if self.swaps == known:
                return files
        raise RuntimeError("the hashes of the forgery do not settle")

    def _learn_rows(self, path: str, base: bytes, data: bytes, known: dict[str, str]) -> None:
        now = _rows(path, data)
        for row in _rows(path, base):
            if (real := now.get(known.get(row, row), row)) != row:
                self.swaps[row] = real

    def _renamed(self, files: Files) -> Files:
        """Return the files, with each pinned one under the hash of its new bytes."""
        renamed: Files = {}
        for path, data in files.items():
            if path.startswith(f"{layout.PINNED}/") and data is not None:
                suffix = "".join(PurePosixPath(path).suffixes)
                renamed |= {path: None, layout.pinned(sha256(data), suffix): data}
            else:
                renamed[path] = data
        for digest, data in self.replaced.items():
            if layout.pinned(digest) in self.tree:
                renamed[layout.pinned(sha256(data))] = data
        return renamed

    def _tables(self, commit: history.Commit, files: Files, edits: Files) -> None:
        """Bring the city tables and sentinels among `files` in step with the forged cells."""
        forged = {key[0] for path in self.differences if (key := layout.cell_key(path))}
        cities = forged & {key[0] for path in files if (key := layout.cell_key(path))}
        if not (cities or (forged and layout.SENTINELS in files)):
            return
        ledger = Ledger(Overlay(CommitTree(self.git, commit.id), self.differences))
        made = {layout.table(city): tables.city_table(ledger.cells(city)) for city in cities}
        axes = {}
        for axis, held in ledger.sentinels.axes.items():
            cell = ledger.cell(*held.cell.split("/"))
            if cell is None or cell.value is None:
                others = (
                    other for other in ledger.cells() if other.indicator.startswith(f"{axis}-")
                )
                cell = next((other for other in others if other.value is not None), None)
            if cell and cell.value is not None:
                axes[axis] = Sentinel(cell=cell.key, inputs=cell.inputs, value=cell.value)
        made[layout.SENTINELS] = Sentinels(axes=axes).to_bytes()
        files |= {path: data for path, data in made.items() if path not in edits}

    def _record(self, lot: str, files: Files) -> LotRecord:
        """Bring a lot's record among `files` in step with its other files, and return it."""
        path = layout.lot(lot, layout.RECORD)
        record = LotRecord.model_validate_json(files[path] or b"")
        own = {name: files.get(layout.lot(lot, name)) for name in record.files}
        moves = dict(record.moves)
        for key, move in record.moves.items():
            if (cell := layout.cell(*key.split("/"))) in self.differences:
                data = files[cell]
                state = json.loads(data)["state"] if data else State.A_FAIRE
                moves[key] = move.replace(after=state, cell=data and sha256(data))
                if blob_id(data) == self.tree.get(cell, NO_BLOB):
                    del moves[key]
        hashes = {name: sha256(data) for name, data in own.items() if data is not None}
        record = record.replace(files=hashes, moves=moves)
        files[path] = record.to_bytes()
        return record

    def _changing(self, files: Files) -> Files:
        return {p: data for p, data in files.items() if blob_id(data) != self.tree.get(p, NO_BLOB)}

    def commit(self, files: Files, entry: Entry | None, overruled: dict[str, object]) -> None:
        """Add a commit of these files, with a journal entry if one is given."""
        files, message, stamp = self._changing(files), "A commit by hand\n", "Audit <> 0"
        if entry:
            last = self.journal.splitlines()[-1:]
            facts = {
                "base": self.head,
                "changes": history.changes_digest({p: blob_id(d) for p, d in files.items()}),
                "previous": Entry.model_validate_json(last[0]).digest() if last else None,
            }
            entry = entry.replace(**{**facts, **overruled})
            files[layout.JOURNAL] = self.journal = self.journal + entry.line()
            subject = " ".join(f"Lot {entry.lot} {entry.outcome}: {entry.summary}".split())
            message = f"{subject}\n\nPerson: {entry.by}\n{history.TRAILER}: {entry.digest()}\n"
            person = entry.by.translate(str.maketrans("", "", "<>\n"))
            stamp = f"{person} <> {int(datetime.fromisoformat(entry.at).timestamp())}"
        stream = [f"commit refs/terriscan/staged\nmark :1\ncommitter {stamp} +0000\n".encode()]
        stream.append(_block(message.encode()))
        if self._from:
            stream.append(f"from {self._from}\n".encode())
        for path, data in files.items():
            quoted = json.dumps(path, ensure_ascii=False)
            if data is None:
                stream.append(f"D {quoted}\n".encode())
            elif blob_id(data) in self._stored:
                stream.append(f"M 100644 {blob_id(data)} {quoted}\n".encode())
            else:
                stream += [f"M 100644 inline {quoted}\n".encode(), _block(data)]
        assert self.importer.stdin and self.importer.stdout
        self.importer.stdin.write(b"".join([*stream, b"\nget-mark :1\n"]))
        self.importer.stdin.flush()
        self.head, self._from = self.importer.stdout.readline().decode().strip(), None
        self.tree |= {path: blob_id(data) for path, data in files.items()}

    def rewrite(self, index: int) -> None:
        """Write again the commit at this index of the honest history."""
        commit, edits = self.forgery.commits[index], self.forgery.files.get(index, {})
        old: Files = {p: self.git.blob(b) for p, b in commit.blobs.items() if p != layout.JOURNAL}
        files = self._renamed(self._follow(old, edits))
        self.differences = {p: data for p, data in self.differences.items() if p not in files}
        self.differences |= {p: data for p, data in files.items() if data != old.get(p)}
        with suppress(Unreadable):
            self._tables(commit, files, edits)
        overruled = self.forgery.entries.get(index, {})
        entry = self.entries.get(commit.entry) if overruled is not None else None
        if entry:
            record = self._record(entry.lot, files)
            entry = Entry.model_validate_json(_swapped(entry.line(), self.swaps))
            entry = entry.replace(
                record=record.digest(), tally=record.tally, outcome=record.outcome
            )
        self.commit(files, entry, overruled or {})
        self.swaps[commit.id] = self.head or ""
        if entry and self.forgery.repeat and index == len(self.forgery.commits) - 1:
            self.commit({}, entry, {})


def reseal(forgery: Forgery, *, first: int | None = None) -> str:
    """Write the history again with the forgery in it, and return its last commit.

    It starts at the commit of index `first`, by default the first that was forged.
    """
    last = len(forgery.commits) - 1
    first = min([*forgery.files, *forgery.entries], default=last) if first is None else first
    rewrite = _Rewrite(forgery, first)
    try:
        for index in range(first, last + 1):
            rewrite.rewrite(index)
    finally:
        errors = rewrite.importer.communicate(b"reset refs/terriscan/staged\n\ndone\n")[1]
    if rewrite.importer.returncode or not rewrite.head:
        raise GitFailed(f"git fast-import failed: {errors.decode(errors='replace').strip()}")
    return rewrite.head
