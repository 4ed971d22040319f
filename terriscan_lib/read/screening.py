"""Whether a page counts as a source that was consulted: a publication, or a search's results.

A page counts only by a positive sign in its main content: a table of figures, running text on a
subject of official publications, a list of documents, or a search's account of what it found.
Saved and fetched pages are screened alike, from their bytes.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any
from urllib.parse import parse_qs, urlsplit

from terriscan_lib.model.fiches import BarrierKind, could_match
from terriscan_lib.model.numbers import Cell, is_number, latin_digits
from terriscan_lib.model.text import decode
from terriscan_lib.read.documents import Document
from terriscan_lib.read.page_outline import PageOutline, outline_of_html, outline_of_text
from terriscan_lib.read.page_signs import (
    ABOUT_THE_VISIT,
    BARRIERS,
    OBSTACLE,
    OUTCOME,
    PUBLIC_BODIES,
    RESULTS_FOR,
    SMALL_PRINT,
    SUBJECTS,
    TECHNICAL,
)
from terriscan_lib.read.words import ARABIC, fold, plain

# With this many figures, or characters of running text, a refusal's words are only a subject.
AMPLE_FIGURES, AMPLE_TEXT = 20, 2000
# Running text with no figure: under a heading on its subject, alone, and among other matter.
TITLED_TEXT, LONE_TEXT, OTHER_TEXT = 200, 300, 800
# The most characters in a notice, such as a refusal or a search's account of its results.
SHORT_NOTICE = 400
# How much is looked at: rows of a table, and characters. Two pages have about so many blocks.
_ROWS_READ, _TEXT_READ, _TWO_PAGES = 500, 300_000, 120

_MARKUP = re.compile(r"(?i)<(?:title|h[1-6]|a|form|script|meta|base|i?frame|center|main|span)[\s>]")
_FILE = re.compile(r"(?i)\.(?:pdf|xlsx?|ods|csv|docx?|zip)(?:$|[?#])")
_NOT_A_FIGURE = re.compile(
    r"(?:19|20)\d\d|40[0-8]|410|429|451|50[0-4]|52\d|\d{10,}|[+0]\d[\d .]{6,}"
)
_NUMBER = r"\d+(?:[ .,]\d{3})*(?:[.,]\d+)?"
_TIME = r"(?:h|s|min\w*|se[cg]\w*|hours?|heures?|horas?|days?|jours?|dias?|am|pm)\b"
_QUANTITY = re.compile(rf"(?<![\w.,:/#-])({_NUMBER}) ?(%|(?<= )(?!{_TIME})[^\W\d]{{2,}}|(?=\.?$))")
_ROW = re.compile(
    rf"(?P<label>[^=]*?[^\W\d][^=]*?|(?:19|20)\d\d)[ :]+(?P<end>(?:[-–]?{_NUMBER}[ %]*)+)"
)
_HITS = {"results", "hits", "items", "records", "datasets", "docs", "data", "features"}
_COUNTS = {"count", "total", "totalcount", "total_count", "numfound", "nhits", "query", "q"}
_PAGING = {"page", "pages", "per_page", "limit", "offset"}
_TOKEN = re.compile(r"[!-~]*[\w/=]", re.ASCII)


@dataclass(frozen=True)
class Screening:
    """What a page was found to be. With no `reason` it is a publication or a search result."""

    reason: str = ""
    """Why the page does not count as a source that was consulted."""
    barrier: BarrierKind | None = None
    """The kind of barrier that it may be. A menu or an empty query is none."""
    of_use: bool = True
    """Whether it may still hold a figure to find, or a link to follow."""

    @property
    def counts(self) -> bool:
        """Whether the page counts as a source that was consulted."""
        return not self.reason


def _is_statistical(cell: Cell) -> bool:
    """Whether it is a number, and no year, HTTP status, time stamp or telephone number."""
    text = latin_digits(cell) if isinstance(cell, str) else f"{cell:.15g}"
    return is_number(cell) and not _NOT_A_FIGURE.fullmatch(text)


def _is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", str(cell)))


def _is_label(cell: Cell) -> bool:
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and not is_number(cell)


def _is_technical(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(TECHNICAL.search(fold(cell)))


def _figures_in_table(rows: Sequence[Sequence[Cell]]) -> Iterator[bool]:
    """For each figure with a label or a year beside it, whether it has a header above it too."""
    header: dict[int, Cell] = {}
    begun = False
    for row in rows[:_ROWS_READ]:
        labels: list[Cell] = []
        for column, cell in enumerate(row):
            above = header.get(column, "")
            on_a_subject = is_number(cell) and SUBJECTS.search(plain(str(above)))
            if (labels or _is_year(above)) and (_is_statistical(cell) or on_a_subject):
                if not _is_technical(above or labels[-1]):
                    begun = True
                    yield above != ""
            elif cell != "" and not _is_statistical(cell):
                labels.append(cell)
        if not begun and len(labels) > 1 and all(_is_year(c) or not is_number(c) for c in row):
            header = {} if _is_technical(labels[0]) and len(labels) == 2 else dict(enumerate(row))


def _is_register(rows: Sequence[Sequence[Cell]]) -> bool:
    """Whether it is a table of words in which a column repeats, such as a list of hospitals."""
    filled = [row for row in rows[:_ROWS_READ] if sum(map(_is_label, row)) >= 2]
    width, count = next(iter(Counter(map(len, filled)).most_common(1)), (0, 0))
    if count < max(5, 0.8 * len(rows[:_ROWS_READ])):
        return False
    columns = zip(*(row for row in filled if len(row) == width), strict=True)
    return any(1 < len(set(filter(_is_label, column))) <= count * 0.7 for column in columns)


def _figures_in_lines(lines: Iterable[str]) -> int:
    """How many figures end a line or stand under one. "Section 3" and "Census 2014" have none."""
    figures: set[tuple[str, str]] = set()
    label = ""
    for line in lines:
        numbers = [line] if is_number(line) else []
        if not numbers:
            row = len(line) < 200 and line[-1:] in "0123456789%" and _ROW.fullmatch(line)
            label = row["label"] if row else line
            numbers = row["end"].replace("%", " ").split() if row else []
        if numbers and not _is_technical(label) and (len(numbers) > 1 or len(numbers[0]) > 2):
            figures.update((label, number) for number in numbers if _is_statistical(number))
    return len(figures) if len({label for label, _ in figures}) > 1 else 0


def _sentences(blocks: Iterable[str]) -> Iterator[str]:
    """The sentences in `plain` spelling, without menus, which lack a stop or are in capitals."""
    for block in blocks:
        for sentence in re.split(r"(?<=[.!?؟])\s+(?![a-z\d])", block):
            parts = sentence.split()
            ended = sentence.rstrip("\"»”') ").endswith((".", "!", "?", "؟")) or (
                len(parts) >= 25 and ARABIC.search(sentence)
            )
            prose = len(parts) >= 3 and sum(part[0].isupper() for part in parts) <= len(parts) / 2
            if ended and prose and not SMALL_PRINT.search(plain_sentence := plain(sentence)):
                yield plain_sentence


def _quantities(sentence: str) -> int:
    """How many figures a sentence gives. A small whole number may be a day, so needs a subject."""
    if TECHNICAL.search(sentence):
        return 0
    return sum(
        _is_statistical(number) and bool(len(number) > 2 or unit == "%" or SUBJECTS.match(unit))
        for number, unit in _QUANTITY.findall(sentence)
    )


def _on_a_subject(text: str) -> bool:
    return bool(SUBJECTS.search(plain(text)))


def _heading(outline: PageOutline) -> str:
    """The first heading that is not the name of the site."""
    short = (heading for heading in outline.headings if len(heading) < TITLED_TEXT)
    return next((heading for heading in short if not PUBLIC_BODIES.search(plain(heading))), "")


def _is_titled(outline: PageOutline) -> bool:
    """Whether the heading names a subject. With no markup, it is the line before the prose."""
    lines = takewhile(lambda block: not any(_sentences([block])), outline.blocks)
    return _on_a_subject(_heading(outline) if outline.headings else ["", *lines][-1])


def _running_text(outline: PageOutline) -> int:
    """The length of the running text if it reads as a publication's, and otherwise 0."""
    sentences = list(_sentences(outline.blocks))
    on_topic = [sentence for sentence in sentences if not ABOUT_THE_VISIT.search(sentence)]
    length, distinct = sum(map(len, on_topic)), sum(map(len, set(on_topic)))
    to_the_visitor, titled = sum(map(len, sentences)) - length, _is_titled(outline)
    subjects = {word for sentence in on_topic for word in SUBJECTS.findall(sentence)}
    quantities, needed = sum(map(_quantities, set(on_topic))), 1 if titled else 2
    if subjects and quantities >= needed and length * (2 if titled else 1) > to_the_visitor:
        return distinct
    if len(subjects) < needed or length < min(8 * to_the_visitor, AMPLE_TEXT):
        return 0
    alone = all(map(_on_a_subject, outline.blocks)) and not outline.scripted
    enough = (titled and length >= TITLED_TEXT) or distinct >= (LONE_TEXT if alone else OTHER_TEXT)
    return distinct if enough else 0


def _is_search_result(outline: PageOutline, blocks: list[str]) -> bool:
    outcomes = (block for block in blocks if len(block) < SHORT_NOTICE and OUTCOME.search(block))
    if any(not OBSTACLE.search(outcome) for outcome in outcomes):
        return True
    # A heading alone is also what a script shell shows.
    return any(RESULTS_FOR.search(plain(heading)) for heading in outline.linked_headings)


def _is_catalogue(outline: PageOutline) -> bool:
    """Whether it lists three files or dated titles, alone or under a heading on their subject."""
    files = {address for address, _ in outline.links if _FILE.search(address)}
    rows = (row for table in outline.tables for row in table[:_ROWS_READ])
    dated = sum(any(map(_is_year, row)) and _on_a_subject(str(row)) for row in rows)
    return max(len(files), dated) >= 3 and (_on_a_subject(_heading(outline)) or not outline.blocks)


def _barrier(blocks: Iterable[str], *, spare: int = SHORT_NOTICE) -> Screening | None:
    """The barrier that a block announces, with at most `spare` other characters."""
    short = [block for block in blocks if len(block) < SHORT_NOTICE]
    for kind, reason, phrases in BARRIERS:
        matches = filter(None, map(phrases.search, short))
        if any(len(match.string) - len(match[0]) <= spare for match in matches):
            return Screening(reason, kind, of_use=False)
    return None


def _unrecognised(*, of_use: bool) -> Screening:
    reason = "the page shows no sign of being a publication or a search result"
    return Screening(reason, "no_content", of_use)


def _without_signs(outline: PageOutline, url: str, *, markup: bool) -> Screening:
    """Screen a page that has no positive sign: it is a harmless menu, or may be a barrier."""
    own = plain(" ".join(outline.blocks))
    numbered = any(map(_is_statistical, re.findall(rf"(?<![\w.:/#-]){_NUMBER}(?![\w.:/-])", own)))
    if len(own) <= SHORT_NOTICE and outline.exits < 3:
        if outline.asks_for_password or "captcha" in own:
            return Screening("the page is a log-in or a test for robots", "access_refused", False)
        blank = outline.scripted and len(own) < 40 and not (numbered or outline.exits)
        if blank or outline.asks_for_scripts or "javascript" in own:
            reason = "the page shows its content only by running scripts"
            return Screening(reason, "script_only", of_use=False)
    is_home_page = urlsplit(url).path in ("", "/") and not urlsplit(url).query
    prose_length = sum(map(len, _sentences(outline.blocks)))
    listing = (
        sum(len(text) for _, text in outline.links) > prose_length and not outline.asks_for_password
    )
    if outline.exits and (is_home_page or listing or not (own or outline.scripted)):
        return Screening("the page only leads to other pages")
    return _unrecognised(of_use=bool(outline.exits or numbered or not markup))


def _screen_outline(outline: PageOutline, url: str, *, markup: bool) -> Screening:
    """Screen a web page, a PDF or a text. `markup` says that it is HTML."""
    if outline.not_free:
        return Screening("the page is marked as not free to read", "paywall", of_use=False)
    blocks, heading = [plain(block) for block in outline.blocks], _heading(outline)
    in_tables = [figure for table in outline.tables for figure in _figures_in_table(table)]
    headed = sum(in_tables)
    loose = max(len(in_tables), _figures_in_lines(map(latin_digits, outline.lines)))
    text = _running_text(outline)
    if headed < AMPLE_FIGURES and heading and not _on_a_subject(heading):
        loose = 0
    ample = max(headed, loose) >= AMPLE_FIGURES or text >= AMPLE_TEXT
    if ample:
        # On a page or two, a line that says nothing but "Access denied" is no subject.
        notices = blocks if len(blocks) < _TWO_PAGES else map(plain, outline.headings[:2])
        return _barrier(notices, spare=4) or Screening()
    if barrier := _barrier([plain(outline.title), *blocks]):
        return barrier
    # A few figures or files beside a remark on something else are the site's, not the page's.
    remarks = any(
        ABOUT_THE_VISIT.search(sentence) or not _on_a_subject(sentence)
        for sentence in _sentences(outline.blocks)
    )
    cells = [str(cell) for table in outline.tables for row in table[:_ROWS_READ] for cell in row]
    statistical = any(_is_year(cell) or _on_a_subject(cell) for cell in [heading, *cells])
    listed = _is_catalogue(outline) or any(map(_is_register, outline.tables))
    tabled = (headed and statistical) or ((headed or loose > 1 or listed) and not remarks)
    logging_in = outline.asks_for_password and heading and not _on_a_subject(heading)
    if tabled or (text and not logging_in) or _is_search_result(outline, blocks):
        return Screening()
    return _without_signs(outline, url, markup=markup)


def _members(node: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Every value in a JSON tree, with the key that it stands under."""
    yield name, node
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _members(child, key)
    elif isinstance(node, list):
        for child in node:
            yield from _members(child, name)


def _is_json_statistic(name: str, value: Any) -> bool:
    if type(value) not in (int, float, str) or name.lower() in {*_COUNTS, *_PAGING}:
        return False
    return _is_statistical(value) and not _is_technical(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def _screen_json(reply: Any, url: str) -> Screening:
    """Screen the reply of an API, which counts if it has figures or a search's hits."""
    top = reply if isinstance(reply, dict) else {}
    status = str(top.get("status", top.get("code")))
    refused = top.get("success") is False or re.fullmatch(r"[45]\d\d|error|fail\w*", status)
    if refused or top.get("error") or top.get("errors"):
        return Screening("the reply reports a failure", "bad_reply", of_use=False)
    members = list(islice(_members(reply), 20_000))
    figures = sum(_is_json_statistic(name, value) for name, value in members)
    if figures >= AMPLE_FIGURES:
        return Screening()
    messages = [
        plain(value) for name, value in top.items() if name not in _COUNTS and _is_label(value)
    ]
    if barrier := _barrier(messages):
        return barrier
    lists = [value for name, value in members if name.lower() in _HITS and isinstance(value, list)]
    searched = top.get("success") is True or any(name.lower() in _COUNTS for name, _ in members)
    if searched and any(isinstance(hit, dict) for hits in lists for hit in hits):
        return Screening()
    if top.get("unresponsive_engines"):
        return Screening("a search engine gave no answer", "access_refused", of_use=False)
    remarks = [text for text in messages if not (_TOKEN.fullmatch(text) or OUTCOME.search(text))]
    if searched and (lists or top.get("result")) and not remarks:
        address = urlsplit(url)
        asked = parse_qs(address.query).get("q", [""])[0]
        if address.path.endswith("package_search") and not could_match(asked):
            return Screening(f"“{asked}” could match no dataset")
        return Screening()
    subject = any(SUBJECTS.search(fold(text)) for text in [*messages, *dict(members)])
    addresses_visitor = any(map(ABOUT_THE_VISIT.search, remarks))
    if figures and (subject or lists or isinstance(reply, list)) and not addresses_visitor:
        return Screening()
    return _unrecognised(of_use=bool(figures))


def screen(document: Document, url: str = "") -> Screening:
    """Whether the document found at `url` is a publication or a search result, and if not, why."""
    if document.kind == "workbook":
        return Screening()
    if document.paged:
        return _screen_outline(outline_of_text(document.text[:_TEXT_READ]), url, markup=False)
    if document.kind == "docx":
        outline = outline_of_text(document.text[:_TEXT_READ])
        outline.tables = [one.rows for n in range(len(document.parts)) if (one := document.grid(n))]
        return _screen_outline(outline, url, markup=False)
    if (first := document.grid(0)) and first.headers and document.content(0).tables:
        return Screening()  # JSON-stat or SDMX-CSV, which only ever hold statistics
    text = decode(document.data, document.content_type)
    if document.kind == "json":
        return _screen_json(json.loads(text), url)
    if document.kind == "html" or _MARKUP.search(text[:1000]):
        return _screen_outline(outline_of_html(text), url, markup=True)
    outline = outline_of_text(text[:_TEXT_READ])
    if grid := document.grid(0):
        outline.tables = [grid.rows]
    return _screen_outline(outline, url, markup=False)
