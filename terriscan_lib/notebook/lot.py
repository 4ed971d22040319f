"""`Lot`, the object through which a method's notebook reads its inputs and proposes cells.

A value goes through four steps. `cut`, `grid` or `features` takes a city's window out of a source.
`measure` or `record` makes a row of numbers from windows. `propose` offers the row for an
indicator. `finish` writes the result record, which the runner then checks.
"""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from pydantic import JsonValue

from terriscan_lib.exports import rounding
from terriscan_lib.measure import epochs, primitives
from terriscan_lib.measure.primitives import EVERY_COLUMN, Layer, Reading, Row, Site
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import CRASHED, MethodBrief, MethodResult, Miss, Proposal
from terriscan_lib.model.cells import Call, Limitation, Measurement
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput, NotApplicable, NotMeasurable, TerriScanError
from terriscan_lib.model.indicators import Definition, RawSpec
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.model.source_kinds import KINDS
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook import method_source
from terriscan_lib.notebook.context import Context, write
from terriscan_lib.notebook.cutting import Request, Windows
from terriscan_lib.store import layout

if TYPE_CHECKING:
    import geopandas as gpd
    import pandas as pd
    import xarray as xr

    from terriscan_lib.notebook.geodata import Years


Names = str | Iterable[str]
"""The short name of an indicator, or several."""
_ORIGIN = "terriscan_origin"
"""The key in the `attrs` of a grid or of features by which `record` finds their origin."""


class _Origin(NamedTuple):
    """The windows behind a grid or features, and the limitations of any value made from them."""

    layers: Sequence[Layer]
    limitations: Sequence[Limitation]


class Lot(Context[MethodBrief]):
    """One run of a method. It can propose cells; only the runner can accept them."""

    _records = MethodBrief, MethodResult

    def __init__(self, brief: MethodBrief, root: Path, folder: Path, order: str) -> None:
        super().__init__(brief, root, folder, order)
        self._definitions = {entry.name: entry for entry in brief.definitions}
        self._sources = {source.key: source for source in brief.sources}
        self._sites: dict[str, Site] = {}
        self._rows: dict[str, Row] = {}
        self._answers: dict[tuple[str, str], Proposal | Miss] = {}
        self._other_years: dict[tuple[str, str], dict[int | None, Proposal | Miss]] = {}
        self._year: int | None = None
        self._dated_by = ""
        self._origins: dict[str, dict[str, _Origin]] = {}
        self._warnings: list[str] = []
        self._attempted: list[str] = []
        self._left_out: list[str] = []
        by_code = {city.code: city for city in brief.cities}
        self._windows = Windows(root, folder, lambda code: self.site(by_code[code]))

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
        """Start a run of the method that gives the indicators in `produces`, `{name: unit}`.

        Pass the notebook's four parameters on unchanged. With no run folder it only explores, and
        leaves nothing behind.
        """

        left_out: list[str] = []

        def explore(root: Path) -> MethodBrief:
            from terriscan_lib.notebook.methods import brief_for_exploring

            brief, left_out[:] = brief_for_exploring(root, produces, cities)
            return brief

        lot = cls._open(study, run_folder, order, explore)
        lot._left_out = left_out
        lot._explain_gaps()
        if not order:
            write(lot.folder, lot.brief)  # the runner needs it to seal a run of plain papermill
        elif list(cities) != [city.code for city in lot.cities]:
            raise BadInput("the notebook must pass its `cities` parameter to Lot.open unchanged")
        return lot

    def _explain_gaps(self) -> None:
        for reason in self._left_out:
            print(reason)

    @property
    def cities(self) -> tuple[City, ...]:
        """The cities to measure, each with its `code`, `name`, `country`, `lon` and `lat`."""
        return self.brief.cities

    def site(self, city: City) -> Site:
        """The city's reference point and, as `.outline`, its envelope in degrees."""
        if city.code not in self._sites:
            geojson = None
            if envelope := self.brief.envelopes.get(city.code):
                # A preview leaves its trial envelope in the run folder.
                home = self.folder if (self.folder / envelope.path).exists() else self.root
                geojson = layout.read_checked(home, envelope.path, envelope.sha256)
            self._sites[city.code] = Site(city.place(), geojson, self._towns)
        return self._sites[city.code]

    @cached_property
    def _towns(self) -> bytes:
        table = self.brief.gazetteer
        return layout.read_checked(self.root, layout.parent(table), table.sha256) if table else b""

    def definition(self, name: str) -> Definition:
        """The registry's entry, for its reference `year`, `product` and parameters."""
        if name not in self._definitions:
            raise BadInput(f"{name} is not in data/registry under this method")
        return self._definitions[name]

    def settings(self, primitive: Callable[..., Reading]) -> list[dict[str, Any]]:
        """Each distinct set of parameters with which the registry calls a primitive."""
        prefix = f"{primitives.name_of(primitive)}."
        settings: list[dict[str, Any]] = []
        for spec in (spec for entry in self.brief.definitions for spec in entry.specs.values()):
            if (spec.measure or "").startswith(prefix) and spec.parameters not in settings:
                settings.append(spec.parameters)
        return settings

    def sources(self, city: City, role: str) -> list[Source]:
        """The pinned sources of one kind that may cover the city, in the order they were added."""
        offered = (self._sources[key] for key in self.brief.offered.get(city.code, ()))
        return [source for source in offered if source.role == role]

    def years(self, city: City, role: str, name: str) -> Iterator[int | None]:
        """Each year that the city's sources of a kind give, to measure them one after another.

        What is proposed inside the loop is that year's value, and `grid` and `features` read that
        year where they can. The headline comes last. It is the reference year of the indicator
        `name`, or else the latest that is not a projection. Undated sources give one turn.
        """
        entry, self._dated_by = self.definition(name), role
        sources = self.sources(city, role)
        yield from self.each_year(epochs.in_turn(sources, product=entry.product, year=entry.year))

    def each_year(self, years: Iterable[int | None]) -> Iterator[int | None]:
        """As `years`, for years that the notebook has chosen. The last is the headline."""
        try:
            for year in years:
                self._year = year
                yield year
        finally:
            self._year, self._dated_by = None, ""

    def wanted(self, city: City, names: Names | None = None) -> list[str]:
        """Which of these indicators the order asks of this city."""
        chosen = (
            self._definitions if names is None else [names] if isinstance(names, str) else names
        )
        codes = self.brief.targets[city.code]
        return [name for name in chosen if self.definition(name).code in codes]

    def cut_together(self, cutter: Callable[..., Any], role: str, **parameters: JsonValue) -> None:
        """Cut every city's windows now, reading each large source once. `cut` then reuses them."""
        for source in self.brief.sources:
            if source.role == role:
                request = Request(primitives.name_of(cutter), source, parameters)
                self._windows.cut(request, [*self._covered_by(source)])

    def _covered_by(self, source: Source, after: str = "") -> Iterator[str]:
        """The codes of the cities that a source is offered to: all, or those after one."""
        codes = [city.code for city in self.cities]
        rest = codes[codes.index(after) + 1 :] if after else codes
        yield from (code for code in rest if source.key in self.brief.offered.get(code, ()))

    def cut(
        self,
        cutter: Callable[..., Any],
        city: City,
        sources: Sequence[Source],
        **parameters: JsonValue,
    ) -> list[Layer]:
        """The city's window of each source that reaches it, pinned with any value that uses it.

        Raises NotMeasurable if none does.
        """
        found = []
        for source in sources:
            request = Request(primitives.name_of(cutter), source, parameters)
            self._windows.cut(request, [city.code], self._covered_by(source, after=city.code))
            found.append(self._windows.layer(request, city.code))
        if not (layers := [one for one in found if isinstance(one, Layer)]):
            reasons = "; ".join(map(str, found))
            raise NotMeasurable(reasons or "the study has no such source for this city")
        return layers

    def _reference(self, role: str) -> tuple[int | None, str | None]:
        """The year and product that the registry fixes for a role, where it does."""
        readers = [entry for entry in self.brief.definitions if role in entry.needs]
        # Indicators on layers share a notebook, and nothing else.
        readers = [entry for entry in readers if not entry.layer or entry.name in self._attempted]
        return (
            self._year or next((entry.year for entry in readers if entry.year), None),
            next((entry.product for entry in readers if entry.product), None),
        )

    def _offered(self, city: City, role: str) -> list[Source]:
        """As `sources`, with an error that says what to do where there is none."""
        if not any(role in (*entry.needs, *entry.uses) for entry in self.brief.definitions):
            raise BadInput(f"The notebook reads {role}: list it under `needs` in data/registry")
        if not (sources := self.sources(city, role)):
            raise NotMeasurable(
                f"no source of {role} covers the city; add one with `terriscan source add`"
            )
        return sources

    def _note_origin(self, city: City, data: Any, layers: Sequence[Layer], doubts: Reading) -> None:
        origin = _Origin(layers, doubts.limitations.get(EVERY_COLUMN, []))
        key = sha256(repr((city.code, origin)).encode())[:12]
        self._origins.setdefault(city.code, {})[key] = origin
        data.attrs[_ORIGIN] = key

    def grid(
        self,
        city: City,
        role: str | Sequence[Layer],
        *,
        year: "Years | None" = None,
        product: str | None = None,
        buffer_m: float = 0,
    ) -> "xr.DataArray":
        """The cells of a raster around the city's envelope, in the raster's own CRS.

        Nodata is NaN. The accessor `rio` gives the CRS and transform, and `attrs` the `units`,
        `year` and `source`. Population is in people per cell and built surface in m² per cell,
        whatever the file holds. Three coordinates describe each cell:

        - `coverage`: the share of it inside the envelope, from 0 to 1;
        - `area_km2`: its whole area;
        - `known`: whether it has a number or, in a constrained grid, is known to be empty.

        So a total is `(grid * grid.coverage).sum()`. Give the array to `record`.

        Args:
            city: One of `cities`.
            role: A kind of source, such as "population"; or windows that `cut` gave.
            year: By default the registry's reference year, or else the latest that is not a
                projection. A list of years, or "all", adds a dimension `year`.
            product: By default the registry's, or else the one with the latest observation.
            buffer_m: How far beyond the envelope the cells reach, in metres.
        """
        from terriscan_lib.measure import grids
        from terriscan_lib.notebook import geodata

        windows = [role] if not isinstance(role, str) else []
        if isinstance(role, str):
            sources, (reference, fixed) = self._offered(city, role), self._reference(role)
            if not all(source.kind.is_grid for source in sources):
                raise BadInput(f"{role} is not a grid: read it with lot.features or lot.cut")
            margin = {"buffer_m": buffer_m} if buffer_m else {}
            chosen = geodata.tiles_by_year(
                sources, year, product=product or fixed, reference=reference
            )
            windows = [self.cut(grids.box, city, tiles, **margin) for tiles in chosen]
        array, doubts = geodata.data_array(
            self.site(city), windows, buffer_m=buffer_m, stacked=isinstance(year, Iterable)
        )
        self._note_origin(city, array, [layer for epoch in windows for layer in epoch], doubts)
        return array

    def features(
        self,
        city: City,
        role: str,
        *,
        tags: Sequence[str] = (),
        distinct: bool = False,
        where: Mapping[str, Names] | None = None,
        columns: Sequence[str] | None = None,
        clip: bool = False,
        year: int | None = None,
        buffer_m: float = 0,
    ) -> "gpd.GeoDataFrame":
        """The features of a vector source, in longitude and latitude. Give them to `record`.

        - "osm": the features in service that reach the envelope, whole. The columns are `name`,
          each key in `tags` ("" where a feature lacks it), all the `tags` as a dict, and
          `coverage`, the share of the feature inside the envelope.
        - "gazetteer": each town of the country once, without districts, with its `name`,
          `population`, `capital`, `distance_km`, and `own`, which marks the city's own.
        - A layer of your own: the features that reach the envelope, with the file's columns and
          `coverage`; with no envelope, all of them. A city out of its reach is not measurable.
        - A GTFS feed: the stops served on its busiest weekday, with `stop_id`, `stop_name`, their
          `departures` from 07:00 to 19:00, and the mean minutes between those, `headway_min`.

        Args:
            city: One of `cities`.
            role: A kind of source.
            tags: For OpenStreetMap, what to take, as in `["amenity=school", "shop=*"]`. By
                default, every feature that a window keeps.
            distinct: For OpenStreetMap, give one point for each place, however it is drawn.
            where: For your own layer, the values to keep by field, as in `{"type": "clinic"}`.
            columns: For your own layer, the only fields to keep, and so to pin with the values.
            clip: For your own layer, cut off the parts of features that lie well beyond the city.
            year: By default the registry's reference year, or else the latest.
            buffer_m: How far beyond the envelope to take features, in metres.
        """
        from terriscan_lib.notebook import geodata

        sources, site = self._offered(city, role), self.site(city)
        sources = [source for source in sources if source.holds] or sources
        kind, (reference, _) = sources[0].kind, self._reference(role)
        if kind.is_grid or (role in KINDS and not (kind.is_extract or kind.is_packaged)):
            raise BadInput(f"{role} holds no features: read it with lot.grid or lot.cut")
        if (tags or distinct) and not kind.is_extract:
            raise BadInput(f"`tags` and `distinct` are for OpenStreetMap, and not for {role}")
        if (where or clip or columns is not None) and not sources[0].holds:
            raise BadInput(f"`where`, `columns` and `clip` are for your own layers, not for {role}")
        if year and not (sources := [source for source in sources if source.year == year]):
            raise NotMeasurable(f"no source of {role} is of {year}")
        cutter = primitives.find_cutter(kind.cutter).function
        if kind.is_extract:
            from terriscan_lib.measure import osm

            wanted = [tags] if isinstance(tags, str) else tags or [f"{key}=*" for key in osm.KEYS]
            options = geodata.osm_options(wanted, buffer_m)
            self.cut_together(cutter, role, **options)
            layers = osm.latest(site, self.cut(cutter, city, sources, **options), year=reference)
            frame, doubts = geodata.osm_frame(
                site, layers, wanted, buffer_m=buffer_m, distinct=distinct
            )
        elif sources[0].holds:
            from terriscan_lib.measure import features

            options = geodata.layer_options(buffer_m, where or {}, columns, clip)
            self.cut_together(cutter, role, **options)
            layers = features.latest(self.cut(cutter, city, sources, **options), year=reference)
            if self._year and role == self._dated_by:
                # The files of that year may have nothing near this city.
                self._year = max(layer.source.year or 0 for layer in layers) or None
            frame, doubts = geodata.layer_frame(site, layers, buffer_m=buffer_m)
        elif kind.is_packaged:
            layers = self.cut(cutter, city, sources[-1:])
            frame, doubts = geodata.towns_frame(site, layers)
        else:
            [files] = geodata.tiles_by_year(sources, None, product=None, reference=reference)
            layers = self.cut(cutter, city, files)
            frame, doubts = geodata.file_frame(site, layers, buffer_m=buffer_m)
        self._note_origin(city, frame, layers, doubts)
        return frame

    def _call(
        self, city: City, primitive: str | None, arguments: Mapping[str, Any]
    ) -> tuple[Call, dict[str, list[Layer]]]:
        """The record of a measurement, and those of its arguments that are windows."""
        layers = {name: value for name, value in arguments.items() if _is_windows(value)}
        envelope = self.brief.envelopes.get(city.code)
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
        if any(hasattr(value, "attrs") for value in arguments.values()):
            raise BadInput(
                "lot.measure takes windows from lot.cut. Work on a grid or on features in the "
                "notebook, and give the numbers to lot.record"
            )
        call, layers = self._call(city, primitives.name_of(primitive), arguments)
        if call.row not in self._rows:
            self._rows[call.row] = primitives.perform(call, self.site(city), layers)
        return self._rows[call.row]

    def _origins_of(self, city: City, arguments: Mapping[str, Any]) -> dict[str, _Origin]:
        """The origin of each grid or features among the arguments; with no input, of all given."""
        given, named = self._origins.get(city.code, {}), {}
        for name, value in arguments.items():
            if hasattr(value, "attrs"):
                if value.attrs.get(_ORIGIN) not in given:
                    raise BadInput(
                        f"lot.record cannot tell where `{name}` comes from; pass it as lot.grid or "
                        f"lot.features gave it for {city.code}"
                    )
                named[name] = given[value.attrs[_ORIGIN]]
        if named or any(_is_windows(value) and value for value in arguments.values()):
            return named
        return {f"input_{number}": origin for number, origin in enumerate(given.values(), 1)}

    def record(self, city: City, values: Mapping[str, float] | Reading, **arguments: Any) -> Row:
        """Add a row of numbers that the notebook worked out itself to the zonal table.

        The row takes the sources, years and limitations of its inputs. It is verified by running
        the adopted notebook again, which must therefore give the same numbers every time.

        Args:
            city: One of `cities`.
            values: `{column: number}`, where NaN is a gap. Give a `Reading` instead to say why a
                column is `missing`, to `qualify` it, or to state its `years` or `tier`.
            **arguments: The inputs, under any names: what `grid`, `features` or `cut` gave. With
                none, the row rests on all that `grid` and `features` have given for this city.
                Any other argument is kept as a parameter, and must be JSON.
        """
        reading = deepcopy(values) if isinstance(values, Reading) else Reading(dict(values))
        origins = self._origins_of(city, arguments)
        for origin in origins.values():
            reading.limitations.setdefault(EVERY_COLUMN, []).extend(origin.limitations)
        arguments |= {name: list(origin.layers) for name, origin in origins.items()}
        columns = ", ".join({**reading.values, **reading.missing})
        call, layers = self._call(city, None, {**arguments, "columns": columns})
        sources = [layer.source for group in layers.values() for layer in group]
        self._rows[call.row] = primitives.tabulate(call, reading, sources, city)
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
                            values[key] = (
                                raw[key] if key in raw else _pick(key, spec, rows, self._year)
                            )
                    except NotMeasurable:
                        if key in entry.raw:
                            raise
            except NotMeasurable as reason:
                self.not_found(
                    city, name, str(reason), applicable=not isinstance(reason, NotApplicable)
                )
                continue
            read = [year for key in entry.raw if key in values for year in values[key].years]
            # A value is never filed under a year that was not read.
            year = max(read) if self._year and read and self._year not in read else self._year
            said = {"values": values, "justification": justification, "year": year}
            self._answer(
                Proposal.model_validate({"city": city.code, "indicator": entry.code} | said)
            )

    def _answer(self, answer: Proposal | Miss) -> None:
        """Make an answer its cell's headline. One of another year is kept beside it."""
        key = answer.city, answer.indicator
        others = self._other_years.setdefault(key, {})
        if (last := self._answers.get(key)) and last.year:
            others[last.year] = last
        others.pop(answer.year, None)
        if answer.year is None:
            others.clear()
        self._answers[key] = answer

    def not_found(
        self,
        city: City,
        names: Names,
        reason: str,
        *,
        leads: Iterable[str] = (),
        barriers: Iterable[str] = (),
        applicable: bool = True,
    ) -> None:
        """Say why these indicators have no value for this city.

        `leads` are where to look next, and `barriers` what stood in the way. With
        `applicable=False` they have no meaning for the city, and count in neither rate.
        """
        for code in (self.definition(name).code for name in self.wanted(city, names)):
            self._answer(
                Miss(
                    city=city.code,
                    indicator=code,
                    reason=reason,
                    leads=tuple(leads),
                    barriers=tuple(barriers),
                    year=self._year,
                    applicable=applicable,
                )
            )

    @contextmanager
    def attempt(self, city: City, names: Names | None = None) -> Iterator[None]:
        """If the block cannot measure this city, or fails for it, record why and go on."""
        self._attempted = self.wanted(city, names)
        try:
            yield
            return
        except NotMeasurable as error:
            reason, barriers, applicable = str(error), [], not isinstance(error, NotApplicable)
        except (TerriScanError, MemoryError):
            raise
        except Exception as error:
            if getattr(error, "errno", None):
                raise  # the machine's trouble, such as a full disk
            traceback.print_exc()
            reason, barriers, applicable = f"{type(error).__name__}: {error}", [CRASHED], True
        for name in self.wanted(city, names):
            last = self._answers.get((city.code, self.definition(name).code))
            if last is None or (self._year and last.year != self._year):
                self.not_found(city, name, reason, barriers=barriers, applicable=applicable)

    def warn(self, text: str) -> None:
        """Hold the lot back from acceptance until a person has read this text."""
        self._warnings.append(text)

    def table(self) -> "pd.DataFrame":
        """The zonal table so far: a line for each measurement call."""
        import pandas as pd

        rows = list(self._rows.values())
        index = pd.Index([row.call.city for row in rows], name="city")
        return pd.DataFrame([row.values for row in rows], index=index)

    def finish(self) -> "pd.DataFrame":
        """Write the result record, and return a table of what is proposed.

        In a notebook it first shows the formulas and the source of the primitives that were used.
        """
        import pandas as pd

        answers = [self._answers[key] for key in pairs(self.brief.targets) if key in self._answers]
        proposals = tuple(answer for answer in answers if isinstance(answer, Proposal))
        keys = [(answer.city, answer.indicator) for answer in answers]
        others = [answer for key in keys for answer in self._other_years[key].values()]
        measured = (one for one in (*proposals, *others) if isinstance(one, Proposal))
        used = {raw.row for proposal in measured for raw in proposal.values.values()}
        result = MethodResult(
            parameters={"order": self._order, "cities": [city.code for city in self.cities]},
            proposals=proposals,
            misses=tuple(answer for answer in answers if isinstance(answer, Miss)),
            calls={key: row.call for key, row in self._rows.items() if key in used},
            cuts=self._windows.cuts,
            warnings=tuple(self._warnings),
            other_years=tuple(others),
        )
        self._finish(result)
        if not answers:
            self._explain_gaps()  # again, beside the empty table at which Run All ends
        by_code = {entry.code: entry for entry in self.brief.definitions}
        proposed = dict.fromkeys(proposal.indicator for proposal in proposals)
        _show_method([by_code[code] for code in proposed], result)
        lines = [_summary(answer, by_code[answer.indicator]) for answer in answers]
        columns = ["city", "indicator", "value", "unit", "remark"]
        table = pd.DataFrame(lines, columns=columns).set_index(["city", "indicator"])
        if others:
            table["year"] = [answer.year or "" for answer in answers]
            table["other years"] = [
                "; ".join(
                    f"{year}: {_summary(one, by_code[key[1]])[2]}"
                    for year, one in self._other_years[key].items()
                )
                for key in keys
            ]
        return table


def _show_method(definitions: Sequence[Definition], result: MethodResult) -> None:
    """Put the method's source among the notebook's outputs, if this is a notebook."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import display_markdown

    if definitions and InteractiveShell.initialized():
        text = method_source.markdown(definitions, result.calls.values())
        display_markdown(text, raw=True)  # type: ignore[no-untyped-call]


def _is_windows(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, Layer) for item in value)


def _pick(name: str, spec: RawSpec, rows: Sequence[Row], year: int | None) -> Measurement:
    """The measurement that the registry names for a raw value, from the first row that has it."""
    primitive, _, column = (spec.measure or name).rpartition(".")
    for row in rows:
        called = row.call.primitive == primitive and spec.allows(row.call.parameters, year)
        if (called or not primitive) and (column in row.measurements or column in row.missing):
            return row[column]
    raise NotMeasurable(f"the notebook measured nothing for the raw value {name!r}")


def _summary(answer: Proposal | Miss, entry: Definition) -> tuple[object, ...]:
    """A line of the table that `finish` returns."""
    value, remark = "none", ""
    if isinstance(answer, Miss):
        remark = answer.reason
    elif later := formulas.names(entry.formula) - answer.values.keys():
        value, remark = entry.formula, f"{', '.join(sorted(later))} is filled in from the ledger"
    else:
        try:
            numbers = {name: raw.value for name, raw in answer.values.items()}
            value = str(rounding.of_number(entry, formulas.evaluate(entry.formula, numbers)))
        except ArithmeticError as error:
            remark = str(error)
    return answer.city, entry.name, value, entry.unit, remark
