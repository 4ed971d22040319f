"""Small studies on synthetic data, and ways to act on them as a user would."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import numpy as np
import shapely
import yaml
from support.grids import write_grid

from terriscan_lib import Study
from terriscan_lib.store import drafts

INDICATORS = drafts.starter_registry().indicators
"""The starter's, by code."""
QUIET = {"progress": lambda text: None}
# In the Sahara, far from any town of the gazetteer.
WEST, NORTH, CELL = 2.0, 25.0, 0.01


def terriscan(*arguments, cwd=None, env=None):
    """Run the command line with no git identity."""
    bare = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PYTHONUTF8": "1"}
    return subprocess.run(
        [sys.executable, "-m", "terriscan_lib", *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | bare | (env or {}),
    )


def git(path, *arguments, check=True):
    who = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
    command = ["git", *who, "-C", str(path), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=check)


def head(study):
    return git(study.path, "rev-parse", "HEAD").stdout


def copy(source, target):
    shutil.copytree(source, target)
    return Study(target, **QUIET)


def write_outline(path, shape, **properties):
    feature = {"type": "Feature", "properties": properties, "geometry": shape.__geo_interface__}
    path.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}), "utf-8")
    return path


def square(cells=4):
    """Whole cells of the synthetic grid, from its third row and column."""
    west, north = WEST + 2 * CELL, NORTH - 2 * CELL
    return shapely.box(west, north - cells * CELL, west + cells * CELL, north)


def add_grid(study, folder, year, people):
    values = np.full((30, 30), float(people))
    path = write_grid(
        folder / f"people-{year}-{people}.tif", values, west=WEST, north=NORTH, cell=CELL
    )
    return study.source_add(path, role="population", producer="Synthetic", year=year, per="cell")


def build_measured(folder):
    """ALPHA has a frozen square of 16 cells: 1,600 people in 2010 and 3,200 in 2020.

    BETA has only its provisional disc.
    """
    study = Study.init(folder / "study", empty=True, **QUIET)
    study.city_add("ALPHA", name="Alpha", country="DZ", lon=2.04, lat=24.96)
    study.city_add("BETA", name="Beta", country="DZ", lon=2.2, lat=24.8, radius_km=3)
    study.envelope_add("ALPHA", write_outline(folder / "alpha.geojson", square()))
    add_grid(study, folder, 2010, 100)
    add_grid(study, folder, 2020, 200)
    assert study.run().ok
    return study.path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8", newline="")


def add_method(study, name, body, *, group="ZZ-MY", unit="people", **entry):
    """Write a registry entry and a notebook whose loop over the cities runs `body`."""
    indicator = {
        "code": f"{group}1",
        "name": name,
        "labels": {"en": name},
        "definition": "A test of a researcher's own method.",
        "unit": unit,
        "kind": "count",
        "formula": "amount",
        "raw": {"amount": {"unit": unit}},
        "method": name,
        "perimeter": "envelope",
        "needs": ["population"],
        "bounds": [0, None],
    }
    registry = {"group": group, "labels": {"en": "Mine"}, "indicators": [indicator | entry]}
    (study.path / f"data/registry/{group}.yaml").write_text(yaml.safe_dump(registry), "utf-8")
    source = f"""
from terriscan_lib import Lot
from terriscan_lib.measure import epochs, grids, population

PRODUCES = {{"{name}": "{unit}"}}
lot = Lot.open(PRODUCES, study=study, cities=cities, run_folder=run_folder, order=order)
for city in lot.cities:
    grid = lot.cut(grids.box, city, epochs.latest(lot.sources(city, "population")))
    {"; ".join(body)}
lot.finish()
"""
    parameters = nbformat.v4.new_code_cell('study = ""\ncities = []\nrun_folder = ""\norder = ""')
    parameters.metadata["tags"] = ["parameters"]
    notebook = nbformat.v4.new_notebook(cells=[parameters, nbformat.v4.new_code_cell(source)])
    nbformat.write(notebook, study.path / f"notebooks/telemetry/{name}.ipynb")


def write_order(study, name="mine", **fields):
    path = study.path / "data" / "orders" / f"{name}.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump(fields), "utf-8")
