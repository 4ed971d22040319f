import json
import re
from importlib import resources

import lxml.html
import pytest
from report import reports
from report.example import EXAMPLE

from terriscan_lib.exports import gaps
from terriscan_lib.exports.site import notebooks
from terriscan_lib.exports.site.rendering import spelled
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State, Try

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


def rendered(*outputs, prose=""):
    cells = [
        {"cell_type": "markdown", "source": prose},
        {"cell_type": "code", "source": "'<b>'", "outputs": outputs},
    ]
    blocks = notebooks.blocks(json.dumps({"cells": cells}).encode(), linked=True)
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
        '<math href="x"><mi xlink:href="x" onclick="alert(1)">a</mi></math>',
        r"$\href{http://127.0.0.1/x}{a} \text{<script>alert(1)</script>}$",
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


def test_tex_is_set_as_maths_and_money_is_not():
    shown = rendered(
        {"data": {"text/latex": r"$$\frac{a}{b}$$"}},
        prose=r"It is $1 - (H - \ln 4)^2$, at $5 to $10 a day. Faulty: $a^$, and code: `$x$`.",
    )
    assert shown.xpath("//math[@display='inline']//msup") and shown.xpath("//math//mfrac")
    assert "at $5 to $10 a day" in shown.text_content() and "\\" not in shown.text_content()
    assert shown.xpath("//code/text()") == ["a^", "$x$"]


def test_a_setting_is_spelled_out_at_any_depth():
    setting = {"kinds": [{"name": "health", "tags": ["a=b", "c=d"]}], "wet": False, "to": None}
    assert spelled(setting, Words("en")) == "kinds: (name: health; tags: a=b, c=d); wet: no; to: –"


@pytest.mark.parametrize(
    ("stored", "told"),
    [
        ("(0.0, 60000.0)", "(0 to 60,000)"),
        ("(-1.5, None)", "(≥ -1.5)"),
        ("(None, 1e+16)", "(≤ 1e+16)"),
    ],
)
def test_a_trys_limits_are_told_in_words(stored, told):
    said = "7 m is outside the plausible band "
    attempt = Try(lot="0002", outcome="out_of_band", reason=said + stored, basis="0" * 64)
    assert gaps.reason(None, None, attempt) == said + told


def test_the_example_is_small_and_whole():
    assert sum(file.stat().st_size for file in EXAMPLE.rglob("*") if file.is_file()) < 600_000
    assert list(reports.faults(EXAMPLE)) == []
