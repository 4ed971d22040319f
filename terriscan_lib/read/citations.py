"""The citation check: is this number printed there, for that place and that year?"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from terriscan_lib.model.numbers import Cell, is_number, readings, shown
from terriscan_lib.model.quotes import Locator, Outcome, Verdict
from terriscan_lib.read.attribution import PlaceInDocument
from terriscan_lib.read.documents import BadLocator, Document
from terriscan_lib.read.notation import is_figure
from terriscan_lib.read.number_formats import Formatted, printed
from terriscan_lib.read.printed_figures import Figure, TableFigure
from terriscan_lib.read.sheets import UNCALCULATED
from terriscan_lib.read.words import ILLEGIBLE, READ_BY_OCR

_BEST_FIRST: tuple[Outcome, ...] = ("holds", "undecidable", "refuted")


def _equal(claimed: float, read: float) -> bool:
    """Whether they are equal exactly, or to the 15 digits that a spreadsheet shows."""
    return claimed in (read, float(shown(read)))


def _figures_at(document: Document, locator: Locator) -> Iterator[Figure]:
    """The figures on the locator's page, in its box, or on its line."""
    part = document.part_named(f"page {locator.page}" if locator.page else "the text")
    for figure in document.content(part).figures():
        address: Any = figure.address
        if locator.box:
            left, bottom, right, top = address["box"]
            x, y, box = (left + right) / 2, (bottom + top) / 2, locator.box
            if not (box[0] <= x <= box[2] and box[1] <= y <= box[3]):
                continue
        if address.get("line") == locator.line:
            yield figure


def _figure_in_cell(document: Document, locator: Locator, value: float) -> Figure:
    """The figure in the locator's cell. Raises BadLocator to say what is there instead."""
    part, number, column = document.position_of(locator)
    for table in document.content(part).tables:
        if column in table.columns and table.rows[0].number <= number <= table.rows[-1].number:
            row = table.rows[bisect_left(table.rows, number, key=lambda row: row.number)]
            if row.number == number and is_figure(row.cells[column]):
                return TableFigure(part, table, row, column)
    grid = document.grid(part)
    cells = grid.rows[number] if grid and number < len(grid.rows) else []
    cell: Cell = cells[column] if column < len(cells) else ""
    if cell == UNCALCULATED:
        reason = (
            f"The cell at {locator} has a formula whose result is missing or out of date. "
            "Open the file in a spreadsheet program and read it there."
        )
        raise BadLocator("undecidable", reason)
    if not is_number(cell):
        holds = f"holds “{shown(cell)}”, which is not a number" if cell else "is empty, not zero"
        worded = any(letter.isdigit() for letter in shown(cell))
        if worded and "\n" in str(cell):
            holds = f"holds “{' / '.join(str(cell).splitlines())}”, on separate lines"
        raise BadLocator("undecidable" if worded else "refuted", f"The cell at {locator} {holds}.")
    if value in readings(shown(cell)).values():
        reason = f"The number at {locator} reads as a label, a code or a header, not as a figure."
        raise BadLocator("undecidable", reason)
    raise BadLocator("refuted", f"The cell at {locator} holds {shown(cell)}.")


def _judge(target: PlaceInDocument, figure: Figure, value: float, year: int | None) -> Verdict:
    """The verdict on citing one figure: its value, scale, place and year must all hold."""
    place, period = target.place_of(figure), target.year_of(figure, year)
    values = figure.values(target.document.decimal_mark)
    problems = [(part.status, part.reason) for part in (place, period) if not part.holds]
    text = printed(figure.cell)
    if not any(_equal(value, read) for read in values):
        read = " or ".join(map(shown, values))
        problems.insert(0, ("refuted", f"The document prints {text} ({read}), not {shown(value)}."))
    elif len(set(map(abs, values))) > 1:
        reason = f"{text} may be {shown(values[0])} or {shown(values[1])}; nothing settles which."
        problems.append(("undecidable", reason))
    if figure.scale_and_unit()[0] is None:
        problems.append(("undecidable", "The labels state more than one scale."))
    if doubt := figure.number_and_doubt()[1]:
        problems.append(("undecidable", doubt.reason))
    excerpt = target.excerpt(figure, place, period)
    if value in values[2:]:
        excerpt = excerpt.replace(other_reading=value)
    if not place.label:
        questions = []
    elif isinstance(figure, TableFigure):
        in_table = target.in_table(figure.part, figure.table)
        questions = in_table.tier_questions(figure, place.label)
    else:
        questions = ["The place is named in a sentence, which does not list its other units."]
    outcome = max((status for status, _ in problems), key=_BEST_FIRST.index, default="holds")
    return Verdict.model_validate(
        {
            "outcome": outcome,
            "excerpt": excerpt,
            "reasons": [reason for _, reason in problems],
            "place": place.status if place.holds else None,
            "year": period.status if period.holds and year is not None else None,
            "tier_questions": questions,
        }
    )


def _judge_cell(
    target: PlaceInDocument, locator: Locator, value: float, year: int | None
) -> Verdict:
    """The verdict on a cell. A formatted number may also be cited as rounded, or as stored."""
    figure = _figure_in_cell(target.document, locator, value)
    cell, scale = figure.cell, figure.scale_and_unit()[0] or 1
    if not isinstance(cell, Formatted) or _equal(value, cell):
        return _judge(target, figure, value, year)
    stored_scale = round(scale * cell / cell.stored, 6) if cell.stored else 0
    if value == cell.rounded != 0:
        cited = {"value": value, "printed": printed(Formatted.of(value, cell.stored, cell.display))}
    elif _equal(value, cell.stored) and stored_scale >= 1:
        cited = {"value": cell.stored, "printed": shown(value), "scale": round(stored_scale)}
    else:
        return _judge(target, figure, value, year)
    verdict = _judge(target, figure, float(cell), year)
    return verdict.replace(excerpt=verdict.excerpt and verdict.excerpt.replace(**cited))


def _verdict_without_figure(document: Document, locator: Locator, value: float) -> Verdict:
    """The verdict where no figure has the value: refuted, unless the page may be misread."""
    name = f"page {locator.page}" if locator.page else "the text"
    if flaws := [flaw for flaw in document.flaws if flaw.part == name]:
        reason = f"The number cannot be read: {flaws[0]}. A person can attest it from the page."
        return Verdict(outcome="undecidable", reasons=(reason,))
    part = document.part_named(name)
    if locator.page and re.search(
        rf"{ILLEGIBLE}[\d{ILLEGIBLE}]|\d{ILLEGIBLE}", document.shown_on(part)
    ):
        reason = f"Some figures on {name} are cut short or printed over one another."
        return Verdict(outcome="undecidable", reasons=(reason,))
    words = document.text_of(part).split()
    if locator.page and not locator.box and shown(value) in words and 1900 <= value < 2100:
        reason = f"{shown(value)} is on {name}, but reads as a year."
        return Verdict(outcome="undecidable", reasons=(reason,))
    return Verdict(outcome="refuted", reasons=(f"No figure at {locator} reads {shown(value)}.",))


def _check_one_view(
    target: PlaceInDocument, locator: Locator, value: float, year: int | None
) -> Verdict:
    """The verdict from one view of the document, with or without what it hides."""
    document = target.document
    try:
        if not (locator.page or locator.line):
            return _judge_cell(target, locator, value, year)
        figures = list(_figures_at(document, locator))
        alike = [figure for figure in figures if value in figure.possible_values()]
        if not (judged := alike or (figures[:1] if locator.box else [])):
            return _verdict_without_figure(document, locator, value)
    except BadLocator as refusal:
        return Verdict(outcome=refusal.outcome, reasons=(str(refusal),))
    if len(judged) > 1000:
        reason = f"{shown(value)} stands {len(judged):,} times at {locator}."
        return Verdict(outcome="undecidable", reasons=(reason,))
    # A page may print the number twice. A table's cell says more than a sentence does.
    verdicts = [_judge(target, figure, value, year) for figure in judged]
    best = min(
        verdicts,
        key=lambda v: (
            _BEST_FIRST.index(v.outcome),
            not v.place,
            not (v.excerpt and v.excerpt.row_labels),
        ),
    )
    if (holding := sum(verdict.holds for verdict in verdicts)) > 1:
        note = f"The number stands {holding} times there for this place; a box would say which."
        return best.replace(tier_questions=(*best.tier_questions, note))
    return best


def _left_to_a_person(verdict: Verdict, locator: Locator, value: float) -> Verdict:
    """The verdict on a page that was read by OCR, which neither confirms nor refutes anything."""
    if not (excerpt := verdict.excerpt):
        return verdict
    if value not in (excerpt.value, excerpt.other_reading):
        # A person may correct the digits, and keep the labels and the scale.
        excerpt = excerpt.replace(printed=shown(value), value=value, other_reading=None)
    read = (reason.replace("The document prints", "OCR reads") for reason in verdict.reasons)
    return verdict.replace(
        outcome="undecidable",
        excerpt=excerpt.replace(recognised=True),
        reasons=(f"Page {locator.page} {READ_BY_OCR}.", *read),
    )


def _why_unseen(document: Document, unhidden: Document, locator: Locator) -> str:
    """Why a person does not see the cell or line, or '' if they do, or if there is none."""
    with suppress(BadLocator, IndexError):
        if locator.line:
            seen, held = (
                view.text_of(view.part_named("the text")).split("\n")
                for view in (document, unhidden)
            )
            hidden = held[locator.line - 1] and not seen[locator.line - 1]
            return "it is hidden or struck out" if hidden else ""
        part, row, column = unhidden.position_of(locator)
        if grid := unhidden.grid(part):
            return grid.why_unseen(row, column)
    return ""


def _sheet_hides_rows_or_columns(document: Document, locator: Locator) -> bool:
    grid = document.grid(document.position_of(locator).part) if locator.cell else None
    return bool(grid and (grid.hidden_rows or grid.hidden_columns))


def check(
    document: Document,
    locator: Locator,
    *,
    value: float,
    places: Sequence[str],
    year: int | None = None,
    title: str = "",
) -> Verdict:
    """Check that a document prints a number at a locator, for a given place and year.

    Args:
        document: From `open_document`.
        locator: Where the number is: a page, a cell, a line or a JSON path.
        value: The number as printed, before any scale: 1278 for "1,278" in a table of thousands.
        places: The spellings of one place's name.
        year: The year that the figure must be for. With None, any will do.
        title: The document's title. It may supply a place or year that the figure's own labels do
            not name, and the verdict then calls that "attested" and not "verified".

    Returns:
        A verdict whose outcome is "holds", "refuted", or "undecidable" where a person must read the
        page. It gives the reasons, and an excerpt with the figure's labels and scale. A figure
        that was read by OCR is always undecidable.

        A citation that holds says nothing of what the figure counts, nor of its tier. For those,
        read the excerpt's labels and the verdict's `tier_questions`.

    Raises:
        BadInput: `places` names no place.

    Example:
        >>> from terriscan_lib.read.documents import open_document
        >>> table = open_document(b"City,2013,2023\\nDakar,1146,1278\\nThies,318,391\\n", "a.csv")
        >>> cell = Locator(row=2, column="2023")
        >>> check(table, cell, value=1278, places=["Dakar"], year=2023).outcome
        'holds'
        >>> check(table, cell, value=1278, places=["Dakar"], year=2013).reasons
        ("The figure's row or column names 2023, not 2013.",)
    """
    value = float(value)
    verdict = _check_one_view(PlaceInDocument.of(document, places, title), locator, value, year)
    if locator.page and locator.page - 1 in document.recognised:
        return _left_to_a_person(verdict, locator, value)
    if verdict.holds and not _sheet_hides_rows_or_columns(document, locator):
        return verdict
    if not (unhidden := document.unhidden):
        return verdict
    why = _why_unseen(document, unhidden, locator)
    if not (why or verdict.holds):
        return verdict
    if_shown = _check_one_view(PlaceInDocument.of(unhidden, places, title), locator, value, year)
    if why:
        return if_shown.replace(
            outcome="refuted" if if_shown.outcome == "refuted" else "undecidable",
            reasons=(f"What is at {locator} cannot be seen: {why}.", *if_shown.reasons),
        )
    if if_shown.outcome == "refuted":
        # A filter may hide the row that names the place, and leave its figures under another's.
        reason = f"Hidden rows or columns label it otherwise. {' '.join(if_shown.reasons)}"
        return verdict.replace(outcome="undecidable", reasons=(reason,))
    return verdict
