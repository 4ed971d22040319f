"""Maps of cities' own layers: one for a cell of the report, or small multiples at one scale."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
import shapely
from PIL import Image, ImageColor, ImageDraw

from terriscan_lib.exports import rounding
from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.figures import keys, layers, lettering, notes
from terriscan_lib.figures.canvas import BLUE, FAINT, ORANGE, RULE, Anchor, Canvas, scale_bar
from terriscan_lib.figures.keys import Entry
from terriscan_lib.figures.layers import CityLayer, Subject
from terriscan_lib.figures.lettering import NORMAL, SMALL, Box
from terriscan_lib.figures.maps import LAND_COVER
from terriscan_lib.figures.notes import Notes
from terriscan_lib.figures.page import Chart, Page, too_long
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.messages import N_
from terriscan_lib.model.source_kinds import WORLDCOVER
from terriscan_lib.model.sources import Source

STREET, WHITE = "#4d4d4d", "#ffffff"
BLANK = 255
"""The entry of a palette that stands for no data."""
MIN_SIDE, MAX_SIDE = 2.6, 12
MAX_CITIES = 30
RAMP_HEIGHT = 0.62
_MARKED: dict[float, Anchor] = {0: "start", 0.5: "middle", 1: "end"}
_NAMES = {
    "population": N_("Population"),
    "age_grid": N_("Population of all ages"),
    "built_up": N_("Built surface"),
    "built_up_nres": N_("Non-residential built surface"),
    "built_volume": N_("Built volume"),
    "net_building_height": N_("Building height"),
    "land_cover": N_("Land cover"),
    "elevation": N_("Elevation"),
    "night_lights": N_("Night lights"),
    "satellite_pm25": N_("Fine particles (PM2.5)"),
    "river_flood_100y": N_("Depth of the 100-year river flood"),
    "osm": N_("Streets and paths"),
}


def name_of(source: Source, words: Words) -> str:
    """What a layer shows."""
    own = source.role.replace("_", " ").capitalize()
    return words(_NAMES[source.role]) if source.role in _NAMES else own


def _unit(source: Source, words: Words) -> str:
    if layers.is_cover(source):
        return "%"
    unit = words.stored(source.kind.unit.removesuffix(" per cell"))
    return words("{unit} per km²", unit=unit).strip() if source.per in ("cell", "km2") else unit


@cache
def _ramp(name: str) -> list[str]:
    # It starts above its palest, so that zero never looks like no data.
    return [mpl.colors.to_hex(rgba) for rgba in mpl.colormaps[name](np.linspace(0.1, 1, BLANK))]


@cache
def _palette(colours: tuple[str, ...]) -> bytes:
    listed = b"".join(bytes(ImageColor.getrgb(colour)) for colour in colours)
    return listed.ljust(3 * BLANK + 3, b"\xff")


class Legend:
    """The colours that some cities' layers share, and their key."""

    def __init__(self, shown: Sequence[CityLayer], words: Words) -> None:
        self._words, self.entries = words, [Entry(words("Envelope"), ORANGE, "line")]
        self._source = source = next((layer.source for layer in shown if layer.source), None)
        self.unreadable = words("Unreadable")
        self._classes: Any = None
        self._ends: tuple[float, float] | None = None
        self._colours: tuple[str, ...] = ()
        if any(layer.streets for layer in shown):
            self.entries.append(Entry(words("Streets and paths"), STREET, "line"))
        if any(len(layer.shapes) for layer in shown):
            self.entries.append(Entry(words("Mapped places of the kind measured"), BLUE, "dot"))
        if source is None or not source.kind.is_grid:
            return
        values = np.concatenate([layer.values.ravel() for layer in shown if layer.source])
        known = values[np.isfinite(values)]
        if source.per == "class":
            self._by_class(source, np.unique(known)[:BLANK])
        elif len(known):
            self._colours = tuple(_ramp(source.kind.colours))
            # A square root from zero lets thin outskirts show beside a dense centre.
            self._power = 1 if source.per == "value" and known.min() > 0 else 0.5
            low = known.min() if self._power == 1 else min(known.min(), 0)
            self._ends = float(low), float(known.max() if known.max() > low else low + 1)
        if len(known) < len(values):
            unsettled = any(layer.source and layer.source.constrained for layer in shown)
            text = words("None, or no data") if unsettled else words("No data")
            self.entries.append(Entry(text, WHITE))

    def _by_class(self, source: Source, codes: Any) -> None:
        self._classes, others = codes, mpl.colormaps["tab20"]
        if source.role == "land_cover":
            found = [Entry(self._words.stored(WORLDCOVER[n]), LAND_COVER[n]) for n in codes]
        else:
            colours = (mpl.colors.to_hex(others(n % 20)) for n in range(len(codes)))
            found = [Entry(f"{code:g}", one) for code, one in zip(codes, colours, strict=True)]
        self._colours = tuple(entry.colour for entry in found)
        self.entries += found[:20]

    def paint(self, values: Any) -> Image.Image:
        """A picture with a pixel for each cell of a grid."""
        steps: Any = BLANK
        if self._classes is not None:
            steps = np.searchsorted(self._classes, values).clip(max=BLANK)
        elif self._ends:
            low, high = self._ends
            steps = ((values - low) / (high - low)).clip(0, 1) ** self._power * (BLANK - 1)
        image = Image.fromarray(np.where(np.isfinite(values), steps, BLANK).astype("uint8"))
        image.putpalette(_palette(self._colours))
        return image

    def height(self, room: float) -> float:
        """The height that `draw` takes."""
        return keys.height(self.entries, room) + (RAMP_HEIGHT + 0.3 if self._ends else 0)

    def draw(self, canvas: Canvas, left: float, right: float, top: float) -> float:
        """Draw the key, and return where it ends."""
        if self._ends and self._source:
            words, (low, high) = self._words, self._ends
            about = ", ".join(
                filter(None, [name_of(self._source, words), _unit(self._source, words)])
            )
            canvas.text(left, top + 0.15, lettering.shorten(about, right - left, SMALL), SMALL)
            box = Box(left, top + 0.32, min(right, left + 6), top + 0.54)
            shares = np.linspace(0, 1, 64) ** (1 / self._power)
            canvas.picture(self.paint(low + (high - low) * shares[None]), box)
            for share, anchor in _MARKED.items():
                value = low + (high - low) * share ** (1 / self._power)
                text = words.digits(str(rounding.significant(value, 2 if low == 0 else 3)))
                at = left + share * box.width, box.bottom + 0.18
                canvas.text(*at, text, SMALL, anchor=anchor)
            top += RAMP_HEIGHT + 0.3
        return keys.draw(canvas, self.entries, left, right, top)


def extent_km(shown: Sequence[CityLayer]) -> Any:
    """The width and the height that hold any of these envelopes, with a margin."""
    bounds = shapely.bounds([layer.outline for layer in shown])
    return 1.1 * (bounds[:, 2:] - bounds[:, :2]).max(axis=0)


def _streets(ways: list[Any], size: tuple[int, int], per_km: float, weight: int) -> Image.Image:
    """Streets as a picture, whose size does not grow with the city's."""
    image = Image.new("L", (2 * size[0], 2 * size[1]), 255)
    pen, grey = ImageDraw.Draw(image), ImageColor.getcolor(STREET, "L")
    for way in ways:
        pixels = way * (2 * per_km) + size
        # A node that the extract lacks has no place.
        lost = np.flatnonzero(np.isnan(pixels[:, 0]))
        for n, run in enumerate(np.split(pixels, lost) if len(lost) else [pixels]):
            pen.line(run[1 if n else 0 :].ravel().tolist(), grey, weight)
    return image.reduce(2)


def draw_layer(canvas: Canvas, layer: CityLayer, legend: Legend, box: Box, scale: float) -> None:
    """Draw a layer in a box at `scale` cm to the km, and fade what lies beyond the envelope."""
    size = round(box.width * canvas.pixels_per_cm), round(box.height * canvas.pixels_per_cm)
    per_km, frame = scale * canvas.pixels_per_cm, shapely.box(*box)
    if layer.values is not None:
        to_km = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, per_km]]) / per_km
        to_cells = np.linalg.solve(np.vstack([layer.cells_to_km, (0, 0, 1)]), to_km)
        way = to_cells[:2].ravel().tolist()
        cells = legend.paint(layer.values)
        canvas.picture(cells.transform(size, Image.Transform.AFFINE, way, fillcolor=BLANK), box)
    if layer.streets:
        canvas.picture(_streets(layer.streets, size, per_km, canvas.pixels_per_cm // 35), box)

    def placed(shapes: Any) -> Any:
        return shapely.transform(shapes, lambda km: km * scale + box.middle)

    if len(layer.shapes):
        parts = shapely.get_parts(
            shapely.get_parts(shapely.clip_by_rect(placed(layer.shapes), *box))
        )
        parts = parts[~shapely.is_empty(parts)]
        small = shapely.length(parts) < 0.3
        lines = parts[~small & (shapely.get_dimensions(parts) == 1)]
        canvas.areas(parts[~small], BLUE, opacity=0.7)
        canvas.lines(map(shapely.get_coordinates, lines), BLUE, 0.8)
        dots = shapely.get_coordinates(shapely.centroid(parts[small]))
        canvas.dots(dots, 0.055 if len(dots) < 300 else 0.03, BLUE, WHITE)
    outline = placed(layer.outline).simplify(0.004)
    if layer.source:
        canvas.areas(frame.difference(shapely.make_valid(outline)), WHITE, opacity=0.55)
    canvas.areas(outline, edge=ORANGE, weight=1)
    canvas.areas(frame, edge=RULE)
    if layer.refused:
        canvas.text(*box.middle, legend.unreadable, SMALL, anchor="middle", halo=True)


def _described(subject: Subject, comparison: Comparison) -> str:
    """The year of a layer, and the size of a grid's cells."""
    window, source = subject.windows[0]
    size = comparison.words.stored(comparison.rules.cell_size(window)) if source.per else ""
    return ", ".join(str(part) for part in (source.year, size) if part)


def draw(page: Page, comparison: Comparison) -> Chart:
    """The layer that one indicator measured in each city, at one scale and in the same colours."""
    words, said, ledger = page.words, Notes(comparison), comparison.matrix.ledger
    [column] = comparison.columns
    found = {one: layers.subject(ledger, one.entry, one.cell) for one in column.values.values()}
    role = next((one.windows[0][1].role for one in found.values() if one), None)
    subjects = {
        value: one for value, one in found.items() if one and one.windows[0][1].role == role
    }
    if not subjects:
        raise BadInput(f"No value of {column.entry.name} rests on a grid, streets or features")
    if len(subjects) > MAX_CITIES:
        raise BadInput(
            f"{len(subjects):,} cities' layers would not be legible on an A4 page. "
            f"Choose up to {MAX_CITIES} cities."
        )
    shown = [layers.read(ledger, subject) for subject in subjects.values()]
    marks = [said.mark(value, notes.why_apart(column, value, words)) for value in subjects]
    if lacking := [value.city for value in found if value not in subjects]:
        said.say(words("No layer: {cities}.", cities=said.names(lacking)))
    said.say(words("All maps are at one scale, with north at the top."))
    page.title(words.label(column.entry.labels))
    legend, extent, caption = Legend(shown, words), extent_km(shown), 1.15
    room = page.left_above(said.lines) - legend.height(page.room) - 0.45

    def scale_for(across: int) -> float:
        wide = min((page.room + 0.25) / across - 0.25, MAX_SIDE)
        tall = min(room / math.ceil(len(shown) / across) - caption, MAX_SIDE)
        return float(min(wide / extent[0], tall / extent[1])) if wide >= MIN_SIDE else 0

    across = max(range(1, len(shown) + 1), key=scale_for)
    if (scale := scale_for(across)) * extent.max() < MIN_SIDE - 0.6:
        raise too_long()
    edges, height = page.columns(across, 0.25), extent[1] * scale
    for n, (value, layer) in enumerate(zip(subjects, shown, strict=True)):
        (left, right), top = edges[n % across], page.top + n // across * (height + caption)
        texts = (said.name(value.city), NORMAL), (value.quantity + marks[n], SMALL)
        for line, (text, size) in enumerate(texts):
            short = lettering.shorten(text, right - left, size, bold=not line)
            page.text(left, top + 0.2 + 0.3 * line, short, size, bold=not line)
        told = lettering.shorten(_described(subjects[value], comparison), right - left, SMALL)
        page.text(left, top + 0.78, told, SMALL, colour=FAINT)
        draw_layer(page, layer, legend, Box(left, top + 1, right, top + 1 + height), scale)
    page.top += math.ceil(len(shown) / across) * (height + caption)
    scale_bar(page, edges[0][0], page.top + 0.2, scale, words)
    page.top = legend.draw(page, edges[0][0], edges[-1][1], page.top + 0.45)
    return page.finish(said.lines)
