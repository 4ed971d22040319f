"""Timing whole commands by the clock, for the other benchmarks. It needs Linux."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

GEO = Path(__file__).resolve().parents[2] / "shared" / "data" / "geo"
QUIET = {"progress": lambda text: None}
TERRISCAN = (sys.executable, "-m", "terriscan_lib")


def timed(*command, cwd=None, cores=None):
    began = time.perf_counter()
    pin = cores and (lambda: os.sched_setaffinity(0, cores))
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, preexec_fn=pin)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return time.perf_counter() - began


def watched(*command):
    """Seconds, and the peak memory in MB of a command with its children, shared pages once."""
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_full_info().pss for one in family))
            with suppress(psutil.TimeoutExpired):
                # Reading the memory takes time too, so a long command is asked less often.
                process.wait(0.25 if time.perf_counter() - began < 60 else 2)
        log.seek(0)
        assert process.returncode == 0, log.read().decode()[-3000:]
    return time.perf_counter() - began, peak / 1e6


def compare(label, ours, peer_label, peer, target):
    ratio = ours / peer
    print(
        f"{label}: {ours:.2f} s; {peer_label}: {peer:.2f} s; {ratio:.2f}× (target {target})",
        flush=True,
    )
