"""Searching a document and checking a citation, with no study."""

import json
from pathlib import Path
from typing import Annotated

import typer

from terriscan_lib.cli.console import JsonFlag
from terriscan_lib.cli.options import finish
from terriscan_lib.study import Study

File = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", exists=True, dir_okay=False, help="A PDF, workbook, CSV, HTML or JSON file."
    ),
]
Places = Annotated[list[str], typer.Option("--place", help="The place. Repeat for each spelling.")]
Year = Annotated[int | None, typer.Option(help="The year that the figure is for.")]
Title = Annotated[
    str, typer.Option(help="The document's title, where only it gives the place or the year.")
]


def find(
    file: File,
    place: Places,
    about: Annotated[str, typer.Option(help="The subject, such as 'female population'.")],
    year: Year = None,
    title: Title = "",
    as_json: JsonFlag = False,
) -> None:
    """List a document's figures for a place and a subject, best first. Needs no study."""
    finish(Study.find(file, place=place, about=about, year=year, title=title), as_json)


def check(
    file: File,
    locator: Annotated[
        str,
        typer.Option(help='Where the figure is: {"page": 36} or {"sheet": "1.1", "cell": "E475"}.'),
    ],
    value: Annotated[float, typer.Option(help="The number as printed, before any scale.")],
    place: Places,
    year: Year = None,
    title: Title = "",
    as_json: JsonFlag = False,
) -> None:
    """Check that a number is printed there, for that place and year. Exits 0 only if it is."""
    from terriscan_lib.model.errors import BadInput
    from terriscan_lib.model.quotes import Locator

    try:
        spot = Locator.checked(json.loads(locator), "not a locator")
    except (ValueError, RecursionError, BadInput) as error:
        example = 'Write JSON such as {"page": 36}, or copy a locator from `terriscan find`.'
        raise typer.BadParameter(f"{error}. {example}", param_hint="--locator") from None
    found = Study.check(
        file, locator=spot.plain(), value=value, place=place, year=year, title=title
    )
    finish(found, as_json)
