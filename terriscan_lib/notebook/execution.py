"""Briefing and executing a notebook: a `Job` goes in, and a `Run` comes out.

Methods, hunts, citations, audits, reports and replays all run this way. Nothing here touches the
ledger: `sealing` turns a run into a lot.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from pydantic import JsonValue

from terriscan_lib.agents.keys import SECRET, variable_of
from terriscan_lib.model.briefs import Brief, Result
from terriscan_lib.model.calls import ModelSettings
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.records import canonical
from terriscan_lib.notebook import context, papermill_process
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


def _environment(job: Job, scratch: Path) -> dict[str, str]:
    """Return the kernel's environment, after writing its kernel spec into `scratch`."""
    # This interpreter, whatever "python3" means to the researcher's own Jupyter.
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": [*command, "--HistoryManager.enabled=False"], "language": "python"}
    spec = canonical(kernel | {"display_name": "Python 3"})
    layout.write_atomically(scratch / "kernels/python3/kernel.json", spec)
    keys = {variable_of(model) for model in job.models}
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in keys or not (SECRET.search(name) or name == "MPLBACKEND")
    }
    return inherited | {
        "JUPYTER_PATH": str(scratch),
        "TERRISCAN_STUDY": str(job.root),
        "PYTHONUTF8": "1",
        "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # silences a warning of ipykernel's debugger
        private.PUBLIC_ONLY: "1",
    }


def _papermill(job: Job, folder: Path, scratch: Path) -> Ending:
    """Run papermill once, in a child process."""
    request_file, ending_file = scratch / "request.json", scratch / "ending.json"
    request = {
        # Relative names, because papermill reads braces in a path as a template.
        "input_path": SOURCE,
        "output_path": layout.NOTEBOOK,
        "parameters": dict(job.parameters),
        "execution_timeout": job.timeout_s,
    }
    request_file.write_bytes(json.dumps(request).encode())
    # A file and not a pipe, which a kernel that outlives papermill would hold open.
    with (folder / LOG).open("wb") as log:
        try:
            child = subprocess.run(
                [sys.executable, "-m", papermill_process.__name__, request_file, ending_file],
                cwd=folder,
                env=_environment(job, scratch),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=job.timeout_s + GRACE_S,
            )
        except subprocess.TimeoutExpired:
            return Ending("timed out")
    if child.returncode:
        return Ending("kernel died", text=f"papermill ended with status {child.returncode}")
    return Ending(*json.loads(ending_file.read_bytes()))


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
    return Run(job, folder, status, round(time.monotonic() - began, 2), ending.error, ending.text)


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
