"""Records of sources: pinned files and their windows, open datasets, and their producers.

What each role means is in `source_kinds`.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, StringConstraints, model_validator

from terriscan_lib.model.cities import City, CityCode, Country
from terriscan_lib.model.records import Bounds, Name, Record, Sha256, Text, Tier
from terriscan_lib.model.source_kinds import Holds, Kind, Per, kind_of


class Facts(NamedTuple):
    """What is known of a published dataset. It is matched by name, and never stored in a study."""

    published: int | None = None
    """The year of publication, which is seldom the year that a grid describes."""
    doi: str = ""
    notice: str = ""
    """Words that the licence requires wherever the data, or a part of them, are passed on."""
    observed: tuple[int, ...] = ()
    """The years of the images, for a product whose other epochs are modelled from these."""


def _copernicus_dem(name: str) -> Facts:
    notice = (
        f"Produced using Copernicus {name} © DLR e.V. 2010-2014 and © Airbus Defence and Space "
        "GmbH 2014-2018 provided under COPERNICUS by the European Union and ESA; all rights "
        "reserved. The organisations in charge of the Copernicus programme by law or by "
        f"delegation do not incur any liability for any use of the Copernicus {name}."
    )
    return Facts(2021, "10.5270/ESA-c5d3d65", notice)


def _worldcover(year: int, doi: str) -> Facts:
    notice = (
        f"© ESA WorldCover project {year} / Contains modified Copernicus Sentinel data ({year}) "
        "processed by ESA WorldCover consortium"
    )
    return Facts(year + 1, doi, notice)


_GHSL_IMAGES = (1975, 1990, 2000, 2014, 2018)
# The first pattern that matches counts. Names are in lower case, with one space between words.
_KNOWN = {
    r"ghs built s\b.*r2023a": Facts(
        2023, "10.2905/9F06F36F-4B11-47EC-ABB0-4F8B7B1D72EA", observed=_GHSL_IMAGES
    ),
    r"ghs built v\b.*r2023a": Facts(
        2023, "10.2905/AB2F107A-03CD-47A3-85E5-139D8EC63283", observed=_GHSL_IMAGES
    ),
    r"ghs built [sv]\b": Facts(observed=_GHSL_IMAGES),
    r"ghs pop\b.*r2023a": Facts(2023, "10.2905/2FF68A52-5B5B-4A22-8F40-C41DA8332CFE"),
    r"worldpop age and sex r2025a": Facts(2025),
    r"worldpop.*100 ?m r2025a|worldpop.*r2025a constrained 100 m": Facts(
        2025, "10.5258/SOTON/WP00839"
    ),
    r"worldpop.*r2025a": Facts(2025),
    r"opengeohub.*viirs": Facts(2025, "10.5281/zenodo.17294744", observed=(*range(2012, 2025),)),
    r"worldcover.*v200": _worldcover(2021, "10.5281/zenodo.7254221"),
    r"worldcover.*v100": _worldcover(2020, "10.5281/zenodo.5571936"),
    r"copernicus.*(glo 90|dsm (cog )?30\b)": _copernicus_dem("WorldDEM-90"),
    r"copernicus.*(\bdem\b|\bdsm\b|glo 30|worlddem)": _copernicus_dem("WorldDEM-30"),
}


def facts(*names: str) -> Facts:
    """The facts of the dataset with this producer, product and file name, or empty ones."""
    words = re.sub(r"[\W_]+", " ", " ".join(names).lower())
    return next((known for pattern, known in _KNOWN.items() if re.search(pattern, words)), Facts())


Suffix = Annotated[str, StringConstraints(pattern=r"^(\.[a-z0-9]{1,10}){0,2}$")]


def suffix_of(name: str) -> str:
    """A file name's extension, if it is safe in a pinned file's name."""
    ending = re.search(r"\.[a-z0-9]{1,10}$", name.lower())
    return ending[0] if ending else ""


class Source(Record):
    """A file as its producer published it, with what is needed to read it rightly."""

    sha256: Sha256
    size: int
    file: Text
    suffix: Suffix
    role: Name
    """Its kind of source, as given to `source add --as`."""
    producer: Text
    product: str = ""
    year: int | None = Field(default=None, ge=1800, le=2200)
    per: Per | None = None
    holds: tuple[Holds, ...] = ()
    constrained: bool = False
    """Within the grid, nodata is unsettled land, or on a flood map dry land, and not unknown."""
    projected: bool = False
    country: Country | None = None
    bounds: Bounds | None = None
    polygon: str = ""
    """The area that an extract or a layer is said to cover, as WKT in longitude and latitude."""
    variable: str = ""
    """The grid or layer to read in a file of several, such as NetCDF or GeoPackage."""
    band: int | None = Field(default=None, ge=1)
    crs: str = ""
    """The CRS of a file that states none of its own."""
    scale: float | None = Field(default=None, gt=0)
    """What the stored numbers are multiplied by, as a `Landmark` showed. It replaces the file's."""
    age: int | None = None
    """For a grid of one age group, its first age."""
    total: float | None = None
    """The sum of a whole grid of amounts."""
    url: str = ""
    retrieved: str = ""
    content_type: str = ""
    """The header that a fetched page came with, whose charset says how to read it."""
    licence: str = ""
    in_git: bool = False

    @cached_property
    def key(self) -> str:
        """The source's id: its role, and a hash of its bytes and its description together.

        A document keeps the same key when it moves from the private folder into git.
        """
        described = self.replace(in_git=True) if self.kind.is_cited else self
        return f"{self.role}-{described.digest()[:12]}"

    @property
    def kind(self) -> Kind:
        """Its row in the table of the kinds of source."""
        return kind_of(self.role, self.per, self.holds)

    @property
    def title(self) -> str:
        """Its producer, product and year, as in "WorldPop, Global 2, 2020"."""
        return ", ".join(str(part) for part in (self.producer, self.product, self.year) if part)

    @property
    def facts(self) -> Facts:
        """What its producer says of the dataset. A document about a dataset is not that dataset."""
        is_grid = self.per is not None
        return facts(self.producer, self.product, self.file) if is_grid else Facts()

    @property
    def notice(self) -> str:
        """The credit that its licence prescribes, if any."""
        return self.facts.notice

    def may_cover(self, country: str, bounds: Bounds) -> bool:
        """Whether it is of this country, or of none, and reaches these bounds."""
        return self.country in (None, country) and self.reaches(bounds)

    def reaches(self, bounds: Bounds) -> bool:
        """Whether its extent meets these bounds, in degrees. True if it has no extent."""
        if self.bounds is None:
            return True
        west, south, east, north = self.bounds
        return west <= bounds[2] and bounds[0] <= east and south <= bounds[3] and bounds[1] <= north

    def continues(self, other: "Source") -> bool:
        """Whether the two files are parts of one map: one product and year, cut by country."""
        if (self.role, self.year) != (other.role, other.year):
            return False
        if self.kind.is_extract:
            return True  # whoever made the extracts, they are of one database
        products = {
            (source.producer.casefold(), source.product, source.per) for source in (self, other)
        }
        return self.per is not None and len(products) == 1


def covering(sources: Iterable[Source], country: str, bounds: Bounds) -> list[Source]:
    """The sources that a city may be measured on, in their order, with its own first.

    Another country's file is among them only if it continues one of the city's own. So it can
    complete an envelope that crosses the border, and never decides the product or the year.
    """
    near = [source for source in sources if source.reaches(bounds)]
    own = [source for source in near if source.country in (None, country)]
    abroad = [source for source in near if source.country not in (None, country)]
    return own + [source for source in abroad if any(map(source.continues, own))]


class SourceRegister(Record):
    """Every source ever added. One that is withdrawn still serves to verify earlier cells."""

    sources: tuple[Source, ...] = ()
    withdrawn: tuple[str, ...] = ()

    @cached_property
    def by_key(self) -> dict[str, Source]:
        """Every source, withdrawn or not, by its key."""
        return {source.key: source for source in self.sources}

    @cached_property
    def active(self) -> list[Source]:
        """The sources that are not withdrawn, in the order they were added."""
        return [source for source in self.sources if source.key not in self.withdrawn]

    @cached_property
    def first_gazetteer(self) -> Source | None:
        """The table of towns that the study was founded with, which tells where borders may run.

        It is in git and never leaves the register, so it is the same for every cell ever made.
        """
        return next((source for source in self.sources if source.kind.is_packaged), None)


class Window(Record):
    """The small part of a source that one city needs, and how it was cut."""

    sha256: Sha256
    suffix: Suffix
    source: str
    cutter: str
    parameters: dict[str, JsonValue] = Field(default_factory=dict)


Layout = Literal["ghsl", "worldcover", "dem", "index", "country", "extract", "window", "world"]
"""How a dataset is split into files: into tiles, by country, or not at all.

The tiles of "index" are those that the producer lists. "window" is one world file, read in part.
"""

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_PATTERNS = {
    "year": r"(?P<year>(?:19|20)\d\d)",
    "iso": r"(?P<iso3>[a-z]{3})",
    "ISO": r"(?P<iso3>[a-z]{3})",
    "tile": r"(?:ID\d+_)?[RNS]\d{1,2}(?:_00_|_)?[CEW]\d{1,3}(?:_00)?",
    "age": r"(?P<age>0[01]|[0-8]5|[1-9]0)",
    "extract": r"(?P<extract>[a-z][a-z-]*)",
    "date": r"(?P<short_year>\d\d)[01]\d[0-3]\d",
    "release": r"(?P<release>\d{4})",
    "any": r".*",
}
_IN_PATHS = {"year", "variant", "iso", "ISO", "tile", "extract", "age"}


class Service(Record):
    """A server of open datasets: its address, and the producer and licence of what it serves."""

    base: Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
    producer: Text
    licence: Text


class Landmark(Record):
    """A place whose mean is known, on which a file of disputed scale is checked."""

    place: Text
    bounds: Bounds
    mean: float = Field(gt=0)
    scales: tuple[Annotated[float, Field(gt=0)], ...] = Field(min_length=1)
    """The factors by which the stored numbers may have to be multiplied."""


class Dataset(Record):
    """One product that can be fetched or recognised. data/catalogue.yaml explains each field."""

    key: Name
    service: Name
    role: Name
    product: Text
    per: Per | None = None
    constrained: bool = False
    projected_from: int | None = None
    variants: dict[str, str] = Field(default_factory=lambda: {"": ""}, min_length=1)
    layout: Layout = "world"
    path: str = ""
    other_paths: tuple[Text, ...] = ()
    index: str = ""
    variable: str = ""
    landmark: Landmark | None = None
    names: tuple[Text, ...] = ()
    epochs: tuple[Annotated[int, Field(ge=1900, le=2099)], ...] = ()
    fetch: bool = False
    serves: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (
            unknown := set(_PLACEHOLDER.findall(" ".join([self.path, *self.other_paths])))
            - _IN_PATHS
        ):
            raise ValueError(f"the path of {self.key} cannot hold {{{min(unknown)}}}")
        for name in self.names:
            if unknown := set(_PLACEHOLDER.findall(name)) - {"variant", *_PATTERNS}:
                raise ValueError(f"a name of {self.key} cannot hold {{{min(unknown)}}}")
        if (self.layout == "index") != bool(self.index):
            raise ValueError(f"{self.key} needs both an index and the layout index, or neither")
        if self.fetch and not self.path:
            raise ValueError(f"{self.key} has no path, so it cannot be fetched")
        if "{year}" in self.path and not self.epochs:
            raise ValueError(f"{self.key} needs its epochs")
        return self

    def match(self, file_name: str) -> tuple[str, dict[str, str]] | None:
        """The variant and the parts of a file's name, or None if it is not of this dataset."""
        for template in self.names or (self.path.rpartition("/")[2],):
            for variant in self.variants:
                pattern = _pattern(template.replace("{variant}", variant))
                if matched := re.fullmatch(pattern, file_name, re.IGNORECASE):
                    return variant, matched.groupdict()
        return None


def _pattern(template: str) -> str:
    """The regular expression for a file name with placeholders, such as {year}."""
    pieces, seen = _PLACEHOLDER.split(template), set()
    pattern = re.escape(pieces[0])
    for placeholder, text in zip(pieces[1::2], pieces[2::2], strict=True):
        part = _PATTERNS[placeholder]
        pattern += re.sub(r"\?P<\w+>", "?:", part) if part in seen else part
        pattern += re.escape(text)
        seen.add(part)
    return pattern


class Catalogue(Record):
    """The open datasets that a study can fetch, from data/catalogue.yaml."""

    services: dict[Name, Service] = Field(default_factory=dict)
    datasets: tuple[Dataset, ...] = ()
    extracts: dict[Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")], Text] = Field(
        default_factory=dict
    )
    """Geofabrik's path for a country. Any other is looked up in Geofabrik's index."""
    margin_km: float = Field(default=2, ge=0, le=100)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        keys = Counter(dataset.key for dataset in self.datasets)
        if twice := [key for key, count in keys.items() if count > 1]:
            raise ValueError(f"{', '.join(twice)} is the key of more than one dataset")
        if unknown := {dataset.service for dataset in self.datasets} - self.services.keys():
            raise ValueError(f"{', '.join(sorted(unknown))} is not under services")
        return self

    def fields(
        self, dataset: Dataset, variant: str, year: int | None, parts: dict[str, str]
    ) -> dict[str, Any]:
        """What a `Source` must say of one file of a dataset, given the `parts` of its name."""
        service, first_projected = self.services[dataset.service], dataset.projected_from
        product = dataset.product.replace("{variant}", dataset.variants[variant])
        return {
            "role": dataset.role,
            "producer": service.producer,
            "product": product.replace("{release}", parts.get("release", "")).strip(" ,"),
            "year": year,
            "per": dataset.per,
            "constrained": dataset.constrained,
            "projected": bool(year and first_projected and year >= first_projected),
            "licence": service.licence,
            **({"age": int(parts["age"])} if "age" in parts else {}),
            **({"landmark": dataset.landmark} if dataset.landmark else {}),
        }

    def recognise(self, file_name: str) -> dict[str, Any] | None:
        """The `Source` fields that a published file name implies, with any `iso3` or `landmark`."""
        # A browser saves a second copy as "name (1).tif".
        name = re.sub(r" ?\(\d+\)(?=\.)", "", re.split(r"[/\\]", file_name)[-1])
        for dataset in self.datasets:
            if (matched := dataset.match(name)) is None:
                continue
            variant, parts = matched
            year = dataset.epochs[0] if len(dataset.epochs) == 1 else None
            if "year" in parts or "short_year" in parts:
                year = int(parts.get("year") or f"20{parts['short_year']}")
            fields = self.fields(dataset, variant, year, parts)
            countries = (
                [parts["iso3"].upper()] if "iso3" in parts else self._countries_of_extract(parts)
            )
            return {**fields, "iso3": countries[0]} if len(countries) == 1 else fields
        return None

    def _countries_of_extract(self, parts: dict[str, str]) -> list[str]:
        """The countries that the Geofabrik extract in a file's name covers."""
        extract = parts.get("extract", "").lower()
        return [iso3 for iso3, path in self.extracts.items() if path.split("/")[-1] == extract]


class Producer(Record):
    """An institution that publishes figures for a country or some of its cities."""

    key: Name
    name: Text
    country: Country
    kind: Literal["statistics", "finance", "local_government", "city", "portal", "other"]
    tiers: tuple[Tier, ...] = ()
    cities: tuple[CityCode, ...] = ()
    hosts: tuple[Text, ...] = Field(min_length=1)
    home: Text
    ckan: str = ""
    evidence: str = ""

    def serves(self, country: str, city: str) -> bool:
        """Whether it publishes for the city that has this country and code."""
        return self.country == country and (not self.cities or city in self.cities)


class Producers(Record):
    """A study's list of producers, and the languages in which to search each country."""

    languages: dict[Country, tuple[Text, ...]] = Field(default_factory=dict)
    producers: tuple[Producer, ...] = ()

    def of(self, url: str) -> Producer | None:
        """The producer that owns an address, or None. Its subdomains and mirrors count too."""
        try:
            parts = urlsplit(url)
            names = (f".{parts.hostname}", f".{parts.hostname}:{parts.port}")
        except ValueError:
            return None
        owners = [
            (len(host), producer)
            for producer in self.producers
            for host in producer.hosts
            if any(name.endswith(f".{host.lower()}") for name in names)
        ]
        return max(owners, key=lambda owner: owner[0])[1] if owners else None

    def serving(self, city: City) -> list[Producer]:
        """The producers that publish for a city."""
        return [producer for producer in self.producers if producer.serves(city.country, city.code)]

    def languages_of(self, city: City) -> tuple[str, ...]:
        """The languages in which to search for a city: its country's here, or else its own."""
        return self.languages.get(city.country) or city.languages
