"""The command that explains a study's state, and the option that names the release."""

import os
from importlib import metadata
from typing import Annotated

import typer

from terriscan_lib.cli.console import JsonFlag
from terriscan_lib.cli.options import Folder, finish
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout


def _print_version(asked: bool) -> None:
    if asked:
        print(f"terriscan {metadata.version('terriscan')} (study format {layout.FORMAT})")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Print the release."),
]


def doctor(context: typer.Context, folder: Folder = None, as_json: JsonFlag = False) -> None:
    """Explain the study's state and its environment. It exits 1 if something stops work."""
    from terriscan_lib.commands.doctor import diagnose

    named = folder or context.find_root().obj
    try:
        root = layout.find_root(named)
    except BadInput:
        if named or os.environ.get("TERRISCAN_STUDY"):
            raise
        root = None
    finish(diagnose(root), as_json)
