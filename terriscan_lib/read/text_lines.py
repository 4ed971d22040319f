"""Finding the cells and lines of text in a picture of a page, before any of it is read.

Lengths are in pixels. A page is first straightened, and scaled until its digits are `TYPE` high.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

TYPE = 24
"""The height of a digit or a capital on a straightened page."""
_MOST_PIXELS = 30_000_000
_MOST_MARKS = 40_000
"""More blots of ink than this are noise or a halftone, and no page of text."""
_MOST_SKEW = 6
"""In degrees."""
_INK = 160
"""What is darker than this, on paper made white, is ink."""

Pixels = NDArray[Any]


class TextLine(NamedTuple):
    """One line of a table's cell, or of a paragraph, cut out of its page."""

    pixels: Pixels
    """Its own letters alone, black on white."""
    left: int
    top: int
    base: float
    height: float
    """That of its capitals."""
    is_dash: bool = False


def _darkest(pixels: Pixels, size: Any) -> Pixels:
    return np.asarray(ndimage.minimum_filter(pixels, size))


def _lightest(pixels: Pixels, size: Any) -> Pixels:
    return np.asarray(ndimage.maximum_filter(pixels, size))


def _opened(mask: Pixels, size: Any) -> Pixels:
    """What is left of a mask where a rectangle of this size fits inside it."""
    return _lightest(_darkest(mask, size), size)


def _on_white(grey: Pixels, stroke: int) -> Pixels:
    """The page without shadows and shading: each pixel against the paper around it."""
    paper = _darkest(_lightest(grey, stroke), stroke)
    return (grey * np.float32(255) / np.maximum(paper, 1)).astype(np.uint8)


def _blots(ink: Pixels) -> tuple[Pixels, Pixels]:
    """The numbered blots of a mask, and the top, bottom, left and right of each."""
    labels, _ = ndimage.label(ink, np.ones((3, 3)))
    edges = [(y.start, y.stop, x.start, x.stop) for y, x in ndimage.find_objects(labels)]
    return labels, np.array(edges, dtype=int).reshape(-1, 4)


def _skew(ink: Pixels) -> float:
    """The angle, in degrees, along which the ink gathers into the sharpest lines."""
    ys, xs = (axis[:: 1 + len(axis) // 100_000] for axis in np.nonzero(ink))

    def sharpness(angle: float) -> float:
        rows = np.rint(ys - xs * math.tan(math.radians(angle))).astype(int)
        return float(np.square(np.bincount(rows - rows.min()), dtype=float).sum())

    rough = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.25), key=sharpness)
    return float(max(np.arange(rough - 0.24, rough + 0.25, 0.02), key=sharpness))


def straightened(picture: Image.Image) -> tuple[Pixels, Pixels] | None:
    """A grey picture made level and scaled, and the matrix from (x, y, 1) back to the picture.

    It is None if the picture shows nothing like letters.
    """
    ink = _on_white(np.asarray(picture), max(picture.size) // 100 | 1) < _INK
    top, bottom, left, right = _blots(ink)[1].T
    heights = (bottom - top)[(bottom - top > 5) & (right - left < 3 * (bottom - top))]
    if not 3 < len(heights) < _MOST_MARKS:
        return None
    most = math.sqrt(_MOST_PIXELS / (picture.width * picture.height))
    scale = min(TYPE / float(np.percentile(heights, 75)), most)
    size = np.maximum(np.rint(np.array(picture.size) * scale), 1).astype(int)
    angle = math.radians(_skew(ink))
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    whole = np.ceil(np.abs(turn) @ size).astype(int)
    matrix = np.column_stack([turn, size / 2 - turn @ whole / 2])
    level = picture.resize(size.tolist(), Image.Resampling.LANCZOS).transform(
        whole.tolist(),
        Image.Transform.AFFINE,
        matrix.ravel().tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=255,
    )
    return np.asarray(level), matrix * (picture.size / size)[:, None]


def _black_on_white(grey: Pixels) -> Pixels:
    """The page with all its text dark on white, that of a table's dark bands included."""
    page = _on_white(grey, TYPE + 1)
    dark = _on_white(grey[::2, ::2], 6 * TYPE + 1).repeat(2, 0).repeat(2, 1) < _INK
    dark = dark[: len(grey), : grey.shape[1]]
    solid = _opened(~_opened(~dark, TYPE // 3 | 1), (TYPE + 7, 2 * TYPE + 1))
    labels, edges = _blots(solid)
    for number, (top, bottom, left, right) in enumerate(edges, 1):
        at = np.s_[top:bottom, left:right]
        band = labels[at] == number
        if dark[at][band].mean() > 0.6:  # bold type between close rules is solid too, but paler
            negative = _on_white(255 - grey[at], TYPE + 1)
            page[at][band] = np.where(_darkest(band, 5), negative, 255)[band]
    return page


def _rules(ink: Pixels) -> tuple[Pixels, Pixels]:
    """The horizontal and the vertical rules. The strokes of a large letter are none."""
    labels, edges = _blots(ink)
    heights, widths = edges[:, 1] - edges[:, 0], edges[:, 3] - edges[:, 2]
    large = (heights > 4 * TYPE) | (widths > 10 * TYPE)
    thin = np.maximum(heights, widths) > 8 * np.minimum(heights, widths)
    drawn = np.append(False, large | thin)[labels]
    across = _opened(drawn, (1, 3 * TYPE + 1))
    down = _opened(drawn, (3 * TYPE // 2 + 1, 1))
    return _lightest(across, (3, 3)), _lightest(down, (3, 3))


def _sideways(ink: Pixels, across: Pixels) -> Pixels:
    """Where text runs up or down the page. That is everywhere, if most of it does."""
    words, edges = _blots(_lightest(ink, TYPE // 4 + 1))
    heights, widths = edges[:, 1] - edges[:, 0], edges[:, 3] - edges[:, 2]
    areas = np.bincount(words.ravel())[1:]
    narrow = widths < 2 * TYPE
    tall = narrow & (heights > 2.5 * TYPE) & (areas > 0.7 * TYPE * heights)
    if areas[tall].sum() > areas[widths > 2.5 * TYPE].sum():
        return np.ones_like(ink)
    # Short words go with the long ones that they follow, unless a rule comes between.
    long = np.append(False, tall)[words]
    reach, _ = ndimage.label(_lightest(long, (TYPE + 1, 1)) & ~across)
    beside = np.isin(np.arange(1, len(edges) + 1), words[np.isin(reach, reach[long & ~across])])
    return np.asarray(np.append(False, narrow & beside)[words])


def _hosts(edges: Pixels, letters: Pixels) -> Pixels:
    """For each blot, the letter that it goes with, as a comma or an accent does, or else -1."""
    top, bottom, left, right = edges[letters].T
    hosts = np.full(len(edges), -1)
    hosts[letters] = letters
    for n in np.flatnonzero(hosts < 0):
        gap = np.maximum(np.maximum(left - edges[n, 3], edges[n, 2] - right), 0)
        away = np.hypot(gap, (top + bottom - edges[n, 0] - edges[n, 1]) / 2)
        if away.min() < 0.95 * TYPE:
            hosts[n] = letters[away.argmin()]
    return hosts


def text_lines(grey: Pixels) -> list[TextLine]:
    """The level lines of text of a straightened page. A rule or a wide gap ends a line."""
    page = _black_on_white(grey)
    across, down = _rules(page < _INK + 40)
    page[across | down] = 255
    page[_sideways(page < _INK, across)] = 255
    labels, edges = _blots(page < _INK)
    heights, widths = edges[:, 1] - edges[:, 0], edges[:, 3] - edges[:, 2]
    areas = np.bincount(labels.ravel())[1:]
    letters = np.flatnonzero((heights > 0.5 * TYPE) & (heights < 4 * TYPE) & (areas > TYPE))
    if not len(letters) or len(edges) > _MOST_MARKS:
        return []
    hosts = np.where((areas > 4) & (heights < 4 * TYPE), _hosts(edges, letters), -2)
    # Only the middles of letters are smeared together, so that close lines stay apart.
    middles = (edges[:, 0] + edges[:, 1]) // 2
    smear = np.zeros(page.shape, bool)
    for n in np.flatnonzero(hosts >= 0).tolist():
        middle, reach = middles[hosts[n]], round(0.45 * max(TYPE, heights[hosts[n]] / 1.3))
        rows = np.s_[max(middle - TYPE // 4, 0) : middle + TYPE // 4]
        smear[rows, max(edges[n, 2] - reach, 0) : edges[n, 3] + reach] = True
    cells, _ = ndimage.label(smear & ~down)
    members: dict[int, list[int]] = {}
    for n in np.flatnonzero(hosts >= 0).tolist():
        cell = cells[middles[hosts[n]], edges[hosts[n], 2:].sum() // 2]
        members.setdefault(cell, []).append(n)
    members.pop(0, None)

    def cut_out(blots: list[int], base: float, height: float) -> TextLine:
        (top, _, left, _), (_, bottom, _, right) = edges[blots].min(0), edges[blots].max(0)
        at = np.s_[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2]
        own = _lightest(np.isin(labels[at], np.add(blots, 1)), 5)
        pixels = np.where(own, page[at], np.uint8(255))
        return TextLine(pixels, int(at[1].start), int(at[0].start), float(base), float(height))

    lines = []
    for blots in members.values():
        own = [n for n in blots if hosts[n] == n]
        tall = np.percentile(heights[own], 75)
        base = np.percentile(edges[own, 1], 40)
        lines.append(cut_out(blots, base, tall if tall > 1.4 * TYPE else TYPE))
    flat = (widths > 1.5 * heights) & (heights > 1) & (widths > TYPE / 4) & (widths < 1.5 * TYPE)
    near_rule = _lightest(across, 7)[middles, edges[:, 2]]
    for n in np.flatnonzero((hosts == -1) & flat & ~near_rule).tolist():
        lines.append(cut_out([n], middles[n] + 0.35 * TYPE, TYPE)._replace(is_dash=True))
    return lines
