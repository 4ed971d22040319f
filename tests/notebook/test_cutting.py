"""Reading ahead opens a source seldom, and changes nothing that a city gets."""

import pytest

from terriscan_lib.measure import primitives
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook.cutting import Request, Windows
from terriscan_lib.store import layout

CITIES = [f"C{number}" for number in range(40)]
SOURCE = Source(sha256=sha256(b""), size=0, file="a.osm", suffix=".osm", role="osm", producer="P")
REQUEST = Request("test.names", SOURCE, {})


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The windows of a run, the cities of each opening, and those for which the cutter fails."""
    openings, broken = [], {}

    def names(path, source, sites):
        openings.append(sites)
        if any(isinstance(broken.get(site), ValueError) for site in sites):
            raise ValueError("a bad outline")
        return [broken.get(site, site.encode()) for site in sites]

    cutter = primitives.Cutter(names, ".txt", bytes.__eq__, dict)
    monkeypatch.setitem(primitives._CUTTERS, REQUEST.cutter, cutter)
    layout.write_atomically(tmp_path / layout.parent(SOURCE), b"")
    return Windows(tmp_path, tmp_path / "run", str), openings, broken


def ask(windows, city):
    windows.cut(REQUEST, [city], CITIES[CITIES.index(city) + 1 :])
    return windows.layer(REQUEST, city)


def test_forty_cities_are_cut_once_each_in_six_openings(run):
    windows, openings, _ = run
    assert [ask(windows, city).data.decode() for city in CITIES * 2] == CITIES * 2
    assert len(openings) == 6 and [city for some in openings for city in some] == CITIES


def test_a_window_that_nobody_asked_for_is_not_kept(run, tmp_path):
    windows, openings, _ = run
    for city in CITIES[:4]:
        ask(windows, city)
    assert "C4" in openings[-1]
    assert [cut.city for cut in windows.cuts] == CITIES[:4]
    assert len(list((tmp_path / "run" / layout.WINDOWS).iterdir())) == 4


def test_a_later_citys_failure_is_its_own(run):
    windows, _, broken = run
    broken |= {"C2": ValueError(), "C4": NotMeasurable("it is off the map")}
    assert [ask(windows, city).data for city in ("C0", "C1")] == [b"C0", b"C1"]
    with pytest.raises(ValueError, match="a bad outline"):
        ask(windows, "C2")
    assert ask(windows, "C3").data == b"C3"
    assert str(ask(windows, "C4")) == "it is off the map"
