"""The source that a notebook shows of its primitives."""

import inspect

import pytest
from support.grids import registered

from terriscan_lib.measure import built, geometry, grids, land, primitives, zones
from terriscan_lib.model.cells import Call
from terriscan_lib.notebook import method_source


def shown(primitive, **parameters):
    call = Call(city="XX", primitive=primitive, parameters=parameters)
    return method_source.markdown([registered("infill_share")], [call])


def test_the_formula_is_followed_by_the_primitive_and_all_its_arithmetic():
    text = shown("built.additions", threshold=0.1)
    assert "infill_share = 100 * infill / (infill + extension)  [%]" in text
    assert "infill: built.additions.infill_km2  [km²]" in text
    assert '# Called with {"threshold": 0.1}' in text
    arithmetic = built.additions, built.new_surface, built.surroundings, built.fraction
    for function in (*arithmetic, zones.coverage, geometry.cell_areas_km2):
        assert inspect.getsource(function) in text
    assert "def inside_km2(" in text and "_SLACK = 1e-6" in text
    for function in (built.volume, grids.read, grids.box):
        assert f"def {function.__name__}(" not in text


def test_a_wrapper_brings_what_it_wraps():
    text = shown("land.fabric")
    assert inspect.getsource(built.fabric) in text and inspect.getsource(land.survey) in text


@pytest.mark.parametrize("name", primitives.primitive_names())
def test_every_primitive_is_shown_whole_without_the_readers_of_files(name):
    text = shown(name)
    assert inspect.getsource(primitives.find_primitive(name)) in text
    assert "MemoryFile" not in text and "gzip" not in text
    assert len(text) < 75_000
