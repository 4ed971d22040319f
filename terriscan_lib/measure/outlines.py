"""Reading a city's outline from a researcher's file, in whatever format and CRS it comes."""

import json
import shutil
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unicodedata import normalize

import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from terriscan_lib.measure import geometry, shapefiles
from terriscan_lib.model.cities import City, Place
from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput
from terriscan_lib.model.text import name_key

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


def _check_geojson(file: Path) -> None:
    """Refuse a file that is not JSON, or has a feature that GDAL would drop without a word."""

    def check(item: dict[str, Any]) -> Any:
        features = item.get("features") if item.get("type") == "FeatureCollection" else ()
        for number, kind in enumerate(features if isinstance(features, list) else (), 1):
            if kind != "Feature":
                raise BadInput(f'its feature {number} lacks "type": "Feature"')
        return item.get("type")  # all that is kept of an object, so that memory stays small

    try:
        json.loads(file.read_text("utf-8-sig"), object_hook=check, strict=False)
    except RecursionError:
        raise BadInput("it cannot be read as an outline (its nesting is too deep)") from None
    except ValueError as error:
        raise BadInput(f"it cannot be read as an outline (not JSON in UTF-8: {error})") from None


def openable(file: Path, folder: Path) -> Path:
    """The file, or a copy of it in `folder` if pyogrio would misread its path."""
    if shapefiles.plain_name(str(file)) == str(file):
        return file
    folder.mkdir(exist_ok=True)
    return Path(shutil.copyfile(file, folder / shapefiles.plain_name(file.name)))


def _datasets(path: Path, scratch: Path) -> dict[str, str]:
    """What GDAL is to open, by its name in the zip if it has one. `scratch` holds any copies."""
    files = {path.name: path}
    if path.suffix.lower() in (".zip", ".kmz"):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise BadInput(f"it unpacks to more than {MAX_BYTES // 10**6} MB")
            if len(archive.infolist()) > MAX_MEMBERS:
                raise BadInput(f"it holds more than {MAX_MEMBERS:,} files")
            archive.extractall(root := scratch / "zip")
        inner = (".shp", ".kml", ".gpkg", ".geojson")
        found = (file for file in sorted(root.rglob("[!.]*")) if file.suffix.lower() in inner)
        files = {file.relative_to(root).as_posix(): file for file in found if file.is_file()}
        if not files:
            raise BadInput(f"it has no file ending in {', '.join(inner)}; unzip any zip inside it")
    datasets = {}
    for number, (name, file) in enumerate(files.items()):
        if "json" in file.suffix.lower():
            _check_geojson(file)
            # Naming the driver keeps GDAL from following a file that only points elsewhere.
            datasets[name] = f"GeoJSON:{file}"
        elif file.suffix.lower() == ".shp":
            datasets[name] = str(shapefiles.gathered(file, scratch / str(number)))
        else:
            datasets[name] = str(openable(file, scratch / str(number)))
    return datasets


def _as_written(text: Any) -> Any:
    """Text that was read as Latin-1, mended if its bytes are UTF-8."""
    with suppress(UnicodeError, AttributeError):
        return text.encode("latin-1").decode()
    return text


def _read_layer(dataset: str, layer: str) -> Any:
    import pyogrio

    frame = pyogrio.read_dataframe(dataset, layer=layer, force_2d=True, on_invalid="fix")
    # With no .cpg or an old one it is taken for Latin-1, though most programs now write UTF-8.
    if dataset.endswith(".shp"):
        for column in frame.select_dtypes(["object", "string"]):
            frame[column] = frame[column].map(_as_written)
    return frame


def read_layers(path: Path) -> dict[str, Any]:
    """Each layer of a vector file, or of a zip of them, as a GeoDataFrame, by its name.

    Layers of one name are told apart by their files' names in the zip.
    """
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    try:
        # On Windows a reader that failed may still hold its file.
        folder = TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True)
        with warnings.catch_warnings(action="ignore"), folder as scratch:
            found = [
                (file, layer, _read_layer(dataset, layer))
                for file, dataset in _datasets(path, Path(scratch)).items()
                for layer, kind in pyogrio.list_layers(dataset)
                if kind
            ]
        times = Counter(layer for _, layer, _ in found)
        return {
            layer if times[layer] == 1 else f"{file}/{layer}": frame for file, layer, frame in found
        }
    except UnicodeDecodeError:
        raise BadInput(
            "its text is not in the encoding that it declares; correct or delete any .cpg file"
        ) from None
    except (DataLayerError, DataSourceError, *DAMAGED_ZIP) as error:
        raise BadInput(f"it cannot be read as an outline ({error})") from None


def _is_area(frame: Any) -> Any:
    """For each feature, whether it has a polygon."""
    shapes = frame.geometry.array
    return (shapely.get_dimensions(shapes) == 2) & ~shapely.is_empty(shapes)


def _layers(path: Path) -> dict[str, Any]:
    """Each layer that has polygons."""
    return {name: frame for name, frame in read_layers(path).items() if _is_area(frame).any()}


def text_of(value: Any) -> str:
    """A field's value as text on one line, with 3.0 read as 3, and a missing value as ''."""
    import pandas as pd

    if pd.isna(value) is True:
        return ""
    text = f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value)
    return " ".join(normalize("NFC", text).replace("\ufeff", "").split())


def _folded(value: Any) -> str:
    """A value as text to compare, whatever its case."""
    return text_of(value).casefold()


def _spelt_as(wanted: str, texts: Sequence[str]) -> list[str]:
    """The texts that are `wanted` in any case or, failing that, with any accents or spaces."""
    same = [text for text in texts if _folded(text) == _folded(wanted)]
    key = name_key(wanted)
    return same or [text for text in texts if key and name_key(text) == key]


def no_field(field: str, fields: Iterable[str]) -> str:
    """The sentence that refuses a field which is not among a layer's."""
    names = ", ".join(fields) or "missing, as in a shapefile without its .dbf"
    return f"it has no field {field!r}; its fields are {names}"


def _column(frame: Any, field: str) -> str:
    columns: list[str] = [name for name in frame.columns if name != frame.geometry.name]
    if found := _spelt_as(field, columns):
        return found[0]
    raise BadInput(no_field(field, columns))


def _select(frame: Any, where: Mapping[str, Sequence[str]]) -> tuple[Any, list[str]]:
    """The features that `where` chooses, and a label for each.

    A feature must match every field, with any one of that field's values.
    """
    for field, values in where.items():
        texts = frame[_column(frame, field)].map(_folded)
        spellings, chosen = sorted(set(texts)), []
        for value in values:
            if not (found := _spelt_as(text_of(value), spellings)):
                close = get_close_matches(_folded(value), spellings, n=5)
                hint = f"; the nearest are {', '.join(close)}" if close else ""
                raise BadInput(f"no feature has {field}={value}{hint}")
            if len(found) > 1:
                raise BadInput(f"{field}={value} may be {' or '.join(found)}; spell each in full")
            chosen += found
        frame = frame[texts.isin(chosen)]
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
    check_size(shape, "; choose the city's features with --where FIELD=VALUE")


def check_size(shape: Any, advice: str = "") -> None:
    """Raise BadInput if an outline is too large for an envelope."""
    if (area := geometry.area_km2(shape)) > MAX_AREA_KM2:
        raise BadInput(
            f"the outline covers {area:,.0f} km², and an envelope may have {MAX_AREA_KM2:,}{advice}"
        )


def _chosen(path: Path, where: Mapping[str, Sequence[str]], by: str = "") -> tuple[Any, list[str]]:
    """The polygons that `where` chooses, and their labels.

    Where the field `by` names areas, a feature that has no polygon is kept, to be reported, unless
    it is the point or line that labels one.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise BadInput(f"an outline must be one of {', '.join(SUFFIXES)}")
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"it is larger than {MAX_BYTES // 10**6} MB")
    layers, fields = _layers(path.resolve()), dict(where)
    frame = _only_layer(layers, fields.pop("layer", ()) if len(layers) > 1 else ())
    kept = _is_area(frame)
    if by:
        names = frame[_column(frame, by)].map(_folded)
        kept |= (~names.isin(names[kept]) | frame.geometry.isna()).to_numpy()
    return _select(frame[kept], fields)


def outline_of(frame: Any, features: list[str], crs: str | None, repair: bool) -> Outline:
    """The union of a GeoDataFrame's features, which have these labels."""
    if not _is_area(frame).all():
        raise BadInput("a feature has no shape, or none that is a polygon")
    shape, mended = _merge(_in_degrees(frame, crs), repair)
    return Outline(shape, features, mended)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read(
    path: Path,
    place: Place,
    *,
    where: Mapping[str, Sequence[str]],
    crs: str | None = None,
    repair: bool = False,
) -> Outline:
    """The union of the chosen features, in longitude and latitude, checked against the city."""
    with _naming(path):
        outline = outline_of(*_chosen(path, where), crs, repair)
        check_position(outline.shape, place)
    return outline


def read_whole(path: Path) -> Any:
    """The union of all the polygons of a file, mended, in longitude and latitude."""
    with _naming(path):
        return outline_of(*_chosen(path, {}), None, True).shape


def _alike(frame: Any, rows: list[int]) -> list[list[int]]:
    """These rows, grouped by all their fields. The parts of one area repeat its fields."""
    if len(rows) == 1:
        return [rows]
    groups = defaultdict(list)
    fields = frame.drop(columns=frame.geometry.name)
    for row in rows:
        groups[tuple(name_key(text_of(value)) for value in fields.iloc[row])].append(row)
    return list(groups.values())


def _check_one_place(frame: Any, rows: list[int], city: City, crs: str | None) -> None:
    """Refuse features of one name that differ in their fields and lie apart, as namesakes do."""
    groups = _alike(frame, rows)
    if len(groups) == 1:
        return
    shapes = [outline_of(frame.iloc[group], [], crs, True).shape for group in groups]
    reach = shapely.union_all(
        [geometry.buffered(shape, 500 * MAX_KM_FROM_POINT) for shape in shapes]
    )
    if shapely.get_num_geometries(reach) > 1:
        raise BadInput(
            f"{len(groups)} features that lie apart have its name; match by a field of codes, or "
            f"choose with `terriscan envelope add {city.code} FILE --where FIELD=VALUE`"
        )


def read_each(
    path: Path,
    cities: Sequence[City],
    field: str,
    *,
    where: Mapping[str, Sequence[str]],
    crs: str | None = None,
    repair: bool = False,
) -> tuple[dict[str, Outline], list[str], dict[str, str]]:
    """The outline of each city whose code or name is in `field`, by its code.

    With them come the values that name no city, and why any other city has no outline.
    """
    exactly: dict[str, list[City]] = defaultdict(list)
    loosely: dict[str, list[City]] = defaultdict(list)
    for city in cities:
        names = [*filter(None, (city.code, city.official_code, *city.names))]
        for index, spell in ((exactly, _folded), (loosely, name_key)):
            for name in {*map(spell, names)} - {""}:
                index[name].append(city)
    with _naming(path):
        frame = _chosen(path, where, field)[0]
        column = _column(frame, field)
    values = [text_of(value) for value in frame[column]]
    spelt, rows = {*map(_folded, values)}, defaultdict(list)
    outlines, unmatched, skipped = dict[str, Outline](), list[str](), dict[str, str]()
    for row, value in enumerate(values):
        # Accents alone tell some places apart, so a city spelt exactly takes no other.
        matches = exactly[_folded(value)] or [
            city for city in loosely[name_key(value)] if spelt.isdisjoint(map(_folded, city.names))
        ]
        if len(matches) > 1:
            why = f"{value} names {' and '.join(city.code for city in matches)}"
            skipped |= dict.fromkeys((city.code for city in matches), why)
        elif matches:
            rows[matches[0]].append(row)
        else:
            unmatched.append(value or f"feature {row + 1}")
    for city, own in rows.items():
        try:
            labels = [f"{column}={values[row]}" for row in own]
            outline = outline_of(frame.iloc[own], labels, crs, repair)
            _check_one_place(frame, own, city, crs)
            check_position(outline.shape, city)
        except BadInput as error:
            skipped[city.code] = str(error)
        else:
            outlines |= {} if city.code in skipped else {city.code: outline}
    return outlines, unmatched, skipped


@dataclass(frozen=True)
class Area:
    """One area of a boundary file. `label` tells it from the file's other areas."""

    name: str
    code: str
    parent: str
    label: str
    outline: Outline


def read_areas(
    path: Path,
    name_field: str,
    code_field: str = "",
    parent_field: str = "",
    *,
    where: Mapping[str, Sequence[str]],
    crs: str | None = None,
    repair: bool = False,
) -> tuple[list[Area], dict[str, str]]:
    """Each area of a boundary file, and by its label why any other cannot be used.

    Features are one area if they have one code or, with no `code_field`, if all their fields agree.
    """
    with _naming(path):
        frame = _chosen(path, where, name_field)[0]
        if frame.empty:
            raise BadInput("no feature matches every --where")
        columns = [_column(frame, field) for field in (name_field, code_field or name_field)]
        parents = (
            frame[_column(frame, parent_field)].tolist() if parent_field else [""] * len(frame)
        )
    names, codes = ([text_of(value) for value in frame[column]] for column in columns)
    by_value, areas, skipped = defaultdict(list), [], {}
    for row, (name, code) in enumerate(zip(names, codes, strict=True)):
        if name and code:
            by_value[_folded(code)].append(row)
        else:
            label = " ".join(filter(None, [f"feature {row + 1}", name or code]))
            skipped[label] = f"its {columns[bool(name)]} is empty"
    groups = [g for own in by_value.values() for g in ([own] if code_field else _alike(frame, own))]
    times = Counter(names[rows[0]] for rows in groups)
    for rows in groups:
        name, code = names[rows[0]], codes[rows[0]] if code_field else ""
        label = name if times[name] == 1 else f"{name} (feature {rows[0] + 1})"
        try:
            if others := [names[row] for row in rows if name_key(names[row]) != name_key(name)]:
                raise BadInput(f"its {columns[1]}, {code}, is also that of {others[0]}")
            features = [f"{columns[1]}={codes[row]}" for row in rows]
            outline = outline_of(frame.iloc[rows], features, crs, repair)
            check_size(outline.shape)
        except BadInput as error:
            skipped[label] = str(error)
        else:
            areas.append(Area(name, code, text_of(parents[rows[0]]), label, outline))
    return areas, skipped
