"""The size of text, and where labels can stand without overlap. Lengths are in cm, y downwards."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import shapely
from anyascii import anyascii
from matplotlib.ft2font import FT2Font, LoadFlags

POINT = 2.54 / 72
SMALL, NORMAL, HEADING = 6.5, 7.5, 8.5
"""Sizes of text, in points."""
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufefc](?:[^a-zA-Z,;:()]*[\u0590-\u08ff])?")
_LEFT_TO_RIGHT_MARK = "\u200e"


@cache
def _font(bold: bool) -> FT2Font:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    font = FT2Font(str(Path(mpl.get_data_path(), "fonts", "ttf", name)))
    font.set_size(100, 72)
    return font


@cache
def _ems(letter: str, bold: bool) -> float:
    if not (glyph := _font(bold).get_char_index(ord(letter))):
        return max(1, sum(_ems(one, bold) for one in anyascii(letter)))
    return _font(bold).load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def width(text: str, size: float = NORMAL, *, bold: bool = False) -> float:
    """The width of a line."""
    return sum(_ems(letter, bold) for letter in text) * size * POINT


def leading(size: float = NORMAL) -> float:
    """The height of a line."""
    return 1.3 * size * POINT


def in_order(text: str) -> str:
    """One line that reads from the left, in which an Arabic name does not move its neighbours."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)
    if not _RIGHT_TO_LEFT.search(line):
        return line
    return _LEFT_TO_RIGHT_MARK + _RIGHT_TO_LEFT.sub(rf"\g<0>{_LEFT_TO_RIGHT_MARK}", line)


def in_font(text: str, *, bold: bool = False) -> str:
    """The text, in Latin letters wherever matplotlib's own font lacks its script."""
    has = _font(bold).get_char_index
    return "".join(letter if has(ord(letter)) else anyascii(letter) for letter in text)


def shorten(text: str, room: float, size: float = NORMAL, *, bold: bool = False) -> str:
    """The text, cut if it is too wide. It keeps a short last word, which may tell names apart."""
    kept = min(len(text), 200)
    short, last = text, text[max(text.rfind(" "), 0) :]
    while kept > 2 and width(short, size, bold=bold) > room:
        kept -= 1
        tail = last if len(last) <= kept // 2 else ""
        short = f"{text[: kept - len(tail)].rstrip()}…{tail}"
    return short


def _words(text: str, room: float, size: float, bold: bool) -> Iterator[str]:
    """The words of a text. One that is too wide for a line is split after its first hyphen."""
    for word in re.findall(r"[^ \t\r\n]+", text):
        fits = width(word, size, bold=bold) <= room
        yield from [word] if fits else re.split(r"(?<=\w[-–])(?=\w)", word, maxsplit=1)


def wrap(text: str, room: float, size: float = NORMAL, *, bold: bool = False) -> list[str]:
    """The text as lines that are no wider than `room`."""
    lines: list[str] = []
    for word in _words(text, room, size, bold):
        if lines and width(f"{lines[-1]} {word}", size, bold=bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shorten(word, room, size, bold=bold))
    return lines


class Box(NamedTuple):
    """A rectangle on the page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


class Label(NamedTuple):
    """A text's place, and the line that leads to it if it stands away from its point."""

    text: str
    box: Box
    leader: Any = None


# Beside a point first, then above and below it, then on the diagonals.
_ANGLES = np.radians([0, 180, -90, 90, -35, 35, -145, 145, -65, 65, -115, 115])
_REACHES = (0, 0.3, 0.6, 1.0)
_REACHES_FROM_AN_AREA = (0.3, 0.6, 1.0, 1.5, 2.2)


def _meets(boxes: Any, box: Sequence[float]) -> Any:
    return ((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2])).all(axis=1)


def _candidates(point: Any, half: Any, radius: float, area: Any) -> Iterator[tuple[Box, Any]]:
    """The boxes that a label may take, best first, each with its leader or None."""
    if area is not None and area.contains(shapely.box(*point - half, *point + half)):
        yield Box(*point - half, *point + half), None
    # Beside an area's middle, a label with no leader would seem to name its neighbour.
    for reach, angle in product(_REACHES if area is None else _REACHES_FROM_AN_AREA, _ANGLES):
        way = np.array([np.cos(angle), np.sin(angle)])
        corner = way / np.abs(way).max()
        near = point + corner * (radius + 0.04) + way * reach
        middle = near + half * corner
        leader = np.array([point + way * radius, near]) if reach else None
        yield Box(*middle - half, *middle + half), leader


def place(
    points: Any,
    texts: dict[int, str],
    frame: Box,
    radius: float,
    taken: Sequence[Box] = (),
    areas: Any = None,
) -> list[Label]:
    """Labels for the points with these indices, in that order of priority.

    None covers another point, another label or a `taken` box. One that finds no room is left out.
    Points that stand for `areas` are not drawn, so a leader may cross them.
    """
    marks = np.hstack([points - radius, points + radius])
    boxes, labels = np.reshape(taken, (-1, 4)), []
    for index, text in texts.items():
        half, others = (
            np.array([width(text, SMALL), leading(SMALL)]) / 2,
            np.delete(marks, index, 0),
        )
        area = None if areas is None else areas[index]
        for box, leader in _candidates(points[index], half, radius, area):
            inside = min(box[0] - frame[0], box[1] - frame[1], frame[2] - box[2], frame[3] - box[3])
            if inside < 0.03 or _meets(boxes, box).any():
                continue
            # A label beside two points would not say which is meant.
            clear = 0.25 if area is not None else 0.1 if leader is None else 0.02
            if _meets(others, box + np.array([-1, -0.5, 1, 0.5]) * clear).any():
                continue
            along = (
                np.empty((0, 2)) if leader is None else np.linspace(leader[0], leader[1], 16)[2:]
            )
            crossed = boxes if area is not None else np.vstack([boxes, others])
            if any(_meets(crossed, (*at, *at)).any() for at in along):
                continue
            labels.append(Label(text, box, leader))
            padded = box + np.array([-0.05, 0, 0.05, 0])
            boxes = np.vstack([boxes, padded, np.hstack([along - 0.05, along + 0.05])])
            break
    return labels


def spread(points: Any, gap: float) -> Any:
    """The points, nudged apart until none is nearer than `gap` to another."""
    turns = np.arange(len(points)) * 2.4
    moved = points + 1e-4 * np.column_stack([np.cos(turns), np.sin(turns)])
    for _ in range(60):
        steps = moved[:, None] - moved
        apart = np.hypot(*steps.transpose(2, 0, 1)) + gap * np.eye(len(points))
        if (short := (gap - apart).clip(0)).max() < 0.01:
            break
        moved = moved + (steps * (short / apart)[..., None]).sum(axis=1) / 2
    return moved
