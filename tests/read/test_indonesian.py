"""Publications in Indonesian. The figures are made up, except where a test reads a shared file."""

import pytest

from terriscan_lib.model.numbers import readings
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.glossary import sense
from terriscan_lib.read.notation import years
from terriscan_lib.read.place_names import without_kind
from terriscan_lib.read.screening import screen
from terriscan_lib.read.search import find

PROSE = (
    "Jumlah penduduk yang tinggal di perkotaan naik dari tahun ke tahun, dengan laju 1,25 persen. "
    "Menurut sensus, rumah tangga dengan listrik dan air untuk minum mencapai 98,5 persen.\n"
)


def test_indonesian_is_searched_and_counts_as_a_publication():
    document = open_document(PROSE.encode(), "laporan.txt")
    assert (document.language, document.decimal_mark, document.flaws) == ("id", ",", ())
    assert screen(document).counts


@pytest.mark.parametrize(
    ("words", "barrier"),
    [
        ("Halaman tidak ditemukan", "not_found"),
        ("Mohon maaf, situs sedang dalam pemeliharaan.", "server_error"),
        ("Tidak ada hasil untuk “penduduk”.", None),
    ],
)
def test_an_error_page_is_a_barrier_and_an_empty_search_is_none(words, barrier):
    page = open_document(f"<html><body><p>{words}</p></body></html>".encode(), "cari")
    assert screen(page).barrier == barrier


@pytest.mark.parametrize(
    ("words", "value", "outcome", "scale"),
    [
        ("penduduk Kota Alfa sebanyak 2.444.160 jiwa", 2444160, "holds", 1),
        ("penduduk Kota Alfa sebanyak 2.444 jiwa", 2.444, "refuted", 1),
        ("penduduk Kab. Alfa mencapai 2,44 juta jiwa", 2.44, "holds", 10**6),
        ("belanja Kota Alfa sebesar Rp6,5 triliun", 6.5, "holds", 10**12),
        ("belanja Kota Alfa sebesar Rp. 750 miliar", 750, "holds", 10**9),
        ("laju Kota Alfa sebesar -0,5 persen", -0.5, "holds", 1),
        ("penduduk Kota Alfa lebih dari 500 ribu jiwa", 500, "undecidable", 1000),
        ("kemiskinan Kota Alfa di bawah 4,5 persen", 4.5, "undecidable", 1),
        ("kemiskinan Kota Alfa antara 4,5 dan 6,5 persen", 4.5, "undecidable", 1),
        ("kemiskinan Kota Alfa turun sebesar 0,5 persen", 0.5, "undecidable", 1),
        ("kemiskinan Kota Alfa rendah, sedangkan nasional 9,5 persen", 9.5, "undecidable", 1),
        ("kemiskinan Alfa Barat sebesar 9,5 persen", 9.5, "undecidable", 1),
    ],
)
def test_a_sentence_gives_its_scale_and_its_doubts(words, value, outcome, scale):
    document = open_document(f"Pada tahun 2020 {words}.\n{PROSE}".encode(), "laporan.txt")
    verdict = check(document, Locator(line=1), value=value, places=["Alfa"], year=2020)
    assert (verdict.outcome, verdict.excerpt.scale) == (outcome, scale)


def test_sums_months_base_years_and_kinds_of_place():
    assert readings("Rp 5.000,-") == {",": 5000}
    assert years("PDRB atas dasar harga konstan 2010, Agu-21") == {2021}
    assert sense("Agustus") == sense("August") and sense("Maret") == sense("March")
    names = ["KOTA ADM. JAKARTA BARAT", "Kab. Bogor", "Kec. Coblong", "Prov. Bali"]
    assert list(map(without_kind, names)) == ["jakarta barat", "bogor", "coblong", "bali"]


def test_a_table_in_thousands_is_searched_in_either_language():
    text = "Penduduk dan Rumah Tangga (dalam ribuan), 2020\nKabupaten/Kota;Penduduk;Rumah Tangga\n"
    text += "Kota Alfa;2.444,2;721,5\nAlfa Barat;1.788,3;502,1\nJumlah;4.232,5;1.223,6\n"
    document = open_document(text.encode(), "tabel.csv")
    for about in ("households", "rumah tangga"):
        best = find(document, places=["Alfa"], about=about, year=2020)[0].excerpt
        assert (best.value, best.scale) == (721.5, 1000)


def test_a_real_table_tells_a_city_from_its_regency(shared):
    path = shared / "hunts/id_jabar_unemployment_by_regency_and_city.csv"
    document = open_document(path.read_bytes(), path.name)
    found = find(document, places=["Kota Bogor"], about="unemployment rate", year=2019)
    [line] = [x for x in path.read_text("utf-8").splitlines() if "KOTA BOGOR" in x and "2019" in x]
    assert [one.excerpt.value for one in found] == [float(line.split(",")[5])]
    at, value = found[0].excerpt.locator, found[0].excerpt.value
    assert not check(document, at, value=value, places=["Kabupaten Bogor"]).holds
    bare = check(document, at, value=value, places=["Bogor"], year=2019)
    assert bare.holds and "KABUPATEN BOGOR" in " ".join(bare.tier_questions)
