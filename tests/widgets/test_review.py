"""Deciding on a table's offers in the inbox, and joining a table by hand."""

from pathlib import Path

import pytest
from support import studies

from terriscan_lib import Study
from terriscan_lib.widgets import Inbox, JoinBuilder

RELEASES = Path(__file__).parents[1] / "releases"

NAMESAKES = """Population by sex in the synthetic census of 2020,,,
Province,Town,Males,Females
Hill,Synthetic Town,30000,31250
Hill,North Village,24000,24210
Coast,Mock Suburb,10500,10000
Coast,Harbour,700,800
Plain,Mock Suburb,9000,12000
Plain,Ford,900,950
"""


def values(study, indicator):
    return [study.show(city, indicator)["value"] for city in ("SYN", "SUB")]


def lots(study):
    return len(study.log()["entries"])


def test_a_grid_is_accepted_in_part_once_and_the_rest_is_rejected(hand, asked):
    before, inbox = studies.head(asked), hand(Inbox(asked))
    assert inbox.ticks() == dict.fromkeys(["61,250", "12,400", "20,500", "4,100"], True)
    assert inbox.all("//mark/text()") == ["61250", "12400", "20500", "4100"]
    assert "<b>East</b> Village" in inbox.text()
    inbox.press("Mock Suburb")
    assert inbox.all("//mark/text()") == ["20500", "4100"]
    inbox["4,100"] = False
    assert "Give a reason" in inbox.press("Accept")
    assert studies.head(asked) == before

    count, inbox["Reason"] = lots(asked), "It is the census."
    assert "Accepted. Cells with a value: 3." in inbox.double_click("Accept")
    assert not inbox.errors() and lots(asked) == count + 1
    said = [(city, now.partition(", 2020")[0]) for city, now in inbox.rows("ts-outcome")]
    assert said == [
        ("Synthetic Town", "61,250 people"),
        ("Mock Suburb", "20,500 people"),
        ("Synthetic Town", "12,400 households"),
    ]
    assert values(asked, "households") == [12400, None]

    inbox.press("Next question")
    assert inbox.ticks() == {"4,100": True} and inbox["Reason"].value == ""
    inbox["Reason"] = "They are dwellings."
    inbox.double_click("Reject")
    [(city, now)] = inbox.rows("ts-outcome")
    assert city == "Mock Suburb" and now.endswith("rejected: They are dwellings.")
    assert not inbox.errors() and len(asked.inbox()["questions"]) == 1


def test_a_missing_year_is_supplied(hand, asked):
    inbox = hand(Inbox(asked))
    inbox.pick("Question", "work.csv")
    assert "no year" in inbox.text()
    inbox["Year"], inbox["Reason"] = "last", "The cover says 2021."
    inbox.press("Accept")
    assert "year" in inbox.errors() and asked.show("SYN", "unemployment_rate")["value"] is None
    inbox["Year"] = "2021"
    inbox.press("Accept")
    assert inbox.rows("ts-outcome")[0][1].startswith("7.5%, 2021")


def test_the_column_the_expression_and_the_row_are_changed_before_accepting(hand, asked):
    inbox = hand(Inbox(asked))
    inbox["12,400"] = inbox["4,100"] = False
    inbox.press("Population (census)")
    inbox.pick("Column B", "Males")
    assert inbox["Value"].value == "C" and inbox.all("//mark/text()") == ["30000", "10500"]

    inbox["Value"], inbox["Reason"] = "C +", "Both sexes."
    assert "is not arithmetic" in inbox.text() and not any(inbox.ticks().values())
    assert "Tick the cells" in inbox.press("Accept")
    inbox["Value"] = "C + D"
    inbox.press("Mock Suburb")
    inbox["Other row"] = "3"
    assert inbox.all("//mark/text()") == ["24000", "24210"]
    inbox["Row"] = ""
    assert inbox.ticks() == {"61,250": True, "12,400": False, "20,500": True, "4,100": False}
    inbox.press("Accept")
    assert not inbox.errors() and values(asked, "census_population") == [61250, 20500]
    cited = asked.show("SUB", "census_population")["raw"]["people"]["citations"]
    assert [one["printed"] for one in cited] == ["10500", "10000"]
    assert values(asked, "households") == [None, None] and asked._ledger.settled == {}


def test_a_table_is_joined_by_hand_and_a_namesake_is_settled(hand, asked, tmp_path):
    (file := tmp_path / "sexes.csv").write_text(NAMESAKES, encoding="utf-8")
    before, builder = studies.head(asked), hand(JoinBuilder(asked, file))
    assert "Harbour" in builder.text() and not builder.all("//mark")
    builder.pick("Indicator", "Sex ratio")
    builder["Value"] = "100 * C / D"
    assert builder.ticks() == {"96": True, "which row?": False}
    builder.press("Mock Suburb")
    builder.pick("Row", "Plain")
    assert builder.ticks() == {"96": True, "75": True}
    builder.press("Accept")
    assert "say who published it, with “Producer”" in builder.errors()
    assert studies.head(asked) == before

    builder["Producer"] = "Synthetic"
    assert "Cells with a value: 2." in builder.double_click("Accept")
    assert not builder.errors() and values(asked, "sex_ratio") == [96, 75]

    builder.pick("Indicator", "Population (census)")
    builder["Value"] = "C + D"
    assert builder.ticks() == {"61,250": True, "21,000": True}
    builder.pick("Indicator", "Sex ratio")
    builder["Value"] = "100 * D / C"
    assert "which this would replace" in builder.text() and not any(builder.ticks().values())


@pytest.mark.long
def test_documents_are_searched_once_by_a_button(hand, asked, tmp_path):
    (tmp_path / "sexes.csv").write_text(NAMESAKES, encoding="utf-8")
    count, inbox = lots(asked), hand(Inbox(asked))
    inbox["Documents"] = str(tmp_path / "sexes.csv")
    inbox.press("Search")
    assert "say who published it, with “Producer”" in inbox.errors()
    inbox["Producer"] = "Synthetic"
    inbox.double_click("Search")
    assert lots(asked) == count + 1 and "sexes.csv" in inbox.all("//h3/text()")[0]


def test_a_single_figure_takes_a_tick_a_tier_and_a_reason(hand, tmp_path):
    studies.git(tmp_path, "clone", RELEASES / "0.1.0-methods.bundle", "study")
    studies.git(tmp_path / "study", "remote", "remove", "origin")
    inbox = hand(Inbox(Study(tmp_path / "study", **studies.QUIET)))
    inbox.pick("Question", "Which figure")
    assert inbox.all("//mark/text()") == ["91"]
    assert "Tick the figure that you accept" in inbox.press("Accept")
    inbox["Figure 1: 91"] = True
    assert "Choose the tier" in inbox.press("Accept")
    inbox["Tier"], inbox["Reason"] = "city", "It is the town."
    inbox.press("Accept")
    [(city, now)] = inbox.rows("ts-outcome")
    assert city == "Alpha" and now.startswith("91%")


@pytest.mark.long
def test_an_offer_over_several_rows_is_changed_for_every_city(hand, asked, tmp_path):
    rows = {"Synthetic Town": (800, 200), "North Village": (10, 90), "Mock Suburb": (300, 200)}
    lines = [
        f"{town},{area},{people}"
        for town, (urban, rural) in rows.items()
        for area, people in (("Total", urban + rural), ("Urban", urban), ("Rural", rural))
    ]
    text = "\n".join(["Synthetic census 2020,,", "Town,Area,Population", *lines])
    (tmp_path / "areas.csv").write_text(text, encoding="utf-8")
    asked.hunt(tmp_path / "areas.csv", producer="Synthetic", indicator="urban_share")
    inbox = hand(Inbox(asked))
    inbox.pick("Question", "areas.csv")
    assert list(inbox.ticks()) == ["80", "60"]
    assert inbox["Value"].value == "100 * C[B=Urban] / C[B=Total]"
    inbox["Value"] = "100 * C[B=Rural] / C[B=Total]"
    assert list(inbox.ticks()) == ["20", "40"]


def test_each_input_of_a_budget_keeps_its_own_row(hand, asked, tmp_path):
    text = """Synthetic Town: municipal expenditure in 2020,
Item,Actual
Compensation of employees,500000
Goods and services,300000
Capital expenditure,200000
Total expenditure,1000000
"""
    (tmp_path / "budget.csv").write_text(text, encoding="utf-8")
    asked.hunt(
        tmp_path / "budget.csv",
        producer="Synthetic",
        city="SYN",
        indicator="capital_spending_share",
    )
    inbox = hand(Inbox(asked))
    inbox.pick("Question", "budget.csv")
    value = "capital=B[A=Capital expenditure]; spending=B[A=Total expenditure]"
    assert inbox["Value"].value == value and list(inbox.ticks()) == ["20"]
    inbox["Value"] = value.replace("Capital expenditure", "Goods and services")
    assert "takes “Currency” and “Status”" in inbox.text()
    inbox["Currency"], inbox["Status"], inbox["Reason"] = "eur", "actual", "A test."
    inbox["30"] = True
    inbox.press("Accept")
    assert asked.show("SYN", "capital_spending_share")["value"] == 30


@pytest.mark.long
def test_another_year_replaces_nothing_and_only_the_year_shown_is_written(hand, asked, tmp_path):
    text = "Town,Year,Population\nSynthetic Town,2000,40000\nSynthetic Town,2010,50000\n"
    (file := tmp_path / "earlier.csv").write_text(text, encoding="utf-8")
    inbox = hand(Inbox(asked))
    inbox["Reason"] = "It is the census."
    inbox.press("Accept")
    builder = hand(JoinBuilder(asked, file))
    builder["Producer"] = "Synthetic"
    builder.pick("Indicator", "Population (census)")
    builder["Value"], builder["Year"] = "C", "2010"
    assert builder.ticks() == {"50,000": True}
    builder.press("Accept")
    assert not builder.errors()
    [(_, now)] = builder.rows("ts-outcome")
    assert now.startswith("61,250 people, 2020") and now.endswith("Other years: 2010: 50,000")
