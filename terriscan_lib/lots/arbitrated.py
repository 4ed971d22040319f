"""Engraving the figure that a committed arbitration chose: a class-B lot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from terriscan_lib.lots import acceptance, citations, commands, planner
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.read.words import fold
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


@dataclass(frozen=True)
class Choice:
    mapped: citations.Mapped
    subject: dict[str, Any]

    @property
    def grants(self) -> list[str]:
        return self.mapped.grants


def choice(writer: Writer, question: Question, row: int, tier: str, unit: str) -> Choice:
    """The row as a raw value, for the area that the document names.

    Raises BadInput for what takes a person: money, replacing a figure already cited, or an area
    that the document does not settle or that the arbiter reads otherwise.
    """
    ruling = citations.Ruling.checked({"tier": tier}, "The arbitration")
    where, [(fiche, document)] = citations.rows_of(writer, question, [row])
    assert fiche.quote
    fiche = fiche.replace(quote=fiche.quote.replace(left_to_a_model=fiche.tier_questions))
    mapped = citations.map_figures(writer, where, [(fiche, document)], ruling)
    area = mapped.raw.quotes[0].statistical_unit
    if fold(unit) in {fold(one.name) for one in where.city.units} - {fold(area)}:
        raise BadInput(f"the document gives the figure for {area}, and the arbiter for {unit}.")
    return Choice(mapped, {"choice": {"row": row, "tier": tier, "unit": unit}})


def waiting(ledger: Ledger, *, retry: bool) -> Iterator[tuple[str, Question]]:
    """Each arbitration that accepted a figure which is not engraved yet, with its question."""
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
    """Call it within a turn."""
    ledger, matrix = writer.ledger, Matrix(writer.ledger)
    ruling, arbitration = ledger.order(lot), ledger.decision(lot)
    chosen: Any = ruling.subject["choice"]
    assert arbitration

    def candidate(summary: str, mapping: str = "") -> Candidate:
        fields = planner.order_fields(matrix, "cite", summary, question.fiches[0].cells)
        fields |= {"class": "B", "decision": lot, "subject": {"mapping": mapping}}
        fields["files"] = (*fields["files"], layout.decision(question.id), layout.SOURCES)
        order = planner.Work(fields, "").order(writer.next_serial(), ruling.campaign, 1)
        return Candidate(ledger, order, f"cite:{lot}")

    try:
        mapped = choice(writer, question, **chosen).mapped
        built = candidate(mapped.summary, mapped.grants[0].removeprefix("cite:"))
        citations.engrave_figures(built, mapped, decision=lot, found_in=question.waiting[0])
    except BadInput as error:
        refused = candidate(f"Cite the figure that arbitration {lot} chose")
        refused.private = question.withheld is not None
        return acceptance.close(writer, refused, "isolated", [str(error)])
    answer = commands.decision_on(writer, question, "accept", arbitration.reason, arbitration.by)
    built.pin(ledger.charter)
    built.decide(answer)
    return acceptance.settle(writer, built, second)
