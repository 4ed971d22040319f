"""The matrix, filtered, and the steps that would close the most of it."""

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports import gauges, tables
from terriscan_lib.exports.comparison import Comparison, Value
from terriscan_lib.exports.replies import percent
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.languages.words import ENGLISH, Words
from terriscan_lib.model.cells import State
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study import Study
from terriscan_lib.widgets.elements import (
    DOUBT,
    aside,
    badge,
    doubts,
    field,
    notice,
    relist,
    row,
    standing_in_words,
    table,
    tag,
)
from terriscan_lib.widgets.screen import Screen
from terriscan_lib.widgets.step_desk import StepDesk
from terriscan_lib.widgets.steps import Slot, next_steps

MAX_CITIES = 40
MAX_NAMED = 12
_SIGNS = {
    "NFE": "×",
    "EN_ATTENTE_G2": "…",
    "PUBLIC_NOT_FOUND": "∅",
    "A_FAIRE": "·",
    "NOT_APPLICABLE": "n/a",
}


def _square(matrix: Matrix, value: Value | None) -> Markup:
    """One cell of the grid: its value, or a sign for its state."""
    if value is None:
        return Markup()
    standing, cell = matrix.standing(value.city.code, value.entry.code), value.cell
    text = (f"{DOUBT} " if value.doubt else "") + (value.text or _SIGNS.get(standing, standing))
    ink = "#fff" if standing in (State.GRAVE, "stale") else "#000"
    why = cell.notes[0] if cell and value.state is State.NOT_APPLICABLE else value.doubt
    hint = f"{value.city.name}: {standing_in_words(standing)} {value.period} {why}".strip()
    style = f"background:{COLOURS[standing]};color:{ink}"
    return tag("div", text, css="ts-cell", style=style, title=hint)


def _grid(matrix: Matrix, slots: list[Slot]) -> Markup:
    cities = list(dict.fromkeys(city.code for city, _, _ in slots))
    shown, mixed = cities[:MAX_CITIES], tables.mixtures(matrix)
    comparison = Comparison(matrix, shown)
    values = {
        (city.code, entry.code): comparison.value(city.code, entry.code)
        for city, entry, _ in slots
        if city.code in comparison.cities
    }
    codes = {code for _, code in values}
    valued = {code for (_, code), value in values.items() if value.text}
    lines = []
    for code, entry in sorted(matrix.indicators.items(), key=lambda item: item[0] not in valued):
        if code in codes:
            remarks = [ENGLISH.unit(entry.unit)]
            remarks += [f"mixes {mixed[code]}"] if mixed[code] else []
            remarks += [] if entry.comparable else ["not comparable"]
            name = tag("span", entry.label, " ", title=f"{code} {entry.name}")
            name += tag("span", "; ".join(remarks), css="ts-aside")
            lines.append([name, *(_square(matrix, values.get((city, code))) for city in shown)])
    names = {code: matrix.cities[code].name for code in shown}
    named = len(shown) <= MAX_NAMED
    header = ["Indicator", *(tag("span", n if named else c, title=n) for c, n in names.items())]
    more = f"The first {len(shown)} of {len(cities)} cities are drawn; filter to see the others."
    return tag(
        "div",
        tag("h4", "The matrix"),
        tag("p", *map(badge, COLOURS), css="ts-aside"),
        tag("div", table(header, lines, "ts-matrix"), css="ts-scroll"),
        doubts(values.values()),
        aside(more) if len(shown) < len(cities) else "",
    )


def _choices(matrix: Matrix) -> dict[str, dict[str, str]]:
    """For each filter, the name of each of its choices, by code."""
    words = Words("en")
    return {
        "City": {code: city.name for code, city in matrix.cities.items()},
        "Country": {c.country: words.country(c.country) for c in matrix.cities.values()},
        "Axis": {e.axis: words.axis(e.axis) for e in matrix.indicators.values()},
        "Group": {g.group: words.label(g.labels) for g in matrix.ledger.registry.listed_groups},
        "State": {str(state): standing_in_words(state) for state in COLOURS},
    }


class MatrixBrowser(Screen):
    """The matrix, filtered by city, country, axis, group and state, with its next steps.

    Each step lists its cells, and can be taken here. Only a step's buttons change the study.

    Args:
        study: The study to show.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._filters = [field(w.Dropdown, label, "180px") for label in _choices(self._matrix)]
        self._rates, self._grid = w.HTML(), w.HTML()
        self._steps = StepDesk(self._study, self._status, self._draw)
        refresh = self._status.button("Refresh", "Reading", self._draw)
        self._lay_out(row(*self._filters), row(self._rates, refresh), self._steps.view, self._grid)
        self._watch(self._filters, "Reading the matrix", self._draw)

    def _draw(self) -> None:
        self._rates.value = self._grid.value = ""
        matrix = self._matrix
        for control, names in zip(self._filters, _choices(matrix).values(), strict=True):
            relist(control, {"": "all"} | names)
        place, country, axis, group, state = (control.value for control in self._filters)
        slots = [
            (city, entry, cell)
            for city, entry, cell in (matrix.walk(place) if place else matrix.walk())
            if axis in ("", entry.axis)
            and group in ("", entry.group)
            and country in ("", city.country)
            and (not state or state == matrix.standing(city.code, entry.code))
        ]
        self._steps.show(next_steps(matrix, slots), any_cell=bool(slots))
        if not slots:
            self._rates.value = notice("No cell matches these filters.")
            return
        gauge = gauges.gauge(matrix, (cell for _, _, cell in slots))
        rates = (
            f"{percent(gauge.provenance_complete)} provenance-complete, "
            f"{percent(gauge.terminal_closure)} terminal closure (charter {gauge.charter})"
        )
        count = tag("span", f"{gauge.cells:,}", css="ts-value")
        self._rates.value = tag("p", count, f"cells: {rates}")
        self._grid.value = _grid(matrix, slots)
