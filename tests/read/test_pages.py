"""Citations of PDF pages and of sentences. All the figures are made up."""

import io
import subprocess
import sys

import pytest
from PIL import Image

from terriscan_lib.model.quotes import Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document, render_page
from terriscan_lib.read.search import find


def table(rows, top=100, columns=(50, 200, 260, 320, 380)):
    return [
        (x, top + 16 * n, text)
        for n, row in enumerate(rows)
        for x, text in zip(columns, row, strict=False)
        if text
    ]


def cite(document, value, place, page=1, **claim):
    return check(document, Locator(page=page), value=value, places=[place], **claim)


DENSITY = [
    (50, 80, "Tableau 3 : Population en 2023"),
    *table(
        [
            ["Région", "Population", "Poids", "Superficie"],
            ["Dakar", "4 004 426", "22,1", "535"],
            ["Thiès", "2 463 000", "13,6", "6 586"],
        ]
    ),
]


@pytest.mark.parametrize("turned", [False, True])
def test_spaces_separate_both_thousands_and_columns(pdf, turned):
    document = pdf(DENSITY, turned=turned)
    verdict = cite(document, 4004426, "Dakar", year=2023)
    assert verdict.holds
    assert verdict.excerpt.column_headers == ("Population",)
    for wrong in (426, 4004, 4004427, 4004426000, 1535, 2463000, 6586):
        assert cite(document, wrong, "Dakar").outcome == "refuted"
    assert cite(document, 4004426, "Dakar", year=2013).outcome == "refuted"


def test_a_box_picks_one_number_and_is_drawn_on_it(pdf):
    document = pdf(DENSITY)
    locator = find(document, places=["Dakar"], about="land area")[0].excerpt.locator
    assert check(document, locator, value=535, places=["Dakar"]).holds
    assert not check(document, locator, value=22.1, places=["Dakar"]).holds
    image = Image.open(io.BytesIO(render_page(document, locator)))
    # Two pixels a point; "535" runs from x = 320 to 335, on a baseline 116 from the top.
    red = [x for x in range(1600) if image.getpixel((x, 226)) == (220, 0, 0)]
    assert (red[0], red[-1]) == pytest.approx((636, 674), abs=2)


def test_arabic_is_ordered_by_position_and_headers_carry_over_pages(pdf):
    def drawn(rows):
        visual = [[t if t[0].isdigit() else t[::-1] for t in row] for row in rows]
        return table(visual, columns=(400, 300, 200))

    first = drawn(
        [["القائمة", "بن قردان", "جرجيس"], ["قائمة الوفاء", "37", "58"], ["قائمة الغد", "46", "43"]]
    )
    second = drawn([["قائمة البناء", "22", "82"], ["المجموع", "17 496", "٢٠ ٧٨٢"]])
    document = pdf(first, second)
    assert cite(document, 17496, "بنقردان", page=2).holds
    assert cite(document, 20782, "جرجيس", page=2).holds
    for wrong in (49617, 496, 20782):
        assert not cite(document, wrong, "بنقردان", page=2).holds
    assert find(document, places=["جرجيس"], about="total")[0].excerpt.value == 20782


def test_a_ceiling_keeps_its_caption_and_its_assembly(pdf):
    rows = [
        ["MMDAs", "Compensation", "", "Grant"],
        ["Sekondi Takoradi Metro", "2,356,725", "", "-"],
        ["Effia Kwesimintsim", "1,100,000", "", "9,405,338"],
    ]
    document = pdf([(50, 80, "Appendix 6: 2025 Indicative Ceilings (GHS)"), *table(rows)])
    verdict = cite(document, 2356725, "Sekondi-Takoradi", year=2025)
    assert verdict.holds
    assert "Indicative Ceilings" in verdict.excerpt.caption
    assert verdict.excerpt.place == "Sekondi Takoradi Metro"
    assert verdict.tier_questions
    assert not cite(document, 9405338, "Sekondi-Takoradi").holds


def test_a_raised_footnote_is_not_a_digit(pdf):
    document = pdf([*DENSITY, (335, 112, 6, "1")])
    assert cite(document, 535, "Dakar").holds
    assert not cite(document, 5351, "Dakar").holds


def test_a_year_centred_over_its_columns(pdf):
    rows = [["Town", "Male", "Female", "Male", "Female"], ["Tema", "1100", "1200", "1300", "1400"]]
    page = [(232, 84, "2010"), (352, 84, "2021"), *table([*rows, ["Ho", "21", "22", "23", "24"]])]
    document = pdf(page)
    for year, own in {2010: [1100, 1200], 2021: [1300, 1400]}.items():
        held = [v for v in (1100, 1200, 1300, 1400) if cite(document, v, "Tema", year=year).holds]
        assert held == own


def test_a_wrapped_name_stays_whole(pdf):
    page = table([["Region", "Beds", "Wards"], ["Volta", "31", "32"], ["Western", "41", "42"]])
    page += [(50, 143, "North"), *table([["Oti", "51", "52"], ["Bono", "61", "62"]], top=159)]
    assert cite(pdf(page), 41, "Western North").holds
    assert not cite(pdf(page), 41, "Western").holds


def test_a_scan_is_reported_and_left_to_a_person(pdf):
    document = pdf(DENSITY, None)
    assert [(flaw.part, flaw.kind) for flaw in document.flaws] == [("page 2", "scan")]
    assert cite(document, 12, "Dakar", page=2).outcome == "undecidable"
    assert cite(document, 12, "Dakar", page=3).outcome == "refuted"


@pytest.mark.parametrize(
    ("sentence", "place", "own"),
    [
        ("Les taux sont à Kolda (4,8%), Matam (3,9%) et Fatick (3,7%).", "Matam", [3.9]),
        ("Le taux est de 4,8% à Kolda, 3,9% à Matam et 3,7% à Fatick.", "Matam", [3.9]),
        ("Le taux est de 4,8% à Kolda, 3,9% à Matam et 3,7% à Fatick.", "Kolda", [4.8]),
        ("Kolda et Matam ont respectivement 4,8% et 3,9%.", "Matam", []),
        ("Together, Kolda and Matam hold 4.8 percent.", "Matam", []),
        ("Kolda has 4.8 percent, against 3.9 percent nationally.", "Kolda", [4.8]),
        ("Kolda has 4.8 percent. The mean is 3.9 percent.", "Kolda", [4.8]),
        ("Kolda Nord has 4.8 percent.", "Kolda", []),
        ("Outside Kolda, the rate is 4.8 percent.", "Kolda", []),
        ("Kolda has 4.8 percent, ahead of the 3.9 percent of Matam.", "Kolda", [4.8]),
        ("Matam has 3.9 percent, less than Kolda, and 3.7 percent are poor.", "Kolda", []),
        ("بلغت النسبة في الرياض 4.8 وفي جدة 3.9 فقط.", "الرياض", [4.8]),
    ],
)
def test_a_sentence_ties_each_number_to_one_place(sentence, place, own):
    document = open_document(sentence.encode(), "note.txt")
    numbers = (4.8, 3.9, 3.7)
    held = [v for v in numbers if check(document, Locator(line=1), value=v, places=[place]).holds]
    assert held == own


@pytest.mark.parametrize(
    ("sentence", "own"),
    [
        ("Tema grew from 72.8 thousand in 2010 to 76.1 thousand in 2021.", [76.1]),
        ("In 2021 Tema had 76.1 thousand people.", [76.1]),
        ("In 2021 Tema had more than the 72.8 thousand of the previous census.", []),
        ("In 2010 Tema had 72.8 thousand and in 2021 it had 76.1 thousand.", []),
    ],
)
def test_a_sentence_ties_each_number_to_one_year(pdf, sentence, own):
    document = pdf([(50, 100, sentence)])
    verdicts = [cite(document, value, "Tema", year=2021) for value in (72.8, 76.1)]
    assert [v.excerpt.value for v in verdicts if v.holds] == own
    assert all(v.excerpt.scale == 1000 for v in verdicts if v.excerpt)


def test_a_dash_in_a_sentence_is_not_taken_for_a_minus(pdf):
    document = pdf([(50, 100, "Work goes on at the Tema water project -80 percent complete.")])
    assert not cite(document, -80, "Tema").holds
    assert find(document, places=["Tema"], about="water")[0].excerpt.value == 80


def test_a_band_across_the_table_dates_the_rows_below_it(pdf):
    rows = [["Town", "Beds", "Wards", "Staff"], ["", "", "Year 2019"]]
    rows += [["Tema", "11", "12", "13"], ["Keta", "14", "15", "16"], ["", "", "Year 2020"]]
    document = pdf(table([*rows, ["Tema", "21", "22", "23"], ["Keta", "24", "25", "26"]]))
    for year, own in {2019: [11, 12], 2020: [21, 22]}.items():
        assert [v for v in (11, 12, 21, 22) if cite(document, v, "Tema", year=year).holds] == own


def test_a_short_title_over_the_columns_does_not_own_the_rows(pdf):
    rows = [
        ["", "Hommes", "Femmes", "Total"],
        ["Pikine", "11", "12", "23"],
        ["Yoff", "4", "5", "9"],
    ]
    document = pdf([(255, 84, "Dakar"), *table(rows)])
    assert cite(document, 12, "Pikine").holds
    assert not any(cite(document, value, "Dakar").holds for value in (11, 12, 23))


def test_a_running_head_does_not_date_a_table(pdf):
    page = [(200, 60, "Report 2024"), *table([["Town", "Beds"], ["Tema", "11"], ["Keta", "12"]])]
    verdict = cite(pdf(page, page, page), 11, "Tema", year=2024, title="Report 2024")
    assert verdict.year == "attested"


def test_a_table_typed_as_text_goes_to_a_person():
    document = open_document(b"Town  Before  After\nTema  11  12\n", "2024.txt")
    verdict = check(document, Locator(line=2), value=11, places=["Tema"], year=2024)
    assert verdict.outcome == "undecidable"


def test_dots_lead_from_a_label_to_its_own_figure(pdf):
    document = pdf([(50, 100, f"Tema{'.' * 30}36"), (50, 112, f"Keta{'.' * 30}37")])
    assert cite(document, 36, "Tema").holds
    assert not cite(document, 36, "Keta").holds
    assert not cite(document, 0.36, "Tema").holds


def test_a_pdf_that_is_still_open_at_exit_prints_no_warning(pdf_bytes):
    code = (
        "import sys; from terriscan_lib.read.documents import open_document\n"
        "held = open_document(sys.stdin.buffer.read(), 'a.pdf')"
    )
    data = pdf_bytes([(50, 50, "Dakar had 1146 people")])
    done = subprocess.run([sys.executable, "-c", code], input=data, capture_output=True, check=True)
    assert done.stderr == b""
