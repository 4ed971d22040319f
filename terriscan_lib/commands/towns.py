"""Finding a city in the gazetteer by its name, and checking a city's point against it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from terriscan_lib.exports.replies import listed
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

if TYPE_CHECKING:
    from terriscan_lib.measure.gazetteer import Town

# A point this close to a gazetteer entry was copied from it, whatever name it is given.
COPIED_POINT_KM = 0.1


class Towns(NamedTuple):
    """The gazetteer's towns, by GeoNames id and by two-letter country code."""

    by_id: dict[int, "Town"]
    by_country: dict[str, list["Town"]]


def of_study(ledger: Ledger) -> Towns:
    """The towns of the study's latest gazetteer."""
    from terriscan_lib.measure import gazetteer

    index = Towns({}, defaultdict(list))
    for table in [source for source in ledger.sources.active if source.kind.is_packaged][-1:]:
        for town in gazetteer.towns_of(ledger.file(layout.parent(table))):
            index.by_id[town.id] = town
            index.by_country[town.country].append(town)
    return index


def country_code(typed: str) -> str:
    """A two-letter country code in capitals. Raises BadInput if there is no such code."""
    from terriscan_lib.measure import national

    if (code := typed.strip().upper()) not in national.iso3_codes():
        raise BadInput(f"{code} is not a two-letter country code (ISO 3166), such as CI")
    return code


def named(
    names: Sequence[str], country: str, ids: Sequence[int], how: str
) -> tuple["Town", list[str]]:
    """The place that these names mean, and lines that list any namesakes that were passed over.

    `country` may be empty. `ids` choose among namesakes, and `how` tells the user to give one.
    """
    from terriscan_lib.measure import gazetteer, namesakes

    where = f" in {country}" if country else ""
    if ids:
        if town := gazetteer.settlement(ids[0], country):
            return town, []
        raise BadInput(f"GeoNames {ids[0]} is not a place of 500 people or more{where}")
    found = namesakes.find(names, country)
    if not found:
        close = namesakes.nearly(names[0], country)
        raise BadInput(
            f"The gazetteer has no place called {names[0]}{where}. "
            + (f"Is it {' or '.join(close)}? " if close else "")
            + "For a place that it lacks, give --lon and --lat to `terriscan city add`."
        )
    lines = [namesakes.describe(town) for town in found]
    if not namesakes.stands_out(found):
        heading = f"{len(found)} places{where} are called {names[0]}. Choose one with {how}:"
        raise BadInput("\n".join(listed(heading, lines, 40)))
    return found[0], listed(f"Far smaller places called {names[0]}, for {how}:", lines[1:], 5)


def ids_of(index: Towns, town: "Town") -> tuple[int, ...]:
    """The ids of a town, with those of any other entries that the gazetteer has for it."""
    from terriscan_lib.measure import gazetteer

    if town.id not in index.by_id:
        return (town.id,)
    return gazetteer.match(index.by_country[town.country], [town.name], town.lon, town.lat)


def located(index: Towns, city: City) -> City:
    """The city with its GeoNames ids, found by name if it has none.

    Raises BadInput if its country, its point and those ids do not agree.
    """
    from terriscan_lib.measure import gazetteer

    # A district is not the town that it is named after.
    at_home = index.by_country[country_code(city.country)]
    at_home = at_home if city.tier == "city" else []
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
    index = cache(partial(of_study, ledger))

    def locate(city: City) -> City:
        old = ledger.panel.by_code.get(ledger.panel.today.get(city.codes[0], ""))
        same = old and old.pinned_place("point") == city.pinned_place("point")
        return city if same else located(index(), city)

    return locate
