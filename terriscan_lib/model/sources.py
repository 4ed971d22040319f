"""Pinned sources, and the windows cut from them."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, JsonValue, StringConstraints

from terriscan_lib.model import products
from terriscan_lib.model.cities import Country
from terriscan_lib.model.records import Bounds, Name, Record, Sha256, Text

Suffix = Annotated[str, StringConstraints(pattern=r"^(\.[a-z0-9]{1,10}){0,2}$")]
Per = Literal["cell", "km2", "percent", "fraction", "class", "value"]
"""What a grid's number is: an amount per cell, a density, a cover, a class, or a reading."""


def suffix_of(name: str) -> str:
    """A file name's extension, if it is safe in a pinned file's name."""
    found = re.search(r"\.[a-z0-9]{1,10}$", name.lower())
    return found[0] if found else ""


class Source(Record):
    """A file as its producer published it, with what is needed to read it rightly."""

    sha256: Sha256
    size: int
    file: Text
    suffix: Suffix
    role: Name
    producer: Text
    product: str = ""
    year: int | None = Field(default=None, ge=1800, le=2200)
    per: Per | None = None
    constrained: bool = False
    """Within the grid, nodata is unsettled land and not unknown."""
    projected: bool = False
    country: Country | None = None
    bounds: Bounds | None = None
    polygon: str = ""
    """The area that an extract's publisher says it covers, as WKT in longitude and latitude."""
    variable: str = ""
    """The grid to read in a file of several, such as NetCDF."""
    band: int | None = Field(default=None, ge=1)
    crs: str = ""
    """For a grid that states none of its own."""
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
        """Names the bytes and their description together. A document keeps it on entering git."""
        described = self.replace(in_git=True) if self.role == "document" else self
        return f"{self.role}-{described.digest()[:12]}"

    @property
    def title(self) -> str:
        return ", ".join(str(part) for part in (self.producer, self.product, self.year) if part)

    @property
    def facts(self) -> products.Facts:
        """What its producer says of the dataset. A document about a dataset is not that dataset."""
        is_grid = self.per is not None
        return (
            products.facts(self.producer, self.product, self.file) if is_grid else products.Facts()
        )

    @property
    def notice(self) -> str:
        """The credit that its licence prescribes, if any."""
        return self.facts.notice

    def may_cover(self, country: str, bounds: Bounds) -> bool:
        return self.country in (None, country) and self.reaches(bounds)

    def reaches(self, bounds: Bounds) -> bool:
        if self.bounds is None:
            return True
        west, south, east, north = self.bounds
        return west <= bounds[2] and bounds[0] <= east and south <= bounds[3] and bounds[1] <= north

    def continues(self, other: "Source") -> bool:
        """Whether the two files are parts of one map: one product and year, cut by country."""
        if (self.role, self.year) != (other.role, other.year):
            return False
        if self.role == "osm":
            return True  # whoever made the extracts, they are of one database
        kinds = {(one.producer.casefold(), one.product, one.per) for one in (self, other)}
        return self.per is not None and len(kinds) == 1


def covering(sources: Iterable[Source], country: str, bounds: Bounds) -> list[Source]:
    """The sources that a city may be measured on, in their order, with its own first.

    Another country's file is among them only if it continues one of the city's own. So it can
    complete an envelope that crosses the border, and never decides the product or the year.
    """
    near = [one for one in sources if one.reaches(bounds)]
    own = [one for one in near if one.country in (None, country)]
    abroad = [one for one in near if one.country not in (None, country)]
    return own + [one for one in abroad if any(map(one.continues, own))]


class SourceRegister(Record):
    """Every source ever added. One that is withdrawn still serves to verify earlier cells."""

    sources: tuple[Source, ...] = ()
    withdrawn: tuple[str, ...] = ()

    @cached_property
    def by_key(self) -> dict[str, Source]:
        return {source.key: source for source in self.sources}

    @cached_property
    def active(self) -> list[Source]:
        return [source for source in self.sources if source.key not in self.withdrawn]

    @cached_property
    def first_gazetteer(self) -> Source | None:
        """The table of towns that the study was founded with, which tells where borders may run.

        It is in git and never leaves the register, so it is the same for every cell ever made.
        """
        return next((source for source in self.sources if source.role == "gazetteer"), None)


class Window(Record):
    """The small part of a source that one city needs, and how it was cut."""

    sha256: Sha256
    suffix: Suffix
    source: str
    cutter: str
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
