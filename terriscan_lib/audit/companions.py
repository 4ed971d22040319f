"""The companion modules of the audit notebooks, which lie beside them in `notebooks/audits`.

    from terriscan_lib.audit.companions import drills

A companion holds code that is too long for its notebook. It is always imported from the installed
release, and is never copied into a study. So a Python file in a study that you received cannot
run in its place, and `terriscan upgrade` has nothing to bring up to date.
"""

import re
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from terriscan_lib.store import drafts

if TYPE_CHECKING:
    from terriscan_lib.notebook.audit import Audit

_FOLDER = drafts.starter() / "notebooks" / "audits"
# Python looks for the submodules of a module in its `__path__`.
__path__ = [str(_FOLDER)]


def pin(audit: "Audit", *modules: ModuleType) -> None:
    """Keep in a run's evidence the source of these companions, and of those that they import."""
    waiting, kept = [Path(str(module.__file__)).name for module in modules], set()
    while waiting:
        if (name := waiting.pop()) not in kept:
            kept.add(name)
            source = (_FOLDER / name).read_bytes()
            audit.keep(name, source)
            for module, names in re.findall(r"(?m)^from \.(\w*) import ([\w, ]*)", source.decode()):
                waiting += [f"{other}.py" for other in re.findall(r"\w+", module or names)]
