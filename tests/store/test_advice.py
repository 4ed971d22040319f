"""Each way back is run as it is printed, and must leave the researcher's own work alone."""

import shlex

import pytest
from support.studies import QUIET, edit, git, head, terriscan

from terriscan_lib import Study
from terriscan_lib.model.errors import Stopped

CELL = "outputs/cells/ALPHA/RA-DE1.json"


def commit(folder, files, *options):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    git(folder, "add", "-A")
    git(folder, "commit", *options or ("-m", "My work"))


def follow_the_advice(study):
    program, *arguments = shlex.split(study.status()["stopped"].split("`")[1])
    if program == "git":
        git(study.path, *arguments)
    else:
        done = terriscan(*arguments, cwd=study.path)
        assert done.returncode == 0, done.stderr


def own_commit_then_a_mixed_one(folder):
    commit(folder, {"thesis.md": "Chapter 1"})
    edit(folder / CELL, '"GRAVE"', '"QUALIFIE"')
    commit(folder, {"thesis.md": "Chapter 2", "envelopes/my town.geojson": "{}"})


def amend_the_last_lot(folder):
    commit(folder, {"thesis.md": "Chapter 2"}, "--amend", "--no-edit")


def amend_and_forget(folder):
    amend_the_last_lot(folder)
    (folder / ".terriscan/head").unlink()


def reset_and_write_on(folder):
    git(folder, "reset", "--hard", "HEAD~1")
    commit(folder, {"thesis.md": "Chapter 2"})


@pytest.mark.parametrize(
    "slip", [own_commit_then_a_mixed_one, amend_the_last_lot, amend_and_forget, reset_and_write_on]
)
def test_the_way_back_keeps_committed_staged_and_unsaved_work(study, slip):
    journal = study.log()["entries"]
    slip(study.path)
    (study.path / "build.sh").touch(0o755)
    commit(study.path, {})
    mine = head(study).strip()
    (study.path / "thesis.md").write_text("Chapter 3", encoding="utf-8")
    git(study.path, "add", "thesis.md")
    (study.path / "thesis.md").write_text("Chapter 4", encoding="utf-8")
    own = {file: file.read_bytes() for file in study.path.glob("envelopes/*.geojson")}

    follow_the_advice(study)

    saved = [git(study.path, "show", f"{where}:thesis.md").stdout for where in ("HEAD", "")]
    assert saved == ["Chapter 2", "Chapter 3"]
    assert (study.path / "thesis.md").read_text(encoding="utf-8") == "Chapter 4"
    assert all(file.read_bytes() == data for file, data in own.items())
    assert git(study.path, "diff", mine, "HEAD", "--", "build.sh").stdout == ""
    assert mine in git(study.path, "rev-list", "HEAD").stdout
    assert study.log()["entries"] == journal
    study.city_add("GAMMA", name="Gamma", country="DZ", lon=9, lat=25)
    assert study.verify().ok


def test_a_colleague_s_lots_that_a_pull_merged_are_kept(study, tmp_path):
    git(tmp_path, "clone", study.path, "theirs")
    Study(tmp_path / "theirs", **QUIET).city_add("GAMMA", name="Gamma", country="DZ", lon=9, lat=25)
    commit(study.path, {"thesis.md": "Chapter 1"})
    git(study.path, "pull", "--no-rebase", "--no-edit", tmp_path / "theirs")
    follow_the_advice(study)
    assert (study.status()["cities"], study.status()["stopped"]) == (3, None)
    assert git(study.path, "status", "--porcelain").stdout == ""
    assert (study.path / "thesis.md").exists()


def test_leaving_a_merge_keeps_a_half_settled_conflict(study):
    git(study.path, "switch", "-c", "draft")
    commit(study.path, {"thesis.md": "One way"})
    git(study.path, "switch", "main")
    commit(study.path, {"thesis.md": "Another"})
    git(study.path, "merge", "draft", check=False)
    (study.path / "thesis.md").write_text("An hour's work", encoding="utf-8")
    follow_the_advice(study)
    assert (study.path / "thesis.md").read_text(encoding="utf-8") == "An hour's work"
    assert study.status()["stopped"] is None


def test_a_copy_that_never_held_the_accepted_commit_is_left_alone(study, tmp_path):
    amend_the_last_lot(study.path)
    git(tmp_path, "clone", "--no-local", study.path, "clone")
    clone = Study(tmp_path / "clone", **QUIET)
    with pytest.raises(Stopped, match="a copy that once held"):
        clone.thaw(reason="A slip.", restore=True)
    assert head(clone) == head(study)
