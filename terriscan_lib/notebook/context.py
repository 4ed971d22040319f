"""What `Lot`, `Hunt` and `Audit` share inside a kernel: a brief to read, and a result to write."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Generic, Self, TypeVar

from terriscan_lib.model import briefs
from terriscan_lib.model.briefs import Brief, Result
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout

PARAMETERS = ("study", "run_folder", "order")
"""The parameters that the runner sets in every method, hunt and audit notebook."""
MAX_ROWS_SHOWN = 5000
FILES: dict[type[Brief | Result], str] = {
    briefs.MethodBrief: layout.BRIEF,
    briefs.MethodResult: layout.RESULT,
    briefs.HuntBrief: layout.HUNT_BRIEF,
    briefs.HuntResult: layout.HUNT_RESULT,
    briefs.AuditBrief: layout.AUDIT_BRIEF,
    briefs.AuditResult: layout.AUDIT_RESULT,
}
"""The file in which each record lies, in a run folder and then in the lot's folder."""

B = TypeVar("B", bound=Brief)


def write(folder: Path, record: Brief | Result) -> None:
    """Write a brief or a result record into a run folder, under its usual name."""
    layout.write_atomically(folder / FILES[type(record)], record.to_bytes())


class Context(Generic[B]):
    """One run of a notebook. It reads its brief and the study, and writes only to its run folder.

    A subclass names its pair of records, opens with `_open`, and finishes by writing its result.
    """

    _records: tuple[type[B], type[Result]]

    def __init__(self, brief: B, root: Path, folder: Path, order: str) -> None:
        self.brief, self.root, self.folder, self._order = brief, root, folder, order
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @classmethod
    def _open(cls, study: str, run_folder: str, order: str, explore: Callable[[Path], B]) -> Self:
        """Start a run from the notebook's three standard parameters.

        With an `order`, the runner has left the brief in the run folder. Without, `explore` makes
        one from the study's folder. With no run folder, a temporary one lasts as long as the run.
        """
        root = layout.find_root(Path(study) if study else None)
        scratch = None if run_folder else tempfile.TemporaryDirectory(prefix="terriscan-")
        folder = Path(scratch.name if scratch else run_folder).resolve()
        brief_type, result_type = cls._records
        if not order:
            brief = explore(root)
        elif (file := folder / FILES[brief_type]).is_file():
            brief = brief_type.model_validate_json(file.read_bytes())
        else:
            raise BadInput("leave `order` empty: only TerriScan's own commands set it")
        folder.mkdir(parents=True, exist_ok=True)
        # An earlier run's result must not pass for that of a run which stops half-way.
        (folder / FILES[result_type]).unlink(missing_ok=True)
        context = cls(brief, root, folder, order)
        context._scratch = scratch
        return context

    def _finish(self, result: Result) -> None:
        """Write the result record, which the runner seals into a lot."""
        import pandas as pd

        write(self.folder, result)
        # The table of what is proposed comes next, and pandas would show only ten of its rows.
        rows = {"display.max_rows": MAX_ROWS_SHOWN, "display.min_rows": MAX_ROWS_SHOWN}
        for option, value in {**rows, "display.max_colwidth": None}.items():
            pd.set_option(option, value)
