"""What a spreadsheet shows for a stored number, given its format code (ECMA-376, 18.8.31)."""

import operator
import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple, Self

from terriscan_lib.model.numbers import DASHES, Cell, shown
from terriscan_lib.read.notation import scale_at
from terriscan_lib.read.words import tidy

_TOKEN = re.compile(r'(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|(?<=[0#?.])e[-+][0#]+|am/pm|.')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLACEHOLDERS = ("0", "#", "?")
# Letters that a format may print for a scale, as in 0.0,,"M".
_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "mio": 10**6, "b": 10**9, "md": 10**9}
_MINUS = re.compile(f"[-{DASHES}]")


class Display(NamedTuple):
    """How a format presents its number."""

    power: int = 0
    """The power of ten by which the stored number is multiplied: 2 for %, -3 for thousands."""
    decimals: int | None = None
    """The number of decimals shown, or None where the format does not fix it."""
    unit: str = ""
    """The words or signs around the number."""

    @property
    def stated_scale(self) -> int | None:
        """The scale that the unit names, or None for a letter that may or may not be one."""
        if (named := scale_at(self.unit.lstrip("$€£( "))) > 1:
            return named
        letters = next((w for w in re.findall(r"[^\W\d]+", self.unit) if w.lower() in _LETTERS), "")
        if letters and (self.power < 0 or letters.lower() == "k"):
            return _LETTERS[letters.lower()]
        return 1 if letters in ("", "m", "mm") else None


class Formatted(float):
    """A workbook's number on the scale on which it is shown, with all its stored digits."""

    __slots__ = ("display", "stored")
    display: Display
    stored: float

    @classmethod
    def of(cls, value: float, stored: float, display: Display) -> Self:
        """The number `value`, which is what `display` makes of `stored`."""
        number = cls(value)
        number.stored, number.display = stored, display
        return number

    @property
    def rounded(self) -> float:
        """The number with no more decimals than are shown."""
        decimals = self.display.decimals
        return float(self) if decimals is None else round_half_up(self, decimals)


def round_half_up(number: float, decimals: int) -> float:
    """Round as a spreadsheet does, so that 2.5 gives 3."""
    shifted = Decimal(shown(number)).scaleb(decimals)
    return float(shifted.to_integral_value(ROUND_HALF_UP).scaleb(-decimals))


def printed(cell: Cell) -> str:
    """A cell as text, with the percent sign that its format multiplies it for."""
    percent = isinstance(cell, Formatted) and cell.display.power > 0
    return f"{shown(cell)}%" if percent else shown(cell)


class Section(NamedTuple):
    """One of the parts of a format code, between semicolons."""

    kind: str
    """number; date; duration; or words, where the number itself is not shown."""
    display: Display = Display()
    words: str = ""
    """The text that it prints around the number, or in its place."""
    signed: bool = False
    """It marks a number as negative, by a minus or by a colour or brackets."""
    minus: bool = False
    """It prints a minus before the digits."""
    colour: str = ""
    hides_zero: bool = False
    """It has only optional digits, as `#,###` has."""
    condition: tuple[str, float] | None = None
    """The comparison under which it applies, such as (">=", 1000)."""


def _literal(token: str) -> str:
    """The text that a token of a format code prints."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token.strip('"') if token[0] == '"' else token[-1]


def _kind_of_time(tokens: list[str]) -> str:
    if any(re.fullmatch(r"(?i)\[(?:h+|m+|s+)\]", token) for token in tokens):
        return "duration"
    bare = re.sub(r"s\.0+", "s", "".join(token.lower() for token in tokens if len(token) == 1))
    return "date" if re.search("[dmyhs]", bare) and not re.search("[0#?]", bare) else ""


def _section(tokens: list[str]) -> Section:
    """What the tokens between two semicolons do to a number."""
    tests = (match for token in tokens if (match := _CONDITION.fullmatch(token)))
    condition = next(((test[1], float(test[2])) for test in tests), None)
    colours = (t[1:-1].lower() for t in tokens if re.fullmatch(r"(?i)\[[a-z]{3,} ?\d*\]", t))
    colour = next(colours, "")
    if kind := _kind_of_time(tokens):
        return Section(kind, condition=condition)
    general = [n for n, token in enumerate(tokens) if token.lower() in ("general", "@")]
    exponent = [n for n, token in enumerate(tokens) if re.match("(?i)e[-+]", token)]
    places = general or [n for n, token in enumerate(tokens) if token in _PLACEHOLDERS] + exponent
    if not places:
        return Section("words", words=tidy("".join(map(_literal, tokens))), condition=condition)
    first, last = places[0], places[-1]
    first -= tokens[first - 1 : first] == ["."]
    while tokens[last + 1 : last + 2] in ([","], ["."]):
        last += 1
    body = tokens[first : last + 1]
    bare = "".join(token for token in body if len(token) == 1)
    before, after = ("".join(map(_literal, side)) for side in (tokens[:first], tokens[last + 1 :]))
    # Quoted text may group the digits in threes. Any other makes them read as another number.
    shape = "".join(
        "9" if t in _PLACEHOLDERS else _literal(t) for t in body if len(t) > 1 or t != ","
    )
    quoted = any(len(token) > 1 and _literal(token).strip() for token in body)
    regrouped = quoted and not re.fullmatch(r"9*(?:[\s.,']9{2,3})*[\s.,']999(?:[.,]9*)?", shape)
    if (
        (regrouped and not (general or exponent))
        or re.search(r"[<>≤≥]|\d$", before)
        or re.match(r"[.,\s]?\d{3}|[.,]?\d", after)
    ):
        return Section(
            "words", words=tidy(f"{before}{shape.replace('9', '#')}{after}"), condition=condition
        )
    thousands = len(re.findall(r",(?=,*(?:\.|$))", bare))
    decimals = sum(map(bare.partition(".")[2].count, _PLACEHOLDERS))
    around = tidy(f"{before} {after}")
    unit = tidy(re.sub(rf"(?<!\w)[-+(){DASHES}]|[-+(){DASHES}](?!\w)", " ", around))
    display = Display(
        2 * tokens.count("%") - 3 * thousands,
        None if general or exponent or "/" in bare else decimals,
        unit if re.search(r"[^\W\d]|[%‰$€£¢₵₫]", unit) else "",
    )
    minus = bool(_MINUS.fullmatch(before.strip()[-1:]))
    signed = bool(colour or _MINUS.search(around) or re.search("[(▼▽↓△▲]", around))
    return Section(
        "number",
        display,
        signed=signed,
        minus=minus,
        colour=colour,
        words=around,
        hides_zero=not (general or exponent or "0" in bare or "/" in bare),
        condition=condition,
    )


@lru_cache(maxsize=10_000)
def _split(code: str) -> list[list[str]]:
    """The tokens of each section of a format code."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


@lru_cache(maxsize=10_000)
def _for_numbers(code: str) -> list[Section]:
    """The sections of a format code that apply to numbers, and not to text."""
    parts = _split(code)[:3]
    if len(parts) > 1 and "@" in parts[-1]:
        parts = parts[:-1]
    return [_section(tokens) for tokens in parts]


def hides_text(code: str) -> bool:
    """Whether the format shows nothing of a cell that holds text, as `;;;` does."""
    parts = _split(code)
    return len(parts) > 3 and not any(token.lower() in ("@", "general") for token in parts[3])


def section_for(stored: float, code: str) -> Section:
    """The part of the format that applies: by its conditions, or else by the number's sign."""
    sections = _for_numbers(code)
    if len(sections) == 1 and not sections[0].condition:
        return sections[0]
    usual = [(">=" if len(sections) < 3 else ">", 0.0), ("<", 0.0)]
    for n, section in enumerate(sections):
        test = section.condition or (usual[n] if n < len(sections) - 1 else None)
        if test is None or _COMPARE[test[0]](stored, test[1]):
            return section
    return Section("number")


def bare_digits(code: str) -> Display | None:
    """How a format shows positive numbers, if it gives them no scale, sign, colour or words."""
    sections = _for_numbers(code)
    first = sections[0]
    if any(section.condition for section in sections) or first.kind != "number":
        return None
    dressed = first.minus or first.colour or first.display.power or first.display.unit
    return None if dressed else first.display


def formatted(stored: float, code: str) -> float:
    """The number on the scale and with the sign that its format shows, but not rounded.

    >>> formatted(0.642, "0%"), formatted(22761, "#,##0.0,")
    (64.2, 22.761)
    """
    section, sections = section_for(stored, code), _for_numbers(code)
    display, value = section.display, stored
    if stored > 0 and section.minus:
        value = -stored
    elif stored < 0 and sections[1:2] == [section] and not section.signed:
        value = stored if any(other.condition for other in sections) else -stored
    if display.power:
        value = float(Decimal(shown(value)).scaleb(display.power))
    exact = display.decimals is None or round(value, display.decimals) == value
    if value == stored and exact and not display.unit:
        return stored
    return Formatted.of(value, stored, display)
