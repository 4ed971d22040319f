"""JSON-stat and SDMX-CSV, whose files declare which of their fields are labels and which figures.

A figure keeps the locator that it has in plain JSON or CSV: its path, or its row and column.
"""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.numbers import Cell, decimal_mark, readings, shown
from terriscan_lib.read.glossary import area_rank, sense
from terriscan_lib.read.number_formats import Display, Formatted
from terriscan_lib.read.sheets import Grid, stored_cell
from terriscan_lib.read.words import tidy

_SCALE_WORDS = {"3": "thousands", "6": "millions", "9": "billions", "12": "trillions"}
_MOST_COLUMNS = 60
_NO_FIGURE = ".."
_UNIT_CODES = {"THS": "thousand", "MIO": "million", "BN": "billion", "PC": "%", "PT": "%"}


def _figure(value: Cell, power: str, unit: str) -> Cell:
    """A value with the scale of its power of ten."""
    if isinstance(value, str):
        return value or _NO_FIGURE
    if (power := power.removesuffix(".0")) in ("", "0"):
        return value
    if power not in _SCALE_WORDS or re.search("[%‰]", unit):
        return f"{shown(value)} × 10^{power}"  # a person has to read it
    return Formatted.of(value, value, Display(-int(power), None, _SCALE_WORDS[power]))


# JSON-stat


class _Dimension(NamedTuple):
    label: str
    role: str
    """geo, time, metric, or ''."""
    codes: list[str]
    category: dict[str, Any]

    def name_of(self, at: int) -> str:
        return tidy(str(self.category.get("label", {}).get(self.codes[at], self.codes[at])))

    def unit_of(self, at: int) -> dict[str, Any]:
        return dict(self.category.get("unit", {}).get(self.codes[at]) or {})


def _unit_words(unit: dict[str, Any]) -> str:
    return str(unit.get("label") or unit.get("base") or unit.get("symbol") or "")


def _dimensions(dataset: dict[str, Any]) -> list[_Dimension]:
    """The dimensions in the order of the values. Version 1 lists them inside "dimension"."""
    described = dataset["dimension"]
    listing = dataset if "size" in dataset else described
    roles = {key: role for role, keys in (listing.get("role") or {}).items() for key in keys or ()}
    if len(set(listing["id"])) < len(listing["id"]):
        raise ValueError("it lists a dimension twice")
    dimensions = []
    for key, size in zip(listing["id"], listing["size"], strict=True):
        category, label = described[key]["category"], str(described[key].get("label") or key)
        index = category["index"] if "index" in category else list(category["label"])
        codes = sorted(index, key=index.__getitem__) if isinstance(index, dict) else index
        placed = not isinstance(index, dict) or sorted(index.values()) == list(range(len(index)))
        if len(codes) != size or not placed:
            raise ValueError(f"the categories of “{key}” do not match its size")
        role = roles.get(key, "")
        if not role and (key.lower() in ("geo", "area") or area_rank(label) is not None):
            role = "geo"
        elif not role and sense(label).notions == {"year"}:
            role = "time"
        dimensions.append(_Dimension(label, role, codes, category))
    return dimensions


def _by_position(given: Any, count: int) -> dict[int, Any]:
    """Values or statuses by position, from a full list or a sparse object."""
    found = dict(enumerate(given)) if isinstance(given, list) else {int(k): given[k] for k in given}
    short = isinstance(given, list) and 0 < len(given) < count
    if short or not all(0 <= position < count for position in found):
        raise ValueError(f"its values do not fit the {count:,} cells of its dimensions")
    return found


def _across(dimensions: list[_Dimension]) -> list[int]:
    """The dimensions that make the columns: the measures, and as many breakdowns as fit."""
    across: list[int] = []
    width = 1
    for d in sorted(range(len(dimensions)), key=lambda d: dimensions[d].role != "metric"):
        role, size = dimensions[d].role, len(dimensions[d].codes)
        if role == "metric" or (role not in ("geo", "time") and width * size <= _MOST_COLUMNS):
            across.append(d)
            width *= size
    return across


def _has_only_codes(dimension: _Dimension) -> bool:
    """Whether its categories have no names, unless their codes are those names."""
    coded = not any(re.search("[a-z]{2}|[^ -~]", code) for code in dimension.codes)
    return coded and not dimension.category.get("label")


def _stub(dimension: _Dimension) -> list[tuple[str, list[str], bool]]:
    """The columns that a dimension gives the rows: each one's header, cells, and if it labels."""
    names = [dimension.name_of(at) for at in range(len(dimension.codes))]
    if dimension.role != "geo":
        return [(dimension.label, names, True)]
    named = dict(zip(dimension.codes, names, strict=True))
    children = dimension.category.get("child") or {}
    parent_of = {code: named[parent] for parent in children for code in children[parent]}
    parents = [("Within", [parent_of.get(code, "") for code in dimension.codes], True)]
    own = [("Code", list(dimension.codes), False), (dimension.label, names, True)]
    return [*parents, *own] if children else own


def _dataset_grid(dataset: dict[str, Any], path: str, name: str) -> Grid:
    dimensions = _dimensions(dataset)
    sizes = [len(dimension.codes) for dimension in dimensions]
    steps = [math.prod(sizes[d + 1 :]) for d in range(len(sizes))]
    values = _by_position(dataset["value"], math.prod(sizes))
    status = dataset.get("status") or {}
    status = [status] if isinstance(status, str) else status
    if isinstance(status, list) and len(status) == 1:
        status = dict.fromkeys(values, status[0])
    flags = _by_position(status, math.prod(sizes))
    meanings = ((dataset.get("extension") or {}).get("status") or {}).get("label", {})
    across = _across(dimensions)
    down = [d for d in range(len(dimensions)) if d not in across]
    down.sort(key=lambda d: {"geo": 0, "time": 2}.get(dimensions[d].role, 1))

    def key(position: int, axis: list[int]) -> tuple[int, ...]:
        return tuple(position // steps[d] % sizes[d] for d in axis)

    rows, columns = (
        sorted({key(position, axis) for position in values}) for axis in (down, across)
    )
    stub = [(n, *column) for n, d in enumerate(down) for column in _stub(dimensions[d])]
    check_limit(name, "cells", len(rows) * (len(stub) + len(columns)))
    grid = Grid("", [], headers=[[header] for _, header, _, _ in stub])
    grid.label_columns = [c for c, (*_, labels) in enumerate(stub) if labels]
    grid.figure_columns = list(range(len(stub), len(stub) + len(columns)))
    units = []
    for column in columns:
        chosen = [(dimensions[d], at) for d, at in zip(across, column, strict=True)]
        units.append(next(filter(None, (one.unit_of(at) for one, at in chosen)), {}))
        stack = [*(one.name_of(at) for one, at in chosen), _unit_words(units[-1])]
        grid.headers.append([header for header in dict.fromkeys(stack) if header] or ["Value"])
    places = [one for one in dimensions if one.role == "geo"]
    grid.only_codes = any(map(_has_only_codes, places))
    title = str(dataset.get("label") or "")
    breakdowns = [dimensions[d].label for d in across if dimensions[d].role != "metric"]
    grid.caption = [title, *(text for text in breakdowns if text.lower() not in title.lower())]
    row_at, column_at = ({k: n for n, k in enumerate(keys)} for keys in (rows, columns))
    body: list[list[Cell]] = [
        [*(cells[row[n]] for n, _, cells, _ in stub), *[_NO_FIGURE] * len(columns), ""]
        for row in rows
    ]
    addresses: list[dict[str, Any]] = [{} for _ in rows]
    for position, value in values.items():
        r, c = row_at[key(position, down)], column_at[key(position, across)]
        flag = str(flags.get(position) or "")
        flag = f"status {meanings.get(flag, flag)}" if flag else ""
        power = str(units[c].get("multiplier") or 0)
        body[r][len(stub) + c] = _figure(stored_cell(value), power, _unit_words(units[c]))
        addresses[r][str(len(stub) + c)] = {"path": f"{path}/value/{position}"}
        if flag and value is not None:
            body[r][-1] = f"{body[r][-1]} ({shown(stored_cell(value))}: {flag})".strip()
    grid.rows = [[" / ".join(stack) for stack in grid.headers], *body]
    grid.addresses = [{}, *addresses]
    return grid


def _datasets(node: Any, path: str, depth: int = 0) -> Iterator[tuple[dict[str, Any], str]]:
    """Each dataset and its path: at the top, in a bundle, or in a collection's links."""
    if isinstance(node, dict) and isinstance(node.get("dimension"), dict) and "value" in node:
        if "size" in node or "size" in node["dimension"]:
            yield node, path
    elif isinstance(node, dict | list) and depth < 3:
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            step = str(key).replace("~", "~0").replace("/", "~1")
            yield from _datasets(child, f"{path}/{step}", depth + 1)


def from_json_stat(tree: Any, name: str) -> list[Grid]:
    """A grid for each JSON-stat dataset in parsed JSON. Raises BadInput if one is malformed."""
    try:
        return [_dataset_grid(dataset, path, name) for dataset, path in _datasets(tree, "")]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInput(f"{name} is not valid JSON-stat ({cause}). Download it again.") from None


# SDMX-CSV

_ID = re.compile(r"([A-Z][A-Z\d_.]*|[a-z][a-z\d_]*)(?:\[.*?\])?(?:: ?(.+))?")
_AREA = re.compile(r"REF_AREA|GEO\w*|AREA|COUNTRY|LOCATION|REGION|CITY|CITIES|MUNICIPALITY")
_ATTRIBUTE = re.compile(
    r"DATAFLOW|STRUCTURE\w*|ACTION|VALID_\w+|(?:SERIES_|OBS_)?KEY|FREQ\w*|DECIMALS|UNIT_MULT\w*"
    r"|OBS_\w+|\w*(?:NOTE|COMMENT|SOURCE|STATUS|UPDATE|BOUND)\w*"
)
_CODED = re.compile(r"([\w@$.-]+|[\w.]+:[\w@.-]+\([\d.]+\)): (.+)")
# The cross-domain code list CL_OBS_STATUS. Under the first five, a number is only a placeholder.
_MISSING = ("H", "L", "M", "O", "Q")
_STATUS = {"B": "break in series", "D": "definition differs", "E": "estimated"}
_STATUS |= {"F": "forecast", "I": "imputed", "P": "provisional", "U": "low reliability"}
_AGES = (
    (r"Y(\d+)[T-](\d+)", r"\1-\2"),
    (r"Y_GE(\d+)", r"\1 and over"),
    (r"Y_LT(\d+)", r"under \1"),
)


class _Component(NamedTuple):
    """A dimension, measure or attribute, whose names are in its own column or in the next."""

    id: str
    column: int
    names_in: int

    def code(self, row: list[Cell]) -> str:
        coded = _CODED.fullmatch(text := str(row[self.column]))
        return coded[1] if coded else text

    def name(self, row: list[Cell]) -> str:
        """Its name on this row, or else its code in words if that is a standard one."""
        if coded := _CODED.fullmatch(str(row[self.column])):
            return coded[2]
        if self.names_in != self.column and row[self.names_in]:
            return str(row[self.names_in])
        code = self.code(row)
        for pattern, words in _AGES:
            code = re.sub(f"^{pattern}$", words, code)
        if self.id.startswith("UNIT"):
            return " ".join(_UNIT_CODES.get(piece, piece) for piece in code.split("_"))
        sexes = {"F": "Female", "M": "Male", "T": "Total"} if self.id == "SEX" else {}
        return {"_T": "Total", "_Z": "", **sexes}.get(code, code)


def _components(header: list[Cell]) -> list[_Component]:
    found: list[_Component] = []
    for column, text in enumerate(map(str, header)):
        given = _ID.fullmatch(text)
        names = text == "STRUCTURE_NAME" or not (given or text == "LAST UPDATE")
        if names and found and found[-1].names_in == found[-1].column:
            found[-1] = found[-1]._replace(names_in=column)
        else:
            found.append(_Component((given[1] if given else text).upper(), column, column))
    return found


def _labelling(components: list[_Component], last: int, body: list[list[Cell]]) -> list[_Component]:
    """The dimensions: what comes before column `last`, and whatever else tells rows apart."""
    others = [one for one in components if not _ATTRIBUTE.fullmatch(one.id)]
    chosen = [one for one in others if one.column <= last or one.id in ("UNIT", "UNIT_MEASURE")]

    def distinct(some: list[_Component]) -> int:
        return len({tuple(row[one.column] for one in some) for row in body})

    known = distinct(chosen)
    for one in (*others, *(one for one in components if "SOURCE" in one.id or "FREQ" in one.id)):
        if known < len(body) and (more := distinct([*chosen, one])) > known:
            chosen, known = [*chosen, one], more
    return chosen


def from_sdmx(plain: Grid) -> Grid | None:
    """A CSV file's grid with its codes in words, or None if it is not SDMX-CSV 1 or 2."""
    header = plain.rows[0]
    components = _components(header)
    by_id = {one.id: one for one in components}
    measures = [one for one in components if re.fullmatch(r"OBS_VALUE\w*", one.id)]
    if not measures or not by_id.keys() & {"TIME_PERIOD", "DATAFLOW", "STRUCTURE"}:
        return None
    body = [[*row, *[""] * len(header)][: len(header)] for row in plain.rows[1:]]
    blank = _Component("", len(header), len(header))
    area = next((one for one in components if _AREA.fullmatch(one.id)), None)
    last = max(one.column for one in (measures[0], by_id.get("TIME_PERIOD"), area) if one)
    labels = _labelling(components, last, [row for row in body if any(row)])
    action, superseded, power, status, unit, flow = (
        next((by_id[key] for key in keys.split() if key in by_id), blank)
        for keys in (
            "ACTION",
            "VALID_TO",
            "UNIT_MULT UNIT_MULTIPLIER",
            "OBS_STATUS OBS_FLAG",
            "UNIT_MEASURE UNIT",
            "DATAFLOW STRUCTURE_ID",
        )
    )
    # A localised file has semicolons between its cells, and decimal commas.
    commas = any("," in str(row[one.column]) for row in body for one in measures)
    mark = decimal_mark(row[one.column] for row in body for one in measures) or ".,"[commas]
    grid = Grid("", [[*header, "Code" if area else ""]], open_quote=plain.open_quote)
    grid.headers = [[str(text)] if text else [] for text in grid.rows[0]]
    for one in (*labels, *measures):
        given = _ID.fullmatch(str(header[one.column]))
        name = given[2] if given and given[2] else str(header[one.names_in])
        grid.headers[one.column], grid.headers[one.names_in] = [], []
        stack = dict.fromkeys((given[1] if given else name, name))
        grid.headers[one.column if one in measures else one.names_in] = list(stack)
    grid.label_columns = sorted(one.names_in for one in labels)
    grid.figure_columns = [one.column for one in measures]
    flows = set()
    for row in body:
        row.append("")
        cells, flag = list(row), status.code(row)
        gone = action.code(row) == "D" or bool(superseded.code(row))
        for one in labels:
            cells[one.names_in] = one.name(row)
        if flag in _STATUS and status.name(row) == flag:
            cells[status.column] = f"{flag}: {_STATUS[flag]}"
        for one in measures if any(row) else ():
            text = str(row[one.column])
            missing = gone or flag in _MISSING or text in ("NaN", "#N/A")
            value = "" if missing else readings(text).get(mark, text)
            cells[one.column] = _figure(value, power.code(row), unit.name(row))
        cells[-1] = area.code(row) if area else ""
        flows.add(flow.name(row) if flow.name(row) != flow.code(row) else "")
        grid.rows.append(cells)
    grid.caption = list(named) if len(named := flows - {""}) == 1 else []
    if area and all(row[area.names_in] == row[-1] for row in grid.rows[1:]):
        grid.only_codes = not any(re.search("[a-z]{2}|[^ -~]", str(r[-1])) for r in grid.rows[1:])
    return grid
