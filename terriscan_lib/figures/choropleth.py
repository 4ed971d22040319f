"""`map`: the panel's cities, shaded by classes of an indicator's comparable values."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple, cast

import numpy as np
import shapely

from terriscan_lib.exports.comparison import Column, Comparison, Value
from terriscan_lib.figures import keys, lettering, notes
from terriscan_lib.figures.canvas import (
    BLUE,
    FAINT,
    INK,
    PALE_BLUE,
    Canvas,
    Pattern,
    crosses,
    write_labels,
)
from terriscan_lib.figures.ground import Ground
from terriscan_lib.figures.keys import Entry, Form
from terriscan_lib.figures.lettering import SMALL, Box
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import Chart, Page, heading_height, too_long
from terriscan_lib.languages.words import Words
from terriscan_lib.store.ledger import Ledger

RAMP = ("#e3eea8", "#8fd0b0", "#3aa5bf", "#2465a8", "#172760")
"""Each is darker than the last, so the classes can be told apart in grey."""
WHITE = "#ffffff"
MAX_NAMED = 40
MIN_HEIGHT = 3.5


def classes(values: Sequence[Value]) -> list[list[Value]]:
    """Up to five classes of about equal size, lowest first. Values that read alike share one."""
    ordered = sorted(values, key=lambda value: value.number or 0)
    count = min(len(RAMP), max(2, len(ordered) // 2))
    found: dict[int, list[Value]] = {}
    before = 0
    for _, run in groupby(ordered, key=lambda value: value.text):
        alike = list(run)
        found.setdefault(int((before + len(alike) / 2) * count / len(ordered)), []).extend(alike)
        before += len(alike)
    return list(found.values())


def _radius(count: int, box: Box) -> float:
    return float(np.clip(0.06 * math.sqrt(box.width * box.height / count), 0.025, 0.13))


def _places(ground: Ground, box: Box) -> tuple[Any, Any]:
    """Where each city's label points, and its area if the map has areas."""
    if ground.as_areas:
        areas = ground.areas(box)
        return shapely.get_coordinates(shapely.point_on_surface(areas)), areas
    points = ground.on_page(ground.lonlat, box)
    near = 2 * _radius(len(points), box)
    return (lettering.spread(points, near) if len(points) <= 200 else points), None


def _paint(
    canvas: Canvas, box: Box, places: tuple[Any, Any], at: list[int], colour: str, form: Form
) -> None:
    points, areas = places
    radius = _radius(len(points), box)
    if form == "cross":
        crosses(canvas, points[at], 0.65 * radius)
    elif form == "ring":
        canvas.dots(points[at], 0.55 * radius, colour, FAINT)
    elif areas is None:  # a rim would hide the colour of a very small disc
        canvas.dots(points[at], radius, colour, INK if radius > 0.05 else "none")
    else:
        canvas.areas(areas[at], colour, "#6b7075", 0.25, pattern=cast(Pattern, form))


def _name(
    canvas: Canvas,
    ground: Ground,
    box: Box,
    places: tuple[Any, Any],
    texts: dict[int, str],
    words: Words,
) -> None:
    (points, areas), taken = places, ground.draw_over(canvas, box, words)
    radius = 0.01 if ground.as_areas else _radius(len(points), box)
    write_labels(canvas, lettering.place(points, texts, box, radius, taken, areas))


class Group(NamedTuple):
    """The cities of a map that are drawn alike."""

    text: str
    members: list[Value]
    colour: str = WHITE
    form: Form = ""


def _classed(column: Column) -> list[Group]:
    found = classes(column.comparable)
    shades = np.linspace(0, len(RAMP) - 1, len(found)).round().astype(int)
    return [
        Group(" – ".join(dict.fromkeys([members[0].text, members[-1].text])), members, RAMP[shade])
        for members, shade in zip(found, shades[:: -1 if column.is_ordinal else 1], strict=True)
    ]


class Shading:
    """How each city of a map is drawn, for one indicator."""

    def __init__(self, column: Column, ground: Ground, said: Notes, words: Words) -> None:
        self._words, self._ground, self._values = words, ground, list(column.values.values())
        self.title = words.label(column.entry.labels)
        self.measure = notes.measure(column, column.valued, words)
        reasons = {value: notes.why_apart(column, value, words) for value in column.valued}
        marks = {value: said.mark(value, reason) for value, reason in reasons.items()}
        self._groups, ranked = _classed(column), column.comparable
        if apart := [value for value, reason in reasons.items() if reason]:
            letters = "".join(sorted({said.letter(reasons[value]) for value in apart}))
            form: Form = "hatched" if ground.as_areas else "cross"
            self._groups.append(Group(words("Not compared") + letters, apart, form=form))
        # A plain white area would read as the lowest class.
        if lacking := [value for value in self._values if value.number is None]:
            text = words.series(dict.fromkeys(notes.gap(one, words) for one in lacking), "or")
            form = "crossed" if ground.as_areas else "ring"
            self._groups.append(Group(text.capitalize(), lacking, form=form))
        self.key = [Entry(text, colour, form) for text, _, colour, form in self._groups]
        self._dotted = [value for value in ranked if value.qualified]
        if ranked and self._dotted == ranked:
            self._dotted = []
            self.measure += f"; {words('every shaded value is qualified')}{notes.QUALIFIED}"
        if self._dotted:
            self.key.append(Entry(words("Qualified") + notes.QUALIFIED, INK, "dot"))
        few = len(column.valued) <= MAX_NAMED
        self._texts = {
            one: lettering.shorten(said.name(one.city), 3.4, SMALL)
            + f": {notes.number(one)}{marks[one]}"
            for one in (column.valued if few else ranked[:3] + ranked[-3:])
        }
        if ranked:
            said.say(words("The classes hold about equal numbers of cities."))
        if ranked and not few:
            said.say(words("Only some of the highest and lowest are named."))

    def draw(self, canvas: Canvas, box: Box) -> None:
        """Draw the map in a box. The key is for the caller to place."""
        words, ground = self._words, self._ground
        index = {value: n for n, value in enumerate(self._values)}
        ground.draw_under(canvas, box, words)
        places = _places(ground, box)
        for _, members, colour, form in sorted(self._groups, key=lambda one: not one.form):
            _paint(canvas, box, places, [index[value] for value in members], colour, form)
        dot = min(0.045, 0.35 * _radius(len(index), box))
        canvas.dots(places[0][[index[value] for value in self._dotted]], dot, INK, WHITE)
        texts = {index[value]: text for value, text in self._texts.items()}
        _name(canvas, ground, box, places, texts, words)


def land_credit(ground: Ground, words: Words) -> list[str]:
    """The sentence that credits the coast, if the map has one."""
    return [words("Land: Natural Earth.")] if ground.has_coast() else []


def draw_places(canvas: Canvas, ground: Ground, box: Box, words: Words) -> None:
    """Draw where the cities are, with their names if they are few."""
    ground.draw_under(canvas, box, words)
    places, count = _places(ground, box), len(ground.cities)
    _paint(canvas, box, places, [*range(count)], PALE_BLUE if ground.as_areas else BLUE, "")
    named = enumerate(ground.cities if count <= MAX_NAMED else [])
    texts = {n: lettering.shorten(city.name, 3.5, SMALL) for n, city in named}
    _name(canvas, ground, box, places, texts, words)


def places_credit(ledger: Ledger, ground: Ground, words: Words) -> str:
    """The sentences that credit what `draw_places` shows."""
    envelopes = (ledger.envelope(city.code) for city in ground.cities if ground.as_areas)
    producers = "; ".join(sorted({one.credit.producer for one in envelopes if one and one.credit}))
    said = [words("Outlines: {producers}.", producers=producers)] if producers else []
    return " ".join(said + land_credit(ground, words))


def draw_panel(page: Page, comparison: Comparison) -> Chart:
    """A map of where the cities are."""
    ledger, words = comparison.matrix.ledger, page.words
    ground = Ground(ledger, comparison.cities.values())
    page.title(words.plural("{count} city", "{count} cities", len(ground.cities)))
    (left, right), top = page.columns(1)[0], page.top
    page.top += min(ground.height(page.room), 18)
    draw_places(page, ground, Box(left, top, right, page.top), words)
    return page.finish([places_credit(ledger, ground, words)])


def draw(page: Page, comparison: Comparison) -> Chart:
    """A map for each indicator, in as many columns as make them largest."""
    words, said = page.words, Notes(comparison)
    ground = Ground(comparison.matrix.ledger, comparison.cities.values())
    maps = [Shading(column, ground, said, words) for column in comparison.columns]
    lines = said.lines
    lines[-1] = " ".join([lines[-1], *land_credit(ground, words)])

    def heights(across: int) -> tuple[float, float, float]:
        """The heights of the headings, of the maps and of the keys."""
        wide = page.columns(across)[0][1] - page.columns(across)[0][0]
        above = max(
            heading_height(one.title, wide)
            + len(lettering.wrap(one.measure, wide, SMALL)) * lettering.leading(SMALL)
            for one in maps
        )
        below = max(keys.height(one.key, wide) for one in maps) + 0.3
        each = page.left_above(lines) / math.ceil(len(maps) / across)
        return above, min(ground.height(wide), each - above - below, 17), below

    across = max((1, 2) if page.width >= 13 else (1,), key=lambda n: heights(n)[1])
    above, height, below = heights(across)
    if height < MIN_HEIGHT:
        raise too_long()
    for start in range(0, len(maps), across):
        for shading, (left, right) in zip(maps[start:], page.columns(across), strict=False):
            top = page.heading(shading.title, left, right, page.top) - 0.1
            page.paragraph(shading.measure, left, right, top, SMALL, colour=FAINT)
            box = Box(left, page.top + above, right, page.top + above + height)
            shading.draw(page, box)
            keys.draw(page, shading.key, left, right, box.bottom + 0.1)
        page.top += above + height + below
    page.top -= 0.2
    return page.finish(lines)
