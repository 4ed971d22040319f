import shutil
import subprocess

import pytest
from support.faults import assert_finished, assert_whole
from support.studies import copy, terriscan

from terriscan_lib.gates import file_rules
from terriscan_lib.model.errors import Interrupted


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", str(tmp_path)]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    yield tmp_path
    subprocess.run(["umount", "--lazy", str(tmp_path)], check=True)


@pytest.mark.long
@pytest.mark.slowest
def test_the_disk_fills_at_one_point_after_another(busy, expected, small_disk):
    path, filler = copy(busy, small_disk / "study").path, small_disk / "filler"
    journal, stopped = assert_whole(path, []), 0
    for free_kb in (0, *range(8, 200, 16), *range(200, 2000, 60)):
        filler.unlink(missing_ok=True)
        filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - free_kb * 1024))
        done = terriscan("run", cwd=path)
        assert "Traceback" not in done.stderr, done.stderr
        journal = assert_whole(path, journal)
        if done.returncode == 0:
            break
        stopped += 1
    assert stopped >= 10
    filler.unlink()
    assert_finished(path, expected)


@pytest.mark.parametrize("error", [MemoryError(), OSError(28, "No space left on device")])
def test_a_check_that_runs_out_of_room_freezes_nothing(study, monkeypatch, error):
    def fail(data):
        raise error

    monkeypatch.setattr(file_rules, "sha256", fail)
    with pytest.raises(Interrupted, match="memory or disk"):
        study.verify()
    assert not study.status()["frozen"]
