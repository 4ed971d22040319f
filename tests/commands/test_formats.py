"""Word documents, JSON-stat and SDMX-CSV, from the file to a verified cell."""

import json

import pytest
from support import servers, word
from support.publications import page, register_producers, settle_settings

_PLACES = {"index": ["1", "2"], "label": {"1": "Alpha", "2": "Omega"}}
_CUBE = {
    "version": "2.0",
    "label": "Hospital beds",
    "id": ["city", "year"],
    "size": [2, 1],
    "dimension": {"city": {"category": _PLACES}, "year": {"category": {"index": ["2021"]}}},
    "value": [120, 3100],
}
_SDMX = """DATAFLOW,REF_AREA: City,INDICATOR: Indicator,TIME_PERIOD,OBS_VALUE,UNIT_MULT
XX:CENSUS(1.0),1: Alpha,HH: Number of households,2020,9.5,3
XX:CENSUS(1.0),2: Omega,HH: Number of households,2020,150,3
"""
_TOWNS = word.table(["City", "Total population"], ["Alpha", "40 000"], ["Omega", "700 000"])
FILES = {
    "census.docx": word.document("Table 1. Population by city, 2020", _TOWNS),
    "beds.json": json.dumps(_CUBE).encode(),
    "households.csv": _SDMX.encode(),
}
TOLD = {"tier": "city", "producer": "Test office"}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "documents").mkdir()
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    return folder


def offered(study):
    return {value for offer in study.inbox()["offers"] for value in offer["raw"].values()}


@pytest.mark.long
def test_each_format_is_swept_cited_consulted_and_verified(study, folder):
    study.source_add(folder / "census.docx", role="document", producer="Test office")
    assert not study.hunt(folder, producer="Test office")["not_searched"]
    assert {40000, 120, 9500} <= offered(study)

    at = {"table": 1, "row": 2, "column": 2}
    claim = {"locator": at, "value": 40000, "year": 2020, **TOLD}
    assert (
        study.cite("ALPHA", "census_population", folder / "census.docx", **claim)["value"] == 40000
    )
    study.table_cite("hospital_beds", folder / "beds.json", value="Value", year=2021, **TOLD)
    study.table_cite("households", folder / "households.csv", value="OBS_VALUE", year=2020, **TOLD)
    assert study.show("ALPHA", "households")["value"] == 9500
    assert study.show("ALPHA", "hospital_beds")["state"] == "GRAVE"

    for name in FILES:
        seen = {"url": f"https://office.example/{name}", "query": "en:staff"}
        reply = study.absence_consult("ALPHA", "municipal_staff", file=folder / name, **seen)
        assert reply["source"] and not reply.get("barrier")
    assert study.verify().ok


@pytest.mark.long
def test_a_web_hunt_follows_links_to_each_format(study):
    kinds = [
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "application/json",
        "application/vnd.sdmx.data+csv; version=1.0.0",
    ]
    site = {
        f"/{name}": servers.Reply(FILES[name], kind=kind)
        for name, kind in zip(FILES, kinds, strict=True)
    }
    links = [(path, "Census population, households and hospital beds") for path in site]
    with servers.serve(site | {"/": servers.Reply(page(links=links))}) as office:
        register_producers(study, office.url, office.url, office.url)
        settle_settings(study)
        cells = {"city": "ALPHA", "indicator": ["census_population", "hospital_beds", "households"]}
        study.go(web=True, **cells, confirm=lambda plan: True)
        study.hunt(web=True, **cells)
    assert {40000, 120, 9500} <= offered(study)
