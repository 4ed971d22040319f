"""The matrix browser: its filters, and taking each next step there."""

from datetime import UTC, datetime

import ipywidgets as w
import numpy as np
from support import servers, studies
from support.grids import write_grid
from support.open_data import point_catalogue_at

from terriscan_lib import Study
from terriscan_lib.widgets import MatrixBrowser

KINDS = ("OpenStreetMap", "population")
GRID = {"west": studies.WEST, "north": studies.NORTH, "cell": studies.CELL}


def upload(screen, *files):
    [button] = screen.visible(w.FileUpload)
    facts = {"type": "", "size": 0, "last_modified": datetime.now(UTC)}
    button.value = [{"name": f.name, "content": memoryview(f.read_bytes()), **facts} for f in files]


def steps(screen):
    return [text for text, _ in screen["Next step"].options]


def test_the_matrix_is_filtered_and_each_step_lists_its_cells(hand, starter):
    browser = hand(MatrixBrowser(Study(starter)))
    assert f"{10 * len(studies.INDICATORS):,} cells" in browser.text()
    browser["Group"], browser["Country"] = "ULV-AC", "MA"
    # Nine walking indicators in two Moroccan cities.
    assert set(steps(browser)) == {f"Add {kind} data (18 cells)" for kind in KINDS}
    assert [cities.count(",") for _, cities in browser.rows("ts-tasks")] == [1] * 9
    browser["Country"], browser["City"] = "", "BOUA"
    assert browser.all("//table[contains(@class, 'ts-tasks')]//td/div/text()") == ["Bouaké"] * 9
    assert browser.all("//table[contains(@class, 'ts-matrix')]//th/span/text()") == ["Bouaké"]
    browser["State"] = "GRAVE"
    assert "No cell matches" in browser.text() and not browser.labelled("Add the file")
    browser["State"], browser["Axis"] = "", "CUE"
    assert "No cell matches" in browser.text()


def test_an_uploaded_grid_is_added_and_measured_with_progress_shown(hand, study, tmp_path):
    browser, told = hand(MatrixBrowser(study)), []
    browser.screen._status._progress.observe(lambda change: told.append(change.new), "value")
    browser["City"] = "ALPHA"
    browser.pick("Next step", "Add night")
    assert "or press Upload" in browser.press("Add the file")
    upload(browser, write_grid(tmp_path / "lights.tif", np.full((30, 30), 7.0), **GRID))
    assert browser.press("Add the file") and browser.errors().endswith("with “Producer”")
    browser["Producer"], browser["Year"] = "Synthetic", "2O21"
    assert "“Year” takes a whole number" in browser.press("Add the file")
    browser["Year"] = "2021"
    assert "Added lights.tif." in browser.double_click("Add the file")
    added = study.source_list()["sources"][-1]
    assert (added["file"], added["role"], added["year"]) == ("lights.tif", "night_lights", 2021)
    assert "Lots accepted: 1 of 1" in browser.press("Run now")
    assert any("running: Measure" in line for line in told)
    assert "7.00" in [line[1] for line in browser.rows("ts-matrix")]
    assert not any("Measure what" in step for step in steps(browser))


def test_open_data_is_fetched_for_the_chosen_city_once_its_size_is_shown(hand, study, tmp_path):
    study.city_add("FAR", name="Far", country="NE", lon=9, lat=19)
    grid = write_grid(
        tmp_path / "g.tif", np.full((30, 30), 50.0), west=8.85, north=19.15, cell=0.01
    )
    with servers.serve({"*": servers.static_file(grid.read_bytes(), ranges=False)}) as server:
        point_catalogue_at(study, server.url)
        before, browser = studies.head(study), hand(MatrixBrowser(study))
        browser["City"] = "FAR"
        browser.pick("Next step", "Add population data")
        assert browser.labelled("Download") == []
        assert "Files to download: 2" in browser.press("Show the downloads")
        assert studies.head(study) == before
        assert "Files downloaded: 2" in browser.press("Download")
    assert study.source_list()["sources"][-1]["country"] == "NE"
    assert browser.labelled("Run now")


def test_documents_are_swept_for_the_chosen_cells_and_judged_in_place(hand, study, tmp_path):
    (census := tmp_path / "census.csv").write_text(
        "Census 2020,\nPlace,Households\nAlpha,700\nBeta,900\n", encoding="utf-8"
    )
    browser = hand(MatrixBrowser(study))
    browser["City"] = "BETA"
    browser.pick("Next step", "Find figures in publications")
    upload(browser, census)
    browser["Producer"] = "Synthetic"
    browser.press("Search")
    assert browser.rows("ts-tasks")[0][0] == "Households"
    browser.press("Open the questions")
    assert browser.ticks() == {"900": True}


def test_side_files_are_uploaded_beside_their_file(hand, study, tmp_path):
    name = "lights.asc"
    files = [tmp_path / name, (tmp_path / name).with_suffix(".prj")]
    for file in files:
        file.write_text("x", encoding="utf-8")
    browser = hand(MatrixBrowser(study))
    browser.pick("Next step", "Add night")
    upload(browser, *files)
    [main] = browser.screen._steps._file._file.files()
    assert main.name == name and main.with_suffix(".prj").exists()
