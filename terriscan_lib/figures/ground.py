"""The ground of a map of the panel: where the cities lie, and the land round them.

land.wkt.gz is Natural Earth's land at 1:50 million (version 4.1.0, public domain), without
Antarctica, simplified to 0.015° and rounded to 0.01°. It has no borders, since some are disputed.
"""

import gzip
import math
from collections.abc import Iterable
from functools import cache, cached_property
from importlib import resources
from typing import Any

import numpy as np
import shapely

from terriscan_lib.figures import lettering
from terriscan_lib.figures.canvas import FAINT, Canvas, scale_bar
from terriscan_lib.figures.lettering import SMALL, Box
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cities import City, Envelope
from terriscan_lib.store.ledger import Ledger

KM_PER_DEGREE = 111.2
FILLED = 0.08
"""Envelopes are drawn as areas if they fill this share of their extent, and otherwise as dots."""
COAST_DEGREES = 1.5
"""On a map of less, the coast is too coarse to draw."""
TRUE_TO_SCALE = 30
"""The degrees of latitude over which one scale bar holds."""
SEA, LAND, COAST, GRATICULE = "#ffffff", "#efede8", "#b3b0a8", "#dfe3e7"
_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 90)


@cache
def _land() -> Any:
    packed = (resources.files(__package__) / "land.wkt.gz").read_bytes()
    return shapely.from_wkt(gzip.decompress(packed).decode())


def shape_of(ledger: Ledger, envelope: Envelope) -> Any:
    """An envelope's outline as a shapely geometry, in longitude and latitude."""
    return shapely.from_geojson(ledger.checked(envelope.path, envelope.sha256))


class Ground:
    """Some cities on a flat map, which is true to scale at their middle latitude."""

    def __init__(self, ledger: Ledger, cities: Iterable[City]) -> None:
        self._ledger, self.cities = ledger, list(cities)
        self._envelopes = [ledger.envelope(city.code) for city in self.cities]
        points = np.array([(city.lon, city.lat) for city in self.cities])
        # The map is cut in the widest gap between cities, so a Pacific panel stays together.
        lons = np.sort(points[:, 0])
        gaps = np.diff(lons, append=lons[0] + 360)
        cut = lons[gaps.argmax()] if gaps[-1] < min(gaps.max(), 60) else -math.inf
        self._turns = np.outer(points[:, 0] <= cut, (360, 0))
        self.lonlat = points + self._turns
        corners = np.vstack([self.lonlat, *self._corners()])
        self._low, self._high = corners.min(axis=0), corners.max(axis=0)
        self._middle = (self._low + self._high) / 2
        self._stretch = np.array([max(math.cos(math.radians(self._middle[1])), 0.2), -1])
        spans = (self._high - self._low) * np.abs(self._stretch)
        covered = sum(envelope.area_km2 for envelope in self._envelopes if envelope)
        self.as_areas = covered > FILLED * spans.prod() * KM_PER_DEGREE**2 and all(self._envelopes)
        self._spans = spans * 1.08 if self.as_areas else np.maximum(spans * 1.25, 0.2)
        self._spans[0] = min(self._spans[0], 364 * self._stretch[0])
        self._coasts: dict[Box, Any] = {}

    def _corners(self) -> list[Any]:
        pairs = zip(self._envelopes, self._turns, strict=True)
        return [np.reshape(one.bounds, (2, 2)) + turn for one, turn in pairs if one]

    def height(self, width: float) -> float:
        """The height that suits a map of this width."""
        return width * float(np.clip(self._spans[1] / self._spans[0], 0.45, 1.25))

    def _scale(self, box: Box) -> float:
        """The cm in a degree of latitude."""
        return float(min(box.width / self._spans[0], (box.height - 0.5) / self._spans[1]))

    def on_page(self, lonlat: Any, box: Box) -> Any:
        """Where points lie on a map that fills this box."""
        return (lonlat - self._middle) * self._stretch * self._scale(box) + box.middle

    def _view(self, box: Box) -> Any:
        """The west, south, east and north of a map that fills this box."""
        half = np.array([box.width, box.height]) / 2 / np.abs(self._stretch) / self._scale(box)
        return np.r_[self._middle - half, self._middle + half]

    @cached_property
    def _shapes(self) -> Any:
        shapes = [
            shapely.transform(shape_of(self._ledger, envelope), turn.__add__)
            for envelope, turn in zip(self._envelopes, self._turns, strict=True)
            if envelope
        ]
        return shapely.simplify(shapes, float(self._spans.max()) / 4000)

    def areas(self, box: Box) -> Any:
        """Each city's envelope, on a map that fills this box."""
        return shapely.transform(self._shapes, self._placer(box))

    def has_coast(self) -> bool:
        """Whether its map shows the land."""
        return bool(self._spans.max() > COAST_DEGREES * (4 if self.as_areas else 1))

    def _coast(self, box: Box) -> Any:
        if box not in self._coasts:
            parts = []
            for turn in np.array([(-360, 0), (0, 0), (360, 0)]):
                seen = shapely.clip_by_rect(_land(), *(self._view(box) - np.tile(turn, 2)))
                placed = shapely.transform(shapely.transform(seen, turn.__add__), self._placer(box))
                parts += [*shapely.get_parts(placed.simplify(0.008, preserve_topology=False))]
            self._coasts[box] = np.array([part for part in parts if part.area > 2e-4], dtype=object)
        return self._coasts[box]

    def _placer(self, box: Box) -> Any:
        return lambda lonlat: self.on_page(lonlat, box)

    def _graticule(self, box: Box, words: Words) -> list[tuple[Any, str]]:
        """The ends of each meridian and parallel, with its name."""
        west, south, east, north = self._view(box)
        apart = self._stretch[0] * self._scale(box)
        step = next((step for step in _STEPS if step * apart > 2.2), _STEPS[-1])
        lines = []
        for lon in np.arange(math.ceil(west / step), east / step) * step:
            named = round((lon + 180) % 360 - 180, 2)
            number = words.number(abs(named))
            text = words("{number}°W", number=number) if named < 0 else f"{number}°E"
            lines.append(([(lon, north), (lon, south)], text if named % 180 else f"{number}°"))
        for lat in np.arange(math.ceil(max(south, -89) / step), min(north, 89) / step) * step:
            side = "S" if lat < 0 else "N" if lat else ""
            lines.append(([(west, lat), (east, lat)], f"{words.number(round(abs(lat), 2))}°{side}"))
        return [(self.on_page(np.array(ends), box), text) for ends, text in lines]

    def draw_under(self, canvas: Canvas, box: Box, words: Words) -> None:
        """Draw the land, and the meridians and parallels."""
        canvas.lines([ends for ends, _ in self._graticule(box, words)], GRATICULE, 0.4)
        if self.has_coast():
            canvas.areas(self._coast(box), LAND, COAST, 0.3)

    def draw_over(self, canvas: Canvas, box: Box, words: Words) -> list[Box]:
        """Draw the frame, its degrees and the scale bar, and return the room that they take."""
        canvas.areas(shapely.box(*box), edge=FAINT)
        taken = []
        for ((x, y), (other, _)), text in self._graticule(box, words):
            wide = lettering.width(text, SMALL - 1)
            x, y = (x - wide / 2, y + 0.2) if x == other else (x + 0.08, y)
            inner = box.left < x < box.right - wide and (x != box.left + 0.08 or y > box.top + 0.5)
            if inner and y < box.bottom - 0.6:
                canvas.text(x, y, text, SMALL - 1, colour=FAINT, halo=True)
                taken.append(Box(x, y - 0.12, x + wide, y + 0.12))
        if self._high[1] - self._low[1] < TRUE_TO_SCALE:
            cm_per_km = self._scale(box) / KM_PER_DEGREE
            at = box.left + 0.25, box.bottom - 0.22
            taken.append(scale_bar(canvas, *at, cm_per_km, words, box.width / 6))
        return taken
