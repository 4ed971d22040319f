"""`profile`: one city against the panel, with a line for each indicator."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from terriscan_lib.exports.comparison import Column, Comparison, Value
from terriscan_lib.figures import keys, lettering, notes
from terriscan_lib.figures.canvas import BLUE, FAINT, INK, PALE_BLUE, RULE
from terriscan_lib.figures.keys import Entry
from terriscan_lib.figures.lettering import SMALL
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import MARGIN, Chart, Page, is_wide_ranging, too_long
from terriscan_lib.model.errors import BadInput

PEER = "#8c9399"
PADDING = 0.17


@dataclass
class Line:
    """One indicator: its name, the comparable values from lowest to highest, and the city's."""

    page: Page
    column: Column
    value: Value

    def __post_init__(self) -> None:
        words, room = self.page.words, 0.4 * self.page.room - 0.2
        self.label = lettering.wrap(words.label(self.column.entry.labels), room)
        self._log = bool(self.peers) and is_wide_ranging([one.number or 0 for one in self.peers])
        scale = f"; {words('logarithmic scale')}" if self._log else ""
        measure = notes.measure(self.column, [self.value], words)
        self.unit = lettering.wrap(measure + scale, room, SMALL)
        self.height = PADDING + len(self.label) * lettering.leading()
        self.height += len(self.unit) * lettering.leading(SMALL)

    def marks(self, said: Notes) -> str:
        """Credit its values, and give the marks of the city's."""
        said.credit(self.peers)
        if self.value.number is None:
            return ""
        return said.mark(self.value, self.page.words.stored(self.value.left_out))

    @cached_property
    def peers(self) -> list[Value]:
        """The values that the city's is ranked among, or else the largest comparable set."""
        own = self.value.set if self.value.rank else None
        members = self.column.members(own) if own else self.column.comparable
        return sorted(members, key=lambda value: value.number or 0)

    def _strip(self, left: float, right: float, y: float) -> None:
        page, peers = self.page, self.peers
        numbers = np.array([peer.number for peer in peers], dtype=float)
        scaled = np.log(numbers) if self._log else numbers
        shares = (
            (scaled - scaled[0]) / np.ptp(scaled) if np.ptp(scaled) else np.full(len(peers), 0.5)
        )
        xs = left + shares * (right - left)
        page.lines([np.array([(left, y), (right, y)])], RULE)
        page.lines([np.array([(x, y - 0.08), (x, y + 0.08)]) for x in np.unique(xs.round(2))], PEER)
        page.lines([np.array([(np.median(xs), y - 0.15), (np.median(xs), y + 0.15)])], INK, 1.1)
        page.text(left, y + 0.28, peers[0].text, SMALL - 0.5, colour=FAINT)
        page.text(right, y + 0.28, peers[-1].text, SMALL - 0.5, anchor="end", colour=FAINT)
        if self.value.rank:
            dot = shapely.Point(xs[peers.index(self.value)], y).buffer(0.11)
            page.areas(dot, PALE_BLUE if self.value.qualified else BLUE, BLUE, 0.9)

    def draw(self, marks: str) -> None:
        """Draw the line at the page's `top`, and move that on."""
        page, words, value = self.page, self.page.words, self.value
        right, y = page.width - MARGIN, page.top + PADDING / 2 + lettering.leading() / 2
        page.lines([np.array([(MARGIN, page.top), (right, page.top)])], "#e3e6e9")
        for n, text in enumerate(self.label):
            page.text(MARGIN, y + n * lettering.leading(), text)
        below = y + len(self.label) * lettering.leading() - 0.02
        for n, text in enumerate(self.unit):
            page.text(MARGIN, below + n * lettering.leading(SMALL), text, SMALL, colour=FAINT)
        if self.peers:
            self._strip(MARGIN + 0.4 * page.room, right - 2.5, y + 0.02)
        if value.number is None:
            page.text(right, y, notes.gap(value, words), SMALL, anchor="end", colour=FAINT)
        else:
            page.text(right, y, notes.number(value) + marks, anchor="end", bold=bool(value.rank))
            rank = words("Rank {rank} of {total}", rank=value.rank, total=words.number(value.of))
            told = lettering.shorten(rank if value.rank else words("Not compared"), 2.4, SMALL)
            page.text(right, y + 0.3, told, SMALL, anchor="end", colour=FAINT)
        page.top += self.height


def _notes(comparison: Comparison, lines: list[Line], dropped: int) -> tuple[Notes, list[str]]:
    words, said = comparison.words, Notes(comparison)
    said.say(words("Each line runs from the lowest comparable value to the highest."))
    if dropped:
        said.say(
            words.plural(
                "{count} more indicator did not fit.",
                "{count} more indicators did not fit.",
                dropped,
            )
        )
    return said, [line.marks(said) for line in lines]


def draw(page: Page, comparison: Comparison, city: str, *, asked: bool) -> Chart:
    """The indicators that were `asked` for, or else as many as fit of those with a value.

    Those on which the city is ranked come first.
    """
    words, name = page.words, comparison.cities[city].name
    cells = {code: comparison.matrix.cell(city, code) for code in comparison.indicators}
    codes = [code for code, cell in cells.items() if asked or (cell and cell.state.has_value)]
    columns = map(comparison.column, codes)
    lines = [Line(page, column, column.values[city]) for column in columns]
    if all(line.value.number is None for line in lines):
        raise BadInput(f"{name} has no value to show yet")
    page.title(words("{city} against the panel", city=name))
    key = [
        Entry(name, BLUE, "disc"),
        Entry(words("Comparable cities"), PEER, "stroke"),
        Entry(words("Median"), INK, "stroke"),
    ]
    page.top = keys.draw(page, key, MARGIN, page.width - MARGIN, page.top) + 0.1
    lines = lines if asked else sorted(lines, key=lambda one: (not one.value.rank, not one.peers))
    for count in range(min(len(lines), 30), len(lines) - 1 if asked else 0, -1):
        kept = lines[:count]
        said, marks = _notes(comparison, kept, len(lines) - count)
        if sum(line.height for line in kept) <= page.left_above(said.lines):
            for line, own in zip(kept, marks, strict=True):
                line.draw(own)
            return page.finish(said.lines)
    raise too_long()
