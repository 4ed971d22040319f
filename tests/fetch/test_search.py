import pytest
from support import servers
from support.servers import Reply, as_json

from terriscan_lib.fetch.search import ckan, searxng
from terriscan_lib.model.cities import City
from terriscan_lib.model.fiches import place_names

FOUND = "http://office.test/census.pdf"
QUERY = "السكان & population=2017#1"


@pytest.mark.parametrize("urls", [[FOUND], []])
@pytest.mark.parametrize("blocked", [["bing"], []])
def test_a_suspended_engine_is_a_barrier_only_if_no_other_found_anything(
    server, web, urls, blocked
):
    server.routes["/search"] = servers.searxng(urls, blocked)
    search, data = searxng(web, f"{server.url}/", QUERY, language="ar")
    assert [hit.url for hit in search.hits] == urls
    assert (search.barrier and search.barrier.reason) == (
        "no answer from bing (CAPTCHA)" if blocked and not urls else None
    )
    assert data == server.routes["/search"].body.encode()
    assert server.requests[0].query == {
        "q": QUERY,
        "format": "json",
        "pageno": "1",
        "language": "ar",
    }


def test_searxng_without_json_says_how_to_turn_it_on(server, web):
    server.routes["/search"] = Reply(status=403)
    assert "search.formats" in searxng(web, server.url, QUERY)[0].barrier.reason


@pytest.mark.parametrize("ask", [searxng, ckan])
@pytest.mark.parametrize(
    "reply",
    [
        "<html><p>Welcome to our portal</p></html>",
        as_json({"error": "bad"}, 400),
        as_json({"success": False, "error": {"__type": "Search Error"}}),
        as_json({"results": [{"url": None}], "success": True, "result": None}),
        as_json([]),
    ],
)
def test_a_failed_search_is_never_an_empty_one(server, web, ask, reply):
    server.routes["*"] = reply
    search, data = ask(web, server.url, QUERY)
    assert (search.barrier.kind, search.hits, data) == ("bad_reply", (), None)


def test_ckan_gives_each_datasets_files(server, web):
    datasets = [
        {"name": "rgph", "title": "RGPH", "resources": [{"url": FOUND, "name": "2014"}, {}]},
        {"name": "budget", "title": "Budget", "notes": None, "resources": []},
    ]
    reply = as_json({"success": True, "result": {"count": 2, "results": datasets}})
    server.routes["/data/api/3/action/package_search"] = reply
    search, _ = ckan(web, f"{server.url}/data", "Kénitra: population")
    assert [(hit.url, hit.title) for hit in search.hits] == [
        (FOUND, "RGPH: 2014"),
        (f"{server.url}/data/dataset/budget", "Budget"),
    ]
    assert (search.query, search.barrier) == ("Kénitra: population", None)
    assert server.requests[0].query["q"].split() == ["Kénitra", "population"]


@pytest.mark.parametrize(
    ("query", "hits", "barrier"),
    [
        ("population Kénitra", 1, None),
        ("السكان القنيطرة", 1, None),
        ("budget Kénitra", 0, None),
        ("population Kenitra–Mehdiya–Sidi Taibi", 0, "no_content"),
        ("السكان Kenitra", 0, "no_content"),
        ("population totale légale municipale recensée dans Kénitra", 0, "no_content"),
    ],
)
def test_an_empty_reply_counts_only_if_the_query_could_match(server, web, query, hits, barrier):
    server.routes.update(servers.ckan({"Population de Kénitra": FOUND, "السكان القنيطرة": FOUND}))
    search, _ = ckan(web, server.url, query)
    assert (len(search.hits), search.barrier and search.barrier.kind) == (hits, barrier)


@pytest.mark.parametrize(
    ("names", "language", "asked"),
    [
        (["Kenitra–Sidi Taibi", "Kénitra", "Sidi Taibi", "سلا"], "fr", ["Kénitra", "Sidi Taibi"]),
        (["Kenitra–Sidi Taibi", "Kénitra", "القنيطرة"], "ar", ["القنيطرة"]),
        (["Rabat / Salé"], "fr", ["Rabat", "Salé"]),
        (["Sekondi-Takoradi", "Takoradi", "Sekondi"], "en", ["Takoradi", "Sekondi"]),
        (["Sidi-Bel-Abbès"], "fr", ["Sidi-Bel-Abbès"]),
        (["Temara", "Témara", "Tmara"], "fr", ["Témara"]),
        (["Thu Dau Mot", "Thủ Dầu Một"], "vi", ["Thủ Dầu Một"]),
        (["Temara"], "ar", []),
    ],
)
def test_a_query_names_one_town_in_its_own_script(names, language, asked):
    city = City(code="XX", names=names, country="MA", lon=0, lat=0)
    assert place_names(city, "السكان" if language == "ar" else "population", language) == asked
