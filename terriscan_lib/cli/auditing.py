"""The commands that measure whether the controls work."""

from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from terriscan_lib.cli.options import on_study
from terriscan_lib.exports.replies import Reply
from terriscan_lib.notebook.audit_lots import NAMES
from terriscan_lib.study import Study

app = typer.Typer()


class _TakesPairs(TyperCommand):
    """typer has no annotation for an option that repeats and takes two words, as papermill's -p."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        next(one for one in self.params if one.name == "parameter").nargs = 2


@app.command(cls=_TakesPairs)
@on_study
def audit(
    study: Study,
    name: Annotated[str, Argument(help=f"all, or one of: {', '.join(NAMES)}.")],
    parameter: Annotated[
        list[str] | None,
        Option(
            "-p",
            "--parameter",
            parser=tuple,
            metavar="KEY VALUE",
            help="Set one of the notebook's parameters. Repeat it for more.",
        ),
    ] = None,
    live: Annotated[
        bool, Option("--live", help="Reach the web or a model. It uses up a GO.")
    ] = False,
) -> Reply:
    """Run an audit notebook, and keep it as evidence. It exits 0 only if the audit passed."""
    given = {pair[0]: pair[1] for pair in parameter or ()}
    if "live" in given:
        raise typer.BadParameter("use --live", param_hint="-p live")
    return study.audit(name, live=live, **given)


@app.command()
@on_study
def incident(
    study: Study,
    summary: Annotated[str, Argument(help="What happened, or why an entry is amended.")],
    defect_class: Annotated[
        str | None, Option("--class", help="The mechanism, such as wrong_definition.")
    ] = None,
    origin: Annotated[str | None, Option(help="Who or what made the defect.")] = None,
    interceptor: Annotated[str | None, Option(help="Who or what caught it.")] = None,
    corrective: Annotated[str | None, Option(help="What was done about it.")] = None,
    lot: Annotated[list[str] | None, Option(help="A lot affected. Repeat it for more.")] = None,
    date: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="By default, today.")] = None,
    operational: Annotated[
        bool, Option("--operational", help="A failure of the machine or the line: no defect.")
    ] = False,
    part_of: Annotated[str | None, Option(metavar="ID", help="The incident it is part of.")] = None,
    amends: Annotated[
        str | None, Option(metavar="ID", help="The occurrence that these options correct.")
    ] = None,
) -> Reply:
    """Add to the register of incidents. The runner's own refusals are in it already."""
    return study.incident(
        summary,
        defect_class=defect_class,
        origin=origin,
        interceptor=interceptor,
        corrective=corrective,
        lot=lot or (),
        date=date,
        operational=operational,
        part_of=part_of,
        amends=amends,
    )
