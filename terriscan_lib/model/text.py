"""Turning the bytes of a page, a saved table or any other text file into text."""

from w3lib.encoding import html_to_unicode

# A browser leans on a site's country to read what declares nothing. With no country, a short
# French, Spanish or Portuguese file is often taken for Central European. Nothing is fetched.
_WESTERN_SITE = "https://example.fr/"


def decode(data: bytes, content_type: str = "") -> str:
    """The bytes as text, as a browser reads them. A byte that is damaged becomes U+FFFD.

    The byte-order mark decides, then the charset in the Content-Type header, then the page's own
    declaration. Text that declares nothing is UTF-8 if it can be, and is otherwise inferred.
    """
    return html_to_unicode(content_type, data, url=_WESTERN_SITE)[1]
