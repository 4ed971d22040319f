"""The Audits page, and the pages of lots that change no cell."""

from report import reports
from report.reports import HOSTILE, add_lot, add_run, page, render, rows, text

from terriscan_lib.audit import evaluation
from terriscan_lib.languages.words import Words
from terriscan_lib.model.calls import Agent
from terriscan_lib.store import layout

ACTIONS = ("incident", "arbitrate", "draft", "brief", "requalify", "night")


def test_a_study_with_no_audit_says_so(starter):
    assert "No audit has been run" in text(page(starter, "audits.html"))


def test_every_run_and_every_kind_of_lot_has_its_page(study):
    passed = add_run(study, "operations", passed=True, examined=1200)
    add_run(study, "operations", passed=False, examined=0)
    add_lot(study, "audit", "isolated", name="mine")
    for _ in range(2):
        last = add_run(
            study, "sample", passed=False, examined=5, figures={"disposition": "exploratory"}
        )
    with (writer := study._writer()).turn():
        evaluation.withdraw_run(writer, last, "The wrong sheet.")
    agents = [Agent(role="graver", configured_model="asked", served_model=HOSTILE)]
    agents.append(Agent(role="reviewer", configured_model="unnamed"))
    empty = add_lot(study, "requalify", "empty", agents=agents)
    others = [add_lot(study, action) for action in ACTIONS]

    results = {
        "en": ["unfinished", "not applicable", "passed", "failed withdrawn", "failed exploratory"],
        "fr": ["inachevé", "sans objet", "réussi", "échec retirée", "échec exploratoire"],
    }
    for language in results:
        render(study, language)
        shown, words = page(study.path, "audits.html"), Words(language)
        assert [row[2] for row in rows(shown)[1:] if len(row) > 1] == results[language]
        assert HOSTILE in text(shown) and "The wrong sheet." in text(shown)
        assert shown.xpath(f"//a[@href='lots/{passed}.html#notebook']")
        lot = text(page(study.path, f"lots/{empty}.html"))
        assert (
            words("This lot was left empty for lack of evidence, and changed no cell.") in lot
            and f"{words.stored('graver')} · {HOSTILE}" in lot
        )
        assert "unnamed " + words("as configured; the server did not name its model") in lot
        assert all("A lot of" in text(page(study.path, f"lots/{one}.html")) for one in others)
    faults = set(reports.faults(study.path / layout.REPORT))
    assert faults <= {"nothing leads to notebook.html"}, "only a figure leads there"
