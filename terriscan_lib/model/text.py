"""Turning the bytes of a text file into text, and a name into a key to compare."""

import re
import unicodedata

from w3lib.encoding import html_to_unicode

# A browser leans on a site's country to read what declares nothing. With no country, a short
# French, Spanish or Portuguese file is often taken for Central European. Nothing is fetched.
_WESTERN_SITE = "https://example.fr/"
# Latin accents, Arabic vowel signs, and letters that stand for an apostrophe. In the scripts of
# South Asia a mark is a letter, and is kept.
_ACCENTS = re.compile("[\u02b9-\u02bf\u0300-\u036f\u0640\u064b-\u065f]")
_STROKED = str.maketrans("đðłø\u0131", "ddloi")


def decode(data: bytes, content_type: str = "") -> str:
    """The bytes as text, as a browser reads them. A byte that is damaged becomes U+FFFD.

    The byte-order mark decides, then the charset in the Content-Type header, then the page's own
    declaration. Text that declares nothing is UTF-8 if it can be, and is otherwise inferred.
    """
    return html_to_unicode(content_type, data, url=_WESTERN_SITE)[1]


def name_key(name: str) -> str:
    """A name without letter case, accents, spaces or punctuation. Numbers stay apart.

    >>> name_key(" Médina-Yorofoula"), name_key("MEDINA YORO FOULA"), name_key("Zone 1.2")
    ('medinayorofoula', 'medinayorofoula', 'zone1 2')
    """
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_STROKED)
    spaced = "".join(" " if unicodedata.category(c)[0] in "CPSZ" else c for c in letters)
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(spaced.split()))
