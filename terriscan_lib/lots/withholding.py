"""Keeping a document's words out of a lot's commit until something rests on the document.

Each whole record goes to the private folder, and the lot commits a stand-in that names it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from terriscan_lib.exports import stand_ins
from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import parse


def pointer(root: Path, data: bytes, suffix: str = ".txt") -> str:
    """Store bytes outside git, and give a sentence that says where."""
    return f"Kept outside git, in {layout.private(private.keep(root, data, suffix), suffix)}."


def calls(root: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A lot's files, with each model call reduced to its account. The whole one still replays."""
    found = dict(files)
    for name in (name for name in files if name.startswith(f"{layout.CALLS}/")):
        whole = parse(ModelCall, files[name], name)
        if not whole.withheld:
            private.write(root, f"{layout.PRIVATE_CALLS}/{whole.file}", files[name])
            found[name] = stand_ins.call(whole).to_bytes()
    return found


def evidence(root: Path, action: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """What may be committed of the files of a lot that read documents which are outside git."""
    found = calls(root, files)
    if action == "cite":
        # It was refused, and each of its other files quotes the figure.
        kept = {name: found[name] for name in found if name.startswith(f"{layout.CALLS}/")}
        notes = (
            f"{name}: {pointer(root, found[name], PurePosixPath(name).suffix)}\n"
            for name in sorted(found.keys() - kept.keys())
        )
        return kept | {layout.WITHHELD: "".join(notes).encode()}
    if executed := found.get(layout.NOTEBOOK):
        found[layout.NOTEBOOK] = stand_ins.notebook(executed, pointer(root, executed, ".ipynb"))
    return found


def refusal(root: Path, record: LotRecord) -> LotRecord:
    """The record of a refused lot without its reasons, which may quote what it read."""
    note = f"Its reasons may quote a document. {pointer(root, record.to_bytes(), '.json')}"
    reviews = [one.replace(lines=(note,), reservations=()) for one in record.reviews]
    verdicts = [
        one.replace(findings=[found.replace(problem=note) for found in one.findings[:1]])
        for one in record.verdicts
    ]
    return record.replace(reasons=(note,), reviews=reviews, verdicts=verdicts)


def fiche(root: Path, whole: Fiche, documents: Sequence[Source]) -> Fiche:
    """What may be committed of a fiche from a hunt that read documents which are outside git."""
    if whole.kind == "VALUE":
        return stand_ins.figure(whole)
    if whole.kind == "NOT-FOUND" or whole.url:
        return whole
    named = ", ".join(dict.fromkeys(one.file for one in documents if one.file in whole.text))
    what = "A part that could not be read" if whole.kind == "FLAG" else "A remark"
    text = f"{what} in {named or 'a document'}. {pointer(root, whole.text.encode())}"
    return whole.replace(text=text)
