"""Spreadsheets and archives as people save them, and as disks damage them."""

import io
import json
import random
import re
import zipfile

import openpyxl
import pytest
from support import studies

from terriscan_lib import Study
from terriscan_lib.commands import import_contents, import_sheets, sources, towns
from terriscan_lib.fetch import downloads
from terriscan_lib.measure import national, osm_files, outlines
from terriscan_lib.model import formulas
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import LIMITS, MAX_TITLE_ROWS
from terriscan_lib.read import ocr, search
from terriscan_lib.read.documents import open_document
from terriscan_lib.store import drafts, yaml_files

ALPHA = Place(code="ALPHA", country="DZ", lon=2.04, lat=24.96)
OUTLINE = json.dumps(studies.square().__geo_interface__)
REGISTRY = ["code", "label", "definition", "unit", "kind", "max"]


@pytest.fixture
def prepare(measured, tmp_path):
    def run(content):
        path = tmp_path / "mine"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_contents.contents(measured, Study(measured)._ledger, path)

    return run


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.create_sheet("Cités & co")
    for row in rows:
        book["Cités & co"].append(row)
    book.save(saved)
    return saved.getvalue()


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def test_a_true_minus_sign_does_not_garble_utf_8(prepare):
    wide = "indicator,ALPHA,BETA\ncensus_population,832371,12500\nRA-GT1,1250.5,−3.25\n"
    assert prepare(wide).leads["BETA", "RA-GT1"][0].value == -3.25
    table = (
        "Commune,Population 2014,Population 2024,Croissance (%)\nKénitra,431282,507736,1.65\n"
        "Témara,313510,297098,−0.54\nSalé,890403,945101,0.6\nMehdya,28636,46203,4.9\n"
    )
    found = search.find(open_document(table.encode(), "a"), places=["Témara"], about="croissance")
    assert found[0].excerpt.value == -0.54


@pytest.mark.parametrize("gap", [",", " ", ".", "\u202f", ""])
def test_gazetteer_ids_with_thousands_separators(prepare, gap):
    ids = "2_544_571, 2_542_768".replace("_", gap)
    found = prepare(f'code,name,country,lon,lat,geonames\nKENI,Kénitra,MA,-6.58,34.26,"{ids}"\n')
    assert found.draft.panel.by_code["KENI"].geonames == (2544571, 2542768)


def test_an_error_in_a_workbook_is_not_an_empty_cell(prepare):
    row = ["ZZ-MY1", "Markets", "Halls.", "markets", "count"]
    with pytest.raises(BadInput, match=r"row 2, column F \(max\): “#DIV/0!” is not a number"):
        prepare(workbook(REGISTRY, [*row, "#DIV/0!"]))
    leads = prepare(workbook(["indicator", "ALPHA", "BETA"], ["RA-GT1", "#N/A", 7])).leads
    assert list(leads) == [("BETA", "RA-GT1")]


def test_a_unit_pasted_from_a_web_page(prepare):
    row = ["ZZ-MY1", "Markets", "Halls.", "markets\xa0per\xa0km²", "ratio", 9]
    assert prepare(workbook(REGISTRY, row)).draft.registry.find("markets").unit == "markets per km²"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ZZ-MY1,الأسواق,Halls.,markets,count,9", "no Latin letters to make a short name"),
        ("ZZ-MY١,Markets,Halls.,markets,count,9", "is not of the form RA-GT1"),
        ("ZZ-MY1,Mar\x00kets,Halls.,markets,count,9", "NUL byte"),
    ],
    ids=range(3),
)
def test_a_refused_registry_names_the_cause(prepare, row, cause):
    with pytest.raises(BadInput, match=cause):
        prepare(f"{','.join(REGISTRY)}\n{row}\n")


def test_a_workbook_is_no_national_table(tmp_path):
    (tmp_path / "gain.xlsx").write_bytes(workbook(["ISO3", 2020], ["GHA", 45]))
    with pytest.raises(BadInput, match="it is a workbook; save its sheet as CSV"):
        national.describe(tmp_path / "gain.xlsx")


@pytest.mark.long
@pytest.mark.slowest
def test_a_panel_of_five_thousand_cities_reads_the_gazetteer_once(prepare, monkeypatch):
    reads, read = [], towns.of_study
    monkeypatch.setattr(towns, "of_study", lambda ledger: reads.append(1) or read(ledger))
    rows = "".join(f"C{n},Town {n},DZ,{2 + n / 5000},25\n" for n in range(5000))
    assert len(prepare(f"code,name,country,lon,lat\n{rows}").draft.panel.cities) == 5002
    assert len(reads) == 1


def test_too_many_cells_are_refused_before_they_are_split(prepare):
    with pytest.raises(BadInput, match="20,000,000 cells"):
        prepare("code,name\n" + "," * LIMITS["cells"])


def outline_of(path):
    return outlines.read(path, ALPHA, where={})


@pytest.mark.parametrize(
    ("name", "read", "content"),
    [
        ("a.xlsx", import_sheets.read, workbook(REGISTRY)),
        ("a.kmz", outline_of, zipped({"a.geojson": OUTLINE})),
        ("a.zip", national.describe, zipped({"gain/gain.csv": "ISO3,2020\nGHA,45\n"})),
        (
            "a.zip",
            lambda p: downloads.unzip_raster(p, p.with_name("b")),
            zipped({"a.tif": "ab" * 99}),
        ),
    ],
    ids=["workbook", "outline", "national", "raster"],
)
def test_a_damaged_archive_is_refused_in_words(tmp_path, name, read, content):
    (path := tmp_path / name).write_bytes(content)
    read(path)
    seeded, refused = random.Random(1), 0
    for _ in range(120):
        damaged = bytearray(content)
        damaged[seeded.randrange(len(damaged))] ^= seeded.randrange(1, 256)
        path.write_bytes(damaged)
        try:
            read(path)
        except BadInput as error:
            refused += name in str(error)
    assert refused > 20


def test_the_limits_of_an_outline(tmp_path, monkeypatch):
    nested = '{"type": "GeometryCollection", "geometries": [' * 5000 + "]}" * 5000
    monkeypatch.setattr(outlines, "MAX_BYTES", 2_000_000)
    for name, content, cause in [
        ("a.zip", zipped(dict.fromkeys(map(str, range(10_001)), "")), "more than 10,000 files"),
        ("a.kmz", zipped({"doc.kml": " " * 2_000_001}), "unpacks to more than 2 MB"),
        ("a.kml", b" " * 2_000_001, "larger than 2 MB"),
        ("a.geojson", nested.encode(), "too deep"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(BadInput, match=cause):
            outline_of(tmp_path / name)


def test_a_workbook_is_measured_before_it_is_unzipped(monkeypatch):
    monkeypatch.setitem(LIMITS, "unzipped bytes", 10_000)
    with pytest.raises(BadInput, match="10,000 unzipped bytes"):
        open_document(zipped({"xl/sharedStrings.xml": " " * 10_001}), "a.xlsx")


def test_the_page_of_limits_gives_those_in_force():
    page = (drafts.starter() / "docs/limits.md").read_text("utf-8")
    rows = [line.split("|")[2] for line in page.partition("\n## ")[0].splitlines() if "|" in line]
    stated = [
        int(digits.replace(",", "")) * (10**6 if unit else 1)
        for digits, unit in re.findall(r"(\d[\d,]*)( MB)?", " ".join(rows))
    ]
    in_force = [
        *(yaml_files.MAX_BYTES, yaml_files.MAX_VALUES, yaml_files.MAX_DEPTH),
        *(formulas.MAX_LENGTH, formulas.MAX_DEPTH, formulas.MAX_LENGTH),
        *(import_sheets.MAX_BYTES, MAX_TITLE_ROWS, sources.MAX_IN_GIT),
        *(national.MAX_BYTES, outlines.MAX_BYTES, outlines.MAX_MEMBERS, osm_files.MAX_JSON_BYTES),
        *(downloads.MAX_UNPACKED_BYTES, downloads.MAX_BYTES, *LIMITS.values()),
        *(ocr.MOST_PAGES, LIMITS["bytes"], MAX_TITLE_ROWS, LIMITS["unzipped bytes"]),
    ]
    assert sorted(stated) == sorted(in_force)
