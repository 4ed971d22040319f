"""Small maps of grids for method notebooks, in longitude and latitude."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm, to_rgba_array
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from terriscan_lib.measure import geometry
from terriscan_lib.measure.primitives import Layer
from terriscan_lib.model.cities import City

if TYPE_CHECKING:
    import xarray as xr

    from terriscan_lib.measure.grids import Grid

MAX_PANELS = 12
SAMPLE_PANELS = 4
MAX_PIXELS = 1000
OUTLINE = "#D55E00"
"""The colour in which maps draw an envelope."""
WATER = "#0B3C6F"
FEATURES = "#0072B2"
GREYED = "#BBBBBB"
FAINTEST = 0.3
"""The opacity of the least amount in a class, at which it can still be seen."""
LAND_COVER = {
    10: "#1B6B3A",
    20: "#8A9A3B",
    30: "#B8DB8A",
    40: "#F0E442",
    50: "#555555",
    60: "#D9CDB8",
    70: "#E8F4FA",
    80: "#0072B2",
    90: "#56B4E9",
    95: "#009E73",
    100: "#CC79A7",
}
"""The colour of each ESA WorldCover class, by its code."""


def literal(text: str) -> str:
    """The text with its dollar signs escaped, which matplotlib would read as mathematics."""
    return text.replace("$", r"\$")


def panels(cities: Sequence[City], title: str) -> Iterator[tuple[City, Axes]]:
    """One figure with a titled panel for each city, shown when the loop ends.

    Of more than a dozen cities, only the first four are drawn. The report maps every cell.
    """
    shown = cities if len(cities) <= MAX_PANELS else cities[:SAMPLE_PANELS]
    if not shown:
        return
    columns = min(len(shown), 4)
    rows = math.ceil(len(shown) / columns)
    size = (max(3.4 * columns, 5.5), 0.5 + (4.2 if columns == 1 else 3.0) * rows)
    figure, grid = plt.subplots(
        rows, columns, figsize=size, dpi=80, layout="constrained", squeeze=False
    )
    more = f" (first {len(shown)} of {len(cities)} cities)" if len(cities) > len(shown) else ""
    figure.suptitle(literal(title) + more)
    for axes in grid.flat:
        axes.set_axis_off()
    for city, axes in zip(shown, grid.flat, strict=False):
        yield city, axes
        axes.set_title(literal(city.name), fontsize=10)
    plt.show()


def legend_below(axes: Axes, **options: Any) -> None:
    """Put a panel's legend under it."""
    below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "frameon": False}
    axes.legend(ncols=2, fontsize=8, **below, **options)


def fill(axes: Axes, shapes: Any, **style: Any) -> None:
    """Fill the polygons of a shape, or of several, leaving the panel's limits as they are."""
    rings = shapely.get_rings(shapely.orient_polygons(geometry.polygons(shapes)))
    if len(rings):
        path = Path.make_compound_path(*(Path(shapely.get_coordinates(ring)) for ring in rings))
        axes.add_artist(PathPatch(path, linewidth=0, **style)).set_in_layout(False)


def draw_water(axes: Axes, water: Any) -> None:
    """Hatch the water that a measure over land leaves out."""
    fill(axes, water, facecolor="none", edgecolor=WATER, hatch="////", zorder=1.6)


def draw_outline(axes: Axes, shape: Any) -> None:
    """Draw an envelope, and fade what lies beyond it, since that is not counted."""
    frame = shapely.box(*(shape.bounds + np.array([-1, -1, 1, 1])))
    beyond = frame.difference(shapely.make_valid(shape))
    fill(axes, beyond, facecolor="white", alpha=0.6, zorder=1.7)
    for ring in shapely.get_parts(shape.boundary):
        axes.plot(*ring.xy, color=OUTLINE, linewidth=1.2)


def draw_features(axes: Axes, shapes: Any, outline: Any, label: str) -> None:
    """Draw points, lines and polygons in longitude and latitude, within view of the envelope."""
    parts = shapely.get_parts(shapely.get_parts(np.asarray(shapes, dtype=object)))
    dimensions = shapely.get_dimensions(parts)
    fill(axes, parts, facecolor=FEATURES, alpha=0.6, zorder=1.5)
    lines = [shapely.get_coordinates(line) for line in parts[dimensions == 1]]
    axes.add_collection(LineCollection(lines, colors=FEATURES, linewidths=0.8, zorder=1.5))
    lon, lat = shapely.get_coordinates(parts[dimensions == 0]).T
    axes.scatter(lon, lat, s=10 if len(lon) < 300 else 2, color=FEATURES, lw=0, zorder=1.5)
    draw_outline(axes, outline)
    west, south, east, north = outline.bounds
    margin = 0.05 * max(east - west, north - south)
    axes.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin))
    axes.set_aspect(1 / math.cos(math.radians(outline.centroid.y)))
    legend_below(axes, handles=[Patch(color=FEATURES, label=literal(label))])


def colour_scale(values: Any) -> PowerNorm:
    """A square-root scale from zero, so that thin outskirts show beside a dense centre."""
    known = values[np.isfinite(values)]
    return PowerNorm(0.5, known.min(initial=0), known.max(initial=0) or 1)


def _show(axes: Axes, picture: Any, transform: Any, crs: str, **style: Any) -> Any:
    """Lay a grid's cells on a panel in degrees, where a city has its true shape.

    Across a city, the way from a projection to degrees is close enough to linear.
    """
    rows, columns = picture.shape[:2]
    corners = np.array([(0, rows), (columns, rows), (columns, 0), (0, 0)])
    placed = shapely.MultiPoint(np.column_stack(transform @ corners.T))
    on_globe = geometry.reproject(placed, crs, geometry.LONLAT)
    degrees = shapely.get_coordinates(on_globe)
    linear = np.linalg.lstsq(corners - corners.mean(axis=0), degrees - degrees.mean(axis=0))[0]
    to_degrees = Affine2D().translate(*-corners.mean(axis=0)) + Affine2D.from_values(
        *linear[0], *linear[1], *degrees.mean(axis=0)
    )
    step, shown = math.ceil(max(picture.shape[:2]) / MAX_PIXELS), axes.dataLim.frozen()
    image = axes.imshow(picture[::step, ::step], extent=(0, columns, rows, 0), **style)
    image.set_transform(to_degrees + axes.transData)
    # imshow took the extent, which is in cells, for the panel's limits.
    image.sticky_edges.x.clear()
    image.sticky_edges.y.clear()
    axes.dataLim.set(shown)
    axes.update_datalim(degrees)
    axes.margins(0.01)
    axes.yaxis.set_inverted(False)
    axes.autoscale()
    axes.set_aspect(1 / math.cos(math.radians(degrees[:, 1].mean())))
    return image


def _show_numbers(
    axes: Axes,
    values: Any,
    transform: Any,
    crs: str,
    label: str,
    *,
    greyed: tuple[Any, str] | None = None,
    **style: Any,
) -> None:
    """Colour cells by their numbers, with a colour bar."""
    style = {"cmap": "YlGnBu", "norm": colour_scale(values), **style}
    image = _show(axes, values, transform, crs, **style)
    axes.figure.colorbar(image, ax=axes, shrink=0.7, label=literal(label))
    if greyed:
        cells, meaning = greyed
        _show_classes(axes, {meaning: (np.asarray(cells), GREYED)}, transform, crs)


def _show_classes(
    axes: Axes, classes: Mapping[str, tuple[Any, str]], transform: Any, crs: str
) -> None:
    size = next(iter(classes.values()))[0].shape
    picture, legend = np.zeros((*size, 4), dtype="uint8"), []
    for label, (cells, colour) in classes.items():
        if (drawn := cells > 0).any():
            picture[drawn] = to_rgba_array(colour) * 255
            if cells.dtype != bool:
                picture[drawn, 3] = 255 * (FAINTEST + (1 - FAINTEST) * cells[drawn] / cells.max())
            legend.append(Patch(color=colour, label=literal(label)))
    _show(axes, picture, transform, crs, interpolation="nearest")
    legend_below(axes, handles=legend)


def draw_grid(axes: Axes, layers: Sequence[Layer], outline: Any, label: str, **style: Any) -> None:
    """Draw a grid's windows, joined as they are measured, under the envelope. Nodata is blank."""
    from terriscan_lib.measure import grids

    cells, _ = grids.join(outline, [(layer.data, layer.source) for layer in layers])
    draw_outline(axes, outline)
    _show_numbers(axes, cells.values, cells.transform, cells.crs, label, **style)


def draw_array(axes: Axes, array: "xr.DataArray", outline: Any, label: str, **style: Any) -> None:
    """Draw an array from `lot.grid`, or one worked out from it, under the envelope. NaN is blank.

    `greyed=(cells, label)` draws some cells in grey, such as those under a threshold.
    """
    draw_outline(axes, outline)
    _show_numbers(axes, array.values, array.rio.transform(), array.rio.crs.to_wkt(), label, **style)


def _draw_envelope(axes: Axes, grid: "Grid") -> None:
    draw_outline(axes, geometry.reproject(grid.shape, grid.crs, geometry.LONLAT))


def draw_field(axes: Axes, grid: "Grid", values: Any, label: str, **style: Any) -> None:
    """Draw a number worked out for each cell of a grid. Unknown cells stay blank.

    It takes `greyed` as `draw_array` does.
    """
    _draw_envelope(axes, grid)
    shown = np.where(grid.known, values, np.nan)
    _show_numbers(axes, shown, grid.transform, grid.crs, label, **style)


def draw_classes(axes: Axes, grid: "Grid", classes: Mapping[str, tuple[Any, str]]) -> None:
    """Draw `{label: (cells, colour)}`, later classes on top, with a legend of those present.

    `cells` is a mask, or an amount for each cell, and then more is darker.
    """
    _draw_envelope(axes, grid)
    _show_classes(axes, classes, grid.transform, grid.crs)
