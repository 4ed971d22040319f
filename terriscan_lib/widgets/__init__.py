"""The workbench's screens, for JupyterLab. Each takes a `Study`."""

from terriscan_lib.widgets.browser import MatrixBrowser
from terriscan_lib.widgets.comparison import CityComparison
from terriscan_lib.widgets.envelopes import EnvelopeEditor
from terriscan_lib.widgets.explorer import CityExplorer
from terriscan_lib.widgets.go_form import GoForm
from terriscan_lib.widgets.inbox import Inbox
from terriscan_lib.widgets.join_builder import JoinBuilder

__all__ = [
    "CityComparison",
    "CityExplorer",
    "EnvelopeEditor",
    "GoForm",
    "Inbox",
    "JoinBuilder",
    "MatrixBrowser",
]
