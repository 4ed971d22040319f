"""A primitive's results may change only with its revision, or stored studies would not verify."""

import json

import pytest
from support import fixed_inputs

from terriscan_lib.measure import primitives
from terriscan_lib.model import revisions

RECORDED = json.loads(fixed_inputs.RECORD.read_bytes())


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return fixed_inputs.results(tmp_path_factory.mktemp("fixed"))


def test_no_stored_name_is_lost_and_each_is_recorded():
    assert primitives.primitive_names() == sorted(RECORDED)
    assert revisions.REVISED.keys() - {revisions.READER} <= RECORDED.keys()


@pytest.mark.parametrize("name", RECORDED)
def test_results_change_only_with_the_revision(name, results):
    then, now = RECORDED[name], results[name]
    assert then["values"], "the fixed inputs must give it something to measure"
    assert now == then | {"values": pytest.approx(then["values"], rel=1e-6, abs=1e-9)}, (
        f"Raise the revision of {name} in terriscan_lib/model/revisions.py, and record it with "
        "`PYTHONPATH=tests python -m support.fixed_inputs`."
    )
