"""A matrix made elsewhere. Its figures and its labels of absence become leads, and nothing more."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from terriscan_lib.lots import commands
from terriscan_lib.lots.importing_sheets import Sheet, heading, is_error
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import Panel
from terriscan_lib.model.indicators import Registry
from terriscan_lib.read import numbers
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.numbers import Cell, shown
from terriscan_lib.read.words import fold
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

MAX_TEXT = 500
MAX_HINTS = 40
_OPEN = (fold(State.A_FAIRE), "open")
_BESIDE = ("unit", "year", "period", "source", "sources", "url", "note", "notes")
_DESCRIBING = (*_BESIDE, "", "n", "no", "id", "code", "lon", "lat", "bounds_min", "bounds_max")


class Names:
    """The codes that a spreadsheet's words may mean."""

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
        """Raises LookupError unless the words name exactly one."""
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
    printed: str
    value: float | None
    """None for a label, and for a figure that can be read in two ways."""
    text: str


@dataclass
class Leads:
    cities: Names
    indicators: Names
    found: dict[tuple[str, str], list[Lead]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, panel: Panel, registry: Registry) -> "Leads":
        wording = {code: (e.name, *e.labels.values()) for code, e in registry.indicators.items()}
        spellings = {city.code: city.names for city in panel.cities}
        return cls(Names("city", spellings), Names("indicator", wording))

    def _code(self, names: Names, sheet: Sheet, r: int, c: int) -> str | None:
        try:
            return names.code(sheet.rows[r][c])
        except LookupError as error:
            self.problems.append(f"{sheet.at(r, c)}: {error}")
            return None

    def _add(self, key: tuple[str, str], sheet: Sheet, r: int, c: int, mark: str) -> None:
        cell = sheet.rows[r][c]
        read = numbers.readings(cell) if isinstance(cell, str) else {"": float(cell)}
        value = read.get(mark, min(read.values()) if len({*read.values()}) == 1 else None)
        beside = [
            f"{name} {shown(other)}"
            for name, other in zip(map(heading, sheet.columns), sheet.rows[r], strict=True)
            if name in _BESIDE and other != ""
        ]
        said = "; ".join([printed(cell), *beside])[:MAX_TEXT]
        self.found.setdefault(key, []).append(Lead(shown(cell), value, f"{sheet.at(r, c)}: {said}"))

    def _note_errors(self, sheet: Sheet) -> None:
        for r, cells in sheet.body():
            failed = (c for c, cell in enumerate(cells) if is_error(cell))
            self.unread += (f"{sheet.at(r, c)}: {cells[c]}" for c in failed)

    def read_long(self, sheet: Sheet) -> None:
        """A row for each city and indicator."""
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
            if (c := next((c for c in said if _says(cells[c])), None)) is not None:
                city = self._code(self.cities, sheet, r, names.index("city"))
                code = self._code(self.indicators, sheet, r, names.index("indicator"))
                if city and code:
                    self._add((city, code), sheet, r, c, mark)

    def _wide_columns(self, sheet: Sheet, across: Names, key: int) -> Iterator[tuple[int, str]]:
        for c, cell in enumerate(sheet.columns):
            below = [cells[c] for _, cells in sheet.body() if _says(cells[c])]
            if c == key or not below or heading(cell) in _DESCRIBING:
                continue
            # Figures under a heading that is not known must not be dropped unnoticed.
            if cell not in across and not any(map(numbers.is_number, below)):
                self.unread.append(f"{sheet.at(sheet.header, c)}: {shown(cell)}")
            elif code := self._code(across, sheet, sheet.header, c):
                yield c, code

    def read_wide(self, sheet: Sheet) -> None:
        """Cities across and indicators down, or the other way about."""
        counts = [
            sum(c in names for c in sheet.columns) for names in (self.cities, self.indicators)
        ]
        by_city = counts[0] >= counts[1]
        across, down = (self.cities, self.indicators)[:: 1 if by_city else -1]
        others = [c for c, cell in enumerate(sheet.columns) if cell not in across] or [0]
        key = max(others, key=lambda c: sum(cells[c] in down for _, cells in sheet.body()))
        columns = dict(self._wide_columns(sheet, across, key))
        mark = numbers.decimal_mark(cells[c] for _, cells in sheet.body() for c in columns)
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            filled = [c for c in columns if _says(cells[c])]
            if filled and (own := self._code(down, sheet, r, key)):
                for c in filled:
                    pair = (columns[c], own) if by_city else (own, columns[c])
                    self._add(pair, sheet, r, c, mark)


def _says(cell: Cell) -> bool:
    return cell != "" and not numbers.is_missing(cell) and fold(shown(cell)) not in _OPEN


class Sorted(NamedTuple):
    new: dict[tuple[str, str], list[Lead]]
    held: int
    """Those that say what the study already holds."""
    against_absence: list[str]


def sort_out(ledger: Ledger, found: Mapping[tuple[str, str], list[Lead]]) -> Sorted:
    new, held, against = {}, 0, []
    for key, leads in found.items():
        cell = ledger.cell(*key)
        known = {text for attempt in cell.tries for text in attempt.leads} if cell else set()
        fresh = [
            lead
            for lead in leads
            if lead.text not in known
            and not (cell and lead.printed == cell.state)
            and not (cell and _same(lead.value, cell.value))
        ]
        held += len(leads) - len(fresh)
        if cell and cell.state is State.PUBLIC_NOT_FOUND:
            # An absence cannot stand beside an open lead, and only a person retracts one.
            against += [f"{cell.key}: {lead.text}" for lead in fresh]
        elif fresh:
            new[key] = fresh
    return Sorted(new, held, against)


def _same(first: float | None, second: float | None) -> bool:
    return first is not None and second is not None and formulas.agree(first, second)


def record(
    writer: Writer, new: Mapping[tuple[str, str], list[Lead]], file: str, reason: str
) -> str:
    """Write the leads as one lot, and give its id."""
    cells: dict[str, tuple[str, ...]] = {}
    for city, code in new:
        cells[city] = (*cells.get(city, ()), code)
    summary = f"Import leads for {len(new):,} {'cell' if len(new) == 1 else 'cells'} from {file}"
    candidate = commands.begin(writer, "import_leads", summary, cells=cells, reason=reason)
    for (city, code), leads in new.items():
        figures = any(numbers.is_number(lead.printed) for lead in leads)
        why = "a figure with no pinned source" if figures else "a label, which proves no absence"
        candidate.fail(
            city,
            code,
            outcome="lead",
            reason=f"{file} gives {why}",
            value=leads[0].value if len(leads) == 1 else None,
            leads=tuple(lead.text for lead in leads),
        )
    return commands.apply(writer, candidate).lot
