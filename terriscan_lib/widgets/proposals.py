"""The cells that are up for a decision: a question's offers, or joins that a person has written."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from terriscan_lib.commands import tables
from terriscan_lib.exports import offers
from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import joining
from terriscan_lib.lots import cited_values
from terriscan_lib.lots.offered_values import Key, Terms, known_sizes
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput, TerriScanError
from terriscan_lib.model.indicators import PRINTED
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.sources import Source
from terriscan_lib.read import joins, numbered_tables
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.joins import Match
from terriscan_lib.read.locating import figure_at, table_number_at
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.sheets import column_letters
from terriscan_lib.study import Study


@dataclass(frozen=True)
class Recipe:
    """How an indicator is read from a table, in the words that the editor shows."""

    source: Source
    table: int | None
    """None for running text, which cannot be joined."""
    indicator: str
    value: str = ""
    where: str = ""
    year: int | None = None
    tier: str | None = None

    @property
    def printed_in(self) -> tuple[str, int | None]:
        """Its table, by the hash of the document and its number there."""
        return self.source.sha256, self.table


@dataclass(frozen=True)
class Proposal:
    """What would fill one cell, or why nothing would."""

    recipe: Recipe
    offer: Offer | None
    number: int | None = None
    """Its number in the question. None once a person has written or changed it."""
    problem: str = ""
    matches: Sequence[Match] = ()
    remark: str = ""

    @property
    def is_unmatched(self) -> bool:
        """Whether the table has no row that might be the city."""
        return bool(self.matches) and all(one.status == "unmatched" for one in self.matches)


def _clauses(text: str) -> list[str]:
    return [clause for clause in text.split(";") if clause.strip()]


def _name(figure: TableFigure, place: str, others: Sequence[TableFigure]) -> str:
    """A figure's name in an expression, which means the same for every city of its table."""
    row = figure.row
    if place and place in figure.headers:
        return f"R{row.number + 1}"
    whole_table = not any(place and place in label for label in row.all_labels)
    return column_letters(figure.column) + "".join(
        f"[{column_letters(column)}={label}]"
        for column, label in row.labels.items()
        if column >= 0 and not (place and place in label)
        if whole_table
        or sense(label).notions & family("part")
        or any(other.row.labels.get(column) != label for other in others)
    )


def _as_written(document: Document, offer: Offer) -> tuple[int | None, dict[str, str]]:
    """An offer's table, and its expressions as a person would write them.

    E454 / E453 may be E[D=Urban] / E. Where labels do not tell its cells apart, they stay as they
    are.
    """
    firsts = {
        (raw, operand): own[0].excerpt
        for raw, arithmetic in offer.raw.items()
        for operand, own in arithmetic.operands.items()
    }
    found = ((key, figure_at(document, excerpt.locator)) for key, excerpt in firsts.items())
    figures = {key: figure for key, figure in found if figure}
    if len(figures) < len(firsts):
        return None, {}
    table, names = table_number_at(document, offer.quotes[0].excerpt.locator), {}
    for key, figure in figures.items():
        own = table_number_at(document, firsts[key].locator)
        name = _name(figure, firsts[key].place, [*figures.values()])
        names[key] = name if own == table else f"T{own}!{name}"
    if len({*names.values()}) < len({excerpt.locator for excerpt in firsts.values()}):
        names = {}
    return table, {
        raw: "".join(names.get((raw, word), word) for word in re.split(r"(\w+)", one.expression))
        for raw, one in offer.raw.items()
    }


class Proposals:
    """A proposal for each cell. Only `accept` and `reject` change the study."""

    def __init__(self, study: Study, question: Question | None = None) -> None:
        self._study, self._question = study, question
        self.cells: dict[Key, Proposal] = {}
        self.offered: dict[Key, dict[int, Offer]] = defaultdict(dict)
        """The question's waiting offers for each cell, by number and best first."""
        self.terms: dict[str, Any] = {}
        """What the person says of them all, as fields of `Terms`."""
        self._rows: dict[tuple[str, int | None], dict[str, str]] = defaultdict(dict)
        self._documents: dict[Source, Document] = {}
        self._publication: dict[str, Any] = {}
        for number, offer in offers.waiting(study._matrix, question) if question else ():
            self.offered[offer.cell][number] = offer
        for cell, numbered in self.offered.items():
            self.take(cell, next(iter(numbered)))

    def hold(self, source: Source, document: Document, publication: Mapping[str, Any]) -> None:
        """Read every cell from this document. `publication` describes it for `table_cite`."""
        self._documents[source], self._publication = document, dict(publication)
        self._join_again(list(self.cells), source=source)

    def document(self, source: Source) -> Document:
        """A source's document, which is opened once."""
        if source not in self._documents:
            study = self._study
            self._documents[source] = cited_values.open_source(study.path, study._ledger, source)
        return self._documents[source]

    def take(self, cell: Key, number: int) -> None:
        """Propose one of the question's own offers for a cell."""
        assert self._question
        offer, matrix = self.offered[cell][number], self._study._matrix
        own = (PRINTED, matrix.indicators[offer.indicator].formula)
        source = matrix.ledger.sources.by_key[offer.source]
        table, written = _as_written(self.document(source), offer)
        value = "; ".join(text if raw in own else f"{raw}={text}" for raw, text in written.items())
        recipe = Recipe(source, table, offer.indicator, value, "", offer.year, offer.tier)
        remark = self._question.fiches[number - 1].text
        self.cells[cell] = Proposal(recipe, offer, number, remark=remark)

    def _terms(self, recipe: Recipe) -> dict[str, Any]:
        stated = {name: self.terms.get(name) or getattr(recipe, name) for name in ("year", "tier")}
        return self._for([recipe.indicator]) | stated

    def _for(self, codes: Iterable[str]) -> dict[str, Any]:
        """The person's terms, with those on money only where an indicator reads an amount."""
        specs = (
            spec for code in codes for spec in self._study._matrix.indicators[code].raw.values()
        )
        return self.terms | ({} if any("LCU" in spec.unit for spec in specs) else {"money": None})

    def rows(self, recipe: Recipe, cities: Sequence[str] = ()) -> dict[str, str]:
        """The rows that the person has chosen in a recipe's table, by `Match.key`."""
        chosen = self._rows[recipe.printed_in].items()
        return {key: row for key, row in chosen if not cities or key.partition("/")[0] in cities}

    def matches(self, recipe: Recipe, city: str) -> list[Match]:
        """The rows of a recipe's table that a city, or each of its units, is or might be."""
        matrix, source = self._study._matrix, recipe.source
        found = joins.join(
            numbered_tables.table_numbered(self.document(source), recipe.table or 0),
            [one for one in matrix.cities.values() if source.country in (None, one.country)],
            sizes=known_sizes(matrix),
            settled=matrix.ledger.settled,
            title=joining.title_of(source),
        )
        return [match for match in found if match.city.code == city]

    def _preview(self, recipe: Recipe, cities: Sequence[str]) -> tables.Preview:
        """What `table cite` would make of a recipe, for these cities or else for all."""
        entry, terms = self._study._matrix.indicators[recipe.indicator], self._terms(recipe)
        if not recipe.value.strip():
            raise BadInput("Choose a column, or type an expression in “Value”.")
        typed = _clauses(recipe.value), _clauses(recipe.where), Terms.checked(terms, "The join")
        return tables.preview(
            self._study,
            self.document(recipe.source),
            recipe.source,
            entry,
            tables.join_of(entry, recipe.table or 0, *typed),
            city=cities,
            settle=self.rows(recipe, cities),
            years=(),
            # Doubts and replacements are shown, and it is ticking a cell that consents to them.
            **terms | {"attest": True, "reason": "A preview."},
        )

    def join(self, recipe: Recipe, cities: Sequence[str] = ()) -> None:
        """Propose what a recipe gives for these cities, or for all. A bad one proposes nothing."""
        panel, country = self._study._matrix.cities, recipe.source.country
        at_home = [code for code, city in panel.items() if country in (None, city.country)]
        if not cities:
            self.cells.clear()
        try:
            if not at_home:
                raise BadInput("The study has no city in the document's country.")
            reply = self._preview(recipe, cities)
        except BadInput as error:
            for city in cities or at_home or panel:
                self.cells[city, recipe.indicator] = Proposal(recipe, None, problem=str(error))
            return
        for one, row in zip(reply.joined, reply["rows"], strict=True):
            proposal = Proposal(recipe, one.offer, problem=row["problem"], matches=one.matches)
            self.cells[one.city.code, recipe.indicator] = proposal

    def _by_recipe(self, cells: Iterable[Key]) -> dict[Recipe, list[str]]:
        cities = defaultdict(list)
        for cell in cells:
            cities[self.cells[cell].recipe].append(cell[0])
        return cities

    def _join_again(self, cells: Iterable[Key], **changes: Any) -> None:
        for recipe, cities in self._by_recipe(cells).items():
            # A join by hand is for every city, even those that it could not find before.
            self.join(replace(recipe, **changes), cities if self._question else ())

    def rewrite(self, recipe: Recipe, value: str, where: str) -> None:
        """Change the expression and filters of every cell that is read as this recipe reads it."""
        alike = [
            cell
            for cell, one in self.cells.items()
            if replace(one.recipe, year=recipe.year, tier=recipe.tier) == recipe
        ]
        self._join_again(alike, value=value, where=where)

    def settle(self, recipe: Recipe, match: Match, row: str) -> None:
        """Say which row of a recipe's table is a city or its unit, or with '' take that back."""
        table = recipe.printed_in
        before = self._rows[table]
        self._rows[table] = {key: text for key, text in (before | {match.key: row}).items() if text}
        own = [
            cell
            for cell, one in self.cells.items()
            if cell[0] == match.city.code and one.recipe.printed_in == table
        ]
        for alike, cities in self._by_recipe(own).items():
            self.join(alike, cities)

    def restate(self, terms: Mapping[str, Any]) -> None:
        """Take other terms, which may change what a written join gives."""
        self.terms = dict(terms)
        self._join_again([cell for cell, one in self.cells.items() if one.number is None])

    def _cite(self, recipe: Recipe, cities: Sequence[str], reason: str) -> Reply:
        shown = [self.cells[city, recipe.indicator].offer for city in cities]
        if {one.offer.digest() for one in self._preview(recipe, cities).joined if one.offer} != {
            offer.digest() for offer in shown if offer
        }:
            raise BadInput("The join no longer gives what was shown. Look at it again.")
        terms: dict[str, Any] = self._terms(recipe) | {"year": recipe.year}
        return self._study.table_cite(
            recipe.indicator,
            **self._publication or {"file": recipe.source.key},
            table=recipe.table,
            value=_clauses(recipe.value),
            where=_clauses(recipe.where),
            settle=self.rows(recipe, cities),
            city=cities,
            attest=any(offer and offer.doubts for offer in shown),
            reason=reason,
            **terms,
        )

    def _decide(self, cells: Sequence[Key], year: int | None, reason: str) -> Reply:
        assert self._question
        numbers = [self.cells[cell].number or 0 for cell in cells]
        terms: dict[str, Any] = self._for(code for _, code in cells) | {"year": year}
        return self._study.decide(
            self._question.id, "accept", choose=numbers, reason=reason, **terms
        )

    def accept(self, cells: Sequence[Key], reason: str) -> dict[Key, str]:
        """Fill these cells, and return why each of the others among them was not filled.

        That may take several lots. If none fills a cell, BadInput gives the reasons.
        """
        Terms.checked(self.terms, "The answer")
        asked, written = defaultdict(list), defaultdict(list)
        for cell in cells:
            if (one := self.cells[cell]).number:
                asked[None if one.recipe.year else self.terms.get("year")].append(cell)
            elif one.offer and one.offer.year:
                # Only the year that was shown, where the table has several.
                written[replace(one.recipe, year=one.offer.year)].append(cell[0])
            else:
                raise BadInput(one.problem or "The table gives no year. Type it in “Year”.")
        steps = [(own, partial(self._decide, own, year)) for year, own in asked.items()]
        for recipe, cities in written.items():
            own = [(city, recipe.indicator) for city in cities]
            steps.append((own, partial(self._cite, recipe, cities)))
        unfilled: dict[Key, str] = {}
        for own, step in steps:
            try:
                left = step(reason)["unfilled"]
                unfilled |= {(one["city"], one["indicator"]): one["reason"] for one in left}
            except TerriScanError as error:
                unfilled |= dict.fromkeys(own, str(error))
        if unfilled.keys() >= {*cells}:
            raise BadInput("\n".join(dict.fromkeys(unfilled.values())))
        return unfilled

    def reject(self, cells: Sequence[Key], reason: str) -> None:
        """Reject all that the question offers for these cells."""
        assert self._question
        numbers = [number for cell in cells for number in self.offered[cell]]
        self._study.decide(self._question.id, "reject", choose=numbers, reason=reason)
