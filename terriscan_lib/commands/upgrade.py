"""Bringing a study up to this release: its starter files, and its reading of documents."""

import difflib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from terriscan_lib.gates import rereading
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.store import drafts, history, layout, starter, yaml_files
from terriscan_lib.store.ledger import REREAD, Ledger
from terriscan_lib.store.writer import Writer

DUE = "This release has corrected the study's definitions or notebooks: run `terriscan upgrade`."


@dataclass
class Plan:
    """What an upgrade would do to the files and indicators that releases have changed."""

    files: dict[str, bytes] = field(default_factory=dict)
    """The notebooks and catalogue to replace."""
    indicators: dict[str, Indicator] = field(default_factory=dict)
    kept: dict[str, str] = field(default_factory=dict)
    """What the researcher has edited, with its difference from the release."""

    @property
    def names(self) -> list[str]:
        return [*self.files, *(f"{code} {one.name}" for code, one in self.indicators.items())]


def _lines(path: str, data: bytes) -> list[str]:
    if path.endswith(".ipynb"):
        cells = json.loads(drafts.notebook_source(data, path))["cells"]
        return "\n\n".join(cell["source"] for cell in cells).splitlines()
    return data.decode(errors="replace").splitlines()


def _difference(path: str, own: bytes, released: bytes) -> str:
    sides = _lines(path, own), _lines(path, released)
    return "\n".join(difflib.unified_diff(*sides, "yours", "this release", lineterm="", n=2))


def _changed_files(root: Path, ledger: Ledger) -> Iterator[tuple[str, bytes, set[str]]]:
    """Each file that releases have changed, with the hashes of its draft and of what is adopted."""
    adopted = {drafts.method_path(n): one.sha256 for n, one in ledger.methods.notebooks.items()}
    for path in filter(starter.has_changed, starter.shipped()):
        if path.endswith(".ipynb") or path == drafts.CATALOGUE:
            with suppress(BadInput):  # no notebook at all, so the researcher's to mend
                if (data := history.read_working(root, path)) is not None:
                    own = starter.file_digest(path, data)
                    yield path, data, {own, adopted.get(path, own)}


def _is_replaceable(path: str, digests: set[str]) -> bool:
    unedited = all(starter.is_unedited(path, digest) for digest in digests)
    return unedited and any(starter.is_superseded(path, digest) for digest in digests)


def _primitives(entry: Indicator) -> set[str]:
    return {spec.measure.rpartition(".")[0] for spec in entry.specs.values() if spec.measure}


def plan(root: Path, ledger: Ledger) -> Plan:
    found = Plan()
    for path, data, digests in _changed_files(root, ledger):
        released = (drafts.starter() / path).read_bytes()
        if _is_replaceable(path, digests):
            found.files[path] = released
        elif difference := _difference(path, data, released):
            found.kept[path] = difference
    drafted = drafts.read_registry(root).indicators
    for code, new in drafts.starter_registry().indicators.items():
        old, draft = ledger.registry.indicators.get(code), drafted.get(code)
        if not (old and draft) or old == new or not starter.has_changed(code):
            continue
        unedited = all(starter.is_unedited(code, one.digest()) for one in (old, draft))
        # An edited notebook would not call a primitive that only the new definition names.
        served = drafts.method_path(new.method) not in found.kept or (
            _primitives(new) <= _primitives(old)
        )
        if unedited and served:
            found.indicators[code] = new
        elif draft != new:
            sides = (yaml_files.dump(one.plain()) for one in (draft, new))
            found.kept[f"{code} {draft.name}"] = _difference(code, *sides)
    return found


def is_due(root: Path, ledger: Ledger) -> bool:
    """Whether `upgrade` would change anything. It is quick where the study is up to date."""
    if any(_is_replaceable(path, digests) for path, _, digests in _changed_files(root, ledger)):
        return True
    entries = (one for one in ledger.registry.indicators.values() if starter.has_changed(one.code))
    if not any(starter.is_superseded(entry.code, entry.digest()) for entry in entries):
        return False
    with suppress(BadInput):  # `upgrade` itself names a draft that cannot be read
        return bool(plan(root, ledger).indicators)
    return True


def _upgraded(group: Group, found: Plan) -> Group:
    entries = [found.indicators.get(entry.code, entry) for entry in group.indicators]
    return group.replace(indicators=entries)


def _registry_files(root: Path, found: Plan) -> Iterator[tuple[str, bytes]]:
    from terriscan_lib.commands import importing

    for path in drafts.yaml_paths(root, drafts.REGISTRY):
        present, data = drafts.read(Group, root, path), (root / path).read_bytes()
        if (wanted := _upgraded(present, found)) != present:
            unedited = starter.is_unedited(path, starter.file_digest(path, data))
            if unedited and drafts.read(Group, drafts.starter(), path) == wanted:
                yield path, (drafts.starter() / path).read_bytes()
            else:
                yield path, importing.rewritten(data, present, wanted)


def upgraded_drafts(ledger: Ledger, found: Plan) -> drafts.Drafts:
    """What is in force, with the plan applied. The researcher's own edits still wait for adopt."""
    from terriscan_lib.commands import importing

    groups = [_upgraded(group, found) for group in ledger.registry.groups]
    registry = Registry.checked({"groups": groups}, drafts.REGISTRY)
    draft = importing.as_drafts(ledger, ledger.panel, registry)
    for name in draft.methods:
        if (path := drafts.method_path(name)) in found.files:
            draft.methods[name] = drafts.notebook_source(found.files[path], path)
    return draft


def upgrade(writer: Writer, found: Plan, reason: str) -> LotRecord:
    """Write and adopt the plan as one lot. Call it within a turn."""
    from terriscan_lib.commands import adopt
    from terriscan_lib.lots import decisions

    ledger, draft = writer.ledger, upgraded_drafts(writer.ledger, found)
    files = found.files | dict(_registry_files(writer.root, found))
    candidate = decisions.begin(
        writer,
        "adopt",
        f"Upgrade {len(found.names)} starter definitions and notebooks",
        files=["data/*", "notebooks/*", f"{layout.ADOPTED}/*"],
        subject={"registry": draft.registry.digest()},
        context=found.names,
        grants=adopt.grants(draft),
        reason=reason,
    )
    for path in files:
        # Outputs and comments that git has never seen are kept for the researcher.
        if (data := (writer.root / path).read_bytes()) != ledger.tree.read(path):
            layout.write_atomically(writer.root / layout.AUTOPSY / candidate.order.id / path, data)
    candidate.changes |= files | adopt.ledger_files(draft, ledger.methods, candidate.order.id)
    return decisions.apply(writer, candidate)


def reread(writer: Writer) -> list[LotRecord]:
    """Ask about each citation and absence that the corrected reader does not support, once.

    Call it within a turn.
    """
    from terriscan_lib.lots import decisions

    if not rereading.is_due(writer.ledger):
        return []
    found = rereading.questions(writer.ledger, writer.root)
    summary = f"Read citations and absences again: {len(found)} are no longer supported"
    candidate = decisions.begin(writer, REREAD, summary)
    for fields in found:
        candidate.ask(**fields)
    return [decisions.apply(writer, candidate)]
