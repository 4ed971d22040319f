"""Undoing a lot: choosing it, taking its edits out of the drafts too, and making the new lot."""

from collections.abc import Iterator
from pathlib import Path

from terriscan_lib.gates.reversal import Reversal
from terriscan_lib.lots import decisions
from terriscan_lib.lots.cited_values import targets_of
from terriscan_lib.model.cities import Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group
from terriscan_lib.model.journal import ROUTINE, UNDO, UNDOABLE, LotRecord
from terriscan_lib.model.messages import N_
from terriscan_lib.model.orders import Charter
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.model.sources import Producers
from terriscan_lib.store import drafts, history, layout, merging, yaml_files
from terriscan_lib.store.git import Tree
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

Files = Iterator[tuple[str, bytes | None]]


def last_step(ledger: Ledger) -> str:
    """Return the last lot in force that a person asked for, passing over what `run` made of it."""
    meant = UNDOABLE - ROUTINE - {UNDO}
    for entry in reversed(ledger.journal):
        if entry.outcome == "accepted" and entry.action in meant and entry.lot not in ledger.undone:
            return entry.lot
    raise BadInput("No step of yours is left to undo. To undo a run, name its lot: `terriscan log`")


def refuse_obstacles(reversal: Reversal) -> None:
    """Raise BadInput, naming the lots to undo first, if later work rests on the lot."""
    lines = [
        f"  {entry.lot}  {entry.summary} ({', '.join(things[:3])}{', …' if things[3:] else ''})"
        for entry in reversed(reversal.ledger.journal)
        if (things := reversal.obstacles.get(entry.lot))
    ]
    if lines:
        raise BadInput(
            f"Lot {reversal.lot} was not undone, since later work rests on it. "
            "Undo these first, in this order:\n" + "\n".join(lines)
        )


def _said(kind: type[Record], tree: Tree, path: str) -> Record | None:
    """Return what a committed draft says, or None if it is absent or unreadable."""
    try:
        return kind.checked(yaml_files.load(tree.read(path) or b"", path), path)
    except BadInput:
        return None


def _draft(
    root: Path, reversal: Reversal, path: str, present: Record | None, wanted: Record
) -> bytes:
    """Return a draft that says `wanted`: the file of before the lot, if that loses nothing."""
    data, earlier = history.read_working(root, path), reversal.before.tree
    if data == reversal.after.tree.read(path) and _said(type(wanted), earlier, path) == wanted:
        return earlier.read(path) or b""
    if isinstance(wanted, Group | Panel):
        assert present is None or isinstance(present, Group | Panel)
        return drafts.rewritten(data, present, wanted)
    return yaml_files.dump(wanted.plain())


def _single_drafts(root: Path, reversal: Reversal, result: Ledger) -> Files:
    kinds: dict[str, tuple[type[Record], str]] = {
        "charter": (Charter, drafts.CHARTER),
        "producers": (Producers, drafts.PRODUCERS),
        "panel": (Panel, drafts.PANEL),
    }
    for name, (kind, path) in kinds.items():
        if layout.adopted(name) in reversal.files:
            present = drafts.read(kind, root, path)
            versions = getattr(result, name), getattr(reversal.ledger, name)
            if (wanted := merging.taken_back(present, *versions)[0]) != present:
                yield path, _draft(root, reversal, path, present, wanted)


def _registry_drafts(root: Path, reversal: Reversal, result: Ledger) -> Files:
    if layout.adopted("registry") not in reversal.files:
        return
    present = drafts.read_registry(root)
    wanted = merging.taken_back(present, result.registry, reversal.ledger.registry)[0]
    old, new = ({group.group: group for group in one.groups} for one in (present, wanted))
    paths, earlier = drafts.group_paths(root, old | new), reversal.before.tree
    for path in earlier.list(drafts.REGISTRY) if new.keys() - old.keys() else ():
        group = _said(Group, earlier, path)
        if isinstance(group, Group) and group.group not in old and not (root / path).exists():
            paths[group.group] = path
    for code in merging.differing(old, new):
        path = paths[code]
        yield path, _draft(root, reversal, path, old.get(code), new[code]) if code in new else None


def _method_drafts(root: Path, reversal: Reversal, result: Ledger) -> Files:
    def source(data: bytes | None, path: str) -> str | None:
        return sha256(drafts.notebook_source(data, path)) if data else None

    for name, method in result.methods.notebooks.items():
        path, held = drafts.method_path(name), reversal.ledger.methods.notebooks.get(name)
        if held and held.sha256 == method.sha256:
            continue
        if source(history.read_working(root, path), path) in (None, held and held.sha256):
            earlier = reversal.before.tree.read(path)
            pinned = result.file(layout.pinned(method.sha256, ".ipynb"))
            yield path, earlier if source(earlier, path) == method.sha256 else pinned


def draft_files(root: Path, reversal: Reversal) -> dict[str, bytes | None]:
    """Return the drafts without the lot's edits. Whatever has not been adopted stays in them."""
    result, kinds = reversal.result(), (_single_drafts, _registry_drafts, _method_drafts)
    try:
        return {path: data for kind in kinds for path, data in kind(root, reversal, result)}
    except ValueError:
        raise BadInput(
            f"Lot {reversal.lot} was not undone, since edits in data/ that are not adopted rest "
            "on it. `terriscan inbox` lists them."
        ) from None


def undo(writer: Writer, reversal: Reversal, reason: str) -> LotRecord:
    """Make the lot that reverses another. The writer's turn must be held."""
    refuse_obstacles(reversal)
    read = writer.ledger.tree.read
    files = {path: data for path, data in reversal.files.items() if data != read(path)}
    cells = [key for path in files if (key := layout.cell_key(path))]
    edited = draft_files(writer.root, reversal)
    candidate = decisions.begin(
        writer,
        UNDO,
        N_(f"Undo lot {reversal.lot}: {reversal.entry.summary}"),
        files=sorted(
            {
                f"{layout.ENVELOPES}/*" if layout.register_city(path) else path
                for path in files
                if not layout.cell_key(path)
            }
            | {f"{path.partition('/')[0]}/*" for path in edited}
        ),
        cells=targets_of(cells),
        subject={"lot": reversal.lot},
        reason=reason,
    )
    candidate.changes |= files | edited
    candidate.questions += reversal.asked_again(candidate.order.id)
    return decisions.apply(writer, candidate)
