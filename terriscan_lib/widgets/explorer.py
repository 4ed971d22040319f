"""One cell: its map, its place among the other cities, and its provenance."""

from typing import Any

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports import receipts, tables
from terriscan_lib.exports.receipts import number
from terriscan_lib.exports.site.sections import compare
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.lots import outlook
from terriscan_lib.measure import geometry
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study import Study
from terriscan_lib.widgets import city_map
from terriscan_lib.widgets.city_map import CityMap
from terriscan_lib.widgets.elements import (
    aside,
    badge,
    columns,
    facts,
    field,
    figure,
    notice,
    row,
    table,
    tag,
)
from terriscan_lib.widgets.screen import Screen

SURROUNDINGS_KM = 30
_IN_HEADLINE = ("Value", "Stale", "Limitations", "Waiting for")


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
    unit = ", ".join(filter(None, [receipt["unit"], receipt.get("period")]))
    value = (
        [tag("span", number(receipt["value"]), css="ts-value"), tag("span", unit)] if valued else []
    )
    warnings = [limit["text"] for limit in receipt.get("limitations", [])]
    if receipt["stale"]:
        warnings.insert(0, f"Stale: {receipt['stale']}. {_renewal(matrix, receipt)}")
    waits = receipt["waiting_for"] and not receipt["stale"]
    return tag(
        "div",
        tag("h3", f"{receipt['label']} in {receipt['city_name']}"),
        tag("p", *value, badge("stale" if receipt["stale"] else receipt["state"])),
        *(notice(text, "warning") for text in warnings),
        notice(f"It waits for {receipt['waiting_for']}.") if waits else "",
    )


def _ranking(rows: list[dict[str, Any]], city: str) -> Markup:
    heading, comparison = tag("h4", "Against the other cities"), compare(rows)
    if not rows[0]["comparable"]:
        return heading + notice("This indicator is not comparable between cities: none is ranked.")
    lines = []
    for code, rank in comparison.ranks.items():
        entry = comparison.rows[code]
        share = abs(entry["value"]) / (comparison.largest or 1)
        colour = COLOURS[entry["state"]]
        bar = tag("div", css="ts-bar", style=f"width:{share:.1%};background:{colour}")
        name = tag("b", entry["city_name"]) if code == city else entry["city_name"]
        hint = f"{entry['product']}; {entry['perimeter']}"
        period = tag("span", entry["period"] or "undated", css="ts-aside", title=hint)
        lines.append((rank, name, bar, figure(number(entry["value"])), period))
    lines.sort(key=lambda line: line[0])
    stale = [entry["city_name"] for entry in rows if entry["stale"]]
    empty = sum(entry["value"] is None and not entry["stale"] for entry in rows)
    states = dict.fromkeys(comparison.rows[code]["state"] for code in comparison.ranks)
    return tag(
        "div",
        heading,
        notice(f"This row mixes {', '.join(comparison.mixed)}.", "warning")
        if comparison.mixed
        else "",
        tag("div", table((), lines, "ts-ranks"), css="ts-scroll")
        if lines
        else aside("Fewer than two cities have a current value, so none is ranked."),
        tag("p", *map(badge, states), css="ts-aside"),
        aside(f"Left out as stale: {', '.join(stale)}.") if stale else "",
        aside(f"Cities with no value: {empty} of {len(rows)}.") if empty else "",
    )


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
        self._cached_rows: tuple[Matrix, list[dict[str, Any]]] | None = None
        ledger = self._matrix.ledger
        valued = dict.fromkeys(c.indicator for c in ledger.cells() if c.value is not None)
        entries = sorted(self._matrix.indicators.values(), key=lambda e: e.code not in valued)
        options = [
            (f"{e.label} ({e.code}){'' if e.code in valued else ' – no value yet'}", e.code)
            for e in entries
        ]
        self._indicator = field(w.Dropdown, "Indicator", "460px", options=options)
        if indicator:
            self._indicator.value = ledger.registry.find(indicator).code
        self._headline, self._ranking, self._provenance = w.HTML(), w.HTML(), w.HTML()
        self._map = CityMap()
        self._lay_out(
            row(self._city, self._indicator, self._status.button("Refresh", "Reading", self._draw)),
            self._status.view,
            self._headline,
            columns(self._map.view, self._ranking),
            self._provenance,
        )
        self._watch([self._city, self._indicator], "Reading the cell and its windows", self._draw)

    def _draw(self) -> None:
        # A failure must not leave the last cell's figures under the new choice.
        self._headline.value = self._ranking.value = self._provenance.value = ""
        self._map.show([])
        matrix, city, code = self._matrix, self._city.value, self._indicator.value
        receipt = self._study.show(city, code)
        self._headline.value = _headline(matrix, receipt)
        sections = (part for part in receipts.sections(receipt) if part[0] not in _IN_HEADLINE)
        self._provenance.value = tag("h4", "Provenance") + facts(sections)
        if self._cached_rows is None or self._cached_rows[0] is not matrix:
            self._cached_rows = matrix, list(tables.rows(matrix))
        rows = [entry for entry in self._cached_rows[1] if entry["indicator"] == code]
        self._ranking.value = _ranking(rows, city)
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
