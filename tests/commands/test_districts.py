"""A district is not a town, and its outline is credited wherever its values go."""

import csv
import io
import json

import geopandas as gpd
import pytest
from exactextract import exact_extract
from support import studies
from support.publications import write

from terriscan_lib import Study
from terriscan_lib.model.cities import Place

CREDIT = {"producer": "ANAT <&>", "year": 2024, "licence": "CC BY 3.0 IGO"}
TITLE = "ANAT <&>, 2024 (CC BY 3.0 IGO)"


@pytest.mark.parametrize(
    ("own", "tiers", "admitted"),
    [
        ("city", ("city", "district"), ("city", "district")),
        ("city", ("district",), ("district",)),
        ("district", ("city",), ("district",)),
        ("district", ("city", "district", "province"), ("district", "province")),
        ("province", ("city", "district"), ("province",)),
        ("district", ("national",), ("national",)),
    ],
)
def test_a_places_own_tier_stands_where_a_towns_would(own, tiers, admitted):
    assert Place(code="XX", country="SN", lon=0, lat=0, tier=own).admitted(tiers) == admitted


def build_district(folder):
    """The district Alpha, of 16 cells with 200 people in each, and its 8 hospital beds."""
    study = Study.init(folder / "study", empty=True, **studies.QUIET)
    studies.edit(study.path / "data/registry/ULV-PS.yaml", "[census_population]", "[population]")
    study.adopt()
    outline = studies.write_outline(folder / "areas.geojson", studies.square(), name="Alpha")
    study.city_import(outline, name="name", country="DZ", **CREDIT)
    studies.add_grid(study, folder, 2020, 200)
    assert study.run().ok
    beds = write(folder, "beds.csv", "Place,Year,Hospital beds\nAlpha,2020,8\nOmega,2020,90\n")
    told = {"locator": {"row": 2, "column": "Hospital beds"}, "value": 8, "year": 2020}
    study.cite("ALPH", "hospital_beds", beds, tier="district", producer="Test office", **told)


@pytest.fixture
def district(built_once, tmp_path):
    return studies.copy(built_once("district", build_district), tmp_path / "study")


def test_its_own_figure_is_admitted_and_its_towns_is_only_context(district, tmp_path):
    rows = (
        "Place,Year,Total population\nCommune de Alpha,2020,900\nDépartement de Alpha,2020,3300\n"
    )
    census = write(tmp_path, "census.csv", rows)

    def cite(row, value, tier):
        at = {"row": row, "column": "Total population"}
        told = {"locator": at, "value": value, "year": 2020, "producer": "Test office"}
        district.cite("ALPH", "census_population", census, tier=tier, **told)
        return district.show("ALPH", "census_population")

    town = cite(2, 900, "city")
    assert town["value"] is None
    assert town["tries"][-1]["leads"] == ["look for a figure of the district tier"]
    own = cite(3, 3300, "district")
    assert (own["value"], own["state"], own["tier"]) == (3300, "GRAVE", "district")
    rank = district.show("ALPH", "national_rank")
    assert rank["state"] == "NOT_APPLICABLE" and "only to a town" in rank["not_applicable"]
    assert district.verify().ok


def test_the_outline_is_credited_in_receipts_exports_and_bundles(district, tmp_path):
    for indicator in ("population", "hospital_beds"):  # the second only divides by the first
        assert TITLE in str(district.show("ALPH", indicator))
    assert district.show("ALPH", "distance_to_capital")["outline"] is None

    def exported(name, **options):
        district.export(tmp_path / name, **options)
        return (tmp_path / name).read_text("utf-8")

    for table in ("matrix", "scoring", "epochs"):
        rows = csv.DictReader(io.StringIO(exported("t.csv", table=table, indicator="population")))
        assert {row["outline"] for row in rows} == {TITLE}
    assert "ANAT <&>,,2024,outline,areas.geojson,CC BY 3.0" in exported("s.csv", table="sources")
    for name in ("sources.bib", "tables.tex"):
        assert "ANAT" in exported(name) and "CC BY 3.0 IGO" in exported(name)
    district.export(tmp_path / "map.gpkg")
    assert gpd.read_file(tmp_path / "map.gpkg", layer="cities")["outline"].tolist() == [TITLE]

    district.bundle(tmp_path / "bundle")
    assert TITLE in (tmp_path / "bundle/README.md").read_text("utf-8")
    graph = json.loads((tmp_path / "bundle/ro-crate-metadata.json").read_bytes())["@graph"]
    by_id = {entity["@id"]: entity for entity in graph}
    [origin] = by_id["envelopes/ALPH/v1.geojson"]["isBasedOn"]
    assert by_id[origin["@id"]]["license"] == "CC BY 3.0 IGO"
    assert Study.check_bundle(tmp_path / "bundle").ok


@pytest.mark.long
def test_the_outline_is_credited_on_each_page_of_the_report(district):
    district.report()
    pages = ["index", "methods", "cities/ALPH", "indicators/RA-DE1", "cells/ALPH/RA-DE1"]
    for page in pages:
        text = (district.path / f"outputs/report/{page}.html").read_text("utf-8")
        assert "ANAT &lt;&amp;&gt;, 2024 (CC BY 3.0 IGO)" in text


def test_a_credit_can_be_added_to_an_outline_in_force(study, tmp_path):
    outline = studies.write_outline(tmp_path / "alpha.geojson", studies.square(), name="àlpha")
    assert study.envelope_import(outline, by="name", **CREDIT)["frozen"] == ["ALPHA"]
    assert study.envelope_import(outline, by="name")["frozen"] == []
    assert str(study._ledger.envelope("ALPHA").credit) == TITLE


@pytest.mark.long
def test_senegals_departments_go_from_the_zip_to_population(shared, tmp_path):
    zipped = shared / "geo/boundaries/sen_cod_adm2_20240520.shp.zip"
    [grid] = shared.glob("geo/*/sen_pd_2020_1km.tif")
    fields = ("--name", "ADM2_FR", "--code", "ADM2_PCODE", "--country", "SN", "--repair")
    for command in [
        ("init", ".", "--empty"),
        ("city", "import", zipped, *fields),
        ("source", "add", grid, "--as", "population"),
        ("run",),
    ]:
        done = studies.terriscan(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    table = Study(tmp_path).table().query("name == 'population'").set_index("city")
    assert len(table) == 46 and set(table["tier"]) == {"district"}
    assert not table["limitations"].str.contains("gazetteer").any()
    areas = gpd.read_file(zipped).set_index("ADM2_PCODE")
    areas.geometry = areas.make_valid(method="structure")
    # The grid holds people per km², and exactextract's cell areas are those of a sphere.
    peer = exact_extract(
        str(grid), areas, "sum(coverage_weight=area_spherical_km2)", output="pandas"
    )
    assert table["value"][areas.index].tolist() == pytest.approx(peer["sum"].tolist(), rel=0.01)
