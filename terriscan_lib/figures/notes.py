"""What is written round a figure: headings, the marks beside values, their notes and credits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from terriscan_lib.exports.comparison import Column, Comparison, Value, credit_line
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State, period_of
from terriscan_lib.model.cities import City

QUALIFIED = "*"
MAX_REASONS = 8
MAX_CAVEAT_LETTERS = 330


def some(names: Sequence[str], words: Words, most: int = 6) -> str:
    """Names as a list in a sentence, with a count in place of any beyond `most`."""
    if len(names) > most + 1:
        names = [*names[:most], words.plural("{count} other", "{count} others", len(names) - most)]
    return words.series(names)


def measure(column: Column, values: Iterable[Value], words: Words) -> str:
    """An indicator's unit, and the years of these values."""
    years = (int(year) for value in values for year in value.period.split("–") if year)
    return ", ".join(filter(None, [words.unit(column.entry.unit), period_of(years)]))


def number(value: Value) -> str:
    """A rounded value, with its own unit if it is stale and the indicator's has changed since."""
    return value.text if value.unit == value.entry.unit else value.quantity


def basis(value: Value, words: Words) -> str:
    """What tells a value's comparable set from the others."""
    return value.set.basis_in(words) if value.set else ""


def why_apart(column: Column, value: Value, words: Words) -> str:
    """Why a value cannot stand with the indicator's largest comparable set, or ""."""
    if value.left_out or value.number is None or value.set is column.sets[0]:
        return words.stored(value.left_out)
    return words("It is on another basis than the others ({basis}).", basis=basis(value, words))


def is_inapplicable(value: Value) -> bool:
    """Whether the indicator has no meaning for the city, which is not the same as a gap."""
    return value.state is State.NOT_APPLICABLE and not value.stale


def gap(value: Value, words: Words) -> str:
    """What stands in place of a value that has no number."""
    return words("Not applicable") if is_inapplicable(value) else words("No value")


class Notes:
    """The notes of one figure, gathered as its values are marked."""

    def __init__(self, comparison: Comparison) -> None:
        self._words = comparison.words
        self._shared = Counter(city.name for city in comparison.cities.values())
        self._values: list[Value] = []
        self._others: list[Value] = []
        self._letters: dict[str, str] = {}
        self._said: list[str] = []
        self._qualified = False

    def name(self, city: City) -> str:
        """A city's name, with its code if another in the figure has the same."""
        return f"{city.name} [{city.code}]" if self._shared[city.name] > 1 else city.name

    def names(self, cities: Iterable[City], most: int = 6) -> str:
        """Cities as a list in a sentence."""
        return some([self.name(city) for city in cities], self._words, most)

    def gaps(self, values: Iterable[Value], most: int = 6) -> str:
        """The sentences that name the cities with no value, or ""."""
        words, lacking = self._words, [value for value in values if value.number is None]
        idle = [value.city for value in lacking if is_inapplicable(value)]
        open_ = [value.city for value in lacking if not is_inapplicable(value)]
        told = [words("No value: {cities}.", cities=self.names(open_, most))] if open_ else []
        told += [words("Not applicable: {cities}.", cities=self.names(idle, most))] if idle else []
        return " ".join(told)

    def say(self, sentence: str) -> None:
        """Add a sentence, unless it has been said."""
        if sentence and sentence not in self._said:
            self._said.append(sentence)

    def credit(self, values: Iterable[Value]) -> None:
        """Credit values that are shown without marks."""
        self._others += values

    def mark(self, value: Value, reason: str = "") -> str:
        """Credit a value, and give its marks: a star if qualified, and the letter of a reason."""
        self._values.append(value)
        return self.star(value.qualified) + self.letter(reason)

    def star(self, qualified: bool) -> str:
        """The mark of a qualified value, or nothing."""
        self._qualified |= qualified
        return QUALIFIED if qualified else ""

    def letter(self, reason: str) -> str:
        """The mark that points to a reason for leaving a value out, such as " (a)"."""
        if not reason:
            return ""
        if reason not in self._letters and len(self._letters) >= MAX_REASONS:
            reason = self._words("Left out for a reason that the comparison table gives.")
        return f" ({self._letters.setdefault(reason, ascii_lowercase[len(self._letters)])})"

    def _limitations(self) -> str:
        words = self._words
        caveats = list(dict.fromkeys(one for value in self._values for one in value.caveats))
        if caveats and sum(map(len, caveats)) <= MAX_CAVEAT_LETTERS:
            told = " ".join(map(words.stored, caveats))
            if len(caveats) == 1:
                return words("Qualified. {told}", told=told)
            return words("Qualified, by one or more of these limitations: {told}", told=told)
        return words("Qualified, by a limitation that the comparison table gives.")

    @property
    def lines(self) -> list[str]:
        """The paragraphs that end the figure."""
        reasons = " ".join(f"({letter})\u00a0{text}" for text, letter in self._letters.items())
        qualified = f"{QUALIFIED}\u00a0{self._limitations()}" if self._qualified else ""
        credit = credit_line(self._values + self._others, self._words)
        return [line for line in (" ".join(self._said), qualified, reasons, credit) if line]
