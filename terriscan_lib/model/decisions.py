"""Questions put to a person, and the record of their answers."""

from typing import Literal, Self

from pydantic import model_validator

from terriscan_lib.model.fiches import Fiche, Go
from terriscan_lib.model.records import Record, Serial, Sha256, Text

Answer = Literal["accept", "reject", "request-changes"]
# Never a warning, a premise, a value out of band, an absence or a GO, whatever a charter says.
_ARBITRABLE = ("arbitrate", "cite", "complete", "measure", "requalify", "withdraw")


class Question(Record):
    id: str
    kind: Literal[
        "command", "order", "premise", "warning", "band", "candidates", "lead", "unsupported"
    ]
    text: Text
    context: tuple[str, ...] = ()
    options: tuple[Answer, ...] = ("accept", "reject", "request-changes")
    recommendation: str = ""
    waiting: tuple[Serial, ...] = ()
    """The lots that wait on the answer."""
    scopes: tuple[str, ...]
    """Exactly what an acceptance allows."""
    fiches: tuple[Fiche, ...] = ()
    """A candidate table to choose from, or a lead to follow."""
    go: Go | None = None
    withheld: Sha256 | None = None
    """The hash of its QuestionDetails, where they quote a document that is outside git."""

    @property
    def cell(self) -> tuple[str, str]:
        """The city and indicator that an `unsupported` question is about."""
        city, _, code = self.scopes[0].split(":")[1].partition("/")
        return city, code

    def is_about(self, city: str, code: str) -> bool:
        return any(code in fiche.cells.get(city, ()) for fiche in self.fiches)


class QuestionDetails(Record):
    """The part of a question that quotes documents."""

    context: tuple[str, ...]
    fiches: tuple[Fiche, ...]


class Decision(Record):
    question: Question
    question_sha256: Sha256
    answer: Answer
    by: Text
    at: Text
    reason: Text
    role: Literal["person", "arbiter"] = "person"
    charter: Sha256 | None = None
    """For an arbitration: the charter that delegated it."""

    @model_validator(mode="after")
    def _answers_what_was_shown(self) -> Self:
        if self.question.digest() != self.question_sha256:
            raise ValueError("the question is not the one that was shown")
        if self.answer not in self.question.options:
            raise ValueError(f"{self.answer} was not among the options")
        return self

    @property
    def id(self) -> str:
        return self.question.id

    def grants(self, scope: str) -> bool:
        within = self.role == "person" or scope.partition(":")[0] in _ARBITRABLE
        return within and self.answer == "accept" and scope in self.question.scopes
