"""The envelope editor's table: a city's values before, now, and on each candidate outline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from terriscan_lib.exports import rounding
from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.languages.words import ENGLISH
from terriscan_lib.measure import geometry
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.widgets.elements import DOUBT, aside, doubts, figure, notice, swatch, table, tag

AREA = ""
"""The key of the area's row, among the indicators' codes."""


@dataclass
class Candidate:
    """An outline that was tried, with the value that each indicator would take on it."""

    shape: Any
    kind: str
    origin: str
    colour: str
    values: dict[str, float | None] = field(default_factory=dict)
    """By the indicator's short name."""
    doubts: dict[str, str] = field(default_factory=dict)
    """The grave doubt that some of those values would be in."""
    reasons: list[str] = field(default_factory=list)
    """Why some of the values are None."""
    measured_as: list[Cell] | None = None
    """The cells whose measurement it repeats."""


class Entry(NamedTuple):
    """What one place in the table shows, and its number if it has one."""

    text: str
    number: float | None = None


Column = dict[str, Entry]
"""By the indicator's code, or AREA."""


def on_envelope(matrix: Matrix, city: str) -> list[Cell]:
    """The city's cells that were measured within an envelope."""
    cells = matrix.ledger.cells(city)
    return [cell for cell in cells if cell.envelope and cell.indicator in matrix.indicators]


def _is_later(entry: Indicator) -> bool:
    """The population and its densities come first, since an outline is judged by them."""
    return entry.method != "population"


def _area(km2: float) -> Entry:
    return Entry(str(rounding.significant(km2)), km2)


def _entry(comparison: Comparison, cell: Cell) -> Entry:
    value = comparison.value(cell.city, cell.indicator)
    if value.number is None:
        return Entry("n/a" if value.state is State.NOT_APPLICABLE else "no value")
    return Entry(f"{DOUBT} {value.text}" if value.doubt else value.text, value.number)


def superseded(matrix: Matrix, city: str) -> Column:
    """The values that still rest on an earlier envelope, with its area if they share one."""
    now, comparison = matrix.ledger.envelope(city), Comparison(matrix, [city])
    earlier = {
        cell.indicator: (cell, cell.envelope)
        for cell in on_envelope(matrix, city)
        if cell.envelope and now and cell.envelope.sha256 != now.sha256
    }
    column = {code: _entry(comparison, cell) for code, (cell, _) in earlier.items()}
    if areas := {envelope.area_km2 for _, envelope in earlier.values()}:
        column[AREA] = _area(*areas) if len(areas) == 1 else Entry("several")
    return column


def _now(matrix: Matrix, city: str) -> Column:
    """The envelope in force, and only those values that were measured within it."""
    now, comparison = matrix.ledger.envelope(city), Comparison(matrix, [city])
    column = {AREA: _area(now.area_km2) if now else Entry("none")}
    for cell in on_envelope(matrix, city):
        if not (now and cell.envelope and cell.envelope.sha256 == now.sha256):
            column[cell.indicator] = Entry("not yet run")
        elif cell.value is not None or cell.state is State.NOT_APPLICABLE:
            entry = _entry(comparison, cell)
            column[cell.indicator] = Entry(f"{entry.text} (stale)") if matrix.stale(cell) else entry
    return column


def _tried(matrix: Matrix, city: str, candidate: Candidate) -> Column:
    column = {AREA: _area(geometry.area_km2(candidate.shape))}
    for cell in on_envelope(matrix, city):
        entry = matrix.indicators[cell.indicator]
        if (then := candidate.values.get(entry.name)) is not None:
            estimated = any(source.kind.is_grid for source in cell.sources)
            doubted = entry.name in candidate.doubts
            rounded = rounding.of_number(entry, then, estimated=estimated, doubted=doubted)
            column[cell.indicator] = Entry(f"{DOUBT} {rounded}" if doubted else str(rounded), then)
    return column


def _shown(entry: Entry | None, against: Entry | None) -> Markup:
    """An entry, with its change from another."""
    old, new = against and against.number, entry and entry.number
    shift = f" {new / old - 1:+.0%}" if old and old > 0 and new is not None and new >= 0 else ""
    text = entry.text if entry else "no value"
    return figure(text + tag("span", shift, css="ts-aside ts-shift"))


def render(matrix: Matrix, city: str, before: Column, tried: Mapping[str, Candidate]) -> Markup:
    """The table and its notes. `before` is what `superseded` last gave."""
    now, envelope = _now(matrix, city), matrix.ledger.envelope(city)
    columns: list[tuple[str, Column, Column]] = [("Before", before, {})] if before else []
    columns.append(("Now", now, before))
    columns += [(swatch(c.colour) + n, _tried(matrix, city, c), now) for n, c in tried.items()]
    labels = {AREA: ("Area", "km²")} | {
        code: (entry.label, ENGLISH.unit(entry.unit))
        for code, entry in sorted(matrix.indicators.items(), key=lambda item: _is_later(item[1]))
        if code in now or code in before
    }
    lines = [
        [
            tag("span", label, " ", tag("span", unit, css="ts-aside")),
            *(_shown(own.get(code), other.get(code)) for _, own, other in columns),
        ]
        for code, (label, unit) in labels.items()
    ]
    comparison = Comparison(matrix, [city])
    return tag(
        "div",
        tag("h4", "What would change" if tried else "Values on the envelope"),
        tag(
            "div",
            table(["", *(figure(c[0]) for c in columns)], lines),
            css="ts-scroll",
        ),
        doubts(comparison.value(city, code) for code in labels if code != AREA),
        *(
            notice(f"{DOUBT} On {name}: {doubt}", "warning")
            for name, candidate in tried.items()
            for doubt in dict.fromkeys(candidate.doubts.values())
        ),
        aside("No value rests on this envelope yet.") if len(labels) == 1 else "",
        "" if tried else aside("Propose, read or draw an outline to compare it."),
        aside(f"Now: {envelope.origin}.") if envelope else "",
        *(aside(f"{name}: {c.origin}.") for name, c in tried.items()),
        *(aside(f"No value on {name}: {why}") for name, c in tried.items() for why in c.reasons),
    )
