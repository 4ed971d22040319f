"""A raster method and a vector method of one's own, written with documented names alone."""

import html
import re

import nbformat
import numpy as np
import pytest
import shapely
import yaml
from pytest import approx
from support import studies
from support.grids import write_grid
from support.mixed import write_streets
from support.studies import CELL, NORTH, QUIET, WEST, git, square, write_outline

from terriscan_lib import Study
from terriscan_lib.exports.site import notebooks
from terriscan_lib.notebook.previews import Trial

WET_SHARE = """
from terriscan_lib import Lot
from terriscan_lib.measure.primitives import Reading

PRODUCES = {"wet_share": "%"}
lot = Lot.open(PRODUCES, study=study, cities=cities, run_folder=run_folder, order=order)
for city in lot.cities:
    with lot.attempt(city):
        grid, depth = lot.grid(city, "population", year=2010), lot.grid(city, "flood_depth")
        people = grid * grid.coverage
        wet = people.where(depth.rio.reproject_match(grid) > 0.5)
        reading = Reading({"wet": wet.sum(), "people": people.sum()})
        reading.qualify("no_dykes", "The model knows of no dyke.", "wet")
        lot.propose(city, PRODUCES, lot.record(city, reading, people=grid, depth=depth))
lot.finish()
"""
CLINICS = """
from terriscan_lib import Lot
from terriscan_lib.measure.primitives import Reading

PRODUCES = {"services": "places"}
lot = Lot.open(PRODUCES, study=study, cities=cities, run_folder=run_folder, order=order)
for city in lot.cities:
    with lot.attempt(city):
        places = lot.features(city, "osm", tags=["amenity=school", "amenity=clinic"], distinct=True)
        gap = Reading({}, missing={"places": "no service is mapped"})
        row = lot.record(city, {"places": len(places)} if len(places) else gap)
        lot.propose(city, PRODUCES, row)
lot.finish()
"""
ENTRIES = {
    "wet_share": {
        "unit": "%",
        "kind": "share",
        "formula": "100 * wet / people",
        "raw": {"wet": {"unit": "people"}, "people": {"unit": "people"}},
        "needs": ["population", "flood_depth"],
    },
    "services": {
        "unit": "places",
        "kind": "count",
        "formula": "places",
        "raw": {"places": {"unit": "places"}},
        "needs": ["osm"],
    },
}


def write_methods(root):
    shared = {"definition": "A test.", "perimeter": "envelope", "bounds": [0, 100]}
    indicators = [
        {"code": f"ZZ-MY{n}", "name": name, "labels": {"en": name}, "method": name} | shared | entry
        for n, (name, entry) in enumerate(ENTRIES.items(), 1)
    ]
    group = {"group": "ZZ-MY", "labels": {"en": "Mine"}, "indicators": indicators}
    (root / "data/registry/ZZ-MY.yaml").write_text(yaml.safe_dump(group), "utf-8")
    for name, source in {"wet_share": WET_SHARE, "services": CLINICS}.items():
        parameters = 'study = ""\ncities = []\nrun_folder = ""\norder = ""'
        cells = [
            nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]}),
            nbformat.v4.new_code_cell(source),
        ]
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells), root / f"notebooks/telemetry/{name}.ipynb"
        )


@pytest.fixture(scope="module")
def own(measured, tmp_path_factory):
    """Of ALPHA's 4 × 4 cells of 100 people, the first column floods, and one cell has no depth."""
    folder = tmp_path_factory.mktemp("own")
    study = studies.copy(measured, folder / "study")
    write_methods(study.path)
    for shipped in ("amenities", "streets", "walking_access"):  # they would only take time
        (study.path / f"notebooks/telemetry/{shipped}.ipynb").unlink()
    study.adopt()
    depth = np.zeros((30, 30))
    depth[:, 2], depth[5, 5] = 1, -1
    path = write_grid(folder / "depth.tif", depth, west=WEST, north=NORTH, cell=CELL, nodata=-1)
    study.source_add(path, role="flood_depth", producer="Synthetic", year=2012, per="value")
    study.source_add(write_streets(folder), role="osm", producer="Synthetic", year=2024)
    assert study.run().ok
    return study


def executed(study, indicator):
    """The outputs of the notebook behind a cell, as the report shows them."""
    notebook = (study.path / study.show("ALPHA", indicator)["notebook"]["path"]).read_bytes()
    shown = "".join(block for kind, block in notebooks.blocks(notebook) if kind == "output")
    return html.unescape(re.sub("<[^>]+>", "", shown))


def test_a_raster_method_has_its_value_sources_and_limitations(own):
    row = own.table().set_index(["city", "name"]).loc["ALPHA", "wet_share"]
    assert (row["value"], row["state"], row["period"]) == (approx(25), "QUALIFIE", "2010–2012")
    assert "no data for 6.2% of the envelope" in row["limitations"]
    assert "The model knows of no dyke." in row["limitations"]
    assert "wet_share = 100 * wet / people" in executed(own, "wet_share")


def test_a_vector_method_has_its_value_and_a_city_off_the_map_has_none(own):
    receipt = own.show("ALPHA", "services")
    assert (receipt["value"], receipt["state"]) == (2, "GRAVE")
    assert [source["file"] for source in receipt["sources"]] == ["streets.osm"]
    assert own.show("BETA", "services")["value"] is None


def test_a_shipped_notebook_shows_its_arithmetic_in_the_report(study):
    shown = executed(study, "population")
    assert "people: population.count.people" in shown
    assert all(f"def {name}(" in shown for name in ("count", "people_inside", "coverage"))


def test_both_are_run_again_in_a_clone_from_their_windows_alone(own, tmp_path):
    git(tmp_path, "clone", own.path, "clone")
    checked = Study(tmp_path / "clone", **QUIET).verify()
    assert checked.ok and checked["recomputed"] == checked["values"]


WEST_HALF = shapely.box(2.02, 24.94, 2.0395, 24.98)
"""Short of both services, with 1.95 columns of cells."""


def preview(study, folder):
    outline = write_outline(folder / "half.geojson", WEST_HALF)
    reply = study.envelope_add("ALPHA", outline, dry_run=True)
    return {line["indicator"]: line["then"] for line in reply["changes"]}, str(reply)


def test_both_are_previewed_on_another_envelope(own, tmp_path):
    before = studies.head(own), git(own.path, "status", "--short").stdout
    then, printed = preview(own, tmp_path)
    assert (then["wet_share"], then["services"]) == (approx(100 / 1.95), None)
    assert "services: 2 becomes none (no service is mapped)" in printed
    assert (studies.head(own), git(own.path, "status", "--short").stdout) == before


def test_one_citys_shape_costs_no_other_its_value(own):
    shapes = {("ALPHA", "a"): square(5), ("BETA", "a"): shapely.box(8, 20, 8.01, 20.01)}
    trial = Trial(own._matrix, own.path, shapes)
    assert [trial.value(key, "ZZ-MY1") for key in shapes] == [approx(20), None]


def test_a_preview_runs_no_notebook_that_is_not_trusted(own, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "home")
    then, printed = preview(own, tmp_path)
    assert (then["wet_share"], then["population"]) == (None, approx(1560))
    assert "terriscan trust" in printed
