"""A worker recomputes a lot's values, and the runner trusts only what matches its own hashes."""

import pytest
from support import studies

from terriscan_lib.gates import recalculation
from terriscan_lib.notebook import child_processes, methods

FORGERY = """row = lot.measure(population.count, city, grid=grid)
    lot.propose(city, PRODUCES, amount=row["people"].replace(value=1234))"""


@pytest.mark.skipif(not child_processes.FORKS, reason="a small lot is recomputed by the runner")
def test_the_runner_measures_nothing_itself_and_still_refuses_a_forged_value(study, monkeypatch):
    own = ['lot.propose(city, PRODUCES, lot.record(city, {"amount": 7}, grid=grid))']
    studies.add_method(study, "sevens", own, group="ZZ-SE")
    studies.add_method(study, "forged", [FORGERY], group="ZZ-FO")
    study.adopt()

    def never(*_):
        pytest.fail("the runner did a worker's job")

    with monkeypatch.context() as patch:
        patch.setattr(recalculation, "perform", never)
        patch.setattr(recalculation, "cut_again", never)
        patch.setattr(methods, "replay", never)
        lots = {lot["summary"].split()[4]: lot for lot in study.run()["lots"]}
    assert lots["sevens"]["outcome"] == "accepted"
    assert lots["forged"]["outcome"] == "isolated"
    assert "amount is 1234.0, and measures 3" in " ".join(lots["forged"]["reasons"])
    assert study.verify().ok
