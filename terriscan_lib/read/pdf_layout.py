"""The tables, headings and paragraphs of a PDF page, found from where its words stand.

`lay_out` does the whole of it. Lengths are in points, and thresholds in heights of the type. A
parameter called `figures` lists the columns that hold figures.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple, Self

from terriscan_lib.model.numbers import Cell, is_missing, is_number, latin_digits
from terriscan_lib.model.quotes import Box
from terriscan_lib.read.glossary import sense
from terriscan_lib.read.notation import (
    DETACHED,
    is_figure,
    is_sure_figure,
    is_unit_line,
    is_year,
    years,
)
from terriscan_lib.read.pdf_sections import BodyLine, repeats_caption, tables_in
from terriscan_lib.read.sheets import is_heading
from terriscan_lib.read.table_labels import Address, Headers, Table, is_note, is_text, is_title
from terriscan_lib.read.words import ARABIC, fold


def bounding_box(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all these, to a tenth of a point."""
    left, bottom, right, top = zip(*boxes, strict=True)
    return round(min(left), 1), round(min(bottom), 1), round(max(right), 1), round(max(top), 1)


class Word(NamedTuple):
    """A word, with its edges along the line of writing and its box on the page."""

    text: str
    left: float
    right: float
    box: Box

    def joined(self, after: "Word") -> "Word":
        """This word and the next as one, as for the groups of digits in "1 250"."""
        text = f"{self.text} {after.text}"
        return Word(text, self.left, after.right, bounding_box([self.box, after.box]))


OPEN = 1e6
"""How far a frame reaches on a side that has no rule."""


class Frame(NamedTuple):
    """A rectangle as the reader of its text sees it, so that `top` is less than `bottom`."""

    left: float
    right: float
    top: float
    bottom: float


class TextRun:
    """Words on one baseline with no wide gap: a table's cell, or a line of a paragraph.

    `words` are in reading order. `base` is the position of the baseline, and grows down the page.
    """

    __slots__ = (
        "base",
        "cell",
        "height",
        "leaf",
        "left",
        "middle",
        "right",
        "rise",
        "text",
        "words",
    )

    def __init__(self, words: list[Word], base: float, height: float) -> None:
        self.words, self.base, self.height = words, base, height
        self.text = " ".join(word.text for word in words)
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        self.middle = (self.left + self.right) / 2
        self.leaf = 0
        """Which of the pages or columns of text that share its sheet it is on."""
        self.cell: Frame | None = None
        """The ruled lines around it."""
        self.rise = 0.0
        """For an upright header, how far it reaches above `base`."""

    def plain(self) -> list[Any]:
        """Its fields as JSON values, from which `TextRun.of` makes it again."""
        return [self.words, self.base, self.height, self.leaf, self.cell, self.rise]

    @classmethod
    def of(cls, fields: list[Any]) -> Self:
        """The run that `plain` described."""
        words, base, height, leaf, cell, rise = fields
        run = cls([Word(*word) for word in words], base, height)
        run.leaf, run.cell, run.rise = leaf, cell and Frame(*cell), rise
        return run

    @property
    def box(self) -> Box:
        """The box around its words on the page."""
        return bounding_box(word.box for word in self.words)

    def overlap(self, left: float, right: float) -> float:
        """The width that it shares with a span. Where they are apart, minus the gap."""
        # This is called very often, and min() and max() are slower.
        return (self.right if self.right < right else right) - (
            self.left if self.left > left else left
        )

    def with_words(self, words: list[Word]) -> "TextRun":
        """A run of other words on the same line."""
        run = TextRun(words, self.base, self.height)
        run.leaf, run.cell, run.rise = self.leaf, self.cell, self.rise
        return run

    def mirrored(self) -> "TextRun":
        """The run with left and right exchanged, to lay out an Arabic page as a Latin one."""
        run = self.with_words(
            [word._replace(left=-word.right, right=-word.left) for word in self.words]
        )
        run.cell = self.cell and self.cell._replace(left=-self.cell.right, right=-self.cell.left)
        return run


Line = list[TextRun]
"""The runs on one baseline, from left to right."""
Span = tuple[float, float]
"""The left and right edge of a column."""


# Lines and paragraphs


def _lines(runs: list[TextRun]) -> list[Line]:
    """The runs grouped into lines, from the top of the page down."""
    lines: list[Line] = []
    for run in sorted(runs, key=lambda run: run.base):
        drop = (run.base - lines[-1][0].base) / min(run.height, lines[-1][0].height) if lines else 1
        # Figures are often set a little lower than their label.
        if drop > 0.5 or (drop > 0.35 and any(run.overlap(r.left, r.right) > 0 for r in lines[-1])):
            lines.append([])
        lines[-1].append(run)
    return [sorted(line, key=lambda run: run.left) for line in lines]


def _gap(upper: Line, base: float, lower: Line) -> float:
    """How far a line is above `base`: nothing, if its ruled cells stand on those of `lower`."""
    floors = {
        run.cell.bottom for run in upper if run.cell and -run.cell.top < OPEN > run.cell.right
    }
    adjoins = any(run.cell and run.cell.top in floors for run in lower)
    return 0 if adjoins else base - upper[0].base


def _join_justified(line: Line) -> Line:
    """The line with the runs of justified text joined, since its wide spaces are no columns."""
    groups = [[line[0]]]
    for last, run in pairwise(line):
        apart = run.left - last.right > 1.1 * run.height or run.rise or run.cell != last.cell
        if apart or abs(run.base - last.base) > 0.1 * run.height:
            groups.append([])
        groups[-1].append(run)
    joined = []
    for group in groups:
        words = [word for run in group for word in run.words]
        lower = sum(run.text[0].islower() for run in group)
        figures = sum(not is_text(run.text) for run in group)
        if len(words) >= 6 and 2 * lower >= len(group) > 2 * figures + 1:
            joined.append(group[0].with_words(words))
        else:
            joined += group
    return joined


def _unwrapped(lines: Iterable[str]) -> str:
    """The lines of a cell as one, with a word that was broken between two of them mended."""
    text = ""
    for line in lines:
        broken, rest = re.search(r"([^\W\d]+)(-?)$", text), re.match(r"[^\W\d]+", line)
        if broken and rest and sense(broken[1]).others and sense(broken[1] + rest[0]).notions:
            text = text.removesuffix("-") + line
        else:
            text += line if not text or (broken and broken[2]) else f" {line}"
    return text


def _with_ruled_rows_level(runs: list[TextRun]) -> list[TextRun]:
    """The runs with each ruled cell's words as one run, level with the figures of its row.

    A label may wrap, and figures may stand at the top, the middle or the foot of their cells.
    """
    cells: dict[Frame, list[TextRun]] = {}
    for run in sorted(runs, key=lambda run: (round(run.base), run.left)):
        if run.cell and not run.rise and max(-run.cell.top, run.cell.bottom) < OPEN:
            cells.setdefault(run.cell, []).append(run)
    bands: dict[Span, list[Line]] = {}
    for cell, inside in cells.items():
        if any(is_sure_figure(run.text) and not is_year(run.text) for run in inside):
            bands.setdefault(cell[2:], []).append(inside)
    rows = {band: row[0][0].base for band, row in bands.items() if max(map(len, row)) == 1}
    moved: dict[TextRun, list[TextRun]] = {}
    for cell, inside in cells.items():
        spanned = sorted(
            base for (a, b), base in rows.items() if cell.top <= a and b <= cell.bottom
        )
        lines = _lines(inside)
        # A cell beside several rows is one label, unless it has a line for each of them.
        listed = (
            1 < len(spanned) <= sum(any(abs(x[0].base - b) < 1 for x in lines) for b in spanned)
        )
        worded = len(inside) == 1 or all(is_text(run.text) for run in inside)
        boxed = max(-cell.left, cell.right) < OPEN or len(lines) == len(inside)
        brief = sum(len(run.words) for run in inside) < (30 if len(spanned) == 1 else 10)
        if spanned and worded and boxed and brief and not listed:
            one = inside[0].with_words([word for run in inside for word in run.words])
            one.base, one.text = spanned[0], _unwrapped(run.text for run in inside)
            moved |= {run: [] for run in inside} | {inside[0]: [one]}
    return [new for run in runs for new in moved.get(run, [run])]


def _paragraphs(runs: list[TextRun]) -> list[list[TextRun]]:
    """The runs grouped into paragraphs, each a list of its lines."""
    paragraphs: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: (round(run.base), run.left)):
        for lines in reversed(paragraphs[-8:]):
            if is_title(run.text):
                continue
            last = lines[-1]
            step = (run.base - last.base) / max(last.height, run.height)
            # In widely spaced text, a full line that stops in mid-sentence still goes on.
            unfinished = len(last.words) > 7 and not last.text.endswith((".", ":", "?", "!"))
            most = 2.4 if unfinished and abs(run.left - last.left) < run.height else 1.75
            below = 0.4 < step < most and run.overlap(last.left, last.right) > 0
            beside = abs(step) < 0.2 and 0 < run.left - last.right < run.height
            if beside and len(last.words) + len(run.words) > 4:
                lines[-1] = last.with_words([*last.words, *run.words])
                break
            if below and len(last.words) > 3 and 0.75 < run.height / last.height < 1.33:
                lines.append(run)
                break
        else:
            paragraphs.append([run])
    return paragraphs


def _prose_words(runs: list[TextRun]) -> set[int]:
    """The ids of the words of paragraphs, which may stand by a table without labelling it."""
    figures = [run for run in runs if is_number(run.text)]
    prose: list[TextRun] = []
    for lines in _paragraphs([run for run in runs if is_text(run.text)]):
        if len(lines) < 3 or median(len(run.words) for run in lines) < 5 or is_title(lines[0].text):
            continue
        level = [[f for f in figures if abs(f.base - r.base) < 0.2 * r.height] for r in lines]
        labels = sum(
            any(f.left > r.right for f in row) for r, row in zip(lines, level, strict=True)
        )
        sentences = any(re.search(r"[\w%)]{2}\.(?: |$)|،", run.text) for run in lines)
        if labels >= 0.3 * len(lines) or not (sentences or len(lines) > 6):
            continue
        prose += lines
        left, right = min(run.left for run in lines), max(run.right for run in lines)
        top, bottom, height = lines[0].base, lines[-1].base, lines[0].height
        if sum(top <= f.base <= bottom and f.overlap(left, right) < 0 for f in figures) > 3:
            # Beside a table, the loose words of a justified column must not become labels.
            prose += [
                run
                for run in runs
                if left - 2.5 * height < run.left < run.right < right + height
                and top - 4 * height < run.base < bottom + 4 * height
            ]
    return {id(word) for run in prose for word in run.words}


def _leaves(runs: list[TextRun]) -> list[list[TextRun]]:
    """The runs of each page or column of text on the sheet, in reading order."""
    return [[r for r in runs if r.leaf == leaf] for leaf in sorted({run.leaf for run in runs})]


def _is_running_foot(line: Line, recurs: Callable[[str], bool]) -> bool:
    """Whether a line has only a page's number and the words that are on many pages."""
    texts = [re.sub(r"^\W*\d{1,4}\b|\b\d{1,3}\W*$", "", run.text) for run in line]
    words = " ".join(texts).split()
    named = (len(words) > 2 or (len(line) == 1 and len(words) < 2)) and len(line) < 4
    return named and not is_note(line[0].text) and all(map(recurs, filter(None, texts)))


def without_running_head(runs: list[TextRun], recurs: Callable[[str], bool]) -> list[TextRun]:
    """The page's runs without a top or bottom line that `recurs` on other pages.

    A report's name at the top of every page must not date the table below it, and a page's
    number is no figure.
    """
    gone: Line = []
    for lines in (lines for leaf in _leaves(runs) if len(lines := _lines(leaf)) > 1):
        head, foot = lines[0], lines[-1]
        apart = lines[1][0].base - head[0].base > 2 * head[0].height
        if apart and len(head) < 4 and all(recurs(r.text) and not is_title(r.text) for r in head):
            gone += head
        if foot[0].base - lines[-2][0].base > 2 * foot[0].height and _is_running_foot(foot, recurs):
            gone += foot
    return [run for run in runs if run not in gone]


# Headers and captions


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
        column: tuple(_unwrapped(t for _, t in same) for _, same in groupby(stack, lambda e: e[0]))
        for column, stack in stacks.items()
    }


def _numbers_columns(line: Line) -> bool:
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


def _heading_above(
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
        and _numbers_columns(above[last])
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
        if _gap(line, base, [first, *heading.runs]) > 4.5 * max(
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


# Tables


@dataclass
class TableColumns:
    """A table's columns and headers, which a later block with no header of its own continues."""

    spans: list[Span]
    headers: list[tuple[str, ...]]
    caption: tuple[str, ...]
    open_lines: list[BodyLine]
    """The lines that give the rows to come their section and their parents."""
    margins: list[float]
    """Where the labels of its first column begin, for each depth of indentation."""


@dataclass
class PageLayout:
    """The tables of a page, and the lines of each paragraph outside them."""

    tables: list[Table] = field(default_factory=list)
    paragraphs: list[list[TextRun]] = field(default_factory=list)
    last_columns: TableColumns | None = None
    """The columns of its last table."""
    may_continue: bool = False
    """Its first table has no header, so may continue the page before."""
    top_headers: tuple[str, ...] = ()
    """Its first table's headers. If the page before has them too, it may be one table."""


def _spans(runs: list[TextRun]) -> list[Span]:
    """The stretches across the page that these runs cover, from left to right."""
    spans: list[Span] = []
    for run in sorted(runs, key=lambda run: run.left):
        if spans and run.left < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], run.right))
        else:
            spans.append((run.left, run.right))
    return spans


def _figures(line: Line) -> Line:
    return [run for run in line if is_sure_figure(run.text)]


def _interrupts(between: list[Line], last: Line, spans: list[Span]) -> bool:
    """Whether text over the columns of figures ends the table whose latest row is `last`."""
    labels = [run.right for run in last[:-1] if is_text(run.text) and run.left < spans[-1][0]]
    edge = next((a for a, _ in spans if a > max(labels, default=last[0].right)), spans[0][0])
    return any(
        run.right > edge + run.height and run.left < spans[-1][1]
        for line in between
        for run in line
        if is_text(run.text) or is_year(run.text)
    )


def _blocks(lines: list[Line]) -> list[tuple[int, int]]:
    """The first and last line of each stretch of figures that no header interrupts."""
    blocks: list[tuple[int, int]] = []
    seen: Line = []
    for n, line in enumerate(lines):
        if not (figures := _figures(line)):
            continue
        texts = [run for run in line if is_text(run.text)]
        if len(figures) > 1 and figures[0] is line[0] and is_year(figures[0].text):
            figures = figures if is_year(figures[1].text) else figures[1:]
        labelled = line[0] is not figures[0]
        after = "data" if blocks and blocks[-1][1] == n - 1 else ""
        numbers: list[Cell] = [run.text for run in figures]
        if is_heading(numbers, labelled=labelled, after=after):
            continue
        if not (after or labelled) and _numbers_columns(line):
            continue
        if len(figures) == 1 and not labelled and (texts or not after):
            continue  # a numbered heading, or a page number
        if blocks:
            end = blocks[-1][1]
            spans = _spans(seen)
            crossed = _interrupts(lines[end + 1 : n], lines[end], spans)
            steps = [_gap(a, b[0].base, b) for a, b in pairwise(lines[end : n + 1])]
            bridges = any(sum(run.overlap(*s) > 0 for s in spans) > 1 for run in figures)
            if not crossed and not bridges and max(steps) < 4.5 * line[0].height:
                blocks[-1] = (blocks[-1][0], n)
                seen += figures
                continue
        blocks.append((n, n))
        seen = list(figures)
    return blocks


def _in_ruled_row(run: TextRun, lines: list[Line], n: int, data: list[int]) -> list[int]:
    """The lines of figures near line `n` that lie between the rules above and below a run."""
    if not run.cell or run.cell.bottom - run.cell.top > 8 * run.height:
        return []
    top, bottom = run.cell[2:]
    return [
        k for k in data if abs(k - n) < 8 and top < lines[k][0].base - 0.3 * run.height < bottom
    ]


def _runs_by_cell(
    lines: list[Line], spans: list[Span], figures: list[int]
) -> list[dict[int, Line]]:
    """Each line's runs by column. A label that wraps is put back on the row of its figures."""
    rows: list[dict[int, Line]] = []
    for line in lines:
        rows.append({})
        for run in line:
            column = max(range(len(spans)), key=lambda c: run.overlap(*spans[c]))
            if run.overlap(*spans[column]) > 0 or not is_number(run.text) or is_year(run.text):
                rows[-1].setdefault(column, []).append(run)
    data = [
        n
        for n, line in enumerate(lines)
        if sum(not is_text(r.text) for r in line) > (len(line) == 1)
    ]
    if not data:
        return rows
    steps = [lines[b][0].base - lines[a][0].base for a, b in pairwise(data)]
    # Headings between the rows would make the step seem so long that they pass for wrapped labels.
    direct = [step for step, (a, b) in zip(steps, pairwise(data), strict=True) if b == a + 1]
    pitch = median(direct or steps or [0])
    bare = {(n, c) for n in data for c in range(len(spans)) if c not in rows[n]}
    for n in sorted(set(range(len(lines))) - set(data)):
        for column, runs in list(rows[n].items()):
            run = runs[0]
            away = {k: abs(lines[k][0].base - run.base) for k in data if abs(k - n) <= 3}
            close = [k for k in away if away[k] < 1.35 * run.height]
            empty = [k for k in close if (k, column) in bare]
            if len(row := _in_ruled_row(run, lines, n, data)) == 1:
                target = row[0]
            elif empty:
                target = min(empty, key=away.__getitem__)
            elif run.text[0].islower() and close and close[0] < n:
                target = close[0]
            elif tight := [k for k in close if away[k] < 0.88 * pitch]:
                target = min(tight, key=away.__getitem__)
            else:
                continue
            if is_text(run.text) and column not in figures:
                rows[target].setdefault(column, []).extend(rows[n].pop(column))
    return rows


def _figure_spans(lines: list[Line]) -> list[Span]:
    """The columns of figures. Single digits that are out of line make no column of their own."""
    spans: list[Span] = []
    height = max((run.height for line in lines for run in line), default=0)
    for span in _spans([run for line in lines for run in line]):
        pair = (*spans[-1:], span)
        near = len(pair) == 2 and span[0] - pair[0][1] < height
        if (
            near
            and min(b - a for a, b in pair) < height
            and not any(all(any(r.overlap(*s) > 0 for r in line) for s in pair) for line in lines)
        ):
            spans[-1] = (spans[-1][0], span[1])
        else:
            spans.append(span)
    return spans


def _column_spans(lines: list[Line]) -> list[Span]:
    """The columns of figures, and those of the labels that stand clear of them."""
    data = [line for line in lines if _figures(line) and len(line) > 1] or lines
    figures = _figure_spans([_figures(line) for line in data])
    texts = [run for line in data for run in line if is_text(run.text)]
    free = [run for run in texts if not any(run.overlap(*span) > 0 for span in figures)]
    left, right = min((r.left for r in free), default=0), max((r.right for r in free), default=0)
    sample = [[run for run in line if run.overlap(left, right) > 0] for line in data[:12]]
    # One long label must not weld two columns together.
    narrow = [
        run
        for run in free
        if not any(sum(run.overlap(r.left, r.right) > 0 for r in line) > 1 for line in sample)
    ]
    spans = [*figures, *_spans(narrow or free)]
    dashes = [
        r for line in data for r in line if not is_text(r.text) and not is_sure_figure(r.text)
    ]
    return sorted(
        [*spans, *_spans([r for r in dashes if all(r.overlap(*s) <= -r.height for s in spans)])]
    )


def _aligned(spans: list[Span], figures: list[int], earlier: TableColumns) -> dict[int, int]:
    """The earlier column over each column, if every column of figures is under one of its own."""
    # Facing pages have different margins.
    for shift in (0, earlier.spans[-1][1] - spans[-1][1])[: 1 + (len(spans) == len(earlier.spans))]:
        under = {
            c: [
                k for k, (a, b) in enumerate(earlier.spans) if min(b - shift, y) > max(a - shift, x)
            ]
            for c, (x, y) in enumerate(spans)
        }
        found = {c: columns[0] for c, columns in under.items() if len(columns) == 1}
        if len({found[c] for c in figures if c in found}) == len(figures) > (2 if shift else 0):
            return found
    return {}


def _repeated(
    headers: Headers, spans: list[Span], figures: list[int], earlier: TableColumns
) -> bool:
    """Whether the columns of figures have the headers that they had before."""
    return len(spans) == len(earlier.spans) and all(
        fold(" ".join(headers.get(c, ()))) == fold(" ".join(earlier.headers[c])) for c in figures
    )


def _margins(rows: list[dict[int, Line]], earlier: list[float]) -> list[float]:
    """The few places at which the first column's labels begin, or none if they are ragged.

    Those of the `earlier` part of the table are kept if they fit, so that depths compare.
    """
    margins: list[float] = []
    labels = [row[0][0] for row in rows if 0 in row and is_text(row[0][0].text)]
    for run in sorted(labels, key=lambda run: run.words[0].left):
        if not margins or run.words[0].left - margins[-1] > 0.45 * run.height:
            margins.append(run.words[0].left)
    if all(any(abs(left - known) < 1 for known in earlier) for left in margins):
        return earlier
    centred = len({round(run.middle / run.height) for run in labels}) < len(margins)
    flush_right = len({round(run.right / run.height) for run in labels}) < len(margins)
    return [] if len(margins) > 4 or centred or flush_right else margins


def _cell_text(runs: Line) -> str:
    """The text of a cell. Numbers that are stacked or set apart never make one number."""
    texts = [run.text for run in sorted(runs, key=lambda run: round(run.base / 3))]
    if len(texts) == 2 and latin_digits(texts[0]) == "-" and is_figure(texts[1]):
        return DETACHED.join(texts)
    return " / ".join(texts) if all(map(is_number, texts)) else _unwrapped(texts)


def _mark_detached_dashes(
    cells: list[list[Cell]], spans: list[Span], figures: list[int], titles: list[TextRun]
) -> None:
    """Join to its figure a minus that is set at the far side of its cell, as accounts do.

    It looks like a column of missing figures, but such a column has a title of its own, or else a
    dash on every row.
    """
    for c in filter(None, figures):
        if {latin_digits(str(row[c - 1])) for row in cells} - {""} != {"-"}:
            continue
        over = [run for run in titles if run.overlap(*spans[c - 1]) > 0]
        titled = any(run.overlap(*spans[c]) < 0 and run.left < spans[c - 1][0] for run in over)
        rows = [row for row in cells if is_number(row[c])]
        if not titled and (titles or not all(row[c - 1] for row in rows)):
            for row in (row for row in rows if row[c - 1] and not is_year(row[c])):
                row[c - 1 : c + 1] = ["", f"-{DETACHED}{row[c]}"]


def _body_lines(
    rows: list[dict[int, Line]], cells: list[list[Cell]], figures: list[int], margins: list[float]
) -> list[BodyLine]:
    """The rows with their indentation as spaces, and with bands moved among the labels."""
    body = []
    for row, texts in zip(rows, cells, strict=True):
        filled = [c for c, text in enumerate(texts) if text]
        lone = texts[filled[0]] if len(filled) == 1 else ""
        if figures[0] and (is_text(lone) or is_year(lone)) and filled[0] >= figures[0]:
            body.append(BodyLine([lone, *[""] * (len(texts) - 1)], band=True))
            continue
        if 0 in row and is_text(texts[0]):
            depth = sum(margin < row[0][0].words[0].left + 1 for margin in margins[1:])
            texts[0] = " " * depth + str(texts[0])
        body.append(BodyLine(texts))
    return body


def _lay_out_leaf(runs: list[TextRun], number: int, page: PageLayout) -> None:
    """Add to the page the tables and paragraphs of one of its leaves."""
    runs = [run for line in _lines(_with_ruled_rows_level(runs)) for run in _join_justified(line)]
    prose = _prose_words(runs)
    lines = _lines([run for run in runs if id(run.words[0]) not in prose])
    prose_runs = [run for run in runs if id(run.words[0]) in prose]
    used: set[int] = set()
    first_unused = 0
    for first, last in _blocks(lines):
        spans = _column_spans(lines[first : last + 1])
        counted = [
            r for line in lines[first : last + 1] for r in line[1:] if is_sure_figure(r.text)
        ]
        figures = [c for c, span in enumerate(spans) if any(r.overlap(*span) > 0 for r in counted)]
        if not figures:
            continue
        heading = _heading_above(
            lines[first_unused:first], lines[first][0], spans, figures, prose_runs
        )
        headers, caption, earlier = heading.headers, heading.caption, page.last_columns
        headless = 2 * sum(c in headers for c in figures) < len(figures)
        same_caption = bool(earlier and repeats_caption(caption, earlier.caption))
        after_prose = any(run.base < lines[first][0].base for run in prose_runs)
        if not page.tables:
            page.may_continue = headless and heading.at_top
            page.top_headers = () if after_prose else tuple(run.text for run in heading.runs)
        follows = bool(page.tables) or (heading.at_top if headless else not after_prose)
        opens_leaf = follows and not first_unused
        over: dict[int, int] = {}
        if earlier and follows and headless and (same_caption or not heading.titled):
            if over := _aligned(spans, figures, earlier):
                stray = (*caption, *(run.text for run in heading.runs))
                headers = {c: earlier.headers[k] for c, k in over.items() if earlier.headers[k]}
                caption = (*earlier.caption, *(() if same_caption else filter(years, stray)))
        elif (
            earlier and opens_leaf and same_caption and _repeated(headers, spans, figures, earlier)
        ):
            over = {c: c for c in range(len(spans))}
            headers, caption = {c: h for c, h in enumerate(earlier.headers) if h}, earlier.caption
        end = last + 1
        while end < len(lines) and not _figures(lines[end]) and not is_note(lines[end][0].text):
            tail = lines[end]
            step = tail[0].base - lines[end - 1][0].base
            if step > 1.2 * tail[0].height or tail[-1].right > spans[figures[0]][0]:
                break
            end += 1
        body = lines[first - heading.sections : end]
        rows = _runs_by_cell(body, spans, figures)
        cells: list[list[Cell]] = [
            [_cell_text(row.get(c, [])) for c in range(len(spans))] for row in rows
        ]
        _mark_detached_dashes(cells, spans, figures, [*heading.runs, *heading.numbering])
        below = (" ".join(run.text for run in line) for line in lines[end : end + 2])

        def locate(row: int, column: int, rows: Any = rows) -> Address:
            return {"page": number, "box": rows[row][column][0].box}

        carried: list[BodyLine] = []
        margins: list[float] = []
        if earlier and over.get(0) == 0:
            margins = earlier.margins
            carried = [
                line._replace(
                    cells=[line.cells[over[c]] if c in over else "" for c in range(len(spans))]
                )
                for line in earlier.open_lines
            ]
        margins = _margins(rows, margins)
        own, notes = _body_lines(rows, cells, figures, margins), tuple(filter(is_note, below))
        tables, carried = tables_in(carried, own, headers, caption, notes, locate)
        page.tables += tables
        stacks = [headers.get(c, ()) for c in range(len(spans))]
        page.last_columns = TableColumns(spans, stacks, caption, carried, margins)
        used |= {id(run) for line in (*body, heading.runs, heading.numbering) for run in line}
        first_unused = end
    rest = [run for run in runs if id(run) not in used and not run.rise]
    page.paragraphs += _paragraphs(rest)
    if page.last_columns and any(
        r.base > lines[first_unused - 1][0].base for r in prose_runs if used
    ):
        page.last_columns.open_lines = []  # running text has closed its sections


def lay_out(runs: list[TextRun], number: int, before: TableColumns | None = None) -> PageLayout:
    """The tables and paragraphs of page `number`, counted from 1.

    `before` is the last table of the page before. A first table that has no headers, or repeats
    those, continues it: under its headers and caption, and in the section that it left open.
    """
    text = "".join(run.text for run in runs)
    arabic = len(ARABIC.findall(text)) > len(re.findall("[A-Za-z]", text))
    page = PageLayout(last_columns=before)
    for leaf in _leaves([run.mirrored() for run in runs] if arabic else runs):
        _lay_out_leaf(leaf, number, page)
    if not page.tables:
        page.last_columns = None
    return page
