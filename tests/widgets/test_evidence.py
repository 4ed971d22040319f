import base64
import io
import json

import openpyxl
import pytest
from lxml import html
from PIL import Image, ImageDraw, ImageFont

from terriscan_lib.read import ocr
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.search import find
from terriscan_lib.widgets.source_pane import marked_view, page_view, sheet_view

ROWS = [["Town", "Households", "Population"], *([f"Place {n}", 7, 1234] for n in range(30))]
ROWS.insert(20, ["Alpha", 8, 1234])


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def page():
    lines = "".join(f"<tr>{''.join(f'<td>{one}</td>' for one in row)}</tr>" for row in ROWS)
    return f"<html><table>{lines}</table></html>".encode()


FILES = {
    "a.xlsx": workbook,
    "a.html": page,
    "a.csv": lambda: "\n".join(";".join(map(str, row)) for row in ROWS).encode(),
    "a.json": lambda: json.dumps([dict(zip(ROWS[0], r, strict=True)) for r in ROWS[1:]]).encode(),
    "a.txt": lambda: b"The population of Alpha was 1234 at the census.",
}


def view(data, name, place, about):
    document = open_document(data, name)
    [best] = find(document, places=[place], about=about, limit=1)
    return html.fromstring(str(marked_view(document, [best.excerpt]))), document, best.excerpt


@pytest.mark.parametrize("name", FILES)
def test_the_figure_is_marked_in_its_own_row(name):
    shown, *_ = view(FILES[name](), name, "Alpha", "population")
    [mark] = shown.xpath("//mark")
    assert mark.text == "1234"
    assert "Alpha" in mark.xpath("ancestor::tr | ancestor::blockquote")[0].text_content()


def picture(image):
    return Image.open(io.BytesIO(base64.b64decode(image.get("src").partition(",")[2])))


def test_a_pdf_is_shown_as_its_table_and_its_page(shared):
    data = (shared / "documents" / "sn_ansd_rgph5_ch9_menages.pdf").read_bytes()
    shown, document, excerpt = view(data, "a.pdf", "Ziguinchor", "taille moyenne des ménages")
    assert shown.xpath("//mark/text()") == [excerpt.printed]
    page = html.fromstring(str(page_view(document, excerpt.locator.page, [excerpt.locator])))
    colours = picture(page.find("img")).getcolors(1 << 24)
    assert (220, 0, 0) in {colour for _, colour in colours}


def test_cells_far_down_and_across_a_large_sheet_keep_their_headers_and_fit():
    lines = ["Census 2020", "Province,Town," + ",".join(f"Aged {n}" for n in range(40))]
    for n in range(3000):
        province = "" if n % 1000 else f"Province {'XYZ'[n // 1000]}"
        town = {1500: "Alpha", 2900: "Beta"}.get(n, f"Place {n}")
        lines.append(
            f"{province},{town}," + ",".join(str(100_000 + 100 * n + c) for c in range(40))
        )
    document = open_document("\n".join(lines).encode(), "a.csv")
    [table] = document.content(0).tables
    chosen = [
        TableFigure(0, table, table.rows[n], c).excerpt("", "", frozenset())
        for n in (1500, 2900)
        for c in range(20, 42, 2)
    ]
    shown = html.fromstring(str(marked_view(document, chosen)))
    marked = {}
    for block in shown.xpath("//table"):
        headers = block.xpath("thead/tr[last()]/th/text()")
        assert len(headers) <= 2 + 5
        for line in block.xpath("tbody/tr[td/mark]"):
            place = " ".join(cell.text for cell in line[:3])
            cells = zip(headers, line[1:], strict=True)
            marked |= {(place, h): int(cell[0].text) for h, cell in cells if len(cell)}
    places = {"1503 Province Y Alpha": 250_000, "2903 Province Z Beta": 390_000}
    ages = range(18, 40, 2)
    assert marked == {(p, f"Aged {age}"): n + age for p, n in places.items() for age in ages}
    stored = html.fromstring(str(sheet_view(document, 0, 2990, [one.locator for one in chosen])))
    assert stored.xpath("//tbody/tr/td[1]/text()") == [str(n) for n in range(2990, 3003)]


def test_a_figure_read_by_ocr_stands_beside_its_piece_of_the_picture(unavailable, monkeypatch):
    monkeypatch.setattr(ocr, "LANGUAGES", {"eng": "English"})
    if not ocr.installed():
        unavailable("the extra ocr or Tesseract is absent")
    page, font = Image.new("RGB", (900, 320), "white"), ImageFont.load_default(30)
    for r, line in enumerate([("Town", "Population"), ("Alpha", "40,250"), ("Beta", "7,385")]):
        for c, text in enumerate(line):
            ink = "darkblue" if text == "40,250" else "black"
            ImageDraw.Draw(page).text((80 + 400 * c, 60 + 70 * r), text, ink, font)
    page.save(saved := io.BytesIO(), "PNG")
    shown, *_ = view(saved.getvalue(), "scan.png", "Alpha", "population")
    [image] = shown.xpath("//mark[text()='40,250']/following-sibling::img")

    def blue(image):
        return {colour: n for n, colour in image.getcolors(1 << 24)}[0, 0, 139]

    assert blue(picture(image)) == blue(page) and picture(image).height < 70
