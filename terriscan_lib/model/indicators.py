"""The registry: what each indicator means and how its value is made."""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    NonNegativeInt,
    StringConstraints,
    model_validator,
)

from terriscan_lib.model import formulas
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import DEVICE, Name, Record, Text, Tier

HUNT = "hunt"
PRINTED = "printed"
"""The name of a raw value that is the indicator itself, as published, and none of its inputs."""
Code = Annotated[str, StringConstraints(pattern=r"^[A-Z]+-[A-Z]+[0-9]+$")]
GroupCode = Annotated[str, StringConstraints(pattern=r"^[A-Z]+-[A-Z]+$")]
Kind = Literal["count", "rate", "ratio", "share", "index"]
Range = tuple[float | None, float | None]
Ages = tuple[NonNegativeInt, NonNegativeInt | None]
"""The first and last age in completed years. None is no last age."""
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}(-\w+)?$")]


def _as_items(words: object) -> object:
    """Accept a lone item, and a language's phrases in brackets, as `terms` has them."""

    def joined(item: object) -> object:
        if not isinstance(item, dict):
            return item
        return {k: ", ".join(map(str, v)) if isinstance(v, list) else v for k, v in item.items()}

    return [joined(item) for item in (words if isinstance(words, list | tuple) else [words])]


Words = Annotated[tuple[Name | dict[Language, Text], ...], BeforeValidator(_as_items)]
"""Each item names a shared list, or gives phrases by language, with commas between them."""


def within(value: float, limits: Range) -> bool:
    """Whether a value lies between two limits, both included. A limit of None is no limit."""
    low, high = limits
    return (low is None or value >= low) and (high is None or value <= high)


class RawSpec(Record):
    """Where a named raw value must come from.

    `measure` is "module.primitive.column", called with exactly these `parameters`. `cell` lists
    other indicators by short name, and the first with a value is used. With neither, the value is
    cited from a publication or measured by the researcher's own notebook.
    """

    unit: Text
    about: str = ""
    measure: Annotated[str, StringConstraints(pattern=r"^\w+\.\w+\.\w+$")] | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    cell: tuple[Name, ...] = ()


class Check(Record):
    """A floor or a cross-check. A value that misses it is qualified, with `text` as the reason."""

    code: Name
    formula: Text
    range: Range
    text: Text
    when_missing: Literal["qualify", "note"] = "qualify"


class Definition(Record):
    """The fields of an indicator that values depend on. Changing one makes its cells stale.

    A value outside `bounds` is refused, and one outside the plausible `band` needs a justification.
    Both are in the indicator's `unit`.
    """

    code: Code
    name: Name
    definition: Text
    unit: Text
    kind: Kind
    formula: Text
    raw: dict[Name, RawSpec] = Field(min_length=1)
    """Required. The value inherits their limitations, whether or not the formula reads them."""
    context: dict[Name, RawSpec] = Field(default_factory=dict)
    """Optional. They feed `checks` and are shown beside the value."""
    checks: tuple[Check, ...] = ()
    method: Name = HUNT
    perimeter: Literal["envelope", "point", "unit"] = "unit"
    needs: tuple[Name, ...] = ()
    """Kinds of source without which the method is not tried."""
    uses: tuple[Name, ...] = ()
    """Kinds of source that the method reads when the study has them."""
    tiers: tuple[Tier, ...] = ("city",)
    bounds: Range
    band: Range = (None, None)
    year: int | None = None
    product: str | None = None
    note: str = ""
    comparable: bool = True

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if unknown := formulas.names(self.formula) - self.raw.keys():
            raise ValueError(f"the formula reads {', '.join(sorted(unknown))}, not under raw")
        if twice := self.raw.keys() & (self.context.keys() | formulas.CONSTANTS.keys()):
            raise ValueError(f"the raw name {', '.join(sorted(twice))} is already taken")
        if DEVICE.fullmatch(self.method):
            raise ValueError(f"Windows cannot have a notebook called {self.method}; rename it")
        for check in self.checks:
            if unknown := formulas.names(check.formula) - self.specs.keys():
                raise ValueError(f"the check {check.code} reads unknown {', '.join(unknown)}")
        for label, (low, high) in {"bounds": self.bounds, "band": self.band}.items():
            if low is not None and high is not None and low > high:
                raise ValueError(f"{label} must be [lowest, highest]")
        if not all(edge is None or within(edge, self.bounds) for edge in self.band):
            raise ValueError("the plausible band must lie within the bounds")
        return self

    @property
    def specs(self) -> dict[str, RawSpec]:
        """The raw and context values together, by name."""
        return {**self.raw, **self.context}

    def given(self, names: Container[str]) -> "Definition":
        """The definition that a cell with these raw values follows.

        One that has the indicator as published needs no other input, and shows any beside it.
        """
        if PRINTED not in names or PRINTED in self.specs:
            return self
        printed = RawSpec(unit=self.unit, about="the indicator as published")
        return self.replace(formula=PRINTED, raw={PRINTED: printed}, context=self.specs)

    @property
    def reads_cells(self) -> list[str]:
        """The short names of the indicators whose cells this one may use."""
        return sorted({name for spec in self.specs.values() for name in spec.cell})

    @property
    def axis(self) -> str:
        """The part of the code before the hyphen."""
        return self.code.split("-")[0]

    @property
    def group(self) -> str:
        """The code without its number."""
        return self.code.rstrip("0123456789")


def _check_ages(ages: Ages | None) -> None:
    if ages and ages[1] is not None and ages[0] > ages[1]:
        raise ValueError("ages must be [youngest, oldest]")


class FigureWords(Record):
    """How tables word a numerator or a denominator."""

    raw: Name | None = None
    """The raw value that it is, where the formula has several."""
    named: Words = ()
    """Labels of the figure printed whole."""
    add: Words = ()
    """Categories that exclude each other, and add up to it."""
    less: Words = ()
    """Categories to subtract, where a table counts them within the whole."""
    ages: Ages | None = None
    """It is the sum of the age groups that make up this range."""
    prefer: Words = ()
    """Marks the right column of several, such as actual amounts beside budgeted ones."""
    never: Words = ()
    national: bool = False
    """It is the whole country's figure."""

    @model_validator(mode="after")
    def _findable(self) -> Self:
        if not (self.named or self.add or self.ages):
            raise ValueError("it needs named, add or ages")
        _check_ages(self.ages)
        return self


class TableWords(Record):
    """How tables word an indicator, and the categories from which it can be worked out."""

    topic: Words = ()
    """What a table must be about for its categories to count."""
    printed: Words = ()
    """Labels of the indicator itself, in its own unit."""
    numerator: FigureWords | None = None
    denominator: FigureWords | None = None
    others: Words = ()
    """The categories that are in the denominator and not in the numerator."""
    never: Words = ()
    """Words that rule a figure out."""
    ages: Ages | None = None
    """The ages that every figure must cover."""
    compound: bool = False
    """It is the yearly growth of the numerator between its two latest dates."""

    @model_validator(mode="after")
    def _findable(self) -> Self:
        if not (self.printed or self.numerator):
            raise ValueError("it needs printed or numerator")
        if not self.numerator and (self.denominator or self.others or self.compound):
            raise ValueError("denominator, others and compound need a numerator")
        if self.compound and self.denominator:
            raise ValueError("compound growth has no denominator")
        _check_ages(self.ages)
        return self

    @property
    def figures(self) -> list[FigureWords]:
        """The numerator and the denominator, where they are given."""
        return [figure for figure in (self.numerator, self.denominator) if figure]

    @property
    def words(self) -> Words:
        """Every item of every field."""
        own = (self.topic, self.printed, self.others, self.never)
        lower = [(f.named, f.add, f.less, f.prefer, f.never) for f in self.figures]
        return tuple(item for fields in (own, *lower) for words in fields for item in words)


class Indicator(Definition):
    """A definition with its wording, which can be edited without touching any value."""

    labels: dict[str, Text]
    standard: str = ""
    terms: dict[str, tuple[Text, ...]] = Field(default_factory=dict)
    tables: TableWords | None = None

    @model_validator(mode="after")
    def _labelled(self) -> Self:
        if "en" not in self.labels:
            raise ValueError("labels needs an English one, under en")
        return self

    @model_validator(mode="after")
    def _tables_name_raw_values(self) -> Self:
        cited = [name for name, spec in self.raw.items() if not (spec.cell or spec.measure)]
        for figure in self.tables.figures if self.tables else ():
            if figure.raw not in (cited if len(self.raw) > 1 else [None]):
                wanted = f"a raw among {', '.join(cited)}" if len(self.raw) > 1 else "no raw"
                raise ValueError(f"under tables, a numerator or denominator takes {wanted}")
        return self

    @property
    def ratio_factor(self) -> int:
        """What a quotient is multiplied by to be in the unit: 100 for "%", 1000 for "per 1000"."""
        per = re.search(r"\bper (10+)\b", self.unit)
        return 100 if self.unit.startswith("%") else int(per[1]) if per else 1

    @property
    def label(self) -> str:
        """The English label."""
        return self.labels["en"]

    def given(self, names: Container[str]) -> Definition:
        return self.meaning().given(names) if PRINTED in names else self

    def meaning(self) -> Definition:
        """The definition without the wording, which is what a cell pins."""
        return Definition(**{field: getattr(self, field) for field in Definition.model_fields})


class Group(Record):
    """A group of indicators, which is one file of the registry."""

    group: GroupCode
    labels: dict[str, Text]
    indicators: tuple[Indicator, ...]

    @model_validator(mode="after")
    def _own_codes(self) -> Self:
        if strays := [entry.code for entry in self.indicators if entry.group != self.group]:
            raise ValueError(f"{', '.join(strays)} should begin with {self.group}")
        return self


class Registry(Record):
    """All the indicators of a study, in groups."""

    groups: tuple[Group, ...]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        entries = [entry for group in self.groups for entry in group.indicators]
        keys = Counter(key for entry in entries for key in (entry.code, entry.name))
        if twice := [key for key, count in keys.items() if count > 1]:
            raise ValueError(f"{', '.join(twice)} is used by more than one indicator")
        waiting = {entry.name: set(entry.reads_cells) for entry in entries}
        if unknown := set().union(*waiting.values()) - waiting.keys():
            raise ValueError(f"no indicator is named {', '.join(sorted(unknown))}")
        while ready := [name for name, needs in waiting.items() if not needs & waiting.keys()]:
            waiting = {name: needs for name, needs in waiting.items() if name not in ready}
        if waiting:
            raise ValueError(f"{', '.join(sorted(waiting))} depend on each other in a circle")
        return self

    @cached_property
    def indicators(self) -> dict[str, Indicator]:
        """The indicators by code, in the registry's order."""
        return {entry.code: entry for group in self.groups for entry in group.indicators}

    @cached_property
    def _by_key(self) -> dict[str, Indicator]:
        entries = self.indicators.values()
        return {key.lower(): entry for entry in entries for key in (entry.code, entry.name)}

    def find(self, key: str) -> Indicator:
        """The indicator with this code or short name, in any letter case, or else BadInput."""
        wanted = re.sub(r"\s+", "_", key.strip().lower())
        if wanted not in self._by_key:
            from difflib import get_close_matches

            close = get_close_matches(wanted, self._by_key)
            hint = f" Did you mean {' or '.join(close)}?" if close else ""
            raise BadInput(f"No indicator is called {key!r} in data/registry.{hint}")
        return self._by_key[wanted]
