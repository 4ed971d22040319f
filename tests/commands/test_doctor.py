"""`terriscan doctor`, `--version`, and a study in a format that this release does not know."""

import json
import shutil
import sys
from importlib import metadata
from types import SimpleNamespace

import pytest
from filelock import FileLock
from support import studies, surface

from terriscan_lib import Study, TerriScanError, cli
from terriscan_lib.commands import doctor
from terriscan_lib.commands.doctor import examined
from terriscan_lib.gates import recalculation
from terriscan_lib.store import history
from terriscan_lib.store.writer import Writer

CELL = "outputs/cells/ALPHA/RA-DE1.json"


@pytest.fixture(autouse=True)
def no_kernel(monkeypatch):
    checks = [check for check in doctor.CHECKS if check is not doctor.kernel]
    monkeypatch.setattr(doctor, "CHECKS", checks)


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["terriscan", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return run


def files(study):
    return {path: path.read_bytes() for path in study.path.rglob("*") if path.is_file()}


def problems(study):
    """What is not in order, having checked that asking changed nothing."""
    before, reply = files(study), study.doctor()
    assert files(study) == before
    found = {name: one for name, one in reply["checks"].items() if one["status"] != "ok"}
    found.pop("disk", None)
    assert reply.ok == all(one["status"] != "stop" for one in found.values())
    return {name: f"{one['status']}: {one['text']}" for name, one in found.items()}


def test_a_sound_study_and_no_study(study, command, tmp_path, monkeypatch):
    assert problems(study) == {}
    monkeypatch.chdir(tmp_path)
    code, output, _ = command("doctor", "--json")
    reply = json.loads(output)
    assert (code, reply["study"], reply["stops"]) == (0, None, [])
    assert list(reply["checks"]) == ["python", "git", "packages", "extras", "ocr", "keys"]
    assert command("doctor", "-C", tmp_path)[0] == 1
    release = metadata.version("terriscan")
    assert command("--version")[:2] == (0, f"terriscan {release} (study format 1)\n")


def test_a_hand_edit_then_a_freeze(study, command):
    (study.path / CELL).write_text("{}", "utf-8")
    assert list(found := problems(study)) == ["edits"] and "thaw --restore" in found["edits"]
    study.verify()
    assert "stop: The study is frozen" in problems(study)["freeze"]
    code, output, _ = command("-C", study.path, "doctor")
    assert code == 1 and output.endswith("Work is stopped by: freeze, edits.\n")


def test_a_foreign_commit_and_a_lost_history(study):
    studies.git(study.path, "rm", "--quiet", CELL)
    studies.git(study.path, "commit", "--quiet", "-m", "Tidy")
    assert "thaw --restore" in problems(study)["history"]
    (study.path / ".git").rename(study.path / "elsewhere")
    assert list(found := problems(Study(study.path))) == ["ledger"]
    assert "has no .git folder" in found["ledger"]


def test_a_step_that_was_cut_short_is_left_for_the_next_run(study, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Writer, "_finish", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        study.city_add("GAMMA", name="Gamma", country="DZ", lon=2.1, lat=24.85)
    assert "warning: A lot was cut short" in problems(study)["step"]
    assert (study.path / history.PENDING).exists()


def test_a_runner_at_work(study):
    with FileLock(study.path / ".terriscan/run.lock"):
        study._writer().heartbeat("0042", "graver")
        text = study.doctor()["checks"]["runner"]["text"]
    assert "lot 0042, graver" in text and "terriscan stop" in text


def test_what_waits_is_named_and_stops_nothing(study, tmp_path, monkeypatch):
    studies.write_order(study, action="withdraw", summary="Old", cells={"BETA": ["population"]})
    study.run()
    studies.write_order(study, "other", action="delete")
    studies.edit(study.path / "data/registry/RA-GT.yaml", "Municipal staff", "Town staff")
    model = "{provider: openai, model: m, context_tokens: 9000, key_variable: %s}"
    models = f"models: {{hunter: {model % 'MY_KEY'}, reviewer: {model % 'NO_KEY'}}}"
    studies.edit(study.path / "data/settings.yaml", "models: {}", models)
    for name in ("MY_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, "synthetic-secret")
    shutil.rmtree(study.path / "outputs/parents")
    studies.git(study.path, "remote", "add", "origin", tmp_path / "synthetic-secret.git")
    numpy, now = recalculation.packages()["numpy"], recalculation.packages() | {"numpy": "9.9"}
    monkeypatch.setattr(recalculation, "packages", lambda: now)
    expected = {
        "drafts": "RA-GT1 changes its labels",
        "orders": "data/orders/other.yaml: action (line 1)",
        "questions": "terriscan inbox",
        "sources": "lacks people-2010-100.tif, people-2020-200.tif",
        "versions": f"numpy {numpy} is now 9.9",
        "models": "hunter, openai: its key is set\nreviewer, openai: NO_KEY is not set",
        "remote": f"origin lacks: {len(study._ledger.journal)}.",
    }
    found, reply = problems(study), study.doctor()
    assert list(found) == list(expected) and reply.ok
    assert all(text in found[name] for name, text in expected.items()), found
    assert "GOOGLE_API_KEY" in reply["checks"]["keys"]["text"]
    assert "synthetic-secret" not in f"{reply}{json.dumps(reply)}"


def test_a_cut_source_a_stale_lock_and_a_full_disk_stop_work(study, monkeypatch):
    next((study.path / "outputs/parents").iterdir()).write_bytes(b"II")
    (study.path / ".git/index.lock").touch()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    reply = study.doctor()
    assert reply["stops"] == ["step", "sources", "disk"] and "5 MB are free" in str(reply)


def test_an_environment_that_lacks_something(monkeypatch, tmp_path):
    needs = ["pandas>=2", "absent-one>=1", "absent-two; extra == 'cluster'"]
    monkeypatch.setattr(metadata, "requires", lambda _: needs)
    monkeypatch.setenv("PATH", str(tmp_path))
    found = {one.name: one for one in examined(doctor.CHECKS)}
    assert found["git"].status == found["packages"].status == "stop"
    assert "`pip install absent-one`" in found["packages"].text
    assert found["extras"].text.startswith("cluster: absent")


@pytest.mark.long
def test_a_real_kernel_is_started(monkeypatch):
    assert doctor.kernel()[0] == "ok"
    monkeypatch.setattr(doctor, "PROBE", "import absent_package")
    status, text = doctor.kernel()
    assert status == "stop" and "absent_package" in text


@pytest.mark.parametrize("committed", [pytest.param(False, marks=pytest.mark.long), True])
def test_every_command_refuses_an_unknown_format(study, command, tmp_path, committed):
    studies.edit(study.path / "terriscan.json", "1", "2")
    if committed:
        studies.git(study.path, "commit", "--quiet", "--all", "-m", "A later release")
    (study.path / history.PENDING).write_text("a step that only that release can finish", "utf-8")
    (file := tmp_path / "any.csv").write_text("a,b\n1,2\n", "utf-8")
    special = {"FILE": file, "DIR": tmp_path / "new", "--locator": '{"page": 1}'}
    before = files(study)
    for name, found in surface.commands().items():
        if name in ("find", "check", "init"):  # they open no study
            continue
        words = ["-C", study.path, *name.split()]
        for one in (one for one in found.params if one.required):
            flag = [one.opts[0]] if one.param_type_name == "option" else []
            key = flag[0] if flag else (one.metavar or one.name).upper()
            words += [*flag, "." if name == "start" else special.get(key, "1")]
        code, output, errors = command(*words)
        assert code == 1 and "is in format 2" in output + errors, (name, errors)
        assert "Upgrade TerriScan" in output + errors
    for call in (study.status, study.status, study.verify, study.stop, study.lab):
        with pytest.raises(TerriScanError, match="is in format 2"):
            call()
    assert list(problems(study)) == ["format"] and files(study) == before
