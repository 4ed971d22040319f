"""What every screen shares: its study, its controls, and HTML in which text stays text."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import resources
from typing import Any, Literal

import ipywidgets as w
from IPython.display import display
from markupsafe import Markup, escape

from terriscan_lib.exports.replies import Reply
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.model.cells import State
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.study import Study

Tone = Literal["note", "done", "warning", "error"]
_STYLE = (resources.files(__package__) / "style.css").read_text(encoding="utf-8")


def tag(name: str, *content: object, **attributes: object) -> Markup:
    """An HTML element. Content and attributes are escaped, and `css` is the class attribute."""
    written = Markup().join(
        Markup(' {}="{}"').format("class" if key == "css" else key, value)
        for key, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, Markup().join(map(escape, content)))


def prose(text: str) -> Markup:
    """A message, with its `commands` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def notice(text: str, tone: Tone = "note") -> Markup:
    """A message in a box, coloured by its tone."""
    role = "alert" if tone == "error" else "status"
    return tag("div", prose(text), css=f"ts-notice ts-{tone}", role=role)


def aside(text: str) -> Markup:
    """A remark in small print."""
    return tag("p", prose(text), css="ts-aside")


def table(header: Sequence[object], rows: Iterable[Iterable[object]], css: str = "") -> Markup:
    """A table of text or markup. An empty header is left out."""
    head = tag("thead", tag("tr", *(tag("th", cell) for cell in header))) if header else ""
    lines = (tag("tr", *(tag("td", cell, dir="auto") for cell in row)) for row in rows)
    return tag("table", head, tag("tbody", *lines), css=f"ts-table {css}")


def facts(sections: Iterable[tuple[str, Sequence[str]]]) -> Markup:
    """A table of headings, each beside its lines. A heading that has none is left out."""
    rows = (
        (heading, Markup().join(tag("div", line, dir="auto") for line in lines))
        for heading, lines in sections
        if any(lines)
    )
    return table((), rows, "ts-facts")


def figure(text: str) -> Markup:
    """A number, or its column's heading, aligned for reading down a column."""
    return tag("span", text, css="ts-figure")


def swatch(background: str, css: str = "") -> Markup:
    """A patch of colour for a legend. `background` is a CSS value."""
    return tag("span", css=f"ts-swatch {css}", style=f"background:{background}")


def standing_in_words(standing: str) -> str:
    """A cell's state in plain English, or "stale"."""
    return standing if standing == "stale" else State(standing).shown


def badge(standing: str) -> Markup:
    """A cell's state, or "stale", as its colour and its name."""
    return tag("span", swatch(COLOURS[standing]), standing_in_words(standing), css="ts-badge")


def png_address(data: bytes) -> str:
    """A PNG image as a data: URL."""
    return f"data:image/png;base64,{base64.b64encode(data).decode()}"


def field(kind: Any, label: str, width: str = "auto", **traits: Any) -> Any:
    """A control of the ipywidgets class `kind`, whose label is never cut short."""
    style = {"description_width": "initial"}
    return kind(description=label, style=style, layout={"width": width}, **traits)


def row(*children: Any, css: str = "ts-row") -> Any:
    """Widgets in a row."""
    return w.HBox(children).add_class(css)


def columns(*children: Any) -> Any:
    """Widgets side by side, or one under the other in a narrow window."""
    return row(*children, css="ts-columns")


def reveal(widget: Any, shown: bool) -> None:
    """Show or hide a widget."""
    widget.layout.display = None if shown else "none"


class Screen:
    """The base of the workbench's screens. One is shown by ending a notebook cell with it."""

    def __init__(self, study: Study) -> None:
        self._study = Study(study.path, at=study._at, progress=self._tell)
        self._message, self._progress = w.HTML(), w.HTML()
        self._status = w.VBox([self._progress, self._message])
        self._view = w.VBox().add_class("ts")

    def _ipython_display_(self) -> None:
        display(self._view)  # type: ignore[no-untyped-call]

    @property
    def _matrix(self) -> Matrix:
        return self._study._matrix

    def _lay_out(self, *children: Any) -> None:
        style = w.HTML(tag("style", Markup(_STYLE)), layout={"display": "none"})
        self._view.children = [style, *children]

    def _tell(self, text: str) -> None:
        self._progress.value = tag("p", tag("progress"), " ", text)

    def _report(self, reply: Reply) -> None:
        self._message.value = notice(str(reply), "done" if reply.ok else "warning")

    @contextmanager
    def _working(self, text: str) -> Iterator[None]:
        """Show progress while a block runs, and show any error on the screen."""
        self._message.value = ""
        self._tell(f"{text}…")
        try:
            yield
        except (TerriScanError, OSError) as error:
            self._message.value = notice(str(error), "error")
        except Exception as error:
            # JupyterLab would put a callback's failure in a log that nobody has open.
            fault = f"TerriScan failed unexpectedly ({type(error).__name__}: {error})."
            self._message.value = notice(fault, "error")
        finally:
            self._progress.value = ""

    def _handler(self, text: str, action: Callable[[], None]) -> Callable[..., None]:
        def handle(*_: object) -> None:
            with self._working(text):
                action()

        return handle

    def _button(self, label: str, text: str, action: Callable[[], None], style: str = "") -> Any:
        """A button that runs an action, showing `text` and staying disabled meanwhile."""
        button = w.Button(description=label, button_style=style, layout={"width": "auto"})

        def press(_: object) -> None:
            button.disabled = True
            with self._working(text):
                action()
            button.disabled = False

        button.on_click(press)
        return button

    def _watch(self, controls: list[Any], text: str, action: Callable[[], None]) -> None:
        """Run an action now, and again whenever one of the controls changes."""
        handle = self._handler(text, action)
        for control in controls:
            control.observe(handle, "value")
        handle()

    def _cities(self, chosen: str) -> Any:
        """A list of the panel's cities. With none, the screen says how to add one."""
        options = [(city.name, code) for code, city in self._matrix.cities.items()]
        cities = field(w.Dropdown, "City", options=options)
        if chosen:
            cities.value = self._matrix.ledger.panel.find(chosen).code
        if not options:
            self._lay_out(w.HTML(notice("The study has no city yet; use `terriscan city add`.")))
        return cities
