"""Reading a PDF through pdfium: its text, and its runs of words.

Words are put together from the positions of glyphs, since the order in which a PDF draws them says
little. Pages are counted from 1, and lengths are in points.
"""

import atexit
import ctypes
import math
import re
import unicodedata
from bisect import bisect
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np
import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.numbers import RAISED_LETTERS, SUPERSCRIPTS, is_number, latin_digits
from terriscan_lib.model.quotes import Box
from terriscan_lib.read import photographs
from terriscan_lib.read.notation import BOUND_SIGNS, TO_SUPERSCRIPT
from terriscan_lib.read.pdf_leaves import in_leaves
from terriscan_lib.read.pdf_lines import TextRun, Word
from terriscan_lib.read.pdf_rules import Rules
from terriscan_lib.read.pdf_visibility import PageDrawing, Visibility, character_key, seems_plain
from terriscan_lib.read.words import ARABIC, ILLEGIBLE, RECOGNISED, from_tcvn3, is_tcvn3

_WIDE = re.compile("[02-9A-HK-Zabcdeghkmnopqsuvwxyzسشصضطظعغك]")
"""Letters too wide to stand as near to a like one as a copy does."""
_UNRAISED = re.compile(f"[^{SUPERSCRIPTS}]+")
_LETTERED = re.compile(r"(?!\d\d?[eo]$)\W?\d[\d.,]*%?[a-z]")
"""A number and a footnote's letter, but not an ordinal such as 2e."""
_CODED_MINUS = re.compile("^[\xad\uf02d](?=[\\d.,]+%?$)")
"""Fonts often give their minus the code of a soft hyphen, or the Symbol font's own."""
_DOUBLED = re.compile(r"([^\W\d])\1+([^\W\d])\2+([^\W\d])\3")
_SEAM = re.compile(r"[a-z]{2}(?=[A-Z])|\b([^\W\d]{4,12})(?=\1)")
"""Where one word may end and another begin, with no space between them."""
_FEW_PAGES = 10
"""A document with no more pages than this is searched for hidden text on every one."""
_LEAFLET = 3
"""A document with no more pages than this may well have figures on its cover."""
_SCAN = "is a picture with little or no text"
_MIRRORED = str.maketrans("()[]", ")(][")


# The glyphs of a page


class Glyph(NamedTuple):
    """A printed character. `box` is on the page; the other lengths are with the glyph upright."""

    text: str
    left: float
    right: float
    base: float
    height: float
    box: Box
    spaced: bool
    """A typed space comes before it."""
    turn: int
    """Quarter turns from upright."""
    raised: bool = False
    """It is a footnote mark, which has been moved onto the line of the glyph that it marks."""


def _visible_glyphs(layer: Any, visibility: Visibility) -> list[Glyph]:
    """Each glyph that shows, in a frame where it is upright and y grows downwards."""
    glyphs: list[Glyph] = []
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    to_rect, to_x, to_y = ctypes.pointer(rect), ctypes.pointer(x), ctypes.pointer(y)
    spaced = False
    for n in range(raw.FPDFText_CountChars(layer)):
        code = raw.FPDFText_GetUnicode(layer, n)
        if code in (2, 0xFFFE):  # pdfium's codes for a hyphen at the end of a line
            text = "-"
        else:
            text = chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else ILLEGIBLE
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
        if (visibility.hidden or visibility.cut) and text != " ":
            key = character_key(layer, n)
            if key in visibility.hidden:
                continue
            text = ILLEGIBLE if key in visibility.cut and text.isdecimal() else text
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
    return _join_ligatures(glyphs)


def _as_mark(glyph: Glyph, host: Glyph) -> Glyph:
    """The glyph as a footnote mark on its host's line, so that it is never one more digit."""
    text = (
        latin_digits(glyph.text).translate(TO_SUPERSCRIPT) if glyph.text.isdecimal() else glyph.text
    )
    return glyph._replace(text=text, base=host.base, height=host.height, raised=True)


def _overprinted(glyphs: list[Glyph]) -> list[int]:
    """The glyphs that may stand on a like one, or a digit on a digit: on most pages, none."""
    places = [
        (48 if g.text.isdecimal() else ord(g.text[0]), g.left, g.base, g.height) for g in glyphs
    ]
    kinds, lefts, bases, heights = np.array(places).T
    suspects: set[int] = set()
    for shift in (0, 0.5):
        rows = np.floor(bases / np.median(heights) + shift)
        order = np.lexsort((lefts, rows, kinds))
        close = np.diff(lefts[order]) < 0.25 * heights[order][1:]
        close &= (np.diff(rows[order]) == 0) & (np.diff(kinds[order]) == 0)
        suspects.update(order[1:][close].tolist(), order[:-1][close].tolist())
    return sorted(suspects)


def _without_copies(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs without the copies that make bold type or a shadow.

    Different digits that are printed over each other become illegible.
    """
    if not glyphs:
        return []
    kept: dict[tuple[str, int], list[int]] = {}
    copies: set[int] = set()
    clashes: set[int] = set()
    shifts: list[float] = []
    step = max(glyph.height for glyph in glyphs)
    # The second l of "ll" is as near as a copy, so wide letters first show how far copies lie.
    for n in sorted(_overprinted(glyphs), key=lambda n: not _WIDE.match(glyphs[n].text)):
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
                shifts += [across] if all(abs(across - known) > 0.02 for known in shifts) else []
            elif (
                up > 0.03 * size
                or across < 0.08 * size
                or any(abs(across - known) < 0.04 for known in shifts)
            ):
                copies.add(n)
        if n not in copies:
            kept.setdefault((kind, column), []).append(n)
    return [
        glyph._replace(text=ILLEGIBLE) if n in clashes else glyph
        for n, glyph in enumerate(glyphs)
        if n not in copies
    ]


def _with_marks_on_their_lines(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs, with raised, lowered or small digits that touch a number made its marks."""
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
    """Whether the digits from `first` to `last` are placed and sized as a footnote to `host`."""
    rise, size = (host.base - first.base) / host.height, first.height / host.height
    gaps = ((first.left - host.right) / host.height, (host.left - last.right) / host.height)
    if size < 0.85:
        apart = rise > 0.1 or rise < -0.08 or size < 0.7
        return size > 0.15 and apart and -0.4 < rise < 0.65 and any(-0.2 < g < 0.3 for g in gaps)
    return size < 1.05 and 0.2 < rise < 0.6 and -0.1 < gaps[0] < 0.1


def _join_ligatures(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs, with letters that share one box joined. pdfium may have reversed them."""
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


# Words and runs


def _word(glyphs: list[Glyph]) -> Word:
    """The word that these glyphs spell, which are given from left to right."""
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
    """The line without any row of dots that leads from a label to its figure."""
    if sum(glyph.text in ".…" for glyph in line) < 5:
        return line
    stretches = [list(glyphs) for _, glyphs in groupby(line, lambda glyph: glyph.text in ".…")]
    kept = (part for part in stretches if len(part) < 5 or part[0].text not in ".…")
    return [glyph for part in kept for glyph in part]


def _between_rules(line: list[Glyph], rules: Rules) -> list[list[Glyph]]:
    """A line's glyphs from left to right, parted where a ruled line passes between two words."""
    line = sorted(line, key=lambda glyph: glyph.left + glyph.right)
    walls = rules.crossing(line[0].base - 0.3 * line[0].height)
    pieces: list[list[Glyph]] = [[]]
    last = None
    for glyph in line:
        if walls and last and glyph.text != " " and glyph.left - last.right > 0.1 * glyph.height:
            slack = 0.1 * glyph.height
            if bisect(walls, last.right - slack) < bisect(walls, glyph.left + slack):
                pieces.append([])
        pieces[-1].append(glyph)
        last = last if glyph.text == " " else glyph
    return pieces


def _line_runs(line: list[Glyph]) -> list[TextRun]:
    """The runs of glyphs in a row. Words are cut at small gaps, and runs at wide ones."""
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
    runs: list[TextRun] = []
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
                runs[-1] = runs[-1].with_words([*runs[-1].words[:-1], last_word.joined(word)])
                before = glyphs
                continue
            wordy = len(runs[-1].words) > 1
            joins = gap < (1.5 if glyphs[0].spaced or ARABIC.search(word.text) else 1.0)
            joins = joins and (wordy or not numeric) and 0.6 < height / runs[-1].height < 1.7
            # A bound's sign or a bracket belongs to its number across any gap.
            opens = runs[-1].text in (*BOUND_SIGNS, "(") and word.text[0].isdigit()
            joins = joins or opens or (word.text == ")" and runs[-1].text.startswith("("))
        if joins:
            runs[-1] = runs[-1].with_words([*runs[-1].words, word])
        else:
            runs.append(TextRun([word], glyphs[0].base, height))
        before = glyphs
    return runs


def _runs(glyphs: list[Glyph], rules: Rules) -> list[TextRun]:
    """The runs that glyphs of one direction make, from the top of the page down."""
    lines: list[list[Glyph]] = []
    for glyph in sorted(_with_marks_on_their_lines(glyphs), key=lambda glyph: glyph.base):
        if (
            not lines
            or glyph.base - lines[-1][-1].base > 0.12 * glyph.height
            or glyph.base - lines[-1][0].base > 0.4 * glyph.height
        ):
            lines.append([])
        lines[-1].append(glyph)
    pieces = (piece for line in lines for piece in _between_rules(line, rules))
    runs = [run for piece in pieces for run in _line_runs(piece)]
    for run in runs:
        run.cell = rules.cell_of(run)
    legacy = is_tcvn3(" ".join(run.text for run in runs))
    return [_in_reading_order(run, legacy=legacy) for run in runs]


def _in_reading_order(run: TextRun, *, legacy: bool) -> TextRun:
    """The run with Arabic words from right to left, or with `legacy` TCVN3 text converted."""
    if not ARABIC.search(run.text):
        return (
            run.with_words([w._replace(text=from_tcvn3(w.text)) for w in run.words])
            if legacy
            else run
        )
    # Words are in the order of the page; those in Latin letters keep it.
    parts = groupby(run.words, lambda word: bool(re.match("[A-Za-z]", word.text)))
    pieces = [list(words)[:: 1 if latin else -1] for latin, words in parts]
    run = run.with_words([word for piece in reversed(pieces) for word in piece])
    if 0 <= run.text.find(")") < run.text.find("("):
        return run.with_words(
            [word._replace(text=word.text.translate(_MIRRORED)) for word in run.words]
        )
    return run


# Documents and pages


_OPEN: WeakSet[Any] = WeakSet()


@atexit.register
def _close_all() -> None:
    """Close the PDFs that are still open, of which pypdfium2 would warn on the terminal."""
    for document in list(_OPEN):
        document.close()


def load(data: bytes, name: str) -> Any:
    """The PDF as pdfium opens it. Raises BadInput if it is damaged, locked or too long."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise BadInput(
            f"{name} is not a PDF that can be read ({error}). "
            "Download it again, or save a copy with no password."
        ) from None
    _OPEN.add(document)
    check_limit(name, "pages", len(document))
    return document


def _runs_words_together(layer: Any) -> bool:
    """Whether pdfium joined words drawn at one place, such as a name and its replacement."""
    for seam in _SEAM.finditer(layer.get_text_range()):
        ends = (raw.FPDFText_GetCharIndexFromTextIndex(layer, seam.end() - n) for n in (1, 0))
        last, first = (layer.get_charbox(max(end, 0)) for end in ends)
        if first[0] < last[0] and abs(first[1] - last[1]) < first[3] - first[1]:
            return True
    return False


def _is_among_text(document: Any, number: int) -> bool:
    """Whether a document has other pages than this one, and they are mostly text."""
    others = [n for n in range(len(document)) if n != number - 1]
    if not others:
        return False
    try:
        sample = others[:: 1 + len(others) // 7]
        return bool(median(document[n].get_textpage().count_chars() for n in sample) >= 20)
    except pdfium.PdfiumError:
        return False


def _is_scan(document: Any, number: int, drawing: PageDrawing, letters: int) -> bool:
    """Whether a page that is mostly a picture may have figures in it."""
    image, among_text = drawing.without_text(photographs.SIDE), _is_among_text(document, number)
    cover = among_text and number in (1, len(document))
    if photographs.is_blank(image):
        # It is the ground under the page's own text, or else a picture that failed to be drawn.
        return letters < 20 and not (cover and number == 1)
    if photographs.shows_text(image):
        return not (cover and len(document) > _LEAFLET and photographs.is_artwork(image))
    # A photograph with no text to illustrate may be a poor one of a table.
    illustration = (among_text or letters >= 20) and photographs.is_photograph(image)
    return not (cover or illustration)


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
    check_limit(name, "characters on a page", layer.count_chars())
    text: str = layer.get_text_range().replace("\ufffe", "-").replace("\r\n", "\n")
    letters = "".join(text.split())
    quick = len(document) > _FEW_PAGES and len(letters) >= 200
    quick = quick and not (_DOUBLED.search(letters) or _runs_words_together(layer))
    if quick and seems_plain(page, layer, len(letters)):
        page.close()
        return text, ""
    drawing = PageDrawing(page)
    visibility, seen = drawing.hide_unseen_text(), page.get_textpage()
    glyphs = _visible_glyphs(seen.raw, visibility)
    single = _without_copies(glyphs)
    if visibility.hidden or single != glyphs or seen.count_chars() != layer.count_chars():
        turns = dict.fromkeys(glyph.turn for glyph in single)
        text = "\n".join(
            " ".join(run.text for run in line)
            for turn in turns
            for _, line in groupby(
                _runs([g for g in single if g.turn == turn], Rules.of([], turn)),
                lambda run: run.base,
            )
        )
    count = len("".join(text.split()))
    scan = drawing.is_pictorial(count) and _is_scan(document, number, drawing, count)
    page.close()
    return text, RECOGNISED if visibility.recognised else _SCAN if scan else ""


def page_runs(document: Any, number: int) -> list[TextRun]:
    """The runs that show, leaf by leaf, each with the ruled lines around it."""
    try:
        page = document[number - 1]
        drawing = PageDrawing(page)
        visibility = drawing.hide_unseen_text()
        layer = page.get_textpage()
    except pdfium.PdfiumError:
        return []
    glyphs = _without_copies(_visible_glyphs(layer.raw, visibility))
    strokes, sheet, rotation = drawing.strokes(), page.get_bbox(), page.get_rotation()
    page.close()
    rules = {turn: Rules.of(strokes, turn) for turn in sorted({glyph.turn for glyph in glyphs})}
    runs = [
        (turn, run)
        for turn in rules
        for run in _runs([glyph for glyph in glyphs if glyph.turn == turn], rules[turn])
    ]
    return in_leaves(runs, rules, strokes, sheet, rotation) if runs else []
