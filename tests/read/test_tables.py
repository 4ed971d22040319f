"""Citations of workbooks, CSV, HTML and JSON. All the figures are made up."""

import json

import pytest

from terriscan_lib.model.quotes import Excerpt, Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find


def cite(document, cell, value, place, **claim):
    return check(document, Locator(sheet="T", cell=cell), value=value, places=[place], **claim)


def csv(text, encoding="utf-8"):
    return open_document(text.encode(encoding), "table.csv")


def cite_row(document, row, column, value, place, **claim):
    return check(document, Locator(row=row, column=column), value=value, places=[place], **claim)


def test_html_named_xls_is_read_by_content():
    page = """<h2>Ménages en 2014</h2><table><tr><th rowspan=2>Commune<th colspan=2>Ménages
    <tr><th>Urbain<th>Rural<tr><td>Témara<td>77&nbsp;120<td>310<sup>2</sup>
    <tr><td>Salé<td>201 400<td>95</table><script>var Témara = 5</script>"""
    document = open_document(page.encode("cp1252"), "export.xls")
    verdict = check(
        document, Locator(table_row=3, column=3), value=310, places=["Temara"], year=2014
    )
    assert verdict.holds
    assert verdict.excerpt.column_headers == ("Ménages", "Rural")
    assert not check(document, Locator(table_row=3, column=3), value=3102, places=["Temara"]).holds
    assert "var" not in document.text


@pytest.mark.parametrize(
    ("printed", "neighbour", "right", "wrong"),
    [
        ("8,302", "11,5", 8.302, 8302),
        ("8,302", "1,204,000", 8302, 8.302),
        (",2", "4,5", 0.2, 2),
        ("548.952(1)", "1.204.000", 548952, 5489521),
        ("0,005", "7", 0.005, 5),
        ("١٧٬٤٩٦", "٣", 17496, 496),
        ("-3,5", "1", -3.5, 3.5),
    ],
)
def test_the_table_settles_the_decimal_mark(printed, neighbour, right, wrong):
    document = csv(f"Ville;Valeur\nDakar;{printed}\nThiès;{neighbour}\n")
    assert cite_row(document, 2, "Valeur", right, "Dakar").holds
    assert cite_row(document, 2, "Valeur", wrong, "Dakar").outcome == "refuted"


@pytest.mark.parametrize("value", [8302, 8.302])
def test_an_unsettled_decimal_mark_goes_to_a_person(value):
    verdict = cite_row(csv("Ville;Valeur\nDakar;8,302\nThiès;4,117\n"), 2, 2, value, "Dakar")
    assert verdict.outcome == "undecidable"
    assert {verdict.excerpt.value, verdict.excerpt.other_reading} == {8302, 8.302}


@pytest.mark.parametrize("printed", ["-", "", "…", "n/a"])
def test_a_dash_or_a_blank_is_neither_zero_nor_minus(printed):
    document = csv(f"Region,Rural,Urban\nDakar,{printed},63\nThiès,11,8\n")
    assert cite_row(document, 2, "Rural", 0, "Dakar").outcome == "refuted"
    assert not cite_row(document, 2, "Urban", -63, "Dakar").holds
    assert [c.excerpt.value for c in find(document, places=["Dakar"], about="rural")] == [63]


def test_namesakes_keep_their_parents_and_raise_the_tier(workbook):
    book = workbook(
        [
            ["Provincia", "Cantón", "Parroquia", "Población"],
            ["Manabí", "Manta", "Total Manta", 900],
            ["Manabí", "Manta", "Manta", 700],
            ["Manabí", "Manta", "San Lorenzo", 200],
            ["Manabí", "Junín", "Junín", 50],
        ]
    )
    canton, parish = cite(book, "D2", 900, "Manta"), cite(book, "D3", 700, "Manta")
    assert canton.holds and parish.holds
    assert canton.excerpt.row_labels == ("Manabí", "Manta", "Total Manta")
    assert any("Total Manta" in question for question in parish.tier_questions)
    assert cite(book, "D4", 200, "Manta").outcome == "undecidable"
    assert cite(book, "D4", 200, "San Lorenzo").holds
    assert not cite(book, "D2", 900, "Manabí").holds
    assert cite(book, "D5", 50, "Manta").outcome == "refuted"


@pytest.mark.parametrize(
    ("label", "place"),
    [
        ("Rabat-Salé-Kénitra", "Kénitra"),
        ("Bouaké Sud", "Bouaké"),
        ("Western North", "Western"),
        ("New Cairo", "Cairo"),
        ("Nam Từ Liêm", "Từ Liêm"),
        ("Abidjan 2", "Abidjan"),
        ("Dakar (hors Pikine)", "Dakar"),
        ("القاهرة الجديدة", "القاهرة"),
        ("Mantaro", "Manta"),
    ],
)
def test_a_name_inside_a_longer_one_is_not_the_place(label, place):
    by_row = csv(f"Zone,Population\n{label},500\nAutre,20\n")
    by_column = csv(f"Sexe,{label},Autre\nTotal,500,20\nFemmes,260,11\n")
    for document in (by_row, by_column):
        assert cite_row(document, 2, 2, 500, label).holds
        assert not cite_row(document, 2, 2, 500, place).holds


def test_labels_and_scale_are_carried_down(workbook):
    rows = [["População em 2017"], [None, "Total (milhares)", "0 - 4 (%)"]]
    for n in range(245):
        rows += [[f"DISTRITO D{n}"], ["Total", 10 + n, 1], ["Mulheres", 5, 2]]
    rows += [["DISTRITO Cidade de Pemba"], ["Total", 200.5, 14], ["Mulheres", 101.4, 15]]
    book = workbook([*rows, ["Total", 9000, 16]])
    verdict = cite(book, "B740", 101.4, "Pemba", year=2017)
    assert (verdict.holds, verdict.place, verdict.year) == (True, "verified", "verified")
    assert verdict.excerpt.row_labels == ("DISTRITO Cidade de Pemba", "Mulheres")
    assert verdict.excerpt.scale == 1000
    assert cite(book, "C740", 15, "Pemba").excerpt.scale == 1
    assert not cite(book, "B740", 101_400, "Pemba").holds
    assert not cite(book, "B741", 9000, "Pemba").holds
    assert Excerpt.model_validate_json(verdict.excerpt.to_bytes()) == verdict.excerpt


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        ("Population ('000)", 1000),
        ("Deaths per 1,000 people", 1),
        ("Taux pour mille", 1),
        ("Tỷ lệ hộ nghèo", 1),
        ("Vốn (Tỷ đồng)", 10**9),
        ("Gasto (miles de millones)", 10**9),
        ("Roads (miles)", 1),
        ("السكان بالألف", 1000),
    ],
)
def test_scales(workbook, header, scale):
    book = workbook([["Place", header], ["Alpha", 12], ["Beta", 15]])
    assert cite(book, "B2", 12, "Alpha").excerpt.scale == scale


@pytest.mark.parametrize("last", [["Pikine", 40], ["Pikine", None], ["Pikine", "-"]])
def test_a_closing_total_is_not_the_last_place(workbook, last):
    book = workbook([["Ville", "Écoles"], ["Dakar", 30], last, ["Urbain", 60], ["Total", 70]])
    assert not cite(book, "B4", 60, "Pikine").holds
    assert not cite(book, "B5", 70, "Pikine").holds


@pytest.mark.parametrize("merge", [(), ("B2:C2", "D2:E2")])
def test_years_in_grouped_headers(workbook, merge):
    book = workbook(
        [
            ["Census results, published 2024"],
            ["Town", 2010, None, 2021, None, "Change"],
            [None, "Male", "Female", "Male", "Female"],
            ["Tema", 11, 12, 2010, 14, 15],
            ["Ho", 21, 22, 23, 24, 25],
        ],
        merge,
    )
    cells = {"B4": 11, "C4": 12, "D4": 2010, "E4": 14, "F4": 15}
    for year, own in {2010: ["B4", "C4"], 2021: ["D4", "E4"], 2024: []}.items():
        assert [c for c, v in cells.items() if cite(book, c, v, "Tema", year=year).holds] == own


def test_stacked_and_side_by_side_tables(workbook):
    book = workbook(
        [
            ["Table 1. Beds in 2019"],
            ["Town", "Beds", "Town", "Beds"],
            ["Tema", 11, "Wa", 12],
            ["Ho", 21, "Axim", 22],
            [],
            ["Table 2. Beds in 2020"],
            ["Town", "Beds"],
            ["Tema", 31],
        ]
    )
    assert cite(book, "B3", 11, "Tema", year=2019).holds
    assert cite(book, "D3", 12, "Wa", year=2019).holds
    assert cite(book, "B8", 31, "Tema", year=2020).holds
    assert not cite(book, "D3", 12, "Tema").holds
    assert not cite(book, "B3", 11, "Wa").holds
    assert not cite(book, "B8", 31, "Tema", year=2019).holds


def test_years_as_sections_and_as_a_sparse_column(workbook):
    rows = [["Tema", 11], ["Ho", 12]], [["Tema", 21], ["Ho", 22]]
    for heading in (lambda year: [year], lambda year: [None, f"Year {year}"]):
        book = workbook([["Town", "Beds"], heading(2019), *rows[0], heading(2020), *rows[1]])
        assert cite(book, "B6", 21, "Tema", year=2020).holds
        assert cite(book, "B3", 11, "Tema", year=2019).holds
        assert not cite(book, "B6", 21, "Tema", year=2019).holds
    document = csv("Year,Town,Beds\n2019,Tema,11\n,Ho,12\n2020,Tema,21\n,Ho,22\n")
    assert cite_row(document, 5, "Beds", 22, "Ho", year=2020).holds
    assert not cite_row(document, 5, "Beds", 22, "Ho", year=2019).holds
    assert not cite_row(document, 2, "Year", 2019, "Tema").holds


def test_a_base_year_is_not_the_period(workbook):
    book = workbook([["Price index (2014=100), 2024"], ["Town", "Index"], ["Tema", 104.5]])
    assert cite(book, "B3", 104.5, "Tema", year=2024).holds
    assert not cite(book, "B3", 104.5, "Tema", year=2014).holds


def test_a_title_attests_and_never_overrules():
    claim = {"year": 2014, "title": "Profil de Témara, 2014"}
    own = cite_row(
        csv("Indicateur,Total\nPopulation,300\nMénages,70\n"), 2, 2, 300, "Témara", **claim
    )
    assert (own.holds, own.place, own.year) == (True, "attested", "attested")
    for other in (
        "Quartier,Population\nMassira,300\nWifak,70\n",
        "Nom,Population\nMassira,300\nWifak,70\n",
        "Indicateur,Massira,Wifak\nPopulation,300,70\nMénages,60,15\n",
        "Indicateur,2004,2014\nPopulation,300,410\nMénages,60,90\n",
    ):
        assert not cite_row(csv(other), 2, 2, 300, "Témara", **claim).holds


def test_with_no_year_anywhere_a_person_decides():
    verdict = cite_row(csv("Town,Beds\nTema,11\nHo,12\n"), 2, 2, 11, "Tema", year=2020)
    assert verdict.outcome == "undecidable"


def test_the_labels_show_that_a_population_is_no_budget():
    document = csv("Town,Population,Budget\nTema,177924,5200\nHo,180420,4100\n")
    verdict = cite_row(document, 2, 2, 177924, "Tema")
    assert verdict.excerpt.column_headers == ("Population",)
    assert find(document, places=["Tema"], about="budget")[0].excerpt.value == 5200


def test_json_records_and_nested_objects():
    records = [
        {"country": {"value": name}, "date": str(year), "value": value}
        for name, year, value in [("Ghana", 2025, None), ("Ghana", 2024, 59.5), ("Togo", 2024, 45)]
    ]
    document = open_document(json.dumps([{"page": 1}, records]).encode(), "reply.txt")
    (found,) = find(document, places=["Ghana"], about="urban share", year=2024)
    assert (found.excerpt.value, found.excerpt.locator.path) == (59.5, "/1/1/value")
    assert find(document, places=["Ghana"], about="urban share", year=2025) == []
    assert not check(document, Locator(path="/1/2/value"), value=45, places=["Ghana"]).holds
    nested = open_document(b'{"Tema": {"2020": 5, "2021": 6}, "Ho": {"2020": 7}}', "a.json")
    spot = Locator(path="/Tema/2021")
    assert check(nested, spot, value=6, places=["Tema"], year=2021).holds
    assert not check(nested, spot, value=6, places=["Tema"], year=2020).holds


@pytest.mark.parametrize(
    "headers",
    [
        ("Population", "Ménages", "Lits"),
        ("População", "Agregados familiares", "Camas"),
        ("Población", "Hogares", "Camas"),
        ("عدد السكان", "عدد الأسر", "سرير"),
        ("Dân số", "Số hộ", "Giường bệnh"),
    ],
)
def test_an_english_subject_finds_each_language(workbook, headers):
    book = workbook([[None, *headers], ["Alpha", 900, 200, 30], ["Beta", 800, 100, 20]])
    for about, value in {"population": 900, "number of households": 200, "beds": 30}.items():
        assert find(book, places=["Alpha"], about=about)[0].excerpt.value == value
    assert find(book, places=["Gamma"], about="population") == []


def test_the_callers_terms_widen_the_glossary(workbook):
    book = workbook([["Vila", "Poços", "Fontanários"], ["Alpha", 9, 4], ["Beta", 8, 1]])
    ask = {"places": ["Alpha"], "about": "standpipes"}
    assert not find(book, **ask)[0].matched
    best = find(book, **ask, terms=[["standpipe", "fontanário"], ["well", "poço"]])[0]
    assert best.excerpt.value == 4
    assert best.matched


def test_a_subtotal_belongs_to_its_section_and_not_to_the_row_above(workbook):
    north = [["Northern Region"], ["Tamale", 1], ["Yendi", 2], ["Total", 3]]
    volta = [["Volta Region"], ["Keta", 10], ["Hohoe", 20], ["Total", 30]]
    book = workbook([["District", "Schools"], *north, *volta, ["Total", 33]])
    assert cite(book, "B5", 3, "Northern").holds
    assert not cite(book, "B5", 3, "Yendi").holds
    assert not cite(book, "B4", 2, "Northern").holds
    assert not cite(book, "B10", 33, "Volta").holds
    assert not cite(book, "B10", 33, "Hohoe").holds


def test_a_label_centred_on_its_group_is_not_carried_down():
    rows = ",Urbain,1\nDakar,Rural,2\n,Total,3\n,Urbain,10\nThiès,Rural,20\n,Total,30\n"
    assert not cite_row(csv(f"Région,Milieu,Écoles\n{rows}"), 5, 3, 10, "Dakar").holds


def test_a_locality_named_after_a_date_is_no_breakdown():
    rows = "Puyo,Puyo,50\nPuyo,10 de Agosto,4\nPuyo,Tarqui,3\nMera,Shell,8\nMera,Madre Tierra,2\n"
    assert not cite_row(csv(f"Cantón,Parroquia,Total\n{rows}"), 3, 3, 4, "Puyo").holds


@pytest.mark.parametrize("header", ["Dec-23", "Previous year", "2023/24"])
def test_other_ways_of_dating_a_column(header):
    document = csv(f"Town,{header},Current\nTema,11,12\nKeta,21,22\n")
    assert not cite_row(document, 2, 2, 11, "Tema", year=2024, title="Budget 2024").holds


@pytest.mark.parametrize(
    ("label", "place", "holds"),
    [
        ("Đông Nam Bộ - South East", "Đông Nam Bộ", True),
        ("Đồng bằng sông Hồng Red River Delta", "Red River Delta", True),
        ("Rabat الرباط", "الرباط", True),
        ("Bà Rịa - Vung Tau", "Bà Rịa", False),
    ],
)
def test_a_name_printed_in_two_languages(label, place, holds):
    assert cite_row(csv(f"Area,Beds\n{label},5\nOther,6\n"), 2, 2, 5, place).holds == holds


def test_a_title_does_not_speak_for_a_table_of_another_place():
    document = csv("Housing, Ashanti Region\nIndicator,Total\nHouseholds,300\nRooms,700\n")
    assert cite_row(document, 3, 2, 300, "Ashanti").holds
    assert not cite_row(document, 3, 2, 300, "Ghana", title="Census of Ghana").holds
