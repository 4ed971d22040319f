"""What a city's values would be on another envelope. Nothing here changes the ledger.

A primitive is called again in this process. A researcher's own arithmetic exists only in its
notebook, so that is run again, if it is trusted on this machine.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from terriscan_lib.exports.comparability import Rules, doubt_in_words
from terriscan_lib.gates import recalculation
from terriscan_lib.measure import geometry, land, outlines, primitives
from terriscan_lib.measure.primitives import Layer, Row, Site
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import MethodBrief, MethodResult
from terriscan_lib.model.cells import Call, Cell, CellValue, Measurement
from terriscan_lib.model.errors import NotMeasurable, TerriScanError
from terriscan_lib.model.indicators import within
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source, Window, covering
from terriscan_lib.notebook import execution, methods
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import parse
from terriscan_lib.store.matrix import Matrix

Key = tuple[str, str]
"""A city's code, and the name of one of its trial envelopes."""


class Trial:
    """The ledger's measurements, made again from the whole sources on trial envelopes."""

    def __init__(self, matrix: Matrix, root: Path, shapes: Mapping[Key, Any]) -> None:
        """`shapes` are polygons in longitude and latitude."""
        self._matrix, self._root, self._rules = matrix, root, Rules(matrix)
        towns = recalculation.towns_of(matrix.ledger)
        self._sites = {
            key: Site(matrix.cities[key[0]].place(), outlines.to_geojson(shape), towns)
            for key, shape in shapes.items()
        }
        self._windows: dict[str, dict[Key, bytes | NotMeasurable]] = {}
        self._rows: dict[tuple[Key, str], Row] = {}
        self._shores: dict[Key, list[Layer]] = {}
        self._runs: dict[tuple[str, str, tuple[str, ...]], MethodResult | str] = {}

    def _layer(self, key: Key, source: Source, window: Window) -> Layer:
        """A shape's window, cut as `window` was. The source is read once for all the shapes."""
        how = repr((source.key, window.cutter, window.parameters))
        if how not in self._windows:
            cutter = primitives.find_cutter(window.cutter)
            path = layout.checked_parent(self._root, source)
            sites = {k: s for k, s in self._sites.items() if source.reaches(s.outline.bounds)}
            cut = cutter.function(path, source, list(sites.values()), **window.parameters)
            self._windows[how] = dict(zip(sites, cut, strict=True))
        data = self._windows[how].get(key, NotMeasurable(f"{source.file} does not reach the shape"))
        if isinstance(data, NotMeasurable):
            raise data
        return Layer(data, source, window)

    def _layers(self, key: Key, windows: Sequence[tuple[Source, Window]]) -> list[Layer]:
        """The windows that reach a shape. A smaller one may have no need of some tile."""
        layers = []
        for source, window in windows:
            with suppress(NotMeasurable):
                layers.append(self._layer(key, source, window))
        if not layers:
            raise NotMeasurable("no source of this kind reaches the shape")
        return layers

    def _shore(self, key: Key) -> list[Layer]:
        """The windows that show a shape's water, which the envelope in force may not reach."""
        site, active = self._sites[key], self._matrix.ledger.sources.active
        near = covering(active, site.place.country, site.outline.bounds)

        def cut(cutter: Callable[..., Any], sources: Sequence[Source], **how: Any) -> list[Layer]:
            # A trial pins nothing, so its windows need no hash.
            fields = {"sha256": sha256(b""), "suffix": "", "cutter": primitives.name_of(cutter)}
            windows = [Window(source=source.key, parameters=how, **fields) for source in sources]
            return self._layers(key, list(zip(sources, windows, strict=True)))

        if key not in self._shores:
            self._shores[key] = land.choose(
                site, lambda role: [source for source in near if source.role == role], cut
            ).evidence
        return self._shores[key]

    def _by_primitive(self, key: Key, cell: Cell, call: Call) -> Row:
        if (key, call.row) not in self._rows:
            sources = {source.key: source for source in cell.sources}
            layers = {
                name: self._shore(key)
                if name == land.EVIDENCE
                else self._layers(key, [(sources[window.source], window) for window in windows])
                for name, windows in call.windows.items()
            }
            self._rows[key, call.row] = primitives.perform(call, self._sites[key], layers)
        return self._rows[key, call.row]

    def _run(self, lot: str, brief: MethodBrief, label: str, cities: Sequence[str]) -> MethodResult:
        """Run a lot's notebook for some cities, each with its shape of this name as envelope."""
        ledger, envelopes, files = self._matrix.ledger, {}, {}
        for city in cities:
            site = self._sites[city, label]
            assert site.geojson
            envelopes[city] = brief.envelopes[city].replace(
                sha256=sha256(site.geojson),
                area_km2=geometry.area_km2(site.outline),
                bounds=site.outline.bounds,
            )
            files[envelopes[city].path] = site.geojson
        trial = brief.replace(
            targets={city: brief.targets[city] for city in cities},
            cities=[city for city in brief.cities if city.code in cities],
            envelopes=envelopes,
        )
        job = methods.job(self._root, ledger, methods.trusted_order(ledger, lot), trial)
        with execution.executed(replace(job, files=files)) as run:
            if not run.finished:
                raise NotMeasurable(run.failure)
            return run.result(MethodResult)

    def _result(self, key: Key, lot: str) -> MethodResult:
        """What a lot's notebook gives on a shape.

        One run serves every city that has a shape of that name. If it fails, the city runs alone.
        """
        (city, label), path = key, layout.lot(lot, layout.BRIEF)
        brief = parse(MethodBrief, self._matrix.ledger.file(path), path)
        together = tuple(code for code in brief.envelopes if (code, label) in self._sites)
        for cities in (together, (city,)):
            if (lot, label, cities) not in self._runs:
                try:
                    self._runs[lot, label, cities] = self._run(lot, brief, label, cities)
                except TerriScanError as error:
                    self._runs[lot, label, cities] = str(error)
            if isinstance(outcome := self._runs[lot, label, cities], MethodResult):
                return outcome
        raise NotMeasurable(outcome)

    def _by_notebook(self, key: Key, cell: Cell, name: str) -> Measurement:
        result = self._result(key, cell.lot)
        for proposal in result.proposals:
            same = (proposal.city, proposal.indicator) == (cell.city, cell.indicator)
            if same and name in proposal.values:
                return proposal.values[name]
        for miss in result.misses:
            if (miss.city, miss.indicator) == (cell.city, cell.indicator):
                raise NotMeasurable(miss.reason)
        raise NotMeasurable(f"the notebook does not measure {name} on this shape")

    def _cell(self, key: Key, code: str) -> Cell | None:
        return self._matrix.cell(*self._matrix.ledger.today(key[0], code))

    def _value(self, key: Key, code: str) -> float:
        cell = self._cell(key, code)
        if cell is None or cell.value is None:
            raise NotMeasurable(f"{code} has no value")
        if cell.envelope is None:
            return cell.value
        return self._evaluate(key, cell, cell.formula)

    def _evaluate(self, key: Key, cell: Cell, formula: str) -> float:
        numbers = {}
        for name in formulas.names(formula):
            raw = {**cell.raw, **cell.context}[name]
            if isinstance(raw, CellValue):
                numbers[name] = self._value(key, raw.indicator)
            elif not isinstance(raw, Measurement):
                numbers[name] = raw.value
            elif (call := cell.calls[raw.row]).primitive:
                numbers[name] = self._by_primitive(key, cell, call)[raw.column].value
            else:
                numbers[name] = self._by_notebook(key, cell, name).value
        return formulas.evaluate(formula, numbers)

    def doubt(self, key: Key, code: str) -> str:
        """The grave doubt that an indicator's value would be in on a shape, or ""."""
        if (cell := self._cell(key, code)) is None or cell.envelope is None:
            return self._rules.doubt(cell) if cell else ""
        inputs = {**cell.raw, **cell.context}
        for raw in inputs.values():
            if isinstance(raw, CellValue) and (doubt := self.doubt(key, raw.indicator)):
                return doubt
        for check in self._matrix.ledger.definition(cell).checks:
            crossed = check.code in self._rules.cross_checks
            if crossed and formulas.names(check.formula) <= inputs.keys():
                with suppress(NotMeasurable, ArithmeticError):
                    if not within(self._evaluate(key, cell, check.formula), check.range):
                        return doubt_in_words(check, cell, self._value(key, code))
        return ""

    def outcome(self, key: Key, code: str) -> tuple[float | None, str]:
        """An indicator's value on a shape; or None, with the reason why it would have none."""
        try:
            return self._value(key, code), ""
        except (NotMeasurable, ArithmeticError) as reason:
            return None, str(reason)

    def value(self, key: Key, code: str) -> float | None:
        """An indicator's value on a shape, or None if it would have none."""
        return self.outcome(key, code)[0]


def changes(matrix: Matrix, root: Path, city: str, shape: Any) -> list[dict[str, Any]]:
    """Each value that rests on the city's envelope: `now`, and `then` on this shape.

    Where `then` is None, `reason` says why. `doubt` is any grave doubt that it would be in.
    """
    trial, lines = Trial(matrix, root, {(city, ""): shape}), []
    for cell in matrix.ledger.cells(city):
        if cell.envelope and cell.value is not None and cell.indicator in matrix.indicators:
            then, reason = trial.outcome((city, ""), cell.indicator)
            line = {"indicator": matrix.indicators[cell.indicator].name, "unit": cell.unit}
            doubt = "" if then is None else trial.doubt((city, ""), cell.indicator)
            lines.append(
                {**line, "now": cell.value, "then": then, "reason": reason, "doubt": doubt}
            )
    return lines
