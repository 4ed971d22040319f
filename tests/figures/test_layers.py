"""Every kind of layer can be drawn, in its own unit."""

import json
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from terriscan_lib.figures import layer_maps, layers
from terriscan_lib.figures.canvas import Svg
from terriscan_lib.figures.lettering import Box
from terriscan_lib.languages.words import Words
from terriscan_lib.measure import synthetic
from terriscan_lib.measure.primitives import Layer
from terriscan_lib.model.records import sha256

SITE = synthetic.site(1000, 1000)


def drawn(windows):
    """The layer of these windows, and the texts of its map."""
    files = {sha256(data): data for data in (SITE.geojson, *(one.data for one in windows))}
    ledger = SimpleNamespace(checked=lambda path, digest: files[digest])
    envelope = SimpleNamespace(path="", sha256=sha256(SITE.geojson), bounds=SITE.outline.bounds)
    layer = layers.read(ledger, layers.Subject(envelope, [(x.window, x.source) for x in windows]))
    canvas, legend = Svg(8), layer_maps.Legend([layer], Words("en"))
    layer_maps.draw_layer(canvas, layer, legend, Box(0, 0, 8, 6), 5)
    legend.draw(canvas, 0, 8, 6)
    return layer, [one.text for one in ElementTree.fromstring(canvas.finish(8)).iter() if one.text]


def grid(role, value, **options):
    return synthetic.grid(SITE, role, np.full((2, 2), float(value)), cell_m=500, **options)


@pytest.mark.parametrize(
    ("role", "options", "stored", "shown", "key"),
    [
        ("population", {}, 100, 400, "Population, people per km²"),
        ("population", {"per": "km2"}, 100, 100, "Population, people per km²"),
        ("built_up", {}, 25_000, 10, "Built surface, %"),
        ("built_up", {"per": "fraction"}, 0.1, 10, "Built surface, %"),
        ("built_volume", {}, 1000, 4000, "Built volume, m³ per km²"),
        ("elevation", {}, -20, -20, "Elevation, m"),
        ("night_lights", {}, 0, 0, "Night lights, nW per cm² per sr"),
        ("land_cover", {}, 40, 40, "crops"),
        ("soil_type", {"per": "class"}, 3, 3, "3"),
        ("rain", {"per": "value"}, 7, 7, "Rain"),
        ("river_flood_100y", {}, np.nan, np.nan, "No data"),
    ],
)
def test_a_grid(role, options, stored, shown, key):
    layer, texts = drawn(grid(role, stored, **options))
    assert np.fmax.reduce(layer.values, axis=None) == pytest.approx(shown, rel=1e-3, nan_ok=True)
    assert key in texts


def test_age_groups_are_added_up():
    layer, _ = drawn(grid("age_grid", 10, age=0) + grid("age_grid", 15, age=5))
    assert np.nanmax(layer.values) == pytest.approx(100, rel=1e-3)


def test_a_researchers_own_features(tmp_path):
    middle = SITE.outline.centroid
    shapes = [middle, middle.buffer(0.002), shapely.LineString(middle.buffer(0.003).exterior)]
    rows = [{"type": "Feature", "properties": {}, "geometry": s.__geo_interface__} for s in shapes]
    path = tmp_path / "wells.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": rows}), "utf-8")
    source = synthetic.source_of(path, "wells", holds=("points", "lines", "polygons"))
    layer, texts = drawn(synthetic.cut(path, source, SITE))
    assert len(layer.shapes) == 3 and "Mapped places of the kind measured" in texts


def test_a_window_that_is_now_refused_leaves_the_envelope():
    [window] = grid("rain", 65535, per="cell")
    layer, texts = drawn(
        [Layer(window.data, window.source.replace(role="population"), window.window)]
    )
    assert layer.values is None and "Unreadable" in texts
