"""Making a cell of raw values, whether they were measured or cited."""

from collections.abc import Mapping
from typing import Any

from terriscan_lib.exports.receipts import number
from terriscan_lib.gates import engraving
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Call, Cell, Citation, Justification, Qualification, Raw, State
from terriscan_lib.model.indicators import Definition, within
from terriscan_lib.model.sources import Source


def _justification(
    candidate: Candidate, city: str, entry: Definition, value: float, offered: str
) -> Justification | None:
    if offered.strip():
        return Justification(text=offered)
    decision = candidate.before.grant(engraving.band_scope(city, entry.code, value))
    return Justification(text=decision.reason, decision=decision.id) if decision else None


def _still_declared(
    candidate: Candidate, fields: Mapping[str, Any], found: Mapping[str, Raw]
) -> tuple[Qualification, ...]:
    """A requalification stands for as long as the cell's own inputs do."""
    old = candidate.before.cell(fields["city"], fields["indicator"])
    if old is None or {*old.basis.differences(fields["basis"])} - {"cells", "revisions"}:
        return ()
    return old.qualifications if all(found.get(n) == r for n, r in old.citations.items()) else ()


def engrave(
    candidate: Candidate,
    city: str,
    code: str,
    found: Mapping[str, Raw],
    sources: list[Source],
    justification: str = "",
    *,
    reason: str = "",
    calls: Mapping[str, Call] | None = None,
) -> None:
    """Make a cell of these raw values, or record why they give none."""
    matrix, entry = candidate.matrix, candidate.matrix.indicators[code]
    supports = matrix.supports(city, entry)
    values = {**found, **{name: engraving.cell_value(*one) for name, one in supports.items()}}
    raw = {name: values[name] for name in entry.raw if name in values}
    for name, (other, _) in supports.items():
        sources = [*sources, *(other.sources if name in raw else ())]
    fields: dict[str, Any] = {
        "city": city,
        "indicator": code,
        "lot": candidate.order.id,
        "basis": matrix.basis(city, code),
        "calls": calls or {},
        "sources": tuple({source.key: source for source in sources}.values()),
        "envelope": matrix.envelope(city, entry),
    }
    if proxies := engraving.proxies(entry, raw):
        return _annex(candidate, entry, raw[proxies[0]].tier, fields | {"context": found})
    fields |= {"unit": entry.unit, "formula": entry.formula, "raw": raw}
    fields["context"] = context = {name: values[name] for name in entry.context if name in values}
    if absent := [name for name in entry.raw if name not in raw]:
        if not any(isinstance(one, Citation) for one in raw.values()):
            needed = " and ".join(" or ".join(entry.raw[name].cell) or name for name in absent)
            return candidate.fail(city, code, outcome="not_found", reason=f"it needs {needed}")
        fields["state"] = State.EN_ATTENTE_G2
    elif judged := _judge(candidate, city, entry, raw, justification):
        limitations, notes = engraving.declare(entry, raw, context, fields["envelope"])
        fields["qualifications"] = kept = _still_declared(candidate, fields, found)
        limitations += tuple(one.limitation for one in kept)
        state = State.QUALIFIE if limitations else State.GRAVE
        fields |= judged | {"state": state, "limitations": limitations, "notes": notes}
    else:
        return None
    for other, _ in supports.values():
        candidate.pin(other)
    return candidate.put(Cell(**fields), reason)


def _annex(candidate: Candidate, entry: Definition, tier: str, fields: dict[str, Any]) -> None:
    """A figure of a tier that the indicator does not admit is context, and leaves a lead."""
    city, old = fields["city"], candidate.before.cell(fields["city"], entry.code)
    shown = ", ".join(f"{name} = {number(raw.value)}" for name, raw in fields["context"].items())
    attempt = {
        "outcome": "proxy",
        "reason": f"{shown} is of the {tier} tier, so it is only context",
        "leads": (f"look for a figure of the {' or '.join(entry.tiers)} tier",),
    }
    if old and old.state is not State.NFE:
        candidate.fail(city, entry.code, **attempt)
    else:
        candidate.put(candidate.not_found(city, entry.code, **attempt).replace(**fields))


def _judge(
    candidate: Candidate, city: str, entry: Definition, raw: Mapping[str, Raw], offered: str
) -> dict[str, Any] | None:
    """The value and any justification, or None once the reason against it is recorded."""
    try:
        value = formulas.evaluate(entry.formula, {name: one.value for name, one in raw.items()})
    except ArithmeticError as error:
        candidate.fail(city, entry.code, outcome="not_found", reason=str(error))
        return None
    shown = f"{number(value)} {entry.unit}"
    if not within(value, entry.bounds):
        reason = f"{shown} is outside the physical bounds {entry.bounds}"
        candidate.fail(city, entry.code, outcome="out_of_bounds", reason=reason, value=value)
        return None
    if within(value, entry.band):
        return {"value": value}
    if justification := _justification(candidate, city, entry, value, offered):
        return {"value": value, "justification": justification}
    _ask_about_band(candidate, city, entry, value, shown)
    return None


def _ask_about_band(
    candidate: Candidate, city: str, entry: Definition, value: float, shown: str
) -> None:
    reason = f"{shown} is outside the plausible band {entry.band}"
    candidate.fail(city, entry.code, outcome="out_of_band", reason=reason, value=value)
    scope = engraving.band_scope(city, entry.code, value)
    if not any(scope in question.scopes for question, _ in candidate.before.questions):
        candidate.ask(
            kind="band",
            text=f"Is {shown} right for {entry.name} in {candidate.matrix.cities[city].name}?",
            context=(f"The plausible band is {entry.band}.", entry.definition),
            recommendation="Check the envelope and source. Your reason is kept with the value.",
            scopes=(scope,),
        )
