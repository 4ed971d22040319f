"""From stand-ins of the world's layers to verified values, and to a report that compares them."""

import numpy as np
import pytest
import yaml
from pytest import approx
from report import reports
from support import servers, world_layers
from support.grids import write_grid
from support.studies import CELL, NORTH, WEST, square

KEYS = ["night_lights", "pm25", "river_flood", "river_mask", "ghs_built_h", "worldpop_ages"]
TABLES = ["un_habitat_open_space", "un_habitat_green_area"]


def fetch(study, keys):
    lon, lat = square().centroid.coords[0]
    # Sixteen cells of a hundredth of a degree hold 3,200 people, so one of 30" holds 139.
    ages = world_layers.ages(lon, lat, "DZA", lambda age: 139 / 24 * (2 if age < 15 else 1))
    with servers.serve(world_layers.routes(lon, lat) | ages) as server:
        catalogue = yaml.safe_dump(world_layers.catalogue_at(server.url), sort_keys=False)
        (study.path / "data/catalogue.yaml").write_text(catalogue, encoding="utf-8")
        reply = study.fetch(city="ALPHA", dataset=keys)
        assert reply.ok and all(one["bytes"] for one in reply["downloads"]), reply
        assert study.fetch(city="ALPHA", dataset=keys)["downloads"] == []


def test_an_outside_figure_is_shown_and_fills_no_cell(study):
    before = study.table()
    fetch(study, TABLES)
    shown = study.show("ALPHA", "green_cover")
    assert shown["value"] is None and study.table().equals(before)
    assert "UN-Habitat, for Alfa (Alpha): 9.5 % in 2020; 12.5 % in 1990" in str(shown)
    assert "For comparison only. Its perimeter is its own" in str(shown)
    assert "outside" not in study.show("BETA", "green_cover")


@pytest.mark.long
def test_fetched_layers_give_values_that_verify(study, tmp_path):
    fetch(study, KEYS + TABLES)
    for role, per, value in [("built_up", "cell", 1e5), ("land_cover", "class", 10)]:
        cells = np.full((30, 30), float(value))
        path = write_grid(tmp_path / f"{role}.tif", cells, west=WEST, north=NORTH, cell=CELL)
        study.source_add(path, role=role, producer="Synthetic", year=2020, per=per)
    assert study.run().ok
    for name, expected in {
        "night_light_radiance": 4,
        "lit_share": 100,
        "pm25_exposure": 30,
        "high_pm25_population": 50,
        "river_flood_population": 100 * 1.5 / 4,
        "deep_flood_population": 100 / 4,
        "mean_building_height": 6,
        "tall_building_share": 0,
        "grid_under_5_share": 100 * 4 / 24,
        "grid_under_15_share": 100 * 8 / 24,
        "grid_over_64_share": 100 * 6 / 24,
    }.items():
        shown = study.show("ALPHA", name)
        assert shown["value"] == approx(expected, rel=1e-5), shown
        codes = {limit["code"] for limit in shown["limitations"]}
        assert codes == ({"regional_shares"} if name.startswith("grid") else set()), name
    assert study.show("ALPHA", "fine_particulates")["value"] is None
    assert study.verify().ok
    study.report()
    city, cell = (
        reports.text(reports.page(study.path, name))
        for name in ("cities/ALPHA.html", "cells/ALPHA/RA-EN1.html")
    )
    for text in (city, cell):
        assert "9.5 % (2020)" in text and "They are not values of this study" in text
    assert "28.5 % (2020)" in city and "28.5" not in cell
