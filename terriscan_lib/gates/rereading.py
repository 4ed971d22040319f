"""Reading again the citations and absences that an earlier revision of the reader accepted."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from terriscan_lib.model.cells import Cell, Citation
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Definition
from terriscan_lib.model.sources import Source
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger

if TYPE_CHECKING:
    from terriscan_lib.read.documents import Document

Reader = Callable[[Source], "Document"]


def _outdated(ledger: Ledger) -> list[Cell]:
    """The cells with a citation or an absence that today's reader has never judged."""
    cells = ledger.every_year() if ledger.awaits_rereading else ()
    return [cell for cell in cells if any(map(ledger.predates_reader, cell.claims.values()))]


def is_due(ledger: Ledger) -> bool:
    """Whether any citation or absence has yet to be read by this release's reader."""
    return bool(_outdated(ledger))


def _citation_faults(ledger: Ledger, cell: Cell, raw: Citation, read: Reader) -> Iterator[str]:
    from terriscan_lib.gates import citing, covered_area
    from terriscan_lib.model import units

    sources, city = {one.key: one for one in cell.sources}, ledger.panel.by_code.get(cell.city)
    for quote in raw.quotes:
        try:
            yield citing.quote_fault(read(sources[quote.source]), sources[quote.source], quote)
        except BadInput as refusal:
            yield str(refusal)
        yield covered_area.unsupported(city, raw.tier, quote) if city else ""
    yield units.fault_of(ledger.pinned(Definition, cell.basis.definition)) or ""


def _objections(ledger: Ledger, cell: Cell, read: Reader) -> Iterator[tuple[str, list[str]]]:
    """Each outdated claim of a cell, with the reasons why it no longer holds, if any."""
    from terriscan_lib.gates import absence

    for raw in cell.citations.values():
        if ledger.predates_reader(raw.decision):
            yield cell.claim(raw), list(filter(None, _citation_faults(ledger, cell, raw, read)))
    if cell.absence:
        failed = absence.failed_conditions(ledger, cell, read)
        yield cell.claim(cell.absence), [str(one) for one in failed]


def questions(ledger: Ledger, root: Path) -> list[dict[str, Any]]:
    """The fields of a question for each citation or absence that is no longer supported."""
    if not (cells := _outdated(ledger)):
        return []
    from terriscan_lib.gates import citing

    read = cache(partial(citing.document, ledger, index=root / layout.INDEX))
    found = []
    for cell in cells:
        entry = ledger.registry.indicators.get(cell.indicator)
        name = f"{entry.name if entry else cell.indicator} of {cell.city}"
        what = "absence" if cell.absence else "citation"
        way = "consult its sources and attest it" if cell.absence else "cite the figure"
        for claim, reasons in _objections(ledger, cell, read):
            if reasons and claim not in ledger.unsupported:
                found.append(
                    {
                        "kind": "unsupported",
                        "text": f"The corrected reader does not support the {what} for {name}. "
                        "Retract it?",
                        "context": tuple(reasons),
                        "options": ("accept", "reject"),
                        "recommendation": f"Accept, or {way} again. Until then it is stale.",
                        "scopes": (claim,),
                    }
                )
    return found


def open_ledger(git: Git, commit: str) -> Ledger:
    """A version of the study to show, with the questions that the next `run` will file."""
    ledger = history.open_ledger(git, commit)
    if not (found := questions(ledger, git.root)):
        return ledger
    lot = max(int(entry.lot) for entry in ledger.journal) + 1
    asked = (Question(id=f"{lot:04}-{n}", **fields) for n, fields in enumerate(found, 1))
    return Ledger(Overlay(ledger.tree, {layout.question(q.id): q.to_bytes() for q in asked}))
