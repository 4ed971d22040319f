"""What is printed around a number, in seven languages: years, scales, signs, bounds and marks.

The digits themselves are read by `model.numbers`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from terriscan_lib.model.numbers import (
    DASHES,
    FOOTNOTE,
    MONEY,
    RAISED,
    RAISED_LETTERS,
    RAISED_NOTE,
    SUPERSCRIPTS,
    Cell,
    decimal_mark,
    is_number,
    latin_digits,
    readings,
)
from terriscan_lib.read.words import ARABIC, plain, tidy


def decimal_mark_of_text(text: str) -> str:
    """The decimal mark of running text, or ''. Some dissent is allowed, for section numbers."""
    printed = re.findall(r"(?<=[ (])\d+(?:[.,]\d+)+(?![\w-])", text[:2_000_000])
    return decimal_mark(printed, majority=0.85)


# Years

_YEAR = r"(?:19|20)\d\d"
_BASE_YEAR = re.compile(
    rf"{_YEAR}\)? ?= ?100|100 ?= ?{_YEAR}|\b(?:base(?: 100)?(?: year| en| in)?|constant\w*(?: de)?"
    rf"|gia so sanh(?: nam)?|konstan(?: tahun)?|tahun dasar|adhk|اساس)[ :=]*{_YEAR}"
    rf"|{_YEAR} (?:constant|prices|ppp)"
)
_FISCAL = re.compile(rf"({_YEAR}) ?[/-] ?(?:19|20)?(\d\d)(?![\d/-])")
_YEARS = re.compile(rf"(?<!\d)(?<!\d[.,](?={_YEAR}(?:\D|$)))({_YEAR})(?!\d|[.,]\d)")
_SHORT_YEAR = re.compile(
    r"\b(?:(?:jan|feb|fev|mar|apr|avr|may|mai|jun|jul|aug|sept?|oct|nov|dec|q[1-4]"
    r"|mei|agu|okt|des(?!.\d\d ans))\.?[-']|fy ?)"
    r"(\d\d)\b"
)
_YEAR_ALONE = re.compile(rf"(?:{RAISED_NOTE})?{_YEAR}(?:\.0)?(?: ?(?:\(.\)|{FOOTNOTE}))?")
_DATE = re.compile(rf"\b\d\d?\.\d\d?\.({_YEAR})\b")


@lru_cache(maxsize=100_000)
def years(text: str) -> frozenset[int]:
    """The years that a text names, apart from the base year of an index or of prices.

    >>> sorted(years("Budget 2019/20, constant 2015 prices, revised Mar-21"))
    [2019, 2021]
    """

    def first(span: re.Match[str]) -> str:
        follows = (int(span[1]) + 1) % 100 == int(span[2])
        return span[1] if follows and ("/" in span[0] or len(span[0]) == 7) else span[0]

    text = _SHORT_YEAR.sub(lambda short: f" {19 if short[1] > '50' else 20}{short[1]}", plain(text))
    text = _FISCAL.sub(first, _BASE_YEAR.sub(" ", _DATE.sub(r"\1", text)))
    return frozenset(int(year) for year in _YEARS.findall(text))


def is_year(cell: Cell) -> bool:
    """Whether the cell holds only a year from 1900 to 2099, with or without a footnote mark."""
    if isinstance(cell, str):
        return bool(_YEAR_ALONE.fullmatch(latin_digits(cell).strip()))
    return 1900 <= cell < 2100 and cell == int(cell)


# Scales and units

_SCALES = {
    10**12: r"trillions?|tril[iy]un|(?:nghin|ngan) ty",
    10**9: r"billions?|bn|milliards?|mil(?:es de)? mill?(?:ones|hoes)|bilh(?:ao|oes)"
    r"|mil[iy]ar(?:d|an)?|ty (?:dong|vnd|usd|do la)|bill\.|(?:بال)?مليار(?:ات)?",
    10**6: r"millions?|mn|millon(?:es)?|milh(?:ao|oes)|trieu|mill\.|(?:بال)?(?:مليون|ملايين)"
    r"|juta(?:an)?|jt(?=\.? ?(?:rp|rupiah|jiwa|orang))|(?<=rp )jt"
    r"|'?000[ ,']000s?",
    10**3: r"thousands?|thous\.?|milliers?|mille|milhar(?:es)?|mil|en miles|miles de|(?<=\()miles"
    r"(?= ?\$)|ribu(?:an)?|rb(?=\.? ?(?:rp|rupiah|jiwa|orang))|nghin|ngan (?:nguoi|dong|ha|tan)"
    r"|(?:بال)?(?:الف|الاف)|['’]000s?|(?<=\()000s?(?=\))"
    r"|(?:(?<=\()|(?<=x )|(?<=en )|(?<=in )|(?<=: ))1[ .,]?000(?![\d.,]| ?[-a] ?\d)",
}
_SCALE = re.compile(
    "|".join(rf"(?P<e{n}>(?<![^\W\d])(?:{words})(?!\w))" for n, words in _SCALES.items())
)
_PER = re.compile(
    r"(?:\b(?:per|pour|por|cada|tren|par|(?:se)?tiap|لكل|في)|/) ?(?:\d+|one|cent|cien|cem)? ?$"
)
# "Million plus cities" are cities of a certain size.
_THRESHOLD = re.compile(r"[ -]?(?:plus\b|\+)|(?: \w+){0,2} (?:or more|et plus|[oy] mas|ou mais)\b")
_UNIT_LINE = re.compile(
    r"\(?(?:(?:unit[es]?|unidade?|dvt|don vi(?: tinh)?|satuan|الوحده) ?:"
    r"|[ie][nm] (?:thous|mil|bil)|dalam (?:ribu|juta|mil|persen))"
)
_UNIT = re.compile(
    r"%|‰|\b(?:unit[es]?|unidade?|dvt|don vi|الوحده|km2?|ha|usd|ghs|gh|f?cfa|vnd|mad|egp|sar)\b"
    r"|\b(?:rp|rupiah|persen)\b"
)
_POWER = re.compile(r"(?:[×x*·] ?|(?<=\()|\b(?i:in|en|em) |(?<=: )|^(?=10. [^\W\d]))10([³⁶⁹])")
_POWERS = {"³": " thousand ", "⁶": " million ", "⁹": " billion "}


def _with_powers_in_words(text: str) -> str:
    """Plain text in which the exponent of "× 10³" is a scale, and not a footnote mark."""
    return plain(_POWER.sub(lambda power: _POWERS[power[1]], text))


def scale_at(text: str) -> int:
    """The scale that the text begins with, such as 1000 for "mille habitants", or else 1."""
    match = _SCALE.match(_with_powers_in_words(text).lstrip())
    return int(str(match.lastgroup)[1:]) if match else 1


@lru_cache(maxsize=100_000)
def _scales(label: str) -> frozenset[int]:
    """The scales that a label states. The 1,000 of "per thousand" is none."""
    text = _with_powers_in_words(label)
    return frozenset(
        int(str(match.lastgroup)[1:])
        for match in _SCALE.finditer(text)
        if not _PER.search(text[: match.start()]) and not _THRESHOLD.match(text, match.end())
    )


def is_unit_line(text: str) -> bool:
    """Whether a line such as "Unit: %" or "Nghìn người" gives the unit of a whole table."""
    return scale_at(text.lstrip("( ")) > 1 or bool(_UNIT_LINE.match(plain(text)))


def scale_and_unit(*levels: Iterable[str]) -> tuple[int | None, str]:
    """The scale and the words for the unit, from the first level of labels that states a scale.

    Give the levels nearest to the figure first. The scale is None where one level states two.

    >>> scale_and_unit(["2023"], ["Population (thousands)"])
    (1000, 'Population (thousands)')
    """
    unit = ""
    for labels in map(tuple, levels):
        if scaled := [label for label in labels if _scales(label)]:
            scales = {scale for label in scaled for scale in _scales(label)}
            return (scales.pop() if len(scales) == 1 else None), " ".join(scaled)
        unit = unit or next((label for label in labels if _UNIT.search(plain(label))), "")
        if "%" in unit or "‰" in unit:
            break
    return 1, unit


# Signs, bounds and ranges


class Doubt(NamedTuple):
    """Why a printed number may not be the value, so that a person has to read it."""

    reason: str
    signs: tuple[int, ...] = (1,)
    """The signs that the value may have, the likelier first."""


_MAYBE_MINUS = Doubt("The dash beside the number may or may not be a minus.", (1, -1))
_LIKELY_MINUS = _MAYBE_MINUS._replace(signs=(-1, 1))
_BRACKETS = Doubt("The brackets around the number may or may not make it negative.", (1, -1))
_MARK_BEFORE = Doubt("The mark before the number may be a sign.", (1, -1))
_WORDS_BEFORE = Doubt("The words before the number may make it negative.", (1, -1))
_BOUND = Doubt("The number is a bound or a margin, and not the value itself.")
_RANGE = Doubt("The number is one end of a range.")
_IN_EXPRESSION = Doubt("The number is part of a power, a product or a fraction.")

BOUND_SIGNS = "<>≤≥⩽⩾≦≧≲≳＜＞﹤﹥±∓"
DETACHED = " … "
"""Stands in a PDF table's cell for the wide gap between a dash and a figure."""

# Words are written as `plain` leaves them: in lower case, with no accents or hamzas.
_BOUND_BEFORE = re.compile(
    rf"(?:[{BOUND_SIGNS}]=?|=<|\+ ?/? ?-|\b(?:"
    r"(?:less|fewer|more|greater|higher|lower|larger|smaller) than(?: or equal to)?|over|under"
    r"|above|below|beyond|at (?:least|most)|up to|upwards of|in excess of|exceed\w*|surpass\w*"
    r"|(?:plus|moins) de|au (?:moins|plus)|au[- ](?:dessus|dessous|dela) des?|en deca de"
    r"|jusqu'a|depass\w+(?: les)?|(?:sup|inf)erieure?s? (?:ou egale?s? )?a"
    r"|(?:mas|mais|menos|mayor(?:es)?|menor(?:es)?|maior(?:es)?) (?:del?|do que|que|a)"
    r"|(?:al|pelo|por lo|ao) menos|(?:encima|debajo|acima|abaixo) d(?:el?|[oa]s?)(?: l[oa]s)?"
    r"|hasta|ate|(?:sup|inf)erior(?:es)? (?:o igual |ou igual )?a[lo]?|super[ao]n?(?: l[oa]s| el)?"
    r"|ultrapass\w+|(?:como|no) (?:minimo|maximo)"
    r"|(?:lebih(?: [^\W\d]+)?|kurang) dari|di ?(?:atas|bawah)|paling (?:sedikit|banyak|tidak)"
    r"|setidaknya|sedikitnya|melebihi|melampaui|hingga|sampai(?: dengan)?|m(?:ini|aksi)mal"
    r"|hon|tren|duoi|it nhat|toi (?:da|thieu)|(?:khong|vuot) qua|vuot|(?:chua|khong) (?:den|toi)"
    r"|[وبل]?(?:اكثر|اقل|اكبر|اعلي|ادني) من|[يت](?:زيد|قل) (?:عن|علي)|[يت]?تجاوزت?|فوق|دون|تحت|حتي"
    r"))\s*[-+]?$"
)
_BOUND_AFTER = re.compile(
    r" ?%?(?:\+(?! ?/? ?-| ?\d)| ?[<>≤≥](?! ?\d))|(?: ?%| [^\W\d]+){0,2} (?:"
    r"or (?:more|less|fewer|higher|lower|above|below|over|under)|and (?:over|above|under|below)"
    r"|at (?:least|most)|(?:ou|et) (?:plus|moins)|au (?:moins|plus)|[oy] (?:mas|menos)"
    r"|atau (?:lebih|kurang)|ke (?:atas|bawah)|lebih(?= ?[.,;]|$)"
    r"|(?:ou|e) (?:mais|menos)|tro (?:len|xuong)|(?:ف|او )(?:اكثر|اقل)|علي (?:الاقل|الاكثر)"
    r")\b(?! (?:than|de|que|\d))"
)
_MINUS_WORD = re.compile(r"\b(?:minus|negative|negatif|moins|menos|am|سالب|ناقص) $")
_FALL = re.compile(
    r"\b(?:(?:f[ae]ll|declin|decreas|drop|shr[aiu]nk|contract(?:ed|ion)|down)\w*(?: by| of)?"
    r"|(?:baiss|diminu|recul|chut|disminu|descen[sd]|cai[du]|cayo|queda|recu[oa]|decrec|decresc)\w*"
    r" (?:del?|en|em|un)|giam|[وب]?(?:انخف|تراجع)\w* (?:بنسبه|بمقدار|قدره)"
    r"|(?:turun|menurun|penurunan|berkurang|menyusut|(?:ter)?kontraksi)(?: sebesar| sebanyak)?) $"
)
_NEGATIVE_AFTER = re.compile(
    r"(?: ?%| per ?cent)? (?:decline|decrease|drop|fall|negativ[eoa]s?|negatifs?)\b"
)
_LINK = (
    r"\b(?:of|to|at|by|was|is|were|are|from|and|de|del|a|soit|est|etait|et|fue|es|foi|la|dat"
    r"|sebesar|menjadi|adalah|mencapai|yaitu|بنسبه|بلغت?)"
)
_LINKED = re.compile(rf"(?:[=({BOUND_SIGNS}]|{_LINK} |: )\s*$")
_CAN_BE_NEGATIVE = re.compile(
    r"\b(?:grow\w*|grew|chang\w+|balances?|net|nett?[eoa]s?|deficit|surplus|loss|result\w*|margin"
    r"|(?:ac)?croissance|accroissement|varia\w+|solde|saldo|cres?cimi?ento|tang|chenh lech)\b"
    r"|\b(?:(?:per)?tumbuh\w*|perubahan|selisih|neto|defisit)\b|نمو|تغير|صافي|رصيد"
)
_CHANGE_VERB = re.compile(
    r"\b(?:r[io]se|gr[eo]w|increas|decreas|f[ae]ll|declin|drop|went|reduc|lower|rais|cut\b|revis|improv|pas[so]|augment|baiss"
    r"|diminu|aument|disminu|subi|baj|cres?c|caiu|tang|giam|naik|mening|turun|menurun)"
    r"|ارتفع|انخفض|تراجع|زاد"
)
_FROM = re.compile(r"\b(?:from|by|de|desde|tu|dari|من) -?(?:\d|$)")
_FIGURE = r"\d(?:[\d.,٫٬]|(?<=\d) (?=\d{3}\b))*"
_UNIT_AFTER = r"(?: ?[%‰]| per cent| [^\W\d]+)??"
_SPAN = (
    r"(?: ?[-~] ?| (?:to|or|a|ou|o|ate|hasta|den|toi|الي|او"
    r"|sampai(?: dengan)?|hingga|atau|s[./]d\.?) )"
)
_AND = r" (?:(?:and|et|y|e|va|dan) |و ?)"
_BETWEEN = r"\b(?:between|entre|giua|antara|بين) "
_CURRENCY = re.compile(rf"(?:{MONEY}|\b[A-Z]{{3}}|%) ?$")
_CURRENCIES = re.compile(rf"{MONEY} ?(?=\d)")


def _ends_a_range(lead: str, tail: str) -> bool:
    """Whether another figure and this one make a range. "Rose from 5 to 6" is no range."""
    joint = r" ?[-~] ?" if _CHANGE_VERB.search(lead) and _FROM.search(lead) else _SPAN
    others = [
        re.search(rf"({_FIGURE}){_UNIT_AFTER}{joint}-?$", lead[-50:]),
        re.match(rf"{_UNIT_AFTER}{joint}-?({_FIGURE})", tail),
        re.search(rf"{_BETWEEN}-?({_FIGURE}){_UNIT_AFTER}{_AND}-?$", lead[-60:]),
        re.search(rf"{_BETWEEN}-?$", lead) and re.match(rf"{_UNIT_AFTER}{_AND}-?({_FIGURE})", tail),
    ]
    return any(other and not is_year(other[1].rstrip(".,")) for other in others)


def _brackets_may_negate(before: str, number: str, lead: str, tail: str) -> bool:
    """Whether brackets may be an accountant's minus, unlike those of "Matam (3.9%)"."""
    if not (opened := re.search(r"\( ?$", before)):
        return False
    outside = before[: opened.start()]
    closed = re.match(rf" ?(?P<unit>[%‰]|{MONEY.lower()})? ?\)", tail)
    if closed and ARABIC.search(lead[-20:]):
        # Arabic prose sets plain counts in brackets.
        return bool(_CAN_BE_NEGATIVE.search(lead) or not (closed["unit"] or number.isdigit()))
    if _LINKED.search(plain(outside)) or re.search(rf"{MONEY} ?$", outside):
        return True
    if not closed:
        return False
    rest = tail[closed.end() :]
    if scale_at(rest) > 1 or re.match(r" ?(?:[%‰]|p(?:er|our|or) ?c|phan tram)", rest):
        return True
    named = bool(re.search(r"(\w)[\w'-]* ?$", outside)) and outside.split()[-1].istitle()
    if _CAN_BE_NEGATIVE.search(lead + tail):
        return not (named and closed["unit"])
    count = not re.search(r"[.,]\d\d?$", number) and not outside.rstrip().endswith("ed")
    return not (named or closed["unit"] or count)


def _is_in_expression(before: str, number: str, after: str) -> bool:
    """Whether the number is part of a power, a product or a fraction."""
    power = number == "10" and bool(re.match(rf"-?[\^{SUPERSCRIPTS}]", after))
    product = re.match(rf" ?[×x*·] ?10[-^{SUPERSCRIPTS}]", after) and scale_at(after) == 1
    fraction = re.match(r" (?:[¼-¾⅐-⅞]|\d/\d\b)", after)
    return bool(power or product or fraction or before.endswith(("^", "⁄")) or after[:1] == "⁄")


def _sign(before: str, lead: str) -> tuple[int, Doubt | None]:
    """How many characters at the end of `before` are a sure minus, or the doubt about them."""
    if not (dash := re.search(r"-( *)$", lead)):
        # A soft hyphen, a letter with no known character or an arrow may each show a fall.
        unknown = re.search("[\xad\ufffd\ue000-\uf8ff]$|[▼▽▾△▲↓] ?$", before)
        return 0, _MARK_BEFORE if unknown else None
    at = max(n for n, letter in enumerate(before) if plain(latin_digits(letter)) == "-")
    true_minus = before[at] == "−" and not re.search(r"\d ?$", lead[: dash.start()])
    if true_minus or (not dash[1] and _LINKED.search(lead[: dash.start()])):
        return len(before) - at, None
    return 0, _MAYBE_MINUS if dash.start() or dash[1] else _LIKELY_MINUS


def doubt_in_sentence(before: str, number: str, after: str) -> tuple[int, Doubt | None]:
    """Read the sign of a number from what its sentence prints on each side.

    Returns how many characters at the end of `before` belong to the number's minus sign (0 if it
    has no sure one), and the doubt that is left, if any.
    """
    whole = latin_digits(before[-200:])
    bare = _CURRENCY.sub("", whole)
    lead = plain(_CURRENCIES.sub("", bare))
    tail = plain(_CURRENCIES.sub("", latin_digits(after[:80])))
    minus, doubt = _sign(before, lead)
    if _is_in_expression(whole, number, latin_digits(after[:12])):
        return minus, _IN_EXPRESSION
    if _BOUND_BEFORE.search(lead[-40:]) or _BOUND_AFTER.match(tail):
        return minus, _BOUND._replace(signs=doubt.signs) if doubt else _BOUND
    if _ends_a_range(lead, tail):
        return minus, _RANGE._replace(signs=doubt.signs) if doubt else _RANGE
    if minus or doubt or lead.endswith("+"):
        return minus, doubt
    if re.match(r" ?[%‰]?-(?!-?[^\W\d])(?<! -)| ?[%‰]? -(?= ?(?:$|[%.,;)]))", tail):
        return 0, _MAYBE_MINUS
    if _MINUS_WORD.search(lead[-20:]):
        return 0, _WORDS_BEFORE._replace(signs=(-1, 1))
    if _FALL.search(lead[-40:]) or _NEGATIVE_AFTER.match(tail):
        return 0, _WORDS_BEFORE
    return 0, _BRACKETS if _brackets_may_negate(bare, number, lead, tail) else None


_DOUBTFUL_CELLS = (
    (rf"(?:{MONEY} ?)?\((.+)\) ?(?:%|{MONEY})?[*{RAISED}]*", _BRACKETS._replace(signs=(-1, 1))),
    (rf"(.+?) ?-%?[*{RAISED}]*", _LIKELY_MINUS),
    (rf"-{DETACHED}(.+)", _LIKELY_MINUS),
    ("[\xad\ufffd\ue000-\uf8ff▼▽▾△▲↓] ?(.+)", _MARK_BEFORE),
    (rf"(?:[{BOUND_SIGNS}]=?|\+/?-) ?(.+)", _BOUND),
    (rf"(.+?) ?[+{BOUND_SIGNS}]", _BOUND),
)


@lru_cache(maxsize=100_000)
def doubt_in_cell(cell: str) -> tuple[str, Doubt] | None:
    """The number in a table's cell such as "(5.2)", "5.2-" or "<5.2", and the doubt about it.

    None for a plain number and for any other text, such as the labels "(1)", "(000)" and "2019-".
    """
    text = latin_digits(cell).strip()
    if len(text) > 60 or text[:5].isalpha() or readings(text):
        return None
    if re.fullmatch(r"\((?:\d|1?[ .,']?000)\)", text):
        return None
    for form, doubt in _DOUBTFUL_CELLS:
        if (match := re.fullmatch(form, text)) and readings(match[1]) and not is_year(match[1]):
            signed = match[1].lstrip().startswith(("-", "+"))
            return match[1], doubt._replace(signs=(1,)) if signed else doubt
    return None


_DIGIT = re.compile(r"\d")


def is_figure(cell: Cell) -> bool:
    """Whether a cell holds one number, with or without a doubt about it."""
    if isinstance(cell, str) and not _DIGIT.search(cell):
        return False
    return is_number(cell) or bool(doubt_in_cell(str(cell)))


def is_sure_figure(cell: Cell) -> bool:
    """Whether the cell is a number, or a doubtful figure that could not head a column.

    "(5.2)" is one. "<5" and "(12)" are not, since they may be a class or a column's number.
    """
    if not (match := doubt_in_cell(cell) if isinstance(cell, str) else None):
        return is_number(cell)
    number, doubt = match
    return len(number) > 2 if len(doubt.signs) > 1 else bool(re.search(r"[.,]\d\d?%?$", number))


# Raised, lowered and stacked text

TO_SUPERSCRIPT = str.maketrans(dict(zip("0123456789", SUPERSCRIPTS, strict=True)) | RAISED_LETTERS)
_SIGN = re.compile(r"[-−–+%‰°*]+")
_STACKED = re.compile(rf"(?:\d[.,]?|(?<![^\n])[-+{DASHES}])\s*\n\s*(?=[.,]?\d)")
_DECIMALS = re.compile(r"[.,]\d+")


class TextPiece(NamedTuple):
    """A stretch of text in one style."""

    text: str
    shift: str = ""
    """"super" above the line, "sub" below it, and otherwise empty."""


def _footnote_mark(text: str, *, on_number: bool) -> str:
    """Raised text in a form that cannot be taken for more digits, or for more of a name."""
    mark = tidy(text)
    words = re.findall(r"\w+", mark)
    if not mark or _SIGN.fullmatch(mark):
        return mark
    if _DECIMALS.fullmatch(mark):
        return f"({mark})"
    # In "note 1", the mark is 1.
    words = words[1:] if len(words) == 2 and len(words[0]) > 2 and words[1].isdigit() else words
    if words and all(word.isascii() and word.isdigit() for word in words) and mark[0] not in "-−":
        return ",".join(words).translate(TO_SUPERSCRIPT)
    if not on_number:
        letters = words and all(len(word) == 1 for word in words) and mark[0] not in "-−"
        return "".join(f"({word})" for word in (words if letters else [mark.strip("()[]/")]))
    if all(re.fullmatch("[a-pr-z0-9]{1,2}", word) for word in words) and words:
        return ",".join(words).translate(TO_SUPERSCRIPT)
    return f"[{words[0]}]" if len(words) == 1 and len(words[0]) < 3 else "*"


def join_pieces(pieces: Sequence[TextPiece]) -> str:
    """The pieces as one text, with raised digits as superscript characters.

    Lowered text is a note after a digit, and part of the word after a letter, as in CO₂.
    """
    whole = "".join(piece.text for piece in pieces)
    if not any(piece.shift for piece in pieces):
        return whole
    level = "".join(piece.text for piece in pieces if not piece.shift).strip()
    if not level and re.search(r"[^\W\d]{3}", whole):
        return whole  # small print
    on_number = is_number(level)
    text = ""
    for shift, group in groupby(pieces, lambda piece: piece.shift):
        stretch = "".join(piece.text for piece in group)
        if not shift or (shift == "sub" and text[-1:].isalpha()):
            text += stretch
        else:
            mark = _footnote_mark(stretch, on_number=on_number)
            if mark[:1] in SUPERSCRIPTS and re.search(r"(?i)[^\W\d]{2}m$", text[-3:]):
                text += " "  # or Salem² would read as a unit, like km²
            spaced = not on_number and stretch[-1:].isspace()
            text += f"{mark} " if spaced else mark
    return text


def cell_text(text: str) -> str:
    """A cell's text on one line, unless it holds numbers stacked on lines of their own."""
    return text if _STACKED.search(text) else tidy(text)


def block_text(text: str) -> str:
    """A block's text on one line, with a bar between numbers that were stacked."""
    return tidy(_STACKED.sub(lambda stacked: f"{stacked[0]} | ", text))
