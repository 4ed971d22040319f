"""The raster notebooks' own cells, run in this process on a synthetic town."""

import math
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from pytest import approx
from support.grids import METRES, box_site, registered, source_of, write_grid

from terriscan_lib.model import formulas
from terriscan_lib.model.briefs import MethodBrief, MethodResult
from terriscan_lib.model.cities import City, Envelope
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout

NOTEBOOKS = Path(__file__).parents[2] / "notebooks" / "telemetry"
SITE = box_site(1000, -3000, 3000, -1000)
PEOPLE = 4000
# In an envelope of 4 km², a square km goes from 40% to 80% built in twenty years.
EXPECTED = {
    "population": {
        "population": PEOPLE,
        "population_density": 1000,
        "weighted_density": 1000,
        "population_concentration": 0,
    },
    "population_growth": {"population_growth": 100 * (4 ** (1 / 20) - 1)},
    "built_up": {
        "built_area": 0.8,
        "built_share": 20,
        "built_area_per_person": 200,
        "net_density": 4000,
        "built_compactness": 3 / math.pi,
    },
    "land_consumption": {
        "land_consumption_rate": 5,
        "infill_share": 100,
        "land_use_efficiency": 1 / math.log(4),
    },
    "buildings": {"built_volume_per_person": 750, "non_residential_share": 20},
    "land_cover": {
        "green_cover": 75,
        "tree_cover": 75,
        "green_area_per_person": 750,
        "cropland_share": 0,
        "water_wetland_share": 0,
    },
    "terrain": {"mean_slope": 45, "low_coastal_population": 0, "steep_slope_population": 100},
    "night_lights": {"night_light_radiance": 2, "night_light_per_person": 20, "lit_share": 25},
}


def town_grids():
    town = np.zeros((40, 40))
    town[15:25, 15:25] = 1
    return [
        ("population", "cell", 2000, np.full((40, 40), 2.5)),
        ("population", "cell", 2020, np.full((40, 40), 10.0)),
        ("built_up", "cell", 2000, town * 4000),
        ("built_up", "cell", 2020, town * 8000),
        ("built_up_nres", "cell", 2020, town * 1600),
        ("built_volume", "cell", 2020, town * 30_000),
        ("land_cover", "class", 2020, 10 + town * 40),
        ("elevation", "value", 2020, np.tile(100 + 100 * np.arange(40.0), (40, 1))),
        ("night_lights", "value", 2020, town * 8),
    ]


def run(method, root, monkeypatch, *, with_town=True, west=0):
    folder, sources = root / "run", []
    layout.write_atomically(root / layout.MARKER, b"{}")
    for role, per, year, values in town_grids():
        path = write_grid(root / "a.tif", values, west=west, north=0, cell=100, crs=METRES)
        sources.append(source_of(path, role, per, year=year))
        layout.write_atomically(root / layout.parent(sources[-1]), path.read_bytes())
    envelope = Envelope(
        city="XX",
        version=1,
        sha256=sha256(SITE.geojson),
        status="frozen",
        kind="supplied",
        origin="drawn for the test",
        area_km2=4,
        bounds=SITE.outline.bounds,
    )
    layout.write_atomically(root / envelope.path, SITE.geojson)
    entries = tuple(registered(name).meaning() for name in EXPECTED[method])
    cities = (City(**SITE.place.model_dump(), names=("Synthetic $town",)),) * with_town
    brief = MethodBrief(
        targets={city.code: tuple(entry.code for entry in entries) for city in cities},
        cities=cities,
        definitions=entries,
        envelopes={"XX": envelope},
        sources=tuple(sources),
        offered={"XX": tuple(source.key for source in sources)},
    )
    layout.write_atomically(folder / layout.BRIEF, brief.to_bytes())

    matplotlib.use("agg")
    monkeypatch.setattr(plt, "show", lambda: (plt.gcf().canvas.draw(), plt.close()))
    scope = {}
    for cell in nbformat.read(NOTEBOOKS / f"{method}.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, scope)
        if "parameters" in cell.metadata.get("tags", ()):
            scope.update(
                study=str(root), run_folder=str(folder), order="0001", cities=list(brief.targets)
            )
    assert scope["PRODUCES"] == {entry.name: entry.unit for entry in entries}
    return MethodResult.model_validate_json((folder / layout.RESULT).read_bytes())


@pytest.mark.parametrize("method", EXPECTED)
def test_a_notebook_proposes_what_was_worked_by_hand(method, tmp_path, monkeypatch):
    proposals = {one.indicator: one for one in run(method, tmp_path, monkeypatch).proposals}
    for name, expected in EXPECTED[method].items():
        entry = registered(name)
        raw = {key: found.value for key, found in proposals[entry.code].values.items()}
        value = formulas.evaluate(entry.formula, {"people": PEOPLE, **raw})
        assert value == approx(expected, rel=1e-5, abs=1e-5), name


@pytest.mark.parametrize("method", EXPECTED)
def test_a_city_that_no_grid_reaches_gets_a_reason_for_each_cell(method, tmp_path, monkeypatch):
    result = run(method, tmp_path, monkeypatch, west=50_000)
    assert not result.proposals
    assert ["does not reach" in miss.reason for miss in result.misses] == [True] * len(
        EXPECTED[method]
    )


@pytest.mark.parametrize("method", EXPECTED)
def test_a_notebook_runs_with_no_city(method, tmp_path, monkeypatch):
    result = run(method, tmp_path, monkeypatch, with_town=False)
    assert (result.proposals, result.misses) == ((), ())
