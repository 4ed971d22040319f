"""Naming versions of a study, and explaining what changed between two."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from terriscan_lib.exports import gaps, gauges, tables
from terriscan_lib.exports.comparability import Rules
from terriscan_lib.exports.receipts import shown_value
from terriscan_lib.exports.replies import Reply, listed, percent
from terriscan_lib.exports.rounding import of_raw
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Entry
from terriscan_lib.model.messages import N_
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

_NAME = re.compile(r"[^\W\d_][\w.-]{0,99}")


class Version(Matrix):
    """The matrix as it stood at its last lot: no absence has expired since."""

    def stale(self, cell: Cell | None) -> str | None:
        then = self.ledger.last_entry
        if cell and cell.absence and then and then.at <= cell.absence.expires:
            cell = cell.replace(absence=cell.absence.replace(expires="9999"))
        return super().stale(cell)


def resolve(git: Git, name: str) -> str:
    """The accepted commit that a tag, a lot's id or a commit names. Raises BadInput if none."""
    if re.fullmatch(r"[0-9]{1,6}", name):
        if matching := history.commits(git, "-1", f"--grep=^Lot {name.zfill(4)} ", "HEAD"):
            return matching[0].id
    elif git.ask("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"):
        return history.accepted(git, name).id
    raise BadInput(
        f"The study has no version called {name}. `terriscan tag` lists the tags, "
        "and `terriscan log` the lots."
    )


def tags(git: Git) -> dict[str, str]:
    """The accepted commit that each tag names."""
    names = git.run("for-each-ref", "--format=%(refname:strip=2)", "refs/tags").split()
    return {name: history.accepted(git, f"refs/tags/{name}").id for name in names}


def tag(git: Git, name: str, commit: str) -> None:
    """Tag a commit. A tag never moves, since a publication may already cite it."""
    if not _NAME.fullmatch(name) or git.ask("check-ref-format", f"refs/tags/{name}") is None:
        raise BadInput(
            f"{name!r} cannot be a tag. Begin with a letter, and use letters, digits, "
            "hyphens and full stops, as in chapter-3."
        )
    # Letter case does not tell two names apart on Windows or macOS.
    known = {old.casefold(): (old, named) for old, named in tags(git).items()}
    if known.get(name.casefold()) == (name, commit):
        return
    if name.casefold() in known or git.ask("rev-parse", "--verify", "--end-of-options", name):
        raise BadInput(f"{name} already names a version, and a tag never moves; choose another")
    git.run("update-ref", f"refs/tags/{name}", commit, "")


def lot_title(ledger: Ledger, lot: str) -> str:
    """What a lot did. Hunts were once titled with every cell that they might have filled."""
    record = ledger.record(lot)
    was_hunt = record.summary.startswith("Hunt ") and layout.HUNT_BRIEF in record.files
    if was_hunt and record.execution and (brief := gaps.hunt_brief(ledger, lot)):
        return brief.title(record.execution.method)
    return record.summary


def _side(matrix: Matrix, cell: Cell | None) -> dict[str, Any]:
    """What a diff compares of a cell, or of one of its years."""
    if cell is None:
        return {"state": State.A_FAIRE.value, "value": None, "stale": False}
    facts = tables.facts(cell) if cell.state.has_value else {}
    facts |= shown_value(Rules(matrix), matrix.ledger.definition(cell), cell)
    return {"state": cell.state.value, "stale": bool(matrix.stale(cell)), "lot": cell.lot} | facts


def _changed_inputs(old: Cell, new: Cell) -> Iterator[str]:
    if old.envelope and new.envelope and old.envelope != new.envelope:
        was, now = old.envelope.area_km2, new.envelope.area_km2
        yield N_(f"the envelope went from {was:,.1f} to {now:,.1f} km²")
    before, after = ({source.title for source in cell.sources} for cell in (old, new))
    if before != after:
        first, last = "; ".join(sorted(before)), "; ".join(sorted(after))
        yield N_(f"it read {first!s}, and now reads {last!s}")
    if old.formula != new.formula:
        yield N_(f"the formula was {old.formula}, and is {new.formula}")
    for name, raw in new.raw.items():
        if name in old.raw and old.raw[name].value != raw.value:
            yield N_(f"{name!s} went from {of_raw(old.raw[name].value)} to {of_raw(raw.value)}")


def _causes(before: Matrix, after: Matrix, old: Cell | None, new: Cell) -> Iterator[str]:
    """Why a value, with the history of its cell, is not the old one."""
    if old is None or old.lot != new.lot:
        yield N_(f"lot {new.lot}: {lot_title(after.ledger, new.lot)}")
        years, lot = (None, new.year, old and old.year), int(old.lot) if old else 0
        yield from (one.reason for one in new.earlier if one.year in years and int(one.lot) >= lot)
        if old and old.state.has_value and new.state.has_value:
            yield from _changed_inputs(old, new)
    yield from (gaps.reason(after, new, one) for one in new.tries[len(old.tries) if old else 0 :])
    if stale := after.stale(new):
        yield N_(f"it is stale, since {stale}")
    elif old and old.lot == new.lot and before.stale(old):
        yield N_("its inputs are again those that it was made on")


@dataclass(frozen=True)
class Change:
    """A cell, or one of its other years, that differs between two versions.

    `before` and `after` are None where that version's matrix has no place for the cell.
    """

    city: str
    indicator: str
    year: int | None
    """None for the headline."""
    old: Cell | None
    new: Cell | None
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    why: list[str]

    @property
    def keeps_its_value(self) -> bool:
        """Whether both sides have one number, which a new doubt must not seem to have changed."""
        old, new = self.old, self.new
        return bool(
            old
            and new
            and old.value is not None
            and old.value == new.value
            and old.unit == new.unit
        )


def _since(before: Matrix, after: Matrix) -> tuple[list[Entry], dict[str, str]]:
    """The later version's own entries, and the old id of each lot that a sync played again."""
    first, last = before.ledger, after.ledger
    shared = sum(one == other for one, other in zip(first.journal, last.journal, strict=False))
    own = {first.origin(entry): entry.lot for entry in first.journal[shared:]}
    later = last.journal[shared:]
    was = {e.lot: own[origin] for e in later if own and (origin := last.origin(e)) in own}
    return [entry for entry in later if entry.lot not in was], was


def _alike(old: dict[str, Any] | None, new: dict[str, Any] | None, was: dict[str, str]) -> bool:
    return old == (new | {"lot": was[new["lot"]]} if new and new.get("lot") in was else new)


def _other_years(
    before: Matrix, after: Matrix, old: Cell | None, new: Cell, was: dict[str, str]
) -> Iterator[Change]:
    years = {one.year for cell in (old, new) if cell for one in cell.series}
    for year in sorted(filter(None, years)):
        then, now = old and old.of_year(year), new.of_year(year)
        sides = _side(before, then), _side(after, now)
        if _alike(*sides, was):
            continue
        if now:
            told = now.replace(earlier=new.earlier, tries=(), series=())
            why = list(dict.fromkeys(_causes(before, after, then, told)))
        else:
            gone = then and then.core().digest()
            why = [earlier.reason for earlier in new.earlier if earlier.cell == gone]
        yield Change(new.city, new.indicator, year, then, now, *sides, why)


def _same_cell(first: Matrix, second: Matrix) -> Callable[[tuple[str, str]], tuple[str, str]]:
    """A function from a cell's key in one version to its key in another, across any rename."""

    def key_in_second(key: tuple[str, str]) -> tuple[str, str]:
        there = second.ledger.today(*first.ledger.keys_of(*key)[0])
        return there if second.ledger.has(*there) else key

    return key_in_second


def changes(before: Matrix, after: Matrix) -> Iterator[Change]:
    """Each cell that differs between two versions, followed by its other years that do."""
    old_ids = _since(before, after)[1]
    records = map(after.ledger.record, list(after.ledger.undoes)[len(before.ledger.undoes) :])
    undos = [(N_(f"lot {record.lot}: {record.summary}"), record.moves) for record in records]
    onwards, back = _same_cell(before, after), _same_cell(after, before)
    for city, code in sorted({*map(onwards, before.ledger.stored()), *after.ledger.stored()}):
        was = back((city, code))
        was_in = was[0] in before.cities and was[1] in before.indicators
        is_in = city in after.cities and code in after.indicators
        old = before.cell(*was) if was_in else None
        new = after.cell(city, code) if is_in else None
        sides = _side(before, old) if was_in else None, _side(after, new) if is_in else None
        if not _alike(*sides, old_ids):
            if new:
                why = list(dict.fromkeys(_causes(before, after, old, new)))
            elif is_in:
                why = [N_("it was reopened")]
            else:
                why = [N_("its city or indicator has left the study")]
            told = [text for text, moves in undos if f"{city}/{code}" in moves]
            yield Change(city, code, None, old, new, *sides, [*told, *why])
        if new:
            yield from _other_years(before, after, old, new, old_ids)


def check_order(before: Matrix, after: Matrix, names: tuple[str, str]) -> None:
    """Raise BadInput if the first of two versions, which `names` names, is the later."""
    if len(before.ledger.journal) > len(after.ledger.journal):
        raise BadInput(f"{names[0]} is later than {names[1]}; give the earlier version first")


def _in_words(side: dict[str, Any] | None) -> str:
    if side is None:
        return "not in the matrix"
    state = State(side["state"]).shown + (", stale" if side["stale"] else "")
    state += ", in doubt" if side.get("doubt") else ""
    return state if side["value"] is None else f"{side['quantity']} ({state})"


def _lot(matrix: Matrix, entry: Entry) -> dict[str, str]:
    decision = matrix.ledger.decision(entry.lot)
    reason = decision.reason if decision else ""
    title = lot_title(matrix.ledger, entry.lot)
    return {"lot": entry.lot, "by": entry.by, "summary": title, "reason": reason}


def difference(before: Matrix, after: Matrix, names: tuple[str, str], edits: list[str]) -> Reply:
    """The reply of `terriscan diff`: each cell that differs, why, and the lots in between.

    `names` are the two versions as the user named them, and `edits` the changes to the design.
    """
    check_order(before, after, names)
    later = _since(before, after)[0]
    lots = [_lot(after, entry) for entry in later if entry.outcome == "accepted"]
    cells: list[dict[str, Any]] = []
    years: list[dict[str, Any]] = []
    shown = []
    for one in changes(before, after):
        name = (after.indicators.get(one.indicator) or before.indicators[one.indicator]).name
        cell = {"city": one.city, "indicator": one.indicator, "name": name}
        was = one.before
        if was and one.after and one.keeps_its_value:
            was = was | {key: one.after[key] for key in ("text", "quantity")}
        sides = {"before": was, "after": one.after, "why": one.why}
        if one.year:
            years.append(cell | {"year": one.year} | sides)
        else:
            cells.append(cell | sides)
        shown.append(
            f"{one.city} {name}{f' in {one.year}' if one.year else ''}: "
            f"{_in_words(was)} → {_in_words(one.after)}"
            + "".join(f"\n      {line}" for line in one.why)
        )
    first, last = gauges.gauge(before), gauges.gauge(after)
    lines = [
        f"From {names[0]} to {names[1]}. Cells changed: {len(cells):,}."
        + (f" Values of other years: {len(years):,}." if years else ""),
        f"Provenance-complete {percent(first.provenance_complete)} → "
        f"{percent(last.provenance_complete)}, terminal closure {percent(first.terminal_closure)} "
        f"→ {percent(last.terminal_closure)} (charter {first.charter} → {last.charter})",
        *listed("Design:", edits, 40),
        *listed("Lots:", (f"{lot['lot']}  {lot['summary']}" for lot in lots), 40),
        *listed("Cells (--json gives them all):", shown, 60),
    ]
    rates = {"before": first.plain(), "after": last.plain()}
    data = {"cells": cells, "other_years": years, "edits": edits, "lots": lots}
    return Reply(data | rates, lines)
