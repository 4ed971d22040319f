"""docs/api.md and the code agree, so that a removal or a new name is never an accident."""

from importlib import import_module

import pytest
from support import surface
from support.surface import PAGE, table

import terriscan_lib
from terriscan_lib import Audit, Hunt, Lot, Study


def test_the_package_offers_what_the_page_imports():
    assert f"from terriscan_lib import {', '.join(terriscan_lib.__all__)}\n" in PAGE
    assert all(getattr(terriscan_lib, name).__name__ == name for name in terriscan_lib.__all__)


def test_the_table_of_commands_is_that_of_the_declarations():
    refresh = "Refresh it with `PYTHONPATH=tests python -m support.surface`."
    assert surface.with_command_table(PAGE) == PAGE, refresh


def test_each_method_is_a_command_or_is_listed_apart():
    methods = surface.members(Study)
    for name in surface.commands():
        del methods[surface.method_of(name)]
    assert set(table("Other methods")) == set(methods.values())
    assert f"`{surface.signature('Study', Study)}`" in PAGE


def test_each_command_has_help_and_json():
    for name, command in surface.commands().items():
        assert command.help and any("--json" in one.opts for one in command.params), name


@pytest.mark.parametrize("kind", [Lot, Hunt, Audit])
def test_the_contexts(kind):
    assert table("Class")[kind.__name__] == list(surface.members(kind).values())


def test_the_parameters_of_the_notebooks():
    listed, found = table("Notebook"), surface.parameters()
    usual = {name: listed.get(f"{name.partition('/')[0]}/*") for name in found}
    assert found == usual | {name: own for name, own in listed.items() if "*" not in name}


def test_the_helpers_that_notebooks_use_are_listed_and_those_listed_exist():
    listed = table("Module")
    for module, names in surface.helpers().items():
        assert names <= set(listed.get(module, ())), module
    for module, names in listed.items():
        loaded = import_module(f"terriscan_lib.{module}")
        assert [name for name in names if not hasattr(loaded, name)] == []
