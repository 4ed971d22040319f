"""Searching a document for a place's figures on a subject, in any of the seven languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from terriscan_lib.model.quotes import Candidate
from terriscan_lib.read.attribution import Attribution, PlaceInDocument
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import family, sense
from terriscan_lib.read.notation import is_year
from terriscan_lib.read.number_formats import printed
from terriscan_lib.read.printed_figures import Figure, SentenceFigure
from terriscan_lib.read.words import stems

_NUMBER_WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
]
_DIGITS_OF = {stems(word)[0]: str(n) for n, word in enumerate(_NUMBER_WORDS)}
# How much a match is worth in the figure's own labels, its caption, and the document's title.
_OWN, _CAPTION, _TITLE = 1.0, 0.7, 0.35
# What is added to a score for how surely the figure is the place's, and the year's.
_CERTAINTY = {"verified": 0.0, "attested": -0.1, "undecidable": -1.0, "refuted": -3.0}


@lru_cache(maxsize=200_000)
def _keys(label: str) -> frozenset[str]:
    """What a label is matched by: its notions, its numbers and "~" before any other word's stem.

    Years are left out, since they are judged apart.
    """
    label = re.sub(r"(?i)\bq([1-4])\b", r"quarter \1", re.sub(r"(?<=\d) ?\+", " or more ", label))
    meaning = sense(label)
    words = (_DIGITS_OF.get(word, word) for word in meaning.others if not is_year(word))
    keys = {str(int(w)) if w.isdecimal() and len(w) < 9 else f"~{w[:6]}" for w in words}
    return meaning.notions | {key for key in keys if len(key) > 2 or key.isdecimal()}


def _weight(key: str) -> float:
    """How much a key says of a subject. Words such as "total" or "district" say little."""
    if key in family("area", "whole", "key") or key in ("number", "value", "unit"):
        return 0.3
    if key in ("thousand", "million", "billion"):
        return 0.4
    return 0.6 if key in family("measure") or key == "population" else 1.0


@dataclass(frozen=True)
class _Surroundings:
    """The words around a figure, without the place's own name."""

    own: tuple[str, ...]
    """Its row labels and column headers, or the words next to it in a sentence."""
    caption: tuple[str, ...]
    headers: tuple[str, ...] = ()
    """The headers of the whole table. A word that heads another column says little of this one."""
    prose: bool = False


@lru_cache(maxsize=200_000)
def _all_keys(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(_keys, labels))


@lru_cache(maxsize=200_000)
def _phrase(labels: tuple[str, ...]) -> str:
    """The labels as stems with a space on each side, so that `in` matches whole words."""
    return " | ".join(f" {' '.join(stems(label))} " for label in labels)


class _Subject:
    """What is searched for, ready to be compared with the words around each figure."""

    def __init__(self, about: str, terms: Sequence[Sequence[str]], title: str) -> None:
        self.keys, self.title = _keys(about), _keys(title)
        asked = _phrase((about,))
        groups = [[_phrase((term,)) for term in group if stems(term)] for group in terms]
        self.groups = [g for g in groups if any(term in asked for term in g)]
        self.total_weight = sum(map(_weight, self.keys)) + len(self.groups) or 1.0

    def score(self, surroundings: _Surroundings) -> tuple[float, float, list[str]]:
        """The score, the share of the subject that was found, and which parts."""
        own, caption = _all_keys(surroundings.own), _all_keys(surroundings.caption)
        caption_only = caption - _all_keys(surroundings.headers)
        matches = {
            key: _weight(key)
            * (_OWN if key in own else _CAPTION if key in caption_only else _TITLE)
            for key in self.keys
            if key in own or ((key in caption or key in self.title) and not key.isdecimal())
        }
        covered = sum(map(_weight, matches))
        for group in self.groups:
            for labels, worth in ((surroundings.own, _OWN), (surroundings.caption, _CAPTION)):
                if term := next((t for t in group if t in _phrase(labels)), ""):
                    matches[f"~{term.strip()}"] = matches.get(f"~{term.strip()}", 0) + worth
                    covered += 1
                    break
        score = sum(matches.values())
        if surroundings.prose:
            score = 0.8 * score - 0.6
        else:
            # A breakdown that was not asked for is another figure: the women, or ages 0 to 4.
            extra = own - self.keys
            score -= 0.7 * len(extra & family("part"))
            score -= 0.5 if any(key.isdecimal() for key in extra) else 0
            score -= 0.4 if "percent" in extra and "rate" not in self.keys else 0
            score -= 0.15 * min(len(extra & family("subject")), 3)
            score -= 0.03 * min(sum(key[0] == "~" for key in extra), 5)
            score -= 0.3 if "change" in caption - self.keys else 0
            score += 0.1 if "total" in extra else 0
        return (
            score,
            min(covered / self.total_weight, 1.0),
            sorted(key.lstrip("~") for key in matches),
        )


def _surroundings(target: PlaceInDocument, figure: Figure) -> _Surroundings:
    def without_place(*labels: str) -> tuple[str, ...]:
        place = target.place
        return tuple(place.without(text) if place.named_in(text) else text for text in labels)

    if isinstance(figure, SentenceFigure):
        near = [*re.split(r"[;(]|\d", figure.before)[-1].split()[-8:], *figure.after.split()[:3]]
        return _Surroundings(
            without_place(" ".join(near)), without_place(figure.before, figure.after), prose=True
        )
    row, table = figure.row, figure.table
    label_headers = table.headers_over(row.labels)
    percent = ["%"] if "%" in printed(figure.cell) else []
    own = without_place(*row.labels.values(), *figure.headers, *percent)
    caption = (*table.caption, *row.parents, *label_headers, *table.notes[-1:])
    return _Surroundings(own, caption, table.figure_headers)


_DatedFigure = tuple[Figure, Attribution, Attribution, _Surroundings]
"""A figure, whether it is the place's, whether it is the year's, and the words around it."""


def _dated_figures(target: PlaceInDocument, year: int | None) -> list[_DatedFigure]:
    """The figures near the place's name that may be for the year. They serve every subject."""
    key = (target, year)
    if key not in target.document.searches:
        dated = ((f, place, target.year_of(f, year)) for f, place in target.figures if f.address)
        target.document.searches[key] = [
            (figure, place, period, _surroundings(target, figure))
            for figure, place, period in dated
            if period.status != "refuted"
        ]
    figures: list[_DatedFigure] = target.document.searches[key]
    return figures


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
    """Find the figures of a place that best fit a subject.

    Args:
        document: From `open_document`.
        places: The spellings of one place's name.
        about: The subject, in English, French, Spanish, Portuguese, Arabic, Vietnamese or
            Indonesian. It need
            not be in the document's language.
        year: Leave out figures that are plainly for another year.
        title: The document's title, which may name the place, the year or the subject.
        terms: Groups of synonyms. A group counts when `about` contains one of its members.
        limit: The greatest number of candidates to return.

    Returns:
        Candidates, best first, or none if the place is not named. Each is only a suggestion, which
        `citations.check` may still refuse. Where the document has `flaws`, an empty list does not
        show that the figure is absent.

    Raises:
        BadInput: `places` names no place.

    Example:
        >>> from terriscan_lib.read.documents import open_document
        >>> data = "Ville;Population;Ménages\\nDakar;1 278 469;301 200\\nThiès;391 253;48 900\\n"
        >>> table = open_document(data.encode(), "villes.csv")
        >>> best = find(table, places=["Thiès"], about="households")[0].excerpt
        >>> best.value, str(best.locator)
        (48900.0, 'row 3, column Ménages')
    """
    target = PlaceInDocument.of(document, places, title)
    subject = _Subject(
        target.place.without(about) if target.place.named_in(about) else about,
        terms,
        title,
    )
    ranked = []
    for figure, place, period, surroundings in _dated_figures(target, year):
        score, coverage, matched = subject.score(surroundings)
        score += _CERTAINTY[place.status] + _CERTAINTY[period.status]
        ranked.append((score, coverage, matched, figure, place, period))
    ranked.sort(key=lambda entry: -round(entry[0], 6))  # sums over sets differ in the last bit
    candidates: dict[object, Candidate] = {}
    for score, coverage, matched, figure, place, period in ranked:
        if len(candidates) >= limit:
            break
        excerpt = target.excerpt(figure, place, period)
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
