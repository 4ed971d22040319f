import base64
import io

import ipyleaflet as leaflet
import ipywidgets as w
import pytest
import shapely
from PIL import Image
from support import studies

from terriscan_lib import Study
from terriscan_lib.widgets import (
    CityComparison,
    CityExplorer,
    EnvelopeEditor,
    GoForm,
    Inbox,
    JoinBuilder,
    MatrixBrowser,
)
from terriscan_lib.widgets.screen import without_flags

SCREENS = [CityExplorer, MatrixBrowser, Inbox, EnvelopeEditor, GoForm, JoinBuilder, CityComparison]


def layers(screen, kind):
    [drawn] = screen.visible(leaflet.Map)
    return [layer for layer in drawn.layers if isinstance(layer, kind)]


def pen(screen):
    [drawn] = screen.visible(leaflet.Map)
    [found] = (one for one in drawn.controls if isinstance(one, leaflet.GeomanDrawControl))
    return found


def draw(screen, *shapes):
    pen(screen).data = [{"type": "Feature", "geometry": one.__geo_interface__} for one in shapes]


def test_every_screen_opens_on_a_study_with_no_city(hand, tmp_path):
    study = Study.init(tmp_path / "empty", empty=True, **studies.QUIET)
    screens = [hand(kind(study)) for kind in SCREENS]
    assert not any(screen.all("//*[@role='alert']") for screen in screens)
    assert "terriscan city add" in screens[0].text()
    assert f"0 cities × {len(studies.INDICATORS)} indicators" in study._repr_html_()


def test_a_name_stays_text_on_every_screen(hand, study, tmp_path):
    name = '<i>Gamma</i> & "co"'
    study.city_add("GAMMA", name=name, country="DZ", lon=2.1, lat=24.9)
    screens = [hand(CityExplorer(study, "GAMMA")), hand(MatrixBrowser(study))]
    assert name in screens[0].text()
    assert name in screens[1].all("//th/span/@title")
    assert not any(screen.all("//i") for screen in screens)
    assert "R&amp;D" in studies.copy(study.path, tmp_path / "R&D")._repr_html_()


def test_the_explorer_ranks_only_values_that_can_be_compared(hand, study):
    explorer = hand(CityExplorer(study, "ALPHA", "population"))
    # Beta's disc is no outline of the city.
    assert [line[0] for line in explorer.rows("ts-left-out")] == ["Alpha", "Beta"]
    assert study.show("ALPHA", "population")["sources"][0]["sha256"] in explorer.text()
    explorer["Indicator"] = study.show("ALPHA", "distance_to_capital")["indicator"]
    assert [line[:2] for line in explorer.rows("ts-ranks")] == [["1", "Beta"], ["2", "Alpha"]]
    assert explorer.all("//table[contains(@class, 'ts-ranks')]//b/text()") == ["Alpha"]


def test_the_explorer_opens_on_a_value_and_its_list_follows_the_study(hand, study):
    study.city_add("FAR", name="Far", country="DZ", lon=9, lat=25)
    assert "3,200 people" in hand(CityExplorer(study)).text()
    explorer = hand(CityExplorer(study, "FAR"))
    assert all(text.endswith("no value yet") for text, _ in explorer["Indicator"].options)
    study.run()
    explorer.press("Refresh")
    assert study.show("FAR", explorer["Indicator"].value)["value"] is not None
    assert "no value yet" not in explorer["Indicator"].label


def test_a_stale_value_is_shown_on_its_own_envelope_and_not_ranked(hand, study, tmp_path):
    study.envelope_add("ALPHA", studies.write_outline(tmp_path / "a.geojson", studies.square(5)))
    explorer = hand(CityExplorer(study, "ALPHA", "population"))
    assert explorer.rows("ts-ranks") == []
    assert explorer.rows("ts-left-out")[0][:2] == ["Alpha", "3,200"]
    assert "terriscan run renews it" in explorer.text()
    [outline] = layers(explorer, leaflet.GeoJSON)
    assert shapely.geometry.shape(outline.data["geometry"]).area == pytest.approx(0.04**2)


def test_a_stale_value_that_no_run_can_renew_says_what_it_waits_for(hand, study):
    entry = study.path / "data/registry/RA-DE.yaml"
    studies.edit(entry, "needs: [population]", "needs: [population, built_up]")
    study.adopt(reason="A test")
    shown = hand(CityExplorer(study, "ALPHA", "population")).text()
    assert "Stale: " in shown and "renews" not in shown
    assert shown.count("It waits for a source of built_up") == 1


def test_an_indicator_that_is_not_comparable_is_not_ranked(hand, study):
    old = "    name: population\n"
    studies.edit(study.path / "data/registry/RA-DE.yaml", old, f"{old}    comparable: false\n")
    study.adopt(reason="A test")
    assert "not comparable" in hand(CityExplorer(study, "ALPHA", "population")).text()


@pytest.mark.long
def test_the_map_comes_from_pinned_windows_and_asks_for_no_tiles(hand, town):
    for parent in (town.path / "outputs/parents").iterdir():
        parent.unlink()
    explorer = hand(CityExplorer(town, "SYN", "school_access"))
    assert "Amenities in the window (12)" in explorer.text()
    assert "Streets and paths" in explorer.text()
    assert layers(explorer, leaflet.TileLayer) == []
    [grid] = layers(explorer, leaflet.ImageOverlay)
    (south, west), (north, east) = grid.bounds
    assert south < 45 < north < 45.1 and west < 10 < east < 10.1
    picture = Image.open(io.BytesIO(base64.b64decode(grid.url.partition(",")[2]))).convert("L")
    assert picture.getpixel((picture.width // 2, picture.height // 2)) < picture.getpixel((5, 5))


@pytest.mark.long
def test_every_indicator_with_a_value_draws_and_changes_nothing(hand, town):
    before, explorer = studies.head(town), hand(CityExplorer(town))
    for code in town.table().query("city == 'SYN' and value.notna()")["indicator"]:
        explorer["Indicator"] = code
        assert explorer.all("//*[@role='alert']//text()") == []
    assert studies.head(town) == before
    assert studies.git(town.path, "status", "--porcelain").stdout == ""


def test_a_held_lot_shows_its_warning_and_can_be_sent_back(hand, study):
    body = [
        "lot.propose(city, 'mine', lot.record(city, {'amount': 1}, grid=grid))",
        "lot.warn('The <grid> is coarse')",
    ]
    studies.add_method(study, "mine", body)
    study.adopt(reason="A test")
    inbox = hand(Inbox(study))
    shown = inbox.press("Run what is authorised")
    assert "Warning: The <grid> is coarse" in shown
    assert "Premise confirmed" in shown
    inbox["Reason"] = "Use a finer grid."
    assert "Recorded: request-changes" in inbox.press("Request changes")


def test_a_go_is_given_only_for_the_plan_that_was_shown(hand, study):
    before, form = studies.head(study), hand(GoForm(study))
    assert "Tick what the GO allows" in form.press("Show the plan")
    form["Search the web"] = True
    assert "Up to 200 pages" in form.press("Show the plan")
    form["Pages"] = 5
    assert form.labelled("Give the GO") == []
    form.press("Show the plan")
    assert studies.head(study) == before
    study.city_add("GAMMA", name="Gamma", country="DZ", lon=2.1, lat=24.9)
    assert "not the plan that you saw" in form.press("Give the GO")
    assert "GAMMA" in form.press("Show the plan")
    assert "holds until" in form.double_click("Give the GO")
    [given] = (entry for entry in study.log()["entries"] if entry["action"] == "go")
    assert study._ledger.decision(given["lot"]).question.go.pages == 5


def test_outlines_are_compared_and_the_chosen_one_is_frozen(hand, study, tmp_path):
    before, editor = studies.head(study), hand(EnvelopeEditor(study, "ALPHA"))
    draw(editor, studies.square(5))
    editor.press("Try the drawing")
    editor["File"] = str(studies.write_outline(tmp_path / "six.geojson", studies.square(6), id="a"))
    editor["Where"] = "id = a"
    editor.press("Try the file")
    # 16, 25 and 36 cells of 200 people.
    assert ["Population (grid) people", "3,200", "5,000 +56%", "7,200 +125%"] in editor.rows("ts")
    assert studies.head(study) == before
    drawing, rows = pen(editor).data, editor.rows("ts")
    editor["City"] = "BETA"
    assert pen(editor).data == [] and editor.labelled("Candidate") == []
    editor["City"] = "ALPHA"
    assert (pen(editor).data, editor.rows("ts")) == (drawing, rows)
    editor["Candidate"] = "1. Drawing"
    version = study._ledger.envelope("ALPHA").version + 1
    assert f"Frozen as version {version}" in editor.double_click("Freeze as the envelope")
    assert not editor.errors() and study._ledger.envelope("ALPHA").version == version
    area, people, *_ = editor.rows("ts")
    # 16 and 25 cells of 1.12 km².
    assert area[1:3] == ["17.9", "28.0 +56%"] and people[1:] == ["3,200", "not yet run", "7,200"]
    editor.press("Run what is authorised")
    assert editor.rows("ts")[1][1:] == ["3,200", "5,000 +56%", "7,200 +44%"]
    assert pen(editor).data == drawing and editor["Candidate"].value == "2. File"


def test_bad_outlines_are_refused_in_words(hand, study):
    editor = hand(EnvelopeEditor(study, "ALPHA"))
    assert "Nothing is drawn" in editor.press("Try the drawing")
    editor["File"] = "absent.gpkg"
    editor.press("Try the file")
    assert "absent.gpkg" in editor.all("//*[@role='alert']")[0].text_content()
    draw(editor, shapely.Polygon([(2.02, 24.98), (2.06, 24.94), (2.06, 24.98), (2.02, 24.94)]))
    assert "The drawing: the outline is not valid" in editor.press("Try the drawing")
    assert editor.errors().endswith("mend it, or tick “Repair crossed outlines”")
    assert editor.labelled("Freeze as the envelope") == []
    editor["Repair crossed outlines"] = True
    assert "repaired" in editor.press("Try the drawing")
    assert not any(button.disabled for button in editor.visible(w.Button))


def test_an_edit_that_waits_is_named_as_text(hand, study):
    old = "    name: population\n"
    studies.edit(study.path / "data/registry/RA-DE.yaml", old, f"{old}    comparable: false\n")
    shown = hand(Inbox(study)).text()
    assert "Edits that wait for terriscan adopt" in shown and "<" not in shown


def test_a_message_names_controls_and_a_whole_command_keeps_its_flags():
    said = "Say why with --justification, or run `terriscan thaw --reason TEXT`. A--year--B"
    assert without_flags(said) == said.replace("--justification", "“Justification”")
