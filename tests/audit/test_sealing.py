"""An audit notebook becomes one lot, whatever it finds."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from report import reports
from support.audits import add_audit
from support.model_server import SERVED_MODEL, ModelServer
from support.publications import settle_settings
from support.studies import head, terriscan

from terriscan_lib import Audit, Study
from terriscan_lib.audit import inspection
from terriscan_lib.commands import audits
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook import audit_lots

FINDS = """
audit.keep("list.csv", b"a")
audit.order({"action": "withdraw", "class": "A", "decision": "0001", "summary": "Doubted",
             "cells": {"ALPHA": ["population"]}})
audit.finish(False, "<b>One</b> is wrong.", examined=size, tag=tag, disposition="exploratory")
"""
ASKS = """
import os
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.records import Record
from terriscan_lib.store import drafts

class Answer(Record):
    word: str

settings = drafts.read(Settings, audit.root, drafts.SETTINGS).models["hunter"]
word = audit.model("hunter", settings).ask("Answer.", "A word?", Answer).word
try:
    refused = not audit.model("hunter", settings.replace(base_url=settings.base_url + "/other"))
except Exception:
    refused = True
keys = [name for name in ("SHOWN_KEY", "OTHER_KEY") if name in os.environ]
audit.finish(True, word, examined=1, keys=keys, refused=refused, web=bool(audit.go(web=True)))
"""


def only_run(study):
    """The order and the result of the one run of the audit called mine."""
    [lot] = [entry.lot for entry in study._ledger.journal if entry.action == "audit"]
    [result] = inspection.earlier_results(study._ledger, "mine")
    return study._ledger.order(lot), result


def test_a_failed_audit_is_evidence_and_its_order_waits_for_a_person(study):
    add_audit(study, "mine", FINDS, 'size = 1\ntag = ""')
    before, audited = study.table(), head(study).strip()
    done = terriscan(
        "-C", study.path, "audit", "mine", "-p", "size", 3, "-p", "tag", "0010", "--json"
    )
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["result"], reply["examined"]) == (1, "failed", 3)
    assert (reply["passed"], reply["tag"]) == (False, "0010")
    record = study.log(reply["lot"])
    assert (record["outcome"], record["files"]["list.csv"]) == ("accepted", sha256(b"a"))
    order, result = only_run(study)
    assert order.subject["parameters"] == {"size": 3, "tag": "0010"} and result.commit == audited
    # It claimed class A and a decision, and has only asked.
    assert [one["id"] for one in study.inbox()["questions"]] == reply["queued"] != []
    assert study.run()["lots"] == [] and study.table().equals(before)
    assert study.verify().ok and not study.status()["frozen"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("nothing", {}, "no audit called nothing"),
        ("../hunts/citation", {}, "no audit called"),
        ("recalculation", {"tolerence": 1}, "no parameter tolerence.*It takes: tolerance"),
        ("recalculation", {"tolerance": "wide"}, "must be like 1e-06"),
        ("recalculation", {"tolerance": float("nan")}, "JSON"),
        ("recalculation", {"study": "elsewhere"}, "no parameter study"),
        ("recalculation", {"live": True}, "drop --live"),
        ("persistence", {"live": True}, "terriscan go --web"),
        ("all", {"live": True}, "A GO serves one run"),
    ],
)
def test_a_bad_request_changes_nothing(measured, name, options, message):
    study = Study(measured)
    before = head(study)
    with pytest.raises((BadInput, Stopped), match=message):
        study.audit(name, **options)
    assert head(study) == before


def test_an_audit_of_nothing_does_not_pass_and_keeps_text_as_text(measured, tmp_path):
    audit = Audit.open("mine", study=str(measured), run_folder=str(tmp_path))
    audit.keep("rows.csv", pd.DataFrame({"text": ["=1+1", None], "number": [-1, np.nan]}))
    assert (tmp_path / "rows.csv").read_bytes() == b"text,number\n'=1+1,-1.0\n,\n"
    for name in ("../rows.csv", "record.json", "Notebook.ipynb", "a/b"):
        with pytest.raises(BadInput, match="cannot be kept"):
            audit.keep(name, b"")
    shown = audit.finish(True, "Nothing.", examined=0, count=np.int64(2), rate=np.nan)
    assert (shown["passed"], shown["figures"]) == (False, {"count": 2, "rate": None})
    assert str(shown).startswith("Not applicable") and audit.go() is None


@pytest.mark.parametrize(
    ("results", "passed"),
    [([1, None], True), ([1, 0], False), ([None, None], False)],
    ids=["one passes", "one fails", "none applies"],
)
def test_all_passes_if_none_fails_and_one_passes(study, monkeypatch, results, passed):
    def run(writer, name, source, parameters, live):
        outcome = results[audits.STANDARD_AUDITS.index(name)]
        audit = Audit.open(name, study=str(study.path))
        shown = audit.finish(bool(outcome), str(parameters), examined=outcome is not None)
        return audit_lots.Sealed(study._ledger.record("0001"), audit_lots.AuditResult(**shown))

    monkeypatch.setattr(audits, "STANDARD_AUDITS", ("recalculation", "operations"))
    monkeypatch.setattr(audit_lots, "run", run)
    reply = study.audit("all", tolerance=0.5)
    assert (reply.ok, reply["passed"]) == (passed, passed)
    assert len(reply["not_applicable"]) == results.count(None)
    assert [one["summary"] for one in reply["audits"].values()] == ["{'tolerance': 0.5}", "{}"]
    with pytest.raises(BadInput, match="No audit has the parameter"):
        study.audit("all", tolerence=0.5)


@pytest.mark.long
def test_a_live_audit_uses_up_its_go_and_gets_only_the_keys_shown(study, monkeypatch):
    monkeypatch.setenv("SHOWN_KEY", "shown-key-12345")
    monkeypatch.setenv("OTHER_KEY", "other-key-12345")
    add_audit(study, "mine", ASKS)
    with ModelServer({"word": "yes"}) as server:
        settle_settings(study, models={"hunter": server.settings(key_variable="SHOWN_KEY").plain()})
        go = study.go(model=True, confirm=lambda plan: True)["go"]
        live = study.audit("mine", live=True)
        assert (live["summary"], live["keys"]) == ("yes", ["SHOWN_KEY"])
        assert live["refused"] and not live["web"] and study.log(live["lot"])["go"] == go
        with pytest.raises(Stopped, match="needs a GO"):
            study.audit("mine", live=True)
        again = study.audit("mine")
    assert (again["summary"], again["keys"], len(server.requests)) == ("yes", [], 1)
    study.report()
    assert f"hunter · {SERVED_MODEL}" in reports.text(
        reports.page(study.path, f"lots/{live['lot']}.html")
    )


@pytest.mark.long
def test_a_run_by_plain_papermill_is_sealed_once(study):
    source = add_audit(study, "mine", FINDS, 'size = 1\ntag = ""')
    folder = study.path / "outputs/runs/by-hand"
    folder.mkdir(parents=True)
    command = [sys.executable, "-m", "papermill", "-k", "python3", "-l", "python"]
    command += [source, folder / "notebook.ipynb"]
    given = ["-p", "study", study.path, "-p", "run_folder", folder, "-p", "size", "2"]
    subprocess.run([*command, *given], check=True, capture_output=True)
    source.write_bytes((kept := source.read_bytes()).replace(b"is wrong", b"is right"))
    study.trust()
    assert "its notebook is not" in study.run()["problems"][0]
    source.write_bytes(kept)
    assert [one["summary"] for one in study.run()["lots"]] == ["Audit: mine"]
    assert study.run()["lots"] == []
    order, result = only_run(study)
    assert (order.subject["parameters"], result.examined) == ({"size": 2}, 2)
    assert study.audit("mine")["queued"] == [], "the same order is not queued twice"


@pytest.mark.long
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("", "without a result record"),
        (FINDS + "(audit.folder / 'list.csv').write_text('b')", "list.csv is not the file"),
    ],
    ids=["raises", "no result", "changed file"],
)
def test_a_run_that_goes_wrong_is_isolated_and_has_failed(study, body, message):
    add_audit(study, "mine", body, 'size = 1\ntag = ""')
    reply = study.audit("mine")
    assert not reply.ok and reply["result"] == "failed" and message in reply["summary"]
    assert study.log(reply["lot"])["outcome"] == "isolated" and not study.inbox()["questions"]
    assert inspection.earlier_results(study._ledger, "mine") == []
