"""A labelled question set, split as it is read into what is asked and the key."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from terriscan_lib.model.audits import Seal
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Record, Text, Tier, canonical, sha256
from terriscan_lib.read.documents import Document, open_document
from terriscan_lib.store.layout import file_hash

_FILE = attrgetter("file")


class Asked(Record):
    """A question as a hunter may know it. A label's other fields are dropped unread."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    id: Text
    file: Text
    title: str = ""
    language: str = ""
    question: Text
    names: tuple[Text, ...] = Field(min_length=1)
    year: int | None = None
    tier: Tier | None = None


class Expected(Record):
    """The right answer to a question: a value, or the reason why the document gives none."""

    model_config = ConfigDict(extra="ignore")

    expect: Literal["value", "not_in_document", "wrong_tier"]
    value: float | None = None
    labelled_by: str = "unstated"

    @model_validator(mode="after")
    def _value_is_given(self) -> Self:
        if (self.expect == "value") != (self.value is not None):
            raise ValueError("give a value when `expect` is value, and only then")
        return self


@dataclass(frozen=True)
class QuestionSet:
    """Labelled questions, with the folder that holds their documents."""

    folder: Path
    asked: list[Asked]
    key: dict[str, Expected]
    """The right answers, by the id of the question."""
    hashes: dict[str, str]
    """By id, the hash of each question with its document. Renaming either does not change it."""

    @property
    def seal(self) -> Seal:
        """The set by its hashes, which show any later change to a question or an answer."""
        answers = {
            self.hashes[name]: sha256(canonical([self.hashes[name], answer.expect, answer.value]))
            for name, answer in self.key.items()
        }
        return Seal(answers=answers)

    def with_documents(self) -> Iterator[tuple[Asked, Document]]:
        """Yield each question with its document. Only one document is open at a time."""
        for name, asked in groupby(sorted(self.asked, key=_FILE), key=_FILE):
            document = open_document((self.folder / name).read_bytes(), Path(name).name)
            yield from ((question, document) for question in asked)


def _label(line: bytes, where: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise BadInput(f"{where}: write one JSON object on each line, in UTF-8") from None


def read(path: Path) -> QuestionSet:
    """Read a JSON Lines file of labels, whose documents lie beside or below it."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file. Give the path of a question set in JSON Lines.")
    labelled, hashed = QuestionSet(path.resolve().parent, [], {}, {}), cache(file_hash)
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        label = _label(line, where := f"{path}, line {number}")
        asked, expected = Asked.checked(label, where), Expected.checked(label, where)
        # A set from elsewhere must not be able to send any file of this machine to a model.
        document = labelled.folder / asked.file
        if not (document.is_file() and document.resolve().is_relative_to(labelled.folder)):
            raise BadInput(f"{where}: {asked.file} is not a file in {labelled.folder}")
        wording = asked.model_dump(mode="json", exclude={"id", "file", "language"})
        digest = sha256(canonical([hashed(document), wording]))
        if asked.id in labelled.key or digest in labelled.hashes.values():
            raise BadInput(f"{where}: {asked.id} repeats an earlier id or question; keep one")
        labelled.asked.append(asked)
        labelled.key[asked.id], labelled.hashes[asked.id] = expected, digest
    if not labelled.asked:
        raise BadInput(f"{path} holds no question")
    return labelled
