"""The end of every lot: review, validators, and then acceptance, a hold or isolation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from terriscan_lib.agents.failures import ModelFailure
from terriscan_lib.gates import validators
from terriscan_lib.gates.scope import Diff, Scope
from terriscan_lib.lots import review, withholding
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.replay import replay
from terriscan_lib.model.briefs import pairs
from terriscan_lib.model.calls import Agent, ModelCall
from terriscan_lib.model.errors import Interrupted, TerriScanError
from terriscan_lib.model.journal import LotRecord, Outcome, Review
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout, yaml_files
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.trees import Overlay
from terriscan_lib.store.writer import Writer

Reviewer = Callable[[Candidate], Review]


def _own_files(root: Path, candidate: Candidate, outcome: Outcome) -> dict[str, bytes]:
    files, action = dict(candidate.evidence), candidate.order.action
    if outcome != "accepted" and candidate.cells:
        files["refused.diff"] = candidate.diff().encode()
    # An accepted citation brings its document into git.
    if candidate.private and (action, outcome) != ("cite", "accepted"):
        files = withholding.evidence(root, action, files)
    return {layout.ORDER: yaml_files.dump(candidate.order.plain()), **files}


def _without_its_figure(candidate: Candidate) -> Candidate:
    """A refused citation, under a summary that does not print the figure."""
    old = candidate.order.summary
    new = f"Cite a figure for {', '.join(map('/'.join, pairs(candidate.order.cells)))}"
    asked = [one.replace(text=one.text.replace(old, new)) for one in candidate.questions]
    return replace(candidate, order=candidate.order.replace(summary=new), questions=asked)


def _describe(
    candidate: Candidate, outcome: Outcome, *, root: Path, **fields: Any
) -> tuple[LotRecord, dict[str, bytes | None]]:
    """The lot's record, and the files that this outcome would commit beside it."""
    order, own = candidate.order, _own_files(root, candidate, outcome)
    calls = (parse(ModelCall, own[name], name) for name in own if name.startswith(layout.CALLS))
    agents = [*candidate.agents, *(Agent.of(call) for call in calls if call.tries)]
    record = LotRecord(
        lot=order.id,
        outcome=outcome,
        summary=order.summary,
        premise=candidate.premise,
        warnings=tuple(candidate.warnings),
        acknowledged=tuple(candidate.acknowledged),
        execution=candidate.execution,
        files={name: sha256(data) for name, data in own.items()},
        moves=candidate.moves() if outcome == "accepted" else {},
        agents=tuple(dict.fromkeys(agents)),
        go=candidate.go,
        revisions=candidate.in_force,
        **fields,
    )
    files = dict(candidate.changes) if outcome == "accepted" else {}
    files |= {layout.lot(order.id, name): data for name, data in own.items()}
    if outcome in ("accepted", "held", "queued"):
        files |= {layout.question(one.id): one.to_bytes() for one in candidate.questions}
    return record, files


def close(
    writer: Writer,
    candidate: Candidate,
    outcome: Outcome,
    reasons: Sequence[str] = (),
    **fields: Any,
) -> LotRecord:
    """Commit the lot. Unless it is accepted, only its own record and evidence go in."""
    if writer.ledger.tree is not candidate.before.tree:
        raise RuntimeError("the candidate was not built on the accepted ledger")
    if outcome != "accepted" and (writer.ledger.last_entry is None or writer.ledger.frozen):
        # An entry would found a broken study, or end a freeze.
        raise TerriScanError(f"{candidate.order.summary}: refused. {'; '.join(reasons)}")
    if candidate.private and candidate.order.action == "cite" and outcome != "accepted":
        candidate = _without_its_figure(candidate)
    record, files = _describe(
        candidate, outcome, root=writer.root, reasons=tuple(reasons), **fields
    )
    refused = candidate.private and outcome in ("isolated", "failed")
    stored = withholding.refusal(writer.root, record) if refused else record
    writer.heartbeat(record.lot, "commit")
    writer.commit(files, stored, action=candidate.order.action, work=candidate.work)
    writer.progress(f"Lot {record.lot} {outcome}: {record.summary}")
    for reason in record.reasons[:10]:
        writer.progress(f"  {reason}")
    if outcome == "accepted":
        writer.push()
    return record


def warning_scope(candidate: Candidate, text: str) -> str:
    return f"warning:{sha256(f'{candidate.work} {text}'.encode())}"


def _unacknowledged(candidate: Candidate, texts: Sequence[str]) -> list[str]:
    grants = {text: candidate.before.grant(warning_scope(candidate, text)) for text in texts}
    candidate.acknowledged += sorted({decision.id for decision in grants.values() if decision})
    return [text for text, decision in grants.items() if decision is None]


def settle(writer: Writer, candidate: Candidate, second: Reviewer | None = None) -> LotRecord:
    """Judge a finished candidate, with a `second` reviewer if there is one. Call it in a turn."""
    order = candidate.order
    candidate.seal()
    writer.heartbeat(order.id, "review")
    before = Matrix(candidate.before, candidate.in_force)
    reviews = [review.review(order, before, candidate.view(), list(candidate.changes))]
    if second and reviews[0].verdict == "CONCORDANT":
        try:
            reviews.append(second(candidate))
        except ModelFailure as failure:
            return close(writer, candidate, "failed", [f"No verdict: {failure}"], reviews=reviews)
    if reviews[-1].verdict != "CONCORDANT":
        return close(writer, candidate, "isolated", reviews[-1].lines, reviews=reviews)

    writer.heartbeat(order.id, "validators")
    record, files = _describe(candidate, "accepted", root=writer.root, reviews=reviews)
    files[layout.lot(order.id, layout.RECORD)] = record.to_bytes()
    trees = (candidate.before.tree, Overlay(candidate.before.tree, files))
    diff = Diff(order, list(files), len(candidate.cells), writer.commits_to_make(), *trees)
    scope = Scope(
        Ledger(diff.after),
        writer.root,
        paths=list(filter(layout.in_ledger, files)),
        replay=partial(replay, writer.root),
        diffs={order.id: diff},
    )
    try:
        verdicts = validators.validate(scope)
    except Interrupted as error:
        return close(writer, candidate, "failed", [str(error)], reviews=reviews)
    judgement: dict[str, Any] = {"reviews": reviews, "verdicts": verdicts}
    if findings := [line for verdict in verdicts for line in verdict.lines]:
        return close(writer, candidate, "isolated", findings[:50], **judgement)

    reservations = [text for one in reviews for text in one.reservations]
    if unread := _unacknowledged(candidate, [*candidate.warnings, *reservations]):
        raised = {"its warnings": candidate.warnings, "a model's reservations": reservations}
        despite = " and ".join(name for name, texts in raised.items() if {*texts} & {*unread})
        candidate.questions.clear()
        candidate.ask(
            kind="warning",
            text=f"Accept lot {order.id} ({order.summary}) despite {despite}?",
            context=tuple(unread),
            recommendation=f"Read {layout.lot(order.id, 'refused.diff')} and the notebook first.",
            scopes=tuple(warning_scope(candidate, text) for text in unread),
        )
        return close(writer, candidate, "held", unread, **judgement)
    return close(writer, candidate, "accepted", **judgement)
