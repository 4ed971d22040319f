"""Doing to a cell what a lot did to it in another copy, where both may have changed it since.

Citations merge figure by figure and year by year. What people said differently becomes a question.
"""

from dataclasses import dataclass

from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.lots.syncing import conflicts
from terriscan_lib.lots.syncing.conflicts import rivals
from terriscan_lib.model.cells import Cell, Citation, State, Try
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import PRINTED
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.three_way import Clash


def _words(raw: Citation | None) -> Citation | None:
    """Return a citation apart from the lots that made it."""
    return raw and raw.replace(decision="", found_in="0000")


def _figure(raw: Citation | None) -> object:
    return raw and (raw.value, raw.tier, raw.money)


def said(years: list[Cell]) -> list[object]:
    """Return what these years state, whichever lots made them and whatever they divide by."""
    return [
        {name: _words(raw) for name, raw in one.citations.items()}
        or (one.absence.replace(decision="") if one.absence else one.value)
        for one in years
    ]


def _doubts(cell: Cell | None) -> set[str]:
    """Return the lots that withdrew a cell's value, or qualified it."""
    withdrawals = (one for one in (cell.tries if cell else ()) if one.outcome == "withdrawn")
    return {
        *(one.lot for one in withdrawals),
        *(q.lot for q in (cell.qualifications if cell else ())),
    }


def differences(matrix: Matrix, cell: Cell) -> set[str]:
    """Return the inputs in which one year of a cell differs from those in force."""
    return {*cell.basis.differences(matrix.basis(cell.city, cell.indicator, cell.own_years))}


@dataclass
class Change:
    """A cell before and after a lot of another copy, and the candidate that plays that lot."""

    candidate: Candidate
    key: tuple[str, str]
    old: Cell | None
    new: Cell | None
    doubt: str = ""
    """Why a person must look at it, even if the cell is as that copy had it."""

    def __post_init__(self) -> None:
        had = [one.core() for one in rivals(self.old, None)]
        self.made = [one.core() for one in rivals(self.new, None) if one.core() not in had]
        self.tries = self.new.tries[len(self.old.tries if self.old else ()) :] if self.new else ()

    @property
    def held(self) -> Cell | None:
        """The cell as the candidate has it."""
        return self.candidate.matrix.cell(*self.key)

    def carry(self, *, was_fresh: bool) -> bool:
        """Change the candidate's cell, and return whether that made it exactly as it was made.

        `was_fresh` says that the lot made it on the inputs then in force. Raises Clash.
        """
        stated = (one for one in self.made if was_fresh and (one.citations or one.absence))
        outdated = any(differences(self.candidate.matrix, one) for one in stated)
        if self.held == self.old and not (outdated or self.doubt):
            self._write(self.new)
            return True
        if self.new is None:
            self._require_untouched()
            self._write(None)
        elif any(not (one.citations or one.absence) for one in self.made):
            if self.candidate.order.action != "measure":
                self._require_untouched()
            elif _doubts(self.held) - _doubts(self.old):
                raise Clash(f"the other copy has withdrawn or qualified {'/'.join(self.key)}")
            self.candidate.put(self.new.replace(tries=self.tries, earlier=()))
        else:
            settled = [self._add(one) for one in self.made]
            self._remove(replaced=all(settled))
            self._add_tries([one for one in self.tries if one.outcome != "withdrawn"])
        return False

    def _require_untouched(self) -> None:
        if said(rivals(self.held, None)) != said(rivals(self.old, None)):
            raise Clash(f"both copies changed {'/'.join(self.key)}")

    def _write(self, cell: Cell | None) -> None:
        self.candidate.changes[layout.cell(*self.key)] = cell.to_bytes() if cell else None
        if cell:
            self.candidate.matrix.suppose(cell)

    def _add_tries(self, tries: list[Try]) -> None:
        if not (tries and self.new):
            return
        held, lot = self.held, self.candidate.order.id
        # A figure of another tier is kept as the context of a cell that has no value.
        if self.new.state is State.NFE and self.new.lot == lot and not rivals(held, None):
            self.candidate.put(self.new.replace(tries=tries, earlier=()))
        elif held:
            self._write(held.replace(tries=(*held.tries, *tries)))
        else:
            blank = self.candidate.not_found(*self.key, outcome="not_found", reason="unused")
            self.candidate.put(blank.replace(tries=tries))

    def _cited(self, year: Cell) -> dict[str, Citation] | None:
        """Return a year's citations once both copies' are merged, or None if disputed."""
        before, there = rivals(self.old, year.year), rivals(self.held, year.year)
        if said(there) == said(before):
            return year.citations
        old, theirs = (
            {name: raw for one in years for name, raw in one.citations.items()}
            for years in (before, there)
        )
        if len(there) > 1 or (there and not theirs):
            return None
        merged = {}
        for name in {**theirs, **year.citations}:
            was, mine, other = old.get(name), year.citations.get(name), theirs.get(name)
            if _words(other) != _words(was) and _figure(mine) == _figure(other):
                mine = was  # both found the same figure
            if _words(was) not in (_words(mine), _words(other)):
                return None
            if chosen := other if _words(mine) == _words(was) else mine:
                merged[name] = chosen
        return None if PRINTED in merged and len(merged) > 1 else merged

    def _add(self, year: Cell) -> bool:
        """Add one cited year, or an absence. Returns False if a question is asked instead."""
        matrix, why = self.candidate.matrix, self.doubt
        there = rivals(self.held, year.year)
        if self.candidate.order.action == "complete":
            return False  # no person's word is in it, and the sync ends by completing every cell
        if differences(matrix, year) - {"cells"}:
            why = "Its definition or its city has changed since it was made."
        if year.absence:
            if any(one.absence for one in there):
                return True
            if not why and said(there) == said(rivals(self.old, None)):
                self.candidate.put(year)
                return True
        elif (cited := self._cited(year)) is not None:
            stands = [
                one.citations for one in there if why or not differences(matrix, one) - {"cells"}
            ]
            if not cited or stands == [cited]:
                return True
            try:
                if not why:
                    conflicts.cite(self.candidate, year, cited, self._reason(year))
                    return True
            except BadInput as refusal:
                why = str(refusal)
        conflicts.ask(self.candidate, year, why)
        return False

    def _reason(self, year: Cell) -> str:
        """Return why the lot replaced what the cell held for this year, if it did."""
        kept = self.new.earlier[len(self.old.earlier if self.old else ()) :] if self.new else ()
        return next((one.reason for one in kept if one.year in (None, year.year)), "")

    def _remove(self, *, replaced: bool) -> None:
        """Take out the years that the lot took out. Those that it `replaced` need no question."""
        if self.made and not replaced:
            return
        stays, gone = {one.year for one in rivals(self.new, None)}, []
        lost = [one for one in rivals(self.old, None) if one.year not in stays]
        # A method's years are withdrawn together.
        for year in lost if self.old and self.old.citations else lost[:1]:
            there = [one for one in rivals(self.held, year.year) if one.year not in stays]
            if there and said(there) == said([year]):
                gone += there
            elif there and not self.made:
                conflicts.ask(self.candidate, year.core(), retract=True)
        if gone:
            told = (one.reason for one in self.tries if one.outcome == "withdrawn")
            conflicts.remove(self.candidate, gone, next(told, self.candidate.order.summary))
