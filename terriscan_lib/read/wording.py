"""Comparing a table's labels with the registry's phrases, and what a label says beyond them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from terriscan_lib.read.glossary import family, sense_of_stems
from terriscan_lib.read.notation import is_year
from terriscan_lib.read.words import stems

Ages = tuple[int, int | None]
"""The youngest and the oldest age of a group, which has no oldest if it is open."""

LIST = re.compile(r"(?i),| (?:and|et|y|e|dan|và) | وال")
"""Finds the sign that a text lists several things."""
BEFORE_DECEMBER = (
    r"(?:jan|ene|f[eé][bv]|mar|a[pbv]r|ma[iy]|mei|ju[nl]|jui[nl]|aug|ag[ou]|ao[uû]|se[pt]|o[cku]t"
    r"|no[pv])(?:t|ch|il|e|y|ust|tember|ober|ember|r?uar[iy]|o|i|io|ho|sto|let|t?i?emb?r[eo]"
    r"|[ou]br[eo]|v?r?ier|e?i?ro|et|stus|s|ço|zo)?"
)
"""A pattern for the names of the first eleven months."""
_MONTH = rf"(?:{BEFORE_DECEMBER}|d[eéi][cz]\w*|desember)"
_REWRITTEN = [
    (re.compile(pattern), words)
    for pattern, words in (
        # A day's date, a label's number and a footnote's mark say nothing of what is counted.
        (rf"(?i)\b\d\d?(?:er|st|th|º)?[- ](?:de )?{_MONTH}\b(?:-\d\d\b)?", " "),
        (rf"(?i)\b{_MONTH}\.? \d\d?,|\b\d{{4}}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./](?=\d{{4}})", " "),
        (
            r"^(?:[A-Z]{0,4}\d+(?:\.\d+)*(?:[.):]| [-–:])|\d+(?:\.\d+)+|[A-Z]+\d{3}\w?) (?=\D{4})",
            "",
        ),
        # Nor does a portal's code for its variable, such as "SP.POP.TOTL" or "IADM02 (%)".
        (r"^(?:[A-Z]{2,}(?:\.[A-Z\d]{2,}){2,}|[A-Z]{3,}\d\d[\w.]*(?= [(\[])) (?=\D{4})", ""),
        (r"^[A-Z]+\d{3}(?:_[A-Z]+)? [-–:] ", ""),
        (r"(?<=[^\W\d]{3}) ?(?:\(\d\)|\d/)$", ""),
        (r"(?<=[a-z]{2})(?=[A-Z][a-z])", " "),
        (r"\bSP ?(?=20\d0\b)", "sensus penduduk "),
        (r"(?<=[^\W\d_]{3})(?=(?:19|20)\d\d\b)", " "),
        (r"(?i)\b(?:no|nos|nb|nbre|n[°º])\.? ?(?:of|de) |\bn[°º]|\(no\.?\)|^no\.$", " number "),
        (r"(?i)\b(?:sq\.? ?|square )k(?:m|ilomet\w+)s?\b|\bkm ?²|_sq_?km", " km2 "),
        (r"(?<=\d) ?\+|(?<=ans|ños|ars) ?\+", " over "),
        (r"(?:≥|>=) ?(\d+)", r" \1 over "),
        (r"< ?(?=\d)", " under "),
        (r"(?i)(?<=\d) ?(?:y|et|e|ou|o) ?(?=mas\b|más\b|mais\b|plus\b)", " "),
        (r"(?<=[^\W\d])- (?=[^\W\d])", " "),
    )
]


def _root(stem: str) -> str:
    """A stem without the ending of its gender, as in ocupado and ocupada."""
    return stem.rstrip("ao") if len(stem) > 4 and stem.isascii() else stem


@cache
def _roots(words: str) -> frozenset[str]:
    return frozenset(map(_root, stems(words)))


def _links() -> frozenset[str]:
    return _roots(
        "of the and or in for a an to at de du des la le les l d en et ou au aux del el los las "
        "y o da das dos em e di của và في من و"
    )


def negations() -> frozenset[str]:
    """The words that turn a label into its opposite."""
    return _roots("no non not without sans pas sin sem não tidak tanpa bukan không غير بدون لا")


def _without_initials(text: str) -> str:
    """The text without initials that only repeat the words before them.

    >>> _without_initials("Pendapatan Asli Daerah (PAD)"), _without_initials("Revenue (IGF)")
    ('Pendapatan Asli Daerah', 'Revenue (IGF)')
    """

    def kept(short: re.Match[str]) -> str:
        words = [word for word in stems(text[: short.start()]) if _root(word) not in _links()]
        return "" if "".join(word[0] for word in words).endswith(short[1].lower()) else short[0]

    return re.sub(r" ?\(([A-Z]{2,6})\)", kept, text)


@lru_cache(maxsize=200_000)
def _stems(text: str) -> tuple[str, ...]:
    text = _without_initials(text)
    for pattern, words in _REWRITTEN:
        text = pattern.sub(words, text)
    return stems(text)


@lru_cache(maxsize=200_000)
def roots(text: str) -> tuple[str, ...]:
    """The words by which a label is matched, without endings and without words such as "of".

    >>> roots("No. of households") == roots("number_household")
    True
    """
    found = [_root(stem) for stem in _stems(text)]
    # "For rent" is not "rent".
    return tuple(x for n, x in enumerate(found) if x not in _links() or (not n and x == "for"))


class Hit(NamedTuple):
    """A phrase that a label holds, and the list that the phrase is from."""

    role: str
    words: tuple[str, ...]
    in_order: bool = True
    notions: frozenset[str] = frozenset()
    """What the glossary makes of the phrase."""

    @property
    def parts(self) -> frozenset[str]:
        """The breakdowns that it names."""
        return Rest(self.notions, (), ()).parts


def _is_spread(phrase: Sequence[str], words: Sequence[str]) -> bool:
    """Whether a long phrase stands in order among words, with at most two others inside it."""
    starts = (n for n, word in enumerate(words) if word == phrase[0] and len(phrase) > 3)
    stretches = (iter(words[n : n + len(phrase) + 2]) for n in starts)
    return any(all(word in stretch for word in phrase) for stretch in stretches)


class Phrases:
    """Lists of phrases by role, ready to be looked for in labels.

    >>> phrases = Phrases({"add": ["tap"], "others": ["public tap"]})
    >>> phrases.best("Public taps").role, phrases.best("Tap in yard").role, phrases.best("Well")
    ('others', 'add', None)
    """

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        self._by_word: dict[str, list[Hit]] = defaultdict(list)
        self._seen: dict[str, list[Hit]] = {}
        self._roles = list(lists)
        texts = [(role, text) for role, listed in lists.items() for text in listed]
        for (role, words), text in {(role, roots(text)): text for role, text in texts}.items():
            if words:
                hit = Hit(role, words, notions=rest(text).notions)
                self._by_word[max(words, key=len)].append(hit)
        self.all = [hit for hits in self._by_word.values() for hit in hits]

    def __bool__(self) -> bool:
        return bool(self.all)

    def among(self, words: frozenset[str]) -> list[Hit]:
        """The phrases that have all their words among these, longest first."""
        hits = (hit for word in sorted(words & self._by_word.keys()) for hit in self._by_word[word])
        found = [hit for hit in hits if words.issuperset(hit.words)]
        return sorted(found, key=lambda hit: (-len(hit.words), self._roles.index(hit.role)))

    def hits(self, text: str) -> list[Hit]:
        """The phrases in a text, longest first.

        A short label may have their words in any order, and a long one may put a few between them.
        """
        if text not in self._seen:
            words = roots(text)
            line, found = f" {' '.join(words)} ", []
            for hit in (
                hit for word in dict.fromkeys(words) for hit in self._by_word.get(word, ())
            ):
                if f" {' '.join(hit.words)} " in line:
                    found.append(hit)
                elif (
                    set(hit.words) <= set(words)
                    and (len(words) <= len(hit.words) + 4 or _is_spread(hit.words, words))
                    and not negations() & {*hit.words, *words}
                ):
                    found.append(hit._replace(in_order=False))
            order = self._roles.index
            self._seen[text] = sorted(
                found, key=lambda hit: (-len(hit.words), not hit.in_order, order(hit.role))
            )
        return self._seen[text]

    def best(self, text: str) -> Hit | None:
        """The longest phrase in a text. Of two as long, that of the earlier list."""
        return next(iter(self.hits(text)), None)


class Rest(NamedTuple):
    """What a label says beyond some words."""

    notions: frozenset[str]
    unknown: tuple[str, ...]
    numbers: tuple[int, ...]
    """Those that are no years."""

    @property
    def parts(self) -> frozenset[str]:
        """The breakdowns that it names. Both sexes, or town and country, are no breakdown."""
        named = self.notions & family("part")
        for pair in ({"male", "female"}, {"urban", "rural"}):
            named = named - pair if pair <= named else named
        return named

    def is_only(self, *notions: str) -> bool:
        """Whether it has some of these notions, and no other word."""
        return bool(self.notions) and self.notions <= set(notions) and not self.unknown

    def ages(self, *, by_age: bool) -> Ages | None:
        """The age group that it names. Where a table is `by_age`, bare numbers are ages.

        >>> [rest(x).ages(by_age=True) for x in ("De 0-4", "85 +", "Under 15", "Total")]
        [(0, 4), (85, None), (0, 14), None]
        """
        bounded = self.notions & {"over", "under"}
        said = "age" in self.notions or ("year" in self.notions and (bounded or self.numbers[1:]))
        counted = self.notions & (family("subject") - {"age", "over", "under", "population"})
        if not 0 < len(self.numbers) < 3 or max(self.numbers) > 120:
            return None
        if not said and (not by_age or counted or self.unknown):
            return None
        low, high = min(self.numbers), max(self.numbers)
        if low == high and bounded:
            return (low, None) if "over" in bounded else (0, low - 1)
        return low, high


@lru_cache(maxsize=200_000)
def rest(label: str, known: frozenset[str] = frozenset()) -> Rest:
    """What a label says once the `known` roots are taken out of it."""
    stemmed = _stems(label)
    kept = [stem for stem in stemmed if _root(stem) not in known or _root(stem) in _links()]
    meaning = sense_of_stems(tuple(kept))
    # "1000" in "per 1000" is part of a unit.
    numbers = [word for word in meaning.others if word.isdecimal() and len(word) < 10]
    return Rest(
        meaning.notions,
        tuple(x for x in meaning.others if not x.isdecimal() and (len(x) > 1 or len(stemmed) < 2)),
        tuple(int(n) for n in numbers if not is_year(n) and not re.fullmatch("10{2,}|0{3,}", n))
        or ((100,) if "100" in numbers and "over" in meaning.notions else ()),
    )


def tile(groups: Sequence[Ages], wanted: Ages) -> list[Ages] | None:
    """The fewest age groups that make up a range exactly, or None if none do.

    >>> tile([(0, 4), (5, 14), (5, 9), (15, None)], (0, 14))
    [(0, 4), (5, 14)]
    """
    low, high = wanted
    ends = {group: 999 if group[1] is None else group[1] for group in groups if group[0] == low}
    for group in sorted(ends, key=lambda group: -ends[group]):
        if high is not None and ends[group] > high:
            continue
        if group[1] == high:
            return [group]
        if group[1] is not None and (later := tile(groups, (group[1] + 1, high))):
            return [group, *later]
    return None


def with_sexes_spelt(labels: Iterable[str]) -> dict[str, str]:
    """The labels that give a sex by its initial, with the word in its place.

    Only the pair tells what a letter means: M is male beside F, and female beside H.

    >>> with_sexes_spelt(["H", "M", "Área"]), with_sexes_spelt(["M_0_4", "F_0_4"])["M_0_4"]
    ({'H': 'Male', 'M': 'Female'}, 'Male_0_4')
    """
    lettered = [label for label in dict.fromkeys(labels) if _INITIAL.search(label)]
    known = {label.upper() for label in lettered}

    def spelt(label: str, words: Mapping[str, str]) -> str:
        return _INITIAL.sub(lambda letter: words.get(letter[0].upper(), letter[0]), label)

    def paired(one: str, other: str) -> bool:
        return any((twin := spelt(x, {one: other})) != x and twin in known for x in known)

    for male, female in ("MF", "HM", "HF", "LP"):
        # Beside G, the letters only number a list.
        if paired(male, female) and not paired(male, "G"):
            words = {male: "Male", female: "Female", "T": "Total"}
            return {label: spelt(label, words) for label in lettered}
    return {}


_INITIAL = re.compile(r"(?i)(?<![^\W_])[a-z](?![^\W_]|['’])")
_BY = re.compile(
    r"(?i)\b(?:by|according to|par(?! (?:habitant|ménage|pièce))|selon|suivant|seg[uú]n|segundo"
    r"|por(?! (?:cada|hogar|habitante|cien|mil|\d))|menurut|berdasarkan|(?:phân |chia )?theo"
    r"|حسب|بحسب|وفقا|طبقا)\b"
)
_NUMBERING = re.compile(
    r"(?i)^\W*(?:(?:table|tableau|tabla|cuadro|quadro|tabela|tabel|bảng|biểu|جدول)\b\W*"
    r"(?:n[°ºo]\W*)?)?(?:[IVX]*[-\d.]*\d\b\W*)?"
)

_ASIDES = re.compile(
    r"(?i)\((?:cont\w*\.?(?:'d)?|suite(?: et fin)?|tiếp theo|lanjutan|تابع)\)"
    r"|^(?:title|titre|t[ií]tulo|nombre de la tabla|judul) ?:"
)


def subject_line(caption: str) -> str:
    """What a caption says is counted, without the table's number and its breakdowns.

    >>> subject_line("Table 3.1: Population by sex and age, 2020")
    'Population'
    """
    bare = _NUMBERING.sub("", _ASIDES.sub(" ", caption.replace("_", " ")))
    return _BY.split(bare)[0].strip()
