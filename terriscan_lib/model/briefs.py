"""What a method notebook is given, and the result record that it hands back."""

from pydantic import Field, JsonValue

from terriscan_lib.model.cells import Call, Measurement
from terriscan_lib.model.cities import City, CityCode, Envelope
from terriscan_lib.model.indicators import Code, Definition
from terriscan_lib.model.records import Record, Text
from terriscan_lib.model.sources import Source, Window

Targets = dict[CityCode, tuple[Code, ...]]
"""The indicators wanted for each city."""
CRASHED = "an error in the method"
"""The barrier that a cell records when its notebook's code fails for its city."""


def pairs(targets: Targets) -> list[tuple[str, str]]:
    return [(city, code) for city, codes in targets.items() for code in codes]


class Brief(Record):
    """Everything a notebook may read. It needs no ledger, so it can be run again years later."""

    targets: Targets
    cities: tuple[City, ...]
    definitions: tuple[Definition, ...]
    envelopes: dict[CityCode, Envelope] = Field(default_factory=dict)
    sources: tuple[Source, ...] = ()
    offered: dict[CityCode, tuple[str, ...]] = Field(default_factory=dict)
    """The keys of the sources that may cover each city."""
    gazetteer: Source | None = None
    """For `Site.towns`."""


class Proposal(Record):
    city: CityCode
    indicator: Code
    values: dict[str, Measurement] = Field(default_factory=dict)
    justification: str = ""


class Miss(Record):
    """A cell for which the notebook found no value, and why."""

    city: CityCode
    indicator: Code
    reason: Text
    leads: tuple[str, ...] = ()
    barriers: tuple[str, ...] = ()


class Cut(Record):
    city: CityCode
    window: Window


class Result(Record):
    """Written by a notebook's last cell. A run without one did not finish, whatever it shows."""

    parameters: dict[str, JsonValue]
    proposals: tuple[Proposal, ...] = ()
    misses: tuple[Miss, ...] = ()
    calls: dict[str, Call] = Field(default_factory=dict)
    cuts: tuple[Cut, ...] = ()
    warnings: tuple[Text, ...] = ()
