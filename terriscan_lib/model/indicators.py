"""The registry: what each indicator means and how its value is made."""

import re
from collections import Counter
from collections.abc import Collection, Container
from functools import cached_property
from typing import Annotated, Any, Literal, Self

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
RANK = "rank"
"""The unit of an indicator whose values are places in an order, from 1."""
PRINTED = "printed"
"""The name of a raw value that is the indicator itself, as published, and none of its inputs."""
ANY_UNIT = "any unit"
"""In PRODUCES, it marks a method that serves every indicator whose `layer` names it."""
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

    def allows(self, parameters: dict[str, JsonValue], year: int | None) -> bool:
        """Whether a call has these `parameters`, and beside them at most the `year` measured."""
        return parameters in (self.parameters, {"year": year} | self.parameters)


class Check(Record):
    """A floor or a cross-check. A value that misses it is qualified, with `text` as the reason."""

    code: Name
    formula: Text
    range: Range
    text: Text
    when_missing: Literal["qualify", "note"] = "qualify"


class LayerMethod(Record):
    """What a notebook that serves many indicators is to do for one of them."""

    method: Name
    """A method that the notebook lists in PRODUCES, such as "count"."""
    source: Name
    """The role of the layer to measure."""
    where: dict[Text, tuple[str, ...]] = Field(default_factory=dict)
    """A feature must have, in each of these fields, one of these values."""
    threshold: float | None = None
    within_m: float = Field(default=0, ge=0, le=20_000)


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
    layer: LayerMethod | None = None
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
        if self.layer and self.layer.source not in self.needs:
            raise ValueError(f"its layer is {self.layer.source}, so list that under needs")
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
    def produced_as(self) -> str:
        """The name under which its notebook lists it in PRODUCES."""
        return self.layer.method if self.layer else self.name

    @property
    def wording(self) -> dict[str, str]:
        """Its texts for a reader, by field. No number depends on them."""
        texts = {"definition": self.definition, "note": self.note}
        texts |= {f"raw {name}": spec.about for name, spec in self.specs.items()}
        return texts | {f"check {number}": one.text for number, one in enumerate(self.checks)}

    def is_rewording_of(self, other: "Definition") -> bool:
        """Whether the two differ in their `wording`, and in nothing else."""
        texts: Any = {"definition": True, "note": True, "checks": {"__all__": {"text"}}}
        texts |= {kind: {"__all__": {"about"}} for kind in ("raw", "context")}
        return self != other and self.model_dump(exclude=texts) == other.model_dump(exclude=texts)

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
    formerly: tuple[Code | Name, ...] = ()
    """The codes and short names that it has had, oldest first. A rename writes them."""
    rank_from: Literal["highest", "lowest"] | None = None
    """Which value has rank 1. By default the highest, unless the values are ranks themselves."""
    by_resolution: bool = False
    """Its own method's result changes with the size of a grid's cells."""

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
    def lowest_first(self) -> bool:
        """Whether the lowest value has rank 1."""
        return self.rank_from == "lowest" if self.rank_from else self.unit == RANK

    @property
    def codes(self) -> tuple[str, ...]:
        """Every code that it has had, oldest first."""
        return tuple(dict.fromkeys([*(key for key in self.formerly if "-" in key), self.code]))

    @property
    def names(self) -> tuple[str, ...]:
        """Every short name that it has had, oldest first. Its notebook knows it by the first."""
        return tuple(dict.fromkeys([*(key for key in self.formerly if "-" not in key), self.name]))

    @property
    def produced_as(self) -> str:
        return self.layer.method if self.layer else self.names[0]

    @property
    def label(self) -> str:
        """The English label."""
        return self.labels["en"]

    def given(self, names: Container[str]) -> Definition:
        return self.meaning().given(names) if PRINTED in names else self

    def meaning(self) -> Definition:
        """The definition without the labels and search terms."""
        return Definition(**{field: getattr(self, field) for field in Definition.model_fields})


class Group(Record):
    """A group of indicators, which is one file of the registry."""

    group: GroupCode
    labels: dict[str, Text]
    switched_off: Literal["all"] | tuple[Name, ...] = ()
    """The short names of the indicators that the study leaves out. They keep their cells."""
    indicators: tuple[Indicator, ...]

    @model_validator(mode="after")
    def _own_codes(self) -> Self:
        if strays := [entry.code for entry in self.indicators if entry.group != self.group]:
            raise ValueError(f"{', '.join(strays)} should begin with {self.group}")
        return self

    @property
    def off(self) -> set[str]:
        """The short names of its indicators that are switched off."""
        names = {entry.name for entry in self.indicators}
        return names if self.switched_off == "all" else names & {*self.switched_off}

    def with_off(self, names: Collection[str]) -> Self:
        """The group with exactly those of its indicators off that have these short names."""
        off = [entry.name for entry in self.indicators if entry.name in names]
        return self.replace(switched_off="all" if off and len(off) == len(self.indicators) else off)


class Registry(Record):
    """All the indicators of a study, in groups."""

    groups: tuple[Group, ...]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        entries = [entry for group in self.groups for entry in group.indicators]
        keys = Counter(key for entry in entries for key in (*entry.codes, *entry.names))
        if twice := [key for key, count in keys.items() if count > 1]:
            had = ", or was: a renamed one keeps it" * any(entry.formerly for entry in entries)
            raise ValueError(f"{', '.join(twice)} is used by more than one indicator{had}")
        waiting = {name: set(entry.reads_cells) for entry in entries for name in entry.names}
        if unknown := set().union(*waiting.values()) - waiting.keys():
            raise ValueError(f"no indicator is named {', '.join(sorted(unknown))}")
        while ready := [name for name, needs in waiting.items() if not needs & waiting.keys()]:
            waiting = {name: needs for name, needs in waiting.items() if name not in ready}
        if waiting:
            raise ValueError(f"{', '.join(sorted(waiting))} depend on each other in a circle")
        return self

    @cached_property
    def indicators(self) -> dict[str, Indicator]:
        """Every indicator by code, switched off or not, in the registry's order."""
        return {entry.code: entry for group in self.groups for entry in group.indicators}

    @cached_property
    def off(self) -> set[str]:
        """The short names of the indicators that the researcher has switched off."""
        return {name for group in self.groups for name in group.off}

    @cached_property
    def listed(self) -> dict[str, Indicator]:
        """The study's own list, by code: those that are on, and those that their formulas need."""
        waiting = [entry for entry in self.indicators.values() if entry.name not in self.off]
        kept = set()
        while waiting:
            if (entry := waiting.pop()).code not in kept:
                kept.add(entry.code)
                waiting += [self._by_key[name] for raw in entry.raw.values() for name in raw.cell]
        return {code: entry for code, entry in self.indicators.items() if code in kept}

    @cached_property
    def listed_groups(self) -> list[Group]:
        """The groups that have a listed indicator, with only those."""
        kept = ([e for e in group.indicators if e.code in self.listed] for group in self.groups)
        pairs = zip(self.groups, kept, strict=True)
        return [group.replace(indicators=entries) for group, entries in pairs if entries]

    @cached_property
    def _by_key(self) -> dict[str, Indicator]:
        entries = self.indicators.values()
        return {key.lower(): entry for entry in entries for key in (*entry.codes, *entry.names)}

    @cached_property
    def today(self) -> dict[str, str]:
        """Each indicator's code, by every code and short name that it has had."""
        entries = self.indicators.values()
        return {key: entry.code for entry in entries for key in (*entry.codes, *entry.names)}

    @cached_property
    def floors(self) -> frozenset[str]:
        """The codes of the checks that have only one limit, such as a least number of places."""
        entries = self.indicators.values()
        return frozenset(one.code for entry in entries for one in entry.checks if None in one.range)

    @cached_property
    def cross_checks(self) -> frozenset[str]:
        """The codes of the checks that hold a value between two limits of an independent figure."""
        return frozenset(
            check.code
            for entry in self.indicators.values()
            for check in entry.checks
            if None not in check.range and formulas.names(check.formula) & entry.context.keys()
        )

    def meaning(self, code: str) -> Definition:
        """The definition that a cell pins: in first codes and names, so no rename changes it."""
        if code not in self._meanings:
            self._meanings[code] = self._meaning(code)
        return self._meanings[code]

    @cached_property
    def _meanings(self) -> dict[str, Definition]:
        return {}

    def _meaning(self, code: str) -> Definition:
        entry = self.indicators[code]

        def first(specs: dict[str, RawSpec]) -> dict[str, RawSpec]:
            read = {
                name: [self._by_key[key].names[0] for key in specs[name].cell] for name in specs
            }
            return {
                n: spec.replace(cell=read[n]) if spec.cell else spec for n, spec in specs.items()
            }

        named = {"code": entry.codes[0], "name": entry.names[0]}
        return entry.meaning().replace(**named, raw=first(entry.raw), context=first(entry.context))

    def briefed(self, code: str) -> Definition:
        """The definition that a method's notebook is given: its `meaning`, under today's code."""
        return self.meaning(code).replace(code=code)

    def find(self, key: str, *, off_too: bool = False) -> Indicator:
        """The listed indicator with this code or short name, in any case, or else BadInput."""
        wanted = key if key in self._by_key else re.sub(r"\s+", "_", key.strip().lower())
        if wanted not in self._by_key:
            from difflib import get_close_matches

            close = get_close_matches(wanted, self._by_key)
            hint = f" Did you mean {' or '.join(close)}?" if close else ""
            raise BadInput(f"No indicator is called {key!r} in data/registry.{hint}")
        entry = self._by_key[wanted]
        if not off_too and entry.code not in self.listed:
            raise BadInput(
                f"{entry.name} is switched off; `terriscan indicator on {entry.name}` undoes that"
            )
        return entry
