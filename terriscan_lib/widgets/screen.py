"""What every screen shares: its study, and buttons whose progress and errors are shown."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import resources
from typing import Any

import ipywidgets as w
from IPython.display import display
from markupsafe import Markup

from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study import Study
from terriscan_lib.widgets.elements import Tone, field, notice, relist, tag

DOUBLE_CLICK_S = 0.5
PROGRESS_LINES = 4
_STYLE = (resources.files(__package__) / "style.css").read_text(encoding="utf-8")
_CONTROLS = {
    "add --repair": "tick “Repair crossed outlines”",
    "add --attest and a --reason": "tick it and give a reason",
    "--attest needs": "Vouching for a figure needs",
    "with --add": "by ticking them too",
    "--settle CITY=ROW": "“Row”",
    "--per": "“Per”",
    "--as": "“Kind”",
    "--covers": "“Covers”",
    "--band": "“Band”",
    "--layer NAME": "“Layer”",
    "--variable": "“Layer”",
    "--product": "“Product”",
    "--constrained": "“No data means unsettled or dry land”",
    "--web": "“Search the web”",
    "--model": "“Call a model”",
    "--night": "“A night's work by the agents”",
    "--indicator": "“Indicator”",
    "--city": "“City”",
    "--country": "“Country”",
    "--crs": "“CRS”",
    "--currency": "“Currency”",
    "--justification": "“Justification”",
    "--price-year": "“Price year”",
    "--producer": "“Producer”",
    "--reason": "“Reason”",
    "--scale": "“Scale”",
    "--statistical-unit": "“Statistical unit”",
    "--status": "“Status”",
    "--table": "“Table”",
    "--tier": "“Tier”",
    "--title": "“Title”",
    "--value": "“Value”",
    "--where": "“Where”",
    "--year": "“Year”",
}
_FLAG = re.compile(rf"`[^`]*`|(?<![\w-])(?:{'|'.join(_CONTROLS)})(?![\w-])")


def without_flags(message: str) -> str:
    """A command's message, naming the screen's controls. A whole `command` keeps its flags."""
    return _FLAG.sub(lambda found: _CONTROLS.get(found[0], found[0]), message)


class Status:
    """The line where a screen shows progress, results and errors, and the controls that use it."""

    def __init__(self) -> None:
        self._message, self._progress = w.HTML(), w.HTML()
        self.view = w.VBox([self._progress, self._message]).add_class("ts-status")
        self._busy = False
        self._told: deque[str] = deque(maxlen=PROGRESS_LINES)

    def tell(self, text: str) -> None:
        """Show a line of progress, under the last few."""
        self._told.extend(text.splitlines())
        lines = (tag("div", line) for line in tuple(self._told))
        self._progress.value = tag("div", tag("progress"), tag("div", *lines), css="ts-progress")

    def say(self, text: str, tone: Tone = "done") -> None:
        """Show how an action ended."""
        self._message.value = notice(without_flags(text), tone)

    def report(self, reply: Reply) -> None:
        """Show a command's reply. What cells wait for is left to the matrix browser."""
        text = re.sub(r"\nCells that wait:(\n  .*)*", "", str(reply))
        self.say(text, "done" if reply.ok else "warning")

    @contextmanager
    def working(self, text: str) -> Iterator[None]:
        """Show progress while a block runs, and show any error on the screen."""
        self._message.value, self._busy = "", True
        self._told.clear()
        self.tell(f"{text}…")
        try:
            yield
        except (TerriScanError, OSError) as error:
            self.say(str(error), "error")
        except Exception as error:
            # JupyterLab would put a callback's failure in a log that nobody has open.
            self.say(f"TerriScan failed unexpectedly ({type(error).__name__}: {error}).", "error")
        finally:
            self._progress.value, self._busy = "", False

    def watch(self, controls: list[Any], text: str, action: Callable[[], None]) -> None:
        """Run an action whenever a person changes one of the controls."""

        def handle(_: object) -> None:
            # While an action runs, it is the one that sets them.
            if not self._busy:
                with self.working(text):
                    action()

        for control in controls:
            control.observe(handle, "value")

    def button(self, label: str, text: str, action: Callable[[], None]) -> Any:
        """A button that changes nothing in the study. It shows `text` while its action runs."""
        button = w.Button(description=label, layout={"width": "auto"})

        def press(_: object) -> None:
            button.disabled = True
            with self.working(text):
                action()
            button.disabled = False

        button.on_click(press)
        return button

    def writing_button(
        self, label: str, text: str, action: Callable[[], None], style: str = ""
    ) -> Any:
        """A button that changes the study, and acts once on a double click.

        The kernel gets the second click only when the first is done. So each button serves once,
        and a new one then takes its place.
        """
        place = w.Box().add_class("ts-button")

        def renew() -> None:
            button = w.Button(description=label, button_style=style, layout={"width": "auto"})
            button.on_click(press)
            place.children = [button]

        def press(button: Any) -> None:
            if button.disabled:
                return
            button.disabled, end = True, time.monotonic() + DOUBLE_CLICK_S
            try:
                with self.working(text):
                    action()
                    time.sleep(max(end - time.monotonic(), 0))
            finally:
                renew()

        renew()
        return place


class Screen:
    """The base of the workbench's screens. One is shown by ending a notebook cell with it."""

    def __init__(self, study: Study) -> None:
        self._status = Status()
        self._study = Study(study.path, at=study._at, progress=self._status.tell)
        self._view = w.VBox().add_class("ts")

    def _ipython_display_(self) -> None:
        display(self._view)  # type: ignore[no-untyped-call]

    @property
    def _matrix(self) -> Matrix:
        return self._study._matrix

    def _lay_out(self, *children: Any) -> None:
        style = w.HTML(tag("style", Markup(_STYLE)), layout={"display": "none"})
        self._view.children = [style, *children]

    def _watch(self, controls: list[Any], text: str, action: Callable[[], None]) -> None:
        """Run an action now, and again whenever one of the controls changes."""
        self._status.watch(controls, text, action)
        with self._status.working(text):
            action()

    def _list_cities(self, control: Any) -> None:
        relist(control, {code: city.name for code, city in self._matrix.cities.items()})

    def _cities(self, chosen: str) -> Any:
        """A list of the panel's cities. With none, the screen says how to add one."""
        cities = field(w.Dropdown, "City")
        self._list_cities(cities)
        if chosen:
            cities.value = self._matrix.ledger.panel.find(chosen).code
        if not cities.options:
            self._lay_out(w.HTML(notice("The study has no city yet; use `terriscan city add`.")))
        return cities
