"""Picking an operand's figure from a city's rows of a table, and quoting it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import shown
from terriscan_lib.model.quotes import Locator, Quote, Verdict
from terriscan_lib.model.sources import Source
from terriscan_lib.read.areas import Area, Entry
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.notation import is_figure, years
from terriscan_lib.read.numbered_tables import (
    columns_called,
    columns_of,
    described_columns,
    short_list,
)
from terriscan_lib.read.printed_figures import Figure, TableFigure
from terriscan_lib.read.sheets import column_letters, column_number
from terriscan_lib.read.words import fold


def _is_whole(label: str) -> bool:
    """Whether a label leaves a figure whole: a total, or only a year."""
    meaning = sense(label)
    if meaning.notions & family("whole"):
        return not meaning.notions & family("part") or meaning.notions >= {"male", "female"}
    return bool(years(label)) and len(meaning.others) <= 2 and meaning.notions <= family("key")


def _labelled(entries: list[Entry], text: str, column: int | None = None) -> list[Entry]:
    """The entries that have this label, or else those that have its words in one."""

    def labels(entry: Entry) -> list[str]:
        row = entry.figure.row
        if column is None:
            return [
                fold(label) for label in (*entry.labels, *entry.headers, " ".join(entry.headers))
            ]
        return [fold(row.labels.get(column) or shown(row.cells[column]))]

    wanted = fold(text)
    exact = [entry for entry in entries if wanted in labels(entry)]
    return exact or [e for e in entries if any(f" {wanted} " in f" {x} " for x in labels(e))]


def _told_apart(entries: Iterable[Entry]) -> str:
    return short_list(
        f"{' / '.join((*entry.labels, *entry.headers))} ({column_letters(entry.figure.column)}"
        f"{entry.figure.row.number + 1})"
        for entry in entries
    )


def pick(
    area: Area, operand: str, *, where: Mapping[str, str] | None = None, year: int | None = None
) -> TableFigure:
    """The figure that an operand stands for, in one area of a table.

    Args:
        area: From a clear `Match`.
        operand: A column's letter or header, a row's label, "R12" for a row, or "C12" for a cell.
        where: For some columns, by letter or header, the label that the row must have.
        year: The year that the row must have, where the rows or columns are of several.

    Returns:
        The one figure that fits, or the total among those of a breakdown.

    Raises:
        BadInput: None fits, or several do, or the cell is empty. The message lists the choices.
    """
    table, entries = area.stretches[0].table, area.entries
    called = [c.number for c in columns_called(table, operand) if c.holds_figures]
    cell = re.fullmatch(r"([A-Z]{1,2})([1-9]\d*)", operand)
    if called and area.axis != "columns":
        fitting = [entry for entry in entries if entry.figure.column in called]
    elif not (fitting := _labelled(entries, operand)) and cell:
        fitting = [entry for entry in entries if entry.figure.row.number == int(cell[2]) - 1]
        if cell[1] != "R":
            fitting = [entry for entry in fitting if entry.figure.column == column_number(cell[1])]
    if not fitting:
        figures = [column for column in columns_of(table) if column.holds_figures]
        choices = _told_apart(entries) if area.axis == "columns" else described_columns(figures)
        raise BadInput(f"{area.label} has no figure called “{operand}”. It has: {choices}.")
    for name, text in (where or {}).items():
        columns = [c.number for c in columns_called(table, name)]
        if not columns and area.axis != "columns":
            raise BadInput(
                f"No column is called “{name}”. There are: {described_columns(columns_of(table))}."
            )
        kept = [entry for column in columns for entry in _labelled(fitting, text, column)]
        kept = kept if columns else _labelled(fitting, text)
        if not kept:
            raise BadInput(
                f"{area.label} has no row with “{text}”. It has: {_told_apart(fitting)}."
            )
        fitting = list(dict.fromkeys(kept))
    dated = {entry.years for entry in fitting}
    # A column that is asked for by name keeps its own year, as the earlier of two censuses does.
    if year and (len(dated) > 1 or any(years(" ".join(entry.labels)) for entry in fitting)):
        fitting = [entry for entry in fitting if year in entry.years or not entry.years]
        if not fitting:
            named = ", ".join(map(str, sorted(set().union(*dated))))
            raise BadInput(f"{area.label} has no figure for {year}, only for {named}.")
    common = set.intersection(*({*entry.labels, *entry.headers} for entry in fitting))
    whole = [e for e in fitting if all(map(_is_whole, {*e.labels, *e.headers} - common))]
    if len({entry.figure.cell for entry in whole}) != 1:
        raise BadInput(
            f"{area.label} has several figures for “{operand}”: {_told_apart(whole or fitting)}. "
            "Choose with --where COLUMN=TEXT, or among namesakes with --settle CITY=ROW."
        )
    figure = whole[0].figure
    if not is_figure(figure.cell) or not figure.address:
        raise BadInput(
            f"{area.label} has no number at {_told_apart(whole[:1])}, which is not zero."
        )
    return figure


def meets(area: Area, where: Mapping[str, str]) -> bool:
    """Whether an area has a row with these labels, in those of the columns that its table has."""
    entries = area.entries
    for name, text in where.items():
        if columns := columns_called(area.stretches[0].table, name):
            entries = [one for c in columns for one in _labelled(entries, text, c.number)]
    return bool(entries)


def quote(area: Area, figure: Figure, source: Source, year: int | None) -> tuple[Quote, Verdict]:
    """A figure of an area as a quote for a year, and the verdict of `check` on it."""
    return quote_for(area.document, area.names, figure, source, year)


def quote_for(
    document: Document, names: Sequence[str], figure: Figure, source: Source, year: int | None
) -> tuple[Quote, Verdict]:
    """A figure as a quote for the place with these names, and the verdict of `check` on it."""
    locator, value = Locator.model_validate(figure.address), figure.values(document.decimal_mark)[0]
    verdict = check(document, locator, value=value, places=names, year=year, title=source.product)
    cited = Quote(
        source=source.key,
        excerpt=verdict.excerpt or figure.excerpt(document.decimal_mark, "", frozenset()),
        names=tuple(names),
        year=year,
        title=source.product,
        place=verdict.place,
        period=verdict.year,
    )
    return cited, verdict
