"""The two audits of the journal, on a study with refusals, an operational failure and a freeze."""

import json

import pytest
from support import studies
from support.audits import kept, run_cells

from terriscan_lib.lots import acceptance, decisions
from terriscan_lib.model.errors import BadInput

CELLS = {"ALPHA": ["weighted_density"]}
WRONG = {"weighted_density": {"kind": "rate", "unit": "%", "formula": "people"}}


def close(study, outcome, reasons=()):
    """A lot that skips the reviewer and the validators."""
    writer = study._writer()
    with writer.turn():
        return acceptance.close(writer, decisions.begin(writer, "tag", "Tag"), outcome, reasons).lot


def troubles(measured, folder):
    study = studies.copy(measured, folder / "study")
    studies.write_order(study, action="withdraw", summary="Drop", cells=CELLS, produces=WRONG)
    study.run()
    study.run(retry=True)
    studies.write_order(study, action="withdraw", summary="Drop", cells=CELLS)
    study.decide(study.run()["questions"][0], "accept", reason="It is doubted.")
    assert study.run().ok
    close(study, "failed", ["It timed out."])
    studies.edit(study.path / "outputs/cells/BETA/RA-DE1.json", '"value": ', '"value": 1')
    assert study.verify()["frozen"]
    study.thaw(reason="An edit by hand.", restore=True)


@pytest.fixture
def troubled(built_once, measured, tmp_path):
    return studies.copy(built_once("troubled", lambda f: troubles(measured, f)), tmp_path / "study")


def test_each_count_is_the_length_of_its_named_list(troubled, tmp_path):
    found = run_cells("operations", troubled.path, tmp_path / "run")
    counts, lists = found.figures["counts"], kept(tmp_path / "run", "lists.csv")
    assert found.passed and counts["orders_attempted"] == len(troubled.log()["entries"])
    expected = {"isolated": 2, "refused_at_preflight": 2, "repeats": 2, "routed": 1, "answers": 1}
    expected |= {"failed": 1, "frozen": 1, "thaws": 1, "discordant": 0, "open_questions": 0}
    assert {key: counts[key] for key in expected} == expected
    assert counts["concordant"] == counts["accepted"] == counts["orders_attempted"] - 5
    assert all(n == sum(row["quantity"] == key for row in lists) for key, n in counts.items())


def test_an_accepted_commit_with_no_review_fails(study, tmp_path):
    lot = close(study, "accepted")
    found = run_cells("operations", study.path, tmp_path / "run")
    assert found.result == "failed"
    assert found.figures["findings"] == [
        f"Every accepted commit has a concordant review, except: {lot}."
    ]


def test_totals_that_do_not_reconcile_fail(study, tmp_path):
    writer = study._writer()
    with writer.turn():
        record = writer.ledger.record("0001").replace(lot=writer.next_serial())
        order = writer.ledger.file("outputs/lots/0001/order.yaml")
        files = {f"outputs/lots/{record.lot}/order.yaml": order, "outputs/lots/0999/a": b""}
        writer.commit(files | {"outputs/cells/BETA/RA-DE1.json": None}, record, action="x", work="")
    findings = " ".join(run_cells("operations", study.path, tmp_path / "run").figures["findings"])
    assert "one folder, except: 0999" in findings and "stored cells, except: QUALIFIE" in findings


def test_the_runner_files_its_own_incidents(troubled, tmp_path):
    found = run_cells("incidents", troubled.path, tmp_path / "run")
    counted = [found.figures[key] for key in ("incidents", "occurrences", "classes", "operational")]
    assert found.passed and counted == [2, 3, 2, 1]
    first, again, _, freeze = kept(tmp_path / "run", "occurrences.csv")
    assert (first["origin"], first["interceptor"]) == ("order", "sense check")
    assert again["incident"] == first["id"] and first["corrective"].endswith("accepted: Drop")
    assert freeze["defect_class"] == "changed_outside_a_lot"
    assert freeze["corrective"] == "Thawed: An edit by hand."
    assert {one["standing"] for one in found.figures["by_class"].values()} == {"not exposed"}


def test_a_defect_that_comes_back_fails_until_it_has_a_corrective(troubled, tmp_path):
    cells = {"BETA": ["weighted_density"]}
    studies.write_order(troubled, action="withdraw", summary="Drop", cells=cells, produces=WRONG)
    [lot] = [one["lot"] for one in troubled.run()["lots"]]
    told = {"defect_class": "Wrong definition", "origin": "a person", "interceptor": "a person"}
    troubled.incident("Long ago", date="2020-01-01", corrective="Reworded.", **told)
    found = run_cells("incidents", troubled.path, tmp_path / "run")
    assert (found.result, found.figures["uncorrected"]) == ("failed", [lot])
    assert found.figures["by_class"]["wrong_definition"] == {
        "occurrences": 4,
        "exposure": 1,
        "recurrences": 1,
        "standing": "recurred",
    }
    options = ("--amends", int(lot), "--corrective", "The order was deleted.", "--json")
    done = studies.terriscan("-C", troubled.path, "incident", "It was a slip", *options)
    assert json.loads(done.stdout)["defect_class"] == "wrong_definition"
    troubled.incident("Also", part_of=lot, corrective="Told.", **told | {"defect_class": "other"})
    troubled.incident("The power failed", operational=True)
    found = run_cells("incidents", troubled.path, tmp_path / "run")
    counted = [found.figures[key] for key in ("incidents", "occurrences", "classes", "operational")]
    assert found.passed and counted == [4, 6, 3, 2] and troubled.verify().ok


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs its --class"),
        ({"operational": True, "lot": "77"}, "no lot 0077"),
        ({"operational": True, "date": "last week"}, "day"),
        ({"operational": True, "date": "2999-01-01"}, "has not come yet"),
        ({"operational": True, "defect_class": "slip"}, "no defect"),
        ({"amends": "1", "corrective": "None."}, "not in the register"),
    ],
)
def test_a_bad_incident_is_refused(measured, options, message):
    with pytest.raises(BadInput, match=message):
        studies.Study(measured).incident("It broke", **options)
