"""The mutation audit, and through its operators every rule that `verify` applies to the past."""

from random import Random

import pytest
from support.audits import kept, run_cells
from support.mixed import build_mixed
from support.studies import git, head

from terriscan_lib.audit.companions import mutations
from terriscan_lib.gates import scope, validators
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import history
from terriscan_lib.store.git import Git


@pytest.fixture(scope="module")
def copies(measured):
    repository = Git(measured)
    with mutations.open_copy(repository, history.accepted(repository).id) as found:
        yield found


def corrupt(copies, name):
    [operator] = mutations.operators([name])
    target = copies.targets(operator)[-1]
    return copies.corrupted(operator, target, Random(0))


@pytest.mark.parametrize(
    ("name", "objectors", "cause"),
    [
        ("definition_forged", ["V13"], "from what was in force"),
        ("source_misnamed", ["V6"], "which it never read"),
        ("question_reworded", ["V15"], "answers another question"),
        ("charter_smuggled", ["V15"], "no draft says so"),
        ("validator_skipped", ["V15"], "was accepted without V"),
        ("executed_code_changed", ["V15"], "has other code"),
        ("other_year_changed", ["V7"], "in 2010, "),
        ("other_year_refiled", ["V13", "V15"], "reads nothing of that year"),
        ("area_misstated", ["V6"], "another area"),
        ("lot_counted_twice", ["V9"], "has 2 entries"),
    ],
)
def test_a_resealed_forgery_is_caught_for_its_meaning(copies, name, objectors, cause):
    check = corrupt(copies, name)
    assert (check.outcome, check.objectors) == ("caught", objectors)
    assert cause in check.said


def test_an_undo_can_bring_in_only_what_was_accepted(study):
    study.undo(study.undo("4", reason="A slip.")["lot"], reason="It was right.")
    repository, fault = study._git, "undo_puts_back_what_was_accepted"
    rules = [one for one in scope.RULES if one[2].__name__ == fault]
    others = [name for name in validators.TITLES if name != "V15"]
    names = [one.name for one in mutations.operators() if one.family == "undos"]
    with mutations.open_copy(repository, history.accepted(repository).id, off=others) as copies:
        assert copies.resealed().outcome == "silent"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(validators, "RULES", rules)
            outcomes = {name: corrupt(copies, name).outcome for name in names}
    assert list(outcomes.values()) == ["caught"] * 6, outcomes


def test_no_two_operators_share_a_name():
    names = [one.name for one in mutations.operators()]
    assert len(names) == len(set(names))


def test_a_repeated_corruption_is_not_counted(copies):
    assert corrupt(copies, "unit_changed").outcome == "caught"
    assert corrupt(copies, "unit_changed") is None


def test_a_crash_is_no_catch(copies, monkeypatch):
    broken = ("V3", scope.values, lambda scope, cell: [1 / 0])
    monkeypatch.setattr(validators, "RULES", [*scope.RULES, broken])
    check = corrupt(copies, "formula_changed")
    assert ("V13" in check.objectors, check.outcome) == (True, "crashed")


def test_with_a_validator_off_the_audit_fails(study, tmp_path):
    before, given = head(study), {"only": "measurement_redated", "count": 2, "off": "V7, v13"}
    result = run_cells("mutation", study.path, tmp_path / "run", **given)
    counts = [result.figures[name] for name in ("caught", "crashed", "silent")]
    assert (result.passed, result.figures["untouched_passes"], counts) == (False, True, [0, 0, 2])
    assert (head(study), git(study.path, "status", "--porcelain").stdout) == (before, "")


def test_nothing_is_caught_by_a_validator_that_refuses_everything(measured, tmp_path, monkeypatch):
    monkeypatch.setattr(validators, "RULES", [("V3", scope.values, lambda scope, cell: ["no"])])
    result = run_cells("mutation", measured, tmp_path)
    assert (result.result, result.figures["caught"]) == ("failed", 0)
    assert "The untouched copy fails" in result.summary


@pytest.mark.parametrize("given", [{"off": "V77"}, {"only": "V77"}])
def test_an_unknown_name_is_refused(measured, tmp_path, given):
    with pytest.raises(BadInput, match="V77 is not"):
        run_cells("mutation", measured, tmp_path, **given)


@pytest.mark.long
@pytest.mark.slowest
@pytest.mark.parametrize("name", ["expression_changed", "operands_exchanged"])
def test_a_join_must_be_the_one_that_was_shown(built_once, measured, name):
    repository = Git(built_once("mixed", lambda folder: build_mixed(folder, measured)))
    with mutations.open_copy(repository, history.accepted(repository).id) as copies:
        assert "no executed notebook that shows share" in corrupt(copies, name).said


@pytest.mark.long
def test_every_operator_is_caught_on_a_study_with_every_kind_of_cell(
    built_once, measured, tmp_path
):
    mixed = built_once("mixed", lambda folder: build_mixed(folder, measured))
    result = run_cells("mutation", mixed, tmp_path, count=1)
    cases = kept(tmp_path, "cases.csv")
    assert [case for case in cases if case["outcome"] != "caught"] == []
    untried = {one.name for one in mutations.operators()} - {case["operator"] for case in cases}
    assert untried == {one.name for one in mutations.operators() if one.name.startswith("undo_")}
    assert result.passed
    assert result.figures["resealed"] > len(cases) / 2
    # That these verify shows that resealing leaves no hash behind to give a forgery away.
    assert result.figures["limits"] == {one.name: "silent" for one in mutations.limits()}
