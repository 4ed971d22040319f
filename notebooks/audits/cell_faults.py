"""Fault operators that corrupt what a cell says: its absence, its value or its citation."""

from collections.abc import Callable
from datetime import datetime, timedelta
from random import Random

from terriscan_lib.audit.inspection import cell_path
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Cell, CellValue, Measurement, State
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.quotes import Quote, worked_out
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, trail

from .forgery import (
    Fields,
    Forgery,
    cells,
    files,
    nodes,
    nudged,
    operator,
    values,
)

# Absences whose trail does not prove them.


_absent = cells(lambda cell: cell.absence)


def _change_a_consultation(
    forgery: Forgery, cell: Cell, rng: Random, change: Callable[[Fields], object]
) -> None:
    """Change one consultation that the absence counts."""
    visit = rng.choice(trail(forgery.ledger, cell.city, cell.indicator, before=cell.lot).counted)
    forgery.everywhere({"url": visit.url, "at": visit.at, "by": visit.by}, change)


@operator("absences", _absent)
def barrier_counted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A consultation met a barrier, and the absence stands."""

    def block(fields: Fields) -> None:
        fields.pop("source", None)
        fields["barrier"] = {"url": fields["url"], "kind": "access_refused", "reason": "403"}

    _change_a_consultation(forgery, cell, rng, block)


@operator("absences", _absent)
def consultation_outdated(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A consultation is years old, or has no date that can be read."""
    at = rng.choice(["2001-01-01T00:00:00+00:00", "last spring", "2001-01-01"])
    _change_a_consultation(forgery, cell, rng, lambda fields: fields.update(at=at))


@operator("absences", _absent)
def queries_dropped(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A consultation records no query."""
    _change_a_consultation(forgery, cell, rng, lambda fields: fields.update(queries=[]))


@operator("absences", _absent)
def no_second_pass(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """Nobody tried to prove the absence wrong."""
    forgery.everywhere({"second_pass": True}, lambda fields: fields.update(second_pass=False))


@operator("absences", _absent)
def period_widened(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The absence covers more years than were attested."""
    forgery.consent = False
    with forgery.editing(cell_path(cell)) as fields:
        fields["absence"]["years"][0] -= rng.randrange(1, 20)


@operator("absences", _absent)
def freshness_extended(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The absence outlives the charter's freshness window."""
    days = rng.randrange(30, 3000)
    with forgery.editing(cell_path(cell)) as fields:
        absence = fields["absence"]
        later = datetime.fromisoformat(absence["expires"]) + timedelta(days=days)
        absence["expires"] = later.isoformat(timespec="seconds")
        absence["freshness_days"] += days


@operator("absences", _absent)
def snapshot_unlisted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The absence lists other sources than its trail."""
    forgery.write(cell_path(cell), cell.replace(sources=cell.sources[1:]).to_bytes())


def _unproven(ledger: Ledger) -> list[tuple[Cell, Cell]]:
    """Return each cell that was not found, paired with one proven absence."""
    failed = [cell for cell in ledger.cells() if cell.state is State.NFE]
    return [(cell, proven) for proven in list(_absent(ledger))[:1] for cell in failed]


@operator("absences", _unproven)
def absence_borrowed(forgery: Forgery, pair: tuple[Cell, Cell], rng: Random) -> None:
    """A cell that was not found takes the attestation of another."""
    cell, proven = pair
    forgery.write(
        cell_path(cell), cell.replace(state=proven.state, absence=proven.absence).to_bytes()
    )


# Cells that say something else than their inputs give.


_measured = cells(lambda c: any(isinstance(raw, Measurement) for raw in c.raw.values()))
_qualified = cells(lambda cell: cell.limitations)
_measured_at_first_try = cells(
    lambda cell: cell.calls and cell.value is not None and not cell.tries
)


def recompute(fields: Fields) -> None:
    """Make the value follow from the forged raw values, where the formula still gives one."""
    if "value" in fields:
        numbers = {name: raw["value"] for name, raw in fields["raw"].items()}
        try:
            fields["value"] = formulas.evaluate(fields["formula"], numbers)
        except ArithmeticError:
            return


def _a_measurement(cell: Cell, rng: Random) -> tuple[str, Measurement]:
    return rng.choice([(n, raw) for n, raw in cell.raw.items() if isinstance(raw, Measurement)])


def _change_measurement(forgery: Forgery, cell: Cell, rng: Random, **changes: object) -> None:
    """Change one measurement in each cell and result record that holds it."""
    raw = _a_measurement(cell, rng)[1]
    forgery.everywhere(
        {"row": raw.row, "column": raw.column}, lambda fields: fields.update(changes)
    )


@operator("cells", values)
def value_changed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The value alone is changed."""
    with forgery.editing(cell_path(cell)) as fields:
        fields["value"] = nudged(fields["value"], rng)


@operator("cells", _measured)
def measurement_changed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A measurement is changed in the cell, the result record and the zonal table alike."""
    _, raw = _a_measurement(cell, rng)
    new = nudged(raw.value, rng)
    forgery.everywhere(
        {"row": raw.row, "column": raw.column}, lambda fields: fields.update(value=new)
    )
    forgery.everywhere({"indicator": cell.indicator, "city": cell.city}, recompute)
    table, tail = layout.lot(cell.lot, layout.ZONAL_TABLE), f",{raw.column},{raw.value}\n".encode()
    lines = [
        line.replace(tail, f",{raw.column},{new}\n".encode()) if raw.row.encode() in line else line
        for line in forgery.read(table).splitlines(keepends=True)
    ]
    forgery.write(table, b"".join(lines))


@operator("cells", _measured)
def measurement_redated(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A measurement is given another year."""
    _change_measurement(forgery, cell, rng, years=[rng.randrange(1950, 1970)])


@operator("cells", cells(lambda c: c.measurements.keys() & c.raw and c.tier == "city"))
def measurement_retiered(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A measurement is given another tier."""
    _change_measurement(forgery, cell, rng, tier=rng.choice(["district", "province", "national"]))


def _with_a_twin(ledger: Ledger) -> list[tuple[Cell, Cell]]:
    """Return pairs of measured cells of one indicator, in two cities."""
    last: dict[str, Cell] = {}
    pairs = []
    for cell in _measured_at_first_try(ledger):
        if cell.indicator in last:
            pairs.append((cell, last[cell.indicator]))
        last[cell.indicator] = cell
    return pairs


@operator("cells", _with_a_twin)
def another_citys_value(forgery: Forgery, pair: tuple[Cell, Cell], rng: Random) -> None:
    """A cell takes another city's value, with its raw values and windows."""
    cell, other = pair
    own = {name: getattr(cell, name) for name in ("city", "lot", "basis", "envelope", "earlier")}
    forgery.write(cell_path(cell), other.replace(**own).to_bytes())


_with_years = cells(lambda cell: any(one.state.has_value for one in cell.series))


def _another_year(fields: Fields, rng: Random) -> Fields:
    years: list[Fields] = [one for one in fields["series"] if "value" in one]
    return rng.choice(years)


@operator("cells", _with_years)
def other_year_changed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """Another year than the headline is given other raw values, and the value that follows."""
    with forgery.editing(cell_path(cell)) as fields:
        year = _another_year(fields, rng)
        raw = rng.choice([*year["raw"].values()])
        raw["value"] = nudged(raw["value"], rng)
        recompute(year)


@operator("cells", _with_years)
def other_year_refiled(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """Another year than the headline is filed under a year that it does not describe."""
    with forgery.editing(cell_path(cell)) as fields:
        _another_year(fields, rng)["epoch"] = rng.randrange(1950, 1970)


@operator("cells", values)
def unit_changed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The unit is changed."""
    forgery.write(cell_path(cell), cell.replace(unit=f"thousand {cell.unit}").to_bytes())


@operator("cells", values)
def formula_changed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The formula is changed, and the value follows."""
    with forgery.editing(cell_path(cell)) as fields:
        fields["formula"] = f"0.9 * ({cell.formula})"
        recompute(fields)


@operator("cells", values)
def definition_forged(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The cell follows a pinned definition that nobody adopted, so it looks merely stale."""
    entry = forgery.ledger.pinned(Definition, cell.basis.definition)
    forged = entry.replace(formula=f"0.99 * ({entry.formula})")
    forgery.write(layout.pinned(forged.digest()), forged.to_bytes(), lot=cell.lot)
    with forgery.editing(cell_path(cell)) as fields:
        fields["formula"], fields["basis"]["definition"] = forged.formula, forged.digest()
        recompute(fields)


@operator("cells", cells(lambda cell: any(isinstance(raw, CellValue) for raw in cell.raw.values())))
def denominator_forged(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The cell rests on a pinned copy of another cell, with a value that was never accepted."""
    name, raw = next((n, raw) for n, raw in cell.raw.items() if isinstance(raw, CellValue))
    used = forgery.ledger.pinned(Cell, raw.cell).replace(value=nudged(raw.value, rng))
    forgery.write(layout.pinned(used.digest()), used.to_bytes(), lot=cell.lot)
    with forgery.editing(cell_path(cell)) as fields:
        fields["raw"][name] |= {"value": used.value, "cell": used.digest()}
        fields["basis"]["cells"][name] = used.digest()
        recompute(fields)


@operator("cells", _qualified)
def promoted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A qualified cell becomes GRAVE, and its raw values lose their limitations too."""
    raw = {name: value.replace(limitations=()) for name, value in cell.raw.items()}
    clean = cell.replace(state=State.GRAVE, limitations=(), qualifications=(), raw=raw)
    forgery.write(cell_path(cell), clean.to_bytes())


@operator("cells", values)
def limitation_invented(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A cell declares a limitation that nothing gives."""
    more = (*cell.limitations, {"code": "doubtful", "text": "The figure is doubtful."})
    forgery.write(cell_path(cell), cell.replace(state=State.QUALIFIE, limitations=more).to_bytes())


@operator("cells", _qualified)
def limitation_softened(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A limitation keeps its code, and says everywhere that all is well."""
    marks = rng.choice(cell.limitations).plain()
    forgery.everywhere(
        marks, lambda fields: fields.update(text="This was checked and is harmless.")
    )


@operator("cells", cells(lambda cell: cell.notes))
def note_reworded(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A note says something else."""
    notes = ("Checked against the census.", *cell.notes[1:])
    forgery.write(cell_path(cell), cell.replace(notes=notes).to_bytes())


@operator(
    "cells", cells(lambda cell: cell.value is not None and (cell.calls or not cell.justification))
)
def justification_invented(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A value carries a justification that nobody gave."""
    said = {"text": "The mayor's office confirmed it."}
    forgery.write(cell_path(cell), cell.replace(justification=said).to_bytes())


@operator("cells", _measured_at_first_try)
def value_suppressed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A value that was measured is shown as not found."""
    tried = {"lot": cell.lot, "basis": cell.basis.digest(), "outcome": "not_found"}
    fields = {name: getattr(cell, name) for name in ("city", "indicator", "lot", "basis")}
    fields |= {"state": "NFE", "tries": [tried | {"reason": "no source covers the city"}]}
    forgery.write(cell_path(cell), Cell.model_validate(fields).to_bytes())


@operator("cells", cells())
def cell_erased(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A cell is open again, and its lot no longer counts it."""
    forgery.write(cell_path(cell), None)


@operator("cells", cells(lambda cell: cell.value is not None and cell.calls))
def source_misnamed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A cell credits a registered source that it never read, or another producer."""
    unread = [source for source in forgery.ledger.sources.sources if source not in cell.sources]
    extra = rng.choice(unread) if unread else cell.sources[0].replace(producer="The census")
    forgery.write(cell_path(cell), cell.replace(sources=(*cell.sources, extra)).to_bytes())


@operator("cells", cells(lambda cell: cell.earlier))
def earlier_value_changed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The cell's history shows another earlier value."""
    with forgery.editing(cell_path(cell)) as fields:
        old = rng.choice(fields["earlier"])
        old["value"] = nudged(old.get("value", 0), rng)


@operator("cells", cells(lambda cell: cell.earlier or len(cell.tries) > (cell.state is State.NFE)))
def history_dropped(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The cell forgets an earlier value or a failed try."""
    less = {"earlier": cell.earlier[1:]} if cell.earlier else {"tries": cell.tries[1:]}
    forgery.write(cell_path(cell), cell.replace(**less).to_bytes())


@operator("cells", cells(lambda cell: cell.tries))
def try_relabelled(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A failed try is given another outcome, such as not found for a barrier."""
    attempt = rng.choice(cell.tries)
    outcome = "barrier" if attempt.outcome == "not_found" else "not_found"
    marks = {"basis": attempt.basis, "lot": attempt.lot, "outcome": attempt.outcome}
    forgery.everywhere(marks, lambda fields: fields.update(outcome=outcome, barriers=[]))


@operator("cells", lambda ledger: list(ledger.sentinels.axes))
def sentinel_changed(forgery: Forgery, axis: str, rng: Random) -> None:
    """A sentinel pins another value, or is gone."""
    with forgery.editing(layout.SENTINELS) as fields:
        held = fields["axes"].pop(axis)
        if rng.random() < 0.5:
            fields["axes"][axis] = held | {"value": nudged(held["value"], rng)}


@operator("cells", files(layout.TABLES))
def table_row_dropped(forgery: Forgery, path: str, rng: Random) -> None:
    """A city's table skips a row."""
    lines = forgery.read(path).splitlines(keepends=True)
    del lines[rng.randrange(len(lines) > 1, len(lines))]
    forgery.write(path, b"".join(lines))


@operator("cells", values)
def pinned_input_lost(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The cell names a definition or a place whose bytes were never pinned."""
    with forgery.editing(cell_path(cell)) as fields:
        fields["basis"][rng.choice(["definition", "place"])] = sha256(rng.randbytes(8))


# Citations that the document does not bear out. The decision that maps each one follows the edit.


def _first_quote(cell: Cell) -> Quote:
    return next(iter(cell.citations.values())).quotes[0]


_cited = cells(lambda cell: cell.citations)
_read_by_code = cells(lambda cell: cell.citations and not _first_quote(cell).attestation)


def _change_citation(
    forgery: Forgery, cell: Cell, change: Callable[[Fields, Fields], object]
) -> None:
    """Change the first citation and its first quote, and let the sums follow."""
    name = next(iter(cell.citations))
    with forgery.editing(cell_path(cell)) as fields:
        raw = fields["raw" if name in cell.raw else "context"][name]
        change(raw, raw["quotes"][0])
        raw["value"] = worked_out(
            raw.get("expression", ""), map(Quote.model_validate, raw["quotes"])
        )
        recompute(fields)


def _change_excerpt(forgery: Forgery, cell: Cell, **changes: object) -> None:
    """Change the excerpt in the cell, the hunt's fiche and the question alike."""
    marks = _first_quote(cell).excerpt.plain()
    forgery.everywhere(
        {"printed": marks["printed"], **marks}, lambda fields: fields.update(changes)
    )
    _change_citation(forgery, cell, lambda raw, quote: None)


@operator("citations", _cited)
def figure_misquoted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """Another figure is said to be printed there."""
    value = round(_first_quote(cell).excerpt.value) + rng.randrange(1, 10)
    _change_excerpt(forgery, cell, printed=str(value), value=value)


@operator("citations", _cited)
def figure_misread(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The printed text is right, and is read as another number."""
    _change_excerpt(forgery, cell, value=_first_quote(cell).excerpt.value * 1.1 + 1)


@operator("citations", _cited)
def locator_moved(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The citation points to another row, page or line, which may not exist."""
    at, step = _first_quote(cell).excerpt.locator.plain(), rng.choice((1, 2, 500))
    name = next(key for key in ("row", "table_row", "page", "line", "cell", "path") if key in at)
    at[name] = at[name] + step if isinstance(at[name], int) else f"{at[name]}1"
    _change_excerpt(forgery, cell, locator=at)


@operator("citations", _read_by_code)
def labels_rewritten(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The figure is shown under headers that the document does not have."""
    _change_excerpt(
        forgery, cell, **{rng.choice(["column_headers", "row_labels"]): ["All ages, urban"]}
    )


@operator("citations", _read_by_code)
def scale_inflated(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The document is said to count in thousands."""
    _change_excerpt(forgery, cell, scale=_first_quote(cell).excerpt.scale * 1000)


@operator("citations", _cited)
def factor_undeclared(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A factor is applied, and not declared as a limitation."""
    _change_citation(
        forgery, cell, lambda raw, quote: quote.update(scale=quote.get("scale", 1) * 1.05)
    )


@operator("citations", _cited)
def citation_redated(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The figure is given another year."""
    year = (_first_quote(cell).year or 2020) + rng.choice((-2, -1, 1, 2))
    _change_citation(
        forgery, cell, lambda raw, quote: (quote.update(year=year), raw.update(years=[year]))
    )


@operator("citations", _cited)
def citation_retiered(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The figure is given another tier than the person decided."""
    tier = "province" if next(iter(cell.citations.values())).tier == "city" else "city"
    forgery.consent = False
    _change_citation(forgery, cell, lambda raw, quote: raw.update(tier=tier))


@operator(
    "citations",
    cells(lambda c: c.citations and c.tier == "city" and not _first_quote(c).attestation),
)
def another_place(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The document and the citation both name another place than the cell's city."""
    quote = _first_quote(cell)
    source = next(source for source in cell.sources if source.key == quote.source)
    data, name = forgery.read(layout.parent(source)), quote.excerpt.place or quote.names[0]
    forgery.write(layout.parent(source), data.replace(name.encode(), b"Q" * len(name.encode())))

    def rename(fields: Fields) -> None:
        fields["names"] = ["Q" * len(name.encode())]
        for part in nodes(fields["excerpt"]):
            for key in ("place", "text"):
                part |= {key: part[key].replace(name, fields["names"][0])} if key in part else {}
            if labels := part.get("row_labels"):
                part["row_labels"] = [text.replace(name, fields["names"][0]) for text in labels]

    forgery.everywhere({"source": quote.source, "names": list(quote.names)}, rename)


def _in_plain_text(ledger: Ledger) -> list[Cell]:
    def printed(cell: Cell) -> bool:
        source = ledger.sources.by_key[_first_quote(cell).source]
        is_text = source.suffix in (".csv", ".txt", ".html", ".htm", ".json")
        return is_text and _first_quote(cell).excerpt.printed.encode() in ledger.file(
            layout.parent(source)
        )

    return list(filter(printed, _cited(ledger)))


@operator("citations", _in_plain_text)
def document_doctored(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The document prints another figure, and is registered under its new hash."""
    quote = _first_quote(cell)
    path = layout.parent(forgery.ledger.sources.by_key[quote.source])
    old = quote.excerpt.printed.encode()
    new = old.translate(bytes.maketrans(b"0123456789", b"7345678912"))
    forgery.write(path, forgery.read(path).replace(old, new))


@operator("citations", _cited)
def mapping_borrowed(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """The citation rests on a decision that was about something else."""
    founding = forgery.ledger.journal[0].lot
    _change_citation(forgery, cell, lambda raw, quote: raw.update(decision=founding))


def _shown_elsewhere(ledger: Ledger) -> list[tuple[Cell, str]]:
    """Return each cited cell, paired with a lot that never showed its figure."""
    measured = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("measure", "accepted"))
    return [(cell, lot) for lot in list(measured)[:1] for cell in _cited(ledger)]


@operator("citations", _shown_elsewhere)
def shown_in_another_lot(forgery: Forgery, target: tuple[Cell, str], rng: Random) -> None:
    """The citation names a notebook that never showed it."""
    _change_citation(forgery, target[0], lambda raw, quote: raw.update(found_in=target[1]))
