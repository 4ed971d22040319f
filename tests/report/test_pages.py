import re

import pytest
from report import reports
from report.reports import ARABIC, HOSTILE, VIETNAMESE, page, rows, text
from support import studies

from terriscan_lib import Study


@pytest.mark.parametrize("name", ["starter", "varied", "revised"])
def test_the_report_stands_alone_with_no_broken_link(name, request):
    assert list(reports.faults(request.getfixturevalue(name) / "outputs/report")) == []


def test_the_search_for_faults_finds_them(tmp_path):
    (tmp_path / "style.css").write_text("@import 'x';", "utf-8")
    (tmp_path / "lost.html").write_text("<p>lost</p>", "utf-8")
    html = f'<body onload="x">{HOSTILE}<a href="gone.html"></a><a href="#no"></a></body>'
    (tmp_path / "index.html").write_text(f"<html>{html}</html>", "utf-8")
    assert len(list(reports.faults(tmp_path))) == 7


def test_the_progress_page_gives_both_rates_in_all_and_by_axis(starter):
    # Eight indicators are measured for ten cities, and one of them with no limitation.
    overview = page(starter, "progress.html")
    cells = 10 * len(studies.INDICATORS)
    assert f"{10 / cells:.1%} Provenance-complete 10 of {cells:,} cells" in text(overview)
    assert f"{80 / cells:.1%} Terminal closure 80 of {cells:,} cells" in text(overview)
    axis = 10 * sum(entry.axis == "RA" for entry in studies.INDICATORS.values())
    counts = [str(axis), f"10 ({10 / axis:.1%})", f"80 ({80 / axis:.1%})"]
    assert ["Regional governance RA", *counts] in rows(overview)
    assert len(overview.xpath("//figure")) == 6


def test_the_starters_overview_says_what_one_command_would_add(starter):
    said = text(page(starter, "index.html"))
    cells, count = map(
        int, re.search(r"up to (\d+) more values of (\d+) indicators", said).groups()
    )
    assert cells == 10 * count and count >= 65 - 8
    assert "terriscan start . --fetch" in said


def test_closure_by_group_pools_the_cities_of_a_country(varied):
    # Demography has 16 indicators. Of Morocco's two cities, one has its census: 1 in 32.
    for figure, name, share in (("city", ARABIC, "6"), ("country", "Morocco", "3")):
        _, heads, *body = rows(page(varied, "progress.html").get_element_by_id(f"figure-{figure}"))
        assert next(row for row in body if row[0] == name)[heads.index("Demography")] == share


def test_the_overview_shows_the_decision_that_is_pending(varied):
    [question] = Study(varied).inbox()["questions"]
    assert question["text"] in text(page(varied, "index.html"))


def test_the_galaxy_has_a_star_for_each_indicator_and_marks_from_the_journal(starter):
    galaxy = page(starter, "galaxy.html")
    stars = galaxy.xpath("//svg//a[starts-with(@href, 'indicators/')]")
    lit = {star.get("href") for star in stars if star.xpath("circle[@fill='#fff']")}
    assert len({star.get("href") for star in stars}) == len(stars) == len(studies.INDICATORS)
    assert lit == {f"indicators/RA-US{number}.html" for number in range(1, 9)}
    assert len(galaxy.xpath("//svg/path[@fill='#4fe0b0']")) == 8


def test_a_star_is_dimmer_where_fewer_cities_are_closed(varied):
    star = "//svg//a[@href='indicators/{}.html']/circle[@fill='#fff']/@opacity"
    galaxy = page(varied, "galaxy.html")
    [one_city], [two_cities] = (galaxy.xpath(star.format(code)) for code in ("RA-GT1", "RA-DE1"))
    assert float(one_city) < float(two_cities) < 1


def test_a_number_is_two_clicks_from_its_formula_and_notebook(varied):
    [link] = page(varied, "cities/ALPHA.html").xpath("//table//a[b='3,200']/@href")
    cell = page(varied, f"cities/{link}")
    assert cell.xpath("//code[@class='formula']/text()") == ["people"]
    [notebook] = cell.xpath("//a[contains(@href, '#notebook')]/@href")
    lot = page(varied, notebook.removeprefix("../../").removesuffix("#notebook"))
    assert "Population from a grid" in text(lot)
    assert lot.xpath("//img[starts-with(@src, 'data:image/png')]")


def test_a_cited_value_shows_its_excerpt(varied):
    code = Study(varied).show("GAMMA", "census_population")["indicator"]
    [excerpt] = page(varied, f"cells/GAMMA/{code}.html").xpath("//blockquote")
    assert excerpt.xpath(".//mark/text()") == ["12345"]
    assert f"Row {ARABIC} Column Population 2020" in text(excerpt)
    assert "census.csv , row 2" in text(excerpt)
    assert HOSTILE in text(excerpt)


def test_names_stay_text_in_their_own_direction(varied):
    city = page(varied, "cities/DELTA.html")
    assert city.xpath("//h1/bdi/text()") == [HOSTILE]
    assert VIETNAMESE in city.xpath("//bdi/text()")
    assert {HOSTILE, ARABIC} <= set(page(varied, "progress.html").xpath("//a[@dir='auto']/text()"))


def test_the_frontier_keeps_its_kinds_apart(varied):
    frontier = page(varied, "frontier.html")
    absences, barriers, leads, annex = (
        text(frontier.get_element_by_id(kind))
        for kind in ("absences", "barriers", "leads", "annex")
    )
    assert "No figure for 2015–2024 is published at the city tier in the 4 sources" in absences
    assert ARABIC in absences and HOSTILE not in absences
    assert "a login" in barriers and "Alpha" in barriers and "ask the port" not in barriers
    assert "ask the port" in leads and "a login" not in leads and ARABIC not in leads + barriers
    assert "23,456" in annex and "23,456" not in text(page(varied, "cities/DELTA.html"))


def test_the_appendix_names_licences_and_checksums(varied):
    appendix, receipt = text(page(varied, "methods.html")), Study(varied).show("ALPHA", "RA-DE1")
    assert "Credit: GeoNames . Licence: CC BY 4.0" in appendix
    assert "Credit: Synthetic . Licence: not recorded" in appendix
    assert receipt["envelope"]["sha256"] in appendix and receipt["definition"] in appendix
    assert receipt["sources"][0]["sha256"] in appendix


def test_values_on_different_perimeters_are_not_ranked_together(varied):
    indicator = page(varied, "indicators/RA-DE1.html")
    assert "These values mix perimeters." in text(indicator)
    assert [row[0] for row in rows(indicator)[1:]] == ["Not ranked", "", ""]
    for name in (
        "indicators/RA-DE1.html",
        "cities/BETA.html",
        "cells/BETA/RA-DE1.html",
        "values.html",
    ):
        assert "the same basis (measured in a disc)" in text(page(varied, name))


def test_a_stale_cell_loses_its_rank_and_other_pages_are_left_alone(copied, tmp_path):
    before = reports.files(copied.path)
    copied.envelope_add("ALPHA", studies.write_outline(tmp_path / "new.geojson", studies.square(5)))
    copied.report()
    [alpha] = (row for row in rows(page(copied.path, "indicators/RA-DE1.html")) if "Alpha" in row)
    assert alpha[:5] == [
        "",
        "Alpha",
        "3,200 people",
        "An input has changed since it was made.",
        "stale",
    ]
    assert "This cell is stale" in text(page(copied.path, "cells/ALPHA/RA-DE1.html"))
    after = reports.files(copied.path)
    kept = ("cells/GAMMA/RA-DE2", "cities/GAMMA", "indicators/RA-GT1", "lots/0001")
    assert all(after[f"{name}.html"] == before[f"{name}.html"] for name in kept)
