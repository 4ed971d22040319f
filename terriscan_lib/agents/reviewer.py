"""The model reviewer: a fresh context that reads one frozen dossier, and nothing else."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from terriscan_lib.agents import views
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.model.calls import Agent
from terriscan_lib.model.dossiers import Dossier
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Review

TASK = """\
You review one lot of changes to a matrix of urban indicators. You change nothing.
The verdict is CONCORDANT if the changes carry out the whole order and nothing else, agree with \
the definitions, and are covered by the decision. Otherwise it is DISCORDANT. Give your reasons, \
a short line each. A reservation is a doubt that does not make the lot wrong; each one holds the \
lot until a person has read it, so leave the list empty if you have none."""

Line = Annotated[str, StringConstraints(min_length=1), views.up_to(240)]


class Judgement(BaseModel):
    verdict: Literal["CONCORDANT", "DISCORDANT"]
    reasons: list[Line] = Field(min_length=1, max_length=10)
    reservations: list[Line] = Field(json_schema_extra={"maxItems": 5})


def _prompt(dossier: Dossier) -> str:
    lines = [views.line("Order", views.order(dossier.order))]
    lines.append(views.line("Decision", dossier.decision and views.decision(dossier.decision)))
    lines += [views.line("Definition", views.mandate(entry)) for entry in dossier.definitions]
    lines += [
        views.line(key, {"before": views.cell(one.before), "after": views.cell(one.after)})
        for key, one in dossier.changes.items()
    ]
    return "\n".join(lines)


def review(model: Model, dossier: Dossier) -> Review:
    """Raises a ModelFailure where there is no readable verdict, which is then no verdict."""

    def read_cell(cell: str, side: Literal["before", "after"]) -> Any:
        """The whole record of a changed cell, such as BOUA/RA-GT1, with its sources."""
        if cell not in dossier.changes:
            raise BadInput(f"{cell} is not in the dossier")
        held = getattr(dossier.changes[cell], side)
        return held.plain() if held else None

    tools = [read_cell] if model.settings.takes_tools else []
    task = views.instructions(TASK, dossier.charter)
    found = model.ask(task, _prompt(dossier), Judgement, tools)
    return Review(
        reviewer=Agent.of(model.calls[-1]).served,
        verdict=found.verdict,
        lines=tuple(" ".join(text.split()) for text in found.reasons),
        reservations=tuple(dict.fromkeys(" ".join(text.split()) for text in found.reservations)),
    )
