"""Templates made into pages: their filters, the paging of long lists, and the style sheets."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from terriscan_lib.languages.words import Words
from terriscan_lib.model.quotes import Locator

Page = tuple[str, bytes | Callable[[], bytes]]
"""A file's path and its bytes. A function stands for bytes that its path alone settles."""
INDEX = "index.html"
ROWS = 200
"""The most rows of one list that a page holds."""
_NEAR = 3
# The reader of a report has no use for the path of a file on the researcher's disk.
_PRIVATE_FILE = re.compile(r" Kept outside git, in \S+$")


def _commands(text: object) -> Markup:
    """A message as HTML, with its `terriscan` commands set as code."""
    return Markup(re.sub(r"`(terriscan [^`]*)`", r"<code>\1</code>", str(escape(text))))


def spelled(setting: Any, words: Words) -> str:
    """A method's setting, which is any JSON value, as a reader would write it."""
    if isinstance(setting, Mapping):
        return "; ".join(f"{key}: {_nested(inner, words)}" for key, inner in setting.items())
    if isinstance(setting, list | tuple):
        return ", ".join(_nested(inner, words) for inner in setting) or "–"
    if isinstance(setting, bool):
        return words("yes") if setting else words("no")
    return "–" if setting is None else str(setting)


def _nested(setting: Any, words: Words) -> str:
    text = spelled(setting, words)
    return f"({text})" if isinstance(setting, Mapping) else text


def page_name(stem: str, number: int) -> str:
    """The name of one of a list's pages, counted from 1."""
    return f"{stem}.html" if number == 1 else f"{stem}-{number}.html"


@dataclass(frozen=True)
class Pager:
    """Which of a list's pages this is."""

    stem: str
    number: int
    count: int

    @property
    def links(self) -> list[tuple[int, str]]:
        """The number and file of the first page, the last, and those near this one."""
        near = range(max(1, self.number - _NEAR), min(self.count, self.number + _NEAR) + 1)
        return [(n, page_name(self.stem, n)) for n in sorted({1, *near, self.count})]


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
        self._environment.globals |= {"_": words, "gettext": words, "ngettext": words.plural}
        self._environment.globals |= {**shared, "t": words}
        self._environment.filters |= {
            "number": words.number,
            "percent": words.percent,
            "digits": words.digits,
            "date": words.date,
            "series": words.series,
            "source": words.source,
            "stored": words.stored,
            "unit": cache(words.unit),
            "commands": _commands,
            "public": lambda text: _PRIVATE_FILE.sub("", text),
            "spelled": lambda setting: spelled(setting, words),
            "label": lambda labelled: words.label(labelled.labels),
            "locator": lambda fields: str(Locator(**fields)),
            "moment": lambda at: f"{at[:16].replace('T', ' ')} UTC",
        }
        # A large study has a hundred thousand pages, so what they share is made once.
        parts: Any = self._environment.get_template("parts.html").module
        for name in ("state", "city", "indicator", "lot", "hash"):
            setattr(parts, name, lru_cache(1000)(getattr(parts, name)))
        frame = {"header": cache(parts.header), "footer": cache(parts.footer)}
        self._environment.globals |= {"parts": parts, **frame}

    def page(self, template: str, path: str = "", **values: Any) -> Page:
        """Render a template, as the page at `path` or else at the template's own name."""
        path = path or f"{template}.html"
        root = "../" * path.count("/")
        html = self._environment.get_template(f"{template}.html").render(root=root, **values)
        return path, html.encode()

    def paged(
        self, template: str, lists: Mapping[str, Sequence[Any]], stem: str = "", **values: Any
    ) -> Iterator[Page]:
        """Render a template as often as its longest list needs, each time with the next ROWS."""
        stem = stem or template
        count = max(1, *(math.ceil(len(rows) / ROWS) for rows in lists.values()))
        for number in range(1, count + 1):
            shown = {key: rows[(number - 1) * ROWS : number * ROWS] for key, rows in lists.items()}
            pager = Pager(stem.rpartition("/")[2], number, count)
            yield self.page(template, page_name(stem, number), pager=pager, **shown, **values)


def style() -> Page:
    """The report's style sheet."""
    return "style.css", (resources.files(__package__) / "style.css").read_bytes()


def version_style(stamp: str) -> Page:
    """The style sheet that prints a version's name on every page, and on every sheet of paper.

    With the name in one file, a new version leaves the pages that it did not change as they are.
    """
    text = re.sub(r"[^\w ,.·()-]", lambda found: f"\\{ord(found[0]):06x} ", stamp)
    rules = (
        '@charset "utf-8";',
        f'.stamp::before {{ content: "{text}"; }}',
        f'@page {{ @bottom-left {{ content: "{text}"; font: 7.5pt sans-serif; color: #567; }} }}',
    )
    return "version.css", "\n".join(rules).encode()


def refusal(words: Words, problems: list[str]) -> list[Page]:
    """The pages that stand in for the report when its counts disagree with the ledger."""
    return [style(), Templates(words).page("refusal", INDEX, problems=problems)]
