"""A figure as a publication prints it, with what was established about it."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from terriscan_lib.model.citations import Excerpt, Support
from terriscan_lib.model.records import Record, Sha256, Text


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
