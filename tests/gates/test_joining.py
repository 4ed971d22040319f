"""Joins as people write them, worked out with no study."""

import pytest
from support.studies import INDICATORS

from terriscan_lib.gates import joining, sweep
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.offers import Join
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.read import expressions, joins, numbered_tables
from terriscan_lib.read.documents import open_document

ENTRIES = {entry.name: entry for entry in INDICATORS.values()}


def city(name, **fields):
    place = {"code": name[:4].upper(), "country": "EC", "lon": -80, "lat": -1}
    return City(names=[name], **place | fields)


MANTA, CHONE, BOLIVAR = city("Manta"), city("Chone"), city("Bolívar", code="BOLI", lon=-70)
TWIN = city(
    "Twin", units=[{"name": n, "kind": "commune", "tier": "city"} for n in ("Abobo", "Cocody")]
)
HOMES = """Homes, 2022
Place,Total,Owned,Inherited,Owners (%)
MANTA,200,90,10,50
Chone,400,80,20,25
Abobo,100,80,10,90
Cocody,300,20,10,10
"""
CANTONS = """Province,Canton,Population 2022
Carchi,Bolívar,15677
Carchi,Mira,12727
Carchi,Espejo,14522
Manabí,Bolívar,41827
Manabí,Manta,271145
Manabí,Chone,128166
Manabí,Jama,16588
"""


def opened(text):
    data = text.encode()
    fields = {"sha256": sha256(data), "size": len(data), "file": "table.csv", "suffix": ".csv"}
    return open_document(data, "table.csv"), Source(role="document", producer="Test", **fields)


def joined(text, value, cities=(MANTA, CHONE), name="owner_occupancy", settled=None, **fields):
    values = value if isinstance(value, dict) else {"": value}
    join = Join(**{"table": 1, "values": values, "year": 2022, "tier": "city"} | fields)
    return joining.preview(*opened(text), ENTRIES[name], cities, join, settled=settled)


def values(*arguments, **options):
    """Each city's raw values, or its problem."""
    return [
        {name: raw.value for name, raw in one.offer.raw.items()} if one.offer else one.problem
        for one in joined(*arguments, **options)
    ]


@pytest.mark.parametrize(
    "value",
    [
        "E",
        "e",
        "Owners (%)",
        '"owners (%)"',
        "100 * (C + D) / B",
        "100*(owned+Inherited)/[Total]",
        "(C + D) ÷ B × 100",
    ],
)
def test_columns_go_by_letter_or_name(value):
    assert values(HOMES, value) == [{"share": 50}, {"share": 25}]


@pytest.mark.parametrize(
    "value", ["B +", "100", "(B", "B(C)", "__import__('os').getcwd()", "B ** ", "B" * 501, "B!"]
)
def test_what_is_not_arithmetic_over_columns_is_refused(value):
    with pytest.raises(BadInput):
        expressions.parse(value)


def test_python_is_only_ever_a_label():
    [problem, _] = values(HOMES, "B.real if C else D")
    assert "no figure called “B.real if C else D”" in problem


def test_a_city_of_several_units_is_summed_before_the_ratio():
    [one] = joined(HOMES, "100 * (C + D) / B", [TWIN])
    assert one.offer.raw["share"].value == 100 * (90 + 30) / (100 + 300)
    assert {quote.statistical_unit for quote in one.offer.quotes} == {"Abobo", "Cocody"}
    for ratio in ("E", "E * B / B", "C / 10"):
        assert "cannot be summed" in values(HOMES, ratio, [TWIN])[0]
    assert "Cocody" in values(HOMES.replace("Cocody", "Other"), "100 * C / B", [TWIN])[0]


def test_cities_may_be_columns():
    text = "Homes in 2022\nTenure,Manta,Chone,Jama\nOwned,90,80,7\nRented,110,320,3\n"
    for value in ("100 * Owned / (Owned + Rented)", "100 * R3 / (R3 + R4)"):
        assert values(text, value) == [{"share": 45}, {"share": 20}]


def test_operands_may_come_from_two_tables():
    text = "Owners, 2022\nPlace,Owned\nManta,90\nChone,80\n\n\n"
    text += "All homes, 2022\nPlace,Homes,Rooms\nChone,400,900\nManta,200,500\n"
    assert values(text, "100 * B / T2!Homes") == [{"share": 45}, {"share": 20}]


def test_filters_choose_the_rows_of_a_long_table():
    rows = [("Male", 2022, 90), ("Female", 2022, 100), ("Male", 2010, 50), ("Female", 2010, 40)]
    text = "Place,Sex,Year,People\n" + "".join(
        f"{place},{sex},{year},{n * times}\n"
        for place, times in (("Manta", 1), ("Chone", 2))
        for sex, year, n in rows
    )
    assert values(text, "D", name="census_population", where={"sex": "female"}) == [
        {"people": 100},
        {"people": 200},
    ]
    ratio = "100 * D[Sex=Male] / D[Sex=Female]"
    assert values(text, ratio, name="sex_ratio", year=2010) == [{"ratio": 125}] * 2
    assert "several figures" in values(text, "D", name="census_population")[0]


def test_each_figure_keeps_its_own_year():
    text = "Population\nPlace,2012,2022\nManta,100,200\nChone,100,100\n"
    [one, _] = joined(text, '100 * (("2022" / "2012") ** (1 / 10) - 1)', name="intercensal_growth")
    assert one.offer.raw["rate"].value == pytest.approx(7.1773, abs=1e-4)
    assert (one.offer.year, {quote.year for quote in one.offer.quotes}) == (2022, {2012, 2022})
    assert values(text, "2022", name="census_population")[0] == {"people": 200}
    assert values(text, "B", name="census_population")[0] == "The figures are of 2012, not 2022."
    with pytest.raises(BadInput, match="in quotes"):
        values(text, "C / 2012", name="intercensal_growth")


def test_a_year_is_stated_only_where_the_document_has_none():
    [one, _] = joined(HOMES.replace(", 2022", ""), "E")
    assert (one.offer.doubts, one.offer.quotes[0].year_stated) == ((), True)
    [one, _] = joined(HOMES, "E", year=2019)
    assert one.problem or one.offer.doubts


@pytest.mark.parametrize("blank", ["", "-", "n/a"])
def test_a_missing_figure_is_never_zero(blank):
    [first, second] = values(HOMES.replace("90,10,50", f"90,{blank},50"), "100 * (C + D) / B")
    assert "not zero" in first and second == {"share": 25}


def test_a_division_by_zero_leaves_only_that_city_out():
    [first, second] = values(HOMES.replace("MANTA,200", "MANTA,0"), "100 * C / B")
    assert "has no value" in first and second == {"share": 20}


def test_a_column_of_counts_is_no_percentage_even_for_a_small_town():
    problems = values(HOMES.replace("MANTA,200", "MANTA,99"), "B")
    assert all("outside the physical bounds" in problem for problem in problems)


def test_what_an_expression_gives_of_a_formula_with_two_inputs():
    beds = "Place,Year,Beds,Beds per 10000 people\nManta,2022,120,4\nChone,2022,60,5\n"
    assert values(beds, "C", name="hospital_beds")[0] == {"beds": 120}
    assert values(beds, "D", name="hospital_beds")[0] == {"printed": 4}
    assert values(beds, {"printed": "C"}, name="hospital_beds")[0] == {"printed": 120}
    seats = {"name": "women_council_share"}
    text = "Place,Year,Women,Seats\nManta,2022,3,12\nChone,2022,4,10\n"
    assert values(text, "100 * C / D", **seats)[0] == {"printed": 25}
    assert values(text, {"women": "C", "seats": "D"}, **seats)[0] == {"women": 3, "seats": 12}
    with pytest.raises(BadInput, match="look like counts"):
        values(text, "C", **seats)


def test_namesakes_wait_for_a_parent_a_filter_or_a_person():
    people = {"name": "census_population"}
    [one] = joined(CANTONS, "C", [BOLIVAR], **people)
    assert (one.status, one.offer) == ("ambiguous", None)
    right = [{"people": 41827}]
    assert values(CANTONS, "C", [BOLIVAR.replace(parent="MANABI")], **people) == right
    assert values(CANTONS, "C", [BOLIVAR], where={"Province": "Manabi"}, **people) == right
    [table] = numbered_tables.tables(opened(CANTONS)[0])
    settled = joins.lasting_choices(table, [BOLIVAR], {"BOLI": "5"})
    assert settled == {"BOLI": "Manabí / Bolívar"}
    later = CANTONS.replace("Carchi,Mira,12727\n", "").upper()
    assert values(later, "C", [BOLIVAR], settled=settled, **people) == right
    only_the_other = CANTONS.replace("Manabí,Bolívar", "Manabí,Junín")
    assert joined(only_the_other, "C", [BOLIVAR], settled=settled, **people)[0].offer is None
    with pytest.raises(BadInput, match="may be any of"):
        joins.lasting_choices(table, [BOLIVAR], {"BOLI": "Bolívar"})


def test_an_official_code_finds_a_row_under_any_name():
    text = "Code,Name,Population 2022\n0402,Bolívar,15677\n1302,Bolívar,41827\n"
    text += "1308,San Pablo,271145\n"
    cities = [BOLIVAR.replace(official_code="402"), MANTA.replace(official_code="1308")]
    people = {"name": "census_population"}
    assert values(text, "C", cities, **people) == [{"people": 15677}, {"people": 271145}]
    assert [one.status for one in joined(text, "C", [BOLIVAR, MANTA], **people)] == [
        "ambiguous",
        "unmatched",
    ]


def test_a_row_that_only_its_number_tells_apart_is_not_remembered():
    text = "Name,Population 2022\nBolívar,15677\nMira,12727\nBolívar,41827\n"
    people = {"name": "census_population"}
    assert "--settle" in values(text, "B", [BOLIVAR], **people)[0]
    assert values(text, "B", [BOLIVAR], settled={"BOLI": "4"}, **people) == [{"people": 41827}]
    assert (
        joins.lasting_choices(numbered_tables.tables(opened(text)[0])[0], [BOLIVAR], {"BOLI": "4"})
        == {}
    )


def test_a_namesake_in_another_country_is_not_filled():
    cities = [MANTA, CHONE, city("Jama"), city("Mira", country="PT")]
    *ours, theirs = values(CANTONS, "C", cities, name="census_population")
    assert len([one for one in ours if "people" in one]) == 3 and "another country" in theirs


def test_a_district_of_the_panel_takes_its_own_row_and_never_its_towns():
    thies = city("Thiès", code="THIE", country="SN", tier="district")
    rows = ["Région de Thiès,2467523", "Département de Thiès,880266", "Commune de Thiès,391253"]
    text = "\n".join(["Area,Population 2022", *rows, "Commune de Mbour,284189\n"])
    told = {"name": "census_population", "tier": "district"}
    assert values(text, "B", [thies], **told) == [{"people": 880266}]
    [offer] = sweep.sweep(*opened(text), [thies], [ENTRIES["census_population"]], {})
    assert (offer.tier, offer.raw["people"].value) == ("district", 880266)
    towns = text.replace("Département de Thiès", "Commune de Pout")
    assert joined(towns, "B", [thies], **told)[0].status == "ambiguous"
    canton = MANTA.replace(tier="district")
    assert values(CANTONS, "C", [canton], **told) == [{"people": 271145}]
