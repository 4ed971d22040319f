"""A real Dask cluster on loopback."""

import psutil
import pytest
from support import faults
from support.faults import assert_finished, assert_whole, start_run, wait_for
from support.studies import QUIET

from terriscan_lib import Study
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook import cluster
from terriscan_lib.notebook.execution import Job


@pytest.fixture
def dask():
    from distributed import LocalCluster

    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **place) as running:
        yield running


@pytest.mark.long
@pytest.mark.slowest
def test_a_worker_is_killed_mid_run(path, expected, dask):
    process = start_run(path, "--scheduler", dask.scheduler_address)
    workers = [psutil.Process(nanny.pid) for nanny in dask.workers.values()]
    victim = wait_for(lambda: next(filter(faults.kernels, workers), None))
    assert not faults.kernels(process)
    victim.kill()
    assert process.wait() == 0
    assert_whole(path, [])
    assert faults.cells(path) == expected and Study(path, **QUIET).verify().ok


@pytest.mark.long
@pytest.mark.slowest
def test_a_cluster_that_goes_down_fails_the_lot_in_hand(path, expected, dask):
    process = start_run(path, "--scheduler", dask.scheduler_address)
    workers = [psutil.Process(nanny.pid) for nanny in dask.workers.values()]
    wait_for(lambda: any(map(faults.kernels, workers)))
    dask.sync(dask.scheduler.close)
    assert process.wait() == 1
    assert "failed" in [entry.outcome for entry in assert_whole(path, [])]
    assert_finished(path, expected)


def test_a_worker_needs_the_study_and_the_runner_s_versions(measured, tmp_path):
    job, ours = Job(measured, "empty.ipynb", b"", {}, 1), cluster.packages()
    run, files = cluster.compute(job, tmp_path, ours | {"numpy": "1.0"})
    assert (run.status, files) == ("was lost", {}) and f"numpy {ours['numpy']}" in run.message
    run, _ = cluster.compute(Job(tmp_path, "empty.ipynb", b"", {}, 1), tmp_path, ours)
    assert "cannot read the study" in run.message


def test_an_address_with_no_cluster_is_named(tmp_path):
    with pytest.raises(BadInput, match="No Dask cluster takes work at nonsense://"):
        cluster.ClusterExecutor("nonsense://").submit(
            Job(tmp_path, "empty.ipynb", b"", {}, 1), tmp_path
        )
