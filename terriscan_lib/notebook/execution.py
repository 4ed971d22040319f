"""Running a notebook with papermill. An executor only computes: it never touches the ledger."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Literal, Protocol

from pydantic import JsonValue

from terriscan_lib.agents.keys import SECRET
from terriscan_lib.model.briefs import MethodBrief
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.records import canonical
from terriscan_lib.store import layout, private, yaml_files

# Two optional imports, for IRI formats and Hadoop, are four fifths of papermill's start-up.
PAPERMILL = (
    sys.executable,
    "-c",
    "import sys; sys.modules.update(rfc3987_syntax=None, pyarrow=None);"
    "from papermill.cli import papermill; papermill()",
)
START_TRIES = 3
_START_FAILED = re.compile(
    r"Kernel died before replying|Kernel didn't respond|Address already in use"
)
_NO_ROOM = re.compile(r"MemoryError|No space left|not enough space|quota exceeded")
SPARE_BYTES = 1_000_000
MAY_FAIL = "raises-exception"
"""The tag of a cell whose failure does not end the run."""


@dataclass(frozen=True)
class Job:
    root: Path
    folder: Path
    """The run folder. The executed notebook is left there."""
    source: bytes
    parameters: Mapping[str, JsonValue]
    timeout_s: int
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    status: Literal["finished", "raised", "timed out", "kernel died", "ran out of room", "was lost"]
    seconds: float
    message: str = ""


class Executor(Protocol):
    def submit(self, job: Job) -> Future[Run]: ...

    def close(self) -> None: ...


def _environment(job: Job, scratch: Path) -> dict[str, str]:
    # This interpreter, whatever "python3" means to the researcher's own Jupyter.
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": [*command, "--HistoryManager.enabled=False"], "language": "python"}
    spec = canonical(kernel | {"display_name": "Python 3"})
    layout.write_atomically(scratch / "kernels/python3/kernel.json", spec)
    inherited = {key: value for key, value in os.environ.items() if not SECRET.search(key)}
    inherited.pop("MPLBACKEND", None)
    own = {"JUPYTER_PATH": str(scratch), "TERRISCAN_STUDY": str(job.root), "PYTHONUTF8": "1"}
    own[private.PUBLIC_ONLY] = "1"
    return inherited | own | dict(job.environment)


def _last_error(log: str) -> str:
    lines = re.sub(r"\x1b\[[0-9;]*m", "", log).strip().splitlines()
    named = [line for line in lines if re.match(r"[\w.]+(Error|Exception|Input|able)\b", line)]
    return (named or lines or ["papermill gave no reason"])[-1][:500]


def _ran_to_its_end(notebook: Path) -> bool:
    """papermill reports even the errors that it went on from."""
    cells = [
        one for one in json.loads(notebook.read_bytes())["cells"] if one["cell_type"] == "code"
    ]
    return not any(
        cell["execution_count"] is None or any(o["output_type"] == "error" for o in cell["outputs"])
        for cell in cells
        if MAY_FAIL not in cell["metadata"].get("tags", ())
    )


def execute(job: Job) -> Run:
    """One process for each notebook, since papermill changes directory for a whole process."""
    began = time.monotonic()
    layout.write_atomically(job.folder / "source.ipynb", job.source)
    layout.write_atomically(job.folder / "parameters.yaml", yaml_files.dump(dict(job.parameters)))
    # Relative names, because papermill reads braces in a path as a template.
    command = [*PAPERMILL, "source.ipynb", layout.NOTEBOOK]
    command += ["-f", "parameters.yaml", "-k", "python3", "--no-progress-bar"]
    command += ["--execution-timeout", str(job.timeout_s), "--no-request-save-on-cell-execute"]
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        environment = _environment(job, Path(scratch))
        log = job.folder / "log.txt"
        for _ in range(START_TRIES):
            # A file and not a pipe, which a kernel that outlives papermill would hold open.
            with log.open("wb") as output:
                try:
                    code = subprocess.run(
                        command,
                        cwd=job.folder,
                        env=environment,
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=output,
                        timeout=job.timeout_s + 30,
                    ).returncode
                except subprocess.TimeoutExpired:
                    code = None
            text = log.read_text(encoding="utf-8", errors="replace")
            if code in (0, None) or not _START_FAILED.search(text):
                break
    seconds = round(time.monotonic() - began, 2)
    if code == 0:
        return Run("finished", seconds)
    if code is None or "CellTimeoutError" in text:
        return Run("timed out", seconds, f"it ran for more than {job.timeout_s} s")
    # On a full disk the log is cut short too, so the disk itself is asked.
    if _NO_ROOM.search(_last_error(text)) or shutil.disk_usage(job.folder).free < SPARE_BYTES:
        return Run("ran out of room", seconds, f"free some disk or memory ({_last_error(text)})")
    if "PapermillExecutionError" in text:
        spared = _ran_to_its_end(job.folder / layout.NOTEBOOK)
        return Run("finished" if spared else "raised", seconds, _last_error(text))
    return Run("kernel died", seconds, _last_error(text))


class LocalExecutor:
    """Notebooks side by side on this machine."""

    def __init__(self, jobs: int | None = None) -> None:
        self._pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 4))

    def submit(self, job: Job) -> Future[Run]:
        return self._pool.submit(execute, job)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


_DRAWS = re.compile(r"maps\.|plt\.|\.plot\b|\.imshow\(|matplotlib")
_ANSWERS = re.compile(r"\.(propose|not_found|measure|record|attempt)\(")
_CHECKS = re.compile(r"\.(warn|finish)\(|^\s*(assert|raise)\b", re.MULTILINE)


def sparing_pictures(source: bytes) -> bytes:
    """A method's notebook in which the cells that only draw may fail.

    Those are the cells that come after its last answer, draw, and check nothing.
    """
    notebook = json.loads(source)
    for cell in reversed([one for one in notebook["cells"] if one["cell_type"] == "code"]):
        if _ANSWERS.search(cell["source"]):
            break
        if _DRAWS.search(cell["source"]) and not _CHECKS.search(cell["source"]):
            cell["metadata"].setdefault("tags", []).append(MAY_FAIL)
    return canonical(notebook)


def cities_that_run(executor: Executor, job: Job, brief: MethodBrief) -> list[str]:
    """The cities for which a notebook that has just failed does finish, found by halving."""
    cities = tuple(brief.targets)

    @cache
    def runs(some: tuple[str, ...]) -> bool:
        part = brief.replace(
            targets={code: brief.targets[code] for code in some},
            cities=[city for city in brief.cities if city.code in some],
        )
        with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
            layout.write_atomically(Path(scratch) / layout.BRIEF, part.to_bytes())
            trial = replace(
                job, folder=Path(scratch), parameters={**job.parameters, "cities": [*some]}
            )
            return executor.submit(trial).result().status == "finished"

    def sound(failing: tuple[str, ...]) -> list[str]:
        halves = (failing[: len(failing) // 2], failing[len(failing) // 2 :])
        if not all(halves):
            return []
        return [city for half in halves for city in (half if runs(half) else sound(half))]

    # A notebook that is simply broken would otherwise be run twice for every city.
    samples = (cities[0], cities[len(cities) // 2], cities[-1])
    return sound(cities) if len(cities) > 1 and any(runs((one,)) for one in samples) else []


def cities_not_blamed(record: LotRecord, cities: list[str]) -> list[str]:
    """The cities of a refused lot in which the validators found nothing, if all lay in cells."""
    keys = [layout.cell_key(found.subject) for one in record.verdicts for found in one.findings]
    blamed = {key[0] for key in keys if key}
    return [city for city in cities if city not in blamed] if keys and all(keys) else []
