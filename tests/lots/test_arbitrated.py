"""What the arbiter does with a hunt's offers, and the area of one that is accepted."""

import json

import pytest
from support.audits import stand_in_for
from support.model_server import ModelServer
from support.publications import give_units, write
from support.scripted_roles import YES, answering, hire, prompt

TOLD = {"role": "document", "producer": "Test office"}


def night(study, monkeypatch, indicators, rulings):
    stand_in_for(monkeypatch, "notebooks/reports/morning")
    with ModelServer(then=answering(table=rulings)) as server:
        hire(study, server, "arbiter")
        study.go(calls=20, night=True, indicator=indicators, **YES)
        study.run(live=True)


@pytest.mark.long
def test_the_arbiter_rules_on_a_grid_cell_by_cell(study, tmp_path, monkeypatch):
    text = "Place,Year,Total population,Males,Females\nAlpha,2020,40000,19000,21000\n"
    study.source_add(write(tmp_path, "census.csv", f"{text}Beta,2020,9000,4000,5000\n"), **TOLD)
    answers = {
        "census_population in Alpha": "accept",
        "sex_ratio in Alpha": "accept",
        "census_population in Beta": "reject",
        "sex_ratio in Beta": "defer",
    }

    def rule(body):
        answer = next(said for about, said in answers.items() if f"is {about}?" in prompt(body))
        return {"answer": answer, "reason": "So.", "row": 1, "tier": "city", "statistical_unit": ""}

    night(study, monkeypatch, ["census_population", "sex_ratio"], rule)
    assert study.show("ALPHA", "census_population")["value"] == 40000
    assert study.show("ALPHA", "sex_ratio")["value"] == 100 * 19000 / 21000
    assert study.show("BETA", "census_population")["tries"][-1]["outcome"] == "rejected"
    [question] = study.inbox()["questions"]
    assert question["brief"] == "BETA sex_ratio: It leaves this to you: So."
    assert study.decide(question["id"], "accept", reason="Read.")["value"] == 80
    assert study.inbox()["questions"] == [] and study.verify().ok


@pytest.mark.long
def test_neither_the_arbiter_nor_the_panel_supplies_an_area(study, tmp_path, monkeypatch):
    give_units(study, json.dumps([{"name": "Omega", "kind": "province", "tier": "province"}]))
    text = "Place,Year,Total population\nAlpha,2020,40000\nPsi,2020,700000\n"
    study.source_add(write(tmp_path, "census.csv", text), **TOLD)
    ruling = {"answer": "accept", "reason": "It is the province.", "row": 1, "tier": "province"}
    night(study, monkeypatch, "census_population", [ruling | {"statistical_unit": "Omega"}])
    [table] = study.inbox()["questions"]
    assert "the arbiter for Omega" in table["brief"]

    receipt = study.decide(table["id"], "accept", tier="province", reason="A region.")
    assert receipt["context"]["people"]["citations"][0]["statistical_unit"] == "Alpha (province)"
    assert study.verify().ok
