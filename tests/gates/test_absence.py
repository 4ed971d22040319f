"""An honest absence made by hand, and a trail that fails each of its seventeen conditions."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from support.publications import BEDS, page, register_producers, write
from support.studies import QUIET, copy, head

from terriscan_lib import Study
from terriscan_lib.gates import absence, citing
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Barrier, Query
from terriscan_lib.read.documents import open_document
from terriscan_lib.store import history, ledger, matrix
from terriscan_lib.store.git import Git

HOMES = ["https://stats.example", "https://finance.example", "https://town.example"]
CELL = ("ALPHA", "hospital_beds")
CLAIM = {"tier": "city", "period": "2015-2024"}
QUERIES = ["en:hospital beds Alpha", "fr:lits d'hôpital Alpha"]


def consult(study, folder, url, text=None, **options):
    file = write(folder, "saved.html", text or page(f"Nothing about health at {url}."))
    return study.absence_consult(*CELL, file=file, url=url, **{"query": QUERIES, **options})


@pytest.fixture(scope="module")
def consulted(measured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("absence")
    study = copy(measured, folder / "study")
    register_producers(study, *HOMES)
    for home in HOMES:
        consult(study, folder, f"{home}/reports")
    consult(study, folder, f"{HOMES[0]}/archive", query="en:bed capacity", second_pass=True)
    return study.path


@pytest.fixture(scope="module")
def attested(consulted, tmp_path_factory):
    study = copy(consulted, tmp_path_factory.mktemp("attested") / "study")
    study.absence_attest(*CELL, **CLAIM, by="The tester")
    return study.path


def test_a_researcher_with_no_model_proves_an_absence(attested):
    study = Study(attested, **QUIET)
    receipt = study.show(*CELL)
    assert (receipt["state"], receipt["value"], receipt["tier"]) == (
        "PUBLIC_NOT_FOUND",
        None,
        "city",
    )
    assert len(receipt["absence"]["consultations"]) == 4 and "lits d'hôpital" in str(receipt)
    results = {one["validator"]: one["result"] for one in study.verify()["validators"]}
    assert results["V14"] == "passed" and "failed" not in results.values()


def test_an_absence_goes_stale_with_its_oldest_consultation(attested, monkeypatch):
    later = (datetime.now(UTC) + timedelta(days=366)).isoformat()
    before = Study(attested).status()
    monkeypatch.setattr(matrix, "now", lambda: later)
    after = Study(attested).status()
    assert after["stale"] == 1 and after["terminal_closure"] < before["terminal_closure"]


def with_trail(case, change):
    case.__dict__["trail"] = ledger.Trail(change(list(case.trail.every)), {})
    return case


def one_changed(index, **fields):
    return lambda case: with_trail(
        case,
        lambda seen: [one.replace(**fields) if n == index else one for n, one in enumerate(seen)],
    )


def claimed(**fields):
    return lambda case: replace(case, absence=case.absence.replace(**fields))


def reading(data, name):
    return lambda case: replace(case, open=lambda source: open_document(data, name))


def with_open_lead(case):
    question = Question(id="0001-1", kind="lead", text="Fetch it?", scopes=(), waiting=("0001",))
    case.__dict__["questions"] = [(question, None)]
    return case


BARRIER = Barrier(url=HOMES[1], kind="access_refused", reason="403")
FAULTS = {
    1: lambda case: replace(case, entry=case.entry.replace(method="population")),
    2: claimed(tier="national"),
    3: claimed(years=None),
    4: lambda case: with_trail(case, lambda seen: [seen[0], *seen[2:]]),
    5: one_changed(1, url="https://mirror.stats.example/reports"),
    6: one_changed(0, url="https://blog.example/"),
    7: one_changed(2, url="https://blog.example/"),
    8: one_changed(1, at="2020-01-01T00:00:00+00:00"),
    9: one_changed(1, source="document-000000000000"),
    10: one_changed(1, source=None, barrier=BARRIER),
    11: reading(b"\x89PNG\r\n\x1a\n" + bytes(100), "scan.png"),
    12: one_changed(1, queries=()),
    13: lambda case: with_trail(
        case, lambda seen: [one.replace(queries=one.queries[:1]) for one in seen]
    ),
    14: reading(BEDS.encode(), "beds.csv"),
    15: with_open_lead,
    16: one_changed(3, queries=(Query(language="en", text="Hospital beds Alpha"),)),
    17: claimed(by="Somebody else"),
}


@pytest.mark.parametrize("condition", range(1, 18))
def test_each_condition_can_fail(attested, condition):
    ledger = history.open_ledger(Git(attested))
    entry = ledger.registry.find(CELL[1])
    cell = ledger.cell(CELL[0], entry.code)

    def sound():
        judged = (ledger.panel.find(CELL[0]), entry, ledger.producers, cell.absence, cell.lot)
        return absence.Case(ledger, *judged, lambda source: citing.document(ledger, source))

    assert absence.failures(sound()) == []
    failed = [
        one for one in absence.failures(FAULTS[condition](sound())) if one.condition == condition
    ]
    assert failed and failed[0].step


def failing(study):
    return {one["condition"]: one["step"] for one in study.absence_check(*CELL, **CLAIM)["failed"]}


def test_an_absence_without_sources_is_refused_with_its_next_steps(study):
    before = head(study)
    reply = study.absence_attest(*CELL, **CLAIM, by="The tester")
    assert not reply.ok and {one["condition"] for one in reply["failed"]} == {4, 5, 6, 7, 13, 16}
    assert head(study) == before


def test_a_barrier_is_never_an_absence_even_when_it_is_set_aside(consulted, tmp_path):
    study, closed = copy(consulted, tmp_path / "study"), f"{HOMES[0]}/health.pdf"
    study.absence_consult(*CELL, url=closed, query=QUERIES, barrier="It asks for a password.")
    study.absence_dismiss(*CELL, failing(study)[10].split()[-3], reason="I cannot get in.")
    assert {5, 6} <= failing(study).keys()
    consult(study, tmp_path, closed)
    consult(study, tmp_path, f"{HOMES[1]}/new", query="en:ward places", second_pass=True)
    assert failing(study) == {}


REFUSALS = {
    "known": "<h1>Accès refusé</h1><p>Vous n'avez pas les droits.</p>",
    "unknown": "<nav><a href=/a>Start</a></nav><main><p>Diese Seite bleibt heute zu.</p></main>",
}


def test_saved_refusals_prove_no_absence(study, tmp_path):
    register_producers(study, *HOMES)
    pages = [*REFUSALS.values(), "Site en maintenance", '{"detail": "Nicht erlaubt"}']
    for n, (url, text) in enumerate(zip([*HOMES, f"{HOMES[0]}/old"], pages, strict=True)):
        (saved := tmp_path / "saved").write_bytes(text.encode("cp1252"))
        query = "en:ward places" if n == 3 else QUERIES
        told = {"file": saved, "url": f"{url}/health", "query": query, "second_pass": n == 3}
        assert "does not count" in str(study.absence_consult(*CELL, **told))
    reply = study.absence_attest(*CELL, **CLAIM, by="The tester")
    assert {one["condition"] for one in reply["failed"]} == {4, 5, 6, 7, 10, 13, 16}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_stored_absence_is_judged_on_its_snapshots(attested, refusal):
    ledger = history.open_ledger(Git(attested))
    cell = ledger.cell(CELL[0], ledger.registry.find(CELL[1]).code)
    assert absence.failed_conditions(ledger, cell, lambda one: citing.document(ledger, one)) == []
    refused = open_document(REFUSALS[refusal].encode(), "saved.html")
    failed = absence.failed_conditions(ledger, cell, lambda source: refused)
    assert {4, 5, 10, 16} <= {one.condition for one in failed}


def test_an_unrecognised_page_does_not_lift_a_barrier(consulted, tmp_path):
    study, closed = copy(consulted, tmp_path / "study"), f"{HOMES[0]}/health"
    study.absence_consult(*CELL, url=closed, query=QUERIES, barrier="It asks for a password.")
    consult(study, tmp_path, closed, REFUSALS["unknown"])
    study.absence_dismiss(*CELL, failing(study)[10].split()[-3], reason="It is all that I get.")
    assert {5, 6} <= failing(study).keys()


def test_a_candidate_stands_until_it_is_dismissed_with_a_reason(consulted, tmp_path):
    study = copy(consulted, tmp_path / "study")
    consult(study, tmp_path, f"{HOMES[2]}/beds", BEDS, query="en:ward places", second_pass=True)
    item = failing(study)[14].split()[-3]
    with pytest.raises(BadInput, match="reason"):
        study.absence_dismiss(*CELL, item, reason=" ")
    study.absence_dismiss(*CELL, item, reason="These beds are planned, not in service.")
    assert study.absence_attest(*CELL, **CLAIM, by="The tester")["state"] == "PUBLIC_NOT_FOUND"
