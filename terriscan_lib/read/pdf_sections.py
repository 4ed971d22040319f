"""The sections of a PDF's table, which go on under a centred heading or on the next page."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.read.glossary import family, is_category, sense
from terriscan_lib.read.notation import is_figure, years
from terriscan_lib.read.table_labels import (
    SECTION,
    Address,
    Headers,
    Table,
    build_tables,
    is_title,
)
from terriscan_lib.read.words import fold

_BAND = -3
"""The column of a row's innermost band. Outer bands have lower numbers."""
_CONTINUED = re.compile(
    r"\b(?:cont(?:d| d|inued|inuation|inuacion|inuacao|inua)?|concluded|conclusao|suite(?: et fin)?"
    r"|lanjutan|sambungan|tiep(?: theo)?|تابع|يتبع)\b"
)


class BodyLine(NamedTuple):
    """A line of a table's body."""

    cells: list[Cell]
    band: bool = False
    """It is a heading set over the figures, which outranks those among the labels."""

    @property
    def heading(self) -> str:
        """Its text, if it has one cell that is no figure, or is a band."""
        filled = [cell for cell in self.cells if cell != ""]
        lone = len(filled) == 1 and (self.band or not is_figure(filled[0]))
        return shown(filled[0]) if lone else ""


def repeats_caption(caption: tuple[str, ...], earlier: tuple[str, ...]) -> bool:
    """Whether a caption is missing, or is the earlier one again, whole or as "Table 3 (cont.)"."""
    text, before = fold(" ".join(caption)), fold(" ".join(earlier))
    words = _CONTINUED.sub("", text).split()
    if words != text.split() and (is_title(" ".join(words)) or len(words) < 2):
        return before.split()[: len(words)] == words or len(words) < 2
    return not words or words == before.split()


def _is_slice(label: str) -> bool:
    """Whether a heading is a part or a period of what the heading above it names."""
    meaning = sense(label)
    whole = bool(meaning.notions & family("whole", "part")) and not meaning.others
    return whole or is_category(label) or (bool(years(label)) and len(meaning.others) == 1)


def _open_bands(lines: list[BodyLine]) -> list[tuple[int, ...]]:
    """For each line, the bands that it stands under, outermost first, by their lines' numbers."""
    named: list[int] = []
    part: list[int] = []
    stacked = 0
    found = []
    for n, line in enumerate(lines):
        if line.band and _is_slice(line.heading):
            part, stacked = [n], 0
        elif line.band:
            # One name replaces the innermost, and two in a row replace two.
            stacked += 1
            kept = named[: len(named) - stacked + 1][:-1]
            named, part = [*kept, *range(n - stacked + 1, n + 1)], []
        else:
            stacked = 0
        found.append((*named, *part))
    return found


def _still_open(lines: list[BodyLine], tables: list[Table], first: int) -> list[BodyLine]:
    """The lines from which later rows may take a label, or learn that a total is the second."""
    labels = {label for table in tables for label in table.rows[-1].all_labels}
    kept = set(_open_bands(lines)[-1])
    for n in reversed(range(len(lines))):
        own = {shown(cell) for cell in lines[n].cells}
        if own & labels or (labels and any("total" in sense(text).notions for text in own)):
            kept.add(n)
        labels -= own
    last = {table.rows[-1].number + first for table in tables}
    return [lines[n] for n in sorted(kept | last)]


def tables_in(
    earlier: list[BodyLine],
    body: list[BodyLine],
    headers: Headers,
    caption: tuple[str, ...],
    notes: tuple[str, ...],
    locate: Callable[[int, int], Address],
) -> tuple[list[Table], list[BodyLine]]:
    """The tables in a body that follows `earlier` lines, and the lines to carry on in turn."""
    lines = [*earlier, *body]
    for n, (line, below) in enumerate(pairwise(list(lines))):
        # A name directly over "Urban" is no sibling of it, wherever it is set.
        if line.heading and below.heading and _is_slice(below.heading):
            lines[n] = line._replace(band=line.band or not _is_slice(line.heading))
    numbered = [(n - len(earlier), line.cells) for n, line in enumerate(lines)]
    tables = [one for one in build_tables(numbered, headers, caption, notes, locate) if one.rows]
    if not tables:
        return [], []
    carried = _still_open(lines, tables, len(earlier))
    nested = any(a.band and b.heading for a, b in pairwise(lines))
    bands = _open_bands(lines)
    for table in tables:
        table.rows = [row for row in table.rows if row.number >= 0]
        for row in table.rows if nested else ():
            over = [lines[n].heading for n in bands[row.number + len(earlier)]]
            if SECTION not in row.labels:
                continue  # a grand total has closed the sections
            if row.labels[SECTION] in over:
                del row.labels[SECTION]
            depth = 0 if over and _is_slice(over[-1]) else 1
            outer = {_BAND - n: label for n, label in enumerate(reversed(over), depth)}
            row.parents = tuple(label for label in row.parents if label not in over)
            row.labels |= outer
            row.inherited = (*(c for c in row.inherited if c in row.labels), *outer)
    return [table for table in tables if table.rows], carried
