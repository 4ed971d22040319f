"""Rules on lots: what each did, against its order, decision, evidence and journal entry."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from terriscan_lib.exports import tables
from terriscan_lib.gates import engraving
from terriscan_lib.gates.scope import (
    Diff,
    Scope,
    Step,
    accepted_steps,
    cells,
    lots,
    new_work,
    rule,
    steps,
)
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import MethodBrief, MethodResult, Miss, Proposal
from terriscan_lib.model.cells import Cell, Raw, Try, own_years
from terriscan_lib.model.cities import Envelope, Panel
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, within
from terriscan_lib.model.journal import Entry, LotRecord
from terriscan_lib.model.orders import Charter, Order, Product, pairs
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.model.sources import Producers, SourceRegister
from terriscan_lib.store import drafts, history, layout, merging, yaml_files
from terriscan_lib.store.git import Tree, under
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix


def _diffs(scope: Scope) -> Iterator[tuple[str, Diff]]:
    return ((layout.lot(lot, layout.ORDER), diff) for lot, diff in scope.diffs.items())


@rule("V4", _diffs)
def stays_within_its_order(scope: Scope, diff: Diff) -> Iterator[str]:
    """A lot changes only the files and cells that its order allows."""
    order = diff.order
    own = (
        layout.JOURNAL,
        layout.lot(order.id, "*"),
        layout.decision(order.id),
        layout.question(f"{order.id}-*"),
        f"{layout.PINNED}/*",
    )
    ordered, paths, allowed = set(pairs(order.cells)), sorted(diff.paths), set[str]()
    for pattern in (*own, *order.files):
        # An order may name thousands, so each is tried only on the paths that begin as it does.
        start = re.split(r"[*?[]", pattern)[0]
        folder = start if start == pattern else start.rpartition("/")[0]
        near = under(paths, folder) if folder else paths
        allowed.update(path for path in near if fnmatchcase(path, pattern))
    for path in diff.paths:
        key = layout.cell_key(path)
        if path not in allowed or (key and key not in ordered):
            yield f"the lot changes {path}, which its order does not allow"
    if diff.lines > order.lines:
        yield f"the lot changes {diff.lines} cells, and its order allows {order.lines}"


@rule("V9", _diffs)
def makes_the_commits_ordered(scope: Scope, diff: Diff) -> Iterator[str]:
    """A lot makes as many commits as its order expects."""
    if diff.commits != diff.order.commits:
        yield f"the lot makes {diff.commits} commits, and its order expects {diff.order.commits}"


def authority_fault(ledger: Ledger, order: Order) -> str | None:
    """Why the decision that an order cites does not allow it, or None if it does."""
    decision = ledger.decision(order.decision) if order.decision else None
    if decision is None:
        return f"it cites the decision {order.decision}, which does not exist"
    routine = Permission.routine(order)
    if not (decision.grants(Permission.order(order)) or (routine and decision.grants(routine))):
        return (
            f"the decision {decision.id} does not grant this; it answered: {decision.question.text}"
        )
    return _delegation_fault(ledger, order, decision) if decision.role == "arbiter" else None


def _delegation_fault(ledger: Ledger, order: Order, decision: Decision) -> str | None:
    """Why the arbiter had no right to take this decision, or None if it had."""
    if order.class_ != "B" and order.action != "complete":
        return f"the arbiter's decision {decision.id} cannot allow a class-{order.class_} order"
    kind = "candidates" if order.action in ("cite", "complete") else order.subject.get("kind")
    charter = decision.charter and ledger.pinned(Charter, decision.charter)
    if not charter or (kind or "order") not in charter.arbiter_decides:
        return f"the charter does not let the arbiter decide this, as it did in {decision.id}"
    return None


@rule("V15", lots)
def record_claims_resolve(scope: Scope, lot: str) -> Iterator[str]:
    """The decisions, reviews, notebook and count of cells in a lot's record are real."""
    record, order = scope.ledger.record(lot), scope.ledger.order(lot)
    if record.outcome == "accepted":
        if fault := authority_fault(scope.ledger, order):
            yield fault
        if not record.reviews or any(one.verdict != "CONCORDANT" for one in record.reviews):
            yield "it was accepted without a concordant review"
    for name in record.acknowledged:
        if (decision := scope.ledger.decision(name)) is None or decision.answer != "accept":
            yield f"it claims the decision {name}, which accepted nothing"
    if record.execution and order.subject.get("source") != record.execution.source:
        yield "it ran another notebook than its order names"
    if lot in scope.diffs and len(record.moves) != scope.diffs[lot].lines:
        yield f"it claims {len(record.moves)} cells, and changes {scope.diffs[lot].lines}"


def _holder(scope: Scope, cell: Cell) -> Cell:
    """The stored cell, of which this is the headline or another year."""
    stored = scope.ledger.cell(cell.city, cell.indicator)
    return stored if stored and any(one is cell for one in stored.series) else cell


@rule("V15", cells)
def cell_claims_resolve(scope: Scope, cell: Cell) -> Iterator[str]:
    """A cell is the one that its lot accepted, and its justification was really given."""
    keys = {"/".join(key) for key in scope.ledger.keys_of(cell.city, cell.indicator)}
    if cell.made_as not in keys:
        yield f"it was made as {cell.made_as}, which was never its key"
    for lot in (one.lot for one in cell.qualifications):
        moved = keys & scope.ledger.record(lot).moves.keys()
        if scope.ledger.order(lot).action != "requalify" or not moved:
            yield f"lot {lot} did not requalify it"
    whole = _holder(scope, cell)
    later = [one.lot for year in whole.every_year for one in year.qualifications]
    later += [one.lot for one in whole.tries]
    later += [year.renamed.lot for year in whole.every_year if year.renamed]
    last = max([*later, *(year.lot for year in whole.every_year)], key=int)
    record = scope.ledger.record(last)
    move = record.moves.get(cell.key)
    if record.outcome != "accepted" or not move or move.cell != whole.digest():
        yield f"it is not the cell that lot {last} accepted"
    elif move.after is not whole.state:
        yield f"it is {whole.state}, and lot {last} records {move.after}"
    execution = scope.ledger.record(cell.lot).execution
    if cell.calls and (execution is None or execution.source != cell.basis.method):
        yield f"lot {cell.lot} did not run the method that it names"
    if cell.value is not None and cell.justification and cell.justification.decision:
        decision = scope.ledger.decision(cell.justification.decision)
        wanted = scope.ledger.band_permissions(cell.city, cell.indicator, cell.value)
        if (
            not (decision and any(map(decision.grants, wanted)))
            or decision.reason != cell.justification.text
        ):
            yield f"the decision {cell.justification.decision} does not justify this value"


_Link = tuple[Entry, Entry | None, history.Commit | None]


def _links(scope: Scope) -> Iterator[tuple[str, _Link]]:
    """Each journal entry, with the entry before it and the commit that carries it."""
    if scope.history:
        by_entry = {commit.entry: commit for commit in scope.history}
        journal = scope.ledger.journal
        for line, (entry, before) in enumerate(zip(journal, [None, *journal], strict=False), 1):
            yield f"{layout.JOURNAL}:{line}", (entry, before, by_entry.get(entry.digest()))


@rule("V15", _links)
def journal_claims_resolve(scope: Scope, link: _Link) -> Iterator[str]:
    """A journal entry continues the hash chain, and describes its commit and its record."""
    entry, before, commit = link
    if entry.previous != (before and before.digest()):
        yield "the chain is broken: it does not hold the hash of the entry before"
    if commit is None:
        yield "no commit carries this entry"
    elif (commit.parent, history.changes_digest(commit.blobs)) != (entry.base, entry.changes):
        yield f"commit {commit.id[:12]} has another parent or other changes than it claims"
    scope.ledger.checked(layout.lot(entry.lot, layout.RECORD), entry.record)
    record = scope.ledger.record(entry.lot)
    if (entry.tally, entry.outcome) != (record.tally, record.outcome):
        yield f"its outcome or counts are not those of lot {entry.lot}"


@rule("V9", lambda scope: [(layout.JOURNAL, scope.history)] if scope.history else [])
def one_commit_for_each_entry(scope: Scope, commits: list[history.Commit]) -> Iterator[str]:
    """The journal has as many entries as the history has commits of lots."""
    made, entries = sum(bool(commit.entry) for commit in commits), len(scope.ledger.journal)
    if made != entries:
        yield f"it has {entries} entries, for {made} commits"


# A later release may add validators, which earlier lots cannot have met.
_ALWAYS_RUN = {f"V{number}" for number in range(1, 16)}
# A lot's decisions are taken before it is committed, but a clock may be set back.
_CLOCK_SLACK = timedelta(days=1)


@rule("V15", steps)
def record_is_of_its_order(scope: Scope, step: Step) -> Iterator[str]:
    """A record has its order's summary, and an outcome that fits its reasons and premise."""
    order, record = step.order, step.record
    if record.summary != order.summary:
        yield "its summary is not that of its order"
    if record.outcome == "accepted" and record.reasons:
        yield f"it was accepted with a reason to refuse it: {record.reasons[0]}"
    if record.outcome == "isolated" and not record.reasons:
        yield "it was isolated for no reason"
    if record.outcome in ("held", "queued") and not step.questions:
        yield "it waits for an answer, and asked no question"
    if record.outcome == "accepted":
        if (order.premise is None) != (record.premise == "not applicable"):
            yield f"it calls its order's premise {record.premise}"
        answered = (scope.ledger.decision(name) for name in record.acknowledged)
        waived = any(one and one.question.kind == "premise" for one in answered)
        if record.premise in ("contradicted", "unresolved") and not waived:
            yield f"its premise is {record.premise}, and nobody let it go on"


@rule("V4", steps)
def commits_what_it_records(scope: Scope, step: Step) -> Iterator[str]:
    """A lot commits only evidence that its record lists, and if refused changes nothing else."""
    folder, record = layout.lot(step.order.id, ""), step.record
    listed = {layout.JOURNAL, *(folder + name for name in (*record.files, layout.RECORD))}
    for path in (one for one in step.diff.paths if one not in listed):
        if path.startswith(folder):
            yield f"it commits {path}, which its record does not list"
        elif record.outcome != "accepted" and not path.startswith(f"{layout.QUESTIONS}/"):
            yield f"it is {record.outcome}, and yet changes {path}"


def _entries(scope: Scope) -> Iterator[tuple[str, tuple[Entry, Step]]]:
    for line, entry in enumerate(scope.ledger.journal if scope.history else (), 1):
        if diff := scope.diffs.get(entry.lot):
            yield f"{layout.JOURNAL}:{line}", (entry, Step(scope.ledger, diff))


@rule("V9", lambda scope: [(layout.JOURNAL, None)] if scope.history else [])
def one_entry_for_each_lot(scope: Scope, _: None) -> Iterator[str]:
    """No lot is in the journal twice."""
    for lot, count in Counter(entry.lot for entry in scope.ledger.journal).items():
        if count > 1:
            yield f"lot {lot} has {count} entries"


def _unread(scope: Scope, record: LotRecord) -> list[str]:
    """The warnings and reservations of a lot that no decision acknowledged."""
    answered = (scope.ledger.decision(name) for name in record.acknowledged)
    read = {text for one in answered if one for text in one.question.context}
    raised = [*record.warnings, *(text for one in record.reviews for text in one.reservations)]
    return [text for text in raised if text not in read]


def _in_order(first: str, second: str) -> bool:
    """Whether the first time stamp comes no later than the second, within the clock's slack."""
    try:
        return datetime.fromisoformat(first) <= datetime.fromisoformat(second) + _CLOCK_SLACK
    except (ValueError, TypeError):
        return False


@rule("V15", _entries)
def entry_is_of_its_lot(scope: Scope, subject: tuple[Entry, Step]) -> Iterator[str]:
    """An entry has its lot's action, author and date, and an accepted lot met every validator."""
    entry, step = subject
    order, record = step.order, step.record
    if (entry.action, entry.summary) != (order.action, order.summary):
        yield f"its action or summary is not that of lot {entry.lot}"
    if order.action in ("hunt", "audit") and order.subject.get("go") not in (None, entry.work):
        yield f"it does not use up the GO of lot {entry.lot}"
    for decision in step.decisions:
        if decision.role == "person" and decision.by != entry.by:
            yield f"it is by {entry.by}, and the decision {decision.id} by {decision.by}"
        if not _in_order(decision.at, entry.at):
            yield f"it is dated {entry.at}, and the decision {decision.id} {decision.at}"
    if record.outcome == "accepted":
        if skipped := _ALWAYS_RUN - {verdict.validator for verdict in record.verdicts}:
            yield f"lot {entry.lot} was accepted without {', '.join(sorted(skipped))}"
        for line in (line for verdict in record.verdicts for line in verdict.lines):
            yield f"lot {entry.lot} was accepted despite {line}"
        for text in _unread(scope, record):
            yield f"lot {entry.lot} was accepted, and nobody had read: {text}"


# The kinds of later work to which a command is consent, beside its own order.
_STANDING = {
    "cite": ("cite", "complete"),
    "arbitrate": ("cite", "complete"),
    "attest": ("absence",),
    "go": ("draft", "brief", "night"),
}


def _command_faults(step: Step, question: Question) -> Iterator[str]:
    order = step.order
    if (question.kind, question.text) != ("command", f"{order.summary}?"):
        yield f"its decision answers another question: {question.text}"
    granted = {*question.scopes} - {Permission.order(order)}
    if order.action in ("found", "adopt"):
        granted -= {
            Permission.method(method.sha256) for method in step.after.methods.notebooks.values()
        }
    for scope in sorted(granted):
        if scope.kind not in _STANDING.get(order.action, ()):
            yield f"its decision also allows {scope}"


def _answer_faults(step: Step, decision: Decision) -> Iterator[str]:
    order = step.order
    if step.before.optional(Question, layout.question(decision.id)) != decision.question:
        yield f"the decision {decision.id} answers a question that was not asked"
    if order.subject.get("decision") not in (None, decision.digest()):
        yield f"the decision {decision.id} is not the one that its order names"
    ordered = ["accept"] if order.action in ("cite", "confirm") else order.summary.split()
    if decision.answer not in ordered:
        yield f"the answer to {decision.id} is {decision.answer}, which its order does not say"


@rule("V15", accepted_steps)
def decisions_answer_their_questions(scope: Scope, step: Step) -> Iterator[str]:
    """A decision answers a question that was asked, and allows no more than its lot did."""
    for decision in step.decisions:
        if decision.id == step.order.id:
            yield from _command_faults(step, decision.question)
        else:
            yield from _answer_faults(step, decision)
    for path in step.order.files:
        if path.startswith(f"{layout.DECISIONS}/") and path not in step.diff.paths:
            yield f"it was to record {path}, and did not"


@lru_cache(maxsize=256)
def _draft(kind: type[Record] | None, data: bytes | None) -> Any:
    """A draft parsed as `kind`, or a notebook's hash if `kind` is None. None if unreadable."""
    try:
        if kind is None:
            return sha256(drafts.notebook_source(data or b"", ""))
        return kind.checked(yaml_files.load(data or b"", ""), "")
    except BadInput:
        return None


def _in_force(ledger: Ledger, name: str) -> Mapping[str, object]:
    """The adopted items of one kind, such as the panel's cities, by key."""
    if ledger.tree.read(layout.adopted(name)) is None:
        return {}
    if name == "methods":
        return {key: method.sha256 for key, method in ledger.methods.notebooks.items()}
    if name in ("panel", "registry"):
        return ledger.panel.by_code if name == "panel" else ledger.registry.indicators
    return {name: getattr(ledger, name)}


def _drafted(tree: Tree, name: str, keys: list[str]) -> Mapping[str, object]:
    """The same items as the researcher's own files give them."""
    if name == "methods":
        return {key: _draft(None, tree.read(drafts.method_path(key))) for key in keys}
    if name == "registry":
        groups = (_draft(Group, tree.read(path)) for path in tree.list(drafts.REGISTRY))
        return {entry.code: entry for group in groups if group for entry in group.indicators}
    if name == "panel":
        panel = _draft(Panel, tree.read(drafts.PANEL))
        return panel.by_code if panel else {}
    kind, path = (Charter, drafts.CHARTER) if name == "charter" else (Producers, drafts.PRODUCERS)
    return {name: _draft(kind, tree.read(path))}


@rule("V15", new_work)
def adopts_what_was_written(scope: Scope, step: Step) -> Iterator[str]:
    """Whatever a lot puts in force is what the researcher's files or command said."""
    for name in (one for one in merging.ADOPTED if layout.adopted(one) in step.diff.paths):
        old, new = _in_force(step.before, name), _in_force(step.after, name)
        if step.order.action == "add_city":
            added = [city.plain() for city in step.after.panel.cities[-1:]]
            if name != "panel" or [*old.values()] != [*new.values()][:-1]:
                yield f"it adds a city, and also changes the {name} that was in force"
            elif added != [step.order.subject]:
                yield "it adds another city than its order describes"
            continue
        keys = [key for key, value in new.items() if old.get(key) != value]
        # A draft that is as the last lot left it is not committed again.
        for tree in (step.diff.after, step.diff.before):
            written = _drafted(tree, name, keys) if keys else {}
            keys = [key for key in keys if written.get(key) != new[key]]
        for key in keys:
            yield f"it puts {key} in force in {layout.adopted(name)}, and no draft says so"


@rule("V6", new_work)
def sources_change_as_ordered(scope: Scope, step: Step) -> Iterator[str]:
    """A lot adds or withdraws only the source that its order names, and removes none."""
    action, named = step.order.action, step.order.subject.get("source")
    if layout.SOURCES not in step.diff.paths:
        if action in ("found", "add_source", "withdraw_source"):
            yield f"it leaves {layout.SOURCES} as it was"
        return
    new = step.after.sources
    old = SourceRegister() if action == "found" else step.before.sources
    for key in sorted(old.by_key.keys() - new.by_key.keys()):
        yield f"it takes {key} out of the register"
    allowed = {named} if action == "withdraw_source" else set()
    if action == "found" and [(s.kind.is_packaged, s.year) for s in new.sources] != [(True, None)]:
        yield "a study is founded with one source, a gazetteer, whose figures are of no one year"
    elif action == "add_source":
        if (added := new.by_key.get(str(named))) is None or added.title not in step.order.summary:
            yield f"it does not register {named} as its order describes it"
            return
        same = (one for one in old.sources if (one.sha256, one.role) == (added.sha256, added.role))
        allowed = {one.key for one in same if one != added}  # a description that it corrects
    for key in sorted({*new.withdrawn} - {*old.withdrawn} - allowed):
        yield f"it withdraws {key}, which its order does not ask"


def _outline_faults(step: Step, envelope: Envelope) -> Iterator[str]:
    import shapely

    from terriscan_lib.measure import geometry

    shape = shapely.from_geojson(step.after.checked(envelope.path, envelope.sha256), "ignore")
    stated = (envelope.area_km2, *envelope.bounds)
    if shape is None or not all(
        map(formulas.agree, stated, (geometry.area_km2(shape), *shape.bounds))
    ):
        yield f"{envelope.path} has another area or other bounds than it registers"
    if envelope.status == "frozen" and step.order.action not in ("add_envelope", "import_cities"):
        yield f"it calls {envelope.path} frozen, and nobody froze it"


@rule("V6", new_work)
def envelopes_are_their_outlines(scope: Scope, step: Step) -> Iterator[str]:
    """A new envelope has its outline's area and bounds, and earlier versions stay as they were."""
    for path in step.diff.paths:
        if city := layout.register_city(path):
            # The list moves with a renamed city, and may leave with one that is removed.
            place = step.after.panel.by_code.get(step.after.panel.today.get(city, city))
            codes, new = (
                place.codes if place else [city],
                step.after.envelopes(place.code if place else city),
            )
            old = next(filter(None, map(step.before.envelopes, codes)), ()) if place or new else ()
            if new[: len(old)] != old:
                yield f"it rewrites an earlier version in {path}"
            for envelope in new[len(old) :]:
                yield from _outline_faults(step, envelope)


@rule("V15", accepted_steps)
def notebook_ran_as_recorded(scope: Scope, step: Step) -> Iterator[str]:
    """A lot's executed notebook has the recorded code, and ran to its end for this lot."""
    if (execution := step.record.execution) is None:
        return
    # As committed: a copy that was opened and saved since is for V10 to name.
    path = layout.lot(step.order.id, layout.NOTEBOOK)
    data = step.after.file(path)
    source = drafts.notebook_source(data, path)
    if sha256(source) != execution.source:  # plain papermill runs the researcher's own copy
        source = drafts.as_adopted(step.after, execution.method, source)
    if sha256(source) != execution.source:
        yield "its executed notebook has other code than it records"
        return
    notebook = json.loads(data)
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if not any(cell.get("execution_count") for cell in code):
        yield "its notebook was never run"
    for cell in (one for one in code if "raises-exception" not in one["metadata"].get("tags", ())):
        if any(output.get("output_type") == "error" for output in cell.get("outputs", ())):
            yield "its notebook ended in an error"
    given = notebook.get("metadata", {}).get("papermill", {}).get("parameters", {})
    # Plain papermill is given no order, and only a method's or a hunt's record names one.
    ran_for = given.get("order", "")
    first = step.record.replayed.lot if step.record.replayed else step.order.id
    if ran_for != execution.parameters.get("order", ran_for and first):
        yield f"its notebook was run for {f'lot {ran_for}' if ran_for else 'no lot'}"


def _measuring(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (one for one in accepted_steps(scope) if one[1].order.action == "measure")


@rule("V15", _measuring)
def brief_is_what_was_in_force(scope: Scope, step: Step) -> Iterator[str]:
    """A method was briefed with its order's cells, and the cities and definitions in force."""
    order, run, before = step.order, step.record.execution, step.before
    brief, entries = step.evidence(MethodBrief, layout.BRIEF), before.registry.indicators
    given = run and (run.method, run.parameters.get("cities"))
    if given != (order.subject.get("method"), list(order.cells)):
        yield "it ran another method, or for other cities, than its order names"
    if brief.targets != order.cells:
        yield "its brief asks for other cells than its order"
    if any(city != before.panel.by_code.get(city.code) for city in brief.cities):
        yield "its brief has a city that was not in the panel"
    if any(
        one.code not in entries or one != before.registry.briefed(one.code)
        for one in brief.definitions
    ):
        yield "its brief has a definition that was not in the registry"
    for code in sorted({code for _, code in pairs(order.cells)}):
        if code not in entries or order.produces.get(code) != Product.of(entries[code]):
            yield f"its order misstates {code}"


def _due_outcome(matrix: Matrix, proposal: Proposal, *, other_year: bool) -> str:
    """The outcome that a proposal's numbers call for: a kind of failed try, or "a value"."""
    entry = matrix.indicators[proposal.indicator]
    own = (proposal.values[name] for name in entry.raw if name in proposal.values)
    supports = matrix.supports(proposal.city, entry, own_years(own, proposal.year))
    if other_year and engraving.unmatched(entry, supports, proposal.year):
        return "not_found"
    found: dict[str, Raw] = {
        **proposal.values,
        **{n: engraving.cell_value(*s) for n, s in supports.items()},
    }
    raw = {name: found[name] for name in entry.raw if name in found}
    if engraving.proxies(entry, matrix.cities[proposal.city], raw):
        return "proxy"
    if len(raw) < len(entry.raw):
        return "not_found"
    try:
        value = formulas.evaluate(entry.formula, {name: one.value for name, one in raw.items()})
    except ArithmeticError:
        return "not_found"
    if not within(value, entry.bounds):
        return "out_of_bounds"
    return "a value" if within(value, entry.band) else "out_of_band"


def _try_faults(matrix: Matrix, attempt: Try, answer: Proposal | Miss) -> Iterator[str]:
    if isinstance(answer, Miss):
        due = answer.outcome
        told = [(one.reason, one.leads, one.barriers) for one in (attempt, answer)]
        if told[0] != told[1]:
            yield "has another reason, lead or barrier than the notebook gave"
    else:
        due = _due_outcome(matrix, answer, other_year=attempt.year is not None)
    if attempt.outcome != due:
        yield f"is recorded as {attempt.outcome}, and the notebook's result gives {due}"


def _value_faults(cell: Cell, answer: Proposal | Miss) -> Iterator[str]:
    offered = "" if isinstance(answer, Miss) else answer.justification.strip()
    if isinstance(answer, Miss) or not cell.measurements.items() <= answer.values.items():
        yield "holds other measurements than the notebook proposed"
    elif cell.epoch != answer.year:
        yield "is of another year than the notebook proposed"
    elif (said := cell.justification) and not (said.decision or said.text == offered):
        yield "has a justification that the notebook did not give"


def _series_faults(
    matrix: Matrix, cell: Cell, answers: Mapping[int | None, Proposal | Miss]
) -> Iterator[str]:
    """How the other years of a cell that was just measured differ from the notebook's answers."""
    values = {one.epoch: one for one in cell.series}
    tries = {one.year: one for one in cell.tries if one.lot == cell.lot}
    if answers.keys() != {*values, *tries}:
        yield "has other years than the notebook gave"
        return
    for year, answer in answers.items():
        if year in values:
            yield from (f"{fault}, in {year}" for fault in _value_faults(values[year], answer))
        else:
            yield from (f"{fault}, in {year}" for fault in _try_faults(matrix, tries[year], answer))


@rule("V15", _measuring)
def cells_are_what_the_notebook_proposed(scope: Scope, step: Step) -> Iterator[str]:
    """Each cell of a method's lot holds the numbers or the gap in its result record."""
    lot, result = step.order.id, step.evidence(MethodResult, layout.RESULT)
    if not {*result.warnings} <= {*step.record.warnings}:
        yield "it leaves out a warning of its notebook"
    if any(m.row not in result.calls for p in result.every_proposal for m in p.values.values()):
        yield "its result record has a measurement with no call"
    elif scope.ledger.file(layout.lot(lot, layout.ZONAL_TABLE)) != tables.zonal_table(result):
        yield "its zonal table is not that of its result record"
    given: list[Proposal | Miss] = [*result.proposals, *result.misses]
    answers = {(one.city, one.indicator): one for one in given}
    matrix = Matrix(step.after, step.record.revisions)
    for key, _, cell in step.cells():
        if cell and (answer := answers.get(key)):
            tries = [one for one in cell.tries if one.lot == lot and one.year is None]
            faults = [fault for one in tries for fault in _try_faults(matrix, one, answer)]
            if not tries:
                others = result.years_by_cell.get(key, ())
                faults += _value_faults(cell, answer)
                faults += _series_faults(matrix, cell, {one.year: one for one in others})
            yield from (f"{cell.key} {fault}" for fault in faults)
        elif cell:
            yield f"{cell.key} is not in its notebook's result"


def _computing(scope: Scope) -> Iterator[tuple[str, Step]]:
    return (s for s in accepted_steps(scope) if s[1].order.action in ("measure", "complete"))


@rule("V15", _computing)
def a_value_out_of_band_is_asked_about(scope: Scope, step: Step) -> Iterator[str]:
    """A value that was turned away as out of band has a question in the inbox."""
    for key, _, cell in step.cells():
        for attempt in (one for one in (cell.tries if cell else ()) if one.lot == step.order.id):
            if attempt.outcome == "out_of_band" and attempt.value is not None and not attempt.year:
                asked = scope.once(
                    "asked", lambda: {s for q, _ in scope.ledger.every_question for s in q.scopes}
                )
                if asked.isdisjoint(step.after.band_permissions(*key, attempt.value)):
                    yield f"{'/'.join(key)} is out of band, and nobody was asked about it"
