"""What was worked out for each city, kept on disk until the city or the study's rules change.

It spares planning and `status` a walk through every cell. No validator reads it.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from terriscan_lib.model.cities import City
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout
from terriscan_lib.store.git import CommitTree
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

FILE = f"{layout.STATE}/cities.json"
Work = Callable[[Matrix, str], Any]
_prepared: dict[str, dict[str, Any]] = {}


@cache
def _library() -> list[int]:
    """Changes whenever TerriScan is installed again, or edited."""
    return [file.stat().st_mtime_ns for file in sorted(Path(__file__).parents[1].glob("*/*.py"))]


def _rules(matrix: Matrix, tree: CommitTree) -> str:
    adopted = [tree.id_of(layout.adopted(name)) for name in ("registry", "methods", "charter")]
    return sha256(repr((_library(), adopted, matrix.shared_inputs())).encode())


def _key(city: City, tree: CommitTree) -> str:
    folders = (tree.id_of(f"{folder}/{city.code}/") for folder in (layout.CELLS, layout.ENVELOPES))
    return sha256(repr((city.model_dump_json(), *folders)).encode())


def _lasts(matrix: Matrix, city: str) -> bool:
    # An absence lapses with time, and with any lead.
    return not any(cell.absence for cell in matrix.ledger.cells(city))


def prepare(matrix: Matrix, work: Work, cities: Iterable[str]) -> None:
    """Do `per_city`'s work for some cities now, while their cells are at hand."""
    if isinstance(tree := matrix.ledger.tree, CommitTree):
        present = (matrix.cities[code] for code in cities if code in matrix.cities)
        lasting = (city for city in present if _lasts(matrix, city.code))
        found = {_key(city, tree): work(matrix, city.code) for city in lasting}
        _prepared.setdefault(_rules(matrix, tree), {}).update(found)


def per_city(matrix: Matrix, work: Work) -> dict[str, Any]:
    """Return `work(matrix, city)` for each city, which must be JSON and read no other city."""
    tree = matrix.ledger.tree
    if not isinstance(tree, CommitTree):
        return {city: work(matrix, city) for city in matrix.cities}
    rules, file, kept, found, keep = _rules(matrix, tree), tree.git.root / FILE, {}, {}, {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = dict(json.loads(file.read_bytes())[rules])
    known = kept | _prepared.get(rules, {})
    _prepared.clear()
    for count, (code, city) in enumerate(matrix.cities.items()):
        if count % 500 == 0:
            # A matrix keeps every cell that it has read, which is too much for thousands of cities.
            part = Matrix(Ledger(CommitTree(tree.git, tree.commit)), matrix.revisions)
        key = _key(city, tree)
        found[code] = known[key] if key in known else work(part, code)
        if key in known or _lasts(part, code):
            keep[key] = found[code]
    if keep != kept:
        with suppress(OSError):  # a study may be read-only
            layout.write_atomically(file, json.dumps({rules: keep}).encode())
    return found
