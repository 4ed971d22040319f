"""What happened when an address was tried."""

from typing import Literal, Self

from pydantic import Field, model_validator

from terriscan_lib.model.records import Record, Sha256, Text

BarrierKind = Literal[
    "access_refused",
    "bad_certificate",
    "timeout",
    "paywall",
    "script_only",
    "no_content",
    "robots_rule",
    "unreachable",
    "not_found",
    "server_error",
    "too_large",
    "bad_reply",
    "address_refused",
]


class Barrier(Record):
    """What kept a source from being read. It is never evidence that nothing is published."""

    url: str
    kind: BarrierKind
    reason: Text

    def __str__(self) -> str:
        return f"{self.url}: {self.reason}"


class Attempt(Record):
    """One try at one address. It ends in a snapshot or in a barrier."""

    url: str
    final_url: str
    redirects: tuple[str, ...] = ()
    """Each address that was redirected to, in order."""
    status: int | None = None
    time: Text
    duration_s: float = Field(ge=0)
    sha256: Sha256 | None = None
    content_type: str = ""
    barrier: Barrier | None = None
    archived: str | None = None
    """For a snapshot from the Wayback Machine, when the archive captured it."""

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if (self.sha256 is None) == (self.barrier is None):
            raise ValueError("an attempt has either a snapshot or a barrier")
        return self


class Hit(Record):
    url: Text
    title: str = ""
    snippet: str = ""


class Search(Record):
    """One query. With a barrier the hits may be incomplete, and having none proves nothing."""

    query: str
    attempt: Attempt
    hits: tuple[Hit, ...] = ()
    barrier: Barrier | None = None
