"""The open study that a command works on."""

import sys
from pathlib import Path

from terriscan_lib.gates import rereading
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger, check_format
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Progress, Writer


def to_stderr(text: str) -> None:
    """Print a line of progress on standard error."""
    print(text, file=sys.stderr, flush=True)


class StudyFolder:
    """A study's folder, with its ledger to read and its writer. `Study` adds the commands.

    The members that begin with `_` are for the commands, and are no part of the stable API.
    """

    def __init__(
        self, path: str | Path | None = None, *, at: str = "", progress: Progress = to_stderr
    ) -> None:
        """Open a study.

        Args:
            path: Its folder. By default, TERRISCAN_STUDY, or else the study that you are in.
            at: A tag or commit, to read the study as it was then. That version cannot be changed.
            progress: Takes each line of progress.
        """
        self.path = layout.find_root(Path(path) if path else None)
        self._repository, self._at, self._progress = Git(self.path), at, progress
        self._seen: tuple[str, Matrix] | None = None

    def _check_format(self) -> None:
        """Refuse a study in a format that this release does not read."""
        check_format((self.path / layout.MARKER).read_bytes())

    @property
    def _git(self) -> Git:
        self._check_format()
        return self._repository

    def _current(self) -> tuple[str, Matrix]:
        """The last accepted commit, or the one that `at` names, and its matrix."""
        if self._seen is None or not self._at:
            commit = history.accepted(self._git, self._at or "HEAD").id
            if self._seen is None or self._seen[0] != commit:
                self._seen = commit, Matrix(rereading.open_ledger(self._git, commit))
        return self._seen

    @property
    def _matrix(self) -> Matrix:
        return self._current()[1]

    @property
    def _ledger(self) -> Ledger:
        return self._matrix.ledger

    def _writer(self) -> Writer:
        """A writer, whose `turn()` locks the study and gives the ledger to build on."""
        from terriscan_lib.notebook.methods import replay

        if self._at:
            raise BadInput(f"This is the study as of {self._at}, which cannot be changed")
        return Writer(self._git, self._progress, replay)
