"""Which characters of a PDF page a reader sees.

Most text is plainly visible from its colour and from what is drawn around it. The rest is tested
by drawing the page with and without it, which settles clips, covers, layers and blending at once.
"""

import ctypes
import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]
from numpy.typing import NDArray

from terriscan_lib.model.quotes import Box

_TEXT, _PATH, _IMAGE, _FORM = (
    raw.FPDF_PAGEOBJ_TEXT,
    raw.FPDF_PAGEOBJ_PATH,
    raw.FPDF_PAGEOBJ_IMAGE,
    raw.FPDF_PAGEOBJ_FORM,
)
_INVISIBLE, _CLIP = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP
_FILLED = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
_FAINT = 16
"""The least change in a colour channel, out of 255, that shows as ink."""
_CLEAR = 64
"""A difference between two colours that needs no test."""
_LEGIBLE_WIDTH = 0.6
"""The share of a glyph's width from which it can be read."""
_MOST_DRAWINGS = 12
"""How often a page may be drawn to tell overlapping texts apart."""
_MOST_STROKES = 20_000
"""More than any table has. A map may have millions."""
_SPACES = frozenset((9, 10, 13, 32, 0xA0, 0x202F, *range(0x2000, 0x2010)))

Colour = tuple[int, int, int]
Pixels = NDArray[np.uint8]
CharacterKey = tuple[int, float, float]
"""The address of a character's text object, and its origin."""


@dataclass
class Visibility:
    """What differs between a page's text layer and what the page shows."""

    hidden: set[CharacterKey] = field(default_factory=set)
    """Unseen characters of texts that partly show. Other unseen text is switched off."""
    cut: set[CharacterKey] = field(default_factory=set)
    """Characters of which only one side shows."""
    recognised: bool = False
    """The page is a picture, and its unseen text is what a machine read in that picture."""


class _PageObject(NamedTuple):
    """Something drawn on the page."""

    handle: Any
    kind: int
    box: Box
    form: Any = None
    """The matrix that leads to the page from the form that holds it, if one does."""


def _matrix(handle: Any, form: Any) -> Any:
    """The matrix that places an object on the page, through the form that holds it if any."""
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    own = pdfium.PdfMatrix.from_raw(matrix)
    return own.multiply(form) if form else own


def _objects(handles: list[Any], form: Any = None) -> list[_PageObject]:
    """Everything drawn, in the order of drawing, with its bounds on the page."""
    bounds = left, bottom, right, top = [ctypes.c_float() for _ in range(4)]
    pointers = [ctypes.pointer(bound) for bound in bounds]
    a, b, c, d, e, f = form.get() if form else (1, 0, 0, 1, 0, 0)
    objects = []
    for handle, kind in zip(handles, map(raw.FPDFPageObj_GetType, handles), strict=True):
        if kind == _FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            inner = [raw.FPDFFormObj_GetObject(handle, n) for n in range(count)]
            objects += _objects(inner, _matrix(handle, form))
        elif raw.FPDFPageObj_GetBounds(handle, *pointers):
            box = (a * left.value + e, d * bottom.value + f, a * right.value + e, d * top.value + f)
            if b or c or a < 0 or d < 0:
                box = form.on_rect(left.value, bottom.value, right.value, top.value)
            objects.append(_PageObject(handle, kind, box, form))
    return objects


def _covering_annotations(page: Any) -> Iterator[_PageObject]:
    """The annotations that may be drawn over text: all but links."""
    rect = raw.FS_RECTF()
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, n)
        link = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_LINK
        if not link and raw.FPDFAnnot_GetRect(note, rect):
            left, right = sorted((rect.left, rect.right))
            low, high = sorted((rect.bottom, rect.top))
            yield _PageObject(None, raw.FPDF_PAGEOBJ_UNKNOWN, (left, low, right, high))
        raw.FPDFPage_CloseAnnot(note)


def _fill(handle: Any) -> Colour | None:
    """The colour of a solid fill, or None where patterns, masks or blending may change it."""
    r, g, b, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    known = raw.FPDFPageObj_GetFillColor(handle, r, g, b, alpha)
    solid = known and not raw.FPDFPageObj_HasTransparency(handle)
    return (r.value, g.value, b.value) if solid else None


def _stands_out(ink: Colour | None, background: Colour | None) -> bool:
    """Whether two colours are both known, and differ clearly."""
    if ink is None or background is None:
        return False
    return (
        max(abs(ink[0] - background[0]), abs(ink[1] - background[1]), abs(ink[2] - background[2]))
        > _CLEAR
    )


def _marks(item: _PageObject, wanted: str) -> Iterator[Any]:
    """The marks called `wanted`, of at most seven letters, on the content that holds an object."""
    for n in range(raw.FPDFPageObj_CountMarks(item.handle)):
        mark, name = raw.FPDFPageObj_GetMark(item.handle, n), (ctypes.c_ushort * 8)()
        raw.FPDFPageObjMark_GetName(mark, name, 16, ctypes.c_ulong())
        if bytes(name).decode("utf-16-le", "replace").rstrip("\0") == wanted:
            yield mark


def _may_be_switched_off(item: _PageObject) -> bool:
    """Whether a form, an optional layer or a clipping path may keep a text from showing."""
    if item.form:
        return True
    if any(_marks(item, "OC")):
        return True
    # pdfium keeps no clip that is one rectangle around the whole text.
    return bool(raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(item.handle)) > 0)


def _overlaps(boxes: NDArray[np.float32], rows: list[int]) -> Iterator[tuple[int, int]]:
    """Each pair of one of `rows` and another box that share more than a sliver of the first."""
    for start in range(0, len(rows), 256):
        some = boxes[rows[start : start + 256], :, None]
        height = some[:, 3] - some[:, 1]
        up = np.minimum(some[:, 3], boxes[:, 3]) - np.maximum(some[:, 1], boxes[:, 1])
        across = np.minimum(some[:, 2], boxes[:, 2]) - np.maximum(some[:, 0], boxes[:, 0])
        pairs = np.nonzero((up > 0.3 * height) & (across > np.minimum(1, 0.15 * height)))
        for row, other in zip(*(axis.tolist() for axis in pairs), strict=True):
            if rows[start + row] != other:
                yield rows[start + row], other


def _type_size(item: _PageObject) -> float:
    """The size of a text's type on the page, or twice its width if it is squeezed narrower."""
    size, matrix = ctypes.c_float(), _matrix(item.handle, item.form)
    raw.FPDFTextObj_GetFontSize(item.handle, size)
    scale = min(2 * math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d))
    return abs(size.value) * scale


def _microscopic(texts: dict[int, _PageObject]) -> set[int]:
    """The texts of a point or less, or of 2 points or less among far larger type."""
    # The bounds count too, since a font that draws its own glyphs may give them any size.
    thin = (n for n, p in texts.items() if min(p.box[2] - p.box[0], p.box[3] - p.box[1]) < 2.5)
    tiny = {n: size for n in thin if (size := _type_size(texts[n])) <= 2}
    sizes = [size for item in texts.values() if (size := _type_size(item)) > 1] if tiny else []
    limit = max(1, median(sizes) / 3) if sizes else 0
    return {n for n, size in tiny.items() if size <= limit}


def _render_mode(item: _PageObject) -> int:
    mode: int = raw.FPDFTextObj_GetTextRenderMode(item.handle)
    return mode


def _inside(inner: Box, outer: Box) -> bool:
    left, bottom, right, top = outer
    return left <= inner[0] and bottom <= inner[1] and inner[2] <= right and inner[3] <= top


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _share_within(box: Box, other: Box) -> float:
    """The share of a box that lies within another."""
    across, up = (min(box[n + 2], other[n + 2]) - max(box[n], other[n]) for n in (0, 1))
    return max(across, 0) * max(up, 0) / max(_area(box), 1e-9)


def _is_outline(item: _PageObject) -> bool:
    """Whether it is a thin line, such as a table's frame, which hides nothing inside its bounds."""
    filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    if item.kind != _PATH or not raw.FPDFPath_GetDrawMode(item.handle, filled, stroked):
        return False
    raw.FPDFPageObj_GetStrokeWidth(item.handle, width)
    return (
        not filled.value
        and width.value * max(map(abs, _matrix(item.handle, item.form).get()[:4])) < 2
    )


def _strokes(item: _PageObject) -> Iterator[Box]:
    """The bounds of each straight piece of a path that may be a ruled line."""
    left, bottom, right, top = item.box
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    if min(right - left, top - bottom) < 2.5:
        yield item.box
        return
    raw.FPDFPath_GetDrawMode(item.handle, filled, stroked)
    if (count := raw.FPDFPath_CountSegments(item.handle)) > _MOST_STROKES:
        return
    x, y, matrix = ctypes.c_float(), ctypes.c_float(), _matrix(item.handle, item.form)
    shapes: list[list[tuple[float, float]]] = [[]]
    for n in range(count):
        segment = raw.FPDFPath_GetPathSegment(item.handle, n)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in filter(None, shapes):
        # A filled shape is a line only if it is thin as a whole.
        for points in pairwise(shape) if stroked.value else [shape]:
            xs, ys = zip(*points, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)


def character_key(layer: Any, index: int) -> CharacterKey:
    """A key for one character of a text layer, which is the same whichever text is switched on."""
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return _address(raw.FPDFText_GetTextObject(layer, index)), x.value, y.value


def _address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _inked_extent(inked: NDArray[np.bool_] | np.bool_, extent: float) -> float:
    """The share of a glyph's extent, in pixels, from its first inked pixel to its last."""
    # Rounding may lose a pixel of the glyph, or bring in one of its neighbour.
    length = len(inked.tobytes().strip(b"\0"))
    return length / max(extent - 1, 1) if length > (extent > 4) else 0


def _inked_shares(ink: NDArray[np.bool_], boxes: NDArray[np.float64]) -> list[tuple[float, float]]:
    """The shares of each glyph's width and height that are inked. Boxes are in pixels."""
    steps = np.linspace(0.05, 0.95, 10)
    xs, ys = (boxes[:, [n]] + (boxes[:, [n + 2]] - boxes[:, [n]]) * steps for n in (0, 1))
    rows, columns = ys.astype(int)[:, :, None], xs.astype(int)[:, None, :]
    height, width = ink.shape
    sample = ink[rows.clip(0, height - 1), columns.clip(0, width - 1)]
    # A glyph on the page with ink near each of its four sides is whole, as most are.
    whole = (boxes[:, :2] >= 0).all(axis=1) & (boxes[:, 2:] <= (width, height)).all(axis=1)
    for side in (sample[:, :2], sample[:, -2:], sample[:, :, :2], sample[:, :, -2:]):
        whole &= side.any(axis=(1, 2))
    shares = [(1.0, 1.0)] * len(boxes)
    for n in np.flatnonzero(~whole).tolist():
        left, top, right, bottom = boxes[n].tolist()
        margin = bottom - top < 4  # a dash may be drawn a pixel higher or lower
        patch = ink[
            max(0, math.floor(top) - margin) : max(0, math.ceil(bottom) + margin),
            max(0, math.floor(left)) : max(0, math.ceil(right)),
        ]
        shares[n] = (
            _inked_extent(patch.any(axis=0), right - left),
            _inked_extent(patch.any(axis=1), bottom - top),
        )
    return shares


def _glyph_boxes(layer: Any) -> dict[int, Box]:
    """The bounds of each character's ink. A space, or a glyph that no font draws, has none."""
    left, bottom, right, top = (ctypes.c_double() for _ in range(4))
    boxes = {}
    for n in range(raw.FPDFText_CountChars(layer)):
        raw.FPDFText_GetCharBox(layer, n, left, right, bottom, top)
        drawn = right.value > left.value and top.value > bottom.value
        if drawn and raw.FPDFText_GetUnicode(layer, n) not in _SPACES:
            boxes[n] = left.value, bottom.value, right.value, top.value
    return boxes


def seems_plain(page: Any, layer: Any, letters: int) -> bool:
    """Whether a quick look finds no invisible layer, no text off the edge and no large picture.

    `letters` counts the characters of the page's text layer other than spaces.
    """
    count = layer.count_chars()
    sample = (raw.FPDFText_GetTextObject(layer.raw, n) for n in range(0, count, count // 30 + 1))
    if _INVISIBLE in map(raw.FPDFTextObj_GetTextRenderMode, sample):
        return False
    if len("".join(layer.get_text_bounded().split())) < letters:
        return False
    # A picture that hides text is drawn after it, so among the last things.
    last = raw.FPDFPage_CountObjects(page)
    handles = [raw.FPDFPage_GetObject(page.raw, n) for n in range(max(0, last - 20), last)]
    pictures = [handle for handle in handles if raw.FPDFPageObj_GetType(handle) == _IMAGE]
    return sum(_area(item.box) for item in _objects(pictures)) < _area(page.get_bbox()) / 2


class PageDrawing:
    """The texts, shapes and pictures of one page. Each is known by its place in drawing order."""

    def __init__(self, page: Any) -> None:
        self._page, self._frame = page, page.get_bbox()
        count = raw.FPDFPage_CountObjects(page)
        handles = [raw.FPDFPage_GetObject(page.raw, n) for n in range(count)]
        self._objects = [*_objects(handles), *_covering_annotations(page)]
        self._texts = {n: item for n, item in enumerate(self._objects) if item.kind == _TEXT}
        self._pictures = {
            n: item.box for n, item in enumerate(self._objects) if item.kind == _IMAGE
        }
        self._picture_share = sum(map(_area, self._pictures.values())) / max(_area(self._frame), 1)

    @cached_property
    def _overlapping(self) -> dict[int, list[int]]:
        """The other objects that overlap each text."""
        over: dict[int, list[int]] = {}
        boxes = np.array([item.box for item in self._objects], dtype=np.float32).reshape(-1, 4)
        for text, other in _overlaps(boxes, list(self._texts)):
            over.setdefault(text, []).append(other)
        return over

    @cached_property
    def _overlaid_matrices(self) -> dict[int, Any]:
        """The matrix of each text that another overlaps."""
        under = (
            n for n, over in self._overlapping.items() if not self._texts.keys().isdisjoint(over)
        )
        return {n: _matrix(self._texts[n].handle, None).to_raw() for n in under}

    def strokes(self) -> list[Box]:
        """The bounds of the straight lines that are drawn on the page."""
        paths = (item for item in self._objects if item.kind == _PATH)
        return list(islice((box for item in paths for box in _strokes(item)), _MOST_STROKES))

    def is_pictorial(self, letters: int) -> bool:
        """Whether a page that has so many letters of text is mostly a picture."""
        drawn = bool(self._pictures) or len(self._objects) > 50
        return letters < 200 and (self._picture_share > 0.25 or (letters < 20 and drawn))

    def without_text(self, side: int) -> Any:
        """The page as an image, `side` pixels on its longer side. Its text stays switched off."""
        self._show_only(())
        return self._page.render(scale=side / max(*self._page.get_size(), 1)).to_pil()

    def _plainly_shows(self, n: int) -> bool:
        """Whether a text is surely visible, so that the page need not be drawn to test it."""
        item = self._texts[n]
        ink = _fill(item.handle)
        if _render_mode(item) not in _FILLED or not _stands_out(ink, (255, 255, 255)):
            return False
        if not _inside(item.box, self._frame) or _may_be_switched_off(item):
            return False
        for k in self._overlapping.get(n, ()):
            other = self._objects[k]
            if other.kind == _TEXT or _is_outline(other):
                continue
            if k > n or other.kind != _PATH or not _stands_out(ink, _fill(other.handle)):
                return False
        return True

    def _show_only(self, on: Collection[int]) -> None:
        """Switch these texts on and all others off, both for drawing and for the text layer."""
        for n, item in self._texts.items():
            raw.FPDFPageObj_SetIsActive(item.handle, n in on)
        # pdfium leaves out a text that repeats a nearby one, even one that is switched off.
        for n, matrix in self._overlaid_matrices.items():
            raw.FPDFPageObj_SetMatrix(self._texts[n].handle, matrix)
            if n not in on:
                raw.FPDFPageObj_Transform(self._texts[n].handle, 1, 0, 0, 1, -1e5, -1e5)

    def _separate_groups(self, texts: set[int]) -> list[set[int]]:
        """Groups in which no text overlaps another, so that each is judged by its own ink."""
        touching: dict[int, set[int]] = {n: set() for n in texts}
        for n in texts:
            for k in texts.intersection(self._overlapping.get(n, ())):
                touching[n].add(k)
                touching[k].add(n)
        groups: list[set[int]] = [set() for _ in range(_MOST_DRAWINGS)]
        for n in sorted(texts):
            next((group for group in groups if group.isdisjoint(touching[n])), groups[-1]).add(n)
        return [group for group in groups if group]

    def _ink_of(self, texts: set[int]) -> Iterator[tuple[CharacterKey, int, float, float]]:
        """Each character of the texts, its code, and the shares of its width and height that show.

        Nothing is given where the texts do not overlap and all of them show whole.
        """
        left, bottom, right, top = self._frame
        longest = max(right - left, top - bottom, 1)
        scale = min(max(2, 1700 / longest), 5000 / longest)
        width, height = math.ceil((right - left) * scale), math.ceil((top - bottom) * scale)
        across, down = width / (right - left), height / (top - bottom)
        first = min(
            max(0, int((top - max(self._texts[n].box[3] for n in texts)) * down)), height - 1
        )
        last = min(height, math.ceil((top - min(self._texts[n].box[1] for n in texts)) * down))
        upright = -raw.FPDFPage_GetRotation(self._page) % 4

        def in_pixels(boxes: list[Box]) -> NDArray[np.float64]:
            corners = np.array(boxes).reshape(-1, 4)[:, [0, 3, 2, 1]] - (left, top, left, top)
            pixels: NDArray[np.float64] = corners * (across, -down, across, -down)
            return pixels - (0, first, 0, first)

        def drawn(on: Collection[int]) -> Pixels:
            """The band of the page that holds the texts, unrotated."""
            self._show_only(on)
            rows = max(last - first, 1)
            bitmap = pdfium.PdfBitmap.new_native(width, rows, raw.FPDFBitmap_BGRx)
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, rows)
            place = (0, -first, width, height, upright)
            raw.FPDF_RenderPageBitmap(bitmap, self._page, *place, raw.FPDF_ANNOT)
            pixels: Pixels = bitmap.to_numpy()
            return pixels

        background, groups = drawn(()), self._separate_groups(texts)
        for group in groups:
            shown = drawn(group)
            change = np.maximum(shown, background)
            change -= np.minimum(shown, background, out=shown)
            ink = (change > _FAINT).view(np.uint32)[:, :, 0] != 0
            for n in (n for n in group if _render_mode(self._texts[n]) == _CLIP):
                # Such a text shows only through what is painted into its outline afterwards.
                a, b, c, d = in_pixels([self._texts[n].box])[0].clip(0).astype(int)
                if (behind := background[b : d + 1, a : c + 1].astype(np.int16)).size:
                    ink[b : d + 1, a : c + 1] = abs(behind - behind[0, 0]).max(axis=2) > _FAINT
            layer = self._page.get_textpage()
            boxes = _glyph_boxes(layer.raw)
            shares = _inked_shares(ink, in_pixels(list(boxes.values())))
            if len(groups) > 1 or any(min(share) < _LEGIBLE_WIDTH for share in shares):
                for n, share in zip(boxes, shares, strict=True):
                    yield character_key(layer.raw, n), raw.FPDFText_GetUnicode(layer.raw, n), *share
            layer.close()

    def _read_from_picture(self, invisible: set[int]) -> set[int]:
        """The invisible texts that stand for a scan's own words, if the page is such a scan."""

        def on_pictures(texts: Iterable[int]) -> float:
            over = (
                n
                for n in texts
                if not self._pictures.keys().isdisjoint(self._overlapping.get(n, ()))
            )
            return sum(_area(self._texts[n].box) for n in over)

        others = self._texts.keys() - invisible
        if self._picture_share > 0.25 and on_pictures(invisible) > 4 * on_pictures(others):
            return {n for n in invisible if _share_within(self._texts[n].box, self._frame) > 0.5}
        return set()

    def _prefer_drawn_figures(self) -> None:
        """Have pdfium read a number's glyphs, and not the ActualText that is meant for speech."""
        spoken = []
        for item in self._texts.values():
            for mark in _marks(item, "Span"):
                value, length = (ctypes.c_ubyte * 256)(), ctypes.c_ulong()
                raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", value, 256, length)
                if re.search(
                    rb"\d", actual_text := bytes(value)[: length.value].replace(b"\0", b"")
                ):
                    spoken.append((item.handle, mark, actual_text.removeprefix(b"\xfe\xff")))
        # Only a number in plain digits is sure to be restored as it was.
        spoken = [span for span in spoken if re.fullmatch(rb"[ -~]+", span[2])]
        if not spoken:
            return
        for handle, mark, _ in spoken:
            raw.FPDFPageObjMark_RemoveParam(handle, mark, b"ActualText")
        layer = self._page.get_textpage()
        for handle, mark, actual_text in spoken:
            drawn = (ctypes.c_ushort * 256)()
            raw.FPDFTextObj_GetText(handle, layer, drawn, 512)
            if not re.fullmatch(
                r"[\w\s.,%()+−–-]+\0+", bytes(drawn).decode("utf-16-le", "replace")
            ):
                # The font does not say what its glyphs are, so the span is all that is known.
                raw.FPDFPageObjMark_SetStringParam(
                    self._page.pdf, handle, mark, b"ActualText", actual_text
                )

    def hide_unseen_text(self) -> Visibility:
        """Switch off the texts that do not show, and say which other characters do not."""
        self._prefer_drawn_figures()
        tiny = _microscopic(self._texts)
        unseen = {n for n, item in self._texts.items() if _render_mode(item) == _INVISIBLE} - tiny
        kept = self._read_from_picture(unseen)
        showing = self._texts.keys() - unseen - tiny
        tested = {n for n in showing if not self._plainly_shows(n)}
        tested |= {k for n in tested for k in self._overlapping.get(n, ()) if k in showing}
        visibility, seen = Visibility(), dict[int, list[CharacterKey]]()
        codes: dict[CharacterKey, int] = {}
        for key, code, wide, high in self._ink_of(tested) if tested else ():
            if wide < 0.25 or high < 0.4:
                visibility.hidden.add(key)
                codes[key] = code
            else:
                seen.setdefault(code, []).append(key)
                if wide < _LEGIBLE_WIDTH:
                    visibility.cut.add(key)
        partly = {key[0] for keys in seen.values() for key in keys}
        wholly = {key[0] for key in visibility.hidden} - partly
        unseen |= {n for n in tested if _address(self._texts[n].handle) in wholly}
        # Of two like characters in one place pdfium keeps the first, though it be the hidden one.
        visibility.hidden = {
            key
            for key in visibility.hidden
            if key[0] in partly
            and not any(math.dist(key[1:], twin[1:]) < 1 for twin in seen.get(codes[key], ()))
        }
        visibility.recognised = bool(kept)
        if tested or unseen or tiny:
            self._show_only(self._texts.keys() - (unseen - kept) - tiny)
        return visibility
