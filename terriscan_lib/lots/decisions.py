"""A command that a person types is its own decision, and runs as a lot like any other."""

from collections.abc import Iterable
from typing import Any

from pydantic import JsonValue

from terriscan_lib.lots import acceptance
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import BadInput, TerriScanError
from terriscan_lib.model.fiches import Go
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Order, Targets, pairs
from terriscan_lib.model.records import now
from terriscan_lib.store import layout
from terriscan_lib.store.writer import Writer

TIMEOUT_S = 3600


def decision_on(
    writer: Writer, question: Question, answer: str, reason: str, arbiter: str = ""
) -> Decision:
    # As it is in git, without any rows that were shown from outside it.
    question = writer.ledger.optional(Question, layout.question(question.id)) or question
    fields = {"question": question, "question_sha256": question.digest(), "answer": answer}
    who = {"by": writer.git.person, "at": now(), "reason": reason}
    if arbiter:
        who |= {"by": arbiter, "role": "arbiter", "charter": writer.ledger.charter.digest()}
    return Decision.checked(fields | who, f"The answer to {question.id}")


def begin(
    writer: Writer,
    action: str,
    summary: str,
    *,
    files: Iterable[str] = (),
    subject: dict[str, JsonValue] | None = None,
    cells: Targets | None = None,
    reason: str = "",
    context: Iterable[str] = (),
    grants: Iterable[Permission] = (),
    go: Go | None = None,
    arbiter: str = "",
    **fields: Any,
) -> Candidate:
    """An empty candidate, with its order and the decision that the order applies."""
    serial, cells = writer.next_serial(), cells or {}
    columns = [path for city in cells for path in (layout.cell(city, "*"), layout.table(city))]
    order = Order.model_validate(
        {
            "id": serial,
            "campaign": serial,
            "wave": 1,
            "class": "B" if arbiter else "A",
            "action": action,
            "summary": summary,
            "decision": serial,
            "subject": subject or {},
            "cells": cells,
            "files": (*files, *columns, *([layout.SENTINELS] if cells else [])),
            "lines": len(pairs(cells)),
            "commits": 1,
            "timeout_s": TIMEOUT_S,
            **fields,
        }
    )
    question = Question(
        id=serial,
        kind="command",
        text=f"{summary}?",
        context=tuple(context),
        options=("accept",),
        scopes=(Permission.order(order), *grants),
        go=go,
    )
    candidate = Candidate(writer.ledger, order, controls=writer.controls)
    why = reason or "Asked for by command."
    candidate.decide(decision_on(writer, question, "accept", why, arbiter))
    if arbiter:
        candidate.pin(writer.ledger.charter)
    return candidate


def apply(writer: Writer, candidate: Candidate) -> LotRecord:
    record = acceptance.settle(writer, candidate)
    if record.outcome != "accepted":
        raise TerriScanError(f"Lot {record.lot} was {record.outcome}: {'; '.join(record.reasons)}")
    return record


def open_question(writer: Writer, name: str) -> Question:
    """By its id, or that of a lot which asked only one."""
    queue = writer.ledger.open_questions
    found = [question for question in queue if name in (question.id, *question.waiting)]
    if len(found) != 1:
        listed = ", ".join(question.id for question in (found or queue)[:20]) or "there are none"
        raise BadInput(f"{name} does not name one open question ({listed}); see `terriscan inbox`")
    return found[0]


def decide(writer: Writer, question: Question, answer: str, reason: str) -> Decision:
    """Answer a question in the queue. Call it within a turn."""
    decision = decision_on(writer, question, answer, reason)
    candidate = begin(
        writer,
        "decide",
        f"Record the answer {answer} to question {decision.id}",
        files=[layout.decision(decision.id)],
        subject={"decision": decision.digest()},
        reason=reason,
    )
    candidate.decide(decision)
    apply(writer, candidate)
    return decision
