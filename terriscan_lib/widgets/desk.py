"""Where a decision is taken: the proposal beside its source, then what became of each cell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports import receipts
from terriscan_lib.gates import covered_area
from terriscan_lib.lots.offered_values import Key
from terriscan_lib.model.cells import State
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Tier
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.widgets.elements import (
    DOUBT,
    Tone,
    badge,
    field,
    notice,
    reveal,
    row,
    table,
    tag,
    text_field,
)
from terriscan_lib.widgets.screen import Status, without_flags
from terriscan_lib.widgets.source_pane import SourcePane

_NAMED = 3


def notes(matrix: Matrix, texts: Mapping[Key, Iterable[str]], tone: Tone = "warning") -> Markup:
    """Each text once, after the names of the cells that it is about."""
    cells: dict[str, list[Key]] = defaultdict(list)
    for cell, own in texts.items():
        for text in own:
            cells[text].append(cell)

    def names(some: list[Key]) -> str:
        """The cities and the indicators, unless they are all of those in question."""
        cities = [matrix.cities[code].name for code in dict.fromkeys(city for city, _ in some)]
        labels = [matrix.indicators[code].label for code in dict.fromkeys(c for _, c in some)]
        said = [
            ", ".join(own[:_NAMED]) + (f" and {len(own) - _NAMED} more" if own[_NAMED:] else "")
            for axis, own in enumerate((cities, labels))
            if len(own) < len({cell[axis] for cell in texts})
        ]
        return f"{'; '.join(said)}: " if said else ""

    return Markup().join(notice(names(c) + without_flags(text), tone) for text, c in cells.items())


def _standing(receipt: Mapping[str, Any]) -> Markup:
    """A cell's value and state, or what it lacks."""
    state = badge("stale" if receipt["stale"] else receipt["state"])
    if receipt["value"] is not None:
        doubt = notice(f"{DOUBT} {receipt['doubt']}", "warning") if receipt["doubt"] else ""
        return (
            tag("b", receipt["quantity"]) + f", {receipt['period'] or 'undated'} " + state + doubt
        )
    if receipt["not_applicable"]:
        return state + str(receipt["not_applicable"])
    if receipt["state"] == State.EN_ATTENTE_G2:
        return state + f"It waits for {receipt['waiting_for']}."
    tries = receipt.get("tries")
    return tag("span", "No value", f": {tries[-1]['reason']}" if tries else "")


def outcome(
    before: Matrix, after: Matrix, cells: Sequence[Key], unfilled: Mapping[Key, str]
) -> Markup:
    """What a decision did to each of its cells, read from the study as it now stands."""
    lines, limitations = defaultdict(list), {}
    for cell in sorted(cells, key=lambda cell: cell not in unfilled):
        receipt, old = receipts.receipt(after, *cell), before.cell(*cell)
        now, held = _standing(receipt), after.cell(*cell)
        if others := [one for one in receipt.get("series", []) if not one["headline"]]:
            said = "; ".join(f"{one['year']}: {one['text']}" for one in others)
            now += tag("div", f"Other years: {said}", css="ts-aside")
        if cell in unfilled:
            now = notice(f"Not filled. {without_flags(unfilled[cell])}", "warning")
        elif old and held and old.year == held.year and old.value not in (None, held.value):
            now += tag(
                "span", f" It was {receipts.receipt(before, *cell)['text']}.", css="ts-aside"
            )
        limitations[cell] = [limit["text"] for limit in receipt.get("limitations", [])]
        lines[receipt["label"]].append((receipt["city_name"], now))
    tables = (tag("h4", label) + table((), own, "ts-outcome") for label, own in lines.items())
    return tag("div", notes(after, limitations), *tables)


def tally(answer: str, after: Matrix, cells: Sequence[Key], unfilled: Mapping[Key, str]) -> str:
    """A decision's result in one line."""
    held = [after.cell(*cell) for cell in cells if cell not in unfilled]
    valued = sum(bool(cell and cell.value is not None) for cell in held)
    counts = {"with a value": valued, "with no value": len(held) - valued}
    counts["not filled"] = len(unfilled)
    return f"{answer}. Cells " + "; ".join(f"{what}: {n}" for what, n in counts.items() if n) + "."


class TermsForm:
    """What a person says of figures, beyond where they are printed."""

    def __init__(self) -> None:
        self._year = text_field("Year", "135px", "as printed")
        self._tier = field(w.Dropdown, "Tier")
        self._unit = text_field("Statistical unit", "230px", "as printed", w.Combobox)
        self._scale = text_field("Scale", "150px", "as printed")
        self._justification = text_field("Justification", "auto", "if implausible")
        self._justification.add_class("ts-wide")
        statuses = [("choose…", ""), *((one, one) for one in ("ceiling", "budget", "actual"))]
        self._money = {
            "currency": text_field("Currency", "170px", "such as MAD"),
            "price_year": text_field("Price year", "150px"),
            "status": field(w.Dropdown, "Status", options=statuses),
        }
        self.controls = [self._year, self._tier, *self._money.values()]
        self.controls += [self._unit, self._scale, self._justification]
        self.view = row(*self.controls)

    def reset(self, matrix: Matrix, cells: Sequence[Key], *, single: bool = False) -> None:
        """Empty the form, for these cells. A `single` figure has a scale, and no tier or year."""
        cities = [matrix.cities[code] for code in {city for city, _ in cells}]
        entries = [matrix.indicators[code] for code in {code for _, code in cells}]
        admitted = {tier for city in cities for one in entries for tier in city.admitted(one.tiers)}
        tiers = [(t if t in admitted else f"{t} (a proxy only)", t) for t in get_args(Tier)]
        self._tier.options = [("choose…" if single else "as proposed", ""), *tiers]
        units = [unit.name for city in cities for unit in city.units]
        self._unit.options = [*dict.fromkeys(units), covered_area.WHOLE]
        for control in self.controls:
            control.value = ""
        for control in self._money.values():
            reveal(control, any("LCU" in raw.unit for one in entries for raw in one.raw.values()))
        reveal(self._year, not single)
        reveal(self._scale, single)

    def stated(self) -> dict[str, Any]:
        """The form as arguments of `Study.decide`, without those that are left empty."""
        money = {name: box.value.strip() or None for name, box in self._money.items()}
        money["currency"] = money["currency"] and money["currency"].upper()
        stated = {
            "year": self._year.value.strip(),
            "tier": self._tier.value,
            "statistical_unit": self._unit.value.strip(),
            "scale": self._scale.value.strip(),
            "money": money if any(money.values()) else None,
            "justification": self._justification.value.strip(),
        }
        return {name: given for name, given in stated.items() if given}


class Desk:
    """Two panes that scroll by themselves, so that the source and the buttons stay in sight."""

    def __init__(self, status: Status, buttons: Sequence[Any], onward: Any) -> None:
        self.status, self.source, self.terms = status, SourcePane(status), TermsForm()
        self.reason = text_field("Reason", "auto", "kept with the decision").add_class("ts-wide")
        self._left, self._onward = w.VBox(), onward
        self._result = w.HTML().add_class("ts-pane")
        self._form = w.VBox([self.terms.view, row(self.reason, *buttons)])
        panes = row(self._left, self.source.view, css="ts-desk")
        self.view = w.VBox([panes, self._form, row(onward, status.view.add_class("ts-wide"))])
        self.clear()

    def clear(self) -> None:
        """Show nothing. What was typed for one decision is never carried into another."""
        self._left.children, self.reason.value = (), ""
        self.source.clear()
        reveal(self._form, False)
        reveal(self._onward, False)

    def propose(self, *widgets: Any, with_source: bool = True) -> None:
        """Show what is to be decided, and the form for the answer."""
        self._left.children = widgets
        reveal(self.source.view, with_source)
        reveal(self.terms.view, with_source)
        reveal(self._form, True)
        reveal(self._onward, False)

    def required_reason(self) -> str:
        """The reason that was typed. Raises BadInput if there is none."""
        if not (reason := str(self.reason.value).strip()):
            raise BadInput("Give a reason. It is kept with the decision.")
        return reason

    def conclude(
        self,
        answer: str,
        before: Matrix,
        after: Matrix,
        cells: Sequence[Key],
        left: Mapping[Key, str],
    ) -> None:
        """Put a decision's result in the place of what was decided. `left` were not filled."""
        self._result.value = outcome(before, after, cells, left)
        self._left.children, self.reason.value = [self._result], ""
        reveal(self._form, False)
        reveal(self._onward, True)
        self.status.say(tally(answer, after, cells, left), "warning" if left else "done")
