"""Reviewing a grid of proposals: looking at a part of it, and changing its columns and rows."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as w

from terriscan_lib.exports import offers
from terriscan_lib.lots.offered_values import Key
from terriscan_lib.model.errors import BadInput
from terriscan_lib.read import numbered_tables
from terriscan_lib.read.joins import Match
from terriscan_lib.read.numbered_tables import NumberedTable
from terriscan_lib.study import Study
from terriscan_lib.widgets.desk import Desk, notes
from terriscan_lib.widgets.elements import aside, field, reveal, row, tag, text_field
from terriscan_lib.widgets.offer_grid import OfferGrid, amount, cautions
from terriscan_lib.widgets.proposals import Proposal, Proposals, Recipe

# A column's letter, outside quotes and filters, and not of another table.
_LETTER = re.compile(r""""[^"]*"|\[[^\]]*\]|(?<![\w!])(?!R\d)([A-Z]{1,3})(?=\d*\b(?!\s*[\w!=]))""")
_TICKING = "By ticking a figure that is not established, you vouch for it. Its cell is qualified."


def _set_options(dropdown: Any, options: Sequence[tuple[str, Any]], value: Any) -> None:
    dropdown.options = options
    dropdown.value = value


class OfferReview:
    """A grid and its editor, on a desk."""

    def __init__(self, study: Study, desk: Desk) -> None:
        self._study, self._desk, self._status = study, desk, desk.status
        self._proposals: Proposals | None = None
        self._grid, self._notes = OfferGrid(self._clicked), w.HTML().add_class("ts-notes")
        self._focus = [field(w.Dropdown, "City", "44%"), field(w.Dropdown, "Look at", "50%")]
        self._value = text_field("Value", "57%", "such as G, or 100 * (C + D) / B")
        self._where = text_field("Where", "37%", "D=Total")
        self._operands, self._choices = row(), row()
        self._expression = w.VBox([row(self._value, self._where), self._operands])
        self._pane = w.VBox([self._grid.view]).add_class("ts-pane")
        self._editor = w.VBox([row(*reversed(self._focus)), self._expression, self._choices])
        self._status.watch(self._focus, "Reading the source", self._look)
        self._status.watch([self._value, self._where], "Joining the table", self._rewrite)
        self._status.watch(desk.terms.controls, "Joining the table", self._restate)

    def close(self) -> None:
        """Leave the desk to another kind of decision."""
        self._proposals = None

    def open(self, proposals: Proposals) -> None:
        """Put these proposals on the desk."""
        self._proposals, matrix, cells = proposals, self._study._matrix, list(proposals.cells)
        cities = [(city.name, code) for code, city in matrix.cities.items() if code in dict(cells)]
        codes = [
            (matrix.indicators[code].label, code) for code in dict.fromkeys(c for _, c in cells)
        ]
        for control, options in zip(self._focus, (cities, codes), strict=True):
            options = options if len(options) == 1 else [("all", ""), *options]
            _set_options(control, options, options[0][1])
        reveal(self._focus[1], len(codes) > 1)
        self._desk.terms.reset(matrix, cells)
        self._grid.clear()
        self.redraw()
        self._desk.propose(self._pane, self._notes, self._editor.add_class("ts-editor"))

    def ticked(self, verb: str) -> list[Key]:
        """The cells that are ticked. Raises BadInput if none is."""
        if not self._grid.ticked:
            raise BadInput(f"Tick the cells that you {verb}.")
        return self._grid.ticked

    def _clicked(self, axis: int, code: str) -> None:
        """Look at a city or an indicator, or on a second click at all of them again."""
        control = self._focus[axis]
        control.value = control.options[0][1] if control.value == code else code

    def redraw(self) -> None:
        """Show the proposals as they now are."""
        if self._proposals:
            self._grid.draw(self._study._matrix, self._proposals.cells, self._proposals.terms)
            self._look()

    def _look(self) -> None:
        """Show the notes, the editor and the source for the cells that are looked at."""
        assert self._proposals
        (city, code), matrix = (control.value for control in self._focus), self._study._matrix
        seen = {
            cell: one
            for cell, one in self._proposals.cells.items()
            if city in ("", cell[0]) and code in ("", cell[1])
        }
        self._draw_notes(seen | self._proposals.cells)
        self._choices.children = ()
        reveal(self._expression, False)
        self._desk.source.clear()
        if not seen:
            return
        cell, first = next(iter(seen.items()))
        self._recipe, matches = first.recipe, first.matches
        if code and first.recipe.table:
            self._draw_expression(first.recipe)
        if city and first.recipe.table and not matches:
            matches = self._proposals.matches(first.recipe, city)
        if city:
            rows = [box for match in matches for box in self._row_boxes(first.recipe, match)]
            self._choices.children = [*(self._other_offers(cell, first) if code else ()), *rows]
        self._show_source([*seen.values()], matches if city else ())
        if city:
            tiers = {c: one.offer.tier_questions for c, one in seen.items() if one.offer}
            said = {c: [f"For the tier: {text}" for text in own] for c, own in tiers.items()}
            self._desk.source.remarks.value = notes(matrix, said, "note")

    def _draw_notes(self, cells: Mapping[Key, Proposal]) -> None:
        matrix = self._study._matrix
        vouches = any(one.offer and one.offer.doubts for one in cells.values())
        self._notes.value = tag(
            "div",
            notes(matrix, {cell: cautions(matrix, cell, one) for cell, one in cells.items()}),
            aside(_TICKING) if vouches else "",
            notes(matrix, {c: filter(None, [one.remark]) for c, one in cells.items()}, "note"),
        )

    def _table(self, recipe: Recipe) -> NumberedTable:
        assert self._proposals and recipe.table
        return numbered_tables.table_numbered(self._proposals.document(recipe.source), recipe.table)

    def _show_source(self, seen: Sequence[Proposal], matches: Sequence[Match]) -> None:
        """Mark the figures, and show the rows that a city might be where that is in question."""
        assert self._proposals
        recipe = seen[0].recipe
        own = [one for one in seen if one.recipe.source == recipe.source]
        years = (year for one in own if one.offer for year in reversed(one.offer.every_year))
        chosen = [quote.excerpt for offer in years for quote in offer.quotes]
        unsure = [*matches, *(match for one in own if not one.offer for match in one.matches)]
        areas = [area for m in unsure for area in (m.area, *m.alternatives) if area]
        beside = [area.entries[0].figure for area in areas if area.entries]
        document = self._proposals.document(recipe.source)
        if chosen or beside or not recipe.table:
            self._desk.source.show(document, chosen, beside)
        else:
            self._desk.source.show_table(self._table(recipe))

    def _draw_expression(self, recipe: Recipe) -> None:
        """Show the expression, and for each column in it a list of the others."""
        self._value.value, self._where.value = recipe.value, recipe.where
        columns = [
            (f"{column.letter}: {' › '.join(column.headers)}", column.letter)
            for column in self._table(recipe).columns
            if column.holds_figures
        ]
        used = dict.fromkeys(_LETTER.findall(recipe.value))
        letters = [letter for letter in used if any(letter == own for _, own in columns)]
        boxes, width = [], "47%" if len(letters) > 1 else "97%"
        for letter in letters if recipe.value else [""]:
            options = columns if letter else [("choose…", ""), *columns]
            box = field(
                w.Dropdown, f"Column {letter}".strip(), width, options=options, value=letter
            )
            self._status.watch([box], "Joining the table", partial(self._swap, letter, box))
            boxes.append(box)
        self._operands.children = boxes
        reveal(self._expression, True)

    def _other_offers(self, cell: Key, shown: Proposal) -> list[Any]:
        """A list of the question's offers for a cell, if it has another than the one shown."""
        assert self._proposals
        offered, matrix = self._proposals.offered.get(cell, {}), self._study._matrix
        options = [] if shown.number else [("as you changed it", 0)]
        for number, offer in offered.items():
            value = amount(matrix, Proposal(shown.recipe, offer))
            about = f"{offer.year or 'no year'}, {offer.tier} tier: {offers.reading(offer)}"
            options.append((f"{value}, {about}", number))
        box = field(w.Dropdown, "Offer", "97%", options=options, value=shown.number or 0)
        self._status.watch([box], "Reading the source", partial(self._take, cell, box))
        return [box] if len(options) > 1 else []

    def _row_boxes(self, recipe: Recipe, match: Match) -> list[Any]:
        """A list of the rows that a city or its unit might be, and a line to type any other."""
        assert self._proposals
        # Rows are counted anew on each page, so there only a label tells them apart.
        numbered = len(self._table(recipe).pieces) == 1
        rows = {
            str(area.row) if area.row and numbered else area.key: area.key
            + (f" (row {area.row})" if area.row else "")
            for area in (match.area, *match.alternatives)
            if area
        }
        chosen = self._proposals.rows(recipe).get(match.key, "")
        rows = {"": "", chosen: chosen} | rows | {"": "as found" if match.area else "choose…"}
        options = [(label, key) for key, label in rows.items()]
        label = f"Row of {match.unit}" if match.unit else "Row"
        boxes = [
            field(w.Dropdown, label, "58%", options=options, value=chosen),
            text_field("Other row", "36%", "number" if numbered else "label"),
        ]
        for box in boxes:
            self._status.watch(
                [box], "Joining the table", partial(self._settle, recipe, match, box)
            )
        return boxes

    def _rewrite(self) -> None:
        assert self._proposals
        self._proposals.rewrite(self._recipe, self._value.value, self._where.value)
        self.redraw()

    def _swap(self, letter: str, box: Any) -> None:
        def swapped(found: re.Match[str]) -> str:
            return str(box.value) if found[1] == letter else found[0]

        self._value.value = _LETTER.sub(swapped, self._value.value) if letter else box.value
        self._rewrite()

    def _take(self, cell: Key, box: Any) -> None:
        assert self._proposals
        if box.value:
            self._proposals.take(cell, box.value)
            self.redraw()

    def _settle(self, recipe: Recipe, match: Match, box: Any) -> None:
        assert self._proposals
        self._proposals.settle(recipe, match, box.value.strip())
        self.redraw()

    def _restate(self) -> None:
        if self._proposals:
            self._proposals.restate(self._desk.terms.stated())
            self.redraw()
