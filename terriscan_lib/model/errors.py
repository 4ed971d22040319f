"""The failures that a user is told about in words, without a traceback."""

import zlib
from collections.abc import Callable, Sequence
from zipfile import BadZipFile

from pydantic import ValidationError

DAMAGED_ZIP = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
"""What zipfile raises for an archive that is cut short, corrupt or under a password."""
MAX_PROBLEMS = 20


class TerriScanError(Exception):
    """A request was refused. The message names the cause and what to do next."""


class BadInput(TerriScanError):
    """A file or an argument cannot be used. The study is unchanged."""


class Stopped(TerriScanError):
    """The study takes no work until a person has acted."""


class Interrupted(TerriScanError):
    """The machine failed, and not the work: a dead kernel, a full disk. It can be tried again."""


class NotMeasurable(TerriScanError):
    """The inputs give no trustworthy value for this city.

    Raise it inside `Lot.attempt`. The run goes on, the cell is recorded as not found, and the
    message is kept with it, so it should say what is lacking.
    """


class NotApplicable(NotMeasurable):
    """The indicator has no meaning for this city, whatever the inputs that are added.

    The cell is recorded as not applicable, with the message, and counts in neither rate.
    """


def explain(
    error: ValidationError, where: Callable[[Sequence[str | int]], str] | None = None
) -> str:
    """A validation error as text, with one clause for each field that is wrong.

    `where` takes a field's path and gives its position in the file, such as " (line 12)".
    """
    problems = error.errors()
    # pydantic also calls a list too short when it has refused the list's items.
    parents = {p["loc"][:n] for p in problems for n in range(len(p["loc"]))}
    problems = [p for p in problems if p["type"] != "too_short" or p["loc"] not in parents]
    lines = []
    for problem in problems[:MAX_PROBLEMS]:
        field = ".".join(str(part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        if problem["input"] is None and problem["type"] != "extra_forbidden":
            message = f"it has no value ({message})"
        place = where(problem["loc"]) if where else ""
        lines.append(f"{field}{place}: {message}" if field else message)
    if more := len(problems) - len(lines):
        lines.append(f"and {more:,} more")
    return "; ".join(lines)
