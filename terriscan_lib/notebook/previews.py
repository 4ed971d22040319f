"""What a city's values would be on another envelope. Nothing here changes the ledger."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from terriscan_lib.gates import recalculation
from terriscan_lib.measure import land, outlines, primitives
from terriscan_lib.measure.primitives import Layer, Row, Site
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Call, Cell, CellValue, Measurement
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source, Window, covering
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

Key = tuple[str, str]
"""A city, and the name of one of its trial envelopes."""


class Trial:
    """The ledger's own measurements, made again from the whole sources over other shapes."""

    def __init__(self, matrix: Matrix, root: Path, shapes: Mapping[Key, Any]) -> None:
        self._matrix, self._root = matrix, root
        towns = recalculation.towns_of(matrix.ledger)
        self._sites = {
            key: Site(matrix.cities[key[0]].place(), outlines.to_geojson(shape), towns)
            for key, shape in shapes.items()
        }
        self._windows: dict[str, dict[Key, bytes | NotMeasurable]] = {}
        self._rows: dict[tuple[Key, str], Row] = {}
        self._shores: dict[Key, list[Layer]] = {}

    def _layer(self, key: Key, source: Source, window: Window) -> Layer:
        how = repr((source.key, window.cutter, window.parameters))
        if how not in self._windows:
            cutter, path = (
                primitives.find_cutter(window.cutter),
                layout.checked_parent(self._root, source),
            )
            sites = {k: s for k, s in self._sites.items() if source.reaches(s.outline.bounds)}
            cut = cutter.function(path, source, list(sites.values()), **window.parameters)
            self._windows[how] = dict(zip(sites, cut, strict=True))
        data = self._windows[how].get(key, NotMeasurable(f"{source.file} does not reach the shape"))
        if isinstance(data, NotMeasurable):
            raise data
        return Layer(data, source, window)

    def _layers(self, key: Key, windows: Sequence[tuple[Source, Window]]) -> list[Layer]:
        """A smaller shape may have no need of some tile, or of a neighbouring country's file."""
        layers = []
        for source, window in windows:
            with suppress(NotMeasurable):
                layers.append(self._layer(key, source, window))
        if not layers:
            raise NotMeasurable("no source of this kind reaches the shape")
        return layers

    def _shore(self, key: Key) -> list[Layer]:
        """Another shape may reach water that the envelope in force does not."""
        site, active = self._sites[key], self._matrix.ledger.sources.active
        near = covering(active, site.place.country, site.outline.bounds)

        def cut(cutter: Callable[..., Any], sources: Sequence[Source], **how: Any) -> list[Layer]:
            # A trial pins nothing, so its windows need no hash.
            fields = {"sha256": sha256(b""), "suffix": "", "cutter": primitives.name_of(cutter)}
            windows = [Window(source=one.key, parameters=how, **fields) for one in sources]
            return self._layers(key, list(zip(sources, windows, strict=True)))

        if key not in self._shores:
            self._shores[key] = land.choose(
                site, lambda role: [one for one in near if one.role == role], cut
            ).evidence
        return self._shores[key]

    def _row(self, key: Key, cell: Cell, call: Call) -> Row:
        if (key, call.row) not in self._rows:
            if call.primitive is None:
                raise NotMeasurable("a researcher's own method is measured only by its notebook")
            sources = {source.key: source for source in cell.sources}
            layers = {
                name: self._shore(key)
                if name == land.EVIDENCE
                else self._layers(key, [(sources[one.source], one) for one in windows])
                for name, windows in call.windows.items()
            }
            self._rows[key, call.row] = primitives.perform(call, self._sites[key], layers)
        return self._rows[key, call.row]

    def _value(self, key: Key, code: str) -> float:
        cell = self._matrix.cell(key[0], code)
        if cell is None or cell.value is None:
            raise NotMeasurable(f"{code} has no value")
        if cell.envelope is None:
            return cell.value
        numbers = {}
        for name in formulas.names(cell.formula):
            raw = cell.raw[name]
            if isinstance(raw, Measurement):
                numbers[name] = self._row(key, cell, cell.calls[raw.row])[raw.column].value
            else:
                numbers[name] = (
                    self._value(key, raw.indicator) if isinstance(raw, CellValue) else raw.value
                )
        return formulas.evaluate(cell.formula, numbers)

    def value(self, key: Key, code: str) -> float | None:
        """None where the cell has no value, or would have none on that shape."""
        with suppress(NotMeasurable, ArithmeticError):
            return self._value(key, code)
        return None


def changes(matrix: Matrix, root: Path, city: str, shape: Any) -> list[dict[str, Any]]:
    """Each value that rests on the city's envelope, now and on this shape."""
    trial = Trial(matrix, root, {(city, ""): shape})
    return [
        {
            "indicator": matrix.indicators[cell.indicator].name,
            "unit": cell.unit,
            "now": cell.value,
            "then": trial.value((city, ""), cell.indicator),
        }
        for cell in matrix.ledger.cells(city)
        if cell.envelope and cell.value is not None and cell.indicator in matrix.indicators
    ]
