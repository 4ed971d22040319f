"""Finding a place by its name alone, among GeoNames' places of 500 people or more."""

from collections.abc import Sequence
from difflib import get_close_matches

from terriscan_lib.measure import gazetteer
from terriscan_lib.measure.gazetteer import Town
from terriscan_lib.model.text import name_key

TOWN_PEOPLE = 15_000
# A name means its town, and not a village of the same name, if the town is this much larger.
TIMES_LARGER = 10


def find(names: Sequence[str], country: str = "") -> list[Town]:
    """The distinct places that have one of these names, largest first.

    GeoNames' other spellings count too, unless a place at least as large has the name as its own.
    With no country, they count only for towns.
    """
    keys = {*map(name_key, names)} - {""}
    own, otherwise = [], []
    for town, others in gazetteer.settlements(country):
        if name_key(town.name) in keys:
            own.append(town)
        elif country or town.population >= TOWN_PEOPLE:
            otherwise += [] if keys.isdisjoint(map(name_key, others.split("\n"))) else [town]
    largest = max((town.population for town in own), default=-1)
    own += [town for town in otherwise if town.population > largest]
    places: list[Town] = []
    for town in sorted(own, key=lambda town: (-town.population, town.id)):
        at_home = [place for place in places if place.country == town.country]
        if (gazetteer.distances_km(town.lon, town.lat, at_home) > gazetteer.SAME_PLACE_KM).all():
            places.append(town)
    return places


def stands_out(places: Sequence[Town]) -> bool:
    """Whether the first of these namesakes is the only one, or a town among far smaller places."""
    if len(places) == 1:
        return True
    first, second = (town.population for town in places[:2])
    return second < TOWN_PEOPLE <= first and first >= TIMES_LARGER * second


def nearly(name: str, country: str = "") -> list[str]:
    """Up to three names of places that are spelt almost like this one."""
    places = (town for town, _ in gazetteer.settlements(country))
    spelt = {name_key(t.name): t.name for t in places if country or t.population >= TOWN_PEOPLE}
    return [spelt[key] for key in get_close_matches(name_key(name), spelt, cutoff=0.75)]


def describe(town: Town) -> str:
    """A place on one line, with enough to tell it from its namesakes."""
    floor = max(town.population + 1, TOWN_PEOPLE)
    larger = [
        other for other, _ in gazetteer.settlements(town.country) if other.population >= floor
    ]
    km = gazetteer.distances_km(town.lon, town.lat, larger)
    near = f", {km.min():,.0f} km from {larger[km.argmin()].name}" if larger else ""
    people = f"{town.population:,} people" if town.population else "population unknown"
    return (
        f"{town.id}  {town.name}, {town.country}: {people}, "
        f"at longitude {town.lon}, latitude {town.lat}{near}"
    )
