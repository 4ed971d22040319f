"""No English of the product's is left in what it writes, for this release's studies or older."""

from pathlib import Path

import pytest
from languages import english
from report import reports
from support import studies

from terriscan_lib import Study
from terriscan_lib.exports import thesis
from terriscan_lib.exports.thesis import html
from terriscan_lib.languages.words import Words
from terriscan_lib.store import layout

RELEASES = Path(__file__).parents[1] / "releases"
# What the people of these studies wrote themselves.
OWN = (
    *("The tester", "The researcher", "Withdraw it", "Count it", "It follows the order."),
    *("These beds are planned.", "It is the total.", "The disc is too small.", "(city)"),
    *("A test of a researcher's own method.", "A study", "They are open now."),
    # And the keys of the starter's files that they changed.
    *("(languages, producers)", "indique kind", "indique unit", "indique formula"),
)


def pages(study):
    files = (study.path / layout.REPORT).rglob("*.*")
    return [(file.name, file.read_bytes()) for file in files]


@pytest.mark.parametrize(("release", "language"), [("0.1.0", "fr"), ("0.1.0-methods", "es")])
def test_a_released_study_is_translated(release, language, tmp_path):
    studies.git(tmp_path, "clone", RELEASES / f"{release}.bundle", "study")
    study = Study(tmp_path / "study", **studies.QUIET)
    reports.render(study, language)
    assert len(pages(study)) > 200
    assert english.left(pages(study), language, study._ledger, OWN) == {}
    shown = b"".join(data for _, data in pages(study)).decode()
    assert Words(language).notice in shown and "The tester" in shown


def test_a_report_with_its_figures_and_a_thesis_are_translated(study):
    study.report(language="pt", title="A study")
    made = pages(study)
    for name in ("comparison", "methods"):
        document = thesis.document(study._matrix, name, words=Words("pt"))
        made.append((f"{name}.html", html.write(document).encode()))
    assert english.left(made, "pt", study._ledger, OWN) == {}


@pytest.mark.parametrize(
    "page",
    [
        "<p>Il manque a source of built_up</p>",
        '<p><a title="Closure by group">Clôture</a></p>',
        "<p>Valeurs <small>stale</small></p>",
    ],
)
def test_the_search_finds_english(measured, page):
    assert english.left([("a.html", page.encode())], "fr", Study(measured)._ledger)
