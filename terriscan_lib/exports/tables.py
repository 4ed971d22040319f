"""The matrix as a long table, each cell's role in a score, and the other tables of a study."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from terriscan_lib.exports.comparability import Rules, Standing
from terriscan_lib.exports.gauges import SETTLED
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.cells import Cell, CellValue, Citation, Measurement, Raw, State, period_of
from terriscan_lib.model.cities import City, Credit
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Definition, Indicator
from terriscan_lib.model.quotes import by_operand
from terriscan_lib.model.sources import Source
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

LOCAL = "local"
OUTLINE = "outline"
"""The role under which a file of outlines is listed with the sources."""
ROLES = {
    LOCAL: "It may enter a local score.",
    "missing": "It has no value, and none is imputed.",
    "not_applicable": "The indicator has no meaning for this place.",
    "absence": "It is proven unpublished, which describes publication and never scores.",
    "stale": "An input has changed since it was made.",
    "doubted": "It fails a cross-check, or rests on a value that does.",
    "national_context": "It describes the country, not the city.",
    "not_comparable": "The indicator does not mean the same thing in every city.",
    "below_floor": "It misses a completeness floor.",
    "floor_unchecked": "The study lacks what is needed to test its floor.",
}
COLUMNS = (
    "city",
    "indicator",
    "state",
    "value",
    "unit",
    "name",
    "label",
    "city_name",
    "country",
    "period",
    "product",
    "tier",
    "perimeter",
    "stale",
    "comparable",
    "limitations",
    "sources",
    "lot",
    "charter",
    "role",
    "mixed",
    "outline",
    "doubt",
    "comparable_set",
    "rank",
    "left_out",
)
_UNIT = "statistical unit"
Row = dict[str, Any]


class Table(NamedTuple):
    """A table to export. A row may lack some of the columns."""

    columns: Sequence[str]
    rows: list[Row]


Stream = tuple[Sequence[str], Iterable[Row]]
"""A table whose rows can be read only once."""


def role(entry: Definition, cell: Cell | None, rules: Rules, *, stale: bool) -> str:
    """The first reason that keeps a cell out of local scores, or else "local"."""
    if cell is None or cell.state not in SETTLED:
        return "missing"
    # A cell inherits the limitations of the cells it uses, and so their missed floors.
    limits = {limit.code for limit in cell.limitations}
    reasons = {
        "stale": stale,
        "not_applicable": cell.state is State.NOT_APPLICABLE,
        "absence": cell.state is State.PUBLIC_NOT_FOUND,
        "doubted": rules.doubt(cell),
        "national_context": any(raw.tier == "national" for raw in cell.raw.values()),
        "not_comparable": not entry.comparable,
        "below_floor": bool(limits & rules.floors),
        "floor_unchecked": "unchecked" in limits,
    }
    return next((name for name, holds in reasons.items() if holds), LOCAL)


def _inert(value: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def to_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """A header and rows as UTF-8 CSV, in which no text can be taken for a formula."""
    data = io.BytesIO()
    writer = csv.writer(codecs.getwriter("utf-8")(data), lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)
    return data.getvalue()


def _perimeter_kinds(cell: Cell, raws: Iterable[Raw]) -> list[str]:
    kinds = []
    for raw in raws:
        if raw.tier == "national":
            kinds.append("country")
        elif raw.units or isinstance(raw, Citation):
            kinds.append(_UNIT)
        elif cell.envelope:
            kinds.append(f"{cell.envelope.status} {cell.envelope.kind} envelope")
        elif isinstance(raw, Measurement):
            kinds.append("reference point")
    if cell.raw and not kinds:
        return [f"{cell.tier} tier"]  # made of other cells only, so nothing more is known
    return sorted(set(kinds))


def perimeter(cell: Cell, raws: Iterable[Raw] | None = None) -> str:
    """The area that a cell covers, or that these of its raw values do, in words."""
    raws = list(cell.raw.values() if raws is None else raws)
    units = "; ".join(sorted({" + ".join(raw.units) for raw in raws if raw.units}))
    kinds = _perimeter_kinds(cell, raws)
    return "; ".join(f"{kind}: {units}" if kind == _UNIT and units else kind for kind in kinds)


def facts(cell: Cell) -> dict[str, Any]:
    """The columns that go with a value wherever it is exported: its unit, period and so on."""
    return {
        "value": cell.value,
        "unit": cell.unit,
        "period": cell.period,
        "product": cell.product,
        "tier": cell.tier,
        "perimeter": perimeter(cell),
        "limitations": " ".join(limit.text for limit in cell.limitations),
        "sources": " ".join(source.sha256 for source in cell.sources),
    }


def outline_of(ledger: Ledger, cell: Cell) -> Credit | None:
    """The credit of the outline that a value was measured on, or that the cells it uses were."""
    if cell.envelope:
        return cell.envelope.credit
    used = (raw.cell for raw in cell.raw.values() if isinstance(raw, CellValue))
    return next(filter(None, (outline_of(ledger, ledger.pinned(Cell, key)) for key in used)), None)


def _outline(ledger: Ledger, cell: Cell) -> Row:
    credit = outline_of(ledger, cell)
    return {"outline": credit and str(credit)}


def mixtures(matrix: Matrix) -> dict[str, str]:
    """For each indicator, what differs between its cities' values, such as "periods, products"."""
    seen: dict[str, set[tuple[str, ...]]] = {code: set() for code in matrix.indicators}
    for _, entry, cell in matrix.walk():
        if cell and cell.state.has_value:
            kinds = "; ".join(_perimeter_kinds(cell, cell.raw.values()))
            seen[entry.code].add((cell.period, cell.product, cell.tier, kinds))
    aspects = ("periods", "products", "tiers", "perimeters")
    return {
        code: ", ".join(
            aspect for n, aspect in enumerate(aspects) if len({mix[n] for mix in mixes}) > 1
        )
        for code, mixes in seen.items()
    }


def _standing(standing: Standing) -> Row:
    return {
        "doubt": standing.doubt or None,
        "comparable_set": standing.set and standing.set.name,
        "rank": standing.rank,
        "left_out": standing.left_out or None,
    }


def rows(matrix: Matrix) -> Iterator[Row]:
    """The long table: a row of COLUMNS for every cell. An open cell's value is None, never 0."""
    mixed, rules = mixtures(matrix), Rules(matrix)
    rankings = {code: rules.ranking(one, matrix.cities) for code, one in matrix.indicators.items()}
    for city, entry, cell in matrix.walk():
        standing = rankings[entry.code].standings.get(city.code, Standing())
        stale = bool(standing.stale)
        row = dict.fromkeys(COLUMNS) | {
            "city": city.code,
            "indicator": entry.code,
            "state": State.A_FAIRE.value,
            "unit": entry.unit,
            "name": entry.name,
            "label": entry.label,
            "city_name": city.name,
            "country": city.country,
            "stale": stale,
            "comparable": entry.comparable,
            "charter": matrix.ledger.charter.version,
            "role": role(entry, cell, rules, stale=stale),
            "mixed": mixed[entry.code] or None,
        }
        if cell:
            row |= {"state": cell.state.value, "lot": cell.lot}
        if cell and cell.state.has_value:
            row |= facts(cell) | _outline(matrix.ledger, cell) | _standing(standing)
        elif cell and cell.state is State.PUBLIC_NOT_FOUND:
            row |= {"period": cell.period, "tier": cell.tier}
        yield row


def zonal_table(result: MethodResult) -> bytes:
    """A lot's table.csv: each measurement that the lot's proposals use."""
    used = {(m.row, m.column): m.value for p in result.every_proposal for m in p.values.values()}
    rows = (
        (result.calls[row].city, row, result.calls[row].primitive, column, value)
        for (row, column), value in used.items()
    )
    return to_csv(("city", "row", "primitive", "column", "value"), rows)


def city_table(cells: Iterable[Cell]) -> bytes:
    """The table that the ledger keeps beside a city's cells, so that a lot's diff reads at once."""
    lines = ((c.city, c.indicator, c.state, c.value, c.unit, c.period, c.lot) for c in cells)
    return to_csv(("city", "indicator", "state", "value", "unit", "period", "lot"), lines)


# The tables for analysis

_CARRIED = ("unit", "period", "product", "tier", "perimeter")


def _matrix(matrix: Matrix) -> Stream:
    return COLUMNS, rows(matrix)


def _scoring(matrix: Matrix) -> Stream:
    """The long table for scoring. `score_value` is empty wherever a cell may not score."""
    columns = ("city", "indicator", "name", "role", "scores", "score_value", *_CARRIED)
    marked = ((row, row["role"] == LOCAL) for row in rows(matrix))
    scored = (
        row | {"scores": scores, "score_value": row["value"] if scores else None}
        for row, scores in marked
    )
    last = ("mixed", "state", "limitations", "lot", "charter", "outline", "doubt", "comparable_set")
    return (*columns, *last), scored


def _footing(cell: Cell) -> dict[str, object]:
    """What two years of a cell must share for their values to be compared."""
    # Each census, and each feed's timetable, has a title of its own. Only their producer counts.
    products = {
        (
            source.producer.casefold(),
            "" if source.kind.is_cited or "stops" in source.holds else source.product,
        )
        for source in cell.sources
    }
    outline = cell.envelope and cell.envelope.sha256
    return {
        "product": products,
        "perimeter": (outline, cell.tier, perimeter(cell)),
        "definition": cell.basis.definition,
    }


def years_with_breaks(matrix: Matrix, cell: Cell) -> Iterator[tuple[Cell, str]]:
    """A cell's values, earliest first, each with what differs from the year before.

    A value that rests on a withdrawn source is left out.
    """
    before = None
    for one in sorted(cell.every_year, key=lambda one: one.year or 0):
        if one.state.has_value and not matrix.rests_on_withdrawn(one):
            footing = _footing(one)
            yield one, ", ".join(key for key in footing if before and footing[key] != before[key])
            before = footing


def series(matrix: Matrix, cell: Cell) -> list[Row]:
    """A row for each of a cell's `years_with_breaks`."""
    rules = Rules(matrix)
    return [
        {"year": one.year, "state": one.state.value, "headline": one is cell}
        | {"break": break_ or None, "stale": bool(matrix.stale(one)), "lot": one.lot}
        | {"doubt": rules.doubt(one) or None}
        | facts(one)
        | _outline(matrix.ledger, one)
        for one, break_ in years_with_breaks(matrix, cell)
    ]


def _series(matrix: Matrix) -> Table:
    """A row for each year of each cell."""
    rows = [
        {"city": city.code, "indicator": entry.code, "name": entry.name, "city_name": city.name}
        | row
        for city, entry, cell in matrix.walk()
        for row in (series(matrix, cell) if cell else ())
    ]
    first = (
        "city",
        "indicator",
        "year",
        "value",
        "name",
        "city_name",
        "state",
        "headline",
        "break",
    )
    last = ("stale", "limitations", "sources", "lot", "outline", "doubt")
    return Table((*first, *_CARRIED, *last), rows)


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
        "perimeter": perimeter(cell, [raw]),
        "limitations": " ".join(limit.text for limit in raw.limitations),
        "sources": " ".join(source.sha256 for source in sources),
        "arithmetic": arithmetic(raw) if isinstance(raw, Citation) else "",
    }


def arithmetic(cited: Citation) -> str:
    """A citation's expression, with each operand's figures and their places. '' for a plain sum."""
    operands = (
        f"{name} = " + " + ".join(f"{one.value:.15g} ({one.excerpt.locator})" for one in own)
        for name, own in by_operand(cited.quotes).items()
    )
    return cited.expression and f"{cited.expression}, where {'; '.join(operands)}"


def _raws(matrix: Matrix, cell: Cell) -> Iterator[tuple[str, Row]]:
    """The cell's own raw values. Those that are other cells have rows of their own."""
    entry = matrix.ledger.definition(cell)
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
        for version, reason in [*versions, *((one, None) for one in (*cell.series, cell))]:
            standing = "earlier" if reason else "stale" if matrix.stale(version) else "current"
            shared = {"city": city.code, "indicator": entry.code, "name": entry.name}
            shared |= {"standing": standing, "lot": version.lot, "replaced_because": reason or ""}
            shared |= _outline(matrix.ledger, version)
            if version.state.has_value:
                own = {"kind": "value", "quantity": entry.name, "about": entry.label}
                rows.append(shared | own | facts(version))
            dated = ((kind, row) for kind, row in _raws(matrix, version) if row["period"])
            rows += [shared | {"kind": kind} | row for kind, row in dated]
    first = ("city", "indicator", "name", "standing", "kind", "quantity", "about", "value")
    last = ("limitations", "sources", "lot", "replaced_because", "arithmetic", "outline")
    return Table((*first, *_CARRIED, *last), rows)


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
            rows.append(shared | own | facts(cell))
        rows += [
            shared | {"kind": "proxy"} | row
            for kind, row in (_raws(matrix, cell) if cell.context else ())
            if kind == "context" and row["tier"] not in (*city.admitted(entry.tiers), city.tier)
        ]
    first = ("city", "indicator", "name", "kind", "quantity", "about", "value")
    return Table((*first, *_CARRIED, "stale", "limitations", "sources", "lot", "arithmetic"), rows)


def as_source(credit: Credit) -> Source:
    """A file of outlines, to be listed and cited with the sources."""
    return Source(role=OUTLINE, size=0, suffix="", **dict(credit))


def used_sources(matrix: Matrix, codes: Sequence[str] = ()) -> list[Source]:
    """The sources and the files of outlines that cells rest on, for these indicators or for all."""
    cells = [c for _, entry, c in matrix.walk() if c and (not codes or entry.code in codes)]
    cells = [one for cell in cells for one in cell.every_year]
    credits = dict.fromkeys(filter(None, (outline_of(matrix.ledger, cell) for cell in cells)))
    sources = [*(source for cell in cells for source in cell.sources), *map(as_source, credits)]
    by_key = {source.key: source for source in sources}
    return sorted(
        by_key.values(), key=lambda source: (source.producer, source.product, source.year or 0)
    )


def _sources(matrix: Matrix, codes: Sequence[str]) -> Table:
    columns = ("producer", "product", "year", "role", "file", "licence", "url", "retrieved")
    rows = [dict(source) | {"notice": source.notice} for source in used_sources(matrix, codes)]
    return Table((*columns, "sha256", "notice"), rows)


# The registry and the panel, as `terriscan import` reads them back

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
    from terriscan_lib.store import yaml_files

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
        for group in matrix.ledger.registry.listed_groups
        for entry in group.indicators
    ]
    return Table(_columns(rows), rows)


def _panel(matrix: Matrix) -> Table:
    rows = [flatten(city) for city in matrix.ledger.panel.cities]
    return Table(_columns(rows) or list(City.model_fields), rows)


_BUILDERS: dict[str, Callable[[Matrix], Stream]] = {
    "matrix": _matrix,
    "scoring": _scoring,
    "context": _context,
    "series": _series,
    "epochs": _epochs,
    "registry": _registry,
    "panel": _panel,
}
NAMES = (*_BUILDERS, "sources")


def table(matrix: Matrix, name: str, codes: Sequence[str] = ()) -> Table:
    """The table with one of NAMES, for these indicators or for all. Raises BadInput otherwise."""
    columns, rows = stream(matrix, name, codes)
    return Table(columns, list(rows))


def stream(matrix: Matrix, name: str, codes: Sequence[str] = ()) -> Stream:
    """As `table`, without holding a row for every cell in memory."""
    if name not in NAMES:
        known = ", ".join(("comparison", "methods", *NAMES))
        raise BadInput(f"There is no table called {name}; --table takes {known}")
    if name == "sources":
        return _sources(matrix, codes)
    columns, rows = _BUILDERS[name](matrix)
    if codes and name != "panel":
        rows = (row for row in rows if row["code" if name == "registry" else "indicator"] in codes)
    return columns, rows
