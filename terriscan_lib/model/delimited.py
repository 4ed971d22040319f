"""The one reader of delimited text: CSV with commas, semicolons, tabs or bars between its cells.

A caller that knows which header to expect looks for it in each of `splits`. One that does not
asks `likely_separator`. The text comes from `model.text.decode`, and the cells go to
`model.numbers`.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit

_END_OF_FILE = "\x1a"
"""MS-DOS programs end a file with this character."""
_SAMPLE = 100_000
"""The number of characters from which a separator is chosen."""


class Split(NamedTuple):
    """A text as one separator divides it."""

    separator: str
    rows: list[list[str]]
    """Empty rows are kept, so that each row has the number that a spreadsheet program gives it."""
    open_quote: bool
    """A quote is never closed, so the rows after it are lost."""


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def split(text: str, separator: str, name: str) -> Split:
    """The rows of the file called `name`, with no spaces at the end of a cell.

    >>> split('Ville;Part\\n\\n"Dakar; centre"; 3,5', ";", "a.csv").rows
    [['Ville', 'Part'], [], ['Dakar; centre', '3,5']]
    """
    check_limit(name, "cells", text.count(separator) + text.count("\n"))
    text = text.rstrip(_END_OF_FILE).removesuffix("\n")
    rows: list[list[str]] = []
    # The added line comes back as a row unless an open quote swallows it. In a long text, the csv
    # module gives up on that cell first.
    with suppress(csv.Error):
        for row in _rows(f"{text}\n{_END_OF_FILE}", separator):
            rows.append([cell.rstrip() for cell in row])
    closed = rows[-1:] == [[_END_OF_FILE]]
    if closed:
        rows.pop()
    elif rows and rows[-1]:
        rows[-1][-1] = rows[-1][-1].removesuffix(_END_OF_FILE).rstrip()
    check_limit(name, "cells", len(rows) * max(map(len, rows), default=0))
    return Split(separator, rows, open_quote=not closed)


def splits(text: str, name: str) -> Iterator[Split]:
    """The text as each separator in it divides it. Raises BadInput if all leave a quote open.

    Cells of prose and lists mislead a count of separators, so the caller's header chooses.
    """
    separators = [separator for separator in ",;\t|" if separator in text]
    valid = False
    for separator in separators:
        if not (divided := split(text, separator, name)).open_quote:
            valid = True
            yield divided
    if separators and not valid:
        raise BadInput(f"{name} is not valid CSV. Look for a quote that is never closed.")


def likely_separator(text: str) -> str | None:
    """The separator that gives most rows a common width, or None for running text."""
    sample = text[:_SAMPLE]

    def fit(separator: str) -> float:
        rows = [row for row in _rows(sample, separator) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max((n for n in widths.values() if n > 1), default=0) / max(len(rows), 1)

    fits = {separator: fit(separator) for separator in "\t;|,"}
    # Decimal commas can mimic a separator, so the comma has to fit clearly better.
    best = max(fits, key=lambda separator: fits[separator] * (0.7 if separator == "," else 1))
    sentences = len(re.findall(r"(?m)[^\W\d]{2}\.\s*$", sample))
    return best if fits[best] >= 0.3 and sentences <= sample.count("\n") / 2 else None
