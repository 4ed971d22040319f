"""Each validator beside a study that it must refuse."""

from dataclasses import replace

import pytest
from support.tampering import altered, changed, findings

from terriscan_lib.gates import recalculation, scope, validators
from terriscan_lib.lots.verification import whole_scope
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import layout
from terriscan_lib.store.git import Git

PEOPLE = layout.cell("ALPHA", "RA-DE1")
DENSITY = layout.cell("ALPHA", "RA-DE4")
PROVISIONAL = layout.cell("BETA", "RA-DE1")


@pytest.fixture(scope="module")
def sound(measured):
    return whole_scope(Git(measured), replay)


def test_a_sound_study_passes_every_validator(sound):
    results = {verdict.validator: verdict.result for verdict in validators.validate(sound)}
    assert {name for name, result in results.items() if result != "passed"} <= {"V12", "V14"}
    assert "failed" not in results.values()


@pytest.mark.parametrize(
    ("name", "path", "changes", "cause"),
    [
        ("V2", layout.SENTINELS, [("axes.RA.value", 1.0)], "were pinned at 1.0"),
        ("V2", layout.SENTINELS, [("axes", {})], "no sentinel"),
        ("V3", PEOPLE, [("value", -1)], "physical bounds"),
        ("V3", PEOPLE, [("value", 1e8)], "no justification"),
        ("V5", PEOPLE, [("raw", {})], "needs its raw values"),
        ("V5", PEOPLE, [("city", "BETA")], "holds the cell BETA"),
        ("V5", PROVISIONAL, [("state", "GRAVE")], "QUALIFIE exactly when"),
        ("V6", PEOPLE, [("sources.0.year", 2021)], "not in outputs/sources.json"),
        ("V6", PROVISIONAL, [("envelope.status", "frozen")], "envelope is not in"),
        ("V7", PEOPLE, [("value", 3201)], "is 3201.0, and people gives"),
        ("V7", PEOPLE, [("value", 3201), ("raw.people.value", 3201)], "is 3201.0, and measures"),
        ("V7", PEOPLE, [("raw.people.years", [2024])], "other years"),
        ("V7", DENSITY, [("raw.people.value", 5)], "not what the cell"),
        ("V11", PEOPLE, [("basis.definition", "0" * 64)], "it is missing"),
        ("V13", PEOPLE, [("unit", "households")], "in households"),
        ("V13", PEOPLE, [("raw.people.column", "area_km2")], "not population.count.people"),
        ("V13", PEOPLE, [("raw.people.tier", "national")], "national tier"),
        ("V13", PEOPLE, [("calls.*.city", "BETA")], "measured for BETA"),
        ("V13", PROVISIONAL, [("state", "GRAVE"), ("limitations", [])], "provisional_envelope"),
        ("V15", PEOPLE, [("notes", ["Checked twice."])], "not the cell that lot"),
        ("V15", layout.decision("0001"), [("answer", "reject")], "not among the options"),
        (
            "V15",
            layout.decision("0002"),
            [("question.text", "Anything?")],
            "not the one that was shown",
        ),
        ("V15", layout.lot("0007", "record.json"), [("moves", {})], "claims 0 cells"),
        (
            "V15",
            layout.lot("0007", "record.json"),
            [("reviews", [])],
            "without a concordant review",
        ),
    ],
)
def test_a_changed_record(sound, name, path, changes, cause):
    assert cause in findings(name, altered(sound, path, *changes))


def test_v1_and_v8_catch_a_table_that_skips_a_row(sound):
    rows = sound.ledger.file(layout.table("ALPHA")).splitlines(keepends=True)
    broken = changed(sound, {layout.table("ALPHA"): b"".join(rows[:-1])})
    assert "the cells count" in findings("V1", broken)
    assert "not the table" in findings("V8", broken)


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("V4", {"paths": [layout.adopted("charter")]}, "does not allow"),
        ("V4", {"paths": [layout.cell("ALPHA", "RA-GT1")]}, "does not allow"),
        ("V4", {"lines": 999}, "changes 999 cells"),
        ("V9", {"commits": 2}, "makes 2 commits"),
    ],
)
def test_a_lot_that_exceeds_its_order(sound, name, fields, cause):
    diffs = {"0007": sound.diffs["0007"]._replace(**fields)}
    assert cause in findings(name, changed(sound, {}, diffs=diffs))


def test_a_journal_with_an_entry_removed(sound):
    lines = sound.ledger.file(layout.JOURNAL).splitlines(keepends=True)
    broken = changed(sound, {layout.JOURNAL: b"".join(lines[:2] + lines[3:])})
    assert "entries, for" in findings("V9", broken)
    assert "chain is broken" in findings("V15", broken)


def test_an_invented_commit(sound):
    last = sound.ledger.last_entry
    journal = sound.ledger.file(layout.JOURNAL).replace(last.base.encode(), b"a" * 40)
    assert "no commit carries" in findings("V15", changed(sound, {layout.JOURNAL: journal}))


def test_v10_catches_a_stray_file(sound):
    assert "no such file belongs" in findings("V10", changed(sound, {"outputs/cells/x.txt": b""}))


def test_v7_catches_a_window_that_its_source_does_not_hold(sound):
    [call] = sound.ledger.cell("ALPHA", "RA-DE3").calls.values()
    early = call.windows["first"][0]
    swapped = altered(sound, PEOPLE, ("calls.*.windows.grid.0.sha256", early.sha256))
    assert "is not what people-2020-200.tif holds" in findings("V7", swapped)


def test_a_difference_under_other_versions_is_drift(sound, monkeypatch):
    monkeypatch.setattr(recalculation, "packages", lambda: {"numpy": "99"})
    moved = altered(sound, PEOPLE, ("value", 3201), ("raw.people.value", 3201))
    assert validators.run_one("V7", moved).result == "drift"
    assert validators.run_one("V7", altered(sound, PEOPLE, ("value", 3201))).result == "failed"


def test_a_validator_over_nothing_has_not_passed(sound):
    assert validators.run_one("V7", replace(sound, paths=[])).result == "not applicable"


def test_a_crash_is_a_failure(sound, monkeypatch):
    monkeypatch.setattr(validators, "RULES", [("V3", scope.values, lambda scope, cell: [1 / 0])])
    verdict = validators.run_one("V3", sound)
    assert (verdict.result, verdict.crashed) == ("failed", True)


def test_the_self_test_finds_a_validator_that_cannot_fail(sound, monkeypatch):
    assert validators.blind_validators(sound.ledger, sound.root) == []
    monkeypatch.setattr(validators, "RULES", [rule for rule in scope.RULES if rule[0] != "V3"])
    assert validators.blind_validators(sound.ledger, sound.root) == ["V3"]


def test_pinned_files_are_named_by_their_hash(sound):
    path = layout.pinned(sha256(b"one"))
    assert "have the hash" in findings("V11", changed(sound, {path: b"two"}))
