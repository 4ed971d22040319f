"""How large a document or a spreadsheet may be. docs/limits.md lists these with the rest."""

from terriscan_lib.model.errors import BadInput

LIMITS = {
    "bytes": 300_000_000,
    "unzipped bytes": 1_000_000_000,
    "bytes of Word's markup": 100_000_000,
    "pages": 5_000,
    "pixels": 120_000_000,
    "characters on a page": 200_000,
    "characters of running text": 10_000_000,
    "cells": 20_000_000,
    "levels of nesting": 200,
}
MAX_TITLE_ROWS = 30
"""A table's header is looked for in this many of its first rows."""


def check_limit(name: str, what: str, amount: int) -> None:
    """Raise BadInput if the file called `name` has more of `what` than LIMITS allows."""
    if amount > LIMITS[what]:
        raise BadInput(
            f"{name} has more than {LIMITS[what]:,} {what}, which is the limit. "
            "Save the part that you need as a file of its own."
        )
