"""Offers: arithmetic over printed figures that would fill a cell, if a person accepts it."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from terriscan_lib.model import formulas
from terriscan_lib.model.cities import CityCode
from terriscan_lib.model.indicators import PRINTED as PRINTED
from terriscan_lib.model.indicators import Code
from terriscan_lib.model.quotes import Ordinal, Quote, worked_out
from terriscan_lib.model.records import Record, Text, Tier


class Join(Record):
    """Which figures of a table give an indicator, as a person or a model writes it."""

    table: Ordinal
    """Its number, as `table list` counts."""
    values: dict[str, Text] = Field(min_length=1)
    """An expression for each cited input, or for PRINTED. Under '', code infers which it is."""
    where: dict[Text, Text] = Field(default_factory=dict)
    """For some columns, the label that a row must have."""
    year: int | None = Field(default=None, ge=1800, le=2200)
    """With None, the year that the table gives."""
    tier: Tier | None = None
    """With None, the tier that its labels suggest."""

    def of_year(self, year: int | None) -> "Join":
        """The join for one year, in which `{year}` has become that year's header."""
        values = {raw: text.replace("{year}", f'"{year}"') for raw, text in self.values.items()}
        return self.replace(year=year, values=values)


class Arithmetic(Record):
    """An expression over printed figures, such as "100 * (C + D) / B".

    An operand has one quote, or one for each statistical unit of a city. Those are summed before
    the expression is taken, so that a city's ratio is never a sum of ratios.
    """

    expression: Text
    operands: dict[str, Annotated[tuple[Quote, ...], Field(min_length=1)]] = Field(min_length=1)

    @model_validator(mode="after")
    def _operands_are_those_read(self) -> Self:
        if formulas.names(self.expression) != self.operands.keys():
            raise ValueError(f"{self.expression} must read exactly {', '.join(self.operands)}")
        return self

    @property
    def quotes(self) -> tuple[Quote, ...]:
        """Every figure that it rests on, each marked with its operand."""
        return tuple(
            quote.model_copy(update={"operand": name})
            for name, quotes in sorted(self.operands.items())
            for quote in quotes
        )

    @property
    def value(self) -> float:
        """The result, with each figure at its scale. Raises ArithmeticError if it has none."""
        return worked_out(self.expression, self.quotes)


class Offer(Record):
    """One way to fill one cell from one document. It proposes, and decides nothing."""

    city: CityCode
    indicator: Code
    year: int | None = None
    """None where the document does not say, so that a person must."""
    tier: Tier
    """The tier that the labels suggest. A person decides it."""
    raw: dict[str, Arithmetic] = Field(min_length=1)
    """Each cited input of the indicator's formula, in that input's unit, or else only PRINTED."""
    table: int | None = None
    """The number of its first figure's table, as `table list` counts. None for running text."""
    doubts: tuple[str, ...] = ()
    """What code could not establish about its figures. With none, every citation holds."""
    tier_questions: tuple[str, ...] = ()
    unsure_area: str = ""
    """The parents and label of its row, where a person must confirm that this is the city."""
    score: float = 0
    """How well the labels fit the indicator. Scores compare within one cell only."""
    other_years: tuple["Offer", ...] = ()
    """The same figures of the same table for its other years, which are accepted with it."""

    @model_validator(mode="after")
    def _printed_stands_alone(self) -> Self:
        if PRINTED in self.raw and len(self.raw) > 1:
            raise ValueError("an offer gives the printed value or the formula's inputs, not both")
        if any((one.cell, one.source) != (self.cell, self.source) for one in self.other_years):
            raise ValueError("an offer's other years are for its own cell, from its own document")
        return self

    def at(self, city: str, indicator: str) -> "Offer":
        """The same offer, for its cell under another key."""
        others = [one.at(city, indicator) for one in self.other_years]
        return self.replace(city=city, indicator=indicator, other_years=others)

    @property
    def every_year(self) -> list["Offer"]:
        """One plain offer for each of its years, earliest first."""
        own = self.replace(other_years=()) if self.other_years else self
        return sorted([own, *self.other_years], key=lambda one: one.year or 0)

    @property
    def quotes(self) -> tuple[Quote, ...]:
        """Every figure that it rests on."""
        return tuple(quote for name in sorted(self.raw) for quote in self.raw[name].quotes)

    @property
    def cell(self) -> tuple[str, str]:
        """Its city and its indicator."""
        return self.city, self.indicator

    @property
    def source(self) -> str:
        """The key of its document in the source register."""
        return self.quotes[0].source
