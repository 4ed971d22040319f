"""What is written down about each lot: its review, its record and its line in the journal."""

import json
from collections import Counter
from typing import Literal

from pydantic import Field, JsonValue

from terriscan_lib.model.calls import Agent
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.decisions import Decision
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.orders import Charter, Order, PremiseResult
from terriscan_lib.model.records import Name, Record, Serial, Sha256, Text

Outcome = Literal["accepted", "isolated", "held", "queued", "failed", "frozen", "empty"]
"""How a lot ended. Only an `accepted` one changes cells.

`isolated`: the work has a defect. `held`: a warning or its premise waits for a person. `queued`:
its order does. `failed`: the machine did, as in a time-out. `frozen`: the ledger itself is broken.
`empty`: a graver model found no evidence.
"""


UNDO = "undo"
REMOVE = "remove"
ROUTINE = frozenset({"measure", "complete", "fetch"})
"""The actions of lots that only follow from a study's inputs, and that can be done again."""
UNDOABLE = ROUTINE | {
    *("add_city", "import_cities", "add_envelope", "add_source", "withdraw_source"),
    *("adopt", "import_design", "import_leads", "rename", REMOVE),
    *("cite", "settle", "confirm", "retract", "withdraw", "requalify"),
    *("hunt", "consult", "dismiss", "attest", "decide", "arbitrate", "go", UNDO),
}
"""Lots of any other action, such as an audit or a bundle, only record what happened."""


class Finding(Record):
    """One problem that a validator found. `subject` is usually the path of a file."""

    subject: Text
    problem: Text
    drift: bool = False
    """The number differs under other package versions, so nothing is known to be broken."""


class Verdict(Record):
    """What one validator examined and found. `unchecked` is what it could not look at."""

    validator: Text
    title: Text
    examined: int
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()
    crashed: bool = False

    @property
    def result(self) -> str:
        """In words: passed, failed, drift, or not applicable if nothing was examined."""
        if self.findings:
            return "drift" if all(finding.drift for finding in self.findings) else "failed"
        return "passed" if self.examined else "not applicable"

    @property
    def lines(self) -> list[str]:
        """Each finding as a line for a person."""
        return [f"{self.validator} {f.subject}: {f.problem}" for f in self.findings]


class Review(Record):
    """A reviewer's judgement of whether a lot's diff answers its order."""

    reviewer: Text
    verdict: Literal["CONCORDANT", "DISCORDANT"]
    lines: tuple[str, ...] = Field(max_length=10)
    reservations: tuple[str, ...] = ()


class Move(Record):
    """One cell that a lot changed. `cell` is its hash afterwards."""

    before: State
    after: State
    cell: Sha256 | None = None


class Execution(Record):
    """How a lot's notebook was run: its name, source hash, parameters and package versions."""

    method: Name
    source: Sha256
    parameters: dict[str, JsonValue]
    packages: dict[str, str]
    seconds: float | None = None


class Origin(Record):
    """Where a lot was first made, before `sync` played it again: its id, commit and entry there."""

    lot: Serial
    commit: Text
    entry: Sha256


class LotRecord(Record):
    """A lot's record.json: its outcome, who judged it and how, and the hashes of its evidence."""

    lot: Serial
    outcome: Outcome
    summary: Text
    reasons: tuple[str, ...] = ()
    premise: PremiseResult
    warnings: tuple[str, ...] = ()
    acknowledged: tuple[str, ...] = ()
    """The decisions that let it pass its premise, warnings and reservations."""
    reviews: tuple[Review, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    execution: Execution | None = None
    files: dict[str, Sha256]
    """The hash of every other file in the lot's folder."""
    moves: dict[str, Move] = Field(default_factory=dict)
    agents: tuple[Agent, ...] = ()
    go: Serial | None = None
    """The GO whose budget paid for its calls."""
    revisions: dict[str, int] = Field(default_factory=dict)
    """The revision of each primitive and of the reader when it ran. See `model.revisions`."""
    replayed: Origin | None = None

    @property
    def tally(self) -> dict[str, int]:
        """How many cells made each change of state, under keys such as "A_FAIRE>GRAVE"."""
        return dict(Counter(f"{move.before}>{move.after}" for move in self.moves.values()))


class Entry(Record):
    """One line of the journal, and so one lot and one commit. `previous` chains it to the last."""

    lot: Serial
    outcome: Outcome
    action: Name
    summary: Text
    at: Text
    by: Text
    work: str
    """Names the work and its inputs, so that refused work is not ordered again unchanged."""
    tally: dict[str, int] = Field(default_factory=dict)
    record: Sha256
    base: str | None = None
    """The parent commit."""
    changes: Sha256
    """A hash over the commit's other changed files."""
    previous: Sha256 | None = None

    def line(self) -> bytes:
        """Return the entry as the journal stores it."""
        return json.dumps(self.plain(), sort_keys=True, ensure_ascii=False).encode() + b"\n"


class Sentinel(Record):
    """A cell whose value must stay the same for as long as its inputs do. V2 checks it."""

    cell: Text
    inputs: Sha256
    value: float


class Sentinels(Record):
    """The sentinel of each axis of the registry."""

    axes: dict[str, Sentinel] = Field(default_factory=dict)


class Change(Record):
    """One cell before and after a lot. None stands for an open cell."""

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
