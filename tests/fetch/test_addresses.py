"""The address check alone. Nothing here opens a socket."""

import socket

import pytest

from terriscan_lib.fetch import web
from terriscan_lib.fetch.barriers import Blocked

PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
192.0.0.100 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%2 fc00::1 fec0::1 ff0e::1
::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::1"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_these_are_not_public(address):
    assert not web.is_public(address)


@pytest.mark.parametrize("address", ["41.0.0.1", "172.32.0.1", "2c0f::1", "64:ff9b::41.0.0.1"])
def test_these_are_public(address):
    assert web.is_public(address)


def test_one_private_answer_refuses_a_name_unless_it_is_allowed(monkeypatch):
    answers = [(0, 0, 0, "", (ip, 0)) for ip in ("2c0f::1", "41.0.0.1", "10.0.0.1")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: answers)
    url = web.parse_address("https://WWW.Office.test/a")
    for allowed in ([], ["office.test"], ["10.0.0.1"], ["www.office.test:80"]):
        with pytest.raises(Blocked, match="not a public address"):
            web.resolve_host(url, allowed)
    for allowed in (["www.Office.test"], ["www.office.test:443"]):
        assert web.resolve_host(url, allowed) == ["41.0.0.1", "10.0.0.1", "2c0f::1"]
    answers.pop()
    assert web.resolve_host(url, []) == ["41.0.0.1", "2c0f::1"]


@pytest.mark.parametrize(
    "url",
    [
        "",
        "office.test/page",
        "file:///report.pdf",
        "ftp://office.test/",
        "javascript:void(0)",
        "http://",
        "http://user:secret@office.test/",
        "http://office.test:99999/",
        "http://[::1/",
        "http://xn--/",
        "http://office.test/a\r\nHeader: x",
    ],
)
def test_only_plain_http_addresses_are_taken(url):
    with pytest.raises(Blocked) as refusal:
        web.parse_address(url)
    assert refusal.value.barrier.kind == "address_refused"


@pytest.mark.parametrize(
    ("host", "within"),
    [("ine.test", True), ("www.ine.test", True), ("mine.test", False), ("ine.test.x.test", False)],
)
def test_a_subdomain_belongs_to_its_host_and_a_lookalike_does_not(host, within):
    assert web.is_within(web.parse_address(f"http://{host}/"), ["ine.test"]) == within
