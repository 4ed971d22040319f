"""Rules on language models: what an agent reports is true, and what it is credited with it said.

Providers lay out their replies differently, so each rule looks through the whole of a reply.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

from pydantic import TypeAdapter

from terriscan_lib.gates.scope import Scope, Step, accepted_steps, lots, rule
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import HuntBrief, HuntResult
from terriscan_lib.model.calls import ModelCall, Try
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Dossier, Report, Review
from terriscan_lib.model.orders import Order
from terriscan_lib.model.quotes import Excerpt
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

# With a digit and a letter, so that neither a figure nor a word is taken for a hash.
_HASH = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}\b|(?<=commit )\d{7,40}\b")


def _resolves(claimed: str, known: set[str]) -> bool:
    return len(claimed) >= 7 and any(one.startswith(claimed) for one in known)


def faults(ledger: Ledger, order: Order, report: Report, changed: int) -> Iterator[str]:
    """Each count, decision, commit or hash in an agent's report that the ledger contradicts."""
    who = f"the {report.role}"
    if report.cells not in (None, changed):
        yield f"{who} reports {report.cells} cells changed, and the lot changes {changed}"
    for name in report.approvals:
        if (decision := ledger.decision(name) if re.fullmatch(r"[\d-]+", name) else None) is None:
            yield f"{who} cites the decision {name}, which does not exist"
        elif name != order.decision and not decision.grants(Permission.order(order)):
            yield f"{who} cites the decision {name}, which answered: {decision.question.text}"
    quoted = _HASH.findall(report.text.lower())
    if not (report.commits or quoted):
        return
    commits = {report.base, *(entry.base for entry in ledger.journal if entry.base)}
    for commit in report.commits:
        if not _resolves(commit.strip().lower(), commits):
            yield f"{who} reports the commit {commit}, which does not exist"
    hashes = {path.rpartition("/")[2] for path in ledger.tree.list(layout.PINNED)}
    for source in ledger.sources.sources:
        hashes |= {source.sha256, source.digest()}
    for digest in quoted:
        if not _resolves(digest, commits | hashes):
            yield f"{who} quotes {digest}, which is no commit or hash of this study"


@rule("V15", lots)
def report_claims_resolve(scope: Scope, lot: str) -> Iterator[str]:
    """A lot's GO was given, and its agent's report is true of the ledger."""
    ledger, record = scope.ledger, scope.ledger.record(lot)
    if record.go and not ((given := ledger.decision(record.go)) and given.question.go):
        yield f"it claims the GO {record.go}, which nobody gave"
    if record.outcome == "accepted" and layout.REPORT_OF_AGENT in record.files:
        report = ledger.optional(Report, layout.lot(lot, layout.REPORT_OF_AGENT))
        yield from faults(ledger, ledger.order(lot), report, len(record.moves)) if report else ()
        entries = (entry for entry in ledger.journal if entry.lot == lot)
        if report and any(entry.base != report.base for entry in entries):
            yield "its report was made on another commit than the lot"


_CUT_SHORT = ("length", "max_tokens", "max_output_tokens", "content_filter", "refusal")
_CALL = re.compile(rf"{layout.LOTS}/\d+/{layout.CALLS}/[^/]+")


def is_call(path: str) -> bool:
    """Whether a ledger path is that of a stored model call."""
    return bool(_CALL.fullmatch(path))


def _parts(value: Any) -> Iterator[Any]:
    """Every value nested in `value`, including the JSON objects written inside its texts."""
    yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)
    elif isinstance(value, str):
        end, decoder = 0, json.JSONDecoder(strict=False)
        while (start := value.find("{", end)) >= 0:
            end = start + 1
            with suppress(ValueError, RecursionError):
                found, end = decoder.raw_decode(value, start)
                yield from _parts(found)


def _reads_as(given: Any, answer: Any) -> bool:
    """Whether parsing what the model gave could have produced the stored answer."""
    if isinstance(answer, dict):
        shared = answer.keys() & given.keys() if isinstance(given, dict) else None
        return shared is not None and all(_reads_as(given[key], answer[key]) for key in shared)
    if isinstance(answer, list):
        same = isinstance(given, list) and len(given) == len(answer)
        return same and all(map(_reads_as, given, answer))
    if isinstance(answer, str):
        return isinstance(given, str) and given.strip() == answer.strip()
    with suppress(ValueError):
        return bool(given == answer or TypeAdapter(type(answer)).validate_python(given) == answer)
    return False


def _answers(call: ModelCall, objects: list[dict[str, Any]]) -> bool:
    """Whether one of a reply's JSON objects is the call's stored answer."""
    schema: Any = call.output_schema
    defaults = {n: f["default"] for n, f in schema.get("properties", {}).items() if "default" in f}
    needed = {*schema.get("required", ())}
    return not isinstance(call.answer, dict) or any(
        needed <= one.keys() and _reads_as(defaults | one, call.answer) for one in objects
    )


def _counts(objects: list[dict[str, Any]], tokens: int) -> bool:
    """Whether a reply counts this many input tokens, perhaps with its cached ones apart."""
    for one in objects:
        named = [
            n for key, n in one.items() if type(n) is int and re.search("input|prompt", key, re.I)
        ]
        sums = (sum(some) for size in range(1, 5) for some in combinations(named, size))
        if tokens in sums:
            return True
    return False


def _reply_faults(call: ModelCall, last: Try) -> Iterator[str]:
    objects = [one for one in _parts(last.reply) if isinstance(one, dict)]
    if not _answers(call, objects):
        yield "its answer is not in the model's reply"
    if (last.finish_reason or "").lower() in _CUT_SHORT:
        yield f"its answer comes from a reply that ended with {last.finish_reason}"
    words = {word for one in objects for item in one.items() for word in item if type(word) is str}
    served = last.served_model
    if served and served not in words and not {*served.split("+")} <= words:
        yield f"the reply does not name {served}"
    if last.input_tokens and not _counts(objects, last.input_tokens):
        yield f"the reply does not count {last.input_tokens} tokens read"


def _calls(scope: Scope) -> list[tuple[str, str]]:
    return [(path, path) for path in scope.paths if is_call(path)]


@rule("V15", _calls)
def call_is_what_was_exchanged(scope: Scope, path: str) -> Iterator[str]:
    """A call's prompt, answer, model and cost are those of its stored request and reply."""
    call = scope.ledger.optional(ModelCall, path)
    if call is None or not call.tries:
        return
    sent = [text for text in _parts(call.tries[0].sent) if isinstance(text, str)]
    for name, text in (("instructions", call.instructions), ("prompt", call.prompt)):
        if not any(text.strip() in one for one in sent):
            yield f"the request does not hold its {name}"
    if call.accepted is not None:
        yield from _reply_faults(call, call.tries[-1])
    brief = layout.lot(path.split("/")[2], layout.HUNT_BRIEF)
    hunt = scope.once(brief, lambda: scope.ledger.optional(HuntBrief, brief))
    if call.role == "hunter" and hunt and (prices := hunt.settings.models.get("hunter")):
        for one in call.tries:
            due = prices.cost(one.input_tokens, one.output_tokens)
            if due is not None and not (one.cost is not None and formulas.agree(one.cost, due)):
                yield f"it reports a cost of {one.cost}, and its tokens cost {due}"


def _said(scope: Scope, step: Step, role: str, test: Callable[[dict[str, Any]], bool]) -> bool:
    """Whether a stored answer of the role passes `test`. A replayed one is in an earlier lot."""

    def answers(paths: list[str]) -> list[dict[str, Any]]:
        calls = (scope.ledger.optional(ModelCall, path) for path in paths if is_call(path))
        return [c.answer for c in calls if c and c.role == role and isinstance(c.answer, dict)]

    own = scope.once((role, step.order.id), lambda: answers(step.diff.paths))
    return any(map(test, own)) or any(
        map(test, scope.once(role, lambda: answers(scope.ledger.tree.list(layout.LOTS))))
    )


def _gives(excerpt: Excerpt, answer: dict[str, Any]) -> bool:
    from terriscan_lib.model.numbers import readings

    printed = str(answer.get("printed") or "").strip()
    read = {excerpt.value, excerpt.other_reading, excerpt.value * excerpt.scale}
    return printed.split() == excerpt.printed.split() or bool({*readings(printed).values()} & read)


def _writes(indicator: str, expression: str, answer: dict[str, Any]) -> bool:
    """Whether an answer has a term for the indicator which is read as this expression."""
    from terriscan_lib.read import expressions

    terms = (one for one in _parts(answer) if isinstance(one, dict))
    for text in (str(one.get("expression")) for one in terms if one.get("indicator") == indicator):
        # A label that stands alone is one operand, whatever signs it holds.
        for labels in ((), (text,)):
            with suppress(BadInput):
                if expressions.parse(text, labels)[0] == expression:
                    return True
    return False


def _is_review(review: Review, answer: dict[str, Any]) -> bool:
    def lines(name: str) -> list[str]:
        return [" ".join(str(text).split()) for text in answer.get(name, ())]

    said = (answer.get("verdict"), lines("reasons"), {*lines("reservations")})
    return said == (review.verdict, [*review.lines], {*review.reservations})


@rule("V15", accepted_steps)
def models_said_what_is_credited_to_them(scope: Scope, step: Step) -> Iterator[str]:
    """Each figure, join and review that is credited to a model is in one of its stored replies."""
    record = step.record
    fiches = (
        step.evidence(HuntResult, layout.HUNT_RESULT).fiches if step.order.action == "hunt" else ()
    )
    for fiche in (one for one in fiches if one.by.startswith("model ")):
        if fiche.quote and not _said(scope, step, "hunter", partial(_gives, fiche.quote.excerpt)):
            yield f"no stored reply of the {fiche.by} gives {fiche.quote.excerpt.printed}"
        for raw in fiche.offer.raw.values() if fiche.offer else ():
            name = step.after.registry.find(fiche.cell[1]).name
            if not _said(scope, step, "hunter", partial(_writes, name, raw.expression)):
                yield f"no stored reply of the {fiche.by} gives {name} as {raw.expression}"
    if layout.DOSSIER in record.files and record.reviews:
        shown = step.evidence(Dossier, layout.DOSSIER).changes.items()
        seen = {key: change.after and change.after.digest() for key, change in shown}
        if seen != {key: move.cell for key, move in record.moves.items()}:
            yield "its reviewer was shown other changes than it makes"
        if not _said(scope, step, "reviewer", partial(_is_review, record.reviews[-1])):
            yield "no stored reply gives its second review"
