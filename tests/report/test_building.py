import json
import shutil

import pytest
from report import reports
from report.reports import files, page, text
from support import studies
from support.audits import stand_in_for

from terriscan_lib import Study, TerriScanError
from terriscan_lib.exports.site import rendering
from terriscan_lib.exports.site.pages import Edition
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook.reports import OVERVIEW, write
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger

CELL, TABLE = layout.cell("ALPHA", "RA-DE1"), layout.table("ALPHA")


@pytest.fixture
def no_kernel(monkeypatch):
    stand_in_for(monkeypatch, "notebooks/reports", lambda *_: pytest.fail("a kernel was started"))


def test_a_second_start_changes_no_file_of_the_report(starter, tmp_path, no_kernel):
    study = studies.copy(starter, tmp_path / "study")
    before = files(study.path)
    Study.start(study.path, **studies.QUIET)
    assert files(study.path) == before
    assert study.report()["path"] == str(study.path / "outputs/report/index.html")


def test_a_lost_or_edited_page_is_made_again_with_no_kernel(copied, no_kernel):
    folder, before = copied.path / layout.REPORT, files(copied.path)
    shutil.rmtree(folder / "indicators")
    studies.edit(folder / "cities/ALPHA.html", "3,200", "9,999")
    copied.report()
    after = files(copied.path)
    assert {name: data for name, (data, _) in after.items()} == {
        name: data for name, (data, _) in before.items()
    }
    assert after["index.html"] == before["index.html"]


def test_two_processes_write_the_same_pages_as_one(copied, monkeypatch, no_kernel):
    before = {name: data for name, (data, _) in files(copied.path).items()}
    for folder in ("cells", "cities", "maps"):
        shutil.rmtree(copied.path / layout.REPORT / folder)
    lost = len(before) - len(files(copied.path))
    monkeypatch.setattr("terriscan_lib.notebook.reports.MANY_CELLS", 0)
    assert copied.report()["written"] >= lost > 2
    assert {name: data for name, (data, _) in files(copied.path).items()} == before


def test_french_is_asked_for_once_and_then_kept(copied):
    done = studies.terriscan("-C", copied.path, "report", "--language", "FR", "--json")
    assert json.loads(done.stdout)["language"] == "fr", done.stderr
    city = page(copied.path, "cities/ALPHA.html")
    assert city.get("lang") == "fr"
    assert all(word in text(city) for word in ("Algérie", "Démographie", "3\u202f200 habitants"))
    assert "Maroc" in text(page(copied.path, "progress.html").get_element_by_id("figure-country"))
    assert "Démographie" in text(page(copied.path, "galaxy.html"))
    assert list(reports.faults(copied.path / layout.REPORT)) == []
    assert copied.report()["written"] == 0


def test_an_unknown_language_is_refused_and_nothing_is_lost(copied):
    before = files(copied.path)
    with pytest.raises(BadInput, match="--language en, fr, es or pt"):
        copied.report(language="de")
    assert files(copied.path) == before


def shows_only_the_error(root):
    assert set(files(root)) == {"index.html", "inputs.json", "style.css", "thesis.pdf"}
    shown = page(root, "index.html")
    assert not shown.xpath("//img|//svg|//table|//a") and "%" not in text(shown)
    return text(shown)


def without(tree, path, part):
    return b"".join(line for line in tree.read(path).splitlines(True) if part not in line)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda tree: {TABLE: without(tree, TABLE, b"RA-DE1,")}, "ALPHA: the cells count"),
        (
            lambda tree: {CELL: None, TABLE: without(tree, TABLE, b"RA-DE1,")},
            "ALPHA/RA-DE1: the cell is A_FAIRE, and the journal left it",
        ),
        (lambda tree: {CELL: b"{}"}, CELL),
    ],
    ids=["table", "journal", "unreadable"],
)
def test_on_divergence_only_the_error_is_shown(copied, damage, cause):
    (copied.path / layout.REPORT / "thesis.pdf").write_bytes(b"the reader's own")
    tree = history.open_ledger(Git(copied.path)).tree
    with pytest.raises(TerriScanError, match="terriscan verify"):
        write(copied.path, Ledger(Overlay(tree, damage(tree))), Edition("", "", "0"), None)
    assert cause in shows_only_the_error(copied.path)


def test_a_figure_drawn_from_other_counts_is_refused(copied):
    (copied.path / layout.REPORT / "thesis.pdf").write_bytes(b"the reader's own")
    notebook = copied.path / OVERVIEW
    studies.edit(notebook, "report.counts(*parts)", "report.counts(*parts).assign(closed=9)")
    copied.trust()
    with pytest.raises(TerriScanError, match="the figure axes counts"):
        copied.report()
    assert "No figures are shown" in shows_only_the_error(copied.path)


def test_a_notebook_that_fails_leaves_the_last_report_whole(copied):
    before = files(copied.path)
    studies.edit(copied.path / OVERVIEW, "from terriscan_lib.figures import", "from no import")
    copied.trust()
    with pytest.raises(TerriScanError, match="git diff"):
        copied.report()
    assert files(copied.path) == before


def test_a_hand_edit_is_announced_and_never_shown(copied, no_kernel):
    cell = json.loads((copied.path / CELL).read_bytes()) | {"value": 777777}
    (copied.path / CELL).write_text(json.dumps(cell), "utf-8")
    copied.report()
    shown = text(page(copied.path, "cities/ALPHA.html"))
    assert "The study is stopped" in shown and "3,200" in shown and "777,777" not in shown


def test_a_study_with_no_city_has_a_report(tmp_path):
    study = Study.init(tmp_path / "study", empty=True, **studies.QUIET)
    study.report()
    assert "no city yet" in text(page(study.path, "index.html"))
    assert list(reports.faults(study.path / layout.REPORT)) == []


def test_an_earlier_version_says_so_on_every_page(revised, tmp_path):
    study = studies.copy(revised, tmp_path / "study")
    assert "earlier version" in str(study.report(at="draft"))
    folder = study.path / layout.REPORT
    for file in folder.rglob("*.html"):
        assert "This is an earlier version" in file.read_text("utf-8"), file
    assert "It is tagged draft." in text(page(study.path, "index.html"))
    assert "3,200" in text(page(study.path, "cities/ALPHA.html"))
    assert "An earlier version · Version draft" in (folder / "version.css").read_text("utf-8")
    assert reports.TITLE in text(page(study.path, "index.html")), "the title is kept"
    assert not (folder / "changes.html").exists() and list(reports.faults(folder)) == []


@pytest.mark.parametrize(
    ("asked", "front_page", "cause"),
    [
        ({"since": "chapter-9"}, "", "no version called chapter-9"),
        ({"since": "HEAD", "at": "1", "title": "New"}, "", "give the earlier version first"),
        ({}, "indicators: [populaton]", "data/report.yaml: .*populaton"),
        ({}, "titel: A study", "data/report.yaml.*titel"),
    ],
)
def test_a_bad_request_changes_nothing(copied, asked, front_page, cause, no_kernel):
    if front_page:
        (copied.path / "data/report.yaml").write_text(front_page, "utf-8")
    before = files(copied.path)
    with pytest.raises(BadInput, match=cause):
        copied.report(**asked)
    assert files(copied.path) == before
    assert (copied.path / "data/report.yaml").exists() == bool(front_page)


def test_the_researcher_chooses_the_first_pages_indicators(copied, no_kernel):
    chosen = "indicators: [population_density, census_population]"
    (copied.path / "data/report.yaml").write_text(chosen, "utf-8")
    copied.report()
    heads = page(copied.path, "index.html").xpath("//thead//a/@href")
    assert heads == [f"indicators/{code}.html" for code in ("RA-DE4", "RA-DE2")]


def test_long_lists_are_paged_and_lose_no_row(revised, tmp_path, monkeypatch):
    study = studies.copy(revised, tmp_path / "study")
    monkeypatch.setattr(rendering, "ROWS", 2)
    reports.render(study)
    folder = study.path / layout.REPORT
    assert set(reports.faults(folder)) <= {"nothing leads to notebook.html"}
    for stem, total in {"cities": 4, "journal": len(study.log()["entries"])}.items():
        counts = [
            len(reports.rows(page(study.path, f.name))) - 1 for f in folder.glob(f"{stem}*.html")
        ]
        assert max(counts) == 2 and sum(counts) == total
