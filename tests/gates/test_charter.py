"""Each doctrine of the charter is breached, and each check that it names must refuse the breach."""

import pytest
from support.studies import edit, git, write_order
from support.tampering import altered, changed, findings

from terriscan_lib.gates import validators
from terriscan_lib.lots.verification import whole_scope
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.errors import Stopped
from terriscan_lib.model.orders import Charter
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.writer import Writer

CHARTER = drafts.read(Charter, drafts.starter(), drafts.CHARTER)
NAMED = [(doctrine.name, check) for doctrine in CHARTER.doctrines for check in doctrine.checks]
PEOPLE = layout.cell("ALPHA", "RA-DE1")
LAST_LOT = "0007"


def cell_with(*changes):
    return lambda sound: altered(sound, PEOPLE, *changes)


def lot_with(**fields):
    return lambda sound: changed(
        sound, {}, diffs={LAST_LOT: sound.diffs[LAST_LOT]._replace(**fields)}
    )


def table_without_a_row(sound):
    rows = sound.ledger.file(layout.table("ALPHA")).splitlines(keepends=True)
    return changed(sound, {layout.table("ALPHA"): b"".join(rows[:-1])})


def moved_sentinel(sound):
    sentinel = sound.ledger.sentinels.axes["RA"]
    return altered(sound, layout.cell(*sentinel.cell.split("/")), ("value", sentinel.value + 1))


def invented_commit(sound):
    journal = sound.ledger.file(layout.JOURNAL)
    forged = journal.replace(sound.ledger.last_entry.base.encode(), b"a" * 40)
    return changed(sound, {layout.JOURNAL: forged})


def absence_with_no_trail(sound):
    """An absence that was attested although nothing was consulted."""
    ledger, cell = sound.ledger, sound.ledger.cell("ALPHA", "RA-DE1")
    entry = ledger.registry.find("hospital_beds")
    pinned = {"city": ledger.panel.find("ALPHA"), "indicator": entry, "producers": ledger.producers}
    absence = {name: record.digest() for name, record in pinned.items()} | {
        "tier": "city",
        "years": [2015, 2024],
        "by": "The tester",
        "decision": "0001",
        "at": "2026-01-01T00:00:00+00:00",
        "expires": "2027-01-01T00:00:00+00:00",
        "freshness_days": 365,
    }
    fields = {"city": "ALPHA", "indicator": entry.code, "lot": LAST_LOT, "basis": cell.basis}
    absent = Cell(**fields, state="PUBLIC_NOT_FOUND", absence=absence)
    files = {layout.pinned(record.digest()): record.to_bytes() for record in pinned.values()}
    return changed(sound, files | {layout.cell("ALPHA", entry.code): absent.to_bytes()})


# A ledger that breaches the doctrine, and what the validator must say of it.
FORGED = {
    ("recalculability", "V5"): (cell_with(("raw", {})), "needs its raw values"),
    ("recalculability", "V6"): (cell_with(("sources.0.year", 2021)), "not in outputs/sources"),
    ("recalculability", "V7"): (
        cell_with(("value", 3201), ("raw.people.value", 3201)),
        "and measures",
    ),
    ("single_writer", "V9"): (lot_with(commits=2), "makes 2 commits"),
    ("single_writer", "V10"): (
        lambda sound: changed(sound, {f"{layout.CELLS}/mine.txt": b""}),
        "no such file belongs",
    ),
    ("sense_check", "V13"): (cell_with(("unit", "households")), "in households"),
    ("hash_or_nothing", "V11"): (cell_with(("basis.definition", "0" * 64)), "it is missing"),
    ("hash_or_nothing", "V15"): (invented_commit, "no commit carries"),
    ("nobody_guesses", "V13"): (cell_with(("raw.people.tier", "national")), "national tier"),
    ("threshold_is_not_a_bound", "V3"): (cell_with(("value", 1e8)), "no justification"),
    ("threshold_is_not_a_bound", "V5"): (
        cell_with(("sources", []), ("envelope", None)),
        "pinned inputs",
    ),
    ("absence_is_proven", "V14"): (absence_with_no_trail, "0 of 3 sources were consulted"),
    ("gauges_tell_the_truth", "V1"): (table_without_a_row, "the cells count"),
    ("gauges_tell_the_truth", "V2"): (moved_sentinel, "same inputs were pinned"),
    ("gauges_tell_the_truth", "V8"): (table_without_a_row, "not the table"),
    ("gauges_tell_the_truth", "V15"): (
        lambda sound: altered(sound, layout.lot(LAST_LOT, layout.RECORD), ("moves", {})),
        "claims 0 cells",
    ),
    ("repository_guards", "V4"): (lot_with(paths=[".gitattributes"]), "does not allow"),
}


def add_city(study):
    study.city_add("GAMMA", name="Gamma", country="DZ", lon=9, lat=25)


def outcome_of_order(study, **fields):
    write_order(study, summary="By hand", cells={"ALPHA": ["population_growth"]}, **fields)
    lot = study.run()["lots"][0]
    return " ".join([lot["outcome"], *lot["reasons"]])


def write_beside_another_writer(study, monkeypatch):
    monkeypatch.setattr(Writer, "lock_wait_s", 0.1)
    with Writer(Git(study.path), print, replay).turn(), pytest.raises(Stopped) as refusal:
        add_city(study)
    return str(refusal.value)


def cite_an_unknown_decision(study, monkeypatch):
    outcome = outcome_of_order(study, action="withdraw", decision="0999")
    add_city(study)  # work goes on
    return outcome


def change_a_pinned_source(study, monkeypatch):
    min((study.path / "outputs/parents").rglob("*.tif")).write_bytes(b"other bytes")
    assert not study.verify().ok
    with pytest.raises(Stopped) as refusal:
        study.run()
    return str(refusal.value)


def order_a_count_for_a_rate(study, monkeypatch):
    count = {"kind": "count", "unit": "people", "formula": "last - first"}
    return outcome_of_order(
        study, action="measure", produces={"population_growth": count}, **{"class": "A"}
    )


def withdraw_with_no_decision(study, monkeypatch):
    return outcome_of_order(study, action="withdraw", **{"class": "A"})


def amend_a_lot(study, monkeypatch):
    edit(study.path / PEOPLE, '"GRAVE"', '"QUALIFIE"')
    git(study.path, "commit", "-a", "--amend", "--no-edit")
    with pytest.raises(Stopped) as refusal:
        study.run()
    return str(refusal.value)


def rebase(study, monkeypatch):
    refused = git(study.path, "rebase", "-f", "HEAD~2", check=False)
    assert refused.returncode
    return refused.stderr


# An act that breaches the doctrine, and what the control must answer.
ATTEMPTED = {
    ("single_writer", "lock"): (write_beside_another_writer, "Another"),
    ("fail_closed", "isolation"): (cite_an_unknown_decision, "isolated"),
    ("fail_closed", "freeze"): (change_a_pinned_source, "frozen"),
    ("sense_check", "sense_check"): (order_a_count_for_a_rate, "the registry 'rate'"),
    ("nobody_guesses", "routing"): (withdraw_with_no_decision, "queued"),
    ("repository_guards", "history"): (amend_a_lot, "rewritten"),
    ("repository_guards", "hooks"): (rebase, "never rebased"),
}


@pytest.fixture(scope="module")
def sound(measured):
    return whole_scope(Git(measured), replay)


def test_every_check_of_the_ten_doctrines_has_a_breach():
    assert len({doctrine for doctrine, _ in NAMED}) == 10
    assert sorted(NAMED) == sorted([*FORGED, *ATTEMPTED])


@pytest.mark.parametrize(("doctrine", "validator"), FORGED)
def test_a_validator_finds_the_breach(sound, doctrine, validator):
    forge, finding = FORGED[doctrine, validator]
    assert not validators.run_one(validator, sound).findings
    assert finding in findings(validator, forge(sound))


@pytest.mark.parametrize(("doctrine", "control"), ATTEMPTED)
def test_a_control_refuses_the_breach(study, monkeypatch, doctrine, control):
    attempt, answer = ATTEMPTED[doctrine, control]
    assert answer in attempt(study, monkeypatch)
