"""Reading a city's outline from a researcher's file, in whatever format and CRS it comes."""

import warnings
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unicodedata import normalize

import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from terriscan_lib.measure import geometry
from terriscan_lib.model.cities import City, Place
from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput

SUFFIXES = (".geojson", ".json", ".gpkg", ".shp", ".zip", ".kml", ".kmz")
MAX_BYTES = 1_000_000_000
MAX_MEMBERS = 10_000
MAX_AREA_KM2 = 30_000
MAX_KM_FROM_POINT = 10
"""How far an outline may lie from its city's reference point."""


@dataclass(frozen=True)
class Outline:
    """A city's outline as read from a file, in longitude and latitude."""

    shape: Any
    features: list[str]
    """A label for each feature that it was made from."""
    repair: str = ""
    """What was mended, if the features were not valid."""


def to_geojson(shape: Any) -> bytes:
    """A shape as GeoJSON, with its vertices in a fixed order so that it has one hash."""
    return f"{shapely.to_geojson(shapely.normalize(shape))}\n".encode()


def _datasets(path: Path, scratch: Path) -> list[str]:
    """What GDAL is to open: the file, or those in its zip, unpacked in `scratch`."""
    files = [path]
    if path.suffix.lower() in (".zip", ".kmz"):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise BadInput(f"it unpacks to more than {MAX_BYTES // 10**6} MB")
            if len(archive.infolist()) > MAX_MEMBERS:
                raise BadInput(f"it holds more than {MAX_MEMBERS:,} files")
            archive.extractall(scratch)
        inner = (".shp", ".kml", ".gpkg", ".geojson")
        files = [file for file in sorted(scratch.rglob("[!.]*")) if file.suffix.lower() in inner]
    # Naming the driver keeps GDAL from following a file that only points elsewhere.
    return [f"GeoJSON:{file}" if "json" in file.suffix.lower() else str(file) for file in files]


def read_layers(path: Path) -> dict[str, Any]:
    """Each layer of a vector file, or of a zip of them, as a GeoDataFrame, by its name."""
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    try:
        # On Windows a reader that failed may still hold its file.
        folder = TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True)
        with warnings.catch_warnings(action="ignore"), folder as scratch:
            return {
                layer: pyogrio.read_dataframe(dataset, layer=layer, force_2d=True, on_invalid="fix")
                for dataset in _datasets(path, Path(scratch))
                for layer, kind in pyogrio.list_layers(dataset)
                if kind
            }
    except (DataLayerError, DataSourceError, *DAMAGED_ZIP) as error:
        raise BadInput(f"it cannot be read as an outline ({error})") from None


def _layers(path: Path) -> dict[str, Any]:
    """The polygons of each layer that has any."""
    areas = {
        name: frame[shapely.get_dimensions(frame.geometry) == 2]
        for name, frame in read_layers(path).items()
    }
    return {name: frame for name, frame in areas.items() if len(frame)}


def _folded(value: object) -> str:
    """A value as text to compare, whatever its case, and with 3.0 read as 3."""
    whole = isinstance(value, float) and value.is_integer()
    return normalize("NFC", f"{value:.0f}" if whole else str(value)).strip().casefold()


def _column(frame: Any, field: str) -> str:
    columns: list[str] = [name for name in frame.columns if name != frame.geometry.name]
    if column := next((name for name in columns if _folded(name) == _folded(field)), None):
        return column
    raise BadInput(f"it has no field {field!r}; its fields are {', '.join(columns)}")


def _select(frame: Any, where: Mapping[str, Sequence[str]]) -> tuple[Any, list[str]]:
    """The features that `where` chooses, and a label for each.

    A feature must match every field, with any one of that field's values.
    """
    for field, values in where.items():
        texts = frame[_column(frame, field)].map(_folded)
        for value in values:
            if not (texts == _folded(value)).any():
                close = get_close_matches(_folded(value), set(texts), n=5)
                hint = f"; the nearest are {', '.join(close)}" if close else ""
                raise BadInput(f"no feature has {field}={value}{hint}")
        frame = frame[texts.isin([_folded(value) for value in values])]
    named = [_column(frame, field) for field in where]
    named = named or [name for name in frame.columns if "name" in _folded(name)][:1]
    labels = [
        ", ".join(f"{name}={row[name]}" for name in named) or f"feature {number}"
        for number, (_, row) in enumerate(frame.iterrows(), 1)
    ]
    return frame, labels


def _only_layer(layers: dict[str, Any], chosen: Sequence[str]) -> Any:
    if not layers:
        raise BadInput("it holds no polygon")
    frames = [frame for name, frame in layers.items() if not chosen or name in chosen]
    if len(frames) != 1:
        raise BadInput(f"choose one of its layers with --where layer=NAME: {', '.join(layers)}")
    return frames[0]


def _in_degrees(frame: Any, crs: str | None) -> list[Any]:
    """The features' shapes in longitude and latitude. `crs` overrides the file's own."""
    try:
        system = CRS.from_user_input(crs) if crs else frame.crs
    except CRSError:
        raise BadInput(f"--crs {crs} is not a known CRS; write it like EPSG:32630") from None
    if system is None or system.name.lower().startswith("undefined"):
        raise BadInput("it does not say what its coordinates are; give --crs, such as EPSG:4326")
    shapes = [
        geometry.reproject(shape, system.to_wkt(), geometry.LONLAT) for shape in frame.geometry
    ]
    west, south, east, north = shapely.total_bounds(shapes)
    if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
        raise BadInput(f"its coordinates do not fit {system.name}; give the true one with --crs")
    if east - west > 180:
        raise BadInput(
            "it crosses the 180th meridian or spans the world; choose a part with --where"
        )
    return shapes


def _merge(shapes: list[Any], repair: bool) -> tuple[Any, str]:
    """The union of the shapes, and the words for any repair that it needed."""
    broken = [shapely.is_valid_reason(shape) for shape in shapes if not shape.is_valid]
    if broken and not repair:
        raise BadInput(f"the outline is not valid ({broken[0]}); mend it, or add --repair")
    # buffer(0) would drop a lobe of a crossed outline, and the default method makes overlaps holes.
    merged = shapely.union_all(geometry.polygons(shapely.make_valid(shapes, method="structure")))
    if merged.is_empty:
        raise BadInput("the outline has no area")
    if not broken:
        return merged, ""
    before, after = sum(map(geometry.area_km2, shapes)), geometry.area_km2(merged)
    return merged, f"repaired ({broken[0]}): {before:.3f} km² became {after:.3f} km²"


def _km_from(shape: Any, place: Place) -> float:
    point = shapely.Point(place.lon, place.lat)
    lon, lat = shapely.shortest_line(shape, point).coords[0]
    return float(geometry.ELLIPSOID.inv(lon, lat, place.lon, place.lat)[2]) / 1000


def check_position(shape: Any, place: Place) -> None:
    """Raise BadInput if an outline is far from its city's point, or too large for an envelope."""
    if (km := _km_from(shape, place)) > MAX_KM_FROM_POINT:
        swapped = shapely.transform(shape, lambda points: points[:, ::-1])
        mirrored = _km_from(swapped, place) <= MAX_KM_FROM_POINT
        cause = "longitude and latitude are swapped" if mirrored else "check --where and --crs"
        raise BadInput(f"the outline lies {km:,.0f} km from the point of {place.code}; {cause}")
    if (area := geometry.area_km2(shape)) > MAX_AREA_KM2:
        raise BadInput(
            f"the outline covers {area:,.0f} km², and an envelope may have {MAX_AREA_KM2:,}; "
            "choose the city's features with --where FIELD=VALUE"
        )


def _chosen(path: Path, where: Mapping[str, Sequence[str]]) -> tuple[Any, list[str]]:
    if path.suffix.lower() not in SUFFIXES:
        raise BadInput(f"an outline must be one of {', '.join(SUFFIXES)}")
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"it is larger than {MAX_BYTES // 10**6} MB")
    layers, fields = _layers(path.resolve()), dict(where)
    frame = _only_layer(layers, fields.pop("layer", ()) if len(layers) > 1 else ())
    return _select(frame, fields)


def _outline(
    frame: Any, features: list[str], place: Place, crs: str | None, repair: bool
) -> Outline:
    shape, mended = _merge(_in_degrees(frame, crs), repair)
    check_position(shape, place)
    return Outline(shape, features, mended)


def read(
    path: Path,
    place: Place,
    *,
    where: Mapping[str, Sequence[str]],
    crs: str | None = None,
    repair: bool = False,
) -> Outline:
    """The union of the chosen features, in longitude and latitude, checked against the city."""
    try:
        return _outline(*_chosen(path, where), place, crs, repair)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read_each(
    path: Path,
    cities: Sequence[City],
    field: str,
    *,
    where: Mapping[str, Sequence[str]],
    crs: str | None = None,
) -> tuple[dict[str, Outline], list[str]]:
    """The outline of each city whose code or name is in `field`, and the values that name none."""
    named = defaultdict(list)
    for city in cities:
        for name in {*map(_folded, (city.code, *city.names))}:
            named[name].append(city)
    outlines, unmatched, prefix = {}, [], ""
    try:
        frame = _chosen(path, where)[0]
        column = _column(frame, field)
        values, rows = frame[column].tolist(), defaultdict(list)
        for row, value in enumerate(values):
            if len(matches := named[_folded(value)]) > 1:
                raise BadInput(f"{value} names {' and '.join(city.code for city in matches)}")
            if matches:
                rows[matches[0]].append(row)
            else:
                unmatched.append(str(value))
        for city, own in rows.items():
            prefix, labels = f"{city.code}: ", [f"{column}={values[row]}" for row in own]
            outlines[city.code] = _outline(frame.iloc[own], labels, city, crs, repair=False)
    except BadInput as error:
        raise BadInput(f"{path}: {prefix}{error}") from None
    return outlines, unmatched
