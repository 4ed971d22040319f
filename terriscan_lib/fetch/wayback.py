"""The Wayback Machine's copy of a page that could not be read."""

import json
import re
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import unquote, urlencode

import httpx

from terriscan_lib.fetch.web import FetchResult, Web, failed, screened
from terriscan_lib.model.fiches import Attempt

BASE = "https://web.archive.org"
"""The public archive. It is called only where a caller passes it as `base`."""
CAPTURES_TRIED = 3
# The Archive asks for at most 24 calls a minute to its index.
INDEX_SPACING = 2.5
_NEVER_BYPASSED = ("address_refused", "robots_rule", "paywall", "too_large")


def worth_trying(attempt: Attempt) -> bool:
    """Whether a barrier calls for the archive. A private address or an owner's terms do not."""
    return attempt.barrier is not None and attempt.barrier.kind not in _NEVER_BYPASSED


def _comparable(url: str) -> str:
    """An address as the archive compares them."""
    return re.sub(r"^https?://(www\.)?|:(80|443)(?=/|$)|/?(#.*)?$", "", unquote(url).lower())


def _captures(data: bytes) -> list[tuple[str, str]]:
    """The time and address of each capture that succeeded or repeats another, newest first."""
    header, *rows = json.loads(data) or [[]]
    records = [dict(zip(header, row, strict=True)) for row in rows]
    good = [row for row in records if row["statuscode"] in ("200", "-")]
    return sorted(((f"{int(row['timestamp'])}", row["original"]) for row in good), reverse=True)


def _fetch_capture(web: Web, base: str, stamp: str, original: str) -> FetchResult:
    host = [httpx.URL(base).host]
    attempt, data, headers = web.call(f"{base}/web/{stamp}id_/{original}", within=host)
    if data is None:
        return attempt, None
    if _comparable(attempt.final_url.partition("id_/")[2]) != _comparable(original):
        return failed(attempt, "not_found", "the capture is a redirect to another page"), None
    try:
        # The archive may serve another capture than the one asked for; only this header dates it.
        captured = parsedate_to_datetime(headers.get("Memento-Datetime", ""))
    except (ValueError, OverflowError):
        captured = None
    if captured is None or "X-Archive-Wayback-Runtime-Error" in headers:
        return failed(attempt, "bad_reply", "the archive sent its own page, not a capture"), None
    return screened(attempt.replace(archived=captured.replace(tzinfo=UTC).isoformat()), data)


def archived(web: Web, url: str, *, base: str) -> FetchResult:
    """Fetch the newest readable capture of a page from the archive at `base`.

    Returns:
        The attempt and the bytes, as `Web.get` does. The attempt's `url` is the original address,
            `final_url` is the copy's, and `archived` is the time of the capture.
    """
    base = base.rstrip("/")
    query = {"url": url, "output": "json", "fl": "timestamp,original,statuscode", "limit": -25}
    query["filter"] = "statuscode:(200|-)"
    attempt, data, _ = web.call(f"{base}/cdx/search/cdx?{urlencode(query)}", spacing=INDEX_SPACING)
    if data is not None:
        try:
            captures = _captures(data)
            attempt = failed(attempt, "not_found", "the archive has no capture of the page")
        except (ValueError, LookupError, TypeError, RecursionError):
            captures = []
            attempt = failed(attempt, "bad_reply", "the reply is not the archive's index")
        for stamp, original in captures[:CAPTURES_TRIED]:
            attempt, copy = _fetch_capture(web, base, stamp, original)
            if copy is not None:
                return attempt.replace(url=url), copy
    return attempt.replace(url=url), None


def get(web: Web, url: str, *, base: str) -> list[FetchResult]:
    """Fetch a page, and its archived copy if the page meets a barrier.

    Args:
        web: The client that makes the requests.
        url: The page's address.
        base: The archive's address, such as `BASE`.

    Returns:
        One or two pairs of an attempt and its bytes, as `Web.get` gives. The last is the best.
    """
    live = web.get(url)
    return [live, archived(web, url, base=base)] if worth_trying(live[0]) else [live]
