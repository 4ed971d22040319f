"""Reading a scan or a photograph by OCR, with Tesseract, as the runs of words that a PDF gives.

Tesseract garbles a ruled table that it is shown whole, so it is given one line of one cell at a
time. It is optional: `installed` says whether it is there.
"""

import os
import re
import shutil
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import is_number
from terriscan_lib.read.pdf_lines import TextRun, Word, bounding_box

if TYPE_CHECKING:
    from terriscan_lib.read.pictures import Picture
    from terriscan_lib.read.text_lines import Pixels, TextLine

LANGUAGES = {
    "eng": "English",
    "fra": "French",
    "spa": "Spanish",
    "por": "Portuguese",
    "ind": "Indonesian",
    "vie": "Vietnamese",
    "ara": "Arabic",
}
"""By Tesseract's name for each language's data."""
MOST_PAGES = 40
"""How many scanned pages of one document are read."""
_MOST_LINES = 6_000
_TIMEOUT_S = 300
_MARGIN = 10
_DIGITS = re.compile(r"\d+( \d+)+")
_LEGIBLE, _ILLEGIBLE = 70, 40
"""Tesseract's confidence, out of 100, above which a page is upright, and below which it is junk."""
_POINTS = 7
"""The height given to a digit, since a page is laid out in the points of ordinary type."""


class Engine(NamedTuple):
    """The installed Tesseract, and those of `LANGUAGES` for which it has data."""

    version: str
    languages: tuple[str, ...]


def missing() -> list[str]:
    """What has yet to be installed for OCR, in words."""
    needs = {
        "the extra terriscan[ocr]": find_spec("pytesseract"),
        "the program Tesseract": shutil.which("tesseract"),
    }
    return [what for what, found in needs.items() if not found]


def installed() -> Engine | None:
    """The engine, or None if it is absent, does not start, or has none of the languages."""
    if missing():
        return None
    import pytesseract  # type: ignore[import-untyped]

    try:
        version, known = pytesseract.get_tesseract_version(), pytesseract.get_languages()
    except (OSError, CalledProcessError, SystemExit):  # it exits at a version that it cannot use
        return None
    languages = tuple(language for language in LANGUAGES if language in known)
    return Engine(str(version), languages) if languages else None


class _Read(NamedTuple):
    """A word that Tesseract read, with its edges on the straightened page."""

    text: str
    left: int
    right: int
    confidence: float


def _read(lines: "list[TextLine]", language: str) -> list[list[_Read]]:
    """The words of each line, in reading order. The lines go to Tesseract as pages of one file."""
    import numpy as np
    import pytesseract
    from PIL import Image

    # Its threads only slow it on pictures this small.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    pictures = [Image.fromarray(np.pad(one.pixels, _MARGIN, constant_values=255)) for one in lines]
    with TemporaryDirectory(prefix="terriscan-") as folder:
        names = [str(Path(folder, f"{n}.pgm")) for n in range(len(pictures))]
        for picture, name in zip(pictures, names, strict=True):
            picture.save(name)
        listed = Path(folder, "lines.txt")
        listed.write_text("\n".join(names), encoding="utf-8")
        options = "--psm 7 --dpi 300 -c tessedit_do_invert=0"
        try:
            table = pytesseract.image_to_data(str(listed), language, options, timeout=_TIMEOUT_S)
        except (RuntimeError, OSError) as error:
            raise BadInput(f"Tesseract failed ({error})") from None
    words: list[list[_Read]] = [[] for _ in lines]
    for row in table.splitlines()[1:]:
        _, page, _, _, _, _, left, _, width, _, confidence, text = row.split("\t")
        if text := text.strip(" |\u200e\u200f"):
            start = lines[int(page) - 1].left + int(left) - _MARGIN
            words[int(page) - 1].append(_Read(text, start, start + int(width), float(confidence)))
    return words


def _likeliest_language(lines: "list[TextLine]", engine: Engine) -> tuple[float, str]:
    """The confidence with which the longest lines are read at best, and in which language."""
    longest = sorted(lines, key=lambda line: -line.pixels.shape[1])[:24:3]
    sample = [line._replace(pixels=line.pixels[:, : round(20 * line.height)]) for line in longest]

    def confidence(language: str) -> float:
        words = [word for line in _read(sample, language) for word in line]
        letters = sum(len(word.text) for word in words)
        return sum(word.confidence * len(word.text) for word in words) / max(letters, 1)

    return max(((confidence(one), one) for one in engine.languages), key=lambda pair: pair[0])


def _is_grouped(head: str, tail: str, words: int) -> bool:
    """Whether two words, on a line of so many, are groups of one number's digits."""
    # Tesseract often misses one of the narrow spaces, but in a sentence "2023 150" is two numbers.
    first = r"\d+" if words < 4 else r"\d{1,3}"
    begun = re.search(rf"(?<![\d.,/]){first}( \d{{3}})*$", head)
    return bool(begun and re.match(r"(\d{3})+(?!\d)", tail))


def _in_groups(digits: re.Match[str]) -> str:
    return re.sub(r"(?<=\d)(?=(\d{3})+$)", " ", digits[0].replace(" ", ""))


def _runs(line: "TextLine", read: list[_Read], to_page: "Pixels") -> list[TextRun]:
    """A line's words as one run, or as several where it holds nothing but separate numbers."""
    from terriscan_lib.read.text_lines import TYPE

    unit, (height, width) = _POINTS / TYPE, line.pixels.shape
    words: list[Word] = []
    for text, left, right, _ in read:
        left, right = max(left, line.left), min(right, line.left + width)
        corners = (
            to_page @ (x, y, 1) for x in (left, right) for y in (line.top, line.top + height)
        )
        box = bounding_box((x, y, x, y) for x, y in (corner.tolist() for corner in corners))
        word = Word(text, left * unit, right * unit, box)
        if words and word.left > words[-1].left and _is_grouped(words[-1].text, text, len(read)):
            word = words.pop().joined(word)
            words.append(word._replace(text=_DIGITS.sub(_in_groups, word.text)))
        else:
            words.append(word)
    # A number that was read with a gap in it stays one cell, and so is no figure at all.
    apart = all(b.left - a.right > 0.6 * _POINTS for a, b in pairwise(words))
    cells = [[w] for w in words] if apart and all(is_number(w.text) for w in words) else [words]
    return [TextRun(cell, line.base * unit, 1.55 * line.height * unit) for cell in cells]


def page_runs(picture: "Picture", engine: Engine) -> list[TextRun]:
    """The runs of words in a picture of a page, which may be skewed or lie on its side.

    A picture with no legible text has none. Raises BadInput if Tesseract fails.
    """
    import numpy as np

    from terriscan_lib.read.text_lines import straightened, text_lines

    best: tuple[float, str, list[TextLine], Pixels] | None = None
    for _ in range(4):
        level = straightened(picture.image.convert("L"))
        lines = text_lines(level[0]) if level else []
        if level and 0 < len(lines) < _MOST_LINES:
            confidence, language = _likeliest_language(lines, engine)
            if confidence > (best[0] if best else _ILLEGIBLE):
                best = (
                    confidence,
                    language,
                    lines,
                    picture.to_page @ np.vstack([level[1], (0, 0, 1)]),
                )
        if not level or (best and best[0] > _LEGIBLE):
            break
        picture = picture.turned()
    if not best:
        return []
    _, language, lines, to_page = best
    if language == "ara" and "eng" in engine.languages:
        language += "+eng"  # for Western digits
    read = iter(_read([line for line in lines if not line.is_dash], language))
    runs = []
    for line in lines:
        dash = _Read("-", line.left, line.left + line.pixels.shape[1], 100)
        runs += _runs(line, [dash] if line.is_dash else next(read), to_page)
    return sorted(runs, key=lambda run: (run.base, run.left))
