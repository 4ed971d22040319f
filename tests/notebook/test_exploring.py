"""Trying a method's notebook on some cities, as a person does in JupyterLab."""

import nbformat
import pytest

from terriscan_lib import Lot

PATH = "notebooks/telemetry/population.ipynb"
EDITED = f"{PATH} is edited"


def set_parameters(study, text):
    notebook = nbformat.read(study.path / PATH, 4)
    [cell] = (cell for cell in notebook.cells if cell.metadata.get("tags"))
    cell.source = text.format(cell.source)
    nbformat.write(notebook, study.path / PATH)


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        ('study = "."\ncities = [\n  "ALPHA",  # mine\n]\nrun_folder = "x"\norder = ""', []),
        ('{}\ncities = ["ALPHA"]', []),
        ("{}\nbuffer_m = 5", [EDITED]),
        ("{}\ncities = print('code')", [EDITED]),
    ],
)
def test_run_values_are_no_edit_of_the_method(study, text, edits):
    set_parameters(study, text)
    change = study.adopt(dry_run=True)
    assert (change["edits"], bool(change["stale"])) == (edits, bool(edits))


def test_run_values_that_were_adopted_with_an_edit_can_be_changed_again(study):
    set_parameters(study, '{}\nbuffer_m = 5\ncities = ["ALPHA"]')
    assert study.adopt()["edits"] == [EDITED]
    method = study._ledger.methods.notebooks["population"]
    set_parameters(study, '{}\ncities = ["BETA"]')
    assert study.inbox()["edits"] == []
    panel = study.path / "data/panel.yaml"
    panel.write_text(panel.read_text("utf-8").replace("Beta", "Bêta"), "utf-8")
    assert study.adopt()["edits"] == ["city BETA changes its names"]
    assert study._ledger.methods.notebooks["population"] == method


def test_a_city_with_no_inputs_is_given_its_reason(study, capsys):
    study.city_add("FAR", name="Far", country="DZ", lon=9, lat=25)
    lot = Lot.open({"population": "people"}, study=str(study.path), cities=["FAR"])
    reason = "Nothing is measured for Far (FAR). That needs a source of population"
    assert reason in capsys.readouterr().out
    assert lot.finish().empty and reason in capsys.readouterr().out
    Lot.open({"population": "people"}, study=str(study.path), cities=["ALPHA"])
    assert capsys.readouterr().out == ""
