"""A figure as a publication prints it: where it stands, and what was established about it."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from terriscan_lib.model.records import Record, Sha256, Text

Ordinal = Annotated[int, Field(ge=1)]
Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in the points of a PDF page."""
Outcome = Literal["holds", "refuted", "undecidable"]
Support = Literal["verified", "attested"]
"""Read in the document, or known only from a title or file name that somebody typed."""

_FORMS = (
    {"page"},
    {"page", "box"},
    {"sheet", "cell"},
    {"row", "column"},
    {"table_row", "column"},
    {"path"},
    {"line"},
)


class Locator(Record):
    """One spot in a document. Everything is counted from 1."""

    page: Ordinal | None = None
    box: Box | None = None
    sheet: str | None = None
    cell: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{1,3}[1-9][0-9]{0,6}$")] | None = None
    row: Ordinal | None = None
    """A row of a CSV file, header and empty rows included."""
    table_row: Ordinal | None = None
    """A table row of an HTML page, counted through all its tables."""
    column: Ordinal | str | None = None
    path: str | None = None
    """A JSON Pointer (RFC 6901), such as /1/24/value."""
    line: Ordinal | None = None
    """A line of plain text, or a block of an HTML page's text."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if {name for name, given in self if given is not None} not in _FORMS:
            raise ValueError(
                "give page (with or without box), sheet and cell, row and column, "
                "table_row and column, path, or line"
            )
        return self

    def __str__(self) -> str:
        given = ((name, part) for name, part in self if part is not None and name != "box")
        return ", ".join(f"{name.replace('_', ' ')} {part}" for name, part in given)


class Excerpt(Record):
    """A number with the labels that say what it counts."""

    locator: Locator
    printed: str
    value: float
    """As printed, before the scale."""
    other_reading: float | None = None
    """Set where the document does not settle whether 8,302 is 8302 or 8.302."""
    scale: int = 1
    unit: str = ""
    """The document's own words for the unit and scale."""
    row_labels: tuple[str, ...] = ()
    """Parents first."""
    column_headers: tuple[str, ...] = ()
    caption: str = ""
    place: str = ""
    """The whole label in which the place was found."""
    years: tuple[int, ...] = ()
    text: str = ""
    """The row or the sentence."""


class Candidate(Record):
    """A figure that may answer a search. Scores compare within one search only."""

    excerpt: Excerpt
    score: float
    matched: tuple[str, ...] = ()
    """The parts of the subject that were found around the figure."""
    coverage: float = 0.0
    """The weighted share of the subject that they make up, from 0 to 1."""


class Verdict(Record):
    """Whether a citation holds. What is undecidable goes to a person."""

    outcome: Outcome
    excerpt: Excerpt | None = None
    reasons: tuple[str, ...] = ()
    place: Support | None = None
    year: Support | None = None
    tier_questions: tuple[str, ...] = ()
    """Longer labels, namesakes and parents, which a person weighs to decide the tier.

    An empty list does not establish a tier: a table of regions may print a bare city name.
    """

    @property
    def holds(self) -> bool:
        return self.outcome == "holds"


class Money(Record):
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")]
    price_year: int = Field(ge=1900, le=2200)
    status: Literal["ceiling", "budget", "actual"]


class Attestation(Record):
    """A person's word for what code could not establish."""

    by: Text
    reason: Text
    doubts: tuple[str, ...]
    image: Sha256 | None = None
    """The page as that person saw it."""


class Quote(Record):
    source: str
    excerpt: Excerpt
    names: tuple[Text, ...] = Field(min_length=1)
    """The spellings under which the place was looked for."""
    year: int | None = None
    title: str = ""
    place: Support | None = None
    period: Support | None = None
    statistical_unit: str = ""
    area_stated: bool = False
    """A person named the statistical unit. Otherwise it follows from the document's label."""
    whole_city: bool = False
    """The figure is for all the statistical units of the city together."""
    scale: float | None = Field(default=None, gt=0)
    """A factor to the registry's unit that a person stated, in place of the document's own."""
    attestation: Attestation | None = None
    left_to_a_model: tuple[str, ...] = ()
    """Questions about the tier that the arbiter settled, and no person."""

    @property
    def value(self) -> float:
        return self.excerpt.value * (self.scale or self.excerpt.scale)

    @property
    def spot(self) -> str:
        return f"{self.source} {self.excerpt.locator} {self.excerpt.printed}"
