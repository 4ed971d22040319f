"""What a web page links to."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import lxml.html
from lxml import etree

from terriscan_lib.model.text import decode

MAX_CHARACTERS = 2_000_000
MAX_LINKS = 2000


def links(data: bytes, content_type: str) -> tuple[str, list[tuple[str, str]]]:
    """A page's base address if it sets one, and each link as written with its words."""
    if "html" not in content_type:
        return "", []
    text = decode(data, content_type)[:MAX_CHARACTERS]
    try:
        page = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except etree.LxmlError:
        return "", []
    return str(page.xpath("string(//base/@href)")), list(islice(_links(page), MAX_LINKS))


def _links(page: Any) -> Iterator[tuple[str, str]]:
    for link in page.xpath("//a[@href]"):
        # In a list of publications the link says "Download", and its row says of what.
        row = link.xpath("ancestor::*[self::tr or self::li][1][count(.//a) < 4]")
        words = " ".join((row[0] if row else link).xpath(".//text() | .//@title | .//@alt"))
        yield link.get("href"), words[:500]
    for frame in page.xpath("//iframe[@src] | //frame[@src] | //embed[@src]"):
        yield frame.get("src"), frame.get("title", "")
    for refresh in page.xpath("//meta[@http-equiv]/@content"):
        if found := re.match(r"\s*\d+\s*;\s*url\s*=\s*['\"]?([^'\"]+)", refresh, re.IGNORECASE):
            yield found[1], ""
