import io

import openpyxl
import pytest

from terriscan_lib.read.documents import open_document


def _pdf_bytes(pages, turned):
    """Every glyph is 5 points wide and a space 2.5, so that positions can be worked out by hand."""
    texts = (
        part for page in pages for item in page or () for part in item if isinstance(part, str)
    )
    letters = sorted(set("".join(texts)) - {" "})
    codes = {" ": 32} | {letter: 33 + n for n, letter in enumerate(letters)}
    pairs = "".join(f"<{code:02x}> <{ord(letter):04x}>\n" for letter, code in codes.items())

    def stream(text):
        return f"<</Length {len(text)}>>stream\n{text}\nendstream"

    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids["
        + " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
        + "]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 4 0 R"
        f"/FirstChar 32/LastChar 255/Widths[250 {'500 ' * 223}]"
        f"/Encoding<</Differences[33 {'/x' * 223}]>>>>",
        stream(
            "begincmap 1 begincodespacerange <00> <ff> endcodespacerange\n"
            f"{len(codes)} beginbfchar\n{pairs}endbfchar endcmap"
        ),
    ]
    for n, page in enumerate(pages):
        drawn = "0 1 -1 0 800 0 cm\n" if turned else ""
        if page is None:
            drawn = "800 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
        for x, y, *rest in page or ():
            if not any(isinstance(part, str) for part in rest):
                drawn += f"{x} {800 - y} m {rest[0]} {800 - rest[1]} l S\n"
                continue
            size, text, *upright = [10, *rest] if isinstance(rest[0], str) else rest
            spelt = "".join(f"{codes[letter]:02x}" for letter in text)
            matrix = "0 1 -1 0" if upright else "1 0 0 1"
            drawn += f"BT /F {size} Tf {matrix} {x} {800 - y} Tm <{spelt}> Tj ET\n"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Rotate {90 * turned}/Contents {6 + 2 * n} 0 R>>",
            stream(drawn),
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


@pytest.fixture
def pdf_bytes():
    """Pages of (x, y from the top, text) or (x, y, size, text). None is a scanned page.

    (x, y, text, 1) reads upwards, and (x, y, x, y) is a ruled line.
    """
    return lambda *pages, turned=False: _pdf_bytes(pages, turned)


@pytest.fixture
def pdf(pdf_bytes):
    return lambda *pages, **options: open_document(pdf_bytes(*pages, **options), "report.pdf")


@pytest.fixture
def workbook():
    def build(rows, merge=()):
        book = openpyxl.Workbook()
        book.active.title = "T"
        for row in rows:
            book.active.append(row)
        for cells in merge:
            book.active.merge_cells(cells)
        book.save(output := io.BytesIO())
        return open_document(output.getvalue(), "book.xlsx")

    return build
