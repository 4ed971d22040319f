"""Comparing a table's labels with the registry's phrases, and what a label says beyond them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.notation import is_year
from terriscan_lib.read.words import stems

Ages = tuple[int, int | None]
"""The youngest and the oldest age of a group, which has no oldest if it is open."""

LIST = re.compile(r"(?i),| (?:and|et|y|e|dan|và) | وال")
"""Finds the sign that a text lists several things."""
_REWRITTEN = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"(?<=[a-z]{2})(?=[A-Z][a-z])", " "),
        (r"(?i)\b(?:no|nos|nb|nbre|n[°º])\.? ?(?:of|de) |\bn[°º]|\(no\.?\)|^no\.$", " number "),
        (r"(?i)\b(?:sq\.? ?|square )k(?:m|ilomet\w+)s?\b|\bkm ?²|_sq_?km", " km2 "),
        (r"(?<=\d) ?\+|(?<=ans|ños|ars) ?\+", " over "),
        (r"(?:≥|>=) ?(\d+)", r" \1 over "),
        (r"< ?(?=\d)", " under "),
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


@lru_cache(maxsize=200_000)
def _stems(text: str) -> tuple[str, ...]:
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
        for hit in dict.fromkeys(Hit(role, roots(text)) for role, text in texts):
            if hit.words:
                self._by_word[max(hit.words, key=len)].append(hit)
        self.all = [hit for hits in self._by_word.values() for hit in hits]

    def __bool__(self) -> bool:
        return bool(self.all)

    def among(self, words: frozenset[str]) -> list[Hit]:
        """The phrases that have all their words among these, longest first."""
        hits = (hit for word in sorted(words & self._by_word.keys()) for hit in self._by_word[word])
        found = [hit for hit in hits if words.issuperset(hit.words)]
        return sorted(found, key=lambda hit: (-len(hit.words), self._roles.index(hit.role)))

    def hits(self, text: str) -> list[Hit]:
        """The phrases in a text, longest first. A short label may have their words in any order."""
        if text not in self._seen:
            words = roots(text)
            line, found = f" {' '.join(words)} ", []
            for hit in (
                hit for word in dict.fromkeys(words) for hit in self._by_word.get(word, ())
            ):
                if f" {' '.join(hit.words)} " in line:
                    found.append(hit)
                elif (
                    len(words) <= len(hit.words) + 4
                    and set(hit.words) <= set(words)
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
    meaning = sense(" ".join(kept))
    # "1000" in "per 1000" is part of a unit.
    numbers = [word for word in meaning.others if word.isdecimal() and len(word) < 10]
    return Rest(
        meaning.notions,
        tuple(word for word in meaning.others if not word.isdecimal() and len(word) > 1),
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


_BY = re.compile(
    r"(?i)\b(?:by|according to|par(?! (?:habitant|ménage|pièce))|selon|suivant|seg[uú]n|segundo"
    r"|por(?! (?:cada|hogar|habitante|cien|mil|\d))|menurut|berdasarkan|(?:phân |chia )?theo"
    r"|حسب|بحسب|وفقا|طبقا)\b"
)
_NUMBERING = re.compile(
    r"(?i)^\W*(?:(?:table|tableau|tabla|cuadro|quadro|tabela|tabel|bảng|biểu|جدول)\b\W*"
    r"(?:n[°ºo]\W*)?)?(?:[IVX]*[-\d.]*\d\b\W*)?"
)


def subject_line(caption: str) -> str:
    """What a caption says is counted, without the table's number and its breakdowns.

    >>> subject_line("Table 3.1: Population by sex and age, 2020")
    'Population'
    """
    return _BY.split(_NUMBERING.sub("", caption.replace("_", " ")))[0].strip()
