"""What a primitive is, and how a notebook and the validators call one in the same way.

A measurement takes two steps. A *cutter* takes the *window* that a city needs out of a large
source, and the study pins that window. A *primitive* turns windows into one row of numbers. Both
are pure functions, so calling them again is a full check of the measurement.
"""

import importlib
import math
import operator
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from terriscan_lib.model.cells import Call, Limitation, Measurement
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput, NotApplicable, NotMeasurable
from terriscan_lib.model.records import Tier, sha256
from terriscan_lib.model.sources import Source, Window, suffix_of

EVERY_COLUMN = "*"


@dataclass(frozen=True)
class Site:
    """A city as a primitive sees it: its reference point, and its envelope as GeoJSON."""

    place: Place
    geojson: bytes | None = None
    towns: bytes = field(default=b"", repr=False)
    """The gazetteer that the study was founded with, from which `borders` finds foreign towns."""

    @cached_property
    def key(self) -> tuple[str, str]:
        """The hashes of the place and of the envelope."""
        return self.place.digest(), sha256(self.geojson or b"")

    @cached_property
    def outline(self) -> Any:
        """The envelope, as a shapely geometry in longitude and latitude."""
        import shapely

        if self.geojson is None:
            raise NotMeasurable(f"{self.place.code} has no envelope; use `terriscan envelope add`")
        return shapely.from_geojson(self.geojson)


@dataclass(frozen=True)
class Layer:
    """A city's window of one source: the bytes, the source's record, and how they were cut."""

    data: bytes = field(repr=False)
    source: Source
    window: Window


@dataclass
class Reading:
    """A primitive's result: numbers by column. A column with no value is in `missing`, with why."""

    values: dict[str, float]
    missing: dict[str, str] = field(default_factory=dict)
    limitations: dict[str, list[Limitation]] = field(default_factory=dict)
    """By column, or under EVERY_COLUMN."""
    years: tuple[int, ...] | None = None
    """Only where the data date themselves; otherwise the years of the sources are used."""
    tier: Tier = "city"
    """The default means the place that was measured, even if that is a district."""
    inapplicable: set[str] = field(default_factory=set)
    """The missing columns that have no meaning for this place."""

    def rule_out(self, reason: str, *columns: str) -> None:
        """Say why these columns have no meaning for this place."""
        for column in columns:
            self.values.pop(column, None)
            self.missing[column] = reason
            self.inapplicable.add(column)

    def qualify(self, code: str, text: str, *columns: str) -> None:
        """Declare a limitation on these columns, or on all of them."""
        for column in columns or (EVERY_COLUMN,):
            self.limitations.setdefault(column, []).append(Limitation(code=code, text=text))

    def rounded(self, digits: int = 2) -> dict[str, float]:
        """The values as plain floats with this many decimals, for display."""
        return {column: round(float(value), digits) for column, value in self.values.items()}


@dataclass(frozen=True)
class Cutter:
    """A registered reader of one format. `cutter` explains the fields."""

    function: Callable[..., Sequence[bytes | NotMeasurable]]
    suffix: str
    same: Callable[[bytes, bytes], bool]
    describe: Callable[[Path], dict[str, Any]]


_PRIMITIVES: dict[str, Callable[..., Reading]] = {}
_CUTTERS: dict[str, Cutter] = {}
_NAMES: dict[Callable[..., Any], str] = {}
_PrimitiveFunction = TypeVar("_PrimitiveFunction", bound=Callable[..., Reading])
_CutterFunction = TypeVar("_CutterFunction", bound=Callable[..., Sequence[bytes | NotMeasurable]])
_Entry = TypeVar("_Entry")


def name_of(function: Callable[..., Any]) -> str:
    """The name under which cells and the registry refer to a primitive or a cutter."""
    return _NAMES.get(function, function.__name__)


def primitive(name: str) -> Callable[[_PrimitiveFunction], _PrimitiveFunction]:
    """Register `function(site, *, <lists of layers>, <JSON parameters>) -> Reading`.

    Studies store `name`, so it stays the same wherever the function moves. When its results
    change, raise its revision in `model.revisions`. Its docstring gives its formula, units and
    source, and an example on data from `synthetic`, which the tests run.
    """

    def register(function: _PrimitiveFunction) -> _PrimitiveFunction:
        # Validators recompute outside the notebook's kernel, where only the library exists.
        if function.__module__.startswith(f"{__package__}."):
            _PRIMITIVES[name], _NAMES[function] = function, name
        return function

    return register


def cutter(
    name: str,
    suffix: str,
    *,
    same: Callable[[bytes, bytes], bool] = operator.eq,
    describe: Callable[[Path], dict[str, Any]] = lambda path: {"suffix": suffix_of(path.name)},
) -> Callable[[_CutterFunction], _CutterFunction]:
    """Register `function(path, source, sites, *, <JSON parameters>)`, giving a window per site.

    It reads the source once for all the sites, and gives a NotMeasurable in place of a window that
    it cannot cut. `same` compares two windows by content, where encoders differ between machines.
    `describe` checks a file that is being added, and gives the `Source` fields that it states.
    When its windows change, raise the revision of each primitive that reads them.
    """

    def register(function: _CutterFunction) -> _CutterFunction:
        _CUTTERS[name], _NAMES[function] = Cutter(function, suffix, same, describe), name
        return function

    return register


def _modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]


def primitive_names() -> list[str]:
    """The stored names of all the library's primitives, sorted."""
    for module in _modules():
        importlib.import_module(f"{__package__}.{module}")
    return sorted(_PRIMITIVES)


def _lookup(table: Mapping[str, _Entry], name: str) -> _Entry:
    """A registered entry, after importing the package's modules until one has registered it."""
    if name in table:
        return table[name]
    # Some modules are slow to import, so the likeliest comes first.
    likeliest = name.partition(".")[0]
    for module in sorted(_modules(), key=lambda module: module != likeliest):
        importlib.import_module(f"{__package__}.{module}")
        if name in table:
            return table[name]
    raise BadInput(f"{name} is not a primitive or cutter of this release of TerriScan")


def find_primitive(name: str) -> Callable[..., Reading]:
    """The primitive with this stored name, such as "population.count". Raises BadInput if none."""
    return _lookup(_PRIMITIVES, name)


def find_cutter(name: str) -> Cutter:
    """The cutter with this stored name, such as "grids.box". Raises BadInput if none."""
    return _lookup(_CUTTERS, name)


def source_limitations(sources: Sequence[Source], *, dated: bool = False) -> list[Limitation]:
    """The limitations of any value from these sources: being undated, or a projection.

    `dated` says that the data carry their own years, so that a source needs none.
    """
    limitations = []
    for source in sources:
        if source.year is None and not dated:
            limitations.append(
                Limitation(code="undated_source", text=f"{source.title} has no date.")
            )
        if source.projected:
            limitations.append(
                Limitation(code="projection", text=f"{source.title} is a projection.")
            )
    return limitations


@dataclass(frozen=True)
class Row:
    """One row of the zonal table. `row["people"]` is a measurement that a cell can use."""

    call: Call
    measurements: dict[str, Measurement]
    missing: dict[str, str] = field(default_factory=dict)
    inapplicable: frozenset[str] = frozenset()

    def __getitem__(self, column: str) -> Measurement:
        if column in self.inapplicable:
            raise NotApplicable(self.missing[column])
        if column in self.missing:
            raise NotMeasurable(self.missing[column])
        return self.measurements[column]

    @property
    def values(self) -> dict[str, float]:
        """The row's numbers, by column."""
        return {column: measurement.value for column, measurement in self.measurements.items()}


def tabulate(call: Call, reading: Reading, sources: Sequence[Source], place: Place) -> Row:
    """A reading as a row of the zonal table, each number with its years and limitations."""
    shared = source_limitations(sources, dated=reading.years is not None)
    shared += reading.limitations.get(EVERY_COLUMN, [])
    years = reading.years
    if years is None:
        years = tuple(sorted({source.year for source in sources if source.year is not None}))
    row, measurements, missing = call.row, {}, dict(reading.missing)
    for column, value in reading.values.items():
        if not math.isfinite(value):
            missing.setdefault(column, f"{column} has no finite value on these inputs")
            continue
        measurements[column] = Measurement(
            value=float(value),
            row=row,
            column=column,
            years=years,
            tier=place.tier if reading.tier == "city" else reading.tier,
            limitations=tuple(dict.fromkeys([*shared, *reading.limitations.get(column, [])])),
        )
    return Row(call, measurements, missing, frozenset(reading.inapplicable))


def perform(call: Call, site: Site, layers: Mapping[str, Sequence[Layer]]) -> Row:
    """Run the primitive that a call names on these layers, and give its row of the zonal table."""
    reading = find_primitive(call.primitive or "")(site, **layers, **call.parameters)
    sources = [layer.source for group in layers.values() for layer in group]
    return tabulate(call, reading, sources, site.place)
