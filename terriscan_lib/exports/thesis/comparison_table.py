"""Cities by indicators, as tables that fit an A4 page, with merged notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from terriscan_lib.exports.comparability import letters
from terriscan_lib.exports.comparison import Column, Comparison, Value, sources_of
from terriscan_lib.exports.thesis import notes
from terriscan_lib.exports.thesis.blocks import (
    TEXT_WIDTH_CM,
    Entry,
    Grid,
    Paragraph,
    Span,
    Styled,
    credit,
    mark_width_cm,
)
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State

NO_VALUE = "–"
MAX_COLUMNS = 5
# Generous enough for LaTeX's default page, whose lines are a quarter shorter than Word's.
_DIGIT_CM, _LETTER_CM, _PADDING_CM = 0.18, 0.16, 0.35
_LEAST_CM, _ROOMY_CM, _NAMES_CM = 2.3, 3.4, 3.6


class _Annotated:
    """A column with its notes: those on all its values in `shared`, and the rest by city."""

    def __init__(self, column: Column, caveats: dict[str, str], words: Words) -> None:
        self.column, self._caveats, self._words = column, caveats, words
        periods = Counter(value.period for value in column.fresh)
        self.period = max(periods, key=lambda period: (periods[period], period), default="")
        said = {code: self._notes(value) for code, value in column.values.items()}
        own = [said[value.city.code] for value in column.fresh]
        # A doubt stays beside its value, even where every value has it.
        doubts = {self._doubt(value) for value in column.fresh if value.doubt}
        common = set(own[0]).intersection(*own) - doubts if own else set()
        self.shared = [note for note in (own[0] if own else ()) if note in common]
        if column.comparable and len(column.sets) > 1 and column.sets[0].basis:
            basis = column.sets[0].basis_in(words)
            self.shared.append(words("Unless noted otherwise: {basis}.", basis=basis))
        self._decimals_em = max(map(_decimals_em, column.fresh), default=0)
        self.by_city = {code: [x for x in each if x not in common] for code, each in said.items()}

    def _doubt(self, value: Value) -> str:
        return self._words.stored(value.doubt)

    def _notes(self, value: Value) -> list[str]:
        words, column = self._words, self.column
        if value.stale and value.number is not None:
            return [words("Left out, since an input has changed since it was made.")]
        if value.state is State.PUBLIC_NOT_FOUND and not value.stale:
            return [words("A recorded search found no published figure.")]
        if value.number is None:
            last = value.cell.tries[-1].outcome if value.cell and value.cell.tries else ""
            withheld = words("A value was found, and is withheld as outside the plausible range.")
            return [withheld] if last == "out_of_band" else []
        said = [self._doubt(value)] if value.doubt else []
        if value.period != self.period:
            dated = words("Figures of {years}.", years=value.period)
            said.append(dated if value.period else words("Undated."))
        if value.set and len(column.sets) > 1:
            if value.set is not column.sets[0] or not column.comparable:
                basis = value.set.basis_in(words)
                said.append(words("Comparable only on the same basis: {basis}.", basis=basis))
        elif not (value.set or value.doubt):
            said.append(words.stored(value.left_out))
        return [*dict.fromkeys([*said, *(words.stored(self._caveats[x]) for x in value.caveats)])]

    def entry(self, city: str, marks: str = "") -> Entry:
        """A city's cell of the table."""
        value = self.column.values[city]
        number = None if value.stale else value.rounded
        indent = self._decimals_em - (_decimals_em(value) if number else 0)
        return Entry([_shown(value, self._words)], marks, number, bool(value.doubt), indent)

    @property
    def width_cm(self) -> float:
        """The least width that holds its numbers, or any word of its label, and their marks."""
        entries = map(self.entry, self.by_city)
        digits = max(len(str(one.lines[0])) + 2 * one.indent_em for one in entries)
        word = max(map(len, self._words.label(self.column.entry.labels).replace("-", "- ").split()))
        marks = 1.3 * mark_width_cm(max(2 * len(own) for own in self.by_city.values()))
        needed = max(_DIGIT_CM * digits, _LETTER_CM * word) + marks + _PADDING_CM
        return max(_LEAST_CM, needed)


def _decimals_em(value: Value) -> float:
    """The width of what follows a value's whole number: its decimals, and any bracket."""
    places = value.rounded.places if value.rounded else 0
    return (0.27 + 0.51 * places if places > 0 else 0) + (0.37 if value.doubt else 0)


def _shown(value: Value, words: Words) -> str:
    if value.state is State.NOT_APPLICABLE and not value.stale:
        return words("n/a")
    if value.number is None or value.stale:
        return NO_VALUE
    text = value.text.replace("-", "−")
    return f"({text})" if value.doubt else text


def _unbroken(text: str) -> str:
    """Text in which no line can break within a number, such as "100 000"."""
    return re.sub(r"(?<=\d) (?=\d{3})", "\u202f", text)


def _parts(columns: Sequence[_Annotated]) -> list[Sequence[_Annotated]]:
    """The columns in their order, in as few parts of even size as fit the page."""
    widths = [column.width_cm for column in columns]
    for count in range(-(-len(columns) // MAX_COLUMNS), len(columns) + 1):
        ends = [*pairwise(-(-len(columns) * n // count) for n in range(count + 1))]
        if all(sum(widths[a:b]) <= TEXT_WIDTH_CM - _NAMES_CM for a, b in ends):
            break
    return [columns[a:b] for a, b in ends]


def _widths(part: Sequence[_Annotated]) -> list[float]:
    """The columns' widths. They share any room to spare, as far as keeps a row easy to follow."""
    least = [_NAMES_CM, *(column.width_cm for column in part)]
    wanted = min(TEXT_WIDTH_CM, max(sum(least), 7 + _ROOMY_CM * len(part)))
    return [width + (wanted - sum(least)) / len(least) for width in least]


def _on_whole_row(part: Sequence[_Annotated], city: str) -> list[str]:
    """The notes on every value of a city that has several, which go beside its name."""
    values = [(one.by_city[city], one.column.values[city]) for one in part]
    own = [said for said, value in values if said or value.number is not None]
    return [note for note in own[0] if all(note in said for said in own)] if own[1:] else []


def _key(values: Sequence[Value], left_out: int, words: Words) -> str:
    """What the table's signs mean, for those that it uses."""
    shown = {_shown(value, words) for value in values}
    sentences = [
        words("A dash means that there is no value.") if NO_VALUE in shown else "",
        words("n/a: not applicable.") if words("n/a") in shown else "",
        words("A value in parentheses is in grave doubt, and must not be compared.")
        if any(value.doubt and not value.stale for value in values)
        else "",
        words.plural(
            "{count} place has no value here, and is left out.",
            "{count} places have no value here, and are left out.",
            left_out,
        )
        if left_out
        else "",
    ]
    return " ".join(filter(None, sentences))


def _grid(part: Sequence[_Annotated], caption: str, words: Words, every_city: bool) -> Grid:
    lettered: dict[str, int] = {}

    def marks(said: Sequence[str]) -> str:
        numbers = sorted(lettered.setdefault(note, len(lettered)) for note in said)
        return ",".join(letters(number).lower() for number in numbers)

    everyone = part[0].column.values
    valued = {value.city.code for one in part for value in one.column.valued}
    cities = [value.city for code, value in everyone.items() if every_city or code in valued]
    towns = all(city.tier == "city" for city in cities)
    header = [Entry([words("City") if towns else words("Place")])]
    for one in part:
        entry = one.column.entry
        unit = Styled(_unbroken(words.unit(entry.unit)), "italic")
        lines: list[Span] = [_unbroken(words.label(entry.labels)), unit]
        header.append(Entry([*lines, one.period] if one.period else lines, marks(one.shared)))
    rows = []
    for city in cities:
        whole = _on_whole_row(part, city.code)
        row = [Entry([everyone[city.code].city_name], marks(whole))]
        for one in part:
            own = marks([note for note in one.by_city[city.code] if note not in whole])
            row.append(one.entry(city.code, own))
        rows.append(row)
    values = [one.column.values[city.code] for one in part for city in cities]
    below = [
        Paragraph([_key(values, len(everyone) - len(cities), words)]),
        *(Paragraph([Styled(letters(n).lower(), "raised"), f" {x}"]) for x, n in lettered.items()),
        Paragraph(credit(sources_of(value for one in part for value in one.column.fresh), words)),
    ]
    paragraphs = [paragraph for paragraph in below if any(paragraph.spans)]
    numeric = [False, *[True] * len(part)]
    label = "-".join(one.column.entry.code for one in part)
    return Grid(caption, label, _widths(part), numeric, header, rows, paragraphs)


def _caption(part: Sequence[_Annotated], comparison: Comparison) -> str:
    """The label of the indicators' group, if they share one."""
    codes, words = {one.column.entry.group for one in part}, comparison.words
    groups = [one for one in comparison.matrix.ledger.registry.groups if one.group in codes]
    return words("Indicators compared") if groups[1:] else words.label(groups[0].labels)


def grids(
    comparison: Comparison, subjects: Iterable[Sequence[Column]], *, every_city: bool
) -> Iterator[Grid]:
    """A table for each subject, in parts if need be. By default it has only cities with a value."""
    words = comparison.words
    for columns in subjects:
        caveats = notes.merged_caveats(value for column in columns for value in column.fresh)
        annotated = [_Annotated(column, caveats, words) for column in columns]
        title, parts = _caption(annotated, comparison), _parts(annotated)
        for number, part in enumerate(parts, 1):
            numbered = words(
                "{title}, part {part} of {parts}", title=title, part=number, parts=len(parts)
            )
            yield _grid(part, numbered if parts[1:] else title, words, every_city)
