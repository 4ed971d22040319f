"""Real runners and kernels, killed with no chance to tidy up."""

import random
import time

import pytest
from support import faults
from support.faults import assert_finished, assert_whole, heartbeat, kill, start_run, wait_for
from support.studies import QUIET, add_method, copy, terriscan

from terriscan_lib import Study

pytestmark = [pytest.mark.long, pytest.mark.slowest]

# The runner kills itself as it enters the step that STEP names, in the given kind of lot.
DYING = """
import sys, psutil
from terriscan_lib.cli import main
from terriscan_lib.store import git, writer

step, after = sys.argv.pop(1), sys.argv.pop(1)
seen = set()

def watch(owner, name, label):
    original = getattr(owner, name)
    def watched(*arguments, **options):
        seen.add(label(*arguments))
        if label(*arguments) == step and after in seen:
            psutil.Process().kill()
        return original(*arguments, **options)
    setattr(owner, name, watched)

watch(writer.Writer, "heartbeat", lambda self, lot, phase: phase)
watch(git.Git, "run", lambda self, command, *rest: command)
watch(writer, "place", lambda root, path, data: path.split("/")[1])
main()
"""
SETTLING = ("review", "validators", "commit", "fast-import", "update-ref", "diff-tree")
WRITING_OUT = ("cells", "journal.jsonl", "lots", "tables", "update-index", "remote")


def test_the_runner_is_killed_at_every_phase(path, expected):
    """First in the lots with no notebook, then in those with one. No step is mended by hand."""
    journal = assert_whole(path, [])
    steps = [("pre-flight", "pre-flight"), *((one, "review") for one in SETTLING)]
    steps += [(one, "commit") for one in WRITING_OUT[:4]]
    steps += [("graver", "graver"), *((one, "graver") for one in ("validators", *WRITING_OUT[4:]))]
    for step, after in steps:
        process = start_run(path, program=("-c", DYING, step, after))
        assert process.wait() not in (0, 1), f"it did not reach {step}"
        journal = assert_whole(path, journal)
    assert_finished(path, expected)


def test_the_runner_is_killed_at_100_seeded_moments(busy, expected, tmp_path):
    """Each run that recovers from a kill is killed in turn, until the study's work is done."""
    chance, killed, phases = random.Random(8), 0, set()
    for number in range(100):
        path = copy(busy, tmp_path / f"study-{number}").path
        journal = assert_whole(path, [])
        while killed < 100:
            process, beats, wanted = start_run(path), set(), chance.randint(1, 7)
            while len(beats) < wanted and process.poll() is None:
                beats |= {beat for beat in [heartbeat(path)] if beat and beat[0] == process.pid}
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.15))
            if process.poll() is not None:
                assert process.returncode == 0
                break
            kill(process, family=chance.random() < 0.5)
            killed += 1
            phases.add(heartbeat(path)[2])
            journal = assert_whole(path, journal)
        assert_finished(path, expected)
        if killed == 100:
            break
    assert killed == 100 and phases >= {"graver", "validators", "commit"}


def test_a_killed_kernel_fails_its_lot_and_the_next_run_repeats_it(path, expected):
    process = start_run(path, "--jobs", "1")
    wait_for(lambda: list(path.glob(".terriscan/runs/*/windows")))
    wait_for(lambda: faults.kernels(process))[0].kill()
    assert process.wait() == 1
    assert [e.outcome for e in assert_whole(path, []) if e.action == "measure"].count("failed") == 1
    assert_finished(path, expected)


def test_a_kernel_that_dies_in_a_check_neither_isolates_nor_freezes(study, tmp_path, monkeypatch):
    fuse = tmp_path / "fuse"
    monkeypatch.setenv("FUSE", str(fuse))
    body = [
        "import os",
        "os.path.exists('replay.json') and os.path.exists(os.environ['FUSE']) and os._exit(1)",
        "lot.propose(city, PRODUCES, lot.record(city, {'amount': 7}, grid=grid))",
    ]
    add_method(study, "seven", body)
    study.adopt()
    fuse.touch()
    assert [lot["outcome"] for lot in study.run()["lots"]] == ["failed"]
    fuse.unlink()
    assert study.run().ok and study.show("ALPHA", "seven")["value"] == 7
    fuse.touch()
    done = terriscan("verify", cwd=study.path)
    assert done.returncode == 1 and "did not finish again" in done.stderr
    assert not study.status()["frozen"]


def test_two_runners_start_at_once(path, expected):
    assert sorted(one.wait() for one in [start_run(path), start_run(path)]) == [0, 1]
    work = [entry.work for entry in assert_whole(path, []) if entry.outcome == "accepted"]
    assert len(work) == len(set(work)) and faults.cells(path) == expected
    assert Study(path, **QUIET).verify().ok
