"""Orders, which say what a lot is asked to do, and the charter that they run under."""

from typing import Literal

from pydantic import ConfigDict, Field, JsonValue

from terriscan_lib.model.cities import CityCode
from terriscan_lib.model.indicators import Code, Definition
from terriscan_lib.model.records import Name, Record, Serial, Sha256, Text, Tier

Targets = dict[CityCode, tuple[Code, ...]]
"""A set of cells, as the indicators wanted for each city."""


def pairs(targets: Targets) -> list[tuple[str, str]]:
    """Return the city and indicator code of each cell in `targets`."""
    return [(city, code) for city, codes in targets.items() for code in codes]


class Doctrine(Record):
    """One rule of the charter, with its reason and the checks that enforce it."""

    name: Name
    rule: Text
    reason: Text
    checks: tuple[Text, ...] = Field(min_length=1)


class Charter(Record):
    """data/charter.yaml: the doctrines and limits under which every lot runs."""

    version: Text
    doctrines: tuple[Doctrine, ...] = Field(min_length=1)
    freshness_days: int = Field(gt=0)
    """How long a proven absence stands before it is stale."""
    lot_timeout_s: int = Field(gt=0)
    cities_per_lot: int = Field(gt=0)
    arbiter_decides: tuple[Literal["candidates", "order"], ...] = ()
    """The kinds of class-B question that the arbiter may answer in a person's place."""


Class = Literal["A", "B", "C"]
"""Who must decide: A applies a recorded decision, B needs an arbitration, and C a person."""
Standing = Literal[
    "A_FAIRE",
    "NFE",
    "EN_ATTENTE_G2",
    "QUALIFIE",
    "GRAVE",
    "PUBLIC_NOT_FOUND",
    "NOT_APPLICABLE",
    "stale",
]
PremiseResult = Literal["confirmed", "contradicted", "unresolved", "not applicable"]


class Product(Record):
    """What an order's author believes an indicator to be. Pre-flight holds it to the registry."""

    kind: Text
    unit: Text
    formula: Text
    tiers: tuple[Tier, ...] = ("city",)

    @classmethod
    def of(cls, entry: Definition) -> "Product":
        """Return what the registry says an indicator is."""
        return cls(kind=entry.kind, unit=entry.unit, formula=entry.formula, tiers=entry.tiers)


class Premise(Record):
    """What an order assumes. Code can test only `states`: each ordered cell is in one of them."""

    text: Text
    states: tuple[Standing, ...] = ()


class Method(Record):
    """An adopted method notebook: its source's hash, and the unit of each indicator it gives."""

    sha256: Sha256
    decision: str
    produces: dict[str, str]


class Methods(Record):
    """The study's adopted method notebooks, by name."""

    notebooks: dict[Name, Method] = Field(default_factory=dict)


class Order(Record):
    """What one lot is asked to do, on whose decision, and how much it may change."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: Serial
    campaign: Serial
    wave: int = Field(ge=1)
    class_: Class = Field(alias="class")
    action: Name
    summary: Text
    decision: str | None = None
    subject: dict[str, JsonValue] = Field(default_factory=dict)
    """What the action applies to, such as a method or the hash of an outline."""
    cells: Targets = Field(default_factory=dict)
    produces: dict[str, Product] = Field(default_factory=dict)
    premise: Premise | None = None
    files: tuple[str, ...]
    """Patterns of the paths it may change, beside its own record and pinned bytes."""
    lines: int = Field(ge=0)
    """The most cells that it may change."""
    commits: int
    timeout_s: int = Field(gt=0)
