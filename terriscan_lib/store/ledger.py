"""The records in one version of a study, read on demand."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from pathlib import PurePosixPath
from typing import Any, TypeVar

from pydantic import ValidationError

from terriscan_lib.model import revisions
from terriscan_lib.model.briefs import HuntResult
from terriscan_lib.model.cells import Absence, Cell, Citation, State
from terriscan_lib.model.cities import Envelope, EnvelopeRegister, Panel
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import BadInput, TerriScanError, explain
from terriscan_lib.model.fiches import Consultation, Dismissal, Fiche, item
from terriscan_lib.model.indicators import Definition, Registry, within
from terriscan_lib.model.journal import REMOVE, UNDO, Entry, LotRecord, Move, Report, Sentinels
from terriscan_lib.model.orders import Charter, Methods, Order, Targets, pairs
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.model.sources import Producers, SourceRegister
from terriscan_lib.store import layout
from terriscan_lib.store.git import Tree

R = TypeVar("R", bound=Record)
_WITH_A_HUNT_RESULT = ("hunt", "consult", "dismiss")
_PINNED_KEPT = 5000
REREAD = "reread"
SETTLE = "settle"


class Unreadable(TerriScanError):
    """A file of the ledger is missing or is not what it should be."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path}: {problem}")
        self.path, self.problem = path, problem


def parse(kind: type[R], data: bytes, path: str) -> R:
    """Read stored JSON as a record. Raises Unreadable, naming `path`, if it is not one."""
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        raise Unreadable(path, explain(error)) from None


# The registry, panel and source register are read for every lot and seldom change.
_parse_shared: Any = lru_cache(maxsize=12)(parse)
# Each step of a lot reads its cities' cells through a ledger of its own.
_parse_cell: Any = lru_cache(maxsize=10_000)(parse)


@lru_cache(maxsize=12)
def _parse_order(data: bytes, path: str) -> Order:
    from terriscan_lib.store.yaml_files import load

    try:
        return Order.checked(load(data, path), path)
    except BadInput as error:
        raise Unreadable(path, str(error).removeprefix(f"{path}: ")) from None


def check_format(marker: bytes | None) -> None:
    """Raise BadInput unless terriscan.json, given as bytes, states the format of this release."""
    try:
        stated = json.loads(marker or b"")["format"]
    except (ValueError, KeyError, TypeError):
        raise BadInput(
            f"{layout.MARKER} does not state the study's format; "
            f"`git restore {layout.MARKER}` brings it back"
        ) from None
    if stated != layout.FORMAT:
        raise BadInput(
            f"{layout.MARKER}: the study is in format {stated}, and this release of TerriScan "
            f"reads format {layout.FORMAT}. Upgrade TerriScan to open it."
        )


class Ledger:
    """One version of a study. Records are read from its tree when first asked for.

    A record that is missing or damaged raises Unreadable.
    """

    def __init__(self, tree: Tree, withheld: Mapping[str, str] | None = None) -> None:
        """`withheld` gives, for a bundle, the hash of each file that it does not hold whole."""
        self.tree, self.withheld = tree, withheld or {}
        self._cells: dict[str, dict[str, Cell | None]] = defaultdict(dict)
        self._pinned: dict[tuple[type, str], Any] = {}
        self._envelopes: dict[str, tuple[Envelope, ...]] = {}
        self._records: dict[str, LotRecord] = {}
        self._orders: dict[str, Order] = {}
        self._reworded: dict[tuple[str, str], bool] = {}

    def file(self, path: str) -> bytes:
        """The bytes of a file that must exist."""
        if (data := self.tree.read(path)) is None:
            raise Unreadable(path, "the file is missing")
        return data

    def optional(self, kind: type[R], path: str) -> R | None:
        """The record at a path, or None if there is no such file."""
        data = self.tree.read(path)
        return None if data is None else parse(kind, data, path)

    def _shared(self, kind: type[R], path: str) -> R:
        record: R = _parse_shared(kind, self.file(path), path)
        return record

    @cached_property
    def registry(self) -> Registry:
        """The adopted indicators."""
        return self._shared(Registry, layout.adopted("registry"))

    @cached_property
    def panel(self) -> Panel:
        """The adopted cities."""
        return self._shared(Panel, layout.adopted("panel"))

    @cached_property
    def charter(self) -> Charter:
        """The adopted charter."""
        return self._shared(Charter, layout.adopted("charter"))

    @cached_property
    def methods(self) -> Methods:
        """The adopted method notebooks."""
        return self._shared(Methods, layout.adopted("methods"))

    @cached_property
    def producers(self) -> Producers:
        """The adopted register of producers."""
        return self._shared(Producers, layout.adopted("producers"))

    @cached_property
    def sources(self) -> SourceRegister:
        """The register of sources."""
        return self._shared(SourceRegister, layout.SOURCES)

    @cached_property
    def sentinels(self) -> Sentinels:
        """Each axis's sentinel: the cell whose value V2 watches."""
        return self.optional(Sentinels, layout.SENTINELS) or Sentinels()

    def today(self, city: str, code: str) -> tuple[str, str]:
        """The key that a cell has now, given one that it has had."""
        return self.panel.today.get(city, city), self.registry.today.get(code, code)

    def keys_of(self, city: str, code: str) -> list[tuple[str, str]]:
        """Every key that a cell may have had, beginning with its first."""
        city, code = self.today(city, code)
        place, entry = self.panel.by_code.get(city), self.registry.indicators.get(code)
        return list(product(place.codes if place else [city], entry.codes if entry else [code]))

    @cached_property
    def _has_renames(self) -> bool:
        return any(one.formerly for one in self.panel.cities) or any(
            one.formerly for one in self.registry.indicators.values()
        )

    def _cells_today(self, cells: Targets) -> Targets:
        codes = self.registry.today
        return {
            self.panel.today.get(city, city): tuple(codes.get(code, code) for code in own)
            for city, own in cells.items()
        }

    def _question_today(self, question: Question) -> Question:
        if not self._has_renames:
            return question
        fiches = [fiche.at(self._cells_today(fiche.cells)) for fiche in question.fiches]
        return question.replace(fiches=fiches)

    def _hunt_today(self, hunted: HuntResult) -> HuntResult:
        if not self._has_renames:
            return hunted
        visits, dismissals, codes = [], [], self.registry.today
        for visit in hunted.consultations:
            queries = [
                q.replace(indicator=codes.get(q.indicator or "", q.indicator))
                for q in visit.queries
            ]
            visits.append(visit.replace(cells=self._cells_today(visit.cells), queries=queries))
        for one in hunted.dismissals:
            city, code = self.today(one.city, one.indicator)
            dismissals.append(one.replace(city=city, indicator=code))
        fiches = [fiche.at(self._cells_today(fiche.cells)) for fiche in hunted.fiches]
        return hunted.replace(fiches=fiches, consultations=visits, dismissals=dismissals)

    def envelopes(self, city: str) -> tuple[Envelope, ...]:
        """Every version of a city's envelope, oldest first."""
        if city not in self._envelopes:
            register = self.optional(EnvelopeRegister, layout.envelope_register(city))
            self._envelopes[city] = register.versions if register else ()
        return self._envelopes[city]

    def envelope(self, city: str) -> Envelope | None:
        """The city's envelope in force, if it has one."""
        return next(reversed(self.envelopes(city)), None)

    def cell(self, city: str, indicator: str) -> Cell | None:
        """The cell of a city and an indicator's code, or None if it is open."""
        known = self._cells[city]
        if indicator not in known:
            data = self.tree.read(path := layout.cell(city, indicator))
            known[indicator] = None if data is None else _parse_cell(Cell, data, path)
        return known[indicator]

    def forget(self, city: str) -> None:
        """Free the memory that a city's cells take. They are read again if they are asked for."""
        self._cells.pop(city, None)

    def stored(self, city: str | None = None) -> list[tuple[str, str]]:
        """The city and indicator of each cell that is not open."""
        paths = self.tree.list(f"{layout.CELLS}/{city}" if city else layout.CELLS)
        return [key for path in paths if (key := layout.cell_key(path))]

    def every_year(self) -> list[Cell]:
        """Every cell that is not open, and each of its other years."""
        return [one for cell in self.cells() for one in cell.every_year]

    def cells(self, city: str | None = None) -> Iterator[Cell]:
        """Every cell that is not open, in one city or in all."""
        return (cell for key in self.stored(city) if (cell := self.cell(*key)))

    def checked(self, path: str, digest: str) -> bytes:
        """The bytes of a file that must have this hash."""
        data = self.file(path)
        if sha256(data) != digest:
            raise Unreadable(path, f"its bytes have the hash {sha256(data)}, not {digest}")
        return data

    def pinned(self, kind: type[R], digest: str) -> R:
        """The pinned record with this hash."""
        if (kind, digest) not in self._pinned:
            if len(self._pinned) > _PINNED_KEPT:
                self._pinned.clear()
            path = layout.pinned(digest)
            self._pinned[kind, digest] = parse(kind, self.checked(path, digest), path)
        record: R = self._pinned[kind, digest]
        return record

    def definition(self, cell: Cell) -> Definition:
        """The definition that a cell was made under, which for a stale cell is not today's."""
        return self.pinned(Definition, cell.basis.definition).given(cell.citations)

    @cached_property
    def journal(self) -> list[Entry]:
        """One entry for each lot, oldest first."""
        lines = (self.tree.read(layout.JOURNAL) or b"").splitlines()
        return [parse(Entry, line, f"{layout.JOURNAL}:{n}") for n, line in enumerate(lines, 1)]

    @cached_property
    def last_entry(self) -> Entry | None:
        """The journal's last entry, read without parsing the others."""
        last = (self.tree.read(layout.JOURNAL) or b"").rstrip(b"\n").rpartition(b"\n")[2]
        return parse(Entry, last, layout.JOURNAL) if last else None

    @property
    def frozen(self) -> bool:
        """Whether the study takes no work until it is thawed."""
        # Nothing but a thaw is written after a freeze.
        return self.last_entry is not None and self.last_entry.outcome == "frozen"

    def record(self, lot: str) -> LotRecord:
        """The record of the lot with this id."""
        if lot not in self._records:
            path = layout.lot(lot, layout.RECORD)
            self._records[lot] = parse(LotRecord, self.file(path), path)
        return self._records[lot]

    def origin(self, entry: Entry) -> str:
        """The hash of a lot's first journal entry, which names it however often it is replayed."""
        replayed = self.record(entry.lot).replayed
        return replayed.entry if replayed else entry.digest()

    def moves(self, lot: str) -> dict[tuple[str, str], Move]:
        """How a lot changed each cell, by today's key. A cell that it only renamed is left out."""
        moves = [(self.today(*k.split("/")), move) for k, move in self.record(lot).moves.items()]
        counts = Counter(key for key, _ in moves)
        return {key: move for key, move in moves if counts[key] == 1}

    def order(self, lot: str) -> Order:
        """The order that the lot with this id carried out."""
        if lot not in self._orders:
            path = layout.lot(lot, layout.ORDER)
            self._orders[lot] = _parse_order(self.file(path), path)
        return self._orders[lot]

    @cached_property
    def undoes(self) -> dict[str, str]:
        """The lot that each undo reversed, oldest first."""
        lots = (e.lot for e in self.journal if (e.action, e.outcome) == (UNDO, "accepted"))
        return {lot: str(self.order(lot).subject.get("lot")) for lot in lots}

    @cached_property
    def undone(self) -> dict[str, str]:
        """Each lot that is undone, with its undo. An undo that is undone counts for nothing."""
        found: dict[str, str] = {}
        for undo, lot in reversed(self.undoes.items()):
            if undo not in found:
                found[lot] = undo
        return found

    def in_force(self, *actions: str) -> list[str]:
        """The lots of these actions that were accepted and are not undone, oldest first."""
        lots = (e.lot for e in self.journal if e.outcome == "accepted" and e.action in actions)
        return [lot for lot in lots if lot not in self.undone]

    @cached_property
    def hunt_results(self) -> dict[str, HuntResult]:
        """What each hunt, consultation and dismissal in force recorded, under today's keys."""
        lots = self.in_force(*_WITH_A_HUNT_RESULT)
        by_lot = {
            lot: self.optional(HuntResult, layout.lot(lot, layout.HUNT_RESULT)) for lot in lots
        }
        return {lot: self._hunt_today(hunted) for lot, hunted in by_lot.items() if hunted}

    @cached_property
    def trails(self) -> dict[str, list[tuple[int, Consultation | Dismissal]]]:
        """Each city's consultations and dismissals in force, in order, with their lots."""
        by_city: dict[str, list[tuple[int, Consultation | Dismissal]]] = {}
        for lot, hunted in self.hunt_results.items():
            for visit in hunted.consultations:
                for city in visit.cells:
                    by_city.setdefault(city, []).append((int(lot), visit))
            for dismissal in hunted.dismissals:
                by_city.setdefault(dismissal.city, []).append((int(lot), dismissal))
        return by_city

    def decision(self, name: str) -> Decision | None:
        """The decision with this id, which is that of its lot or its question, or None."""
        return self.optional(Decision, layout.decision(name))

    @cached_property
    def every_question(self) -> list[tuple[Question, Decision | None]]:
        """Every question that a lot has asked, with its answer if it has one."""
        paths = sorted(
            self.tree.list(layout.QUESTIONS), key=lambda p: [*map(int, re.findall(r"\d+", p))]
        )
        return [
            (parse(Question, self.file(path), path), self.decision(PurePosixPath(path).stem))
            for path in paths
        ]

    @cached_property
    def questions(self) -> list[tuple[Question, Decision | None]]:
        """The questions and answers in force, with their cells under today's keys.

        An undo drops a question, or asks it again.
        """
        asked = [one for one in self.every_question if not one[0].lots & self.undone.keys()]
        repeated = {question.repeats for question, _ in asked}
        return [(self._question_today(q), answer) for q, answer in asked if q.id not in repeated]

    @cached_property
    def removed(self) -> dict[tuple[str, str], int]:
        """By the key of each cell that a removal or an undo took away, the number of that lot."""
        found: dict[tuple[str, str], int] = {}
        for lot in self.in_force(REMOVE, UNDO):
            moves = self.record(lot).moves
            # The undo of a rename deletes cells only to put them elsewhere.
            if all(move.before is not State.A_FAIRE for move in moves.values()):
                gone = (key.partition("/") for key, move in moves.items() if move.cell is None)
                found |= {(city, code): int(lot) for city, _, code in gone}
        return found

    def void(self, question: Question) -> set[int]:
        """The numbers, from 1, of offers whose cell was removed, and whose key is free again."""
        if not (self.removed and question.kind == "candidates"):
            return set()
        stored = self.optional(Question, layout.question(question.id)) or question
        asked, rows = int(question.waiting[0]), enumerate(stored.fiches, 1)
        return {number for number, fiche in rows if self.removed.get(fiche.cell, 0) > asked}

    @property
    def open_questions(self) -> list[Question]:
        """The questions that still wait for an answer."""
        unanswered = (question for question, decision in self.questions if decision is None)
        return [question for question in unanswered if not self._is_overtaken(question)]

    def open_question(self, name: str) -> Question:
        """An open question, by its id or by that of a lot which asked only one. Else BadInput."""
        queue = self.open_questions
        named = [
            question
            for question in queue
            if name in (question.id, question.repeats, *question.waiting)
        ]
        if len(named) != 1:
            listed = ", ".join(one.id for one in (named or queue)[:20]) or "there are none"
            raise BadInput(
                f"{name} does not name one open question ({listed}); see `terriscan inbox`"
            )
        return named[0]

    def has(self, city: str, code: str) -> bool:
        """Whether the study has this city and this indicator, switched off or not."""
        return city in self.panel.by_code and code in self.registry.indicators

    def about(self, question: Question) -> list[tuple[str, str]]:
        """The cells that a question concerns."""
        if question.kind in ("band", "unsupported", "conflict"):
            return [self.today(*question.cell)]
        if question.kind == "wording":
            return [(cell.city, cell.indicator) for cell in self.reworded(question.reworded)]
        named = [fiche.cells for fiche in question.fiches]
        named = named or [self.order(lot).cells for lot in question.waiting]
        return [self.today(*key) for cells in named for key in pairs(cells)]

    def _is_overtaken(self, question: Question) -> bool:
        """Whether later work has left a question with nothing to decide."""
        if question.kind == "candidates":
            return not self.pending(question)
        if question.kind == "wording":
            code = self.registry.today.get(question.reworded, "")
            current = code in self.registry.listed and Permission.wording(
                self.registry.meaning(code)
            )
            return current not in question.scopes or not self.reworded(code)
        if question.kind == "band" and self.has(*(key := self.today(*question.cell))):
            # The band may have been widened. The scope's value is rounded, perhaps onto a limit.
            band = self.registry.indicators[key[1]].band
            value = float(question.scopes[0].subject.rpartition(":")[2])
            return within(value, band) and value not in band
        if question.kind != "unsupported":
            keys = self.about(question)
            return bool(keys) and not any(self.has(*key) for key in keys)
        cell = self.cell(*self.today(*question.cell))
        return cell is None or not any(question.claim in one.claims for one in cell.every_year)

    def pending(self, question: Question) -> list[int]:
        """The numbers, from 1, of the candidates not rejected, overtaken or switched off."""
        asked = int(question.waiting[0])
        best = {fiche.cell: fiche.year for fiche in reversed(question.fiches)}

        def overtakes(held: Cell, fiche: Fiche) -> bool:
            since = {
                name: raw
                for name, raw in held.raw.items()
                if isinstance(raw, Citation)
                and raw.decision.isdecimal()
                and int(raw.decision) > asked
            }
            years = {fiche.year, best[fiche.cell]}
            answered = any(int(raw.found_in) == asked for raw in since.values())
            if not (answered or held.year in {None, *years} or None in years):
                return False
            # A cell that lacks an input still has use for an offer of all of them.
            partly = fiche.raw in since and len(fiche.parts) < 2
            return partly or bool(since and held.state.has_value)

        def waits(fiche: Fiche) -> bool:
            if fiche.cell[1] not in self.registry.listed or not self.has(*fiche.cell):
                return False
            if (cell := self.cell(*fiche.cell)) is None:
                return True
            filled = any(overtakes(held, fiche) for held in cell.every_year)
            return not (filled or any(fiche.item in one.items for one in cell.tries))

        void = self.void(question)
        return [n for n, fiche in enumerate(question.fiches, 1) if n not in void and waits(fiche)]

    @cached_property
    def settlements(self) -> list[tuple[str, str]]:
        """Each choice of a row among namesakes, oldest first: the city or unit, and its row."""
        lots = (e.lot for e in self.journal if (e.action, e.outcome) == (SETTLE, "accepted"))
        return [(key, str(area)) for lot in lots for key, area in self.order(lot).subject.items()]

    @cached_property
    def settled(self) -> dict[str, str]:
        """The choices of rows that are in force, which hold for every later table."""
        chosen = (self.order(lot).subject for lot in self.in_force(SETTLE))
        rows = ((key.partition("/"), area) for one in chosen for key, area in one.items())
        today = self.panel.today
        return {today.get(city, city) + "".join(unit): str(area) for (city, *unit), area in rows}

    @cached_property
    def unsupported(self) -> set[str]:
        """The `Cell.claim` ids of the citations and absences that a corrected reader rejected."""
        return {asked.claim for asked, _ in self.questions if asked.kind == "unsupported"}

    def predates_reader(self, lot: str) -> bool:
        """Whether an earlier revision of the reader judged what this lot accepted."""
        return revisions.READER in revisions.corrected(
            self.record(lot).revisions, revisions.current()
        )

    @cached_property
    def awaits_rereading(self) -> bool:
        """Whether the reader has been revised since it last judged the whole study."""
        whole = (e for e in reversed(self.journal) if e.action in ("found", REREAD))
        last = next((entry.lot for entry in whole if entry.outcome == "accepted"), None)
        return last is not None and self.predates_reader(last)

    def excuses(self, cell: Cell, held: Citation | Absence) -> bool:
        """Whether a citation or absence that fails its check is stale, and not broken.

        It is, if the reader has been corrected since it was accepted.
        """
        if cell.claim(held) in self.unsupported:
            return True
        return self.awaits_rereading and self.predates_reader(held.decision)

    def is_reworded(self, cell: Cell) -> bool:
        """Whether a cited year's definition differs from today's in its wording alone."""
        if not (cell.raw and cell.citations) or cell.claims.keys() & self.unsupported:
            return False
        key = cell.indicator, cell.basis.definition
        if key not in self._reworded:
            then = self.pinned(Definition, cell.basis.definition)
            self._reworded[key] = self.registry.meaning(cell.indicator).is_rewording_of(then)
        return self._reworded[key]

    def reworded(self, code: str) -> list[Cell]:
        """Every cited year of an indicator that was made under another wording."""
        cells = (self.cell(*self.today(city, code)) for city in self.panel.by_code)
        return [one for cell in cells if cell for one in cell.every_year if self.is_reworded(one)]

    def corrected(self, cell: Cell) -> list[str]:
        """The primitives behind a cell's measurements that have been revised since."""
        if not cell.calls:
            return []
        entry = self.pinned(Definition, cell.basis.definition)
        now = revisions.relied_on(entry, revisions.current())
        return revisions.corrected(cell.basis.revisions, now)

    @cached_property
    def briefs(self) -> list[Report]:
        """The arbiter's advice on questions. On a grid of offers it advises cell by cell."""
        lots = (e.lot for e in self.journal if (e.action, e.outcome) == ("brief", "accepted"))
        reports = (self.optional(Report, layout.lot(lot, layout.REPORT_OF_AGENT)) for lot in lots)
        return [report for report in reports if report and report.question]

    def grant(self, permission: Permission) -> Decision | None:
        """The answer from the queue that allows exactly this, if there is one."""
        answers = (decision for _, decision in self.questions if decision)
        return next((decision for decision in answers if decision.grants(permission)), None)

    def band_permissions(self, city: str, code: str, value: float) -> list[Permission]:
        """The permission for a value outside the plausible band, under each key of its cell."""
        return [Permission.band(*key, value) for key in self.keys_of(city, code)]

    def band_grant(self, city: str, code: str, value: float) -> Decision | None:
        """The answer that allows a cell this value outside the plausible band, if there is one."""
        return next(filter(None, map(self.grant, self.band_permissions(city, code, value))), None)


def consultation_item(consultation: Consultation) -> str:
    """The id by which a consultation is dismissed."""
    return item(f"{consultation.url} {consultation.at} {consultation.second_pass}")


@dataclass(frozen=True)
class Trail:
    """Where people and hunts have looked for one cell's figure, and what was dismissed."""

    every: list[Consultation]
    """In the order in which they were recorded."""
    dismissals: dict[str, Dismissal]

    @property
    def latest(self) -> list[Consultation]:
        """The last look at each address, in each pass. A success supersedes any earlier barrier."""
        last: dict[tuple[str, bool], Consultation] = {}
        for visit in self.every:
            other = last.get((visit.url, not visit.second_pass))
            if visit.source and other and other.barrier:
                del last[other.url, other.second_pass]
            earlier = last.pop((visit.url, visit.second_pass), None)
            # The same bytes, searched with more words, are still one consultation.
            asked = earlier.queries if earlier and earlier.source == visit.source else ()
            queries = dict.fromkeys([*asked, *visit.queries])
            last[visit.url, visit.second_pass] = visit.replace(queries=tuple(queries))
        return list(last.values())

    @property
    def counted(self) -> list[Consultation]:
        """The latest consultations that were not dismissed, which count towards an absence."""
        return [visit for visit in self.latest if consultation_item(visit) not in self.dismissals]


def trail(ledger: Ledger, city: str, code: str, *, before: str | None = None) -> Trail:
    """The trail of one cell, from all lots or from those before the lot `before`."""
    city, code = ledger.today(city, code)
    steps = [one for lot, one in ledger.trails.get(city, ()) if before is None or lot < int(before)]
    consultations = [
        visit.replace(queries=[query for query in visit.queries if query.indicator in (None, code)])
        for visit in steps
        if isinstance(visit, Consultation) and code in visit.cells[city]
    ]
    dismissals = {
        one.item: one for one in steps if isinstance(one, Dismissal) and one.indicator == code
    }
    return Trail(consultations, dismissals)
