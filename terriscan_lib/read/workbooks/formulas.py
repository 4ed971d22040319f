"""Whether the result that a workbook stores for a formula can be believed.

Arithmetic, SUM, AVERAGE, MIN, MAX and ROUND within one sheet are worked out again. The answer only
confirms a stored result or casts doubt on it, and never takes its place.
"""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from terriscan_lib.read.grids import column_number
from terriscan_lib.read.number_formats import Formatted, round_half_up
from terriscan_lib.read.numbers import Cell

Position = tuple[int, int]

_MAX_CELLS_READ = 2_000_000
_CELL = r"\$?([A-Z]{1,3})\$?(\d{1,7})"
_REFERENCE = re.compile(rf"(?<![\w.]){_CELL}(?::{_CELL})?(?![\w(])")
_ARITHMETIC = re.compile(r"(?:[-+/(),.\d ]|\*(?!\*)|r\d+|SUM|AVERAGE|MIN|MAX|ROUND){1,2000}")


def _over_ranges(function: Callable[[list[float]], float]) -> Callable[..., float]:
    return lambda *given: function([n for g in given for n in (g if isinstance(g, list) else [g])])


_FUNCTIONS = {
    "SUM": _over_ranges(math.fsum),
    "AVERAGE": _over_ranges(lambda numbers: math.fsum(numbers) / len(numbers)),
    "MIN": _over_ranges(min),
    "MAX": _over_ranges(max),
    "ROUND": lambda number, decimals: round_half_up(number, int(decimals)),
}


@lru_cache(maxsize=10_000)
def _parsed(expression: str) -> ast.AST:
    if not _ARITHMETIC.fullmatch(expression):
        raise ValueError("it is not plain arithmetic")
    return ast.parse(expression, mode="eval").body


class _Calculator:
    def __init__(self, rows: list[list[Cell]]) -> None:
        self.rows, self.cells_read = rows, 0
        self.evaluator = SimpleEval(functions=_FUNCTIONS)

    def stored(self, r: int, c: int) -> Cell:
        cell = self.rows[r][c] if 0 <= r < len(self.rows) and c < len(self.rows[r]) else ""
        return cell.stored if isinstance(cell, Formatted) else cell

    def _positions(self, found: re.Match[str]) -> Iterator[Position]:
        top, bottom = sorted(int(row) - 1 for row in (found[2], found[4] or found[2]))
        left, right = sorted(map(column_number, (found[1], found[3] or found[1])))
        rows, columns = range(top, bottom + 1), range(left, right + 1)
        if self.cells_read + len(rows) * len(columns) > _MAX_CELLS_READ:
            raise ValueError("it reads too many cells")
        self.cells_read += len(rows) * len(columns)
        return ((r, c) for r in rows for c in columns)

    def result(self, formula: str) -> tuple[float | None, list[Position]]:
        """The formula's value, or None where it cannot be worked out, and the cells it reads."""
        names: dict[str, Any] = {}
        read: list[Position] = []

        def named(found: re.Match[str]) -> str:
            positions = list(self._positions(found))
            read.extend(positions)
            cells = [cell for at in positions if (cell := self.stored(*at)) != ""]
            # Text with digits may be a date or a number, and words count only in a range.
            if any(isinstance(c, str) and (not found[3] or re.search(r"[\d#]", c)) for c in cells):
                raise ValueError("it reads text")
            numbers = [cell for cell in cells if not isinstance(cell, str)]
            names[name := f"r{len(names)}"] = numbers if found[3] or not numbers else numbers[0]
            return name

        try:
            expression = _REFERENCE.sub(named, formula.upper().lstrip("= "))
            self.evaluator.names = names
            return float(self.evaluator.eval(expression, _parsed(expression))), read
        except (
            ArithmeticError,
            InvalidExpression,
            RecursionError,
            SyntaxError,
            TypeError,
            ValueError,
        ):
            return None, read


def doubtful(
    rows: list[list[Cell]], formulas: Mapping[Position, str], unconfirmed: set[Position]
) -> set[Position]:
    """The formulas, given in A1 notation, whose stored result is not to be believed.

    Those are the ones that give another result, the `unconfirmed` ones that cannot be worked out,
    and those that read a doubtful cell.
    """
    calculator, doubted = _Calculator(rows), []
    readers: dict[Position, list[Position]] = defaultdict(list)
    for at, formula in formulas.items():
        (result, read), stored = calculator.result(formula), calculator.stored(*at)
        if result is None or isinstance(stored, str):
            doubt = at in unconfirmed
        else:
            doubt = not math.isclose(result, stored, rel_tol=1e-9, abs_tol=1e-9)
        if doubt:
            doubted.append(at)
        for source in read:
            if source in formulas:
                readers[source].append(at)
    for at in doubted:  # which grows as it is read
        doubted += readers.pop(at, ())
    return set(doubted)
