"""The key of a map: swatches that flow in rows."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import shapely

from terriscan_lib.figures import lettering
from terriscan_lib.figures.canvas import FAINT, Canvas, Pattern, crosses
from terriscan_lib.figures.lettering import SMALL

ROW, SWATCH = 0.38, 0.42
Form = Pattern | Literal["line", "stroke", "cross", "ring", "dot", "disc"]


class Entry(NamedTuple):
    """One swatch and its meaning."""

    text: str
    colour: str
    form: Form = ""


def _flow(entries: Sequence[Entry], room: float) -> Iterator[tuple[float, int]]:
    """How far along each entry begins, and in which row."""
    x, row = 0.0, 0
    for entry in entries:
        wide = SWATCH + 0.1 + lettering.width(entry.text, SMALL)
        if x and x + wide > room:
            x, row = 0, row + 1
        yield x, row
        x += wide + 0.35


def height(entries: Sequence[Entry], room: float) -> float:
    """The height that `draw` takes."""
    return ROW * max((row + 1 for _, row in _flow(entries, room)), default=0)


def draw(canvas: Canvas, entries: Sequence[Entry], left: float, right: float, top: float) -> float:
    """Draw a key, and return where it ends."""
    for (text, colour, form), (x, row) in zip(entries, _flow(entries, right - left), strict=True):
        x, y = left + x, top + (row + 0.5) * ROW
        if form == "line":
            canvas.lines([np.array([(x, y), (x + SWATCH, y)])], colour, 1)
        elif form == "stroke":
            canvas.lines([np.array([(x + 0.34, y - 0.12), (x + 0.34, y + 0.12)])], colour, 1)
        elif form == "cross":
            crosses(canvas, (x + SWATCH * 0.7, y), 0.08)
        elif form == "ring":
            canvas.dots((x + SWATCH * 0.7, y), 0.07, colour, FAINT)
        elif form == "dot" or form == "disc":
            canvas.dots((x + SWATCH * 0.7, y), 0.055 if form == "dot" else 0.11, colour, "#ffffff")
        else:
            swatch = shapely.box(x, y - 0.12, x + SWATCH, y + 0.12)
            canvas.areas(swatch, colour, FAINT, 0.3, pattern=form)
        room = right - x - SWATCH - 0.09
        canvas.text(x + SWATCH + 0.1, y, lettering.shorten(text, room, SMALL), SMALL)
    return top + height(entries, right - left)
