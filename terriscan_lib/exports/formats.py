"""The tables that can be exported, and their bytes in each file format.

No clock is read, so one version always gives the same bytes.
"""

import codecs
import io
import json
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from terriscan_lib.exports import tables as exports_tables
from terriscan_lib.exports.receipts import number
from terriscan_lib.exports.tables import LOCAL, to_csv
from terriscan_lib.model.cells import Cell, CellValue, Citation, Measurement, Raw, State, period_of
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Definition, Indicator
from terriscan_lib.model.sources import Source
from terriscan_lib.store import yaml_files
from terriscan_lib.store.matrix import Matrix

Row = dict[str, Any]


class Table(NamedTuple):
    """A table to export. A row may lack some of the columns."""

    columns: Sequence[str]
    rows: list[Row]


RANGES = ("bounds", "band")
LISTS = ("names", "geonames", "languages", "needs", "uses", "tiers")
BY_LANGUAGE = {"labels": "label", "terms": "terms"}
GROUP_LABEL = "group_label"
_FIRST = ("code", "names", "name", "labels", "definition", "unit", "kind", *RANGES, "tiers")


def _listed(items: list[Any]) -> str:
    """A list as "a; b", or as JSON where that would be ambiguous."""
    texts = [str(item) for item in items]
    plain = texts and not any(mark in text for text in texts for mark in ";[\n")
    return "; ".join(texts) if plain else json.dumps(items, ensure_ascii=False)


def _exact(value: float | None) -> float | str | None:
    # A spreadsheet keeps fifteen digits of a number, and all of a text.
    return value if value is None or float(f"{value:.15g}") == value else repr(value)


def _nested(value: Any) -> str:
    if not isinstance(value, list):
        return yaml_files.dump(value).decode().strip()
    # In brackets, since a spreadsheet takes the hyphen that begins a YAML list for a formula.
    items = [(_nested(item), json.dumps(item, ensure_ascii=False)) for item in value]
    return "[" + ",\n".join(flow if flow[0] == "{" else full for flow, full in items) + "]"


def flatten(record: City | Indicator) -> Row:
    """A city or an indicator as a spreadsheet row. Nested fields are written as YAML."""
    fields, stated = record.model_dump(mode="json"), record.plain()
    row: Row = {}
    for name in dict.fromkeys(name for name in (*_FIRST, *fields) if name in fields):
        value = fields[name]
        if name in RANGES:
            row |= {f"{name}_min": _exact(value[0]), f"{name}_max": _exact(value[1])}
        elif name in BY_LANGUAGE:
            for language, words in value.items():
                text = words if isinstance(words, str) else _listed(words)
                row[f"{BY_LANGUAGE[name]}_{language}"] = text
        elif name in LISTS:
            row[name] = _listed(value) if value or name in stated else None
        elif isinstance(value, dict | list):
            row[name] = _nested(stated[name]) if name in stated else None
        else:
            row[name] = _exact(value) if isinstance(value, float) else value
    return row


def _columns(rows: list[Row]) -> list[str]:
    """Every column that any row has. A new language goes beside the column before it."""
    columns: list[str] = []
    for row in rows:
        for before, name in zip([None, *row], row, strict=False):
            if name not in columns:
                columns.insert(columns.index(before) + 1 if before else 0, name)
    return columns


def _registry(matrix: Matrix) -> Table:
    rows = [
        flatten(entry) | {f"{GROUP_LABEL}_{key}": text for key, text in group.labels.items()}
        for group in matrix.ledger.registry.groups
        for entry in group.indicators
    ]
    return Table(_columns(rows), rows)


def _panel(matrix: Matrix) -> Table:
    rows = [flatten(city) for city in matrix.ledger.panel.cities]
    return Table(_columns(rows) or list(City.model_fields), rows)


_CARRIED = ("unit", "period", "product", "tier", "perimeter")


def _matrix(matrix: Matrix) -> Table:
    return Table(exports_tables.COLUMNS, list(exports_tables.rows(matrix)))


def _scoring(matrix: Matrix) -> Table:
    """The long table for scoring. `score_value` is empty wherever a cell may not score."""
    columns = ("city", "indicator", "name", "role", "scores", "score_value", *_CARRIED)
    rows = [
        row | {"scores": scores, "score_value": row["value"] if scores else None}
        for row in exports_tables.rows(matrix)
        for scores in [row["role"] == LOCAL]
    ]
    return Table((*columns, "mixed", "state", "limitations", "lot", "charter"), rows)


def _origin(cell: Cell, raw: Raw) -> tuple[list[Source], list[int]]:
    """The sources and years of one raw value."""
    read = {quote.source for quote in raw.quotes} if isinstance(raw, Citation) else set()
    epoch = None
    if isinstance(raw, Measurement):
        # A change reads two epochs, and a column named after one of them is of that one alone.
        call = cell.calls[raw.row]
        epoch = call.windows.get(raw.column)
        read = {window.source for window in epoch or call.all_windows}
    sources = [source for source in cell.sources if source.key in read]
    years = {source.year for source in sources if epoch and source.year} or {*raw.years}
    return sources, sorted(years)


def _raw_row(cell: Cell, entry: Definition, name: str, raw: Raw) -> Row:
    sources, years = _origin(cell, raw)
    return {
        "quantity": name,
        "about": entry.specs[name].about,
        "value": raw.value,
        "unit": entry.specs[name].unit,
        "period": period_of(years),
        "product": "; ".join(sorted({source.product or source.producer for source in sources})),
        "tier": raw.tier,
        "perimeter": exports_tables.perimeter(cell, [raw]),
        "limitations": " ".join(limit.text for limit in raw.limitations),
        "sources": " ".join(source.sha256 for source in sources),
    }


def _raws(matrix: Matrix, cell: Cell) -> Iterator[tuple[str, Row]]:
    """The cell's own raw values. Those that are other cells have rows of their own."""
    entry = matrix.ledger.pinned(Definition, cell.basis.definition)
    for kind, values in {"raw": cell.raw, "context": cell.context}.items():
        for name, raw in values.items():
            if not isinstance(raw, CellValue):
                yield kind, _raw_row(cell, entry, name, raw)


def _epochs(matrix: Matrix) -> Table:
    """Every value that a cell holds or once held, each with the dated measurements behind it."""
    rows = []
    for city, entry, cell in matrix.walk():
        if cell is None:
            continue
        versions = [(matrix.ledger.pinned(Cell, old.cell), old.reason) for old in cell.earlier]
        for version, reason in [*versions, (cell, None)]:
            standing = "earlier" if reason else "stale" if matrix.stale(cell) else "current"
            shared = {"city": city.code, "indicator": entry.code, "name": entry.name}
            shared |= {"standing": standing, "lot": version.lot, "replaced_because": reason or ""}
            if version.state.has_value:
                own = {"kind": "value", "quantity": entry.name, "about": entry.label}
                rows.append(shared | own | exports_tables.facts(version))
            dated = ((kind, row) for kind, row in _raws(matrix, version) if row["period"])
            rows += [shared | {"kind": kind} | row for kind, row in dated]
    first = ("city", "indicator", "name", "standing", "kind", "quantity", "about", "value")
    return Table((*first, *_CARRIED, "limitations", "sources", "lot", "replaced_because"), rows)


def _context(matrix: Matrix) -> Table:
    """Figures for a wider area than the city: proxies, and indicators that are national."""
    rows = []
    for city, entry, cell in matrix.walk():
        if cell is None:
            continue
        shared: Row = {"city": city.code, "indicator": entry.code, "name": entry.name}
        shared |= {"stale": bool(matrix.stale(cell)), "lot": cell.lot}
        if cell.state.has_value and "national" in cell.tier:
            own = {"kind": "national_indicator", "quantity": entry.name, "about": entry.label}
            rows.append(shared | own | exports_tables.facts(cell))
        rows += [
            shared | {"kind": "proxy"} | row
            for kind, row in (_raws(matrix, cell) if cell.context else ())
            if kind == "context" and row["tier"] not in (*entry.tiers, "city")
        ]
    first = ("city", "indicator", "name", "kind", "quantity", "about", "value")
    return Table((*first, *_CARRIED, "stale", "limitations", "sources", "lot"), rows)


def used_sources(matrix: Matrix, codes: Sequence[str] = ()) -> list[Source]:
    """The sources that cells rest on, for these indicators or for all."""
    cells = (cell for _, entry, cell in matrix.walk() if not codes or entry.code in codes)
    by_key = {source.key: source for cell in cells if cell for source in cell.sources}
    return sorted(
        by_key.values(), key=lambda source: (source.producer, source.product, source.year or 0)
    )


def _sources(matrix: Matrix, codes: Sequence[str]) -> Table:
    columns = ("producer", "product", "year", "role", "file", "licence", "url", "retrieved")
    rows = [dict(source) | {"notice": source.notice} for source in used_sources(matrix, codes)]
    return Table((*columns, "sha256", "notice"), rows)


_BUILDERS: dict[str, Callable[[Matrix], Table]] = {
    "matrix": _matrix,
    "scoring": _scoring,
    "context": _context,
    "epochs": _epochs,
    "registry": _registry,
    "panel": _panel,
}
NAMES = (*_BUILDERS, "sources")


def table(matrix: Matrix, name: str, codes: Sequence[str] = ()) -> Table:
    """The table with one of NAMES, for these indicators or for all. Raises BadInput otherwise."""
    if name not in NAMES:
        raise BadInput(f"There is no table called {name}; --table takes {', '.join(NAMES)}")
    if name == "sources":
        return _sources(matrix, codes)
    columns, rows = _BUILDERS[name](matrix)
    if codes and name != "panel":
        rows = [row for row in rows if row["code" if name == "registry" else "indicator"] in codes]
    return Table(columns, rows)


MAX_SHEET_ROWS = 1_048_575
MAX_CELL_TEXT = 32_767


def csv(table: Table, *, marked: bool = False) -> bytes:
    """A table as CSV. `marked` adds the byte-order mark by which Excel recognises UTF-8."""
    lines = ([row.get(name) for name in table.columns] for row in table.rows)
    return (codecs.BOM_UTF8 if marked else b"") + to_csv(table.columns, lines)


def _fill(sheet: Any, table: Table, text: Any) -> None:
    for r, row in enumerate(table.rows, 1):
        for c, name in enumerate(table.columns):
            value = row.get(name)
            if isinstance(value, bool):
                sheet.write_boolean(r, c, value)
            elif isinstance(value, int | float):
                sheet.write_number(r, c, value)
            elif value and len(value) >= MAX_CELL_TEXT:
                raise BadInput(f"Row {r + 1}, {name}: the text is too long for XLSX; use .csv")
            elif value:
                # XlsxWriter would copy <r>…</r> into the file as markup.
                sheet.write_string(r, c, f"{value} " if value.startswith("<r>") else value, text)


def xlsx(sheets: Mapping[str, Table], when: datetime) -> bytes:
    """A workbook with a sheet for each table, dated `when`. Raises BadInput if one cannot fit."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped, unused-ignore]

    stream = io.BytesIO()
    book = Workbook(stream, {"in_memory": True})
    book.set_properties({"created": when})
    heading = book.add_format({"bold": True, "bottom": 1})
    # The prefix keeps a text from becoming a formula when someone edits its cell.
    text = book.add_format({"quote_prefix": True})
    for title, table in sheets.items():
        if len(table.rows) > MAX_SHEET_ROWS:
            raise BadInput(f"The {title} table has too many rows for XLSX; use .csv or .parquet")
        sheet = book.add_worksheet(title)
        for c, name in enumerate(table.columns):
            widths = (len(str(row.get(name) or "")) for row in table.rows[:2000])
            sheet.set_column(c, c, min(max(len(name) + 2, *widths, 0), 40) + 2)
            sheet.write_string(0, c, name, heading)
        _fill(sheet, table, text)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
    book.close()
    return stream.getvalue()


def parquet(table: Table) -> bytes:
    """A table as a Parquet file."""
    from terriscan_lib.exports import frames

    return frames.dataframe(*table).to_parquet(index=False)


def _city_layer(matrix: Matrix, codes: Sequence[str]) -> Any:
    """A feature for each city. Stale values are left out, as they may be of another outline."""
    import geopandas as gpd
    import pandas as pd

    from terriscan_lib.exports import frames

    cities = matrix.cities.values()
    rows: dict[str, dict[str, Any]] = {city.code: {} for city in cities}
    for city, entry, cell in matrix.walk():
        if cell and (not codes or entry.code in codes) and cell.state.has_value:
            column = f"{entry.code.replace('-', '_')}_{entry.name}"
            rows[city.code][column] = None if matrix.stale(cell) else cell.value
    envelopes = [matrix.ledger.envelope(city.code) for city in cities]
    about = {
        "city": list(rows),
        "city_name": [city.name for city in cities],
        "country": [city.country for city in cities],
        "envelope": [envelope and f"{envelope.status} {envelope.kind}" for envelope in envelopes],
    }
    values = pd.DataFrame(list(rows.values()), dtype=float)
    frame = pd.concat([pd.DataFrame(about, dtype="string"), values], axis="columns")
    shapes = gpd.GeoSeries(frames.outlines(matrix, ((code, None) for code in rows)))
    return gpd.GeoDataFrame(frame, geometry=shapes, crs="EPSG:4326")


def geopackage(
    matrix: Matrix, codes: Sequence[str], layers: Mapping[str, Table], when: datetime
) -> bytes:
    """A GeoPackage dated `when`, with the cities' envelopes and values, and these tables."""
    import pyogrio

    from terriscan_lib.exports import frames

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
                pyogrio.write_dataframe(frames.dataframe(*table), path, layer=name)
            return path.read_bytes()
    finally:
        pyogrio.set_gdal_config_options({"OGR_CURRENT_DATE": before})


def netcdf(matrix: Matrix, codes: Sequence[str]) -> bytes:
    """The matrix as a NetCDF file, for these indicators or for all."""
    from terriscan_lib.exports import frames

    return bytes(frames.dataset(matrix, codes).to_netcdf(engine="scipy"))


_SPECIAL = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    # Named, because BibTeX counts a brace even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"≤": r"$\leq$", "≥": r"$\geq$", "−": "$-$"}
    | {chr(0x2080 + n): rf"\textsubscript{{{n}}}" for n in range(10)}
)
_BASIS = ("product", "tier", "perimeter")
_HEAD = r"City & Value & State & Period & Notes \\"
_SHAPE = r"@{}>{\raggedright\arraybackslash}p{0.3\linewidth}rlll@{}"


def escape(text: str) -> str:
    """Text on one line that LaTeX prints as it is."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split()).translate(_SPECIAL)


def _latex_number(value: float | None) -> str:
    if value is None:
        return "--"
    digits, _, power = number(value).replace(",", "{,}").partition("e")
    return f"${digits}" + (rf"\times 10^{{{int(power)}}}$" if power else "$")


def _longtable(rows: list[Row]) -> Iterator[str]:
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
        value = _latex_number(row["value"])
        if row["unit"] != unit:
            value += f" {escape(row['unit'])}"
        period = row["period"] or ("undated" if row["value"] is not None else "")
        basis = (f"{name.title()}: {row[name]}." for name in _BASIS if row[name])
        texts = filter(None, [" ".join(basis), row["limitations"]])
        marks = ", ".join(str(notes.setdefault(text, len(notes) + 1)) for text in texts)
        yield " & ".join([escape(row["city_name"]), value, state, escape(period), marks]) + r" \\"
    yield r"\bottomrule"
    for text, n in notes.items():
        note = rf"\scriptsize {n}.~{escape(text)}"
        yield rf"\multicolumn{{5}}{{@{{}}p{{0.95\linewidth}}@{{}}}}{{{note}}} \\"
    yield r"\end{longtable}"


def tables(rows: Iterable[Row], commit: str) -> bytes:
    """LaTeX source with a table for each indicator in these rows of the long table."""
    listed = list(rows)
    order = {code: n for n, code in enumerate(dict.fromkeys(row["indicator"] for row in listed))}
    listed.sort(key=lambda row: order[row["indicator"]])
    lines = [
        f"% TerriScan, commit {commit}.",
        r"% Needs \usepackage{array,booktabs,longtable}.",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}",
    ]
    for _, group in groupby(listed, key=lambda row: row["indicator"]):
        lines += ["", *_longtable(list(group))]
    return "\n".join([*lines, "", r"\endgroup", ""]).encode()


def bibliography(sources: Iterable[Source]) -> bytes:
    """BibTeX with an entry for each source file. A key ends in the file's hash, so it is stable."""
    entries = {}
    for source in sources:
        name = re.sub(r"[^a-z0-9]", "", source.producer.lower())[:20] or "source"
        key = f"{name}{source.year or ''}-{source.sha256[:8]}"
        known = source.facts
        # A grid's year is the one that it describes. When it was published is known, or left out.
        published = known.published if source.per else source.year
        facts = [
            f"Epoch {source.year}" if source.year not in (None, published) else "",
            f"File {source.file}",
            source.licence and f"Licence: {source.licence}",
            known.notice.rstrip("."),
            source.retrieved and f"Retrieved {source.retrieved[:10]}",
        ]
        digest = r"\allowbreak{}".join(re.findall(".{8}", source.sha256))
        fields = {
            # Double braces keep an institution's name whole, and a title's capitals.
            "author": f"{{{escape(source.producer)}}}",
            "title": f"{{{escape(source.product or source.file)}}}",
            "year": str(published or ""),
            "doi": known.doi,
            "url": quote(source.url, safe=":/?#[]@!$&'()*+,;=%"),
            "note": f"{escape('. '.join(filter(None, facts)))}. SHA-256 {digest}",
        }
        body = "".join(f"  {field} = {{{text}}},\n" for field, text in fields.items() if text)
        entries[key] = f"@misc{{{key},\n{body}}}\n"
    return "\n".join(entries.values()).encode()
