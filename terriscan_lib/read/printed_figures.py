"""A figure: one number in a table or a sentence, with its sign, scale, unit and locator.

The two kinds of `Figure` have the same methods. `attribution` says which place and year one is for.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from terriscan_lib.model.numbers import DASHES, RAISED, Cell, latin_digits, readings, shown
from terriscan_lib.model.quotes import Excerpt, Locator
from terriscan_lib.read.notation import (
    Doubt,
    doubt_in_cell,
    doubt_in_sentence,
    is_figure,
    is_year,
    scale_and_unit,
    scale_at,
)
from terriscan_lib.read.number_formats import Display, Formatted, printed
from terriscan_lib.read.table_labels import Address, Row, Table
from terriscan_lib.read.words import ILLEGIBLE, tidy

_SENTENCE_END = re.compile(
    r"(?<=[.!?؟])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-zA-Z]\.)(?<!\bKab\.)\s+(?![a-z])|\s[•▪➢]\s"
)
_NUMBER = re.compile(
    r"(?<![\w.,٫٬/])(?<!\w-)(?:[A-Z]{2,3}(?=\d+[.,]\d)|Rp\.?)?"
    r"(\d{1,3}(?: \d{3}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫٬']\d+)*)"
    rf"(?![^\W{RAISED}]|[.,٫٬/-]\d|[.,]?{ILLEGIBLE})"
)
_FOOTNOTE_MARKS = re.compile(rf"^(?:\(\w\)|\[\w{{1,2}}\]|[*†‡]|[{RAISED}](?:,[{RAISED}])*)+")


@dataclass(frozen=True, slots=True, eq=False)
class BaseFigure(ABC):
    """What a figure of a table and a figure of a sentence have in common."""

    part: int
    """The document's page, sheet or table that prints it, counted from 0."""

    @property
    @abstractmethod
    def cell(self) -> Cell:
        """The figure as it is printed or stored, such as "(5.2)", "1 250" or 64.2."""

    @property
    @abstractmethod
    def address(self) -> Address | None:
        """The fields of its Locator, or None if no locator can point at it."""

    @abstractmethod
    def number_and_doubt(self) -> tuple[str, Doubt | None]:
        """The number alone, and why a bound, a range or an unsure sign leaves it to a person."""

    @abstractmethod
    def scale_and_unit(self) -> tuple[int | None, str]:
        """The factor, such as 1000, and the words for the unit. None where two scales are given."""

    @abstractmethod
    def _context(self) -> dict[str, Any]:
        """The fields of an Excerpt that show what surrounds the figure."""

    def _decimal_mark(self, document_mark: str) -> str:
        return document_mark

    def possible_values(self) -> set[float]:
        """The value under each decimal mark and each sign that the figure may have."""
        number, doubt = self.number_and_doubt()
        signs = doubt.signs if doubt else (1,)
        return {sign * value for sign in signs for value in readings(number).values()}

    def values(self, document_mark: str) -> list[float]:
        """The value before its scale. Several, likeliest first, if its sign or mark is unsure."""
        if not isinstance(cell := self.cell, str):
            return [cell]
        number, doubt = self.number_and_doubt()
        by_mark = readings(number)
        values = sorted(set(by_mark.values()), key=abs, reverse=True)
        if len(values) > 1 and (mark := self._decimal_mark(document_mark)) in by_mark:
            values = [by_mark[mark]]
        signs = doubt.signs if doubt else (1,)
        return list(dict.fromkeys(sign * value for sign in signs for value in values))

    def excerpt(self, document_mark: str, place: str, years: frozenset[int]) -> Excerpt:
        """The figure as a record that can be stored. `place` is the label that names its place."""
        value, *others = self.values(document_mark)
        scale, unit = self.scale_and_unit()
        return Excerpt(
            locator=Locator.model_validate(self.address),
            printed=printed(self.cell),
            value=value,
            other_reading=others[0] if others else None,
            scale=scale or 1,
            unit=unit,
            place=place,
            years=tuple(sorted(years)),
            **self._context(),
        )


@dataclass(frozen=True, slots=True, eq=False)
class TableFigure(BaseFigure):
    """A number in a table. Its row's labels and its column's headers say what it counts."""

    table: Table
    row: Row
    column: int

    @property
    def cell(self) -> Cell:
        return self.row.cells[self.column]

    @property
    def address(self) -> Address | None:
        return self.table.locate(self.row.number, self.column)

    @property
    def headers(self) -> tuple[str, ...]:
        """The headers over its column, from the top down."""
        return self.table.headers.get(self.column, ())

    def number_and_doubt(self) -> tuple[str, Doubt | None]:
        return doubt_in_cell(shown(self.cell)) or (shown(self.cell), None)

    def scale_and_unit(self) -> tuple[int | None, str]:
        row, cell = self.row, self.cell
        if sign := re.search("[%‰٪]", printed(cell)):
            return 1, "‰" if sign[0] == "‰" else "%"
        own = [label for c, label in row.labels.items() if c not in row.inherited]
        labelled = scale_and_unit(
            (*self.headers, *own),
            row.all_labels,
            self.table.caption,
            self.table.headers_over(row.labels),
        )
        return _with_format(cell.display, *labelled) if isinstance(cell, Formatted) else labelled

    def _context(self) -> dict[str, Any]:
        return {
            "row_labels": self.row.all_labels,
            "column_headers": self.headers,
            "caption": tidy(" ".join(self.table.caption)),
            "text": " | ".join(printed(cell) for cell in self.row.cells if cell != ""),
        }

    def _decimal_mark(self, document_mark: str) -> str:
        return self.table.decimal_marks[self.column] or document_mark


@dataclass(frozen=True, slots=True, eq=False)
class SentenceFigure(BaseFigure):
    """A number in running text. Its sentence is `before + printed + after`."""

    printed: str
    before: str
    after: str
    paragraph: str
    located_at: Address
    doubt: Doubt | None

    @property
    def cell(self) -> Cell:
        return self.printed

    @property
    def address(self) -> Address:
        return self.located_at

    @property
    def sentence(self) -> str:
        """The sentence, cut to 600 characters on each side of the number."""
        return self.before + self.printed + self.after

    def number_and_doubt(self) -> tuple[str, Doubt | None]:
        return self.printed, self.doubt

    def scale_and_unit(self) -> tuple[int | None, str]:
        after = _FOOTNOTE_MARKS.sub("", self.after)
        unit = re.match(r"\s*(?:[%‰٪]|(?:[^\W\d]+ ?){0,2})", after)
        return scale_at(after), tidy(unit[0]) if unit else ""

    def _context(self) -> dict[str, Any]:
        return {"text": tidy(self.sentence)}


Figure = TableFigure | SentenceFigure


def table_figures(
    part: int, table: Table, rows: list[Row], columns: list[int]
) -> Iterator[TableFigure]:
    """The figures in these rows and columns of a table, row by row."""
    for row in rows:
        for column in columns:
            if is_figure(row.cells[column]):
                yield TableFigure(part, table, row, column)


def sentence_figures(
    part: int, paragraph: str, locate: Callable[[int, int], Address]
) -> Iterator[SentenceFigure]:
    """The numbers of a paragraph, except years and the numbers of a list's items.

    `locate` gives the address of the characters between two offsets in the paragraph.
    """
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(paragraph)), len(paragraph)]
    # One character for one, so that offsets hold in the text as printed.
    # A dash stays as it is: only a hyphen makes one word of "COVID-19".
    text = "".join(c if c in DASHES else latin_digits(c) or " " for c in paragraph)
    for first, last in pairwise(cuts):
        for match in _NUMBER.finditer(text, first, last):
            number, (start, end) = match[1], match.span(1)
            after = paragraph[end : min(last, end + 600)].rstrip()
            numbering = start == first and after[:1] in (".", ")")
            if not readings(number) or is_year(number) or numbering:
                continue
            before = paragraph[max(first, start - 600) : start]
            minus, doubt = doubt_in_sentence(before, number, after)
            yield SentenceFigure(
                part,
                printed=f"-{paragraph[start:end]}" if minus else paragraph[start:end],
                before=before[: len(before) - minus],
                after=after,
                paragraph=paragraph,
                located_at=locate(start - minus, end),
                doubt=doubt,
            )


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
