import itertools
import json

import pytest
from support.evaluations import TRAP, commit_protocol, no_kernel, write_questions  # noqa: F401
from support.model_server import ModelServer, Reply
from support.publications import settle_settings

from terriscan_lib.audit import questions
from terriscan_lib.audit.companions import hunter_setups
from terriscan_lib.model.errors import BadInput

pytestmark = pytest.mark.usefixtures("no_kernel")
NOTHING = {"kind": "not_found", "passage": 0, "printed": None, "tier": "city", "note": ""}


def first_passage(body):
    lines = [json.loads(line) for line in body["messages"][-1]["content"].splitlines()[:-1]]
    printed = next(line["printed"] for line in lines if "passage" in line)
    return NOTHING | {"kind": "value", "passage": 1, "printed": printed}


def with_a_model(study, server):
    pytest.importorskip("pydantic_ai", reason="the models extra is not installed")
    settle_settings(study, models={"hunter": server.settings().plain()})
    study.go(model=True, confirm=lambda plan: True)


def test_repeats_are_separate_requests_and_the_key_reaches_no_model(study, tmp_path):
    def change(labels):
        return [one | {"expect": "value", "value": 424242} for one in labels[:1]] + labels[1:4]

    file, turns = str(write_questions(tmp_path / "set", change)), itertools.cycle([True, False])
    asked = {"questions": file, "setups": ["search", "hunter"], "repeats": 2}
    with ModelServer(then=lambda body: first_passage(body) if next(turns) else NOTHING) as server:
        with_a_model(study, server)
        criterion = {"figure": "examined", "below": 12}
        commit_protocol(study, "hunters", criterion, margin=0.1, **asked)
        assert "terriscan go" in study.audit("hunters", **asked)["summary"]
        run = study.audit("hunters", live=True, **asked)
    assert run["disposition"] == "confirmatory", "forgetting --live must not spend the set"
    assert len(server.requests) == 8 and run["population"] == 12
    sent = json.dumps([request.body for request in server.requests])
    assert not any(secret in sent for secret in (TRAP, "987654", "424242", "expect"))
    hunter = run["setups"]["hunter"]
    assert (hunter["right"], hunter["missed"], hunter["wrong but supported"]) == (3, 4, 1)
    assert run["comparisons"]["hunter"]["difference"] == -3 / 8 and run["variance"]["noise"] > 0
    assert run["comparisons"]["hunter"]["verdict"] == "unresolved" and not run.ok
    # With the server gone, stored replies give the same figures, which are no new evidence.
    again = study.audit("hunters", **asked)
    assert again["setups"] == run["setups"] and again["labels"] == ["second run"]


def test_an_outage_is_excluded_and_an_unreadable_reply_is_the_hunters_own(study, tmp_path):
    def step(body):
        if "Ashaton" in json.dumps(body):
            return Reply(status=401, body={"error": {"message": "no"}})
        return Reply(text="{", ending="truncated")

    file = str(write_questions(tmp_path / "set", lambda labels: labels[:3]))
    with ModelServer(then=step) as server:
        with_a_model(study, server)
        twice = study.audit("hunters", questions=file, setups=["hunter", "hunter:scripted"])
        assert "same as an earlier one" in twice["summary"]
        run = study.audit("hunters", live=True, questions=file, setups=["search", "hunter"])
    assert (run["population"], run["excluded"]) == (6, {"Unavailable": 1})
    assert run["outcomes"] == {"right": 3, "unreadable reply": 2}
    assert (run["comparisons"]["hunter"]["unpaired"], run["setups"]["hunter"]["score"]) == (1, 0)


def test_a_figure_is_wrong_where_the_document_has_no_answer():
    absent = questions.Expected(expect="wrong_tier")
    assert hunter_setups.outcome(hunter_setups.Attempt(step="refuted"), absent) == "rightly nothing"
    assert (
        hunter_setups.outcome(hunter_setups.Attempt(step="supported", value=0), absent)
        == "wrong but supported"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda ls: [ls[0], ls[0] | {"id": "other"}], "line 2: other repeats"),
        (lambda ls: [ls[0], ls[1] | {"id": "q00"}], "line 2: q00 repeats"),
        (lambda ls: [ls[0] | {"value": None}], "line 1: give a value"),
        (lambda ls: [ls[0] | {"file": "../outside.csv"}], "not a file in"),
        (lambda ls: [[1]], "line 1"),
        (lambda ls: [], "no question"),
    ],
)
def test_a_faulty_question_set_is_refused(tmp_path, change, message):
    (tmp_path / "outside.csv").write_text("private")
    with pytest.raises(BadInput, match=message):
        questions.read(write_questions(tmp_path / "set", change))


@pytest.mark.long
def test_the_search_beats_place_alone_on_real_documents(study, shared):
    run = study.audit("hunters", questions=str(shared / "documents/questions.jsonl"))
    assert (run["questions"], run["examined"], run["excluded"]) == (81, 162, {})
    assert run["comparisons"]["search"]["low"] > 0
