"""The column headers and the caption above a table on a PDF page.

Lengths are in points, and thresholds in heights of the type. A parameter called `figures` lists
the columns that hold figures.
"""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from terriscan_lib.model.numbers import is_missing, is_number, latin_digits
from terriscan_lib.read.notation import (
    is_unit_line,
    is_year,
)
from terriscan_lib.read.pdf_lines import OPEN, Line, Span, TextRun, Word, gap_between, unwrapped
from terriscan_lib.read.table_labels import Headers, is_note, is_title


@dataclass
class _Heading:
    """What stands above a table's figures."""

    headers: Headers = field(default_factory=dict)
    caption: tuple[str, ...] = ()
    titled: bool = False
    """The caption begins as a title does, with "Table 3"."""
    at_top: bool = False
    """Little stands above it on the page, so the table may have begun on the page before."""
    sections: int = 0
    """How many lines just above the figures are labels of the body."""
    runs: list[TextRun] = field(default_factory=list)
    """The runs that make up the headers."""
    numbering: list[TextRun] = field(default_factory=list)
    """The numbers of the columns, which are neither headers nor figures."""


def _widened(spans: list[Span]) -> list[Span]:
    """Each column widened to the middle of the gaps beside it."""
    edges = [(a[1] + b[0]) / 2 for a, b in pairwise(spans)] or [spans[0][0] - 20]
    first = spans[0][0] - max(edges[0] - spans[0][1], 0)
    last = spans[-1][1] + max(spans[-1][0] - edges[-1], 0)
    return list(pairwise([first, *edges[: len(spans) - 1], last]))


def _columns_under(run: TextRun, cells: list[Span]) -> list[int]:
    """The columns that lie under much of a run."""
    width = run.right - run.left
    return [
        c for c, (a, b) in enumerate(cells) if run.overlap(a, b) > min(0.38 * width, 0.5 * (b - a))
    ]


def _split_header(run: TextRun, cells: list[Span], lower: list[TextRun]) -> list[TextRun]:
    """The run cut into one piece for each column, where the headers of narrow columns touch."""
    if len(_columns_under(run, cells)) < 2:
        return [run]

    def column_of(word: Word) -> Span:
        return max(cells, key=lambda cell: min(word.right, cell[1]) - max(word.left, cell[0]))

    pieces = [(cell, run.with_words(list(words))) for cell, words in groupby(run.words, column_of)]
    fits = all(
        abs(piece.middle - (a + b) / 2) < 0.17 * (b - a)
        and piece.right - piece.left < 1.15 * (b - a)
        for (a, b), piece in pieces
    )
    lowest = not any(other.overlap(run.left, run.right) > 0 for other in lower)
    dated = all(is_year(piece.text) for _, piece in pieces)
    return (
        [piece for _, piece in pieces] if dated or (fits and (lowest or len(pieces) > 2)) else [run]
    )


def _columns_headed(
    run: TextRun, runs: list[TextRun], cells: list[Span], figures: list[int]
) -> list[int]:
    """The columns that a run heads: those it touches, or the whole group it is centred on."""
    own = _columns_under(run, cells)
    lower = [r for r in runs if r.base - run.base > 0.7 * run.height]
    level = [r for r in runs if r is not run and abs(r.base - run.base) <= 0.7 * run.height]
    beneath = [r for r in lower if r.overlap(run.left - run.height, run.right + run.height) > 0]
    if not own or not beneath:
        return own
    nearest = min(beneath, key=lambda r: r.base)
    repeated = (
        sum(r.text == nearest.text for r in lower) > 1 and len(level) + 1 < len(figures) / 1.5
    )
    steps = sorted({round(r.base - run.base) for r in lower})
    wraps = nearest.base - run.base < (1.6 if len(steps) > 1 else 1.25) * run.height
    if len(own) == 1 and not repeated and wraps:
        return own
    free = {c for r in lower for c in _columns_under(r, cells) if c in figures}
    free -= {c for r in level for c in _columns_under(r, cells)}
    # Between two group headers, a column goes with the nearer.
    peers = [
        r
        for r in level
        if set(_columns_under(r, cells)) & set(figures)
        and abs(r.base - run.base) < 0.3 * run.height
    ]
    peers = [
        r for r in peers if any(k.overlap(r.left - r.height, r.right + r.height) > 0 for k in lower)
    ]
    free = {
        c
        for c in free
        if all(
            abs(sum(cells[c]) / 2 - run.middle) < abs(sum(cells[c]) / 2 - r.middle) for r in peers
        )
    }
    best = own
    for a in range(own[0], -1, -1):
        for b in range(own[-1], len(cells)):
            group = list(range(a, b + 1))
            if not set(group) - set(own) <= free:
                break
            off = abs((cells[a][0] + cells[b][1]) / 2 - run.middle)
            if len(group) > len(best) and off < 0.3 * (cells[b][1] - cells[a][0]) / len(group):
                best = group
    return best


def _columns_in_cell(run: TextRun, spans: list[Span]) -> list[int]:
    """The columns between the ruled lines on each side of a run: all, if it has none."""
    left, right = run.cell[:2] if run.cell else (-OPEN, OPEN)
    return [c for c, (a, b) in enumerate(spans) if left < (a + b) / 2 < right]


def _is_boxed(run: TextRun, spans: list[Span], figures: list[int]) -> bool:
    """Whether ruled lines confine a run to some of the columns of figures."""
    return set() < set(_columns_in_cell(run, spans)).intersection(figures) < set(figures)


def _stacked_headers(runs: list[TextRun], spans: list[Span], figures: list[int]) -> Headers:
    """The headers over each column. Ruled lines say which a run heads, or else its position."""
    cells = _widened(spans)
    framed = {run: _columns_in_cell(run, spans) for run in runs}
    parted = {columns[0] for columns in framed.values() if len(columns) == 1}
    ruled = len(figures) > 1 and len(parted.intersection(figures)) >= 0.7 * len(figures)
    stacks: dict[int, list[tuple[tuple[int, ...], str]]] = {}
    for run in sorted(runs, key=lambda run: (round(run.base), run.left)):
        level = (r for r in runs if r is not run and abs(r.base - run.base) < 0.5 * run.height)
        own = len(framed[run]) < 2 or all(framed[r] != framed[run] for r in level)
        if ruled and own and len(framed[run]) < len(spans):
            columns = tuple(framed[run])
        else:
            columns = tuple(_columns_headed(run, runs, cells, figures))
        for column in columns:
            stacks.setdefault(column, []).append((columns, run.text))
    return {
        column: tuple(unwrapped(t for _, t in same) for _, same in groupby(stack, lambda e: e[0]))
        for column, stack in stacks.items()
    }


def numbers_columns(line: Line) -> bool:
    """Whether a line only numbers the columns, as "1 2 3" or "(1) (2) (3)=(1)+(2)" does."""
    found = [re.match(r"[(\[-]?(\d\d?)[)\]]?(?: ?=|$)", latin_digits(run.text)) for run in line]
    numbers = [int(number[1]) for number in found if number]
    steps = [b - a for a, b in pairwise(numbers)]
    counts = len(numbers) >= max(3, len(line) - 1) and set(steps[1:]) == {1} and steps[0] > 0
    return counts and numbers[0] <= 2


def _ends_title(above: list[Line], n: int, below: float) -> bool:
    """Whether line `n` is a later line of a title, set closer to it than to what is `below`."""
    if not n or len(above[n]) > 1:
        return False
    run, upper = above[n][0], above[n - 1]
    step = run.base - upper[0].base
    middle = (upper[0].left + upper[-1].right) / 2
    aligned = min(abs(run.middle - middle), abs(run.left - upper[-1].left)) < run.height
    wraps = aligned and step < min(1.5 * run.height, 0.9 * (below - run.base))
    return wraps and is_title(" ".join(r.text for r in upper))


def _is_band(above: list[Line], n: int, cells: list[Span]) -> bool:
    """Whether line `n` is a lone line under the headers, or between two blocks of figures."""
    top, start = above[n][0], n
    while start and n - start < 2 and len(above[start - 1]) == 1:
        start -= 1
    if any(is_title(line[0].text) or len(line[0].words) > 7 for line in above[start:n]):
        return False
    if not start or len(above[start - 1]) == 1:
        return not start
    apart = above[start][0].base - above[start - 1][0].base > 1.35 * top.height
    # The later lines of a header that wraps begin in lower case.
    return len(_columns_under(top, cells)) > 1 or (apart and not top.text[0].islower())


def heading_above(
    above: list[list[TextRun]],
    first: TextRun,
    spans: list[Span],
    figures: list[int],
    prose_runs: list[TextRun],
) -> _Heading:
    """The heading of a table, read upwards from its first row: sections, headers, caption."""
    at_top = len(above) < 5 and not any(wall.base < first.base for wall in prose_runs)
    heading, cells = _Heading(at_top=at_top), _widened(spans)
    left, right = cells[0][0], cells[-1][1]
    start = cells[figures[0]][0]
    prose_above = max(
        (
            w.base
            for w in prose_runs
            if w.base < first.base and w.overlap(left, right) > (right - left) / 2
        ),
        default=float("-inf"),
    )
    everything = list(range(len(spans)))
    caption: list[str] = []
    units: list[str] = []
    base = first.base
    # All that follows the numbers of the columns belongs to the body.
    last = next((n for n in reversed(range(len(above))) if len(above[n]) > 1), None)
    near = last is not None and len(above) - last < 6
    if (
        last is not None
        and near
        and len(above[last]) >= len(figures)
        and numbers_columns(above[last])
    ):
        heading.sections, heading.numbering = len(above) - last - 1, above[last]
        above, base = above[:last], above[last][0].base
    for n, whole in reversed(list(enumerate(above))):
        line = [r for r in whole if r.overlap(left - 3 * r.height, right + r.height) > 0]
        if len(line) > 2 or all(run.text in "*" for run in line):
            line = [run for run in line if run.text not in "*"]  # the marks of headers' footnotes
        if not line:
            continue
        text, top = " ".join(run.text for run in line), line[0]
        if gap_between(line, base, [first, *heading.runs]) > 4.5 * max(
            top.height, first.height
        ) or is_note(text):
            break
        if top.base < prose_above or heading.titled or len(caption) > 7:
            break
        ends_title = _ends_title(above, n, base)
        base = min(base, *(run.base - run.rise for run in line))
        words = [run for run in line if not is_missing(run.text)]
        heading.titled = is_title(text)
        boxed = [run for run in (*line, *heading.runs) if _is_boxed(run, spans, figures)]
        if not (caption or heading.titled) and (top.rise or set(boxed).intersection(line)):
            heading.runs += words
            continue
        wide = (
            any(
                len(r.words) > 3 and r.left < start - r.height and r.right > cells[figures[0]][1]
                for r in line
            )
            and len(line) < 3
        )
        unit = len(line) == 1 and is_unit_line(text) and (heading.runs or ":" in text)
        over = any(run.right > start + run.height for run in words)
        alone = (
            len(line) == 1
            and heading.runs
            and (top.left < start or top.height > 1.2 * heading.runs[0].height)
            and len(top.words) > 3
        )
        # Over ruled headers, a line that is outside them or spans the labels too is a title.
        alone = alone or (len(line) == 1 and boxed and _columns_in_cell(top, spans) == everything)
        opens = not (heading.runs or heading.numbering)
        band = opens and len(line) == 1 and len(figures) > 1 and _is_band(above, n, cells)
        if band and not (heading.titled or unit or caption or ends_title):
            heading.sections += 1
        elif unit:
            units.append(text)
        elif heading.titled or caption or ((wide or alone or units or ends_title) and heading.runs):
            caption.insert(0, text)
        elif opens and (not over or wide) and not any(is_number(r.text) for r in line[1:]):
            heading.sections += 1
        else:
            heading.runs += [
                piece for run in words for piece in _split_header(run, cells, heading.runs)
            ]
    if not heading.runs and heading.sections > 3:
        heading.sections = 1
    heading.caption = (" ".join(caption), *units)
    heading.headers = _stacked_headers(heading.runs, spans, figures)
    return heading
