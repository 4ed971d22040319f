"""Fault operators that corrupt a join: its expression, its operands or what they come to.

Each lets the cell's value and the person's consent follow, so that only the join is wrong.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import NamedTuple

from terriscan_lib.audit.inspection import cell_path
from terriscan_lib.gates import citing
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Cell, Citation
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.quotes import Quote, by_operand, worked_out
from terriscan_lib.read import picking
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.store.ledger import Ledger

from .cell_faults import recompute
from .forgery import Fields, Forgery, Targets, nudged, operator


class Joined(NamedTuple):
    """A raw value that an expression gives, with its cell and its name there."""

    cell: Cell
    name: str
    raw: Citation


def _joined(test: Callable[[Citation], object] = lambda raw: True) -> Targets[Joined]:
    """Target the joined raw values that pass a test."""
    return lambda ledger: [
        Joined(cell, name, raw)
        for cell in ledger.cells()
        for name, raw in cell.citations.items()
        if raw.expression and name in cell.raw and test(raw)
    ]


_of_several_operands = _joined(lambda raw: len(by_operand(raw.quotes)) > 1)
_of_several_units = _joined(lambda raw: len(by_operand(raw.quotes)) < len(raw.quotes))


@contextmanager
def _editing(forgery: Forgery, target: Joined) -> Iterator[Fields]:
    with forgery.editing(cell_path(target.cell)) as fields:
        yield fields["raw"][target.name]
        recompute(fields)


def _rejoin(forgery: Forgery, target: Joined, expression: str, quotes: list[Quote]) -> None:
    """Store other arithmetic, with all that TerriScan would derive from it if it accepted it."""
    old, place = target.raw, forgery.ledger.pinned(Place, target.cell.basis.place)
    new = old.replace(expression=expression, quotes=quotes)
    with suppress(ArithmeticError, ValueError):
        new = new.replace(value=worked_out(expression, quotes))
    with suppress(BadInput):
        record = {"expression": expression, "decision": old.decision, "found_in": old.found_in}
        new = citing.citation(quotes, old.tier, place, old.money, **record)
    with _editing(forgery, target) as raw:
        raw.clear()
        raw |= new.plain()


@operator("joins", _joined())
def expression_changed(forgery: Forgery, target: Joined, rng: Random) -> None:
    """The expression gains a factor that the person never saw."""
    expression = f"({target.raw.expression}) * {rng.choice((0.9, 0.99, 1.01))}"
    _rejoin(forgery, target, expression, [*target.raw.quotes])


@operator("joins", _of_several_operands)
def operands_exchanged(forgery: Forgery, target: Joined, rng: Random) -> None:
    """Two operands take each other's figures, as a numerator might the denominator's."""
    first, second = rng.sample([*by_operand(target.raw.quotes)], 2)
    other = {first: second, second: first}
    quotes = [one.replace(operand=other.get(one.operand, one.operand)) for one in target.raw.quotes]
    _rejoin(forgery, target, target.raw.expression, quotes)


@operator("joins", _of_several_operands)
def operand_dropped(forgery: Forgery, target: Joined, rng: Random) -> None:
    """An operand leaves the expression, with its figures."""
    name, text = rng.choice([*by_operand(target.raw.quotes)]), target.raw.expression
    added = re.search(rf"\+ {name}\b|\b{name} \+", text)
    expression = re.sub(rf"\b{name}\b", "0" if added else "1", text)
    _rejoin(forgery, target, expression, [q for q in target.raw.quotes if q.operand != name])


@operator("joins", _joined())
def operand_uncited(forgery: Forgery, target: Joined, rng: Random) -> None:
    """The expression reads an operand for which no figure is cited."""
    _rejoin(forgery, target, f"{target.raw.expression} + uncited", [*target.raw.quotes])


@operator("joins", _of_several_operands)
def expression_removed(forgery: Forgery, target: Joined, rng: Random) -> None:
    """The expression is lost, and its last figure stands for the whole."""
    _rejoin(forgery, target, "", [target.raw.quotes[-1].replace(operand="")])


@operator("joins", _joined())
def joined_value_changed(forgery: Forgery, target: Joined, rng: Random) -> None:
    """The stored result is not what the expression gives."""
    with _editing(forgery, target) as raw:
        raw["value"] = nudged(raw["value"], rng)


@operator("joins", _of_several_operands)
def operand_misquoted(forgery: Forgery, target: Joined, rng: Random) -> None:
    """A later operand is another figure than is printed, in the cell and in its offer."""
    *quotes, last = target.raw.quotes
    value = round(last.excerpt.value) + rng.randrange(1, 10)
    changes = {"printed": str(value), "value": value}
    marks = {"printed": last.excerpt.printed, **last.excerpt.plain()}
    forgery.everywhere(marks, lambda fields: fields.update(changes))
    quotes.append(last.replace(excerpt=last.excerpt.replace(**changes)))
    _rejoin(forgery, target, target.raw.expression, quotes)


# A city of several statistical units.


@operator("joins", _of_several_units)
def unit_dropped_from_one_sum(forgery: Forgery, target: Joined, rng: Random) -> None:
    """One operand leaves out one of the city's units."""
    quotes = [*target.raw.quotes]
    quotes.remove(rng.choice(quotes))
    _rejoin(forgery, target, target.raw.expression, quotes)


@operator("joins", _of_several_units)
def unit_counted_twice(forgery: Forgery, target: Joined, rng: Random) -> None:
    """One of the city's units is twice in each sum."""
    unit = rng.choice(target.raw.quotes).statistical_unit
    again = [quote for quote in target.raw.quotes if quote.statistical_unit == unit]
    _rejoin(forgery, target, target.raw.expression, [*target.raw.quotes, *again])


@operator("joins", lambda ledger: [t for t in _of_several_units(ledger) if "/" in t.raw.expression])
def ratios_summed(forgery: Forgery, target: Joined, rng: Random) -> None:
    """The ratio is taken in each unit, and those are then summed or averaged."""
    units: dict[str, dict[str, float]] = {}
    for quote in target.raw.quotes:
        units.setdefault(quote.statistical_unit, {})[quote.operand] = quote.value
    with suppress(ArithmeticError), _editing(forgery, target) as raw:
        ratios = [formulas.evaluate(target.raw.expression, values) for values in units.values()]
        raw["value"] = sum(ratios) / rng.choice((1, len(ratios)))


# An operand that is really printed, and is not the one that the person accepted.


def _neighbours(ledger: Ledger, quote: Quote, *, same_row: bool) -> list[Quote]:
    """Return the quote moved to each of some other figures of its row, or else of its column."""
    source = ledger.sources.by_key[quote.source]
    document = citing.document(ledger, source)
    if quote.attestation or document.paged or quote.excerpt.locator.line:
        return []
    part, row, column = document.position_of(quote.excerpt.locator)
    near = [
        figure
        for figure in document.content(part).figures()
        if isinstance(figure, TableFigure) and figure.address and abs(figure.row.number - row) < 9
        if (figure.row.number == row, figure.column == column) == (same_row, not same_row)
    ]
    read = (picking.quote_for(document, quote.names, one, source, quote.year)[0] for one in near)
    return [quote.replace(excerpt=one.excerpt) for one in read if one.value != quote.value]


Swap = tuple[Joined, Quote]
"""A joined raw value, and a quote to put in place of its first."""


def _swaps(*, same_row: bool, same_place: bool) -> Targets[Swap]:
    return lambda ledger: [
        (target, other)
        for target in _joined()(ledger)
        for other in _neighbours(ledger, target.raw.quotes[0], same_row=same_row)
        if (other.excerpt.place == target.raw.quotes[0].excerpt.place) == same_place
    ]


def _swap(forgery: Forgery, swap: Swap) -> None:
    target, other = swap
    _rejoin(forgery, target, target.raw.expression, [other, *target.raw.quotes[1:]])


@operator("joins", _swaps(same_row=True, same_place=True))
def operand_from_another_column(forgery: Forgery, swap: Swap, rng: Random) -> None:
    """An operand is the city's figure in another column."""
    _swap(forgery, swap)


@operator("joins", _swaps(same_row=False, same_place=True))
def operand_from_another_row(forgery: Forgery, swap: Swap, rng: Random) -> None:
    """An operand is the city's figure in another row, such as that of its urban part."""
    _swap(forgery, swap)


@operator("joins", _swaps(same_row=False, same_place=False))
def operand_from_another_city(forgery: Forgery, swap: Swap, rng: Random) -> None:
    """An operand is another place's figure, in the cell and in its offer."""
    old, new = swap[0].raw.quotes[0].excerpt, swap[1].excerpt

    def move(fields: Fields) -> None:
        fields.clear()
        fields |= new.plain()

    forgery.everywhere({"printed": old.printed, **old.plain()}, move)
    _swap(forgery, swap)
