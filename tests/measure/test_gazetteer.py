import csv
import io

import pytest

from terriscan_lib import Study
from terriscan_lib.measure import gazetteer
from terriscan_lib.measure.gazetteer import Town
from terriscan_lib.measure.primitives import Layer, Site
from terriscan_lib.model.cities import Place

DEGREE_KM = 111.3195  # along the equator


@pytest.fixture(scope="module")
def towns():
    return gazetteer.towns_of(gazetteer.packaged()[0])


def nearest_larger(towns, country, ids):
    own, others = gazetteer.distinct_towns([t for t in towns if t.country == country], ids)
    larger = [town for town in others if town.population > sum(part.population for part in own)]
    return larger[gazetteer.distances_km(own[0].lon, own[0].lat, larger).argmin()].name


def test_a_city_is_not_its_own_rival_nor_a_district_a_city(towns):
    assert nearest_larger(towns, "GH", [2295458]) == "Accra"
    assert nearest_larger(towns, "CI", [2290956]) == "Abidjan"


def test_rival_cities_are_counted_once_too(towns):
    _, egypt = gazetteer.distinct_towns([t for t in towns if t.country == "EG"], [12640364])
    assert sum(town.id in (7799991, 8134081) for town in egypt) == 1
    _, ghana = gazetteer.distinct_towns([t for t in towns if t.country == "GH"], [2306104])
    assert [t.name for t in ghana if "Sekondi" in t.name or "Takoradi" in t.name] == ["Takoradi"]


def reading_of(towns, country, *names):
    at_home = [town for town in towns if town.country == country]
    own = [max((t for t in at_home if t.name == n), key=lambda t: t.population) for n in names]
    place = {"lon": own[0].lon, "lat": own[0].lat, "geonames": [town.id for town in own]}
    site = Site(Place(code="OURS", country=country, **place))
    return gazetteer.position(site, towns=[Layer(table_of(at_home), None, None)], reach_km=100)


def table_of(rows):
    text = io.StringIO()
    csv.writer(text).writerows([Town._fields, *rows])
    return text.getvalue().encode()


@pytest.mark.parametrize(
    ("country", "neighbours", "districts"),
    [
        ("SN", {"Pikine", "Guédiawaye"}, {"Le Plateau"}),
        ("MA", {"Salé", "Temara"}, {"Fès al Bali"}),
        ("EG", {"Giza", "Shubrā al Khaymah", "New Cairo"}, {"Madīnat an Naşr"}),
        ("CI", {"Bingerville"}, {"Abobo", "Koumassi"}),
        ("PH", {"Manila", "Quezon City"}, {"Commonwealth"}),
        ("BR", {"Guarulhos", "Niterói"}, {"Copacabana"}),
        ("US", {"Jersey City", "Miami Beach", "Memphis"}, {"Queens", "The Bronx"}),
    ],
)
def test_neighbours_stay_and_districts_go(towns, country, neighbours, districts):
    at_home = [town for town in towns if town.country == country]
    listed = {town.name for town in gazetteer.distinct_towns(at_home, [])[1]}
    assert neighbours <= listed
    assert districts <= {town.name for town in at_home} - listed


@pytest.mark.parametrize("country", ["SN", "MA", "CI", "GH"])
def test_a_countrys_ranks_are_those_of_one_list(towns, country):
    listed = gazetteer.distinct_towns([t for t in towns if t.country == country], [])[1][:25]
    ranks = [reading_of(towns, country, town.name).values["rank"] for town in listed]
    assert ranks == list(range(1, 26))


def test_a_district_has_no_rank_and_its_people_count_once(towns):
    abobo, abidjan = reading_of(towns, "CI", "Abobo"), reading_of(towns, "CI", "Abidjan")
    assert "district of Abidjan" in abobo.missing["rank"]
    assert abobo.values["people"] == 1_340_083
    assert reading_of(towns, "CI", "Abidjan", "Abobo").values == abidjan.values


def test_a_city_of_several_towns_has_the_rank_of_its_largest(towns):
    both = reading_of(towns, "SN", "Thiès", "Mbour").values
    assert both["rank"] == reading_of(towns, "SN", "Thiès").values["rank"]
    assert both["people"] > reading_of(towns, "SN", "Guédiawaye").values["people"]


def position(ids):
    rows = [
        Town(1, "Ours", "XX", 0, 0, 100_000, False),
        Town(2, "Ours Old Town", "XX", 0.01, 0, 60_000, False),
        Town(3, "Near", "XX", 0.5, 0, 50_000, False),
        Town(4, "Seat", "XX", 2, 0, 1_000_000, True),
        Town(5, "Suburb", "XX", 1.97, 0, 300_000, False),
    ]
    site = Site(Place(code="OURS", country="XX", lon=0, lat=0, geonames=ids))
    return gazetteer.position(site, towns=[Layer(table_of(rows), None, None)], reach_km=100)


def test_position_by_hand():
    assert position([1, 2]).values == pytest.approx(
        {
            "capital_km": 2 * DEGREE_KM,
            "people": 100_000,
            "rank": 2,
            "largest": 1_000_000,
            "larger_km": 2 * DEGREE_KM,
            "potential": 50_000 / (0.5 * DEGREE_KM) + 1_000_000 / (2 * DEGREE_KM),
            "towns_within": 1,
            "people_within": 50_000,
        },
        rel=1e-6,
    )


def test_a_district_is_not_among_its_own_neighbours():
    values = position([5]).values
    assert values["potential"] == pytest.approx(
        100_000 + (50_000 / 0.5 + 700_000 / 2) / DEGREE_KM, rel=1e-6
    )


@pytest.mark.long
def test_the_only_town_of_a_country_is_measured(tmp_path):
    study = Study.init(tmp_path / "study", empty=True)
    study.city_add("STOM", name="São Tomé", country="ST", lon=6.72732, lat=0.33654)
    assert study.run().ok
    assert study.show("STOM", "national_rank")["value"] == 1


def test_a_city_bound_to_no_entry_has_no_size_and_never_a_zero():
    reading = position([])
    assert list(reading.values) == ["capital_km"]
    assert "geonames ids" in reading.missing["people"]


def test_the_starter_panel(starter):
    study = Study(starter)
    assert study.show("PEMB", "distance_to_capital")["value"] == pytest.approx(1661, abs=1)
    assert study.show("MANT", "distance_to_capital")["value"] == pytest.approx(258, abs=1)
    assert study.show("KMST", "gazetteer_population")["value"] == 470_949 + 31_269 + 51_050
    assert study.show("BOUA", "size_against_largest")["value"] == pytest.approx(
        100 * 832_371 / 6_321_017
    )
    kmst = study.show("KMST", "regional_weight")
    assert kmst["value"] == pytest.approx(100 / (1 + kmst["raw"]["around"]["value"] / 553_268))
    table = study.table().dropna(subset="value")
    assert set(table[table["state"] == "GRAVE"]["name"]) == {"distance_to_capital"}
