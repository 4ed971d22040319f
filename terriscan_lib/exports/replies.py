"""What a command gives back: plain data for a program, and the same in words for a person."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


class Reply(dict[str, Any]):
    """A command's result: the dict that `--json` prints, which prints as the command's text.

    `ok` is false when a check failed or work was refused, and the command line then exits 1.
    """

    def __init__(
        self, data: Mapping[str, Any], lines: str | Iterable[str], ok: bool = True
    ) -> None:
        super().__init__(data)
        self._text, self.ok = lines if isinstance(lines, str) else "\n".join(lines), ok

    def __str__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._text)


def listed(heading: str, items: Iterable[str], limit: int = 20) -> list[str]:
    """A heading over at most `limit` indented items, or no lines if there is no item."""
    lines = [f"  {item}" for item in items]
    more = [f"  and {len(lines) - limit} more"] if len(lines) > limit else []
    return [heading, *lines[:limit], *more] if lines else []


def percent(rate: float | None) -> str:
    """A fraction as a percentage with one decimal, or "not applicable" for None."""
    return "not applicable" if rate is None else f"{rate:.1%}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of texts as lines whose columns line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
