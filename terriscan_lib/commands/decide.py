"""`inbox` and `decide`: the questions that only a person can answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands import adopt, tables
from terriscan_lib.commands.cite import TIER, Justification, Money, Scale, StatisticalUnit
from terriscan_lib.commands.options import (
    Argument,
    Names,
    OnlyCities,
    OnlyIndicators,
    Option,
    Reason,
    command,
    many,
)
from terriscan_lib.commands.status import show
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import gaps, offers
from terriscan_lib.exports.replies import Reply, aligned, listed
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.quotes import Excerpt
from terriscan_lib.store import layout, private

if TYPE_CHECKING:
    from terriscan_lib.lots.offered_values import Key, Terms
    from terriscan_lib.store.writer import Writer

_HOW = """\
Answer with `terriscan decide ID accept --reason TEXT`, or with reject. Several ids may be given.
For a part of a grid, add --city, --indicator or --choose N. Where it says “no year”, add --year."""


def _body(study: StudyFolder, question: Question, *, whole: bool) -> list[str]:
    """What a question shows under its text."""
    matrix = study._matrix
    if question.withheld or not question.is_grid:
        return [*map(gaps.readable, question.context), f"Recommendation: {question.recommendation}"]
    if not whole:
        return offers.grid(matrix, question)
    numbers = (number for number, _ in offers.waiting(matrix, question))
    return offers.in_full(matrix, {number: question.fiches[number - 1] for number in numbers})


def _pictures(study: StudyFolder, question: Question) -> list[str]:
    """The lines that name the pictures of a question's waiting figures that were read by OCR."""
    quotes = (q for _, offer in offers.waiting(study._matrix, question) for q in offer.quotes)
    scanned: dict[str, list[Excerpt]] = {}
    for quote in (quote for quote in quotes if quote.excerpt.recognised):
        scanned.setdefault(quote.source, []).append(quote.excerpt)
    lines = []
    for key, excerpts in scanned.items():
        from terriscan_lib.figures.excerpts import picture_lines

        try:
            document = tables.open_publication(study, key, {})[2]
            lines += picture_lines(document, excerpts, study.path / layout.INDEX)
        except BadInput as absent:
            lines.append(f"The scan cannot be shown: {absent}")
    return lines


@command("inbox")
def inbox(
    study: StudyFolder,
    question: Annotated[str | None, Argument("One question, to see all that it offers.")] = None,
) -> Reply:
    """List the questions and the edits that wait for you."""
    ledger = study._ledger
    chosen = ledger.open_questions if question is None else [ledger.open_question(question)]
    questions = [private.whole(study.path, one) for one in chosen]
    advice, edits = private.briefs(study.path, ledger), adopt.unadopted(study.path, ledger)
    lines = []
    for one in questions:
        lines.append(f"{one.id}  {gaps.readable(one.text)}")
        lines += [f"  {line}" for line in _body(study, one, whole=question is not None)]
        lines += [f"  {line}" for line in _pictures(study, one)]
        if one.id in advice:
            lines.append(f"  The arbiter, a model, advises: {advice[one.id]}")
        if not one.is_grid:
            lines += [f"  `terriscan decide {one.id} {word} --reason TEXT`" for word in one.options]
        lines.append("")
    lines += [_HOW] if any(one.is_grid for one in questions) else []
    lines += listed("Edits that wait for `terriscan adopt`:", edits)
    asked = [one.model_dump(mode="json") | {"brief": advice.get(one.id)} for one in questions]
    data = {"questions": asked, "offers": offers.rows(study._matrix, questions), "edits": edits}
    return Reply(data, lines or "Nothing waits for you.")


@dataclass
class _Answering:
    """One `decide`, and what it has done so far. Its methods need the writer's turn."""

    study: StudyFolder
    writer: "Writer"
    terms: "Terms"
    numbers: list[int]
    cities: list[str]
    codes: list[str]
    filled: list["Key"] = field(default_factory=list)
    rejected: list["Key"] = field(default_factory=list)
    unfilled: dict["Key", str] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def chosen(self, question: Question) -> list[int]:
        """The numbers of the question's waiting candidates that the answer is for."""
        from terriscan_lib.lots import offered_values

        asked = (self.numbers, self.cities, self.codes)
        return offered_values.select(self.writer.ledger, question, *asked)

    def answer(self, question: Question, answer: str) -> None:
        """Record the answer to one question, and carry out what follows from it at once."""
        from terriscan_lib.lots import cited_values, decisions, offered_values, rewording
        from terriscan_lib.lots.syncing import conflicts

        writer, reason = self.writer, self.terms.reason
        if (question.kind, answer) == ("wording", "accept"):
            self.filled += (keys := rewording.confirm(writer, question, reason))
            self.lines.append(f"Recorded: accept {question.id}. Cells confirmed: {len(keys)}.")
        elif question.kind == "conflict":
            self.data = conflicts.settle(
                writer, question, answer, reason, self.terms.justification.strip()
            ).plain()
            self.filled += [writer.ledger.today(*question.cell)] if answer == "accept" else []
            self.lines.append(f"Recorded: {answer} {question.id}.")
        elif question.kind != "candidates" or answer not in question.options:
            self.data = decisions.decide(writer, question, answer, reason).plain()
            waits = answer == "accept" and question.kind not in ("lead", "unsupported")
            next_step = " `terriscan run` carries it out." if waits else ""
            self.lines.append(f"Recorded: {answer} {question.id}.{next_step}")
            if (question.kind, answer) == ("unsupported", "accept"):
                cell = writer.ledger.cell(*(key := writer.ledger.today(*question.cell)))
                years = cell.every_year if cell and cell.series else ()
                year = next((one.year for one in years if question.claim in one.claims), None)
                cited_values.retract(writer, *key, reason, year)
                self.filled.append(key)
        elif not (numbers := self.chosen(question)):
            self.lines.append(f"Nothing of that waits in {question.id}.")
        elif answer == "reject":
            cells = offered_values.reject(writer, question, numbers, reason)
            self.rejected += cells
            decision = writer.ledger.decision(question.id)
            self.data = decision.plain() if decision else {}
            self.lines.append(f"Recorded: reject {question.id}. Cells that show it: {len(cells)}.")
        elif question.is_grid:
            by_number = bool(self.numbers)
            plan = offered_values.accept(writer, question, numbers, self.terms, by_number=by_number)
            self.filled += [mapped.key for mapped in plan.mapped]
            self.unfilled |= plan.unfilled
            self.lines += listed("Years not filled:", plan.gaps, len(plan.gaps))
        elif self.terms.year:
            raise BadInput(
                f"{question.id} offers single figures, which take no --year. "
                "To date one, cite it with `terriscan cite`."
            )
        else:
            stated = self.terms.model_dump(exclude={"year", "attest"})
            ruling = cited_values.Ruling.checked(stated, f"The answer to {question.id}")
            self.filled.append(cited_values.choose(writer, question, self.numbers, ruling))

    def rejoin(self, question: Question, changes: tables.Changes) -> None:
        """Accept one indicator of a question from its table, with other columns or rows."""
        shown = private.required(self.study.path, question)
        numbers = self.chosen(question) if question.is_grid else []
        found = [offer for number in numbers if (offer := shown.fiches[number - 1].offer)]
        if len({offer.indicator for offer in found}) != 1 or not found[0].table:
            raise BadInput(
                "--value, --where and --settle change what a table offers for one indicator. "
                "Name it with --indicator, or use `terriscan table cite`."
            )
        cities = self.cities or list(dict.fromkeys(offer.city for offer in found))
        reply = tables.rejoin(self.study, self.writer, found[0], changes, self.terms, cities)
        self.filled += [mapped.key for mapped in reply.plan.mapped]
        self.unfilled |= {(x["city"], x["indicator"]): x["reason"] for x in reply["unfilled"]}

    def reply(self, questions: Sequence[Question]) -> Reply:
        """What became of each cell, and of the questions."""
        matrix, filled = self.study._matrix, list(dict.fromkeys(self.filled))
        cells = [(cell, matrix.indicators[key[1]]) for key in filled if (cell := matrix.cell(*key))]
        unfilled = {key: why for key, why in self.unfilled.items() if key not in filled}
        causes: dict[str, list[str]] = {}
        for (city, code), why in unfilled.items():
            entry = matrix.indicators.get(code)
            causes.setdefault(why, []).append(f"{city} {entry.name if entry else code}")
        refusals = [f"{', '.join(names)}: {why}" for why, names in causes.items()]
        if refusals and not (cells or self.lines):
            raise BadInput("\n".join(refusals))
        still = [one.id for one in questions if one.id in {q.id for q in matrix.open_questions}]
        data = self.data | {
            "cells": [tables.cell_row(*one) for one in cells],
            "unfilled": [
                {"city": city, "indicator": code, "reason": why}
                for (city, code), why in unfilled.items()
            ],
            "rejected": [{"city": city, "indicator": code} for city, code in self.rejected],
            "still_open": still,
        }
        lines = aligned(
            [
                [matrix.cities[c.city].name, e.name, tables.outcome(c, e, *c.series)]
                for c, e in cells
            ]
        )
        if len(cells) == 1:
            receipt = show(self.study, *filled[0])
            data, lines = data | receipt, [str(receipt)]
        lines += listed("Not filled:", refusals, len(refusals))
        lines += [f"The rest of {name} still waits in `terriscan inbox`." for name in still]
        return Reply(data, [*self.lines, *lines])


@command("decide")
def decide(
    study: StudyFolder,
    question: Annotated[Names, Argument("Its id in `terriscan inbox`, or several.", "QUESTION...")],
    answer: Annotated[str, Argument("accept, reject or request-changes.")],
    *,
    reason: Reason,
    choose: Annotated[int | Iterable[int], Option("Only the offer with this number.", "N")] = (),
    city: OnlyCities = (),
    indicator: OnlyIndicators = (),
    year: Annotated[
        int | None, Option("The year of offers that have none. Other years' are left.", "YEAR")
    ] = None,
    tier: Annotated[str | None, TIER] = None,
    value: tables.Expressions = (),
    where: tables.Where = (),
    settle: tables.Settle = (),
    statistical_unit: StatisticalUnit = "",
    scale: Scale = None,
    money: Money = None,
    attest: tables.Attest = False,
    justification: Justification = "",
) -> Reply:
    """Answer questions in the inbox.

    Accepting a grid of offers fills each of its cells with the best one, in every year that its
    table has. Name cities, indicators or offers to answer for a part, and the rest goes on waiting.
    With --value, the table is joined anew, as by `table cite`.
    """
    from terriscan_lib.lots import cited_values, decisions, offered_values

    writer, answer = study._writer(), answer.strip().lower()
    stated: dict[str, Any] = {
        "reason": reason,
        "tier": tier,
        "year": year,
        "statistical_unit": statistical_unit,
    }
    stated |= {"scale": scale, "money": money, "attest": attest, "justification": justification}
    terms = offered_values.Terms.checked(stated, "The answer")
    numbers = [choose] if isinstance(choose, int) else list(choose)
    cities = [study._ledger.panel.find(name).code for name in many(city)]
    codes = [study._ledger.registry.find(name).code for name in many(indicator)]
    answering = _Answering(study, writer, terms, numbers, cities, codes)
    changed = bool(value or where or settle)
    if not reason.strip():
        raise BadInput("An answer needs a --reason")
    with writer.turn():
        decisions.reread(writer)
        questions = list(
            {q.id: q for q in map(writer.ledger.open_question, many(question))}.values()
        )
        if len(questions) != 1 and (numbers or changed or not questions):
            raise BadInput("Name one question, where you give --choose, --value or --settle")
        if refusing := [one for one in questions if answer not in one.options]:
            options = " or ".join(refusing[0].options)
            raise BadInput(f"{answer} is not among the options of {refusing[0].id}: {options}")
        if changed and answer != "accept":
            raise BadInput("--value, --where and --settle go only with accept")
        for asked in questions:
            if changed:
                answering.rejoin(asked, tables.Changes(value, where, settle))
            else:
                answering.answer(asked, answer)
        if answering.filled:
            cited_values.complete(writer)
    return answering.reply(questions)
