"""The base of every stored record, and how a record becomes bytes and a hash."""

import hashlib
import json
import re
from collections.abc import Hashable
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self

import msgspec
from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError

from terriscan_lib.model.errors import BadInput, explain

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,63}$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Serial = Annotated[str, StringConstraints(pattern=r"^\d{4,}$")]
Tier = Literal["city", "district", "province", "national"]
Bounds = tuple[float, float, float, float]
"""West, south, east and north, in degrees."""
DEVICE = re.compile(r"(?i)CON|PRN|AUX|NUL|(COM|LPT)\d")
"""Names that no file or folder can have on Windows, whatever its extension."""


def sha256(data: bytes) -> str:
    """The SHA-256 hash of these bytes, in hexadecimal."""
    return hashlib.sha256(data).hexdigest()


def canonical(value: Any) -> bytes:
    """A value as JSON with sorted keys: equal values give equal bytes, and a diff reads well."""
    text = json.dumps(value, sort_keys=True, ensure_ascii=False, allow_nan=False)
    # The same bytes as json's own `indent`, which is five times slower.
    return msgspec.json.format(text.encode(), indent=1) + b"\n"


def now() -> str:
    """The present time in UTC, to the second, as ISO 8601 text."""
    return datetime.now(UTC).isoformat(timespec="seconds")


@lru_cache(maxsize=2000)
def _first_met(record: Hashable) -> Hashable:
    return record


SHARED = AfterValidator(_first_met)
"""For a field whose record is the same in many cells, so that memory holds it once."""


class Record(BaseModel):
    """An immutable value that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, fields: Any, origin: str) -> Self:
        """Build a record from what a user typed, or raise BadInput naming `origin`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise BadInput(f"{origin}: {explain(error)}") from None

    def plain(self) -> dict[str, Any]:
        """The fields as JSON values, without defaults, so that a new field changes no hash."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def to_bytes(self) -> bytes:
        """The record as it is stored."""
        return canonical(self.plain())

    def digest(self) -> str:
        """The SHA-256 hash of the stored bytes."""
        return self._digest

    @cached_property
    def _digest(self) -> str:
        return sha256(self.to_bytes())

    def model_copy(self, **options: Any) -> Self:
        """A copy that keeps nothing that was worked out from the original, such as its hash."""
        copy = super().model_copy(**options)
        for name in vars(copy).keys() - type(self).model_fields.keys():
            del vars(copy)[name]
        return copy

    def replace(self, **changes: Any) -> Self:
        """A copy with these fields changed, validated again."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_validate(fields | changes)
