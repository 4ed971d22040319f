"""The tables and paragraphs of a PDF page, found from where its words stand."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any

from terriscan_lib.read.headings import Span, heading_of
from terriscan_lib.read.numbers import Cell, is_number, is_year, latin_digits, years
from terriscan_lib.read.paragraphs import Line, lines_of, paragraphs_of, prose_words, rejoined
from terriscan_lib.read.runs import Run
from terriscan_lib.read.sheets import is_heading
from terriscan_lib.read.signs import DETACHED, is_datum, is_figure
from terriscan_lib.read.tables import Headers, Table, assemble, is_note, is_text
from terriscan_lib.read.words import ARABIC


@dataclass
class Frame:
    """A table's columns and headers, which a later block with no header of its own continues."""

    spans: list[Span]
    headers: list[tuple[str, ...]]
    caption: tuple[str, ...]


@dataclass
class Page:
    tables: list[Table] = field(default_factory=list)
    paragraphs: list[list[Run]] = field(default_factory=list)
    last: Frame | None = None
    headless: bool = False
    """Its first table has no header, so may continue the page before."""


def _spans(runs: list[Run]) -> list[Span]:
    spans: list[Span] = []
    for run in sorted(runs, key=lambda run: run.left):
        if spans and run.left < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], run.right))
        else:
            spans.append((run.left, run.right))
    return spans


def _figures(line: Line) -> Line:
    return [run for run in line if is_datum(run.text)]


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
        if len(figures) == 1 and not labelled and (texts or not after):
            continue  # a numbered heading, or a page number
        if blocks:
            end = blocks[-1][1]
            spans = _spans(seen)
            crossed = _interrupts(lines[end + 1 : n], lines[end], spans)
            steps = [b[0].base - a[0].base for a, b in pairwise(lines[end : n + 1])]
            bridges = any(sum(run.overlap(*s) > 0 for s in spans) > 1 for run in figures)
            if not crossed and not bridges and max(steps) < 4.5 * line[0].height:
                blocks[-1] = (blocks[-1][0], n)
                seen += figures
                continue
        blocks.append((n, n))
        seen = list(figures)
    return blocks


def _rows(lines: list[Line], spans: list[Span], figures: list[int]) -> list[dict[int, Line]]:
    """Runs by column. A label that wraps is put back on the row of its figures."""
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
    pitch = median(steps) if steps else 0
    bare = {(n, c) for n in data for c in range(len(spans)) if c not in rows[n]}
    for n in sorted(set(range(len(lines))) - set(data)):
        for column, runs in list(rows[n].items()):
            run = runs[0]
            away = {k: abs(lines[k][0].base - run.base) for k in data if abs(k - n) <= 3}
            close = [k for k in away if away[k] < 1.35 * run.height]
            empty = [k for k in close if (k, column) in bare]
            if empty:
                home = min(empty, key=away.__getitem__)
            elif run.text[0].islower() and close and close[0] < n:
                home = close[0]
            elif tight := [k for k in close if away[k] < 0.88 * pitch]:
                home = min(tight, key=away.__getitem__)
            else:
                continue
            if is_text(run.text) and column not in figures:
                rows[home].setdefault(column, []).extend(rows[n].pop(column))
    return rows


def _columns(lines: list[Line]) -> list[Span]:
    """Columns of figures, and of the labels that stand clear of them."""
    data = [line for line in lines if _figures(line) and len(line) > 1] or lines
    figures = _spans([run for line in data for run in line if is_datum(run.text)])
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
    dashes = [r for line in data for r in line if not is_text(r.text) and not is_datum(r.text)]
    return sorted(
        [*spans, *_spans([r for r in dashes if all(r.overlap(*s) <= -r.height for s in spans)])]
    )


def _continued(spans: list[Span], figures: list[int], frame: Frame | None) -> Headers | None:
    """The earlier headers, where each column of figures stands under exactly one of them."""
    if frame is None or not figures:
        return None
    under = {
        c: [k for k, (a, b) in enumerate(frame.spans) if min(b, span[1]) > max(a, span[0])]
        for c, span in enumerate(spans)
    }
    if any(len(under[c]) != 1 for c in figures) or len({under[c][0] for c in figures}) < len(
        figures
    ):
        return None
    return {c: frame.headers[found[0]] for c, found in under.items() if len(found) == 1}


def _cell(runs: Line) -> str:
    """The text of a cell. Numbers that are stacked or set apart never make one number."""
    texts = [run.text for run in sorted(runs, key=lambda run: round(run.base / 3))]
    if len(texts) == 2 and latin_digits(texts[0]) == "-" and is_figure(texts[1]):
        return DETACHED.join(texts)
    return (" / " if all(map(is_number, texts)) else " ").join(texts)


def _mark_detached_dashes(
    cells: list[list[Cell]], spans: list[Span], figures: list[int], titles: list[Run]
) -> None:
    """Accounts set a minus at the far side of its cell, where it looks like a missing figure.

    A column of missing figures has a title of its own, or else a dash on every row.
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


def lay_out(runs: list[Run], number: int, before: Frame | None = None) -> Page:
    text = "".join(run.text for run in runs)
    if len(ARABIC.findall(text)) > len(re.findall("[A-Za-z]", text)):
        runs = [run.mirrored() for run in runs]
    runs = [run for line in lines_of(runs) for run in rejoined(line)]
    prose = prose_words(runs)
    lines = lines_of([run for run in runs if id(run.words[0]) not in prose])
    walls = [run for run in runs if id(run.words[0]) in prose]
    page = Page()
    used: set[int] = set()
    floor = 0
    for first, last in _blocks(lines):
        spans = _columns(lines[first : last + 1])
        counted = [r for line in lines[first : last + 1] for r in line[1:] if is_datum(r.text)]
        figures = [c for c, span in enumerate(spans) if any(r.overlap(*span) > 0 for r in counted)]
        if not figures:
            continue
        heading = heading_of(lines[floor:first], lines[first][0], spans, figures, walls)
        headers, caption = heading.headers, heading.caption
        covered = sum(c in headers for c in figures)
        if 2 * covered < len(figures) and not heading.titled:
            page.headless = page.headless or (not page.tables and heading.at_top)
            frame = page.last if page.tables else before
            if frame and (earlier := _continued(spans, figures, frame)):
                stray = (*caption, *(run.text for run in heading.runs))
                headers, caption = earlier, (*frame.caption, *filter(years, stray))
        end = last + 1
        while end < len(lines) and not _figures(lines[end]) and not is_note(lines[end][0].text):
            tail = lines[end]
            step = tail[0].base - lines[end - 1][0].base
            if step > 1.2 * tail[0].height or tail[-1].right > spans[figures[0]][0]:
                break
            end += 1
        body = lines[first - heading.sections : end]
        rows = _rows(body, spans, figures)
        cells: list[list[Cell]] = [
            [_cell(row.get(c, [])) for c in range(len(spans))] for row in rows
        ]
        _mark_detached_dashes(cells, spans, figures, heading.runs)
        below = (" ".join(run.text for run in line) for line in lines[end : end + 2])

        def locate(row: int, column: int, rows: Any = rows) -> dict[str, Any]:
            return {"page": number, "box": rows[row][column][0].box}

        notes = tuple(filter(is_note, below))
        page.tables += assemble(list(enumerate(cells)), headers, caption, notes, locate)
        page.last = Frame(spans, [headers.get(c, ()) for c in range(len(spans))], caption)
        used |= {id(run) for line in (*body, heading.runs) for run in line}
        floor = end
    page.paragraphs = paragraphs_of([run for run in runs if id(run) not in used])
    return page
