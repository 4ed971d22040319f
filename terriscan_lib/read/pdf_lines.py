"""The words of a PDF page, as runs of text, lines and paragraphs.

Lengths are in points, and thresholds in heights of the type.
"""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple, Self

from terriscan_lib.model.numbers import is_number
from terriscan_lib.model.quotes import Box
from terriscan_lib.read.glossary import sense
from terriscan_lib.read.notation import (
    is_sure_figure,
    is_year,
)
from terriscan_lib.read.table_labels import is_note, is_text, is_title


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


def lines_of(runs: list[TextRun]) -> list[Line]:
    """The runs grouped into lines, from the top of the page down."""
    lines: list[Line] = []
    for run in sorted(runs, key=lambda run: run.base):
        drop = (run.base - lines[-1][0].base) / min(run.height, lines[-1][0].height) if lines else 1
        # Figures are often set a little lower than their label.
        if drop > 0.5 or (drop > 0.35 and any(run.overlap(r.left, r.right) > 0 for r in lines[-1])):
            lines.append([])
        lines[-1].append(run)
    return [sorted(line, key=lambda run: run.left) for line in lines]


def gap_between(upper: Line, base: float, lower: Line) -> float:
    """How far a line is above `base`: nothing, if its ruled cells stand on those of `lower`."""
    floors = {
        run.cell.bottom for run in upper if run.cell and -run.cell.top < OPEN > run.cell.right
    }
    adjoins = any(run.cell and run.cell.top in floors for run in lower)
    return 0 if adjoins else base - upper[0].base


def join_justified(line: Line) -> Line:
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


def unwrapped(lines: Iterable[str]) -> str:
    """The lines of a cell as one, with a word that was broken between two of them mended."""
    text = ""
    for line in lines:
        broken, rest = re.search(r"([^\W\d]+)(-?)$", text), re.match(r"[^\W\d]+", line)
        if broken and rest and sense(broken[1]).others and sense(broken[1] + rest[0]).notions:
            text = text.removesuffix("-") + line
        else:
            text += line if not text or (broken and broken[2]) else f" {line}"
    return text


def with_ruled_rows_level(runs: list[TextRun]) -> list[TextRun]:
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
        lines = lines_of(inside)
        # A cell beside several rows is one label, unless it has a line for each of them.
        listed = (
            1 < len(spanned) <= sum(any(abs(x[0].base - b) < 1 for x in lines) for b in spanned)
        )
        worded = len(inside) == 1 or all(is_text(run.text) for run in inside)
        boxed = max(-cell.left, cell.right) < OPEN or len(lines) == len(inside)
        brief = sum(len(run.words) for run in inside) < (30 if len(spanned) == 1 else 10)
        if spanned and worded and boxed and brief and not listed:
            one = inside[0].with_words([word for run in inside for word in run.words])
            one.base, one.text = spanned[0], unwrapped(run.text for run in inside)
            moved |= {run: [] for run in inside} | {inside[0]: [one]}
    return [new for run in runs for new in moved.get(run, [run])]


def paragraphs_of(runs: list[TextRun]) -> list[list[TextRun]]:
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


def prose_words(runs: list[TextRun]) -> set[int]:
    """The ids of the words of paragraphs, which may stand by a table without labelling it."""
    figures = [run for run in runs if is_number(run.text)]
    prose: list[TextRun] = []
    for lines in paragraphs_of([run for run in runs if is_text(run.text)]):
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


def leaves_of(runs: list[TextRun]) -> list[list[TextRun]]:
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
    for lines in (lines for leaf in leaves_of(runs) if len(lines := lines_of(leaf)) > 1):
        head, foot = lines[0], lines[-1]
        apart = lines[1][0].base - head[0].base > 2 * head[0].height
        if apart and len(head) < 4 and all(recurs(r.text) and not is_title(r.text) for r in head):
            gone += head
        if foot[0].base - lines[-2][0].base > 2 * foot[0].height and _is_running_foot(foot, recurs):
            gone += foot
    return [run for run in runs if run not in gone]
