"""Finding a place's name in labels and sentences, whatever its accents, spacing or script."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import MONEY
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.words import ARABIC, fold, plain

# The numbering or footnote mark of a label, as in "1.2 Dakar" or "Dakar (a)".
_CODE = re.compile(
    r"^\W*(?:\d+(?:\.\d+)*|[ivx]+(?=[.)])|[a-z](?=[.)])(?!\.[a-z]\.))\W+|\((?:\d|[a-z])\)|\d/$"
)
# Brazilian tables follow a name with its state's two letters, as in "Campinas (SP)".
_STATE_CODE = re.compile(r"(.*[a-zà-ÿ].*?|.{4,}?)(?: \(| [-–] | ?/)([A-Z]{2})\)?")
# A code before a name, as in "FS161 : Letsemeng", or its initials after it.
_LETTERED_CODE = re.compile(r"(?:[A-Z]{1,4}\d+[A-Z]?(?: ?[-–:])?|[A-Z]{3}(?: ?:| -)) (.+)")
_INITIALS = re.compile(r"(.+) \(([A-Z]{3,5})\)")
# Vietnamese tables print a region's name and then its translation.
_TRANSLATED = re.compile(
    "(.*[ĂăĐđƠơƯư\u1ea0-\u1ef9](?:.*[À-ỹ])?[a-zA-Z]*)(?: -)? ([A-Z][A-Za-z]+(?: [A-Za-z]+)+)"
)
_ENGLISH = re.compile(r"(?i)^\w*(?:[aeiou][^aeiouy ]+[aeiou]|(?:th|st|[dlrs])\b)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIRECTION = re.compile(
    "(?:north|south|east|west)(?:ern)?|central|upper|lower|greater|old|nord|sud|ouest|grand|haut"
    "|bas|norte|sul|oeste|gran|alto|bajo|baixo|bac|tay"
    "|utara|selatan|timur|barat|tengah|tenggara|pusat|raya|hulu|hilir"
    "|(?:ال)?(?:شمال|جنوب|شرق|غرب)(?:يه)?|الجديده|الكبري"
)
_OPENER = re.compile("while|whereas|however|only|but|also|ainsi|seule?|mais|tai|sedangkan|namun")


# Letters that one script's spelling of a name has and another's lacks, or writes otherwise.
_ALIKE = str.maketrans("qcgjzpv", "kkkksbf", "aeiouwyh`' ")


@cache
def _countries() -> dict[str, set[str]]:
    from babel import Locale

    codes: dict[str, set[str]] = {}
    for language in ("en", "fr", "es", "pt", "ar", "vi", "id"):
        for code, name in Locale(language).territories.items():
            if code.isalpha():
                codes.setdefault(fold(name).replace(" ", ""), set()).add(code)
    return codes


def countries_named(label: str) -> set[str]:
    """The two-letter codes of the countries that have this name."""
    return _countries().get(fold(label).replace(" ", ""), set())


def country_names(code: str) -> list[str]:
    """The folded names of the country with this two-letter code."""
    return [name for name, codes in _countries().items() if code in codes]


def without_kind(label: str) -> str:
    """A label's folded words without those at its ends that give a code or a kind of area.

    >>> without_kind("DISTRITO Cidade de Pemba"), without_kind("1308 Manta")
    ('pemba', 'manta')
    """

    def is_kind(words: list[str]) -> bool:
        meaning = sense(" ".join(words))
        return bool(meaning.notions) and meaning.notions <= family("area") and not meaning.others

    words = fold(_CODE.sub(" ", plain(label))).split()
    start = max((n for n in range(1, min(5, len(words))) if is_kind(words[:n])), default=0)
    words = words[start:]
    end = min((n for n in range(1, len(words)) if is_kind(words[n:])), default=len(words))
    return " ".join(words[:end])


def sound_of(name: str) -> str:
    """A name's consonants in Latin letters, which its spellings in two scripts often share.

    >>> sound_of("Kénitra") == sound_of("القنيطرة"), sound_of("Bishkek") == sound_of("Бишкек")
    (True, True)
    """
    from anyascii import anyascii

    latin = anyascii(re.sub(r"\bال(?=..)|\b[ae]l ", "", fold(name))).lower()
    return re.sub(r"(.)\1+", r"\1", latin.translate(_ALIKE))


def names_a_country(label: str) -> bool:
    """Whether the label is a country's name in one of the seven languages."""
    return bool(countries_named(label))


def proper_names(text: str) -> list[str]:
    """Capitalised words that the glossary does not know, any of which may be a place."""
    words = re.findall(r"(?<![\w.])[^\W\d]{2,}", text)
    return [w for w in words if w.istitle() and sense(w).others and not re.fullmatch(MONEY, w)]


def is_coupled(text: str, start: int, end: int) -> bool:
    """Whether the name at `text[start:end]` is one of a pair, as in "Dakar and Thiès"."""
    joined = r" (?:and|et|y|e|và|dan|&) (?:de |of )?"
    sides = re.search(rf"(\w+){joined}$", text[:start]), re.match(rf"{joined}(\w+)", text[end:])
    return any(side and proper_names(side[1]) for side in sides)


def _pattern(name: str) -> str:
    """A pattern for the name in folded text.

    Spaces may come and go, and an accented letter may have been exported as a question mark.
    """
    letters = []
    for letter in unicodedata.normalize("NFC", name):
        for folded in fold(letter).replace(" ", ""):
            lossy = not letter.isascii() and not ARABIC.match(letter)
            letters.append(f"[{folded}?]" if lossy else re.escape(folded))
    if ARABIC.match(name):
        return "(?<![^ ])[وبل]?" + " ?".join(letters)
    # With a letter first, and the test for a word's start after it, the search is far quicker.
    return " ?".join([f"{letters[0]}(?<![^ ].)", *letters[1:]]) if letters else "(?!)"


class PlaceName:
    """A place, known by any of its spellings.

    >>> place = PlaceName(["Kénitra", "القنيطرة"])
    >>> place.is_all_of("Commune de KENITRA"), place.is_all_of("Rabat-Salé-Kénitra")
    (True, False)
    """

    def __init__(self, names: Sequence[str]) -> None:
        given = [names] if isinstance(names, str) else names
        self.names = tuple(name.strip() for name in given if fold(name))
        if not self.names:
            raise BadInput("No place was named. Give --place once for each spelling.")
        spellings = "|".join(_pattern(n) for n in sorted(self.names, key=len, reverse=True))
        self._pattern = re.compile(f"(?:{spellings})(?![^ ])")

    def __str__(self) -> str:
        return self.names[0]

    @cached_property
    def is_country(self) -> bool:
        """Whether any of the spellings is a country's name."""
        return any(map(names_a_country, self.names))

    def in_folded(self, folded: str) -> bool:
        """Whether the place is named in text that `words.fold` has already folded."""
        return bool(self._pattern.search(folded))

    def offsets_in(self, folded: str) -> list[int]:
        """Where each mention of the place begins in text that is already folded."""
        return [match.start() for match in self._pattern.finditer(folded)]

    def named_in(self, text: str) -> bool:
        """Whether the place is named in the text, even as part of a longer name."""
        return self.in_folded(fold(text))

    def without(self, text: str) -> str:
        """The text, folded and with the place's name taken out."""
        return self._pattern.sub(" ", fold(text)).strip()

    def is_all_of(self, label: str, *, header: bool = False) -> bool:
        """Whether the label names the place, and adds only words like "district of" or "total".

        A column's `header` may also say what is counted.
        """
        if not self.named_in(label):
            return False
        if (stated := _STATE_CODE.fullmatch(label)) and not sense(stated[2]).notions:
            return self.is_all_of(stated[1], header=header) or not self.without(label)
        if (coded := _LETTERED_CODE.fullmatch(label)) and not _DIRECTION.match(fold(label)):
            return self.is_all_of(coded[1], header=header) or not self.without(label)
        short = _INITIALS.fullmatch(label)
        if short and "".join(re.findall(r"\b[A-Z]", short[1])) == short[2]:
            return self.is_all_of(short[1], header=header)
        pieces = re.findall("[\u0600-\u06ff][^A-Za-z]*" if ARABIC.search(label) else "$^", label)
        latin = re.sub("[\u0600-\u06ff]", " ", label)
        if pieces and re.search("[A-Za-z]{3}", latin):
            # The same name is printed in two scripts.
            halves = (" ".join(pieces), latin)
            return any(self.is_all_of(half, header=header) for half in halves)
        paired = _TRANSLATED.fullmatch(label[:200])
        if paired and _ENGLISH.search(paired[2]) and any(map(self.is_all_of, paired.groups())):
            return True
        rest = self.without(_CODE.sub(" ", plain(label)))
        if not self.named_in(_CODE.sub(" ", plain(label))):
            rest = self.without(label)
        allowed = family("area", "whole") | {"urban", "rural", "year"}
        if header:
            allowed |= family("subject", "measure", "part") - {"new"}
        meaning = sense(rest)
        # Articles and "Nam" (south) begin other names: La Libertad, Nam Từ Liêm.
        if rest and (not (meaning.notions or meaning.others) or "nam" in rest.split()):
            return False
        return meaning.notions <= allowed and all(map(_YEAR.fullmatch, meaning.others))

    def may_be_all_of(self, label: str) -> bool:
        """Whether a longer label may be the place's formal name, or that of its council or utility.

        >>> [PlaceName(["Cali"]).may_be_all_of(x) for x in ("Santiago de Cali", "Cali Norte")]
        [True, False]
        """
        name = without_kind(label)
        rest = self.without(name)
        # "San" would read as the French for "without".
        meaning, words = sense(re.sub(r"\bsan\b", "santo", rest)), rest.split()
        joined = any(
            re.search(r"\w[-–/]$", label[:a]) or re.match(r"[-–/]\w", label[b:])
            for a, b in self.spans(label)
        )
        if not self.named_in(name) or joined or any(map(_DIRECTION.fullmatch, words)):
            return False
        bodies = {"city", "water", "sanitation", "business"}
        if meaning.notions - bodies or len(meaning.others) > 3 or re.search(r"\d", rest):
            return False
        return bool(meaning.notions or (meaning.others and {"de", "del", "do", "da"} & set(words)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each mention of the place in the text as printed."""
        words = [(m, fold(m[0])) for m in re.finditer(r"[\w\u0300-\u036f\u064b-\u065f]+", text)]
        folded = ""
        word_at: list[re.Match[str]] = []
        for word, spelling in words:
            if spelling:
                folded += f"{spelling} "
                word_at += [word] * (len(spelling) + 1)
        matches = self._pattern.finditer(folded)
        return [
            (word_at[match.start()].start(), word_at[match.end() - 1].end()) for match in matches
        ]

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """Whether `text[start:end]` is a whole name, unlike the end of Rabat-Salé-Kénitra."""
        before, after = text[:start], text[end:]
        if re.search(r"\w[-–/] ?$", before) or re.match(r"[-–/] ?[^\W\d]", after):
            return False
        neighbours = (
            re.search(r"([^\W\d]+)(?: | [-–] )$", before),
            re.match(r" ([^\W\d]+)", after),
        )
        for side, word in zip("<>", neighbours, strict=True):
            if word and _DIRECTION.fullmatch(fold(word[1])):
                return False
            if word and word[1][0].isupper() and sense(word[1]).others:
                opens = side == "<" and _OPENER.fullmatch(fold(word[1]))
                if not opens and not word[1].isupper():
                    return False
        return True
