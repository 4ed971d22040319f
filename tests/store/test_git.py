import pytest

from terriscan_lib.store import git as store


def test_an_interrupted_read_never_answers_the_next(tmp_path, monkeypatch):
    git = store.Git(tmp_path)
    git.run("init", "--quiet")
    first, second = git.keep(b"first"), git.keep(b"second")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "_reply", interrupt)
        git.objects([first, first])
    assert git.objects([second, store.NO_BLOB, first]) == [b"second", None, b"first"]


def test_a_folder_holds_no_path_that_only_begins_like_it():
    paths = sorted(["a/C1", "a/C1.csv", "a/C1/x", "a/C1/y/z", "a/C10/x", "a/C1-/x", "b"])
    assert store.under(paths, "a/C1") == ["a/C1", "a/C1/x", "a/C1/y/z"]
