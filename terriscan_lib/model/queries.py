"""Wording a query so that a search can match it.

CKAN needs both words of a query of two, all but one of three to five, and 80% of any more. One
word that no publisher would write can therefore empty the reply.
"""

import re
import unicodedata

from terriscan_lib.model.cities import City

MOST_WORDS = 5
_JOINED = re.compile(r"\s*[–—/+&]\s*|\s-\s")


def _scripts(text: str) -> set[str]:
    """Such as LATIN or ARABIC. Capitals in a row are an abbreviation, which any script borrows."""
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", re.sub(r"[A-Z]{2,}", "", text)))
    return {unicodedata.name(letter, "?").split()[0] for letter in letters} - {"MODIFIER"}


def _unaccented(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", name.casefold())))


def place_names(city: City, term: str, language: str) -> list[str]:
    """The names to ask under, in the term's script: the city's, or each town's that it joins."""
    hyphened = tuple(f"{name}-" for name in city.spellings)
    joined = [name for name in city.spellings if _JOINED.search(name) or name.startswith(hyphened)]
    whole = [name for name in city.spellings if name not in joined]
    parts = [part for name in joined for part in _JOINED.split(name) if part != name]
    fitting = [name for name in [*whole, *parts] if name and _scripts(name) <= _scripts(term)]
    names: dict[str, str] = {}
    for name in [name for name in fitting if name in whole] or fitting:
        key = _unaccented(name)
        accented = language != "en" and names.get(key, "").isascii() and not name.isascii()
        if key not in names or accented:
            names[key] = name
    return list(names.values())[: None if city.name in joined else 1]


def could_match(query: str) -> bool:
    """Whether an empty reply says anything: the query is short, in one script, of one place."""
    long_words = [word for word in query.split() if len(word) > 3]
    return len(long_words) <= MOST_WORDS and len(_scripts(query)) < 2 and not _JOINED.search(query)
