"""The main job, from an installed copy and outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from support.studies import INDICATORS

REPOSITORY = Path(__file__).parents[2]


@pytest.mark.long
@pytest.mark.slowest
def test_a_wheel_and_a_git_url_each_run_the_starter_study(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # or the checkout could stand in for them

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, REPOSITORY)
    venv.create(tmp_path / "clean", with_pip=True)
    programs = tmp_path / "clean" / ("Scripts" if os.name == "nt" else "bin")
    [wheel] = tmp_path.glob("*.whl")
    for study, origin in {"from-wheel": wheel, "from-git": f"git+{REPOSITORY.as_uri()}"}.items():
        run(programs / "pip", "install", "--quiet", "-c", REPOSITORY / "constraints.txt", origin)
        status = json.loads(run(programs / "terriscan", "start", study, "--json"))
        assert status["cells"] == 10 * len(INDICATORS) and status["states"]["GRAVE"] == 10
        assert Path(status["report"]).is_file()
        assert json.loads(run(programs / "terriscan", "-C", study, "verify", "--json"))["passed"]
        run(programs / "pip", "uninstall", "--yes", "terriscan")
