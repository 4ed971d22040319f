"""The set-ups of the hunters audit, the record of their answers, and how each is scored."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from terriscan_lib.agents.failures import ModelFailure, NotStored, UnreadableReply
from terriscan_lib.agents.hunter import HuntQuestion, hunt
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.audit.evaluation import model_named, run_in
from terriscan_lib.audit.questions import Asked, Expected, QuestionSet
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Record, Sha256
from terriscan_lib.notebook.audit import Audit
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import Document
from terriscan_lib.read.search import find
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger

ATTEMPTS = "attempts.json"
Outcome = Literal["right", "rightly nothing", "missed", "wrong but supported", "unreadable reply"]
SEARCHES = ("place", "search")
"""The set-ups that need no model."""
SCORES: dict[Outcome, int] = {
    "right": 1,
    "rightly nothing": 1,
    "missed": 0,
    "wrong but supported": 0,
    "unreadable reply": 0,
}


class Attempt(Record):
    """What one hunter made of one question."""

    step: Literal[
        "nothing to show",
        "unreadable reply",
        "lead",
        "not_found",
        "refuted",
        "undecidable",
        "supported",
        "excluded",
    ]
    """Where the attempt ended."""
    value: float | None = None
    """The figure as code read it, where the citation check supports it."""
    note: str = ""


def by_search(setup: str, asked: Asked, document: Document) -> Attempt:
    """Propose the search's first candidate. The set-up `place` is not told the subject."""
    places, year, title = asked.names, asked.year, asked.title
    about = "" if setup == "place" else asked.question
    matches = find(document, about=about, limit=1, places=places, year=year, title=title)
    if not matches:
        return Attempt(step="nothing to show")
    first = matches[0].excerpt
    verdict = check(
        document, first.locator, value=first.value, places=places, year=year, title=title
    )
    if verdict.outcome != "holds":
        return Attempt(step=verdict.outcome, note=first.printed)
    return Attempt(step="supported", value=first.value, note=first.printed)


def by_model(model: Model, asked: Asked, document: Document) -> Attempt:
    """Ask a model. An outage excludes the attempt, but a reply that cannot be read counts."""
    question = HuntQuestion(
        about=asked.question, places=asked.names, year=asked.year, tier=asked.tier
    )
    try:
        proposal = hunt(model, question, document, title=asked.title)
    except NotStored:
        raise  # stop before anything is scored, so that a held-out set is not spent
    except UnreadableReply:
        return Attempt(step="unreadable reply")
    except ModelFailure as failure:
        return Attempt(step="excluded", note=type(failure).__name__)
    if proposal.request_sha256 is None:
        return Attempt(step="nothing to show")
    if proposal.verdict is None:
        return Attempt(step="lead" if proposal.kind == "lead" else "not_found")
    if proposal.supported is None:
        step = "refuted" if proposal.verdict.outcome == "refuted" else "undecidable"
        return Attempt.model_validate({"step": step, "note": proposal.printed})
    return Attempt(step="supported", value=proposal.supported.value, note=proposal.printed)


def outcome(attempt: Attempt, expected: Expected) -> Outcome | None:
    """Judge an attempt against the key. None for one that was excluded."""
    if attempt.step == "excluded":
        return None
    if attempt.step == "unreadable reply":
        return "unreadable reply"
    if attempt.value is None:
        return "rightly nothing" if expected.value is None else "missed"
    right = expected.value is not None and math.isclose(attempt.value, expected.value)
    return "right" if right else "wrong but supported"


Hunter = Callable[[Asked, Document], Attempt]


class Row(Record):
    """An attempt, with the hash of its question, its set-up and which repeat it was."""

    question: Sha256
    setup: str
    repeat: int
    attempt: Attempt


class Attempts(Record):
    """All the answers of one run, as they are sealed before scoring."""

    setups: list[str]
    repeats: int
    rows: list[Row]


def hunters(audit: Audit, setups: Sequence[Any], repeats: int) -> dict[tuple[str, int], Hunter]:
    """Return the function that attempts a question, for each set-up and repeat."""
    if repeats < 1 or len(setups) < 2:
        raise BadInput("Give at least two `setups`, the baseline first, and `repeats` of 1 or more")
    made: dict[tuple[str, int], Hunter] = {}
    seen: list[object] = []
    for setup in map(str, setups):
        settings = model_named(audit.root, setup)
        # Two names for one model would share its stored replies, and agree on everything.
        if (same := (settings.provider, settings.model) if settings else setup) in seen:
            raise BadInput(f"The set-up {setup} is the same as an earlier one")
        seen.append(same)
        if settings:
            for repeat in range(1, repeats + 1):
                # A stored reply is found by role, so each repeat has its own and is a new request.
                role = "hunter" if repeat == 1 else f"hunter_{repeat}"
                made[setup, repeat] = partial(by_model, audit.model(role, settings))
        elif setup in SEARCHES:
            made[setup, 1] = partial(by_search, setup)
        else:
            raise BadInput(
                f"There is no set-up {setup}. Choose {', '.join(SEARCHES)}, or a role "
                f"under `models` in {drafts.SETTINGS}."
            )
    return made


def attempts_of(ledger: Ledger, lot: str, labelled: QuestionSet | None) -> Attempts:
    """Return what an earlier run answered to these questions."""
    run = run_in(ledger, lot)
    answers = ledger.optional(Attempts, layout.lot(run.lot, ATTEMPTS))
    if not (answers and labelled and labelled.seal.overlaps(run.trial.seal)):
        raise BadInput(f"Lot {run.lot} holds no answers to the set given as `questions`")
    return answers
