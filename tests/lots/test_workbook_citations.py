"""From what a workbook shows to the engraved cell, the imported lead and the stored quote."""

import pytest
import xlsxwriter
from support import workbooks
from support.workbooks import Change

from terriscan_lib import Study
from terriscan_lib.commands import import_contents
from terriscan_lib.gates import citing
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.quotes import Quote
from terriscan_lib.read.documents import open_document


def save(path, rows, *, hidden_rows=(), hidden_columns=()):
    """A cell may be a pair of a value and its format."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("T")
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                value, style = cell if isinstance(cell, tuple) else (cell, {})
                sheet.write(r, c, value, book.add_format(style))
        for r in hidden_rows:
            sheet.set_row(r, None, None, {"hidden": True})
        for c in hidden_columns:
            sheet.set_column(c, c, None, None, {"hidden": True})
    return path


PERCENT, THOUSANDS = {"num_format": "0%"}, {"num_format": "0.0,"}


@pytest.mark.long
def test_a_formatted_figure_is_engraved_as_it_is_understood(study, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    rows = [
        ["Place", "Year", "Literacy rate", "Total population (thousands)", "Unemployment rate"],
        ["Alpha", 2020, (0.64, PERCENT), (40_000, THOUSANDS), (0.12, PERCENT)],
        ["Omega", 2020, (0.71, PERCENT), (700_000, THOUSANDS), (0.09, PERCENT)],
    ]
    file = save(folder / "census.xlsx", rows, hidden_columns=[4])
    wanted = ["literacy_rate", "unemployment_rate"]
    study.hunt(folder, producer="Test office", city="ALPHA", indicator=wanted)
    offers = {round(one["value"]): one for one in study.inbox()["offers"]}
    assert "its column is hidden" in offers[12]["doubts"][0]
    hunted = study.decide(
        offers[64]["question"], "accept", choose=offers[64]["number"], reason="The rate."
    )
    assert (hunted["state"], hunted["value"]) == ("GRAVE", 64)

    def cite(indicator, cell, value, **more):
        told = {"tier": "city", "year": 2020, "producer": "Test office", **more}
        return study.cite(
            "ALPHA", indicator, file, locator={"sheet": "T", "cell": cell}, value=value, **told
        )

    assert cite("literacy_rate", "C2", 0.64, reason="As it is stored.")["value"] == 64
    assert cite("census_population", "D2", 40)["value"] == 40_000
    with pytest.raises(BadInput, match="its column is hidden"):
        cite("unemployment_rate", "E2", 12)
    assert study.verify().ok


def test_find_says_that_figures_are_hidden(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    (file := tmp_path / "t.ods").write_bytes(workbooks.ods(Change(hide="row")))
    for place, counts in (("Borsund", (0, 1)), ("Borsund", (0, 1)), ("Caldrin", (1, 0))):
        reply = Study.find(file, place=place, about="population", year=2024)
        assert (len(reply["candidates"]), len(reply["hidden"])) == counts


@pytest.fixture
def prepare(measured):
    return lambda path, **options: import_contents.contents(
        measured, Study(measured)._ledger, path, **options
    )


def test_an_import_reads_what_shows_and_lists_the_rest(prepare, tmp_path):
    rows = [
        ["indicator", "ALPHA", "BETA"],
        ["literacy_rate", (0.64, PERCENT), "#DIV/0!"],
        ["census_population", 19_999, 5],
        ["census_population", (22_761, THOUSANDS), (0, {"num_format": '0;-0;"-"'})],
    ]
    path = save(tmp_path / "m.xlsx", rows, hidden_rows=[2])
    found = prepare(path)
    assert [lead.value for leads in found.leads.values() for lead in leads] == [64, 22_761, 0]
    assert found.unread == [
        "m.xlsx, sheet T, row 3: it is hidden",
        "m.xlsx, sheet T, row 2, column C (BETA): #DIV/0!",
    ]
    with pytest.raises(BadInput, match="row 3: it is hidden, so --replace would drop it"):
        prepare(path, whole=True)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (
            ["Halls.", "markets", "count", "=2*250"],
            r"column F \(max\): its formula's result is missing",
        ),
        (["Halls.", "markets", "count", (9, {"font_strikeout": True})], "it is struck out"),
        (["#REF!", "markets", "count", 9], r"column C \(definition\): its formula gives #REF!"),
    ],
)
def test_an_import_takes_no_placeholder_for_a_field(prepare, tmp_path, row, cause):
    rows = [["code", "label", "definition", "unit", "kind", "max"], ["ZZ-MY1", "Markets", *row]]
    with pytest.raises(BadInput, match=cause):
        prepare(save(tmp_path / "r.xlsx", rows))


AREA = b"<table><tr><th>Town<th>Area (km<sup>2</sup>)<tr><td>Borsund<td>31<sup>1</sup></table>"
IN_PAGE = {"locator": {"table_row": 2, "column": 2}, "printed": "31(1)", "value": 31}
IN_PAGE |= {"column_headers": ["Area (km(2))"], "unit": "Area (km(2))"}
IN_BOOK = {"locator": {"sheet": "T", "cell": "C4"}, "printed": "0.64", "value": 0.64}
IN_BOOK |= {"column_headers": ["2024"], "caption": workbooks.TITLE}


@pytest.mark.parametrize(
    ("data", "excerpt", "stated", "fault"),
    [
        (AREA, IN_PAGE, None, ""),
        (
            AREA,
            IN_PAGE | {"column_headers": ["Area (km(3))"]},
            None,
            "stands under other labels than it shows",
        ),
        (workbooks.xlsx(Change(0.64, "tenths")), IN_BOOK, None, ""),
        (workbooks.xlsx(Change(0.64, '0.00" km"')), IN_BOOK, None, ""),
        (workbooks.xlsx(Change(0.64, "percent")), IN_BOOK, 100, ""),
        (workbooks.xlsx(Change(0.64, "percent")), IN_BOOK, None, "reads “0.64” × 100"),
    ],
    ids=range(6),
)
def test_a_quote_of_the_first_release_stands_if_it_was_right(data, excerpt, stated, fault):
    fields = {"source": "s", "names": ["Borsund"], "scale": stated}
    quote = Quote.model_validate({**fields, "excerpt": {**excerpt, "row_labels": ["Borsund"]}})
    verdict = citing.check(open_document(data, "t"), quote)
    assert verdict.holds
    assert citing._misread(quote, verdict.excerpt) == fault
