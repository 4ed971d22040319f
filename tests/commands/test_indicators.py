"""`source add` under a new name, `indicator add`, and switching indicators off and on."""

import numpy as np
import openpyxl
import pytest
import shapely
from pytest import approx
from support import studies
from support.grids import write_grid
from support.layers import write_features, write_feed
from support.studies import CELL, INDICATORS, NORTH, WEST, edit, git, head, terriscan

from terriscan_lib.measure import features
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.source_kinds import mistaken_for
from terriscan_lib.notebook import hunt_lots, methods

SITES = "nom;type;longitude;latitude\nA;Santé;2,03;24,97\nB;santé;2,05;24,95\nC;école;2,05;24,95\n"
SURVEY = {"producer": "Survey", "year": 2020}


@pytest.fixture(scope="module")
def own(measured, tmp_path_factory):
    """ALPHA, of 3,200 people, has two clinics. The layer does not reach BETA."""
    folder = tmp_path_factory.mktemp("own")
    study = studies.copy(measured, folder / "study")
    (study.path / "notebooks/telemetry/own_features.ipynb").unlink()  # as in an older study
    (folder / "sites.csv").write_text(SITES, "utf-8")
    study.source_add(folder / "sites.csv", role="Health sites", **SURVEY)
    clinics = {"source": "health-sites", "where": {"type": "sante"}}
    study.indicator_add("clinics", method="count", unit="clinics", **clinics)
    rate = {"method": "per_people", "unit": "per 100,000 people", "label": "Clinics per head"}
    assert study.indicator_add("clinic_rate", **rate, **clinics, run=True).ok
    return study.path


@pytest.fixture
def study(own, tmp_path):
    return studies.copy(own, tmp_path / "study")


def test_a_table_of_points_is_measured_with_no_notebook_and_verifies(study):
    count, rate = (study.show("ALPHA", name) for name in ("clinics", "clinic_rate"))
    assert (count["value"], rate["value"]) == (2, approx(62.5))
    assert [one["code"] for one in count["limitations"]] == ["partial_layer"]
    assert {source["producer"] for source in rate["sources"]} == {"Survey", "Synthetic"}
    gap = study.show("BETA", "clinics")
    assert gap["value"] is None and "sites.csv does not reach the envelope" in str(gap)
    assert study.verify().ok
    assert str(study.adopt()) == "Nothing has been edited."


def test_a_layer_that_is_said_to_cover_the_city_is_not_qualified(study, tmp_path):
    (tmp_path / "sites.csv").write_text(SITES, "utf-8")
    area = write_features(tmp_path / "area.gpkg", [shapely.box(1.9, 24.8, 2.1, 25.1)], 4326)
    study.source_add(tmp_path / "sites.csv", role="Health sites", polygon=area, **SURVEY)
    assert study.run().ok
    count = study.show("ALPHA", "clinics")
    assert (count["value"], count["state"]) == (2, "GRAVE")
    assert "outside the area covered by sites.csv" in str(study.show("BETA", "clinics"))


def test_a_sheet_of_points_is_pinned_with_its_stored_coordinates(study, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Clinics"], [], ["name", "lon", "lat"], ["A, B", 2.03456789, 24.97]):
        book.active.append(row)
    book.active["B4"].number_format = "0.0"
    book.create_sheet("Notes").append(["From a survey"])
    book.save(path := tmp_path / "sites.xlsx")
    with pytest.raises(BadInput, match="--layer NAME: Sheet, Notes"):
        study.source_add(path, role="posts", **SURVEY)
    added = study.source_add(path, role="posts", variable="sheet", **SURVEY)
    [pinned] = study.path.rglob(f"{added['sha256']}.csv")
    [point] = features.read(pinned, {"name": ["A, B"]}).chosen.geometry
    assert (point.x, point.y, added["holds"]) == (2.03456789, 24.97, ["points"])


def test_the_layers_other_fields_stay_out_of_git(study):
    windows = list((study.path / "outputs/pinned").rglob("*.geojson.gz"))
    assert windows and all([*features.unpack(w.read_bytes())[0]] == ["geometry"] for w in windows)
    assert not git(study.path, "grep", "C;école", check=False).stdout


def test_each_kind_of_file_is_told_by_itself(study, tmp_path):
    grid = write_grid(tmp_path / "no2.tif", np.ones((3, 3)), west=WEST, north=NORTH, cell=CELL)
    assert study.source_add(grid, role="pollution", **SURVEY)["per"] == "value"
    parks = write_features(tmp_path / "parks.shp", [shapely.box(0, 0, 9, 9)], name=["A"])
    added = study.source_add(parks, role="parks", **SURVEY)
    assert (added["holds"], added["file"]) == (["polygons"], "parks.shp.zip")
    feed = write_feed(tmp_path / "gtfs.zip", {"A": (2, 25)}, {"bus/week/1": "A 8:00:00"})
    added = study.source_add(feed, role="buses")
    assert (added["holds"], added["producer"], added["year"]) == (["stops"], "Town buses", 2019)
    with pytest.raises(BadInput, match=r"buses already names gtfs.zip"):
        study.source_add(grid, role="buses", **SURVEY)


@pytest.mark.parametrize(
    ("role", "meant"),
    [
        *(("populaton", "population"), ("poplatoin", "population"), ("pop", "population")),
        *(("builtup", "built_up"), ("night_light", "night_lights"), ("oms", "osm")),
        *(("pollution", None), ("education", None), ("tree_cover", None), ("stations", None)),
    ],
)
def test_a_slip_is_told_from_a_new_name(role, meant):
    assert mistaken_for(role) == meant


def test_a_refusal_changes_nothing(study, tmp_path):
    (table := tmp_path / "beds.csv").write_text("city,beds\nALPHA,3\n")
    count, before = {"method": "count", "source": "health_sites", "unit": "sites"}, head(study)
    for cause, attempt in {
        "Did you mean --as population": lambda: study.source_add(table, role="populaton"),
        "beds.csv: it has no columns called": lambda: study.source_add(table, role="beds"),
        "nothing has type=clinic": lambda: study.indicator_add(
            "x", **count, where={"type": ["école", "clinic"]}
        ),
        "It has health_sites": lambda: study.indicator_add("x", **count | {"source": "sites"}),
        "no method total": lambda: study.indicator_add("x", **count | {"method": "total"}),
        "give --method": lambda: study.indicator_add("x", unit="km", source="health_sites"),
        "RA-DE1 is already called": lambda: study.indicator_add("population", **count),
        "add --replace": lambda: study.indicator_add("clinics", **count),
        "no short name": lambda: study.indicator_add("../x", **count),
        "cannot be read": lambda: study.indicator_add("x", unit="km ("),
        "No indicator is called 'RA-XX'": lambda: study.indicator_off("RA-XX"),
        "would leave no indicator": lambda: study.indicator_off("all"),
    }.items():
        with pytest.raises(BadInput, match=cause):
            attempt()
    assert head(study) == before
    study.indicator_add("clinics", **count, replace=True)
    assert study.status()["stale"] == 1


def test_with_no_method_it_is_a_figure_to_cite(study, tmp_path):
    done = terriscan("-C", study.path, "indicator", "add", "Bus fleet", "--unit", "buses")
    assert "MY-OWN3 bus_fleet" in done.stdout, done.stderr
    (table := tmp_path / "fleet.csv").write_text("City,Bus fleet 2022\nAlpha,41\nOther,7\n")
    told = {"locator": {"row": 2, "column": "Bus fleet 2022"}, "value": 41, "year": 2022}
    study.cite("ALPHA", "bus_fleet", table, producer="Operator", tier="city", **told)
    assert study.show("ALPHA", "bus_fleet")["value"] == 41


@pytest.mark.long
def test_a_hunt_finds_it_by_its_label_and_its_offer_waits_while_it_is_off(study, tmp_path):
    study.indicator_add("fleet", unit="buses", label="Bus fleet")
    (folder := tmp_path / "papers").mkdir()
    (folder / "fleet.csv").write_text("City,Bus fleet 2022\nAlpha,41\nBeta,7\nOther,9\n")
    assert study.hunt(folder, producer="Operator", indicator="fleet")["questions"]
    asked = str(study.inbox())
    study.indicator_off("fleet")
    assert study.status()["questions"] == 0 and "41" not in str(study.inbox())
    study.indicator_on("fleet")
    assert "41" in asked and str(study.inbox()) == asked


@pytest.mark.long
def test_an_own_indicator_goes_through_a_spreadsheet_unchanged(study, tmp_path):
    study.indicator_off("RA-FI")
    study.export(tmp_path / "design.csv", table="registry")
    assert study.import_(tmp_path / "design.csv")["edits"] == []


def test_only_the_studys_own_list_is_counted_and_nothing_is_lost(study, tmp_path):
    registry = study.path / "data/registry"
    files = {path: path.read_bytes() for path in registry.iterdir()}
    before, table = study.status(), study.table()
    reply = study.indicator_on(["own indicators", "RA-DE2"], only=True)
    assert (reply["listed"], reply["needed"]) == (4, ["population"])
    own = {"population", "census_population", "clinics", "clinic_rate"}
    assert (study.status()["cells"], study.status()["stale"]) == (8, 0)
    assert {*study.table()["name"]} == own
    # A notebook still finds the definitions that it names, and measures only what is on.
    given = methods.brief(study._matrix, {"ALPHA": ("RA-DE1",)}, "population")
    assert "population_density" in {entry.name for entry in given.definitions}
    assert hunt_lots.selection(study._matrix, (), ())[1] == ["RA-DE2"]
    with pytest.raises(BadInput, match="indicator on population_growth"):
        study.show("ALPHA", "population_growth")
    assert "# Ways and gates." in (registry / "ULV-AC.yaml").read_text("utf-8")
    assert str(study.adopt()) == "Nothing has been edited."

    study.indicator_off("RA-DE2")
    study.indicator_on("all")
    assert {path: path.read_bytes() for path in files} == files
    assert study.table().equals(table) and study.status()["states"] == before["states"]
    assert len(study.indicator_list()["indicators"]) == len(INDICATORS) + 2


def test_switching_loses_no_edit_that_waits_for_adopt(study):
    edit(study.path / "data/registry/RA-DE.yaml", "band: [0, 45000000]", "band: [0, 4000]")
    with pytest.raises(BadInput, match=r"RA-DE.yaml has edits that would be lost"):
        study.indicator_off("population_growth")
    assert study.indicator_off("CUE")["off"]


@pytest.mark.long
@pytest.mark.slowest
def test_the_report_and_bundle_of_a_short_list(study, tmp_path):
    study.indicator_on("MY", only=True)
    assert study.run().ok and study.report().ok
    pages = {
        path.name: path.read_text("utf-8") for path in study.path.glob("outputs/report/**/*.html")
    }
    assert "Clinics per head" in pages["indicators.html"]
    assert not [name for name, text in pages.items() if "Gross population density" in text]
    study.bundle(tmp_path / "bundle")
    assert study.check_bundle(tmp_path / "bundle").ok
