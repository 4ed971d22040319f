"""UN-Habitat's figures: read as published, matched with care, and never a value."""

from types import SimpleNamespace

import pytest
from support.grids import registered, source_of
from support.world_layers import GREEN_HEADERS, OPEN_SPACE_HEADERS, workbook

from terriscan_lib.exports import outside
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.sources import SourceRegister
from terriscan_lib.read import un_habitat
from terriscan_lib.store import layout

TOWNS = """id,name,country,lon,lat,population,capital
1,Santa Rosa,AR,-64.3,-36.6,100000,False
2,Santa Rosa,AR,-58.1,-28.3,20000,False
3,Santa Rosa,PH,121.1,14.3,400000,False
"""
UN = "UN-Habitat Urban Indicators Database"
ROWS = [
    ["Argentina", "AR_SANTA_ROSA", "Santa Rosa", 10, 41, 2020, UN],
    ["Philippines", "PH_SANTA_ROSA", "Santa Rosa", 10, 42, 2020, UN],
    ["China", "CN_YULIN_GX", "Yulin, Guangxi", 10, 43, 2020, UN],
    ["China", "CN_YULIN_SX", "Yulin, Shaanxi", 10, 44, 2020, UN],
    ["Egypt", "EG_AL_QAHIRAH", "Al-Qahirah (Cairo)", 10, 45, 2020, UN],
    ["Norway", "NO_OSLO", "Oslo", None, 46, 2018, "Statistics Norway"],
    ["Norway", "NO_OSLO", "Oslo", None, 47, 2022, "Statistics Norway"],
    ["Norway", "NOCITI", "National", None, 48, 2022, "Statistics Norway"],
    ["Ghana", "GH_TAMALE", "Tamale", 10, None, 2020, UN],
    ["World", None, None, None, 49, 2020, UN],
]


def compared(folder, tables, name, country, lon=0, lat=0, tier="city"):
    (folder / "towns.csv").write_text(TOWNS, "utf-8")
    files = {source_of(path, "un_habitat_table"): path for path in tables}
    files[source_of(folder / "towns.csv", "gazetteer")] = folder / "towns.csv"
    held = {layout.parent(source): path for source, path in files.items()}
    entries = [registered(measure.indicator) for measure in un_habitat.MEASURES]
    ledger = SimpleNamespace(
        sources=SourceRegister(sources=tuple(files)),
        checked=lambda path, digest: held[path].read_bytes(),
    )
    city = City(code="XX", names=(name,), country=country, lon=lon, lat=lat, tier=tier)
    matrix = SimpleNamespace(ledger=ledger, indicators={entry.code: entry for entry in entries})
    return outside.comparisons(matrix, city)


@pytest.mark.parametrize(
    ("city", "values", "caveat"),
    [
        (("SANTA  ROSA", "PH", 121.1, 14.3), [42], ""),
        (("Santa Rosa", "AR", -64.3, -36.6), [41], "A smaller town"),
        (("Santa Rosa", "AR", -58.1, -28.3), [], "A larger town"),
        (("Cairo", "EG", 31, 30, "province"), [], "The table's row is for a town"),
        (("Yulin", "CN"), [43, 44], "Several cities"),
        (("Cairo", "EG"), [45], ""),
        (("Oslo", "NO"), [47, 46], ""),
    ],
)
def test_a_row_is_matched_by_country_and_name(tmp_path, city, values, caveat):
    (table := tmp_path / "t.xlsx").write_bytes(workbook(OPEN_SPACE_HEADERS, *ROWS))
    found = compared(tmp_path, [table], *city)
    assert [one["value"] for other in found for one in other["figures"]] == values
    assert found[0]["doubt"].startswith(caveat) and bool(found[0]["doubt"]) == bool(caveat)
    # Norway counts a walk of 250 m.
    assert ("400 m" in found[0]["differences"][1]) == (city[1] != "NO")


@pytest.mark.parametrize(
    "city",
    [("New Cairo", "EG"), ("Cairo", "US"), ("Guangxi", "CN"), ("National", "NO"), ("Tamale", "GH")],
)
def test_another_place_or_a_blank_gives_nothing(tmp_path, city):
    (table := tmp_path / "t.xlsx").write_bytes(workbook(OPEN_SPACE_HEADERS, *ROWS))
    assert compared(tmp_path, [table], *city) == []


def test_a_table_saved_as_french_csv_reads_alike():
    text = (
        f"Green areas\n\n{';'.join(GREEN_HEADERS).upper()}\n\nCI_BOUAKE;Bouaké;12,5;9,875;15,25\n"
    )
    saved = un_habitat.figures(text.encode("cp1252"), "t.csv")
    published = workbook(GREEN_HEADERS, ["CI_BOUAKE", "Bouaké", 12.5, 9.875, 15.25])
    assert saved == un_habitat.figures(published, "t.xlsx")
    assert [(one.year, one.value) for one in saved] == [(1990, 12.5), (2020, 9.875), (2020, 15.25)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"error": {"code": 400, "message": "Item does not exist"}}', "not a city table"),
        (workbook(["City Code", "City Name", "Slums"], ["GH_HO", "Ho", 3]), "not a city table"),
        (workbook(GREEN_HEADERS, ["GH_HO", "Ho", 3, 140, 5]), "row 2.*140 % is impossible"),
        (workbook(GREEN_HEADERS, ["GH_HO", "Ho", 3, "high", 5]), "row 2.*not a number"),
        (workbook(OPEN_SPACE_HEADERS, ["Ghana", "GH_HO", "Ho", 3, 4]), "row 2.*its year"),
    ],
    ids=["error", "columns", "impossible", "text", "undated"],
)
def test_a_table_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(BadInput, match=cause):
        un_habitat.figures(data, "t.xlsx")


def test_the_published_tables(shared, tmp_path):
    tables = sorted((shared / "geo/tables").glob("unhabitat_*.xlsx"))

    def latest(*city):
        found = compared(tmp_path, tables, *city)
        return {other["indicator"]: round(other["figures"][0]["value"], 1) for other in found}

    assert latest("Bouaké", "CI") == {"RA-EN1": 9.9, "RA-EN3": 15.3, "ULV-AC5": 28.9}
    cities = [("Sekondi-Takoradi", "GH"), ("Temara", "MA"), ("Pemba", "MZ"), ("Hyderabad", "PK")]
    assert [latest(*city)["ULV-AC5"] for city in cities] == [8.2, 25.6, 49.9, 42.2]
    codes = [{one.code for one in un_habitat.figures(t.read_bytes(), t.name)} for t in tables]
    # Of the 1,348 codes for open space, two stand for whole countries.
    assert [len(distinct) for distinct in codes] == [659, 1346]
