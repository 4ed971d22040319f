"""Corrupting a scratch copy of a study, and seeing what `terriscan verify` makes of it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Literal

from terriscan_lib.audit.scratch import Scratch, copy_of
from terriscan_lib.gates import validators
from terriscan_lib.gates.lot_rules import authority_fault
from terriscan_lib.gates.scope import Scope
from terriscan_lib.lots.verification import lodged, whole_scope
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.errors import BadInput, TerriScanError
from terriscan_lib.model.journal import Verdict
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger

# These register their operators. A seed's draws depend on the order in which they do.
from . import cell_faults, join_faults, lot_faults, source_faults, undo_faults  # noqa: F401
from .forgery import LIMITS, OPERATORS, Forgery, Operator
from .resealing import reseal


def operators(names: Collection[str] = ()) -> list[Operator]:
    """Return the fault operators of these names, or with no names all of them."""
    if unknown := {*names} - {operator.name for operator in OPERATORS}:
        raise BadInput(f"{min(unknown)} is not an operator; a run's operators.csv lists them")
    return [operator for operator in OPERATORS if not names or operator.name in names]


def limits() -> list[Operator]:
    """Return the operators whose changes no check inside a study can see."""
    return list(LIMITS)


@dataclass(frozen=True)
class Check:
    """What verifying one copy gave."""

    verdicts: tuple[Verdict, ...] = ()
    crash: str = ""
    """An error that no validator contained."""
    keeps_its_head: bool = False
    """Whether the journal still passes through the hash that the study's head had."""
    skipped: frozenset[str] = frozenset()
    """The cells, as CITY/INDICATOR, that verification reports as not re-checked."""

    @property
    def objectors(self) -> list[str]:
        """The validators that named a fault."""
        return [verdict.validator for verdict in self.verdicts if verdict.findings]

    @property
    def outcome(self) -> Literal["caught", "crashed", "silent"]:
        """How the corruption fared. Any crash counts as one, even beside a catch."""
        if self.crash or any(verdict.crashed for verdict in self.verdicts):
            return "crashed"
        return "caught" if self.objectors else "silent"

    @property
    def said(self) -> str:
        """The first crash, or else the first finding."""
        lines = [line for verdict in self.verdicts for line in verdict.lines]
        return self.crash or min(lines, key=lambda line: "crashed" not in line, default="")


def label(target: Any) -> str:
    """Return a short name for an operator's target."""
    if isinstance(target, tuple):
        return label(target[0])
    names = ("key",) if isinstance(target, Cell) else ("file", "path", "sha256")
    return str(next((getattr(target, name) for name in names if hasattr(target, name)), target))


class Mutations:
    """One scratch copy, corrupted afresh for each check. Open it with `open_copy`."""

    def __init__(self, scratch: Scratch, commit: str, off: Iterable[str]) -> None:
        names = {name.strip().upper() for name in off}
        if unknown := names - validators.TITLES.keys():
            raise BadInput(f"off: {min(unknown)} is not a validator; they are V1 to V15")
        self.validators = {n: title for n, title in validators.TITLES.items() if n not in names}
        """The title of each validator that is on, by its name."""
        self._scratch, self._commit = scratch, commit
        self._ledger = history.open_ledger(scratch.git, commit)
        self._tried: set[tuple[str, str]] = set()
        self._derived: dict[Any, Any] = {}
        self._hashes: dict[Any, Any] = {}

    @cached_property
    def _commits(self) -> list[history.Commit]:
        return history.commits(self._scratch.git, self._commit)

    def _forgery(self) -> Forgery:
        return Forgery(self._scratch, self._ledger, self._commits)

    @cached_property
    def untouched(self) -> Check:
        """What verifying the copy gives as it is."""
        return self._check(self._commit, {})

    @cached_property
    def left_out(self) -> set[str]:
        """The cells, as CITY/INDICATOR, in which `verify` would not call a fault a finding.

        It does not recompute what a corrected primitive or an untrusted notebook measured. And a
        citation or absence that an earlier reader accepted is only stale if it fails today.
        """
        ledger = self._ledger
        excused = {
            cell.key
            for cell in ledger.cells()
            for claim in (*cell.citations.values(), cell.absence)
            if claim and ledger.excuses(cell, claim)
        }
        return excused | self.untouched.skipped

    @cached_property
    def _corruptible(self) -> Ledger:
        hidden = {layout.cell(*key.split("/")): None for key in self.left_out}
        return Ledger(Overlay(self._ledger.tree, hidden))

    def targets(self, operator: Operator) -> list[Any]:
        """Return what an operator can corrupt in the study, apart from the cells left out."""
        return list(operator.targets(self._corruptible))

    def resealed(self) -> Check:
        """Verify the copy with its whole history written again, and no corruption."""
        return self._check(reseal(self._forgery(), first=0), {})

    def corrupted(self, operator: Operator, target: Any, rng: Random) -> Check | None:
        """Corrupt the copy and verify it. None if that changes nothing, or was tried before."""
        forgery = self._forgery()
        operator.apply(forgery, target, rng)
        fingerprint = forgery.fingerprint
        if fingerprint is None or (operator.name, fingerprint) in self._tried:
            return None
        self._tried.add((operator.name, fingerprint))
        if operator.sealing == "resealed":
            return self._check(reseal(forgery), {})
        if operator.sealing == "committed":
            return self._check(self._scratch.git.stage(self._commit, forgery.latest, "Tidy"), {})
        return self._check(self._commit, forgery.latest)

    def _check(self, head: str, edits: dict[str, bytes | None]) -> Check:
        self._scratch.reset(head)
        for path, data in edits.items():
            self._scratch.write(path, data)
        try:
            scope = whole_scope(self._scratch.git, replay)
            self._share_work(scope, edits)
            verdicts = validators.validate(scope, self.validators)
            keeps_its_head = not lodged(scope.ledger, self._ledger.journal[-1].digest()).findings
        except Exception as error:
            return Check(crash=f"{type(error).__name__}: {error}")
        finally:
            for path in (edited for edited in edits if not layout.in_ledger(edited)):
                self._scratch.write(path, None)  # the next reset links it again
        self._hashes |= {p: scope.memo[p] for p in self._large_sources(edits) if p in scope.memo}
        return Check(verdicts, keeps_its_head=keeps_its_head, skipped=frozenset(scope.skipped))

    def _large_sources(self, edits: Iterable[str]) -> set[Any]:
        """Return the paths of the sources outside git that these edits leave alone."""
        large = (
            layout.parent(source) for source in self._ledger.sources.sources if not source.in_git
        )
        return {self._scratch.root / path for path in large if path not in edits}

    def _share_work(self, scope: Scope, edits: Iterable[str]) -> None:
        """Let a check reuse what earlier ones worked out from the same bytes."""
        scope.derived = self._derived
        scope.memo |= {p: self._hashes[p] for p in self._large_sources(edits) if p in self._hashes}
        scope.replay = self._once(scope.replay)

    def _once(
        self, replay: Callable[[Ledger, str], MethodResult]
    ) -> Callable[[Ledger, str], MethodResult]:
        """Wrap a notebook's replay, so that it is run once for the same inputs."""

        def remembered(ledger: Ledger, lot: str) -> MethodResult:
            run, order = ledger.record(lot).execution, ledger.order(lot)
            result = ledger.optional(MethodResult, layout.lot(lot, layout.RESULT))
            if run is None or result is None or authority_fault(ledger, order):
                return replay(ledger, lot)
            paths = [layout.lot(lot, layout.BRIEF), layout.pinned(run.source, ".ipynb")]
            paths += [layout.pinned(cut.window.sha256, cut.window.suffix) for cut in result.cuts]
            paths += ledger.tree.list(layout.ENVELOPES)
            read = [sha256(ledger.tree.read(path) or b"") for path in paths]
            key = repr((lot, run, order.subject, result.cuts, read))
            if key not in self._derived:
                try:
                    self._derived[key] = replay(ledger, lot)
                except TerriScanError as error:
                    self._derived[key] = error
            if isinstance(known := self._derived[key], TerriScanError):
                raise known
            assert isinstance(known, MethodResult)
            return known

        return remembered


@contextmanager
def open_copy(git: Git, commit: str, *, off: Iterable[str] = ()) -> Iterator[Mutations]:
    """Give a scratch copy of a study, to be verified without the validators named in `off`."""
    with copy_of(git, commit) as scratch:
        yield Mutations(scratch, commit, off)
