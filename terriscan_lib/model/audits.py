"""The records of evaluations and incidents."""

import math
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from terriscan_lib.model.records import Name, Record, Serial, Sha256, Text

STANDARD_AUDITS = (
    *("recalculation", "operations", "incidents", "drills", "mutation", "ablation"),
    *("replay", "absence", "persistence", "sample", "hunters"),
)
"""The audits that every release ships, in the order in which `terriscan audit all` runs them."""
Evaluated = Literal["ablation", "hunters", "replay", "sample"]
"""The audits that are evaluations, and so can be held to a protocol."""


def _flat(figures: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each figure under its dotted name."""
    for name, figure in figures.items():
        if isinstance(figure, Mapping):
            yield from _flat(figure, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", figure


class Criterion(Record):
    """A limit on one figure of a result, beyond which the run fails."""

    figure: Text
    """Dots lead into a nested figure, as in `comparisons.hunter.low`."""
    above: float | None = None
    below: float | None = None

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.above is None and self.below is None:
            raise ValueError("give the limit as `above` or `below`")
        return self

    def failure(self, figures: Mapping[str, Any]) -> str | None:
        """Return why these figures fail, if they do. A figure that was not measured fails."""
        found = dict(_flat(figures)).get(self.figure)
        if not isinstance(found, int | float) or math.isnan(found):
            return f"{self.figure} was not measured"
        if self.above is not None and found > self.above:
            return f"{self.figure} is {found:g}, above {self.above:g}"
        if self.below is not None and found < self.below:
            return f"{self.figure} is {found:g}, below {self.below:g}"
        return None


class Plan(Record):
    """A protocol as its author writes it."""

    audit: Evaluated
    predictions: tuple[Text, ...] = Field(min_length=1)
    margin: float = Field(gt=0, lt=1)
    fails_if: tuple[Criterion, ...] = Field(min_length=1)
    configuration: dict[Name, JsonValue] = Field(default_factory=dict)


class Seal(Record):
    """A question set, as the hash of each answer by the hash of its question and document."""

    answers: dict[Sha256, Sha256] = Field(min_length=1)

    def overlaps(self, other: "Seal | None") -> bool:
        """Whether two sets have a question in common."""
        return other is not None and not self.answers.keys().isdisjoint(other.answers)

    def corrections(self, later: "Seal") -> int:
        """Return the number of answers that `later` changes or drops."""
        return sum(later.answers.get(asked) != answer for asked, answer in self.answers.items())


class Protocol(Plan):
    """A plan as it is committed, with every parameter filled in."""

    apparatus: dict[str, str]
    """What decides a result beside the parameters: the notebook's source, and the models."""
    seal: Seal | None = None


class Trial(Record):
    """The protocol, questions and seals under which one run of an evaluation was made."""

    protocol: Serial | None = None
    departures: tuple[str, ...] = ()
    """The parts of the frozen configuration that this run did not keep."""
    seal: Seal | None = None
    rescores: Serial | None = None
    sealed: dict[str, Sha256] = Field(default_factory=dict)
    """The files that were fixed before the key was read."""


class Filing(Record):
    """An occurrence as a person files it. An amendment states only what it changes."""

    summary: Text
    defect_class: Name | None = None
    origin: Text | None = None
    interceptor: Text | None = None
    corrective: Text | None = None
    lots: tuple[Serial, ...] = ()
    day: date | None = None
    operational: bool = False
    """A failure of the machine or the line, which is no defect."""
    part_of: Serial | None = None
    """The incident that it belongs to."""
    amends: Serial | None = None
