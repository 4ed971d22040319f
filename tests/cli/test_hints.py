"""Every command that a message advises runs as it is printed."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import studies, surface
from support.command_lines import fault

from terriscan_lib.commands import hints

# What may stand in a hint without `quoted`, since its record allows no character of a shell's.
PLAIN = re.compile(
    r"(\w+\.)*(code|id|lot|name|role|source|year|item|city|indicator|first|operation|packages"
    r"|path|made|by|[A-Z_]+)|.*\blots?\b.*"
)
SAMPLES = {"flags": "", "word": "accept"}


def sources():
    """The library's code and that of the shipped notebooks, by file."""
    for file in sorted(surface.ROOT.glob("terriscan_lib/**/*.py")):
        yield file.name, file.read_text("utf-8")
    for file in sorted(surface.ROOT.glob("notebooks/*/*.py")):
        yield file.name, file.read_text("utf-8")
    for file in sorted(surface.ROOT.glob("notebooks/*/*.ipynb")):
        for cell in json.loads(file.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                yield file.name, re.sub(r"(?m)^[%!].*", "", "".join(cell["source"]))


def texts(node):
    """Each string but the docstrings. A value that is put into one stands as «expression»."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(
            part.value if isinstance(part, ast.Constant) else f"«{ast.unparse(part.value)}»"
            for part in node.values
        )
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def problem(program, words):
    """Why a hint would not run once it is shown, or None."""
    for value in re.findall("«(.*?)»", words):
        if not (value in SAMPLES or PLAIN.fullmatch(value) or re.match(r"(\w+\.)?quoted\(", value)):
            return f"{value} is not quoted"
    words = re.sub("«(.*?)»", lambda value: SAMPLES.get(value[1], "1"), words)
    if re.search(r"[|&;<>()$*]|\.\.\.", re.sub(r"\"[^\"]*\"", "", words)):
        return "a shell would read it otherwise"
    if program != "terriscan":
        return None
    line = hints.completed(f"`terriscan {words}`").strip("`").removeprefix("terriscan ")
    numbered = re.sub(r" (N|VALUE|YEAR)\b", " 2020", line)
    return fault(numbered.replace("audit 1", "audit NAME"), whole=True)


def test_each_hint_in_the_library_parses_and_quotes_its_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = [
        (file, *hint)
        for file, code in sources()
        if file not in ("hints.py", "cli.py")
        for text in texts(ast.parse(code))
        for hint in hints.HINT.findall(text)
    ]
    assert len(found) > 150
    wrong = [f"{one}: {why}" for one in found if (why := problem(*one[1:]))]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("decide «one.id» accept|reject", "a shell"),
        ("export FILE --at «tag»", "tag is not quoted"),
        ("source forget", "no command"),
        ("run --fast", "--fast"),
    ],
)
def test_a_wrong_hint_is_noticed(words, cause):
    assert cause in problem("terriscan", words)


@pytest.mark.parametrize(
    ("hint", "shown"),
    [
        ("source add", "source add FILE --as KIND --producer NAME"),
        ("source add FILE --as osm", "source add FILE --as osm --producer NAME"),
        ("envelope add BOUA --repair", "envelope add BOUA FILE --repair"),
        ("thaw --help", "thaw --help"),
        ("tag it's", "tag it's"),
    ],
)
def test_a_hint_is_given_the_parts_that_its_command_requires(hint, shown):
    assert hints.completed(f"Use `terriscan {hint}`.") == f"Use `terriscan {shown}`."


@pytest.mark.skipif(os.name == "nt", reason="it types into a POSIX shell")
def test_hints_run_in_a_shell_outside_the_study_with_no_environment_activated(measured, tmp_path):
    study = studies.copy(measured, tmp_path / "Awa's $tudy (2)")
    bare = [one for one in os.get_exec_path() if not Path(one, "terriscan").exists()]
    variables = {"PATH": os.pathsep.join(bare)}

    def advised(*arguments):
        done = studies.terriscan("-C", study.path.name, *arguments, cwd=tmp_path, env=variables)
        return re.search("`(.*?)`", done.stdout + done.stderr)[1]

    def type_in(line):
        subprocess.run(line, shell=True, cwd=tmp_path, env=os.environ | variables, check=True)

    type_in(advised("tag", "v2").replace("FILE", "then.csv"))
    assert "Alpha" in (tmp_path / "then.csv").read_text("utf-8")
    (study.path / "data/panel.yaml").unlink()
    type_in(advised("adopt"))
    assert (study.path / "data/panel.yaml").exists()


def test_a_hint_names_the_study_only_from_outside_it(measured, monkeypatch):
    monkeypatch.setattr(hints, "_program", lambda: "terriscan")
    said = "`terriscan run` or `terriscan start DIR`"
    monkeypatch.chdir(measured / "data")
    assert hints.runnable(said) == hints.runnable(said, measured) == said
    monkeypatch.chdir(measured.parent)
    assert hints.runnable(said, Path("study")) == said.replace("run", "-C study run")
    assert shlex.split(hints.runnable("`pip install x`").strip("`"))[0] == sys.executable
