"""The offers that wait in the inbox: their values, their order, and a question's compact grid."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, TypeVar

from terriscan_lib.exports.receipts import quote_line
from terriscan_lib.exports.replies import aligned
from terriscan_lib.languages.words import ENGLISH, number
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import Citation, period_of
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.offers import Arithmetic, Offer
from terriscan_lib.model.quotes import Quote
from terriscan_lib.store.matrix import Matrix

T = TypeVar("T")
# Between documents, a later year comes first only where the labels fit about as well.
_ABOUT_AS_GOOD = 0.75
_COLUMNS = 4
Numbered = tuple[int, Offer]


def offer_of(fiche: Fiche) -> Offer | None:
    """A VALUE's offer, or its single figure as one. None if it is withheld."""
    if not (quote := fiche.quote):
        return fiche.offer
    city, code = fiche.cell
    return Offer(
        city=city,
        indicator=code,
        year=quote.year,
        tier=fiche.proposed_tier or "city",
        raw={fiche.raw: Arithmetic(expression="A", operands={"A": (quote,)})},
        doubts=fiche.doubts,
        score=fiche.score,
    )


def value_of(matrix: Matrix, offer: Offer) -> float | None:
    """An offer's value in the indicator's unit, or None while an input is lacking."""
    entry = matrix.indicators[offer.indicator].given(offer.raw)
    cell, years = matrix.cell(*offer.cell), [offer.year] if offer.year else []
    cell = cell and (cell.of_year(offer.year) if cell.series else cell)
    supports = matrix.supports(offer.city, entry, years)
    values = {
        n: raw.value for n, raw in (cell.raw if cell else {}).items() if type(raw) is Citation
    }
    values |= {n: used.value or 0 for n, (used, _) in supports.items()}
    with suppress(ArithmeticError):
        values |= {name: arithmetic.value for name, arithmetic in offer.raw.items()}
        if formulas.names(entry.formula) <= values.keys():
            return formulas.evaluate(entry.formula, values)
    return None


def merged(rankings: Iterable[Sequence[tuple[Offer, T]]]) -> list[T]:
    """Several rankings of one cell's offers as one: the best of each, then the second of each."""
    lists = list(rankings)
    best = max(own[0][0].score for own in lists)

    def merit(own: Sequence[tuple[Offer, T]]) -> tuple[Any, ...]:
        first = own[0][0]
        weak = first.score < best - _ABOUT_AS_GOOD
        return bool(first.doubts), weak, -(first.year or 0), -first.score

    return [one[1] for rank in zip_longest(*sorted(lists, key=merit)) for one in rank if one]


def waiting(matrix: Matrix, question: Question) -> list[Numbered]:
    """The offers of a question that still wait, with their numbers."""
    numbers = matrix.ledger.pending(question) if question.kind == "candidates" else []
    offers = ((n, offer_of(question.fiches[n - 1])) for n in numbers)
    return [
        (n, offer)
        for n, offer in offers
        if offer and offer.city in matrix.cities and offer.indicator in matrix.indicators
    ]


def rows(matrix: Matrix, questions: Iterable[Question]) -> list[dict[str, Any]]:
    """Every offer that waits, as JSON values, best first within each cell."""
    by_cell: dict[tuple[str, str], dict[str, list[tuple[Offer, dict[str, Any]]]]] = {}
    for question in questions:
        for n, offer in waiting(matrix, question):
            row = {"question": question.id, "number": n}
            shown = {"city", "indicator", "year", "tier", "table", "doubts", "unsure_area"}
            row |= offer.model_dump(mode="json", include=shown) | {
                "raw": {name: arithmetic.value for name, arithmetic in offer.raw.items()},
                "value": value_of(matrix, offer),
                "other_years": [
                    {"year": one.year, "value": value_of(matrix, one)} for one in offer.other_years
                ],
                "file": matrix.ledger.sources.by_key[offer.source].file,
            }
            by_cell.setdefault(offer.cell, {}).setdefault(question.id, []).append((offer, row))
    return [row for own in by_cell.values() for row in merged(own.values())]


def _shown(matrix: Matrix, offer: Offer) -> str:
    """Its value, or else the inputs that it gives."""
    if (value := value_of(matrix, offer)) is not None:
        return number(value)
    return ", ".join(f"{number(one.value)} {name}" for name, one in offer.raw.items())


def _short(text: str, width: int) -> str:
    return textwrap.shorten(text, width, placeholder="…")


def _path(quote: Quote) -> tuple[str, ...]:
    """The labels of a figure's row, down to the place's own."""
    labels, place = quote.excerpt.row_labels, quote.excerpt.place
    return labels[: labels.index(place) + 1] if place in labels else ()


def _labels(quote: Quote) -> tuple[str, ...]:
    """What a figure is said to count, which is alike for every city of a table."""
    excerpt = quote.excerpt
    labels = (*excerpt.row_labels[len(_path(quote)) :], *excerpt.column_headers)
    return tuple(x for x in labels if not (excerpt.place and excerpt.place in x)) or labels


def reading(offer: Offer) -> str:
    """An offer's arithmetic in the document's own words."""
    parts = []
    for name, arithmetic in offer.raw.items():
        first = {operand: own[0] for operand, own in arithmetic.operands.items()}
        labels = {operand: _labels(quote) for operand, quote in first.items()}
        shared = set.intersection(*map(set, labels.values())) if len(labels) > 1 else set()
        said = {
            operand: " > ".join([x for x in own if x not in shared] or own[-1:])
            or first[operand].excerpt.text
            for operand, own in labels.items()
        }
        width = 200 if len(said) == 1 else 50
        terms = [f"{operand} “{_short(text, width)}”" for operand, text in said.items()]
        terms = [*terms[:5], "…", terms[-1]] if len(terms) > 7 else terms
        text = f"{arithmetic.expression}, with " if arithmetic.expression not in said else ""
        parts.append((f"{name} = " if len(offer.raw) > 1 else "") + text + ", ".join(terms))
    return "; ".join(parts)


def years_of(offer: Offer) -> str:
    """An offer's year, and the others that accepting it fills."""
    others = sorted(one.year or 0 for one in offer.other_years)
    unbroken = len(others) > 2 and others[-1] - others[0] < len(others)
    said = period_of(others) if unbroken else ", ".join(map(str, others))
    return f"{offer.year or 'no year'}{f' (with {said})' if said else ''}"


def _heading(matrix: Matrix, offer: Offer) -> str:
    entry = matrix.indicators[offer.indicator]
    return f"{entry.name} ({ENGLISH.unit(entry.unit)}), {years_of(offer)}, {offer.tier} tier"


def _table_lines(matrix: Matrix, offers: Sequence[Numbered]) -> Iterator[str]:
    """One table's offers: what each column is, then a row for each city."""
    columns: dict[object, dict[str, Numbered]] = {}
    for n, offer in offers:
        headers = tuple(_labels(quote)[-1:] or quote.excerpt.text for quote in offer.quotes[:1])
        key = (offer.indicator, offer.year, offer.tier, headers)
        columns.setdefault(key, {})[offer.city] = n, offer

    def cell(numbered: Numbered) -> str:
        n, offer = numbered
        return f"[{n}] {_shown(matrix, offer)}{' ?' if offer.doubts or offer.unsure_area else ''}"

    shared = [column for column in columns.values() if len(column) > 1]
    for column in columns.values():
        first = next(iter(column.values()))
        lone = "" if len(column) > 1 else f"{cell(first)} for {matrix.cities[first[1].city].name}: "
        yield f"{lone}{_heading(matrix, first[1])} = {reading(first[1])}"
    for start in range(0, len(shared), _COLUMNS):
        some = shared[start : start + _COLUMNS]
        firsts = {city: one for column in reversed(some) for city, (_, one) in column.items()}
        names = [matrix.indicators[next(iter(c.values()))[1].indicator].name for c in some]
        yield from aligned(
            [
                ["", "printed as", *names],
                *(
                    [
                        matrix.cities[city].name,
                        _short(" > ".join(_path(first)) or first.excerpt.place, 45),
                        *(cell(column[city]) if city in column else "" for column in some),
                    ]
                    for city in matrix.cities
                    if city in firsts
                    for first in firsts[city].quotes[:1]
                ),
            ]
        )


def _remarks(offer: Offer) -> list[str]:
    unsure = f"Is “{offer.unsure_area}” the city? It is accepted only with --choose."
    return [
        *([unsure] if offer.unsure_area else []),
        *(f"Not established: {x}" for x in offer.doubts),
    ]


def grid(matrix: Matrix, question: Question) -> list[str]:
    """The best waiting offer of each cell, table by table."""
    offers = waiting(matrix, question)
    best = {offer.cell: (n, offer) for n, offer in reversed(offers)}
    tables: dict[tuple[str, int | None], list[Numbered]] = {}
    remarks: dict[str, list[int]] = {}
    for n, offer in sorted(best.values(), key=lambda one: one[0]):
        tables.setdefault((offer.source, offer.table), []).append((n, offer))
        for remark in filter(None, (question.fiches[n - 1].text, *_remarks(offer))):
            remarks.setdefault(remark, []).append(n)
    lines = []
    for (_, table), own in tables.items():
        excerpt = own[0][1].quotes[0].excerpt
        at = excerpt.locator
        where = f", sheet {at.sheet}" if at.sheet else f", page {at.page}" if at.page else ""
        title = f"Table {table}{where}" if table else "Sentences"
        lines.append(f"{title}: {_short(excerpt.caption, 120)}".removesuffix(": "))
        lines += [f"  {line}" for line in _table_lines(matrix, own)]
    lines += [f"? {', '.join(map(str, numbers))}: {remark}" for remark, numbers in remarks.items()]
    if more := len(offers) - len(best):
        lines.append(f"Other years and readings: {more}. `terriscan inbox {question.id}` has them.")
    return lines


def in_full(matrix: Matrix, numbered: Mapping[int, Fiche]) -> list[str]:
    """Each of these offers with every figure that it rests on, and all that is in doubt."""
    lines = []
    for n, fiche in numbered.items():
        offer = fiche.offer
        assert offer
        city, source = matrix.cities[offer.city], matrix.ledger.sources.by_key[offer.source]
        lines.append(f"{n}. {city.name}, {_heading(matrix, offer)}: {_shown(matrix, offer)}")
        for name, arithmetic in offer.raw.items():
            lines.append(f"   {name} = {arithmetic.expression}, in {source.file}")
            lines += [f"   {quote_line(quote)}" for quote in arithmetic.quotes]
        for one in offer.other_years:
            places = ", ".join(str(quote.excerpt.locator) for quote in one.quotes[:3])
            lines.append(f"   and {one.year}: {_shown(matrix, one)}, at {places}")
        tier = (f"For the tier: {text}" for text in offer.tier_questions[:3])
        lines += [f"   {text}" for text in (fiche.text, *_remarks(offer), *tier) if text]
    return lines
