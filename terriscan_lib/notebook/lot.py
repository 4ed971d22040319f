"""What a method notebook works with: read-only inputs, and its own run folder."""

import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import JsonValue

from terriscan_lib.exports.receipts import number
from terriscan_lib.measure import primitives
from terriscan_lib.measure.primitives import Layer, Reading, Row, Site
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import CRASHED, Cut, MethodBrief, MethodResult, Miss, Proposal
from terriscan_lib.model.cells import Call, Measurement
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput, NotMeasurable, TerriScanError
from terriscan_lib.model.indicators import Definition, RawSpec
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout

if TYPE_CHECKING:
    import pandas as pd


Names = str | Iterable[str]


class Lot:
    """One run of a method. It can propose cells; only the runner can accept them."""

    def __init__(
        self, brief: MethodBrief, root: Path, folder: Path, parameters: dict[str, JsonValue]
    ) -> None:
        self._brief, self._root, self._folder, self._parameters = brief, root, folder, parameters
        self._definitions = {entry.name: entry for entry in brief.definitions}
        self._sources = {source.key: source for source in brief.sources}
        self._sites: dict[str, Site] = {}
        self._parents: dict[str, Path] = {}
        self._rows: dict[str, Row] = {}
        self._answers: dict[tuple[str, str], Proposal | Miss] = {}
        self._cuts: dict[tuple[str, str], Cut] = {}
        self._uncut: dict[str, str] = {}
        self._warnings: list[str] = []
        self._scratch: object = None
        earlier = folder / layout.REPLAY
        self._replay = (
            MethodResult.model_validate_json(earlier.read_bytes()) if earlier.exists() else None
        )

    @classmethod
    def open(
        cls,
        produces: Mapping[str, str],
        *,
        study: str = "",
        run_folder: str = "",
        order: str = "",
        cities: Sequence[str] = (),
    ) -> Self:
        """Start a run. With no run folder it only explores, and leaves nothing behind."""
        root = layout.find_root(Path(study) if study else None)
        scratch = None if run_folder else tempfile.TemporaryDirectory(prefix="terriscan-")
        folder = Path(scratch.name if scratch else run_folder)
        if order:
            brief = MethodBrief.model_validate_json((folder / layout.BRIEF).read_bytes())
            if list(cities) != [city.code for city in brief.cities]:
                raise BadInput(
                    "the notebook must pass its `cities` parameter to Lot.open unchanged"
                )
        else:
            from terriscan_lib.notebook.methods import brief_for_exploring

            brief = brief_for_exploring(root, list(produces), cities)
            layout.write_atomically(folder / layout.BRIEF, brief.to_bytes())
        (folder / layout.RESULT).unlink(missing_ok=True)
        lot = cls(
            brief, root, folder, {"order": order, "cities": [city.code for city in brief.cities]}
        )
        lot._scratch = scratch
        return lot

    @property
    def cities(self) -> tuple[City, ...]:
        return self._brief.cities

    def site(self, city: City) -> Site:
        """The city's reference point and, as `.outline`, its envelope."""
        if city.code not in self._sites:
            envelope = self._brief.envelopes.get(city.code)
            data = envelope and layout.read_checked(self._root, envelope.path, envelope.sha256)
            self._sites[city.code] = Site(city.place(), data or None, self._towns)
        return self._sites[city.code]

    @cached_property
    def _towns(self) -> bytes:
        table = self._brief.gazetteer
        return layout.read_checked(self._root, layout.parent(table), table.sha256) if table else b""

    def definition(self, name: str) -> Definition:
        """The registry's entry, for its reference `year`, `product` and parameters."""
        if name not in self._definitions:
            raise BadInput(f"{name} is not in data/registry under this method")
        return self._definitions[name]

    def settings(self, primitive: Callable[..., Reading]) -> list[dict[str, Any]]:
        """Each distinct set of parameters with which the registry calls a primitive."""
        prefix = f"{primitives.name_of(primitive)}."
        found: list[dict[str, Any]] = []
        for spec in (spec for entry in self._brief.definitions for spec in entry.specs.values()):
            if (spec.measure or "").startswith(prefix) and spec.parameters not in found:
                found.append(spec.parameters)
        return found

    def sources(self, city: City, role: str) -> list[Source]:
        """The pinned sources of one kind that may cover the city, in the order they were added."""
        offered = (self._sources[key] for key in self._brief.offered.get(city.code, ()))
        return [source for source in offered if source.role == role]

    def wanted(self, city: City, names: Names | None = None) -> list[str]:
        """Which of these indicators the order asks of this city."""
        chosen = (
            self._definitions if names is None else [names] if isinstance(names, str) else names
        )
        codes = self._brief.targets[city.code]
        return [name for name in chosen if self.definition(name).code in codes]

    def cut_together(self, cutter: Callable[..., Any], role: str, **parameters: JsonValue) -> None:
        """Cut every city's windows now, reading each large source once. `cut` then reuses them."""
        for source in self._brief.sources:
            if source.role == role:
                cities = [city for city in self.cities if source in self.sources(city, role)]
                self._cut(primitives.name_of(cutter), source, cities, parameters)

    def cut(
        self,
        cutter: Callable[..., Any],
        city: City,
        sources: Sequence[Source],
        **parameters: JsonValue,
    ) -> list[Layer]:
        """The city's window of each source that reaches it."""
        name, layers, reasons = primitives.name_of(cutter), [], []
        for source in sources:
            self._cut(name, source, [city], parameters)
            request = _request(city.code, name, source.key, parameters)
            if cut := self._cuts.get((city.code, request)):
                layers.append(Layer(self._window_path(cut.window).read_bytes(), source, cut.window))
            else:
                reasons.append(self._uncut[request])
        if not layers:
            raise NotMeasurable("; ".join(reasons) or "the study has no such source for this city")
        return layers

    def _window_path(self, window: Window) -> Path:
        return self._folder / layout.WINDOWS / f"{window.sha256}{window.suffix}"

    def _cut(
        self, name: str, source: Source, cities: list[City], parameters: dict[str, JsonValue]
    ) -> None:
        requests = {city.code: _request(city.code, name, source.key, parameters) for city in cities}
        todo = {
            code: request
            for code, request in requests.items()
            if (code, request) not in self._cuts and request not in self._uncut
        }
        if not todo:
            return
        if self._replay is not None:
            for cut in self._replay.cuts:
                made = cut.window
                self._cuts[
                    cut.city, _request(cut.city, made.cutter, made.source, made.parameters)
                ] = cut
            self._uncut.update(dict.fromkeys(todo.values(), "the lot pinned no such window"))
            return
        cutter = primitives.find_cutter(name)
        sites = [self.site(city) for city in cities if city.code in todo]
        windows = cutter.function(self._parent(source), source, sites, **parameters)
        for (code, request), data in zip(todo.items(), windows, strict=True):
            if isinstance(data, NotMeasurable):
                self._uncut[request] = str(data)
                continue
            window = Window(
                sha256=sha256(data),
                suffix=cutter.suffix or source.suffix,
                source=source.key,
                cutter=name,
                parameters=parameters,
            )
            layout.write_atomically(self._window_path(window), data)
            self._cuts[code, request] = Cut(city=code, window=window)

    def _parent(self, source: Source) -> Path:
        if source.key not in self._parents:
            self._parents[source.key] = layout.checked_parent(self._root, source)
        return self._parents[source.key]

    def _call(
        self, city: City, primitive: str | None, arguments: Mapping[str, Any]
    ) -> tuple[Call, dict[str, list[Layer]]]:
        layers = {
            name: value
            for name, value in arguments.items()
            if isinstance(value, list) and all(isinstance(item, Layer) for item in value)
        }
        envelope = self._brief.envelopes.get(city.code)
        call = Call(
            city=city.code,
            primitive=primitive,
            parameters={name: value for name, value in arguments.items() if name not in layers},
            windows={name: tuple(item.window for item in group) for name, group in layers.items()},
            envelope=envelope.sha256 if envelope else None,
        )
        return call, layers

    def measure(self, primitive: Callable[..., Reading], city: City, **arguments: Any) -> Row:
        """Run a library primitive on windows from `cut`, and add its row to the zonal table."""
        call, layers = self._call(city, primitives.name_of(primitive), arguments)
        self._rows[call.row] = primitives.perform(call, self.site(city), layers)
        return self._rows[call.row]

    def record(self, city: City, values: Mapping[str, float], **arguments: Any) -> Row:
        """Add numbers that the notebook worked out itself, naming the windows that it read.

        They are verified by running the adopted notebook again.
        """
        call, layers = self._call(city, None, {**arguments, "columns": ", ".join(values)})
        sources = [layer.source for group in layers.values() for layer in group]
        self._rows[call.row] = primitives.tabulate(call, Reading(dict(values)), sources)
        return self._rows[call.row]

    def propose(
        self, city: City, names: Names, *rows: Row, justification: str = "", **raw: Measurement
    ) -> None:
        """Propose these indicators, taking each raw value from the column the registry names.

        Raw values can also be given by name. Those that are other cells are filled in later.
        """
        for name in self.wanted(city, names):
            entry, values = self.definition(name), {}
            try:
                for key, spec in entry.specs.items():
                    try:
                        if not spec.cell:
                            values[key] = raw[key] if key in raw else _pick(key, spec, rows)
                    except NotMeasurable:
                        if key in entry.raw:
                            raise
            except NotMeasurable as reason:
                self.not_found(city, name, str(reason))
                continue
            self._answers[city.code, entry.code] = Proposal(
                city=city.code, indicator=entry.code, values=values, justification=justification
            )

    def not_found(
        self,
        city: City,
        names: Names,
        reason: str,
        *,
        leads: Iterable[str] = (),
        barriers: Iterable[str] = (),
    ) -> None:
        """Say why these indicators have no value for this city."""
        for code in (self.definition(name).code for name in self.wanted(city, names)):
            self._answers[city.code, code] = Miss(
                city=city.code,
                indicator=code,
                reason=reason,
                leads=tuple(leads),
                barriers=tuple(barriers),
            )

    @contextmanager
    def attempt(self, city: City, names: Names | None = None) -> Iterator[None]:
        """If the block cannot measure this city, or fails for it, record why and go on."""
        try:
            yield
            return
        except NotMeasurable as error:
            reason, barriers = str(error), []
        except (TerriScanError, MemoryError):
            raise
        except Exception as error:
            if getattr(error, "errno", None):
                raise  # the machine's trouble, such as a full disk
            traceback.print_exc()
            reason, barriers = f"{type(error).__name__}: {error}", [CRASHED]
        for name in self.wanted(city, names):
            if (city.code, self.definition(name).code) not in self._answers:
                self.not_found(city, name, reason, barriers=barriers)

    def warn(self, text: str) -> None:
        """Hold the lot until a person has read this."""
        self._warnings.append(text)

    def table(self) -> "pd.DataFrame":
        """The zonal table so far: a line for each measurement call."""
        import pandas as pd

        rows = list(self._rows.values())
        index = pd.Index([row.call.city for row in rows], name="city")
        return pd.DataFrame([row.values for row in rows], index=index)

    def finish(self) -> "pd.DataFrame":
        """Write the result record, and show what is proposed."""
        import pandas as pd

        answers = [self._answers[key] for key in pairs(self._brief.targets) if key in self._answers]
        proposals = tuple(answer for answer in answers if isinstance(answer, Proposal))
        used = {found.row for proposal in proposals for found in proposal.values.values()}
        result = MethodResult(
            parameters=self._parameters,
            proposals=proposals,
            misses=tuple(answer for answer in answers if isinstance(answer, Miss)),
            calls={key: row.call for key, row in self._rows.items() if key in used},
            cuts=tuple(self._cuts.values()),
            warnings=tuple(self._warnings),
        )
        layout.write_atomically(self._folder / layout.RESULT, result.to_bytes())
        by_code = {entry.code: entry for entry in self._brief.definitions}
        lines = [_preview(answer, by_code[answer.indicator]) for answer in answers]
        columns = ["city", "indicator", "value", "unit", "remark"]
        return pd.DataFrame(lines, columns=columns).set_index(["city", "indicator"])


def _request(city: str, cutter: str, source: str, parameters: Mapping[str, JsonValue]) -> str:
    return repr((city, cutter, source, sorted(parameters.items())))


def _pick(name: str, spec: RawSpec, rows: Sequence[Row]) -> Measurement:
    primitive, _, column = (spec.measure or name).rpartition(".")
    for row in rows:
        called = (row.call.primitive, row.call.parameters) == (primitive, spec.parameters)
        if (called or not primitive) and (column in row.measurements or column in row.missing):
            return row[column]
    raise NotMeasurable(f"the notebook measured nothing for the raw value {name!r}")


def _preview(answer: Proposal | Miss, entry: Definition) -> tuple[object, ...]:
    value, remark = "none", ""
    if isinstance(answer, Miss):
        remark = answer.reason
    elif later := formulas.names(entry.formula) - answer.values.keys():
        value, remark = entry.formula, f"{', '.join(sorted(later))} is filled in from the ledger"
    else:
        try:
            numbers = {name: found.value for name, found in answer.values.items()}
            value = number(formulas.evaluate(entry.formula, numbers))
        except ArithmeticError as error:
            remark = str(error)
    return answer.city, entry.name, value, entry.unit, remark
