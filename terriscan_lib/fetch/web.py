"""Fetching pages for a hunt: politely, within limits, and with a record of every try."""

import ipaddress
import math
import socket
import ssl
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import httpx
from protego import Protego

from terriscan_lib.fetch.barriers import (
    MAX_WAIT_S,
    Blocked,
    as_barriers,
    certificate_fault,
    check_size,
    check_status,
    content_length,
    read_body,
    retry_after,
    tls_context,
    user_agent,
    with_retries,
)
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Attempt, Barrier, BarrierKind
from terriscan_lib.model.records import now, sha256
from terriscan_lib.model.text import decode
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.screening import screen

FetchResult = tuple[Attempt, bytes | None]
"""An attempt, with the bytes of its snapshot unless it met a barrier."""

ROBOT = "TerriScan"
MAX_REDIRECTS = 10
ROBOTS_BYTES = 512 * 1024
ROBOTS_FRESH_S = 24 * 3600
ROBOTS_RETRY_S = 600
# A larger file is screened only by the absence gate, to spare a hunt reading it twice.
SCREENED_BYTES = 2_000_000
_GLOBAL_V6 = ipaddress.ip_network("2000::/3")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Older releases of Python call part of this block global.
_PROTOCOL_V4 = ipaddress.ip_network("192.0.0.0/24")


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, judging one in IPv6 by the IPv4 it carries."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        carried = carried or ip.ipv4_mapped or ip.sixtofour
        return is_public(str(carried)) if carried else ip.is_global and ip in _GLOBAL_V6
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_V4


def parse_address(url: str, base: httpx.URL | None = None) -> httpx.URL:
    """An http or https address without its fragment, relative to `base`. Raises Blocked if not."""
    try:
        address = base.join(url.strip()) if base else httpx.URL(url.strip())
        if address.scheme not in ("http", "https") or not address.host:
            raise Blocked(url, "address_refused", "only http and https addresses are fetched")
        if address.userinfo:
            raise Blocked(url, "address_refused", "an address with a user name is not fetched")
        if address.port is not None and not 0 < address.port < 2**16:
            raise ValueError("no such port")
        return address.copy_with(fragment=None)
    except (httpx.InvalidURL, ValueError) as error:
        raise Blocked(url, "address_refused", f"it is not a valid address ({error})") from None


def _names(url: httpx.URL) -> set[str]:
    hosts = {url.host.rstrip("."), url.raw_host.decode().rstrip(".")}
    port = url.port or (443 if url.scheme == "https" else 80)
    return hosts | {f"{host}:{port}" for host in hosts}


def is_within(url: httpx.URL, hosts: Iterable[str]) -> bool:
    """Whether the address is on one of these hosts, or on a subdomain of one."""
    return any(f".{name}".endswith(f".{host.lower()}") for host in hosts for name in _names(url))


def resolve_host(url: httpx.URL, allowed: Collection[str]) -> list[str]:
    """The IP addresses of a URL's host. Raises Blocked for a private one, unless it is allowed.

    The connection is made to these addresses, so the name cannot change after it has been checked.
    """
    try:
        entries = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise Blocked(url, "unreachable", f"the name {url.host} was not found ({error})") from None
    ips = list(dict.fromkeys(str(entry[4][0]) for entry in entries))
    private = [ip for ip in ips if not is_public(ip)]
    if private and not _names(url) & {host.lower() for host in allowed}:
        raise Blocked(
            url,
            "address_refused",
            f"{private[0]} is not a public address, and {url.host} is not allowed by name",
        )
    # IPv4 first: a line with no IPv6 route would otherwise wait out its time limit.
    return sorted(ips, key=lambda ip: ":" in ip)


def failed(attempt: Attempt, kind: BarrierKind, reason: str) -> Attempt:
    """An attempt with a barrier in place of its snapshot, for a reply that proved useless."""
    barrier = Barrier(url=attempt.final_url, kind=kind, reason=reason)
    return attempt.replace(sha256=None, barrier=barrier)


def screened(attempt: Attempt, data: bytes | None) -> FetchResult:
    """The attempt and its bytes, or a barrier if the page is a login, an error page or the like."""
    if data is not None and len(data) <= SCREENED_BYTES:
        # What cannot be opened is kept, and is flagged when it is searched.
        with suppress(BadInput):
            document = open_document(
                data, attempt.final_url, content_type=attempt.content_type, ocr=False
            )
            screening = screen(document, attempt.url)
            if screening.barrier and not screening.of_use:
                return failed(attempt, screening.barrier, screening.reason), None
    return attempt, data


@dataclass
class _Exchange:
    """What is known of a request so far, which is kept even if it ends in a barrier."""

    redirects: list[str] = field(default_factory=list)
    status: int | None = None
    headers: httpx.Headers = field(default_factory=httpx.Headers)
    cookies: dict[bytes, httpx.Cookies] = field(default_factory=dict)
    """A jar for each host and port, so that no cookie can reach another."""


@contextmanager
def _deadline(url: httpx.URL, seconds: float) -> Iterator[Any]:
    """Cut the connection when time is up. A limit on each read alone lets a trickle go on."""
    held: list[socket.socket] = []
    end = time.monotonic() + seconds

    def trace(event: str, info: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            held.append(info["return_value"].get_extra_info("socket").dup())
            if time.monotonic() >= end:
                cut()

    def cut() -> None:
        for connection in held:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, cut)
    timer.start()
    try:
        yield trace
    except Blocked:
        if time.monotonic() < end:
            raise
    finally:
        timer.cancel()
        for connection in held:
            connection.close()
    if time.monotonic() >= end:
        raise Blocked(url, "timeout", f"the reply took more than {seconds:g} s")


class Web:
    """A polite HTTP client that records every attempt. Use it from one thread.

    A failed request raises nothing: it gives an attempt whose `barrier` says what happened.

    Args:
        allow_hosts: Hosts, with or without a port, that may be at a private address.
        contact: An e-mail or web address, which is sent in the User-Agent header.
        interval_s: The least time between two requests to one host, in seconds.
        timeout_s: The longest that one request may take, in seconds.
        max_bytes: The largest reply that is accepted, once decompressed.
        tls: The certificate authorities to trust, in place of the usual ones.
    """

    def __init__(
        self,
        *,
        allow_hosts: Iterable[str] = (),
        contact: str = "",
        interval_s: float = 1,
        timeout_s: float = 120,
        max_bytes: int = 100 * 10**6,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._allowed = tuple(allow_hosts)
        self._headers = {"User-Agent": user_agent(contact), "Accept-Encoding": "gzip"}
        self._interval_s, self._timeout_s, self._max_bytes = interval_s, timeout_s, max_bytes
        self._last: dict[str, float] = {}
        self._not_before: dict[str, float] = {}
        self._robots: dict[httpx.URL, tuple[float, Protego | Blocked]] = {}
        # Connections are made to IP addresses, so one that was kept could serve the wrong name.
        # With no client around it, there is no proxy or stored password either.
        once = httpx.Limits(max_keepalive_connections=0)
        self._transport = httpx.HTTPTransport(verify=tls or tls_context(), limits=once)

    def get(self, url: str, *, within: Collection[str] | None = None) -> FetchResult:
        """Fetch a page or a document, if robots.txt allows it.

        Args:
            url: An http or https address.
            within: If given, the hosts that the request and its redirects must stay on. Their
                subdomains count too.

        Returns:
            The attempt, and the bytes, which are None if `attempt.barrier` is set.
        """
        attempt, data, _ = self._attempt(url, within, robots=True, spacing=1)
        return screened(attempt, data)

    def call(
        self, url: str, *, within: Collection[str] | None = None, spacing: float = 1
    ) -> tuple[Attempt, bytes | None, httpx.Headers]:
        """Call a service's API, at `spacing` times the usual interval.

        robots.txt is not read: SearXNG and CKAN use it to keep crawlers off the very addresses
        that they offer to programs.
        """
        return self._attempt(url, within, robots=False, spacing=spacing)

    def _attempt(
        self, url: str, within: Collection[str] | None, *, robots: bool, spacing: float
    ) -> tuple[Attempt, bytes | None, httpx.Headers]:
        began, start, exchange = now(), time.monotonic(), _Exchange()
        url = url.encode(errors="replace").decode()
        data = barrier = None
        try:
            body = self._follow(url, exchange, within=within, robots=robots, spacing=spacing)
            if exchange.status not in (200, 203):
                reason = f"the server answered {exchange.status}, which is not a whole page"
                raise Blocked([url, *exchange.redirects][-1], "bad_reply", reason)
            if not body.strip():
                raise Blocked([url, *exchange.redirects][-1], "bad_reply", "the reply is empty")
            data = body
        except Blocked as blocked:
            barrier = blocked.barrier
        attempt = Attempt(
            url=url,
            final_url=[url, *exchange.redirects][-1],
            redirects=tuple(exchange.redirects),
            status=exchange.status,
            time=began,
            duration_s=round(time.monotonic() - start, 3),
            sha256=None if data is None else sha256(data),
            content_type=exchange.headers.get("Content-Type", ""),
            barrier=barrier,
        )
        return attempt, data, exchange.headers

    def _follow(
        self,
        url: str,
        exchange: _Exchange,
        *,
        within: Collection[str] | None = None,
        robots: bool = False,
        spacing: float = 1,
        first_bytes: int | None = None,
    ) -> bytes:
        """The body at the end of the redirects. Each step is checked as the first one is."""
        address, ips, interval = parse_address(url), list[str](), 0.0

        def ask() -> bytes | None:
            self._wait_for_turn(address, interval)
            try:
                return self._request(address, ips, exchange, first_bytes)
            finally:
                self._last[address.host] = time.monotonic()

        while True:
            if within is not None and not is_within(address, within):
                reason = f"{address.host} is outside {', '.join(within)}"
                raise Blocked(address, "address_refused", reason)
            ips = resolve_host(address, self._allowed)
            interval = max(self._interval_s * spacing, self._check_robots(address) if robots else 0)
            if (body := with_retries(ask, pause_s=self._interval_s)) is not None:
                return body
            if len(exchange.redirects) == MAX_REDIRECTS:
                raise Blocked(address, "bad_reply", f"it redirects over {MAX_REDIRECTS} times")
            address = parse_address(exchange.headers["Location"], address)
            exchange.redirects.append(str(address))

    def _wait_for_turn(self, url: httpx.URL, interval: float) -> None:
        turn = self._last.get(url.host, -math.inf) + interval
        wait = max(turn, self._not_before.get(url.host, -math.inf)) - time.monotonic()
        if wait > MAX_WAIT_S:
            raise Blocked(url, "access_refused", f"the host asks for a wait of {wait:,.0f} s")
        time.sleep(max(wait, 0))

    def _request(
        self, url: httpx.URL, ips: list[str], exchange: _Exchange, first_bytes: int | None
    ) -> bytes | None:
        """One request to a checked address: its body, or None for a redirect."""
        exchange.status, exchange.headers = None, httpx.Headers()
        jar = exchange.cookies.setdefault(url.netloc, httpx.Cookies())
        by_name = httpx.Request("GET", url, headers={"Accept": "*/*", **self._headers}, cookies=jar)
        with (
            _deadline(url, self._timeout_s) as trace,
            as_barriers(url),
            closing(self._connect(by_name, ips, trace)) as response,
        ):
            response.request = by_name
            jar.extract_cookies(response)
            exchange.status, exchange.headers = response.status_code, response.headers
            asked = retry_after(response.headers.get("Retry-After", ""))
            if asked and not response.is_success:
                self._not_before[url.host] = time.monotonic() + asked
            if response.has_redirect_location:
                return None
            check_status(url, response)
            if first_bytes is None:
                check_size(url, content_length(response), self._max_bytes)
            return read_body(url, response, first_bytes or self._max_bytes, cut=bool(first_bytes))

    def _connect(self, by_name: httpx.Request, ips: list[str], trace: Any) -> httpx.Response:
        url = by_name.url

        def send(ip: str) -> httpx.Response:
            timeout = httpx.Timeout(self._timeout_s, connect=min(self._timeout_s, 15)).as_dict()
            request = httpx.Request(
                "GET",
                url.copy_with(host=ip),
                headers=by_name.headers,
                extensions={
                    "sni_hostname": url.raw_host.decode(),
                    "timeout": timeout,
                    "trace": trace,
                },
            )
            return self._transport.handle_request(request)

        *others, last = ips[:3]
        for ip in others:
            try:
                return send(ip)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if certificate_fault(error):
                    raise
        return send(last)

    def _check_robots(self, url: httpx.URL) -> float:
        """Raise unless robots.txt allows the address, and give the delay that it asks for."""
        place = url.copy_with(raw_path=b"/robots.txt")
        expiry, rules = self._robots.get(place, (-math.inf, None))
        if rules is None or expiry < time.monotonic():
            rules = self._read_robots(place)
            fresh = ROBOTS_RETRY_S if isinstance(rules, Blocked) else ROBOTS_FRESH_S
            self._robots[place] = time.monotonic() + fresh, rules
        if isinstance(rules, Blocked):
            reason = f"{rules.barrier.reason}; with robots.txt unread, nothing there is fetched"
            raise Blocked(url, rules.barrier.kind, reason)
        if not rules.can_fetch(str(url), ROBOT):
            raise Blocked(url, "robots_rule", f"{place} does not allow it")
        return rules.crawl_delay(ROBOT) or 0

    def _read_robots(self, place: httpx.URL) -> Protego | Blocked:
        try:
            data = self._follow(str(place), _Exchange(), first_bytes=ROBOTS_BYTES)
        except Blocked as blocked:
            # RFC 9309: a 4xx means no rules, and any other failure forbids everything.
            if blocked.status not in set(range(400, 500)) - {429}:
                return blocked
            data = b""
        return Protego.parse(decode(data, "text/plain; charset=utf-8"))
