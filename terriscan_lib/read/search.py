"""Ranking a place's figures against a subject, in any of the six languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from terriscan_lib.model.quotes import Candidate
from terriscan_lib.read.claims import Claim
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.notation import is_year
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.place_names import Finding
from terriscan_lib.read.printed_figures import Figure, Written
from terriscan_lib.read.words import stems

_COUNTED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_SPELT = {stems(word)[0]: str(n) for n, word in enumerate(_COUNTED)}
# How much a match is worth in the figure's own labels, its caption, and the document's title.
_OWN, _CAPTION, _TITLE = 1.0, 0.7, 0.35
_STANDING = {"verified": 0.0, "attested": -0.1, "undecidable": -1.0, "refuted": -3.0}


@lru_cache(maxsize=200_000)
def _keys(label: str) -> frozenset[str]:
    """A label's notions, numbers and other words. Years are judged apart."""
    label = re.sub(r"(?i)\bq([1-4])\b", r"quarter \1", re.sub(r"(?<=\d) ?\+", " or more ", label))
    meant = sense(label)
    words = (_SPELT.get(word, word) for word in meant.others if not is_year(word))
    keys = {str(int(w)) if w.isdecimal() and len(w) < 9 else f"~{w[:6]}" for w in words}
    return meant.notions | {key for key in keys if len(key) > 2 or key.isdecimal()}


def _weight(key: str) -> float:
    if key in family("area", "whole", "key") or key in ("number", "value", "unit"):
        return 0.3
    if key in ("thousand", "million", "billion"):
        return 0.4
    return 0.6 if key in family("measure") or key == "population" else 1.0


@dataclass(frozen=True)
class _Setting:
    """The words around a figure, without the place's own name."""

    own: tuple[str, ...]
    caption: tuple[str, ...]
    headers: tuple[str, ...] = ()
    """Those of the whole table. A word that heads another column says little of this one."""
    prose: bool = False


@lru_cache(maxsize=200_000)
def _all_keys(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(_keys, labels))


@lru_cache(maxsize=200_000)
def _phrase(labels: tuple[str, ...]) -> str:
    return " | ".join(f" {' '.join(stems(label))} " for label in labels)


class _Subject:
    def __init__(self, about: str, terms: Sequence[Sequence[str]], title: str) -> None:
        self.keys, self.title = _keys(about), _keys(title)
        asked = _phrase((about,))
        groups = [[_phrase((term,)) for term in group if stems(term)] for group in terms]
        self.groups = [g for g in groups if any(term in asked for term in g)]
        self.whole = sum(map(_weight, self.keys)) + len(self.groups) or 1.0

    def score(self, setting: _Setting) -> tuple[float, float, list[str]]:
        """The score, the share of the subject that was found, and which parts."""
        own, caption = _all_keys(setting.own), _all_keys(setting.caption)
        caption_only = caption - _all_keys(setting.headers)
        found = {
            key: _weight(key)
            * (_OWN if key in own else _CAPTION if key in caption_only else _TITLE)
            for key in self.keys
            if key in own or ((key in caption or key in self.title) and not key.isdecimal())
        }
        covered = sum(map(_weight, found))
        for group in self.groups:
            for labels, worth in ((setting.own, _OWN), (setting.caption, _CAPTION)):
                if term := next((t for t in group if t in _phrase(labels)), ""):
                    found[f"~{term.strip()}"] = found.get(f"~{term.strip()}", 0) + worth
                    covered += 1
                    break
        score = sum(found.values())
        if setting.prose:
            score = 0.8 * score - 0.6
        else:
            # A breakdown that was not asked for is another figure: the women, or ages 0 to 4.
            extra = own - self.keys
            score -= 0.7 * len(extra & family("part"))
            score -= 0.5 * any(key.isdecimal() for key in extra)
            score -= 0.4 * ("percent" in extra and "rate" not in self.keys)
            score -= 0.15 * min(len(extra & family("subject")), 3)
            score -= 0.03 * min(sum(key[0] == "~" for key in extra), 5)
            score -= 0.3 * ("change" in caption - self.keys)
            score += 0.1 * ("total" in extra)
        return score, min(covered / self.whole, 1.0), sorted(key.lstrip("~") for key in found)


def _setting(claim: Claim, figure: Figure) -> _Setting:
    def unnamed(*labels: str) -> tuple[str, ...]:
        place = claim.place
        return tuple(place.without(text) if place.named_in(text) else text for text in labels)

    if isinstance(figure, Written):
        said = figure.mention
        near = [*re.split(r"[;(]|\d", said.before)[-1].split()[-8:], *said.after.split()[:3]]
        return _Setting(unnamed(" ".join(near)), unnamed(said.before, said.after), prose=True)
    row, table = figure.row, figure.table
    stubs = [header for column in row.labels for header in table.headers.get(column, ())]
    percent = ["%"] if "%" in printed(figure.cell) else []
    own = unnamed(*row.labels.values(), *figure.headers, *percent)
    caption = (*table.caption, *row.parents, *stubs, *table.notes[-1:])
    return _Setting(own, caption, table.figure_headers)


def _prepared(claim: Claim, year: int | None) -> list[tuple[Figure, Finding, Finding, _Setting]]:
    key = (claim, year)
    if key not in claim.document.searches:
        dated = ((f, place, claim.year_of(f, year)) for f, place in claim.figures if f.locator)
        claim.document.searches[key] = [
            (figure, place, period, _setting(claim, figure))
            for figure, place, period in dated
            if period.status != "refuted"
        ]
    return claim.document.searches[key]  # type: ignore[no-any-return]


def find(
    document: Document,
    *,
    places: Sequence[str],
    about: str,
    year: int | None = None,
    title: str = "",
    terms: Sequence[Sequence[str]] = (),
    limit: int = 10,
) -> list[Candidate]:
    """The place's figures that best fit the subject, best first; none where it is not named.

    `terms` are groups of synonyms. A group counts when `about` contains one of its members.
    A candidate is a suggestion, which `check` may still refuse. Where the document has flaws,
    an empty answer does not show that the figure is absent.
    """
    claim = Claim.on(document, places, title)
    subject = _Subject(
        claim.place.without(about) if claim.place.named_in(about) else about, terms, title
    )
    ranked = []
    for figure, place, period, setting in _prepared(claim, year):
        score, coverage, matched = subject.score(setting)
        score += _STANDING[place.status] + _STANDING[period.status]
        ranked.append((score, coverage, matched, figure, place, period))
    ranked.sort(key=lambda entry: -round(entry[0], 6))  # sums over sets differ in the last bit
    candidates: dict[object, Candidate] = {}
    for score, coverage, matched, figure, place, period in ranked:
        if len(candidates) >= limit:
            break
        excerpt = claim.excerpt(figure, place, period)
        # Workbooks repeat a figure from sheet to sheet; once is enough.
        same = (excerpt.value, excerpt.row_labels[-1:], excerpt.column_headers)
        candidates.setdefault(
            same,
            Candidate(
                excerpt=excerpt,
                score=round(score, 3),
                matched=tuple(matched),
                coverage=round(coverage, 3),
            ),
        )
    return list(candidates.values())
