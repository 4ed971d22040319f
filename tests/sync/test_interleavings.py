"""Seeded runs of two people's work, syncs and kills, after which nothing may be lost."""

import itertools
import os
import random
import signal
import time
from pathlib import Path

import pytest
from shapely import box
from support import laptops
from support.laptops import BEDS, PEOPLE, SLOW, assert_in_step, values
from support.studies import QUIET, add_grid, copy, edit, git, write_outline

from terriscan_lib import Study
from terriscan_lib.model.cells import Cell
from terriscan_lib.store.git import Git


def figures(cell):
    return (
        {raw.value for one in cell.every_year for raw in one.citations.values()} if cell else set()
    )


def offered(ledger, question):
    digest = question.scopes[0].subject.rpartition(":")[2]
    return figures(ledger.pinned(Cell, digest))


def shown(study):
    return {figure for cell in study._ledger.cells() for figure in figures(cell)}


class Work:
    """Each step is one that a researcher takes. Every name and figure is used only once."""

    def __init__(self, folder, seed):
        self.folder, self.random, self.count = folder, random.Random(seed), itertools.count(2)
        self.cities, self.indicators, self.years = {"ALPHA", "BETA"}, set(), set()
        self.outlines, self.notes, self.answered = set(), set(), set()
        self.cited = set()
        """The figures that nobody has knowingly given up."""

    def city(self, study):
        return self.random.choice(["ALPHA", "ALPHA", *study._ledger.panel.by_code])

    def add_city(self, study):
        number = next(self.count)
        name = f"Town{chr(ord('a') + number)}"
        laptops.add_city(study, name, number)
        self.cities.add(name.upper())

    def add_indicator(self, study):
        name = f"things_{chr(ord('a') + next(self.count))}"
        study.indicator_add(name, unit="things")
        self.indicators.add(name)
        self.cite(study, name)

    def add_source(self, study):
        year = 1990 + next(self.count)
        add_grid(study, self.folder, year, year)
        self.years.add(year)

    def add_outline(self, study):
        city, file = self.city(study), self.folder / f"outline-{(size := next(self.count))}.geojson"
        study.envelope_add(city, write_outline(file, box(2.01, 24.75, 2.29 - size / 1000, 24.99)))
        self.outlines.add((city, study._ledger.envelope(city).sha256))

    def cite(self, study, name=""):
        name = name or self.random.choice([PEOPLE, PEOPLE, BEDS])
        figure = next(self.count) + (40000 if name == PEOPLE else 10)
        before, told = shown(study), {"justification": "A small town."}
        year = self.random.choice([2020, 2020, 2010])
        laptops.cite(study, self.city(study).title(), figure, name, year, **told)
        self.cited = self.cited - (before - shown(study)) | {figure}

    def retract(self, study):
        if cells := [cell for cell in study._ledger.cells() if cell.citations]:
            cell = self.random.choice(cells)
            study.retract(cell.city, cell.indicator, reason="A misprint.")
            self.cited -= figures(cell)

    def change_one_s_mind(self, study):
        laptops.add_city(study, f"Slip{chr(ord('a') + (number := next(self.count)))}", number)
        study.undo(reason="A slip.")

    def run(self, study):
        study.run()

    def write(self, study):
        line = f"Line {(number := next(self.count))} is written\n"
        if number % 2 and number < 20:
            edit(study.path / "thesis.md", f"Line {number}\n", line)
            laptops.commit(study, {})
        else:
            laptops.commit(study, {f"note-{number}.md": line})
        self.notes.add(line)

    def decide(self, study):
        ledger, before = study._ledger, shown(study)
        for question in ledger.open_questions:
            if question.kind == "conflict" and question.scopes not in self.answered:
                answer = self.random.choice(["accept", "reject"])
                study.decide(question.id, answer, reason="Looked.", justification="A small town.")
                self.answered.add(question.scopes)
                self.cited -= (before | offered(ledger, question)) - shown(study)
                return

    def sync(self, study):
        reply = study.sync()
        assert reply.ok, str(reply)

    def step(self, study):
        adding = [self.add_city, self.add_indicator, self.add_source, self.add_outline]
        others = [self.retract, self.change_one_s_mind, self.run, self.write, self.decide]
        self.random.choice([*adding, *others, *[self.cite] * 5, *[self.sync] * 3])(study)

    def assert_kept(self, study):
        ledger = study._ledger
        assert {*ledger.panel.by_code} == self.cities
        assert {one.name for one in ledger.registry.indicators.values()} >= self.indicators
        assert {one.year for one in ledger.sources.active} >= self.years
        drawn = {(city, one.sha256) for city in self.cities for one in ledger.envelopes(city)}
        assert drawn >= self.outlines
        text = "".join(file.read_text("utf-8") for file in study.path.glob("*.md"))
        assert all(line in text for line in self.notes)
        asked = (offered(ledger, one) for one in ledger.open_questions if one.kind == "conflict")
        assert shown(study).union(*asked) >= self.cited


@pytest.mark.parametrize("seed", [pytest.param(n, marks=SLOW if n > 1 else []) for n in range(50)])
def test_interleaved_work_loses_nothing(two, tmp_path, seed):
    work = Work(tmp_path, seed)
    for _ in range(10):
        work.step(work.random.choice(two))
    first, second = work.random.sample(two, 2)
    for study in (first, second, first):
        work.sync(study)
    work.assert_kept(first)
    assert_in_step(first, second)


def killed_sync(path, moment, delay):
    """Sync in a child process, which dies at that git command or change of a file.

    Its git dies with it, unless that is pushing, since a remote is another machine.
    """
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] != 0
    os.setsid()
    moments = itertools.count(1)

    def fatal(original):
        def call(self, *arguments, **options):
            result = original(self, *arguments, **options)
            if next(moments) == moment:
                pushing = isinstance(self, Git) and arguments[0][0] == "push"
                result.wait() if pushing else time.sleep(delay)
                os.killpg(0, signal.SIGKILL)
            return result

        return call

    for owner, name in ((Git, "_start"), (Path, "replace"), (Path, "unlink")):
        setattr(owner, name, fatal(getattr(owner, name)))
    try:
        Study(path, **QUIET).sync()
        (path.parent / "moments").write_text(str(next(moments)))
    finally:
        os._exit(0)


@pytest.mark.long
@pytest.mark.slowest
def test_the_next_sync_completes_one_that_was_killed(two, tmp_path_factory):
    for study, name, number in zip(two, ("Gamma", "Delta"), (2, 3), strict=True):
        laptops.add_city(study, name, number)
        laptops.cite(study, name, 10000 * number)
        edit(study.path / "thesis.md", f"Line {number * 5}\n", f"On {name}\n")
        laptops.commit(study, {})
    two[0].sync()
    edit(two[1].path / "thesis.md", "Line 1\n", "Not yet committed\n")

    def fresh():
        folder = tmp_path_factory.mktemp("kill")
        git(folder, "clone", "--bare", two[0].path.parent / "remote.git", "remote.git")
        ben = copy(two[1].path, folder / "ben")
        git(ben.path, "remote", "set-url", "origin", folder / "remote.git")
        return ben

    whole = fresh()
    assert not killed_sync(whole.path, 0, 0)
    count, chance = int((whole.path.parent / "moments").read_text()), random.Random(16)
    # Most are late, where the copy and the remote change.
    early, late = range(1, count - 40), range(count - 40, count)
    for moment in [*chance.sample(early, 8), *chance.sample(late, 22)]:
        ben = fresh()
        assert killed_sync(ben.path, moment, chance.uniform(0, 0.005)), moment
        assert ben.sync().ok, moment
        assert values(ben) == {("GAMMA", PEOPLE): 20000, ("DELTA", PEOPLE): 30000}
        assert len(ben.log()["entries"]) == len(whole.log()["entries"])
        thesis = (ben.path / "thesis.md").read_text("utf-8")
        assert all(thesis.count(words) == 1 for words in ("Gamma", "Delta", "Not yet"))
        assert_in_step(ben, status=" M thesis.md\n")
