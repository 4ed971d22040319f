import openpyxl
import pytest
from support import studies

from terriscan_lib import Study
from terriscan_lib.lots import outlook
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import drafts

PANEL = "code,name,country,lon,lat\nBOUA,Bouaké,CI,-5.031,7.694\nWIND,Windhoek,NA,17.083,-22.559\n"
REGISTRY = """code,label,definition,unit,kind,min,max
ZZ-MY1,Covered markets,"Halls, roofed.",markets,count,0,500
ZZ-MY2,Lit streets,Streets with lamps.,%,share,0,100
"""


@pytest.fixture
def bring(study, tmp_path):
    def run(text, encoding="utf-8", **options):
        (tmp_path / "mine.csv").write_bytes(text.encode(encoding))
        return study.import_(tmp_path / "mine.csv", **options)

    return run


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("table", ["registry", "panel"])
def test_a_csv_export_holds_every_field(starter, tmp_path, table):
    Study(starter).export(tmp_path / "design.csv", table=table)
    found = Study(starter).import_(tmp_path / "design.csv", replace=True, dry_run=True)
    assert found["edits"] == found["not_read"] == []


def test_nothing_is_lost_on_the_way_to_another_study(starter, study, bring, tmp_path):
    source = Study(starter)
    bring(REGISTRY, replace=True)
    assert list(study._ledger.registry.indicators) == ["ZZ-MY1", "ZZ-MY2"]
    source.export(tmp_path / "design.xlsx", table=["registry", "panel"])
    study.import_(tmp_path / "design.xlsx", replace=True)
    for table in ("registry", "panel"):
        assert getattr(study._ledger, table).to_bytes() == getattr(source._ledger, table).to_bytes()
    assert drafts.read_registry(study.path).to_bytes() == source._ledger.registry.to_bytes()
    # The notebooks left with their indicators, and a spreadsheet does not approve them again.
    assert all(".ipynb" in edit for edit in study.inbox()["edits"]) and study.inbox()["edits"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PANEL, "utf-8-sig"),
        (PANEL.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (
            "Mes villes;;;;\n\n Code ;Nom;Pays;Longitude;Latitude\n"
            "boua;Bouaké;ci;-5,031;7,694\n;;;;\nWIND;Windhoek;NA;17,083;-22,559\nSource : moi\n",
            "cp1252",
        ),
    ],
)
def test_a_panel_as_people_save_it(study, bring, text, encoding):
    assert len(bring(text, encoding)["lots"]) == 1
    cities = study._ledger.panel.cities
    assert [(c.code, c.name, c.country, c.lon, c.lat) for c in cities[2:]] == [
        ("BOUA", "Bouaké", "CI", -5.031, 7.694),
        ("WIND", "Windhoek", "NA", 17.083, -22.559),
    ]
    assert cities[2].geonames == (2290956,) and study._ledger.envelope("WIND").kind == "disc"
    assert study.inbox()["edits"] == []


def test_one_workbook_brings_a_panel_a_registry_and_leads(study, tmp_path):
    path = workbook(
        tmp_path / "thesis.xlsx",
        Villes=[line.split(",") for line in PANEL.splitlines()],
        Mine=[
            ["My indicators"],
            ["Code", "Label (en)", "Définition", "Unité", "Type", "Remarks"],
            ["zz-my1", "Covered markets", "Halls.", "markets", "Count", "ask the mayor"],
        ],
        Values=[["Code", "Unit", "Bouake", "WIND"], ["ZZ-MY1", "markets", 12, 0]],
    )
    before = studies.head(study)
    assert len(study.import_(path, dry_run=True)["leads"]) == 2 and studies.head(study) == before
    found = study.import_(path, reason="My thesis.")
    assert found["not_read"] == ["thesis.xlsx, sheet Mine, row 2, column F: Remarks"]
    assert [(one["city"], one["value"]) for one in found["leads"]] == [("BOUA", 12), ("WIND", 0)]
    assert study._ledger.decision(found["lots"][0]).reason == "My thesis."
    assert study.show("BOUA", "covered_markets")["state"] == "NFE"
    assert study.inbox()["edits"] == [] and study.verify().ok


def test_a_change_keeps_other_fields_comments_and_unadopted_edits(study, bring):
    other, own = (study.path / f"data/registry/{group}.yaml" for group in ("RA-GT", "RA-DE"))
    studies.edit(other, "Municipal staff", "Town staff")
    studies.edit(own, "indicators:", "# Ask about these.\nindicators:")
    before = study._ledger.registry.find("population")
    found = bring("code,year\nRA-DE1,2010\n")
    assert study._ledger.registry.find("population") == before.replace(year=2010)
    assert "ALPHA/RA-DE1" in found["stale"] and "# Ask about these." in own.read_text("utf-8")
    assert study.inbox()["edits"] == ["indicator RA-GT1 changes its labels"]
    with pytest.raises(BadInput, match=r"RA-GT\.yaml has edits that would be lost"):
        bring("code,year\nRA-GT2,2010\n")
    assert "Town staff" in other.read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        (
            PANEL.replace("-5.031", "west").replace("-22.559", "95"),
            ["row 2, column D (lon): “west” is not a number", "row 3, column E (lat)"],
        ),
        (PANEL.replace("-5.031,7.694", "7.694,-5.031"), ["row 2: ", "swapped"]),
        (PANEL.replace("WIND", "BOUA"), ["row 3, column A (code): mine.csv, row 2 has this code"]),
        (PANEL.replace("-5.031", "-5,031"), ["row 2, column F: the column has no heading"]),
        (PANEL.replace("Bouaké", '"Bouaké'), ["quote that is never closed"]),
        (REGISTRY.replace("share", "part"), ["row 3, column E (kind): Input should be"]),
        (REGISTRY.replace("500", '"1,500"'), ["column G (max): “1,500” reads in two ways"]),
        (REGISTRY.replace("definition", "defintion"), ["column C: 'defintion' is unknown"]),
        (REGISTRY.replace("Lit streets", "Population"), ["row 3: RA-DE1 is already named"]),
        (REGISTRY.replace("ZZ-MY2", "2"), ["row 3, column A (code): '2' is not of the form"]),
        ("code,unit\nRA-DE1,km\n", ["row 2: RA-DE1: people gives"]),
        ("indicator,ALPHA,Betta\npopulation,1,2\n", ["row 1, column C: ", "Is it BETA?"]),
        ("city,indicator,value\nALPHA,population,1\nALPHA,joy,2\n", ["row 3, column B"]),
        ("indicator,value\npopulation,1\n", ["row 1: it needs a column city"]),
        (REGISTRY.replace("500", "#REF!"), ["row 2, column G (max): “#REF!” is not a number"]),
        ("a,b\n1,2\n", ["no header was found"]),
    ],
)
def test_an_error_names_its_place_and_changes_nothing(study, bring, text, messages):
    before = studies.head(study)
    with pytest.raises(BadInput) as error:
        bring(text)
    assert all(message in str(error.value) for message in messages), error.value
    assert studies.head(study) == before
    assert studies.git(study.path, "status", "--porcelain").stdout == ""


@pytest.mark.parametrize(
    "text",
    [
        "city,indicator,state,value\nALPHA,RA-DE2,GRAVE,3150.5\nBETA,RA-DE2,PUBLIC_NOT_FOUND,\n"
        "ALPHA,RA-GT1,A_FAIRE,\nALPHA,population,GRAVE,3200\n",
        "Old matrix\n;Alpha;beta\nPopulation (recensement);3 150,5;PUBLIC_NOT_FOUND\n"
        "RA-GT1;–;\npopulation;3 200;\n",
        "Ville,census_population,RA-GT1,Population\nAlpha,3150.5,n/a,3200\nBeta,PUBLIC_NOT_FOUND,,\n",
    ],
)
def test_old_values_and_absence_labels_become_leads(study, bring, text):
    before = study.status()["states"]
    assert bring(text)["held"] == 1
    moved = {"A_FAIRE": before["A_FAIRE"] - 2, "NFE": before["NFE"] + 2}
    assert study.status()["states"] == before | moved
    figure, label = (study.show(city, "census_population") for city in ("ALPHA", "BETA"))
    assert figure["value"] is None
    assert [(one["outcome"], one["value"]) for one in figure["tries"]] == [("lead", 3150.5)]
    assert label["tries"][0]["leads"][0].endswith(": PUBLIC_NOT_FOUND")
    assert bring(text)["lots"] == []


def test_a_lead_replaces_no_value_and_does_not_stop_the_planner(study, bring, tmp_path):
    study.envelope_add("ALPHA", studies.write_outline(tmp_path / "small.json", studies.square(3)))
    study.city_add("GAMMA", name="Gamma", country="DZ", lon=2.1, lat=24.85, radius_km=2)
    found = bring('indicator,ALPHA,GAMMA\npopulation,"9,999",5\n')
    assert [one["value"] for one in found["leads"]] == [None, 5]  # 9,999 reads in two ways
    assert "not one clear number:\n  mine.csv, row 2, column B (ALPHA): 9,999" in str(found)
    assert study.show("ALPHA", "population")["value"] == pytest.approx(3200)
    for city in ("ALPHA", "GAMMA"):
        assert "population" in [entry.name for entry in outlook.due(study._matrix, city)]


def test_a_study_s_own_export_holds_nothing_new(study, tmp_path):
    study.export(tmp_path / "all.xlsx")
    with pytest.raises(BadInput, match="choose with --sheet"):
        study.import_(tmp_path / "all.xlsx")
    done = studies.terriscan("import", tmp_path / "all.xlsx", "--sheet", "Matrix", cwd=study.path)
    assert done.returncode == 0 and "The study is unchanged." in done.stdout
