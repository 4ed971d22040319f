"""Reading a researcher's spreadsheet as cities, indicators and leads, for `terriscan import`.

Each sheet is recognised by its header row. Problems are gathered with the places where a
spreadsheet program shows them, so that one refusal lists them all.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, get_origin

from pydantic import ValidationError

from terriscan_lib.commands import adopt
from terriscan_lib.commands.towns import city_checker
from terriscan_lib.exports.replies import listed
from terriscan_lib.exports.tables import BY_LANGUAGE, GROUP_LABEL, LISTS, RANGES, flatten
from terriscan_lib.gates import sense
from terriscan_lib.model import delimited, numbers
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.limits import MAX_TITLE_ROWS
from terriscan_lib.model.numbers import Cell, shown
from terriscan_lib.model.text import decode
from terriscan_lib.read import sheets, workbooks
from terriscan_lib.read.number_formats import Formatted, printed
from terriscan_lib.read.words import fold, tidy
from terriscan_lib.store import drafts, yaml_files
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.ledger import Ledger

MAX_BYTES = 100_000_000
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
    """One table of a spreadsheet, with all its rows of equal length."""

    file: str
    name: str
    rows: list[list[Cell]]
    header: int = 0
    """The number of rows above the header."""
    grid: sheets.Grid = field(default_factory=lambda: sheets.Grid("", []))
    """A workbook's sheet as it was read, which says what is hidden in it."""

    @property
    def title(self) -> str:
        """The file's name, and the sheet's if it has one."""
        return f"{self.file}, sheet {self.name}" if self.name else self.file

    @property
    def columns(self) -> list[Cell]:
        """The header row."""
        return self.rows[self.header]

    def body(self) -> Iterator[tuple[int, list[Cell]]]:
        """The rows below the header, but for empty ones and copies of the header."""
        for r in range(self.header + 1, len(self.rows)):
            if any(cell != "" for cell in self.rows[r]) and self.rows[r] != self.columns:
                yield r, self.rows[r]

    def at(self, row: int, column: int | None = None) -> str:
        """The name of a row or a cell, counted from 0, as a spreadsheet program shows it."""
        if column is None:
            return f"{self.title}, row {row + 1}"
        name = shown(self.columns[column])[:40] if row != self.header else ""
        place = f"{self.at(row)}, column {sheets.column_letters(column)}"
        return f"{place} ({name})" if name else place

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
    """Raise BadInput with the first forty problems, if there is any."""
    if problems:
        raise BadInput("\n".join(listed("Nothing was imported.", dict.fromkeys(problems), 40)))


def _unescaped(cell: str) -> Cell:
    """The text without the apostrophe that an export puts before what looks like a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell.strip())


def _meant(cell: Cell) -> Cell:
    """What the researcher meant by a cell: 25 for 25%, but 22,761 whole if shown in thousands."""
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


# Rows as cities and indicators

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


# A matrix of values as leads

MAX_TEXT = 500
MAX_HINTS = 40
_OPEN = (fold(State.A_FAIRE), "open")
_BESIDE = ("unit", "year", "period", "source", "sources", "url", "note", "notes")
_DESCRIBING = (*_BESIDE, "", "n", "no", "id", "code", "lon", "lat", "bounds_min", "bounds_max")


class Spellings:
    """The codes of the cities, or of the indicators, by each word that may name them."""

    def __init__(self, what: str, spellings: Mapping[str, Iterable[str]]) -> None:
        self.what = what
        self._misses: set[str] = set()
        self._codes: dict[str, set[str]] = {}
        for code, names in spellings.items():
            for name in names:
                self._codes.setdefault(fold(name), set()).add(code)
        self._codes |= {fold(code): {code} for code in spellings}

    def __contains__(self, cell: Cell) -> bool:
        return cell != "" and fold(shown(cell)) in self._codes

    def code(self, cell: Cell) -> str:
        """The code that a cell names. Raises LookupError unless it names exactly one."""
        words = fold(shown(cell))
        codes = sorted(self._codes.get(words, ()))
        if len(codes) == 1:
            return codes[0]
        if codes:
            raise LookupError(f"{shown(cell)!r} may be {' or '.join(codes)}; write its code")
        if not words:
            raise LookupError(f"it names no {self.what}")
        # A hint searches every name, and only the first problems are shown.
        self._misses.add(words)
        close = get_close_matches(words, self._codes, 1) if len(self._misses) <= MAX_HINTS else []
        hint = f" Is it {min(self._codes[close[0]])}?" if close else ""
        raise LookupError(f"the study has no {self.what} called {shown(cell)[:80]!r}.{hint}")


class Lead(NamedTuple):
    """One entry of a matrix: as it is printed, as a number, and as a note that says where."""

    printed: str
    value: float | None
    """None for a label, and for a figure that can be read in two ways."""
    text: str


@dataclass
class LeadReader:
    """The leads read so far from a matrix of values, by city and indicator."""

    cities: Spellings
    indicators: Spellings
    found: dict[tuple[str, str], list[Lead]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, panel: Panel, registry: Registry) -> "LeadReader":
        """A reader that knows these cities and indicators by their codes, names and labels."""
        wording = {code: (e.name, *e.labels.values()) for code, e in registry.indicators.items()}
        spellings = {city.code: city.names for city in panel.cities}
        return cls(Spellings("city", spellings), Spellings("indicator", wording))

    def _code(self, names: Spellings, sheet: Sheet, r: int, c: int) -> str | None:
        try:
            return names.code(sheet.rows[r][c])
        except LookupError as error:
            self.problems.append(f"{sheet.at(r, c)}: {error}")
            return None

    def _add(self, key: tuple[str, str], sheet: Sheet, r: int, c: int, mark: str) -> None:
        cell = sheet.rows[r][c]
        try:
            value = numbers.read_number(cell, mark)
        except BadInput:
            value = None
        beside = [
            f"{name} {shown(other)}"
            for name, other in zip(map(heading, sheet.columns), sheet.rows[r], strict=True)
            if name in _BESIDE and other != ""
        ]
        said = "; ".join([printed(cell), *beside])[:MAX_TEXT]
        self.found.setdefault(key, []).append(Lead(shown(cell), value, f"{sheet.at(r, c)}: {said}"))

    def _note_errors(self, sheet: Sheet) -> None:
        for r, cells in sheet.body():
            failed = (c for c, cell in enumerate(cells) if numbers.is_error(cell))
            self.unread += (f"{sheet.at(r, c)}: {cells[c]}" for c in failed)

    def read_long(self, sheet: Sheet) -> None:
        """Read a sheet that has a row for each city and indicator."""
        names = [heading(cell) for cell in sheet.columns]
        for name in ("city", "indicator", "value"):
            if names.count(name) > 1:
                self.problems.append(f"{sheet.at(sheet.header)}: {name} heads two columns")
        if absent := [name for name in ("city", "indicator") if name not in names]:
            self.problems.append(f"{sheet.at(sheet.header)}: it needs a column {absent[0]}")
            return
        said = [names.index(name) for name in ("value", "state") if name in names]
        mark = numbers.decimal_mark(cells[said[0]] for _, cells in sheet.body())
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            if (c := next((c for c in said if _has_entry(cells[c])), None)) is not None:
                city = self._code(self.cities, sheet, r, names.index("city"))
                code = self._code(self.indicators, sheet, r, names.index("indicator"))
                if city and code:
                    self._add((city, code), sheet, r, c, mark)

    def _wide_columns(self, sheet: Sheet, across: Spellings, key: int) -> Iterator[tuple[int, str]]:
        for c, cell in enumerate(sheet.columns):
            below = [cells[c] for _, cells in sheet.body() if _has_entry(cells[c])]
            if c == key or not below or heading(cell) in _DESCRIBING:
                continue
            # Figures under a heading that is not known must not be dropped unnoticed.
            if cell not in across and not any(map(numbers.is_number, below)):
                self.unread.append(f"{sheet.at(sheet.header, c)}: {shown(cell)}")
            elif code := self._code(across, sheet, sheet.header, c):
                yield c, code

    def read_wide(self, sheet: Sheet) -> None:
        """Read a sheet that has cities across and indicators down, or the other way about."""
        counts = [
            sum(c in names for c in sheet.columns) for names in (self.cities, self.indicators)
        ]
        by_city = counts[0] >= counts[1]
        across, down = (self.cities, self.indicators) if by_city else (self.indicators, self.cities)
        others = [c for c, cell in enumerate(sheet.columns) if cell not in across] or [0]
        key = max(others, key=lambda c: sum(cells[c] in down for _, cells in sheet.body()))
        columns = dict(self._wide_columns(sheet, across, key))
        mark = numbers.decimal_mark(cells[c] for _, cells in sheet.body() for c in columns)
        self.problems += sheet.faults()
        self._note_errors(sheet)
        for r, cells in sheet.body():
            filled = [c for c in columns if _has_entry(cells[c])]
            if filled and (own := self._code(down, sheet, r, key)):
                for c in filled:
                    pair = (columns[c], own) if by_city else (own, columns[c])
                    self._add(pair, sheet, r, c, mark)


def _has_entry(cell: Cell) -> bool:
    """Whether a cell says more than that the figure is missing or still to be found."""
    return cell != "" and not numbers.is_missing(cell) and fold(shown(cell)) not in _OPEN


# The whole file

_SHAPES = (
    "A panel has the columns code, names, country, lon and lat. A registry has code, label_en, "
    "definition, unit and kind. A matrix has city, indicator and value, or else the study's "
    "cities or indicators as its headings."
)
_OF_A_CITY = {"names", "country", "geonames", "languages", "typology", "units"}
_OF_AN_INDICATOR = {"definition", "formula", "kind", "unit", "label", "year", "product", "note"}


def _shape(header: list[Cell], names: LeadReader) -> str | None:
    """What a header announces: "panel", "registry", a "long" or "wide" matrix, or None."""
    headings = {heading(cell) for cell in header if cell != ""}
    keys = headings & {"city", "indicator"}
    if (keys and "value" in headings) or (len(keys) == 2 and "state" in headings):
        return "long"
    if {"lon", "lat"} <= headings:
        return "panel"
    known = sum(cell in names.cities or cell in names.indicators for cell in header)
    # A title that is only a city's name is no header.
    if known and (len(headings) > 1 or header[0] == ""):
        return "wide"
    if "code" in headings and headings & {*_OF_A_CITY, "lon", "lat"}:
        return "panel"
    stems = {name.partition("_")[0] for name in headings}
    fields = {*_OF_AN_INDICATOR, *Indicator.model_fields} - {"code"}
    return "registry" if headings & {"code", "indicator", "id"} and stems & fields else None


def _take(sheets: list[Sheet], names: LeadReader, *shapes: str) -> list[tuple[str, Sheet]]:
    """Remove and return the sheets of these shapes, each with its header found."""
    found = []
    for sheet in list(sheets):
        rows = enumerate(sheet.rows[:MAX_TITLE_ROWS])
        r, shape = next(((r, s) for r, row in rows if (s := _shape(row, names))), (0, ""))
        if shape in shapes:
            found.append((shape, replace(sheet, header=r)))
            sheets.remove(sheet)
            if not sheet.name:
                sheets.clear()  # the others are the same text, split by a wrong separator
                break
    return found


def _checked_indicator(ledger: Ledger, entry: Indicator) -> Indicator:
    faults = list(sense.definition_faults(entry))
    if method := ledger.methods.notebooks.get(entry.method):
        faults += sense.notebook_faults(entry, method.produces)
    if faults:
        raise BadInput("; ".join(faults))
    return entry


def _registry(root: Path, ledger: Ledger, rows: Records[Indicator], file: str) -> Registry:
    """The registry with these rows in it. Refuses a name that is taken, or that names nothing."""
    entries = {**rows.known, **rows.found}
    owners: dict[str, str] = {}
    for entry in sorted(entries.values(), key=lambda one: one.code in rows.found):
        if (other := owners.setdefault(entry.name, entry.code)) != entry.code:
            rows.problems.append(
                f"{rows.places[entry.code]}: {other} is already named {entry.name}"
            )
    for entry in rows.found.values():
        if unknown := [name for name in entry.reads_cells if name not in owners]:
            rows.problems.append(f"{rows.places[entry.code]}: no indicator is named {unknown[0]}")
    refuse(rows.problems)
    labels = {group.group: group.labels for group in ledger.registry.groups if rows.known}
    off = {group.group: group.switched_off for group in ledger.registry.groups if rows.known}
    groups = [
        Group(
            group=code,
            labels=labels.get(code, {"en": code}) | rows.group_labels.get(code, {}),
            switched_off=off.get(code, ()),
            indicators=tuple(entry for entry in entries.values() if entry.group == code),
        )
        for code in dict.fromkeys(entry.group for entry in entries.values())
    ]
    # In the order in which their files are read back.
    paths = drafts.group_paths(root, (group.group for group in groups))
    groups.sort(key=lambda group: paths[group.group])
    return Registry.checked({"groups": groups}, f"Nothing was imported. {file}")


class Contents(NamedTuple):
    """What a spreadsheet holds for a study."""

    draft: Drafts
    """What is in force, with the file's cities and indicators."""
    leads: dict[tuple[str, str], list[Lead]]
    unread: list[str]
    """The sheets, columns and rows that were passed over."""


def _chosen(path: Path, wanted: Sequence[str]) -> list[Sheet]:
    sheets, asked = read(path), {name.strip().casefold() for name in wanted}
    if absent := asked - {sheet.name.strip().casefold() for sheet in sheets}:
        held = ", ".join(sheet.name for sheet in sheets if sheet.name) or "none"
        raise BadInput(f"{path} has no sheet called {min(absent)}; it has {held}")
    return [sheet for sheet in sheets if not asked or sheet.name.strip().casefold() in asked]


def contents(
    root: Path, ledger: Ledger, path: Path, only: Sequence[str] = (), *, whole: bool = False
) -> Contents:
    """Read and check a spreadsheet, or `only` some of its sheets, against the study at `root`.

    `whole` makes it the entire panel or registry, and not an addition to them.
    """
    sheets, panel, registry = _chosen(path, only), ledger.panel, ledger.registry
    hidden = [place for sheet in sheets for place in sheet.hidden()]
    if whole and hidden:
        refuse([f"{place}, so --replace would drop it. Show it or delete it." for place in hidden])
    sheets = [sheet.visible() for sheet in sheets]
    cities = Records(City, {} if whole else panel.by_code, city_checker(ledger))
    for _, sheet in _take(sheets, LeadReader.of(panel, registry), "panel"):
        cities.read(sheet)
    if cities.found:
        panel = Panel(cities=tuple({**cities.known, **cities.found}.values()))
    refuse(cities.problems and [*cities.problems, *hidden])

    check_entry: Callable[[Indicator], Indicator] = partial(_checked_indicator, ledger)
    entries = Records(Indicator, {} if whole else registry.indicators, check_entry)
    for _, sheet in _take(sheets, LeadReader.of(panel, registry), "registry"):
        entries.read(sheet)
    refuse(entries.problems and [*entries.problems, *hidden])
    if entries.found:
        registry = _registry(root, ledger, entries, path.name)

    leads = LeadReader.of(panel, registry)
    matrices = _take(sheets, leads, "long", "wide")
    if len(matrices) > 1 and not only:
        names = ", ".join(sheet.name for _, sheet in matrices)
        raise BadInput(f"{path}: several sheets hold values ({names}); choose with --sheet NAME")
    for shape, sheet in matrices:
        (leads.read_long if shape == "long" else leads.read_wide)(sheet)
    if not (cities.found or entries.found or matrices):
        lacking = f"{path}: no header was found in its first {MAX_TITLE_ROWS} rows. {_SHAPES}"
        raise BadInput("\n".join([lacking, *hidden[:5]]))
    if whole and not (cities.found or entries.found):
        raise BadInput(f"{path}: --replace is for a panel or a registry, and this is a matrix")

    draft = adopt.as_drafts(ledger, panel, registry)
    refuse([*leads.problems, *(adopt.faults(draft) if entries.found else ())])
    unread = [*hidden, *cities.unread, *entries.unread, *leads.unread]
    unread += [sheet.title for sheet in sheets if sheet.rows]
    return Contents(draft, leads.found, unread)
