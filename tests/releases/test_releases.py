"""Each release's study must open in every later one. It holds synthetic towns, and GeoNames'."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from support.studies import QUIET, git

from terriscan_lib import Study

HERE = Path(__file__).parent


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_stored_study_opens_verifies_and_takes_work(release, tmp_path):
    git(tmp_path, "clone", HERE / f"{release}.bundle", "study")
    study, kept = Study(tmp_path / "study", **QUIET), pd.read_csv(HERE / f"{release}.csv")
    tried = study.table().dropna(subset="lot", ignore_index=True)
    pd.testing.assert_frame_equal(tried[kept.columns], kept)
    assert {"GRAVE", "QUALIFIE", "NFE", "PUBLIC_NOT_FOUND"} <= set(kept["state"])
    assert all(study.show(*key)["state"] for key in kept[["city", "indicator"]].values)
    assert all(study.log(entry["lot"]) for entry in study.log()["entries"])
    assert study.verify().ok
    for table in ("comparison", "methods"):
        study.export(tmp_path / f"{table}.tex", table=table)
    assert "40,000" in (tmp_path / "comparison.tex").read_text("utf-8")
    study.city_add("GAMMA", name="Gamma", country="DZ", lon=9, lat=25)
    assert study.status()["cities"] == 3


def test_a_stored_study_keeps_its_undo_and_its_renames(tmp_path):
    git(tmp_path, "clone", HERE / "0.2.0-methods.bundle", "study")
    shutil.unpack_archive(HERE / "0.2.0-methods.parents.zip", tmp_path / "study")
    study, kept = Study(tmp_path / "study", **QUIET), pd.read_csv(HERE / "0.2.0-methods.csv")
    tried = study.table().dropna(subset="lot", ignore_index=True)
    pd.testing.assert_frame_equal(tried[kept.columns], kept)
    assert len(study.log()["undone"]) == 1
    beds = study.show("ALPHA", "hospital_beds")
    assert (beds["city"], beds["name"], beds["state"]) == ("ALFA", "beds", "GRAVE")
    assert study.verify().ok


def test_questions_that_a_release_left_waiting_can_be_answered(tmp_path):
    git(tmp_path, "clone", HERE / "0.1.0.bundle", "study")
    path = tmp_path / "study"
    hunted = git(path, "log", "--format=%H", "--", "outputs/questions/0013-1.json").stdout.split()
    git(path, "reset", "--hard", hunted[-1])
    git(path, "remote", "remove", "origin")
    study = Study(path, **QUIET)
    asked = {offer["indicator"]: offer["question"] for offer in study.inbox()["offers"]}
    receipt = study.decide(asked["RA-DE2"], "accept", choose=1, tier="city", reason="The total.")
    assert (receipt["state"], receipt["value"]) == ("GRAVE", 40000)
    study.decide(asked["ULV-PS1"], "reject", reason="They are planned.")
    assert "They are planned." in str(study.show("ALPHA", "hospital_beds"))
    assert [one["id"] for one in study.inbox()["questions"]] == [asked["RA-FI1"]]
    assert study.verify().ok
