"""The records in one version of a study, read on demand."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any, TypeVar

from pydantic import ValidationError

from terriscan_lib.model import revisions
from terriscan_lib.model.cells import Absence, Cell, Citation
from terriscan_lib.model.cities import Envelope, EnvelopeRegister, Panel
from terriscan_lib.model.decisions import Decision, Question
from terriscan_lib.model.errors import BadInput, TerriScanError, explain
from terriscan_lib.model.fiches import Consultation, Dismissal, Haul
from terriscan_lib.model.fiches import item as item
from terriscan_lib.model.indicators import Definition, Registry
from terriscan_lib.model.journal import Entry, LotRecord, Report, Sentinels
from terriscan_lib.model.orders import Charter, Methods, Order
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.model.sources import Producers, SourceRegister
from terriscan_lib.store import layout
from terriscan_lib.store.git import Tree

R = TypeVar("R", bound=Record)
HAULING = ("hunt", "consult", "dismiss")
REREAD = "reread"


class Unreadable(TerriScanError):
    """A file of the ledger is missing or is not what it should be."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path}: {problem}")
        self.path, self.problem = path, problem


def parse(kind: type[R], data: bytes, path: str) -> R:
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        raise Unreadable(path, explain(error)) from None


# The registry, panel and source register are read for every lot and seldom change.
_parse_shared: Any = lru_cache(maxsize=12)(parse)


def check_format(marker: bytes | None) -> None:
    try:
        found = json.loads(marker or b"")["format"]
    except (ValueError, KeyError, TypeError):
        raise BadInput(
            f"{layout.MARKER} does not state the study's format; "
            f"`git restore {layout.MARKER}` brings it back"
        ) from None
    if found != layout.FORMAT:
        raise BadInput(
            f"{layout.MARKER}: the study is in format {found}, and this release of TerriScan "
            f"reads format {layout.FORMAT}. Upgrade TerriScan to open it."
        )


class Ledger:
    def __init__(self, tree: Tree, withheld: Mapping[str, str] | None = None) -> None:
        """`withheld` gives, for a bundle, the hash of each file that it does not hold whole."""
        self.tree, self.withheld = tree, withheld or {}
        self._cells: dict[str, Cell | None] = {}
        self._pinned: dict[tuple[type, str], Any] = {}
        self._envelopes: dict[str, tuple[Envelope, ...]] = {}
        self._records: dict[str, LotRecord] = {}

    def inherit(self, earlier: "Ledger", changed: Iterable[str]) -> None:
        """Keep the cells already read, or a run would parse every one again for each wave."""
        self._cells = earlier._cells.copy()
        for path in changed:
            self._cells.pop(path, None)

    def file(self, path: str) -> bytes:
        if (data := self.tree.read(path)) is None:
            raise Unreadable(path, "the file is missing")
        return data

    def optional(self, kind: type[R], path: str) -> R | None:
        data = self.tree.read(path)
        return None if data is None else parse(kind, data, path)

    def _shared(self, kind: type[R], path: str) -> R:
        record: R = _parse_shared(kind, self.file(path), path)
        return record

    @cached_property
    def registry(self) -> Registry:
        return self._shared(Registry, layout.adopted("registry"))

    @cached_property
    def panel(self) -> Panel:
        return self._shared(Panel, layout.adopted("panel"))

    @cached_property
    def charter(self) -> Charter:
        return self._shared(Charter, layout.adopted("charter"))

    @cached_property
    def methods(self) -> Methods:
        return self._shared(Methods, layout.adopted("methods"))

    @cached_property
    def producers(self) -> Producers:
        return self._shared(Producers, layout.adopted("producers"))

    @cached_property
    def sources(self) -> SourceRegister:
        return self._shared(SourceRegister, layout.SOURCES)

    @cached_property
    def sentinels(self) -> Sentinels:
        return self.optional(Sentinels, layout.SENTINELS) or Sentinels()

    def envelopes(self, city: str) -> tuple[Envelope, ...]:
        if city not in self._envelopes:
            register = self.optional(EnvelopeRegister, layout.envelope_register(city))
            self._envelopes[city] = register.versions if register else ()
        return self._envelopes[city]

    def envelope(self, city: str) -> Envelope | None:
        return next(reversed(self.envelopes(city)), None)

    def cell(self, city: str, indicator: str) -> Cell | None:
        """None for a cell that is open."""
        path = layout.cell(city, indicator)
        if path not in self._cells:
            self._cells[path] = self.optional(Cell, path)
        return self._cells[path]

    def stored(self, city: str | None = None) -> list[tuple[str, str]]:
        """The city and indicator of each cell that is not open."""
        paths = self.tree.list(f"{layout.CELLS}/{city}" if city else layout.CELLS)
        return [key for path in paths if (key := layout.cell_key(path))]

    def cells(self, city: str | None = None) -> Iterator[Cell]:
        return (cell for key in self.stored(city) if (cell := self.cell(*key)))

    def checked(self, path: str, digest: str) -> bytes:
        data = self.file(path)
        if sha256(data) != digest:
            raise Unreadable(path, f"its bytes have the hash {sha256(data)}, not {digest}")
        return data

    def pinned(self, kind: type[R], digest: str) -> R:
        if (kind, digest) not in self._pinned:
            path = layout.pinned(digest)
            self._pinned[kind, digest] = parse(kind, self.checked(path, digest), path)
        record: R = self._pinned[kind, digest]
        return record

    @cached_property
    def journal(self) -> list[Entry]:
        lines = (self.tree.read(layout.JOURNAL) or b"").splitlines()
        return [parse(Entry, line, f"{layout.JOURNAL}:{n}") for n, line in enumerate(lines, 1)]

    @cached_property
    def last_entry(self) -> Entry | None:
        last = (self.tree.read(layout.JOURNAL) or b"").rstrip(b"\n").rpartition(b"\n")[2]
        return parse(Entry, last, layout.JOURNAL) if last else None

    @property
    def frozen(self) -> bool:
        # Nothing but a thaw is written after a freeze.
        return self.last_entry is not None and self.last_entry.outcome == "frozen"

    def record(self, lot: str) -> LotRecord:
        if lot not in self._records:
            path = layout.lot(lot, layout.RECORD)
            self._records[lot] = parse(LotRecord, self.file(path), path)
        return self._records[lot]

    def order(self, lot: str) -> Order:
        from terriscan_lib.store.yaml_files import load

        path = layout.lot(lot, layout.ORDER)
        try:
            return Order.checked(load(self.file(path), path), path)
        except BadInput as error:
            raise Unreadable(path, str(error).removeprefix(f"{path}: ")) from None

    @cached_property
    def hauls(self) -> dict[str, Haul]:
        """What each accepted hunt, consultation and dismissal recorded, by lot."""
        lots = (e.lot for e in self.journal if e.outcome == "accepted" and e.action in HAULING)
        found = {lot: self.optional(Haul, layout.lot(lot, layout.HAUL)) for lot in lots}
        return {lot: haul for lot, haul in found.items() if haul}

    def decision(self, name: str) -> Decision | None:
        return self.optional(Decision, layout.decision(name))

    @cached_property
    def questions(self) -> list[tuple[Question, Decision | None]]:
        """Every question that a lot has asked, with its answer if it has one."""
        paths = sorted(
            self.tree.list(layout.QUESTIONS), key=lambda p: [*map(int, re.findall(r"\d+", p))]
        )
        return [
            (parse(Question, self.file(path), path), self.decision(PurePosixPath(path).stem))
            for path in paths
        ]

    @property
    def open_questions(self) -> list[Question]:
        unanswered = (question for question, decision in self.questions if decision is None)
        return [question for question in unanswered if not self._is_overtaken(question)]

    def _is_overtaken(self, question: Question) -> bool:
        """Whether it doubts a citation or an absence that has since been replaced."""
        if question.kind != "unsupported":
            return False
        cell = self.cell(*question.cell)
        return cell is None or question.scopes[0] not in cell.claims

    @cached_property
    def unsupported(self) -> set[str]:
        """The citations and absences that a corrected reader has not borne out, by `Cell.claim`."""
        return {one.scopes[0] for one, _ in self.questions if one.kind == "unsupported"}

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
        """Whether a citation or an absence that does not hold is stale, and not broken."""
        if cell.claim(held) in self.unsupported:
            return True
        return self.awaits_rereading and self.predates_reader(held.decision)

    def corrected(self, cell: Cell) -> list[str]:
        """The primitives behind a cell's measurements that have been revised since."""
        if not cell.calls:
            return []
        entry = self.pinned(Definition, cell.basis.definition)
        now = revisions.relied_on(entry, revisions.current())
        return revisions.corrected(cell.basis.revisions, now)

    @cached_property
    def briefs(self) -> dict[str, Report]:
        """The arbiter's advice, by question."""
        lots = (e.lot for e in self.journal if (e.action, e.outcome) == ("brief", "accepted"))
        found = (self.optional(Report, layout.lot(lot, layout.REPORT_OF_AGENT)) for lot in lots)
        return {one.question: one for one in found if one and one.question}

    def grant(self, scope: str) -> Decision | None:
        """The answer from the queue that allows exactly this, if there is one."""
        answers = (decision for _, decision in self.questions if decision)
        return next((decision for decision in answers if decision.grants(scope)), None)


def consultation_item(consultation: Consultation) -> str:
    return item(f"{consultation.url} {consultation.at} {consultation.second_pass}")


@dataclass(frozen=True)
class Trail:
    every: list[Consultation]
    """In the order in which they were recorded."""
    dismissals: dict[str, Dismissal]

    @property
    def latest(self) -> list[Consultation]:
        """The last look at each address, in each pass. A success supersedes any earlier barrier."""
        last: dict[tuple[str, bool], Consultation] = {}
        for one in self.every:
            other = last.get((one.url, not one.second_pass))
            if one.source and other and other.barrier:
                del last[other.url, other.second_pass]
            earlier = last.pop((one.url, one.second_pass), None)
            # The same bytes, searched with more words, are still one consultation.
            again = earlier and earlier.source == one.source
            queries = dict.fromkeys([*(earlier.queries if earlier and again else ()), *one.queries])
            last[one.url, one.second_pass] = one.replace(queries=tuple(queries))
        return list(last.values())

    @property
    def counted(self) -> list[Consultation]:
        return [one for one in self.latest if consultation_item(one) not in self.dismissals]


def trail(ledger: Ledger, city: str, code: str, *, before: str | None = None) -> Trail:
    hauls = [haul for lot, haul in ledger.hauls.items() if before is None or int(lot) < int(before)]
    seen = [one for haul in hauls for one in haul.consultations if code in one.cells.get(city, ())]
    seen = [
        one.replace(queries=[query for query in one.queries if query.indicator in (None, code)])
        for one in seen
    ]
    mine = (
        one
        for haul in hauls
        for one in haul.dismissals
        if (one.city, one.indicator) == (city, code)
    )
    return Trail(seen, {one.item: one for one in mine})
