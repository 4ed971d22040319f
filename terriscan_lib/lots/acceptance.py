"""The end of every lot: review, validators, and then acceptance, a hold or isolation.

Every function that takes a writer expects its caller to hold the writer's turn.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from terriscan_lib.agents.failures import ModelFailure
from terriscan_lib.gates import validators
from terriscan_lib.gates.scope import Diff, Scope
from terriscan_lib.lots import planner, withholding
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.calls import Agent, ModelCall
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import Interrupted, TerriScanError
from terriscan_lib.model.journal import LotRecord, Outcome, Report, Review
from terriscan_lib.model.orders import Order, pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout, yaml_files
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

T = TypeVar("T")
REVIEWER = "rules (no model)"
Reviewer = Callable[[Candidate], Review]
"""A second reviewer, such as a model, who is asked once the rules agree."""


def _objections(order: Order, matrix: Matrix, after: Ledger, paths: list[str]) -> Iterator[str]:
    """Yield each way in which the changed `paths` fail to answer the order."""
    before = matrix.ledger
    changed = {key for path in paths if (key := layout.cell_key(path))}
    if order.action == "hunt":
        # A hunt need not touch every cell that it looks for, and may give a value to none.
        for key in sorted(changed):
            old, new = before.cell(*key), after.cell(*key)
            if (old and old.value) != (new and new.value):
                yield f"{'/'.join(key)} has its value changed by a hunt."
        return
    if order.files and not set(paths) - {layout.decision(order.id)}:
        yield "The diff is empty."
    for city, code in pairs(order.cells):
        if (city, code) not in changed:
            yield f"{city}/{code} was ordered, and the diff leaves it out."
    if order.action != "measure":
        return
    for city, code in sorted(changed):
        old, new, stated = before.cell(city, code), after.cell(city, code), order.produces.get(code)
        if old and old.value is not None and (new is None or new.value is None):
            yield f"{city}/{code} loses its value to a failed try."
        made = new if new and new.lot == order.id and new.value is not None else None
        if made and stated and (made.unit, made.formula) != (stated.unit, stated.formula):
            yield f"{city}/{code} is not what the order says it produces."
    # Worked out from the ledger, since an order can be too narrow for its own cause.
    for city in order.cells:
        for code in planner.affected(matrix, city, str(order.subject.get("method"))):
            if code not in order.cells[city] and matrix.stale(matrix.cell(city, code)):
                yield f"{city}/{code} is stale under the same method, and the order leaves it out."


def review(candidate: Candidate) -> Review:
    """Judge by rule whether a candidate's diff answers its order, and the order its cause."""
    order, before = candidate.order, Matrix(candidate.before, candidate.in_force)
    objections = list(_objections(order, before, candidate.view(), list(candidate.changes)))
    if not objections:
        count = len(pairs(order.cells))
        line = (
            f"The diff answers all {count} ordered cells."
            if count
            else "The diff applies the order."
        )
        return Review(reviewer=REVIEWER, verdict="CONCORDANT", lines=(line,))
    if len(objections) > 10:
        objections = [*objections[:9], f"And {len(objections) - 9} more."]
    return Review(reviewer=REVIEWER, verdict="DISCORDANT", lines=tuple(objections))


def _own_files(root: Path, candidate: Candidate, outcome: Outcome) -> dict[str, bytes]:
    """Return the files of the lot's own folder, by name, apart from its record."""
    files, action = dict(candidate.evidence), candidate.order.action
    if outcome != "accepted" and candidate.cells:
        files["refused.diff"] = candidate.diff().encode()
    # An accepted citation brings its document into git.
    if candidate.private and (action, outcome) != ("cite", "accepted"):
        files = withholding.evidence(root, action, files)
    return {layout.ORDER: yaml_files.dump(candidate.order.plain()), **files}


def _kept_apart(candidate: Candidate, outcome: Outcome) -> str | None:
    """Return why a lot's changes stay out of its commit, if they do."""
    if outcome == "accepted":
        return None
    return f"lot {candidate.order.id} is {outcome}, and no commit has its cells"


def _describe(
    writer: Writer, candidate: Candidate, outcome: Outcome, **fields: Any
) -> tuple[LotRecord, dict[str, bytes | None]]:
    """Return the lot's record, and the files that this outcome would commit beside it."""
    order, own = candidate.order, _own_files(writer.root, candidate, outcome)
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
        replayed=candidate.replayed,
        **fields,
    )
    apart = writer.controls.apply("isolation", _kept_apart, candidate, outcome)
    files = {} if apart else dict(candidate.changes)
    files |= {layout.lot(order.id, name): data for name, data in own.items()}
    if outcome in ("accepted", "held", "queued"):
        files |= {layout.question(asked.id): asked.to_bytes() for asked in candidate.questions}
    return record, files


def close(
    writer: Writer,
    candidate: Candidate,
    outcome: Outcome,
    reasons: Sequence[str] = (),
    **fields: Any,
) -> LotRecord:
    """Commit a lot with this outcome, and return its record.

    Unless it is accepted, only its own record and evidence go in. `fields` are added to the record.
    """
    if writer.ledger.tree is not candidate.before.tree:
        raise RuntimeError("the candidate was not built on the accepted ledger")
    if outcome != "accepted" and (writer.ledger.last_entry is None or writer.ledger.frozen):
        # An entry would found a broken study, or end a freeze.
        raise TerriScanError(f"{candidate.order.summary}: refused. {'; '.join(reasons)}")
    if candidate.private and candidate.order.action == "cite" and outcome != "accepted":
        candidate = withholding.refused_citation(candidate)
    record, files = _describe(writer, candidate, outcome, reasons=tuple(reasons), **fields)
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


def _unacknowledged(candidate: Candidate, texts: Sequence[str]) -> list[str]:
    """Return the warnings that no decision has acknowledged, and note the decisions that have."""
    grants = {
        text: candidate.before.grant(Permission.warning(candidate.work, text)) for text in texts
    }
    candidate.acknowledged += sorted({decision.id for decision in grants.values() if decision})
    return [text for text, decision in grants.items() if decision is None]


def ask_model(writer: Writer, candidate: Candidate, ask: Callable[[], T]) -> T:
    """Return a model's answer about a candidate. The study is not locked while it thinks.

    The candidate is moved onto any lots that came meanwhile. Raises Interrupted if they changed
    what the model was shown.
    """
    try:
        with writer.unlocked():
            answer = ask()
    finally:
        stands = writer.ledger is candidate.before or candidate.follow(writer.ledger)
    if not stands:
        raise Interrupted("Its cells or their inputs changed while a model was at work.")
    if said := candidate.evidence.get(layout.REPORT_OF_AGENT):
        report = parse(Report, said, layout.REPORT_OF_AGENT).replace(base=writer.head)
        candidate.evidence[layout.REPORT_OF_AGENT] = report.to_bytes()
    candidate.seal()
    return answer


def settle(writer: Writer, candidate: Candidate, second: Reviewer | None = None) -> LotRecord:
    """Review and validate a finished candidate, commit it, and return its record.

    It is accepted, isolated for a defect, held for a warning that a person must read, or failed
    if the machine or the `second` reviewer gave no verdict.
    """
    order, controls = candidate.order, writer.controls
    candidate.seal()
    writer.heartbeat(order.id, "review")
    reviews = [controls.apply("reviewer", review, candidate)]
    if second and reviews[0].verdict == "CONCORDANT":
        try:
            reviews.append(ask_model(writer, candidate, partial(second, candidate)))
        except (ModelFailure, Interrupted) as failure:
            return close(writer, candidate, "failed", [f"No verdict: {failure}"], reviews=reviews)
    if reviews[-1].verdict != "CONCORDANT":
        return close(writer, candidate, "isolated", reviews[-1].lines, reviews=reviews)

    writer.heartbeat(order.id, "validators")
    record, files = _describe(writer, candidate, "accepted", reviews=reviews)
    files[layout.lot(order.id, layout.RECORD)] = record.to_bytes()
    trees = (candidate.before.tree, Overlay(candidate.before.tree, files))
    diff = Diff(order, list(files), len(candidate.cells), writer.commits_to_make(), *trees)
    scope = Scope(
        Ledger(diff.after),
        writer.root,
        paths=list(filter(layout.in_ledger, files)),
        replay=partial(writer.replay, writer.root),
        diffs={order.id: diff},
        derived=dict(candidate.recomputed),
    )
    try:
        verdicts = validators.validate(scope, controls=controls)
    except Interrupted as error:
        return close(writer, candidate, "failed", [str(error)], reviews=reviews)
    judgement: dict[str, Any] = {"reviews": reviews, "verdicts": verdicts}
    if findings := [line for verdict in verdicts for line in verdict.lines]:
        return close(writer, candidate, "isolated", findings[:50], **judgement)

    reservations = [text for given in reviews for text in given.reservations]
    doubts = [*candidate.warnings, *reservations]
    if unread := controls.apply("reservations", _unacknowledged, candidate, doubts):
        raised = {"its warnings": candidate.warnings, "a model's reservations": reservations}
        despite = " and ".join(name for name, texts in raised.items() if {*texts} & {*unread})
        candidate.questions.clear()
        candidate.ask(
            kind="warning",
            text=f"Accept lot {order.id} ({order.summary}) despite {despite}?",
            context=tuple(unread),
            recommendation=f"Read {layout.lot(order.id, 'refused.diff')} and the notebook first.",
            scopes=tuple(Permission.warning(candidate.work, text) for text in unread),
        )
        return close(writer, candidate, "held", unread, **judgement)
    return close(writer, candidate, "accepted", **judgement)
