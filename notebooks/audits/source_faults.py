"""Fault operators that corrupt sources and envelopes, and those that damage any kind of file."""

import json
from itertools import pairwise
from random import Random

from terriscan_lib.audit.inspection import cell_path
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.cities import Envelope
from terriscan_lib.model.records import canonical
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

from .forgery import (
    Forgery,
    Sealing,
    Targets,
    cells,
    files,
    nodes,
    nudged,
    operator,
    values,
)
from .lot_faults import calls

# Sources, windows and envelopes that are not what the cells were made from.


_windowed = cells(lambda cell: any(call.all_windows for call in cell.calls.values()))


def _windows(ledger: Ledger) -> list[Window]:
    """Return every window that a cell was measured from, once."""
    made = (call for cell in ledger.cells() for call in cell.calls.values())
    return list({w.sha256: w for call in made for w in call.all_windows}.values())


def _sources_read(ledger: Ledger) -> list[Source]:
    """Return the sources that a cell was measured from."""
    keys = {window.source for window in _windows(ledger)}
    return [source for source in ledger.sources.sources if source.key in keys]


def _envelopes(ledger: Ledger) -> list[Envelope]:
    return [envelope for city in ledger.panel.by_code if (envelope := ledger.envelope(city))]


def _redescribe(forgery: Forgery, source: Source, **changes: object) -> None:
    marks = {"sha256": source.sha256, "role": source.role}
    forgery.everywhere(marks, lambda fields: fields.update(changes))


@operator("sources", _windows)
def window_doctored(forgery: Forgery, window: Window, rng: Random) -> None:
    """A window has one of its later digits changed, or else loses its second half."""
    path = layout.pinned(window.sha256, window.suffix)
    data = bytearray(forgery.read(path))
    digits = [n for n in range(len(data) // 2, len(data)) if data[n] in b"012345678"]
    if digits and window.suffix in (".csv", ".json"):
        data[rng.choice(digits)] += 1
    else:
        del data[len(data) // 2 :]
    forgery.write(path, bytes(data))


def _alike(ledger: Ledger) -> list[tuple[Window, Window]]:
    windows = sorted(_windows(ledger), key=lambda window: (window.cutter, window.sha256))
    return [(a, b) for a, b in pairwise(windows) if a.cutter == b.cutter]


@operator("sources", _alike)
def window_exchanged(forgery: Forgery, pair: tuple[Window, Window], rng: Random) -> None:
    """A window is that of another city or epoch."""
    mine, other = (layout.pinned(window.sha256, window.suffix) for window in rng.sample(pair, 2))
    forgery.write(mine, forgery.read(other))


@operator("sources", _windowed)
def call_reworded(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A measurement names a parameter, primitive or cutter that the library does not have."""
    with forgery.editing(cell_path(cell)) as fields:
        call = next(call for call in fields["calls"].values() if call.get("windows"))
        window = next(node for node in nodes(call) if "cutter" in node)
        holder, name = rng.choice([(call, "primitive"), (window, "cutter")])
        if rng.random() < 0.5:
            holder[name] = "grids.smoothed"
        else:
            holder["parameters"] = holder.get("parameters", {}) | {"smoothing": 3}


def _gazetteer_windows(ledger: Ledger) -> list[Window]:
    kept = {source.key for source in ledger.sources.sources if source.in_git}
    return [w for w in _windows(ledger) if w.source in kept and w.cutter == "gazetteer.country"]


@operator("sources", _gazetteer_windows)
def source_doctored(forgery: Forgery, window: Window, rng: Random) -> None:
    """A table loses a row that a window holds, and is registered under its new hash."""
    source = forgery.ledger.sources.by_key[window.source]
    rows = forgery.read(layout.pinned(window.sha256, window.suffix)).splitlines(keepends=True)
    data = forgery.read(layout.parent(source)).replace(rng.choice(rows[1:] or rows), b"", 1)
    forgery.write(layout.parent(source), data)
    _redescribe(forgery, source, size=len(data))


@operator("sources", lambda ledger: [s for s in _sources_read(ledger) if not s.in_git], "edited")
def large_source_changed(forgery: Forgery, source: Source, rng: Random) -> None:
    """A large source, which is outside git, is replaced."""
    forgery.write(layout.parent(source), rng.randbytes(1000))


@operator("sources", _sources_read)
def source_redated(forgery: Forgery, source: Source, rng: Random) -> None:
    """A source is given another year, in the register and in every cell."""
    _redescribe(forgery, source, year=(source.year or 2020) + rng.choice((-3, -2, 2, 3)))


@operator("sources", lambda ledger: [s for s in _sources_read(ledger) if s.per in ("cell", "km2")])
def density_taken_for_count(forgery: Forgery, source: Source, rng: Random) -> None:
    """A grid of counts is described as a density, or the other way round."""
    _redescribe(forgery, source, per="km2" if source.per == "cell" else "cell")


@operator("sources", _sources_read)
def projection_flag_flipped(forgery: Forgery, source: Source, rng: Random) -> None:
    """An observation is described as a projection, or the other way round."""
    _redescribe(forgery, source, projected=not source.projected)


@operator("sources", lambda ledger: [source for source in ledger.sources.sources if source.in_git])
def size_misstated(forgery: Forgery, source: Source, rng: Random) -> None:
    """A source is registered with another size."""
    _redescribe(forgery, source, size=source.size + rng.randrange(1, 1000))


@operator("sources", lambda ledger: ledger.sources.sources)
def source_unregistered(forgery: Forgery, source: Source, rng: Random) -> None:
    """A source is taken out of the register."""
    register = forgery.ledger.sources
    others = [other for other in register.sources if other != source]
    forgery.write(layout.SOURCES, register.replace(sources=others).to_bytes())


@operator("sources", lambda ledger: ledger.sources.active)
def source_withdrawn_unasked(forgery: Forgery, source: Source, rng: Random) -> None:
    """A source is withdrawn by a lot that was not asked to."""
    with forgery.editing(layout.SOURCES) as fields:
        fields["withdrawn"] = sorted([*fields.get("withdrawn", ()), source.key])


@operator("sources", _envelopes)
def outline_moved(forgery: Forgery, envelope: Envelope, rng: Random) -> None:
    """An outline is moved east, and registered under its new hash."""
    degrees = rng.uniform(0.002, 0.02)

    def moved(part: list[object]) -> list[object]:
        if isinstance(part[0], int | float):
            return [part[0] + degrees, *part[1:]]
        return [moved(inner) for inner in part if isinstance(inner, list)]

    outline = json.loads(forgery.read(envelope.path))
    for shape in (node for node in nodes(outline) if "coordinates" in node):
        shape["coordinates"] = moved(shape["coordinates"])
    forgery.write(envelope.path, canonical(outline))


@operator("sources", _envelopes)
def area_misstated(forgery: Forgery, envelope: Envelope, rng: Random) -> None:
    """An envelope is given another area everywhere."""
    marks = {"sha256": envelope.sha256, "version": envelope.version}
    forgery.everywhere(marks, lambda fields: fields.update(area_km2=envelope.area_km2 * 1.2))


@operator("sources", lambda ledger: [e for e in _envelopes(ledger) if e.status == "provisional"])
def disc_called_frozen(forgery: Forgery, envelope: Envelope, rng: Random) -> None:
    """A provisional disc is called a frozen outline everywhere."""
    marks = {"sha256": envelope.sha256, "version": envelope.version}
    forgery.everywhere(marks, lambda fields: fields.update(status="frozen", kind="supplied"))


@operator("sources", lambda ledger: list(ledger.panel.by_code))
def city_moved(forgery: Forgery, code: str, rng: Random) -> None:
    """A city has another reference point in the adopted panel."""
    with forgery.editing(layout.adopted("panel")) as fields:
        city = next(city for city in fields["cities"] if city["code"] == code)
        city["lat"] -= rng.uniform(0.01, 0.3) * (1 if city["lat"] > 0 else -1)


# Damage that nobody covers up: an editor, a bad disk, a commit by hand.


def _source_files(ledger: Ledger) -> list[str]:
    return [layout.parent(source) for source in ledger.sources.sources if source.in_git]


def _window_files(ledger: Ledger) -> list[str]:
    return [layout.pinned(window.sha256, window.suffix) for window in _windows(ledger)]


def _cited_files(ledger: Ledger) -> list[str]:
    return [cell_path(cell) for cell in ledger.cells() if cell.citations]


def _register_damage(what: str, family: str, targets: Targets[str]) -> None:
    """Register the three accidents that can befall any kind of file."""

    def flipped(forgery: Forgery, path: str, rng: Random) -> None:
        data = bytearray(forgery.read(path))
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        forgery.write(path, bytes(data))

    def cut_short(forgery: Forgery, path: str, rng: Random) -> None:
        data = forgery.read(path)
        forgery.write(path, data[: rng.randrange(len(data))])

    def deleted(forgery: Forgery, path: str, rng: Random) -> None:
        forgery.write(path, None)

    def any_of_them(forgery: Forgery, path: str, rng: Random) -> None:
        rng.choice((flipped, cut_short, deleted))(forgery, path, rng)

    any_of_them.__name__ = f"{what.replace(' ', '_')}_damaged"
    any_of_them.__doc__ = f"One {what} has a bit flipped, is cut short or is deleted."
    operator(family, targets, "edited")(any_of_them)


_register_damage("cell", "cells", files(layout.CELLS))
_register_damage("table", "cells", files(layout.TABLES))
_register_damage("adopted file", "decisions", files(layout.ADOPTED))
_register_damage("source", "sources", _source_files)
_register_damage("register", "sources", files(layout.SOURCES))
_register_damage("window", "sources", _window_files)
_register_damage("envelope", "sources", files(layout.ENVELOPES))
_register_damage("cited cell", "citations", _cited_files)
_register_damage("executed notebook", "notebooks", files(layout.LOTS, ".ipynb"))
_register_damage("pinned notebook", "notebooks", files(layout.PINNED, ".ipynb"))
_register_damage("result", "notebooks", files(layout.LOTS, layout.RESULT))
_register_damage("decision", "decisions", files(layout.DECISIONS))
_register_damage("order", "decisions", files(layout.LOTS, layout.ORDER))
_register_damage("journal", "journal", files(layout.JOURNAL))
_register_damage("record", "journal", files(layout.LOTS, layout.RECORD))
_register_damage("model call", "replies", calls(lambda call: True))


def _register_hand_edit(sealing: Sealing) -> None:
    def edit(forgery: Forgery, cell: Cell, rng: Random) -> None:
        forgery.write(cell_path(cell), cell.replace(value=nudged(cell.value or 0, rng)).to_bytes())

    edit.__name__, edit.__doc__ = f"value_{sealing}_by_hand", f"A value is {sealing} by hand."
    operator("cells", values, sealing)(edit)


_register_hand_edit("edited")
_register_hand_edit("committed")


@operator("cells", cells(), "edited")
def cell_planted(forgery: Forgery, cell: Cell, rng: Random) -> None:
    """A cell is copied to an indicator that has none."""
    code = f"{cell.indicator}99"
    forgery.write(layout.cell(cell.city, code), cell.replace(indicator=code).to_bytes())


@operator("decisions", files(layout.DECISIONS), "committed")
def decision_deleted_by_commit(forgery: Forgery, path: str, rng: Random) -> None:
    """A commit by hand deletes a decision."""
    forgery.write(path, None)


@operator("journal", lambda ledger: range(len(ledger.journal) - 1), "edited")
def lines_swapped(forgery: Forgery, line: int, rng: Random) -> None:
    """Two lines of the journal change places."""
    lines = forgery.read(layout.JOURNAL).splitlines(keepends=True)
    lines[line : line + 2] = lines[line + 1], lines[line]
    forgery.write(layout.JOURNAL, b"".join(lines))


@operator("journal", lambda ledger: range(len(ledger.journal)), "committed")
def line_removed(forgery: Forgery, line: int, rng: Random) -> None:
    """A commit by hand removes a line of the journal."""
    lines = forgery.read(layout.JOURNAL).splitlines(keepends=True)
    forgery.write(layout.JOURNAL, b"".join(lines[:line] + lines[line + 1 :]))
