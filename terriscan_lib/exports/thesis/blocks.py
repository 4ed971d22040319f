"""A document of headings, paragraphs and tables, in no file format. All its text is plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from terriscan_lib.exports import references, tables
from terriscan_lib.exports.comparison import Comparison, credits
from terriscan_lib.exports.references import Reference
from terriscan_lib.exports.rounding import Rounded
from terriscan_lib.languages.words import Words
from terriscan_lib.model.sources import Source

TEXT_WIDTH_CM = 16
"""That of an A4 page with margins of 2.5 cm."""
ROWS_KEPT_TOGETHER = 20
"""A table no longer than this is never split between pages."""


class Styled(NamedTuple):
    """Text in italics, in a typewriter face, or raised."""

    text: str
    style: Literal["italic", "code", "raised"]


class Cite(NamedTuple):
    """A citation of the references with these keys."""

    keys: tuple[str, ...]


Span = str | Styled | Cite


class Heading(NamedTuple):
    """A heading of level 1, 2 or 3."""

    text: str
    level: int


class Paragraph(NamedTuple):
    """A paragraph."""

    spans: Sequence[Span]


class Entry(NamedTuple):
    """One cell of a table, on one line or more, with the letters of its notes."""

    lines: Sequence[Span]
    marks: str = ""
    number: Rounded | None = None
    """The number that it shows, for a spreadsheet."""
    doubted: bool = False
    indent_em: float = 0
    """The room on its right that brings its decimal mark in line with those of its column."""


class Grid(NamedTuple):
    """A table, with its caption above and its notes below."""

    caption: str
    label: str
    widths_cm: Sequence[float]
    numeric: Sequence[bool]
    """Which columns are aligned on the right."""
    header: Sequence[Entry]
    rows: Sequence[Sequence[Entry]]
    notes: Sequence[Paragraph] = ()

    def mark_width_cm(self, column: int) -> float:
        """The room to keep beside a column's numbers, so that their digits align."""
        return mark_width_cm(max((len(row[column].marks) for row in self.rows), default=0))


Block = Heading | Paragraph | Grid


@dataclass
class Document:
    """Blocks, and the comparison that they were made from."""

    comparison: Comparison
    blocks: list[Block]

    @property
    def words(self) -> Words:
        """Its language."""
        return self.comparison.words

    @property
    def grids(self) -> list[Grid]:
        """Its tables."""
        return [block for block in self.blocks if isinstance(block, Grid)]

    @property
    def title(self) -> str:
        """Its first heading or caption."""
        first = self.blocks[0]
        return first.text if isinstance(first, Heading) else self.grids[0].caption

    @property
    def date(self) -> datetime:
        """When the study last changed. No clock is read, so a version gives the same bytes."""
        last = self.comparison.matrix.ledger.last_entry
        assert last
        return datetime.fromisoformat(last.at)

    @cached_property
    def references(self) -> dict[str, Reference]:
        """The references of the whole study, by key, so that one list serves all its documents."""
        return references.of_products(tables.used_sources(self.comparison.matrix), self.words)

    def _spans(self) -> Iterator[Span]:
        for block in self.blocks:
            if isinstance(block, Grid):
                yield from (span for row in block.rows for entry in row for span in entry.lines)
                yield from (span for note in block.notes for span in note.spans)
            elif isinstance(block, Paragraph):
                yield from block.spans

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each reference that it cites, in order of first citation."""
        keys = (key for span in self._spans() if isinstance(span, Cite) for key in span.keys)
        return {key: number for number, key in enumerate(dict.fromkeys(keys), 1)}

    @property
    def reference_list(self) -> list[str]:
        """A numbered line for each reference that it cites."""
        return [self.text(f"[{n}] {self.references[key]}") for key, n in self.numbers.items()]

    def text(self, span: Span) -> str:
        """A span as one line of plain text, with citations by number, and nothing unprintable."""
        if isinstance(span, Cite):
            return f"[{', '.join(map(str, sorted(self.numbers[key] for key in span.keys)))}]"
        text = span if isinstance(span, str) else span.text
        return re.sub(r"[\x00-\x20\x7f-\x9f\ufffe\uffff]+", " ", text)


def mark_width_cm(characters: int) -> float:
    """The width of this many raised letters and commas."""
    return 0.08 + 0.1 * characters if characters else 0


def cite(sources: Iterable[Source]) -> Cite:
    """A citation of these sources."""
    return Cite(tuple(dict.fromkeys(map(references.key_of, sources))))


def credit(sources: Sequence[Source], words: Words) -> list[Span]:
    """The sentences that name and cite the producers of these data and outlines."""
    spans: list[Span] = []
    for outlines, sentence in (
        (False, words("Data: {producers}.", producers="\0")),
        (True, words("Outlines: {producers}.", producers="\0")),
    ):
        own = [source for source in sources if (source.role == tables.OUTLINE) == outlines]
        before, after = sentence.split("\0")
        for number, producer in enumerate(credits(own, products=False)):
            lead = words.semicolon if number else f" {before}" if spans else before
            cited = cite(one for one in own if one.producer == producer)
            spans += [f"{lead}{words.source(producer)} ", cited]
        spans += [after] if own else []
    return spans
