"""Addresses re-checked on servers that the test starts."""

import pytest
from support import servers, studies
from support.audits import kept, run_cells
from support.publications import cite_census, page, register_producers, settle_settings, write
from support.servers import Reply

from terriscan_lib.lots import decisions
from terriscan_lib.model.errors import Stopped

ABSENT = ("ALPHA", "hospital_beds")
OUTCOMES = {
    "/same": ("resolved", "not asked"),
    "/large": ("resolved", "not asked"),
    "/edited": ("changed", "other bytes"),
    "/login": ("access-controlled", "no copy"),
    "/moved": ("gone", "pinned bytes"),
    "/lost": ("gone", "no copy"),
    "/broken": ("indeterminate", "no copy"),
}


def text(path):
    return page(f"Nothing about health is at {path}.")


@pytest.fixture(scope="module")
def site():
    with servers.serve() as server:
        held = {f"{server.url}/moved": {"20240101000000": (200, text("/moved"))}}
        held[f"{server.url}/edited"] = {"20240101000000": (200, "Another edition.")}
        server.routes.update(servers.wayback(held))
        server.routes |= {
            "/same": text("/same").encode(),
            "/edited": b"A new edition.",
            "/login": Reply(status=403),
            "/moved": Reply(status=410),
            "/broken": Reply(status=500),
            "/large": bytes(50_000),
        }
        yield server


@pytest.fixture(scope="module")
def citing(site, measured, tmp_path_factory):
    """A census cited from /census, and an absence that rests on the seven other addresses."""
    folder = tmp_path_factory.mktemp("citing")
    study = studies.copy(measured, folder / "study")
    with servers.serve() as ministry, servers.serve() as town:
        settle_settings(study, wayback=site.url)
        register_producers(study, site.url, ministry.url, town.url)
        cite_census(study, folder, url=f"{site.url}/census")
        site.routes["/census"] = (folder / "census.csv").read_bytes()
        hosts = {"/same": ministry, "/large": town}
        for path in OUTCOMES:
            server, second = hosts.get(path, site), path == "/broken"
            server.routes.update({path: site.routes[path]} if path in hosts else {})
            query = ["en:capacity"] if second else ["en:hospital beds", "fr:lits"]
            seen = {"url": server.url + path, "query": query, "second_pass": second}
            study.absence_consult(*ABSENT, file=write(folder, "saved.html", text(path)), **seen)
        assert study.absence_attest(*ABSENT, tier="city", period="2015-2024", by="The tester").ok
        yield study.path


def under_go(citing, tmp_path, **terms):
    study = studies.copy(citing, tmp_path / "study")
    study.go(web=True, confirm=lambda plan: True, **terms)
    return study, decisions.usable_gos(study._ledger, study.path)[0][1]


def test_offline_it_makes_no_request(citing, site, tmp_path):
    site.requests.clear()
    found = run_cells("persistence", citing, tmp_path)
    assert (found.result, site.asked) == ("not applicable", [])
    assert found.figures["by_address"]["not checked"] == 8


def test_each_address_is_classed_and_counted_by_address_and_by_cell(citing, tmp_path):
    study, go = under_go(citing, tmp_path)
    found = run_cells("persistence", study.path, tmp_path / "run", go, max_megabytes=0.01)
    rows = {
        "/" + row["address"].rpartition("/")[2]: row for row in kept(tmp_path / "run", "checks.csv")
    }
    assert {path: (rows[path]["outcome"], rows[path]["archive"]) for path in OUTCOMES} == OUTCOMES
    assert (found.result, found.examined) == ("failed", 8)
    assert (found.figures["recovered"], found.figures["not_compared"]) == (1, 1)
    by_address, by_cell = found.figures["by_address"], found.figures["by_cell"]
    assert (by_address["resolved"], by_address["gone"], sum(by_address.values())) == (3, 2, 8)
    assert {outcome: n for outcome, n in by_cell.items() if n} == {"resolved": 1, "gone": 1}


def test_what_the_pages_of_the_go_do_not_reach_has_not_passed(citing, site, tmp_path):
    study, go = under_go(citing, tmp_path, pages=1)
    site.requests.clear()
    found = run_cells("persistence", study.path, tmp_path / "run", go)
    assert (found.result, found.figures["by_address"]["not checked"]) == ("failed", 7)
    assert site.asked == ["/robots.txt", "/census"]


@pytest.mark.long
def test_a_live_run_keeps_within_its_go_and_uses_it_up(citing, site, tmp_path):
    study, _ = under_go(citing, tmp_path, indicator="census_population")
    site.requests.clear()
    reply = study.audit("persistence", live=True)
    assert reply.ok and reply["excluded_cells"]["outside_the_go"] == 1
    assert site.asked == ["/robots.txt", "/census"]
    with pytest.raises(Stopped, match="needs a GO"):
        study.audit("persistence", live=True)
