"""The language models of one run: their budget, their reviews, and the lots they edit."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from terriscan_lib.agents import failures, roles
from terriscan_lib.agents.failures import ModelFailure, NotStored
from terriscan_lib.agents.wrapper import Model, read_call
from terriscan_lib.exports import costs
from terriscan_lib.gates import model_rules
from terriscan_lib.lots import acceptance
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.calls import Agent, Budget, ModelCall, Role
from terriscan_lib.model.cells import Cell, Qualification, State
from terriscan_lib.model.errors import BadInput, Interrupted
from terriscan_lib.model.fiches import Go, Settings
from terriscan_lib.model.journal import Change, Dossier, LotRecord, Outcome, Review
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

# After one of these the next call would fail too, so the night ends and can be resumed.
_HALTING = (failures.BudgetSpent, failures.NoCredit, failures.Unavailable)


def spool(root: Path, go: Go | None) -> Path:
    """Return the folder outside git in which a GO's calls are written as they are made."""
    return root / layout.SPOOL / (go.allowance if go else "none")


def unfiled(root: Path, calls: Iterable[ModelCall]) -> dict[str, bytes]:
    """Return, as a lot's files, those calls that no lot keeps yet, so that each is counted once."""
    filed = {path.name for path in (root / layout.LOTS).glob(f"*/{layout.CALLS}/*.json")}
    return {
        f"{layout.CALLS}/{call.file}": call.to_bytes() for call in calls if call.file not in filed
    }


def spooled(root: Path, go: Go) -> list[ModelCall]:
    """Return every call made so far under a GO."""
    return [read_call(path) for path in sorted(spool(root, go).glob("*.json"))]


def dossier(candidate: Candidate) -> Dossier:
    """Return all that a reviewer may read of a candidate."""
    order, before, after = candidate.order, candidate.before, candidate.view()
    return Dossier(
        charter=before.charter,
        order=order,
        decision=after.decision(order.decision) if order.decision else None,
        definitions=tuple(
            entry.meaning()
            for code, entry in candidate.matrix.indicators.items()
            if code in order.produces
        ),
        changes={
            "/".join(key): Change(before=before.cell(*key), after=after.cell(*key))
            for key in sorted(candidate.cells)
        },
    )


class ModelRoles:
    """The models that play each role in one run, under the GO with the id `go_id`.

    With no GO nothing is called, and only stored replies answer.
    """

    def __init__(self, root: Path, go_id: str | None = None, go: Go | None = None) -> None:
        self.root, self.go_id, self.go = root, go_id, go
        self.halted = ""
        """Why no further call can be made, once that is so."""

    @cached_property
    def settings(self) -> Settings:
        """The study's data/settings.yaml, which names a model for each role."""
        return drafts.read(Settings, self.root, drafts.SETTINGS)

    def prepare(self, ledger: Ledger) -> None:
        """Count what this GO has spent in any copy of the study, and check every role's key."""
        for entry in ledger.journal:
            if int(entry.lot) > int(self.go_id or 0) and ledger.record(entry.lot).go == self.go_id:
                for call in costs.calls(ledger, entry.lot):
                    layout.write_atomically(spool(self.root, self.go) / call.file, call.to_bytes())
        for role in self.settings.models:
            self.model(role).check()

    def model(self, role: Role) -> Model:
        """Return a fresh model for a role, so that none carries anything from lot to lot."""
        return Model(
            role,
            self.settings.models[role],
            spool(self.root, self.go),
            self.go.budget if self.go else Budget(calls=0),
            live=self.go is not None,
            earlier=layout.stored_calls(self.root),
        )

    def keep_calls(self, candidate: Candidate, model: Model) -> None:
        """Keep a model's calls with the lot, whatever came of them."""
        candidate.go = self.go_id
        candidate.evidence |= unfiled(self.root, model.calls)
        candidate.agents += [Agent.of(call) for call in model.calls if call.tries]

    def note_failure(self, failure: Exception) -> None:
        """Halt the run if this failure means that the next call would fail too."""
        if isinstance(failure, _HALTING):
            self.halted = str(failure)

    @property
    def reviewer(self) -> Reviewer | None:
        """The model that reviews each lot after the rules, if there is a GO and one is named."""
        return self._review if self.go and "reviewer" in self.settings.models else None

    def _review(self, candidate: Candidate) -> Review:
        given, model = dossier(candidate), self.model("reviewer")
        candidate.evidence[layout.DOSSIER] = given.to_bytes()
        gravers = {agent.served_model for agent in candidate.agents if agent.role == "graver"}
        try:
            verdict = roles.review(model, given)
            served = model.calls[-1].served_model
            if self.settings.review_by_another_family and served and served in gravers:
                raise failures.Unavailable(f"the graver's own model, {served}, served the review")
        except failures.ModelFailure as failure:
            self.note_failure(failure)
            raise
        finally:
            self.keep_calls(candidate, model)
        return verdict


def _apply(candidate: Candidate, edit: roles.Edit) -> None:
    """Withdraw or requalify one cell, as the graver asks."""
    city, code = edit.cell.split("/")
    if edit.action == "withdraw":
        candidate.withdraw(city, code, f"{edit.text.strip()} (evidence: {edit.evidence})")
        return
    old = candidate.before.cell(city, code)
    assert old
    added = Qualification(lot=candidate.order.id, text=edit.text, evidence=edit.evidence)

    def qualified(one: Cell) -> Cell:
        return one.replace(
            state=State.QUALIFIE,
            qualifications=(*one.qualifications, added),
            limitations=(*one.limitations, added.limitation),
        )

    others = (qualified(one) if one.state.has_value else one for one in old.series)
    candidate.put(qualified(old).with_years(others), f"it was requalified: {added.text}")


def run_graver(writer: Writer, candidate: Candidate, models: ModelRoles) -> LotRecord | None:
    """Have the graver model carry out an order that has no notebook, and commit the lot.

    Returns None if it must wait for a GO. The caller holds the writer's turn.
    """
    bench, model = roles.GraverTools(candidate.matrix, candidate.order), models.model("graver")
    writer.heartbeat(candidate.order.id, "graver")
    try:
        done = acceptance.ask_model(writer, candidate, lambda: roles.grave(model, bench))
    except NotStored:
        return None
    except (ModelFailure, Interrupted) as failure:
        models.note_failure(failure)
        models.keep_calls(candidate, model)
        return acceptance.close(writer, candidate, "failed", [str(failure)])
    models.keep_calls(candidate, model)
    report = done.report.replace(base=writer.head)
    candidate.evidence[layout.REPORT_OF_AGENT] = report.to_bytes()
    try:
        for edit in done.edits.values():
            bench.check(edit)
    except BadInput as refusal:
        return acceptance.close(writer, candidate, "isolated", [f"The graver's edit: {refusal}"])
    for edit in done.edits.values():
        _apply(candidate, edit)
    if done.outcome == "done":
        return acceptance.settle(writer, candidate, models.reviewer)
    false_claims = list(
        model_rules.faults(candidate.before, candidate.order, report, len(done.edits))
    )
    empty = done.outcome == "no_evidence" and not (false_claims or done.edits)
    outcome: Outcome = "empty" if empty else "isolated"
    said = "refused the order" if done.outcome == "refused" else "found no evidence"
    return acceptance.close(
        writer, candidate, outcome, [*false_claims, f"The graver {said}: {report.text}"]
    )
