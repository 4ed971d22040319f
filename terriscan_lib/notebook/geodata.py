"""A city's windows as xarray and geopandas objects, which `Lot.grid` and `Lot.features` give.

They are read by the code that the primitives use, and so come with the same limitations.
"""

import tempfile
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import shapely

from terriscan_lib.measure import epochs, gazetteer, geometry
from terriscan_lib.measure.primitives import Layer, Reading, Site
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.source_kinds import kind_of
from terriscan_lib.model.sources import Source

if TYPE_CHECKING:
    import geopandas as gpd
    import xarray as xr

    from terriscan_lib.measure.grids import Grid

Years = int | list[int] | tuple[int, ...] | Literal["all"]


def tiles_by_year(
    sources: Sequence[Source], years: Years | None, *, product: str | None, reference: int | None
) -> list[list[Source]]:
    """The files of one product for each of the years asked. No year stands in for another."""
    if years is None:
        return [epochs.latest(sources, product=product, year=reference)]
    products = epochs.products(sources, product)
    if isinstance(years, str):
        if years != "all":
            raise BadInput(f'year is a number, a list of numbers or "all", and not {years!r}')
        first, last = epochs.span(sources, product=product, year=reference)
        series = next(series for series in products if first in series.values())
        dated = sorted(year for year in series if year)
        start, end = first[0].year or 0, last[0].year or 0
        return [series[year] for year in dated if start <= year <= end]
    wanted = [int(year) for year in np.unique(years)]
    for series in products:
        if series.keys() >= set(wanted):
            return [series[year] for year in wanted]
    held = "; ".join(tiles[0].title for series in products for tiles in series.values())
    raise NotMeasurable(
        f"no one product has {' and '.join(map(str, wanted))}, and the study has only: {held}. "
        "Add the missing year with `terriscan source add`"
    )


def _in_one_unit(cells: "Grid") -> tuple[Any, str]:
    """A grid's numbers and their unit, which for the library's roles is the same for any file."""
    values, per = cells.values, cells.source.per
    unit = kind_of(cells.source.role, per).unit
    if not unit:
        return values, {"cell": "per cell", "km2": "per km²", "value": ""}.get(str(per), str(per))
    to_cell = {"km2": 1, "percent": 1e4, "fraction": 1e6}.get(str(per))
    return (values * cells.cell_km2 * to_cell if to_cell else values), unit


def data_array(
    site: Site, windows: Sequence[Sequence[Layer]], *, buffer_m: float, stacked: bool
) -> tuple["xr.DataArray", Reading]:
    """The grid of each epoch's windows, and a reading that holds only their limitations.

    `stacked` gives the array a dimension `year`, and is needed for more than one epoch.
    """
    import rioxarray  # noqa: F401 - registers the accessor `rio`
    import xarray as xr

    from terriscan_lib.measure import grids

    read, doubts = [grids.read(site, layers, buffer_m=buffer_m) for layers in windows], Reading({})
    for cells in read:
        cells.declare_gaps(doubts)
    for before, after in pairwise(read):
        if not before.same_cells(after):
            raise NotMeasurable(f"the cells of {before.source.file} and {after.source.file} differ")
        grids.declare_change(doubts, before, after)

    cells, plane = read[0], ("y", "x")
    values, units = zip(*map(_in_one_unit, read), strict=True)
    years = [epoch.source.year for epoch in read]
    coords: dict[str, Any] = {"coverage": (plane, cells.cover), "area_km2": (plane, cells.cell_km2)}
    transform, (rows, columns) = cells.transform, cells.values.shape
    if not (transform.b or transform.d):  # a rotated grid has no x for a whole column
        coords["x"] = transform.c + transform.a * (np.arange(columns) + 0.5)
        coords["y"] = transform.f + transform.e * (np.arange(rows) + 0.5)
    if stacked:
        dims = ("year", *plane)
        coords |= {"year": years, "known": (dims, np.stack([epoch.known for epoch in read]))}
        array = xr.DataArray(np.stack(values), coords, dims)
    else:
        array = xr.DataArray(values[0], coords | {"known": (plane, cells.known)}, plane)
    array.name = cells.source.role
    array.attrs = {"units": units[0], "source": "; ".join(epoch.source.title for epoch in read)}
    if years[0]:
        array.attrs["year"] = years if stacked else years[0]
    array.rio.write_crs(cells.crs, inplace=True)
    array.rio.write_transform(transform, inplace=True)
    array.rio.write_nodata(np.nan, inplace=True)
    return array, doubts


def _share_inside(shapes: Any, outline: Any) -> Any:
    """The share of each shape's area, length or points that lies in an outline."""
    shapely.prepare(outline)
    shares = shapely.covers(outline, shapes).astype(float)
    crossing = (shares == 0) & shapely.intersects(outline, shapes)
    whole, part = shapes[crossing], shapely.intersection(outline, shapes[crossing])
    sizes = (shapely.get_num_geometries, shapely.length, shapely.area)
    dimensions = shapely.get_dimensions(whole)
    inside, total = (np.choose(dimensions, [size(s) for size in sizes]) for s in (part, whole))
    shares[crossing] = inside / total
    return shares


def _near_envelope(frame: "gpd.GeoDataFrame", site: Site, buffer_m: float) -> "gpd.GeoDataFrame":
    """The features that reach the buffered envelope, whole, with their `coverage`."""
    zone = geometry.buffered(site.outline, buffer_m)
    shapely.prepare(zone)
    near = frame[shapely.intersects(zone, frame.geometry.to_numpy())]
    return near.assign(coverage=_share_inside(near.geometry.to_numpy(), site.outline))


_RINGS = (
    *("aerialway=*", "barrier=*", "highway=*", "natural=cliff", "natural=coastline"),
    *("railway=rail", "railway=tram", "railway=light_rail", "railway=subway", "waterway=canal"),
)
"""A closed way with one of these tags is a line, such as a roundabout, unless it has area=yes."""


def osm_options(tags: Sequence[str], buffer_m: float) -> dict[str, Any]:
    """The parameters of a window that holds these tags, where the usual one does not."""
    from terriscan_lib.measure import osm

    keys = {tag.partition("=")[0].strip() for tag in tags if tuple(tag.split("=")) not in osm.TAGS}
    options: dict[str, Any] = {"buffer_m": max(osm.BUFFER_M, buffer_m)}
    if more := sorted(keys.difference(osm.KEYS)):
        options["more_keys"] = more
    return options


def osm_frame(
    site: Site, layers: Sequence[Layer], tags: Sequence[str], *, buffer_m: float, distinct: bool
) -> tuple["gpd.GeoDataFrame", Reading]:
    """The mapped features in service that have one of the tags, and their limitations."""
    import geopandas as gpd

    from terriscan_lib.measure import osm, places

    extract, doubts = osm.read(layers), Reading({})
    extract.declare_gaps(doubts, site, reach_m=buffer_m)
    labels = places.matching(extract, tags)
    if distinct:
        shapes = places.distinct(extract, labels)
    else:
        shapes = dict(zip(labels, places.shapes(extract, labels), strict=True))
        # A fence around a school is often drawn by the school's own way.
        rings = extract.tagged(_RINGS) & (extract.types == b"w")
        rings &= ~extract.tagged(["area=yes", "amenity=*", "landuse=*", "leisure=*", "building=*"])
        shapes |= {at: shape.boundary for at, shape in shapes.items() if rings[at] and shape.area}
    ids, tagged = list(extract.numbers), [extract.tags(at) for at in shapes]
    keys = dict.fromkeys(["name", *(tag.partition("=")[0].strip() for tag in tags)])
    columns = {"id": [ids[at].decode() for at in shapes]}
    columns |= {key: [own.get(key, "") for own in tagged] for key in keys}
    frame = gpd.GeoDataFrame(
        {**columns, "tags": tagged}, geometry=list(shapes.values()), crs=geometry.LONLAT
    )
    frame = _near_envelope(frame.set_index("id"), site, buffer_m)
    outlines_only = shapely.get_dimensions(frame.geometry.to_numpy()) == 1
    if any(name.startswith("r") for name in frame.index[outlines_only]):
        doubts.qualify("broken_areas", "Some areas have incomplete outlines, and have no surface.")
    return frame, doubts


def towns_frame(site: Site, layers: Sequence[Layer]) -> tuple["gpd.GeoDataFrame", Reading]:
    """Each town of the city's country once, without districts, and their limitation."""
    import geopandas as gpd

    place, doubts = site.place, Reading({})
    own, others = gazetteer.distinct_towns(gazetteer.towns_of(layers[0].data), place.geonames)
    towns = [*own, *others]
    points = [shapely.Point(town.lon, town.lat) for town in towns]
    frame = gpd.GeoDataFrame(
        towns, columns=gazetteer.Town._fields, geometry=points, crs=geometry.LONLAT
    )
    frame["own"] = np.arange(len(towns)) < len(own)
    frame["distance_km"] = gazetteer.distances_km(place.lon, place.lat, towns)
    if not own:
        text = "The city is bound to no gazetteer entry, so it may be among the other towns."
        doubts.qualify("unbound_city", text)
    return frame.set_index("id"), doubts


def layer_options(
    buffer_m: float, where: Mapping[str, Any], columns: Sequence[str] | None, clip: bool
) -> dict[str, Any]:
    """The parameters of a window of an own layer, in the form in which a lot stores them."""
    values = {name: np.atleast_1d(where[name]).astype(str).tolist() for name in sorted(where)}
    options = {"buffer_m": buffer_m, "where": values, "clip": clip}
    kept = {} if columns is None else {"columns": list(columns)}
    return {name: value for name, value in options.items() if value} | kept


def layer_frame(
    site: Site, layers: Sequence[Layer], *, buffer_m: float
) -> tuple["gpd.GeoDataFrame", Reading]:
    """The features or stops in the windows of an own layer, and their limitations."""
    import pandas as pd

    from terriscan_lib.measure import extents, features

    windows, doubts = [features.unpack(layer.data) for layer in layers], Reading({})
    is_empty = all(features.EMPTY in about["limitations"] for _, about in windows)
    parts, seen = [], set[bytes]()
    for layer, (frame, about) in zip(layers, windows, strict=True):
        for code, text in about["limitations"].items():
            if code != features.EMPTY or is_empty:
                doubts.qualify(code, f"{layer.source.file}: {text}")
        shapes = frame.geometry.to_wkb()
        if not about["network"] and (again := shapes.isin(seen)).any():
            frame = frame[~again]
            text = "repeats features of another file, which count once. Withdraw any old edition."
            doubts.qualify("overlapping_files", f"{layer.source.file} {text}")
        parts.append(frame)
        seen.update(shapes)
    if site.geojson and not is_empty:
        shown = [
            (one.source, about["extent"]) for one, (_, about) in zip(layers, windows, strict=True)
        ]
        extents.declare(doubts, site.outline, shown)
    frame = pd.concat(parts, ignore_index=True)
    return (_near_envelope(frame, site, buffer_m) if site.geojson else frame), doubts


def file_frame(
    site: Site, layers: Sequence[Layer], *, buffer_m: float
) -> tuple["gpd.GeoDataFrame", Reading]:
    """The features of vector files that were pinned whole: all, if the city has no envelope."""
    import pandas as pd

    from terriscan_lib.measure import outlines

    parts = []
    for layer in layers:
        # GDAL knows a format by its file's extension.
        with tempfile.TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True) as folder:
            path = Path(folder) / f"features{layer.source.suffix}"
            path.write_bytes(layer.data)
            try:
                frames = list(outlines.read_layers(path).values())
            except BadInput:
                frames = []
        if len(frames) != 1 or frames[0].crs is None:
            raise NotMeasurable(
                f"{layer.source.file} is not one layer of features with a stated CRS; save it as "
                "GeoJSON or GeoPackage, and add that with `terriscan source add`"
            )
        parts.append(frames[0].to_crs(geometry.LONLAT))
    frame = pd.concat(parts, ignore_index=True)
    return (_near_envelope(frame, site, buffer_m) if site.geojson else frame), Reading({})
