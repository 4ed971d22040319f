"""Keeping a failure in one city, or in a picture, from costing other cells."""

import json
import re
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from terriscan_lib.lots.execution import MAY_FAIL, Executor, Job
from terriscan_lib.model.briefs import Brief
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.records import canonical
from terriscan_lib.store import layout

_DRAWS = re.compile(r"maps\.|plt\.|\.plot\b|\.imshow\(|matplotlib")
_ANSWERS = re.compile(r"\.(propose|not_found|measure|record|attempt)\(")
_CHECKS = re.compile(r"\.(warn|finish)\(|^\s*(assert|raise)\b", re.MULTILINE)


def sparing_pictures(source: bytes) -> bytes:
    """A method's notebook in which the cells that only draw may fail.

    Those are the cells that come after its last answer, draw, and check nothing.
    """
    notebook = json.loads(source)
    for cell in reversed([one for one in notebook["cells"] if one["cell_type"] == "code"]):
        if _ANSWERS.search(cell["source"]):
            break
        if _DRAWS.search(cell["source"]) and not _CHECKS.search(cell["source"]):
            cell["metadata"].setdefault("tags", []).append(MAY_FAIL)
    return canonical(notebook)


def cities_that_run(executor: Executor, job: Job, brief: Brief) -> list[str]:
    """The cities for which a notebook that has just failed does finish, found by halving."""
    cities = tuple(brief.targets)

    @cache
    def runs(some: tuple[str, ...]) -> bool:
        part = brief.replace(
            targets={code: brief.targets[code] for code in some},
            cities=[city for city in brief.cities if city.code in some],
        )
        with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
            layout.write_atomically(Path(scratch) / layout.BRIEF, part.to_bytes())
            trial = replace(
                job, folder=Path(scratch), parameters={**job.parameters, "cities": [*some]}
            )
            return executor.submit(trial).result().status == "finished"

    def sound(failing: tuple[str, ...]) -> list[str]:
        halves = (failing[: len(failing) // 2], failing[len(failing) // 2 :])
        if not all(halves):
            return []
        return [city for half in halves for city in (half if runs(half) else sound(half))]

    # A notebook that is simply broken would otherwise be run twice for every city.
    samples = (cities[0], cities[len(cities) // 2], cities[-1])
    return sound(cities) if len(cities) > 1 and any(runs((one,)) for one in samples) else []


def cities_not_blamed(record: LotRecord, cities: list[str]) -> list[str]:
    """The cities of a refused lot in which the validators found nothing, if all lay in cells."""
    keys = [layout.cell_key(found.subject) for one in record.verdicts for found in one.findings]
    blamed = {key[0] for key in keys if key}
    return [city for city in cities if city not in blamed] if keys and all(keys) else []
