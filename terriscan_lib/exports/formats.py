"""The matrix as DataFrames and Datasets, and tables as the bytes of each file format.

No clock is read, so one version of a study always gives the same bytes.
"""

import codecs
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from terriscan_lib.exports import references, rounding, tables
from terriscan_lib.exports.comparability import Rules
from terriscan_lib.exports.tables import Row, Stream, Table, to_csv
from terriscan_lib.exports.tex import escape, letters
from terriscan_lib.model.cells import State
from terriscan_lib.model.sources import Source
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    import geopandas as gpd
    import pandas as pd
    import xarray as xr

_TYPES = {
    "value": "float64",
    "score_value": "float64",
    "year": "Int64",
    "rank": "Int64",
    "stale": "bool",
    "comparable": "bool",
    "scores": "bool",
    "headline": "bool",
}
_BY_CELL = (
    "state",
    "unit",
    "period",
    "product",
    "tier",
    "perimeter",
    "role",
    "lot",
    "outline",
    "doubt",
    "comparable_set",
)


def _dataframe(columns: Sequence[str], rows: Iterable[Row]) -> "pd.DataFrame":
    """Rows as a DataFrame whose columns have fixed types, even when they are empty."""
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    return frame.astype({name: _TYPES.get(name, "string") for name in columns})


def _outlines(matrix: Matrix, keys: Iterable[tuple[str, str | None]]) -> list[Any]:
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
    import pandas as pd

    frame = pd.DataFrame(tables.rows(matrix), columns=list(tables.COLUMNS))
    shapes = _outlines(matrix, zip(frame["city"], frame["indicator"], strict=True))
    typed = frame.astype({"value": float, "stale": bool})
    return gpd.GeoDataFrame(typed, geometry=gpd.GeoSeries(shapes), crs="EPSG:4326")


def dataset(matrix: Matrix, codes: Sequence[str] = ()) -> "xr.Dataset":
    """The matrix as an xarray Dataset over city and indicator, for these indicators or all."""
    import xarray as xr

    cities = list(matrix.cities.values())
    entries = [entry for code, entry in matrix.indicators.items() if not codes or code in codes]
    rows = (row for row in tables.rows(matrix) if not codes or row["indicator"] in codes)
    frame, mixed = _dataframe(("value", "stale", *_BY_CELL), rows), tables.mixtures(matrix)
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


def dataset_by_year(matrix: Matrix, codes: Sequence[str] = ()) -> "xr.Dataset":
    """The series as an xarray Dataset over city, indicator and year, without undated values."""
    import numpy as np

    frame = dataset(matrix, codes)
    rows = [row for row in tables.table(matrix, "series", codes).rows if row["year"]]
    frame = frame.drop_vars([*frame.data_vars, "mixed"])
    frame = frame.assign_coords(year=np.unique([row["year"] for row in rows]).astype("int32"))
    dims = ("city", "indicator", "year")
    places = tuple([frame.get_index(dim).get_loc(row[dim]) for row in rows] for dim in dims)
    texts = dict.fromkeys(
        (name for name in (*_BY_CELL, "break") if name not in ("role", "comparable_set")), ""
    )
    for name, blank in {"value": np.nan, "stale": False, "headline": False, **texts}.items():
        kind = object if name in texts else type(blank)
        grid: Any = np.full([frame.sizes[dim] for dim in dims], blank, dtype=kind)
        grid[places] = [blank if row[name] is None else row[name] for row in rows]
        frame[name] = dims, grid
    return frame


# Files


def csv(table: Stream, *, marked: bool = False) -> bytes:
    """A table as CSV. `marked` adds the byte-order mark by which Excel recognises UTF-8."""
    columns, rows = table
    lines = ([row.get(name) for name in columns] for row in rows)
    return (codecs.BOM_UTF8 if marked else b"") + to_csv(columns, lines)


def parquet(table: Table) -> bytes:
    """A table as a Parquet file."""
    return _dataframe(*table).to_parquet(index=False)


def _city_layer(matrix: Matrix, codes: Sequence[str]) -> Any:
    """A feature for each city. Stale values are left out, as they may be of another outline."""
    import geopandas as gpd
    import pandas as pd

    cities = matrix.cities.values()
    rows: dict[str, dict[str, Any]] = {city.code: {} for city in cities}
    doubts: dict[str, dict[str, None]] = {city.code: {} for city in cities}
    rules = Rules(matrix)
    for city, entry, cell in matrix.walk():
        if cell and (not codes or entry.code in codes) and cell.state.has_value:
            column = f"{entry.code.replace('-', '_')}_{entry.name}"
            rows[city.code][column] = None if matrix.stale(cell) else cell.value
            doubts[city.code][rules.doubt(cell)] = None
    envelopes = [matrix.ledger.envelope(city.code) for city in cities]
    about = {
        "city": list(rows),
        "city_name": [city.name for city in cities],
        "country": [city.country for city in cities],
        "envelope": [envelope and f"{envelope.status} {envelope.kind}" for envelope in envelopes],
        "outline": [one and one.credit and str(one.credit) for one in envelopes],
        "doubt": [" ".join(filter(None, own)) or None for own in doubts.values()],
    }
    values = pd.DataFrame(list(rows.values()), dtype=float)
    frame = pd.concat([pd.DataFrame(about, dtype="string"), values], axis="columns")
    shapes = gpd.GeoSeries(_outlines(matrix, ((code, None) for code in rows)))
    return gpd.GeoDataFrame(frame, geometry=shapes, crs="EPSG:4326")


def geopackage(
    matrix: Matrix, codes: Sequence[str], layers: Mapping[str, Table], when: datetime
) -> bytes:
    """A GeoPackage dated `when`, with the cities' envelopes and values, and these tables."""
    import pyogrio

    before = pyogrio.get_gdal_config_option("OGR_CURRENT_DATE")
    pyogrio.set_gdal_config_options({"OGR_CURRENT_DATE": f"{when:%Y-%m-%dT%H:%M:%S}.000Z"})
    try:
        with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
            path = Path(scratch) / "matrix.gpkg"
            # QGIS warns of later versions of the format than its GDAL knows.
            options = {"dataset_options": {"VERSION": "1.2"}, "geometry_type": "MultiPolygon"}
            pyogrio.write_dataframe(
                _city_layer(matrix, codes), path, layer="cities", promote_to_multi=True, **options
            )
            for name, table in layers.items():
                pyogrio.write_dataframe(_dataframe(*table), path, layer=name)
            return path.read_bytes()
    finally:
        pyogrio.set_gdal_config_options({"OGR_CURRENT_DATE": before})


def netcdf(matrix: Matrix, codes: Sequence[str], *, years: bool = False) -> bytes:
    """The matrix, or with `years` the series, as a NetCDF file, for these indicators or for all."""
    return bytes((dataset_by_year if years else dataset)(matrix, codes).to_netcdf(engine="scipy"))


# LaTeX and BibTeX

_BASIS = ("product", "tier", "perimeter", "outline")
_HEAD = r"City & Value & State & Period & Notes \\"
_SHAPE = r"@{}>{\raggedright\arraybackslash}p{0.3\linewidth}rlll@{}"


def _latex_value(matrix: Matrix, row: Row) -> str:
    cell = matrix.cell(row["city"], row["indicator"])
    if cell is None or cell.value is None:
        return "--"
    rounded = rounding.of_value(matrix.ledger.definition(cell), cell, doubted=bool(row["doubt"]))
    return f"${str(rounded).replace(',', '{,}')}$"


def _longtable(matrix: Matrix, rows: list[Row]) -> Iterator[str]:
    first = rows[0]
    unit = next((row["unit"] for row in rows if not row["stale"]), first["unit"])
    caption = [f"{first['label']} [{unit}]."]
    caption += [f"The row mixes {first['mixed']}."] if first["mixed"] else []
    caption += [] if first["comparable"] else ["It is not comparable between cities."]
    yield rf"\begin{{longtable}}{{{_SHAPE}}}"
    yield rf"\caption{{{escape(' '.join(caption))}}}\label{{tab:{first['indicator']}}}\\"
    for ending in (r"\endfirsthead", r"\endhead"):
        yield rf"\toprule {_HEAD} \midrule {ending}"
    notes: dict[str, int] = {}
    for row in rows:
        state = State(row["state"]).shown + (", stale" if row["stale"] else "")
        state += ", in doubt" if row["doubt"] else ""
        value = _latex_value(matrix, row)
        if row["unit"] != unit:
            value += f" {escape(row['unit'])}"
        period = row["period"] or ("undated" if row["value"] is not None else "")
        basis = (f"{name.title()}: {row[name]}." for name in _BASIS if row[name])
        texts = filter(None, [" ".join(basis), row["doubt"], row["limitations"]])
        marks = ", ".join(str(notes.setdefault(text, len(notes) + 1)) for text in texts)
        yield " & ".join([escape(row["city_name"]), value, state, escape(period), marks]) + r" \\"
    yield r"\bottomrule"
    for text, n in notes.items():
        note = rf"\scriptsize {n}.~{escape(text)}"
        yield rf"\multicolumn{{5}}{{@{{}}p{{0.95\linewidth}}@{{}}}}{{{note}}} \\"
    yield r"\end{longtable}"


def latex(matrix: Matrix, rows: Iterable[Row], commit: str) -> bytes:
    """LaTeX source with a table for each indicator in these rows of the long table."""
    listed = list(rows)
    order = {code: n for n, code in enumerate(dict.fromkeys(row["indicator"] for row in listed))}
    listed.sort(key=lambda row: order[row["indicator"]])
    lines = [
        f"% TerriScan, commit {commit}.",
        r"% Needs \usepackage{array,booktabs,longtable}.",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}",
    ]
    groups = groupby(listed, key=lambda row: row["indicator"])
    body = "\n\n".join("\n".join(_longtable(matrix, list(group))) for _, group in groups)
    return "\n".join([*lines, *letters(body), "", body, "", r"\endgroup", ""]).encode()


def bibliography(sources: Iterable[Source]) -> bytes:
    """BibTeX with an entry for each source file."""
    return references.bibtex(map(references.of_file, sources)).encode()
