"""Each method's map draws what the method measured: no cell more, and none fewer."""

import re

import numpy as np
import pytest
import shapely
from matplotlib.colors import to_rgb
from pytest import approx
from support import notebooks
from support.notebooks import CITY, SITE, add_file, add_grid, run
from support.osm import Town, square

from terriscan_lib.figures import maps
from terriscan_lib.measure import gazetteer, geometry

HECTARE = 0.01


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def cells_of(axes, label):
    """How many cells have the colour of the legend's entry that starts so."""
    [patch] = [p for p in axes.get_legend().get_patches() if p.get_label().startswith(label)]
    picture = np.asarray(axes.images[-1].get_array())
    same = np.abs(picture[..., :3] - 255 * np.array(to_rgb(patch.get_facecolor()))).max(axis=2) < 1
    return int((same & (picture[..., 3] > 0)).sum())


def km2(patch):
    rings = patch.get_path().to_polygons()
    return sum(geometry.area_km2(shapely.Polygon(ring)) for ring in rings)


def hatched_km2(axes):
    return sum(km2(patch) for patch in axes.patches if patch.get_hatch())


def lake(root):
    """Land cover with 20 ha of water in the envelope."""
    classes = np.full((40, 40), 30.0)
    classes[10:12, 10:20] = 80
    return add_grid(root, "land_cover", "class", 2020, classes)


def test_every_gain_that_is_counted_is_drawn_and_no_other(tmp_path):
    before = np.zeros((40, 40))
    before[12:18, 12:18] = 5000
    after = before.copy()
    after[14, 14] += 50  # infill of half a point
    after[27, 26:28] = 20, 4000  # extension
    after[20, 32] = 9000  # beyond the envelope
    after[12, 12] = 0
    epochs = {2000: before, 2020: after}
    sources = [add_grid(tmp_path, "built_up", "cell", *epoch) for epoch in epochs.items()]
    ran = run("land_consumption", tmp_path, sources)
    assert ran.measured["infill_km2"] == approx(50e-6)
    assert ran.measured["extension_km2"] == approx(4020e-6)
    [axes] = ran.panels
    assert [cells_of(axes, kind) for kind in ("infill", "extension", "less built")] == [1, 2, 1]


def test_the_fabric_is_told_from_thinner_cells(tmp_path):
    surface = np.zeros((40, 40))
    surface[15:20, 15:20] = 1000  # exactly the threshold
    surface[25, 15:18] = 999
    sources = [add_grid(tmp_path, "built_up", "cell", 2020, surface), lake(tmp_path)]
    ran = run("built_up", tmp_path, sources)
    [axes] = ran.panels
    drawn = (axes.images[0].get_array() > 0).sum() - cells_of(axes, "under 10% built")
    assert drawn == 25 == approx(ran.measured["fabric_km2"] / HECTARE, rel=1e-3)


def test_lit_cells_are_told_from_unlit_and_noise_is_zero(tmp_path):
    [lit_from] = {
        spec.parameters["lit_from"]
        for entry in notebooks.definitions("night_lights")
        for spec in entry.raw.values()
        if spec.measure
    }
    light = np.full((40, 40), -0.5)
    light[15:20, 15:20], light[25, 15:18] = lit_from, 0.99 * lit_from
    ran = run("night_lights", tmp_path, [add_grid(tmp_path, "night_lights", "value", 2020, light)])
    [axes] = ran.panels
    values = axes.images[0].get_array()
    assert values.min() == 0
    assert values.size - cells_of(axes, "under") == 25
    assert ran.measured["lit_km2"] == approx(25 * HECTARE, rel=1e-3)


def test_the_population_map_totals_what_was_counted_from_a_density(tmp_path):
    density = add_grid(tmp_path, "population", "km2", 2020, np.full((40, 40), 500.0))
    ran = run("population", tmp_path, [density])
    image = ran.panels[0].images[0]
    assert ran.measured["people"] == approx(2000, rel=1e-5)
    assert image.colorbar.ax.get_ylabel() == "people per cell, 2020\n2,000 inside"
    assert image.get_array().max() == approx(5)


@pytest.mark.parametrize(
    ("method", "role", "per"),
    [
        ("population", "population", "cell"),
        ("built_up", "built_up", "cell"),
        ("night_lights", "night_lights", "value"),
        ("land_cover", "population", "cell"),
    ],
)
def test_the_water_that_a_measure_over_land_leaves_out_is_hatched(tmp_path, method, role, per):
    sources = [add_grid(tmp_path, role, per, 2020, np.full((40, 40), 9.0)), lake(tmp_path)]
    ran = run(method, tmp_path, sources)
    assert hatched_km2(ran.panels[0]) == approx(0.2, rel=1e-3)
    assert ran.measured["land_km2"] == approx(3.8, rel=1e-3)


def test_land_that_is_low_and_steep_is_drawn_as_both_and_land_with_no_slope_as_neither(tmp_path):
    heights = np.full((40, 40), 500.0)
    heights[:, :14], heights[:, 14:20] = 0, 5  # the sea, a plain, and a cliff at column 20
    heights[20, 16] = -9999
    sources = [
        add_grid(tmp_path, "elevation", "value", 2020, heights, nodata=-9999),
        add_grid(tmp_path, "population", "cell", 2020, np.ones((40, 40))),
    ]
    ran = run("terrain", tmp_path, sources)
    [axes] = ran.panels
    # The file's first and last rows have no slope, nor have nine cells around the hole.
    assert cells_of(axes, "low, joined") == 5 * 38 - 9
    assert cells_of(axes, "low and steep") == cells_of(axes, "steep") == 38
    assert ran.measured["steep_people"] == approx(2 * 20, rel=1e-3)


def test_buildings_are_drawn_per_square_metre_of_ground(tmp_path):
    grids = [
        ("built_volume", "cell", 2020, np.full((40, 40), 30_000.0)),
        ("built_up", "percent", 2020, np.full((40, 40), 80.0)),
        ("built_up_nres", "percent", 2020, np.full((40, 40), 16.0)),
    ]
    ran = run("buildings", tmp_path, [add_grid(tmp_path, *grid) for grid in grids])
    height, share = (axes.images[0].get_array().mean() for axes in ran.panels)
    assert height == approx(3) == approx(ran.measured["volume_m3"] / 4e6, rel=1e-4)
    assert share == approx(16) == approx(100 * ran.measured["non_residential_km2"] / 4, rel=1e-4)


@pytest.fixture
def mapped(tmp_path):
    """Nine crossings inside the envelope, a private road, and a factory half outside."""
    town = Town(tmp_path)
    town.lattice([1500, 2000, 2500], [-2500, -2000, -1500], overhang=200)
    town.road((2700, -2000), (2900, -2000), access="private")
    town.way(square(2800, -1400, 400), landuse="industrial")
    town.node(1510, -1510, amenity="school")
    town.node(3500, -1510, amenity="school")
    people = add_grid(tmp_path, "population", "cell", 2020, np.ones((40, 40)))
    return [add_file(tmp_path, town.write(), "osm"), people]


def test_the_junctions_drawn_are_those_counted(tmp_path, mapped):
    ran = run("streets", tmp_path, mapped)
    assert legend(ran.panels[0]) == ["intersections (9)", "dead ends (12)"]
    assert (ran.measured["intersections"], ran.measured["dead_ends"]) == (9, 12)


def test_places_and_parcels_stop_at_the_envelope(tmp_path, mapped):
    ran = run("amenities", tmp_path, mapped)
    axes = ran.panels[0]
    counts = [int(re.search(r"\((\d+)\)", label)[1]) for label in legend(axes)]
    assert sum(counts) == ran.measured["amenity_places"] == 1
    [shaded] = [patch for patch in axes.patches if patch.get_facecolor()[:3] == to_rgb("#C9B3E0")]
    assert km2(shaded) == approx(0.08, rel=1e-3) == approx(ran.measured["parcels_km2"], rel=1e-3)


def test_a_way_that_nobody_may_walk_is_not_drawn(tmp_path, mapped):
    [axes] = run("walking_access", tmp_path, mapped).panels
    points = np.concatenate([path.vertices for path in axes.collections[1].get_paths()])
    metres = np.nansum(geometry.ELLIPSOID.line_lengths(*points.T))
    assert metres == approx(6 * 1400, rel=1e-3)


def test_the_towns_within_reach_are_those_counted(tmp_path):
    lon, lat = SITE.place.lon, SITE.place.lat
    rows = [f"{n},Town{n},XX,{lon},{lat + n / 2},{90_000 - n},False" for n in range(1, 5)]
    table = [",".join(gazetteer.Town._fields), f"9,Own,XX,{lon},{lat},50000,True", *rows]
    (tmp_path / "towns.csv").write_text("\n".join(table), "utf-8")
    sources = [add_file(tmp_path, tmp_path / "towns.csv", "gazetteer", year=None)]
    ran = run("urban_system", tmp_path, sources, (CITY.replace(geonames=(9,)),))
    colours = [tuple(colour[:3]) for colour in ran.panels[0].collections[0].get_facecolors()]
    assert (len(colours), colours.count(to_rgb("#0072B2"))) == (4, 1)
    assert ran.measured["towns_within"] == 1


def test_what_lies_beyond_the_envelope_is_faded():
    [axes] = maps.plt.figure().subplots(squeeze=False).flat
    maps.draw_outline(axes, shapely.box(0, 0, 1, 1))
    [veil] = axes.patches
    assert sorted(shapely.Polygon(ring).area for ring in veil.get_path().to_polygons()) == [1, 9]
    assert axes.dataLim.bounds == (0, 0, 1, 1)
    maps.plt.close()
