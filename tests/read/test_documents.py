"""Opening documents: formats, flaws, limits, the index and the two commands."""

import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from terriscan_lib.cli import application
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import LIMITS
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find

TABLE = "Région,2013,2023\nThiès,1788,2463\nKédougou,151,245\n"


def ods(rows):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="T">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return output.getvalue()


def test_ods():
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="31"/>'
    rows = (word.format("Town") + word.format("Beds"), word.format("Tema") + number)
    data = ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))
    spot = Locator(sheet="T", cell="B2")
    assert check(open_document(data, "a.bin"), spot, value=31, places=["Tema"]).holds


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode(),
        TABLE.upper().encode(),
        'Région,Année,Population\nThiès,"2,013",1788\nThiès,"2,023",2463\n'.encode(),
        "Région,Année,Population\nThiès,2013,1788\nThiès,2023,2463\nTotal,4036,4251\n".encode(),
        TABLE.replace("\n", ",,\n").encode(),
        ("Population par région\n\n" + TABLE.replace("\n", "\n\n")).encode(),
    ],
)
def test_a_csv_as_people_save_it(data):
    found = find(open_document(data, "a.csv"), places=["Thies"], about="population", year=2023)
    assert [candidate.excerpt.value for candidate in found] == [2463]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Население города Алматы составляет два миллиона человек.", "language"),
        (
            "Die Zahl der Einwohner von Bonn ist mit der Zeit und nach dem Umzug gestiegen.",
            "language",
        ),
        ("Daân soá trung bình cuûa caùc tænh vaø thaønh phoá, ngöôøi", "garbled"),
        ("La rÃ©gion de ThiÃ¨s a Ã©tÃ© recensÃ©e.", "garbled"),
        ("H\ufffd N\ufffdi v\ufffd H\ufffdi Ph\ufffdng", "garbled"),
        ("La région de Thiès a été recensée, et les ménages sont plus grands.", None),
        ("Dân số trung bình của các tỉnh và thành phố trong năm.", None),
    ],
)
def test_what_cannot_be_searched_is_said(text, kind):
    flaws = open_document(text.encode(), "a.txt").flaws
    assert [flaw.kind for flaw in flaws] == ([kind] if kind else [])


def test_tcvn3_is_converted_and_reported(workbook):
    book = workbook([[None, "D©n sè (Ngh×n ng\xadêi)"], ["B×nh D\xad¬ng", 700.5], ["Hµ Néi", 2700]])
    excerpt = find(book, places=["Bình Dương"], about="population")[0].excerpt
    assert (excerpt.value, excerpt.scale, excerpt.place) == (700.5, 1000, "Bình Dương")
    assert "TCVN3" in str(book.flaws[0])


@pytest.mark.parametrize(
    "data",
    [b"", b"%PDF-1.4 cut", b"PK\x03\x04cut", b"\xd0\xcf\x11\xe0cut", b'{"a": ', bytes(range(256))],
)
def test_a_broken_file_is_refused_by_name(data):
    with pytest.raises(BadInput, match=r"broken\.dat"):
        open_document(data, "broken.dat")


@pytest.mark.parametrize(
    "data",
    [
        b"[" * 100_000 + b"]" * 100_000,
        b"[" * 300 + b"]" * 300,
        b"<div>" * 5000,
        ods(
            '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
            'table:number-columns-repeated="999" office:value-type="float" office:value="1"/>'
            "</table:table-row>"
        ),
    ],
    ids=["deep JSON", "less deep JSON", "deep HTML", "repeated cells"],
)
def test_a_small_file_that_unfolds_past_a_limit_is_refused(data):
    with pytest.raises(BadInput, match="which is the limit"):
        open_document(data, "a")


def test_one_far_cell_is_refused(workbook):
    with pytest.raises(BadInput, match="cells"):
        workbook([[1], *[[]] * 5000, {"XFD": 2}])


@pytest.mark.parametrize("what", ["bytes", "pages", "characters on a page"])
def test_pdf_limits(pdf, monkeypatch, what):
    monkeypatch.setitem(LIMITS, what, 1)
    with pytest.raises(BadInput, match=f"more than 1 {what}"):
        pdf([(50, 50, "one")], [(50, 50, "two")])


def test_a_later_search_needs_only_the_index(pdf_bytes, tmp_path, monkeypatch):
    data = pdf_bytes([(50, 100, "In 2021 Tema had 76 schools.")])

    def search(index):
        return find(open_document(data, "a.pdf", index=index), places=["Tema"], about="schools")

    first = search(tmp_path)
    assert first[0].excerpt.value == 76
    for entry in tmp_path.rglob("*.json"):
        entry.write_text("{cut", encoding="utf-8")
    assert search(tmp_path) == first
    monkeypatch.setattr("terriscan_lib.read.pdf.load", lambda *_: 1 / 0)
    assert search(tmp_path) == first
    with pytest.raises(ZeroDivisionError):
        search(None)


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    (file := tmp_path / "a.csv").write_text(TABLE, encoding="utf-8")
    app = application()

    def run(command, *options):
        return CliRunner().invoke(app, [command, str(file), "--year", "2023", *options])

    found = json.loads(run("find", "--place", "Thiès", "--about", "people", "--json").stdout)
    (best,) = found["candidates"]
    assert (best["value"], best["locator"]) == (2463, {"row": 2, "column": "2023"})
    absent = run("find", "--place", "Dakar", "--about", "people", "--json")
    assert (absent.exit_code, json.loads(absent.stdout)["candidates"]) == (0, [])
    for locator, value, status in [
        (json.dumps(best["locator"]), "2463", 0),
        (json.dumps(best["locator"]), "2464", 1),
        ('{"page": 1}', "2463", 1),
        ('{"row": 2}', "2463", 2),
        ("row 2", "2463", 2),
    ]:
        result = run("check", "--place", "Thiès", "--locator", locator, "--value", value)
        assert result.exit_code == status
        assert isinstance(result.exception, SystemExit | None)


@pytest.mark.parametrize(
    ("file", "place", "year", "about", "value"),
    [
        ("mz_ine_census2017_population_by_bairro.xlsx", "Pemba", 2017, "population", 200_529),
        ("ec_inec_census2022_population_structure.xlsx", "Manta", 2022, "urban people", 258_697),
        ("sn_ansd_rgph5_ch1_population.pdf", "Dakar", 2023, "population density", 7478),
        ("vn_gso_monthly_tables_2000_12_tcvn3.xls", "Bình Dương", 2000, "urban population", 246.1),
    ],
)
def test_published_figures_are_found_and_hold(shared, file, place, year, about, value):
    document = open_document((shared / "documents" / file).read_bytes(), "unnamed")
    best = find(document, places=[place], about=about, year=year)[0].excerpt
    assert best.value == pytest.approx(value)
    assert check(document, best.locator, value=best.value, places=[place], year=year).holds
