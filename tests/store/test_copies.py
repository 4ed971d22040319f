"""Copies of a study that are not whole: one that was zipped, and a shallow clone."""

import shutil
import zipfile

import pytest
from support.studies import QUIET, git, head

from terriscan_lib import Study
from terriscan_lib.model.errors import Stopped

GAMMA = {"name": "Gamma", "country": "DZ", "lon": 9, "lat": 25}


def unzipped_in_a_repository(study, folder):
    """The zip keeps neither empty folders nor the bit that lets a file run."""
    git(study.path, "gc", "--quiet")
    with zipfile.ZipFile(folder / "study.zip", "w") as archive:
        for file in filter(lambda path: path.is_file(), study.path.rglob("*")):
            archive.write(file, file.relative_to(study.path))
    git(folder, "init", "home")
    with zipfile.ZipFile(folder / "study.zip") as archive:
        archive.extractall(folder / "home/study")
    return Study(folder / "home/study", **QUIET)


def test_a_study_survives_a_zip(study, tmp_path):
    study.city_add("GAMMA", **GAMMA)
    copy = unzipped_in_a_repository(study, tmp_path)
    assert head(copy) == head(study)
    # An earlier release left nothing in .git/refs.
    shutil.rmtree(copy.path / ".git/refs")
    assert copy.status()["cities"] == 3 and head(copy) == head(study)
    copy.city_add("DELTA", **GAMMA | {"name": "Delta", "lon": 8})
    assert "never rebased" in git(copy.path, "rebase", "-f", "HEAD~2", check=False).stderr
    assert git(copy.path, "fsck").stderr == ""
    assert copy.verify().ok and git(tmp_path / "home", "rev-list", "--all").stdout == ""


@pytest.mark.parametrize("depth", [1, 3])
def test_a_shallow_clone_is_told_the_cure(measured, tmp_path, depth):
    git(tmp_path, "clone", "--depth", depth, measured.as_uri(), "clone")
    clone = Study(tmp_path / "clone", **QUIET)
    for command in (clone.verify, clone.run, lambda: clone.thaw(reason="Why not.", restore=True)):
        with pytest.raises(Stopped, match=r"^This is a shallow clone.*`git fetch --unshallow`"):
            command()
    assert "shallow" in clone.status()["stopped"]
    git(clone.path, "fetch", "--unshallow")
    assert clone.status()["stopped"] is None and not clone.status()["frozen"]
