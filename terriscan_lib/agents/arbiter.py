"""The arbiter: it rules on class-B questions, drafts orders and writes briefs. It only reads."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, StringConstraints

from terriscan_lib.agents import views
from terriscan_lib.agents.tools import Tool
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Kind
from terriscan_lib.model.records import Tier
from terriscan_lib.store.matrix import Matrix

Output = TypeVar("Output", bound=BaseModel)
Short = Annotated[str, StringConstraints(max_length=80)]
Reason = Annotated[str, StringConstraints(min_length=1), views.up_to(300)]

ROLE = """\
You are the arbiter of a matrix of urban indicators. You cannot write data or start the runner. \
The panel, definitions, perimeters, charter and publication are class C: only a person decides them.
"""
TABLE = """\
Rule on a table of candidate figures. Accept a row only if its labels show that it is the figure \
asked for, and give the tier of the area that it really covers. Reject the table if no row is. \
Defer to a person if you are unsure. Give row 0 unless you accept."""
ORDER = """\
Rule on an order. Accept it if it agrees with the definitions and the state of its cells. Reject \
it if it does not. Defer to a person if you are unsure."""
DRAFT = """\
Draft the next order that the study needs, or answer "none". "measure" tries a method again, \
"requalify" has a limitation declared on values, and "withdraw" removes them. State the \
indicator's kind, unit and formula. Routine measurements are ordered without you. Leave \
"decision" empty unless a listed decision approved this very order."""
BRIEF = """\
Write a brief for the person who must answer this question: the context, what each answer would \
lead to, and your recommendation. Name only commits and hashes that you were shown."""


class Ruling(BaseModel):
    answer: Literal["accept", "reject", "defer"]
    reason: Reason


class TableRuling(Ruling):
    row: int = Field(ge=0, le=9)
    tier: Tier
    statistical_unit: Short


class Draft(BaseModel):
    action: Literal["none", "measure", "requalify", "withdraw"]
    indicator: Short
    cities: list[Short] = Field(max_length=20)
    kind: Kind
    unit: Short
    formula: Annotated[str, StringConstraints(max_length=500)]
    summary: Annotated[str, views.up_to(200)]
    decision: Short


class Advice(BaseModel):
    context: Reason
    options: Reason
    recommendation: Literal["accept", "reject", "request-changes"]
    reason: Reason


class Arbiter:
    def __init__(self, model: Model, matrix: Matrix) -> None:
        self.model, self.matrix, self.ledger = model, matrix, matrix.ledger
        self._standings: dict[str, Counter[str]] = {code: Counter() for code in matrix.indicators}
        for city, entry, _ in matrix.walk():
            self._standings[entry.code][str(matrix.standing(city.code, entry.code))] += 1

    def _rolled_up(self, level: str, within: str = "") -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = {}
        for code, entry in self.matrix.indicators.items():
            if within in ("", entry.axis, entry.group):
                found.setdefault(getattr(entry, level), Counter()).update(self._standings[code])
        return found

    def read_state(self, part: str) -> Any:
        """How many cells are in each state: by group for an axis, by indicator for a group."""
        if not (found := self._rolled_up("name" if "-" in part else "group", part)):
            raise BadInput(f"{part} is neither an axis nor a group")
        return found

    def read_mandate(self, indicator: str) -> Any:
        """An indicator's definition, and the limits on what may be written for it."""
        return views.mandate(self.ledger.registry.find(indicator))

    def read_cell(self, city: str, indicator: str) -> Any:
        """One cell as it stands."""
        key = self.ledger.panel.find(city).code, self.ledger.registry.find(indicator).code
        return views.cell(self.matrix.cell(*key))

    def _ask(
        self,
        task: str,
        lines: Sequence[str],
        output: type[Output],
        cell: tuple[str, str] = ("", ""),
    ) -> Output:
        # A ruling on one cell's figures bears on no other cell.
        answered = (
            made
            for asked, made in self.ledger.questions
            if made and (not asked.fiches or asked.is_about(*cell))
        )
        state = [
            views.line("Cells by axis", self._rolled_up("axis")),
            *(views.line("Decision", views.decision(made)) for made in answered),
        ]
        tools: list[Tool] = [self.read_state, self.read_mandate, self.read_cell]
        return self.model.ask(
            views.instructions(ROLE + task, self.ledger.charter),
            "\n".join([*state, *lines]),
            output,
            tools if self.model.settings.takes_tools else (),
        )

    def _question(self, question: Question, codes: Sequence[str]) -> list[str]:
        asked = question.model_dump(mode="json", include={"text", "context", "options"})
        mandates = [views.line("Mandate", self.read_mandate(code)) for code in codes]
        return [*mandates, views.line("Question", asked)]

    def rule_on_table(self, question: Question) -> TableRuling:
        [(city, codes)] = question.fiches[0].cells.items()
        place = self.matrix.cities[city].model_dump(mode="json", include={"names", "units"})
        lines = [views.line("City", place), *self._question(question, codes)]
        return self._ask(TABLE, lines, TableRuling, (city, codes[0]))

    def _about_a_lot(self, question: Question) -> list[str]:
        order = self.ledger.order(question.waiting[0])
        known = [code for code in order.produces if code in self.matrix.indicators]
        return [views.line("Order", views.order(order)), *self._question(question, known)]

    def rule_on_order(self, question: Question) -> Ruling:
        return self._ask(ORDER, self._about_a_lot(question), Ruling)

    def brief(self, question: Question) -> Advice:
        return self._ask(BRIEF, self._about_a_lot(question), Advice)

    def draft(self, cities: Sequence[str], earlier: Sequence[str]) -> Draft:
        """`earlier` tells what became of the orders that it has already drafted."""
        lines = [views.line("Cities", cities), views.line("By group", self._rolled_up("group"))]
        for code, entry in self.matrix.indicators.items():
            if self._standings[code].keys() - {"A_FAIRE", "NFE"}:
                told = entry.model_dump(mode="json", include={"kind", "unit", "formula"})
                lines.append(views.line(entry.name, told | {"cells": self._standings[code]}))
        lines += [views.line("Already drafted", text) for text in earlier]
        return self._ask(DRAFT, lines, Draft)
