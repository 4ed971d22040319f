"""The commands that take results out of a study, and bring spreadsheets in."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from terriscan_lib.cli.console import JsonFlag, tell
from terriscan_lib.cli.options import Folder, Reason, finish, on_study
from terriscan_lib.exports.replies import Reply
from terriscan_lib.study import Study

app = typer.Typer()
_EXTENSIONS = "Ends in .csv, .xlsx, .parquet, .gpkg, .nc, .tex, .bib, .svg or .pdf."
_TABLES = "matrix, scoring, context, epochs, sources, registry or panel. Repeat it for .xlsx."


@app.command()
@on_study
def export(
    study: Study,
    file: Annotated[Path, Argument(help=_EXTENSIONS)],
    table: Annotated[list[str] | None, Option(metavar="NAME", help=_TABLES)] = None,
    indicator: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this indicator. It may be repeated.")
    ] = None,
    epochs: Annotated[
        bool, Option("--epochs", help="Include every dated measurement and earlier value.")
    ] = False,
    at: Annotated[str, Option(metavar="TAG", help="The study as it was at a tag or lot.")] = "",
) -> Reply:
    """Write tables, references or a figure, in the format that the extension names."""
    return study.export(file, table=table or (), indicator=indicator or (), epochs=epochs, at=at)


@app.command("import")
@on_study
def import_(
    study: Study,
    file: Annotated[Path, Argument(help="An XLSX, ODS or CSV file.")],
    sheet: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this sheet. It may be repeated.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Remove the cities or indicators that the file leaves out.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    reason: Reason = "",
) -> Reply:
    """Adopt your own panel or registry, or keep an existing matrix of values as leads.

    `terriscan export design.xlsx --table registry --table panel` writes a file to begin from.
    """
    return study.import_(file, sheet=sheet or (), replace=replace, dry_run=dry_run, reason=reason)


@app.command()
@on_study
def tag(study: Study, name: Annotated[str, Argument(help="Such as chapter-3.")] = "") -> Reply:
    """Name the study as it stands, or list the names."""
    return study.tag(name)


@app.command()
@on_study
def diff(
    study: Study,
    first: Annotated[str, Argument(help="The earlier version: a tag or a lot.")],
    second: Annotated[str, Argument(help="The later one. By default, the present.")] = "",
) -> Reply:
    """Explain what changed between two versions, and why."""
    return study.diff(first, second)


@app.command()
def bundle(
    context: typer.Context,
    target: Annotated[Path, Argument(metavar="DIR", help="A new folder, or a .zip file.")],
    title: Annotated[str, Option(help="By default, the name of the study's folder.")] = "",
    licence: Annotated[str, Option(help="The licence of your compilation.")] = "",
    reason: Reason = "",
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show the documents and names that it would hold.")
    ] = False,
    check: Annotated[
        bool, Option("--check", help="Recalculate the bundle in DIR. It needs no study.")
    ] = False,
    run_notebooks: Annotated[
        bool, Option("--run-notebooks", help="With --check, run the author's own method code.")
    ] = False,
    folder: Folder = None,
    as_json: JsonFlag = False,
) -> None:
    """Publish the study as an RO-Crate that a stranger can recalculate offline."""
    if check:
        reply = Study.check_bundle(target, run_notebooks=run_notebooks)
    elif run_notebooks:
        raise typer.BadParameter("--run-notebooks goes with --check")
    else:
        study = Study(folder or context.find_root().obj, progress=tell)
        watched = sys.stdin.isatty() and sys.stderr.isatty() and not as_json
        confirm = partial(typer.confirm, "Publish these?", err=True) if watched else None
        reply = study.bundle(
            target, title=title, licence=licence, reason=reason, dry_run=dry_run, confirm=confirm
        )
    finish(reply, as_json)
