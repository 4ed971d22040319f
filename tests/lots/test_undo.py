"""An undo gives back exactly what was there, whatever the kind of lot and however old it is."""

import re
import shlex

import pytest
from support import released
from support.publications import cite_census, write
from support.released import is_clean, stored
from support.studies import edit, git, head, square, terriscan, write_outline

from terriscan_lib import Study
from terriscan_lib.exports import versions
from terriscan_lib.model.errors import BadInput, Stopped

WHY = {"reason": "A slip."}
GAMMA = {"name": "Gamma", "country": "DZ", "lon": 9, "lat": 25}


@pytest.fixture
def old(tmp_path):
    return released.clone(tmp_path)


def last(study):
    return study.log()["entries"][-1]["lot"]


def in_the_way(study, lot):
    with pytest.raises(BadInput, match="Undo these first") as refusal:
        study.undo(lot, **WHY)
    return re.findall(r"(?m)^  (\d{4})", str(refusal.value))


@pytest.mark.long
def test_each_undo_goes_one_step_back_through_a_study_of_the_release(old):
    journal, undone = (old.path / "outputs/journal.jsonl").read_bytes(), []
    while "0002" not in undone:
        undone.append(lot := old.undo(**WHY)["undone"])
        if lot in ("0032", "0010"):  # by then, the runs have gone with what they rested on
            assert stored(old) == stored(old, at=versions.resolve(old._git, lot) + "~1")
    assert [int(lot) for lot in undone] == [*range(32, 28, -1), *range(21, 9, -1), 6, 5, 4, 3, 2]
    assert (old.status()["cells"], old.status()["questions"]) == (0, 0)
    assert stored(old) == stored(old, at=versions.resolve(old._git, "1"))
    assert (old.path / "outputs/journal.jsonl").read_bytes().startswith(journal)
    assert is_clean(old)
    with pytest.raises(BadInput, match="No step of yours is left"):
        old.undo(**WHY)
    assert old.verify().ok


def test_an_undone_retraction_gives_back_the_series_and_what_was_worked_out(study, tmp_path):
    cite_census(study, tmp_path)
    earlier = "Place,Year,Total population\nAlpha,2010,30000\n"
    cite_census(study, tmp_path, text=earlier, value=30000, year=2010)
    before = stored(study)
    study.retract("ALPHA", "census_population", reason="It looked wrong.")
    retracted, tip = stored(study), head(study)
    assert "→ 40,000 people (2 years)" in str(study.undo(dry_run=True))
    with pytest.raises(Stopped, match="Nothing was changed"):
        study.undo(confirm=lambda effect: False, **WHY)
    assert head(study) == tip
    study.tag("retracted")

    made = study.undo(**WHY)["lot"]
    shown = study.show("ALPHA", "census_population")
    assert [(one["year"], one["value"]) for one in shown["series"]] == [(2010, 3e4), (2020, 4e4)]
    assert (stored(study), shown["stale"]) == (before, None)
    assert f"lot {made}: Undo lot" in str(study.diff("retracted"))
    assert f"(undone by {made})" in str(study.log())

    study.undo(made, **WHY)
    assert stored(study) == retracted
    assert study.verify().ok


def test_the_values_measured_from_a_source_or_an_outline_go_back_with_it(study):
    reply = study.undo("6", **WHY)  # the grid of 2020
    assert "ALPHA population: 3,200 people (2 years) → open" in reply["resting"]
    assert study.show("ALPHA", "distance_to_capital")["value"] > 0
    study.undo(reply["lot"], **WHY)
    assert study.show("ALPHA", "population")["value"] == pytest.approx(3200)

    beta = stored(study, "outputs/cells/BETA")
    study.undo("4", **WHY)  # Alpha's square
    assert study._ledger.envelope("ALPHA").kind == "disc"
    assert study.show("ALPHA", "population")["state"] == "A_FAIRE"
    assert (stored(study, "outputs/cells/BETA"), study.status()["stale"]) == (beta, 0)
    outline = write_outline(study.path.parent / "again.geojson", square(5))
    assert study.envelope_add("ALPHA", outline)["version"] == 3
    assert study.verify().ok


def test_later_work_is_named_and_nothing_changes(old):
    tip = head(old)
    assert in_the_way(old, 13) == ["0016", "0015", "0014"]  # a hunt, whose questions are answered
    assert in_the_way(old, 18) == ["0021"]  # a consultation, on which an absence rests
    assert in_the_way(old, 29) == ["0032"]  # a decision that was carried out
    assert in_the_way(old, 9) == ["0032", "0027"]  # a run, whose cells have changed again
    assert {"0021", "0016", "0014", "0004"} <= {*in_the_way(old, 2)}  # a city with its citations
    for lot, why in [(1, "cannot be undone"), (23, "was isolated"), (99, "no lot 0099")]:
        with pytest.raises(BadInput, match=why):
            old.undo(lot, **WHY)
    with pytest.raises(BadInput, match="needs a --reason"):
        old.undo()
    assert head(old) == tip


def test_an_undone_answer_is_asked_again(old):
    old.undo("14", **WHY)
    assert old.show("ALPHA", "census_population")["value"] is None
    with pytest.raises(BadInput, match="already undone"):
        old.undo("14", **WHY)
    [asked] = {one["question"] for one in old.inbox()["offers"] if one["indicator"] == "RA-DE2"}
    assert old.decide(asked, "accept", choose=1, tier="city", reason="Right.")["value"] == 4e4
    assert old.verify().ok


def test_an_old_adoption_leaves_the_drafts_with_later_and_unadopted_edits(study):
    panel, charter = study.path / "data/panel.yaml", study.path / "data/charter.yaml"
    notebook = study.path / "notebooks/telemetry/population.ipynb"
    originals = charter.read_bytes(), notebook.read_bytes()
    edit(panel, "lon: 2.2\n", "lon: 2.25\n")
    edit(charter, '"1.0"', '"1.1"')
    edit(notebook, "lot.finish()", "lot.finish()  # mine")
    study.adopt()
    slip = last(study)
    study.indicator_add("clinics", unit="clinics")
    first = last(study)
    study.indicator_add("schools", unit="schools")
    study.city_add("GAMMA", **GAMMA)
    edit(panel, "names: [Alpha]", "names: [Alpha, Alfa]  # not adopted yet")

    study.undo(slip, **WHY)
    study.undo(first, **WHY)
    ledger = study._ledger
    assert [(one.code, one.lon) for one in ledger.panel.cities][1:] == [("BETA", 2.2), ("GAMMA", 9)]
    assert [one.name for one in ledger.registry.indicators.values() if one.axis == "MY"] == [
        "schools"
    ]
    assert (charter.read_bytes(), notebook.read_bytes()) == originals
    assert "# not adopted yet" in panel.read_text("utf-8")
    assert study.inbox()["edits"] == ["city ALPHA changes its names"]
    assert study.status()["stale"] == 0
    assert study.verify().ok


def test_an_undone_withdrawal_of_a_source_makes_its_values_fresh(study):
    study.source_withdraw("people-2020-200.tif", reason="It looked wrong.")
    assert study.status()["stale"] > 0
    assert study.undo(**WHY)["edits"] == ["the source people-2020-200.tif is in use again"]
    assert study.status()["stale"] == 0


def test_an_undo_puts_no_private_words_in_git_or_in_a_bundle(study, tmp_path):
    notes = write(
        tmp_path, "notes.csv", "Place,Year,Hospital beds,Remark\nBeta,2021,48213,Hushed up\n"
    )
    hunted = study.hunt(notes, producer="Synthetic", city="BETA", indicator="hospital_beds")
    study.decide(hunted["questions"][0], "reject", reason="It is hearsay.")
    study.undo(**WHY)
    assert "48,213" in str(study.inbox())
    assert not re.search(r"\b48,?213\b|Hushed up", git(study.path, "log", "-p", "-3").stdout)

    cite_census(study, tmp_path)
    assert study.undo(**WHY)["kept_in_git"] == ["census.csv"]
    study.undo("4", **WHY)
    study.bundle(tmp_path / "bundle")
    files = [file for file in (tmp_path / "bundle").rglob("*") if file.is_file()]
    assert not any(re.search(rb"Hushed up|Omega,2020", file.read_bytes()) for file in files)
    assert not (tmp_path / "bundle/envelopes/ALPHA/v2.geojson").exists()
    assert Study.check_bundle(tmp_path / "bundle").ok


@pytest.mark.parametrize("later", [0, 1])
def test_the_advice_after_git_revert_leads_to_a_study_without_the_mistake(study, later):
    before = stored(study)
    study.city_add("GAMMA", **GAMMA)
    if later:
        study.source_withdraw("people-2010-100.tif", reason="So that the revert meets a conflict.")
    git(study.path, "revert", "--no-edit", f"HEAD~{later}", check=not later)
    for program, *words in map(shlex.split, study.status()["stopped"].split("`")[1::2]):
        done = git(study.path, *words) if program == "git" else terriscan(*words, cwd=study.path)
    assert "city GAMMA is removed" in done.stdout, done.stderr
    assert (stored(study), study.status()["stopped"], is_clean(study)) == (before, None, True)
    assert study.verify().ok
