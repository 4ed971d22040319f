"""Telling a picture of text or of a table from a photograph or a cover, by its pixels."""

from typing import Any

import numpy as np
from PIL import ImageFilter

from terriscan_lib.model.errors import BadInput
from terriscan_lib.read.pictures import of_file

SIDE = 1200
"""Pictures are looked at with this many pixels on the longer side."""
_TILE = 40
_LEAST_TILES = 12
"""About as many tiles as two lines of body text cross."""


def _printed_tiles(grey: Any) -> int:
    """How many tiles are mostly bare paper, crossed by thin and much darker strokes."""
    paper = np.asarray(grey.filter(ImageFilter.MaxFilter(5)), dtype=np.int16)
    rows, columns = (side // _TILE for side in paper.shape)
    depth = (paper - np.asarray(grey))[: rows * _TILE, : columns * _TILE]
    tiles = depth.reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2)
    ink = tiles > 35
    # Between lines of print, whichever way they run, lie rows of pixels with no texture.
    bare = np.maximum(*(((tiles > 25).sum(axis=axis) <= 3).sum(axis=2) for axis in (2, 3)))
    strokes = np.maximum(*(np.diff(ink, axis=axis).sum(axis=(2, 3)) for axis in (2, 3)))
    return int(((bare >= 4) & (strokes >= 40)).sum())


def shows_text(image: Any) -> bool:
    """Whether a picture may hold lines of text or a table. In doubt, it does."""
    grey = image.convert("L")
    grey.thumbnail((SIDE, SIDE))
    return min(grey.size) >= _TILE and _printed_tiles(grey) >= _LEAST_TILES


def is_blank(image: Any) -> bool:
    """Whether a picture is all of one tone, its edges apart."""
    grey = np.asarray(image.convert("L"))[2:-2, 2:-2]
    return not grey.size or int(np.ptp(grey)) < 4


def is_photograph(image: Any) -> bool:
    """Whether a picture has the many tones of a photograph, unlike a blank or faint scan."""
    tones = np.array(image.convert("L").histogram()).reshape(16, 16).sum(axis=1)
    return int((tones > 0.005 * tones.sum()).sum()) >= 6


def is_artwork(image: Any) -> bool:
    """Whether much of a picture is in strong or dark colours, as a cover is and paper is not."""
    colours = np.asarray(image.convert("RGB").reduce(8))
    return bool(((np.ptp(colours, axis=2) > 80) | (colours.max(axis=2) < 110)).mean() > 0.3)


def may_hold_figures(data: bytes) -> bool:
    """Whether a picture's file shows print on paper, or cannot be drawn here, as EMF cannot."""
    try:
        image = of_file(data, "the picture", 1, SIDE).image
    except BadInput:
        return True
    return shows_text(image) and not is_artwork(image)
