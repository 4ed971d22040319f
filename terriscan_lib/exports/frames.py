"""The matrix as a DataFrame, a GeoDataFrame and a Dataset."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import pandas as pd

from terriscan_lib.exports import tables
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    import geopandas as gpd
    import xarray as xr

_TYPES = {
    "value": "float64",
    "score_value": "float64",
    "year": "Int64",
    "stale": "bool",
    "comparable": "bool",
    "scores": "bool",
}
_BY_CELL = ("state", "unit", "period", "product", "tier", "perimeter", "role", "lot")


def dataframe(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Rows as a DataFrame whose columns have fixed types, even when they are empty."""
    frame = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    return frame.astype({name: _TYPES.get(name, "string") for name in columns})


def outlines(matrix: Matrix, keys: Iterable[tuple[str, str | None]]) -> list[Any]:
    """The outline that each cell was measured on, or else its city's present one, or None."""
    import shapely

    @cache
    def shape(path: str, digest: str) -> Any:
        return shapely.from_geojson(matrix.ledger.checked(path, digest))

    shapes = []
    for city, code in keys:
        cell = matrix.cell(city, code) if code else None
        envelope = (cell.envelope if cell else None) or matrix.ledger.envelope(city)
        shapes.append(shape(envelope.path, envelope.sha256) if envelope else None)
    return shapes


def geodataframe(matrix: Matrix) -> "gpd.GeoDataFrame":
    """The long table, with each cell's envelope in longitude and latitude."""
    import geopandas as gpd

    frame = pd.DataFrame(tables.rows(matrix), columns=list(tables.COLUMNS))
    shapes = outlines(matrix, zip(frame["city"], frame["indicator"], strict=True))
    typed = frame.astype({"value": float, "stale": bool})
    return gpd.GeoDataFrame(typed, geometry=gpd.GeoSeries(shapes), crs="EPSG:4326")


def dataset(matrix: Matrix, codes: Sequence[str] = ()) -> "xr.Dataset":
    """The matrix as an xarray Dataset over city and indicator, for these indicators or all."""
    import xarray as xr

    cities = list(matrix.cities.values())
    entries = [entry for code, entry in matrix.indicators.items() if not codes or code in codes]
    rows = (row for row in tables.rows(matrix) if not codes or row["indicator"] in codes)
    frame, mixed = dataframe(("value", "stale", *_BY_CELL), rows), tables.mixtures(matrix)
    shape = (len(cities), len(entries))

    def grid(name: str) -> tuple[tuple[str, str], Any]:
        column = frame[name].fillna("").astype(object) if name in _BY_CELL else frame[name]
        return ("city", "indicator"), column.to_numpy().reshape(shape)

    return xr.Dataset(
        {name: grid(name) for name in frame.columns},
        coords={
            "city": [city.code for city in cities],
            "city_name": ("city", [city.name for city in cities]),
            "country": ("city", [city.country for city in cities]),
            "lon": ("city", [city.lon for city in cities], {"units": "degrees_east"}),
            "lat": ("city", [city.lat for city in cities], {"units": "degrees_north"}),
            "indicator": [entry.code for entry in entries],
            "name": ("indicator", [entry.name for entry in entries]),
            "label": ("indicator", [entry.label for entry in entries]),
            "comparable": ("indicator", [entry.comparable for entry in entries]),
            "mixed": ("indicator", [mixed[entry.code] for entry in entries]),
        },
        attrs={"title": "TerriScan matrix", "charter": matrix.ledger.charter.version},
    )
