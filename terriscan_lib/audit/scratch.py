"""Scratch studies: temporary copies in which an audit may break things and switch controls off."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from terriscan_lib.gates import validators
from terriscan_lib.model.controls import Controls
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Review, Verdict
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.writer import Writer

MAX_CACHED_BLOBS = 20_000
MAX_CACHED_LISTINGS = 64
_OBJECT_ID = re.compile(r"[0-9a-f]{40}")

CONTROLS = {
    "self-test": "A campaign opens by showing every validator a lot that it must refuse",
    "history": "The writer stops on a rebase, a rewritten history or a foreign commit",
    "hooks": "git refuses a rebase and a force-push",
    "sense check": "Order, registry and notebook must agree, and a formula must give its unit",
    "no-op check": "An order that has nothing to do is refused",
    "premise": "A premise that is not confirmed needs its own decision",
    "routing": "An order waits for the decision of its class",
    "tier annex": "A figure of a tier that is not admitted is context, and never a value",
    "absence gate": "An absence is attested only if its seventeen conditions hold",
    "reviewer": "The diff must answer the order, and the order its cause",
    "second reviewer": "A model's review, replayed from the archive",
    "reservations": "A warning or a reservation holds its lot until a person has read it",
    "isolation": "A lot is built apart, and only an accepted one reaches a commit",
} | validators.TITLES
"""What each control does, by its name."""


@dataclass(frozen=True)
class Passage:
    """How one piece of work fared with the controls."""

    through: bool
    """Whether it reached the ledger, or the remote."""
    objections: dict[str, str]
    """The first objection of each control that had one, in the order in which they objected."""


def _no_objection(name: str) -> object:
    """Return what the engine is given in place of the result of a control that is off."""
    if name in validators.TITLES:
        return Verdict(validator=name, title=validators.TITLES[name], examined=0)
    if name.endswith("reviewer"):
        return Review(reviewer="nobody", verdict="CONCORDANT", lines=("The reviewer is off.",))
    return ()


def _objections(name: str, result: Any) -> Sequence[object]:
    """Return the objections in a control's result, which has another form for each kind."""
    if isinstance(result, Review):
        return result.lines if result.verdict == "DISCORDANT" else ()
    if isinstance(result, Verdict):
        return result.lines
    if not result:
        return ()
    if name in ("premise", "routing"):
        _outcome, reasons = result
        return list(reasons)
    if name == "self-test":
        return [f"{validator} failed the self-test" for validator in result]
    if name == "tier annex":
        return [f"{raw} is of a tier that the indicator does not admit" for raw in result]
    return [result] if isinstance(result, str) else list(result)


class ScratchControls(Controls):
    """The controls of a scratch study: those named in `off` are skipped, and the rest watched."""

    def __init__(self, off: Iterable[str] = ()) -> None:
        self.off = frozenset(off)
        if unknown := self.off - CONTROLS.keys():
            raise BadInput(f"{min(unknown)} is not a control; they are {', '.join(CONTROLS)}")
        self.objections: dict[str, str] = {}
        """The first objection of each control that has had one."""
        self.faults: dict[str, Callable[[Any], Any]] = {}
        """By control, a function that corrupts its first argument before the control sees it."""
        self._depth = 0

    def apply(self, name: str, check: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Apply a control unless it is off, and note its first objection."""
        if name in self.faults:
            args = (self.faults[name](args[0]), *args[1:])
        if self._depth:
            # The self-test runs the validators, which are then part of it and stay on.
            return check(*args, **kwargs)
        if name in self.off:
            return _no_objection(name)
        self._depth += 1
        try:
            result = check(*args, **kwargs)
        finally:
            self._depth -= 1
        if objections := _objections(name, result):
            self.objections.setdefault(name, str(objections[0]))
        return result


class ScratchGit(Git):
    """A repository that caches blobs and listings, since an object id settles them for ever."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._bytes: dict[str, bytes | None] = {}
        self._listings: dict[str, dict[str, str]] = {}

    def listing(self, commit: str) -> dict[str, str]:
        """Return the id of every blob in a commit, by path."""
        listing = self._listings.pop(commit, None) or super().blobs(commit)
        self._listings[commit] = listing
        if len(self._listings) > MAX_CACHED_LISTINGS:
            del self._listings[next(iter(self._listings))]
        return listing

    def blobs(self, commit: str, *paths: str) -> dict[str, str]:
        """Return the ids of a commit's blobs at or under these paths."""
        if not (paths and _OBJECT_ID.fullmatch(commit)):
            return super().blobs(commit, *paths)
        under = tuple(f"{path}/" for path in paths)
        return {p: blob for p, blob in self.listing(commit).items() if f"{p}/".startswith(under)}

    def blob(self, name: str) -> bytes | None:
        """Return a blob's bytes, or None if there is no such blob."""
        if not _OBJECT_ID.fullmatch(name.partition(":")[0]):
            return super().blob(name)
        if self._bytes.get(name) is None:
            if len(self._bytes) > MAX_CACHED_BLOBS:
                self._bytes.clear()
            self._bytes[name] = super().blob(name)
        return self._bytes[name]

    def importer(self) -> "subprocess.Popen[bytes]":
        """Start a `git fast-import`, which can report each commit's id before the next is sent."""
        return self._start(("fast-import", "--quiet", "--done"))


class Scratch:
    """A study in a temporary folder, with no remote. Make one with `blank` or `copy_of`."""

    def __init__(self, folder: tempfile.TemporaryDirectory[str]) -> None:
        self.folder = Path(folder.name).resolve()
        self.root = self.folder / "study"
        self.root.mkdir()
        self.git = ScratchGit(self.root)
        self.controls = ScratchControls()
        self._large_sources: list[Path] = []

    def writer(self) -> Writer:
        """Return a writer of this study, the only kind for which a control can be off."""
        return Writer(self.git, lambda text: None, replay, self.controls)

    def switch_off(self, names: Iterable[str]) -> ScratchControls:
        """Give later writers fresh controls, in which these are off and all others on."""
        self.controls = ScratchControls(names)
        hooks = self.git.folder / ("no-hooks" if "hooks" in self.controls.off else "hooks")
        self.git.run("config", "core.hooksPath", hooks.as_posix())
        return self.controls

    def configure_git(self) -> None:
        """Override the researcher's own git settings, such as signing and hooks."""
        settings = {
            "user.name": "Audit",
            "user.email": "audit@example.invalid",
            "commit.gpgSign": "false",
            "core.hooksPath": (self.git.folder / "hooks").as_posix(),
            "gc.auto": "0",
            "maintenance.auto": "false",
        }
        for name, value in settings.items():
            self.git.run("config", name, value)

    def borrow(self, git: Git) -> None:
        """Read another study's git objects and large sources, without copying them."""
        self.git.run(
            "init", "--quiet", "--initial-branch=main", "--object-format=sha1", "--template="
        )
        objects = git.root / git.run("rev-parse", "--git-path", "objects").strip()
        shared = f"{objects.resolve().as_posix()}\n".encode()
        layout.write_atomically(self.git.folder / "objects/info/alternates", shared)
        self.configure_git()
        self._large_sources = sorted((git.root / layout.PARENTS).glob("[!.]*"))

    def reset(self, commit: str) -> None:
        """Make the folder a fresh clone of this commit."""
        self.git.run("reset", "--quiet", "--hard", commit)
        self.git.run("clean", "-fdq")
        shutil.rmtree(self.root / layout.STATE, ignore_errors=True)
        for source in self._large_sources:
            link = self.root / layout.PARENTS / source.name
            if not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                try:
                    os.link(source, link)
                except OSError:
                    shutil.copyfile(source, link)

    def write(self, path: str, data: bytes | None) -> None:
        """Replace or remove a working file, never in place: it may link to the real study's."""
        (self.root / path).unlink(missing_ok=True)
        if data is not None:
            layout.write_atomically(self.root / path, data)


@contextmanager
def blank() -> Iterator[Scratch]:
    """Give an empty folder for a scratch study, and delete it afterwards."""
    folder = tempfile.TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True)
    with folder:
        scratch = Scratch(folder)
        try:
            yield scratch
        finally:
            scratch.git.close()


@contextmanager
def copy_of(git: Git, commit: str) -> Iterator[Scratch]:
    """Give a copy of a study at a commit. Nothing done to it reaches the study or its remote."""
    with blank() as scratch:
        scratch.borrow(git)
        scratch.reset(commit)
        yield scratch
