"""The report's cheap maps."""

import base64
import io
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from PIL import Image
from support.mixed import write_streets

from terriscan_lib.figures import layers
from terriscan_lib.figures.ground import Ground
from terriscan_lib.figures.lettering import Box
from terriscan_lib.figures.sketches import Sketches
from terriscan_lib.languages.words import Words

SVG = "{http://www.w3.org/2000/svg}"


def cell_of(study, city, name):
    return study._matrix.cell(city, study._ledger.registry.find(name).code)


def texts(svg):
    return [one.text for one in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.fixture(scope="module")
def sketches(planted):
    return Sketches(planted._matrix, Words("en"))


def test_cells_of_one_window_share_a_map(planted, sketches):
    names = ("population", "population_density", "weighted_density")
    own = {sketches.cell(cell_of(planted, "D01", name)).name for name in names}
    assert own == {sketches.city("D01").name} != {sketches.city("D02").name}
    assert sketches.cell(cell_of(planted, "D01", "distance_to_capital")) is None
    earlier = sketches.cell(cell_of(planted, "D01", "population").of_year(2010))
    assert earlier.caption.startswith("Population, 2010. Data: Synthetic (Old).")


def test_a_grid_is_drawn_where_it_lies_and_per_km2(planted, sketches):
    cell = cell_of(planted, "D16", "population")
    image = ElementTree.fromstring(sketches.cell(cell).svg()).find(f"{SVG}image")
    png = base64.b64decode(image.get("href").partition(",")[2])
    grey = np.asarray(Image.open(io.BytesIO(png)).convert("L"))
    row, column = np.median(np.argwhere(grey == grey.min()), axis=0) / grey.shape
    assert 0.05 < row < 0.3 and 0.05 < column < 0.35
    ledger = planted._ledger
    layer = layers.read(ledger, layers.subject(ledger, ledger.definition(cell), cell))
    rows, columns = np.indices(layer.values.shape) + 0.5
    x, y = np.tensordot(layer.cells_to_km, [columns, rows, np.ones_like(rows)], 1)
    inside = layer.values[shapely.contains_xy(layer.outline, x, y)].mean()
    assert inside == pytest.approx(cell.value / cell.envelope.area_km2, rel=0.001)


def test_a_city_with_no_layer_is_shown_among_towns(sketches):
    assert "among the towns" in sketches.city("D24").caption
    assert "Envelope" in texts(sketches.city("D24").svg())


def test_names_stay_text_in_the_maps_of_the_panel(sketches):
    assert {"R&D <b>", "Pay $5 or $6"} <= set(texts(sketches.panel().svg()))
    assert "No value" in texts(sketches.indicator("RA-DE1").svg())
    assert sketches.indicator("RA-DE2") is None


def test_a_trend_shows_its_ends_and_its_break(planted, sketches):
    svg = sketches.trend(cell_of(planted, "D01", "population"))
    _, line, break_ = (one.get("d") for one in ElementTree.fromstring(svg).iter(f"{SVG}path"))
    assert {"2010", "2020"} <= set(texts(svg)) and line.count("M") == break_.count("M") == 2
    assert sketches.trend(cell_of(planted, "D01", "distance_to_capital")) is None


def test_a_pacific_panel_stays_together():
    cities = [SimpleNamespace(code="", lon=lon, lat=-15) for lon in (168, 178, -172)]
    ground = Ground(SimpleNamespace(envelope=lambda code: None), cities)
    x = ground.on_page(ground.lonlat, Box(0, 0, 10, 5))[:, 0]
    assert x == pytest.approx([1, 5, 9])


@pytest.mark.long
def test_a_street_cell_shows_the_places_of_its_own_kind(study, tmp_path):
    study.source_add(write_streets(tmp_path), role="osm", producer="Synthetic", year=2024)
    study.run()

    def drawn(name):
        cell, ledger = cell_of(study, "ALPHA", name), study._ledger
        layer = layers.read(ledger, layers.subject(ledger, ledger.definition(cell), cell))
        return len(layer.streets), len(layer.shapes)

    names = ("road_length", "school_access", "amenity_density")
    assert [drawn(name) for name in names] == [(18, 0), (18, 1), (18, 2)]
    svg = Sketches(study._matrix, Words("en")).cell(cell_of(study, "ALPHA", "school_access")).svg()
    assert "Streets and paths" in texts(svg) and svg.count("<circle") == 2  # with that of the key
