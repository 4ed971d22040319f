import json

import pytest
from PIL import Image
from support.publications import BEDS, CENSUS, cite_census, give_units, write
from support.studies import QUIET, copy, edit, git, head, terriscan

from terriscan_lib import Study
from terriscan_lib.gates import validators
from terriscan_lib.lots.verification import whole_scope
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import canonical
from terriscan_lib.notebook.methods import replay
from terriscan_lib.read import citations
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger


def cite_beds(study, folder):
    told = {"locator": {"row": 2, "column": "Hospital beds"}, "value": 120, "year": 2021}
    file = write(folder, "beds.csv", BEDS)
    return study.cite("ALPHA", "hospital_beds", file, tier="city", producer="Test ministry", **told)


def codes(receipt):
    return [limit["code"] for limit in receipt["limitations"]]


def test_a_numerator_waits_for_its_denominator_and_follows_it(study, tmp_path):
    waiting = cite_beds(study, tmp_path)
    assert (waiting["state"], waiting["value"]) == ("EN_ATTENTE_G2", None)
    assert waiting["waiting_for"] == "census_population"
    cite_census(study, tmp_path)
    beds = study.show("ALPHA", "hospital_beds")
    assert (beds["state"], beds["value"]) == ("GRAVE", 30)
    assert "Hospital beds" in (study.path / beds["notebook"]["path"]).read_text("utf-8")
    assert study.show("ALPHA", "population")["stale"], "the grid has a census to be checked against"
    assert study.verify().ok

    study.retract("ALPHA", "census_population", reason="A provisional count.")
    assert study.show("ALPHA", "census_population")["earlier"][0]["value"] == 40000
    assert study.show("ALPHA", "hospital_beds")["state"] == "EN_ATTENTE_G2"
    assert study.verify().ok


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"value": 40001}, "does not hold"),
        ({"value": 40}, "does not hold"),
        ({"year": 2010}, "does not hold"),
        ({"locator": {"row": 4, "column": "Total population"}, "value": 700000}, "census.csv"),
        (
            {"locator": {"row": 4, "column": 3}, "value": 700000, "place": "Omega"},
            "not a name of the city",
        ),
        ({"locator": {"sheet": "1"}}, "--locator"),
        ({"tier": "town"}, "tier"),
        ({"indicator": "population"}, "measured by a notebook"),
        ({"indicator": "household_size"}, "outside the physical bounds"),
        ({"indicator": "municipal_budget_per_person"}, "--currency"),
        ({"indicator": "RA-FI2"}, "--raw: own"),
        ({"text": CENSUS.replace("40000", "400"), "value": 400}, "--justification"),
        ({"producer": ""}, "--producer"),
    ],
)
def test_a_citation_that_does_not_hold_changes_nothing(study, tmp_path, changes, cause):
    before = head(study)
    with pytest.raises(BadInput, match=cause):
        cite_census(study, tmp_path, **changes)
    assert head(study) == before


def test_the_notebook_checks_a_citation_once_and_shows_its_table(study, tmp_path, monkeypatch):
    outside, check = [], citations.check
    monkeypatch.setattr(citations, "check", lambda *a, **k: outside.append(a) or check(*a, **k))
    last = int(study._ledger.last_entry.lot)
    with pytest.raises(BadInput, match="prints 40000"):
        cite_census(study, tmp_path, value=40001)
    receipt = cite_census(study, tmp_path)
    assert len(outside) == 1, "by V12 alone"
    assert receipt["notebook"]["path"] == f"outputs/lots/{last + 1:04}/notebook.ipynb"
    cells = json.loads((study.path / receipt["notebook"]["path"]).read_bytes())["cells"]
    shown = json.dumps([cell.get("outputs") for cell in cells])
    assert shown.count(": holds.") == 1
    assert "<mark>40000</mark>" in shown and "Alpha North" in shown


def test_an_edited_notebook_cannot_drop_a_doubt(study, tmp_path):
    notebook = study.path / "notebooks/hunts/citation.ipynb"
    edit(notebook, "hunt.file(fiche)", "hunt.file(fiche.replace(doubts=()))")
    study.trust()
    elsewhere = {"locator": {"row": 4, "column": 3}, "value": 700000, "place": "Omega"}
    with pytest.raises(BadInput, match="was it edited"):
        cite_census(study, tmp_path, **elsewhere)


def test_a_figure_of_a_larger_area_goes_to_the_annex_and_leaves_a_lead(study, tmp_path):
    wider = {"locator": {"row": 4, "column": 3}, "value": 700000, "place": "Omega"}
    receipt = cite_census(study, tmp_path, tier="province", **wider)
    assert (receipt["state"], receipt["value"]) == ("NFE", None)
    assert receipt["context"]["people"]["value"] == 700000
    assert receipt["context"]["people"]["citations"][0]["statistical_unit"] == "Omega"
    assert "city tier" in receipt["tries"][0]["leads"][0]
    assert study.verify().ok


def test_a_city_of_two_units_is_qualified_until_both_are_summed(study, tmp_path):
    units = [{"name": n, "kind": "commune", "tier": "city"} for n in ("Alpha", "Alpha North")]
    give_units(study, json.dumps(units))
    assert codes(cite_census(study, tmp_path)) == ["partial_units"]
    with pytest.raises(BadInput, match="twice"):
        cite_census(study, tmp_path, add=True)
    north = {"locator": {"row": 3, "column": 3}, "value": 9000, "statistical_unit": "alpha north"}
    with pytest.raises(BadInput, match="already has this figure"):
        cite_census(study, tmp_path, **north)
    total = cite_census(study, tmp_path, add=True, **north)
    assert (total["state"], total["value"]) == ("GRAVE", 49000)

    whole = {"statistical_unit": "whole", "reason": "It is the whole city's."}
    receipt = cite_census(study, tmp_path, **whole)
    assert (receipt["state"], receipt["value"], codes(receipt)) == ("GRAVE", 40000, [])
    with pytest.raises(BadInput, match="only a part"):
        cite_census(study, tmp_path, **north | whole)
    assert study.verify().ok


def test_the_first_value_of_an_axis_can_be_replaced_and_its_year_is_read(study, tmp_path):
    for rate in (12.5, 11.5):
        file = write(tmp_path, f"jobs {rate}.csv", f"Place,Unemployment rate 2020\nAlpha,{rate}\n")
        told = {"locator": {"row": 2, "column": 2}, "value": rate, "tier": "city"}
        receipt = study.cite(
            "ALPHA", "unemployment_rate", file, producer="Test", reason="Revised.", **told
        )
    assert (receipt["state"], receipt["value"], receipt["period"]) == ("GRAVE", 11.5, "2020")
    assert receipt["earlier"][0]["reason"] == "another figure was chosen: Revised."


def test_money_other_units_and_distant_years_are_declared(study, tmp_path):
    cite_census(study, tmp_path)
    text = "Place,Year,Budget (thousands)\nAlpha,2027,8000\n"
    told = {"locator": {"row": 2, "column": 3}, "value": 8000, "year": 2027, "tier": "district"}
    money = {"currency": "DZD", "price_year": 2027, "status": "ceiling"}
    file = write(tmp_path, "budget.csv", text)
    receipt = study.cite("ALPHA", "RA-FI1", file, producer="Test", money=money, **told)
    assert receipt["value"] == 8000 * 1000 / 40000
    assert codes(receipt) == ["ceiling", "distant_years", "different_units"]


def test_a_scan_is_cited_by_attesting_its_page(study, tmp_path):
    Image.effect_noise((600, 800), 40).save(tmp_path / "scan.pdf")
    told = {
        "locator": {"page": 1},
        "value": 40000,
        "year": 2020,
        "tier": "city",
        "producer": "Test",
    }
    with pytest.raises(BadInput, match="--attest"):
        study.cite("ALPHA", "census_population", tmp_path / "scan.pdf", **told)
    receipt = study.cite(
        "ALPHA", "census_population", tmp_path / "scan.pdf", attest=True, reason="Table 1.", **told
    )
    assert (receipt["state"], codes(receipt)) == ("QUALIFIE", ["attested"])
    image = receipt["raw"]["people"]["citations"][0]["attestation"]["image"]
    assert (study.path / f"outputs/pinned/{image[:2]}/{image}.png").is_file() and study.verify().ok


def test_v12_and_v15_refuse_a_resealed_citation(study, tmp_path):
    cite_census(study, tmp_path)
    path = "outputs/cells/ALPHA/RA-DE2.json"

    def findings(change):
        scope = whole_scope(Git(study.path), replay)
        cell = json.loads(scope.ledger.file(path))
        change(cell["raw"]["people"], cell["raw"]["people"]["quotes"][0]["excerpt"])
        scope.ledger = Ledger(Overlay(scope.ledger.tree, {path: canonical(cell)}))
        return " ".join(
            line for one in validators.validate(scope, ["V12", "V15"]) for line in one.lines
        )

    assert "does not hold" in findings(lambda raw, excerpt: excerpt.update(value=40001))
    assert "× 1" in findings(lambda raw, excerpt: excerpt.update(scale=1000))
    assert "add up to 40000" in findings(lambda raw, excerpt: raw.update(value=4000))
    assert "at this tier" in findings(lambda raw, excerpt: raw.update(tier="district"))


@pytest.mark.long
def test_real_census_figures(starter, shared, tmp_path):
    path = copy(starter, tmp_path / "study").path
    for city, file, sheet, cell, value, year in [
        (
            "PEMB",
            "mz_ine_census2017_population_by_bairro.xlsx",
            "2.Cabo Delgado",
            "B7",
            200529,
            2017,
        ),
        ("MANT", "ec_inec_census2022_population_structure.xlsx", "1.1", "E475", 258697, 2022),
    ]:
        told = [
            "--locator",
            json.dumps({"sheet": sheet, "cell": cell}),
            "--value",
            value,
            "--year",
            year,
        ]
        document = shared / "documents" / file
        done = terriscan(
            "cite",
            city,
            "census_population",
            document,
            *told,
            "--tier",
            "city",
            "--producer",
            "Census",
            "--json",
            cwd=path,
        )
        assert (json.loads(done.stdout)["state"], json.loads(done.stdout)["value"]) == (
            "GRAVE",
            value,
        )
    git(tmp_path, "clone", path, "clone")
    verified = Study(tmp_path / "clone", **QUIET).verify()
    assert verified.ok
    assert [one["examined"] for one in verified["validators"] if one["validator"] == "V12"] == [2]
