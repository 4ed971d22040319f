"""The blocks of lines that make tables on a PDF page, with their columns and cells.

Lengths are in points, and thresholds in heights of the type. A parameter called `figures` lists
the columns that hold figures.
"""

from itertools import pairwise
from statistics import median

from terriscan_lib.model.numbers import Cell, is_number
from terriscan_lib.read.notation import (
    is_sure_figure,
    is_year,
)
from terriscan_lib.read.pdf_headers import numbers_columns
from terriscan_lib.read.pdf_lines import Line, Span, TextRun, gap_between
from terriscan_lib.read.sheets import is_heading
from terriscan_lib.read.table_labels import is_text


def _spans(runs: list[TextRun]) -> list[Span]:
    """The stretches across the page that these runs cover, from left to right."""
    spans: list[Span] = []
    for run in sorted(runs, key=lambda run: run.left):
        if spans and run.left < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], run.right))
        else:
            spans.append((run.left, run.right))
    return spans


def figures_in(line: Line) -> Line:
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


def table_blocks(lines: list[Line]) -> list[tuple[int, int]]:
    """The first and last line of each stretch of figures that no header interrupts."""
    blocks: list[tuple[int, int]] = []
    seen: Line = []
    for n, line in enumerate(lines):
        if not (figures := figures_in(line)):
            continue
        texts = [run for run in line if is_text(run.text)]
        if len(figures) > 1 and figures[0] is line[0] and is_year(figures[0].text):
            figures = figures if is_year(figures[1].text) else figures[1:]
        labelled = line[0] is not figures[0]
        after = "data" if blocks and blocks[-1][1] == n - 1 else ""
        numbers: list[Cell] = [run.text for run in figures]
        if is_heading(numbers, labelled=labelled, after=after):
            continue
        if not (after or labelled) and numbers_columns(line):
            continue
        if len(figures) == 1 and not labelled and (texts or not after):
            continue  # a numbered heading, or a page number
        if blocks:
            end = blocks[-1][1]
            spans = _spans(seen)
            crossed = _interrupts(lines[end + 1 : n], lines[end], spans)
            steps = [gap_between(a, b[0].base, b) for a, b in pairwise(lines[end : n + 1])]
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


def runs_by_cell(lines: list[Line], spans: list[Span], figures: list[int]) -> list[dict[int, Line]]:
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


def column_spans(lines: list[Line]) -> list[Span]:
    """The columns of figures, and those of the labels that stand clear of them."""
    data = [line for line in lines if figures_in(line) and len(line) > 1] or lines
    figures = _figure_spans([figures_in(line) for line in data])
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
