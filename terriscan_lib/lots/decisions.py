"""Recording decisions: typed commands, answers in the inbox, and the GO that a live run needs.

A command that a person types is its own decision, and runs as a lot like any other. Every function
that takes a writer expects its caller to hold the writer's turn.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from terriscan_lib.gates import rereading
from terriscan_lib.lots import acceptance
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.fiches import Go, Settings
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Order, Targets, pairs
from terriscan_lib.model.records import now, sha256
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import REREAD, Ledger
from terriscan_lib.store.writer import Writer

TIMEOUT_S = 3600


def decision_on(
    writer: Writer, question: Question, answer: str, reason: str, arbiter: str = ""
) -> Decision:
    """Return the answer to a question, signed by the researcher or else by the named `arbiter`."""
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
    **order_fields: Any,
) -> Candidate:
    """Return an empty candidate for a command, with its order and the decision that it applies.

    The lot may change `files` and `cells`. The decision shows `context`, and allows this order and
    whatever later work it `grants`. With an `arbiter`, it is that model's class-B decision.
    """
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
            **order_fields,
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
    """Settle a command's candidate, and return its record. Raises unless it is accepted."""
    record = acceptance.settle(writer, candidate)
    if record.outcome != "accepted":
        raise TerriScanError(f"Lot {record.lot} was {record.outcome}: {'; '.join(record.reasons)}")
    return record


def decide(writer: Writer, question: Question, answer: str, reason: str) -> Decision:
    """Record the answer to a question in the inbox, as a lot of its own."""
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


def reread(writer: Writer) -> list[LotRecord]:
    """Ask about each citation and absence that this release's reader no longer supports.

    That makes one lot, once after each correction of the reader. The writer's turn must be held.
    """
    if not rereading.is_due(writer.ledger):
        return []
    questions = rereading.questions(writer.ledger, writer.root)
    summary = f"Read citations and absences again: {len(questions)} are no longer supported"
    candidate = begin(writer, REREAD, summary)
    for fields in questions:
        candidate.ask(**fields)
    return [apply(writer, candidate)]


def go_setup(ledger: Ledger, settings: Settings) -> str:
    """Return the hash of the settings and producers, to which a GO is bound."""
    return sha256(settings.to_bytes() + ledger.producers.to_bytes())


def usable_gos(
    ledger: Ledger, root: Path, *, daily: str = "", night: bool = False
) -> list[tuple[str, Go]]:
    """Return the GOs that could be used now, newest first, each with the work key that uses it up.

    A standing GO serves once a day for each `daily` rotation, and nothing else.
    """
    setup = go_setup(ledger, drafts.read(Settings, root, drafts.SETTINGS))
    used = {entry.work for entry in ledger.journal}
    given = map(ledger.decision, reversed(ledger.in_force("go")))
    usable = []
    for decision in filter(None, given):
        go = decision.question.go
        if go and go.setup == setup and now() < go.expires and (daily or not go.standing):
            key = f"go:{decision.id}" + (f":{daily}:{now()[:10]}" if go.standing else "")
            if key not in used and go.night == night:
                usable.append((key, go))
    return usable


def spend_go(candidate: Candidate, key: str) -> None:
    """Record that a candidate runs under the GO with this work key, and so uses it up."""
    candidate.work, candidate.go = key, key.split(":")[1]
