"""A cell of the matrix: its state, its value and everything the value rests on."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator

from terriscan_lib.model.cities import CityCode, Envelope
from terriscan_lib.model.indicators import Code
from terriscan_lib.model.quotes import Money, Quote
from terriscan_lib.model.records import (
    SHARED,
    Name,
    Record,
    Serial,
    Sha256,
    Text,
    Tier,
    canonical,
    sha256,
)
from terriscan_lib.model.sources import Source, Window

MAX_YEARS_APART = 5
"""A value that combines figures of years further apart is qualified."""


class State(StrEnum):
    """The states of a cell. The values are the charter's codes; `shown` is plain English."""

    A_FAIRE = "A_FAIRE"
    NFE = "NFE"
    EN_ATTENTE_G2 = "EN_ATTENTE_G2"
    QUALIFIE = "QUALIFIE"
    GRAVE = "GRAVE"
    PUBLIC_NOT_FOUND = "PUBLIC_NOT_FOUND"
    NOT_APPLICABLE = "NOT_APPLICABLE"

    @property
    def shown(self) -> str:
        """The state in plain English."""
        return _SHOWN[self]

    @property
    def has_value(self) -> bool:
        """Whether a cell in this state holds a number."""
        return self in (State.GRAVE, State.QUALIFIE)


_SHOWN = {
    State.A_FAIRE: "open",
    State.NFE: "not found in this run",
    State.EN_ATTENTE_G2: "awaiting denominator",
    State.QUALIFIE: "qualified",
    State.GRAVE: "provenance-complete",
    State.PUBLIC_NOT_FOUND: "proven unpublished",
    State.NOT_APPLICABLE: "not applicable",
}


class Limitation(Record):
    """A caveat on a value. A value that has any is QUALIFIE, and not GRAVE."""

    code: Name
    text: Text


class Call(Record):
    """One call to a primitive, which gives one row of a lot's zonal table.

    `primitive` is None where the notebook's own code made the measurement.
    """

    city: CityCode
    primitive: str | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    windows: dict[str, tuple[Window, ...]] = Field(default_factory=dict)
    envelope: Sha256 | None = None

    @cached_property
    def row(self) -> str:
        """The id of the row, which is the start of this call's hash."""
        return self.digest()[:12]

    @property
    def all_windows(self) -> list[Window]:
        """The windows that the call read, over all its arguments."""
        return [window for windows in self.windows.values() for window in windows]


class RawValue(Record):
    """A number that a formula reads, with the years and the area that it describes."""

    value: float
    years: tuple[int, ...] = ()
    tier: Tier = "city"
    units: tuple[str, ...] = ()
    """The statistical units that a published figure covers."""
    limitations: tuple[Annotated[Limitation, SHARED], ...] = ()


class Measurement(RawValue):
    """A raw value that was measured: one column of one row of a zonal table."""

    row: str
    column: str


class CellValue(RawValue):
    """A raw value taken from another cell of the same city, which is pinned by its hash."""

    indicator: Code
    cell: Sha256


class Citation(RawValue):
    """A raw value that was published: one figure, a sum or arithmetic, and who accepted it."""

    quotes: tuple[Quote, ...] = Field(min_length=1)
    expression: str = ""
    """Arithmetic over the quotes' operands, each summed first. With none, the quotes are summed."""
    money: Money | None = None
    decision: str
    found_in: Serial
    """The lot whose executed notebook shows the figure."""

    @property
    def year(self) -> int | None:
        """The year that the value is for. For a change between two dates, that is the later."""
        return max(self.years, default=None)


Raw = Measurement | CellValue | Citation


class Absence(Record):
    """A person's attestation that a figure is not published.

    V14 checks it against the trail of consultations.
    """

    tier: Tier | None
    years: tuple[int, int] | None
    by: str
    at: Text
    decision: str
    city: Sha256
    indicator: Sha256
    producers: Sha256
    """Like `city` and `indicator`, the hash of the pinned record that the trail was judged by."""
    freshness_days: int
    expires: Text


class Basis(Record):
    """The inputs in force when a cell was made. If today's differ, the cell is stale."""

    definition: Sha256
    place: Sha256
    method: Sha256 | None = None
    envelope: Sha256 | None = None
    sources: tuple[str, ...] = ()
    cells: dict[str, Sha256] = Field(default_factory=dict)
    revisions: dict[str, int] = Field(default_factory=dict)
    """The revision of each primitive that the cell relies on, where it is above 1."""

    def differences(self, other: "Basis") -> list[str]:
        """The names of the fields in which the two differ."""
        return [name for name in _BASIS_FIELDS if getattr(self, name) != getattr(other, name)]


_BASIS_FIELDS = tuple(Basis.model_fields)


class Justification(Record):
    """Why a value outside the plausible band stands, and the decision that says so, if any."""

    text: Text
    decision: str | None = None


class Try(Record):
    """An attempt that gave no value."""

    lot: Serial
    outcome: Literal[
        "not_found",
        "not_applicable",
        "barrier",
        "unfetched",
        "lead",
        "candidates",
        "out_of_bounds",
        "out_of_band",
        "proxy",
        "withdrawn",
        "rejected",
    ]
    reason: Text
    basis: Sha256
    value: float | None = None
    """The number that was turned away, if there was one."""
    leads: tuple[str, ...] = ()
    barriers: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    """The short names of the offers that were rejected."""
    year: int | None = None
    """The year that was tried, where it was not the headline's."""


class Qualification(Record):
    """A limitation that was declared after the value was accepted, with its evidence."""

    lot: Serial
    text: Text
    evidence: Text

    @property
    def limitation(self) -> Limitation:
        """The limitation as the cell lists it."""
        return Limitation(code="requalified", text=self.text)


class Earlier(Record):
    """A state or value that a cell once had. `cell` is the hash of that version of the cell."""

    lot: Serial
    state: State
    value: float | None = None
    cell: Sha256
    reason: Text
    year: int | None = None
    """Its year, where the cell had several."""


class Renaming(Record):
    """The lot that last gave a cell another key, and the key under which it was made."""

    lot: Serial
    key: Annotated[str, StringConstraints(pattern=r"^[A-Z0-9_]+/[A-Z]+-[A-Z]+[0-9]+$")]


def period_of(years: Iterable[int]) -> str:
    """The span of these years, as "2020" or "2000–2020"; empty if there are none."""
    ordered = sorted(set(years))
    return f"{ordered[0]}–{ordered[-1]}" if len(ordered) > 1 else "".join(map(str, ordered))


def own_years(raws: Iterable[Raw], epoch: int | None = None) -> tuple[int, ...]:
    """The epoch, then the years of the raw values that are not other cells, latest first."""
    years = {year for raw in raws if not isinstance(raw, CellValue) for year in raw.years}
    return (*([epoch] if epoch else []), *sorted(years, reverse=True))


class Cell(Record):
    """One indicator for one city. An open cell (A_FAIRE) has no record.

    `raw` holds the values that the formula reads, and `context` those shown beside it. `calls`,
    `sources` and `envelope` say where they came from. `tries` and `earlier` are the cell's history.
    These fields describe its headline. Each other year is a whole cell of its own, in `series`.
    """

    city: CityCode
    indicator: Code
    state: State
    lot: Serial
    basis: Basis
    value: float | None = None
    unit: str = ""
    formula: str = ""
    raw: dict[str, Raw] = Field(default_factory=dict)
    context: dict[str, Raw] = Field(default_factory=dict)
    calls: dict[str, Call] = Field(default_factory=dict)
    sources: tuple[Annotated[Source, SHARED], ...] = ()
    envelope: Annotated[Envelope, SHARED] | None = None
    limitations: tuple[Annotated[Limitation, SHARED], ...] = ()
    qualifications: tuple[Qualification, ...] = ()
    notes: tuple[str, ...] = ()
    justification: Justification | None = None
    absence: Absence | None = None
    tries: tuple[Try, ...] = ()
    earlier: tuple[Earlier, ...] = ()
    epoch: int | None = None
    """The year that a method measured it for. Its weights may be of another."""
    series: tuple["Cell", ...] = ()
    """Its other years, earliest first, without history."""
    renamed: Renaming | None = None

    @model_validator(mode="after")
    def _state_holds(self) -> Self:
        if self.state is State.A_FAIRE:
            raise ValueError("an open cell is not stored")
        if self.state.has_value != (self.value is not None):
            raise ValueError(f"a cell in state {self.state} cannot have the value {self.value}")
        pinned = self.sources or self.envelope
        if self.state.has_value and not (self.raw and self.formula and self.unit and pinned):
            raise ValueError("a value needs its raw values, formula, unit and pinned inputs")
        if self.state.has_value and (self.state is State.QUALIFIE) != bool(self.limitations):
            raise ValueError("a value is QUALIFIE exactly when it has a limitation")
        if (self.state is State.PUBLIC_NOT_FOUND) != (self.absence is not None):
            raise ValueError("a cell is PUBLIC_NOT_FOUND exactly when it has an attested absence")
        if self.state is State.EN_ATTENTE_G2 and not self.citations:
            raise ValueError("a cell that awaits its denominator needs its cited figure")
        if self.state is State.NFE and not self.tries:
            raise ValueError("NFE needs the try that failed")
        if self.state is State.NOT_APPLICABLE and len(self.notes) != 1:
            raise ValueError("a cell that is not applicable needs the reason, as its one note")
        if any(raw.row not in self.calls for raw in self.measurements.values()):
            raise ValueError("a measurement names a row whose call is not recorded")
        return self

    @property
    def key(self) -> str:
        """The cell's name, as "CITY/INDICATOR"."""
        return f"{self.city}/{self.indicator}"

    @property
    def made_as(self) -> str:
        """The `key` that it had when it was made."""
        return self.renamed.key if self.renamed else self.key

    def as_made(self) -> "Cell":
        """The cell under that key. Other cells pin this, so that no rename makes them stale."""
        if self.renamed is None:
            return self
        city, code = self.made_as.split("/")
        return self.replace(city=city, indicator=code, renamed=None)

    @property
    def measurements(self) -> dict[str, Measurement]:
        """The raw and context values that were measured, by name."""
        both = {**self.raw, **self.context}
        return {name: raw for name, raw in both.items() if isinstance(raw, Measurement)}

    @property
    def citations(self) -> dict[str, Citation]:
        """The raw and context values that were cited from a publication, by name."""
        both = {**self.raw, **self.context}
        return {name: raw for name, raw in both.items() if isinstance(raw, Citation)}

    def claim(self, what: Citation | Absence) -> str:
        """The id by which a question refers to one of the cell's citations, or to its absence."""
        return f"unsupported:{self.made_as}:{what.digest()}"

    @property
    def claims(self) -> dict[str, str]:
        """The decision behind each of the cell's citations and its absence, by `claim` id."""
        held: list[Citation | Absence] = [*self.citations.values()]
        held += [self.absence] if self.absence else []
        return {self.claim(what): what.decision for what in held}

    @property
    def period(self) -> str:
        """The years that the cell describes, as "2020" or "2000–2020"; empty if it is undated."""
        if self.absence:
            return period_of(self.absence.years or ())
        return period_of(year for raw in self.raw.values() for year in raw.years)

    @property
    def own_years(self) -> tuple[int, ...]:
        """The years by which it chooses among the years of the cells that it reads."""
        return own_years(self.raw.values(), self.epoch)

    @property
    def year(self) -> int | None:
        """The year that it stands for in a series. For a change, that is the later."""
        dated = (year for raw in self.raw.values() for year in raw.years)
        return next(iter(self.own_years), None) or max(dated, default=None)

    @property
    def every_year(self) -> tuple["Cell", ...]:
        """The headline, and then the other years."""
        return self, *self.series

    def of_year(self, year: int | None) -> "Cell | None":
        """What it holds for a year, if anything."""
        return next((one for one in self.every_year if one.raw and one.year == year), None)

    @property
    def tier(self) -> str:
        """The tier of the raw values or of the absence. Several are joined, as "city/national"."""
        if self.absence:
            return self.absence.tier or ""
        return "/".join(sorted({raw.tier for raw in self.raw.values()}))

    @property
    def product(self) -> str:
        """The products that the value was read from, or else their producers."""
        return "; ".join(sorted({source.product or source.producer for source in self.sources}))

    @property
    def inputs(self) -> str:
        """A hash of all that settles the value: the basis, and the figures that were cited."""
        cited = [raw.digest() for _, raw in sorted(self.citations.items())]
        return sha256(canonical([self.basis.digest(), *cited]))

    def core(self) -> "Cell":
        """The headline alone. Other cells pin this, so no try or other year makes them stale."""
        return self._core if self.tries or self.earlier or self.series else self

    @cached_property
    def _core(self) -> "Cell":
        return self.replace(tries=(), earlier=(), series=())

    def with_years(self, others: Iterable["Cell"]) -> "Cell":
        """This headline, with these as its other years."""
        series = sorted((one.core() for one in others), key=lambda one: one.year or 0)
        return self.core().replace(series=series)
