"""The area of a figure that is accepted from a hunt, by the arbiter or by a person."""

import json

import pytest
from support.audits import stand_in_for
from support.model_server import ModelServer
from support.publications import give_units, write
from support.scripted_roles import YES, answering, hire


@pytest.mark.long
def test_neither_the_arbiter_nor_the_panel_supplies_an_area(study, tmp_path, monkeypatch):
    stand_in_for(monkeypatch, "notebooks/reports/morning")
    give_units(study, json.dumps([{"name": "Omega", "kind": "province", "tier": "province"}]))
    text = "Place,Year,Total population\nAlpha,2020,40000\nPsi-Alpha,2020,700000\n"
    study.source_add(write(tmp_path, "census.csv", text), role="document", producer="Test office")
    ruling = {"answer": "accept", "reason": "It is the province.", "row": 1, "tier": "province"}
    with ModelServer(then=answering(table=[ruling | {"statistical_unit": "Omega"}])) as server:
        hire(study, server, "arbiter")
        study.go(calls=20, night=True, indicator="census_population", **YES)
        study.run(live=True)
    [table] = study.inbox()["questions"]
    assert "the arbiter for Omega" in table["brief"]

    row = [one["quote"]["excerpt"]["value"] for one in table["fiches"]].index(700000) + 1
    receipt = study.decide(table["id"], "accept", choose=row, tier="province", reason="A region.")
    assert receipt["context"]["people"]["citations"][0]["statistical_unit"] == "Psi-Alpha"
    assert study.verify().ok
