"""The modules beside the audit notebooks: where they are loaded from, and that runs keep them."""

import re

import pytest
from support.audits import NOTEBOOKS

from terriscan_lib import Audit
from terriscan_lib.audit import companions
from terriscan_lib.audit.companions import mutations


def test_a_study_gets_the_notebooks_and_no_python_file(study):
    assert {file.suffix for file in (study.path / "notebooks/audits").iterdir()} == {".ipynb"}


def test_a_file_in_the_study_does_not_stand_in_for_the_releases(study):
    planted = study.path / "notebooks/audits/dossier_reviews.py"
    planted.write_text("raise SystemExit('This came with the study.')")
    run = study.audit("replay")
    assert run["result"] == "not applicable"
    kept = study.path / "outputs/lots" / run["lot"] / planted.name
    assert kept.read_bytes() == (NOTEBOOKS / planted.name).read_bytes()
    assert study.verify().ok


def test_a_companion_is_kept_with_all_that_it_imports(measured, tmp_path):
    audit = Audit.open("mutation", study=str(measured), run_folder=str(tmp_path))
    companions.pin(audit, mutations)
    faults = {f"{kind}_faults.py" for kind in ("cell", "join", "lot", "source", "undo")}
    kept = audit.finish(True, "Kept.", examined=1)["files"]
    assert set(kept) == {"mutations.py", "forgery.py", "resealing.py", *faults}


@pytest.mark.parametrize("notebook", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_pins_the_companions_that_it_imports(notebook):
    text = notebook.read_text("utf-8")
    imported = re.findall(r"audit\.companions import ([\w, ]+)", text)
    assert re.findall(r"companions\.pin\(audit, ([\w, ]+)", text) == imported
