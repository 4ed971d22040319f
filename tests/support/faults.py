"""A study with work waiting, and what must be true of it after any fault."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import product

import psutil
from support.studies import QUIET, add_grid, copy, git, write_order

from terriscan_lib import Study


def build_busy(measured, folder):
    """Two lots with a notebook are due, and six approved withdrawals with none."""
    study = copy(measured, folder / "study")
    for city, code in product(("ALPHA", "BETA"), ("RA-US2", "RA-DE5", "RA-DE6")):
        summary = f"Withdraw {city}/{code}"
        write_order(study, city + code, action="withdraw", summary=summary, cells={city: [code]})
    questions = study.run()["questions"]
    assert len(questions) == 6
    for question in questions:
        study.decide(question, "accept", reason="To keep the writer busy.")
    add_grid(study, folder, 2025, 300)


def start_run(path, *options, program=("-m", "terriscan_lib")):
    command = [sys.executable, *program, "-C", str(path), "run", *options]
    return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kill(process, *, family):
    """With `family`, its git processes and kernels too, as when the machine stops."""
    victims = [process]
    with suppress(psutil.NoSuchProcess):
        process.suspend()
        children = process.children(recursive=True)
        victims += children * family
    for one in victims:
        with suppress(psutil.NoSuchProcess):
            one.kill()
    process.wait()


def heartbeat(path):
    with suppress(OSError):
        beat = json.loads((path / ".terriscan/heartbeat.json").read_bytes())
        return beat["pid"], beat["lot"], beat["phase"]
    return None


def wait_for(look, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


def kernels(process):
    found = []
    for child in process.children(recursive=True):
        with suppress(ProcessLookupError):
            found += [child] * (os.getsid(child.pid) == child.pid)  # only a kernel leads a session
    return found


def cells(path):
    return Study(path, **QUIET).table()[["city", "indicator", "state", "value", "stale"]].to_csv()


def assert_whole(path, earlier):
    """The journal has only grown, and the cells are exactly what its accepted lots made."""
    ledger = Study(path, **QUIET)._ledger
    assert ledger.journal[: len(earlier)] == earlier
    records = [ledger.record(entry.lot) for entry in ledger.journal]
    assert not [one.reasons for one in records if one.outcome in ("isolated", "frozen")]
    told = {key: move.cell for record in records for key, move in record.moves.items()}
    assert {cell.key: cell.digest() for cell in ledger.cells()} == told
    return ledger.journal


def assert_finished(path, expected):
    """An ordinary run carries on, and ends where one with no fault does."""
    study = Study(path, **QUIET)
    assert study.run().ok and cells(path) == expected
    assert study.verify().ok
    assert git(path, "status", "--porcelain").stdout == "?? data/orders/\n"
