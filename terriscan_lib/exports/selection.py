"""Which of a ledger's files a bundle holds: what its cells and absences rest on.

Any other file is named by its hash. Where a record is needed and also quotes a document that is
left out, the bundle holds a stand-in without those words.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from terriscan_lib.exports import check_bundle, stand_ins
from terriscan_lib.model.briefs import Result, pairs
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.decisions import Decision, Question
from terriscan_lib.model.fiches import Fiche, Haul, HuntBrief
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, trails
from terriscan_lib.store.ledger import Ledger, parse

NOTE = "Withheld, since it may quote a document that is not in this bundle."
_NAME = re.compile(rb"document-[0-9a-f]{12}|[0-9a-f]{64}")
# Even the order and the record of such a lot may quote a document.
_QUOTING = ("arbitrate", "audit", "brief", "cite", "consult", "dismiss", "draft", "hunt", "night")


def _lot_of(name: str) -> str:
    """The lot that a decision's or a question's id begins with."""
    return name.partition("-")[0]


def _attesting(cell: Cell) -> set[str]:
    """Who put their name to a cell's figures or to its absence."""
    signed = (quote.attestation for raw in cell.citations.values() for quote in raw.quotes)
    return {one.by for one in (*signed, cell.absence) if one}


class Selection:
    """One version of a ledger, sorted into what is published and what is withheld."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._cells = ledger, list(ledger.cells())
        self._actions = {entry.lot: entry.action for entry in ledger.journal}
        self._absent = {(cell.city, cell.indicator) for cell in self._cells if cell.absence}

    @cached_property
    def sources(self) -> list[Source]:
        """The sources that cells rest on, and the gazetteers, which tell of neighbouring towns."""
        used = {source.key for cell in self._cells for source in cell.sources}
        return [s for s in self.ledger.sources.sources if s.key in used or s.role == "gazetteer"]

    @cached_property
    def left_out(self) -> list[Source]:
        """The documents, and other sources in git, whose bytes the bundle does not hold."""
        held = {source.sha256 for source in self.sources}
        small = (s for s in self.ledger.sources.sources if s.in_git or s.role == "document")
        return [source for source in small if source.sha256 not in held]

    def resting_on_withdrawn(self) -> list[str]:
        """Each cell that rests on a withdrawn document, with the document's name."""
        in_use = {source.sha256 for source in self.ledger.sources.active}
        return [
            f"{cell.key} rests on {source.file}"
            for cell in self._cells
            for source in cell.sources
            if source.role == "document" and source.sha256 not in in_use
        ]

    @cached_property
    def _unquoted(self) -> set[str]:
        """The keys and hashes of the documents that are left out."""
        documents = (source for source in self.left_out if source.role == "document")
        return {name for source in documents for name in (source.key, source.sha256)}

    def _mentions_one(self, path: str) -> bool:
        return any(
            name.decode() in self._unquoted for name in _NAME.findall(self.ledger.file(path))
        )

    @cached_property
    def _shown_in(self) -> set[str]:
        return {raw.found_in for cell in self._cells for raw in cell.citations.values()}

    @cached_property
    def _trail_lots(self) -> set[str]:
        """The lots whose consultations, dismissals and questions an absence is judged by."""
        found = set()
        for lot, haul in self.ledger.hauls.items():
            keys = {key for one in haul.consultations for key in pairs(one.cells)}
            if self._absent & {*keys, *((one.city, one.indicator) for one in haul.dismissals)}:
                found.add(lot)
        asked = (q for q, _ in self.ledger.questions if any(q.is_about(*k) for k in self._absent))
        return found | {_lot_of(question.id) for question in asked}

    @cached_property
    def _evidenced(self) -> set[str]:
        """The lots that made or tried today's cells."""
        found = {*self._shown_in, *self._trail_lots}
        for cell in self._cells:
            found |= {cell.lot, *(one.lot for one in cell.tries)}
            found |= {one.lot for one in cell.qualifications}
        return found

    @cached_property
    def _lots(self) -> set[str]:
        """The lots whose order, record and decisions the bundle holds."""
        kept = {lot for lot, action in self._actions.items() if action not in _QUOTING}
        kept |= self._evidenced
        kept |= {_lot_of(raw.decision) for c in self._cells for raw in c.citations.values()}
        waiting = list(kept)
        while waiting:
            lot = waiting.pop()
            named = (self.ledger.order(lot).decision, *self.ledger.record(lot).acknowledged)
            more = {_lot_of(name) for name in named if name} & self._actions.keys() - kept
            kept |= more
            waiting += more
        return kept

    @cached_property
    def _clean(self) -> set[str]:
        """The lots whose evidence is published whole."""
        return {
            lot
            for lot in self._evidenced
            # A model that rules on a candidate table is shown every row of it.
            if (self._actions[lot] != "cite" or self.ledger.record(lot).execution)
            and not any(
                self._mentions_one(layout.lot(lot, name))
                for name in self.ledger.record(lot).files
                if name.endswith(".json")
            )
        }

    @cached_property
    def _pinned(self) -> set[str]:
        """The pinned files that cells name, and the windows of methods that are run again."""
        found = {layout.parent(source) for source in self.sources}
        found |= {path for cell in self._cells for path in check_bundle.pinned_for(cell.plain())}
        own_code = {
            c.lot for c in self._cells if any(not one.primitive for one in c.calls.values())
        }
        for path in (layout.lot(lot, layout.RESULT) for lot in own_code):
            cuts = parse(Result, self.ledger.file(path), path).cuts
            found |= {layout.pinned(cut.window.sha256, cut.window.suffix) for cut in cuts}
        return found

    @cached_property
    def _left_out_paths(self) -> set[str]:
        return {layout.parent(source) for source in self.left_out}

    def _holds_pinned(self, path: str) -> bool:
        if path in self._pinned:
            return True
        # Definitions, methods and earlier values are small, and say how the study came to be.
        is_record = path.endswith((".json", ".ipynb")) and path not in self._left_out_paths
        return is_record and not self._mentions_one(path)

    def _fiche(self, fiche: Fiche) -> Fiche:
        if fiche.quote:
            return stand_ins.figure(fiche) if fiche.quote.source in self._unquoted else fiche
        return fiche if fiche.url or fiche.withheld else fiche.replace(text=NOTE)

    def _question(self, question: Question) -> Question:
        if _lot_of(question.id) in self._clean:
            return question
        fiches = tuple(map(self._fiche, question.fiches))
        same = fiches == question.fiches
        return question if same else question.replace(context=(NOTE,), fiches=fiches)

    def _decision(self, decision: Decision) -> Decision:
        question, reason = self._question(decision.question), decision.reason
        on_a_table = question.fiches or any(one.startswith("cite:") for one in question.scopes)
        if decision.role == "arbiter" and on_a_table and self._unquoted:
            reason = NOTE
        return decision.replace(question=question, question_sha256=question.digest(), reason=reason)

    def _haul(self, lot: str, haul: Haul) -> Haul:
        dismissals = []
        for one in haul.dismissals:
            read = {
                seen.source for seen in trails.trail(self.ledger, one.city, one.indicator).every
            }
            dismissals.append(one.replace(what=NOTE) if read & self._unquoted else one)
        if lot in self._clean:
            return haul.replace(dismissals=dismissals)
        return haul.replace(
            fiches=[*map(self._fiche, haul.fiches)], dismissals=dismissals, notes=()
        )

    def _lot_file(self, lot: str, name: str, data: bytes) -> bytes | None:
        if name in (layout.ORDER, layout.RECORD):
            return data if lot in self._lots else None
        if name == layout.HAUL and lot in self._evidenced:
            return self._haul(lot, parse(Haul, data, name)).to_bytes()
        if lot in self._clean or (lot in self._evidenced and self._actions[lot] == "measure"):
            return data
        if name == layout.NOTEBOOK and lot in self._shown_in:
            return stand_ins.notebook(data, NOTE)
        return None

    def _published(self, path: str, data: bytes) -> bytes | None:
        name = PurePosixPath(path).stem
        if path.startswith(f"{layout.PINNED}/"):
            return data if self._holds_pinned(path) else None
        if path.startswith(f"{layout.LOTS}/"):
            lot, _, name = path.removeprefix(f"{layout.LOTS}/").partition("/")
            return self._lot_file(lot, name, data)
        if not path.startswith((f"{layout.QUESTIONS}/", f"{layout.DECISIONS}/")):
            return data
        if _lot_of(name) not in self._lots:
            return None
        if path == layout.question(name):
            return self._question(parse(Question, data, path)).to_bytes()
        return self._decision(parse(Decision, data, path)).to_bytes()

    def files(self) -> Iterator[tuple[str, bytes | None, str | None]]:
        """Each path, the bytes to publish there if any, and its hash unless it is held whole."""
        for path in (path for part in layout.LEDGER for path in self.ledger.tree.list(part)):
            data = self.ledger.file(path)
            published = self._published(path, data)
            yield path, published, None if published == data else sha256(data)
        for source in (one for one in self.left_out if not one.in_git):
            yield layout.parent(source), None, source.sha256

    def people(self) -> list[str]:
        """The personal names and contact addresses that the published records state."""
        found = {entry.by for entry in self.ledger.journal}
        found |= {name for cell in self._cells for name in _attesting(cell)}
        for lot in self._clean:
            brief = self.ledger.optional(HuntBrief, layout.lot(lot, layout.HUNT_BRIEF))
            found |= {brief.settings.contact} if brief else set()
        for path in (layout.pinned(old.cell) for cell in self._cells for old in cell.earlier):
            if self._holds_pinned(path):
                found |= _attesting(parse(Cell, self.ledger.file(path), path))
        return sorted(found - {""})
