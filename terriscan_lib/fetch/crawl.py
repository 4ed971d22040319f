"""A bounded walk through a producer's own site, most promising links first."""

import heapq
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import unquote

import httpx
import lxml.html
from lxml import etree

from terriscan_lib.fetch.barriers import Blocked
from terriscan_lib.fetch.web import FetchResult, Web, is_within, parse_address
from terriscan_lib.model.fiches import Attempt
from terriscan_lib.model.text import decode
from terriscan_lib.read.words import stems

MAX_CHARACTERS = 2_000_000
MAX_LINKS = 2000
_NO_TEXT = re.compile(r"\.(css|js|png|jpe?g|gif|svg|webp|ico|woff2?|mp[34]|avi|exe|apk)$", re.I)


def _page_links(data: bytes, content_type: str) -> tuple[str, list[tuple[str, str]]]:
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
        if match := re.match(r"\s*\d+\s*;\s*url\s*=\s*['\"]?([^'\"]+)", refresh, re.IGNORECASE):
            yield match[1], ""


def _relevance(words: str, terms: Sequence[frozenset[str]]) -> float:
    """How well a link's words match: 1 for each whole term, and much less for a part of one."""
    present = set(stems(words))
    return sum((len(term & present) / len(term)) ** 3 for term in terms)


def _links_to_follow(attempt: Attempt, data: bytes) -> Iterator[tuple[httpx.URL, str]]:
    base, links = _page_links(data, attempt.content_type.lower())
    here = parse_address(attempt.final_url)
    with suppress(Blocked):
        here = parse_address(base, here)
    for link, words in links:
        with suppress(Blocked):
            address = parse_address(link, here)
            if not _NO_TEXT.search(address.path):
                yield address, f"{words} {unquote(address.raw_path.decode())}"


def _key(url: str) -> str:
    """An address in the one spelling by which visits are remembered."""
    with suppress(Blocked):
        address = parse_address(url)
        return str(address.copy_with(raw_path=address.raw_path))
    return url


def crawl(
    web: Web,
    start: str,
    hosts: Collection[str],
    terms: Iterable[str],
    max_pages: int = 30,
    max_depth: int = 3,
) -> Iterator[FetchResult]:
    """Walk a site from one page, following first the links whose words best match the terms.

    Args:
        web: The client that makes the requests.
        start: The address of the first page.
        hosts: The hosts to stay on. Their subdomains count too.
        terms: Words or phrases that describe what is wanted.
        max_pages: The most addresses to try, counting those that fail.
        max_depth: The most links to follow from `start`, which has depth 0.

    Yields:
        Each attempt with its bytes, which are None if it met a barrier. A barrier raises nothing.
    """
    wanted = [term for term in dict.fromkeys(frozenset(stems(text)) for text in terms) if term]
    waiting = [(0.0, 0, 0, start)]
    visited: set[str] = set()
    queued = tried = 0
    while waiting and tried < max_pages:
        _, depth, _, url = heapq.heappop(waiting)
        if _key(url) in visited:
            continue
        attempt, data = web.get(url, within=hosts)
        visited.update(map(_key, [url, *attempt.redirects]))
        tried += 1
        yield attempt, data
        if data is None or depth >= max_depth:
            continue
        for address, words in _links_to_follow(attempt, data):
            if is_within(address, hosts):
                queued += 1
                heapq.heappush(
                    waiting, (-_relevance(words, wanted), depth + 1, queued, str(address))
                )
