import gzip
import hashlib
import socket
import ssl
import tracemalloc
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import brotli
import pytest
import trustme
from support.servers import Reply, redirect, serve, unreachable

from terriscan_lib.fetch.barriers import retry_after
from terriscan_lib.fetch.web import Web
from terriscan_lib.model.fiches import Attempt

PAGE = "<title>Census</title><p>Pemba: 200,529</p><script>count()</script>"


def kind_of(got):
    attempt, data = got
    assert (data is None) == (attempt.barrier is not None)
    return attempt.barrier and attempt.barrier.kind


def test_an_attempt_records_the_way_to_its_snapshot(server, web):
    packed = Reply(gzip.compress(PAGE.encode()), headers={"Content-Encoding": "gzip"})
    server.routes.update({"/old": redirect("new", 301), "/new": packed})
    attempt, data = web.get(f"{server.url}/old#top")
    assert data == PAGE.encode()
    assert (attempt.status, attempt.sha256) == (200, hashlib.sha256(data).hexdigest())
    assert attempt.redirects == (attempt.final_url,) == (f"{server.url}/new",)
    assert attempt.content_type.startswith("text/html")
    assert Attempt.model_validate_json(attempt.to_bytes()) == attempt
    assert server.asked == ["/robots.txt", "/old", "/new"]
    assert all(one.headers["User-Agent"].startswith("TerriScan/") for one in server.requests)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply(status=403), "access_refused"),
        (Reply(status=402), "paywall"),
        (Reply(status=404), "not_found"),
        (Reply(status=500), "server_error"),
        (Reply(status=302), "bad_reply"),
        (Reply(PAGE, 206), "bad_reply"),
        (redirect("/page"), "bad_reply"),
        (redirect("file:///report.pdf"), "address_refused"),
        (Reply(PAGE, cut_after=10), "bad_reply"),
        (Reply(PAGE, headers={"Content-Encoding": "gzip"}), "bad_reply"),
        ("", "bad_reply"),
        ("<div id=root></div><script src=app.js></script>", "script_only"),
        ("<p>CAPMAS 2024</p><noscript>Please enable JavaScript</noscript>", "script_only"),
        ("<title>Just a moment...</title><script></script>", "access_refused"),
        ("<form><input type=password></form>", "access_refused"),
        ("<p>Cet article est réservé aux abonnés.</p>", "paywall"),
        ('<script type="application/ld+json">{"isAccessibleForFree":false}</script>', "paywall"),
        (f"<title>Página não encontrada</title>{PAGE * 50}", "not_found"),
        (f"{PAGE * 50}<noscript>JavaScript</noscript><p>captcha</p><input type=password>", None),
        (Reply(b"%PDF-1.7 captcha", kind="application/pdf"), None),
        (Reply("<p>Accès refusé".encode("cp1252"), kind="text/html"), "access_refused"),
        (Reply("403 Forbidden", kind="text/plain"), "access_refused"),
        ("<h1>Site en maintenance</h1>", "server_error"),
        ("<p>Zugriff verweigert (403)</p>", "no_content"),
        ("<p>0 results for beds</p>", None),
    ],
    ids=range(25),
)
def test_each_barrier_has_its_name(server, web, reply, kind):
    server.routes["/page"] = reply
    assert kind_of(web.get(f"{server.url}/page")) == kind


def test_an_unreachable_host():
    web = Web(allow_hosts=["127.0.0.1"])
    with unreachable() as url:
        assert kind_of(web.get(url)) == "unreachable"
    assert kind_of(web.get("http://nowhere.invalid/")) == "unreachable"


def test_a_certificate_must_be_trusted_and_for_the_name():
    authority = trustme.CA()
    serving, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("office.test").configure_cert(serving)
    authority.configure_trust(trusting)
    options = {"allow_hosts": ["office.test", "other.test"], "interval_s": 0}
    with serve({"/": PAGE}, tls=serving) as server:
        office, other = (f"https://{name}.test:{server.port}/" for name in ("office", "other"))
        assert kind_of(Web(**options).get(office)) == "bad_certificate"
        web = Web(**options, tls=trusting)
        assert web.get(office)[1] == PAGE.encode()
        assert kind_of(web.get(other)) == "bad_certificate"


@pytest.mark.parametrize("sized", [True, False])
def test_a_trickle_ends_at_the_time_limit(server, sized):
    server.routes["/page"] = Reply(PAGE * 100, drip=0.01, sized=sized)
    web = Web(allow_hosts=["127.0.0.1"], interval_s=0, timeout_s=1)
    assert kind_of(web.get(f"{server.url}/page")) == "timeout"


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply(b"x" * 1000), None),
        (Reply(b"x" * 1001), "too_large"),
        (Reply(b"x" * 1001, sized=False), "too_large"),
        (Reply(gzip.compress(b"x" * 100_000), headers={"Content-Encoding": "gzip"}), "too_large"),
        (
            Reply(gzip.compress(gzip.compress(b"x")), 200, {"Content-Encoding": "gzip,gzip"}),
            "bad_reply",
        ),
        (Reply(brotli.compress(b"x" * 1000), headers={"Content-Encoding": "br"}), None),
        (Reply(brotli.compress(b"x" * 1001), headers={"Content-Encoding": "br"}), "too_large"),
        (Reply(brotli.compress(b"xy" * 99)[:-2], headers={"Content-Encoding": "br"}), "bad_reply"),
        (Reply(b"not packed", headers={"Content-Encoding": "br"}), "bad_reply"),
    ],
    ids=range(9),
)
def test_the_size_limit_counts_unpacked_bytes(server, reply, kind):
    server.routes["/page"] = reply
    web = Web(allow_hosts=["127.0.0.1"], interval_s=0, max_bytes=1000)
    assert kind_of(web.get(f"{server.url}/page")) == kind


def test_brotli_is_never_unpacked_whole(server):
    packed = brotli.compress(bytes(100_000_000), quality=4)
    server.routes["/page"] = Reply(packed, headers={"Content-Encoding": "br"})
    web = Web(allow_hosts=["127.0.0.1"], interval_s=0, max_bytes=1000)
    tracemalloc.start()
    kind = kind_of(web.get(f"{server.url}/page"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kind == "too_large" and peak < 20_000_000


def test_a_cookie_goes_back_to_its_own_host_and_to_no_other(server):
    office, other = (f"http://{name}.gov.test:{server.port}" for name in ("office", "other"))

    def gate(request):
        if request.headers["Cookie"] == "seen=1":
            return redirect(f"{other}/file")
        return Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1; Domain=gov.test"})

    server.routes.update({"/": gate, "/file": PAGE})
    web = Web(allow_hosts=["office.gov.test", "other.gov.test"], interval_s=0)
    assert web.get(f"{office}/")[1] == PAGE.encode()
    assert [one.path for one in server.requests if one.headers["Cookie"]] == ["/"]


def test_loopback_is_refused_before_connecting(server):
    for url in (server.url, f"http://office.test:{server.port}/"):
        assert kind_of(Web().get(url)) == kind_of(Web().call(url)[:2]) == "address_refused"
    assert not server.requests


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
def test_a_redirect_is_checked_as_the_first_address_is(server, web, path):
    with serve({"*": PAGE}) as private:
        server.routes[path] = redirect(f"{private.url}/inside")
        assert kind_of(web.get(f"{server.url}/page")) == "address_refused"
        assert not private.requests


def test_the_connection_goes_to_the_address_that_was_checked(server, monkeypatch):
    lookup, names = socket.getaddrinfo, []

    def noted(host, *arguments, **options):
        names.append(host)
        return lookup(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", noted)
    server.routes["/"] = PAGE
    assert Web(allow_hosts=["office.test"]).call(f"http://office.test:{server.port}/")[1]
    assert names.count("office.test") == 1
    assert server.requests[0].headers["Host"] == f"office.test:{server.port}"


def test_robots_rules_follow_rfc_9309(server, web):
    rules = "\ufeffUser-agent: terriscan\nDisallow: /data\nAllow: /data/open\nDisallow: /*.xls$\n"
    rules += "\nUser-agent: *\nDisallow: /\n" + "#" * 600_000
    server.routes.update({"/robots.txt": redirect("/rules"), "/rules": rules, "*": PAGE})
    server.routes["/moved"] = redirect("/data/closed")
    allowed = ["/", "/data/open/a", "/a.xlsx"]
    for path in allowed:
        assert kind_of(web.get(server.url + path)) is None
    for path in ["/data/closed", "/a.xls", "/moved"]:
        assert kind_of(web.get(server.url + path)) == "robots_rule"
    assert server.asked == ["/robots.txt", "/rules", *allowed, "/moved"]


@pytest.mark.parametrize(
    ("status", "kind"),
    [(401, None), (403, None), (404, None), (429, "access_refused"), (503, "server_error")],
)
def test_what_an_unread_robots_file_means(server, web, status, kind):
    server.routes.update({"/robots.txt": Reply("", status, {"Retry-After": 0}), "/page": PAGE})
    assert kind_of(web.get(f"{server.url}/page")) == kind
    assert ("/page" in server.asked) == (kind is None)


@pytest.mark.parametrize(("interval", "rules"), [(0.1, ""), (0, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_to_a_host_are_spaced(server, interval, rules):
    server.routes.update({"/robots.txt": rules, "*": PAGE})
    web = Web(allow_hosts=["127.0.0.1"], interval_s=interval)
    for path in "ab":
        web.get(f"{server.url}/{path}")
    assert [b.time - a.time >= 0.08 for a, b in pairwise(server.requests)] == [True, True]


def test_retry_after_is_waited_out_or_ends_the_visit(server, web):
    server.routes["/soon"] = [Reply("", 429, {"Retry-After": 1}), PAGE]
    server.routes["/late"] = [Reply("", 503, {"Retry-After": 3600}), PAGE]
    assert kind_of(web.get(f"{server.url}/soon")) is None
    assert server.requests[2].time - server.requests[1].time >= 0.98
    assert "3,600 s" in web.get(f"{server.url}/late")[0].barrier.reason
    assert kind_of(web.get(f"{server.url}/soon")) == "access_refused"
    assert server.asked == ["/robots.txt", "/soon", "/soon", "/late"]


def test_the_forms_of_retry_after():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert retry_after(later) == pytest.approx(3600, abs=60)
    assert retry_after("Sun, 06 Nov 1994 08:49:37 GMT") == 0
    assert retry_after(" 7 ") == 7
    assert [retry_after(junk) for junk in ("", "soon", "-1", "1.5", "nan")] == [None] * 5
