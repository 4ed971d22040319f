"""An executed notebook as HTML that can neither run a script nor fetch anything."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MARK = "terriscan"
"""The key, in an output's metadata, under which a report notebook names a figure."""

_PAINT = {"fill", "opacity", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin"}
_LETTERS = {"text-anchor", "font-size", *_PAINT}
_DRAWING = {
    "svg": {"viewBox", "aria-label"},
    "g": _LETTERS,
    "title": set[str](),
    "rect": {"x", "y", "width", "height", "rx", *_PAINT},
    "circle": {"cx", "cy", "r", *_PAINT},
    "path": {"d", *_PAINT},
    "text": {"x", "y", *_LETTERS},
}
_TABLE = {name: {"colspan", "rowspan", "scope", "style"} for name in ("th", "td")}
_PAGE = re.compile(r"(cities|indicators|lots)/[A-Z0-9_-]+\.html")
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|svg\+xml);base64,[A-Za-z0-9+/=\s]*")
_MATHS = {
    name: {"display", "displaystyle", "mathvariant", "stretchy", "accent", "width", "linethickness"}
    for name in (
        *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
        *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
        *("mtable", "mtr", "mtd"),
    )
}


def _mathml(tex: str, options: dict[str, Any]) -> str:
    """TeX as MathML, which browsers set by themselves. TeX that is faulty is shown as typed."""
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter's errors have no class in common
        return f"<code>{escape(tex)}</code>"


_MARKDOWN = MarkdownIt("commonmark").enable("table")
# As in Pandoc, so that "from $5 to $10" stays a sentence about money.
dollarmath_plugin(
    _MARKDOWN,
    allow_labels=False,
    allow_space=False,
    allow_digits=False,
    double_inline=True,
    renderer=_mathml,
)


def _own_address(tag: str, attribute: str, value: str) -> str | None:
    """An attribute's value, or None if it would lead or fetch outside the report."""
    pattern = {"href": _PAGE, "src": _PICTURE}.get(attribute)
    if attribute in ("fill", "stroke") and not re.fullmatch(r"#?\w+", value):
        return None  # url(...) is a valid fill or stroke
    return value if pattern is None or pattern.fullmatch(value) else None


def clean(html: str, *, linked: bool = False) -> Markup:
    """HTML reduced to text, maths, tables and drawings. `linked` keeps links to its pages."""
    attributes = {"*": {"dir", "title"}, "img": {"src", "alt"}, **_TABLE, **_DRAWING, **_MATHS}
    tags = nh3.ALLOWED_TAGS | _DRAWING.keys() | _MATHS.keys()
    safe = nh3.clean(
        html,
        tags=tags - {"area", "map", "nav", "header", "footer"},
        attributes=attributes | ({"a": {"href"}} if linked else {}),
        attribute_filter=_own_address,
        url_schemes={"data"},
        filter_style_properties={"background-color", "color"},
        link_rel=None,
    )
    return Markup(safe)


def _text(source: str | list[str]) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", "".join(source))


def _output(output: dict[str, Any], linked: bool, about: str = "") -> Markup:
    data = output.get("data", {})
    about = about or _text(data.get("text/plain", ""))
    for kind in ("image/svg+xml", "image/png", "image/jpeg"):
        if kind in data:
            # As a picture, an SVG can neither run a script nor fetch anything.
            text = _text(data[kind])
            coded = base64.b64encode(text.encode()).decode() if "svg" in kind else text.strip()
            return Markup('<img alt="{}" src="data:{};base64,{}">').format(about, kind, coded)
    if "text/html" in data:
        return clean(_text(data["text/html"]), linked=linked)
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return clean(_MARKDOWN.render(_text(data[kind])))
    error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
    return Markup('<pre dir="auto">{}</pre>').format(_text(output.get("text", error)) or about)


def blocks(executed: bytes, *, linked: bool = False) -> Iterator[tuple[str, Markup]]:
    """Each piece of a notebook in order, as "prose", "code" or "output"."""
    lexer, formatter = PythonLexer(), HtmlFormatter(nowrap=True)
    for cell in json.loads(executed)["cells"]:
        if cell["cell_type"] == "markdown":
            yield "prose", clean(_MARKDOWN.render(_text(cell["source"])))
        elif cell["cell_type"] == "code":
            code = Markup(highlight(_text(cell["source"]), lexer, formatter))
            yield "code", Markup("<pre>{}</pre>").format(code)
            yield from (("output", _output(output, linked)) for output in cell["outputs"])


@dataclass(frozen=True)
class Figure:
    """A figure that the report's notebook drew."""

    html: Markup
    counts: dict[str, int]
    """The totals of the table that it was drawn from, to be checked against the ledger."""


def figures(executed: bytes) -> dict[str, Figure]:
    """The figures among a report notebook's outputs, by the name that it gave them."""
    outputs = (out for cell in json.loads(executed)["cells"] for out in cell.get("outputs", []))
    marked = ((output, output.get("metadata", {}).get(MARK)) for output in outputs)
    return {
        mark["name"]: Figure(_output(output, True, mark["about"]), mark["counts"])
        for output, mark in marked
        if mark
    }
