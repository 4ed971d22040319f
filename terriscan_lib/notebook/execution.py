"""Briefing and executing a notebook: a `Job` goes in, and a `Run` comes out.

Methods, hunts, citations, audits, reports and replays all run this way. Nothing here touches the
ledger: `sealing` turns a run into a lot.
"""

import ast
import json
import os
import shutil
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from pydantic import JsonValue

from terriscan_lib.agents.keys import SECRET, variable_of
from terriscan_lib.model.briefs import Brief, Result
from terriscan_lib.model.calls import ModelSettings
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.records import canonical
from terriscan_lib.notebook import child_processes, context, papermill_process
from terriscan_lib.notebook.papermill_process import Ending, Status
from terriscan_lib.store import history, layout, private
from terriscan_lib.store.ledger import Unreadable, parse

SOURCE = "source.ipynb"
LOG = "log.txt"
MAY_FAIL = "raises-exception"
"""The tag of a cell whose failure does not end the run."""
START_TRIES = 3
GRACE_S = 30
"""How long papermill may outlast a job's time limit before it is killed."""
SPARE_BYTES = 1_000_000
"""With less free space than this, a failure is put down to a full disk."""

R = TypeVar("R", bound=Result)
_needed: deque[list[str]] = deque(maxlen=8)
"""The modules that recent kernels had to import for themselves."""


class Defect(TerriScanError):
    """What a notebook handed back cannot be used. Its lot is isolated."""


@dataclass(frozen=True)
class Job:
    """A notebook, with everything that one run of it is given."""

    root: Path
    """The study's folder."""
    path: str
    """Where the notebook lies in the study, which names it in messages and records."""
    source: bytes
    parameters: Mapping[str, JsonValue]
    timeout_s: int
    brief: Brief | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Other inputs, by their path in the run folder."""
    models: Collection[ModelSettings] = ()
    """The models whose keys the kernel may see. It sees no other secret."""
    may_fail: Collection[int] = ()
    """The positions of the cells whose failure does not end the run."""
    then: "Callable[[Run], dict[Any, Any]] | None" = None
    """What its worker does with a finished run. The answer is kept as `Run.recomputed`."""

    def write_inputs(self, folder: Path) -> None:
        """Put the brief, the other inputs and the notebook's source into a run folder."""
        if self.brief:
            context.write(folder, self.brief)
        notebook = json.loads(self.source)
        for position in self.may_fail:
            notebook["cells"][position]["metadata"].setdefault("tags", []).append(MAY_FAIL)
        for name, data in {**self.files, SOURCE: canonical(notebook)}.items():
            layout.write_atomically(folder / name, data)


@dataclass(frozen=True)
class Run:
    """How a job ended, and the folder that holds what its notebook left."""

    job: Job
    folder: Path
    status: Status
    seconds: float | None = None
    """None for a run that plain papermill made."""
    error: str = ""
    """The class name of the exception that ended it, if one did."""
    text: str = ""
    """The whole message of that exception, or else what went wrong."""
    recomputed: Mapping[Any, Any] = field(default_factory=dict)

    @property
    def finished(self) -> bool:
        """Whether the notebook ran to its end."""
        return self.status == "finished"

    @property
    def message(self) -> str:
        """Why it did not finish, in one line."""
        if self.status == "timed out":
            return f"it ran for more than {self.job.timeout_s} s"
        line = ": ".join(filter(None, (self.error, self.text.strip().partition("\n")[0])))[:500]
        return f"free some disk or memory ({line})" if self.status == "ran out of room" else line

    @property
    def failure(self) -> str:
        """Which notebook did not finish, and why."""
        return f"{self.job.path} {self.status}: {self.message}"

    def read(self, name: str) -> bytes | None:
        """Return a file of the run folder, or None if there is none."""
        return history.read_working(self.folder, name)

    def result(self, kind: type[R]) -> R:
        """Return the notebook's result record. Raises Defect if it is missing or unreadable."""
        name = context.FILES[kind]
        if (data := self.read(name)) is None:
            raise Defect("the notebook ended without a result record; its last step is finish()")
        try:
            return parse(kind, data, name)
        except Unreadable as error:
            raise Defect(str(error)) from None


def environment(root: Path) -> dict[str, str]:
    """Return the environment of a study's child processes, which holds no secret."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not (SECRET.search(name) or name == "MPLBACKEND")
    }
    return inherited | {
        "TERRISCAN_STUDY": str(root),
        "PYTHONUTF8": "1",
        "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # silences a warning of ipykernel's debugger
        private.PUBLIC_ONLY: "1",
    }


def _write_kernel_spec(scratch: Path) -> None:
    # This interpreter, whatever "python3" means to the researcher's own Jupyter.
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": [*command, "--HistoryManager.enabled=False"], "language": "python"}
    spec = canonical(kernel | {"display_name": "Python 3"})
    layout.write_atomically(scratch / "kernels/python3/kernel.json", spec)


def _imports(source: bytes) -> Iterator[str]:
    """Yield the modules that a notebook imports, and that earlier notebooks turned out to need."""
    yield "terriscan_lib.notebook.forked_kernel"
    for cell in json.loads(source)["cells"]:
        with suppress(SyntaxError):  # a magic, or prose
            for node in ast.parse("".join(cell["source"])).body:
                if isinstance(node, ast.Import | ast.ImportFrom):
                    package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                    yield from (package + alias.name for alias in node.names)
    with suppress(IndexError):
        yield from _needed.pop()


def _papermill(job: Job, folder: Path, scratch: Path) -> Ending:
    """Run papermill once, in a child process."""
    request = {
        # Relative names, because papermill reads braces in a path as a template.
        "input_path": SOURCE,
        "output_path": layout.NOTEBOOK,
        "parameters": dict(job.parameters),
        "execution_timeout": job.timeout_s,
        "forked": child_processes.FORKS,
    }
    (scratch / papermill_process.REQUEST).write_bytes(json.dumps(request).encode())
    _write_kernel_spec(scratch)
    keys = {variable_of(model) for model in job.models}
    try:
        ended = child_processes.run(
            papermill_process.__name__,
            [str(scratch)],
            cwd=folder,
            environment=environment(job.root) | {"JUPYTER_PATH": str(scratch)},
            secrets={name: value for name, value in os.environ.items() if name in keys},
            log=folder / LOG,
            timeout_s=job.timeout_s + GRACE_S,
            imports=_imports(job.source),
        )
    except TimeoutError:
        return Ending("timed out")
    if not ended:
        return Ending("kernel died", text="papermill did not end normally")
    with suppress(OSError, ValueError):
        _needed.append(json.loads((scratch / papermill_process.IMPORTED).read_bytes()))
    return Ending(*json.loads((scratch / papermill_process.ENDING).read_bytes()))


def _ran_to_its_end(notebook: Path) -> bool:
    """Whether every cell ran without error, apart from those that may fail.

    papermill raises for their errors too, although it goes on from them.
    """
    return all(
        cell["execution_count"] and all(out["output_type"] != "error" for out in cell["outputs"])
        for cell in json.loads(notebook.read_bytes())["cells"]
        if cell["cell_type"] == "code" and MAY_FAIL not in cell["metadata"].get("tags", ())
    )


def execute(job: Job, folder: Path) -> Run:
    """Run a job in `folder`, where the executed notebook and its outputs are left."""
    began = time.monotonic()
    job.write_inputs(folder)
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        for _ in range(START_TRIES):
            if not (ending := _papermill(job, folder, Path(scratch))).retry:
                break
    status = ending.status
    # A full disk also shows as errors of other kinds, so the disk itself is asked.
    if status in ("raised", "kernel died") and shutil.disk_usage(folder).free < SPARE_BYTES:
        status = "ran out of room"
    elif status == "raised" and _ran_to_its_end(folder / layout.NOTEBOOK):
        status = "finished"
    run = Run(job, folder, status, round(time.monotonic() - began, 2), ending.error, ending.text)
    return replace(run, recomputed=job.then(run)) if job.then and run.finished else run


@contextmanager
def executed(job: Job) -> Iterator[Run]:
    """Run a job in a temporary folder, which lasts as long as the `with` block."""
    with tempfile.TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True) as folder:
        yield execute(job, Path(folder))


class Executor(Protocol):
    """Runs several jobs at once: `LocalExecutor`, or `cluster.ClusterExecutor`."""

    def submit(self, job: Job, folder: Path) -> Future[Run]:
        """Start a job, whose outputs will be left in `folder`."""

    def close(self) -> None:
        """Drop the jobs that have not started."""


class LocalExecutor:
    """Runs `jobs` notebooks side by side on this machine: by default one a core, four at most."""

    def __init__(self, jobs: int | None = None) -> None:
        self._pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 4))

    def submit(self, job: Job, folder: Path) -> Future[Run]:
        """Start a job, whose outputs will be left in `folder`."""
        return self._pool.submit(execute, job, folder)

    def close(self) -> None:
        """Drop the jobs that have not started, and wait for the others."""
        self._pool.shutdown(cancel_futures=True)
