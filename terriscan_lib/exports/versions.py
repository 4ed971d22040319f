"""Naming versions of a study, and explaining what changed between two."""

import re
from collections.abc import Iterator
from typing import Any

from terriscan_lib.exports import gauges, tables
from terriscan_lib.exports.receipts import number
from terriscan_lib.exports.replies import Reply, listed, percent
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Entry
from terriscan_lib.store import history
from terriscan_lib.store.git import Git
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


def _summary(matrix: Matrix, city: str, code: str) -> dict[str, Any] | None:
    """What a diff compares of a cell, or None if this version's matrix has no place for it."""
    if city not in matrix.cities or code not in matrix.indicators:
        return None
    cell = matrix.cell(city, code)
    if cell is None:
        return {"state": State.A_FAIRE.value, "value": None, "stale": False}
    facts = tables.facts(cell) if cell.state.has_value else {"value": None}
    return {"state": cell.state.value, "stale": bool(matrix.stale(cell)), "lot": cell.lot} | facts


def _changed_inputs(old: Cell, new: Cell) -> Iterator[str]:
    if old.envelope and new.envelope and old.envelope != new.envelope:
        areas = (f"{envelope.area_km2:,.1f}" for envelope in (old.envelope, new.envelope))
        yield f"the envelope went from {' to '.join(areas)} km²"
    before, after = ({source.title for source in cell.sources} for cell in (old, new))
    if before != after:
        yield f"it read {'; '.join(sorted(before))}, and now reads {'; '.join(sorted(after))}"
    if old.formula != new.formula:
        yield f"the formula was {old.formula}, and is {new.formula}"
    for name, raw in new.raw.items():
        if name in old.raw and old.raw[name].value != raw.value:
            yield f"{name} went from {number(old.raw[name].value)} to {number(raw.value)}"


def _causes(before: Matrix, after: Matrix, city: str, code: str) -> Iterator[str]:
    if city not in after.cities or code not in after.indicators:
        yield f"its {'indicator' if city in after.cities else 'city'} left the study"
        return
    old, new = before.cell(city, code), after.cell(city, code)
    if new is None:
        yield "it was reopened"
        return
    if old is None or old.lot != new.lot:
        yield f"lot {new.lot}: {after.ledger.record(new.lot).summary}"
        yield from (earlier.reason for earlier in new.earlier[len(old.earlier) if old else 0 :])
        if old and old.state.has_value and new.state.has_value:
            yield from _changed_inputs(old, new)
    yield from (try_.reason for try_ in new.tries[len(old.tries) if old else 0 :])
    if stale := after.stale(new):
        yield f"it is stale, since {stale}"
    elif old and old.lot == new.lot and before.stale(old):
        yield "its inputs are again those that it was made on"


def _in_words(side: dict[str, Any] | None) -> str:
    if side is None:
        return "not in the matrix"
    state = State(side["state"]).shown + (", stale" if side["stale"] else "")
    return state if side["value"] is None else f"{number(side['value'])} {side['unit']} ({state})"


def _lot(matrix: Matrix, entry: Entry) -> dict[str, str]:
    decision = matrix.ledger.decision(entry.lot)
    reason = decision.reason if decision else ""
    return {"lot": entry.lot, "by": entry.by, "summary": entry.summary, "reason": reason}


def difference(before: Matrix, after: Matrix, names: tuple[str, str], edits: list[str]) -> Reply:
    """The reply of `terriscan diff`: each cell that differs, why, and the lots in between.

    `names` are the two versions as the user named them, and `edits` the changes to the design.
    """
    if len(before.ledger.journal) > len(after.ledger.journal):
        raise BadInput(f"{names[0]} is later than {names[1]}; give the earlier version first")
    cells: list[dict[str, Any]] = []
    for city, code in sorted({*before.ledger.stored(), *after.ledger.stored()}):
        old, new = _summary(before, city, code), _summary(after, city, code)
        if old != new:
            entry = after.indicators.get(code) or before.indicators[code]
            why = list(dict.fromkeys(_causes(before, after, city, code)))
            cell = {"city": city, "indicator": code, "name": entry.name}
            cells.append(cell | {"before": old, "after": new, "why": why})
    lots = [
        _lot(after, entry)
        for entry in after.ledger.journal[len(before.ledger.journal) :]
        if entry.outcome == "accepted"
    ]
    first, last = gauges.gauge(before), gauges.gauge(after)
    changes = [
        f"{cell['city']} {cell['name']}: {_in_words(cell['before'])} → {_in_words(cell['after'])}"
        + "".join(f"\n      {line}" for line in cell["why"])
        for cell in cells
    ]
    lines = [
        f"From {names[0]} to {names[1]}. Cells changed: {len(cells):,}.",
        f"Provenance-complete {percent(first.provenance_complete)} → "
        f"{percent(last.provenance_complete)}, terminal closure {percent(first.terminal_closure)} "
        f"→ {percent(last.terminal_closure)} (charter {first.charter} → {last.charter})",
        *listed("Design:", edits, 40),
        *listed("Lots:", (f"{lot['lot']}  {lot['summary']}" for lot in lots), 40),
        *listed("Cells (--json gives them all):", changes, 60),
    ]
    rates = {"before": first.plain(), "after": last.plain()}
    return Reply({"cells": cells, "edits": edits, "lots": lots, **rates}, lines)
