"""How a run ends is told by the exception, whatever the notebook prints."""

import errno
import json
import os

import pytest
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from papermill.exceptions import PapermillExecutionError
from zmq import ZMQError

from terriscan_lib.model.records import canonical
from terriscan_lib.notebook import child_processes, execution
from terriscan_lib.notebook.execution import Job
from terriscan_lib.notebook.papermill_process import ending_of
from terriscan_lib.store import drafts, layout

FULL = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def in_a_cell(name, text):
    return PapermillExecutionError(0, 1, "", name, text, [])


def job(root, *sources, **fields):
    cells = [{"cell_type": "code", "metadata": {}, "source": source} for source in sources]
    source = drafts.notebook_source(canonical({"cells": cells}), "test.ipynb")
    return Job(root, "test.ipynb", source, {}, 60, **fields)


@pytest.mark.parametrize(
    ("error", "status", "retry"),
    [
        (in_a_cell("KeyError", "'MemoryError'"), "raised", False),
        (in_a_cell("RuntimeError", "Kernel died before replying"), "raised", False),
        (in_a_cell("MemoryError", ""), "ran out of room", False),
        (in_a_cell("OSError", str(FULL)), "ran out of room", False),
        (FULL, "ran out of room", False),
        (MemoryError(), "ran out of room", False),
        (CellTimeoutError("late"), "timed out", False),
        (DeadKernelError("Kernel died"), "kernel died", False),
        (RuntimeError("Kernel died before replying to kernel_info"), "kernel died", True),
        (ZMQError(errno.EADDRINUSE), "kernel died", True),
        (PermissionError(errno.EACCES, "denied"), "kernel died", False),
    ],
)
def test_each_exception_has_its_ending(error, status, retry):
    ending = ending_of(error)
    assert (ending.status, ending.retry) == (status, retry)


def test_an_error_that_words_itself_like_a_time_out_is_the_notebook_s_own(tmp_path):
    words = "CellTimeoutError: Address already in use"
    counting = "open('runs', 'a').write('x')"
    run = execution.execute(job(tmp_path, counting, f"raise ValueError({words!r})"), tmp_path)
    assert run.failure == f"test.ipynb raised: ValueError: {words}"
    assert run.read("runs") == b"x"


def test_a_cell_that_may_fail_does_not_end_the_run(tmp_path):
    copying = "open('out', 'w').write(open('in/put').read())"
    spared = job(tmp_path, "1 / 0", copying, may_fail=[0], files={"in/put": b"given"})
    with execution.executed(spared) as run:
        assert run.finished and run.read("out") == b"given"
    assert not run.folder.exists()


def printed(run):
    assert run.finished, run.failure
    cells = json.loads(run.read(layout.NOTEBOOK))["cells"]
    return [output.get("text") or [*output["data"]] for cell in cells for output in cell["outputs"]]


@pytest.mark.parametrize("forks", {False, child_processes.FORKS})
def test_a_kernel_draws_and_inherits_nothing_from_the_one_before(tmp_path, monkeypatch, forks):
    monkeypatch.setattr(child_processes, "FORKS", forks)
    source = """import matplotlib.pyplot as plt, numpy as np, numpy.random
print(hasattr(np, "touched"), np.random.rand())
np.touched = plt.plot([1, 2])
left_open = open("out", "w")
left_open.write("kept");"""
    seen = set()
    for _ in range(2):
        with execution.executed(job(tmp_path, source)) as run:
            [[text], picture] = printed(run)
            assert text.startswith("False") and "image/png" in picture
            assert run.read("out") == b"kept"
            seen.add(text)
    assert len(seen) == 2, "an unseeded method must not seem repeatable"


@pytest.mark.skipif(not child_processes.FORKS, reason="only Linux forks")
def test_a_template_holds_no_secret_and_is_replaced_if_it_dies(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hush-hush")
    first = child_processes.template(execution.environment(tmp_path)).process
    first.kill()
    first.wait()
    looking = "import os; print('hush' in repr(os.environ) + open('/proc/self/environ').read())"
    with execution.executed(job(tmp_path, looking)) as run:
        assert printed(run) == [["False\n"]]


def test_papermill_killed_or_stuck_ends_the_run(tmp_path, monkeypatch):
    killing = "import os, time; os.kill(os.getppid(), 9); time.sleep(60)"
    assert execution.execute(job(tmp_path, killing), tmp_path).status == "kernel died"
    monkeypatch.setattr(execution, "GRACE_S", -58)
    assert (
        execution.execute(job(tmp_path, "import time; time.sleep(60)"), tmp_path).status
        == "timed out"
    )


@pytest.mark.skipif(not child_processes.FORKS, reason="it needs a fork")
def test_work_that_fails_in_a_fork_is_done_again_here():
    own = os.getpid()
    first, second = child_processes.side_by_side(os.getpid, os.getpid)
    assert first == own != second
    assert child_processes.side_by_side(int, lambda: 1 / (os.getpid() == own)) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        child_processes.side_by_side(int, lambda: 1 / 0)
