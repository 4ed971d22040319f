"""The matrix, filtered, and the steps that would close the most of it."""

from collections import defaultdict

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports import gauges, receipts, tables
from terriscan_lib.exports.replies import percent
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.languages.words import Words
from terriscan_lib.lots import outlook
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import HUNT, Indicator
from terriscan_lib.model.source_kinds import kind_of
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study import Study
from terriscan_lib.widgets.elements import (
    aside,
    badge,
    field,
    figure,
    notice,
    prose,
    row,
    standing_in_words,
    table,
    tag,
)
from terriscan_lib.widgets.screen import Screen

MAX_CITIES = 40
MAX_NAMED = 12
MAX_STEPS = 6
Slot = tuple[City, Indicator, Cell | None]
_SIGNS = {
    "NFE": "×",
    "EN_ATTENTE_G2": "…",
    "PUBLIC_NOT_FOUND": "∅",
    "A_FAIRE": "·",
    "NOT_APPLICABLE": "n/a",
}


def _step(matrix: Matrix, city: str, entry: Indicator, cell: Cell | None) -> str:
    """What comes next for a cell that is not closed."""
    if any(q.kind == "candidates" and q.is_about(city, entry.code) for q in matrix.open_questions):
        return "Choose among the candidate figures in the inbox"
    if cell and cell.state is State.EN_ATTENTE_G2 and not matrix.stale(cell):
        return f"Cite {receipts.receipt(matrix, city, entry.code)['waiting_for']}"
    if entry.method == HUNT:
        group = next(g for g in matrix.ledger.registry.groups if g.group == entry.group)
        return f"Find publications on “{Words('en').label(group.labels)}” (`terriscan hunt`)"
    held = {source.role for source in matrix.offered(city, entry)}
    if lacking := sorted(set(entry.needs) - held):
        kinds = (kind_of(role).label for role in lacking)
        return f"Add {' and '.join(kinds)} data (`terriscan fetch` or `terriscan source add`)"
    if obstacle := receipts.obstacle(matrix, city, entry):
        return f"Supply {obstacle}"
    if outlook.is_due(matrix, city, entry.code, retry=False):
        return "Measure what is ready (`terriscan run`)"
    return "Read why the last try failed, in the city explorer"


def _next_steps(matrix: Matrix, slots: list[Slot]) -> Markup:
    steps = defaultdict(list)
    for city, entry, cell in slots:
        if matrix.standing(city.code, entry.code) not in gauges.SETTLED:
            steps[_step(matrix, city.code, entry, cell)].append(city.code)
    if not steps:
        return notice("All these cells are closed.", "done")
    best = sorted(steps.items(), key=lambda step: -len(step[1]))[:MAX_STEPS]
    lines = [(prose(s), figure(f"{len(c):,}"), figure(f"{len(set(c)):,}")) for s, c in best]
    header = ("What would close the most cells next", figure("Cells, at most"), figure("Cities"))
    return table(header, lines)


def _square(matrix: Matrix, slot: Slot | None) -> Markup:
    """One cell of the grid: its value, or a sign for its state."""
    if slot is None:
        return Markup()
    city, entry, cell = slot
    standing = matrix.standing(city.code, entry.code)
    value = cell.value if cell else None
    text = _SIGNS.get(standing, standing) if value is None else receipts.number(value)
    ink = "#fff" if standing in (State.GRAVE, "stale") else "#000"
    hint = f"{city.name}: {standing_in_words(standing)} {cell.period if cell else ''}"
    style = f"background:{COLOURS[standing]};color:{ink}"
    return tag("div", text, css="ts-cell", style=style, title=hint)


def _grid(matrix: Matrix, slots: list[Slot]) -> Markup:
    by_key = {(slot[0].code, slot[1].code): slot for slot in slots}
    cities = list(dict.fromkeys(city for city, _ in by_key))
    shown, mixed = cities[:MAX_CITIES], tables.mixtures(matrix)
    codes = {code for _, code in by_key}
    valued = {entry.code for _, entry, cell in slots if cell and cell.value is not None}
    lines = []
    for code, entry in sorted(matrix.indicators.items(), key=lambda item: item[0] not in valued):
        if code in codes:
            remarks = [entry.unit]
            remarks += [f"mixes {mixed[code]}"] if mixed[code] else []
            remarks += [] if entry.comparable else ["not comparable"]
            name = tag("span", entry.label, " ", title=f"{code} {entry.name}")
            name += tag("span", "; ".join(remarks), css="ts-aside")
            lines.append([name, *(_square(matrix, by_key.get((city, code))) for city in shown)])
    names = {code: matrix.cities[code].name for code in shown}
    named = len(shown) <= MAX_NAMED
    header = ["Indicator", *(tag("span", n if named else c, title=n) for c, n in names.items())]
    more = f"The first {len(shown)} of {len(cities)} cities are drawn; choose a country for others."
    return tag(
        "div",
        tag("p", *map(badge, COLOURS), css="ts-aside"),
        tag("div", table(header, lines, "ts-matrix"), css="ts-scroll"),
        aside(more) if len(shown) < len(cities) else "",
    )


class MatrixBrowser(Screen):
    """The matrix, filtered by axis, group, state and country, with the best next steps.

    It changes nothing in the study.

    Args:
        study: The study to show.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        matrix, words = self._matrix, Words("en")
        choices = {
            "Axis": {e.axis: words.axis(e.axis) for e in matrix.indicators.values()},
            "Group": {g.group: words.label(g.labels) for g in matrix.ledger.registry.listed_groups},
            "State": {str(state): standing_in_words(state) for state in COLOURS},
            "Country": {c.country: words.country(c.country) for c in matrix.cities.values()},
        }
        self._filters = []
        for label, names in choices.items():
            options = [("all", ""), *((name, code) for code, name in names.items())]
            self._filters.append(field(w.Dropdown, label, "215px", options=options))
        self._result = w.HTML()
        refresh = self._status.button("Refresh", "Reading", self._draw)
        self._lay_out(row(*self._filters, refresh), self._status.view, self._result)
        self._watch(self._filters, "Reading the matrix", self._draw)

    def _draw(self) -> None:
        self._result.value = ""
        matrix, (axis, group, state, country) = self._matrix, (f.value for f in self._filters)
        slots = [
            (city, entry, cell)
            for city, entry, cell in matrix.walk()
            if axis in ("", entry.axis)
            and group in ("", entry.group)
            and country in ("", city.country)
            and (not state or state == matrix.standing(city.code, entry.code))
        ]
        if not slots:
            self._result.value = notice("No cell matches these filters.")
            return
        gauge = gauges.gauge(matrix, (cell for _, _, cell in slots))
        rates = (
            f"{percent(gauge.provenance_complete)} provenance-complete, "
            f"{percent(gauge.terminal_closure)} terminal closure (charter {gauge.charter})"
        )
        self._result.value = tag(
            "div",
            tag("p", tag("span", f"{gauge.cells:,}", css="ts-value"), f"cells: {rates}"),
            _next_steps(matrix, slots),
            tag("h4", "The matrix"),
            _grid(matrix, slots),
        )
