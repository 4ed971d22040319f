"""Cities compared on indicators: the one analysis behind every figure, table and page of findings.

Sentences are in English, and `Words.stored` translates them. `comparability` has the rules.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from terriscan_lib.exports import own_words, rounding, tables
from terriscan_lib.exports.comparability import ComparableSet, Rules, Standing
from terriscan_lib.exports.rounding import with_unit as with_unit
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import Cell, Limitation, State
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import RANK, Indicator
from terriscan_lib.model.messages import N_
from terriscan_lib.model.sources import Source
from terriscan_lib.store.matrix import Matrix

# The stored texts of these speak to the researcher, of commands, files and raw values.
_FOR_READERS = {
    "provisional_envelope": N_("The city's outline is provisional."),
    "undated_source": N_("A source is undated."),
    "unchecked": N_("The data needed to check it are lacking."),
}
_RULE_OF_A_CHECK = re.compile(r" \(.* should be .*\)$")


class Year(NamedTuple):
    """One year of a value's series. `break_` says what differs from the year before, if any."""

    year: int | None
    number: float
    text: str
    headline: bool
    qualified: bool
    break_: str
    doubt: str


@dataclass(eq=False)
class Value:
    """One indicator for one city. Where the cell has no value, `number` is None, and never 0."""

    city: City
    entry: Indicator
    _standing: Standing = field(repr=False)
    _within: "Comparison" = field(repr=False)

    @cached_property
    def cell(self) -> Cell | None:
        """Its cell, or None if that is open."""
        return self._within.matrix.cell(self.city.code, self.entry.code)

    def in_year(self, year: Cell) -> "Value":
        """The same value, with one of its cell's years in place of the headline."""
        other = replace(self)
        other.cell = year
        return other

    @property
    def city_name(self) -> str:
        """Its city's name, told apart from any namesake in the comparison."""
        return self._within.names[self.city.code]

    @property
    def state(self) -> State:
        """The cell's state."""
        return self.cell.state if self.cell else State.A_FAIRE

    @cached_property
    def number(self) -> float | None:
        """The value, at full precision."""
        return self.cell.value if self.cell else None

    @property
    def _valued(self) -> Cell | None:
        return self.cell if self.state.has_value else None

    @cached_property
    def rounded(self) -> rounding.Rounded | None:
        """The value as far as its source can bear."""
        cell = self._valued
        return rounding.of_value(self.entry, cell, doubted=bool(self.doubt)) if cell else None

    @cached_property
    def text(self) -> str:
        """The rounded value in the comparison's language, or "" if there is none."""
        return self._within.words.digits(str(self.rounded)) if self.rounded else ""

    @property
    def unit(self) -> str:
        """Its unit as stored, which for a stale value may not be the indicator's."""
        return self._valued.unit if self._valued else self.entry.unit

    @property
    def quantity(self) -> str:
        """The rounded value with its unit, in the comparison's language."""
        return self.text and with_unit(self.text, self.unit, self._within.words)

    @property
    def year(self) -> int | None:
        """The year that it stands for. For a change, that is the later."""
        return self._valued.year if self._valued else None

    @cached_property
    def period(self) -> str:
        """All the years of its figures, as "2020" or "2000–2020"; empty if it is undated."""
        return self._valued.period if self._valued else ""

    @cached_property
    def years(self) -> list[Year]:
        """Every year that has a value, earliest first, with the headline among them."""
        if self._valued is None:
            return []
        found, within = [], self._within
        for one, break_ in tables.years_with_breaks(within.matrix, self._valued):
            doubt = within.rules.doubt(one)
            rounded = rounding.of_value(self.entry, one, doubted=bool(doubt))
            text, qualified = within.words.digits(str(rounded)), bool(one.limitations)
            found.append(
                Year(one.year, rounded.exact, text, one is self.cell, qualified, break_, doubt)
            )
        return found

    @property
    def qualified(self) -> bool:
        """Whether it has any limitation."""
        return self.state is State.QUALIFIE

    @property
    def caveats(self) -> list[str]:
        """Why it is qualified, in a reader's words, apart from its `doubt`."""
        limits = self._valued.limitations if self._valued else ()
        said = self._within.rules.cross_checks
        if any(limit.code == "gazetteer_population" for limit in limits):
            said |= {"undated_source"}
        return list(dict.fromkeys(_caveat(limit) for limit in limits if limit.code not in said))

    @property
    def doubt(self) -> str:
        """A grave doubt, which belongs wherever the value is shown; or ""."""
        return self._standing.doubt

    @property
    def stale(self) -> str:
        """What has changed since the cell was made, or ""."""
        return self._standing.stale

    @property
    def set(self) -> ComparableSet | None:
        """The values that it can be compared with, itself included. None if it is unfit for any."""
        return self._standing.set

    @property
    def rank(self) -> int | None:
        """Its rank in its set, or None if it has no value or is `left_out`."""
        return self._standing.rank

    @property
    def of(self) -> int:
        """How many values its set holds."""
        return len(self.set.cities) if self.set else 0

    @property
    def left_out(self) -> str:
        """Why a value has no rank, or "". For a doubted value it is the doubt."""
        return self._standing.left_out

    @cached_property
    def sources(self) -> list[Source]:
        """What it rests on, with the file of its outline."""
        if self._valued is None:
            return []
        outline = tables.outline_of(self._within.matrix.ledger, self._valued)
        return [*self._valued.sources, *([tables.as_source(outline)] if outline else [])]


class Column:
    """One indicator's values, by city code in the order asked for, and its comparable sets."""

    def __init__(self, entry: Indicator, within: "Comparison") -> None:
        self.entry, self._within = entry, within
        self.sets, standings = within.rules.ranking(entry, within.cities)
        """The largest first. A set of one value is among them, and gives no rank."""
        # Most of a large panel's cells are open, and get a Value only when one is asked for.
        self._tried = {city: self._new(city, standing) for city, standing in standings.items()}

    def _new(self, city: str, standing: Standing) -> Value:
        return Value(self._within.cities[city], self.entry, standing, self._within)

    def value(self, city: str) -> Value:
        """The value of the city with this code."""
        return self._tried.get(city) or self._new(city, Standing())

    @cached_property
    def values(self) -> dict[str, Value]:
        """Every city's value, even where it has no number."""
        return {city: self.value(city) for city in self._within.cities}

    @property
    def is_ordinal(self) -> bool:
        """Whether the values are ranks themselves, which the length of a bar would misstate."""
        return self.entry.unit == RANK

    @property
    def valued(self) -> list[Value]:
        """The values that have a number, in the order asked for."""
        return [value for value in self._tried.values() if value.number is not None]

    @property
    def fresh(self) -> list[Value]:
        """The values that have a number and are not stale, in the order asked for."""
        return [value for value in self.valued if not value.stale]

    def members(self, held: ComparableSet) -> list[Value]:
        """The values of one set, from rank 1 down."""
        return [self._tried[city] for city in held.cities]

    @property
    def comparable(self) -> list[Value]:
        """The values of the largest set, from rank 1 down; none unless it has two."""
        return self.members(self.sets[0]) if self.sets and self.sets[0].cities[1:] else []

    @property
    def ordered(self) -> list[Value]:
        """Every city: the ranked, set by set, then those left out, then those with no value."""
        ranked = [value for held in self.sets for value in self.members(held) if value.rank]
        others = (value for value in self.values.values() if not value.rank)
        return ranked + sorted(others, key=lambda value: value.number is None)


class Comparison:
    """These cities compared on these indicators. Ranks are among these cities alone."""

    def __init__(
        self,
        matrix: Matrix,
        cities: Sequence[str] = (),
        indicators: Sequence[str] = (),
        words: Words | None = None,
    ) -> None:
        """Cities and indicators are codes or names, and keep their order. By default, all.

        Raises BadInput for one that the study does not have.
        """
        self.matrix, self.rules = matrix, Rules(matrix)
        self.words = Words(words.language if words else "en", own_words.of(matrix.ledger))
        places = map(matrix.ledger.panel.find, cities) if cities else matrix.cities.values()
        entries = [*map(matrix.ledger.registry.find, indicators)] or matrix.indicators.values()
        self.cities = {city.code: city for city in places}
        self.indicators = {entry.code: entry for entry in entries}
        self._columns: dict[str, Column] = {}

    @cached_property
    def names(self) -> dict[str, str]:
        """What to call each city, by code. Namesakes have their codes added."""
        uses = Counter(city.name for city in self.cities.values())
        return {
            code: city.name if uses[city.name] == 1 else f"{city.name} ({code})"
            for code, city in self.cities.items()
        }

    def column(self, code: str) -> Column:
        """The values of the indicator with this code, worked out when first asked for."""
        if code not in self._columns:
            self._columns[code] = Column(self.indicators[code], self)
        return self._columns[code]

    @property
    def columns(self) -> list[Column]:
        """A column for each indicator, even one with no value."""
        return [self.column(code) for code in self.indicators]

    def value(self, city: str, code: str) -> Value:
        """The value of a city and an indicator, by their codes."""
        return self.column(code).value(city)

    def forget(self, city: str) -> None:
        """As `Matrix.forget`. The city's values keep their numbers and ranks."""
        self.matrix.forget(city)
        for column in self._columns.values():
            vars(column.value(city)).pop("cell", None)


def _caveat(limit: Limitation) -> str:
    return _FOR_READERS.get(limit.code) or _RULE_OF_A_CHECK.sub("", limit.text)


def sources_of(values: Iterable[Value]) -> list[Source]:
    """The distinct sources and files of outlines behind these values, in order of first use."""
    return list({one.sha256: one for value in values for one in value.sources}.values())


def credits(sources: Iterable[Source], *, products: bool = True) -> list[str]:
    """Each producer once, as in "GeoNames" or "WorldPop (Global 2 R2025A constrained, 1 km)"."""
    made: dict[str, dict[str, None]] = defaultdict(dict)
    for source in sources:
        # A gazetteer's or an extract's product only says how it was packed.
        packed = source.kind.is_packaged or source.kind.is_extract
        made[source.producer] |= {source.product: None} if products and not packed else {}
    named = {producer: "; ".join(filter(None, own)) for producer, own in made.items()}
    return [f"{producer} ({own})" if own else producer for producer, own in named.items()]


def credit_line(values: Iterable[Value], words: Words, *, products: bool = True) -> str:
    """The sentences that credit the producers of these values and of their outlines."""
    sources = sources_of(values)
    data = credits((one for one in sources if one.role != tables.OUTLINE), products=products)
    outlines = credits((one for one in sources if one.role == tables.OUTLINE), products=products)
    of_data, of_outlines = (words.source("; ".join(names)) for names in (data, outlines))
    said = [words("Data: {producers}.", producers=of_data)] if data else []
    said += [words("Outlines: {producers}.", producers=of_outlines)] if outlines else []
    return " ".join(said)
