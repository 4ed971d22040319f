"""The areas that a table gives figures for: where each is printed, inside what, and of what kind.

An area may be a row, a group of rows, a section, a group of columns or the whole table. The labels
around its figures are of three sorts. Parents enclose it, and tell it from its namesakes.
Localities lie inside it, so their rows are not its own. The rest say what is counted, and when.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from terriscan_lib.model.numbers import is_number
from terriscan_lib.model.records import Tier
from terriscan_lib.read.attribution import PlaceInTable, names_another_place
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import (
    AREA_KINDS,
    area_rank,
    family,
    is_category,
    is_subject,
    sense,
)
from terriscan_lib.read.notation import years
from terriscan_lib.read.place_names import PlaceName
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.table_labels import SECTION, Row, Table
from terriscan_lib.read.words import fold

_ABOVE = -2
"""Stands for the column of a label that encloses a row from beyond its section."""
# "Cali (Valle)" or "Cali, Valle". A hyphen needs its spaces, or Rabat-Salé would be Rabat.
_WITH_PARENT = re.compile(r"(.+?) ?(?:\((.+)\)|(?:,| [-–/]) (.+))")
_OF_A_HEAD_COUNT = {"population", "census", "sex", "age", "surface", "density", "household", "size"}


class Entry(NamedTuple):
    """One cell of an area, with the labels that say what it counts. It may hold no figure."""

    figure: TableFigure
    labels: tuple[str, ...]
    """Those of its row, outermost first, without the area's name and parents."""
    headers: tuple[str, ...]

    @property
    def years(self) -> frozenset[int]:
        """The years that its own labels name."""
        return frozenset(year for text in (*self.labels, *self.headers) for year in years(text))


class _Stretch(NamedTuple):
    part: int
    table: Table
    row: Row
    labels: tuple[str, ...]
    headers: dict[int, tuple[str, ...]]
    """For each of the area's columns."""


@dataclass(eq=False)
class Area:
    """One place as one table prints it."""

    document: Document
    label: str
    parents: tuple[str, ...]
    kind: str
    """The table's words for what it is, such as "cantón", or '' if it has none."""
    names: tuple[str, ...]
    """The spellings under which a citation of its figures is checked."""
    axis: str = "rows"
    """"rows" or "columns", or "table" where only a caption or the document names it."""
    level: int = 0
    """Its label's column, or its header's line. Areas of one level are of one kind."""
    tier: Tier | None = None
    """Set by `joins.join`. None for what lies below a city, such as a neighbourhood."""
    stretches: list[_Stretch] = field(default_factory=list, repr=False)

    @property
    def key(self) -> str:
        """Its parents and its label, which tell it from its namesakes in later tables too."""
        return " / ".join((*self.parents, self.label))

    @property
    def row(self) -> int | None:
        """Its first row, counted from 1, where it is a row or a group of rows."""
        return self.stretches[0].row.number + 1 if self.axis == "rows" else None

    @property
    def rank(self) -> int | None:
        """Its kind, from 0 (country) to 5 (neighbourhood). "Distrito Cidade de X" is a city."""
        ranks = _ranks(self.kind)
        return 3 if 3 in ranks and 5 not in ranks else min(ranks, default=None)

    @cached_property
    def entries(self) -> list[Entry]:
        """All its cells, row by row."""
        return [
            Entry(TableFigure(part, table, row, column), labels, above)
            for part, table, row, labels, headers in self.stretches
            for column, above in headers.items()
        ]

    @property
    def namesakes(self) -> list["Area"]:
        """The area, or else each of the places that it is where all its rows come again."""
        labels = [stretch.labels for stretch in self.stretches]
        size = len(set(labels))
        if self.axis != "rows" or labels != labels[:size] * (len(labels) // size):
            return [self]
        starts = range(0, len(labels), size)
        return [replace(self, stretches=self.stretches[n : n + size]) for n in starts]

    @cached_property
    def people(self) -> float | None:
        """Its greatest count of people, where the table plainly has one."""
        caption = sense(" ".join(self.stretches[0].table.caption)).notions & family("subject")
        of_people = "population" in caption and caption - {"dwelling", "birth"} <= _OF_A_HEAD_COUNT
        allowed = family("whole", "key") | {"population", "census", "number", "sex", "age"}
        counts = []
        for entry in self.entries:
            meaning = sense(" ".join((*entry.labels, *entry.headers)))
            named = "population" in meaning.notions or (
                of_people and (not meaning.others or "total" in meaning.notions)
            )
            if named and meaning.notions <= allowed and is_number(entry.figure.cell):
                scale = entry.figure.scale_and_unit()[0] or 1
                counts.append(entry.figure.values(self.document.decimal_mark)[0] * scale)
        return max(counts) if counts and max(counts) > 100 else None


def _ranks(text: str) -> set[int]:
    return {n for n, kind in enumerate(AREA_KINDS) if kind in sense(text).notions}


def _is_kind(label: str) -> bool:
    """Whether a label is only a kind of area, as "Kota" over a list of cities is."""
    meaning = sense(label)
    return len(_ranks(label)) == 1 and meaning.notions <= family("area") and not meaning.others


def _is_total_of_kind(label: str) -> bool:
    """Whether a label is such as "Total del municipio"."""
    meaning = sense(label)
    kinds = meaning.notions - {"total"}
    return (
        "total" in meaning.notions
        and bool(kinds)
        and kinds <= family("area")
        and not meaning.others
    )


def _parents(row: Row, table: Table) -> tuple[str, ...]:
    """A row's parents. The row before a section's total is its sibling, and encloses nothing."""
    closes = SECTION in row.labels and all(
        sense(label).notions & {"total", "percent"} for c, label in row.labels.items() if c >= 0
    )
    listed = row.parents and any(
        row.parents[-1] in table.rows_by_label[c] for c in row.labels if c >= 0
    )
    return (
        row.parents[:-1] if closes and listed and not _is_locality(row.parents[-1]) else row.parents
    )


def _path(row: Row, table: Table) -> tuple[str, ...]:
    """All of a row's labels, outermost first."""
    own = (label for _, label in sorted(row.labels.items()))
    return tuple(dict.fromkeys((*_parents(row, table), *own)))


def _is_locality(label: str) -> bool:
    """Whether a label calls itself a place, as "Bairro Cariaco" does."""
    meaning = sense(label)
    money = meaning.notions & {"revenue", "expenditure", "budget", "tax", "grant", "staff"}
    return area_rank(label) is not None and bool(meaning.others) and not money


def _kind_by_headers(table: Table, column: int) -> str:
    """The kind of area in a label column, by its header or else by the caption.

    A header such as "Province, canton and parish" names the kinds of its columns in turn.
    """
    above = table.headers.get(column, ())
    under = [c for c in sorted(table.rows_by_label) if above and table.headers.get(c) == above]
    for text in (*reversed(above), *table.caption):
        pieces = re.split(r"[,;/]| (?:and|et|y|e|và|dan|or|ou|o) |_(?=kota)", text.lower())
        kinds = [piece for piece in pieces if _ranks(piece)]
        if len(under) > 1 and len(kinds) > 1:
            return kinds[min(under.index(column), len(kinds) - 1)]
        if kinds:
            ranks = set().union(*map(_ranks, kinds))
            if text in above:
                return text if len(ranks) == 1 else ""
            # In "by region in the province of X", only what follows "by" is the kind of a row.
            by = re.search(r"\b(?:by|par|selon|por|segun|segundo|menurut|theo|حسب) .*", fold(text))
            ranks = _ranks(by[0]) if by else set()
            return AREA_KINDS[ranks.pop()] if len(ranks) == 1 else ""
    return ""


def kind_beside(place: PlaceName, text: str) -> str:
    """The kind of area that stands right beside the name in a text, or '' if none does."""
    for start, end in place.spans(text):
        before, after = fold(text[:start]).split(), fold(text[end:]).split()
        for words in (before[-1:], after[:1], before[-2:], after[:2], before[-3:]):
            meaning = sense(" ".join(words))
            if meaning.notions and meaning.notions <= family("area") and not meaning.others:
                return " ".join(words)
    return ""


class _Finder:
    """Gathers the areas of one name from the pieces of one table."""

    def __init__(self, document: Document, names: Sequence[str]) -> None:
        self.document, self.place = document, PlaceName(names)
        self.areas: dict[object, Area] = {}

    def area(self, label: str, parents: Sequence[str], kind: str, axis: str, level: int) -> Area:
        """The area with these parents and of this kind, which "Manta" and "Manta urban" share."""
        parents = tuple(dict.fromkeys(parents)) if len(parents) > 2 else tuple(parents)
        closes = axis == "rows" and self.is_total(label) and label.lower().startswith("total")
        key = (tuple(map(fold, parents)), sense(kind).notions & family("area"), axis, level, closes)
        if key not in self.areas:
            self.areas[key] = Area(
                self.document, label, parents, kind.strip(), self.place.names, axis, level
            )
        return self.areas[key]

    def is_total(self, label: str) -> bool:
        return "total" in sense(self.place.without(label)).notions

    def split(self, label: str, header: str = "") -> tuple[str, tuple[str, ...]] | None:
        """What a label of this place adds to its name, and the parent that it names, if any."""
        if self.place.is_all_of(label):
            return self.place.without(label), ()
        meaning = sense(rest := self.place.without(label))
        # An airport or a port has a name of its own beside the city's.
        terminal = (meaning.notions | sense(header).notions) & {"airport", "port"}
        if terminal and len(meaning.others) < 6:
            return rest, ()
        parts = _WITH_PARENT.fullmatch(label)
        if parts and self.place.is_all_of(parts[1]):
            parent = parts[2] or parts[3]
            inside = (area_rank(parent) or 0) > 3 or "rest" in sense(parent).notions
            return None if inside else (self.place.without(parts[1]), (parent,))
        return None

    def in_rows(self, part: int, table: Table) -> None:
        own = {
            (column, label): split
            for column, label in table.labels_naming(self.place)
            if (split := self.split(label, " ".join(table.headers.get(column, ()))))
        }
        rows = {row for column, label in own for row in table.rows_by_label[column][label]}
        for label, below in table.rows_by_parent.items():
            if self.place.named_in(label) and (split := self.split(label)):
                own[_ABOVE, label] = split
                rows.update(below)
        headers = {column: table.headers.get(column, ()) for column in table.columns}
        for row in sorted(rows, key=lambda row: row.number):
            path = [
                *((_ABOVE, label) for label in _parents(row, table)),
                *sorted(row.labels.items()),
            ]
            if not (named := [step for step in path if step in own]):
                continue
            # In "Loja | Total Loja" the second label is no smaller place.
            named = [step for step in named if not self.is_total(step[1])] or named[:1]
            column, label = max(reversed(named), key=lambda step: table.fineness(step[0]))
            if sorted_out := self._sort_out(table, path, (column, label), set(own)):
                parents, kinds, labels = sorted_out
                rest, parent = own[column, label]
                kind = (
                    rest if _ranks(rest) else "".join(kinds[-1:]) or _kind_by_headers(table, column)
                )
                if sense(rest).notions & {"urban", "rural", "airport", "port"} or years(rest):
                    labels.append(rest)
                area = self.area(label, (*parents, *parent), kind, "rows", column)
                area.stretches.append(_Stretch(part, table, row, tuple(labels), headers))

    def _sort_out(
        self,
        table: Table,
        path: list[tuple[int, str]],
        step: tuple[int, str],
        own: set[tuple[int, str]],
    ) -> tuple[list[str], list[str], list[str]] | None:
        """A row's other labels as parents, kinds and the rest. None for a locality's row."""
        parents: list[str] = []
        kinds: list[str] = []
        labels: list[str] = []
        column, at = step[0], path.index(step)
        for n, (other, label) in enumerate(path):
            if n == at or (other == _ABOVE and label == step[1]):
                continue
            if other in table.headers and table.holds_codes(other) and re.search(r"\d", label):
                continue
            if ((other, label) in own and self.is_total(label)) or _is_total_of_kind(label):
                labels.append("Total")
            elif _is_kind(label):
                kinds.append(label)
            elif is_category(label):
                labels.append(label)
            elif n < at and other == _ABOVE:
                (labels if is_subject(label) and not _is_locality(label) else parents).append(label)
            elif table.encloses(other, column) or (other, label) in own:
                constant = len(table.rows_by_label[other]) == 1 and other in table.headers
                counted = (constant or is_subject(label)) and not table.lists_areas(other)
                (labels if counted else parents).append(label)
            elif (
                _is_locality(label)
                or (table.lists_areas(other) and not _is_wider(table, other, column))
                or _lies_inside(table, step, other, label)
            ):
                if not table.mirrors(other, column):
                    return None
            elif is_subject(label) or not table.mirrors(other, column):
                labels.append(label)
        return parents, kinds, labels

    def in_columns(self, part: int, table: Table) -> None:
        place = self.place
        named = {
            column: header
            for column in table.columns
            for header in table.headers.get(column, ())
            if place.is_all_of(header, header=True)
            or (place.named_in(header) and self.split(header))
        }
        if not named:
            return None
        others = [h for h in table.figure_headers if not place.named_in(h)]
        if all(is_subject(h) and "national" not in sense(h).notions for h in others) and (
            len(set(named.values())) == 1
        ):
            # No other column is a place, so the header is the table's title.
            label = next(iter(named.values()))
            return self.whole(part, table, label, kind_beside(place, label))
        groups: dict[Area, dict[int, tuple[str, ...]]] = {}
        for column, label in named.items():
            stack = table.headers[column]
            at = stack.index(label)
            if any(map(_is_locality, stack[at + 1 :])):
                continue
            parents = [h for h in stack[:at] if not is_subject(h) and not _is_kind(h)]
            rest = place.without(label)
            kind = rest if _ranks(rest) else " ".join(filter(_is_kind, stack))
            kept = [
                rest if h == label else h for h in stack if h not in parents and not _is_kind(h)
            ]
            area = self.area(label, parents, kind, "columns", at)
            groups.setdefault(area, {})[column] = tuple(filter(None, kept))
        for area, headers in groups.items():
            area.stretches += [
                _Stretch(part, table, r, _path(r, table), headers) for r in table.rows
            ]
        return None

    def whole(self, part: int, table: Table, label: str, kind: str) -> None:
        """Take all the table for the place, but for the rows and columns of its localities."""

        def kept(labels: Sequence[str]) -> tuple[str, ...]:
            return tuple(text for text in labels if text != label)

        def is_wider(text: str) -> bool:
            """Whether a header is such as "Region", set beside the place for comparison."""
            bare = _is_kind(text) or _is_total_of_kind(text)
            return bare and _ranks(text) <= {0, 1} and not _ranks(text) & _ranks(kind)

        headers = {
            column: kept(stack)
            for column in table.columns
            if not any(map(_is_locality, kept(stack := table.headers.get(column, ()))[-1:]))
            and not any(map(is_wider, stack))
        }
        listed = [column for column in table.rows_by_label if table.lists_areas(column)]
        stretches = [
            _Stretch(part, table, row, kept(_path(row, table)), headers)
            for row in table.rows
            if not any(map(_is_locality, kept(list(row.labels.values()))))
            and all(is_category(row.labels.get(column, "Total")) for column in listed)
        ]
        if stretches and headers:
            area = self.area(str(self.place), (), kind, "table", 0)
            area.stretches += stretches


def _is_wider(table: Table, other: int, column: int) -> bool:
    """Whether a column's header is a larger kind of area. "Estado" may then mean a status."""
    ranks = [area_rank(" ".join(table.headers.get(c, ()))) for c in (other, column)]
    return ranks[0] is not None and ranks[1] is not None and ranks[0] < ranks[1]


def _lies_inside(table: Table, step: tuple[int, str], other: int, label: str) -> bool:
    """Whether a label is of a place inside another. What is counted recurs under many places."""
    if is_subject(label) or other == _ABOVE:
        return False
    if step[0] == _ABOVE:
        return len(table.rows_by_label[other][label]) < 2
    return len(table.rows_by_label[step[0]]) > 1 and table.encloses(step[0], other)


def subject_of(document: Document, place: PlaceName, title: str) -> str | None:
    """The kind of area, or '', where the whole document is about the place. Otherwise None.

    A cover also gives its publisher's address, so there the name needs a kind beside it, as in
    "Ga East Municipal", or else must run through the pages.
    """
    key = ("subject", place.names, title)
    if key not in document.searches:
        name = re.sub(r"[_.+-]+", " ", document.name)
        typed = [
            text
            for text in (title, name)
            if any(place.stands_alone(text, *span) for span in place.spans(text))
        ]
        is_prose = document.paged or "the text" in document.parts
        at = document.parts.index("the text") if "the text" in document.parts else 0
        cover = document.text_of(at)[:400] if is_prose else ""
        kinds = [kind for text in (*typed, cover) if (kind := kind_beside(place, text))]
        pages = [place.in_folded(words) for words in document.words] if document.paged else []
        running = len(pages) > 3 and place.named_in(cover) and sum(pages) > 0.6 * len(pages)
        document.searches[key] = kinds[0] if kinds else "" if typed or running else None
    known: str | None = document.searches[key]
    return known


def _about_elsewhere(table: Table, place: PlaceName) -> bool:
    framing = (*table.caption, *table.figure_headers)
    if any("national" in sense(text).notions and len(text) < 30 for text in framing):
        return True
    return any(names_another_place(text, place) for text in table.caption if len(text) < 200)


def find_areas(
    document: Document, pieces: Sequence[tuple[int, Table]], names: Sequence[str], title: str = ""
) -> list[Area]:
    """Every area of a table that has one of these names, in the order printed.

    >>> from terriscan_lib.read.documents import open_document
    >>> data = b"Province,Canton,People\\nCarchi,Bolivar,15\\nCarchi,Mira,12\\nCarchi,Espejo,14\\n"
    >>> data += b"Manabi,Bolivar,41\\nManabi,Manta,271\\nManabi,Chone,128\\nManabi,Jama,16\\n"
    >>> document = open_document(data, "cantons.csv")
    >>> areas = find_areas(document, [(0, document.content(0).tables[0])], ["Bolívar"])
    >>> [(area.key, area.kind, area.row) for area in areas]
    [('Carchi / Bolivar', 'Canton', 2), ('Manabi / Bolivar', 'Canton', 5)]
    """
    finder = _Finder(document, names)
    place = finder.place
    for part, table in pieces:
        finder.in_rows(part, table)
        finder.in_columns(part, table)
    if not finder.areas:
        for part, table in pieces:
            if said := _said_of(document, place, part, table, title):
                finder.whole(part, table, *said)
    return list(finder.areas.values())


def _said_of(
    document: Document, place: PlaceName, part: int, table: Table, title: str
) -> tuple[str, str] | None:
    """The words that give a whole table to the place, and the kind of area that they name."""
    longer = (table.rows_by_label[column][label] for column, label in table.labels_naming(place))
    if any(2 * len(rows) > len(table.rows) for rows in longer):
        return None  # its rows are those of Rabat-Salé-Kénitra, whatever the file is called
    if whole := PlaceInTable(place, part, table, "", national=False).as_a_whole:
        kind = kind_beside(place, whole.label) or subject_of(document, place, title) or ""
        return (whole.label, kind) if whole.holds else None
    own_sheet = not document.paged and any(map(place.named_in, document.parts))
    implied = subject_of(document, place, title)
    if implied is None or own_sheet or _about_elsewhere(table, place):
        return None
    return "", implied


def place_labels(table: Table) -> Iterator[str]:
    """The labels and headers of a table that may be the names of places."""
    for column, labels in table.rows_by_label.items():
        if column == SECTION or column not in table.subject_columns:
            yield from labels
    yield from table.figure_headers
