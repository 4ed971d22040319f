"""Values before and after: those that one lot changed, and those changed since a version."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from terriscan_lib.exports import rounding, versions
from terriscan_lib.exports.comparison import Comparison, with_unit
from terriscan_lib.model.cells import Cell, State
from terriscan_lib.model.journal import Entry, LotRecord
from terriscan_lib.store.matrix import Matrix

KINDS = ("changed", "lost", "standing", "new")
_MOST_FIGURES = 7


@dataclass(frozen=True)
class Side:
    """A cell as one version had it. `quantity` is empty where it had no value."""

    standing: str
    quantity: str = ""
    period: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Row:
    """One value, before and after. `year` is None for a cell's headline."""

    city: str
    indicator: str
    year: int | None
    old: Side
    new: Side
    kind: str
    """One of KINDS. For "standing", the number is the same."""
    share: float | None
    """The change as a share of the old value, where that means something."""
    is_current: bool
    """Whether the new value is the one that the report shows elsewhere."""
    why: tuple[str, ...] = ()


def _side(comparison: Comparison, cell: Cell | None, standing: str, figures: int = 0) -> Side:
    if cell is None or cell.value is None:
        return Side(standing)
    doubt, words = comparison.rules.doubt(cell), comparison.words
    if figures:
        rounded = rounding.significant(cell.value, figures)
    else:
        entry = comparison.matrix.ledger.definition(cell)
        rounded = rounding.of_value(entry, cell, doubted=bool(doubt))
    quantity = with_unit(words.digits(str(rounded)), cell.unit, words)
    return Side(standing, quantity, cell.period, doubt)


def _row(
    comparisons: tuple[Comparison, Comparison],
    cells: tuple[Cell | None, Cell | None],
    standings: tuple[str, str],
    year: int | None = None,
    why: tuple[str, ...] = (),
) -> Row | None:
    """The row of a cell's two versions, or None if neither has a value."""
    (old, new), share = cells, None
    was, now = (cell.value if cell else None for cell in cells)
    if (cell := new or old) is None or (was is None and now is None):
        return None
    sides = list(map(_side, comparisons, cells, standings))
    if old and new and was is not None and now is not None:
        kind = "standing" if (was, old.unit) == (now, new.unit) else "changed"
        if kind == "standing":  # a doubt takes a figure off one side only
            sides[0] = replace(sides[0], quantity=sides[1].quantity)
        if was > 0 and old.unit == new.unit and not new.unit.startswith(("%", "rank")):
            share = now / was - 1
        # A change that rounding would hide is shown with as many more figures as it takes.
        for figures in range(rounding.FIGURES + 1, _MOST_FIGURES):
            if kind == "changed" and sides[0].quantity == sides[1].quantity:
                sides = list(map(_side, comparisons, cells, standings, [figures] * 2))
    else:
        kind = "new" if was is None else "lost"
    matrix = comparisons[1].matrix
    city, code = matrix.ledger.today(cell.city, cell.indicator)
    listed = city in matrix.cities and code in matrix.indicators
    current = listed and now is not None and matrix.cell(city, code) is new
    return Row(city, code, year, sides[0], sides[1], kind, share, current, why)


def of_lot(comparison: Comparison, record: LotRecord) -> Iterator[Row]:
    """The values that a lot gave, changed or took away. Of several years, it shows the latest."""
    ledger, lot = comparison.matrix.ledger, int(record.lot)
    if record.lot in ledger.undone or record.lot in ledger.undoes:
        return  # an undone value leaves its cell's history, where the numbers are read from
    for key, move in ledger.moves(record.lot).items():
        cell = ledger.cell(*key)
        if cell is None or not (move.before.has_value or move.after.has_value):
            continue
        replaced = [ledger.pinned(Cell, one.cell) for one in cell.earlier if one.value is not None]
        made = [one for one in (*cell.every_year, *replaced) if int(one.lot) == lot and one.raw]
        new = max(made, key=lambda one: (one is cell, one.year or 0), default=None)
        older = [one for one in replaced if int(one.lot) < lot and move.before.has_value]
        if new and (cell.series or any(one.year for one in cell.earlier)):
            older = [one for one in older if one.year == new.year]
        old = max(older, key=lambda one: (int(one.lot), one.year or 0), default=None)
        if new or not move.after.has_value:
            before = old.state if old else State.A_FAIRE if move.before.has_value else move.before
            states = before, new.state if new else move.after
            yield from filter(None, [_row((comparison, comparison), (old, new), states)])


@dataclass(frozen=True)
class Since:
    """What has changed since an earlier version, which `name` names."""

    name: str
    then: Entry
    """The last lot of that version."""
    rows: list[Row]
    """By kind, and the largest changes first."""
    others: int
    """How many cells changed that had no value in either version."""
    lots: int
    """How many lots have followed it."""

    @property
    def largest(self) -> list[Row]:
        """The few headline values that changed most."""
        return [row for row in self.rows if row.kind == "changed" and row.is_current][:5]

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many values changed in each of the KINDS of way."""
        return {kind: sum(row.kind == kind for row in self.rows) for kind in KINDS}


def since(name: str, before: Matrix, after: Comparison) -> Since:
    """Compare a version with the earlier one that `name` names. Raises BadInput if it is later."""
    versions.check_order(before, after.matrix, (name, "the version that is reported on"))
    lots = len(after.matrix.ledger.journal) - len(before.ledger.journal)
    comparisons, rows, others = (Comparison(before, words=after.words), after), [], 0
    for change in versions.changes(before, after.matrix):
        old, new = (
            "stale" if side and side["stale"] else side["state"] if side else State.A_FAIRE
            for side in (change.before, change.after)
        )
        cells = change.old, change.new
        row = _row(comparisons, cells, (old, new), change.year, tuple(change.why))
        if row is None:
            others += 1
        elif row.kind != "standing" or row.old != row.new:
            rows.append(row)
    # A cell's other years stay with it.
    sizes = {(row.city, row.indicator): abs(row.share or 0) for row in reversed(rows)}
    rows.sort(key=lambda row: (KINDS.index(row.kind), -sizes[row.city, row.indicator]))
    return Since(name, before.ledger.journal[-1], rows, others, lots)
