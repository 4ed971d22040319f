"""What screens are made of: controls, and HTML in which text stays text."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import ipywidgets as w
from markupsafe import Markup, escape

from terriscan_lib.commands import hints
from terriscan_lib.exports.comparison import Value
from terriscan_lib.figures.states import COLOURS
from terriscan_lib.model.cells import State

Tone = Literal["note", "done", "warning", "error"]
DOUBT = "⚠"
"""Marks a value that is under a grave doubt."""


def tag(name: str, *content: object, **attributes: object) -> Markup:
    """An HTML element. Content and attributes are escaped, and `css` is the class attribute."""
    written = Markup().join(
        Markup(' {}="{}"').format("class" if key == "css" else key, value)
        for key, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, Markup().join(map(escape, content)))


def prose(text: str) -> Markup:
    """A message, with its `commands` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(hints.completed(text)))))


def notice(text: str, tone: Tone = "note") -> Markup:
    """A message in a box, coloured by its tone."""
    role = "alert" if tone == "error" else "status"
    return tag("div", prose(text), css=f"ts-notice ts-{tone}", role=role)


def aside(text: str) -> Markup:
    """A remark in small print."""
    return tag("p", prose(text), css="ts-aside")


def doubts(values: Iterable[Value]) -> Markup:
    """What the marks on these values mean: each city's grave doubts, once."""
    said = dict.fromkeys(f"{DOUBT} {one.city.name}: {one.doubt}" for one in values if one.doubt)
    return tag("div", *(notice(text, "warning") for text in said), css="ts-notes")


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


def text_field(label: str, width: str, placeholder: str = "", kind: Any = w.Text) -> Any:
    """A line to type in, which is sent whole on Enter or when it is left.

    Sent key by key, its end could reach a busy kernel after the click that uses it.
    """
    return field(kind, label, width, placeholder=placeholder, continuous_update=False)


def relist(control: Any, names: Mapping[str, str]) -> None:
    """Give a list these names, by code. What was chosen stays so if it is among them."""
    if (options := tuple((name, code) for code, name in names.items())) != control.options:
        chosen, control.options = control.value, options
        control.value = chosen if chosen in names else next(iter(names), None)


def row(*children: Any, css: str = "ts-row") -> Any:
    """Widgets in a row."""
    return w.HBox(children).add_class(css)


def columns(*children: Any) -> Any:
    """Widgets side by side, or one under the other in a narrow window."""
    return row(*children, css="ts-columns")


def reveal(widget: Any, shown: bool) -> None:
    """Show or hide a widget."""
    widget.layout.display = None if shown else "none"
