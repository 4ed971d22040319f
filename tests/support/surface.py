"""The public surface, read from the code and spelt as docs/api.md spells it.

`PYTHONPATH=tests python -m support.surface` writes that page's table of commands afresh.
"""

import ast
import inspect
import json
import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import typer

from terriscan_lib import Study
from terriscan_lib.audit import companions
from terriscan_lib.cli import application

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/api.md").read_text("utf-8")
app = application()


def table(heading):
    """What stands in backticks in the first column of a table of docs/api.md, and in its second."""
    rows = PAGE.partition(f"\n| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    cells = [[re.findall("`(.+?)`", cell) for cell in row.split("|")[1:3]] for row in rows]
    assert cells
    return {first[0]: second for first, second in cells}


def commands(group=None, words=()):
    """Each command, by its full name."""
    found = {}
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            found |= commands(command, (*words, name))
        else:
            found[" ".join((*words, name))] = command
    return found


def method_of(command):
    return {"import": "import_"}.get(command, command.replace(" ", "_"))


def usage(name, command):
    words = [name]
    for one in sorted(command.params, key=lambda one: one.param_type_name == "option"):
        option = one.param_type_name == "option"
        word = one.opts[0] if option else (one.metavar or one.name).upper().strip("[]")
        if word not in ("-C", "--json") and not getattr(one, "hidden", False):
            words.append(word if one.required else f"[{word}]")
    return " ".join(words).replace("] [", " ")


def signature(name, member):
    """Without types or defaults. A property has only its name."""
    if not callable(member):
        return name
    bare = [
        one.replace(annotation=one.empty, default=one.empty)
        for one in inspect.signature(member).parameters.values()
        if one.name != "self"
    ]
    return f"{name}{inspect.Signature(bare)}"


def members(kind):
    return {
        name: signature(name, member)
        for name, member in inspect.getmembers(kind)
        if not name.startswith("_")
    }


def with_command_table(page):
    """The page, with its table of commands made from their declarations."""
    methods = members(Study)
    rows = "".join(
        f"| `{usage(name, command)}` | `{methods[method_of(name)]}` |\n"
        for name, command in commands().items()
    )
    before, heading, rest = page.partition("| Command | Method |\n|---|---|\n")
    assert heading
    return before + heading + rows + "\n" + rest.partition("\n\n")[2]


def _code(path):
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            tree = ast.parse(re.sub(r"(?m)^[%!].*", "", "".join(cell["source"])))
            yield cell["metadata"].get("tags", []), tree


def parameters():
    """Those of each shipped notebook that has any."""
    return {
        f"{path.parent.name}/{path.stem}": [
            node.id
            for node in ast.walk(tree)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        ]
        for path in sorted(ROOT.glob("notebooks/*/*.ipynb"))
        for tags, tree in _code(path)
        if "parameters" in tags
    }


def helpers():
    """The names that the shipped notebooks take from each module."""
    paths = ROOT.glob("notebooks/*/*.ipynb")
    return imported([tree for _, tree in _code(path)] for path in paths)


def imported(programs):
    """The names that programs, each a list of syntax trees, take from each module."""
    found = defaultdict(set)
    for trees in programs:
        nodes, modules = [node for tree in trees for node in ast.walk(tree)], {}
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("terriscan_lib."):
                package = import_module(node.module)
                for alias in node.names:
                    folder = Path(package.__file__).parent
                    if package is companions:
                        continue  # a notebook's own code, which changes with it
                    if hasattr(package, "__path__") and (folder / f"{alias.name}.py").exists():
                        modules[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                    else:
                        found[node.module].add(alias.name)
        for node in nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in modules:
                found[modules[node.value.id]].add(node.attr)
    return {module.partition(".")[2]: names for module, names in sorted(found.items())}


if __name__ == "__main__":
    (ROOT / "docs/api.md").write_text(with_command_table(PAGE), "utf-8", newline="\n")
