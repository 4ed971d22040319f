"""The tables, headings and paragraphs of a PDF page, found from where its words stand.

`lay_out` does the whole of it. Lengths are in points, and thresholds in heights of the type. A
parameter called `figures` lists the columns that hold figures.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from terriscan_lib.model.numbers import Cell, is_number, latin_digits
from terriscan_lib.read.notation import (
    DETACHED,
    is_figure,
    is_sure_figure,
    is_year,
    years,
)
from terriscan_lib.read.pdf_blocks import column_spans, figures_in, runs_by_cell, table_blocks
from terriscan_lib.read.pdf_headers import heading_above
from terriscan_lib.read.pdf_lines import (
    Line,
    Span,
    TextRun,
    join_justified,
    leaves_of,
    lines_of,
    paragraphs_of,
    prose_words,
    unwrapped,
    with_ruled_rows_level,
)
from terriscan_lib.read.pdf_sections import BodyLine, repeats_caption, tables_in
from terriscan_lib.read.table_labels import Address, Headers, Table, is_note, is_text
from terriscan_lib.read.words import ARABIC, fold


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
    return " / ".join(texts) if all(map(is_number, texts)) else unwrapped(texts)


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
    runs = [run for line in lines_of(with_ruled_rows_level(runs)) for run in join_justified(line)]
    prose = prose_words(runs)
    lines = lines_of([run for run in runs if id(run.words[0]) not in prose])
    prose_runs = [run for run in runs if id(run.words[0]) in prose]
    used: set[int] = set()
    first_unused = 0
    for first, last in table_blocks(lines):
        spans = column_spans(lines[first : last + 1])
        counted = [
            r for line in lines[first : last + 1] for r in line[1:] if is_sure_figure(r.text)
        ]
        figures = [c for c, span in enumerate(spans) if any(r.overlap(*span) > 0 for r in counted)]
        if not figures:
            continue
        heading = heading_above(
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
        while end < len(lines) and not figures_in(lines[end]) and not is_note(lines[end][0].text):
            tail = lines[end]
            step = tail[0].base - lines[end - 1][0].base
            if step > 1.2 * tail[0].height or tail[-1].right > spans[figures[0]][0]:
                break
            end += 1
        body = lines[first - heading.sections : end]
        rows = runs_by_cell(body, spans, figures)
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
    page.paragraphs += paragraphs_of(rest)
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
    for leaf in leaves_of([run.mirrored() for run in runs] if arabic else runs):
        _lay_out_leaf(leaf, number, page)
    if not page.tables:
        page.last_columns = None
    return page
