"""What the manual tells a reader to type is accepted by the product."""

import ast
import re

import nbformat
import numpy as np
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_notebook
from support import surface
from support.command_lines import fault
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
