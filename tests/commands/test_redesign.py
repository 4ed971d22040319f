"""A rename loses nothing, a removal can be undone, and one decision follows a new wording."""

import pytest
from report import reports
from support import released
from support.publications import BEDS, cite_census, write
from support.released import is_clean, stored
from support.studies import add_grid, copy, edit, head
from support.tampering import altered, findings

from terriscan_lib import Study
from terriscan_lib.lots.verification import whole_scope
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook.methods import replay

WHY = {"reason": "It reads better."}
TOLD = {"tier": "city", "producer": "Test office"}


@pytest.fixture(scope="module")
def cited(measured, built_once):
    """Two censuses and two years of beds for Alpha, and an offer for Beta that is outside git."""

    def build(folder):
        study = copy(measured, folder / "study")
        cite_census(study, folder)
        beds = write(folder, "beds.csv", BEDS + "Alpha,2019,100\n")
        study.table_cite("hospital_beds", beds, value="C", **TOLD)
        notes = write(folder, "notes.csv", "Place,Year,Total population\nBeta,2021,4500\n")
        study.hunt(notes, producer="Synthetic", city="BETA", indicator="census_population")
        assert study.run().ok
        return study.path

    return built_once("redesign", build)


@pytest.fixture
def study(cited, tmp_path):
    return copy(cited, tmp_path / "study")


def contents(study):
    """What every cell holds, whatever it is called."""
    matrix = study._matrix
    return sorted(
        (city.lon, entry.definition, one.year or 0, one.state, one.value or 0, matrix.stale(one))
        for city, entry, cell in matrix.walk()
        for one in (cell.every_year if cell else ())
    )


def reword(study, old, new):
    [file] = [one for one in study.path.glob("data/registry/*") if old in one.read_text("utf-8")]
    edit(file, old, new)
    return study.adopt()


@pytest.mark.long
def test_a_rename_keeps_everything_and_later_work_goes_on(study, tmp_path):
    before, files = contents(study), stored(study)
    study.tag("before")
    lots = [
        study.city_rename("ALPHA", "alf", name="Alfa")["lot"],
        study.city_rename("BETA", "BET")["lot"],
        study.indicator_rename("population", "residents")["lot"],
        study.indicator_rename("census_population", "ZZ-CE1")["lot"],
        study.indicator_rename("residents", "RA-DE40", label="Residents")["lot"],
    ]
    assert (contents(study), study.status()["stale"], is_clean(study)) == (before, 0, True)
    assert study.show("ALF", "residents")["envelope"]["status"] == "frozen"
    assert study.show("ALPHA", "population")["city_name"] == "Alfa"  # the old keys still lead there
    assert study.run()["lots"] == []
    changed = study.diff("before")
    assert (changed["cells"], changed["edits"][0]) == (
        [],
        "city ALPHA is renamed ALF, with all that it holds",
    )
    undone = copy(study.path, tmp_path / "undone")
    for lot in reversed(lots):
        assert undone.undo(**WHY)["undone"] == lot
    assert stored(undone) == files

    [offer] = study.inbox()["offers"]
    assert (offer["city"], offer["indicator"]) == ("BET", "ZZ-CE1")
    assert study.decide(offer["question"], "accept", reason="The total.")["value"] == 4500
    study.retract("ALF", "ZZ-CE1", reason="To see the beds wait for it.")
    assert study.show("ALF", "hospital_beds")["state"] == "EN_ATTENTE_G2"
    study.undo(**WHY)
    add_grid(study, tmp_path, 2022, 300)
    assert study.run().ok
    assert study.show("ALF", "residents")["value"] == pytest.approx(16 * 300)
    study.report(since="before")
    assert not list(reports.faults(study.path / "outputs/report"))
    assert "../cells/ALF/RA-DE40.html" in reports.page(study.path, "lots/0008.html").xpath(
        "//@href"
    )
    study.bundle(tmp_path / "bundle")  # which verifies the study first
    assert Study.check_bundle(tmp_path / "bundle").ok


def test_a_study_of_the_release_keeps_its_absence_and_its_questions(tmp_path):
    old = released.clone(tmp_path)
    before, trail = contents(old), old.show("ALPHA", "literacy_rate")["absence"]
    old.city_rename("ALPHA", "ALF")
    old.indicator_rename("literacy_rate", "ZZ-LI1")
    old.city_rename("ALF", "ALPHA")
    old.city_rename("ALPHA", "A1")
    assert (contents(old), old.show("A1", "ZZ-LI1")["absence"]) == (before, trail)
    assert {one["city"] for one in old.inbox()["offers"]} == {"A1"}
    assert old.verify().ok


def test_a_code_changed_by_hand_is_a_rename(study):
    before = contents(study)
    edit(study.path / "data/panel.yaml", "code: ALPHA", "code: ALF")
    adopted = reword(study, "code: ULV-PS1\n", "code: ULV-PS41\n")
    assert [line.partition(",")[0] for line in adopted["edits"]] == [
        "city ALPHA is renamed ALF",
        "indicator ULV-PS1 is renamed ULV-PS41",
    ]
    assert (contents(study), adopted["stale"], is_clean(study)) == (before, [], True)
    assert study._ledger.envelope("ALF").status == "frozen"

    panel = study.path / "data/panel.yaml"
    edit(panel, "formerly: [ALPHA]", "")
    assert study.adopt()["edits"] == []
    edit(panel, "code: BETA", "code: ALPHA")
    with pytest.raises(BadInput, match="a renamed city keeps it"):
        study.adopt()
    panel.write_text("cities: []", "utf-8")
    assert "the outlines of ALF leave the study" in str(study.adopt(dry_run=True))


def test_a_rename_cannot_change_a_cell(study):
    lot = study.city_rename("BETA", "BET")["lot"]
    sound = whole_scope(study._git, replay)
    forged = altered(sound, "outputs/cells/BET/RA-DE1.json", ("notes", ["Checked."]))
    forged.diffs = {lot: sound.diffs[lot]._replace(after=forged.ledger.tree)}
    assert "does not carry over outputs/cells/BET/RA-DE1.json" in findings("V15", forged)


def test_what_cannot_be_done_is_refused_in_words(study):
    study.city_rename("BETA", "BET")
    tip = head(study)
    for attempt, why in [
        (lambda: study.city_rename("ALPHA", "BETA"), "BETA is taken by Beta"),
        (lambda: study.city_rename("ALPHA", "a b"), "The city a b"),
        (lambda: study.city_rename("ALPHA"), "a new code, or --name"),
        (lambda: study.city_add("BETA", name="B", country="DZ", lon=9, lat=25), "was the code"),
        (lambda: study.indicator_rename("population", "hospital_beds"), "is taken by ULV-PS1"),
        (lambda: study.indicator_remove("census_population"), "these read its cells"),
    ]:
        with pytest.raises(BadInput, match=why):
            attempt()
    assert head(study) == tip


def test_a_removal_says_what_it_takes_and_can_be_undone(study):
    before, tip = stored(study), head(study)
    shown = study.city_remove("ALPHA", dry_run=True)
    assert shown["cited"] == ["ALPHA census_population", "ALPHA hospital_beds"]
    assert ("ALPHA population" in shown["measured"], len(shown["envelopes"])) == (True, 2)
    assert head(study) == tip
    assert study.indicator_remove("hospital_beds")["cited"] == ["ALPHA hospital_beds"]
    assert len(study.city_remove("BETA")["questions"]) == 1
    assert not any("BETA" in path or "ULV-PS1" in path for path in stored(study))
    study.city_add("BETA", name="Another", country="DZ", lon=9, lat=25)
    assert (study.status()["questions"], is_clean(study)) == (0, True)
    for _ in range(3):
        study.undo(**WHY)
    assert (stored(study), study.status()["questions"]) == (before, 1)
    assert study.verify().ok


def test_a_removal_is_not_undone_into_a_place_that_has_gone(study):
    removal = study.indicator_remove("hospital_beds")["lot"]
    rename = study.city_rename("ALPHA", "ALF")["lot"]
    with pytest.raises(BadInput, match=f"{rename}  Rename ALPHA"):
        study.undo(removal, **WHY)


@pytest.mark.long
def test_a_method_of_one_s_own_is_run_again_under_the_codes_that_it_knew(tmp_path):
    old = released.clone(tmp_path, "0.1.0-methods")
    old.trust()
    before = old.verify()
    old.city_rename("ALPHA", "ALF")
    old.indicator_rename("half", "ZZ-MY2")
    old.indicator_rename("half", "halved")
    after = old.verify()
    assert (after.ok, after["recomputed"]) == (True, before["recomputed"])


def test_one_decision_confirms_every_citation_after_a_new_wording(study):
    values = [row[2:] for row in contents(study)]
    beds = study._ledger.registry.find("hospital_beds").definition.split()
    reword(study, " ".join(beds[:4]), " ".join(["Staffed", *beds[:4]]))
    assert "terriscan inbox" in study.show("ALPHA", "hospital_beds")["stale"]
    [asked] = [one for one in study.inbox()["questions"] if one["kind"] == "wording"]
    assert asked["context"][1].startswith("Now: Staffed")
    assert asked["id"] in study.run()["questions"]

    study.decide(asked["id"], "accept", reason="It means the same.")
    sound, lot = whole_scope(study._git, replay), study.log()["entries"][-1]["lot"]
    path = "outputs/cells/ALPHA/ULV-PS1.json"
    forged = altered(sound, path, ("raw.beds.tier", "district"))
    forged.diffs = {lot: sound.diffs[lot]._replace(after=forged.ledger.tree)}
    assert "more than the wording has changed" in findings("V15", forged)
    assert sorted(row[2:] for row in contents(study)) == sorted(values)
    assert [one["year"] for one in study.show("ALPHA", "hospital_beds")["series"]] == [2019, 2021]
    assert study.status()["questions"] == 1
    assert study.verify().ok
    study.undo(**WHY)
    assert (study.status()["stale"], study.status()["questions"]) == (1, 2)


def test_a_change_of_substance_is_no_wording(study):
    entry = study._ledger.registry.find("census_population").meaning()
    assert entry.replace(definition="Other words.", note="A note.").is_rewording_of(entry)
    for change in (
        {"unit": "households"},
        {"formula": f"2 * {entry.formula}"},
        {"tiers": ["district"]},
    ):
        assert not entry.replace(definition="Other words.", **change).is_rewording_of(entry)
    reword(study, "name: census_population\n", "name: census_population\n    year: 2015\n")
    assert study.show("ALPHA", "census_population")["stale"] == "its definition changed"
    assert study.run().ok
    assert {one["kind"] for one in study.inbox()["questions"]} == {"candidates"}
