"""A border city and a fixed product, through a study."""

import numpy as np
import pytest
import rasterio
import shapely
import yaml
from support import servers
from support.grids import write_grid
from support.studies import CELL, NORTH, QUIET, WEST, edit, write_outline

from terriscan_lib import Study
from terriscan_lib.notebook import methods


@pytest.mark.long
@pytest.mark.slowest
def test_a_border_city_is_qualified_until_fetch_brings_its_neighbours_grid(tmp_path):
    study = Study.init(tmp_path / "study", empty=True, **QUIET)
    study.city_add("LOME", name="Lomé", country="TG", lon=1.2228, lat=6.1287)
    outline = write_outline(tmp_path / "lome.geojson", shapely.box(1.17, 6.1, 1.27, 6.2))
    study.envelope_add("LOME", outline)
    routes = {}
    for iso, row in {"tgo": [np.nan] * 20 + [9e3] * 20, "gha": [2e3] * 20 + [np.nan] * 20}.items():
        name = f"{iso}_pop_2020_CN_100m_R2025A_v1.tif"
        path = write_grid(tmp_path / name, [row] * 40, west=1, north=6.3, cell=0.01)
        folder = f"Population/Global_2015_2030/R2025A/2020/{iso.upper()}/v1/100m/constrained"
        routes[f"/{folder}/{name}"] = servers.static_file(path.read_bytes(), ranges=False)
    study.source_add(tmp_path / "tgo_pop_2020_CN_100m_R2025A_v1.tif", role="population")

    def population():
        assert study.run().ok
        cell = study.show("LOME", "population")
        return round(cell["value"]), cell["state"], [one["code"] for one in cell["limitations"]]

    assert population()[:2] == (70 * 9000, "QUALIFIE") and "across_border" in population()[2]
    with servers.serve(routes) as server:
        catalogue = yaml.safe_load((study.path / "data/catalogue.yaml").read_bytes())
        for service in catalogue["services"].values():
            service["base"] = server.url
        catalogue["datasets"][0]["epochs"] = [2020]
        (study.path / "data/catalogue.yaml").write_text(yaml.safe_dump(catalogue), "utf-8")
        assert study.fetch(dataset="worldpop")["pinned"] == ["gha_pop_2020_CN_100m_R2025A_v1.tif"]
    value, _, codes = population()
    assert value == 70 * 9000 + 30 * 2000 and "across_border" not in codes
    assert study.verify().ok


def test_exposure_and_the_sdg_ratio_follow_what_is_fixed_on_population(study, tmp_path):
    """The study has the product "" for 2010 and 2020. Both bands of one file are another."""
    path = write_grid(tmp_path / "a.tif", np.ones((30, 30)), west=WEST, north=NORTH, cell=CELL)
    with (
        rasterio.open(path) as one,
        rasterio.open(tmp_path / "b.tif", "w", **one.profile | {"count": 2}) as two,
    ):
        two.write(np.ones((2, 30, 30)))
    for band, year in ((1, 2000), (2, 2005)):
        told = {"producer": "Other", "product": "Old", "year": year, "band": band}
        study.source_add(tmp_path / "b.tif", role="population", per="cell", **told)
    fixed = "name: population\n    product: Old\n    year: 2000\n"
    edit(study.path / "data/registry/RA-DE.yaml", "name: population\n", fixed)
    study.adopt(reason="One product for the whole panel.")

    def years(method, code):
        brief = methods.brief(study._matrix, {"ALPHA": (code,)}, method)
        return [one.year for one in brief.sources if one.key in brief.offered["ALPHA"]]

    assert years("terrain", "RA-EN6") == [2000]
    assert years("land_consumption", "RA-LC6") == [2000, 2005]
