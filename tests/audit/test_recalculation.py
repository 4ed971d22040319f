import os

import numpy as np
import pytest
import shapely
from support import studies
from support.audits import kept, run_cells
from support.grids import METRES, box_site, layers_of, site_of, write_grid

from terriscan_lib.audit.companions import second_overlay
from terriscan_lib.measure import built, cover, geometry, grids, lights, population, primitives

# Whole cells in place of shares, on the one grid whose cells are 0.012 degrees wide.
BIAS = """
from terriscan_lib.measure import grids

def biased(shape, place, size, exact=grids.coverage):
    shares = exact(shape, place, size)
    return shares.round() if place.a == 0.012 else shares

grids.coverage = biased
"""


def test_every_value_recomputes_and_the_zonal_ones_agree(measured, tmp_path):
    found = run_cells("recalculation", measured, tmp_path)
    values = studies.Study(measured).table()["value"].count()
    assert found.passed and found.examined == found.figures["recomputed"] == values
    people = {
        row["cells"].partition("/")[0]: row
        for row in kept(tmp_path, "zonal.csv")
        if row["measure"] == "population.count.people"
    }
    assert float(people["ALPHA"]["exactextract"]) == pytest.approx(16 * 200)
    assert found.figures["zonal"]["agree"] == len(kept(tmp_path, "zonal.csv"))


def test_a_changed_source_fails_and_an_absent_one_is_not_rechecked(study, tmp_path):
    first, second = sorted((study.path / "outputs/parents").iterdir())
    first.unlink()
    found = run_cells("recalculation", study.path, tmp_path / "run")
    assert found.passed and found.figures["source_not_rechecked"] > 0
    second.chmod(0o644)
    second.write_bytes(second.read_bytes() + b"0")
    found = run_cells("recalculation", study.path, tmp_path / "run")
    assert found.result == "failed" and found.figures["not_recomputed"] > 0
    assert "has changed since it was pinned" in found.figures["findings"][0]


@pytest.mark.long
def test_a_fault_in_the_library_is_found_by_the_second_algorithm_alone(
    study, tmp_path, monkeypatch
):
    """The fault is in every process: the kernel that measures, and those that check it."""
    (tmp_path / "sitecustomize.py").write_text(BIAS, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(grids, "coverage", grids.coverage)  # so that it is put back
    exec(BIAS, {})
    place = {"west": studies.WEST, "north": studies.NORTH, "cell": 0.012}
    file = write_grid(tmp_path / "lights.tif", np.full((30, 30), 5.0), **place)
    study.source_add(file, role="night_lights", producer="Synthetic", year=2020, per="value")
    assert study.run().ok
    reply = study.audit("recalculation")
    assert not reply.ok and reply["not_recomputed"] == 0 and reply["zonal"]["disagree"] > 0
    assert all("lights.radiance" in line or "land.lighting" in line for line in reply["findings"])


@pytest.fixture(scope="module")
def definitions(measured, tmp_path_factory):
    """The notebook's own table of second algorithms."""
    names = {}
    run_cells("recalculation", measured, tmp_path_factory.mktemp("run"), names=names)
    return names["AGAIN"]


@pytest.mark.parametrize("crs", ["EPSG:4326", METRES], ids=["degrees", "metres"])
def test_each_second_algorithm_meets_its_primitive_on_uneven_tiles(definitions, tmp_path, crs):
    random = np.random.default_rng(1)
    west, north, cell = (0, 0, 100) if crs == METRES else (10, 45, 0.001)
    shape = shapely.Point(west + 15 * cell, north - 14.3 * cell).buffer(9.2 * cell)
    site = site_of(geometry.reproject(shape, crs, geometry.LONLAT))

    def tiles(role, per, most, year=2020, **described):
        values = random.uniform(0, most, (30, 30))
        values = random.choice([10, 40, 50, 80, 95], (30, 30)) * 1.0 if per == "class" else values
        values[12:14, 14:17] = -9999
        layers = []
        for start, end in ((0, 17), (14, 30)):
            place = {"west": west + start * cell, "north": north, "cell": cell, "crs": crs}
            path = write_grid(tmp_path / "a.tif", values[:, start:end], nodata=-9999, **place)
            layers += layers_of(path, site, role, per, year=year, **described)
        return layers

    epochs = {
        "first": tiles("built_up", "cell", 3000, 2000),
        "last": tiles("built_up", "cell", 6000),
    }
    people = {
        "first": tiles("population", "km2", 900, 2000),
        "last": tiles("population", "km2", 4000),
    }
    nres = tiles("built_up_nres", "fraction", 0.1)
    cases = [
        (population.count, {"grid": tiles("population", "cell", 50, constrained=True)}, {}),
        (population.change, people, {}),
        (built.surface, {"grid": tiles("built_up", "percent", 100)}, {}),
        (built.fabric, {"grid": epochs["last"]}, {"threshold": 0.3}),
        (built.change, epochs, {}),
        (built.efficiency, epochs | {f"{k}_people": v for k, v in people.items()}, {}),
        (built.volume, {"grid": tiles("built_volume", "cell", 9000)}, {}),
        (built.use, {"total": epochs["last"], "non_residential": nres}, {}),
        (cover.classes, {"grid": tiles("land_cover", "class", 1)}, {}),
        (lights.radiance, {"grid": tiles("night_lights", "value", 9)}, {"lit_from": 4}),
    ]
    assert {primitives.name_of(function) for function, *_ in cases} == definitions.keys()
    for function, layers, parameters in cases:
        under = {
            name: second_overlay.cells_under(site.outline, [(one.data, one.source) for one in held])
            for name, held in layers.items()
        }
        second = definitions[primitives.name_of(function)](**under, **parameters)
        first = function(site, **layers, **parameters).values
        assert second == pytest.approx({name: first[name] for name in second}, rel=1e-6)
        assert first.keys() - second.keys() <= {"area_km2", "years", "compactness"}
    assert second_overlay.area_km2(box_site(0, 0, 2000, 3000).outline) == pytest.approx(6)
