"""The hashes by which other records name a file, and putting new ones in their place."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from terriscan_lib.gates.file_rules import kind_of
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.cities import EnvelopeRegister
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.orders import Order
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import SourceRegister
from terriscan_lib.store import layout, yaml_files

_HASH = re.compile(rb"\b[0-9a-f]{12,64}\b")


def swapped(data: bytes, swaps: Mapping[str, str]) -> bytes:
    def new(found: re.Match[bytes]) -> bytes:
        return swaps.get(found[0].decode(), found[0].decode()).encode()

    return _HASH.sub(new, data) if swaps else data


def holds_hashes(path: str) -> bool:
    if path.startswith(f"{layout.PINNED}/"):
        return path.endswith(".json")
    own = layout.in_ledger(path) and f"/{layout.CALLS}/" not in path
    return own and path.endswith((".json", ".yaml", ".csv"))


def as_written(path: str, data: bytes) -> bytes:
    """A record in the one spelling that TerriScan would have given it."""
    kind = kind_of(path)
    if path.startswith(f"{layout.PINNED}/") and b'"basis"' in data:
        kind = Cell
    if kind is None:
        return data
    fields = json.loads(data)
    if kind is Decision:
        fields["question_sha256"] = Question.model_validate(fields["question"]).digest()
    with suppress(ValueError):  # the operator has broken the schema, which is for V5 to find
        return kind.model_validate_json(canonical(fields)).to_bytes()
    return data


def _of_a_cell(cell: Cell, consent: bool) -> dict[str, str]:
    found = {"core": cell.core().digest(), "basis": cell.basis.digest(), "inputs": cell.inputs}
    if consent:
        for name, raw in cell.citations.items():
            found[f"cite {name}"] = str(Permission.citation(cell.city, cell.indicator, name, raw))[
                -64:
            ]
        if cell.absence:
            found["absence"] = str(Permission.absence(cell.city, cell.indicator, cell.absence))[
                -64:
            ]
    return found


def rows(path: str, data: bytes) -> dict[str, str]:
    """The row that each call really gives, by the row under which it is filed."""
    kind = kind_of(path)
    with suppress(ValueError):
        if kind is Cell or kind is MethodResult:
            return {row: call.row for row, call in kind.model_validate_json(data).calls.items()}
    return {}


def names(path: str, data: bytes, *, consent: bool) -> dict[str, str]:
    """Each hash that is derived from the file, under a label that stays when the file changes."""
    found, kind = {"file": sha256(data)}, kind_of(path)
    with suppress(ValueError):
        if kind is Cell:
            found |= _of_a_cell(Cell.model_validate_json(data), consent)
        elif kind is SourceRegister:
            sources = SourceRegister.model_validate_json(data).sources
            found |= {f"{n} of {len(sources)}": one.key[-12:] for n, one in enumerate(sources)}
        elif kind is EnvelopeRegister:
            versions = EnvelopeRegister.model_validate_json(data).versions
            found |= {f"version {one.version}": one.digest() for one in versions}
        elif consent and path.endswith(f"/{layout.ORDER}"):
            found["scope"] = Permission.order(
                Order.model_validate(yaml_files.load(data, path))
            ).subject
    return found
