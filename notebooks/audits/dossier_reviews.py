"""Having archived dossiers reviewed again, without sight of the verdicts that they were given."""

from terriscan_lib.agents import roles
from terriscan_lib.agents.failures import ModelFailure, NotStored, UnreadableReply
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.audit.evaluation import Evaluation
from terriscan_lib.lots.acceptance import REVIEWER
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.journal import Dossier, Review
from terriscan_lib.model.records import Record
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

VERDICTS = "verdicts.json"


class Replayed(Record):
    """The new verdict on each lot's dossier, or why there is none."""

    reviews: dict[str, Review]
    excluded: dict[str, str]


def dossiers(ledger: Ledger) -> dict[str, Dossier]:
    """Return the archived dossiers by lot. Each was frozen before its review, so has no verdict."""
    paths = {entry.lot: layout.lot(entry.lot, layout.DOSSIER) for entry in ledger.journal}
    return {
        lot: dossier for lot, path in paths.items() if (dossier := ledger.optional(Dossier, path))
    }


def review_again(model: Model, ledger: Ledger, lot: str, dossier: Dossier) -> Review | str:
    """Return another model's review of a dossier, or the reason for which it is excluded."""
    first = [agent for agent in ledger.record(lot).agents if agent.role == "reviewer"]
    if model.settings.model in (agent.configured_model for agent in first):
        return "same model"
    asked = {call.request_sha256 for call in model.calls if call.accepted is not None}
    try:
        review = roles.review(model, dossier)
    except NotStored:
        return "no stored reply"
    except UnreadableReply:
        return "unreadable reply"
    except ModelFailure as failure:
        return type(failure).__name__
    call = model.calls[-1]
    if call.served_model and call.served_model in (agent.served_model for agent in first):
        return "same model"
    # A held lot comes back with the same dossier, and one reply is one observation.
    return "repeated dossier" if call.request_sha256 in asked else review


def disclose(evaluation: Evaluation, lot: str) -> Review | None:
    """Return the archived model's review, if there is one, once the new verdicts are sealed."""
    if VERDICTS not in evaluation.trial.sealed:
        raise TerriScanError(f"Seal {VERDICTS} before an archived verdict is disclosed")
    reviews = evaluation.audit.ledger.record(lot).reviews
    return next((review for review in reversed(reviews) if review.reviewer != REVIEWER), None)
