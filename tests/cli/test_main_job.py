"""The main job, by the commands that a newcomer types."""

import csv
import json

import pytest
from support.studies import INDICATORS, copy, git, terriscan


def as_json(*arguments):
    done = terriscan(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def files(folder):
    kept = (p for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock")
    return {path: path.read_bytes() for path in kept}


def test_the_starter_study(starter, tmp_path):
    path = copy(starter, tmp_path / "study").path
    before = files(path)
    status = as_json("start", path)
    assert files(path) == before, "a second start changes nothing"
    assert (status["cells"], status["frozen"]) == (10 * len(INDICATORS), False)
    valued = status["states"]["GRAVE"] + status["states"]["QUALIFIE"]
    assert valued >= 70
    assert as_json("verify", "-C", path)["values"] == valued

    assert terriscan("export", tmp_path / "matrix.csv", cwd=path / "data").returncode == 0
    with (tmp_path / "matrix.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert list(rows[0])[:5] == ["city", "indicator", "state", "value", "unit"]
    assert (len(rows), sum(bool(row["value"]) for row in rows)) == (status["cells"], valued)


@pytest.mark.long
def test_real_rasters(starter, shared, tmp_path):
    study, geo = ("-C", copy(starter, tmp_path / "study").path), shared / "geo"
    as_json(*study, "envelope", "add", "BOUA", geo / "boundaries/bouake_agglomeration.geojson")
    districts = [part for n in (1, 2, 3) for part in ("--where", f"shapeName=New Cairo-{n}")]
    egypt = geo / "boundaries/egy_geoboundaries_adm2_simplified.geojson"
    assert len(as_json(*study, "envelope", "add", "NCAI", egypt, *districts)["features"]) == 3
    for country, year in (("civ", 2015), ("civ", 2020), ("civ", 2024), ("egy", 2025)):
        grid = geo / f"population/{country}_pop_{year}_CN_1km_R2025A_UA_v1.tif"
        told = ("--producer", "WorldPop", "--year", year, "--per", "cell", "--constrained")
        as_json(*study, "source", "add", grid, "--as", "population", *told)
    as_json(*study, "run")

    people = as_json(*study, "show", "BOUA", "population")
    assert (people["state"], people["period"], round(people["value"], 1)) == (
        "GRAVE",
        "2024",
        782_501.7,
    )
    assert people["sources"][0]["sha256"].startswith("eff36ca20827")
    growth = as_json(*study, "show", "BOUA", "population_growth")
    assert round(growth["value"], 2) == 2.64 and "Modelled" in growth["notes"][0]
    assert round(growth["context"]["whole_grid_growth"]["value"], 2) == 2.67
    assert round(as_json(*study, "show", "NCAI", "population")["value"]) == 348_874
    assert as_json(*study, "show", "NCAI", "population_growth")["state"] == "NFE"

    git(tmp_path, "clone", study[1], "clone")
    assert as_json("-C", tmp_path / "clone", "verify")["passed"]
    assert as_json("-C", tmp_path / "clone", "run")["lots"] == []


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["show", "ALPHA"], 2, "Missing argument"),
        (["envelope", "add", "ALPHA", "x.shp", "--where", "name"], 2, "FIELD=VALUE"),
        (["show", "ALPHA", "nothing"], 1, "No indicator"),
        (["status", "-C", "/no/such/study"], 1, "is not in a study"),
    ],
)
def test_exit_statuses(measured, arguments, code, cause):
    done = terriscan(*arguments, cwd=measured)
    assert done.returncode == code and cause in done.stderr and "Traceback" not in done.stderr
