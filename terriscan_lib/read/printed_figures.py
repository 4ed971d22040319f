"""One number of a table or a sentence, with all that is printed about it."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from terriscan_lib.model.numbers import DASHES, RAISED, Cell, latin_digits, readings, shown
from terriscan_lib.model.quotes import Excerpt, Locator
from terriscan_lib.read.notation import (
    Doubt,
    in_cell,
    in_sentence,
    is_figure,
    is_year,
    scale_and_unit,
    scale_at,
)
from terriscan_lib.read.number_formats import Display, Formatted, printed
from terriscan_lib.read.tables import Row, Table
from terriscan_lib.read.words import ILLEGIBLE, tidy

_END = re.compile(r"(?<=[.!?؟])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-zA-Z]\.)\s+(?![a-z])|\s[•▪➢]\s")
_NUMBER = re.compile(
    r"(?<![\w.,٫٬/])(?<!\w-)(?:[A-Z]{2,3}(?=\d+[.,]\d))?"
    r"(\d{1,3}(?: \d{3}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫٬']\d+)*)"
    rf"(?![^\W{RAISED}]|[.,٫٬/-]\d|[.,]?{ILLEGIBLE})"
)


@dataclass(frozen=True, eq=False)
class Mention:
    printed: str
    before: str
    after: str
    """The rest of the sentence, on each side."""
    paragraph: str
    locator: dict[str, Any]
    doubt: Doubt | None
    """Why the number may not be the value: an unsure sign, a bound or a range."""


def mentions_in(paragraph: str, locate: Callable[[int, int], dict[str, Any]]) -> Iterator[Mention]:
    """`locate` turns a stretch of the paragraph into a locator."""
    cuts = [0, *(end.end() for end in _END.finditer(paragraph)), len(paragraph)]
    # One character for one, so that offsets hold in the text as printed.
    # A dash stays as it is: only a hyphen makes one word of "COVID-19".
    text = "".join(c if c in DASHES else latin_digits(c) or " " for c in paragraph)
    for first, last in itertools.pairwise(cuts):
        for found in _NUMBER.finditer(text, first, last):
            start, end = found.span(1)
            after = paragraph[end : min(last, end + 600)].rstrip()
            numbering = start == first and after[:1] in (".", ")")
            if not readings(found[1]) or is_year(found[1]) or numbering:
                continue
            before = paragraph[max(first, start - 600) : start]
            minus, doubt = in_sentence(before, found[1], after)
            printed = f"-{paragraph[start:end]}" if minus else paragraph[start:end]
            before = before[: len(before) - minus]
            yield Mention(printed, before, after, paragraph, locate(start - minus, end), doubt)


_NOTES = re.compile(rf"^(?:\(\w\)|\[\w{{1,2}}\]|[*†‡]|[{RAISED}](?:,[{RAISED}])*)+")


@dataclass(frozen=True, slots=True)
class Tabled:
    part: int
    table: Table
    row: Row
    column: int

    @property
    def cell(self) -> Cell:
        return self.row.cells[self.column]

    @property
    def headers(self) -> tuple[str, ...]:
        return self.table.headers.get(self.column, ())

    @property
    def locator(self) -> dict[str, Any] | None:
        return self.table.locate(self.row.number, self.column)


@dataclass(frozen=True, slots=True)
class Written:
    part: int
    mention: Mention

    @property
    def cell(self) -> Cell:
        return self.mention.printed

    @property
    def locator(self) -> dict[str, Any] | None:
        return self.mention.locator


Figure = Tabled | Written


def figures_of(part: int, table: Table, rows: list[Row], columns: list[int]) -> Iterator[Tabled]:
    for row in rows:
        for column in columns:
            if is_figure(row.cells[column]):
                yield Tabled(part, table, row, column)


def number_and_doubt(figure: Figure) -> tuple[str, Doubt | None]:
    """The number alone, and why a bound, a range or an unsure sign leaves it to a person."""
    if isinstance(figure, Written):
        return figure.mention.printed, figure.mention.doubt
    return in_cell(shown(figure.cell)) or (shown(figure.cell), None)


def possible_values(figure: Figure) -> set[float]:
    """The figure's value under each decimal mark and each sign that it may have."""
    number, doubt = number_and_doubt(figure)
    signs = doubt.signs if doubt else (1,)
    return {sign * value for sign in signs for value in readings(number).values()}


def values_of(figure: Figure, mark: str) -> list[float]:
    """One value, or several where the sign is unsure or no decimal `mark` settles it."""
    if not isinstance(figure.cell, str):
        return [figure.cell]
    number, doubt = number_and_doubt(figure)
    read = readings(number)
    values = sorted(set(read.values()), key=abs, reverse=True)
    if len(values) > 1:
        if isinstance(figure, Tabled):
            mark = figure.table.marks[figure.column] or mark
        values = [read[mark]] if mark in read else values
    signs = doubt.signs if doubt else (1,)
    return list(dict.fromkeys(sign * value for sign in signs for value in values))


def scale_of(figure: Figure) -> tuple[int | None, str]:
    if isinstance(figure, Written):
        after = _NOTES.sub("", figure.mention.after)
        unit = re.match(r"\s*(?:[%‰٪]|(?:[^\W\d]+ ?){0,2})", after)
        return scale_at(after), tidy(unit[0]) if unit else ""
    if sign := re.search("[%‰٪]", printed(figure.cell)):
        return 1, "‰" if sign[0] == "‰" else "%"
    own = [label for c, label in figure.row.labels.items() if c not in figure.row.inherited]
    stub = [h for c in figure.row.labels for h in figure.table.headers.get(c, ())]
    labelled = scale_and_unit(
        (*figure.headers, *own), figure.row.lineage, figure.table.caption, stub
    )
    if isinstance(figure.cell, Formatted):
        return _with_format(figure.cell.display, *labelled)
    return labelled


def _with_format(display: Display, scale: int | None, unit: str) -> tuple[int | None, str]:
    """The labels' scale and unit, together with those of the cell's number format.

    Labels speak of the number that is shown, so a format that divides by 1,000 under a heading in
    thousands gives a scale of 1,000, once.
    """
    if sign := re.search("[%‰]", display.unit):
        return 1, unit if scale == 1 and sign[0] in unit else display.unit
    stated, unit = display.stated_scale, unit or display.unit
    if stated is None:
        return (scale if scale in (10**6, 10**9) else None), unit
    if scale != 1:
        return (scale if stated in (1, scale) else None), unit
    if stated == 1 and display.power < 0:
        return 10**-display.power, unit or "divided by the cell's format"
    return stated, unit


def excerpt_of(figure: Figure, mark: str, place: str, years: frozenset[int]) -> Excerpt:
    value, *other = values_of(figure, mark)
    scale, unit = scale_of(figure)
    context: dict[str, Any]
    if isinstance(figure, Written):
        said = figure.mention
        context = {"text": tidy(said.before + said.printed + said.after)}
    else:
        context = {
            "row_labels": figure.row.lineage,
            "column_headers": figure.headers,
            "caption": tidy(" ".join(figure.table.caption)),
            "text": " | ".join(printed(cell) for cell in figure.row.cells if cell != ""),
        }
    return Excerpt(
        locator=Locator.model_validate(figure.locator),
        printed=printed(figure.cell),
        value=value,
        other_reading=other[0] if other else None,
        scale=scale or 1,
        unit=unit,
        place=place,
        years=tuple(sorted(years)),
        **context,
    )
