"""Carrying an indicator's citations over to a new wording of its definition, by one decision."""

from collections.abc import Iterable, Iterator

from terriscan_lib.lots import cited_values, decisions, outlook
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.decisions import Permission, Question
from terriscan_lib.model.indicators import HUNT, Definition
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.messages import N_
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


def _confirmable(matrix: Matrix, code: str) -> list[Cell]:
    """Return the cited years that a new wording, and at most their denominator, has made stale."""
    return [
        cell
        for cell in matrix.ledger.reworded(code)
        if {*cell.basis.differences(matrix.basis(cell.city, code))} <= {"definition", "cells"}
    ]


def _changes(old: Definition, new: Definition) -> Iterator[str]:
    for name in {**old.wording, **new.wording}:
        if (was := old.wording.get(name, "")) != (now := new.wording.get(name, "")):
            yield from (N_(f"Before: {was!s}"), N_(f"Now: {now!s}"))


def _questions(ledger: Ledger, keys: Iterable[tuple[str, str]]) -> Iterator[dict[str, object]]:
    """Yield the fields of a question for each of these cells' indicators that is newly reworded."""
    matrix = Matrix(ledger)
    cited = {code for _, code in keys} & matrix.indicators.keys()
    standing = (q for q, answer in ledger.questions if not answer or answer.answer != "accept")
    asked = {scope for question in standing for scope in question.scopes}
    for code in sorted(one for one in cited if matrix.indicators[one].method == HUNT):
        meaning = ledger.registry.meaning(code)
        if (scope := Permission.wording(meaning)) in asked:
            continue
        if cells := _confirmable(matrix, code):
            earlier = dict.fromkeys(cell.basis.definition for cell in cells)
            lines = (_changes(ledger.pinned(Definition, digest), meaning) for digest in earlier)
            name, count = matrix.indicators[code].name, len({cell.city for cell in cells})
            yield {
                "kind": "wording",
                "text": N_(f"The definition of {name} was reworded. Do its citations still fit?"),
                "context": (*(line for one in lines for line in one), N_(f"Cells: {count}.")),
                "options": ("accept", "reject"),
                "recommendation": N_(
                    "Accept if it means what it did, and they are all fresh again. "
                    "Otherwise reject, and cite each figure anew."
                ),
                "scopes": (scope,),
            }


def ask_in(candidate: Candidate) -> None:
    """Have a lot that adopts definitions ask about the citations that their wording makes stale."""
    if candidate.changes[layout.adopted("registry")] != candidate.before.registry.to_bytes():
        for fields in _questions(after := candidate.view(), after.stored()):
            candidate.ask(**fields)


def ask(writer: Writer) -> list[LotRecord]:
    """Ask, in a lot of its own, about any new wording that no lot has asked about yet."""
    if not (questions := list(_questions(writer.ledger, outlook.cited(Matrix(writer.ledger))))):
        return []
    candidate = decisions.begin(writer, "reworded", N_("Ask about reworded definitions"))
    for fields in questions:
        candidate.ask(**fields)
    return [decisions.apply(writer, candidate)]


def confirm(writer: Writer, question: Question, reason: str) -> list[tuple[str, str]]:
    """Accept a question on a wording, and return the cells that it has carried over, in one lot."""
    matrix = Matrix(writer.ledger)
    entry = writer.ledger.registry.find(question.reworded)
    years = _confirmable(matrix, entry.code)
    keys = list(dict.fromkeys((cell.city, cell.indicator) for cell in years))
    decision = decisions.decision_on(writer, question, "accept", reason)
    candidate = decisions.begin(
        writer,
        "confirm",
        N_(f"Confirm the citations of {entry.name} under its new wording"),
        files=[layout.decision(question.id)],
        subject={"decision": decision.digest()},
        cells=cited_values.targets_of(keys),
        reason=reason,
    )
    candidate.decide(decision)
    for cell in years:
        cited_values.work_out_again(candidate, cell, N_("its definition was reworded"))
    decisions.apply(writer, candidate)
    return keys
