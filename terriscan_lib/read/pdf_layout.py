"""The tables, headings and paragraphs of a PDF page, found from where its words stand.

`lay_out` does the whole of it. Lengths are in points, and thresholds in heights of the type. A
parameter called `figures` lists the columns that hold figures.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

from terriscan_lib.model.numbers import Cell, is_missing, is_number, latin_digits
from terriscan_lib.model.quotes import Box
from terriscan_lib.read.notation import (
    DETACHED,
    is_figure,
    is_sure_figure,
    is_unit_line,
    is_year,
    years,
)
from terriscan_lib.read.sheets import is_heading
from terriscan_lib.read.table_labels import Address, Headers, Table, build_tables, is_note, is_text
from terriscan_lib.read.words import ARABIC, plain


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


class TextRun:
    """Words on one baseline with no wide gap: a table's cell, or a line of a paragraph.

    `words` are in reading order. `base` is the position of the baseline, and grows down the page.
    """

    __slots__ = ("base", "height", "left", "middle", "right", "text", "words")

    def __init__(self, words: list[Word], base: float, height: float) -> None:
        self.words, self.base, self.height = words, base, height
        self.text = " ".join(word.text for word in words)
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        self.middle = (self.left + self.right) / 2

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
        return TextRun(words, self.base, self.height)

    def mirrored(self) -> "TextRun":
        """The run with left and right exchanged, to lay out an Arabic page as a Latin one."""
        return self.with_words(
            [word._replace(left=-word.right, right=-word.left) for word in self.words]
        )


Line = list[TextRun]
"""The runs on one baseline, from left to right."""
Span = tuple[float, float]
"""The left and right edge of a column."""

_TITLE = re.compile(
    r"(?:table|tableau|tabla|tabela|cuadro|quadro|bang|bieu|appendix|annexe?|anexo|جدول"
    r"|figur[ea]|graph\w*|grafico|chart)\b\W*(?:n\W*o?\W*|رقم\W*)?(?:\d|[ivx]+\b|[a-z]\W?\d)"
)


def _is_title(text: str) -> bool:
    """Whether the text begins as the title of a table or chart does: "Tableau 3"."""
    return bool(_TITLE.match(plain(text)))


# Lines and paragraphs


def _lines(runs: list[TextRun]) -> list[Line]:
    """The runs grouped into lines, from the top of the page down."""
    lines: list[Line] = []
    for run in sorted(runs, key=lambda run: run.base):
        if not lines or run.base - lines[-1][0].base > 0.35 * min(run.height, lines[-1][0].height):
            lines.append([])
        lines[-1].append(run)
    return [sorted(line, key=lambda run: run.left) for line in lines]


def _join_justified(line: Line) -> Line:
    """The line with the runs of justified text joined, since its wide spaces are no columns."""
    groups = [[line[0]]]
    for last, run in pairwise(line):
        if run.left - last.right > 1.1 * run.height or abs(run.base - last.base) > 0.1 * run.height:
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


def _paragraphs(runs: list[TextRun]) -> list[list[TextRun]]:
    """The runs grouped into paragraphs, each a list of its lines."""
    paragraphs: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: (round(run.base), run.left)):
        for lines in reversed(paragraphs[-8:]):
            if _is_title(run.text):
                continue
            last = lines[-1]
            step = (run.base - last.base) / max(last.height, run.height)
            below = 0.4 < step < 1.75 and run.overlap(last.left, last.right) > 0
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
        if (
            len(lines) < 3
            or median(len(run.words) for run in lines) < 5
            or _is_title(lines[0].text)
        ):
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


def without_running_head(runs: list[TextRun], recurs: Callable[[str], bool]) -> list[TextRun]:
    """The page's runs without a top line that `recurs` on other pages.

    A report's name at the top of every page must not date the table below it.
    """
    if len(lines := _lines(runs)) < 2:
        return runs
    head = lines[0]
    apart = lines[1][0].base - head[0].base > 2 * head[0].height
    if (
        apart
        and len(head) < 4
        and all(recurs(run.text) and not _is_title(run.text) for run in head)
    ):
        return [run for run in runs if run not in head]
    return runs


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
    caption: list[str] = []
    units: list[str] = []
    base = first.base
    for n, whole in reversed(list(enumerate(above))):
        line = [r for r in whole if r.overlap(left - 3 * r.height, right + r.height) > 0]
        if all(run.text in "*" for run in line):
            continue
        text, top = " ".join(run.text for run in line), line[0]
        if base - top.base > 4.5 * max(top.height, first.height) or is_note(text):
            break
        if top.base < prose_above or heading.titled or len(caption) > 7:
            break
        base = top.base
        words = [run for run in line if not is_missing(run.text)]
        heading.titled = _is_title(text)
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
        upper = above[n - 1] if n else []
        # A lone line between headers and figures, or between two blocks, opens a section.
        band = len(line) == 1 and len(figures) > 1 and not (heading.runs or heading.sections)
        band = band and (
            not upper
            or (len(upper) > 1 and len(_columns_under(top, cells)) > 1)
            or (len(upper) > 1 and top.base - upper[0].base > 1.35 * top.height)
        )
        if band and not heading.titled and not unit:
            heading.sections += 1
        elif unit:
            units.append(text)
        elif heading.titled or caption or ((wide or alone or units) and heading.runs):
            caption.insert(0, text)
        elif (
            not heading.runs and (not over or wide) and not any(is_number(r.text) for r in line[1:])
        ):
            heading.sections += 1
        else:
            heading.runs += [
                piece for run in words for piece in _split_header(run, cells, heading.runs)
            ]
    if not heading.runs and heading.sections > 1:
        heading.sections = 1
    heading.caption = (" ".join(caption), *units)
    stacks: dict[int, list[tuple[tuple[int, ...], str]]] = {}
    for run in sorted(heading.runs, key=lambda run: (round(run.base), run.left)):
        columns = tuple(_columns_headed(run, heading.runs, cells, figures))
        for column in columns:
            stacks.setdefault(column, []).append((columns, run.text))
    for column, stack in stacks.items():
        levels = groupby(stack, lambda entry: entry[0])
        heading.headers[column] = tuple(" ".join(t for _, t in level) for _, level in levels)
    return heading


# Tables


@dataclass
class TableColumns:
    """A table's columns and headers, which a later block with no header of its own continues."""

    spans: list[Span]
    headers: list[tuple[str, ...]]
    caption: tuple[str, ...]


@dataclass
class PageLayout:
    """The tables of a page, and the lines of each paragraph outside them."""

    tables: list[Table] = field(default_factory=list)
    paragraphs: list[list[TextRun]] = field(default_factory=list)
    last_columns: TableColumns | None = None
    """The columns of its last table."""
    may_continue: bool = False
    """Its first table has no header, so may continue the page before."""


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
    pitch = median(steps) if steps else 0
    bare = {(n, c) for n in data for c in range(len(spans)) if c not in rows[n]}
    for n in sorted(set(range(len(lines))) - set(data)):
        for column, runs in list(rows[n].items()):
            run = runs[0]
            away = {k: abs(lines[k][0].base - run.base) for k in data if abs(k - n) <= 3}
            close = [k for k in away if away[k] < 1.35 * run.height]
            empty = [k for k in close if (k, column) in bare]
            if empty:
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


def _column_spans(lines: list[Line]) -> list[Span]:
    """The columns of figures, and those of the labels that stand clear of them."""
    data = [line for line in lines if _figures(line) and len(line) > 1] or lines
    figures = _spans([run for line in data for run in line if is_sure_figure(run.text)])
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


def _continued_headers(
    spans: list[Span], figures: list[int], earlier_columns: TableColumns | None
) -> Headers | None:
    """The earlier headers, where each column of figures stands under exactly one of them."""
    if earlier_columns is None or not figures:
        return None
    under = {
        c: [
            k for k, (a, b) in enumerate(earlier_columns.spans) if min(b, span[1]) > max(a, span[0])
        ]
        for c, span in enumerate(spans)
    }
    if any(len(under[c]) != 1 for c in figures):
        return None
    if len({under[c][0] for c in figures}) < len(figures):
        return None
    return {
        c: earlier_columns.headers[columns[0]] for c, columns in under.items() if len(columns) == 1
    }


def _cell_text(runs: Line) -> str:
    """The text of a cell. Numbers that are stacked or set apart never make one number."""
    texts = [run.text for run in sorted(runs, key=lambda run: round(run.base / 3))]
    if len(texts) == 2 and latin_digits(texts[0]) == "-" and is_figure(texts[1]):
        return DETACHED.join(texts)
    return (" / " if all(map(is_number, texts)) else " ").join(texts)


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


def lay_out(runs: list[TextRun], number: int, before: TableColumns | None = None) -> PageLayout:
    """The tables and paragraphs of page `number`, counted from 1.

    `before` is the last table of the page before, whose headers serve a first table that has none.
    """
    text = "".join(run.text for run in runs)
    if len(ARABIC.findall(text)) > len(re.findall("[A-Za-z]", text)):
        runs = [run.mirrored() for run in runs]
    runs = [run for line in _lines(runs) for run in _join_justified(line)]
    prose = _prose_words(runs)
    lines = _lines([run for run in runs if id(run.words[0]) not in prose])
    prose_runs = [run for run in runs if id(run.words[0]) in prose]
    page = PageLayout()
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
        headers, caption = heading.headers, heading.caption
        covered = sum(c in headers for c in figures)
        if 2 * covered < len(figures) and not heading.titled:
            page.may_continue = page.may_continue or (not page.tables and heading.at_top)
            earlier_columns = page.last_columns if page.tables else before
            if earlier_columns and (earlier := _continued_headers(spans, figures, earlier_columns)):
                stray = (*caption, *(run.text for run in heading.runs))
                headers, caption = earlier, (*earlier_columns.caption, *filter(years, stray))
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
        _mark_detached_dashes(cells, spans, figures, heading.runs)
        below = (" ".join(run.text for run in line) for line in lines[end : end + 2])

        def locate(row: int, column: int, rows: Any = rows) -> Address:
            return {"page": number, "box": rows[row][column][0].box}

        notes = tuple(filter(is_note, below))
        page.tables += build_tables(list(enumerate(cells)), headers, caption, notes, locate)
        page.last_columns = TableColumns(
            spans, [headers.get(c, ()) for c in range(len(spans))], caption
        )
        used |= {id(run) for line in (*body, heading.runs) for run in line}
        first_unused = end
    page.paragraphs = _paragraphs([run for run in runs if id(run) not in used])
    return page
