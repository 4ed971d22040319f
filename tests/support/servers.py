"""Web servers on loopback, and replies that behave as the outside services are known to.

    with serve({"/report.pdf": Reply(pdf, kind="application/pdf")}) as server:
        ... server.url ... server.asked

A route is keyed by its path, without the query. It is a Reply, bytes, HTML text, a function of the
Request, or a list of those, which are given in turn and end by repeating the last.
"""

import hashlib
import json
import re
import socket
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    kind: str = "text/html; charset=utf-8"
    cut_after: int | None = None
    """Hang up after this many bytes."""
    drip: float = 0
    """Seconds between one byte and the next."""
    sized: bool = True


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    time: float


@dataclass
class Server:
    routes: dict
    url: str = ""
    port: int = 0
    requests: list = field(default_factory=list)
    sent: int = 0

    @property
    def asked(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path, self.routes.get("*", Reply("Not found", 404)))
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        if callable(route):
            route = route(request)
        if isinstance(route, bytes):
            return Reply(route, kind="application/octet-stream")
        return Reply(route) if isinstance(route, str) else route


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, parts = self.server.site, urlsplit(self.path)
        query = dict(parse_qsl(parts.query))
        reply = site.answer(
            Request(self.command, parts.path, query, self.headers, time.monotonic())
        )
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        length = {"Content-Length": len(body)} if reply.sized else {}
        body = b"" if self.command == "HEAD" else body[: reply.cut_after]
        site.sent += len(body)
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.kind, **length, **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            for piece in [bytes([byte]) for byte in body] if reply.drip else [body]:
                time.sleep(reply.drip)
                self.wfile.write(piece)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(routes=None, tls=None):
    """A server on 127.0.0.1. `tls` is an ssl.SSLContext; the route "*" takes any other path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as http:
        if tls:
            http.socket = tls.wrap_socket(http.socket, server_side=True)
        url = f"{'https' if tls else 'http'}://127.0.0.1:{http.server_port}"
        http.site = Server({} if routes is None else routes, url, http.server_port)
        threading.Thread(target=http.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield http.site
        finally:
            http.shutdown()


@contextmanager
def unreachable():
    """The address of a port that is held, but where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def as_json(value, status=200):
    return Reply(json.dumps(value), status, kind="application/json")


def redirect(url, status=302):
    return Reply(status=status, headers={"Location": url})


def static_file(data, *, ranges=True, cut_after=None):
    """A file that announces ranges. With `ranges=False` it then ignores them, as WorldPop does."""
    etag = f'"{hashlib.sha256(data).hexdigest()[:16]}"'

    def answer(request):
        headers, body, status = {"Accept-Ranges": "bytes", "ETag": etag}, data, 200
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
        if ranges and asked and request.headers.get("If-Range", etag) == etag:
            start, end = int(asked[1]), min(int(asked[2] or len(data)), len(data) - 1)
            if start >= len(data):
                return Reply(status=416)
            body, status = data[start : end + 1], 206
            headers["Content-Range"] = f"bytes {start}-{end}/{len(data)}"
        return Reply(body, status, headers, "application/octet-stream", cut_after)

    return answer


def geofabrik(path, data, day="260101"):
    """Routes for one extract: -latest redirects to a dated file, and only that has a checksum."""
    dated = f"/{path}-{day}.osm.pbf"
    digest = hashlib.md5(data, usedforsecurity=False).hexdigest()
    return {
        f"/{path}-latest.osm.pbf": redirect(dated),
        dated: static_file(data),
        f"{dated}.md5": f"{digest}  {dated.rpartition('/')[2]}\n".encode(),
    }


def world_bank_reply(series, iso3, by_year):
    rows = [
        {"indicator": {"id": series}, "countryiso3code": iso3, "date": str(year), "value": value}
        for year, value in by_year.items()
    ]
    return [{"page": 1, "pages": 1, "per_page": "1000", "total": len(rows)}, rows]


def wayback(captures):
    """Routes for the CDX index and playback of `{url: {14-digit time: (status, body)}}`."""

    def index(request):
        url = request.query["url"]
        rows = [[time, url, str(status)] for time, (status, _) in captures.get(url, {}).items()]
        return as_json([["timestamp", "original", "statuscode"], *sorted(rows)] if rows else [])

    routes = {"/cdx/search/cdx": index}
    for url, held in captures.items():
        for stamp, (status, body) in held.items():
            when = time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.strptime(stamp, "%Y%m%d%H%M%S"))
            played = 200 if status == "-" else status
            routes[f"/web/{stamp}id_/{url}"] = Reply(body, played, {"Memento-Datetime": when})
    return routes


def ckan(datasets):
    """The route of package_search over `{title: file's address}`, with Solr's mm='2<-1 5<80%'."""

    def tokens(text):
        return set(re.findall(r"\w+", text.casefold()))

    def search(request):
        clauses = [tokens(word) for word in request.query["q"].split()]
        count = len(clauses)
        needed = count if count <= 2 else count - 1 if count <= 5 else int(count * 0.8)
        found = [
            {"name": f"set-{n}", "title": title, "resources": [{"url": url}]}
            for n, (title, url) in enumerate(datasets.items())
            if sum(clause <= tokens(title) for clause in clauses) >= needed
        ]
        return as_json({"success": True, "result": {"count": len(found), "results": found}})

    return {"/api/3/action/package_search": search}


def searxng(urls, blocked=()):
    """The reply of /search. Blocked engines are listed, and the status is still 200."""
    results = [{"url": url, "title": url, "content": "", "engine": "test"} for url in urls]
    return as_json({"results": results, "unresponsive_engines": [[e, "CAPTCHA"] for e in blocked]})
