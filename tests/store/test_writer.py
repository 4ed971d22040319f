import pytest
from filelock import FileLock
from support.studies import QUIET, edit, git, head

from terriscan_lib import Study
from terriscan_lib.lots import decisions
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import writer
from terriscan_lib.store.git import Git

CELL = "outputs/cells/ALPHA/RA-DE1.json"


def add_city(study, code="GAMMA"):
    return study.city_add(code, name=code, country="DZ", lon=9, lat=25)


def test_a_second_writer_waits_and_then_gives_up(study, monkeypatch):
    monkeypatch.setattr(writer.Writer, "lock_wait_s", 0.1)
    before = head(study)
    with (
        writer.Writer(Git(study.path), print, replay).turn(),
        pytest.raises(Stopped, match="Another"),
    ):
        add_city(study)
    assert head(study) == before


def test_a_second_runner_is_refused(study):
    with FileLock(study.path / ".terriscan/run.lock"), pytest.raises(Stopped, match="Another"):
        study.run()


@pytest.mark.parametrize(
    ("step", "accepted"), [("update-ref", False), ("update-index", True), ("diff-tree", True)]
)
def test_a_crash_leaves_all_of_a_lot_or_none(study, monkeypatch, step, accepted):
    run = Git.run

    def crash(self, *arguments, **options):
        if arguments[0] == step:
            (study.path / ".git/index.lock").touch()
            raise KeyboardInterrupt
        return run(self, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Git, "run", crash)
        add_city(study)
    (study.path / "notes.txt").write_text("mine")
    assert study.status()["cities"] == 2 + accepted
    add_city(study, "DELTA")
    assert study.verify().ok
    assert git(study.path, "status", "--porcelain").stdout == "?? notes.txt\n"


def test_everyday_work_stops_nothing(study):
    for litter in ("outputs/cells/.DS_Store", "envelopes/mine.geojson", "notebooks/Untitled.ipynb"):
        (study.path / litter).write_text("scratch")
    edit(
        study.path / "notebooks/telemetry/population.ipynb",
        '"execution_count": null',
        '"execution_count": 1',
    )
    git(study.path, "add", "notebooks")
    git(study.path, "commit", "-m", "My own notes")
    assert study.inbox()["edits"] == []
    add_city(study)
    assert study.verify().ok


def test_a_hand_edited_cell_stops_the_runner_with_the_way_back(study):
    edit(study.path / CELL, '"GRAVE"', '"QUALIFIE"')
    assert study.show("ALPHA", "population")["state"] == "GRAVE"
    with pytest.raises(Stopped, match=f"{CELL}.*thaw --restore"):
        study.run()
    assert study.thaw(reason="A slip.", restore=True)["restored"] == [CELL]
    [kept] = study.path.glob(f"outputs/autopsy/*/{CELL}")
    assert "QUALIFIE" in kept.read_text(encoding="utf-8")
    assert study.run().ok


def test_a_foreign_commit_stops_the_runner_until_it_is_reverted(study):
    edit(study.path / CELL, '"GRAVE"', '"QUALIFIE"')
    git(study.path, "commit", "-am", "Tidy")
    with pytest.raises(Stopped, match=f"{CELL}.*thaw --restore"):
        study.run()
    assert study.status()["frozen"] and not study.verify().ok
    assert study.thaw(reason="A slip.", restore=True)["restored"] == [CELL]
    add_city(study)
    assert study.verify().ok


@pytest.mark.parametrize(
    "rewrite", [("reset", "--hard", "HEAD~1"), ("commit", "-a", "--amend", "--no-edit")]
)
def test_rewritten_history_stops_the_runner(study, rewrite):
    edit(study.path / CELL, '"GRAVE"', '"QUALIFIE"')
    git(study.path, *rewrite)
    with pytest.raises(Stopped, match=r"rewritten.*thaw --restore"):
        study.run()
    study.thaw(reason="A slip.", restore=True)
    assert study.verify().ok


def test_an_amended_commit_is_caught_in_a_clone_too(study, tmp_path):
    edit(study.path / CELL, '"GRAVE"', '"QUALIFIE"')
    git(study.path, "commit", "-a", "--amend", "--no-edit")
    git(tmp_path, "clone", study.path, "clone")
    with pytest.raises(Stopped, match="not what its journal entry describes"):
        Study(tmp_path / "clone", **QUIET).run()


def test_a_rebase_in_progress_stops_the_runner(study):
    (study.path / ".git/rebase-merge").mkdir()
    with pytest.raises(Stopped, match="git rebase --continue"):
        study.run()


def test_lots_are_pushed_and_hooks_refuse_rebase_and_force(study, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    git(study.path, "remote", "add", "origin", tmp_path / "remote.git")
    add_city(study)
    assert git(tmp_path / "remote.git", "rev-parse", "main").stdout == head(study)
    assert "never rebased" in git(study.path, "rebase", "-f", "HEAD~2", check=False).stderr
    forced = git(study.path, "push", "--force", "origin", "HEAD~1:main", check=False)
    assert forced.returncode and "never force-pushed" in forced.stderr


def test_a_refused_push_only_warns(study, tmp_path):
    said = []
    git(study.path, "remote", "add", "origin", tmp_path / "nowhere")
    add_city(Study(study.path, progress=said.append))
    assert study.status()["cities"] == 3
    assert any("was not pushed" in line for line in said)


def test_an_enclosing_repository_is_never_committed_to(tmp_path, monkeypatch):
    git(tmp_path, "init")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    Study.init(tmp_path / "inner", empty=True, **QUIET)
    assert git(tmp_path, "rev-list", "--all").stdout == ""
    with pytest.raises(BadInput, match=r"already holds \.git"):
        Study.init(tmp_path, **QUIET)


def test_an_unknown_format_is_refused(study):
    edit(study.path / "terriscan.json", "1", "2")
    with pytest.raises(BadInput, match=r"format 2.*Upgrade"):
        study.status()


def test_a_writer_sees_each_changed_cell_whoever_changed_it(study):
    first, second = (writer.Writer(Git(study.path), print, replay) for _ in range(2))
    with first.turn() as ledger:
        keys = [(cell.city, cell.indicator) for cell in ledger.cells() if cell.state.has_value]
    for one, key in ((first, keys[0]), (second, keys[-1])):
        with one.turn():
            candidate = decisions.begin(one, "withdraw", "Withdraw it", cells={key[0]: key[1:]})
            candidate.withdraw(*key, "To be measured again.")
            decisions.apply(one, candidate)
        with first.turn() as ledger:
            assert not ledger.cell(*key).state.has_value
