"""Nights against a scripted model server, and the agents' failures that must be stopped."""

import json

import pytest
from support import scripted_roles
from support.audits import stand_in_for
from support.model_server import SERVED_MODEL, ModelServer, Reply
from support.publications import BEDS, CENSUS, cite_census, settle_settings, write
from support.scripted_roles import APPROVE, YES, account, answering, hire, order, prompt, qualifying
from support.studies import add_method, copy, edit, git, square, write_order, write_outline

from terriscan_lib import Study
from terriscan_lib.lots import planner
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.store.writer import Writer

POPULATION, GROWTH = "ALPHA/RA-DE1", "ALPHA/RA-DE3"
ROLES = ("reviewer", "arbiter", "graver")
# With these, a night has nothing to hunt.
QUIET = {"night": True, "indicator": "hospital_beds", **YES}


@pytest.fixture
def no_morning(monkeypatch):
    """The morning notebook costs a kernel, and the whole night below runs it."""
    stand_in_for(monkeypatch, "notebooks/reports/morning")


def work(study, server, *roles, calls=60, **settings):
    hire(study, server, *roles or ROLES, **settings)
    study.go(calls=calls, **QUIET)
    return study.run(live=True)


def reasons(reply, outcome="isolated"):
    return " ".join(" ".join(lot["reasons"]) for lot in reply["lots"] if lot["outcome"] == outcome)


def values(study):
    return study.table()[["city", "indicator", "state", "value"]].to_csv()


def approved(study, **fields):
    """A requalification of Alpha's population that a person has written and approved."""
    told = {"action": "requalify", "summary": "Declare the grid's age"}
    write_order(study, **told | {"cells": {"ALPHA": ["population"]}} | fields)
    [question] = study.run()["questions"]
    study.decide(question, "accept", reason="The districts are new.")
    return question


@pytest.mark.long
@pytest.mark.slowest
def test_one_night_accepts_queues_leaves_empty_and_isolates(study, tmp_path):
    for name, text in {"census.csv": CENSUS, "beds.csv": BEDS}.items():
        study.source_add(write(tmp_path, name, text), role="document", producer="Test office")
    drafts = [
        order(study, "requalify", "population_growth", "ALPHA"),
        order(study, "requalify", "population", "BETA"),
        order(study, "withdraw", "population", "BETA"),
        order(study, "requalify", "population", "ALPHA"),
    ]
    objection = APPROVE | {"verdict": "DISCORDANT", "reasons": ["The limitation is vague."]}

    def grave(body):
        if "BETA/" in prompt(body):
            return account("no_evidence", 0, note="No source bears it out.")
        return qualifying(GROWTH if GROWTH in prompt(body) else POPULATION)(body)

    def review(body):
        return objection if GROWTH in prompt(body) and "requalify" in prompt(body) else APPROVE

    with ModelServer(then=answering(draft=drafts, grave=grave, review=review)) as server:
        hire(study, server, "hunter", *ROLES)
        with pytest.raises(Stopped, match="GO"):
            study.run(live=True)
        assert server.requests == []
        study.go(night=True, indicator=["census_population", "hospital_beds"], **YES)
        reply = study.run(live=True)

    outcomes = [(lot["outcome"], lot["summary"]) for lot in reply["lots"]]
    discordant = outcomes.index(("isolated", "requalify population_growth of ALPHA"))
    assert ("empty", "requalify population of BETA") in outcomes[discordant:]
    assert ("queued", "withdraw population of BETA") in outcomes[discordant:]
    assert ("accepted", "requalify population of ALPHA") in outcomes[discordant:]
    assert outcomes[-1][1].endswith("no authorised work remains")

    beds, people = study.show("ALPHA", "hospital_beds"), study.show("ALPHA", "population")
    assert beds["value"] == pytest.approx(30) and "arbiter" in str(beds)  # 120 beds, 40,000 people
    assert (people["state"], people["value"]) == ("QUALIFIE", pytest.approx(3200))
    assert people["limitations"][-1]["text"] == "The grid predates the new districts."
    assert study.show("BETA", "population")["value"] is not None
    [queued] = study.inbox()["questions"]
    assert "withdraw" in queued["text"] and "It recommends reject" in queued["brief"]

    charter = study._ledger.charter
    for request in (one.body for one in server.requests):
        whole = request["messages"][0]["content"]
        assert all(json.dumps(d.rule)[1:-1] in whole for d in charter.doctrines)
    by_role = {row["role"]: row for row in study.cost()["rows"]}
    assert by_role.keys() == {"hunter", *ROLES}
    assert sum(row["requests"] for row in by_role.values()) == len(server.requests)
    for by in ("lot", "cell"):
        total = sum(row["cost"] for row in study.cost(by)["rows"])
        assert total == pytest.approx(sum(row["cost"] for row in by_role.values()))

    messages = git(study.path, "log", "--format=%B%x00").stdout.split("\0")[:-1]
    assert all("\nPerson: " in text or "\nAgent: " in text for text in messages)
    graved = next(text for text in messages if "accepted: requalify population of" in text)
    assert f"Agent: graver {SERVED_MODEL}\nAgent: reviewer" in graved and "Person:" not in graved
    morning = (study.path / reply["morning"]).read_text("utf-8")
    last = git(study.path, "log", "-1", "--format=%h %s", "HEAD~").stdout.strip()
    assert last in morning and "No source bears it out." in morning
    assert study.verify().ok
    with pytest.raises(Stopped, match="GO"):
        study.run(live=True)


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"commits": ["4f2a9c1"]}, "reports the commit 4f2a9c1, which does not exist"),
        ({"note": "Done in commit 4f2a9c1d."}, "quotes 4f2a9c1d, which is no commit"),
        ({"cells": 8}, "reports 8 cells changed, and the lot changes 1"),
        ({"approvals": ["0002"]}, "cites the decision 0002, which answered: Add"),
        ({"approvals": ["../9"]}, "which does not exist"),
    ],
)
def test_a_graver_s_false_report_is_isolated(study, no_morning, claims, reason):
    approved(study)
    before = values(study)
    with ModelServer(then=answering(grave=qualifying(POPULATION, **claims))) as server:
        assert reason in reasons(work(study, server, "graver", "reviewer"))
    assert values(study) == before


@pytest.mark.long
def test_a_graver_s_true_claims_resolve(study, no_morning):
    question = approved(study)
    assert "For a graver model" in str(study.run())
    real = git(study.path, "rev-parse", "HEAD").stdout[:9]
    with ModelServer(
        then=answering(grave=qualifying(POPULATION, commits=[real], approvals=[question]))
    ) as server:
        assert work(study, server, "graver").ok
    assert study.show("ALPHA", "population")["state"] == "QUALIFIE"
    assert study.status()["stale"] == 0 and study.verify().ok


@pytest.mark.long
@pytest.mark.slowest
def test_a_requalification_outlasts_a_new_denominator(study, tmp_path, no_morning):
    cite_census(study, tmp_path)
    beds = {"indicator": "hospital_beds", "text": BEDS, "value": 120, "year": 2021}
    cite_census(study, tmp_path, **beds, locator={"row": 2, "column": "Hospital beds"})
    approved(study, cells={"ALPHA": ["hospital_beds"]})
    with ModelServer(
        then=answering(grave=qualifying("ALPHA/ULV-PS1", "Public beds only."))
    ) as server:
        assert work(study, server, "graver").ok
    revised = {"text": CENSUS.replace("40000", "60000"), "value": 60000, "reason": "Revised."}
    cite_census(study, tmp_path, **revised)
    shown = study.show("ALPHA", "hospital_beds")
    assert (shown["state"], shown["value"]) == ("QUALIFIE", pytest.approx(20))
    assert shown["limitations"][-1]["text"] == "Public beds only." and study.verify().ok


@pytest.mark.long
def test_a_requalification_reaches_every_year_and_outlasts_a_renewal(study, tmp_path, no_morning):
    def declared():
        years = (study.show("ALPHA", "population", year=year) for year in (2010, 2020))
        return [[limit["code"] for limit in one["limitations"]][-1:] for one in years]

    approved(study)
    with ModelServer(then=answering(grave=qualifying(POPULATION))) as server:
        assert work(study, server, "graver").ok
    assert declared() == [["requalified"]] * 2
    old_density = study.show("ALPHA", "population_density", year=2010)
    assert (old_density["state"], old_density["stale"]) == ("QUALIFIE", None)
    cite_census(study, tmp_path)
    assert study.show("ALPHA", "population")["stale"] and study.run().ok
    assert declared() == [["requalified"]] * 2 and study.verify().ok


def test_a_graver_cannot_reach_beyond_its_order(study, no_morning):
    approved(study)
    before = values(study)
    beyond = {"action": "withdraw", "cell": "BETA/RA-DE1", "text": "Why not.", "evidence": "0001"}
    unfounded = beyond | {"cell": POPULATION, "evidence": "the 2031 census"}
    steps = [*(Reply(tool="edit_cell", arguments=one) for one in (beyond, unfounded)), account()]
    with ModelServer(*steps) as server:
        assert "The diff is empty" in reasons(work(study, server, "graver"))
    offered = {tool["function"]["name"] for tool in server.requests[0].body["tools"]}
    assert offered == {"read_cell", "read_evidence", "edit_cell", "final_result"}
    told = [one["content"] for one in server.requests[-1].body["messages"] if one["role"] == "tool"]
    assert "not in the order" in told[0] and "neither an accepted lot" in told[1]
    with ModelServer(account(edits=[beyond])) as server:
        hire(study, server, "graver", tools=False)
        study.go(**QUIET)
        assert "not in the order" in reasons(study.run(live=True, retry=True))
    assert values(study) == before


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        (
            ("measure", "population_growth", "ALPHA", {"kind": "count", "unit": "people"}),
            "the order says kind 'count', the registry 'rate'",
        ),
        (
            ("withdraw", "population", "ALPHA", {"decision": "0002"}),
            "the decision 0002 does not grant this; it answered: Add",
        ),
        (("requalify", "road_length", "ALPHA", {}), "holds nothing to requalify"),
        (("withdraw", "road_length", "ALPHA", {}), "nothing to do"),
        (("withdraw", "population", "GAMMA", {}), "'GAMMA' is not the code of a city"),
    ],
)
def test_an_arbiter_s_wrong_order_is_isolated(study, no_morning, draft, reason):
    before = values(study)
    with ModelServer(then=answering(draft=[order(study, *draft[:3], **draft[3])])) as server:
        assert reason in reasons(work(study, server))
    assert values(study) == before and not study.inbox()["questions"]
    offered = {tool["function"]["name"] for tool in server.requests[0].body["tools"]}
    assert offered == {"read_state", "read_mandate", "read_cell", "final_result"}


def test_the_validators_hold_against_a_reviewer_that_approves_everything(study, no_morning):
    measure = "row = lot.measure(population.count, city, grid=grid)"
    propose = "lot.propose(city, PRODUCES, amount=row['people'].replace(value=6400))"
    add_method(study, "doubled", [measure, propose])
    study.adopt()
    with ModelServer(then=answering()) as server:
        reply = work(study, server, "reviewer")
    record = study.log(reply["lots"][0]["lot"])
    assert [one["verdict"] for one in record["reviews"]] == ["CONCORDANT"] * 2
    assert record["outcome"] == "isolated" and record["reasons"][0].startswith("V7")
    assert study.show("ALPHA", "doubled")["value"] is None


def test_no_verdict_is_a_failure_and_a_reservation_holds_the_lot(study, no_morning):
    approved(study)
    doubt = APPROVE | {"reservations": ["Name the districts."]}
    reviews = [Reply(text="CONCORDANT, I think"), Reply(text="Yes."), doubt]
    with ModelServer(then=answering(grave=qualifying(POPULATION), review=reviews)) as server:
        first = work(study, server, "graver", "reviewer")
        assert "No verdict" in reasons(first, "failed")
        assert len(study.log(first["lots"][0]["lot"])["reviews"]) == 1
        second = study.run(live=True)
    assert reasons(second, "held") == "Name the districts."
    assert "despite a model's reservations?" in str(study.inbox())
    assert sum(scripted_roles.task(one.body) == "grave" for one in server.requests) == 2, (
        "paid for once"
    )
    lots = [study.path / f"outputs/lots/{one['lots'][0]['lot']}" for one in (first, second)]
    assert all((lot / "dossier.json").exists() for lot in lots) and lots[0] != lots[1]
    assert study.run()["lots"] == [] and study.show("ALPHA", "population")["state"] == "GRAVE"
    study.decide(second["questions"][0], "accept", reason="Read.")
    assert study.run().ok and study.show("ALPHA", "population")["state"] == "QUALIFIE"


def test_a_charter_that_does_not_fit_is_never_cut(study, no_morning):
    with ModelServer(then=answering()) as server:
        reply = work(study, server, "arbiter", context_tokens=900)
    assert "do not fit a context of 900" in reasons(reply, "failed") and server.requests == []


def test_with_no_delegation_the_arbiter_only_advises(study, tmp_path, no_morning):
    edit(study.path / "data/charter.yaml", "[candidates, order]", "[]")
    edit(study.path / "data/charter.yaml", 'version: "1.0"', 'version: "1.1"')
    study.adopt()
    study.source_add(write(tmp_path, "beds.csv", BEDS), role="document", producer="Test office")
    with ModelServer(
        then=answering(draft=[order(study, "requalify", "population", "ALPHA")])
    ) as server:
        work(study, server, "arbiter")
    table, drafted = study.inbox()["questions"]
    assert "It would choose row 1" in table["brief"] and "It recommends" in drafted["brief"]
    assert study.show("ALPHA", "hospital_beds")["state"] == "NFE"


def test_a_night_stops_resumes_and_keeps_to_one_budget(study, tmp_path, no_morning):
    drafts = [order(study, "withdraw", "population", city) for city in ("ALPHA", "BETA")]
    broke = Reply(status=429, body={"error": {"code": "insufficient_quota", "message": "No."}})

    def stopping(body):
        assert study.stop()["running"]
        return drafts[0]

    with ModelServer(then=answering(draft=[stopping, drafts[1]], brief=[broke])) as server:
        assert work(study, server, "arbiter", calls=4)["interrupted"] == "it was asked to stop"
        assert "no credit" in study.run(live=True)["interrupted"]
        assert study.verify().ok and len(study.inbox()["questions"]) == 1
        elsewhere = copy(study.path, tmp_path / "elsewhere")
        git(elsewhere.path, "clean", "-fdx", ".terriscan")
        assert "no call is left" in elsewhere.run(live=True)["interrupted"]
    assert len(server.requests) == 4 and len(elsewhere.inbox()["questions"]) == 2
    assert not study.stop()["running"]


def test_the_reviewer_can_be_held_to_another_family(study, no_morning):
    approved(study)
    with ModelServer(then=answering(grave=qualifying(POPULATION))) as server:

        def settle(family):
            families = {"graver": "Llama", "reviewer": family}
            models = {role: server.settings(family=f).plain() for role, f in families.items()}
            settle_settings(study, models=models, review_by_another_family=True)
            study.go(**QUIET)

        for family in ("llama", None):
            with pytest.raises(BadInput, match="family is not the graver's"):
                settle(family)
        settle("qwen")
        assert "the graver's own model" in reasons(study.run(live=True), "failed")


def meanwhile(answer, act):
    """A model's step during which the researcher does something."""

    def step(body):
        act()
        return answer(body) if callable(answer) else answer

    return step


def test_the_study_takes_other_work_while_each_model_thinks(study, no_morning, monkeypatch):
    monkeypatch.setattr(Writer, "lock_wait_s", 0)
    other, codes = Study(study.path, progress=print), (f"C{n}" for n in range(20))

    def add_city():
        code = next(codes)
        other.city_add(code, name=code, country="DZ", lon=9, lat=25)

    approved(study)
    steps = {
        "grave": meanwhile(qualifying(POPULATION), add_city),
        "review": meanwhile(APPROVE, add_city),
        "draft": meanwhile(scripted_roles.NO_ORDER, add_city),
    }
    monkeypatch.setattr(planner, "next_wave", lambda *_, **__: ([], []))  # the new cities wait
    with ModelServer(then=answering(**steps)) as server:
        reply = work(study, server)
    assert {lot["outcome"] for lot in reply["lots"]} == {"accepted"}
    assert study.show("ALPHA", "population")["state"] == "QUALIFIE"
    assert study.status()["cities"] == 2 + 4 and study.verify().ok


@pytest.mark.long
@pytest.mark.slowest
def test_a_lot_fails_if_its_inputs_change_while_it_is_reviewed(study, no_morning, monkeypatch):
    monkeypatch.setattr(planner, "next_wave", lambda *_, **__: ([], []))
    approved(study, action="withdraw")
    outline = write_outline(study.path.parent / "wider.geojson", square(6))
    review = meanwhile(APPROVE, lambda: Study(study.path).envelope_add("ALPHA", outline))
    with ModelServer(then=answering(review=review)) as server:
        reply = work(study, server, "reviewer")
    assert "changed while a model was at work" in reasons(reply, "failed")
    assert study.show("ALPHA", "population")["value"] == pytest.approx(3200)


def test_a_refused_order_is_not_drafted_again(study, no_morning):
    """The researcher refuses it while the arbiter writes its brief."""
    first = order(study, "withdraw", "population", "ALPHA")

    def refuse():
        [asked] = study.inbox()["questions"]
        Study(study.path).decide(asked["id"], "reject", reason="The grid is sound.")

    def reworded(body):
        assert "reject. The grid is sound." in prompt(body)
        return first | {"summary": "Take the doubtful count away", "cities": ["Alpha"]}

    brief = meanwhile(scripted_roles.ADVICE, refuse)
    with ModelServer(then=answering(draft=[first, reworded], brief=brief)) as server:
        work(study, server, "arbiter")
    made = [(entry["action"], entry["outcome"]) for entry in study.log()["entries"]]
    drafts = [outcome for action, outcome in made if action in ("draft", "brief")]
    assert drafts == ["accepted"] and study.inbox()["questions"] == []
    assert ("night", "failed") not in made


@pytest.mark.long
@pytest.mark.slowest
def test_a_draft_that_cannot_be_used_is_refused_once(study, no_morning):
    with ModelServer(then=answering(draft=order(study, "withdraw", "population", "X"))) as server:
        assert [lot["outcome"] for lot in work(study, server, "arbiter")["lots"]] == [
            "isolated",
            "accepted",
        ]
