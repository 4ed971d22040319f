"""What hunts bring back, and the trail on which an absence rests."""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from terriscan_lib.model.briefs import Targets
from terriscan_lib.model.calls import Budget, ModelSettings, Role
from terriscan_lib.model.charter import Charter
from terriscan_lib.model.cities import City, CityCode
from terriscan_lib.model.indicators import Code, Indicator
from terriscan_lib.model.producers import Producers
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.records import Record, Text, Tier, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.model.web import Attempt, Barrier


def item(text: str) -> str:
    """A short name by which a person can dismiss something."""
    return sha256(text.encode())[:8]


class WithheldFigure(Record):
    """Names a figure without showing it."""

    source: str
    item: str


class Fiche(Record):
    """One finding about some cells. It proposes, and decides nothing."""

    kind: Literal["VALUE", "LEAD", "NOT-FOUND", "FLAG"]
    cells: Targets
    by: Text
    text: str = ""
    raw: str = ""
    quote: Quote | None = None
    doubts: tuple[str, ...] = ()
    """What code could not establish about a VALUE. With none, its citation holds."""
    tier_questions: tuple[str, ...] = ()
    proposed_tier: Tier | None = None
    url: str = ""
    score: float = 0
    """How well the words around a VALUE fit the subject."""
    withheld: WithheldFigure | None = None
    """In place of the quote, where the document's words are kept out of this record."""

    @model_validator(mode="after")
    def _a_value_is_quoted(self) -> Self:
        if (self.kind == "VALUE") != bool((self.quote or self.withheld) and self.raw):
            raise ValueError("a VALUE, and only a VALUE, has a quote and names its raw value")
        return self

    @property
    def item(self) -> str:
        """The short name of a VALUE's figure, which is the same when its quote is withheld."""
        if self.quote:
            return item(self.quote.spot)
        return self.withheld.item if self.withheld else ""


class Query(Record):
    language: Text
    text: Text
    indicator: Code | None = None
    """The one indicator that it asks about, in a consultation that serves many."""


class Consultation(Record):
    """One source, looked at for some cells. It ends in a snapshot or in a barrier."""

    url: Text
    at: Text
    by: Text
    cells: Targets
    queries: tuple[Query, ...] = ()
    source: str | None = None
    barrier: Barrier | None = None
    second_pass: bool = False
    attempt: Attempt | None = None
    """The log of the request, where code made it."""

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if (self.source is None) == (self.barrier is None):
            raise ValueError("a consultation has either a snapshot or a barrier")
        return self


class Dismissal(Record):
    """A candidate, lead or consultation that a person set aside for one cell."""

    city: CityCode
    indicator: Code
    item: Text
    what: Text
    by: Text
    reason: Text


class Haul(Record):
    """The result record of a hunt, or of a person's own entry in a trail."""

    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    fiches: tuple[Fiche, ...] = ()
    sources: tuple[Source, ...] = ()
    consultations: tuple[Consultation, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    notes: tuple[str, ...] = ()


class Settings(Record):
    """data/settings.yaml: how hunts reach the web, and which model plays each role."""

    contact: str = ""
    allow_hosts: tuple[Text, ...] = ()
    interval_s: float = Field(default=1, ge=0)
    searxng: str | None = None
    wayback: str | None = None
    models: dict[Role, ModelSettings] = Field(default_factory=dict)
    review_by_another_family: bool = False

    @model_validator(mode="after")
    def _families_differ(self) -> Self:
        if self.review_by_another_family and "graver" in self.models:
            pair = (self.models.get("graver"), self.models.get("reviewer"))
            families = {one and one.known_family for one in pair}
            if None in families or len(families) < 2:
                raise ValueError(
                    "review_by_another_family needs a reviewer whose family is not the graver's; "
                    "state each model's `family`"
                )
        return self


class Go(Record):
    """Consent to live runs: what they may cover, what they may spend, and until when."""

    web: bool = False
    model: bool = False
    cities: tuple[CityCode, ...]
    indicators: tuple[Code, ...]
    setup: str
    """The hash of the settings and producers that were shown."""
    pages: int = Field(gt=0)
    budget: Budget
    expires: Text
    standing: bool = False
    night: bool = False
    """Covers every role, until no authorised work remains."""

    @property
    def allowance(self) -> str:
        """Names a night's one budget, whatever share of it a step is given."""
        return sha256(f"{self.setup} {self.expires}".encode())[:12]


class HuntBrief(Record):
    """Everything that a hunt notebook may read."""

    targets: Targets
    cities: tuple[City, ...]
    indicators: tuple[Indicator, ...]
    documents: tuple[Source, ...] = ()
    producers: Producers = Producers()
    settings: Settings = Settings()
    charter: Charter | None = None
    year: int | None = None
    model: bool = False
    go: Go | None = None
    claims: tuple[Fiche, ...] = ()
    """For `cite`: the figure that the researcher points to."""
