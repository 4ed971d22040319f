"""Proposals as a grid of cities and indicators, with a box to tick for each cell."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as w

from terriscan_lib.exports import offers
from terriscan_lib.languages.words import ENGLISH, number
from terriscan_lib.lots.offered_values import Key
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.widgets.elements import tag
from terriscan_lib.widgets.proposals import Proposal


def cautions(matrix: Matrix, cell: Key, proposal: Proposal) -> list[str]:
    """What a person must weigh before ticking a cell. With none, it is ticked for them."""
    offer, held = proposal.offer, matrix.cell(*cell)
    texts = [proposal.problem] if proposal.problem else []
    if any(match.status == "ambiguous" for match in proposal.matches):
        texts = [f"{proposal.problem} Click the city's name to choose its row."]
    if offer:
        texts += [f"Is “{offer.unsure_area}” this city?"] if offer.unsure_area else []
        texts += [f"Not established: {doubt}" for doubt in offer.doubts]
        same = (held.of_year(one.year) if held and one.year else held for one in offer.every_year)
        if any(old and old.value is not None and not matrix.stale(old) for old in same):
            texts.append("The cell has a value, which this would replace.")
    return texts


def amount(matrix: Matrix, proposal: Proposal) -> str:
    """The value that a proposal would give its cell, or else the inputs that it has."""
    if not (offer := proposal.offer):
        ambiguous = any(match.status == "ambiguous" for match in proposal.matches)
        return "which row?" if ambiguous else "no figure"
    if (value := offers.value_of(matrix, offer)) is not None:
        return number(value)
    return ", ".join(f"{number(one.value)} {name}" for name, one in offer.raw.items())


def _figures(proposal: Proposal) -> object:
    offer = proposal.offer
    return offer and (proposal.recipe.value, [q.spot for q in offer.quotes], offer.doubts)


class OfferGrid:
    """The grid. A click on a name calls `look` with 0 and a city, or with 1 and an indicator."""

    def __init__(self, look: Callable[[int, str], None]) -> None:
        self._look = look
        self._shown: dict[Key, Proposal] = {}
        self._cautioned: set[Key] = set()
        self._boxes: dict[Key, Any] = {}
        self._facts: dict[str, Any] = {}
        # Shared, since each widget with its own would be three for the browser to make.
        self._shared = {"layout": w.Layout(width="auto"), "style": w.Checkbox().style}
        self.view = w.GridBox().add_class("ts-grid")

    @property
    def ticked(self) -> list[Key]:
        """The cells that are ticked."""
        return [cell for cell in self._shown if self._boxes[cell].value]

    def _box(self, **traits: Any) -> Any:
        return w.Checkbox(indent=False, **self._shared, **traits)

    def _all_of(self, cells: Sequence[Key], name: str) -> Any:
        """A box that ticks or unticks several cells, and is ticked while they all are."""
        boxes, whole = [self._boxes[cell] for cell in cells], self._box(tooltip=f"Tick {name}")

        def follow(_: object = None) -> None:
            usable = [box for box in boxes if not box.disabled]
            whole.unobserve(lead, "value")
            whole.value = bool(usable) and all(box.value for box in usable)
            whole.observe(lead, "value")

        def lead(change: Any) -> None:
            for box in boxes:
                box.value = change.new and not box.disabled

        whole.observe(lead, "value")
        for box in boxes:
            box.observe(follow, ["value", "disabled"])
        follow()
        return whole

    def _heading(self, matrix: Matrix, axis: int, code: str) -> Any:
        name = matrix.indicators[code].label if axis else matrix.cities[code].name
        button = w.Button(
            description=name, tooltip=f"Look at {name}", layout=self._shared["layout"]
        )
        button.on_click(lambda _: self._look(axis, code))
        cells = [cell for cell in self._shown if cell[axis] == code]
        title = w.HBox([*([self._all_of(cells, name)] if len(cells) > 1 else []), button])
        return w.VBox([title, self._facts.setdefault(code, w.HTML())]) if axis else title

    def _lay_out(self, matrix: Matrix) -> None:
        """Set the longer of the two lists down the page."""
        cities = [code for code in matrix.cities if any(cell[0] == code for cell in self._shown)]
        lists = cities, list(dict.fromkeys(code for _, code in self._shown))
        down = int(len(lists[1]) > len(cities))
        across = lists[1 - down]
        corner = [self._all_of(list(self._shown), "all")] if len(across) > 1 else []
        heads = [w.HBox(corner), *(self._heading(matrix, 1 - down, code) for code in across)]
        children = [head.add_class("ts-head") for head in heads]
        for code in lists[down]:
            cells = [(other, code) if down else (code, other) for other in across]
            children.append(self._heading(matrix, down, code).add_class("ts-side"))
            children += [self._boxes[c] if c in self._shown else w.Box() for c in cells]
        columns = f"minmax(130px, 1fr) repeat({len(across)}, minmax(min-content, 1fr))"
        self.view.layout.grid_template_columns = columns
        self.view.children = children if self._shown else []

    def draw(self, matrix: Matrix, cells: Mapping[Key, Proposal], terms: Mapping[str, Any]) -> None:
        """Show these proposals. A cell keeps its tick only while it has the same figures."""
        before, self._shown = self._shown, {c: p for c, p in cells.items() if not p.is_unmatched}
        said = {
            cell: (
                offers.years_of(one.offer)
                if one.offer.year
                else str(terms.get("year") or "no year"),
                f"{terms.get('tier') or one.offer.tier} tier",
            )
            for cell, one in self._shown.items()
            if one.offer
        }
        usual = {
            code: Counter(own for cell, own in said.items() if cell[1] == code).most_common(1)[0][0]
            for code in {code for _, code in said}
        }
        for cell, one in self._shown.items():
            box = self._boxes.get(cell) or self._boxes.setdefault(cell, self._box())
            doubts = cautions(matrix, cell, one)
            odd = [text for text in said.get(cell, ()) if text not in usual[cell[1]]]
            box.description = amount(matrix, one) + (f" ({', '.join(odd)})" if odd else "")
            box.description += " ?" if doubts and one.offer else ""
            box.disabled = not (one.offer or one.number)
            (box.add_class if doubts else box.remove_class)("ts-doubt")
            if cell not in before or _figures(one) != _figures(before[cell]):
                declined = cell in before and cell not in self._cautioned and not box.value
                box.value = not (doubts or declined)
            (self._cautioned.add if doubts else self._cautioned.discard)(cell)
        if before.keys() != self._shown.keys() or not before:
            self._lay_out(matrix)
        for code in {code for _, code in self._shown}:
            values = {one.recipe.value for cell, one in self._shown.items() if cell[1] == code}
            words = [ENGLISH.unit(matrix.indicators[code].unit), *usual.get(code, ())]
            own = tag("div", "= ", tag("code", *values)) if len(values) == 1 and all(values) else ""
            self._facts[code].value = tag("div", ", ".join(words), own, css="ts-aside")

    def clear(self) -> None:
        """Forget every cell and its tick."""
        self._shown, self._boxes, self.view.children = {}, {}, []
