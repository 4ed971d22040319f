"""The report says what holds today, in words that a reader can follow."""

import re

from report.reports import page, render, rows, text
from support import studies
from support.publications import CENSUS, write

from terriscan_lib import Study


def every_page(root):
    folder = root / "outputs/report"
    return {f.relative_to(folder).as_posix(): page(root, f) for f in folder.rglob("*.html")}


def test_only_open_questions_wait_and_each_mention_leads_to_its_question(revised):
    still_open = {question["id"] for question in Study(revised).inbox()["questions"]}
    waiting = set()
    for name, shown in every_page(revised).items():
        for question in re.findall(r"wait in question (\d+-\d+)", text(shown)):
            waiting.add(question)
            assert shown.xpath(f"//a[contains(@href, '#question-{question}')]"), name
    assert waiting and waiting <= still_open
    assert "now settled" in text(page(revised, "cells/ALPHA/RA-DE2.html"))


def test_a_pending_decision_leads_to_its_cells_and_has_no_terminal_text(revised):
    shown = page(revised, "decisions.html")
    [beds] = shown.xpath("//section[contains(h2, 'beds.csv')]")
    assert {"cities/ALPHA.html", "cells/ALPHA/ULV-PS1.html"} <= set(beds.xpath(".//a/@href"))
    assert not re.search(r"--\w|hospital_beds|\[1\]", text(shown))


def test_an_old_hunt_is_titled_by_what_it_read(revised):
    [hunt] = (entry for entry in Study(revised).log()["entries"] if entry["action"] == "hunt")
    assert hunt["summary"].endswith("for 4 cities")
    assert not [name for name, one in every_page(revised).items() if hunt["summary"] in text(one)]
    lot = page(revised, f"lots/{hunt['lot']}.html")
    assert text(lot.find(".//h1")) == "Search beds.csv and 2 other documents for figures"
    assert re.search(r"Cities concerned Alpha ,\W+Beta Questions", text(lot))
    for printed in (Study(revised).log(), Study(revised).log(hunt["lot"])):
        assert text(lot.find(".//h1")) in str(printed) and hunt["summary"] not in str(printed)


def test_a_document_that_could_not_be_read_is_a_barrier_and_not_untried(revised):
    code = Study(revised).show("BETA", "literacy_rate")["indicator"]
    frontier = text(page(revised, "frontier.html").get_element_by_id("barriers"))
    assert re.search(r"Beta [^.]* unknown\.csv", frontier)
    assert "unknown.csv" in text(page(revised, "cities/BETA.html"))
    indicator = page(revised, f"indicators/{code}.html")
    assert "Beta" in text(indicator.get_element_by_id("barriers").getnext())
    assert "Beta" not in text(indicator.get_element_by_id("untried"))
    assert "unknown.csv" in str(Study(revised).show("BETA", "literacy_rate"))


def test_a_file_that_could_not_be_opened_is_a_barrier_until_it_is_read(revised, tmp_path):
    study, barrier = studies.copy(revised, tmp_path / "study"), "damaged.pdf could not be opened."
    assert barrier in text(page(revised, "frontier.html").get_element_by_id("barriers"))
    assert barrier in study.show("ALPHA", "literacy_rate")["barriers"]
    assert study.show("GAMMA", "literacy_rate")["barriers"] == []  # it is in another country
    converted = write(tmp_path, "damaged.csv", CENSUS.replace("40000", "41000"))
    study.hunt(converted, producer="Synthetic", city="ALPHA", indicator="literacy_rate")
    assert barrier not in study.show("ALPHA", "literacy_rate")["barriers"]
    assert barrier in study.show("BETA", "literacy_rate")["barriers"]


def test_a_doubt_changes_no_number_and_stays_with_an_earlier_value(revised, tmp_path):
    study = studies.copy(revised, tmp_path / "study")
    [change] = (
        one
        for one in study.diff("draft")["cells"]
        if (one["city"], one["name"]) == ("BETA", "population")
    )
    assert change["after"]["doubt"] and change["before"]["text"] == change["after"]["text"]
    studies.write_order(study, action="withdraw", summary="No", cells={"BETA": ["population"]})
    [question] = study.run()["questions"][-1:]
    study.decide(question, "accept", reason="It is wrong.")
    study.run()
    shown = study.show("BETA", "population")
    assert change["after"]["doubt"] in [old.get("doubt") for old in shown["earlier"]]
    assert "(in doubt)" in str(shown)
    render(study)
    assert change["after"]["doubt"] in text(page(study.path, "cells/BETA/RA-DE1.html"))


def test_the_researchers_words_stay_as_typed_in_another_language(copied):
    render(copied, "fr")
    said = " ".join(map(text, every_page(copied.path).values()))
    assert "Remove duplicates" in said and "Supprimer duplicates" not in said


def test_an_audit_is_marked_once_its_values_change(revised):
    results = [row[2] for row in rows(page(revised, "audits.html"))[1:] if len(row) > 1]
    assert results[0] == "passed" and results[1].startswith("passed out of date")
    first = page(revised, "index.html")
    assert text(first).count("out of date") == 1
    [lot] = first.xpath("//p[span='out of date']/a/@href")
    assert "out of date" in text(page(revised, lot))


def test_no_page_prints_a_python_value_or_tex(starter, revised):
    for root in (starter, revised):
        for name, shown in every_page(root).items():
            for code in shown.xpath("//pre"):
                code.drop_tree()
            assert not re.search(r"\{'|\['|', '|\bNone\b(?![ :])|\\(sum|ln)", text(shown)), name


def test_a_notebook_shows_every_row_that_it_proposes(starter):
    table = page(starter, "lots/0002.html").xpath("//div[@class='notebook']//table")[-1]
    assert len(table.xpath("tbody/tr")) == 80
