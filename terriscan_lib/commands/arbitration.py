"""The arbiter model's part in a night: its rulings, briefs and drafted orders, each as a lot.

Everything here expects its caller to hold the writer's turn. The lock is free while the
model thinks.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from terriscan_lib.agents.failures import ModelFailure
from terriscan_lib.agents.roles import Arbiter, Draft, TableRuling
from terriscan_lib.exports import offers
from terriscan_lib.gates import candidates
from terriscan_lib.lots import (
    acceptance,
    cited_values,
    decisions,
    offered_values,
    planner,
    withholding,
)
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.cited_values import MappedValue
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.model.calls import Agent
from terriscan_lib.model.decisions import Permission, Question
from terriscan_lib.model.errors import BadInput, Interrupted
from terriscan_lib.model.fiches import Fiche, Go
from terriscan_lib.model.journal import LotRecord, Report
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.read.words import fold
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

T = TypeVar("T")
_WITHHELD = "Its words may quote a document, and are kept outside git."


class Matter(NamedTuple):
    """What the arbiter speaks on at one time: a question, or one cell of a grid of offers."""

    question: Question
    cell: tuple[str, str] | None = None

    @property
    def work(self) -> str:
        """The key of the lot that speaks on it."""
        return ":".join(["arbitrate", self.question.id, *(self.cell or ())])


def _map_row(writer: Writer, question: Question, row: int, tier: str, unit: str) -> MappedValue:
    """Return the row that the arbiter chose as raw values, for the area that the document names.

    Raises BadInput for what takes a person: money, replacing a figure already cited, or an area
    that the document does not settle or that the arbiter reads otherwise.
    """
    if offer := private.required(writer.root, question).fiches[row - 1].offer:
        terms = offered_values.Terms.checked({"tier": tier}, "The arbitration")
        document = offered_values.opener(writer)(offer.source)[1]
        raw = {
            name: one.replace(
                operands={
                    operand: [quote.replace(left_to_a_model=offer.tier_questions) for quote in own]
                    for operand, own in one.operands.items()
                }
            )
            for name, one in offer.raw.items()
        }
        matrix = Matrix(writer.ledger)
        mapped = offered_values.map_offer(matrix, "", document, offer.replace(raw=raw), terms)
    else:
        ruling = cited_values.Ruling.checked({"tier": tier}, "The arbitration")
        target, [(fiche, document)] = cited_values.rows_of(writer, question, [row])
        assert fiche.quote
        fiche = fiche.replace(quote=fiche.quote.replace(left_to_a_model=fiche.tier_questions))
        mapped = cited_values.map_figures(writer, target, [(fiche, document)], ruling)
    areas = {quote.statistical_unit for one in mapped.citations.values() for quote in one.quotes}
    if fold(unit) in {fold(listed.name) for listed in mapped.city.units} - {*map(fold, areas)}:
        given = " and ".join(sorted(areas))
        raise BadInput(f"the document gives the figure for {given}, and the arbiter for {unit}.")
    return mapped


def waiting(ledger: Ledger, *, retry: bool) -> Iterator[tuple[str, Question]]:
    """Yield each arbitration that accepted a figure not yet engraved, with its question."""
    # A figure that a person has undone is not engraved again.
    undone = {entry.work for entry in ledger.journal if entry.lot in ledger.undone}
    lots = {lot for lot in ledger.in_force("arbitrate") if f"cite:{lot}" not in undone}
    ruled = {entry.work: entry.lot for entry in ledger.journal if entry.lot in lots}
    for matter in _matters(ledger) if ruled else ():
        lot = ruled.get(matter.work)
        chose = lot and "choice" in ledger.order(lot).subject
        if lot and chose and not planner.blocker(ledger, f"cite:{lot}", retry=retry):
            yield lot, matter.question


def engrave(writer: Writer, lot: str, question: Question, second: Reviewer | None) -> LotRecord:
    """Engrave the figure that the arbitration `lot` chose, as a class-B lot."""
    ledger, matrix = writer.ledger, Matrix(writer.ledger)
    ruling, arbitration = ledger.order(lot), ledger.decision(lot)
    chosen: Any = ruling.subject["choice"]
    assert arbitration
    fiche = question.fiches[chosen["row"] - 1]
    whole = offered_values.is_whole_answer(ledger, question, [fiche.cell])

    def candidate(summary: str, mapping: str = "") -> Candidate:
        fields = planner.order_fields(matrix, "cite", summary, fiche.cells)
        fields |= {"class": "B", "decision": lot, "subject": {"mapping": mapping}}
        answer = [layout.decision(question.id)] if whole else []
        fields["files"] = (*fields["files"], *answer, layout.SOURCES)
        return planner.Work(fields, f"cite:{lot}").begin(writer, ruling.campaign)

    try:
        mapped = _map_row(writer, question, **chosen)
        built = candidate(cited_values.summary_of([mapped]), mapped.permissions[0].subject)
        cited_values.engrave_figures(
            built, writer.root, [mapped], decision=lot, found_in=question.waiting[0]
        )
    except BadInput as error:
        refused = candidate(f"Cite the figure that arbitration {lot} chose")
        refused.private = question.withheld is not None
        return acceptance.close(writer, refused, "isolated", [str(error)])
    built.pin(ledger.charter)
    if whole:
        by, reason = arbitration.by, arbitration.reason
        built.decide(decisions.decision_on(writer, question, "accept", reason, by))
    return acceptance.settle(writer, built, second)


def night_lot(
    writer: Writer, models: ModelRoles, action: str, summary: str, work: str, **subject: Any
) -> Candidate:
    """Return the candidate of a lot that only adds to the record, on the authority of a GO."""
    assert models.go
    fields = planner.order_fields(Matrix(writer.ledger), action, summary, {})
    fields |= {"decision": models.go_id, "subject": {"go": models.go.digest(), **subject}}
    candidate = planner.Work(fields, work).begin(writer, str(models.go_id))
    candidate.go = models.go_id
    return candidate


def _matters(ledger: Ledger) -> Iterator[Matter]:
    """Yield each open question, or for a grid each cell that it still asks about."""
    for question in ledger.open_questions:
        if question.is_grid:
            cells = (question.fiches[number - 1].cell for number in ledger.pending(question))
            yield from (Matter(question, cell) for cell in dict.fromkeys(cells))
        else:
            yield Matter(question)


def _about(ledger: Ledger, matter: Matter) -> list[tuple[str, str]]:
    """Return the cells that a matter concerns."""
    question = matter.question
    cells = question.fiches[0].cells if question.fiches else ledger.order(question.waiting[0]).cells
    return [matter.cell] if matter.cell else pairs(cells)


def unheard(ledger: Ledger, go: Go) -> list[Matter]:
    """Return the open matters within the GO that the arbiter has not yet spoken on."""
    spoken = {entry.work for entry in ledger.journal if entry.outcome != "failed"}
    cities, codes = ledger.panel.by_code.keys() & go.cities, ledger.registry.listed
    return [
        matter
        for matter in _matters(ledger)
        if matter.question.kind in ("candidates", "order", "premise", "band")
        and matter.work not in spoken
        and all(
            city in cities
            and code in codes
            and (code in go.indicators or not matter.question.fiches)
            for city, code in _about(ledger, matter)
        )
    ]


def _fate(ledger: Ledger, lot: str) -> str:
    """Return what became of the lot of a drafted order, in words for the arbiter."""
    record = ledger.record(lot)
    answers = (one for asked, one in ledger.questions if one and lot in asked.waiting)
    if refusal := next((one for one in answers if one.answer != "accept"), None):
        return f"{record.summary}: {refusal.answer}. {refusal.reason}"
    return " ".join([f"{record.summary}: {record.outcome}.", *record.reasons[:1]])


def _was_refused(ledger: Ledger, work: planner.Work) -> bool:
    """Whether an order repeats, in whatever words, a draft that was refused or that still waits.

    A cell that has changed since is another matter. So is a draft that mends a misstatement.
    """
    stated = ("produces", "decision")
    for key in planner.drafted(ledger):
        if (entry := planner.blocker(ledger, key)) is None:
            continue
        order = ledger.order(entry.lot)
        same = entry.outcome != "isolated" or all(
            work.fields[name] == getattr(order, name) for name in stated
        )
        again = (
            ledger.cell(*key) for key in {*pairs(order.cells)} & {*pairs(work.fields["cells"])}
        )
        unchanged = any(cell is None or int(cell.lot) < int(entry.lot) for cell in again)
        if order.action == work.fields["action"] and same and unchanged:
            return True
    return False


@dataclass
class ArbiterCall:
    """One call to the arbiter, and the lot that records it."""

    writer: Writer
    models: ModelRoles

    def __post_init__(self) -> None:
        self.ledger, self.model = self.writer.ledger, self.models.model("arbiter")
        self.arbiter = Arbiter(self.model, Matrix(self.ledger))
        self._private = False

    def _ask(self, ask: Callable[[], T], matter: Matter | None = None) -> T:
        """Return the model's answer, and take in the lots that came while it thought.

        Raises Interrupted if they settled the matter, or changed its cells.
        """
        before = self.ledger
        try:
            with self.writer.unlocked():
                answer = ask()
        finally:
            if self.writer.ledger is not before:
                self.ledger = self.writer.ledger
                self.arbiter = Arbiter(self.model, Matrix(self.ledger))
        if matter and self.ledger is not before:
            changed = any(before.cell(*k) != self.ledger.cell(*k) for k in _about(before, matter))
            if changed or matter not in _matters(self.ledger):
                raise Interrupted(f"Question {matter.question.id} was overtaken.")
        return answer

    def _settle(self, candidate: Candidate, text: str, question: str | None = None) -> LotRecord:
        """Commit a lot with the arbiter's words as its report, and with its model calls."""
        report = Report(role="arbiter", text=text, question=question, base=self.writer.head)
        if self._private:
            withheld = private.keep(self.writer.root, text.encode(), ".txt")
            report = report.replace(text=_WITHHELD, withheld=withheld)
        candidate.private = self._private
        candidate.evidence[layout.REPORT_OF_AGENT] = report.to_bytes()
        self.models.keep_calls(candidate, self.model)
        return acceptance.settle(self.writer, candidate)

    def _refuse(self, candidate: Candidate, error: ModelFailure | BadInput) -> LotRecord:
        """Commit a lot for a call that gave nothing usable."""
        candidate.private = self._private
        self.models.keep_calls(candidate, self.model)
        if isinstance(error, BadInput):
            return acceptance.close(self.writer, candidate, "isolated", [str(error)])
        self.models.note_failure(error)
        return acceptance.close(self.writer, candidate, "failed", [str(error)])

    def _subject(self, matter: Matter) -> dict[str, Any]:
        about = ["/".join(key) for key in _about(self.ledger, matter)]
        return {"question": matter.question.id, "kind": matter.question.kind, "about": about}

    def _brief(self, matter: Matter) -> Candidate:
        summary, subject = f"Brief on question {matter.question.id}", self._subject(matter)
        return night_lot(self.writer, self.models, "brief", summary, matter.work, **subject)

    def _advise(self, matter: Matter, text: str) -> LotRecord:
        """Commit a brief, which leaves the question to a person."""
        if matter.cell:
            text = f"{matter.cell[0]} {self.ledger.registry.find(matter.cell[1]).name}: {text}"
        return self._settle(self._brief(matter), text, matter.question.id)

    def _decide(
        self,
        matter: Matter,
        answer: str,
        reason: str,
        grants: Sequence[Permission] = (),
        **subject: Any,
    ) -> LotRecord:
        """Commit a class-B arbitration.

        One that `grants` a figure leaves its question open until the cell is engraved.
        """
        name, question = str(Agent.of(self.model.calls[-1])), matter.question
        stated = withholding.pointer(self.writer.root, reason.encode()) if self._private else reason
        rows = self._rows(matter) if answer == "reject" and question.fiches else []
        rejected = offered_values.rejected_items(self.arbiter.matrix, question, rows)
        closes = not grants and not (matter.cell and {*self.ledger.pending(question)} - {*rows})
        candidate = decisions.begin(
            self.writer,
            "arbitrate",
            f"Arbitrate question {question.id}: {answer}",
            files=[layout.decision(question.id)] if closes else [],
            subject=self._subject(matter) | subject,
            cells=cited_values.targets_of(rejected),
            reason=stated,
            context=[question.text],
            grants=grants,
            arbiter=name,
            campaign=self.models.go_id,
        )
        candidate.work = matter.work
        offered_values.note_rejection(candidate, question, rejected, stated)
        if closes:
            candidate.decide(decisions.decision_on(self.writer, question, answer, stated, name))
        return self._settle(candidate, reason)

    def _rows(self, matter: Matter) -> list[int]:
        """Return the numbers of the candidates that a matter is about."""
        fiches = matter.question.fiches
        if not matter.cell:
            return list(range(1, len(fiches) + 1))
        return [
            n for n in self.ledger.pending(matter.question) if fiches[n - 1].cell == matter.cell
        ]

    def _as_shown(self, matter: Matter) -> Question:
        """Return a question on candidates as the arbiter sees it: for one cell, from row 1."""
        question = private.required(self.writer.root, matter.question)
        if not matter.cell:
            return question
        matrix, (city, code) = self.arbiter.matrix, matter.cell
        name = matrix.indicators[code].name
        fiches = [question.fiches[number - 1] for number in self._rows(matter)]
        return question.replace(
            text=f"Which row, if any, is {name} in {matrix.cities[city].name}?",
            context=offers.in_full(matrix, dict(enumerate(fiches, 1))),
            fiches=fiches,
        )

    def _table(self, matter: Matter) -> LotRecord:
        """Rule on one cell's candidates, or advise where that takes a person."""
        shown, rows = self._as_shown(matter), dict(enumerate(self._rows(matter), 1))
        ruling = self._ask(lambda: self.arbiter.rule_on_table(shown), matter)
        row = rows.get(ruling.row, 0)
        said = f"row {row}, {ruling.tier} tier" if ruling.answer == "accept" else "no row"
        advice = f"It would choose {said}: {ruling.reason}"
        if ruling.answer == "defer":
            return self._advise(matter, f"It leaves this to you: {ruling.reason}")
        if "candidates" not in self.ledger.charter.arbiter_decides:
            return self._advise(matter, advice)
        if ruling.answer == "reject":
            return self._decide(matter, "reject", ruling.reason)
        if not row:
            raise BadInput(f"the arbiter accepts row {ruling.row} of {len(rows)}")
        try:
            choice = {"row": row, **self._area(shown.fiches[ruling.row - 1], ruling)}
            mapped = _map_row(self.writer, matter.question, **choice)
        except BadInput as reason:
            return self._advise(matter, f"{advice} Only a person can accept it: {reason}")
        return self._decide(matter, "accept", ruling.reason, mapped.grants, choice=choice)

    def _area(self, fiche: Fiche, ruling: TableRuling) -> dict[str, Any]:
        """Return the chosen tier and unit. Raises BadInput if only a person may accept the row."""
        found, (city, code) = fiche.offer or fiche, fiche.cell
        if found.doubts or not found.score:
            raise BadInput(" ".join(found.doubts) or "the words around it do not fit the subject.")
        if fiche.offer and fiche.offer.unsure_area:
            raise BadInput("its row may be another place's.")
        if fiche.quote and fiche.raw not in candidates.cited_raws(self.ledger.registry.find(code)):
            raise BadInput("its definition has changed.")
        # A made-up name would pass where the panel lists no unit to check it against.
        listed = any(unit.tier == ruling.tier for unit in self.ledger.panel.by_code[city].units)
        return {"tier": ruling.tier, "unit": ruling.statistical_unit if listed else ""}

    def _delegated(self, question: Question) -> bool:
        delegated = question.kind == "order" and "order" in self.ledger.charter.arbiter_decides
        return delegated and self.ledger.order(question.waiting[0]).class_ == "B"

    def answer(self, matter: Matter) -> LotRecord | None:
        """Rule on a matter where the charter delegates it, and otherwise write a brief.

        Returns None if it was overtaken meanwhile. The night's last lot then keeps the call.
        """
        question = matter.question
        try:
            if question.kind == "candidates":
                self._private = question.withheld is not None
                return self._table(matter)
            if self._delegated(question):
                ruling = self._ask(lambda: self.arbiter.rule_on_order(question), matter)
                if ruling.answer == "defer":
                    return self._advise(matter, f"It leaves this to you: {ruling.reason}")
                return self._decide(matter, ruling.answer, ruling.reason)
            brief = self._ask(lambda: self.arbiter.brief(question), matter)
            advice = f"It recommends {brief.recommendation}: {brief.reason}"
            return self._advise(matter, f"{brief.context} {brief.options} {advice}")
        except (ModelFailure, BadInput) as error:
            return self._refuse(self._brief(matter), error)
        except Interrupted:
            return None

    def _request(self, draft: Draft) -> planner.Request:
        """Return the arbiter's draft as a request. Raises BadInput if the GO does not cover it."""
        assert self.models.go
        stated = {"kind": draft.kind, "unit": draft.unit, "formula": draft.formula}
        tiers = self.ledger.registry.find(draft.indicator).tiers
        fields = {
            "action": draft.action,
            "summary": draft.summary,
            "cells": {city: [draft.indicator] for city in draft.cities},
            # The class follows from the action. The author of an order never chooses it.
            "class": "C" if draft.action == "withdraw" else "B",
            "decision": draft.decision.strip() or None,
            "produces": {draft.indicator: stated | {"tiers": tiers}},
        }
        request = planner.Request.checked(fields, "The arbiter's order")
        work = planner.from_request(Matrix(self.ledger), request, "The arbiter's order")
        if beyond := sorted(work.fields["cells"].keys() - {*self.models.go.cities}):
            raise BadInput(f"The arbiter's order: the GO does not cover {', '.join(beyond)}")
        return request

    def draft(self) -> LotRecord | None:
        """File the arbiter's next order for the runner. Returns None when it has no new one."""
        assert self.models.go
        earlier = planner.drafted(self.ledger)
        lots = {entry.work: entry.lot for entry in self.ledger.journal}
        refused = {
            entry.work or entry.lot: entry.lot
            for entry in self.ledger.journal
            if (entry.action, entry.outcome) == ("draft", "isolated")
        }
        tried = [*(lots[key] for key in earlier if key in lots), *refused.values()]
        told = list(dict.fromkeys(_fate(self.ledger, lot) for lot in tried))
        summary, work, cities = "Draft an order", "", self.models.go.cities
        try:
            draft = self._ask(lambda: self.arbiter.draft(cities, told))
            if draft.action == "none":
                return None
            summary = f"Draft an order to {draft.action} {draft.indicator}".strip()
            work = f"draft:{sha256(canonical([cities, draft.model_dump(exclude={'summary'})]))}"
            request = self._request(draft)
        except (ModelFailure, BadInput) as error:
            if work in refused:
                return None
            return self._refuse(night_lot(self.writer, self.models, "draft", summary, work), error)
        ordered = planner.from_request(self.arbiter.matrix, request, "The arbiter's order")
        if request.key in earlier or _was_refused(self.ledger, ordered):
            return None
        candidate = night_lot(
            self.writer, self.models, "draft", summary, "", request=request.digest()
        )
        candidate.evidence[layout.REQUEST] = request.to_bytes()
        return self._settle(candidate, request.summary)
