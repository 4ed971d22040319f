"""The commands that get figures out of publications."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from terriscan_lib.cli.console import tell
from terriscan_lib.cli.options import City, Indicator, Reason, on_study
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import Stopped
from terriscan_lib.study import Study

app = typer.Typer()
TIER = "The area that the figure covers: city, district, province or national."
StatisticalUnit = Annotated[str, Option(help="The area's name, or “whole” for the whole city.")]
Scale = Annotated[float | None, Option(help="A factor to the registry's unit. It qualifies.")]
Currency = Annotated[str | None, Option(help="For money: its ISO code, such as MAD.")]
PriceYear = Annotated[int | None, Option(help="For money: the year of its prices.")]
Status = Annotated[str | None, Option(help="For money: ceiling, budget or actual.")]
Justification = Annotated[str, Option(help="Why a value outside the plausible band is right.")]
Cities = Annotated[list[str] | None, Option(help="Only this city. Repeat it for more.")]
Indicators = Annotated[list[str] | None, Option(help="Only this indicator. Repeat it for more.")]
Web = Annotated[bool, Option("--web", help="The producers' sites, portals and search.")]
Model = Annotated[bool, Option("--model", help="The models of data/settings.yaml.")]


def money(
    currency: str | None, price_year: int | None, status: str | None
) -> dict[str, Any] | None:
    stated = {"currency": currency and currency.upper(), "price_year": price_year, "status": status}
    return stated if any(stated.values()) else None


@app.command()
@on_study
def cite(
    study: Study,
    city: City,
    indicator: Indicator,
    file: Annotated[Path, Argument(help="The publication.")],
    locator: Annotated[str, Option(metavar="JSON", help="Where it is, as `terriscan find` gives.")],
    value: Annotated[float, Option(help="The number as printed, before any scale.")],
    tier: Annotated[str, Option(help=TIER)],
    year: Annotated[int | None, Option(help="The year that it describes.")] = None,
    producer: Annotated[str, Option(help="Who published the document.")] = "",
    title: Annotated[str, Option(help="The document's title.")] = "",
    url: Annotated[str, Option(help="Where it was published.")] = "",
    place: Annotated[list[str] | None, Option(help="Another spelling of the place.")] = None,
    raw: Annotated[str, Option(help="Which raw value, where the formula has several.")] = "",
    statistical_unit: StatisticalUnit = "",
    scale: Scale = None,
    currency: Currency = None,
    price_year: PriceYear = None,
    status: Status = None,
    add: Annotated[bool, Option("--add", help="Sum it with the figures already cited.")] = False,
    attest: Annotated[bool, Option("--attest", help="Vouch for what code cannot read.")] = False,
    justification: Justification = "",
    reason: Reason = "",
) -> Reply:
    """Engrave a figure that you found, once code has found it too."""
    try:
        spot = json.loads(locator)
    except ValueError:
        raise typer.BadParameter('write it like {"page": 12}', param_hint="--locator") from None
    return study.cite(
        city,
        indicator,
        file,
        locator=spot,
        value=value,
        tier=tier,
        year=year,
        producer=producer,
        title=title,
        url=url,
        place=place or (),
        raw=raw,
        statistical_unit=statistical_unit,
        scale=scale,
        money=money(currency, price_year, status),
        add=add,
        attest=attest,
        justification=justification,
        reason=reason,
    )


@app.command()
@on_study
def retract(study: Study, city: City, indicator: Indicator, reason: Reason) -> Reply:
    """Withdraw a cited value or an absence."""
    return study.retract(city, indicator, reason=reason)


@app.command()
@on_study
def hunt(
    study: Study,
    documents: Annotated[
        Path | None, Argument(metavar="[FOLDER]", help="By default, the study's own documents.")
    ] = None,
    producer: Annotated[str, Option(help="Who published the folder's documents.")] = "",
    country: Annotated[
        str | None, Option(metavar="ISO2", help="The country they are about.")
    ] = None,
    city: Cities = None,
    indicator: Indicators = None,
    year: Annotated[int | None, Option(help="Only figures of this year.")] = None,
    web: Web = False,
    model: Model = False,
    second_pass: Annotated[
        bool, Option("--second-pass", help="Try, on the web, to prove an absence wrong.")
    ] = False,
    daily: Annotated[str, Option(help="Today's share of the web, by office or by group.")] = "",
) -> Reply:
    """Search documents or the web for the registry's indicators, and fill the inbox."""
    return study.hunt(
        documents,
        producer=producer,
        country=country,
        city=city or (),
        indicator=indicator or (),
        year=year,
        web=web,
        model=model,
        second_pass=second_pass,
        daily=daily,
    )


def _ask_at_the_terminal(plan: str) -> bool:
    tell(plan)
    if not sys.stdin.isatty():
        raise Stopped("A GO is given by a person at a terminal, or by the workbench's button.")
    return typer.confirm("Give this GO?", err=True)


@app.command()
@on_study
def go(
    study: Study,
    web: Web = False,
    model: Model = False,
    city: Cities = None,
    indicator: Indicators = None,
    pages: Annotated[int, Option(help="The most pages that a hunt may fetch.")] = 200,
    calls: Annotated[int, Option(help="The most requests to the model.")] = 200,
    tokens: Annotated[int | None, Option(help="The most tokens.")] = None,
    cost: Annotated[float | None, Option(help="The most cost, at the prices you stated.")] = None,
    hours: Annotated[float, Option(help="How long it holds.")] = 24,
    standing: Annotated[bool, Option("--standing", help="For every daily hunt.")] = False,
    night: Annotated[
        bool, Option("--night", help="Every role, until no authorised work remains.")
    ] = False,
) -> Reply:
    """Allow a live hunt or a night's work, within a plan, a budget and an expiry."""
    return study.go(
        confirm=_ask_at_the_terminal,
        web=web,
        model=model,
        city=city or (),
        indicator=indicator or (),
        pages=pages,
        calls=calls,
        tokens=tokens,
        cost=cost,
        hours=hours,
        standing=standing,
        night=night,
    )
