"""The map of the panel's cities. The gazetteer's towns outline the land, so it has no borders."""

import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from terriscan_lib.figures.states import COLOURS, RULE
from terriscan_lib.model.cells import State

MAX_NAMED = 40
SQUARES = 420
WIDTH_TO_HEIGHT = 2.3
_SIDES = [(x, y) for y in (0, 11, -11, 24, -24, 38, -38) for x in (9, -9)]


def _name(axes: Axes, cities: pd.DataFrame) -> None:
    """Put each name on the first side of its dot that is free and within the frame."""
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    frame, dots = axes.get_window_extent(), axes.transData.transform(cities[["lon", "lat"]])
    taken = [Bbox.from_bounds(x - 5, y - 5, 10, 10) for x, y in dots]
    paper = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
    for name, lon, lat in cities[["name", "lon", "lat"]].itertuples(index=False):
        text = textwrap.shorten(name, 40, placeholder="…")
        label = axes.annotate(text, (lon, lat), (0, 0), textcoords="offset points", bbox=paper)
        label.set(fontsize=9, va="center", parse_math=False, in_layout=False)
        for side in _SIDES:
            label.set(position=side, ha="left" if side[0] > 0 else "right")
            box = label.get_window_extent().padded(1)
            if frame.x0 < box.x0 and box.x1 < frame.x1 and not box.count_overlaps(taken):
                break
        taken.append(box)


def world(cities: pd.DataFrame, towns: pd.DataFrame) -> Figure:
    """A map of the part of the world that holds the cities. Both tables have `lon` and `lat`."""
    figure, axes = plt.subplots(figsize=(10, 10 / WIDTH_TO_HEIGHT), layout="constrained")
    lon, lat = (
        (cities[axis].min() + cities[axis].max()) / 2 if len(cities) else 0
        for axis in ("lon", "lat")
    )
    spans = [cities["lon"].max() - lon, WIDTH_TO_HEIGHT * (cities["lat"].max() - lat)]
    reach = min(max(1.25 * max(spans), 45), 185) if len(cities) else 180
    tall = reach / WIDTH_TO_HEIGHT
    west, east, south, north = lon - reach, lon + reach, lat - tall, lat + tall
    # A lattice of settled squares makes a far smaller picture than a dot for each town.
    edges = (
        np.linspace(south, north, round(SQUARES / WIDTH_TO_HEIGHT)),
        np.linspace(west, east, SQUARES),
    )
    settled = np.histogram2d(towns["lat"], towns["lon"], edges)[0]
    axes.imshow(
        settled.clip(max=2),
        cmap=ListedColormap(["white", "#c5cdd6", "#a9b3bf"]),
        norm=Normalize(0, 2),
        origin="lower",
        extent=(west, east, south, north),
        interpolation="none",
    )
    size = 8 if len(cities) <= MAX_NAMED else 4
    axes.plot(cities["lon"], cities["lat"], "o", ms=size, color=COLOURS[State.GRAVE], mec="white")
    axes.set(xlim=(west, east), ylim=(south, north), aspect="equal")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_color(RULE)
    if 0 < len(cities) <= MAX_NAMED:
        _name(axes, cities)
    return figure
