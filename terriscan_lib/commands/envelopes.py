"""`envelope add`, `import` and `propose`: the outlines within which cities are measured.

A city's envelope is a provisional disc until the researcher freezes a real one, and every earlier
version is kept.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from terriscan_lib.commands import towns
from terriscan_lib.commands.options import (
    Argument,
    Names,
    Option,
    command,
    existing_file,
    many,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.exports.rounding import of_raw
from terriscan_lib.languages.words import ENGLISH
from terriscan_lib.model.cities import City, Credit, Envelope, EnvelopeRegister, Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.measure.outlines import Outline

RADIUS_KM = 5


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
Repair = Annotated[bool, Option("Mend an outline that crosses itself.")]
Producer = Annotated[str, Option("Who published the file. It is credited with each value.")]
Year = Annotated[int | None, Option("The year that its outlines describe.", "YEAR")]
Licence = Annotated[str, Option("Its licence.")]


@command("envelope add")
def envelope_add(
    study: StudyFolder,
    city: Code,
    file: OutlineFile,
    *,
    where: Where = None,
    crs: Crs = None,
    repair: Repair = False,
    producer: Producer = "",
    year: Year = None,
    licence: Licence = "",
    dry_run: Annotated[bool, Option("Only show how the city's values would change.")] = False,
) -> Reply:
    """Freeze the union of a file's features as the city's envelope."""
    from terriscan_lib.measure import outlines

    path, place = existing_file(file), study._ledger.panel.find(city)
    credit = credit_of(path, producer, year, licence)
    outline = outlines.read(path, place, where=lists(where), crs=crs, repair=repair)
    done = set_envelope(
        study,
        place,
        outline.shape,
        "supplied",
        origin_of(path.name, outline),
        credit=credit,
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
    repair: Repair = False,
    producer: Producer = "",
    year: Year = None,
    licence: Licence = "",
) -> Reply:
    """Freeze the envelopes of many cities from one file, in one lot."""
    from terriscan_lib.measure import outlines

    path, panel = existing_file(file), study._ledger.panel
    credit = credit_of(path, producer, year, licence)
    matched, unmatched, skipped = outlines.read_each(
        path, panel.cities, by, where=lists(where), crs=crs, repair=repair
    )
    if not matched and skipped:
        raise BadInput("{}: {}: {}".format(path, *next(iter(skipped.items()))))
    if not matched:
        raise BadInput(f"{path}: {by} names no city of the panel: {', '.join(unmatched[:5])}")
    supplied = {
        code: Supplied(outline.shape, origin_of(path.name, outline), credit)
        for code, outline in matched.items()
    }
    writer = study._writer()
    with writer.turn():
        frozen = freeze_all(writer, supplied, path.name)
    absent = [code for code in panel.by_code if code not in matched and code not in skipped]
    lines = [
        f"Envelopes frozen: {len(frozen):,}. Already in force: {len(matched) - len(frozen):,}.",
        *listed(
            "Mended:", (f"{code}: {one.repair}" for code, one in matched.items() if one.repair)
        ),
        *listed("Left as they were:", (f"{code}: {why}" for code, why in skipped.items())),
        *listed("Features that name no city:", unmatched),
        *listed("Cities that are not in the file:", absent),
    ]
    data = {"frozen": frozen, "skipped": skipped, "unmatched": unmatched, "absent": absent}
    return Reply(data, lines)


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


def lists(where: Mapping[str, Names] | None) -> dict[str, list[str]]:
    """The values of --where, as a list for each field."""
    return {field: many(values) for field, values in (where or {}).items()}


def credit_of(path: Path, producer: str, year: int | None, licence: str) -> Credit | None:
    """The credit for the outlines in a file, or None if nothing is stated."""
    if not (producer or year or licence):
        return None
    if not producer.strip():
        raise BadInput(f"{path}: say who published it too, with --producer")
    stated = {"producer": producer, "year": year, "licence": licence.strip()}
    return Credit.checked(stated | {"file": path.name, "sha256": layout.file_hash(path)}, str(path))


class Supplied(NamedTuple):
    """An outline in longitude and latitude that is to be frozen, and where it came from."""

    shape: Any
    origin: str
    credit: Credit | None


def freeze_all(
    writer: Writer,
    outlines: Mapping[str, Supplied],
    source: str,
    panel: Mapping[str, bytes] | None = None,
) -> list[str]:
    """Freeze these cities' outlines in one lot, within a writer's turn. Return those that changed.

    `panel` holds the files that add the cities themselves, in the same lot.
    """
    from terriscan_lib.lots import decisions

    ledger, changes = writer.ledger, dict(panel or {})
    frozen, context = {}, []
    for code, (shape, origin, credit) in outlines.items():
        earlier = ledger.envelopes(code)
        envelope, files = _new_version(
            ledger, code, shape, status="frozen", kind="supplied", origin=origin, credit=credit
        )
        # A city that left the panel keeps its envelopes, and may come back to the same outline.
        if panel or not _in_force(earlier, envelope):
            changes |= files
            frozen[code] = envelope.sha256
            context.append(f"{code}: {envelope.area_km2:,.1f} km², from {origin}")
    if frozen:
        what = f"Add {len(frozen):,} to the panel" if panel else f"Freeze {len(frozen):,} envelopes"
        candidate = decisions.begin(
            writer,
            "import_cities" if panel else "add_envelope",
            f"{what} from {source}",
            files=[f"{layout.ENVELOPES}/*", *(panel or ())],
            subject={"outlines": dict(frozen)},
            context=context,
        )
        candidate.changes |= changes
        decisions.apply(writer, candidate)
    return list(frozen)


def set_envelope(
    study: StudyFolder,
    city: City,
    shape: Any,
    kind: str,
    origin: str,
    *,
    freeze: bool,
    compare: bool,
    credit: Credit | None = None,
) -> Reply:
    """Describe a shape in longitude and latitude, and with `freeze` make it the city's envelope.

    `compare` first works out what the city's values would be on it.
    """
    from terriscan_lib.lots import decisions
    from terriscan_lib.measure import geometry
    from terriscan_lib.notebook import previews

    changes = previews.changes(study._matrix, study.path, city.code, shape) if compare else []
    effects = [
        f"{change['indicator']}: {of_raw(change['now'])} becomes "
        + (
            f"none ({change['reason']})"
            if change["then"] is None
            else f"{of_raw(change['then'])} {ENGLISH.unit(change['unit'])}"
        )
        + (", in doubt" if change["doubt"] else "")
        for change in changes
    ]
    effects += dict.fromkeys(change["doubt"] for change in changes if change["doubt"])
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
            ledger, city.code, shape, status="frozen", kind=kind, origin=origin, credit=credit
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
    ledger: Ledger, city: str, shape: Any, **fields: Any
) -> tuple[Envelope, dict[str, bytes]]:
    """The next envelope of a city, and its files. The register keeps every earlier checksum."""
    from terriscan_lib.measure import geometry, outlines

    data = outlines.to_geojson(shape)
    measured = {
        "sha256": sha256(data),
        "area_km2": geometry.area_km2(shape),
        "bounds": shape.bounds,
    }
    earlier = ledger.envelopes(city)
    envelope = Envelope.model_validate({"city": city, "version": 1} | measured | fields)
    # An outline that was undone keeps its file, which a lot of that time may be run again with.
    while ledger.tree.read(envelope.path) or any(e.version >= envelope.version for e in earlier):
        envelope = envelope.replace(version=envelope.version + 1)
    register = EnvelopeRegister(versions=(*earlier, envelope))
    return envelope, {envelope.path: data, layout.envelope_register(city): register.to_bytes()}


def _in_force(earlier: tuple[Envelope, ...], envelope: Envelope) -> bool:
    """Whether this very outline is already the city's frozen envelope, with any credit given."""
    if not earlier or envelope.credit not in (None, earlier[-1].credit):
        return False
    return (earlier[-1].sha256, earlier[-1].status) == (envelope.sha256, "frozen")


def provisional(ledger: Ledger, place: Place, radius_km: float = RADIUS_KM) -> dict[str, bytes]:
    """The files of a disc that stands in until the researcher freezes an outline."""
    from terriscan_lib.measure import geometry

    shape = geometry.disc(place.lon, place.lat, radius_km)
    if shape.bounds[2] - shape.bounds[0] > 180:
        return {}  # across the 180th meridian or a pole, a disc is no simple outline
    origin = f"a disc of {radius_km:g} km around the reference point, not the city's real outline"
    kind = {"status": "provisional", "kind": "disc", "origin": origin}
    return _new_version(ledger, place.code, shape, **kind)[1]


def functional(matrix: Matrix, root: Path, city: City, rule: str) -> tuple[Any, str]:
    """The city's urban centre or cluster on its latest population grid, and how it was made."""
    from terriscan_lib.measure import epochs, gazetteer, urbanisation

    if rule not in urbanisation.RULES:
        raise BadInput(f"--rule is {' or '.join(urbanisation.RULES)}, not {rule}")
    if city.tier != "city":
        raise BadInput(
            f"{city.code} is of the {city.tier} tier, and the Degree of Urbanisation outlines a "
            "town; give its boundary with `terriscan envelope add`"
        )
    point = (city.lon, city.lat, city.lon, city.lat)
    grids = [source for source in matrix.ledger.sources.active if source.role == "population"]
    source = epochs.latest(grid for grid in grids if grid.may_cover(city.country, point))[0]
    at_home = towns.of_study(matrix.ledger).by_country[city.country]
    own, others = gazetteer.distinct_towns(at_home, city.geonames)
    size = sum(town.population for town in own)
    larger = [town for town in others if town.population > size]
    path = layout.checked_parent(root, source)
    proposal = urbanisation.propose(path, source, city.place(), larger, rule=rule)
    return proposal.geometry, (
        f"the urban {rule} by the Degree of Urbanisation, with {proposal.people:,.0f} people, "
        f"on {source.title} (sha256 {source.sha256})"
    )


def origin_of(file: str, outline: "Outline") -> str:
    """Where an outline came from, in words: its file, its features and any repair."""
    more = [f"{len(outline.features) - 20} more"] if len(outline.features) > 20 else []
    features = "; ".join([*outline.features[:20], *more])
    return "; ".join(filter(None, [f"{file} ({features})", outline.repair]))
