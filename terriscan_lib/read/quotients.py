"""Labels that spell a share out, as "Property tax as % of total revenue" does."""

import re
from functools import lru_cache
from typing import NamedTuple

from terriscan_lib.read.glossary import family
from terriscan_lib.read.wording import rest

_AS_SHARE_OF = re.compile(
    r"(?i)\b(?:as|en|em|como) (?:an? )?(?:%|per ?cent\w*|share|propor\w+|po\w?rcent\w+)"
    r" (?:of|d[eu]|des|del|d[ao]s?) "
)
_OVER = re.compile(
    r"(?i) ?/ ?| (?:to|in|over|dans|sur|par rapport (?:à|aux?)|en|sobre|respecto(?: del?| al?)?"
    r"|n[ao]s?|em relação (?:à|ao)s?|terhadap|dalam|trong|trên|so với|إلى|الى|من) "
)
# The glossary cannot have these, since they also mean taking part, paying in or a currency.
_SHARE = re.compile(r"(?i)\b(?:participa(?:ci[oó]n|[cç][aã]o)|peso d\w+|[ck]ontribu\w+)\b")
_THAT_HAVE = re.compile(
    r"(?i) (?:with|without|having|avec|sans|ayant|disposant|con|sin|com|sem|que|yang|dengan|có"
    r"|التي) "
)
_SUMS = {"revenue", "expenditure", "budget", "tax", "grant", "debt", "investment", "gdp"}
_PREMISES = {"facility", "school", "hospital", "clinic", "business"}


class Quotient(NamedTuple):
    """The words for a part, and those for the base that it is a share of."""

    part: str
    base: str


@lru_cache(maxsize=50_000)
def quotients(label: str, *, money: bool) -> tuple[Quotient, ...]:
    """Each way to read a label as one figure over another.

    A word as common as "in" divides only sums of `money`, in a label that speaks of a share.

    >>> quotients("Share of fees in total revenue", money=True)
    (Quotient(part='Share of fees', base='total revenue'),)
    >>> quotients("Share of homes in slums", money=False)
    ()
    """

    def cut(sign: re.Pattern[str]) -> tuple[Quotient, ...]:
        return tuple(
            Quotient(_SHARE.sub("", label[: x.start()]), label[x.end() :])
            for x in sign.finditer(label)
        )

    shared = rest(label).notions & {"percent", "ratio"} or _SHARE.search(label)
    if (spelt := cut(_AS_SHARE_OF)) or not (money and shared):
        return spelt
    return tuple(one for one in cut(_OVER) if rest(one.base).notions & _SUMS)


@lru_cache(maxsize=50_000)
def counts_places(label: str) -> bool:
    """Whether a label counts the places or premises that have something, and not homes or people.

    >>> counts_places("% of villages with power"), counts_places("% of village homes with power")
    (True, False)
    """
    head, *had = _THAT_HAVE.split(label, maxsplit=1)
    notions = rest(head).notions
    counted = notions - {"percent", "number", "rate", "total", "health", "public", "primary"}
    places = family("area") | _PREMISES
    return bool(had and notions & {"percent", "number"} and counted) and counted <= places
