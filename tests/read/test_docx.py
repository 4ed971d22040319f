"""Word documents. All the figures are made up."""

import io

import pytest
from PIL import Image, ImageDraw
from support.word import cell, document, paragraph, run, table

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import LIMITS
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read import numbered_tables
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.screening import screen
from terriscan_lib.read.search import find

TITLE, HEADER = "Table 1. Population by town, 2020", ["Town", "Population"]
RAISED = '<w:vertAlign w:val="superscript"/>'
HIDDEN = '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
HIDDEN += '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'


def opened(*blocks, **options):
    return open_document(document(*blocks, **options), "report.docx")


def towns(alpha, **options):
    return opened(TITLE, table(HEADER, ["Alpha", alpha], ["Beta", "9630"]), **options)


def cite(report, value, place="Alpha", at=(1, 2, 2), year=2020):
    locator = Locator(**dict(zip(("table", "row", "column"), at, strict=True)))
    return check(report, locator, value=value, places=[place], year=year)


def deleted(text):
    return f"<w:del><w:r><w:delText>{text}</w:delText></w:r></w:del>"


@pytest.mark.parametrize("strict", [False, True])
def test_a_table_is_found_checked_listed_and_counts_as_a_publication(strict, tmp_path):
    options = {"namespace": "http://purl.oclc.org/ooxml/wordprocessingml/main"} if strict else {}
    data = towns(run("22") + run("761", "<w:b/>"), **options).data
    for _ in ("fresh", "from the cache"):
        report = open_document(data, "download", index=tmp_path)
        best = find(report, places=["Alpha"], about="population", year=2020)[0].excerpt
        assert (best.value, str(best.locator)) == (22761, "table 1, row 2, column 2")
    assert cite(report, 22761).holds
    assert cite(report, 22761, year=2010).outcome == "refuted"
    assert cite(report, 22761, "Beta").outcome == "refuted"
    assert cite(report, 22761, at=(2, 2, 2)).outcome == "refuted"
    assert [one.caption for one in numbered_tables.tables(report)] == [TITLE]
    assert screen(report).counts and not report.flaws
    assert not screen(opened("Access denied.")).counts


@pytest.mark.parametrize(
    "extra",
    [
        deleted("4"),
        f"<w:moveFrom>{run('4')}</w:moveFrom>",
        run("4", "<w:vanish/>"),
        run("4", '<w:rStyle w:val="B"/>'),
        run("4", "<w:strike/>"),
        run("4", '<w:color w:val="FFFFFF"/>'),
        run("4", '<w:sz w:val="2"/>'),
        run("4", RAISED),
        run("4", '<w:position w:val="8"/>'),
        '<w:r><w:footnoteReference w:id="4"/></w:r>',
        "<w:r><w:instrText>4</w:instrText></w:r>",
    ],
)
def test_what_is_unseen_or_marks_a_note_is_no_digit(extra):
    report = towns(f"<w:ins>{run('22761')}</w:ins>{extra}", styles=HIDDEN)
    assert cite(report, 22761).holds
    assert cite(report, 227614).outcome == "refuted"


@pytest.mark.parametrize("unseen", [deleted("22761"), run("22761", "<w:vanish/>")])
def test_a_hidden_figure_goes_to_a_person_and_its_row_heads_no_other(unseen):
    report = towns(unseen)
    assert cite(report, 22761).outcome == "undecidable"
    assert not find(report, places=["Alpha"], about="population")
    assert not cite(report, 9630, at=(1, 3, 2)).holds


def test_white_type_on_a_dark_cell_and_hiding_that_is_switched_off_both_show():
    dark = '<w:shd w:val="clear" w:fill="1F3864"/>'
    assert cite(towns(cell(run("22761", '<w:color w:val="FFFFFF"/>'), dark)), 22761).holds
    shown = run("22761", '<w:rStyle w:val="B"/><w:vanish w:val="0"/>')
    assert cite(towns(shown, styles=HIDDEN), 22761).holds


@pytest.mark.parametrize(
    "parted",
    [
        paragraph("22") + paragraph("761"),
        run("22") + "<w:r><w:br/></w:r>" + run("761"),
        run("22") + "<w:r><w:tab/></w:r>" + run("761"),
        run("2276") + run("1", '<w:sz w:val="12"/>'),
    ],
)
def test_numbers_that_stand_apart_are_never_one(parted):
    assert cite(towns(parted), 22761).outcome == "undecidable"


def test_a_minus_in_the_font_symbol_is_a_sign():
    report = towns('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("5.2"))
    assert cite(report, -5.2).holds and not cite(report, 5.2).holds


def test_merged_cells_label_all_that_they_span_and_a_deleted_row_is_gone():
    wide, top, below = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    grid = table(
        [cell("Province", top), cell("Town", top), cell("2010", wide), cell("2020", wide)],
        [cell("", below), cell("", below), "Men", "Women", "Men", "Women"],
        [cell("North", top), "Alpha", "11", "12", "13", "14"],
        ["<w:trPr><w:del/></w:trPr>", cell("", below), "Gamma", "91", "92", "93", "94"],
        [cell("left over", below), "Beta", "21", "22", "23", "24"],
        ['<w:trPr><w:gridBefore w:val="1"/></w:trPr>', "Delta", "31", "32", "33", "34"],
    )
    report = opened("Population", grid)
    excerpt = cite(report, 24, "Beta", (1, 4, 6)).excerpt
    assert (excerpt.row_labels, excerpt.column_headers) == (("North", "Beta"), ("2020", "Women"))
    assert cite(report, 32, "Delta", (1, 5, 4), year=2010).holds
    assert "Gamma" not in report.text


@pytest.mark.parametrize("below", [False, True])
def test_each_table_takes_its_own_caption_from_above_or_below(below):
    first, second = (table(HEADER, ["Alpha", n], ["Beta", "7"]) for n in ("100", "200"))
    pairs = [("Table 1. In 2010", first), ("Table 2. Thousands, in 2020", second)]
    report = opened(*(block for pair in pairs for block in (pair[::-1] if below else pair)))
    assert cite(report, 100, year=2010).holds
    assert cite(report, 200, at=(2, 2, 2)).excerpt.scale == 1000
    assert cite(report, 200, at=(2, 2, 2), year=2010).outcome == "refuted"


def test_a_source_line_dates_only_the_table_above_it():
    grid = table(HEADER, ["Alpha", "100"], ["Beta", "7"])
    report = opened("Residents", grid, "Source: Census 2010", "Visitors", grid)
    assert cite(report, 100, year=2010).holds
    assert [one.caption for one in numbered_tables.tables(report)] == ["Residents", "Visitors"]


def test_sentences_text_boxes_footnotes_and_a_table_in_a_frame_are_read_once():
    box = f"<w:txbxContent>{paragraph('Beta had 9630 people in 2020.')}</w:txbxContent>"
    report = opened(
        run("In 2020 Alpha had 22761") + run("3", RAISED) + run(" people."),
        run("In 2020 Alpha had 555 people.", "<w:vanish/>"),
        f"<w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r>",
        table([paragraph(TITLE) + table(HEADER, ["Gamma", "41"], ["Delta", "42"]), "Aside"]),
        footnotes="Omega had 77 people in 2020.",
    )
    for place, value in (("Alpha", 22761), ("Beta", 9630), ("Gamma", 41), ("Omega", 77)):
        [found] = find(report, places=[place], about="people")
        assert check(report, found.excerpt.locator, value=value, places=[place], year=2020).holds
    assert check(report, Locator(line=2), value=555, places=["Alpha"]).outcome == "undecidable"


def test_a_picture_of_a_table_or_an_embedded_file_is_a_flaw_and_a_plain_picture_is_none():
    def flaws(kind, lines):
        image = Image.new("L", (900, 400), 255)
        for n in range(lines):
            ImageDraw.Draw(image).text((20, 40 * n), "Alpha town  22,761  9,630 " * 2, font_size=22)
        image.save(saved := io.BytesIO(), "PNG")
        return towns("1", parts=[(kind, "media/a", saved.getvalue())]).flaws

    assert "was not read" in str(*flaws("image", 6)) and flaws("oleObject", 0)
    assert not flaws("image", 0)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (document("<w:r><w:t>never closed"), "not a Word document that can be read"),
        (document("<w:sdt>" * 300 + "</w:sdt>" * 300), "not a Word document that can be read"),
        (document(table([cell("a", '<w:gridSpan w:val="999999999"/>'), "1"])), "cells"),
        (document(TITLE)[:-40], "Save it again"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "old format of Word"),
        (b"{\\rtf1 Alpha 22761}", "old format of Word"),
    ],
    ids=["markup", "nesting", "width", "cut short", "doc", "rtf"],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        open_document(data, "report.docx")


@pytest.mark.parametrize("what", ["unzipped bytes", "bytes of Word's markup"])
def test_a_large_file_is_refused_before_it_is_unzipped(monkeypatch, what):
    monkeypatch.setitem(LIMITS, what, 10_000)
    with pytest.raises(BadInput, match=f"10,000 {what}"):
        opened("word " * 3000)
