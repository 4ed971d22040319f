"""A web hunt against a portal, a search engine and sites that behave as real ones do."""

import pytest
import yaml
from support import servers
from support.publications import register_producers, settle_settings
from support.servers import Reply
from support.studies import edit

CELLS = {"city": "ALPHA", "indicator": ["census_population", "hospital_beds"]}
MENU = "<nav><a href=/news>News</a> <a href=/health>Health</a></nav>"


@pytest.mark.long
def test_a_hunt_reads_what_is_there_and_counts_nothing_else(study):
    # Only the header says how this is to be read.
    table = "<meta charset=utf-8><table><tr><th>المدينة<th>عدد السكان 2020<tr><td>ألفا<td>40000"
    census = Reply(
        f"{table}<tr><td>سلا<td>7000".encode("iso8859_6"), kind="text/html; charset=iso-8859-6"
    )
    shut = {"/": MENU, "*": f"{MENU}<main><p>Diese Seite bleibt heute zu.</p></main>"}
    with (
        servers.serve({"/": MENU, "/files/1": census, "/search": servers.searxng([])}) as office,
        servers.serve(shut) as ministry,
        servers.serve(shut) as town,
    ):
        office.routes.update(servers.ckan({"السكان حسب المدن": f"{office.url}/files/1"}))
        office.routes["/search"] = servers.searxng([f"{office.url}/"], blocked=["bing"])
        edit(study.path / "data/panel.yaml", "names: [Alpha]", "names: [Alpha–Gamma, Alpha, ألفا]")
        register_producers(study, office.url, ministry.url, town.url)
        file = study.path / "data/producers.yaml"
        register = yaml.safe_load(file.read_text("utf-8")) | {"languages": {"DZ": ["ar", "fr"]}}
        register["producers"][0]["ckan"] = office.url
        file.write_text(yaml.safe_dump(register), "utf-8")
        study.adopt()
        settle_settings(study, searxng=office.url)
        study.go(web=True, **CELLS, confirm=lambda plan: True)
        study.hunt(web=True, **CELLS)
        asked = [one.query["q"] for one in office.requests if "package_search" in one.path]
    assert {"السكان ألفا", "السكان", "population Alpha"} <= {*asked}
    assert not any("Gamma" in query for query in asked)

    questions = study.inbox()["questions"]
    assert not any("/search" in one["text"] for one in questions)
    [table] = [one for one in questions if one["kind"] == "candidates"]
    chosen = {"choose": 1, "tier": "city", "reason": "It is the total."}
    assert study.decide(table["id"], "accept", **chosen)["value"] == 40000
    failed = study.absence_check("ALPHA", "hospital_beds", tier="city", period=2020)["failed"]
    problems = [one["problem"] for one in failed]
    assert "1 of 3 distinct producers were read" in problems
    assert any(f"{town.url}/health met a barrier (no_content" in one for one in problems)
    assert study.verify().ok
