"""The ruled lines of a PDF page, and the cell that they draw around a run of words."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from terriscan_lib.model.quotes import Box
from terriscan_lib.read.pdf_lines import OPEN, Frame, TextRun

_THICKEST = 2.5


def upright_frame(box: Box, turn: int) -> Frame:
    """A box on the page, as a reader of text that is turned so many quarters sees it."""
    left, bottom, right, top = box
    return (
        Frame(left, right, -top, -bottom),
        Frame(-top, -bottom, -right, -left),
        Frame(-right, -left, bottom, top),
        Frame(bottom, top, left, right),
    )[turn]


def _joined(strokes: list[tuple[float, float, float]]) -> NDArray[np.float64]:
    """Strokes as (position, start, end), with those that continue each other made one."""
    lines: list[list[float]] = []
    for at, start, end in sorted((round(at), start, end) for at, start, end in strokes):
        if lines and lines[-1][0] == at and start < lines[-1][2] + 1:
            lines[-1][2] = max(lines[-1][2], end)
        else:
            lines.append([at, start, end])
    return np.array(lines, dtype=np.float64).reshape(-1, 3)


def _around(lines: NDArray[np.float64], level: float, middle: float) -> tuple[float, float]:
    """The nearest lines on each side of `middle`, among those that reach `level`."""
    at = lines[(lines[:, 1] <= level) & (level <= lines[:, 2]), 0]
    return float(at[at < middle].max(initial=-OPEN)), float(at[at > middle].min(initial=OPEN))


class Rules(NamedTuple):
    """The lines that run down and across a page. Each is its position, its start and its end."""

    down: NDArray[np.float64]
    across: NDArray[np.float64]

    @classmethod
    def of(cls, strokes: list[Box], turn: int) -> Self:
        """The rules among a page's strokes, for text that is turned so many quarters."""
        frames = [upright_frame(box, turn) for box in strokes]
        down = [((a + b) / 2, c, d) for a, b, c, d in frames if b - a < _THICKEST < d - c]
        across = [((c + d) / 2, a, b) for a, b, c, d in frames if d - c < _THICKEST < b - a]
        return cls(_joined(down), _joined(across))

    def crossing(self, level: float) -> list[float]:
        """Where the lines that run down the page cross a level, from left to right."""
        lines = self.down
        return [float(at) for at in lines[(lines[:, 1] <= level) & (level <= lines[:, 2]), 0]]

    def cell_of(self, run: TextRun) -> Frame | None:
        """The nearest rules on the four sides of a run, or None on a page without rules."""
        if not (len(self.down) or len(self.across)):
            return None
        level = run.base - 0.3 * run.height
        return Frame(
            *_around(self.down, level, run.middle), *_around(self.across, run.middle, level)
        )
