"""The numbers of a sentence as a series, each labelled by the words beside it."""

import re
from collections.abc import Iterator, Sequence

from terriscan_lib.read.glossary import family
from terriscan_lib.read.place_names import PlaceName
from terriscan_lib.read.printed_figures import SentenceFigure
from terriscan_lib.read.series import Datum, Series, one_year
from terriscan_lib.read.wording import rest

_BREAK = re.compile(
    r"[,;،()]|\d|\b(?:and|with|while|but|which|et|avec|dont|y|con|e|com|dan|dengan|và|với)\b", re.I
)
_ENDS_A_NOUN = re.compile(
    r"[,;.:،()]|(?<!m)\d|\b(?:and|with|while|which|in|at|for|as|is|are|was|were|according|using|namely"
    r"|on|from|et|avec|dont|en|au|à|selon|soit|y|con|según|e|com|em|segundo|dan|pada|và|في)\b",
    re.I,
)


def of_sentence(figures: Sequence[SentenceFigure], names: Sequence[str], mark: str) -> Series:
    """The numbers of one sentence, each labelled by the words after it and by those before."""
    place = PlaceName(names)
    sentence = figures[0].sentence
    series = Series(tuple(names), (place.without(sentence),), (), mark)
    series.data = [
        Datum(figure, (label,), (), _year_beside(figure), series)
        for figure in figures
        for label in _words_beside(figure, place)
    ]
    return series


def _year_beside(figure: SentenceFigure) -> int | None:
    following = re.match(r"[^\d,;]{0,45}(\d{4})\b", figure.after)
    return one_year(f"{figure.before} {figure.after}") or (
        one_year(following[1]) if following else None
    )


def _words_beside(figure: SentenceFigure, place: PlaceName) -> Iterator[str]:
    def bare(text: str) -> str:
        return place.without(text) if place.named_in(text) else text

    if re.match(r" ?: ?\d", figure.after) or (not figure.before.strip() and "." in figure.printed):
        return  # the 1 of "1:37", or the number of a heading
    after = re.sub(r"^\)", "", figure.after)
    before = re.sub(r"\b1 ?: ?$|\b(?:19|20)\d\d\b|\(\D{1,12}\)|\($", " ", figure.before)
    share = re.match(r"\s*(?:[%٪]|per ?cent|pour ?cent|por ?c[ie]+nto|persen)", after)
    following = (
        re.split(r"[,;.:،(]|\d", after)[0] if share else _ENDS_A_NOUN.split(after)[0]
    ).split()
    noun = bare(" ".join(following[: 12 if share else 4]))
    clause = re.split(r"[,;،]|\d", before)[-1] if share else _BREAK.split(before)[-1]
    lead = bare(" ".join(clause.split()[-14:]))
    said, led = rest(noun), rest(lead)
    units = {"population", "surface"} | family("measure", "key", "area")
    qualified = bool(led.parts) or "estimate" in led.notions
    # In "55% of the employed", the words after the number name the whole, and not the part.
    opening = rest(" ".join(noun.split()[:4])).notions
    if share and not opening & {"population", "household", "dwelling"}:
        qualified = True
    if (said.notions - units or said.unknown or "population" in said.notions) and not qualified:
        yield noun
    # In "the population has 40 schools", the words before the number do not say what it counts.
    if rest(" ".join(following[:2])).notions & family("subject") <= units | led.notions:
        yield f"{lead} {'%' if share else ' '.join(following[:2])}"
