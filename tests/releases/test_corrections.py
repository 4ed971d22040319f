"""Corrections reach the study of every method that release 0.1.0 made."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from releases import shipped
from support.publications import write
from support.studies import INDICATORS, QUIET, edit, git, head

from terriscan_lib import Study
from terriscan_lib.model import revisions
from terriscan_lib.store import drafts, starter

HERE = Path(__file__).parent


@pytest.fixture
def old(tmp_path):
    git(tmp_path, "clone", HERE / "0.1.0-methods.bundle", "study")
    git(tmp_path / "study", "remote", "remove", "origin")
    shutil.unpack_archive(HERE / "0.1.0-methods.parents.zip", tmp_path / "study")
    return Study(tmp_path / "study", **QUIET)


def stale(study):
    table = study.table()
    return set(table[table.stale].name)


def test_the_starter_is_recorded_as_it_stands():
    recorded = {key: digests[-1] for key, digests in starter.shipped().items()}
    assert shipped.digests(drafts.starter()).items() <= recorded.items(), shipped.__doc__


def test_it_opens_whole_with_what_was_corrected_stale(old):
    before, kept = head(old), pd.read_csv(HERE / "0.1.0-methods.csv")
    tried = old.table().dropna(subset="lot", ignore_index=True)
    pd.testing.assert_frame_equal(tried[kept.columns], kept)
    assert {"population", "road_length", "half", "sewer_connection", "homicide_rate"} <= stale(old)
    assert not {"census_population", "hospital_beds", "literacy_rate"} & stale(old)
    assert old.show("ALPHA", "RA-NC1")["stale"] is None
    assert revisions.REVISED["built.change"].reason in old.show("ALPHA", "RA-LC5")["stale"]
    checked = old.verify()
    assert checked.ok and not checked["frozen"] and 0 < checked["recomputed"] < checked["values"]
    assert old.status()["upgrade_due"] and "terriscan upgrade" in str(old.status())
    assert "RA-LC5 land_consumption_rate" in old.upgrade(dry_run=True)["upgraded"]
    assert head(old) == before and not git(old.path, "status", "--short").stdout


def test_what_the_corrected_reader_does_not_support_is_asked_about(old, tmp_path):
    def asked():
        found = (one for one in old.inbox()["questions"] if one["kind"] == "unsupported")
        return {one["scopes"][0].split(":")[1]: one for one in found}

    share, absence = asked()["ALPHA/RA-WS2"], asked()["ALPHA/ULV-MO4"]
    assert len(asked()) == 2 and "64" in share["context"][0]
    old.decide(absence["id"], "accept", reason="Those pages were refusals.")
    assert old.show("ALPHA", "homicide_rate")["state"] == "NFE"
    assert list(asked()) == ["ALPHA/RA-WS2"] and "sewer_connection" in stale(old)

    survey = write(tmp_path, "survey.csv", "Place,Year,Sewer connection (%)\nAlpha,2020,64\n")
    told = {"locator": {"row": 2, "column": 3}, "year": 2020, "tier": "city", "producer": "Test"}
    old.cite("ALPHA", "sewer_connection", survey, value=64, reason="It shows 64%.", **told)
    assert not asked() and "sewer_connection" not in stale(old)
    [table] = old.inbox()["questions"]
    assert old.decide(table["id"], "accept", tier="city", reason="Right.")["value"] == 91
    assert old.verify().ok


def test_upgrade_keeps_edits_and_shows_their_difference(old):
    registry = old.path / "data/registry/RA-LC.yaml"
    edit(registry, "    name: built_share\n", "    name: built_share\n    year: 2015  # mine\n")
    edit(old.path / "notebooks/telemetry/streets.ipynb", "How much road", "What length of road")
    done = old.upgrade(reason="The land rate was wrong.")
    assert "-year: 2015" in done["edited"]["RA-LC2 built_share"]
    assert "-What length of road" in done["edited"]["notebooks/telemetry/streets.ipynb"]
    assert "RA-LC5 land_consumption_rate" in done["upgraded"]
    assert "ULV-ST2 road_density" in done["edited"]  # its new form needs the new notebook
    assert "year: 2015  # mine" in registry.read_text("utf-8")
    edits = old.inbox()["edits"]
    assert "indicator RA-LC2 changes its year" in edits and "streets.ipynb is edited" in edits[1]
    assert len(edits) == 2 and not old.status()["upgrade_due"]
    after = head(old)
    assert not old.upgrade()["upgraded"] and head(old) == after and old.verify().ok


def test_upgrade_adds_the_new_indicators_and_keeps_those_that_left_the_starter(old, tmp_path):
    wards = write(tmp_path, "wards.csv", "Place,Year,Number of wards\nAlpha,2020,12\n")
    told = {"locator": {"row": 2, "column": 3}, "year": 2020, "tier": "city", "producer": "Test"}
    old.cite("ALPHA", "submunicipal_units", wards, value=12, **told)
    cells, had = list(old._ledger.cells()), old._ledger.registry.indicators
    assert "RA-DE9 sex_ratio (new)" in old.upgrade()["upgraded"]
    now = old._ledger.registry.indicators
    assert (
        now == had | INDICATORS and {"RA-GT5", "RA-GT7", "RA-PL5"} <= now.keys() - INDICATORS.keys()
    )
    assert list(old._ledger.cells()) == cells
    assert "a source of satellite_pm25" in old.show("ALPHA", "pm25_exposure")["waiting_for"]
    assert not {"submunicipal_units", "census_population", "literacy_rate"} & stale(old)
    assert not old.inbox()["edits"] and not old.status()["upgrade_due"] and old.verify().ok


def test_upgrade_neither_restores_a_removed_indicator_nor_takes_a_code_in_use(old):
    file = old.path / "data/registry/RA-DE.yaml"
    edit(file, "RA-DE7\n    name: household_size", "RA-DE8\n    name: my_size")
    old.adopt()
    mine = old.path / "notebooks/telemetry/ages.ipynb"
    mine.write_bytes(own := mine.with_name("half.ipynb").read_bytes())
    left_out = str(old.upgrade()).split("not added")[1]
    assert "RA-DE8 households" in left_out and "grid_under_5_share" in left_out
    assert mine.read_bytes() == own
    names = {entry.name for entry in old._ledger.registry.indicators.values()}
    assert {"my_size", "sex_ratio"} <= names and not {"household_size", "households"} & names


@pytest.mark.long
def test_audits_neither_credit_nor_blame_what_verify_does_not_recheck(old):
    checked, again = old.verify(), old.audit("recalculation")
    assert again.ok and again["recomputed"] == checked["recomputed"]
    assert again["skipped"] == checked["values"] - checked["recomputed"]
    faults = "measurement_changed window_doctored figure_misread no_second_pass candidate_changed"
    mutated = old.audit("mutation", only=f"{faults} value_changed summary_changed", count=1)
    assert mutated.ok and mutated["silent"] == 0 and "Cells left out" in mutated["summary"]


@pytest.mark.long
def test_its_own_notebooks_still_serve_without_an_upgrade(old):
    assert old.report().ok
    for name in ("recalculation", "operations", "replay"):
        assert old.audit(name)["result"] != "failed", name
    # One of its absences rests on refusal pages, which the audit must find.
    assert old.audit("absence")["result"] == "failed"
    [asked] = [one for one in old.inbox()["questions"] if "fails today's gate" in one["text"]]
    assert "ALPHA/ULV-MO4" in asked["text"]
    old.trust()
    assert old.run().ok
    assert stale(old) == {"sewer_connection", "homicide_rate"}
    assert old.verify().ok


@pytest.mark.long
def test_upgrade_and_run_give_the_corrected_values(old):
    assert old.show("ALPHA", "land_consumption_rate")["value"] == pytest.approx(5.25, abs=0.005)
    assert not old.upgrade()["edited"] and not old.status()["upgrade_due"]
    assert not old.inbox()["edits"] and not git(old.path, "status", "--short").stdout
    old.trust()
    assert old.run().ok
    rate = old.show("ALPHA", "land_consumption_rate")
    assert (rate["value"], rate["state"]) == (pytest.approx(6), "GRAVE")
    assert "corrected" in json.dumps(rate["earlier"])
    assert old.show("ALPHA", "half")["value"] == pytest.approx(17_600)
    assert stale(old) == {"sewer_connection", "homicide_rate"}
    checked = old.verify()
    assert checked.ok and checked["recomputed"] == checked["values"] - 1
    assert old.audit("recalculation").ok and old.report().ok
