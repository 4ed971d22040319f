"""The report's maps and trends, as SVG that is written directly, since there are thousands."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from markupsafe import Markup

from terriscan_lib.exports import tables
from terriscan_lib.exports.comparison import Comparison, credits
from terriscan_lib.figures import choropleth, keys, layer_maps, layers, lettering, trends
from terriscan_lib.figures.canvas import FAINT, Svg, scale_bar, write_labels
from terriscan_lib.figures.ground import Ground
from terriscan_lib.figures.layers import Subject
from terriscan_lib.figures.lettering import Box
from terriscan_lib.figures.notes import Notes
from terriscan_lib.languages.words import Words
from terriscan_lib.measure import gazetteer
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.cities import Envelope
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

LAYER_SIZE = LAYER_WIDTH, LAYER_HEIGHT = 8, 8.4
SURROUNDINGS_KM, MAX_TOWNS = 80, 10
PANEL_WIDTH = 14
TREND_WIDTH, TREND_HEIGHT = 4, 1.8


@dataclass(frozen=True)
class Sketch:
    """A picture that is drawn only when `svg` is called. Pictures that are alike share a name."""

    name: str
    caption: str
    width: int
    height: int
    """Like `width`, in CSS pixels."""
    svg: Callable[[], str]


class Sketches:
    """The pictures of one version of a study, in one language."""

    def __init__(self, matrix: Matrix, words: Words, comparison: Comparison | None = None) -> None:
        """`comparison` is that of the whole panel, if the caller has already made it."""
        self._matrix, self._ledger, self._words = matrix, matrix.ledger, words
        self._comparison = comparison or Comparison(matrix, words=words)

    def _sketch(
        self, key: str, caption: str, size: tuple[float, float], svg: Callable[[], str]
    ) -> Sketch:
        name = sha256(f"{self._words.language} {key}".encode())[:16]
        width, height = (round(cm * Svg.CSS_PIXELS_PER_CM) for cm in size)
        return Sketch(f"{name}.svg", caption, width, height, svg)

    def _draw_layer(self, subject: Subject) -> str:
        layer, canvas = layers.read(self._ledger, subject), Svg(LAYER_WIDTH)
        legend, left, right = layer_maps.Legend([layer], self._words), 0.05, LAYER_WIDTH - 0.05
        box = Box(left, 0.05, right, LAYER_HEIGHT - legend.height(right - left) - 0.1)
        extent = layer_maps.extent_km([layer])
        scale = min(box.width / extent[0], (box.height - 0.4) / extent[1])
        layer_maps.draw_layer(canvas, layer, legend, box, scale)
        scale_bar(canvas, left + 0.15, box.bottom - 0.15, scale, self._words, 1.6)
        legend.draw(canvas, left, right, box.bottom + 0.08)
        return canvas.finish(LAYER_HEIGHT)

    def _caption(self, about: str, sources: list[Source], envelope: Envelope) -> str:
        words, outline = self._words, envelope.credit and tables.as_source(envelope.credit)
        producers = words.source("; ".join(credits(sources)))
        told = [about, words("Data: {producers}.", producers=producers)]
        if outline:
            told.append(words("Outlines: {producers}.", producers="; ".join(credits([outline]))))
        return " ".join(told)

    def _layer(self, subject: Subject) -> Sketch:
        sources = [source for _, source in subject.windows]
        year = f", {sources[0].year}" if sources[0].year else ""
        about = f"{layer_maps.name_of(sources[0], self._words)}{year}."
        caption = self._caption(about, sources, subject.envelope)
        return self._sketch(subject.key, caption, LAYER_SIZE, partial(self._draw_layer, subject))

    @cached_property
    def _towns(self) -> tuple[Source, list[str], Any]:
        """The study's gazetteer, with its towns' names and positions, from the largest down."""
        source = self._ledger.sources.first_gazetteer
        assert source
        table = self._ledger.checked(layout.parent(source), source.sha256)
        towns = sorted(gazetteer.towns_of(table), key=lambda town: -town.population)
        return source, [town.name for town in towns], np.array([(t.lon, t.lat) for t in towns])

    def _draw_surroundings(self, envelope: Envelope) -> str:
        (width, height), (_, names, lonlat), words = LAYER_SIZE, self._towns, self._words
        canvas, box = Svg(width), Box(0.05, 0.05, width - 0.05, height - 0.55)
        layer = layers.read(self._ledger, Subject(envelope))
        scale = box.height / max(2 * layer_maps.extent_km([layer]).max(), SURROUNDINGS_KM)
        legend = layer_maps.Legend([layer], words)
        layer_maps.draw_layer(canvas, layer, legend, box, scale)
        near = np.flatnonzero(np.abs(lonlat[:, 1] - envelope.bounds[1]) < box.height / scale / 100)
        points = layers.projection(envelope)(lonlat[near]) * scale + box.middle
        seen = np.flatnonzero(((points > box[:2]) & (points < box[2:])).all(axis=1))
        canvas.dots(points[seen], 0.06, FAINT)
        taken = [scale_bar(canvas, box.left + 0.15, box.bottom - 0.15, scale, words, 1.6)]
        texts = {n: names[near[at]] for n, at in enumerate(seen[:MAX_TOWNS])}
        write_labels(canvas, lettering.place(points[seen], texts, box, 0.06, taken))
        legend.entries.append(keys.Entry(words("Towns"), FAINT, "dot"))
        legend.draw(canvas, box.left, box.right, box.bottom + 0.08)
        return canvas.finish(height)

    def _subject(self, cell: Cell | None) -> Subject | None:
        entry = self._ledger.registry.indicators.get(cell.indicator) if cell else None
        return layers.subject(self._ledger, entry, cell) if entry else None

    def cell(self, cell: Cell) -> Sketch | None:
        """The grid, streets or features that a cell measured, with the envelope that it had."""
        subject = self._subject(cell)
        return self._layer(subject) if subject else None

    @cached_property
    def _population_first(self) -> list[str]:
        entries = (entry for entry in self._matrix.indicators.values() if entry.needs)
        return [one.code for one in sorted(entries, key=lambda one: one.needs != ("population",))]

    def city(self, code: str) -> Sketch | None:
        """A city's envelope in force, on its population, on another layer, or else among towns."""
        if (envelope := self._ledger.envelope(code)) is None:
            return None
        subjects = (self._subject(self._matrix.cell(code, key)) for key in self._population_first)
        fresh = (one for one in subjects if one and one.envelope.sha256 == envelope.sha256)
        if subject := next(fresh, None):
            return self._layer(subject)
        about = self._words("The envelope, among the towns around it.")
        caption = self._caption(about, [self._towns[0]], envelope)
        draw = partial(self._draw_surroundings, envelope)
        return self._sketch(envelope.sha256, caption, LAYER_SIZE, draw)

    @cached_property
    def _ground(self) -> Ground:
        return Ground(self._ledger, self._matrix.cities.values())

    @cached_property
    def _frame(self) -> Box:
        return Box(0.05, 0.05, PANEL_WIDTH - 0.05, min(self._ground.height(PANEL_WIDTH), 12))

    def _whole(self, svg: str, caption: str, height: float) -> Sketch:
        return self._sketch(svg, caption, (PANEL_WIDTH, height), lambda: svg)

    def indicator(self, code: str) -> Sketch | None:
        """A classed map of an indicator, with its key; None if no city has a value."""
        if not (column := self._comparison.column(code)).valued:
            return None
        words, said, canvas, box = (
            self._words,
            Notes(self._comparison),
            Svg(PANEL_WIDTH),
            self._frame,
        )
        shading = choropleth.Shading(column, self._ground, said, words)
        shading.draw(canvas, box)
        height = keys.draw(canvas, shading.key, box.left, box.right, box.bottom + 0.1) + 0.05
        title = f"{shading.title} ({shading.measure})."
        caption = " ".join([title, *said.lines, *choropleth.land_credit(self._ground, words)])
        return self._whole(canvas.finish(height, title), caption, height)

    def panel(self) -> Sketch | None:
        """Where the cities are; None if there are none."""
        if not self._matrix.cities:
            return None
        words, canvas, height = self._words, Svg(PANEL_WIDTH), self._frame.bottom + 0.05
        choropleth.draw_places(canvas, self._ground, self._frame, words)
        title = words.figure("panel")
        caption = f"{title}. {choropleth.places_credit(self._ledger, self._ground, words)}"
        return self._whole(canvas.finish(height, title), caption.strip(), height)

    def trend(self, cell: Cell) -> Markup | None:
        """An SVG element of a cell's years, with any breaks; None if it has fewer than two."""
        if not cell.series:
            return None
        if len(years := trends.dated(self._comparison.value(cell.city, cell.indicator))) < 2:
            return None
        canvas = Svg(TREND_WIDTH)
        trends.draw_small(canvas, years, TREND_HEIGHT)
        about = "; ".join(f"{year.year}: {year.text}" for year in years)
        return Markup(canvas.finish(TREND_HEIGHT, about))
