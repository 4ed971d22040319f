"""What a cell measured, read from its pinned windows to be drawn: a grid, streets or features.

Positions are in km east and south of the envelope's middle, as a page runs.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from terriscan_lib.figures.ground import shape_of
from terriscan_lib.measure import features, geometry, grids, networks, osm, places
from terriscan_lib.measure.primitives import Layer
from terriscan_lib.model.cells import Call, Cell, CellValue, Measurement, Raw
from terriscan_lib.model.cities import Envelope
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

_DRAWN = ("grids.box", "osm.window", "features.near", "gtfs.stops")


class Subject(NamedTuple):
    """What a map shows, which is known without reading a window."""

    envelope: Envelope
    windows: tuple[tuple[Window, Source], ...] = ()
    chosen: str = ""
    """As JSON, the tags that pick out the places of an extract that were counted."""

    @property
    def key(self) -> str:
        """The same text for all subjects that look alike."""
        parts = (f"{window.sha256} {source.key}" for window, source in self.windows)
        return " ".join([self.envelope.sha256, *parts, self.chosen])


def _chosen(call: Call, column: str) -> str:
    """The rules of a call that choose the mapped places behind one of its columns, if any."""
    if not any(window.cutter == "osm.window" for window in call.all_windows):
        return ""
    given: dict[str, Any] = call.parameters if call.primitive else {}
    kinds = given.get("kinds") or given.get("services") or {}
    rules = kinds.get(column.rpartition("_")[0], [given] if "tags" in given else [])
    wanted = [(rule["tags"], rule.get("unless", given.get("ignored", []))) for rule in rules]
    return json.dumps(wanted) if wanted else ""


def _precedence(cell: Cell, raw: Raw) -> int:
    """A count of places says most of a cell, then its other measurements, then other cells."""
    if not isinstance(raw, Measurement):
        return 2
    return 0 if _chosen(cell.calls[raw.row], raw.column) else 1


def _subjects(ledger: Ledger, cell: Cell, role: str) -> Iterator[Subject]:
    """The windows of a role behind each raw value in turn, of the latest year among them."""
    sources = {source.key: source for source in cell.sources if source.role == role}
    for raw in sorted(cell.raw.values(), key=lambda raw: _precedence(cell, raw)):
        if isinstance(raw, CellValue):
            yield from _subjects(ledger, ledger.pinned(Cell, raw.cell), role)
        elif isinstance(raw, Measurement) and cell.envelope:
            call = cell.calls[raw.row]
            # Evidence is of water, and is not what was measured.
            windows = (one for key, own in call.windows.items() if key != "evidence" for one in own)
            read = {one.source: one for one in windows if one.cutter in _DRAWN}
            if pairs := [(read[key], source) for key, source in sources.items() if key in read]:
                last = max((source for _, source in pairs), key=lambda source: source.year or 0)
                parts = (one for one in pairs if one[1] is last or one[1].continues(last))
                chosen = _chosen(call, raw.column) if last.kind.is_extract else ""
                yield Subject(cell.envelope, tuple(parts), chosen)


def subject(ledger: Ledger, entry: Definition, cell: Cell | None) -> Subject | None:
    """The layer that a cell measured, or None if it has none that can be drawn."""
    if cell is None or not cell.state.has_value:
        return None
    roles = (*([entry.layer.source] if entry.layer else []), *entry.needs, *entry.uses)
    return next((found for role in roles for found in _subjects(ledger, cell, role)), None)


@dataclass
class CityLayer:
    """A city's envelope, and one of a grid, streets with places, or features."""

    outline: Any
    source: Source | None = None
    values: Any = None
    """A grid's numbers, with amounts per km² and covers in percent, so that grids compare."""
    cells_to_km: Any = None
    """The matrix that takes a column, a row and 1 to a position."""
    streets: list[Any] = field(default_factory=list)
    shapes: Any = field(default_factory=lambda: np.empty(0, dtype=object))
    refused: bool = False


def is_cover(source: Source) -> bool:
    """Whether a grid is drawn as a percentage of the ground."""
    return source.per in ("percent", "fraction") or source.kind.unit == "m² per cell"


def _grid(outline: Any, layers: list[Layer], to_km: Any) -> tuple[Any, Any]:
    by_age = defaultdict(list)
    for layer in layers:
        by_age[layer.source.age].append((layer.data, layer.source))
    mosaics = [grids.join(outline, tiles)[0] for tiles in by_age.values()]
    cells, source = mosaics[0], layers[0].source
    values = np.sum([mosaic.values for mosaic in mosaics], axis=0)
    rows, columns = values.shape
    corners = np.array([(0, 0, 1), (columns, 0, 1), (0, rows, 1), (columns, rows, 1)])
    placed = shapely.multipoints(np.column_stack(cells.transform @ corners[:, :2].T))
    lonlat = shapely.get_coordinates(geometry.reproject(placed, cells.crs, geometry.LONLAT))
    # Across a city, the way from a projection to the ground is close enough to linear.
    matrix = np.linalg.lstsq(corners, to_km(lonlat))[0].T
    if source.per == "cell":
        values = values / abs(np.linalg.det(matrix[:, :2])) / (1e4 if is_cover(source) else 1)
    return values * (100 if source.per == "fraction" else 1), matrix


@lru_cache(maxsize=1)
def _extract(layers: "_Hashed") -> tuple[osm.Extract, list[Any]]:
    """An extract and its streets, kept since a city's cells are drawn one after another."""
    extract = osm.read(layers.layers)
    ways = np.flatnonzero(extract.tagged(["highway=*"]) & (extract.types == b"w"))
    return extract, [extract.lonlat[extract.starts[n] : extract.starts[n + 1]] for n in ways]


@dataclass(frozen=True)
class _Hashed:
    hashes: tuple[str, ...]
    layers: list[Layer] = field(compare=False)


def _places(extract: osm.Extract, chosen: str) -> Any:
    labels: dict[int, str] = {}
    for tags, unless in json.loads(chosen or "[]"):
        labels |= places.matching(extract, tags, unless)
    return places.shapes(extract, labels)


def projection(envelope: Envelope) -> Callable[[Any], Any]:
    """The function that takes longitude and latitude to a position round this envelope."""
    middle = np.reshape(envelope.bounds, (2, 2)).mean(axis=0)
    scale = networks.metres_per_degree(middle[1]) * (0.001, -0.001)
    return lambda lonlat: ((lonlat - middle + 180) % 360 - 180) * scale


def _contents(outline: Any, layers: list[Layer], chosen: str, to_km: Any) -> dict[str, Any]:
    kind = layers[0].source.kind
    if kind.is_grid:
        values, matrix = _grid(outline, layers, to_km)
        return {"values": values, "cells_to_km": matrix}
    if kind.is_extract:
        extract, ways = _extract(_Hashed(tuple(one.window.sha256 for one in layers), layers))
        ends = np.cumsum([len(way) for way in ways])[:-1]
        streets = np.split(to_km(np.vstack(ways)), ends) if ways else []
        return {"streets": streets, "shapes": shapely.transform(_places(extract, chosen), to_km)}
    shapes = [features.unpack(layer.data)[0].geometry.to_numpy() for layer in layers]
    return {"shapes": shapely.transform(np.concatenate(shapes), to_km)}


def read(ledger: Ledger, shown: Subject) -> CityLayer:
    """Read a subject's windows, checked by their hashes."""
    outline, to_km = shape_of(ledger, shown.envelope), projection(shown.envelope)
    layers = [
        Layer(ledger.checked(layout.pinned(one.sha256, one.suffix), one.sha256), source, one)
        for one, source in shown.windows
    ]
    flat = shapely.transform(outline, to_km)
    if not layers:
        return CityLayer(flat)
    try:
        return CityLayer(flat, layers[0].source, **_contents(outline, layers, shown.chosen, to_km))
    except NotMeasurable:
        # An earlier release may have measured a window that this one refuses.
        return CityLayer(flat, refused=True)
