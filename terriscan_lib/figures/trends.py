"""`trend`: values through the years. No line crosses a break in a series."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from terriscan_lib.exports.comparison import Column, Comparison, Value, Year
from terriscan_lib.figures import lettering, notes
from terriscan_lib.figures.canvas import BLUE, FAINT, INK, ORANGE, RULE, Anchor, Canvas
from terriscan_lib.figures.lettering import SMALL, Box
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import (
    Chart,
    Page,
    graduate,
    heading_height,
    is_wide_ranging,
    limits,
    tick_room,
    too_long,
)
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput

COLOURS = (BLUE, ORANGE, "#007a5a", INK, "#a8437f", "#8a6d00")
MARKERS = "os^DvPX<"
BREAK = "‖"
MAX_NAMED = 14
MIN_HEIGHT = 3


def dated(value: Value) -> list[Year]:
    """A value's years, without any that is undated."""
    return [year for year in value.years if year.year]


def runs(years: Sequence[Year]) -> list[Any]:
    """The year and number of each point, in stretches that no break interrupts."""
    points = np.array([(year.year, year.number) for year in years], dtype=float)
    return np.split(points, [n for n, year in enumerate(years) if year.break_ and n])


def _mark_breaks(canvas: Canvas, placed: Sequence[Any], colour: str) -> None:
    """Draw two strokes halfway across each gap between these runs."""
    strokes = np.array([[(x, -0.12), (x, 0.12)] for x in (-0.03, 0.03)])
    for before, after in pairwise(placed):
        canvas.lines(strokes + (before[-1] + after[0]) / 2, colour, 0.7)


def _tell_breaks(series: Sequence[Value], said: Notes, words: Words) -> None:
    broken = defaultdict(list)
    for value in series:
        for year in (year for year in dated(value)[1:] if year.break_):
            broken[year.year, year.break_].append(value.city)
    for (when, changed), cities in sorted(broken.items()):
        text = words(
            "A break before {year} (change of {changed}): {cities}.",
            year=when,
            changed=words.terms(changed.split(", ")),
            cities=said.names(cities, 2),
        )
        said.say(f"{BREAK}\u00a0{text}")


class Panel:
    """The series of one indicator. A city with one year is drawn only if it was asked for."""

    def __init__(self, column: Column, said: Notes, words: Words, *, asked: bool) -> None:
        self._words, self._said, self.title = words, said, words.label(column.entry.labels)
        # A stale value may be in a unit that the indicator no longer has.
        valued = [one for one in column.valued if one.unit == column.entry.unit and dated(one)]
        self.series = [one for one in valued if len(dated(one)) > 1 or asked]
        if all(len(dated(one)) < 2 for one in valued):
            raise BadInput(f"No city has values of {column.entry.name} for two years")
        drawn = set(self.series)
        if others := [one.city for one in column.values.values() if one not in drawn]:
            cities = said.names(others, 2)
            said.say(
                words("{indicator}: no series for {cities}.", indicator=self.title, cities=cities)
            )
        self._marks = {}
        for value in self.series:
            years = dated(value)
            doubt = next((words.stored(year.doubt) for year in years if year.doubt), "")
            alone = value.set and len(self.series) == 1
            reason = doubt or ("" if alone else notes.why_apart(column, value, words))
            for one in value.cell.every_year if value.cell else ():
                if any(year.year == one.year for year in years):
                    said.mark(value.in_year(one))  # each year has its own sources
            self._marks[value] = said.star(any(one.qualified for one in years)) + said.letter(
                reason
            )
        if len(self.series) > MAX_NAMED:
            said.say(words("Only some of the highest and lowest are named."))
        _tell_breaks(self.series, said, words)
        if any(notes.QUALIFIED in marks for marks in self._marks.values()):
            said.say(words("Hollow marks are qualified values."))
        if any(map(self._doubted, self.series)):
            said.say(words("A dashed line is in doubt, or stale."))
        self._numbers = [year.number for value in self.series for year in dated(value)]
        self._log = is_wide_ranging(self._numbers)
        self.unit = words.unit(column.entry.unit)
        self.unit += f", {words('logarithmic scale')}" if self._log else ""

    @staticmethod
    def _doubted(value: Value) -> bool:
        return bool(value.stale or any(year.doubt for year in value.years))

    def _line(self, axes: Axes, value: Value, colour: str, marker: str) -> None:
        years = dated(value)
        style: dict[str, Any] = {"color": colour, "zorder": 3, "clip_on": False}
        for run in runs(years):
            axes.plot(*run.T, "--" if self._doubted(value) else "-", lw=1, **style)
        for hollow in sorted({year.qualified for year in years}):
            points = np.array([one[:2] for one in years if one.qualified == hollow])
            fill = "white" if hollow else colour
            axes.plot(*points.T, marker, ms=4, mfc=fill, mew=0.8, **style)

    def _axes(self, page: Page, box: Box) -> Axes:
        axes, numbers = page.axes(box), self._numbers
        low, high = limits(numbers, log=self._log)
        low = low if self._log or min(numbers) < 0 else 0
        high = high if self._log else limits([low, *numbers], pad=0.12)[1]
        axes.set_yscale("log" if self._log else "linear")
        graduate(axes.yaxis, low, high, box.height, self._words, log=self._log)
        years = sorted({year.year or 0 for value in self.series for year in dated(value)})
        first, last = limits(years, pad=0.04)
        if min(np.diff(years)) * box.width / (last - first) < 0.85:
            spaced = MaxNLocator(max(int(box.width / 1.2), 1), integer=True, steps=[1, 2, 5, 10])
            years = [int(year) for year in spaced.tick_values(first, last) if first < year < last]
        axes.set_xticks(years, [str(year) for year in years])
        axes.set(xlim=(first, last), ylim=(low, high))
        axes.grid(axis="y")
        return axes

    def draw(self, page: Page, frame: Box, styles: dict[str, tuple[str, str]]) -> None:
        """Draw the panel, with each name to the right of its line.

        `styles` keeps each city's colour and marker from one panel to the next.
        """
        top = page.heading(self.title, frame.left, frame.right, frame.top) - 0.1
        top = page.paragraph(self.unit, frame.left, frame.right, top, SMALL, colour=FAINT) + 0.15
        step, bottom = lettering.leading(SMALL), frame.bottom - 0.7
        named = sorted(self.series, key=lambda value: -dated(value)[-1].number)
        if len(named) > min(MAX_NAMED, (bottom - top) / step):
            named = named[:3] + named[-3:]
        texts = [
            lettering.shorten(self._said.name(one.city), frame.width / 4, SMALL) + self._marks[one]
            for one in named
        ]
        left = max(tick_room(self._numbers, self._words), 1.4)
        right = max(lettering.width(text, SMALL) for text in texts) + 0.45
        box = Box(frame.left + left, top, frame.right - right, bottom)
        axes = self._axes(page, box)
        for value in named:
            n = len(styles)
            styles.setdefault(
                value.city.code, (COLOURS[n % len(COLOURS)], MARKERS[n % len(MARKERS)])
            )
        looks = {value: styles[value.city.code] for value in named}
        others = [run for one in self.series if one not in looks for run in runs(dated(one))]
        axes.add_collection(LineCollection(others, colors=RULE, linewidths=0.5), autolim=False)
        axes.plot(*np.vstack([np.empty((0, 2)), *others]).T, ".", ms=2, color=RULE)
        for value, (colour, marker) in looks.items():
            self._line(axes, value, colour, marker)
            _mark_breaks(page, [page.position(axes, run) for run in runs(dated(value))], colour)
        if len(self.series) == 1 and len(years := dated(self.series[0])) <= box.width / 2:
            for year, (x, y) in zip(
                years, page.position(axes, [one[:2] for one in years]), strict=True
            ):
                x = max(x, box.left + lettering.width(year.text, SMALL) / 2 + 0.05)
                page.text(x, y - 0.3, year.text, SMALL, anchor="middle", halo=True)
        ends = page.position(axes, [dated(value)[-1][:2] for value in named])
        # Each name goes below the last, and all are then pushed back up within the axes.
        stairs = step * np.arange(len(named))
        rows = np.maximum.accumulate(ends[:, 1] - stairs).clip(max=bottom - stairs[-1]) + stairs
        for value, text, (x, y), row in zip(named, texts, ends, rows, strict=True):
            page.lines(
                [np.array([(x + 0.12, y), (box.right, y), (box.right + 0.3, row)])], RULE, 0.4
            )
            page.text(box.right + 0.35, row, text, SMALL, colour=looks[value][0])


def draw(page: Page, comparison: Comparison, *, asked: bool) -> Chart:
    """A panel for each indicator. `asked` says that the cities were chosen by name."""
    said = Notes(comparison)
    panels = [Panel(column, said, page.words, asked=asked) for column in comparison.columns]
    across = 2 if len(panels) > 3 and page.width >= 13 else 1
    edges, rows = page.columns(across), math.ceil(len(panels) / across)
    wide = edges[0][1] - edges[0][0]
    height = min(page.left_above(said.lines) / rows, 0.3 * wide + (4.5 if rows == 1 else 2))
    if height - max(heading_height(panel.title, wide) for panel in panels) < MIN_HEIGHT:
        raise too_long()
    styles: dict[str, tuple[str, str]] = {}
    for n, panel in enumerate(panels):
        (left, right), top = edges[n % across], page.top + n // across * height
        panel.draw(page, Box(left, top, right, top + height), styles)
    page.top += rows * height - 0.25
    return page.finish(said.lines)


def draw_small(canvas: Canvas, years: Sequence[Year], height: float) -> None:
    """Draw one series from zero, with its first and last year and value written out."""
    everything = np.vstack(runs(years))
    low = np.array([everything[0, 0], min(everything[:, 1].min(), 0)])
    spans = np.array([everything[-1, 0], max(everything[:, 1].max(), 0)]) - low
    box = Box(0.15, 0.5, canvas.width - 0.15, height - 0.45)

    def placed(points: Any) -> Any:
        shares = (points - low) / np.where(spans, spans, 1)
        return shares * (box.width, -box.height) + (box.left, box.bottom)

    canvas.lines([placed(everything[[0, -1]] * (1, 0))], RULE)
    canvas.lines(map(placed, runs(years)), BLUE, 1.1)
    _mark_breaks(canvas, [placed(run) for run in runs(years)], INK)
    points = placed(everything)
    for year, point in zip(years, points, strict=True):
        canvas.dots(point, 0.06, "#ffffff" if year.qualified else BLUE, BLUE)
    written: list[tuple[int, Anchor, float]] = [(0, "start", 0.05), (-1, "end", box.right + 0.1)]
    for n, anchor, x in written:
        star = notes.QUALIFIED if years[n].qualified else ""
        canvas.text(x, points[n, 1] - 0.27, years[n].text + star, anchor=anchor, halo=True)
        canvas.text(x, height - 0.2, str(years[n].year), anchor=anchor, colour=FAINT)
