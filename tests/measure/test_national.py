import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
import yaml
from support.servers import world_bank_reply

from terriscan_lib.measure import national
from terriscan_lib.measure.primitives import Layer, Site
from terriscan_lib.model.briefs import MethodBrief, MethodResult
from terriscan_lib.model.cities import City, Place
from terriscan_lib.model.errors import BadInput, NotMeasurable
from terriscan_lib.model.indicators import Group
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout

ROOT = Path(__file__).parents[2]
GROUP = Group(**yaml.safe_load((ROOT / "data/registry/RA-NC.yaml").read_bytes()))
ENTRIES = {entry.name: entry for entry in GROUP.indicators}
GAIN = "ISO3,Name,2019,2020,2021\nCIV,Côte d'Ivoire,40.5,41.25,\nGHA,Ghana,44,45,46\n"
VULNERABILITY = "ISO3,Name,2019,2020\nCIV,Côte d'Ivoire,0.49,0.48\n"
URBAN_PAGE = "documents/ref_worldbank_api_SP.URB.TOTL.IN.ZS_page1.json"


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def source_of(path, product=""):
    return Source(
        sha256=sha256(path.read_bytes()),
        size=path.stat().st_size,
        file=path.name,
        role="national",
        producer="Test",
        product=product,
        **national.describe(path),
    )


def measured(path, indicator, country, *, product="", year=None):
    source, parameters = source_of(path, product), ENTRIES[indicator].raw["figure"].parameters
    site = Site(Place(code="XX", country=country, lon=0, lat=0))
    [data] = national.country(path, source, [site], year=year, **parameters)
    if isinstance(data, NotMeasurable):
        raise data
    window = Window(sha256=sha256(data), suffix=".csv", source=source.key, cutter="x")
    reading = national.latest(site, table=[Layer(data, source, window)], **parameters)
    assert reading.tier == "national"
    return reading.values["figure"], *reading.years


def test_national_population(shared):
    path = shared / "documents/ref_worldbank_wdi_SP.POP.TOTL.csv"
    assert measured(path, "national_population", "MZ") == (28_829_476, 2016)


def test_nd_gain_index(shared):
    path = shared / "documents/ref_ndgain_gain.csv"
    assert measured(path, "nd_gain_index", "MA") == (52.4578389099799, 2021)


def test_nd_gain_vulnerability(shared):
    path = shared / "documents/ref_ndgain_vulnerability.csv"
    assert measured(path, "nd_gain_vulnerability", "CI", year=2020) == (0.487222815672648, 2020)


def test_national_urban_share(shared, tmp_path):
    # The real rows of one country, under the header of a request for that country alone.
    rows = [
        r for r in json.loads((shared / URBAN_PAGE).read_bytes())[1] if r["country"]["id"] == "GH"
    ]
    head = {"page": 1, "pages": 1, "per_page": "1000", "total": len(rows)}
    path = saved(tmp_path, "gha.json", json.dumps([head, rows]))
    by_year = {row["date"]: row["value"] for row in rows}
    assert by_year["2025"] is None
    assert measured(path, "national_urban_share", "GH") == (by_year["2024"], 2024)


def test_national_gdp_per_person(tmp_path):
    reply = world_bank_reply("NY.GDP.PCAP.CD", "COM", {2024: None, 2023: 1590.5, 2022: 1480})
    path = saved(tmp_path, "reply.txt", json.dumps(reply))
    assert national.describe(path) == {"suffix": ".json"}
    assert measured(path, "national_gdp_per_person", "KM") == (1590.5, 2023)
    assert measured(path, "national_gdp_per_person", "KM", year=2022) == (1480, 2022)
    for indicator, country, year in [
        ("national_gdp_per_person", "KM", 2024),
        ("national_gdp_per_person", "MA", None),
        ("national_population", "KM", None),
    ]:
        with pytest.raises(NotMeasurable, match="has no"):
            measured(path, indicator, country, year=year)


def test_one_real_page_of_two_is_refused(shared):
    with pytest.raises(BadInput, match="page 1 of 2 and 10,000 of 17,556 rows"):
        national.describe(shared / URBAN_PAGE)


def test_a_true_minus_sign(tmp_path):
    path = saved(tmp_path, "a.csv", "Country Code,Indicator Code,2020\nGHA,SP.POP.TOTL,−1.5\n")
    assert measured(path, "national_population", "GH") == (-1.5, 2020)


def test_a_list_of_all_the_pages_is_one_table(tmp_path):
    head, rows = world_bank_reply("SP.POP.TOTL", "GHA", {2021: 33, 2020: 32})
    pages = [[{**head, "page": n + 1, "pages": 2}, [row]] for n, row in enumerate(rows)]
    path = saved(tmp_path, "pages.json", json.dumps(pages))
    assert measured(path, "national_population", "GH", year=2020) == (32, 2020)
    with pytest.raises(BadInput, match="incomplete"):
        national.describe(saved(tmp_path, "twice.json", json.dumps([pages[0], pages[0]])))


@pytest.mark.parametrize(
    "content",
    [
        GAIN.encode(),
        GAIN.encode("utf-8-sig"),
        GAIN.replace("\n", "\r\n").encode("cp1252"),
        GAIN.replace(",", "\t").encode("utf-16"),
        GAIN.replace(",", ";").replace(".", ",").encode(),
        GAIN.replace("41.25,", "41.25,n/a").encode(),
        GAIN.replace("41.25,", "41.25,NaN").encode(),
        f"Scores\n\n{GAIN.lower()},,,,\n\n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert measured(saved(tmp_path, "gain.csv", content), "nd_gain_index", "CI") == (41.25, 2020)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column headed ISO3"),
        (bytes(range(256)) * 9, "no column headed ISO3"),
        ("<html>Service unavailable</html>", "no column headed ISO3"),
        ('[{"message":[{"id":"120","key":"Invalid value","value":"No"}]}]', "Invalid value"),
        ('[{"page":0,"pages":0,"per_page":0,"total":0},null]', "no figure"),
        ('[{"page":9,"pages":1,"per_page":50,"total":5},[]]', "incomplete"),
        ('[{"page":1,"pages":1,"total":5},[{"indic', "not a whole reply"),
        ('{"a": 1}', "not a whole reply"),
        ("ISO3,Name,2020,2021\nGHA,Ghana,4", "has 3 cells, not 4"),
        ("ISO3,Name,2020\nGHA,Ghana,44,5", "has 4 cells, not 3"),
        ("ISO3;Name;2020\nGHA;Ghana;54,211", "GHA in 2020, “54,211” reads in two ways"),
        ("ISO3,Name,2020\nGHA,Ghana,inf", "“inf” is not a number"),
        ("Country Code,2020\nGHA,5", "Indicator Code"),
        ("ISO3;Name;2019;2020\nTUV;Tuvalu;980;11.204", "“11.204” reads in two ways"),
    ],
    ids=range(14),
)
def test_an_unreadable_table_is_refused_by_name(tmp_path, content, cause):
    with pytest.raises(BadInput, match=f"table.csv.*{cause}"):
        national.describe(saved(tmp_path, "table.csv", content))


@pytest.mark.parametrize(
    ("file", "product", "content", "indicator", "outcome"),
    [
        ("a.csv", "ND-GAIN index", GAIN, "nd_gain_index", 41.25),
        (
            "vulnerability.csv",
            "ND-GAIN country index",
            VULNERABILITY,
            "nd_gain_vulnerability",
            0.48,
        ),
        ("vulnerability.csv", "", VULNERABILITY, "nd_gain_index", "has no"),
        ("ndgain.csv", "ND-GAIN", GAIN, "nd_gain_index", "unclear"),
        ("gain_delta.csv", "ND-GAIN index", GAIN, "nd_gain_index", "unclear"),
        ("food.csv", "ND-GAIN vulnerability", VULNERABILITY, "nd_gain_vulnerability", "unclear"),
        ("gain.csv", "ND-GAIN vulnerability", VULNERABILITY, "nd_gain_vulnerability", "unclear"),
        ("gain.csv", "", VULNERABILITY, "nd_gain_index", "scale"),
        ("gain.csv", "", f"{GAIN}CIV,Again,1,2,3\n", "nd_gain_index", "two figures"),
    ],
    ids=range(9),
)
def test_a_lone_nd_gain_table_needs_a_clear_name(
    tmp_path, file, product, content, indicator, outcome
):
    path = saved(tmp_path, file, content)
    if isinstance(outcome, str):
        with pytest.raises(NotMeasurable, match=outcome):
            measured(path, indicator, "CI", product=product)
    else:
        assert measured(path, indicator, "CI", product=product) == (outcome, 2020)


def test_the_nd_gain_zip_names_its_own_scores(tmp_path, monkeypatch):
    path = tmp_path / "download"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("resources/trends/gain.csv", "ISO3,Name,2020\nCIV,x,9\n")
        archive.writestr("resources/gain/gain.csv", GAIN + "\n" * 5000)
        archive.writestr("resources/vulnerability/vulnerability.csv", VULNERABILITY)
    assert national.describe(path) == {"suffix": ".zip"}
    assert measured(path, "nd_gain_index", "CI") == (41.25, 2020)
    assert measured(path, "nd_gain_vulnerability", "CI") == (0.48, 2020)
    monkeypatch.setattr(national, "MAX_BYTES", 2000)
    with pytest.raises(BadInput, match="unpack to more"):
        national.describe(path)


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
@pytest.mark.parametrize("codes", [["BOU"], []])
def test_the_notebook_takes_the_table_that_reaches_furthest(tmp_path, monkeypatch, codes):
    monkeypatch.setenv("MPLBACKEND", "agg")
    older = saved(tmp_path, "old_gain.csv", "ISO3,2019\nCIV,39\n")
    sources = {path: source_of(path) for path in (saved(tmp_path, "gain.csv", GAIN), older)}
    (tmp_path / layout.PARENTS).mkdir(parents=True)
    for path, source in sources.items():
        shutil.copy(path, tmp_path / layout.parent(source))
    brief = MethodBrief(
        targets={code: [entry.code for entry in GROUP.indicators] for code in codes},
        cities=[City(code=code, country="CI", lon=-5, lat=7.7, names=["Bouaké"]) for code in codes],
        definitions=[entry.meaning() for entry in GROUP.indicators],
        sources=list(sources.values()),
        offered={code: [source.key for source in sources.values()] for code in codes},
    )
    saved(tmp_path, layout.MARKER, "{}")
    saved(tmp_path, layout.BRIEF, brief.to_bytes())
    names = {"study": str(tmp_path), "run_folder": str(tmp_path), "order": "0001", "cities": codes}
    for cell in nbformat.read(ROOT / "notebooks/telemetry/national_context.ipynb", 4).cells:
        if cell.cell_type == "code" and "tags" not in cell.metadata:
            exec(cell.source, names)
    result = MethodResult.model_validate_json((tmp_path / layout.RESULT).read_bytes())
    found = [(one.indicator, one.values["figure"]) for one in result.proposals]
    assert [(code, raw.value, raw.years, raw.tier, raw.limitations) for code, raw in found] == [
        ("RA-NC4", 41.25, (2020,), "national", ())
    ] * len(codes)
    assert len(result.misses) == 4 * len(codes)
