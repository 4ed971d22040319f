"""A PDF's text, its runs of words placed by glyph position, and pictures of its pages."""

import io
import re
import unicodedata
from collections import Counter
from itertools import groupby, pairwise
from statistics import median
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from terriscan_lib.model.citations import Box
from terriscan_lib.model.errors import BadInput
from terriscan_lib.read.glyphs import Glyph, glyphs_of, printed_once, with_marks_on_their_lines
from terriscan_lib.read.legibility import RECOGNISED, from_tcvn3, is_tcvn3
from terriscan_lib.read.limits import within
from terriscan_lib.read.numbers import RAISED_LETTERS, is_number, latin_digits
from terriscan_lib.read.runs import Run, Word
from terriscan_lib.read.signs import BOUND_SIGNS
from terriscan_lib.read.visibility import Drawing, seems_plain
from terriscan_lib.read.words import ARABIC, SUPERSCRIPTS

_UNRAISED = re.compile(f"[^{SUPERSCRIPTS}]+")
_LETTERED = re.compile(r"(?!\d\d?[eo]$)\W?\d[\d.,]*%?[a-z]")
"""A number and a footnote's letter, but not an ordinal such as 2e."""
_CODED_MINUS = re.compile("^[\xad\uf02d](?=[\\d.,]+%?$)")
"""Fonts often give their minus the code of a soft hyphen, or the Symbol font's own."""
_DOUBLED = re.compile(r"([^\W\d])\1+([^\W\d])\2+([^\W\d])\3")
_SEAM = re.compile(r"[a-z]{2}(?=[A-Z])|\b([^\W\d]{4,12})(?=\1)")
"""Where one word may end and another begin, with no space between them."""
_SHORT = 10
"""The pages of a document that is short enough to look at closely throughout."""
_SCAN = "is a picture with little or no text"
_MIRRORED = str.maketrans("()[]", ")(][")


def load(data: bytes, name: str) -> Any:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise BadInput(
            f"{name} is not a PDF that can be read ({error}). "
            "Download it again, or save a copy with no password."
        ) from None
    within(name, "pages", len(document))
    return document


def _runs_words_together(layer: Any) -> bool:
    """pdfium joins words that are drawn on one spot, such as a name and one that replaces it."""
    for seam in _SEAM.finditer(layer.get_text_range()):
        ends = (raw.FPDFText_GetCharIndexFromTextIndex(layer, seam.end() - n) for n in (1, 0))
        last, first = (layer.get_charbox(max(end, 0)) for end in ends)
        if first[0] < last[0] and abs(first[1] - last[1]) < first[3] - first[1]:
            return True
    return False


def page_text(document: Any, number: int, name: str) -> tuple[str, str]:
    """A page's text, to search it by, and what makes it a scan, if it is one.

    In a long document, hidden text is looked for only on pages that show signs of it. Figures
    come from `page_runs`, which always looks.
    """
    try:
        page = document[number - 1]
        layer = page.get_textpage()
    except pdfium.PdfiumError:
        return "", _SCAN
    within(name, "characters on a page", layer.count_chars())
    text: str = layer.get_text_range().replace("\ufffe", "-").replace("\r\n", "\n")
    letters = "".join(text.split())
    quick = len(document) > _SHORT and len(letters) >= 200
    quick = quick and not (_DOUBLED.search(letters) or _runs_words_together(layer))
    if quick and seems_plain(page, layer, len(letters)):
        page.close()
        return text, ""
    drawing = Drawing(page)
    sight, seen = drawing.look(), page.get_textpage()
    glyphs = glyphs_of(seen.raw, sight)
    once = printed_once(glyphs)
    if sight.hidden or once != glyphs or seen.count_chars() != layer.count_chars():
        turns = dict.fromkeys(glyph.turn for glyph in once)
        text = "\n".join(
            " ".join(run.text for run in line)
            for turn in turns
            for _, line in groupby(_runs([g for g in once if g.turn == turn]), lambda run: run.base)
        )
    page.close()
    if sight.recognised:
        return text, RECOGNISED
    return text, _SCAN if drawing.is_scan(len("".join(text.split()))) else ""


def _word(glyphs: list[Glyph]) -> Word:
    text = "".join(glyph.text for glyph in glyphs)
    if glyphs[-1].raised and _LETTERED.fullmatch(text) and not glyphs[-2].raised:
        text = text[:-1] + RAISED_LETTERS.get(text[-1], text[-1])
    text = _CODED_MINUS.sub("-", text)
    if ARABIC.search(text):
        pieces = [
            [glyph.text for glyph in piece][:: 1 if latin else -1]
            for latin, piece in groupby(
                glyphs, lambda g: bool(re.match(r"[\dA-Za-z.,%٫٬]", g.text))
            )
        ]
        text = "".join(letter for piece in reversed(pieces) for letter in piece)
        # Normalising would turn a footnote mark back into a digit.
        text = _UNRAISED.sub(lambda part: unicodedata.normalize("NFKC", part[0]), text)
        text = text.replace("\u0640", "")
    _, _, rights, _, _, boxes, *_ = zip(*glyphs, strict=True)
    left, bottom, right, top = zip(*boxes, strict=True)
    return Word(text, glyphs[0].left, max(rights), (min(left), min(bottom), max(right), max(top)))


def _without_leaders(line: list[Glyph]) -> list[Glyph]:
    """A row of dots from a label to its figure is a gap."""
    if sum(glyph.text in ".…" for glyph in line) < 5:
        return line
    stretches = [list(glyphs) for _, glyphs in groupby(line, lambda glyph: glyph.text in ".…")]
    kept = (part for part in stretches if len(part) < 5 or part[0].text not in ".…")
    return [glyph for part in kept for glyph in part]


def _line_runs(line: list[Glyph]) -> list[Run]:
    """Words are cut at small gaps and runs at wide ones, measured in the width of a glyph."""
    line.sort(key=lambda glyph: glyph.left + glyph.right)
    spaces = [(glyph.left + glyph.right) / 2 for glyph in line if glyph.text == " "]
    if not (line := _without_leaders([glyph for glyph in line if glyph.text != " "])):
        return []
    words = [[line[0]]]
    for last, glyph in pairwise(line):
        gap = glyph.left - last.right
        if gap < 0.05 * glyph.height and not glyph.spaced and not spaces:
            words[-1].append(glyph)
            continue
        width = max(last.right - last.left, glyph.right - glyph.left)
        width = min(max(width, 0.2 * glyph.height), 0.45 * glyph.height)
        lettered = last.text.isalpha() or glyph.text.isalpha()
        typed = glyph.spaced and lettered and not ARABIC.search(last.text + glyph.text)
        middles = (last.left + last.right) / 2, (glyph.left + glyph.right) / 2
        if gap > 0.25 * width or typed or any(middles[0] < x < middles[1] for x in spaces):
            words.append([])
        words[-1].append(glyph)
    runs: list[Run] = []
    before: list[Glyph] = []
    for glyphs in words:
        word = _word(glyphs)
        height = median(glyph.height for glyph in glyphs)
        joins = False
        if runs:
            last_word = runs[-1].words[-1]
            both = [*before, *glyphs]
            numeric = is_number(last_word.text) and is_number(word.text)
            sized = [g for g in both if g.text.isalnum()] or both
            width = max(sum(g.right - g.left for g in sized) / len(sized), 0.1)
            gap = (word.left - last_word.right) / width
            head, tail = latin_digits(last_word.text), latin_digits(word.text)
            if (
                gap < 1.15
                and re.search(r"(?<![\d.,/])\d{1,3}( \d{3})*$", head)
                and re.match(r"\d{3}(?!\d)", tail)
            ):
                runs[-1] = runs[-1].of([*runs[-1].words[:-1], last_word.joined(word)])
                before = glyphs
                continue
            wordy = len(runs[-1].words) > 1
            joins = gap < (1.5 if glyphs[0].spaced or ARABIC.search(word.text) else 1.0)
            joins = joins and (wordy or not numeric) and 0.6 < height / runs[-1].height < 1.7
            # A bound's sign or a bracket belongs to its number across any gap.
            opens = runs[-1].text in (*BOUND_SIGNS, "(") and word.text[0].isdigit()
            joins = joins or opens or (word.text == ")" and runs[-1].text.startswith("("))
        if joins:
            runs[-1] = runs[-1].of([*runs[-1].words, word])
        else:
            runs.append(Run([word], glyphs[0].base, height))
        before = glyphs
    return runs


def page_runs(document: Any, number: int) -> list[Run]:
    """The runs that show and read in the page's main direction, from top to bottom."""
    try:
        page = document[number - 1]
        sight = Drawing(page).look()
        layer = page.get_textpage()
    except pdfium.PdfiumError:
        return []
    glyphs = printed_once(glyphs_of(layer.raw, sight))
    page.close()
    if not glyphs:
        return []
    main = Counter(glyph.turn for glyph in glyphs).most_common(1)[0][0]
    return _runs([glyph for glyph in glyphs if glyph.turn == main])


def _runs(glyphs: list[Glyph]) -> list[Run]:
    lines: list[list[Glyph]] = []
    for glyph in sorted(with_marks_on_their_lines(glyphs), key=lambda glyph: glyph.base):
        if (
            not lines
            or glyph.base - lines[-1][-1].base > 0.12 * glyph.height
            or glyph.base - lines[-1][0].base > 0.4 * glyph.height
        ):
            lines.append([])
        lines[-1].append(glyph)
    runs = [run for line in lines for run in _line_runs(line)]
    legacy = is_tcvn3(" ".join(run.text for run in runs))
    return [_in_reading_order(run, legacy=legacy) for run in runs]


def _in_reading_order(run: Run, *, legacy: bool) -> Run:
    if not ARABIC.search(run.text):
        return run.of([w._replace(text=from_tcvn3(w.text)) for w in run.words]) if legacy else run
    # Words are in the order of the page; those in Latin letters keep it.
    parts = groupby(run.words, lambda word: bool(re.match("[A-Za-z]", word.text)))
    pieces = [list(words)[:: 1 if latin else -1] for latin, words in parts]
    run = run.of([word for piece in reversed(pieces) for word in piece])
    if 0 <= run.text.find(")") < run.text.find("("):
        return run.of([word._replace(text=word.text.translate(_MIRRORED)) for word in run.words])
    return run


def picture(document: Any, number: int, box: Box | None) -> bytes:
    from PIL import ImageDraw

    page = document[number - 1]
    bitmap = page.render(scale=1600 / max(*page.get_size(), 1))
    image = bitmap.to_pil().convert("RGB")
    if box:
        to_pixels = bitmap.get_posconv(page).to_bitmap
        xs, ys = zip(to_pixels(*box[:2]), to_pixels(*box[2:]), strict=True)
        frame = (min(xs) - 4, min(ys) - 4, max(xs) + 4, max(ys) + 4)
        ImageDraw.Draw(image).rectangle(frame, outline=(220, 0, 0), width=3)
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
