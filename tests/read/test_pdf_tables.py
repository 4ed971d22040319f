"""PDF tables that run over pages, are ruled, or have upright headers. All figures are made up."""

import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter

from terriscan_lib.model.quotes import Locator
from terriscan_lib.read import numbered_tables
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document

TITLE = (50, 70, "Table 4: Population by district, 2020")
HEADER = ["District", "Males", "Females", "Households"]


def table(rows, top=100, columns=(50, 200, 280, 360), step=16):
    return [
        (x, top + step * n, text)
        for n, row in enumerate(rows)
        for x, text in zip(columns, row, strict=False)
        if text
    ]


def cite(document, value, place, page=1, **claim):
    return check(document, Locator(page=page), value=value, places=[place], **claim)


FIRST = [
    TITLE,
    *table(
        [HEADER, ["Northern Province"], ["Alpha", "110", "120", "50"], ["Beta", "21", "22", "9"]]
    ),
]
LATER = [["Gamma", "310", "320", "150"], ["Southern Province"], ["Delta", "410", "420", "190"]]


@pytest.mark.parametrize(
    "second",
    [
        table(LATER),
        table(LATER, columns=(90, 240, 320, 400)),
        table([HEADER, *LATER]),
        [(50, 70, "Table 4 (continued)"), *table([HEADER, *LATER])],
        [(50, 70, "Table 4 (continued)"), *table(LATER)],
        [TITLE, *table([HEADER, *LATER])],
    ],
    ids=["bare", "other margin", "headers", "continued", "continued and bare", "whole heading"],
)
def test_a_table_keeps_its_caption_headers_and_section_on_the_next_page(pdf, second):
    document = pdf(FIRST, second)
    gamma = cite(document, 320, "Gamma", page=2, year=2020)
    assert gamma.holds
    assert gamma.excerpt.column_headers == ("Females",)
    assert gamma.excerpt.row_labels == ("Northern Province", "Gamma")
    assert cite(document, 420, "Delta", page=2).excerpt.row_labels == ("Southern Province", "Delta")
    assert not cite(document, 320, "Beta", page=2).holds
    assert len(numbered_tables.tables(document)) == 1


@pytest.mark.parametrize(
    "title", ["Table 5: Visitors by district", "Visitors to the coast by district"]
)
def test_another_table_with_the_same_headers_takes_nothing_from_the_last(pdf, title):
    document = pdf(FIRST, [(50, 70, title), *table([HEADER, *LATER])])
    assert cite(document, 320, "Gamma", page=2).excerpt.row_labels == ("Gamma",)
    assert not cite(document, 320, "Gamma", page=2, year=2020).holds


def test_a_place_that_is_centred_over_its_rows_goes_on_to_the_next_page(pdf):
    def block(*bands, n):
        rows = [["", "", band] for band in bands]
        return [*rows, ["Tap", f"{n}1", f"{n}2", f"{n}3"], ["Well", f"{n}4", f"{n}5", f"{n}6"]]

    header = ["Source", "Owned", "Rented", "Other"]
    first = [
        TITLE,
        *table([header], top=90),
        *table(block("ALPHA DISTRICT", "RURAL", n=1), top=110),
    ]
    second = table([*block("URBAN", n=2), *block("BETA DISTRICT", "RURAL", n=3)])
    document = pdf(first, second)
    labels = [row.all_labels for one in document.content(1).tables for row in one.rows]
    assert labels[0] == ("ALPHA DISTRICT", "URBAN", "Tap")
    assert labels[-1] == ("BETA DISTRICT", "RURAL", "Well")
    assert not cite(document, 35, "Alpha", page=2).holds


def test_headings_between_most_rows_are_not_taken_for_wrapped_labels(pdf):
    rows = [["Coast"], ["Alpha", "110", "120", "50"], ["Hills"], ["Beta", "21", "22", "9"]]
    rows += [["Gamma", "31", "32", "15"], ["Plain"], ["Delta", "41", "42", "19"]]
    [found] = pdf([TITLE, *table([HEADER, *rows], step=12)]).content(0).tables
    assert [row.all_labels for row in found.rows] == [
        ("Coast", "Alpha"),
        ("Hills", "Beta"),
        ("Hills", "Gamma"),
        ("Plain", "Delta"),
    ]


def test_a_total_does_not_belong_to_the_row_above_it(pdf):
    rows = [HEADER, ["Northern Province"], [" Alpha", "11", "12", "5"], [" Beta", "21", "22", "9"]]
    document = pdf([TITLE, *table([*rows, ["Total", "32", "34", "14"]])])
    [found] = document.content(0).tables
    assert found.rows[-1].all_labels == ("Northern Province", "Total")


@pytest.mark.parametrize("turned", [False, True])
def test_upright_headers_head_their_columns(pdf, turned):
    upright = [
        (208, 150, "Piped"),
        (219, 150, "water"),
        (248, 150, "Electricity"),
        (288, 150, "Gas"),
    ]
    rows = [["Alpha", "110", "120", "150"], ["Beta", "210", "220", "190"]]
    body = table(rows, top=166, columns=(50, 205, 240, 280))
    page = [TITLE, (50, 150, "District"), *((*word, 1) for word in upright), *body]
    document = pdf(page, turned=turned)
    verdicts = [cite(document, value, "Beta", year=2020) for value in (210, 220, 190)]
    assert all(verdict.holds for verdict in verdicts)
    headers = [verdict.excerpt.column_headers for verdict in verdicts]
    assert headers == [("Piped water",), ("Electricity",), ("Gas",)]


def test_ruled_lines_say_which_columns_a_header_spans_and_which_row_a_label_is_in(pdf):
    down = [(x, 85, x, 190) for x in (45, 150, 330, 390)] + [(x, 105, x, 190) for x in (210, 270)]
    across = [(45, y, 390, y) for y in (85, 125, 160, 190)] + [(150, 105, 390, 105)]
    heading = [(155, 100, "2010"), (335, 100, "2020")]
    heading += table([["District", "Men", "Women", "All", "All"]], 120, (50, 155, 215, 275, 335))
    names = [(50, 138, "Upper"), (50, 150, "Alpha"), (50, 172, "Beta")]
    figures = [["110", "120", "230", "260"], ["210", "220", "430", "470"]]
    body = table(figures, 156, (155, 215, 275, 335), step=30)
    document = pdf([*down, *across, *heading, *names, *body])
    assert cite(document, 230, "Upper Alpha", year=2010).holds
    assert cite(document, 230, "Upper Alpha", year=2020).outcome == "refuted"
    assert cite(document, 470, "Beta", year=2020).holds


def test_two_pages_on_one_sheet_are_read_apart(pdf):
    right = [(450, 60, "Table 5: Beds in 2015")]
    right += table([["City", "Beds"], ["Gamma", "77"], ["Delta", "88"]], 92, (450, 600), step=19)
    document = pdf([*(item for item in FIRST if item[0] < 360), *right])
    assert cite(document, 77, "Gamma", year=2015).holds
    assert not cite(document, 77, "Alpha").holds
    assert cite(document, 110, "Alpha", year=2020).holds


def test_the_number_of_a_page_is_no_figure(pdf):
    foot = [(200, 780, "Alpha Municipal Assembly")]
    document = pdf(*([*FIRST, *foot, (380, 780, str(n))] for n in (71, 72, 73, 74)))
    assert not cite(document, 72, "Alpha", page=2).excerpt


def photograph():
    noise = np.random.default_rng(0).integers(0, 256, (12, 9, 3), dtype=np.uint8)
    return Image.fromarray(noise).resize((600, 800), Image.Resampling.BICUBIC)


def scanned_table():
    image = Image.new("L", (1200, 1600), 235)
    for n in range(4):
        line = f"District number {n}      12,345      67,890      4.5"
        ImageDraw.Draw(image).text((150, 300 + 40 * n), line, fill=70, font_size=22)
    return image.filter(ImageFilter.GaussianBlur(0.7))


def lettered_cover():
    image = Image.new("RGB", (1200, 1600), (20, 90, 190))
    for n in range(4):
        line = "Ministry of the Economy, Planning and Cooperation"
        ImageDraw.Draw(image).text((150, 300 + 40 * n), line, fill="white", font_size=26)
    return image


@pytest.mark.parametrize(
    ("picture", "at", "flawed"),
    [
        (photograph, 0, False),
        (photograph, 1, False),
        (lettered_cover, 0, False),
        (lettered_cover, 3, False),
        (lettered_cover, 1, True),
        (scanned_table, 0, True),
        (scanned_table, 3, True),
    ],
)
def test_a_cover_or_a_photograph_is_no_flaw_but_a_scanned_table_always_is(
    pdf_bytes, picture, at, flawed
):
    picture().save(page := io.BytesIO(), "PDF")
    report = pypdfium2.PdfDocument(pdf_bytes(FIRST, FIRST, FIRST))
    report.import_pages(pypdfium2.PdfDocument(page.getvalue()), index=at)
    report.save(saved := io.BytesIO())
    flaws = open_document(saved.getvalue(), "report.pdf", ocr=False).flaws
    assert [flaw.part for flaw in flaws] == ([f"page {at + 1}"] if flawed else [])


def test_the_first_page_of_a_scanned_document_is_never_taken_for_a_cover():
    page = lettered_cover()
    page.save(saved := io.BytesIO(), "PDF", save_all=True, append_images=[page] * 3)
    assert len(open_document(saved.getvalue(), "report.pdf", ocr=False).flaws) == 4


@pytest.mark.parametrize(
    "name", ["sn_ansd_rgph5_ch9_menages", "sa_rega_real_estate_bulletin_2026_02"]
)
def test_real_covers_are_no_flaws(shared, name):
    data = (shared / "documents" / f"{name}.pdf").read_bytes()
    assert not [flaw for flaw in open_document(data, name, ocr=False).flaws if flaw.kind == "scan"]


def test_a_section_ends_where_the_indentation_of_its_rows_does(pdf):
    rows = [HEADER, ["North"], ["   Alpha", "11", "12", "5"], ["South", "21", "22", "9"]]
    document = pdf(
        [TITLE, *table(rows)], table([["   Beta", "13", "14", "6"], ["East", "8", "7", "3"]])
    )
    labels = [row.all_labels for n in (0, 1) for row in document.content(n).tables[0].rows]
    assert labels == [("North", "Alpha"), ("South",), ("South", "Beta"), ("East",)]


def test_a_new_group_is_no_part_of_the_last_row_before_it(workbook):
    rows = [
        ["Sex", "Town", "People"],
        ["Men", "Alpha", 11],
        ["", "Beta", 12],
        ["Women", "Alpha", 13],
    ]
    assert workbook(rows).content(0).tables[0].rows[-1].all_labels == ("Women", "Alpha")
