"""Records of a figure that a publication prints: where it is, and what was established about it."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from terriscan_lib.model import formulas
from terriscan_lib.model.records import Record, Sha256, Text

Ordinal = Annotated[int, Field(ge=1)]
Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in the points of a PDF page or the pixels of a picture."""
Outcome = Literal["holds", "refuted", "undecidable"]
Support = Literal["verified", "attested"]
"""How a place or year is known: verified in the document, or attested by a typed title or name."""

_FORMS = (
    {"page"},
    {"page", "box"},
    {"sheet", "cell"},
    {"row", "column"},
    {"table_row", "column"},
    {"table", "row", "column"},
    {"path"},
    {"line"},
)


class Locator(Record):
    """Where a figure is in a document. Everything is counted from 1.

    Give `page` (with or without `box`) for a PDF or a picture, `sheet` and `cell` for a workbook,
    `row` and `column` for CSV, `table_row` and `column` for an HTML table, `table`, `row` and
    `column` for a Word table, `path` for JSON, or `line`.
    """

    page: Ordinal | None = None
    box: Box | None = None
    sheet: str | None = None
    cell: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{1,3}[1-9][0-9]{0,6}$")] | None = None
    table: Ordinal | None = None
    """A table of a Word document."""
    row: Ordinal | None = None
    """A row of a CSV file or a Word table, header and empty rows included."""
    table_row: Ordinal | None = None
    """A table row of an HTML page, counted through all its tables."""
    column: Ordinal | str | None = None
    path: str | None = None
    """A JSON Pointer (RFC 6901), such as /1/24/value."""
    line: Ordinal | None = None
    """A line of plain text, or a paragraph of a web page or a Word document."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if {name for name, given in self if given is not None} not in _FORMS:
            raise ValueError(
                "give page (with or without box), sheet and cell, row and column, "
                "table_row and column, table with row and column, path, or line"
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
    """The number as printed, before it is multiplied by the scale."""
    other_reading: float | None = None
    """Set where the document does not settle whether 8,302 is 8302 or 8.302."""
    scale: int = 1
    """The factor that the document states, such as 1000 for a table in thousands."""
    unit: str = ""
    """The document's own words for the unit and scale."""
    row_labels: tuple[str, ...] = ()
    """The labels of its row, those of enclosing rows first."""
    column_headers: tuple[str, ...] = ()
    caption: str = ""
    place: str = ""
    """The whole label in which the place was found."""
    years: tuple[int, ...] = ()
    text: str = ""
    """The whole row or sentence in which it is printed."""
    recognised: bool = False
    """It was read from a picture by OCR, so it stands only on a person's attestation."""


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
    """How the place and the year are known. None where they are not, or no year was asked."""
    tier_questions: tuple[str, ...] = ()
    """Longer labels, namesakes and parents, which a person weighs to decide the tier.

    An empty list does not establish a tier: a table of regions may print a bare city name.
    """

    @property
    def holds(self) -> bool:
        """Whether the number, the place and the year were all confirmed."""
        return self.outcome == "holds"


class Money(Record):
    """What a sum of money is in: its ISO 4217 currency, its year's prices and its budget stage."""

    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")]
    price_year: int = Field(ge=1900, le=2200)
    status: Literal["ceiling", "budget", "actual"]


class Attestation(Record):
    """A person's word for a citation that the check could not decide."""

    by: Text
    reason: Text
    doubts: tuple[str, ...]
    """The reasons for which the check could not decide."""
    image: Sha256 | None = None
    """The hash of the picture of the page that the person saw."""


class Quote(Record):
    """An excerpt from a registered source, cited for a place and a year."""

    source: str
    """The key of the document in the source register."""
    excerpt: Excerpt
    names: tuple[Text, ...] = Field(min_length=1)
    """The spellings under which the place was looked for."""
    year: int | None = None
    title: str = ""
    place: Support | None = None
    period: Support | None = None
    """How the place and the year are known, as in the verdict."""
    statistical_unit: str = ""
    """The area that the figure was published for, such as one of a city's communes."""
    area_stated: bool = False
    """A person named the statistical unit. Otherwise it follows from the document's label."""
    whole_city: bool = False
    """The figure is for all the statistical units of the city together."""
    whole_country: bool = False
    """The figure is the country's, with which that of the statistical unit is compared."""
    scale: float | None = Field(default=None, gt=0)
    """A factor to the registry's unit that a person stated, in place of the document's own."""
    attestation: Attestation | None = None
    left_to_a_model: tuple[str, ...] = ()
    """Questions about the tier that the arbiter settled, and no person."""
    operand: str = ""
    """Its name in the expression of its citation, where that has one."""
    year_stated: bool = False
    """The document gives no year, and a person did."""

    @property
    def value(self) -> float:
        """The number multiplied by its scale."""
        return self.excerpt.value * (self.scale or self.excerpt.scale)

    @property
    def covers(self) -> str:
        """The area that the figure itself is for."""
        return "The whole country" if self.whole_country else self.statistical_unit

    @property
    def spot(self) -> str:
        """A text that identifies the printed figure by its source, locator and digits."""
        return f"{self.source} {self.excerpt.locator} {self.excerpt.printed}"


def by_operand(quotes: Iterable[Quote]) -> dict[str, list[Quote]]:
    """Quotes grouped by the operand that they are. Those of a plain sum are all under ''."""
    groups: dict[str, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault(quote.operand, []).append(quote)
    return groups


def worked_out(expression: str, quotes: Iterable[Quote]) -> float:
    """An expression's value, once each operand's quotes are summed. With none, their plain sum.

    Raises ArithmeticError if it has no value, and ValueError if it reads other operands than these.
    """
    sums = {name: sum(one.value for one in own) for name, own in by_operand(quotes).items()}
    if sums.keys() != (formulas.names(expression) if expression else {""}):
        raise ValueError(f"the quotes are not the operands of {expression or 'a sum'}")
    return formulas.evaluate(expression, sums) if expression else sums[""]
