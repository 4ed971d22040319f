"""The leaves of a PDF page: two pages printed on one sheet, columns of text, or turned matter.

Each leaf is laid out by itself. Text that stands upright over a leaf's columns is made part of it.
"""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from terriscan_lib.model.quotes import Box
from terriscan_lib.read.notation import is_sure_figure, is_year
from terriscan_lib.read.pdf_lines import TextRun, Word, bounding_box
from terriscan_lib.read.pdf_rules import Rules, upright_frame
from terriscan_lib.read.table_labels import is_text

Turned = list[tuple[int, TextRun]]
"""Runs, each with the quarter turns of its text."""


def _main_turn(runs: Turned) -> int:
    """The direction of most of the text. A table's figures count for more than its headers."""
    weights: Counter[int] = Counter()
    for turn, run in runs:
        weights[turn] += len(run.text) + (40 if _is_figure(run) else 0)
    return weights.most_common(1)[0][0]


def _is_figure(run: TextRun) -> bool:
    return is_sure_figure(run.text) and not is_year(run.text)


def _shares_rows(halves: list[list[TextRun]]) -> bool:
    """Whether the figures of either half take their labels or their rows from the other."""

    def level(run: TextRun, half: list[TextRun], within: float) -> list[TextRun]:
        return [other for other in half if abs(other.base - run.base) < within * run.height]

    for half, other in (halves, halves[::-1]):
        rows = list({round(run.base): run for run in half if _is_figure(run)}.values())
        labelled = sum(any(is_text(r.text) for r in level(run, half, 0.7)) for run in rows)
        shared = sum(bool(level(run, other, 0.1)) for run in rows)
        lone = len(rows) == 1 and len(half) > 12  # a page's number
        if rows and not lone and (labelled < 0.6 * len(rows) or shared > 0.6 * len(rows)):
            return True
    return False


def _halves(runs: Turned, strokes: list[Box], sheet: Box, rotation: int) -> list[Turned]:
    """The runs left and right of the sheet's middle, if nothing joins the two; else all as one."""
    shown = -rotation // 90 % 4
    frame = upright_frame(sheet, shown)
    middle, height = (frame.left + frame.right) / 2, median(run.height for _, run in runs)
    spans = [upright_frame(run.box, shown) for _, run in runs]
    halves = [
        [one for one, span in zip(runs, spans, strict=True) if span.right < middle],
        [one for one, span in zip(runs, spans, strict=True) if span.left > middle],
    ]
    if not all(halves) or sum(map(len, halves)) < len(runs):
        return [runs]
    gutter = min(s.left for s in spans if s.left > middle)
    gutter -= max(s.right for s in spans if s.right < middle)
    lines = (upright_frame(box, shown) for box in strokes)
    crossing = [s for s in lines if s.left < middle < s.right and s.bottom - s.top < 2.5]
    if gutter < 1.5 * height or len(crossing) > 2:
        return [runs]
    turns = set(map(_main_turn, halves))
    if len(turns) > 1 or turns.pop() % 2 != shown % 2:
        return halves if gutter > 4 * height else [runs]
    return [runs] if _shares_rows([[run for _, run in half] for half in halves]) else halves


def _upright_headers(
    turned: list[TextRun], turn: int, level: list[TextRun], rules: Rules
) -> Iterator[TextRun]:
    """Text at right angles to the runs that are `level`, as one run over each column."""
    groups: list[list[TextRun]] = []
    for run in sorted(turned, key=lambda run: run.base):
        for group in groups:
            last = group[-1]
            wraps = 0.5 < (run.base - last.base) / run.height < 1.3 and run.cell == last.cell
            if wraps and run.overlap(last.left, last.right) > 0:
                group.append(run)
                break
        else:
            groups.append([run])
    frames = [upright_frame(bounding_box(run.box for run in group), turn) for group in groups]
    figures = [run.base for run in level if _is_figure(run)]
    for group, frame in zip(groups, frames, strict=True):
        beside = [f for f in frames if min(f.bottom, frame.bottom) > max(f.top, frame.top)]
        if len(beside) < 2 or any(frame.top < base < frame.bottom for base in figures):
            continue  # the title of an axis, or a label beside a group of rows
        if not any(map(_is_figure, group)):
            words = [Word(w.text, frame.left, frame.right, w.box) for r in group for w in r.words]
            header = TextRun(words, (frame.top + frame.bottom) / 2, group[0].height)
            header.cell = rules.cell_of(header)
            header.base = max(f.bottom for f in beside)  # whatever their lengths, on one line
            header.rise = header.base - frame.top
            yield header


def in_leaves(
    runs: Turned, rules: dict[int, Rules], strokes: list[Box], sheet: Box, rotation: int
) -> list[TextRun]:
    """The runs of a page that is shown turned by `rotation` degrees, each with its leaf."""
    leaves: list[list[TextRun]] = []
    for half in _halves(runs, strokes, sheet, rotation):
        main = _main_turn(half)
        level = [run for turn, run in half if turn == main]
        left, right = min(run.left for run in level), max(run.right for run in level)
        leaves.append(leaf := list(level))
        for other in sorted({turn for turn, _ in half} - {main}):
            turned = [run for turn, run in half if turn == other]
            frames = {run: upright_frame(run.box, main) for run in turned}
            margin = 2 * turned[0].height
            over = [r for r in turned if left - margin < frames[r].left < right + margin]
            if other % 2 != main % 2:
                leaf += _upright_headers(over, main, level, rules[main])
            leaves.append([run for run in turned if run not in over])
    for number, leaf in enumerate(leaves):
        for run in leaf:
            run.leaf = number
    return [run for leaf in leaves for run in leaf]
