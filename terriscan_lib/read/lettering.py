"""Text that mixes ordinary and raised lettering, such as a number and its footnote."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from terriscan_lib.read.numbers import RAISED_LETTERS, is_number
from terriscan_lib.read.words import SUPERSCRIPTS, tidy

_RAISE = str.maketrans(dict(zip("0123456789", SUPERSCRIPTS, strict=True)) | RAISED_LETTERS)
_SIGN = re.compile(r"[-−–+%‰°*]+")
_DECIMALS = re.compile(r"[.,]\d+")


class Piece(NamedTuple):
    """A stretch of text in one style."""

    text: str
    shift: str = ""
    """"super" above the line, "sub" below it, and otherwise empty."""


def _mark(text: str, *, on_number: bool) -> str:
    """Raised text in a form that cannot be taken for more digits, or for more of a name."""
    mark = tidy(text)
    words = re.findall(r"\w+", mark)
    if not mark or _SIGN.fullmatch(mark):
        return mark
    if _DECIMALS.fullmatch(mark):
        return f"({mark})"
    # In "note 1", the mark is 1.
    words = words[1:] if len(words) == 2 and len(words[0]) > 2 and words[1].isdigit() else words
    if words and all(word.isascii() and word.isdigit() for word in words) and mark[0] not in "-−":
        return ",".join(words).translate(_RAISE)
    if not on_number:
        letters = words and all(len(word) == 1 for word in words) and mark[0] not in "-−"
        return "".join(f"({one})" for one in (words if letters else [mark.strip("()[]/")]))
    if all(re.fullmatch("[a-pr-z0-9]{1,2}", word) for word in words) and words:
        return ",".join(words).translate(_RAISE)
    return f"[{words[0]}]" if len(words) == 1 and len(words[0]) < 3 else "*"


def written(pieces: Sequence[Piece]) -> str:
    """The pieces as one text, with raised digits as superscript characters.

    Lowered text is a note after a digit, and part of the word after a letter, as in CO₂.
    """
    whole = "".join(piece.text for piece in pieces)
    if not any(piece.shift for piece in pieces):
        return whole
    level = "".join(piece.text for piece in pieces if not piece.shift).strip()
    if not level and re.search(r"[^\W\d]{3}", whole):
        return whole  # small print
    on_number = is_number(level)
    text = ""
    for shift, group in groupby(pieces, lambda piece: piece.shift):
        stretch = "".join(piece.text for piece in group)
        if not shift or (shift == "sub" and text[-1:].isalpha()):
            text += stretch
        else:
            mark = _mark(stretch, on_number=on_number)
            if mark[:1] in SUPERSCRIPTS and re.search(r"(?i)[^\W\d]{2}m$", text[-3:]):
                text += " "  # or Salem² would read as a unit, like km²
            spaced = not on_number and stretch[-1:].isspace()
            text += f"{mark} " if spaced else mark
    return text
