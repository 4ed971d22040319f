"""A researcher's own points, lines and polygons: from their file to a city's window.

`read` opens a vector file or a table with coordinates. `near` cuts the features around each
envelope, and decides whether a layer with nothing there reaches the city at all. A window is
gzipped GeoJSON, with what is known of the whole file under the key `terriscan`.
"""

import gzip
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from terriscan_lib.measure import borders, epochs, extents, geometry, outlines
from terriscan_lib.measure.primitives import Layer, Site, cutter
from terriscan_lib.model import delimited, numbers
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.limits import MAX_TITLE_ROWS, check_limit
from terriscan_lib.model.messages import N_
from terriscan_lib.model.sources import Source, suffix_of
from terriscan_lib.model.text import decode

Where = Mapping[str, Sequence[str]]
"""A feature must have, in each of these fields, one of these values."""
TABLES = (".csv", ".tsv", ".txt")
REACH_KM = 100
"""A layer with nothing this near a city is not taken to cover it."""
STRAY_SHARE = 0.2
"""A country with under this share of the features of a layer's main one has only strays."""
EMPTY = "empty_layer"
_HOLDS = ("points", "lines", "polygons")
_SAMPLE = 2000
_AXES = (
    (
        r"(?:.* )?(?:longitude?|lon|lng)(?: .*)?|(?:gps )?long(?: dd)?|kinh do|bujur|خط الطول",
        r"(?:.* )?(?:latitude?|lat)(?: .*)?|vi do|lintang|خط العرض",
    ),
    (
        r"(?:point |coord )?x(?: ?coord\w*)?|easting",
        r"(?:point |coord )?y(?: ?coord\w*)?|northing",
    ),
    (r"wkt|geometry|geom|the geom",),
)
"""The headers of a table's positions, best first, in lower case with spaces between words."""


@dataclass
class Features:
    """A whole layer in longitude and latitude, and what must be declared of any value from it."""

    every: gpd.GeoDataFrame
    """All that it has, which shows where it reaches."""
    chosen: gpd.GeoDataFrame
    limitations: dict[str, str] = field(default_factory=dict)
    """The text of each, by its code."""
    network: str = ""
    """For a feed: its agencies and modes, which are the same in each edition."""


def _key(value: object) -> str:
    """A value as text to compare, without case, accents or a final stop. 3.0 is read as 3."""
    text = unicodedata.normalize("NFKD", str(value).casefold()).replace("đ", "d")
    plain = " ".join("".join(c for c in text if not unicodedata.combining(c)).split())
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", plain.removesuffix("."))


# Reading a file


def _position_columns(row: Sequence[str]) -> list[int]:
    """The columns that give positions, if this row is a header: two of numbers, or one of WKT."""
    words = [" ".join(re.findall(r"[^\W_]+", _key(cell))) for cell in row]
    for axes in _AXES:
        found = [[n for n, word in enumerate(words) if re.fullmatch(one, word)] for one in axes]
        if all(found) and len({n for some in found for n in some}) >= len(axes):
            if twice := next((some for some in found if len(some) > 1), None):
                names = " and ".join(row[n] for n in twice)
                raise BadInput(f"both {names} look like the same coordinate; rename or delete one")
            return [some[0] for some in found]
    return []


def _coordinates(cells: Mapping[int, str], header: str, limit: float | None) -> Iterator[float]:
    """The number in each row's cell, or NaN where it is blank. Degrees have a `limit`."""
    mark = "" if limit else numbers.decimal_mark(cells.values())
    for number, cell in cells.items():
        text = cell.strip().removesuffix("°")
        try:
            if not text or numbers.is_missing(text):
                yield np.nan
            elif limit and (values := numbers.readings(text).values()):
                # 14,693 can only be 14.693 degrees.
                if abs(value := min(values, key=abs)) > limit:
                    raise BadInput(
                        f"“{cell}” is not within ±{limit} degrees. Check which column is which, "
                        "or give the CRS of the coordinates with --crs"
                    )
                yield value
            else:
                yield numbers.read_number(text, mark)
        except BadInput as error:
            raise BadInput(f"row {number}, column {header}: {error}") from None


def _table(path: Path, system: CRS) -> gpd.GeoDataFrame:
    """A table's rows as features. A row with no position has no geometry."""
    check_limit(path.name, "bytes", path.stat().st_size)
    headers = (
        (split.rows, at, columns)
        for split in delimited.splits(decode(path.read_bytes()), path.name)
        for at, row in enumerate(split.rows[:MAX_TITLE_ROWS])
        if (columns := _position_columns(row))
    )
    if not (found := next(headers, None)):
        raise BadInput("it has no columns called longitude and latitude, x and y, or WKT")
    rows, at, columns = found
    header, width = rows[at], len(rows[at])
    body = {n: row for n, row in enumerate(rows[at + 1 :], at + 2) if any(row) and row != header}
    if long := next((n for n, row in body.items() if any(row[width:])), None):
        raise BadInput(f"row {long} has more cells than the header; look for a decimal comma")
    body = {n: (row + [""] * width)[:width] for n, row in body.items()}
    cells = [{n: row[column] for n, row in body.items()} for column in columns]
    if len(columns) == 1:
        shapes = shapely.from_wkt([*cells[0].values()], on_invalid="ignore")
    else:
        limits = (180, 90) if system.is_geographic else (None, None)
        x, y = (
            np.fromiter(_coordinates(cells[n], header[columns[n]], limits[n]), float)
            for n in (0, 1)
        )
        # A form that was never given a position often stores 0, 0.
        placed = np.isfinite(x + y) & ((x != 0) | (y != 0))
        shapes = np.where(placed, shapely.points(x, y), None)
    frame = pd.DataFrame([*body.values()], columns=[name.strip() for name in header])
    frame = frame.loc[:, ~frame.columns.duplicated() & ~frame.columns.isin(["", "geometry"])]
    return gpd.GeoDataFrame(frame, geometry=shapes, crs=system)


def _vector_layer(path: Path, name: str) -> gpd.GeoDataFrame:
    if path.stat().st_size > outlines.MAX_BYTES:
        raise BadInput(f"it is larger than {outlines.MAX_BYTES // 10**6} MB")
    layers = {key: frame for key, frame in outlines.read_layers(path).items() if len(frame)}
    chosen = [frame for key, frame in layers.items() if not name or _key(key) == _key(name)]
    if not layers:
        raise BadInput("it holds no features")
    if len(chosen) != 1:
        raise BadInput(f"choose one of its layers with --layer NAME: {', '.join(layers)}")
    return chosen[0].rename_geometry("geometry") if "geometry" not in chosen[0] else chosen[0]


def _in_degrees(path: Path, crs: str, variable: str) -> gpd.GeoDataFrame:
    try:
        system = CRS.from_user_input(crs) if crs else None
    except CRSError:
        raise BadInput(f"--crs {crs} is not a known CRS; write it like EPSG:32630") from None
    if suffix_of(path.name) in TABLES:
        frame = _table(path, system or CRS(geometry.LONLAT))
    elif suffix_of(path.name) in outlines.SUFFIXES:
        frame = _vector_layer(path.resolve(), variable)
    else:
        formats = ", ".join((*TABLES, *outlines.SUFFIXES))
        raise BadInput(f"it is not a grid, a GTFS zip, or features in one of {formats}")
    system = system or frame.crs
    if system is None or system.name.lower().startswith("undefined"):
        raise BadInput("it does not say what its coordinates are; give --crs, such as EPSG:4326")
    frame = frame.set_crs(system, allow_override=True).to_crs(geometry.LONLAT)
    if not (np.abs(shapely.get_coordinates(frame.geometry)) <= (180.001, 90)).all():
        raise BadInput(f"its coordinates do not fit {system.name}; give the true one with --crs")
    return frame


def matching(frame: pd.DataFrame, where: Where) -> Any:
    """The mask of the rows that `where` chooses. Raises BadInput if it chooses none."""
    columns = {_key(name): name for name in frame.columns if name != "geometry"}
    kept = np.ones(len(frame), dtype=bool)
    for name, values in where.items():
        if _key(name) not in columns:
            raise BadInput(outlines.no_field(name, columns.values()))
        column = frame[columns[_key(name)]]
        texts = column.map({value: _key(value) for value in column.dropna().unique()}).fillna("")
        if not (found := texts.isin([_key(value) for value in values]).to_numpy()).any():
            common = [*texts.value_counts().index[:1000]]
            shown = get_close_matches(_key(values[0]), common, n=5) or common[:5]
            raise BadInput(f"nothing has {name}={' or '.join(values)}; it has {', '.join(shown)}")
        kept &= found
    if not kept.any():
        raise BadInput(f"nothing has those values of {' and '.join(where)} together")
    return kept


def unplaced(lost: int, total: int, what: str) -> dict[str, str]:
    """The limitation of a layer some of whose features have no position, if it has any."""
    text = f"{lost:,} of its {total:,} {what} have no position, and count in no city."
    return {"unplaced_features": text} if lost else {}


def read(path: Path, where: Where, *, crs: str = "", variable: str = "") -> Features:
    """A file's features, with broken outlines mended. Raises BadInput if it has none to choose."""
    frame = _in_degrees(path, crs, variable)
    shapes = frame.geometry.to_numpy().copy()
    if not (placed := ~(shapely.is_missing(shapes) | shapely.is_empty(shapes))).any():
        raise BadInput("none of its rows has a position")
    broken = placed & ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure")
    frame, kept = frame.set_geometry(shapes, crs=frame.crs), matching(frame, where)
    if not (kept & placed).any():
        raise BadInput("none of the rows that --where chooses has a position")
    limitations = unplaced(int((kept & ~placed).sum()), int(kept.sum()), "features")
    return Features(frame[placed], frame[kept & placed], limitations)


def describe(path: Path, **chosen: str) -> dict[str, Any]:
    """Check a new file, and give the `holds`, `suffix`, `crs` and `variable` of its record."""
    dimensions = np.unique(shapely.get_dimensions(read(path, {}, **chosen).every.geometry))
    return {"holds": [_HOLDS[n] for n in dimensions], "suffix": suffix_of(path.name), **chosen}


# Cutting a window


def _why_unreached(layer: gpd.GeoDataFrame, source: Source, site: Site, zone: Any) -> str | None:
    """Why a layer with nothing in a zone is not taken to cover it, or None if it is."""
    extent = shapely.box(*layer.total_bounds)
    if not extent.intersects(zone):
        swapped = shapely.transform(extent, lambda points: points[:, ::-1]).intersects(zone)
        return "its longitude and latitude seem swapped" if swapped else "it lies elsewhere"
    if source.country:
        return None
    hint = "If it covers the country, add it with --country"
    if not len(layer.sindex.query(geometry.buffered(zone.envelope, REACH_KM * 1000), "intersects")):
        return f"it has nothing within {REACH_KM} km. {hint}"
    # The box around one country's layer takes in its neighbours' cities too.
    sample = layer.iloc[:: 1 + len(layer) // _SAMPLE].representative_point().get_coordinates()
    counts = borders.nearest_countries(site, sample.to_numpy())
    if counts and counts[site.place.country] < STRAY_SHARE * max(counts.values()):
        return f"nearly all its features are in another country. {hint}"
    return None


def window(
    layer: Features,
    source: Source,
    site: Site,
    *,
    buffer_m: float,
    columns: Sequence[str] | None,
    clip: bool,
) -> bytes | NotMeasurable:
    """One city's window of a layer, or the reason why the layer does not reach the city."""
    frame, limitations, shown = layer.chosen, dict(layer.limitations), shapely.Polygon()
    if site.geojson:
        zone = geometry.buffered(site.outline, buffer_m)
        if source.polygon:
            if not shapely.from_wkt(source.polygon).intersects(zone):
                return NotMeasurable(
                    N_(f"the envelope lies outside the area covered by {source.file!s}")
                )
        elif len(layer.every.sindex.query(zone, "intersects")):
            shown = extents.shown_by(layer.every, site.outline)
        else:
            # A feed is one operator's, and says nothing of the places that it does not serve.
            why = "it has no stop there" if layer.network else None
            if why := why or _why_unreached(layer.every, source, site, zone):
                return NotMeasurable(f"{source.file} does not reach the envelope: {why}")
            limitations[EMPTY] = "It has nothing here: a true zero only if this place was surveyed."
        frame = frame.iloc[np.sort(frame.sindex.query(zone, "intersects"))]
        if clip:
            frame = frame.set_geometry(frame.intersection(zone.envelope.buffer(0.01).envelope))
    if columns is not None:
        frame = frame[[*(name for name in frame.columns if name in columns), "geometry"]]
    collection = json.loads(frame.to_json(drop_id=True, default=str))
    names = [name for name in frame.columns if name != "geometry"]
    about = {"columns": names, "limitations": limitations, "network": layer.network}
    about["extent"] = shapely.to_wkt(shown, rounding_precision=7)
    return gzip.compress(json.dumps(collection | {"terriscan": about}).encode(), 6, mtime=0)


def unpack(data: bytes) -> tuple[gpd.GeoDataFrame, dict[str, Any]]:
    """A window's features, and its `limitations`, `network` and the `extent` that they show."""
    collection = json.loads(gzip.decompress(data))
    about, rows = collection["terriscan"], collection["features"]
    table = pd.DataFrame([row["properties"] for row in rows], columns=about["columns"])
    about["extent"] = shapely.make_valid(shapely.from_wkt(about["extent"]))
    shapes = shapely.from_geojson([json.dumps(row["geometry"]) for row in rows]) if rows else []
    return gpd.GeoDataFrame(table, geometry=shapes, crs=geometry.LONLAT), about


def same_features(first: bytes, second: bytes) -> bool:
    """Whether two windows agree, to the last digits in which machines' projections differ."""
    (one, about), (other, other_about) = unpack(first), unpack(second)
    names, shown, other_shown = about["columns"], about.pop("extent"), other_about.pop("extent")
    if shown.symmetric_difference(other_shown).area > 1e-3 * shown.area:
        return False
    if about != other_about or len(one) != len(other) or not one[names].equals(other[names]):
        return False
    return bool(one.geom_equals_exact(other, 1e-9).all())


@cutter("features.near", ".geojson.gz", same=same_features)
def near(
    path: Path,
    source: Source,
    sites: Sequence[Site],
    *,
    buffer_m: float = 0,
    where: Where | None = None,
    columns: Sequence[str] | None = None,
    clip: bool = False,
) -> list[bytes | NotMeasurable]:
    """Cut from a layer the features that reach each city's envelope, or `buffer_m` around it.

    `where` chooses features, and `columns` the fields to keep. `clip` cuts off the parts that lie
    well beyond. A city with no envelope gets all the features.
    """
    try:
        layer = read(path, where or {}, crs=source.crs, variable=source.variable)
    except BadInput as fault:
        return [NotMeasurable(f"{source.file}: {fault}")] * len(sites)
    options: dict[str, Any] = {"buffer_m": buffer_m, "columns": columns, "clip": clip}
    return [window(layer, source, site, **options) for site in sites]


def latest(layers: Sequence[Layer], *, year: int | None = None) -> list[Layer]:
    """From a city's windows of one role, those to measure on: of `year`, or else the latest.

    Features come from one product, in which a file replaces an earlier one of the same name. Feeds
    add up, with one edition of each network: the latest by `year`, or else its first.
    """
    about = {layer.source: unpack(layer.data)[1] for layer in layers}
    kept: list[Source] = []
    if networks := {one["network"] for one in about.values()} - {""}:
        for network in networks:
            editions = [source for source, one in about.items() if one["network"] == network]
            years = sorted({source.year for source in editions}, key=lambda one: one or 0)
            last = [years[0], *(one for one in years if not year or (one or 0) <= year)][-1]
            kept += [source for source in editions if source.year == last]
    else:
        here = {
            (s.producer, s.product) for s, one in about.items() if EMPTY not in one["limitations"]
        }
        sources = [s for s in about if (s.producer, s.product) in here] or [*about]
        kept += {(s.file, s.variable): s for s in epochs.latest(sources, year=year)}.values()
    return [layer for layer in layers if layer.source in kept]
