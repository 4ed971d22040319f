"""`inbox` and `decide`: the questions that only a person can answer."""

from collections.abc import Iterable
from typing import Annotated

from terriscan_lib.commands import adopt
from terriscan_lib.commands.cite import TIER, Justification, Money, Scale, StatisticalUnit
from terriscan_lib.commands.options import Argument, Option, Reason, command
from terriscan_lib.commands.status import show
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.store import private


@command("inbox")
def inbox(study: StudyFolder) -> Reply:
    """List the questions and the edits that wait for you."""
    ledger = study._ledger
    questions = [private.whole(study.path, question) for question in ledger.open_questions]
    advice, edits = private.briefs(study.path, ledger), adopt.unadopted(study.path, ledger)
    lines = []
    for question in questions:
        lines += listed(f"{question.id}  {question.text}", question.context)
        lines.append(f"  Recommendation: {question.recommendation}")
        if question.id in advice:
            lines.append(f"  The arbiter, a model, advises: {advice[question.id]}")
        lines += [
            f"  terriscan decide {question.id} {'|'.join(question.options)} --reason TEXT",
            "",
        ]
    lines += listed("Edits that wait for `terriscan adopt`:", edits)
    asked = [one.model_dump(mode="json") | {"brief": advice.get(one.id)} for one in questions]
    return Reply({"questions": asked, "edits": edits}, lines or "Nothing waits for you.")


@command("decide")
def decide(
    study: StudyFolder,
    question: Annotated[str, Argument("Its id in `terriscan inbox`.")],
    answer: Annotated[str, Argument("accept, reject or request-changes.")],
    *,
    reason: Reason,
    choose: Annotated[
        int | Iterable[int], Option("The row of the candidate to accept. Rows are summed.", "ROW")
    ] = (),
    tier: Annotated[str | None, TIER] = None,
    statistical_unit: StatisticalUnit = "",
    scale: Scale = None,
    money: Money = None,
    justification: Justification = "",
) -> Reply:
    """Answer a question in the inbox.

    To accept a figure from a table of candidates, choose its row and state its tier.
    """
    from terriscan_lib.lots import cited_values, decisions

    writer, answer = study._writer(), answer.strip().lower()
    with writer.turn():
        decisions.reread(writer)
        asked = decisions.open_question(writer, question)
        if (asked.kind, answer) == ("candidates", "accept"):
            stated = {
                "tier": tier,
                "statistical_unit": statistical_unit,
                "scale": scale,
                "money": money,
                "justification": justification,
                "reason": reason,
            }
            ruling = cited_values.Ruling.checked(stated, f"The answer to {asked.id}")
            rows = [choose] if isinstance(choose, int) else list(choose)
            target = cited_values.choose(writer, asked, rows, ruling)
            cited_values.complete(writer, target.city.code)
            return show(study, target.city.code, target.entry.code)
        decision = decisions.decide(writer, asked, answer, reason)
        if (asked.kind, answer) == ("unsupported", "accept"):
            cited_values.retract(writer, *asked.cell, reason)
            return show(study, *asked.cell)
    waits = decision.answer == "accept" and asked.kind != "lead"
    next_step = " `terriscan run` carries it out." if waits else ""
    return Reply(decision.plain(), f"Recorded: {decision.answer} {decision.id}.{next_step}")
