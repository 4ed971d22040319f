"""Searching a document for an indicator's figures. Hunts and the absence gate share this search."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.quotes import Candidate, Excerpt, Quote
from terriscan_lib.model.sources import Source

if TYPE_CHECKING:
    from terriscan_lib.read.documents import Document

# The share of a subject's words that must stand around a figure.
WORTH_PROPOSING = 0.8
# Lower, since before an absence a false alarm costs less than a miss.
WORTH_DISMISSING = 0.6


def cited_raws(entry: Indicator) -> list[str]:
    """The names of the indicator's raw values that come from publications."""
    return [name for name, spec in entry.raw.items() if not (spec.cell or spec.measure)]


def wordings(entry: Indicator, raw: str, language: str | None = None) -> list[str]:
    """The phrases under which a raw value is searched for, in English and in `language`.

    The registry's search terms describe the indicator, so they apply only to its first cited raw
    value.
    """
    languages = ("en", language) if language else tuple(entry.terms)
    terms = [term for one in languages for term in entry.terms.get(one, ())]
    about = entry.raw[raw].about or entry.label
    return list(dict.fromkeys([about, *(terms if raw == cited_raws(entry)[0] else ())]))


def search(
    document: "Document",
    source: Source,
    city: City,
    entry: Indicator,
    raw: str,
    *,
    year: int | None = None,
    coverage: float = WORTH_PROPOSING,
    limit: int = 3,
) -> Iterator[tuple[Quote, float]]:
    """The figures that best fit a raw value, each with its score. None has been checked.

    `coverage` is the share of a phrase's words, from 0 to 1, that must stand around a figure. If no
    visible figure fits, those in hidden cells are given, so that a filter cannot make an absence.
    """
    from terriscan_lib.read.search import find

    best: dict[str, Candidate] = {}
    places, title = city.spellings, source.product
    for about in wordings(entry, raw, document.language):
        for found in find(
            document, places=places, about=about, year=year, title=title, limit=limit
        ):
            spot = f"{found.excerpt.locator} {found.excerpt.printed}"
            if found.coverage >= coverage and (spot not in best or found.score > best[spot].score):
                best[spot] = found
    if not best and (whole := document.unhidden):
        yield from search(
            whole, source, city, entry, raw, year=year, coverage=coverage, limit=limit
        )
    for found in sorted(best.values(), key=lambda found: -found.score)[:limit]:
        yield quote_of(found.excerpt, source, city, year), found.score


def in_a_sentence(
    document: "Document", source: Source, city: City, entry: Indicator, year: int | None
) -> bool:
    """Whether a figure in running text is among those that might fit one of the raw values."""
    return any(
        not (quote.excerpt.row_labels or quote.excerpt.column_headers)
        for raw in cited_raws(entry)
        for quote, _ in search(
            document, source, city, entry, raw, year=year, coverage=WORTH_DISMISSING
        )
    )


def quote_of(excerpt: Excerpt, source: Source, city: City, year: int | None) -> Quote:
    """An excerpt as a quote for the city, dated by `year`, its own labels, or its source."""
    year = year or (excerpt.years[0] if len(excerpt.years) == 1 else source.year)
    return Quote(
        source=source.key, excerpt=excerpt, names=city.spellings, year=year, title=source.product
    )


def names(document: "Document", source: Source, city: City) -> bool:
    """Whether `document`, pinned as `source`, prints any figure under one of the city's names.

    A source of another country never does.
    """
    from terriscan_lib.read.search import find

    at_home = source.country in (None, city.country)
    return at_home and any(
        find(view, places=city.spellings, about="", title=source.product, limit=1)
        for view in (document, document.unhidden)
        if view
    )
