"""The rows of a researcher's sheet as cities or indicators, for `terriscan import`."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Generic, TypeVar, get_origin

from pydantic import ValidationError

from terriscan_lib.commands.import_sheets import Sheet, heading
from terriscan_lib.exports.tables import BY_LANGUAGE, GROUP_LABEL, LISTS, RANGES, flatten
from terriscan_lib.model import numbers
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.read.words import fold, tidy
from terriscan_lib.store import yaml_files

R = TypeVar("R", City, Indicator)
_ENDS = [f"{name}_{end}" for name in RANGES for end in ("min", "max")]
_NUMBERS = ("lon", "lat", "year", *_ENDS)
_LOWER = ("name", "kind", "method", "perimeter", "needs", "uses", "tier", "tiers")
_TRUTH = {"vrai": True, "oui": True, "faux": False, "non": False}
_WORDING = re.compile(r"(?i)(label|terms|group[ _]label)[ _(]+([a-z]{2,3})(-\w+)?\)?")
_GROUPED = re.compile(r"\b\d{1,3}(?:[\s,.']\d{3})+\b")
_CODE = re.compile(r"[A-Z]+-[A-Z]+\d+")


def column_name(kind: type[R], cell: Cell) -> str:
    """The column of an export that this heading means."""
    if found := _WORDING.fullmatch(shown(cell)):
        return f"{heading(found[1])}_{found[2].lower()}{found[3] or ''}"
    name = heading(cell)
    if kind is City:
        return {"name": "names", "tiers": "tier"}.get(name, name)
    other = {"indicator": "code", "id": "code", "label": "label_en", "terms": "terms_en"}
    return other.get(name, name)


def _known(kind: type[R]) -> list[str]:
    """The columns that a city or an indicator may have."""
    plain: list[str] = [
        name for name in kind.model_fields if name not in {*RANGES, "labels", "terms"}
    ]
    return plain if kind is City else [*plain, *_ENDS, "label_en", "label_fr"]


def _number(cell: Cell, column: str, mark: str) -> float:
    if column in ("lon", "lat") and isinstance(cell, str) and (values := numbers.readings(cell)):
        return min(values.values(), key=abs)  # no coordinate is in the thousands
    return numbers.read_number(cell, mark)


def _decoded(kind: type[R], column: str, cell: Cell, mark: str) -> Any:
    """What a cell says, or None if it is empty."""
    if cell == "" or (column in _NUMBERS and numbers.is_blank(cell)):
        return None
    if column in _NUMBERS:
        return _number(cell, column, mark)
    if numbers.is_error(cell):
        raise ValueError(f"its formula gives {cell}")
    text = cell if isinstance(cell, str) else shown(cell)
    text = text.lower() if column in _LOWER else text
    if column in ("unit", "formula"):
        text = tidy(text)  # a no-break space would hide the word "per"
    if column == "geonames":  # a spreadsheet shows the id 2290956 as 2,290,956
        text = _GROUPED.sub(lambda found: re.sub(r"\D", "", found[0]), text)
    listing = column in LISTS or column.startswith("terms_")
    spec = kind.model_fields.get(column)
    if listing and not text.startswith("["):
        wording = column == "names" or column.startswith("terms_")
        parts = re.split(r"[;\n]" if wording else r"[;,\s]", text)
        return [part.strip() for part in parts if part.strip()]
    if (
        listing
        or column in ("tables", "layer")
        or (spec and get_origin(spec.annotation) in (dict, tuple))
    ):
        return yaml_files.load(text.encode(), "its text")
    if column in ("comparable", "by_resolution"):
        return _TRUTH.get(text.lower(), text)
    return text.replace("\r\n", "\n")


def _assign(fields: dict[str, Any], column: str, value: Any) -> None:
    """Put a column's value in its field, such as bounds_max in bounds. None removes it."""
    stem, _, last = column.rpartition("_")
    if column in _ENDS:
        fields.setdefault(stem, [None, None])[last == "max"] = value
        return
    if stem in ("label", "terms"):
        fields, column = fields.setdefault("labels" if stem == "label" else stem, {}), last
    if value is None:
        fields.pop(column, None)
    else:
        fields[column] = value


def _completed(fields: dict[str, Any]) -> dict[str, Any]:
    """An indicator's fields with their defaults. With no formula, it is taken as published."""
    label = fold(fields.get("labels", {}).get("en", ""))
    if not label:
        raise BadInput("it needs an English label, in the column label_en")
    usual: dict[str, Any] = {"bounds": [None, None]}
    if name := re.sub(r"[^a-z0-9]+", "_", label)[:64].lstrip("0123456789_").rstrip("_"):
        usual["name"] = name
    elif "name" not in fields:
        raise BadInput("its label has no Latin letters to make a short name of; add a column name")
    if not {"formula", "raw"} & fields.keys():
        usual |= {"formula": "value", "raw": {"value": {"unit": fields.get("unit", "?")}}}
    return usual | fields


@dataclass
class Records(Generic[R]):
    """The cities or indicators read so far. A column that a sheet lacks comes from `known`."""

    kind: type[R]
    known: Mapping[str, R]
    check: Callable[[R], R]
    """Completes a record that is new or changed, or raises BadInput."""
    found: dict[str, R] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    group_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def _columns(self, sheet: Sheet) -> dict[str, int]:
        """The position of each known column. The others are noted as problems or as unread."""
        columns: dict[str, int] = {}
        known = _known(self.kind)
        for c, cell in enumerate(sheet.columns):
            name, where = column_name(self.kind, cell), sheet.at(sheet.header, c)
            if name in columns:
                self.problems.append(f"{where}: {name} heads two columns")
            elif name in known or (self.kind is Indicator and _WORDING.fullmatch(name)):
                columns[name] = c
            elif close := get_close_matches(name, known, 1, 0.85):
                self.problems.append(f"{where}: {shown(cell)!r} is unknown. Is it {close[0]}?")
            elif any(cells[c] != "" for _, cells in sheet.body()):
                self.unread.append(f"{where}: {shown(cell) or 'no heading'}")
        return columns

    def _faults(
        self, sheet: Sheet, r: int, columns: dict[str, int], error: ValidationError
    ) -> Iterator[str]:
        for problem in error.errors():
            path: list[str] = [str(part) for part in problem["loc"]]
            name = next(iter(path), "")
            if name in BY_LANGUAGE:
                name = f"{BY_LANGUAGE[name]}_{[*path, 'en'][1]}"
            text = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "missing" and len(path) == 1:
                if name not in columns:
                    yield f"{sheet.at(sheet.header)}: it needs a column {name}"
                    continue
                text = "it must be filled in"
            elif problem["type"] == "string_pattern_mismatch" and len(path) == 1:
                example = "BOUA" if self.kind is City else "RA-GT1"
                form = {"code": example, "country": "CI"}.get(name, "road_length")
                text = f"{problem['input']!r} is not of the form {form}"
            elif len(path) > 1 and name not in LISTS:
                text = f"{'.'.join(path[1:])}: {text}"
            yield f"{sheet.at(r, columns.get(name))}: {text}"

    def _record(self, sheet: Sheet, r: int, columns: dict[str, int], mark: str) -> R | None:
        """Row `r` as a record, or None once its problems are noted. `mark` is the decimal mark."""
        code = shown(sheet.rows[r][columns["code"]]).upper()
        old = self.known.get(code)
        fields, exported = (old.plain(), flatten(old)) if old else ({}, {})
        before = len(self.problems)
        for name, c in columns.items():
            cell = code if name == "code" else sheet.rows[r][c]
            if name.startswith(GROUP_LABEL):
                if cell != "":
                    self._group_label(code, name.rpartition("_")[2], shown(cell), sheet.at(r, c))
            # A cell left as it was exported changes nothing, not even a space at its end.
            elif old is None or cell != str(exported.get(name) or "").strip() or cell == "":
                try:
                    _assign(fields, name, _decoded(self.kind, name, cell, mark))
                except (ValueError, BadInput) as error:
                    self.problems.append(f"{sheet.at(r, c)}: {error}")
        if len(self.problems) > before:
            return None
        try:
            record = self.kind.model_validate(fields if self.kind is City else _completed(fields))
            return record if record == old else self.check(record)
        except ValidationError as error:
            self.problems += self._faults(sheet, r, columns, error)
        except BadInput as error:
            self.problems.append(f"{sheet.at(r)}: {error}")
        return None

    def _group_label(self, code: str, language: str, text: str, where: str) -> None:
        labels = self.group_labels.setdefault(code.rstrip("0123456789"), {})
        if labels.setdefault(language, text) != text:
            self.problems.append(f"{where}: an earlier row calls this group {labels[language]!r}")

    def read(self, sheet: Sheet) -> None:
        """Add a sheet's rows to `found`, and what is wrong with them to `problems`."""
        columns = self._columns(sheet)
        self.problems += sheet.faults()
        if "code" not in columns:
            self.problems.append(f"{sheet.at(sheet.header)}: it needs a column code")
            return
        figures = [columns[name] for name in _NUMBERS if name in columns]
        mark = numbers.decimal_mark(cells[c] for _, cells in sheet.body() for c in figures)
        for r, cells in sheet.body():
            filled = [shown(cell) for cell in cells if cell != ""]
            if len(filled) == 1 and not (filled[0] in self.known or _CODE.fullmatch(filled[0])):
                self.unread.append(f"{sheet.at(r)}: {filled[0][:60]}")  # a heading or a note
            elif record := self._record(sheet, r, columns, mark):
                if self.found.setdefault(record.code, record) != record:
                    where = sheet.at(r, columns["code"])
                    self.problems.append(f"{where}: {self.places[record.code]} has this code too")
                self.places.setdefault(record.code, sheet.at(r))
        if not (self.found or self.problems):
            self.problems.append(f"{sheet.title}: it has no rows below its header")
