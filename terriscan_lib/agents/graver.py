"""The agent graver, for orders that no notebook covers. It can qualify or withdraw an ordered cell.

It has no tool that writes a number, and its tools change nothing: they only note what it asks for.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from terriscan_lib.agents import views
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.model.briefs import pairs
from terriscan_lib.model.dossiers import Report
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.orders import Order
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

TASK = """\
You carry out one order on cells of a matrix of urban indicators. For each ordered cell, either \
qualify it, with the limitation that a reader must know, or withdraw it, with the reason. Each \
edit names its evidence: the id of a lot or the key of a source that bears it out.
If the order departs from a definition or from the charter, edit nothing; the outcome is \
"refused". If the study holds no evidence for it, edit nothing; the outcome is "no_evidence". \
Never invent any. Otherwise the outcome is "done". Report how many cells you edited, and only \
commits and approvals that you were shown. You make no commit yourself."""


class Edit(BaseModel):
    action: Literal["qualify", "withdraw"]
    cell: str = Field(max_length=40)
    text: Annotated[str, Field(min_length=1), views.up_to(300)]
    evidence: str = Field(max_length=40)


class Account(BaseModel):
    outcome: Literal["done", "refused", "no_evidence"]
    cells_edited: int = Field(ge=0)
    commits: list[str] = Field(max_length=3)
    approvals: list[str] = Field(max_length=3)
    note: Annotated[str, Field(min_length=1), views.up_to(400)]


class AccountWithEdits(Account):
    edits: list[Edit] = Field(max_length=200)


@dataclass(frozen=True)
class Graving:
    outcome: str
    edits: dict[str, Edit]
    report: Report


@dataclass(frozen=True)
class Bench:
    """The order's cells, and what may be done to them."""

    matrix: Matrix
    order: Order

    @property
    def cells(self) -> list[str]:
        return ["/".join(key) for key in pairs(self.order.cells)]

    def _ordered(self, cell: str) -> Any:
        if cell not in self.cells:
            raise BadInput(f"{cell} is not in the order, which names {', '.join(self.cells)}")
        return self.matrix.cell(*cell.split("/"))

    def read_cell(self, cell: str) -> Any:
        """The whole record of an ordered cell, such as BOUA/RA-GT1."""
        return self._ordered(cell).plain()

    def read_evidence(self, name: str) -> Any:
        """What the study records of an accepted lot, by id, or of a source, by key."""
        ledger = self.matrix.ledger
        if source := ledger.sources.by_key.get(name):
            return source.plain()
        known = name.isdigit() and ledger.tree.read(layout.lot(name, layout.RECORD))
        if not known or ledger.record(name).outcome != "accepted":
            raise BadInput(f"{name} is neither an accepted lot nor a source of this study")
        decision = ledger.decision(name)
        told = ledger.record(name).model_dump(mode="json", include={"summary", "warnings"})
        return told | {"reason": decision and decision.reason}

    def check(self, edit: Edit) -> str:
        held = self._ordered(edit.cell)
        self.read_evidence(edit.evidence)
        decision = self.matrix.ledger.decision(self.order.decision or "")
        if not edit.text.strip():
            raise BadInput("an edit must say why")
        if edit.action == "withdraw" and not (decision and decision.role == "person"):
            raise BadInput("only an order that a person approved can withdraw a cell")
        if edit.action == "qualify" and not held.state.has_value:
            raise BadInput(f"{edit.cell} has no value to qualify")
        return "noted"

    def edit_cell(
        self, action: Literal["qualify", "withdraw"], cell: str, text: str, evidence: str
    ) -> str:
        """Qualify or withdraw an ordered cell. `text` is the limitation, or the reason."""
        if not 0 < len(text) <= 300 or max(len(cell), len(evidence)) > 40:
            raise BadInput("the text takes 1 to 300 characters, and a name 40 at most")
        return self.check(Edit(action=action, cell=cell, text=text, evidence=evidence))


def _prompt(bench: Bench) -> str:
    matrix, order = bench.matrix, bench.order
    decision = matrix.ledger.decision(order.decision or "")
    lines = [views.line("Order", views.order(order))]
    lines.append(views.line("Decision", decision and views.decision(decision)))
    lines += [views.line("Definition", views.mandate(matrix.indicators[c])) for c in order.produces]
    for key in bench.cells:
        cell = matrix.cell(*key.split("/"))
        assert cell
        evidence = {"lot": cell.lot, "sources": {one.key: one.title for one in cell.sources}}
        lines.append(views.line(key, views.cell(cell) | evidence))
    return "\n".join(lines)


def grave(model: Model, bench: Bench) -> Graving:
    """The edits that the model asks for, and its account of them. Raises a ModelFailure."""
    task, prompt = views.instructions(TASK, bench.matrix.ledger.charter), _prompt(bench)
    account: Account
    if model.settings.takes_tools:
        tools = [bench.read_cell, bench.read_evidence, bench.edit_cell]
        account = model.ask(task, prompt, Account, tools)  # type: ignore[arg-type]
        used = (use for one in model.calls[-1].tries for use in one.tool_uses)
        edits = [Edit.model_validate(use.arguments) for use in used if use.result == "noted"]
    else:
        account = listed = model.ask(task, prompt, AccountWithEdits)
        edits = listed.edits
    report = Report(
        role="graver",
        text=" ".join([account.note, *(edit.text for edit in edits)]),
        cells=account.cells_edited,
        commits=tuple(account.commits),
        approvals=tuple(account.approvals),
    )
    return Graving(account.outcome, {edit.cell: edit for edit in edits}, report)
