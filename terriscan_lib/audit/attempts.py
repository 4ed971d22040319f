"""The set-ups of the hunters audit, and the record of what each answered."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from terriscan_lib.audit import protocols, run_index, scoring
from terriscan_lib.audit.questions import Asked, QuestionSet
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Record, Sha256
from terriscan_lib.notebook.audit import Audit
from terriscan_lib.read.documents import Document
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger

FILE = "attempts.json"
Hunter = Callable[[Asked, Document], scoring.Attempt]


class Row(Record):
    question: Sha256
    setup: str
    repeat: int
    attempt: scoring.Attempt


class Attempts(Record):
    setups: list[str]
    repeats: int
    rows: list[Row]


def hunters(audit: Audit, setups: Sequence[Any], repeats: int) -> dict[tuple[str, int], Hunter]:
    """Each attempt to make at a question, by set-up and repeat."""
    if repeats < 1 or len(setups) < 2:
        raise BadInput("Give at least two `setups`, the baseline first, and `repeats` of 1 or more")
    found: dict[tuple[str, int], Hunter] = {}
    seen: list[object] = []
    for setup in map(str, setups):
        settings = protocols.model_named(audit.root, setup)
        # Two names for one model would share its stored replies, and agree on everything.
        if (same := (settings.provider, settings.model) if settings else setup) in seen:
            raise BadInput(f"The set-up {setup} is the same as an earlier one")
        seen.append(same)
        if settings:
            for repeat in range(1, repeats + 1):
                # A stored reply is found by role, so each repeat has its own and is a new request.
                role = "hunter" if repeat == 1 else f"hunter_{repeat}"
                found[setup, repeat] = partial(scoring.by_model, audit.model(role, settings))
        elif setup in scoring.SEARCHES:
            found[setup, 1] = partial(scoring.by_search, setup)
        else:
            raise BadInput(
                f"There is no set-up {setup}. Choose {', '.join(scoring.SEARCHES)}, or a role "
                f"under `models` in {drafts.SETTINGS}."
            )
    return found


def of_run(ledger: Ledger, lot: str, labelled: QuestionSet | None) -> Attempts:
    """What an earlier run answered to these questions."""
    run = run_index.run_in(ledger, lot)
    found = ledger.optional(Attempts, layout.lot(run.lot, FILE))
    if not (found and labelled and labelled.seal.overlaps(run.trial.seal)):
        raise BadInput(f"Lot {run.lot} holds no answers to the set given as `questions`")
    return found
