"""Check a TerriScan bundle with nothing but Python: python check_bundle.py [FOLDER]

It compares every file with SHA256SUMS, looks for each file that a cell rests on, and works each
value out again from its formula and raw values. It runs nothing that the bundle holds. The exit
status is 0 only if all of it agrees.
"""

import ast
import csv
import hashlib
import json
import math
import operator
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MANIFEST = "SHA256SUMS"
WITHHELD = "withheld.json"
MEASURING = ("brief.json", "notebook.ipynb", "result.json", "table.csv")
FUNCTIONS: dict[str, Any] = {"ln": math.log, "sqrt": math.sqrt, "abs": abs, "min": min, "max": max}
OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
UNREADABLE = (ArithmeticError, AttributeError, LookupError, OSError, RuntimeError, SyntaxError, TypeError, ValueError)  # fmt: skip  # noqa: E501


def evaluate(formula: str, values: dict[str, float]) -> float:
    """A formula's value. Only arithmetic is run. `year` is 1, and gives a yearly rate its unit."""

    def value(node: ast.expr) -> float:
        if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
            return float(node.value)
        if isinstance(node, ast.Name):
            return float({**values, "year": 1}[node.id])
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -value(node.operand)
        if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
            return float(OPERATORS[type(node.op)](value(node.left), value(node.right)))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            return float(FUNCTIONS[node.func.id](*map(value, node.args)))
        raise ValueError("the formula is not plain arithmetic")

    if len(formula) > 500:
        raise ValueError("the formula is too long")
    return value(ast.parse(formula.strip(), mode="eval").body)


def listed(root: Path) -> dict[str, str]:
    """The hash of each file that the manifest lists, by path."""
    lines = (root / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines()
    return {line[66:]: line[:64] for line in lines}


def file_faults(root: Path) -> Iterator[str]:
    """A line for each file that is missing or changed, and for each cell that was added."""
    hashes = listed(root)
    files = {file.relative_to(root).as_posix(): file for file in root.rglob("*") if file.is_file()}
    for name, digest in hashes.items():
        if name not in files or files[name].is_symlink():
            yield f"{name}: it is missing"
        elif hashlib.sha256(files[name].read_bytes()).hexdigest() != digest:
            yield f"{name}: its bytes have changed"
        elif name.startswith("outputs/pinned/") and not files[name].name.startswith(digest):
            yield f"{name}: it is not the file that its name pins"
    for name in sorted(files.keys() - hashes.keys()):
        if name.startswith("outputs/cells/") and name.endswith(".json") and "/." not in name:
            yield f"{name}: it is not part of the bundle"


def withheld(root: Path) -> dict[str, str]:
    """The hash of each of the study's files that the bundle does not hold whole."""
    return dict(json.loads((root / WITHHELD).read_bytes())) if WITHHELD in listed(root) else {}


def pinned_for(cell: dict[str, Any]) -> list[str]:
    """The pinned files that a cell rests on: its sources, windows, definition and the like."""
    basis, absence = cell["basis"], cell.get("absence", {})
    raws = [*cell.get("raw", {}).values(), *cell.get("context", {}).values()]
    records = [basis["definition"], basis["place"], *(raw.get("cell") for raw in raws)]
    records += [absence.get(name) for name in ("city", "indicator", "producers")]
    files = [(digest, ".json") for digest in records] + [(basis.get("method"), ".ipynb")]
    for quote in (quote for raw in raws for quote in raw.get("quotes", ())):
        files.append((quote.get("attestation", {}).get("image"), ".png"))
    stored = [source for source in cell.get("sources", ()) if source.get("in_git")]
    for call in cell.get("calls", {}).values():
        stored += [window for windows in call.get("windows", {}).values() for window in windows]
    files += [(file["sha256"], file["suffix"]) for file in stored]
    return [f"outputs/pinned/{digest[:2]}/{digest}{suffix}" for digest, suffix in files if digest]


def rests_on(cell: dict[str, Any]) -> list[str]:
    """Every file that a bundle must hold whole for this cell."""
    own = ["order.yaml", "record.json", *(MEASURING if cell.get("calls") else ())]
    paths = [*pinned_for(cell), *(f"outputs/lots/{cell['lot']}/{name}" for name in own)]
    if envelope := cell.get("envelope"):
        paths.append(f"envelopes/{envelope['city']}/v{envelope['version']}.geojson")
    return paths


def cell_faults(root: Path, cell: dict[str, Any]) -> Iterator[str]:
    """A line for each way in which a cell's value does not follow from its raw values."""
    again = evaluate(cell["formula"], {name: raw["value"] for name, raw in cell["raw"].items()})
    if not math.isclose(again, cell["value"], rel_tol=1e-6, abs_tol=1e-9):
        yield f"the value is {cell['value']}, and {cell['formula']} gives {again}"
    for name, raw in cell["raw"].items():
        if "indicator" in raw:  # another cell, pinned as it was when this one was made
            used = root / "outputs/pinned" / raw["cell"][:2] / f"{raw['cell']}.json"
            if json.loads(used.read_bytes())["value"] != raw["value"]:
                yield f"{name} is not what the cell {raw['indicator']} held"
        elif "expression" in raw:  # arithmetic over printed figures
            sums: dict[str, float] = {}
            for quote in raw["quotes"]:
                scale = quote.get("scale") or quote["excerpt"].get("scale", 1)
                operand = quote["operand"]
                sums[operand] = sums.get(operand, 0) + quote["excerpt"]["value"] * scale
            again = evaluate(raw["expression"], sums)
            if not math.isclose(again, raw["value"], rel_tol=1e-6, abs_tol=1e-9):
                yield f"{name} is {raw['value']}, and {raw['expression']} gives {again}"


def check(root: Path) -> tuple[list[str], int]:
    """Check the bundle in a folder. Returns the faults, and how many values were worked out."""
    if not (root / MANIFEST).is_file():
        return [f"{root} is not a bundle: it has no {MANIFEST}"], 0
    faults, values, count = list(file_faults(root)), {}, 0
    try:
        whole = listed(root).keys() - withheld(root).keys()
    except UNREADABLE as error:
        return [*faults, f"{WITHHELD}: it cannot be read ({error!r})"], 0
    for name in (name for name in listed(root) if name.startswith("outputs/cells/")):
        try:
            cell = json.loads((root / name).read_bytes())
            if "value" in cell:
                values[cell["city"], cell["indicator"]] = cell["value"]
            for year in (cell, *cell.get("series", ())):
                absent = (path for path in rests_on(year) if path not in whole)
                faults += [f"{name}: it rests on {path}, which is missing" for path in absent]
                if "value" in year:
                    count += 1
                    faults += [f"{name}: {fault}" for fault in cell_faults(root, year)]
        except UNREADABLE as error:
            faults.append(f"{name}: it cannot be worked out ({error!r})")
    try:
        with (root / "matrix.csv").open(encoding="utf-8", newline="") as table:
            for row in csv.DictReader(table):
                key = (row["city"], row["indicator"])
                if (float(row["value"]) if row["value"] else None) != values.get(key):
                    faults.append(f"matrix.csv: {'/'.join(key)} is not the value of its cell")
    except (*UNREADABLE, csv.Error) as error:
        faults.append(f"matrix.csv: it cannot be read ({error!r})")
    return faults, count


if __name__ == "__main__":
    problems, count = check(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
    for problem in problems:
        print(ascii(problem)[1:-1])
    if problems:
        sys.exit(1)
    print(f"Every file has its hash, and {count} values follow from their formulas.")
