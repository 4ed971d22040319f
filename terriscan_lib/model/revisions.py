"""The revision of each primitive and of the document reader.

A revision rises whenever results change. What an earlier one made keeps its value and is stale, and
`verify` does not recompute it, since the library keeps no earlier arithmetic.
"""

from collections.abc import Mapping
from typing import NamedTuple

from terriscan_lib.model.indicators import HUNT, Definition

READER = "reader"
"""The name under which the code that judges citations and absences has its revision."""


class Revision(NamedTuple):
    """The latest correction of a primitive, or of the document reader."""

    number: int
    reason: str
    """What the researcher is told about a cell that an earlier revision made."""


_GRIDS = "masks, units, orientation and national borders of grids"
_MAPS = "deleted and disused objects, tags with several values, and national borders"
REVISED = {
    READER: Revision(3, "what a document shows, its tables, and what counts as a consultation"),
    "access.walking": Revision(2, f"gates, squares, walls and rivers, stops, {_MAPS}"),
    "amenities.census": Revision(2, f"one place for each campus, {_MAPS}"),
    "built.additions": Revision(2, _GRIDS),
    "built.change": Revision(2, f"modelled epochs, and {_GRIDS}"),
    "built.efficiency": Revision(2, f"the land rate of SDG 11.3.1, and {_GRIDS}"),
    "built.fabric": Revision(2, _GRIDS),
    "built.surface": Revision(2, _GRIDS),
    "built.use": Revision(2, _GRIDS),
    "built.volume": Revision(2, _GRIDS),
    "cover.classes": Revision(2, _GRIDS),
    "gazetteer.position": Revision(2, "one list of ranks for a country, with real neighbours"),
    "lights.radiance": Revision(2, _GRIDS),
    "population.change": Revision(2, _GRIDS),
    "population.count": Revision(2, _GRIDS),
    "streets.form": Revision(2, f"squares, {_MAPS}"),
    "terrain.exposure": Revision(2, f"inland depressions, and {_GRIDS}"),
    "terrain.relief": Revision(2, _GRIDS),
}
"""Whatever is not listed is at revision 1."""

Revisions = Mapping[str, int]
"""Revision numbers, by the stored name of a primitive or by `READER`."""


def current() -> dict[str, int]:
    """This release's revision of each name that has been revised."""
    return {name: revision.number for name, revision in REVISED.items()}


def relied_on(entry: Definition, revisions: Revisions) -> dict[str, int]:
    """The part of `revisions` that an indicator's measurements depend on."""
    if entry.method == HUNT:
        return {}
    measures = [spec.measure for spec in entry.specs.values() if not spec.cell]
    if all(measures):
        names = {measure.rpartition(".")[0] for measure in measures if measure}
    else:
        names = set(revisions)  # a notebook that does its own arithmetic may call any primitive
    return {name: revisions[name] for name in sorted(names - {READER}) if name in revisions}


def corrected(then: Revisions, now: Revisions) -> list[str]:
    """The names that are at a later revision in `now` than in `then`."""
    return [name for name, number in now.items() if number > then.get(name, 1)]


def explain(names: list[str]) -> str:
    """The sentence that says why a cell that relied on these corrected names is stale."""
    if len(names) > 2:
        return f"TerriScan has corrected {', '.join(names[:2])} and {len(names) - 2} more"
    reasons = (f"{name} ({REVISED[name].reason})" for name in names)
    return f"TerriScan has corrected {' and '.join(reasons)}"
