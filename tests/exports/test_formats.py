"""Each format is read back by a library that did not write it, where there is one."""

import csv
import json
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import geopandas as gpd
import openpyxl
import pandas as pd
import pypdfium2
import pytest
import xarray as xr
from support import studies

from terriscan_lib import Study
from terriscan_lib.exports import formats, tables, tex, versions
from terriscan_lib.exports.comparability import Rules
from terriscan_lib.model.cells import Absence, Limitation, State
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.sources import Source

GROWTH = 100 * (2**0.1 - 1)  # 1,600 people become 3,200 in ten years


def exported(study, path, **options):
    study.export(path, **options)
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def pick(rows, **wanted):
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def alpha(rows, name="population"):
    (row,) = pick(rows, city="ALPHA", name=name)
    return row


def shrink(study, tmp_path):
    """ALPHA's envelope goes from 16 cells of the grid to 9."""
    study.envelope_add("ALPHA", studies.write_outline(tmp_path / "small.json", studies.square(3)))


def test_a_value_carries_its_facts_and_a_gap_is_empty(study, tmp_path):
    rows = exported(study, tmp_path / "matrix.csv")
    assert len(rows) == study.status()["cells"]
    row = alpha(rows)
    assert float(row["value"]) == pytest.approx(3200)
    carried = [row[name] for name in ("period", "product", "tier", "perimeter", "mixed")]
    assert carried == ["2020", "Synthetic", "city", "frozen supplied envelope", "perimeters"]
    gap = alpha(rows, "census_population")
    assert (gap["state"], gap["value"], gap["role"], gap["mixed"]) == ("A_FAIRE", "", "missing", "")


def test_tables_and_grids_read_back_with_the_same_value(study, tmp_path):
    for suffix in ("xlsx", "parquet", "gpkg", "nc"):
        study.export(tmp_path / f"matrix.{suffix}")
    with closing(sqlite3.connect(tmp_path / "matrix.gpkg")) as database:
        in_layer = pd.read_sql("select * from matrix", database)
    frames = [
        pd.read_excel(tmp_path / "matrix.xlsx", engine="openpyxl"),
        pd.read_parquet(tmp_path / "matrix.parquet"),
        xr.load_dataset(tmp_path / "matrix.nc").to_dataframe().reset_index(),
        study.dataset().to_dataframe().reset_index(),
        study.geodataframe(),
        in_layer,
    ]
    valued = sum(study.status()["states"][state] for state in ("GRAVE", "QUALIFIE"))
    for frame in frames:
        row = alpha(frame.to_dict("records"), "population_growth")
        assert (row["value"], row["period"]) == (pytest.approx(GROWTH), "2010–2020")
        assert frame["value"].count() == valued
    cities = gpd.read_file(tmp_path / "matrix.gpkg", layer="cities").set_index("city")
    assert cities.crs == "EPSG:4326"
    assert cities.loc["ALPHA", "RA_DE1_population"] == pytest.approx(3200)
    assert cities.geometry["ALPHA"].bounds == pytest.approx(studies.square().bounds)


@pytest.mark.parametrize("name", ["=1+1", "<r><t>x</t></r>", "@Bouaké $a^$ القاهرة"])
def test_a_name_stays_text(study, tmp_path, name):
    study.city_add("GAMMA", name=name, country="DZ", lon=2.1, lat=24.9)
    study.export(tmp_path / "matrix.xlsx", indicator="population")
    header, *_, last = openpyxl.load_workbook(tmp_path / "matrix.xlsx")["matrix"].rows
    cell = last[[one.value for one in header].index("city_name")]
    assert (cell.value.strip(), cell.data_type) == (name, "s")
    assert exported(study, tmp_path / "matrix.csv")[-1]["city_name"][0] not in "=@"
    study.export(tmp_path / "figure.svg", indicator="population")
    assert ElementTree.parse(tmp_path / "figure.svg").getroot().tag.endswith("svg")


def test_a_figure_names_its_gaps_and_what_it_cannot_compare(study, tmp_path):
    study.export(tmp_path / "figure.pdf", indicator=["population", "census_population"])
    text = pypdfium2.PdfDocument(tmp_path / "figure.pdf")[0].get_textpage().get_text_range()
    assert "3,200" in text and "in a supplied outline" in text
    assert "No value: Alpha and Beta" in text


def test_latex_holds_the_value_and_no_command_from_a_text(study, tmp_path):
    study.export(tmp_path / "tables.tex", indicator="population")
    text = (tmp_path / "tables.tex").read_text("utf-8")
    assert "Alpha & $3{,}200$ & provenance-complete & 2020 & 1 " in text
    assert "1.~Product: Synthetic. Tier: city. Perimeter: frozen supplied envelope." in text
    assert "The row mixes perimeters." in text
    assert tex.escape("R&D 5% \\input{x}\n\n#1") == (
        r"R\&D 5\% \textbackslash{}input\textbraceleft{}x\textbraceright{} \#1"
    )


def test_bibtex_lists_the_sources_that_cells_rest_on(study, tmp_path):
    study.export(tmp_path / "sources.bib", indicator="population")
    text = (tmp_path / "sources.bib").read_text("utf-8")
    assert "@misc{synthetic2020-" in text and "@misc{synthetic2010-" in text  # every year
    study.export(tmp_path / "none.bib", indicator="census_population")
    assert "synthetic" not in (tmp_path / "none.bib").read_text("utf-8")
    facts = {"sha256": "a" * 64, "size": 1, "suffix": "", "role": "document"}
    odd = Source(**facts, file="}.pdf", producer="A and B {", url="http://x.test/}\\a")
    entry = formats.bibliography([odd]).decode()
    assert entry.count("{") == entry.count("}") and "url = {http://x.test/%7D%5Ca}" in entry


def test_a_stale_value_is_flagged_and_does_not_score(study, tmp_path):
    row = alpha(exported(study, tmp_path / "scoring.csv", table="scoring"))
    assert (row["role"], float(row["score_value"])) == ("local", pytest.approx(3200))
    shrink(study, tmp_path)
    row = alpha(exported(study, tmp_path / "scoring.csv", table="scoring"))
    assert (row["role"], row["scores"], row["score_value"]) == ("stale", "False", "")
    assert alpha(exported(study, tmp_path / "matrix.csv"))["stale"] == "True"
    frame = study.geodataframe().query("city == 'ALPHA' and name == 'population'")
    assert frame.total_bounds == pytest.approx(studies.square().bounds)
    study.export(tmp_path / "matrix.gpkg")
    assert gpd.read_file(tmp_path / "matrix.gpkg", layer="cities")["RA_DE1_population"].isna()[0]


def absent(cell, expires):
    hashes = dict.fromkeys(("city", "indicator", "producers"), "a" * 64)
    told = {"by": "Tester", "at": "2000", "decision": "0001", "freshness_days": 1}
    absence = Absence(tier="city", years=(2010, 2020), expires=expires, **hashes, **told)
    return cell.replace(state=State.PUBLIC_NOT_FOUND, value=None, absence=absence)


def test_each_reason_keeps_a_cell_out_of_local_scores(study):
    registry = study._ledger.registry
    entry, rules = registry.find("population"), Rules(study._matrix)
    cell = study._ledger.cell("ALPHA", entry.code)

    def role(cell, entry=entry):
        return tables.role(entry, cell, rules, stale=False)

    def limited(code):
        return cell.replace(state=State.QUALIFIE, limitations=[Limitation(code=code, text="So.")])

    national = {name: raw.replace(tier="national") for name, raw in cell.raw.items()}
    assert role(limited("provisional_envelope")) == role(limited("other_population")) == "local"
    assert role(limited("population_mismatch")) == role(limited("ages_mismatch")) == "doubted"
    assert role(limited("sparse_streets")) == "below_floor"
    assert role(limited("unchecked")) == "floor_unchecked"
    assert role(cell.replace(raw=national)) == "national_context"
    assert role(cell, entry.replace(comparable=False)) == "not_comparable"
    assert role(absent(cell, "2999")) == "absence"


def test_a_version_judges_an_absence_by_its_own_date(study, monkeypatch):
    monkeypatch.setattr("terriscan_lib.store.matrix.now", lambda: "3000")
    cell, version = study._ledger.cell("ALPHA", "RA-DE1"), versions.Version(study._ledger)
    assert study._matrix.stale(absent(cell, "2999"))
    assert not version.stale(absent(cell, "2999")) and version.stale(absent(cell, "2001"))


def test_a_cited_value_names_its_unit_and_a_proxy_goes_to_the_annex(study, cite, tmp_path):
    cite("national", 40_000_000)
    (proxy,) = exported(study, tmp_path / "context.csv", table="context")
    found = [proxy[name] for name in ("kind", "value", "tier", "perimeter", "period")]
    assert found == ["proxy", "40000000.0", "national", "country", "2014"]
    assert alpha(exported(study, tmp_path / "matrix.csv"), "census_population")["value"] == ""
    cite(statistical_unit="Commune of Alpha")
    row = alpha(exported(study, tmp_path / "matrix.csv"), "census_population")
    assert (row["value"], row["perimeter"]) == ("3150.0", "statistical unit: Commune of Alpha")


@pytest.mark.long
def test_a_tag_reproduces_its_bytes_and_diff_explains_what_followed(study, tmp_path):
    def everything(folder, **options):
        for suffix in ("csv", "xlsx", "parquet", "gpkg", "nc", "tex", "bib", "svg", "pdf"):
            study.export(tmp_path / folder / f"some.{suffix}", indicator="population", **options)
        study.export(tmp_path / folder / "states.svg", **options)
        return {file.name: file.read_bytes() for file in (tmp_path / folder).iterdir()}

    study.tag("chapter-3")
    then = everything("then")
    shrink(study, tmp_path)
    assert "stale, since the envelope changed" in str(study.diff("chapter-3"))
    assert study.run().ok
    again = everything("again", at="chapter-3")
    assert [name for name in then if then[name] != again[name]] == []

    found = study.diff("chapter-3")
    change = alpha(found["cells"])
    values = (change["before"]["value"], change["after"]["value"])
    assert values == pytest.approx((3200, 1800)) and not pick(found["cells"], city="BETA")
    assert {"the envelope changed", "people went from 3,200 to 1,800"} <= {*change["why"]}
    assert found["lots"][0]["summary"].startswith("Freeze the envelope of ALPHA")
    assert study.diff(found["lots"][-1]["lot"])["cells"] == []
    with pytest.raises(BadInput, match="earlier version first"):
        study.diff("HEAD", "chapter-3")
    with pytest.raises(BadInput, match="never moves"):
        study.tag("Chapter-3")

    rows = exported(study, tmp_path / "epochs.csv", epochs=True)
    rows = pick(rows, city="ALPHA", name="population_growth", kind="raw", unit="people")
    assert {(row["standing"], row["period"], round(float(row["value"]))) for row in rows} == {
        ("earlier", "2010", 1600),
        ("earlier", "2020", 3200),
        ("current", "2010", 900),
        ("current", "2020", 1800),
    }


@pytest.mark.parametrize("name", ["0003", "main", "HEAD", "--force", "a b", "a..b", "a.lock"])
def test_a_tag_cannot_take_a_confusing_name(study, name):
    with pytest.raises(BadInput):
        study.tag(name)
    assert study.tag()["tags"] == {}


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("outputs/tables/ALPHA.csv", {}, "inside the ledger"),
        ("Envelopes/new.gpkg", {}, "inside the ledger"),
        (".git/new.csv", {}, "inside the ledger"),
        ("new.odt", {}, "extension must be"),
        ("new.csv", {"table": ["matrix", "panel"]}, "holds one table"),
        ("new.nc", {"epochs": True}, "the matrix only"),
        ("new.csv", {"table": "scores"}, "no table called"),
        ("new.csv", {"indicator": "populaton"}, "Did you mean population"),
        ("new.csv", {"at": "chapter-9"}, "no version called"),
    ],
)
def test_a_refused_export_writes_nothing(study, file, options, message):
    with pytest.raises(BadInput, match=message):
        study.export(study.path / file, **options)
    assert studies.git(study.path, "status", "--porcelain").stdout == ""


def test_a_study_with_no_cities_exports_its_headers(measured, tmp_path):
    study = Study(measured, at=studies.git(measured, "rev-list", "HEAD").stdout.split()[-1])
    for suffix in ("csv", "xlsx", "parquet", "gpkg"):
        assert study.export(tmp_path / f"empty.{suffix}")["rows"] == 0
    with pytest.raises(BadInput, match="no cities yet"):
        study.export(tmp_path / "empty.nc")


def test_the_command_prints_one_json_value(measured, tmp_path):
    options = ("--table", "registry", "--table", "panel", "--json")
    done = studies.terriscan("-C", measured, "export", tmp_path / "design.XLSX", *options)
    assert json.loads(done.stdout)["tables"]["panel"] == 2
