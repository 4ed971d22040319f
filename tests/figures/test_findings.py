"""The figures for a thesis, read back from what was drawn."""

import io
import json
from itertools import combinations

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pypdfium2
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from support import studies
from support.planted import CODES, KINDS
from typer.testing import CliRunner

from terriscan_lib import Study
from terriscan_lib.cli import application
from terriscan_lib.figures import choropleth, lettering
from terriscan_lib.model.errors import BadInput

pytestmark = pytest.mark.filterwarnings("error:Glyph")
PAIR = ["population_density", "population_concentration"]
FOUR = ["population", "weighted_density", *PAIR]
REQUESTS = {
    "compare": ("compare", {"indicator": FOUR}),
    "map": ("map", {"indicator": PAIR}),
    "panel": ("map", {}),
    "layers": ("map", {"indicator": "population", "layers": True, "city": CODES[:6]}),
    "scatter": ("scatter", {"indicator": PAIR}),
    "trend": ("trend", {"indicator": ["population", "weighted_density"]}),
    "profile": ("profile", {"city": "D03"}),
    "typology": ("typology", {"indicator": PAIR}),
}


def written(figure):
    """Each text, from the top down."""
    texts = [one for one in figure.artists if isinstance(one, Text)]
    return [one.get_text() for one in sorted(texts, key=lambda one: one.get_position()[1])]


def notes(figure):
    return " ".join(figure.reply["notes"])


def boxes(figure):
    """Each text that is drawn, with its box in pixels."""
    FigureCanvasAgg(figure)
    ticks = [one for axes in figure.axes for one in axes.get_xticklabels() + axes.get_yticklabels()]
    texts = [one for one in [*figure.artists, *ticks] if isinstance(one, Text) and one.get_text()]
    with mpl.rc_context({"text.hinting": "no_hinting"}):
        return [(one.get_text(), one.get_window_extent()) for one in texts]


@pytest.mark.parametrize(("width", "language"), [(8, "fr"), (17, "en")])
@pytest.mark.parametrize("name", REQUESTS)
def test_each_figure_fits_a4_and_no_text_overlaps_or_is_cut(planted, name, width, language):
    kind, options = REQUESTS[name]
    figure = planted.figure(kind, width=width, language=language, **options)
    across, down = figure.get_size_inches() * 2.54
    assert across == pytest.approx(width) and down <= 23.001
    found = boxes(figure)
    page = figure.bbox.padded(1)
    assert [
        text for text, box in found if not all(page.contains(*at) for at in box.corners())
    ] == []
    inked = [(text, box.expanded(0.96, 0.6)) for text, box in found]
    assert [(a, b) for (a, one), (b, other) in combinations(inked, 2) if one.overlaps(other)] == []
    assert not [text for text, _ in found if "e+" in text or "1e" in text]
    assert "Synthetic" in notes(figure)
    assert ("modèle de langage" in " ".join(written(figure))) == (language == "fr")


def test_bars_keep_the_order_asked_and_a_gap_has_none(planted):
    cities = ["D08", "D24", "D01", "D16"]
    figure = planted.figure("compare", indicator=FOUR[::-1], city=cities, width=10)
    texts = written(figure)
    assert texts.index("Population concentration") < texts.index("Population (grid)")
    assert [text for text in texts if text.startswith("District")][:3] == [
        f"District {number}" for number in (8, 1, 16)
    ]
    lengths = [bar.get_width() for bar in figure.axes[-1].patches]
    assert lengths == [planted.show(city, "population")["value"] for city in ("D08", "D01", "D16")]
    assert texts.count("No value: District 24.") == 4


def test_too_many_rows_are_folded_and_none_is_lost(planted):
    figure = planted.figure("compare", indicator=FOUR, width=10)
    axes = figure.axes[0]
    folded = sum(len(strokes.get_segments()) for strokes in axes.collections)
    assert folded and folded + len(axes.patches) == 23 and f"{folded} others" in written(figure)
    with pytest.raises(BadInput, match="would not be legible on an A4 page"):
        planted.figure("compare", indicator=FOUR, city=CODES, width=10)


def test_names_are_drawn_as_they_are_written(planted):
    figure = planted.figure("compare", indicator="population", city=CODES[:6])
    page = pypdfium2.PdfDocument(figure.to_bytes("pdf"))[0]
    text = page.get_textpage().get_text_range()
    assert "Thủ Dầu Một" in text and "Pay $5 or $6" in text and "R&D <b>" in text
    assert "adis" in text.lower().replace("'", ""), "a script that the font lacks is transliterated"
    # Joined letters are narrower than the same letters standing alone.
    [arabic] = [box for name, box in boxes(figure) if "مدينة" in name]
    assert arabic.width / figure.dpi * 2.54 < 0.9 * lettering.width("مدينة نصر")


def test_values_left_out_have_a_reason_and_no_bar(measured):
    figure = Study(measured).figure("compare", indicator="population")
    texts = written(figure)
    assert texts.index("Not compared") < texts.index("Alpha") and not figure.axes
    assert "* (b)" in texts and "(b)\u00a0No other city's value has the same basis" in notes(figure)
    assert "The city's outline is provisional." in notes(figure)


def test_a_rank_has_no_bar_and_the_gazetteer_is_credited(starter):
    study = Study(starter)
    figure = study.figure("compare", indicator=["national_rank", "gazetteer_population"])
    ranks, people = figure.axes
    assert not ranks.patches and len(ranks.lines) == len(people.patches) == 10
    assert written(figure).count("*") == 20 and "Data: GeoNames." in notes(figure)
    names = [text for text in written(figure) if text in ("Bouaké", "Sheikh Zayed")]
    assert names[0] == "Bouaké" and names[-1] == "Sheikh Zayed"
    world = study.figure("map", indicator="gazetteer_population")
    assert sum(": " in text and text.endswith("*") for text in written(world)) == 10
    assert "Natural Earth" in notes(world)


def test_twelve_indicators_still_export(starter, tmp_path):
    study = Study(starter)
    table = study.table().sort_values("value", na_position="last")
    study.export(tmp_path / "many.pdf", indicator=list(table["name"].unique()[:12]))
    assert pypdfium2.PdfDocument(tmp_path / "many.pdf")[0].get_height() / 72 * 2.54 <= 23.001


def test_classes_darken_in_grey_and_cover_the_values(planted):
    greys = [Image.new("RGB", (1, 1), c).convert("L").getpixel((0, 0)) for c in choropleth.RAMP]
    assert max(np.diff([255, *greys])) < -25
    figure = planted.figure("map", indicator="population")
    ends = [text.replace(",", "").split(" – ") for text in written(figure) if " – " in text]
    limits = [float(number) for pair in ends for number in pair]
    values = [planted.show(city, "population")["value"] for city in KINDS]
    assert len(ends) == 5 and limits == sorted(limits)
    assert (limits[0], limits[-1]) == pytest.approx((min(values), max(values)), rel=0.005)
    assert "No value" in written(figure)
    assert sum(bool(getattr(one, "get_hatch", bool)()) for one in figure.artists) == 2


def test_a_layer_has_north_at_the_top(planted):
    figure = planted.figure("map", indicator="population", city="D16", layers=True, width=8)
    pixels = np.asarray(Image.open(io.BytesIO(figure.to_bytes("png", 100))).convert("RGB"), int)
    orange = np.argwhere(np.abs(pixels - (213, 94, 0)).sum(axis=2) < 60)
    peak = np.argwhere(np.abs(pixels - (8, 29, 88)).sum(axis=2) < 45)
    (top, left), (row, column) = orange.min(axis=0), np.median(peak, axis=0)
    side = orange[:, 1].max() - left
    assert 0 < row - top < side / 3 and 0 < column - left < side / 3


def test_no_line_crosses_a_break(planted):
    figure = planted.figure("trend", indicator="population", city="D01")
    joined = [list(one.get_xdata()) for one in figure.axes[0].lines if one.get_linestyle() == "-"]
    assert joined == [[2010], [2015, 2020]] and "Synthetic (New; Old)" in notes(figure)
    assert "A break before 2015 (change of product): District 1." in notes(figure)


def test_a_profile_ranks_the_city_in_the_whole_panel(planted):
    values = {city: planted.show(city, "population")["value"] for city in KINDS}
    largest = max(values, key=values.get)
    figure = planted.figure("profile", city=largest, indicator=["population", "literacy_rate"])
    assert "Rank 1 of 23" in written(figure) and "No value" in written(figure)


def test_a_scatter_plot_leaves_out_a_city_with_no_value(planted):
    figure = planted.figure("scatter", indicator=PAIR)
    assert sum(len(line.get_xdata()) for line in figure.axes[0].lines) == 23
    assert "No value: District 24." in notes(figure)


def test_the_typology_finds_the_planted_kinds(planted, tmp_path):
    words = ["figure", "typology", str(tmp_path / "types.png"), "-C", str(planted.path), "--json"]
    words += [word for name in [*PAIR, "national_rank"] for word in ("--indicator", name)]
    reply = json.loads(CliRunner().invoke(application(words), words).stdout)
    assert reply["groups"] == {
        city: ["sparse", "peaked", "dense"].index(kind) + 1 for city, kind in KINDS.items()
    }
    assert reply["distinct"] and min(reply["stability"].values()) > 0.9
    assert list(reply["cities_left_out"]) == ["D24"]
    assert list(reply["indicators_left_out"].values()) == ["a rank"]
    assert "Ward" in reply["notes"][0] and Image.open(reply["path"]).width == 1889


def test_a_typology_does_not_count_one_trait_twice(planted):
    reply = planted.figure("typology", groups=2).reply
    assert "repeats another" in reply["indicators_left_out"].values()
    assert set(reply["groups"].values()) == {1, 2}


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png"])
def test_the_same_bytes_whatever_the_settings(planted, tmp_path, suffix):
    planted.figure("scatter", tmp_path / f"a.{suffix}", indicator=PAIR, width=9)
    with mpl.rc_context({"font.family": "serif", "axes.grid": True, "savefig.bbox": "tight"}):
        planted.figure("scatter", tmp_path / f"b.{suffix.upper()}", indicator=PAIR, width=9)
    assert (tmp_path / f"a.{suffix}").read_bytes() == (
        tmp_path / f"b.{suffix.upper()}"
    ).read_bytes()


@pytest.mark.long
def test_a_notebook_shows_it_once_even_after_pyplot_has_drawn(planted):
    show = f"Study({str(planted.path)!r}).figure('map')"
    cells = [f"from terriscan_lib import Study\n{show}", "import pylab; pylab.plot([1]);", show]
    notebook = new_notebook(cells=[new_code_cell(source) for source in cells])
    NotebookClient(notebook).execute()
    for cell in notebook.cells:
        assert ["image/png" in output.data for output in cell.outputs] == [True]


def test_python_gets_a_figure_that_pyplot_does_not_hold(planted):
    before = plt.get_fignums()
    figure = planted.figure("profile", city="D01", indicator="population")
    assert isinstance(figure, Figure) and plt.get_fignums() == before


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("pie", {}, "choose from compare"),
        ("compare", {}, "at least one indicator"),
        ("compare", {"indicator": "population", "width": 30}, "from 8 to 17 cm"),
        ("compare", {"indicator": "population", "width": float("nan")}, "from 8 to 17 cm"),
        ("compare", {"indicator": "populaton"}, "Did you mean population"),
        ("compare", {"indicator": "literacy_rate"}, "None of these cities has a value"),
        ("compare", {"indicator": "population", "file": "a.jpg"}, "ends in .pdf, .svg or .png"),
        ("compare", {"indicator": "population", "layers": True}, "Only a map"),
        ("map", {"indicator": "distance_to_capital", "layers": True}, "rests on a grid"),
        ("scatter", {"indicator": ["population", "RA-DE1"]}, "needs two indicators"),
        ("trend", {"indicator": "distance_to_capital"}, "for two years"),
        ("profile", {}, "exactly one"),
        ("typology", {"city": CODES[:7]}, "at least 8 cities.*only 7"),
        ("typology", {"indicator": ["population", "literacy_rate"]}, "literacy_rate .too few"),
        ("typology", {"indicator": PAIR, "groups": 9}, "from 2 to 6 groups"),
    ],
)
def test_a_refusal_names_its_cause(planted, kind, options, cause):
    with pytest.raises(BadInput, match=cause):
        planted.figure(kind, **options)


def test_the_command_line_needs_a_file_outside_the_ledger(planted):
    words = ["figure", "map", "-C", str(planted.path)]
    assert CliRunner().invoke(application(words), words).exit_code == 2
    with pytest.raises(BadInput, match="inside the ledger"):
        planted.figure("map", planted.path / "outputs/cells/map.png")
    assert not studies.git(planted.path, "status", "--porcelain").stdout
