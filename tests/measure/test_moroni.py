import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from terriscan_lib import Study
from terriscan_lib.cli import application

MANUAL = Path(__file__).parents[2] / "docs" / "streets.md"


@pytest.mark.long
def test_the_manual_takes_moroni_from_raw_files_to_verified_cells(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = MANUAL.read_text(encoding="utf-8").splitlines()
    for words in (shlex.split(line) for line in lines if line.startswith("terriscan ")):
        words = [word.replace("DATA", str(shared / "geo")) for word in words[1:]]
        done = CliRunner().invoke(application(words), words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
    assert words[-1] == "verify"

    cells = Study(tmp_path / "moroni").table().set_index("name")
    measured = cells[cells["indicator"].str.match("ULV-ST|ULV-AC|CUE-AM|RA-DE1$")]
    assert len(measured) == 29
    assert set(measured["state"].drop("industrial_commercial_land_share")) == {"QUALIFIE"}
    # By GDAL's OSM driver, a GeoPandas clip and pyproj's geodesic length.
    assert cells.loc["road_length", "value"] == pytest.approx(93.45, rel=0.001)
    assert "far from the census or gazetteer" in cells.loc["school_access", "limitations"]
