"""The records of a hunt: its queries, requests and fiches, its settings, and the GO it needs."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, model_validator

from terriscan_lib.model.calls import Budget, ModelSettings, Role
from terriscan_lib.model.cities import City, CityCode
from terriscan_lib.model.indicators import Code
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.orders import Targets, pairs
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.records import Record, Sha256, Text, Tier, sha256

BarrierKind = Literal[
    "access_refused",
    "bad_certificate",
    "timeout",
    "paywall",
    "script_only",
    "no_content",
    "robots_rule",
    "unreachable",
    "not_found",
    "server_error",
    "too_large",
    "bad_reply",
    "address_refused",
]


class Barrier(Record):
    """What kept a source from being read. It is never evidence that nothing is published."""

    url: str
    kind: BarrierKind
    reason: Text

    def __str__(self) -> str:
        return f"{self.url}: {self.reason}"


class Attempt(Record):
    """One try at one address. It ends in a snapshot or in a barrier."""

    url: str
    final_url: str
    redirects: tuple[str, ...] = ()
    """Each address that was redirected to, in order."""
    status: int | None = None
    time: Text
    duration_s: float = Field(ge=0)
    sha256: Sha256 | None = None
    content_type: str = ""
    barrier: Barrier | None = None
    archived: str | None = None
    """For a snapshot from the Wayback Machine, when the archive captured it."""

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if (self.sha256 is None) == (self.barrier is None):
            raise ValueError("an attempt has either a snapshot or a barrier")
        return self


class Hit(Record):
    """One result of a search."""

    url: Text
    title: str = ""
    snippet: str = ""


class Search(Record):
    """One query and its hits. With a barrier, having no hits proves nothing."""

    query: str
    attempt: Attempt
    hits: tuple[Hit, ...] = ()
    barrier: Barrier | None = None


# CKAN needs both words of a query of two, all but one of three to five, and 80% of any more. In a
# long query, one word that no publisher would write can therefore empty the reply.
MOST_WORDS = 5
_JOINED = re.compile(r"\s*[–—/+&]\s*|\s-\s")


def _scripts(text: str) -> set[str]:
    """Return the scripts of a text's letters, such as LATIN or ARABIC.

    Capitals in a row are left out: they are an abbreviation, which any script borrows.
    """
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", re.sub(r"[A-Z]{2,}", "", text)))
    return {unicodedata.name(letter, "?").split()[0] for letter in letters} - {"MODIFIER"}


def _unaccented(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", name.casefold())))


def place_names(city: City, term: str, language: str) -> list[str]:
    """Return the names under which to search for a city, in the script of the search term.

    That is one name, or one for each town where the city's name joins several.
    """
    hyphened = tuple(f"{name}-" for name in city.spellings)
    joined = [name for name in city.spellings if _JOINED.search(name) or name.startswith(hyphened)]
    whole = [name for name in city.spellings if name not in joined]
    parts = [part for name in joined for part in _JOINED.split(name) if part != name]
    fitting = [name for name in [*whole, *parts] if name and _scripts(name) <= _scripts(term)]
    names: dict[str, str] = {}
    for name in [name for name in fitting if name in whole] or fitting:
        key = _unaccented(name)
        accented = language != "en" and names.get(key, "").isascii() and not name.isascii()
        if key not in names or accented:
            names[key] = name
    return list(names.values())[: None if city.name in joined else 1]


def could_match(query: str) -> bool:
    """Whether an empty reply would count: the query is short, in one script and of one place."""
    long_words = [word for word in query.split() if len(word) > 3]
    return len(long_words) <= MOST_WORDS and len(_scripts(query)) < 2 and not _JOINED.search(query)


def item(text: str) -> str:
    """Return the short name by which a person can dismiss a figure, a lead or a consultation."""
    return sha256(text.encode())[:8]


def item_of(quotes: Iterable[Quote]) -> str:
    """Return the short name of a figure, or of several that are used together."""
    return item(" ".join(quote.spot for quote in quotes))


def part_of(raw: str, expression: str, quotes: Iterable[Quote]) -> str:
    """Return the short name of one raw value's arithmetic, with the figure of each operand."""
    return item(" ".join([raw, expression, *(f"{one.operand} {one.spot}" for one in quotes)]))


class WithheldFigure(Record):
    """The document and short name of a figure whose words are kept outside git."""

    source: str
    item: str
    parts: tuple[str, ...] = ()
    """For an offer, the short name of each raw value's arithmetic."""
    year: int | None = None
    other_parts: tuple[str, ...] = ()
    """Like `parts`, for the offer's other years."""


class Fiche(Record):
    """One finding of a hunt about some cells. It proposes, and decides nothing.

    A VALUE holds an offer for a cell, or else quotes one figure for the raw value `raw`. A LEAD is
    something for a person to follow, a NOT-FOUND says where nothing was found, and a FLAG names
    what could not be read.
    """

    kind: Literal["VALUE", "LEAD", "NOT-FOUND", "FLAG"]
    cells: Targets
    by: Text
    text: str = ""
    raw: str = ""
    quote: Quote | None = None
    offer: Offer | None = None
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
        if (self.kind == "VALUE") != bool(self.source and self.raw):
            raise ValueError("a VALUE, and only a VALUE, has a quote and names its raw value")
        if (offer := self.offer) and (self.quote or pairs(self.cells) != [offer.cell]):
            raise ValueError("an offer's fiche is for that offer's cell, and quotes nothing else")
        return self

    @classmethod
    def offering(cls, offer: Offer, by: str, text: str = "") -> Self:
        """Return the VALUE fiche of an offer."""
        cells = {offer.city: (offer.indicator,)}
        return cls(kind="VALUE", cells=cells, by=by, text=text, raw=min(offer.raw), offer=offer)

    def at(self, cells: Targets) -> Self:
        """The same fiche, for its cells under other keys."""
        if cells == self.cells:
            return self
        return self.replace(cells=cells, offer=self.offer and self.offer.at(*pairs(cells)[0]))

    @property
    def cell(self) -> tuple[str, str]:
        """The city and indicator that a VALUE is for."""
        return pairs(self.cells)[0]

    @property
    def is_offer(self) -> bool:
        """Whether it holds an offer, or stands in for one."""
        return bool(self.offer or (self.withheld and self.withheld.parts))

    @property
    def quotes(self) -> tuple[Quote, ...]:
        """Every figure that it quotes. None where they are withheld."""
        return self.offer.quotes if self.offer else (self.quote,) if self.quote else ()

    @property
    def source(self) -> str:
        """The key of a VALUE's document."""
        quoted = self.offer or self.quote or self.withheld
        return quoted.source if quoted else ""

    @property
    def item(self) -> str:
        """The short name of a VALUE's figures, which is the same when they are withheld."""
        if quotes := self.quotes:
            return item_of(quotes)
        return self.withheld.item if self.withheld else ""

    @property
    def parts(self) -> tuple[str, ...]:
        """For an offer, the short name of each raw value's arithmetic."""
        if self.offer:
            raws = sorted(self.offer.raw.items())
            return tuple(part_of(name, one.expression, one.quotes) for name, one in raws)
        return self.withheld.parts if self.withheld else ()

    @property
    def other_parts(self) -> tuple[str, ...]:
        """Like `parts`, for an offer's other years."""
        if self.offer:
            raws = (raw for other in self.offer.other_years for raw in sorted(other.raw.items()))
            return tuple(part_of(name, one.expression, one.quotes) for name, one in raws)
        return self.withheld.other_parts if self.withheld else ()

    @property
    def year(self) -> int | None:
        """The year of an offer, if it has one."""
        held = self.offer or self.withheld
        return held.year if held else None


class Query(Record):
    """A search query, in one language."""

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
    """It serves the daily hunts until it expires, and is not used up by one."""
    night: bool = False
    """It covers every model role, unattended, until no authorised work remains."""

    @property
    def allowance(self) -> str:
        """The name of a night's one budget, which is the same whatever share a step is given."""
        return sha256(f"{self.setup} {self.expires}".encode())[:12]
