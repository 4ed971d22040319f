"""What a model reviewer is shown, and what an agent says of its own work."""

from typing import Literal

from pydantic import Field

from terriscan_lib.model.cells import Cell
from terriscan_lib.model.charter import Charter
from terriscan_lib.model.decisions import Decision
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import Record, Sha256


class Change(Record):
    """None is an open cell."""

    before: Cell | None = None
    after: Cell | None = None


class Dossier(Record):
    """All that a reviewer may read. It needs no ledger, so it can be reviewed again years later."""

    charter: Charter
    order: Order
    decision: Decision | None = None
    definitions: tuple[Definition, ...] = ()
    changes: dict[str, Change] = Field(default_factory=dict)


class Report(Record):
    """An agent's own words, and the claims in them. V15 resolves the claims, not the opinions."""

    role: Literal["arbiter", "graver"]
    text: str
    cells: int | None = None
    """How many cells it says that it changed."""
    commits: tuple[str, ...] = ()
    approvals: tuple[str, ...] = ()
    """The decisions that it says allow this very order."""
    question: str | None = None
    """For a brief: the open question that it advises on."""
    base: str = ""
    """The last accepted commit when it spoke. Code fills this in."""
    withheld: Sha256 | None = None
    """The hash of its words, where they are kept outside git."""
