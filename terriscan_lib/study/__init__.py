"""The researcher's Python API. Each command of `terriscan` is a method of `Study`.

Work that needs the geographic stack is imported where it is used, so that reading stays quick.
"""

from pathlib import Path
from typing import Self

from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.writer import Progress, Writer
from terriscan_lib.study.absences import Absences
from terriscan_lib.study.auditing import Auditing
from terriscan_lib.study.diagnosing import Diagnosing
from terriscan_lib.study.evaluating import Evaluating
from terriscan_lib.study.exploring import Exploring
from terriscan_lib.study.inputs import Inputs
from terriscan_lib.study.publishing import Publishing
from terriscan_lib.study.reading import to_stderr
from terriscan_lib.study.reporting import Reporting
from terriscan_lib.study.searching import Searching

__all__ = ["Study"]


class Study(
    Inputs, Auditing, Evaluating, Absences, Publishing, Reporting, Exploring, Diagnosing, Searching
):
    """A study's folder. Reading always shows what was last accepted, or the version `at`."""

    @classmethod
    def init(cls, path: str | Path, *, empty: bool = False, progress: Progress = to_stderr) -> Self:
        """Make a study from the starter. `empty` keeps its registry and leaves out its cities."""
        from terriscan_lib.commands import start

        start.found(Path(path).expanduser().resolve(), empty=empty, progress=progress)
        return cls(path, progress=progress)

    @classmethod
    def start(cls, path: str | Path, *, progress: Progress = to_stderr) -> Self:
        """Make the starter study if it is absent, run it offline and write its report."""
        from terriscan_lib.commands import start
        from terriscan_lib.notebook.methods import replay

        root = Path(path).expanduser().resolve()
        if start.is_study(root):
            if (root / layout.MARKER).exists():
                cls(root)._check_format()
            # Taking the lock finishes a founding that was cut short.
            with Writer(Git(root), progress, replay).locked():
                study = cls(root, progress=progress)
        else:
            study = cls.init(root, progress=progress)
        done = study.run()
        study.report()
        if not done.ok:
            raise BadInput(str(done))
        return study
