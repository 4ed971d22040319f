"""Comparing outlines for a city, drawing one, and freezing the one that is chosen."""

import json
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import ipyleaflet as leaflet
import ipywidgets as w
import shapely
from markupsafe import Markup

from terriscan_lib.commands import envelopes
from terriscan_lib.commands.options import existing_file
from terriscan_lib.exports.receipts import number
from terriscan_lib.figures.streets import COLOURS
from terriscan_lib.measure import geometry, outlines
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook import previews
from terriscan_lib.study import Study
from terriscan_lib.widgets import city_map
from terriscan_lib.widgets.city_map import CityMap
from terriscan_lib.widgets.elements import (
    aside,
    columns,
    field,
    figure,
    reveal,
    row,
    swatch,
    table,
    tag,
)
from terriscan_lib.widgets.screen import Screen

_PEN = {"color": "#000000", "weight": 2, "fillOpacity": 0.08}
_HOW = (
    "Draw with the map's tools, or copy an outline to the drawing and move its corners. "
    "Each outline that you try is compared below; nothing changes until you freeze one."
)


@dataclass
class _Candidate:
    """An outline that was tried, with the value that each indicator would take on it."""

    shape: Any
    kind: str
    origin: str
    values: dict[str, float | None]
    reasons: list[str]
    """Why some of the values are None."""
    colour: str


def _change(now: float, then: float | None) -> Markup:
    """The value on a candidate outline, with its change from the present one."""
    if then is None:
        return figure("no value")
    shift = f" {then / now - 1:+.0%}" if now > 0 and then >= 0 else ""
    return figure(number(then) + tag("span", shift, css="ts-aside ts-shift"))


def _row_label(label: str, unit: str) -> Markup:
    return tag("span", label, " ", tag("span", unit, css="ts-aside"))


def _labelled_row(name: str, *controls: Any) -> Any:
    return row(w.Label(name).add_class("ts-step"), *controls)


class EnvelopeEditor(Screen):
    """Try outlines for a city, see which values would change, and freeze one as its envelope.

    An outline is proposed from the population grid, read from a file or drawn. Only the Freeze and
    Run buttons change the study.

    Args:
        study: The study to work on.
        city: The code or name of the city shown first.

    Raises:
        BadInput: The study has no such city.
    """

    def __init__(self, study: Study, city: str = "") -> None:
        super().__init__(study)
        self._city = self._cities(city)
        if not self._city.options:
            return
        self._map, self._table = CityMap(), w.HTML()
        self._pen = leaflet.GeomanDrawControl(
            polygon={"pathOptions": _PEN},
            rectangle={"pathOptions": _PEN},
            polyline={},
            circlemarker={},
            rotate=False,
            cut=False,
        )
        self._map.map.add(self._pen)
        self._file = field(w.Text, "File", "300px", placeholder="GeoJSON, GeoPackage, SHP or KML")
        self._where = field(w.Text, "Where", "260px", placeholder="FIELD=VALUE; FIELD=VALUE")
        self._crs = field(w.Text, "CRS", "150px", placeholder="the file's own")
        self._repair = field(w.Checkbox, "Repair crossed outlines", indent=False)
        self._chosen = field(w.Dropdown, "Candidate")
        trying = "Measuring on the outline"
        freeze = self._status.writing_button(
            "Freeze as the envelope", "Freezing", self._freeze, "primary"
        )
        self._decision = row(self._chosen, freeze)
        self._lay_out(
            row(
                self._city,
                self._status.writing_button("Run what is authorised", "Running", self._run),
            ),
            _labelled_row(
                "From the grid",
                self._status.button(
                    "Propose the urban centre", trying, partial(self._propose, "centre")
                ),
                self._status.button(
                    "Propose the cluster", trying, partial(self._propose, "cluster")
                ),
            ),
            _labelled_row(
                "From a file",
                *(self._file, self._where, self._crs),
                self._status.button("Try the file", trying, self._read),
            ),
            _labelled_row(
                "By hand",
                self._status.button("Copy to the drawing", "Copying", self._copy),
                self._status.button("Try the drawing", trying, self._try_drawing),
                self._repair,
            ),
            w.HTML(aside(_HOW)),
            self._status.view,
            columns(self._map.view, w.VBox([self._table, self._decision])),
        )
        self._watch([self._city], "Reading the city's windows", self._open)

    @property
    def _place(self) -> City:
        return self._matrix.ledger.panel.find(self._city.value)

    def _open(self) -> None:
        ledger, place = self._matrix.ledger, self._place
        self._candidates: dict[str, _Candidate] = {}
        self._background: list[city_map.Overlay] = []
        self._now: list[dict[str, Any]] = []
        self._pen.clear()
        self._pen.data = []
        self._draw()
        self._background = city_map.overlays(
            city_map.windows(ledger, ledger.cells(place.code)), place
        )
        self._draw()

    def _draw(self) -> None:
        ledger, place, tried = self._matrix.ledger, self._place, self._candidates
        self._chosen.options = list(tried)
        self._chosen.value = next(reversed(tried), None)
        reveal(self._decision, bool(tried))
        drawn = [city_map.outline(c.shape, name, c.colour) for name, c in tried.items()]
        shapes = [c.shape for c in tried.values()]
        if now := ledger.envelope(place.code):
            shapes.append(city_map.shape_of(ledger, now))
            label = f"Now: version {now.version}, {now.status} {now.kind}"
            drawn.insert(0, city_map.outline(shapes[-1], label, dashed=now.status != "frozen"))
        self._map.show([*self._background, *drawn])
        around = shapes or [geometry.disc(place.lon, place.lat, envelopes.RADIUS_KM)]
        self._map.frame(tuple(shapely.total_bounds(around)))

        area = now.area_km2 if now else 0
        areas = (_change(area, geometry.area_km2(c.shape)) for c in tried.values())
        lines = [[_row_label("Area", "km²"), figure(number(area) if now else "none"), *areas]]
        for line in self._now:
            label = _row_label(ledger.registry.find(line["indicator"]).label, line["unit"])
            then = (_change(line["now"], c.values.get(line["indicator"])) for c in tried.values())
            lines.append([label, figure(number(line["now"])), *then])
        names = (figure(swatch(c.colour) + name) for name, c in tried.items())
        self._table.value = tag(
            "div",
            tag("h4", "What would change"),
            tag("div", table(["", figure("Now"), *names], lines), css="ts-scroll"),
            aside("No value rests on this envelope yet.") if tried and not self._now else "",
            "" if tried else aside("Propose, read or draw an outline to compare it."),
            aside(f"Now: {now.origin}.") if now else "",
            *(aside(f"{name}: {c.origin}.") for name, c in tried.items()),
            *(
                aside(f"No value on {name}: {why}")
                for name, c in tried.items()
                for why in c.reasons
            ),
        )

    def _try(self, name: str, shape: Any, kind: str, origin: str) -> None:
        self._now = previews.changes(self._matrix, self._study.path, self._city.value, shape)
        values = {line["indicator"]: line["then"] for line in self._now}
        reasons = list(dict.fromkeys(line["reason"] for line in self._now if line["reason"]))
        colours = [COLOURS[0], *COLOURS[2:]]  # the second is too near the envelope's own
        count = len(self._candidates)
        made = _Candidate(shape, kind, origin, values, reasons, colours[count % len(colours)])
        self._candidates[f"{count + 1}. {name}"] = made
        self._draw()

    def _propose(self, rule: str) -> None:
        shape, origin = envelopes.functional(self._matrix, self._study.path, self._place, rule)
        self._try(rule.capitalize(), shape, "functional", origin)

    def _read(self) -> None:
        if not (typed := self._file.value.strip().strip('"')):
            raise BadInput("Type the outline's file, from the study's folder or in full.")
        where: dict[str, list[str]] = {}
        for clause in filter(str.strip, self._where.value.split(";")):
            name, equals, value = clause.partition("=")
            if not equals:
                raise BadInput(f"Write {clause.strip()!r} as FIELD=VALUE.")
            where.setdefault(name.strip(), []).append(value.strip())
        path = existing_file(self._study.path / Path(typed).expanduser())
        crs, repair = self._crs.value.strip() or None, self._repair.value
        outline = outlines.read(path, self._place, where=where, crs=crs, repair=repair)
        self._try("File", outline.shape, "supplied", envelopes.origin_of(path.name, outline))

    def _copy(self) -> None:
        """The chosen candidate, or else the envelope, with few enough corners to move by hand."""
        ledger = self._matrix.ledger
        if chosen := self._candidates.get(self._chosen.value):
            shape = chosen.shape
        elif now := ledger.envelope(self._city.value):
            shape = city_map.shape_of(ledger, now)
        else:
            raise BadInput("There is no outline to copy yet; draw one with the map's tools.")
        parts = shapely.get_parts(shape.simplify(shape.area**0.5 / 150))
        self._pen.clear()
        self._pen.data = [
            {
                "type": "Feature",
                "properties": {"style": _PEN},
                "geometry": json.loads(shapely.to_geojson(part)),
            }
            for part in parts
        ]

    def _try_drawing(self) -> None:
        if not self._pen.data:
            raise BadInput("Nothing is drawn yet. Use the polygon or rectangle tool on the map.")
        features = [{**feature, "properties": {}} for feature in self._pen.data]
        with tempfile.TemporaryDirectory() as folder:
            # Through a file, so that a drawing meets every check that an outline must.
            path = Path(folder) / "drawing.geojson"
            collection = {"type": "FeatureCollection", "features": features}
            path.write_text(json.dumps(collection), encoding="utf-8")
            try:
                outline = outlines.read(path, self._place, where={}, repair=self._repair.value)
            except BadInput as error:
                raise BadInput(str(error).replace(str(path), "The drawing")) from None
        origin = "; ".join(filter(None, ["drawn by hand in the workbench", outline.repair]))
        self._try("Drawing", outline.shape, "supplied", origin)

    def _freeze(self) -> None:
        if (chosen := self._candidates.get(self._chosen.value)) is None:
            raise BadInput("There is no candidate left to freeze.")
        reply = envelopes.set_envelope(
            self._study,
            self._place,
            chosen.shape,
            chosen.kind,
            chosen.origin,
            freeze=True,
            compare=True,
        )
        self._open()
        text = f"Frozen as version {reply['version']}, {reply['area_km2']:,.1f} km². "
        self._status.say(text + "Cells on the old one are stale until you run.")

    def _run(self) -> None:
        self._status.report(self._study.run())
        self._open()
