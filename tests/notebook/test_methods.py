"""A researcher's own method notebooks, through real kernels."""

import subprocess
import sys

import pytest
from support.studies import QUIET, add_grid, add_method, edit, git, head

from terriscan_lib import Study
from terriscan_lib.model.errors import BadInput

COUNT = "row = lot.measure(population.count, city, grid=grid)"
HONEST = [COUNT, "lot.propose(city, PRODUCES, amount=row['people'])"]


def run(study, name, body, **entry):
    add_method(study, name, body, **entry)
    study.adopt()
    return study.run()


@pytest.mark.long
def test_an_own_method_engraves_and_verifies_in_a_clone(study, tmp_path):
    body = [
        "peak = grids.read(lot.site(city), grid).amounts().max()",
        "lot.propose(city, PRODUCES, lot.record(city, {'amount': peak}, grid=grid))",
    ]
    assert run(study, "peak", body).ok
    assert (study.show("ALPHA", "peak")["state"], study.show("ALPHA", "peak")["value"]) == (
        "GRAVE",
        200,
    )
    git(tmp_path, "clone", "-c", "core.autocrlf=true", study.path, "a {clone} é")
    verified = Study(tmp_path / "a {clone} é", **QUIET).verify()
    assert verified.ok and len(verified["not_rechecked"]) == 2


def test_a_wrong_measurement_is_refused_and_never_becomes_the_baseline(study):
    body = [COUNT, "lot.propose(city, PRODUCES, amount=row['people'].replace(value=4242))"]
    reply = run(study, "inflated", body)
    [lot] = reply["lots"]
    assert not reply.ok and lot["outcome"] == "isolated"
    assert "V7" in lot["reasons"][0] and "4242" in lot["reasons"][0]
    assert "4242" in (study.path / f"outputs/lots/{lot['lot']}/refused.diff").read_text("utf-8")

    again = run(study, "honest", HONEST, group="ZZ-OK")
    assert [one["outcome"] for one in again["lots"]] == ["accepted"]
    assert lot["lot"] in again["blocked"]
    assert study.show("ALPHA", "honest")["value"] == pytest.approx(3200)
    assert study.show("ALPHA", "inflated")["state"] == "A_FAIRE"
    assert git(study.path, "log", "--all", "--", "outputs/cells/*/ZZ-MY1.json").stdout == ""
    assert study.verify().ok


@pytest.mark.parametrize(
    ("body", "outcome", "cause"),
    [
        (
            [
                "import random",
                "lot.propose(city, PRODUCES, lot.record(city, {'amount': random.random()}))",
            ],
            "isolated",
            "and measures",
        ),
        (["raise SystemExit(0)"], "isolated", "without a result record"),
        (["1 / 0"], "isolated", "ZeroDivisionError"),
        (["pass"], "isolated", "The diff is empty"),
        (["import os", "os._exit(9)"], "failed", "kernel died"),
    ],
    ids=["irreproducible", "exit", "error", "omission", "dead kernel"],
)
def test_a_notebook_that_goes_wrong_changes_no_cell(study, body, outcome, cause):
    [lot] = run(study, "faulty", body)["lots"]
    assert lot["outcome"] == outcome and cause in lot["reasons"][0]
    assert study.show("ALPHA", "faulty")["state"] == "A_FAIRE"


def test_a_notebook_that_runs_too_long_is_an_operational_failure(study):
    edit(study.path / "data/charter.yaml", "lot_timeout_s: 3600", "lot_timeout_s: 1")
    edit(study.path / "data/charter.yaml", '"1.0"', '"1.1"')
    [lot] = run(study, "slow", ["import time", "time.sleep(60)"])["lots"]
    assert lot["outcome"] == "failed" and "timed out" in lot["reasons"][0]


def test_a_warning_holds_the_lot_until_it_is_acknowledged(study):
    [lot] = run(study, "warned", ["lot.warn('The grid looks odd.')", *HONEST])["lots"]
    [question] = Study(study.path).inbox()["questions"]
    assert (lot["outcome"], set(question["context"])) == ("held", {"The grid looks odd."})
    assert study.run()["lots"] == []
    study.decide(question["id"], "accept", reason="It is synthetic.")
    study.run()
    assert study.show("ALPHA", "warned")["state"] == "GRAVE"


def test_a_threshold_is_not_a_bound(study):
    run(study, "banded", HONEST, bounds=[0, 4000], band=[0, 1000])
    assert "physical bounds" in study.show("BETA", "banded")["tries"][0]["reason"]
    assert study.show("ALPHA", "banded")["state"] == "NFE"
    [question] = study.inbox()["questions"]
    study.decide(question["id"], "accept", reason="It is that dense.")
    study.run()
    receipt = study.show("ALPHA", "banded")
    assert (receipt["state"], receipt["justification"]["text"]) == ("GRAVE", "It is that dense.")
    assert study.verify().ok


def test_a_wider_band_settles_its_question_and_gives_the_value(study):
    run(study, "banded", HONEST, bounds=[0, 4000], band=[0, 1000])
    assert "The plausible band is 0 to 1,000." in str(study.inbox())
    run(study, "banded", HONEST, bounds=[0, 4000], band=[0, 3900])
    assert study.inbox()["questions"] == [] and study.show("ALPHA", "banded")["state"] == "GRAVE"


def test_an_edit_takes_effect_only_through_adopt(study):
    edit(study.path / "notebooks/telemetry/population_growth.ipynb", "rows = {}", "rows = dict()")
    assert study.run()["lots"] == []
    assert "ALPHA/RA-DE3" in study.inbox()["edits"][-1]
    assert study.adopt()["stale"] == ["ALPHA/RA-DE3", "BETA/RA-DE3"]
    assert "method notebook" in study.show("ALPHA", "population_growth")["stale"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("data/registry/RA-DE.yaml", "formula: people / area", "formula: people", "people gives"),
        ("data/registry/RA-DE.yaml", "kind: count", "kind: tally", "RA-DE.yaml: indicators.0.kind"),
        ("data/charter.yaml", "365", "30", "raise its version"),
        ("notebooks/telemetry/population.ipynb", '"parameters"', '"other"', "tagged `parameters`"),
        (
            "notebooks/telemetry/population.ipynb",
            '\\"index\\"',
            '\\"%\\"',
            "the registry defines it in",
        ),
    ],
)
def test_a_bad_edit_is_not_adopted(study, file, old, new, cause):
    before = head(study)
    edit(study.path / file, old, new)
    with pytest.raises(BadInput, match=cause):
        study.adopt()
    assert head(study) == before


@pytest.mark.long
@pytest.mark.slowest
def test_a_folder_left_by_plain_papermill_is_sealed(study, tmp_path):
    edit(study.path / "notebooks/telemetry/population.ipynb", "cities = []", "cities = ['BETA']")
    add_grid(study, tmp_path, 2024, 300)
    folder = study.path / "outputs/runs/by-hand"
    folder.mkdir(parents=True)
    command = [sys.executable, "-m", "papermill", "notebooks/telemetry/population.ipynb"]
    command += [folder / "notebook.ipynb", "-r", "run_folder", folder, "-p", "cities", "ALPHA"]
    before = head(study)
    subprocess.run(command, cwd=study.path, check=True, capture_output=True)
    executed = (folder / "notebook.ipynb").read_bytes()
    assert head(study) == before
    study.run()
    receipt = study.show("ALPHA", "population")
    assert receipt["value"] == pytest.approx(4800)
    assert (study.path / receipt["notebook"]["path"]).read_bytes() == executed
    assert (folder / "notebook.ipynb").exists() and study.run()["lots"] == []
