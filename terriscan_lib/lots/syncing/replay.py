"""Playing one lot again on another copy's ledger, from what it changed and whatever its kind.

It keeps its order, decision and evidence, and meets the reviewer and the validators again.
"""

import json
import re
from fnmatch import fnmatchcase

from pydantic import ValidationError

from terriscan_lib.gates.file_rules import kind_of
from terriscan_lib.gates.reversal import Reversal
from terriscan_lib.lots import acceptance, outlook
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.cited_values import targets_of
from terriscan_lib.lots.syncing import cells
from terriscan_lib.lots.syncing.conflicts import rivals, under
from terriscan_lib.lots.syncing.renumbering import Renumbering
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.cities import EnvelopeRegister
from terriscan_lib.model.decisions import Decision, Permission, Question
from terriscan_lib.model.errors import BadInput, Interrupted, explain
from terriscan_lib.model.journal import REMOVE, UNDO, LotRecord, Origin, Report
from terriscan_lib.model.orders import Order, pairs
from terriscan_lib.store import drafts, history, layout, renaming, three_way
from terriscan_lib.store.git import CommitTree
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.three_way import Clash
from terriscan_lib.store.writer import Rehearsal

_ADOPTED_DRAFT = re.compile(
    r"data/(panel|charter|producers)\.yaml|data/registry/.*|.*/telemetry/.*"
)


class AlreadyDone(Exception):
    """The other copy has done the same work."""


class Replay:
    """One lot of a line, with the ledgers before and after it in the copy that made it."""

    def __init__(self, stage: Rehearsal, names: Renumbering, commit: history.Commit) -> None:
        self.stage, self.git, self.names, self.commit = stage, stage.git, names, commit
        self.before = Ledger(CommitTree(self.git, commit.parent or ""))
        self.after = Ledger(CommitTree(self.git, commit.id))
        assert self.after.last_entry
        self.entry = self.after.last_entry
        self.record, self.order = (
            self.after.record(self.entry.lot),
            self.after.order(self.entry.lot),
        )
        self._pinned = names.note_pinned(commit.blobs)
        self._doubt = ""
        self.redrawn: list[str] = []
        """The cities whose outline it puts in force over a new one of the other copy's."""

    def _changed(self, folder: str) -> list[str]:
        return [path for path in self.commit.blobs if path.startswith(f"{folder}/")]

    # New names

    def name(self, *, played: bool) -> None:
        """Find the new names of what the lot adds. One that was `played` before has them."""
        if layout.adopted("registry") in self.commit.blobs:
            self._name_indicators()
        for city in self._outlined():
            self._name_outlines(city, played=played)
        self._answers = {
            path: self.names.record(self.after.file(path))
            for path in self._changed(layout.DECISIONS)
            if path != layout.decision(self.order.id)
        }
        self._order = Order.model_validate(self.names.value(self.order.plain()))
        self._same_leave(Permission.order(self.order), Permission.order(self._order))
        work = self.names.text(self.entry.work, "work")
        for text in self.record.reasons if self.record.outcome == "held" else ():
            self._same_leave(*(Permission.warning(key, text) for key in (self.entry.work, work)))

    def _same_leave(self, old: Permission, new: Permission) -> None:
        self.names.hashes[old.subject] = new.subject

    def _name_indicators(self) -> None:
        ledger, old = self.stage.ledger, self.before.registry.today
        theirs = ledger.registry.today
        taken = {*theirs, *(code for _, code in ledger.stored())}
        for code, entry in self.after.registry.indicators.items():
            if entry.codes[0] in old or entry.name in old:
                continue
            new = theirs.get(entry.name, self.names.codes.get(code, code))
            while entry.name not in theirs and new in taken:
                new = f"{entry.group}{int(new.removeprefix(entry.group)) + 1}"
            taken.add(new)
            if new != code:
                self.names.codes[code] = new

    def _outlined(self) -> list[str]:
        """The cities to which the lot gives an outline, beside those that they had."""
        registers = (p for p in self._changed(layout.ENVELOPES) if p.endswith("/register.json"))
        return [
            city
            for city in (path.split("/")[1] for path in registers)
            if (new := self.after.envelopes(city)[len(self.before.envelopes(city)) :])
            and all(one.path in self.commit.blobs for one in new)
        ]

    def _name_outlines(self, city: str, *, played: bool) -> None:
        ledger = self.stage.ledger
        code = ledger.panel.today.get(city, city)
        held = ledger.envelopes(code)
        # An outline that was undone keeps its file.
        files = " ".join(ledger.tree.list(f"{layout.ENVELOPES}/{code}"))
        used = [*(one.version for one in held), *map(int, re.findall(r"/v(\d+)\.", files))]
        for one in self.after.envelopes(city)[len(self.before.envelopes(city)) :]:
            same = [e.version for e in (held if played else held[-1:]) if e.sha256 == one.sha256]
            free = one.version if played else max([one.version - 1, *used]) + 1
            self.names.outlines[city, one.version] = same[-1] if same else free
            self.names.value(one.plain())

    @property
    def new_cities(self) -> set[str]:
        """The codes that the lot adds to the panel."""
        if layout.adopted("panel") not in self.commit.blobs:
            return set()
        return self.after.panel.by_code.keys() - self.before.panel.by_code.keys()

    def is_there(self, code: str) -> bool:
        """Whether the city that the lot knew by this code has the same code in the other copy."""
        panel = self.stage.ledger.panel
        mine, theirs = self.after.panel.by_code[code], panel.by_code.get(panel.today.get(code, ""))
        if theirs is None:
            return False
        return max(abs(mine.lon - theirs.lon), abs(mine.lat - theirs.lat)) < renaming.NEARBY_DEGREES

    # What it changed

    def drafts(self, since: str) -> list[str]:
        """The researcher's files that it wrote, or adopted as commits since `since` left them."""
        written = [path for path in self.commit.blobs if not layout.in_ledger(path)]
        edited = self.git.changed(since, self.commit.id) if self._changed(layout.ADOPTED) else {}
        adopted = (
            path
            for path in edited
            if _ADOPTED_DRAFT.fullmatch(path)
            and any(fnmatchcase(path, p) for p in self.order.files)
        )
        return sorted({*written, *adopted})

    def _merge_drafts(self, candidate: Candidate, bases: dict[str, bytes | None]) -> None:
        for path, base in bases.items():
            old, mine = (self.names.draft(path, one) for one in (base, self.after.tree.read(path)))
            theirs = self.git.blob(f"{self.stage.head}:{path}")
            data, clean = three_way.file(self.git, path, old, mine, theirs)
            if not clean and path.endswith(".ipynb") and old and mine and theirs:
                # Running a notebook changes its outputs, and not the method.
                was, own, other = (drafts.notebook_source(one, path) for one in (old, mine, theirs))
                data, clean = theirs if own in (was, other) else mine, len({was, own, other}) < 3
            if not clean:
                raise Clash(f"both copies changed {path}")
            candidate.changes[path] = data

    def _merge_outlines(self, candidate: Candidate, city: str) -> None:
        if (code := candidate.view().panel.today.get(city)) is None:
            raise Clash(f"the other copy has no such city as {city}")
        held = candidate.before.envelopes(code)
        had = [self.names.value(one.plain()) for one in self.before.envelopes(city)]
        for one in self.after.envelopes(city)[len(had) :]:
            new = one.replace(city=code, version=self.names.outlines[city, one.version])
            # A disc never takes the place of what the other copy drew.
            overtaken = one.status == "provisional" and len(held) > len(had)
            if not overtaken and all(new.version != other.version for other in held):
                register = EnvelopeRegister(versions=(*candidate.view().envelopes(code), new))
                self.redrawn += [code] if held and held[-1].plain() not in had else []
                candidate.changes[new.path] = self.after.file(one.path)
                candidate.changes[layout.envelope_register(code)] = register.to_bytes()

    def _merge_record(self, candidate: Candidate, path: str) -> None:
        """Merge the register of sources, or an adopted file such as the panel."""
        kind, theirs = kind_of(path), candidate.before.tree.read(path)
        assert kind
        old, mine = (one.tree.read(path) for one in (self.before, self.after))
        was, own = (self.names.value(json.loads(data)) if data else None for data in (old, mine))
        merged = three_way.records(was, own, json.loads(theirs) if theirs else None)
        try:
            candidate.changes[path] = kind.model_validate(merged).to_bytes()
        except ValidationError as error:
            raise Clash(f"together the two copies' edits are wrong: {explain(error)}") from None

    def _merge_answers(self, candidate: Candidate) -> None:
        for path, data in self._answers.items():
            mine, path = parse(Decision, data, path), self.names.path(path)
            if (theirs := candidate.before.decision(mine.id)) is None:
                candidate.decide(mine)
                continue
            files = [one for one in candidate.order.files if one != path]
            candidate.order = candidate.order.replace(files=files)
            if theirs.answer != mine.answer:
                answered = f"the other copy answered {theirs.answer} to question {mine.id}"
                if mine.answer != "accept" or not self.order.cells:
                    raise Clash(answered)
                self._doubt = f"Meanwhile {answered}: {theirs.reason}"

    def _cell(self, ledger: Ledger, key: tuple[str, str]) -> Cell | None:
        """Return one of the line's cells, with the numbers and the key that it has here."""
        if (cell := ledger.cell(*key)) is None:
            return None
        cell = Cell.model_validate(self.names.value(cell.plain()))
        return under(cell, self.stage.ledger.today(cell.city, cell.indicator))

    def _merge_cells(self, candidate: Candidate, strangers: set[str]) -> list[str]:
        """Make the lot's changes to cells, and return those that have no place here."""
        changed = {key for path in self.commit.blobs if (key := layout.cell_key(path))}
        # In the order's order, since a cell may be the denominator of the next.
        keys = dict.fromkeys([*filter(changed.__contains__, pairs(self.order.cells)), *changed])
        then, homeless = Matrix(self.after, self.record.revisions), []
        candidate.matrix = now = Matrix(candidate.view(), candidate.in_force)
        for key in keys:
            city, code = now.ledger.today(key[0], self.names.codes.get(key[1], key[1]))
            placed = key[0] in then.cities and key[1] in then.indicators
            has_place = city in now.cities and code in now.indicators
            if key[0] in strangers or (placed and not has_place):
                homeless.append(f"{city}/{code}")
                continue
            made = [one for one in rivals(self.after.cell(*key), None) if one.lot == self.order.id]
            fresh = placed and bool(made) and not any(cells.differences(then, one) for one in made)
            old, new = (self._cell(ledger, key) for ledger in (self.before, self.after))
            change = cells.Change(candidate, (city, code), old, new, self._doubt)
            if not change.carry(was_fresh=fresh):
                candidate.evidence.pop(layout.DOSSIER, None)  # a model reviewed another cell
            if layout.SOURCES in self.order.files:
                sources = (source for one in change.made for source in one.sources)
                candidate.describe([source for source in sources if source.kind.is_cited])
        return homeless

    def _follow_design(self, candidate: Candidate) -> None:
        """Move or delete what a rename or removal takes along, unless that loses another's work."""
        old, new = candidate.before, candidate.view()
        leaving = [k for k in old.stored() if old.has(*k) and not new.has(*new.today(*k))]
        mine = {code: was for was, code in self.names.codes.items()}
        for city, code in leaving:
            held, known = old.cell(city, code), self.before.today(city, mine.get(code, code))
            theirs, seen = (rivals(one, None) for one in (held, self._cell(self.before, known)))
            if held and held.claims and cells.said(theirs) != cells.said(seen):
                raise Clash(f"the other copy has since worked on {city}/{code}")
        for city in old.panel.by_code.keys() - new.panel.today.keys():
            drawn = old.envelope(city)
            if drawn and drawn.sha256 not in {one.sha256 for one in self.before.envelopes(city)}:
                raise Clash(f"the other copy has since drawn an outline of {city}")
        erase = self.order.action == REMOVE
        candidate.changes |= renaming.carried(old, new, candidate.order.id, erase=erase)

    def _merge(
        self, candidate: Candidate, bases: dict[str, bytes | None], strangers: set[str]
    ) -> list[str]:
        """Make the lot's changes in a candidate, and return the cells that have no place there."""
        action, outlined = self.order.action, self._outlined()
        if action == "add_city" and all(map(self.is_there, self.new_cities)):
            raise AlreadyDone
        if action == "measure" and self._measured_there(Matrix(candidate.before)):
            raise AlreadyDone
        if action == UNDO:
            self._undo(candidate)
            self._merge_drafts(candidate, bases)
            return []
        self._merge_answers(candidate)
        for path in self.commit.blobs:
            if path == layout.SOURCES or path.startswith(f"{layout.ADOPTED}/"):
                self._merge_record(candidate, path)
        if redesigns := bool(self._changed(layout.ADOPTED)):
            self._follow_design(candidate)
        for city in outlined:
            if city in strangers:
                raise Clash(f"{city} is another city in the other copy")
            self._merge_outlines(candidate, city)
        self._merge_drafts(candidate, bases)
        return [] if redesigns else self._merge_cells(candidate, strangers)

    def _undo(self, candidate: Candidate) -> None:
        """Reverse the same lot here. What that changes depends on the work that has followed it."""
        ledger, order = candidate.before, candidate.order
        lot = str(order.subject["lot"])
        if lot in ledger.undone or not ledger.tree.read(layout.lot(lot, layout.RECORD)):
            raise AlreadyDone
        reversal = Reversal(self.git, ledger, lot)
        if reversal.obstacles:
            raise Clash(f"lot {min(reversal.obstacles)} rests on the lot that it undoes")
        candidate.changes |= reversal.files
        candidate.questions = reversal.asked_again(order.id)

    def _measured_there(self, theirs: Matrix) -> bool:
        """Whether the other copy has measured every one of the lot's cells, on today's inputs."""
        keys = pairs(self._order.cells)
        return all(
            city in theirs.cities
            and code in theirs.indicators
            and not outlook.is_due(theirs, city, code)
            for city, code in keys
        ) and any(
            theirs.cell(*key) != self._cell(self.before, old)
            for key, old in zip(keys, pairs(self.order.cells), strict=True)
        )

    # The new lot

    def _begin(self) -> Candidate:
        names, record = self.names, self.record
        answers = (self.after.decision(name) for name in record.acknowledged)
        # The answers to its warnings are found again as it is settled.
        waivers = [one.id for one in answers if one and one.question.kind != "warning"]
        origin = Origin(lot=record.lot, commit=self.commit.id, entry=self.entry.digest())
        candidate = Candidate(
            self.stage.ledger,
            self._order,
            names.text(self.entry.work, "work"),
            warnings=list(record.warnings),
            acknowledged=names.value(waivers, "acknowledged"),
            premise=record.premise,
            execution=record.execution,
            agents=list(record.agents),
            go=names.value(record.go, "go"),
            in_force=record.revisions,
            controls=self.stage.controls,
            replayed=record.replayed or origin,
        )
        for name in record.files.keys() - {layout.ORDER}:
            data = self.after.file(layout.lot(record.lot, name))
            is_record = name.endswith(".json") and not name.startswith(f"{layout.CALLS}/")
            candidate.evidence[name] = names.record(data) if is_record else data
        if said := candidate.evidence.get(layout.REPORT_OF_AGENT):
            report = parse(Report, said, layout.REPORT_OF_AGENT).replace(base=self.stage.head)
            candidate.evidence[layout.REPORT_OF_AGENT] = report.to_bytes()
        asked = sorted(self._changed(layout.QUESTIONS), key=lambda path: (len(path), path))
        candidate.questions += [parse(Question, names.record(self.after.file(p)), p) for p in asked]
        return candidate

    def _authorise(self, candidate: Candidate) -> None:
        """Make the order name what the lot now changes, and add the decision that allows it."""
        order, keys = candidate.order, candidate.cells
        if order.action != "hunt" and {*keys} != {*pairs(order.cells)}:
            order = order.replace(cells=targets_of(keys), lines=len(keys))
        # A rename or an undo reaches what the other copy has added, or calls otherwise.
        files = [*order.files] if candidate.changes else []
        for path in (one for one in candidate.changes if not one.startswith(layout.PINNED)):
            files += [] if any(fnmatchcase(path, pattern) for pattern in files) else [path]
        candidate.order = order.replace(files=files)
        self._same_leave(Permission.order(self.order), Permission.order(candidate.order))
        if (path := layout.decision(self.order.id)) in self.commit.blobs:
            decision = parse(Decision, self.names.record(self.after.file(path)), path)
            # An adoption also named the methods that the other copy has edited since.
            methods = {one.sha256 for one in candidate.view().methods.notebooks.values()}
            own = Permission.order(candidate.order)
            scopes = decision.question.scopes
            question = decision.question.replace(
                scopes=[
                    s for s in scopes if s == own or s.kind != "measure" or s.subject in methods
                ]
            )
            candidate.decide(decision.replace(question=question, question_sha256=question.digest()))

    def _is_needless(self, candidate: Candidate) -> bool:
        """Whether the lot changed the ledger, and now would add nothing that a later one needs."""
        own = (layout.LOTS, layout.PINNED, layout.JOURNAL, layout.decision(self.order.id))
        did, does = (
            any(layout.in_ledger(path) and not path.startswith(own) for path in paths)
            for paths in (self.commit.blobs, candidate.changes)
        )
        decision = self.after.decision(self.order.id)
        grants = decision and len(decision.question.scopes) > 1
        needed = grants or candidate.questions or self.record.execution or self.order.action == UNDO
        return did and not (does or needed)

    def play(
        self, bases: dict[str, bytes | None], strangers: set[str]
    ) -> tuple[LotRecord, list[str]]:
        """Add the lot to the stage, and return its record with the cells that it had to leave out.

        `bases` holds each of its `drafts` as last played, and `strangers` the city codes that mean
        another town in the other copy. Raises Clash or AlreadyDone, and then adds nothing.
        """
        stage, record, candidate = self.stage, self.record, self._begin()
        stage.author = self.entry.by
        if record.outcome == "frozen":
            raise AlreadyDone  # it has been thawed since
        if record.outcome != "accepted":
            reasons = self.names.value(list(record.reasons), "reasons")
            judged = {"reviews": record.reviews, "verdicts": record.verdicts}
            return acceptance.close(stage, candidate, record.outcome, reasons, **judged), []
        try:
            homeless = self._merge(candidate, bases, strangers)
        except BadInput as refusal:
            raise Clash(str(refusal)) from None
        candidate.seal()
        if homeless and len(homeless) == len(record.moves):
            raise Clash(f"the other copy's matrix has no {homeless[0]}")
        if self._is_needless(candidate):
            raise AlreadyDone
        held = {**candidate.changes, **candidate.evidence}
        texts = [data for path, data in held.items() if data and path.endswith(".json")]
        candidate.changes |= self.names.pins(self._pinned, texts)
        candidate.seal()
        self._authorise(candidate)
        second = record.reviews[-1] if layout.DOSSIER in candidate.evidence else None
        start = stage.head
        made = acceptance.settle(stage, candidate, (lambda _: second) if second else None)
        if made.outcome != "accepted":
            stage.stand_at(start)
            failure = Interrupted if made.outcome == "failed" else Clash
            raise failure("; ".join(made.reasons[:2]))
        return made, homeless
