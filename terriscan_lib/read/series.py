"""A place's figures, each with the labels that say what it counts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from terriscan_lib.model.numbers import MONEY, is_number
from terriscan_lib.read.areas import Area
from terriscan_lib.read.glossary import family, is_category, sense
from terriscan_lib.read.notation import is_figure, years
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.place_names import PlaceName
from terriscan_lib.read.printed_figures import Figure, TableFigure, table_figures
from terriscan_lib.read.table_labels import Row, Table, is_note
from terriscan_lib.read.wording import LIST, rest, roots, subject_line, with_sexes_spelt
from terriscan_lib.read.words import fold

_COLUMN_NUMBER = re.compile(r"(?:^| )\(?(\d{1,2})\)?$")
_CONTENTS = re.compile(
    r"\b(?:table of contents?|list of tables|table des matieres|liste des tableaux|daftar isi)"
    r"|^(?:contents|sommaire|indice|contenido|sumario|muc luc|الفهرس|المحتويات)$"
)
_PER = re.compile(
    r"\b(?:per|pour|por|cad|cada|tren|لكل|كل) (?=\d|thous|mil|c[ie]+nt? mil|lakh)"
    r"(\d+(?: 000)*)? ?(thousand|mill?|ribu|nghin|الف|c[ie]+nt? mill?|lakh)?\b"
)
_OF_A_HEAD_COUNT = {"census", "sex", "age", "surface", "density", "household", "size"}
# A tag of the Humanitarian Exchange Language, on a line under the headers.
_TAG = re.compile(r"#[a-z]\w+(?: ?\+\w+)*")
_CREDIT = re.compile(r"(?i)\W*(?:elabora\w+|prepared by|sumber|catatan)\b")


@dataclass(frozen=True, eq=False)
class Datum:
    """One cell or number of a place, and what it is said to count."""

    figure: Figure
    down: tuple[str, ...]
    """The labels of its row, outermost first. In a sentence, the words beside it."""
    across: tuple[str, ...]
    """The headers of its column, from the top down."""
    year: int | None
    series: "Series"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """All its labels."""
        return (*self.down, *self.across)

    @cached_property
    def number(self) -> float | None:
        """The number before its scale, or None for an empty cell."""
        cell = self.figure.cell
        return self.figure.values(self.series.decimal_mark)[0] if is_figure(cell) else None

    @cached_property
    def scale(self) -> int:
        """The factor that the labels state."""
        return self.figure.scale_and_unit()[0] or 1

    @cached_property
    def form(self) -> str:
        """ "percent", "mean" for any other quotient, or "amount"."""
        if re.search("[%٪]", printed(self.figure.cell)):
            return "percent"
        number = self.number or 0
        for n, texts in enumerate((self.labels, self.series.subject)):
            notions = {notion for text in texts for notion in rest(text).notions}
            amount = bool(notions & {"number", "thousand", "million"})
            # "Area, population and density" says nothing of the form of any one of them.
            if n and any(map(LIST.search, texts)) and any(map(names_a_subject, self.labels)):
                notions &= {"percent"}
            # A caption or a banner may speak of numbers and percentages at once.
            if "percent" in notions and number <= 100 and not (n and amount and number % 1 == 0):
                return "percent"
            if notions & {"mean", "median", "capita", "density"} or any(map(per, texts)):
                return "amount" if n and number % 1 == 0 and number > 200 and amount else "mean"
            # A property rate is a tax.
            if notions & {"rate", "ratio", "index"} and number < (200 if n else 2000):
                return "mean"
            if amount:
                break
        return "amount"

    @cached_property
    def _column(self) -> list[float]:
        """The numbers of its whole column, other places' too, in a table of modest length."""
        if not isinstance(figure := self.figure, TableFigure):
            return []
        column = table_figures(figure.part, figure.table, figure.table.rows[:500], [figure.column])
        return [one.values(self.series.decimal_mark)[0] for one in column]

    @property
    def is_in_fractions(self) -> bool:
        """Whether it stands in a column of several figures, none of them over 1."""
        return len(self._column) > 2 and all(0 <= number <= 1 for number in self._column)

    @property
    def adds_up_to_100_over_places(self) -> bool:
        """Whether its column shares a larger area's total out among the places in the rows."""
        column = self._column
        whole = 200 if 100 in column else 100
        return not self.series.data[-1].down and len(column) > 3 and abs(sum(column) - whole) < 0.6

    @property
    def is_a_total_of_shares(self) -> bool:
        """Whether it is the 100 in the row "Total", under a column of percentages."""
        return self.number == 100 and any("total" in rest(x).notions for x in self.down[-1:])

    def in_line_with(self, other: "Datum") -> bool:
        """Whether the two share a row or a column of a table, or a sentence."""
        one, two = self.figure, other.figure
        if isinstance(one, TableFigure) and isinstance(two, TableFigure):
            return self.series is other.series and (one.row is two.row or one.column == two.column)
        return self.series is other.series


def per(label: str) -> int | None:
    """The 1000 of "per 1,000 people", or None where the label gives no such rate."""
    said = _PER.search(" ".join(roots(re.sub(r"(?i)(?:/|\bx) ?(?=10+[ .,]?000)", " per ", label))))
    if not said or not any(said.groups()):
        return 1000 if "‰" in label else None
    digits, word = said.groups("")
    times = 100_000 if re.match("c|lakh", word) else 1000 if word else 1
    return int(digits.replace(" ", "") or 1) * times


@dataclass(eq=False)
class Series:
    """All that one table, or one sentence, gives for one place."""

    names: tuple[str, ...]
    """The spellings under which its figures are checked."""
    context: tuple[str, ...]
    """The caption and the headers over the labels, or else the sheet's name and the title."""
    subject: tuple[str, ...]
    """What the context says is counted."""
    decimal_mark: str
    table: int | None = None
    title: str = ""
    """The document's title and file name."""
    of_accounts: bool = False
    """All its figures are sums of money, so its row "Electricity" is a bill."""
    data: Sequence[Datum] = ()

    @cached_property
    def texts(self) -> frozenset[str]:
        """Its labels and its context."""
        return frozenset(label for datum in self.data for label in datum.labels).union(self.context)

    @cached_property
    def position(self) -> dict[Datum, int]:
        """Each figure's place in the order of reading."""
        return {datum: n for n, datum in enumerate(self.data)}

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word of its labels and its context."""
        return frozenset(word for text in self.texts for word in roots(text))

    @cached_property
    def banner(self) -> frozenset[str]:
        """The labels that every figure has, and that therefore tell none from another."""
        return frozenset.intersection(*(frozenset(datum.labels) for datum in self.data))

    @cached_property
    def by_age(self) -> bool:
        """Whether it speaks of ages, or has groups that run on as ages do."""
        texts = self.texts
        groups = {rest(text).numbers for text in texts}
        running = {(5, 9), (10, 14)} <= groups or (0, 14) in groups
        return running or any("age" in rest(text).notions for text in texts)

    def urban(self) -> "Series":
        """Its figures for the urban part of the area, as if that were the whole."""
        part = replace(self)
        part.data = [
            replace(
                datum, down=_but_urban(datum.down), across=_but_urban(datum.across), series=part
            )
            for datum in self.data
            if any(rest(label).parts == {"urban"} for label in datum.labels)
        ]
        return part


def _but_urban(labels: tuple[str, ...]) -> tuple[str, ...]:
    def kept(label: str) -> str:
        if rest(label).parts != {"urban"}:
            return label
        words = re.split(r"[\s_]+", label) if not rest(label).is_only("urban") else []
        others = " ".join(word for word in words if "urban" not in sense(word).notions)
        return others if others and not rest(others).parts else "Total"

    return tuple(map(kept, labels))


def names_a_subject(text: str) -> bool:
    """Whether the glossary knows something that the text says is counted."""
    return bool(rest(text).notions & family("subject"))


def _plain_headers(table: Table) -> dict[str, str]:
    """What to read in place of headers that end in their column's number, or that have strayed."""
    stacks = [table.headers.get(column) or ("",) for column in table.columns]
    numbers = [int(n[1]) for stack in stacks if (n := _COLUMN_NUMBER.search(stack[-1]))]
    bare = [tuple(_COLUMN_NUMBER.sub("", header) for header in stack) for stack in stacks]
    counting = len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers))
    plain = {}
    if counting and len(set(bare)) == len(bare):
        plain = {stack[-1]: _COLUMN_NUMBER.sub("", stack[-1]) for stack in stacks}
    plain |= {h: "" for stack in stacks for h in stack[1:] if _TAG.fullmatch(h)}
    over_labels = set(table.headers_over(table.rows_by_label))
    return plain | {
        h: ""
        for stack in stacks
        for h in stack[:-1]
        if h in over_labels and "urban" in sense(h).notions
    }


def _subtotals(area: Area) -> dict[Row, tuple[str, ...]]:
    """The rows that each row is a part of, where the only sign is that those below add up to it."""
    stretches = area.stretches
    if not 3 <= len(stretches) <= 400:
        return {}
    mark = area.document.decimal_mark
    column = max(
        stretches[0].headers,
        key=lambda c: sum(c in s.headers and is_number(s.row.cells[c]) for s in stretches),
    )
    amounts = [
        TableFigure(s.part, s.table, s.row, column).values(mark)[0]
        if column in s.headers and is_number(s.row.cells[column])
        else 0
        for s in stretches
    ]
    above: dict[Row, tuple[str, ...]] = defaultdict(tuple)
    ends = list(range(1, len(stretches) + 1))
    for n in reversed(range(len(stretches))):
        labels = stretches[n].labels
        # Small or round numbers add up by chance.
        if not labels or is_category(labels[-1]) or amounts[n] < 200 or not amounts[n] % 100:
            continue
        total, at, parts = 0.0, n + 1, 0
        while at < len(stretches) and total < amounts[n] - 1 and parts < 25:
            total, at, parts = total + amounts[at], ends[at], parts + 1
        if parts > 1 and abs(total - amounts[n]) <= 1:
            ends[n] = at
            for part in stretches[n + 1 : at]:
                if labels[-1] not in part.labels:
                    above[part.row] = (labels[-1], *above[part.row])
    return above


def _size_classes(area: Area) -> set[str]:
    """The label, such as "50,000 to 99,999", that only sorts a place among those of its size."""

    def is_class(label: str) -> bool:
        left = rest(label)
        sized = re.search(r"\d[., ]?(?:000|999)\b", label) and not years(label)
        plain = left.notions <= family("area") | {"over", "under", "population", "size"}
        return bool(sized) and plain and len(left.unknown) < 2

    return set(filter(is_class, set.intersection(*(set(one.labels) for one in area.stretches))))


def _is_of_accounts(table: Table, subject: Sequence[str]) -> bool:
    money = {"budget", "revenue", "expenditure"}
    headed = [" ".join(table.headers.get(column, ())) for column in table.columns]
    in_money = sum(
        bool(rest(text).notions & money or re.search(rf"(?<!\w){MONEY}(?!\w)", text))
        for text in headed
    )
    return 3 * in_money >= len(headed) or any(rest(line).notions & money for line in subject)


def one_year(*texts: str) -> int | None:
    """The year that the texts name, if they name just one."""
    named = {year for text in texts for year in years(text)}
    return named.pop() if len(named) == 1 else None


@lru_cache(maxsize=10_000)
def _own_year(labels: tuple[str, ...]) -> int | None:
    """A figure's year by its labels. A period stands for its end, and a source's year is later."""
    named = [one for label in labels if (one := years(label))]
    return min(map(max, [one for one in named if len(one) == 1] or named), default=None)


def _counts_people(series: Series, caption: Sequence[str]) -> bool:
    """Whether a table that never says what it counts is one of a census, or of men and women."""
    notions = {notion for text in series.texts for notion in rest(text).notions}
    return (
        ("census" in notions or {"male", "female"} <= notions)
        and notions & family("subject") <= _OF_A_HEAD_COUNT
        and not any(rest(line).notions & {"household", "surface"} for line in series.subject)
        and not any(rest(subject_line(line)).unknown for line in caption[:1])
    )


def of_area(area: Area, number: int, title: str, year: int | None = None) -> Series:
    """An area's figures in the table with this number.

    `title` and `year` are the document's, and serve where the table itself is silent.
    """
    document, table = area.document, area.stretches[0].table
    place = PlaceName(area.names)
    caption = [
        text for text in table.caption if text and not (is_note(text) or _CREDIT.match(text))
    ]
    over_labels = table.headers_over(table.rows_by_label)
    name = re.sub(r"[_+-]+|\.\w+$", " ", document.name)
    sheet = table.notes[-1:] if document.kind == "workbook" else ()
    titles = [text for text in caption if names_a_subject(text)]
    if not titles and not document.paged:
        titles = [*caption, *sheet, title, name]
    lines = [" ".join(caption)] if document.paged and titles else titles
    subject = [subject_line(text[:300]) for text in lines]
    units = [text for text in (*caption, *over_labels) if "%" in text and text not in subject]
    series = Series(
        area.names,
        context=tuple(dict.fromkeys(filter(None, (*caption, *over_labels, *lines)))),
        subject=tuple(
            place.without(text) if place.named_in(text) else text
            for text in (*subject, *("%" for _ in units[:1]))
            if text
        ),
        decimal_mark=document.decimal_mark,
        table=number,
        title=f"{title} {name}",
        of_accounts=area.axis == "table" and _is_of_accounts(table, subject),
    )
    framed = one_year(*caption, *over_labels) or one_year(*table.caption)
    if not framed and not any(map(years, caption)):
        framed = one_year(*table.notes) or year or one_year(title) or one_year(document.name)
    plain = {piece: _plain_headers(piece) for piece in {s.table for s in area.stretches}}
    above = _subtotals(area)
    data: list[Datum] = []
    if any(_CONTENTS.search(fold(text)) for text in (*caption, *table.rows[0].all_labels)):
        return series
    sexes = with_sexes_spelt(x for one in area.entries for x in (*one.labels, *one.headers))
    classes = _size_classes(area)
    for entry in area.entries:
        figure, own = entry.figure, _own_year((*entry.labels, *entry.headers))
        across = tuple(filter(None, (plain[figure.table].get(h, h) for h in entry.headers)))
        down = (*entry.labels[:-1], *above.get(figure.row, ()), *entry.labels[-1:])
        down = tuple(label for label in down if label not in classes) if classes else down
        if sexes:
            down, across = (tuple(sexes.get(x, x) for x in axis) for axis in (down, across))
        dated = own or (framed if figure.table.years_named <= {framed} else None)
        # On a page, one of several columns with no header may be anything, even a code.
        if (
            entry.headers
            or not document.paged
            or area.axis == "columns"
            or len(figure.table.columns) < 2
        ):
            data.append(Datum(figure, down, across, dated, series))
    series.data = data
    if data and _counts_people(series, caption):
        series = replace(series, context=(*series.context, "Population"), subject=("Population",))
        series.data = [replace(datum, series=series) for datum in data]
    return series
