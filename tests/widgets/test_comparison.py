"""The comparison screen, and how every screen shows a doubt or what does not apply."""

import zipfile

import ipywidgets as w
import pytest
from support import studies, unlike

from terriscan_lib.widgets import CityComparison, CityExplorer, EnvelopeEditor, MatrixBrowser
from terriscan_lib.widgets.comparison import VIEWS


@pytest.fixture
def ten(starter, tmp_path):
    return studies.copy(starter, tmp_path / "ten")


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_shows_something_unasked_and_is_saved(hand, request, view):
    study = request.getfixturevalue("study" if view == "trend" else "ten")
    before, screen = studies.head(study), hand(CityComparison(study, view))
    assert screen.errors() == ""
    if view in ("comparison", "methods"):
        assert "GeoNames" in screen.text() and not list(screen.visible(w.Image))
        screen.double_click("Save")
        with zipfile.ZipFile(study.path / f"findings/{view}.docx") as word:
            assert b"Distance to the capital" in word.read("word/document.xml")
    else:
        [picture] = screen.visible(w.Image)
        assert bytes(picture.value).startswith(b"\x89PNG")
        screen.double_click("Save")
        assert (study.path / f"findings/{view}.pdf").read_bytes().startswith(b"%PDF")
    assert "Wrote" in screen.text() and studies.head(study) == before


def test_what_is_saved_has_the_order_that_was_chosen_and_replaces_nothing_unasked(hand, ten):
    screen = hand(CityComparison(ten, "comparison", city="MANT"))
    for name in ("Bouaké", "Tema"):
        screen.pick("Cities", name)
    screen.press("Bouaké ×")
    screen.pick("Cities", "Bouaké")
    screen.pick("Indicators", "Distance to the capital")
    order = ["Manta", ten.show("TEMA", "distance_to_capital")["city_name"], "Bouaké"]
    shown = screen.all("//*[@class='ts-paper']//tr/td[1]")
    assert [cell.text_content() for cell in shown] == order
    (file := ten.path / "table 4.2.tex").write_text("mine", encoding="utf-8")
    screen["File"], screen["Format"] = "table 4.2", ".tex"
    assert "table 4.2.tex exists" in screen.press("Save")
    assert file.read_text("utf-8") == "mine"
    screen["Replace it if it exists"] = True
    screen.press("Save")
    assert sorted(order, key=file.read_text("utf-8").index) == order


def test_a_refused_figure_says_why_and_leaves_nothing_to_save(hand, study):
    screen = hand(CityComparison(study, "comparison", indicator="population"))
    screen["Show"] = "scatter"
    assert "needs two indicators" in screen.errors()
    assert not screen.labelled("Save") and not screen.all("//table")


@pytest.mark.long
def test_screens_show_a_grave_doubt_and_what_does_not_apply(hand, built_once, tmp_path):
    study = studies.copy(built_once("unlike", unlike.build), tmp_path / "unlike")
    receipt, browser = study.show("MORO", "population"), hand(MatrixBrowser(study))
    browser["City"] = "MORO"
    explorer = hand(CityExplorer(study, "MORO", "population"))
    for screen in (explorer, browser, hand(EnvelopeEditor(study, "MORO"))):
        assert "31%" in receipt["doubt"] and receipt["doubt"] in screen.text()
        assert "⚠ 23,000" in screen.text()
    screen.press("Copy to the drawing")
    screen.press("Try the drawing")
    assert screen.rows("ts")[1][2].startswith("⚠ 23,000") and "On 1. Drawing: " in screen.text()
    assert "n/a" in [line[1] for line in browser.rows("ts-matrix")]
    explorer["Indicator"] = next(
        code for text, code in explorer["Indicator"].options if text.endswith("not applicable")
    )
    assert study.show("MORO", explorer["Indicator"].value)["not_applicable"] in explorer.text()
