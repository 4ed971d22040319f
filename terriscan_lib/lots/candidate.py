"""A candidate, which is a lot's changes held apart from the ledger, and the making of its cells."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from terriscan_lib.exports import rounding, tables
from terriscan_lib.gates import engraving
from terriscan_lib.languages.words import number
from terriscan_lib.model import formulas, revisions
from terriscan_lib.model.calls import Agent
from terriscan_lib.model.cells import (
    Call,
    Cell,
    Citation,
    Earlier,
    Justification,
    Qualification,
    Raw,
    State,
    Try,
    own_years,
)
from terriscan_lib.model.controls import ALL_CONTROLS, Controls
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.indicators import Definition, within
from terriscan_lib.model.journal import Execution, Move, Origin, Sentinel, Sentinels
from terriscan_lib.model.orders import Order, PremiseResult, pairs
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger, Unreadable
from terriscan_lib.store.matrix import Matrix

_Fields = Mapping[str, Any]


@dataclass
class Candidate:
    """One lot before it is judged: its order, and its changes as an overlay on `before`.

    `matrix` shows the cells as they would be, so that a cell can rest on another of the same lot.
    """

    before: Ledger
    order: Order
    work: str = ""
    """Names the work and its inputs; by default, the order's own permission."""
    changes: dict[str, bytes | None] = field(default_factory=dict)
    """The new bytes of each file, or None to delete it. They are committed only if accepted."""
    evidence: dict[str, bytes] = field(default_factory=dict)
    """Files for the lot's own folder, which are kept whatever the outcome."""
    questions: list[Question] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    acknowledged: list[str] = field(default_factory=list)
    """The decisions that let it pass its premise, warnings and reservations."""
    premise: PremiseResult = "not applicable"
    execution: Execution | None = None
    agents: list[Agent] = field(default_factory=list)
    """The models whose stored replies it used. The calls in its evidence name the others."""
    go: str | None = None
    """The id of the GO whose budget pays for its calls."""
    private: bool = False
    """Its evidence may quote a document that is outside git."""
    in_force: dict[str, int] = field(default_factory=revisions.current)
    """The revisions that it is made under: today's, unless an audit replays an earlier lot."""
    controls: Controls = ALL_CONTROLS
    """The controls that act on it before it is settled. They are its writer's."""
    recomputed: Mapping[Any, Any] = field(default_factory=dict)
    """What a worker has already done for V7."""
    replayed: Origin | None = None

    def __post_init__(self) -> None:
        self.work = self.work or str(Permission.order(self.order))
        self.matrix = Matrix(self.before, self.in_force)

    def view(self) -> Ledger:
        """Return the ledger as it would be if the lot were accepted."""
        return Ledger(Overlay(self.before.tree, dict(self.changes)))

    def pin(self, content: Record | bytes, suffix: str = ".json") -> str:
        """Store bytes or a record under their own hash, and return the hash."""
        data = content if isinstance(content, bytes) else content.to_bytes()
        self.changes[layout.pinned(sha256(data), suffix)] = data
        return sha256(data)

    def register(self, documents: Mapping[Source, bytes]) -> None:
        """Put documents in git, since this lot rests a figure or a consultation on them."""
        for source, data in documents.items():
            self.pin(data, source.suffix)
            if self.order.action == "cite":
                path = layout.pinned(source.sha256, source.suffix)
                self.private |= self.before.tree.read(path) is None
        self.describe([source.replace(in_git=True) for source in documents])

    def describe(self, sources: Sequence[Source]) -> None:
        """Add sources to the register. One that is already there changes only by entering git."""
        known = self.view().sources
        new = {one.key: one for one in sources if one.in_git or one.key not in known.by_key}
        if (updated := known.by_key | new) != known.by_key:
            self.changes[layout.SOURCES] = known.replace(sources=[*updated.values()]).to_bytes()

    def decide(self, decision: Decision) -> None:
        """Add a decision to the lot."""
        self.changes[layout.decision(decision.id)] = decision.to_bytes()

    def ask(self, **fields: Any) -> None:
        """Put a question in the inbox, with this lot waiting on it."""
        name = f"{self.order.id}-{len(self.questions) + 1}"
        self.questions.append(Question(id=name, waiting=(self.order.id,), **fields))

    def _write(self, cell: Cell) -> None:
        self.changes[layout.cell(cell.city, cell.indicator)] = cell.to_bytes()
        self.matrix.suppose(cell)

    def pin_inputs(self, city: str, code: str) -> None:
        """Pin the definition and the place on which a cell is built."""
        place = self.matrix.place(city, self.matrix.indicators[code].perimeter)
        for record in (self.before.registry.meaning(code), place):
            if layout.pinned(record.digest()) not in self.changes:
                self.pin(record)

    def put(self, cell: Cell, reason: str = "") -> None:
        """Write a cell with all its years. Each value that it replaces stays readable, with why."""
        old = self.matrix.cell(cell.city, cell.indicator)
        accepted = self.before.cell(cell.city, cell.indicator)
        earlier = old.earlier if old else ()
        if accepted and accepted.state is not State.NFE:
            stays = [one.core() for one in cell.every_year if one.state is not State.NFE]
            listed = {one.cell for one in earlier[len(accepted.earlier) :]}
            for one in accepted.every_year:
                if (core := one.core()) not in stays and core.digest() not in listed:
                    why = reason or self.matrix.stale(one) or self.order.summary
                    facts = {"lot": one.lot, "state": one.state, "value": one.value, "reason": why}
                    year = one.year if accepted.series else None
                    earlier += (
                        Earlier.model_validate(facts | {"cell": self.pin(core), "year": year}),
                    )
        self.pin_inputs(cell.city, cell.indicator)
        self._write(cell.replace(tries=(*(old.tries if old else ()), *cell.tries), earlier=earlier))

    def put_years(self, values: Sequence[Cell], reason: str = "") -> None:
        """Write a cell of these cited years. The reference year leads, or else the latest."""
        reference = self.matrix.indicators[values[0].indicator].year
        *others, headline = sorted(
            values, key=lambda one: (one.state.has_value, one.year == reference, one.year or 0)
        )
        self.put(headline.with_years(others), reason)

    def add_year(self, value: Cell, reason: str = "", replaces: Cell | None = None) -> None:
        """Add a year to a cell, in place of what it held for that year, and of `replaces`."""
        held = self.matrix.cell(value.city, value.indicator)
        if held and not value.citations:
            return self.put(held.with_years([*held.series, value]), reason)
        gone = (None, value.year, replaces and replaces.year)
        cited = (one for one in (held.every_year if held else ()) if one.raw and one.citations)
        return self.put_years([value, *(one for one in cited if one.year not in gone)], reason)

    def not_found(self, city: str, code: str, **fields: Any) -> Cell:
        """Return a cell that holds only a failed try, made on today's inputs."""
        basis = self.matrix.basis(city, code)
        attempt = Try(lot=self.order.id, basis=self.matrix.inputs(city, code), **fields)
        return Cell(
            city=city,
            indicator=code,
            state=State.NFE,
            lot=self.order.id,
            basis=basis,
            tries=(attempt,),
        )

    def withdraw(self, city: str, code: str, reason: str) -> None:
        """Take a cell's value away. It stays readable in the cell's history."""
        gone = self.not_found(city, code, outcome="withdrawn", reason=reason)
        self.put(gone, f"it was withdrawn: {reason}")

    def rule_out(self, city: str, code: str, **fields: Any) -> None:
        """Record a try that found the indicator to have no meaning for the city."""
        tried = self.not_found(city, code, **fields)
        self.put(tried.replace(state=State.NOT_APPLICABLE, notes=[tried.tries[0].reason]))

    def fail(self, city: str, code: str, **fields: Any) -> None:
        """Record a failed try. It never replaces a value."""
        old, failed = self.matrix.cell(city, code), self.not_found(city, code, **fields)
        if old and not (old.state is State.NOT_APPLICABLE and self.matrix.stale(old)):
            self._write(old.replace(tries=(*old.tries, *failed.tries)))
        else:
            self.put(failed)

    @property
    def cells(self) -> list[tuple[str, str]]:
        """The city and indicator of each cell that it changes."""
        return [key for path in self.changes if (key := layout.cell_key(path))]

    def seal(self) -> None:
        """Bring the tables and sentinels in step, and drop whatever changes nothing."""
        after = self.view()
        for city in {city for city, _ in self.cells}:
            cells = list(after.cells(city))
            self.changes[layout.table(city)] = tables.city_table(cells) if cells else None
        if self.cells:
            self.changes[layout.SENTINELS] = self._sentinels(after).to_bytes()
        read = self.before.tree.read
        self.changes = {path: data for path, data in self.changes.items() if data != read(path)}

    def follow(self, ledger: Ledger) -> bool:
        """Move onto a later ledger, and return whether all that it changes and reads is as it was.

        It must then be sealed again.
        """
        old, new = (Matrix(one, self.in_force) for one in (self.before, ledger))
        self.before, self.matrix = ledger, new
        self.changes = {p: data for p, data in self.changes.items() if not layout.is_derived(p)}
        cells = pairs(self.order.cells)
        paths = {*self.changes, *(layout.cell(*key) for key in cells)}
        return all(
            old.ledger.tree.read(path) == ledger.tree.read(path)
            for path in paths
            if not path.startswith(f"{layout.PINNED}/")
        ) and all(
            city in new.cities
            and code in new.indicators
            and old.inputs(city, code) == new.inputs(city, code)
            for city, code in cells
        )

    def _sentinels(self, after: Ledger) -> Sentinels:
        """Return the sentinels, pinned anew for each axis that has none or whose inputs moved."""
        axes = dict(self.before.sentinels.axes)
        for city, code in self.cells:
            axis, cell = code.split("-")[0], after.cell(city, code)
            held = axes.get(axis)
            if held and held.cell == f"{city}/{code}":
                if cell and cell.value is not None and cell.inputs == held.inputs:
                    continue  # the same inputs: V2 will insist on the same value
                del axes[axis]
                if cell is None or cell.value is None:
                    others = (one for one in after.cells() if one.indicator.startswith(f"{axis}-"))
                    cell = next((one for one in others if one.value is not None), None)
            if axis not in axes and cell and cell.value is not None:
                axes[axis] = Sentinel(cell=cell.key, inputs=cell.inputs, value=cell.value)
        return Sentinels(axes=axes)

    def moves(self) -> dict[str, Move]:
        """Return the change of state of each cell, by `city/indicator`."""

        def state(ledger: Ledger, key: tuple[str, str]) -> State:
            try:
                cell = ledger.cell(*key)
            except Unreadable:
                return State.A_FAIRE
            return cell.state if cell else State.A_FAIRE

        after = self.view()
        return {
            "/".join(key): Move(
                before=state(self.before, key),
                after=state(after, key),
                cell=sha256(data) if (data := self.changes[layout.cell(*key)]) else None,
            )
            for key in self.cells
        }

    def diff(self) -> str:
        """Return the changes as a unified diff, without the pinned files, which the cells name."""
        lines: list[str] = []
        for path, data in sorted(self.changes.items()):
            if not path.startswith(f"{layout.PINNED}/"):
                versions = (self.before.tree.read(path), data)
                old, new = (
                    (one or b"").decode(errors="replace").splitlines(True) for one in versions
                )
                lines += difflib.unified_diff(old, new, f"a/{path}", f"b/{path}")
        return "".join(lines)


def _justification(
    candidate: Candidate, city: str, entry: Definition, value: float, offered: str
) -> Justification | None:
    """Return why a value outside the band is right: the text offered, or a person's decision."""
    if offered.strip():
        return Justification(text=offered)
    decision = candidate.before.band_grant(city, entry.code, value)
    return Justification(text=decision.reason, decision=decision.id) if decision else None


def _still_declared(
    candidate: Candidate, fields: Mapping[str, Any], own: Mapping[str, Raw]
) -> tuple[Qualification, ...]:
    """Return the cell's requalifications, which stand for as long as its own inputs do."""
    old = candidate.before.cell(fields["city"], fields["indicator"])
    if old and old.series:
        old = old.of_year(next(iter(own_years(own.values(), fields["epoch"])), None))
    if old is None:
        return ()
    harmless = {
        "cells",
        "revisions",
        *(["definition"] if candidate.before.is_reworded(old) else []),
    }
    if {*old.basis.differences(fields["basis"])} - harmless:
        return ()
    return old.qualifications if all(own.get(n) == r for n, r in old.citations.items()) else ()


def engrave(
    candidate: Candidate,
    city: str,
    code: str,
    own: Mapping[str, Raw],
    sources: list[Source],
    justification: str = "",
    *,
    reason: str = "",
    calls: Mapping[str, Call] | None = None,
    epoch: int | None = None,
    other_year: bool = False,
    replaces: Cell | None = None,
) -> None:
    """Add a cell made of its `own` raw values and the cells that it reads, or record why not.

    `justification` defends a value outside the plausible band, `reason` says why an earlier value
    is replaced, and `calls` are the measurements behind the raw values.

    A measured headline, of the year `epoch`, replaces all that the cell held, and each `other_year`
    then joins it. A citation joins the years already cited, in place of the one that it `replaces`.
    """
    matrix, entry = candidate.matrix, candidate.matrix.indicators[code].given(own)
    years = own_years((own[name] for name in entry.raw if name in own), epoch)
    supports = matrix.supports(city, entry, years)
    tried = {"year": epoch} if other_year else {}
    if other_year and (unmatched := engraving.unmatched(entry, supports, epoch)):
        return candidate.fail(city, code, outcome="not_found", reason=unmatched, **tried)
    values = {**own, **{name: engraving.cell_value(*one) for name, one in supports.items()}}
    raw = {name: values[name] for name in entry.raw if name in values}
    for name, (other, _) in supports.items():
        sources = [*sources, *(other.sources if name in raw else ())]
    fields: dict[str, Any] = {
        "city": city,
        "indicator": code,
        "lot": candidate.order.id,
        "basis": matrix.basis(city, code, years),
        "epoch": epoch,
        "calls": calls or {},
        "sources": tuple({source.key: source for source in sources}.values()),
        "envelope": matrix.envelope(city, entry),
    }
    place = matrix.cities[city]
    if proxies := candidate.controls.apply("tier annex", engraving.proxies, entry, place, raw):
        return _annex(candidate, entry, raw[proxies[0]].tier, fields | {"context": own}, tried)
    fields |= {"unit": entry.unit, "formula": entry.formula, "raw": raw}
    fields["context"] = context = {name: values[name] for name in entry.context if name in values}
    if absent := [name for name in entry.raw if name not in raw]:
        if not any(isinstance(one, Citation) for one in raw.values()):
            needed = " and ".join(" or ".join(entry.raw[name].cell) or name for name in absent)
            why = f"it needs {needed}"
            return candidate.fail(city, code, outcome="not_found", reason=why, **tried)
        fields["state"] = State.EN_ATTENTE_G2
    elif judged := _judge(candidate, city, entry, raw, justification, tried):
        limitations, notes = engraving.declare(entry, raw, context, fields["envelope"])
        fields["qualifications"] = kept = _still_declared(candidate, fields, own)
        limitations += tuple(one.limitation for one in kept)
        state = State.QUALIFIE if limitations else State.GRAVE
        fields |= judged | {"state": state, "limitations": limitations, "notes": notes}
    else:
        return None
    for other, _ in supports.values():
        candidate.pin(other)
    cell = Cell(**fields)
    if other_year or cell.citations:
        return candidate.add_year(cell, reason, replaces)
    return candidate.put(cell, reason)


def _annex(
    candidate: Candidate, entry: Definition, tier: str, fields: dict[str, Any], tried: _Fields
) -> None:
    """Keep a figure of a tier that the indicator does not admit as context, and leave a lead."""
    city, old = fields["city"], candidate.matrix.cell(fields["city"], entry.code)
    shown = ", ".join(f"{name} = {number(raw.value)}" for name, raw in fields["context"].items())
    admitted = candidate.matrix.cities[city].admitted(entry.tiers)
    attempt = {
        **tried,
        "outcome": "proxy",
        "reason": f"{shown} is of the {tier} tier, so it is only context",
        "leads": (f"look for a figure of the {' or '.join(admitted)} tier",),
    }
    if old and old.state is not State.NFE:
        candidate.fail(city, entry.code, **attempt)
    else:
        candidate.put(candidate.not_found(city, entry.code, **attempt).replace(**fields))


def _judge(
    candidate: Candidate,
    city: str,
    entry: Definition,
    raw: Mapping[str, Raw],
    offered: str,
    tried: _Fields,
) -> dict[str, Any] | None:
    """Return the cell's value and any justification, or record a failed try and return None."""
    fail = partial(candidate.fail, city, entry.code, **tried)
    try:
        value = formulas.evaluate(entry.formula, {name: one.value for name, one in raw.items()})
    except ArithmeticError as error:
        fail(outcome="not_found", reason=str(error))
        return None
    shown = f"{rounding.of_raw(value)} {entry.unit}"
    if not within(value, entry.bounds):
        reason = f"{shown} is outside the physical bounds {entry.bounds}"
        fail(outcome="out_of_bounds", reason=reason, value=value)
        return None
    if within(value, entry.band):
        return {"value": value}
    if justification := _justification(candidate, city, entry, value, offered):
        return {"value": value, "justification": justification}
    reason = f"{shown} is outside the plausible band {entry.band}"
    fail(outcome="out_of_band", reason=reason, value=value)
    if not tried:
        _ask_about_band(candidate, city, entry, value, shown)
    return None


def _ask_about_band(
    candidate: Candidate, city: str, entry: Definition, value: float, shown: str
) -> None:
    """Ask once about a value outside the plausible band."""
    permission = Permission.band(city, entry.code, value)
    same = {*candidate.before.band_permissions(city, entry.code, value)}
    if not any(same & {*question.scopes} for question, _ in candidate.before.questions):
        candidate.ask(
            kind="band",
            text=f"Is {shown} right for {entry.name} in {candidate.matrix.cities[city].name}?",
            context=(f"The plausible band is {entry.band}.", entry.definition),
            recommendation="Check the envelope and source. Your reason is kept with the value.",
            scopes=(permission,),
        )
