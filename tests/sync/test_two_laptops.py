"""Ana's lots reach the remote as she makes them. Ben's are refused, and he syncs."""

import shutil

import pytest
from support.audits import stand_in_for
from support.laptops import (
    BEDS,
    COUNT,
    PEOPLE,
    SLOW,
    add_city,
    assert_in_step,
    cite,
    commit,
    values,
)
from support.mixed import HOMES
from support.model_server import ModelServer
from support.publications import CENSUS, page, register_producers, write
from support.scripted_roles import YES, answering, hire, order
from support.studies import (
    QUIET,
    add_grid,
    add_method,
    edit,
    git,
    head,
    square,
    write_order,
    write_outline,
)

from terriscan_lib import Study
from terriscan_lib.commands.doctor import _StudyChecks
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.store import starter
from terriscan_lib.store.remote import Remote


def both(ana, ben, **expected):
    reply = ben.sync()
    assert ana.sync().ok
    assert_in_step(ana, ben, **expected)
    return reply


def results(reply):
    return [lot["result"] for lot in reply["lots"]]


def test_each_adds_and_cites_a_city(with_kernels):
    ana, ben = with_kernels
    said = []
    for study, name, number in (
        (ana, "Gamma", 2),
        (Study(ben.path, progress=said.append), "Delta", 3),
    ):
        add_city(study, name, number)
        cite(study, name, 10000 * number)
    assert "terriscan sync" in said[-1] and "git pull" not in said[-1]
    assert "terriscan sync" in _StudyChecks(ben.path).remote()[1]
    ben.tag("chapter-1")
    old = ben.log()["entries"][-1]["lot"]
    notebook = (ben.path / f"outputs/lots/{old}/notebook.ipynb").read_bytes()

    reply = both(ana, ben)

    assert reply.ok and results(reply) == ["replayed"] * 2 and len(reply["received"]) == 2
    assert values(ana) == values(ben) == {("GAMMA", PEOPLE): 20000, ("DELTA", PEOPLE): 30000}
    assert ana.verify().ok
    last = ana.log()["entries"][-1]
    assert (int(last["lot"]), last["by"]) == (int(old) + 2, "ben")
    assert (ana.path / f"outputs/lots/{last['lot']}/notebook.ipynb").read_bytes() == notebook
    assert ana._ledger.decision(last["lot"]).reason == "As printed."
    # The tag still names what Ben had then, on either laptop.
    assert values(Study(ana.path, at="chapter-1", **QUIET)) == {("DELTA", PEOPLE): 30000}
    since = ana.diff("chapter-1")
    assert [cell["city"] for cell in since["cells"]] == ["GAMMA"] and len(since["lots"]) == 2
    settled = head(ben)
    assert ben.sync()["lots"] == [] and head(ben) == settled


def test_indicators_sources_outlines_and_drafts_merge_by_record(two, tmp_path):
    for study, name, size in zip(two, ("buses", "trams"), (3, 5), strict=True):
        study.indicator_add(name, unit="vehicles")
        cite(study, "Alpha", size, name)
        add_grid(study, tmp_path, 2000 + size, size)
        study.envelope_add("ALPHA", write_outline(tmp_path / f"{name}.geojson", square(size)))
        with (study.path / "data/panel.yaml").open("a") as panel:
            panel.write(f"# A word on {name}\n")
        add_city(study, name.title(), size)
    ana, ben = two

    reply = both(ana, ben)

    assert reply.ok and {*results(reply)} == {"replayed"}
    assert values(ana) == {("ALPHA", "buses"): 3, ("ALPHA", "trams"): 5}
    assert {one.year for one in ana._ledger.sources.active} >= {2003, 2005}
    areas = [round(one.area_km2 / 1.118) for one in ana._ledger.envelopes("ALPHA")[1:]]
    assert areas == [9, 25] and "This copy's is in force" in str(reply)
    panel = (ana.path / "data/panel.yaml").read_text("utf-8")
    assert "word on buses" in panel and "word on trams" in panel
    # Neither large file was pushed, and each is still where it was added.
    assert len([*ben.path.glob("outputs/parents/*")]) == 1 and "people-2003-3.tif" in str(reply)
    assert "parents" not in git(ana.path, "log", "--all", "--name-only", "--format=").stdout


@pytest.mark.parametrize(("answer", "people"), [("accept", 50000), ("reject", 40000)])
def test_a_disputed_cell_is_a_question(two, answer, people):
    ana, ben = two
    cite(ana, "Alpha", 40000)
    cite(ben, "Alpha", 50000)
    cite(ben, "Alpha", 100, BEDS)
    cite(ben, "Alpha", 30000, year=2010)

    [question] = ben.sync()["questions"]

    assert values(ben) == {("ALPHA", PEOPLE): 40000, ("ALPHA", BEDS): 25}
    assert "40,000" in str(ben.inbox()) and "50,000" in str(ben.inbox())
    ben.decide(question, answer, reason="I have looked at both.")
    ana.sync()
    assert values(ana) == {("ALPHA", PEOPLE): people, ("ALPHA", BEDS): 1e6 / people}
    assert ana._ledger.cell("ALPHA", ana._ledger.registry.find(PEOPLE).code).of_year(2010)
    assert ana.inbox()["questions"] == []
    assert_in_step(ana, ben)


@pytest.mark.long
@pytest.mark.slowest
def test_the_same_work_on_both_is_no_conflict(two):
    for study in two:
        add_city(study, "Gamma", 2)
        cite(study, "Gamma", 20000)
    reply = both(*two)
    assert reply.ok and results(reply) == ["already done", "replayed"] and not reply["questions"]
    assert values(two[1]) == {("GAMMA", PEOPLE): 20000}


def test_a_retraction_never_removes_the_other_s_newer_figure_unasked(two):
    ana, ben = two
    cite(ana, "Alpha", 40000)
    cite(ana, "Beta", 20000)
    ben.sync()
    cite(ana, "Alpha", 41000)
    for city in ("ALPHA", "BETA"):
        ben.retract(city, PEOPLE, reason="A misprint.")
    [question] = ben.sync()["questions"]
    assert values(ben) == {("ALPHA", PEOPLE): 41000}
    ben.decide(question, "accept", reason="So is the new one.")
    assert values(ben) == {} and ben.verify().ok


def test_measurements_are_kept_unless_their_inputs_changed(two, tmp_path):
    ben, ana = two  # the one who syncs has the grid
    ana.envelope_add("BETA", write_outline(tmp_path / "beta.geojson", square(3)))
    ben.run()
    cite(ben, "Alpha", 10, BEDS)
    before = values(ben)

    reply = ben.sync()

    assert reply.ok and results(reply) == ["to measure", "replayed"]
    assert ben.show("ALPHA", BEDS)["state"] == "EN_ATTENTE_G2"
    ben.run()
    assert values(ben) == before | {("BETA", "total"): pytest.approx(1800)}
    ana.sync()
    add_city(ana, "Gamma", 2)
    ben.envelope_add("ALPHA", write_outline(tmp_path / "alpha.geojson", square(4)))
    ben.run()
    assert results(both(ana, ben)) == ["replayed"] * 3
    assert values(ana)["ALPHA", BEDS] == pytest.approx(1e5 / 3200)


@pytest.mark.long
@pytest.mark.slowest
def test_a_measurement_does_not_override_the_other_s_withdrawal(two):
    ana, ben = two
    shutil.copytree(ana.path / "outputs/parents", ben.path / "outputs/parents")
    ana.run()
    write_order(ana, action="withdraw", summary="Doubtful", cells={"ALPHA": ["total"]})
    ana.decide(ana.run()["questions"], "accept", reason="The grid is old.")
    ana.run()
    add_city(ben, "Delta", 3)
    ben.run()
    assert results(ben.sync()) == ["replayed", "to measure"]
    ben.run()
    assert {*values(ben)} == {("BETA", "total"), ("DELTA", "total")}


def test_a_hunt_keeps_its_questions_and_its_private_document(two, tmp_path):
    ana, ben = two
    cite(ana, "Beta", 20000)
    (tmp_path / "unread.csv").write_text(
        "Place,Year,Hospital beds\nBeta,2020,61\nOmega,2020,3177\n"
    )
    (tmp_path / "census.csv").write_text(
        "Place,Year,Total population\nAlpha,2020,40000\nOmega,2020,7000\n"
    )
    ben.hunt(tmp_path / "census.csv", producer="Test office")
    ben.decide(ben.inbox()["questions"][0]["id"], "accept", reason="It is the town.")
    ben.hunt(tmp_path / "unread.csv", producer="Test office")

    assert results(both(ana, ben)) == ["replayed"] * 3

    assert "Beta,2020,61" not in git(ana.path, "log", "--all", "-p").stdout
    [question] = ben.inbox()["questions"]
    ben.decide(question["id"], "accept", reason="It is the town.")
    assert values(ben) == {("ALPHA", PEOPLE): 40000, ("BETA", PEOPLE): 20000, ("BETA", BEDS): 30.5}


def test_an_absence_keeps_its_trail(two, tmp_path):
    ana, ben = two
    add_city(ana, "Gamma", 2)
    register_producers(ben, *HOMES)
    words = ["en:hospital beds Alpha", "fr:lits d'hôpital Alpha"]
    visits = [(f"{home}/reports", words, False) for home in HOMES]
    for url, query, again in [*visits, (f"{HOMES[0]}/archive", "en:inpatient capacity", True)]:
        saved = write(tmp_path, "saved.html", page(f"Nothing about clinics at {url}."))
        ben.absence_consult("ALPHA", BEDS, file=saved, url=url, query=query, second_pass=again)
    assert ben.absence_attest("ALPHA", BEDS, tier="city", period="2015-2024", by="Ben").ok

    assert ben.sync().ok and ana.sync().ok

    receipt = ana.show("ALPHA", BEDS)
    assert (receipt["state"], receipt["stale"]) == ("PUBLIC_NOT_FOUND", None)
    assert len(receipt["absence"]["consultations"]) == 4
    assert_in_step(ben, ana)


def test_a_held_lot_still_waits_for_its_answer(two):
    ben, ana = two  # only the first has the grid
    add_city(ana, "Gamma", 2)
    add_method(ben, "warned", [COUNT, "lot.warn('The grid is old.')"], group="ZZ-WA")
    ben.adopt()
    assert "held" in [lot["outcome"] for lot in ben.run()["lots"]]

    assert ben.sync().ok

    [question] = ben.inbox()["questions"]
    assert "The grid is old." in question["context"] and ("ALPHA", "warned") not in values(ben)
    assert_in_step(ben)


def test_an_audit_is_played_again(two):
    ana, ben = two
    add_city(ana, "Gamma", 2)
    assert ben.audit("operations").ok

    assert ben.sync().ok and ana.sync().ok

    assert [entry["action"] for entry in ana.log()["entries"]][-2:] == ["add_city", "audit"]
    assert_in_step(ben, ana)


def test_an_undo_is_played_again(two):
    ana, ben = two
    cite(ana, "Alpha", 40000)
    ben.sync()
    add_city(ana, "Gamma", 2)
    ben.retract("ALPHA", PEOPLE, reason="A misprint.")
    ben.undo(reason="It was none.")
    add_city(ben, "Delta", 3)
    ben.undo(reason="Too small.")
    assert results(both(ana, ben)) == ["replayed"] * 4
    assert values(ana) == {("ALPHA", PEOPLE): 40000}
    assert [*ana._ledger.panel.by_code] == ["ALPHA", "BETA", "GAMMA"]


def test_renames_and_removals_follow_the_other_s_work(two, tmp_path):
    ana, ben = two
    ana.city_rename("ALPHA", "ALEF")
    cite(ana, "Beta", 20000)
    cite(ben, "Alpha", 40000)
    ben.envelope_add("ALPHA", write_outline(tmp_path / "alpha.geojson", square(4)))
    ben.indicator_rename(PEOPLE, "RA-DE90")
    ben.city_rename("BETA", "BET")
    assert results(both(ana, ben)) == ["replayed"] * 4
    assert values(ana) == {("ALEF", PEOPLE): 40000, ("BET", PEOPLE): 20000}
    assert ana._ledger.envelope("ALEF").status == "frozen" and not ana.status()["stale"]

    cite(ana, "Beta", 60, BEDS)
    for city in ("ALEF", "BET"):
        ben.city_remove(city, reason="Too small.")
    assert results(both(ana, ben)) == ["replayed", "left out"]
    assert values(ben) == {("BET", PEOPLE): 20000, ("BET", BEDS): 30}


@pytest.mark.long
@pytest.mark.slowest
def test_a_night_s_lots_keep_their_rulings_reviews_and_costs(two, tmp_path, monkeypatch):
    ben, ana = two  # the one who syncs has the grid
    stand_in_for(monkeypatch, "notebooks/reports/morning")
    cite(ana, "Beta", 20000, year=2010)
    ana.indicator_add("buses", unit="vehicles")
    ben.source_add(write(tmp_path, "census.csv", CENSUS), role="document", producer="Test office")
    ben.run()
    drafts = [order(ben, "withdraw", "total", "ALPHA")]
    with ModelServer(then=answering(draft=drafts)) as server:
        hire(ben, server, "arbiter", "reviewer")
        ben.go(calls=30, night=True, indicator=PEOPLE, **YES)
        assert ben.run(live=True).ok
    git(ben.path, "restore", "data")
    [question] = [one["id"] for one in ben.inbox()["questions"] if one["kind"] == "order"]
    ben.decide(question, "accept", reason="The grid is old.")
    ben.run()
    made = {entry["action"] for entry in ben.log()["entries"]}
    assert made >= {"go", "hunt", "arbitrate", "cite", "draft", "brief", "night", "withdraw"}
    before, cost = values(ben), ben.cost()

    reply = both(ana, ben)

    assert {*results(reply)} == {"replayed"}, str(reply)
    assert values(ana) == before | {("BETA", PEOPLE): 20000} and ana.cost() == cost
    assert ben.run()["lots"] == []


def test_what_cannot_be_played_again_is_reported_and_stays_reachable(two, tmp_path):
    for study, name, number in zip(two, ("Gamma", "Gammaville"), (2, 4), strict=True):
        study.city_add("GAMMA", name=name, country="DZ", lon=number, lat=25)
        edit(study.path / "data/registry/ZZ-MY.yaml", "A test", f"{name}'s test")
        study.adopt()
    ana, ben = two
    cite(ben, "Gamma", 30000, place="Gamma", attest=True)

    reply = ben.sync()

    assert not reply.ok and results(reply) == ["left out"] * 3 and values(ben) == {}
    assert ben._ledger.panel.by_code["GAMMA"].name == "Gamma"
    draft = (ben.path / "data/registry/ZZ-MY.yaml").read_text("utf-8")
    assert "<<<<<<<" in draft and "Gammaville's" in draft and "Gamma's" in draft
    ana.sync()
    kept = Study(ana.path, at=reply["lots"][-1]["commit"], **QUIET)
    assert values(kept) == {("GAMMA", PEOPLE): 30000}
    assert ben.sync()["lots"] == [] and ana.verify().ok


def test_own_files_merge_and_uncommitted_edits_survive(two):
    ana, ben = two
    edit(ana.path / "thesis.md", "Line 1\n", "Ana's line\n")
    commit(ana, {"plan.md": "Ana's plan\n", "notes.md": "Ana's notes\n"})
    add_city(ana, "Gamma", 2)
    edit(ben.path / "thesis.md", "Line 10\n", "Ben's line\n")
    (ben.path / "build.sh").touch(0o755)
    commit(ben, {"plan.md": "Ben's plan\n"})
    own = head(ben).strip()
    add_city(ben, "Delta", 3)
    edit(ben.path / "thesis.md", "Line 18\n", "Not yet committed\n")
    edit(ben.path / "data/panel.yaml", "[Beta]", "[Beta, Bêta]")
    (ben.path / "notes.md").write_text("Ben's notes\n", "utf-8")

    reply = ben.sync()

    assert not reply.ok and reply["conflicts"] == ["notes.md", "plan.md"]
    for name in ("plan", "notes"):
        text = (ben.path / f"{name}.md").read_text("utf-8")
        assert f"Ana's {name}" in text and f"Ben's {name}" in text
    ana.sync()
    shared, working = ((one.path / "thesis.md").read_text("utf-8") for one in two)
    assert "Ana's line" in shared and "Ben's line" in shared
    assert working == shared.replace("Line 18", "Not yet committed") != shared
    assert ben.inbox()["edits"] == ["city BETA changes its names"]
    assert git(ana.path, "ls-tree", "HEAD", "build.sh").stdout.startswith("100755")
    assert own in git(ana.path, "rev-list", "HEAD").stdout and ben.verify().ok


def test_a_notebook_that_arrives_is_not_trusted(two, tmp_path, monkeypatch):
    ana, ben = two
    add_method(
        ana,
        "seven",
        ["lot.propose(city, PRODUCES, lot.record(city, {'amount': 7}))"],
        group="ZZ-AN",
    )
    ana.adopt()
    monkeypatch.setattr(starter, "_consent", lambda digest: tmp_path / "consent" / digest)
    add_city(ben, "Delta", 3)
    assert ben.sync().ok
    waiting = [one["path"] for one in ben.trust(dry_run=True)["notebooks"]]
    assert "notebooks/telemetry/seven.ipynb" in waiting


def test_a_push_that_loses_a_race_is_tried_again(two, monkeypatch):
    ana, ben = two
    cite(ana, "Alpha", 40000)
    cite(ben, "Beta", 20000)
    push, waiting = Remote.push, ["Gamma"]

    def overtaken(remote):
        if waiting:
            add_city(ana, waiting.pop(), 2)
        push(remote)

    monkeypatch.setattr(Remote, "push", overtaken)
    reply = both(ana, ben)
    [lot] = reply["lots"]
    assert reply["pushed"] and int(lot["now"]) == int(lot["lot"]) + 2
    assert values(ana) == {("ALPHA", PEOPLE): 40000, ("BETA", PEOPLE): 20000}


@pytest.mark.parametrize("pushed", [pytest.param(False, marks=SLOW), True])
def test_a_merge_that_drops_lots_is_noticed_and_mended(two, pushed):
    ana, ben = two
    commit(ana, {"plan.md": "Ana's plan\n"})
    add_city(ana, "Gamma", 2)
    cite(ana, "Gamma", 20000)
    add_city(ben, "Delta", 3)
    assert git(ben.path, "pull", "--no-rebase", check=False).returncode
    assert "`git merge --abort`, and run `terriscan sync`" in ben.status()["stopped"]
    git(ben.path, "merge", "--abort")
    git(ben.path, "pull", "--no-rebase", "--no-edit", "-s", "ours")
    with pytest.raises(Stopped, match=r"dropped the accepted lots.*`terriscan sync`"):
        ben.run()
    assert not (verdict := ben.verify()).ok and not verdict["frozen"]
    if pushed:
        git(ben.path, "push")
    assert ben.sync().ok
    cite(ana, "Gamma", 60, BEDS)
    assert results(both(ben, ana)) == ["replayed"]
    assert values(ben) == {("GAMMA", PEOPLE): 20000, ("GAMMA", BEDS): 30}
    assert ben.status()["cities"] == 4 and (ben.path / "plan.md").exists()


def test_tags_are_pushed_and_never_moved(two):
    ana, ben = two
    ana.tag("proposal")
    add_city(ben, "Delta", 3)
    ben.tag("proposal")
    theirs, mine = ana.tag()["tags"], ben.tag()["tags"]
    reply = ben.sync()
    assert not reply.ok and reply["differing_tags"] == ["proposal"] and ben.tag()["tags"] == mine
    assert (
        git(ana.path.parent / "remote.git", "rev-parse", "proposal").stdout.strip()
        == theirs["proposal"]
    )


def test_a_remote_that_cannot_serve_changes_nothing(two, tmp_path):
    ben, before = two[1], head(two[1])
    git(tmp_path, "init", "-b", "main", "other")
    git(tmp_path / "other", "commit", "--allow-empty", "-m", "Something else")
    for address, message in (("nowhere", "was not reached"), ("other", "another study")):
        git(ben.path, "remote", "set-url", "origin", tmp_path / address)
        with pytest.raises(Stopped, match=message):
            ben.sync()
    git(ben.path, "remote", "remove", "origin")
    with pytest.raises(BadInput, match="git remote add"):
        ben.sync()
    assert head(ben) == before
