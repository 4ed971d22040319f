"""The audit notebooks, and the parameters that each takes."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import drafts, starter

FOLDER = "notebooks/audits"
NAMES = (
    *("recalculation", "operations", "incidents", "drills", "mutation", "ablation"),
    *("replay", "absence", "persistence", "sample", "hunters"),
)
SET_BY_THE_RUNNER = ("study", "run_folder", "order")


def path(name: str) -> str:
    return f"{FOLDER}/{name}.ipynb"


def source(root: Path, name: str) -> bytes:
    """The study's notebook of this name. One that lacks a standard audit gets the starter's."""
    own = name in {file.stem for file in (root / FOLDER).glob("*.ipynb")}
    if not own and name not in NAMES:
        raise BadInput(f"There is no audit called {name}. Choose all, or: {', '.join(NAMES)}")
    return starter.notebook(root, path(name), SET_BY_THE_RUNNER)


def defaults(notebook: bytes) -> dict[str, Any]:
    """The notebook's own parameters, read without running it."""
    found: dict[str, Any] = {}
    for name, value in drafts._assignments(notebook, "parameters").items():
        if name not in SET_BY_THE_RUNNER:
            found[name] = None
            with suppress(ValueError):
                found[name] = ast.literal_eval(value)
    return found


def _typed(key: str, value: Any, default: Any) -> Any:
    """Text is read as JSON unless the default is text, so that `0010` stays `0010`."""
    if isinstance(value, str) and not isinstance(default, str):
        with suppress(ValueError):
            value = json.loads(value)
    try:
        value = json.loads(json.dumps(value, default=Path.__fspath__, allow_nan=False))
    except (TypeError, ValueError):
        raise BadInput(f"The parameter {key} must be a JSON value") from None
    kinds = (int, float) if type(default) is float else (type(default),)
    if default is not None and type(value) not in kinds:
        raise BadInput(
            f"The parameter {key} must be like {json.dumps(default)}, not {json.dumps(value)}"
        )
    return value


def parameters(notebook: bytes, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given parameters, checked. papermill would only warn, and run with the defaults."""
    known = defaults(notebook)
    if unknown := [key for key in given if key not in known]:
        takes = ", ".join(known) or "none"
        raise BadInput(f"{path(name)} has no parameter {unknown[0]} to set. It takes: {takes}")
    return {key: _typed(key, value, known[key]) for key, value in given.items()}
