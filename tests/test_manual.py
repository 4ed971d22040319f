"""What the manual tells a reader to type is accepted by the product."""

import ast
import re
import shlex
from pathlib import Path

import nbformat
import numpy as np
import pytest
import typer
import yaml
from nbformat.v4 import new_code_cell, new_notebook
from support import surface
from support.grids import write_grid
from support.studies import CELL, NORTH, WEST

USER_PAGES = [
    surface.ROOT / "README.md",
    surface.ROOT / "CHANGELOG.md",
    *sorted(surface.ROOT.glob("docs/*.md")),
]
DEVELOPER_PAGES = [surface.ROOT / "CONTRIBUTING.md"]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.S | re.M)


def command_lines(text):
    """Each `terriscan ...` of a page, and whether it is in a code block and so must be whole."""
    for language, block in BLOCK.findall(text):
        if language in ("", "sh", "text"):
            for line in re.findall(r"\bterriscan (.+)", block.replace("\\\n", " ")):
                yield line, True
    for span in re.findall(r"`([^`]+)`", BLOCK.sub("", text)):
        if match := re.fullmatch(r"terriscan\s(.+)", span, re.S):
            yield match[1], False


def fault(line, whole):
    """Why the command line would refuse these words, or None. No command is run."""
    words = shlex.split(line, comments=True)
    for word in words:
        if re.fullmatch(r"\w+\.\w+|FILE", word):
            Path(word).touch()
    command, context = typer.main.get_command(surface.app), None
    try:
        while hasattr(command, "commands"):
            if context is None and words[0] == "-C":
                words = words[2:]
            if not words or words[0].startswith("-"):
                command.make_context("terriscan", words, parent=context)
                return "no command"
            if words[0] not in command.commands:
                return f"no command {words[0]}"
            context = typer.Context(command, parent=context)
            command, words = command.commands[words[0]], words[1:]
        command.make_context(command.name, list(words), parent=context)
    except typer.Exit:  # --help and --version
        return None
    except Exception as error:
        only_mentioned = not whole and type(error).__name__ == "MissingParameter"
        return None if only_mentioned else error.format_message()
    return audit_fault(words) if command.name == "audit" else None


def audit_fault(words):
    """An audit's name and parameters are known to its notebook, not to the parser."""
    if words[0] in ("all", "NAME"):
        return None
    known = surface.parameters().get(f"audits/{words[0]}", [])
    if "run_folder" not in known:
        return f"{words[0]} is not an audit"
    unknown = {words[at + 1] for at, word in enumerate(words) if word == "-p"} - set(known)
    return f"no parameter {min(unknown)}" if unknown else None


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_command_line_parses():
    lines = [
        (page.name, *line)
        for page in USER_PAGES + DEVELOPER_PAGES
        for line in command_lines(page.read_text("utf-8"))
    ]
    assert len(lines) > 100
    assert [(page, line, why) for page, line, whole in lines if (why := fault(line, whole))] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Run `terriscan audit\nsensitivity`.", "not an audit"),
        ("`terriscan audit mutation -p sead 1`", "no parameter sead"),
        ("`terriscan source remove`", "no command remove"),
        ("`terriscan run --fast`", "--fast"),
        ("```sh\nterriscan -C study run \\\n  --jobs many\n```", "--jobs"),
        ("```\nterriscan show BOUA  # lacks the indicator\n```", "Missing"),
    ],
)
def test_wrong_advice_is_noticed(text, cause):
    [line] = command_lines(text)
    assert cause in fault(*line)


def test_each_name_that_an_example_imports_is_listed_as_stable():
    examples = [
        [
            ast.parse(block)
            for language, block in BLOCK.findall(page.read_text("utf-8"))
            if language == "python"
        ]
        for page in USER_PAGES
    ]
    used, listed = surface.imported(examples), surface.table("Module")
    assert "totals" in used["measure.zones"]
    unlisted = {module: names - set(listed.get(module, ())) for module, names in used.items()}
    assert {module: names for module, names in unlisted.items() if names} == {}


@pytest.mark.long
@pytest.mark.slowest
def test_the_method_on_the_page_of_methods_measures_what_it_says(study, tmp_path):
    blocks = BLOCK.findall((surface.ROOT / "docs/registry.md").read_text("utf-8"))
    [entry] = next(
        yaml.safe_load(text) for kind, text in blocks if kind == "yaml" and "dense_share" in text
    )
    method = next(text for kind, text in blocks if kind == "python" and "dense_share" in text)
    path = study.path / "data/registry/RA-DE.yaml"
    group = yaml.safe_load(path.read_text("utf-8"))
    group["indicators"].append(entry)
    path.write_text(yaml.safe_dump(group), "utf-8")
    parameters = 'study = ""\ncities = []\nrun_folder = ""\norder = ""'
    cells = [new_code_cell(parameters, metadata={"tags": ["parameters"]}), new_code_cell(method)]
    nbformat.write(new_notebook(cells=cells), study.path / "notebooks/telemetry/dense_share.ipynb")
    study.adopt()

    # Cells are of 1.1 km². One of ALPHA's four columns is dense, and holds half of its people.
    people = np.full((30, 30), 1000.0)
    people[:, 2] = 3000
    grid = write_grid(tmp_path / "people.tif", people, west=WEST, north=NORTH, cell=CELL)
    study.source_add(grid, role="population", producer="Later", year=2022, per="cell")
    assert study.run().ok
    assert study.show("ALPHA", "dense_share")["value"] == pytest.approx(50)
