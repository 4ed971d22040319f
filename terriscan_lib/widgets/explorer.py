"""One cell: its map, its place among the other cities, and its provenance."""

from collections import Counter
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports import receipts
from terriscan_lib.exports.comparison import Column, Comparison, Value
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.languages.words import ENGLISH
from terriscan_lib.lots import outlook
from terriscan_lib.measure import geometry
from terriscan_lib.model.cells import State
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study import Study
from terriscan_lib.widgets import city_map
from terriscan_lib.widgets.city_map import CityMap
from terriscan_lib.widgets.elements import (
    DOUBT,
    aside,
    badge,
    columns,
    facts,
    field,
    figure,
    notice,
    relist,
    row,
    table,
    tag,
)
from terriscan_lib.widgets.screen import Screen

SURROUNDINGS_KM = 30
_IN_HEADLINE = ("Value", "Doubt", "Stale", "Limitations", "Waiting for")


def _renewal(matrix: Matrix, receipt: dict[str, Any]) -> str:
    """What would renew a stale cell. A run does not if it lacks an input, or has already failed."""
    if receipt["waiting_for"]:
        return f"It waits for {receipt['waiting_for']}."
    city, code = receipt["city"], receipt["indicator"]
    # A proven absence waits for nothing, and yet no run renews it.
    if lacking := receipts.obstacle(matrix, city, matrix.indicators[code]):
        return f"It waits for {lacking}."
    if outlook.is_due(matrix, city, code, retry=False):
        return "`terriscan run` renews it."
    return "The last try to renew it failed: see “Tried”, below."


def _headline(matrix: Matrix, receipt: dict[str, Any]) -> Markup:
    valued = receipt["value"] is not None
    unit = ", ".join(filter(None, [ENGLISH.unit(receipt["unit"]), receipt.get("period")]))
    value = [tag("span", receipt["text"], css="ts-value"), tag("span", unit)] if valued else []
    warnings = [f"{DOUBT} {receipt['doubt']}"] if receipt["doubt"] else []
    if receipt["stale"]:
        warnings.append(f"Stale: {receipt['stale']}. {_renewal(matrix, receipt)}")
    warnings += [limit["text"] for limit in receipt.get("limitations", [])]
    waits = receipt["waiting_for"] and not receipt["stale"]
    return tag(
        "div",
        tag("h3", f"{receipt['label']} in {receipt['city_name']}"),
        tag("p", *value, badge("stale" if receipt["stale"] else receipt["state"])),
        notice(receipt["not_applicable"]) if receipt["not_applicable"] else "",
        *(notice(text, "warning") for text in warnings),
        notice(f"It waits for {receipt['waiting_for']}.") if waits else "",
    )


def _ranks(column: Column, members: list[Value], city: str) -> Markup:
    """A table of values that can be compared, from the first down."""
    largest, lines = max(abs(value.number or 0) for value in members) or 1, []
    for value in members:
        style = f"width:{abs(value.number or 0) / largest:.1%};background:{COLOURS[value.state]}"
        bar = "" if column.is_ordinal else tag("div", css="ts-bar", style=style)
        period = tag("span", value.period, css="ts-aside")
        lines.append([value.rank, _name(value, city), bar, figure(value.text), period])
    return table((), lines, "ts-ranks")


def _name(value: Value, city: str) -> str:
    return tag("b", value.city.name) if value.city.code == city else value.city.name


def _ranking(column: Column, city: str) -> Markup:
    """The cities ranked within each set of comparable values, and then those left out."""
    parts, ranked = [], [value for value in column.valued if value.rank]
    for held in column.sets:
        if (members := column.members(held))[0].rank:
            parts += [aside(f"Ranked together: {'; '.join(held.basis)}.")] if held.basis else []
            parts.append(_ranks(column, members, city))
    left_out = [
        (
            _name(value, city),
            figure(f"{DOUBT} {value.text}" if value.doubt else value.text),
            tag("span", value.left_out, css="ts-aside"),
        )
        for value in column.valued
        if not value.rank
    ]
    parts += [tag("h4", "Not ranked"), table((), left_out, "ts-left-out")] if left_out else []
    others = Counter(value.state for value in column.values.values() if value.number is None)
    moot = others.pop(State.NOT_APPLICABLE, 0)
    return tag(
        "div",
        tag("h4", "Against the other cities"),
        ""
        if column.entry.comparable
        else notice("This indicator is not comparable between cities."),
        tag("div", *parts, css="ts-scroll"),
        tag("p", *map(badge, dict.fromkeys(value.state for value in ranked)), css="ts-aside"),
        aside(f"Cities to which it does not apply: {moot}.") if moot else "",
        aside(f"Cities with no value: {others.total()} of {len(column.values)}.") if others else "",
    )


def _opening(matrix: Matrix, city: str, code: str) -> tuple[str, str]:
    """The cell to show first, of this city or indicator if given: one with a value and a map."""
    cells = [
        (
            not (cell and cell.value is not None),
            not (cell and cell.envelope),
            place.code,
            entry.code,
        )
        for place, entry, cell in (matrix.walk(city) if city else matrix.walk())
        if code in ("", entry.code)
    ]
    return min(cells, key=lambda cell: cell[:2])[2:] if cells else (city, code)


class CityExplorer(Screen):
    """One cell, with its map, its rank among the cities and its provenance.

    It changes nothing in the study.

    Args:
        study: The study to show.
        city: The code or name of the city shown first.
        indicator: The code or short name of the indicator shown first.

    Raises:
        BadInput: The study has no such city or indicator.
    """

    def __init__(self, study: Study, city: str = "", indicator: str = "") -> None:
        super().__init__(study)
        self._city = self._cities(city)
        if not self._city.options:
            return
        named = indicator and self._matrix.ledger.registry.find(indicator).code
        self._asked = city and self._city.value, named
        self._indicator = field(w.Dropdown, "Indicator", "460px")
        self._choose()
        self._headline, self._ranking, self._provenance = w.HTML(), w.HTML(), w.HTML()
        self._map = CityMap()
        refresh = self._status.button("Refresh", "Reading", self._refresh)
        self._lay_out(
            row(self._city, self._indicator, refresh),
            self._status.view,
            self._headline,
            columns(self._map.view, self._ranking),
            self._provenance,
        )
        self._watch([self._city, self._indicator], "Reading the cell and its windows", self._draw)

    def _list_indicators(self) -> None:
        """List the indicators, first those for which the chosen city has a value."""
        valued, empty = {}, {}
        for _, entry, cell in self._matrix.walk(self._city.value):
            name = f"{entry.label} ({entry.code})"
            if cell and cell.value is not None:
                valued[entry.code] = name
            else:
                moot = cell and cell.state is State.NOT_APPLICABLE
                empty[entry.code] = f"{name} – {'not applicable' if moot else 'no value yet'}"
        relist(self._indicator, valued | empty)

    def _choose(self) -> None:
        self._city.value, code = self._opened = _opening(self._matrix, *self._asked)
        self._list_indicators()
        self._indicator.value = code

    def _refresh(self) -> None:
        self._list_cities(self._city)
        shown = self._city.value, self._indicator.value
        cell = self._matrix.cell(*shown)
        if shown == self._opened and not (cell and cell.value is not None):
            self._choose()  # the study may have had no value to open on
        self._draw()

    def _draw(self) -> None:
        self._list_indicators()
        # A failure must not leave the last cell's figures under the new choice.
        self._headline.value = self._ranking.value = self._provenance.value = ""
        self._map.show([])
        matrix, city, code = self._matrix, self._city.value, self._indicator.value
        receipt = self._study.show(city, code)
        self._headline.value = _headline(matrix, receipt)
        sections = (part for part in receipts.sections(receipt) if part[0] not in _IN_HEADLINE)
        self._provenance.value = tag("h4", "Provenance") + facts(sections)
        self._ranking.value = _ranking(Comparison(matrix).column(code), city)
        self._draw_map(matrix, city, code)

    def _draw_map(self, matrix: Matrix, city: str, code: str) -> None:
        ledger, place, cell = matrix.ledger, matrix.cities[city], matrix.cell(city, code)
        overlays = city_map.overlays(city_map.windows(ledger, [cell] if cell else []), place)
        used = cell.envelope if cell else None
        if envelope := used or ledger.envelope(city):
            label = f"Envelope, {envelope.status} {envelope.kind}, {envelope.area_km2:,.1f} km²"
            label += "" if used or not (cell and cell.raw) else " (this cell does not rest on it)"
            shape = city_map.shape_of(ledger, envelope)
            overlays.append(city_map.outline(shape, label, dashed=envelope.status != "frozen"))
        self._map.show(overlays)
        around = geometry.disc(place.lon, place.lat, SURROUNDINGS_KM).bounds
        self._map.frame(used.bounds if used else around)
