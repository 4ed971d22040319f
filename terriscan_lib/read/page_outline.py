"""A page's main content, without its menus and footers, for `screening`."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lxml import etree

from terriscan_lib.model.numbers import Cell
from terriscan_lib.read import html
from terriscan_lib.read.css import Styles
from terriscan_lib.read.words import tidy

_UNSEEN = {"script", "style", "template", "noscript", "svg", "select", "button", "textarea", "head"}
_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "font", "small", "mark", "sup", "sub", "q"}
_INLINE |= {"abbr", "code", "time", "bdi", "img"}
_SHOWN_BY_SCRIPT = {"v-if", "v-else", "v-show", "v-cloak", "ng-if", "ng-show", "x-show"}
_FURNITURE = re.compile(
    r"(?:^|\s)(?:(?:site|main|page|top)[-_]?)?"
    r"(?:nav|menu|footer|sidebar|breadcrumb|cookie|consent|contentinfo|complementary|pied)",
    re.IGNORECASE,
)
_MAIN = "self::main or @role='main'"
# A line this long, with no full stop, was wrapped by the page's edge.
_WRAPPED = 45


@dataclass
class PageOutline:
    """A page's main content without its menus and footers, and the signs that it is a barrier."""

    title: str = ""
    headings: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    """Paragraphs and headings, without those that are mostly links."""
    lines: list[str] = field(default_factory=list)
    """The same words, as a table that has no markup would be laid out."""
    tables: list[list[list[Cell]]] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)
    """The address and words of each link in the page's own part."""
    linked_headings: list[str] = field(default_factory=list)
    """Headings and paragraphs that are followed at once by a link of several words."""
    exits: int = 0
    """The number of links, frames and refreshes, those in menus included."""
    scripted: bool = False
    """It has a script."""
    asks_for_scripts: bool = False
    asks_for_password: bool = False
    not_free: bool = False
    """Its schema.org data says that it is not free to read."""


def outline_of_text(text: str) -> PageOutline:
    """The outline of plain text, or of a PDF's text."""
    lines = [tidy(part) for part in re.split(r"[\r\n\f]| [|·•»›] ", text) if part.strip()]
    blocks: list[str] = []
    wrapped = False
    for line in lines:
        blocks.append(f"{blocks.pop()} {line}" if wrapped and len(blocks[-1]) < 2000 else line)
        wrapped = len(line) >= _WRAPPED and line[-1] not in ".!?؟"
    return PageOutline(blocks=blocks, lines=lines)


def _words(element: Any) -> str:
    return tidy(" ".join(element.itertext()))


def _is_unseen(element: Any, styles: Styles) -> bool:
    # The style sheet that gives these classes their meaning is seldom saved with the page.
    classed = {"hidden", "d-none"}.intersection(element.get("class", "").split())
    waiting = classed or _SHOWN_BY_SCRIPT.intersection(element.attrib)
    return bool(element.tag in _UNSEEN or waiting or styles.appearances[element].removed)


def _is_site_furniture(element: Any) -> bool:
    """Whether the element is a menu, footer or banner that the site puts around every page."""
    if element.tag in ("nav", "aside", "footer", "header"):
        own = element.xpath(f"ancestor::*[{_MAIN} or self::article]") and element.tag == "header"
        return not (own or element.xpath(f".//*[{_MAIN}]"))
    named = " ".join(element.get(name, "") for name in ("id", "class", "role"))
    # A wrapper around the whole page is often named after the menu that it makes room for.
    return bool(_FURNITURE.search(named)) and not element.xpath(
        f"descendant-or-self::*[{_MAIN} or self::body or self::article or self::h1]"
    )


def _blocks(body: Any) -> list[str]:
    """The text of each block, except those that are mostly links."""
    texts, linked, depth = [""], [0], 0
    for event, element in etree.iterwalk(body, events=("start", "end")):
        if element.tag not in _INLINE:
            texts.append("")
            linked.append(0)
        if element.tag == "a" and element.get("href") is not None:
            depth += 1 if event == "start" else -1
        text = (element.text if event == "start" else element.tail) or ""
        texts[-1] += text
        linked[-1] += len(tidy(text)) if depth else 0
    blocks = zip(map(tidy, texts), linked, strict=True)
    return [text for text, in_links in blocks if in_links < len(text) / 2]


def _rows(table: Any) -> list[list[Cell]]:
    return [[_words(cell) for cell in row.iter("td", "th")] for row in table.iter("tr")]


def outline_of_html(text: str) -> PageOutline:
    """The outline of what a visitor sees with scripts switched off."""
    root, _ = html.parse(text)
    if root is None:
        return PageOutline()
    linked_data = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    ways = "//a[@href] | //iframe[@src] | //frame[@src] | //embed[@src]"
    refreshes = root.xpath("//meta[@http-equiv]/@content")
    outline = PageOutline(
        title=tidy(root.findtext(".//title") or ""),
        exits=len(root.xpath(ways)) + sum("url" in node.lower() for node in refreshes),
        scripted=root.find(".//script") is not None,
        asks_for_scripts="javascript" in " ".join(root.xpath("//noscript//text()")).lower(),
        not_free=bool(re.search(r'(?i)"isAccessibleForFree"\s*:\s*"?false', linked_data)),
    )
    styles = Styles(root)
    for element in [
        node for node in root.iter() if _is_unseen(node, styles) or _is_site_furniture(node)
    ]:
        element.clear(keep_tail=True)
    body = next(iter(root.xpath(f"//*[{_MAIN}]")), root)
    outline.asks_for_password = bool(body.xpath(".//input[@type='password']"))
    outline.headings = [text for node in body.iter("h1", "h2", "h3") if (text := _words(node))]
    outline.blocks = outline.lines = _blocks(body)
    outline.links = [(link.get("href"), _words(link)) for link in body.xpath(".//a[@href]")]
    next_link = "following-sibling::*[position() <= 2]/descendant-or-self::a[@href]"
    outline.linked_headings = [
        _words(heading)
        for heading in islice(body.iter("h1", "h2", "h3", "p"), 10)
        if any(len(_words(link).split()) > 1 for link in heading.xpath(next_link))
    ]
    outline.tables = [_rows(table) for table in body.xpath(".//table[not(.//table)]")]
    return outline
