"""The examples in the docstrings run, and every primitive has one."""

import doctest
import importlib

import pytest
from support import surface

from terriscan_lib.measure import primitives, synthetic, zones

DOCUMENTED = {name: primitives.find_primitive(name) for name in primitives.primitive_names()}


@pytest.mark.parametrize("name", [*DOCUMENTED, "synthetic", "zones.totals"])
def test_the_example_runs_with_only_its_own_imports(name):
    documented = {**DOCUMENTED, "synthetic": synthetic, "zones.totals": zones.totals}[name]
    example = doctest.DocTestParser().get_doctest(documented.__doc__, {}, name, None, None)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    results = runner.run(example, out=report.append)
    assert not results.failed, "".join(report)
    assert any(step.want for step in example.examples), "it needs an example that shows a result"


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_primitive_says_where_its_method_comes_from(name):
    assert "Source: " in DOCUMENTED[name].__doc__


def test_every_function_that_notebooks_use_has_a_docstring():
    used = [
        getattr(importlib.import_module(f"terriscan_lib.{module}"), name)
        for module, names in surface.helpers().items()
        if module.startswith("measure.")
        for name in names
    ]
    assert used
    assert [one.__name__ for one in used if callable(one) and not one.__doc__] == []
