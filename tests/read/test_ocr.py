"""Scans and photographs: read by OCR, confirmed by a person, and verified with no engine."""

import io
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont

from terriscan_lib.commands import cite, doctor
from terriscan_lib.gates import citing
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import LIMITS
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read import ocr, pictures
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find
from terriscan_lib.read.words import READ_BY_OCR, fold

ROWS = [
    ["City", "Total population", "Households"],
    ["Alpha", "40,250", "8,125"],
    ["Beta", "1,163,900", "31,472"],
    ["Gamma", "7,385", "964"],
]
FONT = ImageFont.load_default(30)
ALPHA = 500, 185
"""A pixel of Alpha's population, on the level page."""


def ruled_page():
    """A ruled table with a dark header, and a sentence below it."""
    page = Image.new("L", (1200, 480), 235)
    draw = ImageDraw.Draw(page)
    draw.text((60, 40), "Table 1. Population and households by city, 2020", 0, FONT)
    for r, row in enumerate(ROWS):
        for c, text in enumerate(row):
            left, top = 60 + 340 * c, 100 + 56 * r
            draw.rectangle((left, top, left + 340, top + 56), None if r else 60, 0, 2)
            draw.text((left + 60, top + 10), text, 0 if r else 255, FONT)
    draw.text((60, 410), "In 2020 the city of Delta had 12,480 inhabitants.", 0, FONT)
    return page


def saved(image, form, **options):
    output = io.BytesIO()
    image.save(output, form, **options)
    return output.getvalue()


def figures(document):
    [table] = document.content(0).tables
    return [[*map(" ".join, table.headers.values())], *(row.cells for row in table.rows)]


def picture_in(reply):
    return Path(str(reply).partition("its picture: ")[2].splitlines()[0])


@pytest.fixture(scope="module")
def engine(unavailable):
    return ocr.installed() or unavailable("the extra ocr or Tesseract is absent")


@pytest.fixture
def english(engine, monkeypatch):
    """Trying every language takes most of a small page's time."""
    monkeypatch.setattr(ocr, "LANGUAGES", {"eng": "English"})


def remove_engine(monkeypatch):
    monkeypatch.setattr(ocr, "missing", lambda: ["the program Tesseract"])


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return tmp_path_factory.mktemp("index")


@pytest.fixture(scope="module")
def scan(engine, index):
    return open_document(saved(ruled_page(), "PDF", resolution=200), "scan.pdf", index=index)


def test_a_scan_gives_an_ordinary_table_and_sentences(scan):
    assert sorted(figures(scan)[0]) == sorted(ROWS[0]) and figures(scan)[1:] == ROWS[1:]
    assert find(scan, places=["Delta"], about="inhabitants")[0].excerpt.value == 12480
    at = find(scan, places=["Alpha"], about="population")[0].excerpt.locator
    left, top, right, bottom = scan.picture(0, 1200).frame(at.box)
    assert left < ALPHA[0] < right < left + 130 and top < ALPHA[1] < bottom < top + 40
    # The flaw stays, so that finding nothing there supports no absence.
    assert [(flaw.kind, flaw.detail) for flaw in scan.flaws] == [("scan", READ_BY_OCR)]


def test_ocr_neither_confirms_nor_refutes(scan):
    at = find(scan, places=["Alpha"], about="population")[0].excerpt.locator
    same, other = (check(scan, at, value=n, places=["Alpha"], year=2020) for n in (40250, 40256))
    assert same.reasons == (f"Page 1 {READ_BY_OCR}.",) and same.excerpt.recognised
    assert same.outcome == other.outcome == "undecidable"
    assert "OCR reads 40,250" in other.reasons[1] and other.excerpt.value == 40256


def test_what_was_recognised_is_cached(scan, index, monkeypatch):
    monkeypatch.setattr(ocr, "page_runs", None)
    assert open_document(scan.data, "scan.pdf", index=index).text == scan.text


@pytest.mark.parametrize("with_exif", [True, False])
def test_a_skewed_photograph_on_its_side_is_read(english, with_exif):
    skewed = ruled_page().rotate(2.5, Image.Resampling.BICUBIC, expand=True, fillcolor=235)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6 if with_exif else 1
    photo = open_document(saved(skewed.rotate(90, expand=True), "JPEG", exif=exif), "photo.jpg")
    assert photo.kind == "picture" and figures(photo)[1:] == ROWS[1:]
    box = find(photo, places=["Alpha"], about="population")[0].excerpt.locator.box
    assert (box[2] - box[0] > box[3] - box[1]) == with_exif


def test_text_that_runs_up_the_margin_stays_out_of_the_table(english):
    margin = Image.new("L", (480, 60), 235)
    ImageDraw.Draw(margin).text((30, 10), "Census report of 2020, volume 8", 0, FONT)
    page = ruled_page()
    page.paste(margin.rotate(90, expand=True), (1120, 0))
    assert figures(open_document(saved(page, "PNG"), "scan.png"))[1:] == ROWS[1:]


def test_a_long_scan_is_read_only_so_far(english, monkeypatch):
    monkeypatch.setattr(ocr, "MOST_PAGES", 2)
    pages = [Image.new("L", (300, 300), 255), ruled_page()]
    data = saved(ruled_page(), "TIFF", save_all=True, append_images=pages)
    read, blank, late = (flaw.detail for flaw in open_document(data, "scan.tif").flaws)
    assert read == READ_BY_OCR and "nothing legible" in blank and "stops after 2" in late


@pytest.mark.long
def test_a_scan_of_a_real_ruled_table_reads_as_its_pdf_does(engine, shared):
    file = shared / "documents/sn_ansd_rgph5_ch1_population.pdf"
    original = open_document(file.read_bytes(), file.name, ocr=False)
    page = original.picture(35, 2340).image.convert("L")
    skewed = page.rotate(1.2, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    scan = open_document(saved(skewed, "PDF", resolution=200), "scan.pdf")

    def rows(content):
        table = max(content.tables, key=lambda table: len(table.rows))
        return [[fold(cell).replace(" ", "") for cell in row.cells] for row in table.rows]

    assert len(rows(scan.content(0))) > 13 and rows(scan.content(0)) == rows(original.content(35))
    best = find(scan, places=["Kaolack"], about="population totale")[0].excerpt
    assert best.value == 1_336_720


def test_without_the_engine_a_scan_is_unread_and_doctor_says_what_to_install(monkeypatch):
    remove_engine(monkeypatch)
    photo = open_document(saved(ruled_page(), "PNG"), "photo.png")
    assert not photo.text and "not read: OCR needs the program Tesseract" in str(photo.flaws[0])
    assert check(photo, Locator(page=1), value=40250, places=["Alpha"]).outcome == "undecidable"
    assert all(way in doctor.ocr()[1] for way in ("tesseract-ocr-ara", "brew", "Windows"))


def test_a_damaged_or_huge_picture_is_refused(monkeypatch):
    data = saved(ruled_page(), "PNG")
    with pytest.raises(BadInput, match="damaged picture"):
        open_document(data[: len(data) // 2], "photo.png")
    monkeypatch.setitem(LIMITS, "pixels", 1000)
    with pytest.raises(BadInput, match="more than 1,000 pixels"):
        open_document(data, "photo.png")


@pytest.mark.parametrize(("mode", "paper", "ink"), [("RGBA", 0, "black"), ("I;16", 65535, 300)])
def test_transparent_and_16_bit_pictures_keep_their_ink(mode, paper, ink):
    image = Image.new(mode, (2, 1), paper)
    ImageDraw.Draw(image).point((1, 0), ink)
    grey = pictures.of_file(saved(image, "PNG"), "a.png", 1).image.convert("L")
    assert grey.getpixel((0, 0)) == 255 and grey.getpixel((1, 0)) < 5


def test_a_person_attests_a_figure_and_it_verifies_with_no_engine(
    engine, study, tmp_path, monkeypatch
):
    monkeypatch.setattr(cite, "_user_index", lambda: study.path / ".terriscan/index")
    ruled_page().save(file := tmp_path / "photo.png")
    found = cite.find(file, place=["Alpha"], about="population")
    assert picture_in(found).is_file()
    told = {"locator": found["candidates"][0]["locator"], "value": 40250, "year": 2020}
    told |= {"tier": "city", "producer": "Test"}
    with pytest.raises(BadInput, match=r"(?s)read by OCR.*--attest.*\.png"):
        study.cite("ALPHA", "census_population", file, **told)
    receipt = study.cite("ALPHA", "census_population", file, attest=True, reason="Seen.", **told)
    assert (receipt["state"], receipt["value"]) == ("QUALIFIE", 40250)

    remove_engine(monkeypatch)
    assert study.verify().ok
    cell = study._ledger.cell("ALPHA", study._ledger.registry.find("census_population").code)
    [quote], [source] = cell.citations["people"].quotes, cell.sources
    pinned = citing.document(study._ledger, source)
    for forged, fault in [
        (quote.replace(excerpt=quote.excerpt.replace(value=50250)), "does not read 50250"),
        (quote.replace(excerpt=quote.excerpt.replace(locator={"page": 2})), "no scanned page"),
        (quote.replace(attestation=None), "nobody has attested"),
    ]:
        assert fault in citing.quote_fault(pinned, source, forged)


@pytest.mark.long
def test_a_scanned_table_is_hunted_and_joined_only_on_a_persons_word(
    engine, study, tmp_path, monkeypatch
):
    ruled_page().save(file := tmp_path / "scan.pdf", resolution=200)
    [table] = study.table_list(file)["tables"]
    assert (table["cities"], table["years"]) == (["ALPHA", "BETA"], [2020])

    told = {"value": "B / C", "year": 2020, "tier": "city", "producer": "Test", "city": "ALPHA"}
    refused = study.table_cite("household_size", file, **told)
    assert not refused["cells"] and "--attest" in refused["unfilled"][0]["reason"]
    assert picture_in(refused).is_file()
    [cell] = study.table_cite("household_size", file, attest=True, reason="Seen.", **told)["cells"]
    assert (cell["state"], cell["value"]) == ("QUALIFIE", pytest.approx(40250 / 8125))

    hunted = study.hunt(file, producer="Test", indicator="census_population")
    inbox = study.inbox()
    assert READ_BY_OCR in str(inbox) and picture_in(inbox).is_file()
    assert study.show("BETA", "census_population")["value"] is None
    cells = study.decide(hunted["questions"], "accept", reason="They match the picture.")["cells"]
    assert {(one["state"], one["value"]) for one in cells} == {
        ("QUALIFIE", 40250),
        ("QUALIFIE", 1163900),
    }
    assert len(list(study.path.glob("outputs/pinned/**/*.png"))) == 1

    remove_engine(monkeypatch)
    assert study.verify().ok
