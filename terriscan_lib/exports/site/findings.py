"""What the report says that the study found: its leading indicators, tables and sentences."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count, product
from string import ascii_lowercase

from markupsafe import Markup

from terriscan_lib.exports import rounding
from terriscan_lib.exports.comparability import ComparableSet
from terriscan_lib.exports.comparison import Column, Comparison, Value, credit_line, with_unit
from terriscan_lib.model.cells import State
from terriscan_lib.model.messages import N_

COLUMNS = 6
"""The most indicators that a table sets side by side."""
SENTENCES = 4
_NAMED = 2


@dataclass
class Table:
    """Cities by indicators, with the lettered notes that its values carry."""

    columns: list[Column]
    cities: list[str]
    findings: "Findings"
    notes: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Letters, since a raised digit beside a number reads as a power.
        marks = ("".join(one) for size in count(1) for one in product(ascii_lowercase, repeat=size))
        remarks = dict.fromkeys(filter(None, map(self.findings.remark, self._values)))
        self.notes.update(zip(remarks, marks, strict=False))

    @cached_property
    def _values(self) -> list[Value]:
        values = (column.values[city] for city in self.cities for column in self.columns)
        return [value for value in values if value.number is not None]

    @cached_property
    def periods(self) -> dict[str, str]:
        """By indicator, the period that all its values here share. Absent where they differ."""
        held: dict[str, set[str]] = {}
        for value in self._values:
            held.setdefault(value.entry.code, set()).add(value.period)
        return {code: periods.pop() for code, periods in held.items() if len(periods) == 1}

    @property
    def qualified(self) -> bool:
        """Whether any of its values is."""
        return any(value.qualified for value in self._values)

    @property
    def caveats(self) -> list[str]:
        """The commonest reasons for which its values are qualified."""
        said = Counter(caveat for value in self._values for caveat in value.caveats)
        return [caveat for caveat, _ in said.most_common(_NAMED)]

    @property
    def credit(self) -> str:
        """The sentences that credit its producers."""
        return credit_line(self._values, self.findings.words, products=False)


class Findings:
    """The comparison of a whole study, as the report words it.

    `tried` names the indicators that have any cell. No other's column is ever worked out.
    """

    def __init__(self, comparison: Comparison, tried: Iterable[str]) -> None:
        self.words = comparison.words
        columns = map(comparison.column, tried)
        self.columns = {column.entry.code: column for column in columns if column.valued}
        cities = comparison.cities.values()
        borne = Counter(city.name for city in cities)
        self.names = {
            city.code: f"{city.name} [{city.code}]" if borne[city.name] > 1 else city.name
            for city in cities
        }
        self.median = cache(self._median)
        self.largest = cache(self._largest)

    def _numbers(self, code: str, held: ComparableSet) -> list[float]:
        return [value.number or 0 for value in self.columns[code].members(held)]

    def _median(self, code: str, held: ComparableSet) -> str:
        """The median of one of an indicator's sets, rounded like its values."""
        middle = statistics.median(self._numbers(code, held))
        model = self.columns[code].values[held.cities[len(held.cities) // 2]].rounded
        assert model
        between_counts = model.places == 0 and model.exact == model.number and middle % 1
        rounded = rounding.Rounded(middle, 1 if between_counts else model.places, model.is_share)
        return self.words.digits(str(rounded))

    def _largest(self, code: str, held: ComparableSet) -> float:
        """The largest absolute value of a set, which gives its bars their scale."""
        return max(map(abs, self._numbers(code, held)))

    def basis(self, held: ComparableSet) -> str:
        """What tells a set from its indicator's others, in words."""
        return held.basis_in(self.words)

    def remark(self, value: Value) -> str:
        """Why a value cannot be read against most of its indicator's others; or ""."""
        if value.left_out:
            reasons = dict.fromkeys(filter(None, [value.doubt, value.left_out]))
            return " ".join(map(self.words.stored, reasons))
        if value.set and value.set is not self.columns[value.entry.code].sets[0]:
            basis = self.basis(value.set)
            return self.words("Ranked apart, on another basis ({basis}).", basis=basis)
        return ""

    def leading(self, chosen: Sequence[str] = ()) -> list[Column]:
        """The indicators of the first page: the `chosen`, or else the fullest of each group."""
        if picked := [self.columns[code] for code in chosen if code in self.columns]:
            return picked

        most = max((len(column.comparable) for column in self.columns.values()), default=0)

        def fullness(column: Column) -> tuple[bool, bool, int]:
            # Every study has the gazetteer's indicators, so what it measured itself comes first,
            # unless few of those values can be compared.
            few = 2 * len(column.comparable) < most
            return few, column.entry.perimeter == "point", -len(column.valued)

        seen, turns = Counter[str](), {}
        for column in sorted(self.columns.values(), key=fullness):
            seen[column.entry.group] += 1
            turns[column] = not column.comparable, seen[column.entry.group]
        first = set(sorted(turns, key=turns.__getitem__)[:COLUMNS])
        groups = list(seen)
        return sorted((c for c in turns if c in first), key=lambda c: groups.index(c.entry.group))

    def tables(self, columns: Sequence[Column], cities: Sequence[str]) -> list[Table]:
        """These indicators in tables of even width, each with the cities that have a value."""
        width = math.ceil(len(columns) / math.ceil(len(columns) / COLUMNS)) if columns else 1
        made = []
        for start in range(0, len(columns), width):
            some = list(columns[start : start + width])
            rows = [c for c in cities if any(one.values[c].number is not None for one in some)]
            made += [Table(some, rows, self)] if rows else []
        return made

    def group_tables(self, group: str, cities: Sequence[str]) -> list[Table]:
        """The tables of one group's indicators."""
        return self.tables([c for c in self.columns.values() if c.entry.group == group], cities)

    # Sentences. `root` leads from the page that shows one to the report's folder.

    def _cities(self, codes: Sequence[str], root: str) -> str:
        link = Markup('<a href="{}cities/{}.html"><bdi>{}</bdi></a>')
        if len(codes) > _NAMED:
            return self.words.plural("{count} city", "{count} cities", len(codes))
        return self.words.series([link.format(root, code, self.names[code]) for code in codes])

    def _indicator(self, column: Column, root: str) -> Markup:
        link = Markup('<a href="{}indicators/{}.html"><b><bdi>{}</bdi></b></a>')
        return link.format(root, column.entry.code, self.words.label(column.entry.labels))

    def spread(self, column: Column, root: str = "") -> str:
        """A sentence on the range of an indicator's largest comparable set; or "" with none."""
        if not (values := column.comparable):
            return ""
        words, name = self.words, self._indicator(column, root)
        low, high = sorted((values[0], values[-1]), key=lambda value: value.number or 0)
        if low.number == high.number:
            return words(
                "{indicator} is {value} in all {count} cities that can be compared.",
                indicator=name,
                value=low.quantity,
                count=words.number(len(values)),
            )
        lowest, highest = (
            self._cities([one.city.code for one in values if one.number == end.number], root)
            for end in (low, high)
        )
        if len(values) == 2:
            form = N_("{indicator} is {high} in {highest}, and {low} in {lowest}.")
        else:
            form = N_("{indicator} runs from {low} in {lowest} to {high} in {highest}.")
        said = words(
            form,
            indicator=name,
            low=low.quantity,
            lowest=lowest,
            high=high.quantity,
            highest=highest,
        )
        if len(values) > 2:
            median = with_unit(self.median(column.entry.code, column.sets[0]), low.unit, words)
            said += " " + words(
                "The median of the {count} cities that can be compared is {median}.",
                count=words.number(len(values)),
                median=median,
            )
        if others := len(column.valued) - len(values):
            said += " " + words.plural(
                "{count} other value is left out.", "{count} other values are left out.", others
            )
        lacking = (one.cell for one in column.values.values() if one.state is State.NFE)
        if beyond := sum(cell.tries[-1].outcome == "out_of_band" for cell in lacking if cell):
            said += " " + words.plural(
                "{count} more lies outside the plausible band, and has not been accepted.",
                "{count} more lie outside the plausible band, and have not been accepted.",
                beyond,
            )
        return said

    def _trend(self, column: Column) -> str:
        """A sentence on the unbroken series that changed most; or "" with none."""
        moved = {}
        for value in column.valued:
            years = value.years if value.cell and value.cell.series and not value.stale else []
            if len(years) > 1 and not any(year.break_ or year.doubt for year in years):
                first, last = years[0], years[-1]
                if first.text != last.text:
                    scale = max(abs(first.number), abs(last.number))
                    moved[value] = abs(last.number - first.number) / scale
        if not moved:
            return ""
        value = max(moved, key=moved.__getitem__)
        first, last = value.years[0], value.years[-1]
        return self.words(
            "{indicator} in {city} went from {first} in {start} to {last} in {end}.",
            indicator=self._indicator(column, ""),
            city=self._cities([value.city.code], ""),
            first=with_unit(first.text, value.unit, self.words),
            start=first.year,
            last=with_unit(last.text, value.unit, self.words),
            end=last.year,
        )

    def sentences(self, columns: Sequence[Column]) -> Iterator[str]:
        """A few sentences on these indicators, and one on the values that are in doubt."""
        measures = (column for column in columns if not column.is_ordinal)
        yield from [*filter(None, map(self.spread, measures))][:SENTENCES]
        if trend := next(filter(None, map(self._trend, columns)), ""):
            yield trend
        values = (value for column in self.columns.values() for value in column.valued)
        if doubted := Counter(value.city.code for value in values if value.doubt):
            yield self.words.plural(
                "{count} value, in {cities}, is in serious doubt and has no rank.",
                "{count} values, in {cities}, are in serious doubt and have no rank.",
                doubted.total(),
                cities=self._cities(list(doubted), ""),
            )
