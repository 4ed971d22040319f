"""`compare`: a panel of bars for each indicator."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from terriscan_lib.exports.comparison import Column, Comparison, Value
from terriscan_lib.figures import lettering, notes
from terriscan_lib.figures.canvas import BLUE, FAINT, INK, PALE_BLUE, RULE
from terriscan_lib.figures.lettering import NORMAL, SMALL, Box
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import Chart, Page, graduate, heading_height, too_long
from terriscan_lib.languages.words import Words

ROW, TIGHT_ROW = 0.44, 0.31
AXIS, GAP = 0.45, 0.3
TWO_COLUMNS = 13
"""The width, in cm, from which two panels stand side by side."""


class Row(NamedTuple):
    """A named value, several values folded into one row, or with none a heading."""

    label: str
    values: Sequence[Value] = ()
    drawn: bool = False


class Panel:
    """One indicator's values in sections: its comparable sets, and then those left out."""

    def __init__(self, column: Column, said: Notes, words: Words, *, in_order: bool) -> None:
        self.column, self.words, self._said = column, words, said
        ordered = column.valued if in_order else column.ordered
        self.sections = [
            Row(notes.basis(members[0], words), members, drawn=True)
            for held in column.sets
            if (members := [value for value in ordered if value.rank and value.set is held])
        ]
        if apart := [value for value in column.valued if not value.rank]:
            self.sections.append(Row(words("Not compared"), apart))
        self.marks = {one: said.mark(one, words.stored(one.left_out)) for one in column.valued}
        self.title = words.label(column.entry.labels)
        self.measure = notes.measure(column, column.valued, words)
        self.gaps = said.gaps(column.values.values(), 3)
        self._dated = len({value.period for value in column.valued}) > 1

    def _named(self, value: Value, drawn: bool) -> Row:
        year = f", {value.period}" if self._dated and value.period else ""
        return Row(self._said.name(value.city) + year, [value], drawn)

    def rows(self, most: int) -> list[Row]:
        """At most this many rows for each section. Beyond that, its middle is folded into one."""
        rows = []
        for label, values, drawn in self.sections:
            rows += [Row(label)] if label else []
            first, last = most // 2, len(values) - (most - 1) // 2
            if len(values) <= most:
                first = last = len(values)
            rows += [self._named(value, drawn) for value in values[:first]]
            if folded := values[first:last]:
                count = len(folded)
                others = self.words.plural("{count} other", "{count} others", count)
                cities = self.words.plural("{count} city", "{count} cities", count)
                rows.append(Row(others if first else cities, folded, drawn))
            rows += [self._named(value, drawn) for value in values[last:]]
        return rows

    def trimmings(self, room: float) -> float:
        """The height of all but its rows."""
        lines = sum(len(lettering.wrap(text, room, SMALL)) for text in (self.measure, self.gaps))
        axis = AXIS if any(section.drawn for section in self.sections) else 0
        return heading_height(self.title, room) + lines * lettering.leading(SMALL) + axis + GAP

    def _table(self, page: Page, rows: list[Row], box: Box, widths: list[float]) -> None:
        """Write each row's name, number and marks."""
        for n, (label, values, drawn) in enumerate(rows):
            y = box.top + (n + 0.5) * box.height / len(rows)
            if not values:
                text = lettering.shorten(label[0].upper() + label[1:], box.width, SMALL, bold=True)
                page.text(box.left, y + 0.03, text, SMALL, colour=FAINT, bold=True, halo=True)
                edge = y - box.height / len(rows) / 2 + 0.02
                page.lines([[(box.left, edge), (box.right, edge)]] if n else [], RULE)
                continue
            colour = INK if drawn and len(values) == 1 else FAINT
            size = NORMAL if lettering.width(label) <= widths[0] else SMALL
            page.text(box.left, y, lettering.shorten(label, widths[0], size), size, colour=colour)
            end = box.left + widths[0] + widths[1]
            if len(values) == 1:
                page.text(end, y, notes.number(values[0]), anchor="end", colour=colour)
                page.text(end + 0.02, y, self.marks[values[0]], SMALL, colour=colour)

    def _bars(self, page: Page, rows: list[Row], box: Box) -> None:
        """Draw the compared values, on the one scale that all parts of the panel share."""
        if not rows:
            return
        if not rows[0].values:  # the axes begin under a first heading
            box, rows = box._replace(top=box.top + box.height / len(rows)), rows[1:]
        axes = page.axes(box)
        numbers = [value.number or 0 for value in self.column.valued if value.rank]
        low, high = min(0, *numbers), max(0, *numbers)
        low, high = 1.04 * low, 1.04 * high if high or low else 1
        for n, (_, values, _) in enumerate(rows):
            own = [value.number or 0 for value in values]
            fill = PALE_BLUE if values and values[0].qualified else BLUE
            if len(values) != 1:
                axes.vlines(own, n - 0.3, n + 0.3, color=FAINT, linewidth=0.4)
            elif self.column.is_ordinal:
                axes.plot(own, n, "o", ms=4, mfc=fill, mec=BLUE, mew=0.6, clip_on=False)
            else:
                axes.barh(n, own, 0.66, color=fill, edgecolor=BLUE, linewidth=0.5)
        low = 1 - 0.04 * high if self.column.is_ordinal else low
        whole = all(number == int(number) for number in numbers)
        graduate(axes.xaxis, low, high, box.width, self.words, whole=whole)
        if self.column.is_ordinal:  # there is no rank 0
            ticks = [1, *(round(tick) for tick in axes.get_xticks() if tick > 0.15 * high + 1)]
            axes.set_xticks(ticks, map(self.words.number, ticks))
        axes.set(xlim=(low, high), ylim=(len(rows) - 0.5, -0.5), yticks=[])
        axes.spines["left"].set(position=("data", max(low, 0)), visible=not self.column.is_ordinal)
        axes.grid(axis="x")

    def draw(
        self, page: Page, rows: list[Row], edges: list[tuple[float, float]], step: float
    ) -> float:
        """Draw the rows down each of these columns in turn, and return where the panel ends."""
        left, right = edges[0][0], edges[-1][1]
        top = page.heading(self.title, left, right, page.top) - 0.1
        top = page.paragraph(self.measure, left, right, top, SMALL, colour=FAINT) + 0.1
        named = [row.values[0] for row in rows if len(row.values) == 1]
        numbers = max((lettering.width(notes.number(one)) for one in named), default=0) + 0.2
        marks = [lettering.width(self.marks[one], SMALL) for one in named if one.rank]
        names = max((lettering.width(row.label, NORMAL) for row in rows if row.values), default=0)
        names = min(names, 0.42 * (edges[0][1] - left))
        length = math.ceil(len(rows) / len(edges))
        for n, (start, end) in enumerate(edges):
            part = rows[n * length : (n + 1) * length]
            box = Box(start, top, end, top + len(part) * step)
            drawn = max((at + 1 for at, row in enumerate(part) if row.drawn), default=0)
            split = top + drawn * step
            inner = start + names + numbers + max(marks, default=0) + 0.15
            plot = Box(inner, top, end - numbers / 2, split)
            self._bars(page, part[:drawn], plot)
            self._table(page, part[:drawn], box._replace(bottom=split), [names, numbers])
            below = AXIS if drawn else 0
            rest = box._replace(top=split + below, bottom=box.bottom + below)
            self._table(page, part[drawn:], rest, [names, numbers])
        top += length * step + (AXIS if any(row.drawn for row in rows) else 0)
        return page.paragraph(self.gaps, left, right, top, SMALL, colour=FAINT) + GAP


def _row_height(page: Page, bands: list[list[Panel]], most: int, flows: int, room: float) -> float:
    """The height that each row can have, if a section has at most this many."""
    left, right = page.columns(len(bands[0]))[0]
    fixed = sum(max(panel.trimmings(right - left) for panel in band) for band in bands)
    rows = sum(max(math.ceil(len(one.rows(most)) / flows) for one in band) for band in bands)
    return min(ROW, (room - fixed + GAP) / max(rows, 1))


def draw(page: Page, comparison: Comparison, *, in_order: bool) -> Chart:
    """Bars from the highest down or, `in_order`, in the cities' order, with every one named."""
    words, said = page.words, Notes(comparison)
    panels = [Panel(column, said, words, in_order=in_order) for column in comparison.columns]
    across = min(len(panels), 2 if page.width >= TWO_COLUMNS else 1)
    bands = [panels[n : n + across] for n in range(0, len(panels), across)]
    longest = max((len(part.values) for panel in panels for part in panel.sections), default=1)
    flows = 2 if len(panels) == 1 and longest > 36 and page.width >= TWO_COLUMNS else 1
    most = longest
    if _row_height(page, bands, most, flows, page.left_above(said.lines)) < TIGHT_ROW:
        if in_order:
            raise too_long()
        said.say(words("A row of several cities has a stroke for each value that is compared."))
        room = page.left_above(said.lines)
        fitting = (n for n in range(41, 0, -2) if _row_height(page, bands, n, 1, room) >= TIGHT_ROW)
        most, flows = next(fitting, 0), 1
    if not most:
        raise too_long()
    step = _row_height(page, bands, most, flows, page.left_above(said.lines))
    edges = page.columns(across * flows)
    for band in bands:
        page.top = max(
            panel.draw(page, panel.rows(most), edges[n : n + flows], step)
            for n, panel in enumerate(band)
        )
    page.top -= GAP
    return page.finish(said.lines)
