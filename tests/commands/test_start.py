"""From a city's name to a report, against stand-ins of the open services."""

import json

import pytest
import shapely
from support import open_data, servers, studies
from support.open_data import UCDB, point_catalogue_at, square, urban_centres
from support.servers import Reply, static_file

from terriscan_lib import Study
from terriscan_lib.commands import start
from terriscan_lib.model.errors import BadInput

BOUAKE = (-5.03031, 7.69385)
RABAT, TEMARA = (-6.83255, 34.01325), (-6.90656, 33.92866)


def around(lon, lat, degrees):
    return shapely.box(lon - degrees, lat - degrees, lon + degrees, lat + degrees)


@pytest.mark.parametrize(
    "typed",
    ["Bouaké, CI", " BOUAKE ,ci ", "bouaké; CIV", "Bouaké, Côte d'Ivoire", "Bouaké, CI, 2290956"],
)
def test_a_city_may_be_typed_in_many_ways(typed):
    name, town = start._named(typed, print)
    assert (name, town.id) == ("Bouaké", 2290956)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("San Fernando, PH", 'Choose one with --city "San Fernando, PH, ID"'),
        ("Bouaké, GH", "no place called Bouaké in GH"),
        ("Bouaké, Atlantis", "two-letter code"),
        ("Bouaké, GH, 2290956", "2290956 is not a place of 500 people or more in GH"),
        (" , ", "a name and a country"),
    ],
)
def test_a_name_that_settles_no_town_leaves_no_folder(tmp_path, typed, cause):
    with pytest.raises(BadInput, match=cause):
        Study.start(tmp_path / "new", city=["Pemba, MZ", typed], **studies.QUIET)
    assert not (tmp_path / "new").exists()


@pytest.fixture
def two_towns(built_once, tmp_path):
    def build(folder):
        study = Study.init(folder / "study", empty=True, **studies.QUIET)
        study.city_add("RABA", name="Rabat", country="MA")
        study.city_add("TEMA", name="Témara", country="MA")

    return studies.copy(built_once("two-towns", build), tmp_path / "study")


def test_a_town_within_a_larger_centre_takes_its_commune_and_never_its_province(
    two_towns, tmp_path
):
    commune = around(*TEMARA, 0.03)
    levels = {
        "ADM0": {"Morocco": around(*TEMARA, 5)},
        "ADM2": {"Province de Témara": shapely.box(-7.5, 33.4, -6.87, 33.97)},
        "ADM3": {"Commune de TEMARA": commune, "Temara 2": around(-6.95, 33.9, 0.01)},
    }
    with servers.serve() as server:
        point_catalogue_at(two_towns, server.url)
        centres = urban_centres(tmp_path, ("Rabat", 2e6, square(*RABAT, 15)))
        server.routes |= {UCDB: static_file(centres)}
        server.routes |= open_data.geoboundaries(server.url, "MAR", {"ADM2": levels["ADM2"]})
        first = two_towns.envelope_fetch(city="temara")
        assert first.ok and first["frozen"] == []
        assert "part of the urban centre Rabat" in first["missing"]["TEMA"]
        assert "too much to be the town" in first["missing"]["TEMA"]
        server.routes |= open_data.geoboundaries(server.url, "MAR", levels)
        assert two_towns.envelope_fetch()["frozen"] == ["RABA", "TEMA"]
        assert sum(r.path == UCDB and r.method == "GET" for r in server.requests) == 1
    rabat, temara = map(two_towns._ledger.envelope, ("RABA", "TEMA"))
    assert rabat.area_km2 == pytest.approx(900, rel=0.01) and "Temara" in rabat.origin
    assert temara.bounds == commune.bounds
    assert str(temara.credit) == "geoBoundaries / Test survey, gbOpen MAR-ADM3-1, 2019 (ODbL 1.0)"


def test_a_page_in_place_of_the_outlines_is_a_barrier(two_towns):
    with servers.serve({"*": Reply("<html>Are you a robot?</html>")}) as server:
        point_catalogue_at(two_towns, server.url)
        done = two_towns.envelope_fetch()
    assert not done.ok and len(done["barriers"]) == 2
    assert two_towns._ledger.envelope("RABA").status == "provisional"


@pytest.mark.long
@pytest.mark.slowest
def test_offline_it_finishes_what_it_can(tmp_path):
    study = Study.init(tmp_path / "study", empty=True, **studies.QUIET)
    with servers.unreachable() as url:
        point_catalogue_at(study, url)
        done = studies.terriscan("start", study.path, "--city", "Bouaké, CI", "--fetch")
    assert done.returncode == 1 and "Run the same command again" in done.stdout
    assert study.show("Bouake", "national_rank")["value"] == 2
    assert study.show("Bouake", "population")["value"] is None
    assert "terriscan start . --fetch" in (study.path / "outputs/report/index.html").read_text(
        "utf-8"
    )


@pytest.mark.long
def test_a_name_becomes_an_outline_and_65_values_after_a_cut(tmp_path):
    study = Study.init(tmp_path / "study", empty=True, **studies.QUIET)
    routes = open_data.routes(tmp_path, "Bouake", *BOUAKE, "CIV", "africa/ivory-coast")
    command = ("start", study.path, "--city", "Bouaké, CI", "--fetch")
    whole, volume = (next(p for p in routes if part in p) for part in ("SP.POP.TOTL", "BUILT_V"))

    def cut(route):
        def answer(request):
            reply = route(request)
            reply.cut_after = 1000
            return reply

        return answer

    at_first = {whole: routes[whole], UCDB: cut(routes[UCDB]), volume: cut(routes[volume])}
    with servers.serve(at_first) as server:
        point_catalogue_at(study, server.url)
        first = studies.terriscan(*command)
        assert first.returncode == 1 and "Run the same command again" in first.stdout, first.stderr
        assert first.stderr.index(" MB") < first.stderr.index("Pin ")
        assert study._ledger.envelope("BOUA").status == "provisional"
        server.routes |= routes
        server.requests.clear()
        second = studies.terriscan(*command, "--json")
    assert second.returncode == 0, second.stdout + second.stderr
    downloads = {r.path: r.headers.get("Range") for r in server.requests if r.method == "GET"}
    assert downloads[UCDB] == downloads[volume] == "bytes=3000-" and whole not in downloads

    assert json.loads(second.stdout)["cities"] == 1
    table = study.table()
    valued = table[table["value"].notna() & ~table["stale"]]
    assert len(valued) >= 65
    population = study.show("BOUA", "population")
    assert population["value"] == pytest.approx(16 * open_data.PEOPLE_PER_KM2[2020], rel=0.01)
    assert population["outline"]["title"].startswith("European Commission JRC, GHS Urban Centre")
    assert "Left for publications" in first.stdout and study.verify().ok
