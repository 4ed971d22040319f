"""Nothing of a document enters git until a figure from it is accepted, or it is consulted."""

import subprocess

import pytest
from support import scripted_roles
from support.model_server import ModelServer
from support.private import CELLS, FILES, MARKERS, documents, row_of, table
from support.publications import CENSUS, cite_census, write
from support.studies import QUIET, copy, edit, git

from terriscan_lib import Study
from terriscan_lib.model.errors import BadInput


def leaked(*repositories, markers=MARKERS):
    """The markers that are in any object, reachable or not, or that `git add` would take."""
    found = set()
    for repository in repositories:
        if (repository / ".git").exists():
            assert git(repository, "status", "--porcelain", "outputs").stdout == ""
        command = ["git", "-C", repository, "cat-file", "--batch-all-objects", "--batch"]
        objects = subprocess.run(command, capture_output=True, check=True).stdout
        found |= {marker for marker in markers if marker.encode() in objects}
    return found


@pytest.fixture(scope="module")
def swept(measured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    study = copy(measured, folder / "study")
    return study, study.hunt(documents(folder), producer="Test office", **CELLS)


@pytest.fixture
def hunted(swept, tmp_path):
    return copy(swept[0].path, tmp_path / "study")


def test_a_hunt_lists_what_it_read_and_skipped(swept):
    reply = swept[1]
    assert sorted(reply["read"]) == sorted(FILES) and all(name in str(reply) for name in FILES)
    assert [".drafts" in line for line in reply["not_searched"]] == [True]


def test_only_the_document_of_the_accepted_row_reaches_git_or_the_remote(hunted, tmp_path):
    remote = tmp_path / "remote.git"
    git(tmp_path, "init", "--bare", remote)
    git(hunted.path, "remote", "add", "origin", remote)
    offered = {value for one in hunted.inbox()["offers"] for value in one["raw"].values()}
    assert offered == {40000, 4813577, 791931, 5926531}
    assert not leaked(hunted.path, markers=[*MARKERS, "Alpha North"])

    people = table(hunted, "RA-DE2")
    with pytest.raises(BadInput, match="Nothing was engraved"):
        hunted.decide(
            people["id"], "accept", choose=row_of(people, "4813577"), tier="city", scale=1e9,
            reason="A slip.",
        )  # fmt: skip
    chosen = {"choose": row_of(people, "40000"), "tier": "city", "reason": "The census."}
    assert hunted.decide(people["id"], "accept", **chosen)["value"] == 40000
    hunted.decide(table(hunted, "ULV-PS1")["id"], "reject", reason="Hearsay.")
    assert leaked(remote, markers=[CENSUS]) and not leaked(hunted.path, remote)
    assert hunted.verify().ok


def test_a_clone_verifies_and_is_told_how_to_get_the_rows(swept, tmp_path):
    git(tmp_path, "clone", swept[0].path, "clone")
    clone, asked = Study(tmp_path / "clone", **QUIET), table(swept[0], "RA-DE2")
    assert clone.verify().ok
    assert "interviews.csv (sha256 " in str(clone.inbox()) and clone.inbox()["offers"] == []
    chosen = {"choose": row_of(asked, "40000"), "tier": "city", "reason": "The census."}
    with pytest.raises(BadInput, match=r"lacks the rows.*census\.csv.*terriscan hunt"):
        clone.decide(asked["id"], "accept", **chosen)
    assert clone.hunt(documents(tmp_path), **CELLS)["questions"] == []
    assert clone.decide(asked["id"], "accept", **chosen)["value"] == 40000
    assert not leaked(clone.path)


def test_an_added_document_and_a_refused_citation_stay_outside_git(study, tmp_path):
    file = write(tmp_path, "interviews.csv", FILES["interviews.csv"])
    study.source_add(file, role="document", producer="Me")
    with pytest.raises(BadInput, match="does not hold"):
        cite_census(study, tmp_path, text=FILES["interviews.csv"])
    assert not leaked(study.path) and study.verify().ok


@pytest.mark.long
def test_a_hunt_that_raises_keeps_its_error_outside_git(hunted):
    notebook = hunted.path / "notebooks/hunts/document_sweep.ipynb"
    edit(
        notebook,
        "hunt.finish()",
        "raise ValueError(ascii([d.text for d, _ in documents.values()]))",
    )
    hunted.trust()
    reply = hunted.hunt(**CELLS)
    assert reply["outcome"] == "isolated" and "Zuleikha" in str(reply)
    assert not leaked(hunted.path) and hunted.verify().ok


@pytest.mark.long
def test_a_night_of_models_that_quote_everything_commits_none_of_it(study, tmp_path):
    for name in ("interviews.csv", "wards.csv"):
        study.source_add(write(tmp_path, name, FILES[name]), role="document", producer="Me")
    said = "Zuleikha whispered 4813577."
    plan = write(tmp_path, "plan.txt", "Alpha will have 5926531 hospital beds in 2025.\n")
    study.source_add(plan, role="document", producer="Me")
    join = scripted_roles.terms(census_population="Zuleikha", hospital_beds="C")
    remark = {"kind": "lead", "passage": 1, "printed": None, "tier": "city", "note": said}

    def rule(body):
        answer = "defer" if "xylophonic" in scripted_roles.prompt(body) else "accept"
        return {"answer": answer, "reason": said, "row": 1, "tier": "city", "statistical_unit": ""}

    objection = scripted_roles.APPROVE | {
        "verdict": "DISCORDANT",
        "reasons": ["4813577 is hearsay."],
    }
    with ModelServer(
        then=scripted_roles.answering(join=join, hunt=remark, table=rule, review=objection)
    ) as server:
        scripted_roles.hire(study, server, "hunter", "arbiter", "reviewer")
        study.go(night=True, **CELLS, **scripted_roles.YES)
        lots = study.run(live=True)["lots"]
    assert ["4813577 is hearsay."] in [lot["reasons"] for lot in lots]
    assert said in table(study, "ULV-PS1")["brief"]
    assert any(said in " ".join(one["context"]) for one in study.inbox()["questions"])
    assert sum(row["requests"] for row in study.cost()["rows"]) == len(server.requests)
    assert not leaked(study.path) and study.verify().ok
