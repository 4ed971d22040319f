"""Every doctrine must name a check that is shown to fail."""

import re
from pathlib import Path

import pytest

from terriscan_lib.gates import validators
from terriscan_lib.model.orders import Charter
from terriscan_lib.store import drafts, history
from terriscan_lib.store.git import Git

CHARTER = drafts.read(Charter, drafts.starter(), drafts.CHARTER)
# The test that makes each control refuse. Validators are shown to fail by the self-test.
CONTROLS = {
    "lock": "test_a_second_writer_waits_and_then_gives_up",
    "isolation": "test_a_wrong_measurement_is_refused_and_never_becomes_the_baseline",
    "freeze": "test_one_changed_byte_fails_verification_and_is_named",
    "sense_check": "test_an_order_that_departs_from_the_definition_is_refused",
    "routing": "test_a_class_c_order_waits_for_its_decision",
    "history": "test_rewritten_history_stops_the_runner",
    "hooks": "test_lots_are_pushed_and_hooks_refuse_rebase_and_force",
}


@pytest.fixture(scope="module")
def able_to_fail(measured):
    blind = validators.blind_validators(history.open_ledger(Git(measured)), measured)
    files = Path(__file__).parents[1].rglob("test_*.py")
    tests = {
        name for file in files for name in re.findall(r"^def (\w+)", file.read_text("utf-8"), re.M)
    }
    return {*validators.TITLES} - {*blind} | {name for name in CONTROLS if CONTROLS[name] in tests}


def test_there_are_ten_doctrines():
    assert len({doctrine.name for doctrine in CHARTER.doctrines}) == 10


@pytest.mark.parametrize("doctrine", CHARTER.doctrines, ids=lambda doctrine: doctrine.name)
def test_its_checks_can_fail(doctrine, able_to_fail):
    assert set(doctrine.checks) <= able_to_fail
