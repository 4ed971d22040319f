"""Numbers in running text, each with its sentence."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from terriscan_lib.read.legibility import ILLEGIBLE
from terriscan_lib.read.numbers import DASHES, RAISED, is_year, latin_digits, readings
from terriscan_lib.read.signs import Doubt, in_sentence

_END = re.compile(r"(?<=[.!?؟])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-zA-Z]\.)\s+(?![a-z])|\s[•▪➢]\s")
_NUMBER = re.compile(
    r"(?<![\w.,٫٬/])(?<!\w-)(?:[A-Z]{2,3}(?=\d+[.,]\d))?"
    r"(\d{1,3}(?: \d{3}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫٬']\d+)*)"
    rf"(?![^\W{RAISED}]|[.,٫٬/-]\d|[.,]?{ILLEGIBLE})"
)


@dataclass(frozen=True, eq=False)
class Mention:
    printed: str
    before: str
    after: str
    """The rest of the sentence, on each side."""
    paragraph: str
    locator: dict[str, Any]
    doubt: Doubt | None
    """Why the number may not be the value: an unsure sign, a bound or a range."""


def mentions_in(paragraph: str, locate: Callable[[int, int], dict[str, Any]]) -> Iterator[Mention]:
    """`locate` turns a stretch of the paragraph into a locator."""
    cuts = [0, *(end.end() for end in _END.finditer(paragraph)), len(paragraph)]
    # One character for one, so that offsets hold in the text as printed.
    # A dash stays as it is: only a hyphen makes one word of "COVID-19".
    text = "".join(c if c in DASHES else latin_digits(c) or " " for c in paragraph)
    for first, last in itertools.pairwise(cuts):
        for found in _NUMBER.finditer(text, first, last):
            start, end = found.span(1)
            after = paragraph[end : min(last, end + 600)].rstrip()
            numbering = start == first and after[:1] in (".", ")")
            if not readings(found[1]) or is_year(found[1]) or numbering:
                continue
            before = paragraph[max(first, start - 600) : start]
            minus, doubt = in_sentence(before, found[1], after)
            printed = f"-{paragraph[start:end]}" if minus else paragraph[start:end]
            before = before[: len(before) - minus]
            yield Mention(printed, before, after, paragraph, locate(start - minus, end), doubt)
