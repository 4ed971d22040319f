"""The commands that make, run and read a study."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from terriscan_lib.cli import (
    absence,
    auditing,
    diagnosing,
    evaluating,
    hunting,
    inputs,
    lab,
    publishing,
    reading,
    reporting,
)
from terriscan_lib.cli.console import JsonFlag, tell
from terriscan_lib.cli.options import City, Folder, Indicator, Reason, finish, on_study
from terriscan_lib.exports.replies import Reply
from terriscan_lib.study import Study

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
NewFolder = Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]


@app.callback()
def terriscan(
    context: typer.Context, folder: Folder = None, version: diagnosing.Version = False
) -> None:
    """Urban indicators that a stranger can recalculate. Begin with `terriscan start DIR`.

    Exit status: 0 success, 1 a check failed or the request was refused, 2 bad usage.
    """
    context.obj = folder


@app.command()
def start(context: typer.Context, folder: NewFolder, as_json: JsonFlag = False) -> None:
    """Create the starter study if it is absent, run it offline and write its report."""
    study = Study.start((context.obj or Path()) / folder, progress=tell)
    status, report = study.status(), study.report()
    hint = f"Next: terriscan -C {folder} show BOUA distance_to_capital"
    finish(Reply(status | {"report": report["path"]}, [str(status), str(report), hint]), as_json)


@app.command()
def init(
    context: typer.Context,
    folder: NewFolder,
    empty: Annotated[bool, Option("--empty", help="The starter registry, with no cities.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Create a study without running anything."""
    path = Study.init((context.obj or Path()) / folder, empty=empty, progress=tell).path
    finish(Reply({"path": str(path)}, f"Made the study {path}"), as_json)


app.add_typer(inputs.city, name="city")
app.add_typer(inputs.envelope, name="envelope")
app.add_typer(inputs.source, name="source")


@app.command()
@on_study
def run(
    study: Study,
    live: Annotated[bool, Option("--live", help="Add the hunt or night that a GO allows.")] = False,
    retry: Annotated[bool, Option("--retry", help="Repeat refused lots and failed tries.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Notebooks to run side by side.")] = None,
    scheduler: Annotated[
        str, Option(metavar="ADDRESS", help="Run method notebooks on this Dask cluster.")
    ] = "",
) -> Reply:
    """Plan and run all that is authorised, and say what waits on whom."""
    return study.run(live=live, retry=retry, jobs=jobs, scheduler=scheduler)


@app.command()
@on_study
def status(study: Study) -> Reply:
    """Count the cells in each state."""
    return study.status()


@app.command()
@on_study
def show(
    study: Study,
    city: City,
    indicator: Indicator,
) -> Reply:
    """Show one cell's receipt: value, formula, raw values, sources, perimeter and lot."""
    return study.show(city, indicator)


@app.command()
@on_study
def verify(
    study: Study,
    head: Annotated[str, Option(metavar="HASH", help="A head hash that was lodged earlier.")] = "",
) -> Reply:
    """Recalculate every value from pinned bytes. What is broken freezes the study."""
    return study.verify(head=head)


@app.command()
@on_study
def head(study: Study) -> Reply:
    """Print one hash that covers the whole record, to lodge with a supervisor or an archive."""
    return study.head()


@app.command()
@on_study
def stop(study: Study) -> Reply:
    """Ask a run to end after its lots in hand. The next run carries on."""
    return study.stop()


@app.command()
@on_study
def cost(study: Study, by: Annotated[str, Option(help="lot, role or cell.")] = "role") -> Reply:
    """Show what models have used and cost."""
    return study.cost(by)


@app.command()
@on_study
def inbox(study: Study) -> Reply:
    """List the questions and edits that wait for you."""
    return study.inbox()


@app.command()
@on_study
def decide(
    study: Study,
    question: Annotated[str, Argument(help="Its id in `terriscan inbox`.")],
    answer: Annotated[str, Argument(help="accept, reject or request-changes.")],
    reason: Reason,
    choose: Annotated[
        list[int] | None, Option(help="The row of a candidate table. Several are summed.")
    ] = None,
    tier: Annotated[str | None, Option(help=hunting.TIER)] = None,
    statistical_unit: hunting.StatisticalUnit = "",
    scale: hunting.Scale = None,
    currency: hunting.Currency = None,
    price_year: hunting.PriceYear = None,
    status: hunting.Status = None,
    justification: hunting.Justification = "",
) -> Reply:
    """Answer a question in the inbox."""
    return study.decide(
        question,
        answer,
        reason=reason,
        choose=choose or (),
        tier=tier,
        statistical_unit=statistical_unit,
        scale=scale,
        money=hunting.money(currency, price_year, status),
        justification=justification,
    )


@app.command()
@on_study
def adopt(
    study: Study,
    reason: Reason = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
) -> Reply:
    """Put your edits of the registry, panel, charter and method notebooks into effect."""
    return study.adopt(reason=reason, dry_run=dry_run)


@app.command()
@on_study
def upgrade(
    study: Study,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    reason: Reason = "",
) -> Reply:
    """Bring the starter definitions and notebooks that you have not edited up to this release."""
    return study.upgrade(dry_run=dry_run, reason=reason)


def _ask_to_trust(listing: str) -> bool:
    tell(listing)
    return typer.confirm("Have you read them, and may they run?", err=True)


@app.command()
@on_study
def trust(
    study: Study,
    notebook: Annotated[
        list[str] | None, Argument(help="Names or paths. By default, all that are listed.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list them.")] = False,
) -> Reply:
    """List the notebooks that no release shipped and you did not adopt, and let them run here."""
    confirm = _ask_to_trust if sys.stdin.isatty() else None
    return study.trust(notebook or (), dry_run=dry_run, confirm=confirm)


@app.command()
@on_study
def thaw(
    study: Study,
    reason: Reason,
    restore: Annotated[
        bool, Option("--restore", help="Put back edited ledger files, keeping yours aside.")
    ] = False,
    reopen: Annotated[
        bool, Option("--reopen", help="Give up the cells that fail, to be measured again.")
    ] = False,
) -> Reply:
    """Lift a freeze, once the study verifies."""
    return study.thaw(reason=reason, restore=restore, reopen=reopen)


@app.command()
@on_study
def log(study: Study, lot: Annotated[str | None, Argument(help="A lot's id.")] = None) -> Reply:
    """Show the journal, or the record of one lot."""
    return study.log(lot)


app.add_typer(inputs.app)
app.add_typer(hunting.app)
app.add_typer(absence.app, name="absence")
app.add_typer(auditing.app)
app.add_typer(evaluating.app)
app.add_typer(reporting.app)
app.add_typer(lab.app)
app.add_typer(publishing.app)
app.command()(diagnosing.doctor)
app.command()(reading.find)
app.command()(reading.check)
