"""The comparison table and the methods appendix of `support.unlike`, read back or compiled."""

import shutil
import subprocess
from types import SimpleNamespace

import docx
import openpyxl
import pypdfium2
import pytest
from support.unlike import NAME, ODD_NAME

from terriscan_lib.exports import tex, thesis
from terriscan_lib.exports.thesis import html, notes
from terriscan_lib.model.errors import BadInput

DOUBT = "The population grid holds 31% of the gazetteer's figure for the city."
CHOSEN = {
    "table": "comparison",
    "indicator": ["distance_to_larger_city", "population", "census_population"],
    "city": ["MORO", "FOMB", "BETA", "ALPHA", "OLD"],
}
THESIS = r"""\documentclass[a4paper]{report}\usepackage{array,booktabs,longtable}
\begin{document}\listoftables\chapter{Results}\input{comparison}\appendix\chapter{Data}
\input{methods}\bibliographystyle{plain}\bibliography{methods}\end{document}"""


def in_word(study, path, **options):
    """The rows of each table of a Word file as text, and its paragraphs."""
    study.export(path, **options)
    file = docx.Document(path)
    rows = [[[cell.text.strip() for cell in row.cells] for row in one.rows] for one in file.tables]
    return rows, [paragraph.text for paragraph in file.paragraphs]


@pytest.fixture
def compiled(unavailable):
    """Compile a LaTeX file with its references, and give its text and its log."""
    if not (shutil.which("pdflatex") and shutil.which("bibtex")):
        unavailable("pdflatex or bibtex is not installed")

    def run(path):
        latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        for command in ([*latex, "-draftmode"], ["bibtex"], [*latex, "-draftmode"], latex):
            done = subprocess.run([*command, path.stem], cwd=path.parent, capture_output=True)
            log = done.stdout.decode(errors="replace")
            assert done.returncode == 0, log[-2000:]
        pages = pypdfium2.PdfDocument(path.with_suffix(".pdf"))
        return " ".join(" ".join(p.get_textpage().get_text_range() for p in pages).split()), log

    return run


def test_word_keeps_the_order_and_marks_each_value(panel, tmp_path):
    ((header, *rows),), paragraphs = in_word(panel, tmp_path / "table.docx", **CHOSEN)
    assert header[2].startswith("Population (grid)") and header[2].endswith("people\n2020")
    assert [row[0] for row in rows] == ["Moroni", "Fomboni", ODD_NAME, NAME, "Old"]
    assert (rows[0][1], rows[1][3], rows[2][2], rows[2][3]) == ("n/a", "18,277", "1,110", "–")

    def notes_on(text):
        marks = text.split("\t")[1].split(",")
        return [line[2:] for line in paragraphs if line[:1] in marks and line[1:2] == " "]

    assert rows[0][2].startswith("(23,000)") and notes_on(rows[0][2]) == [DOUBT]
    assert notes_on(rows[4][2]) == ["Figures of 2005.", "Comparable only on the same basis: 2005."]
    (credit,) = (line for line in paragraphs if line.startswith("Data: "))
    assert (
        credit.startswith("Data: GeoNames [1]; Synthetic [") and "Outlines: Survey & Co" in credit
    )
    assert any(line.startswith("[1] GeoNames. Gazetteer") for line in paragraphs)


def test_a_wide_table_is_split_to_fit_and_says_each_note_once(panel):
    grids = thesis.document(panel._matrix, "comparison").grids
    assert sum(len(grid.header) - 1 for grid in grids) == 13
    assert grids[-1].caption == "Position in the urban system, part 2 of 2"
    for grid in grids:
        said = [note.spans[1] for note in grid.notes if len(note.spans) == 2]
        assert sum(grid.widths_cm) <= 16.001 and len(said) == len({*said}) > 0


def test_notes_that_differ_only_in_a_share_become_one():
    gaps = [f"It has no data for {share} of the envelope." for share in ("2.5%", "40.1%", "7.0%")]
    merged = notes.merged_caveats([SimpleNamespace(caveats=[*gaps, "It is 5% off."])])
    assert {*merged.values()} == {"It has no data for 2.5–40.1% of the envelope.", "It is 5% off."}


def test_the_workbook_has_numbers_as_numbers_and_names_as_text(panel, tmp_path):
    panel.export(tmp_path / "table.xlsx", **CHOSEN)
    book = openpyxl.load_workbook(tmp_path / "table.xlsx")
    name, _, _, _, people, *_ = book["comparison"][5]
    assert (name.value, name.data_type, people.value) == (ODD_NAME, "s", 1110)
    header, *rows = book["values"].values
    exact = {(row[0], row[3]): dict(zip(header, row, strict=True)) for row in rows}
    assert exact["BETA", "population"]["value"] == pytest.approx(9 * 123.456)
    assert exact["MORO", "population"]["doubt"] == DOUBT


def test_the_methods_cover_only_what_was_used(panel, tmp_path):
    (places, cited), paragraphs = in_word(panel, tmp_path / "methods.docx", table="methods")
    text = " ".join(paragraphs)
    assert "Population-weighted density" in paragraphs and "Road length" not in text
    assert "100 m grid" in text and f"Moroni. {DOUBT} This is a grave doubt." in text
    assert len(places) == 9 and cited[1][:4] == ["Fomboni", "Population (census)", "2017", "18277"]
    only = {"table": "methods", "indicator": "national_rank"}
    (places,), paragraphs = in_word(panel, tmp_path / "ranks.docx", **only)
    assert [row[0] for row in places] == ["Place", "Moroni", "Fomboni"]
    assert not {"Synthetic", "doubt", "Grids", "Published"} & {*" ".join(paragraphs).split()}


def test_another_language_has_its_own_numbers_and_labels(panel, tmp_path):
    ((header, *rows),), _ = in_word(panel, tmp_path / "table.docx", **CHOSEN, language="fr")
    assert header[2].startswith("Population (grille)") and rows[1][3] == "18\u202f277"


def test_the_preview_escapes_its_text(panel):
    page = html.write(thesis.document(panel._matrix, "comparison", ["BETA"], ["population"]))
    assert "=B&amp;B" in page and "1,110" in page and "Survey &amp; Co" in page


def test_latex_compiles_in_a_thesis_and_every_citation_resolves(panel, tmp_path, compiled):
    for table in ("comparison", "methods"):
        panel.export(tmp_path / f"{table}.tex", table=table)
    (tmp_path / "thesis.tex").write_text(THESIS, "utf-8")
    text, log = compiled(tmp_path / "thesis.tex")
    assert "undefined" not in log and "Overfull" not in log
    assert r"\cite{geonames-" in (tmp_path / "comparison.tex").read_text("utf-8")
    assert "(23,000)" in text and "Gazetteer of towns" in text and "50%" in text
    assert NAME in text and "Tổng cục" in text.partition("Bibliography")[2]


def test_latex_compiles_alone_in_another_language(panel, tmp_path, compiled):
    panel.export(tmp_path / "table.tex", **CHOSEN, language="fr")
    text, log = compiled(tmp_path / "table.tex")
    assert "undefined" not in log and "Population (grille)" in text and "18 277" in text


def test_any_name_compiles(tmp_path, compiled):
    source = tex.escape('Đà Lạt Hưng Yên; Kirdāsah Ḩalwān Şişli «Ɗan» القاهرة 北京 ½ "a--b" ^~#$')
    lines = [r"\documentclass{article}\usepackage{lmodern}\begin{document}", *tex.letters(source)]
    lines += [source, r"\nocite{*}\bibliographystyle{plain}\bibliography{names}\end{document}"]
    (tmp_path / "names.tex").write_text("\n".join(lines), "utf-8")
    (tmp_path / "names.bib").write_text("@misc{a, title={A}, author={B}}", "utf-8")
    text, _ = compiled(tmp_path / "names.tex")
    assert "Lạt Hưng" in text and "BeiJing" in text and "“a--b”" in text


def test_a_version_gives_the_same_bytes_again(panel, tmp_path, monkeypatch):
    panel.export(tmp_path / "first.docx", **CHOSEN)
    monkeypatch.setattr("time.time", lambda: 2e9)
    panel.export(tmp_path / "second.docx", **CHOSEN)
    assert (tmp_path / "first.docx").read_bytes() == (tmp_path / "second.docx").read_bytes()


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("mine.tex", {"table": "comparison"}, "replace your own mine.bib"),
        ("new.xlsx", {"table": "methods"}, r"file of its own \(.docx, .tex\)"),
        ("new.xlsx", {"table": ["comparison", "matrix"]}, "file of its own"),
        ("new.docx", {"table": "matrix"}, "the comparison only"),
        ("new.csv", {"city": "MORO"}, "only for the comparison"),
        ("new.docx", {"city": "NOWHERE"}, "not the code of a city"),
        ("new.docx", {"indicator": "road_length"}, "no up-to-date value"),
        ("new.docx", {"language": "xx"}, "no language"),
    ],
)
def test_a_refusal_writes_nothing(panel, tmp_path, file, options, message):
    (tmp_path / "mine.bib").write_text("@book{mine}", "utf-8")
    with pytest.raises(BadInput, match=message):
        panel.export(tmp_path / file, **options)
    assert [(x.name, x.read_text("utf-8")) for x in tmp_path.iterdir()] == [
        ("mine.bib", "@book{mine}")
    ]
