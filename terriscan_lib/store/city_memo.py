"""What was worked out for each city, kept on disk until the city or the study's rules change.

It spares planning and `status` a walk through every cell. No validator reads it.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout
from terriscan_lib.store.git import CommitTree
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

FILE = f"{layout.STATE}/cities.json"


@cache
def _library() -> list[int]:
    """Changes whenever TerriScan is installed again, or edited."""
    return [file.stat().st_mtime_ns for file in sorted(Path(__file__).parents[1].glob("*/*.py"))]


def per_city(matrix: Matrix, work: Callable[[Matrix, str], Any]) -> dict[str, Any]:
    """Return `work(matrix, city)` for each city, which must be JSON and read no other city."""
    tree = matrix.ledger.tree
    if not isinstance(tree, CommitTree):
        return {city: work(matrix, city) for city in matrix.cities}
    adopted = [tree.id_of(layout.adopted(name)) for name in ("registry", "methods", "charter")]
    rules = sha256(repr((_library(), adopted, matrix.shared_inputs())).encode())
    file, kept, found, keep = tree.git.root / FILE, {}, {}, {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = dict(json.loads(file.read_bytes())[rules])
    for count, (code, city) in enumerate(matrix.cities.items()):
        if count % 500 == 0:
            # A matrix keeps every cell that it has read, which is too much for thousands of cities.
            part = Matrix(Ledger(CommitTree(tree.git, tree.commit)), matrix.revisions)
        folders = (tree.id_of(f"{folder}/{code}/") for folder in (layout.CELLS, layout.ENVELOPES))
        key = sha256(repr((city.model_dump_json(), *folders)).encode())
        found[code] = kept[key] if key in kept else work(part, code)
        # An absence lapses with time, and with any lead.
        if key in kept or not any(cell.absence for cell in part.ledger.cells(code)):
            keep[key] = found[code]
    if keep != kept:
        with suppress(OSError):  # a study may be read-only
            layout.write_atomically(file, json.dumps({rules: keep}).encode())
    return found
