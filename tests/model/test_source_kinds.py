import subprocess
import sys

import pytest
from support.grids import write_grid

from terriscan_lib.measure import grids, primitives, rasters
from terriscan_lib.model import source_kinds
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.source_kinds import KINDS, Kind, Plausible, kind_of


@pytest.mark.parametrize("role", KINDS)
def test_each_kind_has_a_reader_and_each_grid_says_what_it_may_hold(role):
    kind = KINDS[role]
    assert primitives.name_of(primitives.find_cutter(kind.cutter).function) == kind.cutter
    assert kind.is_grid == bool(kind.pers) == bool(kind.plausible)


def test_a_role_outside_the_table_is_a_grid_only_with_a_per():
    assert kind_of("tree_cover", "percent").is_grid
    assert kind_of("tree_cover").cutter == "files.whole"
    assert kind_of("tree_cover").label == "tree-cover"


def test_one_row_adds_a_kind_of_grid(tmp_path, monkeypatch):
    rain = Plausible("no year is that wet", 0, 30_000)
    row = Kind("rainfall", "a grid of mm a year", pers=("value",), plausible=rain)
    monkeypatch.setitem(source_kinds.KINDS, "rainfall", row)
    path = write_grid(tmp_path / "rain.tif", [[800, 99_999]], west=2, north=25, cell=0.1)
    assert rasters.identify(path, "rainfall", None)["per"] == "value"
    with pytest.raises(BadInput, match="holds 99999, but no year is that wet"):
        grids.describe(path, "rainfall", "value")


def test_the_table_loads_no_numerical_library():
    code = "import sys, terriscan_lib.model.source_kinds; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
