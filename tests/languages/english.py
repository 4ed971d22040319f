"""Finding the English that is left in a translated report."""

import base64
import re
from collections import defaultdict

import lxml.html

from terriscan_lib.languages.catalogue import catalogue

_UTF8 = lxml.html.HTMLParser(encoding="utf-8")
# Notebooks, commands, formulas and a source's own words are never translated.
KEPT = "//*[@lang='en']|//code|//pre|//style|//blockquote//bdi|//q|//mark"
# Nor are addresses, file names, codes, options, or the names and settings of code.
NAMES = re.compile(
    r"`[^`]*`|\S*(?:\w[_/=]\w|\w\.\w|--\w)\S*|\S*[a-z]\d\S*|\b[A-Z0-9-]{2,}\b| '[^']+'"
)


def words_of(text):
    return set(re.findall(r"[^\W\d_]{2,}", NAMES.sub(" ", text).lower()))


def only_english(language):
    """The words that English messages use and their translations never do."""
    known = catalogue(language)
    english = words_of(" ".join([*known.messages, *known.plurals]))
    plurals = (form for forms in known.plurals.values() for form in forms)
    translated = " ".join([*known.messages.values(), *plurals])
    return english - words_of(re.sub(r"\{\w+\}", " ", translated))


def texts(html):
    """Each piece of text that a page shows, its figures' too."""
    page = lxml.html.fromstring(html, parser=_UTF8)
    for element in page.xpath(KEPT):
        element.drop_tree()
    yield from page.xpath("//text()|//@title|//@alt|//@aria-label|//@data-label")
    for picture in page.xpath("//img/@src[starts-with(., 'data:image/svg+xml;base64,')]"):
        drawn = lxml.html.fromstring(base64.b64decode(picture.partition(",")[2]), parser=_UTF8)
        yield from drawn.xpath("//text//text()")


def left(pages, language, ledger, own=()):
    """The texts that hold an English word, each with that word and a page.

    `pages` are pairs of a name and its bytes. `own` is the researcher's own text.
    """
    entries = ledger.registry.indicators.values()
    codes = {name for entry in entries for name in (entry.name, entry.method, *entry.specs)}
    measures = (spec.measure for entry in entries for spec in entry.specs.values() if spec.measure)
    codes |= {measure.rpartition(".")[2] for measure in measures}
    english = only_english(language) - codes
    names = [name for city in ledger.panel.cities for name in city.names]
    names += [unit.name for city in ledger.panel.cities for unit in city.units]
    names += [source.producer for source in ledger.sources.sources if source.role == "document"]
    names += {entry.by for entry in ledger.journal}
    names = sorted((*own, *names), key=len, reverse=True)
    found, seen = defaultdict(list), set()
    for page, html in pages:
        for text in set(texts(html)) - seen if page.endswith((".html", ".svg")) else ():
            seen.add(text)
            for kept in names:
                text = text.replace(kept, " ")
            if words := words_of(text) & english:
                found[" ".join(text.split())] += [min(words), page]
    return dict(found)
