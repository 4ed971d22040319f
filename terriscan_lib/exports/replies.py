"""What a command gives back: plain data for a program, and the same in words for a person."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from terriscan_lib.exports import receipts
from terriscan_lib.exports.gauges import Gauge
from terriscan_lib.model.cells import State
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.journal import Entry, LotRecord, Verdict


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
