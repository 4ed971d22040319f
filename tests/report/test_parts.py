import json
import re
from importlib import resources

import lxml.html
import pytest
from report import reports
from report.example import EXAMPLE

from terriscan_lib.exports.site import pages
from terriscan_lib.exports.site.sections import compare
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State

SITE = resources.files("terriscan_lib.exports.site")


def test_states_have_the_same_names_and_colours_everywhere():
    style = (SITE / "style.css").read_text("utf-8")
    assert all(Words("en").state(state) == state.shown for state in State)
    assert all(f".{state} {{ --state: {colour}; }}" in style for state, colour in COLOURS.items())


@pytest.mark.parametrize(
    ("rate", "english", "french"),
    [
        (80 / 1420, "5.6%", "5,6\u202f%"),
        (0, "0.0%", "0,0\u202f%"),
        (1, "100.0%", "100,0\u202f%"),
        (1 / 142_000, "<0.1%", "<0,1\u202f%"),
        (1 - 1 / 142_000, ">99.9%", ">99,9\u202f%"),
        (None, "–", "–"),
    ],
)
def test_a_rate_is_never_rounded_to_none_or_all(rate, english, french):
    assert (Words("en").percent(rate), Words("fr").percent(rate)) == (english, french)


def row(city, value, **facts):
    return {"city": city, "value": value, "stale": False, "comparable": True, "mixed": None} | facts


def test_ties_share_a_rank_and_only_fresh_comparable_values_have_one():
    rows = [row("A", 0), row("B", 5), row("C", 5), row("D", -1), row("E", None)]
    found = compare([*rows, row("F", 9, stale=True), row("G", 9, comparable=False)])
    assert found.ranks == {"B": 1, "C": 1, "A": 3, "D": 4}
    assert list(found.rows) == list("BCADFGE")
    assert compare([row("A", 1)]).ranks == {}


def rendered(*outputs, prose=""):
    cells = [
        {"cell_type": "markdown", "source": prose},
        {"cell_type": "code", "source": "'<b>'", "outputs": outputs},
    ]
    blocks = pages.notebook_blocks(json.dumps({"cells": cells}).encode(), linked=True)
    return lxml.html.fromstring(f"<div>{''.join(html for _, html in blocks)}</div>")


@pytest.mark.parametrize(
    "html",
    [
        "<script>alert(1)</script>",
        '<img src="http://127.0.0.1/x.png" onerror="alert(1)">',
        '<img src="../../secret.png" srcset="//127.0.0.1/x 2x">',
        '<a href="javascript:alert(1)">x</a><a href="data:text/html,x">x</a>',
        '<a href="https://127.0.0.1/cities/A.html">x</a>',
        '<style>@import "x";</style><link rel="stylesheet" href="x.css">',
        '<meta http-equiv="refresh" content="0;url=http://127.0.0.1/"><iframe src="x"></iframe>',
        '<table><tr><td style="background:url(http://127.0.0.1/x)">1</td></tr></table>',
        '<svg onload="alert(1)"><image href="x"/><rect fill="url(http://127.0.0.1/x)"/></svg>',
        "</div></main><form action=x>",
    ],
)
def test_a_notebook_can_load_and_run_nothing(html):
    shown = rendered({"data": {"text/html": f"{html}<p>kept</p>"}}, prose=f"{html}\n\n![a](x.png)")
    assert "kept" in shown.text_content()
    assert not shown.xpath("//script|//style|//link|//meta|//iframe|//form|//image")
    assert not [value for value in shown.xpath("//@*") if re.search(r"127|alert|x\b|png", value)]


def test_plain_outputs_and_code_stay_text():
    shown = rendered(
        {"text": ["<i>out</i>"]},
        {"data": {"text/plain": "<i>repr</i>"}},
        {"ename": "Error", "evalue": "\x1b[31m<i>why</i>"},
        {"data": {"image/png": '"><i>'}},
        {"data": {"image/svg+xml": "<svg><i/></svg>"}},
    )
    assert not shown.xpath("//i|//b|//svg") and len(shown.xpath("//img")) == 2
    assert shown.text_content() == "'<b>'\n<i>out</i><i>repr</i>Error: <i>why</i>"


def test_the_example_is_small_and_whole():
    assert sum(file.stat().st_size for file in EXAMPLE.rglob("*") if file.is_file()) < 600_000
    assert list(reports.faults(EXAMPLE)) == []
