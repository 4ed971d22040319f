"""Comparing outlines for a city, drawing one, and freezing the one that is chosen."""

import dataclasses
import json
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipyleaflet as leaflet
import ipywidgets as w
import shapely

from terriscan_lib.commands import envelopes
from terriscan_lib.commands.options import existing_file
from terriscan_lib.figures.streets import COLOURS
from terriscan_lib.measure import geometry, outlines
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook import previews
from terriscan_lib.study import Study
from terriscan_lib.widgets import city_map, outline_table
from terriscan_lib.widgets.city_map import CityMap
from terriscan_lib.widgets.elements import (
    aside,
    columns,
    field,
    relist,
    reveal,
    row,
    text_field,
)
from terriscan_lib.widgets.file_choice import FileChoice
from terriscan_lib.widgets.outline_table import Candidate
from terriscan_lib.widgets.screen import Screen

_PEN = {"color": "#000000", "weight": 2, "fillOpacity": 0.08}
_HOW = (
    "Draw with the map's tools, or copy an outline to the drawing and move its corners. "
    "Each outline that you try is compared below; nothing changes until you freeze one."
)


@dataclasses.dataclass
class _Work:
    """What has been tried for one city. It is kept until the notebook's cell is run again."""

    candidates: dict[str, Candidate] = dataclasses.field(default_factory=dict)
    count: int = 0
    """How many were tried, with those that have been frozen."""
    drawing: Sequence[Any] = ()
    before: outline_table.Column = dataclasses.field(default_factory=dict)
    """The values on the envelope that was replaced, to set the renewed ones against."""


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
        self._works: dict[str, _Work] = defaultdict(_Work)
        self._work = self._works[self._city.value]
        formats = "GeoJSON, GeoPackage, SHP or KML"
        self._file = FileChoice(study.path, self._status, "File", formats)
        self._where = text_field("Where", "200px", "FIELD=VALUE; …")
        self._crs = text_field("CRS", "140px", "the file's own")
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
                *(self._file.view, self._where, self._crs),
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
        """Turn to the chosen city, as it was left."""
        self._work.drawing = self._pen.data
        self._work = self._works[self._city.value]
        # Not `clear`, to which the browser would answer later with an empty drawing.
        self._pen.data = list(self._work.drawing)
        self._read_city()

    def _read_city(self, *, frame: bool = True) -> None:
        ledger, place = self._matrix.ledger, self._place
        # A failure must not leave the last city's figures under this one's name.
        self._table.value, self._background = "", list[city_map.Overlay]()
        try:
            windows = city_map.windows(ledger, ledger.cells(place.code))
            windows.sort(key=lambda layer: layer.source.role != "population")  # shown first
            self._background = city_map.overlays(windows, place)
            for name, candidate in self._work.candidates.items():
                self._measure(name, candidate)
        finally:
            self._draw(frame=frame)

    def _draw(self, *, frame: bool = True) -> None:
        matrix, place, work = self._matrix, self._place, self._work
        tried = work.candidates
        relist(self._chosen, {name: name for name in tried})
        reveal(self._decision, bool(tried))
        drawn = [city_map.outline(c.shape, name, c.colour) for name, c in tried.items()]
        shapes = [c.shape for c in tried.values()]
        if now := matrix.ledger.envelope(place.code):
            shapes.append(city_map.shape_of(matrix.ledger, now))
            label = f"Now: version {now.version}, {now.status} {now.kind}"
            drawn.insert(0, city_map.outline(shapes[-1], label, dashed=now.status != "frozen"))
        self._map.show([*self._background, *drawn])
        if frame:
            around = shapes or [geometry.disc(place.lon, place.lat, envelopes.RADIUS_KM)]
            self._map.frame(tuple(shapely.total_bounds(around)))
        waiting = outline_table.superseded(matrix, place.code)
        # A run may renew only some, and the others were measured on the same envelope as they.
        if not waiting.items() <= work.before.items():
            work.before = waiting
        self._table.value = outline_table.render(matrix, place.code, work.before, tried)

    def _measure(self, name: str, candidate: Candidate) -> None:
        """Measure on a candidate, unless the city's cells are as when that was last done."""
        matrix, city = self._matrix, self._city.value
        if (cells := outline_table.on_envelope(matrix, city)) != candidate.measured_as:
            self._status.tell(f"Measuring on {name}…")
            candidate.values = {}
            lines = previews.changes(matrix, self._study.path, city, candidate.shape)
            candidate.values = {line["indicator"]: line["then"] for line in lines}
            candidate.doubts = {line["indicator"]: line["doubt"] for line in lines if line["doubt"]}
            candidate.reasons = list(dict.fromkeys(filter(None, (x["reason"] for x in lines))))
            candidate.measured_as = cells

    def _try(self, label: str, shape: Any, kind: str, origin: str) -> None:
        colours, work = [COLOURS[0], *COLOURS[2:]], self._work  # the second is like the envelope's
        name = f"{work.count + 1}. {label}"
        made = Candidate(shape, kind, origin, colours[work.count % len(colours)])
        self._measure(name, made)
        work.candidates[name], work.count = made, work.count + 1
        self._draw()
        self._chosen.value = name

    def _propose(self, rule: str) -> None:
        shape, origin = envelopes.functional(self._matrix, self._study.path, self._place, rule)
        self._try(rule.capitalize(), shape, "functional", origin)

    def _read(self) -> None:
        file, *others = self._file.files()
        if others:
            raise BadInput("Upload one outline's file at a time, with its side files.")
        where: dict[str, list[str]] = {}
        for clause in filter(str.strip, self._where.value.split(";")):
            name, equals, value = clause.partition("=")
            if not equals:
                raise BadInput(f"Write {clause.strip()!r} as FIELD=VALUE.")
            where.setdefault(name.strip(), []).append(value.strip())
        path = existing_file(file)
        crs, repair = self._crs.value.strip() or None, self._repair.value
        outline = outlines.read(path, self._place, where=where, crs=crs, repair=repair)
        self._try("File", outline.shape, "supplied", envelopes.origin_of(path.name, outline))

    def _copy(self) -> None:
        """The chosen candidate, or else the envelope, with few enough corners to move by hand."""
        ledger = self._matrix.ledger
        if chosen := self._work.candidates.get(self._chosen.value):
            shape = chosen.shape
        elif now := ledger.envelope(self._city.value):
            shape = city_map.shape_of(ledger, now)
        else:
            raise BadInput("There is no outline to copy yet; draw one with the map's tools.")
        parts = shapely.get_parts(shape.simplify(shape.area**0.5 / 150))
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
        if (chosen := self._work.candidates.get(self._chosen.value)) is None:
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
        del self._work.candidates[self._chosen.value]
        self._draw(frame=False)
        text = f"Frozen as version {reply['version']}, {reply['area_km2']:,.1f} km². "
        self._status.say(text + "Press “Run what is authorised” to measure on it.")

    def _run(self) -> None:
        reply = self._study.run()
        self._read_city(frame=False)
        self._status.report(reply)
