"""The examples in the readers' docstrings."""

import doctest
from importlib import import_module

import pytest

MODULES = [
    "model.delimited",
    "model.numbers",
    "read.citations",
    "read.documents",
    "read.glossary",
    "read.notation",
    "read.number_formats",
    "read.place_names",
    "read.search",
    "read.table_labels",
    "read.words",
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_give_what_they_show(name):
    failed, attempted = doctest.testmod(import_module(f"terriscan_lib.{name}"), verbose=False)
    assert attempted and not failed
