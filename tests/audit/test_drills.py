"""The drills and their ablation, on the synthetic study that they make for themselves."""

import pytest
from support.audits import kept, run_cells
from support.mixed import build_mixed
from support.studies import QUIET, head, write_order
from terriscan_lib.audit.companions.drill_study import Drill, ScratchStudy, open_study
from terriscan_lib.audit.companions.lot_reruns import obstacle, reruns

from terriscan_lib import Study
from terriscan_lib.audit.companions import drills
from terriscan_lib.audit.scratch import copy_of
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import history, private
from terriscan_lib.store.git import Git

BY_NAME = {one.name: one for one in drills.DRILLS}


def test_a_drill_gets_through_only_without_its_control():
    drill = BY_NAME["skipped_floor"]
    with open_study() as stage:
        stopped = stage.play(drill)
        assert (stopped.through, list(stopped.objections)) == (False, ["V13"])
        assert stage.play(drill, off=["V13"]).through
        assert stage.play(drill, off=["V7", "reviewer"]) == stopped


def test_a_control_is_off_only_for_the_writers_of_a_scratch_study(measured):
    def examined_by_v5(study):
        study.incident("The line was down.", operational=True)
        ledger = history.open_ledger(Git(study.path))
        verdicts = ledger.record(ledger.last_entry.lot).verdicts
        return next(verdict.examined for verdict in verdicts if verdict.validator == "V5")

    git = Git(measured)
    with copy_of(git, history.accepted(git).id) as scratch:
        scratch.switch_off(["V5"])
        assert examined_by_v5(ScratchStudy(scratch)) == 0
        assert examined_by_v5(Study(scratch.root, **QUIET)) > 0
        with pytest.raises(BadInput, match="V99 is not a control"):
            scratch.switch_off(["V99"])


def test_a_refused_lot_is_refused_again_by_the_same_control(study):
    as_count = {"population_growth": {"kind": "count", "unit": "people", "formula": "people"}}
    cells = {"BETA": ["population_growth"]}
    write_order(study, action="withdraw", summary="Withdraw it", produces=as_count, cells=cells)
    study.run()
    git, before = Git(study.path), head(study)
    ledger = history.open_ledger(git)
    assert obstacle(ledger, ledger.journal[0]) == "founding lot"
    with reruns(git, history.accepted(git).id) as archive:
        assert archive.replay(ledger.journal[-2]).through
        assert list(archive.replay(ledger.journal[-1]).objections) == ["sense check"]
        assert list(archive.replay(ledger.journal[-1], ["sense check"]).objections) == ["routing"]
    assert head(study) == before


@pytest.mark.long
def test_every_drill_is_stopped_and_the_audit_can_fail(measured, tmp_path, monkeypatch):
    unguarded = Drill("unguarded", "V3", "Nothing stops it.", False, lambda stage, faulty: True)
    miscredited = Drill("miscredited", "V3", "V13 stops it.", False, drills.skipped_floor)
    monkeypatch.setattr(drills, "DRILLS", [*drills.DRILLS, unguarded, miscredited])
    monkeypatch.setenv(private.PUBLIC_ONLY, "1")  # as in the runner's kernel
    result = run_cells("drills", measured, tmp_path)
    assert len(BY_NAME) == 16
    assert result.figures["stopped"] == {name: one.control for name, one in BY_NAME.items()}
    assert result.figures["not_stopped"] == {
        "unguarded": "got through",
        "miscredited": "stopped, but not by its control",
    }
    assert not result.passed


@pytest.mark.long
def test_hunts_and_reviewed_lots_are_accepted_again(built_once, measured):
    git = Git(built_once("mixed", lambda folder: build_mixed(folder, measured)))
    ledger = history.open_ledger(git)
    with_models = [entry for entry in ledger.journal if ledger.record(entry.lot).agents]
    assert {entry.action for entry in with_models} == {"hunt", "withdraw"}
    with reruns(git, history.accepted(git).id) as archive:
        assert all(archive.replay(entry).through for entry in with_models)


@pytest.mark.long
@pytest.mark.slowest
def test_ablation_tells_a_lone_control_from_a_doubled_one(measured, tmp_path):
    result = run_cells("ablation", measured, tmp_path, lots=3)
    figures, cases = result.figures, {row["case"]: row for row in kept(tmp_path, "cases.csv")}
    assert (result.passed, figures["disposition"]) == (True, "exploratory")
    assert figures["outcomes"] == {"stopped": 16, "accepted again": 3}
    assert figures["excluded"]["founding lot"] == 1
    assert figures["controls"]["V13"]["alone"] == ["skipped_floor"]
    assert (cases["stale_export"]["caught by"], cases["stale_export"]["alone"]) == ("V1, V8", "")
    assert figures["comparisons"]["V13"]["difference"] == -1 / 16
    assert figures["comparisons"]["V13"]["verdict"] == "unresolved"
