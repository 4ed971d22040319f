"""Opening a study and reading it."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from terriscan_lib.exports import gauges, receipts, replies, tables
from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import rereading
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger, check_format
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Progress, Writer, edited_message, frozen_message

if TYPE_CHECKING:
    import pandas as pd


def to_stderr(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def many(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


class Reading:
    def __init__(
        self, path: str | Path | None = None, *, at: str = "", progress: Progress = to_stderr
    ) -> None:
        self.path = layout.find_root(Path(path) if path else None)
        self._repository, self._at, self._progress = Git(self.path), at, progress
        self._seen: tuple[str, Matrix] | None = None

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def _check_format(self) -> None:
        check_format((self.path / layout.MARKER).read_bytes())

    @property
    def _git(self) -> Git:
        self._check_format()
        return self._repository

    def _current(self) -> tuple[str, Matrix]:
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
        from terriscan_lib.notebook.methods import replay

        if self._at:
            raise BadInput(f"This is the study as of {self._at}, which cannot be changed")
        return Writer(self._git, self._progress, replay)

    def status(self) -> Reply:
        """How many cells are in each state, and whether the study takes work."""
        from terriscan_lib.commands import upgrade

        commit, matrix = self._current()
        gauge, ledger = gauges.gauge(matrix), matrix.ledger
        broken, edited = (None, []) if self._at else history.trouble(self._git)
        stopped = frozen_message(ledger) if ledger.frozen else broken
        stopped = stopped or (edited_message(edited) if edited else None)
        data = gauge.plain() | {
            "cities": len(matrix.cities),
            "indicators": len(matrix.indicators),
            "frozen": ledger.frozen or bool(broken),
            "stopped": stopped,
            "questions": len(ledger.open_questions),
            "commit": commit,
            "upgrade_due": not self._at and upgrade.is_due(self.path, ledger),
        }
        lines = replies.gauge_lines(gauge) + [stopped or ""] * bool(stopped)
        lines += [f"Questions in `terriscan inbox`: {data['questions']}"] * bool(data["questions"])
        lines += [upgrade.DUE] if data["upgrade_due"] else []
        return Reply(data, lines)

    def show(self, city: str, indicator: str) -> Reply:
        """One cell's receipt. The indicator is a code or a short name."""
        matrix = self._matrix
        place, entry = matrix.ledger.panel.find(city), matrix.ledger.registry.find(indicator)
        return replies.receipt(receipts.receipt(matrix, place.code, entry.code))

    def table(self) -> "pd.DataFrame":
        """The matrix as a long table, with a row for every cell."""
        import pandas as pd

        frame = pd.DataFrame(tables.rows(self._matrix), columns=list(tables.COLUMNS))
        return frame.astype({"value": float, "stale": bool})

    def log(self, lot: str | None = None) -> Reply:
        """The journal, or the record of one lot."""
        ledger = self._ledger
        if lot is None:
            return replies.log(ledger.journal)
        if not any(entry.lot == lot.zfill(4) for entry in ledger.journal):
            raise BadInput(f"There is no lot {lot}; `terriscan log` lists them")
        return replies.lot(ledger.record(lot.zfill(4)))
