"""`city add` and `city import`: a panel from names, or from a file of boundaries."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands import envelopes, towns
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
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import DEVICE
from terriscan_lib.model.text import name_key
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.measure.gazetteer import Town
    from terriscan_lib.measure.outlines import Area

TIERS = ("city", "district", "province")
# Where more of a file's areas than this cannot be in the country, none is taken to be.
MAX_SHARE_ABROAD = 0.1


def _spellings(
    name: Annotated[Names, Option("Its name, as publications spell it.")],
    spelling: Annotated[Names, Argument("Further spellings, as in --name A B.", hidden=True)] = (),
) -> list[str]:
    return [*name, *spelling]


Languages = Annotated[Names, Option("A language of its publications, such as fr.")]


@command("city add")
def city_add(
    study: StudyFolder,
    code: Annotated[str, Argument("A short code of your choice, such as BOUA.")],
    *,
    name: Annotated[Names, Options("Its name, or each of its spellings.", _spellings)],
    country: Annotated[str, Option("Its country's two-letter code, such as CI.", "ISO2")],
    lon: Annotated[
        float | None, Option("The longitude of its centre, in degrees. West is negative.")
    ] = None,
    lat: Annotated[
        float | None, Option("The latitude of its centre, in degrees. South is negative.")
    ] = None,
    geonames: Annotated[
        Iterable[int], Option("Its GeoNames id. By default, it is found by name.", "ID")
    ] = (),
    tier: Annotated[str, Option("What it is: city, district or province.")] = "city",
    official_code: Annotated[str, Option("The code that official tables give it.")] = "",
    parent: Annotated[str, Option("The province or other area that it lies in.")] = "",
    language: Languages = (),
    typology: Annotated[str, Option("What kind of city it stands for in your study.")] = "",
    radius_km: Annotated[
        float, Option("The radius of its provisional envelope, in km.")
    ] = envelopes.RADIUS_KM,
) -> Reply:
    """Add a city. Its envelope is a provisional disc until you add an outline.

    Without --lon and --lat, its point comes from the gazetteer, and any namesakes are listed.
    """
    from terriscan_lib.lots import decisions

    names, ids, tier, passed_over = many(name), list(geonames), _tier(tier), list[str]()
    if (lon is None) != (lat is None):
        raise BadInput("Give both --lon and --lat, or neither to take the gazetteer's point")
    if lon is None and names:
        town, passed_over = towns.named(names, towns.country_code(country), ids, "--geonames ID")
        lon, lat = town.lon, town.lat
        if tier == "city":
            ids = list(dict.fromkeys([*ids, *towns.ids_of(towns.of_study(study._ledger), town)]))
            names += [] if name_key(town.name) in map(name_key, names) else [town.name]
        else:
            ids = []
    fields = {
        "code": code,
        "names": names,
        "country": country,
        "lon": lon,
        "lat": lat,
        "geonames": ids,
        "tier": tier,
        "official_code": official_code.strip(),
        "parent": parent.strip(),
        "languages": many(language),
        "typology": typology,
    }
    city, writer = City.checked(fields, f"The city {code}"), study._writer()
    with writer.turn() as ledger:
        if city.code in ledger.panel.by_code:
            raise BadInput(f"{city.code} is already in the panel; edit {drafts.PANEL} to change it")
        if now := ledger.panel.today.get(city.code):
            raise BadInput(f"{city.code} was the code of {now}, which keeps it; choose another")
        if not 0 < radius_km <= 90:
            raise BadInput("The radius of a provisional envelope must be above 0 and at most 90 km")
        city = towns.located(towns.of_study(ledger), city)
        changes = _panel_files(writer, [city])
        changes |= envelopes.provisional(ledger, city, radius_km)
        summary = f"Add {city.name} to the panel as {city.code}"
        candidate = decisions.begin(
            writer, "add_city", summary, files=changes, subject=city.plain()
        )
        candidate.changes |= changes
        decisions.apply(writer, candidate)
    lines = [
        f"Added {city.name} as {city.code}, at longitude {city.lon}, latitude {city.lat}. "
        + _binding(city),
        *passed_over,
    ]
    next_step = f"Its envelope is provisional until `terriscan envelope add {city.code} FILE`."
    return Reply(city.model_dump(mode="json"), [*lines, next_step])


@command("city import")
def city_import(
    study: StudyFolder,
    file: envelopes.OutlineFile,
    *,
    name: Annotated[str, Option("The field that holds each area's name.", "FIELD")],
    country: Annotated[str, Option("Their country's two-letter code, such as SN.", "ISO2")],
    code: Annotated[
        str, Option("The field that holds its official code. By default, one is made.", "FIELD")
    ] = "",
    parent: Annotated[str, Option("The field that names the area it lies in.", "FIELD")] = "",
    where: envelopes.Where = None,
    tier: Annotated[
        str, Option("What they are: district, province, or city for the outlines of towns.")
    ] = "district",
    crs: envelopes.Crs = None,
    repair: envelopes.Repair = False,
    producer: envelopes.Producer = "",
    year: envelopes.Year = None,
    licence: envelopes.Licence = "",
    language: Languages = (),
) -> Reply:
    """Add each area of a boundary file to the panel, with its outline, in one lot.

    An area that cannot be used is listed, and the others are added.
    """
    from terriscan_lib.measure import outlines

    path, country, tier = existing_file(file), towns.country_code(country), _tier(tier)
    credit = envelopes.credit_of(path, producer, year, licence)
    areas, skipped = outlines.read_areas(
        path, name, code, parent, where=envelopes.lists(where), crs=crs, repair=repair
    )
    shared = {"country": country, "tier": tier, "languages": many(language)}
    writer = study._writer()
    with writer.turn() as ledger:
        held = [
            city for city in ledger.panel.cities if (city.country, city.tier) == (country, tier)
        ]
        present = _already_present(held, areas)
        fresh = [area for number, area in enumerate(areas) if number not in present]
        index = towns.of_study(ledger) if tier == "city" else None
        made = dict(_as_cities(fresh, shared, set(ledger.panel.today), index))
        abroad = _abroad(made)
        if len(abroad) > MAX_SHARE_ABROAD * len(areas):
            first, why = next(iter(abroad.items()))
            raise BadInput(
                f"{path}: {len(abroad):,} of its {len(areas):,} areas cannot be in {country}. "
                f"Check --country and --crs, or choose some with --where. {first.name}: {why}"
            )
        skipped |= {made.pop(city).label: why for city, why in abroad.items()}
        if not (made or present):
            raise BadInput("{}: {}: {}".format(path, *next(iter(skipped.items()))))
        supplied = {
            city.code: envelopes.Supplied(
                area.outline.shape, envelopes.origin_of(path.name, area.outline), credit
            )
            for city, area in made.items()
        }
        if made:
            envelopes.freeze_all(writer, supplied, path.name, _panel_files(writer, list(made)))
    data = {"added": list(supplied), "present": list(present.values()), "skipped": skipped}
    return Reply(data, _import_lines(made, list(present.values()), skipped, bool(credit)))


def _import_lines(
    made: dict[City, "Area"], present: list[str], skipped: dict[str, str], credited: bool
) -> Iterator[str]:
    """What `city import` did, in words."""
    tier = next((city.tier for city in made), None)
    names = Counter(name_key(city.name) for city in made)
    yield from listed(
        f"Added {len(made):,} of the {tier} tier, each with its outline:",
        (
            f"{city.code}  {city.name}" + (f". {_binding(city)}" if tier == "city" else "")
            for city in made
        ),
        10,
    )
    if present:
        yield f"Already in the panel, and left as they are: {len(present):,}."
    repairs = ((city, area.outline.repair) for city, area in made.items())
    yield from listed("Mended:", (f"{city.name}: {text}" for city, text in repairs if text))
    yield from listed(
        "These share a name, and are kept apart. --code FIELD merges features of one code:",
        (f"{city.code}  {city.name}" for city in made if names[name_key(city.name)] > 1),
    )
    yield from listed("Not added:", (f"{label}: {why}" for label, why in skipped.items()))
    if tier not in (None, "city"):
        yield "None is bound to the town of its name. For outlines of towns, give --tier city."
    if made and not credited:
        yield "Nobody is credited for the outlines; `terriscan envelope import` takes --producer."


def _tier(typed: str) -> str:
    if (tier := typed.strip().lower()) not in TIERS:
        raise BadInput(
            f"--tier is {', '.join(TIERS)}, not {typed}. A department, canton or county is a "
            "district, and a region or state is a province."
        )
    return tier


def _binding(city: City) -> str:
    """How a city stands to the gazetteer, as a sentence."""
    if city.tier != "city":
        return f"As a {city.tier}, it is bound to no town of the gazetteer."
    ids = ", ".join(map(str, city.geonames))
    return f"It is GeoNames {ids}." if ids else "The gazetteer has no town of that name there."


def _panel_files(writer: Writer, cities: list[City]) -> dict[str, bytes]:
    """The panel's draft and its adopted form, with these cities added."""
    adopted = Panel(cities=(*writer.ledger.panel.cities, *cities))
    return {
        drafts.PANEL: drafts.panel_with(writer.root, *cities),
        layout.adopted("panel"): adopted.to_bytes(),
    }


def new_code(name: str, country: str, taken: Container[str], official: str = "") -> str:
    """A free code for a city: its official code if that can be one, or else its name's start."""
    own = "_".join(re.findall("[A-Z0-9]+", " ".join(map(name_key, official.split())).upper()))
    letters = "".join(re.findall("[A-Z0-9]", name_key(name).upper()))
    letters = letters if letters[:1].isalpha() else f"{country}{letters}"
    starts = (letters[:length] for length in range(4, 9))
    numbered = (f"{letters[:4]}{n}" for n in count(2))
    return next(
        code
        for codes in ([own, own and f"{country}{own}"], starts, numbered)
        for code in codes
        if re.fullmatch(r"[A-Z]\w{1,15}", code) and code not in taken and not DEVICE.fullmatch(code)
    )


def _already_present(held: list[City], areas: list["Area"]) -> dict[int, str]:
    """By its place in the list, each area that is in the panel already, with its code there."""
    import shapely

    by_code = {city.official_code: city for city in held if city.official_code}
    by_name: dict[str, list[City]] = {}
    for city in held:
        for key in {*map(name_key, city.names)}:
            by_name.setdefault(key, []).append(city)
    present = {}
    for number, area in enumerate(areas):
        named = by_name.get(name_key(area.name), [])
        inside = (c for c in named if shapely.intersects_xy(area.outline.shape, c.lon, c.lat))
        if same := by_code.get(area.code) or next(inside, None):
            present[number] = same.code
    return present


def _as_cities(
    areas: list["Area"], shared: dict[str, Any], taken: set[str], index: towns.Towns | None
) -> Iterator[tuple[City, "Area"]]:
    """Each area as a city. With an `index`, it is the town of its name that lies in its outline."""
    import shapely

    from terriscan_lib.read.place_names import without_kind

    country = shared["country"]
    listed_towns: dict[str, list[Town]] = {}
    for town in sorted(index.by_country[country] if index else (), key=lambda t: -t.population):
        listed_towns.setdefault(name_key(town.name), []).append(town)
    for area in areas:
        shape = area.outline.shape
        centre = shape.centroid if shape.contains(shape.centroid) else shape.representative_point()
        place: dict[str, object] = {"lon": round(centre.x, 6), "lat": round(centre.y, 6)}
        keys = dict.fromkeys(map(name_key, [area.name, without_kind(area.name)] if index else []))
        named = [town for key in keys for town in listed_towns.get(key, [])]
        if own := [town for town in named if shapely.intersects_xy(shape, town.lon, town.lat)]:
            place = {"lon": own[0].lon, "lat": own[0].lat, "geonames": [town.id for town in own]}
        taken.add(code := new_code(without_kind(area.name) or area.name, country, taken, area.code))
        fields = {"code": code, "names": [area.name], "official_code": area.code}
        fields["parent"] = area.parent
        yield City.checked(fields | shared | place, area.label), area


def _abroad(cities: Iterable[City]) -> dict[City, str]:
    """The cities that cannot be in their country, each with the reason."""
    from terriscan_lib.measure import gazetteer

    doubts = ((city, gazetteer.doubt(city, [])) for city in cities if not city.geonames)
    return {city: why for city, why in doubts if why}
