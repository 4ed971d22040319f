"""Validator V7: each value recomputed from pinned bytes, outside the kernel that proposed it."""

import csv
import inspect
import platform
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from terriscan_lib.gates import engraving
from terriscan_lib.gates.scope import Drift, Scope, evidenced, rule, values
from terriscan_lib.measure import primitives
from terriscan_lib.measure.primitives import Layer, Row, Site
from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Call, Cell, CellValue, Measurement, RawValue
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import NotMeasurable, TerriScanError
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, Unreadable
from terriscan_lib.store.starter import Untrusted

SUPERSEDED = (
    "Values from an earlier revision of a primitive. They are stale; `terriscan run` renews them."
)
_NUMERICAL = (
    "terriscan",
    "geopandas",
    "numpy",
    "openpyxl",
    "osmium",
    "pandas",
    "pypdfium2",
    "pyproj",
    "rasterio",
    "scipy",
    "shapely",
    "xlrd",
)
_Reader = Callable[[Window], bytes]
_Cut = tuple[Site, Window]


@cache
def packages() -> dict[str, str]:
    """The versions of Python and of the packages that a measurement can depend on."""
    return {"python": platform.python_version()} | {n: metadata.version(n) for n in _NUMERICAL}


_GAZETTEERS: dict[str, bytes] = {}


def towns_of(ledger: Ledger) -> bytes:
    """The study's gazetteer table, for `Site.towns`. It is large, so it is read only once."""
    if (table := ledger.sources.first_gazetteer) is None:
        return b""
    if table.sha256 not in _GAZETTEERS:
        _GAZETTEERS[table.sha256] = ledger.checked(layout.parent(table), table.sha256)
    return _GAZETTEERS[table.sha256]


def site_of(ledger: Ledger, cell: Cell) -> Site:
    """The city and envelope that a cell was measured for, from their pinned copies."""
    outline = ledger.checked(cell.envelope.path, cell.envelope.sha256) if cell.envelope else None
    return Site(ledger.pinned(Place, cell.basis.place), outline, towns_of(ledger))


def window_bytes(ledger: Ledger, window: Window) -> bytes:
    """The bytes of a pinned window, checked against their hash."""
    return ledger.checked(layout.pinned(window.sha256, window.suffix), window.sha256)


def _must_take(function: Callable[..., Any], positional: int, named: Mapping[str, Any]) -> None:
    """Raise TerriScanError if the function does not take the arguments that were recorded."""
    try:
        inspect.signature(function).bind(*range(positional), **named)
    except TypeError as error:
        name = primitives.name_of(function)
        raise TerriScanError(f"{name} cannot have been called so: {error}") from None


@contextmanager
def _reading_windows() -> Iterator[None]:
    """Turn a reader's error on a window that is no valid grid or table into NotMeasurable."""
    try:
        yield
    except (ValueError, OSError, EOFError, KeyError, csv.Error, zlib.error, BadZipFile) as error:
        if getattr(error, "errno", None):
            raise  # the machine's trouble, such as a full disk
        raise NotMeasurable(f"a window cannot be read ({type(error).__name__}: {error})") from None


def row_key(site: Site, call: Call) -> tuple[object, ...]:
    """The key in `Scope.derived` of the row that a call gives."""
    return call.digest(), site.key


def replay_key(source: str, brief: str, result: str) -> tuple[object, ...]:
    """The key in `Scope.derived` of a notebook's second result, from the hashes of its first."""
    return source, brief, result


def perform(site: Site, call: Call, sources: Mapping[str, Source], read: _Reader) -> Row:
    """Call a recorded primitive again, on the windows that `read` gives."""
    layers = {
        name: [Layer(read(one), sources[one.source], one) for one in windows]
        for name, windows in call.windows.items()
    }
    _must_take(primitives.find_primitive(call.primitive or ""), 1, layers | call.parameters)
    with _reading_windows():
        return primitives.perform(call, site, layers)


def _site(scope: Scope, cell: Cell) -> Site:
    key = ("site", cell.basis.place, cell.envelope and (cell.envelope.path, cell.envelope.sha256))
    return scope.once(key, lambda: site_of(scope.ledger, cell))


def _perform(scope: Scope, cell: Cell, call: Call) -> Row:
    """A call's row, from its pinned windows."""
    sources, read = {one.key: one for one in cell.sources}, partial(window_bytes, scope.ledger)
    if unlisted := {window.source for window in call.all_windows} - sources.keys():
        raise NotMeasurable(f"the source {min(unlisted)} is not described in the cell")
    for window in call.all_windows:
        read(window)  # it must be pinned, even if a worker has already measured it
    site = _site(scope, cell)
    return scope.pure(row_key(site, call), lambda: perform(site, call, sources, read))


def _replay(scope: Scope, lot: str) -> MethodResult:
    """What a lot's notebook gives when it is run again, which its worker may have done."""
    record = scope.ledger.record(lot)
    hashes = (record.files.get(name, "") for name in (layout.BRIEF, layout.RESULT))
    key = replay_key(record.execution.source if record.execution else "", *hashes)
    return scope.derived.get(key) or scope.replay(scope.ledger, lot)


def _measure_again(scope: Scope, cell: Cell, name: str, raw: Measurement) -> Measurement:
    """A raw value measured again: by its primitive, or else by running its notebook."""
    call = cell.calls[raw.row]
    if call.primitive:
        key = (call.row, cell.basis.place)
        row = scope.once(key, lambda: _perform(scope, cell, call))
        if raw.column not in {*row.measurements, *row.missing}:
            raise NotMeasurable(f"{call.primitive} gives no {raw.column}")
        return row[raw.column]
    result = scope.once(cell.lot, lambda: _replay(scope, cell.lot))
    for proposal in result.every_proposal:
        if scope.ledger.today(proposal.city, proposal.indicator) == (cell.city, cell.indicator):
            again = proposal.values.get(name)
            if again and again.row == raw.row:
                return again
    raise NotMeasurable("the notebook, run again, does not measure it")


def _facts(raw: RawValue) -> tuple[object, ...]:
    return raw.years, raw.tier, {*raw.limitations}


def difference(scope: Scope, cell: Cell, problem: str) -> str:
    """The problem as a finding, or as mere drift if the cell was made with other packages."""
    lots = [cell.lot, *(raw.found_in for raw in cell.citations.values())]
    execution = next(filter(None, (scope.ledger.record(lot).execution for lot in lots)), None)
    then = execution.packages if execution else {}
    moved = [
        f"{n} {then[n]} is now {now}" for n, now in packages().items() if then.get(n, now) != now
    ]
    return Drift(f"{problem} ({', '.join(moved)})") if moved else problem


@rule("V7", values)
def formula_gives_the_value(scope: Scope, cell: Cell) -> Iterator[str]:
    """A cell's formula over its raw values gives its value."""
    assert cell.value is not None
    try:
        if absent := formulas.names(cell.formula) - cell.raw.keys():
            raise ValueError(f"the formula reads {min(absent)}, which is not a raw value")
        again = formulas.evaluate(cell.formula, {name: r.value for name, r in cell.raw.items()})
    except (ArithmeticError, ValueError) as error:
        yield str(error)
        return
    if not formulas.agree(again, cell.value):
        yield f"the value is {cell.value}, and {cell.formula} gives {again}"


@rule("V7", evidenced)
def raw_values_recompute(scope: Scope, cell: Cell) -> Iterator[str]:
    """Each measurement comes out the same again, and each cell that is used held its value."""
    for name, raw in {**cell.raw, **cell.context}.items():
        if isinstance(raw, CellValue):
            other = scope.ledger.pinned(Cell, raw.cell)
            city = scope.ledger.today(other.city, other.indicator)[0]
            usable = city == cell.city and other.state.has_value
            if not usable or raw != engraving.cell_value(other, raw.cell):
                yield f"{name} is not what the cell {other.key} held"
    if scope.ledger.corrected(cell):
        yield scope.skip(cell, SUPERSEDED)
        return
    for name, raw in cell.measurements.items():
        try:
            again = _measure_again(scope, cell, name, raw)
        except Untrusted as refusal:
            yield scope.skip(cell, str(refusal))
            return
        except NotMeasurable as reason:
            yield difference(scope, cell, f"{name} cannot be measured again: {reason}")
            continue
        if not formulas.agree(again.value, raw.value):
            yield difference(scope, cell, f"{name} is {raw.value}, and measures {again.value}")
        elif _facts(again) != _facts(raw):
            yield difference(scope, cell, f"{name} has other years, tier or limitations")


def _batch_key(window: Window) -> str:
    """A key that windows share if they were cut from one source in the same way."""
    return repr((window.source, window.cutter, sorted(window.parameters.items())))


def _windows(scope: Scope, cell: Cell) -> Iterator[tuple[Source, Window]]:
    """The windows of a cell that today's cutters must give again."""
    sources = {source.key: source for source in cell.sources}
    for call in () if scope.ledger.corrected(cell) else cell.calls.values():
        yield from ((sources[one.source], one) for one in call.all_windows if one.source in sources)


def in_batches(cuts: Iterable[_Cut]) -> dict[str, list[_Cut]]:
    """The windows of each source that are cut alike, so that the source is read once."""
    found: dict[str, dict[object, _Cut]] = {}
    for site, window in cuts:
        found.setdefault(_batch_key(window), {})[_cut_key(site, window)] = site, window
    return {key: list(batch.values()) for key, batch in found.items()}


def _cuts(scope: Scope) -> Iterator[_Cut]:
    for _, cell in evidenced(scope):
        with suppress(Unreadable):  # it is met again in that cell's own check
            yield from ((_site(scope, cell), window) for _, window in _windows(scope, cell))


def _cut_key(site: Site, window: Window) -> tuple[object, ...]:
    return site.key, window.sha256, window.suffix, _batch_key(window)


def cut_again(root: Path, source: Source, batch: list[_Cut], read: _Reader) -> dict[Any, bool]:
    """Whether each window is as `read` gives it, by its key. Empty if the source is not here."""
    how, path = batch[0][1], root / layout.parent(source)
    if not path.is_file() or layout.file_hash(path) != source.sha256:
        return {}  # V11 says whether it is absent or changed
    cutter, same = primitives.find_cutter(how.cutter), {}
    _must_take(cutter.function, 3, how.parameters)
    again = cutter.function(path, source, [site for site, _ in batch], **how.parameters)
    for (site, window), data in zip(batch, again, strict=True):
        stored = read(window)
        with _reading_windows():
            alike = isinstance(data, bytes) and (data == stored or cutter.same(data, stored))
        same[_cut_key(site, window)] = alike
    return same


def _cut_batch(scope: Scope, source: Source, key: str) -> None:
    batch = scope.once("batches", lambda: in_batches(_cuts(scope)))[key]
    if due := [cut for cut in batch if _cut_key(*cut) not in scope.derived]:
        scope.derived.update(
            cut_again(scope.root, source, due, partial(window_bytes, scope.ledger))
        )


@rule("V7", evidenced)
def windows_come_from_their_source(scope: Scope, cell: Cell) -> Iterator[str]:
    """Each window is what cutting its source again gives, where this copy has the source."""
    for source, window in _windows(scope, cell):
        site, key = _site(scope, cell), _batch_key(window)
        scope.once(("cut", key), partial(_cut_batch, scope, source, key))
        if scope.derived.get(_cut_key(site, window)) is False:
            problem = f"the window {window.sha256} is not what {source.file} holds"
            yield difference(scope, cell, problem)
