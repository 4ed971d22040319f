"""One table, saved in many ways, read as a document, as an import and as a national table."""

import pytest

from terriscan_lib.commands import import_sheets
from terriscan_lib.measure import national
from terriscan_lib.model import numbers
from terriscan_lib.model.errors import BadInput
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find

ROWS = "ISO3|Name|2019|2020\nCIV|Côte d'Ivoire|40.5|41.25\nGHA|Ghana|44.5|1250.5\nMLI|Mali|..|3.5\n"
COMMAS, SEMICOLONS = ROWS.replace("|", ","), ROWS.replace("|", ";")
SAVED = {
    "commas": COMMAS.encode(),
    "bars": ROWS.encode(),
    "byte-order mark": COMMAS.encode("utf-8-sig"),
    "UTF-16 with tabs": ROWS.replace("|", "\t").encode("utf-16"),
    "Windows": COMMAS.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": COMMAS.replace("\n", "\r").encode(),
    "MS-DOS": f"{COMMAS}\x1a".encode(),
    "decimal commas": SEMICOLONS.replace(".5", ",5").replace(".2", ",2").encode(),
    "grouped digits": COMMAS.replace("1250.5", '"1,250.5"').encode(),
    "spaces before quotes": ROWS.replace("|", ", ").replace("Ghana", '"Ghana"').encode(),
    "title and empty rows": f"Scores, by year\n\n{SEMICOLONS};;;\n\n".encode(),
}


def as_document(path):
    document = open_document(path.read_bytes(), path.name)
    return find(document, places=["Ghana"], about="score", year=2020)[0].excerpt.value


def as_import(path):
    rows = (row for sheet in import_sheets.read(path) for row in sheet.rows)
    return numbers.read_number(next(row[3] for row in rows if row[0] == "GHA"))


def as_national_table(path):
    figures, _ = national._read(path, path.name)
    return next(figure.value for figure in figures if (figure.iso3, figure.year) == ("GHA", 2020))


@pytest.mark.parametrize("read", [as_document, as_import, as_national_table])
@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_everywhere(tmp_path, read, how):
    (path := tmp_path / "gain.csv").write_bytes(SAVED[how])
    assert read(path) == 1250.5


@pytest.mark.parametrize("more_rows", [0, 10_000])
def test_an_open_quote_is_named_everywhere(tmp_path, more_rows):
    text = COMMAS.replace("Mali", '"Mali') + "NER,Niger,1.5,2.5\n" * more_rows
    (path := tmp_path / "gain.csv").write_bytes(text.encode())
    for read in (as_import, as_national_table):
        with pytest.raises(BadInput, match=r"gain\.csv.*quote that is never closed"):
            read(path)
    # The rows above it can still be cited, but the document is no evidence of an absence.
    assert as_document(path) == 1250.5
    [flaw] = open_document(text.encode(), "gain.csv").flaws
    assert "quote that is never closed" in flaw.detail


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [("8,302", ".", 8302), ("8,302", ",", 8.302), ("52,45", ".", 52.45), ("5.", "", 5)],
)
def test_the_mark_settles_only_what_reads_in_two_ways(cell, mark, value):
    assert numbers.read_number(cell, mark) == value


def test_a_number_that_reads_in_two_ways_is_not_guessed():
    with pytest.raises(BadInput, match=r"as -8\.302 or -8302; write -8\.3020 or -8302"):
        numbers.read_number("-8,302")
