import io
import json

import openpyxl
import pytest
from lxml import html

from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find
from terriscan_lib.widgets.inbox import source_view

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
    return html.fromstring(str(source_view(document, best.excerpt))), best.excerpt


@pytest.mark.parametrize("name", FILES)
def test_the_figure_is_marked_in_its_own_row(name):
    shown, _ = view(FILES[name](), name, "Alpha", "population")
    [mark] = shown.xpath("//mark")
    assert mark.text == "1234"
    assert "Alpha" in mark.xpath("ancestor::tr | ancestor::blockquote")[0].text_content()


def test_a_pdf_is_shown_as_its_page(shared):
    data = (shared / "documents" / "sn_ansd_rgph5_ch9_menages.pdf").read_bytes()
    shown, excerpt = view(data, "menages.pdf", "Ziguinchor", "taille moyenne des ménages")
    assert shown.get("src").startswith("data:image/png;base64,iVBOR")
    assert shown.get("alt") == f"Page {excerpt.locator.page}, with {excerpt.printed} boxed"
