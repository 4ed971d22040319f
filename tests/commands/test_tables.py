"""From a published table to a column of cells: by `table cite`, and by one decision on a hunt."""

import csv
import json
import shutil

import pytest
from support import manabi
from support.publications import write
from support.studies import copy, head, terriscan
from support.tampering import altered, findings

from terriscan_lib import Study
from terriscan_lib.exports import check_bundle
from terriscan_lib.lots.verification import whole_scope
from terriscan_lib.model.errors import BadInput
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store.git import Git

PANEL = [
    {"code": "MANT", "names": ["Manta"], "country": "EC", "lon": -80.71, "lat": -0.96},
    {"code": "LOJA", "names": ["Loja"], "country": "EC", "lon": -79.2, "lat": -3.99},
    {"code": "BOLI", "names": ["Bolívar"], "country": "EC", "lon": -80.16, "lat": -0.85},
    {"code": "CALC", "names": ["Calceta"], "country": "EC", "lon": -80.17, "lat": -0.84},
]
CENSUS = """Province,City,Population,Males,Females,Hospital beds,Beds per 10000 people
Carchi,Bolívar,15000,7000,8000,15,10
Carchi,Mira,12000,6000,6000,12,10
Carchi,Espejo,14000,7000,7000,14,10
Manabí,Bolívar,42000,20000,22000,84,20
Manabí,Manta,270000,130000,140000,810,30
Manabí,San Agustín,18000,9000,9000,18,10
Loja,Loja,250000,120000,130000,1000,40
Loja,Calvas,26000,13000,13000,26,10
"""
TOLD = {"year": 2022, "tier": "city", "producer": "Test office"}
RATIO = "outputs/cells/MANT/RA-DE9.json"


def filled(reply):
    return {cell["city"]: cell["value"] for cell in reply["cells"]}


@pytest.fixture(scope="module")
def empty(built_once):
    return built_once("cantons", lambda folder: manabi.with_panel(folder, PANEL))


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    return write(tmp_path_factory.mktemp("census"), "census.csv", CENSUS)


@pytest.fixture(scope="module")
def cited(empty, census, tmp_path_factory):
    """Two rows were settled for the population, and then two more columns were cited."""
    study = copy(empty, tmp_path_factory.mktemp("cited") / "study")
    settle = ["BOLI=5", "Calceta=San Agustín"]
    replies = [
        study.table_cite("census_population", census, value="C", settle=settle, **TOLD),
        study.table_cite("sex_ratio", census, value="100 * Males / E", **TOLD),
        study.table_cite("hospital_beds", census, value="G", city="MANT", **TOLD),
    ]
    return study, replies


def test_a_list_and_a_dry_run_show_the_join_and_write_nothing(empty, census):
    study = Study(empty)
    before = head(study)
    [table] = study.table_list(census)["tables"]
    assert (table["cities"], table["ambiguous"]) == (["MANT", "LOJA"], ["BOLI"])
    assert table["columns"][3] == {"letter": "D", "headers": ["Males"], "figures": True}
    options = ["--value", "C", "--year", 2022, "--tier", "city", "--producer", "P", "--dry-run"]
    done = terriscan("table", "cite", "census_population", census, *options, cwd=empty)
    assert done.returncode == 0, done.stderr
    assert "Manabí / Manta (row 6)" in done.stdout and "270,000 people" in done.stdout
    assert '--settle "BOLI=5" for Manabí / Bolívar' in done.stdout
    assert "CALC: The table does not name it." in done.stdout
    assert head(study) == before


def test_a_column_is_one_lot_and_a_settled_row_holds_for_later_tables(cited):
    study, (people, ratios, _) = cited
    assert filled(people) == {"MANT": 270000, "LOJA": 250000, "BOLI": 42000, "CALC": 18000}
    assert filled(ratios)["BOLI"] == 100 * 20000 / 22000 and filled(ratios)["CALC"] == 100
    assert {cell["state"] for cell in (*people["cells"], *ratios["cells"])} == {"GRAVE"}
    assert len(study.log(ratios["lot"])["moves"]) == 4
    assert study.verify().ok


def test_the_arithmetic_is_in_the_receipt_the_exports_and_the_bundle(cited, tmp_path):
    study = cited[0]
    shown = str(study.show("MANT", "sex_ratio"))
    assert "ratio = 100 * Males / E = 92.86" in shown and "Males = “130000” at row 6" in shown
    assert "year: 2022, stated by a person" in shown
    study.export(tmp_path / "epochs.csv", table="epochs")
    with (tmp_path / "epochs.csv").open(encoding="utf-8-sig") as file:
        said = {row["arithmetic"] for row in csv.DictReader(file)}
    assert any(text.startswith("100 * Males / E, where E = 140000 (row 6") for text in said)
    study.bundle(tmp_path / "bundle")
    assert Study.check_bundle(tmp_path / "bundle").ok
    cell = json.loads((tmp_path / "bundle" / RATIO).read_bytes())
    cell["raw"]["ratio"]["expression"] = "100 * E / Males"
    assert "100 * E / Males gives" in next(check_bundle.cell_faults(tmp_path / "bundle", cell))


def test_a_printed_ratio_fills_a_formula_of_two_inputs_until_a_count_replaces_it(
    cited, census, tmp_path
):
    study = copy(cited[0].path, tmp_path / "study")
    receipt = study.show("MANT", "hospital_beds")
    assert (receipt["state"], receipt["value"], receipt["formula"]) == ("GRAVE", 30, "printed")
    again = study.table_cite("hospital_beds", census, value="G", city="MANT", **TOLD)
    assert again.ok and again["lot"] is None
    refused = study.table_cite("hospital_beds", census, value="F", city="MANT", **TOLD)
    assert not refused.ok and "--reason" in refused["unfilled"][0]["reason"]
    study.table_cite("hospital_beds", census, value="F", reason="The counts.", **TOLD)
    receipt = study.show("MANT", "hospital_beds")
    assert (receipt["value"], [*receipt["raw"]]) == (30, ["beds", "people"])


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (("raw.ratio.quotes.0.excerpt.value", 150000), "does not hold"),
        (("raw.ratio.quotes.1.excerpt.locator.row", 5), "does not hold"),
        (("raw.ratio.quotes.0.operand", "Males"), "cannot be worked out"),
        (("raw.ratio.quotes.0.names", ["Manta", "Loja"]), "not the city's names"),
        (("raw.ratio.expression", "101 * Males / E"), "101 * Males / E gives"),
        (("raw.ratio.expression", "Males"), "not the operands"),
        (("raw.ratio.expression", "print(Males, E)"), "may use only"),
        (("raw.ratio.expression", ""), "not the operands"),
    ],
)
def test_a_tampered_operand_or_expression_is_found(cited, sound, change, finding):
    assert finding in findings("V12", altered(sound, RATIO, change))


def test_an_expression_that_nobody_accepted_is_found_though_it_gives_the_value(sound):
    forged = altered(sound, RATIO, ("raw.ratio.expression", "Males / E * 100"))
    assert not findings("V12", forged) and "did not map these figures" in findings("V15", forged)


@pytest.fixture(scope="module")
def sound(cited):
    return whole_scope(Git(cited[0].path), replay)


@pytest.fixture(scope="module")
def swept(empty, census, tmp_path_factory):
    study = copy(empty, tmp_path_factory.mktemp("swept") / "study")
    wanted = ["census_population", "sex_ratio", "hospital_beds"]
    [question] = study.hunt(census, producer="Test office", indicator=wanted)["questions"]
    return study.path, question


def test_a_grid_is_answered_in_parts_and_closes_when_nothing_is_left(swept, census, tmp_path):
    study, question = copy(swept[0], tmp_path / "study"), swept[1]
    shown = str(study.inbox())
    assert "census_population (people), no year, city tier = C “Population”" in shown
    assert "Manabí > Manta" in shown and "130000" in str(study.inbox(question))

    study.decide(question, "reject", city="LOJA", indicator="sex_ratio", reason="A misprint.")
    assert "A misprint." in str(study.show("LOJA", "sex_ratio"))
    reply = study.decide(question, "accept", year=2022, reason="The census.")
    done = {(cell["city"], cell["indicator"]): cell for cell in reply["cells"]}
    assert len(done) == 5 and ("LOJA", "RA-DE9") not in done
    assert {(cell["state"], cell["period"]) for cell in done.values()} == {("GRAVE", "2022")}
    assert done["LOJA", "ULV-PS1"]["value"] == 40
    assert {one["city"] for one in reply["unfilled"]} == {"BOLI"}, "a namesake needs a choice"
    assert reply["still_open"] == [question]

    [right] = [one for one in study.inbox()["offers"] if one["value"] == 42000]
    study.decide(question, "accept", choose=right["number"], year=2022, reason="In Manabí.")
    changed = {"indicator": "sex_ratio", "value": "100 * D / (C - D)", "year": 2022}
    assert study.decide(question, "accept", reason="By the total.", **changed)["value"] == (
        100 * 20000 / 22000
    )
    study.table_cite("hospital_beds", census, value="F", city="BOLI", **TOLD)
    assert study.inbox()["questions"] == [] and study.verify().ok


def test_a_national_denominator_is_not_said_to_cover_the_city(empty, tmp_path):
    study = copy(empty, tmp_path / "study")
    table = "Exports of goods, 2022\nCity,Exports\nEcuador,8000\nManta,400\nQuito,900\n"
    file, wanted = write(tmp_path, "exports.csv", table), "national_export_share"
    [question] = study.hunt(file, producer="Test office", indicator=wanted)["questions"]
    money = {"currency": "USD", "price_year": 2022, "status": "actual"}
    receipt = study.decide(question, "accept", money=money, reason="Customs.")
    assert (receipt["value"], receipt["state"]) == (5, "GRAVE")
    assert str(receipt).count("The whole country") == 1


def test_a_wrong_answer_changes_nothing(swept):
    study, question = Study(swept[0]), swept[1]
    before = head(study)
    for wrong, message in [
        ({"choose": 99}, "No offer 99"),
        ({"value": "C"}, "--indicator"),
        ({"tier": "town"}, "tier"),
        ({"choose": 1, "scale": 1e9}, "Nothing was engraved"),
    ]:
        with pytest.raises(BadInput, match=message):
            study.decide(question, "accept", reason="A slip.", **wrong)
    with pytest.raises(BadInput, match="does not name one open question"):
        study.decide([question, "0099-1"], "reject", reason="A slip.")
    assert head(study) == before


# Real publications

WORKBOOK = "hunts/ec_inec_census2022_population_structure.xlsx"
# The total that the workbook prints for the province, on sheet 1.
MANABI = 1_592_840


@pytest.fixture(scope="module")
def cantons(built_once):
    return built_once("manabi", manabi.build)


def is_all_of_manabi(reply):
    people = filled(reply)
    assert (people.keys(), sum(people.values())) == (manabi.CANTONS.keys(), MANABI)
    assert (people["BOLI"], people["OLME"]) == (41827, 10090)
    return {cell["state"] for cell in reply["cells"]} == {"GRAVE"}


@pytest.mark.long
def test_the_cantons_of_manabi_take_one_command_and_a_share_one_more(cantons, shared, tmp_path):
    study, told = copy(cantons, tmp_path / "study"), TOLD | {"sheet": "1.1"}
    assert is_all_of_manabi(
        study.table_cite("census_population", shared / WORKBOOK, value="E", **told)
    )
    share = '100 * E[D=Urbana] / "Número total de personas"'
    shares = study.table_cite("urban_share", shared / WORKBOOK, value=share, **told)
    ratios = study.table_cite("sex_ratio", shared / WORKBOOK, value="100 * F / G", **told)
    assert [cell["state"] for cell in (*shares["cells"], *ratios["cells"])] == ["GRAVE"] * 44
    assert filled(shares)["MANT"] == pytest.approx(100 * 258697 / 271145)
    assert study.verify().ok


@pytest.mark.long
def test_the_cantons_of_manabi_take_one_decision(cantons, shared, tmp_path):
    study = copy(cantons, tmp_path / "study")
    wanted = {"indicator": ["census_population", "urban_share"], "producer": "INEC"}
    [question] = study.hunt(shared / WORKBOOK, **wanted)["questions"]
    assert is_all_of_manabi(
        study.decide(question, "accept", indicator="census_population", reason="The census.")
    )
    shares = study.decide(question, "accept", reason="The same table.")
    assert [cell["state"] for cell in shares["cells"]] == ["GRAVE"] * 22
    assert filled(shares)["MANT"] == pytest.approx(100 * 258697 / 271145)
    assert study.inbox()["questions"] == []


@pytest.mark.long
def test_manabi_is_no_part_of_bolivar(shared):
    at = {"sheet": "1.1", "cell": "E456"}
    assert Study.check(shared / WORKBOOK, locator=at, value=41827, place="Bolívar", year=2022).ok


@pytest.mark.long
def test_the_mozambican_files_offer_pemba_first(shared, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    for file in shared.glob("*/mz_*"):
        shutil.copy(file, folder)
    study = Study.init(tmp_path / "study", progress=lambda text: None)
    study.hunt(folder, producer="INE", country="MZ", city="PEMB", indicator="census_population")
    first = study.inbox()["offers"][0]
    assert (first["value"], first["year"]) == (200529, 2017)
