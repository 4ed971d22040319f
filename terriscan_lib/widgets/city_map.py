"""A map of one city, drawn from pinned windows so that it needs no network."""

import io
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import ipyleaflet as leaflet
import ipywidgets as w
import matplotlib as mpl
import numpy as np
import rioxarray
import shapely
from markupsafe import Markup
from PIL import Image
from rasterio.io import MemoryFile
from rasterio.transform import from_bounds
from rasterio.warp import transform_bounds

from terriscan_lib.figures import maps, streets
from terriscan_lib.figures.ground import shape_of as shape_of
from terriscan_lib.languages.words import number
from terriscan_lib.measure import gazetteer, networks, osm, places, rasters
from terriscan_lib.measure.primitives import Layer
from terriscan_lib.model.cells import Cell, CellValue
from terriscan_lib.model.cities import City
from terriscan_lib.model.records import Bounds
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.widgets.elements import png_address, row, swatch, tag

HEIGHT = 400
"""The map's height, in pixels."""
NEAREST_TOWNS = 25
# Without these, the envelope editor's pen would snap to the nearest dot, and could move it.
_INERT = {"interactive": False, "snapIgnore": True, "pmIgnore": True}
_PLACES = {"Amenities": ("amenity=*", "#CC79A7"), "Shops": ("shop=*", "#E69F00")}


@dataclass
class Overlay:
    """Map layers that one line of the legend switches on and off."""

    key: Markup
    """Its line in the legend."""
    layers: list[Any]
    shown: bool = True


def windows(ledger: Ledger, cells: Iterable[Cell]) -> list[Layer]:
    """The windows of these cells, and of the cells that they rest on, checked by their hashes."""
    layers: dict[str, Layer] = {}
    for cell in cells:
        sources = {source.key: source for source in cell.sources}
        for window in (window for call in cell.calls.values() for window in call.all_windows):
            if window.sha256 not in layers:
                data = ledger.checked(layout.pinned(window.sha256, window.suffix), window.sha256)
                layers[window.sha256] = Layer(data, sources[window.source], window)
        below = [raw.cell for raw in cell.raw.values() if isinstance(raw, CellValue)]
        for layer in windows(ledger, (ledger.pinned(Cell, digest) for digest in below)):
            layers.setdefault(layer.window.sha256, layer)
    return list(layers.values())


def _vector(shape: Any, **options: Any) -> Any:
    geometry = shapely.transform(shape, lambda points: points.round(6)).__geo_interface__
    feature = {"type": "Feature", "properties": {}, "geometry": geometry}
    return leaflet.GeoJSON(data=feature, **options)


def outline(shape: Any, label: str, colour: str = maps.OUTLINE, *, dashed: bool = False) -> Overlay:
    """An overlay that draws the edge of a shape."""
    style = {"color": colour, "weight": 2.5, "fill": False, "dashArray": "7 5" if dashed else None}
    return Overlay(swatch(colour) + label, [_vector(shape, style=style | _INERT)])


def _warped(layer: Layer) -> Any:
    """A grid's window in the map's projection, Web Mercator."""
    with MemoryFile(layer.data) as memory, memory.open(driver="GTiff") as dataset:
        opened: Any = rioxarray.open_rasterio(dataset, mask_and_scale=True)
        tile = opened.squeeze("band", drop=True).load()
        # From the dataset, because rioxarray's own bounds are wrong for a rotated grid.
        corners = rasters.window(dataset).corners
        bounds = transform_bounds(dataset.crs, "EPSG:3857", *corners.min(1), *corners.max(1))
    # Finer than the grid, so that its cells keep their edges in the map's projection.
    side = min(4 * max(tile.shape), maps.MAX_PIXELS)
    place = from_bounds(*bounds, side, side)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return tile.rio.reproject("EPSG:3857", shape=(side, side), transform=place, nodata=np.nan)


def _grid(group: Sequence[Layer], shown: bool) -> Overlay:
    source, tiles = group[0].source, [_warped(layer) for layer in group]
    scale = maps.colour_scale(np.concatenate([tile.values.ravel() for tile in tiles]))
    palette = mpl.colormaps[source.kind.colours]
    images = []
    for tile in tiles:
        values, stream = np.ma.masked_invalid(tile.values), io.BytesIO()
        Image.fromarray(palette(scale(values), bytes=True)).save(stream, "PNG")
        west, south, east, north = tile.rio.transform_bounds("EPSG:4326")
        bounds = ((south, west), (north, east))
        address = png_address(stream.getvalue())
        images.append(leaflet.ImageOverlay(url=address, bounds=bounds, opacity=0.6))
    stops = ",".join(mpl.colors.to_hex(palette(step**0.5)) for step in np.linspace(0, 1, 12))
    ramp = swatch(f"linear-gradient(to right,{stops})", "ts-ramp")
    unit = f"per {source.per}" if source.per in ("cell", "km2") else source.per
    low, high = (number(float(edge or 0)) for edge in (scale.vmin, scale.vmax))
    reach = "a colour for each class" if source.per == "class" else low + ramp + f"{high} {unit}"
    name = source.role.replace("_", " ").capitalize()
    return Overlay(
        tag("span", f"{name} ({source.title}): ", tag("span", reach, css="ts-badge")), images, shown
    )


def _streets(group: Sequence[Layer]) -> Iterator[Overlay]:
    extract = osm.read(group)
    network = networks.build(extract, extract.tagged(["highway=*"]))
    if len(network.ends):
        joined = shapely.line_merge(shapely.multilinestrings(network.lonlat[network.ends]))
        style = {"color": "#555555", "weight": 0.8, **_INERT}
        lines = _vector(joined.simplify(1e-5, preserve_topology=False), style=style)
        words = f"Streets and paths ({group[0].source.title}), {streets.CREDIT}"
        yield Overlay(swatch("#555555") + words, [lines])
    for label, (wanted, colour) in _PLACES.items():
        if points := list(places.distinct(extract, extract.labels([wanted])).values()):
            dot = {"radius": 3, "color": "#222", "weight": 0.5, "fillColor": colour}
            style = dot | {"fillOpacity": 1, **_INERT}
            dots = _vector(shapely.MultiPoint(points), point_style=style)
            yield Overlay(swatch(colour) + f"{label} in the window ({len(points):,})", [dots])


def _towns(layer: Layer, city: City) -> Overlay:
    towns = gazetteer.towns_of(layer.data)
    nearest = np.argsort(gazetteer.distances_km(city.lon, city.lat, towns))[:NEAREST_TOWNS]

    def icon(name: str, lon: float) -> Any:
        # Names point away from the city, around which towns crowd.
        side = "ts-west" if lon < city.lon - 0.01 else "ts-east"
        words = tag("span", css="ts-dot") + tag("span", name, css=f"ts-town {side}")
        return leaflet.DivIcon(html=words, icon_size=(0, 0))

    markers = [
        leaflet.Marker(
            location=(town.lat, town.lon),
            icon=icon(town.name, town.lon),
            draggable=False,
            keyboard=False,
        )
        for town in (towns[at] for at in nearest)
    ]
    return Overlay(swatch("#222222") + "Nearest towns (GeoNames, CC BY 4.0)", markers)


def overlays(layers: Sequence[Layer], city: City) -> list[Overlay]:
    """The overlays for these windows: grids, then streets, then towns.

    Of the grids, only the latest of the first kind is shown at first.
    """
    grids: dict[tuple[str, str], list[Layer]] = {}
    for layer in layers:
        if layer.window.cutter == "grids.box":
            grids.setdefault((layer.source.role, layer.source.title), []).append(layer)
    kinds = [role for role, _ in grids]
    ordered = sorted(
        grids.values(), key=lambda g: (kinds.index(g[0].source.role), -(g[0].source.year or 0))
    )
    # Windows of one source differ only in their buffer, so the largest holds the others.
    widest = (
        {layer.source.key: layer for layer in sorted(group, key=lambda layer: len(layer.data))}
        for group in ordered
    )
    drawn = [_grid(list(group.values()), at == 0) for at, group in enumerate(widest)]
    if extracts := [layer for layer in layers if layer.window.cutter == "osm.window"]:
        drawn += _streets(extracts)
    towns = [layer for layer in layers if layer.window.cutter == "gazetteer.country"]
    return drawn + [_towns(layer, city) for layer in towns[:1]]


class CityMap:
    """A map with a legend. It uses no network unless the reader ticks the background tiles."""

    def __init__(self) -> None:
        self.map = leaflet.Map(
            layers=(),
            prefer_canvas=True,
            zoom_snap=0.25,
            min_zoom=2,
            max_zoom=19,
            layout={"height": f"{HEIGHT}px", "width": "auto"},
        )
        self.map.add(leaflet.ScaleControl(position="bottomleft", imperial=False))
        tiles = leaflet.basemap_to_tiles(leaflet.basemaps.OpenStreetMap.Mapnik)
        words = tag("span", "Background tiles from openstreetmap.org (needs the network)")
        self._tiles = self._line(Overlay(words, [tiles], shown=False))
        self._lines: list[tuple[Overlay, Any]] = []
        self._legend = w.VBox()
        self.view = w.VBox([self.map, self._legend])

    def _line(self, overlay: Overlay) -> tuple[Overlay, Any]:
        box = w.Checkbox(overlay.shown, indent=False, layout={"width": "20px"})

        def switch(change: Any) -> None:
            overlay.shown = change.new
            self._stack()

        box.observe(switch, "value")
        return overlay, row(box, w.HTML(tag("span", overlay.key, css="ts-aside")), css="ts-key")

    def _stack(self) -> None:
        shown = (overlay for overlay, _ in (self._tiles, *self._lines) if overlay.shown)
        self.map.layers = tuple(layer for overlay in shown for layer in overlay.layers)

    def show(self, overlays: Sequence[Overlay]) -> None:
        """Replace what is drawn with these overlays."""
        gone = [old for old, _ in self._lines if not any(old is new for new in overlays)]
        self._lines = [self._line(overlay) for overlay in overlays]
        self._legend.children = [line for _, line in (*self._lines, self._tiles)]
        self._stack()
        for layer in (layer for overlay in gone for layer in overlay.layers):
            layer.close()  # or the kernel and the page would keep every city ever shown

    def frame(self, bounds: Bounds) -> None:
        """Centre and zoom the map on these bounds, in degrees."""
        # Map.fit_bounds waits on the browser, which has no map yet when a screen is built.
        west, south, east, north = bounds
        middle = (south + north) / 2
        degrees = max(east - west, (north - south) / math.cos(math.radians(middle)), 1e-3)
        with self.map.hold_sync():
            self.map.center = [middle, (west + east) / 2]
            self.map.zoom = math.floor(4 * math.log2(0.9 * HEIGHT / 256 * 360 / degrees)) / 4
