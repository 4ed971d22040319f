"""The citation check: is this number printed there, for that place and that year?"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from terriscan_lib.model.numbers import Cell, is_number, readings, shown
from terriscan_lib.model.quotes import Locator, Verdict
from terriscan_lib.read.claims import Claim
from terriscan_lib.read.documents import BadLocator, Document
from terriscan_lib.read.notation import is_figure
from terriscan_lib.read.number_formats import Formatted, printed
from terriscan_lib.read.printed_figures import (
    Figure,
    Tabled,
    Written,
    figures_of,
    number_and_doubt,
    possible_values,
    scale_of,
    values_of,
)
from terriscan_lib.read.sheets import UNCALCULATED
from terriscan_lib.read.words import ILLEGIBLE


def _equal(claimed: float, read: float) -> bool:
    """Exactly, or to the fifteen digits that a spreadsheet shows of what it stores."""
    return claimed in (read, float(shown(read)))


def _on_page(document: Document, locator: Locator) -> Iterator[Figure]:
    part = document.part_named(f"page {locator.page}" if locator.page else "the text")
    content = document.content(part)
    figures: list[Figure] = [Written(part, said) for said in content.mentions]
    for table in content.tables:
        figures += figures_of(part, table, table.rows, table.columns)
    for figure in figures:
        spot: Any = figure.locator
        if locator.box:
            left, bottom, right, top = spot["box"]
            x, y, box = (left + right) / 2, (bottom + top) / 2, locator.box
            if not (box[0] <= x <= box[2] and box[1] <= y <= box[3]):
                continue
        if spot.get("line") == locator.line:
            yield figure


def _in_cell(document: Document, locator: Locator, value: float) -> Figure:
    part, number, column = document.position_of(locator)
    for table in document.content(part).tables:
        if column in table.columns and table.rows[0].number <= number <= table.rows[-1].number:
            row = table.rows[bisect_left(table.rows, number, key=lambda row: row.number)]
            if row.number == number and is_figure(row.cells[column]):
                return Tabled(part, table, row, column)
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


def _judge(claim: Claim, figure: Figure, value: float, year: int | None) -> Verdict:
    place, period = claim.place_of(figure), claim.year_of(figure, year)
    values = values_of(figure, claim.document.decimal_mark)
    problems = [(found.status, found.reason) for found in (place, period) if not found.stands]
    text = printed(figure.cell)
    if not any(_equal(value, read) for read in values):
        read = " or ".join(map(shown, values))
        problems.insert(0, ("refuted", f"The document prints {text} ({read}), not {shown(value)}."))
    elif len(set(map(abs, values))) > 1:
        reason = f"{text} may be {shown(values[0])} or {shown(values[1])}; nothing settles which."
        problems.append(("undecidable", reason))
    if scale_of(figure)[0] is None:
        problems.append(("undecidable", "The labels state more than one scale."))
    if doubt := number_and_doubt(figure)[1]:
        problems.append(("undecidable", doubt.reason))
    excerpt = claim.excerpt(figure, place, period)
    if value in values[2:]:
        excerpt = excerpt.replace(other_reading=value)
    if not place.label:
        questions = []
    elif isinstance(figure, Tabled):
        questions = claim.in_table(figure.part, figure.table).tier_questions(figure, place.label)
    else:
        questions = ["The place is named in a sentence, which does not list its other units."]
    outcomes = {status for status, _ in problems}
    return Verdict.model_validate(
        {
            "outcome": "refuted"
            if "refuted" in outcomes
            else outcomes.pop()
            if outcomes
            else "holds",
            "excerpt": excerpt,
            "reasons": [reason for _, reason in problems],
            "place": place.status if place.stands else None,
            "year": period.status if period.stands and year is not None else None,
            "tier_questions": questions,
        }
    )


def _judge_cell(claim: Claim, locator: Locator, value: float, year: int | None) -> Verdict:
    """A formatted number may also be cited as it is rounded, or as it is stored."""
    figure = _in_cell(claim.document, locator, value)
    cell, scale = figure.cell, scale_of(figure)[0] or 1
    if not isinstance(cell, Formatted) or _equal(value, cell):
        return _judge(claim, figure, value, year)
    stored_scale = round(scale * cell / cell.stored, 6) if cell.stored else 0
    if value == cell.rounded != 0:
        cited = {"value": value, "printed": printed(Formatted.of(value, cell.stored, cell.display))}
    elif _equal(value, cell.stored) and stored_scale >= 1:
        cited = {"value": cell.stored, "printed": shown(value), "scale": round(stored_scale)}
    else:
        return _judge(claim, figure, value, year)
    verdict = _judge(claim, figure, float(cell), year)
    return verdict.replace(excerpt=verdict.excerpt and verdict.excerpt.replace(**cited))


def _absent(document: Document, locator: Locator, value: float) -> Verdict:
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


def _check(claim: Claim, locator: Locator, value: float, year: int | None) -> Verdict:
    document = claim.document
    try:
        if not (locator.page or locator.line):
            return _judge_cell(claim, locator, value, year)
        figures = list(_on_page(document, locator))
        alike = [f for f in figures if value in possible_values(f)]
        if not (judged := alike or (figures[:1] if locator.box else [])):
            return _absent(document, locator, value)
    except BadLocator as refusal:
        return Verdict(outcome=refusal.outcome, reasons=(str(refusal),))
    if len(judged) > 1000:
        reason = f"{shown(value)} stands {len(judged):,} times at {locator}."
        return Verdict(outcome="undecidable", reasons=(reason,))
    # A page may print the number twice. A table's cell says more than a sentence does.
    verdicts = [_judge(claim, figure, value, year) for figure in judged]
    order = ("holds", "undecidable", "refuted")
    best = min(
        verdicts,
        key=lambda v: (
            order.index(v.outcome),
            not v.place,
            not (v.excerpt and v.excerpt.row_labels),
        ),
    )
    if (twins := sum(verdict.holds for verdict in verdicts)) > 1:
        note = f"The number stands {twins} times there for this place; a box would say which."
        return best.replace(tier_questions=(*best.tier_questions, note))
    return best


def _why_unseen(document: Document, whole: Document, locator: Locator) -> str:
    """Why a person does not see the cell or line, or '' if they do, or if there is none."""
    with suppress(BadLocator, IndexError):
        if locator.line:
            seen, held = (
                one.text_of(one.part_named("the text")).split("\n") for one in (document, whole)
            )
            hidden = held[locator.line - 1] and not seen[locator.line - 1]
            return "the page hides it or strikes it out" if hidden else ""
        part, row, column = whole.position_of(locator)
        if grid := whole.grid(part):
            return grid.why_unseen(row, column)
    return ""


def _hidden_rows_or_columns(document: Document, locator: Locator) -> bool:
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
    """Judge a citation. `value` is the number as printed, before any scale.

    A citation that holds says nothing of what the figure counts, nor of its tier: whoever maps
    it reads the excerpt's labels and the verdict's tier questions.
    """
    value = float(value)
    verdict = _check(Claim.on(document, places, title), locator, value, year)
    if verdict.holds and not _hidden_rows_or_columns(document, locator):
        return verdict
    if not (whole := document.unhidden):
        return verdict
    why = _why_unseen(document, whole, locator)
    if not (why or verdict.holds):
        return verdict
    behind = _check(Claim.on(whole, places, title), locator, value, year)
    if why:
        return behind.replace(
            outcome="refuted" if behind.outcome == "refuted" else "undecidable",
            reasons=(f"What is at {locator} cannot be seen: {why}.", *behind.reasons),
        )
    if behind.outcome == "refuted":
        # A filter may hide the row that names the place, and leave its figures under another's.
        reason = f"Hidden rows or columns label it otherwise. {' '.join(behind.reasons)}"
        return verdict.replace(outcome="undecidable", reasons=(reason,))
    return verdict
