"""JSON-stat and SDMX-CSV. The figures are made up, except where a test reads a shared file."""

import json

import pytest

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read import numbered_tables
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.screening import screen
from terriscan_lib.read.search import find

# The last dimension changes fastest, and an index may list its categories in any order.
DIMENSIONS = {
    "place": {"category": {"index": {"02": 1, "01": 0}, "label": {"02": "Beta", "01": "Alpha"}}},
    "what": {"category": {"label": {"P": "Population"}, "unit": {"P": {"label": "thousands"}}}},
    "when": {"category": {"index": ["2010", "2020"]}},
    "sex": {
        "label": "Sex",
        "category": {"index": ["T", "F"], "label": {"T": "Total", "F": "Women"}},
    },
}
SHAPE = {
    "id": list(DIMENSIONS),
    "size": [2, 1, 2, 2],
    "role": {"geo": ["place"], "time": ["when"], "metric": ["what"]},
}
VALUES = [40, 21, 50.125, 26, 70, 36, None, 41]
DATASET = {"version": "2.0", "class": "dataset", **SHAPE, "dimension": DIMENSIONS, "value": VALUES}


def cube(tree, **options):
    return open_document(json.dumps(tree).encode("utf-8-sig"), "cube.json", **options)


@pytest.mark.parametrize(
    ("tree", "root"),
    [
        (DATASET, ""),
        (DATASET | {"value": {str(n): v for n, v in enumerate(VALUES) if v}, "status": "e"}, ""),
        ({"a/b": {"dimension": DIMENSIONS | SHAPE, "value": VALUES}}, "/a~1b"),
        ({"class": "collection", "link": {"item": [DATASET]}}, "/link/item/0"),
    ],
    ids=["version 2", "sparse", "version 1", "collection"],
)
def test_each_value_of_json_stat_has_its_place_year_breakdown_and_scale(tree, root, tmp_path):
    cube(tree, index=tmp_path)
    document = cube(tree, index=tmp_path)

    def cite(position, value, place, year):
        at = Locator(path=f"{root}/value/{position}")
        return check(document, at, value=value, places=[place], year=year)

    best = find(document, places=["Alpha"], about="total population", year=2020)[0].excerpt
    assert (best.value, best.scale, best.locator.path) == (50.125, 1000, f"{root}/value/2")
    assert cite(2, 50.125, "Alpha", 2020).holds
    assert "Women" in cite(5, 36, "Beta", 2010).excerpt.column_headers
    for wrong in ((5, 36, "Alpha", 2010), (5, 36, "Beta", 2020), (6, 0, "Beta", 2020)):
        assert cite(*wrong).outcome == "refuted"
    [table] = numbered_tables.tables(document)
    assert (table.years, table.row_count) == ((2010, 2020), 4)
    assert screen(document).counts and not document.flaws


def test_a_status_is_shown_with_its_figure():
    document = cube(DATASET | {"status": {"2": "b"}})
    verdict = check(document, Locator(path="/value/2"), value=50.125, places=["Alpha"])
    assert verdict.holds and "50.125: status b" in verdict.excerpt.text


@pytest.mark.parametrize(
    "change",
    [
        {"value": VALUES[:-1]},
        {"value": {"8": 1}},
        {"size": [2, 1, 2, 10**12]},
        {"id": ["place", "what", "when", "other"]},
        {"id": ["place", "what", "when", "when"]},
        {"value": 7},
    ],
)
def test_json_stat_whose_parts_disagree_is_refused(change):
    with pytest.raises(BadInput, match=r"cube\.json is not valid JSON-stat"):
        cube(DATASET | change)


def test_a_sparse_cube_that_would_make_too_large_a_table_is_refused():
    side = {"category": {"index": [f"c{n}" for n in range(5000)]}}
    values = {str(5001 * n): 1 for n in range(5000)}
    shape = {"id": ["a", "b"], "size": [5000, 5000], "role": {"metric": ["b"]}}
    with pytest.raises(BadInput, match="cells, which is the limit"):
        cube(shape | {"dimension": {"a": side, "b": side}, "value": values})


BOTH = """DATAFLOW,REF_AREA: Area,SEX: Sex,TIME_PERIOD: Time,OBS_VALUE,UNIT_MULT,OBS_STATUS
XX:POP(1.0): Population,01: Alpha,F: Women,2020,26,3: Thousands,A
XX:POP(1.0): Population,01: Alpha,_T: Total,2020,50.125,3: Thousands,A
XX:POP(1.0): Population,02: Beta,_T: Total,2020,0,3: Thousands,M
"""
NAMES = """STRUCTURE[|];STRUCTURE_ID;STRUCTURE_NAME;ACTION;REF_AREA;Area;SEX;Sex;TIME_PERIOD;Time;\
OBS_VALUE;Value;UNIT_MULT;Multiplier
dataflow;XX:POP(1.0);Population;I;01;Alpha;F;Women;2020;;26;;3;Thousands
dataflow;XX:POP(1.0);Population;I;01;Alpha;_T;Total;2020;;50,125;;3;Thousands
dataflow;XX:POP(1.0);Population;D;02;Beta;_T;Total;2020;;0;;3;Thousands
"""


@pytest.mark.parametrize("text", [BOTH, NAMES], ids=["version 1", "version 2"])
def test_sdmx_gives_names_and_multipliers_and_no_figure_for_what_is_missing(text, tmp_path):
    open_document(text.encode(), "data.csv", index=tmp_path)
    document = open_document(text.encode(), "data.csv", index=tmp_path)

    def cite(row, value, place, column="OBS_VALUE"):
        at = Locator(row=row, column=column)
        return check(document, at, value=value, places=[place], year=2020)

    [best, _] = find(document, places=["Alpha"], about="total population", year=2020)
    assert (best.excerpt.value, best.excerpt.scale) == (50.125, 1000)
    assert check(document, best.excerpt.locator, value=50.125, places=["Alpha"]).holds
    assert cite(3, 50.125, "Alpha").holds
    for wrong in ((3, 50125, "Alpha"), (3, 50.125, "Beta"), (4, 0, "Beta")):
        assert cite(*wrong).outcome == "refuted"
    [table] = numbered_tables.tables(document)
    assert (table.caption, sum(c.holds_figures for c in table.columns)) == ("Population", 1)
    assert screen(document).counts and not document.flaws


@pytest.mark.parametrize(
    ("unit", "power", "scale"),
    [("PS", "0", 1), ("THS_PER", "", 1000), ("PS", "6", 10**6), ("PS", "2", None)],
)
def test_sdmx_with_codes_alone_is_cited_by_code_and_proves_no_absence(unit, power, scale):
    text = "DATAFLOW,REF_AREA,UNIT_MEASURE,TIME_PERIOD,OBS_VALUE,UNIT_MULT\n"
    text += f"XX:POP(1.0),DZ001,{unit},2020,50.5,{power}\nXX:POP(1.0),DZ002,{unit},2020,9,{power}\n"
    document = open_document(text.encode(), "data.csv")
    verdict = check(document, Locator(row=2, column="OBS_VALUE"), value=50.5, places=["DZ001"])
    assert (verdict.excerpt.scale if verdict.holds else None) == scale
    assert "by code alone" in str(*document.flaws)


def test_real_replies(shared):
    def opened(name):
        return open_document((shared / "geo/tables" / name).read_bytes(), name)

    # Each expected value is picked from the raw file by the format's own rule.
    sweden = opened("se_scb_pxweb_jsonstat1.json")
    position = (19 * 2 + 1) * 28 + 27  # the last age, women, the last year
    value = json.loads(sweden.data)["dataset"]["value"][position]
    at = Locator(path=f"/dataset/value/{position}")
    verdict = check(sweden, at, value=value, places=["Norrbottens län"], year=1996)
    assert verdict.holds and {"90+ år", "kvinnor"} <= {*verdict.excerpt.column_headers}

    spain = opened("es_cantabria_labour_force_jsonstat2.json")
    assert sum(1 for _ in spain.content(0).figures()) == 5400 - 1195

    unicef = opened("unicef_under_five_mortality_2020_sdmx.csv")
    found = find(unicef, places=["Angola"], about="under-five mortality", year=2020)
    assert (round(found[0].excerpt.value, 1), len(found)) == (71.6, 3)
    assert found[0].excerpt.scale == 1
