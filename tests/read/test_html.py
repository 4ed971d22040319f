"""A page is read as a browser shows it. All the figures are made up."""

import pytest

from terriscan_lib.model.quotes import Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find

LINKED = '<link rel="stylesheet" href="site.css">'


def page(
    cell="22761",
    css="",
    head="",
    row="<tr><td>Borsund</td><td>18904</td><td>{}</td></tr>",
    columns="",
):
    return f"""<!doctype html><html><head><style>{css}</style>{head}</head><body>
<table><caption>Resident population by town</caption>{columns}
<tr><th>Town</th><th>2014</th><th>2024</th></tr>
<tr><td>Arvella</td><td>41250</td><td>48317</td></tr>{row.format(cell)}
<tr><td>Caldrin</td><td>73112</td><td>80455</td></tr></table></body></html>"""


def cite(text, value, year=2024, **spot):
    locator = Locator(**spot or {"table_row": 3, "column": 3})
    return check(
        open_document(text.encode(), "t.html"), locator, value=value, places=["Borsund"], year=year
    )


def found(text):
    document = open_document(text.encode(), "t.html")
    return [
        one.excerpt.value
        for one in find(document, places=["Borsund"], about="population", year=2024)
    ]


HIDING = [
    "display:none",
    "DISPLAY: None !important; display: inline",
    "visibility:hidden",
    "font-size:0",
    "font: 0/0 a",
    "opacity:0.0",
    "color:transparent",
    "color:#FFF",
    "color:red;background:rgb(255,0,0)",
    "position:absolute;left:-9999px",
    "position:absolute;width:1px;height:1px;overflow:hidden",
    "position:absolute;clip:rect(0, 0, 0, 0)",
    "clip-path:inset(50%)",
    "display:inline-block;text-indent:-999em",
    "display:inline-block;transform:scale(0)",
    "text-decoration:line-through",
]


@pytest.mark.parametrize(
    "text",
    [
        *(page(f'<span style="{style}">9</span>22761') for style in HIDING),
        *(page('<i class="k">9</i>22761', f"td > i.k, #x {{{style}}}") for style in HIDING[:3]),
        *(page(f"<{tag}>9</{tag}>22761") for tag in ("s", "del", "template", "script", "noscript")),
        page("<b hidden>9</b>22<!-- 9 -->761"),
        page('<i class="k">9</i>22761', "@media screen and (min-width: 48em) {.k {display: none}}"),
        page('<i class="sr-only">9</i>22761', head=LINKED),
        page('<p style="font-size:0">9<b style="font-size:12px">22761</b></p>'),
        page('<p style="visibility:hidden">9<b style="visibility:visible">22761</b></p>'),
        *(page(f"22761<{tag}>9</{tag}>") for tag in ("sup", "sub")),
        *(
            page(f"22761<sup><a href='#n'>{mark}</a></sup>")
            for mark in ("[9]", "9, 12", "b", "†", "note 9")
        ),
        page('22761<span style="vertical-align:super">9</span>'),
        page('22761<i class="n">9</i>', ".n {position: relative; top: -.5em; font-size: 75%}"),
        page("<sup>9</sup>22761"),
    ],
    ids=lambda text: text.partition("18904</td>")[2].partition("</tr>")[0],
)
def test_an_unseen_or_raised_digit_is_no_part_of_the_number(text):
    assert cite(text, 22761).holds
    assert [cite(text, wrong).outcome for wrong in (922761, 227619, 9)] == ["refuted"] * 3
    assert found(text) == [22761]


@pytest.mark.parametrize(
    "text",
    [
        page("<b>22</b><span>761</span>"),
        page('22<span style="margin-left:.25em">761</span>'),
        page("22\n  761"),
        page("<div><p>22761</p></div><br>"),
        page("22761<br><sup>a</sup>"),
        page('<i aria-hidden="true">22761</i>'),
        page('<i class="k">22761</i>', "@media print, (max-width: 600px) {.k {display: none}}"),
        page(
            '<i class="k on">22761</i>',
            ".k.on {display: inline} .k {display: none} i:hover {opacity: 0}",
        ),
        page('<i class="d-none d-md-inline">22761</i>', head=LINKED),
        page('<i class="sr-only">22761</i>'),
        page('<i style="color:#fff">22761</i>', head=LINKED),
        page('<i style="color:#fff">22761</i>', "table {background: navy}"),
        page(css="body {display: none} td {width: 1px; overflow: hidden} td:::{x"),
    ],
    ids=lambda text: "",
)
def test_what_shows_is_read(text):
    assert cite(text, 22761).holds


@pytest.mark.parametrize(
    "text",
    [
        *(page(f"<{tag}>227</{tag}><{tag}>615</{tag}>") for tag in ("p", "div", "li", "h4")),
        page("227<br>615"),
        page("227<div>615</div>"),
        page("227<hr>615"),
        page("<pre>227\n615</pre>"),
        page("<i>227</i><i>615</i>", "i {display: block}"),
        page('<div style="display:flex;flex-direction:column"><i>227</i> <i>615</i></div>'),
        page('227 <i style="float:right">615</i>'),
        page("227<small>615</small>"),
    ],
    ids=lambda text: "",
)
def test_stacked_numbers_are_not_one(text):
    assert {cite(text, value).outcome for value in (227615, 227, 615)} == {"undecidable"}


@pytest.mark.parametrize(
    "text",
    [
        page(row="<tr hidden><td>Borsund</td><td>18904</td><td>{}</td></tr>"),
        page(css="tr:nth-of-type(3) {visibility: collapse}"),
        page(css="tr > :nth-child(3) {display: none}"),
        page(css="table {display: none}"),
        page(columns='<colgroup><col span="2"><col style="visibility:collapse"></colgroup>'),
        page("<del>22761</del>"),
    ],
    ids=range(6),
)
def test_a_hidden_cell_goes_to_a_person(text):
    verdict = cite(text, 22761)
    assert (verdict.outcome, verdict.excerpt.value) == ("undecidable", 22761)
    assert "cannot be seen" in verdict.reasons[0]
    assert found(text) == []


def test_cells_move_up_past_a_hidden_one_and_keep_their_locators():
    text = page(
        row="<tr hidden><td>x</td></tr>"
        "<tr><td>Borsund</td><td hidden>7</td><td>18904</td><td>{}</td></tr>"
    )
    assert cite(text, 22761, table_row=4, column=4).holds
    assert cite(text, 18904, table_row=4, column=3).outcome == "refuted"
    assert not cite(text, 7, 2014, table_row=4, column=2).holds


def test_signs_that_a_style_writes():
    minus = page('<i class="fall">5.2</i>', r'.fall::before {content: "\2212"}')
    assert (cite(minus, -5.2).outcome, cite(minus, 5.2).outcome) == ("holds", "refuted")
    unit = page('<i data-u="%">64</i>', "i:after {content: attr(data-u)}")
    assert cite(unit, 64).excerpt.unit == "%"


def test_running_text():
    text = """<html><body><p hidden>In 2024 Borsund had 19999 residents.</p>
<p>In 2024 Borsund had <s>19999</s> <b hidden>9</b>22761<sup>2</sup> residents.</p>
<p>In 2024 Borsund built 227<br>615 dwellings.</p>
<p>In 2024 Borsund spent 5.2<sup>a</sup> million dollars.</p></body></html>"""
    assert "cannot be seen" in cite(text, 19999, line=1).reasons[0]
    assert cite(text, 22761, line=2).holds
    wrong = [(19999, 1), (19999, 2), (922761, 2), (227612, 2), (227615, 3)]
    assert not any(cite(text, value, line=line).holds for value, line in wrong)
    assert cite(text, 5.2, line=4).excerpt.scale == 10**6
    assert "19999" not in open_document(text.encode(), "t.html").text


@pytest.mark.parametrize("mark", ["1", "[12]", "a, b", "note 1", "†"])
def test_a_note_is_no_part_of_a_name(mark):
    text = page().replace("Borsund", f"Salem<sup>{mark}</sup>").encode()
    spot = Locator(table_row=3, column=3)
    assert check(open_document(text, "t"), spot, value=22761, places=["Salem"], year=2024).holds


@pytest.mark.parametrize(
    ("text", "shown"), [("<html><body></body></html>", ""), ("<html></html><p>More</p>", "More")]
)
def test_pages_with_little_in_them(text, shown):
    assert open_document(text.encode(), "t").text == shown
