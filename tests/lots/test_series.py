"""A cell keeps a value for each year that its sources give, and every one of them verifies."""

import csv
import json

import numpy as np
import pytest
import shapely
import xarray as xr
from support.grids import write_grid
from support.publications import write
from support.studies import CELL, NORTH, QUIET, WEST, add_grid, copy, terriscan, write_outline
from support.tampering import altered, findings

from terriscan_lib import Study
from terriscan_lib.exports import check_bundle
from terriscan_lib.lots.verification import whole_scope
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store.git import Git

TOLD = {"tier": "city", "producer": "Test office"}
CENSUS = "City,Year,Total population\nAlpha,{},{}\n"
BEDS = """City,Year,Hospital beds
Alpha,2013,30
Alpha,2021,60
Alpha,2023,80
Beta,2021,10
Beta,2023,12
"""


def cite(study, folder, year, people, **told):
    file = write(folder, f"census-{year}-{people}.csv", CENSUS.format(year, people))
    at = {"locator": {"row": 2, "column": "Total population"}, "value": people, "year": year}
    return study.cite("ALPHA", "census_population", file, **at | TOLD | told)


def series(study, folder, name, column="value", city="ALPHA"):
    study.export(folder / "series.csv", table="series", indicator=name)
    with (folder / "series.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["city"] == city]
    read = (lambda text: round(float(text), 1)) if column == "value" else str
    return {int(row["year"]): read(row[column]) for row in rows}


@pytest.fixture(scope="module")
def cited(measured, built_once):
    """Two grids, the census of 2023, three years of beds, and then the census of 2013."""

    def build(folder):
        study = copy(measured, folder / "study")
        cite(study, folder, 2023, 4800)
        study.table_cite("hospital_beds", write(folder, "beds.csv", BEDS), value="C", **TOLD)
        assert cite(study, folder, 2013, 2400)["value"] == 2400
        assert study.run().ok
        return study.path

    return built_once("series", build)


def test_each_year_is_kept_and_the_latest_leads(cited, tmp_path):
    study = Study(cited)
    assert series(study, tmp_path, "population") == {2010: 1600, 2020: 3200}
    assert series(study, tmp_path, "census_population") == {2013: 2400, 2023: 4800}
    latest, first = (study.show("ALPHA", "census_population", year=year) for year in (None, 2013))
    assert (latest["value"], latest["earlier"]) == (4800, [])
    assert (first["value"], first["sources"][0]["file"]) == (2400, "census-2013-2400.csv")
    assert "2013: 2,400 people" in str(latest)
    with pytest.raises(BadInput, match=r"no value for 2018\. It has 2013, 2023"):
        study.show("ALPHA", "census_population", year=2018)


def test_a_ratio_takes_the_matching_year_or_else_the_nearest_census(cited, tmp_path):
    study = Study(cited)
    assert series(study, tmp_path, "hospital_beds") == {2013: 125, 2021: 125, 2023: 166.7}
    assert series(study, tmp_path, "hospital_beds", "period")[2021] == "2021–2023"
    old, new = (study.show("ALPHA", "population_density", year=year) for year in (2010, 2020))
    assert (old["raw"]["people"]["value"], new["value"]) == pytest.approx((1600, 2 * old["value"]))
    assert study.show("ALPHA", "population", year=2010)["context"]["reference"]["value"] == 2400
    assert study.show("BETA", "hospital_beds", year=2021)["state"] == "EN_ATTENTE_G2"


def test_xarray_has_a_year_dimension_on_request(cited, tmp_path):
    study = Study(cited)
    assert "year" not in study.dataset().dims
    study.export(tmp_path / "series.nc", table="series")
    code = study.show("ALPHA", "census_population")["indicator"]
    for data in (study.dataset(years=True), xr.load_dataset(tmp_path / "series.nc")):
        people = data.value.sel(city="ALPHA", indicator=code).to_series().dropna()
        assert people.to_dict() == {2013: 2400, 2023: 4800}


def test_every_year_verifies_in_the_study_and_in_its_bundle(cited, tmp_path):
    study = Study(cited)
    verified = study.verify()
    rows = study.export(tmp_path / "series.csv", table="series")["rows"]
    assert verified.ok and verified["values"] == rows > study.table().value.count()
    study.bundle(tmp_path / "bundle")
    assert check_bundle.check(tmp_path / "bundle") == ([], rows)
    digest = study.show("ALPHA", "census_population", year=2013)["sources"][0]["sha256"]
    assert [*(tmp_path / "bundle").rglob(f"{digest}.csv")]


@pytest.mark.parametrize(
    ("name", "changes", "validator", "finding"),
    [
        ("population", {"value": 1700}, "V7", "in 2010, the value is 1700"),
        ("population", {"value": 1700, "raw.people.value": 1700}, "V7", "1700.0, and measures"),
        ("population", {"epoch": 2020}, "V13", "each must be there once"),
        ("population", {"epoch": 2005}, "V15", "not the cell that lot"),
        ("census_population", {"raw.*.quotes.0.excerpt.value": 2700}, "V12", "in 2013, "),
    ],
)
def test_a_tampered_earlier_year_is_found(cited, name, changes, validator, finding):
    study = Study(cited)
    sound = whole_scope(Git(cited), replay)
    path = f"outputs/cells/ALPHA/{study.show('ALPHA', name)['indicator']}.json"
    broken = altered(sound, path, *((f"series.0.{key}", to) for key, to in changes.items()))
    assert finding in findings(validator, broken)


@pytest.mark.long
def test_a_corrected_mistake_is_in_no_series(cited, tmp_path):
    study = copy(cited, tmp_path / "study")
    with pytest.raises(BadInput, match="already has this figure"):
        cite(study, tmp_path, 2013, 2500)
    study.source_withdraw("census-2013-2400.csv", reason="A draft.")
    assert series(study, tmp_path, "census_population") == {2023: 4800}
    assert not study.show("ALPHA", "census_population")["stale"]
    assert study.show("ALPHA", "hospital_beds", year=2013)["stale"]

    left = study.retract("ALPHA", "census_population", year=2013, reason="Another city's.")
    assert (left["value"], [old["year"] for old in left["earlier"]]) == (4800, [2013])
    beds = study.show("ALPHA", "hospital_beds", year=2013)
    assert (beds["value"], beds["limitations"][0]["code"]) == (62.5, "distant_years")

    # The grid of "2010" was of 2015, and that of 2005 is another producer's.
    add_grid(study, tmp_path, 2010, 100)
    told = {"role": "population", "producer": "Synthetic", "per": "cell"}
    study.source_add(tmp_path / "people-2010-100.tif", year=2015, **told)
    assert series(study, tmp_path, "population", "stale") == {2020: "True"}
    other = write_grid(
        tmp_path / "b.tif", np.full((30, 30), 50.0), west=WEST, north=NORTH, cell=CELL
    )
    study.source_add(other, year=2005, **told | {"producer": "Other"})
    assert study.run().ok
    assert series(study, tmp_path, "population") == {2005: 800, 2015: 1600, 2020: 3200}
    assert series(study, tmp_path, "population", "break") == {2005: "", 2015: "product", 2020: ""}
    study.export(tmp_path / "epochs.csv", epochs=True, indicator="population")
    with (tmp_path / "epochs.csv").open(encoding="utf-8") as file:
        standings = {row["standing"] for row in csv.DictReader(file) if row["period"] == "2010"}
    assert standings == {"earlier"}

    assert study.retract("ALPHA", "hospital_beds", reason="Private ones only.")["series"] == []
    assert study.verify().ok


def test_one_answer_fills_every_year_of_a_table(measured, tmp_path):
    study = copy(measured, tmp_path / "study")
    rows = "".join(f"Alpha,{2016 + n},{30 + n},{900 + n}\n" for n in range(6))
    file = write(tmp_path, "health.csv", f"City,Year,Hospital beds,Births\n{rows}")
    cite(study, tmp_path, 2020, 10000)
    [question] = study.hunt(file, producer="Test office", indicator="hospital_beds")["questions"]
    assert "2021 (with 2016–2020)" in str(study.inbox())
    study.decide(question, "accept", reason="The ministry's table.")
    assert series(study, tmp_path, "hospital_beds") == {2016 + n: 30 + n for n in range(6)}
    assert study.inbox()["questions"] == []

    wide = write(tmp_path, "wide.csv", "Households\nCity,2013,2023\nAlpha,500,900\nBeta,,700\n")
    reply = study.table_cite("households", wide, value="{year}", **TOLD)
    assert [(c["city"], c["year"], c["value"]) for c in reply["cells"]] == [
        ("ALPHA", 2013, 500),
        ("ALPHA", 2023, 900),
        ("BETA", 2023, 700),
    ]
    assert [gap[:10] for gap in reply["years_not_filled"]] == ["BETA, 2013"]
    one = study.table_cite("households", wide, value="B", dry_run=True, reason="Again.", **TOLD)
    assert [(c["year"], c["value"]) for c in one["cells"]] == [(2013, 500)]
    assert study.verify().ok


def test_a_hunt_offers_a_filled_cell_only_the_years_that_it_lacks(measured, tmp_path):
    study = copy(measured, tmp_path / "study")
    cite(study, tmp_path, 2023, 4800)
    (folder := tmp_path / "more").mkdir()
    write(folder, "two.csv", "City,Year,Total population\nAlpha,2023,4801\nAlpha,2013,4000\n")
    write(folder, "old.csv", "City,Year,Total population\nAlpha,2003,3600\nAlpha,1993,3300\n")

    def hunt():
        told = {"producer": "Test office", "city": "ALPHA", "indicator": "census_population"}
        asked = study.hunt(folder, **told)["questions"]
        offers = [one for one in study.inbox()["offers"] if one["question"] in asked]
        return asked, [[one["year"] for one in (top, *top["other_years"])] for top in offers]

    [question], years = hunt()
    assert years == [[2013], [2003, 1993]]
    study.decide(question, "accept", reason="The census before.")
    assert series(study, tmp_path, "census_population") == {2013: 4000, 2023: 4800}
    [question], years = hunt()
    assert years == [[2003, 1993]]
    study.decide(question, "reject", reason="Another town.")
    study.retract("ALPHA", "census_population", year=2013, reason="A draft.")
    assert hunt() == ([], [])
    assert "not_found" not in str(study.show("ALPHA", "census_population")["tries"])
    assert study.verify().ok


def test_another_area_breaks_a_series(study, tmp_path):
    rates = "City,Year,Literacy rate (%)\nAlpha,2003,60\nAlpha,2013,70\nAlpha,2023,80\n"
    file = write(tmp_path, "literacy.csv", rates)
    for tier, years in (("district", [2003]), ("city", [2013, 2023])):
        study.table_cite("literacy_rate", file, value="C", year=years, **TOLD | {"tier": tier})
    breaks = series(study, tmp_path, "literacy_rate", "break")
    assert breaks == {2003: "", 2013: "perimeter", 2023: ""}


@pytest.mark.long
def test_each_year_credits_the_outline(study, tmp_path):
    box = shapely.from_geojson((study.path / study._ledger.envelope("ALPHA").path).read_bytes())
    outline = write_outline(tmp_path / "wider.geojson", box.buffer(0.001))
    study.envelope_add("ALPHA", outline, producer="Town hall", year=2019, licence="CC0")
    assert study.run().ok
    credits = series(study, tmp_path, "population", "outline")
    assert [*credits] == [2010, 2020] and all("Town hall" in one for one in credits.values())


@pytest.mark.long
def test_an_own_layer_has_its_years_and_a_reference_year_leads(study, tmp_path):
    for year, value in ((2010, 3.0), (2015, 5.0), (2020, 8.0)):
        cells = np.full((30, 30), value)
        path = write_grid(tmp_path / f"{year}.tif", cells, west=WEST, north=NORTH, cell=CELL)
        study.source_add(path, role="heat", producer="Synthetic", year=year, per="value")
    study.indicator_add("heat", method="population_mean", source="heat", unit="index", run=False)
    [draft] = (
        path for path in study.path.glob("data/registry/*") if b"own_raster" in path.read_bytes()
    )
    text = draft.read_text(encoding="utf-8")
    indent = text.partition("method: own_raster")[0].rpartition("\n")[2]
    draft.write_text(text.replace("method: own_raster", f"year: 2010\n{indent}method: own_raster"))
    study.adopt(reason="The baseline.")
    assert study.run().ok
    assert series(study, tmp_path, "heat") == {2010: 3, 2015: 5, 2020: 8}
    periods = {2010: "2010", 2015: "2015–2020", 2020: "2020"}
    assert series(study, tmp_path, "heat", "period") == periods
    assert (study.show("ALPHA", "heat")["year"], study.verify().ok) == (2010, True)


@pytest.mark.long
def test_bouake_has_three_years(shared, tmp_path):
    from exactextract import exact_extract
    from geopandas import read_file

    study = Study.init(tmp_path / "study", empty=True, **QUIET)
    study.city_add("BOUA", name="Bouaké", country="CI")
    study.envelope_add("BOUA", outline := shared / "geo/boundaries/bouake_agglomeration.geojson")
    expected = {}
    for year in (2015, 2020, 2024):
        grid = shared / f"geo/population/civ_pop_{year}_CN_1km_R2025A_UA_v1.tif"
        told = {"producer": "WorldPop", "year": year, "per": "cell", "constrained": True}
        study.source_add(grid, role="population", **told)
        expected[year] = exact_extract(grid, read_file(outline), "sum")[0]["properties"]["sum"]
    assert study.run().ok
    assert series(study, tmp_path, "population", city="BOUA") == pytest.approx(expected, rel=1e-5)
    shown = terriscan("-C", study.path, "show", "BOUA", "population", "--year", 2015, "--json")
    assert json.loads(shown.stdout)["value"] == pytest.approx(expected[2015], rel=1e-5)
    assert study.verify().ok

    path = study.path / f"outputs/cells/BOUA/{json.loads(shown.stdout)['indicator']}.json"
    cell = json.loads(path.read_bytes())
    cell["series"][0]["value"] += 1000
    path.write_text(json.dumps(cell))
    assert terriscan("-C", study.path, "verify").returncode == 1
