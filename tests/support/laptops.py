"""Two clones of a tiny study with a bare remote, whose notebooks run in the test's process."""

import json
import shutil
from unittest.mock import patch

import matplotlib
import matplotlib.pyplot as plt
import pytest
import yaml
from support.audits import as_if_run
from support.studies import QUIET, add_grid, add_method, git

from terriscan_lib import Study

SLOW = [pytest.mark.long, pytest.mark.slowest]
PEOPLE, BEDS = "census_population", "hospital_beds"
COUNT = (
    "lot.propose(city, PRODUCES, amount=lot.measure(population.count, city, grid=grid)['people'])"
)


def in_process(job, folder):
    """Run a notebook's cells here, which spares a kernel."""
    run, names = as_if_run(job, folder), {}
    executed = json.loads((folder / "notebook.ipynb").read_bytes())
    executed["metadata"]["papermill"] = {"parameters": dict(job.parameters)}
    (folder / "notebook.ipynb").write_text(json.dumps(executed), "utf-8")
    matplotlib.use("agg")
    with patch.object(plt, "show", plt.close), patch("IPython.display.display"):
        for cell in json.loads(job.source)["cells"]:
            if cell["cell_type"] == "code":
                exec(cell["source"], names)
            if "parameters" in cell["metadata"].get("tags", ()):
                names |= {**job.parameters, "study": str(job.root), "run_folder": str(folder)}
    return run


def build(folder):
    """Alpha and Beta, a grid and a thesis. Beds divide by the census, or by the measured total."""
    study = Study.init(folder / "study", empty=True, **QUIET)
    for file in study.path.glob("data/registry/*.yaml"):
        group = yaml.safe_load(file.read_bytes())
        file.unlink()
        if kept := [one for one in group["indicators"] if one["name"] in (PEOPLE, BEDS)]:
            text = yaml.safe_dump(group | {"indicators": kept}, default_flow_style=None)
            file.write_text(text.replace(f"[{PEOPLE}]", f"[{PEOPLE}, total]"), "utf-8")
    shutil.rmtree(study.path / "notebooks")
    (study.path / "notebooks/telemetry").mkdir(parents=True)
    add_method(study, "total", [COUNT])
    study.adopt()
    for number, name in enumerate(("Alpha", "Beta")):
        add_city(study, name, number)
    add_grid(study, folder, 2020, 200)
    commit(study, {"thesis.md": "".join(f"Line {n}\n" for n in range(20))})
    git(study.path, "gc", "--quiet")


def add_city(study, name, number):
    """Small towns in rows on the synthetic grid."""
    lon, lat = 2.04 + number % 6 * 0.04, 24.96 - number // 6 * 0.04
    study.city_add(name.upper(), name=name, country="DZ", lon=lon, lat=lat, radius_km=1)


def commit(study, files):
    for name, text in files.items():
        (study.path / name).write_text(text, encoding="utf-8", newline="")
    git(study.path, "add", "-A")
    git(study.path, "commit", "-m", "My work")


def cite(study, city, value, indicator=PEOPLE, year=2020, **more):
    column = {PEOPLE: "Total population", BEDS: "Hospital beds"}.get(indicator, "Number")
    file = study.path.parent / f"{city}-{value}.csv"
    file.write_text(f"Place,Year,{column}\n{city},{year},{value}\nOmega,{year},7\n", "utf-8")
    told = {"tier": "city", "producer": "Test office", "year": year, "reason": "As printed."}
    spot = {"locator": {"row": 2, "column": column}, "value": value}
    return study.cite(city, indicator, file, **spot, **told | more)


def pair(tiny, folder):
    """Two clones, each of another person. Only the first has the grid."""
    git(folder, "clone", "--bare", tiny, "remote.git")
    for name in ("ana", "ben"):
        git(folder, "clone", "-c", f"user.name={name}", "remote.git", name)
    shutil.copytree(tiny / "outputs/parents", folder / "ana/outputs/parents")
    return Study(folder / "ana", **QUIET), Study(folder / "ben", **QUIET)


def values(study):
    cells = study._ledger.cells()
    names = {code: entry.name for code, entry in study._ledger.registry.indicators.items()}
    return {(c.city, names[c.indicator]): c.value for c in cells if c.value is not None}


def assert_in_step(*studies, status=""):
    """All hold the remote's commit, with a clean folder, and the last to join verifies."""
    remote = git(studies[0].path.parent / "remote.git", "rev-parse", "main").stdout
    for study in studies:
        assert git(study.path, "rev-parse", "HEAD").stdout == remote
        assert git(study.path, "status", "--porcelain").stdout == status
    verdict = studies[-1].verify()
    assert verdict.ok, str(verdict)
    assert studies[-1].inbox()["edits"] == []
