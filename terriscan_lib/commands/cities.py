"""`city add` and `envelope add`, `import` and `propose`: the cities and their outlines.

A city's envelope is the outline within which it is measured. It is a provisional disc until the
researcher freezes a real one, and every earlier version is kept.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from terriscan_lib.commands.options import (
    Argument,
    Names,
    Option,
    Options,
    command,
    existing_file,
    many,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.receipts import number
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import City, Envelope, EnvelopeRegister, Panel, Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import sha256
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    from terriscan_lib.measure.gazetteer import Town
    from terriscan_lib.measure.outlines import Outline

RADIUS_KM = 5
# A point this close to a gazetteer entry was copied from it, whatever name it is given.
COPIED_POINT_KM = 0.1


def _spellings(
    name: Annotated[Names, Option("Its name, as publications spell it.")],
    spelling: Annotated[Names, Argument("Further spellings, as in --name A B.", hidden=True)] = (),
) -> list[str]:
    return [*name, *spelling]


def _parse_where(texts: list[str]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for field, equals, value in (text.partition("=") for text in texts):
        if not equals:
            raise ValueError(f"write {field} as FIELD=VALUE")
        fields.setdefault(field, []).append(value)
    return fields


Code = Annotated[str, Argument("The city's code, such as BOUA.", "CODE")]
OutlineFile = Annotated[
    str | Path, Argument("A GeoJSON, GeoPackage, Shapefile (or its zip), KML or KMZ file.")
]
Where = Annotated[
    Mapping[str, Names] | None,
    Option(
        "Keep only the features with this value in this field, or any of several values.",
        "FIELD=VALUE",
        typed_as=list[str],
        parse=_parse_where,
    ),
]
Crs = Annotated[str | None, Option("The file's CRS, such as EPSG:4326, if it is missing or wrong.")]


@command("city add")
def city_add(
    study: StudyFolder,
    code: Annotated[str, Argument("A short code of your choice, such as BOUA.")],
    *,
    name: Annotated[Names, Options("Its name, or each of its spellings.", _spellings)],
    country: Annotated[str, Option("Its country's two-letter code, such as CI.", "ISO2")],
    lon: Annotated[float, Option("The longitude of its centre, in degrees. West is negative.")],
    lat: Annotated[float, Option("The latitude of its centre, in degrees. South is negative.")],
    geonames: Annotated[
        Iterable[int], Option("Its GeoNames id. By default, it is found by name.", "ID")
    ] = (),
    language: Annotated[Names, Option("A language of its publications, such as fr.")] = (),
    typology: Annotated[str, Option("What kind of city it stands for in your study.")] = "",
    radius_km: Annotated[
        float, Option("The radius of its provisional envelope, in km.")
    ] = RADIUS_KM,
) -> Reply:
    """Add a city. Its envelope is a provisional disc until you add an outline."""
    from terriscan_lib.lots import decisions

    fields = {
        "code": code,
        "names": many(name),
        "country": country,
        "lon": lon,
        "lat": lat,
        "geonames": list(geonames),
        "languages": many(language),
        "typology": typology,
    }
    city, writer = City.checked(fields, f"The city {code}"), study._writer()
    with writer.turn() as ledger:
        if city.code in ledger.panel.by_code:
            raise BadInput(f"{city.code} is already in the panel; edit {drafts.PANEL} to change it")
        if not 0 < radius_km <= 90:
            raise BadInput("The radius of a provisional envelope must be above 0 and at most 90 km")
        city = located(towns(ledger), city)
        changes = {
            drafts.PANEL: drafts.panel_with(writer.root, city),
            layout.adopted("panel"): Panel(cities=(*ledger.panel.cities, city)).to_bytes(),
            **provisional(ledger.envelopes(city.code), city, radius_km),
        }
        summary = f"Add {city.name} to the panel as {city.code}"
        candidate = decisions.begin(
            writer, "add_city", summary, files=changes, subject=city.plain()
        )
        candidate.changes |= changes
        decisions.apply(writer, candidate)
    ids = ", ".join(map(str, city.geonames))
    match = f"It is GeoNames {ids}." if ids else "The gazetteer has no town of that name there."
    next_step = f"Its envelope is provisional until `terriscan envelope add {city.code} FILE`."
    return Reply(city.model_dump(mode="json"), [f"Added {city.name}. {match}", next_step])


@command("envelope add")
def envelope_add(
    study: StudyFolder,
    city: Code,
    file: OutlineFile,
    *,
    where: Where = None,
    crs: Crs = None,
    repair: Annotated[bool, Option("Mend an outline that crosses itself.")] = False,
    dry_run: Annotated[bool, Option("Only show how the city's values would change.")] = False,
) -> Reply:
    """Freeze the union of a file's features as the city's envelope."""
    from terriscan_lib.measure import outlines

    path, place = existing_file(file), study._ledger.panel.find(city)
    outline = outlines.read(path, place, where=_lists(where), crs=crs, repair=repair)
    done = set_envelope(
        study,
        place,
        outline.shape,
        "supplied",
        origin_of(path, outline),
        freeze=not dry_run,
        compare=dry_run or bool(outline.repair),
    )
    lines = [*listed("Matched:", outline.features), outline.repair, str(done)]
    return Reply(done | {"features": outline.features}, filter(None, lines))


@command("envelope import")
def envelope_import(
    study: StudyFolder,
    file: OutlineFile,
    *,
    by: Annotated[str, Option("The field that holds each city's code or name.", "FIELD")],
    where: Where = None,
    crs: Crs = None,
) -> Reply:
    """Freeze the envelopes of many cities from one file, in one lot."""
    from terriscan_lib.lots import decisions
    from terriscan_lib.measure import outlines

    path, panel = existing_file(file), study._ledger.panel
    matched, unmatched = outlines.read_each(path, panel.cities, by, where=_lists(where), crs=crs)
    if not matched:
        raise BadInput(f"{path}: {by} names no city of the panel: {', '.join(unmatched[:5])}")
    writer = study._writer()
    with writer.turn() as ledger:
        changes: dict[str, bytes] = {}
        frozen, context = {}, []
        for code, outline in matched.items():
            earlier, origin = ledger.envelopes(code), origin_of(path, outline)
            envelope, files = _new_version(
                earlier, code, outline.shape, status="frozen", kind="supplied", origin=origin
            )
            if not _in_force(earlier, envelope):
                changes |= files
                frozen[code] = envelope.sha256
                context.append(f"{code}: {envelope.area_km2:,.1f} km², from {origin}")
        if changes:
            candidate = decisions.begin(
                writer,
                "add_envelope",
                f"Freeze {len(frozen):,} envelopes from {path.name}",
                files=[f"{layout.ENVELOPES}/*"],
                subject={"outlines": dict(frozen)},
                context=context,
            )
            candidate.changes |= changes
            decisions.apply(writer, candidate)
    absent = [code for code in panel.by_code if code not in matched]
    lines = [
        f"Envelopes frozen: {len(frozen):,}. Already in force: {len(matched) - len(frozen):,}.",
        *listed("Features that name no city:", unmatched),
        *listed("Cities that are not in the file:", absent),
    ]
    return Reply({"frozen": list(frozen), "unmatched": unmatched, "absent": absent}, lines)


@command("envelope propose")
def envelope_propose(
    study: StudyFolder,
    city: Code,
    *,
    rule: Annotated[str, Option("centre for the dense core, or cluster for more.")] = "centre",
    accept: Annotated[bool, Option("Freeze the proposal. Otherwise it is only shown.")] = False,
) -> Reply:
    """Derive an envelope from a population grid, by the Degree of Urbanisation."""
    place = study._ledger.panel.find(city)
    shape, origin = functional(study._matrix, study.path, place, rule)
    done = set_envelope(study, place, shape, "functional", origin, freeze=accept, compare=True)
    hint = [] if accept else ["Add --accept to freeze it."]
    return Reply(done, [f"Proposed: {origin}.", str(done), *hint])


def _lists(where: Mapping[str, Names] | None) -> dict[str, list[str]]:
    return {field: many(values) for field, values in (where or {}).items()}


# Envelopes


def set_envelope(
    study: StudyFolder,
    city: City,
    shape: Any,
    kind: str,
    origin: str,
    *,
    freeze: bool,
    compare: bool,
) -> Reply:
    """Describe a shape in longitude and latitude, and with `freeze` make it the city's envelope.

    `compare` first works out what the city's values would be on it.
    """
    from terriscan_lib.lots import decisions
    from terriscan_lib.measure import geometry
    from terriscan_lib.notebook import previews

    changes = previews.changes(study._matrix, study.path, city.code, shape) if compare else []
    effects = [
        f"{change['indicator']}: {number(change['now'])} becomes "
        + (
            f"none ({change['reason']})"
            if change["then"] is None
            else f"{number(change['then'])} {change['unit']}"
        )
        for change in changes
    ]
    area, lines = geometry.area_km2(shape), listed("On this outline:", effects, limit=100)
    data = {"area_km2": area, "origin": origin, "changes": changes}
    if not freeze:
        old = study._ledger.envelope(city.code)
        against = f", against {old.area_km2:,.1f} km² now" if old else ""
        text = f"It covers {area:,.1f} km²{against}. Nothing was changed."
        return Reply(data | {"geometry": shape.__geo_interface__}, [*lines, text])
    writer = study._writer()
    with writer.turn() as ledger:
        earlier = ledger.envelopes(city.code)
        envelope, files = _new_version(
            earlier, city.code, shape, status="frozen", kind=kind, origin=origin
        )
        if _in_force(earlier, envelope):
            envelope = earlier[-1]
        else:
            was = f", was {earlier[-1].area_km2:,.1f}" if earlier else ""
            candidate = decisions.begin(
                writer,
                "add_envelope",
                f"Freeze the envelope of {city.code} ({envelope.area_km2:,.1f} km²{was})",
                files=files,
                subject={"city": city.code, "outline": envelope.sha256},
                context=[origin, *effects],
            )
            candidate.changes |= files
            decisions.apply(writer, candidate)
    text = f"The envelope of {city.code} is version {envelope.version}, {area:,.1f} km²."
    return Reply(data | envelope.plain(), [*lines, f"{text} `terriscan run` measures on it."])


def _new_version(
    earlier: tuple[Envelope, ...], city: str, shape: Any, **fields: str
) -> tuple[Envelope, dict[str, bytes]]:
    """The next envelope of a city, and its files. The register keeps every earlier checksum."""
    from terriscan_lib.measure import geometry, outlines

    data = outlines.to_geojson(shape)
    measured = {
        "sha256": sha256(data),
        "area_km2": geometry.area_km2(shape),
        "bounds": shape.bounds,
    }
    envelope = Envelope.model_validate(
        {"city": city, "version": len(earlier) + 1} | measured | fields
    )
    register = EnvelopeRegister(versions=(*earlier, envelope))
    return envelope, {envelope.path: data, layout.envelope_register(city): register.to_bytes()}


def _in_force(earlier: tuple[Envelope, ...], envelope: Envelope) -> bool:
    """Whether this very outline is already the city's frozen envelope."""
    return bool(earlier) and (earlier[-1].sha256, earlier[-1].status) == (envelope.sha256, "frozen")


def provisional(
    earlier: tuple[Envelope, ...], place: Place, radius_km: float = RADIUS_KM
) -> dict[str, bytes]:
    """The files of a disc that stands in until the researcher freezes an outline."""
    from terriscan_lib.measure import geometry

    shape = geometry.disc(place.lon, place.lat, radius_km)
    if shape.bounds[2] - shape.bounds[0] > 180:
        return {}  # across the 180th meridian or a pole, a disc is no simple outline
    origin = f"a disc of {radius_km:g} km around the reference point, not the city's real outline"
    kind = {"status": "provisional", "kind": "disc", "origin": origin}
    return _new_version(earlier, place.code, shape, **kind)[1]


def functional(matrix: Matrix, root: Path, city: City, rule: str) -> tuple[Any, str]:
    """The city's urban centre or cluster on its latest population grid, and how it was made."""
    from terriscan_lib.measure import epochs, gazetteer, urbanisation

    if rule not in urbanisation.RULES:
        raise BadInput(f"--rule is {' or '.join(urbanisation.RULES)}, not {rule}")
    point = (city.lon, city.lat, city.lon, city.lat)
    grids = [source for source in matrix.ledger.sources.active if source.role == "population"]
    source = epochs.latest(grid for grid in grids if grid.may_cover(city.country, point))[0]
    at_home = towns(matrix.ledger).by_country[city.country]
    own, others = gazetteer.distinct_towns(at_home, city.geonames)
    size = sum(town.population for town in own)
    larger = [town for town in others if town.population > size]
    path = layout.checked_parent(root, source)
    proposal = urbanisation.propose(path, source, city.place(), larger, rule=rule)
    return proposal.geometry, (
        f"the urban {rule} by the Degree of Urbanisation, with {proposal.people:,.0f} people, "
        f"on {source.title} (sha256 {source.sha256})"
    )


def origin_of(file: Path, outline: "Outline") -> str:
    """Where an outline came from, in words: its file, its features and any repair."""
    more = [f"{len(outline.features) - 20} more"] if len(outline.features) > 20 else []
    features = "; ".join([*outline.features[:20], *more])
    return "; ".join(filter(None, [f"{file.name} ({features})", outline.repair]))


# Checking a city against the gazetteer


class Towns(NamedTuple):
    """The gazetteer's towns, by GeoNames id and by two-letter country code."""

    by_id: dict[int, "Town"]
    by_country: dict[str, list["Town"]]


def towns(ledger: Ledger) -> Towns:
    """The towns of the study's latest gazetteer."""
    from terriscan_lib.measure import gazetteer

    index = Towns({}, defaultdict(list))
    for table in [source for source in ledger.sources.active if source.kind.is_packaged][-1:]:
        for town in gazetteer.towns_of(ledger.file(layout.parent(table))):
            index.by_id[town.id] = town
            index.by_country[town.country].append(town)
    return index


def located(index: Towns, city: City) -> City:
    """The city with its GeoNames ids, found by name if it has none.

    Raises BadInput if its country, its point and those ids do not agree.
    """
    from terriscan_lib.measure import gazetteer, national

    if city.country not in national.iso3_codes():
        raise BadInput(f"{city.country} is not a two-letter country code (ISO 3166), such as CI")
    at_home = index.by_country[city.country]
    ids = city.geonames or gazetteer.match(at_home, city.names, city.lon, city.lat)
    known = [index.by_id[town] for town in ids if town in index.by_id]
    # An entry that merely lies at the point does not show that the point is the city's.
    spellings = set(map(gazetteer.words, city.names))
    own = [town for town in known if city.geonames or gazetteer.words(town.name) in spellings]
    if problem := gazetteer.doubt(city, own):
        raise BadInput(f"{city.code}: {problem}")
    for town, km in zip(known, gazetteer.distances_km(city.lon, city.lat, known), strict=True):
        # A district near a city's centre is not that city, and must not take its population.
        if not own and km > COPIED_POINT_KM and not gazetteer.is_called(town, city.names):
            return city
        if km > 100 or town.country != city.country:
            raise BadInput(
                f"GeoNames {town.id} is {town.name} ({town.country}), {km:,.0f} km from the point "
                "given; check the id, the country, and that --lon and --lat are not swapped"
            )
    return city.replace(geonames=ids)


def city_checker(ledger: Ledger) -> Callable[[City], City]:
    """A function that gives `located` for a city that is new or has moved, and any other as it is.

    It reads the gazetteer once at most.
    """
    index = cache(partial(towns, ledger))

    def locate(city: City) -> City:
        old = ledger.panel.by_code.get(city.code)
        return city if old and old.place() == city.place() else located(index(), city)

    return locate
