"""Running notebooks on a Dask cluster. A worker reads the study, and writes only to its scratch."""

import tempfile
import time
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from terriscan_lib.gates.recalculation import packages
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook.execution import Job, Run, execute
from terriscan_lib.store import layout

CONNECT_S = 30
Files = dict[str, bytes]


def _files(folder: Path) -> Files:
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def _unpack(files: Files, folder: Path) -> None:
    for name, data in files.items():
        layout.write_atomically(folder / name, data)


def compute(job: Job, inputs: Files, versions: dict[str, str]) -> tuple[Run, Files]:
    """A worker's task. It has a folder of its own, so that one which dies leaves no half result."""
    if not (job.root / layout.MARKER).is_file():
        return Run("was lost", 0, f"the worker cannot read the study at {job.root}"), {}
    # The lot records the runner's versions as those that made its numbers.
    if other := [f"{name} {own}" for name, own in packages().items() if versions[name] != own]:
        return Run("was lost", 0, f"the worker has other versions: {', '.join(other)}"), {}
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        _unpack(inputs, Path(scratch))
        return execute(replace(job, folder=Path(scratch))), _files(Path(scratch))


class ClusterExecutor:
    """It connects when the first notebook is due. Dask gives a dead worker's task to another."""

    def __init__(self, address: str, jobs: int | None = None) -> None:
        self._address, self._jobs = address, jobs
        self._client: Any = None
        self._pool: ThreadPoolExecutor | None = None

    def _connect(self) -> ThreadPoolExecutor:
        try:
            from distributed import Client
        except ImportError:
            raise BadInput("--scheduler needs Dask: install TerriScan's `cluster` extra") from None
        try:
            self._client = Client(  # type: ignore[no-untyped-call]
                self._address, timeout=CONNECT_S, set_as_default=False
            )
            self._client.wait_for_workers(1, timeout=CONNECT_S)
        except (OSError, ValueError) as error:
            raise BadInput(f"No Dask cluster takes work at {self._address}: {error}") from None
        return ThreadPoolExecutor(self._jobs or sum(self._client.nthreads().values()))

    def _remotely(self, job: Job) -> Run:
        from distributed import KilledWorker

        began = time.monotonic()
        try:
            task = self._client.submit(compute, job, _files(job.folder), packages(), pure=False)
            # Without a limit, a cluster that has lost every worker would be waited on for ever.
            run, files = task.result(timeout=2 * (job.timeout_s + CONNECT_S))
        except (KilledWorker, CancelledError, OSError, ImportError, RuntimeError) as error:
            seconds = round(time.monotonic() - began, 2)
            return Run("was lost", seconds, f"{type(error).__name__}: {error}"[:500])
        _unpack(files, job.folder)
        result: Run = run
        return result

    def submit(self, job: Job) -> Future[Run]:
        self._pool = self._pool or self._connect()
        return self._pool.submit(self._remotely, job)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        if self._client:
            self._client.close()
