"""Printed numbers, years and scales in six languages."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from terriscan_lib.read.words import SUPERSCRIPTS, plain, tidy

Cell = str | float
"""Text, or a number that a workbook or JSON file stores as one. An empty cell is ''."""

DASHES = (
    "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u207b\u208b\u2212\u2796\u02d7\ufe58\ufe63\uff0d"
)
"""Besides the hyphen, every dash and minus that is typed for a minus sign."""
RAISED_LETTERS = dict(zip("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
RAISED = SUPERSCRIPTS + "".join(RAISED_LETTERS.values())
MONEY = r"(?:[$€£¢₵₫]|US\$|GH[¢₵S]|SR|SAR|USD|EUR|F ?CFA|XOF|MAD|DH|EGP|MZN|MT|VND)"

_DIGITS = str.maketrans(
    {chr(zero + n): str(n) for zero in (0x660, 0x6F0) for n in range(10)}
    | dict.fromkeys("\u00a0\u202f\u2009\u2007", " ")
    | dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
    | dict.fromkeys("\u200b\u2060\ufeff")
    | dict.fromkeys(DASHES, "-")
    | {"٪": "%", "’": "'"}
)
_RAISED_NOTE = rf"⁽?[{RAISED}](?:,?[{RAISED}])*[⁾)/]?"
_NOTE = rf"\((?:\d|[a-z]|\*+|[{RAISED}]+)\)|\[\w{{1,2}}\]|[*†‡]+|{_RAISED_NOTE}"
# 10³ is a power as often as a ten with a footnote, so it is not read as either.
_PRINTED = re.compile(
    rf"(?!10[{SUPERSCRIPTS}])(?:{_RAISED_NOTE} ?)?"
    rf"(?:(?P<early>[-+]) ?(?:{MONEY} ?|%)|(?:{MONEY} ?|%)?(?:(?P<sign>[-+]) ?)?)"
    r"(?P<digits>[.,]?\d(?:[\d.,٫٬' ]*\d)?(?:[eE][-+]?\d\d?)?)"
    rf"(?: ?(?:[%‰]|{MONEY}))?(?: ?(?>{_NOTE}))*"
)
_SHAPES = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?P<gap>[ '٬{group}])\d{{3}}(?:(?P=gap)\d{{3}})*)"
        rf"(?:[{point}٫]\d+)?(?:[eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}
_MISSING = re.compile(
    rf"(?i)[-{DASHES}_.…*:x/ ]+|n[./]? ?[ad]\.?|s[./][do]\.?|nan|null|none|nil|#[a-z/0]+[!?]?"
)


def latin_digits(text: str) -> str:
    """The text with Arabic-Indic digits, dashes and unusual spaces replaced."""
    return text if text.isascii() else text.translate(_DIGITS)


@lru_cache(maxsize=100_000)
def readings(printed: str) -> dict[str, float]:
    """The value under each decimal mark that makes the whole text one well-formed number."""
    found = _PRINTED.fullmatch(latin_digits(printed).strip()) if len(printed) < 60 else None
    if not found:
        return {}
    values, sign = {}, found["early"] or found["sign"] or ""
    for point, shape in _SHAPES.items():
        if shaped := shape.fullmatch(found["digits"]):
            digits = found["digits"].replace(shaped["gap"] or " ", "")
            values[point] = float(sign + digits.replace(point, ".").replace("٫", "."))
    return values


def is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(cell and readings(cell))


def is_missing(cell: Cell) -> bool:
    """A dash, dots or "n/a", which is neither a zero nor a label."""
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def shown(cell: Cell) -> str:
    """A stored number has the fifteen digits that a spreadsheet shows."""
    return tidy(cell) if isinstance(cell, str) else f"{cell:.15g}"


def decimal_mark(cells: Iterable[Cell], majority: float = 1.0) -> str:
    """The mark that the unambiguous numbers agree on, or ''."""
    marks = Counter(
        next(iter(read)) for c in cells if isinstance(c, str) and len(read := readings(c)) == 1
    )
    return next((mark for mark, n in marks.items() if n >= majority * marks.total()), "")


def decimal_mark_of_text(text: str) -> str:
    """The mark that running text uses. Section numbers make agreement less than whole."""
    printed = re.findall(r"(?<=[ (])\d+(?:[.,]\d+)+(?![\w-])", text[:2_000_000])
    return decimal_mark(printed, majority=0.85)


_YEAR = r"(?:19|20)\d\d"
_BASE_YEAR = re.compile(
    rf"{_YEAR}\)? ?= ?100|100 ?= ?{_YEAR}|\b(?:base(?: 100)?(?: year| en| in)?|constant\w*(?: de)?"
    rf"|gia so sanh(?: nam)?|اساس)[ :=]*{_YEAR}|{_YEAR} (?:constant|prices|ppp)"
)
_FISCAL = re.compile(rf"({_YEAR}) ?[/-] ?(?:19|20)?(\d\d)(?![\d/-])")
_YEARS = re.compile(rf"(?<!\d)(?<!\d[.,](?={_YEAR}(?:\D|$)))({_YEAR})(?!\d|[.,]\d)")
_SHORT = re.compile(
    r"\b(?:(?:jan|feb|fev|mar|apr|avr|may|mai|jun|jul|aug|sept?|oct|nov|dec|q[1-4])\.?[-']|fy ?)"
    r"(\d\d)\b"
)
_YEAR_ALONE = re.compile(rf"(?:{_RAISED_NOTE})?{_YEAR}(?:\.0)?(?: ?(?:\(.\)|{_NOTE}))?")
_DATE = re.compile(rf"\b\d\d?\.\d\d?\.({_YEAR})\b")


@lru_cache(maxsize=100_000)
def years(text: str) -> frozenset[int]:
    """The years that a label names, without an index's base. 2019/20 counts as 2019."""

    def first(span: re.Match[str]) -> str:
        follows = (int(span[1]) + 1) % 100 == int(span[2])
        return span[1] if follows and ("/" in span[0] or len(span[0]) == 7) else span[0]

    text = _SHORT.sub(lambda short: f" {19 if short[1] > '50' else 20}{short[1]}", plain(text))
    text = _FISCAL.sub(first, _BASE_YEAR.sub(" ", _DATE.sub(r"\1", text)))
    return frozenset(int(year) for year in _YEARS.findall(text))


def is_year(cell: Cell) -> bool:
    if isinstance(cell, str):
        return bool(_YEAR_ALONE.fullmatch(latin_digits(cell).strip()))
    return 1900 <= cell < 2100 and cell == int(cell)


_SCALES = {
    10**12: r"trillions?|(?:nghin|ngan) ty",
    10**9: r"billions?|bn|milliards?|mil(?:es de)? mill?(?:ones|hoes)|bilh(?:ao|oes)"
    r"|ty (?:dong|vnd|usd|do la)|bill\.|(?:بال)?مليار(?:ات)?",
    10**6: r"millions?|mn|millon(?:es)?|milh(?:ao|oes)|trieu|mill\.|(?:بال)?(?:مليون|ملايين)"
    r"|'?000[ ,']000s?",
    10**3: r"thousands?|thous\.?|milliers?|mille|milhar(?:es)?|mil|en miles|miles de|(?<=\()miles"
    r"(?= ?\$)|nghin|ngan (?:nguoi|dong|ha|tan)|(?:بال)?(?:الف|الاف)|['’]000s?|(?<=\()000s?(?=\))"
    r"|(?:(?<=\()|(?<=x )|(?<=en )|(?<=in )|(?<=: ))1[ .,]?000(?![\d.,]| ?[-a] ?\d)",
}
_SCALE = re.compile(
    "|".join(rf"(?P<e{n}>(?<![^\W\d])(?:{words})(?!\w))" for n, words in _SCALES.items())
)
_PER = re.compile(r"(?:\b(?:per|pour|por|cada|tren|par|لكل|في)|/) ?(?:\d+|one|cent|cien|cem)? ?$")
_UNIT_LINE = re.compile(
    r"\(?(?:(?:unit[es]?|unidade?|dvt|don vi(?: tinh)?|الوحده) ?:|[ie][nm] (?:thous|mil|bil))"
)
_UNIT = re.compile(
    r"%|‰|\b(?:unit[es]?|unidade?|dvt|don vi|الوحده|km2?|ha|usd|ghs|gh|f?cfa|vnd|mad|egp|sar)\b"
)
_POWER = re.compile(r"(?:[×x*·] ?|(?<=\()|\b(?i:in|en|em) |(?<=: )|^(?=10. [^\W\d]))10([³⁶⁹])")
_POWERS = {"³": " thousand ", "⁶": " million ", "⁹": " billion "}


def _with_powers_in_words(text: str) -> str:
    """Plain text in which the exponent of "× 10³" is a scale, and not a footnote mark."""
    return plain(_POWER.sub(lambda power: _POWERS[power[1]], text))


def scale_at(text: str) -> int:
    """The scale that the text begins with, as in the words after a number."""
    found = _SCALE.match(_with_powers_in_words(text).lstrip())
    return int(str(found.lastgroup)[1:]) if found else 1


@lru_cache(maxsize=100_000)
def _scales(label: str) -> frozenset[int]:
    text = _with_powers_in_words(label)
    return frozenset(
        int(str(found.lastgroup)[1:])
        for found in _SCALE.finditer(text)
        if not _PER.search(text[: found.start()])
    )


def is_unit_line(text: str) -> bool:
    """A line such as "Unit: %" or "Nghìn người", which speaks for the whole table."""
    return scale_at(text.lstrip("( ")) > 1 or bool(_UNIT_LINE.match(plain(text)))


def scale_and_unit(*levels: Iterable[str]) -> tuple[int | None, str]:
    """From the nearest level of labels that states a scale. None where it states two."""
    unit = ""
    for labels in map(tuple, levels):
        if scaled := [label for label in labels if _scales(label)]:
            scales = {scale for label in scaled for scale in _scales(label)}
            return (scales.pop() if len(scales) == 1 else None), " ".join(scaled)
        unit = unit or next((label for label in labels if _UNIT.search(plain(label))), "")
        if "%" in unit or "‰" in unit:
            break
    return 1, unit
