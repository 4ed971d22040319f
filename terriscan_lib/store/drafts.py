"""The files that a researcher edits. They are drafts until `adopt` copies them to the ledger."""

import ast
import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml

from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.orders import Charter
from terriscan_lib.model.records import Record, canonical, sha256
from terriscan_lib.model.sources import Producers
from terriscan_lib.store import layout, yaml_files
from terriscan_lib.store.ledger import Ledger

R = TypeVar("R", bound=Record)
CHARTER = "data/charter.yaml"
CATALOGUE = "data/catalogue.yaml"
PANEL = "data/panel.yaml"
PRODUCERS = "data/producers.yaml"
REGISTRY = "data/registry"
SETTINGS = "data/settings.yaml"
ORDERS = "data/orders"
_NOT_RUN: dict[str, Any] = {"execution_count": None, "outputs": []}
PARAMETERS = ("study", "cities", "run_folder", "order")


def starter() -> Path:
    """The starter study: inside the installed package, or else the repository's own folders."""
    package = Path(__file__).resolve().parents[1]
    return package / "starter" if (package / "starter").is_dir() else package.parent


def starter_registry() -> Registry:
    """The registry that this release ships."""
    return read_registry(starter())


def read(kind: type[R], root: Path, path: str) -> R:
    """Read one of the study's YAML files as a record. Raises BadInput if it is missing or wrong."""
    if not (root / path).is_file():
        raise BadInput(f"{path} is missing; `git restore {path}` brings it back")
    return yaml_files.read(kind, root / path, path)


def yaml_paths(root: Path, folder: str) -> list[str]:
    """The paths of the YAML files in one of the study's folders, sorted."""
    # As text, since Windows orders paths without regard to case. Notepad adds an unseen .txt.
    names = sorted(file.name for file in (root / folder).glob("[!.]*"))
    return [f"{folder}/{name}" for name in names if re.search(r"(?i)\.ya?ml(\.txt)?$", name)]


def read_registry(root: Path) -> Registry:
    """The registry as drafted, with one group for each file in data/registry."""
    groups = [read(Group, root, path) for path in yaml_paths(root, REGISTRY)]
    if not groups:
        way = f'`git restore "{REGISTRY}/*.yaml"` brings them back'
        raise BadInput(f"{REGISTRY} holds no .yaml file; {way}")
    return Registry.checked({"groups": groups}, REGISTRY)


def method_path(name: str) -> str:
    """The path of a method's notebook."""
    return f"notebooks/telemetry/{name}.ipynb"


def notebook_source(data: bytes, name: str) -> bytes:
    """A notebook without outputs, ids or anything else that opening or running it changes."""
    cells: list[dict[str, Any]] = []
    try:
        for cell in json.loads(data)["cells"]:
            tags, source = cell["metadata"].get("tags", []), "".join(cell["source"])
            if source.strip() and not any(
                tag.startswith(("injected-", "papermill-")) for tag in tags
            ):
                code = _NOT_RUN if cell["cell_type"] == "code" else {}
                metadata = {"tags": ["parameters"]} if "parameters" in tags else {}
                kept = {"cell_type": cell["cell_type"], "metadata": metadata, "source": source}
                cells.append({"id": f"cell-{len(cells)}", **kept, **code})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise BadInput(f"{name}: it is not a Jupyter notebook") from None
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return canonical({**notebook, "nbformat": 4, "nbformat_minor": 5})


def _is_run_value(statement: ast.stmt) -> bool:
    """Whether a statement only gives a plain value to a parameter that the runner sets."""
    match statement:
        case ast.Assign([ast.Name(name)], value) if name in PARAMETERS:
            with suppress(ValueError, TypeError):
                ast.literal_eval(value)
                return True
    return False


def _method(source: bytes) -> list[tuple[str, object]]:
    """A notebook's cells, with the parameters cell's code but not its run values or comments."""
    cells = []
    for cell in json.loads(source)["cells"]:
        text = cell["source"]
        if cell["metadata"].get("tags"):
            with suppress(SyntaxError, ValueError):
                text = [ast.dump(one) for one in ast.parse(text).body if not _is_run_value(one)]
        cells.append((cell["cell_type"], text))
    return cells


def as_adopted(ledger: Ledger, name: str, source: bytes) -> bytes:
    """A method's adopted source if this one differs only in its run values, or else this one."""
    method = ledger.methods.notebooks.get(name)
    if method is None or method.sha256 == sha256(source):
        return source
    adopted = ledger.checked(layout.pinned(method.sha256, ".ipynb"), method.sha256)
    return adopted if _method(adopted) == _method(source) else source


def _assignments(source: bytes, tag: str | None = None) -> dict[str, ast.expr]:
    """The expression assigned to each top-level name, in all code cells or those with a tag."""
    assigned = {}
    for cell in json.loads(source)["cells"]:
        if cell["cell_type"] == "code" and tag in (None, *cell["metadata"].get("tags", [])):
            lines = [
                line for line in cell["source"].splitlines() if not line.startswith(("%", "!"))
            ]
            try:
                statements = ast.parse("\n".join(lines)).body
            except SyntaxError:
                continue
            for statement in statements:
                if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
                    assigned[statement.targets[0].id] = statement.value
    return assigned


def check_parameters(source: bytes, names: tuple[str, ...], path: str) -> None:
    """Raise BadInput unless the notebook's parameters cell sets all these names."""
    # papermill would only warn, and then run with the defaults.
    if missing := [name for name in names if name not in _assignments(source, "parameters")]:
        raise BadInput(f"{path}: its cell tagged `parameters` does not set {', '.join(missing)}")


def declared_products(source: bytes, path: str) -> dict[str, str]:
    """The unit of each indicator in a notebook's PRODUCES, read without running it."""
    try:
        declared: Any = ast.literal_eval(_assignments(source)["PRODUCES"])
        return {name.strip(): unit.strip() for name, unit in declared.items()}
    except (KeyError, ValueError, AttributeError):
        raise BadInput(
            f'{path}: it must state what it measures, as PRODUCES = {{"short_name": "unit"}}'
        ) from None


@dataclass(frozen=True)
class Drafts:
    """Everything that `adopt` copies to the ledger, as it stands in the working folder."""

    charter: Charter
    panel: Panel
    registry: Registry
    producers: Producers
    methods: dict[str, bytes]
    """The source of each notebook that the registry names as a method."""


def read_all(root: Path) -> Drafts:
    """Read every draft. Raises BadInput for the first file that cannot be used."""
    registry = read_registry(root)
    paths = {entry.method: method_path(entry.method) for entry in registry.indicators.values()}
    methods = {
        name: notebook_source((root / path).read_bytes(), path)
        for name, path in paths.items()
        if (root / path).is_file()
    }
    charter, panel = read(Charter, root, CHARTER), read(Panel, root, PANEL)
    return Drafts(charter, panel, registry, read(Producers, root, PRODUCERS), methods)


def _indented(cities: list[dict[str, Any]]) -> bytes:
    return textwrap.indent(yaml_files.dump(cities).decode(), "  ").encode()


def panel_with(root: Path, *cities: City) -> bytes:
    """The panel's file with more cities, keeping the researcher's comments where it can."""
    draft = read(Panel, root, PANEL)
    wanted = Panel.checked({"cities": [*draft.cities, *cities]}, PANEL)
    added = _indented([city.plain() for city in cities])
    appended = (root / PANEL).read_bytes().rstrip() + b"\n" + added
    try:
        if Panel.checked(yaml_files.load(appended, PANEL), PANEL) == wanted:
            return appended
    except BadInput:
        pass  # another indentation or encoding: write the file afresh
    return b"cities:\n" + _indented(wanted.plain()["cities"])


def group_paths(root: Path, groups: Iterable[str]) -> dict[str, str]:
    """The file that holds each of these groups of indicators, or that a new one will go in."""
    held: dict[str, str] = {}
    for path in yaml_paths(root, REGISTRY):
        code = read(Group, root, path).group
        if held.setdefault(code, path) != path:
            raise BadInput(f"{held[code]} and {path} both hold the group {code}; merge them first")
    return {code: held.get(code, f"{REGISTRY}/{code}.yaml") for code in groups}


def rewritten(present: bytes | None, old: Group | Panel | None, new: Group | Panel) -> bytes:
    """A file that says `new`, keeping what it can of the `present` one, which says `old`."""
    if present and old:
        try:
            data = _spliced(present.decode(), old, new).encode()
            if type(new).checked(yaml_files.load(data, ""), "") == new:
                return data
        except (BadInput, UnicodeError, LookupError, yaml.YAMLError):
            pass  # another layout, or an anchor that went with its entry
    key, entries = _entries(new)
    head = {name: value for name, value in new.plain().items() if name != key}
    body = f"{key}:\n{''.join(map(_item, entries))}".encode()
    return (yaml_files.dump(head) if head else b"") + body


def _entries(record: Group | Panel) -> tuple[str, Sequence[City | Indicator]]:
    return (
        ("cities", record.cities)
        if isinstance(record, Panel)
        else ("indicators", record.indicators)
    )


def _item(entry: City | Indicator) -> str:
    fields = entry.plain()
    return _indented([{"code": fields.pop("code"), **fields}]).decode()


def _spliced(text: str, old: Group | Panel, new: Group | Panel) -> str:
    """The file with only the entries that differ written again, so that comments stay."""
    key, entries = _entries(old)
    top = yaml.compose(text, yaml.SafeLoader)
    items = {name.value: node.value for name, node in (top.value if top else ())}[key]
    lines = (text.rstrip() + "\n").splitlines(keepends=True)
    starts = [*(item.start_mark.line for item in items), len(lines)]
    kept = {e.digest(): "".join(lines[starts[n] : starts[n + 1]]) for n, e in enumerate(entries)}
    body = (kept.get(entry.digest()) or _item(entry) for entry in _entries(new)[1])
    head = "".join(lines[: starts[0]])
    if isinstance(old, Group) and isinstance(new, Group) and old.switched_off != new.switched_off:
        head = re.sub(r"(?m)^switched_off:.*\n(?:[ -].*\n)*", "", head)
        if off := new.plain().get("switched_off"):
            line = f"switched_off: {off if off == 'all' else json.dumps(off)}\n"
            head = re.sub(r"(?m)^(?=indicators:)", line, head)
    return "".join([head, *body])
