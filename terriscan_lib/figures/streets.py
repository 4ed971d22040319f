"""Maps of streets and places, in longitude and latitude."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm
from matplotlib.patches import Circle, Wedge

from terriscan_lib.figures import maps
from terriscan_lib.measure.networks import Network

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#000000", "#882255", "#999933")
CREDIT = "© OpenStreetMap contributors"


def _dot_size(count: int) -> float:
    return float(np.clip(6000 / max(count, 1), 0.3, 14))


def draw_streets(axes: Axes, network: Network, outline: Any) -> None:
    """Draw a network's streets and the envelope, as the ground for anything else."""
    draw_segments(axes, network.lonlat[network.ends], outline)


def draw_segments(axes: Axes, segments: Any, outline: Any) -> None:
    """As `draw_streets`, from the longitude and latitude of both ends of each segment."""
    # A few long lines, broken by NaN, are drawn much faster than one line for each segment.
    broken = np.pad(segments, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    lines = [part.reshape(-1, 2) for part in np.array_split(broken, 1 + len(broken) // 5000)]
    axes.add_collection(LineCollection(lines, colors="#888888", linewidths=0.4, zorder=1.5))
    maps.draw_outline(axes, outline)
    west, south, east, north = outline.bounds
    margin = 0.08 * max(east - west, north - south)
    axes.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin))
    axes.set_aspect(1 / math.cos(math.radians(outline.centroid.y)))
    ground = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.text(1, 0, CREDIT, transform=axes.transAxes, ha="right", fontsize=6, bbox=ground)


def draw_points(axes: Axes, classes: Mapping[str, Any]) -> None:
    """Draw `{label: rows of longitude and latitude}`, with each class's count in the legend."""
    size = _dot_size(sum(len(points) for points in classes.values()))
    for number, (label, points) in enumerate(classes.items()):
        colour, text = COLOURS[number % len(COLOURS)], f"{maps.literal(label)} ({len(points):,})"
        lon, lat = points.T
        axes.scatter(lon, lat, s=size, color=colour, linewidths=0, label=text, zorder=2)
    maps.legend_below(axes, markerscale=math.sqrt(25 / size))


def draw_counts(axes: Axes, lonlat: Any, counts: Any, most: int, label: str) -> None:
    """Colour points by a whole number from 0 to `most`."""
    steps, size = BoundaryNorm(np.arange(most + 2) - 0.5, 256), 4 * _dot_size(len(lonlat))
    lon, lat = lonlat.T
    dots = axes.scatter(lon, lat, c=counts, s=size, cmap="YlGnBu", norm=steps, marker="s", lw=0)
    axes.figure.colorbar(dots, ax=axes, shrink=0.7, ticks=range(most + 1), label=label)


def draw_served(axes: Axes, lonlat: Any, served: Any) -> None:
    """Draw homes as squares: green where a walk along the mapped streets serves them, else grey."""
    colours, (lon, lat) = np.where(served, "#8FD3B6", "#E4E4E4"), lonlat.T
    axes.scatter(lon, lat, c=colours, s=4 * _dot_size(len(lonlat)), marker="s", lw=0)
    axes.text(1, 0, CREDIT, transform=axes.transAxes, ha="right", fontsize=6)


def draw_areas(axes: Axes, shapes: Any) -> None:
    """Shade the polygons among these shapes."""
    maps.fill(axes, shapes, facecolor="#C9B3E0")


def draw_rose(axes: Axes, counts: Any) -> None:
    """Draw counts by compass direction, clockwise from north, as wedges of proportional area."""
    step = 360 / len(counts)
    for number, radius in enumerate(np.sqrt(counts / max(counts.max(), 1))):
        middle = 90 - number * step
        wedge = Wedge((0, 0), radius, middle - step / 2, middle + step / 2, fc=COLOURS[0], ec="w")
        axes.add_patch(wedge)
    axes.add_patch(Circle((0, 0), 1, fill=False, color="#888888", linewidth=0.6))
    axes.text(0, 1.04, "N", ha="center")
    axes.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect=1)
