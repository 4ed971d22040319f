"""The study that release 0.1.0 stored. It has most kinds of lot, and opening it needs no kernel."""

from pathlib import Path

from support.studies import QUIET, git

from terriscan_lib import Study

RELEASES = Path(__file__).parents[1] / "releases"


def clone(folder, name="0.1.0"):
    git(folder, "clone", RELEASES / f"{name}.bundle", "study")
    git(folder / "study", "remote", "remove", "origin")
    return Study(folder / "study", **QUIET)


def stored(study, *folders, at="HEAD"):
    """Git's id of each file in these folders: by default the cells, tables and design."""
    folders = folders or ("outputs/cells", "outputs/tables", "outputs/adopted", "data")
    lines = git(study.path, "ls-tree", "-r", at, "--", *folders).stdout.splitlines()
    return {line.split("\t")[1]: line.split()[2] for line in lines}


def is_clean(study):
    """Whether the working folder is as committed, and no edit waits to be adopted."""
    return not (git(study.path, "status", "--porcelain").stdout or study.inbox()["edits"])
