"""The one reader of numbers that people print or type, whatever their decimal mark.

`readings` gives every value that a text may have, `decimal_mark` finds the mark that a column
uses, and `read_number` gives the one value or says why there is none. Nothing is guessed.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from terriscan_lib.model.errors import BadInput

Cell = str | float
"""A spreadsheet's cell: text, or a number that the file stores as one. An empty cell is ''."""

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
DASHES = (
    "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u207b\u208b\u2212\u2796\u02d7\ufe58\ufe63\uff0d"
)
"""Besides the hyphen, every dash and minus that is typed for a minus sign."""
RAISED_LETTERS = dict(zip("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
RAISED = SUPERSCRIPTS + "".join(RAISED_LETTERS.values())
MONEY = r"(?:[$€£¢₵₫]|US\$|GH[¢₵S]|SR|SAR|USD|EUR|F ?CFA|XOF|MAD|DH|EGP|MZN|MT|VND|IDR|Rp\.?)"

_DIGITS = str.maketrans(
    {chr(zero + n): str(n) for zero in (0x660, 0x6F0) for n in range(10)}
    | dict.fromkeys("\u00a0\u202f\u2009\u2007", " ")
    | dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
    | dict.fromkeys("\u200b\u2060\ufeff")
    | dict.fromkeys(DASHES, "-")
    | {"٪": "%", "’": "'"}
)
RAISED_NOTE = rf"⁽?[{RAISED}](?:,?[{RAISED}])*[⁾)/]?"
FOOTNOTE = rf"\((?:\d|[a-z]|\*+|[{RAISED}]+)\)|\[\w{{1,2}}\]|[*†‡]+|{RAISED_NOTE}"
# 10³ is a power as often as a ten with a footnote, so it is not read as either.
_PRINTED = re.compile(
    rf"(?!10[{SUPERSCRIPTS}])(?:{RAISED_NOTE} ?)?"
    rf"(?:(?P<early>[-+]) ?(?:{MONEY} ?|%)|(?:{MONEY} ?|%)?(?:(?P<sign>[-+]) ?)?)"
    r"(?P<digits>[.,]?\d(?:[\d.,٫٬' ]*\d)?(?:[eE][-+]?\d\d?)?)"
    rf"(?: ?(?:[%‰]|{MONEY}))?(?: ?(?>{FOOTNOTE}))*"
)
_SHAPES = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?P<gap>[ '٬{group}])\d{{3}}(?:(?P=gap)\d{{3}})*"
        # South Asia groups digits in lakhs and crores, as in 44,67,797.
        r"|[1-9]\d?(?P<lakhs>,)(?:\d\d,)+\d{3})"
        rf"(?:[{point}٫]\d+)?(?:[eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}
_MISSING = re.compile(
    rf"(?i)[-{DASHES}_.…*:x/ ]+|n[./]? ?[ad]\.?|s[./][do]\.?|nan|null|none|nil|#[a-z/0]+[!?]?"
)
_FORMULA_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")


def latin_digits(text: str) -> str:
    """The text with Arabic-Indic digits, dashes and unusual spaces replaced by ASCII ones."""
    return text if text.isascii() else text.translate(_DIGITS)


@lru_cache(maxsize=100_000)
def readings(printed: str) -> dict[str, float]:
    """The value under each decimal mark that makes the whole text one well-formed number.

    A currency, a percent sign and footnote marks may stand beside the digits.

    >>> readings("8,302"), readings("1 250,5 %"), readings("12 to 15")
    ({'.': 8302.0, ',': 8.302}, {',': 1250.5}, {})
    >>> readings("44,67,797")
    {'.': 4467797.0}
    """
    text = latin_digits(printed).strip()
    text = f"{text[:-1]}00" if text.endswith(",-") else text  # a whole sum, as in "Rp 5.000,-"
    number = _PRINTED.fullmatch(text) if len(printed) < 60 else None
    if not number:
        return {}
    values, sign = {}, number["early"] or number["sign"] or ""
    for mark, shape in _SHAPES.items():
        if (shaped := shape.fullmatch(number["digits"])) and shaped["lakhs"] != mark:
            digits = number["digits"].replace(shaped["gap"] or shaped["lakhs"] or " ", "")
            values[mark] = float(sign + digits.replace(mark, ".").replace("٫", "."))
    return values


def decimal_mark(cells: Iterable[Cell], majority: float = 1.0) -> str:
    """The decimal mark of the cells that can be read in only one way, or '' if they disagree.

    `majority` is the share of those cells, from 0 to 1, that must use it.

    >>> decimal_mark(["8,302", "52,45"]), decimal_mark(["8,302", "980"])
    (',', '')
    """
    values = (readings(cell) for cell in cells if isinstance(cell, str))
    marks = Counter(next(iter(by_mark)) for by_mark in values if len(by_mark) == 1)
    return next((mark for mark, n in marks.items() if n >= majority * marks.total()), "")


def read_number(cell: Cell, mark: str = "") -> float:
    """The value of a cell that should hold a number, in a table whose decimal mark is `mark`.

    Raises BadInput if it holds no number, or if it reads in two ways and no mark is known.

    >>> read_number("8,302", ","), read_number("−1,250.5")
    (8.302, -1250.5)
    """
    if not isinstance(cell, str):
        return float(cell)
    values = readings(re.sub(r"[^\S\n]+", " ", cell).removesuffix("."))
    if not values:
        raise BadInput(f"“{cell}” is not a number")
    if mark in values:
        return values[mark]
    small, large = min(values.values(), key=abs), max(values.values(), key=abs)
    if small != large:
        raise BadInput(
            f"“{cell}” reads in two ways, as {small:g} or {large:g}; "
            f"write {small:.4f} or {large:.0f}"
        )
    return small


def is_number(cell: Cell) -> bool:
    """Whether the cell is a stored number, or text that reads as one."""
    return not isinstance(cell, str) or bool(cell and not cell[:5].isalpha() and readings(cell))


def is_missing(cell: Cell) -> bool:
    """Whether the cell shows that it has no figure: a dash, dots, "n/a" or a formula's error."""
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def is_error(cell: Cell) -> bool:
    """Whether a spreadsheet's formula failed here, as in #DIV/0!."""
    return isinstance(cell, str) and bool(_FORMULA_ERROR.fullmatch(cell))


def is_blank(cell: Cell) -> bool:
    """Whether the cell was left without a figure on purpose, and not by a formula's error."""
    return cell == "" or (is_missing(cell) and "#" not in str(cell))


def shown(cell: Cell) -> str:
    """The cell as one line of text. A stored number has the 15 digits that a spreadsheet shows."""
    return " ".join(cell.split()) if isinstance(cell, str) else f"{cell:.15g}"
