"""A failure in one city, or in a picture, costs no other cell."""

import nbformat
import pytest
from support.studies import add_method

PROPOSE = "lot.propose(city, 'mine', lot.record(city, {'amount': 7}, grid=grid))"


def values(study):
    return [study.show(city, "mine")["value"] for city in ("ALPHA", "BETA")]


def rewrite(study, change):
    path = study.path / "notebooks/telemetry/mine.ipynb"
    notebook = nbformat.read(path, 4)
    sources = change(notebook.cells.pop().source)
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(notebook, path)
    study.adopt()


def test_an_error_within_an_attempt_is_that_citys_gap(study):
    add_method(study, "mine", ["1 / (city.code == 'BETA')", PROPOSE])
    rewrite(study, lambda text: [text.replace("    1 /", "    with lot.attempt(city): 1 /")])
    done = study.run()
    assert values(study) == [None, 7]
    assert "ALPHA: ZeroDivisionError" in str(done)
    assert study.show("ALPHA", "mine")["tries"][-1]["outcome"] == "barrier"


@pytest.mark.parametrize(
    "fault",
    [
        "1 / (city.code == 'BETA')",
        pytest.param("city.code == 'ALPHA' and __import__('os')._exit(1)", marks=pytest.mark.long),
    ],
)
def test_a_city_that_ends_the_notebook_is_left_out_of_the_next_lot(study, fault):
    add_method(study, "mine", [fault, PROPOSE])
    study.adopt()
    done = study.run()
    assert values(study) == [None, 7]
    assert not done.ok and [lot["outcome"] for lot in done["lots"]][1:] == ["accepted"]


@pytest.mark.long
def test_a_city_that_the_validators_refuse_is_left_out_of_the_next_lot(study):
    unrepeatable = "7 + (city.code == 'ALPHA') * __import__('random').random()"
    add_method(study, "mine", [PROPOSE.replace("7", unrepeatable)])
    study.adopt()
    assert [lot["outcome"] for lot in study.run()["lots"]] == ["isolated", "accepted"]
    assert values(study) == [None, 7]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("import matplotlib.pyplot as plt\nplt.scatter([1], [1, 2])", [7, 7]),
        pytest.param("# plt.plot\nassert not lot.cities", [None, None], marks=pytest.mark.long),
    ],
)
def test_a_picture_may_fail_and_a_check_may_not(study, cell, expected):
    add_method(study, "mine", [PROPOSE])
    rewrite(study, lambda text: [text.replace("lot.finish()", ""), cell, "lot.finish()"])
    study.run()
    assert values(study) == expected
    assert study.verify().ok
