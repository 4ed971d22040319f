"""Asking a SearXNG instance or a CKAN portal where to look."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlencode

from terriscan_lib.fetch.web import Web, failed
from terriscan_lib.model.fiches import Barrier, Hit, Search, could_match

SearchResult = tuple[Search, bytes | None]
"""A search, with the bytes of the reply if there was one."""


def _hit(url: str, title: object, snippet: object) -> Hit:
    return Hit(url=url, title=str(title or "")[:300], snippet=str(snippet or "")[:500])


def _ask(
    web: Web, url: str, query: str, read: Callable[[Any], tuple[list[Hit], str]]
) -> SearchResult:
    attempt, data, _ = web.call(url)
    if data is not None:
        try:
            hits, refusal = read(json.loads(data))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            attempt = failed(attempt, "bad_reply", "the reply is not a list of search results")
        else:
            barrier = Barrier(url=url, kind="access_refused", reason=refusal) if refusal else None
            return Search(query=query, attempt=attempt, hits=tuple(hits), barrier=barrier), data
    return Search(query=query, attempt=attempt, barrier=attempt.barrier), None


def searxng(
    web: Web, base: str, query: str, *, language: str = "all", page: int = 1
) -> SearchResult:
    """Search the web through a SearXNG instance.

    Args:
        web: The client that makes the request.
        base: The instance's address. Its settings must allow the JSON format.
        query: The words to search for.
        language: A language code such as "fr", or "all".
        page: Which page of results, from 1.

    Returns:
        The search with its `hits`, and the bytes of the reply or None. A failure raises nothing,
            and sets the search's `barrier`. So does an empty page where an engine gave no answer.
    """

    def read(reply: Any) -> tuple[list[Hit], str]:
        hits = [_hit(hit["url"], hit.get("title"), hit.get("content")) for hit in reply["results"]]
        silent = [f"{name} ({why})" for name, why, *_ in reply.get("unresponsive_engines", ())]
        # Some engine is nearly always suspended. Hits show that another one answered.
        return hits, f"no answer from {', '.join(silent)}" if silent and not hits else ""

    asked = urlencode({"q": query, "format": "json", "pageno": page, "language": language})
    search, data = _ask(web, f"{base.rstrip('/')}/search?{asked}", query, read)
    if search.barrier and search.attempt.status == 403:
        reason = f"{search.barrier.reason}; add json to search.formats in SearXNG's settings"
        search = search.replace(barrier=search.barrier.replace(reason=reason))
    return search, data


def ckan(web: Web, base: str, query: str, *, rows: int = 20) -> SearchResult:
    """Search a CKAN open-data portal.

    Args:
        web: The client that makes the request.
        base: The portal's address, without /api.
        query: A few words in one script.
        rows: The most datasets to list.

    Returns:
        The search, and the bytes of the reply or None. Its `hits` are the datasets' files, or the
            page of a dataset that has none. A failure raises nothing, and sets the search's
            `barrier`. So does an empty reply to a query that could not have matched.
    """
    base = base.rstrip("/")

    def read(reply: Any) -> tuple[list[Hit], str]:
        if reply["success"] is not True:
            raise ValueError("the portal reports a failure")
        hits = []
        for dataset in reply["result"]["results"]:
            files = [file for file in dataset.get("resources") or () if file.get("url")]
            for file in files or [{"url": f"{base}/dataset/{quote(dataset['name'])}"}]:
                title = ": ".join(filter(None, [dataset.get("title"), file.get("name")]))
                hits.append(_hit(file["url"], title, dataset.get("notes")))
        return hits, ""

    # CKAN reads a query that has a colon as Solr's own syntax, and finds nothing.
    asked = urlencode({"q": query.replace(":", " "), "rows": rows})
    search, data = _ask(web, f"{base}/api/3/action/package_search?{asked}", query, read)
    if not (search.hits or search.barrier or could_match(query)):
        reason = f"“{query}” could match no dataset; ask in a few words of one script"
        barrier = Barrier(url=search.attempt.url, kind="no_content", reason=reason)
        search = search.replace(barrier=barrier)
    return search, data
