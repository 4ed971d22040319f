"""One declaration gives the command line, the method and its help."""

import inspect
import json
import pydoc
import re
import subprocess
import sys
from typing import Annotated

import pytest
from support import surface
from typer.testing import CliRunner

from terriscan_lib import Study
from terriscan_lib.cli import application
from terriscan_lib.commands import options
from terriscan_lib.commands.options import COMMANDS, Argument, Names, Option, Options
from terriscan_lib.exports.replies import Reply


def invoke(*words):
    return CliRunner().invoke(application(words), words, env={"COLUMNS": "200"})


def span(
    first: Annotated[int, Option("From this year.")] = 2000,
    last: Annotated[int | None, Option("To this year.")] = None,
):
    return [first, last]


@pytest.fixture
def echo(monkeypatch):
    def echo(
        word: Annotated[str, Argument("What to say.")],
        *,
        to_whom: Annotated[Names, Option("A listener.")] = (),
        loudly: Annotated[bool, Option("Shout it.")] = False,
        years: Annotated[list, Options("The first and last year.", span)],
        times: Annotated[int, Option("How often.", typed_as=str, parse=int)] = 1,
    ):
        """Say a word."""
        return Reply({"said": [word, to_whom, loudly, years, times]}, word, ok=not loudly)

    echo.__module__ = "terriscan_lib.commands.status"
    monkeypatch.setitem(COMMANDS, "echo", None)
    return options.command("echo")(echo)


def test_a_declared_function_is_a_command(echo):
    plain = invoke("echo", "hi", "--json")
    assert plain.exit_code == 0
    assert json.loads(plain.stdout)["said"] == ["hi", [], False, [2000, None], 1]
    flags = "--to-whom A --to-whom B --loudly --last 2020 --times 0 --json"
    full = invoke("echo", "hi", *flags.split())
    assert full.exit_code == 1
    assert json.loads(full.stdout)["said"] == ["hi", ["A", "B"], True, [2000, 2020], 0]
    assert invoke("echo", "hi", "--times", "often").exit_code == 2


def test_its_help_reaches_the_terminal_and_python(echo):
    terminal, python = invoke("echo", "--help").stdout, pydoc.render_doc(echo)
    assert "Shout it." in terminal and "To this year." in terminal and "Args:" not in terminal
    assert "loudly: Shout it." in python and "loudly: bool = False" in python


def test_every_declared_command_is_offered():
    assert set(surface.commands()) == set(COMMANDS)


def test_every_parameter_of_a_command_has_its_help():
    for name in COMMANDS.keys() - {"init", "start"}:
        method = getattr(Study, surface.method_of(name))
        for parameter in inspect.signature(method).parameters.keys() - {"self"}:
            assert f"{parameter}: " in method.__doc__, (name, parameter)


@pytest.mark.parametrize("command", ["", "absence", "absence consult", "cite", "lab", "trust"])
def test_the_help_shows_no_python_type(command):
    shown = invoke(*command.split(), "--help")
    assert shown.exit_code == 0 and "--help" in shown.stdout
    assert not re.search("<[a-z]", shown.stdout)


def test_starting_loads_neither_the_engine_nor_the_geographic_stack():
    code = "import sys, terriscan_lib.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    slow = {"numpy", "httpx", "terriscan_lib.gates.validators", "terriscan_lib.lots"}
    assert "terriscan_lib.study" in loaded and slow.isdisjoint(loaded)
