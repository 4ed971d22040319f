import json

import pytest
from support import model_server
from support.evaluations import no_kernel  # noqa: F401
from support.model_server import ModelServer, Reply
from support.publications import settle_settings

from terriscan_lib import Audit, TerriScanError
from terriscan_lib.audit.companions import dossier_reviews
from terriscan_lib.audit.evaluation import Evaluation
from terriscan_lib.lots import acceptance, decisions
from terriscan_lib.lots.model_roles import ModelRoles
from terriscan_lib.model.records import sha256
from terriscan_lib.notebook import methods
from terriscan_lib.store.git import Git
from terriscan_lib.store.writer import Writer

pytest.importorskip("pydantic_ai", reason="the models extra is not installed")
pytestmark = pytest.mark.usefixtures("no_kernel")
FIRST_WORDS = "Said only by the first model"
YES = {"verdict": "CONCORDANT", "reasons": [FIRST_WORDS], "reservations": []}
NO = YES | {"verdict": "DISCORDANT"}
CUT = Reply(text="{", ending="truncated")


@pytest.fixture
def server(study):
    with ModelServer() as server:
        settle_settings(study, models={"reviewer": server.settings().plain()})
        yield server


def archive(study, server, *verdicts):
    """A lot for each verdict, reviewed by the model as at night."""
    name = study.go(model=True, confirm=lambda plan: True)["go"]
    server.script, lots = list(verdicts), []
    writer = Writer(Git(study.path), lambda text: None, methods.replay)
    for number in range(len(verdicts)):
        with writer.turn() as ledger:
            models = ModelRoles(study.path, name, decisions.usable_gos(ledger, study.path)[0][1])
            candidate = decisions.begin(writer, "note", f"Piece of work {number}")
            lots.append(acceptance.settle(writer, candidate, models.reviewer).lot)
    server.requests.clear()
    return lots


def replay(study, server, *verdicts):
    server.script = list(verdicts)
    study.go(model=True, confirm=lambda plan: True)
    return study.audit("replay", reviewer="reviewer:other", live=True)


def test_another_model_reviews_blind_and_what_it_cannot_answer_is_counted(
    study, server, monkeypatch
):
    lots = archive(study, server, YES, NO, YES, YES, CUT)
    monkeypatch.setattr(model_server, "SERVED_MODEL", "other-2026")
    run = replay(study, server, YES, NO, NO, CUT, YES)
    assert (run["population"], run["outcomes"]) == (5, {"agree": 2, "differ": 1})
    assert run["excluded"] == {"unreadable reply": 1, "no archived verdict": 1}
    assert run["differing"] == [lots[2]] and run["can_show_discrimination"] and not run.ok
    assert run["leniency"]["difference"] == -1 / 3 and "unresolved" in run["summary"]
    assert FIRST_WORDS not in json.dumps([request.body for request in server.requests])
    sealed = study.path / "outputs/lots" / run["lot"] / dossier_reviews.VERDICTS
    assert run["seal"] == sha256(sealed.read_bytes()) and study.verify().ok

    evaluation = Evaluation.open(Audit.open("replay", study=str(study.path)), "replay", {})
    with pytest.raises(TerriScanError, match="before an archived verdict"):
        dossier_reviews.disclose(evaluation, lots[0])


def test_agreement_with_an_all_concordant_archive_shows_no_discrimination(
    study, server, monkeypatch
):
    assert study.audit("replay")["result"] == "not applicable"
    archive(study, server, YES, YES)
    same = study.audit("replay")
    assert (same["result"], same["excluded"]) == ("not applicable", {"same model": 2})
    monkeypatch.setattr(model_server, "SERVED_MODEL", "other-2026")
    assert not replay(study, server, YES, CUT).ok, "half an answer does not pass"
    run = replay(study, server, YES)
    assert run.ok and "all-concordant, so this cannot show discrimination" in run["summary"]


def test_another_name_for_the_same_served_model_is_no_second_opinion(study, server):
    archive(study, server, YES)
    run = replay(study, server, YES)
    assert (run["result"], run["excluded"]) == ("not applicable", {"same model": 1})
