"""The revision of each primitive and of the document reader.

A revision rises whenever results change. What an earlier one made keeps its value and is stale, and
`verify` does not recompute it, since the library keeps no earlier arithmetic.
"""

from collections.abc import Mapping
from typing import NamedTuple

from terriscan_lib.model.indicators import HUNT, Definition

READER = "reader"
"""Stands for all that citations and absences are judged by."""


class Revision(NamedTuple):
    number: int
    reason: str
    """What the researcher is told about a cell that an earlier revision made."""


REVISED: dict[str, Revision] = {}
"""Whatever is not listed is at revision 1."""

Revisions = Mapping[str, int]


def current() -> dict[str, int]:
    return {name: revision.number for name, revision in REVISED.items()}


def relied_on(entry: Definition, revisions: Revisions) -> dict[str, int]:
    """The part of `revisions` that an indicator's measurements depend on."""
    measures = [spec.measure for spec in entry.specs.values() if not spec.cell]
    if entry.method == HUNT:
        return {}
    # A notebook that does its own arithmetic may call anything in the library.
    names = {one.rpartition(".")[0] for one in measures if one} if all(measures) else {*revisions}
    return {name: revisions[name] for name in sorted(names - {READER}) if name in revisions}


def corrected(then: Revisions, now: Revisions) -> list[str]:
    """The names whose revision is later in `now`."""
    return [name for name, number in now.items() if number > then.get(name, 1)]


def reader_corrected(then: Revisions) -> bool:
    return READER in corrected(then, current())


def explain(names: list[str]) -> str:
    """Why a cell that relied on these is stale."""
    if len(names) > 2:
        return f"TerriScan has corrected {', '.join(names[:2])} and {len(names) - 2} more"
    told = (f"{name} ({REVISED[name].reason})" for name in names)
    return f"TerriScan has corrected {' and '.join(told)}"
