"""A researcher's matrix of values as leads, for `terriscan import`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from terriscan_lib.commands.import_sheets import Sheet, heading
from terriscan_lib.model import numbers
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Registry
from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.words import fold

MAX_TEXT = 500
MAX_HINTS = 40
_OPEN = (fold(State.A_FAIRE), "open")
_BESIDE = ("unit", "year", "period", "source", "sources", "url", "note", "notes")
_DESCRIBING = (*_BESIDE, "", "n", "no", "id", "code", "lon", "lat", "bounds_min", "bounds_max")


class Spellings:
    """The codes of the cities, or of the indicators, by each word that may name them."""

    def __init__(self, what: str, spellings: Mapping[str, Iterable[str]]) -> None:
        self.what = what
        self._misses: set[str] = set()
        self._codes: dict[str, set[str]] = {}
        for code, names in spellings.items():
            for name in names:
                self._codes.setdefault(fold(name), set()).add(code)
        self._codes |= {fold(code): {code} for code in spellings}

    def __contains__(self, cell: Cell) -> bool:
        return cell != "" and fold(shown(cell)) in self._codes

    def code(self, cell: Cell) -> str:
        """The code that a cell names. Raises LookupError unless it names exactly one."""
        words = fold(shown(cell))
        codes = sorted(self._codes.get(words, ()))
        if len(codes) == 1:
            return codes[0]
        if codes:
            raise LookupError(f"{shown(cell)!r} may be {' or '.join(codes)}; write its code")
        if not words:
            raise LookupError(f"it names no {self.what}")
        # A hint searches every name, and only the first problems are shown.
        self._misses.add(words)
        close = get_close_matches(words, self._codes, 1) if len(self._misses) <= MAX_HINTS else []
        hint = f" Is it {min(self._codes[close[0]])}?" if close else ""
        raise LookupError(f"the study has no {self.what} called {shown(cell)[:80]!r}.{hint}")


class Lead(NamedTuple):
    """One entry of a matrix: as it is printed, as a number, and as a note that says where."""

    printed: str
    value: float | None
    """None for a label, and for a figure that can be read in two ways."""
    text: str


@dataclass
class LeadReader:
    """The leads read so far from a matrix of values, by city and indicator."""

    cities: Spellings
    indicators: Spellings
    found: dict[tuple[str, str], list[Lead]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, panel: Panel, registry: Registry) -> "LeadReader":
        """A reader that knows these cities and indicators by their codes, names and labels."""
        wording = {code: (e.name, *e.labels.values()) for code, e in registry.indicators.items()}
        spellings = {city.code: city.names for city in panel.cities}
        return cls(Spellings("city", spellings), Spellings("indicator", wording))

    def _code(self, names: Spellings, sheet: Sheet, r: int, c: int) -> str | None:
        try:
            return names.code(sheet.rows[r][c])
        except LookupError as error:
            self.problems.append(f"{sheet.at(r, c)}: {error}")
            return None

    def _add(self, key: tuple[str, str], sheet: Sheet, r: int, c: int, mark: str) -> None:
        cell = sheet.rows[r][c]
        try:
            value = numbers.read_number(cell, mark)
        except BadInput:
            value = None
        beside = [
            f"{name} {shown(other)}"
            for name, other in zip(map(heading, sheet.columns), sheet.rows[r], strict=True)
            if name in _BESIDE and other != ""
        ]
        said = "; ".join([printed(cell), *beside])[:MAX_TEXT]
        self.found.setdefault(key, []).append(Lead(shown(cell), value, f"{sheet.at(r, c)}: {said}"))

    def _note_errors(self, sheet: Sheet) -> None:
        for r, cells in sheet.body():
            failed = (c for c, cell in enumerate(cells) if numbers.is_error(cell))
            self.unread += (f"{sheet.at(r, c)}: {cells[c]}" for c in failed)

    def read_long(self, sheet: Sheet) -> None:
        """Read a sheet that has a row for each city and indicator."""
        names = [heading(cell) for cell in sheet.columns]
        for name in ("city", "indicator", "value"):
            if names.count(name) > 1:
                self.problems.append(f"{sheet.at(sheet.header)}: {name} heads two columns")
        if absent := [name for name in ("city", "indicator") if name not in names]:
            self.problems.append(f"{sheet.at(sheet.header)}: it needs a column {absent[0]}")
            return
        said = [names.index(name) for name in ("value", "state") if name in names]
        mark = numbers.decimal_mark(cells[said[0]] for _, cells in sheet.body())
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            if (c := next((c for c in said if _has_entry(cells[c])), None)) is not None:
                city = self._code(self.cities, sheet, r, names.index("city"))
                code = self._code(self.indicators, sheet, r, names.index("indicator"))
                if city and code:
                    self._add((city, code), sheet, r, c, mark)

    def _wide_columns(self, sheet: Sheet, across: Spellings, key: int) -> Iterator[tuple[int, str]]:
        for c, cell in enumerate(sheet.columns):
            below = [cells[c] for _, cells in sheet.body() if _has_entry(cells[c])]
            if c == key or not below or heading(cell) in _DESCRIBING:
                continue
            # Figures under a heading that is not known must not be dropped unnoticed.
            if cell not in across and not any(map(numbers.is_number, below)):
                self.unread.append(f"{sheet.at(sheet.header, c)}: {shown(cell)}")
            elif code := self._code(across, sheet, sheet.header, c):
                yield c, code

    def read_wide(self, sheet: Sheet) -> None:
        """Read a sheet that has cities across and indicators down, or the other way about."""
        counts = [
            sum(c in names for c in sheet.columns) for names in (self.cities, self.indicators)
        ]
        by_city = counts[0] >= counts[1]
        across, down = (self.cities, self.indicators) if by_city else (self.indicators, self.cities)
        others = [c for c, cell in enumerate(sheet.columns) if cell not in across] or [0]
        key = max(others, key=lambda c: sum(cells[c] in down for _, cells in sheet.body()))
        columns = dict(self._wide_columns(sheet, across, key))
        mark = numbers.decimal_mark(cells[c] for _, cells in sheet.body() for c in columns)
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            filled = [c for c in columns if _has_entry(cells[c])]
            if filled and (own := self._code(down, sheet, r, key)):
                for c in filled:
                    pair = (columns[c], own) if by_city else (own, columns[c])
                    self._add(pair, sheet, r, c, mark)


def _has_entry(cell: Cell) -> bool:
    """Whether a cell says more than that the figure is missing or still to be found."""
    return cell != "" and not numbers.is_missing(cell) and fold(shown(cell)) not in _OPEN
