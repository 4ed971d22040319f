"""The statistical notions that a label expresses, in any of the seven languages.

glossary.txt lists each notion with its spellings, under the heading of its family: "area" for kinds
of place, "whole" for totals, "part" for breakdowns, "subject" for what is counted, and so on.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from terriscan_lib.read.words import stems


@dataclass(frozen=True)
class Sense:
    """What a label means: the glossary's notions that it expresses, and its other words."""

    notions: frozenset[str]
    others: tuple[str, ...]
    """The words and numbers that the glossary does not know."""


@cache
def _glossary() -> tuple[dict[tuple[str, ...], set[str]], dict[str, set[str]]]:
    """The notions of each phrase, and the notions of each family."""
    phrases: dict[tuple[str, ...], set[str]] = defaultdict(set)
    families: dict[str, set[str]] = defaultdict(set)
    section = ""
    source = files("terriscan_lib.read").joinpath("glossary.txt")
    for line in source.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            notion, spellings = line.split(":")
            families[section].add(notion)
            for phrase in spellings.split(","):
                phrases[stems(phrase)].add(notion)
    return dict(phrases), dict(families)


@cache
def family(*sections: str) -> frozenset[str]:
    """The notions under these headings of the glossary."""
    return frozenset(notion for section in sections for notion in _glossary()[1][section])


@lru_cache(maxsize=100_000)
def sense(label: str) -> Sense:
    """The notions that a label expresses, and the words that are left over.

    The longest phrase wins, so that "thành thị" is urban and "tỷ lệ" is no billion.

    >>> sense("Ménages de Thiès") == sense("Households in Thies")
    True
    """
    return sense_of_stems(stems(label))


def sense_of_stems(words: tuple[str, ...]) -> Sense:
    """The sense of words that are stems already, and must not lose a second ending."""
    phrases = _glossary()[0]
    notions: set[str] = set()
    others = []
    at = 0
    while at < len(words):
        for length in range(min(4, len(words) - at), 0, -1):
            if known := phrases.get(words[at : at + length]):
                notions |= known if "filler" not in known else set()
                break
        else:
            others.append(words[at])
        at += length
    if "total fertility" in notions:
        notions.add("fertility")
    return Sense(frozenset(notions), tuple(others))


AREA_KINDS = ("country", "province", "district", "city", "parish", "neighbourhood")


def area_rank(label: str) -> int | None:
    """The kind of area that a label names, from 0 (country) to 5 (neighbourhood), or None."""
    notions = sense(label).notions
    return next((n for n, kind in enumerate(AREA_KINDS) if kind in notions), None)


def is_category(label: str) -> bool:
    """Whether the label is a breakdown such as "Mulheres", "Total" or "De 0-4", and no place."""
    meaning = sense(label)
    breakdowns = family("whole", "part", "key", "measure") | {"age", "over", "under", "population"}
    numbers = [word for word in meaning.others if word.isdigit()]
    known = len(numbers) == len(meaning.others) and meaning.notions <= breakdowns
    return known and bool(meaning.notions or numbers)


def is_subject(label: str) -> bool:
    """Whether the label says what is counted, and shows no sign of naming a place."""
    meaning = sense(label)
    if all(word.isdigit() for word in meaning.others):
        areas = meaning.notions & family("area")
        return not areas or bool(meaning.notions & family("subject", "measure"))
    if meaning.notions & family("area"):
        return False
    later = [word.strip("(),") for word in label.split()[1:]]
    if any(word.istitle() and sense(word).others for word in later) or (later and label.istitle()):
        return False
    return bool(meaning.notions - family("whole")) or any(w.islower() and len(w) > 4 for w in later)
