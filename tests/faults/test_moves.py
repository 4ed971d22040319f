"""A study that travels, and a remote that says no."""

import shutil

import pytest
from support.studies import QUIET, add_grid, git, head

from terriscan_lib import Study

WHO = {"origin": "researcher", "interceptor": "supervisor"}


@pytest.mark.long
@pytest.mark.slowest
def test_a_study_works_under_a_path_with_spaces_accents_and_braces(study, tmp_path):
    study._git.close()
    moved = Study(shutil.move(study.path, tmp_path / "Thèse [2] {ville} %s مدينة"), **QUIET)
    assert moved.verify().ok
    add_grid(moved, tmp_path, 2025, 300)
    assert moved.run().ok and moved.show("ALPHA", "population")["value"] == pytest.approx(4800)
    assert moved.report()["written"] and moved.audit("operations").ok and moved.verify().ok


def test_a_clone_with_windows_line_ends_verifies(measured, tmp_path):
    windows = ("-c", "core.autocrlf=true", "-c", "core.eol=crlf")
    git(tmp_path, "clone", *windows, measured, "clone")
    clone = Study(tmp_path / "clone", **QUIET)
    for draft in (*clone.path.glob("data/**/*.yaml"), *clone.path.glob("notebooks/*/*.ipynb")):
        draft.write_bytes(draft.read_bytes().replace(b"\n", b"\r\n"))  # as an editor there may
    assert clone.verify().ok and clone.inbox()["edits"] == []


def test_the_next_run_sends_what_a_remote_refused(study, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    hook, said = tmp_path / "remote.git/hooks/pre-receive", []
    hook.write_bytes(b"#!/bin/sh\necho 'Over quota.' >&2\nexit 1\n")
    hook.chmod(0o755)
    git(study.path, "remote", "add", "origin", tmp_path / "remote.git")
    Study(study.path, progress=said.append).incident("A slip", defect_class="slip", **WHO)
    assert "was not pushed" in said[-1] and "Over quota." in said[-1]
    assert study.log()["entries"][-1]["outcome"] == "accepted"
    hook.unlink()
    assert study.run()["lots"] == []
    assert git(tmp_path / "remote.git", "rev-parse", "main").stdout == head(study)
