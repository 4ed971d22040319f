"""A figure for a thesis: laid out in cm from the top down, and never larger than A4's text area."""

import base64
import io
import math
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from PIL.Image import Image

from terriscan_lib.exports.replies import Reply
from terriscan_lib.figures import lettering
from terriscan_lib.figures.canvas import FAINT, INK, Anchor, Pattern, rings
from terriscan_lib.figures.lettering import HEADING, NORMAL, POINT, SMALL, Box
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput

MIN_WIDTH, MAX_WIDTH, MAX_HEIGHT = 8, 17, 23
"""In cm. The height leaves room for a caption."""
MARGIN = 0.1
_STYLE = {
    "font.size": SMALL,
    "axes.edgecolor": FAINT,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "grid.color": "#e3e6e9",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "terriscan",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_STEPS = (1, 2, 2.5, 5, 10)
_HATCHES = {"hatched": "///////", "crossed": "xxxxxxx"}
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def style() -> AbstractContextManager[None]:
    """matplotlib's settings for these figures, whatever the user's own are."""
    return matplotlib.style.context(["default", _STYLE])


def to_bytes(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """A figure as "pdf", "svg" or "png", without the date and random ids that would vary."""
    stream = io.BytesIO()
    with style():
        figure.savefig(stream, format=kind, metadata=_UNDATED[kind], dpi=dpi)
    return stream.getvalue()


class Chart(Figure):
    """A matplotlib figure that pyplot does not hold, so a notebook shows it once."""

    reply: Reply
    """What it shows, as data and in words."""

    def draw(self, renderer: RendererBase) -> None:
        # Hinting would widen the lines beyond the room that was measured for them.
        with matplotlib.rc_context({"text.hinting": "no_hinting"}):
            super().draw(renderer)

    def to_bytes(self, kind: str, dpi: int = 300) -> bytes:
        """The figure as "pdf", "svg" or "png"."""
        return to_bytes(self, kind, dpi)

    def _ipython_display_(self) -> None:
        # Once pyplot has drawn, IPython's own printer takes over, and skips a figure with no axes.
        from IPython.display import publish_display_data

        picture = base64.b64encode(self.to_bytes("png", 220)).decode()
        shown = {"image/png": picture, "text/plain": repr(self)}
        size = {"image/png": {"width": round(110 * self.get_figwidth())}}
        publish_display_data(shown, size)  # type: ignore[no-untyped-call]


class Page:
    """A `Canvas` that becomes a `Chart`. `top` is where the next part begins."""

    pixels_per_cm = 120

    def __init__(self, width: float, words: Words) -> None:
        if not MIN_WIDTH <= width <= MAX_WIDTH:
            raise BadInput(
                f"A figure is from {MIN_WIDTH} to {MAX_WIDTH} cm wide, to be legible and to fit "
                f"an A4 page, and not {width:g}"
            )
        self.width, self.words, self.top = width, words, MARGIN
        self._chart, self._to_shares = Chart(), Affine2D()
        self._cm = self._to_shares + self._chart.transFigure
        self._boxes: dict[Axes, Box] = {}

    @property
    def room(self) -> float:
        """The width between the margins."""
        return self.width - 2 * MARGIN

    def columns(self, count: int, gap: float = 0.6) -> list[tuple[float, float]]:
        """The left and right edges of equal columns."""
        step = (self.room + gap) / count
        return [(MARGIN + n * step, MARGIN + (n + 1) * step - gap) for n in range(count)]

    def _add(self, artist: Artist) -> None:
        self._chart.add_artist(artist).set_zorder(2)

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
        upwards: bool = False,
    ) -> None:
        line, drop = lettering.in_order(lettering.in_font(text, bold=bold)), 0.35 * size * POINT
        x, y = (x + drop, y) if upwards else (x, y + drop)
        drawn = Text(x, y, line, transform=self._cm, parse_math=False)
        drawn.set(rotation=90 if upwards else 0, rotation_mode="anchor")
        drawn.set(size=size, color=colour, ha=_ALIGNMENTS[anchor], weight=700 if bold else 400)
        if halo:
            # An outline round the letters would make them paths, which cannot be searched.
            drawn.set_bbox({"fc": "white", "ec": "none", "alpha": 0.9, "pad": 0.3})
        self._add(drawn)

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
        if found := rings(shapes):
            path = Path.make_compound_path(*(Path(ring, closed=True) for ring in found))
            patch = PathPatch(path, transform=self._cm, lw=weight, joinstyle="round", snap=False)
            patch.set(facecolor=(fill, opacity), edgecolor=edge)
            patch.set(hatch=_HATCHES.get(pattern), hatchcolor=FAINT)
            self._add(patch)

    def lines(self, paths: Iterable[Any], colour: str = INK, weight: float = 0.5) -> None:
        self._add(LineCollection([*paths], colors=colour, linewidths=weight, transform=self._cm))

    def dots(self, points: Any, radius: float, fill: str, edge: str = "none") -> None:
        if len(centres := np.reshape(points, (-1, 2))):
            across = 2 * radius / 2.54
            paint: dict[str, Any] = {"facecolors": fill, "edgecolors": edge, "linewidths": 0.4}
            paint |= {"offsets": centres, "offset_transform": self._cm}
            self._add(EllipseCollection(across, across, 0, units="inches", **paint))

    def picture(self, image: Image, box: Box) -> None:
        corners = TransformedBbox(Bbox([box[:2], box[2:]]), self._cm)
        drawn = BboxImage(corners)
        drawn.set_data(np.asarray(image.convert("RGBA")))
        self._add(drawn)

    def axes(self, box: Box) -> Axes:
        """Axes that fill a box. Their labels need room outside it."""
        axes = self._chart.add_axes((0, 0, 1, 1))
        axes.tick_params(labelsize=SMALL, colors=FAINT, labelcolor=INK, length=2, width=0.5, pad=2)
        self._boxes[axes] = box
        return axes

    def position(self, axes: Axes, points: Any) -> Any:
        """Where points of the data lie on the page, once the axes have their limits."""
        box, shares = self._boxes[axes], (axes.transScale + axes.transLimits).transform(points)
        return shares * (box.width, -box.height) + (box.left, box.bottom)

    def paragraph(
        self,
        text: str,
        left: float,
        right: float,
        top: float,
        size: float = NORMAL,
        *,
        bold: bool = False,
        colour: str = INK,
    ) -> float:
        """Write wrapped text, and return where it ends."""
        step = lettering.leading(size)
        for line in lettering.wrap(text, right - left, size, bold=bold):
            self.text(left, top + step / 2, line, size, bold=bold, colour=colour)
            top += step
        return top

    def heading(self, text: str, left: float, right: float, top: float) -> float:
        """Write a panel's heading, and return where it ends."""
        return self.paragraph(text, left, right, top, HEADING, bold=True) + 0.1

    def title(self, text: str) -> None:
        """Write a heading across the page."""
        self.top = self.heading(text, MARGIN, self.width - MARGIN, self.top)

    def _ending(self, notes: Sequence[str]) -> list[str]:
        """The notes, with the sentence on who translated them. A figure travels alone."""
        return [*notes[:-1], " ".join([*notes[-1:], self.words.notice]).strip()]

    def left_above(self, notes: Sequence[str]) -> float:
        """The height that remains if these notes are to end the page."""
        lines = sum(len(lettering.wrap(note, self.room, SMALL)) for note in self._ending(notes))
        return MAX_HEIGHT - self.top - lines * lettering.leading(SMALL) - 0.2 - MARGIN

    def finish(self, notes: Sequence[str], reply: Reply | None = None) -> Chart:
        """End the page with its notes. Raises BadInput if it is too long for A4."""
        if self.left_above(notes) < -1e-6:
            raise too_long()
        self.top += 0.2
        notes = self._ending(notes)
        for note in notes:
            edges = MARGIN, self.width - MARGIN
            self.top = self.paragraph(note, *edges, self.top, SMALL, colour="#333333")
        height = self.top + MARGIN
        self._chart.set_size_inches(self.width / 2.54, height / 2.54)
        self._to_shares.scale(1 / self.width, -1 / height).translate(0, 1)
        for axes, box in self._boxes.items():
            corners = self._to_shares.transform([(box.left, box.bottom), (box.right, box.top)])
            axes.set_position(Bbox(corners))
        facts = {"width_cm": self.width, "height_cm": round(height, 1), "notes": list(notes)}
        self._chart.reply = Reply(facts | (reply or {}), str(reply or ""))
        return self._chart


def too_long() -> BadInput:
    """The refusal of a figure that A4 cannot hold."""
    return BadInput(
        "That much would not be legible on an A4 page. Choose fewer indicators or cities, or "
        f"a wider figure (up to {MAX_WIDTH} cm)."
    )


def heading_height(text: str, room: float) -> float:
    """The height that `Page.heading` takes."""
    return len(lettering.wrap(text, room, HEADING, bold=True)) * lettering.leading(HEADING) + 0.1


def is_wide_ranging(values: Sequence[float]) -> bool:
    """Whether only a logarithmic scale would tell these values apart."""
    return min(values) > 0 and max(values) > 50 * min(values)


def _written(ticks: Sequence[float], words: Words) -> list[str]:
    """Numbers in full, each with the decimals that it needs."""
    plain = (f"{tick + 0.0:,.10f}".rstrip("0").rstrip(".").replace("-", "−") for tick in ticks)
    return [words.digits(text) for text in plain]


def tick_room(values: Sequence[float], words: Words) -> float:
    """The width that the numbers of an upright axis take."""
    low, high = limits(values, log=is_wide_ranging(values))
    ticks = [*MaxNLocator(7, steps=_STEPS).tick_values(low, high)]
    ticks += [10.0 ** math.floor(math.log10(low))] if is_wide_ranging(values) else []
    return max(lettering.width(text, SMALL) for text in _written(ticks, words)) + 0.3


def graduate(
    axis: Axis,
    low: float,
    high: float,
    length: float,
    words: Words,
    *,
    log: bool = False,
    whole: bool = False,
) -> list[str]:
    """Give an axis of this length in cm as many round numbers as it has room for."""
    options: list[Any]
    if log:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        options = [[step * 10.0**n for n in powers for step in some] for some in ((1, 3), (1,))]
        options += [options[-1][::stride] for stride in (2, 3, 4, 8)]
    else:
        locators = (MaxNLocator(n, steps=_STEPS, integer=whole) for n in range(7, 0, -1))
        options = [locator.tick_values(low, high) for locator in locators]
    slack = 0 if log else (high - low) * 1e-9
    options = [[n for n in ticks if low - slack <= n <= high + slack] for ticks in options]
    for ticks in [*options, options[-1][:1]]:
        texts = _written(ticks, words)
        widest = max((lettering.width(text, SMALL) for text in texts), default=0)
        places = np.log([low, *ticks, high]) if log else np.array([low, *ticks, high])
        gap = np.diff(places[1:-1]).min(initial=np.inf) / (places[-1] - places[0]) * length
        if gap > (widest + 0.25 if axis.axis_name == "x" else 0.6):  # type: ignore[attr-defined]
            break
    axis.set_ticks(ticks, texts)
    axis.set_ticks([], minor=True)
    return texts


def limits(values: Sequence[float], *, log: bool = False, pad: float = 0.07) -> tuple[float, float]:
    """The ends of an axis that holds these values with a little room to spare."""
    low, high = min(values), max(values)
    if log:
        spare = (high / low) ** pad
        return low / spare, high * spare
    spare = (high - low) * pad or abs(high) * pad or 1
    return low - spare, high + spare
