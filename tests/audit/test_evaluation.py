"""The rules for evaluations, shown on the hunters audit."""

import json
import shlex

import pytest
from support.evaluations import commit_protocol, no_kernel, write_questions  # noqa: F401
from support.studies import edit, head, terriscan

from terriscan_lib import Audit, TerriScanError
from terriscan_lib.audit import questions
from terriscan_lib.audit.evaluation import Evaluation
from terriscan_lib.model.errors import BadInput, Stopped

pytestmark = pytest.mark.usefixtures("no_kernel")
HELPS = {"figure": "comparisons.search.low", "below": 0}


@pytest.fixture
def file(tmp_path):
    return str(write_questions(tmp_path / "set"))


def corrected(tmp_path, count):
    def change(labels):
        return [one | {"value": 1} if n < count else one for n, one in enumerate(labels)]

    return str(write_questions(tmp_path / "set", change))


def test_a_held_out_set_is_run_once_and_the_blind_result_stays(study, file, tmp_path):
    protocol = commit_protocol(study, "hunters", HELPS, questions=file)
    frozen = protocol["parameters"]
    assert frozen == {"questions": file, "margin": 0.5} and protocol["sealed"] == 20
    blind = study.audit("hunters", **frozen)
    assert blind.ok and (blind["disposition"], blind["protocol"]) == (
        "confirmatory",
        protocol["lot"],
    )
    kept = {p: p.read_bytes() for p in (study.path / "outputs/lots" / blind["lot"]).iterdir()}

    # Neither a withdrawal, nor new ids, nor a new protocol makes the set blind again.
    study.evaluations(withdraw=blind["lot"], reason="The wrong baseline.")
    renamed = write_questions(tmp_path / "new", lambda ls: [a | {"id": f"x{a['id']}"} for a in ls])
    again = commit_protocol(study, "hunters", HELPS, questions=str(renamed))
    second = study.audit("hunters", **again["parameters"])
    assert (second["disposition"], second["labels"]) == ("exploratory", ["second run"])
    assert second["blind"]["lot"] == blind["lot"] and blind["finding"] in second["summary"]

    amended = study.audit(
        "hunters", questions=corrected(tmp_path, 1), margin=0.5, rescore=blind["lot"]
    )
    assert amended["labels"] == [f"re-scores lot {blind['lot']}", "key amended in 1 of 20 answers"]
    assert (blind["setups"]["search"]["right"], amended["setups"]["search"]["right"]) == (20, 19)

    runs = study.evaluations()["runs"]
    assert [run["disposition"] for run in runs] == ["withdrawn", "exploratory", "exploratory"]
    assert runs[0]["withdrawn"] == "The wrong baseline." and runs[2]["blind"] == blind["lot"]
    assert kept == {path: path.read_bytes() for path in kept}
    assert study.verify().ok


def test_a_run_before_its_protocol_is_exploratory_and_spends_the_set(study, file):
    assert study.audit("hunters", questions=file, margin=0.5)["labels"] == ["no protocol"]
    frozen = commit_protocol(study, "hunters", HELPS, questions=file)["parameters"]
    assert study.audit("hunters", **frozen)["labels"] == ["second run"]


def test_another_configuration_is_exploratory_and_the_criterion_can_fail_a_run(study, file):
    criterion = {"figure": "setups.place.score", "below": 0.9}
    protocol = commit_protocol(study, "hunters", criterion, questions=file)
    edit(study.path / "notebooks/audits/hunters.ipynb", "labellers = ", "labellers  = ")
    study.trust()
    run = study.audit("hunters", **protocol["parameters"], seed=3)
    assert run["labels"] == [f"departs from protocol {protocol['lot']} in seed, the notebook"]
    assert run["comparisons"]["search"]["verdict"] == "better" and not run.ok
    assert run["failures"] == ["setups.place.score is 0.5, below 0.9"]


def test_correcting_over_a_twentieth_of_a_key_stops_for_a_decision(study, file, tmp_path):
    frozen = commit_protocol(study, "hunters", HELPS, questions=file)["parameters"]
    commit_protocol(study, "hunters", HELPS, questions=corrected(tmp_path, 1))
    corrected(tmp_path, 2)  # small steps add up
    stopped = study.audit("hunters", **frozen)
    assert not stopped.ok and "2 of the 20 answers" in stopped["summary"]
    for _ in range(2):
        with pytest.raises(Stopped, match="terriscan inbox"):
            commit_protocol(study, "hunters", HELPS, questions=file)
    [question] = study.inbox()["questions"]
    study.decide(question["id"], "accept", reason="Two labels were mistyped.")
    assert study.audit("hunters", **frozen)["labels"] == ["key amended in 1 of 20 answers"]
    assert study.evaluations()["runs"][0]["disposition"] == "unfinished"
    # The decision covers that key and no other, and a dropped question is a correction too.
    write_questions(tmp_path / "set", lambda labels: labels[2:])
    assert "corrected or dropped" in study.audit("hunters", **frozen)["summary"]


def test_a_held_out_set_cannot_be_tried_off_the_record(study, file):
    commit_protocol(study, "hunters", HELPS, questions=file)
    audit = Audit.open("hunters", study=str(study.path))
    with pytest.raises(Stopped, match="no record"):
        Evaluation.open(audit, "hunters", {}, seal=questions.read(study.path / file).seal)


def test_totals_reconcile_seals_hold_and_nothing_does_not_pass(measured):
    evaluation = Evaluation.open(Audit.open("ablation", study=str(measured)), "ablation", {})
    with pytest.raises(TerriScanError, match="do not reconcile"):
        evaluation.finish(True, "Fine.", population=5, outcomes={"caught": 3}, excluded={"lost": 1})
    idle = evaluation.finish(True, "Fine.", population=2, outcomes={}, excluded={"lost": 2})
    assert not idle.ok and "Excluded: 2 lost" in str(idle)
    evaluation.seal("answers.txt", b"first")
    with pytest.raises(TerriScanError, match="already sealed"):
        evaluation.seal("answers.txt", b"second")
    evaluation.audit.keep("answers.txt", b"second")
    with pytest.raises(TerriScanError, match="changed after"):
        evaluation.finish(True, "Fine.", population=1, outcomes={"caught": 1})


def test_a_criterion_on_a_figure_that_is_not_measured_fails(study, file):
    frozen = commit_protocol(study, "hunters", {"figure": "acuracy", "below": 0}, questions=file)
    assert study.audit("hunters", **frozen["parameters"])["failures"] == [
        "acuracy was not measured"
    ]


def test_bad_protocols_and_withdrawals_change_nothing(study):
    before = head(study)
    for arguments, message in (
        (("mutation", HELPS), "audit"),
        (("sample", {"figure": "bound"}), "above"),
        (("sample", HELPS, 5), "margin"),
        (("hunters", HELPS), "held-out set"),
    ):
        with pytest.raises(BadInput, match=message):
            commit_protocol(study, *arguments)
    with pytest.raises(BadInput, match="no parameter sise"):
        commit_protocol(study, "sample", HELPS, sise=3)
    with pytest.raises(BadInput, match="not the run of an evaluation"):
        study.evaluations(withdraw="1", reason="No.")
    assert head(study) == before


def test_the_commands_with_a_real_kernel(study, file, tmp_path):
    plan = f"""
        audit: hunters
        predictions: [Knowing the subject helps.]
        margin: 0.5
        fails_if: [{{figure: comparisons.search.low, below: 0}}]
        configuration: {{questions: {json.dumps(file)}}}
    """
    (tmp_path / "plan.yaml").write_text(plan)
    told = terriscan("-C", study.path, "protocol", "plan.yaml", cwd=tmp_path).stdout
    run = terriscan(*shlex.split(told.partition("Run it once: terriscan")[2]), cwd=study.path)
    assert run.returncode == 0 and "Confirmatory" in run.stdout
    assert "passed: confirmatory" in terriscan("evaluations", cwd=study.path).stdout
