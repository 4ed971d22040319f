"""Which of an indicator's values can be ranked against each other, and why the others cannot.

All is worked out from the registry and the cells' provenance, so no study has to be run again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple, get_args

from terriscan_lib.languages.words import Words
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import MAX_YEARS_APART, Cell, CellValue, Limitation, period_of
from terriscan_lib.model.indicators import HUNT, Check, Definition, Indicator
from terriscan_lib.model.messages import N_
from terriscan_lib.model.records import Tier
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

CENSUS_ROUND_YEARS = 10
"""Published figures may lie this far apart in a set, since a census comes once in a decade."""
BY_RESOLUTION = {
    "population.count.weighted_density": "population",
    "population.count.gini": "population",
    "land.concentration.": "population",
    "land.fabric.": "built_up",
    "built.fabric.": "built_up",
    "built.additions.": "built_up",
    "heights.buildings.above": "net_building_height",
    "land.lighting.lit_km2": "night_lights",
    "terrain.relief.mean_slope": "elevation",
    "terrain.exposure.steep_people": "elevation",
}
"""The measures that change with the size of a grid's cells, each with the role of that grid."""
OF_RESIDENTS_OR_FABRIC = (
    *("population.", "ages.", "access.", "exposure.", "terrain.exposure."),
    *("built.", "land.fabric.", "heights.", "lights.", "streets.", "amenities."),
)
"""The measures that empty land adds little to, so that their ratios bear any kind of outline."""
_ESTIMATES_OF_A_CENSUS = ("population", "age_grid")
# Producers call 30 arc seconds "1 km".
_METRES_PER_DEGREE = 120_000
_TIERS = {
    "city": N_("figures for a city"),
    "district": N_("figures for a district"),
    "province": N_("figures for a province"),
}
_OUTLINES = {
    "disc": N_("measured in a disc"),
    "supplied": N_("measured in a supplied outline"),
    "functional": N_("measured in a functional outline"),
}
Span = tuple[int, int] | None
"""The first and last year of a value's figures, or None if they are undated."""


class Footing(NamedTuple):
    """What values must share to be ranked together, in words. What does not matter is empty."""

    tier: str
    outline: str
    resolution: str
    product: str
    years: str = ""


@dataclass(eq=False)
class ComparableSet:
    """The cities whose values of one indicator can be ranked against each other."""

    name: str
    """A letter, from A for the indicator's largest set."""
    basis: tuple[str, ...]
    """What tells it from the indicator's other sets, such as "100 m grid". Empty if it has none."""
    cities: list[str] = field(default_factory=list)
    """Their codes, from rank 1 down."""

    def basis_in(self, words: Words) -> str:
        """Its basis as one phrase, in a language."""
        return words.source("; ".join(map(words.stored, self.basis)))


class Standing(NamedTuple):
    """Where a value stands among the others: its rank in its set, or why it is `left_out`."""

    stale: str = ""
    doubt: str = ""
    set: ComparableSet | None = None
    rank: int | None = None
    left_out: str = ""


class Ranking(NamedTuple):
    """One indicator's comparable sets, the largest first, and each value's standing, by city."""

    sets: list[ComparableSet]
    standings: dict[str, Standing]


class Rules:
    """The rules of comparison, for one version of a study."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix, self._ledger = matrix, matrix.ledger
        self.floors = self._ledger.registry.floors
        self.cross_checks = self._ledger.registry.cross_checks
        self._resolutions: dict[str, str] = {}

    def doubt(self, cell: Cell) -> str:
        """The grave doubt on a value, or "": a cross-check that it, or a cell that it reads, fails.

        A cell that it is only checked against counts too, since the two were found to agree.
        """
        if not cell.state.has_value:
            return ""
        for raw in (*cell.raw.values(), *cell.context.values()):
            doubted = any(limit.code in self.cross_checks for limit in raw.limitations)
            if doubted and isinstance(raw, CellValue):
                return self.doubt(self._ledger.pinned(Cell, raw.cell))
        failed = next((one for one in cell.limitations if one.code in self.cross_checks), None)
        return doubt_in_words(failed, cell, cell.value or 0) if failed else ""

    def ranking(self, entry: Indicator, cities: Iterable[str]) -> Ranking:
        """Sort these cities' values into comparable sets, and rank them within each."""
        standings, cells = {}, {}
        for city in cities:
            if (cell := self._matrix.cell(city, entry.code)) is None:
                continue
            stale, doubt = self._matrix.stale(cell) or "", self.doubt(cell)
            reason = self._exclusion(entry, cell, stale, doubt) if cell.state.has_value else ""
            standings[city] = Standing(stale, doubt, left_out=reason)
            if cell.state.has_value and not reason:
                cells[city] = cell
        groups = sorted(self._groups(entry, cells.values()), key=lambda group: -len(group[1]))
        differing = [len({*aspect}) > 1 for aspect in zip(*(key for key, _ in groups), strict=True)]
        sets = []
        for number, (footing, members) in enumerate(groups):
            basis = tuple(x for x, differs in zip(footing, differing, strict=True) if x and differs)
            sets.append(held := ComparableSet(letters(number), basis))
            for cell, rank in _ranked(members, entry.lowest_first):
                held.cities.append(cell.city)
                standings[cell.city] = Standing(set=held, rank=rank)
            if len(members) == 1:
                standings[members[0].city] = Standing(set=held, left_out=_alone(basis))
        return Ranking(sets, standings)

    def _exclusion(self, entry: Indicator, cell: Cell, stale: str, doubt: str) -> str:
        """Why a value cannot be ranked against any other, or ""."""
        if stale:
            return N_("An input has changed since it was made.")
        if doubt:
            return doubt
        if _tier(cell) == "national":
            return N_("It describes the country, not the city.")
        if not entry.comparable:
            return N_("The indicator does not mean the same thing in every city.")
        if any(limit.code in self.floors for limit in cell.limitations):
            return N_("Its data are too incomplete or unstable to rank.")
        return ""

    def _groups(
        self, entry: Indicator, cells: Iterable[Cell]
    ) -> Iterator[tuple[Footing, list[Cell]]]:
        """The cells by footing, with those of distant years apart."""
        fine, by_outline = _resolution_roles(entry), _depends_on_outline(entry)
        roles = (self._roles(entry) - {*_ESTIMATES_OF_A_CENSUS}) | fine
        alike = defaultdict(list)
        for cell in cells:
            grids = _grids(cell, roles) if roles else []
            sizes = {self._resolution(cell, one) for one in grids if one.role in fine}
            footing = Footing(
                tier=_TIERS[_tier(cell)],
                outline=_OUTLINES[cell.envelope.kind] if by_outline and cell.envelope else "",
                resolution="; ".join(sorted(sizes - {""})),
                product="; ".join(sorted({_family(source) for source in grids})),
            )
            # Producers and products are typed by hand, in any letter case.
            alike[tuple(map(str.casefold, footing))].append((footing, cell))
        width = CENSUS_ROUND_YEARS if entry.method == HUNT else MAX_YEARS_APART
        for pairs in alike.values():
            spans = [_span(cell) for _, cell in pairs]
            periods = list(_periods(Counter(spans), width))
            for period in periods:
                years = period_of(year for span in period for year in span or ()) or N_("undated")
                members = [c for (_, c), span in zip(pairs, spans, strict=True) if span in period]
                yield pairs[0][0]._replace(years=years if len(periods) > 1 else ""), members

    def _roles(self, entry: Definition) -> set[str]:
        """The kinds of source that an indicator measures, itself or through another cell."""
        specs = (entry.raw[name] for name in formulas.names(entry.formula))
        read = (self._ledger.registry.find(key, off_too=True) for one in specs for key in one.cell)
        return {*entry.needs}.union(*map(self._roles, read))

    def _resolution(self, cell: Cell, source: Source) -> str:
        """The size of a grid's cells, as in "100 m grid", read once from any window of it."""
        if source.key not in self._resolutions:
            windows = (window for call in cell.calls.values() for window in call.all_windows)
            if (window := next((one for one in windows if one.source == source.key), None)) is None:
                return ""
            self._resolutions[source.key] = self.cell_size(window)
        return self._resolutions[source.key]

    def cell_size(self, window: Window) -> str:
        """The size of the cells in a grid's window, as in "100 m grid"."""
        from rasterio.io import MemoryFile

        data = self._ledger.checked(layout.pinned(window.sha256, window.suffix), window.sha256)
        with MemoryFile(data) as memory, memory.open() as grid:
            # The height of a cell, since some products widen their cells towards the poles.
            if grid.crs.is_geographic:
                metres = float(f"{grid.res[1] * _METRES_PER_DEGREE:.1g}")
            else:
                metres = float(f"{grid.res[1] * grid.crs.linear_units_factor[1]:.2g}")
        return N_(f"{metres / 1000:g} km grid") if metres >= 1000 else N_(f"{metres:g} m grid")


def doubt_in_words(failed: Check | Limitation, cell: Cell, value: float) -> str:
    """The doubt on a cell that fails a cross-check when it has this value."""
    reference = cell.context.get("reference")
    if failed.code != "population_mismatch" or not (reference and reference.value):
        return failed.text
    share = f"{value / reference.value:,.0%}"
    if any(limit.code == "gazetteer_population" for limit in reference.limitations):
        return N_(f"The population grid holds {share} of the gazetteer's figure for the city.")
    return N_(f"The population grid holds {share} of the census figure for the city.")


def _tier(cell: Cell) -> Tier:
    """The widest tier among a value's figures."""
    return max((raw.tier for raw in cell.raw.values()), key=get_args(Tier).index)


def _measures(entry: Definition) -> list[str]:
    """The measures that a formula reads, with "" for one that a notebook makes itself."""
    specs = (entry.raw[name] for name in formulas.names(entry.formula))
    return [spec.measure or "" for spec in specs if not spec.cell]


def _resolution_roles(entry: Indicator) -> set[str]:
    """The roles of the grids whose resolution changes an indicator's value."""
    if entry.by_resolution:
        return {*entry.needs}
    pairs = product(_measures(entry), BY_RESOLUTION.items())
    return {role for measure, (start, role) in pairs if measure.startswith(start)}


def _depends_on_outline(entry: Definition) -> bool:
    """Whether an indicator is a total, or is taken over all the land of an outline."""
    steady = all(measure.startswith(OF_RESIDENTS_OR_FABRIC) for measure in _measures(entry))
    return entry.kind == "count" or not steady


def _grids(cell: Cell, roles: set[str]) -> list[Source]:
    """The grids of these roles that a value measures, without those that only show its water."""
    measured: set[str] = set()
    shore: set[str] = set()
    for call in cell.calls.values():
        for argument, windows in call.windows.items():
            (shore if argument == "evidence" else measured).update(one.source for one in windows)
    grids = (one for one in cell.sources if one.role in roles and one.per)
    return [one for one in grids if not shore or one.key not in shore - measured]


def _family(source: Source) -> str:
    """A product without what follows its first comma, which is its resolution or variant."""
    return ", ".join(filter(None, [source.producer, source.product.partition(",")[0]]))


def _span(cell: Cell) -> Span:
    years = [year for raw in cell.raw.values() for year in raw.years]
    return (min(years), max(years)) if years else None


def _periods(counts: Counter[Span], width: int) -> Iterator[set[Span]]:
    """Groups of spans whose first years, and whose last, lie within `width` of each other.

    Each takes as many of the remaining values as it can, and on a tie the latest.
    """
    left = {span for span in counts if span}
    while left:
        corners = product(*(sorted({span[end] for span in left}, reverse=True) for end in (0, 1)))
        choices = (
            {one for one in left if 0 <= first - one[0] <= width and 0 <= last - one[1] <= width}
            for first, last in corners
        )
        fullest = max(choices, key=lambda spans: sum(counts[span] for span in spans))
        left -= fullest
        yield {*fullest}
    if None in counts:
        yield {None}


def _ranked(cells: Sequence[Cell], lowest_first: bool) -> Iterator[tuple[Cell, int]]:
    """The cells from rank 1 down. Equal values share a rank."""
    ranks: dict[float | None, int] = {}
    ordered = sorted(cells, key=lambda cell: cell.value or 0, reverse=not lowest_first)
    for place, cell in enumerate(ordered, 1):
        yield cell, ranks.setdefault(cell.value, place)


def _alone(basis: tuple[str, ...]) -> str:
    if not basis:
        return N_("No other city has a value to rank it against.")
    return N_(f"No other city's value has the same basis ({'; '.join(basis)}).")


def letters(number: int) -> str:
    """A, B … Z, AA, AB and so on, from 0."""
    return (letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
