"""Keeping the words of a document that is outside git out of the lots that read it.

Each whole record goes to outputs/private, and the lot commits a stand-in that names it by hash.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import parse


def pointer(root: Path, data: bytes, suffix: str = ".txt") -> str:
    """Store bytes outside git, and return a sentence that says where."""
    return f"Kept outside git, in {layout.private(private.keep(root, data, suffix), suffix)}."


def calls(root: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return a lot's files with the words of each model call taken out, and its costs left in.

    The whole call is stored outside git, from where it still replays.
    """
    public = dict(files)
    for name in (name for name in files if name.startswith(f"{layout.CALLS}/")):
        whole = parse(ModelCall, files[name], name)
        if not whole.withheld:
            private.write(root, f"{layout.PRIVATE_CALLS}/{whole.file}", files[name])
            public[name] = private.call_stand_in(whole).to_bytes()
    return public


def evidence(root: Path, action: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return what may be committed of a lot's files."""
    public = calls(root, files)
    if action == "cite":
        # It was refused, and each of its other files quotes the figure.
        kept = {name: public[name] for name in public if name.startswith(f"{layout.CALLS}/")}
        notes = (
            f"{name}: {pointer(root, public[name], PurePosixPath(name).suffix)}\n"
            for name in sorted(public.keys() - kept.keys())
        )
        return kept | {layout.WITHHELD: "".join(notes).encode()}
    if executed := public.get(layout.NOTEBOOK):
        public[layout.NOTEBOOK] = private.notebook_stand_in(
            executed, pointer(root, executed, ".ipynb")
        )
    return public


def refusal(root: Path, record: LotRecord) -> LotRecord:
    """Return the record of a refused lot without its reasons, which may quote what it read."""
    note = f"Its reasons may quote a document. {pointer(root, record.to_bytes(), '.json')}"
    reviews = [review.replace(lines=(note,), reservations=()) for review in record.reviews]
    verdicts = [
        verdict.replace(findings=[first.replace(problem=note) for first in verdict.findings[:1]])
        for verdict in record.verdicts
    ]
    return record.replace(reasons=(note,), reviews=reviews, verdicts=verdicts)


def refused_citation(candidate: Candidate) -> Candidate:
    """Return a refused citation's candidate under a summary that does not print the figure."""
    old = candidate.order.summary
    new = f"Cite a figure for {', '.join(map('/'.join, pairs(candidate.order.cells)))}"
    questions = [asked.replace(text=asked.text.replace(old, new)) for asked in candidate.questions]
    return replace(candidate, order=candidate.order.replace(summary=new), questions=questions)


def fiche(root: Path, whole: Fiche, documents: Sequence[Source]) -> Fiche:
    """Return what may be committed of a fiche from a hunt that read these documents."""
    if whole.kind == "VALUE":
        return private.figure_stand_in(whole)
    if whole.kind == "NOT-FOUND" or whole.url:
        return whole
    named = dict.fromkeys(source.file for source in documents if source.file in whole.text)
    what = "A part that could not be read" if whole.kind == "FLAG" else "A remark"
    text = f"{what} in {', '.join(named) or 'a document'}. {pointer(root, whole.text.encode())}"
    return whole.replace(text=text)
