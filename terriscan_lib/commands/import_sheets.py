"""A researcher's spreadsheet: its sheets and header rows, read as cities and indicators."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Generic, TypeVar, get_origin

from pydantic import ValidationError

from terriscan_lib.exports.replies import listed
from terriscan_lib.exports.tables import BY_LANGUAGE, GROUP_LABEL, LISTS, RANGES, flatten
from terriscan_lib.model import delimited, numbers
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.model.text import decode
from terriscan_lib.read import sheets, workbooks
from terriscan_lib.read.number_formats import Formatted
from terriscan_lib.read.words import fold, tidy
from terriscan_lib.store import yaml_files

MAX_BYTES = 100_000_000
MAX_TITLE_ROWS = 30
_SYNONYMS = {
    "city": "ville, city code, code ville",
    "indicator": "indicateur, indicator code, code indicateur",
    "value": "valeur",
    "state": "status, etat, statut",
    "period": "periode",
    "year": "annee",
    "name": "nom, short name",
    "names": "noms, city name",
    "country": "pays",
    "lon": "longitude, long, lng",
    "lat": "latitude",
    "languages": "language, langues",
    "label": "libelle, intitule",
    "unit": "unite",
    "kind": "type",
    "formula": "formule",
    "tiers": "tier",
    "bounds_min": "min, minimum",
    "bounds_max": "max, maximum",
}
_HEADINGS = {word: name for name, words in _SYNONYMS.items() for word in words.split(", ")}


def heading(cell: Cell) -> str:
    """A column's name, whatever its case, accents or spacing."""
    words = fold(shown(cell))
    return _HEADINGS.get(words, words.replace(" ", "_"))


@dataclass(frozen=True)
class Sheet:
    file: str
    name: str
    rows: list[list[Cell]]
    header: int = 0
    """The number of rows above the header."""
    grid: sheets.Grid = field(default_factory=lambda: sheets.Grid("", []))
    """A workbook's sheet as it was read, which says what is hidden in it."""

    @property
    def title(self) -> str:
        return f"{self.file}, sheet {self.name}" if self.name else self.file

    @property
    def columns(self) -> list[Cell]:
        return self.rows[self.header]

    def body(self) -> Iterator[tuple[int, list[Cell]]]:
        """The rows below the header, but for empty ones and copies of the header."""
        for r in range(self.header + 1, len(self.rows)):
            if any(cell != "" for cell in self.rows[r]) and self.rows[r] != self.columns:
                yield r, self.rows[r]

    def at(self, row: int, column: int | None = None) -> str:
        """A place as the spreadsheet program shows it."""
        if column is None:
            return f"{self.title}, row {row + 1}"
        name = shown(self.columns[column])[:40] if row != self.header else ""
        return f"{self.at(row)}, column {sheets.column_letters(column)}" + f" ({name})" * bool(name)

    def hidden(self) -> list[str]:
        """The sheet if it is hidden, or else its hidden rows and columns that hold something."""
        if self.grid.hidden:
            return [f"{self.title}: it is hidden"] if self.rows else []
        rows = [r for r in self.grid.hidden_rows if any(cell != "" for cell in self.rows[r])]
        columns = [c for c in self.grid.hidden_columns if any(row[c] != "" for row in self.rows)]
        return [
            *(f"{self.title}, column {sheets.column_letters(c)}: it is hidden" for c in columns),
            *(f"{self.at(r)}: it is hidden" for r in rows),
        ]

    def visible(self) -> "Sheet":
        """The sheet with whatever `hidden` lists emptied."""
        grid = replace(self.grid, rows=self.rows, concealed={})
        return replace(self, rows=grid.seen().rows) if grid.hides else self

    def faults(self) -> Iterator[str]:
        """Cells that cannot be taken as they stand, whatever their column means."""
        width = max(c for c, cell in enumerate(self.columns) if cell != "") + 1
        for r, cells in self.body():
            for c, cell in enumerate(cells):
                if cell == sheets.UNCALCULATED:
                    yield (
                        f"{self.at(r, c)}: its formula's result is missing or out of date. "
                        "Recalculate the file in a spreadsheet program, and save it."
                    )
                # A zero that is shown as a dash or a blank is still the researcher's zero.
                elif cell and (why := self.grid.concealed.get(f"{r},{c}")):
                    yield f"{self.at(r, c)}: {why}. Delete it, or let it show."
            # An unquoted separator pushes cells beyond the last heading.
            if extra := [c for c in range(width, len(cells)) if cells[c] != ""]:
                yield f"{self.at(r, extra[0])}: the column has no heading. Is the row shifted?"


def refuse(problems: list[str]) -> None:
    if problems:
        raise BadInput("\n".join(listed("Nothing was imported.", dict.fromkeys(problems), 40)))


def _unescaped(cell: str) -> Cell:
    """The text without the apostrophe that an export puts before what looks like a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell.strip())


def _meant(cell: Cell) -> Cell:
    """A cell that shows 25% means 25. One that shows 22,761 in thousands still means 22,761."""
    if isinstance(cell, Formatted) and cell.display.power <= 0:
        return cell.stored
    return cell.strip() if isinstance(cell, str) else cell


def _sheet(file: str, grid: sheets.Grid) -> Sheet:
    width = max(map(len, grid.rows), default=0)
    rows = [[*map(_meant, row), *[""] * (width - len(row))] for row in grid.rows]
    return Sheet(file, grid.name, rows, grid=grid)


def read(path: Path) -> list[Sheet]:
    """A workbook's sheets, or a text file as each separator splits it."""
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path}: a spreadsheet may have {MAX_BYTES // 10**6} MB at most")
    data = path.read_bytes()
    if workbooks.is_workbook(data):
        return [_sheet(path.name, grid) for grid in workbooks.read(data, path.name)]
    text = decode(data)
    if not text.strip() or "\x00" in text:
        cause = "holds a NUL byte" if text.strip() else "holds no text"
        raise BadInput(
            f"{path} is not a spreadsheet: it {cause}. Save it as XLSX, ODS, or CSV in UTF-8."
        )
    splits = delimited.splits(text, path.name)
    tables = ([[*map(_unescaped, row)] for row in split.rows] for split in splits)
    return [_sheet(path.name, sheets.Grid("", rows)) for rows in tables]


R = TypeVar("R", City, Indicator)
_ENDS = [f"{name}_{end}" for name in RANGES for end in ("min", "max")]
_NUMBERS = ("lon", "lat", "year", *_ENDS)
_LOWER = ("name", "kind", "method", "perimeter", "needs", "uses", "tiers")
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
        return {"name": "names"}.get(name, name)
    other = {"indicator": "code", "id": "code", "label": "label_en", "terms": "terms_en"}
    return other.get(name, name)


def _known(kind: type[R]) -> list[str]:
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
    if listing or (spec and get_origin(spec.annotation) in (dict, tuple)):
        return yaml_files.load(text.encode(), "its text")
    if column == "comparable":
        return _TRUTH.get(text.lower(), text)
    return text.replace("\r\n", "\n")


def _assign(fields: dict[str, Any], column: str, value: Any) -> None:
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
    """An indicator with no formula is a figure taken as it is published."""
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
    """What the sheets of one kind say. A column that they lack is taken from `known`."""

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
