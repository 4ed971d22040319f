"""Accepting and rejecting offers, many cells at a time, and remembering which row is which city.

Every function that takes a writer expects its caller to hold the writer's turn.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from pydantic import Field

from terriscan_lib.gates import citing, recalculation
from terriscan_lib.lots import cited_values, decisions
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.cited_values import MappedValue, Ruling, targets_of
from terriscan_lib.model.cells import Cell, Citation
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche, item_of
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.orders import Order
from terriscan_lib.model.quotes import Money, Quote
from terriscan_lib.model.records import Record, Tier
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import SETTLE, Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.read.documents import Document

Key = tuple[str, str]
"""A city and an indicator's code."""
Opener = Callable[[str], tuple[Source, "Document"]]
"""Gives a source and its open document, by key."""


class Terms(Record):
    """What a person says of all the offers that they accept at once."""

    reason: str = ""
    tier: Tier | None = None
    """With None, each offer's own."""
    year: int | None = Field(default=None, ge=1800, le=2200)
    """For the offers whose document gives none."""
    statistical_unit: str = ""
    scale: float | None = Field(default=None, gt=0)
    money: dict[str, Any] | None = None
    """For the amounts of money among them. The year of its prices is by default the offer's."""
    justification: str = ""
    attest: bool = False
    """They vouch even for doubts that no question has shown them."""


@dataclass
class Plan:
    """What accepting some offers would do, or has done."""

    mapped: list[MappedValue] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    """One for each year that is filled."""
    offers: list[Offer] = field(default_factory=list)
    """The offer behind each of `mapped`."""
    unfilled: dict[Key, str] = field(default_factory=dict)
    """Why each other offer fills no cell."""
    gaps: list[str] = field(default_factory=list)
    """Why a cell that is filled lacks one of the years offered."""


def known_sizes(matrix: Matrix) -> dict[str, float]:
    """Return roughly how many people each city has: by its census, or else by the gazetteer."""
    from terriscan_lib.measure import gazetteer

    towns = gazetteer.towns_of(recalculation.towns_of(matrix.ledger))
    listed = {town.id: town.population for town in towns}
    census = [code for code, one in matrix.indicators.items() if "census_population" in one.names]
    sizes = {}
    for code, city in matrix.cities.items():
        cell = matrix.cell(code, census[0]) if census else None
        # A district's gazetteer entry is only its main town.
        named = [listed.get(one, 0) for one in city.geonames if city.tier == "city"]
        if size := (cell and cell.value) or max(named, default=0):
            sizes[code] = float(size)
    return sizes


def opener(writer: Writer) -> Opener:
    """Return a function that opens each of the study's documents once."""

    def open_(key: str) -> tuple[Source, "Document"]:
        source = writer.ledger.sources.by_key[key]
        return source, cited_values.open_source(writer.root, writer.ledger, source)

    return cache(open_)


def _read_again(document: "Document", offer: Offer, quote: Quote, terms: Terms) -> Fiche:
    """Return one figure of an offer as it is read now. Raises BadInput unless it may be used."""
    verdict = None
    if terms.year and not quote.year:
        quote, verdict = citing.dated(document, quote, terms.year)
    claim = Fiche(kind="VALUE", cells=targets_of([offer.cell]), by="offer", raw="any", quote=quote)
    verdict = verdict or citing.check(document, quote)
    again = citing.judged(document, claim, verdict)
    if not (again and again.quote and again.quote.value == quote.value):
        why = " ".join(verdict.reasons) or "It is now read otherwise."
        raise BadInput(f"“{quote.excerpt.printed}” at {quote.excerpt.locator} does not hold. {why}")
    return again


def _money(unit: str, offer: Offer, terms: Terms) -> Money | None:
    if "LCU" not in unit:
        return None
    if not terms.money:
        raise BadInput("An amount of money takes --currency and --status.")
    given = {name: value for name, value in terms.money.items() if value}
    return Money.checked({"price_year": offer.year or terms.year} | given, "The money")


def _figures(document: "Document", offer: Offer, terms: Terms) -> dict[str, list[Fiche]]:
    """Return each raw value's figures, with the doubts that accepting them attests."""
    read = partial(_read_again, document, offer, terms=terms)
    figures = {name: [*map(read, arithmetic.quotes)] for name, arithmetic in offer.raw.items()}
    found = dict.fromkeys(d for own in figures.values() for one in own for d in one.doubts)
    if not terms.attest and (unseen := [doubt for doubt in found if doubt not in offer.doubts]):
        raise BadInput(f"{' '.join(unseen)} To vouch for it, add --attest and a --reason.")
    for own in figures.values():
        # Those of whoever proposed it, which reading the figures does not give again.
        others = [doubt for doubt in offer.doubts if doubt not in found]
        own[0] = own[0].replace(doubts=(*own[0].doubts, *others))
    return figures


def map_offer(
    matrix: Matrix,
    person: str,
    document: "Document",
    offer: Offer,
    terms: Terms,
    *,
    alone: bool = True,
) -> MappedValue:
    """Make an offer into the raw values of its cell. Raises BadInput if it gives none.

    `alone` says that no other year of the cell is accepted with it.
    """
    city = matrix.ledger.panel.find(offer.city)
    entry = cited_values.cited_indicator(matrix.ledger, offer.indicator)
    specs = entry.given(offer.raw).raw
    if any(name not in specs or specs[name].cell for name in offer.raw):
        raise BadInput(f"The definition of {entry.name} has changed. Hunt again.")
    stated = terms.model_dump(include={"scale", "justification", "reason"})
    ruling = Ruling(tier=terms.tier or offer.tier, **stated)
    figures = _figures(document, offer, terms)
    citations: dict[str, Citation] = {}
    images: list[bytes] = []
    areas: dict[str, dict[str, Any]] = {}
    for name in (name for name in specs if name in offer.raw):
        quotes = []
        for fiche in figures[name]:
            assert fiche.quote
            # The first figure of each unit says which area all of that unit's are for.
            unit = fiche.quote.statistical_unit
            if unit not in areas:
                typed = unit or terms.statistical_unit
                areas[unit] = cited_values.area_of(city, ruling.tier, (fiche, document), typed)
            quote, image = cited_values.ruled_quote(person, (fiche, document), ruling, areas[unit])
            quotes.append(quote)
            images += [image] if image else []
        citations[name] = citing.citation(
            quotes,
            ruling.tier,
            city.place("unit"),
            _money(specs[name].unit, offer, terms),
            expression=offer.raw[name].expression,
            decision="",
            found_in="0000",
        )
    year = max(one.year or 0 for one in citations.values()) or None
    held = cited_values.year_to_fill(matrix, offer.cell, year, citations, alone=alone)
    replaced, others = cited_values.already_cited(matrix, held, entry, citations)
    if replaced and not terms.reason:
        raise BadInput("It already has a figure. Replace it with --reason.")
    return MappedValue(city, entry, ruling, citations, others, images, held)


def is_cited(matrix: Matrix, offer: Offer) -> bool:
    """Whether the cell already rests on exactly the offer's figures, at its tier and year."""
    cell = matrix.cell(*offer.cell)
    cell = cell and (cell.of_year(offer.year) or cell)
    held = cell.citations if cell and not matrix.stale(cell) else {}
    return all(
        (cited := held.get(name))
        and (item_of(cited.quotes), cited.expression) == (item_of(one.quotes), one.expression)
        and (cited.tier, cited.year) == (offer.tier, offer.year)
        for name, one in offer.raw.items()
    )


def plan(ledger: Ledger, person: str, open_: Opener, offers: Sequence[Offer], terms: Terms) -> Plan:
    """Try these offers, one for each cell and year, on a candidate that is thrown away."""
    order: Any = {"id": "0000", "action": "cite", "summary": "a trial"}
    trial, matrix = Candidate(ledger, Order.model_construct(**order), "trial"), Matrix(ledger)
    found = Plan()
    registry = ledger.registry.indicators
    # A cell that divides by another comes after it.
    followers = {code for code, entry in registry.items() if entry.reads_cells}
    counts, refused = Counter(offer.cell for offer in offers), []
    for offer in sorted(offers, key=lambda one: (one.indicator in followers, one.year or 0)):
        source, document = open_(offer.source)
        try:
            mapped = map_offer(
                matrix, person, document, offer, terms, alone=counts[offer.cell] == 1
            )
            sources = ledger.sources.by_key | {source.key: source}
            cited_values.engrave_cell(trial, mapped, sources, decision="0000", found_in="0000")
        except BadInput as error:
            refused.append((offer, str(error)))
            continue
        found.mapped.append(mapped)
        found.offers.append(offer)
        cell = trial.matrix.cell(*offer.cell)
        found.cells += [cell.of_year(offer.year or terms.year) or cell] if cell else []
    filled = {offer.cell for offer in found.offers}
    for offer, why in refused:
        if offer.cell in filled:
            found.gaps.append(f"{offer.city} {registry[offer.indicator].name}, {offer.year}: {why}")
        else:
            found.unfilled[offer.cell] = why
    amounts = (raw.money for one in found.mapped for raw in one.citations.values())
    if terms.money and not found.unfilled and found.mapped and not any(amounts):
        raise BadInput("Only an amount of money takes --currency, --price-year and --status")
    return found


def settle(writer: Writer, choices: Mapping[str, str]) -> None:
    """Record which row each of these cities or units is, for every later table."""
    known = writer.ledger.settled
    if new := {key: area for key, area in choices.items() if known.get(key) != area}:
        summary = f"Settle the rows of {', '.join(new) if len(new) < 6 else f'{len(new)} cities'}"
        decisions.apply(writer, decisions.begin(writer, SETTLE, summary, subject={**new}))


def select(
    ledger: Ledger,
    question: Question,
    numbers: Sequence[int],
    cities: Collection[str],
    codes: Collection[str],
) -> list[int]:
    """Return the waiting candidates that have these numbers, cities and indicators, by number."""
    pending = ledger.pending(question)
    if gone := [number for number in numbers if number not in pending]:
        raise BadInput(
            f"No offer {gone[0]} waits in question {question.id}; "
            f"`terriscan inbox {question.id}` lists those that do"
        )
    return [
        number
        for number in dict.fromkeys(numbers or pending)
        for city, code in [question.fiches[number - 1].cell]
        if (not cities or city in cities) and (not codes or code in codes)
    ]


def _best(
    ledger: Ledger, question: Question, numbers: Sequence[int], year: int | None, *, by_number: bool
) -> tuple[list[Offer], dict[Key, str]]:
    """Return the offers to take, one for each cell and year, and why the other cells have none."""
    chosen: dict[Key, dict[int | None, Offer]] = {}
    beside: list[Offer] = []
    left: dict[Key, str] = {}
    unsure: set[Key] = set()
    for number in numbers:
        whole = question.fiches[number - 1].offer
        assert whole
        key = whole.cell
        if key in unsure or (key in chosen and not by_number):
            continue
        wanted = (None, year) if year else (whole.year,)
        if not (offer := next((one for one in whole.every_year if one.year in wanted), None)):
            left.setdefault(key, f"Offer {number} is of {whole.year}, not {year}.")
        elif offer.unsure_area and not by_number:
            left[key] = f"If “{offer.unsure_area}” is this city, accept it with --choose {number}."
            unsure.add(key)
        elif key in chosen and (not offer.year or {offer.year, None} & chosen[key].keys()):
            raise BadInput(
                f"Choose one offer for {'/'.join(key)} in each year. To sum figures, give --value."
            )
        else:
            chosen.setdefault(key, {})[offer.year] = offer
            beside += [] if year else whole.other_years
    for offer in beside:
        # A year that only comes along with an offer replaces no figure.
        if not ((cell := ledger.cell(*offer.cell)) and cell.of_year(offer.year)):
            chosen[offer.cell].setdefault(offer.year, offer)
    offers = [offer for years in chosen.values() for offer in years.values()]
    return offers, {key: why for key, why in left.items() if key not in chosen}


def is_whole_answer(ledger: Ledger, question: Question, keys: Collection[Key]) -> bool:
    """Whether these are all the cells that the question still asks about."""
    return all(question.fiches[number - 1].cell in keys for number in ledger.pending(question))


def accept(
    writer: Writer, question: Question, numbers: Sequence[int], terms: Terms, *, by_number: bool
) -> Plan:
    """Engrave, in one lot, each cell's best offer with its other years. The others go on waiting.

    `by_number` says that a person chose each one, which also settles a row that was unsure.
    """
    shown = private.required(writer.root, question)
    offers, left = _best(writer.ledger, shown, numbers, terms.year, by_number=by_number)
    found = plan(writer.ledger, writer.git.person, opener(writer), offers, terms)
    found.unfilled |= left
    if not (keys := {one.key for one in found.mapped}):
        return found
    settle(
        writer,
        {one.city: one.unsure_area for one in offers if one.unsure_area and one.cell in keys},
    )
    answers = []
    if is_whole_answer(writer.ledger, question, keys):
        answers.append(decisions.decision_on(writer, question, "accept", terms.reason))
    candidate = cited_values.begin(
        writer,
        found.mapped,
        {},
        found_in=question.waiting[0],
        files=[*(layout.decision(one.id) for one in answers), layout.SOURCES],
        subject={"question": question.id} | ({"decision": answers[0].digest()} if answers else {}),
    )
    for answer in answers:
        candidate.decide(answer)
    decisions.apply(writer, candidate)
    return found


def rejected_items(
    matrix: Matrix, question: Question, numbers: Sequence[int]
) -> dict[Key, list[str]]:
    """Return the short names of these candidates, for each cell that the study still has."""
    items: dict[Key, list[str]] = {}
    for fiche in (question.fiches[number - 1] for number in numbers):
        if fiche.cell[0] in matrix.cities and fiche.cell[1] in matrix.indicators:
            items.setdefault(fiche.cell, []).append(fiche.item)
    return items


def note_rejection(
    candidate: Candidate, question: Question, items: Mapping[Key, list[str]], reason: str
) -> None:
    """Record on each cell that its offers were rejected, and why."""
    for key, names in items.items():
        text = f"what question {question.id} offered was rejected: {reason}"
        candidate.fail(*key, outcome="rejected", reason=text, items=tuple(names))


def reject(writer: Writer, question: Question, numbers: Sequence[int], reason: str) -> list[Key]:
    """Reject these candidates, which are not offered again, and return their cells."""
    items = rejected_items(Matrix(writer.ledger), question, numbers)
    decision = decisions.decision_on(writer, question, "reject", reason)
    whole = {*numbers} == {*writer.ledger.pending(question)}
    candidate = decisions.begin(
        writer,
        "decide",
        f"Record the answer reject to {'' if whole else 'a part of '}question {question.id}",
        files=[layout.decision(question.id)] if whole else [],
        subject={"decision": decision.digest()} if whole else {"rejected": [*numbers]},
        cells=targets_of(items),
        reason=reason,
    )
    note_rejection(candidate, question, items, reason)
    if whole:
        candidate.decide(decision)
    decisions.apply(writer, candidate)
    return list(items)
