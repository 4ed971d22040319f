"""Adding cities and freezing their envelopes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from terriscan_lib.lots import decisions
from terriscan_lib.measure import epochs, gazetteer, geometry, national, outlines, urbanisation
from terriscan_lib.model.cities import City, Envelope, EnvelopeRegister, Panel, Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import sha256
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

RADIUS_KM = 5.0
# A point this close to a gazetteer entry was copied from it, whatever name it is given.
COPIED_POINT_KM = 0.1


def new_version(
    earlier: tuple[Envelope, ...], city: str, shape: Any, **fields: str
) -> tuple[Envelope, dict[str, bytes]]:
    """The next envelope of a city, and its files. The register keeps every earlier checksum."""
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


def provisional(
    earlier: tuple[Envelope, ...], place: Place, radius_km: float = RADIUS_KM
) -> dict[str, bytes]:
    """A disc that stands in until the researcher freezes an outline."""
    shape = geometry.disc(place.lon, place.lat, radius_km)
    if shape.bounds[2] - shape.bounds[0] > 180:
        return {}  # across the 180th meridian or a pole, a disc is no simple outline
    origin = f"a disc of {radius_km:g} km around the reference point, not the city's real outline"
    kind = {"status": "provisional", "kind": "disc", "origin": origin}
    return new_version(earlier, place.code, shape, **kind)[1]


class Towns(NamedTuple):
    by_id: dict[int, gazetteer.Town]
    by_country: dict[str, list[gazetteer.Town]]


def towns(ledger: Ledger) -> Towns:
    found = Towns({}, defaultdict(list))
    for table in [one for one in ledger.sources.active if one.kind.is_packaged][-1:]:
        for town in gazetteer.towns_of(ledger.file(layout.parent(table))):
            found.by_id[town.id] = town
            found.by_country[town.country].append(town)
    return found


def bound(everywhere: Towns, city: City) -> City:
    """Check the city's point and gazetteer ids, and find the ids by name if it has none."""
    if city.country not in national.iso3_codes():
        raise BadInput(f"{city.country} is not a two-letter country code (ISO 3166), such as CI")
    at_home = everywhere.by_country[city.country]
    ids = city.geonames or gazetteer.match(at_home, city.names, city.lon, city.lat)
    known = [everywhere.by_id[one] for one in ids if one in everywhere.by_id]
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


def check_edits(ledger: Ledger, panel: Panel) -> None:
    """Check the cities that a hand edit of the panel adds, moves or binds to other ids."""
    everywhere = cache(partial(towns, ledger))
    for city in panel.cities:
        old = ledger.panel.by_code.get(city.code)
        if old is None or old.place() != city.place():
            try:
                bound(everywhere(), city)
            except BadInput as error:
                raise BadInput(f"{drafts.PANEL}: nothing was adopted. {error}") from None


def add_city(writer: Writer, city: City, radius_km: float) -> City:
    ledger = writer.ledger
    if city.code in ledger.panel.by_code:
        raise BadInput(f"{city.code} is already in the panel; edit {drafts.PANEL} to change it")
    if not 0 < radius_km <= 90:
        raise BadInput("The radius of a provisional envelope must be above 0 and at most 90 km")
    city = bound(towns(ledger), city)
    changes = {
        drafts.PANEL: drafts.panel_with(writer.root, city),
        layout.adopted("panel"): Panel(cities=(*ledger.panel.cities, city)).to_bytes(),
        **provisional(ledger.envelopes(city.code), city, radius_km),
    }
    summary = f"Add {city.name} to the panel as {city.code}"
    candidate = decisions.begin(writer, "add_city", summary, files=changes, subject=city.plain())
    candidate.changes |= changes
    decisions.apply(writer, candidate)
    return city


def _in_force(earlier: tuple[Envelope, ...], envelope: Envelope) -> bool:
    return bool(earlier) and (earlier[-1].sha256, earlier[-1].status) == (envelope.sha256, "frozen")


def freeze_each(writer: Writer, file: Path, found: Mapping[str, outlines.Outline]) -> list[str]:
    """Freeze many cities' outlines in one lot. Gives the cities whose envelope changed."""
    changes: dict[str, bytes] = {}
    hashes, context = {}, []
    for code, outline in found.items():
        earlier, origin = writer.ledger.envelopes(code), origin_of(file, outline)
        envelope, files = new_version(
            earlier, code, outline.shape, status="frozen", kind="supplied", origin=origin
        )
        if not _in_force(earlier, envelope):
            changes |= files
            hashes[code] = envelope.sha256
            context.append(f"{code}: {envelope.area_km2:,.1f} km², from {origin}")
    if changes:
        candidate = decisions.begin(
            writer,
            "add_envelope",
            f"Freeze {len(hashes):,} envelopes from {file.name}",
            files=[f"{layout.ENVELOPES}/*"],
            subject={"outlines": dict(hashes)},
            context=context,
        )
        candidate.changes |= changes
        decisions.apply(writer, candidate)
    return list(hashes)


def freeze(
    writer: Writer, city: City, shape: Any, *, kind: str, origin: str, effects: Sequence[str] = ()
) -> Envelope:
    """Make a shape the city's envelope, unless it already is."""
    earlier = writer.ledger.envelopes(city.code)
    envelope, changes = new_version(
        earlier, city.code, shape, status="frozen", kind=kind, origin=origin
    )
    if _in_force(earlier, envelope):
        return earlier[-1]
    was = f", was {earlier[-1].area_km2:,.1f}" if earlier else ""
    candidate = decisions.begin(
        writer,
        "add_envelope",
        f"Freeze the envelope of {city.code} ({envelope.area_km2:,.1f} km²{was})",
        files=changes,
        subject={"city": city.code, "outline": envelope.sha256},
        context=[origin, *effects],
    )
    candidate.changes |= changes
    decisions.apply(writer, candidate)
    return envelope


def functional(matrix: Matrix, root: Path, city: City, rule: str) -> tuple[Any, str]:
    """The city's urban centre or cluster on its latest population grid, and how it was made."""
    if rule not in urbanisation.RULES:
        raise BadInput(f"--rule is {' or '.join(urbanisation.RULES)}, not {rule}")
    point = (city.lon, city.lat, city.lon, city.lat)
    grids = [one for one in matrix.ledger.sources.active if one.role == "population"]
    source = epochs.latest(one for one in grids if one.may_cover(city.country, point))[0]
    at_home = towns(matrix.ledger).by_country[city.country]
    own, others = gazetteer.distinct_towns(at_home, city.geonames)
    size = sum(town.population for town in own)
    larger = [town for town in others if town.population > size]
    path = layout.checked_parent(root, source)
    found = urbanisation.propose(path, source, city.place(), larger, rule=rule)
    return found.geometry, (
        f"the urban {rule} by the Degree of Urbanisation, with {found.people:,.0f} people, "
        f"on {source.title} (sha256 {source.sha256})"
    )


def origin_of(file: Path, outline: outlines.Outline) -> str:
    more = [f"{len(outline.features) - 20} more"] if len(outline.features) > 20 else []
    features = "; ".join([*outline.features[:20], *more])
    return "; ".join(filter(None, [f"{file.name} ({features})", outline.repair]))
