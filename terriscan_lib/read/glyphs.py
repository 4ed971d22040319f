"""The glyphs that a PDF page shows: each once, and with footnote marks told from digits."""

import ctypes
import math
import re
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from terriscan_lib.model.citations import Box
from terriscan_lib.read.legibility import ILLEGIBLE
from terriscan_lib.read.numbers import latin_digits
from terriscan_lib.read.visibility import Sight, character
from terriscan_lib.read.words import ARABIC, SUPERSCRIPTS

_RAISED = str.maketrans("0123456789", SUPERSCRIPTS)
_WIDE = re.compile("[02-9A-HK-Zabcdeghkmnopqsuvwxyzسشصضطظعغك]")


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    base: float
    height: float
    box: Box
    spaced: bool
    turn: int
    """Quarter turns from upright."""
    raised: bool = False


def glyphs_of(layer: Any, sight: Sight) -> list[Glyph]:
    """Each glyph that shows, in a frame where it is upright and y grows downwards."""
    glyphs: list[Glyph] = []
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    to_rect, to_x, to_y = ctypes.pointer(rect), ctypes.pointer(x), ctypes.pointer(y)
    spaced = False
    for n in range(raw.FPDFText_CountChars(layer)):
        code = raw.FPDFText_GetUnicode(layer, n)
        text = (
            "-"
            if code in (2, 0xFFFE)
            else chr(code)
            if 0 < code < 0xD800 or 0xDFFF < code < 0x110000
            else "\ufffd"
        )
        if text.isspace():
            typed = not raw.FPDFText_IsGenerated(layer, n)
            spaced, text = spaced or typed, " "
            # Arabic letters overhang their spaces, so there the space itself is kept.
            if not (typed and glyphs and ARABIC.match(glyphs[-1].text)):
                continue
        turns = raw.FPDFText_GetCharAngle(layer, n) / (math.pi / 2)
        if abs(turns - round(turns)) > 0.3 or "\u064b" <= text <= "\u0652":
            continue
        raw.FPDFText_GetLooseCharBox(layer, n, to_rect)
        raw.FPDFText_GetCharOrigin(layer, n, to_x, to_y)
        box = (rect.left, rect.bottom, rect.right, rect.top)
        turn = round(turns) % 4
        left, right, base, height = (
            (box[0], box[2], -y.value, box[3] - box[1]),
            (-box[3], -box[1], -x.value, box[2] - box[0]),
            (-box[2], -box[0], y.value, box[3] - box[1]),
            (box[1], box[3], x.value, box[2] - box[0]),
        )[turn]
        if height <= 0:
            continue
        if (sight.hidden or sight.cut) and text != " ":
            key = character(layer, n)
            if key in sight.hidden:
                continue
            text = ILLEGIBLE if key in sight.cut and text.isdecimal() else text
        glyph = Glyph(text, left, right, base, height, box, spaced, turn)
        if glyphs and glyphs[-1].turn == turn:
            last = glyphs[-1]
            near = -0.2 * last.height < left - last.right < 0.3 * last.height
            if (
                near
                and height < 0.85 * last.height
                and 0.15 < (last.base - base) / last.height < 0.6
            ):
                glyph = _as_mark(glyph, last)
        glyphs.append(glyph)
        spaced = False
    return _ligatures(glyphs)


def _as_mark(glyph: Glyph, host: Glyph) -> Glyph:
    """A footnote mark stays on its host's line, and never becomes one more digit."""
    text = latin_digits(glyph.text).translate(_RAISED) if glyph.text.isdecimal() else glyph.text
    return glyph._replace(text=text, base=host.base, height=host.height, raised=True)


def _crowded(glyphs: list[Glyph]) -> list[int]:
    """The glyphs that may stand on a like one, or a digit on a digit: on most pages, none."""
    places = [
        (48 if g.text.isdecimal() else ord(g.text[0]), g.left, g.base, g.height) for g in glyphs
    ]
    kinds, lefts, bases, heights = np.array(places).T
    found: set[int] = set()
    for shift in (0, 0.5):
        rows = np.floor(bases / np.median(heights) + shift)
        order = np.lexsort((lefts, rows, kinds))
        close = np.diff(lefts[order]) < 0.25 * heights[order][1:]
        close &= (np.diff(rows[order]) == 0) & (np.diff(kinds[order]) == 0)
        found.update(order[1:][close].tolist(), order[:-1][close].tolist())
    return sorted(found)


def printed_once(glyphs: list[Glyph]) -> list[Glyph]:
    """Without the copies that make bold type or a shadow. Digits that clash are illegible."""
    if not glyphs:
        return []
    kept: dict[tuple[str, int], list[int]] = {}
    copies: set[int] = set()
    clashes: set[int] = set()
    shifts: list[float] = []
    step = max(glyph.height for glyph in glyphs)
    # The second l of "ll" is as near as a copy, so wide letters first show how far copies lie.
    for n in sorted(_crowded(glyphs), key=lambda n: not _WIDE.match(glyphs[n].text)):
        glyph = glyphs[n]
        kind, column = "0" if glyph.text.isdecimal() else glyph.text, int(glyph.left // step)
        for k in (k for c in (-1, 0, 1) for k in kept.get((kind, column + c), ())):
            other, size = glyphs[k], glyph.height
            across, up = abs(glyph.left - other.left), abs(glyph.base - other.base)
            if up > 0.35 * size or across > 0.25 * size or not 0.7 < other.height / size < 1.4:
                continue
            if other.turn != glyph.turn or glyph.raised != other.raised:
                continue
            if other.text != glyph.text:
                clashes |= {n, k} if across < 0.55 * (glyph.right - glyph.left) else set()
            elif _WIDE.match(glyph.text):
                copies.add(n)
                shifts += [across] if all(abs(across - one) > 0.02 for one in shifts) else []
            elif (
                up > 0.03 * size
                or across < 0.08 * size
                or any(abs(across - one) < 0.04 for one in shifts)
            ):
                copies.add(n)
        if n not in copies:
            kept.setdefault((kind, column), []).append(n)
    return [
        glyph._replace(text=ILLEGIBLE) if n in clashes else glyph
        for n, glyph in enumerate(glyphs)
        if n not in copies
    ]


def with_marks_on_their_lines(glyphs: list[Glyph]) -> list[Glyph]:
    """Raised, lowered or small digits that touch a number, in whatever order they were drawn."""
    digits = sorted((g.base, n) for n, g in enumerate(glyphs) if g.text.isdecimal())
    levels = [
        [n for _, n in level] for _, level in groupby(digits, lambda digit: round(digit[0], 1))
    ]
    marked = list(glyphs)
    for at, level in enumerate(levels):
        base = glyphs[level[0]].base
        around = [
            glyphs[k]
            for other in levels[max(0, at - 4) : at + 5]
            if abs(glyphs[other[0]].base - base) < 0.65 * glyphs[other[0]].height
            for k in other
        ]
        if len({(round(g.base, 1), round(g.height, 1)) for g in around}) == 1:
            continue
        level.sort(key=lambda n: glyphs[n].left)
        clusters = [[level[0]]]
        for last, n in pairwise(level):
            a, b = glyphs[last], glyphs[n]
            if b.left - a.right > 0.3 * b.height or abs(a.height - b.height) > 0.2 * b.height:
                clusters.append([])
            clusters[-1].append(n)
        for cluster in (cluster for cluster in clusters if len(cluster) < 4):
            first, last_digit = glyphs[cluster[0]], glyphs[cluster[-1]]
            if host := next((g for g in around if _is_mark_of(first, last_digit, g)), None):
                for n in cluster:
                    marked[n] = _as_mark(glyphs[n], host)
    return marked


def _is_mark_of(first: Glyph, last: Glyph, host: Glyph) -> bool:
    rise, size = (host.base - first.base) / host.height, first.height / host.height
    gaps = ((first.left - host.right) / host.height, (host.left - last.right) / host.height)
    if size < 0.85:
        apart = rise > 0.1 or rise < -0.08 or size < 0.7
        return size > 0.15 and apart and -0.4 < rise < 0.65 and any(-0.2 < g < 0.3 for g in gaps)
    return size < 1.05 and 0.2 < rise < 0.6 and -0.1 < gaps[0] < 0.1


def _ligatures(glyphs: list[Glyph]) -> list[Glyph]:
    """Letters that share one box become one glyph. pdfium reverses them with a reversed line."""
    if not any(a.box == b.box for a, b in pairwise(glyphs)):
        return glyphs
    groups = [list(group) for _, group in groupby(glyphs, lambda glyph: glyph.box)]
    joined = []
    for n, group in enumerate(groups):
        text, first = "".join(glyph.text for glyph in group), group[0]
        if len(text) > 1 and ARABIC.match(text):
            around = [(k - n, groups[k][0]) for k in (n - 1, n + 1) if 0 <= k < len(groups)]
            step, other = min(
                around or [(1, first)],
                key=lambda pair: abs(pair[1].left - first.left) + abs(pair[1].base - first.base),
            )
            text = text[::-1] if step * (other.left - first.left) < 0 else text
        joined.append(first if len(group) == 1 else first._replace(text=text))
    return joined
