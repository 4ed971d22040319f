"""The workbench's screens, for JupyterLab. Each takes a `Study`."""

from terriscan_lib.widgets.browser import MatrixBrowser
from terriscan_lib.widgets.envelopes import EnvelopeEditor
from terriscan_lib.widgets.explorer import CityExplorer
from terriscan_lib.widgets.inbox import GoForm, Inbox

__all__ = ["CityExplorer", "EnvelopeEditor", "GoForm", "Inbox", "MatrixBrowser"]
