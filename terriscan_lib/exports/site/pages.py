"""Every page of the report, as a path and its bytes. The templates escape all text."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import PurePosixPath
from typing import Any

import nh3
from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from terriscan_lib.exports import gauges, outside, receipts, remaining
from terriscan_lib.exports.site import sections
from terriscan_lib.exports.site.sections import Frontier
from terriscan_lib.languages.words import Words
from terriscan_lib.model.cells import State
from terriscan_lib.model.journal import Entry
from terriscan_lib.model.quotes import Locator
from terriscan_lib.model.records import sha256
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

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
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def _own_address(tag: str, attribute: str, value: str) -> str | None:
    """An attribute's value, or None if it would lead or fetch outside the report."""
    pattern = {"href": _PAGE, "src": _PICTURE}.get(attribute)
    if attribute in ("fill", "stroke") and not re.fullmatch(r"#?\w+", value):
        return None  # url(...) is a valid fill or stroke
    return value if pattern is None or pattern.fullmatch(value) else None


def clean(html: str, *, linked: bool = False) -> Markup:
    """HTML reduced to text, tables and drawings. `linked` keeps links to the report's pages."""
    attributes = {"*": {"dir", "title"}, "img": {"src", "alt"}, **_TABLE, **_DRAWING}
    safe = nh3.clean(
        html,
        tags=(nh3.ALLOWED_TAGS | _DRAWING.keys()) - {"area", "map", "nav", "header", "footer"},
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
    if "text/markdown" in data:
        return clean(_MARKDOWN.render(_text(data["text/markdown"])))
    error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
    return Markup('<pre dir="auto">{}</pre>').format(_text(output.get("text", error)) or about)


def notebook_blocks(executed: bytes, *, linked: bool = False) -> Iterator[tuple[str, Markup]]:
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


def notebook_figures(executed: bytes) -> dict[str, Figure]:
    """The figures among a report notebook's outputs, by the name that it gave them."""
    outputs = (out for cell in json.loads(executed)["cells"] for out in cell.get("outputs", []))
    marked = ((output, output.get("metadata", {}).get(MARK)) for output in outputs)
    return {
        mark["name"]: Figure(_output(output, True, mark["about"]), mark["counts"])
        for output, mark in marked
        if mark
    }


Page = tuple[str, bytes]
INDEX = "index.html"
FOLDERS = ("cells", "cities", "indicators", "lots")
CHAPTERS = (
    "galaxy",
    "cities",
    "indicators",
    "frontier",
    "journal",
    "audits",
    "methods",
    "notebook",
)


def _commands(text: object) -> Markup:
    """A message as HTML, with its `terriscan` commands set as code."""
    return Markup(re.sub(r"`(terriscan [^`]*)`", r"<code>\1</code>", str(escape(text))))


class Templates:
    """The page templates in one language. `shared` holds the values that every page can use."""

    def __init__(self, words: Words, **shared: Any) -> None:
        self._environment = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            extensions=["jinja2.ext.i18n"],
        )
        # Jinja's own formatting would trust a translation as HTML, so Words fills the fields.
        self._environment.globals |= {"gettext": words, "ngettext": words.plural}
        self._environment.globals |= {**shared, "t": words}
        self._environment.filters |= {
            "number": words.number,
            "percent": words.percent,
            "digits": words.digits,
            "date": words.date,
            "series": words.series,
            "source": words.source,
            "stored": words.stored,
            "commands": _commands,
            "label": lambda labelled: words.label(labelled.labels),
            "locator": lambda fields: str(Locator(**fields)),
            "moment": lambda at: f"{at[:16].replace('T', ' ')} UTC",
        }

    def page(self, template: str, path: str = "", **values: Any) -> Page:
        """Render a template, as the page at `path` or else at the template's own name."""
        path = path or f"{template}.html"
        root = "../" * path.count("/")
        html = self._environment.get_template(f"{template}.html").render(root=root, **values)
        return path, html.encode()


def _style() -> Page:
    return "style.css", (resources.files(__package__) / "style.css").read_bytes()


def refusal(words: Words, problems: list[str]) -> list[Page]:
    """The pages that stand in for the report when its counts disagree with the ledger."""
    return [_style(), Templates(words).page("refusal", INDEX, problems=problems)]


class Site:
    """The report of one version of a study. `stopped` is a warning for the top of each page.

    Only the overview and the appendix name the commit, so a lot leaves most pages unchanged.
    """

    def __init__(self, matrix: Matrix, words: Words, stopped: str | None) -> None:
        self.matrix, self.ledger = matrix, matrix.ledger
        self.rows = sections.comparisons(matrix)
        self.audits = sections.audit_runs(self.ledger)
        tried = {f"{city}/{code}" for code, ranked in self.rows.items() for city in ranked.rows}
        outlines = {row["outline"] for ranked in self.rows.values() for row in ranked.rows.values()}
        self.page = Templates(
            words,
            stopped=stopped,
            charter=self.ledger.charter,
            cities=matrix.cities,
            indicators=matrix.indicators,
            groups={group.group: group for group in self.ledger.registry.listed_groups},
            rows=self.rows,
            tried=tried,
            outlines=sorted(filter(None, outlines)),
        ).page

    def pages(self, commit: str, executed: bytes) -> Iterator[Page]:
        """Every page, with the index last, so that it never links to a page not yet written.

        `executed` is the report's executed notebook, which holds the figures.
        """
        yield _style()
        yield from self._cells()
        yield from self._cities()
        yield from self._indicators()
        yield from map(self._lot, self.ledger.journal)
        steps, figures = list(sections.steps(self.ledger)), notebook_figures(executed)
        blocks = notebook_blocks(executed, linked=True)
        yield self.page("notebook", blocks=blocks, digest=sha256(executed))
        yield self.page("journal", steps=steps)
        yield self.page("audits", runs=list(self.audits.values()))
        yield self.page("methods", ledger=self.ledger, commit=commit)
        yield self.page("galaxy", figures=figures)
        yield self.page(
            "overview",
            INDEX,
            commit=commit,
            figures=figures,
            steps=steps,
            gauge=gauges.gauge(self.matrix),
            axes=gauges.by(self.matrix, "axis"),
            questions=self.ledger.open_questions,
            for_open_data=remaining.for_open_data(self.matrix),
            for_publications=remaining.for_publications(self.matrix),
        )

    def _cells(self) -> Iterator[Page]:
        """A page for each cell that was tried, and then the frontier, which lists the gaps."""
        frontier = Frontier(self.matrix)
        for city, entry, cell in self.matrix.walk():
            if cell is None:
                continue
            receipt = receipts.receipt(self.matrix, city.code, entry.code)
            frontier.add(receipt)
            notebook = receipt["notebook"]
            yield self.page(
                "cell",
                f"cells/{cell.key}.html",
                receipt=receipt,
                sections=dict(receipts.sections(receipt)),
                row=self.rows[entry.code].rows[city.code],
                shown_in=notebook and PurePosixPath(notebook["path"]).parent.name,
            )
        yield self.page("frontier", frontier=frontier)

    def _cities(self) -> Iterator[Page]:
        by_city = gauges.by(self.matrix, "city")
        for code, city in self.matrix.cities.items():
            yield self.page(
                "city",
                f"cities/{code}.html",
                city=city,
                gauge=by_city[code,],
                envelope=self.ledger.envelope(code),
                outside=outside.comparisons(self.matrix, city),
                codes=[key for key, compared in self.rows.items() if code in compared.rows],
            )
        yield self.page("cities", gauges=by_city)

    def _indicators(self) -> Iterator[Page]:
        for code, entry in self.matrix.indicators.items():
            waiting = defaultdict(list)
            for city in self.matrix.cities:
                if city not in self.rows[code].rows:
                    waiting[receipts.obstacle(self.matrix, city, entry)].append(city)
            yield self.page("indicator", f"indicators/{code}.html", entry=entry, waiting=waiting)
        yield self.page("indicators", gauges=gauges.by(self.matrix, "indicator"))

    def _lot(self, entry: Entry) -> Page:
        record, order = self.ledger.record(entry.lot), self.ledger.order(entry.lot)
        digest = record.files.get(layout.NOTEBOOK)
        path = layout.lot(entry.lot, layout.NOTEBOOK)
        moves: dict[tuple[State, State], dict[str, list[str]]] = defaultdict(dict)
        for key, move in record.moves.items():
            city, _, code = key.partition("/")
            moves[move.before, move.after].setdefault(city, []).append(code)
        return self.page(
            "lot",
            f"lots/{entry.lot}.html",
            entry=entry,
            record=record,
            order=order,
            moves=moves,
            audit=self.audits.get(entry.lot),
            decision=self.ledger.decision(order.decision) if order.decision else None,
            blocks=notebook_blocks(self.ledger.checked(path, digest)) if digest else None,
        )
