"""Seeded walks through real commands, with the ledger read by plain git after each step."""

import json
import random
from collections import Counter

import pytest
from support import studies

from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.journal import Entry

CITIES = ("ALPHA", "BETA")


class Walk:
    """Each step is something that a researcher does. `cited` is what they expect to read back."""

    def __init__(self, study, folder, seed):
        self.study, self.folder, self.random = study, folder, random.Random(seed)
        self.cited = dict.fromkeys(CITIES)
        self.frozen = False
        self.seen = Counter()
        self.head = studies.head(study).strip()

    def git(self, *words):
        return studies.git(self.study.path, *words).stdout

    def cite(self, error=0):
        city, value = self.random.choice(CITIES), self.random.randrange(2000, 9000)
        path = self.folder / f"census-{value}.csv"
        path.write_text(f"Place,Population 2014\n{city},{value}\nGamma,77\nDelta,88\n", "utf-8")
        told = {"tier": "city", "producer": "Synthetic", "year": 2014, "reason": "A later print."}
        spot = {"locator": {"row": 2, "column": 2}, "value": value + error}
        self.study.cite(city, "census_population", path, **spot, **told)
        self.cited[city] = value

    def miscite(self):
        self.cite(error=1)

    def retract(self):
        city = self.random.choice([city for city in CITIES if self.cited[city]] or CITIES)
        self.study.retract(city, "census_population", reason="A misprint.")
        self.cited[city] = None

    def lead(self):
        path = self.folder / "old.csv"
        path.write_text(f"indicator,BETA\ncensus_population,{self.random.randrange(99)}\n", "utf-8")
        self.study.import_(path)

    def order(self, **more):
        # No other cell reads these, so withdrawing them starts no kernel.
        name = self.random.choice(["weighted_density", "population_growth"])
        cells, summary = {self.random.choice(CITIES): [name]}, f"Doubt {self.random.random()}"
        studies.write_order(self.study, action="withdraw", summary=summary, cells=cells, **more)
        self.study.run()

    def order_on_a_false_premise(self):
        self.order(premise={"text": "It is open.", "states": ["A_FAIRE"]})

    def order_on_an_invented_decision(self):
        self.order(decision="9999")

    def decide(self):
        asked = [question["id"] for question in self.study.inbox()["questions"]] or ["0"]
        answer = self.random.choice(["accept", "accept", "reject", "request-changes"])
        self.study.decide(asked[-1], answer, reason="Looked at it.")
        self.study.run()

    def redraw(self):
        shape = studies.square(self.random.randrange(3, 9))
        self.study.envelope_add("ALPHA", studies.write_outline(self.folder / "a.geojson", shape))
        self.study.run()

    def tamper(self):
        cell = self.random.choice(sorted(self.study.path.glob("outputs/cells/*/*.json")))
        cell.write_bytes(cell.read_bytes() + b" ")
        assert not self.study.verify().ok
        self.frozen = True

    def thaw(self):
        self.study.thaw(reason="A slip of the hand.", restore=True)
        self.frozen = False

    def step(self, action):
        frozen, refusal = self.frozen, None
        try:
            getattr(self, action)()
        except (BadInput, Stopped) as error:
            refusal = error
        entries = self.new_entries()
        if frozen and action not in ("thaw", "tamper"):
            assert refusal and not entries
            self.seen["refused while frozen"] += 1
        else:
            assert not isinstance(refusal, Stopped)
        assert self.study.status()["frozen"] == self.frozen
        shown = {city: self.study.show(city, "census_population")["value"] for city in CITIES}
        assert shown == self.cited
        assert self.frozen or not self.git("status", "--porcelain", "outputs", "envelopes")

    def new_entries(self):
        entries = []
        for commit in self.git("rev-list", "--reverse", f"{self.head}..").split():
            old, new = (
                self.git("show", f"{at}:outputs/journal.jsonl").splitlines()
                for at in (self.head, commit)
            )
            assert new[:-1] == old, "one commit adds one entry, and rewrites none"
            last, entry = (Entry(**json.loads(line)) for line in new[-2:])
            assert (entry.previous, entry.base) == (last.digest(), self.head)
            assert last.outcome != "frozen" or (entry.action, entry.outcome) == ("thaw", "accepted")
            changed = self.git("diff", "--name-only", self.head, commit).split()
            own = ("outputs/journal", f"outputs/lots/{entry.lot}/")
            aside = (*own, "outputs/questions/", "outputs/decisions/", "outputs/pinned/")
            assert entry.outcome == "accepted" or all(path.startswith(aside) for path in changed)
            self.seen[entry.outcome] += 1
            self.head = commit
            entries.append(entry)
        return entries

    def wander(self, actions, rounds):
        for _ in range(rounds):
            for action in self.random.sample(actions, len(actions)):
                self.step(action)
                if self.frozen:
                    for other in self.random.sample(actions, 3):
                        self.step(other)
                    self.step("thaw")
        assert self.study.verify().ok


ORDERS = ["order", "order_on_a_false_premise", "order_on_an_invented_decision", "decide", "decide"]
ACTIONS = ["cite", "miscite", "retract", "lead", "tamper", *ORDERS]
REACHED = {"accepted", "queued", "held", "isolated", "frozen", "refused while frozen"}


@pytest.mark.long
def test_a_short_walk(study, tmp_path):
    walk = Walk(study, tmp_path, seed=1)
    walk.wander(["cite", "miscite", "tamper", "order_on_an_invented_decision"], rounds=1)
    assert set(walk.seen) == REACHED - {"queued", "held"}


@pytest.mark.long
@pytest.mark.slowest
@pytest.mark.parametrize("seed", [2, 4])
def test_a_long_walk_with_notebooks(study, tmp_path, seed):
    walk = Walk(study, tmp_path, seed)
    walk.wander([*ACTIONS, "cite", "redraw"], rounds=2)
    assert set(walk.seen) == REACHED
