"""The formulas and library source that a method's notebook shows, so that its hash covers them.

From each primitive that was called, every function, method and constant of `measure` that it names
is followed. The trail stops at what only reads files or words a limitation.
"""

import ast
import inspect
import json
import sys
import textwrap
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import ModuleType
from typing import NamedTuple, TypeGuard

from terriscan_lib.measure import primitives
from terriscan_lib.model.cells import Call
from terriscan_lib.model.indicators import Definition

_PACKAGE = "terriscan_lib.measure."
_NOT_ARITHMETIC = {
    *("borders", "epochs", "opl", "osm", "primitives"),
    *("grids.read", "grids.declare_change", "grids.Grid.declare_gaps"),
    *("gazetteer.towns_of", "national.figures_of", "national.iso3_codes"),
}
"""Modules and functions whose source is left out."""


class _Name(NamedTuple):
    module: str
    """Within `measure`, such as "grids"."""
    name: str
    """Such as "read", or "Grid.cover" for a class's member."""

    def __str__(self) -> str:
        return f"{self.module}.{self.name}"


def _is_assigned(node: ast.AST) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


@cache
def _statements(module: str) -> dict[str, tuple[ast.stmt, str]]:
    """Each function, class, method and constant that a module defines, with its source."""
    text = inspect.getsource(sys.modules[_PACKAGE + module])
    lines, statements = text.splitlines(), {}

    def add(name: str, node: ast.stmt) -> None:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
        statements[name] = node, textwrap.dedent("\n".join(lines[first - 1 : node.end_lineno]))

    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            add(node.name, node)
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, ast.FunctionDef):
                    add(f"{node.name}.{member.name}", member)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for part in ast.walk(node):
                # A constant's name is in capitals, and a type's is not.
                if _is_assigned(part) and part.id.isupper():
                    add(part.id, node)
    return statements


def _resolve(module: ModuleType, name: str) -> _Name | None:
    """Where `measure` defines what a module calls by this name, if it does."""
    home = getattr(vars(module).get(name), "__module__", None)
    # A constant does not know its module, so it is sought in those that hold the same object.
    for candidate in (module.__name__, home, *(sys.modules if name.isupper() else ())):
        if candidate and candidate.startswith(_PACKAGE):
            same = vars(sys.modules[candidate]).get(name, ...) is vars(module).get(name)
            if same and name in _statements(short := candidate.removeprefix(_PACKAGE)):
                return _Name(short, name)
    return None


def _named_in(node: ast.AST, module: str) -> Iterator[_Name]:
    """The functions, classes and constants of `measure` that a piece of a module names."""
    own = sys.modules[_PACKAGE + module]
    parts = list(ast.walk(node))
    local = {part.arg for part in parts if isinstance(part, ast.arg)}
    local |= {part.id for part in parts if _is_assigned(part)}
    for part in parts:
        if isinstance(part, ast.Name) and part.id not in local:
            if name := _resolve(own, part.id):
                yield name
        elif isinstance(part, ast.Attribute) and isinstance(part.value, ast.Name):
            other = vars(own).get(part.value.id)
            if isinstance(other, ModuleType) and (name := _resolve(other, part.attr)):
                yield name


def _trail(starts: Sequence[_Name]) -> list[_Name]:
    """These functions, then all the arithmetic that they rest on, the nearest first."""
    trail: list[_Name] = []
    waiting, seen = deque(starts), set[_Name]()
    classes: list[_Name] = []
    attributes: set[str] = set()
    while waiting:
        name = waiting.popleft()
        if name not in seen and name.module not in _NOT_ARITHMETIC:
            seen.add(name)
            node, _ = _statements(name.module)[name.name]
            if isinstance(node, ast.ClassDef):
                classes.append(name)
            elif str(name) not in _NOT_ARITHMETIC:
                trail.append(name)
                waiting += _named_in(node, name.module)
                attributes |= {n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute)}
            elif isinstance(node, ast.FunctionDef) and node.returns:
                waiting += _named_in(node.returns, name.module)  # what a reader gives has methods
        if not waiting:
            # A method counts as called when its class is in play and its name is used.
            members = (
                _Name(c.module, f"{c.name}.{a}") for c in classes for a in sorted(attributes)
            )
            waiting += (m for m in members if m.name in _statements(m.module) and m not in seen)
    return trail


def _defined_as(primitive: str) -> _Name:
    function = primitives.find_primitive(primitive)
    return _Name(function.__module__.removeprefix(_PACKAGE), function.__name__)


def _source(name: _Name) -> str:
    return _statements(name.module)[name.name][1]


def _fenced(text: str, language: str = "python") -> str:
    return f"````{language}\n{text}\n````"


def _formula(entry: Definition) -> str:
    """An indicator's formula, and under it the origin and unit of each raw value."""
    lines = [f"{entry.name} = {entry.formula}  [{entry.unit}]"]
    for name, spec in entry.raw.items():
        cell = f"the cell {' or '.join(spec.cell)}" if spec.cell else ""
        lines.append(f"    {name}: {spec.measure or cell or 'this notebook'}  [{spec.unit}]")
    return "\n".join(lines)


def _settings(calls: Iterable[Call]) -> str:
    """A comment for each distinct set of parameters. A long one is in the result record in full."""
    texts = (json.dumps(call.parameters, ensure_ascii=False) for call in calls if call.parameters)
    shortened = (textwrap.shorten(text, 86, placeholder=" …") for text in dict.fromkeys(texts))
    return "".join(f"# Called with {text}\n" for text in shortened)


def _folded(names: Sequence[_Name]) -> Iterator[str]:
    """The source of these names, as one block for each module, which opens on a click."""
    by_module: dict[str, list[_Name]] = {}
    for name in names:
        by_module.setdefault(name.module, []).append(name)
    for module, own in by_module.items():
        own.sort(key=lambda name: _statements(name.module)[name.name][0].lineno)
        summary = f"<code>measure/{module}.py</code>: {', '.join(name.name for name in own)}"
        code = _fenced("\n\n".join(dict.fromkeys(map(_source, own))))
        yield f"<details><summary>{summary}</summary>\n\n{code}\n\n</details>"


def markdown(definitions: Sequence[Definition], calls: Iterable[Call]) -> str:
    """The indicators' formulas, the primitives that were called, and what those call in turn."""
    by_primitive: dict[str, list[Call]] = {}
    for call in calls:
        if call.primitive:
            by_primitive.setdefault(call.primitive, []).append(call)
    starts = {key: _defined_as(key) for key in by_primitive}
    parts = ["### Formulas", _fenced("\n".join(map(_formula, definitions)), "text")]
    for key, name in starts.items():
        parts += [f"### `{key}`", _fenced(_settings(by_primitive[key]) + _source(name))]
    if called := [name for name in _trail([*starts.values()]) if name not in starts.values()]:
        parts += ["### What these call", *_folded(called)]
    return "\n\n".join(parts)
