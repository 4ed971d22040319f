"""Questions put to a person, the record of their answers, and what an answer permits."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import PlainSerializer, PlainValidator, model_validator

from terriscan_lib.model.cells import Absence, Cell, Citation
from terriscan_lib.model.fiches import Fiche, Go
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import Record, Serial, Sha256, Text, canonical, sha256

Answer = Literal["accept", "reject", "request-changes"]
_NIGHT_ACTIONS = ("draft", "brief", "night")
# Adopting a method permits its routine runs, citing a figure its completion, and a GO the night's
# records. For each class and action of such an order: the field of its subject that was permitted.
_ROUTINE = {
    ("A", "measure"): "source",
    ("A", "complete"): "cell",
    ("B", "cite"): "mapping",
    **{("A", action): "go" for action in _NIGHT_ACTIONS},
}
# Never a warning, a premise, a value out of band, an absence or a GO, whatever a charter says.
_ARBITRABLE = ("arbitrate", "cite", "complete", "measure", "requalify", "withdraw")


@dataclass(frozen=True, order=True)
class Permission:
    """Exactly one thing that accepting a question allows. It is stored as `kind:subject`.

    The code that asks and the code that looks for the answer build it with the same constructor.
    """

    kind: str
    subject: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.subject}"

    @classmethod
    def parse(cls, stored: object) -> Self:
        """Read the stored form. Raises ValueError for anything else."""
        if isinstance(stored, cls):
            return stored
        if not isinstance(stored, str) or ":" not in stored:
            raise ValueError("a scope is written kind:subject")
        return cls(*stored.split(":", 1))

    @classmethod
    def order(cls, order: Order) -> Self:
        """Permission to carry out this order. One that is reworded or reframed needs another."""
        fields = order.plain()
        asked = ("action", "summary", "subject", "cells", "produces", "premise")
        return cls(order.action, sha256(canonical([fields.get(name) for name in asked])))

    @classmethod
    def routine(cls, order: Order) -> Self | None:
        """The standing permission that would cover this order, or None if it is not routine."""
        field = _ROUTINE.get((order.class_, order.action))
        return cls(order.action, str(order.subject.get(field))) if field else None

    @classmethod
    def premise(cls, order: Order, objections: list[str]) -> Self:
        """Permission to carry out an order despite these objections to its premise."""
        return cls("premise", f"{cls.order(order)}:{'|'.join(objections)}")

    @classmethod
    def method(cls, source: str) -> Self:
        """Permission for routine runs of the method notebook whose source has this hash."""
        return cls("measure", source)

    @classmethod
    def warning(cls, work: str, text: str) -> Self:
        """Permission to accept the work with this key despite one warning or reservation."""
        return cls("warning", sha256(f"{work} {text}".encode()))

    @classmethod
    def band(cls, city: str, code: str, value: float) -> Self:
        """Permission for a cell to hold this value, which is outside the plausible band."""
        return cls("band", f"{city}/{code}:{value:.6g}")

    @classmethod
    def citation(cls, city: str, code: str, name: str, cited: Citation) -> Self:
        """Permission to use these figures, at this tier, as the raw value `name` of a cell."""
        quotes = [quote.plain() for quote in cited.quotes]
        stated = [quotes, cited.tier, cited.money and cited.money.plain()]
        digest = sha256(canonical([*stated, cited.expression] if cited.expression else stated))
        return cls("cite", f"{city}/{code}:{name}:{digest}")

    @classmethod
    def completion(cls, city: str, code: str) -> Self:
        """Permission to work out a cited cell again whenever its denominator changes."""
        return cls("complete", f"{city}/{code}")

    @classmethod
    def wording(cls, meaning: Definition) -> Self:
        """Permission to keep an indicator's citations under this wording of its definition."""
        return cls("confirm", f"{meaning.code}:{meaning.digest()}")

    @classmethod
    def absence(cls, city: str, code: str, absence: Absence) -> Self:
        """Permission to record this absence for a cell."""
        return cls("absence", f"{city}/{code}:{absence.replace(decision='').digest()}")

    @classmethod
    def conflict(cls, year: Cell, *, retract: bool) -> Self:
        """Permission to put one year in a cell, or take it out, as another copy did."""
        return cls("retract" if retract else "take", f"{year.key}:{year.core().digest()}")

    @classmethod
    def night(cls, go: Go) -> list[Self]:
        """The permissions for a night's drafted orders, briefs and closing lot under this GO."""
        return [cls(action, go.digest()) for action in _NIGHT_ACTIONS]

    @classmethod
    def answer_key(cls, seal: Record) -> Self:
        """Permission to score an evaluation with the corrected answer key that has this seal."""
        return cls("key", seal.digest())


_Stored = Annotated[Permission, PlainValidator(Permission.parse), PlainSerializer(str)]


class Question(Record):
    """A question exactly as it was shown, in the inbox or as a command that a person typed."""

    id: str
    kind: Literal[
        "command",
        "order",
        "premise",
        "warning",
        "band",
        "candidates",
        "lead",
        "unsupported",
        "wording",
        "conflict",
    ]
    text: Text
    context: tuple[str, ...] = ()
    options: tuple[Answer, ...] = ("accept", "reject", "request-changes")
    recommendation: str = ""
    waiting: tuple[Serial, ...] = ()
    """The lots that wait on the answer."""
    scopes: tuple[_Stored, ...]
    """Exactly what an acceptance allows."""
    fiches: tuple[Fiche, ...] = ()
    """Offers or single figures to choose from, or a lead to follow."""
    go: Go | None = None
    withheld: Sha256 | None = None
    """The hash of its QuestionDetails, where they quote a document that is outside git."""
    repeats: str | None = None
    """The id of the question that it asks again, since the answer to that was undone."""

    @property
    def lots(self) -> set[str]:
        """The lots that asked it, or that wait on it."""
        return {self.id.partition("-")[0], *self.waiting}

    @property
    def claim(self) -> str:
        """The `Cell.claim` of the citation or absence that an `unsupported` question doubts."""
        return str(self.scopes[0])

    @property
    def cell(self) -> tuple[str, str]:
        """The city and indicator that an `unsupported`, `band` or `conflict` question is about."""
        city, _, code = self.scopes[0].subject.partition(":")[0].partition("/")
        return city, code

    @property
    def reworded(self) -> str:
        """The first code of the indicator that a `wording` question is about."""
        return self.scopes[0].subject.partition(":")[0]

    @property
    def is_grid(self) -> bool:
        """Whether it holds offers for any cells, and not single figures for one raw value."""
        return any(fiche.is_offer for fiche in self.fiches)

    def is_about(self, city: str, code: str) -> bool:
        """Whether one of its fiches concerns this cell."""
        return any(code in fiche.cells.get(city, ()) for fiche in self.fiches)


class QuestionDetails(Record):
    """The part of a question that quotes documents."""

    context: tuple[str, ...]
    fiches: tuple[Fiche, ...]


class Decision(Record):
    """The answer to one question, with who gave it, when and why."""

    question: Question
    question_sha256: Sha256
    answer: Answer
    by: Text
    at: Text
    reason: Text
    role: Literal["person", "arbiter"] = "person"
    charter: Sha256 | None = None
    """For an arbitration: the hash of the charter that delegated it."""

    @model_validator(mode="after")
    def _answers_what_was_shown(self) -> Self:
        if self.question.digest() != self.question_sha256:
            raise ValueError("the question is not the one that was shown")
        if self.answer not in self.question.options:
            raise ValueError(f"{self.answer} was not among the options")
        return self

    @property
    def id(self) -> str:
        """The id of the question, which the decision shares."""
        return self.question.id

    def grants(self, permission: Permission) -> bool:
        """Whether it accepted a question that asked for this, and its author had the right to."""
        entitled = self.role == "person" or permission.kind in _ARBITRABLE
        return entitled and self.answer == "accept" and permission in self.question.scopes
