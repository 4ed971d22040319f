"""TerriScan: urban indicators that a stranger can recalculate.

A script or an interactive notebook opens a `Study`. A batch notebook opens a `Lot` to measure, a
`Hunt` to search publications, or an `Audit` to test the study. A refusal is a `TerriScanError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from terriscan_lib.model.errors import TerriScanError
    from terriscan_lib.notebook.audit import Audit
    from terriscan_lib.notebook.hunt import Hunt
    from terriscan_lib.notebook.lot import Lot
    from terriscan_lib.study import Study

__all__ = ["Audit", "Hunt", "Lot", "Study", "TerriScanError"]
_MODULES = {
    "Audit": "notebook.audit",
    "Hunt": "notebook.hunt",
    "Lot": "notebook.lot",
    "Study": "study",
    "TerriScanError": "model.errors",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a kernel or a command loads only what it needs.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
