"""The panel's cities and their envelopes."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import DEVICE, Bounds, Record, Sha256, Text, Tier
from terriscan_lib.model.text import name_key


def _capitals(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


CityCode = Annotated[
    str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]{1,15}$"), BeforeValidator(_capitals)
]
Country = Annotated[str, StringConstraints(pattern=r"^[A-Z]{2}$"), BeforeValidator(_capitals)]


class StatisticalUnit(Record):
    """An area for which institutions publish figures: a commune, a canton, an assembly."""

    name: Text
    kind: Text
    tier: Tier
    since: date | None = None
    until: date | None = None
    official_code: str = ""
    parent: str = ""
    """Like the city's, they find its row in a table."""

    def existed_in(self, year: int | None) -> bool:
        """Whether it existed at some time in that year. With no year, it is taken to have."""
        if year is None:
            return True
        begun = self.since is None or self.since.year <= year
        return begun and (self.until is None or year <= self.until.year)


class Place(Record):
    """The facts about a city that values depend on. Changing one makes the city's cells stale.

    `lon` and `lat` are the reference point, in degrees.
    """

    code: CityCode
    country: Country
    lon: float = Field(ge=-180, le=180)
    lat: float = Field(ge=-90, le=90)
    geonames: tuple[int, ...] = ()
    units: tuple[StatisticalUnit, ...] = ()
    tier: Tier = "city"
    """What it is: a town, or an administrative area. Figures of this tier are its own."""

    @model_validator(mode="after")
    def _only_a_town_is_in_the_gazetteer(self) -> Self:
        if self.geonames and self.tier != "city":
            raise ValueError(f"geonames ids name towns, and {self.code} is of the {self.tier} tier")
        return self

    def admitted(self, tiers: Sequence[Tier]) -> tuple[Tier, ...]:
        """The tiers whose figures can fill its cell, for an indicator that admits `tiers`.

        An indicator's tiers are written for a town. For a district, its own figure stands where
        a town's would, and the figure of a town within it is not admitted.
        """
        order = get_args(Tier)
        wider = [tier for tier in tiers if order.index(tier) > order.index(self.tier)]
        return (self.tier, *wider) if len(wider) < len(tiers) else tuple(wider)


class City(Place):
    """A city of the panel: its place, and names that can be edited without touching any value."""

    names: tuple[Text, ...] = Field(min_length=1)
    """The name shown comes first, then other spellings."""
    languages: tuple[Text, ...] = ()
    typology: str = ""
    official_code: str = ""
    """The code that official tables give it."""
    parent: str = ""
    """The province or other area that it lies in, which tells it from its namesakes in a table."""
    formerly: tuple[CityCode, ...] = ()
    """The codes that it has had, oldest first. A rename writes them."""

    @model_validator(mode="after")
    def _can_name_a_folder(self) -> Self:
        if DEVICE.fullmatch(self.code):
            raise ValueError(
                f"Windows cannot have a folder called {self.code}; choose another code"
            )
        return self

    @property
    def name(self) -> str:
        """The name that is shown."""
        return self.names[0]

    @property
    def codes(self) -> tuple[str, ...]:
        """Every code that it has had, oldest first."""
        return tuple(dict.fromkeys([*self.formerly, self.code]))

    @property
    def spellings(self) -> tuple[str, ...]:
        """The names under which a publication may print the city's own figures."""
        own = (unit.name for unit in self.units if unit.tier == self.tier)
        return tuple(dict.fromkeys([*self.names, *own]))

    def place(self, perimeter: str = "envelope") -> Place:
        """The facts that a cell with this kind of perimeter depends on.

        Statistical units are left out unless `perimeter` is "unit", since only figures that are
        published for a unit depend on them.
        """
        fields = {field: getattr(self, field) for field in Place.model_fields}
        return Place(**fields | ({} if perimeter == "unit" else {"units": ()}))

    def pinned_place(self, perimeter: str) -> Place:
        """Its `place` as a cell pins it: under its first code, so a rename changes no input."""
        place = self.place(perimeter)
        return place.replace(code=self.formerly[0]) if self.formerly else place


class Panel(Record):
    """The cities that a study compares."""

    cities: Annotated[tuple[City, ...], BeforeValidator(lambda listed: listed or ())] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        codes = Counter(code for city in self.cities for code in city.codes)
        if twice := [code for code, count in codes.items() if count > 1]:
            had = ", or was: a renamed city keeps it" * any(city.formerly for city in self.cities)
            raise ValueError(f"{', '.join(twice)} is the code of more than one city{had}")
        return self

    @cached_property
    def by_code(self) -> dict[str, City]:
        """The cities by code, in the panel's order."""
        return {city.code: city for city in self.cities}

    @cached_property
    def today(self) -> dict[str, str]:
        """Each city's code, by every code that it has had."""
        return {code: city.code for city in self.cities for code in city.codes}

    def find(self, key: str) -> City:
        """The city with this code or name, whatever its case, accents or spaces.

        Raises BadInput unless exactly one has it.
        """
        if code := self.today.get(key.strip().upper()):
            return self.by_code[code]
        wanted = key.strip().casefold()
        named = [city for city in self.cities if wanted in map(str.casefold, city.names)]
        named = named or [c for c in self.cities if name_key(key) in map(name_key, c.names)]
        if len(named) == 1:
            return named[0]
        codes = ", ".join(city.code for city in (named or self.cities)[:20]) or "none yet"
        raise BadInput(
            f"{key!r} is not the code of a city in the panel ({codes}). "
            "Add one with `terriscan city add`."
        )


class Credit(Record):
    """Who published the file that an outline was taken from, and on what terms."""

    producer: Text
    product: str = ""
    year: int | None = Field(default=None, ge=1800, le=2200)
    licence: str = ""
    url: str = ""
    file: Text
    sha256: Sha256

    def __str__(self) -> str:
        title = ", ".join(str(part) for part in (self.producer, self.product, self.year) if part)
        return f"{title} ({self.licence})" if self.licence else title


class Envelope(Record):
    """One version of a city's perimeter. The outline is GeoJSON in longitude and latitude."""

    city: CityCode
    version: int = Field(ge=1)
    sha256: Sha256
    status: Literal["provisional", "frozen"]
    kind: Literal["disc", "supplied", "functional"]
    origin: Text
    area_km2: float = Field(gt=0)
    bounds: Bounds
    credit: Credit | None = None

    @property
    def path(self) -> str:
        """The outline's file, from the study's root."""
        return f"envelopes/{self.city}/v{self.version}.geojson"


class EnvelopeRegister(Record):
    """Every version of a city's envelope. The last is in force."""

    versions: tuple[Envelope, ...] = ()
