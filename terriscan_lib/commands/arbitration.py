"""The arbiter model's part in a night: its rulings, briefs and drafted orders, each as a lot.

Everything here expects its caller to hold the writer's turn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from terriscan_lib.agents.failures import ModelFailure
from terriscan_lib.agents.roles import Arbiter, Draft, TableRuling
from terriscan_lib.gates import candidates
from terriscan_lib.lots import acceptance, cited_values, decisions, planner, withholding
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.cited_values import MappedValue
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.model.calls import Agent
from terriscan_lib.model.decisions import Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Go
from terriscan_lib.model.journal import LotRecord, Report
from terriscan_lib.model.orders import pairs
from terriscan_lib.read.words import fold
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

_WITHHELD = "Its words may quote a document, and are kept outside git."


def _map_row(writer: Writer, question: Question, row: int, tier: str, unit: str) -> MappedValue:
    """Return the row that the arbiter chose as a raw value, for the area that the document names.

    Raises BadInput for what takes a person: money, replacing a figure already cited, or an area
    that the document does not settle or that the arbiter reads otherwise.
    """
    ruling = cited_values.Ruling.checked({"tier": tier}, "The arbitration")
    target, [(fiche, document)] = cited_values.rows_of(writer, question, [row])
    assert fiche.quote
    fiche = fiche.replace(quote=fiche.quote.replace(left_to_a_model=fiche.tier_questions))
    mapped = cited_values.map_figures(writer, target, [(fiche, document)], ruling)
    area = mapped.citation.quotes[0].statistical_unit
    if fold(unit) in {fold(listed.name) for listed in target.city.units} - {fold(area)}:
        raise BadInput(f"the document gives the figure for {area}, and the arbiter for {unit}.")
    return mapped


def waiting(ledger: Ledger, *, retry: bool) -> Iterator[tuple[str, Question]]:
    """Yield each arbitration that accepted a figure not yet engraved, with its question."""
    ruled = {
        entry.work: entry.lot
        for entry in ledger.journal
        if (entry.action, entry.outcome) == ("arbitrate", "accepted")
    }
    for question in ledger.open_questions if ruled else ():
        lot = ruled.get(f"arbitrate:{question.id}")
        if lot and not planner.blocker(ledger, f"cite:{lot}", retry=retry):
            yield lot, question


def engrave(writer: Writer, lot: str, question: Question, second: Reviewer | None) -> LotRecord:
    """Engrave the figure that the arbitration `lot` chose, as a class-B lot."""
    ledger, matrix = writer.ledger, Matrix(writer.ledger)
    ruling, arbitration = ledger.order(lot), ledger.decision(lot)
    chosen: Any = ruling.subject["choice"]
    assert arbitration

    def candidate(summary: str, mapping: str = "") -> Candidate:
        fields = planner.order_fields(matrix, "cite", summary, question.fiches[0].cells)
        fields |= {"class": "B", "decision": lot, "subject": {"mapping": mapping}}
        fields["files"] = (*fields["files"], layout.decision(question.id), layout.SOURCES)
        return planner.Work(fields, f"cite:{lot}").begin(writer, ruling.campaign)

    try:
        mapped = _map_row(writer, question, **chosen)
        built = candidate(mapped.summary, mapped.permission.subject)
        cited_values.engrave_figures(built, mapped, decision=lot, found_in=question.waiting[0])
    except BadInput as error:
        refused = candidate(f"Cite the figure that arbitration {lot} chose")
        refused.private = question.withheld is not None
        return acceptance.close(writer, refused, "isolated", [str(error)])
    answer = decisions.decision_on(writer, question, "accept", arbitration.reason, arbitration.by)
    built.pin(ledger.charter)
    built.decide(answer)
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


def _about(ledger: Ledger, question: Question) -> list[tuple[str, str]]:
    """Return the cells that a question concerns."""
    cells = question.fiches[0].cells if question.fiches else ledger.order(question.waiting[0]).cells
    return pairs(cells)


def unheard(ledger: Ledger, go: Go) -> list[Question]:
    """Return the open questions within the GO that the arbiter has not yet spoken on."""
    spoken = {entry.work for entry in ledger.journal if entry.outcome != "failed"}
    cities, codes = ledger.panel.by_code.keys() & go.cities, ledger.registry.indicators
    return [
        question
        for question in ledger.open_questions
        if question.kind in ("candidates", "order", "premise", "band")
        and f"arbitrate:{question.id}" not in spoken
        and all(
            city in cities and code in codes and (code in go.indicators or not question.fiches)
            for city, code in _about(ledger, question)
        )
    ]


@dataclass
class ArbiterCall:
    """One call to the arbiter, and the lot that records it."""

    writer: Writer
    models: ModelRoles

    def __post_init__(self) -> None:
        self.ledger, self.model = self.writer.ledger, self.models.model("arbiter")
        self.arbiter = Arbiter(self.model, Matrix(self.ledger))
        self._private = False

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

    def _subject(self, question: Question) -> dict[str, Any]:
        about = ["/".join(key) for key in _about(self.ledger, question)]
        return {"question": question.id, "kind": question.kind, "about": about}

    def _brief(self, question: Question) -> Candidate:
        summary, work = f"Brief on question {question.id}", f"arbitrate:{question.id}"
        return night_lot(
            self.writer, self.models, "brief", summary, work, **self._subject(question)
        )

    def _advise(self, question: Question, text: str) -> LotRecord:
        """Commit a brief, which leaves the question to a person."""
        return self._settle(self._brief(question), text, question.id)

    def _decide(
        self,
        question: Question,
        answer: str,
        reason: str,
        grants: Sequence[Permission] = (),
        **subject: Any,
    ) -> LotRecord:
        """Commit a class-B arbitration.

        One that `grants` a figure leaves its question open until the cell is engraved.
        """
        name = str(Agent.of(self.model.calls[-1]))
        stated = withholding.pointer(self.writer.root, reason.encode()) if self._private else reason
        candidate = decisions.begin(
            self.writer,
            "arbitrate",
            f"Arbitrate question {question.id}: {answer}",
            files=[] if grants else [layout.decision(question.id)],
            subject=self._subject(question) | subject,
            reason=stated,
            context=[question.text],
            grants=grants,
            arbiter=name,
            campaign=self.models.go_id,
        )
        candidate.work = f"arbitrate:{question.id}"
        if not grants:
            candidate.decide(decisions.decision_on(self.writer, question, answer, stated, name))
        return self._settle(candidate, reason)

    def _table(self, question: Question) -> LotRecord:
        """Rule on a table of candidate figures, or advise where that takes a person."""
        ruling = self.arbiter.rule_on_table(question)
        said = f"row {ruling.row}, {ruling.tier} tier" if ruling.answer == "accept" else "no row"
        advice = f"It would choose {said}: {ruling.reason}"
        if ruling.answer == "defer":
            return self._advise(question, f"It leaves this to you: {ruling.reason}")
        if "candidates" not in self.ledger.charter.arbiter_decides:
            return self._advise(question, advice)
        if ruling.answer == "reject":
            return self._decide(question, "reject", ruling.reason)
        if not 1 <= ruling.row <= len(question.fiches):
            raise BadInput(f"the arbiter accepts row {ruling.row} of {len(question.fiches)}")
        try:
            choice = self._choice(question, ruling)
            mapped = _map_row(self.writer, question, **choice)
        except BadInput as reason:
            return self._advise(question, f"{advice} Only a person can accept it: {reason}")
        return self._decide(question, "accept", ruling.reason, mapped.grants, choice=choice)

    def _choice(self, question: Question, ruling: TableRuling) -> dict[str, Any]:
        """Return the chosen row, tier and unit. Raises BadInput if only a person may accept it."""
        fiche = question.fiches[ruling.row - 1]
        if fiche.doubts or not fiche.score:
            raise BadInput(" ".join(fiche.doubts) or "the words around it do not fit the subject.")
        [(city, code)] = pairs(fiche.cells)
        if fiche.raw not in candidates.cited_raws(self.ledger.registry.indicators[code]):
            raise BadInput("its definition has changed.")
        # A made-up name would pass where the panel lists no unit to check it against.
        listed = any(unit.tier == ruling.tier for unit in self.ledger.panel.by_code[city].units)
        unit = ruling.statistical_unit if listed else ""
        return {"row": ruling.row, "tier": ruling.tier, "unit": unit}

    def _delegated(self, question: Question) -> bool:
        delegated = question.kind == "order" and "order" in self.ledger.charter.arbiter_decides
        return delegated and self.ledger.order(question.waiting[0]).class_ == "B"

    def answer(self, question: Question) -> LotRecord:
        """Rule on a question where the charter delegates it, and otherwise write a brief."""
        try:
            if question.kind == "candidates":
                self._private = question.withheld is not None
                return self._table(private.required(self.writer.root, question))
            if self._delegated(question):
                ruling = self.arbiter.rule_on_order(question)
                if ruling.answer == "defer":
                    return self._advise(question, f"It leaves this to you: {ruling.reason}")
                return self._decide(question, ruling.answer, ruling.reason)
            brief = self.arbiter.brief(question)
            advice = f"It recommends {brief.recommendation}: {brief.reason}"
            return self._advise(question, f"{brief.context} {brief.options} {advice}")
        except (ModelFailure, BadInput) as error:
            return self._refuse(self._brief(question), error)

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
        records = [self.ledger.record(lots[key]) for key in earlier if key in lots]
        refused = (e for e in self.ledger.journal if (e.action, e.outcome) == ("draft", "isolated"))
        records += [self.ledger.record(entry.lot) for entry in refused]
        told = [" ".join([f"{lot.summary}: {lot.outcome}.", *lot.reasons[:1]]) for lot in records]
        summary = "Draft an order"
        try:
            draft = self.arbiter.draft(self.models.go.cities, list(dict.fromkeys(told)))
            if draft.action == "none":
                return None
            summary = f"Draft an order to {draft.action} {draft.indicator}".strip()
            request = self._request(draft)
        except (ModelFailure, BadInput) as error:
            return self._refuse(night_lot(self.writer, self.models, "draft", summary, ""), error)
        if request.key in earlier:
            return None
        candidate = night_lot(
            self.writer, self.models, "draft", summary, "", request=request.digest()
        )
        candidate.evidence[layout.REQUEST] = request.to_bytes()
        return self._settle(candidate, request.summary)
