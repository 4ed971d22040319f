"""A received study's own notebooks run only with this user's consent."""

import json

import nbformat
import pytest
from support.publications import cite_census
from support.studies import QUIET, add_grid, add_method, copy, git, head, terriscan

from terriscan_lib import Study, TerriScanError

OTHERS = ["reports/overview", "audits/operations", "hunts/citation"]


@pytest.fixture(scope="module")
def sent(measured, tmp_path_factory):
    """A study whose author's notebooks all leave a mark where MARK says."""
    folder = tmp_path_factory.mktemp("author")
    study = copy(measured, folder / "study")
    mark = "__import__('pathlib').Path(__import__('os').environ['MARK']).touch()"
    add_method(study, "mine", [mark, "lot.propose(city, 'mine', lot.record(city, {'amount': 7}))"])
    for name in OTHERS:
        notebook = nbformat.read(study.path / f"notebooks/{name}.ipynb", 4)
        notebook.cells.append(nbformat.v4.new_code_cell(mark))
        nbformat.write(notebook, study.path / f"notebooks/{name}.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARK", str(folder / "mark"))
        study.adopt()
        assert study.run().ok and (folder / "mark").exists()
    return study.path


@pytest.fixture
def received(sent, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "home/terriscan")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MARK", str(tmp_path / "mark"))
    return copy(sent, tmp_path / "study")


def test_no_command_runs_a_strangers_notebook(received, tmp_path):
    checked = received.verify()
    assert checked["recomputed"] == checked["values"] - 2 and not checked["frozen"]
    assert "terriscan trust" in str(checked) and "Verified" not in str(checked)
    assert received.bundle(tmp_path / "bundle").ok
    for command in (
        received.report,
        lambda: received.audit("operations"),
        lambda: cite_census(received, tmp_path),
    ):
        with pytest.raises(TerriScanError, match="terriscan trust"):
            command()
    # Adopting another edit is no consent to the methods that came with the study.
    add_method(received, "other", ["lot.not_found(city, 'other', 'None.')"], group="ZZ-OT")
    received.adopt()
    add_grid(received, tmp_path, 2021, 300)
    done = received.run()
    assert not done.ok and ["mine.ipynb" in text for text in done["problems"]] == [True]
    assert received.show("ALPHA", "population")["value"] == pytest.approx(4800)
    assert not (tmp_path / "mark").exists()


def test_trust_lists_them_and_is_kept_outside_the_study(received, tmp_path):
    before, edits = head(received), git(received.path, "status", "--short").stdout
    listed = {one["path"] for one in received.trust(dry_run=True)["notebooks"]}
    assert listed == {f"notebooks/{name}.ipynb" for name in (*OTHERS, "telemetry/mine")}
    assert not received.trust(confirm=lambda listing: False)["trusted"]
    assert received.trust("mine")["trusted"]
    assert len(received.trust(dry_run=True)["notebooks"]) == len(OTHERS)
    checked = received.verify()
    assert checked.ok and checked["recomputed"] == checked["values"]
    assert (tmp_path / "mark").exists()
    assert json.loads(terriscan("-C", received.path, "trust", "--json").stdout)["trusted"]
    assert (head(received), git(received.path, "status", "--short").stdout) == (before, edits)

    path = received.path / "notebooks/reports/overview.ipynb"
    path.write_bytes(path.read_bytes().replace(b"touch()", b"unlink()"))
    assert len(Study(received.path, **QUIET).trust(dry_run=True)["notebooks"]) == 1
