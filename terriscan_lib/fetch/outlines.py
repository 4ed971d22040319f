"""Open outlines of towns: the GHS Urban Centre Database, and geoBoundaries."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from terriscan_lib.fetch.barriers import Blocked, content_length
from terriscan_lib.fetch.downloads import Connection, transfer
from terriscan_lib.measure import gazetteer, geometry, outlines
from terriscan_lib.measure.gazetteer import Town
from terriscan_lib.measure.national import iso3_codes
from terriscan_lib.measure.outlines import Outline
from terriscan_lib.model.cities import City, Credit
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Service
from terriscan_lib.model.text import name_key
from terriscan_lib.read.place_names import without_kind
from terriscan_lib.store import layout

_THEME = "GHS_UCDB_THEME_GENERAL_CHARACTERISTICS_GLOBE_R2024A"
UCDB = f"GHS_UCDB_GLOBE_R2024A/GHS_UCDB_THEME_GLOBE_R2024A/{_THEME}/V1-2/{_THEME}_V1_2.zip"
"""The names and outlines alone, below the base of the service `ghsl`."""
CENTRE_NAME, CENTRE_PEOPLE, UNIT_NAME = "GC_UCN_MAI_2025", "GC_POP_TOT_2025", "shapeName"
# A town's point may lie on its shore, or just off an outline of 1 km cells.
NEAR_KM = 3
# A centre under another name is the town only if it has at most this many times its people.
TIMES_THE_TOWN = 3
# An administrative area is the town only if the town alone would make it an urban cluster.
PEOPLE_PER_KM2 = 300


class OutlineFile(NamedTuple):
    """A published file of outlines. `field` names them, and `credit` lacks only the hash."""

    field: str
    credit: dict[str, Any]

    def partial(self, folder: Path) -> Path:
        """Where a download that was cut waits to be resumed."""
        return folder / f"{self.credit['file']}.part"


class Sought(NamedTuple):
    """A town that needs an outline, with its own gazetteer entries and its country's others."""

    city: City
    own: Sequence[Town]
    others: Sequence[Town]

    @property
    def people(self) -> int:
        """Its population in the gazetteer, or 0."""
        return sum(town.population for town in self.own)


def urban_centres(service: Service) -> OutlineFile:
    """The file of the world's urban centres."""
    credit = {
        "producer": service.producer,
        "product": "GHS Urban Centre Database R2024A",
        "year": 2025,
        "licence": service.licence,
        "url": f"{service.base.rstrip('/')}/{UCDB}",
        "file": UCDB.rpartition("/")[2],
    }
    return OutlineFile(CENTRE_NAME, credit)


def boundaries(connection: Connection, service: Service, country: str) -> list[OutlineFile]:
    """A country's levels of administrative areas in geoBoundaries, the largest areas first."""
    iso3 = iso3_codes()[country]
    url = f"{service.base.rstrip('/')}/{iso3}/ALL/"
    files = {}
    try:
        for layer in json.loads(connection.read(url)):
            if not re.fullmatch("ADM[1-5]", level := layer["boundaryType"]):
                continue
            address = layer["gjDownloadURL"]
            year = re.search(r"\b(19|20)\d\d\b", layer.get("boundaryYearRepresented", ""))
            credit = {
                "producer": " / ".join(
                    filter(None, [service.producer, layer.get("boundarySource")])
                ),
                "product": f"gbOpen {layer['boundaryID']}",
                "year": year and int(year[0]),
                "licence": str(layer["boundaryLicense"]),
                "url": address,
                # The address names a commit, so a later build is another file.
                "file": f"geoBoundaries-{iso3}-{level}-{sha256(address.encode())[:8]}.geojson",
            }
            files[level] = OutlineFile(UNIT_NAME, credit)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Blocked(url, "bad_reply", "the reply is not geoBoundaries' list of layers") from None
    return [files[level] for level in sorted(files)]


def load(
    connection: Connection, file: OutlineFile, folder: Path, tell: Callable[[str], None]
) -> tuple[Any, Credit]:
    """A file's outlines as a GeoDataFrame, and their credit. Raises Blocked if it cannot be had.

    It is downloaded once into `folder`, after its size has been told.
    """
    url, path = file.credit["url"], folder / file.credit["file"]
    if not path.exists():
        size = content_length(connection.head(url))
        tell(f"Downloading {path.name}: " + (f"{size / 1e6:,.1f} MB" if size else "size unknown"))
        folder.mkdir(parents=True, exist_ok=True)
        transfer(connection, url, file.partial(folder), lambda done, total: None)
        file.partial(folder).replace(path)
    try:
        for frame in outlines.read_layers(path).values():
            # One version of the database begins its names with a byte-order mark.
            frame = frame.rename(columns=lambda name: name.lstrip("\ufeff"))
            areas = frame[shapely.get_dimensions(frame.geometry) == 2]
            if file.field in areas and areas.crs and len(areas):
                return areas, Credit.checked(file.credit | {"sha256": layout.file_hash(path)}, url)
        raise BadInput(f"it has no outlines with a CRS and the field {file.field}")
    except BadInput as fault:
        kept = path.replace(path.with_name(f"{path.name}.rejected"))
        raise Blocked(url, "bad_reply", f"{fault}; it is kept as {kept.name}") from None


def _near(frame: Any, field: str, city: City) -> list[tuple[str, Any]]:
    """The name and the one-row frame of each outline that comes near a city's point."""
    disc = geometry.disc(city.lon, city.lat, NEAR_KM)
    around = geometry.reproject(disc, geometry.LONLAT, frame.crs.to_wkt())
    rows = sorted(frame.sindex.query(around, predicate="intersects"))
    return [(outlines.text_of(frame[field].iloc[row]), frame.iloc[[row]]) for row in rows]


def _inside(shape: Any, towns: Sequence[Town]) -> list[Town]:
    return [town for town in towns if shapely.intersects_xy(shape, town.lon, town.lat)]


def _checked(feature: Any, label: str, sought: Sought) -> Outline:
    """A feature as the town's outline. Raises BadInput if it is that of another place too."""
    outline = outlines.outline_of(feature, [label], None, repair=True)
    neighbours = _inside(outline.shape, sought.others)
    if neighbours and neighbours[0].population > sought.people:
        raise BadInput(f"{label} takes in {neighbours[0].name}, which is larger")
    for town in sought.own:
        if not outline.shape.intersects(geometry.disc(town.lon, town.lat, NEAR_KM)):
            raise BadInput(f"{label} leaves out {town.name}")
    outlines.check_size(outline.shape)
    if neighbours:
        label += f", which takes in {', '.join(town.name for town in neighbours[:5])}"
    return Outline(outline.shape, [label], outline.repair)


def urban_centre(frame: Any, sought: Sought) -> Outline:
    """The urban centre that is this town. Raises BadInput, with the reason, if none is.

    Adjoining towns make one centre, which stands only for the largest of them.
    """
    city, near = sought.city, _near(frame, CENTRE_NAME, sought.city)
    for name, feature in near:
        if name_key(name) in map(name_key, city.names):
            return _checked(feature, f"the urban centre {name}", sought)
    point = geometry.reproject(
        shapely.Point(city.lon, city.lat), geometry.LONLAT, frame.crs.to_wkt()
    )
    for name, feature in near:
        if feature.intersects(point).any():
            people = float(feature[CENTRE_PEOPLE].iloc[0]) if CENTRE_PEOPLE in feature else None
            if people is not None and people <= TIMES_THE_TOWN * sought.people:
                return _checked(feature, f"the urban centre {name}", sought)
            raise BadInput(f"it is only a part of the urban centre {name}")
    raise BadInput("no urban centre of 50,000 people lies there")


def administrative_area(frame: Any, sought: Sought) -> Outline:
    """The area of the town's name at its point. Raises BadInput if none is the town itself."""
    names = {*map(name_key, sought.city.names)}
    for name, feature in _near(frame, UNIT_NAME, sought.city):
        if names & {name_key(name), name_key(without_kind(name))}:
            outline = _checked(feature, f"the area {name}", sought)
            if (area := geometry.area_km2(outline.shape)) * PEOPLE_PER_KM2 > sought.people:
                raise BadInput(f"the area {name} has {area:,.0f} km², too much to be the town")
            return outline
    raise BadInput("no administrative area there has its name")


def seek(city: City, at_home: Sequence[Town]) -> Sought:
    """A city among its country's towns. One too small to be listed there keeps its own entry."""
    own, others = gazetteer.distinct_towns(at_home, city.geonames)
    small = (gazetteer.settlement(key, city.country) for key in city.geonames)
    return Sought(city, own or [town for town in small if town], others)
