"""What a map is drawn on: a page of a thesis, or SVG that is written directly for the report.

Lengths are in cm from the top left corner, and the weights of lines in points.
"""

import base64
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Protocol

import numpy as np
import shapely
from markupsafe import escape
from PIL.Image import Image

from terriscan_lib.figures import lettering
from terriscan_lib.figures.lettering import NORMAL, POINT, SMALL, Box, Label
from terriscan_lib.languages.words import Words

INK, FAINT, RULE = "#1a1a1a", "#595959", "#c8ccd0"
BLUE, PALE_BLUE, ORANGE = "#0b5c94", "#b5d9f0", "#d55e00"
Anchor = Literal["start", "middle", "end"]
Pattern = Literal["", "hatched", "crossed"]


class Canvas(Protocol):
    """A surface on which what is drawn later lies on top."""

    width: float
    pixels_per_cm: int

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = NORMAL,
        *,
        anchor: Anchor = "start",
        colour: str = INK,
        bold: bool = False,
        halo: bool = False,
    ) -> None:
        """One line of text, with its middle at `y`. A halo keeps it legible on a map."""

    def areas(
        self,
        shapes: Any,
        fill: str = "none",
        edge: str = "none",
        weight: float = 0.4,
        *,
        opacity: float = 1,
        pattern: Pattern = "",
    ) -> None:
        """The polygons of a shapely geometry, or of an array of them."""

    def lines(self, paths: Iterable[Any], colour: str = INK, weight: float = 0.5) -> None:
        """A line through each array of points."""

    def dots(self, points: Any, radius: float, fill: str, edge: str = "none") -> None:
        """A circle round each point."""

    def picture(self, image: Image, box: Box) -> None:
        """An image that fills a box."""


def rings(shapes: Any) -> list[Any]:
    """The points of each ring of some polygons. Holes run the other way round."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    found = shapely.get_rings(shapely.orient_polygons(parts[shapely.get_dimensions(parts) == 2]))
    points, owners = shapely.get_coordinates(found, return_index=True)
    return np.split(points, np.flatnonzero(np.diff(owners)) + 1) if len(points) else []


def crosses(canvas: Canvas, points: Any, radius: float) -> None:
    """Draw a small × on each point."""
    arms = radius * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
    canvas.lines(
        (np.reshape(points, (-1, 1, 1, 2)) + arms).reshape(-1, 2, 2), INK, 8 * radius + 0.1
    )


def write_labels(canvas: Canvas, labels: Sequence[Label]) -> None:
    """Draw labels that `lettering.place` has placed."""
    leaders = [label.leader for label in labels if label.leader is not None]
    canvas.lines(leaders, "#ffffff", 1.1)
    canvas.lines(leaders, INK, 0.4)
    for text, box, _ in labels:
        canvas.text(*box.middle, text, SMALL, anchor="middle", halo=True)


def scale_bar(
    canvas: Canvas, x: float, y: float, cm_per_km: float, words: Words, longest: float = 2.4
) -> Box:
    """Draw a bar of a round length that starts at `x`, and return the room that it takes."""
    power = 10.0 ** math.floor(math.log10(longest / cm_per_km))
    km = max(step * power for step in (1, 2, 5) if step * power * cm_per_km <= longest * 1.001)
    end, text = x + km * cm_per_km, f"{words.number(km)} km"
    canvas.lines([np.array([(x, y - 0.08), (x, y), (end, y), (end, y - 0.08)])], INK, 0.8)
    canvas.text(end + 0.1, y - 0.03, text, SMALL, halo=True)
    return Box(x, y - 0.2, end + 0.1 + lettering.width(text, SMALL), y + 0.15)


_UNITS = 200
"""Units of an SVG file in a cm. Positions are whole units."""
_PATTERNS = {
    name: f'<pattern id="ts-{name}" width="16" height="16" patternUnits="userSpaceOnUse" '
    f'patternTransform="rotate(45)"><path d="{path}" stroke="{FAINT}" stroke-width="3"/></pattern>'
    for name, path in {"hatched": "M8 0V16", "crossed": "M8 0V16M0 8H16"}.items()
}


def _path(points: Any) -> str:
    whole = np.rint(points * _UNITS).astype(int)
    steps = np.diff(whole, axis=0)
    moves = " ".join(map(str, steps[steps.any(axis=1)].ravel().tolist()))
    return f"M{whole[0, 0]} {whole[0, 1]}l{moves or '0 0'}"


def _placed(box: Box) -> str:
    x, y, width, height = (round(cm * _UNITS) for cm in (*box[:2], box.width, box.height))
    return f'x="{x}" y="{y}" width="{width}" height="{height}"'


def _stroke(colour: str, weight: float) -> str:
    return f'stroke="{colour}" stroke-width="{weight * POINT * _UNITS:.1f}"'


class Svg:
    """A `Canvas` that costs far less than a matplotlib figure. Its text stays text."""

    pixels_per_cm = 60
    CSS_PIXELS_PER_CM = 50

    def __init__(self, width: float) -> None:
        self.width = width
        self._parts: list[str] = []

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = NORMAL,
        *,
        anchor: Anchor = "start",
        colour: str = INK,
        bold: bool = False,
        halo: bool = False,
    ) -> None:
        style = f'font-size="{size * POINT * _UNITS:.0f}" text-anchor="{anchor}" fill="{colour}"'
        style += ' font-weight="bold"' if bold else ""
        if halo:
            wide, tall = lettering.width(text, size, bold=bold), 1.1 * size * POINT
            left = x - wide * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            paper = _placed(Box(left, y - tall / 2, left + wide, y + tall / 2))
            self._parts.append(f'<rect {paper} fill="#fff" fill-opacity="0.9"/>')
        at = f'x="{x * _UNITS:.0f}" y="{(y + 0.35 * size * POINT) * _UNITS:.0f}"'
        self._parts.append(f"<text {at} {style}>{escape(lettering.in_order(text))}</text>")

    def areas(
        self,
        shapes: Any,
        fill: str = "none",
        edge: str = "none",
        weight: float = 0.4,
        *,
        opacity: float = 1,
        pattern: Pattern = "",
    ) -> None:
        if outline := "".join(f"{_path(ring)}z" for ring in rings(shapes)):
            paint = f'fill="{fill}" fill-opacity="{opacity}" {_stroke(edge, weight)}'
            self._parts.append(f'<path d="{outline}" {paint}/>')
            if pattern:
                self._parts += [] if _PATTERNS[pattern] in self._parts else [_PATTERNS[pattern]]
                self._parts.append(f'<path d="{outline}" fill="url(#ts-{pattern})"/>')

    def lines(self, paths: Iterable[Any], colour: str = INK, weight: float = 0.5) -> None:
        if drawn := "".join(map(_path, paths)):
            self._parts.append(f'<path d="{drawn}" fill="none" {_stroke(colour, weight)}/>')

    def dots(self, points: Any, radius: float, fill: str, edge: str = "none") -> None:
        size = f"{radius * _UNITS:.0f}"
        centres = np.rint(np.reshape(points, (-1, 2)) * _UNITS).astype(int).tolist()
        if circles := "".join(f'<circle cx="{x}" cy="{y}" r="{size}"/>' for x, y in centres):
            self._parts.append(f'<g fill="{fill}" {_stroke(edge, 0.4)}>{circles}</g>')

    def picture(self, image: Image, box: Box) -> None:
        stream = io.BytesIO()
        image.save(stream, "PNG", compress_level=4)
        self._parts.append(
            f'<image {_placed(box)} preserveAspectRatio="none" '
            f'href="data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"/>'
        )

    def finish(self, height: float, about: str = "") -> str:
        """The SVG element. `about` describes it to a reader who cannot see it."""
        width, tall = (round(cm * self.CSS_PIXELS_PER_CM) for cm in (self.width, height))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{tall}" '
            f'viewBox="0 0 {self.width * _UNITS:.0f} {height * _UNITS:.0f}" role="img" '
            f'aria-label="{escape(lettering.in_order(about))}" stroke-linejoin="round" '
            'font-family="DejaVu Sans,Verdana,sans-serif">'
            f'<rect width="100%" height="100%" fill="#fff"/>{"".join(self._parts)}</svg>'
        )
