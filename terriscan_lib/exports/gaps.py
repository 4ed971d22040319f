"""What stands today between a cell and its value.

A try is stored in the words of its day. Its question may have been answered since, and a document
that could not be read leaves no try at all, only a flag in its hunt's result.
"""

import re
from collections.abc import Iterator
from pathlib import PurePath

from terriscan_lib.languages.words import ENGLISH
from terriscan_lib.model.briefs import HuntBrief
from terriscan_lib.model.cells import Cell, Try
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.messages import N_
from terriscan_lib.model.orders import pairs
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger, trail
from terriscan_lib.store.matrix import Matrix

_PAIR = r"\((None|[-+.e\d]+), (None|[-+.e\d]+)\)"
_LIMITS = re.compile(f"(.+) is outside the (plausible band|physical bounds) {_PAIR}")
_ANY_LIMITS = re.compile(f"(plausible band|physical bounds)( is)? {_PAIR}")
Key = tuple[str, str]
Notes = dict[Key, dict[str, str | None]]
"""For each city and indicator, what was noted, and the lot that last noted it."""


def waiting_question(matrix: Matrix, cell: Cell, attempt: Try) -> Question | None:
    """The question in which a try's candidate figures still wait, if they do."""
    if attempt.outcome != "candidates":
        return None
    asked = matrix.questions_on(cell.city, cell.indicator)
    return next((one for one in asked if attempt.reason.endswith(f" {one.id}")), None)


def _span(found: re.Match[str]) -> str:
    low, high = (None if one == "None" else f"{float(one):,.15g}" for one in found.group(3, 4))
    return N_(f"{low} to {high}") if low and high else f"≥ {low}" if low else f"≤ {high}"


def readable(stored: str) -> str:
    """A stored line for the terminal or a screen, with its limits and its rate's unit spelled out.

    >>> readable("The plausible band is (0.0, 60000.0).")
    'The plausible band is 0 to 60,000.'
    """
    text = re.sub(r"\bper 10{3,}\b", lambda rate: ENGLISH.unit(rate[0]), stored)
    return _ANY_LIMITS.sub(
        lambda one: f"{one[1]} is {_span(one)}" if one[2] else f"{one[1]} ({_span(one)})", text
    )


def _limits_in_words(stored: str) -> str:
    """A reason that ends in a pair of limits, such as (0.0, None), with those as words."""
    if not (found := _LIMITS.fullmatch(stored)):
        return stored
    limits = _span(found)
    if found[2] == "plausible band":
        return N_(f"{found[1]} is outside the plausible band ({limits})")
    return N_(f"{found[1]} is outside the physical bounds ({limits})")


def reason(matrix: Matrix, cell: Cell, attempt: Try) -> str:
    """Why a try gave no value, in words that are still true."""
    if attempt.outcome != "candidates" or waiting_question(matrix, cell, attempt):
        return _limits_in_words(attempt.reason)
    question = attempt.reason.split()[-1]
    return N_(f"candidate figures were offered in question {question}, now settled")


def hunt_brief(ledger: Ledger, lot: str) -> HuntBrief | None:
    """What a lot's hunt was given to search, if it kept that."""
    return ledger.optional(HuntBrief, layout.lot(lot, layout.HUNT_BRIEF))


def unread(ledger: Ledger) -> Notes:
    """The documents, or parts of them, that hunts could not read for each cell.

    A flag falls when a later hunt reads that document for the cell, and raises none.
    """
    flags: Notes = {}
    for lot, hunted in ledger.hunt_results.items():
        if flags and (brief := hunt_brief(ledger, lot)):
            files = [source.file for source in brief.documents]
            for key in flags.keys() & pairs(brief.targets):
                kept = (text for text in flags[key] if not any(file in text for file in files))
                flags[key] = {text: flags[key][text] for text in kept}
        for fiche in (one for one in hunted.fiches if one.kind == "FLAG"):
            for key in pairs(fiche.cells):
                flags.setdefault(key, {})[fiche.text] = lot
    return {key: texts for key, texts in flags.items() if texts}


def _unopened(ledger: Ledger) -> Iterator[tuple[Key, str, str]]:
    """The cell, barrier and lot of each file that a hunt could not open.

    It falls when a later hunt reads a document of that name for the cell, in whatever format.
    """
    files: dict[Key, dict[str, str]] = {}
    for lot in ledger.hunt_results:
        brief = hunt_brief(ledger, lot)
        if brief and (files or brief.unopened):
            read = {PurePath(source.file).stem for source in brief.documents}
            for city, code in pairs(brief.targets):
                key = ledger.today(city, code)
                old = files.get(key, {})
                files[key] = {name: old[name] for name in old if PurePath(name).stem not in read}
                files[key] |= {name: lot for name, near in brief.unopened.items() if city in near}
    for key, lots in files.items():
        yield from ((key, N_(f"{name!s} could not be opened."), lots[name]) for name in lots)


def _refused_visits(ledger: Ledger, city: str | None) -> Iterator[tuple[Key, str, str]]:
    """The cell, address and barrier of each consultation that failed and still counts."""
    visits = (visit for hunted in ledger.hunt_results.values() for visit in hunted.consultations)
    barred = {key for visit in visits if visit.barrier for key in pairs(visit.cells)}
    for key in sorted(key for key in barred if city in (None, key[0])):
        for visit in trail(ledger, *key).counted:
            if visit.barrier:
                yield key, visit.url, f"{visit.url}: {visit.barrier.reason} ({visit.at[:10]})"


class Gaps:
    """The barriers and leads that still stand, for the cells that have no value and no absence.

    A cell with a barrier may be open: nothing could be read, so nothing was recorded on it.
    With `city`, only that city's cells are read.
    """

    def __init__(self, matrix: Matrix, city: str | None = None) -> None:
        self.barriers: Notes = {}
        self.leads: Notes = {}
        self._matrix, self._city, ledger = matrix, city, matrix.ledger
        flags = unread(ledger)
        ever_flagged = {
            fiche.text
            for hunted in ledger.hunt_results.values()
            for fiche in hunted.fiches
            if fiche.kind == "FLAG"
        }
        followed = {
            (key, f"{fiche.url} {fiche.text}".strip())
            for question, decision in ledger.questions
            if decision and question.kind == "lead"
            for fiche in question.fiches
            for key in pairs(fiche.cells)
        }
        for cell in ledger.cells(city):
            key = cell.city, cell.indicator
            for attempt in cell.tries if self._lacks(key) else ():
                barred = attempt.outcome == "barrier"
                barriers = attempt.barriers or ([attempt.reason] if barred else [])
                for text in (text for text in barriers if text not in ever_flagged):
                    self.barriers.setdefault(key, {})[text] = attempt.lot
                waits = attempt.outcome == "lead" or waiting_question(matrix, cell, attempt)
                for text in attempt.leads or ([attempt.reason] if waits else []):
                    if (key, text) not in followed:
                        self.leads.setdefault(key, {})[text] = attempt.lot
        for key in filter(self._lacks, flags):
            self.barriers.setdefault(key, {}).update(flags[key])
        for key, text, lot in _unopened(ledger):
            if self._lacks(key):
                self.barriers.setdefault(key, {})[text] = lot
        for key, url, text in _refused_visits(ledger, city):
            if self._lacks(key) and not any(url in known for known in self.barriers.get(key, ())):
                self.barriers.setdefault(key, {})[text] = None

    def _lacks(self, key: Key) -> bool:
        if self._city not in (None, key[0]):
            return False
        if key[0] not in self._matrix.cities or key[1] not in self._matrix.indicators:
            return False
        cell = self._matrix.cell(*key)
        return not (cell and (cell.state.has_value or cell.absence))
