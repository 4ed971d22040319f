"""What the report says was found, and what changed."""

import re
import statistics

from report.reports import TITLE, page, rows, text

from terriscan_lib import Study
from terriscan_lib.languages.words import Words


def test_it_opens_with_title_author_and_date_and_then_findings(revised):
    first = page(revised, "index.html")
    day = Words("en").date(Study(revised).log()["entries"][-1]["at"])
    assert text(first.find(".//main")).startswith(
        f"{TITLE} Awa Koné · {day} 4 cities in 2 countries"
    )
    headings = ["Findings", "Completeness", "Audits", "Decisions pending"]
    assert [text(heading) for heading in first.iter("h2")] == headings
    findings = first.get_element_by_id("findings")
    assert findings.xpath(".//a[@href='cells/ALPHA/RA-DE1.html']/b/text()") == ["1,800"]
    assert findings.xpath(".//img[starts-with(@src, 'maps/')]")
    assert "in Alpha went from 900 people in 2010 to 1,800 people in 2020" in text(findings)


def test_a_sentence_is_computed_from_the_cells(starter):
    table = Study(starter).table().query("indicator == 'RA-US2'").sort_values("value")
    low, high = table.iloc[0], table.iloc[-1]
    said = text(page(starter, "indicators/RA-US2.html"))
    found = re.search(
        r"runs from ([\d.,]+) km in (.+?) to ([\d.,]+) km in (.+?) \. The median of the 10 cities "
        r"that can be compared is ([\d.,]+) km",
        said,
    )
    assert (found[2], found[4]) == (low.city_name, high.city_name)
    shown = [float(found[n].replace(",", "")) for n in (1, 3, 5)]
    assert shown == [
        float(f"{x:.3g}") for x in (low.value, high.value, statistics.median(table.value))
    ]


def test_a_rank_gets_no_bar_and_the_largest_city_leads(starter):
    code = Study(starter).show("BOUA", "national_rank")["indicator"]
    indicator = page(starter, f"indicators/{code}.html")
    ranks = [int(row[2]) for row in rows(indicator)[1:] if len(row) > 2]
    assert len(ranks) == 10 and ranks == sorted(ranks)
    assert not indicator.xpath("//i[contains(@class, 'bar')]")


def test_a_doubt_stands_on_every_page_that_shows_the_value(revised):
    receipt = Study(revised).show("BETA", "population")
    folder, link = revised / "outputs/report", "//a[contains(@href, 'BETA/RA-DE1.html')][b]"
    names = [file.relative_to(folder).as_posix() for file in folder.rglob("*.html")]
    showing = {name for name in names if page(revised, name).xpath(link)}
    assert showing >= {"index.html", "values.html", "cities/BETA.html", "indicators/RA-DE1.html"}
    showing -= {"lots/" + name for name in (f"{old['lot']}.html" for old in receipt["earlier"])}
    for name in {*showing, "cells/BETA/RA-DE1.html", "changes.html"}:
        assert receipt["doubt"] in text(page(revised, name)), name


def test_cities_indicators_and_raster_cells_have_their_maps(revised):
    maps = {}
    for name in ("cities/ALPHA", "indicators/RA-DE1", "cells/ALPHA/RA-DE1", "cells/BETA/RA-DE1"):
        [source] = page(revised, f"{name}.html").xpath("//figure/a/img/@src")
        maps[name] = (
            ((revised / "outputs/report" / name).parent / source).resolve().read_text("utf-8")
        )
    assert maps["cells/ALPHA/RA-DE1"] != maps["cells/BETA/RA-DE1"]
    assert "data:image/png" in maps["cells/ALPHA/RA-DE1"] and "Alpha" in maps["indicators/RA-DE1"]
    [trend, *_] = page(revised, "cities/ALPHA.html").xpath("//div[@class='trends']/figure[svg]")
    assert "From 900 in 2010 to 1,800 in 2020." in text(trend)


def test_since_gives_each_value_of_each_year_before_and_after_and_why(revised):
    by_cell = {row[0]: row[1:] for row in rows(page(revised, "changes.html"))}
    # Nine of the sixteen cells are left, which is 43.75% fewer.
    for year, before, after in (("", "3,200", "1,800"), (" (2010)", "1,600", "900")):
        old, new, share, why = by_cell[f"Alpha ·\u200e Population (grid){year}"]
        assert old.startswith(f"{before} people") and new.startswith(f"{after} people")
        assert share in ("−43.8%", "−43.7%") and "the envelope went from" in why
    assert by_cell["Beta ·\u200e Population (census)"][1].startswith("50,000 people")
    assert page(revised, "index.html").xpath("//a[@href='changes.html']")


def test_diff_lists_the_same_other_years(revised):
    years = Study(revised).diff("draft")["other_years"]
    [one] = (row for row in years if (row["city"], row["name"]) == ("ALPHA", "population"))
    assert (one["year"], round(one["before"]["value"]), round(one["after"]["value"])) == (
        2010,
        1600,
        900,
    )


def test_a_lots_page_gives_the_values_that_it_changed(revised):
    receipt = Study(revised).show("ALPHA", "population")
    for lot, before, after in (
        (receipt["earlier"][0]["lot"], "open", "3,200 people"),
        (receipt["lot"], "3,200 people", "1,800 people"),
    ):
        by_cell = {row[0]: row[1:] for row in rows(page(revised, f"lots/{lot}.html"))}
        old, new, _ = by_cell["Alpha ·\u200e Population (grid)"]
        assert old.startswith(before) and new.startswith(after)
