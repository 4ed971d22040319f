"""Working out, with no network, which files a panel needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

import shapely

from terriscan_lib.fetch import geofabrik, tiles
from terriscan_lib.measure.national import iso3_codes
from terriscan_lib.model.catalogue import Catalogue, Dataset, Layout
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Bounds
from terriscan_lib.model.sources import Source

WALK_KM = 2
"""How far beyond an envelope its streets are needed."""


@dataclass(frozen=True)
class Download:
    dataset: str
    layout: Layout
    url: str
    file: str
    """The name that it is saved under. An extract takes the dated name that it is served under."""
    fields: dict[str, Any] = field(hash=False)
    """What its `Source` must say, `country` included."""
    cities: tuple[str, ...]
    window: Bounds | None = None
    """Only these cells of the tile are read."""
    share: float = 1
    """The part of the tile that the window covers."""
    land: str = ""
    """For a tile that holds no city's reference point, the address of one that does."""
    area: Any = field(default=None, hash=False)
    """For an extract, the ground that these cities need, in longitude and latitude."""
    index: str = ""
    """For an extract, the address of Geofabrik's index. It is also `url` until one is chosen."""
    abroad: bool = False
    """It is a neighbour's file, and no city's own country's."""

    def is_among(self, sources: Iterable[Source]) -> bool:
        """Whether a study has this already, fetched or added by hand. Any day's extract counts."""
        kin = [source for source in sources if source.product == self.fields["product"]]
        if self.layout == "extract":
            country, name = self.fields["country"], self.file.rpartition("-")[0]
            return any(
                source.file.rpartition("-")[0] == name or (country and source.country == country)
                for source in kin
            )
        names = {self.file, self.url.rpartition("/")[2]}
        return any(source.file in names for source in kin)


def _downloads(
    catalogue: Catalogue,
    dataset: Dataset,
    year: int | None,
    place: Place,
    bounds: Bounds,
    country: str,
) -> Iterator[Download]:
    variant, iso3 = next(iter(dataset.variants)), iso3_codes()[country]
    base = catalogue.services[dataset.service].base.rstrip("/")
    extract = catalogue.extracts.get(iso3, "")

    def filled(template: str, tile: str = "") -> str:
        parts = {"year": year, "variant": variant, "iso": iso3.lower(), "ISO": iso3}
        for name, part in {**parts, "extract": extract, "tile": tile}.items():
            template = template.replace(f"{{{name}}}", str(part))
        return template

    def download(tile: str = "") -> Download:
        path = filled(dataset.path, tile)
        # The address of an API's reply does not end in a file's name.
        file = filled(dataset.names[0]) if "?" in path and dataset.names else path
        file = file.partition("?")[0].rpartition("/")[2]
        release = (dataset.match(file) or ("", {}))[1].get("release", "")
        fields = catalogue.fields(dataset, variant, year, release)
        alone = dataset.layout == "extract" and list(catalogue.extracts.values()).count(extract) < 2
        fields["country"] = country if dataset.layout == "country" or alone else None
        if file.endswith(".zip") and dataset.per:
            file = f"{file.removesuffix('.zip')}.tif"
        return Download(dataset.key, dataset.layout, f"{base}/{path}", file, fields, (place.code,))

    if dataset.layout == "extract":
        index = f"{base}/{geofabrik.INDEX}"
        item = replace(download(), area=shapely.box(*tiles.around(bounds, WALK_KM)), index=index)
        yield (
            item if extract else replace(item, url=index, file=f"{iso3.lower()}{geofabrik.LATEST}")
        )
    elif dataset.layout in ("country", "world"):
        yield download()
    else:
        box = tiles.widened(bounds, catalogue.margin_km)
        [home] = tiles.touched(dataset.layout, variant, (place.lon, place.lat) * 2)
        for tile in tiles.touched(dataset.layout, variant, box):
            item = replace(download(tile), land="" if tile == home else download(home).url)
            if dataset.layout in tiles.DEGREES:
                corners = "_".join(f"{edge:.2f}" for edge in box)
                file = f"{PurePosixPath(item.file).stem}_{corners}.tif"
                share = tiles.squares(dataset.layout, box)[tile]
                item = replace(item, file=file, window=box, share=share)
            yield item


def _with_neighbours(
    catalogue: Catalogue,
    dataset: Dataset,
    year: int | None,
    place: Place,
    bounds: Bounds,
    neighbours: Sequence[str],
) -> Iterator[Download]:
    yield from _downloads(catalogue, dataset, year, place, bounds, place.country)
    # A country's table describes that country. Only maps continue across the border.
    if dataset.layout == "extract" or (dataset.layout == "country" and dataset.per):
        for country in (one for one in neighbours if one in iso3_codes()):
            items = _downloads(catalogue, dataset, year, place, bounds, country)
            yield from (replace(item, abroad=True) for item in items)


def _chosen(catalogue: Catalogue, keys: Sequence[str]) -> list[Dataset]:
    offered = {dataset.key: dataset for dataset in catalogue.datasets if dataset.path}
    if unknown := [key for key in keys if key not in offered]:
        raise BadInput(
            f"data/catalogue.yaml has no dataset {unknown[0]!r} to download. "
            f"It has {', '.join(offered)}."
        )
    return [one for one in offered.values() if (one.key in keys if keys else one.fetch)]


def plan(
    catalogue: Catalogue,
    cities: Sequence[tuple[Place, Bounds]],
    *,
    datasets: Sequence[str] = (),
    neighbours: Mapping[str, Sequence[str]] | None = None,
) -> list[Download]:
    """Each file once, for the datasets with these keys or else for the catalogue's default ones.

    `neighbours` has, by city, the other countries that its envelope may reach into.
    """
    for place, (west, south, east, north) in cities:
        if place.country not in iso3_codes():
            raise BadInput(
                f"{place.country}, the country of {place.code}, is not an ISO 3166 code. "
                "Correct it in data/panel.yaml and run `terriscan adopt`."
            )
        if not (0 <= east - west <= 10 and 0 <= north - south <= 10):
            raise BadInput(
                f"The envelope of {place.code} spans more than 10° or crosses the 180th meridian. "
                "Replace it with `terriscan envelope add`."
            )
    found: dict[tuple[str, str], Download] = {}
    for dataset in _chosen(catalogue, datasets):
        for year in dataset.epochs or (None,):
            for place, bounds in cities:
                for item in _with_neighbours(
                    catalogue, dataset, year, place, bounds, (neighbours or {}).get(place.code, ())
                ):
                    if same := found.get((item.url, item.file)):
                        item = replace(
                            same,
                            cities=tuple(dict.fromkeys(same.cities + item.cities)),
                            land=item.land and same.land,
                            area=item.area and item.area | same.area,
                            abroad=item.abroad and same.abroad,
                        )
                    found[item.url, item.file] = item
    return list(found.values())
