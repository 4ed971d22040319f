import brotli
import pytest
from support.servers import Reply, redirect
from support.servers import wayback as archive_of

from terriscan_lib.fetch import wayback

URL = "http://gone.invalid/census"
OLD, NEW = "20190304050607", "20240101000000"


def test_a_barrier_is_kept_and_the_archive_tried(server, web):
    server.routes.update(archive_of({URL: {OLD: (200, "old"), NEW: (404, "gone")}}))
    (live, _), (copy, data) = wayback.get(web, URL, base=server.url)
    assert live.barrier.kind == "unreachable"
    assert (data, copy.url, copy.archived) == (b"old", URL, "2019-03-04T05:06:07+00:00")
    assert copy.final_url == f"{server.url}/web/{OLD}id_/{URL}"


def test_a_capture_may_come_in_brotli_unasked(server, web):
    table = b"Place,People\n" + b"Pemba,200529\n" * 300_000
    server.routes.update(archive_of({URL: {NEW: (200, brotli.compress(table, quality=4))}}))
    server.routes[f"/web/{NEW}id_/{URL}"].headers["Content-Encoding"] = "br"
    assert wayback.archived(web, URL, base=server.url)[1] == table
    assert server.requests[-1].headers["Accept-Encoding"] == "gzip"


def test_a_repeat_capture_counts(server, web):
    server.routes.update(archive_of({URL: {OLD: (200, "same"), NEW: ("-", "same")}}))
    assert wayback.archived(web, URL, base=server.url)[0].archived.startswith("2024-01-01")


@pytest.mark.parametrize(
    "newest",
    [
        redirect(f"/web/{OLD}id_/{URL}"),
        redirect(f"/web/{NEW}id_/http://gone.invalid/"),
        Reply("The Wayback Machine is down"),
        Reply("<title>404</title>", headers={"Memento-Datetime": "Mon, 01 Jan 2024 00:00:00 GMT"}),
        Reply(status=404),
    ],
    ids=["another date", "another page", "no capture", "archived error page", "missing"],
)
def test_the_date_is_that_of_the_capture_that_was_served(server, web, newest):
    held = {
        URL: {OLD: (200, "old"), NEW: (200, "new")},
        "http://gone.invalid/": {NEW: (200, "home")},
    }
    server.routes.update(archive_of(held) | {f"/web/{NEW}id_/{URL}": newest})
    attempt, data = wayback.archived(web, URL, base=server.url)
    assert (data, attempt.archived[:4]) == (b"old", "2019")


@pytest.mark.parametrize(
    ("index", "kind"),
    [
        (b"[]", "not_found"),
        (b"AdministrativeAccessControlException", "bad_reply"),
        (b'[["timestamp"],["2020"]]', "bad_reply"),
        (Reply(status=403), "access_refused"),
    ],
)
def test_no_copy_is_a_barrier(server, web, index, kind):
    server.routes["/cdx/search/cdx"] = index
    attempt, data = wayback.archived(web, URL, base=server.url)
    assert (attempt.url, attempt.barrier.kind, data) == (URL, kind, None)


def test_the_archive_hears_of_no_refused_address_and_goes_round_no_rule(server, web):
    server.routes.update({"/robots.txt": "User-agent: *\nDisallow: /a", "/b": "Census 2017"})
    for url in (f"http://office.test:{server.port}/", f"{server.url}/a", f"{server.url}/b"):
        assert len(wayback.get(web, url, base=server.url)) == 1
    assert server.asked == ["/robots.txt", "/b"]
