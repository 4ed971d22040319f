"""A cell of the matrix: its state, its value and everything the value rests on."""

from enum import StrEnum
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from terriscan_lib.model.cities import CityCode, Envelope
from terriscan_lib.model.indicators import Code
from terriscan_lib.model.quotes import Money, Quote
from terriscan_lib.model.records import Name, Record, Serial, Sha256, Text, Tier, canonical, sha256
from terriscan_lib.model.sources import Source, Window


class State(StrEnum):
    A_FAIRE = "A_FAIRE"
    NFE = "NFE"
    EN_ATTENTE_G2 = "EN_ATTENTE_G2"
    QUALIFIE = "QUALIFIE"
    GRAVE = "GRAVE"
    PUBLIC_NOT_FOUND = "PUBLIC_NOT_FOUND"

    @property
    def shown(self) -> str:
        return _SHOWN[self]

    @property
    def has_value(self) -> bool:
        return self in (State.GRAVE, State.QUALIFIE)


_SHOWN = {
    State.A_FAIRE: "open",
    State.NFE: "not found in this run",
    State.EN_ATTENTE_G2: "awaiting denominator",
    State.QUALIFIE: "qualified",
    State.GRAVE: "provenance-complete",
    State.PUBLIC_NOT_FOUND: "proven unpublished",
}


class Limitation(Record):
    code: Name
    text: Text


class Call(Record):
    """How a row of the zonal table was measured. With no primitive, by the notebook's own code."""

    city: CityCode
    primitive: str | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    windows: dict[str, tuple[Window, ...]] = Field(default_factory=dict)
    envelope: Sha256 | None = None

    @property
    def row(self) -> str:
        return self.digest()[:12]

    @property
    def all_windows(self) -> list[Window]:
        return [window for windows in self.windows.values() for window in windows]


class RawValue(Record):
    value: float
    years: tuple[int, ...] = ()
    tier: Tier = "city"
    units: tuple[str, ...] = ()
    """The statistical units that a published figure covers."""
    limitations: tuple[Limitation, ...] = ()


class Measurement(RawValue):
    row: str
    column: str


class CellValue(RawValue):
    """Another cell of the same city, by hash."""

    indicator: Code
    cell: Sha256


class Citation(RawValue):
    """A published figure, or the sum of several, and the decision that mapped it and its tier."""

    quotes: tuple[Quote, ...] = Field(min_length=1)
    money: Money | None = None
    decision: str
    found_in: Serial
    """The lot whose executed notebook shows the figure."""


Raw = Measurement | CellValue | Citation


class Absence(Record):
    """A person's attestation of a trail. V14 derives its conditions again from the records."""

    tier: Tier | None
    years: tuple[int, int] | None
    by: str
    at: Text
    decision: str
    city: Sha256
    indicator: Sha256
    producers: Sha256
    """With `city` and `indicator`, the wording and the register that the trail was judged by."""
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
    """Of the primitives that it relies on, where they are past their first."""

    def differences(self, other: "Basis") -> list[str]:
        return [field for field, value in self if value != getattr(other, field)]


class Justification(Record):
    """Why a value outside the plausible band stands, and the decision that says so, if any."""

    text: Text
    decision: str | None = None


class Try(Record):
    """An attempt that gave no value."""

    lot: Serial
    outcome: Literal[
        "not_found",
        "barrier",
        "unfetched",
        "lead",
        "candidates",
        "out_of_bounds",
        "out_of_band",
        "proxy",
        "withdrawn",
    ]
    reason: Text
    basis: Sha256
    value: float | None = None
    """The number that was turned away, if there was one."""
    leads: tuple[str, ...] = ()
    barriers: tuple[str, ...] = ()


class Qualification(Record):
    """A limitation that a requalification declared, and that no input gives."""

    lot: Serial
    text: Text
    evidence: Text

    @property
    def limitation(self) -> Limitation:
        return Limitation(code="requalified", text=self.text)


class Earlier(Record):
    """What this cell once held. `cell` is the hash of the whole record."""

    lot: Serial
    state: State
    value: float | None = None
    cell: Sha256
    reason: Text


class Cell(Record):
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
    sources: tuple[Source, ...] = ()
    envelope: Envelope | None = None
    limitations: tuple[Limitation, ...] = ()
    qualifications: tuple[Qualification, ...] = ()
    notes: tuple[str, ...] = ()
    justification: Justification | None = None
    absence: Absence | None = None
    tries: tuple[Try, ...] = ()
    earlier: tuple[Earlier, ...] = ()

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
        if any(raw.row not in self.calls for raw in self.measurements.values()):
            raise ValueError("a measurement names a row whose call is not recorded")
        return self

    @property
    def key(self) -> str:
        return f"{self.city}/{self.indicator}"

    @property
    def measurements(self) -> dict[str, Measurement]:
        both = {**self.raw, **self.context}
        return {name: raw for name, raw in both.items() if isinstance(raw, Measurement)}

    @property
    def citations(self) -> dict[str, Citation]:
        both = {**self.raw, **self.context}
        return {name: raw for name, raw in both.items() if isinstance(raw, Citation)}

    def claim(self, what: Citation | Absence) -> str:
        """Names one of its citations, or its absence, so that a question can be about it."""
        return f"unsupported:{self.key}:{what.digest()}"

    @property
    def claims(self) -> dict[str, str]:
        """What it takes from documents, with the lot that accepted each."""
        held: list[Citation | Absence] = [*self.citations.values()]
        held += [self.absence] if self.absence else []
        return {self.claim(one): one.decision for one in held}

    @property
    def period(self) -> str:
        years = sorted({year for raw in self.raw.values() for year in raw.years})
        years = list(self.absence.years or ()) if self.absence else years
        return "–".join(str(year) for year in sorted({*years[:1], *years[-1:]}))

    @property
    def tier(self) -> str:
        if self.absence:
            return self.absence.tier or ""
        return "/".join(sorted({raw.tier for raw in self.raw.values()}))

    @property
    def product(self) -> str:
        return "; ".join(sorted({source.product or source.producer for source in self.sources}))

    @property
    def inputs(self) -> str:
        """A hash of all that settles the value: the basis, and the figures that were cited."""
        cited = [raw.digest() for _, raw in sorted(self.citations.items())]
        return sha256(canonical([self.basis.digest(), *cited]))

    def core(self) -> "Cell":
        """The cell without its history: what other cells pin, so a failed try stales nothing."""
        return self.replace(tries=(), earlier=())
