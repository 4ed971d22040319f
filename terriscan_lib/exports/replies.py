"""What a command gives back: plain data for a program, and the same in words for a person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from terriscan_lib.exports import receipts
from terriscan_lib.exports.gauges import Gauge
from terriscan_lib.model.calls import ModelCall, Try
from terriscan_lib.model.cells import State
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Entry, LotRecord, Verdict
from terriscan_lib.model.orders import pairs
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, parse


class Reply(dict[str, Any]):
    """A dict that prints as text. `ok` is false when a check failed or work was refused."""

    def __init__(
        self, data: Mapping[str, Any], lines: str | Iterable[str], ok: bool = True
    ) -> None:
        super().__init__(data)
        self._text, self.ok = lines if isinstance(lines, str) else "\n".join(lines), ok

    def __str__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._text)


def listed(heading: str, items: Iterable[str], limit: int = 20) -> list[str]:
    found = [f"  {item}" for item in items]
    more = [f"  and {len(found) - limit} more"] if len(found) > limit else []
    return [heading, *found[:limit], *more] if found else []


def percent(rate: float | None) -> str:
    return "not applicable" if rate is None else f"{rate:.1%}"


def gauge_lines(gauge: Gauge) -> list[str]:
    states = [f"  {gauge.states[state]:>7,}  {state:<17} {state.shown}" for state in State]
    stale = [f"  {gauge.stale.total():>7,}  of these are stale"] if gauge.stale else []
    rates = (
        f"Provenance-complete {percent(gauge.provenance_complete)}, terminal closure "
        f"{percent(gauge.terminal_closure)} (charter {gauge.charter})"
    )
    return [f"{gauge.cells:,} cells", *states, *stale, rates]


def receipt(found: dict[str, Any]) -> Reply:
    title = f"{found['label']} in {found['city_name']} ({found['city']} {found['indicator']})"
    lines = [
        f"{heading if not number else '':<12} {line}"
        for heading, texts in receipts.sections(found)
        for number, line in enumerate(texts)
    ]
    return Reply(found, [title, "", *lines])


def verification(verdicts: Sequence[Verdict], values: int, frozen: bool, skipped: int) -> Reply:
    """`skipped` of the `values` were not recomputed."""
    findings = [line for verdict in verdicts for line in verdict.lines]
    unchecked = list(dict.fromkeys(text for verdict in verdicts for text in verdict.unchecked))
    data = {
        "passed": not findings,
        "values": values,
        "recomputed": values - skipped,
        "frozen": frozen,
        "findings": findings,
        "not_rechecked": unchecked,
        "validators": [one.model_dump(mode="json") | {"result": one.result} for one in verdicts],
    }
    lines = [
        f"{v.validator:<5}{v.title:<46}{v.result:<15}{v.examined:>7,} examined" for v in verdicts
    ]
    # What was changed comes before its consequences.
    first = sorted(findings, key=lambda line: not line.startswith(("V10", "V11")))
    lines += [*listed("Not re-checked:", unchecked), *listed("Findings:", first, 40)]
    verified = f"Verified: all {values:,} values recompute."
    if skipped:
        verified = f"Nothing is broken, but {skipped:,} of {values:,} values were not recomputed."
    lines.append("Verification failed." if findings else verified)
    lines += ["The study is frozen; see `terriscan thaw --help`."] if frozen else []
    return Reply(data, lines, ok=not findings)


def inbox(questions: Sequence[Question], briefs: Mapping[str, str], edits: Sequence[str]) -> Reply:
    lines = []
    for question in questions:
        lines += [
            *listed(f"{question.id}  {question.text}", question.context),
            f"  Recommendation: {question.recommendation}",
            *[f"  The arbiter, a model, advises: {briefs.get(question.id)}"]
            * (question.id in briefs),
            f"  terriscan decide {question.id} {'|'.join(question.options)} --reason TEXT",
            "",
        ]
    lines += listed("Edits that wait for `terriscan adopt`:", edits)
    asked = [one.model_dump(mode="json") | {"brief": briefs.get(one.id)} for one in questions]
    data = {"questions": asked, "edits": list(edits)}
    return Reply(data, lines or "Nothing waits for you.")


def log(entries: Sequence[Entry]) -> Reply:
    lines = [
        f"{one.lot}  {one.at[:16].replace('T', ' ')}  {one.outcome:<9} {one.summary}"
        for one in entries
    ]
    return Reply({"entries": [one.model_dump(mode="json") for one in entries]}, lines)


def lot(record: LotRecord) -> Reply:
    lines = [
        f"Lot {record.lot} {record.outcome}: {record.summary}",
        f"Premise: {record.premise}",
        *listed("Models:", map(str, record.agents)),
        *listed("Reasons:", record.reasons),
        *listed("Warnings:", record.warnings),
        *(
            line
            for one in record.reviews
            for line in listed(
                f"{one.verdict}, by {one.reviewer}:",
                [*one.lines, *(f"Reservation: {r}" for r in one.reservations)],
            )
        ),
        *listed(
            "Validators:", (f"{v.validator} {v.result} ({v.examined})" for v in record.verdicts)
        ),
        *listed("Cells:", (f"{key}: {m.before} to {m.after}" for key, m in record.moves.items())),
        *listed("Files:", (f"{name}  sha256 {digest}" for name, digest in record.files.items())),
    ]
    return Reply(record.model_dump(mode="json"), lines)


NO_CELL = "no cell"


def calls(ledger: Ledger, lot: str) -> Iterator[ModelCall]:
    for name, digest in ledger.record(lot).files.items():
        if name.startswith(f"{layout.CALLS}/"):
            path = layout.lot(lot, name)
            yield parse(ModelCall, ledger.checked(path, digest), path)


def _cells(ledger: Ledger, lot: str) -> list[str]:
    order = ledger.order(lot)
    about = order.subject.get("about")
    named = [str(key) for key in about] if isinstance(about, list) else []
    return ["/".join(key) for key in pairs(order.cells)] or named or [NO_CELL]


def rows(ledger: Ledger, by: str, *, since: str = "0") -> list[dict[str, Any]]:
    """Requests, tokens and cost by lot, role or cell. A lot's cells share its calls equally.

    `tokens` and `cost` are None unless every request is known; `known_cost` sums those that are.
    """
    if by not in ("lot", "role", "cell"):
        raise BadInput(f"Cost is given by lot, role or cell, not by {by}")
    shares: dict[str, list[tuple[Try, float]]] = defaultdict(list)
    for lot in (entry.lot for entry in ledger.journal if int(entry.lot) > int(since)):
        made = [call for call in calls(ledger, lot) if call.tries]
        cells = _cells(ledger, lot) if made and by == "cell" else []
        for call in made:
            keys = cells or [lot if by == "lot" else call.role]
            for key in keys:
                shares[key] += [(one, 1 / len(keys)) for one in call.tries]
    return [{by: key, **_sums(parts)} for key, parts in shares.items()]


def _sums(parts: list[tuple[Try, float]]) -> dict[str, Any]:
    tokens = [one.tokens * share for one, share in parts if one.tokens is not None]
    costs = [one.cost * share for one, share in parts if one.cost is not None]
    return {
        "requests": sum(share for _, share in parts),
        "tokens": sum(tokens) if len(tokens) == len(parts) else None,
        "cost": sum(costs) if len(costs) == len(parts) else None,
        "known_cost": sum(costs),
    }


def reply(found: list[dict[str, Any]], by: str) -> Reply:
    def shown(value: float | None, digits: int) -> str:
        return "unknown" if value is None else f"{value:,.{digits}f}"

    lines = [f"{by:<24}{'requests':>10}{'tokens':>12}{'cost':>12}"] + [
        f"{row[by]:<24}{row['requests']:>10.4g}"
        f"{shown(row['tokens'], 0):>12}{shown(row['cost'], 4):>12}"
        for row in found
    ]
    return Reply({"by": by, "rows": found}, lines if found else "No model has been called.")
