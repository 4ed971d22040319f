"""Running notebooks on a Dask cluster. A worker reads the study, and writes only to its scratch."""

import time
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from terriscan_lib.gates.recalculation import packages
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook.execution import Job, Run, executed
from terriscan_lib.store import layout

CONNECT_S = 30
_STEPS = 4
"""The time limits that a job may use: waiting, its notebook, recomputing, and a second run."""


def compute(job: Job, folder: Path, versions: dict[str, str]) -> tuple[Run, dict[str, bytes]]:
    """Run a job on a worker, and return the run with the files to put in the runner's `folder`.

    The worker uses a folder of its own, so that one which dies leaves no half result.
    """
    problem = ""
    if not (job.root / layout.MARKER).is_file():
        problem = f"the worker cannot read the study at {job.root}"
    # The lot records the runner's versions as those that made its numbers.
    elif other := [f"{name} {own}" for name, own in packages().items() if versions[name] != own]:
        problem = f"the worker has other versions: {', '.join(other)}"
    if problem:
        return Run(job, folder, "was lost", 0, text=problem), {}
    with executed(job) as run:
        left = (path for path in run.folder.rglob("*") if path.is_file())
        files = {path.relative_to(run.folder).as_posix(): path.read_bytes() for path in left}
    return replace(run, folder=folder), files


class ClusterExecutor:
    """Runs notebooks on the Dask cluster at `address`, at most `jobs` at once.

    It connects when the first notebook is due. Dask gives a dead worker's task to another.
    """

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

    def _remotely(self, job: Job, folder: Path) -> Run:
        from distributed import KilledWorker

        began = time.monotonic()
        try:
            task = self._client.submit(compute, job, folder, packages(), pure=False)
            # Dask would wait for ever on a scheduler that has gone, or one with no worker left.
            while not task.done():
                if self._client.status != "running":
                    raise ConnectionError("the cluster no longer answers")
                if time.monotonic() - began > _STEPS * (job.timeout_s + CONNECT_S):
                    raise TimeoutError("no worker finished it in time")
                time.sleep(0.1)
            done: tuple[Run, dict[str, bytes]] = task.result(job.timeout_s + CONNECT_S)
        except (KilledWorker, CancelledError, OSError, ImportError, RuntimeError) as error:
            seconds = round(time.monotonic() - began, 2)
            return Run(job, folder, "was lost", seconds, type(error).__name__, str(error))
        run, files = done
        for name, data in files.items():
            layout.write_atomically(folder / name, data)
        return run

    def submit(self, job: Job, folder: Path) -> Future[Run]:
        """Start a job, whose outputs will be copied into `folder`."""
        self._pool = self._pool or self._connect()
        return self._pool.submit(self._remotely, job, folder)

    def close(self) -> None:
        """Drop the jobs that have not started, and disconnect."""
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        if self._client:
            self._client.close()
