"""Translating English that was stored, by matching each sentence to the template it came from.

A template's fields are named by what they hold, and numbered:

- `{n1}`: a number or a range, which gets the language's separators;
- `{text1}`: a number or another phrase, which is translated in turn if it is recognised;
- `{list1}`, `{and1}`, `{or1}`: such phrases, joined by punctuation, by "and" or by "or";
- `{own1}`: a name, a quotation or a person's words, which is never changed.

Of several readings, the one that leaves the least text untranslated is taken.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

FIELD = re.compile(r"\{((?:n|text|list|and|or|own)\d+)\}")
_DIGITS = r"[-+−<>]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?"
_NUMBER = re.compile(f"{_DIGITS}(?:–{_DIGITS})?")
_COMMAND = re.compile("`[^`]*`")
_WORD = re.compile(r"[A-Za-z]{2,}")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?!)]) |; ")
_PROSE = re.compile(r"(?i)(?:^| )(?:the|of|and|is|are|in|to|for|with|that|by|on) |\.$")
_SEPARATORS = {
    "list": re.compile("([,;] )"),
    "and": re.compile("( and )"),
    "or": re.compile("( or )"),
}
# Bounds on the search, which no sentence of the product comes near.
_LONGEST, _DEEPEST, _MOST_SPLITS, _MOST_SENTENCES = 3000, 6, 16, 30


class _Reading(NamedTuple):
    left: int
    """How many characters were passed on untranslated."""
    text: str


class _Template(NamedTuple):
    literals: Sequence[str]
    fields: Sequence[str]
    translation: str
    words: int

    def admits(self, kind: str, unknown: str) -> bool:
        """Whether a field may hold this text, which is neither a number nor a known phrase.

        A person's own sentence could fit a template of few words, so that admits only names.
        """
        if kind == "n" or (self.words < 2 and (kind == "text" or " " in unknown)):
            return False
        first, last = self.literals[0], self.literals[-1]
        enough = 2 if (first and last) or last == ".)" else 3 if first else 5
        return self.words >= enough or not _PROSE.search(unknown)

    def splits(self, text: str) -> Iterator[list[str]]:
        """Each way in which the text could have filled the fields."""
        first, *middle, last = self.literals
        if text.startswith(first) and text.endswith(last):
            yield from _splits(text[len(first) : len(text) - len(last)], middle)


def _splits(text: str, literals: Sequence[str]) -> Iterator[list[str]]:
    if not literals:
        yield from [[text]] if text else []
        return
    at, fitted = 0, True
    # If the rest does not fit after one occurrence, it cannot fit after a later one.
    while fitted and (at := text.find(literals[0], at + 1)) > 0:
        fitted = False
        for rest in _splits(text[at + len(literals[0]) :], literals[1:]):
            fitted = True
            yield [text[:at], *rest]


class Recogniser:
    """Translates stored English with one language's messages. Call it with the text.

    `digits` writes a number in that language, `series` a list, and `semicolon` parts two clauses.
    `own` are a person's texts, which stay as they are, alone or within a sentence.
    """

    def __init__(
        self,
        messages: Mapping[str, str],
        digits: Callable[[str], str],
        series: Callable[[list[str], Literal["standard", "or"]], str],
        semicolon: str,
        own: Iterable[str] = (),
    ) -> None:
        self._messages = {**messages, **{text: text for text in own}}
        self._digits, self._series, self._semicolon = digits, series, semicolon
        self._read = lru_cache(maxsize=100_000)(self._sentences)
        parts = {english: FIELD.split(english) for english in messages if FIELD.search(english)}
        words = {english: _WORD.findall(" ".join(held[::2])) for english, held in parts.items()}
        uses = Counter(word for held in words.values() for word in held)
        # A text is tried only against the templates whose rarest word it has.
        self._templates: dict[str, list[_Template]] = defaultdict(list)
        for english, held in parts.items():
            template = _Template(held[::2], held[1::2], messages[english], len(words[english]))
            self._templates[min(words[english], key=uses.__getitem__, default="")].append(template)

    def __call__(self, text: str) -> str:
        reading = self._read(text, 0) if len(text) <= _LONGEST else None
        return reading.text if reading else text

    def _sentences(self, text: str, depth: int) -> _Reading | None:
        """The best reading of one sentence or several. Every one of them must be recognised."""
        if text in self._messages:
            return _Reading(0, self._messages[text])
        gaps = list(islice(_BETWEEN_SENTENCES.finditer(text), _MOST_SENTENCES))
        ends = [(gap.start(), gap.end(), gap[0].replace("; ", self._semicolon)) for gap in gaps]
        read_to = {0: _Reading(0, "")}
        for end, after, gap in [*ends, (len(text), -1, "")]:
            readings = [
                _Reading(before.left + last.left, before.text + last.text + gap)
                for start, before in read_to.items()
                for last in self._sentence(text[start:end], depth)
            ]
            if readings:
                read_to[after] = min(readings, key=lambda reading: reading.left)
        return read_to.get(-1)

    def _sentence(self, text: str, depth: int) -> Iterator[_Reading]:
        if text in self._messages:
            yield _Reading(0, self._messages[text])
            return
        for word in dict.fromkeys(["", *_WORD.findall(text)]) if depth < _DEEPEST else ():
            for template in self._templates.get(word, ()):
                for values in islice(template.splits(text), _MOST_SPLITS):
                    if reading := self._filled(template, values, depth + 1):
                        yield reading

    def _filled(self, template: _Template, values: list[str], depth: int) -> _Reading | None:
        left, filled = 0, {}
        for name, value in zip(template.fields, values, strict=True):
            if not (reading := self._field(template, name.rstrip("0123456789"), value, depth)):
                return None
            left, filled[name] = left + reading.left, reading.text
        return _Reading(left, FIELD.sub(lambda field: filled[field[1]], template.translation))

    def _field(self, template: _Template, kind: str, value: str, depth: int) -> _Reading | None:
        if kind not in _SEPARATORS:
            return self._item(template, kind, value, depth)
        parts = _SEPARATORS[kind].split(value)
        # What looks like a list may be one phrase.
        if len(parts) > 1 and (whole := self._read(value, depth)):
            return whole
        # What is joined by "and" may be alternatives.
        read, inner = (self._field, "or") if kind == "and" else (self._item, kind)
        items = [*filter(None, (read(template, inner, part, depth) for part in parts[::2]))]
        if len(items) < len(parts[::2]):
            return None
        left, texts = sum(item.left for item in items), [item.text for item in items]
        if kind == "list":
            parts[::2] = texts
            parts[1::2] = [gap.replace("; ", self._semicolon) for gap in parts[1::2]]
            return _Reading(left, "".join(parts))
        return _Reading(left, self._series(texts, "or" if kind == "or" else "standard"))

    def _item(self, template: _Template, kind: str, value: str, depth: int) -> _Reading | None:
        if kind != "own" and _NUMBER.fullmatch(value):
            return _Reading(0, self._digits(value))
        if kind != "n" and _COMMAND.fullmatch(value):
            return _Reading(0, value)
        known = None if kind in ("own", "n") else self._read(value, depth)
        return known or (_Reading(len(value), value) if template.admits(kind, value) else None)
