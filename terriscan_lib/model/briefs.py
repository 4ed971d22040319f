"""What a notebook is given (its brief) and what it hands back (its result record).

There is one pair for each kind of notebook: methods, hunts and audits. Both are kept with the lot.
"""

from functools import cached_property
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from terriscan_lib.model.calls import ModelSettings
from terriscan_lib.model.cells import Call, Measurement
from terriscan_lib.model.cities import City, CityCode, Envelope
from terriscan_lib.model.fiches import Consultation, Dismissal, Fiche, Go, Settings
from terriscan_lib.model.indicators import Code, Definition, Indicator
from terriscan_lib.model.messages import N_
from terriscan_lib.model.orders import Charter, Targets
from terriscan_lib.model.records import Name, Record, Sha256, Text
from terriscan_lib.model.sources import Producers, Source, Window

CRASHED = "an error in the method"
"""The barrier that a cell records when its notebook's code fails for its city."""


class Brief(Record):
    """What the runner fixes for a notebook before its kernel starts."""


class Result(Record):
    """What a notebook's last step writes. A run without one did not finish, whatever it shows."""


class MethodBrief(Brief):
    """All that a method notebook may read. It needs no ledger, so it can be run years later."""

    targets: Targets
    cities: tuple[City, ...]
    definitions: tuple[Definition, ...]
    envelopes: dict[CityCode, Envelope] = Field(default_factory=dict)
    sources: tuple[Source, ...] = ()
    offered: dict[CityCode, tuple[str, ...]] = Field(default_factory=dict)
    """The keys of the sources that may cover each city."""
    gazetteer: Source | None = None
    """The table of towns that `Site.towns` reads."""


class Proposal(Record):
    """The raw values that a method notebook measured for one cell."""

    city: CityCode
    indicator: Code
    values: dict[str, Measurement] = Field(default_factory=dict)
    justification: str = ""
    year: int | None = None
    """The year of `Lot.years` that it was measured for."""


class Miss(Record):
    """A cell for which a method notebook found no value, and why."""

    city: CityCode
    indicator: Code
    reason: Text
    leads: tuple[str, ...] = ()
    barriers: tuple[str, ...] = ()
    year: int | None = None
    applicable: bool = True

    @property
    def outcome(self) -> str:
        """How the try that records it ends."""
        if not self.applicable:
            return "not_applicable"
        return "barrier" if self.barriers else "not_found"


class Cut(Record):
    """A window that a method notebook cut from a source for one city."""

    city: CityCode
    window: Window


class MethodResult(Result):
    """A method notebook's answer for each cell, with the calls and windows behind it."""

    parameters: dict[str, JsonValue]
    proposals: tuple[Proposal, ...] = ()
    misses: tuple[Miss, ...] = ()
    calls: dict[str, Call] = Field(default_factory=dict)
    cuts: tuple[Cut, ...] = ()
    warnings: tuple[Text, ...] = ()
    other_years: tuple[Proposal | Miss, ...] = ()
    """The answers for other years than each cell's headline."""

    @cached_property
    def years_by_cell(self) -> dict[tuple[str, str], list[Proposal | Miss]]:
        """The `other_years` of each city and indicator."""
        found: dict[tuple[str, str], list[Proposal | Miss]] = {}
        for answer in self.other_years:
            found.setdefault((answer.city, answer.indicator), []).append(answer)
        return found

    @property
    def every_proposal(self) -> list[Proposal]:
        """The proposals for all years."""
        return [one for one in (*self.proposals, *self.other_years) if isinstance(one, Proposal)]


class HuntBrief(Brief):
    """All that a hunt or citation notebook may read."""

    targets: Targets
    cities: tuple[City, ...]
    indicators: tuple[Indicator, ...]
    documents: tuple[Source, ...] = ()
    unopened: dict[str, tuple[CityCode, ...]] = Field(default_factory=dict)
    """The folder's files that could not be opened, each with the cities that it may be about."""
    producers: Producers = Producers()
    settings: Settings = Settings()
    charter: Charter | None = None
    year: int | None = None
    model: bool = False
    go: Go | None = None
    claims: tuple[Fiche, ...] = ()
    """For `cite`, the typed figure under each set of names to try. For `table cite`, the offers."""
    sizes: dict[CityCode, float] = Field(default_factory=dict)
    """Roughly how many people each city has, which tells it from a larger area of its name."""
    settled: dict[str, str] = Field(default_factory=dict)
    """People's earlier choices among namesakes."""
    filled: dict[CityCode, dict[Code, tuple[int, ...]]] = Field(default_factory=dict)
    """Cells that have figures, with the years that are not wanted. Other years are offered."""

    @property
    def cells(self) -> Targets:
        """The `targets` and the `filled` cells together."""
        return {
            city: tuple(dict.fromkeys([*self.targets.get(city, ()), *self.filled.get(city, ())]))
            for city in {**self.targets, **self.filled}
        }

    def title(self, notebook: str) -> str:
        """A title for the lot that runs this hunt notebook.

        Which cities a document names is known only once it is read, so a sweep names no city.
        """
        if notebook == "document_sweep":
            files = [source.file for source in self.documents]
            if len(files) <= 2:
                return N_(f"Search {', '.join(files)!s} for figures")
            return N_(f"Search {files[0]!s} and {len(files) - 1} other documents for figures")
        names = [city.name for city in self.cities]
        where = ", ".join(names) if len(names) <= 3 else N_(f"{len(names)} cities")
        if notebook == "absence_pass":
            return N_(f"Search the web again for figures on {where}")
        return N_(f"Search the web for figures on {where}")


class HuntResult(Result):
    """What a hunt found and consulted, or what a person entered in the trail of an absence."""

    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    fiches: tuple[Fiche, ...] = ()
    sources: tuple[Source, ...] = ()
    consultations: tuple[Consultation, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    notes: tuple[str, ...] = ()


class AuditBrief(Brief):
    """The commit that an audit notebook examines, and the GO of a live run."""

    name: Name
    commit: Text
    go: Go | None = None
    models: tuple[ModelSettings, ...] = ()
    """The models that the giver of the GO was shown."""


class AuditResult(Result):
    """An audit's verdict, with its figures and the hashes of the files that it kept."""

    name: Name
    commit: str = Field(pattern=r"^[0-9a-f]{40}$")
    """The accepted commit that was audited."""
    order: str = ""
    passed: bool
    examined: int = Field(ge=0)
    summary: Text
    figures: dict[str, JsonValue] = Field(default_factory=dict)
    files: dict[str, Sha256] = Field(default_factory=dict)
    orders: tuple[dict[str, JsonValue], ...] = ()
    """Orders that it proposes to a person."""

    @model_validator(mode="after")
    def _nothing_does_not_pass(self) -> Self:
        if self.passed and not self.examined:
            raise ValueError("an audit that examined nothing has not passed")
        return self

    @property
    def result(self) -> Literal["passed", "failed", "not applicable"]:
        """The verdict in words. An audit that examined nothing is "not applicable"."""
        return "passed" if self.passed else "failed" if self.examined else "not applicable"
